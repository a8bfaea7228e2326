/* Chooses a sample, and runs a plan on it or on any other numbers. */
#include "reductions/play.h"

#include <stdlib.h>

enum {
    USUAL_BUCKETS = 3,
    MOST_BUCKETS = 12,
    /* Every filler then comes three times or more, so that a loop shows. */
    LEAST_TARGET = 9,
    MOST_TARGET = 1000,
    /* T keeps its remainder by this, and a well its depth's. */
    TARGET_STEP = 4,
    MOST_SKEW = 12,
    MOST_RESERVOIR = 6,
    MOST_SKY = 256,
    MOST_CELLS = 1 << 22,
    MOST_PIECES = 1 << 18,
};

/* Fills the instance with s equal triples near T/3 whose counts are whole, if there are any. */
static bool choose_numbers(struct sample *sample) {
    ht_instance *instance = sample->own_instance;
    const int64_t target = mpz_get_si(instance->target);
    for (int64_t skew = 0; skew < (int64_t)MOST_SKEW * MOST_SKEW; skew++) {
        const int64_t first = (target + 2) / 3 + skew / MOST_SKEW;
        const int64_t last = target / 3 - skew % MOST_SKEW;
        const int64_t triple[] = {first, target - first - last, last};
        if (triple[1] < 0 || last < 0)
            continue;
        for (size_t i = 0; i < instance->count; i++)
            mpz_set_si(instance->numbers + i, triple[i % 3]);
        if (construction_check_counts(sample->filling.construction, instance, sample->own_reservoir,
                                      "", NULL) == COUNT_IS_WHOLE)
            return true;
        if (!syntax_body_uses(&sample->filling.construction->queue, VARIABLE_A))
            break;
    }
    return false;
}

static ht_status choose_instance(struct sample *sample, const struct filling *real, bool is_small,
                                 bool *made, ht_error *error) {
    const size_t triples = real->instance->triples;
    const size_t least = triples > USUAL_BUCKETS ? USUAL_BUCKETS : triples;
    const size_t most = triples > MOST_BUCKETS ? MOST_BUCKETS : triples;
    const int64_t remainder = (int64_t)mpz_fdiv_ui(real->instance->target, TARGET_STEP);
    const int64_t first =
        is_small
            ? LEAST_TARGET + (remainder + TARGET_STEP - LEAST_TARGET % TARGET_STEP) % TARGET_STEP
            : big_clamp(real->instance->target, MOST_PIECES);
    for (size_t s = least; !*made && s <= most; s++) {
        ht_instance_free(sample->own_instance);
        sample->own_instance = instance_new(s);
        if (!sample->own_instance)
            return FAIL_NO_MEMORY(error);
        for (int64_t target = first; !*made && target <= (is_small ? MOST_TARGET : first);
             target += TARGET_STEP) {
            mpz_set_si(sample->own_instance->target, target);
            *made = choose_numbers(sample);
        }
    }
    return HT_OK;
}

static ht_status make_own_filling(struct sample *sample, const struct filling *real, bool is_small,
                                  bool *made, ht_error *error) {
    *made = false;
    if (real->reservoir)
        mpz_set_si(sample->own_reservoir,
                   big_clamp(real->reservoir, is_small ? MOST_RESERVOIR : MOST_CELLS));
    TRY(choose_instance(sample, real, is_small, made, error));
    if (!*made)
        return HT_OK;
    const ht_instance *instance = sample->own_instance;
    sample->own_buckets = array_new(instance->count, sizeof *sample->own_buckets);
    if (!sample->own_buckets)
        return FAIL_NO_MEMORY(error);
    /* A row of pieces that leaves a gap at the bucket shows its stride before the last one. */
    for (size_t i = 0; i < instance->count; i++)
        sample->own_buckets[i] = real->layout->is_stacked ? i / 3 : instance->triples - 1 - i / 3;
    const ht_status status = construction_game(real->construction, instance, sample->own_reservoir,
                                               &sample->own_game, error);
    *made = status == HT_OK;
    if (!*made)
        return status == HT_BAD_INPUT ? HT_OK : status;
    bucket_layout_init(&sample->own_layout, real->construction, instance, sample->own_reservoir);
    /* A route counts from the ceiling and from the board, so the sky between them can be cut. */
    mpz_ptr height = sample->own_game->height;
    mpz_sub(height, height, sample->own_layout.rows);
    mpz_add_ui(height, sample->own_layout.rows, (uint64_t)big_clamp(height, MOST_SKY));
    sample->filling =
        (struct filling){real->construction,    instance,         sample->own_buckets,
                         sample->own_reservoir, sample->own_game, &sample->own_layout};
    return HT_OK;
}

static bool can_write_out(const ht_game *game) {
    return big_estimate(game->height) * game->board.width <= MOST_CELLS &&
           mpz_cmp_ui(game->pieces->length, MOST_PIECES) <= 0;
}

ht_status sample_init(struct sample *sample, const struct filling *real, enum sample_size size,
                      bool *made, ht_error *error) {
    *sample = (struct sample){.filling = *real};
    mpz_init(sample->own_reservoir);
    *made = size == SAMPLE_SMALL || can_write_out(real->game);
    if (*made && size != SAMPLE_REAL)
        TRY(make_own_filling(sample, real, size == SAMPLE_SMALL, made, error));
    const ht_game *game = sample->filling.game;
    *made = *made && sample->filling.layout->bucket && can_write_out(game);
    if (!*made)
        return HT_OK;
    sample->goal = real->construction->default_goal == GOAL_CLEAR ? GOAL_CLEAR : game->goal;
    sample->goal_number = big_clamp(game->goal_number, INT32_MAX);
    sample->origin = (int32_t)mpz_get_si(sample->filling.layout->origin);
    sample->stride = (int32_t)mpz_get_si(sample->filling.layout->stride);
    return grid_init_from_board(&sample->board, &game->board, (int32_t)mpz_get_si(game->height))
               ? HT_OK
               : FAIL_NO_MEMORY(error);
}

void sample_release(struct sample *sample) {
    if (sample->own_game)
        bucket_layout_release(&sample->own_layout);
    grid_release(&sample->board);
    ht_instance_free(sample->own_instance);
    free(sample->own_buckets);
    mpz_clear(sample->own_reservoir);
    ht_game_free(sample->own_game);
}

/* Running a plan. */

void filling_passes(const struct filling *filling, const struct syntax *item, size_t number,
                    mpz_ptr passes) {
    mpq_t pieces;
    mpq_init(pieces);
    const struct variable_values values =
        *VALUES_OF(filling->instance, filling->instance->numbers + number, filling->reservoir);
    if (item->type == SYNTAX_EACH)
        mpz_set_ui(passes, filling->instance->count);
    else if (syntax_body_length(item, &values, pieces) && mpq_sgn(pieces) > 0)
        formula_count(item->count, &values, passes);
    else
        mpz_set_ui(passes, 0);
    mpq_clear(pieces);
}

/* What was in or after the sample's last bucket stays at that end of the board. */
static int64_t bucket_of_step(const struct plan_run *run, const struct plan_step *step,
                              struct plan_place place) {
    if (step->follows_number && !place.ignores_number)
        return (int64_t)run->filling->bucket_of[place.number];
    const int64_t sampled = (int64_t)run->plan->buckets;
    const bool is_at_end = step->bucket > 0 && step->bucket >= sampled - 1;
    return step->bucket + place.buckets +
           (is_at_end ? (int64_t)run->filling->instance->triples - sampled : 0);
}

/* The first round that has to move one place further, to leave the number's bucket open. */
static int64_t round_at_gap(const struct plan_run *run, size_t line, struct plan_place place) {
    const struct plan_line *lines = run->plan->lines.items;
    const struct plan_pass *loop = &lines[line].pass;
    while (line < loop->end && !lines[line].is_step)
        line++;
    if (!loop->spread.leaves_gap || loop->spread.columns <= 0 || line == loop->end)
        return INT64_MAX;
    const struct plan_step *step = &lines[line].step;
    const struct filling *filling = run->filling;
    const int64_t distance =
        mpz_get_si(filling->layout->origin) +
        mpz_get_si(filling->layout->stride) * (int64_t)filling->bucket_of[place.number] -
        step->pose.x -
        piece_extent(filling->game->rules.rotation, step->piece, step->pose.orientation).left;
    return (distance + loop->spread.columns - 1) / loop->spread.columns;
}

static bool run_lines(const struct plan_run *run, size_t from, size_t to, struct plan_place place);

static bool run_rounds(const struct plan_run *run, size_t line, struct plan_place place,
                       int64_t first, mpz_srcptr rounds) {
    const struct plan_pass *loop = &run->plan->lines.items[line].pass;
    const bool is_each = loop->item->type == SYNTAX_EACH;
    const bool moves = loop->spread.buckets != 0 || loop->spread.columns != 0;
    if (run->repeats && !moves && !is_each) {
        repeat_open(run->repeats);
        const bool ran = mpz_sgn(rounds) == 0 || run_lines(run, line + 1, loop->end, place);
        repeat_close(run->repeats, rounds);
        return ran;
    }
    const int64_t gap = round_at_gap(run, line, place);
    for (int64_t round = first; mpz_cmp_si(rounds, round) > 0; round++) {
        struct plan_place next = place;
        if (is_each)
            next.number = loop->index + (size_t)round;
        next.ignores_number |= moves;
        next.buckets += round * loop->spread.buckets;
        next.columns += (int32_t)(round + (round >= gap)) * loop->spread.columns;
        if (next.columns < -MAX_WIDTH || next.columns > MAX_WIDTH ||
            (loop->spread.buckets != 0 && round > (int64_t)run->filling->instance->triples + 1) ||
            !run_lines(run, line + 1, loop->end, next))
            return false;
    }
    return true;
}

static bool run_loop(const struct plan_run *run, size_t line, struct plan_place place,
                     int64_t first) {
    const struct plan_pass *loop = &run->plan->lines.items[line].pass;
    mpz_t rounds;
    mpz_init(rounds);
    filling_passes(run->filling, loop->item, place.number, rounds);
    mpz_sub_ui(rounds, rounds, loop->index + loop->tail);
    bool ran = mpz_sgn(rounds) >= 0 && mpz_divisible_ui_p(rounds, loop->period);
    if (ran && loop->period > 0) {
        mpz_divexact_ui(rounds, rounds, loop->period);
        ran = run_rounds(run, line, place, first, rounds);
    }
    mpz_clear(rounds);
    return ran;
}

static bool run_lines(const struct plan_run *run, size_t from, size_t to, struct plan_place place) {
    for (size_t at = from; at < to; at++) {
        const struct plan_line *line = &run->plan->lines.items[at];
        if (line->is_step) {
            if (!run->play(run->context, at, bucket_of_step(run, &line->step, place),
                           place.columns))
                return false;
        } else if (line->pass.end != 0) {
            if (!run_loop(run, at, place, 0))
                return false;
            at = line->pass.end - 1;
        } else if (line->pass.item->type == SYNTAX_EACH) {
            place.number = line->pass.index;
        }
    }
    return true;
}

bool plan_run_all(const struct plan_run *run) {
    return run_lines(run, 0, run->plan->lines.count, (struct plan_place){0});
}

bool plan_run_rest(const struct plan_run *run, size_t line, struct plan_place place) {
    return run_loop(run, line, place, 1);
}

/* A rehearsal plays a plan on the sample's board. */

bool game_all_cells(const ht_game *game, mpz_ptr cells) {
    mpz_ptr totals = big_array_new(MAX_KINDS);
    const bool counted = totals && board_filled_cells(&game->board, cells);
    if (counted)
        repeat_tally(game->pieces, totals);
    for (size_t kind = 0; counted && kind < MAX_KINDS; kind++)
        mpz_addmul_ui(cells, totals + kind, game->rules.rotation->cell_count[kind]);
    big_array_free(totals, MAX_KINDS);
    return counted;
}

ht_status rehearsal_init(struct rehearsal *rehearsal, const struct sample *sample,
                         const struct play_plan *plan, ht_error *error) {
    const ht_game *game = sample->filling.game;
    *rehearsal = (struct rehearsal){.sample = sample, .plan = plan, .rules = game->rules};
    mpz_t cells;
    mpz_init(cells);
    const bool counted = game_all_cells(game, cells);
    rehearsal->all_rows = mpz_get_si(cells) / game->board.width;
    mpz_clear(cells);
    if (!counted || !grid_init(&rehearsal->grid, sample->board.width, sample->board.height))
        return FAIL_NO_MEMORY(error);
    grid_copy(&rehearsal->grid, &sample->board);
    return HT_OK;
}

void rehearsal_release(struct rehearsal *rehearsal) {
    grid_release(&rehearsal->grid);
    free(rehearsal->played.items);
}

int32_t rehearsal_ceiling(const struct rehearsal *rehearsal) {
    const struct sample *sample = rehearsal->sample;
    if (rehearsal->may_overflow || (sample->goal != GOAL_CLEAR && sample->goal != GOAL_HEIGHT))
        return rehearsal->grid.height;
    if (sample->goal == GOAL_HEIGHT)
        return (int32_t)sample->goal_number;
    /* An empty row of the initial board need not vanish. */
    const int64_t rows =
        rehearsal->all_rows > sample->board.stack ? rehearsal->all_rows : sample->board.stack;
    return (int32_t)(rows - rehearsal->rows);
}

static int32_t fix_on(const struct rehearsal *rehearsal, struct played_piece piece,
                      struct grid *grid) {
    const struct placement placement = placement_of(
        rehearsal->rules.rotation, rehearsal->plan->lines.items[piece.line].step.piece, piece.pose);
    return grid_fix(grid, &placement);
}

static void fix_and_count(struct rehearsal *rehearsal, struct played_piece piece) {
    const int32_t vanished = fix_on(rehearsal, piece, &rehearsal->grid);
    rehearsal->rows += vanished;
    rehearsal->tetrises += vanished == TETRIS_ROWS;
    rehearsal->work += 4;
}

bool rehearsal_fix(struct rehearsal *rehearsal, struct played_piece piece) {
    const enum piece kind = rehearsal->plan->lines.items[piece.line].step.piece;
    if (piece.pose.y + piece_extent(rehearsal->rules.rotation, kind, piece.pose.orientation).top >=
        rehearsal_ceiling(rehearsal))
        return false;
    rehearsal->failed |= !ARRAY_PUSH(&rehearsal->played, piece);
    if (!rehearsal->failed)
        fix_and_count(rehearsal, piece);
    return !rehearsal->failed;
}

static bool rests_at(struct rehearsal *rehearsal, enum piece piece, struct pose pose) {
    rehearsal->work++;
    return grid_fits(&rehearsal->grid, rehearsal->rules.rotation, piece, pose) &&
           flight_supported(&rehearsal->grid, rehearsal->rules, piece, (struct flight){pose, 0});
}

/* An upright bucket fills upwards, unless rows vanish below. */
static bool find_upright(struct rehearsal *rehearsal, enum piece piece, struct pose *pose) {
    const int32_t start = pose->y;
    for (; pose->y < rehearsal->grid.stack + MAX_OFFSET; pose->y++)
        if (rests_at(rehearsal, piece, *pose))
            return true;
    for (pose->y = start - 1; pose->y >= -MAX_OFFSET; pose->y--)
        if (rests_at(rehearsal, piece, *pose))
            return true;
    return false;
}

/* The first piece that a number puts in its bucket lies at the end from which that fills. */
static const struct plan_step *deepest_step(const struct play_plan *plan) {
    const struct plan_line *line = plan->lines.items;
    while (!line->is_step || !line->step.follows_number)
        line++;
    return &line->step;
}

static bool find_in_tunnel(struct rehearsal *rehearsal, enum piece piece, int64_t bucket,
                           struct pose *pose) {
    const struct sample *sample = rehearsal->sample;
    const struct plan_step *deepest = deepest_step(rehearsal->plan);
    const bool is_from_left =
        deepest->pose.x - sample->origin - deepest->bucket * sample->stride < sample->stride / 2;
    const int32_t left = sample->origin + (int32_t)bucket * sample->stride -
                         rehearsal->rules.rotation->cells[piece][pose->orientation][0].x;
    for (int32_t i = 0; i < sample->stride; i++) {
        pose->x = left + (is_from_left ? i : sample->stride - 1 - i);
        if (rests_at(rehearsal, piece, *pose))
            return true;
    }
    return false;
}

bool rehearsal_locate(struct rehearsal *rehearsal, size_t line, int64_t bucket, int32_t columns,
                      struct played_piece *piece) {
    const struct bucket_layout *layout = rehearsal->sample->filling.layout;
    const struct plan_step *step = &rehearsal->plan->lines.items[line].step;
    const int32_t distance = (int32_t)(bucket - step->bucket) * rehearsal->sample->stride;
    *piece = (struct played_piece){line, step->pose, bucket,
                                   columns + (layout->is_stacked ? 0 : distance)};
    piece->pose.x += piece->shift;
    piece->pose.y += layout->is_stacked ? distance : 0;
    if (rehearsal->is_straight) {
        rehearsal->work += (uint64_t)(rehearsal->grid.height + rehearsal->grid.width);
        return route_fly(&rehearsal->grid, rehearsal->rules, &step->route, piece->shift,
                         &piece->pose);
    }
    if (step->follows_number && layout->lies_down)
        return find_in_tunnel(rehearsal, step->piece, bucket, &piece->pose);
    /* This number may be smaller than the one that was played first. */
    const int32_t rise =
        step->follows_number ? step->pose.y - deepest_step(rehearsal->plan)->pose.y : 0;
    piece->pose.y -= rise > 0 ? rise : 0;
    return find_upright(rehearsal, step->piece, &piece->pose);
}

void rehearsal_rewind(struct rehearsal *rehearsal, size_t count) {
    if (count == rehearsal->played.count)
        return;
    grid_copy(&rehearsal->grid, &rehearsal->sample->board);
    rehearsal->rows = rehearsal->tetrises = 0;
    rehearsal->played.count = count;
    for (size_t i = 0; i < count; i++)
        fix_and_count(rehearsal, rehearsal->played.items[i]);
}

void rehearsal_replay(const struct rehearsal *rehearsal, size_t from, size_t to,
                      struct grid *grid) {
    for (size_t i = from; i < to; i++)
        fix_on(rehearsal, rehearsal->played.items[i], grid);
}

static bool is_empty(const struct grid *grid) {
    bool empty = true;
    for (int32_t y = 0; empty && y < grid->stack; y++)
        empty = row_filled_cells(grid_row(grid, y), grid->width) == 0;
    return empty;
}

bool rehearsal_meets_goal(const struct rehearsal *rehearsal, bool has_played_all) {
    const int64_t number = rehearsal->sample->goal_number;
    switch (rehearsal->sample->goal) {
    case GOAL_CLEAR:
        return has_played_all && is_empty(&rehearsal->grid);
    case GOAL_ROWS:
        return rehearsal->rows >= number;
    case GOAL_TETRISES:
        return rehearsal->tetrises >= number;
    case GOAL_PIECES:
        return (int64_t)rehearsal->played.count >= number;
    case GOAL_PERFECT:
        return rehearsal->rows >= number && is_empty(&rehearsal->grid);
    default:
        return has_played_all;
    }
}
