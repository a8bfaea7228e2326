/* The colours and the words that all pictures share, so that the terminal, a figure and the replay
 * page agree. */
#ifndef RENDER_STYLE_H
#define RENDER_STYLE_H

#include "rules/rules.h"
#include "verify/verify.h"

/* Colours are 0xRRGGBB. */

enum {
    COLOUR_PAPER = 0xffffff,
    COLOUR_INK = 0x22262b,
    COLOUR_FAINT_INK = 0x666d75,
    COLOUR_GRID = 0xe2e5e9,
    COLOUR_BOARD = 0x737b85,
    COLOUR_UNKNOWN = 0xaab0b8,
    COLOUR_CLOSING = 0xdfe2e6, /* the pieces after the last number */
    COLOUR_NOTCH = 0xfff0b3,
    COLOUR_KEYHOLE = 0xffd3bd,
    COLOUR_FAULT = 0xd0021b,
};

uint32_t piece_colour(enum piece piece);

/* One of a terminal's 256. */
int32_t piece_terminal_colour(enum piece piece);

/* For a number, counted from 0, or for number = count, the pieces after the last. */
uint32_t number_colour(size_t number, size_t count);

/* For rocks and sprites, as "#rrggbb": they stay apart for colour-blind readers (Okabe and Ito). */
const char *series_colour(size_t index);

/* Words. */

struct phrase {
    char text[320];
};

struct phrase phrase(const char *format, ...) PRINTF_LIKE(1, 2);

/* Such as 1,234, or ≈6.02×10^23 when it is long. */
struct phrase amount_text(mpz_srcptr value);

/* "1 row", "2 rows". */
struct phrase count_text(mpz_srcptr value, const char *noun);

/* Keeps both ends of a long number, so that neighbours differ. */
struct phrase coordinate_text(mpz_srcptr value);

/* Whether this meta line of the game says if it can be won. Someone who is to play or solve the
 * game may not want to know, so it is shown only on request. */
bool meta_tells_status(const ht_game *game, size_t line);

/* The name of a file, without the folders. */
const char *title_of_file(const char *path);
const char *game_title(const ht_game *game);

struct phrase goal_text(const ht_game *game);

/* Such as ", entry any, hold": the rules beyond rotation and agility. Most games have none. */
struct phrase variants_text(struct rules rules);

/* The kinds whose cells a game itself gives. */
kind_set own_kinds(const struct rotation_system *rotation);

/* What is wrong, for any reason but REASON_NONE. */
struct phrase fault_text(const ht_game *game, const ht_certificate *certificate,
                         const ht_verdict *verdict);

/* The reason and its cause, with no line end. */
void explain_verdict(FILE *stream, const ht_game *game, const ht_certificate *certificate,
                     const ht_verdict *verdict);

#endif
