/* A queue and its goal, recast as steps: each offers one more piece, and may win. */
#ifndef SOLVERS_QUEUES_REPEATS_QUEUE_SCRIPT_H
#define SOLVERS_QUEUES_REPEATS_QUEUE_SCRIPT_H

#include "game/game.h"

enum { NOTHING_OFFERED = MAX_KINDS };

struct queue_step {
    uint32_t offered; /* under hold, the second of the pieces that are left */
    /* The play wins here if the board and the held piece have no more cells than this. The cells
     * played are known, so that tells the rows that have vanished. */
    int32_t most_cells;
    uint32_t first_loop; /* in `loops`: the steps that may come next, besides the following one */
    uint32_t loop_count;
};

struct queue_steps {
    struct repeat *order; /* each step is one leaf. NULL if there would be too many */
    ARRAY_OF(struct queue_step) steps;
    ARRAY_OF(uint32_t) loops;
    bool needs_empty_board;
};

/* For any goal but tetrises, that the empty play does not meet, on boards of at most `most_cells`.
 * With `plays_all`, for survive instead. Release the queue even after a failure. */
ht_status queue_steps_make(const ht_game *game, bool plays_all, int32_t most_cells,
                            struct queue_steps *queue, ht_error *error);
void queue_steps_release(struct queue_steps *queue);

#endif
