#include "solvers/queues/duel/strategy_writer.h"

#include "base/output.h"

#include <inttypes.h>
#include <stdlib.h>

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

ht_status strategy_write(struct duel_graph *graph, bool player_wins, FILE *stream,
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
