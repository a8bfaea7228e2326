#include "game/trajectories.h"
#include "rules/bounds.h"
#include "tests/support/plain_player.h"
#include "tests/support/support.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* The text of one file in a pack of tests/cases. The caller frees it. */
static char *file_in_pack(const char *pack, const char *name, const char *ending) {
    char heading[64];
    snprintf(heading, sizeof heading, "==> %s%s <==\n", name, ending);
    const char *start = strstr(pack, heading);
    assert_non_null(start);
    start += strlen(heading);
    const char *end = strstr(start, "\n==> ");
    return strndup(start, end ? (size_t)(end - start) : strlen(start));
}

static void check_solve_case(const char *pack, const char *name, const char *answer,
                             const char *count, const char *optimum) {
    char *text = file_in_pack(pack, name, ".game");
    ht_error error;
    ht_game *game = NULL;
    struct expanded_game expanded;
    assert_ok(ht_game_parse(text, strlen(text), name, &game, &error));
    free(text);
    assert_ok(game_expand(game, NULL, &expanded, &error));
    const struct plain_answer found = plain_play(&expanded);
    assert_int_equal(found.winnable, strcmp(answer, "sat") == 0);
    if (*count != '-')
        assert_int_equal(found.winning_plays, strtol(count, NULL, 10));
    if (*optimum != '-')
        assert_int_equal(found.best, *optimum == 'n' ? -1 : strtol(optimum, NULL, 10));
    expanded_game_release(&expanded);
    ht_game_free(game);
}

static int check_solve_cases(const char *path, const char *name) {
    char *pack = NULL;
    assert_true(g_file_get_contents(path, &pack, NULL, NULL));
    char *text = file_in_pack(pack, name, ".tsv");
    FILE *table = fmemopen(text, strlen(text), "r");
    assert_non_null(table);
    char fields[4][32];
    int rows = 0;
    while (fscanf(table, "%31s %31s %31s %31s", fields[0], fields[1], fields[2], fields[3]) == 4)
        if (rows++ > 0)
            check_solve_case(pack, fields[0], fields[1], fields[2], fields[3]);
    fclose(table);
    free(text);
    g_free(pack);
    return rows - 1;
}

static void the_plain_player_gives_the_known_answers(void **state) {
    (void)state;
    assert_int_equal(check_solve_cases("tests/cases/solve.cases", "expected"), 48);
    assert_int_equal(check_solve_cases("tests/cases/rules.cases", "solve"), 50);
}

static void the_verifier_follows_each_generated_trajectory_to_its_placement(void **state) {
    (void)state;
    struct random random = {1};
    ht_error error;
    mpz_t first;
    mpz_init(first);
    size_t checked = 0;
    for (size_t round = 0; round < test_rounds(1000); round++) {
        ht_game *game = (round % 2 ? random_custom_game : random_small_game)(&random);
        struct expanded_game expanded;
        assert_ok(game_expand(game, NULL, &expanded, &error));
        struct move_generator *generator =
            move_generator_new(game->rules, expanded.board.width, expanded.board.height);
        assert_true(move_generator_run(generator, &expanded.board, expanded.pieces[0]));
        for (size_t i = 0; i < move_generator_count(generator); i++, checked++) {
            const struct placement *wanted = move_generator_placement(generator, i);
            ht_certificate *certificate = NULL;
            assert_ok(certificate_from_play(&expanded, wanted, 1, &certificate, &error));
            const struct verify_request request = {
                .game = game, .certificate = certificate, .watched = first, .watched_count = 1};
            ht_verdict *verdict = NULL;
            assert_ok(verify_run(&request, "direct", &verdict, &error));
            assert_int_equal(verdict->landing_count, 1);
            const struct big_pose *landed = verdict->landings;
            const struct placement reached = placement_of(
                game->rules.rotation, landed->piece,
                (struct pose){landed->x, (int32_t)mpz_get_si(landed->y), landed->orientation});
            assert_memory_equal(&reached, wanted, sizeof reached);
            ht_verdict_free(verdict);
            ht_certificate_free(certificate);
        }
        move_generator_free(generator);
        expanded_game_release(&expanded);
        ht_game_free(game);
    }
    assert_true(checked > test_rounds(1000));
    mpz_clear(first);
}

static void rules_read_back_as_they_were_written(void **state) {
    (void)state;
    struct random random = {2};
    for (size_t round = 0; round < test_rounds(300); round++) {
        ht_game *game = random_custom_game(&random);
        char *text = game_text(game);
        ht_game *again = NULL;
        ht_error error;
        assert_ok(ht_game_parse(text, strlen(text), "again", &again, &error));
        const struct rotation_system *a = game->rules.rotation;
        const struct rotation_system *b = again->rules.rotation;
        assert_memory_equal(a->cells, b->cells, sizeof a->cells);
        assert_memory_equal(a->transitions, b->transitions, sizeof a->transitions);
        assert_true(game->rules.hold == again->rules.hold &&
                    game->rules.entry_any == again->rules.entry_any);
        ht_game_free(again);
        ht_game_free(game);
        free(text);
    }
}

static struct rule_bounds bounds_under(const char *rules) {
    char body[256];
    snprintf(body, sizeof body, "size 9 9\n%s\nboard\npieces", rules);
    ht_game *game = game_from(body);
    const struct rule_bounds bounds =
        rule_bounds_of(game->rules.rotation, game->rules.rotation->kinds);
    ht_game_free(game);
    return bounds;
}

static void bounds_follow_from_the_tables(void **state) {
    (void)state;
    const struct rule_bounds srs = bounds_under("rotation srs");
    assert_true(srs.kicks && !srs.jumps);
    assert_true(srs.height == 4 && srs.cell_divisor == 4 && srs.shifts.top == 2 &&
                srs.shifts.left == -2);
    assert_false(bounds_under("rotation nes").kicks || bounds_under("").jumps ||
                 bounds_under("rotation nes").jumps);
    assert_true(bounds_under("kicks O 0 1 0,0 3,0").jumps &&
                !bounds_under("kicks O 0 1 0,0 2,0").jumps);
    const struct rule_bounds mixed = bounds_under("set dominoes\nset pentominoes");
    assert_true(mixed.least_cells == 2 && mixed.most_cells == 5 && mixed.cell_divisor == 1 &&
                mixed.width == 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plain_player_gives_the_known_answers),
        cmocka_unit_test(the_verifier_follows_each_generated_trajectory_to_its_placement),
        cmocka_unit_test(rules_read_back_as_they_were_written),
        cmocka_unit_test(bounds_follow_from_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
