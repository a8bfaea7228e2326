/* The table of windows for steps 4 and 5. Claim: it starts with every window of every initial
 * board, and lists for a window every placement in its middle that does not doom it. */
#include "reductions/audit/proof.h"

#include <stdlib.h>
#include <string.h>

static bool add_facts(struct windows *windows, const slice *slices) {
    struct relaxed_game game = proof_relaxed_game(windows->proof);
    game.gate = windows->proof->has_gate ? &windows->proof->gate : NULL;
    const uint64_t work = game.flooder->work;
    struct window_facts facts = {.is_doomed = window_is_doomed(&game, slices, windows->length)};
    windows->steps_left -= (int64_t)(game.flooder->work - work);
    windows->doom_steps += (int64_t)(game.flooder->work - work);
    for (size_t side = SIDE_BEFORE; !facts.is_doomed && side <= SIDE_AFTER; side++) {
        if (key_set_add(&windows->overlaps, slices + side, (size_t)windows->length - 1,
                        &facts.overlaps[side], NULL) != HT_OK)
            return false;
        if (facts.overlaps[side] == windows->heads.count &&
            !ARRAY_PUSH(&windows->heads, (struct quiet_heads){{NO_WINDOW, NO_WINDOW}}))
            return false;
    }
    return ARRAY_PUSH(&windows->facts, facts);
}

uint32_t window_number(struct windows *windows, const slice *slices) {
    bool *failed = &windows->proof->flooder.out_of_memory;
    uint32_t window = 0;
    if (*failed ||
        key_set_add(&windows->slices, slices, (size_t)windows->length, &window, NULL) != HT_OK ||
        (window == windows->facts.count && !add_facts(windows, slices))) {
        *failed = true;
        return NO_WINDOW;
    }
    return windows->facts.items[window].is_doomed ? NO_WINDOW : window;
}

void window_make_quiet(struct windows *windows, uint32_t window) {
    struct window_facts *facts = &windows->facts.items[window];
    if (facts->is_quiet)
        return;
    facts->is_quiet = true;
    windows->proof->flooder.out_of_memory |= !ARRAY_PUSH(&windows->quiet, window);
    for (size_t side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        uint32_t *first = &windows->heads.items[facts->overlaps[side]].first[side];
        facts->next_quiet[side] = *first;
        *first = window;
    }
}

uint32_t window_picture(struct windows *windows, uint32_t window) {
    struct window_facts *facts = &windows->facts.items[window];
    if (facts->is_picture_known)
        return facts->picture;
    const struct sites *sites = &windows->proof->sites;
    const slice *middle =
        window_slices(windows, window) + (windows->length - windows->picture_length) / 2;
    uint64_t cells[LONGEST_WINDOW];
    for (int32_t at = 0; at < windows->picture_length; at++)
        cells[at] = sites->lanes->places.items[slice_place(sites, middle[at])].empty &
                    ~slice_fill(middle[at]);
    uint32_t number = 0;
    bool *failed = &windows->proof->flooder.out_of_memory;
    *failed = *failed || key_set_add(&windows->pictures, cells, (size_t)windows->picture_length,
                                     &number, NULL) != HT_OK;
    facts->is_picture_known = true;
    facts->picture = number < windows->quiet_pictures ? NO_PICTURE : 1 + number;
    return facts->picture;
}

void windows_start_pictures(struct windows *windows, int32_t picture_length) {
    windows->picture_length = picture_length;
    windows->quiet_pictures = UINT32_MAX;
    for (size_t i = 0; i < windows->quiet.count; i++)
        window_picture(windows, windows->quiet.items[i]);
    windows->quiet_pictures = windows->pictures.count;
}

struct window_placements window_placements(struct windows *windows, uint32_t window,
                                           uint32_t piece) {
    if (windows->facts.items[window].placements[piece].are_known)
        return windows->facts.items[window].placements[piece];
    const struct sites *sites = &windows->proof->sites;
    const int32_t length = windows->length;
    slice slices[LONGEST_WINDOW];
    memcpy(slices, window_slices(windows, window), (size_t)length * sizeof *slices);
    pose_set reached[LONGEST_WINDOW];
    generous_flood(&windows->proof->flooder, piece, slices, length, KICKS_EXACT, reached);
    struct window_placements found = {.are_known = true, .first = (uint32_t)windows->poses.count};
    for (int32_t o = 0; o < ORIENTATIONS; o++) {
        const struct offset drop = sites->pieces[piece].moves[o][MOVE_DROP].shifts[0];
        const int32_t below = length / 2 + drop.y;
        const uint64_t can_drop = sites->all.items[slice_site(slices[below])].poses[piece].fit[o] &
                                  ~poses_on_fill(&sites->pieces[piece], o, slices, length, below);
        for (uint64_t bits = reached[length / 2][o] & ~bits_moved(can_drop, -drop.x); bits;
             bits &= bits - 1) {
            const struct lane_pose pose = {(uint8_t)piece, (uint8_t)o, (uint8_t)(length / 2),
                                           (uint8_t)__builtin_ctzll(bits)};
            slices_toggle(sites, slices, length, pose);
            if (window_number(windows, slices) == NO_WINDOW)
                found.doomed++;
            else
                windows->proof->flooder.out_of_memory |= !ARRAY_PUSH(&windows->poses, pose);
            slices_toggle(sites, slices, length, pose);
        }
    }
    found.count = (uint32_t)windows->poses.count - found.first;
    windows->facts.items[window].placements[piece] = found;
    return found;
}

static ht_status add_initial(struct windows *windows, slice *slices, int32_t length) {
    if (length == windows->length) {
        const uint32_t window = window_number(windows, slices);
        if (window != NO_WINDOW)
            window_make_quiet(windows, window);
        return proof_poll(windows->proof);
    }
    const struct site *site = &windows->proof->sites.all.items[slice_site(slices[length - 1])];
    for (size_t i = 0; i < site->neighbour_counts[SIDE_AFTER]; i++) {
        slices[length] = slice_of(site->neighbours[SIDE_AFTER][i], 0);
        TRY(add_initial(windows, slices, length + 1));
    }
    return HT_OK;
}

ht_status windows_start(struct windows *windows, struct proof *proof, int32_t length) {
    *windows = (struct windows){.proof = proof, .length = length};
    for (uint32_t site = 0; site < proof->sites.all.count; site++) {
        slice slices[LONGEST_WINDOW] = {slice_of(site, 0)};
        TRY(add_initial(windows, slices, 1));
    }
    return HT_OK;
}

void windows_release(struct windows *windows) {
    key_set_release(&windows->slices);
    key_set_release(&windows->overlaps);
    key_set_release(&windows->pictures);
    free(windows->facts.items);
    free(windows->heads.items);
    free(windows->quiet.items);
    free(windows->poses.items);
    *windows = (struct windows){0};
}

void windows_carry(struct windows *windows, struct checkpoint *checkpoint) {
    CARRY(checkpoint, windows->length);
    CARRY(checkpoint, windows->steps_left);
    CARRY(checkpoint, windows->quiet_pictures);
    CARRY(checkpoint, windows->picture_length);
    checkpoint_carry_keys(checkpoint, &windows->slices);
    checkpoint_carry_keys(checkpoint, &windows->overlaps);
    checkpoint_carry_keys(checkpoint, &windows->pictures);
    CARRY_ARRAY(checkpoint, windows->facts);
    CARRY_ARRAY(checkpoint, windows->heads);
    CARRY_ARRAY(checkpoint, windows->quiet);
    CARRY_ARRAY(checkpoint, windows->poses);
    checkpoint_carry_keys(checkpoint, &windows->proof->flooder.questions);
    CARRY_ARRAY(checkpoint, windows->proof->flooder.answers);
}
