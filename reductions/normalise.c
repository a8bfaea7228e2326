#include "reductions/normalise.h"

#include <inttypes.h>

/* Counts are whole again after as many steps as their denominator, which is small in any gadget. */
enum { LEAST_TRIES = 1000, MOST_NUMBERS_TRIED = 300000, MOST_JUMP_BITS = 256 };

/* The least K >= 0 with T + 3K < 4(a + K) and 2(a + K) < T + 3K for every a. */
static void least_addend(const ht_instance *instance, mpz_ptr added) {
    mpz_t bound;
    mpz_init(bound);
    for (size_t i = 0; i < instance->count; i++) {
        mpz_set(bound, instance->target);
        mpz_submul_ui(bound, instance->numbers + i, 4);
        if (mpz_cmp(bound, added) >= 0)
            mpz_add_ui(added, bound, 1);
        mpz_neg(bound, instance->target);
        mpz_addmul_ui(bound, instance->numbers + i, 2);
        if (mpz_cmp(bound, added) >= 0)
            mpz_add_ui(added, bound, 1);
    }
    mpz_clear(bound);
}

struct normalising {
    const struct reduction *reduction;
    ht_instance *instance;
    mpz_ptr added;
    mpz_ptr factor;
};

static enum count_fault try_numbers(const struct normalising *job, const char *sequel,
                                    ht_error *error) {
    const ht_instance *given = job->reduction->given;
    ht_instance *instance = job->instance;
    mpz_set(instance->target, given->target);
    mpz_addmul_ui(instance->target, job->added, 3);
    mpz_mul(instance->target, instance->target, job->factor);
    for (size_t i = 0; i < instance->count; i++) {
        mpz_add(instance->numbers + i, given->numbers + i, job->added);
        mpz_mul(instance->numbers + i, instance->numbers + i, job->factor);
    }
    return construction_check_counts(job->reduction->construction, instance,
                                     job->reduction->reservoir, sequel, error);
}

/* The least m with m * gcd >= 3s. */
static void least_factor(const ht_instance *instance, mpz_ptr factor) {
    mpz_t divisor;
    mpz_init_set(divisor, instance->target);
    for (size_t i = 0; i < instance->count; i++)
        mpz_gcd(divisor, divisor, instance->numbers + i);
    mpz_set_ui(factor, instance->count);
    mpz_cdiv_q(factor, factor, divisor);
    mpz_clear(divisor);
}

/* Raises *step to the least at which no count is negative, taking it that they grow. Leaves it
 * alone if one stays negative. */
static void pass_negative_counts(const struct normalising *job, mpz_ptr step) {
    mpz_t start, jump;
    mpz_init_set(start, step);
    mpz_init_set_ui(jump, 1);
    bool is_negative = true;
    for (; is_negative && mpz_sizeinbase(jump, 2) <= MOST_JUMP_BITS; mpz_mul_2exp(jump, jump, 1)) {
        mpz_add(step, start, jump);
        is_negative = try_numbers(job, "", NULL) == COUNT_IS_NEGATIVE;
    }
    for (; !is_negative && mpz_sgn(jump) > 0; mpz_fdiv_q_2exp(jump, jump, 1)) {
        mpz_add(step, start, jump);
        if (try_numbers(job, "", NULL) == COUNT_IS_NEGATIVE)
            mpz_set(start, step);
    }
    mpz_add_ui(step, start, !is_negative);
    mpz_clears(start, jump, NULL);
}

/* Raises the addend or the factor until every count is whole. */
static ht_status make_counts_whole(const struct normalising *job, mpz_ptr step,
                                   const ht_limits *limits, ht_error *error) {
    if (try_numbers(job, "", NULL) == COUNT_IS_NEGATIVE)
        pass_negative_counts(job, step);
    const uint64_t tries = LEAST_TRIES + MOST_NUMBERS_TRIED / job->instance->count;
    for (uint64_t i = 0; i < tries; i++, mpz_add_ui(step, step, 1)) {
        if (try_numbers(job, "", NULL) == COUNT_IS_WHOLE)
            return HT_OK;
        TRY(limits_check(limits, error));
    }
    char sequel[160];
    snprintf(sequel, sizeof sequel,
             "; the counts are never all whole: there is no %s that makes them so (%" PRIu64
             " were tried)",
             step == job->added ? "K to add to each number" : "factor for the numbers", tries);
    mpz_sub_ui(step, step, tries);
    try_numbers(job, sequel, error);
    return HT_BAD_INPUT;
}

ht_status normalise(struct reduction *reduction, const ht_limits *limits, mpz_ptr added,
                    mpz_ptr factor, ht_error *error) {
    reduction->instance = instance_copy(reduction->given);
    if (!reduction->instance)
        return FAIL_NO_MEMORY(error);
    const struct normalising job = {reduction, reduction->instance, added, factor};
    mpz_set_ui(added, 0);
    mpz_set_ui(factor, 1);
    if (reduction->raw)
        return try_numbers(&job, "; a raw game takes the numbers as they are", error) ==
                       COUNT_IS_WHOLE
                   ? HT_OK
                   : HT_BAD_INPUT;
    least_addend(reduction->given, added);
    if (!reduction->construction->spreads_sums)
        return make_counts_whole(&job, added, limits, error);
    try_numbers(&job, "", NULL);
    least_factor(reduction->instance, factor);
    return make_counts_whole(&job, factor, limits, error);
}
