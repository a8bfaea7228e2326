/* Reads the formulas that a construction has for its counts, and works out their exact values. */
#include "reductions/construction.h"

#include <stdlib.h>
#include <string.h>

/* It bounds the depth of every recursion, and the digits of every value. */
enum { MAX_OPERANDS = 256, QUOTED_LENGTH = 60 };

static const char variable_letters[VARIABLES] = {'s', 'T', 'a', 'r'};

struct formula_reading {
    struct scanner *scanner;
    const struct formula_names *names;
    size_t operands;
};

static struct formula *formula_new(enum formula_type type, const struct scanner *start) {
    struct formula *formula = calloc(1, sizeof *formula);
    if (!formula)
        return NULL;
    formula->type = type;
    formula->position = start->position;
    formula->text = start->at;
    mpz_init(formula->number);
    return formula;
}

void formula_free(struct formula *formula) {
    if (!formula)
        return;
    formula_free(formula->left);
    formula_free(formula->right);
    mpz_clear(formula->number);
    free(formula);
}

/* The longest name that fits, since a piece or a cell may follow with no space. */
static bool take_constant(const struct formula_reading *reading, mpz_ptr value) {
    size_t longest = 0;
    for (size_t i = 0; i < reading->names->count; i++) {
        const struct formula_constant *constant = &reading->names->constants[i];
        const size_t length = strlen(constant->name);
        if (length > longest && strncmp(reading->scanner->at, constant->name, length) == 0) {
            longest = length;
            mpz_set_ui(value, constant->value);
        }
    }
    for (size_t i = 0; i < longest; i++)
        scanner_advance(reading->scanner);
    return longest > 0;
}

static ht_status read_atom(const struct formula_reading *reading, struct formula *atom) {
    struct scanner *scanner = reading->scanner;
    if (is_digit(*scanner->at))
        return scanner_big(scanner, "a number", atom->number);
    if (take_constant(reading, atom->number))
        return HT_OK;
    if (*scanner->at == 'a' && !reading->names->has_a)
        return SCANNER_FAIL(scanner, scanner->position,
                            "found the variable a outside each( ), expected only s and T here");
    for (enum variable variable = VARIABLE_S; variable < VARIABLES; variable++) {
        if ((variable == VARIABLE_R && !reading->names->has_r) ||
            !scanner_take(scanner, variable_letters[variable]))
            continue;
        atom->type = FORMULA_VARIABLE;
        atom->variable = variable;
        atom->variables = 1U << variable;
        return HT_OK;
    }
    return SCANNER_EXPECTED(
        scanner, reading->names->has_a
                     ? "a whole number, s, T, a (in this letter case) or '(', with no spaces"
                     : "a whole number, s, T (in this letter case) or '(', with no spaces");
}

static ht_status read_chain(struct formula_reading *reading, bool is_sum, struct formula **formula);

static ht_status read_operand(struct formula_reading *reading, struct formula **formula) {
    struct scanner *scanner = reading->scanner;
    if (++reading->operands > MAX_OPERANDS)
        return SCANNER_FAIL(scanner, scanner->position,
                            "this formula is over the limit of %d numbers, variables and brackets",
                            MAX_OPERANDS);
    if (scanner_take(scanner, '(')) {
        TRY(read_chain(reading, true, formula));
        return scanner_take(scanner, ')')
                   ? HT_OK
                   : SCANNER_EXPECTED(scanner, "+, -, *, / or ')' (a formula has no spaces)");
    }
    *formula = formula_new(FORMULA_NUMBER, scanner);
    if (!*formula)
        return FAIL_NO_MEMORY(scanner->error);
    TRY(read_atom(reading, *formula));
    (*formula)->length = (int)(scanner->at - (*formula)->text);
    return HT_OK;
}

static bool take_operator(struct scanner *scanner, bool is_sum, enum formula_type *type) {
    if (is_sum) {
        *type = *scanner->at == '+' ? FORMULA_SUM : FORMULA_DIFFERENCE;
        return scanner_take(scanner, '+') || scanner_take(scanner, '-');
    }
    *type = *scanner->at == '*' ? FORMULA_PRODUCT : FORMULA_QUOTIENT;
    return !scanner_at_gap(scanner) && (scanner_take(scanner, '*') || scanner_take(scanner, '/'));
}

static bool is_always_zero(const struct formula *formula) {
    mpq_t value;
    mpq_init(value);
    const bool is_zero = !formula->variables &&
                         formula_value(formula, &(struct variable_values){0}, value) &&
                         mpq_sgn(value) == 0;
    mpq_clear(value);
    return is_zero;
}

static ht_status read_link(struct formula_reading *reading, bool is_sum, struct formula **formula) {
    return is_sum ? read_chain(reading, false, formula) : read_operand(reading, formula);
}

static ht_status read_chain(struct formula_reading *reading, bool is_sum,
                            struct formula **formula) {
    struct scanner *scanner = reading->scanner;
    const struct scanner start = *scanner;
    TRY(read_link(reading, is_sum, formula));
    for (enum formula_type type = FORMULA_SUM; take_operator(scanner, is_sum, &type);) {
        struct formula *joined = formula_new(type, &start);
        if (!joined)
            return FAIL_NO_MEMORY(scanner->error);
        joined->left = *formula;
        *formula = joined;
        TRY(read_link(reading, is_sum, &joined->right));
        if (type == FORMULA_QUOTIENT && is_always_zero(joined->right))
            return SCANNER_FAIL(scanner, joined->right->position, "this is a division by zero");
        joined->variables = joined->left->variables | joined->right->variables;
        joined->length = (int)(scanner->at - start.at);
    }
    return HT_OK;
}

ht_status formula_read(struct scanner *scanner, const struct formula_names *names,
                       struct formula **formula) {
    scanner_skip_spaces(scanner);
    return read_chain(&(struct formula_reading){scanner, names, 0}, true, formula);
}

ht_status formula_read_operand(struct scanner *scanner, const struct formula_names *names,
                               struct formula **formula) {
    scanner_skip_spaces(scanner);
    return read_operand(&(struct formula_reading){scanner, names, 0}, formula);
}

bool formula_value(const struct formula *formula, const struct variable_values *values,
                   mpq_ptr value) {
    if (!formula->left) {
        mpz_srcptr whole =
            formula->type == FORMULA_NUMBER ? formula->number : values->of[formula->variable];
        if (whole)
            mpq_set_z(value, whole);
        else
            mpq_set_ui(value, 0, 1);
        return true;
    }
    mpq_t right;
    mpq_init(right);
    const bool defined = formula_value(formula->left, values, value) &&
                         formula_value(formula->right, values, right) &&
                         (formula->type != FORMULA_QUOTIENT || mpq_sgn(right) != 0);
    if (defined && formula->type == FORMULA_SUM)
        mpq_add(value, value, right);
    else if (defined && formula->type == FORMULA_DIFFERENCE)
        mpq_sub(value, value, right);
    else if (defined && formula->type == FORMULA_PRODUCT)
        mpq_mul(value, value, right);
    else if (defined)
        mpq_div(value, value, right);
    mpq_clear(right);
    return defined;
}

enum count_fault formula_count(const struct formula *formula, const struct variable_values *values,
                               mpz_ptr count) {
    mpq_t value;
    mpq_init(value);
    const enum count_fault fault = !formula_value(formula, values, value) ? COUNT_DIVIDES_BY_ZERO
                                   : mpq_sgn(value) < 0                   ? COUNT_IS_NEGATIVE
                                   : mpz_cmp_ui(mpq_denref(value), 1) > 0 ? COUNT_IS_FRACTION
                                                                          : COUNT_IS_WHOLE;
    mpz_mul_ui(count, mpq_numref(value), fault == COUNT_IS_WHOLE);
    mpq_clear(value);
    return fault;
}

void formula_describe_fault(const struct formula *formula, const struct variable_values *values,
                            const char *file, const char *sequel, ht_error *error) {
    char where[VARIABLES * (sizeof(struct big_text) + 16)] = "";
    for (enum variable variable = VARIABLE_S; variable < VARIABLES; variable++) {
        const size_t used = strlen(where);
        if (formula_uses(formula, variable))
            snprintf(where + used, sizeof where - used, "%s %c = %s", used ? "," : " for",
                     variable_letters[variable],
                     values->of[variable] ? big_text(values->of[variable]).text : "0");
    }
    const int length = formula->length < QUOTED_LENGTH ? formula->length : QUOTED_LENGTH;
    mpq_t value;
    mpq_init(value);
    if (formula_value(formula, values, value)) {
        const bool is_whole = mpz_cmp_ui(mpq_denref(value), 1) == 0;
        error_format_at(error, file, formula->position,
                        "the count %.*s is %s%s%s%s, expected a whole number%s%s", length,
                        formula->text, big_text(mpq_numref(value)).text, is_whole ? "" : "/",
                        is_whole ? "" : big_text(mpq_denref(value)).text, where,
                        mpq_sgn(value) < 0 ? " that is not negative" : "", sequel);
    } else {
        error_format_at(error, file, formula->position, "the count %.*s has a division by zero%s%s",
                        length, formula->text, where, sequel);
    }
    mpq_clear(value);
}
