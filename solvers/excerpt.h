/* The part of a game that an engine needs: the first pieces, under a sky that is high enough. */
#ifndef SOLVERS_EXCERPT_H
#define SOLVERS_EXCERPT_H

#include "game/trajectories.h"

/* How many pieces can matter to the game's goal, or INT64_MAX / 8 if that is less. */
int64_t pieces_that_matter(const ht_game *game, bool optimize);

/* The kinds in the queue that cannot enter even the empty board. */
kind_set kinds_that_cannot_enter(const ht_game *game);

/* HT_LIMIT, with the size, unless such an excerpt fits the memory limit. */
ht_status excerpt_check_size(const ht_game *game, int64_t pieces, bool optimize,
                             const ht_limits *limits, ht_error *error);

/* Writes out the first `pieces` pieces and the board, less any sky that they cannot tell from
 * more. After a failure there is nothing to release. */
ht_status excerpt_expand(const ht_game *game, int64_t pieces, bool optimize,
                         const ht_limits *limits, struct expanded_game *excerpt, ht_error *error);

#endif
