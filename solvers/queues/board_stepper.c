/* Packs a board into a short key, and lists the boards that one piece can make of it. */
#include "solvers/queues/board_stepper.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What each hole, each row with a hole, each step in the skyline and each cell adds to badness. */
enum { HOLE = 6, ROW_WITH_HOLE = 10, STEP = 2, CELL = 1 };

static size_t bit_of(const struct board_stepper *stepper, int32_t x, int32_t y) {
    return (size_t)stepper->plan.tag_bits + (size_t)y * (size_t)stepper->board.width + (size_t)x;
}

/* Word i of row y. */
static uint64_t read_word(const struct board_stepper *stepper, const uint64_t *key, int32_t y,
                          size_t i) {
    const size_t bit = bit_of(stepper, 0, y) + 64 * i;
    uint64_t word = key[bit / 64] >> bit % 64;
    if (bit % 64 != 0 && bit / 64 + 1 < stepper->key_words)
        word |= key[bit / 64 + 1] << (64 - bit % 64);
    return word & first_bits(stepper->board.width, i);
}

static void add_word(const struct board_stepper *stepper, uint64_t *key, int32_t y, size_t i,
                     uint64_t word) {
    const size_t bit = bit_of(stepper, 0, y) + 64 * i;
    key[bit / 64] |= word << bit % 64;
    if (bit % 64 != 0 && bit / 64 + 1 < stepper->key_words)
        key[bit / 64 + 1] |= word >> (64 - bit % 64);
}

static int32_t stack_of(const struct board_stepper *stepper, const uint64_t *key) {
    size_t word = stepper->key_words - 1;
    while (word > 0 && key[word] == 0)
        word--;
    const int64_t bits = key[word] ? 64 * (int64_t)word + 64 - __builtin_clzll(key[word]) : 0;
    const int64_t cells = bits - stepper->plan.tag_bits;
    return cells > 0 ? (int32_t)((cells - 1) / stepper->board.width + 1) : 0;
}

ht_status stepper_init(struct board_stepper *stepper, const struct stepper_plan *plan,
                       ht_error *error) {
    const ht_game *game = plan->game;
    const int32_t width = game->board.width;
    *stepper = (struct board_stepper){
        .plan = *plan,
        .key_words = ((size_t)plan->tag_bits + (size_t)width * (size_t)plan->rows + 63) / 64,
        .finder.flood = {
            .rules = game->rules, .memory = limits_memory(plan->limits), .limits = plan->limits}};
    const int32_t sky = ample_sky(game->rules, plan->kinds, width);
    const double height =
        fmin(big_estimate(game->height), sky == ENDLESS_SKY ? HUGE_VAL : (double)plan->rows + sky);
    TRY(limits_check_size(plan->limits,
                          height * (double)(3 * row_words(width) + 1) * sizeof(uint64_t),
                          "the board", error));
    if (height > MAX_GRID_HEIGHT)
        return FAIL(error, HT_LIMIT, "the board is over the solvers' limit of 2^30 rows");
    stepper->start = array_new(stepper->key_words, sizeof(uint64_t));
    stepper->loaded = array_new(stepper->key_words, sizeof(uint64_t));
    stepper->row_cells = array_new((size_t)plan->rows, sizeof(int32_t));
    if (!stepper->start || !stepper->loaded || !stepper->row_cells ||
        !grid_init_from_board(&stepper->board, &game->board, (int32_t)height))
        return FAIL_NO_MEMORY(error);
    for (int32_t y = 0; y < stepper->board.stack; y++)
        for (size_t i = 0; i < stepper->board.words; i++)
            add_word(stepper, stepper->start, y, i, grid_row(&stepper->board, y)[i]);
    for (enum piece kind = PIECE_I; kind <= LAST_PIECE; kind++)
        if (plan->kinds & kind_bit(kind))
            TRY(piece_shapes_prepare(&stepper->pieces[kind], &stepper->finder, kind, width, error));
    return HT_OK;
}

void stepper_release(struct board_stepper *stepper) {
    free(stepper->start);
    free(stepper->loaded);
    free(stepper->row_cells);
    free(stepper->next.items);
    free(stepper->next_keys.items);
    grid_release(&stepper->board);
    landing_finder_release(&stepper->finder);
}

void stepper_load(struct board_stepper *stepper, const uint64_t *key) {
    struct grid *board = &stepper->board;
    memcpy(stepper->loaded, key, stepper->key_words * sizeof *key);
    stepper->loaded[0] ^= stepper_tag(stepper, key);
    const int32_t stack = stack_of(stepper, key);
    for (int32_t y = 0; y < greater(stack, board->stack); y++) {
        stepper->row_cells[y] = 0;
        for (size_t i = 0; i < board->words; i++) {
            grid_row(board, y)[i] = read_word(stepper, key, y, i);
            stepper->row_cells[y] += count_bits(grid_row(board, y)[i]);
        }
    }
    board->stack = stack;
}

void stepper_forget(struct board_stepper *stepper) {
    stepper->next.count = stepper->next_keys.count = 0;
}

static bool reserve(struct board_stepper *stepper, size_t more) {
    const size_t count = stepper->next.count + more + 1;
    return ARRAY_RESERVE(&stepper->next, count) &&
           ARRAY_RESERVE(&stepper->next_keys, count * stepper->key_words);
}

static uint64_t *push(struct board_stepper *stepper, struct next_board next) {
    uint64_t *key = stepper->next_keys.items + stepper->next_keys.count;
    stepper->next.items[stepper->next.count++] = next;
    stepper->next_keys.count += stepper->key_words;
    return key;
}

/* `full` has a bit for each row of the shape that it fills. */
static void write_board(const struct board_stepper *stepper, const struct corner_shape *shape,
                        struct landing landing, uint32_t full, uint64_t *key) {
    const struct grid *board = &stepper->board;
    for (size_t i = 0; i < stepper->key_words; i++)
        key[i] = full ? 0 : stepper->loaded[i];
    for (int32_t y = 0, kept = 0; full && y < board->stack; y++) {
        if (y >= landing.y && y < landing.y + shape->height && (full >> (y - landing.y) & 1))
            continue;
        for (size_t i = 0; i < board->words; i++)
            add_word(stepper, key, kept, i, grid_row(board, y)[i]);
        kept++;
    }
    for (const struct offset *cell = shape->cells.at; cell < shape->cells.at + shape->cells.count;
         cell++) {
        const int32_t lower = full ? count_bits(full & first_bits(cell->y, 0)) : 0;
        const size_t bit = bit_of(stepper, landing.x + cell->x, landing.y + cell->y - lower);
        key[bit / 64] |= (uint64_t)(~full >> cell->y & 1) << bit % 64;
    }
}

ht_status stepper_add_placements(struct board_stepper *stepper, enum piece kind, uint64_t tag,
                                 ht_error *error) {
    const struct piece_shapes *piece = &stepper->pieces[kind];
    TRY(find_landings(&stepper->finder, &stepper->board, piece, stepper->board.height, error));
    const size_t count = stepper->finder.landings.count;
    TRY(limits_check_size(stepper->plan.limits, (double)(count * stepper->key_words * sizeof tag),
                          "the boards after one piece", error));
    if (!reserve(stepper, count))
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        const struct landing landing = stepper->finder.landings.items[i];
        const struct corner_shape *shape = &piece->shapes[landing.orientation];
        if (landing.y + shape->height > stepper->plan.rows) {
            stepper->was_cut = true;
            continue;
        }
        uint32_t full = 0;
        for (int32_t row = 0; row < shape->height; row++)
            full |= (uint32_t)(stepper->row_cells[landing.y + row] + shape->row_cells[row] ==
                               stepper->board.width)
                    << row;
        uint64_t *key = push(stepper, (struct next_board){landing, full ? count_bits(full) : 0});
        write_board(stepper, shape, landing, full, key);
        key[0] |= tag;
    }
    return HT_OK;
}

ht_status stepper_add_pass(struct board_stepper *stepper, uint64_t tag, ht_error *error) {
    if (!reserve(stepper, 1))
        return FAIL_NO_MEMORY(error);
    uint64_t *key = push(stepper, (struct next_board){0});
    memcpy(key, stepper->loaded, stepper->key_words * sizeof *key);
    key[0] |= tag;
    return HT_OK;
}

struct placement stepper_placement(const struct board_stepper *stepper, size_t index) {
    const struct landing landing = stepper->next.items[index].landing;
    return landing_placement(&stepper->pieces[landing.kind], landing);
}

int64_t stepper_filled_cells(const struct board_stepper *stepper, const uint64_t *key) {
    int64_t cells = -count_bits(stepper_tag(stepper, key));
    for (size_t i = 0; i < stepper->key_words; i++)
        cells += count_bits(key[i]);
    return cells;
}

uint32_t stepper_badness(const struct board_stepper *stepper, const uint64_t *key) {
    const int32_t stack = stack_of(stepper, key);
    uint32_t badness = 0;
    for (size_t i = 0; i < stepper->board.words; i++) {
        const uint64_t inner_edges = first_bits(stepper->board.width, i) >> 1;
        uint64_t covered = 0;
        for (int32_t y = stack - 1; y >= 0; y--) {
            const uint64_t row = read_word(stepper, key, y, i);
            covered |= row;
            if (covered != row)
                badness += (uint32_t)(ROW_WITH_HOLE + HOLE * count_bits(covered ^ row));
            badness += (uint32_t)(STEP * count_bits((covered ^ covered >> 1) & inner_edges) +
                                  CELL * count_bits(row));
        }
    }
    return badness;
}
