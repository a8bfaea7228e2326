/* Works out how many pieces and how much sky can matter to a game's goal, and writes out only that
 * much. */
#include "solvers/excerpt.h"

#include "rules/bounds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNTLESS (INT64_MAX / 8)

enum { STEPS_BETWEEN_CHECKS = 1 << 10 };

/* A lower piece counts as this high, so that a formula is the same for all tetrominoes. */
enum { LEAST_ROWS_OF_PIECE = 4 };

int64_t pieces_that_matter(const ht_game *game, bool optimize) {
    const int64_t pieces = big_clamp(game->pieces->length, COUNTLESS);
    /* Under hold, the last to be played may be the one after these. */
    const int64_t fewer = pieces - game->rules.hold;
    if (optimize || pieces == 0 || (game->goal != GOAL_PIECES && game->goal != GOAL_ROWS))
        return pieces;
    if (game->goal == GOAL_PIECES)
        return big_clamp(game->goal_number, fewer) + game->rules.hold;
    /* Until N rows have vanished, every cell that is played lies in one of H + N rows. That bounds
     * the pieces. */
    const double room = (big_estimate(game->height) + big_estimate(game->goal_number)) *
                            game->board.width /
                            rule_bounds_of(game->rules.rotation, game_kinds(game)).least_cells +
                        1;
    return room < 1e15 && room < (double)fewer ? (int64_t)room + game->rules.hold : pieces;
}

kind_set kinds_that_cannot_enter(const ht_game *game) {
    /* No piece is this wide or high, so a larger board lets in no more. */
    enum { AMPLE = 32 };
    uint64_t cells[AMPLE] = {0};
    const struct grid empty = {.width = game->board.width < AMPLE ? game->board.width : AMPLE,
                               .height = (int32_t)big_clamp(game->height, AMPLE),
                               .words = 1,
                               .cells = cells};
    kind_set kinds = game_kinds(game);
    struct flight flight;
    for (enum piece kind = 0; kind <= LAST_PIECE; kind++)
        for (size_t i = 0; (kinds & kind_bit(kind)) && i < entry_count(game->rules, empty.width);
             i++)
            if (flight_enter_at(&empty, game->rules, kind,
                                entry_of(game->rules, kind, empty.width, i), &flight))
                kinds ^= kind_bit(kind);
    return kinds;
}

/* The most rows that a piece can add to the stack. */
static int32_t most_rows_of_piece(const ht_game *game, kind_set kinds) {
    int32_t rows = LEAST_ROWS_OF_PIECE;
    for (; kinds; kinds &= kinds - 1) {
        for (int32_t orientation = 0; orientation < ORIENTATIONS; orientation++) {
            const struct extent extent =
                piece_extent(game->rules.rotation, (enum piece)__builtin_ctz(kinds), orientation);
            rows = extent.top - extent.bottom >= rows ? extent.top - extent.bottom + 1 : rows;
        }
    }
    return rows;
}

static double height_that_matters(const ht_game *game, int64_t pieces, bool optimize) {
    if (mpz_cmp_ui(game->height, LEAST_SKY) <= 0)
        return big_estimate(game->height);
    const kind_set kinds = game_kinds(game);
    const double stack = big_estimate(game->board.rows->length);
    const int32_t sky = ample_sky(game->rules, kinds, game->board.width);
    double highest = stack + most_rows_of_piece(game, kinds) * (double)pieces;
    if (game->goal == GOAL_HEIGHT && !optimize)
        highest = fmin(highest, fmax(stack, big_estimate(game->goal_number)));
    return fmin(big_estimate(game->height), sky == ENDLESS_SKY ? HUGE_VAL : highest + sky);
}

ht_status excerpt_check_size(const ht_game *game, int64_t pieces, bool optimize,
                             const ht_limits *limits, ht_error *error) {
    const double height = height_that_matters(game, pieces, optimize);
    const double count = pieces < COUNTLESS ? (double)pieces : big_estimate(game->pieces->length);
    /* A play, its certificate and their check come to about this much for each piece. */
    const double bytes = height * (double)(row_words(game->board.width) * sizeof(uint64_t)) +
                         count * (sizeof(struct placement) + 128);
    TRY(limits_check_size(limits, bytes, "written out in full, the game", error));
    if (height > MAX_GRID_HEIGHT || count > INT32_MAX / 8)
        return FAIL(error, HT_LIMIT,
                    "the game is over the solvers' limit of 2^30 rows and 2^28 pieces");
    return HT_OK;
}

static ht_status write_out(const ht_game *game, const ht_limits *limits,
                           struct expanded_game *excerpt, ht_error *error) {
    struct grid *board = &excerpt->board;
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, game->board.rows);
    for (size_t row = 0; repeat_cursor_next(&cursor, &row); board->stack++) {
        if ((size_t)board->stack % STEPS_BETWEEN_CHECKS == STEPS_BETWEEN_CHECKS - 1)
            TRY(limits_check(limits, error));
        memcpy(grid_row(board, board->stack), board_row(&game->board, row),
               board->words * sizeof *board->cells);
    }
    repeat_cursor_start(&cursor, game->pieces);
    for (size_t i = 0, piece = 0; i < excerpt->piece_count && repeat_cursor_next(&cursor, &piece);
         i++) {
        if (i % STEPS_BETWEEN_CHECKS == STEPS_BETWEEN_CHECKS - 1)
            TRY(limits_check(limits, error));
        excerpt->pieces[i] = (enum piece)piece;
    }
    return HT_OK;
}

ht_status excerpt_expand(const ht_game *game, int64_t pieces, bool optimize,
                         const ht_limits *limits, struct expanded_game *excerpt, ht_error *error) {
    *excerpt = (struct expanded_game){.real_height = game->height,
                                      .rules = game->rules,
                                      .goal = game->goal,
                                      .goal_number = big_clamp(game->goal_number, COUNTLESS),
                                      .limits = limits};
    TRY(excerpt_check_size(game, pieces, optimize, limits, error));
    const int32_t height = (int32_t)height_that_matters(game, pieces, optimize);
    excerpt->piece_count = (size_t)pieces;
    excerpt->pieces = array_new(excerpt->piece_count, sizeof *excerpt->pieces);
    const ht_status status =
        excerpt->pieces && grid_init(&excerpt->board, game->board.width, height)
            ? write_out(game, limits, excerpt, error)
            : FAIL_NO_MEMORY(error);
    if (status != HT_OK)
        expanded_game_release(excerpt);
    return status;
}
