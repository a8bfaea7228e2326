/* What the tests of the search share. */
#ifndef TESTS_UNIT_SEARCH_SUPPORT_H
#define TESTS_UNIT_SEARCH_SUPPORT_H

#include "rules/rule_lines.h"
#include "solvers/search/search.h"
#include "solvers/solve.h"
#include "tests/support/support.h"

#include <stdlib.h>

static inline int between(struct random *random, int low, int high) {
    return low + (int)random_below(random, (uint64_t)high - (uint64_t)low + 1);
}

static inline void expect(bool holds, const char *what, const ht_game *game) {
    if (!holds)
        fail_msg("wrong %s for\n%s", what, game_text(game));
}

static inline struct solution solved(const ht_game *game, bool optimize, int threads) {
    const struct solve_request request = {.game = game, .optimize = optimize, .threads = threads};
    struct solution solution;
    ht_error error;
    if (solve_run(&request, &solution, &error) != HT_OK)
        fail_msg("%s\n%s", ht_error_message(&error), game_text(game));
    ht_certificate_free(solution.play);
    return solution;
}

static inline ht_game *game_with_random_rules(struct random *random, kind_set *kinds) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    *kinds = write_random_rules(random, stream);
    fputs("size 9 9\nboard\npieces", stream);
    fclose(stream);
    ht_game *game = game_from(text);
    free(text);
    return game;
}

static inline enum piece random_kind(struct random *random, kind_set kinds) {
    for (int skipped = between(random, 0, __builtin_popcount(kinds) - 1); skipped > 0; skipped--)
        kinds &= kinds - 1;
    return (enum piece)__builtin_ctz(kinds);
}

struct best_play {
    const struct expanded_game *game;
    int64_t value;
};

static inline ht_status measure(void *context, const struct placement *play, size_t length,
                                ht_error *error) {
    (void)error;
    struct best_play *best = context;
    struct grid board;
    assert_true(grid_init(&board, best->game->board.width, best->game->board.height));
    grid_copy(&board, &best->game->board);
    int64_t values[GOAL_COUNT] = {[GOAL_PIECES] = (int64_t)length, [GOAL_HEIGHT] = board.stack};
    for (size_t i = 0; i < length; i++) {
        const int32_t rows = grid_fix(&board, &play[i]);
        values[GOAL_PERFECT] = values[GOAL_ROWS] += rows;
        values[GOAL_TETRISES] += rows == 4;
        values[GOAL_HEIGHT] = greater((int32_t)values[GOAL_HEIGHT], placement_top(&play[i]) + 1);
    }
    best->value = values[best->game->goal];
    grid_release(&board);
    return HT_OK;
}

#endif
