/* Gives one run its outcome, from what the solver wrote and from the check of its proof. */
#ifndef BENCH_GRADING_H
#define BENCH_GRADING_H

#include "bench/execution.h"
#include "bench/results.h"
#include "solvers/encoding/encode.h"

#include <hardtris/certificate.h>

struct submission {
    const struct suite_game *game;
    const struct formula_request *formula; /* what it was given, or NULL for the game */
    const struct execution *execution;
    /* What it wrote to {out}. Unless that is empty, its standard output is not read. */
    const byte_list *file;
};

struct grading {
    enum grade grade;
    enum game_status answer;
    ht_error detail;
    ht_certificate *play; /* verified, or NULL; the caller frees it */
    bool has_value;       /* it gave a legal play for a formula that optimizes */
    int64_t value;
    bool claims_optimum;
    bool has_cost; /* what it printed in its last `o` line, which was checked against its model */
    double cost;
    bool is_proved;
};

/* Fails only for a fault of our own. */
ht_status grade_submission(const struct submission *submission, const ht_limits *limits,
                           struct grading *grading, ht_error *error);

struct proof_check {
    const char *formula;
    const char *proof;
    char *const *arguments; /* of the outside checker, or NULL for our own */
    double seconds;
};

/* How long a check may take, if the solver had so long. */
double proof_seconds_allowed(double solver_seconds);

/* Grades a no again. It is right if it is proved, wrong if the proof is rejected or missing, and
 * unknown if the check comes to no verdict. This sets the deadline of `limits`, and may call
 * execute. */
ht_status proof_grade(const struct proof_check *check, ht_limits *limits, struct grading *grading,
                      ht_error *error);

#endif
