/* The colours of pieces and numbers, and the words for amounts, goals and faults. */
#include "render/style.h"

#include "base/array.h"
#include "verify/verify.h"

#include <string.h>

/* The tetrominoes have the hues that players know. */
static const struct {
    uint32_t rgb;
    int32_t terminal;
} kinds[MAX_KINDS] = {{0x62cfe3, 51},  {0xf5d547, 226}, {0xb583d6, 135}, {0x5b8de0, 33},
                      {0xf29d49, 208}, {0x74c476, 46},  {0xec7470, 196}, {0xc9a227, 178},
                      {0x2fa79b, 36},  {0xf4a6cf, 218}, {0xb5dd4e, 154}, {0x8f7ff0, 99},
                      {0xc27a4a, 173}, {0x9fe8c4, 158}, {0xd9539b, 162}, {0xaec8f7, 153},
                      {0x8a9a3c, 106}, {0xe0b0ff, 183}, {0xe8c9a0, 223}, {0xf07be8, 207},
                      {0x2d9fd0, 38},  {0xf0622d, 202}, {0x3f9e55, 34},  {0xb5667a, 132},
                      {0x33dfa8, 49},  {0xdde89a, 192}};

uint32_t piece_colour(enum piece piece) {
    return kinds[piece].rgb;
}

int32_t piece_terminal_colour(enum piece piece) {
    return kinds[piece].terminal;
}

uint32_t number_colour(size_t number, size_t count) {
    static const uint32_t colours[] = {0xe69f00, 0x56b4e9, 0x1fae84, 0xf0e442, 0x3b7fc4, 0xe0703a,
                                       0xcc79a7, 0xa6d96a, 0x9a86d8, 0xf7b6c2, 0x8fe0d4, 0xb98b5e};
    return number < count ? colours[number % COUNT_OF(colours)] : COLOUR_CLOSING;
}

const char *series_colour(size_t index) {
    static const char *const colours[] = {"#56b4e9", "#e69f00", "#009e73", "#cc79a7",
                                          "#0072b2", "#f0e442", "#d55e00", "#999999"};
    return colours[index % COUNT_OF(colours)];
}

enum { MOST_PLAIN_DIGITS = 12 };

struct phrase phrase(const char *format, ...) {
    struct phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct phrase amount_text(mpz_srcptr value) {
    char digits[MOST_PLAIN_DIGITS + 1];
    const int count = gmp_snprintf(digits, sizeof digits, "%Zd", value);
    if (count > MOST_PLAIN_DIGITS) {
        mpf_t rounded;
        mp_exp_t exponent = 0;
        mpf_init2(rounded, 64);
        mpf_set_z(rounded, value);
        mpf_get_str(digits, &exponent, 10, 3, rounded);
        mpf_clear(rounded);
        return phrase("≈%c%s%s×10^%ld", digits[0], digits[1] ? "." : "", digits + 1, exponent - 1);
    }
    struct phrase result = {0};
    char *at = result.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            *at++ = ',';
        *at++ = digits[i];
    }
    return result;
}

struct phrase count_text(mpz_srcptr value, const char *noun) {
    return phrase("%s %s%s", amount_text(value).text, noun, mpz_cmp_ui(value, 1) == 0 ? "" : "s");
}

struct phrase coordinate_text(mpz_srcptr value) {
    char digits[MOST_PLAIN_DIGITS + 1];
    if (gmp_snprintf(digits, sizeof digits, "%Zd", value) <= MOST_PLAIN_DIGITS)
        return phrase("%s", digits);
    return phrase("%.3s…%04lu", digits, mpz_fdiv_ui(value, 10000));
}

bool meta_tells_status(const ht_game *game, size_t line) {
    return strcasecmp(game->meta.items[line].key, "status") == 0;
}

const char *title_of_file(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *game_title(const ht_game *game) {
    return game->name ? title_of_file(game->name) : "game";
}

struct phrase goal_text(const ht_game *game) {
    if (!goal_has_number(game->goal))
        return phrase("%s", goal_names[game->goal]);
    return phrase("%s %s", goal_names[game->goal], amount_text(game->goal_number).text);
}

kind_set own_kinds(const struct rotation_system *rotation) {
    kind_set own = 0;
    for (size_t kind = 0; rotation->base && kind < MAX_KINDS; kind++)
        if (rotation->cell_count[kind] != rotation->base->cell_count[kind] ||
            memcmp(rotation->cells[kind], rotation->base->cells[kind],
                   sizeof rotation->cells[kind]) != 0)
            own |= kind_bit((enum piece)kind);
    return own;
}

struct phrase variants_text(struct rules rules) {
    return phrase("%s%s%s", rules.rotation->base ? ", own pieces or kicks" : "",
                  rules.entry_any ? ", entry any" : "", rules.hold ? ", hold" : "");
}

static struct phrase move_text(const ht_certificate *certificate, const struct token *token,
                               size_t index) {
    static const char *const names[] = {
        "slide left", "slide right", "turn clockwise", "turn anticlockwise", "half turn",
        "drop",       "fall"};
    return phrase("move %zu (%s)", index + 1,
                  names[certificate->moves.items[token->first_move + index].kind]);
}

static struct phrase piece_fault(const ht_game *game, const ht_certificate *certificate,
                                 const ht_verdict *verdict, const struct token *token) {
    switch (verdict->reason) {
    case REASON_TOO_MANY_PIECES:
        return phrase("the game has no more pieces");
    case REASON_WRONG_PIECE:
        if (game->rules.hold)
            return phrase("it is neither of the first two that are left");
        return phrase("the game deals %c here",
                      piece_letter((enum piece)repeat_leaf_at(game->pieces, verdict->pieces)));
    case REASON_ENTRY_BLOCKED:
        return phrase("it cannot enter");
    case REASON_ILLEGAL_MOVE:
        if (verdict->move == NO_MOVE)
            return phrase("its token %s where it enters",
                          token->has_entry ? "may not say" : "must say");
        return phrase("%s is illegal", move_text(certificate, token, verdict->move).text);
    case REASON_CYCLE:
        return phrase("%s repeats a state", move_text(certificate, token, verdict->move).text);
    default:
        return phrase("it ends unsupported");
    }
}

struct phrase fault_text(const ht_game *game, const ht_certificate *certificate,
                         const ht_verdict *verdict) {
    if (verdict->reason == REASON_GOAL_NOT_MET)
        return phrase("The goal (%s) is not met.", goal_text(game).text);
    const struct token *token =
        &certificate->tokens.items[repeat_leaf_at(certificate->sequence, verdict->pieces)];
    mpz_t number;
    mpz_init(number);
    mpz_add_ui(number, verdict->pieces, 1);
    const struct phrase result =
        phrase("Piece %s (%c): %s.", coordinate_text(number).text, piece_letter(token->piece),
               piece_fault(game, certificate, verdict, token).text);
    mpz_clear(number);
    return result;
}

static void explain_goal(FILE *stream, const ht_game *game, const ht_verdict *verdict) {
    const bool needs_every_piece = !goal_has_number(game->goal) || game->goal == GOAL_HEIGHT;
    if (needs_every_piece && mpz_cmp(verdict->pieces, game->pieces->length) < 0)
        gmp_fprintf(stream, "the play stops after %Zd of the %Zd pieces", verdict->pieces,
                    game->pieces->length);
    else if (game->goal == GOAL_CLEAR ||
             (game->goal == GOAL_PERFECT && mpz_sgn(verdict->board.rows->length) > 0))
        gmp_fprintf(stream, "the board is not empty at the end, but %Zd high",
                    verdict->board.rows->length);
    else if (game->goal == GOAL_HEIGHT)
        gmp_fprintf(stream, "the height reached %Zd, and may be at most %Zd", verdict->height,
                    game->goal_number);
    else
        gmp_fprintf(stream, "the goal is %s %Zd, and the play reaches %Zd", goal_names[game->goal],
                    game->goal_number,
                    game->goal == GOAL_PIECES     ? verdict->pieces
                    : game->goal == GOAL_TETRISES ? verdict->tetrises
                                                  : verdict->rows);
}

static void explain_move(FILE *stream, const ht_game *game, const struct move *move) {
    if (move->kind == MOVE_FALL)
        fputs("has less room below it than that", stream);
    else if (move->kind == MOVE_DROP)
        fputs("cannot drop so far", stream);
    else
        fputs(move->kind == MOVE_LEFT || move->kind == MOVE_RIGHT ? "cannot slide there"
                                                                  : "cannot turn there",
              stream);
    if (move->kind < MOVE_DROP && game->rules.agility != AGILITY_FREE)
        fprintf(stream, " under agility %s", agility_names[game->rules.agility]);
}

static void explain_token(FILE *stream, const ht_game *game, const ht_verdict *verdict,
                          const struct move *move) {
    if (verdict->reason == REASON_TOO_MANY_PIECES)
        gmp_fprintf(stream, "is beyond the game's %Zd", game->pieces->length);
    else if (verdict->reason == REASON_WRONG_PIECE && game->rules.hold)
        fputs("is neither of the first two pieces that are left", stream);
    else if (verdict->reason == REASON_WRONG_PIECE)
        fprintf(stream, "should be %c",
                piece_letter((enum piece)repeat_leaf_at(game->pieces, verdict->pieces)));
    else if (verdict->reason == REASON_ENTRY_BLOCKED)
        fputs("cannot enter the board", stream);
    else if (verdict->reason == REASON_UNSUPPORTED)
        fputs("can still drop where its token ends", stream);
    else if (verdict->reason == REASON_CYCLE)
        fputs("comes back to a state that it was in", stream);
    else if (move)
        explain_move(stream, game, move);
    else
        fputs(game->rules.entry_any ? "needs @O,X to say where it enters, under 'entry any'"
                                    : "has an '@', which needs 'entry any'",
              stream);
}

void explain_verdict(FILE *stream, const ht_game *game, const ht_certificate *certificate,
                     const ht_verdict *verdict) {
    fprintf(stream, "%s: ", ht_verdict_reason(verdict));
    struct fault fault;
    if (!verdict_fault(verdict, certificate, &fault)) {
        explain_goal(stream, game, verdict);
        return;
    }
    mpz_t number;
    mpz_init(number);
    mpz_add_ui(number, verdict->pieces, 1);
    gmp_fprintf(stream, "piece %Zd (%c) ", number, piece_letter(fault.token->piece));
    mpz_clear(number);
    explain_token(stream, game, verdict, fault.move);
}
