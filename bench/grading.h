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
    const byte_list
        *file; /* what it wrote to {out}, which if it is not empty replaces its output */
};

struct grading {
    enum grade grade;
    enum game_status answer;
    ht_error detail;
    ht_certificate *play; /* verified, or NULL; the caller frees it */
    bool has_value;       /* it gave a legal play for a formula that optimizes */
    int64_t value;
    bool claims_optimum;
    bool is_proved;
};

#define GRADE(grading, given, ...) \
    (error_format(&(grading)->detail, __VA_ARGS__), (grading)->grade = (given), HT_OK)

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

/* Regrades a no: right if it is proved, wrong if the proof is bad or missing, and unknown if the
 * check reached a limit. It sets the deadline of `limits`, and may call execute. */
ht_status proof_grade(const struct proof_check *check, ht_limits *limits, struct grading *grading,
                      ht_error *error);

#endif
