/* The part of a game's states that has been explored. A state is a board and the held piece.
 * Exploring takes no notice of how often a repeat goes round, and takes the best boards first. */
#ifndef SOLVERS_QUEUES_REPEATS_STATE_GRAPH_H
#define SOLVERS_QUEUES_REPEATS_STATE_GRAPH_H

#include "base/key_set.h"
#include "solvers/queues/board_stepper.h"
#include "solvers/queues/repeats/queue_script.h"

enum { FIRST_STATE = 0 };

struct state_notes {
    uint32_t explored; /* a bit for each piece that has been offered to it */
    uint32_t badness;
    uint64_t mark; /* the caller's */
};

/* Of states to explore: the badness in the high half of each entry, and the least first. */
typedef ARRAY_OF(uint64_t) state_heap;

struct state_graph {
    const struct queue_steps *queue;
    struct board_stepper stepper; /* a key's tag is the held piece */
    struct key_set states;
    struct key_set offers; /* for a state and an offered piece, its range of `edges` */
    ARRAY_OF(uint32_t) edges;
    struct key_set seen; /* a state at a step */
    state_heap *heaps;   /* for each step */
    uint64_t explored;
    uint64_t waiting;
};

/* Release it even after a failure. */
ht_status state_graph_init(struct state_graph *graph, const ht_game *game,
                           const struct queue_steps *queue, int32_t rows, const ht_limits *limits,
                           ht_error *error);
void state_graph_release(struct state_graph *graph);

/* HT_LIMIT unless the graph and so many more bytes fit. */
ht_status state_graph_check_limits(const struct state_graph *graph, uint64_t more, ht_error *error);

/* Until `explored` reaches that count, or nothing is waiting. */
ht_status state_graph_explore(struct state_graph *graph, uint64_t count, ht_error *error);

static inline struct state_notes *state_notes(const struct state_graph *graph, uint32_t state) {
    return key_set_data(&graph->states, state);
}

struct edge_range {
    uint32_t first;
    uint32_t count;
};

/* None, unless the state has been explored with that piece. */
struct edge_range state_graph_edges(const struct state_graph *graph, uint32_t state,
                                    uint32_t offered);

/* Lists in the stepper the same next states, in the same order. */
ht_status state_graph_list(struct state_graph *graph, uint32_t state, uint32_t offered,
                           ht_error *error);

bool state_wins(const struct state_graph *graph, uint32_t state, const struct queue_step *step);

#endif
