/* A snapshot is the board at one step of a play: the rows to show, and the piece that each of their
 * cells came from. */
#ifndef RENDER_SNAPSHOT_H
#define RENDER_SNAPSHOT_H

#include "game/board.h"
#include "render/render.h"
#include "verify/verify.h"

struct row_choice {
    const struct board *board;
    mpz_srcptr low;               /* the first row */
    mpz_srcptr high;              /* the last, which may be above the filled part */
    const struct big_list *marks; /* sorted rows that must be kept, with their surroundings */
    bool keep_all;
    size_t most_rows;
    const ht_limits *limits;
};

/* A zeroed one is empty. */
struct shown_rows {
    struct big_list heights;          /* ascending */
    ARRAY_OF(const uint64_t *) cells; /* in the board, or NULL above its filled part */
};

/* HT_LIMIT for more than `most_rows`. Release the shown either way. */
ht_status shown_rows_take(const struct row_choice *choice, struct shown_rows *shown,
                          ht_error *error);
void shown_rows_release(struct shown_rows *shown);

/* OWNER_LANDING + i is the verdict's landing i. */
enum owner { OWNER_NONE, OWNER_BOARD, OWNER_UNKNOWN, OWNER_FLYING, OWNER_LANDING };

struct snapshot {
    ht_verdict *verdict; /* NULL without a certificate */
    /* A last piece that is to be marked is still in flight, at its landing, so that its rows have
     * not vanished. `verdict` then stops before it, and this has its landing alone. Or NULL. */
    ht_verdict *after_last;
    struct big_list watched; /* the piece of each landing, counted from 0 */
    struct shown_rows rows;
    int32_t left; /* the first column shown */
    int32_t width;
    uint32_t *owners; /* `width` for each row */
    bool has_unknown;
};

/* Release the snapshot either way. */
ht_status snapshot_take(const struct render_request *asked, struct snapshot *snapshot,
                        ht_error *error);
void snapshot_release(struct snapshot *snapshot);

static inline const uint32_t *snapshot_row(const struct snapshot *snapshot, size_t row) {
    return snapshot->owners + row * (size_t)snapshot->width;
}

/* The piece at fault or the marked one, or NULL. */
const struct big_pose *snapshot_flying(const struct snapshot *snapshot);

/* Whether every row is still at its first y. */
bool snapshot_has_all_rows(const struct snapshot *snapshot);

#endif
