/* Recasts a queue and its goal as steps, each of which offers one more piece and may win. A long
 * repeat becomes a loop of steps. */
#include "solvers/queues/repeats.h"

#include <stdlib.h>

enum { MOST_STEPS = 1 << 14, LONGEST_UNROLLED = 32, NO_WIN = -1 };

struct steps_writer {
    const ht_game *game;
    struct queue_steps *queue;
    struct repeat_builder order;
    int32_t most_cells; /* for the steps being added */
    bool is_too_long;
};

void queue_steps_release(struct queue_steps *queue) {
    repeat_free(queue->order);
    free(queue->steps.items);
    free(queue->loops.items);
}

static bool has_stopped(const struct steps_writer *writer) {
    return writer->is_too_long || writer->order.failed;
}

static void add_step(struct steps_writer *writer, size_t offered) {
    struct queue_steps *queue = writer->queue;
    writer->is_too_long |= queue->steps.count == MOST_STEPS;
    repeat_add(&writer->order, queue->steps.count);
    writer->order.failed |=
        !ARRAY_PUSH(&queue->steps, (struct queue_step){(uint32_t)offered, writer->most_cells,
                                                       (uint32_t)queue->loops.count, 0});
}

static void add_range(struct steps_writer *writer, const struct repeat *repeat, mpz_srcptr from,
                      mpz_srcptr to);

/* Those pieces of one pass that lie in [from, to), which may reach beyond it. */
static void add_pass(struct steps_writer *writer, const struct repeat *repeat, mpz_srcptr from,
                     mpz_srcptr to) {
    mpz_t low, high;
    mpz_init_set(low, from);
    mpz_init_set(high, to);
    for (size_t i = 0; i < repeat->body.count && mpz_sgn(high) > 0 && !has_stopped(writer); i++) {
        const struct repeat_item item = repeat->body.items[i];
        if (item.inner) {
            add_range(writer, item.inner, low, high);
            mpz_sub(low, low, item.inner->length);
            mpz_sub(high, high, item.inner->length);
            continue;
        }
        if (mpz_sgn(low) <= 0)
            add_step(writer, item.leaf);
        mpz_sub_ui(low, low, 1);
        mpz_sub_ui(high, high, 1);
    }
    mpz_clears(low, high, NULL);
}

static void add_whole_passes(struct steps_writer *writer, const struct repeat *repeat,
                             mpz_srcptr passes) {
    struct queue_steps *queue = writer->queue;
    const bool is_loop = mpz_cmp_ui(passes, 1) > 0 &&
                         big_estimate(passes) * big_estimate(repeat->period) > LONGEST_UNROLLED;
    const uint32_t first = (uint32_t)queue->steps.count;
    mpz_t zero;
    mpz_init(zero);
    if (is_loop)
        repeat_open(&writer->order);
    for (uint64_t left = is_loop ? 1 : mpz_get_ui(passes); left > 0; left--)
        add_pass(writer, repeat, zero, repeat->period);
    mpz_clear(zero);
    if (!is_loop)
        return;
    repeat_close(&writer->order, passes);
    writer->order.failed |= !ARRAY_PUSH(&queue->loops, first);
    if (!has_stopped(writer))
        queue->steps.items[queue->steps.count - 1].loop_count++;
}

static void add_range(struct steps_writer *writer, const struct repeat *repeat, mpz_srcptr from,
                      mpz_srcptr to) {
    mpz_t low, high, passes;
    mpz_inits(low, high, passes, NULL);
    if (mpz_sgn(from) > 0)
        mpz_set(low, from);
    mpz_set(high, mpz_cmp(to, repeat->length) < 0 ? to : repeat->length);
    /* ((x)*a)*b is the one loop (x)*ab. */
    while (repeat->body.count == 1 && repeat->body.items[0].inner)
        repeat = repeat->body.items[0].inner;
    if (mpz_cmp(low, high) < 0) {
        mpz_fdiv_qr(passes, low, low, repeat->period);
        mpz_submul(high, passes, repeat->period);
        if (mpz_sgn(low) > 0) {
            add_pass(writer, repeat, low, high);
            mpz_sub(high, high, repeat->period);
            mpz_set_ui(low, 0);
        }
        if (mpz_sgn(high) > 0) {
            mpz_fdiv_qr(passes, high, high, repeat->period);
            add_whole_passes(writer, repeat, passes);
            add_pass(writer, repeat, low, high);
        }
    }
    mpz_clears(low, high, passes, NULL);
}

/* The steps that come after `from` of them, up to `to`. */
static void add_steps(struct steps_writer *writer, mpz_srcptr from, mpz_srcptr to,
                      int32_t most_cells) {
    const ht_game *game = writer->game;
    mpz_t low, high;
    mpz_inits(low, high, NULL);
    mpz_add_ui(low, from, game->rules.hold);
    mpz_add_ui(high, to, game->rules.hold);
    writer->most_cells = most_cells;
    add_range(writer, game->pieces, low, high);
    if (mpz_cmp(from, to) < 0 && mpz_cmp(high, game->pieces->length) > 0)
        add_step(writer, NOTHING_OFFERED);
    mpz_clears(low, high, NULL);
}

static void cells_of_pass(const ht_game *game, const struct repeat *repeat, mpz_ptr cells);

static void cells_of_item(const ht_game *game, struct repeat_item item, mpz_ptr cells) {
    if (!item.inner) {
        mpz_set_ui(cells, game->rules.rotation->cell_count[item.leaf]);
        return;
    }
    cells_of_pass(game, item.inner, cells);
    mpz_mul(cells, cells, item.inner->times);
}

static void cells_of_pass(const ht_game *game, const struct repeat *repeat, mpz_ptr cells) {
    mpz_t part;
    mpz_init(part);
    mpz_set_ui(cells, 0);
    for (size_t i = 0; i < repeat->body.count; i++) {
        cells_of_item(game, repeat->body.items[i], part);
        mpz_add(cells, cells, part);
    }
    mpz_clear(part);
}

/* Adds to `count` the fewest pieces that have `missing` cells, as if the repeat had no end, and
 * takes their cells from it. */
static void deal_cells(const ht_game *game, const struct repeat *repeat, mpz_ptr missing,
                       mpz_ptr count) {
    mpz_t cells, passes;
    mpz_inits(cells, passes, NULL);
    cells_of_pass(game, repeat, cells);
    mpz_fdiv_qr(passes, missing, missing, cells);
    mpz_addmul(count, passes, repeat->period);
    for (const struct repeat_item *item = repeat->body.items; mpz_sgn(missing) > 0; item++) {
        cells_of_item(game, *item, cells);
        if (item->inner && mpz_cmp(cells, missing) > 0) {
            deal_cells(game, item->inner, missing, count);
            continue;
        }
        mpz_sub(missing, missing, cells);
        if (item->inner)
            mpz_add(count, count, item->inner->length);
        else
            mpz_add_ui(count, count, 1);
    }
    mpz_clears(cells, passes, NULL);
}

/* Deals one more piece, if there is one, and returns its cells. */
static int32_t deal_one(const ht_game *game, mpz_ptr dealt) {
    const bool is_left = mpz_cmp(dealt, game->pieces->length) < 0;
    const uint32_t cells =
        is_left ? game->rules.rotation->cell_count[repeat_leaf_at(game->pieces, dealt)] : 0;
    mpz_add_ui(dealt, dealt, 1);
    return (int32_t)cells;
}

/* No play clears N rows before enough cells are dealt, and every play has cleared them once a
 * boardful more is dealt. Only the steps in between have to look at the board. */
static void add_steps_for_rows(struct steps_writer *writer, int32_t most_cells) {
    const ht_game *game = writer->game;
    mpz_t missing, dealt, from, to;
    mpz_inits(missing, dealt, from, to, NULL);
    writer->order.failed |= !board_filled_cells(&game->board, from);
    mpz_mul_si(missing, game->goal_number, game->board.width);
    mpz_sub(missing, missing, from);
    if (mpz_sgn(missing) > 0)
        deal_cells(game, game->pieces, missing, dealt);
    int32_t spare = (int32_t)-mpz_get_si(missing);
    if (mpz_cmp(dealt, game->pieces->length) <= 0) {
        while (mpz_cmp_ui(dealt, game->rules.hold) <= 0)
            spare += deal_one(game, dealt);
        mpz_set_ui(from, 0);
        mpz_sub_ui(to, dealt, 1 + (uint64_t)game->rules.hold);
        add_steps(writer, from, to, NO_WIN);
        for (bool is_sure = false;
             !is_sure && mpz_cmp(to, game->pieces->length) < 0 && !has_stopped(writer);) {
            mpz_set(from, to);
            mpz_add_ui(to, to, 1);
            add_steps(writer, from, to, spare);
            is_sure = spare >= most_cells + MAX_PIECE_CELLS;
            spare += deal_one(game, dealt);
        }
        if (game->goal == GOAL_PERFECT)
            add_steps(writer, to, game->pieces->length, INT32_MAX);
    }
    mpz_clears(missing, dealt, from, to, NULL);
}

static void add_steps_for_pieces(struct steps_writer *writer, mpz_srcptr count) {
    if (mpz_cmp(count, writer->game->pieces->length) > 0)
        return;
    mpz_t zero, last;
    mpz_inits(zero, last, NULL);
    mpz_sub_ui(last, count, 1);
    add_steps(writer, zero, last, NO_WIN);
    add_steps(writer, last, count, INT32_MAX);
    mpz_clears(zero, last, NULL);
}

ht_status queue_steps_make(const ht_game *game, bool plays_all, int32_t most_cells,
                           struct queue_steps *queue, ht_error *error) {
    const enum goal goal = plays_all ? GOAL_SURVIVE : game->goal;
    *queue = (struct queue_steps){.needs_empty_board = goal == GOAL_CLEAR || goal == GOAL_PERFECT};
    struct steps_writer writer = {.game = game, .queue = queue};
    if (game->pieces->body.count > MOST_STEPS)
        return HT_OK;
    if (goal == GOAL_ROWS || goal == GOAL_PERFECT)
        add_steps_for_rows(&writer, most_cells);
    else
        add_steps_for_pieces(&writer,
                             goal == GOAL_PIECES ? game->goal_number : game->pieces->length);
    queue->order = repeat_finish(&writer.order);
    if (!writer.is_too_long)
        return queue->order ? HT_OK : FAIL_NO_MEMORY(error);
    repeat_free(queue->order);
    queue->order = NULL;
    return HT_OK;
}
