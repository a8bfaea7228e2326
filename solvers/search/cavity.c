/* Drops the landings of a packing after which a few rows nearby can no longer be filled. */
#include "solvers/search/packings.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* The relaxed game. It tiles the band from its first empty cell. Tiles can be played in some order
 * exactly if they can be taken out one by one, and taking one out never hinders another, so the
 * order needs no search. */

enum {
    MOST_INDEX_BITS = 17,
    MOST_WORK = 1 << 19, /* for one verdict; then the band counts as fillable */
    WORK_OF_FLOOD = 200,
    WORK_OF_QUESTION = 5,
    MOST_PADDING = MAX_SPAN + MAX_CORNER_SHIFT,
};

/* A window with no kinds is a free entry. */
struct cavity_verdict {
    struct cavity cavity;
    bool doomed;
};

/* The window stands in empty space, through which a piece can come at it from any side. */
struct band_filler {
    const struct problem *problem;
    struct flood *flood;
    const struct cavity *cavity;
    int32_t padding;
    int32_t work;
    struct grid board;
    uint64_t cells[CAVITY_ROWS + MOST_PADDING + MAX_SPAN];
    uint16_t to_fill[CAVITY_ROWS];
    size_t count;
    struct landing tiles[BAND_ROWS * CAVITY_COLUMNS]; /* within the window */
};

bool cavities_suit(const struct problem *problem) {
    for (size_t i = 0; i < problem->kind_count; i++)
        if (problem->pieces[problem->kinds[i]].height > BAND_MARGIN + 1)
            return false;
    return true;
}

static void flip_tile(struct band_filler *filler, struct landing tile) {
    const struct corner_shape *shape = landing_shape(filler->problem, tile);
    for (int32_t row = 0; row < shape->height; row++) {
        const uint32_t bits = (uint32_t)shape->row_bits[row] << tile.x;
        filler->to_fill[tile.y + row] ^= (uint16_t)bits;
        filler->cells[filler->padding + tile.y + row] ^= (uint64_t)bits << filler->padding;
    }
}

static bool falls_straight(const struct band_filler *filler, struct landing tile) {
    const struct corner_shape *shape = landing_shape(filler->problem, tile);
    uint64_t columns = 0;
    uint64_t met = 0;
    for (int32_t row = 0; tile.y + row < CAVITY_ROWS; row++) {
        columns |= row < shape->height ? shape->row_bits[row] : 0;
        met |= filler->cells[filler->padding + tile.y + row] & columns
                                                                   << (filler->padding + tile.x);
    }
    return !met;
}

/* For a tile whose cells are empty. */
static ht_status can_reach(struct band_filler *filler, struct landing tile, bool *reached,
                           ht_error *error) {
    const struct piece_shapes *piece = &filler->problem->pieces[tile.kind];
    *reached = falls_straight(filler, tile);
    filler->work += *reached ? WORK_OF_QUESTION : WORK_OF_FLOOD;
    if (*reached)
        return HT_OK;
    TRY(flood_run(filler->flood, &filler->board, piece, KICKS_ANY, error));
    for (int32_t orientation = 0; orientation < piece->orientations; orientation++)
        *reached |=
            piece->shapes[orientation].twin == tile.orientation &&
            row_get(flood_row(filler->flood, PLANE_SEEN, tile.y + filler->padding, orientation),
                    tile.x + filler->padding);
    return HT_OK;
}

/* Whether the tiles can be played in some order, given that all but the last can. That is so once
 * the last can be taken out. */
static ht_status have_order(struct band_filler *filler, bool *ordered, ht_error *error) {
    bool is_out[COUNT_OF(filler->tiles)] = {0};
    ht_status status = HT_OK;
    const size_t last = filler->count - 1;
    for (bool progress = true; status == HT_OK && progress && !is_out[last];) {
        progress = false;
        for (size_t i = filler->count; status == HT_OK && !is_out[last] && i-- > 0;) {
            if (is_out[i])
                continue;
            flip_tile(filler, filler->tiles[i]);
            status = can_reach(filler, filler->tiles[i], &is_out[i], error);
            progress |= is_out[i];
            if (!is_out[i])
                flip_tile(filler, filler->tiles[i]);
        }
    }
    for (size_t i = 0; i < filler->count; i++)
        if (is_out[i])
            flip_tile(filler, filler->tiles[i]);
    *ordered = is_out[last];
    return status;
}

static bool lies_within(const struct band_filler *filler, const struct corner_shape *shape,
                        int32_t x, int32_t y) {
    bool within = x >= 0;
    for (int32_t row = 0; within && row < shape->height; row++)
        within = ((uint32_t)shape->row_bits[row] << x & ~(uint32_t)filler->to_fill[y + row]) == 0;
    return within;
}

static ht_status fill_band(struct band_filler *filler, bool *filled, ht_error *error);

/* Tries each way for a piece to cover the cell. */
static ht_status cover_with(struct band_filler *filler, const struct piece_shapes *piece,
                            struct cell cell, bool *filled, ht_error *error) {
    for (int32_t twin = 0; twin < piece->orientations; twin++) {
        const struct corner_shape *shape = &piece->shapes[twin];
        for (size_t i = 0; shape->twin == twin && i < shape->cells.count && !*filled; i++) {
            const int32_t x = cell.x - shape->cells.at[i].x;
            const int32_t y = cell.y - shape->cells.at[i].y;
            if (!lies_within(filler, shape, x, y))
                continue;
            const struct landing tile = {y, (uint16_t)x, (uint8_t)twin, (uint8_t)piece->kind};
            filler->tiles[filler->count++] = tile;
            flip_tile(filler, tile);
            TRY(have_order(filler, filled, error));
            if (*filled)
                TRY(fill_band(filler, filled, error));
            flip_tile(filler, tile);
            filler->count--;
        }
    }
    return HT_OK;
}

static ht_status fill_band(struct band_filler *filler, bool *filled, ht_error *error) {
    int32_t y = BAND_MARGIN;
    while (y < BAND_MARGIN + BAND_ROWS && !filler->to_fill[y])
        y++;
    *filled = y == BAND_MARGIN + BAND_ROWS || filler->work > MOST_WORK;
    for (kind_set kinds = filler->cavity->kinds; kinds && !*filled; kinds &= kinds - 1)
        TRY(cover_with(filler, &filler->problem->pieces[__builtin_ctz(kinds)],
                       (struct cell){__builtin_ctz(filler->to_fill[y]), y}, filled, error));
    return HT_OK;
}

/* Holds any piece that one move can bring into the window. */
static int32_t padding_for(const struct problem *problem, kind_set kinds) {
    int32_t padding = 0;
    for (; kinds; kinds &= kinds - 1) {
        const struct piece_shapes *piece = &problem->pieces[__builtin_ctz(kinds)];
        padding =
            greater(padding, greater(piece->height + greater(piece->turn_down, piece->turn_up),
                                     piece->width + piece->turn_across));
    }
    return padding;
}

static ht_status judge_anew(struct cavity_judge *judge, const struct cavity *cavity, bool *doomed,
                            int64_t *work, ht_error *error) {
    const int32_t padding = padding_for(judge->problem, cavity->kinds);
    struct band_filler filler = {
        .problem = judge->problem, .flood = &judge->flood, .cavity = cavity, .padding = padding};
    uint32_t columns = 1;
    for (int32_t y = 0; y < CAVITY_ROWS; y++) {
        filler.cells[padding + y] = (uint64_t)cavity->filled[y] << padding;
        filler.to_fill[y] = cavity->to_fill[y];
        columns |= (uint32_t)cavity->filled[y] | cavity->to_fill[y];
    }
    filler.board = (struct grid){.width = 32 - __builtin_clz(columns) + 2 * padding,
                                 .height = padding + CAVITY_ROWS + 2 * MOST_PADDING,
                                 .stack = padding + CAVITY_ROWS,
                                 .words = 1,
                                 .cells = filler.cells};
    bool filled = false;
    TRY(fill_band(&filler, &filled, error));
    *doomed = !filled;
    *work += filler.work;
    judge->spent += filler.work;
    return limits_check(judge->problem->limits, error);
}

ht_status cavity_judge_ask(struct cavity_judge *judge, const struct cavity *cavity, bool *doomed,
                           int64_t *work, ht_error *error) {
    if (!judge->verdicts) {
        judge->index_bits = MOST_INDEX_BITS;
        while (judge->index_bits > 1 &&
               sizeof *judge->verdicts << judge->index_bits > judge->problem->thread_memory)
            judge->index_bits--;
        judge->verdicts = calloc((size_t)1 << judge->index_bits, sizeof *judge->verdicts);
    }
    if (!judge->verdicts)
        return FAIL_NO_MEMORY(error);
    struct cavity_verdict *verdict =
        &judge->verdicts[XXH3_64bits(cavity, sizeof *cavity) >> (64 - judge->index_bits)];
    *work += WORK_OF_QUESTION;
    if (memcmp(&verdict->cavity, cavity, sizeof *cavity) != 0) {
        *doomed = false;
        if (judge->spent >= judge->allowance)
            return HT_OK;
        TRY(judge_anew(judge, cavity, doomed, work, error));
        *verdict = (struct cavity_verdict){*cavity, *doomed};
    }
    *doomed = verdict->doomed;
    return HT_OK;
}

/* The rows at which the bands begin, counted from a landing's lowest row. The bands that most often
 * rule a landing out come first. */
static const int32_t band_starts[] = {-3, -1, -5, -9, -7};

enum {
    BANDS_BELOW = 9,
    BANDS_ABOVE = BAND_ROWS - 2,
    SPARE_ROWS = BANDS_BELOW + BAND_MARGIN, /* at either end of a compartment */
    MOST_SURVIVORS = 8,
};

/* One use of the filter. */
struct compartment_view {
    struct cavity_filter *filter;
    const struct opening_packing *packing;
    const struct board_position *position;
    int64_t work;
    ht_error *error;
};

static size_t rows_of_compartment(const struct opening_packing *packing) {
    return (size_t)packing->usable.height + 2 * (size_t)SPARE_ROWS;
}

/* The filled cells of a compartment, a word for each row from row 0 up. Bit 0 is the wall on the
 * left. */
static uint16_t *filled_rows(const struct compartment_view *view, struct column_run compartment) {
    return view->filter->rows +
           2 * (size_t)compartment.narrow_index * rows_of_compartment(view->packing) + SPARE_ROWS;
}

static uint16_t *rows_to_fill(const struct compartment_view *view, struct column_run compartment) {
    return filled_rows(view, compartment) + rows_of_compartment(view->packing);
}

/* A row from the wall of a compartment on. Column -1 is empty. */
static uint32_t compartment_bits(const uint64_t *row, size_t words, struct column_run compartment) {
    const size_t x = (size_t)compartment.first - 1;
    return (uint32_t)(compartment.first == 0 ? row[0] << 1
                                             : look_along(row, words, x / 64, (int32_t)(x % 64)));
}

static void read_compartment(const struct compartment_view *view, struct column_run compartment) {
    const struct grid *board = &view->position->board;
    const struct grid *usable = &view->packing->usable;
    const uint32_t all = (uint32_t)first_bits(compartment.count + 2, 0);
    const uint32_t inside = all >> 2 << 1;
    const uint32_t walls = (uint32_t)(compartment.first == 0) |
                           (uint32_t)(compartment.first + compartment.count == board->width)
                               << (compartment.count + 1);
    uint16_t *filled = filled_rows(view, compartment);
    uint16_t *to_fill = rows_to_fill(view, compartment);
    for (int32_t y = 0; y < SPARE_ROWS; y++) {
        filled[-1 - y] = (uint16_t)all;
        filled[usable->height + y] = (uint16_t)walls;
    }
    for (int32_t y = 0; y < usable->height; y++) {
        const uint32_t cells =
            walls | (compartment_bits(grid_row(board, y), board->words, compartment) & all);
        filled[y] = (uint16_t)cells;
        to_fill[y] = (uint16_t)(compartment_bits(grid_row(usable, y), board->words, compartment) &
                                inside & ~cells);
    }
}

static void flip_landing(const struct compartment_view *view, struct landing landing) {
    const struct column_run compartment = view->packing->compartments[landing.x];
    const struct corner_shape *shape = landing_shape(view->position->problem, landing);
    uint16_t *filled = filled_rows(view, compartment) + landing.y;
    uint16_t *to_fill = rows_to_fill(view, compartment) + landing.y;
    for (int32_t row = 0; row < shape->height; row++) {
        const uint16_t bits =
            (uint16_t)(shape->row_bits[row] << (landing.x - compartment.first + 1));
        filled[row] ^= bits;
        to_fill[row] ^= bits;
    }
}

/* Whether the landing leaves a band that these kinds cannot fill. */
static ht_status judge(struct compartment_view *view, struct landing landing, kind_set kinds,
                       bool *doomed) {
    const struct column_run compartment = view->packing->compartments[landing.x];
    *doomed = false;
    if (compartment.narrow_index < 0 || !kinds)
        return HT_OK;
    ht_status status = HT_OK;
    struct cavity cavity = {.kinds = kinds};
    flip_landing(view, landing);
    for (size_t i = 0; status == HT_OK && !*doomed && i < COUNT_OF(band_starts); i++) {
        const int32_t bottom = landing.y + band_starts[i] - BAND_MARGIN;
        memcpy(cavity.filled, filled_rows(view, compartment) + bottom, sizeof cavity.filled);
        memcpy(cavity.to_fill, rows_to_fill(view, compartment) + bottom, sizeof cavity.to_fill);
        status = cavity_judge_ask(&view->filter->judge, &cavity, doomed, &view->work, view->error);
    }
    flip_landing(view, landing);
    return status;
}

/* The kinds that the packing still has after this many more pieces. */
static kind_set kinds_after(const struct compartment_view *view, int32_t pieces) {
    const struct problem *problem = view->position->problem;
    kind_set kinds = 0;
    for (size_t i = 0; i < problem->kind_count; i++) {
        const int32_t count = view->packing->counts[problem->kinds[i]];
        if (count > 0 &&
            problem->turns[problem->kinds[i]][count - 1] >= view->position->depth + pieces)
            kinds |= kind_bit(problem->kinds[i]);
    }
    return kinds;
}

/* The landings of the next piece that would pass the test if the present piece were left out. */
struct next_piece {
    const struct piece_shapes *piece;
    const struct flood *flood;
    kind_set kinds; /* after it */
    size_t count;
    struct landing survivors[MOST_SURVIVORS];
};

static ht_status find_survivors(struct compartment_view *view, struct next_piece *next) {
    const struct flood *flood = next->flood;
    for (int32_t twin = 0; twin < next->piece->orientations; twin++) {
        const int32_t top = view->packing->usable.height - next->piece->shapes[twin].height;
        for (int32_t y = flood->floor; y <= top; y++) {
            for (size_t i = 0; i < flood->words; i++) {
                for (uint64_t corners = flood_row(flood, PLANE_RESTS, y, twin)[i];
                     corners && next->count < MOST_SURVIVORS; corners &= corners - 1) {
                    const struct landing landing = {
                        y, (uint16_t)(64 * i + (size_t)__builtin_ctzll(corners)), (uint8_t)twin,
                        (uint8_t)next->piece->kind};
                    bool doomed = false;
                    TRY(judge(view, landing, next->kinds, &doomed));
                    next->survivors[next->count] = landing;
                    next->count += !doomed;
                }
            }
        }
    }
    return HT_OK;
}

static uint32_t blocked_in_compartment(const uint16_t *filled, const struct corner_shape *shape) {
    uint32_t blocked = 0;
    for (size_t i = 0; i < shape->cells.count; i++)
        blocked |= (uint32_t)filled[shape->cells.at[i].y] >> shape->cells.at[i].x;
    return blocked;
}

/* Whether the next piece has a landing in these rows of the compartment that does not doom it. */
static ht_status survives_in_rows(struct compartment_view *view, const struct next_piece *next,
                                  struct column_run compartment, int32_t low, int32_t high,
                                  bool *survives) {
    const uint16_t *filled = filled_rows(view, compartment);
    const uint32_t inside = (uint32_t)first_bits(compartment.count, 0) << 1;
    low = greater(low, next->flood->floor);
    for (int32_t orientation = 0; orientation < next->piece->orientations; orientation++) {
        const struct corner_shape *shape = &next->piece->shapes[orientation];
        const int32_t top = lesser(high, view->packing->usable.height - shape->height);
        uint32_t below = blocked_in_compartment(filled + low - 1, shape);
        for (int32_t y = low; y <= top && !*survives; y++) {
            const uint32_t blocked = blocked_in_compartment(filled + y, shape);
            uint32_t corners = inside & below & ~blocked;
            below = blocked;
            if (corners)
                corners &= compartment_bits(flood_row(next->flood, PLANE_SEEN, y, orientation),
                                            next->flood->words, compartment);
            for (bool doomed = true; corners && doomed; corners &= corners - 1) {
                const struct landing landing = {
                    y, (uint16_t)(compartment.first - 1 + __builtin_ctz(corners)),
                    (uint8_t)shape->twin, (uint8_t)next->piece->kind};
                TRY(judge(view, landing, next->kinds, &doomed));
                *survives = !doomed;
            }
        }
    }
    return HT_OK;
}

/* The present landing matters to a place of the next piece only if it meets one of that place's
 * bands. So a failure that does not depend on the present piece is found once, and serves for all
 * its landings. */
static ht_status next_piece_survives(struct compartment_view *view, const struct next_piece *next,
                                     struct landing landing, bool *survives) {
    const struct column_run compartment = view->packing->compartments[landing.x];
    const int32_t low = landing.y - BANDS_ABOVE;
    const int32_t high =
        landing.y + landing_shape(view->position->problem, landing)->height - 1 + BANDS_BELOW;
    *survives = compartment.narrow_index < 0 || next->count == MOST_SURVIVORS;
    for (const struct landing *other = next->survivors; other < next->survivors + next->count;
         other++)
        *survives |= view->packing->compartments[other->x].first != compartment.first ||
                     other->y < low || other->y > high;
    if (*survives)
        return HT_OK;
    flip_landing(view, landing);
    const ht_status status = survives_in_rows(view, next, compartment, low, high, survives);
    flip_landing(view, landing);
    return status;
}

static ht_status drop_doomed(struct compartment_view *view, struct landing_finder *finder) {
    const struct board_position *position = view->position;
    const kind_set kinds = kinds_after(view, 1);
    struct next_piece next = {.flood = &finder->flood, .kinds = kinds_after(view, 2)};
    size_t kept = 0;
    for (size_t i = 0; i < finder->landings.count; i++) {
        const struct landing landing = finder->landings.items[i];
        bool doomed = false;
        TRY(judge(view, landing, kinds, &doomed));
        bool survives = !doomed;
        if (survives && kinds && !next.piece) {
            next.piece =
                &position->problem->pieces[problem_kind_at(position->problem, position->depth + 1)];
            TRY(flood_run(&finder->flood, &position->board, next.piece, KICKS_ANY, view->error));
            TRY(find_survivors(view, &next));
        }
        if (survives && kinds)
            TRY(next_piece_survives(view, &next, landing, &survives));
        finder->landings.items[kept] = landing;
        kept += survives;
    }
    finder->landings.count = kept;
    return HT_OK;
}

ht_status cavity_filter_apply(struct cavity_filter *filter, const struct opening_packing *packing,
                              const struct board_position *position, struct landing_finder *finder,
                              int64_t *work, ht_error *error) {
    if (!filter->rows) {
        filter->judge.problem = position->problem;
        filter->judge.flood = problem_landing_finder(position->problem).flood;
        filter->rows =
            array_new(2 * (size_t)packing->narrow_compartments * rows_of_compartment(packing),
                      sizeof *filter->rows);
    }
    if (!filter->rows)
        return FAIL_NO_MEMORY(error);
    struct compartment_view view = {filter, packing, position, 0, error};
    for (int32_t x = 0; x < position->board.width; x += packing->compartments[x].count)
        if (packing->compartments[x].narrow_index >= 0)
            read_compartment(&view, packing->compartments[x]);
    const ht_status status = drop_doomed(&view, finder);
    *work += view.work + packing->usable.height;
    return status;
}

void cavity_filter_release(struct cavity_filter *filter) {
    free(filter->judge.flood.planes);
    free(filter->judge.verdicts);
    free(filter->rows);
}
