/* Writes a game, or 3-Partition itself, as a formula for a SAT, MaxSAT, pseudo-Boolean or MIP
 * solver. */
#ifndef HARDTRIS_ENCODE_H
#define HARDTRIS_ENCODE_H

#include <hardtris/game.h>
#include <hardtris/partition.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Options: format, optimize, plain, no-comments, shuffle and output, and the stream `notes`.
 * `output` is the name of the stream's file, whose endings choose the compression, and the format
 * unless it is given. The default is cnf. */
HT_API ht_status ht_encode(const ht_game *game, const ht_options *options, const ht_limits *limits,
                           FILE *stream, ht_error *error);

/* The direct formula, with a variable for each triple. It takes neither optimize nor plain. */
HT_API ht_status ht_encode_instance(const ht_instance *instance, const ht_options *options,
                                    const ht_limits *limits, FILE *stream, ht_error *error);

#ifdef __cplusplus
}
#endif
#endif
