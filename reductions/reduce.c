/* Writes the game of an instance, with a status only where a check backs it. A `sat` rests on a
 * verified play, or on the easy half of the audit. An `unsat` rests on the whole audit. What
 * is known of the numbers comes from their witness, or else from a short search. */
#include "reductions/audit/audit.h"
#include "reductions/partition.h"
#include "reductions/reduction.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* Steps, not seconds, so that the same input gives the same file on every machine. */
    STATUS_WORK = 1 << 23,
    /* With more buckets, it is quicker to prove that all such games are won than to verify one. */
    MOST_BUCKETS_VERIFIED = 12,
};

struct reduce_job {
    struct reduction reduction;
    struct epsilon epsilon;
    const ht_limits *limits;
    FILE *notes;
    ht_error *error;
};

static void note(const struct reduce_job *job, const char *format, ...) PRINTF_LIKE(2, 3);

static void note(const struct reduce_job *job, const char *format, ...) {
    if (!job->notes)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(job->notes, format, arguments);
    va_end(arguments);
    fputc('\n', job->notes);
}

static bool counts_pieces(enum goal goal) {
    return goal == GOAL_PIECES || goal == GOAL_SURVIVE;
}

static ht_status read_with_choices(struct reduce_job *job,
                                   const struct construction_choices *choices) {
    struct construction *before = job->reduction.construction;
    const ht_status status = construction_parse(before->text, strlen(before->text), before->name,
                                                choices, &job->reduction.construction, job->error);
    construction_free(before);
    return status;
}

/* Any play can place many pieces, so the goals that count them bring a reservoir along. */
static ht_status apply_options(struct reduce_job *job, const ht_reduce_options *options) {
    struct reduction *reduction = &job->reduction;
    const bool has_epsilon = options->epsilon.numerator != 0;
    struct construction_choices choices = options->choices;
    reduction->raw = options->raw;
    job->epsilon = options->epsilon;
    mpz_set(reduction->reservoir, options->reservoir);
    if (has_epsilon && choices.has_reservoir)
        return FAIL(job->error, HT_BAD_INPUT,
                    OPTION("epsilon") " chooses the reservoir, so give it or " OPTION(
                        "reservoir") ", not both");
    TRY(reduce_options_construction(options, &reduction->construction, job->error));
    const struct construction *construction = reduction->construction;
    const enum goal goal = construction->goal;
    if (has_epsilon && !construction->offers_reservoir)
        return FAIL(job->error, HT_BAD_INPUT,
                    OPTION("epsilon") " needs a reservoir, and %s has none", construction->name);
    if (has_epsilon && goal != GOAL_ROWS && goal != GOAL_HEIGHT && !counts_pieces(goal))
        return FAIL(job->error, HT_BAD_INPUT,
                    "the goal %s has no gap for " OPTION("epsilon") ", expected " OPTION(
                        "goal") " to be rows, pieces, survive or height",
                    goal_names[goal]);
    if (choices.has_reservoir || !construction->offers_reservoir ||
        !(has_epsilon || counts_pieces(goal)))
        return HT_OK;
    choices.has_reservoir = true;
    choices.reservoir_cause = has_epsilon ? "the reservoir of " OPTION("epsilon")
                              : goal == GOAL_PIECES
                                  ? "the reservoir of " OPTION_SET("goal", "pieces")
                                  : "the reservoir of " OPTION_SET("goal", "survive");
    return read_with_choices(job, &choices);
}

static ht_status take_numbers(struct reduce_job *job, const ht_instance *instance) {
    struct reduction *reduction = &job->reduction;
    reduction->given = instance_copy(instance);
    if (!reduction->given)
        return FAIL_NO_MEMORY(job->error);
    mpz_t added;
    mpz_t factor;
    mpz_inits(added, factor, NULL);
    const ht_status status = normalise(reduction, job->limits, added, factor, job->error);
    if (status == HT_OK && !reduction->raw)
        note(job, "normalised: added %s to each number and multiplied by %s, so T = %s becomes %s",
             big_text(added).text, big_text(factor).text, big_text(instance->target).text,
             big_text(reduction->instance->target).text);
    mpz_clears(added, factor, NULL);
    return status;
}

static void note_gap(const struct reduce_job *job, const struct gap *gap) {
    const bool is_height = gap->goal == GOAL_HEIGHT;
    note(job, "reservoir: %s rows, for p = %s pieces", big_text(job->reduction.reservoir).text,
         big_text(gap->pieces).text);
    note(job, "%s: %s in a winning play, at %s %s in a losing one",
         counts_pieces(gap->goal) ? "pieces" : goal_names[gap->goal], big_text(gap->winning).text,
         is_height ? "least" : "most", big_text(gap->losing).text);
    if (job->epsilon.numerator != 0)
        note(job, "gap: %s / %s > %s%" PRIu64 "/%" PRIu64 "%s",
             big_text(is_height ? gap->losing : gap->winning).text,
             big_text(is_height ? gap->winning : gap->losing).text, is_height ? "2 - " : "p^(1 - ",
             job->epsilon.numerator, job->epsilon.denominator, is_height ? "" : ")");
}

/* The search takes it that each two more rows add (W - 1)/2 pieces, and nothing else changes. So
 * the game with the reservoir that it finds is measured again. */
static ht_status find_reservoir(struct reduce_job *job, struct gap *gap, struct gap *again,
                                ht_error *error) {
    struct reduction *reduction = &job->reduction;
    mpz_set_ui(reduction->reservoir, 0);
    TRY(gap_measure(gap, reduction, job->limits, error));
    TRY(gap_find_least(gap, job->epsilon.numerator ? job->epsilon : (struct epsilon){1, 1},
                       job->limits, error));
    mpz_mul_2exp(reduction->reservoir, gap->layers, 1);
    TRY(gap_measure(again, reduction, job->limits, error));
    return mpz_cmp(gap->pieces, again->pieces) == 0 && mpz_cmp(gap->losing, again->losing) == 0
               ? HT_OK
               : FAIL(error, HT_NO_RESULT, "a larger reservoir adds more than rows and their O's");
}

static ht_status choose_reservoir(struct reduce_job *job, const ht_reduce_options *options) {
    struct reduction *reduction = &job->reduction;
    const bool is_given = options->choices.has_reservoir;
    if (!reduction->construction->choices.has_reservoir ||
        (is_given && !counts_pieces(reduction->construction->goal)))
        return HT_OK;
    struct gap gap, again;
    gap_init(&gap);
    gap_init(&again);
    ht_error why = {0};
    const ht_status status = find_reservoir(job, &gap, &again, &why);
    if (status == HT_OK && !is_given)
        note_gap(job, &gap);
    else if (status == HT_OK && mpz_cmp(options->reservoir, reduction->reservoir) < 0)
        note(job, "reservoir: with fewer than %s rows, a losing play may place every piece",
             big_text(reduction->reservoir).text);
    if (is_given || status != HT_OK)
        mpz_set(reduction->reservoir, options->reservoir);
    gap_release(&gap);
    gap_release(&again);
    if (status == HT_OK || (is_given && status != HT_LIMIT))
        return HT_OK;
    if (status != HT_NO_RESULT)
        return FAIL(job->error, status, "%s", why.message);
    if (job->epsilon.numerator != 0)
        return FAIL(job->error, HT_BAD_INPUT, "%s has no gap for " OPTION("epsilon") ": %s",
                    reduction->construction->name, why.message);
    note(job, "no reservoir is added: %s", why.message);
    return read_with_choices(job, &options->choices);
}

static ht_answer no_status(const struct reduce_job *job, const char *why) {
    note(job, "no status is recorded: %s", why);
    return HT_UNKNOWN;
}

static bool attempt_covers(const struct proof_attempt *attempt, const ht_instance *instance) {
    bool covers = mpz_cmp_ui(instance->target, LEAST_TARGET) >= 0;
    for (size_t i = 0; covers && i < instance->count; i++)
        covers = mpz_cmp_ui(instance->numbers + i, attempt->least_number) >= 0;
    return covers;
}

/* HT_OK if the audit shows that triples win the core, or the whole game if it has none. */
static ht_status prove_core_won(const struct reduce_job *job, const struct core *core,
                                const ht_game *game, ht_error *error) {
    if (job->reduction.instance->triples <= MOST_BUCKETS_VERIFIED)
        return HT_NO_RESULT;
    if (core->exists)
        TRY(check_core_comes_first(core, game, job->limits, error));
    struct proof_attempt attempt;
    const ht_status status =
        prover_run_easy_half(&core->construction, job->limits, &attempt, error);
    const bool is_proved =
        attempt_shows_claim(&attempt) && attempt_covers(&attempt, job->reduction.instance);
    attempt_release(&attempt);
    return status != HT_OK || is_proved ? status : HT_NO_RESULT;
}

/* For numbers that split into triples. */
static ht_status find_yes(const struct reduce_job *job, const ht_game *game,
                          const ht_groups *groups, ht_answer *answer) {
    struct core core;
    ht_error why = {0};
    ht_status status = core_init(&core, &job->reduction, &why);
    if (status == HT_OK)
        status = prove_core_won(job, &core, game, &why);
    if (status != HT_OK || core.exists)
        status = check_play_wins(&job->reduction, game, status == HT_OK ? core.game : NULL, groups,
                                 job->limits, &why);
    core_release(&core);
    /* A game that is too large for the search only lacks its status. Any other limit ends the job.
     */
    if (status != HT_OK)
        TRY(error_is_no_memory(&why) ? FAIL_NO_MEMORY(job->error)
                                     : limits_check(job->limits, job->error));
    *answer = status == HT_OK ? HT_SATISFIABLE : no_status(job, why.message);
    return HT_OK;
}

/* Numbers outside T/4 < a < T/2 may fill the buckets in groups of other sizes. The easy half of the
 * audit finds their weights, which spares the rest of it where they do. */
static ht_status check_no_other_groups(const struct reduce_job *job,
                                       const struct construction *construction, ht_error *error) {
    const ht_instance *instance = job->reduction.instance;
    struct proof_attempt attempt;
    ht_answer fills = HT_UNKNOWN;
    ht_status status = prover_run_easy_half(construction, job->limits, &attempt, error);
    if (status == HT_OK && (attempt.failed == STEP_FORM || !attempt_covers(&attempt, instance)))
        status = FAIL(error, HT_NO_RESULT, "the audit's proof does not cover %s",
                      attempt.failed == STEP_FORM ? "this construction under these rules"
                                                  : "a raw game with a 0, or with T < 3");
    if (status == HT_OK)
        status = partition_any_sizes(instance, (uint32_t)attempt.fixed_cells,
                                     (uint32_t)attempt.filler_cells, STATUS_WORK, &fills, error);
    attempt_release(&attempt);
    if (status != HT_OK || fills == HT_UNSATISFIABLE)
        return status;
    return FAIL(error, HT_NO_RESULT, "groups of other sizes %sfill the buckets of this raw game",
                fills == HT_SATISFIABLE ? "" : "may ");
}

/* For numbers with no triples. HT_NO_RESULT, with the cause, unless the game is proved lost. */
static ht_status prove_lost(const struct reduce_job *job, const ht_game *game, ht_error *error) {
    const struct reduction *reduction = &job->reduction;
    struct core core;
    struct proof_attempt attempt = {0};
    ht_status status = core_init(&core, reduction, error);
    if (status == HT_OK && core.exists)
        status = check_goal_needs_core(&core, reduction, game, job->limits, error);
    if (status == HT_OK && !instance_is_balanced(reduction->instance))
        status = check_no_other_groups(job, &core.construction, error);
    if (status == HT_OK)
        status = prover_run(&core.construction, EFFORT_FULL, job->limits, &attempt, error);
    if (status == HT_OK && !attempt_shows_claim(&attempt))
        status = FAIL(error, HT_NO_RESULT,
                      "the audit does not prove this construction under these rules");
    attempt_release(&attempt);
    core_release(&core);
    return status;
}

static ht_status find_no(const struct reduce_job *job, const ht_game *game, ht_answer *answer) {
    ht_error why = {0};
    const ht_status status = prove_lost(job, game, &why);
    if (status == HT_LIMIT || status == HT_INTERNAL)
        return FAIL(job->error, status, "%s", why.message);
    *answer = status == HT_OK ? HT_UNSATISFIABLE : HT_UNKNOWN;
    if (status != HT_OK)
        note(job, "no status is recorded: the numbers have no triples, but %s", why.message);
    return HT_OK;
}

static ht_status find_status(const struct reduce_job *job, const ht_game *game, ht_answer *answer) {
    const struct reduction *reduction = &job->reduction;
    ht_error why = {0};
    if (reduction_expects_play(reduction, &why) != HT_OK) {
        *answer = no_status(job, why.message);
        return HT_OK;
    }
    struct decision decision;
    TRY(partition_decide(reduction->given, STATUS_WORK, job->limits, &decision, job->error));
    ht_status status = HT_OK;
    if (decision.answer == HT_SATISFIABLE)
        status = find_yes(job, game, decision.groups, answer);
    else if (decision.answer == HT_UNSATISFIABLE)
        status = find_no(job, game, answer);
    else
        *answer = no_status(
            job, "a short search did not settle the instance; `hardtris partition` searches on");
    ht_groups_free(decision.groups);
    return status;
}

static ht_status run_job(struct reduce_job *job, const ht_instance *instance,
                         const ht_reduce_options *options, ht_game **game) {
    TRY(apply_options(job, options));
    TRY(take_numbers(job, instance));
    TRY(choose_reservoir(job, options));
    TRY(reduction_build(&job->reduction, game, job->error));
    ht_answer answer = HT_UNKNOWN;
    TRY(find_status(job, *game, &answer));
    if (options->withholds_witness)
        TRY(ht_instance_set_witness(job->reduction.given, NULL, NULL, job->error));
    const bool recorded =
        reduction_record(&job->reduction, *game) &&
        (answer == HT_UNKNOWN ||
         game_add_meta(*game, "status", answer == HT_SATISFIABLE ? "sat" : "unsat"));
    return recorded ? HT_OK : FAIL_NO_MEMORY(job->error);
}

static ht_status reduce(const ht_instance *instance, const ht_reduce_options *options,
                        const ht_limits *limits, ht_game **game, ht_error *error) {
    *game = NULL;
    struct reduce_job job = {.limits = limits, .notes = options->notes, .error = error};
    reduction_init(&job.reduction);
    const ht_status status = run_job(&job, instance, options, game);
    reduction_release(&job.reduction);
    if (status != HT_OK) {
        ht_game_free(*game);
        *game = NULL;
    }
    return status;
}

ht_status ht_reduce(const ht_instance *instance, const ht_reduce_options *options,
                    const ht_limits *limits, ht_game **game, ht_error *error) {
    if (options)
        return reduce(instance, options, limits, game, error);
    *game = NULL;
    ht_reduce_options *defaults = ht_reduce_options_new();
    const ht_status status =
        defaults ? reduce(instance, defaults, limits, game, error) : FAIL_NO_MEMORY(error);
    ht_reduce_options_free(defaults);
    return status;
}
