#include "solvers/encoding/tiles/tiles.h"

/* With more tiles than this for each placement, the encoding by steps is the better one. */
enum { MOST_TILES_PER_CANDIDATE = 12 };

static uint32_t *candidate_slot(const struct tile_encoder *encoder, struct spot spot) {
    const size_t cell = (size_t)spot.y * (size_t)encoder->filled.width + (size_t)spot.x;
    return &encoder->candidate_at[cell * ORIENTATIONS + (size_t)spot.shape];
}

/* The candidate that a tile with this corner is when `fall` rows below it are gone. */
static uint32_t fallen_candidate(const struct tile_encoder *encoder, struct spot corner,
                                 int32_t fall) {
    corner.y -= fall;
    if (corner.y < 0 || corner.y > encoder->stage->board.rows ||
        collapse_falls(&encoder->collapse, corner.y + fall, fall) == NEVER)
        return NO_CANDIDATE;
    return *candidate_slot(encoder, corner) - 1;
}

/* Implied by the support of the placement, but it holds before the rows below are known. */
static void add_support(struct tile_encoder *encoder, const struct placement *shape,
                        const struct tile_place *tile, literal used) {
    literal clause[1 + MAX_PIECE_CELLS] = {-used};
    size_t count = 1;
    for (size_t i = 0; i < shape->count; i++) {
        const struct cell cell = shape->cells[i];
        const int32_t row = cell.y - tile->corner.y;
        if (!placement_has_cell(shape, cell.x, cell.y - 1))
            clause[count++] = symbolic_cell(&encoder->filled, cell.x,
                                            row == 0 ? cell.y - 1 : tile_row(tile, row - 1));
    }
    model_clause(encoder->model, clause, count);
}

static literal sealed_cell(const struct tile_encoder *encoder, const struct listed_tile *tile,
                           size_t index) {
    const struct cell cell = encoder->table->sealed.items[tile->first_sealed + index];
    return symbolic_cell(&encoder->filled, cell.x, cell.y);
}

static bool may_be_taken(const struct tile_encoder *encoder, const struct listed_tile *tile) {
    const struct encoding *encoding = encoder->encoding;
    for (size_t i = 0; i < tile->sealed_count; i++)
        if (sealed_cell(encoder, tile, i) == NEVER)
            return false;
    return !tile->is_ruled_out &&
           tile->cells_before <= encoding->counts.after[encoding->stages.count - 1].most_cells;
}

static void add_tile(struct tile_encoder *encoder, const struct placement *shape,
                     const struct tile_place *tile) {
    struct model *model = encoder->model;
    struct listed_tile *listed = tile_table_find(model, encoder->table, tile);
    encoder->spare_tiles -= encoder->encoding->is_survey;
    if (!listed || !may_be_taken(encoder, listed))
        return;
    const literal used = model_choice(model);
    if (encoder->encoding->is_survey)
        listed->last_piece = (uint32_t)encoder->encoding->stages.count;
    model_account(model, sizeof(struct group_member) + 2 * sizeof used);
    add_member(model, &encoder->uses, (size_t)(listed - listed_tiles(encoder->table)), used);
    model_push(model, &encoder->at_corner, used);
    for (size_t i = 0; i < listed->sealed_count; i++)
        CLAUSE(model, -used, sealed_cell(encoder, listed, i));
    if (encoder->rows_are_known)
        return;
    for (int32_t row = 1; row <= placement_top(shape) - tile->corner.y; row++)
        for (int32_t y = tile_row(tile, row - 1) + 1; y < tile_row(tile, row); y++)
            add_member(model, &encoder->straddlers, (size_t)y, used);
    add_support(encoder, shape, tile, used);
}

/* A tile with this corner is the placement that it becomes when the rows that are gone close up. */
static void tie_to_candidates(struct tile_encoder *encoder, struct spot corner) {
    struct model *model = encoder->model;
    const literal used =
        model_total(model, CONSTRAINT_UNION, encoder->at_corner.items, encoder->at_corner.count);
    for (int32_t fall = 0; used != NEVER && fall <= encoder->collapse.most; fall++) {
        const uint32_t index = fallen_candidate(encoder, corner, fall);
        literal *chosen =
            index == NO_CANDIDATE ? NULL : &encoder->stage->flights.candidates.items[index].chosen;
        if (chosen && *chosen == NEVER)
            *chosen = encoder->rows_are_known ? used : model_variable(model);
        if (!encoder->rows_are_known)
            CLAUSE(model, -used, -collapse_falls(&encoder->collapse, corner.y, fall),
                   chosen ? *chosen : NEVER);
    }
}

/* A tile needs the rows that it straddles to be gone. */
static void require_gone_rows(struct tile_encoder *encoder) {
    const size_t rows = (size_t)encoder->collapse.rows;
    literal *straddled = model_allocate(encoder->model, rows, sizeof *straddled);
    sum_groups(encoder->model, CONSTRAINT_UNION, &encoder->straddlers, straddled, rows);
    for (size_t y = 0; encoder->model->status == HT_OK && y < rows; y++)
        CLAUSE(encoder->model, -straddled[y], encoder->collapse.full[y]);
    encoder->straddlers.count = 0;
    free(straddled);
}

/* Puts the row of the shape that starts with cell `first` on row y, and the rest on every choice of
 * rows above. A piece is connected, so it has no row without a cell. */
static void stretch_from(struct tile_encoder *encoder, const struct placement *shape, size_t first,
                         struct tile_place tile, int32_t y) {
    size_t end = first;
    for (; end < shape->count && shape->cells[end].y == shape->cells[first].y; end++)
        if (symbolic_cell(&encoder->filled, shape->cells[end].x, y) == ALWAYS)
            return;
    if (first > 0)
        tile.rows[shape->cells[first].y - tile.corner.y - 1] = y;
    if (end == shape->count) {
        add_tile(encoder, shape, &tile);
        return;
    }
    for (int32_t next = y + 1; next < encoder->encoding->counts.rows && encoder->spare_tiles >= 0;
         next++) {
        stretch_from(encoder, shape, end, tile, next);
        if (collapse_full(&encoder->collapse, next) == NEVER)
            break;
    }
}

static void add_tiles_at(struct tile_encoder *encoder, struct spot corner) {
    bool is_candidate = false;
    for (int32_t fall = 0; fall <= encoder->collapse.most && !is_candidate; fall++)
        is_candidate = fallen_candidate(encoder, corner, fall) != NO_CANDIDATE;
    if (!is_candidate)
        return;
    const struct placement shape = spot_placement(encoder->encoding->game->rules.rotation, corner);
    encoder->at_corner.count = 0;
    stretch_from(encoder, &shape, 0, (struct tile_place){.corner = corner}, corner.y);
    tie_to_candidates(encoder, corner);
}

/* For the candidates of one kind, which start there. Returns where they end. */
static uint32_t add_tiles_of_kind(struct tile_encoder *encoder, uint32_t first) {
    const struct flight_graph *flights = &encoder->stage->flights;
    const enum piece kind = flights->candidates.items[first].spot.piece;
    const int32_t width = encoder->filled.width;
    encoder->candidate_at = model_allocate(
        encoder->model, ((size_t)encoder->stage->board.rows + 1) * (size_t)width * ORIENTATIONS,
        sizeof(uint32_t));
    uint32_t end = first;
    for (; end < flights->candidates.count && flights->candidates.items[end].spot.piece == kind;
         end++) {
        flights->candidates.items[end].chosen = NEVER;
        if (encoder->candidate_at)
            *candidate_slot(encoder, flights->candidates.items[end].spot) = end + 1;
    }
    for (int32_t y = 0; y <= encoder->filled.rows && y < encoder->encoding->counts.rows &&
                        model_poll(encoder->model);
         y++)
        for (int32_t x = 0; x < width; x++)
            for (int32_t shape = 0; shape < ORIENTATIONS; shape++)
                add_tiles_at(encoder, (struct spot){kind, shape, x, y});
    free(encoder->candidate_at);
    return end;
}

void add_tiles(struct tile_encoder *encoder) {
    const size_t candidates = encoder->stage->flights.candidates.count;
    encoder->spare_tiles += MOST_TILES_PER_CANDIDATE * (int64_t)candidates;
    encoder->first_use = encoder->uses.count;
    for (uint32_t first = 0; first < candidates;)
        first = add_tiles_of_kind(encoder, first);
    require_gone_rows(encoder);
}

void list_covers(const struct tile_encoder *encoder, struct group_member use, member_list *covers) {
    size_t cells[MAX_PIECE_CELLS];
    const size_t count =
        tile_cells(encoder->encoding->game->rules.rotation,
                   &listed_tiles(encoder->table)[use.group].place, encoder->filled.width, cells);
    for (size_t i = 0; i < count; i++)
        add_member(encoder->model, covers, cells[i], use.term);
}
