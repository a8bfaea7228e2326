/* The cuts that only count cells and pieces. docs/search.md gives the reason for each. */
#include "solvers/search/forward.h"

#include <stdlib.h>

/* Whether the pieces that are left, less one of the kind `spare`, can fill `surplus` more cells in
 * even columns than in odd ones. */
static bool parity_allows(const struct board_position *position, int64_t surplus, uint32_t spare) {
    const struct problem *problem = position->problem;
    int64_t most = 0;
    int32_t differences = 0;
    for (size_t i = 0; i < problem->kind_count; i++) {
        const enum piece kind = problem->kinds[i];
        const int64_t left = position_pieces_left(position, kind) - (kind == spare);
        most += left * problem->parities[kind].most;
        differences |= left > 0 ? problem->parities[kind].differences : 0;
    }
    /* The surplus must also be right modulo each power of two that divides all the differences
     * between a piece's choices. */
    return llabs(surplus) <= most && ((most - surplus) & ((differences & -differences) - 1)) == 0;
}

static bool parity_forbids(const struct board_position *position) {
    const struct problem *problem = position->problem;
    int64_t surplus = 0;
    for (int32_t x = 0; x < position->board.width; x++)
        surplus += (x % 2 ? -1 : 1) * (problem->target - position->column_cells[x]);
    if (problem->least_pieces != problem->horizon)
        return false;
    if (problem->pool == problem->horizon)
        return !parity_allows(position, surplus, NO_KIND);
    for (size_t i = 0; i < problem->kind_count; i++)
        if (position_pieces_left(position, problem->kinds[i]) > 0 &&
            parity_allows(position, surplus, problem->kinds[i]))
            return false;
    return true;
}

/* The pieces of these kinds that are left, or else their cells. */
static int64_t supply_of(const struct board_position *position, kind_set kinds, bool in_cells) {
    int64_t supply = 0;
    for (; kinds; kinds &= kinds - 1) {
        const enum piece kind = (enum piece)__builtin_ctz(kinds);
        supply += (int64_t)position_pieces_left(position, kind) *
                  (in_cells ? position->problem->pieces[kind].cell_count : 1);
    }
    return supply;
}

/* A wall stands between two columns if no row that is still to vanish is empty in both. */
static bool walls_forbid(const struct board_position *position) {
    const struct grid *board = &position->board;
    const int64_t target = position->problem->target;
    if (target - position->rows != board->stack)
        return false;
    int64_t empty = 0;
    int64_t shaft_cells = 0;
    bool after_wall = true;
    for (size_t i = 0; i < board->words; i++) {
        uint64_t walls = UINT64_MAX;
        for (int32_t y = 0; y < board->stack; y++)
            walls &= grid_row(board, y)[i] | look_along(grid_row(board, y), board->words, i, 1);
        walls |= ~first_bits(board->width - 1, i);
        for (int32_t x = 64 * (int32_t)i; x < lesser(board->width, 64 * (int32_t)i + 64);
             x++, walls >>= 1) {
            empty += target - position->column_cells[x];
            shaft_cells += after_wall && (walls & 1) ? target - position->column_cells[x] : 0;
            after_wall = walls & 1;
            if (after_wall && empty % position->problem->cell_divisor != 0)
                return true;
        }
    }
    return shaft_cells > supply_of(position, position->problem->thin_kinds, true);
}

/* The empty cells of the `needed` fullest rows. */
static int64_t cells_to_fill_rows(const struct board_position *position, int64_t needed) {
    const struct grid *board = &position->board;
    int64_t cells = 0;
    for (int32_t bound = board->width; needed > 0;) {
        int32_t fullest = 0;
        int64_t rows = 0;
        for (int32_t y = 0; y < board->stack; y++) {
            const int32_t filled = position->row_cells[y] < bound ? position->row_cells[y] : 0;
            rows = filled > fullest ? 1 : rows + (filled == fullest);
            fullest = greater(fullest, filled);
        }
        rows = fullest == 0 || rows > needed ? needed : rows;
        cells += rows * (board->width - fullest);
        needed -= rows;
        bound = fullest;
    }
    return cells;
}

static bool cells_forbid(const struct board_position *position, int64_t needed_rows) {
    const struct problem *problem = position->problem;
    const int64_t held = problem->pool > problem->horizon ? problem->least_cells : 0;
    const int64_t supply = problem->cells_before[problem->pool] - held - position->cells;
    if (needed_rows * position->board.width <= supply)
        return false;
    int64_t by_columns = 0;
    for (int32_t x = 0; x < position->board.width; x++) {
        const int64_t missing = position->rows + needed_rows - position->column_cells[x];
        by_columns += missing > 0 ? missing : 0;
    }
    return by_columns > supply || cells_to_fill_rows(position, needed_rows) > supply;
}

bool counts_forbid_win(const struct board_position *position) {
    const struct problem *problem = position->problem;
    if (position->depth >= problem->horizon)
        return true;
    if (problem->goal == GOAL_SURVIVE)
        return false;
    const bool empties = problem->goal == GOAL_CLEAR || problem->goal == GOAL_PERFECT;
    if (empties && (problem->cuts & CUT_HEIGHT) &&
        position->board.stack - position->empty_rows > problem->most_rows - position->rows)
        return true;
    if (problem->goal == GOAL_CLEAR)
        return ((problem->cuts & CUT_PARITY) && parity_forbids(position)) ||
               ((problem->cuts & CUT_WALLS) && walls_forbid(position));
    if (!(problem->cuts & CUT_CELLS))
        return false;
    if (problem->goal != GOAL_TETRISES)
        return cells_forbid(position, problem->target - position->rows);
    const int64_t needed = problem->target - position->tetrises;
    return needed > supply_of(position, problem->tall_kinds, false) ||
           cells_forbid(position, TETRIS_ROWS * needed);
}
