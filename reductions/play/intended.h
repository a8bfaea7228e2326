/* The intended play of any construction: found on a small instance, repeated, and verified. */
#ifndef REDUCTIONS_PLAY_INTENDED_H
#define REDUCTIONS_PLAY_INTENDED_H

#include "game/certificate.h"
#include "reductions/play/sample.h"

enum play_check {
    PLAY_MUST_WIN,
    PLAY_MAY_STOP,        /* the buckets may be uneven: it ends before its first illegal token */
};

/* The game is the raw one of the instance. HT_NO_RESULT, with the line and the cause, if no play
 * is found, which does not prove that there is none. The caller frees *certificate. */
struct play_request {
    const struct construction *construction;
    const ht_instance *instance;
    mpz_srcptr reservoir; /* may be NULL */
    const ht_game *game;
    const size_t *bucket_of; /* each number's */
    enum play_check check;
    const ht_limits *limits;
};

ht_status intended_play(const struct play_request *request, ht_certificate **certificate,
                        ht_error *error);

#endif
