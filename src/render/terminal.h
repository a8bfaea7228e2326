/* Games, plays and verdicts as text for a terminal. */
#ifndef RENDER_TERMINAL_H
#define RENDER_TERMINAL_H

#include "verify/verify.h"

struct terminal {
    FILE *stream;
    const char *prefix; /* of every line */
    bool colour;
    bool shows_status; /* the game's recorded status, among its meta lines */
};

/* A piece's letter, in its colour. */
void terminal_piece(const struct terminal *terminal, enum piece piece);

/* The four orientations of those kinds that are not built in. */
void terminal_own_kinds(const struct terminal *terminal, const struct rotation_system *rotation,
                        kind_set kinds);

/* A few rows and columns around the piece, or the top of the stack if it is NULL. */
void terminal_board_near(const struct terminal *terminal, const ht_game *game,
                         const struct board *board, const struct big_pose *piece);

/* The rules, the board and the queue. */
ht_status terminal_game(const struct terminal *terminal, const ht_game *game, ht_error *error);

/* The board after `step` tokens, or after all for NULL, or at the first fault before that. */
ht_status terminal_step(const struct terminal *terminal, const struct verify_request *request,
                        mpz_srcptr step, ht_error *error);

/* The fault of a rejected certificate: which piece, which move, and where in the file. */
void terminal_fault(const struct terminal *terminal, const struct verify_request *request,
                    const ht_verdict *verdict);
void terminal_counts(const struct terminal *terminal, const ht_verdict *verdict);

#endif
