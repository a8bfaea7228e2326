/* The s, v, o and c lines that solvers print, read in place of a certificate or of groups. */
#include "formats/formats.h"

#include <string.h>

/* 's', 'v', 'c' or 'o', or '\0' for any other line. */
static char line_kind(struct scanner scanner) {
    const char kind = lower_case(*scanner.at);
    scanner_advance(&scanner);
    if (kind && strchr("svco", kind) && scanner_at_gap(&scanner))
        return kind;
    return '\0';
}

bool is_solver_output(const struct text *text) {
    struct scanner scanner = scanner_start(text, NULL);
    scanner_skip_blank(&scanner);
    return line_kind(scanner) != '\0';
}

static ht_status read_status(struct scanner *scanner, struct position start,
                             struct output_claims *claims) {
    const struct output_claims before = *claims;
    claims->status = scanner_at_word(scanner, "satisfiable")     ? SAYS_YES
                     : scanner_at_word(scanner, "optimum")       ? SAYS_OPTIMUM
                     : scanner_at_word(scanner, "unsatisfiable") ? SAYS_NO
                                                                 : SAYS_UNKNOWN;
    claims->status_position = start;
    if (before.status != SAYS_NOTHING && (before.status == SAYS_NO) != (claims->status == SAYS_NO))
        return SCANNER_FAIL(scanner, start, "found a second answer, which differs from the first");
    return HT_OK;
}

static void read_objective(struct scanner scanner, struct output_claims *claims) {
    scanner.error = NULL;
    claims->has_objective = true;
    if (scanner_integer(&scanner, "a value", 0, INT64_MAX, &claims->objective) != HT_OK ||
        !scanner_at_line_end(&scanner))
        claims->objective = -1;
}

ht_status solver_output_claims(const struct text *text, struct output_claims *claims,
                               ht_error *error) {
    *claims = (struct output_claims){.status_position = {1, 1}};
    struct scanner scanner = scanner_start(text, error);
    bool values_have_ended = false;
    for (scanner_skip_blank(&scanner); *scanner.at; scanner_skip_blank(&scanner)) {
        const char kind = line_kind(scanner);
        const struct position start = scanner.position;
        if (!kind)
            return SCANNER_EXPECTED(
                &scanner, "a line that starts with s, v, c or o, as in a solver's output");
        if (kind == 'v' && values_have_ended)
            return SCANNER_FAIL(&scanner, start,
                                "found the 'v' lines of a second answer, expected only one");
        scanner_advance(&scanner);
        scanner_skip_spaces(&scanner);
        if (kind == 's')
            TRY(read_status(&scanner, start, claims));
        if (kind == 'o')
            read_objective(scanner, claims);
        values_have_ended |= claims->has_values && (kind == 's' || kind == 'o');
        claims->has_values |= kind == 'v';
        scanner_skip_line(&scanner);
    }
    if (claims->status == SAYS_NO && (claims->has_values || claims->has_objective))
        return SCANNER_FAIL(&scanner, claims->status_position,
                            "the answer is no, though there are 'v' or 'o' lines");
    return HT_OK;
}

ht_status solver_output_keep_values(struct text *text, const char *what, ht_error *error) {
    struct output_claims claims;
    struct scanner scanner = scanner_start(text, error);
    TRY(solver_output_claims(text, &claims, error));
    if (!claims.has_values)
        return SCANNER_FAIL(
            &scanner, claims.status_position,
            "this solver's output holds no answer, expected 's SATISFIABLE' and %s in 'v' lines%s",
            what, claims.status >= SAYS_YES ? " (was the file cut short?)" : "");
    for (scanner_skip_blank(&scanner); *scanner.at; scanner_skip_blank(&scanner)) {
        const bool has_values = line_kind(scanner) == 'v';
        char *line = text->bytes + (scanner.at - text->bytes);
        scanner_skip_line(&scanner);
        memset(line, ' ', has_values ? 1 : (size_t)(scanner.at - line));
    }
    return HT_OK;
}
