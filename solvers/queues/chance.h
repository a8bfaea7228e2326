/* The chance of winning a game, over all the queues of some patterns. See docs/queues.md. */
#ifndef SOLVERS_QUEUES_CHANCE_H
#define SOLVERS_QUEUES_CHANCE_H

#include "base/array.h"
#include "base/text.h"
#include "game/game.h"
#include "rules/rules.h"

/* Patterns of queues, in the language of solution-finder. See docs/queues.md. */

enum { MAX_QUEUES = 100000000, MAX_PATTERN_PIECES = 1000 };

/* One place of a pattern. Its piece is one of `kinds`, and none of the `drawn` before it. */
struct pattern_place {
    kind_set kinds; /* 0 ends a pattern */
    uint32_t drawn;
};

/* Some patterns, united. */
struct pattern_set {
    ARRAY_OF(struct pattern_place) places;
    ARRAY_OF(size_t) starts;
    size_t longest;
    uint64_t queue_count; /* of different ones, at most MAX_QUEUES */
};

/* A letter must be one of the `known` kinds. Release the patterns even after a failure. */
ht_status patterns_read(const struct text *text, kind_set known, const ht_limits *limits,
                        struct pattern_set *patterns, ht_error *error);
void patterns_release(struct pattern_set *patterns);

/* A failure ends the walk. */
typedef ht_status queue_visitor(void *context, const enum piece *queue, size_t length,
                                ht_error *error);

/* Visits each different queue once, in the order of a dictionary whose alphabet is enum piece. */
ht_status patterns_walk(const struct pattern_set *patterns, queue_visitor *visit, void *context,
                        ht_error *error);

struct chance_request {
    const ht_game *game; /* its pieces are ignored */
    const struct pattern_set *patterns;
    int32_t threads;
    const ht_limits *limits;
};

struct chance_answer {
    uint64_t won;
    uint64_t searches; /* the other queues were settled by what these found */
    uint64_t *lost;    /* a bit for each queue, in the order of patterns_walk */
};

/* The caller frees answer->lost, even after a failure. */
ht_status chance_run(const struct chance_request *request, struct chance_answer *answer,
                     ht_error *error);

static inline bool chance_is_lost(const struct chance_answer *answer, uint64_t number) {
    return answer->lost[number / 64] >> number % 64 & 1;
}

#endif
