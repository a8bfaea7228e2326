/* What `verify` prints of a play, and the cells of any of its steps as JSON. */
#include "base/output.h"
#include "render/render.h"
#include "render/terminal.h"
#include "verify/verify.h"

#include <stdlib.h>

/* Beyond these, a list is null, so that a report on an enormous game stays small and quick. */
enum { MOST_PLACEMENTS = 10000, MOST_BOARD_AREA = 100000 };

static bool is_small(const struct board *board) {
    return big_estimate(board->rows->length) * board->width <= MOST_BOARD_AREA;
}

static json_t *board_json(const struct board *board) {
    int64_t *cells = NULL;
    size_t count = 0;
    if (!is_small(board))
        return json_null();
    json_t *json =
        board_list_cells(board, NULL, &cells, &count, NULL) == HT_OK ? json_array() : NULL;
    for (size_t i = 0; i < count; i++)
        json = json_appended(
            json, json_pack("[II]", (json_int_t)cells[2 * i], (json_int_t)cells[2 * i + 1]));
    free(cells);
    return json;
}

static json_t *landing_json(const struct rotation_system *rotation, const struct big_pose *pose) {
    json_t *cells = json_array();
    mpz_t y;
    mpz_init(y);
    for (size_t i = 0; i < rotation->cell_count[pose->piece]; i++) {
        const struct offset cell = rotation->cells[pose->piece][pose->orientation][i];
        mpz_set_si(y, cell.y);
        mpz_add(y, y, pose->y);
        cells = json_appended(cells, json_pack("[io]", pose->x + cell.x, json_big(y)));
    }
    mpz_clear(y);
    const char letter[] = {piece_letter(pose->piece), '\0'};
    return json_pack("{ss so}", "piece", letter, "cells", cells);
}

static bool has_whole_board(const struct verify_request *request, const ht_verdict *verdict) {
    return request->rows_near_fault == 0 ||
           ((verdict->reason == REASON_NONE || verdict->reason == REASON_GOAL_NOT_MET) &&
            mpz_cmp_ui(verdict->board.rows->length, request->rows_near_fault) < 0);
}

ht_status cells_json(const struct verify_request *request, const ht_verdict *verdict, json_t **json,
                     ht_error *error) {
    const struct board *board = verdict ? &verdict->board : &request->game->board;
    const bool are_few = !verdict || mpz_cmp_ui(verdict->pieces, MOST_PLACEMENTS) <= 0;
    ht_verdict *replayed = NULL;
    if (verdict && (are_few || (is_small(board) && !has_whole_board(request, verdict)))) {
        struct verify_request again = *request;
        again.stop_after = verdict->pieces;
        again.rows_near_fault = !is_small(board);
        TRY(verify_watching(again, are_few ? mpz_get_ui(verdict->pieces) : 0, &replayed, error));
    }
    json_t *placements = are_few ? json_array() : json_null();
    for (size_t i = 0; replayed && i < replayed->landing_count; i++)
        placements = json_appended(
            placements, landing_json(request->game->rules.rotation, &replayed->landings[i]));
    *json = json_pack("{so so}", "board", board_json(replayed ? &replayed->board : board),
                      "placements", placements);
    ht_verdict_free(replayed);
    return *json ? HT_OK : FAIL_NO_MEMORY(error);
}

enum { MOST_QUEUE_LETTERS = 10000 };

static json_t *rules_json(const ht_game *game) {
    return json_pack("{si so ss ss sb sb ss so}", "width", game->board.width, "height",
                     json_big(game->height), "rotation", game->rules.rotation->name, "agility",
                     agility_names[game->rules.agility], "entry_any", game->rules.entry_any, "hold",
                     game->rules.hold, "goal", goal_names[game->goal], "goal_number",
                     goal_has_number(game->goal) ? json_big(game->goal_number) : json_null());
}

/* The pieces that are left. */
static json_t *queue_json(const struct repeat *pieces, mpz_srcptr played, enum piece first) {
    mpz_t left;
    mpz_t index;
    mpz_inits(left, index, NULL);
    mpz_sub(left, pieces->length, played);
    const size_t count = (size_t)big_clamp(left, MOST_QUEUE_LETTERS + 1);
    char letters[MOST_QUEUE_LETTERS];
    for (size_t i = 0; count <= MOST_QUEUE_LETTERS && i < count; i++) {
        mpz_add_ui(index, played, i);
        letters[i] = piece_letter(i == 0 ? first : (enum piece)repeat_leaf_at(pieces, index));
    }
    json_t *json =
        json_pack("{so so so}", "step", json_big(played), "pieces_left", json_big(left), "queue",
                  count <= MOST_QUEUE_LETTERS ? json_stringn(letters, count) : json_null());
    mpz_clears(left, index, NULL);
    return json;
}

static ht_status write_step(const struct verify_request *request, const ht_verdict *verdict,
                            mpz_srcptr played, FILE *stream, ht_error *error) {
    const ht_game *game = request->game;
    enum piece first = PIECE_I;
    json_t *cells = NULL;
    TRY(first_piece_left(game, request->certificate, played, &first, error));
    TRY(cells_json(request, verdict, &cells, error));
    json_t *json = json_joined(rules_json(game), queue_json(game->pieces, played, first));
    json = json_joined(json,
                       json_pack("{ss?}", "reason", verdict ? ht_verdict_reason(verdict) : NULL));
    return json_write_line(stream, json_joined(json, cells), error);
}

ht_status step_write_json(const struct verify_request *request, mpz_srcptr step, FILE *stream,
                          ht_error *error) {
    struct verify_request partial = *request;
    partial.stop_after = step;
    partial.rows_near_fault = ROWS_NEAR_FAULT;
    ht_verdict *verdict = NULL;
    if (request->certificate) {
        TRY(check_step(request->certificate, step, error));
        TRY(verify_run(&partial, NULL, &verdict, error));
    }
    mpz_t zero;
    mpz_init(zero);
    const ht_status status =
        write_step(&partial, verdict, verdict ? verdict->pieces : zero, stream, error);
    mpz_clear(zero);
    ht_verdict_free(verdict);
    return status;
}

/* One trajectory has at most 4WH + 1 states. Under agility N there are N + 1 times as many. */
static json_t *state_bound_json(const ht_game *game) {
    const uint64_t counts = agility_is_counted(game->rules.agility) ? game->rules.agility + 1 : 1;
    mpz_t bound;
    mpz_init_set_ui(bound, 1);
    mpz_addmul_ui(bound, game->height, ORIENTATIONS * counts * (uint64_t)game->board.width);
    json_t *json = json_big(bound);
    mpz_clear(bound);
    return json;
}

static json_t *fault_json(const ht_verdict *verdict, const ht_certificate *certificate) {
    struct fault fault;
    if (!verdict_fault(verdict, certificate, &fault))
        return json_null();
    mpz_t number;
    mpz_init(number);
    mpz_add_ui(number, verdict->pieces, 1);
    json_t *json =
        json_pack("{so so so so}", "piece", json_big(number), "move",
                  fault.move ? json_count(verdict->move + 1) : json_null(), "line",
                  json_count(fault.position.line), "column", json_count(fault.position.column));
    mpz_clear(number);
    return json;
}

static json_t *verdict_json(const struct verify_request *request, const ht_verdict *verdict) {
    return json_pack(
        "{sb ss? so so so so so ss so so so so}", "verified", ht_verdict_answer(verdict) == HT_YES,
        "reason", ht_verdict_reason(verdict), "pieces", json_big(verdict->pieces), "rows",
        json_big(verdict->rows), "tetrises", json_big(verdict->tetrises), "height",
        json_big(verdict->height), "fault", fault_json(verdict, request->certificate), "backend",
        verdict->backend, "states", verdict->has_states ? json_count(verdict->states) : json_null(),
        "most_states", verdict->has_states ? json_count(verdict->most_states) : json_null(),
        "state_bound", state_bound_json(request->game), "skipped", json_big(verdict->skipped));
}

static void print_verdict(const struct terminal *terminal, const struct verify_request *inputs,
                          const ht_verdict *verdict) {
    fputs(ht_verdict_answer(verdict) == HT_YES ? "s VERIFIED\n" : "s NOT VERIFIED\n",
          terminal->stream);
    if (ht_verdict_answer(verdict) != HT_YES) {
        terminal_fault(terminal, inputs, verdict);
        terminal_board_near(terminal, inputs->game, &verdict->board, verdict_flying(verdict));
    }
    terminal_counts(terminal, verdict);
}

ht_status ht_verdict_write(const ht_verdict *verdict, const ht_game *game,
                           const ht_certificate *certificate, ht_style style,
                           const ht_limits *limits, FILE *stream, ht_error *error) {
    const struct verify_request request = {.game = game,
                                           .certificate = certificate,
                                           .limits = limits,
                                           .rows_near_fault = ROWS_NEAR_FAULT};
    if (style != HT_JSON) {
        print_verdict(&(struct terminal){stream, "c ", .colour = style == HT_COLOUR_TEXT}, &request,
                      verdict);
        return stream_check(stream, error);
    }
    json_t *cells = NULL;
    TRY(cells_json(&request, verdict, &cells, error));
    return json_write_line(stream, json_joined(verdict_json(&request, verdict), cells), error);
}
