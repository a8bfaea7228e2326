/* Writes the notes of a figure, as a flow of words and small pieces. */
#include "render/notes.h"

#include "render/style.h"

enum { LINE = 19, SPACE = 4, SMALL_CELL = 5, SWATCH = 10, WIDEST_KEY = 60 };

/* Under srs every tetromino enters lying flat. */
static const struct rotation_system *icon_rotation(const struct flow *flow, enum piece piece) {
    return own_kinds(flow->rotation) & kind_bit(piece) ? flow->rotation
                                                       : rotation_system_named("srs");
}

/* Every line has room for the tallest kind. */
static void new_line(struct flow *flow) {
    int32_t line = LINE;
    for (kind_set kinds = flow->kinds; kinds; kinds &= kinds - 1) {
        const enum piece piece = (enum piece)__builtin_ctz(kinds);
        const struct extent extent = piece_extent(icon_rotation(flow, piece), piece, 0);
        const int32_t height = (extent.top - extent.bottom + 1) * SMALL_CELL + 2 * SPACE;
        line = height > line ? height : line;
    }
    flow->at = (struct point){flow->left, flow->at.y - line};
}

static struct point take_room(struct flow *flow, int32_t width) {
    if (flow->at.x > flow->left && flow->at.x + width > flow->right)
        new_line(flow);
    const struct point at = flow->at;
    flow->at.x += width + SPACE;
    return at;
}

void flow_text(struct flow *flow, uint32_t colour, const char *text) {
    draw_text(flow->drawing, take_room(flow, text_width(text)), ANCHOR_START, colour, text);
}

void flow_line(struct flow *flow, uint32_t colour, const char *text) {
    new_line(flow);
    flow_text(flow, colour, text);
}

void flow_piece(struct flow *flow, enum piece piece, uint32_t colour) {
    const struct rotation_system *flat = icon_rotation(flow, piece);
    const struct extent extent = piece_extent(flat, piece, 0);
    const struct point at = take_room(flow, (extent.right - extent.left + 1) * SMALL_CELL);
    for (int32_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < flat->cell_count[piece]; i++) {
            const struct offset cell = flat->icons[piece][i];
            const struct point from = {at.x + (cell.x - extent.left) * SMALL_CELL,
                                       at.y + (cell.y - extent.bottom) * SMALL_CELL - 1};
            const struct point to = {from.x + SMALL_CELL, from.y + SMALL_CELL};
            if (pass == 0)
                draw_frame(flow->drawing, from, to, PEN_THIN, COLOUR_INK);
            else
                draw_box(flow->drawing, from, to, colour);
        }
    }
}

void flow_kinds(struct flow *flow, kind_set kinds, bool has_colours) {
    if (kinds)
        flow_line(flow, COLOUR_INK, "Kinds:");
    for (; kinds; kinds &= kinds - 1) {
        const enum piece piece = (enum piece)__builtin_ctz(kinds);
        if (flow->at.x + WIDEST_KEY > flow->right)
            new_line(flow);
        flow_text(flow, COLOUR_INK, phrase("%c", piece_letter(piece)).text);
        flow_piece(flow, piece, has_colours ? piece_colour(piece) : COLOUR_PAPER);
        flow->at.x += 2 * SPACE;
    }
}

static void flow_swatch(struct flow *flow, uint32_t colour, const char *text) {
    const struct point at = take_room(flow, SWATCH + 2 * SPACE + text_width(text));
    const struct point from = {at.x, at.y - 1};
    const struct point to = {from.x + SWATCH, from.y + SWATCH};
    draw_box(flow->drawing, from, to, colour);
    draw_frame(flow->drawing, from, to, PEN_HAIR, COLOUR_INK);
    draw_text(flow->drawing, (struct point){to.x + SPACE, at.y}, ANCHOR_START, COLOUR_INK, text);
}

/* The notes on a game. */

enum { LEAST_WIDTH = 340, MOST_PIECES = 120, MOST_NUMBERS = 36, TAB = 110 };

struct notes {
    const struct figure_facts *facts;
    struct flow flow;
    int32_t pieces_drawn;
};

/* A number as it was given. Its normalised value follows, if that differs and both are short. */
static struct phrase number_text(const struct parts *parts, size_t number) {
    mpz_srcptr given = parts->given->numbers + number;
    mpz_srcptr used = parts->used->numbers + number;
    if (mpz_cmp(given, used) == 0 || mpz_cmp_ui(used, 1000000) >= 0)
        return amount_text(given);
    return phrase("%s → %s", amount_text(given).text, amount_text(used).text);
}

/* Each number of a reduced game starts a line, or in a wide figure a column. */
static void start_number(struct notes *notes, size_t number, bool is_first) {
    const struct parts *parts = notes->facts->parts;
    struct flow *flow = &notes->flow;
    flow->at.x = (flow->at.x + 3 * SPACE + TAB) / TAB * TAB;
    if (is_first || flow->at.x + LEAST_WIDTH > flow->right)
        new_line(flow);
    if (number < parts->last_pieces.count)
        flow_text(flow, COLOUR_INK, phrase("%s:", number_text(parts, number).text).text);
    else
        flow_text(flow, COLOUR_INK, is_first ? "Pieces:" : "Then:");
}

/* `index` comes in as the number of pieces before the repeat, and leaves as the number up to its
 * end. */
static void add_sequence(struct notes *notes, const struct repeat *repeat, mpz_ptr index,
                         size_t *number) {
    const struct parts *parts = notes->facts->parts;
    struct flow *flow = &notes->flow;
    mpz_t end;
    mpz_init(end);
    mpz_add(end, index, repeat->length);
    for (size_t i = 0; i < repeat->body.count && notes->pieces_drawn <= MOST_PIECES; i++) {
        const struct repeat_item *item = &repeat->body.items[i];
        if (notes->pieces_drawn == MOST_PIECES) {
            flow_text(flow, COLOUR_INK, "…");
            notes->pieces_drawn++;
            break;
        }
        if (parts_number_of(parts, index) != *number) {
            start_number(notes, parts_number_of(parts, index), *number == SIZE_MAX);
            *number = parts_number_of(parts, index);
        }
        if (item->inner) {
            flow_text(flow, COLOUR_INK, "(");
            add_sequence(notes, item->inner, index, number);
            flow_text(flow, COLOUR_INK,
                      phrase(") × %s", amount_text(item->inner->times).text).text);
        } else {
            const enum piece piece = (enum piece)item->leaf;
            flow_piece(flow, piece,
                       notes->facts->request->by_number
                           ? number_colour(*number, parts->last_pieces.count)
                           : piece_colour(piece));
            notes->pieces_drawn++;
            mpz_add_ui(index, index, 1);
        }
    }
    mpz_set(index, end);
    mpz_clear(end);
}

static void describe_game(struct notes *notes) {
    const struct render_request *request = notes->facts->request;
    const ht_game *game = request->game;
    flow_line(&notes->flow, COLOUR_INK,
              phrase("%d wide, %s high, %s, goal %s%s.", game->board.width,
                     amount_text(game->height).text, count_text(game->pieces->length, "piece").text,
                     goal_text(game).text, variants_text(game->rules).text)
                  .text);
    flow_kinds(&notes->flow, own_kinds(game->rules.rotation) & notes->flow.kinds,
               !request->by_number);
    mpz_t index;
    mpz_init(index);
    size_t number = SIZE_MAX;
    add_sequence(notes, game->pieces, index, &number);
    mpz_clear(index);
}

/* The notes on a play. */

/* A line about a piece starts with its shape, since the board may not show it. */
static void add_piece_line(struct notes *notes, enum piece piece, uint32_t colour,
                           const char *text) {
    struct flow *flow = &notes->flow;
    const bool has_shape = flow->rotation->cell_count[piece] > 0;
    flow->kinds |= has_shape ? kind_bit(piece) : 0;
    new_line(flow);
    if (has_shape)
        flow_piece(flow, piece,
                   notes->facts->request->by_number ? COLOUR_PAPER : piece_colour(piece));
    draw_text(flow->drawing, flow->at, ANCHOR_START, colour, text);
    flow->at.x += text_width(text) + SPACE;
}

static enum piece token_kind(const ht_certificate *certificate, mpz_srcptr index) {
    return certificate->tokens.items[repeat_leaf_at(certificate->sequence, index)].piece;
}

static void describe_last_piece(struct notes *notes) {
    const struct snapshot *snapshot = notes->facts->snapshot;
    const ht_verdict *after = snapshot->after_last;
    mpz_t full;
    mpz_init(full);
    mpz_sub(full, after->rows, snapshot->verdict->rows);
    const enum piece piece = after->landings[0].piece;
    add_piece_line(notes, piece, COLOUR_INK,
                   phrase("Piece %s of %s (%c) has landed%s%s.", amount_text(after->pieces).text,
                          amount_text(notes->facts->request->game->pieces->length).text,
                          piece_letter(piece), mpz_sgn(full) > 0 ? ", and fills " : "",
                          mpz_sgn(full) > 0 ? count_text(full, "row").text : "")
                       .text);
    mpz_clear(full);
}

static void describe_overflow(struct notes *notes) {
    const struct overflow *overflow = notes->facts->overflow;
    const ht_instance *given = notes->facts->parts->given;
    struct phrase terms = {0};
    for (size_t i = 0; i < overflow->count && i < MOST_TERMS; i++)
        terms = phrase("%s%s%s", terms.text, i > 0 ? " + " : "",
                       amount_text(given->numbers + overflow->numbers[i]).text);
    flow_line(&notes->flow, COLOUR_FAULT,
              phrase("Bucket %zu gets %s%s = %s, and is made for a triple of sum %s.",
                     overflow->bucket + 1, terms.text, overflow->count > MOST_TERMS ? " + …" : "",
                     amount_text(overflow->sum).text, amount_text(given->target).text)
                  .text);
    const struct render_request *request = notes->facts->request;
    const enum piece piece =
        mpz_cmp(overflow->piece, request->certificate->sequence->length) < 0
            ? token_kind(request->certificate, overflow->piece)
            : (enum piece)repeat_leaf_at(request->game->pieces, overflow->piece);
    mpz_t number;
    mpz_init(number);
    mpz_add_ui(number, overflow->piece, 1);
    const struct phrase cause = overflow->sticks_out
                                    ? phrase("it sticks out of the bucket")
                                    : phrase("the bucket has room for %s and its cap",
                                             count_text(overflow->room, "piece").text);
    add_piece_line(notes, piece, COLOUR_FAULT,
                   phrase("Piece %s (%c) does not fit: %s.", amount_text(number).text,
                          piece_letter(piece), cause.text)
                       .text);
    mpz_clear(number);
}

static void add_number_key(struct notes *notes) {
    struct flow *flow = &notes->flow;
    const ht_instance *given = notes->facts->parts->given;
    flow_line(flow, COLOUR_INK, "Numbers:");
    for (size_t i = 0; i < given->count && i < MOST_NUMBERS; i++)
        flow_swatch(flow, number_colour(i, given->count), amount_text(given->numbers + i).text);
    if (given->count > MOST_NUMBERS)
        flow_text(flow, COLOUR_INK, "…");
    if (notes->facts->shows_closing)
        flow_swatch(flow, COLOUR_CLOSING, "other pieces");
}

static void add_key(struct notes *notes) {
    const struct render_request *request = notes->facts->request;
    struct flow *flow = &notes->flow;
    const kind_set kinds = game_kinds(request->game);
    flow_kinds(flow, request->by_number ? own_kinds(flow->rotation) & kinds : kinds,
               !request->by_number);
    if (request->by_number)
        add_number_key(notes);
    if (notes->facts->shows_board)
        flow_swatch(flow, COLOUR_BOARD, "initial board");
    if (notes->facts->snapshot->has_unknown)
        flow_swatch(flow, COLOUR_UNKNOWN, "filled; the play is too long to tell by what");
}

static void describe_play(struct notes *notes) {
    const struct figure_facts *facts = notes->facts;
    const ht_game *game = facts->request->game;
    const ht_certificate *certificate = facts->request->certificate;
    const struct snapshot *snapshot = facts->snapshot;
    const ht_verdict *verdict = snapshot->after_last ? snapshot->after_last : snapshot->verdict;
    struct flow *flow = &notes->flow;
    if (snapshot->after_last)
        describe_last_piece(notes);
    else
        flow_line(flow, COLOUR_INK,
                  phrase("After %s of %s, %s cleared.", amount_text(verdict->pieces).text,
                         count_text(game->pieces->length, "piece").text,
                         count_text(verdict->rows, "row").text)
                      .text);
    if (snapshot->after_last && !facts->shows_flying)
        flow_text(flow, COLOUR_INK, "It lies outside the picture.");
    if (verdict->reason == REASON_GOAL_NOT_MET)
        flow_text(flow, COLOUR_FAULT, fault_text(game, certificate, verdict).text);
    else if (verdict->reason != REASON_NONE)
        add_piece_line(notes, token_kind(certificate, verdict->pieces), COLOUR_FAULT,
                       fault_text(game, certificate, verdict).text);
    else if (mpz_cmp(verdict->pieces, certificate->sequence->length) == 0)
        flow_text(flow, COLOUR_INK, phrase("The goal (%s) is met.", goal_text(game).text).text);
    if (verdict_flying(verdict) && !facts->shows_flying)
        flow_text(flow, COLOUR_FAULT, "It lies outside the picture.");
    if (facts->overflow->count > 0)
        describe_overflow(notes);
    add_key(notes);
}

void notes_draw(const struct figure_facts *facts, struct drawing *drawing) {
    const ht_game *game = facts->request->game;
    struct notes notes = {
        .facts = facts,
        .flow = {.drawing = drawing,
                 .rotation = game->rules.rotation,
                 .kinds = game_kinds(game),
                 .right = drawing->high.x > LEAST_WIDTH ? drawing->high.x : LEAST_WIDTH,
                 .at = {0, drawing->low.y - SPACE}}};
    if (facts->stand_beside) {
        notes.flow.left = drawing->high.x + LINE;
        notes.flow.right = notes.flow.left + LEAST_WIDTH;
        notes.flow.at.y = drawing->high.y + SPACE;
    }
    if (facts->snapshot->verdict)
        describe_play(&notes);
    else
        describe_game(&notes);
    if (facts->strips)
        flow_line(&notes.flow, COLOUR_FAINT_INK, facts->strips);
}
