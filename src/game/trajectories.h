/* From a placement to the moves that reach it. Most placements have a plain route: turn, slide and
 * fall. The move generator finds the others. */
#ifndef GAME_TRAJECTORIES_H
#define GAME_TRAJECTORIES_H

#include "game/game.h"

/* Adds a token for each placement of a play, to be flown under the game's real ceiling. Under hold,
 * the placements name their kinds. HT_INTERNAL if one cannot be reached. */
ht_status certificate_add_play(struct certificate_builder *builder,
                               const struct expanded_game *game, const struct placement *play,
                               size_t length, ht_error *error);

/* The same, for a certificate that has nothing else. */
ht_status certificate_from_play(const struct expanded_game *game, const struct placement *play,
                                size_t length, ht_certificate **certificate, ht_error *error);

/* The rest is for a caller that finds a route once, and writes it for many places on a board that
 * is too large to write out. */

/* Turns and slides below the ceiling, with a drop wherever the agility asks for one. */
struct approach {
    enum piece piece;
    int32_t orientation;
    int32_t first_drops;
    struct offset kick; /* what the turns add to the position */
    int32_t x;          /* where it ends */
};

enum { MAX_ROUTE_MOVES = 32, NO_DOOR = INT32_MIN };

/* The approach, perhaps a drop to a door, and then moves that are the same everywhere. A door is
 * `door` rows below a top that the caller knows: that of the board, or of some part of it. */
struct route {
    struct approach approach;
    int32_t door;
    size_t count;
    struct route_move {
        uint8_t kind;
        uint8_t count;
    } moves[MAX_ROUTE_MOVES];
};

/* Those that need the fewest turns come first. */
extern const int32_t orientations_by_turns[ORIENTATIONS];

/* Sets all but x. False if the piece cannot enter and turn that way. */
bool approach_find(const struct grid *grid, struct rules rules, enum piece piece,
                   int32_t orientation, struct approach *approach);

/* These are false if a move is illegal. The approach ends `shift` columns further right. */
bool approach_fly(const struct grid *grid, struct rules rules, const struct approach *approach,
                  int32_t shift, struct flight *flight);
bool flight_run(const struct grid *grid, struct rules rules, enum piece piece, enum move_kind kind,
                int64_t count, struct flight *flight);

/* Falls, and then slides so far to the right, or for a negative number to the left. */
struct route straight_route(struct approach approach, int32_t slide);

/* For a route with no door. False unless it is legal, and ends where the piece rests. */
bool route_fly(const struct grid *grid, struct rules rules, const struct route *route,
               int32_t shift, struct pose *end);

/* The straight route to this pose's cells that has the fewest turns and slides, if there is one. */
bool straight_route_to(const struct grid *grid, struct rules rules, enum piece piece,
                       struct pose pose, struct route *route);

/* Adds the token, on a board that has `headroom` rows above the top that the door counts from. */
void route_write(const struct route *route, struct rules rules, int32_t width, int32_t shift,
                 mpz_srcptr headroom, struct certificate_builder *builder);

/* Whether both cover the same cells. */
bool poses_coincide(const struct rotation_system *rotation, enum piece piece, struct pose left,
                    struct pose right);

/* The longest slide of a straight route. */
enum { MAX_TUCK = 4 };

#endif
