/* Finds where a sequence repeats, by comparing it with itself at each distance. */
#include "game/fold.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_BLOCK = 24, LEAST_TIMES = 3, LEAST_KEPT = 2, LEAST_HIDDEN = 6 };

/* Keys, or else items. */
struct foldable {
    const uint64_t *keys;
    const struct repeat_item *items;
    const struct board *board; /* if the leaves are its rows */
    size_t count;
    size_t owed; /* so many keys must stay in view for the fold before */
};

struct fold {
    size_t kept; /* before it */
    size_t length;
    size_t period;
};

bool leaves_are_equal(const struct board *left_board, size_t left, const struct board *right_board,
                      size_t right) {
    if (!left_board)
        return left == right;
    return memcmp(board_row(left_board, left), board_row(right_board, right),
                  row_words(left_board->width) * sizeof(uint64_t)) == 0;
}

static bool are_alike(const struct foldable *list, size_t left, size_t right) {
    if (!list->items)
        return list->keys[left] == list->keys[right];
    const struct repeat_item *a = list->items + left;
    const struct repeat_item *b = list->items + right;
    return !a->inner && !b->inner && leaves_are_equal(list->board, a->leaf, list->board, b->leaf);
}

/* Sets matches[p], for p from 1 to `longest`, to the number of elements from p on that are like
 * those from 0 on. The pattern with period p thus goes on for p + matches[p]. This is the
 * Z algorithm: within the match that reaches furthest, earlier results carry over. */
static void find_matches(const struct foldable *list, size_t longest, size_t *matches) {
    for (size_t period = 1, start = 0, end = 0; period <= longest; period++) {
        size_t match = 0;
        if (period < end)
            match = matches[period - start] < end - period ? matches[period - start] : end - period;
        while (period + match < list->count && are_alike(list, period + match, match))
            match++;
        matches[period] = match;
        if (period + match > end) {
            start = period;
            end = period + match;
        }
    }
}

size_t shortest_period(const uint64_t *keys, size_t count) {
    size_t *matches = array_new(count + 1, sizeof *matches);
    if (!matches)
        return 0;
    find_matches(&(struct foldable){.keys = keys, .count = count}, count, matches);
    size_t period = 1;
    while (period < count && period + matches[period] < count)
        period++;
    free(matches);
    return period;
}

/* What can be folded of a pattern that goes on for `length`: nothing has length 0. */
typedef struct fold fold_rule(const struct foldable *list, size_t period, size_t length);

/* Of the patterns at the start of the list, the one that folds most. */
static struct fold best_fold(const struct foldable *list, fold_rule *rule) {
    struct fold best = {0};
    size_t matches[LONGEST_PERIOD + 1];
    find_matches(list, LONGEST_PERIOD, matches);
    for (size_t period = 1; period <= LONGEST_PERIOD && period < list->count; period++) {
        const struct fold fold = rule(list, period, period + matches[period]);
        if (fold.length > best.length)
            best = fold;
    }
    return best;
}

static struct fold whole_passes(const struct foldable *list, size_t period, size_t length) {
    (void)list;
    const bool folds = period <= LONGEST_BLOCK && length / period >= LEAST_TIMES;
    return (struct fold){0, folds ? length - length % period : 0, period};
}

static struct fold middle_passes(const struct foldable *list, size_t period, size_t length) {
    const size_t after = period < LEAST_KEPT ? LEAST_KEPT : period;
    const size_t kept = after < list->owed ? list->owed : after;
    const size_t hidden = length > kept + after ? (length - kept - after) / period * period : 0;
    return (struct fold){kept, hidden >= LEAST_HIDDEN ? hidden : 0, period};
}

static void fold_body(const struct repeat *sequence, const struct board *board,
                      struct repeat_builder *builder) {
    for (size_t at = 0; at < sequence->body.count;) {
        const struct repeat_item *item = sequence->body.items + at;
        const struct foldable rest = {
            .items = item, .board = board, .count = sequence->body.count - at};
        const struct fold fold =
            builder->depth < MAX_NESTING ? best_fold(&rest, whole_passes) : (struct fold){0};
        if (item->inner) {
            repeat_open(builder);
            fold_body(item->inner, board, builder);
            repeat_close(builder, item->inner->times);
        } else if (fold.length > 0) {
            repeat_open(builder);
            repeat_add_items(builder, item, fold.period);
            repeat_close_small(builder, fold.length / fold.period);
        } else {
            repeat_add(builder, item->leaf);
        }
        at += fold.length > 0 ? fold.length : 1;
    }
}

struct repeat *repeat_fold(const struct repeat *sequence, const struct board *board) {
    struct repeat_builder builder = {0};
    fold_body(sequence, board, &builder);
    return repeat_finish(&builder);
}

void fold_rows(const uint64_t *keys, size_t count, bool *hidden) {
    for (size_t row = 0, in_view = 0; row < count;) {
        const struct foldable rest = {
            .keys = keys + row, .count = count - row, .owed = in_view > row ? in_view - row : 0};
        const struct fold fold = best_fold(&rest, middle_passes);
        row += fold.length > 0 ? fold.kept : 1;
        for (size_t i = 0; i < fold.length; i++)
            hidden[row++] = true;
        if (fold.length > 0)
            in_view = row + fold.period;
    }
}
