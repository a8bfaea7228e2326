/* The file formats of a formula. */
#ifndef SOLVERS_ENCODING_FILES_WRITERS_H
#define SOLVERS_ENCODING_FILES_WRITERS_H

#include "solvers/encoding/constraints/encoding.h"

#include <stdio.h>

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

/* What the formula asks, and its variables' names. Each line starts with `mark`, and each
 * variable's number with `letter`. */
ht_status write_legend(const struct encoding *encoding, const char *title, const char *mark,
                       const char *letter, FILE *stream, ht_error *error);

/* Call it for each line or so of a long file. Now and then it checks the limits and the stream. */
ht_status writer_poll(const struct encoding *encoding, size_t line, FILE *stream, ht_error *error);

#endif
