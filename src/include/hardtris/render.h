/* Draws a game, or a play of it. */
#ifndef HARDTRIS_RENDER_H
#define HARDTRIS_RENDER_H

#include <hardtris/certificate.h>
#include <hardtris/game.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As `hardtris render`. `play` may be NULL. Options: format (svg unless given), step, colour-by,
 * rows, columns, pieces, no-fold, strips, mark-last, bare and status. */
HT_API ht_status ht_render(const ht_game *game, const ht_certificate *play,
                           const ht_options *options, const ht_limits *limits, FILE *stream,
                           ht_error *error);

#ifdef __cplusplus
}
#endif
#endif
