/* Finds out who wins a duel, and the strategy with which they do. */
#include "solvers/queues/duel.h"

#include "base/key_set.h"
#include "base/output.h"
#include "solvers/queues/board_stepper.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The graph of a duel. A turn of the adversary is a board and the pieces that the player knows,
 * before the adversary adds one. With that piece added, it is a position of the player. */

#define FOR_EVER UINT32_MAX

enum { FIRST_TURN = 0 };

/* The player can be sure of gaining `least` from here, and of no more than `most`. */
struct duel_turn {
    uint32_t least; /* the search for endless play keeps the number of its last visit here */
    uint32_t most;
    uint32_t replies[]; /* that search's, for each kind: the next turn, or NO_KEY */
};

struct duel_graph {
    const struct duel_request *request;
    enum piece kinds[MAX_KINDS]; /* from here on, a kind is an index into these */
    uint32_t kind_count;
    int32_t kind_bits;
    bool counts_rows; /* as gains, and otherwise pieces */
    bool is_endless;  /* the replies are a strategy for that */
    struct board_stepper stepper;
    struct key_set turns; /* a key's tag is a 1, then the known kinds, the first first */
    uint64_t listings;
    /* Called when the listings reach `next_pause`, unless that is 0. A failure ends the search. */
    uint64_t next_pause;
    ht_status (*pause)(struct duel_graph *graph, ht_error *error);
    void *context;
};

static inline struct duel_turn *turn_at(const struct duel_graph *graph, uint32_t turn) {
    return key_set_data(&graph->turns, turn);
}

/* One reply of the player. Its bounds include what the reply itself gains. */
struct duel_reply {
    uint32_t turn; /* or NO_KEY */
    uint32_t gain;
    uint32_t least;
    uint32_t most;
};

enum { WORK_BETWEEN_POLLS = 1 << 10 };

/* For boards of that many rows. Release it even after a failure. */
static ht_status duel_graph_init(struct duel_graph *graph, const struct duel_request *request,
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

static void duel_graph_release(struct duel_graph *graph) {
    stepper_release(&graph->stepper);
    key_set_release(&graph->turns);
}

static ht_status duel_graph_add(struct duel_graph *graph, const uint64_t *key, uint32_t *turn,
                                ht_error *error) {
    const uint32_t before = graph->turns.count;
    TRY(key_set_add(&graph->turns, key, graph->turns.key_words, turn, error));
    if (graph->turns.count > before) {
        memset(turn_at(graph, *turn), 0xff, graph->turns.data_words * sizeof *key);
        turn_at(graph, *turn)->least = 0;
    }
    return HT_OK;
}

/* Forgets all but the first turn. */
static ht_status duel_graph_restart(struct duel_graph *graph, bool counts_rows, ht_error *error) {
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

static uint64_t tag_of(const struct duel_graph *graph, uint32_t turn) {
    return stepper_tag(&graph->stepper, key_set_key(&graph->turns, turn));
}

static bool player_waits(const struct duel_graph *graph, uint32_t turn) {
    return tag_of(graph, turn) >> (graph->stepper.plan.tag_bits - 1) == 0;
}

/* The kinds that are known at a turn. Returns how many. */
static int32_t duel_graph_known(const struct duel_graph *graph, uint32_t turn,
                                uint32_t known[MAX_PREVIEW + 2]) {
    uint64_t tag = tag_of(graph, turn);
    const int32_t count = (63 - __builtin_clzll(tag)) / graph->kind_bits;
    for (int32_t i = count - 1; i >= 0; i--, tag >>= graph->kind_bits)
        known[i] = (uint32_t)(tag & first_bits(graph->kind_bits, 0));
    return count;
}

/* Lists in the stepper what the player can do once the adversary has added that kind. At the start,
 * while too few pieces are known, that is only to wait. */
static ht_status duel_graph_list(struct duel_graph *graph, uint32_t turn, uint32_t kind,
                                 ht_error *error) {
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

static uint32_t duel_graph_gain(const struct duel_graph *graph, uint32_t turn, size_t index) {
    return graph->counts_rows ? (uint32_t)graph->stepper.next.items[index].vanished
                              : !player_waits(graph, turn);
}

static struct duel_reply duel_graph_reply(const struct duel_graph *graph, const uint64_t *key,
                                          uint32_t gain) {
    const uint32_t turn = key_set_find(&graph->turns, key, graph->turns.key_words);
    if (turn == NO_KEY)
        return (struct duel_reply){NO_KEY, gain, gain, FOR_EVER};
    const struct duel_turn *next = turn_at(graph, turn);
    return (struct duel_reply){turn, gain, gain + next->least,
                               next->most == FOR_EVER ? FOR_EVER : gain + next->most};
}

/* Sorts the kinds, the one that looks worst for the player first. If some kind leaves no reply that
 * may gain `need`, it only lowers the turn's `most`. */
static ht_status duel_graph_survey(struct duel_graph *graph, uint32_t turn, uint32_t need,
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

/* Looks for a set of turns in which the player has a reply to every kind. It takes each turn to be
 * safe until some kind leaves no safe reply, so it sees only what one strategy needs. */

/* A turn that is already in use counts as this much less bad, which keeps the strategy small. */
enum { KNOWN_TURN_BONUS = 24, STEPS_BETWEEN_POLLS = 1 << 14 };

struct turn_visit {
    uint32_t turn;
    uint8_t first_kind;
    uint8_t kinds_done;
};

struct endless_search {
    struct duel_graph *graph;
    ARRAY_OF(struct turn_visit) path;
    uint32_t round;
    bool has_lost_a_turn;
};

static bool is_lost(const struct duel_graph *graph, uint32_t turn) {
    return turn_at(graph, turn)->most != FOR_EVER;
}

static ht_status visit(struct endless_search *search, uint32_t turn, ht_error *error) {
    struct duel_graph *graph = search->graph;
    uint8_t order[MAX_KINDS] = {0};
    if (turn_at(graph, turn)->least == 0 && graph->kind_count > 1)
        TRY(duel_graph_survey(graph, turn, FOR_EVER, order, error));
    turn_at(graph, turn)->least = search->round;
    return ARRAY_PUSH(&search->path, (struct turn_visit){turn, order[0], 0})
               ? HT_OK
               : FAIL_NO_MEMORY(error);
}

/* Gives the turn a reply to that kind which is not known to lose, or else marks it as lost. */
static ht_status choose_reply(struct duel_graph *graph, uint32_t turn, uint32_t kind,
                              ht_error *error) {
    const struct board_stepper *stepper = &graph->stepper;
    TRY(duel_graph_list(graph, turn, kind, error));
    const uint64_t *best = NULL;
    uint32_t least_badness = 0;
    uint32_t most = 0;
    for (size_t i = 0; i < stepper->next.count; i++) {
        const uint64_t *key = stepper_next_key(stepper, i);
        const struct duel_reply reply =
            duel_graph_reply(graph, key, duel_graph_gain(graph, turn, i));
        most = reply.most > most ? reply.most : most;
        if (reply.most != FOR_EVER)
            continue;
        const uint32_t badness =
            stepper_badness(stepper, key) + (reply.turn == NO_KEY ? KNOWN_TURN_BONUS : 0);
        if (!best || badness < least_badness) {
            best = key;
            least_badness = badness;
        }
    }
    if (!best) {
        turn_at(graph, turn)->most = most;
        return HT_OK;
    }
    uint32_t next = 0;
    TRY(duel_graph_add(graph, best, &next, error));
    turn_at(graph, turn)->replies[kind] = next;
    return HT_OK;
}

/* Follows the replies from the first turn, and mends those that lead to a lost one. */
static ht_status run_round(struct endless_search *search, ht_error *error) {
    struct duel_graph *graph = search->graph;
    search->round++;
    search->has_lost_a_turn = false;
    TRY(visit(search, FIRST_TURN, error));
    for (uint64_t steps = 1; search->path.count > 0; steps++) {
        struct turn_visit *last = &search->path.items[search->path.count - 1];
        if (steps % STEPS_BETWEEN_POLLS == 0)
            TRY(limits_check(graph->request->limits, error));
        if (last->kinds_done >= graph->kind_count || is_lost(graph, last->turn)) {
            search->has_lost_a_turn |= is_lost(graph, last->turn);
            search->path.count--;
            continue;
        }
        const uint32_t sum = (uint32_t)last->first_kind + last->kinds_done;
        const uint32_t kind = sum < graph->kind_count ? sum : sum - graph->kind_count;
        const uint32_t next = turn_at(graph, last->turn)->replies[kind];
        if (next == NO_KEY || is_lost(graph, next))
            TRY(choose_reply(graph, last->turn, kind, error));
        else if (turn_at(graph, next)->least != search->round)
            TRY(visit(search, next, error));
        else
            last->kinds_done++;
    }
    return HT_OK;
}

/* Sets is_endless if the player can go on for ever, and otherwise gives the first turn a finite
 * `most`. The graph must count pieces, not rows. If a round loses no turn, every reply that it
 * followed leads to a turn of the same round, so those replies are a strategy. */
static ht_status duel_find_endless(struct duel_graph *graph, ht_error *error) {
    struct endless_search search = {.graph = graph, .has_lost_a_turn = true};
    ht_status status = HT_OK;
    while (status == HT_OK && search.has_lost_a_turn && !is_lost(graph, FIRST_TURN))
        status = run_round(&search, error);
    free(search.path.items);
    TRY(status);
    graph->is_endless = !is_lost(graph, FIRST_TURN);
    for (uint32_t turn = 0; turn < graph->turns.count; turn++)
        turn_at(graph, turn)->least = 0;
    return HT_OK;
}

/* Whether the player can be sure of so many pieces or rows: a search in depth that remembers its
 * bounds. It ends, since a play that gains nothing fills the board. */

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

/* Raises the first turn's `least` to `need`, or lowers its `most` under that. */
static ht_status duel_settle_gain(struct duel_graph *graph, uint32_t need, ht_error *error) {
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

/* Writes the winner's strategy: just the entries that a play can come to. See docs/queues.md. */

struct strategy_writer {
    struct duel_graph *graph;
    FILE *stream;
    int64_t goal_rows; /* at which the player needs no more entries */
    uint32_t *rows;    /* for each turn, 1 + the fewest with which it was reached, or 0 */
    bool *is_written;
    ARRAY_OF(uint32_t) queue;
};

/* The loaded board, and the pieces that are known. */
static void write_turn(const struct strategy_writer *writer, uint32_t turn) {
    const struct duel_graph *graph = writer->graph;
    const struct grid *board = &graph->stepper.board;
    for (int32_t y = board->stack - 1; y >= 0; y--) {
        for (int32_t x = 0; x < board->width; x++)
            fputc(grid_occupied(board, x, y) ? '#' : '.', writer->stream);
        fputc(y > 0 ? '/' : ' ', writer->stream);
    }
    fputs(board->stack == 0 ? "- " : "", writer->stream);
    uint32_t known[MAX_PREVIEW + 2];
    const int32_t count = duel_graph_known(graph, turn, known);
    for (int32_t i = 0; i < count; i++)
        fputc(piece_letter(graph->kinds[known[i]]), writer->stream);
}

static ht_status reach(struct strategy_writer *writer, uint32_t turn, int64_t rows,
                       ht_error *error) {
    if (rows >= writer->goal_rows || (writer->rows[turn] != 0 && writer->rows[turn] <= rows + 1))
        return HT_OK;
    writer->rows[turn] = (uint32_t)rows + 1;
    return ARRAY_PUSH(&writer->queue, turn) ? HT_OK : FAIL_NO_MEMORY(error);
}

static struct duel_reply listed_reply(const struct duel_graph *graph, uint32_t turn, size_t index) {
    return duel_graph_reply(graph, stepper_next_key(&graph->stepper, index),
                            duel_graph_gain(graph, turn, index));
}

static size_t best_reply(const struct duel_graph *graph, uint32_t turn, uint32_t kind) {
    size_t best = 0;
    uint32_t best_least = 0;
    for (size_t i = 0; i < graph->stepper.next.count; i++) {
        const struct duel_reply reply = listed_reply(graph, turn, i);
        if (graph->is_endless && reply.turn == turn_at(graph, turn)->replies[kind])
            return i;
        if (reply.least > best_least) {
            best = i;
            best_least = reply.least;
        }
    }
    return best;
}

static ht_status write_replies(struct strategy_writer *writer, uint32_t turn, ht_error *error) {
    struct duel_graph *graph = writer->graph;
    uint32_t known[MAX_PREVIEW + 2];
    const bool waits = duel_graph_known(graph, turn, known) + 1 < duel_window(graph->request);
    for (uint32_t kind = 0; kind < graph->kind_count; kind++) {
        TRY(duel_graph_list(graph, turn, kind, error));
        const size_t best = best_reply(graph, turn, kind);
        const int32_t rows =
            graph->request->game->goal == GOAL_ROWS ? graph->stepper.next.items[best].vanished : 0;
        TRY(reach(writer, listed_reply(graph, turn, best).turn,
                  (int64_t)writer->rows[turn] - 1 + rows, error));
        if (waits || writer->is_written[turn])
            continue;
        const struct placement placement = stepper_placement(&graph->stepper, best);
        write_turn(writer, turn);
        fprintf(writer->stream, "%c %c", piece_letter(graph->kinds[kind]),
                piece_letter(placement.piece));
        for (size_t i = 0; i < placement.count; i++)
            fprintf(writer->stream, " %" PRId32 ",%" PRId32, placement.cells[i].x,
                    placement.cells[i].y);
        fputc('\n', writer->stream);
    }
    writer->is_written[turn] = true;
    return HT_OK;
}

/* The kind that is known to leave the player the least. */
static ht_status write_choice(struct strategy_writer *writer, uint32_t turn, ht_error *error) {
    struct duel_graph *graph = writer->graph;
    uint32_t best = 0;
    uint32_t best_most = FOR_EVER;
    for (uint32_t kind = 0; kind < graph->kind_count; kind++) {
        graph->stepper.was_cut = false;
        TRY(duel_graph_list(graph, turn, kind, error));
        uint32_t most = graph->stepper.was_cut ? FOR_EVER : 0;
        for (size_t i = 0; i < graph->stepper.next.count && most < best_most; i++) {
            const struct duel_reply reply = listed_reply(graph, turn, i);
            most = reply.most > most ? reply.most : most;
        }
        if (most < best_most) {
            best = kind;
            best_most = most;
        }
    }
    TRY(duel_graph_list(graph, turn, best, error));
    write_turn(writer, turn);
    const bool knows_none = stepper_tag(&graph->stepper, key_set_key(&graph->turns, turn)) == 1;
    fprintf(writer->stream, "%s %c\n", knows_none ? "-" : "", piece_letter(graph->kinds[best]));
    for (size_t i = 0; i < graph->stepper.next.count; i++)
        TRY(reach(writer, listed_reply(graph, turn, i).turn, 0, error));
    return HT_OK;
}

static ht_status write_entries(struct strategy_writer *writer, bool player_wins, ht_error *error) {
    fprintf(writer->stream, "hardtris strategy 1\nfor %s\n", player_wins ? "player" : "adversary");
    TRY(reach(writer, FIRST_TURN, 0, error));
    for (size_t i = 0; i < writer->queue.count; i++) {
        TRY((player_wins ? write_replies : write_choice)(writer, writer->queue.items[i], error));
        TRY(stream_check(writer->stream, error));
    }
    fputs("end\n", writer->stream);
    return stream_check(writer->stream, error);
}

static ht_status strategy_write(struct duel_graph *graph, bool player_wins, FILE *stream,
                                ht_error *error) {
    const ht_game *game = graph->request->game;
    struct strategy_writer writer = {.graph = graph,
                                     .stream = stream,
                                     .goal_rows = player_wins && game->goal == GOAL_ROWS
                                                      ? big_clamp(game->goal_number, INT64_MAX)
                                                      : 1,
                                     .rows = array_new(graph->turns.count, sizeof(uint32_t)),
                                     .is_written = array_new(graph->turns.count, sizeof(bool))};
    const ht_status status = writer.rows && writer.is_written
                                 ? write_entries(&writer, player_wins, error)
                                 : FAIL_NO_MEMORY(error);
    free(writer.rows);
    free(writer.is_written);
    free(writer.queue.items);
    return status;
}

/* More rows than this are first sought by way of endless play, which clears any number. */
enum { FEW_ROWS = 16, LOW_BOARD = 8 };

/* These count lists of replies. Each probe may use a share of what the search has used so far. */
enum { FIRST_PAUSE = 1 << 12, LAST_PAUSE = 1 << 22, PROBE_SHARE = 16 };

struct duel_job {
    const struct duel_request *request;
    FILE *strategy;
    struct duel_answer *answer;
    int64_t height;
    bool is_settled;
};

static ht_status settle_pieces(struct duel_graph *graph, struct duel_answer *answer,
                               ht_error *error) {
    TRY(duel_graph_restart(graph, false, error));
    TRY(duel_find_endless(graph, error));
    answer->player_wins = graph->is_endless;
    while (!graph->is_endless && !graph->stepper.was_cut) {
        const struct duel_turn first = *turn_at(graph, FIRST_TURN);
        answer->pieces = first.least;
        if (first.least == first.most)
            break;
        TRY(duel_settle_gain(graph, first.most - (first.most - first.least) / 2, error));
    }
    return HT_OK;
}

static ht_status settle_rows(struct duel_graph *graph, struct duel_answer *answer,
                             ht_error *error) {
    int64_t need = big_clamp(graph->request->game->goal_number, FOR_EVER / 2);
    if (need > FEW_ROWS) {
        TRY(duel_graph_restart(graph, false, error));
        TRY(duel_find_endless(graph, error));
        answer->player_wins = graph->is_endless;
        if (graph->is_endless)
            return HT_OK;
        /* A gain so large that, if it cannot be had, no larger one can. */
        const int64_t too_many = (int64_t)turn_at(graph, FIRST_TURN)->most * MAX_SPAN + 1;
        need = too_many < need ? too_many : need;
    }
    TRY(duel_graph_restart(graph, true, error));
    TRY(duel_settle_gain(graph, (uint32_t)need, error));
    answer->player_wins =
        mpz_cmp_ui(graph->request->game->goal_number, turn_at(graph, FIRST_TURN)->least) <= 0;
    return HT_OK;
}

static ht_status settle_within(struct duel_job *job, int64_t rows, uint64_t effort,
                               ht_error *error);

static ht_status give_up(struct duel_graph *graph, ht_error *error) {
    (void)graph, (void)error;
    return HT_NO_RESULT;
}

/* It can take far longer to refute a low strategy than to find one a little higher. */
static ht_status probe_higher(struct duel_graph *graph, ht_error *error) {
    struct duel_job *job = graph->context;
    const int64_t rows = graph->stepper.plan.rows;
    for (int64_t more = 1; more <= 4 && rows + more <= job->height && !job->is_settled; more *= 2)
        TRY(settle_within(job, rows + more, graph->listings / PROBE_SHARE, error));
    graph->next_pause = graph->listings < LAST_PAUSE ? 2 * graph->listings : 0;
    return job->is_settled ? HT_NO_RESULT : HT_OK;
}

/* Settles the duel with the player kept to the lowest rows. A win there is a real win, but a loss
 * counts only if no placement was left out for being too high. An effort of 0 means no bound. */
static ht_status settle_within(struct duel_job *job, int64_t rows, uint64_t effort,
                               ht_error *error) {
    const struct duel_request *request = job->request;
    TRY(limits_check(request->limits, error));
    struct duel_graph *graph = malloc(sizeof *graph);
    if (!graph)
        return FAIL_NO_MEMORY(error);
    struct duel_answer answer = {0};
    ht_status status = duel_graph_init(graph, request, (int32_t)rows, error);
    graph->next_pause = effort > 0 ? effort : FIRST_PAUSE;
    graph->pause = effort > 0 ? give_up : probe_higher;
    graph->context = job;
    if (status == HT_OK)
        status =
            (request->game->goal == GOAL_ROWS ? settle_rows : settle_pieces)(graph, &answer, error);
    answer.positions = (uint64_t)graph->turns.count * graph->kind_count;
    if (!job->is_settled)
        *job->answer = answer;
    if (status == HT_OK && (answer.player_wins || !graph->stepper.was_cut)) {
        job->is_settled = true;
        graph->next_pause = 0;
        if (job->strategy)
            status = strategy_write(graph, answer.player_wins, job->strategy, error);
    }
    duel_graph_release(graph);
    free(graph);
    return status == HT_NO_RESULT ? HT_OK : status;
}

ht_status duel_solve(const struct duel_request *request, FILE *strategy, struct duel_answer *answer,
                     ht_error *error) {
    *answer = (struct duel_answer){0};
    TRY(duel_check_goal(request->game, error));
    struct duel_job job = {request, strategy, answer, big_clamp(request->game->height, INT32_MAX),
                           false};
    for (int64_t rows = big_clamp(request->game->board.rows->length, MAX_GRID_HEIGHT);
         !job.is_settled;) {
        rows += rows < LOW_BOARD ? 1 : rows / 4;
        rows = rows < job.height ? rows : job.height;
        TRY(settle_within(&job, rows, 0, error));
    }
    return HT_OK;
}
