/* Step 3, continued. Claim: a window that even the relaxed game cannot fill is in no winning play.
 * Such a window is doomed. A gate makes the relaxed game harder, and so dooms more windows.
 *
 * The gate's piece must cover a cell at the gate's node or a later one. That node is in no repeat,
 * so every slice of an earlier node lies above it. Take a window of that lane, as it is when the
 * piece moves. Two things must hold. The piece has a cell in each of the window's slices above the
 * gate, at some time. And if no pose within the window touches the gate's node, then the piece ends
 * beyond the window. The generous flood holds every real pose there too, so it must get to that
 * node. A way that only leads to the foot of a bucket passes the first test, and not the second.
 * If the piece is the only early one of its kind, it also covers no cell of such a window. */
#include "reductions/audit/proof.h"
#include "rules/bounds.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COVER_STEPS = 20000, MOST_LAID = 128, COVERED = -1 };

/* A placement that covers a cell which the window must fill. */
struct cover_tile {
    struct lane_pose pose;
    uint32_t stage;
    uint32_t cell_count;
    uint16_t cells[MAX_PIECE_CELLS]; /* those in the window, as slice * LANE_BITS + column */
};

struct window_cover {
    const struct relaxed_game *game;
    const struct sites *sites;
    int32_t length;
    slice slices[LONGEST_WINDOW]; /* with the tiles that are laid */
    uint32_t needed[LONGEST_WINDOW];
    ARRAY_OF(struct cover_tile) tiles;
    ARRAY_OF(uint32_t) candidates; /* a stack of lists */
    const struct cover_tile *laid[MOST_LAID];
    uint32_t counts[MOST_KINDS]; /* of the tiles laid in the middle stage */
    int32_t passage;             /* the slice that the gate's piece must pass, or 0 */
    bool ends_above_gate;
    uint32_t steps;
};

static void find_passage(struct window_cover *cover) {
    const struct gate *gate = cover->game->gate;
    const struct place *places = cover->sites->lanes->places.items;
    const int32_t span = 2 * cover->sites->radius;
    for (int32_t at = span; gate && at < cover->length - cover->sites->radius; at++) {
        const struct place *place = &places[slice_place(cover->sites, cover->slices[at])];
        if (place->lane == gate->lane && place->node < gate->node &&
            !places[slice_place(cover->sites, cover->slices[at - span])].is_padding)
            cover->passage = at;
    }
    const struct site *last =
        &cover->sites->all.items[slice_site(cover->slices[cover->length - 1])];
    cover->ends_above_gate = cover->passage > 0 && places[last->context[span]].node < gate->node;
}

static bool leaves_passage(const struct window_cover *cover, const slice *slices) {
    if (cover->passage == 0)
        return true;
    const uint32_t piece = cover->game->gate->piece;
    pose_set reached[LONGEST_WINDOW];
    generous_flood(cover->game->flooder, piece, slices, cover->length, KICKS_ANY, reached);
    if (cover->ends_above_gate && cover->game->flooder->last_node < cover->game->gate->node)
        return false;
    for (int32_t o = 0; o < ORIENTATIONS; o++)
        for (size_t i = 0; i < cover->sites->pieces[piece].cell_count; i++)
            if (reached[cover->passage - cover->sites->pieces[piece].cells[o][i].y][o])
                return true;
    return false;
}

static bool may_be_in_stage(struct window_cover *cover, const struct cover_tile *tile) {
    const struct gate *gate = cover->game->gate;
    if (!gate)
        return tile->stage == 0;
    if (!(gate->kinds[tile->stage] & kind_bit(cover->sites->pieces[tile->pose.piece].piece)))
        return false;
    if (cover->ends_above_gate && tile->pose.piece == gate->piece &&
        gate->counts[gate->piece] == 1 &&
        !(gate->kinds[2] & kind_bit(cover->sites->pieces[gate->piece].piece)))
        return false;
    slices_toggle(cover->sites, cover->slices, cover->length, tile->pose);
    const bool may = tile->stage > 0 || leaves_passage(cover, cover->slices);
    slices_toggle(cover->sites, cover->slices, cover->length, tile->pose);
    return may;
}

static bool add_tile(struct window_cover *cover, struct lane_pose pose) {
    const struct lane_piece *piece = &cover->sites->pieces[pose.piece];
    struct cover_tile tile = {.pose = pose};
    bool is_needed = false;
    for (size_t i = 0; i < piece->cell_count; i++) {
        const int32_t at = pose.slice + piece->cells[pose.orientation][i].y;
        const int32_t column = pose.bit + piece->cells[pose.orientation][i].x - FIRST_BIT;
        if (at < 0 || at >= cover->length)
            continue;
        tile.cells[tile.cell_count++] = (uint16_t)(at * LANE_BITS + column);
        is_needed |= cover->needed[at] >> column & 1;
    }
    for (tile.stage = 0; is_needed && tile.stage < STAGES; tile.stage++)
        if (may_be_in_stage(cover, &tile) &&
            !(ARRAY_PUSH(&cover->candidates, (uint32_t)cover->tiles.count) &&
              ARRAY_PUSH(&cover->tiles, tile)))
            return false;
    return true;
}

static bool find_tiles(struct window_cover *cover) {
    for (uint32_t piece = 0; piece < cover->sites->piece_count; piece++) {
        if (!(cover->game->kinds & kind_bit(cover->sites->pieces[piece].piece)))
            continue;
        pose_set reached[LONGEST_WINDOW];
        generous_flood(cover->game->flooder, piece, cover->slices, cover->length, KICKS_ANY,
                       reached);
        for (int32_t i = 0; i < cover->length * ORIENTATIONS; i++)
            for (uint64_t bits = reached[i / ORIENTATIONS][i % ORIENTATIONS]; bits;
                 bits &= bits - 1)
                if (!add_tile(cover, (struct lane_pose){(uint8_t)piece, (uint8_t)(i % ORIENTATIONS),
                                                        (uint8_t)(i / ORIENTATIONS),
                                                        (uint8_t)__builtin_ctzll(bits)}))
                    return false;
    }
    return true;
}

/* Takes away, again and again, any tile of the stage that could have come last. Taking one away
 * never blocks another. So the first `count` tiles can arrive in some order just when none is left.
 */
static bool take_away_stage(const struct window_cover *cover, int32_t count, uint32_t stage,
                            slice *slices) {
    struct lane_pose left[MOST_LAID];
    int32_t left_count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (cover->laid[i]->stage != stage)
            continue;
        int32_t at = left_count++;
        for (; at > 0 && left[at - 1].slice > cover->laid[i]->pose.slice; at--)
            left[at] = left[at - 1];
        left[at] = cover->laid[i]->pose;
    }
    for (int32_t before = left_count + 1; left_count > 0 && left_count < before;) {
        before = left_count;
        left_count = 0;
        for (int32_t i = 0; i < before; i++) {
            const struct lane_pose pose = left[i];
            pose_set reached[LONGEST_WINDOW];
            slices_toggle(cover->sites, slices, cover->length, pose);
            generous_flood(cover->game->flooder, pose.piece, slices, cover->length, KICKS_ANY,
                           reached);
            if (reached[pose.slice][pose.orientation] >> pose.bit & 1)
                continue;
            slices_toggle(cover->sites, slices, cover->length, pose);
            left[left_count++] = pose;
        }
    }
    return left_count == 0;
}

/* Whether the first `count` of the tiles that are laid can arrive in some order. */
static bool can_arrive(const struct window_cover *cover, int32_t count, int32_t laid_count) {
    slice slices[LONGEST_WINDOW];
    memcpy(slices, cover->slices, sizeof slices);
    for (int32_t i = count; i < laid_count; i++)
        slices_toggle(cover->sites, slices, cover->length, cover->laid[i]->pose);
    return take_away_stage(cover, count, 2, slices) && take_away_stage(cover, count, 1, slices) &&
           leaves_passage(cover, slices) && take_away_stage(cover, count, 0, slices);
}

static bool is_free(const struct window_cover *cover, const struct cover_tile *tile) {
    if (tile->stage == 1 &&
        cover->counts[tile->pose.piece] == cover->game->gate->counts[tile->pose.piece])
        return false;
    for (size_t i = 0; i < tile->cell_count; i++)
        if (cover->slices[tile->cells[i] / LANE_BITS] >> tile->cells[i] % LANE_BITS & 1)
            return false;
    return true;
}

/* The needed cell that the fewest candidates from `first` on cover, or COVERED. */
static int32_t hardest_cell(const struct window_cover *cover, size_t first) {
    uint16_t counts[LONGEST_WINDOW * LANE_BITS];
    memset(counts, 0, (size_t)cover->length * LANE_BITS * sizeof *counts);
    for (size_t i = first; i < cover->candidates.count; i++) {
        const struct cover_tile *tile = &cover->tiles.items[cover->candidates.items[i]];
        for (size_t k = 0; k < tile->cell_count; k++)
            counts[tile->cells[k]]++;
    }
    int32_t hardest = COVERED;
    for (int32_t at = cover->length - 1; at >= 0; at--) {
        for (uint32_t bits = cover->needed[at] & ~(uint32_t)cover->slices[at]; bits;
             bits &= bits - 1) {
            const int32_t cell = at * LANE_BITS + __builtin_ctz(bits);
            if (hardest == COVERED || counts[cell] < counts[hardest])
                hardest = cell;
        }
    }
    return hardest;
}

static bool covers(const struct cover_tile *tile, int32_t cell) {
    for (size_t i = 0; i < tile->cell_count; i++)
        if (tile->cells[i] == cell)
            return true;
    return false;
}

/* Returns COVERED, or else a number n such that no cover has the first n tiles that are laid. */
static int32_t lay_tiles(struct window_cover *cover, size_t first, int32_t depth) {
    if (++cover->steps > MOST_COVER_STEPS || depth == MOST_LAID)
        return COVERED;
    cover->game->flooder->work += 4 + (cover->candidates.count - first) / 8;
    const int32_t cell = hardest_cell(cover, first);
    if (cell == COVERED) {
        if (can_arrive(cover, depth, depth))
            return COVERED;
        int32_t culprits = 0;
        while (culprits < depth && can_arrive(cover, culprits, depth))
            culprits++;
        cover->steps += (uint32_t)depth;
        return culprits;
    }
    const size_t end = cover->candidates.count;
    if (!ARRAY_RESERVE(&cover->candidates, 2 * end - first + 1))
        return COVERED;
    for (size_t i = first; i < end; i++) {
        const struct cover_tile *tile = &cover->tiles.items[cover->candidates.items[i]];
        if (!covers(tile, cell))
            continue;
        cover->laid[depth] = tile;
        cover->counts[tile->pose.piece] += tile->stage == 1;
        slices_toggle(cover->sites, cover->slices, cover->length, tile->pose);
        for (size_t k = first; k < end; k++)
            if (is_free(cover, &cover->tiles.items[cover->candidates.items[k]]))
                cover->candidates.items[cover->candidates.count++] = cover->candidates.items[k];
        const int32_t result = lay_tiles(cover, end, depth + 1);
        cover->candidates.count = end;
        cover->counts[tile->pose.piece] -= tile->stage == 1;
        slices_toggle(cover->sites, cover->slices, cover->length, tile->pose);
        if (result <= depth)
            return result;
    }
    return depth;
}

bool window_is_doomed(const struct relaxed_game *game, const slice *slices, int32_t length) {
    const struct sites *sites = game->flooder->sites;
    struct window_cover cover = {.game = game, .sites = sites, .length = length};
    memcpy(cover.slices, slices, (size_t)length * sizeof *slices);
    /* A piece that covers a cell nearer to an edge could have its (x, y) beyond it. */
    for (int32_t at = sites->radius; at < length - sites->radius; at++)
        cover.needed[at] =
            (uint32_t)((game->cavity[slice_place(sites, slices[at])] & ~slice_fill(slices[at])) >>
                       FIRST_BIT);
    find_passage(&cover);
    if (!leaves_passage(&cover, slices))
        return !game->flooder->out_of_memory;
    game->flooder->out_of_memory |= !find_tiles(&cover);
    const bool is_doomed = !game->flooder->out_of_memory && lay_tiles(&cover, 0, 0) != COVERED;
    free(cover.tiles.items);
    free(cover.candidates.items);
    return is_doomed;
}

/* A part of a lane that only a late kind can fill is a gate: the way to it must stay open. */

enum { GATE_SLICES = 20 };

/* The window from `radius` slices before the place on, if every board has just that one. */
static int32_t forced_window(const struct sites *sites, uint32_t place, slice *slices) {
    const int32_t radius = sites->radius;
    size_t found = 0;
    for (uint32_t site = 0; site < sites->all.count; site++) {
        if (sites->all.items[site].context[radius] == place) {
            slices[radius] = slice_of(site, 0);
            found++;
        }
    }
    if (found != 1 ||
        !polynomial_equal(sites->lanes->places.items[place].times, polynomial_constant(1)))
        return 0;
    for (int32_t at = radius; at > 0; at--) {
        const struct site *site = &sites->all.items[slice_site(slices[at])];
        if (site->neighbour_counts[SIDE_BEFORE] != 1)
            return 0;
        slices[at - 1] = slice_of(site->neighbours[SIDE_BEFORE][0], 0);
    }
    int32_t length = radius + 1;
    for (; length < GATE_SLICES; length++) {
        const struct site *site = &sites->all.items[slice_site(slices[length - 1])];
        if (site->neighbour_counts[SIDE_AFTER] != 1)
            break;
        slices[length] = slice_of(site->neighbours[SIDE_AFTER][0], 0);
    }
    return length > 2 * (radius + sites->stride) ? length : 0;
}

/* The gate's piece is this item of the rest, and the kinds `before` come before it. */
static void set_stages(struct proof *proof, size_t item, kind_set before) {
    const struct passage rest = proof->parts.rest;
    struct gate *gate = &proof->gate;
    *gate =
        (struct gate){.piece = proof->sites.index_of[rest.items[item].piece], .kinds = {before}};
    for (; item < rest.count && rest.items[item].type == SYNTAX_PIECE; item++) {
        gate->kinds[1] |= kind_bit(rest.items[item].piece);
        gate->counts[proof->sites.index_of[rest.items[item].piece]]++;
    }
    gate->kinds[2] = passage_kinds((struct passage){rest.items + item, rest.count - item});
}

static bool is_needed_somewhere(struct proof *proof, enum piece kind) {
    struct relaxed_game without = proof_relaxed_game(proof);
    without.kinds &= ~kind_bit(kind);
    for (uint32_t place = (uint32_t)proof->lanes.places.count; place-- > 0;) {
        slice slices[GATE_SLICES];
        const int32_t length = forced_window(&proof->sites, place, slices);
        if (length > 0 && window_is_doomed(&without, slices, length)) {
            proof->gate.lane = proof->lanes.places.items[place].lane;
            proof->gate.node = proof->lanes.places.items[place].node;
            return true;
        }
    }
    return false;
}

/* Whether a piece that gets from the sky to some row of a lane has had a cell in each of that
 * lane's rows above. One that cannot jump stays in its lane, and moves to cells that touch the old
 * ones. If there is only one lane, it is enough that no move leaps a row: the rows in which the
 * piece has been then have no gap between the sky and the lowest. */
static bool passes_every_row(const struct proof *proof, enum piece kind) {
    return proof->lanes.is_uncut ? !kinds_leap(proof->rules.rotation, kind_bit(kind))
                                 : !rule_bounds_of(proof->rules.rotation, kind_bit(kind)).jumps;
}

void find_gate(struct proof *proof) {
    const struct queue_parts *parts = &proof->parts;
    kind_set before = passage_kinds(parts->number) | passage_kinds(parts->caps);
    for (size_t i = 0; !proof->has_gate && !proof->lanes.is_horizontal && i < parts->rest.count;
         i++) {
        const struct syntax *item = &parts->rest.items[i];
        if (item->type == SYNTAX_PIECE && !(before & kind_bit(item->piece)) &&
            passes_every_row(proof, item->piece)) {
            set_stages(proof, i, before);
            proof->has_gate = is_needed_somewhere(proof, item->piece);
        }
        before |= passage_kinds((struct passage){item, 1});
    }
}
