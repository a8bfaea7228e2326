/* Tries 64 tiles at once, a bit for each. Every other cell in doubt may be as suits the piece. */
#include "solvers/encoding/tiles/seals.h"

#include <string.h>

enum { TRIALS = 64 };

typedef uint64_t trial_set;

struct seal_finder {
    struct model *model;
    struct tile_table *table;
    size_t first;
    const struct rotation_system *rotation;
    struct symbolic_board board; /* a cell in doubt is 1 + its index */
    size_t cell_count;
    int64_t filled_cells;
    struct flight_graph flights;
    uint32_t *tile_of;   /* by candidate: one more than its index in the table, or 0 */
    trial_set *reached;  /* by state */
    trial_set *laid;     /* by cell */
    trial_set *fillable; /* by cell */
    size_t trials[TRIALS];
    size_t trial_count;
};

static size_t cells_of(const struct seal_finder *finder, size_t tile,
                       size_t cells[MAX_PIECE_CELLS]) {
    return tile_cells(finder->rotation, &listed_tiles(finder->table)[tile].place,
                      finder->board.width, cells);
}

/* Returns the kinds of the tiles. */
static kind_set draw_board(struct seal_finder *finder, const struct symbolic_board *last) {
    kind_set kinds = 0;
    size_t cells[MAX_PIECE_CELLS];
    memcpy(finder->board.cells, last->cells, finder->cell_count * sizeof(literal));
    for (size_t tile = finder->first; tile < finder->table->tiles.count; tile++) {
        kinds |= kind_bit(listed_tiles(finder->table)[tile].place.corner.piece);
        for (size_t i = cells_of(finder, tile, cells); i-- > 0;)
            finder->board.cells[cells[i]] = (literal)cells[i] + 1;
    }
    for (size_t i = 0; i < finder->cell_count; i++)
        finder->filled_cells += finder->board.cells[i] == ALWAYS;
    return kinds;
}

static void match_tiles(struct seal_finder *finder) {
    for (size_t i = 0; i < finder->flights.candidates.count; i++) {
        const struct spot spot = finder->flights.candidates.items[i].spot;
        struct tile_place place = {.corner = spot};
        for (int32_t y = spot.y + 1; y < spot_height(finder->rotation, spot); y++)
            place.rows[y - spot.y - 1] = y;
        const uint32_t number = tile_table_number(finder->table, &place);
        if (number > finder->first && !listed_tiles(finder->table)[number - 1].is_ruled_out)
            finder->tile_of[i] = number;
    }
}

/* False once nothing changes. */
static bool spread(const struct seal_finder *finder) {
    const struct flight_graph *flights = &finder->flights;
    bool has_changed = false;
    for (size_t i = 0; i < flights->edges.count; i++) {
        const struct flight_edge *edge = &flights->edges.items[i];
        trial_set more = finder->reached[edge->from] & ~finder->reached[edge->to];
        for (uint32_t j = edge->first_condition; more && j < edge->first_premise; j += 2)
            more &= ~finder->laid[-flights->conditions.items[j] - 1];
        finder->reached[edge->to] |= more;
        has_changed |= more != 0;
    }
    return has_changed;
}

static void find_fillable(const struct seal_finder *finder) {
    const struct flight_graph *flights = &finder->flights;
    size_t cells[MAX_PIECE_CELLS];
    memset(finder->laid, 0, finder->cell_count * sizeof(trial_set));
    for (size_t trial = 0; trial < finder->trial_count; trial++)
        for (size_t i = cells_of(finder, finder->trials[trial], cells); i-- > 0;)
            finder->laid[cells[i]] |= (trial_set)1 << trial;
    for (size_t i = 0; i < flights->states.count; i++)
        finder->reached[i] = flights->states.items[i].is_sure ? ~(trial_set)0 : 0;
    while (spread(finder) && model_poll(finder->model))
        continue;
    memcpy(finder->fillable, finder->laid, finder->cell_count * sizeof(trial_set));
    for (size_t i = 0; i < flights->states.count; i++) {
        const uint32_t candidate = flights->states.items[i].candidate;
        if (candidate == NO_CANDIDATE || finder->tile_of[candidate] == 0)
            continue;
        for (size_t j = cells_of(finder, finder->tile_of[candidate] - 1, cells); j-- > 0;)
            finder->fillable[cells[j]] |= finder->reached[i];
    }
}

static void note_if_sealed(const struct seal_finder *finder, size_t trial, int32_t x, int32_t y) {
    struct tile_table *table = finder->table;
    struct listed_tile *tile = &listed_tiles(table)[finder->trials[trial]];
    const literal cell = symbolic_cell(&finder->board, x, y);
    if (is_constant(cell) || finder->fillable[cell - 1] >> trial & 1)
        return;
    for (size_t i = tile->first_sealed; i < table->sealed.count; i++)
        if (table->sealed.items[i].x == x && table->sealed.items[i].y == y)
            return;
    tile->sealed_count +=
        model_check(finder->model, ARRAY_PUSH(&table->sealed, (struct cell){x, y}));
}

/* Only the sealed cells beside a tile are listed. The rest are counted. */
static void run_trials(struct seal_finder *finder) {
    struct listed_tile *tiles = listed_tiles(finder->table);
    find_fillable(finder);
    for (size_t trial = 0; trial < finder->trial_count; trial++) {
        struct listed_tile *tile = &tiles[finder->trials[trial]];
        const struct placement cells = spot_placement(finder->rotation, tile->place.corner);
        tile->cells_before = finder->filled_cells;
        tile->first_sealed = (uint32_t)finder->table->sealed.count;
        for (size_t i = 0; i < cells.count; i++) {
            for (int32_t step = -1; step <= 1; step += 2) {
                note_if_sealed(finder, trial, cells.cells[i].x + step, cells.cells[i].y);
                note_if_sealed(finder, trial, cells.cells[i].x, cells.cells[i].y + step);
            }
        }
    }
    const trial_set all = ~(trial_set)0 >> (TRIALS - finder->trial_count);
    for (size_t i = 0; i < finder->cell_count; i++)
        for (trial_set rest = is_constant(finder->board.cells[i]) ? 0 : all & ~finder->fillable[i];
             rest; rest &= rest - 1)
            tiles[finder->trials[__builtin_ctzll(rest)]].cells_before++;
    finder->trial_count = 0;
}

static void try_tiles(struct seal_finder *finder) {
    const struct tile_table *table = finder->table;
    match_tiles(finder);
    for (size_t tile = finder->first; tile < table->tiles.count && finder->model->status == HT_OK;
         tile++) {
        if (!listed_tiles(table)[tile].is_ruled_out)
            finder->trials[finder->trial_count++] = tile;
        if (finder->trial_count == TRIALS ||
            (finder->trial_count > 0 && tile + 1 == table->tiles.count))
            run_trials(finder);
    }
}

void find_seals(struct model *model, struct tile_table *table, size_t first,
                struct flight_request request) {
    struct seal_finder finder = {
        .model = model,
        .table = table,
        .first = first,
        .rotation = request.rules.rotation,
        .board = symbolic_empty(model, request.board->width, request.board->rows)};
    finder.cell_count = (size_t)finder.board.width * (size_t)finder.board.rows;
    if (finder.cell_count > 0 && finder.cell_count < MAX_VARIABLES) {
        request.kinds = draw_board(&finder, request.board);
        request.board = &finder.board;
        finder.flights = flights_explore(model, &request);
        finder.tile_of = model_allocate(model, finder.flights.candidates.count, sizeof(uint32_t));
        finder.reached = model_allocate(model, finder.flights.states.count, sizeof(trial_set));
        finder.laid = model_allocate(model, finder.cell_count, sizeof(trial_set));
        finder.fillable = model_allocate(model, finder.cell_count, sizeof(trial_set));
    }
    if (finder.tile_of && finder.reached && finder.laid && finder.fillable)
        try_tiles(&finder);
    flights_release(&finder.flights);
    free(finder.board.cells);
    free(finder.tile_of);
    free(finder.reached);
    free(finder.laid);
    free(finder.fillable);
}
