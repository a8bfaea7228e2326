/* Ropes against plain arrays of rows, three cells wide. */
#include "cycles/cycles.h"
#include "cycles/mpz_inline.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 4000, MODELS = 6, FULL = 7 };

struct model {
    struct rope *rope;
    size_t count;
    uint64_t rows[MOST_ROWS];
};

struct bench {
    struct random random;
    struct rope_store store;
    struct model models[MODELS];
    mpz_t a;
    mpz_t b;
};

static size_t below(struct bench *bench, size_t bound) {
    return random_below(&bench->random, bound);
}

static struct model *any_model(struct bench *bench) {
    return &bench->models[below(bench, MODELS)];
}

static void append(struct model *to, const uint64_t *rows, size_t count) {
    memcpy(to->rows + to->count, rows, count * sizeof *rows);
    to->count += count;
}

static void stamp_model(struct bench *bench, struct model *made, const struct model *from) {
    const uint64_t cells[3] = {below(bench, 8), below(bench, 8), below(bench, 8)};
    struct rope_edit edit = {
        .count = 3, .cells = cells, .removed = below(bench, 8), .full_row = FULL};
    const size_t y = below(bench, from->count - 2);
    uint32_t full = 0;
    for (size_t i = 0; i < from->count; i++) {
        const bool is_edited = i - y < 3;
        const uint64_t row = from->rows[i] | (is_edited ? cells[i - y] : 0);
        full |= is_edited && row == FULL ? 1U << (i - y) : 0;
        append(made, &row, !is_edited || !(edit.removed >> (i - y) & 1));
    }
    made->rope = rope_share(from->rope);
    mpz_set_ui(bench->a, y);
    rope_change(&bench->store, &made->rope, bench->a, &edit);
    assert_int_equal(edit.full, full);
}

static void make_model(struct bench *bench, struct model *made) {
    struct rope_store *store = &bench->store;
    const struct model *one = any_model(bench);
    const struct model *other = any_model(bench);
    const size_t choice = below(bench, 9);
    if (choice < 2 && one->count + other->count <= MOST_ROWS) {
        append(made, one->rows, one->count);
        append(made, other->rows, other->count);
        made->rope = rope_join(store, rope_share(one->rope), rope_share(other->rope));
    } else if (choice < 4 && one->count > 0) {
        mpz_set_ui(bench->a, below(bench, 1 + MOST_ROWS / one->count));
        for (size_t i = 0; mpz_cmp_ui(bench->a, i) > 0; i++)
            append(made, one->rows, one->count);
        made->rope = rope_power(store, rope_share(one->rope), bench->a);
    } else if (choice < 6) {
        const size_t from = below(bench, one->count + 1);
        append(made, one->rows + from, below(bench, one->count - from + 1));
        mpz_set_ui(bench->a, from);
        mpz_set_ui(bench->b, from + made->count);
        made->rope = rope_slice(store, one->rope, bench->a, bench->b);
    } else if (choice < 8 && one->count >= 3) {
        stamp_model(bench, made, one);
    } else {
        for (size_t count = 1 + below(bench, 7); count > 0; count--)
            append(made, &(uint64_t){below(bench, 4) ? 1 : below(bench, FULL)}, 1);
        made->rope = rope_leaf(store, made->rows, made->count);
    }
}

static void check_rows(struct bench *bench, const struct model *model) {
    static uint64_t rows[MOST_ROWS + 1];
    rope_rows(&bench->store, model->rope, rope_length(NULL), model->count + 1, rows);
    assert_true(rows[model->count] == UINT64_MAX);
    assert_int_equal(memcmp(rows, model->rows, model->count * sizeof *rows), 0);
}

/* Two ropes side by side, as the strips of one board. */
static void check_export(struct bench *bench, const struct model *left, const struct model *right) {
    struct strip strips[2] = {{.rows = left->rope}, {.rows = right->rope}};
    const size_t count = left->count < right->count ? left->count : right->count;
    struct striped_board striped = {
        .width = 8, .strip_shift = 2, .count = left == right ? 1 : 2, .strips = strips};
    rope_store_init(&striped.store, NULL);
    mpz_set_ui(bench->a, count);
    ht_error error;
    struct board board = {.width = 8};
    struct repeat_builder rows = {0};
    assert_ok(strips_export(&striped, rope_length(NULL), bench->a, &board, &rows, &error));
    board.rows = repeat_finish(&rows);
    assert_int_equal(mpz_get_ui(board.rows->length), count);
    size_t *leaves = repeat_expand(board.rows, count);
    size_t same = 0;
    while (same < count && *board_row(&board, leaves[same]) ==
                               (left->rows[same] | (left == right ? 0 : right->rows[same] << 4)))
        same++;
    assert_int_equal(same, count);
    free(leaves);
    board_release(&board);
    rope_store_release(&striped.store);
}

static void check_highest(struct bench *bench, const struct model *model) {
    const uint64_t bits = 1 + below(bench, FULL);
    size_t above = below(bench, model->count + 1);
    mpz_set_ui(bench->a, above);
    while (above > 0 && !(model->rows[above - 1] & bits))
        above--;
    const bool found = rope_highest(model->rope, bench->a, bits, bench->b);
    assert_int_equal(found ? mpz_get_ui(bench->b) + 1 : 0, above);
}

static void check_match(struct bench *bench, const struct model *a, const struct model *b,
                        bool from_ends) {
    size_t same = 0;
    while (same < a->count && same < b->count &&
           a->rows[from_ends ? a->count - 1 - same : same] ==
               b->rows[from_ends ? b->count - 1 - same : same])
        same++;
    rope_match(&bench->store, a->rope, b->rope, from_ends, &(uint64_t){UINT64_MAX}, bench->a);
    assert_int_equal(mpz_get_ui(bench->a), same);
    rope_match(&bench->store, a->rope, b->rope, from_ends, &(uint64_t){3}, bench->a);
    assert_true(mpz_get_ui(bench->a) <= same);
}

static void ropes_behave_as_arrays(void **state) {
    (void)state;
    struct bench *bench = calloc(1, sizeof *bench);
    struct model *made = malloc(sizeof *made);
    mpz_inits(bench->a, bench->b, NULL);
    rope_store_init(&bench->store, NULL);
    for (size_t round = 0; round < test_rounds(30000); round++) {
        made->count = 0;
        make_model(bench, made);
        check_rows(bench, made);
        check_export(bench, made, round % 4 ? any_model(bench) : made);
        check_highest(bench, any_model(bench));
        for (size_t i = 0; i < 2 * (size_t)MODELS; i++)
            check_match(bench, made, &bench->models[i / 2], i % 2);
        struct model *replaced = any_model(bench);
        rope_release(&bench->store, replaced->rope);
        *replaced = *made;
    }
    for (size_t i = 0; i < MODELS; i++)
        rope_release(&bench->store, bench->models[i].rope);
    assert_int_equal(bench->store.bytes, 0);
    rope_store_release(&bench->store);
    mpz_clears(bench->a, bench->b, NULL);
    free(made);
    free(bench);
}

/* Two periods can agree on almost p + q rows, and differ after that. */
static void near_periods_are_told_apart(void **state) {
    (void)state;
    struct rope_store store;
    rope_store_init(&store, NULL);
    uint64_t fibonacci[32] = {0, 1};
    for (size_t length = 2, before = 1; length < 21; length += before, before = length - before)
        memcpy(fibonacci + length, fibonacci, before * sizeof *fibonacci);
    mpz_t many;
    mpz_init_set_ui(many, 1000000);
    struct rope *short_block = rope_leaf(&store, fibonacci, 21);
    struct rope *long_block =
        rope_join(&store, rope_share(short_block), rope_leaf(&store, fibonacci, 13));
    struct rope *a = rope_power(&store, short_block, many);
    struct rope *b = rope_power(&store, long_block, many);
    rope_match(&store, a, b, false, &(uint64_t){100}, many);
    assert_int_equal(mpz_get_ui(many), 21 + 34 - 2);
    rope_release(&store, a);
    rope_release(&store, b);
    mpz_clear(many);
    rope_store_release(&store);
}

static void inline_arithmetic_is_gmps(void **state) {
    (void)state;
    static const char *const edges[] = {"0",
                                        "1",
                                        "-1",
                                        "7fffffffffffffff",
                                        "8000000000000000",
                                        "ffffffffffffffff",
                                        "10000000000000000",
                                        "-ffffffffffffffff",
                                        "-10000000000000000"};
    for (size_t i = 0; i < COUNT_OF(edges) * COUNT_OF(edges); i++) {
        mpz_t a, b, fast, plain;
        mpz_init_set_str(a, edges[i / COUNT_OF(edges)], 16);
        mpz_init_set_str(b, edges[i % COUNT_OF(edges)], 16);
        mpz_inits(fast, plain, NULL);
        assert_true((inline_cmp(a, b) < 0) == (mpz_cmp(a, b) < 0) &&
                    (inline_cmp(a, b) > 0) == (mpz_cmp(a, b) > 0));
        inline_add(fast, a, b);
        mpz_add(plain, a, b);
        assert_int_equal(mpz_cmp(fast, plain), 0);
        inline_set(fast, a);
        inline_sub(fast, fast, b);
        mpz_sub(plain, a, b);
        assert_int_equal(mpz_cmp(fast, plain), 0);
        mpz_clears(a, b, fast, plain, NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ropes_behave_as_arrays),
                                       cmocka_unit_test(near_periods_are_told_apart),
                                       cmocka_unit_test(inline_arithmetic_is_gmps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
