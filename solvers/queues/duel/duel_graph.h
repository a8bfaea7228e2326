/* The turns of the adversary, and what is known of each. A turn is a board and the pieces that
 * the player knows, short of the next. With that piece, it is a position. */
#ifndef SOLVERS_QUEUES_DUEL_DUEL_GRAPH_H
#define SOLVERS_QUEUES_DUEL_DUEL_GRAPH_H

#include "base/key_set.h"
#include "solvers/queues/board_stepper.h"
#include "solvers/queues/duel/duel_request.h"

#define FOR_EVER UINT32_MAX

enum { FIRST_TURN = 0 };

/* The player can be sure of gaining `least` from here, and of no more than `most`. */
struct duel_turn {
    uint32_t least; /* the search for endless play keeps the number of its last visit here */
    uint32_t most;
    uint32_t replies[]; /* that search's, for each kind: the next turn, or NO_KEY */
};

struct duel_graph {
    const struct duel_request *request;
    enum piece kinds[MAX_KINDS]; /* from here on, a kind is an index into these */
    uint32_t kind_count;
    int32_t kind_bits;
    bool counts_rows; /* as gains, and otherwise pieces */
    bool is_endless;  /* the replies are a strategy for that */
    struct board_stepper stepper;
    struct key_set turns; /* a key's tag is a 1, then the known kinds, the first first */
    uint64_t listings;
    /* Called when the listings reach `next_pause`, unless that is 0. A failure ends the search. */
    uint64_t next_pause;
    ht_status (*pause)(struct duel_graph *graph, ht_error *error);
    void *context;
};

/* For boards of that many rows. Release it even after a failure. */
ht_status duel_graph_init(struct duel_graph *graph, const struct duel_request *request,
                          int32_t rows, ht_error *error);
void duel_graph_release(struct duel_graph *graph);

/* Forgets all but the first turn. */
ht_status duel_graph_restart(struct duel_graph *graph, bool counts_rows, ht_error *error);

static inline struct duel_turn *turn_at(const struct duel_graph *graph, uint32_t turn) {
    return key_set_data(&graph->turns, turn);
}

ht_status duel_graph_add(struct duel_graph *graph, const uint64_t *key, uint32_t *turn,
                         ht_error *error);

/* The kinds that are known at a turn. Returns how many. */
int32_t duel_graph_known(const struct duel_graph *graph, uint32_t turn,
                         uint32_t known[MAX_PREVIEW + 2]);

/* Lists in the stepper what the player can do once the adversary has added that kind. At the start,
 * while too few pieces are known, that is only to wait. */
ht_status duel_graph_list(struct duel_graph *graph, uint32_t turn, uint32_t kind, ht_error *error);

/* One entry of that list. The bounds include its gain. */
struct duel_reply {
    uint32_t turn; /* or NO_KEY */
    uint32_t gain;
    uint32_t least;
    uint32_t most;
};

struct duel_reply duel_graph_reply(const struct duel_graph *graph, const uint64_t *key,
                                   uint32_t gain);
uint32_t duel_graph_gain(const struct duel_graph *graph, uint32_t turn, size_t index);

/* Sorts the kinds, the one that looks worst for the player first. If some kind leaves no reply that
 * may gain `need`, it only lowers the turn's `most`. */
ht_status duel_graph_survey(struct duel_graph *graph, uint32_t turn, uint32_t need,
                            uint8_t order[MAX_KINDS], ht_error *error);

/* Sets is_endless, or else gives the first turn a finite `most`. Gains must be pieces. */
ht_status duel_find_endless(struct duel_graph *graph, ht_error *error);

/* Raises the first turn's `least` to `need`, or lowers its `most` under that. */
ht_status duel_settle_gain(struct duel_graph *graph, uint32_t need, ht_error *error);

#endif
