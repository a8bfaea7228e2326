/* The engines, and the exported formulas under outside solvers, against the plain player. */
#include "game/trajectories.h"
#include "solvers/encoding/encode.h"
#include "solvers/encoding/encoding.h"
#include "solvers/encoding/formula.h"
#include "solvers/engine.h"
#include "solvers/solve.h"
#include "tests/support/plain_player.h"
#include "tests/support/support.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct sample {
    ht_game *game;
    struct expanded_game expanded;
    struct plain_answer plain;
    size_t round;
};

static void fail_sample(const struct sample *sample, const char *who, const char *what) {
    fail_msg("%s: %s, in round %zu\n%s", who, what, sample->round, game_text(sample->game));
}

/* Returns how many of the games can be won. */
static size_t for_games(ht_game *(*make)(struct random *), uint64_t seed, size_t rounds,
                        void (*check)(const struct sample *)) {
    struct random random = {seed};
    size_t winnable = 0;
    for (size_t round = 0; round < rounds; round++) {
        ht_error error;
        struct sample sample = {.game = make(&random), .round = round};
        assert_ok(game_expand(sample.game, NULL, &sample.expanded, &error));
        sample.plain = plain_play(&sample.expanded);
        winnable += sample.plain.winnable;
        check(&sample);
        expanded_game_release(&sample.expanded);
        ht_game_free(sample.game);
    }
    print_message("%zu of %zu games can be won\n", winnable, rounds);
    return winnable;
}

static void for_small_games(uint64_t seed, size_t usual, void (*check)(const struct sample *)) {
    const size_t rounds = test_rounds(usual);
    const size_t winnable = for_games(random_small_game, seed, rounds, check);
    if (rounds >= 100)
        assert_in_range(winnable, rounds * 3 / 10, rounds * 7 / 10);
}

struct received {
    const struct sample *sample;
    bool optimize;
    bool has_play;
    int64_t value;
};

static ht_status receive_play(void *context, const struct placement *play, size_t length,
                              ht_error *error) {
    struct received *received = context;
    const ht_game *game = received->sample->game;
    ht_certificate *certificate = NULL;
    int64_t value = 0;
    TRY(certificate_from_play(&received->sample->expanded, play, length, &certificate, error));
    const ht_status status = play_judge(game, certificate, received->optimize, NULL, &value, error);
    ht_certificate_free(certificate);
    if (received->has_play && !value_is_better(game->goal, value, received->value))
        return FAIL(error, HT_INTERNAL, "a play is no better than the one before");
    *received = (struct received){received->sample, received->optimize, true, value};
    return status;
}

static void check_engine(const struct sample *sample, const char *name, engine_function *engine,
                         const char *sat_solver) {
    for (int optimize = 0; optimize <= goal_has_number(sample->game->goal); optimize++) {
        ht_error error;
        struct received received = {sample, optimize, false, -1};
        const struct engine_task task = {.game = &sample->expanded,
                                         .optimize = optimize,
                                         .threads = 1,
                                         .sat_solver = sat_solver,
                                         .report_play = receive_play,
                                         .context = &received};
        if (engine(&task, &error) != HT_OK)
            fail_sample(sample, name, error.message);
        if (optimize ? received.value != sample->plain.best
                     : received.has_play != sample->plain.winnable)
            fail_sample(sample, name, optimize ? "wrong optimum" : "wrong answer");
    }
}

static char folder[] = "/tmp/hardtris-test-XXXXXX";

static const char *in_folder(const char *name) {
    static char path[sizeof folder + 16];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

/* The command reads `formula` and writes `answer`. */
static void check_program(const struct sample *sample, const char *command, bool optimize) {
    char line[256];
    unlink(in_folder("answer"));
    snprintf(line, sizeof line, "cd %s && exec %s", folder, command);
    if (WEXITSTATUS(system(line)) == 127)
        fail_msg("not installed: %s", command);
    ht_error error;
    struct text text;
    struct decoded decoded;
    assert_ok(text_read(in_folder("answer"), NULL, &text, &error));
    assert_ok(decode_answer(sample->game, NULL, &text, NULL, &decoded, &error));
    const int64_t value = decoded.play ? decoded.value : -1;
    if (decoded.answer != (sample->plain.winnable ? DECODED_YES : DECODED_NO))
        fail_sample(sample, command, decoded.answer == DECODED_YES ? "wrong yes" : error.message);
    if (optimize && value != sample->plain.best)
        fail_sample(sample, command, "wrong optimum");
    ht_certificate_free(decoded.play);
    text_release(&text);
}

static void export(const struct sample *sample, const char *format, bool optimize) {
    ht_error error;
    FILE *stream = fopen(in_folder("formula"), "w");
    assert_non_null(stream);
    assert_ok(encode_formula(sample->game, &(struct formula_request){format, .optimize = optimize},
                             NULL, stream, &error));
    fclose(stream);
}

/* Small games are seldom encoded by steps unless that is asked for. */
static void export_by_steps(const struct sample *sample, formula_writer *write,
                            enum formula_kind kind, bool optimize) {
    ht_error error;
    struct encoding encoding;
    const struct formula_question question = {sample->expanded.goal_number, optimize, kind,
                                              .by_steps = true};
    FILE *stream = fopen(in_folder("formula"), "w");
    assert_non_null(stream);
    assert_ok(encoding_build(&sample->expanded, &question, NULL, &encoding, &error));
    const struct formula_request request = {0};
    const struct formula_file file = formula_file_of(&encoding, &request);
    assert_ok(write(&file, stream, &error));
    encoding_release(&encoding);
    fclose(stream);
}

static void check_sat(const struct sample *sample) {
    check_engine(sample, "sat", sat_engine, NULL);
    export(sample, "cnf", false);
    check_program(sample, "picosat formula > answer", false);
    check_program(sample, "cadical formula > answer", false);
    export_by_steps(sample, write_cnf, FORMULA_CLAUSES, false);
    check_program(sample, "picosat formula > answer", false);
}

static void check_all(const struct sample *sample) {
    check_sat(sample);
    check_engine(sample, "search", search_engine, NULL);
    check_engine(sample, "ilp", ilp_engine, NULL);
#ifdef HAVE_CADICAL
    check_engine(sample, "sat with cadical", sat_engine, "cadical");
#endif
}

static void engines_and_cnf_agree(void **state) {
    (void)state;
    for_small_games(1, 150, check_all);
}

/* glpsol needs seconds for a few of the games with four pieces. */
static void check_linear(const struct sample *sample) {
    if (sample->expanded.piece_count > 3 && test_rounds(1) == 1)
        return;
    export(sample, "lp", false);
    check_program(sample, "glpsol --lp formula -w answer > /dev/null", false);
}

static void lp_agrees(void **state) {
    (void)state;
    for_small_games(1, 150, check_linear);
}

static void check_objective(const struct sample *sample) {
    const bool optimize = goal_has_number(sample->game->goal);
    if (sample->expanded.piece_count > 2)
        return;
    export(sample, "mps", optimize);
    check_program(sample, "glpsol --mps formula -o answer > /dev/null", optimize);
    export_by_steps(sample, write_lp, FORMULA_LINEAR, optimize);
    check_program(sample, "glpsol --lp formula -w answer > /dev/null", optimize);
}

static void objectives_agree(void **state) {
    (void)state;
    for_small_games(2, 120, check_objective);
}

/* Deep boards full of overhangs, where nearly all hangs on tucks, spins and kicks; or a sky that
 * is higher than the encoder looks. */
static ht_game *random_cave(struct random *random) {
    static const char *const agilities[] = {"free", "free", "1", "2", "9", "20g", "hard-drop"};
    static const char *const goals[] = {"rows 1", "rows 2", "height 7", "survive"};
    const int width = 4 + (int)random_below(random, 4);
    char body[256];
    int size =
        snprintf(body, sizeof body, "size %d %d\nrotation %s\nagility %s\ngoal %s\nboard\n", width,
                 random_below(random, 5) ? 8 + (int)random_below(random, 3) : 50,
                 rotation_names[random_below(random, 2) ? 1 : random_below(random, ROTATION_COUNT)],
                 agilities[random_below(random, COUNT_OF(agilities))],
                 goals[random_below(random, COUNT_OF(goals))]);
    for (int y = 0, start = 1; y < 7; y++) {
        const int length = 1 + (int)random_below(random, 3);
        start += (int)random_below(random, 3) - 1;
        start = start < 0 ? 0 : start + length > width ? width - length : start;
        for (int x = 0; x < width; x++)
            body[size++] = x >= start && x < start + length ? '.' : '#';
        body[size++] = '\n';
    }
    size += sprintf(body + size, "pieces\n");
    for (int i = 0; i < 3; i++)
        body[size++] = piece_letter((enum piece)random_below(random, TETROMINOES));
    body[size] = '\0';
    return game_from(body);
}

static void caves_agree(void **state) {
    (void)state;
    assert_true(for_games(random_cave, 3, test_rounds(25), check_sat) > 0);
}

static void check_everything(const struct sample *sample) {
    const bool optimize = goal_has_number(sample->game->goal);
    check_engine(sample, "sat", sat_engine, NULL);
    check_engine(sample, "ilp", ilp_engine, NULL);
    export(sample, sample->round % 2 ? "opb16" : "wcnf", optimize);
    check_program(sample, "clasp formula > answer", optimize);
    if (sample->expanded.piece_count > 2)
        return;
    export(sample, "lp", optimize);
    check_program(sample, "glpsol --lp formula -w answer > /dev/null", optimize);
}

static void custom_rules_agree(void **state) {
    (void)state;
    assert_true(for_games(random_custom_game, 4, test_rounds(120), check_everything) > 0);
}

static int make_folder(void **state) {
    (void)state;
    return mkdtemp(folder) ? 0 : -1;
}

static int remove_folder(void **state) {
    (void)state;
    unlink(in_folder("formula"));
    unlink(in_folder("answer"));
    return rmdir(folder);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_and_cnf_agree), cmocka_unit_test(lp_agrees),
        cmocka_unit_test(objectives_agree),      cmocka_unit_test(caves_agree),
        cmocka_unit_test(custom_rules_agree),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
