/* Finds where a play stands after some of its pieces, without writing out its repeats. */
#include "render/render.h"

/* Takes `left` leaves, which are fewer than the repeat has. */
static void add_prefix(const struct repeat *repeat, mpz_ptr left, struct repeat_builder *builder) {
    mpz_t passes;
    mpz_init(passes);
    mpz_fdiv_qr(passes, left, left, repeat->period);
    if (mpz_sgn(passes) > 0) {
        repeat_open(builder);
        repeat_add_items(builder, repeat->body.items, repeat->body.count);
        repeat_close(builder, passes);
    }
    mpz_clear(passes);
    for (const struct repeat_item *item = repeat->body.items; mpz_sgn(left) > 0; item++) {
        if (item->inner && mpz_cmp(left, item->inner->length) < 0) {
            add_prefix(item->inner, left, builder);
            return;
        }
        repeat_add_items(builder, item, 1);
        if (item->inner)
            mpz_sub(left, left, item->inner->length);
        else
            mpz_sub_ui(left, left, 1);
    }
}

struct repeat *repeat_prefix(const struct repeat *sequence, mpz_srcptr count) {
    struct repeat_builder builder = {0};
    mpz_t left;
    mpz_init_set(left, count);
    if (mpz_cmp(count, sequence->length) < 0)
        add_prefix(sequence, left, &builder);
    else
        repeat_add_items(&builder, sequence->body.items, sequence->body.count);
    mpz_clear(left);
    return repeat_finish(&builder);
}

/* Adds up the kinds of a queue, or of a certificate's tokens, modulo 2^64. */
static uint64_t sum_of_kinds(const struct repeat *repeat, const ht_certificate *certificate) {
    uint64_t sum = 0;
    for (size_t i = 0; i < repeat->body.count; i++) {
        const struct repeat_item *item = &repeat->body.items[i];
        sum += item->inner   ? sum_of_kinds(item->inner, certificate)
               : certificate ? certificate->tokens.items[item->leaf].piece
                             : item->leaf;
    }
    return sum * mpz_get_ui(repeat->times);
}

ht_status check_step(const ht_certificate *certificate, mpz_srcptr step, ht_error *error) {
    mpz_srcptr length = certificate->sequence->length;
    if (!step || mpz_cmp(step, length) <= 0)
        return HT_OK;
    return FAIL(error, HT_BAD_INPUT,
                "there is no step %s, expected 0 to %s, the certificate's length",
                big_text(step).text, big_text(length).text);
}

ht_status first_piece_left(const ht_game *game, const ht_certificate *certificate,
                           mpz_srcptr played, enum piece *piece, ht_error *error) {
    if (mpz_cmp(played, game->pieces->length) >= 0)
        return HT_OK;
    *piece = (enum piece)repeat_leaf_at(game->pieces, played);
    if (!game->rules.hold || mpz_sgn(played) == 0)
        return HT_OK;
    /* The held piece is the one that was dealt and not played, so it is the difference of two sums.
     */
    struct repeat *dealt = repeat_prefix(game->pieces, played);
    struct repeat *tokens = repeat_prefix(certificate->sequence, played);
    const ht_status status = dealt && tokens ? HT_OK : FAIL_NO_MEMORY(error);
    if (dealt && tokens)
        *piece =
            (enum piece)(*piece + sum_of_kinds(dealt, NULL) - sum_of_kinds(tokens, certificate));
    repeat_free(dealt);
    repeat_free(tokens);
    return status;
}

ht_status verify_until(const struct render_request *request, mpz_srcptr step,
                       const struct big_list *watched, ht_verdict **verdict, ht_error *error) {
    if (watched->failed)
        return FAIL_NO_MEMORY(error);
    const bool is_whole = !step || mpz_cmp(step, request->certificate->sequence->length) >= 0;
    const struct verify_request check = {.game = request->game,
                                         .certificate = request->certificate,
                                         .limits = request->limits,
                                         .stop_after = is_whole ? NULL : step,
                                         .watched = watched->items,
                                         .watched_count = watched->count};
    ht_verdict_free(*verdict);
    return verify_run(&check, NULL, verdict, error);
}
