/* Divides the search for a construction into jobs, runs them on threads, and hands each candidate
 * to the prover. */
#include "reductions/discover.h"
#include "solvers/search/thread_pool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* All buckets get the lengths up to FIRST_BAND, and then BAND more at a time. */
enum { FIRST_BAND = 8, BAND = 4, MILLION = 1000000, PROOF_WORK = 2 * MILLION };

struct discovery_plan {
    const struct discovery_request *request;
    struct given_board given;
    ARRAY_OF(struct shaft_walls) buckets;
    ARRAY_OF(kind_set) early_sets;
    ARRAY_OF(struct ending) endings;
    uint64_t job_count;
    atomic_uint_fast64_t taken;
    atomic_uint_fast64_t job_limit; /* none from here on is needed */
    struct discoverer *workers;
};

struct discoverer {
    struct worker worker;
    struct discovery_plan *plan;
    ht_limits limits;
    atomic_uint_fast64_t job;
    kind_set early;
    struct shaft shaft;
    struct discovery result;
};

/* HT_NO_RESULT if it is not proved. *blames_ending says whether another ending may do. */
static ht_status prove_text(enum effort effort, const ht_limits *limits, const char *text,
                            bool *blames_ending, ht_error *error) {
    struct construction *construction = NULL;
    ht_status status =
        construction_parse(text, strlen(text), "a candidate", NULL, &construction, error);
    struct proof_attempt attempt = {0};
    if (status == HT_OK)
        status = prover_run(construction, effort, limits, &attempt, error);
    *blames_ending =
        status == HT_OK && (attempt.failed == STEP_FORM || attempt.failed == STEP_CELLS ||
                            attempt.failed == STEP_ROWS_STAY || attempt.failed == STEP_LOCK ||
                            attempt.failed == STEP_DRAIN);
    if (status == HT_OK && attempt.failed != STEP_NONE)
        status = HT_NO_RESULT;
    attempt_release(&attempt);
    construction_free(construction);
    return status;
}

/* Sets *text just if it is proved, and is HT_NO_RESULT if it is not. */
static ht_status try_draft(const struct discovery_plan *plan, const ht_limits *limits,
                           const struct gadget *gadget, const struct ending *ending, char **text,
                           bool *blames_ending, ht_error *error) {
    char *draft = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&draft, &size);
    if (!stream)
        return FAIL_NO_MEMORY(error);
    if (plan->request->from)
        draft_write_given(stream, plan->request->rules, &plan->given, gadget, ending);
    else if (gadget)
        draft_write(stream, gadget, ending);
    const enum effort effort = gadget ? plan->request->effort : EFFORT_FULL;
    const bool is_cut = ferror(stream);
    const ht_status status = fclose(stream) != 0 || is_cut || !draft
                                 ? FAIL_NO_MEMORY(error)
                                 : prove_text(effort, limits, draft, blames_ending, error);
    if (status == HT_OK)
        *text = draft;
    else
        free(draft);
    return status;
}

static ht_status offer_gadget(void *context, const struct gadget *gadget) {
    struct discoverer *self = context;
    const struct discovery_plan *plan = self->plan;
    ht_status status = HT_NO_RESULT;
    bool blames_ending = true;
    for (size_t i = 0; status == HT_NO_RESULT && blames_ending && i < plan->endings.count; i++)
        if (!(self->early & kind_bit(plan->endings.items[i].key)))
            status = try_draft(plan, &self->limits, gadget, &plan->endings.items[i],
                               &self->result.text, &blames_ending, &self->worker.error);
    self->shaft.work += PROOF_WORK;
    self->result.unproved += status == HT_NO_RESULT;
    return status;
}

static ht_status run_job(struct discoverer *self, uint64_t job) {
    const struct discovery_plan *plan = self->plan;
    const struct discovery_request *request = plan->request;
    const uint64_t bucket = job / plan->early_sets.count;
    const int32_t band = (int32_t)(bucket / plan->buckets.count);
    const int32_t longest = FIRST_BAND + band * BAND;
    const struct gadget_request search = {
        .shortest = band == 0 ? 1 : longest - BAND + 1,
        .longest = longest < request->bounds.length ? longest : request->bounds.length,
        .height = request->bounds.height,
        .cap = request->bounds.cap,
        .work = (int64_t)request->bounds.work * MILLION,
        .given = request->from ? &plan->given.bucket : NULL,
        .limits = &self->limits,
        .sharers = request->threads,
        .offer = offer_gadget,
        .context = self};
    if (self == plan->workers)
        limits_progress(request->limits, "job %" PRIu64 " of %" PRIu64 ": up to %d pieces", job + 1,
                        plan->job_count, (int)search.longest);
    self->early = plan->early_sets.items[job % plan->early_sets.count];
    shaft_start(&self->shaft, request->rules, &plan->buckets.items[bucket % plan->buckets.count],
                self->early);
    const ht_status status = gadgets_search(&self->shaft, &search, &self->worker.error);
    self->result.jobs++;
    self->result.jobs_cut += self->shaft.work > search.work;
    shaft_release(&self->shaft);
    return status;
}

/* Earlier jobs run to their end, so that the first one to succeed is always the same. */
static void drop_jobs_from(struct discovery_plan *plan, uint64_t job) {
    uint_fast64_t limit = plan->job_limit;
    while (job < limit && !atomic_compare_exchange_weak(&plan->job_limit, &limit, job))
        continue;
    for (int32_t i = 0; i < plan->request->threads; i++)
        if (plan->workers[i].job > job)
            plan->workers[i].limits.interrupted = true;
}

static void run_jobs(void *argument) {
    struct discoverer *self = argument;
    struct discovery_plan *plan = self->plan;
    ht_status status = HT_NO_RESULT;
    while (status == HT_NO_RESULT) {
        self->job = plan->taken++ * (uint64_t)plan->request->parts + (uint64_t)plan->request->part;
        if (self->job >= plan->job_limit)
            return;
        status = run_job(self, self->job);
    }
    self->result.job = self->job;
    if (!self->limits.interrupted)
        self->worker.status = status;
    drop_jobs_from(plan, status == HT_OK || self->limits.interrupted ? self->job : 0);
}

static uint32_t turned_rows(uint32_t rows, int32_t by, int32_t period) {
    return (rows >> by | rows << (period - by)) & ((1U << period) - 1);
}

/* Whether the notches have no shorter period, and come first among their shifts. */
static bool is_first_shift(uint32_t left, uint32_t right, int32_t period) {
    for (int32_t by = 1; by < period; by++)
        if ((turned_rows(left, by, period) << period | turned_rows(right, by, period)) <=
            (left << period | right))
            return false;
    return true;
}

/* A notch is a cell in the wall on either side of a smooth shaft. */
static bool add_buckets(struct discovery_plan *plan, int32_t width, int32_t period) {
    const uint32_t all = (1U << period) - 1;
    for (uint32_t notches = 0; notches < 1U << 2 * period; notches++) {
        const uint32_t left = notches >> period;
        const uint32_t right = notches & all;
        const int32_t core = width - (left != 0) - (right != 0);
        if (core < 2 || left == all || right == all ||
            __builtin_popcount(notches) > plan->request->bounds.notches ||
            !is_first_shift(left, right, period))
            continue;
        struct shaft_walls walls = {width, period, {0}};
        for (int32_t y = 0; y < period; y++)
            walls.rows[y] = ((1U << core) - 1) << (left != 0) | (left >> y & 1) |
                            (right >> y & 1) << (width - 1);
        if (!ARRAY_PUSH(&plan->buckets, walls))
            return false;
    }
    return true;
}

/* A given board has its own lock and well, whose drain may go by blocks or piece by piece. */
static bool add_endings(struct discovery_plan *plan, enum piece key, enum piece drain) {
    struct ending ending;
    const bool is_designed = ending_design(plan->request->rules.rotation, key, drain, &ending);
    if (is_designed && !ARRAY_PUSH(&plan->endings, ending))
        return false;
    return !plan->request->from || (is_designed && ending.block_pieces == 1) ||
           ARRAY_PUSH(&plan->endings,
                      (struct ending){.key = key, .drain = drain, .block_pieces = 1});
}

/* Each key comes with itself as the drain first, which needs the fewest kinds. */
static bool list_endings(struct discovery_plan *plan) {
    for (int32_t shift = 0; shift < MAX_KINDS; shift++) {
        for (kind_set keys = plan->request->kinds; keys; keys &= keys - 1) {
            const enum piece key = (enum piece)__builtin_ctz(keys);
            const enum piece drain = (enum piece)(((int32_t)key + shift) % MAX_KINDS);
            if ((plan->request->kinds & kind_bit(drain)) && !add_endings(plan, key, drain))
                return false;
        }
    }
    return true;
}

/* Adds `more` of the kinds in `rest` in every way that leaves a key. */
static bool add_early_sets(struct discovery_plan *plan, kind_set early, kind_set rest,
                           int32_t more) {
    for (size_t i = 0; more == 0 && i < plan->endings.count; i++)
        if (!(early & kind_bit(plan->endings.items[i].key)))
            return ARRAY_PUSH(&plan->early_sets, early);
    for (; more > 0 && rest; rest &= rest - 1)
        if (!add_early_sets(plan, early | (rest & -rest), rest & (rest - 1), more - 1))
            return false;
    return true;
}

static bool list_jobs(struct discovery_plan *plan) {
    const struct discovery_request *request = plan->request;
    const struct discovery_bounds bounds = request->bounds;
    bool fits = list_endings(plan);
    /* The last piece of a number must be of another kind than the first. */
    for (int32_t size = 2; size <= bounds.kinds; size++)
        fits = fits && add_early_sets(plan, 0, request->kinds, size);
    const int32_t periods = request->rules.agility == AGILITY_HARD_DROP ? 1 : bounds.period;
    if (request->from)
        fits = fits && ARRAY_PUSH(&plan->buckets, plan->given.bucket.walls);
    for (int32_t width = 2; !request->from && width <= bounds.width; width++)
        for (int32_t period = 1; period <= periods; period++)
            fits = fits && add_buckets(plan, width, period);
    const int32_t bands =
        bounds.length <= FIRST_BAND ? 1 : 1 + (bounds.length - FIRST_BAND + BAND - 1) / BAND;
    plan->job_count = (uint64_t)bands * plan->buckets.count * plan->early_sets.count;
    plan->job_limit = plan->job_count;
    return fits;
}

static ht_status run_plan(struct discovery_plan *plan, struct discovery *discovery,
                          ht_error *error) {
    const struct discovery_request *request = plan->request;
    if (!list_jobs(plan))
        return FAIL_NO_MEMORY(error);
    if (plan->early_sets.count == 0)
        snprintf(
            discovery->obstacle, sizeof discovery->obstacle,
            "a number needs two kinds, and the key a third that drops into a hole of its shape");
    plan->workers = workers_new(request->threads, sizeof *plan->workers);
    if (!plan->workers)
        return FAIL_NO_MEMORY(error);
    for (int32_t i = 0; i < request->threads; i++) {
        plan->workers[i].plan = plan;
        plan->workers[i].limits.outer = request->limits;
        plan->workers[i].limits.memory = limits_memory(request->limits);
    }
    struct work_round round = {.limits = request->limits};
    const ht_status status = thread_pool_run(plan->workers, request->threads, sizeof *plan->workers,
                                             run_jobs, &round, error);
    discovery->buckets = plan->buckets.count;
    for (int32_t i = 0; i < request->threads; i++) {
        const struct discovery *result = &plan->workers[i].result;
        discovery->jobs += result->jobs;
        discovery->jobs_cut += result->jobs_cut;
        discovery->unproved += result->unproved;
        if (status == HT_OK && result->text && result->job == plan->job_limit) {
            discovery->text = result->text;
            discovery->job = result->job;
        } else {
            free(result->text);
        }
    }
    return status;
}

/* The file's own pieces are the last candidate, and the only one for a board of another form. */
static ht_status search_given(struct discovery_plan *plan, struct discovery *discovery,
                              ht_error *error) {
    const struct discovery_request *request = plan->request;
    ht_error cause = {0};
    if (given_board_read(request->from, &plan->given, &cause) == HT_OK)
        TRY(run_plan(plan, discovery, error));
    else
        snprintf(discovery->obstacle, sizeof discovery->obstacle,
                 "only the board's own pieces can be tried, since %.160s", cause.message);
    const struct syntax *queue = &request->from->queue;
    if (discovery->text || request->part > 0 ||
        (passage_kinds((struct passage){queue->items.items, queue->items.count}) & ~request->kinds))
        return HT_OK;
    bool blames_ending = false;
    const ht_status status =
        try_draft(plan, request->limits, NULL, NULL, &discovery->text, &blames_ending, error);
    discovery->job = plan->job_count;
    discovery->unproved += status == HT_NO_RESULT;
    return status == HT_NO_RESULT ? HT_OK : status;
}

ht_status discover(const struct discovery_request *request, struct discovery *discovery,
                   ht_error *error) {
    *discovery = (struct discovery){0};
    if (request->rules.hold || request->rules.agility == AGILITY_20G) {
        snprintf(discovery->obstacle, sizeof discovery->obstacle,
                 "the audit proves nothing under %s", request->rules.hold ? "hold" : "20g");
        return HT_OK;
    }
    struct discovery_plan plan = {.request = request};
    const ht_status status =
        request->from ? search_given(&plan, discovery, error) : run_plan(&plan, discovery, error);
    free(plan.buckets.items);
    free(plan.early_sets.items);
    free(plan.endings.items);
    free(plan.workers);
    return status;
}
