/* Makes instances of 3-Partition with a known answer, and with T/4 < a < T/2 for every number. */
#include "base/array.h"
#include "base/random.h"
#include "reductions/partition.h"

/* Random triples of a given sum, which both generators start from. */

/* The integers strictly between T/4 and T/2. */
struct range {
    mpz_t low;
    mpz_t high;
};

/* With the tables of the search that proves a no. */
enum { BYTES_FOR_A_NUMBER = 160 };
enum { TRIPLES_BETWEEN_CHECKS = 256 };

static void range_init(struct range *range, mpz_srcptr target) {
    mpz_inits(range->low, range->high, NULL);
    mpz_fdiv_q_ui(range->low, target, 4);
    mpz_add_ui(range->low, range->low, 1);
    mpz_cdiv_q_ui(range->high, target, 2);
    mpz_sub_ui(range->high, range->high, 1);
}

static void range_release(struct range *range) {
    mpz_clears(range->low, range->high, NULL);
}

/* Refuses a target that no three numbers in range sum to. */
static ht_status check_target(mpz_srcptr wanted, ht_error *error) {
    const int64_t target = big_clamp(wanted, 9);
    if (target < 9 && target != 3 && target != 6 && target != 7)
        return FAIL(error, HT_BAD_INPUT,
                    "no three numbers between T/4 and T/2 sum to T = %d, expected a target of 3, "
                    "6, 7, or 9 and more",
                    (int)target);
    return HT_OK;
}

ht_status generate_check_size(const struct generate_request *request, bool is_yes,
                              ht_error *error) {
    if (!is_yes && request->triples == 1)
        return FAIL(error, HT_BAD_INPUT,
                    "no such no-instance exists: three numbers with the right sum are a triple; "
                    "ask for 2 triples or more");
    const size_t limbs = request->target ? mpz_size(request->target) : 1;
    const double number_bytes = BYTES_FOR_A_NUMBER + 2.0 * (double)(limbs * sizeof(mp_limb_t));
    return limits_check_size(request->limits, 3 * (double)request->triples * number_bytes,
                             "an instance of this size", error);
}

/* Overwrites triples `first` to s - 1, three numbers in a row each. The range must allow one. */
static ht_status plant_triples(struct random *random, const struct range *range, size_t first,
                               ht_instance *instance, const ht_limits *limits, ht_error *error) {
    for (size_t i = first; i < instance->triples; i++) {
        mpz_ptr triple = instance->numbers + 3 * i;
        if (i % TRIPLES_BETWEEN_CHECKS == 0)
            TRY(limits_check(limits, error));
        do {
            random_big_between(random, triple, range->low, range->high);
            random_big_between(random, triple + 1, range->low, range->high);
            mpz_sub(triple + 2, instance->target, triple);
            mpz_sub(triple + 2, triple + 2, triple + 1);
        } while (mpz_cmp(triple + 2, range->low) < 0 || mpz_cmp(triple + 2, range->high) > 0);
    }
    return HT_OK;
}

ht_status plant_balanced(struct random *random, ht_instance *instance, const ht_limits *limits,
                         ht_error *error) {
    TRY(check_target(instance->target, error));
    struct range range;
    range_init(&range, instance->target);
    const ht_status status = plant_triples(random, &range, 0, instance, limits, error);
    range_release(&range);
    return status;
}

ht_status generate_yes(const struct generate_request *request, ht_instance **instance,
                       ht_groups **groups, ht_error *error) {
    *instance = NULL;
    *groups = NULL;
    TRY(generate_check_size(request, true, error));
    ht_instance *planted = instance_new(request->triples);
    ht_groups *triples = groups_new(request->triples);
    struct random random = {request->seed};
    ht_status status = planted && triples ? HT_OK : FAIL_NO_MEMORY(error);
    if (status == HT_OK) {
        mpz_set(planted->target, request->target);
        status = plant_balanced(&random, planted, request->limits, error);
    }
    if (status != HT_OK) {
        ht_instance_free(planted);
        ht_groups_free(triples);
        return status;
    }
    for (size_t i = 0; i < planted->count; i++)
        triples->group_of[i] = i / 3;
    /* The same shuffle for both. */
    struct random again = random;
    random_shuffle(&random, planted->numbers, planted->count, sizeof *planted->numbers);
    random_shuffle(&again, triples->group_of, planted->count, sizeof *triples->group_of);
    *instance = planted;
    *groups = triples;
    return HT_OK;
}

/* Makes candidates in several ways, and keeps the first that the exact search refutes. */

enum {
    PROOF_WORK = 1 << 18,
    /* Each way gets about this many numbers' worth of candidates, and at least a few. */
    NUMBERS_FOR_A_WAY = 30000,
    LEAST_ATTEMPTS = 8,
    /* Beyond this the search, which lists pairs of values, gives way to a construction. */
    MOST_SEARCHED_TRIPLES = 2000,
    LEAST_BUILT_TARGET = 28,
    CORE_TRIPLES = 3,
    CORE_TARGETS_FROM = 24,
    CORE_TARGETS_TO = 72,
    LISTED_VALUES = 12,
    LISTING_STEPS = 1 << 20,
};

struct no_search {
    struct random random;
    const ht_limits *limits;
    struct range range;
    ht_instance *candidate;
    ht_instance *best; /* a proved no, or NULL */
    bool done;         /* `best` is as good as can be */
    ht_error *error;
};

static ht_status search_start(struct no_search *search, size_t triples, mpz_srcptr target) {
    range_init(&search->range, target);
    search->candidate = instance_new(triples);
    if (!search->candidate)
        return FAIL_NO_MEMORY(search->error);
    mpz_set(search->candidate->target, target);
    return HT_OK;
}

static void search_release(struct no_search *search) {
    range_release(&search->range);
    ht_instance_free(search->candidate);
    ht_instance_free(search->best);
}

static ht_status judge(struct no_search *search) {
    const ht_instance *candidate = search->candidate;
    struct decision decision;
    TRY(partition_decide(candidate, PROOF_WORK + candidate->count * candidate->count,
                         search->limits, &decision, search->error));
    ht_groups_free(decision.groups);
    /* If six numbers have one triple, the other three are one too. */
    search->done = decision.answer == HT_UNSATISFIABLE &&
                   (decision.every_number_in_a_triple || candidate->triples == 2);
    if (!search->done && (search->best || decision.answer != HT_UNSATISFIABLE))
        return HT_OK;
    ht_instance_free(search->best);
    search->best = instance_copy(candidate);
    return search->best ? HT_OK : FAIL_NO_MEMORY(search->error);
}

static mpz_ptr any_number(struct no_search *search) {
    return search->candidate->numbers + random_below(&search->random, search->candidate->count);
}

static ht_status plant(struct no_search *search, size_t first) {
    return plant_triples(&search->random, &search->range, first, search->candidate, search->limits,
                         search->error);
}

/* Planted triples, after pairs of numbers have traded 1. */
static ht_status try_disturbed(struct no_search *search) {
    TRY(plant(search, 0));
    for (size_t trade = 0; trade < search->candidate->count; trade++) {
        mpz_ptr giver = any_number(search);
        mpz_ptr taker = any_number(search);
        if (mpz_cmp(giver, search->range.low) == 0 || mpz_cmp(taker, search->range.high) == 0)
            continue;
        mpz_sub_ui(giver, giver, 1);
        mpz_add_ui(taker, taker, 1);
    }
    return judge(search);
}

/* Two copies of T - 2m, where m is the least number, need four copies of m, and get three. */
static ht_status try_scarce(struct no_search *search) {
    ht_instance *candidate = search->candidate;
    mpz_ptr numbers = candidate->numbers;
    if (mpz_cmp_ui(candidate->target, CORE_TARGETS_FROM) < 0)
        return HT_OK;
    for (size_t i = 0; i < 4; i++)
        mpz_set(numbers + i, search->range.low);
    mpz_set(numbers + 4, candidate->target);
    mpz_submul_ui(numbers + 4, numbers, 2);
    mpz_set(numbers + 5, numbers + 4);
    mpz_add_ui(search->range.low, search->range.low, 1);
    TRY(plant(search, 2));
    mpz_ptr giver = any_number(search);
    const bool can_give = giver >= numbers + 6 && mpz_cmp(giver, search->range.low) > 0;
    mpz_sub_ui(search->range.low, search->range.low, 1);
    if (!can_give)
        return HT_OK;
    mpz_sub_ui(giver, giver, 1);
    mpz_add_ui(numbers, numbers, 1);
    return judge(search);
}

/* Too few copies of m again, but in linear time. Four numbers above m make up the sum, and each has
 * a twin in a triple of numbers above m, so every number is in some triple. They exist once T >= 3m
 * + 4. */
static ht_status build_scarce(struct no_search *search) {
    enum { MAKEWEIGHTS = 4, BUILT_TRIPLES = 3 + MAKEWEIGHTS };
    ht_instance *candidate = search->candidate;
    mpz_ptr numbers = candidate->numbers;
    for (size_t i = 0; i < 3; i++)
        mpz_set(numbers + i, search->range.low);
    mpz_set(numbers + 3, candidate->target);
    mpz_submul_ui(numbers + 3, numbers, 2);
    mpz_set(numbers + 4, numbers + 3);
    for (size_t i = 0; i < MAKEWEIGHTS; i++) {
        mpz_ptr triple = numbers + 9 + 3 * i;
        mpz_add(triple, candidate->target, numbers);
        mpz_add_ui(triple, triple, i);
        mpz_fdiv_q_ui(triple, triple, MAKEWEIGHTS);
        mpz_set(numbers + 5 + i, triple);
        mpz_sub(triple + 2, candidate->target, triple);
        mpz_fdiv_q_ui(triple + 1, triple + 2, 2);
        mpz_sub(triple + 2, triple + 2, triple + 1);
    }
    mpz_add_ui(search->range.low, search->range.low, 1);
    TRY(plant(search, BUILT_TRIPLES));
    search->best = candidate;
    search->candidate = NULL;
    search->done = true;
    return HT_OK;
}

static ht_status repeat_way(struct no_search *search, ht_status (*way)(struct no_search *)) {
    for (size_t attempt = 0;
         !search->done && attempt < LEAST_ATTEMPTS + NUMBERS_FOR_A_WAY / search->candidate->count;
         attempt++)
        TRY(way(search));
    return HT_OK;
}

/* a -> scale * a + shift keeps every triple and every non-triple, and keeps a in range. */
static ht_status grow_core(struct no_search *search, const ht_instance *core) {
    ht_instance *candidate = search->candidate;
    mpz_t scale;
    mpz_t shift;
    mpz_inits(scale, shift, NULL);
    mpz_fdiv_q(scale, candidate->target, core->target);
    mpz_fdiv_r(shift, candidate->target, core->target);
    for (size_t less = 0; less < 2 && !mpz_divisible_ui_p(shift, 3) && mpz_cmp_ui(scale, 1) > 0;
         less++) {
        mpz_sub_ui(scale, scale, 1);
        mpz_add(shift, shift, core->target);
    }
    const bool fits = mpz_fdiv_q_ui(shift, shift, 3) == 0;
    for (size_t i = 0; i < core->count; i++) {
        mpz_set(candidate->numbers + i, shift);
        mpz_addmul(candidate->numbers + i, core->numbers + i, scale);
    }
    mpz_clears(scale, shift, NULL);
    if (!fits)
        return HT_OK;
    TRY(plant(search, core->triples));
    TRY(judge(search));
    if (search->done || candidate->triples < core->triples + 2 ||
        mpz_cmp_ui(candidate->target, CORE_TARGETS_TO) > 0)
        return HT_OK;
    /* Where values are few, random triples mend the core. Copies of one triple may not. */
    for (size_t i = core->count + 3; i < candidate->count; i++)
        mpz_set(candidate->numbers + i, candidate->numbers + i - 3);
    return judge(search);
}

/* A small no-instance, scaled up to the target, beside planted triples. */
static ht_status try_core(struct no_search *search) {
    const int64_t random_target =
        CORE_TARGETS_FROM +
        (int64_t)random_below(&search->random, CORE_TARGETS_TO - CORE_TARGETS_FROM);
    mpz_t target;
    mpz_init_set_si(target, big_clamp(search->candidate->target, random_target));
    struct no_search small = {
        .random = {random_next(&search->random)}, .limits = search->limits, .error = search->error};
    const size_t most_extra = search->candidate->triples > CORE_TRIPLES;
    ht_status status =
        search_start(&small, CORE_TRIPLES + random_below(&search->random, most_extra + 1), target);
    for (size_t attempt = 0; status == HT_OK && !small.done && attempt < 100; attempt++)
        status = try_disturbed(&small);
    if (status == HT_OK && small.best)
        status = grow_core(search, small.best);
    search_release(&small);
    mpz_clear(target);
    return status;
}

/* Every ascending list from position `at` on, with values from `value` up and the sum `left`. */
static ht_status try_all(struct no_search *search, size_t at, int64_t value, int64_t left,
                         uint64_t *steps) {
    const int64_t places = (int64_t)(search->candidate->count - at);
    const int64_t high = mpz_get_si(search->range.high);
    if (left < places * value || left > places * high)
        return HT_OK;
    if (places == 0) {
        *steps += search->candidate->count;
        return judge(search);
    }
    for (int64_t copies = 0; copies <= places && !search->done && ++*steps < LISTING_STEPS;
         copies++) {
        if (copies > 0)
            mpz_set_si(search->candidate->numbers + at + copies - 1, value);
        TRY(try_all(search, at + (size_t)copies, value + 1, left - copies * value, steps));
    }
    return HT_OK;
}

static ht_status run_ways(struct no_search *search) {
    const size_t triples = search->candidate->triples;
    const size_t count = search->candidate->count;
    const int64_t target = big_clamp(search->candidate->target, INT64_MAX);
    if (triples > MOST_SEARCHED_TRIPLES && target >= LEAST_BUILT_TARGET)
        return build_scarce(search);
    /* Then a changed number is likely to be in some triple still. */
    const bool dense = (double)target < (double)count * (double)count * 2;
    if (triples <= 8 && (dense || triples == 2))
        TRY(repeat_way(search, try_disturbed));
    if (triples > 2 && dense)
        TRY(repeat_way(search, try_scarce));
    if (triples > 2 && target >= 9)
        TRY(repeat_way(search, try_core));
    uint64_t steps = LISTING_STEPS;
    if (!search->done && target <= INT64_C(4) * LISTED_VALUES) {
        steps = 0;
        TRY(try_all(search, 0, mpz_get_si(search->range.low), target * (int64_t)triples, &steps));
    }
    if (search->best)
        return HT_OK;
    if (steps < LISTING_STEPS)
        return FAIL(search->error, HT_BAD_INPUT,
                    "no such no-instance exists: every list of %zu numbers between T/4 and T/2 "
                    "with the right sum splits into triples; try a larger target",
                    count);
    return FAIL(
        search->error, HT_LIMIT,
        "no no-instance of this size was found, and there may be none; try a larger target");
}

ht_status generate_no(const struct generate_request *request, ht_instance **instance,
                      bool *every_number_in_a_triple, ht_error *error) {
    *instance = NULL;
    TRY(check_target(request->target, error));
    TRY(generate_check_size(request, false, error));
    struct no_search search = {
        .random = {request->seed}, .limits = request->limits, .error = error};
    ht_status status = search_start(&search, request->triples, request->target);
    if (status == HT_OK)
        status = run_ways(&search);
    if (status == HT_OK) {
        random_shuffle(&search.random, search.best->numbers, search.best->count,
                       sizeof *search.best->numbers);
        *every_number_in_a_triple = search.done && request->triples > 2;
        *instance = search.best;
        search.best = NULL;
    }
    search_release(&search);
    return status;
}
