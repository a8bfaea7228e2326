/* Solves a game whose queue repeats. It explores the best boards first, follows the queue through
 * them until the sets of boards come round, and traces a winning play backwards. */
#include "solvers/queues/repeats.h"

#include "base/key_set.h"
#include "game/certificate.h"
#include "solvers/excerpt.h"
#include "solvers/queues/board_stepper.h"

#include <stdlib.h>

/* The part of a game's states that has been explored. A state is a board and the held piece.
 * Exploring takes no notice of how often a repeat goes round, and takes the best boards first. */

enum { FIRST_STATE = 0 };

struct state_notes {
    uint32_t explored; /* a bit for each piece that has been offered to it */
    uint32_t badness;
    uint64_t mark; /* the caller's */
};

/* A heap of the states that wait to be explored. The high half of an entry is the badness, so the
 * best board comes first. */
typedef ARRAY_OF(uint64_t) state_heap;

struct state_graph {
    const struct queue_steps *queue;
    struct board_stepper stepper; /* a key's tag is the held piece */
    struct key_set states;
    struct key_set offers; /* for a state and an offered piece, its range of `edges` */
    ARRAY_OF(uint32_t) edges;
    struct key_set seen; /* a state at a step */
    state_heap *heaps;   /* for each step */
    uint64_t explored;
    uint64_t waiting;
};

static inline struct state_notes *state_notes(const struct state_graph *graph, uint32_t state) {
    return key_set_data(&graph->states, state);
}

struct edge_range {
    uint32_t first;
    uint32_t count;
};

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

/* Release it even after a failure. */
static ht_status state_graph_init(struct state_graph *graph, const ht_game *game,
                                  const struct queue_steps *queue, int32_t rows,
                                  const ht_limits *limits, ht_error *error) {
    const struct key_set pairs = {
        .key_words = 1, .memory = limits_memory(limits), .limits = limits};
    *graph = (struct state_graph){.queue = queue, .states = pairs, .offers = pairs, .seen = pairs};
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

static void state_graph_release(struct state_graph *graph) {
    for (size_t i = 0; graph->heaps && i < graph->queue->steps.count; i++)
        free(graph->heaps[i].items);
    free(graph->heaps);
    free(graph->edges.items);
    key_set_release(&graph->states);
    key_set_release(&graph->offers);
    key_set_release(&graph->seen);
    stepper_release(&graph->stepper);
}

/* HT_LIMIT unless the graph and so many more bytes fit. */
static ht_status state_graph_check_limits(const struct state_graph *graph, uint64_t more,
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

/* None, unless the state has been explored with that piece. */
static struct edge_range state_graph_edges(const struct state_graph *graph, uint32_t state,
                                           uint32_t offered) {
    if (!(state_notes(graph, state)->explored >> offered & 1))
        return (struct edge_range){0};
    const uint32_t offer = key_set_find(&graph->offers, &(uint64_t){pair_key(state, offered)}, 1);
    return *(const struct edge_range *)key_set_data(&graph->offers, offer);
}

/* Lists the next states again in the stepper, in the same order as their edges. */
static ht_status state_graph_list(struct state_graph *graph, uint32_t state, uint32_t offered,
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

/* Until `explored` reaches that count, or nothing is waiting. */
static ht_status state_graph_explore(struct state_graph *graph, uint64_t count, ht_error *error) {
    while (graph->explored < count && graph->waiting > 0)
        for (uint32_t step = 0; step < graph->queue->steps.count; step++)
            if (graph->heaps[step].count > 0)
                TRY(explore_one(graph, step, error));
    return HT_OK;
}

static bool state_wins(const struct state_graph *graph, uint32_t state,
                       const struct queue_step *step) {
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

/* Follows all plays through the explored states at once, as the set of states after each step.
 * Within a repeat those sets must come round, and then any number of passes is known. */

struct state_set {
    ARRAY_OF(uint32_t) states;
    uint64_t sum; /* of hashes, to tell most sets apart at once */
};

/* What a whole repeat made of a set. */
struct known_repeat {
    struct state_set before;
    struct state_set after;
};

/* Set `graph` in a zeroed one, and mpz_init `steps`. */
struct set_follower {
    struct state_graph *graph;
    bool seeks_win;
    bool is_partial; /* some play went on to states that are not explored */
    bool has_won;
    mpz_t steps;   /* that have been made, up to the win or until no play was left */
    uint32_t last; /* a state after those steps, if it ended either way */
    uint64_t marks;
    uint64_t bytes; /* in sets */
    /* Without these, the work would double with each repeat that lies around another. */
    struct key_set known_keys; /* a repeat and the sum of a set */
    ARRAY_OF(struct known_repeat) known;
    ht_error *error;
};

/* The sets after 0, 1, 2, ... passes through a repeat. Those from `start` on may come round. */
struct set_orbit {
    ARRAY_OF(struct state_set) sets;
    size_t start;
    size_t period; /* 0 if they did not */
};

static void state_set_release(struct set_follower *follower, struct state_set *set) {
    follower->bytes -= set->states.count * sizeof(uint32_t);
    free(set->states.items);
    *set = (struct state_set){0};
}

static void set_orbit_release(struct set_follower *follower, struct set_orbit *orbit) {
    for (size_t i = 0; i < orbit->sets.count; i++)
        state_set_release(follower, &orbit->sets.items[i]);
    follower->bytes -= orbit->sets.count * sizeof(struct state_set);
    free(orbit->sets.items);
}

static ht_status add_to_set(struct set_follower *follower, struct state_set *set, uint32_t state) {
    if (!ARRAY_PUSH(&set->states, state))
        return FAIL_NO_MEMORY(follower->error);
    const uint64_t hash = state * UINT64_C(0x9e3779b97f4a7c15);
    set->sum += hash ^ hash >> 29;
    follower->bytes += sizeof state;
    return HT_OK;
}

static ht_status copy_set(struct set_follower *follower, const struct state_set *set,
                          struct state_set *copy) {
    for (size_t i = 0; i < set->states.count; i++)
        TRY(add_to_set(follower, copy, set->states.items[i]));
    return HT_OK;
}

static bool are_equal(struct set_follower *follower, const struct state_set *a,
                      const struct state_set *b) {
    if (a->sum != b->sum || a->states.count != b->states.count)
        return false;
    const uint64_t mark = ++follower->marks;
    for (size_t i = 0; i < a->states.count; i++)
        state_notes(follower->graph, a->states.items[i])->mark = mark;
    for (size_t i = 0; i < b->states.count; i++)
        if (state_notes(follower->graph, b->states.items[i])->mark != mark)
            return false;
    return true;
}

/* A state that was never explored leads nowhere, and is left out at once. */
static ht_status follow_step(struct set_follower *follower, const struct queue_step *step,
                             const struct state_set *set, struct state_set *next) {
    const struct state_graph *graph = follower->graph;
    const uint64_t mark = ++follower->marks;
    TRY(state_graph_check_limits(graph, follower->bytes, follower->error));
    follower->last = set->states.items[0];
    for (size_t i = 0; i < set->states.count; i++) {
        const uint32_t state = set->states.items[i];
        const struct edge_range range = state_graph_edges(graph, state, step->offered);
        follower->is_partial |= !(state_notes(graph, state)->explored >> step->offered & 1);
        for (size_t j = 0; j < range.count; j++) {
            const uint32_t target = graph->edges.items[range.first + j];
            struct state_notes *notes = state_notes(graph, target);
            if (notes->mark == mark)
                continue;
            notes->mark = mark;
            if (follower->seeks_win && state_wins(graph, target, step)) {
                follower->has_won = true;
                follower->last = target;
                mpz_add_ui(follower->steps, follower->steps, 1);
                state_set_release(follower, next);
                return HT_OK;
            }
            follower->is_partial |= notes->explored == 0;
            if (notes->explored != 0)
                TRY(add_to_set(follower, next, target));
        }
    }
    mpz_add_ui(follower->steps, follower->steps, next->states.count > 0);
    return HT_OK;
}

static ht_status follow_item(struct set_follower *follower, struct repeat_item item,
                             const struct state_set *set, struct state_set *next);

static ht_status follow_pass(struct set_follower *follower, const struct repeat *repeat,
                             const struct state_set *set, struct state_set *next) {
    ht_status status = copy_set(follower, set, next);
    for (size_t i = 0; status == HT_OK && i < repeat->body.count && next->states.count > 0; i++) {
        struct state_set before = *next;
        *next = (struct state_set){0};
        status = follow_item(follower, repeat->body.items[i], &before, next);
        state_set_release(follower, &before);
    }
    return status;
}

static struct state_set *new_set(struct set_follower *follower, struct set_orbit *orbit) {
    if (!ARRAY_PUSH(&orbit->sets, (struct state_set){0}))
        return NULL;
    follower->bytes += sizeof(struct state_set);
    return &orbit->sets.items[orbit->sets.count - 1];
}

/* Follows passes until it knows the set after any number of them up to `passes`. To notice when the
 * sets come round, each is compared with the one before, and with the last whose number is a power
 * of two. *orbit starts zeroed, and the caller releases it even after a failure. */
static ht_status follow_passes(struct set_follower *follower, const struct repeat *repeat,
                               mpz_srcptr passes, const struct state_set *set,
                               struct set_orbit *orbit) {
    struct state_set *last = new_set(follower, orbit);
    TRY(last ? copy_set(follower, set, last) : FAIL_NO_MEMORY(follower->error));
    for (size_t done = 0, kept = 0; mpz_cmp_ui(passes, done) > 0 && last->states.count > 0;
         done++) {
        last = new_set(follower, orbit);
        TRY(last ? follow_pass(follower, repeat, last - 1, last) : FAIL_NO_MEMORY(follower->error));
        kept = (done & (done - 1)) == 0 ? done : kept;
        orbit->start = are_equal(follower, last - 1, last) ? done : kept;
        if (are_equal(follower, &orbit->sets.items[orbit->start], last)) {
            orbit->period = done + 1 - orbit->start;
            /* Each pass before the start is written out in the play, so it should be early. */
            const struct state_set *sets = orbit->sets.items;
            while (orbit->start > 0 && are_equal(follower, &sets[orbit->start - 1],
                                                 &sets[orbit->start - 1 + orbit->period]))
                orbit->start--;
            break;
        }
    }
    return HT_OK;
}

/* The index of the set after that many passes. */
static size_t set_orbit_index(const struct set_orbit *orbit, mpz_srcptr passes) {
    const size_t period = orbit->period;
    if (period == 0 || mpz_cmp_ui(passes, orbit->start) < 0)
        return (size_t)big_clamp(passes, (int64_t)orbit->sets.count - 1);
    return orbit->start + (mpz_fdiv_ui(passes, period) + period - orbit->start % period) % period;
}

static ht_status follow_repeat(struct set_follower *follower, const struct repeat *repeat,
                               const struct state_set *set, struct state_set *next) {
    struct set_orbit orbit = {0};
    ht_status status = follow_passes(follower, repeat, repeat->times, set, &orbit);
    if (status == HT_OK)
        status =
            copy_set(follower, &orbit.sets.items[set_orbit_index(&orbit, repeat->times)], next);
    if (orbit.period > 0) {
        mpz_add(follower->steps, follower->steps, repeat->length);
        mpz_submul_ui(follower->steps, repeat->period, orbit.sets.count - 1);
    }
    set_orbit_release(follower, &orbit);
    return status;
}

/* Call this when the graph has grown, and at the end. */
static void set_follower_forget(struct set_follower *follower) {
    for (size_t i = 0; i < follower->known.count; i++) {
        state_set_release(follower, &follower->known.items[i].before);
        state_set_release(follower, &follower->known.items[i].after);
    }
    free(follower->known.items);
    follower->known.items = NULL;
    follower->known.count = follower->known.capacity = 0;
    key_set_release(&follower->known_keys);
}

static bool has_inner_repeat(const struct repeat *repeat) {
    for (size_t i = 0; i < repeat->body.count; i++)
        if (repeat->body.items[i].inner)
            return true;
    return false;
}

/* *next starts zeroed, and the caller releases it even after a failure. After a win
 * it is empty. */
static ht_status follow_item(struct set_follower *follower, struct repeat_item item,
                             const struct state_set *set, struct state_set *next) {
    if (!item.inner)
        return follow_step(follower, &follower->graph->queue->steps.items[item.leaf], set, next);
    const uint64_t key[] = {(uintptr_t)item.inner, set->sum};
    uint32_t number = key_set_find(&follower->known_keys, key, COUNT_OF(key));
    if (number != NO_KEY && are_equal(follower, &follower->known.items[number].before, set)) {
        mpz_add(follower->steps, follower->steps, item.inner->length);
        return copy_set(follower, &follower->known.items[number].after, next);
    }
    TRY(follow_repeat(follower, item.inner, set, next));
    /* An empty set ends the play, so it is never asked for again. */
    if (number != NO_KEY || next->states.count == 0 || !has_inner_repeat(item.inner))
        return HT_OK;
    TRY(key_set_add(&follower->known_keys, key, COUNT_OF(key), &number, follower->error));
    if (!ARRAY_PUSH(&follower->known, (struct known_repeat){0}))
        return FAIL_NO_MEMORY(follower->error);
    TRY(copy_set(follower, set, &follower->known.items[number].before));
    return copy_set(follower, next, &follower->known.items[number].after);
}

/* Finds a play backwards through the sets of states, and folds it wherever it comes round. */

struct play_tracer {
    struct set_follower *follower;
    uint32_t state;                     /* where the tokens so far begin */
    struct certificate_builder builder; /* the last token first */
};

static ht_status add_token(struct play_tracer *tracer, uint32_t offered, size_t edge) {
    struct state_graph *graph = tracer->follower->graph;
    const struct stepper_plan *plan = &graph->stepper.plan;
    ht_error *error = tracer->follower->error;
    const double token_bytes =
        sizeof(struct token) + sizeof(struct repeat) + 4 * sizeof(struct move);
    TRY(limits_check_size(plan->limits, (double)tracer->builder.parts.tokens.count * token_bytes,
                          "the first part of the play", error));
    TRY(state_graph_list(graph, tracer->state, offered, error));
    struct placement placement = stepper_placement(&graph->stepper, edge);
    struct expanded_game excerpt = {.board = graph->stepper.board,
                                    .real_height = plan->game->height,
                                    .rules = plan->game->rules,
                                    .goal = GOAL_SURVIVE,
                                    .pieces = &placement.piece,
                                    .piece_count = 1,
                                    .limits = plan->limits};
    return certificate_add_play(&tracer->builder, &excerpt, &placement, 1, error);
}

/* Goes back to the best board of the set that leads to the state. Good boards are few, so the play
 * soon comes round. */
static ht_status trace_step(struct play_tracer *tracer, uint32_t offered,
                            const struct state_set *set) {
    const struct state_graph *graph = tracer->follower->graph;
    uint32_t best = NO_KEY;
    size_t edge = 0;
    for (size_t i = 0; i < set->states.count; i++) {
        const uint32_t state = set->states.items[i];
        if (best != NO_KEY &&
            state_notes(graph, state)->badness >= state_notes(graph, best)->badness)
            continue;
        const struct edge_range range = state_graph_edges(graph, state, offered);
        for (size_t j = 0; j < range.count && best != state; j++) {
            if (graph->edges.items[range.first + j] == tracer->state) {
                best = state;
                edge = j;
            }
        }
    }
    if (best == NO_KEY)
        return FAIL(tracer->follower->error, HT_INTERNAL,
                    "a state of a repeating play has none before it");
    tracer->state = best;
    return add_token(tracer, offered, edge);
}

static ht_status trace_repeat(struct play_tracer *tracer, const struct repeat *repeat,
                              const struct state_set *set, mpz_srcptr steps);

/* Traces back through the first `steps` steps of one pass, which started from `set`. */
static ht_status trace_pass(struct play_tracer *tracer, const struct repeat *repeat,
                            const struct state_set *set, mpz_srcptr steps) {
    const struct repeat_item *items = repeat->body.items;
    struct state_set *sets = array_new(repeat->body.count, sizeof *sets);
    if (!sets)
        return FAIL_NO_MEMORY(tracer->follower->error);
    sets[0] = *set;
    mpz_t left;
    mpz_init_set(left, steps);
    ht_status status = HT_OK;
    size_t last = 0;
    for (; status == HT_OK &&
           (items[last].inner ? mpz_cmp(left, items[last].inner->length) : mpz_cmp_ui(left, 1)) > 0;
         last++) {
        if (items[last].inner)
            mpz_sub(left, left, items[last].inner->length);
        else
            mpz_sub_ui(left, left, 1);
        status = follow_item(tracer->follower, items[last], &sets[last], &sets[last + 1]);
    }
    for (size_t i = last + 1; i-- > 0;) {
        if (status == HT_OK && items[i].inner)
            status = trace_repeat(tracer, items[i].inner, &sets[i],
                                  i == last ? left : items[i].inner->length);
        else if (status == HT_OK)
            status = trace_step(tracer,
                                tracer->follower->graph->queue->steps.items[items[i].leaf].offered,
                                &sets[i]);
        if (i > 0)
            state_set_release(tracer->follower, &sets[i]);
    }
    mpz_clear(left);
    free(sets);
    return status;
}

/* Traces back through the last of `passes` passes, and lowers that number by one. */
static ht_status trace_last_pass(struct play_tracer *tracer, const struct repeat *repeat,
                                 const struct set_orbit *orbit, mpz_ptr passes) {
    mpz_sub_ui(passes, passes, 1);
    return trace_pass(tracer, repeat, &orbit->sets.items[set_orbit_index(orbit, passes)],
                      repeat->period);
}

/* The last `length` passes led back to the same state in the same set. So would any before them
 * that lie where the sets come round. Closes the repeat that was opened before them. */
static void fold_passes(struct play_tracer *tracer, const struct set_orbit *orbit, uint64_t length,
                        mpz_ptr passes) {
    mpz_t times;
    mpz_init(times);
    if (mpz_cmp_ui(passes, orbit->start) > 0)
        mpz_sub_ui(times, passes, orbit->start);
    mpz_fdiv_q_ui(times, times, length);
    mpz_submul_ui(passes, times, length);
    mpz_add_ui(times, times, 1);
    repeat_close(&tracer->builder.sequence, times);
    mpz_clear(times);
}

/* Brent's method finds where the way back comes round. The passes since the kept state lie in an
 * open repeat, so that the cycle is written only once. */
static ht_status trace_passes(struct play_tracer *tracer, const struct repeat *repeat,
                              const struct set_orbit *orbit, mpz_ptr passes) {
    for (uint64_t lifetime = orbit->period; mpz_sgn(passes) > 0; lifetime *= 2) {
        const uint32_t kept_state = tracer->state;
        uint64_t length = 0;
        bool has_come_round = false;
        repeat_open(&tracer->builder.sequence);
        do {
            TRY(trace_last_pass(tracer, repeat, orbit, passes));
            length++;
            has_come_round =
                orbit->period > 0 && length % orbit->period == 0 && tracer->state == kept_state;
        } while (!has_come_round && length != lifetime && mpz_sgn(passes) > 0);
        if (has_come_round)
            fold_passes(tracer, orbit, length, passes);
        else
            repeat_close_small(&tracer->builder.sequence, 1);
    }
    return HT_OK;
}

static ht_status trace_repeat(struct play_tracer *tracer, const struct repeat *repeat,
                              const struct state_set *set, mpz_srcptr steps) {
    struct set_orbit orbit = {0};
    mpz_t passes, rest;
    mpz_inits(passes, rest, NULL);
    mpz_sub_ui(rest, steps, 1);
    mpz_fdiv_qr(passes, rest, rest, repeat->period);
    mpz_add_ui(rest, rest, 1);
    ht_status status = follow_passes(tracer->follower, repeat, passes, set, &orbit);
    if (mpz_cmp(rest, repeat->period) == 0)
        mpz_add_ui(passes, passes, 1);
    else if (status == HT_OK)
        status =
            trace_pass(tracer, repeat, &orbit.sets.items[set_orbit_index(&orbit, passes)], rest);
    if (status == HT_OK)
        status = trace_passes(tracer, repeat, &orbit, passes);
    set_orbit_release(tracer->follower, &orbit);
    mpz_clears(passes, rest, NULL);
    return status;
}

/* A play from the set `start` to the follower's last state, in its number of steps. */
static ht_status trace_play(struct set_follower *follower, const struct state_set *start,
                            ht_certificate **play) {
    struct play_tracer tracer = {.follower = follower, .state = follower->last};
    mpz_t steps;
    mpz_init_set(steps, follower->steps);
    follower->seeks_win = false;
    const ht_status status =
        mpz_sgn(steps) > 0 ? trace_repeat(&tracer, follower->graph->queue->order, start, steps)
                           : HT_OK;
    mpz_clear(steps);
    *play = certificate_finish(&tracer.builder);
    if (status == HT_OK && *play) {
        repeat_reverse((*play)->sequence);
        return HT_OK;
    }
    ht_certificate_free(*play);
    *play = NULL;
    return status != HT_OK ? status : FAIL_NO_MEMORY(follower->error);
}

/* A key holds the initial board, and so many more rows, or cells if that is more. */
enum { SPARE_ROWS = 24, SPARE_CELLS = 256, MOST_CELLS = 1 << 13, FIRST_EFFORT = 64 };

static int64_t rows_to_hold(const ht_game *game) {
    const int64_t stack = big_clamp(game->board.rows->length, MOST_CELLS);
    const int64_t rows =
        big_clamp(game->height, stack + greater(SPARE_ROWS, SPARE_CELLS / game->board.width));
    return game->goal == GOAL_HEIGHT ? big_clamp(game->goal_number, rows) : rows;
}

static bool suits(const struct repeats_request *request) {
    const ht_game *game = request->game;
    const int64_t rows = rows_to_hold(game);
    if (game->goal == GOAL_TETRISES || mpz_sgn(game->pieces->length) == 0 || rows == 0 ||
        rows * game->board.width > MOST_CELLS || mpz_cmp_si(game->board.rows->length, rows) > 0)
        return false;
    if (request->optimize)
        return game->goal == GOAL_PIECES;
    const bool is_empty = mpz_sgn(game->board.rows->length) == 0;
    return !goal_has_number(game->goal) || mpz_sgn(game->goal_number) > 0 ||
           (game->goal == GOAL_PERFECT && !is_empty);
}

/* Whether a placement that was too high for a key might have won. */
static bool has_cut_plays(const struct state_graph *graph) {
    const struct stepper_plan *plan = &graph->stepper.plan;
    return graph->stepper.was_cut &&
           (plan->game->goal != GOAL_HEIGHT || mpz_cmp_si(plan->game->goal_number, plan->rows) > 0);
}

/* Explores more and more, and each time follows the true queue through what is explored. */
static ht_status settle(const struct repeats_request *request, struct set_follower *follower,
                        enum repeats_result *result, ht_certificate **play) {
    struct state_graph *graph = follower->graph;
    const struct state_set start = {.states = {&(uint32_t){FIRST_STATE}, 1, 1}};
    for (uint64_t effort = FIRST_EFFORT; *result != REPEATS_SETTLED;
         effort = graph->explored + graph->explored / 2) {
        TRY(state_graph_explore(graph, effort, follower->error));
        limits_progress(request->limits, "looking for a cycle among %u boards",
                        graph->states.count);
        set_follower_forget(follower);
        follower->seeks_win = true;
        follower->is_partial = false;
        mpz_set_ui(follower->steps, 0);
        struct state_set end = {0};
        const ht_status status =
            follow_item(follower, (struct repeat_item){graph->queue->order, 0}, &start, &end);
        state_set_release(follower, &end);
        TRY(status);
        const bool is_complete = !follower->is_partial || graph->waiting == 0;
        if (follower->has_won || (is_complete && !has_cut_plays(graph)))
            *result = REPEATS_SETTLED;
        else
            *result = is_complete ? REPEATS_UNSUITED : REPEATS_NEED_EFFORT;
        if (is_complete || graph->explored >= request->effort)
            break;
    }
    return *result == REPEATS_SETTLED && (follower->has_won || request->optimize)
               ? trace_play(follower, &start, play)
               : HT_OK;
}

ht_status repeats_solve(const struct repeats_request *request, enum repeats_result *result,
                        ht_certificate **play, ht_error *error) {
    const ht_game *game = request->game;
    *result = REPEATS_UNSUITED;
    *play = NULL;
    if (!suits(request))
        return HT_OK;
    const int32_t rows = (int32_t)rows_to_hold(game);
    struct queue_steps queue;
    struct set_follower follower = {.graph = calloc(1, sizeof(struct state_graph)), .error = error};
    if (!follower.graph)
        return FAIL_NO_MEMORY(error);
    mpz_init(follower.steps);
    ht_status status =
        queue_steps_make(game, request->optimize, rows * game->board.width, &queue, error);
    if (status == HT_OK && queue.order)
        status = state_graph_init(follower.graph, game, &queue, rows, request->limits, error);
    if (status == HT_OK && queue.order)
        status = settle(request, &follower, result, play);
    set_follower_forget(&follower);
    state_graph_release(follower.graph);
    free(follower.graph);
    mpz_clear(follower.steps);
    queue_steps_release(&queue);
    return status;
}
