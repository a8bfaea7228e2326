#include "solvers/encoding/check.h"

#include "solvers/encoding/model/clauses.h"
#include "solvers/encoding/model/rows.h"

#include <math.h>

enum { POLL_INTERVAL = 4096 };

/* A cost is a whole number, but for the errors of many real ones. */
#define COST_TOLERANCE 0.05

struct breach_tally {
    const float *values;
    bool is_met; /* of the clause so far */
    size_t seen;
    size_t broken;
    size_t first_broken;
};

static double value_of(const float *values, literal term) {
    if (is_constant(term))
        return term == ALWAYS;
    return term > 0 ? values[term] : 1 - values[-term];
}

static void note(struct breach_tally *tally, bool is_met) {
    tally->seen++;
    if (!is_met && tally->broken++ == 0)
        tally->first_broken = tally->seen;
}

static void take_literal(void *context, literal term) {
    struct breach_tally *tally = context;
    if (term == 0)
        note(tally, tally->is_met);
    tally->is_met = term != 0 && (tally->is_met || value_of(tally->values, term) > 0.5);
}

static bool row_holds(const struct linear_row *row, const float *values) {
    double excess = -row->bound;
    for (size_t i = 0; i < row->entries.count; i++)
        excess +=
            row->entries.items[i].coefficient * (double)values[row->entries.items[i].variable];
    return excess > -ANSWER_TOLERANCE && (!row->is_equation || excess < ANSWER_TOLERANCE);
}

static ht_status tally_rows(const struct model *model, struct breach_tally *tally,
                            ht_error *error) {
    struct linear_row row = {0};
    struct constraint constraint;
    ht_status status = HT_OK;
    for (size_t cursor = 0; status == HT_OK && model_next(model, &cursor, &constraint);) {
        if (!linear_row_set(&row, &constraint)) {
            status = FAIL_NO_MEMORY(error);
            break;
        }
        note(tally, row_holds(&row, tally->values));
        if (tally->seen % POLL_INTERVAL == 0)
            status = limits_check(model->limits, error);
    }
    free(row.entries.items);
    return status;
}

/* A linear formula declares only its choices to be integers. */
static ht_status check_integers(const struct encoding *encoding, const float *values,
                                int32_t variables, ht_error *error) {
    const literal_list *choices = &encoding->model.choices;
    const bool is_linear = encoding->question.kind == FORMULA_LINEAR;
    for (size_t i = 0; i < (is_linear ? choices->count : (size_t)variables); i++) {
        const literal variable = is_linear ? choices->items[i] : (literal)i + 1;
        const double value = values[variable];
        if (fabs(value - round(value)) > ANSWER_TOLERANCE)
            return FAIL(error, HT_NO_RESULT, "variable %d is %g, expected 0 or 1", variable, value);
    }
    return HT_OK;
}

ht_status formula_variables(const struct encoding *encoding, int32_t *variables, ht_error *error) {
    struct clause_sink size = {.variables = encoding->model.variables};
    if (encoding->question.kind == FORMULA_CLAUSES)
        TRY(clauses_send(&encoding->model, &size, error));
    *variables = size.variables;
    return HT_OK;
}

ht_status check_solution(const struct encoding *encoding, const struct solver_answer *answer,
                       const float *values, int64_t *cost, ht_error *error) {
    const struct model *model = &encoding->model;
    const bool has_clauses = encoding->question.kind == FORMULA_CLAUSES;
    struct breach_tally tally = {.values = values};
    struct clause_sink sink = {
        .add = take_literal, .context = &tally, .variables = model->variables};
    TRY(has_clauses ? clauses_send(model, &sink, error) : tally_rows(model, &tally, error));
    TRY(check_integers(encoding, values, sink.variables, error));
    if (tally.broken > 0)
        return FAIL(error, HT_NO_RESULT, "they break %zu of %zu %s, the first of them number %zu%s",
                    tally.broken, tally.seen, has_clauses ? "clauses" : "rows", tally.first_broken,
                    answer->has_end || answer->highest_variable >= sink.variables
                        ? ""
                        : " (was the file cut short?)");
    double missed = 0;
    for (size_t i = 0; i < model->rewards.count; i++)
        missed += 1 - value_of(values, model->rewards.items[i]);
    *cost = llround(missed);
    if (answer->has_cost && fabs(answer->cost - missed) > COST_TOLERANCE)
        return FAIL(error, HT_NO_RESULT, "the solver claims a cost of %g, but they cost %g",
                    answer->cost, missed);
    return HT_OK;
}
