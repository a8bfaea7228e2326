/* A game as its file gives it, and written out in full. */
#include "game/game.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

ht_game *game_new(void) {
    ht_game *game = calloc(1, sizeof *game);
    if (!game)
        return NULL;
    mpz_inits(game->height, game->goal_number, NULL);
    game->rules = (struct rules){.rotation = builtin_rotation(0)};
    game->goal = GOAL_CLEAR;
    return game;
}

bool game_set_rules(ht_game *game, struct rules rules) {
    struct rotation_system *copy = NULL;
    if (rules.rotation->base) {
        copy = malloc(sizeof *copy);
        if (!copy)
            return false;
        *copy = *rules.rotation;
        rules.rotation = copy;
    }
    free(game->own_rotation);
    game->own_rotation = copy;
    game->rules = rules;
    return true;
}

static kind_set kinds_in(const struct repeat *pieces) {
    kind_set kinds = 0;
    for (size_t i = 0; i < pieces->body.count; i++) {
        const struct repeat_item *item = &pieces->body.items[i];
        kinds |= item->inner ? kinds_in(item->inner) : kind_bit((enum piece)item->leaf);
    }
    return kinds;
}

kind_set game_kinds(const ht_game *game) {
    return kinds_in(game->pieces);
}

bool game_add_meta(ht_game *game, const char *key, const char *value) {
    const struct meta_line line = {.key = strdup(key), .value = strdup(value)};
    if (line.key && line.value && ARRAY_PUSH(&game->meta, line))
        return true;
    free(line.key);
    free(line.value);
    return false;
}

void game_remove_meta(ht_game *game) {
    for (size_t i = 0; i < game->meta.count; i++) {
        free(game->meta.items[i].key);
        free(game->meta.items[i].value);
    }
    game->meta.count = 0;
}

const struct meta_line *game_meta_line(const ht_game *game, const char *key) {
    for (size_t i = 0; i < game->meta.count; i++)
        if (strcasecmp(game->meta.items[i].key, key) == 0)
            return &game->meta.items[i];
    return NULL;
}

const char *ht_game_meta(const ht_game *game, const char *key) {
    const struct meta_line *line = game_meta_line(game, key);
    return line ? line->value : NULL;
}

void ht_game_free(ht_game *game) {
    if (!game)
        return;
    game_remove_meta(game);
    free(game->meta.items);
    board_release(&game->board);
    repeat_free(game->pieces);
    mpz_clears(game->height, game->goal_number, NULL);
    free(game->own_rotation);
    free(game->name);
    free(game);
}

uint32_t ht_game_width(const ht_game *game) {
    return (uint32_t)game->board.width;
}

char *ht_game_height(const ht_game *game) {
    return big_decimal(game->height);
}

char *ht_game_piece_count(const ht_game *game) {
    return big_decimal(game->pieces->length);
}

char *ht_game_goal_number(const ht_game *game) {
    return big_decimal(game->goal_number);
}

const char *ht_game_rule(const ht_game *game, const char *name) {
    const char *const rules[][2] = {{"goal", goal_names[game->goal]},
                                    {"rotation", game->rules.rotation->name},
                                    {"agility", agility_names[game->rules.agility]},
                                    {"entry", game->rules.entry_any ? "any" : "default"},
                                    {"hold", game->rules.hold ? "yes" : "no"}};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcmp(name, rules[i][0]) == 0)
            return rules[i][1];
    return NULL;
}

char ht_game_piece(const ht_game *game, uint64_t index) {
    if (mpz_cmp_ui(game->pieces->length, index) <= 0)
        return '\0';
    mpz_t at;
    mpz_init_set_ui(at, index);
    const size_t piece = repeat_leaf_at(game->pieces, at);
    mpz_clear(at);
    return piece_letter((enum piece)piece);
}

ht_status game_expand(const ht_game *game, const ht_limits *limits, struct expanded_game *expanded,
                      ht_error *error) {
    *expanded = (struct expanded_game){.rules = game->rules,
                                       .goal = game->goal,
                                       .limits = limits,
                                       .goal_number = big_clamp(game->goal_number, INT64_MAX / 8)};
    const double board_bytes =
        big_estimate(game->height) * (double)(row_words(game->board.width) * sizeof(uint64_t));
    const double piece_bytes = big_estimate(game->pieces->length) * sizeof *expanded->pieces;
    TRY(limits_check_size(limits, board_bytes + piece_bytes, "written out in full, the game",
                          error));
    if (mpz_cmp_si(game->height, MAX_GRID_HEIGHT) > 0)
        return FAIL(error, HT_LIMIT,
                    "the board is higher than the limit of 2^30 rows for a game that is written "
                    "out in full");
    expanded->piece_count = mpz_get_ui(game->pieces->length);
    expanded->pieces = array_new(expanded->piece_count, sizeof *expanded->pieces);
    if (!expanded->pieces ||
        !grid_init_from_board(&expanded->board, &game->board, (int32_t)mpz_get_si(game->height))) {
        expanded_game_release(expanded);
        return FAIL_NO_MEMORY(error);
    }
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, game->pieces);
    for (size_t i = 0, piece = 0; repeat_cursor_next(&cursor, &piece); i++)
        expanded->pieces[i] = (enum piece)piece;
    return HT_OK;
}

void expanded_game_release(struct expanded_game *expanded) {
    grid_release(&expanded->board);
    free(expanded->pieces);
    *expanded = (struct expanded_game){0};
}

struct queue_state queue_start(const struct expanded_game *game) {
    return (struct queue_state){0, game->piece_count > 0 ? game->pieces[0] : PIECE_I};
}

struct queue_state queue_after(const struct expanded_game *game, struct queue_state state,
                               enum piece piece) {
    if (++state.played < game->piece_count && piece == state.first)
        state.first = game->pieces[state.played];
    return state;
}
