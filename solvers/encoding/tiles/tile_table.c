#include "solvers/encoding/tiles/tile_table.h"

enum { PLACE_WORDS = sizeof(struct tile_place) / sizeof(uint64_t) };

_Static_assert(sizeof(struct tile_place) % sizeof(uint64_t) == 0 &&
                   sizeof(struct listed_tile) % sizeof(uint64_t) == 0,
               "a key set counts in whole words");

size_t tile_cells(const struct rotation_system *rotation, const struct tile_place *tile,
                  int32_t width, size_t cells[MAX_PIECE_CELLS]) {
    const struct spot corner = tile->corner;
    const struct extent extent = piece_extent(rotation, corner.piece, corner.shape);
    for (size_t i = 0; i < rotation->cell_count[corner.piece]; i++) {
        const struct offset cell = rotation->cells[corner.piece][corner.shape][i];
        cells[i] = (size_t)tile_row(tile, cell.y - extent.bottom) * (size_t)width +
                   (size_t)(corner.x + cell.x - extent.left);
    }
    return rotation->cell_count[corner.piece];
}

uint32_t tile_table_number(const struct tile_table *table, const struct tile_place *place) {
    return key_set_find(&table->tiles, place, PLACE_WORDS) + 1;
}

struct listed_tile *tile_table_find(struct model *model, struct tile_table *table,
                                    const struct tile_place *place) {
    const uint32_t known = table->tiles.count;
    uint32_t number = 0;
    table->tiles.key_words = PLACE_WORDS;
    table->tiles.data_words = sizeof(struct listed_tile) / sizeof(uint64_t) - PLACE_WORDS;
    if (!model_check(model, key_set_add(&table->tiles, place, PLACE_WORDS, &number, NULL) == HT_OK))
        return NULL;
    if (number == known)
        model->side_bytes += sizeof(struct listed_tile);
    return &listed_tiles(table)[number];
}

void tile_table_release(struct tile_table *table) {
    key_set_release(&table->tiles);
    free(table->sealed.items);
    *table = (struct tile_table){0};
}
