/* The rock engines, the search for cycles and the witnesses, against a simulation cell by cell. */
#include "rocks/tower.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

struct plain_tower {
    uint8_t *cells;   /* 1 + the kind of the rock */
    int64_t *heights; /* after each number of rocks */
};

static bool plain_fits(const struct rock_game *game, const uint8_t *cells,
                       const struct bitmap *rock, int x, int64_t y) {
    if (x < 0 || x + rock->width > game->width || y < 0)
        return false;
    for (int dy = 0; dy < rock->height; dy++)
        for (int dx = 0; dx < rock->width; dx++)
            if (rock->rows[dy] >> dx & 1 && cells[(y + dy) * game->width + x + dx])
                return false;
    return true;
}

static struct plain_tower plain_tower(const struct rock_game *game, const char *jets,
                                      int64_t count) {
    const struct plain_tower tower = {calloc((count + 1) * game->tallest + game->gap, game->width),
                                      calloc(count + 1, sizeof(int64_t))};
    const char *jet = jets;
    for (int64_t i = 0; i < count; i++) {
        const struct bitmap *rock = &game->rocks.items[i % game->rocks.count];
        int x = game->left;
        int64_t y = tower.heights[i] + game->gap + 1;
        do {
            const int pushed = x + (*jet == '<' ? -1 : 1);
            jet = jet[1] ? jet + 1 : jets;
            x = plain_fits(game, tower.cells, rock, pushed, --y) ? pushed : x;
        } while (plain_fits(game, tower.cells, rock, x, y - 1));
        for (int cell = 0; cell < rock->width * rock->height; cell++)
            if (rock->rows[cell / rock->width] >> cell % rock->width & 1)
                tower.cells[(y + cell / rock->width) * game->width + x + cell % rock->width] =
                    1 + i % game->rocks.count;
        tower.heights[i + 1] =
            y + rock->height > tower.heights[i] ? y + rock->height : tower.heights[i];
    }
    return tower;
}

static void plain_release(struct plain_tower tower) {
    free(tower.cells);
    free(tower.heights);
}

static struct rock_game game_with(struct rock_game game, char *jets, char *rocks) {
    ht_error error;
    assert_ok(rock_game_read_jets(&game, &(struct text){jets, strlen(jets), "jets"}, &error));
    assert_ok(rock_game_read_rocks(
        &game, rocks ? &(struct text){rocks, strlen(rocks), "rocks"} : NULL, &error));
    return game;
}

static void random_jets(struct random *random, char *jets, size_t count) {
    for (size_t i = 0; i < count; i++)
        jets[i] = "<>"[random_below(random, 2)];
    jets[count] = '\0';
}

static int64_t height_of(struct tower *tower, int64_t rocks) {
    ht_error error;
    mpz_t count, height;
    mpz_init_set_si(count, rocks);
    mpz_init(height);
    assert_ok(tower_height(tower, count, height, &error));
    const int64_t found = mpz_get_si(height);
    mpz_clears(count, height, NULL);
    return found;
}

static const char *flaw_in(const struct rock_game *game, const struct witness *witness) {
    ht_error error;
    const char *flaw = NULL;
    assert_ok(witness_check(game, witness, NULL, &flaw, &error));
    return flaw;
}

static void assert_same_summit(struct tower *tower, struct plain_tower plain, int64_t rocks) {
    ht_error error;
    struct summit summit;
    mpz_t count;
    mpz_init_set_si(count, rocks);
    assert_ok(summit_of(tower, count, &summit, &error));
    for (int cell = 0; cell < summit.rows * summit.width; cell++)
        assert_int_equal(
            summit.cells[cell],
            plain.cells[(plain.heights[rocks] - 1 - cell / summit.width) * summit.width +
                        cell % summit.width]);
    free(summit.cells);
    mpz_clear(count);
}

/* Returns the number of shafts in the proof, or -1 if the rocks ran out first. */
static int compare_with_plain(const struct rock_game *game, const char *jets, int64_t rocks) {
    ht_error error;
    struct tower tower;
    const struct plain_tower plain = plain_tower(game, jets, rocks);
    assert_ok(tower_init(&tower, game, true, NULL, &error));
    const int64_t counts[] = {rocks / 50, rocks, rocks - 7, 0, rocks / 3, rocks};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (height_of(&tower, counts[i]) != plain.heights[counts[i]])
            fail_msg("%s after %ld rocks", jets, counts[i]);
    if (tower.is_proved)
        assert_null(flaw_in(game, &tower.witness));
    assert_same_summit(&tower, plain, rocks);
    const int shafts = tower.is_proved ? (int)tower.witness.shaft_count : -1;
    tower_release(&tower);
    plain_release(plain);
    return shafts;
}

static void short_patterns_match_plain_simulation(void **state) {
    (void)state;
    struct random random = {2022};
    for (size_t round = 0; round < test_rounds(120); round++) {
        char jets[61];
        random_jets(&random, jets, 1 + round % 60);
        struct rock_game game = game_with(rock_game_start(), jets, NULL);
        assert_true(compare_with_plain(&game, jets, 100000) >= 0);
        rock_game_release(&game);
    }
}

static void long_patterns_match_plain_simulation(void **state) {
    (void)state;
    struct random random = {2023};
    for (size_t round = 0; round < test_rounds(8); round++) {
        char jets[10092];
        random_jets(&random, jets, 10091 - round % 10000);
        struct rock_game game = game_with(rock_game_start(), jets, NULL);
        assert_int_equal(compare_with_plain(&game, jets, 60000), 0);
        rock_game_release(&game);
    }
}

static void falls_that_grow_without_bound_are_proved(void **state) {
    (void)state;
    char *patterns[] = {">><><><>>><<", ">><><<<>>><>>>", "<>><>><<>>><<", "<<><>>><><><><>",
                        "><><<<>>><><>><<"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        struct rock_game game = game_with(rock_game_start(), patterns[i], NULL);
        assert_int_equal(compare_with_plain(&game, patterns[i], 8000), 1);
        rock_game_release(&game);
    }
}

static struct rock_game random_game(struct random *random, char *jets) {
    char rocks[256] = "";
    char *next = rocks;
    for (uint64_t count = 1 + random_below(random, 4); count > 0; count--) {
        const uint64_t width = 1 + random_below(random, 3);
        const uint64_t cells = width * (1 + random_below(random, random_below(random, 8) ? 3 : 10));
        const uint64_t filled = random_below(random, cells);
        for (uint64_t cell = 0; cell < cells; cell++)
            next += sprintf(next, "%c%s", cell == filled || random_below(random, 3) ? '#' : '.',
                            cell % width == width - 1 ? "\n" : "");
        next += sprintf(next, "\n");
    }
    random_jets(random, jets, 1 + random_below(random, 14));
    struct rock_game game = {.width =
                                 3 + (int)random_below(random, random_below(random, 4) ? 6 : 70),
                             .gap = (int)random_below(random, 6)};
    game.left = (int)random_below(random, game.width - 2);
    return game_with(game, jets, rocks);
}

static void any_pit_and_rocks_match_plain_simulation(void **state) {
    (void)state;
    struct random random = {2024};
    const size_t rounds = test_rounds(600);
    size_t proved = 0;
    size_t with_shafts = 0;
    size_t with_several = 0;
    for (size_t round = 0; round < rounds; round++) {
        char jets[16];
        struct rock_game game = random_game(&random, jets);
        const int shafts = compare_with_plain(&game, jets, 3000);
        proved += shafts >= 0;
        with_shafts += shafts > 0;
        with_several += shafts > 1;
        rock_game_release(&game);
    }
    print_message("%zu games: %zu proved, %zu with shafts, %zu with several\n", rounds, proved,
                  with_shafts, with_several);
    assert_true(proved > rounds * 9 / 10 && with_shafts > rounds / 200);
}

/* Whatever the checker accepts must be true, however the witness came about. */
static void no_false_witness_is_accepted(void **state) {
    (void)state;
    struct random random = {2025};
    size_t accepted = 0;
    size_t rejected = 0;
    for (size_t round = 0; round < test_rounds(150); round++) {
        char jets[16] = "><<>>><<><><>";
        struct rock_game game =
            round == 0 ? game_with(rock_game_start(), jets, NULL) : random_game(&random, jets);
        const struct plain_tower plain = plain_tower(&game, jets, 1500);
        for (int attempt = 0; attempt < 300; attempt++) {
            struct witness witness = {
                .start = (int)random_below(&random, 60),
                .depth = (int)random_below(&random, 40),
                .period = (int64_t)(game.rocks.count * (1 + random_below(&random, 12)))};
            witness.gain =
                plain.heights[witness.start + witness.period] - plain.heights[witness.start];
            const bool holds = !flaw_in(&game, &witness);
            for (int64_t i = witness.start; holds && i + witness.period <= 1500; i++)
                assert_int_equal(plain.heights[i + witness.period],
                                 plain.heights[i] + witness.gain);
            ++*(holds ? &accepted : &rejected);
        }
        plain_release(plain);
        rock_game_release(&game);
    }
    assert_true(accepted > 1000 && rejected > 1000);
}

static void each_condition_on_a_shaft_is_checked(void **state) {
    (void)state;
    ht_error error;
    struct rock_game game = game_with(rock_game_start(), ">><><><>>><<", NULL);
    struct tower tower;
    assert_ok(tower_init(&tower, &game, true, NULL, &error));
    assert_ok(tower_prove(&tower, &error));
    const struct growing_shaft good = tower.witness.shafts[0];
    const struct {
        struct growing_shaft shaft;
        const char *flaw;
    } cases[] = {
        {{good.depth, good.length + 100000, good.growth}, "within the depth"},
        {{good.depth, good.length, good.growth + 1}, "number of jets"},
        {{good.depth, good.length, good.growth * 10}, "faster than the tower"},
        {{good.depth, good.growth, good.growth}, "too short"},
        {{good.depth, good.length, 12}, "do not repeat"},
        {{good.depth, good.length + 2, good.growth}, "rest in a shaft"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct witness witness = tower.witness;
        witness.shafts[0] = cases[i].shaft;
        const char *flaw = flaw_in(&game, &witness);
        if (!flaw || !strstr(flaw, cases[i].flaw))
            fail_msg("expected '%s', found '%s'", cases[i].flaw, flaw);
    }
    tower.witness.shaft_count = 0;
    assert_non_null(strstr(flaw_in(&game, &tower.witness), "not alike"));
    tower_release(&tower);
    rock_game_release(&game);
}

static void rows_that_were_dropped_too_soon_come_back(void **state) {
    (void)state;
    char jets[] = ">><><><>>><<";
    struct rock_game game = game_with(rock_game_start(), jets, NULL);
    const struct plain_tower plain = plain_tower(&game, jets, 6000);
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        ht_error error;
        struct pit pit;
        assert_ok(pit_init(&pit, &game, is_plain, NULL, &error));
        pit.kept = 2;
        for (int64_t rocks = 0; rocks <= 6000; rocks += 3) {
            assert_ok(pit_run(&pit, rocks, INT64_MAX, &error));
            assert_int_equal(pit.height, plain.heights[rocks]);
        }
        assert_true(pit.kept > 100);
        pit_release(&pit);
    }
    plain_release(plain);
    rock_game_release(&game);
}

static void a_failed_check_leaves_the_pit_true(void **state) {
    (void)state;
    ht_error error;
    char jets[] = ">><><><>>><<";
    struct rock_game game = game_with(rock_game_start(), jets, NULL);
    const struct plain_tower plain = plain_tower(&game, jets, 40000);
    struct pit pit;
    assert_ok(pit_init(&pit, &game, false, NULL, &error));
    pit.kept = 2;
    for (int round = 0; round < 300; round++) {
        const char *flaw = NULL;
        assert_ok(pit_run(&pit, pit.rocks + 5, INT64_MAX, &error));
        assert_ok(witness_check_from(&pit, &(struct witness){.period = 100, .gain = 60, .depth = 5},
                                     &flaw, &error));
        assert_non_null(flaw);
        assert_int_equal(pit.height, plain.heights[pit.rocks]);
    }
    pit_release(&pit);
    plain_release(plain);
    rock_game_release(&game);
}

static void without_a_proof_there_is_no_answer(void **state) {
    (void)state;
    ht_error error;
    struct rock_game game = game_with(rock_game_start(), ">><><><>>><<", NULL);
    struct tower tower;
    assert_ok(tower_init(&tower, &game, true, NULL, &error));
    tower.patience = 500;
    assert_int_equal(tower_prove(&tower, &error), HT_LIMIT);
    assert_non_null(strstr(ht_error_message(&error), "no proof"));
    tower_release(&tower);
    rock_game_release(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_patterns_match_plain_simulation),
        cmocka_unit_test(long_patterns_match_plain_simulation),
        cmocka_unit_test(falls_that_grow_without_bound_are_proved),
        cmocka_unit_test(any_pit_and_rocks_match_plain_simulation),
        cmocka_unit_test(no_false_witness_is_accepted),
        cmocka_unit_test(each_condition_on_a_shaft_is_checked),
        cmocka_unit_test(rows_that_were_dropped_too_soon_come_back),
        cmocka_unit_test(a_failed_check_leaves_the_pit_true),
        cmocka_unit_test(without_a_proof_there_is_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
