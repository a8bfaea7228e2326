/* A game in its two forms: as its file gives it, repeats and all, and written out in full. */
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "game/board.h"
#include "game/moves.h"
#include "rules/rule_lines.h"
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
