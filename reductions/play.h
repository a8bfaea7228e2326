/* The intended play of any construction. It is found on a small sample as a plan that keeps the
 * queue's loops, and the plan is then run for the real numbers. */
#ifndef REDUCTIONS_PLAY_H
#define REDUCTIONS_PLAY_H

#include "game/board.h"
#include "game/trajectories.h"
#include "reductions/construction.h"

/* Numbers put into a construction, and the small instance on which their play is sought. */

/* Everything is borrowed. */
struct filling {
    const struct construction *construction;
    const ht_instance *instance;
    const size_t *bucket_of; /* each number's */
    mpz_srcptr reservoir;    /* may be NULL */
    const ht_game *game;
    const struct bucket_layout *layout;
};

/* A filling that is small enough to be written out. */
struct sample {
    struct filling filling;
    struct grid board;
    enum goal goal; /* that of the intended play, which clears a variant of `clear` too */
    int64_t goal_number;
    int32_t origin; /* of the layout */
    int32_t stride;

    ht_instance *own_instance;
    size_t *own_buckets;
    mpz_t own_reservoir;
    ht_game *own_game;
    struct bucket_layout own_layout;
};

enum sample_size {
    SAMPLE_SMALL, /* a few buckets, and a small T */
    SAMPLE_LONG,  /* a few buckets, and the real T */
    SAMPLE_REAL,
};

/* *made is false if there is none, or it would be too large. Release the sample either way. */
ht_status sample_init(struct sample *sample, const struct filling *real, enum sample_size size,
                      bool *made, ht_error *error);
void sample_release(struct sample *sample);

/* An intended play with its loops kept: where each piece went the first time, and how each repeat
 * of the queue goes on from there. It can be run for any numbers. */

struct plan_step {
    enum piece piece;
    struct pose pose;    /* in the sample */
    int64_t bucket;      /* of that pose, as bucket_layout_find has it */
    bool follows_number; /* into the bucket of the number that is being played */
    bool is_tidy;        /* it shut no cell in, and may never */
    struct route route;
};

/* How each round of a loop lies beside the one before. */
struct loop_spread {
    int32_t buckets;
    int32_t columns;
    bool leaves_gap; /* at the number's bucket */
};

/* It stands before each pass through a repeat or an `each` that the sample played anew. The one
 * that has an `end` starts a loop, and stands for the passes from there on. */
struct plan_pass {
    const struct syntax *item;
    size_t index;  /* the passes before it */
    size_t end;    /* of the loop's lines, or 0 */
    size_t period; /* the passes in those lines; 0 for a repeat that had none */
    size_t tail;   /* the passes after the loop, which were played anew too */
    struct loop_spread spread;
};

struct plan_line {
    bool is_step;
    struct plan_step step;
    struct plan_pass pass;
};

struct play_plan {
    ARRAY_OF(struct plan_line) lines;
    size_t buckets; /* of the sample */
};

/* Where a run has come to. A zeroed one is the start. */
struct plan_place {
    size_t number;
    bool ignores_number; /* within a loop that moves */
    int64_t buckets;     /* what such loops have moved by */
    int32_t columns;
};

struct plan_run {
    const struct play_plan *plan;
    const struct filling *filling;
    /* Plays a line's piece in that bucket, so many columns further right. False ends the run. */
    bool (*play)(void *context, size_t line, int64_t bucket, int32_t columns);
    /* If not NULL, a loop that stays in place is run once, as a repeat of this. */
    struct repeat_builder *repeats;
    void *context;
};

/* Both are false if `play` was, or if a count does not suit its loop. The second runs the loop that
 * starts at a line from its second round on. */
bool plan_run_all(const struct plan_run *run);
bool plan_run_rest(const struct plan_run *run, size_t line, struct plan_place place);

/* The passes of an `each` or a repeat: none, if they would hold no piece. */
void filling_passes(const struct filling *filling, const struct syntax *item, size_t number,
                    mpz_ptr passes);

/* A plan being played on a sample's board. It knows cells, and leaves most routes for later. */

struct played_piece {
    size_t line;
    struct pose pose;
    int64_t bucket;
    int32_t shift; /* the columns by which the step was moved */
};

struct rehearsal {
    const struct sample *sample;
    const struct play_plan *plan;
    /* Every step has a straight route, and is played again by it. Otherwise a step is played again
     * in the nearest cells that are free. */
    bool is_straight;
    bool may_overflow; /* no piece is refused for being too high */

    struct rules rules;
    struct grid grid;
    ARRAY_OF(struct played_piece) played;
    int64_t rows; /* that have vanished */
    int64_t tetrises;
    int64_t all_rows; /* that the cells of the board and the queue make up */
    uint64_t work;    /* in moves of a piece, roughly */
    bool failed;      /* out of memory */
};

/* Release it either way. */
ht_status rehearsal_init(struct rehearsal *rehearsal, const struct sample *sample,
                         const struct play_plan *plan, ht_error *error);
void rehearsal_release(struct rehearsal *rehearsal);

/* No piece of a winning play is now fixed in this row or above. */
int32_t rehearsal_ceiling(const struct rehearsal *rehearsal);

bool rehearsal_fix(struct rehearsal *rehearsal, struct played_piece piece);

/* Where a line's piece goes when it is played again, as a plan_run asks. False for nowhere. */
bool rehearsal_locate(struct rehearsal *rehearsal, size_t line, int64_t bucket, int32_t columns,
                      struct played_piece *piece);

/* Takes back all but the first `count` pieces. */
void rehearsal_rewind(struct rehearsal *rehearsal, size_t count);

/* Fixes pieces from <= i < to on another grid. */
void rehearsal_replay(const struct rehearsal *rehearsal, size_t from, size_t to, struct grid *grid);

bool rehearsal_meets_goal(const struct rehearsal *rehearsal, bool has_played_all);

/* The cells of a game's board and pieces together. False when out of memory. */
bool game_all_cells(const ht_game *game, mpz_ptr cells);

struct plan_request {
    const struct sample *sample;
    bool is_straight; /* as for a rehearsal */
    bool may_unroll;  /* any pass and any number may be played anew */
    uint64_t work;    /* as a rehearsal counts it */
    const ht_limits *limits;
    /* Gets each plan that wins the sample, and says whether the search is over. */
    ht_status (*offer)(void *context, struct play_plan *plan, const struct rehearsal *rehearsal,
                       bool *is_over);
    void *context;
};

/* If *furthest is before the last piece of the file that the search came to, it is moved there. */
ht_status plan_play(const struct plan_request *request, struct position *furthest, ht_error *error);

/* The two ways from a plan to a certificate. Both leave *certificate NULL, and return HT_OK, if
 * the plan gives none. The caller frees it, and has it verified. */

/* For any numbers, with one token for all the rounds of a loop. `rehearsal` has played the plan,
 * whose routes are set here unless they are straight. */
ht_status write_repeated(struct play_plan *plan, const struct rehearsal *rehearsal,
                         const struct filling *real, const ht_limits *limits,
                         ht_certificate **certificate, ht_error *error);

/* A token for each piece that was played, up to the first that cannot reach its cells. */
ht_status write_stepwise(const struct rehearsal *rehearsal, const ht_limits *limits,
                         ht_certificate **certificate, ht_error *error);

#endif
