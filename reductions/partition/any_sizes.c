/* What a raw game asks: can the numbers fill the buckets exactly, however many go in each? */
#include "base/array.h"
#include "reductions/partition/partition.h"
#include "reductions/partition/values.h"

#include <stdlib.h>

/* Fills one bucket at a time, largest values first, and opens each with the largest value left. */
struct bucket_filling {
    struct values values;
    uint32_t extra;
    uint32_t factor;
    uint32_t *used;   /* copies of each value */
    uint32_t *placed; /* values, in the order placed */
    size_t depth;
    mpz_t capacity;
    mpz_t room; /* in the open bucket */
    mpz_t weight;
};

static mpz_srcptr weight_of(struct bucket_filling *filling, uint32_t value) {
    mpz_mul_ui(filling->weight, values_number(&filling->values, value), filling->factor);
    mpz_add_ui(filling->weight, filling->weight, filling->extra);
    return filling->weight;
}

static bool bucket_is_fresh(const struct bucket_filling *filling) {
    return mpz_cmp(filling->room, filling->capacity) == 0;
}

/* Returns the bound below which the next value is to be found. */
static uint32_t place(struct bucket_filling *filling, uint32_t value) {
    filling->used[value]++;
    filling->placed[filling->depth++] = value;
    mpz_sub(filling->room, filling->room, weight_of(filling, value));
    if (mpz_sgn(filling->room) > 0)
        return value + 1;
    mpz_set(filling->room, filling->capacity);
    return filling->values.count;
}

static uint32_t take_back(struct bucket_filling *filling) {
    const uint32_t value = filling->placed[--filling->depth];
    filling->used[value]--;
    if (bucket_is_fresh(filling))
        mpz_set_ui(filling->room, 0);
    mpz_add(filling->room, filling->room, weight_of(filling, value));
    return bucket_is_fresh(filling) ? 0 : value;
}

static enum answer fill(struct bucket_filling *filling, uint64_t work) {
    const struct values *values = &filling->values;
    for (uint32_t bound = values->count; work > 0; work--) {
        if (bound == 0 && filling->depth == 0)
            return ANSWER_NO;
        if (bound == 0) {
            bound = take_back(filling);
            continue;
        }
        const uint32_t value = --bound;
        if (filling->used[value] == values_copies(values, value))
            continue;
        /* Only zeros are left, and they go anywhere. */
        if (mpz_sgn(weight_of(filling, value)) == 0 && bucket_is_fresh(filling))
            return ANSWER_YES;
        if (mpz_sgn(filling->weight) > 0 && mpz_cmp(filling->weight, filling->room) <= 0)
            bound = place(filling, value);
        else if (bucket_is_fresh(filling))
            return ANSWER_NO;
        if (filling->depth == values->instance->count)
            return ANSWER_YES;
    }
    return ANSWER_UNKNOWN;
}

ht_status partition_any_sizes(const ht_instance *instance, uint32_t extra, uint32_t factor, uint64_t work,
                              enum answer *answer, ht_error *error) {
    struct bucket_filling filling = {.extra = extra, .factor = factor,
                                     .used = array_new(instance->count, sizeof(uint32_t)),
                                     .placed = array_new(instance->count, sizeof(uint32_t))};
    mpz_inits(filling.capacity, filling.room, filling.weight, NULL);
    mpz_mul_ui(filling.capacity, instance->target, factor);
    mpz_add_ui(filling.capacity, filling.capacity, UINT64_C(3) * extra);
    mpz_set(filling.room, filling.capacity);
    const bool allocated = values_init(&filling.values, instance, NULL, NULL) == HT_OK &&
                           filling.used && filling.placed;
    if (allocated)
        *answer = fill(&filling, work);
    values_release(&filling.values);
    mpz_clears(filling.capacity, filling.room, filling.weight, NULL);
    free(filling.used);
    free(filling.placed);
    return allocated ? HT_OK : FAIL_NO_MEMORY(error);
}
