/* A duel is a game against an adversary who chooses the queue. The winner's strategy can be written
 * and checked. See docs/queues.md. */
#ifndef SOLVERS_QUEUES_DUEL_H
#define SOLVERS_QUEUES_DUEL_H

#include "base/array.h"
#include "base/text.h"
#include "game/board.h"
#include "game/game.h"

/* What a duel is about: all that the search and the checker of strategies share. */

enum { MAX_PREVIEW = 60 };

struct duel_request {
    const ht_game *game; /* its pieces are ignored */
    kind_set kinds;      /* one or more of its rules' */
    int32_t preview;
    const ht_limits *limits;
};

/* HT_BAD_INPUT unless the goal is survive or rows. */
ht_status duel_check_goal(const ht_game *game, ht_error *error);

/* How many pieces the player knows when one must be placed. */
static inline int32_t duel_window(const struct duel_request *request) {
    return 1 + request->game->rules.hold + request->preview;
}

struct duel_answer {
    bool player_wins;
    uint64_t pieces;    /* that a player who loses `survive` can be sure of */
    uint64_t positions; /* that were held at the end, even after a failure */
};

/* Writes the winner's strategy too, unless the stream is NULL. */
ht_status duel_solve(const struct duel_request *request, FILE *strategy, struct duel_answer *answer,
                     ht_error *error);

/* A strategy as its file gives it. See docs/queues.md. */

struct strategy_entry {
    size_t name;       /* in `names`: "BOARD PIECES", with capital letters, or "BOARD -" */
    size_t first_cell; /* in `cells` */
    uint32_t cell_count;
    uint32_t line;
    enum piece kind;
};

struct strategy {
    bool is_for_player;
    ARRAY_OF(struct strategy_entry) entries; /* sorted by name */
    ARRAY_OF(char) names;
    ARRAY_OF(struct cell) cells;
};

/* Release the strategy even after a failure. */
ht_status strategy_read(const struct text *text, const ht_limits *limits, struct strategy *strategy,
                        ht_error *error);
void strategy_release(struct strategy *strategy);

/* Checks a strategy with the plain move generator. It shares no code with the search for one. */

struct strategy_verdict {
    bool wins;
    uint64_t most; /* pieces, or rows for that goal, that a winning adversary allows */
    char flaw[512];
};

ht_status strategy_check(const struct duel_request *request, const struct strategy *strategy,
                         struct strategy_verdict *verdict, ht_error *error);

#endif
