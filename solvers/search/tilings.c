/* The search for a perfect clear of a few rows. It cuts the rows into pieces first, and only then
 * asks whether they can be played in the order of the queue. */
#include "solvers/search/tilings.h"

#include <stdlib.h>
#include <string.h>

enum { COST_OF_ROW = 2, COST_OF_STRADDLING = 3, COST_OF_DOUBLE = 2 };

bool tiles_suit(const struct problem *problem) {
    const struct expanded_game *game = problem->game;
    const int64_t rows = problem->target;
    if (problem->goal != GOAL_CLEAR || !(problem->cuts & CUT_TILINGS) ||
        !(problem->cuts & CUT_HEIGHT) || rows < 1 || rows > MOST_TILED_ROWS ||
        rows * game->board.width > 64 || problem->initial_rows < game->board.stack ||
        problem->horizon < 1 ||
        problem->horizon > (game->rules.hold ? MOST_TILES_WITH_HOLD : MOST_TILES))
        return false;
    size_t kinds = 0;
    for (size_t i = 0; i < problem->kind_count; i++) {
        const struct piece_shapes *piece = &problem->pieces[problem->kinds[i]];
        if (problem->kind_counts[piece->kind] == 0)
            continue;
        kinds++;
        if (piece->width > MOST_TILE_COLUMNS)
            return false;
    }
    return kinds <= MOST_TILED_KINDS;
}

/* The shape, with its rows stretched over those of the set `chosen`. */
static struct tile_pattern stretch(const struct tile_set *set, const struct corner_shape *shape,
                                   uint32_t chosen) {
    int32_t rows[MOST_TILED_ROWS] = {0};
    struct tile_pattern pattern = {.y = (uint8_t)__builtin_ctz(chosen)};
    for (int32_t y = pattern.y, count = 0; count < shape->height; y++) {
        if (chosen >> y & 1)
            rows[count++] = y;
        else
            pattern.straddled |= set->row << y;
    }
    for (size_t i = 0; i < shape->cells.count; i++) {
        const struct offset cell = shape->cells.at[i];
        const int32_t lower = cell.y > 0 ? rows[cell.y - 1] : rows[0] - 1;
        pattern.cells |= UINT64_C(1) << (cell.x * set->rows + rows[cell.y]);
        pattern.under |= lower >= 0 ? UINT64_C(1) << (cell.x * set->rows + lower) : 0;
    }
    pattern.under = pattern.y == 0 ? 0 : pattern.under & ~pattern.cells;
    return pattern;
}

/* Fills a table over all subsets of `bits` things, from its entries for none and for each one. */
static void close_under_union(uint64_t (*table)[2], int32_t bits) {
    for (uint32_t subset = 1; subset < 1U << bits; subset++)
        for (size_t word = 0; word < 2; word++)
            table[subset][word] =
                table[subset & (subset - 1)][word] | table[subset & -subset][word];
}

static void index_patterns(struct pattern_list *list, int32_t rows) {
    for (int32_t i = 0; i < list->count; i++) {
        const uint64_t bit = UINT64_C(1) << i % 64;
        list->of_kinds[1U << list->patterns[i].slot][i / 64] |= bit;
        for (uint64_t cells = list->patterns[i].cells; cells; cells &= cells - 1)
            list->allowed[__builtin_ctzll(cells) / rows][1U << __builtin_ctzll(cells) % rows]
                         [i / 64] |= bit;
    }
    close_under_union(list->of_kinds, MOST_TILED_KINDS);
    for (size_t column = 0; column < MOST_TILE_COLUMNS; column++) {
        close_under_union(list->allowed[column], rows);
        for (uint32_t filled = 0; filled < 1U << rows; filled++)
            for (size_t word = 0; word < 2; word++)
                list->allowed[column][filled][word] = ~list->allowed[column][filled][word];
    }
}

/* Either the patterns that straddle rows, or the others. False if a list is full. */
static bool add_patterns(struct tile_set *set, const struct problem *problem, bool straddling) {
    for (uint32_t slot = 0; slot < set->slot_count; slot++) {
        const struct piece_shapes *piece = &problem->pieces[set->slots[slot].kind];
        for (int32_t orientation = 0; orientation < piece->orientations; orientation++) {
            const struct corner_shape *shape = &piece->shapes[orientation];
            for (uint32_t chosen = 1; shape->twin == orientation && chosen < 1U << set->rows;
                 chosen++) {
                const uint32_t gaps = chosen & (chosen + (chosen & -chosen));
                if (count_bits(chosen) != shape->height || (gaps != 0) != straddling)
                    continue;
                struct tile_pattern pattern = stretch(set, shape, chosen);
                pattern.slot = (uint8_t)slot;
                pattern.orientation = (uint8_t)orientation;
                struct pattern_list *list = &set->lists[__builtin_ctzll(pattern.cells)];
                if (list->count == MOST_PATTERNS)
                    return false;
                list->patterns[list->count++] = pattern;
            }
        }
    }
    return true;
}

/* Lower for a pattern that is flat, lies at a height that suits the time at which its kind comes,
 * and leaves a choice of kinds. It guides the search, and never affects an answer. */
static int32_t mismatch(const struct tile_set *set, const struct problem *problem,
                        const struct tile_pattern *pattern) {
    const struct kind_slot *slot = &set->slots[pattern->slot];
    const int32_t height = problem->pieces[slot->kind].shapes[pattern->orientation].height;
    const int32_t turn = (2 * pattern->y + height) * problem->pool / (2 * set->rows);
    int32_t least = INT32_MAX;
    for (uint32_t turns = slot->turns; turns; turns &= turns - 1)
        least = lesser(least, abs(__builtin_ctz(turns) - turn));
    return least + COST_OF_ROW * height + (pattern->straddled ? COST_OF_STRADDLING : 0) +
           (count_bits(slot->turns) > 1 ? COST_OF_DOUBLE : 0);
}

static void sort_patterns(struct pattern_list *list, const struct tile_set *set,
                          const struct problem *problem) {
    int32_t costs[MOST_PATTERNS];
    for (int32_t i = 0; i < list->count; i++) {
        const struct tile_pattern pattern = list->patterns[i];
        const int32_t cost = mismatch(set, problem, &pattern);
        int32_t at = i;
        for (; at > 0 && costs[at - 1] > cost; at--) {
            costs[at] = costs[at - 1];
            list->patterns[at] = list->patterns[at - 1];
        }
        costs[at] = cost;
        list->patterns[at] = pattern;
    }
}

static void add_slots(struct tile_set *set, const struct problem *problem) {
    uint32_t unit = 1;
    memset(set->queue, MOST_TILED_KINDS, sizeof set->queue);
    for (size_t i = 0; i < problem->kind_count; i++) {
        const enum piece kind = problem->kinds[i];
        const uint32_t count = (uint32_t)problem->kind_counts[kind];
        if (count == 0)
            continue;
        const uint32_t next_unit = unit << (32 - __builtin_clz(count));
        const piece_multiset present = UINT64_C(1) << (PRESENT_SLOTS + set->slot_count);
        struct kind_slot *slot = &set->slots[set->slot_count];
        *slot = (struct kind_slot){kind, unit, next_unit - unit, 0};
        for (const int32_t *turn = problem->turns[kind]; *turn < problem->pool; turn++) {
            slot->turns |= 1U << *turn;
            set->queue[*turn] = (uint8_t)set->slot_count;
        }
        set->pool |= present | (uint64_t)count * unit;
        /* A piece has (cells + surplus) / 2 cells in even columns. If a piece is to spare, it could
         * be any, and parity tells nothing. */
        const struct column_parity parity = problem->parities[kind];
        if (parity.differences & 2 || problem->pool > problem->least_pieces)
            set->free_kinds |= present;
        else if ((problem->pieces[kind].cell_count + parity.most) & 2)
            set->odd_kinds |= unit;
        unit = next_unit;
        set->slot_count++;
    }
}

/* Takes a zeroed one. False if there are too many patterns. */
static bool tile_set_init(struct tile_set *set, const struct problem *problem) {
    const struct grid *board = &problem->game->board;
    set->rows = (int32_t)problem->target;
    set->start = set->outside = ~first_bits(set->rows * board->width, 0);
    for (int32_t x = 0; x < board->width; x++) {
        set->row |= UINT64_C(1) << x * set->rows;
        for (int32_t y = 0; y < set->rows; y++) {
            const int32_t cell = x * set->rows + y;
            set->column_of[cell] = (uint8_t)x;
            set->even_columns |= (uint64_t)(x % 2 == 0) << cell;
            set->start |= (uint64_t)(y < board->stack && grid_occupied(board, x, y)) << cell;
        }
    }
    add_slots(set, problem);
    /* Plain tiles come first, since they are likelier to be playable. */
    if (!add_patterns(set, problem, false) || !add_patterns(set, problem, true))
        return false;
    for (int32_t y = 0; y < set->rows; y++) {
        if (problem->game->rules.hold)
            sort_patterns(&set->lists[y], set, problem);
        index_patterns(&set->lists[y], set->rows);
    }
    return true;
}

/* Whether some pieces can tile what is left of the rows, in any order and however they get there.
 */

enum tileable { TILEABLE_NO, TILEABLE_YES, TILEABLE_PAUSED };

/* Set the first three fields of a zeroed one. Release it with free(memo.entries). */
struct tile_memo {
    const struct tile_set *set;
    struct worker *worker; /* is charged for the work, and polled */
    uint64_t memory;

    uint64_t *entries; /* an exact key, and the answer in the lowest bit */
    uint32_t index_bits;
    size_t count;
};

enum { FIRST_INDEX_BITS = 10, MOST_INDEX_BITS = 25, GROWTH_BITS = 2, WORK_OF_STATE = 4 };

/* Tiles are laid from the left, so only four columns can differ from the start or from full. Those
 * take 24 bits, their place 6, and the counts of the kinds 32. */
static uint64_t key_of(uint64_t filled, piece_multiset pieces) {
    const uint32_t first = (uint32_t)__builtin_ctzll(~filled);
    return ((pieces & UINT32_MAX) << 30 | (~filled >> first & 0xffffff) << 6 | first) << 1;
}

static uint64_t *slot_of(const struct tile_memo *memo, uint64_t key) {
    const size_t mask = ((size_t)1 << memo->index_bits) - 1;
    size_t index = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - memo->index_bits);
    while (memo->entries[index] != 0 && memo->entries[index] >> 1 != key >> 1)
        index = (index + 1) & mask;
    return &memo->entries[index];
}

/* Without the memory to grow, it forgets everything. */
static void make_room(struct tile_memo *memo) {
    struct tile_memo grown = *memo;
    grown.index_bits = memo->entries ? memo->index_bits + GROWTH_BITS : FIRST_INDEX_BITS;
    const size_t size = (size_t)1 << grown.index_bits;
    const bool may_grow = !memo->entries || (grown.index_bits <= MOST_INDEX_BITS &&
                                             size * sizeof *memo->entries <= memo->memory);
    grown.entries = may_grow ? calloc(size, sizeof *grown.entries) : NULL;
    if (grown.entries) {
        for (size_t i = 0; memo->entries && i < (size_t)1 << memo->index_bits; i++)
            if (memo->entries[i])
                *slot_of(&grown, memo->entries[i] & ~UINT64_C(1)) = memo->entries[i];
        free(memo->entries);
        *memo = grown;
    } else if (memo->entries) {
        memset(memo->entries, 0, sizeof *memo->entries << memo->index_bits);
        memo->count = 0;
    }
}

/* Whether the pieces must fill an odd number of cells in even columns and an even number are empty,
 * or the other way round. */
static bool parity_is_wrong(const struct tile_set *set, uint64_t filled, piece_multiset pieces) {
    return !(pieces & set->free_kinds) &&
           __builtin_parityll((~filled & set->even_columns) ^ (pieces & set->odd_kinds));
}

static enum tileable ask(struct tile_memo *memo, uint64_t filled, piece_multiset pieces) {
    if (filled == UINT64_MAX)
        return TILEABLE_YES;
    struct choices choices = choices_of(memo->set, filled, pieces);
    if (!(choices.left[0] | choices.left[1]) || parity_is_wrong(memo->set, filled, pieces))
        return TILEABLE_NO;
    const uint64_t key = key_of(filled, pieces);
    const uint64_t known = *slot_of(memo, key);
    if (known)
        return known & 1 ? TILEABLE_YES : TILEABLE_NO;
    enum tileable answer = TILEABLE_NO;
    for (const struct tile_pattern *pattern;
         answer == TILEABLE_NO && (pattern = choices_next(&choices));)
        answer = ask(memo, filled | pattern->cells << choices.shift,
                     multiset_without(memo->set, pieces, pattern->slot));
    if (answer == TILEABLE_PAUSED)
        return answer;
    if (++memo->count > (size_t)1 << (memo->index_bits - 1))
        make_room(memo);
    *slot_of(memo, key) = key | answer;
    memo->worker->work += WORK_OF_STATE;
    return memo->worker->work < memo->worker->next_poll || worker_poll(memo->worker)
               ? answer
               : TILEABLE_PAUSED;
}

/* The pieces have as many cells as are empty, or a piece to spare. TILEABLE_PAUSED means that the
 * round is over, or has failed: ask again in the next. */
static enum tileable tile_memo_ask(struct tile_memo *memo, uint64_t filled, piece_multiset pieces) {
    if (!memo->entries)
        make_room(memo);
    if (memo->entries)
        return ask(memo, filled, pieces);
    memo->worker->status = FAIL_NO_MEMORY(&memo->worker->error);
    return TILEABLE_PAUSED;
}

/* Tiles with the turns at which they are played, and whether the rules allow that order. */

struct laid_tile {
    uint64_t cells; /* 0 at a turn that has no tile yet */
    uint64_t under;
    uint64_t straddled;
    const struct tile_pattern *pattern;
};

struct schedule {
    const struct problem *problem;
    const struct tile_set *set;
    struct laid_tile tiles[MOST_TILES]; /* by turn; under hold, in the order laid */
};

/* Whether the tile has support, and the rows that it straddles are gone. */
static inline bool tile_is_ready(const struct laid_tile *tile, uint64_t filled) {
    return (!tile->under || (tile->under & filled)) && !(tile->straddled & ~filled);
}

/* Whether each tile could be supported, and its straddled rows gone, if the cells outside `tiled`
 * were all filled at the first turn that has no tile. */
static inline bool schedule_is_plausible(const struct schedule *schedule, uint64_t tiled) {
    uint64_t filled = schedule->set->start;
    for (int32_t turn = 0; turn < schedule->problem->horizon; turn++) {
        const struct laid_tile *tile = &schedule->tiles[turn];
        if (!tile_is_ready(tile, filled))
            return false;
        filled |= tile->cells ? tile->cells : ~tiled;
    }
    return true;
}

/* Enough for the rows that a flood reads above the highest stack. */
enum { BOARD_ROWS = MOST_TILED_ROWS + MAX_SPAN };

static uint64_t full_rows(const struct tile_set *set, uint64_t filled) {
    uint64_t full = 0;
    for (int32_t y = 0; y < set->rows; y++)
        full |= (~filled & set->row << y) ? 0 : set->row << y;
    return full;
}

static uint64_t cells_over(const struct tile_set *set, uint64_t cells) {
    const uint64_t below_top = ~(set->row << (set->rows - 1));
    uint64_t over = 0;
    for (int32_t step = 1; step < set->rows; step++)
        over = ((over | cells) & below_top) << 1;
    return over;
}

static int32_t rows_that_stand(const struct tile_set *set, uint64_t standing) {
    int32_t rows = 0;
    for (int32_t y = 0; y < set->rows; y++)
        rows += (standing & set->row << y) != 0;
    return rows;
}

static ht_status can_land(const struct schedule *schedule, struct landing_finder *finder,
                          uint64_t standing, uint64_t gone, struct landing landing, bool *legal,
                          ht_error *error) {
    const struct tile_set *set = schedule->set;
    uint64_t cells[BOARD_ROWS] = {0};
    struct grid board = schedule->problem->game->board;
    board.cells = cells;
    board.stack = 0;
    for (int32_t y = 0, row = 0; y < set->rows; y++) {
        for (uint64_t left = standing & set->row << y; left; left &= left - 1)
            grid_fill(&board, set->column_of[__builtin_ctzll(left)], row);
        row += !(gone >> y & 1);
    }
    TRY(find_landings(finder, &board, &schedule->problem->pieces[landing.kind], board.height,
                      error));
    *legal = false;
    for (size_t i = 0; i < finder->landings.count; i++) {
        const struct landing found = finder->landings.items[i];
        *legal |= found.y == landing.y && found.x == landing.x &&
                  found.orientation == landing.orientation;
    }
    return HT_OK;
}

/* Whether the rules let a tile that is ready be played on these cells, and as which landing. */
static ht_status schedule_try_tile(const struct schedule *schedule, struct landing_finder *finder,
                                   const struct laid_tile *tile, uint64_t filled,
                                   struct landing *landing, bool *legal, ht_error *error) {
    const struct tile_set *set = schedule->set;
    const struct problem *problem = schedule->problem;
    const uint64_t gone = full_rows(set, filled);
    const uint64_t standing = filled & ~set->outside & ~gone;
    const enum piece kind = set->slots[tile->pattern->slot].kind;
    const int32_t y = tile->pattern->y;
    *landing = (struct landing){y - count_bits(gone & first_bits(y, 0)),
                                set->column_of[__builtin_ctzll(tile->cells)],
                                tile->pattern->orientation, (uint8_t)kind};
    const bool rests = landing->y == 0 || (tile->under & standing);
    *legal = rests && !(cells_over(set, tile->cells) & standing) &&
             problem->game->board.height - rows_that_stand(set, standing) >=
                 problem->pieces[kind].open_sky;
    return *legal ? HT_OK : can_land(schedule, finder, standing, gone, *landing, legal, error);
}

/* Plays a whole schedule by the rules. If it is legal, `play` has its landings. */
static ht_status schedule_play(const struct schedule *schedule, struct landing_finder *finder,
                               struct landing play[MOST_TILES], bool *legal, ht_error *error) {
    uint64_t filled = schedule->set->start;
    *legal = true;
    for (int32_t turn = 0; *legal && turn < schedule->problem->horizon; turn++) {
        const struct laid_tile *tile = &schedule->tiles[turn];
        TRY(schedule_try_tile(schedule, finder, tile, filled, &play[turn], legal, error));
        filled |= tile->cells;
    }
    return HT_OK;
}

/* Under hold a tile gets no turn as it is laid. Instead, the orders that hold allows are searched.
 */

enum { ORDER_CACHE_BITS = 8 };

/* Set the first three fields of a zeroed one. */
struct hold_order {
    const struct schedule *schedule;
    struct landing_finder *finder;
    struct worker *worker; /* is charged for the work */

    uint32_t tiles_of[MOST_TILED_KINDS + 1]; /* for each slot, a bit for each of its tiles */
    uint64_t untiled;
    int64_t give_up_at; /* in the worker's work */
    uint64_t stamp;     /* marks the entries of the cache that this question made */
    uint64_t cache[1 << ORDER_CACHE_BITS];
    uint64_t failed[(1 << MOST_TILES_WITH_HOLD) / 64]; /* by the set of tiles left */
};

enum { MOST_WORK_OF_GUESS = 400, WORK_OF_LANDING = 20 };

struct order_state {
    uint64_t filled;
    uint32_t left; /* a bit for each tile that is not played */
    uint32_t turn;
    uint32_t first; /* the slot of the first piece that is not played */
};

static struct order_state start(struct hold_order *order, int32_t count) {
    const struct schedule *schedule = order->schedule;
    memset(order->tiles_of, 0, sizeof order->tiles_of);
    for (int32_t i = 0; i < count; i++)
        order->tiles_of[schedule->tiles[i].pattern->slot] |= 1U << i;
    return (struct order_state){schedule->set->start, (1U << count) - 1, 0,
                                schedule->set->queue[0]};
}

static struct order_state after(const struct hold_order *order, struct order_state state,
                                uint32_t slot, uint64_t cells, uint32_t tile_bit) {
    const uint32_t second = order->schedule->set->queue[state.turn + 1];
    return (struct order_state){state.filled | cells, state.left ^ tile_bit, state.turn + 1,
                                slot == state.first ? second : state.first};
}

static bool may_finish(struct hold_order *order, struct order_state state, piece_multiset others) {
    const struct schedule *schedule = order->schedule;
    if (!state.left || ++order->worker->work > order->give_up_at)
        return true;
    if ((int32_t)state.turn + count_bits(state.left) > schedule->problem->horizon)
        return false;
    const uint32_t key = state.left << 8 | state.turn << 3 | state.first;
    uint64_t *entry = &order->cache[key * UINT32_C(0x9e3779b9) >> (32 - ORDER_CACHE_BITS)];
    if (*entry == (order->stamp | key))
        return false;
    const uint32_t slots[2] = {state.first, schedule->set->queue[state.turn + 1]};
    for (uint32_t tiles = state.left & (order->tiles_of[slots[0]] | order->tiles_of[slots[1]]);
         tiles; tiles &= tiles - 1) {
        const struct laid_tile *tile = &schedule->tiles[__builtin_ctz(tiles)];
        if (tile_is_ready(tile, state.filled) &&
            may_finish(order, after(order, state, tile->pattern->slot, tile->cells, tiles & -tiles),
                       others))
            return true;
    }
    for (size_t i = 0; order->untiled && i < (slots[0] == slots[1] ? 1 : 2); i++)
        if (multiset_has(others, slots[i]) &&
            may_finish(order, after(order, state, slots[i], order->untiled, 0),
                       multiset_without(schedule->set, others, slots[i])))
            return true;
    *entry = order->stamp | key;
    return false;
}

/* False only if no order makes each of the first `count` tiles ready, even if the first of the
 * `others` to be played filled all cells outside `tiled`. */
static bool hold_order_is_plausible(struct hold_order *order, int32_t count, uint64_t tiled,
                                    piece_multiset others) {
    order->untiled = ~tiled;
    order->give_up_at = order->worker->work + MOST_WORK_OF_GUESS;
    order->stamp += UINT64_C(1) << (MOST_TILES_WITH_HOLD + 8);
    return may_finish(order, start(order, count), others);
}

static ht_status finish(struct hold_order *order, struct order_state state, struct landing *play,
                        bool *legal) {
    const struct schedule *schedule = order->schedule;
    *legal = !state.left;
    if (*legal || row_get(order->failed, (int32_t)state.left))
        return HT_OK;
    const uint32_t second = schedule->set->queue[state.turn + 1];
    for (uint32_t tiles = state.left & (order->tiles_of[state.first] | order->tiles_of[second]);
         tiles && !*legal; tiles &= tiles - 1) {
        const struct laid_tile *tile = &schedule->tiles[__builtin_ctz(tiles)];
        if (!tile_is_ready(tile, state.filled))
            continue;
        order->worker->work += WORK_OF_LANDING;
        TRY(schedule_try_tile(schedule, order->finder, tile, state.filled, &play[state.turn], legal,
                              &order->worker->error));
        if (*legal)
            TRY(finish(order, after(order, state, tile->pattern->slot, tile->cells, tiles & -tiles),
                       play, legal));
    }
    row_set(order->failed, (int32_t)state.left);
    return HT_OK;
}

/* Looks for an order in which the rules let a whole tiling be played. */
static ht_status hold_order_play(struct hold_order *order, int32_t count,
                                 struct landing play[MOST_TILES], bool *legal) {
    memset(order->failed, 0, row_words(1 << count) * sizeof *order->failed);
    return finish(order, start(order, count), play, legal);
}

/* Every thread lays the first few tiles. It then draws numbered tickets, and goes down only the
 * branches with those numbers. */
enum { SHARED_TILES = 3, WORK_OF_TILE = 3, WORK_OF_PLAY = 60 };

/* The choice of one tile. */
struct tiling_level {
    uint64_t filled;
    piece_multiset pieces;
    uint32_t free_turns;
    struct choices choices;
    struct laid_tile tile;
    uint32_t untried_turns;
    int32_t turn; /* that the tile now has */
};

struct tiling_worker {
    struct worker base;
    struct tiling_search *tiling;
    struct schedule schedule;
    struct hold_order order;
    struct tile_memo memo;
    struct landing_finder finder;
    struct tiling_level levels[MOST_TILES + 1];
    int32_t depth; /* -1 once it has finished */
    uint64_t branch;
    uint64_t ticket;
    uint64_t wins;
    struct landing play[MOST_TILES];
    size_t play_length;
};

struct tiling_search {
    const struct problem *problem;
    struct findings *findings;
    struct tiling_worker *workers;
    atomic_uint_fast64_t tickets;
    struct tile_set set;
};

static void open_level(struct tiling_worker *worker, uint64_t filled, piece_multiset pieces,
                       uint32_t free_turns) {
    struct tiling_level *level = &worker->levels[++worker->depth];
    level->filled = filled;
    level->pieces = pieces;
    level->free_turns = free_turns;
    level->untried_turns = 0;
    level->choices = choices_of(&worker->tiling->set, filled, pieces);
}

static bool draws_branch(struct tiling_worker *worker) {
    if (worker->ticket <= worker->branch++)
        worker->ticket = atomic_fetch_add(&worker->tiling->tickets, 1) + 1;
    return worker->ticket == worker->branch;
}

static void try_play(struct tiling_worker *worker) {
    bool legal = false;
    worker->base.work += WORK_OF_PLAY;
    worker->play_length = (size_t)worker->depth + 1;
    worker->base.status =
        worker->tiling->problem->game->rules.hold
            ? hold_order_play(&worker->order, worker->depth + 1, worker->play, &legal)
            : schedule_play(&worker->schedule, &worker->finder, worker->play, &legal,
                            &worker->base.error);
    worker->wins += legal;
    if (legal && worker->tiling->findings->quest == QUEST_ONE) {
        worker->depth = -1;
        atomic_store(&worker->base.round->over, true);
    }
}

/* Gives the level's tile its next turn, and goes down if that may work. */
static void try_turn(struct tiling_worker *worker, struct tiling_level *level) {
    const int32_t turn = level->turn = __builtin_ctz(level->untried_turns);
    const uint64_t filled = level->filled | level->tile.cells;
    const struct problem *problem = worker->tiling->problem;
    const piece_multiset others =
        multiset_without(&worker->tiling->set, level->pieces, level->tile.pattern->slot);
    level->untried_turns &= level->untried_turns - 1;
    worker->schedule.tiles[turn] = level->tile;
    worker->base.work += WORK_OF_TILE;
    if ((problem->game->rules.hold
             ? hold_order_is_plausible(&worker->order, turn + 1, filled, others)
             : schedule_is_plausible(&worker->schedule, filled)) &&
        (worker->depth + 1 != lesser(SHARED_TILES, problem->horizon) || draws_branch(worker))) {
        if (filled != UINT64_MAX) {
            open_level(worker, filled, others, level->free_turns & ~(1U << turn));
            return;
        }
        try_play(worker);
    }
    worker->schedule.tiles[turn] = (struct laid_tile){0};
}

/* Takes the level's next pattern, or goes back up. False if the round ended meanwhile. */
static bool try_pattern(struct tiling_worker *worker, struct tiling_level *level) {
    struct choices rest = level->choices;
    const struct tile_pattern *pattern = choices_next(&rest);
    if (!pattern) {
        if (--worker->depth >= 0)
            worker->schedule.tiles[level[-1].turn] = (struct laid_tile){0};
        return true;
    }
    level->tile = (struct laid_tile){pattern->cells << rest.shift, pattern->under << rest.shift,
                                     pattern->straddled, pattern};
    const enum tileable tileable =
        tile_memo_ask(&worker->memo, level->filled | level->tile.cells,
                      multiset_without(&worker->tiling->set, level->pieces, pattern->slot));
    if (tileable == TILEABLE_PAUSED)
        return false;
    level->choices = rest;
    const struct problem *problem = worker->tiling->problem;
    const uint32_t turns = problem->game->rules.hold
                               ? (uint32_t)(worker->depth < problem->horizon) << worker->depth
                               : level->free_turns & worker->tiling->set.slots[pattern->slot].turns;
    level->untried_turns = tileable == TILEABLE_YES ? turns : 0;
    return true;
}

static void run(void *argument) {
    struct tiling_worker *worker = argument;
    struct worker *base = &worker->base;
    while (worker->depth >= 0 && base->status == HT_OK &&
           (base->work < base->next_poll || worker_poll(base))) {
        struct tiling_level *level = &worker->levels[worker->depth];
        if (level->untried_turns)
            try_turn(worker, level);
        else if (!try_pattern(worker, level))
            return;
    }
}

ht_status tiling_new(const struct problem *problem, struct findings *findings,
                     struct tiling_search **result, ht_error *error) {
    *result = NULL;
    if (!tiles_suit(problem) || findings->quest == QUEST_LIST ||
        (findings->quest == QUEST_COUNT && problem->game->rules.hold))
        return HT_OK;
    struct tiling_search *tiling = calloc(1, sizeof *tiling);
    struct tiling_worker *workers = workers_new(problem->threads, sizeof *workers);
    const ht_status status = tiling && workers ? HT_OK : FAIL_NO_MEMORY(error);
    if (status != HT_OK || !tile_set_init(&tiling->set, problem)) {
        free(tiling);
        free(workers);
        return status;
    }
    tiling->problem = problem;
    tiling->findings = findings;
    tiling->workers = workers;
    for (struct tiling_worker *worker = workers; worker < workers + problem->threads; worker++) {
        worker->tiling = tiling;
        worker->schedule = (struct schedule){.problem = problem, .set = &tiling->set};
        worker->memo = (struct tile_memo){
            .set = &tiling->set, .worker = &worker->base, .memory = problem->thread_memory};
        worker->finder = problem_landing_finder(problem);
        worker->order.schedule = &worker->schedule;
        worker->order.finder = &worker->finder;
        worker->order.worker = &worker->base;
        worker->depth = -1;
        open_level(worker, tiling->set.start, tiling->set.pool, UINT32_MAX);
    }
    *result = tiling;
    return HT_OK;
}

void tiling_free(struct tiling_search *tiling) {
    if (!tiling)
        return;
    for (int32_t i = 0; i < tiling->problem->threads; i++) {
        free(tiling->workers[i].memo.entries);
        landing_finder_release(&tiling->workers[i].finder);
    }
    free(tiling->workers);
    free(tiling);
}

ht_status tiling_run(struct tiling_search *tiling, int64_t work, ht_error *error) {
    const struct problem *problem = tiling->problem;
    struct findings *findings = tiling->findings;
    struct work_round round = {.limits = problem->limits, .work = work};
    TRY(thread_pool_run(tiling->workers, problem->threads, sizeof *tiling->workers, run, &round,
                        error));
    uint64_t wins = 0;
    bool all_finished = true;
    for (const struct tiling_worker *worker = tiling->workers;
         worker < tiling->workers + problem->threads; worker++) {
        wins += worker->wins;
        all_finished &= worker->depth < 0;
        if (findings->quest != QUEST_ONE || !worker->wins)
            continue;
        if (!ARRAY_RESERVE(&findings->play, MOST_TILES))
            return FAIL_NO_MEMORY(error);
        memcpy(findings->play.items, worker->play, sizeof worker->play);
        findings->play.count = worker->play_length;
        all_finished = true;
        break;
    }
    findings->finished = all_finished;
    mpz_set_ui(findings->wins, wins);
    return HT_OK;
}
