/* One piece in flight on the compressed board of the skipping back end. */
#ifndef VERIFY_FLIGHT_H
#define VERIFY_FLIGHT_H

#include "base/array.h"
#include "base/big.h"
#include "cycles/cycles.h"
#include "rules/bounds.h"
#include "verify/verify.h"

/* The cells around a piece in flight, copied out of the compressed board. */

enum { MAX_PIECE_SPAN = 2 * MAX_OFFSET + 1, VIEW_ROWS = 64 };

/* One orientation of a piece, as rows of bits from the corner of its extent. */
struct piece_rows {
    struct extent extent;
    uint64_t rows[MAX_PIECE_SPAN];
};

/* It holds all that one move can look at, and what `short_fall` drops can. */
struct board_view {
    struct striped_board *board;
    mpz_srcptr ceiling;
    struct extent reach;
    int32_t short_fall; /* after so many drops, each cell has been in the piece's lowest row */
    int32_t below;      /* the rows that it needs under the piece's y */

    bool is_valid;
    struct column_range columns;
    mpz_t y;
    int32_t index;            /* of row y in `rows` */
    uint64_t rows[VIEW_ROWS]; /* full outside the board */
    mpz_t scratch;
};

/* At `dy` rows above the view's y. */
static inline bool view_fits(const struct board_view *view, const struct piece_rows *piece,
                             int32_t x, int32_t dy) {
    const struct extent *extent = &piece->extent;
    if (x + extent->left < 0 || x + extent->right >= view->board->width)
        return false;
    const uint64_t *rows = view->rows + view->index + dy + extent->bottom;
    const int32_t shift = x + extent->left - view->columns.left;
    uint64_t overlap = 0;
    for (int32_t i = 0; i <= extent->top - extent->bottom; i++)
        overlap |= rows[i] >> shift & piece->rows[i];
    return overlap == 0;
}

/* The states that one piece has been in, as straight legs of any length. */

/* The states in a box one cell wide or one cell high. Its bounds are inclusive. */
struct leg {
    int32_t left;
    int32_t right;
    mpz_t bottom;
    mpz_t top;
    int32_t orientation;
    int32_t moves_since_drop;
};

enum heading { HEADING_LEFT, HEADING_RIGHT, HEADING_DOWN };

/* Entry n, counting from 1, also has a box around the last 2^k legs, where 2^k is the largest power
 * of two that divides n. With these, a search passes quickly over the long parts of a trail that
 * lie elsewhere. */
struct trail_entry {
    struct leg leg;
    struct leg box;
};

/* A zeroed one is empty. */
struct trail {
    ARRAY_OF(struct trail_entry) entries; /* kept from one piece to the next */
    size_t length;                        /* those in use */
    bool failed;                          /* out of memory */
};

/* Roughly, if its numbers have that many limbs. */
size_t trail_bytes(const struct trail *trail, size_t limbs);

/* The board starts with this many full rows, so row y of the game is its row y + FLOOR_ROWS. No
 * table lets a piece's y, or a row that it touches, lie under them. */
enum { FLOOR_ROWS = 4 * MAX_OFFSET };

struct skipping_flight {
    struct playfield *field;
    struct rules rules;
    struct piece_rows shapes[MAX_KINDS][ORIENTATIONS];
    mpz_t ceiling;
    /* Called now and then within a token. `is_endless` says that the move might never end by
     * itself. False abandons the flight, whose result then means nothing. */
    bool (*may_go_on)(void *context, bool is_endless);
    void *context;
    size_t moves_seen; /* the furthest that it has come in the file's moves */

    struct big_pose at; /* the last legal state */
    size_t move;        /* the index, in its token, of the move being made */
    int32_t moves_since_drop;
    bool has_dropped;
    bool has_fallen; /* by as far as the board let it: until then, its y follows from its token */
    struct trail trail;
    struct board_view view;
    bool knows_rest;
    mpz_t rest; /* the y at which the piece would come to rest */

    mpz_t goal; /* the rest is scratch */
    struct leg leg;
    mpz_t low;
    mpz_t high;
};

/* The bounds must cover every kind that is flown. The caller then sets may_go_on and context. */
void skipping_flight_init(struct skipping_flight *flight, struct playfield *field,
                          const ht_game *game, const struct rule_bounds *bounds);
void skipping_flight_release(struct skipping_flight *flight);

/* Flies one piece from its entry along its token, and leaves the board alone. */
enum reason skipping_flight_fly(struct skipping_flight *flight, const ht_certificate *certificate,
                                const struct token *token);

/* Fixes the piece where it is, and adds to the field's tallies and height. */
void skipping_flight_fix(struct skipping_flight *flight);

#endif
