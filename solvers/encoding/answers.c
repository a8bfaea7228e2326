/* Reads the answers of outside solvers, each in the layout that its solver writes. */
#include "solvers/encoding/formula.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POLL_INTERVAL = 4096 };

ht_status solver_answer_spread(const struct solver_answer *answer, const char *name, float *values,
                               size_t count, ht_error *error) {
    for (size_t i = 0; i < answer->values.count; i++)
        if ((size_t)answer->values.items[i].variable < count)
            values[answer->values.items[i].variable] = answer->values.items[i].value;
    for (size_t i = 0; i < answer->values.count; i++) {
        const struct given_value given = answer->values.items[i];
        if ((size_t)given.variable < count && values[given.variable] != given.value)
            return FAIL_AT(error, name, answer->end, "variable %d%s was given two values%s",
                           given.variable, solver_answer_numbering(answer),
                           answer->has_end ? "" : " (was the file cut short?)");
    }
    return HT_OK;
}

static ht_status solver_answer_poll(struct solver_answer *answer, ht_error *error) {
    if (answer->steps++ % POLL_INTERVAL != 0)
        return HT_OK;
    TRY(limits_check_size(answer->limits,
                          (double)(answer->values.count * sizeof(struct given_value)),
                          "the first part of the answer", error));
    return limits_check(answer->limits, error);
}

static ht_status solver_answer_add(struct solver_answer *answer, int64_t variable, double value,
                                   ht_error *error) {
    if (!ARRAY_PUSH(&answer->values, (struct given_value){(int32_t)variable, (float)value}))
        return FAIL_NO_MEMORY(error);
    if (variable > answer->highest_variable)
        answer->highest_variable = (int32_t)variable;
    return solver_answer_poll(answer, error);
}

static void solver_answer_restart(struct solver_answer *answer) {
    answer->values.count = 0;
    answer->highest_variable = 0;
    answer->has_end = false;
}

/* Skips spaces, and reads a real number, whatever the locale. */
static ht_status scan_real(struct scanner *scanner, const char *what, double *value) {
    if (scanner_at_line_end(scanner))
        return SCANNER_EXPECTED(scanner, what);
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return FAIL_NO_MEMORY(scanner->error);
    char *end = NULL;
    *value = strtod_l(scanner->at, &end, plain);
    freelocale(plain);
    struct scanner after = *scanner;
    while (after.at < end)
        scanner_advance(&after);
    if (end == scanner->at || !isfinite(*value) || !scanner_at_gap(&after))
        return SCANNER_EXPECTED(scanner, what);
    *scanner = after;
    return HT_OK;
}

static ht_status scan_cost(struct scanner *scanner, struct solver_answer *answer) {
    answer->has_cost = true;
    return scan_real(scanner, "a cost", &answer->cost);
}

/* Whether the rest of the line has these words. */
static bool line_mentions(const struct scanner *scanner, const char *words) {
    return memmem(scanner->at, strcspn(scanner->at, "\n"), words, strlen(words)) != NULL;
}

/* The output of the SAT, MaxSAT and pseudo-Boolean competitions, MiniSat's result file, and what z3
 * prints. */

enum { SHORTEST_BIT_STRING = 4 };

struct dimacs_reader {
    struct scanner *scanner;
    struct solver_answer *answer;
    bool has_claim;
    bool has_values;
    bool in_model; /* values have begun, and nothing has ended them */
    bool has_definitions;
};

static const struct {
    const char *word;
    enum claim claim;
} claims[] = {
    {"satisfiable", CLAIM_FEASIBLE}, {"sat", CLAIM_FEASIBLE},
    {"optimum", CLAIM_OPTIMAL},      {"unsatisfiable", CLAIM_INFEASIBLE},
    {"unsat", CLAIM_INFEASIBLE},     {"unknown", CLAIM_UNKNOWN},
    {"indet", CLAIM_UNKNOWN},        {"indeterminate", CLAIM_UNKNOWN},
    {"timeout", CLAIM_UNKNOWN},      {"memout", CLAIM_UNKNOWN},
    {"unsupported", CLAIM_UNKNOWN},  {"timelimit", CLAIM_UNKNOWN},
};

/* Since 2020, MaxSAT solvers write one digit for each variable. */
static size_t bit_string_length(struct scanner scanner) {
    const size_t length = strspn(scanner.at, "01");
    scanner.at += length;
    return length >= SHORTEST_BIT_STRING && scanner_at_line_end(&scanner) ? length : 0;
}

/* As 7 or -7, or as x7, -x7 or ~x7. */
static ht_status read_literal(struct scanner *scanner, int64_t *variable, bool *value) {
    const char *at = scanner->at;
    const bool is_negative = (at[0] == '-' || at[0] == '~') && (at[1] == 'x' || is_digit(at[1]));
    *value = !is_negative;
    if (is_negative)
        scanner_advance(scanner);
    const bool is_named = scanner->at[0] == 'x' && is_digit(scanner->at[1]);
    if (is_named)
        scanner_advance(scanner);
    TRY(scanner_integer(scanner, "a literal", is_named, INT32_MAX, variable));
    return scanner_at_gap(scanner) ? HT_OK : SCANNER_EXPECTED(scanner, "a space after a literal");
}

/* An optimizer may print a model for each improvement. The last one counts. */
static ht_status read_values(struct dimacs_reader *reader) {
    struct scanner *scanner = reader->scanner;
    struct solver_answer *answer = reader->answer;
    if (scanner_at_line_end(scanner) && reader->has_values)
        return HT_OK;
    const size_t bits = reader->in_model ? 0 : bit_string_length(*scanner);
    if (!reader->in_model)
        solver_answer_restart(answer);
    reader->has_values = true;
    reader->in_model = bits == 0;
    for (size_t i = 1; i <= bits; i++) {
        TRY(solver_answer_add(answer, (int64_t)i, *scanner->at == '1', scanner->error));
        scanner_advance(scanner);
    }
    while (reader->in_model && !scanner_at_line_end(scanner)) {
        int64_t variable = 0;
        bool value = false;
        /* Pseudo-Boolean solvers list variables as they first met them. */
        answer->is_sorted &= scanner->at[0] != 'x' && scanner->at[1] != 'x';
        TRY(read_literal(scanner, &variable, &value));
        if (variable != 0)
            TRY(solver_answer_add(answer, variable, value, scanner->error));
        answer->has_end = variable == 0;
        reader->in_model = variable != 0;
    }
    return scanner_line_end(scanner);
}

/* z3's `(define-fun k!7 () Bool true)`, after its first word. */
static ht_status read_definition(struct dimacs_reader *reader) {
    struct scanner *scanner = reader->scanner;
    int64_t variable = 0;
    reader->has_values = reader->has_definitions = true;
    reader->answer->is_sorted = false;
    scanner_skip_spaces(scanner);
    if (!scanner_take(scanner, 'k') || !scanner_take(scanner, '!'))
        return SCANNER_EXPECTED(scanner, "a variable, such as k!12");
    TRY(scanner_integer(scanner, "a variable's number", 1, INT32_MAX, &variable));
    scanner_skip_spaces(scanner);
    const bool has_no_arguments = scanner_take(scanner, '(') && scanner_take(scanner, ')');
    scanner_skip_spaces(scanner);
    if (!has_no_arguments || !scanner_take_word(scanner, "bool"))
        return SCANNER_EXPECTED(scanner, "'() Bool'");
    scanner_skip_blank(scanner);
    const bool value = scanner_take_word(scanner, "true");
    if (!value && !scanner_take_word(scanner, "false"))
        return SCANNER_EXPECTED(scanner, "true or false");
    return solver_answer_add(reader->answer, variable, value, scanner->error);
}

static ht_status read_claim(struct dimacs_reader *reader, const char *expected) {
    struct scanner *scanner = reader->scanner;
    scanner_skip_spaces(scanner);
    const struct position start = scanner->position;
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        if (!scanner_take_word(scanner, claims[i].word))
            continue;
        const enum claim claim = claims[i].claim;
        if (reader->has_claim &&
            (claim == CLAIM_INFEASIBLE) != (reader->answer->claim == CLAIM_INFEASIBLE))
            return SCANNER_FAIL(scanner, start,
                                "found a second answer, which differs from the first");
        reader->has_claim = true;
        reader->answer->claim = claim;
        return HT_OK;
    }
    return SCANNER_EXPECTED(scanner, expected);
}

static void read_comment(struct dimacs_reader *reader) {
    struct scanner *scanner = reader->scanner;
    scanner_skip_spaces(scanner);
    /* clasp starts each model so, and at its time limit CaDiCaL says only `c UNKNOWN`. */
    reader->in_model &= !scanner_at_word(scanner, "answer");
    reader->has_claim |= line_mentions(scanner, "*** INTERRUPTED ***"); /* minisat+ */
    reader->has_claim |= scanner_take_word(scanner, "unknown") && scanner_at_line_end(scanner);
}

static ht_status read_line(struct dimacs_reader *reader) {
    struct scanner *scanner = reader->scanner;
    /* Without an optimum, z3 gives bounds on the cost, which may be one number. */
    if (reader->has_claim &&
        (*scanner->at == '[' || (reader->answer->claim == CLAIM_INFEASIBLE &&
                                 is_digit(*scanner->at) && scanner->position.column > 1)))
        return HT_OK;
    if (reader->has_definitions && is_digit(*scanner->at)) {
        /* z3 follows an optimum with its cost. */
        if (reader->answer->claim == CLAIM_FEASIBLE)
            reader->answer->claim = CLAIM_OPTIMAL;
        reader->answer->has_end = true;
        return scan_cost(scanner, reader->answer);
    }
    if (scanner_take_word(scanner, "v") || *scanner->at == '-' || is_digit(*scanner->at))
        return read_values(reader);
    if (scanner_take_word(scanner, "s"))
        return read_claim(reader, "SATISFIABLE, UNSATISFIABLE, OPTIMUM FOUND or UNKNOWN");
    if (scanner_take_word(scanner, "o")) {
        reader->in_model = false;
        return scan_cost(scanner, reader->answer);
    }
    if (scanner_take_word(scanner, "c") || scanner_take_word(scanner, "d")) {
        read_comment(reader);
        return HT_OK;
    }
    if (line_mentions(scanner, "out-of-memory") || line_mentions(scanner, "out of memory")) {
        reader->has_claim = true;
        return HT_OK;
    }
    if (scanner_take(scanner, '(') && scanner_take_word(scanner, "define-fun"))
        return read_definition(reader);
    return read_claim(reader,
                      "a solver's answer: 's' and 'v' lines, minisat's result file, z3's "
                      "model, or the solution file of glpsol, cbc, HiGHS, SCIP, Gurobi or MIPLIB");
}

static ht_status read_dimacs_answer(struct scanner *scanner, struct solver_answer *answer) {
    struct dimacs_reader reader = {.scanner = scanner, .answer = answer};
    answer->is_sorted = true;
    for (; *scanner->at; scanner_skip_blank(scanner)) {
        TRY(solver_answer_poll(answer, scanner->error));
        TRY(read_line(&reader));
        scanner_skip_line(scanner);
    }
    if ((reader.has_values || answer->has_cost) && answer->claim == CLAIM_INFEASIBLE)
        return SCANNER_FAIL(scanner, scanner->position,
                            "found %s, though the answer is that there is no solution",
                            reader.has_values ? "values" : "a cost");
    if (reader.has_values && answer->claim == CLAIM_UNKNOWN)
        answer->claim = CLAIM_FEASIBLE;
    if (!reader.has_values && !reader.has_claim)
        return SCANNER_EXPECTED(scanner,
                                "a solver's answer, such as 's SATISFIABLE' and 'v' lines");
    if (!reader.has_values && answer->claim >= CLAIM_FEASIBLE)
        return SCANNER_EXPECTED(scanner,
                                "the values of the variables (ask the solver to print its model)");
    return HT_OK;
}

/* The solution files of glpsol (-w and -o), cbc, HiGHS, SCIP, Gurobi and MIPLIB, and what SCIP
 * prints. */

struct status_phrase {
    const char *start;
    enum claim claim;
};

static const struct status_phrase glpsol_letters[] = {{"o", CLAIM_OPTIMAL},
                                                      {"f", CLAIM_FEASIBLE},
                                                      {"n", CLAIM_INFEASIBLE},
                                                      {"u", CLAIM_UNKNOWN},
                                                      {0}};

static const struct status_phrase glpsol_statuses[] = {{"INTEGER OPTIMAL", CLAIM_OPTIMAL},
                                                       {"INTEGER NON-OPTIMAL", CLAIM_FEASIBLE},
                                                       {"INTEGER EMPTY", CLAIM_INFEASIBLE},
                                                       {"INTEGER UNDEFINED", CLAIM_UNKNOWN},
                                                       {0}};

static const struct status_phrase cbc_statuses[] = {{"Optimal (within gap", CLAIM_FEASIBLE},
                                                    {"Optimal", CLAIM_OPTIMAL},
                                                    {"Infeasible", CLAIM_INFEASIBLE},
                                                    {"Integer infeasible", CLAIM_INFEASIBLE},
                                                    {"Stopped on", CLAIM_FEASIBLE},
                                                    {"Status unknown", CLAIM_UNKNOWN},
                                                    {0}};

/* The statuses of HiGHS and SCIP. No formula of ours is unbounded, so any other status means that
 * the solver stopped early, with or without values. */
static const struct status_phrase final_statuses[] = {{"Optimal", CLAIM_OPTIMAL},
                                                      {"optimal solution found", CLAIM_OPTIMAL},
                                                      {"Infeasible", CLAIM_INFEASIBLE},
                                                      {"Primal infeasible", CLAIM_INFEASIBLE},
                                                      {"infeasible", CLAIM_INFEASIBLE},
                                                      {"", CLAIM_FEASIBLE},
                                                      {0}};

static bool starts_with(const struct scanner *scanner, const char *start) {
    return strncmp(scanner->at, start, strlen(start)) == 0;
}

/* Takes these words if they come next. A space in `words` stands for any number of spaces. */
static bool take_words(struct scanner *scanner, const char *words) {
    struct scanner ahead = *scanner;
    for (; *words; words++) {
        if (*words == ' ')
            scanner_skip_spaces(&ahead);
        else if (!scanner_take(&ahead, *words))
            return false;
    }
    *scanner = ahead;
    return true;
}

static const struct status_phrase *phrase_at(const struct scanner *scanner,
                                             const struct status_phrase *phrases) {
    while (phrases->start && !starts_with(scanner, phrases->start))
        phrases++;
    return phrases->start ? phrases : NULL;
}

static void next_line(struct scanner *scanner) {
    scanner_skip_line(scanner);
    scanner_skip_blank(scanner);
}

/* Moves past the next line's start that has these words, if there is one. */
static ht_status find_line(struct scanner *scanner, const char *words, struct solver_answer *answer,
                           bool *is_found) {
    struct scanner ahead = *scanner;
    for (*is_found = false; *ahead.at; next_line(&ahead)) {
        TRY(solver_answer_poll(answer, scanner->error));
        if (take_words(&ahead, words)) {
            *is_found = true;
            *scanner = ahead;
            break;
        }
    }
    return HT_OK;
}

static ht_status skip_past(struct scanner *scanner, const char *words,
                           struct solver_answer *answer) {
    bool is_found = false;
    TRY(find_line(scanner, words, answer, &is_found));
    return is_found
               ? HT_OK
               : SCANNER_FAIL(scanner, scanner->position,
                              "expected a line '%s' after this (was the file cut short?)", words);
}

/* Moves past the phrase. */
static ht_status read_status(struct scanner *scanner, const struct status_phrase *phrases,
                             const char *expected, struct solver_answer *answer) {
    const struct status_phrase *phrase =
        scanner_at_line_end(scanner) ? NULL : phrase_at(scanner, phrases);
    if (!phrase)
        return SCANNER_EXPECTED(scanner, expected);
    answer->claim = phrase->claim;
    take_words(scanner, phrase->start);
    return HT_OK;
}

static ht_status read_value(struct scanner *scanner, int64_t variable,
                            struct solver_answer *answer) {
    double value = 0;
    scanner_skip_spaces(scanner);
    const struct scanner start = *scanner;
    TRY(scan_real(scanner, "a value from 0 to 1", &value));
    if (fabs(value - 0.5) > 0.5 + ANSWER_TOLERANCE)
        return SCANNER_EXPECTED(&start, "a value from 0 to 1");
    next_line(scanner);
    return solver_answer_add(answer, variable, value, scanner->error);
}

/* `xVARIABLE VALUE`. glpsol puts a * before the value, and may start a new line for it. */
static ht_status read_named_value(struct scanner *scanner, struct solver_answer *answer) {
    int64_t variable = 0;
    if (!scanner_take(scanner, 'x'))
        return SCANNER_EXPECTED(scanner, "a variable of hardtris's formula, such as x12");
    TRY(scanner_integer(scanner, "a variable's number", 1, INT32_MAX, &variable));
    scanner_skip_blank(scanner);
    scanner_take(scanner, '*');
    return read_value(scanner, variable, answer);
}

/* Reads a line that starts with a column's number, before which cbc may put two *. cbc can list the
 * rows too, and those are skipped. */
static ht_status read_numbered_value(struct scanner *scanner, struct solver_answer *answer) {
    int64_t number = 0;
    take_words(scanner, "**");
    TRY(scanner_integer(scanner, "a column number", 0, INT32_MAX, &number));
    scanner_skip_spaces(scanner);
    if (*scanner->at != 'r')
        return read_named_value(scanner, answer);
    next_line(scanner);
    return solver_answer_poll(answer, scanner->error);
}

static ht_status read_glpsol_plain(struct scanner *scanner, struct solver_answer *answer) {
    int64_t number = 0;
    TRY(scanner_integer(scanner, "a number of rows", 0, INT32_MAX, &number));
    TRY(scanner_integer(scanner, "a number of columns", 0, INT32_MAX, &number));
    TRY(read_status(scanner, glpsol_letters, "the status o, f, n or u", answer));
    if (answer->claim < CLAIM_FEASIBLE)
        return HT_OK;
    TRY(scan_cost(scanner, answer));
    for (next_line(scanner); !take_words(scanner, "e o");) {
        TRY(solver_answer_poll(answer, scanner->error));
        if (scanner_take_word(scanner, "j")) {
            TRY(scanner_integer(scanner, "a column number", 1, INT32_MAX, &number));
            TRY(read_value(scanner, number, answer));
        } else if (scanner_at_word(scanner, "i") || scanner_at_word(scanner, "c")) {
            next_line(scanner);
        } else {
            return SCANNER_EXPECTED(scanner,
                                    "an 'i' or 'j' line, or 'e o f' (was the file cut short?)");
        }
    }
    answer->has_end = true;
    return HT_OK;
}

static ht_status read_glpsol_report(struct scanner *scanner, struct solver_answer *answer) {
    TRY(skip_past(scanner, "Status:", answer));
    TRY(read_status(scanner, glpsol_statuses, "the status of an integer solution", answer));
    if (answer->claim < CLAIM_FEASIBLE)
        return HT_OK;
    next_line(scanner);
    if (take_words(scanner, "Objective: cost ="))
        TRY(scan_cost(scanner, answer));
    TRY(skip_past(scanner, "No. Column name", answer));
    next_line(scanner);
    next_line(scanner);
    while (is_digit(*scanner->at))
        TRY(read_numbered_value(scanner, answer));
    answer->has_end = true;
    return skip_past(scanner, "End of output", answer);
}

static ht_status read_cbc(struct scanner *scanner, struct solver_answer *answer) {
    TRY(read_status(scanner, cbc_statuses, "a status", answer));
    if (line_mentions(scanner, "no integer solution"))
        answer->claim = CLAIM_UNKNOWN;
    if (answer->claim < CLAIM_FEASIBLE)
        return HT_OK;
    answer->is_sorted = true;
    while (!answer->has_cost && !scanner_at_line_end(scanner)) {
        if (take_words(scanner, "objective value"))
            TRY(scan_cost(scanner, answer));
        else
            scanner_advance(scanner);
    }
    for (next_line(scanner); *scanner->at;)
        TRY(read_numbered_value(scanner, answer));
    return HT_OK;
}

static ht_status read_highs(struct scanner *scanner, struct solver_answer *answer) {
    scanner_skip_blank(scanner);
    TRY(read_status(scanner, final_statuses, "the model's status", answer));
    if (answer->claim == CLAIM_INFEASIBLE)
        return HT_OK;
    TRY(skip_past(scanner, "# Primal solution values", answer));
    next_line(scanner);
    if (answer->claim == CLAIM_FEASIBLE &&
        (scanner_at_word(scanner, "none") || scanner_at_word(scanner, "infeasible"))) {
        answer->claim = CLAIM_UNKNOWN;
        return HT_OK;
    }
    TRY(skip_past(scanner, "Objective", answer));
    TRY(scan_cost(scanner, answer));
    TRY(skip_past(scanner, "# Columns", answer));
    /* A negative count is that of the values that are not 0. */
    int64_t columns = 0;
    TRY(scanner_integer(scanner, "a number of columns", -INT32_MAX, INT32_MAX, &columns));
    next_line(scanner);
    for (int64_t i = 0; i < columns || i < -columns; i++)
        TRY(read_named_value(scanner, answer));
    answer->has_end = true;
    return HT_OK;
}

static ht_status read_scip(struct scanner *scanner, struct solver_answer *answer) {
    while (line_mentions(scanner, "["))
        scanner_advance(scanner);
    TRY(read_status(scanner, final_statuses, "the solution's status", answer));
    if (answer->claim == CLAIM_INFEASIBLE)
        return HT_OK;
    bool has_none = false;
    if (answer->claim == CLAIM_FEASIBLE)
        TRY(find_line(scanner, "no solution available", answer, &has_none));
    if (has_none) {
        answer->claim = CLAIM_UNKNOWN;
        return HT_OK;
    }
    TRY(skip_past(scanner, "objective value:", answer));
    TRY(scan_cost(scanner, answer));
    for (next_line(scanner); *scanner->at == 'x';)
        TRY(read_named_value(scanner, answer));
    answer->has_end = *scanner->at != '\0';
    return HT_OK;
}

/* HiGHS's style -1 has no status and no names: a value for each column, in the formula's order. */
static ht_status read_highs_plain(struct scanner *scanner, struct solver_answer *answer) {
    int64_t columns = 0;
    TRY(scanner_integer(scanner, "a number of columns", 1, INT32_MAX, &columns));
    next_line(scanner);
    if (take_words(scanner, "F Primal solution"))
        return HT_OK;
    if (!take_words(scanner, "T Primal solution"))
        return SCANNER_EXPECTED(scanner, "'T Primal solution' or 'F Primal solution'");
    TRY(skip_past(scanner, "Columns", answer));
    next_line(scanner);
    for (int64_t column = 1; column <= columns; column++)
        TRY(read_value(scanner, column, answer));
    answer->claim = CLAIM_FEASIBLE;
    answer->has_end = true;
    return skip_past(scanner, "Rows", answer);
}

/* HiGHS's style 1 is a table of each column's index, bounds and value, with the status at the end.
 */
static ht_status read_highs_table(struct scanner *scanner, struct solver_answer *answer) {
    struct scanner ending = *scanner;
    TRY(skip_past(&ending, "Model status:", answer));
    TRY(read_status(&ending, final_statuses, "the model's status", answer));
    if (answer->claim == CLAIM_INFEASIBLE)
        return HT_OK;
    for (next_line(scanner); is_digit(*scanner->at);) {
        int64_t index = 0;
        double bound = 0;
        TRY(scanner_integer(scanner, "a column's index", 0, INT32_MAX - 1, &index));
        TRY(scan_real(scanner, "a lower bound", &bound));
        TRY(scan_real(scanner, "an upper bound", &bound));
        scanner_skip_spaces(scanner);
        if (index == 0 && answer->claim == CLAIM_FEASIBLE &&
            (scanner_at_word(scanner, "integer") || scanner_at_word(scanner, "continuous"))) {
            answer->claim = CLAIM_UNKNOWN; /* it stopped with no values */
            return HT_OK;
        }
        TRY(read_value(scanner, index + 1, answer));
    }
    answer->has_end = true;
    TRY(skip_past(&ending, "Objective value:", answer));
    return scan_cost(&ending, answer);
}

static bool is_at_value_list(struct scanner scanner) {
    while (*scanner.at == '#')
        next_line(&scanner);
    return starts_with(&scanner, "=obj=") || starts_with(&scanner, "=infeas=") ||
           starts_with(&scanner, "objective value:") ||
           (scanner.at[0] == 'x' && is_digit(scanner.at[1]));
}

/* Gurobi's and MIPLIB's files give the cost and then names with their values. Neither says whether
 * that is the optimum, and nothing marks the end. */
static ht_status read_value_list(struct scanner *scanner, struct solver_answer *answer) {
    for (; *scanner->at && *scanner->at != 'x'; next_line(scanner)) {
        TRY(solver_answer_poll(answer, scanner->error));
        if (take_words(scanner, "=infeas=")) {
            answer->claim = CLAIM_INFEASIBLE;
            next_line(scanner);
            return *scanner->at ? SCANNER_EXPECTED(scanner, "nothing after =infeas=") : HT_OK;
        }
        if (take_words(scanner, "# Objective value =") || take_words(scanner, "=obj=") ||
            take_words(scanner, "objective value:"))
            TRY(scan_cost(scanner, answer));
        else if (*scanner->at != '#')
            break;
    }
    answer->claim = CLAIM_FEASIBLE;
    while (*scanner->at) {
        if (*scanner->at == '#')
            next_line(scanner);
        else
            TRY(read_named_value(scanner, answer));
    }
    return HT_OK;
}

/* The scanner is at the first word. *is_read is false if no MIP solver wrote the text. */
static ht_status read_linear_answer(struct scanner *scanner, struct solver_answer *answer,
                                    bool *is_read) {
    /* These headings may come after a solver's log. */
    static const struct {
        const char *words;
        ht_status (*read)(struct scanner *scanner, struct solver_answer *answer);
    } headings[] = {{"s mip ", read_glpsol_plain},
                    {"solution status:", read_scip},
                    {"SCIP Status :", read_scip},
                    {"Model status \n", read_highs}};
    *is_read = true;
    if (starts_with(scanner, "Problem:"))
        return read_glpsol_report(scanner, answer);
    if (is_at_value_list(*scanner))
        return read_value_list(scanner, answer);
    if (line_mentions(scanner, ": Number of columns and rows"))
        return read_highs_plain(scanner, answer);
    if (take_words(scanner, "Columns \n Index Status"))
        return read_highs_table(scanner, answer);
    if (phrase_at(scanner, cbc_statuses))
        return read_cbc(scanner, answer);
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        TRY(find_line(scanner, headings[i].words, answer, is_read));
        if (*is_read)
            return headings[i].read(scanner, answer);
    }
    return HT_OK;
}

ht_status solver_answer_read(const struct text *text, struct solver_answer *answer,
                             ht_error *error) {
    struct scanner scanner = scanner_start(text, error);
    scanner_skip_blank(&scanner);
    TRY(read_linear_answer(&scanner, answer, &answer->is_linear));
    if (!answer->is_linear)
        TRY(read_dimacs_answer(&scanner, answer));
    answer->end = scanner.position;
    return answer->claim >= CLAIM_FEASIBLE ? solver_answer_unshuffle(answer, text->name, error)
                                           : HT_OK;
}

enum decoded_answer solver_answer_refusal(const struct solver_answer *answer, ht_error *error) {
    const bool is_no = answer->claim == CLAIM_INFEASIBLE;
    error_format(error, "%s",
                 is_no ? "the solver says that the formula is unsatisfiable"
                       : "the solver stopped without an answer");
    return is_no ? DECODED_NO : DECODED_UNKNOWN;
}
