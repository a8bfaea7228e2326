/* Plays a repeat tree of pieces on a board, and passes over the cycles that it can prove. */
#ifndef CYCLES_CYCLE_FINDER_H
#define CYCLES_CYCLE_FINDER_H

#include "cycles/strips.h"

/* What every stretch of a cycle adds the same amount to. */
enum tally { TALLY_PIECES, TALLY_ROWS, TALLY_TETRISES, TALLIES };

struct playfield {
    struct striped_board board;
    mpz_t tallies[TALLIES];
    mpz_t height;
    mpz_t skipped; /* pieces */
    uint64_t work; /* a rough measure of time spent, to which the player adds too */
};

struct player {
    /* Plays one piece, and tells the board's trace what it touched. False ends the play. */
    bool (*play)(void *context, size_t leaf);
    /* The number of the next piece that must not be skipped. */
    mpz_srcptr (*next_stop)(void *context);
    void *context;
};

/* Stops early if the player says so or the store fails. */
void cycle_finder_play(struct playfield *field, const struct repeat *sequence,
                       const struct player *player);

#endif
