/* A construction: a game file whose counts are formulas in s, T and a. See
 * docs/construction-files.md. */
#ifndef REDUCTIONS_CONSTRUCTION_H
#define REDUCTIONS_CONSTRUCTION_H

#include "base/array.h"
#include "base/text.h"
#include "game/game.h"
#include "game/instance.h"
#include "rules/rules.h"
#include "verify/verify.h"

/* The counts of a construction: formulas in s, T and a, as trees with exact values. */

/* r, the reservoir's rows, occurs only where a reservoir was asked for. */
enum variable { VARIABLE_S, VARIABLE_T, VARIABLE_A, VARIABLE_R, VARIABLES };

enum formula_type {
    FORMULA_NUMBER,
    FORMULA_VARIABLE,
    FORMULA_SUM,
    FORMULA_DIFFERENCE,
    FORMULA_PRODUCT,
    FORMULA_QUOTIENT,
};

struct formula {
    enum formula_type type;
    mpz_t number;
    enum variable variable;
    struct formula *left; /* both are NULL for a number or a variable */
    struct formula *right;
    uint32_t variables;       /* a bit for each that occurs */
    struct position position; /* of its first character */
    const char *text;         /* as written: `length` bytes of the construction's text */
    int length;
};

/* Borrowed. NULL stands for 0. */
struct variable_values {
    mpz_srcptr of[VARIABLES];
};

/* Those of an instance, with a and r. They last until the end of the enclosing block. */
#define VALUES_OF(instance, a, r)                                                                 \
    (&(struct variable_values){{mpz_roinit_n((mpz_t){{0}}, &(mp_limb_t){(instance)->triples}, 1), \
                                (instance)->target, a, r}})

enum { MAX_CONSTANTS = 16, MAX_CONSTANT_NAME = 24 };

/* The names that a formula may use beside s and T. A constant becomes a number as it is read. */
struct formula_names {
    bool has_a;
    bool has_r;
    size_t count;
    struct formula_constant {
        char name[MAX_CONSTANT_NAME + 1];
        uint32_t value;
        const char *option; /* the one that changed its value, or NULL */
    } constants[MAX_CONSTANTS];
};

/* A whole formula, and what may follow a repeat's `*`. The caller frees *formula either way. */
ht_status formula_read(struct scanner *scanner, const struct formula_names *names,
                       struct formula **formula);
ht_status formula_read_operand(struct scanner *scanner, const struct formula_names *names,
                               struct formula **formula);
void formula_free(struct formula *formula);

static inline bool formula_uses(const struct formula *formula, enum variable variable) {
    return formula->variables >> variable & 1;
}

/* False for a division by zero. */
bool formula_value(const struct formula *formula, const struct variable_values *values,
                   mpq_ptr value);

enum count_fault { COUNT_IS_WHOLE, COUNT_IS_FRACTION, COUNT_IS_NEGATIVE, COUNT_DIVIDES_BY_ZERO };

/* The value as a count, or 0 with the reason why it is none. */
enum count_fault formula_count(const struct formula *formula, const struct variable_values *values,
                               mpz_ptr count);

/* Says at the formula's place in `file` why it is no count for these values, then `sequel`. */
void formula_describe_fault(const struct formula *formula, const struct variable_values *values,
                            const char *file, const char *sequel, ht_error *error);

/* A construction's board and queue, as the trees that its file gives. */

/* A board is a list of rows and repeats of them, the top row first. A row holds cells and repeats
 * of them, from the left. A queue is a list of pieces, repeats and `each`. */
enum syntax_type { SYNTAX_LIST, SYNTAX_REPEAT, SYNTAX_EACH, SYNTAX_ROW, SYNTAX_CELL, SYNTAX_PIECE };

/* The last two are empty cells that a picture points out. */
enum cell_mark { MARK_FILLED = '#', MARK_EMPTY = '.', MARK_NOTCH = 'n', MARK_KEYHOLE = 'k' };

/* A repeat whose count is the constant 0 is left out, and one with the constant 1 is spliced in.
 * A repeat or an `each` is never empty. */
struct syntax {
    enum syntax_type type;
    struct position position;
    ARRAY_OF(struct syntax) items;
    struct formula *count; /* of a repeat */
    enum cell_mark mark;   /* of a cell */
    enum piece piece;
};

/* Each fills a zeroed list, up to the word `pieces` or `end`. Release it either way. */

/* How many rows, cells or pieces an item stands for, counting `each` once. A row counts as one
 * within a board, so ask for a row's cells by the second call, which leaves out the item's own
 * count too. False for a division by zero. */
bool syntax_length(const struct syntax *item, const struct variable_values *values, mpq_ptr length);
bool syntax_body_length(const struct syntax *item, const struct variable_values *values,
                        mpq_ptr length);

/* The first item, in the file's order, of this type. NULL if there is none. */
const struct syntax *syntax_find(const struct syntax *syntax, enum syntax_type type);

/* Whether the variable occurs in a count within the item, its own left out. */
bool syntax_body_uses(const struct syntax *item, enum variable variable);

/* What the user chose in place of the file's defaults. A zeroed one chooses nothing. */
struct construction_choices {
    const struct rotation_system *rotation; /* a built-in one */
    bool has_agility;
    enum agility agility;
    bool has_goal;
    enum goal goal;
    char without[MAX_CONSTANT_NAME + 1]; /* an optional part, in lower case */
    bool has_reservoir;
    const char *reservoir_cause; /* static, for messages, if another option brought it along */
    uint32_t width;
};

/* Takes either letter case. False for what can be no part's name. */
bool choose_without(struct construction_choices *choices, const char *part);

/* Immutable. The choices are settled as it is read, so the trees are those of one variant. */
struct construction {
    char *name; /* for messages */
    char *text; /* the whole file, decoded */
    struct construction_choices choices;
    char *filler; /* the pieces that have replaced the filler of the text, or NULL */

    struct rules rules;
    struct rotation_system *own_rotation; /* what `rules` borrows, unless that is built in */
    enum goal goal;
    enum goal default_goal;
    /* NULL if the goal has no number, or if it is a variant of `clear` that asks for all the rows
     * of the board, or all the pieces. */
    struct formula *goal_number;
    struct formula *sky;
    struct syntax board; /* it has a row, and all rows are equally long */
    struct syntax queue; /* it has an `each` */

    /* What the file says to spare a search in vain. It can only withhold a play or a status. */
    bool play_lacks_part;    /* the intended play needs the part that is left out */
    uint32_t play_agilities; /* a bit for each that has an intended play, or 0 for all */

    bool offers_reservoir;
    struct formula *also_whole;   /* NULL, or one more count that must be whole */
    bool spreads_sums;            /* normalising multiplies, to keep other subset sums from T */
    bool is_empty_at_zero;        /* for T = 0 the board has no rows */
    struct formula *lock_columns; /* for pictures: after the last bucket; or NULL */
    struct formula *base_rows;    /* for pictures: below the buckets; or NULL */
};

/* `choices` may be NULL. The caller frees *construction, which is NULL after a failure. */
ht_status construction_parse(const char *bytes, size_t size, const char *name,
                             const struct construction_choices *choices,
                             struct construction **construction, ht_error *error);
void construction_free(struct construction *construction);

/* Puts these pieces in place of those of the first repeat in `each` whose count has a in it. */
ht_status construction_set_filler(struct construction *construction, const char *letters,
                                  ht_error *error);

/* Whether every count is whole and not negative, for all of the numbers. `reservoir` gives r, and
 * may be NULL. If not, and `error` is not NULL, it gets the place and the cause, then `sequel`. */
enum count_fault construction_check_counts(const struct construction *construction,
                                           const ht_instance *instance, mpz_srcptr reservoir,
                                           const char *sequel, ht_error *error);

/* The raw game of these numbers, with no meta lines. HT_BAD_INPUT for a count that is not whole or
 * a full row. The caller frees *game, which is NULL after a failure. */
ht_status construction_game(const struct construction *construction, const ht_instance *instance,
                            mpz_srcptr reservoir, ht_game **game, ht_error *error);

/* Fills a zeroed board with the cells that have this mark, for numbers that have a game. Release
 * the board either way. */
ht_status construction_marks(const struct construction *construction, const ht_instance *instance,
                             mpz_srcptr reservoir, enum cell_mark mark, struct board *board,
                             ht_error *error);

/* The constructions that are compiled in: the files of reductions/constructions. */

struct builtin_construction {
    const char *name;
    const char *text;
};

/* The first is the default. Ends with a NULL name. */
extern const struct builtin_construction builtin_constructions[];

#define BUILTIN_CONSTRUCTION_CHOICES "dhl, bhk, roof, temprano, narrow or flat"

/* Takes either letter case. NULL for any other name. */
const struct builtin_construction *builtin_construction_named(const char *name);

/* A built-in name, or else a path. Otherwise as construction_parse. */
ht_status construction_load(const char *name, const struct construction_choices *choices,
                            const ht_limits *limits, struct construction **construction,
                            ht_error *error);

/* Where a construction's buckets lie: they are the part of its board that is repeated `*s`. */

/* Bucket b starts at origin + b * stride: a column, or for stacked buckets a row. */
struct bucket_layout {
    const struct syntax *bucket; /* NULL if the board has no such repeat */
    bool is_stacked;
    bool lies_down; /* side by side, and as long as T asks */
    size_t count;
    mpz_t origin;
    mpz_t stride;
    mpz_t rows; /* of the whole board */
};

/* For numbers whose counts are whole. `reservoir` may be NULL. */
void bucket_layout_init(struct bucket_layout *layout, const struct construction *construction,
                        const ht_instance *instance, mpz_srcptr reservoir);
void bucket_layout_release(struct bucket_layout *layout);

/* The bucket of a cell: -1 before the first, and `count` after the last. */
int64_t bucket_layout_find(const struct bucket_layout *layout, int32_t x, mpz_srcptr y);

/* The same for a piece that the verifier watched. */
int64_t bucket_layout_find_piece(const struct bucket_layout *layout,
                                 const struct rotation_system *rotation,
                                 const struct big_pose *landing);

#endif
