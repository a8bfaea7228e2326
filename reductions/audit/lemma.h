/* The steps of a proof, each of which holds or fails. docs/audit.md says why they are enough. */
#ifndef REDUCTIONS_AUDIT_LEMMA_H
#define REDUCTIONS_AUDIT_LEMMA_H

#include "base/array.h"
#include "base/limits.h"

enum lemma_result { LEMMA_HOLDS, LEMMA_FAILS, LEMMA_NOT_CHECKED };

enum proof_step {
    STEP_FORM,
    STEP_CELLS,
    STEP_SKY,
    STEP_ROWS_STAY,
    STEP_LOCK,
    STEP_NUMBERS, /* with a lemma for each piece of a number */
    STEP_SHARES,
    STEP_PIECES,
    STEP_INTENDED,
    STEP_DRAIN,
    STEP_PADDING,
    STEP_NONE,
};

struct lemma {
    uint32_t node; /* for a lemma about a piece, its node in the number's graph; otherwise 0 */
    char name[24];
    char statement[128];
    enum lemma_result result;
    uint64_t cases;
    uint64_t doomed_at_once;
    uint64_t doomed_later;
    uint64_t detours;   /* further placements that keep the number in its bucket */
    uint32_t lookahead; /* the most pieces that a doomed case outlived */
    char cause[240];    /* of a failure */
};

typedef ARRAY_OF(struct lemma) lemma_list;

/* Every check returns HT_OK if it holds, and this if it does not, with the cause in the error. */
#define UNPROVED(error, ...) FAIL(error, HT_NO_RESULT, __VA_ARGS__)

#endif
