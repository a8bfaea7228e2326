/* Escapes text for XML and HTML, and writes the elements of SVG. */
#include "render/markup.h"

#include "base/text.h"

#include <stdarg.h>
#include <string.h>

void markup_write_text(FILE *stream, const char *text) {
    markup_write_span(stream, text, text + strlen(text));
}

void markup_write_span(FILE *stream, const char *text, const char *end) {
    while (text < end) {
        const size_t size = *text == '\t' ? 1 : printable_size(text, (size_t)(end - text));
        if (size == 0)
            fputs("&#xfffd;", stream);
        else if (strchr("<>&\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fwrite(text, 1, size, stream);
        text += size > 0 ? size : 1;
    }
}

static void write_point(const struct svg *svg, const char *x, const char *y, struct svg_point at) {
    fprintf(svg->stream, " %s=\"%.*f\" %s=\"%.*f\"", x, svg->decimals, at.x, y, svg->decimals,
            at.y);
}

static void write_style(const struct svg *svg, const char *style, const char *sequel) {
    fprintf(svg->stream, "%s%s%s", *style ? " " : "", style, sequel);
}

void svg_begin(const struct svg *svg, const struct svg_page *page) {
    if (page->has_declaration)
        fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", svg->stream);
    fprintf(svg->stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"%.0f %.0f %.0f %.0f\"",
            page->size.x, page->size.y, page->corner.x, page->corner.y, page->size.x, page->size.y);
    write_style(svg, page->style, ">\n");
    if (!page->title)
        return;
    fputs("<title>", svg->stream);
    markup_write_text(svg->stream, page->title);
    svg_end(svg, "title");
}

void svg_end(const struct svg *svg, const char *tag) {
    fprintf(svg->stream, "</%s>\n", tag);
}

void svg_begin_group(const struct svg *svg, const char *style) {
    fputs("<g", svg->stream);
    write_style(svg, style, ">\n");
}

void svg_paper(const struct svg *svg) {
    fputs("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", svg->stream);
}

void svg_arrow_tip(const struct svg *svg) {
    fputs("<marker id=\"tip\" viewBox=\"0 0 6 6\" refX=\"4\" refY=\"3\" markerWidth=\"5\" "
          "markerHeight=\"5\" orient=\"auto\"><path d=\"M0 0L6 3L0 6z\" fill=\"#333\"/></marker>\n",
          svg->stream);
}

void svg_rect(const struct svg *svg, struct svg_point corner, struct svg_point size,
              const char *colour) {
    fputs("<rect", svg->stream);
    write_point(svg, "x", "y", corner);
    write_point(svg, "width", "height", size);
    fprintf(svg->stream, " fill=\"%s\"/>\n", colour);
}

void svg_text(const struct svg *svg, struct svg_point at, const char *style, const char *text) {
    fputs("<text", svg->stream);
    write_point(svg, "x", "y", at);
    write_style(svg, style, ">");
    for (const char *power; svg->raises_powers && (power = strchr(text, '^'));) {
        const int digits = (int)strspn(power + 1, "0123456789");
        markup_write_span(svg->stream, text, power);
        fprintf(svg->stream, "<tspan baseline-shift=\"4\" font-size=\"7\">%.*s</tspan>", digits,
                power + 1);
        text = power + 1 + digits;
    }
    markup_write_text(svg->stream, text);
    svg_end(svg, "text");
}

void svg_circle(const struct svg *svg, struct svg_point centre, double radius, const char *style,
                const char *const *lines) {
    fputs("<circle", svg->stream);
    write_point(svg, "cx", "cy", centre);
    fprintf(svg->stream, " r=\"%g\"", radius);
    write_style(svg, style, lines ? "><title>" : "/>\n");
    for (; lines && *lines; lines++) {
        markup_write_text(svg->stream, *lines);
        fputs(lines[1] ? "\n" : "</title></circle>\n", svg->stream);
    }
}

void svg_path(const struct svg *svg, const char *style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("<path d=\"", svg->stream);
    vfprintf(svg->stream, format, arguments);
    fputc('"', svg->stream);
    write_style(svg, style, "/>\n");
    va_end(arguments);
}

void svg_begin_path(const struct svg *svg, const char *style) {
    fputs("<path", svg->stream);
    write_style(svg, style, " d=\"");
}

void svg_begin_polyline(const struct svg *svg, const char *style) {
    fputs("<polyline", svg->stream);
    write_style(svg, style, " points=\"");
}

void svg_end_steps(const struct svg *svg) {
    fputs("\"/>\n", svg->stream);
}
