/* A real play that shows why a step of the proof failed. */
#ifndef REDUCTIONS_AUDIT_WITNESS_STRAY_PLAY_H
#define REDUCTIONS_AUDIT_WITNESS_STRAY_PLAY_H

#include "reductions/audit/only_if/footprints.h"
#include "reductions/audit/witness/trials.h"

struct stray_request {
    const struct construction *construction;
    const struct audit_trial *trial;
    ht_game *game; /* the trial's. Its goal becomes one that the play meets */
    const ht_limits *limits;
};

/* Both leave *play NULL if they find none. The caller frees it. */

/* A row vanishes while the numbers are played. */
ht_status find_early_row(const struct stray_request *request, ht_certificate **play,
                         ht_error *error);

/* The last number that is played lies in more than one bucket, and no piece is doomed. */
ht_status find_split_number(const struct stray_request *request,
                            const struct footprints *footprints, ht_certificate **play,
                            ht_error *error);

/* The first piece of a play that is not in the bucket of its number's piece before. */
struct stray_piece {
    uint32_t node; /* in the number's graph; 0 if no piece strays */
    size_t number; /* these two count from 0 */
    size_t index;  /* in the queue */
    enum piece piece;
};

ht_status find_stray_piece(const struct stray_request *request, const ht_certificate *play,
                           struct stray_piece *stray, ht_error *error);

#endif
