#include "game/expanded.h"

#include <stdlib.h>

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
