/* Ropes: how they are stored, built, read, changed and compared, all without being written out. */
#include "cycles/rope.h"

#include "cycles/mpz_inline.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* The analyser cannot follow counts of references, and takes every release for the last. */
/* NOLINTBEGIN(clang-analyzer-unix.Malloc) */

/* The memory of ropes. */

enum { STEPS_BETWEEN_POLLS = 256 };

void rope_store_init(struct rope_store *store, const ht_limits *limits) {
    *store = (struct rope_store){.limits = limits};
    mpz_init(store->offset);
}

void rope_store_release(struct rope_store *store) {
    mpz_clear(store->offset);
}

mpz_srcptr rope_length(const struct rope *rope) {
    static mp_limb_t no_limbs[1]; /* GMP may read it; nothing writes it */
    static const mpz_t zero = MPZ_ROINIT_N(no_limbs, 0);
    return rope ? rope->length : zero;
}

struct rope *rope_share(struct rope *rope) {
    if (rope)
        rope->references++;
    return rope;
}

void rope_release(struct rope_store *store, struct rope *rope) {
    if (!rope || --rope->references > 0)
        return;
    rope_release(store, rope->low);
    rope_release(store, rope->high);
    store->bytes -= rope->bytes;
    if (!inline_is_in(rope->length, &rope->limb))
        mpz_clear(rope->length);
    free(rope);
}

/* Takes over the parts, and leaves the cells to the caller. `limbs` is about the size that the
 * length will have, for the count of bytes. */
static struct rope *rope_node_new(struct rope_store *store, enum rope_kind kind, size_t rows,
                                  struct rope *low, struct rope *high, size_t limbs) {
    const size_t bytes = sizeof(struct rope) + rows * sizeof(uint64_t);
    struct rope *node = malloc(bytes);
    if (!node) {
        store->failed = true;
        rope_release(store, low);
        rope_release(store, high);
        return NULL;
    }
    *node = (struct rope){.kind = kind, .references = 1, .low = low, .high = high};
    node->bytes = bytes + (limbs + 4) * sizeof(mp_limb_t);
    store->bytes += node->bytes;
    inline_init_in(node->length, &node->limb, rows);
    return node;
}

/* Call it before GMP sets the length, since it might have to grow. The value is lost. */
static mpz_ptr growable_length(struct rope *rope) {
    if (inline_is_in(rope->length, &rope->limb))
        mpz_init(rope->length);
    return rope->length;
}

bool rope_spend(const struct rope_store *store, uint64_t *budget) {
    ht_error ignored;
    if (*budget % STEPS_BETWEEN_POLLS == 1 && limits_check(store->limits, &ignored) != HT_OK)
        *budget = 0;
    if (*budget == 0)
        return false;
    --*budget;
    return true;
}

/* Building ropes. Pairs are balanced as in an AVL tree, in which a power counts as a leaf. */

/* Works out a leaf's `any` and `all` again. */
static void rope_refresh_leaf(struct rope *leaf) {
    uint64_t any = 0;
    uint64_t all = UINT64_MAX;
    for (size_t i = 0, count = rope_leaf_count(leaf); i < count; i++) {
        any |= leaf->rows[i];
        all &= leaf->rows[i];
    }
    leaf->any = any;
    leaf->all = all;
}

struct rope *rope_leaf(struct rope_store *store, const uint64_t *rows, size_t count) {
    struct rope *leaf = count ? rope_node_new(store, ROPE_LEAF, count, NULL, NULL, 1) : NULL;
    if (leaf) {
        memcpy(leaf->rows, rows, count * sizeof *rows);
        rope_refresh_leaf(leaf);
    }
    return leaf;
}

static int32_t depth_of(const struct rope *rope) {
    return rope ? rope->depth : -1;
}

static void refresh_pair(struct rope *pair) {
    const struct rope *low = pair->low;
    const struct rope *high = pair->high;
    pair->depth = 1 + greater(low->depth, high->depth);
    pair->nesting = greater(low->nesting, high->nesting);
    const bool is_short = inline_is_short(low->length) && inline_is_short(high->length) &&
                          inline_limb(low->length) <= GMP_NUMB_MAX - inline_limb(high->length);
    if (is_short)
        inline_set_limb(pair->length, inline_limb(low->length) + inline_limb(high->length));
    else
        mpz_add(growable_length(pair), low->length, high->length);
    pair->any = low->any | high->any;
    pair->all = low->all & high->all;
}

static struct rope *pair_of(struct rope_store *store, struct rope *low, struct rope *high) {
    if (!low || !high)
        return low ? low : high;
    const size_t limbs = mpz_size(low->length) + mpz_size(high->length);
    struct rope *pair = rope_node_new(store, ROPE_PAIR, 0, low, high, limbs);
    if (pair)
        refresh_pair(pair);
    return pair;
}

struct rope_halves {
    struct rope *low;
    struct rope *high;
};

static struct rope_halves take_apart(struct rope_store *store, struct rope *pair) {
    assert(pair);
    const struct rope_halves parts = {rope_share(pair->low), rope_share(pair->high)};
    rope_release(store, pair);
    return parts;
}

/* For depths at most two apart. */
static struct rope *balanced_pair(struct rope_store *store, struct rope *low, struct rope *high) {
    if (!low || !high || abs(low->depth - high->depth) <= 1)
        return pair_of(store, low, high);
    if (high->depth > low->depth) {
        const struct rope_halves outer = take_apart(store, high);
        if (depth_of(outer.low) <= depth_of(outer.high))
            return pair_of(store, pair_of(store, low, outer.low), outer.high);
        const struct rope_halves inner = take_apart(store, outer.low);
        return pair_of(store, pair_of(store, low, inner.low),
                       pair_of(store, inner.high, outer.high));
    }
    const struct rope_halves outer = take_apart(store, low);
    if (depth_of(outer.high) <= depth_of(outer.low))
        return pair_of(store, outer.low, pair_of(store, outer.high, high));
    const struct rope_halves inner = take_apart(store, outer.high);
    return pair_of(store, pair_of(store, outer.low, inner.low), pair_of(store, inner.high, high));
}

/* One leaf with `times` copies of the leaf `low`, and then the leaf `high`, if any. */
static struct rope *merged_leaf(struct rope_store *store, const struct rope *low, size_t times,
                                const struct rope *high) {
    const size_t low_rows = rope_leaf_count(low);
    const size_t high_rows = high ? rope_leaf_count(high) : 0;
    const size_t rows = times * low_rows + high_rows;
    struct rope *leaf = rows ? rope_node_new(store, ROPE_LEAF, rows, NULL, NULL, 1) : NULL;
    if (!leaf)
        return NULL;
    uint64_t *next = leaf->rows;
    for (size_t i = 0; i < times; i++, next += low_rows)
        memcpy(next, low->rows, low_rows * sizeof *next);
    if (high)
        memcpy(next, high->rows, high_rows * sizeof *next);
    leaf->any = low->any | (high ? high->any : 0);
    leaf->all = low->all & (high ? high->all : UINT64_MAX);
    return leaf;
}

static bool fit_one_leaf(const struct rope *a, const struct rope *b) {
    return a->kind == ROPE_LEAF && b->kind == ROPE_LEAF &&
           rope_leaf_count(a) + rope_leaf_count(b) <= LEAF_ROWS;
}

struct rope *rope_join(struct rope_store *store, struct rope *low, struct rope *high) {
    if (!low || !high)
        return low ? low : high;
    if (fit_one_leaf(low, high)) {
        struct rope *leaf = merged_leaf(store, low, 1, high);
        rope_release(store, low);
        rope_release(store, high);
        return leaf;
    }
    if (low->depth > high->depth + 1) {
        const struct rope_halves parts = take_apart(store, low);
        return balanced_pair(store, parts.low, rope_join(store, parts.high, high));
    }
    if (high->depth > low->depth + 1) {
        const struct rope_halves parts = take_apart(store, high);
        return balanced_pair(store, rope_join(store, low, parts.low), parts.high);
    }
    return pair_of(store, low, high);
}

/* Takes over an unshared pair whose parts have changed, and returns it in good order. */
static struct rope *rope_mend_pair(struct rope_store *store, struct rope *pair) {
    if (pair->low && pair->high && abs(pair->low->depth - pair->high->depth) <= 1 &&
        !fit_one_leaf(pair->low, pair->high)) {
        refresh_pair(pair);
        return pair;
    }
    const struct rope_halves parts = take_apart(store, pair);
    return rope_join(store, parts.low, parts.high);
}

/* Takes over a leaf or a pair, and returns one like it that nobody shares. */
static struct rope *rope_own(struct rope_store *store, struct rope *rope) {
    if (rope->references == 1)
        return rope;
    rope->references--;
    return rope->kind == ROPE_LEAF ? merged_leaf(store, rope, 1, NULL)
                                   : pair_of(store, rope_share(rope->low), rope_share(rope->high));
}

/* Fills a leaf with copies of a short block first, so that no power has a tiny period. */
static struct rope *power_of_short_leaf(struct rope_store *store, struct rope *block,
                                        mpz_srcptr times) {
    const size_t rows = rope_leaf_count(block);
    assert(rows > 0);
    const size_t copies = LEAF_ROWS / rows;
    mpz_t leaves;
    mpz_init(leaves);
    const size_t rest = mpz_fdiv_q_ui(leaves, times, copies);
    struct rope *most = rope_power(store, merged_leaf(store, block, copies, NULL), leaves);
    struct rope *all = rope_join(store, most, merged_leaf(store, block, rest, NULL));
    mpz_clear(leaves);
    rope_release(store, block);
    return all;
}

/* The length of the shortest block of which a leaf is a whole number of copies. 0 for a pair. */
static uint32_t leaf_period(const struct rope *rope) {
    if (rope->kind != ROPE_LEAF)
        return 0;
    const uint32_t count = (uint32_t)rope_leaf_count(rope);
    uint32_t period = 1;
    while (period < count &&
           (count % period != 0 ||
            memcmp(rope->rows, rope->rows + period, (count - period) * sizeof *rope->rows) != 0))
        period++;
    return period;
}

struct rope *rope_power(struct rope_store *store, struct rope *block, mpz_srcptr times) {
    if (!block || mpz_cmp_ui(times, 1) == 0)
        return block;
    if (mpz_sgn(times) <= 0) {
        rope_release(store, block);
        return NULL;
    }
    if (fit_one_leaf(block, block))
        return power_of_short_leaf(store, block, times);
    struct rope *base = rope_share(block->kind == ROPE_POWER ? block->low : block);
    struct rope *power =
        rope_node_new(store, ROPE_POWER, 0, base, NULL, mpz_size(block->length) + mpz_size(times));
    if (power) {
        power->nesting = base->nesting + 1;
        mpz_mul(growable_length(power), block->length, times);
        power->any = base->any;
        power->all = base->all;
        power->leaf_period = block->kind == ROPE_POWER ? block->leaf_period : leaf_period(base);
    }
    rope_release(store, block);
    return power;
}

/* The slice of a part that starts at row `start` of the whole. */
static struct rope *slice_at(struct rope_store *store, struct rope *part, mpz_srcptr start,
                             mpz_srcptr from, mpz_srcptr to) {
    if (inline_cmp(to, start) <= 0)
        return NULL;
    mpz_t low, high;
    if (inline_is_short(from) && inline_is_short(to)) {
        /* The usual case, which needs no allocation. */
        const mp_limb_t skipped = inline_limb(start);
        const mp_limb_t ends[] = {inline_limb(from) > skipped ? inline_limb(from) - skipped : 0,
                                  inline_limb(to) - skipped};
        return rope_slice(store, part, mpz_roinit_n(low, ends, 1), mpz_roinit_n(high, ends + 1, 1));
    }
    mpz_inits(low, high, NULL);
    mpz_sub(low, from, start);
    mpz_sub(high, to, start);
    struct rope *slice = rope_slice(store, part, low, high);
    mpz_clears(low, high, NULL);
    return slice;
}

/* The block that holds the first row, then whole blocks, then the one that holds the last. */
static struct rope *slice_power(struct rope_store *store, struct rope *power, mpz_srcptr from,
                                mpz_srcptr to) {
    struct rope *block = power->low;
    mpz_t first, last, start;
    mpz_inits(first, last, start, NULL);
    if (mpz_sgn(from) > 0)
        mpz_fdiv_q(first, from, block->length);
    inline_sub_ui(last, inline_cmp(to, power->length) < 0 ? to : power->length, 1);
    mpz_fdiv_q(last, last, block->length);
    mpz_mul(start, first, block->length);
    struct rope *slice = slice_at(store, block, start, from, to);
    if (inline_cmp(first, last) < 0) {
        mpz_mul(start, last, block->length);
        inline_sub(last, last, first);
        inline_sub_ui(last, last, 1);
        slice = rope_join(store, slice, rope_power(store, rope_share(block), last));
        slice = rope_join(store, slice, slice_at(store, block, start, from, to));
    }
    mpz_clears(first, last, start, NULL);
    return slice;
}

struct rope *rope_slice(struct rope_store *store, struct rope *rope, mpz_srcptr from,
                        mpz_srcptr to) {
    if (!rope || mpz_sgn(to) <= 0 || inline_cmp(from, rope->length) >= 0 ||
        inline_cmp(from, to) >= 0)
        return NULL;
    if (mpz_sgn(from) <= 0 && inline_cmp(to, rope->length) >= 0)
        return rope_share(rope);
    if (rope->kind == ROPE_POWER)
        return slice_power(store, rope, from, to);
    if (rope->kind == ROPE_PAIR)
        return rope_join(store, rope_slice(store, rope->low, from, to),
                         slice_at(store, rope->high, rope_length(rope->low), from, to));
    const size_t first = mpz_sgn(from) > 0 ? mpz_get_ui(from) : 0;
    const size_t end = (size_t)big_clamp(to, (int64_t)rope_leaf_count(rope));
    return rope_leaf(store, rope->rows + first, end - first);
}

/* Reading and filling the cells of a rope. */

/* The leaf that holds row `offset`, which becomes the index in that leaf. */
static const struct rope *leaf_at(const struct rope *rope, mpz_ptr offset) {
    while (rope->kind != ROPE_LEAF) {
        if (inline_cmp(offset, rope->low->length) < 0) {
            rope = rope->low;
        } else if (rope->kind == ROPE_PAIR) {
            inline_sub(offset, offset, rope->low->length);
            rope = rope->high;
        } else {
            mpz_tdiv_r(offset, offset, rope->low->length);
            rope = rope->low;
        }
    }
    return rope;
}

static bool has_row(const struct rope *rope, mpz_srcptr y) {
    return rope && mpz_sgn(y) >= 0 && inline_cmp(y, rope->length) < 0;
}

void rope_rows(struct rope_store *store, const struct rope *rope, mpz_srcptr from, size_t count,
               uint64_t *rows) {
    for (size_t done = 0; done < count;) {
        inline_add_ui(store->offset, from, done);
        if (!has_row(rope, store->offset)) {
            rows[done++] = UINT64_MAX;
            continue;
        }
        const struct rope *leaf = leaf_at(rope, store->offset);
        const size_t end = rope_leaf_count(leaf);
        for (size_t i = mpz_get_ui(store->offset); i < end && done < count; i++)
            rows[done++] = leaf->rows[i];
    }
}

/* Looks among the first `y` rows, and leaves the answer in `y`, or spoils it. */
static bool find_highest(const struct rope *rope, uint64_t columns, mpz_ptr y);

static bool find_highest_in_power(const struct rope *block, uint64_t columns, mpz_ptr y) {
    mpz_t start;
    mpz_init_set(start, y);
    mpz_tdiv_r(y, y, block->length);
    inline_sub(start, start, y);
    bool found = find_highest(block, columns, y);
    if (!found && mpz_sgn(start) > 0) {
        inline_sub(start, start, block->length);
        inline_set(y, block->length);
        found = find_highest(block, columns, y);
    }
    inline_add(y, y, start);
    mpz_clear(start);
    return found;
}

static bool find_highest(const struct rope *rope, uint64_t columns, mpz_ptr y) {
    if (!(rope->any & columns))
        return false;
    if (rope->kind == ROPE_POWER)
        return find_highest_in_power(rope->low, columns, y);
    if (rope->kind == ROPE_LEAF) {
        size_t above = mpz_get_ui(y);
        while (above > 0 && !(rope->rows[above - 1] & columns))
            above--;
        mpz_set_ui(y, above > 0 ? above - 1 : 0);
        return above > 0;
    }
    if (inline_cmp(y, rope->low->length) > 0) {
        inline_sub(y, y, rope->low->length);
        if (find_highest(rope->high, columns, y)) {
            inline_add(y, y, rope->low->length);
            return true;
        }
        inline_set(y, rope->low->length);
    }
    return find_highest(rope->low, columns, y);
}

bool rope_highest(const struct rope *rope, mpz_srcptr limit, uint64_t columns, mpz_ptr found) {
    if (!rope || mpz_sgn(limit) <= 0)
        return false;
    inline_set(found, inline_cmp(limit, rope->length) < 0 ? limit : rope->length);
    return find_highest(rope, columns, found);
}

/* Goes from the top row down, a leaf at a time, so that a removed row moves none still to come.
 * The edit's count is of the rows that are left. */
static struct rope *stamp_leaf(struct rope_store *store, struct rope *leaf, size_t top,
                               struct rope_edit *edit) {
    size_t count = rope_leaf_count(leaf);
    for (size_t above = top + 1; above > 0 && edit->count > 0; above--) {
        uint64_t *row = leaf->rows + above - 1;
        edit->count--;
        if (edit->cells)
            *row |= edit->cells[edit->count];
        edit->full |= (uint32_t)(*row == edit->full_row) << edit->count;
        if (edit->removed >> edit->count & 1)
            memmove(row, row + 1, (count-- - above) * sizeof *row);
    }
    inline_set_limb(leaf->length, count);
    rope_refresh_leaf(leaf);
    if (count > 0)
        return leaf;
    rope_release(store, leaf);
    return NULL;
}

static struct rope *stamp(struct rope_store *store, struct rope *rope, mpz_ptr top,
                          struct rope_edit *edit);

/* Sets the block with row `top` apart from the others, which stay as they are. */
static struct rope *stamp_power(struct rope_store *store, struct rope *power, mpz_ptr top,
                                struct rope_edit *edit) {
    struct rope *block = power->low;
    mpz_t below, above;
    mpz_inits(below, above, NULL);
    mpz_tdiv_qr(below, top, top, block->length);
    mpz_divexact(above, power->length, block->length);
    inline_sub(above, above, below);
    inline_sub_ui(above, above, 1);
    struct rope *rope = stamp(store, rope_share(block), top, edit);
    rope = rope_join(store, rope_power(store, rope_share(block), below), rope);
    rope = rope_join(store, rope, rope_power(store, rope_share(block), above));
    mpz_clears(below, above, NULL);
    rope_release(store, power);
    return rope;
}

static struct rope *stamp(struct rope_store *store, struct rope *rope, mpz_ptr top,
                          struct rope_edit *edit) {
    if (rope->kind == ROPE_POWER)
        return stamp_power(store, rope, top, edit);
    rope = rope_own(store, rope);
    if (!rope)
        return NULL;
    if (rope->kind == ROPE_LEAF)
        return stamp_leaf(store, rope, mpz_get_ui(top), edit);
    if (inline_cmp(top, rope->low->length) < 0) {
        rope->low = stamp(store, rope->low, top, edit);
    } else {
        inline_sub(top, top, rope->low->length);
        rope->high = stamp(store, rope->high, top, edit);
    }
    return rope_mend_pair(store, rope);
}

void rope_change(struct rope_store *store, struct rope **rope, mpz_srcptr y,
                 struct rope_edit *edit) {
    while (edit->count > 0 && !store->failed) {
        inline_add_ui(store->offset, y, edit->count - 1);
        if (!has_row(*rope, store->offset))
            break;
        *rope = stamp(store, *rope, store->offset, edit);
    }
}

/* A rope from the repeat tree of a file. */

struct importer {
    struct rope_store *store;
    row_maker *make_row;
    const void *context;
    uint64_t rows[LEAF_ROWS]; /* that wait to become a leaf */
    size_t count;
};

static void flush_rows(struct importer *importer, struct rope **rope) {
    *rope = rope_join(importer->store, *rope,
                      rope_leaf(importer->store, importer->rows, importer->count));
    importer->count = 0;
}

static void import_body(struct importer *importer, const struct repeat *repeat,
                        struct rope **rope) {
    struct rope_store *store = importer->store;
    for (size_t i = 0; i < repeat->body.count; i++) {
        const struct repeat_item *item = &repeat->body.items[i];
        if (!item->inner) {
            importer->rows[importer->count] = importer->make_row(importer->context, item->leaf);
            if (++importer->count == LEAF_ROWS)
                flush_rows(importer, rope);
        } else if (mpz_cmp_ui(item->inner->length, LEAF_ROWS) <= 0) {
            for (size_t pass = mpz_get_ui(item->inner->times); pass > 0; pass--)
                import_body(importer, item->inner, rope);
        } else {
            struct rope *block = NULL;
            flush_rows(importer, rope);
            import_body(importer, item->inner, &block);
            flush_rows(importer, &block);
            *rope = rope_join(store, *rope, rope_power(store, block, item->inner->times));
        }
    }
}

struct rope *rope_from_repeat(struct rope_store *store, const struct repeat *repeat,
                              row_maker *make_row, const void *context) {
    struct importer importer = {.store = store, .make_row = make_row, .context = context};
    struct rope *rope = NULL;
    import_body(&importer, repeat, &rope);
    flush_rows(&importer, &rope);
    return rope;
}

static void note_power(struct rope_spot *spot, const struct rope *power, mpz_srcptr offset,
                       bool is_run) {
    if (spot->power_count == MAX_POWERS)
        return;
    const size_t index = spot->power_count++;
    if (index == spot->initialised) {
        mpz_inits(spot->periods[index], spot->ahead[index], NULL);
        spot->initialised++;
    }
    if (is_run || power->leaf_period > 0)
        inline_set_limb(spot->periods[index], is_run ? 1 : power->leaf_period);
    else
        inline_set(spot->periods[index], power->low->length);
    inline_sub(spot->ahead[index], power->length, offset);
}

void rope_spot_find(struct rope_spot *spot, const struct rope *rope, mpz_ptr offset,
                    enum spot_mode mode) {
    spot->power_count = 0;
    for (bool is_in_run = false; rope->kind != ROPE_LEAF;) {
        const bool is_run = mode != SPOT_AS_BUILT && rope->any == rope->all;
        if (!is_in_run && (is_run || rope->kind == ROPE_POWER))
            note_power(spot, rope, offset, is_run);
        is_in_run = is_run;
        if (rope->kind == ROPE_POWER) {
            rope = rope->low;
            mpz_tdiv_r(offset, offset, rope->length);
            continue;
        }
        const struct rope *near = mode == SPOT_FROM_END ? rope->high : rope->low;
        const struct rope *far = mode == SPOT_FROM_END ? rope->low : rope->high;
        const bool is_near = inline_cmp(offset, near->length) < 0;
        rope = is_near ? near : far;
        if (!is_near)
            inline_sub(offset, offset, near->length);
    }
    spot->leaf = rope;
    spot->passed = mpz_get_ui(offset);
}

void rope_spot_release(struct rope_spot *spot) {
    for (size_t i = 0; i < spot->initialised; i++)
        mpz_clears(spot->periods[i], spot->ahead[i], NULL);
}

/* Chooses at each spot the innermost power that lasts for the span. Returns the longest of their
 * periods, and sets `period` to their least common multiple, or to more than the span. */
static mpz_srcptr combine_periods(struct rope_spot *spots, size_t count, mpz_srcptr span,
                                  mpz_ptr period) {
    mpz_srcptr longest = rope_length(NULL);
    mpz_set_ui(period, 1);
    for (struct rope_spot *spot = spots; spot < spots + count; spot++) {
        while (spot->chosen + 1 < spot->power_count &&
               inline_cmp(spot->ahead[spot->chosen + 1], span) >= 0)
            spot->chosen++;
        mpz_srcptr own = spot->periods[spot->chosen];
        longest = inline_cmp(own, longest) > 0 ? own : longest;
        if (inline_cmp(own, period) != 0 && inline_cmp(period, span) <= 0)
            mpz_lcm(period, period, own);
    }
    return longest;
}

bool rope_common_period(struct rope_spot *spots, size_t count, mpz_srcptr room, mpz_ptr period,
                        mpz_ptr span) {
    for (size_t i = 0; i < count; i++)
        spots[i].chosen = 0;
    for (;;) {
        inline_set(span, room);
        for (const struct rope_spot *spot = spots; spot < spots + count; spot++) {
            if (spot->chosen == spot->power_count)
                return false;
            if (inline_cmp(spot->ahead[spot->chosen], span) < 0)
                inline_set(span, spot->ahead[spot->chosen]);
        }
        mpz_srcptr longest = combine_periods(spots, count, span, period);
        mpz_mul_2exp(period, period, 1);
        const bool fits_twice = inline_cmp(period, span) <= 0;
        mpz_fdiv_q_2exp(period, period, 1);
        if (fits_twice)
            return true;
        for (struct rope_spot *spot = spots; spot < spots + count; spot++)
            spot->chosen += inline_cmp(spot->periods[spot->chosen], longest) == 0;
    }
}

/* Compares two ropes without writing them out. Where one has period p and the other period q,
 * and they agree on p + q rows, they agree for as long as both periods last (Fine and Wilf). */

enum { MAX_RECURSION = 1024 };

struct matching {
    const struct rope_store *store;
    bool from_ends;
    uint64_t budget;
    mpz_ptr common;
    const struct rope *ropes[2];
    struct rope_spot spots[2];
    mpz_t offset;
};

static mpz_srcptr smaller(mpz_srcptr a, mpz_srcptr b) {
    return inline_cmp(a, b) < 0 ? a : b;
}

/* Finds the two powers that show the longest `span` of rows to be equal, at most `room`, once the
 * next `sample` rows are seen to agree. The span is 0 if no two powers save any work. */
static void choose_powers(struct matching *matching, mpz_srcptr room, mpz_ptr sample,
                          mpz_ptr span) {
    const struct rope_spot *a = &matching->spots[0];
    const struct rope_spot *b = &matching->spots[1];
    mpz_ptr needed = matching->offset;
    mpz_set_ui(span, 0);
    for (size_t i = 0; i < a->power_count; i++) {
        for (size_t j = 0; j < b->power_count; j++) {
            mpz_srcptr both = smaller(room, smaller(a->ahead[i], b->ahead[j]));
            if (inline_cmp(both, span) <= 0)
                break;
            if (inline_cmp(a->periods[i], b->periods[j]) == 0)
                inline_set(needed, a->periods[i]);
            else
                inline_add(needed, a->periods[i], b->periods[j]);
            if (inline_cmp(needed, both) < 0) {
                inline_set(sample, needed);
                inline_set(span, both);
            }
        }
    }
}

static uint64_t row_ahead(const struct matching *matching, const struct rope_spot *spot,
                          size_t ahead) {
    const size_t passed = spot->passed + ahead;
    return spot->leaf
        ->rows[matching->from_ends ? rope_leaf_count(spot->leaf) - 1 - passed : passed];
}

/* Goes on to the end of either leaf, or of `room`. False at a difference. */
static bool match_leaves(struct matching *matching, mpz_srcptr room) {
    const struct rope_spot *a = &matching->spots[0];
    const struct rope_spot *b = &matching->spots[1];
    const size_t in_a = rope_leaf_count(a->leaf) - a->passed;
    const size_t in_b = rope_leaf_count(b->leaf) - b->passed;
    const size_t count = (size_t)big_clamp(room, (int64_t)(in_a < in_b ? in_a : in_b));
    size_t same = 0;
    while (same < count && row_ahead(matching, a, same) == row_ahead(matching, b, same))
        same++;
    inline_add_ui(matching->common, matching->common, same);
    return same == count;
}

/* Advances `common` towards `end`, and tells whether it got there. */
static bool match_until(struct matching *matching, mpz_srcptr end, size_t recursion) {
    mpz_t room, sample, span;
    mpz_inits(room, sample, span, NULL);
    bool agree = true;
    while (agree && inline_cmp(matching->common, end) < 0 &&
           rope_spend(matching->store, &matching->budget)) {
        for (size_t side = 0; side < 2; side++) {
            inline_set(matching->offset, matching->common);
            rope_spot_find(&matching->spots[side], matching->ropes[side], matching->offset,
                           matching->from_ends ? SPOT_FROM_END : SPOT_FROM_START);
        }
        inline_sub(room, end, matching->common);
        choose_powers(matching, room, sample, span);
        if (mpz_sgn(span) == 0 || recursion == MAX_RECURSION) {
            agree = match_leaves(matching, room);
            continue;
        }
        inline_add(sample, sample, matching->common);
        inline_add(span, span, matching->common);
        agree = match_until(matching, sample, recursion + 1);
        if (agree)
            inline_set(matching->common, span);
    }
    mpz_clears(room, sample, span, NULL);
    return inline_cmp(matching->common, end) >= 0;
}

void rope_match(struct rope_store *store, const struct rope *a, const struct rope *b,
                bool from_ends, uint64_t *budget, mpz_ptr common) {
    mpz_set_ui(common, 0);
    if (!a || !b)
        return;
    struct matching matching = {.store = store,
                                .from_ends = from_ends,
                                .budget = *budget,
                                .common = common,
                                .ropes = {a, b}};
    mpz_init(matching.offset);
    match_until(&matching, smaller(a->length, b->length), 0);
    mpz_clear(matching.offset);
    rope_spot_release(&matching.spots[0]);
    rope_spot_release(&matching.spots[1]);
    *budget = matching.budget;
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */
