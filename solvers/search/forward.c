/* The forward search: the order in which it tries landings, the depth-first walk that its threads
 * share, and the greedy play that comes before it. */
#include "solvers/search/forward.h"

#include "solvers/search/moves.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    COST_OF_HEIGHT = 2,
    COST_OF_SIDE = 3,
    COST_OF_GAP = 28,
    COST_OF_TUCK = -6,
    COST_OF_ROW = -8,
    COST_OF_WELL = 100,
    COST_OF_TETRIS = -200,
    FEW_CHILDREN = 64
};

/* The cells from (x - 1, y - 1) on, eight to a row. What no piece may enter counts as filled. */
static uint64_t surroundings(const struct board_position *position, struct landing landing,
                             int32_t height) {
    const struct grid *board = &position->board;
    const int32_t limit = position_limit(position);
    const size_t word = landing.x / 64U;
    const uint32_t bit = landing.x % 64U;
    const uint64_t walls = (landing.x == 0) | (~first_bits(board->width - landing.x + 1, 0) & 0xff);
    uint64_t window = 0;
    for (int32_t y = landing.y + height; y >= landing.y - 1; y--) {
        uint64_t cells = 0xff;
        if (y >= 0 && y < limit && board->width <= NARROW_WIDTH)
            cells = board->cells[y] << 1 >> bit;
        else if (y >= 0 && y < limit)
            cells = bit ? look_along(grid_row(board, y), board->words, word, (int32_t)bit - 1)
                        : look_along(grid_row(board, y), board->words, word, -1);
        window = window << 8 | (cells & 0xff) | walls;
    }
    return window;
}

/* The last column is kept as a well for the tall pieces. */
static int32_t tetris_cost(const struct board_position *position, const struct corner_shape *shape,
                           struct landing landing, int32_t rows) {
    if (rows == TETRIS_ROWS)
        return COST_OF_TETRIS;
    return landing.x + shape->width == position->board.width ? COST_OF_WELL : 0;
}

/* Lower for a placement that looks better. It guides the search, and never affects an answer. */
static int32_t landing_cost(const struct board_position *position, struct landing landing) {
    const struct problem *problem = position->problem;
    const struct corner_shape *shape = landing_shape(problem, landing);
    const uint64_t filled = surroundings(position, landing, lesser(shape->height, WINDOW_SPAN));
    const int32_t rows = count_bits(position_rows_filled(position, shape, landing.y));
    const int32_t for_rows = problem->goal == GOAL_TETRISES
                                 ? tetris_cost(position, shape, landing, rows)
                                 : COST_OF_ROW * rows;
    const int32_t loose_sides =
        count_bits(shape->beside & ~filled) - count_bits(shape->beside & filled);
    const int32_t depth = lesser(position->board.stack - landing.y, 1 << 20);
    return COST_OF_HEIGHT * (shape->height - 2 * depth) + COST_OF_SIDE * loose_sides +
           COST_OF_GAP * count_bits(shape->under & ~filled) +
           COST_OF_TUCK * count_bits(shape->over & filled) + for_rows;
}

static int compare_children(const void *first, const void *second) {
    const struct search_child *a = first;
    const struct search_child *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
                              : (a->key > b->key) - (a->key < b->key);
}

static void children_sort(const struct board_position *position, struct search_child *children,
                          size_t count) {
    for (size_t i = 0; i < count; i++)
        children[i].cost = landing_cost(position, children[i].landing);
    if (count > FEW_CHILDREN) {
        qsort(children, count, sizeof *children, compare_children);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const struct search_child child = children[i];
        size_t at = i;
        for (; at > 0 && children[at - 1].cost > child.cost; at--)
            children[at] = children[at - 1];
        children[at] = child;
    }
}

enum { WORK_OF_BATCH = 100 };

struct ending_counter {
    const struct problem *problem;
    struct batch_frame frame;
    batch_generator *generate;
    int64_t work;
};

/* One board of a batch. */
struct small_board {
    uint16_t rows[BATCH_STACK + MAX_SPAN];
    int32_t stack;
};

static struct batch_frame frame_of(const struct problem *problem) {
    const struct expanded_game *game = problem->game;
    return (struct batch_frame){game->board.width, game->board.height, problem->roof,
                                game->rules.entry_any};
}

/* Whether the aim is to survive, just ENDING_PIECES are left, and the batches can take them. */
static bool endings_suit(const struct board_position *position) {
    const struct problem *problem = position->problem;
    if (problem->horizon - position->depth != ENDING_PIECES || problem->goal != GOAL_SURVIVE ||
        !(problem->cuts & CUT_BATCHES) || problem->game->rules.agility != AGILITY_FREE)
        return false;
    const struct batch_frame frame = frame_of(problem);
    int32_t height = 0;
    for (size_t i = 0; i < problem->kind_count; i++)
        height = greater(height, problem->pieces[problem->kinds[i]].height);
    const int32_t stack = lesser(position->board.stack + (ENDING_PIECES - 1) * height, frame.limit);
    for (size_t i = 0; i < problem->kind_count; i++)
        if (!batch_suits(&frame, &problem->pieces[problem->kinds[i]], stack))
            return false;
    return true;
}

static void add_child(struct board_batch *batch, const struct small_board *parent,
                      const struct corner_shape *shape, int32_t x, int32_t y, uint16_t full) {
    const int32_t board = batch->count++;
    int32_t to = 0;
    for (; to < y; to++)
        batch->rows[to][board] = parent->rows[to];
    for (int32_t row = 0; row < shape->height; row++) {
        const uint16_t cells = (uint16_t)(parent->rows[y + row] | shape->row_bits[row] << x);
        batch->rows[to][board] = cells == full ? 0 : cells;
        to += cells != full;
    }
    for (int32_t from = y + shape->height; from < parent->stack; from++)
        batch->rows[to++][board] = parent->rows[from];
    batch->stack = greater(batch->stack, to);
}

static uint64_t count_batch(struct ending_counter *counter, const struct board_batch *batch,
                            int32_t depth, uint32_t first);

/* Counts the plays from the boards of a batch, and empties it. */
static uint64_t flush(struct ending_counter *counter, struct board_batch *batch, int32_t depth,
                      uint32_t first) {
    const uint64_t count = batch->count ? count_batch(counter, batch, depth, first) : 0;
    memset(batch->rows, 0, (size_t)batch->stack * sizeof *batch->rows);
    batch->count = batch->stack = 0;
    return count;
}

/* The plays that begin with this piece. `first` is the next piece after it. */
static uint64_t count_piece(struct ending_counter *counter, const struct board_batch *batch,
                            int32_t depth, const struct piece_shapes *piece, uint32_t first) {
    struct batch_landings landings;
    const uint32_t placements = counter->generate(&counter->frame, piece, batch, &landings);
    counter->work += WORK_OF_BATCH;
    if (placements == 0 || depth + 1 == counter->problem->horizon)
        return placements;
    const uint16_t full = (uint16_t)first_bits(counter->frame.width, 0);
    struct board_batch children = {0};
    uint64_t count = 0;
    for (int32_t board = 0; board < batch->count; board++) {
        struct small_board parent = {0};
        for (int32_t y = 0; y < batch->stack; y++) {
            parent.rows[y] = batch->rows[y][board];
            parent.stack = parent.rows[y] ? y + 1 : parent.stack;
        }
        for (int32_t y = 0; y <= parent.stack; y++) {
            for (int32_t twin = 0; twin < piece->orientations; twin++) {
                for (uint32_t left = landings.corners[y][twin][board]; left; left &= left - 1) {
                    add_child(&children, &parent, &piece->shapes[twin], __builtin_ctz(left), y,
                              full);
                    if (children.count == BATCH_BOARDS)
                        count += flush(counter, &children, depth + 1, first);
                }
            }
        }
    }
    return count + flush(counter, &children, depth + 1, first);
}

static uint64_t count_batch(struct ending_counter *counter, const struct board_batch *batch,
                            int32_t depth, uint32_t first) {
    const struct problem *problem = counter->problem;
    const uint32_t second = problem_kind_at(problem, depth + 1);
    const uint64_t count = count_piece(counter, batch, depth, &problem->pieces[first], second);
    if (!problem->game->rules.hold || second == NO_KIND || second == first)
        return count;
    return count + count_piece(counter, batch, depth, &problem->pieces[second], first);
}

/* Adds the work that it took. */
static uint64_t endings_count(const struct board_position *position, int64_t *work) {
    struct ending_counter counter = {.problem = position->problem,
                                     .frame = frame_of(position->problem),
                                     .generate = batch_best_generator()};
    struct board_batch batch = {.count = 1, .stack = position->board.stack};
    for (int32_t y = 0; y < batch.stack; y++)
        batch.rows[y][0] = (uint16_t)*grid_row(&position->board, y);
    const uint64_t count = count_batch(&counter, &batch, position->depth, position->first);
    *work += counter.work;
    return count;
}

/* The walk. All threads walk the same tree. A thread that finds another at work on a child leaves
 * that child for last. By then the table usually has its value, and if not, the thread joins in. */

enum {
    WORK_OF_POSITION = 16,
    WORK_OF_CHILD = 2,
    BUSY_WORK = 1 << 12,
    LEAST_SHARED_DEPTH = 3,
    CHILDREN_BETWEEN_CHECKS = 128
};

/* Takes a zeroed one. Release it even after a failure. */
static ht_status forward_worker_init(struct forward_worker *worker, const struct problem *problem,
                                     const struct findings *findings, struct position_table *table,
                                     ht_error *error) {
    worker->findings = findings;
    worker->table = table;
    worker->finder = problem_landing_finder(problem);
    return position_init(&worker->position, problem, error);
}

static void forward_worker_release(struct forward_worker *worker) {
    for (size_t i = 0; i < worker->frames.count; i++)
        mpz_clear(worker->frames.items[i].wins);
    position_release(&worker->position);
    landing_finder_release(&worker->finder);
    packing_filter_release(&worker->filter);
    free(worker->room.usable.items);
    free(worker->frames.items);
    free(worker->children.items);
    free(worker->play.items);
}

static struct search_frame *top_frame(const struct forward_worker *worker) {
    return &worker->frames.items[worker->position.depth];
}

/* Room for one more frame, and this many more children. */
static ht_status reserve(struct forward_worker *worker, size_t children) {
    const size_t frames = (size_t)worker->position.depth + 2;
    children += worker->children.count + 1;
    if (frames <= worker->frames.count && children <= worker->children.capacity)
        return HT_OK;
    const struct problem *problem = worker->position.problem;
    const double bytes =
        (double)(frames * sizeof(struct search_frame) + children * sizeof(struct search_child));
    TRY(limits_check_size(problem->limits, 4 * bytes * problem->threads,
                          "at this depth, the search", &worker->base.error));
    if (!ARRAY_RESERVE(&worker->frames, frames) || !ARRAY_RESERVE(&worker->children, children))
        return FAIL_NO_MEMORY(&worker->base.error);
    while (worker->frames.count < frames)
        mpz_init(worker->frames.items[worker->frames.count++].wins);
    return HT_OK;
}

static ht_status note_win(struct forward_worker *worker) {
    const size_t length = (size_t)worker->position.depth;
    mpz_set_ui(top_frame(worker)->wins, 1);
    if (worker->findings->quest == QUEST_COUNT)
        return HT_OK;
    if (!ARRAY_RESERVE(&worker->play, length + 1))
        return FAIL_NO_MEMORY(&worker->base.error);
    for (size_t i = 0; i < length; i++)
        worker->play.items[i] = worker->frames.items[i + 1].arrival.landing;
    worker->play.count = length;
    if (worker->findings->quest == QUEST_LIST)
        return findings_report(worker->findings, worker->position.problem, worker->play.items,
                               length, &worker->base.error);
    mpz_set_ui(worker->frames.items[0].wins, 1);
    worker->finished = true;
    return HT_OK;
}

static ht_status add_children(struct forward_worker *worker) {
    struct board_position *position = &worker->position;
    const struct problem *problem = position->problem;
    const size_t count = worker->finder.landings.count;
    TRY(reserve(worker, count));
    struct search_child *children = worker->children.items + worker->children.count;
    for (size_t i = 0; i < count; i++) {
        if (i % CHILDREN_BETWEEN_CHECKS == CHILDREN_BETWEEN_CHECKS - 1)
            TRY(limits_check(problem->limits, &worker->base.error));
        children[i] = child_of(position, worker->finder.landings.items[i]);
        __builtin_prefetch(table_bucket(worker->table, children[i].key));
    }
    if (worker->findings->quest == QUEST_ONE)
        children_sort(position, children, count);
    worker->children.count += count;
    if (worker->table->shared && problem->horizon - position->depth >= LEAST_SHARED_DEPTH)
        table_store(worker->table, position->key, TABLE_BUSY, BUSY_WORK);
    return HT_OK;
}

/* Sets up the frame of the position just reached. One that is won or lost gets no children. */
static ht_status open_frame(struct forward_worker *worker) {
    struct board_position *position = &worker->position;
    const struct problem *problem = position->problem;
    struct search_frame *frame = top_frame(worker);
    frame->first_child = frame->next_child = worker->children.count;
    frame->work_before = worker->base.work;
    if (mpz_sgn(frame->wins) != 0)
        mpz_set_ui(frame->wins, 0);
    worker->deepest = greater(worker->deepest, position->depth);
    if (position_wins(position))
        return note_win(worker);
    if (counts_forbid_win(position))
        return HT_OK;
    worker->positions++;
    /* The batches use no table. Where most plays lead to the same boards, the table saves more than
     * they do. */
    if (worker->findings->quest == QUEST_COUNT && 2 * worker->hits <= worker->lookups &&
        endings_suit(position)) {
        mpz_set_ui(frame->wins, endings_count(position, &worker->base.work));
        return HT_OK;
    }
    TRY(position_landings(position, &worker->finder, position_limit(position),
                          &worker->base.error));
    const bool packs = position->depth < worker->filter.packing->length;
    if (packs)
        TRY(packing_filter_apply(&worker->filter, position, &worker->finder, &worker->base.work,
                                 &worker->base.error));
    const size_t count = worker->finder.landings.count;
    worker->base.work += WORK_OF_POSITION + WORK_OF_CHILD * (int64_t)count;
    if (problem->goal == GOAL_SURVIVE && worker->findings->quest == QUEST_COUNT &&
        position->depth + 1 == problem->horizon) {
        mpz_set_ui(frame->wins, count);
        return HT_OK;
    }
    bool forbidden = count == 0;
    if (!forbidden && !packs && position->depth + 1 < problem->horizon)
        TRY(room_forbids_win(&worker->room, &worker->finder.flood, position, &forbidden,
                             &worker->base.error));
    return forbidden ? HT_OK : add_children(worker);
}

static ht_status close_frame(struct forward_worker *worker) {
    struct search_frame *frame = top_frame(worker);
    const bool has_wins = mpz_sgn(frame->wins) != 0;
    const int64_t work = worker->base.work - frame->work_before;
    worker->children.count = frame->first_child;
    if (worker->position.depth == 0) {
        worker->finished = true;
        return HT_OK;
    }
    if (work > 0 && (worker->position.problem->cuts & CUT_TABLE) &&
        (!has_wins || worker->findings->quest == QUEST_COUNT)) {
        uint32_t value = 0;
        if (has_wins)
            TRY(table_value_of(worker->table, frame->wins, &value, &worker->base.error));
        table_store(worker->table, worker->position.key, value, (uint64_t)work);
        if (++worker->stored >= worker->most_stored)
            worker->base.round_end = worker->base.next_poll = 0;
    }
    if (has_wins)
        mpz_add(frame[-1].wins, frame[-1].wins, frame->wins);
    position_undo(&worker->position, &frame->arrival);
    return HT_OK;
}

/* Goes down to the next child that the table does not settle, or else back up. */
static ht_status step(struct forward_worker *worker) {
    struct search_frame *frame = top_frame(worker);
    while (frame->next_child < worker->children.count) {
        const struct search_child *child = &worker->children.items[frame->next_child++];
        const uint32_t value = table_find(worker->table, child->key);
        worker->lookups++;
        worker->hits += value < TABLE_BUSY;
        if (value == 0)
            continue;
        if (value < TABLE_BUSY) {
            table_add_value(worker->table, frame->wins, value);
        } else if (value == TABLE_BUSY && !child->deferred) {
            const struct search_child later = {child->key, child->landing, 0, true};
            TRY(reserve(worker, 1));
            frame = top_frame(worker);
            worker->children.items[worker->children.count++] = later;
        } else {
            frame[1].arrival = position_play(&worker->position, child->landing);
            return open_frame(worker);
        }
    }
    return close_frame(worker);
}

/* Walks on until finished or the end of the round. For thread_pool_run. */
static void forward_worker_run(void *argument) {
    struct forward_worker *worker = argument;
    struct worker *base = &worker->base;
    const struct grid *board = &worker->position.board;
    if (!worker->started) {
        worker->started = true;
        base->status = reserve(worker, 0);
        if (base->status == HT_OK)
            base->status = open_frame(worker);
    }
    while (base->status == HT_OK && !worker->finished &&
           (base->work < base->next_poll || worker_poll(base))) {
        base->status = step(worker);
        /* A step costs time in proportion to the board, whatever it finds. */
        base->next_poll -= 1 + (int64_t)((size_t)(board->stack + 64) * board->words / 8);
    }
    if (worker->finished)
        atomic_store(&base->round->over, true);
}

struct forward {
    const struct problem *problem;
    struct findings *findings;
    struct position_table table;
    struct opening_packing packing;
    bool started;
    struct forward_worker *workers;
};

struct forward *forward_new(const struct problem *problem, struct findings *findings) {
    struct forward *forward = calloc(1, sizeof *forward);
    if (!forward)
        return NULL;
    forward->problem = problem;
    forward->findings = findings;
    forward->workers = workers_new(problem->threads, sizeof *forward->workers);
    if (forward->workers && table_init(&forward->table, problem->limits, problem->threads > 1))
        return forward;
    forward_free(forward);
    return NULL;
}

void forward_free(struct forward *forward) {
    if (!forward)
        return;
    for (int32_t i = 0; forward->workers && i < forward->problem->threads; i++)
        forward_worker_release(&forward->workers[i]);
    free(forward->workers);
    packing_release(&forward->packing);
    table_release(&forward->table);
    free(forward);
}

static ht_status make_room(struct forward *forward, ht_error *error) {
    const int32_t threads = forward->problem->threads;
    int64_t stored = 0;
    for (int32_t i = 0; i < threads; i++)
        stored += forward->workers[i].stored;
    while (table_room(&forward->table, stored + stored / 8) < threads)
        TRY(table_grow(&forward->table, threads, error));
    for (int32_t i = 0; i < threads; i++)
        forward->workers[i].most_stored =
            forward->workers[i].stored + table_room(&forward->table, stored) / threads;
    return HT_OK;
}

static ht_status collect(struct forward *forward, ht_error *error) {
    struct findings *findings = forward->findings;
    int64_t positions = 0;
    int32_t deepest = 0;
    for (int32_t i = 0; i < forward->problem->threads; i++) {
        const struct forward_worker *worker = &forward->workers[i];
        positions += worker->positions;
        deepest = greater(deepest, worker->deepest);
        if (!worker->finished || findings->finished)
            continue;
        if (!ARRAY_RESERVE(&findings->play, worker->play.count + 1))
            return FAIL_NO_MEMORY(error);
        findings->play.count = worker->play.count;
        if (worker->play.count > 0)
            memcpy(findings->play.items, worker->play.items,
                   worker->play.count * sizeof *worker->play.items);
        mpz_set(findings->wins, worker->frames.items[0].wins);
        findings->finished = true;
    }
    limits_progress(forward->problem->limits,
                    "search: %" PRId64 " positions, as deep as piece %" PRId32 " of %" PRId32,
                    positions, deepest, forward->problem->horizon);
    return HT_OK;
}

static ht_status start(struct forward *forward, ht_error *error) {
    forward->started = true;
    for (int32_t i = 0; i < forward->problem->threads; i++) {
        if (!forward->workers[i].table)
            TRY(forward_worker_init(&forward->workers[i], forward->problem, forward->findings,
                                    &forward->table, error));
        packing_filter_release(&forward->workers[i].filter);
        forward->workers[i].filter.packing = &forward->packing;
    }
    packing_release(&forward->packing);
    return packing_find(&forward->packing, &forward->workers[0].position, error);
}

ht_status forward_run(struct forward *forward, int64_t work, ht_error *error) {
    if (!forward->started)
        TRY(start(forward, error));
    const struct worker *first = &forward->workers[0].base;
    for (const int64_t end = first->work + work;
         first->work < end && !forward->findings->finished;) {
        struct work_round round = {.limits = forward->problem->limits, .work = end - first->work};
        TRY(make_room(forward, error));
        TRY(thread_pool_run(forward->workers, forward->problem->threads, sizeof *forward->workers,
                            forward_worker_run, &round, error));
        TRY(collect(forward, error));
    }
    return HT_OK;
}

void forward_restart(struct forward *forward) {
    forward->started = false;
    for (int32_t i = 0; i < forward->problem->threads; i++) {
        struct forward_worker *worker = &forward->workers[i];
        while (worker->position.depth > 0)
            position_undo(&worker->position, &worker->frames.items[worker->position.depth].arrival);
        worker->children.count = 0;
        worker->started = worker->finished = false;
    }
}

/* A long greedy play is cut short, so that its beginning can be reported soon. */
enum { LEAST_EXTENSION = 1024 };

static int64_t value_of(const struct board_position *position) {
    switch (position->problem->game->goal) {
    case GOAL_ROWS:
        return position->rows;
    case GOAL_TETRISES:
        return position->tetrises;
    case GOAL_PERFECT:
        return position->board.stack == 0 ? position->rows : -1;
    default:
        return position->depth;
    }
}

static struct landing cheapest(const struct board_position *position,
                               const struct landing_finder *finder) {
    struct landing best = finder->landings.items[0];
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < finder->landings.count; i++) {
        const int32_t cost = landing_cost(position, finder->landings.items[i]);
        best = cost < least ? finder->landings.items[i] : best;
        least = lesser(least, cost);
    }
    return best;
}

static ht_status extend(struct board_position *position, struct landing_finder *finder,
                        struct findings *findings, int64_t *value, ht_error *error) {
    const struct problem *problem = position->problem;
    size_t best_length = findings->play.count;
    const size_t longest = 4 * best_length + LEAST_EXTENSION;
    for (size_t i = 0; i < findings->play.count; i++)
        position_play(position, findings->play.items[i]);
    *value = value_of(position);
    while (findings->play.count < problem->game->piece_count && findings->play.count < longest) {
        TRY(limits_check(problem->limits, error));
        TRY(position_landings(position, finder, position->board.height, error));
        if (finder->landings.count == 0)
            break;
        const struct landing landing = cheapest(position, finder);
        if (!ARRAY_PUSH(&findings->play, landing))
            return FAIL_NO_MEMORY(error);
        position_play(position, landing);
        if (value_of(position) > *value) {
            *value = value_of(position);
            best_length = findings->play.count;
        }
    }
    findings->play.count = best_length;
    return HT_OK;
}

ht_status play_extend(const struct problem *problem, struct findings *findings, int64_t *value,
                      ht_error *error) {
    struct board_position position;
    struct landing_finder finder = problem_landing_finder(problem);
    ht_status status = position_init(&position, problem, error);
    if (status == HT_OK)
        status = extend(&position, &finder, findings, value, error);
    position_release(&position);
    landing_finder_release(&finder);
    return status;
}
