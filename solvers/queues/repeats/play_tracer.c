#include "solvers/queues/repeats/play_tracer.h"

#include "solvers/excerpt.h"

#include <stdlib.h>

struct play_tracer {
    struct set_follower *follower;
    uint32_t state;                     /* where the tokens so far begin */
    struct certificate_builder builder; /* the last token first */
};

static ht_status add_token(struct play_tracer *tracer, uint32_t offered, size_t edge) {
    struct state_graph *graph = tracer->follower->graph;
    const struct stepper_plan *plan = &graph->stepper.plan;
    ht_error *error = tracer->follower->error;
    const double token_bytes =
        sizeof(struct token) + sizeof(struct repeat) + 4 * sizeof(struct move);
    TRY(limits_check_size(plan->limits, (double)tracer->builder.parts.tokens.count * token_bytes,
                          "the first part of the play", error));
    TRY(state_graph_list(graph, tracer->state, offered, error));
    struct placement placement = stepper_placement(&graph->stepper, edge);
    struct expanded_game excerpt = {.board = graph->stepper.board,
                                    .real_height = plan->game->height,
                                    .rules = plan->game->rules,
                                    .goal = GOAL_SURVIVE,
                                    .pieces = &placement.piece,
                                    .piece_count = 1,
                                    .limits = plan->limits};
    return certificate_add_play(&tracer->builder, &excerpt, &placement, 1, error);
}

/* Goes back to the best board of the set that leads to the state. Good boards are few, so the play
 * soon comes round. */
static ht_status trace_step(struct play_tracer *tracer, uint32_t offered,
                            const struct state_set *set) {
    const struct state_graph *graph = tracer->follower->graph;
    uint32_t best = NO_KEY;
    size_t edge = 0;
    for (size_t i = 0; i < set->states.count; i++) {
        const uint32_t state = set->states.items[i];
        if (best != NO_KEY &&
            state_notes(graph, state)->badness >= state_notes(graph, best)->badness)
            continue;
        const struct edge_range range = state_graph_edges(graph, state, offered);
        for (size_t j = 0; j < range.count && best != state; j++) {
            if (graph->edges.items[range.first + j] == tracer->state) {
                best = state;
                edge = j;
            }
        }
    }
    if (best == NO_KEY)
        return FAIL(tracer->follower->error, HT_INTERNAL,
                    "a state of a repeating play has none before it");
    tracer->state = best;
    return add_token(tracer, offered, edge);
}

static ht_status trace_repeat(struct play_tracer *tracer, const struct repeat *repeat,
                              const struct state_set *set, mpz_srcptr steps);

/* Back through the first `steps` of one pass, which started from that set. */
static ht_status trace_pass(struct play_tracer *tracer, const struct repeat *repeat,
                            const struct state_set *set, mpz_srcptr steps) {
    const struct repeat_item *items = repeat->body.items;
    struct state_set *sets = array_new(repeat->body.count, sizeof *sets);
    if (!sets)
        return FAIL_NO_MEMORY(tracer->follower->error);
    sets[0] = *set;
    mpz_t left;
    mpz_init_set(left, steps);
    ht_status status = HT_OK;
    size_t last = 0;
    for (; status == HT_OK &&
           (items[last].inner ? mpz_cmp(left, items[last].inner->length) : mpz_cmp_ui(left, 1)) > 0;
         last++) {
        if (items[last].inner)
            mpz_sub(left, left, items[last].inner->length);
        else
            mpz_sub_ui(left, left, 1);
        status = follow_item(tracer->follower, items[last], &sets[last], &sets[last + 1]);
    }
    for (size_t i = last + 1; i-- > 0;) {
        if (status == HT_OK && items[i].inner)
            status = trace_repeat(tracer, items[i].inner, &sets[i],
                                  i == last ? left : items[i].inner->length);
        else if (status == HT_OK)
            status = trace_step(tracer,
                                tracer->follower->graph->queue->steps.items[items[i].leaf].offered,
                                &sets[i]);
        if (i > 0)
            state_set_release(tracer->follower, &sets[i]);
    }
    mpz_clear(left);
    free(sets);
    return status;
}

/* Back through the last of `passes`, which is then one less. */
static ht_status trace_last_pass(struct play_tracer *tracer, const struct repeat *repeat,
                                 const struct set_orbit *orbit, mpz_ptr passes) {
    mpz_sub_ui(passes, passes, 1);
    return trace_pass(tracer, repeat, &orbit->sets.items[set_orbit_index(orbit, passes)],
                      repeat->period);
}

/* The last `length` passes led back to the same state in the same set. So would any before them
 * that lie where the sets come round. Closes the repeat that was opened before them. */
static void fold_passes(struct play_tracer *tracer, const struct set_orbit *orbit, uint64_t length,
                        mpz_ptr passes) {
    mpz_t times;
    mpz_init(times);
    if (mpz_cmp_ui(passes, orbit->start) > 0)
        mpz_sub_ui(times, passes, orbit->start);
    mpz_fdiv_q_ui(times, times, length);
    mpz_submul_ui(passes, times, length);
    mpz_add_ui(times, times, 1);
    repeat_close(&tracer->builder.sequence, times);
    mpz_clear(times);
}

/* Brent's method finds where the way back comes round. The passes since the kept state lie in an
 * open repeat, so that the cycle is written only once. */
static ht_status trace_passes(struct play_tracer *tracer, const struct repeat *repeat,
                              const struct set_orbit *orbit, mpz_ptr passes) {
    for (uint64_t lifetime = orbit->period; mpz_sgn(passes) > 0; lifetime *= 2) {
        const uint32_t kept_state = tracer->state;
        uint64_t length = 0;
        bool has_come_round = false;
        repeat_open(&tracer->builder.sequence);
        do {
            TRY(trace_last_pass(tracer, repeat, orbit, passes));
            length++;
            has_come_round =
                orbit->period > 0 && length % orbit->period == 0 && tracer->state == kept_state;
        } while (!has_come_round && length != lifetime && mpz_sgn(passes) > 0);
        if (has_come_round)
            fold_passes(tracer, orbit, length, passes);
        else
            repeat_close_small(&tracer->builder.sequence, 1);
    }
    return HT_OK;
}

static ht_status trace_repeat(struct play_tracer *tracer, const struct repeat *repeat,
                              const struct state_set *set, mpz_srcptr steps) {
    struct set_orbit orbit = {0};
    mpz_t passes, rest;
    mpz_inits(passes, rest, NULL);
    mpz_sub_ui(rest, steps, 1);
    mpz_fdiv_qr(passes, rest, rest, repeat->period);
    mpz_add_ui(rest, rest, 1);
    ht_status status = follow_passes(tracer->follower, repeat, passes, set, &orbit);
    if (mpz_cmp(rest, repeat->period) == 0)
        mpz_add_ui(passes, passes, 1);
    else if (status == HT_OK)
        status =
            trace_pass(tracer, repeat, &orbit.sets.items[set_orbit_index(&orbit, passes)], rest);
    if (status == HT_OK)
        status = trace_passes(tracer, repeat, &orbit, passes);
    set_orbit_release(tracer->follower, &orbit);
    mpz_clears(passes, rest, NULL);
    return status;
}

ht_status trace_play(struct set_follower *follower, const struct state_set *start,
                     ht_certificate **play) {
    struct play_tracer tracer = {.follower = follower, .state = follower->last};
    mpz_t steps;
    mpz_init_set(steps, follower->steps);
    follower->seeks_win = false;
    const ht_status status =
        mpz_sgn(steps) > 0 ? trace_repeat(&tracer, follower->graph->queue->order, start, steps)
                           : HT_OK;
    mpz_clear(steps);
    *play = certificate_finish(&tracer.builder);
    if (status == HT_OK && *play) {
        repeat_reverse((*play)->sequence);
        return HT_OK;
    }
    ht_certificate_free(*play);
    *play = NULL;
    return status != HT_OK ? status : FAIL_NO_MEMORY(follower->error);
}
