/* Draws a tower of rocks as text, as an animation, or as SVG. */
#include "base/output.h"
#include "render/markup.h"
#include "render/puzzles.h"
#include "render/style.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

/* A frame fits a terminal of 80 by 24. */
enum { FRAME_ROWS = 20, FRAME_COLUMNS = 78 };

static void write_floor(FILE *stream, int32_t width) {
    fputc('+', stream);
    for (int32_t x = 0; x < width; x++)
        fputc('-', stream);
    fputs("+\n", stream);
}

void rocks_write_text(FILE *stream, const struct summit *summit, mpz_srcptr height) {
    const uint16_t *cell = summit->cells;
    for (int32_t row = 0; row < summit->rows; row++) {
        fputc('|', stream);
        for (int32_t x = 0; x < summit->width; x++)
            fputc(*cell++ ? '#' : '.', stream);
        fputs("|\n", stream);
    }
    mpz_t below;
    mpz_init(below);
    mpz_sub_ui(below, height, (uint64_t)summit->rows);
    if (mpz_sgn(below) > 0)
        fprintf(stream, "(%s more %s)\n", big_text(below).text,
                mpz_cmp_ui(below, 1) == 0 ? "row" : "rows");
    else
        write_floor(stream, summit->width);
    mpz_clear(below);
}

static char cell_symbol(const struct pit *pit, const struct rock *rock, int32_t x, int64_t y) {
    const struct bitmap *shape = &pit->game->rocks.items[rock->kind];
    const bool is_in_box =
        x >= rock->x && x < rock->x + shape->width && y >= rock->y && y < rock->y + shape->height;
    if (is_in_box && shape->rows[y - rock->y] >> (x - rock->x) & 1)
        return '@';
    return pit_is_filled(pit, x, y) ? '#' : '.';
}

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value > high ? high : value < low ? low : value;
}

/* The view stays at the top of the pit until the rock is about to leave it. */
static ht_status write_frame(const struct animation *animation, const struct pit *pit,
                             const struct rock *rock, const char *move, ht_error *error) {
    FILE *stream = animation->stream;
    const struct rock_game *game = pit->game;
    const int64_t top = clamp(pit->height + game->gap + game->tallest, 0, rock->y + FRAME_ROWS - 2);
    const int64_t bottom = top > FRAME_ROWS ? top - FRAME_ROWS : 0;
    const int32_t columns = game->width < FRAME_COLUMNS ? game->width : FRAME_COLUMNS;
    const int32_t left = (int32_t)clamp(rock->x - FRAME_COLUMNS / 2, 0, game->width - columns);
    const char *line_end = animation->is_terminal ? "\033[K\n" : "\n";
    fprintf(stream, "%srock %" PRId64 " %s, height %" PRId64 "%s",
            animation->is_terminal ? "\033[H" : "", pit->rocks + 1, move, pit->height, line_end);
    for (int64_t y = top - 1; y >= bottom; y--) {
        fputc(left == 0 ? '|' : ':', stream);
        for (int32_t x = left; x < left + columns; x++)
            fputc(cell_symbol(pit, rock, x, y), stream);
        fprintf(stream, "%c%s", left + columns == game->width ? '|' : ':', line_end);
    }
    if (bottom == 0)
        write_floor(stream, columns);
    fputs(animation->is_terminal ? "\033[J" : "\n", stream);
    TRY(stream_flush(stream, error));
    for (int64_t left_ms = animation->delay; animation->is_terminal && left_ms > 0;
         left_ms -= 100) {
        TRY(limits_check(pit->limits, error));
        nanosleep(&(struct timespec){0, clamp(left_ms, 0, 100) * 1000000}, NULL);
    }
    return limits_check(pit->limits, error);
}

static ht_status animate_rock(const struct animation *animation, struct pit *pit, ht_error *error) {
    struct rock rock;
    TRY(pit_enter(pit, &rock, error));
    const char *move = "enters";
    do {
        TRY(write_frame(animation, pit, &rock, move, error));
        move = pit->game->jets[pit->jet] == JET_LEFT ? "is pushed <" : "is pushed >";
        pit_push(pit, &rock);
        TRY(write_frame(animation, pit, &rock, move, error));
        move = "falls";
    } while (pit_sink(pit, &rock));
    pit_settle(pit, &rock);
    return HT_OK;
}

ht_status rocks_animate(const struct rock_game *game, const struct animation *animation,
                        const ht_limits *limits, ht_error *error) {
    struct pit pit;
    ht_status status = pit_init(&pit, game, true, limits, error);
    if (status == HT_OK)
        status = pit_keep(&pit, INT64_MAX, error);
    if (status == HT_OK && animation->is_terminal)
        fputs("\033[2J", animation->stream);
    while (status == HT_OK && pit.rocks < animation->rocks)
        status = animate_rock(animation, &pit, error);
    pit_release(&pit);
    return status;
}

/* SVG. */

enum { CELL = 16, MARGIN = 16, HEADING = 56, FOOTING = 36, LETTER_WIDTH = 8 };

static void write_cells(const struct svg *svg, const struct summit *summit) {
    const uint16_t *cell = summit->cells;
    svg_begin_group(svg, "stroke=\"#fff\"");
    for (int32_t row = 0; row < summit->rows; row++)
        for (int32_t x = 0; x < summit->width; x++, cell++)
            if (*cell)
                svg_rect(svg, (struct svg_point){MARGIN + x * CELL, HEADING + row * CELL},
                         (struct svg_point){CELL, CELL}, series_colour(*cell - 1U));
    svg_end(svg, "g");
}

static void write_count(const struct svg *svg, int32_t y, const char *name, mpz_srcptr count) {
    svg_text(svg, (struct svg_point){MARGIN, y}, "",
             phrase("%s: %s", name, big_text(count).text).text);
}

void rocks_write_svg(FILE *stream, const struct summit *summit, mpz_srcptr rocks,
                     mpz_srcptr height) {
    const size_t digits = strlen(big_text(mpz_cmp(rocks, height) > 0 ? rocks : height).text);
    const int32_t text_width = LETTER_WIDTH * (12 + (int32_t)digits);
    const int32_t pit_width = summit->width * CELL;
    const int32_t width = 2 * MARGIN + (pit_width > text_width ? pit_width : text_width);
    const int32_t bottom = HEADING + summit->rows * CELL;
    const bool shows_floor = mpz_cmp_si(height, summit->rows) == 0;
    const struct svg svg = {.stream = stream};
    svg_begin(&svg, &(struct svg_page){.size = {width, bottom + FOOTING},
                                       .style = "font-family=\"sans-serif\" font-size=\"12\"",
                                       .title = "The top of a tower of rocks"});
    svg_paper(&svg);
    write_count(&svg, 20, "rocks", rocks);
    write_count(&svg, 36, "height", height);
    write_cells(&svg, summit);
    svg_path(&svg, "fill=\"none\" stroke=\"#333\" stroke-width=\"2\"", "M%d %dV%d%s%d 0V%d",
             MARGIN - 1, HEADING - CELL / 2, bottom + 1, shows_floor ? "l" : "m", pit_width + 2,
             HEADING - CELL / 2);
    if (!shows_floor) {
        mpz_t below;
        mpz_init(below);
        mpz_sub_ui(below, height, (uint64_t)summit->rows);
        write_count(&svg, bottom + 20, "rows below", below);
        mpz_clear(below);
    }
    svg_end(&svg, "svg");
}
