/* Claim: what holds of a polynomial holds of its count at every size, and at every size the rows,
 * cells or pieces of a file are a walk in its graph. These two make the later checks finite. */
#include "reductions/audit/model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TERMS = POWERS * POWERS * POWERS };

/* Below this, no sum of products of two can overflow. */
#define LARGEST (INT64_C(1) << 28)

#define TERM(a, i) ((a).terms[(i) / POWERS / POWERS][(i) / POWERS % POWERS][(i) % POWERS])

static const struct polynomial invalid = {0};
static const int32_t strides[] = {POWERS * POWERS, POWERS, 1};

static int32_t power_in(int32_t term, enum variable variable) {
    return term / strides[variable] % POWERS;
}

static int64_t gcd(int64_t a, int64_t b) {
    return b == 0 ? llabs(a) : gcd(b, a % b);
}

static struct polynomial in_lowest_terms(struct polynomial a) {
    if (a.denominator == 0)
        return invalid;
    int64_t divisor = llabs(a.denominator);
    for (int32_t i = 0; i < TERMS; i++)
        divisor = gcd(divisor, TERM(a, i));
    divisor = a.denominator < 0 ? -divisor : divisor;
    a.denominator /= divisor;
    bool is_small = a.denominator < LARGEST;
    for (int32_t i = 0; i < TERMS; i++) {
        TERM(a, i) /= divisor;
        is_small &= llabs(TERM(a, i)) < LARGEST;
    }
    return is_small ? a : invalid;
}

struct polynomial polynomial_constant(int64_t value) {
    return in_lowest_terms((struct polynomial){{{{value}}}, 1});
}

struct polynomial polynomial_variable(enum variable variable) {
    if (variable > VARIABLE_A)
        return invalid;
    struct polynomial a = {.denominator = 1};
    TERM(a, strides[variable]) = 1;
    return a;
}

struct polynomial polynomial_product(struct polynomial a, struct polynomial b) {
    struct polynomial product = {.denominator = a.denominator * b.denominator};
    for (int32_t i = 0; i < TERMS; i++) {
        for (int32_t k = 0; TERM(a, i) != 0 && k < TERMS; k++) {
            if (TERM(b, k) == 0)
                continue;
            for (enum variable variable = VARIABLE_S; variable <= VARIABLE_A; variable++)
                if (power_in(i, variable) + power_in(k, variable) >= POWERS)
                    return invalid;
            TERM(product, i + k) += TERM(a, i) * TERM(b, k);
        }
    }
    return in_lowest_terms(product);
}

struct polynomial polynomial_add(struct polynomial a, int64_t times, struct polynomial b) {
    b = polynomial_product(polynomial_constant(times), b);
    struct polynomial sum = {.denominator = a.denominator * b.denominator};
    for (int32_t i = 0; i < TERMS; i++)
        TERM(sum, i) = TERM(a, i) * b.denominator + TERM(b, i) * a.denominator;
    return in_lowest_terms(sum);
}

struct polynomial polynomial_divided(struct polynomial a, int64_t divisor) {
    a.denominator *= llabs(divisor) < LARGEST ? divisor : 0;
    return in_lowest_terms(a);
}

struct polynomial polynomial_of(const struct formula *formula) {
    if (formula->type == FORMULA_NUMBER)
        return polynomial_constant(big_clamp(formula->number, LARGEST));
    if (formula->type == FORMULA_VARIABLE)
        return polynomial_variable(formula->variable);
    const struct polynomial left = polynomial_of(formula->left);
    const struct polynomial right = polynomial_of(formula->right);
    if (formula->type == FORMULA_PRODUCT)
        return polynomial_product(left, right);
    if (formula->type != FORMULA_QUOTIENT)
        return polynomial_add(left, formula->type == FORMULA_SUM ? 1 : -1, right);
    const struct polynomial scale = polynomial_constant(right.denominator);
    int64_t divisor = 0;
    return polynomial_is_integer(polynomial_product(right, scale), &divisor)
               ? polynomial_divided(polynomial_product(left, scale), divisor)
               : invalid;
}

/* With `value` in place of the variable. */
static struct polynomial polynomial_at(struct polynomial a, enum variable variable,
                                       struct polynomial value) {
    struct polynomial result = polynomial_constant(0);
    for (int32_t power = POWERS - 1; power >= 0; power--) {
        struct polynomial factor = {.denominator = a.denominator};
        for (int32_t i = 0; i < TERMS; i++)
            if (power_in(i, variable) == power)
                TERM(factor, i - power * strides[variable]) = TERM(a, i);
        result = polynomial_add(polynomial_product(result, value), 1, in_lowest_terms(factor));
    }
    return result;
}

bool polynomial_equal(struct polynomial a, struct polynomial b) {
    return a.denominator != 0 && memcmp(&a, &b, sizeof a) == 0;
}

bool polynomial_is_integer(struct polynomial a, int64_t *value) {
    *value = TERM(a, 0);
    return polynomial_equal(a, polynomial_constant(*value));
}

bool polynomial_is_linear(struct polynomial a, enum variable variable, int64_t *slope,
                          int64_t *offset) {
    *slope = TERM(a, strides[variable]);
    return polynomial_is_integer(polynomial_add(a, -*slope, polynomial_variable(variable)), offset);
}

/* If no term is negative once the variables count from their least values, it only grows. */
static bool least_value(struct polynomial a, int64_t *value) {
    for (enum variable variable = VARIABLE_S; variable <= VARIABLE_A; variable++) {
        const struct polynomial least =
            polynomial_constant(variable == VARIABLE_T ? LEAST_TARGET : 1);
        a = polynomial_at(a, variable, polynomial_add(least, 1, polynomial_variable(variable)));
    }
    if (a.denominator == 0)
        return false;
    for (int32_t i = 1; i < TERMS; i++)
        if (TERM(a, i) < 0)
            return false;
    *value = TERM(a, 0) / a.denominator - (TERM(a, 0) % a.denominator < 0);
    return true;
}

bool polynomial_at_least(struct polynomial a, int64_t bound) {
    int64_t least = 0;
    return least_value(a, &least) && least >= bound;
}

int64_t polynomial_least(struct polynomial a) {
    int64_t least = 0;
    return least_value(a, &least) && least > 0 ? least : 0;
}

struct polynomial_text polynomial_text(struct polynomial a) {
    struct polynomial_text out = {"?"};
    FILE *stream = a.denominator == 0 ? NULL : fmemopen(out.text, sizeof out.text, "w");
    if (!stream)
        return out;
    bool is_first = true;
    fputs(a.denominator > 1 ? "(" : "", stream);
    for (int32_t i = TERMS - 1; i >= 0; i--) {
        const int64_t term = TERM(a, i);
        if (term == 0 && !(i == 0 && is_first))
            continue;
        fputs(term < 0 ? is_first ? "-" : " - " : is_first ? "" : " + ", stream);
        if (llabs(term) != 1 || i == 0)
            fprintf(stream, "%lld", llabs(term));
        for (enum variable variable = VARIABLE_S; variable <= VARIABLE_A; variable++)
            if (power_in(i, variable) > 0)
                fprintf(stream, "%c%s", "sTa"[variable], power_in(i, variable) > 1 ? "^2" : "");
        is_first = false;
    }
    if (a.denominator > 1)
        fprintf(stream, ")/%" PRId64, a.denominator);
    fclose(stream);
    return out;
}

/* The graph of a list with repeats. */

enum { MOST_NODES = 1024, MOST_EDGES = 8 * MOST_NODES };

static bool has_failed(const struct automaton *automaton) {
    return automaton->is_too_large || automaton->out_of_memory;
}

static void add_edge(struct automaton *automaton, uint32_t from, uint32_t to) {
    automaton->is_too_large |= automaton->edges.count == MOST_EDGES;
    if (!has_failed(automaton))
        automaton->out_of_memory |=
            !ARRAY_PUSH(&automaton->edges, (struct automaton_edge){from, to});
}

static void add_node(struct automaton *automaton, const struct syntax *leaf,
                     struct polynomial times) {
    const uint32_t node = (uint32_t)automaton->nodes.count;
    automaton->is_too_large |= node == MOST_NODES || times.denominator == 0;
    for (size_t i = 0; i < automaton->tails.count; i++)
        add_edge(automaton, automaton->tails.items[i], node);
    if (has_failed(automaton))
        return;
    automaton->tails.count = 0;
    automaton->out_of_memory |=
        !ARRAY_PUSH(&automaton->nodes,
                    (struct automaton_node){leaf, times, automaton->in_bucket, false}) ||
        !ARRAY_PUSH(&automaton->tails, node);
}

/* Joins the tails to the nodes, from `first` on, that a walk can come to from before it. */
static void close_loop(struct automaton *automaton, uint32_t first) {
    const size_t edge_count = automaton->edges.count;
    for (size_t i = 0; i < edge_count; i++) {
        const struct automaton_edge edge = automaton->edges.items[i];
        for (size_t k = 0; edge.from < first && edge.to >= first && k < automaton->tails.count; k++)
            if (automaton->tails.items[k] >= first)
                add_edge(automaton, automaton->tails.items[k], edge.to);
    }
}

/* A count that is linear in one variable takes only values of the form least + k * step. */
static void find_progression(struct polynomial count, int64_t *least, int64_t *step) {
    *least = polynomial_least(count);
    *step = 1;
    const int64_t denominator = count.denominator;
    const struct polynomial scaled = polynomial_product(count, polynomial_constant(denominator));
    for (enum variable variable = VARIABLE_S; variable <= VARIABLE_A; variable++) {
        int64_t slope = 0;
        int64_t offset = 0;
        if (!polynomial_is_linear(scaled, variable, &slope, &offset) || slope <= 0 ||
            denominator <= 0 || denominator > MOST_NODES)
            continue;
        int64_t found = 0;
        const int64_t first = variable == VARIABLE_T ? LEAST_TARGET : 1;
        for (int64_t value = first; found < 2 && value < first + (int64_t)MOST_NODES * 3; value++) {
            const int64_t numerator = slope * value + offset;
            if (numerator < 0 || numerator % denominator != 0)
                continue;
            if (found++ == 0)
                *least = numerator / denominator;
            else
                *step = numerator / denominator - *least;
        }
    }
}

static void add_items(struct automaton *automaton, const struct syntax *items, size_t count,
                      struct polynomial times, bool is_first);

static void add_copies(struct automaton *automaton, const struct syntax *repeat, int64_t copies,
                       struct polynomial times, bool is_first) {
    for (int64_t i = 0; i < copies && !has_failed(automaton); i++)
        add_items(automaton, repeat->items.items, repeat->items.count, times, is_first && i == 0);
}

/* `is_first`: it opens a bucket, whose first node must stand in no loop of its own. */
static void add_repeat(struct automaton *automaton, const struct syntax *repeat,
                       struct polynomial times, bool is_first) {
    const struct polynomial count = polynomial_of(repeat->count);
    int64_t least = 0;
    if (polynomial_is_integer(count, &least)) {
        automaton->is_too_large |= least > MOST_NODES;
        add_copies(automaton, repeat, least, times, is_first);
        return;
    }
    int64_t step = 1;
    find_progression(count, &least, &step);
    const int64_t before = is_first && least >= step && least % step == 0 ? step : least % step;
    automaton->is_too_large |= step > MOST_NODES || (is_first && before == 0);
    add_copies(automaton, repeat, before, times, is_first);

    const bool is_bucket =
        !automaton->in_bucket && polynomial_equal(count, polynomial_variable(VARIABLE_S));
    const uint32_t first = (uint32_t)automaton->nodes.count;
    const size_t first_edge = automaton->edges.count;
    automaton->in_bucket |= is_bucket;
    const struct polynomial rounds =
        polynomial_divided(polynomial_add(count, -before, polynomial_constant(1)), step);
    add_copies(automaton, repeat, step, polynomial_product(times, rounds), is_bucket);
    automaton->in_bucket &= !is_bucket;
    automaton->is_too_large |= automaton->nodes.count == first;
    if (has_failed(automaton))
        return;
    automaton->nodes.items[first].starts_bucket |= is_bucket;
    close_loop(automaton, first);
    /* With no rounds at all, the walk is still where it was. */
    for (size_t i = first_edge; least == before && i < automaton->edges.count; i++)
        if (automaton->edges.items[i].to == first && automaton->edges.items[i].from < first)
            automaton->out_of_memory |=
                !ARRAY_PUSH(&automaton->tails, automaton->edges.items[i].from);
}

static void add_items(struct automaton *automaton, const struct syntax *items, size_t count,
                      struct polynomial times, bool is_first) {
    for (size_t i = 0; i < count && !has_failed(automaton); i++) {
        automaton->is_too_large |= items[i].type == SYNTAX_EACH;
        if (items[i].type == SYNTAX_REPEAT)
            add_repeat(automaton, &items[i], times, is_first && i == 0);
        else
            add_node(automaton, &items[i], times);
    }
}

void automaton_start(struct automaton *automaton) {
    *automaton = (struct automaton){0};
    add_node(automaton, NULL, polynomial_constant(0));
}

void automaton_add(struct automaton *automaton, const struct syntax *items, size_t count) {
    add_items(automaton, items, count, polynomial_constant(1), false);
}

void automaton_loop_all(struct automaton *automaton) {
    close_loop(automaton, 1);
}

void automaton_finish(struct automaton *automaton) {
    add_node(automaton, NULL, polynomial_constant(0));
}

void automaton_release(struct automaton *automaton) {
    free(automaton->nodes.items);
    free(automaton->edges.items);
    free(automaton->tails.items);
    *automaton = (struct automaton){0};
}

size_t automaton_loops(const struct automaton *automaton, struct automaton_edge *last) {
    size_t loops = 0;
    for (size_t i = 0; i < automaton->edges.count; i++) {
        if (automaton->edges.items[i].to <= automaton->edges.items[i].from) {
            *last = automaton->edges.items[i];
            loops++;
        }
    }
    return loops;
}

bool automata_are_alike(const struct automaton *a, const struct automaton *b) {
    if (a->nodes.count != b->nodes.count || a->edges.count != b->edges.count)
        return false;
    for (size_t i = 0; i < a->nodes.count; i++)
        if (!polynomial_equal(a->nodes.items[i].times, b->nodes.items[i].times))
            return false;
    return memcmp(a->edges.items, b->edges.items, a->edges.count * sizeof *a->edges.items) == 0;
}
