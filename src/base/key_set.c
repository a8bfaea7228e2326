/* A hash set with open addressing. The slots hold only numbers, and the keys lie in one array. */
#include "base/key_set.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FIRST_SLOTS = 1 << 8, KEYS_BETWEEN_POLLS = 1 << 16 };

/* Up to this length, a loop is quicker than a call to hash or compare a key. */
enum { SHORT_KEY = 4 };

void key_set_release(struct key_set *set) {
    free(set->records.items);
    free(set->ends.items);
    free(set->slots);
    *set = (struct key_set){.key_words = set->key_words,
                            .data_words = set->data_words,
                            .memory = set->memory,
                            .limits = set->limits};
}

uint64_t key_set_bytes(const struct key_set *set) {
    return set->records.count * sizeof(uint64_t) + set->ends.count * sizeof(size_t) +
           set->slot_count * sizeof *set->slots;
}

static inline uint64_t word_at(const void *key, size_t index) {
    uint64_t word = 0;
    memcpy(&word, (const char *)key + index * sizeof word, sizeof word);
    return word;
}

static inline size_t first_slot(const struct key_set *set, const void *key, size_t length) {
    if (length > SHORT_KEY)
        return XXH3_64bits(key, length * sizeof(uint64_t)) & (set->slot_count - 1);
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ word_at(key, i)) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return (size_t)(hash * UINT64_C(0xbf58476d1ce4e5b9) >> (64 - __builtin_ctzll(set->slot_count)));
}

static inline bool is_key(const struct key_set *set, uint32_t number, const void *key,
                          size_t length) {
    if (key_set_length(set, number) != length)
        return false;
    const uint64_t *other = key_set_key(set, number);
    if (length > SHORT_KEY)
        return memcmp(other, key, length * sizeof *other) == 0;
    size_t same = 0;
    while (same < length && other[same] == word_at(key, same))
        same++;
    return same == length;
}

/* The slot that has the key, or the free one where it belongs. */
static inline uint32_t *slot_of(const struct key_set *set, const void *key, size_t length) {
    assert(set->key_words == 0 || length == set->key_words);
    size_t slot = first_slot(set, key, length);
    while (set->slots[slot] != 0 && !is_key(set, set->slots[slot] - 1, key, length))
        slot = (slot + 1) & (set->slot_count - 1);
    return &set->slots[slot];
}

uint32_t key_set_find(const struct key_set *set, const void *key, size_t length) {
    return set->slots ? *slot_of(set, key, length) - 1 : NO_KEY;
}

/* The old slots go first, so that both never take memory at once. */
static ht_status make_slots(struct key_set *set, size_t count, ht_error *error) {
    free(set->slots);
    set->slots = array_new(count, sizeof *set->slots);
    set->slot_count = set->slots ? count : 0;
    if (!set->slots)
        return FAIL_NO_MEMORY(error);
    for (uint32_t number = 0; number < set->count; number++) {
        if (number % KEYS_BETWEEN_POLLS == KEYS_BETWEEN_POLLS - 1)
            TRY(limits_check(set->limits, error));
        size_t slot = first_slot(set, key_set_key(set, number), key_set_length(set, number));
        while (set->slots[slot] != 0)
            slot = (slot + 1) & (count - 1);
        set->slots[slot] = number + 1;
    }
    return HT_OK;
}

ht_status key_set_add(struct key_set *set, const void *key, size_t length, uint32_t *number,
                      ht_error *error) {
    uint32_t *slot = set->slots ? slot_of(set, key, length) : NULL;
    *number = slot ? *slot - 1 : NO_KEY;
    if (*number != NO_KEY)
        return HT_OK;
    /* Where memory is bounded, the slots are filled a little further. */
    const bool grows = !slot || set->count >= set->slot_count / 8 * (set->memory > 0 ? 5 : 4);
    const size_t more_slots = !grows ? 0 : slot ? set->slot_count : FIRST_SLOTS;
    const size_t words = length + set->data_words;
    const uint64_t bytes =
        key_set_bytes(set) + words * sizeof(uint64_t) + more_slots * sizeof *set->slots;
    if (set->count == NO_KEY - 1 || (set->memory > 0 && bytes > set->memory))
        return FAIL(error, HT_LIMIT, "the positions outgrew the memory limit of %s",
                    size_text((double)limits_memory(set->limits)).text);
    if (grows) {
        TRY(make_slots(set, set->slot_count + more_slots, error));
        slot = slot_of(set, key, length);
    }
    const size_t end = set->records.count + words;
    if (!ARRAY_RESERVE(&set->records, end) || (set->key_words == 0 && !ARRAY_PUSH(&set->ends, end)))
        return FAIL_NO_MEMORY(error);
    uint64_t *record = set->records.items + set->records.count;
    memcpy(record, key, length * sizeof *record);
    memset(record + length, 0, set->data_words * sizeof *record);
    set->records.count = end;
    *number = set->count++;
    *slot = set->count;
    return HT_OK;
}
