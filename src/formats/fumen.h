/* The pages of a fumen string, version 115 or 110. Its digits are base 64, the least significant
 * first. Each page is a field, as runs of differences from what the page before left, then an
 * action, then perhaps a comment. */
#ifndef FORMATS_FUMEN_H
#define FORMATS_FUMEN_H

#include "base/text.h"
#include "game/board.h"
#include "game/certificate.h"
#include "game/game.h"

#define FUMEN_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

enum {
    FUMEN_WIDTH = 10,
    FUMEN_HEIGHT = 23,
    FUMEN_CELLS = FUMEN_WIDTH * (FUMEN_HEIGHT + 1), /* with the garbage row, below the floor */
    FUMEN_GREY = 8,                                 /* a cell is 0, the code of a piece, or this */
    FUMEN_PIECE_CELLS = 4,
    FUMEN_BASE = 64,
    FUMEN_COMMENT_BASE = 96, /* from the space up, four characters to five digits */
    FUMEN_LONGEST_COMMENT = 4095,
    FUMEN_MOST_PAGES = 100000,
    /* An action is (flags * FUMEN_CELLS + cell) * FUMEN_SHAPES + shape. */
    FUMEN_SHAPES = 32,
};

enum fumen_flag {
    FUMEN_RISES = 1,
    FUMEN_MIRRORS = 2,
    FUMEN_COLOURED = 4,
    FUMEN_HAS_COMMENT = 8,
    FUMEN_FLOATS = 16, /* the piece is not fixed, and no row vanishes */
};

/* From the top left, as the string has them. */
struct fumen_field {
    uint8_t cells[FUMEN_CELLS];
};

struct fumen_page {
    struct fumen_field field; /* without the piece */
    uint32_t flags;
    bool has_piece;
    enum piece piece;
    struct placement placement;
    char *comment; /* one line of UTF-8, or NULL to keep the last */
};

/* A zeroed one is empty. */
struct fumen {
    ARRAY_OF(struct fumen_page) pages;
    struct position ignored; /* where text that is no page follows, or zero */
    size_t first_page;       /* of a range such as #2:3, from 1; or 0 */
    size_t last_page;        /* or 0 */
    int64_t rows_to_clear;   /* as a field of solution-finder says, or 0 */
};

/* The garbage row is y = -1. */
static inline size_t fumen_index(int32_t x, int32_t y) {
    return (size_t)(FUMEN_HEIGHT - 1 - y) * FUMEN_WIDTH + (size_t)x;
}

int32_t fumen_filled_in_row(const struct fumen_field *field, int32_t y);
void fumen_remove_full_rows(struct fumen_field *field);

/* Whether the page leaves a piece on the field. */
bool fumen_page_plays(const struct fumen_page *page);

/* What the next page starts from. */
struct fumen_field fumen_page_result(const struct fumen_page *page);

/* Whether the cells are those of the tetromino that the placement names. */
bool fumen_can_show(const struct placement *placement);

/* One line. Comments must be ASCII, and short enough once escaped. */
ht_status fumen_write(const struct fumen *fumen, FILE *stream, ht_error *error);

void fumen_release(struct fumen *fumen);

/* The pieces to come, as a comment lists them: #Q=[HOLD](CURRENT)NEXT, or just letters. */

/* What one comment can hold. */
enum { LONGEST_WRITTEN_QUEUE = 4000 };

/* A zeroed one is empty. */
struct fumen_queue {
    char letters[FUMEN_LONGEST_COMMENT + 1]; /* capitals */
    bool has_held;                           /* the first of them is in the hold slot */
    bool is_quiz;
};

/* False, with the queue unchanged, if the comment is none. */
bool queue_from_comment(const char *comment, struct fumen_queue *queue);

/* Letters in either case, with or without spaces and commas. False for anything else. */
bool queue_from_letters(const char *text, struct fumen_queue *queue);

/* Takes out the first such piece, and returns how many came before it. If there is none, that is
 * all of them. */
size_t queue_take(struct fumen_queue *queue, enum piece piece);

/* For a queue that is not empty. The caller frees it. NULL when out of memory. */
char *queue_comment(const struct fumen_queue *queue);

/* A text that holds fumen strings, perhaps within addresses, or a field of solution-finder. */

/* Whether an argument is a fumen or a link, and so not the name of a file that is missing. */
bool fumen_is_given_inline(const char *argument);

/* Reads string number `wanted`, from 1; or, for 0, the first, and tells `notes` of any others.
 * Release the fumen either way. */
ht_status fumen_read(const struct text *text, size_t wanted, FILE *notes, struct fumen *fumen,
                     ht_error *error);

/* Games and plays to and from pages. `notes` gets a line for whatever does not carry over. */

/* The field, and room above it for any piece to enter and turn. */
enum { FUMEN_GAME_HEIGHT = FUMEN_HEIGHT + 4 };

#define FUMEN_ROTATION "srs"

/* What a fumen does not say. */
struct import_options {
    size_t string; /* which of several; this and the pages count from 1, and are 0 if not given */
    size_t first_page;
    size_t last_page;
    int32_t height;
    struct rules rules;
    bool has_hold; /* otherwise rules.hold follows from the quiz */
    bool has_goal;
    enum goal goal;
    int64_t goal_number;
    const struct fumen_queue *queue; /* in place of the comment's, or NULL */
};

/* The caller frees *game and *play. If a piece cannot reach its place, *play is NULL, and `error`
 * says which. */
ht_status fumen_import(const struct text *text, const struct import_options *options,
                       const ht_limits *limits, FILE *notes, ht_game **game, ht_certificate **play,
                       ht_error *error);

/* Where the pieces of a legal play land, before rows vanish. */
struct fumen_play {
    struct placement *placements;
    size_t count;
};

/* Refuses a game that no fumen can show. */
ht_status fumen_check_game(const ht_game *game, ht_error *error);

ht_status fumen_export(const ht_game *game, const struct fumen_play *play, FILE *notes,
                       FILE *stream, ht_error *error);

#endif
