/* Skipping the cycles of a long play. The board is kept compressed, a trace records what a stretch
 * of play depends on, and a proof shows that the stretch repeats. docs/skipping.md has the
 * argument. */
#ifndef CYCLES_CYCLES_H
#define CYCLES_CYCLES_H

#include "cycles/rope.h"
#include "game/board.h"

/* Which rows and strips a stretch of play depended on. See docs/skipping.md. */

/* Rows in which something happened other than a straight fall. */
struct zone {
    mpz_t low; /* they are now [low, high) */
    mpz_t high;
    mpz_t vanished; /* from among them, since the stretch began */
    mpz_t peak;     /* the greatest height that a piece fixed here gave, or 0 */
    bool is_tied;   /* a counted drop crossed the gap below, whose length therefore matters */
};

/* A strip of the board that the stretch changed, or read at a height that may vary. */
struct traced_strip {
    size_t index;
    struct rope *before; /* as it was when the stretch began */
};

/* A zeroed one is empty. Stretches nest, and what is told to one trace is told to all that are
 * outside it. Each call accepts NULL, for when no stretch is being traced. */
struct trace {
    ARRAY_OF(struct zone) zones; /* from the lowest up, with gaps between */
    ARRAY_OF(struct traced_strip) strips;
    uint64_t serial; /* from 1 up, greater for each new trace */
    bool is_lost;    /* too many zones, or out of memory: it proves nothing */
    struct trace *outer;
};

void trace_release(struct rope_store *store, struct trace *trace);

/* Roughly, with those outside it, if its numbers have that many limbs. */
size_t trace_bytes(const struct trace *trace, size_t limbs);

/* Before the strip changes. *serial is the strip's own note of the newest trace that has it. */
void trace_involve(struct trace *trace, size_t index, struct rope *rows, uint64_t *serial);

void trace_touch(struct trace *trace, mpz_srcptr low, mpz_srcptr high);

/* The distance between two touched rows matters. */
void trace_tie(struct trace *trace, mpz_srcptr low, mpz_srcptr high);

/* What pieces did in the zone of a touched row. */
struct outcome {
    mpz_srcptr row;
    mpz_srcptr peak;
    mpz_srcptr vanished;
};

/* Outcomes come from the lowest up, with their rows numbered as before any of them. */
void trace_settle(struct trace *trace, const struct outcome *outcomes, size_t count);

/* The compressed board is a row of upright strips, each a rope. A piece costs time only in the
 * strips that it meets, and a strip that repeats is not hidden by one that does not. */

struct strip {
    struct rope *rows;
    uint64_t full_row;
    uint64_t serial; /* for trace_involve */
};

/* Columns from `left` up to, but without, `right`. They must be on the board. */
struct column_range {
    int32_t left;
    int32_t right;
};

struct striped_board {
    struct rope_store store;
    int32_t width;
    int32_t strip_shift; /* all strips but the last are 2 to this power wide */
    size_t count;
    struct strip *strips;
    mpz_t top;      /* no cell is filled in this row or above it */
    size_t blocker; /* the strip that last kept a row from being full */

    struct trace *trace; /* the innermost open one, or NULL */
    uint64_t traces_begun;
    mpz_t scratch;
};

/* What a striped board is made of: full rows, those of a board, and empty ones. */
struct strips_plan {
    size_t floor_rows;
    const struct board *board;
    mpz_srcptr empty_rows;
    int32_t strip_shift;
};

/* Release the board even after a failure. */
ht_status strips_init(struct striped_board *board, const struct strips_plan *plan,
                      const ht_limits *limits, ht_error *error);
void strips_release(struct striped_board *board);

static inline size_t strip_at(const struct striped_board *board, int32_t x) {
    return (size_t)x >> board->strip_shift;
}

static inline struct column_range strip_columns(const struct striped_board *board, size_t index) {
    const int32_t right = (int32_t)(index + 1) << board->strip_shift;
    return (struct column_range){(int32_t)index << board->strip_shift,
                                 right < board->width ? right : board->width};
}

/* Copies up to 64 rows of up to 64 columns, of which the first becomes bit 0. Bits beyond the
 * columns mean nothing. */
void strips_rows(struct striped_board *board, struct column_range columns, mpz_srcptr from,
                 size_t count, uint64_t *rows);

/* The highest row under row `limit` with a cell in those columns, or 0. */
void strips_highest(struct striped_board *board, struct column_range columns, mpz_srcptr limit,
                    mpz_ptr found);

/* Tells the trace that the play depends on these columns, at heights that may vary. */
void strips_involve(struct striped_board *board, struct column_range columns);

/* Adds up to 32 rows of cells, from row y up, and removes those that become full. Returns how many
 * it removed. It involves each strip that it changes, and each that keeps a row from being full. */
size_t strips_fill(struct striped_board *board, struct column_range columns, mpz_srcptr y,
                   const uint64_t *rows, size_t count);

/* After the strips of a trace have been replaced. */
void strips_mend_top(struct striped_board *board, const struct trace *trace);

/* Adds the rows [from, to) to a board of the same width, and to `rows`. */
ht_status strips_export(struct striped_board *board, mpz_srcptr from, mpz_srcptr to,
                        struct board *whole, struct repeat_builder *rows, ht_error *error);

/* A stretch that has been played, and a guess at how it goes on. */
struct played_stretch {
    const struct trace *trace;
    mpz_srcptr shifts; /* for each zone, how much higher it lies when the next stretch begins */
    uint64_t budget;   /* for rope_match, in each strip */
    uint64_t spent;
};

/* The board is as the stretch left it. Lowers `times`, perhaps to 0, to a number of further
 * stretches that provably go the same way, and applies them: to the board, to `height` and to the
 * outer traces. */
void pump(struct striped_board *board, struct played_stretch *stretch, mpz_ptr height,
          mpz_ptr times);

/* Plays a repeat tree of pieces on a board, and passes over the cycles that it can prove. */

/* What every stretch of a cycle adds the same amount to. */
enum tally { TALLY_PIECES, TALLY_ROWS, TALLY_TETRISES, TALLIES };

struct playfield {
    struct striped_board board;
    mpz_t tallies[TALLIES];
    mpz_t height;
    mpz_t skipped; /* pieces */
    uint64_t work; /* a rough measure of time spent, to which the player adds too */
};

struct player {
    /* Plays one piece, and tells the board's trace what it touched. False ends the play. */
    bool (*play)(void *context, size_t leaf);
    /* The number of the next piece that must not be skipped. */
    mpz_srcptr (*next_stop)(void *context);
    void *context;
};

/* Stops early if the player says so or the store fails. */
void cycle_finder_play(struct playfield *field, const struct repeat *sequence,
                       const struct player *player);

#endif
