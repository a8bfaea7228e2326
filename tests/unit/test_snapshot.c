/* What a figure shows, against a plain replay and a plain walk over every row. */
#include "tests/support/support.h"

#include "game/fold.h"
#include "render/snapshot.h"

#include <stdlib.h>
#include <string.h>

static void remove_full_rows(uint32_t *owners, size_t width, size_t height) {
    for (size_t y = height; y-- > 0;) {
        size_t filled = 0;
        for (size_t x = 0; x < width; x++)
            filled += owners[y * width + x] != OWNER_NONE;
        if (filled < width)
            continue;
        memmove(owners + y * width, owners + (y + 1) * width,
                (height - 1 - y) * width * sizeof *owners);
        memset(owners + (height - 1) * width, 0, width * sizeof *owners);
    }
}

/* Plays low, so that rows vanish. */
static ht_certificate *random_play(struct random *random, struct expanded_game *game,
                                   uint32_t *owners) {
    struct grid *grid = &game->board;
    struct move_generator *generator = move_generator_new(game->rules, grid->width, grid->height);
    struct certificate_builder builder = {0};
    const size_t length = random_below(random, game->piece_count + 1);
    for (size_t i = 0; i < length; i++) {
        assert_true(move_generator_run(generator, grid, game->pieces[i]));
        const size_t count = move_generator_count(generator);
        if (count == 0)
            break;
        size_t best = 0;
        for (int tries = 0; tries < 6; tries++) {
            const size_t other = random_below(random, count);
            if (placement_top(move_generator_placement(generator, other)) <=
                placement_top(move_generator_placement(generator, best)))
                best = other;
        }
        const struct placement *placement = move_generator_placement(generator, best);
        for (int k = 0; k < (int)placement->count; k++)
            owners[placement->cells[k].y * grid->width + placement->cells[k].x] = OWNER_LANDING + i;
        remove_full_rows(owners, grid->width, grid->height);
        move_generator_add_token(generator, best, &builder);
        grid_fix(grid, placement);
    }
    move_generator_free(generator);
    return certificate_finish(&builder);
}

static ht_game *random_long_game(struct random *random) {
    char body[256] = "size 4 24\nboard\n(#...)*3\n##.#\npieces\n";
    for (size_t i = 0, at = strlen(body); i < 40; i++)
        body[at + i] = "IIOOTJLSZ"[random_below(random, 9)];
    return game_from(body);
}

static void every_cell_has_the_piece_that_filled_it(void **state) {
    (void)state;
    struct random random = {1};
    ht_error error;
    size_t cleared = 0;
    for (size_t round = 0; round < test_rounds(3000); round++) {
        ht_game *game = round % 3 == 0   ? random_custom_game(&random)
                        : round % 3 == 1 ? random_small_game(&random)
                                         : random_long_game(&random);
        struct expanded_game expanded;
        assert_ok(game_expand(game, NULL, &expanded, &error));
        const int width = expanded.board.width, cells = width * expanded.board.height;
        uint32_t *owners = calloc(cells, sizeof *owners);
        for (int i = 0; i < cells; i++)
            owners[i] =
                grid_occupied(&expanded.board, i % width, i / width) ? OWNER_BOARD : OWNER_NONE;
        ht_certificate *play = random_play(&random, &expanded, owners);
        struct snapshot snapshot;
        assert_ok(snapshot_take(&(struct render_request){.game = game, .certificate = play},
                                &snapshot, &error));
        assert_int_equal(snapshot.rows.heights.count, expanded.board.height);
        assert_memory_equal(snapshot.owners, owners, cells * sizeof *owners);
        cleared += mpz_get_ui(snapshot.verdict->rows);
        snapshot_release(&snapshot);
        ht_certificate_free(play);
        expanded_game_release(&expanded);
        ht_game_free(game);
        free(owners);
    }
    assert_true(cleared > 1000);
}

static void add_random_rows(struct random *random, struct repeat_builder *builder, int depth) {
    for (uint64_t items = 1 + random_below(random, 4); items > 0; items--) {
        if (depth == 0 || random_below(random, 2)) {
            repeat_add(builder, random_below(random, 4));
            continue;
        }
        repeat_open(builder);
        add_random_rows(random, builder, depth - 1);
        repeat_close_small(builder, random_below(random, random_below(random, 2) ? 6 : 2000));
    }
}

static void shown_rows_are_true_and_keep_both_ends_and_every_mark(void **state) {
    (void)state;
    struct random random = {2};
    ht_error error;
    size_t cuts = 0;
    for (size_t round = 0; round < test_rounds(300); round++) {
        struct board board = {.width = 3};
        for (size_t i = 0, index; i < 4; i++)
            *board_new_row(&board, &index) = i + 1;
        struct repeat_builder builder = {0};
        add_random_rows(&random, &builder, 3);
        board.rows = repeat_finish(&builder);
        struct big_list marks = {0};
        mpz_t y;
        mpz_init(y);
        for (int i = 0; i < 5; i++) {
            mpz_set_ui(y, random_below(&random, mpz_get_ui(board.rows->length) * 5 / 4 + 9));
            big_list_add(&marks, y);
        }
        big_list_sort(&marks);
        const struct big_list inner = {.items = marks.items + 1,
                                       .count = marks.count > 2 ? marks.count - 2 : 0};
        const struct row_choice choice = {
            &board, marks.items, marks.items + marks.count - 1, &inner, false, 1000000, NULL};
        struct shown_rows shown = {0};
        assert_ok(shown_rows_take(&choice, &shown, &error));
        const struct big_list *heights = &shown.heights;
        assert_int_equal(mpz_cmp(heights->items, choice.low), 0);
        assert_int_equal(mpz_cmp(heights->items + heights->count - 1, choice.high), 0);
        for (size_t i = 0; i < marks.count; i++)
            assert_int_equal(
                mpz_cmp(heights->items + big_list_rank(heights, marks.items + i), marks.items + i),
                0);
        for (size_t i = 0; i < heights->count; i++) {
            assert_ptr_equal(shown.cells.items[i], board_row_at(&board, heights->items + i));
            cuts +=
                i > 0 && mpz_get_ui(heights->items + i) > mpz_get_ui(heights->items + i - 1) + 1;
        }
        shown_rows_release(&shown);
        big_list_release(&marks);
        board_release(&board);
        mpz_clear(y);
    }
    assert_true(cuts > 100);
}

/* Whether the rows from `from` to `to` go on as the `period` below them, and the same follow. */
static bool continues(const uint64_t *keys, const bool *hidden, size_t count, size_t from,
                      size_t to, size_t period) {
    bool holds = from >= period && to + period <= count && (to - from) % period == 0;
    for (size_t i = from; holds && i < to + period; i++)
        holds = keys[i] == keys[i - period] && (i < to || !hidden[i]) &&
                (i >= from + period || !hidden[i - period]);
    return holds;
}

static void a_fold_hides_only_what_repeats_on_both_sides(void **state) {
    (void)state;
    struct random random = {3};
    size_t folds = 0;
    for (size_t round = 0; round < test_rounds(500); round++) {
        enum { COUNT = 400 };
        uint64_t keys[COUNT] = {0};
        bool hidden[COUNT] = {false};
        for (size_t i = 0, period = 1; i < COUNT; i++) {
            if (random_below(&random, 40) == 0)
                period = 1 + random_below(&random, 8);
            keys[i] = i < period || random_below(&random, 30) == 0 ? random_below(&random, 3)
                                                                   : keys[(i - period) % COUNT];
        }
        fold_rows(keys, COUNT, hidden);
        for (size_t from = 0, to = 0; from < COUNT; from = to + 1) {
            for (to = from; to < COUNT && hidden[to];)
                to++;
            bool is_repeat = from == to;
            for (size_t period = 1; period <= LONGEST_PERIOD; period++)
                is_repeat |= continues(keys, hidden, COUNT, from, to, period);
            assert_true(is_repeat);
            folds += from < to;
        }
    }
    assert_true(folds > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cell_has_the_piece_that_filled_it),
        cmocka_unit_test(shown_rows_are_true_and_keep_both_ends_and_every_mark),
        cmocka_unit_test(a_fold_hides_only_what_repeats_on_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
