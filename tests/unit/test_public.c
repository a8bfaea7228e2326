/* What the commands and the Python package leave out of the public interface. */
#include "tests/support/support.h"

#include <hardtris/audit.h>
#include <hardtris/cells.h>
#include <hardtris/render.h>
#include <hardtris/solve.h>
#include <stdlib.h>
#include <string.h>

static ht_game *two_squares(void) {
    ht_game *game = NULL;
    assert_int_equal(ht_game_build(4, 6, NULL, 0, "OO", NULL, NULL, &game, NULL), HT_OK);
    return game;
}

static ht_options *one_option(const char *name, const char *value) {
    ht_options *options = ht_options_new();
    assert_int_equal(ht_options_set(options, name, value, NULL), HT_OK);
    return options;
}

static bool hear_one(void *context, const ht_solution *found) {
    ht_placements *placements = NULL;
    int64_t *cells = NULL;
    size_t count = 1;
    assert_int_equal(
        ht_placements_played(context, ht_solution_play(found), NULL, &placements, NULL), HT_OK);
    assert_int_equal(ht_board_cells(context, ht_solution_play(found), NULL, &cells, &count, NULL),
                     HT_OK);
    assert_int_equal(ht_placements_count(placements), 2);
    assert_int_equal(count, 0);
    ht_placements_free(placements);
    free(cells);
    return false;
}

static void test_a_listener_that_stops_is_a_limit(void **state) {
    (void)state;
    ht_game *game = two_squares();
    ht_options *options = one_option("all", "yes");
    ht_error *error = ht_error_new();
    ht_solution *solution = NULL;
    assert_int_equal(ht_solve(game, options, hear_one, game, NULL, &solution, error), HT_LIMIT);
    assert_null(solution);
    assert_string_equal(ht_error_message(error), "stopped by the listener");
    ht_error_free(error);
    ht_options_free(options);
    ht_game_free(game);
}

static void test_a_wrong_option_is_refused(void **state) {
    (void)state;
    const char *const wrong[][2] = {
        {"optimise", "yes"}, {"optimize", "1"}, {"threads", "2x"}, {"notes", "yes"}, {"", ""}};
    ht_game *game = two_squares();
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        ht_options *options = one_option(wrong[i][0], wrong[i][1]);
        ht_solution *solution = NULL;
        assert_int_equal(ht_solve(game, options, NULL, NULL, NULL, &solution, NULL), HT_BAD_INPUT);
        assert_null(solution);
        ht_options_free(options);
    }
    ht_game_free(game);
}

static void test_a_failed_build_leaves_nothing(void **state) {
    (void)state;
    const int64_t cells[] = {0, 0, 1, 0, 0, INT64_C(1) << 40};
    ht_game *game = NULL;
    assert_int_equal(ht_game_build(2, 6, cells, 2, "O", NULL, NULL, &game, NULL), HT_BAD_INPUT);
    assert_int_equal(ht_game_build(4, UINT64_MAX, cells, 3, "O", NULL, NULL, &game, NULL),
                     HT_LIMIT);
    assert_int_equal(ht_game_build(4, 6, cells, 2, "O end", NULL, NULL, &game, NULL), HT_BAD_INPUT);
    assert_null(game);
}

static void test_writers_write_to_memory(void **state) {
    (void)state;
    ht_game *game = two_squares();
    ht_buffer *buffer = ht_buffer_new();
    ht_options *options = one_option("construction", "none");
    ht_audit *audit = NULL;
    assert_string_equal(ht_buffer_bytes(buffer, NULL), "");
    assert_int_equal(ht_render(game, NULL, options, NULL, ht_buffer_stream(buffer), NULL),
                     HT_BAD_INPUT);
    assert_int_equal(ht_audit_run(NULL, options, NULL, &audit, NULL), HT_BAD_INPUT);
    assert_int_equal(ht_render(game, NULL, NULL, NULL, ht_buffer_stream(buffer), NULL), HT_OK);
    assert_int_equal(ht_game_write(game, ht_buffer_stream(buffer), NULL), HT_OK);
    assert_non_null(strstr(ht_buffer_bytes(buffer, NULL), "</svg>\nhardtris game 1\nsize 4 6\n"));
    ht_options_free(options);
    ht_buffer_free(buffer);
    ht_game_free(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_listener_that_stops_is_a_limit),
        cmocka_unit_test(test_a_wrong_option_is_refused),
        cmocka_unit_test(test_a_failed_build_leaves_nothing),
        cmocka_unit_test(test_writers_write_to_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
