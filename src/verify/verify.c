/* Chooses a back end, or runs both and compares their verdicts. */
#include "verify/verify.h"

#include <string.h>

static bool same_pose(const struct big_pose *a, const struct big_pose *b) {
    return a->piece == b->piece && a->x == b->x && mpz_cmp(a->y, b->y) == 0 &&
           a->orientation == b->orientation;
}

/* Row by row: the direct back end has written the board out already. */
static bool same_board(const struct board *a, const struct board *b) {
    if (a->width != b->width || mpz_cmp(a->rows->length, b->rows->length) != 0)
        return false;
    struct repeat_cursor in_a;
    struct repeat_cursor in_b;
    repeat_cursor_start(&in_a, a->rows);
    repeat_cursor_start(&in_b, b->rows);
    for (size_t i = 0, j = 0; repeat_cursor_next(&in_a, &i) && repeat_cursor_next(&in_b, &j);)
        if (memcmp(board_row(a, i), board_row(b, j), row_words(a->width) * sizeof(uint64_t)) != 0)
            return false;
    return true;
}

static const char *first_difference(const ht_verdict *a, const ht_verdict *b) {
    if (a->reason != b->reason)
        return "the verdict";
    if (mpz_cmp(a->pieces, b->pieces) != 0)
        return "the number of pieces";
    if (mpz_cmp(a->rows, b->rows) != 0)
        return "the number of rows";
    if (mpz_cmp(a->tetrises, b->tetrises) != 0)
        return "the number of tetrises";
    if (mpz_cmp(a->height, b->height) != 0)
        return "the height";
    const bool has_move = a->reason == REASON_ILLEGAL_MOVE || a->reason == REASON_CYCLE;
    if (has_move && a->move != b->move)
        return "the move at fault";
    if (((has_move && a->move != NO_MOVE) || a->reason == REASON_ENTRY_BLOCKED ||
         a->reason == REASON_UNSUPPORTED) &&
        !same_pose(&a->flying, &b->flying))
        return "where the last piece is";
    bool same_landings = a->landing_count == b->landing_count;
    for (size_t i = 0; same_landings && i < a->landing_count; i++)
        same_landings = same_pose(&a->landings[i], &b->landings[i]);
    if (!same_landings)
        return "where a piece landed";
    return same_board(&a->board, &b->board) ? NULL : "the final board";
}

static const char *outcome_name(const ht_verdict *verdict) {
    return ht_verdict_answer(verdict) == HT_YES ? "verified" : ht_verdict_reason(verdict);
}

ht_status verdicts_agree(const ht_verdict *direct, const ht_verdict *skipping, ht_error *error) {
    const char *difference = first_difference(direct, skipping);
    if (!difference)
        return HT_OK;
    return FAIL(
        error, HT_INTERNAL,
        "the back ends disagree on %s (direct: %s after %s pieces; skipping: %s after %s pieces). "
        "This is a fault in hardtris: please report it, with both files",
        difference, outcome_name(direct), big_text(direct->pieces).text, outcome_name(skipping),
        big_text(skipping->pieces).text);
}

static ht_status verify_both(const struct verify_request *request, ht_verdict *verdict,
                             ht_error *error) {
    TRY(verify_direct(request, verdict, error));
    ht_verdict *second = verdict_new(request->watched_count);
    if (!second)
        return FAIL_NO_MEMORY(error);
    struct verify_request whole = *request;
    whole.rows_near_fault = 0;
    ht_status status = verify_skipping(&whole, second, error);
    if (status == HT_OK)
        status = verdicts_agree(verdict, second, error);
    verdict->backend = "both";
    mpz_set(verdict->skipped, second->skipped);
    ht_verdict_free(second);
    return status;
}

struct backend {
    const char *name;
    ht_status (*run)(const struct verify_request *request, ht_verdict *verdict, ht_error *error);
};

static const struct backend backends[] = {
    {"direct", verify_direct},
    {"skipping", verify_skipping},
    {"both", verify_both},
};

/* The plain back end, wherever it is sure to take only a moment and little memory. */
static const char *backend_by_size(const struct verify_request *request) {
    const double most_steps = 1e7;
    const double most_bytes = 32e6;
    const double width = request->game->board.width;
    const double height = big_estimate(request->game->height);
    const double tokens = big_estimate(request->certificate->sequence->length);
    const double bytes = 64 * (width + 4) * (height + 4) + 16 * tokens;
    const bool is_small = bytes <= most_bytes && bytes <= (double)limits_memory(request->limits) &&
                          tokens * (width + height) <= most_steps;
    return is_small ? "direct" : "skipping";
}

ht_status verify_run(const struct verify_request *request, const char *backend,
                     ht_verdict **verdict, ht_error *error) {
    *verdict = NULL;
    const char *name = backend ? backend : backend_by_size(request);
    size_t index = 0;
    while (index < COUNT_OF(backends) && strcmp(name, backends[index].name) != 0)
        index++;
    if (index == COUNT_OF(backends))
        return FAIL(error, HT_BAD_INPUT,
                    "unknown back end '%.80s', expected direct, skipping or both", name);
    ht_verdict *found = verdict_new(request->watched_count);
    const ht_status status =
        found ? backends[index].run(request, found, error) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        *verdict = found;
    else
        ht_verdict_free(found);
    return status;
}

ht_status ht_verify(const ht_game *game, const ht_certificate *certificate, const char *backend,
                    const ht_limits *limits, ht_verdict **verdict, ht_error *error) {
    const struct verify_request request = {.game = game,
                                           .certificate = certificate,
                                           .limits = limits,
                                           .rows_near_fault = ROWS_NEAR_FAULT};
    return verify_run(&request, backend, verdict, error);
}
