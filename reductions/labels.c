/* Tells a picture what the parts of a reduced game stand for, which src/render knows nothing of. */
#include "reductions/reduction.h"

#include <string.h>

static void label_numbers(const struct reduction *reduction, struct parts *parts) {
    mpz_t count, end;
    mpz_inits(count, end, NULL);
    const struct syntax *each = reduction_find_numbers(reduction, parts->pieces_before);
    mpz_set(end, parts->pieces_before);
    for (size_t i = 0; i < reduction->instance->count; i++) {
        reduction_count_pieces(reduction, each, i, count);
        mpz_add(end, end, count);
        big_list_add(&parts->last_pieces, end);
    }
    for (size_t i = 0; i < each->items.count && syntax_goes_across(&each->items.items[i]); i++) {
        reduction_count_pieces(reduction, &each->items.items[i], 0, count);
        mpz_add(parts->pieces_across, parts->pieces_across, count);
    }
    mpz_clears(count, end, NULL);
}

/* 0 for a formula that is not given, or is no count. */
static void evaluate(const struct reduction *reduction, const struct formula *formula,
                     mpz_ptr count) {
    mpz_set_ui(count, 0);
    if (formula)
        formula_count(formula, VALUES_OF(reduction->instance, NULL, reduction->reservoir), count);
}

static void label_buckets(const struct reduction *reduction, struct parts *parts) {
    const struct construction *construction = reduction->construction;
    struct bucket_layout layout;
    bucket_layout_init(&layout, construction, reduction->instance, reduction->reservoir);
    if (layout.bucket && layout.is_stacked) {
        parts->stacked_count = layout.count;
        mpz_set(parts->first_bucket_y, layout.origin);
        mpz_set(parts->bucket_height, layout.stride);
    } else if (layout.bucket) {
        parts->bucket_count = (int32_t)layout.count;
        parts->first_bucket_x = (int32_t)mpz_get_si(layout.origin);
        parts->bucket_width = (int32_t)mpz_get_si(layout.stride);
        parts->lock_x = parts->first_bucket_x + parts->bucket_count * parts->bucket_width;
    }
    mpz_t count;
    mpz_init(count);
    evaluate(reduction, construction->lock_columns, count);
    parts->lock_width = (int32_t)big_clamp(count, MAX_WIDTH);
    evaluate(reduction, construction->base_rows, count);
    if (construction->default_goal == GOAL_CLEAR)
        mpz_sub(parts->vanishing_rows, layout.rows, count);
    mpz_set(parts->reservoir_rows, reduction->reservoir);
    mpz_clear(count);
    bucket_layout_release(&layout);
}

static ht_status label(struct reduction *reduction, struct parts *parts, ht_error *error) {
    label_numbers(reduction, parts);
    label_buckets(reduction, parts);
    TRY(construction_marks(reduction->construction, reduction->instance, reduction->reservoir,
                           MARK_NOTCH, &parts->notches, error));
    TRY(construction_marks(reduction->construction, reduction->instance, reduction->reservoir,
                           MARK_KEYHOLE, &parts->keyholes, error));
    parts->given = reduction->given;
    parts->used = reduction->instance;
    reduction->given = reduction->instance = NULL;
    return parts->last_pieces.failed ? FAIL_NO_MEMORY(error) : HT_OK;
}

/* The audit gives a stray play a goal that it meets, which moves no part of the game. */
static ht_status recall_with_any_goal(const ht_game *game, const ht_limits *limits,
                                      struct reduction *reduction, ht_error *error) {
    const ht_status status = reduction_recall(game, limits, reduction, error);
    if (status != HT_NO_RESULT || !reduction->construction ||
        reduction->construction->default_goal == game->goal)
        return status;
    ht_game usual = *game;
    usual.goal = reduction->construction->default_goal;
    mpz_init(usual.goal_number);
    reduction_release(reduction);
    const ht_status again = reduction_recall(&usual, limits, reduction, error);
    mpz_clear(usual.goal_number);
    return again;
}

/* Fills fresh parts. HT_NO_RESULT, with the reason and no parts, for any other game. */
static ht_status label_parts(const ht_game *game, const ht_limits *limits, struct parts *parts,
                             ht_error *error) {
    struct reduction reduction;
    /* Meta lines are free text, so one that makes no sense only costs the labels. */
    ht_status status = recall_with_any_goal(game, limits, &reduction, error);
    if (status == HT_OK)
        status = label(&reduction, parts, error);
    else
        status = limits_check(limits, error) == HT_OK ? HT_NO_RESULT : HT_LIMIT;
    reduction_release(&reduction);
    return status;
}

ht_status render_labelled(const struct render_request *request, const struct render_format *format,
                          FILE *stream, ht_error *error) {
    struct parts parts;
    parts_init(&parts);
    ht_status status = label_parts(request->game, request->limits, &parts, error);
    if (status == HT_NO_RESULT)
        status = request->by_number || request->after_numbers ? HT_BAD_INPUT : HT_OK;
    if (status == HT_OK)
        status = render(request, &parts, format, stream, error);
    parts_release(&parts);
    return status;
}
