/* `chance` and `discover` on several threads. ./dev races runs these under ThreadSanitizer. */
#include "reductions/discover.h"
#include "rules/rule_lines.h"
#include "solvers/queues/chance.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

enum { THREADS = 4 };

static void threads_lose_the_same_queues(void **state) {
    (void)state;
    ht_game *game = game_from("size 5 7\nrotation srs\nhold yes\ngoal perfect 4\nboard\npieces");
    ht_error error;
    struct text text;
    struct pattern_set patterns;
    assert_ok(text_decode("*p5", strlen("*p5"), "pattern", &text, &error));
    assert_ok(patterns_read(&text, game->rules.rotation->kinds, NULL, &patterns, &error));
    struct chance_answer one, many;
    assert_ok(chance_run(&(struct chance_request){game, &patterns, 1, NULL}, &one, &error));
    assert_ok(chance_run(&(struct chance_request){game, &patterns, THREADS, NULL}, &many, &error));
    assert_in_range(one.won, 1, patterns.queue_count - 1);
    assert_int_equal(many.won, one.won);
    for (uint64_t i = 0; i < patterns.queue_count; i++)
        assert_int_equal(chance_is_lost(&many, i), chance_is_lost(&one, i));
    free(one.lost);
    free(many.lost);
    patterns_release(&patterns);
    text_release(&text);
    ht_game_free(game);
}

static void threads_discover_the_same_file(void **state) {
    (void)state;
    struct discovery_request request = {
        .rules = {builtin_rotation(0), AGILITY_HARD_DROP, false, false},
        .kinds = kind_bit(PIECE_J) | kind_bit(PIECE_L) | kind_bit(PIECE_O) | kind_bit(PIECE_S),
        .bounds =
            {.width = 4, .period = 1, .kinds = 3, .length = 8, .cap = 3, .height = 6, .work = 10},
        .parts = 1,
        .threads = 1};
    ht_error error;
    struct discovery one, many;
    assert_ok(discover(&request, &one, &error));
    request.threads = THREADS;
    assert_ok(discover(&request, &many, &error));
    assert_true(one.text && many.text && one.job > THREADS);
    assert_string_equal(many.text, one.text);
    free(one.text);
    free(many.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_lose_the_same_queues),
                                       cmocka_unit_test(threads_discover_the_same_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
