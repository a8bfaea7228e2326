/* Checks that a certificate wins a game. */
#ifndef HARDTRIS_VERIFY_H
#define HARDTRIS_VERIFY_H

#include <hardtris/certificate.h>
#include <hardtris/game.h>
#include <hardtris/output.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ht_verdict ht_verdict;

/* Of the pieces that were fixed before any fault. */
typedef enum ht_count {
    HT_COUNT_PIECES = 0,
    HT_COUNT_ROWS = 1,
    HT_COUNT_TETRISES = 2,
    HT_COUNT_HEIGHT = 3,
} ht_count;

/* `backend` is "direct", "skipping", "both", or NULL to pick by size. A rejected
 * certificate is a verdict, not a failure. The caller frees *verdict. */
HT_API ht_status ht_verify(const ht_game *game, const ht_certificate *certificate,
                           const char *backend, const ht_limits *limits, ht_verdict **verdict,
                           ht_error *error);

/* HT_YES if the certificate wins, and otherwise HT_NO. */
HT_API ht_answer ht_verdict_answer(const ht_verdict *verdict);

/* NULL when verified, or the first fault, such as "illegal-move". The text is static. */
HT_API const char *ht_verdict_reason(const ht_verdict *verdict);

/* A decimal integer of any size. The caller releases it with free(). NULL when out of memory. */
HT_API char *ht_verdict_count(const ht_verdict *verdict, ht_count count);

/* Whether a token is at fault: the one after HT_COUNT_PIECES good ones. If so, *move is its move at
 * fault, from 1, or else 0, and *line and *column are 0 unless the certificate was read. Each of
 * the three may be NULL. */
HT_API bool ht_verdict_fault(const ht_verdict *verdict, const ht_certificate *certificate,
                             size_t *move, uint32_t *line, uint32_t *column);

/* What `hardtris verify` prints, for the game and certificate that gave the verdict. */
HT_API ht_status ht_verdict_write(const ht_verdict *verdict, const ht_game *game,
                                  const ht_certificate *certificate, ht_style style,
                                  const ht_limits *limits, FILE *stream, ht_error *error);

HT_API void ht_verdict_free(ht_verdict *verdict);

#ifdef __cplusplus
}
#endif
#endif
