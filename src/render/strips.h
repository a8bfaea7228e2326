/* Lays out the rows, or the columns, of a figure: which stand together, where a fold parts them,
 * and how they are cut into strips so that the figure has the shape of a slide. */
#ifndef RENDER_STRIPS_H
#define RENDER_STRIPS_H

#include "render/drawing.h"

enum { CELL = 12 };

/* Rows or columns of a snapshot that are drawn with nothing between them. */
struct stretch {
    size_t first;
    size_t end;
    bool ends_at_fold;
    size_t strip;
    int32_t at; /* where it starts in its strip */
};

/* Set `fold` in a zeroed one, and add the lines in order. The caller frees the items. */
struct axis {
    ARRAY_OF(struct stretch) stretches;
    int32_t fold; /* the room that one takes */
};

/* `is_next` says that no line of the board lies between it and the last. False when out of
 * memory. */
bool axis_add(struct axis *axis, size_t line, bool is_next);

/* Of all its lines and folds, end to end. */
int64_t axis_length(const struct axis *axis);

/* What a figure needs beside its strips' lengths, roughly. */
struct strip_room {
    bool stand_side_by_side; /* or else one below another */
    int32_t breadth;         /* of a strip, with its labels */
    struct point around;     /* once for the whole figure */
};

/* Cuts it into `count` strips at most. For 0, it takes as many as show the figure largest on a 16:9
 * slide. False when out of memory. */
bool axis_cut(struct axis *axis, size_t count, struct strip_room room);

static inline int32_t stretch_place(const struct stretch *stretch, size_t line) {
    return stretch->at + (int32_t)(line - stretch->first) * CELL;
}

#endif
