/* Starts a thread for each worker, and waits for them all. */
#include "solvers/search/thread_pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct pool_thread {
    pthread_t thread;
    bool has_thread;
    void (*run)(void *argument);
    struct worker *worker;
};

void *workers_new(int32_t count, size_t size) {
    void *workers = aligned_alloc(_Alignof(struct worker), (size_t)count * size);
    return workers ? memset(workers, 0, (size_t)count * size) : NULL;
}

static void *run_thread(void *argument) {
    const struct pool_thread *thread = argument;
    thread->run(thread->worker);
    if (thread->worker->status != HT_OK)
        atomic_store(&thread->worker->round->over, true);
    return NULL;
}

ht_status thread_pool_run(void *workers, int32_t count, size_t size, void (*run)(void *argument),
                          struct work_round *round, ht_error *error) {
    struct pool_thread *threads = calloc((size_t)count, sizeof *threads);
    if (!threads)
        return FAIL_NO_MEMORY(error);
    for (int32_t i = 0; i < count; i++) {
        struct worker *worker = (struct worker *)((char *)workers + (size_t)i * size);
        worker->round = round;
        worker->round_end = worker->work + round->work;
        worker->next_poll =
            worker->work + (round->work < WORK_BETWEEN_POLLS ? round->work : WORK_BETWEEN_POLLS);
        threads[i] = (struct pool_thread){.run = run, .worker = worker};
        threads[i].has_thread =
            i > 0 && pthread_create(&threads[i].thread, NULL, run_thread, &threads[i]) == 0;
    }
    ht_status status = HT_OK;
    for (int32_t i = 0; i < count; i++) {
        if (threads[i].has_thread)
            pthread_join(threads[i].thread, NULL);
        else
            run_thread(&threads[i]);
        if (status == HT_OK && threads[i].worker->status != HT_OK)
            status = FAIL(error, threads[i].worker->status, "%s", threads[i].worker->error.message);
    }
    free(threads);
    return status;
}

bool worker_poll(struct worker *worker) {
    worker->next_poll = worker->work + WORK_BETWEEN_POLLS;
    if (worker->work >= worker->round_end)
        atomic_store(&worker->round->over, true);
    worker->status = limits_check(worker->round->limits, &worker->error);
    return worker->status == HT_OK && !atomic_load(&worker->round->over);
}
