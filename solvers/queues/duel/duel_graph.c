#include "solvers/queues/duel/duel_graph.h"

#include <string.h>

enum { WORK_BETWEEN_POLLS = 1 << 10 };

ht_status duel_graph_init(struct duel_graph *graph, const struct duel_request *request,
                          int32_t rows, ht_error *error) {
    *graph = (struct duel_graph){.request = request, .kind_bits = 1};
    for (enum piece kind = PIECE_I; kind <= LAST_PIECE; kind++)
        if (request->kinds & kind_bit(kind))
            graph->kinds[graph->kind_count++] = kind;
    while (graph->kind_count > UINT32_C(1) << graph->kind_bits)
        graph->kind_bits++;
    const int32_t tag_bits = 1 + (duel_window(request) - 1) * graph->kind_bits;
    if (tag_bits + graph->kind_bits > 64)
        return FAIL(error, HT_LIMIT, "with that preview there are too many queues to tell apart");
    const struct stepper_plan plan = {request->game, request->kinds, rows, tag_bits,
                                      request->limits};
    return stepper_init(&graph->stepper, &plan, error);
}

void duel_graph_release(struct duel_graph *graph) {
    stepper_release(&graph->stepper);
    key_set_release(&graph->turns);
}

ht_status duel_graph_restart(struct duel_graph *graph, bool counts_rows, ht_error *error) {
    const size_t bytes =
        sizeof(struct duel_turn) + (counts_rows ? 0 : graph->kind_count * sizeof(uint32_t));
    const uint64_t memory = limits_memory(graph->request->limits);
    key_set_release(&graph->turns);
    graph->turns = (struct key_set){.key_words = graph->stepper.key_words,
                                    .data_words = (bytes + 7) / 8,
                                    .memory = memory - memory / 16,
                                    .limits = graph->request->limits};
    graph->counts_rows = counts_rows;
    graph->stepper.start[0] |= 1;
    uint32_t first = 0;
    return duel_graph_add(graph, graph->stepper.start, &first, error);
}

ht_status duel_graph_add(struct duel_graph *graph, const uint64_t *key, uint32_t *turn,
                         ht_error *error) {
    const uint32_t before = graph->turns.count;
    TRY(key_set_add(&graph->turns, key, graph->turns.key_words, turn, error));
    if (graph->turns.count > before) {
        memset(turn_at(graph, *turn), 0xff, graph->turns.data_words * sizeof *key);
        turn_at(graph, *turn)->least = 0;
    }
    return HT_OK;
}

static uint64_t tag_of(const struct duel_graph *graph, uint32_t turn) {
    return stepper_tag(&graph->stepper, key_set_key(&graph->turns, turn));
}

static bool player_waits(const struct duel_graph *graph, uint32_t turn) {
    return tag_of(graph, turn) >> (graph->stepper.plan.tag_bits - 1) == 0;
}

int32_t duel_graph_known(const struct duel_graph *graph, uint32_t turn,
                         uint32_t known[MAX_PREVIEW + 2]) {
    uint64_t tag = tag_of(graph, turn);
    const int32_t count = (63 - __builtin_clzll(tag)) / graph->kind_bits;
    for (int32_t i = count - 1; i >= 0; i--, tag >>= graph->kind_bits)
        known[i] = (uint32_t)(tag & first_bits(graph->kind_bits, 0));
    return count;
}

ht_status duel_graph_list(struct duel_graph *graph, uint32_t turn, uint32_t kind, ht_error *error) {
    struct board_stepper *stepper = &graph->stepper;
    if (++graph->listings % (1 + WORK_BETWEEN_POLLS / stepper->key_words) == 0) {
        TRY(limits_check(graph->request->limits, error));
        limits_progress(graph->request->limits, "%llu positions within %d rows",
                        (unsigned long long)graph->turns.count * graph->kind_count,
                        stepper->plan.rows);
    }
    if (graph->listings == graph->next_pause)
        TRY(graph->pause(graph, error));
    stepper_load(stepper, key_set_key(&graph->turns, turn));
    stepper_forget(stepper);
    const int32_t bits = graph->kind_bits;
    const uint64_t known = tag_of(graph, turn) << bits | kind;
    if (player_waits(graph, turn))
        return stepper_add_pass(stepper, known, error);
    const int32_t later_bits = stepper->plan.tag_bits - 1;
    const uint64_t first = known >> later_bits & first_bits(bits, 0);
    const uint64_t later = (known & first_bits(later_bits, 0)) | UINT64_C(1) << later_bits;
    TRY(stepper_add_placements(stepper, graph->kinds[first], later, error));
    if (!graph->request->game->rules.hold)
        return HT_OK;
    const uint64_t second = known >> (later_bits - bits) & first_bits(bits, 0);
    return second == first
               ? HT_OK
               : stepper_add_placements(stepper, graph->kinds[second],
                                        later ^ (first ^ second) << (later_bits - bits), error);
}

uint32_t duel_graph_gain(const struct duel_graph *graph, uint32_t turn, size_t index) {
    return graph->counts_rows ? (uint32_t)graph->stepper.next.items[index].vanished
                              : !player_waits(graph, turn);
}

struct duel_reply duel_graph_reply(const struct duel_graph *graph, const uint64_t *key,
                                   uint32_t gain) {
    const uint32_t turn = key_set_find(&graph->turns, key, graph->turns.key_words);
    if (turn == NO_KEY)
        return (struct duel_reply){NO_KEY, gain, gain, FOR_EVER};
    const struct duel_turn *next = turn_at(graph, turn);
    return (struct duel_reply){turn, gain, gain + next->least,
                               next->most == FOR_EVER ? FOR_EVER : gain + next->most};
}

ht_status duel_graph_survey(struct duel_graph *graph, uint32_t turn, uint32_t need,
                            uint8_t order[MAX_KINDS], ht_error *error) {
    const struct board_stepper *stepper = &graph->stepper;
    uint32_t outlooks[MAX_KINDS];
    for (uint32_t kind = 0; kind < graph->kind_count; kind++) {
        TRY(duel_graph_list(graph, turn, kind, error));
        uint32_t most = 0;
        uint32_t outlook = UINT32_MAX;
        for (size_t i = 0; i < stepper->next.count && outlook > 0; i++) {
            const uint64_t *key = stepper_next_key(stepper, i);
            const struct duel_reply reply =
                duel_graph_reply(graph, key, duel_graph_gain(graph, turn, i));
            most = reply.most > most ? reply.most : most;
            if (reply.most < need)
                continue;
            const uint32_t badness = reply.least >= need ? 0 : stepper_badness(stepper, key);
            outlook = badness < outlook ? badness : outlook;
        }
        if (most < need) {
            turn_at(graph, turn)->most = most;
            return HT_OK;
        }
        uint32_t place = kind;
        for (; place > 0 && outlooks[place - 1] < outlook; place--) {
            outlooks[place] = outlooks[place - 1];
            order[place] = order[place - 1];
        }
        outlooks[place] = outlook;
        order[place] = (uint8_t)kind;
    }
    return HT_OK;
}
