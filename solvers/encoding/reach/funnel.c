/* What every path obeys, in a form that unit propagation can use: it comes down from above.
 *
 * The region of a state is the set of those that are joined to it through states no higher. A path
 * that meets a region has entered it by an edge from a higher state, unless it borders a sure one.
 * Flow implies this, but its cycles within a row hide it from a SAT solver. */
#include "solvers/encoding/reach/paths.h"

struct ranked_state {
    int32_t level;
    uint32_t state;
};

struct funnel_node {
    uint32_t parent; /* in the union-find forest */
    bool is_open;    /* of a root: its set borders a sure state */
    literal region;  /* the path meets the state's region */
};

struct funnel {
    struct path_variables *paths;
    struct funnel_node *nodes;
    struct ranked_state *order; /* the states that are not sure, from the lowest up */
    size_t count;
    int32_t longest_descent; /* of any edge */
    member_list entrances;   /* by region */
};

static int32_t level_of(const struct funnel *funnel, uint32_t state) {
    return funnel->paths->flights->states.items[state].flight.pose.y;
}

static bool is_sure(const struct funnel *funnel, uint32_t state) {
    return funnel->paths->flights->states.items[state].is_sure;
}

static struct funnel_node *root_of(const struct funnel *funnel, uint32_t state) {
    struct funnel_node *nodes = funnel->nodes;
    for (; nodes[state].parent != state; state = nodes[state].parent)
        nodes[state].parent = nodes[nodes[state].parent].parent;
    return &nodes[state];
}

/* The root of a set is always one of its highest states. */
static void join(const struct funnel *funnel, uint32_t state, uint32_t other) {
    struct funnel_node *root = root_of(funnel, state);
    if (is_sure(funnel, other)) {
        root->is_open = true;
    } else if (level_of(funnel, other) <= level_of(funnel, state)) {
        struct funnel_node *lower = root_of(funnel, other);
        root->is_open |= lower->is_open;
        lower->parent = root->parent;
    }
}

static void join_neighbours(const struct funnel *funnel, uint32_t index) {
    const struct flight_graph *flights = funnel->paths->flights;
    const struct arrivals *arrivals = &funnel->paths->arrivals;
    const struct flight_state *state = &flights->states.items[index];
    for (uint32_t i = 0; i < state->edge_count; i++)
        join(funnel, index, flights->edges.items[state->first_edge + i].to);
    for (uint32_t i = arrivals->first[index]; i < arrivals->first[index + 1]; i++)
        join(funnel, index, flights->edges.items[arrivals->edges[i]].from);
}

/* Lists the edges into this state from above `level`, if its set has a region on that level. */
static void list_ways_in(struct funnel *funnel, uint32_t state, int32_t level) {
    struct path_variables *paths = funnel->paths;
    const struct funnel_node *root = root_of(funnel, state);
    if (root->region == ALWAYS || level_of(funnel, root->parent) != level)
        return;
    for (uint32_t i = paths->arrivals.first[state]; i < paths->arrivals.first[state + 1]; i++) {
        const uint32_t edge = paths->arrivals.edges[i];
        if (level_of(funnel, paths->flights->edges.items[edge].from) > level)
            add_member(paths->model, &funnel->entrances, (size_t)root->region,
                       paths_edge(paths, edge));
    }
}

/* Returns where the next level starts. */
static size_t add_level(struct funnel *funnel, size_t first) {
    struct model *model = funnel->paths->model;
    const int32_t level = funnel->order[first].level;
    size_t end = first;
    for (; end < funnel->count && funnel->order[end].level == level; end++)
        join_neighbours(funnel, funnel->order[end].state);
    for (size_t i = first; i < end; i++) {
        const uint32_t state = funnel->order[i].state;
        struct funnel_node *root = root_of(funnel, state);
        if (root->region == 0) {
            root->region = root->is_open ? ALWAYS : model_variable(model);
            if (!root->is_open)
                add_member(model, &funnel->entrances, (size_t)root->region, -root->region);
        }
        funnel->nodes[state].region = root->region;
        CLAUSE(model, -funnel->paths->visited[state], root->region);
    }
    for (size_t i = end; i > 0 && funnel->order[i - 1].level > level - funnel->longest_descent; i--)
        list_ways_in(funnel, funnel->order[i - 1].state, level);
    return end;
}

static int lowest_first(const void *a, const void *b) {
    const struct ranked_state *first = a;
    const struct ranked_state *second = b;
    return first->level != second->level
               ? first->level - second->level
               : (first->state > second->state) - (first->state < second->state);
}

/* A region lies within the region of any higher state that leads into it. */
static void nest_regions(const struct funnel *funnel) {
    const struct flight_graph *flights = funnel->paths->flights;
    literal last[2] = {0};
    for (size_t i = 0; i < flights->edges.count; i++) {
        const struct flight_edge *edge = &flights->edges.items[i];
        const literal inner = funnel->nodes[edge->to].region;
        const literal outer = funnel->nodes[edge->from].region;
        if (is_sure(funnel, edge->from) ||
            level_of(funnel, edge->from) != level_of(funnel, edge->to) + 1 ||
            (inner == last[0] && outer == last[1]))
            continue;
        CLAUSE(funnel->paths->model, -inner, outer);
        last[0] = inner;
        last[1] = outer;
    }
}

void add_funnel(struct path_variables *paths) {
    const size_t states = paths->flights->states.count;
    const size_t first_region = (size_t)paths->model->variables + 1;
    struct funnel funnel = {
        .paths = paths,
        .nodes = model_allocate(paths->model, states, sizeof(struct funnel_node)),
        .order = model_allocate(paths->model, states, sizeof(struct ranked_state)),
    };
    if (funnel.nodes && funnel.order) {
        for (uint32_t i = 0; i < states; i++) {
            funnel.nodes[i].parent = i;
            if (!is_sure(&funnel, i))
                funnel.order[funnel.count++] = (struct ranked_state){level_of(&funnel, i), i};
        }
        for (size_t i = 0; i < paths->flights->edges.count; i++) {
            const struct flight_edge *edge = &paths->flights->edges.items[i];
            const int32_t descent = level_of(&funnel, edge->from) - level_of(&funnel, edge->to);
            if (!is_sure(&funnel, edge->from) && descent > funnel.longest_descent)
                funnel.longest_descent = descent;
        }
        qsort(funnel.order, funnel.count, sizeof *funnel.order, lowest_first);
        for (size_t first = 0; first < funnel.count && model_poll(paths->model);)
            first = add_level(&funnel, first);
        for (size_t i = 0; i < funnel.entrances.count; i++)
            funnel.entrances.items[i].group -= first_region;
        require_groups(paths->model, &funnel.entrances,
                       (size_t)paths->model->variables + 1 - first_region);
        if (paths->model->status == HT_OK)
            nest_regions(&funnel);
    }
    free(funnel.nodes);
    free(funnel.order);
    free(funnel.entrances.items);
}
