/* The bounds and properties that follow from a rotation system. A cut or a skip asks here for what
 * it relies on, and is off where that fails. */
#ifndef RULES_BOUNDS_H
#define RULES_BOUNDS_H

#include "rules/rules.h"

/* Over every orientation and every shift of every move, of the kinds that were asked about. */
struct rule_bounds {
    uint32_t least_cells;
    uint32_t most_cells;
    uint32_t cell_divisor; /* the gcd of the numbers of cells */
    int32_t width;         /* the most columns that a piece spans */
    int32_t height;        /* the most rows */
    struct extent cells;   /* around the cells, from the piece's (x, y) */
    struct extent shifts;  /* around 0,0 and all that one move adds to (x, y) */
    struct extent reach;   /* around the cells that a piece holds, or one move looks at */
    bool kicks;            /* some turn has another list than 0,0 alone */
    /* Some move can end on cells that neither overlap the old ones nor share an edge with them. */
    bool jumps;
};

/* All zero for no kinds. It takes some microseconds, so keep the result. */
struct rule_bounds rule_bounds_of(const struct rotation_system *rotation, kind_set kinds);

/* How much of the sky above the stack can matter to a piece. docs/search.md has the argument. */

/* No sky is cut lower than this, so that formulas and trajectories do not depend on the size of
 * small pieces. */
enum { LEAST_SKY = 24 };

/* No number of rows is known to be enough. */
enum { ENDLESS_SKY = INT32_MAX };

/* Numbers of empty rows above the stack. */
struct sky_needs {
    int32_t ample; /* more of them change no placement */
    int32_t aloft; /* under hard-drop, the piece cannot meet the stack before its first drop */
};

struct sky_needs sky_needs_of(struct rules rules, enum piece kind, int32_t width);

/* What is ample for each of these kinds. */
int32_t ample_sky(struct rules rules, kind_set kinds, int32_t width);

/* The ceiling of a board that is cut down to this much sky. */
static inline int32_t lowered_ceiling(int32_t height, int32_t stack, int32_t sky) {
    return height - stack <= sky ? height : stack + sky;
}

#endif
