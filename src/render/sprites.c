/* Shows a scene of sprites: which of them touch and when, and the scene at one step as text or SVG.
 * */
#include "sprites/sprites.h"
#include "base/output.h"
#include "render/markup.h"
#include "render/puzzles.h"
#include "render/style.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The pixels from `corner` that hold every sprite at a step. */
struct sprite_frame {
    struct pixel corner;
    struct pixel size;
};

static struct sprite_frame sprites_frame(const struct scene *scene, int64_t step) {
    struct pixel low = {INT64_MAX, INT64_MAX};
    struct pixel high = {INT64_MIN, INT64_MIN};
    for (const struct sprite *sprite = scene->sprites;
         sprite < scene->sprites + scene->sprite_count; sprite++) {
        const struct pixel origin = sprite_origin_at(sprite, step);
        low.x = origin.x < low.x ? origin.x : low.x;
        low.y = origin.y < low.y ? origin.y : low.y;
        high.x = origin.x + sprite->shape.width > high.x ? origin.x + sprite->shape.width : high.x;
        high.y =
            origin.y + sprite->shape.height > high.y ? origin.y + sprite->shape.height : high.y;
    }
    return (struct sprite_frame){low, {high.x - low.x, high.y - low.y}};
}

/* The contacts. */

/* In a longer window, steps that are alike share a line. */
enum { MOST_SINGLE_STEPS = 128, PAIRS_COLUMN = 24, JSON_PAIR_BYTES = 256 };

static const char *const rule_names[CONTACT_RULES] = {"pixels", "distance"};

static int64_t end_of_line(const struct scene *scene, const struct contacts *contacts,
                           int64_t step) {
    return llabs(scene->to - scene->from) < MOST_SINGLE_STEPS
               ? step
               : contacts_last_alike(contacts, step, scene->to);
}

struct mask_text {
    char text[17];
};

/* Two hex digits for every eight sprites. */
static struct mask_text mask_text(const struct scene *scene, const contact_list *list,
                                  int64_t step) {
    struct mask_text mask = {""};
    const size_t digits = (scene->sprite_count + 7) / 8 * 2;
    const uint64_t bits = contacts_mask(list, step);
    for (size_t i = 0; i < digits; i++)
        mask.text[i] = "0123456789abcdef"[bits >> 4 * (digits - 1 - i) & 15];
    return mask;
}

/* Returns how many characters it wrote. */
static int write_pairs(FILE *stream, const contact_list *list, int64_t step) {
    int length = 0;
    for (size_t i = 0; i < list->count; i++)
        if (contact_holds_at(&list->items[i], step))
            length += fprintf(stream, "%s%zu-%zu", length > 0 ? " " : "", list->items[i].a,
                              list->items[i].b);
    return length > 0 ? length : fprintf(stream, "none");
}

static void write_first_contacts(FILE *stream, const struct contacts *contacts,
                                 enum contact_rule rule) {
    const contact_list *list = &contacts->by[rule];
    int64_t step = 0;
    fprintf(stream, "first contact by %s: ", rule_names[rule]);
    write_pairs(stream, list, contacts_first_step(contacts, rule, &step) ? step : 0);
    if (list->count > 0)
        fprintf(stream, " at step %" PRId64, step);
    fputc('\n', stream);
}

/* The first contact of sprites a and b, or NULL. *next walks through the list, pair by pair. */
static const struct contact *first_of_pair(const contact_list *list, size_t a, size_t b,
                                           size_t *next) {
    const size_t first = *next;
    while (*next < list->count && list->items[*next].a == a && list->items[*next].b == b)
        ++*next;
    return *next > first ? &list->items[first] : NULL;
}

static void write_pair_table(FILE *stream, const struct scene *scene,
                             const struct contacts *contacts) {
    size_t next[CONTACT_RULES] = {0};
    fprintf(stream, "\n%-6s %-16s %s\n", "pair", "first by pixels", "first by distance");
    for (size_t a = 0; a < scene->sprite_count; a++) {
        for (size_t b = a + 1; b < scene->sprite_count; b++) {
            char steps[CONTACT_RULES][24] = {"never", "never"};
            bool has_contact = false;
            for (size_t rule = 0; rule < CONTACT_RULES; rule++) {
                const struct contact *first = first_of_pair(&contacts->by[rule], a, b, &next[rule]);
                if (first)
                    snprintf(steps[rule], sizeof steps[rule], "%" PRId64, first->first);
                has_contact |= first != NULL;
            }
            char pair[48];
            snprintf(pair, sizeof pair, "%zu-%zu", a, b);
            if (has_contact)
                fprintf(stream, "%-6s %-16s %s\n", pair, steps[BY_PIXELS], steps[BY_DISTANCE]);
        }
    }
}

ht_status sprites_write_report(FILE *stream, const struct scene *scene,
                               const struct contacts *contacts, const ht_limits *limits,
                               ht_error *error) {
    write_first_contacts(stream, contacts, BY_PIXELS);
    write_first_contacts(stream, contacts, BY_DISTANCE);
    if (contacts->by[BY_PIXELS].count + contacts->by[BY_DISTANCE].count > 0)
        write_pair_table(stream, scene, contacts);
    const int step_column = llabs(scene->to - scene->from) < MOST_SINGLE_STEPS ? 6 : 20;
    fprintf(stream, "\n%-*s %-4s  %-*s  %s\n", step_column, "step", "mask", PAIRS_COLUMN,
            "by pixels", "by distance");
    for (int64_t step = scene->from, last = 0; step != scene->to + contacts->direction;
         step = last + contacts->direction) {
        last = end_of_line(scene, contacts, step);
        char steps[48];
        const int length = snprintf(steps, sizeof steps, "%" PRId64, step);
        if (last != step)
            snprintf(steps + length, sizeof steps - (size_t)length, " to %" PRId64, last);
        fprintf(stream, "%-*s %-4s  ", step_column, steps,
                mask_text(scene, &contacts->by[BY_PIXELS], step).text);
        const int written = write_pairs(stream, &contacts->by[BY_PIXELS], step);
        fprintf(stream, "%*s  ", written < PAIRS_COLUMN ? PAIRS_COLUMN - written : 0, "");
        write_pairs(stream, &contacts->by[BY_DISTANCE], step);
        fputc('\n', stream);
        TRY(stream_check(stream, error));
        TRY(limits_check(limits, error));
    }
    return HT_OK;
}

static json_t *pairs_json(const contact_list *list, int64_t step) {
    json_t *pairs = json_array();
    for (size_t i = 0; i < list->count; i++)
        if (contact_holds_at(&list->items[i], step))
            pairs = json_appended(pairs,
                                  json_pack("[ii]", (int)list->items[i].a, (int)list->items[i].b));
    return pairs;
}

static json_t *rule_json(const struct contacts *contacts, enum contact_rule rule) {
    const contact_list *list = &contacts->by[rule];
    json_t *each = json_array();
    for (size_t i = 0; i < list->count; i++)
        if (contact_is_first(list, i))
            each = json_appended(each, json_pack("{s[ii] sI}", "pair", (int)list->items[i].a,
                                                 (int)list->items[i].b, "step",
                                                 (json_int_t)list->items[i].first));
    int64_t step = 0;
    json_t *first =
        contacts_first_step(contacts, rule, &step)
            ? json_pack("{sI so}", "step", (json_int_t)step, "pairs", pairs_json(list, step))
            : json_null();
    return json_pack("{so so}", "first", first, "first_of_each_pair", each);
}

ht_status sprites_write_json(FILE *stream, const struct scene *scene,
                             const struct contacts *contacts, const ht_limits *limits,
                             ht_error *error) {
    json_t *steps = json_array();
    double bytes = 0;
    ht_status status = HT_OK;
    for (int64_t step = scene->from, last = 0;
         status == HT_OK && step != scene->to + contacts->direction;
         step = last + contacts->direction) {
        last = end_of_line(scene, contacts, step);
        json_t *by_pixels = pairs_json(&contacts->by[BY_PIXELS], step);
        json_t *by_distance = pairs_json(&contacts->by[BY_DISTANCE], step);
        bytes += (double)(4 + json_array_size(by_pixels) + json_array_size(by_distance)) *
                 JSON_PAIR_BYTES;
        steps = json_appended(
            steps,
            json_pack("{sI sI ss so so}", "from", (json_int_t)step, "to", (json_int_t)last, "mask",
                      mask_text(scene, &contacts->by[BY_PIXELS], step).text, rule_names[BY_PIXELS],
                      by_pixels, rule_names[BY_DISTANCE], by_distance));
        status = limits_check(limits, error);
        if (status == HT_OK)
            status = limits_check_size(limits, bytes, "the report", error);
    }
    if (status != HT_OK) {
        json_decref(steps);
        return status;
    }
    return json_write_line(stream,
                           json_pack("{sI sI so so so}", "from", (json_int_t)scene->from, "to",
                                     (json_int_t)scene->to, rule_names[BY_PIXELS],
                                     rule_json(contacts, BY_PIXELS), rule_names[BY_DISTANCE],
                                     rule_json(contacts, BY_DISTANCE), "steps", steps),
                           error);
}

/* The scene as text. */

enum { COLUMNS = 78, ROWS = 40 };

static int64_t quotient_up(int64_t value, int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

void sprites_write_text(FILE *stream, const struct scene *scene, int64_t step) {
    static const char symbols[MAX_SPRITES + 1] =
        "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ%&";
    const struct sprite_frame frame = sprites_frame(scene, step);
    const int64_t across = quotient_up(frame.size.x, COLUMNS);
    const int64_t down = quotient_up(quotient_up(frame.size.y, ROWS), 2);
    /* A character is about twice as high as it is wide, but a small scene keeps every pixel. */
    struct pixel scale = {across > down ? across : down, 1};
    scale.y = scale.x == 1 && frame.size.y <= ROWS ? 1 : 2 * scale.x;
    char canvas[ROWS][COLUMNS];
    memset(canvas, '.', sizeof canvas);
    for (size_t i = 0; i < scene->sprite_count; i++) {
        const struct bitmap *shape = &scene->sprites[i].shape;
        const struct pixel origin = sprite_origin_at(&scene->sprites[i], step);
        for (int32_t y = 0; y < shape->height; y++) {
            for (uint64_t row = shape->rows[y]; row; row &= row - 1) {
                const struct pixel pixel = {origin.x + __builtin_ctzll(row), origin.y + y};
                char *symbol = &canvas[(pixel.y - frame.corner.y) / scale.y]
                                      [(pixel.x - frame.corner.x) / scale.x];
                if (scene_sprites_at(scene, step, pixel) != UINT64_C(1) << i)
                    *symbol = '*';
                else if (*symbol == '.')
                    *symbol = symbols[i];
            }
        }
    }
    fprintf(stream,
            "step %" PRId64 ", from (%" PRId64 ", %" PRId64 "), %" PRId64 " by %" PRId64
            " pixels a character; * is an overlap\n",
            step, frame.corner.x, frame.corner.y, scale.x, scale.y);
    for (int64_t row = 0; row < quotient_up(frame.size.y, scale.y); row++)
        fprintf(stream, "%.*s\n", (int)quotient_up(frame.size.x, scale.x), canvas[row]);
}

/* The scene as SVG. */

/* These lengths are in the picture's units. */
enum {
    SCENE_SIZE = 720,
    LARGEST_PIXEL = 24,
    MARGIN = 70,
    HEADING = 24,
    ARROW = 50,
    LEAST_WIDTH = 520
};

struct scene_view {
    struct svg svg;
    const struct scene *scene;
    int64_t step;
    struct sprite_frame frame;
    double scale;
};

static struct svg_point place_of(const struct scene_view *view, size_t index) {
    const struct pixel origin = sprite_origin_at(&view->scene->sprites[index], view->step);
    return (struct svg_point){MARGIN + view->scale * (double)(origin.x - view->frame.corner.x),
                              MARGIN + HEADING +
                                  view->scale * (double)(origin.y - view->frame.corner.y)};
}

/* Those pixels of a sprite's row that another sprite has too. */
static uint64_t overlap_in_row(const struct scene_view *view, size_t index, int32_t y) {
    const struct sprite *sprite = &view->scene->sprites[index];
    const struct pixel origin = sprite_origin_at(sprite, view->step);
    uint64_t overlap = 0;
    for (int32_t x = 0; x < sprite->shape.width; x++)
        if (scene_sprites_at(view->scene, view->step, (struct pixel){origin.x + x, origin.y + y}) &
            ~(UINT64_C(1) << index))
            overlap |= UINT64_C(1) << x;
    return overlap & sprite->shape.rows[y];
}

static void write_pixels(const struct scene_view *view, size_t index, bool only_overlap) {
    const struct bitmap *shape = &view->scene->sprites[index].shape;
    const struct svg_point place = place_of(view, index);
    svg_begin_path(&view->svg,
                   phrase("transform=\"translate(%.2f %.2f) scale(%g)\" fill=\"%s\"", place.x,
                          place.y, view->scale, only_overlap ? "#000" : series_colour(index))
                       .text);
    fputs("M0 0", view->svg.stream);
    for (int32_t y = 0; y < shape->height; y++) {
        const uint64_t row = only_overlap ? overlap_in_row(view, index, y) : shape->rows[y];
        for (int32_t x = 0, start = 0; x <= shape->width; x++) {
            if (x < shape->width && row >> x & 1)
                continue;
            if (x > start)
                fprintf(view->svg.stream, "M%d %dH%dv1H%dz", start, y, x, start);
            start = x + 1;
        }
    }
    svg_end_steps(&view->svg);
}

/* Labels a sprite with its number, and with an arrow whose length shows its speed. */
static void write_label(const struct scene_view *view, size_t index, double top_speed) {
    const struct sprite *sprite = &view->scene->sprites[index];
    struct svg_point centre = place_of(view, index);
    centre.x += view->scale * sprite->shape.width / 2;
    centre.y += view->scale * sprite->shape.height / 2;
    const double radius = 10;
    const double speed = hypot((double)sprite->speed.x, (double)sprite->speed.y);
    if (speed > 0) {
        const double reach = (radius + 4 + ARROW * speed / top_speed) / speed;
        /* A white edge first, so that it shows on black too. */
        static const char *const strokes[] = {
            "stroke=\"#fff\" stroke-width=\"3\"",
            "stroke=\"#333\" stroke-width=\"1.5\" marker-end=\"url(#tip)\""};
        for (size_t i = 0; i < COUNT_OF(strokes); i++)
            svg_path(&view->svg, strokes[i], "M%.2f %.2fl%.2f %.2f", centre.x, centre.y,
                     reach * (double)sprite->speed.x, reach * (double)sprite->speed.y);
    }
    svg_circle(&view->svg, centre, radius, "fill=\"#fff\" stroke=\"#333\"", NULL);
    svg_text(&view->svg, (struct svg_point){centre.x, centre.y + 4.5}, "text-anchor=\"middle\"",
             phrase("%zu", index).text);
}

void sprites_write_svg(FILE *stream, const struct scene *scene, int64_t step) {
    struct scene_view view = {{stream, .decimals = 2}, scene, step, sprites_frame(scene, step), 0};
    const struct svg_point size = {(double)view.frame.size.x, (double)view.frame.size.y};
    view.scale = fmin(SCENE_SIZE / fmax(size.x, size.y), LARGEST_PIXEL);
    view.scale = view.scale >= 1 ? floor(view.scale) : view.scale;
    const double width = fmax(2 * MARGIN + ceil(size.x * view.scale), LEAST_WIDTH);
    const double height = 2 * MARGIN + HEADING + ceil(size.y * view.scale);
    const struct phrase title = phrase("Sprites at step %" PRId64, step);
    svg_begin(&view.svg, &(struct svg_page){.size = {width, height},
                                            .style = "font-family=\"sans-serif\" font-size=\"13\"",
                                            .title = title.text});
    svg_arrow_tip(&view.svg);
    svg_paper(&view.svg);
    svg_text(&(struct svg){.stream = stream}, (struct svg_point){12, 20}, "",
             phrase("Step %" PRId64 ". Overlapping pixels are black, and arrows show speeds.", step)
                 .text);
    double top_speed = 0;
    for (size_t i = 0; i < scene->sprite_count; i++) {
        write_pixels(&view, i, false);
        top_speed = fmax(
            top_speed, hypot((double)scene->sprites[i].speed.x, (double)scene->sprites[i].speed.y));
    }
    for (size_t i = 0; i < scene->sprite_count; i++)
        write_pixels(&view, i, true);
    for (size_t i = 0; i < scene->sprite_count; i++)
        write_label(&view, i, top_speed);
    svg_end(&view.svg, "svg");
}
