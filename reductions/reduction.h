/* One use of a construction: everything that fixes a reduced game. */
#ifndef REDUCTIONS_REDUCTION_H
#define REDUCTIONS_REDUCTION_H

#include "reductions/construction/builtin.h"

struct reduction {
    struct construction *construction; /* with the user's choices */
    bool raw;
    mpz_t reservoir;       /* its rows */
    ht_instance *given;    /* the user's numbers */
    ht_instance *instance; /* normalised, unless raw */
};

void reduction_init(struct reduction *reduction);
void reduction_release(struct reduction *reduction);

/* HT_NO_RESULT, with the cause, if the file says that these choices have no intended play. */
ht_status reduction_expects_play(const struct reduction *reduction, ht_error *error);

/* The game, with no meta lines. HT_BAD_INPUT if its areas do not add up. The caller frees *game. */
ht_status reduction_build(const struct reduction *reduction, ht_game **game, ht_error *error);

/* The pieces that an item of the queue stands for while that number is played. */
void reduction_count_pieces(const struct reduction *reduction, const struct syntax *item,
                            size_t number, mpz_ptr count);

/* The queue's first `each`, and how many pieces come before it. */
const struct syntax *reduction_find_numbers(const struct reduction *reduction, mpz_ptr before);

#endif
