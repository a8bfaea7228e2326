#include "reductions/partition.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { MOST_NUMBERS = 15 };

/* Tries every way to put numbers `from` on into the buckets. */
static bool plain_fill(const ht_instance *instance, size_t from, long *room, int *places,
                       long extra) {
    if (from == instance->count)
        return true;
    const long weight = mpz_get_si(instance->numbers + from) + extra;
    bool filled = false;
    for (size_t bucket = 0; bucket < instance->triples && !filled; bucket++) {
        if (room[bucket] < weight || places[bucket] == 0)
            continue;
        room[bucket] -= weight;
        places[bucket]--;
        filled = plain_fill(instance, from + 1, room, places, extra);
        room[bucket] += weight;
        places[bucket]++;
    }
    return filled;
}

static ht_answer plain_answer(const ht_instance *instance, int most_in_a_bucket, long extra) {
    long room[MOST_NUMBERS];
    int places[MOST_NUMBERS];
    for (size_t bucket = 0; bucket < MOST_NUMBERS; bucket++) {
        room[bucket] = mpz_get_si(instance->target) + 3 * extra;
        places[bucket] = most_in_a_bucket;
    }
    return plain_fill(instance, 0, room, places, extra) ? HT_SATISFIABLE : HT_UNSATISFIABLE;
}

static ht_instance *random_instance(struct random *random) {
    ht_instance *instance = instance_new(1 + random_below(random, 4));
    const uint64_t bound = 2 + random_below(random, 20);
    for (size_t i = 0; i < instance->count; i++) {
        mpz_set_ui(instance->numbers + i, random_below(random, bound));
        mpz_add(instance->target, instance->target, instance->numbers + i);
    }
    mpz_add_ui(instance->numbers, instance->numbers,
               mpz_cdiv_q_ui(instance->target, instance->target, instance->triples));
    return instance;
}

static ht_answer decide(const ht_instance *instance) {
    ht_error error;
    struct decision decision;
    assert_ok(partition_decide(instance, ENDLESS_WORK, NULL, &decision, &error));
    ht_groups_free(decision.groups);
    return decision.answer;
}

static void partition_agrees_with_brute_force(void **state) {
    (void)state;
    struct random random = {1};
    size_t yes = 0;
    const size_t rounds = test_rounds(2000);
    for (size_t round = 0; round < rounds; round++) {
        ht_instance *instance = random_instance(&random);
        const ht_answer expected = plain_answer(instance, 3, 0);
        assert_int_equal(decide(instance), expected);
        yes += expected == HT_SATISFIABLE;
        /* Multiples of the hash's prime, so that every key collides. */
        mpz_mul_ui(instance->target, instance->target, (UINT64_C(1) << 61) - 1);
        for (size_t i = 0; i < instance->count; i++)
            mpz_mul_ui(instance->numbers + i, instance->numbers + i, (UINT64_C(1) << 61) - 1);
        assert_int_equal(decide(instance), expected);
        ht_instance_free(instance);
    }
    assert_in_range(yes, rounds / 4, rounds * 3 / 4);
}

static void groups_of_any_size_agree_with_brute_force(void **state) {
    (void)state;
    struct random random = {2};
    ht_error error;
    size_t differing = 0;
    for (size_t round = 0; round < test_rounds(1500); round++) {
        ht_instance *instance = random_instance(&random);
        const uint32_t extra = round % 2;
        ht_answer answer = HT_UNKNOWN;
        assert_ok(partition_any_sizes(instance, extra, 1, ENDLESS_WORK, &answer, &error));
        assert_int_equal(answer, plain_answer(instance, MOST_NUMBERS, extra));
        differing += answer != decide(instance);
        ht_instance_free(instance);
    }
    assert_true(differing > 0);
}

/* By the definition: every three positions. */
static bool plainly_holds(const ht_instance *instance, enum witness_kind kind, const bool *marks) {
    size_t named = 0;
    bool holds = true;
    for (size_t i = 0; i < instance->count; named += marks[i++])
        for (size_t j = 0; j < i; j++)
            for (size_t k = 0; k < j; k++)
                if (mpz_get_si(instance->numbers + i) + mpz_get_si(instance->numbers + j) +
                        mpz_get_si(instance->numbers + k) ==
                    mpz_get_si(instance->target))
                    holds &= kind == WITNESS_PARITY ? (marks[i] + marks[j] + marks[k]) % 2 == 0
                                                    : marks[i] + marks[j] + marks[k] < 2;
    return holds && (kind == WITNESS_PARITY ? named % 2 == 1 : named == instance->triples + 1);
}

static void witnesses_and_elimination_agree_with_brute_force(void **state) {
    (void)state;
    struct random random = {3};
    ht_error error;
    size_t held[WITNESS_KINDS] = {0};
    for (size_t round = 0; round < test_rounds(150); round++) {
        ht_instance *instance = random_instance(&random);
        const size_t parities = held[WITNESS_PARITY];
        for (size_t choice = 0; choice < (size_t)2 << instance->count; choice++) {
            const enum witness_kind kind = choice % 2 ? WITNESS_PARITY : WITNESS_PIGEONHOLE;
            bool marks[MOST_NUMBERS];
            for (size_t i = 0; i < instance->count; i++)
                marks[i] = choice >> (i + 1) & 1;
            const struct instance_witness witness = witness_of_marks(kind, marks, instance->count);
            const bool holds = instance_check_witness(instance, &witness, NULL, &error) == HT_OK;
            assert_int_equal(holds, plainly_holds(instance, kind, marks));
            held[kind] += holds;
            free(witness.indices);
        }
        assert_ok(partition_find_parity(instance, NULL, &instance->witness, &error));
        if (instance->witness.kind != WITNESS_NONE || held[WITNESS_PARITY] > parities)
            assert_int_equal(plain_answer(instance, 3, 0), HT_UNSATISFIABLE);
        held[WITNESS_NONE] += instance->witness.kind != WITNESS_NONE;
        ht_instance_free(instance);
    }
    assert_true(held[WITNESS_NONE] > 0 && held[WITNESS_PARITY] > 0 && held[WITNESS_PIGEONHOLE] > 0);
}

static void generated_no_instances_are_no_instances(void **state) {
    (void)state;
    ht_error error;
    mpz_t target;
    mpz_init(target);
    for (uint64_t seed = 0; seed < 60; seed++) {
        mpz_set_ui(target, 24 + seed * seed);
        const struct generate_request request = {2 + seed % 3, target, seed, NULL};
        ht_instance *instance = NULL;
        bool every_number_in_a_triple = false;
        assert_ok(generate_no(&request, &instance, &every_number_in_a_triple, &error));
        assert_int_equal(plain_answer(instance, 3, 0), HT_UNSATISFIABLE);
        assert_int_equal(every_number_in_a_triple, request.triples > 2);
        ht_instance_free(instance);
    }
    mpz_clear(target);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partition_agrees_with_brute_force),
        cmocka_unit_test(groups_of_any_size_agree_with_brute_force),
        cmocka_unit_test(witnesses_and_elimination_agree_with_brute_force),
        cmocka_unit_test(generated_no_instances_are_no_instances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
