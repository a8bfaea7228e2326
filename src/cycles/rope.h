/* A rope is a sequence of any length of rows, each up to 64 cells wide. It is a balanced tree whose
 * leaves are short blocks, and whose nodes either join two ropes or repeat one. Ropes share their
 * parts, and NULL is the empty rope. */
#ifndef CYCLES_ROPE_H
#define CYCLES_ROPE_H

#include "game/repeat.h"

enum { LEAF_ROWS = 32 };

/* What some ropes have in common. Running out of memory sets `failed`, after which every call is
 * still safe, but no result may be believed. */
struct rope_store {
    const ht_limits *limits;
    size_t bytes; /* in use */
    bool failed;
    mpz_t offset; /* scratch */
};

enum rope_kind { ROPE_LEAF, ROPE_PAIR, ROPE_POWER };

struct rope {
    enum rope_kind kind;
    int32_t depth;        /* of pairs, down to the leaves and powers */
    int32_t nesting;      /* of powers */
    uint32_t leaf_period; /* the shortest one of a power of a leaf, and otherwise 0 */
    size_t references;
    size_t bytes;
    mpz_t length;
    mp_limb_t limb;    /* holds the length while it fits, which spares an allocation */
    struct rope *low;  /* a pair's first part, or the block that a power repeats */
    struct rope *high; /* a pair's second part */
    uint64_t any;      /* the columns that are filled in some row */
    uint64_t all;      /* and in every row */
    uint64_t rows[];   /* a leaf's */
};

/* Release the store after its ropes. */
void rope_store_init(struct rope_store *store, const ht_limits *limits);
void rope_store_release(struct rope_store *store);

struct rope *rope_share(struct rope *rope);
void rope_release(struct rope_store *store, struct rope *rope);

/* Copies up to LEAF_ROWS rows. */
struct rope *rope_leaf(struct rope_store *store, const uint64_t *rows, size_t count);

/* These two take over the ropes that they are given. */
struct rope *rope_join(struct rope_store *store, struct rope *low, struct rope *high);
struct rope *rope_power(struct rope_store *store, struct rope *block, mpz_srcptr times);

/* Those of the rows [from, to) that exist. */
struct rope *rope_slice(struct rope_store *store, struct rope *rope, mpz_srcptr from,
                        mpz_srcptr to);

mpz_srcptr rope_length(const struct rope *rope);

static inline size_t rope_leaf_count(const struct rope *leaf) {
    return mpz_get_ui(leaf->length);
}

/* Copies `count` rows from row `from` up. Where there is none, every bit is set. */
void rope_rows(struct rope_store *store, const struct rope *rope, mpz_srcptr from, size_t count,
               uint64_t *rows);

/* The highest row under row `limit` with a cell in those columns. False if there is none. */
bool rope_highest(const struct rope *rope, mpz_srcptr limit, uint64_t columns, mpz_ptr found);

/* A change to `count` rows, at most 32. Bit j of a mask stands for the j-th of them. */
struct rope_edit {
    size_t count;
    const uint64_t *cells; /* to add to each, or NULL */
    uint32_t removed;
    uint64_t full_row;
    uint32_t full; /* the result: those that equal full_row */
};

/* To the rows from y up. */
void rope_change(struct rope_store *store, struct rope **rope, mpz_srcptr y,
                 struct rope_edit *edit);

/* Takes one step from *budget, if there is one. At the user's limits, the budget is lost. */
bool rope_spend(const struct rope_store *store, uint64_t *budget);

/* How many rows two ropes have in common at their starts, or else at their ends. Each step costs
 * one of *budget. If that runs out, `common` is still true, but may be too low. */
void rope_match(struct rope_store *store, const struct rope *a, const struct rope *b,
                bool from_ends, uint64_t *budget, mpz_ptr common);

/* The row for one leaf of a repeat tree. */
typedef uint64_t row_maker(const void *context, size_t leaf);

struct rope *rope_from_repeat(struct rope_store *store, const struct repeat *repeat,
                              row_maker *make_row, const void *context);

/* A row of a rope, with what is known there of the periods of the rows that follow. */

/* While a cycle is being proved, a rope nests deeper than a file may. */
enum { MAX_POWERS = MAX_NESTING + 3 };

/* A zeroed one is ready. */
struct rope_spot {
    const struct rope *leaf;
    size_t passed;      /* rows of the leaf that lie behind */
    size_t power_count; /* of those that hold the row, the outermost first */
    mpz_t periods[MAX_POWERS];
    mpz_t ahead[MAX_POWERS]; /* rows from here to the power's far end */
    size_t initialised;
    size_t chosen; /* scratch */
};

/* A node whose rows are all alike counts as a power, except by SPOT_AS_BUILT. */
enum spot_mode { SPOT_FROM_START, SPOT_FROM_END, SPOT_AS_BUILT };

/* The row must exist. Spoils `offset`. */
void rope_spot_find(struct rope_spot *spot, const struct rope *rope, mpz_ptr offset,
                    enum spot_mode mode);
void rope_spot_release(struct rope_spot *spot);

/* Looks for a period that the next `span` rows have at all the spots, where `span` is at least two
 * periods and at most `room`. */
bool rope_common_period(struct rope_spot *spots, size_t count, mpz_srcptr room, mpz_ptr period,
                        mpz_ptr span);

#endif
