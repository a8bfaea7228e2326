/* Step 5: the check `shares`. Claim: just s buckets can take a number, and a bucket that is a walk
 * of quiet windows holds at most the cells of a triple. */
#include "reductions/audit/proof.h"

#include <stdlib.h>
#include <string.h>

enum { UNREACHED = INT32_MAX };

bool lane_takes_numbers(const struct proof *proof, uint32_t lane) {
    for (size_t i = 0; i < proof->lanes.places.count; i++)
        if (proof->lanes.places.items[i].lane == lane && proof->number_cells[i])
            return true;
    return false;
}

/* A window stands for its second slice, so it shows whether that is a bucket's first or last. */
static int32_t unfilled_in(const struct windows *windows, uint32_t window) {
    const slice second = window_slices(windows, window)[1];
    return __builtin_popcountll(
        windows->proof->number_cells[slice_place(&windows->proof->sites, second)] &
        ~slice_fill(second));
}

/* The fewest of its number cells that a bucket of quiet windows can leave empty: a shortest path.
 */
static int32_t least_unfilled(const struct windows *windows, uint32_t lane, int32_t *costs) {
    const struct sites *sites = &windows->proof->sites;
    for (size_t i = 0; i < windows->quiet.count; i++) {
        const uint32_t window = windows->quiet.items[i];
        const slice *slices = window_slices(windows, window);
        const struct place *place = &sites->lanes->places.items[slice_place(sites, slices[1])];
        const bool is_first = place->lane == lane && place->in_bucket &&
                              slices_are_apart(sites, slices[0], slices[1]);
        costs[window] = is_first ? unfilled_in(windows, window) : UNREACHED;
    }
    int32_t least = UNREACHED;
    for (bool improved = true; improved;) {
        improved = false;
        for (size_t i = 0; i < windows->quiet.count; i++) {
            const uint32_t window = windows->quiet.items[i];
            const slice *slices = window_slices(windows, window);
            if (costs[window] == UNREACHED)
                continue;
            if (slices_are_apart(sites, slices[1], slices[2])) {
                least = costs[window] < least ? costs[window] : least;
                continue;
            }
            for (uint32_t next = first_quiet_beside(windows, window, SIDE_AFTER); next != NO_WINDOW;
                 next = windows->facts.items[next].next_quiet[SIDE_BEFORE]) {
                const int32_t cost = costs[window] + unfilled_in(windows, next);
                improved |= cost < costs[next];
                costs[next] = cost < costs[next] ? cost : costs[next];
            }
        }
    }
    return least;
}

static ht_status check_lanes(const struct windows *windows, int32_t *costs) {
    struct proof *proof = windows->proof;
    struct polynomial all_buckets = polynomial_constant(0);
    for (uint32_t lane = 0; lane < proof->lanes.all.count; lane++) {
        if (!lane_takes_numbers(proof, lane))
            continue;
        const struct polynomial buckets = proof->lanes.all.items[lane].buckets;
        const int32_t unfilled = least_unfilled(windows, lane, costs);
        const struct polynomial most = polynomial_add(
            cells_in(&proof->lanes, proof->number_cells, (int32_t)lane), -unfilled, buckets);
        const struct polynomial shares = polynomial_product(triple_cells(&proof->parts), buckets);
        if (!polynomial_at_least(polynomial_add(shares, -1, most), 0))
            return UNPROVED(proof->error,
                            "%s buckets may take %s cells of numbers, where their triples have %s",
                            polynomial_text(buckets).text, polynomial_text(most).text,
                            polynomial_text(shares).text);
        all_buckets = polynomial_add(all_buckets, 1, buckets);
    }
    if (!polynomial_equal(all_buckets, polynomial_variable(VARIABLE_S)))
        return UNPROVED(proof->error, "%s buckets can take a number, and there should be s",
                        polynomial_text(all_buckets).text);
    return HT_OK;
}

ht_status check_shares(const struct windows *windows) {
    struct proof *proof = windows->proof;
    memset(proof->number_cells, 0, proof->lanes.places.count * sizeof *proof->number_cells);
    for (size_t i = 0; i < windows->quiet.count; i++) {
        const slice second = window_slices(windows, windows->quiet.items[i])[1];
        proof->number_cells[slice_place(&proof->sites, second)] |= slice_fill(second);
    }
    proof->cases = windows->quiet.count;
    int32_t *costs = array_new(windows->facts.count, sizeof *costs);
    const ht_status status = costs ? check_lanes(windows, costs) : FAIL_NO_MEMORY(proof->error);
    free(costs);
    return status;
}
