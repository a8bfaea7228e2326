/* 3-Partition itself as a formula, with no Tetris: a variable for each three positions whose
 * numbers sum to the target, and each position in exactly one. Beside the formula of a reduced
 * game, it shows how much of the hardness is the numbers'. */
#include "game/instance.h"
#include "solvers/encoding/formula.h"

#include <math.h>

/* Up to so many triples of a number exclude each other pair by pair, with no other variable. */
enum { MOST_PAIRED_TRIPLES = 32, BYTES_FOR_A_TRIPLE = 96 };

struct triple_lister {
    struct model *model;
    struct value_runs runs;
};

static void add_triple(struct model *model, size_t first, size_t second, size_t third) {
    int32_t positions[] = {(int32_t)first + 1, (int32_t)second + 1, (int32_t)third + 1};
    for (size_t step = 0; step < 3; step++) {
        int32_t *pair = positions + step % 2;
        const int32_t low = pair[0] < pair[1] ? pair[0] : pair[1];
        pair[1] += pair[0] - low;
        pair[0] = low;
    }
    model->side_bytes += BYTES_FOR_A_TRIPLE;
    NAME(model, model_choice(model), ROLE_TRIPLE, positions[0], positions[1], positions[2]);
}

static size_t later_of(size_t one, size_t other) {
    return one > other ? one : other;
}

static ht_status add_triples_of(void *context, const size_t triple[3]) {
    const struct triple_lister *lister = context;
    const size_t *starts = lister->runs.starts;
    const size_t *sorted = lister->runs.sorted;
    for (size_t i = starts[triple[0]]; i < starts[triple[0] + 1]; i++)
        for (size_t j = later_of(i + 1, starts[triple[1]]);
             j < starts[triple[1] + 1] && model_poll(lister->model); j++)
            for (size_t k = later_of(j + 1, starts[triple[2]]); k < starts[triple[2] + 1]; k++)
                add_triple(lister->model, sorted[i], sorted[j], sorted[k]);
    return lister->model->status;
}

/* The order of the variables never changes, since answers are stored. */
static void list_triples(const ht_instance *instance, struct model *model) {
    struct triple_lister lister = {.model = model};
    if (model_check(model, value_runs_init(&lister.runs, instance)))
        model->status = value_runs_visit(&lister.runs, instance, add_triples_of, &lister,
                                         model->limits, model->error);
    value_runs_release(&lister.runs);
}

static void require_one(struct model *model, enum formula_kind kind, const literal_list *triples) {
    if (kind != FORMULA_CLAUSES || triples->count > MOST_PAIRED_TRIPLES) {
        model_equate(model, CONSTRAINT_SUM, ALWAYS, triples->items, triples->count);
        return;
    }
    model_clause(model, triples->items, triples->count);
    for (size_t i = 0; i < triples->count; i++)
        for (size_t j = 0; j < i; j++)
            CLAUSE(model, -triples->items[j], -triples->items[i]);
}

void direct_formula_build(const ht_instance *instance, enum formula_kind kind,
                          struct model *model) {
    list_triples(instance, model);
    literal_list *triples = model_allocate(model, instance->count, sizeof *triples);
    for (size_t i = 0; triples && i < model->names.count; i++)
        for (size_t j = 0; j < 3; j++)
            model_push(model, &triples[model->names.items[i].indices[j] - 1],
                       model->names.items[i].named);
    for (size_t i = 0; triples && i < instance->count; i++) {
        if (model->status == HT_OK)
            require_one(model, kind, &triples[i]);
        free(triples[i].items);
    }
    free(triples);
}

/* HT_NO_RESULT unless the triples that are chosen have each position once. */
static ht_status read_groups(const struct model *model, const float *values, size_t count,
                             ht_groups *groups, ht_error *error) {
    for (size_t i = 0; i < count; i++)
        groups->group_of[i] = SIZE_MAX;
    size_t chosen = 0;
    for (size_t i = 0; i < model->names.count; i++) {
        const double value = values[i + 1];
        if (fabs(value) < ANSWER_TOLERANCE)
            continue;
        if (fabs(value - 1) > ANSWER_TOLERANCE)
            return FAIL(error, HT_NO_RESULT, "a triple has the value %g, expected 0 or 1", value);
        for (size_t j = 0; j < 3; j++) {
            const int32_t position = model->names.items[i].indices[j];
            if (groups->group_of[position - 1] != SIZE_MAX)
                return FAIL(error, HT_NO_RESULT, "position %d is in two triples", position);
            groups->group_of[position - 1] = chosen;
        }
        chosen++;
    }
    return chosen == groups->count ? HT_OK
                                   : FAIL(error, HT_NO_RESULT, "found %zu triples, expected %zu",
                                          chosen, groups->count);
}

static ht_status judge(const ht_instance *instance, const struct solver_answer *answer,
                       const char *name, ht_groups *groups, ht_error *error) {
    struct model model = {.limits = answer->limits, .error = error, .keeps_names = true};
    list_triples(instance, &model);
    const size_t triples = model.names.count;
    float *values = model_allocate(&model, triples + 1, sizeof *values);
    ht_status status =
        values ? solver_answer_spread(answer, name, values, triples + 1, error) : model.status;
    if (values && status == HT_OK)
        status = read_groups(&model, values, instance->count, groups, error);
    free(values);
    model_release(&model);
    if (status == HT_NO_RESULT && !answer->has_end && (size_t)answer->highest_variable < triples)
        return FAIL_AT(error, name, answer->end,
                       "found the end of the file, expected more values (was the file cut short?)");
    return status;
}

ht_status decode_triples(const ht_instance *instance, const struct text *text,
                         const ht_limits *limits, enum decoded_answer *decoded, ht_groups **groups,
                         ht_error *error) {
    struct solver_answer answer = {.limits = limits};
    ht_error cause = {0};
    ht_groups *found = groups_new(instance->triples);
    ht_status status = found ? solver_answer_read(text, &answer, &cause) : FAIL_NO_MEMORY(&cause);
    if (status == HT_OK && answer.claim >= CLAIM_FEASIBLE) {
        status = judge(instance, &answer, text->name, found, &cause);
        *decoded = status == HT_OK ? DECODED_YES : DECODED_WRONG;
    } else {
        *decoded = status == HT_OK ? solver_answer_refusal(&answer, &cause) : DECODED_WRONG;
    }
    free(answer.values.items);
    *groups = *decoded == DECODED_YES ? found : NULL;
    if (!*groups)
        ht_groups_free(found);
    if (error)
        *error = cause;
    if (status == HT_NO_RESULT)
        error_format(error, "the values are no solution of these numbers' formula: %s",
                     cause.message);
    return status == HT_NO_RESULT ? HT_OK : status;
}
