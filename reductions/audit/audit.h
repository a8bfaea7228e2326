/* Proves a reduction for every size, or refutes it with an instance, or says why it is open. */
#ifndef REDUCTIONS_AUDIT_AUDIT_H
#define REDUCTIONS_AUDIT_AUDIT_H

#include "reductions/audit/prover.h"
#include "reductions/audit/witness/stray_play.h"

#include <hardtris/audit.h>

struct audit_request {
    const struct construction *construction;
    enum effort effort;
    double search_seconds; /* for solving small instances, if the proof fails */
    const ht_limits *limits;
    bool wants_stray; /* for an open verdict */
};

struct audit {
    ht_audit_result verdict;
    struct proof_attempt attempt;
    trial_list trials;
    const struct audit_trial *witness; /* one of them, if it is refuted */
    /* The witness's game, and its winning play if it has one. For an open verdict, a verified play
     * that shows the failed lemma, or both are NULL. */
    ht_game *stray_game;
    ht_certificate *stray_certificate;
    const struct audit_trial *stray_trial;
    const struct lemma *stray_lemma; /* the one that the game or the play breaks, or NULL */
    struct stray_piece stray_piece;
};

/* Release the audit either way. */
ht_status audit_run(const struct audit_request *request, struct audit *audit, ht_error *error);
void audit_release(struct audit *audit);

/* Puts these pieces in place of those of the first repeat in `each` whose count has a in it. */
ht_status construction_set_filler(struct construction *construction, const char *letters,
                                  ht_error *error);

#endif
