/* A tile is in no exact cover if, once it is laid, some cell has no tile left, or the tiles that
 * are left join a group of cells whose number the pieces cannot make. */
#include "solvers/encoding/tiles/tile_table.h"

/* Marks hold the number of the trial in which they were set. */
struct filter_cell {
    uint32_t first_tile; /* in `covers`; those of the next cell follow */
    uint64_t laid;
    uint64_t bordering; /* it has lost a tile */
    uint64_t joined;
};

struct tile_filter {
    struct listed_tile *tiles;
    size_t count;
    uint32_t cell_divisor;
    size_t *tile_starts; /* by tile, in `cells_of_tiles` */
    size_t *cells_of_tiles;
    uint32_t *covers;
    struct filter_cell *cells;
    uint64_t *spent; /* by tile: overlapped, or followed already */
    size_t *border;
    size_t border_count;
    size_t *queue;
    uint64_t trial;
};

static bool is_left(const struct tile_filter *filter, uint32_t tile) {
    return !filter->tiles[tile].is_ruled_out && filter->spent[tile] != filter->trial;
}

static void lay(struct tile_filter *filter, size_t tile) {
    const size_t *cells = filter->cells_of_tiles;
    filter->trial++;
    filter->border_count = 0;
    for (size_t i = filter->tile_starts[tile]; i < filter->tile_starts[tile + 1]; i++)
        filter->cells[cells[i]].laid = filter->trial;
    for (size_t i = filter->tile_starts[tile]; i < filter->tile_starts[tile + 1]; i++) {
        const struct filter_cell *cell = &filter->cells[cells[i]];
        for (uint32_t j = cell[0].first_tile; j < cell[1].first_tile; j++) {
            const uint32_t other = filter->covers[j];
            if (!is_left(filter, other))
                continue;
            filter->spent[other] = filter->trial;
            for (size_t k = filter->tile_starts[other]; k < filter->tile_starts[other + 1]; k++) {
                struct filter_cell *near = &filter->cells[cells[k]];
                if (near->laid != filter->trial && near->bordering != filter->trial)
                    filter->border[filter->border_count++] = cells[k];
                near->bordering = filter->trial;
            }
        }
    }
}

static bool has_tile_left(const struct tile_filter *filter, size_t cell) {
    for (uint32_t i = filter->cells[cell].first_tile; i < filter->cells[cell + 1].first_tile; i++)
        if (is_left(filter, filter->covers[i]))
            return true;
    return false;
}

/* The size of the cell's group; or 0 once that has the last of the border, since the last group
 * adds up if the others do. */
static size_t measure_group(struct tile_filter *filter, size_t start, size_t *border_left) {
    size_t count = 1;
    filter->queue[0] = start;
    filter->cells[start].joined = filter->trial;
    for (size_t at = 0; at < count; at++) {
        const struct filter_cell *cell = &filter->cells[filter->queue[at]];
        if (cell->bordering == filter->trial && --*border_left == 0)
            return 0;
        for (uint32_t i = cell[0].first_tile; i < cell[1].first_tile; i++) {
            const uint32_t tile = filter->covers[i];
            if (!is_left(filter, tile))
                continue;
            filter->spent[tile] = filter->trial;
            for (size_t j = filter->tile_starts[tile]; j < filter->tile_starts[tile + 1]; j++) {
                struct filter_cell *next = &filter->cells[filter->cells_of_tiles[j]];
                if (next->joined != filter->trial)
                    filter->queue[count++] = filter->cells_of_tiles[j];
                next->joined = filter->trial;
            }
        }
    }
    return count;
}

static bool may_be_laid(struct tile_filter *filter, size_t tile) {
    lay(filter, tile);
    size_t lowest = SIZE_MAX;
    for (size_t i = 0; i < filter->border_count; i++) {
        if (!has_tile_left(filter, filter->border[i]))
            return false;
        lowest = filter->border[i] < lowest ? filter->border[i] : lowest;
    }
    /* What a tile cuts off is mostly below it, and smaller than the rest. */
    size_t border_left = filter->border_count;
    for (size_t i = 0; border_left > 0; i++) {
        const size_t start = i == 0 ? lowest : filter->border[i - 1];
        if (filter->cells[start].joined != filter->trial &&
            measure_group(filter, start, &border_left) % filter->cell_divisor != 0)
            return false;
    }
    return true;
}

static void index_cells(struct tile_filter *filter, size_t cell_count) {
    for (size_t i = 0; i < filter->tile_starts[filter->count]; i++)
        filter->cells[filter->cells_of_tiles[i]].first_tile++;
    for (size_t cell = 0; cell < cell_count; cell++)
        filter->cells[cell + 1].first_tile += filter->cells[cell].first_tile;
    for (uint32_t tile = 0; tile < filter->count; tile++)
        for (size_t i = filter->tile_starts[tile]; i < filter->tile_starts[tile + 1]; i++)
            filter->covers[--filter->cells[filter->cells_of_tiles[i]].first_tile] = tile;
}

static void rule_out_tiles(struct model *model, struct tile_filter *filter) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t tile = 0; tile < filter->count && model_poll(model); tile++) {
            if (!filter->tiles[tile].is_ruled_out && !may_be_laid(filter, tile))
                has_changed = filter->tiles[tile].is_ruled_out = true;
        }
    }
}

void tile_table_filter(struct model *model, struct tile_table *table,
                       const struct rotation_system *rotation, int32_t width,
                       uint32_t cell_divisor) {
    const size_t count = table->tiles.count - table->covering;
    if (count == 0)
        return;
    struct tile_filter filter = {
        .tiles = listed_tiles(table) + table->covering,
        .count = count,
        .cell_divisor = cell_divisor,
        .tile_starts = model_allocate(model, count + 1, sizeof(size_t)),
        .cells_of_tiles = model_allocate(model, count * MAX_PIECE_CELLS, sizeof(size_t)),
        .covers = model_allocate(model, count * MAX_PIECE_CELLS, sizeof(uint32_t)),
        .spent = model_allocate(model, count, sizeof(uint64_t))};
    size_t cell_count = 0;
    for (size_t i = 0; filter.tile_starts && filter.cells_of_tiles && i < count; i++) {
        size_t *cells = filter.cells_of_tiles + filter.tile_starts[i];
        const size_t size = tile_cells(rotation, &filter.tiles[i].place, width, cells);
        filter.tile_starts[i + 1] = filter.tile_starts[i] + size;
        cell_count = cells[size - 1] >= cell_count ? cells[size - 1] + 1 : cell_count;
    }
    filter.cells = model_allocate(model, cell_count + 1, sizeof *filter.cells);
    filter.border = model_allocate(model, cell_count, sizeof *filter.border);
    filter.queue = model_allocate(model, cell_count, sizeof *filter.queue);
    if (filter.tile_starts && filter.cells_of_tiles && filter.covers && filter.spent &&
        filter.cells && filter.border && filter.queue) {
        index_cells(&filter, cell_count);
        rule_out_tiles(model, &filter);
    }
    table->covering = table->tiles.count;
    free(filter.tile_starts);
    free(filter.cells_of_tiles);
    free(filter.covers);
    free(filter.spent);
    free(filter.cells);
    free(filter.border);
    free(filter.queue);
}
