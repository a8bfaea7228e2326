/* Builds, walks and measures repeat trees. */
#include "game/repeat.h"

#include <stdlib.h>

static struct repeat *repeat_new(void) {
    struct repeat *repeat = calloc(1, sizeof *repeat);
    if (!repeat)
        return NULL;
    mpz_init_set_ui(repeat->times, 1);
    mpz_inits(repeat->period, repeat->length, NULL);
    return repeat;
}

void repeat_free(struct repeat *repeat) {
    if (!repeat)
        return;
    for (size_t i = 0; i < repeat->body.count; i++)
        repeat_free(repeat->body.items[i].inner);
    free(repeat->body.items);
    mpz_clears(repeat->times, repeat->period, repeat->length, NULL);
    free(repeat);
}

void repeat_reverse(struct repeat *repeat) {
    struct repeat_item *items = repeat->body.items;
    const size_t count = repeat->body.count;
    for (size_t i = 0; i < count / 2; i++) {
        const struct repeat_item item = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = item;
    }
    for (size_t i = 0; i < count; i++)
        if (items[i].inner)
            repeat_reverse(items[i].inner);
}

size_t repeat_leaf_at(const struct repeat *repeat, mpz_srcptr index) {
    mpz_t left;
    mpz_init(left);
    mpz_mod(left, index, repeat->period);
    const struct repeat_item *item = repeat->body.items;
    for (; item->inner ? mpz_cmp(left, item->inner->length) >= 0 : mpz_sgn(left) > 0; item++) {
        if (item->inner)
            mpz_sub(left, left, item->inner->length);
        else
            mpz_sub_ui(left, left, 1);
    }
    const size_t leaf = item->inner ? repeat_leaf_at(item->inner, left) : item->leaf;
    mpz_clear(left);
    return leaf;
}

static void tally(const struct repeat *repeat, mpz_srcptr passes, mpz_ptr totals) {
    mpz_t inner_passes;
    mpz_init(inner_passes);
    for (size_t i = 0; i < repeat->body.count; i++) {
        const struct repeat_item *item = &repeat->body.items[i];
        if (item->inner) {
            mpz_mul(inner_passes, passes, item->inner->times);
            tally(item->inner, inner_passes, totals);
        } else {
            mpz_add(totals + item->leaf, totals + item->leaf, passes);
        }
    }
    mpz_clear(inner_passes);
}

void repeat_tally(const struct repeat *repeat, mpz_ptr totals) {
    tally(repeat, repeat->times, totals);
}

size_t *repeat_expand(const struct repeat *repeat, size_t count) {
    size_t *leaves = array_new(count, sizeof *leaves);
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, repeat);
    for (size_t i = 0; leaves && i < count; i++)
        repeat_cursor_next(&cursor, &leaves[i]);
    return leaves;
}

/* NULL once the builder has failed. */
static struct repeat *innermost(struct repeat_builder *builder) {
    if (!builder->failed && !builder->open[builder->depth])
        builder->open[builder->depth] = repeat_new();
    builder->failed |= !builder->open[builder->depth];
    return builder->failed ? NULL : builder->open[builder->depth];
}

/* Takes over item.inner. */
static void append(struct repeat_builder *builder, struct repeat_item item) {
    struct repeat *repeat = innermost(builder);
    if (!repeat || !ARRAY_PUSH(&repeat->body, item)) {
        builder->failed = true;
        repeat_free(item.inner);
    } else if (item.inner) {
        mpz_add(repeat->period, repeat->period, item.inner->length);
    } else {
        mpz_add_ui(repeat->period, repeat->period, 1);
    }
}

void repeat_add(struct repeat_builder *builder, size_t leaf) {
    append(builder, (struct repeat_item){.leaf = leaf});
}

void repeat_open(struct repeat_builder *builder) {
    builder->failed |= builder->depth == MAX_NESTING;
    if (!builder->failed)
        builder->depth++;
}

void repeat_close(struct repeat_builder *builder, mpz_srcptr times) {
    builder->failed |= builder->depth == 0;
    if (builder->failed)
        return;
    struct repeat *closed = builder->open[builder->depth];
    builder->open[builder->depth--] = NULL;
    if (closed && mpz_cmp_ui(times, 1) > 0) {
        mpz_set(closed->times, times);
        mpz_mul(closed->length, closed->period, times);
        append(builder, (struct repeat_item){.inner = closed});
        return;
    }
    if (closed && mpz_cmp_ui(times, 1) == 0) {
        for (size_t i = 0; i < closed->body.count; i++)
            append(builder, closed->body.items[i]);
        closed->body.count = 0;
    }
    repeat_free(closed);
}

void repeat_close_small(struct repeat_builder *builder, uint64_t times) {
    mpz_t big;
    mpz_init_set_ui(big, times);
    repeat_close(builder, big);
    mpz_clear(big);
}

void repeat_add_items(struct repeat_builder *builder, const struct repeat_item *items,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        const struct repeat *inner = items[i].inner;
        if (inner) {
            repeat_open(builder);
            repeat_add_items(builder, inner->body.items, inner->body.count);
            repeat_close(builder, inner->times);
        } else {
            repeat_add(builder, items[i].leaf);
        }
    }
}

void repeat_add_run(struct repeat_builder *builder, size_t leaf, mpz_srcptr times) {
    repeat_open(builder);
    repeat_add(builder, leaf);
    repeat_close(builder, times);
}

struct repeat *repeat_finish(struct repeat_builder *builder) {
    struct repeat *root = builder->depth == 0 ? innermost(builder) : NULL;
    if (root)
        mpz_set(root->length, root->period);
    for (size_t level = 0; !root && level <= builder->depth; level++)
        repeat_free(builder->open[level]);
    *builder = (struct repeat_builder){0};
    return root;
}

void repeat_cursor_start(struct repeat_cursor *cursor, const struct repeat *repeat) {
    cursor->depth = 0;
    cursor->frames[0] = (struct repeat_frame){repeat, 0, 1};
}

bool repeat_cursor_next(struct repeat_cursor *cursor, size_t *leaf) {
    for (;;) {
        struct repeat_frame *frame = &cursor->frames[cursor->depth];
        if (frame->next < frame->repeat->body.count) {
            const struct repeat_item *item = &frame->repeat->body.items[frame->next++];
            if (!item->inner) {
                *leaf = item->leaf;
                return true;
            }
            cursor->frames[++cursor->depth] = (struct repeat_frame){item->inner, 0, 1};
        } else if (mpz_cmp_ui(frame->repeat->times, frame->pass) > 0) {
            frame->pass++;
            frame->next = 0;
        } else if (cursor->depth > 0) {
            cursor->depth--;
        } else {
            return false;
        }
    }
}
