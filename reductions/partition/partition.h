/* Deciding 3-Partition within an amount of work that is the same on every machine. */
#ifndef REDUCTIONS_PARTITION_PARTITION_H
#define REDUCTIONS_PARTITION_PARTITION_H

#include "base/limits.h"
#include "game/instance.h"

enum answer { ANSWER_UNKNOWN, ANSWER_YES, ANSWER_NO };

#define ENDLESS_WORK UINT64_MAX

struct decision {
    enum answer answer;
    ht_groups *groups;             /* for a yes, checked; the caller frees them */
    bool every_number_in_a_triple; /* known for a no that bounded work found */
};

/* A step of `work` takes some nanoseconds. */
ht_status partition_decide(const ht_instance *instance, uint64_t work, const ht_limits *limits,
                           struct decision *decision, ht_error *error);

/* Whether the weights extra + factor * a fill s buckets of a triple's weight, in groups of any
 * size. */
ht_status partition_any_sizes(const ht_instance *instance, uint32_t extra, uint32_t factor, uint64_t work,
                              enum answer *answer, ht_error *error);

#endif
