/* Solves one game for each of many queues, and spares the search where an earlier answer settles a
 * queue. */
#include "solvers/queues/chance.h"

#include "base/key_set.h"
#include "game/game.h"
#include "solvers/search/thread_pool.h"
#include "solvers/solve.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* What the searches so far say about other queues. */

enum queue_verdict { QUEUE_UNKNOWN, QUEUE_WON, QUEUE_LOST };

struct known_queues {
    bool has_hold;
    bool needs_every_piece;
    size_t pieces_that_matter;
    /* A tree of the orders in which winning plays placed their kinds. The key of a node is its
     * parent and its kind, and its data says whether a play ends there. */
    struct key_set orders;
    struct key_set lost;
};

enum { KIND_BITS = 5, KINDS_IN_WORD = 12, MOST_WORDS = MAX_PATTERN_PIECES / KINDS_IN_WORD + 1 };

/* For queues of up to `longest` pieces, of which only the first `that_matter` can. */
static void known_queues_init(struct known_queues *known, const ht_game *game, size_t longest,
                              size_t that_matter, const ht_limits *limits) {
    const uint64_t memory = limits_memory(limits);
    *known = (struct known_queues){
        .has_hold = game->rules.hold,
        .needs_every_piece = !goal_has_number(game->goal) || game->goal == GOAL_HEIGHT,
        .pieces_that_matter = that_matter,
        .orders = {.key_words = 1, .data_words = 1, .memory = memory, .limits = limits},
        .lost = {.key_words = longest / KINDS_IN_WORD + 1, .memory = memory, .limits = limits}};
}

static void known_queues_release(struct known_queues *known) {
    key_set_release(&known->orders);
    key_set_release(&known->lost);
}

static bool is_full(const struct key_set *table) {
    return key_set_bytes(table) > table->memory / 8;
}

static uint64_t node_key(uint32_t parent, uint32_t kind) {
    return (uint64_t)parent << KIND_BITS | kind;
}

/* The key of the root, which has no parent and no kind. */
static uint64_t root_key(void) {
    return node_key(NO_KEY, MAX_KINDS);
}

/* Whether a winning order goes on from that node with the pieces that are left: `first`, and
 * `left` - 1 more from `later` on. */
static bool can_win(const struct known_queues *known, uint64_t key, enum piece first,
                    const enum piece *later, size_t left) {
    const uint32_t node = key_set_find(&known->orders, &key, 1);
    if (node == NO_KEY)
        return false;
    const uint64_t *ends_here = key_set_data(&known->orders, node);
    if (*ends_here && (left == 0 || !known->needs_every_piece))
        return true;
    if (left <= 1)
        return left == 1 && can_win(known, node_key(node, first), first, later, 0);
    return can_win(known, node_key(node, first), *later, later + 1, left - 1) ||
           (known->has_hold && *later != first &&
            can_win(known, node_key(node, *later), first, later + 1, left - 1));
}

/* Under hold, the order of the first two pieces makes no difference. */
static void loss_key(const struct known_queues *known, const enum piece *queue, size_t length,
                     uint64_t *key) {
    memset(key, 0, known->lost.key_words * sizeof *key);
    const bool swaps = known->has_hold && length > 1 && queue[0] > queue[1];
    for (size_t i = 0; i < length && i < known->pieces_that_matter; i++)
        key[i / KINDS_IN_WORD] =
            key[i / KINDS_IN_WORD] << KIND_BITS | (queue[swaps && i < 2 ? 1 - i : i] + 1);
}

static enum queue_verdict known_queues_verdict(const struct known_queues *known,
                                               const enum piece *queue, size_t length) {
    uint64_t key[MOST_WORDS];
    loss_key(known, queue, length, key);
    if (key_set_find(&known->lost, key, known->lost.key_words) != NO_KEY)
        return QUEUE_LOST;
    return can_win(known, root_key(), queue[0], queue + 1, length) ? QUEUE_WON : QUEUE_UNKNOWN;
}

/* Remembers a winning order, unless the share of memory for that is used up. */
static ht_status known_queues_add_win(struct known_queues *known, const enum piece *order,
                                      size_t length, ht_error *error) {
    if (is_full(&known->orders))
        return HT_OK;
    uint32_t node = 0;
    TRY(key_set_add(&known->orders, &(uint64_t){root_key()}, 1, &node, error));
    for (size_t i = 0; i < length; i++)
        TRY(key_set_add(&known->orders, &(uint64_t){node_key(node, order[i])}, 1, &node, error));
    *(uint64_t *)key_set_data(&known->orders, node) = true;
    return HT_OK;
}

static ht_status known_queues_add_loss(struct known_queues *known, const enum piece *queue,
                                       size_t length, ht_error *error) {
    if (is_full(&known->lost) || (!known->has_hold && length < known->pieces_that_matter))
        return HT_OK;
    uint64_t key[MOST_WORDS];
    uint32_t number = 0;
    loss_key(known, queue, length, key);
    return key_set_add(&known->lost, key, known->lost.key_words, &number, error);
}

/* A thread takes this many queues in a row, which are much alike and fill one word of `lost`. */
enum { QUEUES_IN_BATCH = 64 };

struct chance_job {
    const struct chance_request *request;
    uint64_t *lost;
    atomic_uint_fast64_t next_batch;
    pthread_rwlock_t lock;
    struct known_queues known;
};

/* Each worker walks through all the queues, and passes over the batches that belong to the
 * others. */
struct chance_worker {
    struct worker worker;
    struct chance_job *job;
    bool shows_progress;
    uint64_t walked;
    uint64_t batch;
    uint64_t won;
    uint64_t searches;
};

/* The caller frees *play, which is NULL if there is none. */
static ht_status search(const struct chance_request *request, const enum piece *queue,
                        size_t length, ht_certificate **play, ht_error *error) {
    struct repeat_builder builder = {0};
    for (size_t i = 0; i < length; i++)
        repeat_add(&builder, queue[i]);
    ht_game game = *request->game;
    game.pieces = repeat_finish(&builder);
    if (!game.pieces)
        return FAIL_NO_MEMORY(error);
    struct solution solution;
    const ht_status status = solve_run(
        &(struct solve_request){.game = &game, .limits = request->limits}, &solution, error);
    repeat_free(game.pieces);
    TRY(status);
    *play = solution.play;
    return solution.outcome == OUTCOME_UNKNOWN ? HT_LIMIT : HT_OK;
}

static ht_status learn(struct chance_job *job, const enum piece *queue, size_t length,
                       const ht_certificate *play, ht_error *error) {
    enum piece order[MAX_PATTERN_PIECES];
    size_t played = 0;
    struct repeat_cursor cursor;
    if (play)
        repeat_cursor_start(&cursor, play->sequence);
    for (size_t token = 0; play && played < length && repeat_cursor_next(&cursor, &token);)
        order[played++] = play->tokens.items[token].piece;
    pthread_rwlock_wrlock(&job->lock);
    const ht_status status = play ? known_queues_add_win(&job->known, order, played, error)
                                  : known_queues_add_loss(&job->known, queue, length, error);
    pthread_rwlock_unlock(&job->lock);
    return status;
}

static ht_status judge(struct chance_worker *worker, const enum piece *queue, size_t length,
                       bool *is_won, ht_error *error) {
    struct chance_job *job = worker->job;
    pthread_rwlock_rdlock(&job->lock);
    const enum queue_verdict verdict = known_queues_verdict(&job->known, queue, length);
    pthread_rwlock_unlock(&job->lock);
    *is_won = verdict == QUEUE_WON;
    if (verdict != QUEUE_UNKNOWN)
        return HT_OK;
    ht_certificate *play = NULL;
    worker->searches++;
    TRY(search(job->request, queue, length, &play, error));
    *is_won = play != NULL;
    const ht_status status = learn(job, queue, length, play, error);
    ht_certificate_free(play);
    return status;
}

static ht_status visit_queue(void *context, const enum piece *queue, size_t length,
                             ht_error *error) {
    struct chance_worker *worker = context;
    struct chance_job *job = worker->job;
    const uint64_t number = worker->walked++;
    if (number == 0 || number == (worker->batch + 1) * QUEUES_IN_BATCH) {
        TRY(limits_check(job->request->limits, error));
        if (atomic_load(&worker->worker.round->over))
            return HT_NO_RESULT;
        worker->batch = atomic_fetch_add(&job->next_batch, 1);
        if (worker->shows_progress)
            limits_progress(job->request->limits, "queue %llu of %llu",
                            (unsigned long long)number + 1,
                            (unsigned long long)job->request->patterns->queue_count);
    }
    if (number / QUEUES_IN_BATCH != worker->batch)
        return HT_OK;
    bool is_won = false;
    const size_t most = (size_t)job->request->game->most_pieces;
    TRY(judge(worker, queue, most > 0 && most < length ? most : length, &is_won, error));
    worker->won += is_won;
    job->lost[number / 64] |= (uint64_t)!is_won << number % 64;
    return HT_OK;
}

/* A worker that stops because another has failed leaves it to that one to say why. */
static void work(void *argument) {
    struct chance_worker *worker = argument;
    const ht_status status =
        patterns_walk(worker->job->request->patterns, visit_queue, worker, &worker->worker.error);
    worker->worker.status = status == HT_NO_RESULT ? HT_OK : status;
}

ht_status chance_run(const struct chance_request *request, struct chance_answer *answer,
                     ht_error *error) {
    const ht_game *game = request->game;
    *answer = (struct chance_answer){
        .lost = array_new(request->patterns->queue_count / 64 + 1, sizeof(uint64_t))};
    struct chance_job job = {.request = request, .lost = answer->lost};
    struct chance_worker *workers = workers_new(request->threads, sizeof *workers);
    if (!answer->lost || !workers || pthread_rwlock_init(&job.lock, NULL) != 0) {
        free(workers);
        return FAIL_NO_MEMORY(error);
    }
    const int64_t that_matter =
        game->goal == GOAL_PIECES
            ? big_clamp(game->goal_number, MAX_PATTERN_PIECES) + game->rules.hold
            : MAX_PATTERN_PIECES;
    known_queues_init(&job.known, game, request->patterns->longest, (size_t)that_matter,
                      request->limits);
    for (int32_t i = 0; i < request->threads; i++)
        workers[i] = (struct chance_worker){.job = &job, .shows_progress = i == 0};
    struct work_round round = {.limits = request->limits};
    const ht_status status =
        thread_pool_run(workers, request->threads, sizeof *workers, work, &round, error);
    for (int32_t i = 0; i < request->threads; i++) {
        answer->won += workers[i].won;
        answer->searches += workers[i].searches;
    }
    known_queues_release(&job.known);
    pthread_rwlock_destroy(&job.lock);
    free(workers);
    return status;
}
