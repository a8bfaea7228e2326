/* Searches for a construction that the audit proves. See docs/discover.md. */
#ifndef REDUCTIONS_DISCOVER_H
#define REDUCTIONS_DISCOVER_H

#include "reductions/audit/audit.h"
#include "reductions/gadget.h"

enum { LONGEST_SEARCHED_PERIOD = 12, DEEPEST_NOTCH = 3, MOST_OPEN_CELLS = 24 };

struct discovery_bounds {
    int32_t width;   /* of a bucket, with its notches */
    int32_t period;  /* of its walls, in rows */
    int32_t notches; /* cells in a period */
    int32_t depth;   /* of a notch */
    int32_t columns; /* of a board of stacked buckets, or 0 for any number */
    int32_t kinds;   /* before the key */
    int32_t length;  /* of the opening, the filler and the closing together */
    int32_t cap;
    int32_t height; /* of the unfinished rows, in the intended play */
    int32_t work;   /* for each job, in millions of steps */
};

struct discovery_request {
    struct rules rules;
    enum goal goal; /* `clear` or `survive` */
    enum board_form form;
    kind_set kinds;
    kind_set drain;                  /* the kinds that it mixes, or 0 for any one kind */
    const struct construction *from; /* NULL, or the one whose board is kept */
    const char *open_text;           /* NULL, or that one's text with a ? for each cell to choose */
    bool keeps_pieces;               /* and only its own pieces are tried */
    struct discovery_bounds bounds;
    enum effort effort;
    int32_t part; /* from 0 */
    int32_t parts;
    int32_t threads;
    const char *checkpoint; /* a path, or NULL */
    const ht_limits *limits;
};

/* A job is one shape of bucket, one set of kinds before the key, and a range of lengths. */
struct discovery {
    char *text;   /* the file, or NULL if there is none. The caller frees it */
    uint64_t job; /* that found it, counted over all parts */
    /* These are complete only if none was found. */
    uint64_t boards; /* that the open cells gave */
    uint64_t buckets;
    uint64_t jobs;
    uint64_t jobs_cut;  /* by the bound on work */
    uint64_t unproved;  /* candidates that the prover was given */
    char obstacle[256]; /* why there was nothing to search, or empty */
};

/* As construction_load, for a file whose board may have cells `?`. They are empty in *from, and
 * *open_text gets the text that has them, or NULL if there are none. The caller frees both. */
ht_status discovery_load_board(const char *name, const struct construction_choices *choices,
                               const ht_limits *limits, struct construction **from,
                               char **open_text, ht_error *error);

/* The result depends on neither the threads nor the machine. */
ht_status discover(const struct discovery_request *request, struct discovery *discovery,
                   ht_error *error);

#endif
