/* The rule tables, recast so that a piece's place is the bottom left corner of its box. */
#ifndef SOLVERS_SEARCH_MOVES_SHAPES_H
#define SOLVERS_SEARCH_MOVES_SHAPES_H

#include "game/grid.h"
#include "rules/bounds.h"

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

/* Leaves open_sky at ENDLESS_SKY, which claims nothing: see piece_shapes_prepare. */
void piece_shapes_init(struct piece_shapes *piece, struct rules rules, enum piece kind,
                       int32_t width);

struct placement landing_placement(const struct piece_shapes *piece, struct landing landing);

#endif
