/* Where a piece can go among slices, under a rotation system with no kicks. The pivot is one of the
 * piece's cells, and a turn keeps it, so a whole slice of poses moves at once. */
#include "reductions/theorem/theorem.h"

static struct offset among_slices(struct offset offset, bool is_lying, int32_t onwards) {
    return is_lying ? (struct offset){offset.y, (int8_t)(onwards * offset.x)}
                    : (struct offset){offset.x, (int8_t)(-onwards * offset.y)};
}

struct flier flier_of(struct rules rules, enum piece kind, bool is_lying, int32_t onwards) {
    struct flier flier = {.drop = among_slices((struct offset){0, -1}, is_lying, onwards),
                          .is_free = rules.agility == AGILITY_FREE};
    for (int32_t o = 0; o < ORIENTATIONS; o++)
        for (int32_t i = 0; i < TETROMINO_CELLS; i++)
            flier.cells[o][i] = among_slices(rules.rotation->cells[kind][o][i], is_lying, onwards);
    return flier;
}

void flier_fit(const struct flier *flier, const uint64_t *cells, int32_t count, slice_poses *fit) {
    for (int32_t y = 0; y < count; y++) {
        for (int32_t o = 0; o < ORIENTATIONS; o++) {
            uint64_t pivots = UINT64_MAX;
            for (int32_t i = 0; i < TETROMINO_CELLS; i++) {
                const struct offset cell = flier->cells[o][i];
                const int32_t at = y + cell.y;
                pivots &= at >= 0 && at < count ? bits_moved(cells[at], -cell.x) : 0;
            }
            fit[y][o] = pivots;
        }
    }
}

/* Whether slice y has gained a pose. */
static bool spread(const struct flier *flier, const uint64_t *fit, int32_t count, int32_t y,
                   slice_poses *poses) {
    const bool is_lying = flier->drop.y == 0;
    const bool from_before = y > 0 && (is_lying ? flier->is_free : flier->drop.y > 0);
    const bool from_after = y + 1 < count && (is_lying ? flier->is_free : flier->drop.y < 0);
    uint64_t *here = poses[y];
    bool has_gained = false;
    for (bool is_growing = true; is_growing; has_gained |= is_growing) {
        is_growing = false;
        for (int32_t o = 0; o < ORIENTATIONS; o++) {
            uint64_t next =
                (from_before ? poses[y - 1][o] : 0) | (from_after ? poses[y + 1][o] : 0);
            if (is_lying || flier->is_free)
                next |= here[o] >> 1;
            if (flier->is_free)
                next |= (is_lying ? 0 : here[o] << 1) | here[(o + 1) % ORIENTATIONS] |
                        here[(o + 3) % ORIENTATIONS];
            next &= fit[o] & ~here[o];
            here[o] |= next;
            is_growing |= next != 0;
        }
    }
    return has_gained;
}

void flier_flood(const struct flier *flier, slice_poses *fit, int32_t count, slice_poses *poses) {
    /* Upright, a pivot never goes back, so one sweep is enough. */
    bool goes_up = flier->drop.y >= 0;
    for (bool is_done = false; !is_done; goes_up = !goes_up) {
        bool has_gained = false;
        for (int32_t i = 0; i < count; i++) {
            const int32_t y = goes_up ? i : count - 1 - i;
            has_gained |= spread(flier, fit[y], count, y, poses);
        }
        is_done = !has_gained || flier->drop.y != 0;
    }
}

uint32_t flier_shape(const struct flier *flier, int32_t orientation, struct offset *corner) {
    const struct offset *cells = flier->cells[orientation];
    *corner = cells[0];
    for (int32_t i = 1; i < TETROMINO_CELLS; i++) {
        if (cells[i].x < corner->x)
            corner->x = cells[i].x;
        if (cells[i].y < corner->y)
            corner->y = cells[i].y;
    }
    uint32_t shape = 0;
    for (int32_t i = 0; i < TETROMINO_CELLS; i++)
        shape |= 1U << (TETROMINO_CELLS * (cells[i].y - corner->y) + cells[i].x - corner->x);
    return shape;
}

void flier_toggle(const struct flier *flier, struct pose pose, uint64_t *cells) {
    for (int32_t i = 0; i < TETROMINO_CELLS; i++) {
        const struct offset cell = flier->cells[pose.orientation][i];
        cells[pose.y + cell.y] ^= UINT64_C(1) << (pose.x + cell.x);
    }
}

bool flier_is_within(const struct flier *flier, struct pose pose, const uint64_t *cells,
                     int32_t count) {
    for (int32_t i = 0; i < TETROMINO_CELLS; i++) {
        const int32_t x = pose.x + flier->cells[pose.orientation][i].x;
        const int32_t y = pose.y + flier->cells[pose.orientation][i].y;
        if (x < 0 || y < 0 || y >= count || !(cells[y] >> x & 1))
            return false;
    }
    return true;
}
