#include "reductions/audit/witness/trials.h"

#include "reductions/record.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TRIAL_TARGET = 64 };

ht_instance *trial_instance(const struct audit_trial *trial) {
    ht_instance *instance = instance_new(trial->triples);
    for (size_t i = 0; instance && i < instance->count; i++)
        mpz_set_ui(instance->numbers + i, trial->numbers[i]);
    if (instance)
        mpz_set_ui(instance->target, trial->target);
    return instance;
}

struct trial_text trial_text(const struct audit_trial *trial) {
    struct trial_text list = {""};
    for (size_t i = 0, used = 0; i < 3 * (size_t)trial->triples; i++)
        used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%u",
                                 i > 0 ? " " : "", (unsigned)trial->numbers[i]);
    return list;
}

/* The meta lines of `reduce --raw`, so that `render` and `extract` know the game's parts. */
static bool record_trial(const struct construction *construction, ht_instance *instance,
                         ht_game *game) {
    struct construction borrowed = *construction;
    struct reduction reduction = {.construction = &borrowed, .raw = true, .given = instance};
    mpz_init(reduction.reservoir);
    const bool recorded = reduction_record(&reduction, game);
    mpz_clear(reduction.reservoir);
    return recorded;
}

ht_status trial_game(const struct construction *construction, const struct audit_trial *trial,
                     ht_game **game, ht_error *error) {
    ht_instance *instance = trial_instance(trial);
    *game = NULL;
    ht_status status = instance ? construction_game(construction, instance, NULL, game, error)
                                : FAIL_NO_MEMORY(error);
    if (status == HT_OK &&
        !(construction->filler ? game_add_meta(*game, "numbers", trial_text(trial).text) &&
                                         game_add_meta(*game, "filler", construction->filler)
                                  : record_trial(construction, instance, *game))) {
        ht_game_free(*game);
        *game = NULL;
        status = FAIL_NO_MEMORY(error);
    }
    ht_instance_free(instance);
    return status;
}

ht_status solve_briefly(const ht_game *game, double seconds, const ht_limits *limits,
                        struct solution *solution, ht_error *error) {
    ht_limits brief = {
        .memory = limits_memory(limits), .deadline = clock_seconds() + seconds, .outer = limits};
    const struct solve_request request = {.game = game, .limits = &brief, .engine = "search"};
    *solution = (struct solution){0};
    TRY(solve_run(&request, solution, error));
    return solution->outcome == OUTCOME_UNKNOWN ? limits_check(limits, error) : HT_OK;
}

bool trial_refutes(const struct audit_trial *trial) {
    return trial->outcome == (trial->has_triples ? OUTCOME_UNSATISFIABLE : OUTCOME_SATISFIABLE);
}

struct trial_listing {
    const struct construction *construction;
    const ht_limits *limits;
    ht_error *error;
    trial_list *trials;
    struct audit_trial trial;
    uint32_t wanted[2]; /* by the answer */
    uint32_t steps_left;
};

static ht_status consider(struct trial_listing *listing) {
    ht_instance *instance = trial_instance(&listing->trial);
    if (!instance)
        return FAIL_NO_MEMORY(listing->error);
    const bool is_whole = construction_check_counts(listing->construction, instance, NULL, "",
                                                    NULL) == COUNT_IS_WHOLE;
    ht_groups *groups = NULL;
    const ht_status status =
        is_whole ? ht_partition(instance, listing->limits, &groups, listing->error) : HT_OK;
    struct audit_trial trial = listing->trial;
    trial.has_triples = groups != NULL;
    ht_groups_free(groups);
    ht_instance_free(instance);
    if (status != HT_OK || !is_whole || listing->wanted[trial.has_triples] == 0)
        return status;
    listing->wanted[trial.has_triples]--;
    bool added = ARRAY_PUSH(listing->trials, trial);
    /* A cheat may need its numbers in some order. */
    for (uint32_t order = 0; added && !trial.has_triples && order < 2; order++) {
        const uint32_t count = 3 * trial.triples;
        for (uint32_t i = 0; i < count; i++)
            trial.numbers[i] =
                listing->trial.numbers[order == 0 || i + 3 >= count
                                           ? (order == 0 ? count - 1 : 2 * count - 4) - i
                                           : i];
        added = ARRAY_PUSH(listing->trials, trial);
    }
    return added ? HT_OK : FAIL_NO_MEMORY(listing->error);
}

/* Every ascending list within the claim. */
static ht_status choose_numbers(struct trial_listing *listing, uint32_t index, uint32_t least,
                                uint32_t sum_left) {
    const uint32_t left = 3 * listing->trial.triples - index;
    const uint32_t most = (listing->trial.target - 1) / 2;
    if (left == 0) {
        listing->steps_left -= sum_left == 0;
        return sum_left == 0 ? consider(listing) : HT_OK;
    }
    for (uint32_t number = least;
         number <= most && number * left <= sum_left && most * left >= sum_left &&
         listing->steps_left > 0 && listing->wanted[0] + listing->wanted[1] > 0;
         number++) {
        listing->trial.numbers[index] = number;
        TRY(choose_numbers(listing, index + 1, number, sum_left - number));
    }
    return HT_OK;
}

ht_status trials_list(const struct construction *construction, const ht_limits *limits,
                      trial_list *trials, ht_error *error) {
    static const struct {
        uint32_t triples, noes, yeses;
    } sizes[] = {{1, 0, 4}, {2, 3, 3},  {3, 2, 1},
                 {4, 0, 1}, {5, 0, 1},  {6, 0, 1},
                 {8, 0, 1}, {12, 0, 1}, {MOST_TRIAL_TRIPLES, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct trial_listing listing = {construction,
                                        limits,
                                        error,
                                        trials,
                                        {.triples = sizes[i].triples},
                                        {sizes[i].noes, sizes[i].yeses},
                                        0};
        for (uint32_t target = 3; target <= MOST_TRIAL_TARGET; target++) {
            listing.trial.target = target;
            listing.steps_left = 50;
            TRY(choose_numbers(&listing, 0, target / 4 + 1, sizes[i].triples * target));
        }
    }
    return HT_OK;
}
