/* The formula that is exported for a game, and its file formats. It is built to be written, or to
 * check an answer against. */
#ifndef SOLVERS_ENCODING_FORMULA_H
#define SOLVERS_ENCODING_FORMULA_H

#include "solvers/encoding/encoding.h"

#include <stdio.h>

/* The file formats of a formula. */

/* `title` has lines for the first comment, or is NULL. */
typedef ht_status formula_writer(const struct encoding *encoding, const char *title, FILE *stream,
                                 ht_error *error);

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

#endif
