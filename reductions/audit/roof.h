/* The construction `roof` clears rows as it goes, and has an argument of its own: docs/audit.md.
 * These are the facts about the rules that it needs. */
#ifndef REDUCTIONS_AUDIT_ROOF_H
#define REDUCTIONS_AUDIT_ROOF_H

#include "reductions/audit/proof.h"
#include "reductions/construction/construction.h"

/* With the goal `height` and no pieces after the numbers, the main argument cannot apply. */
bool argues_by_roof(const struct construction *construction);

/* The board, the queue and the goal are those of the argument, however the file spells them. */
ht_status check_roof_form(struct proof *proof, const struct construction *construction);

/* O is always a square and I a bar, and no move of either jumps. */
ht_status check_roof_pieces(struct proof *proof);

/* Above a roof, an O and an upright I can be dropped in any column. */
ht_status check_roof_sky(struct proof *proof, const struct construction *construction);

#endif
