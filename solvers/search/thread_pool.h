/* Runs workers side by side for one round. Between rounds no thread exists, so whatever they share
 * may be rebuilt, or another method may take a turn. */
#ifndef SOLVERS_SEARCH_THREAD_POOL_H
#define SOLVERS_SEARCH_THREAD_POOL_H

#include "base/limits.h"

#include <stddef.h>

/* A unit of work is about ten nanoseconds. Work, not time, ends a round, so that one thread always
 * gives the same answer. */
enum { WORK_BETWEEN_POLLS = 1 << 14 };

struct work_round {
    const ht_limits *limits;
    int64_t work;     /* for each worker */
    atomic_bool over; /* any worker may end it for all */
};

/* What every worker's struct starts with. Aligned so that two share no cache line. */
struct worker {
    _Alignas(128) struct work_round *round;
    int64_t work; /* in all rounds */
    int64_t next_poll;
    int64_t round_end;
    ht_status status;
    ht_error error;
};

/* `count` zeroed workers of `size` bytes each. NULL when out of memory. */
void *workers_new(int32_t count, size_t size);

/* Returns the first failure of any worker. */
ht_status thread_pool_run(void *workers, int32_t count, size_t size, void (*run)(void *argument),
                          struct work_round *round, ht_error *error);

/* False if the worker must return from `run` now. Ask once work passes next_poll. */
bool worker_poll(struct worker *worker);

#endif
