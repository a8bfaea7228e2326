/* Pictures of a game and of a play. The caller says what to show, in a request, and what the parts
 * of the game stand for. Nothing here knows a construction. */
#ifndef RENDER_RENDER_H
#define RENDER_RENDER_H

#include "base/array.h"
#include "base/big.h"
#include "base/output.h"
#include "game/board.h"
#include "game/certificate.h"
#include "game/game.h"
#include "game/instance.h"
#include "render/drawing.h"
#include "verify/verify.h"

/* A zeroed one is empty. Running out of memory sets `failed`, so additions need no checks. */
struct big_list {
    mpz_ptr items;
    size_t count;
    size_t capacity;
    bool failed;
};

void big_list_insert(struct big_list *list, size_t index, mpz_srcptr value);
void big_list_add(struct big_list *list, mpz_srcptr value);

/* Ascending, each value once. */
void big_list_sort(struct big_list *list);

/* How many items of a sorted list are less than the value. */
size_t big_list_rank(const struct big_list *list, mpz_srcptr value);

void big_list_release(struct big_list *list);

/* What the columns, rows and pieces of a reduced game stand for. */

/* After parts_init they label nothing. They own all that they hold. */
struct parts {
    int32_t bucket_count; /* side by side */
    int32_t first_bucket_x;
    int32_t bucket_width; /* with its wall */
    int32_t lock_x;
    int32_t lock_width; /* 0 without a lock */

    size_t stacked_count; /* buckets one above another */
    mpz_t first_bucket_y;
    mpz_t bucket_height;

    mpz_t vanishing_rows; /* once so many have vanished, the buckets are gone; 0 if they stay */
    mpz_t reservoir_rows;
    struct board notches; /* the cells to point out; these have no rows if there are none */
    struct board keyholes;

    ht_instance *given;
    ht_instance *used;           /* as normalised */
    mpz_t pieces_before;         /* that come before the first number's */
    mpz_t pieces_across;         /* that start each number, and go into no one bucket */
    struct big_list last_pieces; /* of each number, counted from 1 */
};

enum feature { FEATURE_NONE, FEATURE_NOTCH, FEATURE_KEYHOLE };

void parts_init(struct parts *parts);
void parts_release(struct parts *parts);

/* The number of a piece, both counted from 0. The pieces of no number make one more. */
size_t parts_number_of(const struct parts *parts, mpz_srcptr piece);

/* For a cell of the initial board. */
enum feature parts_feature_at(const struct parts *parts, int32_t x, mpz_srcptr y);

/* The same, counted from 0. SIZE_MAX for a cell of no bucket. */
size_t parts_bucket_at(const struct parts *parts, int32_t x, mpz_srcptr y);

enum { MOST_TERMS = 6 };

/* The first bucket that gets more pieces of numbers than a triple of the right sum has. */
struct overflow {
    size_t count; /* of its numbers. 0 if there is no such bucket */
    size_t numbers[MOST_TERMS];
    mpz_t sum;
    size_t bucket;
    mpz_t room;  /* the pieces of such a triple */
    mpz_t piece; /* the first to stick out above the board, or else the first beyond `room` */
    bool sticks_out;
    size_t landing; /* of that piece, or SIZE_MAX */
};

void overflow_init(struct overflow *overflow);
void overflow_release(struct overflow *overflow);

/* It finds none unless each number so far has stayed in one bucket. */
ht_status overflow_find(const struct parts *parts, const ht_game *game,
                        const struct big_list *watched, const ht_verdict *verdict,
                        struct overflow *overflow, ht_error *error);

/* What a picture is asked to show. */

/* low <= i <= high. Both are NULL for no bounds, and `high` alone for no upper one. */
struct bounds {
    mpz_srcptr low;
    mpz_srcptr high;
};

/* Only `game` is needed. `by_number` and `after_numbers` need parts that have numbers. */
struct render_request {
    const ht_game *game;
    const ht_certificate *certificate;
    const ht_limits *limits;
    mpz_srcptr step;    /* so many pieces are played; NULL for all */
    bool after_numbers; /* the step is where the last number of a reduced game ends */
    bool by_number;     /* pieces are coloured by their number, not their kind */

    /* For figures. */
    struct bounds rows;
    struct bounds columns;
    size_t strips;   /* at most so many; 0 for as many as suit a slide */
    bool marks_last; /* outlines the last piece before its rows vanish, unless one is at fault */
    bool unfolded;
    bool bare; /* nothing below the board but its labels */

    /* For replays. */
    struct bounds pieces; /* counted from 1 */
    bool shows_status;    /* the game's recorded status, among its meta lines */
};

/* Checks the first `step` tokens, or all for NULL, and judges the goal if that is all of them.
 * Replaces *verdict. */
ht_status verify_until(const struct render_request *request, mpz_srcptr step,
                       const struct big_list *watched, ht_verdict **verdict, ht_error *error);

/* Where a play stands after some of its pieces. */

/* The first `count` leaves, with their repeats. The caller frees it. NULL when out of memory. */
struct repeat *repeat_prefix(const struct repeat *sequence, mpz_srcptr count);

/* HT_BAD_INPUT for a step beyond the last token. NULL is the last step. */
ht_status check_step(const ht_certificate *certificate, mpz_srcptr step, ht_error *error);

/* The first piece that `played` legal tokens leave, if they leave any: under hold it may come from
 * far back in the queue. Those from played + 1 on follow it. */
ht_status first_piece_left(const ht_game *game, const ht_certificate *certificate,
                           mpz_srcptr played, enum piece *piece, ht_error *error);

/* Figures and replays. */

/* A format has one of the two writers. */
struct render_format {
    const char *name; /* and the ending of its files */
    ht_status (*write_figure)(const struct drawing *drawing, FILE *stream, ht_error *error);
    ht_status (*write_replay)(const struct render_request *request, const struct parts *parts,
                              FILE *stream, ht_error *error);
};

#define RENDER_FORMAT_CHOICES "svg, tex, tikz or html"

/* In either letter case. NULL for any other name. */
const struct render_format *render_format_named(const char *name);

ht_status render(const struct render_request *asked, const struct parts *parts,
                 const struct render_format *format, FILE *stream, ht_error *error);

ht_status figure_draw(const struct render_request *request, const struct parts *parts,
                      struct drawing *drawing, ht_error *error);

ht_status replay_write(const struct render_request *asked, const struct parts *parts, FILE *stream,
                       ht_error *error);

/* Games and plays as JSON. */

/* An object with `board` and `placements`: see docs/commands.md. `verdict` answers the request, or
 * both it and the request's certificate are NULL. */
ht_status cells_json(const struct verify_request *request, const ht_verdict *verdict, json_t **json,
                     ht_error *error);

/* What `show --json` prints: the game after `step` tokens, or after all for NULL. The request need
 * have no certificate. */
ht_status step_write_json(const struct verify_request *request, mpz_srcptr step, FILE *stream,
                          ht_error *error);

#endif
