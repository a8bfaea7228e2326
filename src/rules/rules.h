/* The rules of a game: the shapes of the pieces, one table of what every move does, how pieces
 * enter, and the goals. Every verifier, engine and picture reads them. See docs/model.md. */
#ifndef RULES_RULES_H
#define RULES_RULES_H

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

enum { MAX_AGILITY = 9 };

/* The values 1 to MAX_AGILITY stand for themselves: slides and turns between two drops. */
enum agility {
    AGILITY_FREE = 0,
    AGILITY_HARD_DROP = MAX_AGILITY + 1,
    AGILITY_20G,
};

enum goal {
    GOAL_CLEAR,
    GOAL_SURVIVE,
    GOAL_ROWS,
    GOAL_TETRISES,
    GOAL_PIECES,
    GOAL_HEIGHT,
    GOAL_PERFECT,
};

enum { TETRIS_ROWS = 4 };

enum {
    AGILITIES = AGILITY_20G + 1,
    GOAL_COUNT = GOAL_PERFECT + 1,
};

extern const char *const agility_names[AGILITIES];
extern const char *const goal_names[GOAL_COUNT];

/* For messages. */
#define AGILITY_CHOICES "free, 1 to 9, hard-drop or 20g"
#define GOAL_CHOICES "clear, survive, rows, tetrises, pieces, height or perfect"

/* Passed by value. It borrows its table, from the built-in ones or from a game. */
struct rules {
    const struct rotation_system *rotation;
    enum agility agility;
    bool entry_any;
    bool hold;
};

/* These take either letter case, and are false for any other name. */
bool agility_named(const char *name, enum agility *agility);
bool goal_named(const char *name, enum goal *goal);

/* Whether it is one of 1 to MAX_AGILITY. */
bool agility_is_counted(enum agility agility);

bool goal_has_number(enum goal goal);

/* Without `entry any`, a piece enters in orientation 0 at (entry_x, H - entry_depth). */
int32_t entry_x(struct rules rules, enum piece piece, int32_t width);
int32_t entry_depth(struct rules rules, enum piece piece);

/* One way to enter: at (x, H - depth), if its cells are free there. */
struct entry_pose {
    int32_t x;
    int32_t depth;
    int32_t orientation;
};

/* Under `entry any`: with its leftmost cell in that column. */
struct entry_pose entry_at_column(const struct rotation_system *rotation, enum piece piece,
                                  int32_t orientation, int32_t column);

/* Every way to enter, under either rule, by an index below the count. Some may cross a wall. */
size_t entry_count(struct rules rules, int32_t width);
struct entry_pose entry_of(struct rules rules, enum piece piece, int32_t width, size_t index);

#endif
