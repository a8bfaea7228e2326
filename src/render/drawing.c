/* Collects the shapes of a drawing, and writes them as SVG or TikZ. */
#include "render/drawing.h"

#include "base/output.h"
#include "render/markup.h"
#include "render/style.h"

#include <stdlib.h>
#include <string.h>

/* TeX takes time quadratic in the length of a path. */
enum { LONGEST_PATH = 64, DESCENT = 3 };

static void include(struct drawing *drawing, struct point point) {
    drawing->low.x = point.x < drawing->low.x ? point.x : drawing->low.x;
    drawing->low.y = point.y < drawing->low.y ? point.y : drawing->low.y;
    drawing->high.x = point.x > drawing->high.x ? point.x : drawing->high.x;
    drawing->high.y = point.y > drawing->high.y ? point.y : drawing->high.y;
}

/* Takes over the text. */
static void add(struct drawing *drawing, struct graphic shape) {
    if (drawing->shapes.count == MOST_SHAPES || !ARRAY_PUSH(&drawing->shapes, shape)) {
        drawing->failed = true;
        free(shape.text);
    }
    include(drawing, shape.from);
    include(drawing, shape.to);
}

void draw_box(struct drawing *drawing, struct point from, struct point to, uint32_t colour) {
    add(drawing, (struct graphic){.kind = SHAPE_BOX, .colour = colour, .from = from, .to = to});
}

void draw_line(struct drawing *drawing, struct point from, struct point to, enum pen pen,
               uint32_t colour) {
    add(drawing,
        (struct graphic){.kind = SHAPE_LINE, .colour = colour, .from = from, .to = to, .pen = pen});
}

void draw_frame(struct drawing *drawing, struct point from, struct point to, enum pen pen,
                uint32_t colour) {
    const struct point corners[] = {from, {to.x, from.y}, to, {from.x, to.y}, from};
    for (size_t i = 1; i < COUNT_OF(corners); i++)
        draw_line(drawing, corners[i - 1], corners[i], pen, colour);
}

void draw_brace(struct drawing *drawing, struct point from, struct point to, int32_t tick,
                uint32_t colour) {
    const struct point aside = from.y == to.y ? (struct point){0, tick} : (struct point){tick, 0};
    const struct point points[] = {
        {from.x + aside.x, from.y + aside.y}, from, to, {to.x + aside.x, to.y + aside.y}};
    for (size_t i = 1; i < COUNT_OF(points); i++)
        draw_line(drawing, points[i - 1], points[i], PEN_THIN, colour);
}

void draw_text(struct drawing *drawing, struct point at, enum anchor anchor, uint32_t colour,
               const char *text) {
    if (!*text)
        return;
    const int32_t width = text_width(text);
    const int32_t left = at.x - (anchor == ANCHOR_START ? 0
                                 : anchor == ANCHOR_END ? width
                                                        : width / 2);
    include(drawing, (struct point){left, at.y - DESCENT});
    const struct graphic shape = {.kind = SHAPE_TEXT,
                                  .colour = colour,
                                  .from = at,
                                  .to = {left + width, at.y + FONT_SIZE},
                                  .anchor = anchor,
                                  .text = strdup(text)};
    if (shape.text)
        add(drawing, shape);
    else
        drawing->failed = true;
}

int32_t text_width(const char *text) {
    int32_t percent = 0;
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (byte >= 0x80)
            percent += byte >= 0xc0 ? 90 : 0;
        else if (byte != '^')
            percent += strchr(" .,:;ijl", byte)     ? 32
                       : strchr("()ftrIJ/-", byte)  ? 40
                       : strchr("mwMW+=", byte)     ? 90
                       : byte >= 'A' && byte <= 'Z' ? 72
                                                    : 62;
    }
    return (percent * FONT_SIZE + 99) / 100;
}

static double pen_width(enum pen pen) {
    static const double widths[] = {
        [PEN_HAIR] = 0.5, [PEN_THIN] = 0.8, [PEN_THICK] = 2, [PEN_DASHED] = 0.8};
    return widths[pen];
}

/* The end of the run of shapes from `first` on that one path can hold. */
static size_t drawing_path_end(const struct drawing *drawing, size_t first) {
    const struct graphic *shapes = drawing->shapes.items;
    size_t end = first + 1;
    while (end < drawing->shapes.count && end - first < LONGEST_PATH &&
           shapes[first].kind != SHAPE_TEXT && shapes[end].kind == shapes[first].kind &&
           shapes[end].colour == shapes[first].colour && shapes[end].pen == shapes[first].pen)
        end++;
    return end;
}

ht_status drawing_check(const struct drawing *drawing, ht_error *error) {
    if (drawing->failed && drawing->shapes.count == MOST_SHAPES)
        return FAIL(error, HT_LIMIT,
                    "the picture is over the limit of %d shapes; choose a part with " OPTION(
                        "rows") " or " OPTION("columns"),
                    MOST_SHAPES);
    return drawing->failed ? FAIL_NO_MEMORY(error) : HT_OK;
}

void drawing_release(struct drawing *drawing) {
    for (size_t i = 0; i < drawing->shapes.count; i++)
        free(drawing->shapes.items[i].text);
    free(drawing->shapes.items);
}

/* SVG. */

enum { MARGIN = 4 };

static void write_svg_text(const struct svg *svg, const struct graphic *shape) {
    static const char *const anchors[] = {"start", "middle", "end"};
    svg_text(
        svg, (struct svg_point){shape->from.x, -shape->from.y},
        phrase("text-anchor=\"%s\" fill=\"#%06x\"", anchors[shape->anchor], shape->colour).text,
        shape->text);
}

static void write_svg_path(const struct svg *svg, const struct graphic *first,
                           const struct graphic *end) {
    const struct phrase style =
        first->kind == SHAPE_BOX
            ? phrase("fill=\"#%06x\" shape-rendering=\"crispEdges\"", first->colour)
            : phrase("stroke=\"#%06x\" stroke-width=\"%g\"%s", first->colour, pen_width(first->pen),
                     first->pen == PEN_DASHED ? " stroke-dasharray=\"2 3\"" : "");
    svg_begin_path(svg, style.text);
    for (const struct graphic *shape = first; shape < end; shape++) {
        const struct point from = shape->from;
        const struct point size = {shape->to.x - from.x, shape->to.y - from.y};
        if (shape->kind == SHAPE_BOX)
            fprintf(svg->stream, "M%d %dh%dv%dh%dz", from.x, -from.y, size.x, -size.y, -size.x);
        else
            fprintf(svg->stream, "M%d %dl%d %d", from.x, -from.y, size.x, -size.y);
    }
    svg_end_steps(svg);
}

ht_status svg_write(const struct drawing *drawing, FILE *stream, ht_error *error) {
    const struct svg svg = {stream, .raises_powers = true};
    const struct phrase style = phrase("role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" "
                                       "font-size=\"%d\" stroke-linecap=\"square\"",
                                       FONT_SIZE);
    const struct svg_page page = {.corner = {drawing->low.x - MARGIN, -drawing->high.y - MARGIN},
                                  .size = {drawing->high.x - drawing->low.x + 2 * MARGIN,
                                           drawing->high.y - drawing->low.y + 2 * MARGIN},
                                  .style = style.text,
                                  .title = drawing->title,
                                  .has_declaration = true};
    svg_begin(&svg, &page);
    svg_rect(&svg, page.corner, page.size, "#ffffff");
    const struct graphic *shapes = drawing->shapes.items;
    for (size_t first = 0, end = 0; first < drawing->shapes.count; first = end) {
        TRY(stream_check(stream, error));
        end = drawing_path_end(drawing, first);
        if (shapes[first].kind == SHAPE_TEXT)
            write_svg_text(&svg, shapes + first);
        else
            write_svg_path(&svg, shapes + first, shapes + end);
    }
    svg_end(&svg, "svg");
    return stream_check(stream, error);
}

/* TikZ. */

/* TeX's numbers end at 16383, and its memory at about this many shapes. */
enum { LONGEST_SIDE = 16000, MOST_TEX_SHAPES = 50000 };

/* As in CSS, so that a figure has one size in both formats. */
#define POINTS_FOR_A_UNIT 0.75

/* What our labels hold beyond letters, digits and plain punctuation. */
static const struct {
    const char *text;
    const char *tex;
} symbols[] = {
    {"×", "$\\times$"}, {"≈", "$\\approx$"}, {"…", "\\dots{}"}, {"→", "$\\to$"},
    {"<", "$<$"},       {">", "$>$"},        {"#", "\\#"},
};

static size_t write_character(FILE *stream, const char *at) {
    if (*at == '^') {
        const size_t digits = strspn(at + 1, "0123456789");
        fprintf(stream, "\\textsuperscript{%.*s}", (int)digits, at + 1);
        return 1 + digits;
    }
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (strncmp(at, symbols[i].text, strlen(symbols[i].text)) == 0) {
            fputs(symbols[i].tex, stream);
            return strlen(symbols[i].text);
        }
    }
    fputc(*at, stream);
    return 1;
}

static void write_tikz_text(FILE *stream, const struct graphic *shape) {
    static const char *const anchors[] = {"base west", "base", "base east"};
    fprintf(stream, "\\node[anchor=%s, text=hardtris] at (%d,%d) {", anchors[shape->anchor],
            shape->from.x, shape->from.y);
    for (const char *at = shape->text; *at;)
        at += write_character(stream, at);
    fputs("};\n", stream);
}

static void write_tikz_path(FILE *stream, const struct graphic *first, const struct graphic *end) {
    /* Without the thin stroke, viewers show seams between boxes. */
    if (first->kind == SHAPE_BOX)
        fputs("\\filldraw[hardtris, line width=0.2pt]", stream);
    else
        fprintf(stream, "\\draw[hardtris, line width=%.2fpt%s]",
                pen_width(first->pen) * POINTS_FOR_A_UNIT,
                first->pen == PEN_DASHED ? ", dash pattern=on 1.4pt off 2.1pt" : "");
    for (const struct graphic *shape = first; shape < end; shape++)
        fprintf(stream, "%s(%d,%d) %s (%d,%d)",
                shape > first && (shape - first) % 3 == 0 ? "\n  " : " ", shape->from.x,
                shape->from.y, shape->kind == SHAPE_BOX ? "rectangle" : "--", shape->to.x,
                shape->to.y);
    fputs(";\n", stream);
}

static ht_status check_size(const struct drawing *drawing, ht_error *error) {
    if (drawing->high.x - drawing->low.x > LONGEST_SIDE ||
        drawing->high.y - drawing->low.y > LONGEST_SIDE || drawing->shapes.count > MOST_TEX_SHAPES)
        return FAIL(
            error, HT_LIMIT,
            "the picture is too large for TeX (about 1,300 rows or columns, and %d "
            "shapes); write SVG, or choose a part with " OPTION("rows") " or " OPTION("columns"),
            MOST_TEX_SHAPES);
    return HT_OK;
}

ht_status tikz_write(const struct drawing *drawing, FILE *stream, ht_error *error) {
    TRY(check_size(drawing, error));
    /* A line end would close the comment, and old engines refuse some other bytes. */
    fputs("% hardtris: ", stream);
    for (const char *at = drawing->title; *at; at++)
        fputc(*at >= ' ' && *at <= '~' ? *at : '?', stream);
    fprintf(stream,
            "\n\\begin{tikzpicture}[x=%gpt, y=%gpt, line cap=rect, inner sep=0pt, "
            "font=\\fontsize{%g}{%g}\\sffamily]\n",
            POINTS_FOR_A_UNIT, POINTS_FOR_A_UNIT, FONT_SIZE * POINTS_FOR_A_UNIT,
            FONT_SIZE * POINTS_FOR_A_UNIT);
    const struct graphic *shapes = drawing->shapes.items;
    for (size_t first = 0, end = 0; first < drawing->shapes.count; first = end) {
        end = drawing_path_end(drawing, first);
        if (first == 0 || shapes[first].colour != shapes[first - 1].colour)
            fprintf(stream, "\\definecolor{hardtris}{HTML}{%06X}\n", shapes[first].colour);
        if (shapes[first].kind == SHAPE_TEXT)
            write_tikz_text(stream, shapes + first);
        else
            write_tikz_path(stream, shapes + first, shapes + end);
    }
    fputs("\\end{tikzpicture}%\n", stream);
    return stream_check(stream, error);
}

ht_status tex_write(const struct drawing *drawing, FILE *stream, ht_error *error) {
    TRY(check_size(drawing, error));
    fputs("\\documentclass[tikz, border=3pt]{standalone}\n\\begin{document}\n", stream);
    TRY(tikz_write(drawing, stream, error));
    fputs("\\end{document}\n", stream);
    return stream_check(stream, error);
}
