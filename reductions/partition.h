/* 3-Partition: deciding it within an amount of work that is the same on every machine, and making
 * instances whose answer is known. */
#ifndef REDUCTIONS_PARTITION_H
#define REDUCTIONS_PARTITION_H

#include "base/limits.h"
#include "base/random.h"
#include "game/instance.h"

#include <hardtris/solve.h>

#define ENDLESS_WORK UINT64_MAX

struct decision {
    ht_answer answer;
    ht_groups *groups;             /* for a yes, checked; the caller frees them */
    bool every_number_in_a_triple; /* known for a no that bounded work found */
};

/* A step of `work` takes some nanoseconds. An instance with a witness needs none. */
ht_status partition_decide(const ht_instance *instance, uint64_t work, const ht_limits *limits,
                           struct decision *decision, ht_error *error);

/* Looks for a witness of the kind parity, by elimination modulo 2. Leaves *witness alone if there
 * is none, or if the values are too many. */
ht_status partition_find_parity(const ht_instance *instance, const ht_limits *limits,
                                struct instance_witness *witness, ht_error *error);

/* Whether the weights extra + factor * a fill s buckets of a triple's weight, in groups of any
 * size. */
ht_status partition_any_sizes(const ht_instance *instance, uint32_t extra, uint32_t factor,
                              uint64_t work, ht_answer *answer, ht_error *error);

struct generate_request {
    size_t triples;
    mpz_srcptr target; /* a family may be given NULL, and then picks it */
    uint64_t seed;
    const ht_limits *limits;
};

/* A request that cannot be met gives HT_BAD_INPUT and says why. The caller frees the results. */
ht_status generate_yes(const struct generate_request *request, ht_instance **instance,
                       ht_groups **groups, ht_error *error);

/* The no is proved by partition_decide, or by counting if it is large. Every number is in some
 * triple, unless no such instance exists or none was found: *every_number_in_a_triple says which.
 */
ht_status generate_no(const struct generate_request *request, ht_instance **instance,
                      bool *every_number_in_a_triple, ht_error *error);

/* Refuses a size that cannot fit in memory, and a no of one triple. */
ht_status generate_check_size(const struct generate_request *request, bool is_yes, ht_error *error);

/* Fills an instance with random triples of its target, in order, with T/4 < a < T/2. */
ht_status plant_balanced(struct random *random, ht_instance *instance, const ht_limits *limits,
                         ht_error *error);

enum family { FAMILY_THRESHOLD, FAMILY_PARITY, FAMILY_PIGEONHOLE, FAMILIES };

extern const char *const family_names[FAMILIES];

#define FAMILY_CHOICES "threshold, parity or pigeonhole"

/* The answer that a family has unless the other is asked for. */
static inline bool family_is_yes(enum family family) {
    return family == FAMILY_THRESHOLD;
}

/* As generate_yes, and *groups is NULL for a no. The instance has a witness, but for some that are
 * a no of the family threshold. */
ht_status generate_family(const struct generate_request *request, enum family family, bool is_yes,
                          ht_instance **instance, ht_groups **groups, ht_error *error);

#endif
