/* Claim: rows under the board do not help a play that fails to clear the rows above them.
 *
 * The audit proves the core for every size. The checks here look at the cells of one game, and tie
 * its goal to the core. First, no move takes a piece below the core while any of its rows is left.
 * So a piece gets there with, or before, the first piece after the core's only if the core has been
 * cleared. Second, the goal cannot be met otherwise: too few rows can vanish, or the lid of the
 * reservoir stays shut for good. */
#include "game/board.h"
#include "reductions/reduction.h"
#include "rules/bounds.h"

#include <stdlib.h>
#include <string.h>

enum { TETROMINO_CELLS = 4, LID_ROWS = 2, DEEPEST_MOVE = 3 * MAX_OFFSET };

ht_status core_init(struct core *core, const struct reduction *reduction, ht_error *error) {
    const struct construction *whole = reduction->construction;
    *core = (struct core){.construction = *whole};
    struct construction_choices choices = whole->choices;
    if (whole->default_goal != GOAL_CLEAR || (!choices.has_reservoir && whole->goal == GOAL_CLEAR))
        return HT_OK;
    choices.has_goal = choices.has_reservoir = false;
    TRY(construction_parse(whole->text, strlen(whole->text), whole->name, &choices, &core->usual,
                           error));
    const struct construction *usual = core->usual;
    if (usual->board.items.count >= whole->board.items.count ||
        usual->queue.items.count > whole->queue.items.count)
        return HT_OK;
    core->exists = true;
    core->construction.board.items.count = usual->board.items.count;
    core->construction.queue.items.count = usual->queue.items.count;
    core->construction.sky = usual->sky;
    core->construction.goal = GOAL_CLEAR;
    core->construction.goal_number = NULL;
    return construction_game(&core->construction, reduction->instance, reduction->reservoir,
                             &core->game, error);
}

void core_release(struct core *core) {
    construction_free(core->usual);
    ht_game_free(core->game);
}

/* The rows just under some level, and what is surely filled in the row at that level. */
struct ground {
    const struct rotation_system *rotation;
    int32_t width;
    const uint64_t *cover;               /* may be NULL */
    const uint64_t *under[DEEPEST_MOVE]; /* downwards; NULL is the floor */
};

static struct ground ground_at(const ht_game *game, mpz_srcptr level, const uint64_t *cover) {
    struct ground ground = {game->rules.rotation, game->board.width, cover, {0}};
    mpz_t y;
    mpz_init_set(y, level);
    for (size_t i = 0; i < DEEPEST_MOVE; i++) {
        mpz_sub_ui(y, y, 1);
        ground.under[i] = board_row_at(&game->board, y);
    }
    mpz_clear(y);
    return ground;
}

/* Here y counts from the level. */
static bool may_fit(const struct ground *ground, enum piece kind, struct pose pose) {
    for (size_t i = 0; i < ground->rotation->cell_count[kind]; i++) {
        const struct offset cell = ground->rotation->cells[kind][pose.orientation][i];
        const int32_t x = pose.x + cell.x;
        const int32_t y = pose.y + cell.y;
        const uint64_t *row = y < 0 ? ground->under[-1 - y] : y == 0 ? ground->cover : NULL;
        if (x < 0 || x >= ground->width || (row ? row_get(row, x) : y < 0))
            return false;
    }
    return true;
}

/* Whether this shift may take a piece from above the level to a pose with a cell under it. */
static bool shift_gets_under(const struct ground *ground, enum piece kind, int32_t from, int32_t to,
                             struct offset shift) {
    for (int32_t y = -piece_extent(ground->rotation, kind, from).bottom;
         y + shift.y + piece_extent(ground->rotation, kind, to).bottom < 0; y++)
        for (int32_t x = -MAX_OFFSET; x < ground->width + MAX_OFFSET; x++)
            if (may_fit(ground, kind,
                        (struct pose){.x = x + shift.x, .y = y + shift.y, .orientation = to}) &&
                may_fit(ground, kind, (struct pose){.x = x, .y = y, .orientation = from}))
                return true;
    return false;
}

static ht_status check_none_gets_under(const struct ground *ground, kind_set kinds,
                                       const char *what, const ht_limits *limits, ht_error *error) {
    for (; kinds; kinds &= kinds - 1) {
        const enum piece kind = (enum piece)__builtin_ctz(kinds);
        for (int32_t from = 0; from < ORIENTATIONS; from++) {
            TRY(limits_check(limits, error));
            for (enum move_kind move = MOVE_LEFT; move <= MOVE_DROP; move++) {
                const struct transition *step = transition_of(ground->rotation, kind, from, move);
                for (size_t i = 0; i < step->count; i++)
                    if (shift_gets_under(ground, kind, from, step->orientation, step->shifts[i]))
                        return FAIL(error, HT_NO_RESULT, "%c may get %s", piece_letter(kind), what);
            }
        }
    }
    return HT_OK;
}

/* The kinds in the queue, and those after the core's pieces and one more. */
struct queue_kinds {
    kind_set all;
    kind_set late;
};

/* The most rows to which a piece gives an odd number of cells. */
static uint64_t odd_rows_of(const struct rotation_system *rotation, enum piece kind) {
    int most = 0;
    for (size_t o = 0; o < ORIENTATIONS; o++) {
        uint32_t rows = 0;
        for (size_t i = 0; i < rotation->cell_count[kind]; i++)
            rows ^= 1U << (rotation->cells[kind][o][i].y + MAX_OFFSET);
        most = __builtin_popcount(rows) > most ? __builtin_popcount(rows) : most;
    }
    return (uint64_t)most;
}

/* Unless it is NULL, `odd_rows` is raised by those of every piece. False when out of memory. */
static bool tally_queue(const struct core *core, const ht_game *game, struct queue_kinds *kinds,
                        mpz_ptr odd_rows) {
    mpz_ptr totals = big_array_new(2 * (size_t)MAX_KINDS);
    if (!totals)
        return false;
    mpz_ptr early = totals + MAX_KINDS;
    repeat_tally(game->pieces, totals);
    repeat_tally(core->game->pieces, early);
    if (mpz_cmp(game->pieces->length, core->game->pieces->length) > 0) {
        mpz_ptr next = early + repeat_leaf_at(game->pieces, core->game->pieces->length);
        mpz_add_ui(next, next, 1);
    }
    *kinds = (struct queue_kinds){0};
    for (enum piece kind = PIECE_I; kind <= LAST_PIECE; kind++) {
        kinds->all |= mpz_sgn(totals + kind) > 0 ? kind_bit(kind) : 0;
        kinds->late |= mpz_cmp(totals + kind, early + kind) > 0 ? kind_bit(kind) : 0;
        if (odd_rows)
            mpz_addmul_ui(odd_rows, totals + kind, odd_rows_of(game->rules.rotation, kind));
    }
    big_array_free(totals, 2 * (size_t)MAX_KINDS);
    return true;
}

/* Whichever row of the core is the lowest one left, it has the cells that all of them have. */
static ht_status check_core_covers(const struct core *core, const ht_game *game, kind_set kinds,
                                   const ht_limits *limits, ht_error *error) {
    const struct board *board = &core->game->board;
    const size_t words = row_words(board->width);
    uint64_t *cover = array_new(words, sizeof *cover);
    if (!cover)
        return FAIL_NO_MEMORY(error);
    memset(cover, UINT8_MAX, words * sizeof *cover);
    for (size_t i = 0; i < board->pool.count; i++)
        cover[i % words] &= board->pool.items[i];
    mpz_t level, sky;
    mpz_inits(level, sky, NULL);
    mpz_sub(level, game->board.rows->length, board->rows->length);
    mpz_sub(sky, core->game->height, board->rows->length);
    const bool has_room = mpz_cmp_si(sky, rule_bounds_of(game->rules.rotation, kinds).height) >= 0;
    mpz_add(sky, sky, game->board.rows->length);
    const struct ground ground = ground_at(game, level, cover);
    const ht_status status =
        game->rules.hold ? FAIL(error, HT_NO_RESULT, "under hold a piece may wait for the lid")
        : !has_room || mpz_cmp(game->height, sky) < 0 || mpz_sgn(board->rows->length) == 0
            ? FAIL(error, HT_NO_RESULT, "the sky is too low")
            : check_none_gets_under(&ground, kinds, "under the board before that is cleared",
                                    limits, error);
    mpz_clears(level, sky, NULL);
    free(cover);
    return status;
}

void gap_init(struct gap *gap) {
    mpz_inits(gap->layers, gap->pieces, gap->winning, gap->losing, gap->base_rows, gap->base_pieces,
              gap->vanishing, gap->room, gap->stays_filled, NULL);
}

void gap_release(struct gap *gap) {
    mpz_clears(gap->layers, gap->pieces, gap->winning, gap->losing, gap->base_rows,
               gap->base_pieces, gap->vanishing, gap->room, gap->stays_filled, NULL);
}

static void gap_set_layers(struct gap *gap, mpz_srcptr layers) {
    mpz_set(gap->layers, layers);
    mpz_set(gap->pieces, gap->base_pieces);
    mpz_addmul_ui(gap->pieces, layers, gap->width / 2);
    mpz_set(gap->winning, gap->base_rows);
    mpz_addmul_ui(gap->winning, layers, 2);
    if (gap->goal == GOAL_ROWS) {
        mpz_set(gap->losing, gap->vanishing);
    } else if (gap->goal == GOAL_HEIGHT) {
        mpz_set(gap->losing, gap->stays_filled);
        mpz_addmul_ui(gap->losing, gap->pieces, TETROMINO_CELLS);
        mpz_cdiv_q_ui(gap->losing, gap->losing, gap->width - 1);
        mpz_addmul_ui(gap->losing, layers, 2);
        mpz_add_ui(gap->losing, gap->losing, 1);
    } else {
        mpz_set(gap->winning, gap->pieces);
        mpz_fdiv_q_ui(gap->losing, gap->room, TETROMINO_CELLS);
    }
}

/* In a losing play, no piece ever has a cell in the lid's lower row or under it. */
static ht_status check_lid_stays_shut(const struct core *core, const ht_game *game,
                                      mpz_srcptr reservoir, struct queue_kinds kinds,
                                      const ht_limits *limits, ht_error *error) {
    const struct rule_bounds bounds = rule_bounds_of(game->rules.rotation, kinds.all);
    if (game->board.width % 2 == 0 || mpz_odd_p(reservoir) ||
        bounds.least_cells != TETROMINO_CELLS || bounds.most_cells != TETROMINO_CELLS)
        return FAIL(error, HT_NO_RESULT,
                    "the bounds need an odd width, an even reservoir and pieces of four cells");
    mpz_t level;
    mpz_init(level);
    mpz_sub(level, game->board.rows->length, core->game->board.rows->length);
    mpz_sub(level, level, reservoir);
    const bool has_lid = mpz_cmp_ui(level, LID_ROWS) == 0 &&
                         row_filled_cells(board_row_at(&game->board, reservoir), game->board.width);
    mpz_add_ui(level, reservoir, 1);
    const struct ground ground = ground_at(game, level, NULL);
    mpz_clear(level);
    if (!has_lid)
        return FAIL(error, HT_NO_RESULT, "the reservoir does not lie under a lid of two rows");
    TRY(check_core_covers(core, game, kinds.all, limits, error));
    return check_none_gets_under(&ground, kinds.late, "into the lid's lower row", limits, error);
}

static ht_status measure_gap(struct gap *gap, const struct core *core, const ht_game *game,
                             mpz_srcptr reservoir, const ht_limits *limits, ht_error *error) {
    gap->goal = game->goal;
    gap->width = (uint64_t)game->board.width;
    mpz_sub(gap->base_rows, game->board.rows->length, reservoir);
    /* The width is odd, so a row that was empty at first needs an odd number from some piece. */
    mpz_sub_ui(gap->vanishing, gap->base_rows, 1);
    struct queue_kinds kinds;
    if (!tally_queue(core, game, &kinds, gap->vanishing) ||
        !board_filled_cells(&core->game->board, gap->stays_filled))
        return FAIL_NO_MEMORY(error);
    TRY(check_lid_stays_shut(core, game, reservoir, kinds, limits, error));
    mpz_add_ui(gap->room, reservoir, 1);
    const int32_t lid = row_filled_cells(board_row_at(&game->board, gap->room), game->board.width);
    mpz_add_ui(gap->stays_filled, gap->stays_filled, (uint64_t)lid);
    mpz_submul_ui(gap->stays_filled, gap->vanishing, gap->width);
    mpz_sub(gap->room, game->height, gap->room);
    mpz_mul_ui(gap->room, gap->room, gap->width - 1);
    mpz_sub(gap->room, gap->room, gap->stays_filled);
    mpz_fdiv_q_2exp(gap->layers, reservoir, 1);
    mpz_set(gap->base_pieces, game->pieces->length);
    mpz_submul_ui(gap->base_pieces, gap->layers, gap->width / 2);
    gap_set_layers(gap, gap->layers);
    return HT_OK;
}

ht_status gap_measure(struct gap *gap, const struct reduction *reduction, const ht_limits *limits,
                      ht_error *error) {
    struct core core;
    ht_game *game = NULL;
    ht_status status = core_init(&core, reduction, error);
    if (status == HT_OK)
        status = core.exists
                     ? reduction_build(reduction, &game, error)
                     : FAIL(error, HT_NO_RESULT,
                            "the reservoir adds no rows under a board that is to be cleared");
    if (status == HT_OK)
        status = measure_gap(gap, &core, game, reduction->reservoir, limits, error);
    ht_game_free(game);
    core_release(&core);
    return status;
}

/* Whether the goal needs more than these rows to vanish. `clear` and `perfect` need all. */
static bool needs_more_rows(const ht_game *game, mpz_srcptr rows) {
    mpz_t needed;
    mpz_init(needed);
    mpz_mul_ui(needed, game->goal_number, game->goal == GOAL_TETRISES ? TETRIS_ROWS : 1);
    const bool needs =
        game->goal == GOAL_CLEAR || game->goal == GOAL_PERFECT ||
        ((game->goal == GOAL_ROWS || game->goal == GOAL_TETRISES) && mpz_cmp(needed, rows) > 0);
    mpz_clear(needed);
    return needs;
}

static ht_status check_reservoir_goal(const struct core *core, const ht_game *game,
                                      mpz_srcptr reservoir, const ht_limits *limits,
                                      ht_error *error) {
    struct gap gap;
    gap_init(&gap);
    ht_status status = measure_gap(&gap, core, game, reservoir, limits, error);
    /* No more rows vanish than the cells above the lid's lower row and the pieces can make. */
    mpz_addmul_ui(gap.stays_filled, gap.pieces, TETROMINO_CELLS);
    if (status == HT_OK && mpz_sgn(gap.stays_filled) < 0) {
        mpz_fdiv_q_ui(gap.stays_filled, gap.stays_filled, gap.width);
        mpz_add(gap.vanishing, gap.vanishing, gap.stays_filled);
    }
    const bool is_out_of_reach = game->goal == GOAL_SURVIVE ? mpz_cmp(gap.pieces, gap.losing) > 0
                                 : game->goal == GOAL_PIECES
                                     ? mpz_cmp(game->goal_number, gap.losing) > 0
                                     : needs_more_rows(game, gap.vanishing);
    if (status == HT_OK && !is_out_of_reach)
        status = FAIL(error, HT_NO_RESULT, "the reservoir is too small for this goal");
    gap_release(&gap);
    return status;
}

ht_status check_core_comes_first(const struct core *core, const ht_game *game,
                                 const ht_limits *limits, ht_error *error) {
    /* The audit does not count the tetrises of the core's play. That play stays within its rows. */
    const struct repeat *done =
        game->goal == GOAL_PIECES ? core->game->pieces : core->game->board.rows;
    if (game->goal == GOAL_TETRISES ||
        (game->goal == GOAL_HEIGHT
             ? mpz_cmp(game->goal_number, game->board.rows->length) < 0
             : goal_has_number(game->goal) && mpz_cmp(game->goal_number, done->length) <= 0))
        return HT_NO_RESULT;
    struct queue_kinds kinds;
    return tally_queue(core, game, &kinds, NULL)
               ? check_core_covers(core, game, kinds.all, limits, error)
               : FAIL_NO_MEMORY(error);
}

ht_status check_goal_needs_core(const struct core *core, const struct reduction *reduction,
                                const ht_game *game, const ht_limits *limits, ht_error *error) {
    struct queue_kinds kinds;
    if (!tally_queue(core, game, &kinds, NULL))
        return FAIL_NO_MEMORY(error);
    TRY(check_core_covers(core, game, kinds.all, limits, error));
    /* Until a row vanishes, such a play is one of the core that fixes nothing in the sky. The
     * audit's argument for a no looks no further. */
    if (game->goal == GOAL_HEIGHT && mpz_cmp(game->goal_number, game->board.rows->length) <= 0)
        return HT_OK;
    if (reduction->construction->choices.has_reservoir)
        return check_reservoir_goal(core, game, reduction->reservoir, limits, error);
    /* The core has just the cells of its rows, and at most one piece follows. If that cannot make
     * a row alone, any further row needs cells from under the core. */
    mpz_t y;
    mpz_init(y);
    const bool needs_base =
        !kinds.late &&
        rule_bounds_of(game->rules.rotation, kinds.all).most_cells < (uint32_t)game->board.width &&
        needs_more_rows(game, core->game->board.rows->length) &&
        row_filled_cells(board_row_at(&game->board, y), game->board.width) > 0;
    mpz_clear(y);
    return needs_base ? HT_OK
                      : FAIL(error, HT_NO_RESULT, "the goal may be met above the rows at the foot");
}

/* The least reservoir that gives a gap. */

enum { MOST_LAYER_BITS = 33220 /* 10,000 digits */, MOST_POWER_BITS = 1 << 26 };

struct hunt {
    struct gap *gap;
    struct epsilon epsilon;
    mpz_t needed; /* what the better side must exceed, rounded down */
    mpz_t fails;  /* layers; -1 at first */
    mpz_t holds;
    mpz_t probe;
    mpz_t step;
};

/* Tries `probe` layers in exact arithmetic, and moves `holds` or `fails` there. */
static bool try_probe(struct hunt *hunt) {
    struct gap *gap = hunt->gap;
    const uint64_t a = hunt->epsilon.numerator;
    const uint64_t b = hunt->epsilon.denominator;
    gap_set_layers(gap, hunt->probe);
    if (gap->goal == GOAL_HEIGHT) {
        mpz_mul_ui(hunt->needed, gap->winning, 2 * b - a);
        mpz_fdiv_q_ui(hunt->needed, hunt->needed, b);
    } else {
        mpz_t power;
        mpz_init(power);
        mpz_pow_ui(power, gap->pieces, b - a);
        mpz_pow_ui(hunt->needed, gap->losing, b);
        mpz_mul(power, power, hunt->needed);
        mpz_root(hunt->needed, power, b);
        mpz_clear(power);
    }
    const bool holds =
        mpz_cmp(gap->goal == GOAL_HEIGHT ? gap->losing : gap->winning, hunt->needed) > 0;
    mpz_set(holds ? hunt->holds : hunt->fails, hunt->probe);
    return holds;
}

/* Leaves holds = 2^k - 1 for the least such k. */
static ht_status find_bit_length(struct hunt *hunt, const ht_limits *limits, ht_error *error) {
    int64_t too_few = -1;
    for (int64_t enough = -1; enough != too_few + 1;) {
        int64_t bits = enough < 0 ? 2 * too_few + 2 : (too_few + enough) / 2;
        bits = bits < MOST_LAYER_BITS ? bits : MOST_LAYER_BITS;
        if (too_few == MOST_LAYER_BITS)
            return FAIL(error, HT_LIMIT,
                        "the reservoir for this epsilon would pass the limit of 10,000 digits");
        if (((uint64_t)bits + mpz_sizeinbase(hunt->gap->room, 2)) * hunt->epsilon.denominator >
                MOST_POWER_BITS &&
            hunt->gap->goal != GOAL_HEIGHT)
            return FAIL(error, HT_LIMIT,
                        "this epsilon has too many decimal places for so large a reservoir");
        TRY(limits_check(limits, error));
        mpz_ui_pow_ui(hunt->probe, 2, (uint64_t)bits);
        mpz_sub_ui(hunt->probe, hunt->probe, 1);
        if (try_probe(hunt))
            enough = bits;
        else
            too_few = bits;
    }
    return HT_OK;
}

/* winning - losing * p^(1 - epsilon) is convex in the layers, so Newton's steps, rounded down,
 * come at its root from above. They spare thousands of bisections of million-digit powers. */
static bool newton_step(struct hunt *hunt) {
    const struct gap *gap = hunt->gap;
    const uint64_t b = hunt->epsilon.denominator;
    mpz_t slope;
    mpz_init(slope);
    mpz_mul_ui(slope, gap->pieces, b * (gap->goal == GOAL_ROWS ? 2 : gap->width / 2));
    mpz_submul_ui(slope, hunt->needed, (b - hunt->epsilon.numerator) * (gap->width / 2));
    mpz_sub(hunt->step, gap->winning, hunt->needed);
    mpz_sub_ui(hunt->step, hunt->step, 1);
    mpz_mul(hunt->step, hunt->step, gap->pieces);
    mpz_mul_ui(hunt->step, hunt->step, b);
    const bool rises = mpz_sgn(slope) > 0;
    if (rises)
        mpz_fdiv_q(hunt->step, hunt->step, slope);
    mpz_clear(slope);
    mpz_sub(hunt->probe, hunt->holds, hunt->step);
    return rises && mpz_sgn(hunt->step) > 0 && mpz_cmp(hunt->probe, hunt->fails) > 0 &&
           try_probe(hunt);
}

static ht_status find_least(struct hunt *hunt, const ht_limits *limits, ht_error *error) {
    TRY(find_bit_length(hunt, limits, error));
    mpz_set(hunt->probe, hunt->holds);
    try_probe(hunt);
    while (hunt->gap->goal != GOAL_HEIGHT && newton_step(hunt))
        TRY(limits_check(limits, error));
    /* Down from `holds` in growing steps, but never past the middle of what is left. */
    for (mpz_set_ui(hunt->step, 1);; mpz_mul_2exp(hunt->step, hunt->step, 1)) {
        TRY(limits_check(limits, error));
        mpz_sub(hunt->probe, hunt->holds, hunt->fails);
        mpz_fdiv_q_2exp(hunt->probe, hunt->probe, 1);
        if (mpz_sgn(hunt->probe) == 0)
            break;
        mpz_sub(hunt->probe, hunt->holds,
                mpz_cmp(hunt->step, hunt->probe) < 0 ? hunt->step : hunt->probe);
        try_probe(hunt);
    }
    gap_set_layers(hunt->gap, hunt->holds);
    return HT_OK;
}

ht_status gap_find_least(struct gap *gap, struct epsilon epsilon, const ht_limits *limits,
                         ht_error *error) {
    struct hunt hunt = {.gap = gap, .epsilon = epsilon};
    mpz_inits(hunt.needed, hunt.holds, hunt.probe, hunt.step, NULL);
    mpz_init_set_si(hunt.fails, -1);
    const ht_status status = find_least(&hunt, limits, error);
    mpz_clears(hunt.needed, hunt.fails, hunt.holds, hunt.probe, hunt.step, NULL);
    return status;
}
