/* Plays a certificate and looks for stretches that repeat. It only guesses: a stretch is skipped
 * when pump.c has proved it, so nothing here has to be trusted. */
#include "cycles/cycles.h"

#include <stdlib.h>

enum {
    LEAST_PIECES_TO_SKIP = 12, /* fewer are played sooner than proved */
    TRIES_WITH_ONE_UNIT = 7,
    TRIES_WITH_MORE_UNITS = 3,
    LEAST_PIECES_TO_GUESS = 64, /* from one stretch alone */
    MAX_ORDER = 8,
    BASE_BUDGET = 1 << 14,
};

/* One number for each zone of a trace. */
struct zone_numbers {
    mpz_ptr values;
    size_t count;
};

/* A repeat of the sequence, with what was learnt the last time that it was played. */
struct loop {
    const struct repeat *repeat; /* whose body is one pass */
    mpz_t passes_left;
    struct loop *inner; /* for the repeats in that body, made when first needed */
    size_t inner_count;
    uint64_t proved_passes; /* in the last stretch of plain passes that was proved, or 0 */
    struct zone_numbers proved_shifts;
};

struct finder {
    struct playfield *field;
    const struct player *player;
    bool has_stopped;
};

/* A stretch being played, and how things stood before it. */
struct trial {
    struct trace trace;
    mpz_t tallies[TALLIES];
    uint64_t work;
};

static void replace_numbers(struct zone_numbers *numbers, struct zone_numbers others) {
    big_array_free(numbers->values, numbers->count);
    *numbers = others;
}

static void loop_release(struct loop *loop) {
    for (size_t i = 0; i < loop->inner_count; i++)
        loop_release(&loop->inner[i]);
    free(loop->inner);
    replace_numbers(&loop->proved_shifts, (struct zone_numbers){0});
    mpz_clear(loop->passes_left);
}

/* ((x)*a)*b is played as (x)*ab. */
static void loop_init(struct loop *loop, const struct repeat *repeat) {
    while (repeat->body.count == 1 && repeat->body.items[0].inner)
        repeat = repeat->body.items[0].inner;
    *loop = (struct loop){.repeat = repeat};
    mpz_init(loop->passes_left);
}

static bool make_inner_loops(struct loop *loop) {
    const struct repeat *repeat = loop->repeat;
    size_t count = 0;
    for (size_t i = 0; i < repeat->body.count; i++)
        count += repeat->body.items[i].inner != NULL;
    loop->inner = array_new(count, sizeof *loop->inner);
    for (size_t i = 0; loop->inner && i < repeat->body.count; i++)
        if (repeat->body.items[i].inner)
            loop_init(&loop->inner[loop->inner_count++], repeat->body.items[i].inner);
    return loop->inner != NULL;
}

static bool goes_on(const struct finder *finder, const struct loop *loop) {
    return !finder->has_stopped && !finder->field->board.store.failed &&
           mpz_sgn(loop->passes_left) > 0;
}

static void play_loop(struct finder *finder, struct loop *loop, mpz_srcptr length);

static void play_pass(struct finder *finder, struct loop *loop) {
    for (size_t i = 0, inner = 0; i < loop->repeat->body.count && goes_on(finder, loop); i++) {
        const struct repeat_item *item = &loop->repeat->body.items[i];
        if (!item->inner)
            finder->has_stopped = !finder->player->play(finder->player->context, item->leaf);
        else if (loop->inner || make_inner_loops(loop))
            play_loop(finder, &loop->inner[inner++], item->inner->length);
        else
            finder->field->board.store.failed = true;
    }
    mpz_sub_ui(loop->passes_left, loop->passes_left, 1);
}

static void trial_begin(struct playfield *field, struct trial *trial) {
    *trial = (struct trial){.trace.outer = field->board.trace,
                            .trace.serial = ++field->board.traces_begun,
                            .work = field->work};
    for (size_t i = 0; i < TALLIES; i++)
        mpz_init_set(trial->tallies[i], field->tallies[i]);
    field->board.trace = &trial->trace;
}

static void trial_end(struct playfield *field, struct trial *trial) {
    field->board.trace = trial->trace.outer;
    trace_release(&field->board.store, &trial->trace);
    for (size_t i = 0; i < TALLIES; i++)
        mpz_clear(trial->tallies[i]);
}

/* Where each zone lay when the stretch began. None when out of memory. */
static struct zone_numbers zone_starts(const struct trace *trace) {
    mpz_ptr starts = big_array_new(trace->zones.count);
    if (!starts)
        return (struct zone_numbers){0};
    const struct zone *zones = trace->zones.items;
    for (size_t i = 1; i < trace->zones.count; i++)
        mpz_add(starts + i, starts + i - 1, zones[i - 1].vanished);
    for (size_t i = 0; i < trace->zones.count; i++)
        mpz_add(starts + i, starts + i, zones[i].low);
    return (struct zone_numbers){starts, trace->zones.count};
}

/* Skips as many copies of the trial's stretch as can be proved with these shifts. */
static bool try_to_skip(struct finder *finder, struct loop *loop, const struct trial *trial,
                        struct zone_numbers shifts) {
    if (shifts.count == 0 || shifts.count != trial->trace.zones.count)
        return false;
    struct playfield *field = finder->field;
    mpz_t pieces, times, amount;
    mpz_inits(pieces, times, amount, NULL);
    mpz_sub(pieces, field->tallies[TALLY_PIECES], trial->tallies[TALLY_PIECES]);
    mpz_sub(times, finder->player->next_stop(finder->player->context),
            field->tallies[TALLY_PIECES]);
    mpz_mul(amount, loop->passes_left, loop->repeat->period);
    mpz_fdiv_q(times, mpz_cmp(times, amount) < 0 ? times : amount, pieces);

    const uint64_t budget = BASE_BUDGET + 4 * (field->work - trial->work);
    struct played_stretch stretch = {&trial->trace, shifts.values, budget, 0};
    if (mpz_sgn(times) > 0)
        pump(&field->board, &stretch, field->height, times);
    field->work += stretch.spent;

    mpz_addmul(field->skipped, times, pieces);
    mpz_divexact(amount, pieces, loop->repeat->period);
    mpz_submul(loop->passes_left, times, amount);
    for (size_t i = 0; i < TALLIES; i++) {
        mpz_sub(amount, field->tallies[i], trial->tallies[i]);
        mpz_addmul(field->tallies[i], times, amount);
    }
    const bool has_skipped = mpz_sgn(times) > 0;
    mpz_clears(pieces, times, amount, NULL);
    return has_skipped;
}

/* Zones that move together can only be proved as one, if each would take more rows than the gap
 * between them has. Larger zones are always sound. */
static void join_close_zones(struct trace *trace, struct zone_numbers *shifts) {
    mpz_t low, high, length;
    mpz_inits(low, high, length, NULL);
    for (size_t i = shifts->count; shifts->count == trace->zones.count && i-- > 1;) {
        mpz_set(low, trace->zones.items[i - 1].high);
        mpz_set(high, trace->zones.items[i].low);
        mpz_sub(length, high, low);
        if (mpz_cmp(shifts->values + i - 1, shifts->values + i) != 0 ||
            mpz_cmpabs(length, shifts->values + i) >= 0)
            continue;
        trace_touch(trace, low, high);
        for (size_t j = i; j + 1 < shifts->count; j++)
            mpz_swap(shifts->values + j, shifts->values + j + 1);
        mpz_clear(shifts->values + --shifts->count);
    }
    mpz_clears(low, high, length, NULL);
}

/* Guesses that each zone moves as it did since the stretch before, whose starts it replaces. */
static bool skip_as_before(struct finder *finder, struct loop *loop, struct trial *trial,
                           struct zone_numbers *starts, uint64_t passes) {
    struct zone_numbers shifts = *starts;
    *starts = zone_starts(&trial->trace);
    for (size_t i = 0; i < shifts.count && i < starts->count; i++)
        mpz_sub(shifts.values + i, starts->values + i, shifts.values + i);
    join_close_zones(&trial->trace, &shifts);
    const bool has_skipped = try_to_skip(finder, loop, trial, shifts);
    if (has_skipped && passes > 0) {
        loop->proved_passes = passes;
        replace_numbers(&loop->proved_shifts, shifts);
    } else {
        replace_numbers(&shifts, (struct zone_numbers){0});
    }
    return has_skipped;
}

static bool is_worth_tracing(const struct loop *loop) {
    return mpz_cmp_ui(loop->passes_left, 1) > 0 &&
           big_estimate(loop->passes_left) * big_estimate(loop->repeat->period) >=
               LEAST_PIECES_TO_SKIP;
}

/* Raises `top` to the highest filled row of the rope under `limit`. */
static void raise_to_surface(const struct rope *rope, mpz_srcptr limit, mpz_ptr top) {
    mpz_t found;
    mpz_init(found);
    if (rope_highest(rope, limit, UINT64_MAX, found) && mpz_cmp(found, top) > 0)
        mpz_swap(found, top);
    mpz_clear(found);
}

/* For a repeat that ends before a second stretch could show how the zones move, as in (...)*2:
 * guesses that each moves as the highest cell under its top did. */
static bool skip_with_the_surface(struct finder *finder, struct loop *loop,
                                  const struct trial *trial) {
    const struct trace *trace = &trial->trace;
    struct zone_numbers shifts = zone_starts(trace);
    mpz_t limit, then;
    mpz_inits(limit, then, NULL);
    for (size_t i = 0; i < shifts.count; i++) {
        const struct zone *zone = &trace->zones.items[i];
        mpz_ptr now = shifts.values + i;
        mpz_sub(limit, zone->high, zone->low);
        mpz_add(limit, limit, zone->vanished);
        mpz_add(limit, limit, now);
        mpz_set_ui(then, 0);
        mpz_set_ui(now, 0);
        for (size_t j = 0; i + 1 < shifts.count && j < trace->strips.count; j++) {
            const struct traced_strip *strip = &trace->strips.items[j];
            raise_to_surface(strip->before, limit, then);
            raise_to_surface(finder->field->board.strips[strip->index].rows, zone->high, now);
        }
        mpz_sub(now, now, then);
    }
    mpz_clears(limit, then, NULL);
    const bool has_skipped = try_to_skip(finder, loop, trial, shifts);
    replace_numbers(&shifts, (struct zone_numbers){0});
    return has_skipped;
}

static void play_until_skip(struct finder *finder, struct loop *loop, size_t order);

/* Plays one stretch and tries to skip more of it. At order 0 a unit is a pass. At a higher order
 * it is all the play up to a skip of the order below, so that a cycle of cycles is found too. */
static bool play_stretch(struct finder *finder, struct loop *loop, size_t order, uint64_t units,
                         struct zone_numbers *starts) {
    struct trial trial;
    trial_begin(finder->field, &trial);
    for (uint64_t unit = 0; unit < units && goes_on(finder, loop); unit++) {
        if (order == 0)
            play_pass(finder, loop);
        else
            play_until_skip(finder, loop, order - 1);
    }
    const uint64_t passes = order == 0 ? units : 0;
    const bool is_like_last_proof =
        starts->count == 0 && passes > 0 && passes == loop->proved_passes;
    const bool is_only_chance = starts->count == 0 && !is_worth_tracing(loop) &&
                                mpz_cmp_ui(loop->repeat->period, LEAST_PIECES_TO_GUESS) >= 0;
    const bool has_skipped =
        goes_on(finder, loop) &&
        ((is_like_last_proof && try_to_skip(finder, loop, &trial, loop->proved_shifts)) ||
         (is_only_chance && skip_with_the_surface(finder, loop, &trial)) ||
         skip_as_before(finder, loop, &trial, starts, passes));
    trial_end(finder->field, &trial);
    return has_skipped;
}

/* Tries ever longer stretches, since any multiple of the true period will do. */
static void play_until_skip(struct finder *finder, struct loop *loop, size_t order) {
    struct zone_numbers starts = {0};
    bool has_skipped = order == 0 && loop->proved_passes > 1 && is_worth_tracing(loop) &&
                       play_stretch(finder, loop, 0, loop->proved_passes, &starts);
    for (uint64_t units = 1; !has_skipped && goes_on(finder, loop); units++) {
        replace_numbers(&starts, (struct zone_numbers){0});
        int tries = units == 1 ? TRIES_WITH_ONE_UNIT : TRIES_WITH_MORE_UNITS;
        for (; tries > 0 && !has_skipped && goes_on(finder, loop); tries--) {
            if (is_worth_tracing(loop))
                has_skipped = play_stretch(finder, loop, order, units, &starts);
            else
                play_pass(finder, loop);
        }
    }
    replace_numbers(&starts, (struct zone_numbers){0});
}

static void play_loop(struct finder *finder, struct loop *loop, mpz_srcptr length) {
    mpz_divexact(loop->passes_left, length, loop->repeat->period);
    for (size_t order = 0; goes_on(finder, loop); order += order < MAX_ORDER)
        play_until_skip(finder, loop, order);
}

void cycle_finder_play(struct playfield *field, const struct repeat *sequence,
                       const struct player *player) {
    struct finder finder = {field, player, false};
    struct loop root;
    loop_init(&root, sequence);
    if (sequence->body.count > 0)
        play_loop(&finder, &root, sequence->length);
    loop_release(&root);
}
