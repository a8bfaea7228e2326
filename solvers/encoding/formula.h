/* The formula that is exported for a game or for numbers: how it is built, its file formats, and
 * the answers that solvers give to it. */
#ifndef SOLVERS_ENCODING_FORMULA_H
#define SOLVERS_ENCODING_FORMULA_H

#include "base/text.h"
#include "solvers/encoding/encode.h"
#include "solvers/encoding/encoding.h"

#include <stdio.h>

/* The file formats of a formula. */

/* What a writer is given. */
struct formula_file {
    const struct model *model;
    literal optimizing;              /* the variable that is true just if there is an objective */
    const struct encoding *encoding; /* of a game; or NULL */
    const ht_instance *numbers;      /* of a direct formula; or NULL */
    const struct formula_request *request;
};

static inline struct formula_file formula_file_of(const struct encoding *encoding,
                                                  const struct formula_request *request) {
    return (struct formula_file){&encoding->model, VARIABLE_OPTIMIZES, encoding, NULL, request};
}

typedef ht_status formula_writer(const struct formula_file *file, FILE *stream, ht_error *error);

formula_writer write_cnf;
formula_writer write_wcnf;
formula_writer write_wcnf22;
formula_writer write_opb;
formula_writer write_opb16;
formula_writer write_lp;
formula_writer write_mps;

struct formula_format {
    const char *name;
    const char *ending; /* of a file's name */
    enum formula_kind kind;
    enum { OBJECTIVE_NEVER, OBJECTIVE_IF_ASKED, OBJECTIVE_ALWAYS } objective;
    formula_writer *write;
    uint32_t bytes_per_term; /* that the writer needs */
};

/* Finds the format, and settles whether its formula has an objective. */
ht_status formula_choose(const ht_game *game, const char *name,
                         const struct formula_format **format, bool *optimize, ht_error *error);

struct exported_formula {
    struct expanded_game game;
    struct encoding encoding;
};

/* The question's N is the game's. The formula must stay where it is.
 * Release it even after a failure. */
ht_status formula_build(const ht_game *game, struct formula_question question,
                        const ht_limits *limits, struct exported_formula *formula, ht_error *error);
void formula_release(struct exported_formula *formula);

/* The direct formula of 3-Partition. Its first variables are the triples, and name i is that of
 * variable i + 1. Any failure is left in the model, which must keep names. */
void direct_formula_build(const ht_instance *instance, enum formula_kind kind, struct model *model);

/* Makes `shuffled`, a zeroed model, from the file's, and points the file to it. Release it even
 * after a failure. */
ht_status formula_shuffle(struct formula_file *file, enum formula_kind kind, struct model *shuffled,
                          ht_error *error);

/* What a SAT, MaxSAT, pseudo-Boolean or MIP solver answered, before any of it is believed. */

enum claim { CLAIM_UNKNOWN, CLAIM_INFEASIBLE, CLAIM_FEASIBLE, CLAIM_OPTIMAL };

/* How far a solver's real numbers may be from what they stand for. */
#define ANSWER_TOLERANCE 1e-3

struct given_value {
    int32_t variable;
    float value;
};

/* Set the limits of a zeroed one, and free values.items. */
struct solver_answer {
    const ht_limits *limits;
    enum claim claim;
    ARRAY_OF(struct given_value) values; /* as listed; a variable that is not listed is 0 */
    int32_t highest_variable;
    bool has_end;   /* something shows that the values were not cut short */
    bool is_sorted; /* the format lists them in ascending order */
    bool is_linear; /* from a MIP solver */
    bool was_shuffled;
    bool has_cost;
    double cost;
    struct position end; /* of the file */
    size_t steps;
};

/* What a message adds to the number of a variable, clause or row. */
static inline const char *solver_answer_numbering(const struct solver_answer *answer) {
    return answer->was_shuffled ? " before the shuffle" : "";
}

/* Sets values[1 .. count), which were 0. HT_BAD_INPUT if one is given two values. */
ht_status solver_answer_spread(const struct solver_answer *answer, const char *name, float *values,
                               size_t count, ht_error *error);

/* Reads what any of these solvers writes, and undoes a shuffle. */
ht_status solver_answer_read(const struct text *text, struct solver_answer *answer,
                             ht_error *error);

/* If the answer is to a shuffled formula, makes it one to the formula that was shuffled. */
ht_status solver_answer_unshuffle(struct solver_answer *answer, const char *name, ht_error *error);

/* For an answer that has no values. Says why in `error`. */
enum decoded_answer solver_answer_refusal(const struct solver_answer *answer, ht_error *error);

#endif
