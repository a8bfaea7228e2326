/* The output of the SAT, MaxSAT and pseudo-Boolean competitions, MiniSat's result file, and what z3
 * prints. */
#include "solvers/encoding/files/readers.h"

#include <string.h>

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

ht_status read_dimacs_answer(struct scanner *scanner, struct solver_answer *answer) {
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
