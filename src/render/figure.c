/* Draws a snapshot as a still picture. It folds rows that repeat, and then draws the cells, the
 * labels around them and the notes below. The origin is the board's lower left corner. */
#include "game/fold.h"
#include "render/drawing.h"
#include "render/render.h"
#include "render/snapshot.h"
#include "render/style.h"

#include <stdlib.h>

enum { CELL = 12, FOLD_HEIGHT = 2 * CELL };

/* Rows of the snapshot that are drawn one above the other. A fold lies between two panels. */
struct panel {
    size_t first;
    size_t end;
    int32_t bottom;
};

struct figure_layout {
    const struct render_request *request;
    const struct parts *parts;
    struct snapshot snapshot;
    uint32_t *colours; /* of each owner */
    uint32_t marked;   /* the owner that is outlined in red */
    ARRAY_OF(struct panel) panels;
    struct drawing *drawing;
};

static inline int32_t panel_y(const struct panel *panel, size_t row) {
    return panel->bottom + (int32_t)(row - panel->first) * CELL;
}

/* A picture of so few rows fits a page as it is. */
enum { MOST_UNFOLDED_ROWS = 40 };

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
    return owner == OWNER_NONE ? empty[figure_feature_at(figure, row, x)] : figure->colours[owner];
}

static uint32_t colour_of(const struct figure_layout *figure, enum piece piece, mpz_srcptr index) {
    if (!figure->request->by_number)
        return piece_colour(piece);
    return number_colour(parts_number_of(figure->parts, index), figure->parts->last_pieces.count);
}

static bool is_last_watched(const struct snapshot *snapshot) {
    mpz_t next;
    mpz_init(next);
    mpz_add_ui(next, snapshot->watched.items + snapshot->verdict->landing_count - 1, 1);
    const bool is_last = mpz_cmp(next, snapshot->verdict->pieces) == 0;
    mpz_clear(next);
    return is_last;
}

static ht_status choose_colours(struct figure_layout *figure, ht_error *error) {
    const ht_verdict *verdict = figure->snapshot.verdict;
    const size_t landings = verdict ? verdict->landing_count : 0;
    uint32_t *colours = figure->colours = array_new(OWNER_LANDING + landings, sizeof *colours);
    if (!colours)
        return FAIL_NO_MEMORY(error);
    colours[OWNER_BOARD] = COLOUR_BOARD;
    colours[OWNER_UNKNOWN] = COLOUR_UNKNOWN;
    if (verdict && verdict_flying(verdict))
        colours[OWNER_FLYING] = colour_of(figure, verdict->flying.piece, verdict->pieces);
    /* Under hold a token may play a piece from further back, which only a whole play shows. */
    const ht_game *game = figure->request->game;
    const bool swaps = game->rules.hold && figure->request->by_number && verdict &&
                       mpz_cmp_ui(verdict->pieces, landings) == 0;
    mpz_t held, played;
    mpz_inits(held, played, NULL);
    for (size_t i = 0; i < landings; i++) {
        const enum piece piece = verdict->landings[i].piece;
        mpz_add_ui(played, figure->snapshot.watched.items + i, swaps);
        if (swaps && repeat_leaf_at(game->pieces, held) == piece)
            mpz_swap(held, played);
        colours[OWNER_LANDING + i] = colour_of(figure, piece, played);
    }
    mpz_clears(held, played, NULL);
    figure->marked = OWNER_FLYING;
    if (figure->request->marks_last && landings > 0 && !verdict_flying(verdict) &&
        is_last_watched(&figure->snapshot))
        figure->marked = OWNER_LANDING + (uint32_t)landings - 1;
    return HT_OK;
}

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

/* A hash of the row's colours and outlines. */
static uint64_t row_key(const struct figure_layout *figure, size_t row) {
    const uint32_t *owners = snapshot_row(&figure->snapshot, row);
    uint64_t key = 0;
    for (int32_t x = 0; x < figure->snapshot.width; x++) {
        const bool is_piece = owners[x] >= OWNER_LANDING;
        const uint64_t look = (uint64_t)figure_cell_colour(figure, row, x) << 3 |
                              (uint64_t)(owners[x] == figure->marked) << 2 |
                              (uint64_t)(is_piece && x > 0 && owners[x - 1] == owners[x]) << 1 |
                              (uint64_t)(is_piece && reaches_lower(figure, row, x));
        key = (key ^ look) * UINT64_C(0x9e3779b97f4a7c15);
        key ^= key >> 29;
    }
    return key;
}

static ht_status hide_repeats(const struct figure_layout *figure, bool *hidden, ht_error *error) {
    const size_t count = figure->snapshot.rows.heights.count;
    if (figure->request->unfolded || count <= MOST_UNFOLDED_ROWS)
        return HT_OK;
    uint64_t *keys = array_new(count, sizeof *keys);
    ht_status status = keys ? HT_OK : FAIL_NO_MEMORY(error);
    for (size_t row = 0; status == HT_OK && row < count; row++) {
        keys[row] = row_key(figure, row);
        status = limits_check(figure->request->limits, error);
    }
    if (status == HT_OK)
        fold_rows(keys, count, hidden);
    free(keys);
    return status;
}

static ht_status cut_panels(struct figure_layout *figure, const bool *hidden, ht_error *error) {
    const struct big_list *heights = &figure->snapshot.rows.heights;
    mpz_t next;
    mpz_init(next);
    bool has_room = true;
    for (size_t row = 0; has_room && row < heights->count; row++) {
        if (hidden[row])
            continue;
        struct panel *last =
            figure->panels.count ? &figure->panels.items[figure->panels.count - 1] : NULL;
        if (last && mpz_cmp(heights->items + row, next) == 0) {
            last->end++;
        } else {
            const struct panel panel = {row, row + 1,
                                        last ? panel_y(last, last->end) + FOLD_HEIGHT : 0};
            has_room = ARRAY_PUSH(&figure->panels, panel);
        }
        mpz_add_ui(next, heights->items + row, 1);
    }
    mpz_clear(next);
    return has_room ? HT_OK : FAIL_NO_MEMORY(error);
}

/* Fills in the rest, given the request and the parts. Release the layout either way. */
static ht_status figure_lay_out(struct figure_layout *figure, ht_error *error) {
    TRY(snapshot_take(figure->request, &figure->snapshot, error));
    TRY(choose_colours(figure, error));
    bool *hidden = array_new(figure->snapshot.rows.heights.count, sizeof *hidden);
    ht_status status = hidden ? hide_repeats(figure, hidden, error) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = cut_panels(figure, hidden, error);
    free(hidden);
    return status;
}

static void figure_release(struct figure_layout *figure) {
    snapshot_release(&figure->snapshot);
    free(figure->colours);
    free(figure->panels.items);
}

/* The cells of one panel: a grid, the colours, and an outline around each piece. */

static void draw_grid(const struct figure_layout *figure, const struct panel *panel) {
    const int32_t right = figure->snapshot.width * CELL;
    const int32_t top = panel_y(panel, panel->end);
    for (int32_t x = 0; x <= right; x += CELL)
        draw_line(figure->drawing, (struct point){x, panel->bottom}, (struct point){x, top},
                  PEN_HAIR, COLOUR_GRID);
    for (int32_t y = panel->bottom; y <= top; y += CELL)
        draw_line(figure->drawing, (struct point){0, y}, (struct point){right, y}, PEN_HAIR,
                  COLOUR_GRID);
}

/* The initial board goes in a pass of its own, so that it is one path and shows no seams. */
static void fill_row(const struct figure_layout *figure, size_t row, int32_t y,
                     bool is_board_pass) {
    for (int32_t x = 0, end = 0; x < figure->snapshot.width; x = end) {
        const uint32_t colour = figure_cell_colour(figure, row, x);
        for (end = x + 1;
             end < figure->snapshot.width && figure_cell_colour(figure, row, end) == colour;)
            end++;
        if (colour != COLOUR_PAPER && (colour == COLOUR_BOARD) == is_board_pass)
            draw_box(figure->drawing, (struct point){x * CELL, y},
                     (struct point){end * CELL, y + CELL}, colour);
    }
}

struct outline {
    const struct figure_layout *figure;
    const struct panel *panel;
    bool around_mark; /* or else around everything */
};

/* y counts from the panel's first row. Outside the panel there is nothing. */
static uint32_t owner_at(const struct outline *outline, int32_t x, int32_t y) {
    const struct snapshot *snapshot = &outline->figure->snapshot;
    const size_t row = outline->panel->first + (size_t)y;
    if (x < 0 || x >= snapshot->width || y < 0 || row >= outline->panel->end)
        return OWNER_NONE;
    const uint32_t owner = snapshot_row(snapshot, row)[x];
    return outline->around_mark && owner != outline->figure->marked ? OWNER_NONE : owner;
}

/* Follows one grid line for `length` cells, and draws it wherever its two sides differ. */
static void trace(const struct outline *outline, struct point at, struct point step,
                  int32_t length) {
    struct point start = at;
    bool is_drawing = false;
    for (int32_t i = 0; i <= length; i++, at.x += step.x, at.y += step.y) {
        const bool is_edge =
            owner_at(outline, at.x, at.y) != owner_at(outline, at.x - step.y, at.y - step.x);
        const struct point here = {at.x * CELL, outline->panel->bottom + at.y * CELL};
        if (is_edge && !is_drawing)
            start = here;
        if (!is_edge && is_drawing)
            draw_line(outline->figure->drawing, start, here,
                      outline->around_mark ? PEN_THICK : PEN_HAIR,
                      outline->around_mark ? COLOUR_FAULT : COLOUR_INK);
        is_drawing = is_edge;
    }
}

/* A fold cuts through pieces, so no outline runs along it. */
static void draw_outline(struct outline outline) {
    const int32_t width = outline.figure->snapshot.width;
    const int32_t height = (int32_t)(outline.panel->end - outline.panel->first);
    for (int32_t x = 0; x <= width; x++)
        trace(&outline, (struct point){x, 0}, (struct point){0, 1}, height);
    for (int32_t y = !outline.around_mark; y < height + outline.around_mark; y++)
        trace(&outline, (struct point){0, y}, (struct point){1, 0}, width);
}

/* Solid where the board ends, and dashed where the picture does. */
static void draw_walls(const struct figure_layout *figure, const struct panel *panel) {
    const struct snapshot *snapshot = &figure->snapshot;
    const ht_game *game = figure->request->game;
    mpz_t above;
    mpz_init(above);
    mpz_add_ui(above, snapshot->rows.heights.items + panel->end - 1, 1);
    const int32_t right = snapshot->width * CELL;
    const int32_t top = panel_y(panel, panel->end);
    const struct point corners[] = {
        {0, panel->bottom}, {right, panel->bottom}, {right, top}, {0, top}, {0, panel->bottom}};
    const bool is_wall[] = {mpz_sgn(snapshot->rows.heights.items + panel->first) == 0,
                            snapshot->left + snapshot->width == game->board.width,
                            mpz_cmp(above, game->height) == 0, snapshot->left == 0};
    for (size_t i = 0; i < COUNT_OF(is_wall); i++)
        draw_line(figure->drawing, corners[i], corners[i + 1], is_wall[i] ? PEN_THIN : PEN_DASHED,
                  COLOUR_INK);
    mpz_clear(above);
}

static void figure_draw_panel(const struct figure_layout *figure, const struct panel *panel) {
    draw_grid(figure, panel);
    for (int32_t pass = 0; pass < 2; pass++)
        for (size_t row = panel->first; row < panel->end && !figure->drawing->failed; row++)
            fill_row(figure, row, panel_y(panel, row), pass == 0);
    draw_outline((struct outline){figure, panel, false});
    draw_walls(figure, panel);
    if (figure->marked != OWNER_FLYING || verdict_flying(figure->snapshot.verdict))
        draw_outline((struct outline){figure, panel, true});
}

/* What stands around the board: row numbers, folds, and the names of a reduction's parts. */

enum { GAP = 4, BASELINE = 2, LEADER = 10, ROWS_BETWEEN_NUMBERS = 10 };

static void draw_row_numbers(const struct figure_layout *figure, const struct panel *panel) {
    for (size_t row = panel->first; row < panel->end; row++) {
        mpz_srcptr y = figure->snapshot.rows.heights.items + row;
        const bool is_round = mpz_divisible_ui_p(y, ROWS_BETWEEN_NUMBERS) &&
                              row > panel->first + 1 && row + 2 < panel->end;
        if (row == panel->first || row + 1 == panel->end || is_round)
            draw_text(figure->drawing, (struct point){-GAP, panel_y(panel, row) + BASELINE},
                      ANCHOR_END, COLOUR_FAINT_INK, coordinate_text(y).text);
    }
}

static void draw_fold(const struct figure_layout *figure, const struct panel *below,
                      const struct panel *above) {
    mpz_srcptr heights = figure->snapshot.rows.heights.items;
    mpz_t rows;
    mpz_init(rows);
    mpz_sub(rows, heights + above->first, heights + below->end - 1);
    mpz_sub_ui(rows, rows, 1);
    const struct phrase text = count_text(rows, "more row");
    mpz_clear(rows);
    const int32_t width = figure->snapshot.width * CELL;
    const bool fits = text_width(text.text) <= width;
    draw_text(figure->drawing,
              (struct point){fits ? width / 2 : 0, above->bottom - FOLD_HEIGHT / 2 - GAP},
              fits ? ANCHOR_MIDDLE : ANCHOR_START, COLOUR_FAINT_INK, text.text);
}

/* Draws a bracket under those of its columns that are shown. Its text is left out if it does not
 * fit. */
static void draw_bracket(const struct figure_layout *figure, int32_t x, int32_t width,
                         const char *text, const char *short_text) {
    const struct snapshot *snapshot = &figure->snapshot;
    x -= snapshot->left;
    const int32_t left = (x > 0 ? x : 0) * CELL + 2;
    const int32_t right = (x + width < snapshot->width ? x + width : snapshot->width) * CELL - 2;
    if (left > right)
        return;
    const struct point points[] = {
        {left, -GAP}, {left, -2 * GAP}, {right, -2 * GAP}, {right, -GAP}};
    for (size_t i = 1; i < COUNT_OF(points); i++)
        draw_line(figure->drawing, points[i - 1], points[i], PEN_THIN, COLOUR_INK);
    if (text_width(text) > right - left + GAP)
        text = short_text;
    if (text_width(text) <= right - left + GAP)
        draw_text(figure->drawing, (struct point){(left + right) / 2, -2 * GAP - CELL},
                  ANCHOR_MIDDLE, COLOUR_INK, text);
}

static void draw_column_names(const struct figure_layout *figure) {
    const struct parts *parts = figure->parts;
    const int32_t count = parts->bucket_count;
    for (int32_t i = 0; i < count; i++)
        draw_bracket(figure, parts->first_bucket_x + i * parts->bucket_width, parts->bucket_width,
                     phrase("bucket %d", i + 1).text, phrase("%d", i + 1).text);
    if (parts->lock_width > 0)
        draw_bracket(figure, parts->lock_x, parts->lock_width, "lock", "lock");
    /* If the word does not fit under a bucket, only its number is written. */
    if (count > 0 && text_width("bucket 1") > parts->bucket_width * CELL)
        draw_text(figure->drawing,
                  (struct point){(parts->first_bucket_x > figure->snapshot.left
                                      ? parts->first_bucket_x - figure->snapshot.left
                                      : 0) *
                                         CELL -
                                     GAP,
                                 -2 * GAP - CELL},
                  ANCHOR_END, COLOUR_INK, "bucket");
}

static void draw_leader(const struct figure_layout *figure, struct point at, const char *text) {
    const int32_t right = figure->snapshot.width * CELL + LEADER;
    draw_box(figure->drawing, (struct point){at.x - 1, at.y - 1},
             (struct point){at.x + 1, at.y + 1}, COLOUR_INK);
    draw_line(figure->drawing, at, (struct point){right, at.y}, PEN_THIN, COLOUR_INK);
    draw_text(figure->drawing, (struct point){right + 2, at.y - GAP + 1}, ANCHOR_START, COLOUR_INK,
              text);
}

/* Points at the rightmost cell of the lowest row that has the feature. */
static void point_at(const struct figure_layout *figure, enum feature feature, const char *text) {
    for (size_t i = 0; i < figure->panels.count; i++) {
        const struct panel *panel = &figure->panels.items[i];
        for (size_t row = panel->first; row < panel->end; row++) {
            for (int32_t x = figure->snapshot.width - 1; x >= 0; x--) {
                if (figure_feature_at(figure, row, x) != feature)
                    continue;
                draw_leader(figure,
                            (struct point){x * CELL + CELL / 2, panel_y(panel, row) + CELL / 2},
                            text);
                return;
            }
        }
    }
}

/* Writes each bucket's name beside its top row, if that row is shown. */
static void name_stacked_buckets(const struct figure_layout *figure, const struct panel *panel) {
    const struct parts *parts = figure->parts;
    mpz_t above;
    mpz_init(above);
    for (size_t row = panel->first; parts->stacked_count > 0 && row < panel->end; row++) {
        mpz_sub(above, figure->snapshot.rows.heights.items + row, parts->first_bucket_y);
        mpz_add_ui(above, above, 1);
        if (mpz_sgn(above) > 0 && mpz_divisible_p(above, parts->bucket_height)) {
            mpz_divexact(above, above, parts->bucket_height);
            if (mpz_cmp_ui(above, parts->stacked_count) <= 0)
                draw_leader(figure, (struct point){CELL / 2, panel_y(panel, row) + CELL / 2},
                            phrase("bucket %s", big_text(above).text).text);
        }
    }
    mpz_clear(above);
}

static bool buckets_remain(const struct figure_layout *figure) {
    const ht_verdict *verdict = figure->snapshot.verdict;
    mpz_srcptr rows = figure->parts->vanishing_rows;
    return !verdict || mpz_sgn(rows) == 0 || mpz_cmp(verdict->rows, rows) < 0;
}

static void figure_draw_labels(const struct figure_layout *figure) {
    for (size_t i = 0; i < figure->panels.count; i++) {
        draw_row_numbers(figure, &figure->panels.items[i]);
        if (i > 0)
            draw_fold(figure, &figure->panels.items[i - 1], &figure->panels.items[i]);
    }
    if (buckets_remain(figure))
        draw_column_names(figure);
    for (size_t i = 0; snapshot_has_all_rows(&figure->snapshot) && i < figure->panels.count; i++)
        name_stacked_buckets(figure, &figure->panels.items[i]);
    point_at(figure, FEATURE_NOTCH, "notch");
    point_at(figure, FEATURE_KEYHOLE, "lock");
    const struct parts *parts = figure->parts;
    if (snapshot_has_all_rows(&figure->snapshot) &&
        mpz_cmp(figure->snapshot.rows.heights.items, parts->reservoir_rows) < 0)
        draw_leader(figure, (struct point){figure->snapshot.width * CELL - CELL / 2, CELL / 2},
                    "reservoir");
}

/* What stands below the board: a caption, the game's pieces, and a key to the colours. */

enum {
    LINE = 16,
    LEAST_WIDTH = 280,
    SPACE = 4,
    SMALL_CELL = 4,
    SWATCH = 9,
    WIDEST_KEY = 48,
    MOST_PIECES = 120,
    MOST_NUMBERS = 36
};

/* Sets things from left to right, and starts a new line when one is full. */
struct flow {
    const struct figure_layout *figure;
    struct point at;
    int32_t width;
    int32_t pieces_drawn;
    int32_t line; /* the height of one */
    kind_set own_kinds;
};

static void new_line(struct flow *flow) {
    flow->at = (struct point){0, flow->at.y - flow->line};
}

static struct point take_room(struct flow *flow, int32_t width) {
    if (flow->at.x > 0 && flow->at.x + width > flow->width)
        new_line(flow);
    const struct point at = flow->at;
    flow->at.x += width + SPACE;
    return at;
}

static void add_text(struct flow *flow, uint32_t colour, const char *text) {
    draw_text(flow->figure->drawing, take_room(flow, text_width(text)), ANCHOR_START, colour, text);
}

static void add_line(struct flow *flow, uint32_t colour, const char *text) {
    new_line(flow);
    add_text(flow, colour, text);
}

static void add_piece(struct flow *flow, enum piece piece, uint32_t colour) {
    /* Under srs every tetromino enters lying flat. */
    const bool is_own = flow->own_kinds & kind_bit(piece);
    const struct rotation_system *flat =
        is_own ? flow->figure->request->game->rules.rotation : rotation_system_named("srs");
    const struct extent extent = piece_extent(flat, piece, 0);
    const struct point at = take_room(flow, (extent.right - extent.left + 1) * SMALL_CELL);
    for (int32_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < flat->cell_count[piece]; i++) {
            const struct offset cell = flat->icons[piece][i];
            const struct point from = {at.x + (cell.x - extent.left) * SMALL_CELL,
                                       at.y + (cell.y - extent.bottom) * SMALL_CELL - 1};
            const struct point to = {from.x + SMALL_CELL, from.y + SMALL_CELL};
            if (pass == 0)
                draw_frame(flow->figure->drawing, from, to, PEN_THIN, COLOUR_INK);
            else
                draw_box(flow->figure->drawing, from, to, colour);
        }
    }
    flow->pieces_drawn++;
}

/* A number as it was given. Its normalised value follows, if that differs and both are short. */
static struct phrase number_text(const struct parts *parts, size_t number) {
    mpz_srcptr given = parts->given->numbers + number;
    mpz_srcptr used = parts->used->numbers + number;
    if (mpz_cmp(given, used) == 0 || mpz_cmp_ui(used, 1000000) >= 0)
        return amount_text(given);
    return phrase("%s → %s", amount_text(given).text, amount_text(used).text);
}

/* Each number of a reduced game starts a line. */
static void start_number(struct flow *flow, size_t number) {
    const struct parts *parts = flow->figure->parts;
    if (number < parts->last_pieces.count)
        add_line(flow, COLOUR_INK, phrase("%s:", number_text(parts, number).text).text);
    else
        add_line(flow, COLOUR_INK, number > 0 ? "Then:" : "Pieces:");
}

/* `index` comes in as the number of pieces before the repeat, and leaves as the number up to its
 * end. */
static void add_sequence(struct flow *flow, const struct repeat *repeat, mpz_ptr index,
                         size_t *number) {
    const struct parts *parts = flow->figure->parts;
    mpz_t end;
    mpz_init(end);
    mpz_add(end, index, repeat->length);
    for (size_t i = 0; i < repeat->body.count && flow->pieces_drawn <= MOST_PIECES; i++) {
        const struct repeat_item *item = &repeat->body.items[i];
        if (flow->pieces_drawn == MOST_PIECES) {
            add_text(flow, COLOUR_INK, "…");
            flow->pieces_drawn++;
            break;
        }
        if (parts_number_of(parts, index) != *number) {
            *number = parts_number_of(parts, index);
            start_number(flow, *number);
        }
        if (item->inner) {
            add_text(flow, COLOUR_INK, "(");
            add_sequence(flow, item->inner, index, number);
            add_text(flow, COLOUR_INK, phrase(") × %s", amount_text(item->inner->times).text).text);
        } else {
            const enum piece piece = (enum piece)item->leaf;
            add_piece(flow, piece,
                      flow->figure->request->by_number
                          ? number_colour(*number, parts->last_pieces.count)
                          : piece_colour(piece));
            mpz_add_ui(index, index, 1);
        }
    }
    mpz_set(index, end);
    mpz_clear(end);
}

static void add_swatch(struct flow *flow, uint32_t colour, const char *text) {
    const struct point at = take_room(flow, SWATCH + 2 * SPACE + text_width(text));
    const struct point from = {at.x, at.y - 1};
    const struct point to = {from.x + SWATCH, from.y + SWATCH};
    draw_box(flow->figure->drawing, from, to, colour);
    draw_frame(flow->figure->drawing, from, to, PEN_HAIR, COLOUR_INK);
    draw_text(flow->figure->drawing, (struct point){to.x + SPACE, at.y}, ANCHOR_START, COLOUR_INK,
              text);
}

static void add_number_key(struct flow *flow) {
    const ht_instance *given = flow->figure->parts->given;
    add_line(flow, COLOUR_INK, "Numbers:");
    for (size_t i = 0; i < given->count && i < MOST_NUMBERS; i++)
        add_swatch(flow, number_colour(i, given->count), amount_text(given->numbers + i).text);
    if (given->count > MOST_NUMBERS)
        add_text(flow, COLOUR_INK, "…");
    add_swatch(flow, COLOUR_CLOSING, "closing pieces");
}

/* The letters of the game's own kinds. From here on, lines have room for the tallest. */
static void add_kind_key(struct flow *flow) {
    const struct render_request *request = flow->figure->request;
    for (kind_set kinds = flow->own_kinds; kinds; kinds &= kinds - 1) {
        const struct extent extent =
            piece_extent(request->game->rules.rotation, (enum piece)__builtin_ctz(kinds), 0);
        const int32_t line = (extent.top - extent.bottom + 1) * SMALL_CELL + 2 * SPACE;
        flow->line = line > flow->line ? line : flow->line;
    }
    if (flow->own_kinds)
        add_line(flow, COLOUR_INK, "Kinds:");
    for (kind_set kinds = flow->own_kinds; kinds; kinds &= kinds - 1) {
        const enum piece piece = (enum piece)__builtin_ctz(kinds);
        if (flow->at.x + WIDEST_KEY > flow->width)
            new_line(flow);
        add_text(flow, COLOUR_INK, phrase("%c", piece_letter(piece)).text);
        add_piece(flow, piece, request->by_number ? COLOUR_PAPER : piece_colour(piece));
        flow->at.x += SPACE;
    }
    flow->pieces_drawn = 0;
}

static void describe_game(struct flow *flow) {
    const ht_game *game = flow->figure->request->game;
    add_line(flow, COLOUR_INK,
             phrase("%d wide, %s high, %s, goal %s%s.", game->board.width,
                    amount_text(game->height).text, count_text(game->pieces->length, "piece").text,
                    goal_text(game).text, variants_text(game).text)
                 .text);
    add_kind_key(flow);
    mpz_t index;
    mpz_init(index);
    size_t number = SIZE_MAX;
    add_sequence(flow, game->pieces, index, &number);
    mpz_clear(index);
}

static void describe_play(struct flow *flow, const ht_verdict *verdict) {
    const struct render_request *request = flow->figure->request;
    const bool is_whole = mpz_cmp(verdict->pieces, request->certificate->sequence->length) == 0;
    add_line(flow, COLOUR_INK,
             phrase("After %s of %s, %s cleared.", amount_text(verdict->pieces).text,
                    count_text(request->game->pieces->length, "piece").text,
                    count_text(verdict->rows, "row").text)
                 .text);
    if (verdict->reason != REASON_NONE)
        add_line(flow, COLOUR_FAULT, fault_text(request->game, request->certificate, verdict).text);
    else if (is_whole)
        add_line(flow, COLOUR_INK,
                 phrase("The goal (%s) is met.", goal_text(request->game).text).text);
    if (request->by_number)
        add_number_key(flow);
    if (flow->figure->snapshot.has_unknown) {
        new_line(flow);
        add_swatch(flow, COLOUR_UNKNOWN, "filled; the play is too long to tell by what");
    }
    add_kind_key(flow);
}

static void figure_draw_notes(const struct figure_layout *figure) {
    const int32_t width = figure->snapshot.width * CELL;
    struct flow flow = {.figure = figure,
                        .at = {0, figure->drawing->low.y - SPACE},
                        .width = width > LEAST_WIDTH ? width : LEAST_WIDTH,
                        .line = LINE,
                        .own_kinds = own_kinds(figure->request->game)};
    if (figure->snapshot.verdict)
        describe_play(&flow, figure->snapshot.verdict);
    else
        describe_game(&flow);
}

static ht_status draw(struct figure_layout *figure, ht_error *error) {
    TRY(figure_lay_out(figure, error));
    for (size_t i = 0; i < figure->panels.count; i++) {
        figure_draw_panel(figure, &figure->panels.items[i]);
        TRY(drawing_check(figure->drawing, error));
        TRY(limits_check(figure->request->limits, error));
    }
    figure_draw_labels(figure);
    if (!figure->request->bare)
        figure_draw_notes(figure);
    return drawing_check(figure->drawing, error);
}

ht_status figure_draw(const struct render_request *request, const struct parts *parts,
                      struct drawing *drawing, ht_error *error) {
    struct figure_layout figure = {.request = request, .parts = parts, .drawing = drawing};
    const ht_status status = draw(&figure, error);
    figure_release(&figure);
    return status;
}
