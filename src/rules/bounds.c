/* Works out from the rule tables how far a piece can reach, and how much sky it needs. */
#include "rules/bounds.h"
#include "base/array.h"

#include <stdlib.h>

static void widen(struct extent *extent, struct extent box, struct offset shift) {
    extent->left = -greater(-extent->left, -box.left - shift.x);
    extent->right = greater(extent->right, box.right + shift.x);
    extent->bottom = -greater(-extent->bottom, -box.bottom - shift.y);
    extent->top = greater(extent->top, box.top + shift.y);
}

static bool touches(const struct offset *before, const struct offset *after, uint32_t count,
                    struct offset shift) {
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count; k++)
            if (abs(after[i].x + shift.x - before[k].x) + abs(after[i].y + shift.y - before[k].y) <=
                1)
                return true;
    return false;
}

static void add_orientation(struct rule_bounds *bounds, const struct rotation_system *rotation,
                            enum piece piece, int32_t from) {
    const struct extent extent = piece_extent(rotation, piece, from);
    bounds->width = greater(bounds->width, extent.right - extent.left + 1);
    bounds->height = greater(bounds->height, extent.top - extent.bottom + 1);
    widen(&bounds->cells, extent, (struct offset){0, 0});
    widen(&bounds->reach, extent, (struct offset){0, 0});
    for (enum move_kind move = MOVE_LEFT; move <= MOVE_DROP; move++) {
        const struct transition *step = transition_of(rotation, piece, from, move);
        for (size_t i = 0; i < step->count; i++) {
            const struct offset shift = step->shifts[i];
            widen(&bounds->shifts, (struct extent){0, 0, 0, 0}, shift);
            widen(&bounds->reach, piece_extent(rotation, piece, step->orientation), shift);
            bounds->kicks |= step->orientation != from && (shift.x != 0 || shift.y != 0);
            bounds->jumps |=
                !touches(rotation->cells[piece][from], rotation->cells[piece][step->orientation],
                         rotation->cell_count[piece], shift);
        }
    }
}

static uint32_t gcd(uint32_t a, uint32_t b) {
    return b == 0 ? a : gcd(b, a % b);
}

struct rule_bounds rule_bounds_of(const struct rotation_system *rotation, kind_set kinds) {
    struct rule_bounds bounds = {0};
    for (kinds &= rotation->kinds; kinds; kinds &= kinds - 1) {
        const enum piece piece = (enum piece)__builtin_ctz(kinds);
        const uint32_t cells = rotation->cell_count[piece];
        if (bounds.least_cells == 0 || cells < bounds.least_cells)
            bounds.least_cells = cells;
        if (cells > bounds.most_cells)
            bounds.most_cells = cells;
        bounds.cell_divisor = gcd(bounds.cell_divisor, cells);
        for (int32_t orientation = 0; orientation < ORIENTATIONS; orientation++)
            add_orientation(&bounds, rotation, piece, orientation);
    }
    return bounds;
}

enum { LEAST_COUNTED_SKY = 32 };

enum { NO_PATH = -1000 };

/* What a piece can do between the walls, with no stack or ceiling near. */
struct sky_moves {
    int32_t rise[ORIENTATIONS][ORIENTATIONS]; /* the most that turns can lift it, or NO_PATH */
    int32_t fall[ORIENTATIONS][ORIENTATIONS];
    bool level;     /* no turn moves it up or down */
    int32_t detour; /* the most slides to a column that allows a turn, if any does */
    int32_t kick;   /* the most that any shift in its tables moves it up or down */
    int32_t span;   /* the rows that its orientations cover together */
};

static void raise_to(int32_t *value, int32_t other) {
    *value = other > *value ? other : *value;
}

static void add_turn(struct sky_moves *moves, const struct rotation_system *rotation,
                     enum piece kind, int32_t from, const struct transition *turn, int32_t width) {
    const struct extent before = piece_extent(rotation, kind, from);
    const struct extent after = piece_extent(rotation, kind, turn->orientation);
    int32_t blocked = 0;
    for (size_t i = 0; i < turn->count; i++)
        raise_to(&moves->kick, abs(turn->shifts[i].y));
    for (int32_t x = -before.left; x + before.right < width; x++) {
        size_t i = 0;
        while (i < turn->count && (x + turn->shifts[i].x + after.left < 0 ||
                                   x + turn->shifts[i].x + after.right >= width))
            i++;
        blocked = i == turn->count ? blocked + 1 : 0;
        raise_to(&moves->detour, blocked);
        if (i == turn->count)
            continue;
        raise_to(&moves->rise[from][turn->orientation], turn->shifts[i].y);
        raise_to(&moves->fall[from][turn->orientation], -turn->shifts[i].y);
        moves->level &= turn->shifts[i].y == 0;
        /* On to the last column that takes the first shift. */
        if (i == 0)
            x = width - 1 - after.right - turn->shifts[0].x;
    }
}

static void close_paths(int32_t gain[ORIENTATIONS][ORIENTATIONS]) {
    for (size_t via = 0; via < ORIENTATIONS; via++)
        for (size_t from = 0; from < ORIENTATIONS; from++)
            for (size_t to = 0; gain[from][via] != NO_PATH && to < ORIENTATIONS; to++)
                if (gain[via][to] != NO_PATH)
                    raise_to(&gain[from][to], gain[from][via] + gain[via][to]);
}

static struct sky_moves sky_moves_of(const struct rotation_system *rotation, enum piece kind,
                                     int32_t width) {
    struct sky_moves moves = {.level = true};
    int32_t above = -MAX_OFFSET;
    int32_t below = -MAX_OFFSET;
    for (int32_t from = 0; from < ORIENTATIONS; from++) {
        for (int32_t to = 0; to < ORIENTATIONS; to++)
            moves.rise[from][to] = moves.fall[from][to] = from == to ? 0 : NO_PATH;
        raise_to(&above, piece_extent(rotation, kind, from).top);
        raise_to(&below, -piece_extent(rotation, kind, from).bottom);
        for (enum move_kind move = MOVE_CLOCKWISE; move <= MOVE_HALF_TURN; move++) {
            const struct transition *turn = transition_of(rotation, kind, from, move);
            if (turn->count > 0)
                add_turn(&moves, rotation, kind, from, turn, width);
        }
    }
    moves.span = above + below + 1;
    close_paths(moves.rise);
    close_paths(moves.fall);
    return moves;
}

/* Whether all high skies give the same placements. They may not if a piece can climb, since it
 * could then reach an orientation only near the stack or the ceiling; that is harmless if it
 * reaches them all in the open sky. Under hard-drop they may not if it can sink by turns alone,
 * since where it meets the stack then depends on where it began. */
static bool high_skies_are_alike(const struct sky_moves *moves, struct rules rules, enum piece kind,
                                 int32_t width) {
    bool climbs = false;
    bool sinks = false;
    bool has_all_orientations = true;
    for (int32_t to = 0; to < ORIENTATIONS; to++) {
        const struct extent extent = piece_extent(rules.rotation, kind, to);
        climbs |= moves->rise[to][to] > 0;
        sinks |= moves->fall[to][to] > 0;
        has_all_orientations &=
            moves->rise[0][to] != NO_PATH || extent.right - extent.left >= width;
    }
    if (rules.agility == AGILITY_HARD_DROP)
        return !sinks;
    return rules.agility == AGILITY_20G || !climbs || has_all_orientations || rules.entry_any;
}

static int32_t least_sky(struct rules rules, int32_t width) {
    return agility_is_counted(rules.agility) ? LEAST_COUNTED_SKY + width / (int32_t)rules.agility
                                             : LEAST_SKY;
}

struct sky_needs sky_needs_of(struct rules rules, enum piece kind, int32_t width) {
    const struct sky_moves moves = sky_moves_of(rules.rotation, kind, width);
    if (!high_skies_are_alike(&moves, rules, kind, width))
        return (struct sky_needs){ENDLESS_SKY, ENDLESS_SKY};
    /* The rows that are needed at the top and the bottom of the sky. Each end needs room for a
     * kick. If turns move the piece up or down, each also needs room for a kick that is only tried,
     * and for three turns away from it and three back. */
    const int32_t ends = moves.span + (moves.level ? 2 : 16) * moves.kick + 4;
    const int32_t crossing = agility_is_counted(rules.agility)
                                 ? (width + 3 * (moves.detour + 1)) / (int32_t)rules.agility + 2
                                 : 0;
    struct sky_needs needs = {ends + crossing, moves.level ? moves.span + moves.kick : ends};
    raise_to(&needs.ample, least_sky(rules, width));
    return needs;
}

int32_t ample_sky(struct rules rules, kind_set kinds, int32_t width) {
    int32_t sky = least_sky(rules, width);
    for (; kinds; kinds &= kinds - 1)
        raise_to(&sky, sky_needs_of(rules, (enum piece)__builtin_ctz(kinds), width).ample);
    return sky;
}
