/* Writes SVG and HTML so that a user's text is never read as markup. */
#ifndef RENDER_MARKUP_H
#define RENDER_MARKUP_H

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

/* For the content of an XML or HTML element, or a quoted attribute. Control characters, and bytes
 * that are not UTF-8, become U+FFFD. */
void markup_write_text(FILE *stream, const char *text);
void markup_write_span(FILE *stream, const char *text, const char *end);

/* In SVG y points down. A `style` is always attributes of ours, such as fill="none", or empty. A
 * `text` may be a user's. */

struct svg {
    FILE *stream;
    int decimals;       /* of coordinates */
    bool raises_powers; /* in a text, the digits after a ^ */
};

struct svg_point {
    double x;
    double y;
};

struct svg_page {
    struct svg_point corner;
    struct svg_point size;
    const char *style;
    const char *title; /* or NULL */
    bool has_declaration;
};

void svg_begin(const struct svg *svg, const struct svg_page *page);

/* Ends the page, or a group: the tag is "svg" or "g". */
void svg_end(const struct svg *svg, const char *tag);

void svg_begin_group(const struct svg *svg, const char *style);

/* A white ground, for a page whose corner is 0,0. */
void svg_paper(const struct svg *svg);

/* Defines the marker url(#tip). */
void svg_arrow_tip(const struct svg *svg);

void svg_rect(const struct svg *svg, struct svg_point corner, struct svg_point size,
              const char *colour);
void svg_text(const struct svg *svg, struct svg_point at, const char *style, const char *text);

/* `lines` ends with NULL, and shows under the pointer. It may be NULL. */
void svg_circle(const struct svg *svg, struct svg_point centre, double radius, const char *style,
                const char *const *lines);

void svg_path(const struct svg *svg, const char *style, const char *format, ...) PRINTF_LIKE(3, 4);

/* For a long one: the caller prints its steps, or its points, and then ends it. */
void svg_begin_path(const struct svg *svg, const char *style);
void svg_begin_polyline(const struct svg *svg, const char *style);
void svg_end_steps(const struct svg *svg);

#endif
