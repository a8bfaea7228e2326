/* Whether the player can be sure of so many pieces or rows: a search in depth that remembers its
 * bounds. It ends, since a play that gains nothing fills the board. */
#include "solvers/queues/duel/duel_graph.h"

#include <stdlib.h>
#include <string.h>

/* A candidate is a key, after one word that has its badness and, in the low byte, its gain. */
enum { GAIN_BITS = 8 };

struct gain_frame {
    uint32_t turn;
    uint32_t need;
    uint8_t order[MAX_KINDS];
    uint8_t kinds_done;
    bool is_listed; /* the candidates from `first_word` on are the open replies to the next kind */
    uint32_t most;  /* of its other replies */
    size_t first_word;
};

struct gain_search {
    struct duel_graph *graph;
    ARRAY_OF(struct gain_frame) path;
    ARRAY_OF(uint64_t) candidates;
};

static ht_status enter(struct gain_search *search, uint32_t turn, uint32_t need, ht_error *error) {
    const ht_limits *limits = search->graph->request->limits;
    struct gain_frame frame = {.turn = turn, .need = need, .first_word = search->candidates.count};
    if (search->graph->kind_count > 1)
        TRY(duel_graph_survey(search->graph, turn, need, frame.order, error));
    if (key_set_bytes(&search->graph->turns) + search->path.count * sizeof frame +
            search->candidates.count * sizeof(uint64_t) >
        limits_memory(limits))
        return FAIL(error, HT_LIMIT, "the positions outgrew the memory limit of %s",
                    size_text((double)limits_memory(limits)).text);
    return ARRAY_PUSH(&search->path, frame) ? HT_OK : FAIL_NO_MEMORY(error);
}

static int worst_first(const void *left, const void *right) {
    const uint64_t *a = left;
    const uint64_t *b = right;
    const size_t i = a[0] == b[0];
    return (a[i] < b[i]) - (a[i] > b[i]);
}

static void close_kind(struct gain_search *search, struct gain_frame *frame) {
    search->candidates.count = frame->first_word;
    frame->is_listed = false;
    frame->most = 0;
    if (++frame->kinds_done == search->graph->kind_count)
        turn_at(search->graph, frame->turn)->least = frame->need;
}

static ht_status list_candidates(struct gain_search *search, struct gain_frame *frame,
                                 ht_error *error) {
    struct duel_graph *graph = search->graph;
    const struct board_stepper *stepper = &graph->stepper;
    const size_t words = 1 + stepper->key_words;
    TRY(duel_graph_list(graph, frame->turn, frame->order[frame->kinds_done], error));
    if (!ARRAY_RESERVE(&search->candidates, frame->first_word + (stepper->next.count + 1) * words))
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < stepper->next.count; i++) {
        const uint64_t *key = stepper_next_key(stepper, i);
        const struct duel_reply reply =
            duel_graph_reply(graph, key, duel_graph_gain(graph, frame->turn, i));
        if (reply.least >= frame->need) {
            close_kind(search, frame);
            return HT_OK;
        }
        if (reply.most < frame->need) {
            frame->most = reply.most > frame->most ? reply.most : frame->most;
            continue;
        }
        uint64_t *candidate = search->candidates.items + search->candidates.count;
        candidate[0] = (uint64_t)stepper_badness(stepper, key) << GAIN_BITS | reply.gain;
        memcpy(candidate + 1, key, stepper->key_words * sizeof *key);
        search->candidates.count += words;
    }
    qsort(search->candidates.items + frame->first_word,
          (search->candidates.count - frame->first_word) / words, words * sizeof(uint64_t),
          worst_first);
    frame->is_listed = true;
    return HT_OK;
}

static ht_status try_best_candidate(struct gain_search *search, struct gain_frame *frame,
                                    ht_error *error) {
    struct duel_graph *graph = search->graph;
    const size_t words = 1 + graph->stepper.key_words;
    const uint64_t *candidate = search->candidates.items + search->candidates.count - words;
    struct duel_reply reply = duel_graph_reply(graph, candidate + 1, (uint8_t)candidate[0]);
    if (reply.least >= frame->need) {
        close_kind(search, frame);
    } else if (reply.most < frame->need) {
        frame->most = reply.most > frame->most ? reply.most : frame->most;
        search->candidates.count -= words;
    } else {
        TRY(duel_graph_add(graph, candidate + 1, &reply.turn, error));
        return enter(search, reply.turn, frame->need - reply.gain, error);
    }
    return HT_OK;
}

ht_status duel_settle_gain(struct duel_graph *graph, uint32_t need, ht_error *error) {
    struct gain_search search = {.graph = graph};
    const struct duel_turn *first = turn_at(graph, FIRST_TURN);
    ht_status status = need > first->least && need <= first->most
                           ? enter(&search, FIRST_TURN, need, error)
                           : HT_OK;
    while (status == HT_OK && search.path.count > 0) {
        struct gain_frame *frame = &search.path.items[search.path.count - 1];
        struct duel_turn *turn = turn_at(graph, frame->turn);
        if (frame->need <= turn->least || frame->need > turn->most) {
            search.candidates.count = frame->first_word;
            search.path.count--;
        } else if (!frame->is_listed) {
            status = list_candidates(&search, frame, error);
        } else if (search.candidates.count > frame->first_word) {
            status = try_best_candidate(&search, frame, error);
        } else {
            turn->most = frame->most;
        }
    }
    free(search.path.items);
    free(search.candidates.items);
    return status;
}
