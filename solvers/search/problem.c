/* Sets a game up for the search: what is known before any piece is played, what counts as a win,
 * and a position in which pieces are played and taken back. */
#include "solvers/search/problem.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_BETWEEN_CHECKS = 1 << 16 };

static fingerprint random_key(struct random *random) {
    const fingerprint high = random_next(random);
    return high << 64 | random_next(random) | 1;
}

/* Within each 32 columns the keys double, so that a whole row costs one product for each 32. */
static ht_status draw_keys(struct problem *problem, ht_error *error) {
    const struct grid *board = &problem->game->board;
    problem->row_keys = array_new((size_t)board->height, sizeof(fingerprint));
    problem->column_keys = array_new(64 * board->words, sizeof(fingerprint));
    if (!problem->row_keys || !problem->column_keys)
        return FAIL_NO_MEMORY(error);
    struct random random = {1};
    problem->depth_key = random_key(&random);
    problem->tetris_key = problem->game->goal == GOAL_TETRISES ? random_key(&random) : 0;
    for (size_t x = 0; x < 64 * board->words; x++)
        problem->column_keys[x] = x % 32 ? 2 * problem->column_keys[x - 1] : random_key(&random);
    for (int32_t y = 0; y < board->height; y++) {
        if (y % ROWS_BETWEEN_CHECKS == 0 || board->words > 1)
            TRY(limits_check(problem->limits, error));
        problem->row_keys[y] = random_key(&random);
        const int32_t cells =
            y < board->stack ? row_filled_cells(grid_row(board, y), board->width) : 0;
        problem->initial_cells += cells;
        problem->initial_rows += cells > 0;
    }
    for (size_t kind = 0; problem->game->rules.hold && kind < MAX_KINDS; kind++)
        problem->held_keys[kind] = random_key(&random);
    return HT_OK;
}

static ht_status index_queue(struct problem *problem, ht_error *error) {
    const struct expanded_game *game = problem->game;
    size_t counts[MAX_KINDS] = {0};
    problem->cells_before = array_new(game->piece_count + 1, sizeof(int64_t));
    if (!problem->cells_before)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < game->piece_count; i++) {
        counts[game->pieces[i]]++;
        problem->cells_before[i + 1] =
            problem->cells_before[i] + game->rules.rotation->cell_count[game->pieces[i]];
    }
    for (size_t kind = 0; kind < MAX_KINDS; kind++) {
        if (counts[kind] == 0)
            continue;
        problem->kinds[problem->kind_count++] = (enum piece)kind;
        problem->turns[kind] = array_new(counts[kind] + 1, sizeof(int32_t));
        if (!problem->turns[kind])
            return FAIL_NO_MEMORY(error);
        problem->turns[kind][counts[kind]] = INT32_MAX;
    }
    for (size_t i = game->piece_count; i-- > 0;)
        problem->turns[game->pieces[i]][--counts[game->pieces[i]]] = (int32_t)i;
    return HT_OK;
}

static int32_t surplus_in_even_columns(const struct corner_shape *shape) {
    int32_t surplus = 0;
    for (size_t i = 0; i < shape->cells.count; i++)
        surplus += shape->cells.at[i].x % 2 ? -1 : 1;
    return surplus;
}

/* Works out what the cuts need to know of a kind. */
static void study_kind(struct problem *problem, const struct piece_shapes *piece) {
    struct column_parity *parity = &problem->parities[piece->kind];
    const int32_t first = surplus_in_even_columns(&piece->shapes[0]);
    for (const struct corner_shape *shape = piece->shapes; shape < piece->shapes + ORIENTATIONS;
         shape++) {
        const int32_t surplus = surplus_in_even_columns(shape);
        parity->most = greater(parity->most, abs(surplus));
        parity->differences |= abs(surplus - first) | abs(surplus + first);
        problem->tall_kinds |= shape->height >= TETRIS_ROWS ? kind_bit(piece->kind) : 0;
        problem->thin_kinds |= shape->width == 1 ? kind_bit(piece->kind) : 0;
    }
    problem->least_cells = lesser(problem->least_cells, piece->cell_count);
    problem->most_cells = greater(problem->most_cells, piece->cell_count);
    problem->cell_divisor = (int32_t)mpn_gcd_1(
        &(mp_limb_t){(mp_limb_t)piece->cell_count}, 1,
        (mp_limb_t)(problem->cell_divisor ? problem->cell_divisor : piece->cell_count));
}

struct landing_finder problem_landing_finder(const struct problem *problem) {
    return (struct landing_finder){.flood = {.rules = problem->game->rules,
                                             .memory = problem->thread_memory,
                                             .limits = problem->limits}};
}

ht_status problem_prepare(struct problem *problem, ht_error *error) {
    const struct expanded_game *game = problem->game;
    const double board_bytes = game->board.height * (8.0 * (double)game->board.words + 4);
    TRY(limits_check_size(problem->limits,
                          2 * (board_bytes * (problem->threads + 1) + game->board.height * 16.0),
                          "the search", error));
    problem->thread_memory = limits_memory(problem->limits) / 4 / (uint64_t)problem->threads + 1;
    TRY(draw_keys(problem, error));
    TRY(index_queue(problem, error));
    struct landing_finder finder = problem_landing_finder(problem);
    ht_status status = HT_OK;
    problem->least_cells = MAX_PIECE_CELLS;
    for (size_t i = 0; status == HT_OK && i < problem->kind_count; i++) {
        struct piece_shapes *piece = &problem->pieces[problem->kinds[i]];
        status = piece_shapes_prepare(piece, &finder, problem->kinds[i], game->board.width, error);
        study_kind(problem, piece);
    }
    landing_finder_release(&finder);
    return status;
}

void problem_release(struct problem *problem) {
    for (size_t kind = 0; kind < MAX_KINDS; kind++)
        free(problem->turns[kind]);
    free(problem->cells_before);
    free(problem->row_keys);
    free(problem->column_keys);
}

/* A range of numbers of pieces. It is empty if least > most. */
struct piece_range {
    int32_t least;
    int32_t most;
};

static int32_t queue_length(const struct problem *problem) {
    return (int32_t)problem->game->piece_count;
}

static int64_t all_cells(const struct problem *problem) {
    return problem->initial_cells + problem->cells_before[queue_length(problem)];
}

void problem_set_horizon(struct problem *problem, int32_t horizon) {
    problem->horizon = problem->least_pieces = horizon;
    problem->pool = lesser(horizon + problem->game->rules.hold, queue_length(problem));
    for (size_t i = 0; i < problem->kind_count; i++) {
        const enum piece kind = problem->kinds[i];
        for (problem->kind_counts[kind] = 0;
             problem->turns[kind][problem->kind_counts[kind]] < problem->pool;)
            problem->kind_counts[kind]++;
    }
}

void problem_aim_to_survive(struct problem *problem) {
    problem->goal = GOAL_SURVIVE;
    problem->roof = problem->game->board.height;
    problem->hopeless = false;
    problem_set_horizon(problem, queue_length(problem));
}

/* The cells of the first `pieces` to be played, if one with `held` cells is left in hold. */
static int64_t cells_played(const struct problem *problem, int32_t pieces, int32_t held) {
    return problem->game->rules.hold && pieces > 0 && pieces < queue_length(problem)
               ? problem->cells_before[pieces + 1] - held
               : problem->cells_before[pieces];
}

/* The fewest pieces for which cells_played is at least `cells`, or one more than there are. */
static int32_t pieces_to_supply(const struct problem *problem, int64_t cells, int32_t held) {
    int32_t low = cells > 0;
    int32_t high = queue_length(problem) + 1;
    while (cells >= 0 && low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (cells_played(problem, middle, held) >= cells)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Holds every number of pieces that may have just the cells to clear these rows. */
static struct piece_range pieces_to_clear(const struct problem *problem, int64_t rows) {
    const int64_t cells = rows * problem->game->board.width - problem->initial_cells;
    if (cells <= 0)
        return (struct piece_range){0, cells < 0 ? -1 : 0};
    return (struct piece_range){pieces_to_supply(problem, cells, problem->least_cells),
                                pieces_to_supply(problem, cells + 1, problem->most_cells) - 1};
}

int64_t problem_next_clear(const struct problem *problem, int64_t least) {
    const int64_t most = all_cells(problem) / problem->game->board.width;
    for (int64_t rows = least > problem->initial_rows ? least : problem->initial_rows; rows <= most;
         rows++) {
        const struct piece_range range = pieces_to_clear(problem, rows);
        if (range.least <= range.most)
            return rows;
    }
    return -1;
}

void problem_aim_to_clear_rows(struct problem *problem, int64_t rows) {
    const struct piece_range range = pieces_to_clear(problem, rows);
    problem_aim_to_survive(problem);
    problem_set_horizon(problem, range.most);
    problem->goal = GOAL_CLEAR;
    problem->least_pieces = range.least;
    problem->target = problem->most_rows = rows;
}

static void aim_to_clear(struct problem *problem) {
    const int32_t width = problem->game->board.width;
    problem->goal = GOAL_CLEAR;
    problem->target = problem->most_rows = all_cells(problem) / width;
    problem->hopeless = (problem->cuts & CUT_HEIGHT) && (all_cells(problem) % width != 0 ||
                                                         problem->target < problem->initial_rows);
}

static void aim_to_be_perfect(struct problem *problem, int64_t number) {
    const bool counts = problem->cuts & CUT_HEIGHT;
    const int64_t rows = counts ? problem_next_clear(problem, number) : number;
    if (counts && rows >= 0 && problem_next_clear(problem, rows + 1) < 0) {
        problem_aim_to_clear_rows(problem, rows);
        return;
    }
    problem->goal = GOAL_PERFECT;
    problem->target = rows;
    problem->most_rows = all_cells(problem) / problem->game->board.width;
    problem->least_pieces = 0;
    problem->hopeless = rows < 0 || rows > problem->most_rows;
}

static void aim_at_rows(struct problem *problem, int64_t number) {
    const struct expanded_game *game = problem->game;
    problem->goal = game->goal;
    problem->hopeless = number > all_cells(problem) / game->board.width;
    if (game->goal == GOAL_ROWS && (problem->cuts & CUT_HEIGHT) && !problem->hopeless &&
        number * game->board.width == all_cells(problem))
        aim_to_clear(problem);
    if (game->goal != GOAL_TETRISES || !(problem->cuts & CUT_CELLS) || game->rules.hold)
        return;
    int32_t horizon = problem->horizon;
    while (horizon > 0 && !(problem->tall_kinds & kind_bit(game->pieces[horizon - 1])))
        horizon--;
    problem_set_horizon(problem, horizon);
}

void problem_aim(struct problem *problem, int64_t number) {
    problem_aim_to_survive(problem);
    problem->target = number;
    switch (problem->game->goal) {
    case GOAL_CLEAR:
        aim_to_clear(problem);
        break;
    case GOAL_PERFECT:
        aim_to_be_perfect(problem, number);
        break;
    case GOAL_ROWS:
    case GOAL_TETRISES:
        aim_at_rows(problem, number);
        break;
    case GOAL_PIECES:
        problem->hopeless = number > problem->horizon;
        problem_set_horizon(problem, problem->hopeless ? 0 : (int32_t)number);
        break;
    case GOAL_HEIGHT:
        problem->hopeless = number < problem->game->board.stack;
        problem->roof = number < problem->roof ? (int32_t)number : problem->roof;
        break;
    case GOAL_SURVIVE:
        break;
    }
}

ht_status findings_report(const struct findings *findings, const struct problem *problem,
                          const struct landing *play, size_t length, ht_error *error) {
    struct placement *placements = array_new(length, sizeof *placements);
    if (!placements)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < length; i++)
        placements[i] = landing_placement(&problem->pieces[play[i].kind], play[i]);
    const ht_status status = findings->receive(findings->context, placements, length, error);
    free(placements);
    return status;
}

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
