/* The skipping back end, which users know as `rocks`: plays the certificate on a run-length board,
 * and passes over proved cycles. */
#include "verify/fault.h"
#include "verify/skipping/patience.h"
#include "verify/skipping/piece_order.h"
#include "verify/skipping/skipping_flight.h"

#include <math.h>

enum { WORK_BETWEEN_POLLS = 32, USUAL_STRIP_SHIFT = 6 };

static const double seconds_between_checks = 0.01;

struct skipping_check {
    const struct verify_request *request;
    ht_verdict *verdict;
    struct playfield field;
    struct skipping_flight flight;
    struct piece_order order;
    mpz_t token_count; /* to be checked */
    mpz_t piece_count; /* of those that have a piece */
    size_t tokens_seen;
    struct patience patience;
    double next_check; /* on the clock */
    uint64_t work_at_poll;
    ht_status status;
    ht_error *error;
};

static bool is_out_of_memory(const struct skipping_check *check) {
    return check->field.board.store.failed || check->order.store.failed ||
           check->flight.trail.failed;
}

static ht_status check_memory(const struct skipping_check *check) {
    const struct striped_board *board = &check->field.board;
    const size_t limbs = mpz_size(check->flight.ceiling) + 3;
    const size_t bytes = board->store.bytes + check->order.store.bytes +
                         trail_bytes(&check->flight.trail, limbs) +
                         trace_bytes(board->trace, limbs);
    const uint64_t allowed = limits_memory(check->request->limits);
    if (is_out_of_memory(check))
        return FAIL_NO_MEMORY(check->error);
    if (bytes <= allowed)
        return HT_OK;
    return FAIL(check->error, HT_LIMIT,
                "the board outgrew the memory limit of %s after %s of %s pieces",
                size_text((double)allowed).text, big_text(check->field.tallies[TALLY_PIECES]).text,
                big_text(check->token_count).text);
}

static ht_status check_limits(struct skipping_check *check, bool is_endless) {
    const ht_limits *limits = check->request->limits;
    const struct playfield *field = &check->field;
    check->work_at_poll = field->work;
    TRY(check_memory(check));
    const double now = clock_seconds();
    if (now < check->next_check)
        return HT_OK;
    check->next_check = now + seconds_between_checks;
    TRY(limits_check(limits, check->error));
    const struct check_progress progress = {check->tokens_seen + check->flight.moves_seen,
                                            field->tallies[TALLY_PIECES], field->skipped,
                                            check->token_count, is_endless};
    if (!isfinite(limits_seconds_left(limits)) && patience_is_lost(&check->patience, &progress))
        return FAIL(
            check->error, HT_LIMIT,
            "no cycle was proved after %s of %s pieces, and the rest is too long to check step by "
            "step; to go on trying, set " OPTION("time-limit"),
            big_text(progress.pieces).text, big_text(progress.total).text);
    if (limits && limits->show_progress)
        limits_progress(limits, "checked %s of %s pieces", big_text(progress.pieces).text,
                        big_text(progress.total).text);
    return HT_OK;
}

static bool may_go_on(void *context, bool is_endless) {
    struct skipping_check *check = context;
    check->status = check_limits(check, is_endless);
    return check->status == HT_OK;
}

/* The number of the next watched piece, or NULL. */
static mpz_srcptr next_watched(const struct skipping_check *check) {
    const size_t index = check->verdict->landing_count;
    return index < check->request->watched_count ? check->request->watched + index : NULL;
}

static mpz_srcptr next_stop(void *context) {
    const struct skipping_check *check = context;
    mpz_srcptr watched = next_watched(check);
    return watched && mpz_cmp(watched, check->order.agreed) < 0 ? watched : check->order.agreed;
}

static void record_pose(const struct skipping_flight *flight, struct big_pose *pose) {
    pose->piece = flight->at.piece;
    pose->x = flight->at.x;
    mpz_sub_ui(pose->y, flight->at.y, FLOOR_ROWS);
    pose->orientation = flight->at.orientation;
}

static enum reason check_token(struct skipping_check *check, const struct token *token) {
    mpz_srcptr number = check->field.tallies[TALLY_PIECES];
    ht_verdict *verdict = check->verdict;
    if (mpz_cmp(number, check->order.agreed) == 0) {
        if (mpz_cmp(number, check->piece_count) == 0)
            return REASON_TOO_MANY_PIECES;
        if (!piece_order_advance(&check->order, check->piece_count))
            return REASON_WRONG_PIECE;
        check->field.work += WORK_BETWEEN_POLLS;
    }
    const enum reason fault =
        skipping_flight_fly(&check->flight, check->request->certificate, token);
    if (fault != REASON_NONE) {
        verdict->move = check->flight.move;
        record_pose(&check->flight, &verdict->flying);
        return fault;
    }
    if (next_watched(check) && mpz_cmp(next_watched(check), number) == 0)
        record_pose(&check->flight, &verdict->landings[verdict->landing_count++]);
    skipping_flight_fix(&check->flight);
    return REASON_NONE;
}

static bool play_token(void *context, size_t leaf) {
    struct skipping_check *check = context;
    if (mpz_cmp(check->field.tallies[TALLY_PIECES], check->token_count) == 0)
        return false;
    if (leaf >= check->tokens_seen)
        check->tokens_seen = leaf + 1;
    if (check->field.work - check->work_at_poll >= WORK_BETWEEN_POLLS && !may_go_on(check, false))
        return false;
    check->verdict->reason = check_token(check, &check->request->certificate->tokens.items[leaf]);
    return check->verdict->reason == REASON_NONE;
}

static bool goal_is_met(const ht_game *game, const ht_verdict *verdict) {
    const bool all_played = mpz_cmp(verdict->pieces, game->pieces->length) == 0;
    const bool is_empty = mpz_sgn(verdict->board.rows->length) == 0;
    switch (game->goal) {
    case GOAL_CLEAR:
        return all_played && is_empty;
    case GOAL_SURVIVE:
        return all_played;
    case GOAL_ROWS:
        return mpz_cmp(verdict->rows, game->goal_number) >= 0;
    case GOAL_TETRISES:
        return mpz_cmp(verdict->tetrises, game->goal_number) >= 0;
    case GOAL_PIECES:
        return mpz_cmp(verdict->pieces, game->goal_number) >= 0;
    case GOAL_HEIGHT:
        return all_played && mpz_cmp(verdict->height, game->goal_number) <= 0;
    case GOAL_PERFECT:
        return is_empty && mpz_cmp(verdict->rows, game->goal_number) >= 0;
    }
    return false;
}

static void clamp(mpz_ptr value, mpz_srcptr low, mpz_srcptr high) {
    mpz_set(value, mpz_cmp(value, low) < 0 ? low : mpz_cmp(value, high) > 0 ? high : value);
}

/* Adds empty rows in place of the rows [from, to). */
static ht_status blank_rows(mpz_srcptr from, mpz_srcptr to, struct board *board,
                            struct repeat_builder *rows, ht_error *error) {
    size_t index = 0;
    if (mpz_cmp(from, to) == 0)
        return HT_OK;
    if (!board_new_row(board, &index))
        return FAIL_NO_MEMORY(error);
    mpz_t count;
    mpz_init(count);
    mpz_sub(count, to, from);
    repeat_add_run(rows, index, count);
    mpz_clear(count);
    return HT_OK;
}

static ht_status write_board(struct skipping_check *check) {
    struct striped_board *board = &check->field.board;
    ht_verdict *verdict = check->verdict;
    mpz_t floor, from, to, top;
    mpz_init_set_ui(floor, FLOOR_ROWS);
    mpz_inits(from, to, top, NULL);
    strips_highest(board, (struct column_range){0, board->width}, check->flight.ceiling, top);
    mpz_add_ui(top, top, 1);
    mpz_set(to, top);
    if (check->request->rows_near_fault > 0) {
        mpz_srcptr middle = verdict_flying(verdict) ? check->flight.at.y : top;
        mpz_sub_ui(from, middle, check->request->rows_near_fault);
        mpz_add_ui(to, middle, check->request->rows_near_fault);
    }
    clamp(from, floor, top);
    clamp(to, floor, top);
    struct repeat_builder rows = {0};
    verdict->board.width = board->width;
    ht_status status = blank_rows(floor, from, &verdict->board, &rows, check->error);
    if (status == HT_OK)
        status = strips_export(board, from, to, &verdict->board, &rows, check->error);
    if (status == HT_OK)
        status = blank_rows(to, top, &verdict->board, &rows, check->error);
    mpz_clears(floor, from, to, top, NULL);
    verdict->board.rows = repeat_finish(&rows);
    return verdict->board.rows || status != HT_OK ? status : FAIL_NO_MEMORY(check->error);
}

static ht_status play(struct skipping_check *check) {
    const ht_game *game = check->request->game;
    struct playfield *field = &check->field;
    ht_verdict *verdict = check->verdict;
    mpz_set(field->height, game->board.rows->length);
    TRY(check_limits(check, false));
    cycle_finder_play(field, check->request->certificate->sequence,
                      &(struct player){play_token, next_stop, check});
    TRY(check->status);
    if (is_out_of_memory(check))
        return FAIL_NO_MEMORY(check->error);
    mpz_set(verdict->pieces, field->tallies[TALLY_PIECES]);
    mpz_set(verdict->rows, field->tallies[TALLY_ROWS]);
    mpz_set(verdict->tetrises, field->tallies[TALLY_TETRISES]);
    mpz_set(verdict->height, field->height);
    mpz_set(verdict->skipped, field->skipped);
    TRY(write_board(check));
    if (verdict->reason == REASON_NONE && !check->request->stop_after &&
        !goal_is_met(game, verdict))
        verdict->reason = REASON_GOAL_NOT_MET;
    return HT_OK;
}

/* Above the ceiling lie enough empty rows to replace all that can vanish, and to be touched. */
static ht_status lay_board(struct skipping_check *check, const struct rule_bounds *bounds) {
    const struct verify_request *request = check->request;
    mpz_t empty_rows;
    mpz_init(empty_rows);
    mpz_sub(empty_rows, request->game->height, request->game->board.rows->length);
    mpz_add_ui(empty_rows, empty_rows, FLOOR_ROWS);
    mpz_addmul_ui(empty_rows, check->token_count, (uint64_t)bounds->height);
    const struct strips_plan plan = {FLOOR_ROWS, &request->game->board, empty_rows,
                                     request->strip_shift ? request->strip_shift
                                                          : USUAL_STRIP_SHIFT};
    const ht_status status = strips_init(&check->field.board, &plan, request->limits, check->error);
    mpz_clear(empty_rows);
    return status;
}

static void for_each_number(struct skipping_check *check, void (*action)(mpz_ptr)) {
    for (size_t i = 0; i < TALLIES; i++)
        action(check->field.tallies[i]);
    action(check->field.height);
    action(check->field.skipped);
    action(check->token_count);
    action(check->piece_count);
}

static mpz_srcptr smaller(mpz_srcptr value, mpz_srcptr other) {
    return other && mpz_cmp(other, value) < 0 ? other : value;
}

ht_status verify_skipping(const struct verify_request *request, ht_verdict *verdict,
                          ht_error *error) {
    const ht_game *game = request->game;
    const struct rule_bounds bounds = rule_bounds_of(game->rules.rotation, game_kinds(game));
    struct skipping_check check = {.request = request, .verdict = verdict, .error = error};
    verdict->backend = "skipping";
    for_each_number(&check, mpz_init);
    mpz_set(check.token_count,
            smaller(request->certificate->sequence->length, request->stop_after));
    mpz_set(check.piece_count, smaller(check.token_count, game->pieces->length));
    patience_init(&check.patience);
    skipping_flight_init(&check.flight, &check.field, game, &bounds);
    check.flight.may_go_on = may_go_on;
    check.flight.context = &check;
    piece_order_init(&check.order, game, request->certificate, request->limits);
    ht_status status = lay_board(&check, &bounds);
    if (status == HT_OK)
        status = play(&check);
    strips_release(&check.field.board);
    piece_order_release(&check.order);
    skipping_flight_release(&check.flight);
    patience_release(&check.patience);
    for_each_number(&check, mpz_clear);
    return status;
}
