/* A game written out in full, with machine integers. */
#ifndef GAME_EXPANDED_H
#define GAME_EXPANDED_H

#include "game/game.h"
#include "game/moves.h"

struct expanded_game {
    struct grid board;
    mpz_srcptr real_height; /* borrowed, where some of the sky is left out; or NULL */
    struct rules rules;
    enum goal goal;
    int64_t goal_number; /* clamped to INT64_MAX / 8, which no expanded game reaches */
    enum piece *pieces;
    size_t piece_count;
    const ht_limits *limits; /* for work on it that may be long */
};

/* How far a play has come. Under `hold yes`, the pieces that are left are `first`, and those from
 * played + 1 on. */
struct queue_state {
    size_t played;
    enum piece first;
};

struct queue_state queue_start(const struct expanded_game *game);

/* `piece` is one that may be played now. */
struct queue_state queue_after(const struct expanded_game *game, struct queue_state state,
                               enum piece piece);

/* It borrows the game's rule tables. Works out the size first, and gives HT_LIMIT for what cannot
 * fit. After a failure there is nothing to release. */
ht_status game_expand(const ht_game *game, const ht_limits *limits, struct expanded_game *expanded,
                      ht_error *error);
void expanded_game_release(struct expanded_game *expanded);

#endif
