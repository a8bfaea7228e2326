#include "reductions/audit/only_if/strays.h"

#include "reductions/audit/only_if/successors.h"

#include <stdlib.h>
#include <string.h>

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
    struct interner positions;
    ARRAY_OF(struct stray_origin {
        uint32_t node;   /* of the piece that left the bucket, or 0 */
        uint32_t pieces; /* since then */
    })
    origins;
    ARRAY_OF(uint32_t) settled; /* the windows to make quiet before the next round */
    struct stray_origin from;
    uint32_t node; /* of the piece that is being fixed */
    uint32_t stayers;
};

static ht_status settle(struct stray_search *search, marked_window window) {
    struct window_facts *facts = &search->windows->facts.items[marked_number(window)];
    if (facts->is_quiet || facts->is_settled)
        return HT_OK;
    facts->is_settled = true;
    return ARRAY_PUSH(&search->settled, marked_number(window))
               ? HT_OK
               : FAIL_NO_MEMORY(search->windows->proof->error);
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
    if (!intern(&search->positions, key, KEY_WINDOWS + position->count, &number))
        return FAIL_NO_MEMORY(search->windows->proof->error);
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
    return ARRAY_PUSH(&search->origins, origin) ? HT_OK
                                                : FAIL_NO_MEMORY(search->windows->proof->error);
}

static ht_status add_window(struct stray_search *search, struct disturbance *next,
                            marked_window window, bool stays) {
    if (stays) {
        if (marked_slice(window) != NO_MARK ||
            !search->windows->facts.items[marked_number(window)].is_quiet)
            disturbance_insert(next, window);
        return HT_OK;
    }
    const uint32_t token = window_token(search->windows, marked_number(window));
    if (token != NO_TOKEN)
        disturbance_insert(next, token);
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
    /* A window that a number leaves twice on its way can be left any number of times. The round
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

static ht_status expand(struct stray_search *search, uint32_t number) {
    size_t length = 0;
    const uint64_t *key = interned(&search->positions, number, &length);
    const uint64_t node = key[KEY_NODE];
    struct disturbance position = {.count = length - KEY_WINDOWS};
    memcpy(position.windows, key + KEY_WINDOWS, position.count * sizeof *key);
    search->from = search->origins.items[number];
    if ((search->from.node != 0) != (search->pass == PASS_STRAY))
        return HT_OK;
    for (size_t i = 0; i < search->number.edges.count; i++) {
        const struct automaton_edge edge = search->number.edges.items[i];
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
        search->stayers = 0;
        const struct successor_request request = {
            .windows = search->windows,
            .position = &position,
            .piece = search->windows->proof->sites.index_of[leaf->piece],
            .is_first = node == 0,
            .has_strayed = search->from.node != 0,
            .counts = &search->lemmas[edge.to],
            .receive = receive,
            .context = search,
        };
        const ht_status status = find_successors(&request);
        if (status == HT_NO_RESULT)
            return blame(search, search->from.node ? search->from.node : edge.to,
                         "leads to more positions that are not doomed than the audit follows");
        TRY(status);
    }
    return HT_OK;
}

/* By its part: before the first loop, in a loop, or after one. */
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

static ht_status play_round(struct stray_search *search) {
    struct windows *windows = search->windows;
    for (size_t i = 0; i < search->settled.count; i++)
        window_make_quiet(windows, search->settled.items[i]);
    search->settled.count = 0;
    /* Tokens keep their meaning as more windows become quiet, and so do those positions. */
    if (search->pass != PASS_STRAY) {
        const uint64_t start[KEY_WINDOWS] = {0};
        uint32_t number = 0;
        search->origins.count = 0;
        interner_release(&search->positions);
        if (!intern(&search->positions, start, KEY_WINDOWS, &number) ||
            !ARRAY_PUSH(&search->origins, (struct stray_origin){0, 0}))
            return FAIL_NO_MEMORY(windows->proof->error);
    }
    for (uint32_t number = 0; number < interner_count(&search->positions); number++) {
        limits_progress(windows->proof->limits, "following a number: %u of %u positions",
                        (unsigned)number, (unsigned)interner_count(&search->positions));
        TRY(limits_check_size(windows->proof->limits,
                              interner_bytes(&search->positions) +
                                  3 * interner_bytes(&windows->slices),
                              "the audit", windows->proof->error));
        TRY(expand(search, number));
    }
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

static ht_status run_search(struct windows *windows, enum stray_pass pass, lemma_list *lemmas) {
    struct proof *proof = windows->proof;
    struct stray_search search = {.windows = windows, .pass = pass};
    automaton_start(&search.number);
    automaton_add(&search.number, proof->script.number.items, proof->script.number.count);
    automaton_finish(&search.number);
    ht_status status = automaton_status(&search.number, "a number's pieces", proof->error);
    search.lemmas =
        status == HT_OK ? array_new(search.number.nodes.count, sizeof *search.lemmas) : NULL;
    if (search.lemmas) {
        name_lemmas(&search);
        status = play_rounds(&search);
    } else if (status == HT_OK) {
        status = FAIL_NO_MEMORY(proof->error);
    }
    const bool is_over = pass != PASS_STAY || status != HT_OK;
    for (uint32_t node = 1; is_over && search.lemmas && node < automaton_end(&search.number);
         node++) {
        if (status == HT_OK)
            search.lemmas[node].result = LEMMA_HOLDS;
        if (!ARRAY_PUSH(lemmas, search.lemmas[node]))
            status = FAIL_NO_MEMORY(proof->error);
    }
    automaton_release(&search.number);
    interner_release(&search.positions);
    free(search.lemmas);
    free(search.origins.items);
    free(search.settled.items);
    return status;
}

ht_status settle_numbers(struct windows *windows, lemma_list *lemmas) {
    return run_search(windows, PASS_STAY, lemmas);
}

ht_status check_strays(struct windows *windows, int32_t picture_length, lemma_list *lemmas) {
    windows_start_tokens(windows, picture_length);
    return run_search(windows, PASS_DEPART, lemmas);
}
