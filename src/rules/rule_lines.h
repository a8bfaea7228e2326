/* The rules as text: the header lines of a game, a construction or a rules file. The built-in rules
 * are files of such lines too. */
#ifndef RULES_RULE_LINES_H
#define RULES_RULE_LINES_H

#include "base/text.h"
#include "rules/rules.h"

/* The rotation systems and the sets of pieces that a game can name: the files of builtin/. */

enum { ROTATION_COUNT = 4, PIECE_SETS = 3 };

/* The first is the default. */
extern const char *const rotation_names[ROTATION_COUNT];
extern const char *const piece_set_names[PIECE_SETS];

/* For messages. */
#define ROTATION_CHOICES "instant, srs, srs+ or nes"
#define PIECE_SET_CHOICES "dominoes, trominoes or pentominoes"

const struct rotation_system *builtin_rotation(size_t index);

/* Takes either letter case. NULL for any other name. */
const struct rotation_system *rotation_system_named(const char *name);

/* Adds the kinds of a set, as its `piece` lines do. */
void rotation_add_set(struct rotation_system *rotation, size_t set);

/* The lines `piece`, `kicks` and `entry-column`, which change a rotation system's tables. */

/* What the lines so far have said. They come in any order, so they are applied at the end. A zeroed
 * one has none, and a line number of 0 means that nothing was given. */
struct table_lines {
    bool any;
    struct piece_line {
        uint32_t line;
        uint32_t cell_count;
        struct offset cells[ORIENTATIONS][MAX_PIECE_CELLS];
    } pieces[MAX_KINDS];
    struct kicks_line {
        struct position position; /* of the kind's letter */
        struct transition turn;
    } kicks[MAX_KINDS][ORIENTATIONS][ORIENTATIONS];
    uint32_t entry_line;
    int32_t entry_x;
};

/* For "expected ...". */
#define RULE_KEYWORDS "rotation, agility, set, piece, kicks, entry, hold"

enum { RULE_SETTINGS = 5 };

/* A zeroed one has the defaults. It holds no memory of its own, so it may be copied. */
struct rule_lines {
    const struct rotation_system *base; /* NULL for the default */
    enum agility agility;
    bool entry_any;
    bool hold;
    bool sets[PIECE_SETS];
    struct table_lines tables;
    uint32_t seen_on_line[RULE_SETTINGS];
};

/* If a line of rules starts at the scanner, reads it up to its end, and sets *taken. */
ht_status rule_lines_read(struct scanner *scanner, struct rule_lines *lines, bool *taken);

/* Reads a whole file: `hardtris rules 1`, such lines, and `end`. */
ht_status rule_lines_read_file(struct scanner *scanner, struct rule_lines *lines);

/* Works out the rule set. *owned is the table that it borrows, which the caller frees, or NULL if
 * that is a built-in one. Only the scanner's name and error are used. */
ht_status rule_lines_finish(const struct rule_lines *lines, const struct scanner *scanner,
                            struct rules *rules, struct rotation_system **owned);

/* Lines that read back as these rules. */
void rule_lines_write(FILE *stream, struct rules rules);

/* Skips spaces and takes one of the names, or says that it expected `what`. */
ht_status read_choice(struct scanner *scanner, const char *const *names, size_t count,
                      const char *what, size_t *chosen);

/* Fails if *seen_on_line is set, for a line that may stand only once, and otherwise sets it. */
ht_status note_single_line(const struct scanner *scanner, struct position position,
                           const char *keyword, uint32_t *seen_on_line);

#endif
