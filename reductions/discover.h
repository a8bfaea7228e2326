/* Searches for a construction that the audit proves. See docs/discover.md. */
#ifndef REDUCTIONS_DISCOVER_H
#define REDUCTIONS_DISCOVER_H

#include "reductions/audit/audit.h"
#include "reductions/gadget.h"

enum { LONGEST_SEARCHED_PERIOD = 10 };

struct discovery_bounds {
    int32_t width;   /* of a bucket, with its notches */
    int32_t period;  /* of its walls, in rows */
    int32_t notches; /* cells in a period */
    int32_t kinds;   /* before the key */
    int32_t length;  /* of the opening, the filler and the closing together */
    int32_t cap;
    int32_t height; /* of the unfinished rows, in the intended play */
    int32_t work;   /* for each job, in millions of steps */
};

struct discovery_request {
    struct rules rules;
    kind_set kinds;
    const struct construction *from; /* NULL, or the one whose board is kept */
    struct discovery_bounds bounds;
    enum effort effort;
    int32_t part; /* from 0 */
    int32_t parts;
    int32_t threads;
    const ht_limits *limits;
};

/* A job is one shape of bucket, one set of kinds before the key, and a range of lengths. */
struct discovery {
    char *text;   /* the file, or NULL if there is none. The caller frees it */
    uint64_t job; /* that found it, counted over all parts */
    /* These are complete only if none was found. */
    uint64_t buckets;
    uint64_t jobs;
    uint64_t jobs_cut;  /* by the bound on work */
    uint64_t unproved;  /* candidates that the prover was given */
    char obstacle[256]; /* why there was nothing to search, or empty */
};

/* The result depends on neither the threads nor the machine. */
ht_status discover(const struct discovery_request *request, struct discovery *discovery,
                   ht_error *error);

#endif
