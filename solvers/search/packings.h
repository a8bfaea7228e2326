/* The cuts that ask whether the pieces to come can still fill the cells that they must. See
 * docs/search.md. */
#ifndef SOLVERS_SEARCH_PACKINGS_H
#define SOLVERS_SEARCH_PACKINGS_H

#include "base/array.h"
#include "base/limits.h"
#include "solvers/search/moves.h"
#include "solvers/search/problem.h"

/* The cut that compares the pieces with the cells that they can reach. See docs/search.md. */

/* A zeroed one is ready. Release it with free(room.usable.items). */
struct room {
    ARRAY_OF(uint64_t) usable;
    int32_t
        packed_until; /* the pieces before this one must fill every cell that they can use; or 0 */
    int64_t debt;     /* floods that cut nothing, less a reward for those that did */
};

/* Whether the pieces that come before any row can vanish need more cells than they can reach. */
ht_status room_forbids_win(struct room *room, struct flood *flood,
                           const struct board_position *position, bool *forbidden, ht_error *error);

/* All exact covers of a line of cells, as the paths of a graph. A node is the first cell that is
 * not covered, with those beyond it that are; an edge is a block that covers that cell. */

struct cover_block {
    uint32_t first;
    uint64_t cells; /* bit i is cell first + i */
    enum piece piece;
    struct landing landing;
};

struct cover_edge {
    uint32_t from;
    uint32_t to;
    uint32_t block;
};

/* Edges come after all edges into their `from`. Node 0 is the start, and the last is the end. */
struct cover_graph {
    ARRAY_OF(struct cover_block) blocks;
    ARRAY_OF(struct cover_edge) edges;
    uint32_t nodes;
};

/* Drops the edges of a tiling graph that no tiling with the right numbers of pieces can use. Give
 * each kind any weight: all such tilings weigh the same, so an edge can go if even the lightest
 * path through it is heavier. Many weightings are tried at once, one to a lane. */

/* No sum overflows with this many pieces. */
enum { WEIGHTINGS = 32, MOST_BALANCED_PIECES = 4000 };

struct weight {
    _Alignas(16) int16_t lanes[WEIGHTINGS];
};

/* The kind of an edge over cells that are filled already. It weighs nothing. */
enum { KIND_FILLED = MAX_KINDS };

struct weighed_edge {
    uint32_t from;
    uint32_t to;
    uint32_t block;
    uint32_t kind;
};

struct balance {
    struct weight of_kind[MAX_KINDS + 1];
    struct weight *before; /* the lightest path to each node */
    struct weight *after;
    uint32_t nodes;
};

/* Some games start with a packing: a stretch of the queue during which no row can vanish, and whose
 * pieces must fill every cell that they can use. They then form a tiling of those cells. */

struct column_run {
    int32_t first;
    int32_t count;
    int32_t narrow_index; /* among the compartments with cells to fill that fit a cavity's window;
                             or -1 */
};

struct opening_packing {
    int32_t length; /* in pieces; 0 if there is none, or it has too many tilings to be of use */
    int32_t counts[MAX_KINDS];
    struct grid usable; /* the cells to fill */
    struct column_run
        *compartments; /* for each column, the run of columns that no piece can leave */
    int32_t narrow_compartments;
    struct cover_graph graph;
};

/* For a position at the start of the game. Release the packing even after a failure. */
ht_status packing_find(struct opening_packing *packing, const struct board_position *start,
                       ht_error *error);
void packing_release(struct opening_packing *packing);

/* Whether a few rows of a compartment can still be filled in a relaxed game: any kinds that are
 * left, in any order and with no support, but each must reach its place past those before it. All
 * that lies beyond a small window counts as empty, so a verdict holds wherever the same window is
 * met. */

enum {
    BAND_ROWS = 7,
    BAND_MARGIN = 5,
    CAVITY_ROWS = BAND_ROWS + 2 * BAND_MARGIN,
    CAVITY_COLUMNS = 16,
};

/* The band is the middle rows of the window. */
struct cavity {
    uint16_t filled[CAVITY_ROWS];
    uint16_t to_fill[CAVITY_ROWS];
    kind_set kinds;
};

/* Set `problem` and `flood` in a zeroed one. Release it by freeing `verdicts` and flood.planes. */
struct cavity_judge {
    const struct problem *problem;
    struct flood flood;
    struct cavity_verdict *verdicts;
    uint32_t index_bits;
    int64_t spent;     /* work on new verdicts */
    int64_t allowance; /* once that much is spent, a new window counts as fillable */
};

/* Whether no piece that meets the band can reach out of the window. */
bool cavities_suit(const struct problem *problem);

/* Sets `doomed` only if no pieces within cavity->to_fill can fill the band's part of it. Adds the
 * work that it took. */
ht_status cavity_judge_ask(struct cavity_judge *judge, const struct cavity *cavity, bool *doomed,
                           int64_t *work, ht_error *error);

/* Drops the landings of a packing that leave a band near them beyond filling, and those after which
 * every landing of the next piece would. */

/* A zeroed one is ready. */
struct cavity_filter {
    struct cavity_judge judge;
    uint16_t
        *rows; /* for each narrow compartment with its walls: those filled, then those to fill */
};

/* For a position within the packing. Adds the work that it took. */
ht_status cavity_filter_apply(struct cavity_filter *filter, const struct opening_packing *packing,
                              const struct board_position *position, struct landing_finder *finder,
                              int64_t *work, ht_error *error);

void cavity_filter_release(struct cavity_filter *filter);

/* Follows a walk through a packing, with the tilings that are still possible at each depth. */

struct edge_list {
    size_t first;
    size_t end;
};

/* Set `packing` in a zeroed one. */
struct packing_filter {
    const struct opening_packing *packing;
    struct cavity_filter cavities;
    int64_t work_saved; /* by the cavities, at a guess */
    struct balance balance;
    ARRAY_OF(struct weighed_edge) edges; /* the whole graph's, then those left at each depth */
    struct edge_list *lists;             /* where each of these lies */
    uint64_t *corners;                   /* by kind, orientation and row */
};

/* Drops the landings that are part of no tiling. Call it at each depth of the packing on the way
 * down. Adds the work that it took. */
ht_status packing_filter_apply(struct packing_filter *filter, const struct board_position *position,
                               struct landing_finder *finder, int64_t *work, ht_error *error);

/* Leaves it zeroed. */
void packing_filter_release(struct packing_filter *filter);

#endif
