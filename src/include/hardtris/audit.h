/* Proves a construction's reduction for every size, refutes it, or says why it is open. */
#ifndef HARDTRIS_AUDIT_H
#define HARDTRIS_AUDIT_H

#include <hardtris/output.h>
#include <hardtris/reduce.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ht_audit ht_audit;

/* Of `construction`, the name, rotation, agility, goal, without and width count; NULL is dhl.
 * Options: filler, quick, search, budget, survivors and checkpoint. Every verdict gives HT_OK. The
 * caller frees *audit. */
HT_API ht_status ht_audit_run(const ht_reduce_options *construction, const ht_options *options,
                              const ht_limits *limits, ht_audit **audit, ht_error *error);

/* HT_PROVED, HT_REFUTED or HT_OPEN. */
HT_API ht_answer ht_audit_verdict(const ht_audit *audit);

/* The audit owns these, and each may be NULL: the game that refutes the reduction and its winning
 * play, or else a game and a play that show the step that failed. */
HT_API const ht_game *ht_audit_game(const ht_audit *audit);
HT_API const ht_certificate *ht_audit_play(const ht_audit *audit);

/* For an open verdict, the positions that the proof could not rule out, smallest first and from 0:
 * what is left to play there, or NULL after the last. Unless they are NULL, *origin and *play get
 * the whole game and the play that leads there. The audit owns all three. */
HT_API const ht_game *ht_audit_survivor(const ht_audit *audit, size_t index, const ht_game **origin,
                                        const ht_certificate **play);

/* What `hardtris audit` prints. `saved_as` is NULL, or the NAME of the files NAME.game and
 * NAME.cert to which the caller wrote those two. */
HT_API ht_status ht_audit_write(const ht_audit *audit, const char *saved_as, ht_style style,
                                FILE *stream, ht_error *error);

/* Writes the construction, a certificate and the theorem of hardness, for Lean to check. Where the
 * general theorem does not reach, it writes nothing and gives HT_NO_RESULT with the cause. From
 * then on ht_audit_write says which of the two it was. */
HT_API ht_status ht_audit_write_lean(ht_audit *audit, const ht_limits *limits, FILE *stream,
                                     ht_error *error);

/* Writes the proof, or the counterexample, as a LaTeX document of one section. For an open verdict
 * it writes nothing, and gives HT_NO_RESULT. */
HT_API ht_status ht_audit_write_paper(const ht_audit *audit, const ht_limits *limits, FILE *stream,
                                      ht_error *error);

HT_API void ht_audit_free(ht_audit *audit);

#ifdef __cplusplus
}
#endif
#endif
