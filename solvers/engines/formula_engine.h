/* What the engines `sat` and `ilp` have in common. */
#ifndef SOLVERS_ENGINES_FORMULA_ENGINE_H
#define SOLVERS_ENGINES_FORMULA_ENGINE_H

#include "solvers/encoding/encoding.h"
#include "solvers/engine.h"

/* Runs an engine in a child process. The solver libraries abort when memory runs out, print, and
 * have long stretches that cannot be interrupted; a process can be capped, silenced and killed. */

/* The engine's plays, progress, proof and formula are passed on to `task` in this process. */
ht_status run_isolated(engine_function *engine, const struct engine_task *task, ht_error *error);

/* Turns a task into questions of yes or no: one, or when optimizing, one for each better N. */

/* Whether the goal can be met with this N. Fills `play` if so, and gives HT_NO_RESULT if not. */
typedef ht_status decider(const struct engine_task *task, int64_t number, play_list *play,
                          ht_error *error);

/* Sets *last_number to the N of the last question. When optimizing, its answer was no. */
ht_status ask_questions(const struct engine_task *task, decider *decide, int64_t *last_number,
                        ht_error *error);

#endif
