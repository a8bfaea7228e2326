/* The conditions for a skip that random games seldom put to the test. */
#include "cycles/cycles.h"
#include "tests/support/support.h"

#include <string.h>

/* One digit for each row, from the lowest up. */
static struct rope *rope_of(struct rope_store *store, const char *digits) {
    struct rope *rope = NULL;
    for (; *digits; digits++)
        rope = rope_join(store, rope, rope_leaf(store, &(uint64_t){*digits - '0'}, 1));
    return rope;
}

static void tell(void (*what)(struct trace *, mpz_srcptr, mpz_srcptr), struct trace *trace, int low,
                 int high) {
    mpz_t from, to;
    mpz_init_set_si(from, low);
    mpz_init_set_si(to, high);
    what(trace, from, to);
    mpz_clears(from, to, NULL);
}

/* Zones at rows 0, 3 to 4, and 12. In each stretch the middle one moves up by `shift`, and the
 * lowest by `lowest_shift`. */
static long proved_with(const char *before, const char *after, bool is_tied, int lowest_shift,
                        int shift) {
    struct strip strip = {.full_row = 7};
    struct striped_board board = {.width = 3, .strip_shift = 6, .count = 1, .strips = &strip};
    struct trace trace = {.serial = 1};
    rope_store_init(&board.store, NULL);
    mpz_inits(board.top, board.scratch, NULL);
    strip.rows = rope_of(&board.store, before);
    trace_involve(&trace, 0, strip.rows, &strip.serial);
    rope_release(&board.store, strip.rows);
    strip.rows = rope_of(&board.store, after);
    tell(trace_touch, &trace, 12, 13);
    tell(trace_touch, &trace, 0, 1);
    if (is_tied)
        tell(trace_tie, &trace, 0, 12);
    tell(trace_touch, &trace, 3, 5);
    assert_true(trace.zones.count == 3 && trace.zones.items[1].is_tied == is_tied);
    mpz_ptr numbers = big_array_new(5);
    mpz_set_si(numbers, lowest_shift);
    mpz_set_si(numbers + 1, shift);
    mpz_set_ui(numbers + 4, 100);
    pump(&board, &(struct played_stretch){&trace, numbers, 1000, 0}, numbers + 3, numbers + 4);
    const long times = mpz_get_si(numbers + 4);
    rope_release(&board.store, strip.rows);
    big_array_free(numbers, 5);
    trace_release(&board.store, &trace);
    mpz_clears(board.top, board.scratch, NULL);
    rope_store_release(&board.store);
    return times;
}

static long stretches_proved(const char *before, const char *after, bool is_tied) {
    return proved_with(before, after, is_tied, 0, 1);
}

static void a_gap_must_hold_all_that_is_taken_from_it(void **state) {
    (void)state;
    assert_int_equal(proved_with("1111111111110", "1111111111110", false, 2, 2), 3);
    assert_int_equal(proved_with("1111111111110", "1111111111110", false, 3, 3), 0);
}

static void a_zone_goes_as_far_as_its_gap_repeats(void **state) {
    (void)state;
    assert_int_equal(stretches_proved("7111000000000", "7111100000000", false), 7);
    assert_int_equal(stretches_proved("7111000002000", "7111100002000", false), 4);
}

static void a_zone_must_not_close_a_column_that_pieces_fall_through(void **state) {
    (void)state;
    assert_int_equal(stretches_proved("7111000000000", "7113100000000", false), 0);
    assert_int_equal(stretches_proved("7311000000000", "7313100000000", false), 7);
}

static void a_tied_gap_keeps_its_length(void **state) {
    (void)state;
    assert_int_equal(stretches_proved("7111000000000", "7111100000000", true), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zone_goes_as_far_as_its_gap_repeats),
        cmocka_unit_test(a_zone_must_not_close_a_column_that_pieces_fall_through),
        cmocka_unit_test(a_gap_must_hold_all_that_is_taken_from_it),
        cmocka_unit_test(a_tied_gap_keeps_its_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
