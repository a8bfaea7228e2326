/* The fast move generator. It follows all the places of a piece at once, as the bits of words. See
 * docs/search.md. */
#ifndef SOLVERS_SEARCH_MOVES_H
#define SOLVERS_SEARCH_MOVES_H

#include "base/limits.h"
#include "game/board.h"
#include "rules/bounds.h"

/* The rule tables, recast so that a piece's place is the bottom left corner of its box. */

enum {
    MAX_SPAN = 2 * MAX_OFFSET + 1, /* of a piece, in rows or columns */
    MAX_CORNER_SHIFT = 3 * MAX_OFFSET,
    MAX_TURNS = MOVE_HALF_TURN - MOVE_CLOCKWISE + 1,
    /* Loops over cells and rows are unrolled this far. */
    UNROLLED = 4,
    WINDOW_SPAN = 6,
};

struct corner_turn {
    int32_t to;
    int32_t tries;
    struct offset shifts[MAX_SHIFTS];
};

/* In the order of a placement. The last is repeated up to UNROLLED. */
struct corner_cells {
    uint32_t count;
    struct offset at[MAX_PIECE_CELLS];
};

struct corner_shape {
    int32_t width;
    int32_t height;
    int32_t twin; /* the first orientation with the same cells */
    int32_t turn_count;
    struct corner_cells cells;
    int32_t row_cells[MAX_SPAN];
    uint16_t row_bits[MAX_SPAN];
    struct corner_turn turns[MAX_TURNS];
    /* The cells beside, under and over the shape's first WINDOW_SPAN rows and columns: bit
     * 8 (y + 1) + x + 1 is cell (x, y). */
    uint64_t beside, under, over;
};

/* One kind under one rule set, on boards of one width. */
struct piece_shapes {
    enum piece kind;
    int32_t cell_count;
    int32_t orientations; /* 1 for a piece that no turn changes */
    int32_t width;        /* of the widest shape */
    int32_t height;       /* of the highest */
    int32_t turn_down;    /* no move takes a corner further down than this, which is 1 or more */
    int32_t turn_up;
    int32_t turn_across;
    bool jumps; /* as in struct rule_bounds */
    int32_t entry_x;
    int32_t entry_depth; /* of the corner; under `entry any`, of the lowest one */
    struct sky_needs sky;
    int32_t open_sky; /* with this many empty rows, it reaches all places on top of the stack */
    struct corner_shape shapes[ORIENTATIONS];
};

/* A placement, as a corner and the first orientation that covers its cells. */
struct landing {
    int32_t y;
    uint16_t x;
    uint8_t orientation;
    uint8_t kind;
};

struct placement landing_placement(const struct piece_shapes *piece, struct landing landing);

/* Word-at-a-time work on rows of cells or of corners. */

/* Inner loops are written once, for rows of any length. Each is inlined twice, once with
 * `words` = NARROW, where the compiler drops all that concerns neighbouring words. */
#define SPECIALIZED static inline __attribute__((always_inline))

enum { NARROW = 0, NARROW_WIDTH = 64 - MAX_CORNER_SHIFT };

SPECIALIZED size_t word_count(size_t words) {
    return words == NARROW ? 1 : words;
}

/* The builtin is a library call unless the build assumes a newer processor. */
static inline int32_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (int32_t)(((bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) *
                         UINT64_C(0x0101010101010101) >>
                     56);
}

/* Word i of a row whose first `count` bits are set. */
static inline uint64_t first_bits(int32_t count, size_t i) {
    const int64_t left = count - 64 * (int64_t)i;
    return left <= 0 ? 0 : left >= 64 ? UINT64_MAX : (UINT64_C(1) << left) - 1;
}

/* Bit x of the result is bit x + dx of the row. A narrow row may leave stray bits beyond
 * NARROW_WIDTH, which every caller masks. */
SPECIALIZED uint64_t look_along(const uint64_t *row, size_t words, size_t i, int32_t dx) {
    if (words == NARROW)
        return row[0] >> (dx & 63) | row[0] << (-dx & 63);
    if (dx > 0)
        return row[i] >> dx | (i + 1 < words ? row[i + 1] << (64 - dx) : 0);
    return dx == 0 ? row[i] : row[i] << -dx | (i > 0 ? row[i - 1] >> (64 + dx) : 0);
}

/* The corners in word i of row y at which the shape meets a filled cell. */
SPECIALIZED uint64_t blocked_corners(const struct grid *board, const struct corner_cells *cells,
                                     int32_t y, size_t words, size_t i) {
    const size_t stride = word_count(words);
    const uint64_t *rows = board->cells + (size_t)y * stride;
    uint64_t blocked = 0;
    for (size_t cell = 0; cell < UNROLLED; cell++)
        blocked |=
            look_along(rows + (size_t)cells->at[cell].y * stride, words, i, cells->at[cell].x);
    for (size_t cell = UNROLLED; __builtin_expect(cell < cells->count, 0); cell++)
        blocked |=
            look_along(rows + (size_t)cells->at[cell].y * stride, words, i, cells->at[cell].x);
    return blocked;
}

/* Grows each seed, which must lie in `room`, to the whole run of `room` that holds it. */
static inline uint64_t fill_runs(uint64_t seeds, uint64_t room) {
    seeds |= ((room + seeds) ^ room) & room;
    for (uint32_t step = 1; (seeds >> step & room & ~seeds) != 0; step *= 2) {
        seeds |= seeds >> step & room;
        room &= room >> step;
        if (step == 32)
            break;
    }
    return seeds;
}

/* The row beneath which the piece cannot pass: no column is empty both in it and in the one below,
 * and the piece never jumps. */
SPECIALIZED int32_t sealed_floor(const struct grid *board, const struct piece_shapes *piece,
                                 size_t words) {
    for (int32_t y = piece->jumps ? 0 : board->stack - 1; y > 0; y--) {
        const uint64_t *row = board->cells + (size_t)y * word_count(words);
        const uint64_t *lower = row - word_count(words);
        uint64_t open = 0;
        for (size_t i = 0; i < word_count(words); i++)
            open |= ~(row[i] | lower[i]) & first_bits(board->width, i);
        if (!open)
            return y;
    }
    return 0;
}

/* Finds every state that one piece can reach, a word of corners at a time. */

enum kicks {
    KICKS_EXACT,
    KICKS_NONE, /* reaches less than the piece can, whatever lies below */
    KICKS_ANY,  /* reaches more than the piece can, even after more cells are filled */
};

/* Set the first three fields of a zeroed one. Release it with free(flood.planes). */
struct flood {
    struct rules rules;
    uint64_t memory; /* the most that its planes may take */
    const ht_limits *limits;

    uint64_t *planes;
    size_t capacity;
    size_t plane_size;
    size_t words;
    int32_t floor; /* the last run covered the corners of rows floor to top */
    int32_t top;
    int32_t margin; /* rows more at either end, so that a turn needs no check of bounds */
};

/* With KICKS_ANY the agility is taken as free, and the whole sky as reached. */
ht_status flood_run(struct flood *flood, const struct grid *board, const struct piece_shapes *piece,
                    enum kicks kicks, ht_error *error);

enum plane {
    PLANE_FITS,
    PLANE_RESTS, /* reached and supported, under the shape's twin */
    PLANE_SEEN,  /* reached with no move used; then come the pending corners, and further levels */
};

/* The words of one row of a plane, from the last run. */
static inline const uint64_t *flood_row(const struct flood *flood, enum plane plane, int32_t y,
                                        int32_t orientation) {
    const size_t row = (size_t)(y - flood->floor) + (size_t)flood->margin;
    return flood->planes + plane * flood->plane_size +
           (row * ORIENTATIONS + (size_t)orientation) * flood->words;
}

/* The search's move generator. */

/* Set flood.rules, flood.memory and flood.limits in a zeroed one. */
struct landing_finder {
    struct flood flood;
    ARRAY_OF(struct landing) landings;
};

/* Sets up a kind for the finder's rules, and boards of this width and any height. */
ht_status piece_shapes_prepare(struct piece_shapes *piece, struct landing_finder *finder,
                               enum piece kind, int32_t width, ht_error *error);

/* Adds to finder->landings, each once, the placements that lie wholly below the row `limit`. */
ht_status add_landings(struct landing_finder *finder, const struct grid *board,
                       const struct piece_shapes *piece, int32_t limit, ht_error *error);

/* The same, in place of those from before. */
static inline ht_status find_landings(struct landing_finder *finder, const struct grid *board,
                                      const struct piece_shapes *piece, int32_t limit,
                                      ht_error *error) {
    finder->landings.count = 0;
    return add_landings(finder, board, piece, limit, error);
}

void landing_finder_release(struct landing_finder *finder);

/* The move generator for many small boards at once, under free agility. A vector holds one row of
 * each board, so one pass through the rule tables serves them all. */

enum { BATCH_BOARDS = 16, BATCH_WIDTH = 16, BATCH_STACK = 32, BATCH_HEIGHT = 48 };

typedef uint16_t batch_row __attribute__((vector_size(BATCH_BOARDS * sizeof(uint16_t))));

/* Rows from `stack` up are empty on every board. */
struct board_batch {
    batch_row rows[BATCH_STACK + MAX_SPAN];
    int32_t count;
    int32_t stack;
};

/* What all boards share. */
struct batch_frame {
    int32_t width;
    int32_t height;
    int32_t limit; /* as for add_landings */
    bool entry_any;
};

/* The corners of the placements, by row up to the stack and by first orientation. */
struct batch_landings {
    batch_row corners[BATCH_STACK + 1][ORIENTATIONS];
};

/* Whether the piece can be flown over boards whose stacks are at most this high. */
bool batch_suits(const struct batch_frame *frame, const struct piece_shapes *piece, int32_t stack);

/* Returns the number of placements on all boards. */
typedef uint32_t batch_generator(const struct batch_frame *frame, const struct piece_shapes *piece,
                                 const struct board_batch *batch, struct batch_landings *landings);

batch_generator batch_generate_portably;

/* The fastest that this processor can run. */
batch_generator *batch_best_generator(void);

#endif
