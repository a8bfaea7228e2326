/* Tries to prove a reduction for every size. docs/audit.md has the argument. */
#ifndef REDUCTIONS_AUDIT_PROVER_H
#define REDUCTIONS_AUDIT_PROVER_H

#include "reductions/audit/only_if/footprints.h"
#include "reductions/construction/construction.h"

struct proof_attempt {
    enum proof_step failed;       /* STEP_NONE just when it is proved */
    lemma_list lemmas;            /* in the order in which they were checked */
    const char *argument;         /* the part of docs/audit.md that turns them into the theorem */
    struct footprints footprints; /* if a number could leave its bucket */
    /* Only step 6 needs T/4 < a < T/2. For T >= 3 and any numbers from `least_number` up, triples
     * win and a winning play fills each bucket exactly. A number a takes
     * fixed_cells + a * filler_cells of it. */
    uint32_t least_number;
    int64_t fixed_cells;
    int64_t filler_cells;
};

/* Whether the claim holds for the sizes whose counts are whole, however few those are. */
static inline bool attempt_shows_claim(const struct proof_attempt *attempt) {
    return attempt->failed >= STEP_PADDING;
}

/* How far to follow strays. What is proved with less effort is proved all the same. */
enum effort { EFFORT_LEAST, EFFORT_QUICK, EFFORT_FULL };

/* A lemma that fails is a result, not a failure. It takes a bounded number of steps, so the result
 * is the same on any machine. Release the attempt either way. */
ht_status prover_run(const struct construction *construction, enum effort effort,
                     const ht_limits *limits, struct proof_attempt *attempt, ht_error *error);
void attempt_release(struct proof_attempt *attempt);

/* The lemma that failed, or NULL. */
const struct lemma *attempt_failure(const struct proof_attempt *attempt);

/* Only the easy half of the claim: if the numbers split into triples, their game can be won. It
 * takes some milliseconds, and gives up on more constructions than prover_run. */
ht_status prover_run_easy_half(const struct construction *construction, const ht_limits *limits,
                               struct proof_attempt *attempt, ht_error *error);

#endif
