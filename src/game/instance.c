/* An instance of 3-Partition, and the checks of an answer: by groups of its numbers, or by a
 * witness. */
#include "game/instance.h"

#include "base/array.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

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
    if (instance->witness.kind == WITNESS_NONE)
        return copy;
    copy->witness = instance->witness;
    copy->witness.indices = array_new(instance->witness.count, sizeof(size_t));
    if (!copy->witness.indices) {
        ht_instance_free(copy);
        return NULL;
    }
    memcpy(copy->witness.indices, instance->witness.indices, copy->witness.count * sizeof(size_t));
    return copy;
}

void ht_instance_free(ht_instance *instance) {
    if (!instance)
        return;
    big_array_free(instance->numbers, instance->count);
    mpz_clear(instance->target);
    free(instance->witness.indices);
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

/* Every triple of values with the target's sum. */

static int compare_by_value(const void *left, const void *right, void *context) {
    const mpz_srcptr numbers = context;
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    const int order = mpz_cmp(numbers + a, numbers + b);
    return order ? order : (a > b) - (a < b);
}

bool value_runs_init(struct value_runs *runs, const ht_instance *instance) {
    *runs = (struct value_runs){array_new(instance->count, sizeof(size_t)),
                                array_new(instance->count + 1, sizeof(size_t)), 0};
    if (!runs->sorted || !runs->starts)
        return false;
    for (size_t i = 0; i < instance->count; i++)
        runs->sorted[i] = i;
    qsort_r(runs->sorted, instance->count, sizeof(size_t), compare_by_value, instance->numbers);
    for (size_t i = 0; i < instance->count; i++)
        if (i == 0 || mpz_cmp(instance->numbers + runs->sorted[i - 1],
                              instance->numbers + runs->sorted[i]) != 0)
            runs->starts[runs->count++] = i;
    runs->starts[runs->count] = instance->count;
    return true;
}

void value_runs_release(struct value_runs *runs) {
    free(runs->sorted);
    free(runs->starts);
}

static mpz_srcptr run_value(const struct value_runs *runs, const ht_instance *instance,
                            size_t run) {
    return instance->numbers + runs->sorted[runs->starts[run]];
}

ht_status value_runs_visit(const struct value_runs *runs, const ht_instance *instance,
                           run_visitor *visit, void *context, const ht_limits *limits,
                           ht_error *error) {
    mpz_t sum;
    mpz_init(sum);
    ht_status status = HT_OK;
    for (size_t first = 0; status == HT_OK && first < runs->count; first++) {
        status = limits_check(limits, error);
        for (size_t second = first, end = runs->count; status == HT_OK && second < end;) {
            mpz_add(sum, run_value(runs, instance, first), run_value(runs, instance, second));
            mpz_add(sum, sum, run_value(runs, instance, end - 1));
            const int order = mpz_cmp(sum, instance->target);
            if (order == 0)
                status = visit(context, (const size_t[]){first, second, end - 1});
            second += order <= 0;
            end -= order >= 0;
        }
    }
    mpz_clear(sum);
    return status;
}

/* Witnesses. Triples that split the numbers would name each once. So they would name an even number
 * if each triple does, and at most s if none names two. */

const char *const witness_names[WITNESS_KINDS] = {"none", "triples", "parity", "pigeonhole"};

struct instance_witness witness_of_marks(enum witness_kind kind, const bool *marks, size_t count) {
    struct instance_witness witness = {kind, 0, array_new(count, sizeof(size_t))};
    for (size_t i = 0; witness.indices && i < count; i++)
        if (marks[i])
            witness.indices[witness.count++] = i;
    return witness;
}

struct mark_check {
    const ht_instance *instance;
    enum witness_kind kind;
    struct value_runs runs;
    size_t (*copies)[2]; /* by run: how many of its numbers are not named, and how many are */
    ht_error *error;
};

/* Bit i of `named` says that the triple's number i is named. */
static bool has_numbers_for(const struct mark_check *check, const size_t triple[3], size_t named) {
    for (size_t i = 0; i < 3; i++) {
        size_t needed = 0;
        for (size_t j = 0; j < 3; j++)
            needed += triple[j] == triple[i] && (named >> j & 1) == (named >> i & 1);
        if (needed > check->copies[triple[i]][named >> i & 1])
            return false;
    }
    return true;
}

static ht_status check_marks_of(void *context, const size_t triple[3]) {
    const struct mark_check *check = context;
    for (size_t named = 0; named < 8; named++) {
        const int count = __builtin_popcountll(named);
        if ((check->kind == WITNESS_PARITY ? count % 2 == 1 : count > 1) &&
            has_numbers_for(check, triple, named))
            return FAIL(check->error, HT_NO_RESULT,
                        "it names %d of a triple %s + %s + %s, expected %s", count,
                        big_text(run_value(&check->runs, check->instance, triple[0])).text,
                        big_text(run_value(&check->runs, check->instance, triple[1])).text,
                        big_text(run_value(&check->runs, check->instance, triple[2])).text,
                        check->kind == WITNESS_PARITY ? "0 or 2" : "0 or 1");
    }
    return HT_OK;
}

static ht_status check_marks(enum witness_kind kind, const bool *is_named,
                             const ht_instance *instance, const ht_limits *limits,
                             ht_error *error) {
    struct mark_check check = {.instance = instance, .kind = kind, .error = error};
    if (value_runs_init(&check.runs, instance))
        check.copies = array_new(check.runs.count, sizeof *check.copies);
    for (size_t run = 0; check.copies && run < check.runs.count; run++)
        for (size_t i = check.runs.starts[run]; i < check.runs.starts[run + 1]; i++)
            check.copies[run][is_named[check.runs.sorted[i]]]++;
    const ht_status status = check.copies ? value_runs_visit(&check.runs, instance, check_marks_of,
                                                             &check, limits, error)
                                          : FAIL_NO_MEMORY(error);
    value_runs_release(&check.runs);
    free(check.copies);
    return status;
}

static ht_status check_sums(const size_t *indices, const ht_instance *instance, ht_error *error) {
    mpz_t sum;
    mpz_init(sum);
    ht_status status = HT_OK;
    for (size_t i = 0; status == HT_OK && i < instance->count; i += 3) {
        mpz_add(sum, instance->numbers + indices[i], instance->numbers + indices[i + 1]);
        mpz_add(sum, sum, instance->numbers + indices[i + 2]);
        if (mpz_cmp(sum, instance->target) != 0)
            status = FAIL(error, HT_NO_RESULT, "its triple %zu sums to %s, expected %s", i / 3 + 1,
                          big_text(sum).text, big_text(instance->target).text);
    }
    mpz_clear(sum);
    return status;
}

ht_status instance_check_witness(const ht_instance *instance,
                                 const struct instance_witness *witness, const ht_limits *limits,
                                 ht_error *error) {
    const size_t wanted =
        witness->kind == WITNESS_TRIPLES ? instance->count : instance->triples + 1;
    if (witness->kind == WITNESS_PARITY && witness->count % 2 == 0)
        return FAIL(error, HT_NO_RESULT, "it names %zu numbers, expected an odd number of them",
                    witness->count);
    if (witness->kind != WITNESS_PARITY && witness->count != wanted)
        return FAIL(error, HT_NO_RESULT, "it names %zu numbers, expected %zu", witness->count,
                    wanted);
    bool *is_named = array_new(instance->count, sizeof *is_named);
    ht_status status = is_named ? HT_OK : FAIL_NO_MEMORY(error);
    for (size_t i = 0; status == HT_OK && i < witness->count; i++) {
        if (is_named[witness->indices[i]])
            status =
                FAIL(error, HT_NO_RESULT, "it has position %zu twice", witness->indices[i] + 1);
        is_named[witness->indices[i]] = true;
    }
    if (status == HT_OK)
        status = witness->kind == WITNESS_TRIPLES
                     ? check_sums(witness->indices, instance, error)
                     : check_marks(witness->kind, is_named, instance, limits, error);
    free(is_named);
    return status;
}
