#include "formats/board_syntax.h"
#include "formats/queue_syntax.h"
#include "formats/repeat_syntax.h"
#include "game/game.h"
#include "rules/rule_lines.h"

#include <stdlib.h>
#include <string.h>

enum { GAME_VERSION = 1 };

static ht_status read_size(struct scanner *scanner, ht_game *game) {
    int64_t width = 0;
    TRY(scanner_integer(scanner, "a width within the limit,", 1, MAX_WIDTH, &width));
    game->board.width = (int32_t)width;
    scanner_skip_spaces(scanner);
    const struct position position = scanner->position;
    TRY(scanner_big(scanner, "the board's height", game->height));
    if (mpz_sgn(game->height) == 0)
        return SCANNER_FAIL(scanner, position, "found 0, expected a height of 1 or more");
    return HT_OK;
}

static ht_status read_goal(struct scanner *scanner, ht_game *game) {
    size_t goal = 0;
    TRY(read_choice(scanner, goal_names, GOAL_COUNT, "a goal: " GOAL_CHOICES, &goal));
    game->goal = (enum goal)goal;
    return goal_has_number(game->goal)
               ? scanner_big(scanner, "the goal's number", game->goal_number)
               : HT_OK;
}

static ht_status read_most_pieces(struct scanner *scanner, ht_game *game) {
    return scanner_integer(scanner, "a number of pieces", 1, INT32_MAX, &game->most_pieces);
}

static void skip_to_gap(struct scanner *scanner) {
    while (!scanner_at_gap(scanner))
        scanner_advance(scanner);
}

static ht_status read_meta(struct scanner *scanner, ht_game *game) {
    if (scanner_at_line_end(scanner))
        return SCANNER_EXPECTED(scanner, "a key after 'meta'");
    const char *key_start = scanner->at;
    skip_to_gap(scanner);
    char *key = strndup(key_start, (size_t)(scanner->at - key_start));
    for (char *at = key; at && *at; at++)
        *at = lower_case(*at);
    scanner_skip_spaces(scanner);
    const struct position position = scanner->position;
    const char *value_start = scanner->at;
    const char *value_end = value_start;
    while (!scanner_at_line_end(scanner)) {
        skip_to_gap(scanner);
        value_end = scanner->at;
    }
    char *value = strndup(value_start, (size_t)(value_end - value_start));
    const bool added = key && value && game_add_meta(game, key, value);
    if (added)
        game->meta.items[game->meta.count - 1].position = position;
    free(key);
    free(value);
    return added ? HT_OK : FAIL_NO_MEMORY(scanner->error);
}

static const struct header_line {
    const char *keyword;
    ht_status (*read)(struct scanner *scanner, ht_game *game);
    bool may_repeat;
} header_lines[] = {
    {"size", read_size, false},
    {"goal", read_goal, false},
    {"most-pieces", read_most_pieces, false},
    {"meta", read_meta, true},
};

static ht_status read_header(struct scanner *scanner, ht_game *game) {
    uint32_t seen_on_line[COUNT_OF(header_lines)] = {0};
    struct rule_lines rules = {0};
    for (scanner_skip_blank(scanner); !scanner_at_word(scanner, "board");
         scanner_skip_blank(scanner)) {
        const struct position position = scanner->position;
        bool taken = false;
        TRY(rule_lines_read(scanner, &rules, &taken));
        if (taken)
            continue;
        size_t kind = 0;
        while (kind < COUNT_OF(header_lines) &&
               !scanner_take_word(scanner, header_lines[kind].keyword))
            kind++;
        if (kind == COUNT_OF(header_lines))
            return SCANNER_EXPECTED(scanner, "size, " RULE_KEYWORDS ", goal, meta or board");
        if (!header_lines[kind].may_repeat)
            TRY(note_single_line(scanner, position, header_lines[kind].keyword,
                                 &seen_on_line[kind]));
        TRY(header_lines[kind].read(scanner, game));
        TRY(scanner_line_end(scanner));
    }
    if (game->board.width == 0)
        return SCANNER_EXPECTED(scanner, "a line 'size WIDTH HEIGHT' before it");
    scanner_take_word(scanner, "board");
    return rule_lines_finish(&rules, scanner, &game->rules, &game->own_rotation);
}

struct queue_reading {
    struct repeat_builder pieces;
    kind_set kinds;
};

static ht_status read_piece(struct scanner *scanner, void *context) {
    struct queue_reading *reading = context;
    enum piece piece = PIECE_I;
    TRY(queue_read_piece(scanner, reading->kinds, &piece));
    repeat_add(&reading->pieces, piece);
    return HT_OK;
}

static bool ends_queue(const struct scanner *scanner, const void *context) {
    const struct queue_reading *reading = context;
    return queue_at_end(scanner, reading->kinds);
}

static ht_status read_game(struct scanner *scanner, ht_game *game) {
    game->name = strdup(scanner->name);
    if (!game->name)
        return FAIL_NO_MEMORY(scanner->error);
    TRY(scanner_file_start(scanner, "game", GAME_VERSION));
    TRY(read_header(scanner, game));
    TRY(board_read(scanner, game->height, &game->board));
    if (!scanner_take_word(scanner, "pieces"))
        return SCANNER_EXPECTED(scanner, "'pieces' (was the file cut short?)");
    const struct position position = scanner->position;
    struct queue_reading queue = {.kinds = game->rules.rotation->kinds};
    const struct leaf_reader reader = {"end", read_piece, &queue, ends_queue};
    const ht_status status = repeat_read(scanner, &reader, &queue.pieces);
    game->pieces = repeat_finish(&queue.pieces);
    TRY(status);
    if (game->pieces && game->most_pieces > 0 && mpz_cmp_si(game->pieces->length, game->most_pieces) > 0)
        return SCANNER_FAIL(scanner, position, "found %s pieces, expected at most %d, as the line 'most-pieces' says",
                            big_text(game->pieces->length).text, (int)game->most_pieces);
    return game->pieces ? scanner_file_end(scanner) : FAIL_NO_MEMORY(scanner->error);
}

/* Releases the text. */
static ht_status game_from_text(struct text *text, ht_game **game, ht_error *error) {
    struct scanner scanner = scanner_start(text, error);
    ht_game *read = game_new();
    const ht_status status = read ? read_game(&scanner, read) : FAIL_NO_MEMORY(error);
    text_release(text);
    if (status == HT_OK)
        *game = read;
    else
        ht_game_free(read);
    return status;
}

ht_status ht_game_read(const char *path, const ht_limits *limits, ht_game **game, ht_error *error) {
    *game = NULL;
    struct text text;
    TRY(text_read(path, limits, &text, error));
    return game_from_text(&text, game, error);
}

ht_status ht_game_parse(const char *bytes, size_t size, const char *name, ht_game **game,
                        ht_error *error) {
    *game = NULL;
    struct text text;
    TRY(text_decode(bytes, size, name, &text, error));
    return game_from_text(&text, game, error);
}
