/* Cuts the rows or columns of a figure into strips. It tries ever shorter strips, and keeps the
 * length that suits best. */
#include "render/strips.h"

#include <stdlib.h>

/* A slide of 1280 by 720, less a margin. */
enum { SLIDE_WIDTH = 1240, SLIDE_HEIGHT = 700, SHORTEST_STRIP = 8 * CELL };

/* No strip starts or ends with a shorter part of a stretch. */
enum { LEAST_PART = 5 };

/* A strip more must show the figure this much larger. */
#define GAIN_FOR_A_STRIP 1.08

/* And so must cutting through pieces, and not only at folds. */
#define GAIN_FOR_SPLITS 1.2

bool axis_add(struct axis *axis, size_t line, bool is_next) {
    struct stretch *last =
        axis->stretches.count ? &axis->stretches.items[axis->stretches.count - 1] : NULL;
    if (last && is_next) {
        last->end++;
        return true;
    }
    if (last)
        last->ends_at_fold = true;
    const struct stretch stretch = {.first = line, .end = line + 1};
    return ARRAY_PUSH(&axis->stretches, stretch);
}

static int64_t stretch_length(const struct axis *axis, const struct stretch *stretch) {
    return (int64_t)(stretch->end - stretch->first) * CELL +
           (stretch->ends_at_fold ? axis->fold : 0);
}

int64_t axis_length(const struct axis *axis) {
    int64_t length = 0;
    for (size_t i = 0; i < axis->stretches.count; i++)
        length += stretch_length(axis, &axis->stretches.items[i]);
    return length;
}

struct cutting {
    int64_t limit;    /* of a strip's length, roughly */
    bool keeps_whole; /* every stretch that fits a strip of its own */
    size_t strips;
    int64_t longest;
    bool splits; /* a stretch */
    bool failed;
};

/* Fills one strip after another, and ends it at a fold if it is nearly full there. The stretches go
 * to `into`, unless that is NULL. */
static struct cutting cut_at(const struct axis *axis, int64_t limit, bool keeps_whole,
                             struct axis *into) {
    struct cutting cutting = {.limit = limit, .keeps_whole = keeps_whole, .strips = 1};
    int64_t at = 0;
    for (size_t i = 0; i < axis->stretches.count; i++) {
        const struct stretch *whole = &axis->stretches.items[i];
        for (struct stretch part = *whole; part.first < whole->end; part.first = part.end) {
            part.end = whole->end;
            part.ends_at_fold = whole->ends_at_fold;
            const int64_t length = stretch_length(axis, &part);
            if (at > 0 && at + length > limit &&
                ((keeps_whole && length <= limit) || at > limit * 5 / 6 ||
                 at + (int64_t)LEAST_PART * CELL > limit)) {
                cutting.strips++;
                at = 0;
            }
            const size_t room = (size_t)((limit - at) / CELL);
            if (part.end - part.first >= room + LEAST_PART) {
                part.end = part.first + room;
                part.ends_at_fold = false;
                cutting.splits = true;
            }
            part.strip = cutting.strips - 1;
            part.at = (int32_t)at;
            at += stretch_length(axis, &part);
            cutting.longest = at > cutting.longest ? at : cutting.longest;
            cutting.failed |= into && !ARRAY_PUSH(&into->stretches, part);
        }
    }
    return cutting;
}

/* How large the figure shows on a slide. One whose text would shrink counts for much less. */
static double scale_on_slide(struct cutting cutting, struct strip_room room) {
    const double along = (double)cutting.longest;
    const double across = (double)cutting.strips * room.breadth;
    const double wide = SLIDE_WIDTH / ((room.stand_side_by_side ? across : along) + room.around.x);
    const double high = SLIDE_HEIGHT / ((room.stand_side_by_side ? along : across) + room.around.y);
    const double scale = wide < high ? wide : high;
    return scale / (scale < 1 ? 2 : cutting.splits ? GAIN_FOR_SPLITS : 1);
}

bool axis_cut(struct axis *axis, size_t count, struct strip_room room) {
    struct cutting best = cut_at(axis, axis_length(axis), true, NULL);
    for (int64_t limit = best.limit; count != 1 && limit >= SHORTEST_STRIP;
         limit -= limit / 50 + 1) {
        for (int32_t keeps_whole = 1; keeps_whole >= 0; keeps_whole--) {
            const struct cutting tried = cut_at(axis, limit, keeps_whole, NULL);
            const double gain = tried.strips > best.strips ? GAIN_FOR_A_STRIP : 1;
            if (count ? tried.strips <= count && tried.longest < best.longest
                      : scale_on_slide(tried, room) > gain * scale_on_slide(best, room))
                best = tried;
        }
    }
    struct axis cut = {.fold = axis->fold};
    const bool failed = cut_at(axis, best.limit, best.keeps_whole, &cut).failed;
    free(axis->stretches.items);
    *axis = cut;
    return !failed;
}
