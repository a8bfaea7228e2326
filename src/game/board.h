/* A board in its two forms: a repeat tree of rows, which may have any height, and a grid of bits,
 * on which pieces move. */
#ifndef GAME_BOARD_H
#define GAME_BOARD_H

#include "game/repeat.h"
#include "rules/rules.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One row of cells as bits: column x is bit x % 64 of word x / 64. Spare bits are zero. */

static inline size_t row_words(int32_t width) {
    return ((size_t)width + 63) / 64;
}

static inline bool row_get(const uint64_t *row, int32_t x) {
    return (row[(uint32_t)x / 64] >> ((uint32_t)x % 64)) & 1;
}

static inline void row_set(uint64_t *row, int32_t x) {
    row[(uint32_t)x / 64] |= UINT64_C(1) << ((uint32_t)x % 64);
}

static inline void row_unset(uint64_t *row, int32_t x) {
    row[(uint32_t)x / 64] &= ~(UINT64_C(1) << ((uint32_t)x % 64));
}

static inline int32_t row_filled_cells(const uint64_t *row, int32_t width) {
    int32_t filled = 0;
    for (size_t i = 0; i < row_words(width); i++)
        filled += __builtin_popcountll(row[i]);
    return filled;
}

/* The filled part of a board, of any height: a repeat tree of rows. */

/* Set `width` in a zeroed one, add rows to the pool, and build `rows` from their indices. */
struct board {
    int32_t width;
    ARRAY_OF(uint64_t) pool;
    struct repeat *rows; /* from y = 0 up to the highest filled cell, so its length is the height */
};

/* Adds an empty row to the pool, to be filled before the next is added. NULL when out of memory. */
uint64_t *board_new_row(struct board *board, size_t *index);

const uint64_t *board_row(const struct board *board, size_t index);

/* NULL for y outside the filled part. */
const uint64_t *board_row_at(const struct board *board, mpz_srcptr y);

/* Takes the empty rows off the top. False when out of memory. */
bool board_trim(struct board *board);

/* False when out of memory. */
bool board_filled_cells(const struct board *board, mpz_ptr cells);

/* x and y of each filled cell, as ht_board_cells gives them. */
ht_status board_list_cells(const struct board *board, const ht_limits *limits, int64_t **cells,
                           size_t *count, ht_error *error);

void board_release(struct board *board);

/* A board written out in full, with pieces on it: what solvers, audits and pictures work on. */

#define MAX_GRID_HEIGHT (INT32_C(1) << 30)

struct grid {
    int32_t width;
    int32_t height;
    int32_t stack; /* 1 + the largest y of a filled cell */
    size_t words;  /* in a row */
    uint64_t *cells;
};

/* A piece in flight. */
struct pose {
    int32_t x;
    int32_t y;
    int32_t orientation;
};

struct cell {
    int32_t x;
    int32_t y;
};

/* Where a piece is fixed. The cells are sorted by y, then x, and the spare ones are zero, so that
 * equal placements have equal bytes. */
struct placement {
    struct cell cells[MAX_PIECE_CELLS];
    uint32_t count;
    enum piece piece;
};

/* The largest y of its cells. */
static inline int32_t placement_top(const struct placement *placement) {
    return placement->cells[placement->count - 1].y;
}

/* Empty. False when out of memory. */
bool grid_init(struct grid *grid, int32_t width, int32_t height);

/* `height` is at least the board's. False when out of memory. */
bool grid_init_from_board(struct grid *grid, const struct board *board, int32_t height);

/* Fills a zeroed board. False when out of memory; release the board either way. */
bool grid_to_board(const struct grid *grid, struct board *board);

/* Both have the same size. */
void grid_copy(struct grid *to, const struct grid *from);
void grid_release(struct grid *grid);

static inline uint64_t *grid_row(const struct grid *grid, int32_t y) {
    return grid->cells + (size_t)y * grid->words;
}

/* Everything outside counts as occupied. */
static inline bool grid_occupied(const struct grid *grid, int32_t x, int32_t y) {
    return x < 0 || x >= grid->width || y < 0 || y >= grid->height || row_get(grid_row(grid, y), x);
}

void grid_fill(struct grid *grid, int32_t x, int32_t y);

bool grid_fits(const struct grid *grid, const struct rotation_system *rotation, enum piece piece,
               struct pose pose);

struct placement placement_of(const struct rotation_system *rotation, enum piece piece,
                              struct pose pose);

/* Fills the cells and removes full rows. Returns how many vanished. */
int32_t grid_fix(struct grid *grid, const struct placement *placement);

/* Fixes each piece in turn, and gives for each goal the N that the play reaches. */
void grid_play(struct grid *grid, const struct placement *play, size_t count,
               int64_t reached[GOAL_COUNT]);

#endif
