/* Follows all plays through the explored states at once, as the set of states after each step.
 * Within a repeat those sets must come round, and then any number of passes is known. */
#ifndef SOLVERS_QUEUES_REPEATS_STATE_SETS_H
#define SOLVERS_QUEUES_REPEATS_STATE_SETS_H

#include "solvers/queues/repeats/state_graph.h"

struct state_set {
    ARRAY_OF(uint32_t) states;
    uint64_t sum; /* of hashes, to tell most sets apart at once */
};

/* What a whole repeat made of a set. */
struct known_repeat {
    struct state_set before;
    struct state_set after;
};

/* Set `graph` in a zeroed one, and mpz_init `steps`. */
struct set_follower {
    struct state_graph *graph;
    bool seeks_win;
    bool is_partial; /* some play went on to states that are not explored */
    bool has_won;
    mpz_t steps;   /* that have been made, up to the win or until no play was left */
    uint32_t last; /* a state after those steps, if it ended either way */
    uint64_t marks;
    uint64_t bytes; /* in sets */
    /* Without these, the work would double with each repeat that lies around another. */
    struct key_set known_keys; /* a repeat and the sum of a set */
    ARRAY_OF(struct known_repeat) known;
    ht_error *error;
};

/* Call this when the graph has grown, and at the end. */
void set_follower_forget(struct set_follower *follower);

/* The sets after 0, 1, 2, ... passes through a repeat. Those from `start` on may come round. */
struct set_orbit {
    ARRAY_OF(struct state_set) sets;
    size_t start;
    size_t period; /* 0 if they did not */
};

/* *next starts zeroed, and the caller releases it even after a failure. After a win
 * it is empty. */
ht_status follow_item(struct set_follower *follower, struct repeat_item item,
                      const struct state_set *set, struct state_set *next);
void state_set_release(struct set_follower *follower, struct state_set *set);

/* Goes as far as it takes to know the sets after up to that many passes. The same for *orbit. */
ht_status follow_passes(struct set_follower *follower, const struct repeat *repeat,
                        mpz_srcptr passes, const struct state_set *set, struct set_orbit *orbit);
void set_orbit_release(struct set_follower *follower, struct set_orbit *orbit);

/* The index of the set after that many passes. */
size_t set_orbit_index(const struct set_orbit *orbit, mpz_srcptr passes);

#endif
