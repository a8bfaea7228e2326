/* The hash set. It numbers its keys from 0, in the order in which they came, and may keep some data
 * with each. It compares whole keys, so no answer rests on a hash. */
#ifndef BASE_KEY_SET_H
#define BASE_KEY_SET_H

#include "base/array.h"
#include "base/limits.h"

#define NO_KEY UINT32_MAX

/* A zeroed one is empty, and takes keys of any length. All lengths count 64-bit words. */
struct key_set {
    /* These four may be set before the first key is added. */
    size_t key_words;        /* the length of every key, which saves a word for each; or 0 */
    size_t data_words;       /* that follow each key */
    uint64_t memory;         /* the most bytes that the set may take, or 0 */
    const ht_limits *limits; /* polled while it grows, and named when it is full; or NULL */

    uint32_t count;
    ARRAY_OF(uint64_t) records; /* each key, and then its data */
    ARRAY_OF(size_t) ends;      /* of the records, if their lengths differ */
    uint32_t *slots;            /* 1 + a key's number, or 0 */
    size_t slot_count;
};

/* Empties the set, which may then be used again. */
void key_set_release(struct key_set *set);

uint64_t key_set_bytes(const struct key_set *set);

/* The key's number, or NO_KEY. */
uint32_t key_set_find(const struct key_set *set, const void *key, size_t length);

/* Finds the key, or adds it with zeroed data, which may move all keys and data. A new key's number
 * is the count before the call. After a failure the set can only be released. */
ht_status key_set_add(struct key_set *set, const void *key, size_t length, uint32_t *number,
                      ht_error *error);

static inline uint64_t *key_set_key(const struct key_set *set, uint32_t number) {
    if (set->key_words > 0)
        return set->records.items + number * (set->key_words + set->data_words);
    return set->records.items + (number > 0 ? set->ends.items[number - 1] : 0);
}

static inline size_t key_set_length(const struct key_set *set, uint32_t number) {
    if (set->key_words > 0)
        return set->key_words;
    return set->ends.items[number] - (number > 0 ? set->ends.items[number - 1] : 0) -
           set->data_words;
}

static inline void *key_set_data(const struct key_set *set, uint32_t number) {
    return key_set_key(set, number) + key_set_length(set, number);
}

#endif
