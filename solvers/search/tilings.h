/* The method of search for perfect clears of a few rows. See docs/search.md. */
#ifndef SOLVERS_SEARCH_TILINGS_H
#define SOLVERS_SEARCH_TILINGS_H

#include "solvers/search/problem.h"
#include "solvers/search/thread_pool.h"

/* The rows that a clearing play must fill, as one word, and the ways to cut pieces out of them.
 * Rows keep their first places, so a tile may straddle rows that vanished before it came. */

enum {
    MOST_TILED_ROWS = 6,
    MOST_TILE_COLUMNS = 4,
    MOST_TILED_KINDS = 7,
    MOST_TILES = 32,
    MOST_TILES_WITH_HOLD = 16,
    MOST_PATTERNS = 128,
};

/* Cell (x, y) is bit x * rows + y. These masks are for column 0, and are shifted into place. */
struct tile_pattern {
    uint64_t cells;
    uint64_t under;     /* the cells of which one must be filled, unless it lies on the floor */
    uint64_t straddled; /* whole rows, so never shifted */
    uint8_t slot;
    uint8_t orientation;
    uint8_t y;
};

/* The patterns whose first cell lies in one row. */
struct pattern_list {
    int32_t count;
    struct tile_pattern patterns[MOST_PATTERNS];
    /* For each of four columns and each way to fill it, a bit for each pattern that it allows. */
    uint64_t allowed[MOST_TILE_COLUMNS][1 << MOST_TILED_ROWS][2];
    uint64_t of_kinds[1 << MOST_TILED_KINDS][2];
};

/* A multiset of pieces: a field for the count of each slot, all within the lowest 32 bits, and from
 * bit PRESENT_SLOTS on a bit for each slot that is there. */
typedef uint64_t piece_multiset;

enum { PRESENT_SLOTS = 56 };

/* Each kind in the pool has a slot. */
struct kind_slot {
    enum piece kind;
    uint32_t unit; /* one piece, in a multiset */
    uint32_t field;
    uint32_t turns; /* a bit for each place in the queue */
};

struct tile_set {
    int32_t rows;
    uint64_t row;     /* the cells of row 0 */
    uint64_t outside; /* the bits beyond the last column */
    uint64_t start;   /* those, and the cells that are filled at first */
    uint64_t even_columns;
    piece_multiset pool;
    /* As parts of a multiset: the kinds that always fill an odd number of cells in even columns,
     * and those that may or may not. */
    piece_multiset odd_kinds;
    piece_multiset free_kinds;
    uint32_t slot_count;
    struct kind_slot slots[MOST_TILED_KINDS];
    uint8_t queue[MOST_TILES + 1]; /* as slots; MOST_TILED_KINDS after the pool */
    uint8_t column_of[64];
    struct pattern_list lists[MOST_TILED_ROWS];
};

/* Whether the aim is to clear a few rows, none of them empty within the stack, with few kinds of
 * narrow pieces. */
bool tiles_suit(const struct problem *problem);

static inline bool multiset_has(piece_multiset pieces, uint32_t slot) {
    return pieces >> (PRESENT_SLOTS + slot) & 1;
}

static inline piece_multiset multiset_without(const struct tile_set *set, piece_multiset pieces,
                                              uint32_t slot) {
    pieces -= set->slots[slot].unit;
    return pieces ^ (uint64_t)((pieces & set->slots[slot].field) == 0) << (PRESENT_SLOTS + slot);
}

/* The patterns that could cover the first empty cell. */
struct choices {
    const struct tile_pattern *patterns;
    uint64_t left[2];
    uint32_t shift;
};

static inline struct choices choices_of(const struct tile_set *set, uint64_t filled,
                                        piece_multiset pieces) {
    const uint32_t first = (uint32_t)__builtin_ctzll(~filled);
    const uint32_t rows = (uint32_t)set->rows;
    const uint32_t shift = set->column_of[first] * rows;
    const struct pattern_list *list = &set->lists[first - shift];
    struct choices choices = {
        list->patterns,
        {list->of_kinds[pieces >> PRESENT_SLOTS][0], list->of_kinds[pieces >> PRESENT_SLOTS][1]},
        shift};
    uint64_t window = ~(~filled >> shift);
    for (size_t column = 0; column < MOST_TILE_COLUMNS; column++, window >>= rows) {
        const uint64_t *allowed = list->allowed[column][window & ((1U << rows) - 1)];
        choices.left[0] &= allowed[0];
        choices.left[1] &= allowed[1];
    }
    return choices;
}

/* NULL when there are no more. */
static inline const struct tile_pattern *choices_next(struct choices *choices) {
    const size_t word = choices->left[0] == 0;
    const uint64_t left = choices->left[word];
    choices->left[word] &= left - 1;
    return left ? &choices->patterns[64 * word + (size_t)__builtin_ctzll(left)] : NULL;
}

/* The search for a few rows to clear. It tiles them from the left, and gives each tile its turn as
 * it is laid, so that most tilings fail long before they are whole. */

struct tiling_search;

/* Gives NULL if this method does not suit the problem or the quest. */
ht_status tiling_new(const struct problem *problem, struct findings *findings,
                     struct tiling_search **result, ht_error *error);
void tiling_free(struct tiling_search *tiling);

/* Goes on for about this much work in each thread, or until findings->finished. */
ht_status tiling_run(struct tiling_search *tiling, int64_t work, ht_error *error);

#endif
