/* Draws a snapshot as a still picture. It folds rows and columns that repeat, cuts what is left
 * into strips, and draws each strip's cells and the labels around them. The origin is the lower
 * left corner of the first strip. */
#include "game/fold.h"
#include "render/notes.h"
#include "render/render.h"
#include "render/strips.h"
#include "render/style.h"

#include <stdlib.h>

/* A picture of so few rows and columns fits a page as it is. */
enum { MOST_PLAIN_ROWS = 40, MOST_PLAIN_COLUMNS = 60 };

enum { FOLD_HEIGHT = 2 * CELL, FOLD_WIDTH = 5 * CELL };

struct figure_layout {
    const struct render_request *request;
    const struct parts *parts;
    struct snapshot snapshot;
    struct overflow overflow;
    struct owner_look {
        uint32_t colour;
        size_t number; /* SIZE_MAX unless pieces are coloured by it */
    } * looks;
    uint32_t misfit; /* the owner that overflows its bucket, or OWNER_NONE */
    struct axis rows;
    struct axis columns;
    bool has_named[FEATURE_KEYHOLE + 1];
    struct drawing *drawing;
};

/* What each cell looks like. */

/* x counts from the first column shown. Once a row has vanished, no cell has a feature. */
static enum feature figure_feature_at(const struct figure_layout *figure, size_t row, int32_t x) {
    const struct snapshot *snapshot = &figure->snapshot;
    if (!snapshot_has_all_rows(snapshot))
        return FEATURE_NONE;
    return parts_feature_at(figure->parts, snapshot->left + x, snapshot->rows.heights.items + row);
}

static uint32_t figure_cell_colour(const struct figure_layout *figure, size_t row, int32_t x) {
    static const uint32_t empty[] = {[FEATURE_NONE] = COLOUR_PAPER,
                                     [FEATURE_NOTCH] = COLOUR_NOTCH,
                                     [FEATURE_KEYHOLE] = COLOUR_KEYHOLE};
    const uint32_t owner = snapshot_row(&figure->snapshot, row)[x];
    return owner == OWNER_NONE ? empty[figure_feature_at(figure, row, x)]
                               : figure->looks[owner].colour;
}

/* These are outlined in red, and never folded away. */
static bool is_pointed_out(const struct figure_layout *figure, uint32_t owner) {
    return owner == OWNER_FLYING || (owner == figure->misfit && owner != OWNER_NONE);
}

static struct owner_look look_of(const struct figure_layout *figure, enum piece piece,
                                 mpz_srcptr index) {
    if (!figure->request->by_number)
        return (struct owner_look){piece_colour(piece), SIZE_MAX};
    const size_t number = parts_number_of(figure->parts, index);
    const size_t count = figure->parts->last_pieces.count;
    return (struct owner_look){number_colour(number, count), number < count ? number : SIZE_MAX};
}

static ht_status choose_looks(struct figure_layout *figure, ht_error *error) {
    const struct snapshot *snapshot = &figure->snapshot;
    const ht_verdict *verdict = snapshot->verdict;
    const size_t landings = verdict ? verdict->landing_count : 0;
    struct owner_look *looks = figure->looks = array_new(OWNER_LANDING + landings, sizeof *looks);
    if (!looks)
        return FAIL_NO_MEMORY(error);
    looks[OWNER_NONE] = looks[OWNER_FLYING] = (struct owner_look){COLOUR_PAPER, SIZE_MAX};
    looks[OWNER_BOARD] = (struct owner_look){COLOUR_BOARD, SIZE_MAX};
    looks[OWNER_UNKNOWN] = (struct owner_look){COLOUR_UNKNOWN, SIZE_MAX};
    if (!verdict)
        return HT_OK;
    /* Under hold a token may play a piece from further back, which only a whole play shows. */
    const ht_game *game = figure->request->game;
    const bool swaps = game->rules.hold && figure->request->by_number &&
                       mpz_cmp_ui(verdict->pieces, landings) == 0;
    const struct big_pose *flying = snapshot_flying(snapshot);
    mpz_t held, played;
    mpz_inits(held, played, NULL);
    for (size_t i = 0; i < landings + (flying != NULL); i++) {
        const enum piece piece = i < landings ? verdict->landings[i].piece : flying->piece;
        mpz_add_ui(played, i < landings ? snapshot->watched.items + i : verdict->pieces, swaps);
        if (swaps && repeat_leaf_at(game->pieces, held) == piece)
            mpz_swap(held, played);
        looks[i < landings ? OWNER_LANDING + i : OWNER_FLYING] = look_of(figure, piece, played);
    }
    mpz_clears(held, played, NULL);
    return HT_OK;
}

/* A broken gadget may let a play win although a bucket takes too much. Nothing overflows then. */
static ht_status find_overflow(struct figure_layout *figure, ht_error *error) {
    const struct snapshot *snapshot = &figure->snapshot;
    struct overflow *overflow = &figure->overflow;
    if (!snapshot->verdict)
        return HT_OK;
    TRY(overflow_find(figure->parts, figure->request->game, &snapshot->watched, snapshot->verdict,
                      overflow, error));
    if (overflow->count == 0)
        return HT_OK;
    ht_verdict *whole = NULL;
    TRY(verify_until(figure->request, NULL, &(struct big_list){0}, &whole, error));
    if (whole->reason == REASON_NONE)
        overflow->count = 0;
    else if (overflow->landing != SIZE_MAX)
        figure->misfit = OWNER_LANDING + (uint32_t)overflow->landing;
    ht_verdict_free(whole);
    return HT_OK;
}

/* Folds and strips. */

/* Whether the piece in this cell also fills one in the row below. */
static bool reaches_lower(const struct figure_layout *figure, size_t row, int32_t x) {
    const struct snapshot *snapshot = &figure->snapshot;
    const uint32_t owner = snapshot_row(snapshot, row)[x];
    if (!snapshot_has_all_rows(snapshot))
        return row > 0 && snapshot_row(snapshot, row - 1)[x] == owner;
    /* The row shown before this one may lie far below it, so the piece's own cells are asked. They
     * are close together, so the low bits of y tell their rows apart. */
    const struct big_pose *landing = &snapshot->verdict->landings[owner - OWNER_LANDING];
    const int32_t bottom =
        piece_extent(figure->request->game->rules.rotation, landing->piece, landing->orientation)
            .bottom;
    return mpz_fdiv_ui(snapshot->rows.heights.items + row, MAX_PIECE_CELLS) !=
           (mpz_fdiv_ui(landing->y, MAX_PIECE_CELLS) + (uint64_t)(bottom + MAX_PIECE_CELLS)) %
               MAX_PIECE_CELLS;
}

/* Adds a cell's colour and outline to the hash of its row or column. */
static uint64_t hash_cell(const struct figure_layout *figure, uint64_t key, size_t row, int32_t x) {
    const uint32_t *owners = snapshot_row(&figure->snapshot, row);
    const bool is_piece = owners[x] >= OWNER_LANDING;
    const uint64_t place = is_pointed_out(figure, owners[x]) ? row + (size_t)x + 1 : 0;
    const uint64_t look = place << 26 | (uint64_t)figure_cell_colour(figure, row, x) << 2 |
                          (uint64_t)(is_piece && x > 0 && owners[x - 1] == owners[x]) << 1 |
                          (uint64_t)(is_piece && reaches_lower(figure, row, x));
    key = (key ^ look) * UINT64_C(0x9e3779b97f4a7c15);
    return key ^ key >> 29;
}

/* `keys` and `hidden` are zeroed, and have the rows first and then the columns. */
static ht_status hide_repeats(const struct figure_layout *figure, uint64_t *keys, bool *hidden,
                              ht_error *error) {
    const size_t rows = figure->snapshot.rows.heights.count;
    const int32_t columns = figure->snapshot.width;
    const bool folds_rows = rows > MOST_PLAIN_ROWS;
    const bool folds_columns = columns > MOST_PLAIN_COLUMNS;
    for (size_t row = 0; row < rows; row++) {
        TRY(limits_check(figure->request->limits, error));
        for (int32_t x = 0; folds_rows && x < columns; x++)
            keys[row] = hash_cell(figure, keys[row], row, x);
        for (int32_t x = 0; folds_columns && x < columns; x++)
            keys[rows + (size_t)x] = hash_cell(figure, keys[rows + (size_t)x], row, x);
    }
    if (folds_rows)
        fold_rows(keys, rows, hidden);
    if (folds_columns)
        fold_rows(keys + rows, (size_t)columns, hidden + rows);
    return HT_OK;
}

/* False when out of memory. */
static bool fill_axes(struct figure_layout *figure, const bool *hidden) {
    const struct big_list *heights = &figure->snapshot.rows.heights;
    mpz_t next;
    mpz_init(next);
    bool has_room = true;
    for (size_t row = 0; has_room && row < heights->count; row++) {
        if (hidden[row])
            continue;
        has_room = axis_add(&figure->rows, row, mpz_cmp(heights->items + row, next) == 0);
        mpz_add_ui(next, heights->items + row, 1);
    }
    mpz_clear(next);
    hidden += heights->count;
    for (size_t x = 0; has_room && x < (size_t)figure->snapshot.width; x++)
        has_room = hidden[x] || axis_add(&figure->columns, x, x > 0 && !hidden[x - 1]);
    return has_room;
}

/* The room that labels and notes usually take. */
enum { ROW_NUMBERS = 45, SIDE_LABEL = 62, COLUMN_LABELS = 25, NOTES = 70, LONG_NOTES = 110 };

/* Only the longer way is cut. False when out of memory. */
static bool cut_strips(struct figure_layout *figure) {
    const struct render_request *request = figure->request;
    const int64_t high = axis_length(&figure->rows);
    const int64_t wide = axis_length(&figure->columns);
    const bool is_tall = high > wide;
    const bool is_plain =
        is_tall ? high / CELL <= MOST_PLAIN_ROWS : wide / CELL <= MOST_PLAIN_COLUMNS;
    const size_t count =
        request->strips == 0 && (is_plain || request->unfolded) ? 1 : request->strips;
    const int32_t notes = request->bare                                         ? 0
                          : request->certificate && figure->overflow.count == 0 ? NOTES
                                                                                : LONG_NOTES;
    const struct strip_room room =
        is_tall
            ? (struct strip_room){true,
                                  (int32_t)wide + ROW_NUMBERS +
                                      (figure->parts->stacked_count > 0 ? SIDE_LABEL : 0),
                                  {SIDE_LABEL, COLUMN_LABELS + notes}}
            : (struct strip_room){false, (int32_t)high + 2 * COLUMN_LABELS, {ROW_NUMBERS, notes}};
    return axis_cut(&figure->rows, is_tall ? count : 1, room) &&
           axis_cut(&figure->columns, is_tall ? 1 : count, room);
}

static ht_status figure_lay_out(struct figure_layout *figure, ht_error *error) {
    TRY(snapshot_take(figure->request, &figure->snapshot, error));
    TRY(choose_looks(figure, error));
    TRY(find_overflow(figure, error));
    const size_t lines = figure->snapshot.rows.heights.count + (size_t)figure->snapshot.width;
    uint64_t *keys = array_new(lines, sizeof *keys);
    bool *hidden = array_new(lines, sizeof *hidden);
    ht_status status = keys && hidden ? HT_OK : FAIL_NO_MEMORY(error);
    if (status == HT_OK && !figure->request->unfolded)
        status = hide_repeats(figure, keys, hidden, error);
    if (status == HT_OK && !(fill_axes(figure, hidden) && cut_strips(figure)))
        status = FAIL_NO_MEMORY(error);
    free(keys);
    free(hidden);
    return status;
}

enum { MOST_SIDE_LABELS = 16 };

/* The stretches of one strip, and where it is drawn. */
struct figure_strip {
    struct figure_layout *figure;
    const struct stretch *rows;
    const struct stretch *rows_end;
    const struct stretch *columns;
    const struct stretch *columns_end;
    struct point low;
    struct point high;
    int32_t labels[MOST_SIDE_LABELS]; /* the y of the first ones at its right */
    size_t label_count;
};

/* Cells with no fold among them. */
struct panel {
    const struct figure_strip *strip;
    const struct stretch *rows;
    const struct stretch *columns;
};

static int32_t strip_x(const struct figure_strip *strip, const struct stretch *columns, size_t x) {
    return strip->low.x + stretch_place(columns, x);
}

static int32_t strip_y(const struct figure_strip *strip, const struct stretch *rows, size_t row) {
    return strip->low.y + stretch_place(rows, row);
}

/* The lower left corner of a cell. */
static struct point panel_point(const struct panel *panel, size_t x, size_t row) {
    return (struct point){strip_x(panel->strip, panel->columns, x),
                          strip_y(panel->strip, panel->rows, row)};
}

/* Goes through the panels of a strip. Start with one that has only the strip. */
static bool panel_next(struct panel *panel) {
    const struct figure_strip *strip = panel->strip;
    if (!panel->rows) {
        *panel = (struct panel){strip, strip->rows, strip->columns};
    } else if (++panel->columns == strip->columns_end) {
        panel->columns = strip->columns;
        panel->rows++;
    }
    return panel->rows < strip->rows_end;
}

/* The cells of one panel: a grid, the colours, and an outline around each piece. */

static void draw_grid(const struct panel *panel) {
    struct drawing *drawing = panel->strip->figure->drawing;
    const struct point low = panel_point(panel, panel->columns->first, panel->rows->first);
    const struct point high = panel_point(panel, panel->columns->end, panel->rows->end);
    for (int32_t x = low.x; x <= high.x; x += CELL)
        draw_line(drawing, (struct point){x, low.y}, (struct point){x, high.y}, PEN_HAIR,
                  COLOUR_GRID);
    for (int32_t y = low.y; y <= high.y; y += CELL)
        draw_line(drawing, (struct point){low.x, y}, (struct point){high.x, y}, PEN_HAIR,
                  COLOUR_GRID);
}

/* The initial board goes in a pass of its own, so that it is one path and shows no seams. */
static void fill_row(const struct panel *panel, size_t row, bool is_board_pass) {
    const struct figure_layout *figure = panel->strip->figure;
    for (size_t x = panel->columns->first, end = 0; x < panel->columns->end; x = end) {
        const uint32_t colour = figure_cell_colour(figure, row, (int32_t)x);
        for (end = x + 1;
             end < panel->columns->end && figure_cell_colour(figure, row, (int32_t)end) == colour;)
            end++;
        if (colour != COLOUR_PAPER && (colour == COLOUR_BOARD) == is_board_pass)
            draw_box(figure->drawing, panel_point(panel, x, row), panel_point(panel, end, row + 1),
                     colour);
    }
}

struct outline {
    const struct panel *panel;
    bool is_red; /* around what is pointed out, or else around everything */
};

/* The cell counts from the panel's first. Outside the panel there is nothing. */
static uint32_t owner_at(struct outline outline, int32_t x, int32_t y) {
    const struct panel *panel = outline.panel;
    const struct figure_layout *figure = panel->strip->figure;
    const size_t column = panel->columns->first + (size_t)x;
    const size_t row = panel->rows->first + (size_t)y;
    if (x < 0 || column >= panel->columns->end || y < 0 || row >= panel->rows->end)
        return OWNER_NONE;
    const uint32_t owner = snapshot_row(&figure->snapshot, row)[column];
    return outline.is_red && !is_pointed_out(figure, owner) ? OWNER_NONE : owner;
}

/* Follows one grid line for `length` cells, and draws it wherever its two sides differ. */
static void trace(struct outline outline, struct point at, struct point step, int32_t length) {
    const struct panel *panel = outline.panel;
    const struct point low = panel_point(panel, panel->columns->first, panel->rows->first);
    struct point start = at;
    bool is_drawing = false;
    for (int32_t i = 0; i <= length; i++, at.x += step.x, at.y += step.y) {
        const bool is_edge =
            owner_at(outline, at.x, at.y) != owner_at(outline, at.x - step.y, at.y - step.x);
        const struct point here = {low.x + at.x * CELL, low.y + at.y * CELL};
        if (is_edge && !is_drawing)
            start = here;
        if (!is_edge && is_drawing)
            draw_line(panel->strip->figure->drawing, start, here,
                      outline.is_red ? PEN_THICK : PEN_HAIR,
                      outline.is_red ? COLOUR_FAULT : COLOUR_INK);
        is_drawing = is_edge;
    }
}

/* A panel's edge may cut through pieces, so only the red outline runs along it. */
static void draw_outline(struct outline outline) {
    const int32_t width = (int32_t)(outline.panel->columns->end - outline.panel->columns->first);
    const int32_t height = (int32_t)(outline.panel->rows->end - outline.panel->rows->first);
    for (int32_t x = !outline.is_red; x < width + outline.is_red; x++)
        trace(outline, (struct point){x, 0}, (struct point){0, 1}, height);
    for (int32_t y = !outline.is_red; y < height + outline.is_red; y++)
        trace(outline, (struct point){0, y}, (struct point){1, 0}, width);
}

/* Solid where the board ends, and dashed where the panel does. */
static void draw_walls(const struct panel *panel) {
    const struct figure_layout *figure = panel->strip->figure;
    const struct snapshot *snapshot = &figure->snapshot;
    const ht_game *game = figure->request->game;
    mpz_t above;
    mpz_init(above);
    mpz_add_ui(above, snapshot->rows.heights.items + panel->rows->end - 1, 1);
    const struct point low = panel_point(panel, panel->columns->first, panel->rows->first);
    const struct point high = panel_point(panel, panel->columns->end, panel->rows->end);
    const struct point corners[] = {low, {high.x, low.y}, high, {low.x, high.y}, low};
    const bool is_wall[] = {mpz_sgn(snapshot->rows.heights.items + panel->rows->first) == 0,
                            snapshot->left + (int32_t)panel->columns->end == game->board.width,
                            mpz_cmp(above, game->height) == 0,
                            snapshot->left + (int32_t)panel->columns->first == 0};
    for (size_t i = 0; i < COUNT_OF(is_wall); i++)
        draw_line(figure->drawing, corners[i], corners[i + 1], is_wall[i] ? PEN_THIN : PEN_DASHED,
                  COLOUR_INK);
    mpz_clear(above);
}

static void draw_panel(const struct panel *panel) {
    const struct drawing *drawing = panel->strip->figure->drawing;
    draw_grid(panel);
    for (int32_t pass = 0; pass < 2; pass++)
        for (size_t row = panel->rows->first; row < panel->rows->end && !drawing->failed; row++)
            fill_row(panel, row, pass == 0);
    draw_outline((struct outline){panel, false});
    draw_walls(panel);
    draw_outline((struct outline){panel, true});
}

/* What stands around a strip: the numbers of its rows and columns, and its folds. */

enum { GAP = 4, BASELINE = 2, LEADER = 10, ROWS_BETWEEN_NUMBERS = 10, TEXT_LINE = FONT_SIZE + 2 };

static void label_rows(const struct figure_strip *strip, const struct stretch *rows) {
    struct drawing *drawing = strip->figure->drawing;
    mpz_srcptr heights = strip->figure->snapshot.rows.heights.items;
    for (size_t row = rows->first; row < rows->end; row++) {
        const bool is_round = mpz_divisible_ui_p(heights + row, ROWS_BETWEEN_NUMBERS) &&
                              row > rows->first + 1 && row + 2 < rows->end;
        if (row == rows->first || row + 1 == rows->end || is_round)
            draw_text(drawing,
                      (struct point){strip->low.x - GAP, strip_y(strip, rows, row) + BASELINE},
                      ANCHOR_END, COLOUR_FAINT_INK, coordinate_text(heights + row).text);
    }
    if (!rows->ends_at_fold)
        return;
    mpz_t count;
    mpz_init(count);
    mpz_sub(count, heights + rows[1].first, heights + rows->end - 1);
    mpz_sub_ui(count, count, 1);
    const struct phrase text = count_text(count, "more row");
    mpz_clear(count);
    /* At the top of a strip it clears the numbers of the columns. */
    const bool is_raised =
        rows + 1 == strip->rows_end && strip->figure->columns.stretches.count > 1;
    const int32_t y =
        strip_y(strip, rows, rows->end) + (is_raised ? GAP + TEXT_LINE : FOLD_HEIGHT / 2 - GAP);
    const bool fits = text_width(text.text) <= strip->high.x - strip->low.x + 2 * CELL;
    draw_text(drawing, (struct point){fits ? (strip->low.x + strip->high.x) / 2 : strip->low.x, y},
              fits ? ANCHOR_MIDDLE : ANCHOR_START, COLOUR_FAINT_INK, text.text);
}

static void label_columns(const struct figure_strip *strip, const struct stretch *columns) {
    struct drawing *drawing = strip->figure->drawing;
    const size_t left = (size_t)strip->figure->snapshot.left;
    const int32_t start = strip_x(strip, columns, columns->first);
    const int32_t end = strip_x(strip, columns, columns->end);
    const struct phrase last = phrase("%zu", left + columns->end - 1);
    draw_text(drawing, (struct point){start, strip->high.y + GAP}, ANCHOR_START, COLOUR_FAINT_INK,
              phrase("%zu", left + columns->first).text);
    if (2 * text_width(last.text) + CELL <= end - start)
        draw_text(drawing, (struct point){end, strip->high.y + GAP}, ANCHOR_END, COLOUR_FAINT_INK,
                  last.text);
    if (!columns->ends_at_fold)
        return;
    const struct phrase count = phrase("%zu", columns[1].first - columns->end);
    const char *const lines[] = {count.text, "more", "columns"};
    for (int32_t i = 0; i < (int32_t)COUNT_OF(lines); i++)
        draw_text(drawing,
                  (struct point){end + FOLD_WIDTH / 2,
                                 (strip->low.y + strip->high.y) / 2 - GAP + (1 - i) * TEXT_LINE},
                  ANCHOR_MIDDLE, COLOUR_FAINT_INK, lines[i]);
}

/* The names of a reduction's parts. */

/* Under those of its columns that the strip shows, with its text on the first or the second line.
 * The text may overhang by `room`, and is left out if it needs more. */
static void draw_bracket(const struct figure_strip *strip, int32_t x, int32_t width,
                         uint32_t colour, const char *text, int32_t line, int32_t room) {
    const int32_t first = x - strip->figure->snapshot.left;
    int32_t left = INT32_MAX;
    int32_t right = INT32_MIN;
    for (const struct stretch *columns = strip->columns;
         columns < strip->columns_end && (int32_t)columns->first < first + width; columns++) {
        const int32_t from = first > (int32_t)columns->first ? first : (int32_t)columns->first;
        const int32_t to =
            first + width < (int32_t)columns->end ? first + width : (int32_t)columns->end;
        if (from < to && left == INT32_MAX)
            left = strip_x(strip, columns, (size_t)from) + 2;
        if (from < to)
            right = strip_x(strip, columns, (size_t)to) - 2;
    }
    if (left > right)
        return;
    struct drawing *drawing = strip->figure->drawing;
    const int32_t y = strip->low.y - 2 * GAP;
    draw_brace(drawing, (struct point){left, y}, (struct point){right, y}, GAP, colour);
    if (text_width(text) <= right - left + GAP + room)
        draw_text(drawing, (struct point){(left + right) / 2, y - line * TEXT_LINE}, ANCHOR_MIDDLE,
                  colour, text);
}

static uint32_t bucket_colour(const struct figure_layout *figure, size_t bucket) {
    return figure->overflow.count > 0 && figure->overflow.bucket == bucket ? COLOUR_FAULT
                                                                           : COLOUR_INK;
}

static void name_columns(const struct figure_strip *strip) {
    const struct figure_layout *figure = strip->figure;
    const struct parts *parts = figure->parts;
    /* Names too long for their buckets take two lines by turns. If that is not enough, the word is
     * written once, before their numbers. */
    const int32_t longest = text_width(phrase("bucket %d", parts->bucket_count).text);
    const int32_t width = parts->bucket_width * CELL;
    const bool has_room = longest <= 2 * width;
    const bool take_turns = has_room && longest > width;
    for (int32_t i = 0; i < parts->bucket_count; i++)
        draw_bracket(strip, parts->first_bucket_x + i * parts->bucket_width, parts->bucket_width,
                     bucket_colour(figure, (size_t)i),
                     phrase("%s%d", has_room ? "bucket " : "", i + 1).text,
                     take_turns ? 1 + (parts->bucket_count - i) % 2 : 1, take_turns ? width : 0);
    if (parts->lock_width > 0)
        draw_bracket(strip, parts->lock_x, parts->lock_width, COLOUR_INK, "well", 1, 0);
    const int32_t before = parts->first_bucket_x - figure->snapshot.left;
    const bool starts_here =
        before > (int32_t)strip->columns->first && before < (int32_t)strip->columns->end;
    if (parts->bucket_count > 0 && !has_room && strip->rows->strip == 0)
        draw_text(figure->drawing,
                  (struct point){starts_here ? strip_x(strip, strip->columns, (size_t)before)
                                             : strip->low.x,
                                 strip->low.y - 2 * GAP - TEXT_LINE},
                  ANCHOR_END, COLOUR_INK, "bucket");
}

/* At the strip's right, as near to y as the labels before it allow. Returns where it went. */
static int32_t draw_side_label(struct figure_strip *strip, int32_t y, uint32_t colour,
                               const char *text) {
    for (size_t i = 0; i < strip->label_count;) {
        const bool collides = abs(strip->labels[i] - y) < CELL;
        y = collides ? strip->labels[i] - CELL : y;
        i = collides ? 0 : i + 1;
    }
    if (strip->label_count < MOST_SIDE_LABELS)
        strip->labels[strip->label_count++] = y;
    draw_text(strip->figure->drawing, (struct point){strip->high.x + LEADER + 2, y - GAP},
              ANCHOR_START, colour, text);
    return y;
}

/* From a cell to the right of the strip, or to its top if the right is far off. */
static void draw_leader(struct figure_strip *strip, struct point corner, uint32_t colour,
                        const char *text) {
    struct drawing *drawing = strip->figure->drawing;
    const struct point at = {corner.x + CELL / 2, corner.y + CELL / 2};
    struct point end = {at.x, strip->high.y + TEXT_LINE + GAP};
    if (strip->high.x - at.x > end.y - at.y + 8 * CELL)
        draw_text(drawing, (struct point){end.x, end.y + GAP}, ANCHOR_MIDDLE, colour, text);
    else
        end = (struct point){strip->high.x + LEADER, draw_side_label(strip, at.y, colour, text)};
    draw_box(drawing, (struct point){at.x - 1, at.y - 1}, (struct point){at.x + 1, at.y + 1},
             colour);
    draw_line(drawing, at, end, PEN_THIN, colour);
}

/* Points at the rightmost cell of the lowest row that has the feature, or for FEATURE_NONE the
 * piece that overflows. Returns whether the strip has any. */
static bool point_at(struct figure_strip *strip, enum feature feature, uint32_t colour,
                     const char *text) {
    const struct figure_layout *figure = strip->figure;
    for (const struct stretch *rows = strip->rows; rows < strip->rows_end; rows++) {
        for (size_t row = rows->first; row < rows->end; row++) {
            for (const struct stretch *columns = strip->columns_end; columns > strip->columns;) {
                const struct panel panel = {strip, rows, --columns};
                for (size_t x = columns->end; x-- > columns->first;) {
                    if (feature == FEATURE_NONE
                            ? snapshot_row(&figure->snapshot, row)[x] != figure->misfit
                            : figure_feature_at(figure, row, (int32_t)x) != feature)
                        continue;
                    draw_leader(strip, panel_point(&panel, x, row), colour, text);
                    return true;
                }
            }
        }
    }
    return false;
}

/* The last piece is drawn before its rows vanish. */
static void name_full_rows(struct figure_strip *strip, const struct stretch *rows) {
    const struct snapshot *snapshot = &strip->figure->snapshot;
    if (!snapshot->after_last || snapshot->width < strip->figure->request->game->board.width)
        return;
    for (size_t row = rows->first; row < rows->end; row++) {
        int32_t filled = 0;
        while (filled < snapshot->width && snapshot_row(snapshot, row)[filled] != OWNER_NONE)
            filled++;
        if (filled == snapshot->width)
            draw_side_label(strip, strip_y(strip, rows, row) + CELL / 2, COLOUR_FAULT, "full");
    }
}

static void name_stacked_bucket(struct figure_strip *strip, size_t bucket, int32_t low,
                                int32_t high) {
    if (bucket == SIZE_MAX)
        return;
    const uint32_t colour = bucket_colour(strip->figure, bucket);
    const int32_t x = strip->high.x + 2 * GAP;
    draw_brace(strip->figure->drawing, (struct point){x, low + 2}, (struct point){x, high - 2},
               -GAP, colour);
    draw_side_label(strip, (low + high) / 2, colour, phrase("bucket %zu", bucket + 1).text);
}

static void name_stacked_buckets(struct figure_strip *strip) {
    const struct figure_layout *figure = strip->figure;
    size_t bucket = SIZE_MAX;
    int32_t low = 0;
    int32_t high = 0;
    for (const struct stretch *rows = strip->rows; rows < strip->rows_end; rows++) {
        for (size_t row = rows->first; row < rows->end; row++) {
            const size_t here =
                parts_bucket_at(figure->parts, 0, figure->snapshot.rows.heights.items + row);
            if (here != bucket) {
                name_stacked_bucket(strip, bucket, low, high);
                bucket = here;
                low = strip_y(strip, rows, row);
            }
            high = strip_y(strip, rows, row + 1);
        }
    }
    name_stacked_bucket(strip, bucket, low, high);
}

/* Counts each number's cells in a row of a panel. The second time round it counts in `passed`, and
 * writes the number on its first run of cells past the middle that has room for it. */
static void visit_numbers(const struct panel *panel, size_t row, size_t *cells, size_t *passed) {
    const struct figure_layout *figure = panel->strip->figure;
    const uint32_t *owners = snapshot_row(&figure->snapshot, row);
    for (size_t x = panel->columns->first, end = 0; x < panel->columns->end; x = end) {
        const size_t number = figure->looks[owners[x]].number;
        for (end = x + 1; end < panel->columns->end && figure->looks[owners[end]].number == number;)
            end++;
        if (number == SIZE_MAX)
            continue;
        (passed ? passed : cells)[number] += end - x;
        if (!passed || cells[number] == 0 || 2 * passed[number] < cells[number] ||
            is_pointed_out(figure, owners[(x + end) / 2]))
            continue;
        const struct phrase text = amount_text(figure->parts->given->numbers + number);
        const int32_t half = text_width(text.text) / 2 + 1;
        const struct point from = panel_point(panel, x, row);
        const int32_t middle = from.x + (int32_t)(end - x) * CELL / 2;
        const bool is_spur =
            end - x == 1 &&
            !(row > panel->rows->first && row + 1 < panel->rows->end &&
              figure->looks[snapshot_row(&figure->snapshot, row + 1)[x]].number == number);
        if (middle - half < from.x || is_spur)
            continue;
        draw_box(figure->drawing, (struct point){middle - half, from.y - 1},
                 (struct point){middle + half, from.y + CELL + 1}, COLOUR_PAPER);
        draw_text(figure->drawing, (struct point){middle, from.y + BASELINE}, ANCHOR_MIDDLE,
                  COLOUR_INK, text.text);
        cells[number] = 0;
    }
}

static void name_numbers(const struct figure_strip *strip) {
    const size_t count = strip->figure->parts->last_pieces.count;
    size_t *cells = array_new(2 * count, sizeof *cells);
    strip->figure->drawing->failed |= !cells;
    for (int32_t pass = 0; cells && pass < 2; pass++)
        for (struct panel panel = {.strip = strip}; panel_next(&panel);)
            for (size_t row = panel.rows->first; row < panel.rows->end; row++)
                visit_numbers(&panel, row, cells, pass == 0 ? NULL : cells + count);
    free(cells);
}

static bool buckets_remain(const struct figure_layout *figure) {
    const ht_verdict *verdict = figure->snapshot.verdict;
    mpz_srcptr rows = figure->parts->vanishing_rows;
    return !verdict || mpz_sgn(rows) == 0 || mpz_cmp(verdict->rows, rows) < 0;
}

static void name_parts(struct figure_strip *strip) {
    static const char *const features[] = {[FEATURE_NOTCH] = "notch", [FEATURE_KEYHOLE] = "lock"};
    struct figure_layout *figure = strip->figure;
    const struct parts *parts = figure->parts;
    if (buckets_remain(figure))
        name_columns(strip);
    if (figure->request->by_number)
        name_numbers(strip);
    for (const struct stretch *rows = strip->rows; rows < strip->rows_end; rows++)
        name_full_rows(strip, rows);
    if (figure->misfit != OWNER_NONE)
        point_at(strip, FEATURE_NONE, COLOUR_FAULT, "does not fit");
    if (!snapshot_has_all_rows(&figure->snapshot))
        return;
    if (parts->stacked_count > 0)
        name_stacked_buckets(strip);
    for (enum feature feature = FEATURE_NOTCH; feature <= FEATURE_KEYHOLE; feature++)
        figure->has_named[feature] =
            figure->has_named[feature] || point_at(strip, feature, COLOUR_INK, features[feature]);
    if (mpz_cmp(figure->snapshot.rows.heights.items + strip->rows->first, parts->reservoir_rows) <
        0)
        draw_leader(strip, (struct point){strip->high.x - CELL, strip->low.y}, COLOUR_INK,
                    "reservoir");
}

/* The whole figure. */

enum { BETWEEN_STRIPS = 14 };

/* Moves on to the next strip's stretches, unless the axis has only one strip. Returns their length.
 */
static int32_t take_stretches(const struct axis *axis, const struct stretch **first,
                              const struct stretch **end) {
    const struct stretch *last = axis->stretches.items + axis->stretches.count;
    *first = *end && *end < last ? *end : axis->stretches.items;
    for (*end = *first + 1; *end < last && (*end)->strip == (*first)->strip;)
        ++*end;
    return stretch_place(*end - 1, (*end)[-1].end);
}

static size_t strip_count(const struct axis *axis) {
    return axis->stretches.items[axis->stretches.count - 1].strip + 1;
}

/* Clear of all that is drawn so far. */
static struct point next_corner(const struct figure_strip *strip, int32_t height) {
    const struct figure_layout *figure = strip->figure;
    if (strip_count(&figure->columns) > 1)
        return (struct point){0, figure->drawing->low.y - height - TEXT_LINE - BETWEEN_STRIPS -
                                     (figure->misfit != OWNER_NONE ? TEXT_LINE : 0)};
    mpz_srcptr top = figure->snapshot.rows.heights.items + strip->rows_end[-1].end - 1;
    return (struct point){figure->drawing->high.x + BETWEEN_STRIPS +
                              text_width(coordinate_text(top).text) + 2 * GAP,
                          0};
}

static ht_status draw_strips(struct figure_layout *figure, ht_error *error) {
    struct figure_strip strip = {.figure = figure};
    for (size_t i = 0; i < strip_count(&figure->rows) * strip_count(&figure->columns); i++) {
        const int32_t height = take_stretches(&figure->rows, &strip.rows, &strip.rows_end);
        const int32_t width = take_stretches(&figure->columns, &strip.columns, &strip.columns_end);
        if (i > 0)
            strip.low = next_corner(&strip, height);
        strip.high = (struct point){strip.low.x + width, strip.low.y + height};
        strip.label_count = 0;
        for (struct panel panel = {.strip = &strip}; panel_next(&panel);) {
            draw_panel(&panel);
            TRY(drawing_check(figure->drawing, error));
            TRY(limits_check(figure->request->limits, error));
        }
        for (const struct stretch *rows = strip.rows; rows < strip.rows_end; rows++)
            label_rows(&strip, rows);
        for (const struct stretch *columns = strip.columns;
             figure->columns.stretches.count > 1 && columns < strip.columns_end; columns++)
            label_columns(&strip, columns);
        name_parts(&strip);
    }
    return HT_OK;
}

static void draw_notes(const struct figure_layout *figure) {
    const struct snapshot *snapshot = &figure->snapshot;
    struct figure_facts facts = {.request = figure->request,
                                 .parts = figure->parts,
                                 .snapshot = snapshot,
                                 .overflow = &figure->overflow};
    for (size_t i = 0; i < snapshot->rows.heights.count * (size_t)snapshot->width; i++) {
        const uint32_t owner = snapshot->owners[i];
        facts.shows_flying |= owner == OWNER_FLYING;
        facts.shows_board |= owner == OWNER_BOARD;
        facts.shows_closing |= figure->looks[owner].colour == COLOUR_CLOSING;
    }
    if (strip_count(&figure->rows) > 1)
        facts.strips = "Each strip stands on top of the one to its left.";
    if (strip_count(&figure->columns) > 1)
        facts.strips = "Each strip goes on from the end of the one above it.";
    /* A reduction's figure is likely meant for a slide, which is wider than high. */
    facts.stand_beside = !facts.strips && figure->parts->last_pieces.count > 0 &&
                         axis_length(&figure->rows) > axis_length(&figure->columns);
    notes_draw(&facts, figure->drawing);
}

ht_status figure_draw(const struct render_request *request, const struct parts *parts,
                      struct drawing *drawing, ht_error *error) {
    struct figure_layout figure = {.request = request,
                                   .parts = parts,
                                   .rows.fold = FOLD_HEIGHT,
                                   .columns.fold = FOLD_WIDTH,
                                   .drawing = drawing};
    overflow_init(&figure.overflow);
    ht_status status = figure_lay_out(&figure, error);
    if (status == HT_OK)
        status = draw_strips(&figure, error);
    if (status == HT_OK && !request->bare)
        draw_notes(&figure);
    snapshot_release(&figure.snapshot);
    overflow_release(&figure.overflow);
    free(figure.looks);
    free(figure.rows.stretches.items);
    free(figure.columns.stretches.items);
    return status == HT_OK ? drawing_check(drawing, error) : status;
}
