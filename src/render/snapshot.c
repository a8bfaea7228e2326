/* Takes a snapshot of a board that may be far too tall to write out. It chooses the rows worth
 * showing, has the verifier say where the pieces near them landed, and traces each cell to its
 * piece. */
#include "render/snapshot.h"

#include "game/fold.h"
#include "render/render.h"
#include "verify/verify.h"

#include <stdlib.h>
#include <string.h>

/* The rows worth showing are all but the middles of very long repeats. */

/* Shorter stretches are kept, and left to the folding, which also sees colours. */
enum { SHORTEST_CUT = 256, KEPT_PASSES = 3, LEAST_MARGIN = 16 };

/* Pieces may repeat every six rows where the shape repeats every row. A cut that is a multiple of
 * this keeps all such short patterns in step, so that one fold covers both of its sides. */
enum { CUT_MULTIPLE = 60 };

#define SKY_ROW SIZE_MAX

struct walk {
    const struct row_choice *choice;
    struct shown_rows *shown;
    mpz_t y;
    ht_error *error;
};

static void lower_to(mpz_ptr value, mpz_srcptr ceiling) {
    if (mpz_cmp(value, ceiling) > 0)
        mpz_set(value, ceiling);
}

/* Counts the rows from here to `end` that need not be shown. The count may be negative. */
static void dull_rows(const struct walk *walk, const struct repeat *repeat, mpz_srcptr end,
                      mpz_ptr rows) {
    const struct row_choice *choice = walk->choice;
    const uint64_t margin = mpz_cmp_ui(repeat->period, LONGEST_PERIOD) <= 0
                                ? KEPT_PASSES * mpz_get_ui(repeat->period) + LEAST_MARGIN
                                : 0;
    mpz_t behind, start;
    mpz_inits(behind, start, NULL);
    mpz_sub_ui(behind, walk->y, margin);
    mpz_sub(start, end, repeat->length);
    const size_t mark = big_list_rank(choice->marks, behind);
    mpz_set(rows, end);
    lower_to(rows, choice->high);
    if (mark < choice->marks->count)
        lower_to(rows, choice->marks->items + mark);
    mpz_sub_ui(rows, rows, margin);
    mpz_sub(rows, rows, walk->y);
    if (choice->keep_all || mpz_cmp(behind, start) <= 0 || mpz_cmp(behind, choice->low) <= 0 ||
        mpz_cmp_ui(rows, SHORTEST_CUT) < 0)
        mpz_set_ui(rows, 0);
    if (margin > 0) {
        const uint64_t period = mpz_get_ui(repeat->period);
        const uint64_t multiple =
            period * CUT_MULTIPLE / mpz_gcd_ui(NULL, repeat->period, CUT_MULTIPLE);
        mpz_sub_ui(rows, rows, mpz_fdiv_ui(rows, multiple));
    }
    mpz_clears(behind, start, NULL);
}

static void skip_passes(struct walk *walk, const struct repeat *repeat, mpz_srcptr end) {
    mpz_t rows;
    mpz_init(rows);
    if (mpz_cmp(walk->y, walk->choice->low) < 0) {
        mpz_set(rows, walk->choice->low);
        lower_to(rows, end);
        mpz_sub(rows, rows, walk->y);
    } else {
        dull_rows(walk, repeat, end, rows);
    }
    mpz_tdiv_q(rows, rows, repeat->period);
    mpz_addmul(walk->y, rows, repeat->period);
    mpz_clear(rows);
}

static ht_status take_row(struct walk *walk, size_t leaf) {
    const struct row_choice *choice = walk->choice;
    struct shown_rows *shown = walk->shown;
    TRY(limits_check(choice->limits, walk->error));
    if (mpz_cmp(walk->y, choice->low) >= 0) {
        if (shown->cells.count == choice->most_rows)
            return FAIL(walk->error, HT_LIMIT,
                        "the picture is over the limit of %zu rows for its size; choose a part "
                        "with " OPTION("rows") " or " OPTION("columns"),
                        choice->most_rows);
        big_list_add(&shown->heights, walk->y);
        if (shown->heights.failed ||
            !ARRAY_PUSH(&shown->cells, leaf == SKY_ROW ? NULL : board_row(choice->board, leaf)))
            return FAIL_NO_MEMORY(walk->error);
    }
    mpz_add_ui(walk->y, walk->y, 1);
    return HT_OK;
}

static bool is_before(const struct walk *walk, mpz_srcptr end) {
    return mpz_cmp(walk->y, end) < 0 && mpz_cmp(walk->y, walk->choice->high) <= 0;
}

static ht_status walk_repeat(struct walk *walk, const struct repeat *repeat) {
    mpz_t end;
    mpz_init(end);
    mpz_add(end, walk->y, repeat->length);
    ht_status status = HT_OK;
    while (status == HT_OK && is_before(walk, end)) {
        skip_passes(walk, repeat, end);
        for (size_t i = 0; status == HT_OK && i < repeat->body.count && is_before(walk, end); i++) {
            const struct repeat_item *item = &repeat->body.items[i];
            status = item->inner ? walk_repeat(walk, item->inner) : take_row(walk, item->leaf);
        }
    }
    mpz_clear(end);
    return status;
}

ht_status shown_rows_take(const struct row_choice *choice, struct shown_rows *shown,
                          ht_error *error) {
    struct walk walk = {.choice = choice, .shown = shown, .error = error};
    struct repeat_builder builder = {0};
    mpz_init(walk.y);
    mpz_add_ui(walk.y, choice->high, 1);
    repeat_add_run(&builder, SKY_ROW, walk.y);
    struct repeat *sky = repeat_finish(&builder);
    mpz_set_ui(walk.y, 0);
    ht_status status = sky ? walk_repeat(&walk, choice->board->rows) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = walk_repeat(&walk, sky);
    repeat_free(sky);
    mpz_clear(walk.y);
    return status;
}

void shown_rows_release(struct shown_rows *shown) {
    big_list_release(&shown->heights);
    free(shown->cells.items);
    *shown = (struct shown_rows){0};
}

/* The verifier keeps only the shape of the board, so each cell is traced to its piece here. While
 * the pieces land, a row is known by its first y: the one that it had before any row vanished. */

struct cell_origin {
    mpz_t y; /* on the verdict's board */
    int32_t x;
    uint32_t landing; /* in the verdict */
};

/* The cells that have not vanished, by ascending y. A zeroed one is empty. */
struct origins {
    struct cell_origin *items;
    size_t count;
    size_t capacity;
};

/* Looking a row up in the tree takes a step for each row that the file writes out. */
enum { MOST_INDEXED_ROWS = 1 << 22 };

struct row_counts {
    const struct board *board;
    size_t *initial_rows; /* NULL if there are too many */
    struct big_list vanished;
    struct big_list touched;
    ARRAY_OF(int32_t) filled; /* cells, in each touched row */
};

/* Finds one of a piece's cells. It sets y and returns x. */
static int32_t big_pose_cell(const struct rotation_system *rotation, const struct big_pose *pose,
                             size_t cell, mpz_ptr y) {
    const struct offset offset = rotation->cells[pose->piece][pose->orientation][cell];
    mpz_set_si(y, offset.y);
    mpz_add(y, y, pose->y);
    return pose->x + offset.x;
}

static void to_first_y(const struct big_list *vanished, mpz_ptr y) {
    mpz_t rows_below;
    mpz_init(rows_below);
    size_t low = 0;
    for (size_t high = vanished->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        mpz_sub_ui(rows_below, vanished->items + middle, middle);
        if (mpz_cmp(rows_below, y) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    mpz_add_ui(y, y, low);
    mpz_clear(rows_below);
}

static int32_t initially_filled(const struct row_counts *counts, mpz_srcptr y) {
    const struct board *board = counts->board;
    if (mpz_cmp(y, board->rows->length) >= 0)
        return 0;
    return row_filled_cells(counts->initial_rows
                                ? board_row(board, counts->initial_rows[mpz_get_ui(y)])
                                : board_row_at(board, y),
                            board->width);
}

/* False when out of memory. */
static bool count_cell(struct row_counts *counts, mpz_srcptr y) {
    const size_t row = big_list_rank(&counts->touched, y);
    if (!ARRAY_RESERVE(&counts->filled, counts->filled.count + 1))
        return false;
    int32_t *filled = counts->filled.items + row;
    if (row == counts->touched.count || mpz_cmp(counts->touched.items + row, y) != 0) {
        big_list_insert(&counts->touched, row, y);
        memmove(filled + 1, filled, (counts->filled.count++ - row) * sizeof *filled);
        *filled = initially_filled(counts, y);
    }
    if (++*filled == counts->board->width)
        big_list_insert(&counts->vanished, big_list_rank(&counts->vanished, y), y);
    return !counts->touched.failed && !counts->vanished.failed;
}

static ht_status land_all(const ht_game *game, const ht_verdict *verdict, const ht_limits *limits,
                          struct row_counts *counts, struct origins *origins, ht_error *error) {
    for (uint32_t landing = 0; landing < verdict->landing_count; landing++) {
        TRY(limits_check(limits, error));
        const size_t count = game->rules.rotation->cell_count[verdict->landings[landing].piece];
        if (!ARRAY_RESERVE(origins, origins->count + count))
            return FAIL_NO_MEMORY(error);
        struct cell_origin *cells = origins->items + origins->count;
        for (size_t i = 0; i < count; i++, origins->count++) {
            mpz_init(cells[i].y);
            cells[i].x =
                big_pose_cell(game->rules.rotation, &verdict->landings[landing], i, cells[i].y);
            cells[i].landing = landing;
            to_first_y(&counts->vanished, cells[i].y);
        }
        for (size_t i = 0; i < count && mpz_sgn(verdict->rows) > 0; i++)
            if (!count_cell(counts, cells[i].y))
                return FAIL_NO_MEMORY(error);
    }
    return HT_OK;
}

static int compare_heights(const void *left, const void *right) {
    return mpz_cmp(((const struct cell_origin *)left)->y, ((const struct cell_origin *)right)->y);
}

static void remove_vanished(const struct big_list *vanished, struct origins *origins) {
    size_t kept = 0;
    for (size_t i = 0; i < origins->count; i++) {
        mpz_ptr y = origins->items[i].y;
        const size_t below = big_list_rank(vanished, y);
        if (below < vanished->count && mpz_cmp(vanished->items + below, y) == 0) {
            mpz_clear(y);
        } else {
            mpz_sub_ui(y, y, below);
            origins->items[kept++] = origins->items[i];
        }
    }
    origins->count = kept;
    if (kept > 0)
        qsort(origins->items, kept, sizeof *origins->items, compare_heights);
}

/* If any row vanished, the verdict must hold the landings of all its pieces, or of none. */
static ht_status origins_trace(const ht_game *game, const ht_verdict *verdict,
                               const ht_limits *limits, struct origins *origins, ht_error *error) {
    struct row_counts counts = {.board = &game->board};
    const struct repeat *rows = game->board.rows;
    if (mpz_cmp_ui(rows->length, MOST_INDEXED_ROWS) <= 0)
        counts.initial_rows = repeat_expand(rows, mpz_get_ui(rows->length));
    const ht_status status = land_all(game, verdict, limits, &counts, origins, error);
    if (status == HT_OK)
        remove_vanished(&counts.vanished, origins);
    free(counts.initial_rows);
    free(counts.filled.items);
    big_list_release(&counts.vanished);
    big_list_release(&counts.touched);
    return status;
}

static void origins_release(struct origins *origins) {
    for (size_t i = 0; i < origins->count; i++)
        mpz_clear(origins->items[i].y);
    free(origins->items);
    *origins = (struct origins){0};
}

/* In a play too long to watch every piece, some are chosen. A wrong choice only leaves cells grey,
 * since whatever is coloured comes from the verifier. */

enum { MOST_WATCHED = 200000 };

struct sample_window {
    const struct rotation_system *rotation;
    const struct big_list *rows;
    int32_t left;
    int32_t width;
};

/* If one pass of a repeat has more pieces than this, only its start is watched. */
enum { LONGEST_PASS = 64, PASSES_AROUND = 3 };

/* One item of the certificate's root, cut off where the play ends. */
struct token_run {
    mpz_t start;
    mpz_t end;
    uint64_t period;
};

static void advance(struct token_run *run, const struct repeat_item *item, mpz_srcptr played) {
    mpz_set(run->start, run->end);
    if (item->inner)
        mpz_add(run->end, run->end, item->inner->length);
    else
        mpz_add_ui(run->end, run->end, 1);
    if (mpz_cmp(run->end, played) > 0)
        mpz_set(run->end, played);
    run->period = item->inner ? (uint64_t)big_clamp(item->inner->period, LONGEST_PASS) : 1;
}

/* Watches `count` pieces from `first` on, as far as they are in the run. It changes `first`. */
static void watch(const struct token_run *run, mpz_ptr first, uint64_t count,
                  struct big_list *watched) {
    for (; count > 0 && watched->count < MOST_WATCHED; count--, mpz_add_ui(first, first, 1))
        if (mpz_cmp(first, run->start) >= 0 && mpz_cmp(first, run->end) < 0)
            big_list_add(watched, first);
}

/* Of the first `played` pieces, watches those outside repeats and those at both ends of each
 * repeat. It sorts `watched`. */
static void sample_ends(const ht_certificate *certificate, mpz_srcptr played,
                        struct big_list *watched) {
    struct token_run run;
    mpz_t first;
    mpz_inits(run.start, run.end, first, NULL);
    for (size_t i = 0; i < certificate->sequence->body.count; i++) {
        advance(&run, &certificate->sequence->body.items[i], played);
        mpz_set(first, run.start);
        watch(&run, first, 2 * run.period, watched);
        mpz_sub_ui(first, run.end, run.period);
        watch(&run, first, run.period, watched);
    }
    mpz_clears(run.start, run.end, first, NULL);
    big_list_sort(watched);
}

/* `first` is the landing of the run's first piece, and those of two passes follow it. */
static void watch_passes(const struct token_run *run, const struct big_pose *first,
                         const struct big_list *rows, struct big_list *watched) {
    mpz_t rise, piece, next;
    mpz_inits(rise, piece, NULL);
    mpz_init_set(next, run->start);
    mpz_sub(rise, first[run->period].y, first->y);
    mpz_sub_ui(piece, first->y, MAX_OFFSET);
    for (size_t i = big_list_rank(rows, piece);
         i < rows->count && mpz_sgn(rise) > 0 && mpz_cmp(next, run->end) < 0; i++) {
        /* Watch the pass that starts at or below this row, and enough on both sides to cover it. */
        mpz_sub(piece, rows->items + i, first->y);
        mpz_fdiv_q(piece, piece, rise);
        mpz_sub_ui(piece, piece, PASSES_AROUND);
        mpz_mul_ui(piece, piece, run->period);
        mpz_add(piece, piece, run->start);
        mpz_sub(next, next, piece);
        const uint64_t count = (2 * PASSES_AROUND + 1) * run->period;
        const uint64_t done = mpz_sgn(next) > 0 ? (uint64_t)big_clamp(next, (int64_t)count) : 0;
        mpz_add_ui(next, piece, count);
        mpz_add_ui(piece, piece, done);
        watch(run, piece, count - done, watched);
    }
    mpz_clears(rise, piece, next, NULL);
}

static bool is_in_columns(const struct sample_window *window, const struct big_pose *pass,
                          uint64_t period) {
    for (uint64_t i = 0; i < period; i++) {
        const struct extent extent =
            piece_extent(window->rotation, pass[i].piece, pass[i].orientation);
        if (pass[i].x + extent.right >= window->left &&
            pass[i].x + extent.left < window->left + window->width)
            return true;
    }
    return false;
}

/* Given a verdict that watched those, adds the pieces that will land in the window if
 * each pass of a repeat lands as far above the last as the second does above the first. */
static void sample_shown(const ht_certificate *certificate, const ht_verdict *verdict,
                         const struct sample_window *window, struct big_list *watched) {
    struct big_list more = {0};
    struct token_run run;
    mpz_inits(run.start, run.end, NULL);
    for (size_t i = 0; i < certificate->sequence->body.count && more.count < MOST_WATCHED; i++) {
        advance(&run, &certificate->sequence->body.items[i], verdict->pieces);
        const size_t first = big_list_rank(watched, run.start);
        if (first + 2 * run.period <= big_list_rank(watched, run.end) &&
            is_in_columns(window, &verdict->landings[first], run.period))
            watch_passes(&run, &verdict->landings[first], window->rows, &more);
    }
    mpz_clears(run.start, run.end, NULL);
    for (size_t i = 0; i < more.count; i++)
        big_list_add(watched, more.items + i);
    watched->failed |= more.failed;
    big_list_release(&more);
    big_list_sort(watched);
}

/* The snapshot itself. */

/* These limits apply to the rows before they are folded. */
enum { MOST_CELLS = 1 << 26, BYTES_FOR_A_ROW = 64 };

bool snapshot_has_all_rows(const struct snapshot *snapshot) {
    return !snapshot->verdict || mpz_sgn(snapshot->verdict->rows) == 0;
}

const struct big_pose *snapshot_flying(const struct snapshot *snapshot) {
    return snapshot->after_last ? snapshot->after_last->landings
                                : verdict_flying(snapshot->verdict);
}

static bool watches_all(const struct snapshot *snapshot) {
    return !snapshot->verdict ||
           mpz_cmp_ui(snapshot->verdict->pieces, snapshot->verdict->landing_count) == 0;
}

static ht_status play(const struct render_request *request, struct snapshot *snapshot,
                      ht_error *error) {
    mpz_srcptr pieces = request->step ? request->step : request->certificate->sequence->length;
    if (mpz_cmp_ui(pieces, MOST_WATCHED) > 0) {
        TRY(verify_until(request, request->step, &snapshot->watched, &snapshot->verdict, error));
        pieces = snapshot->verdict->pieces;
    }
    if (mpz_cmp_ui(pieces, MOST_WATCHED) <= 0) {
        mpz_t piece;
        for (mpz_init(piece); mpz_cmp(piece, pieces) < 0; mpz_add_ui(piece, piece, 1))
            big_list_add(&snapshot->watched, piece);
        mpz_clear(piece);
    } else if (snapshot_has_all_rows(snapshot)) {
        sample_ends(request->certificate, pieces, &snapshot->watched);
    } else {
        return HT_OK; /* a landing alone does not tell where its cells are now */
    }
    return verify_until(request, request->step, &snapshot->watched, &snapshot->verdict, error);
}

static const struct board *board_of(const struct render_request *request,
                                    const struct snapshot *snapshot) {
    return snapshot->verdict ? &snapshot->verdict->board : &request->game->board;
}

static ht_status choose_columns(const struct render_request *request, struct snapshot *snapshot,
                                ht_error *error) {
    const int32_t width = request->game->board.width;
    const struct bounds columns = request->columns;
    if (columns.low && mpz_cmp_si(columns.low, width) >= 0)
        return FAIL(error, HT_BAD_INPUT, "there is no column %s: the board has columns 0 to %d",
                    big_text(columns.low).text, width - 1);
    snapshot->left = columns.low ? (int32_t)mpz_get_si(columns.low) : 0;
    snapshot->width =
        (columns.high ? (int32_t)big_clamp(columns.high, width - 1) + 1 : width) - snapshot->left;
    return HT_OK;
}

static bool shows_column(const struct snapshot *snapshot, int32_t x) {
    return x >= snapshot->left && x < snapshot->left + snapshot->width;
}

static size_t flying_cells(const struct render_request *request, const struct snapshot *snapshot) {
    const struct big_pose *flying = snapshot_flying(snapshot);
    return flying ? request->game->rules.rotation->cell_count[flying->piece] : 0;
}

static void mark_rows(const struct render_request *request, const struct snapshot *snapshot,
                      const struct origins *origins, struct big_list *marks) {
    for (size_t i = 0; i < origins->count; i++)
        if (shows_column(snapshot, origins->items[i].x))
            big_list_add(marks, origins->items[i].y);
    mpz_t y;
    mpz_init(y);
    for (size_t i = 0; i < flying_cells(request, snapshot); i++) {
        big_pose_cell(request->game->rules.rotation, snapshot_flying(snapshot), i, y);
        big_list_add(marks, y);
    }
    mpz_clear(y);
    big_list_sort(marks);
}

static ht_status choose_rows(const struct render_request *request, struct snapshot *snapshot,
                             const struct origins *origins, ht_error *error) {
    struct big_list marks = {0};
    mark_rows(request, snapshot, origins, &marks);
    mpz_t zero, top;
    mpz_inits(zero, top, NULL);
    mpz_sub_ui(top, request->game->height, 1);
    const struct bounds rows = request->rows;
    const size_t row_bytes = BYTES_FOR_A_ROW + mpz_size(top) * sizeof(mp_limb_t) +
                             (size_t)snapshot->width * sizeof *snapshot->owners;
    const uint64_t usual = MOST_CELLS * sizeof *snapshot->owners;
    const uint64_t memory = limits_memory(request->limits);
    const struct row_choice choice = {.board = board_of(request, snapshot),
                                      .low = rows.low ? rows.low : zero,
                                      .high = rows.high && mpz_cmp(rows.high, top) < 0 ? rows.high
                                                                                       : top,
                                      .marks = &marks,
                                      .keep_all = request->unfolded,
                                      .most_rows = (memory < usual ? memory : usual) / row_bytes,
                                      .limits = request->limits};
    ht_status status = marks.failed ? FAIL_NO_MEMORY(error) : HT_OK;
    if (status == HT_OK && mpz_cmp(choice.low, top) > 0)
        status = FAIL(error, HT_BAD_INPUT, "there is no row %s: the board has rows 0 to %s",
                      big_text(choice.low).text, big_text(top).text);
    if (status == HT_OK)
        status = shown_rows_take(&choice, &snapshot->rows, error);
    mpz_clears(zero, top, NULL);
    big_list_release(&marks);
    return status;
}

static void set_owner(struct snapshot *snapshot, int32_t x, mpz_srcptr y, uint32_t owner) {
    const struct big_list *heights = &snapshot->rows.heights;
    const size_t row = big_list_rank(heights, y);
    if (shows_column(snapshot, x) && row < heights->count && mpz_cmp(heights->items + row, y) == 0)
        snapshot->owners[row * (size_t)snapshot->width + (size_t)(x - snapshot->left)] = owner;
}

static ht_status fill_shape(const struct render_request *request, struct snapshot *snapshot,
                            ht_error *error) {
    const struct shown_rows *rows = &snapshot->rows;
    snapshot->owners =
        array_new(rows->cells.count * (size_t)snapshot->width, sizeof *snapshot->owners);
    if (!snapshot->owners)
        return FAIL_NO_MEMORY(error);
    uint32_t *owner = snapshot->owners;
    for (size_t row = 0; row < rows->cells.count; row++) {
        TRY(limits_check(request->limits, error));
        const uint64_t *cells = rows->cells.items[row];
        /* The cells that no piece put here. Those of watched pieces are set right later. */
        const uint64_t *initial =
            watches_all(snapshot) ? cells
            : snapshot_has_all_rows(snapshot)
                ? board_row_at(&request->game->board, rows->heights.items + row)
                : NULL;
        for (int32_t x = snapshot->left; x < snapshot->left + snapshot->width; x++, owner++)
            if (cells && row_get(cells, x))
                *owner = initial && row_get(initial, x) ? OWNER_BOARD : OWNER_UNKNOWN;
    }
    return HT_OK;
}

static void fill_pieces(const struct render_request *request, struct snapshot *snapshot,
                        const struct origins *origins) {
    for (size_t i = 0; i < origins->count; i++)
        set_owner(snapshot, origins->items[i].x, origins->items[i].y,
                  OWNER_LANDING + origins->items[i].landing);
    mpz_t y;
    mpz_init(y);
    for (size_t i = 0; i < flying_cells(request, snapshot); i++) {
        const int32_t x =
            big_pose_cell(request->game->rules.rotation, snapshot_flying(snapshot), i, y);
        set_owner(snapshot, x, y, OWNER_FLYING);
    }
    mpz_clear(y);
    for (size_t i = 0; i < snapshot->rows.cells.count * (size_t)snapshot->width; i++)
        snapshot->has_unknown |= snapshot->owners[i] == OWNER_UNKNOWN;
}

static ht_status take(const struct render_request *request, struct snapshot *snapshot,
                      struct origins *origins, ht_error *error) {
    TRY(choose_columns(request, snapshot, error));
    if (request->certificate) {
        TRY(play(request, snapshot, error));
        TRY(origins_trace(request->game, snapshot->verdict, request->limits, origins, error));
    }
    TRY(choose_rows(request, snapshot, origins, error));
    TRY(fill_shape(request, snapshot, error));
    if (request->certificate && !watches_all(snapshot) && snapshot_has_all_rows(snapshot)) {
        const struct sample_window window = {request->game->rules.rotation, &snapshot->rows.heights,
                                             snapshot->left, snapshot->width};
        sample_shown(request->certificate, snapshot->verdict, &window, &snapshot->watched);
        /* This frees the board that the rows point into, but their cells have been read. */
        TRY(verify_until(request, request->step, &snapshot->watched, &snapshot->verdict, error));
        origins_release(origins);
        TRY(origins_trace(request->game, snapshot->verdict, request->limits, origins, error));
    }
    fill_pieces(request, snapshot, origins);
    return HT_OK;
}

/* Puts the last piece that lands in `last`, unless there is none or one is at fault in flight. */
static ht_status find_last_piece(const struct render_request *request, struct big_list *last,
                                 ht_verdict **after, ht_error *error) {
    TRY(verify_until(request, request->step, last, after, error));
    if (verdict_flying(*after) || mpz_sgn((*after)->pieces) == 0) {
        ht_verdict_free(*after);
        *after = NULL;
        return HT_OK;
    }
    mpz_sub_ui((*after)->pieces, (*after)->pieces, 1);
    big_list_add(last, (*after)->pieces);
    return verify_until(request, request->step, last, after, error);
}

ht_status snapshot_take(const struct render_request *asked, struct snapshot *snapshot,
                        ht_error *error) {
    *snapshot = (struct snapshot){0};
    struct render_request request = *asked;
    struct big_list last = {0};
    struct origins origins = {0};
    ht_status status = request.marks_last && request.certificate
                           ? find_last_piece(asked, &last, &snapshot->after_last, error)
                           : HT_OK;
    if (last.count > 0)
        request.step = last.items;
    if (status == HT_OK)
        status = take(&request, snapshot, &origins, error);
    big_list_release(&last);
    origins_release(&origins);
    return status;
}

void snapshot_release(struct snapshot *snapshot) {
    ht_verdict_free(snapshot->verdict);
    ht_verdict_free(snapshot->after_last);
    big_list_release(&snapshot->watched);
    shown_rows_release(&snapshot->rows);
    free(snapshot->owners);
}
