/* Reachability on demand. When a solution has a placement that cannot be reached, a cut says that
 * the placement needs one of some cells to be different. That may be an empty cell, since kicks and
 * 20g need filled ones. */
#include "solvers/encoding/flights.h"

#include <string.h>

struct cell_fact {
    literal holds;
    int32_t distance; /* from the placement */
};

struct cutter {
    struct model *model;
    const struct flight_graph *flights;
    uint32_t target;
    int8_t *known; /* by variable: 1, -1, or 0 for one that may have either value */
    ARRAY_OF(struct cell_fact) facts;
    uint32_t *queue;
    bool *visited; /* by state */
    bool *reached; /* by candidate */
};

static bool may_be_legal(const struct cutter *cutter, const struct flight_edge *edge) {
    const literal *conditions = cutter->flights->conditions.items;
    for (uint32_t i = edge->first_condition; i < edge->end_condition; i++) {
        bool may_hold = false;
        for (; conditions[i] != 0; i++)
            may_hold |= cutter->known[abs(conditions[i])] != (conditions[i] > 0 ? -1 : 1);
        if (!may_hold)
            return false;
    }
    return true;
}

/* Whether some board with the known cells may let the piece reach the target. If not, `reached`
 * marks all that it may reach. */
static bool may_reach(const struct cutter *cutter) {
    const struct flight_graph *flights = cutter->flights;
    size_t count = 0;
    memset(cutter->reached, 0, flights->candidates.count * sizeof *cutter->reached);
    for (uint32_t i = 0; i < flights->states.count; i++) {
        cutter->visited[i] = flights->states.items[i].is_sure;
        if (cutter->visited[i])
            cutter->queue[count++] = i;
    }
    while (count > 0 && !cutter->reached[cutter->target]) {
        const struct flight_state *state = &flights->states.items[cutter->queue[--count]];
        if (state->candidate != NO_CANDIDATE)
            cutter->reached[state->candidate] = true;
        for (uint32_t i = 0; i < state->edge_count; i++) {
            const struct flight_edge *edge = &flights->edges.items[state->first_edge + i];
            if (!cutter->visited[edge->to] && may_be_legal(cutter, edge)) {
                cutter->visited[edge->to] = true;
                cutter->queue[count++] = edge->to;
            }
        }
    }
    return cutter->reached[cutter->target];
}

static void set_known(const struct cutter *cutter, size_t first, size_t count, bool known) {
    for (size_t i = first; i < first + count; i++) {
        const literal holds = cutter->facts.items[i].holds;
        cutter->known[abs(holds)] = (int8_t)(!known ? 0 : holds > 0 ? 1 : -1);
    }
}

/* Drops as many facts about cells as it can while the target stays out of reach, which makes the
 * cut stronger. */
static void forget(const struct cutter *cutter, size_t first, size_t count) {
    if (count == 0 || !model_poll(cutter->model))
        return;
    set_known(cutter, first, count, false);
    if (!may_reach(cutter))
        return;
    set_known(cutter, first, count, true);
    if (count > 1) {
        forget(cutter, first, count / 2);
        forget(cutter, first + count / 2, count - count / 2);
    }
}

static int farthest_first(const void *a, const void *b) {
    const struct cell_fact *first = a;
    const struct cell_fact *second = b;
    return first->distance != second->distance ? second->distance - first->distance
                                               : first->holds - second->holds;
}

static void list_facts(struct cutter *cutter, const struct symbolic_board *board,
                       const bool *values) {
    const struct spot spot = cutter->flights->candidates.items[cutter->target].spot;
    for (int32_t y = 0; y < board->rows; y++) {
        for (int32_t x = 0; x < board->width; x++) {
            const literal cell = symbolic_cell(board, x, y);
            const struct cell_fact fact = {literal_holds(values, cell) ? cell : -cell,
                                           abs(x - spot.x - 1) + abs(y - spot.y - 1)};
            if (!is_constant(cell))
                model_check(cutter->model, ARRAY_PUSH(&cutter->facts, fact));
        }
    }
    if (cutter->facts.count > 0)
        qsort(cutter->facts.items, cutter->facts.count, sizeof(struct cell_fact), farthest_first);
}

/* The facts that are left shut out other placements too. */
static void add_clauses(const struct cutter *cutter) {
    literal_list clause = {0};
    model_push(cutter->model, &clause, NEVER);
    for (size_t i = 0; i < cutter->facts.count; i++)
        if (cutter->known[abs(cutter->facts.items[i].holds)] != 0)
            model_push(cutter->model, &clause, -cutter->facts.items[i].holds);
    may_reach(cutter);
    for (size_t i = 0; clause.count > 0 && i < cutter->flights->candidates.count; i++) {
        const struct landing_candidate *candidate = &cutter->flights->candidates.items[i];
        clause.items[0] = -candidate->chosen;
        if (!candidate->is_sure && !cutter->reached[i])
            model_clause(cutter->model, clause.items, clause.count);
    }
    free(clause.items);
}

void add_reach_cuts(struct model *model, const struct flight_graph *flights,
                    const struct symbolic_board *board, uint32_t candidate, const bool *values,
                    int8_t *known) {
    struct cutter cutter = {.model = model, .flights = flights, .target = candidate};
    cutter.known = known;
    cutter.queue = model_allocate(model, flights->states.count, sizeof *cutter.queue);
    cutter.visited = model_allocate(model, flights->states.count, sizeof *cutter.visited);
    cutter.reached = model_allocate(model, flights->candidates.count, sizeof *cutter.reached);
    list_facts(&cutter, board, values);
    set_known(&cutter, 0, cutter.facts.count, true);
    if (model->status == HT_OK && !may_reach(&cutter)) {
        forget(&cutter, 0, cutter.facts.count);
        add_clauses(&cutter);
    }
    free(cutter.facts.items);
    free(cutter.queue);
    free(cutter.visited);
    free(cutter.reached);
}
