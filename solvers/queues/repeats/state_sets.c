#include "solvers/queues/repeats/state_sets.h"

#include <stdlib.h>

void state_set_release(struct set_follower *follower, struct state_set *set) {
    follower->bytes -= set->states.count * sizeof(uint32_t);
    free(set->states.items);
    *set = (struct state_set){0};
}

void set_orbit_release(struct set_follower *follower, struct set_orbit *orbit) {
    for (size_t i = 0; i < orbit->sets.count; i++)
        state_set_release(follower, &orbit->sets.items[i]);
    follower->bytes -= orbit->sets.count * sizeof(struct state_set);
    free(orbit->sets.items);
}

static ht_status add_to_set(struct set_follower *follower, struct state_set *set, uint32_t state) {
    if (!ARRAY_PUSH(&set->states, state))
        return FAIL_NO_MEMORY(follower->error);
    const uint64_t hash = state * UINT64_C(0x9e3779b97f4a7c15);
    set->sum += hash ^ hash >> 29;
    follower->bytes += sizeof state;
    return HT_OK;
}

static ht_status copy_set(struct set_follower *follower, const struct state_set *set,
                          struct state_set *copy) {
    for (size_t i = 0; i < set->states.count; i++)
        TRY(add_to_set(follower, copy, set->states.items[i]));
    return HT_OK;
}

static bool are_equal(struct set_follower *follower, const struct state_set *a,
                      const struct state_set *b) {
    if (a->sum != b->sum || a->states.count != b->states.count)
        return false;
    const uint64_t mark = ++follower->marks;
    for (size_t i = 0; i < a->states.count; i++)
        state_notes(follower->graph, a->states.items[i])->mark = mark;
    for (size_t i = 0; i < b->states.count; i++)
        if (state_notes(follower->graph, b->states.items[i])->mark != mark)
            return false;
    return true;
}

/* A state that was never explored leads nowhere, and is left out at once. */
static ht_status follow_step(struct set_follower *follower, const struct queue_step *step,
                             const struct state_set *set, struct state_set *next) {
    const struct state_graph *graph = follower->graph;
    const uint64_t mark = ++follower->marks;
    TRY(state_graph_check_limits(graph, follower->bytes, follower->error));
    follower->last = set->states.items[0];
    for (size_t i = 0; i < set->states.count; i++) {
        const uint32_t state = set->states.items[i];
        const struct edge_range range = state_graph_edges(graph, state, step->offered);
        follower->is_partial |= !(state_notes(graph, state)->explored >> step->offered & 1);
        for (size_t j = 0; j < range.count; j++) {
            const uint32_t target = graph->edges.items[range.first + j];
            struct state_notes *notes = state_notes(graph, target);
            if (notes->mark == mark)
                continue;
            notes->mark = mark;
            if (follower->seeks_win && state_wins(graph, target, step)) {
                follower->has_won = true;
                follower->last = target;
                mpz_add_ui(follower->steps, follower->steps, 1);
                state_set_release(follower, next);
                return HT_OK;
            }
            follower->is_partial |= notes->explored == 0;
            if (notes->explored != 0)
                TRY(add_to_set(follower, next, target));
        }
    }
    mpz_add_ui(follower->steps, follower->steps, next->states.count > 0);
    return HT_OK;
}

static ht_status follow_pass(struct set_follower *follower, const struct repeat *repeat,
                             const struct state_set *set, struct state_set *next) {
    ht_status status = copy_set(follower, set, next);
    for (size_t i = 0; status == HT_OK && i < repeat->body.count && next->states.count > 0; i++) {
        struct state_set before = *next;
        *next = (struct state_set){0};
        status = follow_item(follower, repeat->body.items[i], &before, next);
        state_set_release(follower, &before);
    }
    return status;
}

static struct state_set *new_set(struct set_follower *follower, struct set_orbit *orbit) {
    if (!ARRAY_PUSH(&orbit->sets, (struct state_set){0}))
        return NULL;
    follower->bytes += sizeof(struct state_set);
    return &orbit->sets.items[orbit->sets.count - 1];
}

/* Each set is compared with the one before, and with the last whose number is a power of two. */
ht_status follow_passes(struct set_follower *follower, const struct repeat *repeat,
                        mpz_srcptr passes, const struct state_set *set, struct set_orbit *orbit) {
    struct state_set *last = new_set(follower, orbit);
    TRY(last ? copy_set(follower, set, last) : FAIL_NO_MEMORY(follower->error));
    for (size_t done = 0, kept = 0; mpz_cmp_ui(passes, done) > 0 && last->states.count > 0;
         done++) {
        last = new_set(follower, orbit);
        TRY(last ? follow_pass(follower, repeat, last - 1, last) : FAIL_NO_MEMORY(follower->error));
        kept = (done & (done - 1)) == 0 ? done : kept;
        orbit->start = are_equal(follower, last - 1, last) ? done : kept;
        if (are_equal(follower, &orbit->sets.items[orbit->start], last)) {
            orbit->period = done + 1 - orbit->start;
            /* Each pass before the start is written out in the play, so it should be early. */
            const struct state_set *sets = orbit->sets.items;
            while (orbit->start > 0 && are_equal(follower, &sets[orbit->start - 1],
                                                 &sets[orbit->start - 1 + orbit->period]))
                orbit->start--;
            break;
        }
    }
    return HT_OK;
}

size_t set_orbit_index(const struct set_orbit *orbit, mpz_srcptr passes) {
    const size_t period = orbit->period;
    if (period == 0 || mpz_cmp_ui(passes, orbit->start) < 0)
        return (size_t)big_clamp(passes, (int64_t)orbit->sets.count - 1);
    return orbit->start + (mpz_fdiv_ui(passes, period) + period - orbit->start % period) % period;
}

static ht_status follow_repeat(struct set_follower *follower, const struct repeat *repeat,
                               const struct state_set *set, struct state_set *next) {
    struct set_orbit orbit = {0};
    ht_status status = follow_passes(follower, repeat, repeat->times, set, &orbit);
    if (status == HT_OK)
        status =
            copy_set(follower, &orbit.sets.items[set_orbit_index(&orbit, repeat->times)], next);
    if (orbit.period > 0) {
        mpz_add(follower->steps, follower->steps, repeat->length);
        mpz_submul_ui(follower->steps, repeat->period, orbit.sets.count - 1);
    }
    set_orbit_release(follower, &orbit);
    return status;
}

void set_follower_forget(struct set_follower *follower) {
    for (size_t i = 0; i < follower->known.count; i++) {
        state_set_release(follower, &follower->known.items[i].before);
        state_set_release(follower, &follower->known.items[i].after);
    }
    free(follower->known.items);
    follower->known.items = NULL;
    follower->known.count = follower->known.capacity = 0;
    key_set_release(&follower->known_keys);
}

static bool has_inner_repeat(const struct repeat *repeat) {
    for (size_t i = 0; i < repeat->body.count; i++)
        if (repeat->body.items[i].inner)
            return true;
    return false;
}

ht_status follow_item(struct set_follower *follower, struct repeat_item item,
                      const struct state_set *set, struct state_set *next) {
    if (!item.inner)
        return follow_step(follower, &follower->graph->queue->steps.items[item.leaf], set, next);
    const uint64_t key[] = {(uintptr_t)item.inner, set->sum};
    uint32_t number = key_set_find(&follower->known_keys, key, COUNT_OF(key));
    if (number != NO_KEY && are_equal(follower, &follower->known.items[number].before, set)) {
        mpz_add(follower->steps, follower->steps, item.inner->length);
        return copy_set(follower, &follower->known.items[number].after, next);
    }
    TRY(follow_repeat(follower, item.inner, set, next));
    /* An empty set ends the play, so it is never asked for again. */
    if (number != NO_KEY || next->states.count == 0 || !has_inner_repeat(item.inner))
        return HT_OK;
    TRY(key_set_add(&follower->known_keys, key, COUNT_OF(key), &number, follower->error));
    if (!ARRAY_PUSH(&follower->known, (struct known_repeat){0}))
        return FAIL_NO_MEMORY(follower->error);
    TRY(copy_set(follower, set, &follower->known.items[number].before));
    return copy_set(follower, next, &follower->known.items[number].after);
}
