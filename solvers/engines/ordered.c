/* Clause learning that decides variables in the order in which they were preferred, true first, and
 * never restarts. Piece by piece, it learns which boards are lost, and cell by cell which tilings
 * are. A solver that follows its conflicts roams over the whole game, and neither library can be
 * told not to while it writes a proof. No clause may have a variable twice. */
#include "solvers/engines/sat_solver.h"

enum { FIRST_REDUCTION = 4000, KEPT_GLUE = 3, DEEPEST_MINIMISATION = 100 };

/* A clause is stored as its size, a count of how recently it was of use, and its literals. */
enum { SIZE, USE, HEADER };
enum { PERMANENT = -1, FRESH = 2 };

enum mark { UNMARKED, IN_LEMMA, IMPLIED, NOT_IMPLIED };

struct ordered_watch {
    uint32_t clause; /* where it starts */
    literal blocker;
};

typedef ARRAY_OF(struct ordered_watch) ordered_watches;

struct ordered_variable {
    uint32_t reason; /* 0 for a decision or a fact */
    uint32_t level;
    uint8_t mark;
};

struct ordered_level {
    size_t trail_start;
    size_t next_decision;
    uint64_t last_conflict; /* whose lemma had a literal of this level */
};

struct ordered_state {
    FILE *proof;
    int32_t count;
    int8_t *values;           /* by literal, which may be negative */
    ordered_watches *watches; /* likewise */
    struct ordered_variable *variables;
    literal_list clauses;
    literal_list preferred;
    literal_list trail;
    size_t propagated;
    ARRAY_OF(struct ordered_level) levels;
    size_t next_decision; /* among the preferred, and then all */
    literal_list lemma;   /* or the clause being added */
    literal_list marked;
    uint64_t conflicts;
    uint64_t next_reduction;
    bool is_refuted;
};

/* This solver runs in a child process. Like the solver libraries, it ends that process when memory
 * runs out. */
static void need(bool has_memory) {
    if (has_memory)
        return;
    fputs("out of memory\n", stderr);
    abort();
}

static struct ordered_variable *variable_of(const struct ordered_state *solver, literal term) {
    return &solver->variables[abs(term)];
}

static void assign(struct ordered_state *solver, literal term, uint32_t reason) {
    solver->values[term] = 1;
    solver->values[-term] = -1;
    *variable_of(solver, term) =
        (struct ordered_variable){reason, (uint32_t)solver->levels.count, UNMARKED};
    solver->trail.items[solver->trail.count++] = term;
}

static void backtrack(struct ordered_state *solver, size_t level) {
    if (solver->levels.count <= level)
        return;
    solver->levels.count = level;
    solver->next_decision = solver->levels.items[level].next_decision;
    solver->propagated = solver->levels.items[level].trail_start;
    while (solver->trail.count > solver->propagated) {
        const literal term = solver->trail.items[--solver->trail.count];
        solver->values[term] = solver->values[-term] = 0;
    }
}

static void watch(struct ordered_state *solver, literal term, struct ordered_watch entry) {
    ordered_watches *list = &solver->watches[term];
    need(list->count < list->capacity || ARRAY_RESERVE(list, list->count + 1));
    list->items[list->count++] = entry;
}

/* Stores and watches `lemma`. Returns where, or 0 if it is too short for that. */
static uint32_t store_lemma(struct ordered_state *solver, int32_t use) {
    const literal_list *lemma = &solver->lemma;
    const size_t start = solver->clauses.count;
    if (lemma->count < 2)
        return 0;
    need(start < UINT32_MAX && ARRAY_RESERVE(&solver->clauses, start + HEADER + lemma->count));
    literal *clause = solver->clauses.items + start;
    clause[SIZE] = (int32_t)lemma->count;
    clause[USE] = use;
    for (size_t i = 0; i < lemma->count; i++)
        clause[HEADER + i] = lemma->items[i];
    solver->clauses.count += HEADER + lemma->count;
    for (size_t i = 0; i < 2; i++)
        watch(solver, lemma->items[i],
              (struct ordered_watch){(uint32_t)start, lemma->items[1 - i]});
    return (uint32_t)start;
}

/* Returns a clause that is false, or 0. */
static uint32_t visit_watches(struct ordered_state *solver, literal falsified) {
    ordered_watches *list = &solver->watches[falsified];
    const int8_t *values = solver->values;
    for (size_t i = list->count; i-- > 0;) {
        struct ordered_watch *entry = &list->items[i];
        if (values[entry->blocker] > 0)
            continue;
        literal *terms = solver->clauses.items + entry->clause + HEADER;
        const int32_t size = terms[SIZE - HEADER];
        const literal other = entry->blocker = terms[0] ^ terms[1] ^ falsified;
        int32_t open = values[other] > 0 ? size : 2;
        while (open < size && values[terms[open]] < 0)
            open++;
        if (open < size) {
            terms[0] = other;
            terms[1] = terms[open];
            terms[open] = falsified;
            watch(solver, terms[1], *entry);
            *entry = list->items[--list->count];
        } else if (values[other] < 0) {
            return entry->clause;
        } else if (values[other] == 0) {
            assign(solver, other, entry->clause);
        }
    }
    return 0;
}

static void set_mark(struct ordered_state *solver, literal term, enum mark mark) {
    variable_of(solver, term)->mark = (uint8_t)mark;
    need(ARRAY_PUSH(&solver->marked, term));
}

/* Whether the rest of the lemma makes this literal false. */
static bool is_implied(struct ordered_state *solver, literal term, size_t depth) {
    const struct ordered_variable *variable = variable_of(solver, term);
    if (variable->level == 0 || (depth > 0 && variable->mark != UNMARKED))
        return variable->level == 0 || variable->mark != NOT_IMPLIED;
    if (variable->reason == 0 || depth > DEEPEST_MINIMISATION)
        return false;
    const literal *reason = solver->clauses.items + variable->reason;
    bool holds = true;
    for (int32_t i = 0; holds && i < reason[SIZE]; i++)
        holds = reason[HEADER + i] == -term || is_implied(solver, reason[HEADER + i], depth + 1);
    if (depth > 0)
        set_mark(solver, term, holds ? IMPLIED : NOT_IMPLIED);
    return holds;
}

/* Resolves back to the first unique implication point, which goes first in the lemma. */
static void resolve(struct ordered_state *solver, uint32_t conflict) {
    size_t open = 0;
    size_t at = solver->trail.count;
    solver->lemma.count = 0;
    need(ARRAY_PUSH(&solver->lemma, 0));
    do {
        literal *clause = solver->clauses.items + conflict;
        clause[USE] = clause[USE] == PERMANENT ? PERMANENT : FRESH;
        for (int32_t i = 0; i < clause[SIZE]; i++) {
            const struct ordered_variable *variable = variable_of(solver, clause[HEADER + i]);
            if (variable->mark != UNMARKED || variable->level == 0)
                continue;
            set_mark(solver, clause[HEADER + i], IN_LEMMA);
            if (variable->level == solver->levels.count)
                open++;
            else
                need(ARRAY_PUSH(&solver->lemma, clause[HEADER + i]));
        }
        while (variable_of(solver, solver->trail.items[--at])->mark == UNMARKED)
            continue;
        conflict = variable_of(solver, solver->trail.items[at])->reason;
    } while (--open > 0);
    solver->lemma.items[0] = -solver->trail.items[at];
}

static void write_lemma(const struct ordered_state *solver) {
    for (size_t i = 0; solver->proof && i < solver->lemma.count; i++)
        fprintf(solver->proof, "%d ", solver->lemma.items[i]);
    if (solver->proof)
        fputs("0\n", solver->proof);
}

static void learn(struct ordered_state *solver, uint32_t conflict) {
    resolve(solver, conflict);
    literal *terms = solver->lemma.items;
    size_t kept = 1;
    size_t glue = 0;
    uint32_t highest = 0;
    for (size_t i = 1; i < solver->lemma.count; i++) {
        const literal term = terms[i];
        const uint32_t level = variable_of(solver, term)->level;
        if (is_implied(solver, term, 0))
            continue;
        glue += solver->levels.items[level - 1].last_conflict != solver->conflicts;
        solver->levels.items[level - 1].last_conflict = solver->conflicts;
        terms[kept] = level > highest ? terms[1] : term;
        terms[1] = level > highest ? term : terms[1];
        highest = level > highest ? level : highest;
        kept++;
    }
    solver->lemma.count = kept;
    while (solver->marked.count > 0)
        variable_of(solver, solver->marked.items[--solver->marked.count])->mark = UNMARKED;
    write_lemma(solver);
    backtrack(solver, highest);
    assign(solver, terms[0], store_lemma(solver, glue <= KEPT_GLUE ? PERMANENT : FRESH));
}

/* Stops watching the lemmas that have long been of no use. One may still be a reason. */
static void reduce(struct ordered_state *solver) {
    literal *clauses = solver->clauses.items;
    for (size_t at = 1; at < solver->clauses.count; at += HEADER + (size_t)clauses[at + SIZE])
        clauses[at + USE] -= clauses[at + USE] > 0;
    for (literal term = -solver->count; term <= solver->count; term++) {
        ordered_watches *list = &solver->watches[term];
        for (size_t i = list->count; i-- > 0;)
            if (clauses[list->items[i].clause + USE] == 0)
                list->items[i] = list->items[--list->count];
    }
    solver->next_reduction = solver->conflicts + FIRST_REDUCTION + solver->conflicts / 8;
}

/* False once every variable has a value. */
static bool decide(struct ordered_state *solver) {
    const size_t preferred = solver->preferred.count;
    for (; solver->next_decision < preferred + (size_t)solver->count; solver->next_decision++) {
        const size_t at = solver->next_decision;
        const literal term =
            at < preferred ? solver->preferred.items[at] : (literal)(at - preferred + 1);
        if (solver->values[term] == 0) {
            need(ARRAY_PUSH(&solver->levels, (struct ordered_level){solver->trail.count, at, 0}));
            assign(solver, term, 0);
            return true;
        }
    }
    return false;
}

static enum sat_result solve(void *context, uint64_t effort) {
    struct ordered_state *solver = context;
    for (uint64_t spent = 0; !solver->is_refuted;) {
        uint32_t conflict = 0;
        if (spent > effort)
            return SAT_UNFINISHED;
        for (; conflict == 0 && solver->propagated < solver->trail.count; spent++)
            conflict = visit_watches(solver, -solver->trail.items[solver->propagated++]);
        solver->conflicts += conflict != 0;
        if (conflict != 0 && solver->levels.count == 0)
            solver->is_refuted = true;
        else if (conflict != 0)
            learn(solver, conflict);
        else if (solver->conflicts >= solver->next_reduction)
            reduce(solver);
        else if (!decide(solver))
            break;
    }
    solver->lemma.count = 0;
    if (solver->is_refuted)
        write_lemma(solver);
    return solver->is_refuted ? SAT_NO : SAT_YES;
}

static void add(void *context, literal term) {
    struct ordered_state *solver = context;
    backtrack(solver, 0);
    if (term != 0) {
        need(solver->values[term] < 0 || ARRAY_PUSH(&solver->lemma, term));
        return;
    }
    solver->is_refuted |= solver->lemma.count == 0;
    if (solver->lemma.count == 1 && solver->values[solver->lemma.items[0]] == 0)
        assign(solver, solver->lemma.items[0], 0);
    store_lemma(solver, PERMANENT);
    solver->lemma.count = 0;
}

static void prefer(void *context, int32_t variable) {
    need(ARRAY_PUSH(&((struct ordered_state *)context)->preferred, variable));
}

static bool value(void *context, int32_t variable) {
    return ((const struct ordered_state *)context)->values[variable] > 0;
}

static void *open_instance(FILE *proof, int32_t variables, size_t clauses) {
    (void)clauses;
    const size_t slots = 2 * (size_t)variables + 1;
    struct ordered_state *solver = calloc(1, sizeof *solver);
    int8_t *values = array_new(slots, sizeof *values);
    ordered_watches *watches = array_new(slots, sizeof *watches);
    need(solver && values && watches);
    *solver = (struct ordered_state){
        .proof = proof,
        .count = variables,
        .values = values + variables,
        .watches = watches + variables,
        .variables = array_new((size_t)variables + 1, sizeof *solver->variables),
        .next_reduction = FIRST_REDUCTION};
    need(solver->variables && ARRAY_RESERVE(&solver->trail, slots) &&
         ARRAY_PUSH(&solver->clauses, 0));
    return solver;
}

static void close_instance(void *context) {
    struct ordered_state *solver = context;
    for (literal term = -solver->count; term <= solver->count; term++)
        free(solver->watches[term].items);
    free(solver->watches - solver->count);
    free(solver->values - solver->count);
    free(solver->variables);
    free(solver->clauses.items);
    free(solver->preferred.items);
    free(solver->trail.items);
    free(solver->levels.items);
    free(solver->lemma.items);
    free(solver->marked.items);
    free(solver);
}

const struct sat_solver ordered_solver = {
    .name = "ordered",
    .writes_proofs = true,
    .open = open_instance,
    .close = close_instance,
    .add = add,
    .prefer = prefer,
    .solve = solve,
    .value = value,
};
