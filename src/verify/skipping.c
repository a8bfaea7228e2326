/* The skipping back end plays the certificate on a compressed board, and passes over the cycles
 * that it can prove. */
#include "base/big.h"
#include "cycles/rope.h"
#include "game/certificate.h"
#include "game/game.h"
#include "verify/flight.h"
#include "verify/verify.h"

#include <math.h>
#include <time.h>

/* When to give up on a certificate that is being stepped, if the user has set no time limit. It
 * goes by processor time, since a step can cost anything: numbers may be long, and repeats deep. */

/* How far the check has come. */
struct check_progress {
    uint64_t moves_seen; /* tokens and moves of the file, each counted once */
    mpz_srcptr pieces;
    mpz_srcptr skipped;
    mpz_srcptr total;
    bool is_endless; /* the move being made might never end */
};

struct patience {
    /* The last time that a part of the file was mostly skipped. */
    double since;
    mpz_t pieces;
    mpz_t skipped;
    double stalled_since; /* later than that, by an allowance for each new move */
    uint64_t moves_seen;
};

static const double most_stalled_seconds = 4;
static const double most_seconds_to_come = 600;
static const double seconds_for_a_new_move = 1e-3;

static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void patience_init(struct patience *patience) {
    const double now = processor_seconds();
    *patience = (struct patience){.since = now, .stalled_since = now};
    mpz_inits(patience->pieces, patience->skipped, NULL);
}

static void patience_release(struct patience *patience) {
    mpz_clears(patience->pieces, patience->skipped, NULL);
}

/* True after a few seconds without headway, if the rest would take many minutes at that pace. */
static bool patience_is_lost(struct patience *patience, const struct check_progress *progress) {
    const double now = processor_seconds();
    mpz_t passed, amount;
    mpz_inits(passed, amount, NULL);
    mpz_sub(passed, progress->pieces, patience->pieces);
    if (progress->moves_seen > patience->moves_seen) {
        const double new_moves = (double)(progress->moves_seen - patience->moves_seen);
        patience->moves_seen = progress->moves_seen;
        patience->stalled_since =
            fmin(now, patience->stalled_since + new_moves * seconds_for_a_new_move);
        mpz_sub(amount, progress->skipped, patience->skipped);
        mpz_mul_2exp(amount, amount, 1);
        if (mpz_cmp(amount, passed) > 0) {
            patience->since = patience->stalled_since = now;
            mpz_set(patience->pieces, progress->pieces);
            mpz_set(patience->skipped, progress->skipped);
        }
    }
    mpz_sub(amount, progress->total, progress->pieces);
    mpz_add_ui(passed, passed, 1);
    mpz_fdiv_q(amount, amount, passed);
    const double seconds_to_come = big_estimate(amount) * (now - patience->since);
    mpz_clears(passed, amount, NULL);
    return now - patience->stalled_since > most_stalled_seconds &&
           (progress->is_endless || seconds_to_come > most_seconds_to_come);
}

/* Whether the certificate's kinds follow the game's queue. This is settled apart from the play, on
 * two ropes of letters, so the repeats of the two files need not line up. */

struct piece_order {
    struct rope_store store;
    bool has_hold;
    struct rope *played;
    /* What each token can play. Under hold, that is the second of the pieces that are left. */
    struct rope *offered;
    uint64_t held; /* and this is the first, after the agreed tokens */
    mpz_t agreed;  /* so many first tokens are of a right kind */
    uint64_t next_budget;
    uint64_t budget;
    struct rope_spot spots[2];
};

enum { FIRST_BUDGET = 1 << 12, LAST_BUDGET = 1 << 20, NO_KIND = MAX_KINDS };

static uint64_t dealt_kind(const void *context, size_t leaf) {
    (void)context;
    return leaf;
}

static uint64_t played_kind(const void *certificate, size_t leaf) {
    return ((const ht_certificate *)certificate)->tokens.items[leaf].piece;
}

/* Running out of memory sets store.failed. */
static void piece_order_init(struct piece_order *order, const ht_game *game,
                             const ht_certificate *certificate, const ht_limits *limits) {
    *order = (struct piece_order){.has_hold = game->rules.hold, .next_budget = FIRST_BUDGET};
    struct rope_store *store = &order->store;
    rope_store_init(store, limits);
    mpz_init(order->agreed);
    order->played = rope_from_repeat(store, certificate->sequence, played_kind, certificate);
    order->offered = rope_from_repeat(store, game->pieces, dealt_kind, NULL);
    if (!order->has_hold)
        return;
    struct rope *dealt = order->offered;
    mpz_t one;
    mpz_init_set_ui(one, 1);
    rope_rows(store, dealt, order->agreed, 1, &order->held);
    order->offered = rope_join(store, rope_slice(store, dealt, one, rope_length(dealt)),
                               rope_leaf(store, &(uint64_t){NO_KIND}, 1));
    rope_release(store, dealt);
    mpz_clear(one);
}

static void piece_order_release(struct piece_order *order) {
    rope_release(&order->store, order->played);
    rope_release(&order->store, order->offered);
    rope_store_release(&order->store);
    rope_spot_release(&order->spots[0]);
    rope_spot_release(&order->spots[1]);
    mpz_clear(order->agreed);
}

/* The rule itself, for a few tokens. False at a wrong one. */
static bool follow_one_by_one(struct piece_order *order, mpz_srcptr end, size_t count) {
    uint64_t played[LEAF_ROWS];
    uint64_t offered[LEAF_ROWS];
    rope_rows(&order->store, order->played, order->agreed, count, played);
    rope_rows(&order->store, order->offered, order->agreed, count, offered);
    for (size_t i = 0; i < count && mpz_cmp(order->agreed, end) < 0; i++) {
        if (order->has_hold && played[i] == order->held)
            order->held = offered[i];
        else if (played[i] != offered[i])
            return false;
        mpz_add_ui(order->agreed, order->agreed, 1);
    }
    return true;
}

/* Goes on for as long as each token plays what was offered `lag` tokens before it. With a lag of 0
 * the held piece stays. With a lag of 1, each plays the held piece, if the first does. */
static void follow_at_lag(struct piece_order *order, mpz_srcptr end, uint64_t lag) {
    struct rope_store *store = &order->store;
    mpz_t common;
    mpz_init(common);
    mpz_add_ui(common, order->agreed, lag);
    struct rope *played = rope_slice(store, order->played, common, end);
    struct rope *offered = rope_slice(store, order->offered, order->agreed, end);
    rope_match(store, played, offered, false, &order->budget, common);
    mpz_add(order->agreed, order->agreed, common);
    if (lag > 0) {
        rope_rows(store, order->offered, order->agreed, 1, &order->held);
        mpz_add_ui(order->agreed, order->agreed, 1);
    }
    rope_release(store, played);
    rope_release(store, offered);
    mpz_clear(common);
}

static bool plays_held_piece(struct piece_order *order) {
    uint64_t kind = NO_KIND;
    rope_rows(&order->store, order->played, order->agreed, 1, &kind);
    return kind == order->held;
}

static bool follow_with_hold(struct piece_order *order, mpz_srcptr end);

/* Both ropes have that period for the next `span` tokens. If one period brings back the held
 * piece, all do. */
static bool follow_periods(struct piece_order *order, mpz_srcptr period, mpz_srcptr span) {
    const uint64_t held_at_start = order->held;
    mpz_t start, end;
    mpz_init_set(start, order->agreed);
    mpz_init(end);
    mpz_mod(end, span, period);
    mpz_add(end, end, start);
    bool agree = follow_with_hold(order, end);
    const uint64_t held_at_end = order->held;
    mpz_add(end, start, period);
    agree = agree && follow_with_hold(order, end);
    if (agree && order->held == held_at_start) {
        mpz_add(order->agreed, start, span);
        order->held = held_at_end;
    }
    mpz_clears(start, end, NULL);
    return agree;
}

/* Tells whether it got to the end, rather than to a wrong token or the end of its budget. */
static bool follow_with_hold(struct piece_order *order, mpz_srcptr end) {
    mpz_t room, period, span;
    mpz_inits(room, period, span, NULL);
    bool agree = true;
    while (agree && mpz_cmp(order->agreed, end) < 0 && rope_spend(&order->store, &order->budget)) {
        for (size_t side = 0; side < 2; side++) {
            mpz_set(room, order->agreed);
            rope_spot_find(&order->spots[side], side ? order->played : order->offered, room,
                           SPOT_FROM_START);
        }
        mpz_sub(room, end, order->agreed);
        if (rope_common_period(order->spots, 2, room, period, span)) {
            agree = follow_periods(order, period, span);
            continue;
        }
        agree = follow_one_by_one(order, end, LEAF_ROWS);
        if (agree && mpz_cmp(order->agreed, end) < 0)
            follow_at_lag(order, end, plays_held_piece(order));
    }
    mpz_clears(room, period, span, NULL);
    return mpz_cmp(order->agreed, end) == 0;
}

/* Raises `agreed` towards `end`, with more effort at each call. False if the very next token is of
 * a wrong kind. Neither file may end before `end`. */
static bool piece_order_advance(struct piece_order *order, mpz_srcptr end) {
    if (!follow_one_by_one(order, end, 1))
        return false;
    order->budget = order->next_budget;
    if (order->next_budget < LAST_BUDGET)
        order->next_budget *= 2;
    if (order->has_hold)
        follow_with_hold(order, end);
    else
        follow_at_lag(order, end, 0);
    return true;
}

/* The play itself. */

enum { WORK_BETWEEN_POLLS = 32 };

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

enum { WIDE_STRIP_SHIFT = 6, NARROW_STRIP_SHIFT = 4, LEAST_USES_OF_A_TOKEN = 64, FEW_ROWS = 256 };

/* A skip ends wherever anything else in its strip changes, such as at the top of the next bucket,
 * so narrow strips skip further. Wide ones cost less for each row that is stored or vanishes. The
 * verdict is the same with either. */
static int32_t choose_strip_shift(const struct verify_request *request) {
    const struct board *board = &request->game->board;
    const ht_certificate *play = request->certificate;
    const bool is_mostly_repeats =
        mpz_cmp_ui(play->sequence->length, LEAST_USES_OF_A_TOKEN * play->tokens.count) > 0;
    if (request->strip_shift != 0)
        return request->strip_shift;
    return is_mostly_repeats && board->width > 1 << WIDE_STRIP_SHIFT &&
                   board->pool.count <= FEW_ROWS * row_words(board->width)
               ? NARROW_STRIP_SHIFT
               : WIDE_STRIP_SHIFT;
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
                                     choose_strip_shift(request)};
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
