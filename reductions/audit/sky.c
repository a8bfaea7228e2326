/* The check `sky`. Claim: on a board of any width, each kind can enter and come to every column, in
 * the orientations that are listed, without leaving the sky. */
#include "reductions/audit/proof.h"
#include "rules/bounds.h"

#include <stdlib.h>

/* From WIDE columns on, a turn sees at most one wall, and three turns after the entry see none, so
 * WIDE and WIDE + 1 stand for all greater widths. No move in the top DEEP rows sees the floor. */
enum { WIDE = 48, DEEP = 40, GRID_ROWS = DEEP + 3 * MAX_OFFSET + 1, MOST_DROPS_FIRST = 8 };

static int32_t rows_used(struct rules rules, enum piece piece, struct pose pose) {
    return GRID_ROWS - pose.y - piece_extent(rules.rotation, piece, pose.orientation).bottom;
}

/* What it costs to get into an orientation: rows, and twice the longest slide, less the width. */
struct turning_cost {
    int32_t rows;
    int32_t slides;
};

static bool move_in_sky(const struct grid *grid, struct rules rules, enum piece piece,
                        enum move_kind move, struct flight *flight, int32_t *rows) {
    if (!flight_move(grid, rules, piece, move, flight))
        return false;
    const int32_t used = rows_used(rules, piece, flight->pose);
    *rows = used > *rows ? used : *rows;
    return *rows <= DEEP;
}

/* Some drops, and then one kind of turn, again and again. Under agility N a drop follows each. */
static void try_turning(const struct grid *grid, struct rules rules, enum piece piece,
                        struct flight flight, int32_t drops, enum move_kind turn,
                        struct turning_cost costs[ORIENTATIONS]) {
    int32_t rows = rows_used(rules, piece, flight.pose);
    for (; drops > 0; drops--)
        if (!move_in_sky(grid, rules, piece, MOVE_DROP, &flight, &rows))
            return;
    for (int32_t turns = 0; turns < ORIENTATIONS; turns++) {
        if (turns > 0 && (!move_in_sky(grid, rules, piece, turn, &flight, &rows) ||
                          (agility_is_counted(rules.agility) &&
                           !move_in_sky(grid, rules, piece, MOVE_DROP, &flight, &rows))))
            return;
        const struct extent extent = piece_extent(rules.rotation, piece, flight.pose.orientation);
        const int32_t left = flight.pose.x + extent.left;
        const int32_t right = grid->width - 1 - flight.pose.x - extent.right;
        if (rows < costs[flight.pose.orientation].rows)
            costs[flight.pose.orientation] =
                (struct turning_cost){rows, 2 * (left > right ? left : right) - grid->width};
    }
}

static void add_turning_costs(const struct grid *grid, struct rules rules, enum piece piece,
                              struct turning_cost worst[ORIENTATIONS]) {
    struct turning_cost costs[ORIENTATIONS];
    for (int32_t o = 0; o < ORIENTATIONS; o++) {
        const struct extent extent = piece_extent(rules.rotation, piece, o);
        costs[o] = rules.entry_any
                       ? (struct turning_cost){extent.top - extent.bottom + 1, -grid->width}
                       : (struct turning_cost){INT16_MAX, 0};
    }
    struct flight flight;
    if (!rules.entry_any &&
        flight_enter_at(grid, rules, piece, entry_of(rules, piece, grid->width, 0), &flight))
        for (int32_t drops = 0;
             drops <= (rules.agility == AGILITY_HARD_DROP ? 0 : MOST_DROPS_FIRST); drops++)
            for (enum move_kind turn = MOVE_CLOCKWISE; turn <= MOVE_HALF_TURN; turn++)
                try_turning(grid, rules, piece, flight, drops, turn, costs);
    for (int32_t o = 0; o < ORIENTATIONS; o++) {
        worst[o].rows = costs[o].rows > worst[o].rows ? costs[o].rows : worst[o].rows;
        worst[o].slides = costs[o].slides > worst[o].slides ? costs[o].slides : worst[o].slides;
    }
}

typedef bool pose_marks[ORIENTATIONS][WIDE + 1][DEEP + 1];

/* Whether all that slides and turns lead to is within the top `rows` rows. */
static bool stays_in_sky(const struct grid *grid, struct rules rules, enum piece piece,
                         struct flight flight, int32_t rows, pose_marks seen) {
    const int32_t used = rows_used(rules, piece, flight.pose);
    if (used > rows)
        return false;
    const int32_t left =
        flight.pose.x + piece_extent(rules.rotation, piece, flight.pose.orientation).left;
    if (seen[flight.pose.orientation][left][used])
        return true;
    seen[flight.pose.orientation][left][used] = true;
    for (enum move_kind move = MOVE_LEFT; move < MOVE_DROP; move++) {
        struct flight next = flight;
        if (flight_move(grid, rules, piece, move, &next) &&
            !stays_in_sky(grid, rules, piece, next, rows, seen))
            return false;
    }
    return true;
}

static bool turns_in_sky(const struct grid *grid, struct rules rules, enum piece piece,
                         int64_t rows) {
    pose_marks seen = {0};
    for (size_t i = 0; i < entry_count(rules, grid->width); i++) {
        struct flight flight;
        if (flight_enter_at(grid, rules, piece, entry_of(rules, piece, grid->width, i), &flight) &&
            !stays_in_sky(grid, rules, piece, flight, rows < DEEP ? (int32_t)rows : DEEP, seen))
            return false;
    }
    return true;
}

/* Under agility N, d slides take at most (d + N - 1)/N rows, with d = (width + slides)/2. */
static bool is_affordable(struct rules rules, struct turning_cost cost, struct polynomial width,
                          struct polynomial rows) {
    if (cost.rows > DEEP)
        return false;
    if (agility_is_counted(rules.agility) && !rules.entry_any) {
        const int64_t agility = rules.agility;
        const struct polynomial slides =
            polynomial_add(width, cost.slides + 2 * (agility - 1), polynomial_constant(1));
        rows = polynomial_add(rows, -1, polynomial_divided(slides, 2 * agility));
    }
    return polynomial_at_least(rows, cost.rows);
}

ht_status sky_explore(struct sky *sky, struct rules rules, kind_set kinds, struct polynomial width,
                      struct polynomial rows, ht_error *error) {
    *sky = (struct sky){.only_drops = rules.agility == AGILITY_HARD_DROP};
    if (rules.agility == AGILITY_20G)
        return UNPROVED(
            error,
            "under 20g no piece can cross the sky, and the argument has no other way to a bucket");
    const int32_t tallest = rule_bounds_of(rules.rotation, kinds).height;
    if (!polynomial_at_least(rows, tallest))
        return UNPROVED(error, "the sky may have fewer than the %d rows of the tallest piece",
                        (int)tallest);
    int64_t least = 0;
    const bool is_fixed = polynomial_is_integer(width, &least) && least < WIDE;
    least = polynomial_least(width);
    const int32_t narrowest = least < 1 ? 1 : least < WIDE ? (int32_t)least : WIDE;
    for (; kinds; kinds &= kinds - 1) {
        const enum piece piece = (enum piece)__builtin_ctz(kinds);
        struct turning_cost worst[ORIENTATIONS] = {{0, -WIDE}, {0, -WIDE}, {0, -WIDE}, {0, -WIDE}};
        for (int32_t columns = narrowest; columns <= (is_fixed ? narrowest : WIDE + 1); columns++) {
            struct grid grid;
            if (!grid_init(&grid, columns, GRID_ROWS))
                return FAIL_NO_MEMORY(error);
            add_turning_costs(&grid, rules, piece, worst);
            sky->only_drops =
                sky->only_drops && turns_in_sky(&grid, rules, piece, polynomial_least(rows));
            sky->cases++;
            grid_release(&grid);
        }
        for (int32_t o = 0; o < ORIENTATIONS; o++)
            sky->orientations[piece] |= (uint32_t)is_affordable(rules, worst[o], width, rows) << o;
        if (sky->orientations[piece] == 0)
            return UNPROVED(error, "the sky is too low for %c to reach every column of every board",
                            piece_letter(piece));
    }
    return HT_OK;
}
