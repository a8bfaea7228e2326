/* A flight must tell its trace of every row and strip that a skip could get wrong. */
#include "tests/support/support.h"
#include "verify/flight.h"

#include <stdlib.h>

struct traced {
    uint32_t strips; /* a bit for each, of 8 columns */
    long highest;    /* row of the game in the lowest zone */
};

/* Flies and fixes an M, which is one cell, on a board 48 wide. It enters in column 23. */
static struct traced trace_of(const char *rules, const char *rows, const char *token) {
    char *text = NULL;
    assert_true(
        asprintf(&text, "size 48 1000\npiece M 0,0\n%s\nboard\n%s\npieces\nM", rules, rows) > 0);
    ht_game *game = game_from(text);
    ht_certificate *certificate = certificate_from(token);
    const struct rule_bounds bounds = rule_bounds_of(game->rules.rotation, game_kinds(game));
    struct playfield field = {0};
    struct skipping_flight flight;
    struct trace trace = {.serial = 1};
    ht_error error;
    mpz_inits(field.tallies[0], field.tallies[1], field.tallies[2], field.height, NULL);
    assert_ok(strips_init(&field.board,
                          &(struct strips_plan){FLOOR_ROWS, &game->board, game->height, 3}, NULL,
                          &error));
    field.board.trace = &trace;
    skipping_flight_init(&flight, &field, game, &bounds);
    assert_int_equal(skipping_flight_fly(&flight, certificate, certificate->tokens.items),
                     REASON_NONE);
    skipping_flight_fix(&flight);
    struct traced traced = {0, mpz_get_si(trace.zones.items[0].high) - 1 - FLOOR_ROWS};
    for (size_t i = 0; i < trace.strips.count; i++)
        traced.strips |= 1U << trace.strips.items[i].index;
    skipping_flight_release(&flight);
    trace_release(&field.board.store, &trace);
    strips_release(&field.board);
    mpz_clears(field.tallies[0], field.tallies[1], field.tallies[2], field.height, NULL);
    ht_certificate_free(certificate);
    ht_game_free(game);
    free(text);
    return traced;
}

static void a_slide_involves_its_strips_only_after_a_fall(void **state) {
    (void)state;
    assert_int_equal(trace_of("", "", "M:<20!").strips, 0x01);
    assert_int_equal(trace_of("", "", "M:<20!>32").strips, 0x1f);
    assert_int_equal(trace_of("agility 9", "", "M:<4!-3<8v<8!").strips, 0x07);
    assert_int_equal(trace_of("agility 20g", "", "M:<20").strips, 0x0f);
}

static void a_kick_involves_where_it_began_and_touches_where_it_ends(void **state) {
    (void)state;
    assert_int_equal(trace_of("kicks M 0 1 -4,0", "", "M:<14!c").strips, 0x03);
    assert_int_equal(trace_of("kicks M 0 1 1,4\nkicks M 1 2 1,4", "", "M:!c2!").highest, 12);
}

static void a_row_that_is_not_full_involves_a_strip_with_a_hole(void **state) {
    (void)state;
    assert_int_equal(
        trace_of("", "###.################################.###########", "M:<20!").strips, 0x11);
    assert_int_equal(
        trace_of("", "###.############################################", "M:<20!").strips, 0x3f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slide_involves_its_strips_only_after_a_fall),
        cmocka_unit_test(a_kick_involves_where_it_began_and_touches_where_it_ends),
        cmocka_unit_test(a_row_that_is_not_full_involves_a_strip_with_a_hole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
