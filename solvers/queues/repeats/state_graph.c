#include "solvers/queues/repeats/state_graph.h"

#include <stdlib.h>

enum { HELD_BITS = 5, STATES_BETWEEN_POLLS = 16 };

static bool heap_push(state_heap *heap, uint64_t entry) {
    if (!ARRAY_PUSH(heap, entry))
        return false;
    size_t at = heap->count - 1;
    for (; at > 0 && heap->items[(at - 1) / 2] > entry; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = entry;
    return true;
}

static uint64_t heap_pop(state_heap *heap) {
    const uint64_t least = heap->items[0];
    const uint64_t entry = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
        if (heap->items[child] >= entry)
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = entry;
    return least;
}

static uint64_t pair_key(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

static ht_status add_state(struct state_graph *graph, const uint64_t *key, uint32_t *state,
                           ht_error *error) {
    const uint32_t before = graph->states.count;
    TRY(key_set_add(&graph->states, key, graph->states.key_words, state, error));
    if (graph->states.count > before)
        state_notes(graph, *state)->badness = stepper_badness(&graph->stepper, key);
    return HT_OK;
}

static ht_status reach(struct state_graph *graph, uint32_t state, uint32_t step, ht_error *error) {
    const uint32_t before = graph->seen.count;
    uint32_t number = 0;
    if (step < graph->queue->steps.count)
        TRY(key_set_add(&graph->seen, &(uint64_t){pair_key(state, step)}, 1, &number, error));
    if (graph->seen.count == before)
        return HT_OK;
    graph->waiting++;
    return heap_push(&graph->heaps[step], pair_key(state_notes(graph, state)->badness, state))
               ? HT_OK
               : FAIL_NO_MEMORY(error);
}

ht_status state_graph_init(struct state_graph *graph, const ht_game *game,
                           const struct queue_steps *queue, int32_t rows, const ht_limits *limits,
                           ht_error *error) {
    const struct key_set pairs = {
        .key_words = 1, .memory = limits_memory(limits), .limits = limits};
    *graph =
        (struct state_graph){.queue = queue, .states = pairs, .offers = pairs, .seen = pairs};
    const struct stepper_plan plan = {game, game_kinds(game), rows, HELD_BITS, limits};
    TRY(stepper_init(&graph->stepper, &plan, error));
    graph->states.key_words = graph->stepper.key_words;
    graph->states.data_words = sizeof(struct state_notes) / sizeof(uint64_t);
    graph->offers.data_words = sizeof(struct edge_range) / sizeof(uint64_t);
    graph->heaps = array_new(queue->steps.count, sizeof *graph->heaps);
    if (!graph->heaps)
        return FAIL_NO_MEMORY(error);
    const struct repeat *first = game->pieces;
    while (first->body.items[0].inner)
        first = first->body.items[0].inner;
    graph->stepper.start[0] |= game->rules.hold ? first->body.items[0].leaf : NOTHING_OFFERED;
    uint32_t state = 0;
    TRY(add_state(graph, graph->stepper.start, &state, error));
    return reach(graph, state, 0, error);
}

void state_graph_release(struct state_graph *graph) {
    for (size_t i = 0; graph->heaps && i < graph->queue->steps.count; i++)
        free(graph->heaps[i].items);
    free(graph->heaps);
    free(graph->edges.items);
    key_set_release(&graph->states);
    key_set_release(&graph->offers);
    key_set_release(&graph->seen);
    stepper_release(&graph->stepper);
}

ht_status state_graph_check_limits(const struct state_graph *graph, uint64_t more,
                                   ht_error *error) {
    const ht_limits *limits = graph->stepper.plan.limits;
    const uint64_t bytes = key_set_bytes(&graph->states) + key_set_bytes(&graph->offers) +
                           key_set_bytes(&graph->seen) + graph->edges.count * sizeof(uint32_t) +
                           graph->waiting * sizeof(uint64_t) + more;
    if (bytes <= limits_memory(limits) && graph->edges.count < UINT32_MAX / 2)
        return limits_check(limits, error);
    return FAIL(error, HT_LIMIT, "the search for a cycle outgrew the memory limit of %s",
                size_text((double)limits_memory(limits)).text);
}

struct edge_range state_graph_edges(const struct state_graph *graph, uint32_t state,
                                    uint32_t offered) {
    if (!(state_notes(graph, state)->explored >> offered & 1))
        return (struct edge_range){0};
    const uint32_t offer = key_set_find(&graph->offers, &(uint64_t){pair_key(state, offered)}, 1);
    return *(const struct edge_range *)key_set_data(&graph->offers, offer);
}

ht_status state_graph_list(struct state_graph *graph, uint32_t state, uint32_t offered,
                           ht_error *error) {
    struct board_stepper *stepper = &graph->stepper;
    const uint64_t *key = key_set_key(&graph->states, state);
    const uint64_t held = stepper_tag(stepper, key);
    stepper_load(stepper, key);
    stepper_forget(stepper);
    if (offered != NOTHING_OFFERED)
        TRY(stepper_add_placements(stepper, (enum piece)offered, held, error));
    return held == NOTHING_OFFERED || held == offered
               ? HT_OK
               : stepper_add_placements(stepper, (enum piece)held, offered, error);
}

static ht_status add_edges(struct state_graph *graph, uint32_t state, uint32_t offered,
                           ht_error *error) {
    TRY(state_graph_list(graph, state, offered, error));
    const struct edge_range range = {(uint32_t)graph->edges.count,
                                     (uint32_t)graph->stepper.next.count};
    uint32_t number = 0;
    for (size_t i = 0; i < range.count; i++) {
        TRY(add_state(graph, stepper_next_key(&graph->stepper, i), &number, error));
        if (!ARRAY_PUSH(&graph->edges, number))
            return FAIL_NO_MEMORY(error);
    }
    TRY(key_set_add(&graph->offers, &(uint64_t){pair_key(state, offered)}, 1, &number, error));
    *(struct edge_range *)key_set_data(&graph->offers, number) = range;
    state_notes(graph, state)->explored |= UINT32_C(1) << offered;
    return HT_OK;
}

static ht_status explore_one(struct state_graph *graph, uint32_t index, ht_error *error) {
    const struct queue_step *step = &graph->queue->steps.items[index];
    const uint32_t state = (uint32_t)heap_pop(&graph->heaps[index]);
    graph->waiting--;
    if (++graph->explored % STATES_BETWEEN_POLLS == 0)
        TRY(state_graph_check_limits(graph, 0, error));
    if (!(state_notes(graph, state)->explored >> step->offered & 1))
        TRY(add_edges(graph, state, step->offered, error));
    const struct edge_range range = state_graph_edges(graph, state, step->offered);
    for (size_t i = 0; i < range.count; i++) {
        const uint32_t next = graph->edges.items[range.first + i];
        TRY(reach(graph, next, index + 1, error));
        for (size_t loop = 0; loop < step->loop_count; loop++)
            TRY(reach(graph, next, graph->queue->loops.items[step->first_loop + loop], error));
    }
    return HT_OK;
}

ht_status state_graph_explore(struct state_graph *graph, uint64_t count, ht_error *error) {
    while (graph->explored < count && graph->waiting > 0)
        for (uint32_t step = 0; step < graph->queue->steps.count; step++)
            if (graph->heaps[step].count > 0)
                TRY(explore_one(graph, step, error));
    return HT_OK;
}

bool state_wins(const struct state_graph *graph, uint32_t state, const struct queue_step *step) {
    if (step->most_cells < 0)
        return false;
    const uint64_t *key = key_set_key(&graph->states, state);
    const uint64_t held = stepper_tag(&graph->stepper, key);
    const int64_t cells = stepper_filled_cells(&graph->stepper, key);
    const uint32_t held_cells =
        held == NOTHING_OFFERED ? 0 : graph->stepper.plan.game->rules.rotation->cell_count[held];
    return cells + held_cells <= step->most_cells &&
           (cells == 0 || !graph->queue->needs_empty_board);
}
