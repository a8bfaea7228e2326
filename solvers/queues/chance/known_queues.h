/* What the searches so far say about other queues. */
#ifndef SOLVERS_QUEUES_CHANCE_KNOWN_QUEUES_H
#define SOLVERS_QUEUES_CHANCE_KNOWN_QUEUES_H

#include "base/key_set.h"
#include "game/game.h"

enum queue_verdict { QUEUE_UNKNOWN, QUEUE_WON, QUEUE_LOST };

struct known_queues {
    bool has_hold;
    bool needs_every_piece;
    size_t pieces_that_matter;
    /* A tree of the orders in which winning plays placed their kinds. The key of a node is its
     * parent and its kind, and its data says whether a play ends there. */
    struct key_set orders;
    struct key_set lost;
};

/* For queues of up to `longest` pieces, of which only the first `that_matter` can. */
void known_queues_init(struct known_queues *known, const ht_game *game, size_t longest,
                       size_t that_matter, const ht_limits *limits);
void known_queues_release(struct known_queues *known);

enum queue_verdict known_queues_verdict(const struct known_queues *known, const enum piece *queue,
                                        size_t length);

/* Once their share of the memory is used up, these do nothing. */
ht_status known_queues_add_win(struct known_queues *known, const enum piece *order, size_t length,
                               ht_error *error);
ht_status known_queues_add_loss(struct known_queues *known, const enum piece *queue, size_t length,
                                ht_error *error);

#endif
