/* A verdict, and the place in the certificate where its fault lies. */
#include "verify/verify.h"

#include <stdlib.h>

ht_verdict *verdict_new(size_t watched_count) {
    ht_verdict *verdict = calloc(1, sizeof *verdict);
    struct big_pose *landings = array_new(watched_count, sizeof *landings);
    if (!verdict || !landings) {
        free(verdict);
        free(landings);
        return NULL;
    }
    mpz_inits(verdict->pieces, verdict->rows, verdict->tetrises, verdict->height, verdict->flying.y,
              verdict->skipped, NULL);
    for (size_t i = 0; i < watched_count; i++)
        mpz_init(landings[i].y);
    verdict->landings = landings;
    verdict->landing_capacity = watched_count;
    return verdict;
}

void ht_verdict_free(ht_verdict *verdict) {
    if (!verdict)
        return;
    mpz_clears(verdict->pieces, verdict->rows, verdict->tetrises, verdict->height,
               verdict->flying.y, verdict->skipped, NULL);
    for (size_t i = 0; i < verdict->landing_capacity; i++)
        mpz_clear(verdict->landings[i].y);
    free(verdict->landings);
    board_release(&verdict->board);
    free(verdict);
}

ht_answer ht_verdict_answer(const ht_verdict *verdict) {
    return verdict->reason == REASON_NONE ? HT_YES : HT_NO;
}

const char *ht_verdict_reason(const ht_verdict *verdict) {
    static const char *const names[] = {
        [REASON_NONE] = NULL,
        [REASON_TOO_MANY_PIECES] = "too-many-pieces",
        [REASON_WRONG_PIECE] = "wrong-piece",
        [REASON_ENTRY_BLOCKED] = "entry-blocked",
        [REASON_ILLEGAL_MOVE] = "illegal-move",
        [REASON_CYCLE] = "cycle",
        [REASON_UNSUPPORTED] = "unsupported",
        [REASON_GOAL_NOT_MET] = "goal-not-met",
    };
    return names[verdict->reason];
}

char *ht_verdict_count(const ht_verdict *verdict, ht_count count) {
    mpz_srcptr counts[] = {verdict->pieces, verdict->rows, verdict->tetrises, verdict->height};
    return (size_t)count < COUNT_OF(counts) ? big_decimal(counts[count]) : NULL;
}

bool verdict_fault(const ht_verdict *verdict, const ht_certificate *certificate,
                   struct fault *fault) {
    if (verdict->reason == REASON_NONE || verdict->reason == REASON_GOAL_NOT_MET)
        return false;
    const struct token *token =
        &certificate->tokens.items[repeat_leaf_at(certificate->sequence, verdict->pieces)];
    *fault = (struct fault){.token = token, .position = token->position};
    if ((verdict->reason == REASON_ILLEGAL_MOVE && verdict->move != NO_MOVE) ||
        verdict->reason == REASON_CYCLE) {
        fault->move = &certificate->moves.items[token->first_move + verdict->move];
        fault->position.column = fault->move->column;
    }
    return true;
}

const struct big_pose *verdict_flying(const ht_verdict *verdict) {
    return verdict && verdict->reason >= REASON_ENTRY_BLOCKED &&
                   verdict->reason <= REASON_UNSUPPORTED && verdict->move != NO_MOVE
               ? &verdict->flying
               : NULL;
}

bool ht_verdict_fault(const ht_verdict *verdict, const ht_certificate *certificate, size_t *move,
                      uint32_t *line, uint32_t *column) {
    struct fault fault;
    if (!verdict_fault(verdict, certificate, &fault))
        return false;
    if (move)
        *move = fault.move ? verdict->move + 1 : 0;
    if (line)
        *line = fault.position.line;
    if (column)
        *column = fault.position.line ? fault.position.column : 0;
    return true;
}
