/* The search under random pieces, kicks, entry and hold. A false no is the danger. */
#include "solvers/search/packings.h"
#include "solvers/search/problem.h"
#include "solvers/search/tilings.h"
#include "solvers/solve.h"
#include "tests/support/plain_player.h"
#include "tests/unit/search_support.h"

#include <stdlib.h>

static ht_status pass_over(void *context, const ht_certificate *play, ht_error *error) {
    (void)context, (void)play, (void)error;
    return HT_OK;
}

/* With `listed`, every play goes through the verifier. */
static uint64_t counted(const ht_game *game, bool listed, int threads) {
    const struct count_request request = {
        .game = game, .threads = threads, .visit = listed ? pass_over : NULL};
    mpz_t count;
    mpz_init(count);
    ht_error error;
    if (count_run(&request, count, &error) != HT_OK)
        fail_msg("%s\n%s", ht_error_message(&error), game_text(game));
    const uint64_t result = mpz_get_ui(count);
    mpz_clear(count);
    return result;
}

static bool agrees_with_the_plain_player(const ht_game *game, int threads) {
    struct expanded_game expanded;
    ht_error error;
    assert_ok(game_expand(game, NULL, &expanded, &error));
    const struct plain_answer plain = plain_play(&expanded);
    expanded_game_release(&expanded);
    expect(solved(game, false, threads).outcome ==
               (plain.winnable ? OUTCOME_SATISFIABLE : OUTCOME_UNSATISFIABLE),
           "answer", game);
    if (goal_has_number(game->goal)) {
        const struct solution best = solved(game, true, threads);
        expect(plain.best < 0 ? best.outcome == OUTCOME_UNSATISFIABLE
                              : best.outcome == OUTCOME_OPTIMUM && best.value == plain.best,
               "optimum", game);
    }
    if (!goal_has_number(game->goal) || game->goal == GOAL_HEIGHT) {
        expect(counted(game, false, threads) == plain.winning_plays, "count", game);
        expect(plain.winning_plays > 30 || counted(game, true, 1) == plain.winning_plays, "list",
               game);
    }
    return plain.winnable;
}

static void small_games_agree_with_the_plain_player(void **state) {
    (void)state;
    struct random random = {11};
    size_t winnable = 0;
    const size_t rounds = test_rounds(1600);
    for (size_t round = 0; round < rounds; round++) {
        ht_game *game = round % 3 ? random_custom_game(&random) : random_small_game(&random);
        /* Some get a sky so high that the driver may leave part of it out. */
        if (mpz_cmp_ui(game->pieces->length, 2) <= 0 && round % 4 == 0)
            mpz_add_ui(game->height, game->height, (unsigned long)between(&random, 30, 130));
        winnable += agrees_with_the_plain_player(game, round % 8 == 7 ? 3 : 1);
        ht_game_free(game);
    }
    assert_in_range(winnable, rounds / 5, rounds * 4 / 5);
}

static void write_board(struct random *random, FILE *stream, int width, int rows) {
    const int density = between(random, 0, 60);
    const bool gaps = between(random, 0, 3) == 0;
    for (int y = 0; y < rows; y++) {
        const bool is_gap = gaps && y > 0 && between(random, 0, 1);
        const int filled = between(random, 0, width - 1);
        const int empty = (filled + between(random, 1, width - 1)) % width;
        for (int x = 0; x < width; x++)
            fputc(!is_gap && x != empty && (x == filled || between(random, 0, 99) < density) ? '#'
                                                                                             : '.',
                  stream);
        fputc('\n', stream);
    }
}

/* Too long for the plain player, with small pieces so that it can often be cleared. */
static ht_game *random_longer_game(struct random *random, enum goal goal) {
    static const char *const sets[] = {
        "piece P 0,0\npiece D 0,0 1,0\npiece V 0,0 1,0 0,1\npiece R -1,0 0,0 1,0\n",
        "piece P 0,0 1,0\npiece D 0,0 0,1\nkicks D 0 1 0,0 -2,-2\npiece V 0,0 1,0 0,1\npiece R 0,0 "
        "0,1 0,2 0,3 0,4\n"};
    const int width = between(random, 2, 5);
    const int rows = between(random, 0, 4);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fprintf(stream, "size %d %d\n", width, rows + between(random, 2, 5));
    kind_set kinds = 0;
    if (between(random, 0, 2) == 0) {
        kinds = write_random_rules(random, stream);
    } else {
        fprintf(stream, "rotation srs+\n%s%s%s", sets[between(random, 0, 1)],
                between(random, 0, 2) ? "hold yes\n" : "",
                between(random, 0, 1) ? "entry any\n" : "");
        const char *letters = between(random, 0, 2) ? "PDVRIOTJLS" : "IOTJLIOTJL";
        for (int left = between(random, 1, 4); left > 0; left--) {
            enum piece kind = PIECE_I;
            kind_from_letter(letters[between(random, 0, 9)], &kind);
            kinds |= kind_bit(kind);
        }
    }
    fprintf(stream, "goal %s", goal_names[goal]);
    if (goal_has_number(goal))
        fprintf(stream, " %d", goal == GOAL_TETRISES ? 1 : between(random, 1, 5));
    fputs("\nboard\n", stream);
    write_board(random, stream, width, rows);
    fputs("pieces\n", stream);
    for (int left = between(random, 3, width < 4 ? 9 : 5); left > 0; left--)
        fputc(piece_letter(random_kind(random, kinds)), stream);
    fclose(stream);
    ht_game *game = game_from(text);
    free(text);
    return game;
}

/* The optimum, or else 0 for a yes; and -1 for a no. */
static int64_t answer(const struct expanded_game *game, bool optimize, uint32_t cuts, int threads) {
    struct best_play best = {game, -1};
    const struct engine_task task = {.game = game,
                                     .optimize = optimize,
                                     .threads = threads,
                                     .report_play = measure,
                                     .context = &best};
    ht_error error;
    assert_ok(search_solve(&task, cuts, &error));
    return optimize || best.value < 0 ? best.value : 0;
}

static bool have_same_count(const struct expanded_game *game, int threads) {
    const struct engine_task task = {.game = game, .threads = threads};
    mpz_t with_cuts, without;
    mpz_inits(with_cuts, without, NULL);
    ht_error error;
    assert_ok(search_count(&task, ALL_CUTS, with_cuts, &error));
    assert_ok(search_count(&task, CUT_TABLE, without, &error));
    const bool same = mpz_cmp(with_cuts, without) == 0;
    mpz_clears(with_cuts, without, NULL);
    return same;
}

/* A game to clear must have whole rows of cells, or no cut but the first is tried. */
static bool is_hopeless(const struct expanded_game *game) {
    size_t cells = 0;
    for (int32_t y = 0; y < game->board.stack; y++)
        cells += (size_t)row_filled_cells(grid_row(&game->board, y), game->board.width);
    for (size_t i = 0; i < game->piece_count; i++)
        cells += game->rules.rotation->cell_count[game->pieces[i]];
    return game->goal == GOAL_CLEAR && cells % (size_t)game->board.width != 0;
}

static void no_cut_changes_an_answer(void **state) {
    (void)state;
    static const enum goal goals[] = {GOAL_CLEAR,    GOAL_CLEAR,   GOAL_CLEAR,   GOAL_CLEAR,
                                      GOAL_PERFECT,  GOAL_PERFECT, GOAL_SURVIVE, GOAL_ROWS,
                                      GOAL_TETRISES, GOAL_PIECES,  GOAL_HEIGHT};
    struct random random = {12};
    size_t won[GOAL_COUNT] = {0};
    ht_error error;
    for (size_t round = 0; round < test_rounds(2000); round++) {
        ht_game *game = random_longer_game(&random, goals[round % COUNT_OF(goals)]);
        const int threads = round % 16 == 15 ? 3 : 1;
        struct expanded_game expanded;
        assert_ok(game_expand(game, NULL, &expanded, &error));
        const bool counts = !goal_has_number(game->goal) || game->goal == GOAL_HEIGHT;
        for (int optimize = 0; !is_hopeless(&expanded) && optimize <= goal_has_number(game->goal);
             optimize++) {
            const int64_t plain = answer(&expanded, optimize, CUT_TABLE, 1);
            expect(answer(&expanded, optimize, ALL_CUTS, threads) == plain, "answer", game);
            expect(answer(&expanded, optimize, ALL_CUTS & ~CUT_TILINGS, 1) == plain,
                   "forward answer", game);
            expect(optimize || !counts || have_same_count(&expanded, threads), "count", game);
            won[game->goal] += !optimize && plain == 0;
        }
        expanded_game_release(&expanded);
        ht_game_free(game);
    }
    for (int goal = 0; goal < GOAL_COUNT; goal++)
        assert_true(won[goal] >= test_rounds(2000) / 400);
}

/* Each is won only by what a cut or a shortcut would rule out, were its property not checked. */
static void games_that_break_each_property_are_won(void **state) {
    (void)state;
    static const char *const games[] = {
        /* A kick through two rows that share no empty column. */
        "size 3 7\ngoal rows 1\npiece P 0,0\nkicks P 0 1 "
        "0,-3\nboard\n#..\n.##\n#..\n##.\npieces\nP",
        /* An empty row that never vanishes. */
        "size 2 8\npiece V 0,0 1,0 1,-1\nboard\n#.\n..\n..\npieces\nV",
        /* The tall piece waits in hold until after its own turn. */
        "size 3 8\nhold yes\nentry any\ngoal tetrises 1\nboard\n##.\n##.\npieces\nIO",
        /* The one piece that is played is the second. */
        "size 2 8\nhold yes\ngoal pieces 1\nboard\npieces\nIO",
        /* One piece clears two rows, though no two of the three have the right parity. */
        "size 2 8\nhold yes\ngoal perfect 2\npiece P 0,0\npiece Y 0,0 0,1 | 0,0 "
        "0,1\nboard\npieces\nOPY",
    };
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        ht_game *game = game_from(games[i]);
        struct expanded_game expanded;
        ht_error error;
        assert_ok(game_expand(game, NULL, &expanded, &error));
        expect(agrees_with_the_plain_player(game, 1), "plain answer", game);
        expect(answer(&expanded, false, ALL_CUTS & ~CUT_TILINGS, 1) == 0, "forward answer", game);
        expanded_game_release(&expanded);
        ht_game_free(game);
    }
}

static bool holds_for(const char *body, bool (*property)(const struct problem *problem)) {
    ht_game *game = game_from(body);
    struct expanded_game expanded;
    struct problem problem = {.game = &expanded, .cuts = ALL_CUTS, .threads = 1};
    ht_error error;
    assert_ok(game_expand(game, NULL, &expanded, &error));
    assert_ok(problem_prepare(&problem, &error));
    problem_aim(&problem, 0);
    const bool holds = property(&problem);
    problem_release(&problem);
    expanded_game_release(&expanded);
    ht_game_free(game);
    return holds;
}

static void a_method_is_off_for_pieces_that_its_words_cannot_hold(void **state) {
    (void)state;
    assert_true(holds_for("size 7 9\npiece D 0,0 1,0\nboard\npieces\nIOTJLSDD", tiles_suit));
    assert_false(holds_for("size 8 9\npiece D 0,0 1,0\nboard\npieces\nIOTJLSZDD", tiles_suit));
    assert_false(holds_for("size 5 9\npiece W 0,0 0,1 0,2 0,3 0,4\nboard\npieces\nW", tiles_suit));
    assert_true(
        holds_for("size 5 9\npiece W 0,-1 0,0 0,1 0,2 0,3 0,4\nboard\npieces\nW", cavities_suit));
    assert_false(holds_for("size 5 9\npiece W 0,-2 0,-1 0,0 0,1 0,2 0,3 0,4\nboard\npieces\nW",
                           cavities_suit));
}

static bool dooms_a_sealed_cell(const struct problem *problem) {
    struct cavity_judge judge = {
        .problem = problem, .flood = problem_landing_finder(problem).flood, .allowance = INT64_MAX};
    struct cavity cavity = {.kinds = kind_bit(problem->kinds[0])};
    for (size_t y = 0; y < CAVITY_ROWS; y++) {
        cavity.to_fill[y] = y == CAVITY_ROWS / 2 ? 2 : 0;
        cavity.filled[y] = 7 ^ cavity.to_fill[y];
    }
    bool doomed = false;
    ht_error error;
    assert_ok(cavity_judge_ask(&judge, &cavity, &doomed, &(int64_t){0}, &error));
    free(judge.verdicts);
    free(judge.flood.planes);
    return doomed;
}

static void a_piece_may_jump_into_a_cavity_from_outside_its_window(void **state) {
    (void)state;
    assert_true(holds_for("size 9 9\npiece P 0,0\nboard\npieces\nP", dooms_a_sealed_cell));
    assert_false(
        holds_for("size 9 9\npiece P 0,0\nkicks P 0 1 4,0\nboard\npieces\nP", dooms_a_sealed_cell));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_games_agree_with_the_plain_player),
        cmocka_unit_test(games_that_break_each_property_are_won),
        cmocka_unit_test(a_method_is_off_for_pieces_that_its_words_cannot_hold),
        cmocka_unit_test(a_piece_may_jump_into_a_cavity_from_outside_its_window),
        cmocka_unit_test(no_cut_changes_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
