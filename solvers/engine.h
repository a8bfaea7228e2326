/* What an engine is asked, and how it answers. It never sees a game's meta lines. */
#ifndef SOLVERS_ENGINE_H
#define SOLVERS_ENGINE_H

#include "game/game.h"

struct engine_task {
    const struct expanded_game *game;
    const ht_limits *limits;
    bool optimize;          /* find the best N of the goal, whatever game->goal_number is */
    int32_t threads;        /* 1 or more */
    const char *sat_solver; /* "ordered", "picosat", "cadical", or NULL for the first two */
    /* If not NULL, the sat engine writes its whole formula and a proof of a no to these. */
    FILE *proof_formula;
    FILE *proof;

    /* Hands over a play that meets the goal or, when optimizing, is better than those before. The
     * receiver verifies it, measures its value and keeps a copy. Call it from one thread at a
     * time, in the process that was given the task, and return any failure that it returns. */
    ht_status (*report_play)(void *context, const struct placement *play, size_t length,
                             ht_error *error);
    void *context;
};

/* HT_OK means that the engine is done: no play was reported because none exists, or the last one
 * meets the goal or, when optimizing, is the best. HT_LIMIT means unknown. */
typedef ht_status engine_function(const struct engine_task *task, ht_error *error);

engine_function search_engine;
engine_function sat_engine;
engine_function ilp_engine;

#endif
