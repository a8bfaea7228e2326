/* 3-Partition instances, groups of their numbers, and witnesses of their answers. */
#ifndef GAME_INSTANCE_H
#define GAME_INSTANCE_H

#include "base/big.h"
#include "base/limits.h"
#include <hardtris/partition.h>

/* A witness names some of the numbers, and shows the answer with no search. */
enum witness_kind {
    WITNESS_NONE,
    WITNESS_TRIPLES,    /* yes: all of them, triple by triple */
    WITNESS_PARITY,     /* no: an odd number of them, of which every triple has none or two */
    WITNESS_PIGEONHOLE, /* no: s + 1 of them, of which no triple has two */
    WITNESS_KINDS
};

extern const char *const witness_names[WITNESS_KINDS];

struct instance_witness {
    enum witness_kind kind;
    size_t count;
    size_t *indices; /* of numbers; the owner frees them */
};

/* The numbers are >= 0 and sum to triples * target. */
struct ht_instance {
    size_t triples; /* s >= 1 */
    size_t count;   /* 3s */
    mpz_ptr numbers;
    mpz_t target;
    struct instance_witness witness; /* it has passed instance_check_witness */
};

struct ht_groups {
    size_t count;     /* s */
    size_t *group_of; /* 3s of them */
};

/* All zeros. NULL when out of memory. */
ht_instance *instance_new(size_t triples);
ht_instance *instance_copy(const ht_instance *instance); /* with its witness */
ht_groups *groups_new(size_t count);

/* Whether T/4 < a < T/2 for every number. */
bool instance_is_balanced(const ht_instance *instance);

/* The indices of the numbers, group by group and ascending within each. The caller frees them.
 * NULL when out of memory. */
size_t *groups_members(const ht_groups *groups);

/* The first group that is not a triple of the target's sum, or groups->count if all are. False
 * when out of memory. */
bool groups_first_wrong(const ht_groups *groups, const ht_instance *instance, size_t *wrong);

/* The numbers by value. Run r is sorted[starts[r] .. starts[r + 1]), whose numbers are equal. */
struct value_runs {
    size_t *sorted; /* indices of numbers */
    size_t *starts;
    size_t count;
};

/* False when out of memory. Release them either way. */
bool value_runs_init(struct value_runs *runs, const ht_instance *instance);
void value_runs_release(struct value_runs *runs);

typedef ht_status run_visitor(void *context, const size_t triple[3]);

/* Visits each three runs, in ascending order, whose values sum to the target. A run may come more
 * often than it has numbers. Takes time quadratic in the runs. */
ht_status value_runs_visit(const struct value_runs *runs, const ht_instance *instance,
                           run_visitor *visit, void *context, const ht_limits *limits,
                           ht_error *error);

/* Names the numbers that are marked. Its indices are NULL when out of memory. */
struct instance_witness witness_of_marks(enum witness_kind kind, const bool *marks, size_t count);

/* HT_NO_RESULT, with the cause, unless the witness holds. Its indices must be those of numbers. */
ht_status instance_check_witness(const ht_instance *instance,
                                 const struct instance_witness *witness, const ht_limits *limits,
                                 ht_error *error);

#endif
