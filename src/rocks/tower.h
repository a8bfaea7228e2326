/* The tower that falling rocks build: its height after any number of them, and the witness that
 * proves it. See docs/rocks.md. */
#ifndef ROCKS_TOWER_H
#define ROCKS_TOWER_H

#include "game/certificate.h"
#include "game/game.h"
#include "rocks/pit.h"

/* The proof that a game of falling rocks repeats for ever. See docs/rocks.md. */

enum { MAX_SHAFTS = 16 };

/* Rows that rocks only fall through, and that grow longer with every period. */
struct growing_shaft {
    int64_t depth; /* rows between it and the top of the tower, at the start */
    int64_t length;
    int64_t growth;
};

struct witness {
    int64_t start; /* rocks before the first period */
    int64_t period;
    int64_t gain;
    int64_t depth; /* of the rows that the first period depends on */
    size_t shaft_count;
    struct growing_shaft shafts[MAX_SHAFTS]; /* from the top down */
};

/* Plays the period from a pit that is at the witness's start, a move at a time. *flaw is NULL if
 * the witness holds, and otherwise static text; the pit is then somewhere in the period. */
ht_status witness_check_from(struct pit *pit, const struct witness *witness, const char **flaw,
                             ht_error *error);

/* The same from an empty pit, without the word engine. */
ht_status witness_check(const struct rock_game *game, const struct witness *witness,
                        const ht_limits *limits, const char **flaw, ht_error *error);

ht_status witness_read(const struct text *text, struct witness *witness, ht_error *error);
void witness_write(FILE *stream, const struct witness *witness);

/* The height of the tower after any number of rocks, by simulation and by proved cycles. */

/* A moment to which the search hopes that the game will come back. */
struct tower_checkpoint {
    int64_t rocks;
    int64_t height;
    size_t kind;
    int64_t jets_used;
    int64_t lifetime;       /* in jets */
    ARRAY_OF(uint8_t) rows; /* the top ones, from the lowest up */
};

struct tower {
    struct pit pit;
    bool may_skip;
    int64_t patience; /* in jets: without a time limit, it gives up after this if the end is far */
    bool is_proved;
    struct witness witness;
    struct tower_checkpoint checkpoint;
};

/* Release the tower even after a failure. */
ht_status tower_init(struct tower *tower, const struct rock_game *game, bool may_skip,
                     const ht_limits *limits, ht_error *error);
void tower_release(struct tower *tower);

/* HT_LIMIT if no cycle is proved and the rocks are too many to simulate. Asking for counts in
 * rising order drops no rock twice. */
ht_status tower_height(struct tower *tower, mpz_srcptr rocks, mpz_ptr height, ht_error *error);

/* Searches until there is a witness, or gives HT_LIMIT. */
ht_status tower_prove(struct tower *tower, ht_error *error);

/* The top of a tower of any height, cell by cell, for pictures. */

enum { SUMMIT_ROWS = 40 };

struct summit {
    int32_t width;
    int32_t rows;    /* SUMMIT_ROWS, or all that there are */
    uint16_t *cells; /* top row first: 0 for air, or 1 + the kind of the rock */
};

/* After tower_height for the same count. The caller frees summit->cells, even after a failure. */
ht_status summit_of(struct tower *tower, mpz_srcptr rocks, struct summit *summit, ht_error *error);

/* A tower as an ordinary game and its play, so that the verifier can check its height. */

/* After tower_height gave that height for that many rocks. The play has passed the verifier. The
 * caller frees both, even after a failure. */
ht_status tower_as_game(const struct tower *tower, mpz_srcptr rocks, mpz_srcptr height,
                        const ht_limits *limits, ht_game **game, ht_certificate **certificate,
                        ht_error *error);

#endif
