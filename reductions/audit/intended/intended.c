#include "reductions/audit/intended/intended.h"

#include "reductions/audit/intended/sweep.h"
#include "reductions/audit/only_if/cells.h"
#include "reductions/audit/only_if/shares.h"

#include <stdlib.h>

/* A guess, which the areas and the sweeps then check. Where more pieces follow the caps, a bucket
 * is only as broad as the numbers make it. */
static void guess_buckets(const struct proof *proof, uint64_t *buckets) {
    const struct lanes *lanes = &proof->lanes;
    for (uint32_t lane = 0; lane < lanes->all.count; lane++) {
        if (!lane_has_shaft(proof, lane))
            continue;
        uint64_t breadth = proof->script.rest.count > 0 ? 0 : UINT64_MAX;
        for (size_t i = 0; i < lanes->places.count; i++)
            breadth |= lanes->places.items[i].lane == lane ? proof->shaft[i] : 0;
        for (size_t i = 0; i < lanes->places.count; i++)
            if (lanes->places.items[i].lane == lane && lanes->places.items[i].in_bucket)
                buckets[i] = proof->cavity[i] & breadth;
    }
}

static ht_status sweep_buckets(struct proof *proof, struct sweep_goal *filling,
                               struct automaton *pieces) {
    const struct queue_parts *script = &proof->script;
    struct polynomial share = script_triple_cells(script);
    automaton_add(pieces, script->number.items, script->number.count);
    automaton_loop_all(pieces);
    for (const struct syntax *cap = script->caps.items;
         cap < script->caps.items + script->caps.count; cap++) {
        const struct passage body = {cap->items.items, cap->items.count};
        share = polynomial_add(share, cap_rounds(cap), passage_cells(body, proof->rules.rotation));
        for (int64_t round = 0;
             round < cap_rounds(cap) && !pieces->is_too_large && !pieces->out_of_memory; round++)
            automaton_add(pieces, body.items, body.count);
    }
    automaton_finish(pieces);
    TRY(automaton_status(pieces, "a bucket's pieces", proof->error));
    TRY(filling_find_travel(filling));
    struct polynomial buckets = polynomial_constant(0);
    for (uint32_t lane = 0; lane < proof->lanes.all.count; lane++) {
        if (!lane_has_shaft(proof, lane))
            continue;
        const struct polynomial cells = cells_in(&proof->lanes, filling->target, (int32_t)lane);
        const struct polynomial shares =
            polynomial_product(share, proof->lanes.all.items[lane].buckets);
        if (!polynomial_equal(cells, shares))
            return UNPROVED(proof->error,
                            "the buckets have %s cells, and their triples and caps have %s",
                            polynomial_text(cells).text, polynomial_text(shares).text);
        TRY(check_sweep(proof, filling, lane, pieces));
        buckets = polynomial_add(buckets, 1, proof->lanes.all.items[lane].buckets);
    }
    if (!polynomial_equal(buckets, polynomial_variable(VARIABLE_S)))
        return UNPROVED(proof->error, "%s buckets can be filled, and there should be s",
                        polynomial_text(buckets).text);
    return HT_OK;
}

static ht_status sweep_rest(struct proof *proof, struct sweep_goal *filling,
                            struct automaton *pieces) {
    const struct polynomial cells = passage_cells(proof->script.rest, proof->rules.rotation);
    automaton_add(pieces, proof->script.rest.items, proof->script.rest.count);
    automaton_finish(pieces);
    TRY(automaton_status(pieces, "the pieces after the caps", proof->error));
    TRY(filling_find_travel(filling));
    for (uint32_t lane = 0; lane < proof->lanes.all.count; lane++)
        if (polynomial_equal(proof->lanes.all.items[lane].copies, polynomial_constant(1)) &&
            polynomial_equal(cells_in(&proof->lanes, filling->target, (int32_t)lane), cells))
            return check_sweep(proof, filling, lane, pieces);
    return UNPROVED(
        proof->error,
        "the cells for the pieces after the caps are not all between the same two walls");
}

static ht_status run_sweep(struct proof *proof, struct sweep_goal filling) {
    struct automaton pieces;
    automaton_start(&pieces);
    const ht_status status =
        (filling.is_whole_lane ? sweep_rest : sweep_buckets)(proof, &filling, &pieces);
    automaton_release(&pieces);
    free(filling.travel);
    return status;
}

ht_status check_intended(struct proof *proof) {
    const size_t count = proof->lanes.places.count;
    uint64_t *buckets = array_new(2 * count, sizeof *buckets);
    if (!buckets)
        return FAIL_NO_MEMORY(proof->error);
    uint64_t *rest = buckets + count;
    guess_buckets(proof, buckets);
    for (size_t i = 0; i < count; i++)
        rest[i] = proof->cavity[i] & ~buckets[i];
    ht_status status = run_sweep(proof, (struct sweep_goal){.proof = proof, .target = buckets});
    if (status == HT_OK && proof->script.rest.count > 0)
        status = run_sweep(
            proof, (struct sweep_goal){
                       .proof = proof, .filled = buckets, .target = rest, .is_whole_lane = true});
    free(buckets);
    return status;
}
