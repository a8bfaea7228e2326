/* The game of falling rocks, and the pit in which it is simulated. See docs/rocks.md. */
#ifndef ROCKS_PIT_H
#define ROCKS_PIT_H

#include "base/array.h"
#include "base/limits.h"
#include "formats/formats.h"

enum {
    MAX_ROCK_SIZE = 32,
    MAX_ROCK_KINDS = 10000,
    MAX_ENTRY_GAP = 10000,
    /* The pattern goes on for this many jets past its end, so that they can be read together. */
    JETS_AHEAD = 4,
};

/* Each is the rotation that moves a word's bits that way. */
enum { JET_RIGHT = 1, JET_LEFT = 63 };

struct rock_game {
    int32_t width;
    int32_t left;                  /* empty columns beside a rock as it enters */
    int32_t gap;                   /* empty rows under it */
    ARRAY_OF(struct bitmap) rocks; /* bottom row first, with no empty border */
    int32_t tallest;
    uint8_t *jets;
    size_t jet_count;
};

/* The puzzle's sizes, and no rocks or jets yet. */
struct rock_game rock_game_start(void);
void rock_game_release(struct rock_game *game);

ht_status rock_game_read_jets(struct rock_game *game, const struct text *text, ht_error *error);

/* NULL gives the puzzle's five. Each rock must fit the game's width and entry. */
ht_status rock_game_read_rocks(struct rock_game *game, const struct text *text, ht_error *error);

/* A pit that rocks fall into, one at a time. It keeps only the top of its tower. If a rock ever
 * needs a row that is gone, it plays the game again from the start, and keeps more. */

/* A rock, by the bottom left corner of its box. */
struct rock {
    size_t kind;
    int32_t x;
    int64_t y;
};

struct pit {
    const struct rock_game *game;
    const ht_limits *limits;

    int64_t rocks; /* at rest */
    int64_t height;
    size_t kind; /* of the next rock */
    size_t jet;  /* the next in the pattern */
    int64_t jets_used;
    struct rock last;
    int64_t lowest; /* the lowest y at which a rock has come to rest since the caller reset this */

    /* Rows from y = base up, `stride` bytes each. The first is full: it is the floor if base is
     * -1, and otherwise stands for the rows that are gone. */
    uint8_t *cells;
    size_t stride;
    int64_t base;
    int64_t capacity; /* in rows */
    int64_t kept;     /* rows under the top that are never dropped */

    uint64_t *entries; /* for the word engine, or NULL if that cannot play this game */
    int64_t next_poll; /* in jets used */
};

/* `is_plain` does without the word engine. Release the pit even after a failure. */
ht_status pit_init(struct pit *pit, const struct rock_game *game, bool is_plain,
                   const ht_limits *limits, ht_error *error);
void pit_release(struct pit *pit);

/* Empties the pit. */
void pit_restart(struct pit *pit);

/* Drops rocks until that many are at rest, or that many jets have been used. */
ht_status pit_run(struct pit *pit, int64_t rocks, int64_t jets_used, ht_error *error);

/* From now on, has at least this many rows under the top, or all down to the floor. */
ht_status pit_keep(struct pit *pit, int64_t rows, ht_error *error);

/* Copies rows, or zeroes for NULL, with an eye on the time limit: they may be gigabytes. */
ht_status pit_copy(const struct pit *pit, uint8_t *to, const uint8_t *from, size_t bytes,
                   ht_error *error);

/* For y from base up to the height. */
static inline uint8_t *pit_row(const struct pit *pit, int64_t y) {
    return pit->cells + (size_t)(y - pit->base) * pit->stride;
}

static inline bool pit_is_filled(const struct pit *pit, int32_t x, int64_t y) {
    return y < pit->height && (pit_row(pit, y)[x / 8] >> (x % 8) & 1);
}

/* One rock, a move at a time: enter, push and sink in turn until it cannot sink, and settle.
 * The caller sees to it, with pit_keep, that the rock finds its rows. */
ht_status pit_enter(struct pit *pit, struct rock *rock, ht_error *error);
void pit_push(struct pit *pit, struct rock *rock);
bool pit_sink(const struct pit *pit, struct rock *rock);
void pit_settle(struct pit *pit, const struct rock *rock);

#endif
