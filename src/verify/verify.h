/* The verifier checks a certificate against a game. It has two back ends, which share no code that
 * moves a piece. This is what they are asked, and what they answer. */
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "game/certificate.h"
#include "game/game.h"
#include <hardtris/cells.h>
#include <hardtris/verify.h>

enum reason {
    REASON_NONE,
    REASON_TOO_MANY_PIECES,
    REASON_WRONG_PIECE,
    REASON_ENTRY_BLOCKED,
    REASON_ILLEGAL_MOVE,
    REASON_CYCLE,
    REASON_UNSUPPORTED,
    REASON_GOAL_NOT_MET,
};

/* A piece at a place on a board of any height. */
struct big_pose {
    enum piece piece;
    int32_t x;
    mpz_t y;
    int32_t orientation;
};

/* The move at fault, when a token has `@` without `entry any`, or lacks it with. */
#define NO_MOVE SIZE_MAX

/* How much of the board a report of a fault shows. */
enum { ROWS_NEAR_FAULT = 32 };

struct verify_request {
    const ht_game *game;
    const ht_certificate *certificate;
    const ht_limits *limits;
    /* If not NULL, checks no more tokens than this, and does not judge the goal. */
    mpz_srcptr stop_after;
    /* The 0-based numbers, ascending, of the pieces whose landings the verdict must hold. */
    mpz_srcptr watched;
    size_t watched_count;
    /* If not 0, the verdict's board need only have its true height, and its true rows this near to
     * the piece at fault, or else to its top. The whole of a wide board can be very large. */
    uint32_t rows_near_fault;
    /* For tests: if not 0, strips of the compressed board are 2 to this power wide, at most 64. */
    int32_t strip_shift;
};

struct ht_verdict {
    enum reason reason;
    mpz_t pieces;
    mpz_t rows;
    mpz_t tetrises;
    mpz_t height;
    struct board board; /* after those pieces */

    /* The token at fault is number pieces + 1. For an illegal move or a cycle, `move` indexes its
     * moves, and `flying` is the last legal state. For a blocked entry `flying` is the entry
     * state, and for an unsupported piece the final one. */
    size_t move;
    struct big_pose flying;

    /* Where the watched pieces were fixed, before rows vanished: the first landing_count. */
    struct big_pose *landings;
    size_t landing_count;
    size_t landing_capacity;

    const char *backend;
    /* The direct back end counts the states that it visits, in all and in the longest trajectory.
     */
    bool has_states;
    uint64_t states;
    uint64_t most_states;
    /* The skipping back end counts the pieces that it passed over in proved cycles. */
    mpz_t skipped;
};

/* `backend` as for ht_verify. The caller frees *verdict. */
ht_status verify_run(const struct verify_request *request, const char *backend,
                     ht_verdict **verdict, ht_error *error);

/* Each back end fills a fresh verdict, which has room for every watched landing. */
ht_status verify_direct(const struct verify_request *request, ht_verdict *verdict, ht_error *error);
ht_status verify_skipping(const struct verify_request *request, ht_verdict *verdict,
                          ht_error *error);

/* Zeroed counts and no board. NULL when out of memory. */
ht_verdict *verdict_new(size_t watched_count);

/* Where in a certificate a verdict's fault lies. */

struct fault {
    const struct token *token;
    const struct move *move;  /* NULL unless one move is to blame */
    struct position position; /* of the move, or else of the token */
};

/* False if no token is to blame. */
bool verdict_fault(const ht_verdict *verdict, const ht_certificate *certificate,
                   struct fault *fault);

/* The piece at fault, or NULL if there is no verdict, or its fault has none in flight. */
const struct big_pose *verdict_flying(const ht_verdict *verdict);

/* The back end `both`. */

/* HT_INTERNAL, with the first difference, unless the two say the same in every respect. */
ht_status verdicts_agree(const ht_verdict *direct, const ht_verdict *skipping, ht_error *error);

/* The cells of a play, beyond hardtris/cells.h. */

struct listed_placement {
    char *token;
    size_t count;
    int64_t cells[2 * MAX_PIECE_CELLS];
};

struct ht_placements {
    ARRAY_OF(struct listed_placement) list;
};

/* Takes over the token, which is NULL if memory ran out. */
ht_status placements_add(ht_placements *placements, struct listed_placement placement,
                         ht_error *error);

/* Hands the list to the caller, or frees it after a failure. Returns `status`. */
ht_status placements_finish(ht_placements *list, ht_status status, ht_placements **placements);

/* Runs the request so that the verdict holds the landings of the first `count` pieces. */
ht_status verify_watching(struct verify_request request, size_t count, ht_verdict **verdict,
                          ht_error *error);

#endif
