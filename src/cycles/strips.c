/* The compressed board, as upright strips of ropes, and the trace of the rows and strips that a
 * stretch of play touches. */
#include "cycles/cycles.h"
#include "cycles/mpz_inline.h"
#include "cycles/rope.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ZONES = 4096 };

static void zone_clear(struct zone *zone) {
    mpz_clears(zone->low, zone->high, zone->vanished, zone->peak, NULL);
}

void trace_release(struct rope_store *store, struct trace *trace) {
    for (size_t i = 0; i < trace->strips.count; i++)
        rope_release(store, trace->strips.items[i].before);
    free(trace->strips.items);
    for (size_t i = 0; i < trace->zones.count; i++)
        zone_clear(&trace->zones.items[i]);
    free(trace->zones.items);
    *trace = (struct trace){0};
}

size_t trace_bytes(const struct trace *trace, size_t limbs) {
    size_t bytes = 0;
    for (; trace; trace = trace->outer)
        bytes += trace->zones.count * (sizeof(struct zone) + 4 * limbs * sizeof(mp_limb_t)) +
                 trace->strips.count * sizeof(struct traced_strip);
    return bytes;
}

void trace_involve(struct trace *trace, size_t index, struct rope *rows, uint64_t *serial) {
    if (!trace || trace->serial <= *serial)
        return;
    trace_involve(trace->outer, index, rows, serial);
    *serial = trace->serial;
    if (ARRAY_PUSH(&trace->strips, (struct traced_strip){index, rows}))
        rope_share(rows);
    else
        trace->is_lost = true;
}

/* The first of the lowest `count` zones that holds the row, adjoins it from below or lies above. */
static size_t zone_near(const struct trace *trace, size_t count, mpz_srcptr row) {
    size_t first = 0;
    while (first < count) {
        const size_t middle = first + (count - first) / 2;
        if (inline_cmp(trace->zones.items[middle].high, row) < 0)
            first = middle + 1;
        else
            count = middle;
    }
    return first;
}

static void raise_to(mpz_ptr value, mpz_srcptr least) {
    if (inline_cmp(value, least) < 0)
        inline_set(value, least);
}

static void insert_zone(struct trace *trace, size_t at, mpz_srcptr low, mpz_srcptr high) {
    const size_t count = trace->zones.count;
    if (count == MAX_ZONES || !ARRAY_RESERVE(&trace->zones, count + 1)) {
        trace->is_lost = true;
        return;
    }
    struct zone *zone = &trace->zones.items[at];
    memmove(zone + 1, zone, (count - at) * sizeof *zone);
    trace->zones.count++;
    zone->is_tied = at < count && zone[1].is_tied;
    mpz_init_set(zone->low, low);
    mpz_init_set(zone->high, high);
    mpz_inits(zone->vanished, zone->peak, NULL);
}

/* Joins to zone `at` those above that it has come to meet. */
static void absorb_zones(struct trace *trace, size_t at) {
    struct zone *zone = &trace->zones.items[at];
    struct zone *end = trace->zones.items + trace->zones.count;
    struct zone *next = zone + 1;
    for (; next < end && inline_cmp(next->low, zone->high) <= 0; next++) {
        raise_to(zone->high, next->high);
        raise_to(zone->peak, next->peak);
        inline_add(zone->vanished, zone->vanished, next->vanished);
        zone_clear(next);
        trace->zones.count--;
    }
    if (next != zone + 1)
        memmove(zone + 1, next, (size_t)(end - next) * sizeof *zone);
}

void trace_touch(struct trace *trace, mpz_srcptr low, mpz_srcptr high) {
    for (; trace; trace = trace->outer) {
        if (trace->is_lost)
            continue;
        const size_t at = zone_near(trace, trace->zones.count, low);
        if (at == trace->zones.count || inline_cmp(high, trace->zones.items[at].low) < 0) {
            insert_zone(trace, at, low, high);
            continue;
        }
        struct zone *zone = &trace->zones.items[at];
        if (inline_cmp(low, zone->low) < 0)
            inline_set(zone->low, low);
        raise_to(zone->high, high);
        absorb_zones(trace, at);
    }
}

void trace_tie(struct trace *trace, mpz_srcptr low, mpz_srcptr high) {
    for (; trace; trace = trace->outer) {
        const size_t top = zone_near(trace, trace->zones.count, high);
        for (size_t i = zone_near(trace, top, low) + 1; !trace->is_lost && i <= top; i++)
            trace->zones.items[i].is_tied = true;
    }
}

static void remove_rows(struct trace *trace, size_t at, mpz_srcptr count) {
    struct zone *zones = trace->zones.items;
    inline_add(zones[at].vanished, zones[at].vanished, count);
    inline_sub(zones[at].high, zones[at].high, count);
    for (size_t i = at + 1; i < trace->zones.count; i++) {
        inline_sub(zones[i].low, zones[i].low, count);
        inline_sub(zones[i].high, zones[i].high, count);
    }
}

void trace_settle(struct trace *trace, const struct outcome *outcomes, size_t count) {
    for (; trace; trace = trace->outer) {
        /* From the top down, where no zone that is still to be found has moved. */
        size_t at = trace->zones.count - 1;
        for (size_t i = count; !trace->is_lost && i-- > 0;) {
            if (inline_cmp(trace->zones.items[at].low, outcomes[i].row) > 0)
                at = zone_near(trace, at, outcomes[i].row);
            raise_to(trace->zones.items[at].peak, outcomes[i].peak);
            if (mpz_sgn(outcomes[i].vanished) > 0)
                remove_rows(trace, at, outcomes[i].vanished);
        }
    }
}

struct strip_source {
    const struct board *board;
    int32_t left;
    uint64_t full_row;
};

static uint64_t low_bits(int32_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static uint64_t source_row(const void *context, size_t leaf) {
    const struct strip_source *source = context;
    return board_row(source->board, leaf)[source->left / 64] >> source->left % 64 &
           source->full_row;
}

static struct rope *first_rows(struct striped_board *board, const struct strips_plan *plan,
                               const struct strip_source *source, struct rope *sky) {
    struct rope_store *store = &board->store;
    mpz_set_ui(board->scratch, plan->floor_rows);
    struct rope *rows = rope_power(store, rope_leaf(store, &source->full_row, 1), board->scratch);
    rows = rope_join(store, rows, rope_from_repeat(store, plan->board->rows, source_row, source));
    return rope_join(store, rows, rope_share(sky));
}

ht_status strips_init(struct striped_board *board, const struct strips_plan *plan,
                      const ht_limits *limits, ht_error *error) {
    *board = (struct striped_board){.width = plan->board->width, .strip_shift = plan->strip_shift};
    struct rope_store *store = &board->store;
    rope_store_init(store, limits);
    mpz_inits(board->top, board->scratch, NULL);
    mpz_add_ui(board->top, plan->board->rows->length, plan->floor_rows);
    const size_t count = strip_at(board, board->width - 1) + 1;
    board->strips = array_new(count, sizeof *board->strips);
    if (!board->strips)
        return FAIL_NO_MEMORY(error);
    struct rope *sky = rope_power(store, rope_leaf(store, &(uint64_t){0}, 1), plan->empty_rows);
    ht_status status = HT_OK;
    for (; board->count < count && status == HT_OK; board->count++) {
        const struct column_range columns = strip_columns(board, board->count);
        const struct strip_source source = {plan->board, columns.left,
                                            low_bits(columns.right - columns.left)};
        board->strips[board->count] =
            (struct strip){first_rows(board, plan, &source, sky), source.full_row, 0};
        status = store->failed ? FAIL_NO_MEMORY(error) : limits_check(limits, error);
    }
    rope_release(store, sky);
    return status;
}

void strips_release(struct striped_board *board) {
    for (size_t i = 0; i < board->count; i++)
        rope_release(&board->store, board->strips[i].rows);
    free(board->strips);
    mpz_clears(board->top, board->scratch, NULL);
    rope_store_release(&board->store);
}

/* Column x of the board as bit x - from becomes bit x - to. */
static uint64_t renumbered(uint64_t row, int32_t from, int32_t to) {
    return from < to ? row >> (to - from) : row << (from - to);
}

void strips_rows(struct striped_board *board, struct column_range columns, mpz_srcptr from,
                 size_t count, uint64_t *rows) {
    const size_t first = strip_at(board, columns.left);
    if (inline_cmp(from, board->top) >= 0) {
        memset(rows, 0, count * sizeof *rows);
        return;
    }
    rope_rows(&board->store, board->strips[first].rows, from, count, rows);
    const int32_t spare = columns.left - strip_columns(board, first).left;
    for (size_t i = 0; spare > 0 && i < count; i++)
        rows[i] >>= spare;
    for (size_t index = first + 1; index <= strip_at(board, columns.right - 1); index++) {
        uint64_t part[64];
        rope_rows(&board->store, board->strips[index].rows, from, count, part);
        for (size_t i = 0; i < count; i++)
            rows[i] |= renumbered(part[i], strip_columns(board, index).left, columns.left);
    }
}

void strips_highest(struct striped_board *board, struct column_range columns, mpz_srcptr limit,
                    mpz_ptr found) {
    inline_set_limb(found, 0);
    for (size_t i = strip_at(board, columns.left); i <= strip_at(board, columns.right - 1); i++) {
        const int32_t left = strip_columns(board, i).left;
        const uint64_t wanted = low_bits(columns.right - left) &
                                ~low_bits(columns.left > left ? columns.left - left : 0);
        if (rope_highest(board->strips[i].rows, limit, wanted, board->scratch) &&
            inline_cmp(board->scratch, found) > 0)
            inline_set(found, board->scratch);
    }
}

static void involve(struct striped_board *board, size_t index) {
    struct strip *strip = &board->strips[index];
    trace_involve(board->trace, index, strip->rows, &strip->serial);
}

void strips_involve(struct striped_board *board, struct column_range columns) {
    for (size_t i = strip_at(board, columns.left); i <= strip_at(board, columns.right - 1); i++)
        involve(board, i);
}

/* Those of the `candidates`, from row y up, that are full in every strip. One strip usually has a
 * hole in many rows, so the last one that had is asked first. */
static uint32_t full_rows(struct striped_board *board, mpz_srcptr y, size_t count,
                          uint32_t candidates) {
    for (size_t asked = 0, i = board->blocker; candidates && asked < board->count; asked++) {
        uint64_t rows[32];
        rope_rows(&board->store, board->strips[i].rows, y, count, rows);
        uint32_t full = 0;
        for (size_t j = 0; j < count; j++)
            full |= (uint32_t)(rows[j] == board->strips[i].full_row) << j;
        if (candidates & ~full) {
            involve(board, i);
            board->blocker = i;
        }
        candidates &= full;
        i = i + 1 == board->count ? 0 : i + 1;
    }
    return candidates;
}

size_t strips_fill(struct striped_board *board, struct column_range columns, mpz_srcptr y,
                   const uint64_t *rows, size_t count) {
    uint32_t full = UINT32_MAX;
    for (size_t i = strip_at(board, columns.left); i <= strip_at(board, columns.right - 1); i++) {
        struct strip *strip = &board->strips[i];
        uint64_t cells[32];
        for (size_t j = 0; j < count; j++)
            cells[j] =
                renumbered(rows[j], columns.left, strip_columns(board, i).left) & strip->full_row;
        struct rope_edit edit = {.count = count, .cells = cells, .full_row = strip->full_row};
        involve(board, i);
        rope_change(&board->store, &strip->rows, y, &edit);
        full &= edit.full;
    }
    inline_add_ui(board->scratch, y, count);
    if (inline_cmp(board->top, board->scratch) < 0)
        inline_set(board->top, board->scratch);
    if (board->count > 1)
        full = full_rows(board, y, count, full);
    if (!full)
        return 0;
    for (size_t i = 0; i < board->count; i++) {
        involve(board, i);
        rope_change(&board->store, &board->strips[i].rows, y,
                    &(struct rope_edit){.count = count, .removed = full});
    }
    const size_t vanished = (size_t)__builtin_popcount(full);
    inline_sub_ui(board->top, board->top, vanished);
    return vanished;
}

void strips_mend_top(struct striped_board *board, const struct trace *trace) {
    if (trace->strips.count == board->count)
        mpz_set_ui(board->top, 0);
    for (size_t i = 0; i < trace->strips.count; i++) {
        const struct rope *rows = board->strips[trace->strips.items[i].index].rows;
        if (rope_highest(rows, rope_length(rows), UINT64_MAX, board->scratch) &&
            mpz_cmp(board->scratch, board->top) >= 0)
            mpz_add_ui(board->top, board->scratch, 1);
    }
}

/* Puts the strips together again, as a repeat tree of whole rows. */

/* Rows are written out at least this many at a time. With many strips some leaf ends at nearly
 * every row, and looking for a period there each time would be slow. */
enum { LEAST_ROWS_AT_ONCE = 8 };

struct exporter {
    struct striped_board *board;
    struct rope_spot *spots; /* one for each strip */
    uint64_t *rows;          /* LEAF_ROWS for each strip */
    struct board *whole;
    struct repeat_builder *builder;
    mpz_t y;
    ht_error *error;
};

/* Writes out the rows up to the first end of a leaf. */
static ht_status export_rows(struct exporter *exporter, mpz_srcptr room) {
    struct striped_board *board = exporter->board;
    size_t count = LEAF_ROWS;
    for (const struct rope_spot *spot = exporter->spots; spot < exporter->spots + board->count;
         spot++)
        if (rope_leaf_count(spot->leaf) - spot->passed < count)
            count = rope_leaf_count(spot->leaf) - spot->passed;
    if (board->count > 1 && count < LEAST_ROWS_AT_ONCE)
        count = LEAST_ROWS_AT_ONCE;
    count = (size_t)big_clamp(room, (int64_t)count);
    for (size_t i = 0; i < board->count; i++)
        rope_rows(&board->store, board->strips[i].rows, exporter->y, count,
                  exporter->rows + i * LEAF_ROWS);
    size_t index = 0;
    for (size_t j = 0; j < count; j++) {
        uint64_t *row = board_new_row(exporter->whole, &index);
        if (!row)
            return FAIL_NO_MEMORY(exporter->error);
        for (size_t i = 0; i < board->count; i++) {
            const int32_t left = strip_columns(board, i).left;
            row[left / 64] |= exporter->rows[i * LEAF_ROWS + j] << left % 64;
        }
        repeat_add(exporter->builder, index);
    }
    mpz_add_ui(exporter->y, exporter->y, count);
    const size_t bytes = row_words(board->width) * sizeof(uint64_t) + sizeof(struct repeat_item);
    TRY(limits_check(board->store.limits, exporter->error));
    if ((double)index * (double)bytes <= (double)limits_memory(board->store.limits))
        return HT_OK;
    return FAIL(exporter->error, HT_LIMIT, "the final board is over the memory limit of %s",
                size_text((double)limits_memory(board->store.limits)).text);
}

static ht_status export_until(struct exporter *exporter, mpz_srcptr end) {
    const struct striped_board *board = exporter->board;
    mpz_t room, period, span;
    mpz_inits(room, period, span, NULL);
    ht_status status = HT_OK;
    while (status == HT_OK && mpz_cmp(exporter->y, end) < 0) {
        for (size_t i = 0; i < board->count; i++) {
            mpz_set(room, exporter->y);
            rope_spot_find(&exporter->spots[i], board->strips[i].rows, room,
                           board->count == 1 ? SPOT_AS_BUILT : SPOT_FROM_START);
        }
        mpz_sub(room, end, exporter->y);
        if (exporter->builder->depth == MAX_NESTING ||
            !rope_common_period(exporter->spots, board->count, room, period, span)) {
            status = export_rows(exporter, room);
            continue;
        }
        repeat_open(exporter->builder);
        mpz_add(room, exporter->y, period);
        status = export_until(exporter, room);
        mpz_fdiv_q(span, span, period);
        repeat_close(exporter->builder, span);
        mpz_sub_ui(span, span, 1);
        mpz_addmul(exporter->y, span, period);
    }
    mpz_clears(room, period, span, NULL);
    return status;
}

ht_status strips_export(struct striped_board *board, mpz_srcptr from, mpz_srcptr to,
                        struct board *whole, struct repeat_builder *rows, ht_error *error) {
    struct exporter exporter = {.board = board,
                                .spots = array_new(board->count, sizeof(struct rope_spot)),
                                .rows = array_new(board->count * LEAF_ROWS, sizeof(uint64_t)),
                                .whole = whole,
                                .builder = rows,
                                .error = error};
    mpz_init_set(exporter.y, from);
    const ht_status status =
        exporter.spots && exporter.rows ? export_until(&exporter, to) : FAIL_NO_MEMORY(error);
    for (size_t i = 0; exporter.spots && i < board->count; i++)
        rope_spot_release(&exporter.spots[i]);
    free(exporter.spots);
    free(exporter.rows);
    mpz_clear(exporter.y);
    return status;
}
