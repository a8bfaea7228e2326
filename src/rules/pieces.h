/* A rotation system: the cells of each kind of piece, and one table of what every move does.
 * See docs/rules.md. */
#ifndef RULES_PIECES_H
#define RULES_PIECES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A kind is a letter. The other nineteen follow these, in the order of the alphabet. */
enum piece { PIECE_I, PIECE_O, PIECE_T, PIECE_J, PIECE_L, PIECE_S, PIECE_Z, LAST_PIECE = 25 };

enum {
    TETROMINOES = PIECE_Z + 1,
    MAX_KINDS = LAST_PIECE + 1,
    MAX_PIECE_CELLS = 16,
    MAX_OFFSET = 4, /* of a cell or a shift, either way */
    ORIENTATIONS = 4,
    MAX_SHIFTS = 32,
};

/* A bit for each kind. */
typedef uint32_t kind_set;

static inline kind_set kind_bit(enum piece piece) {
    return UINT32_C(1) << piece;
}

enum move_kind {
    MOVE_LEFT,
    MOVE_RIGHT,
    MOVE_CLOCKWISE,
    MOVE_ANTICLOCKWISE,
    MOVE_HALF_TURN,
    MOVE_DROP,
    MOVE_FALL, /* only in certificates: `!-K`, where the count is K; `!` has a count of 0 */
};

struct offset {
    int8_t x;
    int8_t y;
};

/* The smallest box around some offsets, inclusive. */
struct extent {
    int32_t left;
    int32_t right;
    int32_t bottom;
    int32_t top;
};

/* A move takes the first shift at which the piece fits in the new orientation. With no shifts,
 * the move does not exist. */
struct transition {
    int32_t orientation;
    uint32_t count;
    struct offset shifts[MAX_SHIFTS];
};

/* Immutable once it is read. It holds no memory of its own, so it may be copied. */
struct rotation_system {
    const char *name;                   /* of the built-in system that it is, or extends */
    const struct rotation_system *base; /* NULL for a built-in one */
    int32_t entry_x;                    /* added to floor(W/2) */
    kind_set kinds;
    uint32_t cell_count[MAX_KINDS];                                /* 0 where there is no kind */
    struct offset cells[MAX_KINDS][ORIENTATIONS][MAX_PIECE_CELLS]; /* sorted by y, then x */
    struct offset icons[MAX_KINDS][MAX_PIECE_CELLS]; /* orientation 0, in the order of its line */
    struct transition transitions[MAX_KINDS][ORIENTATIONS][MOVE_DROP + 1];
    struct extent extents[MAX_KINDS][ORIENTATIONS];
    /* The first orientation that has the same cells, but for a shift. */
    int32_t look_alike[MAX_KINDS][ORIENTATIONS];
};

char piece_letter(enum piece piece);

/* Takes either letter case. False for what is no letter. */
bool kind_from_letter(char letter, enum piece *piece);

/* The same, for I, O, T, J, L, S and Z alone. */
bool piece_from_letter(char letter, enum piece *piece);

struct kinds_text {
    char text[3 * MAX_KINDS + 4];
};

/* Such as "I, O or T". */
struct kinds_text kinds_text(kind_set kinds);

static inline struct extent piece_extent(const struct rotation_system *rotation, enum piece piece,
                                         int32_t orientation) {
    return rotation->extents[piece][orientation];
}

/* For any move but MOVE_FALL. */
static inline const struct transition *transition_of(const struct rotation_system *rotation,
                                                     enum piece piece, int32_t orientation,
                                                     enum move_kind move) {
    return &rotation->transitions[piece][orientation][move];
}

/* The turn that leads from one orientation to another. */
enum move_kind turn_between(int32_t from, int32_t to);

/* While a system is being read: sets a kind from its cells in each orientation, with plain quarter
 * turns. */
void rotation_set_piece(struct rotation_system *rotation, enum piece piece, uint32_t cell_count,
                        const struct offset *cells);

#endif
