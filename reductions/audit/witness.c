/* Gives the verdict. If the proof fails, it solves small instances in search of one whose game is
 * wrong, and otherwise looks for a real play that shows the failed step. No `proved` rests on
 * these searches. */
#include "reductions/audit/audit.h"
#include "reductions/reduction.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TRIAL_TARGET = 64 };

/* The caller frees it. NULL when out of memory. */
static ht_instance *trial_instance(const struct audit_trial *trial) {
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

/* A real play that shows why a step of the proof failed. */

struct stray_request {
    const struct construction *construction;
    const ht_instance *instance;
    ht_game *game; /* the instance's. Its goal becomes one that the play meets */
    const ht_limits *limits;
};

enum { MOST_STRAY_PIECES = 1000 };

/* Looks for a play in which a row vanishes during the numbers. *play is NULL if it finds none. */
static ht_status find_early_row(const struct stray_request *request, ht_certificate **play,
                                ht_error *error) {
    const double seconds = 2;
    *play = NULL;
    const size_t count =
        pieces_of_numbers(request->construction, request->instance, request->instance->count);
    size_t *pieces =
        count <= MOST_STRAY_PIECES ? repeat_expand(request->game->pieces, count) : NULL;
    if (!pieces)
        return count <= MOST_STRAY_PIECES ? FAIL_NO_MEMORY(error) : HT_OK;
    struct repeat_builder builder = {0};
    for (size_t i = 0; i < count; i++)
        repeat_add(&builder, pieces[i]);
    free(pieces);
    struct repeat *numbers = repeat_finish(&builder);
    if (!numbers)
        return FAIL_NO_MEMORY(error);
    repeat_free(request->game->pieces);
    request->game->pieces = numbers;
    request->game->goal = GOAL_ROWS;
    mpz_set_ui(request->game->goal_number, 1);
    struct solution solution;
    const ht_status status =
        solve_briefly(request->game, seconds, request->limits, &solution, error);
    *play = solution.play;
    return status;
}

/* The item of the file that gives piece `index` of a list. Takes what it passes off the index. */
static const struct syntax *item_of_piece(const struct syntax *list,
                                          const struct variable_values *values, size_t *index) {
    const struct syntax *item = list->items.items;
    mpq_t length;
    mpq_init(length);
    for (; syntax_length(item, values, length) && *index >= mpz_get_ui(mpq_numref(length)); item++)
        *index -= mpz_get_ui(mpq_numref(length));
    if (item->type == SYNTAX_REPEAT && syntax_body_length(item, values, length)) {
        const size_t round = mpz_get_ui(mpq_numref(length));
        *index = round > 0 ? *index % round : 0;
    }
    mpq_clear(length);
    return item->type == SYNTAX_REPEAT ? item_of_piece(item, values, index) : item;
}

/* Follows the first pieces of the stray's number through the number's graph. */
static ht_status find_stray_node(const struct construction *construction,
                                 const ht_instance *instance, size_t pieces,
                                 struct stray_piece *stray, ht_error *error) {
    const struct syntax *each = construction->queue.items.items;
    struct automaton graph;
    automaton_start(&graph);
    automaton_add(&graph, each->items.items, each->items.count);
    automaton_finish(&graph);
    const struct variable_values values =
        *VALUES_OF(instance, instance->numbers + stray->number, NULL);
    for (size_t i = 0; i < pieces; i++) {
        const struct syntax *item = item_of_piece(each, &values, &(size_t){i});
        const struct automaton_edge *edge = graph.edges.items;
        const struct automaton_edge *end = edge + graph.edges.count;
        while (edge < end &&
               (edge->from != stray->node || graph.nodes.items[edge->to].leaf != item))
            edge++;
        stray->node = edge < end ? edge->to : 0;
    }
    const bool is_out_of_memory = graph.out_of_memory;
    automaton_release(&graph);
    return is_out_of_memory ? FAIL_NO_MEMORY(error) : HT_OK;
}

static ht_status compare_landings(const struct stray_request *request, const ht_instance *instance,
                                  const ht_verdict *verdict, struct stray_piece *stray,
                                  ht_error *error) {
    struct bucket_layout layout;
    bucket_layout_init(&layout, request->construction, instance, NULL);
    size_t first = 0; /* of the number's pieces */
    size_t end = pieces_of_numbers(request->construction, request->instance, 1);
    int64_t before = 0;
    for (; stray->index < verdict->landing_count; stray->index++) {
        while (stray->index == end) {
            first = end;
            end = pieces_of_numbers(request->construction, request->instance, ++stray->number + 1);
        }
        const struct big_pose *landing = &verdict->landings[stray->index];
        const int64_t bucket =
            bucket_layout_find_piece(&layout, request->construction->rules.rotation, landing);
        stray->piece = landing->piece;
        if (stray->index > first && bucket != before)
            break;
        before = bucket;
    }
    bucket_layout_release(&layout);
    return stray->index < verdict->landing_count
               ? find_stray_node(request->construction, instance, stray->index + 1 - first, stray,
                                 error)
               : HT_OK;
}

static ht_status find_stray_piece(const struct stray_request *request, const ht_certificate *play,
                                  struct stray_piece *stray, ht_error *error) {
    *stray = (struct stray_piece){0};
    const size_t count =
        pieces_of_numbers(request->construction, request->instance, request->instance->count);
    mpz_ptr watched = big_array_new(count);
    for (size_t i = 0; watched && i < count; i++)
        mpz_set_ui(watched + i, i);
    const struct verify_request replay = {.game = request->game,
                                          .certificate = play,
                                          .limits = request->limits,
                                          .watched = watched,
                                          .watched_count = count};
    ht_verdict *verdict = NULL;
    ht_status status = watched ? verify_run(&replay, NULL, &verdict, error) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = compare_landings(request, request->instance, verdict, stray, error);
    ht_verdict_free(verdict);
    big_array_free(watched, count);
    return status;
}

/* The verdict. */

static void drop_stray(struct audit *audit) {
    ht_instance_free(audit->stray_instance);
    audit->stray_instance = NULL;
    ht_game_free(audit->stray_game);
    if (!audit->is_stray_borrowed)
        ht_certificate_free(audit->stray_certificate);
    audit->is_stray_borrowed = false;
    audit->stray_game = NULL;
    audit->stray_certificate = NULL;
}

static ht_status take_as_stray(const struct audit_request *request, const struct audit_trial *trial,
                               struct audit *audit, ht_error *error) {
    audit->stray_instance = trial_instance(trial);
    return audit->stray_instance
               ? trial_game(request->construction, trial, &audit->stray_game, error)
               : FAIL_NO_MEMORY(error);
}

static ht_status solve_trial(const struct audit_request *request, struct audit_trial *trial,
                             double seconds, struct audit *audit, ht_error *error) {
    limits_progress(request->limits, "solving the game of %s", trial_text(trial).text);
    struct solution solution = {0};
    TRY(take_as_stray(request, trial, audit, error));
    const ht_status status =
        solve_briefly(audit->stray_game, seconds, request->limits, &solution, error);
    audit->stray_certificate = solution.play;
    trial->outcome = solution.outcome;
    if (status == HT_OK && trial_refutes(trial))
        audit->witness = trial;
    else
        drop_stray(audit);
    return status;
}

/* Each round gives the games that are still undecided four times as long. */
static ht_status look_for_witness(const struct audit_request *request, struct audit *audit,
                                  ht_error *error) {
    struct trial_search *search = &audit->search;
    if (search->seconds == 0) {
        audit->trials.count = 0;
        TRY(trials_list(request->construction, request->limits, &audit->trials, error));
        search->seconds = 0.02;
    }
    for (bool any_left = true; any_left; search->seconds *= 4, search->next = 0) {
        any_left = search->next > 0;
        for (; search->next < audit->trials.count; search->next++) {
            struct audit_trial *trial = &audit->trials.items[search->next];
            /* A witness that an earlier run found is solved again, for its play. */
            const bool is_known = trial_refutes(trial);
            const double left = request->search_seconds - search->spent;
            if (!is_known && left <= 0)
                return HT_OK;
            if (!is_known && trial->outcome != OUTCOME_UNKNOWN)
                continue;
            const double start = clock_seconds();
            TRY(solve_trial(request, trial,
                            is_known ? request->search_seconds + search->seconds
                                     : fmin(search->seconds, left),
                            audit, error));
            if (audit->witness)
                return HT_OK;
            search->spent += clock_seconds() - start;
            any_left = search->seconds < request->search_seconds;
        }
    }
    return HT_OK;
}

static int64_t budget_of(const struct audit_request *request) {
    return request->budget > 0 ? request->budget : 1;
}

static bool has_whole_survivor(const survivor_list *survivors) {
    return survivors->count > 0 && survivors->items[0].ends_number;
}

/* Keeps the survivors of this trial, unless those of an earlier one are as good. The first that
 * ends its number is also the stray play. */
static ht_status add_survivors(const struct audit_request *request, const struct audit_trial *trial,
                               struct audit *audit, ht_error *error) {
    survivor_list found = {0};
    ht_status status = prover_find_survivors(request->construction, audit->attempt.window_length,
                                             budget_of(request), audit->stray_instance,
                                             request->survivors > 0 ? request->survivors : 1,
                                             request->limits, &found, error);
    if (status == HT_OK && has_whole_survivor(&found)) {
        audit->stray_game->goal = GOAL_PIECES;
        mpz_set_ui(audit->stray_game->goal_number, found.items[0].pieces);
        audit->stray_certificate = found.items[0].play;
        audit->is_stray_borrowed = true;
    }
    if (status != HT_OK || (audit->survivors.count > 0 && !has_whole_survivor(&found))) {
        survivors_release(&found);
        return status;
    }
    survivors_release(&audit->survivors);
    audit->survivors = found;
    audit->survivor_trial = trial;
    ht_game_free(audit->survivor_origin);
    return trial_game(request->construction, trial, &audit->survivor_origin, error);
}

static ht_status look_for_stray(const struct audit_request *request, struct audit *audit,
                                ht_error *error) {
    const bool row_vanishes = audit->attempt.failed == STEP_ROWS_STAY;
    if (!row_vanishes && audit->attempt.failed != STEP_NUMBERS)
        return HT_OK;
    for (size_t i = 0, tried = 0; i < audit->trials.count && tried < 2 && !audit->stray_certificate;
         i++) {
        const struct audit_trial *trial = &audit->trials.items[i];
        if (!trial->has_triples || trial->triples != (row_vanishes ? 1 : 2))
            continue;
        tried++;
        TRY(take_as_stray(request, trial, audit, error));
        struct construction core;
        const struct stray_request stray = {core_of(request->construction, &core),
                                            audit->stray_instance, audit->stray_game,
                                            request->limits};
        TRY(row_vanishes ? find_early_row(&stray, &audit->stray_certificate, error)
                         : add_survivors(request, trial, audit, error));
        if (!audit->stray_certificate)
            drop_stray(audit);
    }
    int64_t value = 0;
    const ht_status status = audit->stray_game
                                 ? play_judge(audit->stray_game, audit->stray_certificate, false,
                                              request->limits, &value, error)
                                 : HT_OK;
    return status == HT_NO_RESULT ? HT_INTERNAL : status;
}

/* The first piece that the proof could not rule out need not be the one that strays in the play. */
static ht_status name_stray(const struct audit_request *request, struct audit *audit,
                            ht_error *error) {
    if (audit->stray_game && audit->attempt.failed != STEP_NUMBERS)
        audit->stray_lemma = attempt_failure(&audit->attempt);
    if (!audit->stray_certificate || audit->attempt.failed != STEP_NUMBERS)
        return HT_OK;
    struct construction core;
    const struct stray_request stray = {core_of(request->construction, &core),
                                        audit->stray_instance, audit->stray_game, request->limits};
    TRY(find_stray_piece(&stray, audit->stray_certificate, &audit->stray_piece, error));
    for (size_t i = 0; audit->stray_piece.node && i < audit->attempt.lemmas.count; i++)
        if (audit->attempt.lemmas.items[i].node == audit->stray_piece.node)
            audit->stray_lemma = &audit->attempt.lemmas.items[i];
    return HT_OK;
}

/* A claim about no instances would hold, and mean nothing. */
static ht_status check_has_instances(const struct audit_request *request, ht_error *error) {
    trial_list trials = {0};
    ht_status status = trials_list(request->construction, request->limits, &trials, error);
    free(trials.items);
    if (status != HT_OK || trials.count > 0)
        return status;
    struct construction borrowed = *request->construction;
    struct reduction reduction;
    reduction_init(&reduction);
    reduction.construction = &borrowed;
    reduction.given =
        trial_instance(&(struct audit_trial){.triples = 1, .target = 4, .numbers = {1, 1, 2}});
    mpz_t added;
    mpz_t factor;
    mpz_inits(added, factor, NULL);
    status = reduction.given ? normalise(&reduction, request->limits, added, factor, error)
                             : FAIL_NO_MEMORY(error);
    reduction.construction = NULL;
    mpz_clears(added, factor, NULL);
    reduction_release(&reduction);
    return status;
}

static ht_status find_verdict(const struct audit_request *request, struct audit *audit,
                              ht_error *error) {
    TRY(prover_resume(request->construction, request->effort, budget_of(request), &audit->progress,
                      request->limits, &audit->attempt, error));
    if (audit->attempt.failed == STEP_NONE) {
        audit->verdict = HT_PROVED;
        return HT_OK;
    }
    /* Only the padding failed, so no instance has a wrong game. */
    if (attempt_shows_claim(&audit->attempt))
        return check_has_instances(request, error);
    TRY(look_for_witness(request, audit, error));
    if (audit->witness)
        audit->verdict = HT_REFUTED;
    else if (request->wants_stray)
        TRY(look_for_stray(request, audit, error));
    return name_stray(request, audit, error);
}

static void carry_audit(struct audit *audit, struct checkpoint *checkpoint) {
    progress_carry(&audit->progress, checkpoint);
    CARRY_ARRAY(checkpoint, audit->trials);
    CARRY(checkpoint, audit->search);
}

/* The budget and the time for the search are left out, so that a later run can raise them. */
static ht_status find_subject(const struct audit_request *request, uint64_t *subject,
                              ht_error *error) {
    const struct construction *construction = request->construction;
    const uint64_t choices[] = {request->effort,
                                construction->goal,
                                construction->choices.width,
                                construction->choices.has_reservoir,
                                sizeof(struct audit),
                                sizeof(struct lemma)};
    *subject = subject_add(0, choices, sizeof choices);
    *subject = subject_add_text(*subject, construction->text);
    *subject = subject_add_text(*subject, construction->filler);
    *subject = subject_add_text(*subject, construction->choices.without);
    return subject_add_rules(subject, construction->rules) ? HT_OK : FAIL_NO_MEMORY(error);
}

static ht_status load_audit(const char *path, uint64_t subject, struct audit *audit,
                            ht_error *error) {
    struct checkpoint checkpoint = {0};
    ht_status status = checkpoint_load(path, subject, &checkpoint, error);
    audit->is_resumed = status == HT_OK && checkpoint.bytes.count > 0;
    if (audit->is_resumed)
        carry_audit(audit, &checkpoint);
    if (checkpoint.failed)
        status = FAIL_NO_MEMORY(error);
    checkpoint_release(&checkpoint);
    return status;
}

ht_status audit_run(const struct audit_request *request, struct audit *audit, ht_error *error) {
    *audit = (struct audit){.verdict = HT_OPEN};
    uint64_t subject = 0;
    if (request->checkpoint) {
        TRY(find_subject(request, &subject, error));
        TRY(load_audit(request->checkpoint, subject, audit, error));
    }
    const ht_status status = find_verdict(request, audit, error);
    if (request->checkpoint && (status == HT_OK || status == HT_LIMIT)) {
        struct checkpoint checkpoint = {0};
        carry_audit(audit, &checkpoint);
        const ht_status saved = checkpoint_save(request->checkpoint, subject, &checkpoint, error);
        checkpoint_release(&checkpoint);
        TRY(saved);
    }
    if (status == HT_LIMIT)
        checkpoint_tell(request->checkpoint, error);
    return status;
}

void audit_release(struct audit *audit) {
    progress_release(&audit->progress);
    survivors_release(&audit->survivors);
    ht_game_free(audit->survivor_origin);
    attempt_release(&audit->attempt);
    free(audit->trials.items);
    drop_stray(audit);
    *audit = (struct audit){0};
}
