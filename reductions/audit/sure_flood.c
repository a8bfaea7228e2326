/* Claim: a piece can really reach every pose of the sure flood, under the true rules, on a board of
 * any size, and whatever the other buckets hold. */
#include "reductions/audit/proof.h"

#include <string.h>

struct sure_flood {
    const struct sweep_goal *goal;
    const struct lane_piece *piece;
    int32_t length;
    int32_t layers;
    pose_set fits[LONGEST_WINDOW];
    pose_set blocked[LONGEST_WINDOW]; /* a pose may be neither */
    struct sure_poses reached[LONGEST_WINDOW];
};

static bool is_boundary(const struct sweep_goal *goal, uint32_t before, uint32_t after) {
    const struct place *places = goal->proof->lanes.places.items;
    return goal->is_whole_lane ? places[before].is_padding != places[after].is_padding
                               : places_are_apart(&places[before], &places[after]);
}

int32_t last_bucket_start(const struct sweep_goal *goal, const slice *slices, int32_t length) {
    const struct sites *sites = &goal->proof->sites;
    int32_t start = length - 1;
    while (start > 0 && !is_boundary(goal, slice_place(sites, slices[start - 1]),
                                     slice_place(sites, slices[start])))
        start--;
    return start;
}

static struct sure_poses *travel_at(const struct sweep_goal *goal, uint32_t site, uint32_t piece,
                                    bool is_own) {
    return &goal->travel[((size_t)site * goal->proof->sites.piece_count + piece) * 2 + is_own];
}

/* What is known of the window's slices, and of `radius` more at each end. */
struct slice_knowledge {
    uint64_t filled[LONGEST_WINDOW + 2 * MAX_OFFSET];
    uint64_t doubtful[LONGEST_WINDOW + 2 * MAX_OFFSET];
};

enum ownership {
    OWN_NOTHING,
    OWN_UNTOUCHED, /* the bucket of the furthest place that the last site sees */
    OWN_BEGUN,     /* that of the last slice; what follows the window is not known */
};

static void gather_knowledge(const struct sweep_goal *goal, const slice *slices, int32_t length,
                             enum ownership ownership, struct slice_knowledge *known) {
    const struct sites *sites = &goal->proof->sites;
    const int32_t radius = sites->radius;
    const int32_t last = length - 1 + radius;
    uint32_t places[LONGEST_WINDOW + 2 * MAX_OFFSET] = {0};
    for (int32_t at = 0; at < length; at++)
        memcpy(places + at, sites->all.items[slice_site(slices[at])].context,
               (size_t)(2 * radius + 1) * sizeof *places);
    const int32_t to = ownership == OWN_UNTOUCHED ? last + radius : last;
    int32_t from = to;
    while (from > 0 && !is_boundary(goal, places[from - 1], places[from]))
        from--;
    for (int32_t i = 0; i <= last + radius; i++) {
        known->filled[i] = (goal->filled ? goal->filled[places[i]] : 0) |
                           (i >= radius && i <= last ? slice_fill(slices[i - radius]) : 0);
        known->doubtful[i] =
            ownership != OWN_NOTHING && i >= from && i <= to ? 0 : goal->target[places[i]];
    }
}

static void start_flood(struct sure_flood *flood, const struct sweep_goal *goal, uint32_t piece,
                        const slice *slices, int32_t length, enum ownership ownership) {
    const struct proof *proof = goal->proof;
    flood->goal = goal;
    flood->piece = &proof->sites.pieces[piece];
    flood->length = length;
    flood->layers =
        agility_is_counted(proof->rules.agility) ? (int32_t)proof->rules.agility + 1 : 1;
    struct slice_knowledge known = {0};
    gather_knowledge(goal, slices, length, ownership, &known);
    for (int32_t at = 0; at < length; at++) {
        const struct site_poses *poses =
            &proof->sites.all.items[slice_site(slices[at])].poses[piece];
        flood->reached[at] = (struct sure_poses){0};
        for (int32_t o = 0; o < ORIENTATIONS; o++) {
            uint64_t blocked = ~poses->fit[o];
            /* The sky is as high as any piece, and nothing more is known of it. */
            uint64_t doubtful = poses->unknown[o] | (poses->aloft[o] & ~poses->on_brim[o]);
            for (size_t i = 0; i < flood->piece->cell_count; i++) {
                const struct offset cell = flood->piece->cells[o][i];
                blocked |= bits_moved(known.filled[proof->sites.radius + at + cell.y], -cell.x);
                doubtful |= bits_moved(known.doubtful[proof->sites.radius + at + cell.y], -cell.x);
            }
            flood->blocked[at][o] = blocked;
            flood->fits[at][o] = ~blocked & ~doubtful;
            if (proof->sky.orientations[flood->piece->piece] >> o & 1)
                flood->reached[at].spent[0][o] = flood->fits[at][o] & poses->aloft[o];
        }
    }
}

static void add_poses(struct sure_poses *to, const struct sure_poses *more) {
    for (size_t spent = 0; spent <= MAX_AGILITY; spent++)
        for (size_t o = 0; o < ORIENTATIONS; o++)
            to->spent[spent][o] |= more->spent[spent][o];
}

/* A shift is taken only where all earlier ones are surely blocked. */
static bool make_move(struct sure_flood *flood, int32_t at, const struct transition *step,
                      uint64_t poses, int32_t spent) {
    bool gained = false;
    for (size_t i = 0; poses && i < step->count; i++) {
        const int32_t to = at + step->shifts[i].y;
        if (to < 0 || to >= flood->length)
            break;
        uint64_t *reached = &flood->reached[to].spent[spent][step->orientation];
        const uint64_t moved =
            bits_moved(poses, step->shifts[i].x) & flood->fits[to][step->orientation];
        gained |= (moved & ~*reached) != 0;
        *reached |= moved;
        poses &= bits_moved(flood->blocked[to][step->orientation], -step->shifts[i].x);
    }
    return gained;
}

static bool spread(struct sure_flood *flood, int32_t at, int32_t o, int32_t spent) {
    const uint64_t poses = flood->reached[at].spent[spent][o];
    if (!poses)
        return false;
    bool gained = make_move(flood, at, &flood->piece->moves[o][MOVE_DROP], poses, 0);
    const int32_t next = spent + (flood->layers > 1);
    if (next == flood->layers || flood->goal->proof->rules.agility == AGILITY_HARD_DROP)
        return gained;
    flood->reached[at].spent[next][o] |= poses;
    for (enum move_kind move = MOVE_LEFT; move < MOVE_DROP; move++)
        gained |= make_move(flood, at, &flood->piece->moves[o][move], poses, next);
    return gained;
}

static void run_flood(struct sure_flood *flood) {
    for (bool gained = true; gained;) {
        gained = false;
        for (int32_t at = 0; at < flood->length; at++)
            for (int32_t i = 0; i < flood->layers * ORIENTATIONS; i++)
                gained |= spread(flood, at, i % ORIENTATIONS, i / ORIENTATIONS);
    }
}

/* Keeps only what can be reached from each site that may come before. True if that is less. */
static bool narrow_travel(const struct sweep_goal *goal, struct sure_flood *flood, uint32_t site,
                          uint32_t piece, bool is_own) {
    const struct site *here = &goal->proof->sites.all.items[site];
    struct sure_poses *travel = travel_at(goal, site, piece, is_own);
    const struct sure_poses old = *travel;
    /* The endless padding at the start has no slice before it to rely on. */
    const struct lanes *lanes = &goal->proof->lanes;
    const uint32_t *furthest = &here->context[2 * (size_t)goal->proof->sites.radius];
    if (*furthest == lanes->all.items[lanes->places.items[*furthest].lane].first_place)
        *travel = (struct sure_poses){0};
    for (size_t i = 0; i < here->neighbour_counts[SIDE_BEFORE]; i++) {
        const slice pair[] = {slice_of(here->neighbours[SIDE_BEFORE][i], 0), slice_of(site, 0)};
        start_flood(flood, goal, piece, pair, 2, is_own ? OWN_UNTOUCHED : OWN_NOTHING);
        add_poses(&flood->reached[0],
                  travel_at(goal, slice_site(pair[0]), piece,
                            is_own && !is_boundary(goal, furthest[-1], *furthest)));
        run_flood(flood);
        for (int32_t spent = 0; spent <= MAX_AGILITY; spent++)
            for (size_t o = 0; o < ORIENTATIONS; o++)
                travel->spent[spent][o] &=
                    spent < flood->layers ? flood->reached[1].spent[spent][o] : 0;
    }
    return memcmp(&old, travel, sizeof old) != 0;
}

ht_status sure_flood_prepare(struct sweep_goal *goal) {
    const struct sites *sites = &goal->proof->sites;
    const size_t count = sites->all.count * sites->piece_count * 2;
    goal->travel = array_new(count, sizeof *goal->travel);
    if (!goal->travel)
        return FAIL_NO_MEMORY(goal->proof->error);
    /* The greatest fixed point is sound, by induction along a lane from its start. */
    memset(goal->travel, UINT8_MAX, count * sizeof *goal->travel);
    struct sure_flood flood;
    for (uint32_t piece = 0; piece < sites->piece_count; piece++) {
        for (bool narrowed = true; narrowed;) {
            narrowed = false;
            for (uint32_t i = 0; i < 2 * sites->all.count; i++)
                narrowed |= narrow_travel(goal, &flood, i / 2, piece, i % 2);
            TRY(proof_poll(goal->proof));
        }
    }
    return HT_OK;
}

void sure_flood_landings(const struct sweep_goal *goal, uint32_t piece, const slice *slices,
                         int32_t length, pose_set *landings) {
    struct sure_flood flood;
    start_flood(&flood, goal, piece, slices, length, OWN_BEGUN);
    const int32_t own_start = last_bucket_start(goal, slices, length);
    int32_t untouched = 0;
    while (untouched < length && !slice_fill(slices[untouched]))
        untouched++;
    for (int32_t at = 0; at < length; at++) {
        const int32_t furthest = at + goal->proof->sites.radius;
        add_poses(&flood.reached[at], travel_at(goal, slice_site(slices[at]), piece,
                                                furthest >= own_start && furthest < untouched));
    }
    run_flood(&flood);
    for (int32_t at = 0; at < length; at++) {
        for (int32_t o = 0; o < ORIENTATIONS; o++) {
            const struct offset drop = flood.piece->moves[o][MOVE_DROP].shifts[0];
            uint64_t held = at + drop.y < length ? flood.blocked[at + drop.y][o] : 0;
            /* After the window, only what is solid at every site that may come next is sure. */
            const struct site *site = &goal->proof->sites.all.items[slice_site(slices[at])];
            if (at + drop.y == length) {
                held = UINT64_MAX;
                for (size_t i = 0; i < site->neighbour_counts[SIDE_AFTER]; i++)
                    held &= ~goal->proof->sites.all.items[site->neighbours[SIDE_AFTER][i]]
                                 .poses[piece]
                                 .fit[o];
            }
            landings[at][o] =
                flood.reached[at].spent[flood.layers - 1][o] & bits_moved(held, -drop.x);
        }
    }
}
