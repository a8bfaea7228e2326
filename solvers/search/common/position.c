#include "solvers/search/common/position.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_BETWEEN_POLLS = 256 };

/* What the rows from y up add to the key. */
static fingerprint key_of_rows(const struct board_position *position, int32_t y) {
    const fingerprint *columns = position->problem->column_keys;
    fingerprint key = 0;
    for (; y < position->board.stack; y++) {
        const uint64_t *row = grid_row(&position->board, y);
        fingerprint sum = 0;
        for (size_t i = 0; i < position->board.words; i++)
            sum += (row[i] & UINT32_MAX) * columns[64 * i] + (row[i] >> 32) * columns[64 * i + 32];
        key += sum * position->problem->row_keys[y];
    }
    return key;
}

ht_status position_init(struct board_position *position, const struct problem *problem,
                        ht_error *error) {
    const struct grid *start = &problem->game->board;
    *position = (struct board_position){
        .problem = problem,
        .first = problem_kind_at(problem, 0),
        .empty_rows = start->stack - problem->initial_rows,
        .row_cells = array_new((size_t)start->height + UNROLLED, sizeof(int32_t)),
        .column_cells = array_new((size_t)start->width, sizeof(int32_t))};
    if (!position->row_cells || !position->column_cells ||
        !grid_init(&position->board, start->width, start->height))
        return FAIL_NO_MEMORY(error);
    for (int32_t y = 0; y < start->stack; y++) {
        const uint64_t *row = grid_row(start, y);
        if (y % ROWS_BETWEEN_POLLS == ROWS_BETWEEN_POLLS - 1)
            TRY(limits_check(problem->limits, error));
        memcpy(grid_row(&position->board, y), row, start->words * sizeof *row);
        position->board.stack = y + 1;
        position->key += key_of_rows(position, y);
        position->row_cells[y] = row_filled_cells(row, start->width);
        for (size_t i = 0; i < start->words; i++)
            for (uint64_t cells = row[i]; cells; cells &= cells - 1)
                position->column_cells[64 * i + (size_t)__builtin_ctzll(cells)]++;
    }
    return HT_OK;
}

void position_release(struct board_position *position) {
    grid_release(&position->board);
    free(position->row_cells);
    free(position->column_cells);
}

/* `change` is 1 to fill the cell, and -1 to empty it. */
static inline void flip_cell(struct board_position *position, struct offset cell,
                             struct landing landing, int32_t change) {
    const uint32_t x = landing.x + (uint32_t)cell.x;
    const int32_t y = landing.y + cell.y;
    grid_row(&position->board, y)[x / 64] ^= UINT64_C(1) << x % 64;
    position->row_cells[y] += change;
    position->column_cells[x] += change;
}

static inline void flip_cells(struct board_position *position, const struct corner_cells *cells,
                              struct landing landing, int32_t change) {
    if (cells->count == UNROLLED)
        for (size_t i = 0; i < UNROLLED; i++)
            flip_cell(position, cells->at[i], landing, change);
    else
        for (size_t i = 0; i < cells->count; i++)
            flip_cell(position, cells->at[i], landing, change);
    position->cells += change * (int64_t)cells->count;
    position->played[landing.kind] += change;
    position->depth += change;
}

static void move_rows(struct board_position *position, int32_t to, int32_t from) {
    struct grid *board = &position->board;
    const size_t count = (size_t)(board->stack - from);
    memmove(grid_row(board, to), grid_row(board, from),
            count * board->words * sizeof *board->cells);
    memmove(position->row_cells + to, position->row_cells + from,
            count * sizeof *position->row_cells);
    board->stack += to - from;
}

static void set_row(struct board_position *position, int32_t y, int32_t cells) {
    for (size_t i = 0; i < position->board.words; i++)
        grid_row(&position->board, y)[i] = first_bits(cells, i);
    position->row_cells[y] = cells;
}

static void remove_rows(struct board_position *position, int32_t y, uint32_t vanished) {
    position->key -= key_of_rows(position, y);
    for (uint32_t rows = vanished; rows; position->rows++) {
        const int32_t row = 31 - __builtin_clz(rows);
        rows ^= 1U << row;
        move_rows(position, y + row, y + row + 1);
        set_row(position, position->board.stack, 0);
    }
    position->key += key_of_rows(position, y);
    for (; position->empty_rows > 0 && position->row_cells[position->board.stack - 1] == 0;
         position->empty_rows--)
        position->board.stack--;
    if (count_bits(vanished) == TETRIS_ROWS) {
        position->tetrises++;
        position->key += position->problem->tetris_key;
    }
}

static void restore_rows(struct board_position *position, const struct played *played,
                         int32_t top) {
    const int32_t count = count_bits(played->vanished);
    const int32_t stack = greater(played->stack, top) - count;
    position->empty_rows += stack - position->board.stack;
    position->board.stack = stack;
    for (uint32_t rows = played->vanished; rows; rows &= rows - 1) {
        const int32_t y = played->landing.y + __builtin_ctz(rows);
        move_rows(position, y + 1, y);
        set_row(position, y, position->board.width);
    }
    position->rows -= count;
    position->tetrises -= count == TETRIS_ROWS;
}

struct played position_play(struct board_position *position, struct landing landing) {
    const struct corner_shape *shape = landing_shape(position->problem, landing);
    const int32_t top = landing.y + shape->height;
    struct played played = {.key = position->key,
                            .landing = landing,
                            .stack = position->board.stack,
                            .vanished = (uint16_t)position_rows_filled(position, shape, landing.y),
                            .first = (uint8_t)position->first};
    for (int32_t y = landing.y; position->empty_rows > 0 && y < lesser(top, played.stack); y++)
        played.empty_rows_filled =
            (uint8_t)(played.empty_rows_filled + (position->row_cells[y] == 0));
    position->empty_rows -= played.empty_rows_filled;
    position->key = position_key_with(position, shape, landing);
    position->board.stack = greater(played.stack, top);
    flip_cells(position, &shape->cells, landing, 1);
    if (landing.kind == position->first)
        position->first = problem_kind_at(position->problem, position->depth);
    if (played.vanished)
        remove_rows(position, landing.y, played.vanished);
    return played;
}

void position_undo(struct board_position *position, const struct played *played) {
    const struct corner_shape *shape = landing_shape(position->problem, played->landing);
    if (played->vanished)
        restore_rows(position, played, played->landing.y + shape->height);
    flip_cells(position, &shape->cells, played->landing, -1);
    position->empty_rows += played->empty_rows_filled;
    position->first = played->first;
    position->board.stack = played->stack;
    position->key = played->key;
}
