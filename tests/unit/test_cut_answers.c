/* Each kind of answer, cut short at every byte, gives the true result or none. */
#include "solvers/encoding/encode.h"
#include "solvers/split.h"
#include "tests/support/support.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *in_tests(const char *name) {
    char *path = NULL;
    assert_true(asprintf(&path, "tests/%s", name) > 0);
    return path;
}

/* Without a verdict, DECODED_UNKNOWN and no play. */
static struct decoded decode_start(const ht_game *game, const struct text *whole, size_t size) {
    ht_error error;
    struct text text;
    struct decoded decoded;
    assert_ok(text_decode(whole->bytes, size, whole->name, &text, &error));
    const ht_status status = decode_answer(game, NULL, &text, NULL, &decoded, &error);
    text_release(&text);
    assert_true(status == HT_OK || status == HT_BAD_INPUT);
    if (decoded.answer == DECODED_WRONG)
        decoded.answer = DECODED_UNKNOWN;
    return decoded;
}

static void cut_everywhere(const char *game_name, const char *pattern) {
    ht_error error;
    ht_game *game = NULL;
    glob_t found;
    char *game_path = in_tests(game_name);
    char *paths = in_tests(pattern);
    assert_ok(ht_game_read(game_path, NULL, &game, &error));
    assert_int_equal(glob(paths, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct text text;
        assert_ok(text_read(found.gl_pathv[i], NULL, &text, &error));
        const struct decoded truth = decode_start(game, &text, text.size);
        assert_int_not_equal(truth.answer, DECODED_UNKNOWN);
        for (size_t size = 0; size < text.size; size++) {
            const struct decoded cut = decode_start(game, &text, size);
            if ((cut.answer != DECODED_UNKNOWN && cut.answer != truth.answer) ||
                (cut.claims_optimum && cut.value != truth.value))
                fail_msg("%s, cut at byte %zu", text.name, size);
            ht_certificate_free(cut.play);
        }
        ht_certificate_free(truth.play);
        text_release(&text);
    }
    globfree(&found);
    free(paths);
    free(game_path);
    ht_game_free(game);
}

static void answers_to_formulas(void **state) {
    (void)state;
    cut_everywhere("released/1/tiny.game", "released/1/*.model");
    cut_everywhere("released/2/answers/yes.game", "released/2/answers/*.yes");
    cut_everywhere("released/2/answers/no.game", "released/2/answers/*.no");
}

static void write_start(const char *path, const char *text, size_t size) {
    unlink(path);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fwrite(text, 1, size, file);
    fclose(file);
}

/* The optimum that combine claims, or -1. */
static int64_t combined_optimum(const char *folder) {
    ht_error error;
    struct combination combination;
    assert_ok(split_combine(folder, NULL, &combination, &error));
    const bool is_final = combination.solution.outcome == OUTCOME_OPTIMUM;
    assert_int_not_equal(combination.solution.outcome, OUTCOME_UNSATISFIABLE);
    assert_int_equal(combination.open_parts.count, !is_final);
    const int64_t value = is_final ? combination.solution.value : -1;
    combination_release(&combination);
    return value;
}

static void an_optimum_of_a_part(void **state) {
    (void)state;
    ht_error error;
    char folder[] = "/tmp/hardtris-test-XXXXXX";
    size_t parts = 0;
    struct solution solution;
    ht_game *game = game_from("size 5 6\ngoal rows 1\nboard\npieces\nSZTOSZSZO");
    const struct split_request request = {game, .optimize = true, .wanted = 1,
                                          .folder = mkdtemp(folder)};
    assert_ok(split_write(&request, &parts, &error));
    assert_int_equal(parts, 1);
    assert_ok(solve_run(&(struct solve_request){game, .optimize = true}, &solution, &error));
    char *tokens = ht_certificate_tokens(solution.play);
    char *paths[] = {split_path(folder, 1, "out"), split_path(folder, 1, "game"),
                     split_path(folder, 0, "game")};
    for (int cost_is_last = 0; cost_is_last < 2; cost_is_last++) {
        char text[512];
        const size_t size =
            (size_t)snprintf(text, sizeof text, "%ss OPTIMUM FOUND\nv %s\n%s",
                             cost_is_last ? "" : "o 0\no 6\n", tokens, cost_is_last ? "o 6\n" : "");
        for (size_t cut = 0; cut <= size; cut++) {
            write_start(paths[0], text, cut);
            const int64_t optimum = combined_optimum(folder);
            if (optimum != 6 && (optimum != -1 || cut == size))
                fail_msg("an optimum of %d from %zu bytes", (int)optimum, cut);
        }
    }
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        unlink(paths[i]);
        free(paths[i]);
    }
    rmdir(folder);
    free(tokens);
    ht_certificate_free(solution.play);
    ht_game_free(game);
}

/* The verifier may refuse the start of a play, but the reader never makes one up. */
static void output_read_as_a_certificate(void **state) {
    (void)state;
    ht_error error;
    const char output[] = "c a comment\ns SATISFIABLE\nv O:<! O:>!\nv I:!\n";
    ht_game *game = game_from("size 4 4\nboard\npieces\nOOI");
    for (size_t size = 0; size < sizeof output; size++) {
        ht_certificate *play = NULL;
        int64_t value = 0;
        const bool is_read = ht_certificate_parse(output, size, "output", &play, &error) == HT_OK;
        assert_true(!is_read || memchr(output, 'v', size));
        assert_int_equal(is_read && play_judge(game, play, false, NULL, &value, &error) == HT_OK,
                         size + 2 >= sizeof output);
        ht_certificate_free(play);
    }
    static const char *const muddled[] = {"s UNSATISFIABLE\nv O:!\n",
                                          "s SATISFIABLE\nv O:!\ns UNSATISFIABLE\n",
                                          "s SATISFIABLE\nv O:!\ns SATISFIABLE\nv O:!\n"};
    for (size_t i = 0; i < COUNT_OF(muddled); i++) {
        ht_certificate *play = NULL;
        assert_int_equal(
            ht_certificate_parse(muddled[i], strlen(muddled[i]), "output", &play, &error),
            HT_BAD_INPUT);
    }
    ht_game_free(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_to_formulas),
        cmocka_unit_test(an_optimum_of_a_part),
        cmocka_unit_test(output_read_as_a_certificate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
