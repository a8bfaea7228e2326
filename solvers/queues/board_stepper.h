/* Boards packed into keys, and the step from one to those that a piece can make of it. */
#ifndef SOLVERS_QUEUES_BOARD_STEPPER_H
#define SOLVERS_QUEUES_BOARD_STEPPER_H

#include "game/game.h"
#include "solvers/search/moves.h"

struct stepper_plan {
    const ht_game *game;
    kind_set kinds;
    int32_t rows;     /* that a key holds: at least the game's stack, and at most its height */
    int32_t tag_bits; /* the first of a key, below 64 of them, are the caller's */
    const ht_limits *limits;
};

struct next_board {
    struct landing landing;
    int32_t vanished;
};

struct board_stepper {
    struct stepper_plan plan;
    size_t key_words;
    uint64_t *start; /* the game's board, with a tag of 0 */
    bool was_cut;    /* some placement was left out, for lying above the rows of a key */

    uint64_t *loaded;  /* with a tag of 0 */
    struct grid board; /* the same, under enough of the game's sky */
    int32_t *row_cells;
    ARRAY_OF(struct next_board) next;
    ARRAY_OF(uint64_t) next_keys;

    struct landing_finder finder;
    struct piece_shapes pieces[MAX_KINDS];
};

/* Release it even after a failure. */
ht_status stepper_init(struct board_stepper *stepper, const struct stepper_plan *plan,
                       ht_error *error);
void stepper_release(struct board_stepper *stepper);

static inline uint64_t stepper_tag(const struct board_stepper *stepper, const uint64_t *key) {
    return key[0] & first_bits(stepper->plan.tag_bits, 0);
}

static inline const uint64_t *stepper_next_key(const struct board_stepper *stepper, size_t index) {
    return stepper->next_keys.items + index * stepper->key_words;
}

void stepper_load(struct board_stepper *stepper, const uint64_t *key);

/* Empties the list of next boards. */
void stepper_forget(struct board_stepper *stepper);

/* Each adds to that list, with that tag: what the piece can make of the loaded board, or that
 * board itself, with no landing. */
ht_status stepper_add_placements(struct board_stepper *stepper, enum piece kind, uint64_t tag,
                                 ht_error *error);
ht_status stepper_add_pass(struct board_stepper *stepper, uint64_t tag, ht_error *error);

struct placement stepper_placement(const struct board_stepper *stepper, size_t index);

int64_t stepper_filled_cells(const struct board_stepper *stepper, const uint64_t *key);

/* A guess at how hard a board is to play on, for the order of a search. */
uint32_t stepper_badness(const struct board_stepper *stepper, const uint64_t *key);

#endif
