/* A game with rows under its board: a reservoir, or the rows of a last tetris. */
#ifndef REDUCTIONS_BASE_ROWS_H
#define REDUCTIONS_BASE_ROWS_H

#include "reductions/reduction.h"

/* The core is what the game has in common with the file's usual game: its upper rows and its first
 * pieces, with the goal `clear`. It may be wider than the usual game. */
struct core {
    bool exists;                      /* false if the game has no more rows than the usual one */
    struct construction construction; /* borrows from the reduction's, and from `usual` */
    struct construction *usual;
    ht_game *game;
};

/* Release it either way. */
ht_status core_init(struct core *core, const struct reduction *reduction, ht_error *error);
void core_release(struct core *core);

/* What a game with a reservoir of 2 * layers rows lets a losing play do. A play is losing if its
 * pieces have not cleared the core when the next one comes. docs/constructions.md derives the
 * bounds. */
struct gap {
    mpz_t layers;
    mpz_t pieces;  /* p */
    mpz_t winning; /* the rows, pieces or height of the intended play */
    mpz_t losing;  /* at most this many rows or pieces, or at least this height */

    enum goal goal;
    uint64_t width;
    mpz_t base_rows;    /* H + 2 */
    mpz_t base_pieces;  /* with no O's for the reservoir */
    mpz_t vanishing;    /* the most rows that vanish in a losing play */
    mpz_t room;         /* the most cells that a losing play can fill */
    mpz_t stays_filled; /* the cells above the lid's lower row, less those that can vanish */
};

void gap_init(struct gap *gap);
void gap_release(struct gap *gap);
void gap_set_layers(struct gap *gap, mpz_srcptr layers);

/* Measures the reduction's game. HT_NO_RESULT, with the cause, unless the bounds hold for it. */
ht_status gap_measure(struct gap *gap, const struct reduction *reduction, const ht_limits *limits,
                      ht_error *error);

/* HT_OK if a play that meets the game's goal must win the core. Otherwise HT_NO_RESULT, with the
 * cause. It takes for granted that the audit proves the core. */
ht_status check_goal_needs_core(const struct core *core, const struct reduction *reduction,
                                const ht_game *game, const ht_limits *limits, ht_error *error);

#endif
