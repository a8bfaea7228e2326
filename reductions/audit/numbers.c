/* Step 4: the check `numbers`. Claim: if all windows of a winning play are quiet before a number,
 * then its pieces go into one bucket, and all windows are quiet after it. */
#include "reductions/audit/proof.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* To have finitely many positions, we forget where their windows are. The mark is the first slice
 * of the number's latest piece. While the number stays in its bucket, a position is the multiset of
 * the windows that hold the mark or are not quiet. After it has strayed, a position is the multiset
 * of its windows' pictures. */

enum { MOST_DISTURBED = 400, NO_MARK = -1 };

/* A window, and where in it the mark is. */
typedef uint64_t marked_window;

static inline marked_window marked(uint32_t window, int32_t mark) {
    return (uint64_t)window << 8 | (uint64_t)(mark + 1);
}

static inline uint32_t marked_number(marked_window of) {
    return (uint32_t)(of >> 8);
}

static inline int32_t marked_slice(marked_window of) {
    return (int32_t)(of & UINT8_MAX) - 1;
}

struct disturbance {
    size_t count;
    marked_window windows[MOST_DISTURBED + 2 * LONGEST_WINDOW]; /* sorted */
};

static inline void disturbance_insert(struct disturbance *position, marked_window window) {
    size_t at = position->count++;
    for (; at > 0 && position->windows[at - 1] > window; at--)
        position->windows[at] = position->windows[at - 1];
    position->windows[at] = window;
}

struct successor_request {
    struct windows *windows;
    const struct disturbance *position; /* with at most MOST_DISTURBED windows */
    uint32_t piece;
    bool is_first;    /* of its number */
    bool has_strayed; /* so the position holds pictures, and all its windows count as quiet */
    struct lemma *counts;
    /* The next position is what is `kept` of the old one, and the windows that `changed`. With
     * `stays`, all the number's pieces are in one bucket, and only then is there a mark. */
    ht_status (*receive)(void *context, const struct disturbance *kept,
                         const marked_window *changed, size_t changed_count, bool stays);
    void *context;
};

enum { ORIGIN = LONGEST_WINDOW, STEPS_BETWEEN_POLLS = 256 };

/* The stretch of a lane around a new piece. It is spelled out window by window, from the one in
 * which the piece was found, which starts at ORIGIN, to all that share a slice with the piece. */
struct spelling {
    const struct successor_request *request;
    struct windows *windows;
    int32_t first;                            /* where the first of those windows starts */
    int32_t last;                             /* and the last, in which is the piece's last slice */
    slice slices[3 * LONGEST_WINDOW];         /* with the piece */
    marked_window before[3 * LONGEST_WINDOW]; /* by where they start */
    uint32_t after[3 * LONGEST_WINDOW];       /* the same windows, with the piece */
    bool is_used[MOST_DISTURBED + 1]; /* by the position's entries, and one that means nothing */
};

/* Whether the piece is within one bucket, and that is the bucket of the mark. */
static bool stays_in_bucket(const struct spelling *spelling) {
    const struct sites *sites = &spelling->windows->proof->sites;
    int32_t from = spelling->first + spelling->windows->length - 1;
    int32_t to = spelling->last;
    bool sees_mark = spelling->request->is_first;
    for (int32_t start = spelling->first; !sees_mark && start <= spelling->last; start++) {
        sees_mark = marked_slice(spelling->before[start]) != NO_MARK;
        const int32_t mark = start + marked_slice(spelling->before[start]);
        from = sees_mark && mark < from ? mark : from;
        to = sees_mark && mark > to ? mark : to;
    }
    for (int32_t at = from; at < to; at++)
        if (slices_are_apart(sites, spelling->slices[at], spelling->slices[at + 1]))
            return false;
    return sees_mark &&
           sites->lanes->places.items[slice_place(sites, spelling->slices[from])].in_bucket;
}

static ht_status hand_over(const struct spelling *spelling) {
    const struct successor_request *request = spelling->request;
    const bool stays = !request->has_strayed && stays_in_bucket(spelling);
    struct disturbance kept;
    kept.count = 0;
    for (size_t i = 0; i < request->position->count; i++)
        if (!spelling->is_used[i])
            kept.windows[kept.count++] = request->position->windows[i];
    marked_window changed[2 * LONGEST_WINDOW];
    const int32_t mark = spelling->first + spelling->windows->length - 1;
    for (int32_t start = spelling->first; start <= spelling->last; start++)
        changed[start - spelling->first] =
            marked(spelling->after[start], stays && start <= mark ? mark - start : NO_MARK);
    return request->receive(request->context, &kept, changed,
                            (size_t)spelling->last - (size_t)spelling->first + 1, stays);
}

/* The flag to set while a quiet window is in use. NULL if it needs a picture that is not left. */
static bool *flag_of_quiet(struct spelling *spelling, uint32_t window) {
    const uint32_t picture = spelling->windows->facts.items[window].picture;
    if (picture == NO_PICTURE)
        return &spelling->is_used[MOST_DISTURBED];
    const struct disturbance *position = spelling->request->position;
    for (size_t i = 0; i < position->count; i++)
        if (position->windows[i] == picture && !spelling->is_used[i])
            return &spelling->is_used[i];
    return NULL;
}

static ht_status take_step(const struct spelling *spelling) {
    struct windows *windows = spelling->windows;
    if (--windows->steps_left < 0)
        return UNPROVED(windows->proof->error, "too many positions");
    return ++windows->steps_taken % STEPS_BETWEEN_POLLS == 0 ? proof_poll(windows->proof) : HT_OK;
}

static ht_status spell_next(struct spelling *spelling, int32_t start);

/* Puts a window at `start`, which brings one new slice, and goes on unless it is doomed. */
static ht_status spell(struct spelling *spelling, int32_t start, marked_window window) {
    struct windows *windows = spelling->windows;
    TRY(take_step(spelling));
    const int32_t offset = start < ORIGIN ? 0 : windows->length - 1;
    spelling->slices[start + offset] = window_slices(windows, marked_number(window))[offset];
    spelling->before[start] = window;
    spelling->after[start] = window_number(windows, spelling->slices + start);
    if (spelling->after[start] == NO_WINDOW)
        return HT_OK;
    return spell_next(spelling, start > ORIGIN            ? start + 1
                                : start > spelling->first ? start - 1
                                                          : ORIGIN + 1);
}

static ht_status spell_next(struct spelling *spelling, int32_t start) {
    if (start > spelling->last)
        return hand_over(spelling);
    struct windows *windows = spelling->windows;
    const enum lane_side side = start < ORIGIN ? SIDE_BEFORE : SIDE_AFTER;
    const marked_window beside = spelling->before[side == SIDE_BEFORE ? start + 1 : start - 1];
    const uint32_t overlap = windows->facts.items[marked_number(beside)].overlaps[side];
    /* The mark moves along with the slices. Where there was none, the new slice may bring it. */
    const bool had_mark = marked_slice(beside) != NO_MARK;
    int32_t mark = marked_slice(beside) + (side == SIDE_BEFORE ? 1 : -1);
    mark = had_mark && mark < windows->length ? mark : NO_MARK;
    const int32_t new_mark = had_mark ? mark : side == SIDE_BEFORE ? 0 : windows->length - 1;
    for (uint32_t quiet = first_quiet_beside(windows, marked_number(beside), side);
         mark == NO_MARK && quiet != NO_WINDOW;
         quiet = windows->facts.items[quiet].next_quiet[1 - side]) {
        bool *is_used = flag_of_quiet(spelling, quiet);
        if (!is_used)
            continue;
        *is_used = true;
        TRY(spell(spelling, start, marked(quiet, NO_MARK)));
        *is_used = false;
    }
    const struct disturbance *position = spelling->request->position;
    for (size_t i = 0; !spelling->request->has_strayed && i < position->count; i++) {
        const marked_window window = position->windows[i];
        if (spelling->is_used[i] ||
            windows->facts.items[marked_number(window)].overlaps[1 - side] != overlap ||
            (marked_slice(window) != mark && marked_slice(window) != new_mark))
            continue;
        spelling->is_used[i] = true;
        TRY(spell(spelling, start, window));
        spelling->is_used[i] = false;
    }
    return HT_OK;
}

static ht_status fix_in_window(struct spelling *spelling, marked_window window) {
    struct windows *windows = spelling->windows;
    const struct sites *sites = &windows->proof->sites;
    const struct window_placements found =
        window_placements(windows, marked_number(window), spelling->request->piece);
    spelling->request->counts->cases += found.count + found.doomed;
    spelling->request->counts->doomed_at_once += found.doomed;
    for (uint32_t i = 0; i < found.count; i++) {
        const struct lane_pose pose = windows->poses.items[found.first + i];
        spelling->first = ORIGIN + pose_first_slice(sites, pose) - (windows->length - 1);
        spelling->last = ORIGIN + pose_last_slice(sites, pose);
        memcpy(spelling->slices + ORIGIN, window_slices(windows, marked_number(window)),
               (size_t)windows->length * sizeof(slice));
        slices_toggle(sites, spelling->slices + ORIGIN, windows->length, pose);
        spelling->before[ORIGIN] = window;
        spelling->after[ORIGIN] = window_number(windows, spelling->slices + ORIGIN);
        if (spelling->after[ORIGIN] != NO_WINDOW)
            TRY(spell_next(spelling, ORIGIN - 1));
    }
    return HT_OK;
}

/* Hands over every position that fixing the piece can lead to and that has no doomed window, some
 * more than once. It is unproved if the windows' steps run out. */
static ht_status find_successors(const struct successor_request *request) {
    struct spelling spelling = {.request = request, .windows = request->windows};
    for (size_t i = 0; !request->has_strayed && i < request->position->count; i++) {
        spelling.is_used[i] = true;
        TRY(fix_in_window(&spelling, request->position->windows[i]));
        spelling.is_used[i] = false;
    }
    for (size_t i = 0; i < request->windows->quiet.count; i++) {
        const uint32_t quiet = request->windows->quiet.items[i];
        bool *is_used = flag_of_quiet(&spelling, quiet);
        if (i % 4 == 0)
            TRY(take_step(&spelling));
        if (!is_used)
            continue;
        *is_used = true;
        TRY(fix_in_window(&spelling, marked(quiet, NO_MARK)));
        *is_used = false;
    }
    return proof_poll(request->windows->proof);
}

/* Playing a whole number, in every way, from the positions above. */

/* The first words of a position's key. The windows follow. */
enum { KEY_NODE, KEY_STRAYED, KEY_WINDOWS };

enum stray_pass {
    PASS_STAY,   /* follows the pieces that stay */
    PASS_DEPART, /* the same, and notes where the others lead */
    PASS_STRAY,  /* follows those */
};

struct stray_search {
    struct windows *windows;
    enum stray_pass pass;
    struct automaton number;
    struct lemma *lemmas; /* by node */
    struct key_set positions;
    ARRAY_OF(struct stray_origin {
        uint32_t node;   /* of the piece that left the bucket, or 0 */
        uint32_t pieces; /* since then */
    })
    origins;
    ARRAY_OF(uint32_t) settled; /* the windows to make quiet before the next round */
    struct stray_origin from;
    uint32_t node; /* of the piece that is being fixed */
    uint32_t stayers;
    /* What is to be done next. Doing a part of it twice adds nothing, so a limit can stop it. */
    bool is_in_round;
    uint32_t next_position;
    size_t next_edge;
};

/* The tables may be half changed then, so they must not be kept. */
static ht_status lose_memory(struct stray_search *search) {
    search->windows->proof->flooder.out_of_memory = true;
    return FAIL_NO_MEMORY(search->windows->proof->error);
}

static ht_status settle(struct stray_search *search, marked_window window) {
    struct window_facts *facts = &search->windows->facts.items[marked_number(window)];
    if (facts->is_quiet || facts->is_settled)
        return HT_OK;
    facts->is_settled = true;
    return ARRAY_PUSH(&search->settled, marked_number(window)) ? HT_OK : lose_memory(search);
}

static ht_status blame(struct stray_search *search, uint32_t node, const char *what) {
    struct lemma *lemma = &search->lemmas[node];
    lemma->result = LEMMA_FAILS;
    snprintf(lemma->cause, sizeof lemma->cause, "%s (%c) %s", lemma->name,
             piece_letter(search->number.nodes.items[node].leaf->piece), what);
    return UNPROVED(search->windows->proof->error, "%s", lemma->cause);
}

static ht_status add_position(struct stray_search *search, const struct disturbance *position,
                              bool stays) {
    if (position->count > MOST_DISTURBED)
        return HT_NO_RESULT;
    uint64_t key[KEY_WINDOWS + MOST_DISTURBED];
    key[KEY_NODE] = search->node;
    key[KEY_STRAYED] = !stays;
    memcpy(key + KEY_WINDOWS, position->windows, position->count * sizeof *key);
    uint32_t number = 0;
    if (key_set_add(&search->positions, key, KEY_WINDOWS + position->count, &number, NULL) != HT_OK)
        return lose_memory(search);
    if (number < search->origins.count)
        return HT_OK;
    const struct stray_origin origin =
        search->from.node ? (struct stray_origin){search->from.node, search->from.pieces + 1}
                          : (struct stray_origin){stays ? 0 : search->node, 0};
    struct lemma *lemma = &search->lemmas[stays ? search->node : origin.node];
    lemma->detours += stays && search->stayers++ > 0;
    lemma->doomed_later += !stays && origin.pieces == 0;
    if (!stays && origin.pieces >= lemma->lookahead)
        lemma->lookahead = origin.pieces + 1;
    return ARRAY_PUSH(&search->origins, origin) ? HT_OK : lose_memory(search);
}

static ht_status add_window(struct stray_search *search, struct disturbance *next,
                            marked_window window, bool stays) {
    if (stays) {
        if (marked_slice(window) != NO_MARK ||
            !search->windows->facts.items[marked_number(window)].is_quiet)
            disturbance_insert(next, window);
        return HT_OK;
    }
    const uint32_t picture = window_picture(search->windows, marked_number(window));
    if (picture != NO_PICTURE)
        disturbance_insert(next, picture);
    return settle(search, window);
}

static ht_status receive(void *context, const struct disturbance *kept,
                         const marked_window *changed, size_t changed_count, bool stays) {
    struct stray_search *search = context;
    if (!stays && search->pass == PASS_STAY)
        return HT_OK;
    struct disturbance next;
    next.count = 0;
    for (size_t i = 0; i < kept->count; i++) {
        if (search->pass == PASS_STRAY)
            next.windows[next.count++] = kept->windows[i];
        else
            TRY(add_window(search, &next, marked(marked_number(kept->windows[i]), NO_MARK), stays));
    }
    for (size_t i = 0; i < changed_count; i++)
        TRY(add_window(search, &next, changed[i], stays));
    search->windows->steps_left -= (int64_t)next.count / 8;
    /* If a number leaves a window behind twice, it can do so any number of times. The round
     * after this one, in which it is quiet, goes on from here. */
    bool repeats = false;
    for (size_t i = 1; stays && i < next.count; i++) {
        if (next.windows[i] == next.windows[i - 1]) {
            repeats = true;
            TRY(settle(search, next.windows[i]));
        }
    }
    return repeats ? HT_OK : add_position(search, &next, stays);
}

/* Fixes the piece of `search->node` in every way. What a limit cuts short is not counted, since it
 * is done again. */
static ht_status fix_piece(struct stray_search *search, const struct disturbance *position,
                           bool is_first) {
    struct windows *windows = search->windows;
    struct proof *proof = windows->proof;
    struct lemma counts = {0};
    const struct successor_request request = {
        .windows = windows,
        .position = position,
        .piece = proof->sites.index_of[search->number.nodes.items[search->node].leaf->piece],
        .is_first = is_first,
        .has_strayed = search->from.node != 0,
        .counts = &counts,
        .receive = receive,
        .context = search,
    };
    const int64_t steps = windows->steps_left + windows->doom_steps;
    const ht_status status = find_successors(&request);
    if (status == HT_LIMIT) {
        windows->steps_left = steps - windows->doom_steps;
        return status;
    }
    search->stayers = 0;
    search->lemmas[search->node].cases += counts.cases;
    search->lemmas[search->node].doomed_at_once += counts.doomed_at_once;
    if (status != HT_NO_RESULT)
        return status;
    char what[128] = "disturbs more windows at once than the audit follows";
    proof->is_over_budget = windows->steps_left < 0;
    if (proof->is_over_budget)
        snprintf(what, sizeof what,
                 "leads to more positions that are not doomed than " OPTION_SET(
                     "budget", "%" PRId64) " follows",
                 proof->budget);
    return blame(search, search->from.node ? search->from.node : search->node, what);
}

static ht_status expand(struct stray_search *search, uint32_t number) {
    const size_t length = key_set_length(&search->positions, number);
    const uint64_t *key = key_set_key(&search->positions, number);
    const uint64_t node = key[KEY_NODE];
    struct disturbance position = {.count = length - KEY_WINDOWS};
    memcpy(position.windows, key + KEY_WINDOWS, position.count * sizeof *key);
    search->from = search->origins.items[number];
    if ((search->from.node != 0) != (search->pass == PASS_STRAY))
        return HT_OK;
    for (; search->next_edge < search->number.edges.count; search->next_edge++) {
        const struct automaton_edge edge = search->number.edges.items[search->next_edge];
        const struct syntax *leaf = search->number.nodes.items[edge.to].leaf;
        if (edge.from != node)
            continue;
        if (!leaf && search->from.node)
            return blame(
                search, search->from.node,
                "can leave its number's bucket, and the rest of the number does not doom that");
        for (size_t k = 0; !leaf && k < position.count; k++)
            TRY(settle(search, position.windows[k]));
        if (!leaf)
            continue;
        search->node = edge.to;
        TRY(fix_piece(search, &position, node == 0));
    }
    search->next_edge = 0;
    return HT_OK;
}

/* A piece belongs to the opening before the first loop, the filler in one, or the closing after. */
static void name_lemmas(struct stray_search *search) {
    static const char *const parts[] = {"opening", "filler", "closing"};
    uint32_t counts[COUNT_OF(parts)] = {0};
    for (uint32_t node = 1; node < automaton_end(&search->number); node++) {
        int64_t times = 0;
        const size_t part = !polynomial_is_integer(search->number.nodes.items[node].times, &times)
                                ? 1
                            : counts[1] > 0 ? 2
                                            : 0;
        struct lemma *lemma = &search->lemmas[node];
        *lemma = (struct lemma){.node = node, .result = LEMMA_NOT_CHECKED};
        snprintf(lemma->name, sizeof lemma->name, "%s-%u", parts[part], (unsigned)++counts[part]);
        snprintf(lemma->statement, sizeof lemma->statement,
                 "this %c is doomed outside its number's bucket",
                 piece_letter(search->number.nodes.items[node].leaf->piece));
    }
}

static ht_status start_round(struct stray_search *search) {
    struct windows *windows = search->windows;
    for (size_t i = 0; i < search->settled.count; i++)
        window_make_quiet(windows, search->settled.items[i]);
    search->settled.count = 0;
    /* Pictures keep their meaning as more windows become quiet, and so do those positions. */
    if (search->pass != PASS_STRAY) {
        const uint64_t start[KEY_WINDOWS] = {0};
        uint32_t number = 0;
        search->origins.count = 0;
        key_set_release(&search->positions);
        if (key_set_add(&search->positions, start, KEY_WINDOWS, &number, NULL) != HT_OK ||
            !ARRAY_PUSH(&search->origins, (struct stray_origin){0, 0}))
            return lose_memory(search);
    }
    search->is_in_round = true;
    search->next_position = 0;
    return HT_OK;
}

static ht_status play_round(struct stray_search *search) {
    const struct windows *windows = search->windows;
    if (!search->is_in_round)
        TRY(start_round(search));
    for (; search->next_position < search->positions.count; search->next_position++) {
        limits_progress(windows->proof->limits, "following a number: %u of %u positions",
                        (unsigned)search->next_position, (unsigned)search->positions.count);
        TRY(limits_check_size(windows->proof->limits,
                              (double)key_set_bytes(&search->positions) +
                                  3 * (double)key_set_bytes(&windows->slices),
                              "the audit", windows->proof->error));
        TRY(expand(search, search->next_position));
    }
    search->is_in_round = false;
    return HT_OK;
}

static ht_status play_rounds(struct stray_search *search) {
    if (search->pass == PASS_DEPART) {
        TRY(play_round(search));
        search->pass = PASS_STRAY;
    }
    do
        TRY(play_round(search));
    while (search->settled.count > 0);
    return HT_OK;
}

static void carry_search(struct stray_search *search, struct checkpoint *checkpoint) {
    windows_carry(search->windows, checkpoint);
    CARRY(checkpoint, search->pass);
    checkpoint_carry(checkpoint, search->lemmas,
                     search->number.nodes.count * sizeof *search->lemmas);
    checkpoint_carry_keys(checkpoint, &search->positions);
    CARRY_ARRAY(checkpoint, search->origins);
    CARRY_ARRAY(checkpoint, search->settled);
    CARRY(checkpoint, search->stayers);
    CARRY(checkpoint, search->is_in_round);
    CARRY(checkpoint, search->next_position);
    CARRY(checkpoint, search->next_edge);
}

static ht_status resume_rounds(struct stray_search *search, struct checkpoint *tables) {
    tables->is_read = true;
    if (tables->bytes.count > 0)
        carry_search(search, tables);
    const ht_status status = tables->failed ? lose_memory(search) : play_rounds(search);
    if (search->windows->proof->flooder.out_of_memory)
        return lose_memory(search);
    checkpoint_release(tables);
    if (status == HT_LIMIT)
        carry_search(search, tables);
    return tables->failed ? lose_memory(search) : status;
}

static ht_status run_search(struct windows *windows, enum stray_pass pass,
                            struct checkpoint *tables, lemma_list *lemmas) {
    struct proof *proof = windows->proof;
    struct stray_search search = {.windows = windows, .pass = pass};
    automaton_start(&search.number);
    automaton_add(&search.number, proof->parts.number.items, proof->parts.number.count);
    automaton_finish(&search.number);
    ht_status status = automaton_status(&search.number, "a number's pieces", proof->error);
    search.lemmas =
        status == HT_OK ? array_new(search.number.nodes.count, sizeof *search.lemmas) : NULL;
    if (search.lemmas) {
        name_lemmas(&search);
        status = resume_rounds(&search, tables);
    } else if (status == HT_OK) {
        status = FAIL_NO_MEMORY(proof->error);
    }
    const bool is_over = status == HT_NO_RESULT || (status == HT_OK && pass != PASS_STAY);
    for (uint32_t node = 1; is_over && search.lemmas && node < automaton_end(&search.number);
         node++) {
        if (status == HT_OK)
            search.lemmas[node].result = LEMMA_HOLDS;
        if (!ARRAY_PUSH(lemmas, search.lemmas[node]))
            status = FAIL_NO_MEMORY(proof->error);
    }
    automaton_release(&search.number);
    key_set_release(&search.positions);
    free(search.lemmas);
    free(search.origins.items);
    free(search.settled.items);
    return status;
}

ht_status settle_numbers(struct windows *windows, struct checkpoint *tables, lemma_list *lemmas) {
    return run_search(windows, PASS_STAY, tables, lemmas);
}

ht_status check_strays(struct windows *windows, int32_t picture_length, struct checkpoint *tables,
                       lemma_list *lemmas) {
    windows_start_pictures(windows, picture_length);
    return run_search(windows, PASS_DEPART, tables, lemmas);
}
