/* Permutes a formula's variables and constraints by a seed, and undoes that in an answer.
 *
 * A shuffled formula starts with a header of fixed variables, which spell the seed, the number of
 * variables that were permuted, and a check of the two. So an answer says how to read it. The
 * header and the permutation never change, since answers are stored. */
#include "base/random.h"
#include "solvers/encoding/formula.h"

enum { SEED_BITS = 64, COUNT_BITS = 32, HEADER_VARIABLES = 128 };

/* Variable v is bit v - 1, from the lowest bit of the first word on. */
struct shuffle_header {
    uint64_t words[2];
};

static struct shuffle_header header_of(uint64_t seed, uint32_t variables) {
    struct random random = {seed};
    random.state = random_next(&random) ^ variables;
    const uint64_t check = random_next(&random) | 1;
    return (struct shuffle_header){{seed, check << COUNT_BITS | variables}};
}

/* Variable HEADER_VARIABLES + 1 + i stands for the variable at index i. NULL when out of memory. */
static literal *permuted_variables(struct random *random, size_t count) {
    literal *variables = array_new(count, sizeof *variables);
    for (size_t i = 0; variables && i < count; i++)
        variables[i] = (literal)i + 1;
    if (variables)
        random_shuffle(random, variables, count, sizeof *variables);
    return variables;
}

struct shuffler {
    struct random random;
    literal *renamed;     /* by variable */
    struct model ordered; /* renamed, but still in the old order */
    literal_list terms;
};

static literal rename_literal(const struct shuffler *shuffler, literal term) {
    if (is_constant(term))
        return term;
    return term > 0 ? shuffler->renamed[term] : -shuffler->renamed[-term];
}

static void add_constraint(struct model *model, const struct constraint *constraint) {
    if (constraint_is_equation(constraint))
        model_equate(model, constraint->kind, constraint->head, constraint->terms,
                     constraint->count);
    else if (constraint->kind == CONSTRAINT_AT_LEAST)
        model_at_least(model, constraint->head, constraint->terms, constraint->count);
    else
        model_clause(model, constraint->terms, constraint->count);
}

/* Its terms are those that were gathered. */
static void add_gathered(struct shuffler *shuffler, enum constraint_kind kind, int32_t head) {
    literal_list *terms = &shuffler->terms;
    if (shuffler->ordered.status == HT_OK) {
        random_shuffle(&shuffler->random, terms->items, terms->count, sizeof *terms->items);
        add_constraint(&shuffler->ordered,
                       &(struct constraint){kind, head, terms->items, terms->count});
    }
    terms->count = 0;
}

static void gather_literal(void *context, literal term) {
    struct shuffler *shuffler = context;
    if (term == 0)
        add_gathered(shuffler, CONSTRAINT_CLAUSE, 0);
    else
        model_push(&shuffler->ordered, &shuffler->terms, rename_literal(shuffler, term));
}

static ht_status rename_constraints(struct shuffler *shuffler, const struct model *model,
                                    enum formula_kind kind, ht_error *error) {
    struct clause_sink sink = {.add = gather_literal, .context = shuffler};
    if (kind == FORMULA_CLAUSES)
        TRY(clauses_send(model, &sink, error));
    struct constraint next;
    for (size_t cursor = 0; kind != FORMULA_CLAUSES && model_next(model, &cursor, &next);) {
        for (size_t i = 0; i < next.count; i++)
            gather_literal(shuffler, next.terms[i]);
        add_gathered(shuffler, next.kind,
                     constraint_is_equation(&next) ? rename_literal(shuffler, next.head)
                                                   : next.head);
    }
    return shuffler->ordered.status;
}

static void permute_constraints(struct shuffler *shuffler, struct model *shuffled) {
    const struct model *ordered = &shuffler->ordered;
    size_t *cursors = model_allocate(shuffled, ordered->constraints + 1, sizeof *cursors);
    struct constraint next;
    for (size_t i = 1, cursor = 0; cursors && model_next(ordered, &cursor, &next); i++)
        cursors[i] = cursor;
    if (cursors)
        random_shuffle(&shuffler->random, cursors, ordered->constraints, sizeof *cursors);
    for (size_t i = 0; cursors && shuffled->status == HT_OK && i < ordered->constraints; i++)
        if (model_next(ordered, &cursors[i], &next))
            add_constraint(shuffled, &next);
    free(cursors);
}

static void rename_lists(const struct shuffler *shuffler, const struct model *model,
                         struct model *shuffled) {
    for (size_t i = 0; i < model->choices.count; i++)
        model_push(shuffled, &shuffled->choices, rename_literal(shuffler, model->choices.items[i]));
    for (size_t i = 0; i < model->rewards.count; i++)
        model_push(shuffled, &shuffled->rewards, rename_literal(shuffler, model->rewards.items[i]));
    for (size_t i = 0; i < model->names.count; i++) {
        struct variable_name name = model->names.items[i];
        name.named = rename_literal(shuffler, name.named);
        model_name(shuffled, name);
    }
}

static double stored_bytes(const struct model *model) {
    return model->side_bytes + (double)(model->store.count * sizeof(literal) +
                                        model->names.count * sizeof(struct variable_name));
}

static ht_status shuffle(struct shuffler *shuffler, struct formula_file *file,
                         enum formula_kind kind, struct model *shuffled, ht_error *error) {
    const struct model *model = file->model;
    struct clause_sink size = {.variables = model->variables};
    if (kind == FORMULA_CLAUSES)
        TRY(clauses_send(model, &size, error));
    const size_t count = (size_t)size.variables;
    shuffler->renamed = model_allocate(&shuffler->ordered, count + 1, sizeof(literal));
    literal *variables = shuffler->renamed ? permuted_variables(&shuffler->random, count) : NULL;
    if (!model_check(&shuffler->ordered, variables != NULL) || !variables) {
        free(variables);
        return shuffler->ordered.status;
    }
    for (size_t i = 0; i < count; i++)
        shuffler->renamed[variables[i]] = HEADER_VARIABLES + 1 + (literal)i;
    free(variables);
    const struct shuffle_header header = header_of(file->request->seed, (uint32_t)count);
    for (literal bit = 0; bit < HEADER_VARIABLES; bit++)
        CLAUSE(&shuffler->ordered,
               header.words[bit / SEED_BITS] >> bit % SEED_BITS & 1 ? bit + 1 : -(bit + 1));
    TRY(rename_constraints(shuffler, model, kind, error));
    shuffled->side_bytes = stored_bytes(&shuffler->ordered);
    shuffled->variables = HEADER_VARIABLES + size.variables;
    permute_constraints(shuffler, shuffled);
    rename_lists(shuffler, model, shuffled);
    file->optimizing = rename_literal(shuffler, file->optimizing);
    file->model = shuffled;
    return shuffled->status;
}

ht_status formula_shuffle(struct formula_file *file, enum formula_kind kind, struct model *shuffled,
                          ht_error *error) {
    *shuffled = (struct model){.limits = file->model->limits, .error = error, .keeps_names = true};
    struct shuffler shuffler = {.random = {file->request->seed}, .ordered = *shuffled};
    shuffler.ordered.side_bytes = stored_bytes(file->model);
    const ht_status status = shuffle(&shuffler, file, kind, shuffled, error);
    model_release(&shuffler.ordered);
    free(shuffler.renamed);
    free(shuffler.terms.items);
    return status;
}

ht_status solver_answer_unshuffle(struct solver_answer *answer, const char *name, ht_error *error) {
    struct shuffle_header given = {0};
    for (size_t i = 0; i < answer->values.count; i++) {
        const uint32_t bit = (uint32_t)answer->values.items[i].variable - 1;
        if (bit < HEADER_VARIABLES && answer->values.items[i].value > 0.5)
            given.words[bit / SEED_BITS] |= UINT64_C(1) << bit % SEED_BITS;
    }
    const uint32_t count = (uint32_t)given.words[1];
    if (header_of(given.words[0], count).words[1] != given.words[1] || count > 2 * MAX_VARIABLES)
        return HT_OK;
    /* A MIP solver may list only the values that are not 0. */
    if (!answer->has_end && !answer->is_linear && answer->values.count < HEADER_VARIABLES + count)
        return FAIL_AT(error, name, answer->end,
                       "found the end of the file, expected more values (was the file cut short?)");
    TRY(limits_check_size(answer->limits, (double)count * sizeof(literal), "the answer", error));
    literal *variables = permuted_variables(&(struct random){given.words[0]}, count);
    if (!variables)
        return FAIL_NO_MEMORY(error);
    size_t kept = 0;
    for (size_t i = 0; i < answer->values.count; i++) {
        const struct given_value value = answer->values.items[i];
        const uint32_t index = (uint32_t)value.variable - HEADER_VARIABLES - 1;
        if (index < count)
            answer->values.items[kept++] = (struct given_value){variables[index], value.value};
    }
    free(variables);
    answer->values.count = kept;
    answer->highest_variable = (int32_t)count;
    answer->is_sorted = false;
    answer->was_shuffled = true;
    return HT_OK;
}
