/* Proves that a stretch of play repeats, and works out the board after many more of it. This is the
 * theorem of docs/skipping.md. */
#include "cycles/cycles.h"

#include <stdlib.h>

/* Between two stretches, each end of a zone takes the same rows from the gap beside it, or gives
 * the same rows to it. At most one of the two is not empty. */
struct zone_end {
    struct rope *taken;
    struct rope *given;
};

/* Gap i lies under zone i, and the last one above them all. */
struct untouched_gap {
    struct rope *rows;
    struct zone_end bottom;
    struct zone_end top;
    bool is_tied;
};

struct pumping {
    struct rope_store *store;
    struct played_stretch *stretch;
    struct rope *before; /* the strip that is being looked at, then and now */
    struct rope *board;
    uint64_t budget;
    const struct zone *zones;
    size_t zone_count;
    struct untouched_gap *gaps; /* of that strip */
    mpz_ptr times;
    mpz_t low; /* these three are scratch */
    mpz_t high;
    mpz_t amount;
};

static struct rope *board_slice(const struct pumping *pumping, mpz_srcptr from, mpz_srcptr to) {
    return rope_slice(pumping->store, pumping->board, from, to);
}

static void lower_to(mpz_ptr value, mpz_srcptr most) {
    if (mpz_cmp(value, most) > 0)
        mpz_set(value, most);
}

/* Whether zone `index`, as it was before the stretch, is on the board again at its new place.
 * `vanished` counts the rows that vanished below it. Finds its edges if so. */
static bool zone_recurs(struct pumping *pumping, size_t index, mpz_srcptr vanished) {
    const struct zone *zone = &pumping->zones[index];
    mpz_ptr low = pumping->low;
    mpz_ptr high = pumping->high;
    mpz_add(low, zone->low, vanished);
    mpz_add(high, zone->high, vanished);
    mpz_add(high, high, zone->vanished);
    struct rope *then = rope_slice(pumping->store, pumping->before, low, high);
    mpz_add(low, low, pumping->stretch->shifts + index);
    mpz_add(high, high, pumping->stretch->shifts + index);
    struct rope *now = board_slice(pumping, low, high);
    rope_match(pumping->store, then, now, false, &pumping->budget, pumping->amount);
    rope_release(pumping->store, then);
    rope_release(pumping->store, now);
    mpz_add(pumping->amount, pumping->amount, low);
    if (mpz_cmp(pumping->amount, high) != 0)
        return false;
    pumping->gaps[index].is_tied = zone->is_tied;
    pumping->gaps[index].top = (struct zone_end){.taken = board_slice(pumping, low, zone->low),
                                                 .given = board_slice(pumping, zone->low, low)};
    pumping->gaps[index + 1].bottom =
        (struct zone_end){.taken = board_slice(pumping, zone->high, high),
                          .given = board_slice(pumping, high, zone->high)};
    return true;
}

static bool zones_recur(struct pumping *pumping) {
    mpz_t vanished;
    mpz_init(vanished);
    /* The top zone holds the entry and the ceiling, which never move. */
    bool recur = mpz_sgn(pumping->stretch->shifts + pumping->zone_count - 1) == 0;
    for (size_t i = 0; recur && i < pumping->zone_count; i++) {
        recur = zone_recurs(pumping, i, vanished);
        mpz_add(vanished, vanished, pumping->zones[i].vanished);
    }
    mpz_clear(vanished);
    return recur;
}

/* Nothing falls through the lowest gap. Any other must stay open wherever it is open now. */
static bool may_be_given(const struct pumping *pumping, const struct untouched_gap *gap,
                         const struct rope *given) {
    return !given || (given->nesting < MAX_NESTING &&
                      (gap == pumping->gaps || !(given->any & ~(gap->rows ? gap->rows->any : 0))));
}

/* The gap must always be long enough for what is taken from it. */
static void bound_by_length(struct pumping *pumping, const struct untouched_gap *gap) {
    mpz_ptr spare = pumping->low;
    mpz_ptr loss = pumping->amount;
    mpz_add(loss, rope_length(gap->bottom.taken), rope_length(gap->top.taken));
    mpz_sub(spare, rope_length(gap->rows), loss);
    mpz_sub(loss, loss, rope_length(gap->bottom.given));
    mpz_sub(loss, loss, rope_length(gap->top.given));
    if (mpz_sgn(spare) < 0 || (gap->is_tied && mpz_sgn(loss) != 0) ||
        !may_be_given(pumping, gap, gap->bottom.given) ||
        !may_be_given(pumping, gap, gap->top.given)) {
        mpz_set_ui(pumping->times, 0);
    } else if (mpz_sgn(loss) > 0) {
        mpz_fdiv_q(spare, spare, loss);
        mpz_add_ui(spare, spare, 1);
        lower_to(pumping->times, spare);
    }
}

static struct rope *repeated(const struct pumping *pumping, struct rope *block) {
    return rope_power(pumping->store, rope_share(block), pumping->times);
}

/* The gap with all that it will be given, and nothing taken. */
static struct rope *supply_of(const struct pumping *pumping, const struct untouched_gap *gap) {
    struct rope *lower =
        rope_join(pumping->store, repeated(pumping, gap->bottom.given), rope_share(gap->rows));
    return rope_join(pumping->store, lower, repeated(pumping, gap->top.given));
}

/* An edge must find the same rows to take every time. */
static void bound_by_supply(struct pumping *pumping, const struct untouched_gap *gap,
                            struct rope *taken, bool at_top) {
    if (!taken || mpz_sgn(pumping->times) == 0)
        return;
    struct rope *supply = supply_of(pumping, gap);
    struct rope *demand = repeated(pumping, taken);
    rope_match(pumping->store, supply, demand, at_top, &pumping->budget, pumping->amount);
    mpz_fdiv_q(pumping->times, pumping->amount, taken->length);
    rope_release(pumping->store, supply);
    rope_release(pumping->store, demand);
}

static void bound_by_gaps(struct pumping *pumping) {
    const size_t count = pumping->zone_count;
    for (size_t i = 0; i <= count; i++) {
        pumping->gaps[i].rows =
            board_slice(pumping, i > 0 ? pumping->zones[i - 1].high : rope_length(NULL),
                        i < count ? pumping->zones[i].low : rope_length(pumping->board));
        bound_by_length(pumping, &pumping->gaps[i]);
    }
    for (const struct untouched_gap *gap = pumping->gaps; gap <= pumping->gaps + count; gap++) {
        bound_by_supply(pumping, gap, gap->bottom.taken, false);
        bound_by_supply(pumping, gap, gap->top.taken, true);
    }
}

static struct rope *pumped_board(struct pumping *pumping) {
    struct rope_store *store = pumping->store;
    struct rope *board = NULL;
    for (size_t i = 0; i <= pumping->zone_count; i++) {
        const struct untouched_gap *gap = &pumping->gaps[i];
        struct rope *supply = supply_of(pumping, gap);
        mpz_mul(pumping->low, pumping->times, rope_length(gap->bottom.taken));
        mpz_set(pumping->high, rope_length(supply));
        mpz_submul(pumping->high, pumping->times, rope_length(gap->top.taken));
        board = rope_join(store, board, rope_slice(store, supply, pumping->low, pumping->high));
        rope_release(store, supply);
        if (i < pumping->zone_count)
            board = rope_join(store, board,
                              board_slice(pumping, pumping->zones[i].low, pumping->zones[i].high));
    }
    return board;
}

/* How many of the rows now in the gap an edge will have taken. */
static mpz_srcptr reach_into(struct pumping *pumping, const struct untouched_gap *gap,
                             const struct zone_end *edge) {
    mpz_mul(pumping->amount, pumping->times, rope_length(edge->taken));
    lower_to(pumping->amount, rope_length(gap->rows));
    return pumping->amount;
}

/* Tells the outer traces all that the skipped stretches would have told them. */
static void report_outcomes(struct pumping *pumping, mpz_ptr height) {
    const size_t count = pumping->zone_count;
    struct trace *outer = pumping->stretch->trace->outer;
    struct outcome *outcomes = array_new(count, sizeof *outcomes);
    mpz_ptr numbers = big_array_new(2 * count);
    pumping->store->failed |= !outcomes || !numbers;
    for (size_t i = 0; outcomes && numbers && i < count; i++) {
        const struct zone *zone = &pumping->zones[i];
        const struct untouched_gap *below = &pumping->gaps[i];
        mpz_sub(pumping->low, zone->low, reach_into(pumping, below, &below->top));
        mpz_add(pumping->high, zone->high, reach_into(pumping, below + 1, &below[1].bottom));
        trace_touch(outer, pumping->low, pumping->high);

        mpz_ptr peak = numbers + 2 * i;
        mpz_ptr vanished = peak + 1;
        mpz_set(peak, zone->peak);
        if (mpz_sgn(peak) > 0 && mpz_sgn(pumping->stretch->shifts + i) > 0)
            mpz_addmul(peak, pumping->times, pumping->stretch->shifts + i);
        if (mpz_cmp(height, peak) < 0)
            mpz_set(height, peak);
        mpz_mul(vanished, pumping->times, zone->vanished);
        outcomes[i] = (struct outcome){zone->low, peak, vanished};
    }
    if (outcomes && numbers)
        trace_settle(outer, outcomes, count);
    free(outcomes);
    big_array_free(numbers, 2 * count);
}

/* Conditions 1 to 4 hold for a board if they hold for each of its strips. */
static void bound_by_strips(struct pumping *pumping, const struct striped_board *board,
                            struct untouched_gap *gaps) {
    struct played_stretch *stretch = pumping->stretch;
    for (size_t i = 0; i < stretch->trace->strips.count && mpz_sgn(pumping->times) > 0; i++) {
        const struct traced_strip *strip = &stretch->trace->strips.items[i];
        pumping->before = strip->before;
        pumping->board = board->strips[strip->index].rows;
        pumping->gaps = gaps + i * (pumping->zone_count + 1);
        pumping->budget = stretch->budget;
        if (zones_recur(pumping))
            bound_by_gaps(pumping);
        else
            mpz_set_ui(pumping->times, 0);
        stretch->spent += stretch->budget - pumping->budget;
    }
}

static void pump_strips(struct pumping *pumping, struct striped_board *board,
                        struct untouched_gap *gaps) {
    const struct trace *trace = pumping->stretch->trace;
    for (size_t i = 0; i < trace->strips.count; i++) {
        struct strip *strip = &board->strips[trace->strips.items[i].index];
        pumping->board = strip->rows;
        pumping->gaps = gaps + i * (pumping->zone_count + 1);
        strip->rows = pumped_board(pumping);
        rope_release(pumping->store, pumping->board);
    }
    strips_mend_top(board, trace);
}

void pump(struct striped_board *board, struct played_stretch *stretch, mpz_ptr height,
          mpz_ptr times) {
    const struct trace *trace = stretch->trace;
    const size_t gap_count = trace->strips.count * (trace->zones.count + 1);
    struct untouched_gap *gaps = array_new(gap_count, sizeof *gaps);
    board->store.failed |= !gaps;
    if (!gaps || trace->is_lost || gap_count == 0) {
        mpz_set_ui(times, 0);
        free(gaps);
        return;
    }
    struct pumping pumping = {.store = &board->store,
                              .stretch = stretch,
                              .zones = trace->zones.items,
                              .zone_count = trace->zones.count,
                              .gaps = gaps,
                              .times = times};
    mpz_inits(pumping.low, pumping.high, pumping.amount, NULL);
    bound_by_strips(&pumping, board, gaps);
    if (mpz_sgn(times) > 0 && !board->store.failed) {
        report_outcomes(&pumping, height);
        pump_strips(&pumping, board, gaps);
    }
    for (const struct untouched_gap *gap = gaps; gap < gaps + gap_count; gap++) {
        struct rope *ropes[] = {gap->rows, gap->bottom.taken, gap->bottom.given, gap->top.taken,
                                gap->top.given};
        for (size_t j = 0; j < COUNT_OF(ropes); j++)
            rope_release(&board->store, ropes[j]);
    }
    free(gaps);
    mpz_clears(pumping.low, pumping.high, pumping.amount, NULL);
}
