/* Decides, optimises and counts the plays of a small game, exactly. */
#ifndef HARDTRIS_SOLVE_H
#define HARDTRIS_SOLVE_H

#include <hardtris/certificate.h>
#include <hardtris/game.h>
#include <hardtris/output.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ht_solution ht_solution;

/* Hears of each better play under `optimize`, and of every play under `all`. `found` lasts for the
 * call. False stops the work, as a limit does. */
typedef bool ht_listener(void *context, const ht_solution *found);

/* Options: engine, optimize, all, threads and sat-solver, and the streams `proof` with `proof-cnf`,
 * and `notes`. `listener` may be NULL. A limit gives HT_LIMIT, unless `optimize` has found
 * a play by then: that is a solution, which is not optimal and has a cause. The caller frees
 * *solution. */
HT_API ht_status ht_solve(const ht_game *game, const ht_options *options, ht_listener *listener,
                          void *context, const ht_limits *limits, ht_solution **solution,
                          ht_error *error);

HT_API ht_answer ht_solution_answer(const ht_solution *solution);
HT_API bool ht_solution_is_optimal(const ht_solution *solution);

/* The solution owns these, and each may be NULL: a verified play, which under `optimize` may miss
 * the game's own N; its N in decimal, if the goal has one; and the limit that stopped the work. */
HT_API const ht_certificate *ht_solution_play(const ht_solution *solution);
HT_API const char *ht_solution_value(const ht_solution *solution);
HT_API const char *ht_solution_cause(const ht_solution *solution);

/* What `hardtris solve` prints for it, as the answer or on the way there. */
HT_API ht_status ht_solution_write(const ht_solution *solution, const ht_game *game, ht_style style,
                                   FILE *stream, ht_error *error);

HT_API void ht_solution_free(ht_solution *solution);

/* How many plays meet the goal clear, survive or height, in decimal. The caller releases *count
 * with free(). Options: threads, and the stream `notes`. */
HT_API ht_status ht_count_plays(const ht_game *game, const ht_options *options,
                                const ht_limits *limits, char **count, ht_error *error);

/* Writes `wanted` or more independent games into a new or empty folder, for `hardtris combine`.
 * Options: optimize, and the stream `notes`. */
HT_API ht_status ht_split(const ht_game *game, size_t wanted, const char *folder,
                          const ht_options *options, const ht_limits *limits, size_t *parts,
                          ht_error *error);

#ifdef __cplusplus
}
#endif
#endif
