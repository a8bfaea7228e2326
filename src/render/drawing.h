/* A drawing is a list of boxes, lines and texts, for SVG or TikZ. Its unit is a pixel, and y is up.
 */
#ifndef RENDER_DRAWING_H
#define RENDER_DRAWING_H

#include "base/array.h"
#include "base/error.h"

#include <stdio.h>

enum { FONT_SIZE = 12, MOST_SHAPES = 2000000 };

struct point {
    int32_t x;
    int32_t y;
};

enum pen { PEN_HAIR, PEN_THIN, PEN_THICK, PEN_DASHED };
enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

struct graphic {
    enum { SHAPE_BOX, SHAPE_LINE, SHAPE_TEXT } kind;
    uint32_t colour;
    struct point from; /* the lower left of a box; on the baseline of a text */
    struct point to;
    enum pen pen;
    enum anchor anchor;
    char *text; /* ours, never a user's; the digits after a ^ are raised */
};

/* A zeroed one is empty. Later shapes cover earlier ones. Failures are reported at the end, by
 * drawing_check, so the calls between need no checks. */
struct drawing {
    const char *title; /* borrowed; any bytes */
    ARRAY_OF(struct graphic) shapes;
    struct point low; /* the bounds, which include the origin */
    struct point high;
    bool failed;
};

void draw_box(struct drawing *drawing, struct point from, struct point to, uint32_t colour);
void draw_line(struct drawing *drawing, struct point from, struct point to, enum pen pen,
               uint32_t colour);
void draw_frame(struct drawing *drawing, struct point from, struct point to, enum pen pen,
                uint32_t colour);

/* A line across or up, with a tick at each end that goes so far up or to the right. */
void draw_brace(struct drawing *drawing, struct point from, struct point to, int32_t tick,
                uint32_t colour);
void draw_text(struct drawing *drawing, struct point at, enum anchor anchor, uint32_t colour,
               const char *text);

/* A generous guess, since the font is the reader's. */
int32_t text_width(const char *text);

ht_status drawing_check(const struct drawing *drawing, ht_error *error);
void drawing_release(struct drawing *drawing);

ht_status svg_write(const struct drawing *drawing, FILE *stream, ht_error *error);

/* One tikzpicture, and a whole document around it. */
ht_status tikz_write(const struct drawing *drawing, FILE *stream, ht_error *error);
ht_status tex_write(const struct drawing *drawing, FILE *stream, ht_error *error);

#endif
