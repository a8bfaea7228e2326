#include "solvers/queues/chance/chance.h"

#include "solvers/queues/chance/known_queues.h"
#include "solvers/search/common/thread_pool.h"
#include "solvers/solve.h"

#include <pthread.h>
#include <stdlib.h>

/* A thread takes this many queues in a row, which are much alike and fill one word of `lost`. */
enum { QUEUES_IN_BATCH = 64 };

struct chance_job {
    const struct chance_request *request;
    uint64_t *lost;
    atomic_uint_fast64_t next_batch;
    pthread_rwlock_t lock;
    struct known_queues known;
};

/* Each walks through all the queues, and passes over the batches of the others. */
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
