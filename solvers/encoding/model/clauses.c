#include "solvers/encoding/model/clauses.h"

enum { GROUP = 4, MOST_PAIRWISE = 6, CLAUSES_BETWEEN_POLLS = 1024 };

/* The sign with which a variable is in the clause at hand. The translation's own never repeat. */
static int8_t *sign_of(struct clause_sink *sink, literal term, int8_t *spare) {
    *spare = 0;
    return abs(term) <= sink->model_variables ? &sink->signs[abs(term)] : spare;
}

/* Competitions forbid a clause that has a variable twice. */
static void send(struct clause_sink *sink, literal first, const literal *rest, size_t count) {
    bool satisfied = false;
    int8_t spare = 0;
    for (size_t i = 0; i <= count; i++) {
        const literal term = i == 0 ? first : rest[i - 1];
        int8_t *sign = sign_of(sink, term, &spare);
        satisfied |= term == ALWAYS || *sign == (term > 0 ? -1 : 1);
        *sign = term > 0 ? 1 : -1;
    }
    const bool adds = !satisfied && sink->add;
    sink->clauses += !satisfied;
    for (size_t i = 0; i <= count; i++) {
        const literal term = i == 0 ? first : rest[i - 1];
        int8_t *sign = sign_of(sink, term, &spare);
        if (adds && term != NEVER && (*sign != 0 || sign == &spare))
            sink->add(sink->context, term);
        *sign = 0;
    }
    if (adds)
        sink->add(sink->context, 0);
}

static void send_pair(struct clause_sink *sink, literal first, literal second) {
    send(sink, first, &second, 1);
}

static void send_union(struct clause_sink *sink, literal total, const literal *terms,
                       size_t count) {
    send(sink, -total, terms, count);
    for (size_t i = 0; i < count; i++)
        send_pair(sink, -terms[i], total);
}

static void send_pairwise(struct clause_sink *sink, const literal *terms, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            send_pair(sink, -terms[j], -terms[i]);
}

/* The commander encoding (Klieber and Kwon, 2007): at most one in each group, and at most one
 * group. */
static ht_status send_at_most_one(struct clause_sink *sink, const literal *terms, size_t count,
                                  ht_error *error) {
    if (count <= MOST_PAIRWISE) {
        send_pairwise(sink, terms, count);
        return HT_OK;
    }
    const size_t groups = (count + GROUP - 1) / GROUP;
    literal *commanders = array_new(groups, sizeof *commanders);
    if (!commanders)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < groups; i++) {
        const size_t size = i + 1 < groups ? GROUP : count - i * GROUP;
        commanders[i] = ++sink->variables;
        send_pairwise(sink, terms + i * GROUP, size);
        send_union(sink, commanders[i], terms + i * GROUP, size);
    }
    const ht_status status = send_at_most_one(sink, commanders, groups, error);
    free(commanders);
    return status;
}

/* The sequential counter (Sinz, 2005): reached[j] needs j true terms among those seen so far. */
static ht_status send_at_least(struct clause_sink *sink, const struct constraint *constraint,
                               const ht_limits *limits, ht_error *error) {
    const size_t least = (size_t)constraint->head;
    const size_t spare = constraint->count - least;
    TRY(limits_check_size(limits, (double)least * (double)spare * 32, "the formula's counter",
                          error));
    literal *reached = array_new(least + 1, sizeof *reached);
    if (!reached)
        return FAIL_NO_MEMORY(error);
    for (size_t j = 0; j <= least; j++)
        reached[j] = j == 0 ? ALWAYS : NEVER;
    ht_status status = HT_OK;
    for (size_t seen = 1; status == HT_OK && seen <= constraint->count; seen++) {
        for (size_t j = seen < least ? seen : least; j > 0 && j + spare >= seen; j--) {
            const literal now = ++sink->variables;
            send(sink, -now, (const literal[]){reached[j], constraint->terms[seen - 1]}, 2);
            send_pair(sink, -now, reached[j - 1]);
            reached[j] = now;
        }
        status = limits_check(limits, error);
    }
    send(sink, reached[least], NULL, 0);
    free(reached);
    return status;
}

static ht_status send_constraints(const struct model *model, struct clause_sink *sink,
                                  ht_error *error) {
    struct constraint next;
    for (size_t sent = 0; model_next(model, &sink->cursor, &next); sent++) {
        if (sent % CLAUSES_BETWEEN_POLLS == 0)
            TRY(limits_check(model->limits, error));
        if (next.kind == CONSTRAINT_CLAUSE || next.kind == CONSTRAINT_HINT)
            send(sink, NEVER, next.terms, next.count);
        else if (next.kind == CONSTRAINT_AT_LEAST)
            TRY(send_at_least(sink, &next, model->limits, error));
        else
            send_union(sink, next.head, next.terms, next.count);
        if (next.kind == CONSTRAINT_SUM)
            TRY(send_at_most_one(sink, next.terms, next.count, error));
    }
    return HT_OK;
}

ht_status clauses_send(const struct model *model, struct clause_sink *sink, ht_error *error) {
    if (sink->cursor == 0)
        sink->variables = model->variables;
    if (sink->cursor == model->store.count)
        return HT_OK;
    sink->model_variables = model->variables;
    sink->signs = array_new((size_t)model->variables + 1, sizeof *sink->signs);
    const ht_status status =
        sink->signs ? send_constraints(model, sink, error) : FAIL_NO_MEMORY(error);
    free(sink->signs);
    sink->signs = NULL;
    return status;
}
