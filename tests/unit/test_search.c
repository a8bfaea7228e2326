#include "solvers/search/forward.h"
#include "solvers/search/problem.h"
#include "tests/unit/search_support.h"

#include <stdlib.h>
#include <string.h>

static uint64_t counted(const struct expanded_game *game, uint32_t cuts, int threads) {
    mpz_t count;
    mpz_init(count);
    ht_error error;
    assert_ok(
        search_count(&(struct engine_task){.game = game, .threads = threads}, cuts, count, &error));
    const uint64_t result = mpz_get_ui(count);
    mpz_clear(count);
    return result;
}

/* A random play that stays low. Returns how many of the pieces it placed. */
static size_t play_randomly(struct random *random, struct grid *board, struct rules rules,
                            enum piece *pieces, size_t count, int32_t rows) {
    struct move_generator *generator = move_generator_new(rules, board->width, board->height);
    size_t placed = 0;
    for (int attempt = 0; placed < count && attempt < 60; attempt++) {
        pieces[placed] = (enum piece)between(random, 0, TETROMINOES - 1);
        assert_true(move_generator_run(generator, board, pieces[placed]));
        const size_t choices = move_generator_count(generator);
        const struct placement *placement =
            choices ? move_generator_placement(generator, random_below(random, choices)) : NULL;
        if (placement && placement_top(placement) < rows) {
            rows -= grid_fix(board, placement);
            placed++;
        }
    }
    move_generator_free(generator);
    return placed;
}

/* Too long for the plain player. It has just the pieces to fill a few rows, part of which are
 * filled already. */
static struct expanded_game random_longer_game(struct random *random, enum goal goal) {
    static const enum agility agilities[] = {AGILITY_FREE,      AGILITY_FREE, AGILITY_FREE, 1,
                                             AGILITY_HARD_DROP, AGILITY_20G};
    struct expanded_game game = {
        .rules = {.rotation = builtin_rotation(between(random, 0, ROTATION_COUNT - 1)),
                  .agility = agilities[between(random, 0, 5)]},
        .goal = goal,
        .pieces = array_new(32, sizeof(enum piece))};
    int32_t width, rows;
    do {
        width = between(random, 3, 8);
        rows = between(random, 2, 8);
    } while (width * rows % 4 != 0 || width * rows > 40);
    assert_true(grid_init(
        &game.board, width,
        rows + between(random, goal == GOAL_SURVIVE ? 0 : 1, goal == GOAL_CLEAR ? 7 : 2)));
    const int total = width * rows / 4;
    const int left = between(random, 3, goal == GOAL_CLEAR ? 7 : 5);
    game.piece_count =
        (size_t)total - play_randomly(random, &game.board, game.rules, game.pieces,
                                      total > left ? (size_t)(total - left) : 0, rows);
    game.piece_count = goal != GOAL_CLEAR     ? (size_t)left + 1
                       : game.piece_count > 7 ? 0
                                              : game.piece_count;
    for (size_t i = 0; i < game.piece_count; i++)
        game.pieces[i] = (enum piece)between(
            random, 0, between(random, goal == GOAL_TETRISES ? 0 : 4, TETROMINOES - 1));
    return game;
}

/* Whether this cut alone fires anywhere within the next pieces. */
static bool fires(struct board_position *position, int pieces) {
    const struct problem *problem = position->problem;
    if (position_wins(position) || position->depth == problem->horizon)
        return false;
    struct landing_finder finder = problem_landing_finder(problem);
    struct room room = {0};
    ht_error error;
    bool fired = false;
    assert_ok(room_forbids_win(&room, &finder.flood, position, &fired, &error));
    fired |= counts_forbid_win(position);
    assert_ok(position_landings(position, &finder, position_limit(position), &error));
    for (size_t i = 0; !fired && pieces > 0 && i < finder.landings.count; i++) {
        const struct played played = position_play(position, finder.landings.items[i]);
        fired = fires(position, pieces - 1);
        position_undo(position, &played);
    }
    free(room.usable.items);
    landing_finder_release(&finder);
    return fired;
}

static bool cut_fires(const struct expanded_game *game, uint32_t cut) {
    struct problem problem = {.game = game, .cuts = cut | CUT_HEIGHT, .threads = 1};
    struct board_position position;
    ht_error error;
    assert_ok(problem_prepare(&problem, &error));
    problem_aim(&problem, 0);
    assert_ok(position_init(&position, &problem, &error));
    const bool fired = !problem.hopeless && fires(&position, 2);
    position_release(&position);
    problem_release(&problem);
    return fired;
}

static void no_cut_changes_a_count(void **state) {
    (void)state;
    static const uint32_t cuts[] = {CUT_PARITY, CUT_WALLS, CUT_ROOM, CUT_TILINGS};
    struct random random = {4};
    size_t fired_in_winnable[COUNT_OF(cuts)] = {0};
    for (size_t round = 0; round < test_rounds(1100); round++) {
        struct expanded_game game =
            random_longer_game(&random, round % 8 ? GOAL_CLEAR : GOAL_SURVIVE);
        const uint64_t wins = counted(&game, CUT_TABLE | CUT_HEIGHT, 1);
        if (game.piece_count <= 4) {
            assert_int_equal(counted(&game, CUT_TABLE, 1), wins);
            assert_int_equal(counted(&game, CUT_HEIGHT, 1), wins);
        }
        for (size_t i = 0; i < COUNT_OF(cuts); i++) {
            assert_int_equal(counted(&game, CUT_TABLE | CUT_HEIGHT | cuts[i], 1), wins);
            fired_in_winnable[i] +=
                wins > 0 && (cuts[i] == CUT_TILINGS || cut_fires(&game, cuts[i]));
        }
        assert_int_equal(counted(&game, ALL_CUTS, round % 5 ? 1 : 3), wins);
        assert_int_equal(counted(&game, ALL_CUTS & ~CUT_TILINGS, round % 5 ? 1 : 3), wins);
        expanded_game_release(&game);
    }
    for (size_t i = 0; i < COUNT_OF(cuts); i++)
        assert_true(fired_in_winnable[i] >= 5);
}

/* A pit with just the pieces to fill it, beside sealed cells that keep every row from vanishing. */
static struct expanded_game random_packing_game(struct random *random) {
    const int32_t pit = between(random, 2, 4);
    const int32_t rows = between(random, 3, 28 / pit);
    const int32_t left = between(random, 0, 7) ? 0 : 62;
    struct expanded_game game = {
        .rules = {.rotation = builtin_rotation(between(random, 0, ROTATION_COUNT - 1)),
                  .agility =
                      between(random, 0, 2) ? AGILITY_FREE : (enum agility)between(random, 9, 11)},
        .goal = GOAL_HEIGHT,
        .goal_number = rows,
        .pieces = array_new(8, sizeof(enum piece))};
    assert_true(grid_init(&game.board, left + pit + 3, rows + 4));
    for (int32_t y = 0; y < rows; y++)
        for (int32_t x = 0; x < game.board.width; x++)
            if (x < left || (x >= left + pit && x != left + pit + 1 + y % 2))
                grid_fill(&game.board, x, y);
    for (int32_t bumps = pit * rows % 4; bumps > 0; bumps--)
        grid_fill(&game.board, left + between(random, 0, 1) * (pit - 1), bumps - 1);
    game.piece_count = (size_t)(pit * rows / 4);
    for (size_t i = 0; i < game.piece_count; i++)
        game.pieces[i] = (enum piece)between(random, 0, between(random, 4, TETROMINOES - 1));
    return game;
}

static bool starts_with_packing(const struct expanded_game *game) {
    struct problem problem = {.game = game, .cuts = ALL_CUTS, .threads = 1};
    struct board_position position;
    struct opening_packing packing;
    ht_error error;
    assert_ok(problem_prepare(&problem, &error));
    problem_aim(&problem, game->goal_number);
    assert_ok(position_init(&position, &problem, &error));
    assert_ok(packing_find(&packing, &position, &error));
    packing_release(&packing);
    position_release(&position);
    problem_release(&problem);
    return packing.length > 0;
}

static void following_a_packing_changes_no_count(void **state) {
    (void)state;
    struct random random = {6};
    size_t winnable_packings = 0;
    for (size_t round = 0; round < test_rounds(1000); round++) {
        struct expanded_game game = random_packing_game(&random);
        const uint64_t wins = counted(&game, CUT_TABLE, 1);
        assert_int_equal(counted(&game, CUT_TABLE | CUT_ROOM, 1), wins);
        assert_int_equal(counted(&game, ALL_CUTS, round % 10 ? 1 : 3), wins);
        winnable_packings += wins > 0 && starts_with_packing(&game);
        expanded_game_release(&game);
    }
    assert_true(winnable_packings >= 30);
}

/* Takes a piece out of the pit, at a place where it could be played. False if it finds none. */
static bool carve_playable(struct random *random, struct expanded_game *game, int32_t pit,
                           enum piece kind, struct move_generator *generator) {
    struct grid *board = &game->board;
    const struct pose pose = {between(random, -1, pit), between(random, -1, board->stack),
                              between(random, 0, 3)};
    const struct placement tile = placement_of(game->rules.rotation, kind, pose);
    for (const struct cell *cell = tile.cells; cell < tile.cells + tile.count; cell++)
        if (cell->x < 0 || cell->x >= pit || cell->y < 0 || cell->y >= board->stack ||
            !grid_occupied(board, cell->x, cell->y))
            return false;
    for (size_t i = 0; i < tile.count; i++)
        row_unset(grid_row(board, tile.cells[i].y), tile.cells[i].x);
    size_t index = 0;
    assert_true(move_generator_run(generator, board, kind));
    const bool playable = move_generator_find(generator, &tile, &index);
    for (size_t i = 0; !playable && i < tile.count; i++)
        grid_fill(board, tile.cells[i].x, tile.cells[i].y);
    return playable;
}

/* A winding pit that its pieces can fill. */
static struct expanded_game random_carved_game(struct random *random, struct rules rules,
                                               kind_set kinds) {
    enum { MOST_PIECES = 7 };
    const int32_t pit = between(random, 2, 5);
    const int32_t rows = between(random, 6, 18);
    struct expanded_game game = {.rules = rules,
                                 .goal = GOAL_HEIGHT,
                                 .goal_number = rows,
                                 .pieces = array_new(MOST_PIECES, sizeof(enum piece))};
    assert_true(grid_init(&game.board, pit + 3, rows + 5));
    for (int32_t cell = 0; cell < rows * game.board.width; cell++)
        if (cell % game.board.width != pit + 1 + cell / game.board.width % 2)
            grid_fill(&game.board, cell % game.board.width, cell / game.board.width);
    struct move_generator *generator =
        move_generator_new(rules, game.board.width, game.board.height);
    for (int attempt = 0; attempt < 150 && game.piece_count < MOST_PIECES; attempt++) {
        const enum piece kind = random_kind(random, kinds);
        if (carve_playable(random, &game, pit, kind, generator)) {
            memmove(game.pieces + 1, game.pieces, game.piece_count++ * sizeof *game.pieces);
            game.pieces[0] = kind;
        }
    }
    move_generator_free(generator);
    return game;
}

static bool cavities_drop_a_first_landing(const struct expanded_game *game) {
    struct problem problem = {.game = game, .cuts = ALL_CUTS, .threads = 1};
    struct board_position position;
    struct opening_packing packing;
    struct cavity_filter filter = {.judge.allowance = INT64_MAX};
    ht_error error;
    assert_ok(problem_prepare(&problem, &error));
    problem_aim(&problem, game->goal_number);
    assert_ok(position_init(&position, &problem, &error));
    assert_ok(packing_find(&packing, &position, &error));
    struct landing_finder finder = problem_landing_finder(&problem);
    size_t before = 0;
    if (packing.length > 0 && cavities_suit(&problem)) {
        assert_ok(position_landings(&position, &finder, problem.roof, &error));
        before = finder.landings.count;
        assert_ok(
            cavity_filter_apply(&filter, &packing, &position, &finder, &(int64_t){0}, &error));
    }
    const bool dropped = finder.landings.count < before;
    cavity_filter_release(&filter);
    landing_finder_release(&finder);
    packing_release(&packing);
    position_release(&position);
    problem_release(&problem);
    return dropped;
}

static void judging_cavities_changes_no_count(void **state) {
    (void)state;
    struct random random = {9};
    size_t fired = 0;
    for (size_t round = 0; round < test_rounds(60); round++) {
        kind_set kinds = 0;
        ht_game *custom = game_with_random_rules(&random, &kinds);
        const struct rules usual = {.rotation = builtin_rotation(round / 2 % ROTATION_COUNT)};
        custom->rules.hold = false;
        struct expanded_game game =
            round % 2 ? random_carved_game(&random, custom->rules, kinds)
                      : random_carved_game(&random, usual, (1U << TETROMINOES) - 1);
        const uint64_t wins = counted(&game, CUT_TABLE | CUT_ROOM, 1);
        assert_true(wins > 0);
        assert_int_equal(
            counted(&game, (ALL_CUTS | CUT_EAGERLY) & ~CUT_BATCHES, round % 10 ? 1 : 3), wins);
        fired += cavities_drop_a_first_landing(&game);
        expanded_game_release(&game);
        ht_game_free(custom);
    }
    assert_true(fired >= test_rounds(60) / 10);
}

static int64_t optimum(const struct expanded_game *game, uint32_t cuts, int threads) {
    struct best_play best = {game, -1};
    const struct engine_task task = {.game = game,
                                     .optimize = true,
                                     .threads = threads,
                                     .report_play = measure,
                                     .context = &best};
    ht_error error;
    assert_ok(search_solve(&task, cuts, &error));
    return best.value;
}

static void no_cut_changes_an_optimum(void **state) {
    (void)state;
    struct random random = {5};
    size_t positive[GOAL_COUNT] = {0};
    for (size_t round = 0; round < test_rounds(800); round++) {
        struct expanded_game game =
            random_longer_game(&random, (enum goal)between(&random, GOAL_ROWS, GOAL_HEIGHT));
        const int64_t best = optimum(&game, game.piece_count <= 4 ? 0 : CUT_TABLE, 1);
        assert_int_equal(optimum(&game, ALL_CUTS, round % 5 ? 1 : 3), best);
        positive[game.goal] += best > 0;
        expanded_game_release(&game);
    }
    for (int goal = GOAL_ROWS; goal <= GOAL_HEIGHT; goal++)
        assert_true(positive[goal] >= 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_cut_changes_a_count),
        cmocka_unit_test(following_a_packing_changes_no_count),
        cmocka_unit_test(judging_cavities_changes_no_count),
        cmocka_unit_test(no_cut_changes_an_optimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
