/* Solves a game whose queue repeats, without writing the queue out. See docs/queues.md. */
#ifndef SOLVERS_QUEUES_REPEATS_H
#define SOLVERS_QUEUES_REPEATS_H

#include "game/certificate.h"
#include "game/game.h"

/* A queue and its goal, recast as steps: each offers one more piece, and may win. */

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

/* The goal is any but tetrises, and the empty play must not meet it. A board has at most
 * `most_cells` cells. With `plays_all` the goal is taken to be survive. Release the steps even
 * after a failure. */
ht_status queue_steps_make(const ht_game *game, bool plays_all, int32_t most_cells,
                           struct queue_steps *queue, ht_error *error);
void queue_steps_release(struct queue_steps *queue);

struct repeats_request {
    const ht_game *game;
    const ht_limits *limits;
    bool optimize;
    uint64_t effort; /* about the most states to explore */
};

enum repeats_result { REPEATS_UNSUITED, REPEATS_NEED_EFFORT, REPEATS_SETTLED };

/* Once the game is settled, *play is NULL for a no. The caller verifies it, and frees it. */
ht_status repeats_solve(const struct repeats_request *request, enum repeats_result *result,
                        ht_certificate **play, ht_error *error);

#endif
