/* A board as a repeat tree of rows, and as a grid of bits. */
#include "game/board.h"

#include <stdlib.h>
#include <string.h>

uint64_t *board_new_row(struct board *board, size_t *index) {
    const size_t words = row_words(board->width);
    if (!ARRAY_RESERVE(&board->pool, board->pool.count + words))
        return NULL;
    uint64_t *row = board->pool.items + board->pool.count;
    *index = board->pool.count / words;
    board->pool.count += words;
    return memset(row, 0, words * sizeof *row);
}

const uint64_t *board_row(const struct board *board, size_t index) {
    return board->pool.items + index * row_words(board->width);
}

const uint64_t *board_row_at(const struct board *board, mpz_srcptr y) {
    if (mpz_sgn(y) < 0 || mpz_cmp(y, board->rows->length) >= 0)
        return NULL;
    return board_row(board, repeat_leaf_at(board->rows, y));
}

bool board_filled_cells(const struct board *board, mpz_ptr cells) {
    const size_t count = board->pool.count / row_words(board->width);
    mpz_ptr uses = big_array_new(count);
    if (!uses)
        return false;
    repeat_tally(board->rows, uses);
    mpz_set_ui(cells, 0);
    for (size_t i = 0; i < count; i++)
        mpz_addmul_ui(cells, uses + i,
                      (uint64_t)row_filled_cells(board_row(board, i), board->width));
    big_array_free(uses, count);
    return true;
}

ht_status board_list_cells(const struct board *board, const ht_limits *limits, int64_t **cells,
                           size_t *count, ht_error *error) {
    mpz_t filled;
    mpz_init(filled);
    const bool counted = board_filled_cells(board, filled);
    const double total = big_estimate(filled);
    mpz_clear(filled);
    /* An empty row takes no memory but does take time, so the limits are polled. */
    TRY(limits_check_size(limits, (total + big_estimate(board->rows->length)) * 2 * sizeof **cells,
                          "as a list of cells, the board", error));
    int64_t *list = counted ? array_new((size_t)total, 2 * sizeof *list) : NULL;
    ht_status status = list ? HT_OK : FAIL_NO_MEMORY(error);
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, board->rows);
    size_t used = 0;
    for (size_t y = 0, row = 0; status == HT_OK && repeat_cursor_next(&cursor, &row); y++) {
        for (int32_t x = 0; x < board->width; x++)
            if (row_get(board_row(board, row), x)) {
                list[used++] = x;
                list[used++] = (int64_t)y;
            }
        status = limits_check(limits, error);
    }
    if (status != HT_OK) {
        free(list);
        return status;
    }
    *cells = list;
    *count = used / 2;
    return HT_OK;
}

void board_release(struct board *board) {
    free(board->pool.items);
    repeat_free(board->rows);
    *board = (struct board){0};
}

static bool is_empty(const struct board *board, const struct repeat_item *item) {
    if (!item->inner)
        return row_filled_cells(board_row(board, item->leaf), board->width) == 0;
    for (size_t i = 0; i < item->inner->body.count; i++)
        if (!is_empty(board, &item->inner->body.items[i]))
            return false;
    return true;
}

static bool has_empty_top(const struct board *board, const struct repeat *rows) {
    const struct repeat_item *top = &rows->body.items[rows->body.count - 1];
    return top->inner ? has_empty_top(board, top->inner) : is_empty(board, top);
}

static void add_trimmed_pass(const struct board *board, const struct repeat *rows,
                             struct repeat_builder *builder) {
    size_t count = rows->body.count;
    while (count > 0 && is_empty(board, &rows->body.items[count - 1]))
        count--;
    const struct repeat *top = count > 0 ? rows->body.items[count - 1].inner : NULL;
    const bool splits_top = top && has_empty_top(board, top);
    repeat_add_items(builder, rows->body.items, count - splits_top);
    if (!splits_top)
        return;
    mpz_t times;
    mpz_init(times);
    mpz_sub_ui(times, top->times, 1);
    repeat_open(builder);
    repeat_add_items(builder, top->body.items, top->body.count);
    repeat_close(builder, times);
    mpz_clear(times);
    add_trimmed_pass(board, top, builder);
}

bool board_trim(struct board *board) {
    if (board->rows->body.count == 0 || !has_empty_top(board, board->rows))
        return true;
    struct repeat_builder builder = {0};
    add_trimmed_pass(board, board->rows, &builder);
    repeat_free(board->rows);
    board->rows = repeat_finish(&builder);
    return board->rows != NULL;
}

static size_t bytes_of_rows(const struct grid *grid, int32_t rows) {
    return (size_t)rows * grid->words * sizeof *grid->cells;
}

bool grid_init(struct grid *grid, int32_t width, int32_t height) {
    *grid = (struct grid){.width = width, .height = height, .words = row_words(width)};
    grid->cells = array_new((size_t)height * grid->words, sizeof *grid->cells);
    return grid->cells != NULL;
}

bool grid_init_from_board(struct grid *grid, const struct board *board, int32_t height) {
    if (!grid_init(grid, board->width, height))
        return false;
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, board->rows);
    for (size_t row = 0; repeat_cursor_next(&cursor, &row); grid->stack++)
        memcpy(grid_row(grid, grid->stack), board_row(board, row), bytes_of_rows(grid, 1));
    return true;
}

bool grid_to_board(const struct grid *grid, struct board *board) {
    struct repeat_builder rows = {0};
    board->width = grid->width;
    for (int32_t y = 0; y < grid->stack && !rows.failed; y++) {
        size_t index = 0;
        uint64_t *row = board_new_row(board, &index);
        if (row)
            memcpy(row, grid_row(grid, y), bytes_of_rows(grid, 1));
        rows.failed |= !row;
        repeat_add(&rows, index);
    }
    board->rows = repeat_finish(&rows);
    return board->rows != NULL;
}

void grid_copy(struct grid *to, const struct grid *from) {
    memcpy(to->cells, from->cells,
           bytes_of_rows(from, from->stack > to->stack ? from->stack : to->stack));
    to->stack = from->stack;
}

void grid_release(struct grid *grid) {
    free(grid->cells);
    *grid = (struct grid){0};
}

void grid_fill(struct grid *grid, int32_t x, int32_t y) {
    row_set(grid_row(grid, y), x);
    if (y >= grid->stack)
        grid->stack = y + 1;
}

bool grid_fits(const struct grid *grid, const struct rotation_system *rotation, enum piece piece,
               struct pose pose) {
    const struct offset *cells = rotation->cells[piece][pose.orientation];
    for (size_t i = 0; i < rotation->cell_count[piece]; i++)
        if (grid_occupied(grid, pose.x + cells[i].x, pose.y + cells[i].y))
            return false;
    return true;
}

struct placement placement_of(const struct rotation_system *rotation, enum piece piece,
                              struct pose pose) {
    const struct offset *offsets = rotation->cells[piece][pose.orientation];
    struct placement placement = {.count = rotation->cell_count[piece], .piece = piece};
    for (size_t i = 0; i < placement.count; i++)
        placement.cells[i] = (struct cell){pose.x + offsets[i].x, pose.y + offsets[i].y};
    return placement;
}

int32_t grid_fix(struct grid *grid, const struct placement *placement) {
    for (size_t i = 0; i < placement->count; i++)
        grid_fill(grid, placement->cells[i].x, placement->cells[i].y);
    int32_t vanished = 0;
    for (int32_t y = placement_top(placement); y >= placement->cells[0].y; y--) {
        if (row_filled_cells(grid_row(grid, y), grid->width) < grid->width)
            continue;
        grid->stack--;
        memmove(grid_row(grid, y), grid_row(grid, y + 1), bytes_of_rows(grid, grid->stack - y));
        memset(grid_row(grid, grid->stack), 0, bytes_of_rows(grid, 1));
        vanished++;
    }
    /* An empty row of the initial board may now be on top. */
    while (vanished > 0 && grid->stack > 0 &&
           row_filled_cells(grid_row(grid, grid->stack - 1), grid->width) == 0)
        grid->stack--;
    return vanished;
}

void grid_play(struct grid *grid, const struct placement *play, size_t count,
               int64_t reached[GOAL_COUNT]) {
    memset(reached, 0, GOAL_COUNT * sizeof *reached);
    reached[GOAL_PIECES] = (int64_t)count;
    reached[GOAL_HEIGHT] = grid->stack;
    for (size_t i = 0; i < count; i++) {
        const int32_t vanished = grid_fix(grid, &play[i]);
        reached[GOAL_PERFECT] = reached[GOAL_ROWS] += vanished;
        reached[GOAL_TETRISES] += vanished == 4;
        if (placement_top(&play[i]) >= reached[GOAL_HEIGHT])
            reached[GOAL_HEIGHT] = placement_top(&play[i]) + 1;
    }
}
