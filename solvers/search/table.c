/* The table of positions whose number of wins is known. All threads share it, without locks. */
#include "solvers/search/forward.h"
#include "solvers/search/thread_pool.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    FIRST_INDEX_BITS = 6,
    GROWTH_BITS = 2,
    BUCKETS_BETWEEN_CHECKS = 1 << 14,
    HUGE_PAGE = 2 << 20,
    BIG_COUNT_OVERHEAD = 48
};

/* Not cleared. */
static struct table_line *allocate_buckets(uint32_t index_bits) {
    const size_t bytes = sizeof(struct table_line) << index_bits;
    struct table_line *buckets =
        aligned_alloc(bytes >= HUGE_PAGE ? HUGE_PAGE : sizeof *buckets, bytes);
#ifdef MADV_HUGEPAGE
    if (buckets && bytes >= HUGE_PAGE)
        madvise(buckets, bytes, MADV_HUGEPAGE);
#endif
    return buckets;
}

bool table_init(struct position_table *table, const ht_limits *limits, bool shared) {
    *table = (struct position_table){.buckets = allocate_buckets(FIRST_INDEX_BITS),
                                     .index_bits = FIRST_INDEX_BITS,
                                     .most_index_bits = FIRST_INDEX_BITS,
                                     .shared = shared,
                                     .big_lock = PTHREAD_MUTEX_INITIALIZER,
                                     .limits = limits};
    while (limits_memory(limits) / 2 >> (table->most_index_bits + 1) >= sizeof(struct table_line))
        table->most_index_bits++;
    if (table->buckets)
        memset(table->buckets, 0, sizeof(struct table_line) << FIRST_INDEX_BITS);
    return table->buckets != NULL;
}

void table_release(struct position_table *table) {
    free(table->buckets);
    big_array_free(table->big_counts.items, table->big_counts.count);
}

int64_t table_room(const struct position_table *table, int64_t stored) {
    return table->index_bits < table->most_index_bits
               ? (INT64_C(3) << (table->index_bits - 1)) - stored
               : INT64_MAX / 2;
}

static void put(struct table_line *bucket, fingerprint key, uint32_t value, uint8_t effort) {
    size_t slot = 0;
    for (size_t i = 0; i < BUCKET_ENTRIES; i++) {
        if (bucket->keys[i] == key && bucket->efforts[i]) {
            if (bucket->values[i] != TABLE_BUSY)
                return;
            slot = i;
            break;
        }
        slot = bucket->efforts[i] < bucket->efforts[slot] ? i : slot;
    }
    bucket->keys[slot] = key;
    bucket->values[slot] = value;
    bucket->efforts[slot] = effort;
}

/* Moves one thread's share of the entries. */
struct rehash_worker {
    struct worker base;
    const struct position_table *from;
    const struct position_table *to;
    size_t first;
    size_t end;
};

/* A bucket's index is the top bits of the key. So each old bucket spreads over new buckets that no
 * other shares, and threads need no lock. */
static void move_entries(void *argument) {
    struct rehash_worker *mover = argument;
    const uint32_t growth = mover->to->index_bits - mover->from->index_bits;
    for (size_t i = mover->first; i < mover->end && mover->base.status == HT_OK; i++) {
        const struct table_line *old = &mover->from->buckets[i];
        memset(&mover->to->buckets[i << growth], 0, sizeof *old << growth);
        for (size_t entry = 0; entry < BUCKET_ENTRIES && old->efforts[entry]; entry++)
            put(table_bucket(mover->to, old->keys[entry]), old->keys[entry], old->values[entry],
                old->efforts[entry]);
        if (i % BUCKETS_BETWEEN_CHECKS == 0)
            mover->base.status = limits_check(mover->from->limits, &mover->base.error);
    }
}

static ht_status move_all(const struct position_table *from, const struct position_table *to,
                          int32_t threads, ht_error *error) {
    struct rehash_worker *movers = workers_new(threads, sizeof *movers);
    if (!movers)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < (size_t)threads; i++)
        movers[i] = (struct rehash_worker){.from = from,
                                           .to = to,
                                           .first = (i << from->index_bits) / (size_t)threads,
                                           .end = ((i + 1) << from->index_bits) / (size_t)threads};
    const ht_status status = thread_pool_run(movers, threads, sizeof *movers, move_entries,
                                             &(struct work_round){0}, error);
    free(movers);
    return status;
}

ht_status table_grow(struct position_table *table, int32_t threads, ht_error *error) {
    /* The table's last growth is by the full factor, so that the old table takes little room beside
     * the new one. */
    const uint32_t growth =
        (table->most_index_bits - table->index_bits) % GROWTH_BITS ? 1 : GROWTH_BITS;
    const struct position_table grown = {.buckets = allocate_buckets(table->index_bits + growth),
                                         .index_bits = table->index_bits + growth};
    if (!grown.buckets) {
        table->most_index_bits = table->index_bits;
        return HT_OK;
    }
    const ht_status status = move_all(table, &grown, threads, error);
    free(status == HT_OK ? table->buckets : grown.buckets);
    if (status == HT_OK) {
        table->buckets = grown.buckets;
        table->index_bits = grown.index_bits;
    }
    return status;
}

void bucket_wait(struct table_line *bucket) {
    while (atomic_exchange_explicit(&bucket->locked, true, memory_order_acquire))
        sched_yield();
}

void table_store(struct position_table *table, fingerprint key, uint32_t value, uint64_t work) {
    struct table_line *bucket = table_bucket(table, key);
    table_lock(table, bucket);
    put(bucket, key, value, (uint8_t)(64 - __builtin_clzll(work | 1)));
    table_unlock(table, bucket);
}

ht_status table_value_of(struct position_table *table, mpz_srcptr count, uint32_t *value,
                         ht_error *error) {
    if (mpz_cmp_ui(count, TABLE_BIG) < 0) {
        *value = (uint32_t)mpz_get_ui(count);
        return HT_OK;
    }
    pthread_mutex_lock(&table->big_lock);
    const size_t index = table->big_counts.count;
    table->big_bytes += BIG_COUNT_OVERHEAD + mpz_size(count) * sizeof(mp_limb_t);
    ht_status status = limits_check_size(table->limits, 3.0 * (double)table->big_bytes,
                                         "with its large numbers, the count", error);
    if (status == HT_OK &&
        (index >= TABLE_BUSY - TABLE_BIG || !ARRAY_RESERVE(&table->big_counts, index + 1)))
        status = FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        mpz_init_set(&table->big_counts.items[table->big_counts.count++], count);
    pthread_mutex_unlock(&table->big_lock);
    *value = TABLE_BIG + (uint32_t)index;
    return status;
}

void table_add_value(struct position_table *table, mpz_ptr sum, uint32_t value) {
    if (value < TABLE_BIG) {
        mpz_add_ui(sum, sum, value);
        return;
    }
    pthread_mutex_lock(&table->big_lock);
    mpz_add(sum, sum, &table->big_counts.items[value - TABLE_BIG]);
    pthread_mutex_unlock(&table->big_lock);
}
