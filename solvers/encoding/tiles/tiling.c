/* Implied, but it lets a SAT solver learn about tilings whatever the order of the pieces. */
#include "solvers/encoding/tiles/tiles.h"

/* Counting further would take more clauses than it is worth. */
enum { MOST_COUNTED = 4 };

/* No more tiles of a kind are used than there are such pieces. */
static void limit_kinds(const struct tile_encoder *encoder, const literal *used) {
    const struct expanded_game *game = encoder->encoding->game;
    int64_t pieces[MAX_KINDS] = {0};
    literal_list unused = {0};
    for (size_t i = 0; i < game->piece_count; i++)
        pieces[game->pieces[i]]++;
    for (enum piece kind = 0; kind <= LAST_PIECE; kind++) {
        if (pieces[kind] < (game->rules.hold ? 1 : 2) || pieces[kind] > MOST_COUNTED)
            continue;
        unused.count = 0;
        for (size_t i = 0; i < encoder->table->tiles.count; i++)
            if (listed_tiles(encoder->table)[i].place.corner.piece == kind && used[i] != NEVER)
                model_push(encoder->model, &unused, -used[i]);
        model_at_least(encoder->model, (int64_t)unused.count - pieces[kind], unused.items,
                       unused.count);
    }
    free(unused.items);
}

static int compare_members(const void *a, const void *b) {
    const struct group_member *first = a;
    const struct group_member *second = b;
    return first->group != second->group
               ? (first->group > second->group ? 1 : -1)
               : (first->term > second->term) - (first->term < second->term);
}

/* The tiles of each cell in turn, along the longer side, so that the edge of a tiling stays short.
 * Spoils the groups. */
static void list_tiling_order(const struct tile_encoder *encoder, member_list *covers) {
    const size_t width = (size_t)encoder->filled.width;
    const size_t rows = (size_t)encoder->filled.rows;
    for (size_t i = 0; width > rows && i < covers->count; i++)
        covers->items[i].group =
            covers->items[i].group % width * rows + covers->items[i].group / width;
    if (covers->count > 0)
        qsort(covers->items, covers->count, sizeof *covers->items, compare_members);
    for (size_t i = 0; i < covers->count; i++)
        model_push(encoder->model, &encoder->encoding->tiling_order, covers->items[i].term);
}

void add_tiling(struct tile_encoder *encoder) {
    struct model *model = encoder->model;
    const struct encoding *encoding = encoder->encoding;
    const size_t tiles = encoder->table->tiles.count;
    const size_t cells = (size_t)encoder->filled.width * (size_t)encoder->filled.rows;
    member_list covers = {0};
    literal *used = model_allocate(model, tiles, sizeof *used);
    literal *covered = model_allocate(model, cells, sizeof *covered);
    sum_groups(model, CONSTRAINT_UNION, &encoder->uses, used, tiles);
    for (size_t i = 0; used && model->status == HT_OK && i < tiles; i++)
        if (used[i] != NEVER)
            list_covers(encoder, (struct group_member){i, used[i]}, &covers);
    for (size_t i = 0; covered && i < covers.count; i++)
        covered[covers.items[i].group] = encoder->filled.cells[covers.items[i].group];
    sum_groups(model, CONSTRAINT_SUM, &covers, covered, cells);
    if (used && model->status == HT_OK && goal_empties_board(encoding->game->goal)) {
        limit_kinds(encoder, used);
        list_tiling_order(encoder, &covers);
    }
    free(used);
    free(covered);
    free(covers.items);
}
