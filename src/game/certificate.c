/* Builds a certificate, a token and a move at a time. */
#include "game/certificate.h"

#include <stdlib.h>

void move_count(const ht_certificate *certificate, const struct move *move, mpz_ptr count) {
    if (move->is_big)
        mpz_set(count, certificate->big_counts.items + move->count);
    else
        mpz_set_ui(count, move->count);
}

int64_t move_count_clamped(const ht_certificate *certificate, const struct move *move) {
    return move->is_big ? big_clamp(certificate->big_counts.items + move->count, INT64_MAX)
                        : move->count;
}

void certificate_add_token(struct certificate_builder *builder, enum piece piece,
                           struct position position) {
    ht_certificate *parts = &builder->parts;
    const struct token token = {
        .first_move = (uint32_t)parts->moves.count, .position = position, .piece = piece};
    repeat_add(&builder->sequence, parts->tokens.count);
    builder->sequence.failed |= !ARRAY_PUSH(&parts->tokens, token);
}

void certificate_set_entry(struct certificate_builder *builder, int32_t orientation,
                           int32_t column) {
    if (builder->sequence.failed)
        return;
    struct token *token = &builder->parts.tokens.items[builder->parts.tokens.count - 1];
    token->has_entry = true;
    token->entry_orientation = (uint8_t)orientation;
    token->entry_column = column;
}

static void push_move(struct certificate_builder *builder, struct move move) {
    ht_certificate *parts = &builder->parts;
    if (builder->sequence.failed || parts->moves.count == UINT32_MAX ||
        !ARRAY_PUSH(&parts->moves, move))
        builder->sequence.failed = true;
    else
        parts->tokens.items[parts->tokens.count - 1].move_count++;
}

void certificate_add_written_move(struct certificate_builder *builder, enum move_kind kind,
                                  mpz_srcptr count, uint32_t column) {
    ht_certificate *parts = &builder->parts;
    struct move move = {
        .column = column, .kind = (uint8_t)kind, .is_big = mpz_cmp_ui(count, UINT32_MAX) > 0};
    move.count = (uint32_t)(move.is_big ? parts->big_counts.count : mpz_get_ui(count));
    if (move.is_big && ARRAY_RESERVE(&parts->big_counts, parts->big_counts.count + 1))
        mpz_init_set(parts->big_counts.items + parts->big_counts.count++, count);
    else if (move.is_big)
        builder->sequence.failed = true;
    push_move(builder, move);
}

void certificate_add_move(struct certificate_builder *builder, enum move_kind kind,
                          uint32_t count) {
    ht_certificate *parts = &builder->parts;
    if (builder->sequence.failed || (count == 0 && kind != MOVE_FALL))
        return;
    if (kind != MOVE_FALL && parts->tokens.items[parts->tokens.count - 1].move_count > 0) {
        struct move *last = &parts->moves.items[parts->moves.count - 1];
        if (last->kind == kind && !last->is_big && count <= UINT32_MAX - last->count) {
            last->count += count;
            return;
        }
    }
    push_move(builder, (struct move){.count = count, .kind = (uint8_t)kind});
}

static void release_parts(ht_certificate *parts) {
    repeat_free(parts->sequence);
    free(parts->tokens.items);
    free(parts->moves.items);
    big_array_free(parts->big_counts.items, parts->big_counts.count);
    free(parts->name);
}

ht_certificate *certificate_finish(struct certificate_builder *builder) {
    builder->parts.sequence = repeat_finish(&builder->sequence);
    ht_certificate *certificate = builder->parts.sequence ? malloc(sizeof *certificate) : NULL;
    if (certificate)
        *certificate = builder->parts;
    else
        release_parts(&builder->parts);
    *builder = (struct certificate_builder){0};
    return certificate;
}

void ht_certificate_free(ht_certificate *certificate) {
    if (!certificate)
        return;
    release_parts(certificate);
    free(certificate);
}
