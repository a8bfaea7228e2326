/* The paper's pictures. Each shows a position that was checked: a pose of the certificate, a window
 * of the check of strays, or a moment of a verified play. */
#include "reductions/theorem/paper.h"

#include <hardtris/cells.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Sizes are in millimetres. */
enum { PAGE_WIDTH = 150, MOST_PICTURE_CELLS = 40000, MOST_GROUPS = 120 };

enum plate_shade { SHADE_EMPTY, SHADE_FILLED, SHADE_EARLIER, SHADE_SKY, SHADE_UNKNOWN, SHADES };

/* The cells of one picture, by rows from below. */
struct plate {
    int32_t width;
    int32_t height;
    uint8_t *shades;
};

static bool plate_init(struct plate *plate, int32_t width, int32_t height) {
    *plate = (struct plate){width, height, array_new((size_t)width * (size_t)height, 1)};
    return plate->shades != NULL;
}

static bool plate_has(const struct plate *plate, struct cell cell) {
    return cell.x >= 0 && cell.x < plate->width && cell.y >= 0 && cell.y < plate->height;
}

static uint8_t *shade_at(const struct plate *plate, int32_t x, int32_t y) {
    return &plate->shades[(size_t)y * (size_t)plate->width + (size_t)x];
}

static double cell_size(const struct plate *plate, double largest, double height) {
    return fmin(largest, fmin(height / plate->height, (double)PAGE_WIDTH / plate->width));
}

/* The length of the run of this shade that starts at the cell, or 0. */
static int32_t run_at(const struct plate *plate, int32_t x, int32_t y, uint8_t shade) {
    if (y < 0 || y >= plate->height || (x > 0 && *shade_at(plate, x - 1, y) == shade))
        return 0;
    int32_t end = x;
    while (end < plate->width && *shade_at(plate, end, y) == shade)
        end++;
    return end - x;
}

static void write_shade(FILE *stream, const struct plate *plate, uint8_t shade) {
    static const char *const names[SHADES] = {"", "filled", "earlier", "sky", "unknown"};
    size_t blocks = 0;
    for (int32_t y = 0; y < plate->height; y++) {
        for (int32_t x = 0; x < plate->width; x++) {
            const int32_t width = run_at(plate, x, y, shade);
            if (width == 0 || run_at(plate, x, y - 1, shade) == width)
                continue;
            int32_t height = 1;
            while (run_at(plate, x, y + height, shade) == width)
                height++;
            if (blocks == 0)
                fprintf(stream, "\\htblocks{%s}{", names[shade]);
            fprintf(stream, "%s%" PRId32 "/%" PRId32 "/%" PRId32 "/%" PRId32,
                    blocks == 0   ? ""
                    : blocks % 10 ? ","
                                  : ",\n",
                    x, y, width, height);
            blocks++;
        }
    }
    fputs(blocks > 0 ? "}\n" : "", stream);
}

/* The size is written by hand, since the caller's locale may have a decimal comma. */
static void plate_begin(FILE *stream, const struct plate *plate, double size) {
    const long hundredths = lround(fmax(1, 100 * size));
    fprintf(stream, "\\begin{htboard}{%" PRId32 "}{%" PRId32 "}{%ld.%02ld}\n", plate->width,
            plate->height, hundredths / 100, hundredths % 100);
    for (int32_t shade = SHADE_FILLED; shade < SHADES; shade++)
        write_shade(stream, plate, (uint8_t)shade);
}

static void frame_begin(FILE *stream, const struct plate *plate, double size) {
    fputs("\\htframe{", stream);
    plate_begin(stream, plate, size);
}

static void frame_end(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);

static void frame_end(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("\\end{htboard}}{", stream);
    vfprintf(stream, format, arguments);
    fputs("}\n", stream);
    va_end(arguments);
}

/* As far as it is on the plate. `order` is written on it unless that is 0. */
static void write_piece(FILE *stream, const struct plate *plate, const char *macro,
                        const struct placement *piece, size_t order) {
    struct cell cells[MAX_PIECE_CELLS];
    size_t count = 0;
    for (uint32_t i = 0; i < piece->count; i++)
        if (plate_has(plate, piece->cells[i]))
            cells[count++] = piece->cells[i];
    if (count == 0)
        return;
    fprintf(stream, "\\%s{%c}{", macro, piece_letter(piece->piece));
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%s%" PRId32 "/%" PRId32, i > 0 ? "," : "", cells[i].x, cells[i].y);
    fputc('}', stream);
    if (order > 0)
        fprintf(stream, "\\htlabel{%" PRId32 "}{%" PRId32 "}{%zu}", cells[count / 2].x,
                cells[count / 2].y, order);
    fputc('\n', stream);
}

static void shade_piece(struct plate *plate, const struct placement *piece, uint8_t shade) {
    for (uint32_t i = 0; i < piece->count; i++)
        if (plate_has(plate, piece->cells[i]))
            *shade_at(plate, piece->cells[i].x, piece->cells[i].y) = shade;
}

void figure_of_pieces(FILE *stream, const struct rotation_system *rotation, kind_set kinds,
                      bool in_every_orientation) {
    const struct plate anywhere = {2 * MAX_OFFSET + 1, 2 * MAX_OFFSET + 1, NULL};
    for (; kinds; kinds &= kinds - 1) {
        const enum piece kind = (enum piece)__builtin_ctz(kinds);
        fputs("\\htframe{", stream);
        for (int32_t o = 0; o < (in_every_orientation ? ORIENTATIONS : 1); o++) {
            const struct placement piece =
                placement_of(rotation, kind, (struct pose){MAX_OFFSET, MAX_OFFSET, o});
            fprintf(stream, "%s\\begin{tikzpicture}[x=2.4mm, y=2.4mm, baseline=%dmm]\n",
                    o > 0 ? "\\hspace{1mm}" : "", 5);
            write_piece(stream, &anywhere, "htpiece", &piece, 0);
            fprintf(stream, "\\fill (%d.5,%d.5) circle (0.22);\\end{tikzpicture}", MAX_OFFSET,
                    MAX_OFFSET);
        }
        fprintf(stream, "}{\\htword{%c}}%s\n", piece_letter(kind),
                in_every_orientation ? "\\hspace{3mm}%" : "");
    }
}

/* Slices on a plate, which has them the way up that the board has. */

struct slice_view {
    struct plate plate;
    bool is_lying;
    int32_t across; /* where the first cell of a slice is */
};

static bool view_init(struct slice_view *view, bool is_lying, int32_t across, int32_t slices) {
    *view = (struct slice_view){.is_lying = is_lying};
    return plate_init(&view->plate, is_lying ? slices : across, is_lying ? across : slices);
}

/* `v` counts slices from the mouth's side. */
static struct cell view_cell(const struct slice_view *view, int32_t u, int32_t v) {
    return view->is_lying ? (struct cell){v, view->across + u}
                          : (struct cell){view->across + u, view->plate.height - 1 - v};
}

static void view_shade(struct slice_view *view, uint64_t cells, int32_t v, uint8_t shade) {
    for (; cells; cells &= cells - 1) {
        const struct cell cell = view_cell(view, __builtin_ctzll(cells), v);
        if (plate_has(&view->plate, cell))
            *shade_at(&view->plate, cell.x, cell.y) = shade;
    }
}

static void view_fill(struct slice_view *view) {
    memset(view->plate.shades, SHADE_FILLED,
           (size_t)view->plate.width * (size_t)view->plate.height);
}

/* Empties the cells of these slices from `v` on, and returns the slice after them. */
static int32_t view_carve(struct slice_view *view, const struct word *slices, int64_t times,
                          int32_t v) {
    for (int64_t i = 0; i < times * slices->count; i++)
        view_shade(view, slices->letters[i % slices->count], v++, SHADE_EMPTY);
    return v;
}

static int32_t view_carve_bucket(struct slice_view *view, const struct normal_form *form,
                                 int64_t periods, int32_t v) {
    v = view_carve(view, &form->head, 1, v);
    return view_carve(view, &form->foot, 1, view_carve(view, &form->period, periods, v));
}

static int32_t bucket_depth(const struct normal_form *form, int64_t periods) {
    return form->head.count + (int32_t)periods * form->period.count + form->foot.count;
}

/* For a pose whose y counts from the mouth's side. */
static struct placement view_piece(const struct slice_view *view, const struct normal_form *form,
                                   struct window_piece piece) {
    const struct flier flier = flier_of(form->rules, piece.kind, view->is_lying, 1);
    struct placement placement = {.count = TETROMINO_CELLS, .piece = piece.kind};
    for (int32_t i = 0; i < TETROMINO_CELLS; i++) {
        const struct offset cell = flier.cells[piece.pose.orientation][i];
        placement.cells[i] = view_cell(view, piece.pose.x + cell.x, piece.pose.y + cell.y);
    }
    return placement;
}

/* The board. */

enum plate_side { ON_LEFT, ON_RIGHT, ON_TOP, ON_BOTTOM };

/* Along columns or rows `from` to `to` - 1. Rows count from the top. */
static void write_brace(FILE *stream, const struct plate *plate, enum plate_side side, int32_t from,
                        int32_t to, const char *name, const char *times) {
    static const char *const places[] = {"left", "right", "above", "below"};
    const int32_t top = plate->height;
    const struct cell ends[][2] = {{{0, top - to}, {0, top - from}},
                                   {{plate->width, top - from}, {plate->width, top - to}},
                                   {{from, top}, {to, top}},
                                   {{to, 0}, {from, 0}}};
    if (from == to)
        return;
    fprintf(stream, "\\htbrace{%" PRId32 ",%" PRId32 "}{%" PRId32 ",%" PRId32 "}{%s}{%s",
            ends[side][0].x, ends[side][0].y, ends[side][1].x, ends[side][1].y, places[side], name);
    if (times)
        fprintf(stream, ", $%s$ times", times);
    fputs("}\n", stream);
}

static void brace_bucket(FILE *stream, const struct plate *plate, enum plate_side side,
                         const struct normal_form *form, int32_t start, const char *periods) {
    const int32_t period = start + form->head.count;
    const int32_t foot = period + form->period.count;
    write_brace(stream, plate, side, start, period, "head", NULL);
    write_brace(stream, plate, side, period, foot, "period", periods);
    write_brace(stream, plate, side, foot, foot + form->foot.count, "foot", NULL);
}

static void draw_beside(FILE *stream, struct slice_view *view, const struct normal_form *form,
                        const char *periods) {
    const struct plate *plate = &view->plate;
    const int32_t first = form->well_on_left ? form->well_width + 1 : form->margin;
    const int32_t well = form->well_on_left ? 0 : plate->width - form->well_width;
    for (int32_t i = 0; i < 2; i++) {
        view->across = first + i * (form->width + 1);
        view_carve_bucket(view, form, 1, 0);
    }
    view->across = well;
    view_carve(view, &(struct word){1, {form->well}}, plate->height - form->lock.count,
               view_carve(view, &form->lock, 1, 0));
    plate_begin(stream, plate, cell_size(plate, 3.6, 85));
    for (int32_t x = first; x <= first + form->width + 1; x += form->width + 1)
        write_brace(stream, plate, ON_TOP, x, x + form->width, "bucket", NULL);
    write_brace(stream, plate, ON_BOTTOM, well, well + form->well_width, "well", NULL);
    write_brace(stream, plate, form->well_on_left ? ON_LEFT : ON_RIGHT, 0, form->lock.count, "lock",
                NULL);
    brace_bucket(stream, plate, form->well_on_left ? ON_RIGHT : ON_LEFT, form, 0, periods);
}

static void draw_stacked(FILE *stream, struct slice_view *view, const struct normal_form *form,
                         const char *periods) {
    const struct plate *plate = &view->plate;
    view->across = form->well_column;
    view_carve(view, &(struct word){1, {form->well}}, plate->height, 0);
    view->across = form->bucket_column;
    const int32_t floor = view_carve_bucket(view, form, 1, view_carve(view, &form->top, 1, 0));
    view_carve(view, &form->floor, 1, floor);
    plate_begin(stream, plate, cell_size(plate, 3.6, 95));
    const int32_t corridor = form->bucket_column + __builtin_ctzll(form->corridor);
    write_brace(stream, plate, ON_TOP, corridor, corridor + 2, "corridor", NULL);
    write_brace(stream, plate, ON_BOTTOM, form->well_column, form->well_column + form->well_width,
                "well", NULL);
    brace_bucket(stream, plate, ON_LEFT, form, form->top.count, periods);
    write_brace(stream, plate, ON_LEFT, floor, plate->height, "floor", NULL);
    write_brace(stream, plate, ON_RIGHT, form->top.count, floor, "bucket", "s");
}

static void draw_lying(FILE *stream, struct slice_view *view, const struct normal_form *form,
                       const char *periods) {
    const struct plate *plate = &view->plate;
    view_carve_bucket(view, form, 1, form->well_width);
    view->is_lying = false;
    view_carve(view, &form->lock, 1, 0);
    plate_begin(stream, plate, cell_size(plate, 3.6, 85));
    write_brace(stream, plate, ON_TOP, 0, form->well_width, "well", NULL);
    write_brace(stream, plate, ON_TOP, form->well_width, plate->width, "bucket", "s");
    brace_bucket(stream, plate, ON_BOTTOM, form, form->well_width, periods);
}

ht_status figure_of_board(FILE *stream, const struct normal_form *form, const char *periods,
                          ht_error *error) {
    const bool is_lying = form->arrangement == BUCKETS_LYING;
    const bool is_stacked = form->arrangement == BUCKETS_STACKED;
    const int32_t across = is_lying     ? form->width
                           : is_stacked ? form->columns
                                        : form->margin + 2 * (form->width + 1) + form->well_width;
    const int32_t more = is_lying ? form->well_width : form->top.count + form->floor.count;
    struct slice_view view;
    if (!view_init(&view, is_lying, across, bucket_depth(form, 1) + more))
        return FAIL_NO_MEMORY(error);
    view_fill(&view);
    (is_lying ? draw_lying : is_stacked ? draw_stacked : draw_beside)(stream, &view, form, periods);
    fputs("\\end{htboard}", stream);
    free(view.plate.shades);
    return HT_OK;
}

/* The play of the certificate. */

struct filling_strip {
    FILE *stream;
    const struct normal_form *form;
    struct slice_view view;
    int32_t slices; /* that are shown, from the far end */
    double size;
};

/* Draws the pieces unless `name` is NULL, and then shades them as earlier ones. */
static void add_part(struct filling_strip *strip, const char *name, const struct word *kinds,
                     const struct pose *poses, int64_t periods_on) {
    if (kinds->count == 0)
        return;
    if (name)
        frame_begin(strip->stream, &strip->view.plate, strip->size);
    char letters[LONGEST_WORD + 1] = "";
    for (int32_t i = 0; i < kinds->count; i++) {
        struct window_piece piece = {(enum piece)kinds->letters[i], poses[i]};
        piece.pose.y =
            strip->slices - 1 - piece.pose.y - (int32_t)periods_on * strip->form->period.count;
        const struct placement placement = view_piece(&strip->view, strip->form, piece);
        if (name)
            write_piece(strip->stream, &strip->view.plate, "htpiece", &placement, (size_t)i + 1);
        shade_piece(&strip->view.plate, &placement, SHADE_EARLIER);
        letters[i] = piece_letter(piece.kind);
    }
    if (name)
        frame_end(strip->stream, "%s\\\\\\strut\\htword{%.16s%s}", name, letters,
                  kinds->count > 16 ? "\\dots" : "");
}

/* The far end of a bucket with so many periods, between its walls. */
static bool strip_start(struct filling_strip *strip, int64_t periods, int32_t slices) {
    const struct normal_form *form = strip->form;
    const bool is_lying = form->arrangement == BUCKETS_LYING;
    free(strip->view.plate.shades);
    strip->slices = slices;
    if (!view_init(&strip->view, is_lying, form->width + 2 - is_lying, slices + 1))
        return false;
    strip->view.across = 1;
    view_fill(&strip->view);
    view_carve_bucket(&strip->view, form, periods, slices - bucket_depth(form, periods));
    view_shade(&strip->view, form->corridor, slices, SHADE_EMPTY);
    return true;
}

/* The drops are made on the rows that have not vanished, and drawn on all of them. */
static bool add_drops(struct filling_strip *strip, const char *name, const struct word *kinds,
                      const struct pose_list *drops, const struct word *rows, uint64_t below) {
    const struct normal_form *form = strip->form;
    struct slice_view view;
    if (!view_init(&view, false, form->well_width + 2, rows->count + 1))
        return false;
    view.across = 1;
    view_fill(&view);
    view_shade(&view, below, view_carve(&view, rows, 1, 0), SHADE_EMPTY);
    frame_begin(strip->stream, &view.plate, strip->size);
    for (int32_t i = 0; i < kinds->count; i++) {
        struct placement piece =
            placement_of(form->rules.rotation, (enum piece)kinds->letters[i], drops->poses[i]);
        for (uint32_t k = 0; k < piece.count; k++) {
            int32_t y = 0;
            for (int32_t left = piece.cells[k].y; left >= 0 && y < rows->count;)
                left -= memchr(shade_at(&view.plate, 0, ++y), SHADE_EMPTY,
                               (size_t)view.plate.width) != NULL;
            piece.cells[k] = (struct cell){piece.cells[k].x + 1, y};
        }
        write_piece(strip->stream, &view.plate, "htpiece", &piece, (size_t)i + 1);
        shade_piece(&view.plate, &piece, SHADE_EARLIER);
    }
    frame_end(strip->stream, "%s", name);
    free(view.plate.shades);
    return true;
}

static bool draw_filling(struct filling_strip *strip, const struct bucket_play *filling) {
    const struct normal_form *form = strip->form;
    const int64_t per_filler = form->periods_per_filler;
    const int64_t periods = filling->periods_per_number + 2 * per_filler;
    const int64_t left = form->spare - 2 * filling->periods_per_number;
    const int32_t slices = form->foot.count + (int32_t)periods * form->period.count + 2;
    const int32_t last_slices = bucket_depth(form, left);
    if (!strip_start(strip, periods + 2, slices))
        return false;
    const double longest = fmax(slices, last_slices) + 1;
    strip->size = fmin(2.8, strip->view.is_lying ? PAGE_WIDTH / longest : 95 / longest);
    add_part(strip, "opening", &form->opening, filling->opening.poses, 0);
    for (int64_t i = 0; i < 2; i++)
        add_part(strip, "filler", &form->filler, filling->filler.poses, i * per_filler);
    add_part(strip, "closing", &form->closing, filling->closing.poses, 2 * per_filler);
    fputs(strip->view.is_lying ? "\\par\n" : "\\hspace{3mm}%\n", strip->stream);
    if (!strip_start(strip, left, last_slices))
        return false;
    add_part(strip, NULL, &form->opening, filling->opening.poses, 0);
    add_part(strip, "last closing", &form->closing, filling->ending.poses, 0);
    add_part(strip, "cap", &form->cap, filling->ending.poses + form->closing.count, 0);
    fputs(strip->view.is_lying ? "\\par\n" : "\\hspace{3mm}%\n", strip->stream);
    if (form->arrangement != BUCKETS_BESIDE)
        return true;
    struct word rows = {0};
    word_append(&rows, &(struct word){1, {form->well}},
                TETROMINO_CELLS * form->round.count / __builtin_popcountll(form->well));
    return (form->key.count == 0 || add_drops(strip, "key in\\\\\\strut the lock", &form->key,
                                              &filling->key, &form->lock, form->well)) &&
           add_drops(strip, "bottom of\\\\\\strut the well", &form->round, &filling->round, &rows,
                     0);
}

ht_status figure_of_filling(FILE *stream, const struct short_proof *proof, ht_error *error) {
    struct filling_strip strip = {.stream = stream, .form = &proof->form};
    const bool is_drawn = draw_filling(&strip, &proof->filling);
    free(strip.view.plate.shades);
    return is_drawn ? HT_OK : FAIL_NO_MEMORY(error);
}

/* A verified play. */

struct play_film {
    const struct play_frames *frames;
    struct plate board;
    struct extent shown;
    ARRAY_OF(struct placement) pieces; /* their cells move down, or go, as rows vanish */
};

static void remove_row(struct play_film *film, int32_t y, size_t played) {
    const struct plate *board = &film->board;
    memmove(shade_at(board, 0, y), shade_at(board, 0, y + 1),
            (size_t)(board->height - 1 - y) * (size_t)board->width);
    memset(shade_at(board, 0, board->height - 1), SHADE_EMPTY, (size_t)board->width);
    for (struct placement *piece = film->pieces.items; piece < film->pieces.items + played; piece++)
        for (struct cell *cell = piece->cells; cell < piece->cells + piece->count; cell++)
            cell->y = cell->y == y ? -1 : cell->y - (cell->y > y);
}

static struct placement shown_piece(const struct play_film *film, size_t index) {
    struct placement piece = film->pieces.items[index];
    for (struct cell *cell = piece.cells; cell < piece.cells + piece.count; cell++)
        *cell = (struct cell){cell->x - film->shown.left, cell->y - film->shown.bottom};
    return piece;
}

static ht_status draw_frame(FILE *stream, const struct play_film *film, size_t first, size_t end,
                            ht_error *error) {
    const struct extent shown = film->shown;
    struct plate plate;
    if (!plate_init(&plate, shown.right - shown.left + 1, shown.top - shown.bottom + 1))
        return FAIL_NO_MEMORY(error);
    for (int32_t y = 0; y < plate.height; y++)
        memcpy(shade_at(&plate, 0, y), shade_at(&film->board, shown.left, shown.bottom + y),
               (size_t)plate.width);
    const bool is_close_up = film->frames->is_close_up;
    const double size = cell_size(&plate, 2.8, is_close_up ? 95 : 105);
    for (size_t i = first; i < end; i++) {
        const struct placement piece = shown_piece(film, i);
        shade_piece(&plate, &piece, SHADE_EMPTY);
    }
    frame_begin(stream, &plate, size);
    for (size_t i = first; i < end; i++) {
        const struct placement piece = shown_piece(film, i);
        write_piece(stream, &plate, "htpiece", &piece,
                    is_close_up && size > 1.5 ? i - film->frames->first + 1 : 0);
    }
    const size_t skipped = film->frames->first;
    if (end == 0)
        frame_end(stream, "the\\\\\\strut start");
    else if (end == first + 1)
        frame_end(stream, "piece\\\\\\strut %zu", end - skipped);
    else
        frame_end(stream, "pieces\\\\\\strut %zu--%zu", first + 1 - skipped, end - skipped);
    free(plate.shades);
    return HT_OK;
}

static ht_status run_film(FILE *stream, struct play_film *film, ht_error *error) {
    const struct play_frames *frames = film->frames;
    const struct plate *board = &film->board;
    size_t played = 0;
    for (size_t frame = 0; frame < frames->count; frame++) {
        for (; played < frames->ends[frame] && played < film->pieces.count; played++) {
            for (int32_t y = board->height - 1; y >= 0; y--)
                if (!memchr(shade_at(board, 0, y), SHADE_EMPTY, (size_t)board->width))
                    remove_row(film, y, played);
            shade_piece(&film->board, &film->pieces.items[played], SHADE_EARLIER);
        }
        TRY(draw_frame(stream, film, frame > 0 ? frames->ends[frame - 1] : frames->first, played,
                       error));
    }
    return HT_OK;
}

static int32_t least_of(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t most_of(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* Takes the pieces that the frames need. *reached gets the box around those that are shown. */
static ht_status take_pieces(struct play_film *film, const ht_placements *placements,
                             struct extent *reached, int32_t *height, ht_error *error) {
    const struct play_frames *frames = film->frames;
    if (frames->ends[frames->count - 1] > ht_placements_count(placements))
        return FAIL(error, HT_INTERNAL, "a play is shorter than its picture");
    for (size_t i = 0; i < frames->ends[frames->count - 1]; i++) {
        struct placement piece = {0};
        size_t count = 0;
        const int64_t *cells = ht_placements_cells(placements, i, &count);
        kind_from_letter(*ht_placements_token(placements, i), &piece.piece);
        for (; piece.count < count; piece.count++, cells += 2) {
            const struct cell cell = {(int32_t)cells[0], cells[1] < MOST_PICTURE_CELLS
                                                             ? (int32_t)cells[1]
                                                             : MOST_PICTURE_CELLS};
            piece.cells[piece.count] = cell;
            *height = most_of(*height, cell.y + 1);
            if (i >= frames->first)
                *reached = (struct extent){
                    least_of(reached->left, cell.x), most_of(reached->right, cell.x),
                    least_of(reached->bottom, cell.y), most_of(reached->top, cell.y)};
        }
        if (!ARRAY_PUSH(&film->pieces, piece))
            return FAIL_NO_MEMORY(error);
    }
    return HT_OK;
}

static ht_status draw_play(FILE *stream, struct play_film *film, const ht_placements *placements,
                           ht_error *error) {
    const struct board *start = &film->frames->game->board;
    const int32_t rows = (int32_t)big_clamp(start->rows->length, MOST_PICTURE_CELLS + 1);
    int32_t height = most_of(rows, 1);
    struct extent reached = {start->width, 0, INT32_MAX, 0};
    TRY(take_pieces(film, placements, &reached, &height, error));
    if ((int64_t)height * start->width > MOST_PICTURE_CELLS)
        return HT_OK;
    if (!plate_init(&film->board, start->width, height))
        return FAIL_NO_MEMORY(error);
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, start->rows);
    size_t row = 0;
    for (int32_t y = 0; repeat_cursor_next(&cursor, &row); y++)
        for (int32_t x = 0; x < start->width; x++)
            *shade_at(&film->board, x, y) =
                row_get(board_row(start, row), x) ? SHADE_FILLED : SHADE_EMPTY;
    film->shown = (struct extent){0, start->width - 1, 0, height - 1};
    if (film->frames->is_close_up && reached.bottom <= reached.top)
        film->shown = (struct extent){
            most_of(0, reached.left - 2), least_of(start->width - 1, reached.right + 2),
            most_of(0, reached.bottom - 2), least_of(height - 1, reached.top + 2)};
    return run_film(stream, film, error);
}

ht_status figure_of_play(FILE *stream, const struct play_frames *frames, const ht_limits *limits,
                         ht_error *error) {
    ht_placements *placements = NULL;
    TRY(ht_placements_played(frames->game, frames->play, limits, &placements, error));
    struct play_film film = {.frames = frames};
    const ht_status status = draw_play(stream, &film, placements, error);
    ht_placements_free(placements);
    free(film.board.shades);
    free(film.pieces.items);
    return status;
}

/* The wrong placements. */

struct wrong_search {
    struct window_setting setting;
    struct allowance allowance;
    struct wrong_placements *wrong;
    struct doom_reason doom;
};

static struct wrong_search *wrong_search_new(const struct short_proof *proof,
                                             struct wrong_placements *wrong,
                                             const ht_limits *limits, ht_error *error) {
    struct wrong_search *search = calloc(1, sizeof *search);
    if (search) {
        search->setting = setting_of(&proof->form, proof->sight.reach);
        /* The check has ended before, and these windows are among its own. */
        search->allowance = (struct allowance){INT64_MAX, limits, error};
        search->wrong = wrong;
    }
    return search;
}

static int compare_groups(const void *left, const void *right) {
    const struct wrong_group *a = left;
    const struct wrong_group *b = right;
    const int64_t differences[] = {(int64_t)a->cause - b->cause,
                                   (int64_t)a->piece.kind - b->piece.kind,
                                   (int64_t)a->shape - b->shape, (int64_t)a->column - b->column};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static ht_status see_wrong(void *context, const struct tagged_rows *window,
                           struct window_piece piece) {
    struct wrong_search *search = context;
    struct tagged_rows filled;
    window_fill(&search->setting, window, piece, &filled);
    TRY(window_explain(&search->setting, &filled, false, &search->allowance, &search->doom));
    struct wrong_group group = {search->doom.cause, .size = 1, .piece = piece, .window = *window};
    struct offset corner;
    group.shape = flier_shape(&search->setting.fliers[piece.kind], piece.pose.orientation, &corner);
    group.column = piece.pose.x + corner.x;
    for (size_t i = 0; i < search->wrong->groups.count; i++) {
        if (compare_groups(&group, &search->wrong->groups.items[i]) == 0) {
            search->wrong->groups.items[i].size++;
            return HT_OK;
        }
    }
    return ARRAY_PUSH(&search->wrong->groups, group) ? HT_OK
                                                     : FAIL_NO_MEMORY(search->allowance.error);
}

/* Joins the sorted groups that differ only in their column. */
static void join_columns(struct wrong_placements *wrong) {
    size_t kept = 0;
    for (size_t i = 0; i < wrong->groups.count; i++) {
        struct wrong_group *group = &wrong->groups.items[i];
        group->column = 0;
        if (kept > 0 && compare_groups(group, &wrong->groups.items[kept - 1]) == 0)
            wrong->groups.items[kept - 1].size += group->size;
        else
            wrong->groups.items[kept++] = *group;
    }
    wrong->groups.count = kept;
}

ht_status wrong_placements_find(const struct short_proof *proof, const ht_limits *limits,
                                struct wrong_placements *wrong, ht_error *error) {
    struct wrong_search *search = wrong_search_new(proof, wrong, limits, error);
    if (!search)
        return FAIL_NO_MEMORY(error);
    struct stray_counts counts;
    const ht_status status =
        strays_check(&proof->form, proof->sight, &(struct doom_watcher){see_wrong, search},
                     &search->allowance, &counts);
    free(search);
    if (wrong->groups.count > 0)
        qsort(wrong->groups.items, wrong->groups.count, sizeof *wrong->groups.items,
              compare_groups);
    wrong->by_column = wrong->groups.count <= MOST_GROUPS;
    if (!wrong->by_column)
        join_columns(wrong);
    return status;
}

static void write_crosses(FILE *stream, const struct slice_view *view,
                          const struct doom_reason *doom) {
    size_t count = 0;
    for (int32_t v = doom->first_row; v < doom->end_row; v++) {
        for (uint64_t cells = doom->cells[v]; cells; cells &= cells - 1) {
            const struct cell cell = view_cell(view, __builtin_ctzll(cells), v - doom->first_row);
            fprintf(stream, "%s%" PRId32 "/%" PRId32, count++ ? "," : "\\htcrosses{", cell.x,
                    cell.y);
        }
    }
    fputs(count > 0 ? "}\n" : "", stream);
}

static ht_status draw_wrong(FILE *stream, struct wrong_search *search,
                            const struct normal_form *form, const struct wrong_group *group) {
    struct doom_reason *doom = &search->doom;
    struct tagged_rows filled;
    window_fill(&search->setting, &group->window, group->piece, &filled);
    TRY(window_explain(&search->setting, &filled, true, &search->allowance, doom));
    TRY(window_crop(&search->setting, &filled, group->piece, &search->allowance, doom));
    /* One more slice at each end helps the eye. */
    doom->first_row -= doom->first_row > 0 && filled.rows[doom->first_row - 1].own;
    doom->end_row += doom->end_row < filled.count && filled.rows[doom->end_row].own;
    struct slice_view view;
    if (!view_init(&view, form->arrangement == BUCKETS_LYING, form->width + 2,
                   doom->end_row - doom->first_row))
        return FAIL_NO_MEMORY(search->allowance.error);
    view.across = 1 - SIDE_CELLS;
    const uint64_t shown = lowest_bits(form->width + 2) << (SIDE_CELLS - 1);
    for (int32_t v = doom->first_row; v < doom->end_row; v++) {
        const struct tagged_row row = group->window.rows[v];
        const uint64_t unknown = shown & ~(row.rock | row.own | row.sky);
        view_shade(&view, row.rock, v - doom->first_row, SHADE_FILLED);
        view_shade(&view, row.sky, v - doom->first_row, SHADE_SKY);
        view_shade(&view, unknown, v - doom->first_row, SHADE_UNKNOWN);
        search->wrong->shows_sky |= (row.sky & shown) != 0;
        search->wrong->shows_unknown |= unknown != 0;
    }
    frame_begin(stream, &view.plate, cell_size(&view.plate, view.is_lying ? 2.2 : 2.6, 70));
    for (int32_t i = 0; i <= doom->cover_count; i++) {
        struct window_piece piece = i < doom->cover_count ? doom->cover[i] : group->piece;
        piece.pose.y -= doom->first_row;
        const struct placement placement = view_piece(&view, form, piece);
        write_piece(stream, &view.plate, i < doom->cover_count ? "htghost" : "htpiece", &placement,
                    0);
    }
    write_crosses(stream, &view, doom);
    frame_end(stream, "%" PRIu64, group->size);
    free(view.plate.shades);
    return HT_OK;
}

ht_status figure_of_wrong(FILE *stream, const struct short_proof *proof,
                          struct wrong_placements *wrong, enum doom_cause cause,
                          const ht_limits *limits, ht_error *error) {
    struct wrong_search *search = wrong_search_new(proof, wrong, limits, error);
    ht_status status = search ? HT_OK : FAIL_NO_MEMORY(error);
    for (size_t i = 0; status == HT_OK && i < wrong->groups.count; i++)
        if (wrong->groups.items[i].cause == cause)
            status = draw_wrong(stream, search, &proof->form, &wrong->groups.items[i]);
    free(search);
    return status;
}
