/* One use of a construction, and what `reduce`, `certify`, `extract` and the pictures share. */
#ifndef REDUCTIONS_REDUCTION_H
#define REDUCTIONS_REDUCTION_H

#include "reductions/construction.h"
#include "render/render.h"

#include <hardtris/reduce.h>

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

/* Whether an item of `each` is a row of pieces across the buckets, which tells nothing of where the
 * number goes. */
static inline bool syntax_goes_across(const struct syntax *item) {
    return item->count && formula_uses(item->count, VARIABLE_S) &&
           !formula_uses(item->count, VARIABLE_A);
}

/* The queue's first `each`, and how many pieces come before it. */
const struct syntax *reduction_find_numbers(const struct reduction *reduction, mpz_ptr before);

/* Sets reduction->instance from reduction->given: each number becomes (a + added) * factor. */
ht_status normalise(struct reduction *reduction, const ht_limits *limits, mpz_ptr added,
                    mpz_ptr factor, ht_error *error);

/* Adds the meta lines from which the game can be made again. False when out of memory. */
bool reduction_record(const struct reduction *reduction, ht_game *game);

/* Reads them back, and checks that they give this very game. HT_NO_RESULT for a game that
 * `reduce` did not write. Release the reduction either way. */
ht_status reduction_recall(const ht_game *game, const ht_limits *limits,
                           struct reduction *reduction, ht_error *error);

/* Some games have rows under the board, for a reservoir or a last tetris. The core of such a game
 * is what it has in common with the file's usual one: its upper rows and its first pieces,
 * with the goal `clear`. It may be wider than the usual game. */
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

/* Measures the reduction's game. HT_NO_RESULT, with the cause, unless the bounds hold for it. */
ht_status gap_measure(struct gap *gap, const struct reduction *reduction, const ht_limits *limits,
                      ht_error *error);

/* HT_OK if a play that clears the core is a play of the game too, and leaves a part of the goal to
 * the rest. Otherwise HT_NO_RESULT. */
ht_status check_core_comes_first(const struct core *core, const ht_game *game,
                                 const ht_limits *limits, ht_error *error);

/* HT_OK if a play that meets the game's goal must win the core. Otherwise HT_NO_RESULT, with the
 * cause. It takes for granted that the audit proves the core. */
ht_status check_goal_needs_core(const struct core *core, const struct reduction *reduction,
                                const ht_game *game, const ht_limits *limits, ht_error *error);

/* 0 < numerator / denominator <= 1, in lowest terms. */
struct epsilon {
    uint64_t numerator;
    uint64_t denominator;
};

/* Sets `layers` to the least for which rows or pieces differ by a factor above p^(1 - epsilon), or
 * heights by one above 2 - epsilon, and the three figures after it to match. */
ht_status gap_find_least(struct gap *gap, struct epsilon epsilon, const ht_limits *limits,
                         ht_error *error);

struct ht_reduce_options {
    char *name; /* of the construction: a built-in one's, or its path. NULL for the default */
    char *text;
    struct construction_choices choices;
    bool raw;
    bool withholds_witness;
    mpz_t reservoir;
    struct epsilon epsilon; /* 0/0 if none */
    FILE *notes;
};

/* The construction with the choices as they stand, or for NULL the default. The caller frees
 * *construction. */
ht_status reduce_options_construction(const ht_reduce_options *options,
                                      struct construction **construction, ht_error *error);

/* Finds the intended play and verifies it, or only the part after `won_core` unless that is NULL.
 * HT_NO_RESULT, with the cause, if it finds none. */
ht_status check_play_wins(const struct reduction *reduction, const ht_game *game,
                          const ht_game *won_core, const ht_groups *groups, const ht_limits *limits,
                          ht_error *error);

/* What ht_reduce_options_set takes, in the order in which to set them, and then NULL. */
const char *reduce_option_name(size_t index);

/* Draws any game, and a reduced one with its labels. */
ht_status render_labelled(const struct render_request *request, const struct render_format *format,
                          FILE *stream, ht_error *error);

/* The construction itself, with one round of each repeat. `bare` leaves out the rules and pieces.
 */
struct terminal;
ht_status construction_draw(const struct construction *construction, bool bare,
                            struct drawing *drawing, ht_error *error);
ht_status construction_show(const struct construction *construction,
                            const struct terminal *terminal, ht_error *error);

/* Writes that figure. Of the options of ht_render it takes `format` and `bare`. */
ht_status construction_render(const struct construction *construction, const ht_options *options,
                              FILE *stream, ht_error *error);

#endif
