/* A construction: a game file whose counts are formulas. See docs/constructions.md. */
#ifndef REDUCTIONS_CONSTRUCTION_CONSTRUCTION_H
#define REDUCTIONS_CONSTRUCTION_CONSTRUCTION_H

#include "game/game.h"
#include "game/instance.h"
#include "reductions/construction/syntax.h"

/* What the user chose in place of the file's defaults. A zeroed one chooses nothing. */
struct construction_choices {
    const struct rotation_system *rotation; /* a built-in one */
    bool has_agility;
    enum agility agility;
    bool has_goal;
    enum goal goal;
    char without[MAX_CONSTANT_NAME + 1]; /* an optional part, in lower case */
    bool has_reservoir;
    const char *reservoir_cause; /* static, for messages, if another option brought it along */
    uint32_t width;
};

/* Takes either letter case. False for what can be no part's name. */
bool choose_without(struct construction_choices *choices, const char *part);

/* Immutable. The choices are settled as it is read, so the trees are those of one variant. */
struct construction {
    char *name; /* for messages */
    char *text; /* the whole file, decoded */
    struct construction_choices choices;
    char *filler; /* the pieces that have replaced the filler of the text, or NULL */

    struct rules rules;
    struct rotation_system *own_rotation; /* what `rules` borrows, unless that is built in */
    enum goal goal;
    enum goal default_goal;
    /* NULL if the goal has no number, or if it is a variant of `clear` that asks for all the rows
     * of the board, or all the pieces. */
    struct formula *goal_number;
    struct formula *sky;
    struct syntax board; /* it has a row, and all rows are equally long */
    struct syntax queue; /* it has an `each` */

    /* What the file says to spare a search in vain. It can only withhold a play or a status. */
    bool play_lacks_part;     /* the intended play needs the part that is left out */
    uint32_t play_agilities;  /* a bit for each that has an intended play, or 0 for all */

    bool offers_reservoir;
    struct formula *also_whole;   /* NULL, or one more count that must be whole */
    bool spreads_sums;            /* normalising multiplies, to keep other subset sums from T */
    bool is_empty_at_zero;        /* for T = 0 the board has no rows */
    struct formula *lock_columns; /* for pictures: after the last bucket; or NULL */
    struct formula *base_rows;    /* for pictures: below the buckets; or NULL */
};

/* `choices` may be NULL. The caller frees *construction, which is NULL after a failure. */
ht_status construction_parse(const char *bytes, size_t size, const char *name,
                             const struct construction_choices *choices,
                             struct construction **construction, ht_error *error);
void construction_free(struct construction *construction);

/* Whether every count is whole and not negative, for all of the numbers. `reservoir` gives r, and
 * may be NULL. If not, and `error` is not NULL, it gets the place and the cause, then `sequel`. */
enum count_fault construction_check_counts(const struct construction *construction,
                                           const ht_instance *instance, mpz_srcptr reservoir,
                                           const char *sequel, ht_error *error);

/* The raw game of these numbers, with no meta lines. HT_BAD_INPUT for a count that is not whole or
 * a full row. The caller frees *game, which is NULL after a failure. */
ht_status construction_game(const struct construction *construction, const ht_instance *instance,
                            mpz_srcptr reservoir, ht_game **game, ht_error *error);

/* Fills a zeroed board with the cells that have this mark, for numbers that have a game. Release
 * the board either way. */
ht_status construction_marks(const struct construction *construction, const ht_instance *instance,
                             mpz_srcptr reservoir, enum cell_mark mark, struct board *board,
                             ht_error *error);

#endif
