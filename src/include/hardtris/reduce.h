/* From 3-Partition to Tetris and back. */
#ifndef HARDTRIS_REDUCE_H
#define HARDTRIS_REDUCE_H

#include <hardtris/certificate.h>
#include <hardtris/game.h>
#include <hardtris/partition.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NULL stands for the defaults: a normalised `dhl` game with the goal `clear`. */
typedef struct ht_reduce_options ht_reduce_options;

HT_API ht_reduce_options *ht_reduce_options_new(void);
HT_API void ht_reduce_options_free(ht_reduce_options *options);

/* Names and values are those of `hardtris reduce`: construction, goal, rotation, agility,
 * reservoir, epsilon, without, width, and raw ("yes" or "no"). */
HT_API ht_status ht_reduce_options_set(ht_reduce_options *options, const char *name,
                                       const char *value, ht_error *error);

/* Unless it is NULL, ht_reduce writes a line here for each choice that it makes. */
HT_API void ht_reduce_options_set_notes(ht_reduce_options *options, FILE *stream);

/* The caller frees *game. */
HT_API ht_status ht_reduce(const ht_instance *instance, const ht_reduce_options *options,
                           const ht_limits *limits, ht_game **game, ht_error *error);

/* The numbers that a reduced game was made from. HT_NO_RESULT for any other game. The caller frees
 * *instance. */
HT_API ht_status ht_reduced_instance(const ht_game *game, ht_instance **instance, ht_error *error);

/* The intended play of a reduced game, verified, from `groups` or, for NULL, from groups that it
 * finds. HT_NO_RESULT if there is none. The caller frees *certificate. */
HT_API ht_status ht_certify(const ht_game *game, const ht_groups *groups, const ht_limits *limits,
                            ht_certificate **certificate, ht_error *error);

/* Shows why triples of uneven sums lose: their intended play, up to the first piece that cannot be
 * played so. The caller frees *play. */
HT_API ht_status ht_partial_play(const ht_game *game, const ht_groups *groups,
                                 const ht_limits *limits, ht_certificate **play, ht_error *error);

/* The triples that a winning play of a reduced game encodes. HT_NO_RESULT if the play does not win,
 * or fills the buckets of a raw game with other groups than triples. The caller frees *groups. */
HT_API ht_status ht_extract(const ht_game *game, const ht_certificate *certificate,
                            const ht_limits *limits, ht_groups **groups, ht_error *error);

/* Shows how a play won without triples: the bucket in which it put the first piece of each number.
 * HT_NO_RESULT if the play does not win. The caller frees *buckets. */
HT_API ht_status ht_locate_numbers(const ht_game *game, const ht_certificate *certificate,
                                   const ht_limits *limits, ht_groups **buckets, ht_error *error);

#ifdef __cplusplus
}
#endif
#endif
