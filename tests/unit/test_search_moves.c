#include "solvers/search/moves.h"
#include "tests/unit/search_support.h"

#include <stdlib.h>

static struct grid random_board(struct random *random) {
    static const int wide[] = {51, 52, 53, 63, 64, 65, 67, 127, 128, 130};
    const int width = between(random, 0, 9) ? between(random, 1, 12) : wide[between(random, 0, 9)];
    const int stack = between(random, 0, 10);
    const int sky = between(random, 0, 5) ? between(random, stack == 0, 9)
                                          : between(random, 10, width > 12 ? 60 : 130);
    const int density = between(random, 5, 65);
    struct grid board;
    assert_true(grid_init(&board, width, stack + sky));
    for (int cell = 0; cell < width * stack; cell++)
        if (between(random, 0, 99) < density)
            grid_fill(&board, cell % width, cell / width);
    return board;
}

static void assert_within_any_kicks(struct flood *flood, const struct grid *board,
                                    const struct piece_shapes *piece, struct landing landing) {
    bool reached = landing.y > board->stack;
    for (int orientation = 0;
         !reached && landing.y >= flood->floor && orientation < piece->orientations; orientation++)
        reached = piece->shapes[orientation].twin == landing.orientation &&
                  row_get(flood_row(flood, PLANE_SEEN, landing.y, orientation), landing.x);
    assert_true(reached);
}

static size_t compare_generators(struct rules rules, enum piece kind, const struct grid *board,
                                 size_t round) {
    ht_error error;
    struct piece_shapes piece;
    struct landing_finder finder = {.flood = {.rules = rules}};
    struct move_generator *plain = move_generator_new(rules, board->width, board->height);
    assert_true(move_generator_run(plain, board, kind));
    assert_ok(piece_shapes_prepare(&piece, &finder, kind, board->width, &error));
    assert_ok(find_landings(&finder, board, &piece, board->height, &error));
    const size_t count = finder.landings.count;
    if (count != move_generator_count(plain))
        fail_msg("round %zu: %zu placements, expected %zu", round, count,
                 move_generator_count(plain));
    assert_ok(flood_run(&finder.flood, board, &piece, KICKS_ANY, &error));
    for (size_t i = 0, index = 0; i < count; i++) {
        const struct placement placement = landing_placement(&piece, finder.landings.items[i]);
        assert_true(move_generator_find(plain, &placement, &index));
        assert_within_any_kicks(&finder.flood, board, &piece, finder.landings.items[i]);
    }
    move_generator_free(plain);
    landing_finder_release(&finder);
    return count;
}

static void the_fast_generator_finds_what_the_plain_one_does(void **state) {
    (void)state;
    static const enum agility agilities[] = {AGILITY_FREE,      AGILITY_FREE, 1, 2, 3, 9,
                                             AGILITY_HARD_DROP, AGILITY_20G};
    struct random random = {2};
    size_t total = 0;
    for (size_t round = 0; round < test_rounds(5000); round++) {
        struct grid board = random_board(&random);
        const struct rules rules = {builtin_rotation(between(&random, 0, ROTATION_COUNT - 1)),
                                    agilities[between(&random, 0, 7)], round % 5 == 0, false};
        total += compare_generators(rules, (enum piece)between(&random, 0, PIECE_Z), &board, round);
        grid_release(&board);
    }
    assert_true(total > test_rounds(5000));
}

static void it_does_so_for_random_pieces_and_kicks(void **state) {
    (void)state;
    struct random random = {7};
    size_t total = 0;
    for (size_t round = 0; round < test_rounds(4000); round++) {
        kind_set kinds = 0;
        ht_game *game = game_with_random_rules(&random, &kinds);
        for (; kinds; kinds &= kinds - 1) {
            struct grid board = random_board(&random);
            total +=
                compare_generators(game->rules, (enum piece)__builtin_ctz(kinds), &board, round);
            grid_release(&board);
        }
        ht_game_free(game);
    }
    assert_true(total > test_rounds(4000));
}

static int32_t ample_sky_for(const char *lines) {
    char *text = NULL;
    assert_true(asprintf(&text, "size 4 4\n%s\nboard\npieces\nD", lines) > 0);
    ht_game *game = game_from(text);
    const int32_t sky = ample_sky(game->rules, game_kinds(game), 3);
    ht_game_free(game);
    free(text);
    return sky;
}

static void no_sky_is_left_out_where_its_height_may_matter(void **state) {
    (void)state;
#define CLIMBS "piece D 0,0 1,0 | 0,0 0,1\nkicks D 0 1 0,1\n"
#define SINKS "piece D 0,0 1,0 | 0,0 0,1\nkicks D 0 1 0,-2\n"
    assert_int_equal(ample_sky_for("piece D 0,0 1,0"), LEAST_SKY);
    assert_in_range(ample_sky_for(CLIMBS), 1, 100);
    assert_int_equal(ample_sky_for(CLIMBS "kicks D 1 2 4,0\nkicks D 0 3 4,0"), ENDLESS_SKY);
    assert_in_range(ample_sky_for(SINKS), 1, 100);
    assert_int_equal(ample_sky_for(SINKS "agility hard-drop"), ENDLESS_SKY);
}

static void fill_batch(struct random *random, struct board_batch *batch, int width, int stack) {
    *batch = (struct board_batch){.count = between(random, 1, BATCH_BOARDS), .stack = stack};
    for (int board = 0; board < batch->count; board++) {
        const int density = between(random, 5, 60);
        for (int cell = width * between(random, 0, stack) - 1; cell >= 0; cell--)
            batch->rows[cell / width][board] |= (between(random, 0, 99) < density) << cell % width;
    }
}

/* Returns how many placements the batch has. */
static uint32_t check_batch(struct landing_finder *finder, const struct piece_shapes *piece,
                            const struct batch_frame *frame, const struct board_batch *batch,
                            batch_generator *generate) {
    struct batch_landings found;
    const uint32_t count = generate(frame, piece, batch, &found);
    uint32_t expected = 0;
    ht_error error;
    for (int board = 0; board < batch->count; board++) {
        struct grid grid;
        assert_true(grid_init(&grid, frame->width, frame->height));
        for (int cell = 0; cell < frame->width * batch->stack; cell++)
            if (batch->rows[cell / frame->width][board] >> cell % frame->width & 1)
                grid_fill(&grid, cell % frame->width, cell / frame->width);
        assert_ok(find_landings(finder, &grid, piece, frame->limit, &error));
        for (size_t i = 0; i < finder->landings.count; i++, expected++) {
            const struct landing landing = finder->landings.items[i];
            assert_true(found.corners[landing.y][landing.orientation][board] >> landing.x & 1);
        }
        grid_release(&grid);
    }
    assert_int_equal(count, expected);
    return count;
}

static void both_batch_generators_find_the_same(void **state) {
    (void)state;
    struct random random = {8};
    ht_error error;
    size_t total = 0;
    for (size_t round = 0; round < test_rounds(2000); round++) {
        kind_set kinds = 0;
        ht_game *game = game_with_random_rules(&random, &kinds);
        game->rules.agility = AGILITY_FREE;
        const int stack = between(&random, 0, round % 4 ? 8 : BATCH_STACK);
        const int height = stack + between(&random, 1, round % 3 ? 9 : 50);
        const struct batch_frame frame = {between(&random, 1, BATCH_WIDTH), height,
                                          round % 5 ? height : between(&random, stack, height),
                                          game->rules.entry_any};
        struct landing_finder finder = {.flood = {.rules = game->rules}};
        struct piece_shapes piece;
        struct board_batch batch;
        fill_batch(&random, &batch, frame.width, stack);
        assert_ok(piece_shapes_prepare(&piece, &finder, (enum piece)__builtin_ctz(kinds),
                                       frame.width, &error));
        if (batch_suits(&frame, &piece, stack))
            total += check_batch(&finder, &piece, &frame, &batch,
                                 round % 2 ? batch_best_generator() : batch_generate_portably);
        landing_finder_release(&finder);
        ht_game_free(game);
    }
    assert_true(total > test_rounds(20000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fast_generator_finds_what_the_plain_one_does),
        cmocka_unit_test(it_does_so_for_random_pieces_and_kicks),
        cmocka_unit_test(no_sky_is_left_out_where_its_height_may_matter),
        cmocka_unit_test(both_batch_generators_find_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
