/* Plays every play of a small game, with no cut and no table: what the engines must agree with. */
#ifndef TESTS_SUPPORT_PLAIN_PLAYER_H
#define TESTS_SUPPORT_PLAIN_PLAYER_H

#include "game/game.h"

struct plain_answer {
    bool winnable;
    uint64_t winning_plays; /* for clear, survive and height */
    int64_t best;           /* the best N for the other goals; -1 if no play meets any N */
};

struct plain_answer plain_play(const struct expanded_game *game);

#endif
