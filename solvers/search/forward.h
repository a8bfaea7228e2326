/* The forward search plays the pieces in order, depth first. It takes any game. See
 * docs/search.md. */
#ifndef SOLVERS_SEARCH_FORWARD_H
#define SOLVERS_SEARCH_FORWARD_H

#include "solvers/search/packings.h"
#include "solvers/search/problem.h"
#include "solvers/search/thread_pool.h"

#include <pthread.h>

/* The positions whose number of wins is known, shared by all threads. It grows up to a bound, and
 * then forgets those that took the least work. */

enum { BUCKET_ENTRIES = 3 };

/* One cache line. */
struct table_line {
    fingerprint keys[BUCKET_ENTRIES];
    uint32_t values[BUCKET_ENTRIES];
    uint8_t efforts[BUCKET_ENTRIES]; /* the logarithm of the work, or 0 for a free entry */
    atomic_bool locked;
};

/* Values below TABLE_BIG are counts, and the others stand for one in the table's own list. */
#define TABLE_BIG (UINT32_C(1) << 31)
#define TABLE_BUSY (UINT32_MAX - 1) /* a thread is searching it */
#define TABLE_ABSENT UINT32_MAX

struct position_table {
    struct table_line *buckets;
    uint32_t index_bits;
    uint32_t most_index_bits;
    bool shared;
    pthread_mutex_t big_lock;
    ARRAY_OF(__mpz_struct) big_counts;
    uint64_t big_bytes;
    const ht_limits *limits;
};

/* False when out of memory; release it either way. */
bool table_init(struct position_table *table, const ht_limits *limits, bool shared);
void table_release(struct position_table *table);

/* How many more entries to store before table_grow is due, given how many there are. */
int64_t table_room(const struct position_table *table, int64_t stored);

/* While no thread uses it. Without the memory to grow, it stays as it is. */
ht_status table_grow(struct position_table *table, int32_t threads, ht_error *error);

void table_store(struct position_table *table, fingerprint key, uint32_t value, uint64_t work);

/* The value that stands for this count. */
ht_status table_value_of(struct position_table *table, mpz_srcptr count, uint32_t *value,
                         ht_error *error);
void table_add_value(struct position_table *table, mpz_ptr sum, uint32_t value);

static inline struct table_line *table_bucket(const struct position_table *table, fingerprint key) {
    return &table->buckets[(uint64_t)(key >> 64) >> (64 - table->index_bits)];
}

void bucket_wait(struct table_line *bucket);

static inline void table_lock(const struct position_table *table, struct table_line *bucket) {
    if (table->shared && atomic_exchange_explicit(&bucket->locked, true, memory_order_acquire))
        bucket_wait(bucket);
}

static inline void table_unlock(const struct position_table *table, struct table_line *bucket) {
    if (table->shared)
        atomic_store_explicit(&bucket->locked, false, memory_order_release);
}

static inline uint32_t table_find(const struct position_table *table, fingerprint key) {
    struct table_line *bucket = table_bucket(table, key);
    uint32_t value = TABLE_ABSENT;
    table_lock(table, bucket);
    for (size_t i = 0; i < BUCKET_ENTRIES; i++)
        value = bucket->keys[i] == key && bucket->efforts[i] ? bucket->values[i] : value;
    table_unlock(table, bucket);
    return value;
}

/* The cuts that only count cells and pieces. docs/search.md argues each. */

/* For a position that has not yet won. */
bool counts_forbid_win(const struct board_position *position);

/* The moves out of a position, the most promising first. */

struct search_child {
    fingerprint key;
    struct landing landing;
    int32_t cost;
    bool deferred;
};

/* Fills in the landing and key. */
static inline struct search_child child_of(struct board_position *position,
                                           struct landing landing) {
    const struct corner_shape *shape = landing_shape(position->problem, landing);
    if (!position_rows_filled(position, shape, landing.y))
        return (struct search_child){.key = position_key_with(position, shape, landing),
                                     .landing = landing};
    const struct played played = position_play(position, landing);
    const struct search_child child = {.key = position->key, .landing = landing};
    position_undo(position, &played);
    return child;
}

/* Counts the ways to play the last few pieces, in batches and with no table. The boards after the
 * last piece are never made. */

enum { ENDING_PIECES = 3 };

/* One thread's depth-first walk over the plays. Its stack is explicit, so it can pause. */

/* A position on the walk. Its children are the top of the worker's list, from first_child on. */
struct search_frame {
    struct played arrival;
    size_t first_child;
    size_t next_child;
    int64_t work_before;
    mpz_t wins;
};

struct forward_worker {
    struct worker base;
    const struct findings *findings;
    struct position_table *table;
    struct packing_filter filter;
    struct board_position position;
    struct landing_finder finder;
    struct room room;
    ARRAY_OF(struct search_frame)
    frames; /* by depth; the count is of those whose `wins` is initialized */
    ARRAY_OF(struct search_child) children;
    ARRAY_OF(struct landing) play;
    int64_t positions; /* expanded */
    int64_t lookups;
    int64_t hits;
    int64_t stored;
    int64_t most_stored; /* before the table must grow */
    int32_t deepest;
    bool started;
    bool finished; /* then frames[0].wins is the answer, and `play` has any win of QUEST_ONE */
};

struct forward;

/* NULL when out of memory. */
struct forward *forward_new(const struct problem *problem, struct findings *findings);
void forward_free(struct forward *forward);

/* Goes on for about this much work in each thread, or until findings->finished. */
ht_status forward_run(struct forward *forward, int64_t work, ht_error *error);

/* Starts again for a harder aim. Positions that were lost stay lost. */
void forward_restart(struct forward *forward);

/* Plays on greedily from findings->play, for a goal that may stop early, and keeps the best
 * beginning of the result. Gives the N of that play under the game's own goal. */
ht_status play_extend(const struct problem *problem, struct findings *findings, int64_t *value,
                      ht_error *error);

#endif
