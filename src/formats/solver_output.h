/* Lets a reader take the output of solve or partition in place of a file. */
#ifndef FORMATS_SOLVER_OUTPUT_H
#define FORMATS_SOLVER_OUTPUT_H

#include "base/text.h"

/* Whether the first line is an `s`, `v`, `c` or `o` line. */
bool is_solver_output(const struct text *text);

struct output_claims {
    enum { SAYS_NOTHING, SAYS_UNKNOWN, SAYS_NO, SAYS_YES, SAYS_OPTIMUM } status;
    struct position status_position;
    bool has_values;
    bool has_objective;
    int64_t objective; /* of the last `o` line, or -1 if that has no such number */
};

/* HT_BAD_INPUT for a line of another kind, or lines that contradict each other or give two answers.
 */
ht_status solver_output_claims(const struct text *text, struct output_claims *claims,
                               ht_error *error);

/* Blanks all but what the `v` lines hold, so that positions stay true. Fails as above, or if there
 * is no answer to read; `what` names it, as in "a play". */
ht_status solver_output_keep_values(struct text *text, const char *what, ht_error *error);

#endif
