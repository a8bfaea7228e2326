/* The encoding by tiles: a packing, which for `clear` is an exact cover. */
#include "rules/bounds.h"
#include "solvers/encoding/constraints/parts.h"
#include "solvers/encoding/constraints/size.h"
#include "solvers/encoding/tiles/seals.h"
#include "solvers/encoding/tiles/tiles.h"

static const struct tile_place *place_of(const struct tile_encoder *encoder, size_t tile) {
    return &listed_tiles(encoder->table)[tile].place;
}

static size_t cells_of(const struct tile_encoder *encoder, size_t tile,
                       size_t cells[MAX_PIECE_CELLS]) {
    return tile_cells(encoder->encoding->game->rules.rotation, place_of(encoder, tile),
                      encoder->filled.width, cells);
}

/* The piece uses one tile, of its kind. Where the rows are known, the tiles are the candidates. */
static void choose_tile(struct tile_encoder *encoder, literal kinds[MAX_KINDS]) {
    const bool has_hold = encoder->encoding->game->rules.hold;
    member_list choices = {0};
    for (size_t i = encoder->first_use; i < encoder->uses.count; i++)
        add_member(encoder->model, &choices,
                   has_hold ? place_of(encoder, encoder->uses.items[i].group)->corner.piece : 0,
                   encoder->uses.items[i].term);
    sum_groups(encoder->model, CONSTRAINT_SUM, &choices, has_hold ? kinds : &encoder->stage->played,
               has_hold ? MAX_KINDS : 1);
    free(choices.items);
}

/* The cells of the piece's tile are filled from then on. Where the rows are known, the tile is a
 * placement, whose cells must be free for it to be reached. */
static void fill_cells(struct tile_encoder *encoder) {
    member_list covers = {0};
    for (size_t i = encoder->first_use; i < encoder->uses.count; i++)
        list_covers(encoder, encoder->uses.items[i], &covers);
    const struct symbolic_board after =
        symbolic_with_piece(encoder->model, &encoder->filled, &covers, encoder->rows_are_known);
    free(encoder->filled.cells);
    encoder->filled = after;
    free(covers.items);
}

static void note_deadlines(struct tile_encoder *encoder) {
    const struct tile_table *table = encoder->table;
    size_t cells[MAX_PIECE_CELLS];
    for (size_t i = 0; i < table->covering; i++) {
        const size_t size = cells_of(encoder, i, cells);
        const size_t end = cells[size - 1] + 1;
        encoder->filled_by_count = end > encoder->filled_by_count ? end : encoder->filled_by_count;
    }
    encoder->filled_by = model_allocate(encoder->model, encoder->filled_by_count, sizeof(uint32_t));
    for (size_t i = 0; encoder->filled_by && i < table->covering; i++) {
        const struct listed_tile *tile = &listed_tiles(table)[i];
        for (size_t j = tile->is_ruled_out ? 0 : cells_of(encoder, i, cells); j-- > 0;)
            if (tile->last_piece > encoder->filled_by[cells[j]])
                encoder->filled_by[cells[j]] = tile->last_piece;
    }
}

static void study_cover(struct tile_encoder *encoder) {
    const struct encoding *encoding = encoder->encoding;
    const struct expanded_game *game = encoding->game;
    const size_t first = encoder->table->covering;
    tile_table_filter(encoder->model, encoder->table, game->rules.rotation, encoder->filled.width,
                      encoding->bounds.cell_divisor);
    const struct flight_request request = {
        game->rules, 0, &encoder->filled,
        lowered_ceiling(game->board.height, encoder->filled.rows, encoding->sky),
        encoding->ceiling};
    if (!encoder->rows_may_be_gone && first < encoder->table->covering)
        find_seals(encoder->model, encoder->table, first, request);
}

/* If the pieces so far have only just enough cells to choose from, they fill them all. After the
 * last piece of `clear`, this is the goal. */
static void count_cells(struct tile_encoder *encoder) {
    const struct encoding *encoding = encoder->encoding;
    literal *cells = encoder->filled.cells;
    const size_t count = (size_t)encoder->filled.width * (size_t)encoder->filled.rows;
    const int64_t least = encoding->counts.after[encoding->stages.count].least_cells;
    int64_t possible = 0;
    for (size_t i = 0; i < count; i++)
        possible += cells[i] != NEVER;
    if (possible < least)
        CLAUSE(encoder->model, NEVER);
    for (size_t i = 0; i < count; i++) {
        if ((possible == least && cells[i] != NEVER) ||
            (i < encoder->filled_by_count && encoder->filled_by[i] == encoding->stages.count)) {
            CLAUSE(encoder->model, cells[i]);
            cells[i] = ALWAYS;
        }
    }
    if (possible == least && encoding->is_survey && !encoding->question.is_unfiltered)
        study_cover(encoder);
}

/* A tile of four rows makes a tetris if they are all gone after it. No tile has more. */
static void reward_tetris(struct tile_encoder *encoder) {
    struct model *model = encoder->model;
    literal_list ways = {0};
    for (size_t i = encoder->first_use; i < encoder->uses.count; i++) {
        const struct tile_place *tile = place_of(encoder, encoder->uses.items[i].group);
        literal needs[1 + TETRIS_ROWS] = {encoder->uses.items[i].term};
        if (tile_row(tile, TETRIS_ROWS - 1) == 0)
            continue;
        for (int32_t row = 0; row < TETRIS_ROWS; row++)
            needs[row + 1] = collapse_full(&encoder->collapse, tile_row(tile, row));
        model_push(model, &ways, model_all(model, needs, COUNT_OF(needs)));
    }
    const literal tetris = model_total(model, CONSTRAINT_UNION, ways.items, ways.count);
    if (tetris != NEVER)
        model_push(model, &model->rewards, tetris);
    free(ways.items);
}

/* Works out which rows are gone, and what the next piece sees. */
static void look_at_board(struct tile_encoder *encoder) {
    const size_t piece = encoder->encoding->stages.count;
    collapse_release(&encoder->collapse);
    encoder->collapse = collapse_find_full(encoder->model, &encoder->filled,
                                           encoder->encoding->counts.after[piece].most_vanished);
    symbolic_name(encoder->model, &encoder->filled, ROLE_FILLED, piece);
    encoder->rows_are_known = true;
    for (int32_t y = 0; y < encoder->collapse.rows; y++) {
        encoder->rows_are_known &= is_constant(encoder->collapse.full[y]);
        NAME(encoder->model, encoder->collapse.full[y], ROLE_GONE, (int32_t)piece + 1, y);
    }
}

static void add_piece(struct tile_encoder *encoder) {
    struct symbolic_board board =
        collapse_rows(encoder->model, &encoder->collapse, &encoder->filled);
    encoder->stage = encoder->model->status == HT_OK ? stage_open(encoder->encoding, &board) : NULL;
    free(board.cells);
    if (!encoder->stage)
        return;
    encoder->rows_may_be_gone |= encoder->collapse.most > 0;
    add_tiles(encoder);
    literal kinds[MAX_KINDS] = {0};
    stage_close(encoder->encoding, encoder->stage, kinds);
    if (!encoder->rows_are_known)
        choose_tile(encoder, kinds);
    fill_cells(encoder);
    if (encoder->stage->played == ALWAYS)
        count_cells(encoder);
    look_at_board(encoder);
    if (encoder->encoding->game->goal == GOAL_TETRISES)
        reward_tetris(encoder);
    if (encoder->model->only_counts)
        encoder->uses.count = 0;
}

/* Each row ends empty or gone. Above the initial stack, the ones that are gone are the lowest. */
static void require_empty_board(const struct tile_encoder *encoder) {
    for (int32_t y = 0; y < encoder->filled.rows; y++) {
        const literal gone = collapse_full(&encoder->collapse, y);
        for (int32_t x = 0; x < encoder->filled.width; x++)
            CLAUSE(encoder->model, -symbolic_cell(&encoder->filled, x, y), gone);
        if (y >= encoder->encoding->game->board.stack)
            CLAUSE(encoder->model, -collapse_full(&encoder->collapse, y + 1), gone);
    }
}

/* Where tiles must wait for others, it was seen to help only the engines. */
static bool wants_tiling(const struct encoding *encoding) {
    return encoding->question.kind == FORMULA_LAZY ||
           (encoding->question.kind != FORMULA_LINEAR && !encoding->has_seals);
}

bool encode_tiles(struct encoding *encoding, struct tile_table *table) {
    struct model *model = &encoding->model;
    const enum goal goal = encoding->game->goal;
    struct tile_encoder encoder = {.encoding = encoding,
                                   .model = model,
                                   .table = table,
                                   .filled = symbolic_of_grid(model, &encoding->game->board)};
    encoding->has_seals = table->sealed.count > 0;
    note_deadlines(&encoder);
    look_at_board(&encoder);
    while (encoder.spare_tiles >= 0 && encoding_goes_on(encoding))
        add_piece(&encoder);
    const bool is_small = encoder.spare_tiles >= 0;
    if (is_small && goal_empties_board(goal) && model_goes_on(model))
        require_empty_board(&encoder);
    if (is_small && encoder.uses.count > 0 && model_goes_on(model) && wants_tiling(encoding))
        add_tiling(&encoder);
    for (int32_t y = 0; (goal == GOAL_ROWS || goal == GOAL_PERFECT) && y < encoder.collapse.rows;
         y++)
        if (encoder.collapse.full[y] != NEVER)
            model_push(model, &model->rewards, encoder.collapse.full[y]);
    collapse_release(&encoder.collapse);
    free(encoder.filled.cells);
    free(encoder.uses.items);
    free(encoder.filled_by);
    free(encoder.at_corner.items);
    free(encoder.straddlers.items);
    return is_small;
}
