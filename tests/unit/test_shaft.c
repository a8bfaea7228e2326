/* The steps that guide `discover`, against the plain move generator. */
#include "game/moves.h"
#include "reductions/gadget.h"
#include "tests/unit/search_support.h"

/* The shaft stands in a board of this height, under an open sky. */
enum { SHAFT_ROWS = 28, SKY_ROWS = 12, WALL = 4, MOST_STATES = 12, MOST_STEPS = 512 };

static struct shaft_walls random_walls(struct random *random, bool has_notches) {
    struct shaft_walls walls = {between(random, 2, 5), between(random, 1, 7), {0}};
    const uint32_t left = has_notches && walls.width > 2 && between(random, 0, 1);
    const uint32_t right = has_notches && walls.width > 2 + (int)left && between(random, 0, 1);
    const uint32_t sides = left | right << (walls.width - 1);
    for (int32_t y = 0; y < walls.period; y++)
        walls.rows[y] =
            ((1U << walls.width) - 1) & ~(sides & (uint32_t)(y == 0 ? ~0 : between(random, 0, 31)));
    return walls;
}

static struct grid board_of(const struct shaft *shaft, int32_t state) {
    struct grid board;
    assert_true(grid_init(&board, shaft->walls.width + 2 * WALL, SHAFT_ROWS + SKY_ROWS));
    for (int32_t y = 0; y < SHAFT_ROWS; y++)
        for (int32_t x = 0; x < board.width; x++)
            if (!(shaft_row(shaft, state, y) << WALL >> x & 1))
                grid_fill(&board, x, y);
    return board;
}

/* The step that a placement makes. Those that hang far up, or on the walls, count as doomed. */
static struct shaft_step step_of(struct shaft *shaft, int32_t state,
                                 const struct placement *placement) {
    if (placement_top(placement) >= shaft->highest)
        return (struct shaft_step){STATE_DOOMED, 0};
    shaft_cells fill = shaft->states.items[state].fill;
    for (uint32_t i = 0; i < placement->count; i++)
        fill |= (shaft_cells)1 << (placement->cells[i].y * shaft->stride + placement->cells[i].x -
                                   WALL);
    int32_t phase = shaft->states.items[state].phase;
    int32_t rows = 0;
    for (; !(shaft->walls.rows[phase] & ~fill); rows++, fill >>= shaft->stride)
        phase = (phase + 1) % shaft->walls.period;
    return (struct shaft_step){shaft_state_of(shaft, fill, phase), rows};
}

static int by_step(const void *left, const void *right) {
    const struct shaft_step *a = left;
    const struct shaft_step *b = right;
    return a->state != b->state ? a->state - b->state : a->rows - b->rows;
}

static size_t compare_steps(struct shaft *shaft, int32_t state, int32_t kind, size_t round) {
    struct shaft_step fast[MOST_STEPS], plain[MOST_STEPS];
    size_t fast_count = 0, plain_count = 0;
    const struct step_range range = shaft_steps(shaft, state, kind);
    for (uint32_t i = range.first; i < range.end; i++)
        if (shaft->steps.items[i].state >= 0)
            fast[fast_count++] = shaft->steps.items[i];
    struct grid board = board_of(shaft, state);
    struct move_generator *generator = move_generator_new(shaft->rules, board.width, board.height);
    assert_true(move_generator_run(generator, &board, shaft->pieces[kind]));
    for (size_t i = 0; i < move_generator_count(generator); i++) {
        plain[plain_count] = step_of(shaft, state, move_generator_placement(generator, i));
        plain_count += plain[plain_count].state >= 0;
    }
    move_generator_free(generator);
    grid_release(&board);
    if (fast_count != plain_count)
        fail_msg("round %zu: %zu steps, expected %zu", round, fast_count, plain_count);
    qsort(fast, fast_count, sizeof *fast, by_step);
    qsort(plain, plain_count, sizeof *plain, by_step);
    for (size_t i = 0; i < fast_count; i++)
        assert_int_equal(by_step(&fast[i], &plain[i]), 0);
    return fast_count;
}

static void steps_are_those_of_the_plain_generator(void **state) {
    (void)state;
    struct random random = {13};
    size_t total = 0;
    for (size_t round = 0; round < test_rounds(150); round++) {
        const bool only_drops = round % 4 == 0;
        const struct rules rules = {builtin_rotation(between(&random, 0, ROTATION_COUNT - 1)),
                                    only_drops ? AGILITY_HARD_DROP : AGILITY_FREE, false, false};
        const struct shaft_walls walls = random_walls(&random, !only_drops);
        struct shaft shaft;
        shaft_start(&shaft, rules, &walls, (kind_set)between(&random, 1, (1 << TETROMINOES) - 1));
        int32_t at = shaft_state_of(&shaft, 0, between(&random, 0, walls.period - 1));
        for (int32_t i = 0; i < MOST_STATES && at >= 0; i++) {
            if (shaft.states.items[at].height <= shaft.highest - 2 * WALL)
                total +=
                    compare_steps(&shaft, at, between(&random, 0, shaft.kind_count - 1), round);
            at = between(&random, 0, (int)shaft.states.count - 1);
        }
        shaft_release(&shaft);
    }
    assert_true(total > test_rounds(1500));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_are_those_of_the_plain_generator)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
