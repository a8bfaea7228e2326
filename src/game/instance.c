/* An instance of 3-Partition, and the check that some groups of its numbers solve it. */
#include "game/instance.h"

#include "base/array.h"
#include "base/error.h"

#include <stdlib.h>

ht_instance *instance_new(size_t triples) {
    ht_instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return NULL;
    instance->triples = triples;
    instance->count = 3 * triples;
    instance->numbers = big_array_new(instance->count);
    mpz_init(instance->target);
    if (instance->numbers)
        return instance;
    ht_instance_free(instance);
    return NULL;
}

ht_instance *instance_copy(const ht_instance *instance) {
    ht_instance *copy = instance_new(instance->triples);
    if (!copy)
        return NULL;
    mpz_set(copy->target, instance->target);
    for (size_t i = 0; i < copy->count; i++)
        mpz_set(copy->numbers + i, instance->numbers + i);
    return copy;
}

void ht_instance_free(ht_instance *instance) {
    if (!instance)
        return;
    big_array_free(instance->numbers, instance->count);
    mpz_clear(instance->target);
    free(instance);
}

ht_groups *groups_new(size_t count) {
    ht_groups *groups = malloc(sizeof *groups);
    if (!groups)
        return NULL;
    *groups = (ht_groups){count, array_new(3 * count, sizeof *groups->group_of)};
    if (groups->group_of)
        return groups;
    free(groups);
    return NULL;
}

size_t ht_groups_count(const ht_groups *groups) {
    return groups->count;
}

size_t ht_groups_group_of(const ht_groups *groups, size_t index) {
    return groups->group_of[index];
}

void ht_groups_free(ht_groups *groups) {
    if (groups)
        free(groups->group_of);
    free(groups);
}

size_t *groups_members(const ht_groups *groups) {
    const size_t numbers = 3 * groups->count;
    size_t *starts = array_new(groups->count + 1, sizeof *starts);
    size_t *members = starts ? array_new(numbers, sizeof *members) : NULL;
    if (members) {
        for (size_t i = 0; i < numbers; i++)
            starts[groups->group_of[i] + 1]++;
        for (size_t group = 0; group < groups->count; group++)
            starts[group + 1] += starts[group];
        for (size_t i = 0; i < numbers; i++)
            members[starts[groups->group_of[i]]++] = i;
    }
    free(starts);
    return members;
}

bool groups_first_wrong(const ht_groups *groups, const ht_instance *instance, size_t *wrong) {
    mpz_ptr sums = big_array_new(groups->count);
    size_t *sizes = array_new(groups->count, sizeof *sizes);
    const bool allocated = sums && sizes;
    for (size_t i = 0; allocated && i < instance->count; i++) {
        const size_t group = groups->group_of[i];
        mpz_add(sums + group, sums + group, instance->numbers + i);
        sizes[group]++;
    }
    *wrong = 0;
    while (allocated && *wrong < groups->count && sizes[*wrong] == 3 &&
           mpz_cmp(sums + *wrong, instance->target) == 0)
        ++*wrong;
    big_array_free(sums, groups->count);
    free(sizes);
    return allocated;
}

bool instance_is_balanced(const ht_instance *instance) {
    mpz_t multiple;
    mpz_init(multiple);
    bool is_balanced = true;
    for (size_t i = 0; is_balanced && i < instance->count; i++) {
        mpz_mul_2exp(multiple, instance->numbers + i, 1);
        is_balanced = mpz_cmp(multiple, instance->target) < 0;
        mpz_mul_2exp(multiple, multiple, 1);
        is_balanced &= mpz_cmp(multiple, instance->target) > 0;
    }
    mpz_clear(multiple);
    return is_balanced;
}

size_t ht_instance_count(const ht_instance *instance) {
    return instance->count;
}

char *ht_instance_number(const ht_instance *instance, size_t index) {
    return big_decimal(instance->numbers + index);
}

ht_status ht_groups_build(const size_t *members, size_t triples, ht_groups **groups,
                          ht_error *error) {
    *groups = NULL;
    ht_groups *built = groups_new(triples);
    if (!built)
        return FAIL_NO_MEMORY(error);
    const size_t count = 3 * triples;
    for (size_t i = 0; i < count; i++)
        built->group_of[i] = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (members[i] >= count || built->group_of[members[i]] != SIZE_MAX) {
            ht_groups_free(built);
            return FAIL(error, HT_BAD_INPUT,
                        "found the index %zu in group %zu, expected each of 0 to %zu once",
                        members[i], i / 3, count - 1);
        }
        built->group_of[members[i]] = i / 3;
    }
    *groups = built;
    return HT_OK;
}
