/* The counts of a construction: formulas in s, T and a, as trees with exact values. */
#ifndef REDUCTIONS_CONSTRUCTION_FORMULA_H
#define REDUCTIONS_CONSTRUCTION_FORMULA_H

#include "base/array.h"
#include "base/scanner.h"

/* r, the reservoir's rows, occurs only where a reservoir was asked for. */
enum variable { VARIABLE_S, VARIABLE_T, VARIABLE_A, VARIABLE_R, VARIABLES };

enum formula_type {
    FORMULA_NUMBER,
    FORMULA_VARIABLE,
    FORMULA_SUM,
    FORMULA_DIFFERENCE,
    FORMULA_PRODUCT,
    FORMULA_QUOTIENT,
};

struct formula {
    enum formula_type type;
    mpz_t number;
    enum variable variable;
    struct formula *left; /* both are NULL for a number or a variable */
    struct formula *right;
    uint32_t variables;       /* a bit for each that occurs */
    struct position position; /* of its first character */
    const char *text;         /* as written: `length` bytes of the construction's text */
    int length;
};

/* Borrowed. NULL stands for 0. */
struct variable_values {
    mpz_srcptr of[VARIABLES];
};

enum { MAX_CONSTANTS = 16, MAX_CONSTANT_NAME = 24 };

/* The names that a formula may use beside s and T. A constant becomes a number as it is read. */
struct formula_names {
    bool has_a;
    bool has_r;
    size_t count;
    struct formula_constant {
        char name[MAX_CONSTANT_NAME + 1];
        uint32_t value;
        const char *option; /* the one that changed its value, or NULL */
    } constants[MAX_CONSTANTS];
};

/* A whole formula, and what may follow a repeat's `*`. The caller frees *formula either way. */
ht_status formula_read(struct scanner *scanner, const struct formula_names *names,
                       struct formula **formula);
ht_status formula_read_operand(struct scanner *scanner, const struct formula_names *names,
                               struct formula **formula);
void formula_free(struct formula *formula);

static inline bool formula_uses(const struct formula *formula, enum variable variable) {
    return formula->variables >> variable & 1;
}

/* False for a division by zero. */
bool formula_value(const struct formula *formula, const struct variable_values *values,
                   mpq_ptr value);

enum count_fault { COUNT_IS_WHOLE, COUNT_IS_FRACTION, COUNT_IS_NEGATIVE, COUNT_DIVIDES_BY_ZERO };

/* The value as a count, or 0 with the reason why it is none. */
enum count_fault formula_count(const struct formula *formula, const struct variable_values *values,
                               mpz_ptr count);

/* Says at the formula's place in `file` why it is no count for these values, then `sequel`. */
void formula_describe_fault(const struct formula *formula, const struct variable_values *values,
                            const char *file, const char *sequel, ht_error *error);

#endif
