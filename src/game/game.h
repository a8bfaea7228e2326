/* A game as its file gives it, repeats and all. */
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "game/board.h"
#include "rules/builtin.h"
#include "rules/rules.h"
#include <hardtris/game.h>

struct meta_line {
    char *key; /* in lower case */
    char *value;
    struct position position; /* of the value; zero when not read from a file */
};

struct ht_game {
    struct board board; /* has the width */
    mpz_t height;
    struct rules rules;
    struct rotation_system *own_rotation; /* what `rules` borrows, or NULL */
    enum goal goal;
    mpz_t goal_number;
    struct repeat *pieces; /* leaves are enum piece */
    int64_t most_pieces;   /* 0, or the length to which any other queue for this game is cut */
    ARRAY_OF(struct meta_line) meta;
    char *name; /* of the file, or NULL */
};

/* With the default rules. The caller sets the size, board.rows and pieces. */
ht_game *game_new(void);

/* Copies their table unless it is a built-in one. False when out of memory. */
bool game_set_rules(ht_game *game, struct rules rules);

/* Those that occur in the queue. */
kind_set game_kinds(const ht_game *game);

/* Copies both texts. False when out of memory. */
bool game_add_meta(ht_game *game, const char *key, const char *value);

/* The first line with that key, or NULL. */
const struct meta_line *game_meta_line(const ht_game *game, const char *key);

void game_remove_meta(ht_game *game);

#endif
