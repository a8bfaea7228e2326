/* Puts numbers into a construction, which gives their game and the places of its buckets. */
#include "reductions/construction.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct evaluation {
    const struct construction *construction;
    const ht_instance *instance;
    struct variable_values values;
    mpz_t triples;
    mpz_t count;
    const struct formula *faulty;
    enum count_fault fault;
    bool checks_only_reservoir;
    enum cell_mark mark; /* of the cells that are set */
    ht_game *game;
    struct repeat_builder builder;
    ht_error *error;
};

static void evaluation_init(struct evaluation *evaluation, const struct construction *construction,
                            const ht_instance *instance, mpz_srcptr reservoir, ht_error *error) {
    *evaluation = (struct evaluation){
        .construction = construction, .instance = instance, .mark = MARK_FILLED, .error = error};
    mpz_init_set_ui(evaluation->triples, instance->triples);
    mpz_init(evaluation->count);
    evaluation->values =
        (struct variable_values){{evaluation->triples, instance->target, NULL, reservoir}};
}

static void evaluation_release(struct evaluation *evaluation) {
    mpz_clears(evaluation->triples, evaluation->count, NULL);
}

static bool has_rows(const struct evaluation *evaluation) {
    return !evaluation->construction->is_empty_at_zero || mpz_sgn(evaluation->instance->target) > 0;
}

/* Leaves the value in evaluation->count. */
static bool is_count(struct evaluation *evaluation, const struct formula *formula) {
    if (evaluation->checks_only_reservoir && formula && formula->variables != 1U << VARIABLE_R)
        return true;
    evaluation->faulty = formula;
    evaluation->fault =
        formula ? formula_count(formula, &evaluation->values, evaluation->count) : COUNT_IS_WHOLE;
    return evaluation->fault == COUNT_IS_WHOLE;
}

static bool has_whole_counts(struct evaluation *evaluation, const struct syntax *item) {
    const bool is_each = item->type == SYNTAX_EACH;
    bool whole = is_count(evaluation, item->count);
    for (size_t pass = 0; whole && pass < (is_each ? evaluation->instance->count : 1); pass++) {
        if (is_each)
            evaluation->values.of[VARIABLE_A] = evaluation->instance->numbers + pass;
        for (size_t i = 0; whole && i < item->items.count; i++)
            whole = has_whole_counts(evaluation, &item->items.items[i]);
    }
    return whole;
}

/* A line such as `whole T/2`, or a count such as r/2, is a demand on the user's input. So the
 * message speaks of that, and not of a place in the file. */
static bool describe_remainder(const struct evaluation *evaluation, const char *sequel) {
    const struct formula *count = evaluation->faulty;
    if (count->type != FORMULA_QUOTIENT || count->left->type != FORMULA_VARIABLE ||
        count->right->type != FORMULA_NUMBER)
        return false;
    const enum variable variable = count->left->variable;
    if (variable != VARIABLE_R &&
        (variable != VARIABLE_T || count != evaluation->construction->also_whole))
        return false;
    const bool is_even = mpz_cmp_ui(count->right->number, 2) == 0;
    error_format(evaluation->error, "%s is %s, expected %s%s for %s%s",
                 variable == VARIABLE_T ? "the target T" : OPTION("reservoir"),
                 big_text(evaluation->values.of[variable]).text,
                 is_even ? "an even number" : "a multiple of ",
                 is_even ? "" : big_text(count->right->number).text, evaluation->construction->name,
                 variable == VARIABLE_T ? sequel : "");
    return true;
}

enum count_fault construction_check_counts(const struct construction *construction,
                                           const ht_instance *instance, mpz_srcptr reservoir,
                                           const char *sequel, ht_error *error) {
    struct evaluation evaluation;
    evaluation_init(&evaluation, construction, instance, reservoir, error);
    /* A reservoir that suits no numbers is the first thing to tell the user. */
    evaluation.checks_only_reservoir = true;
    bool whole = !error || !reservoir || mpz_sgn(reservoir) == 0 ||
                 (has_whole_counts(&evaluation, &construction->board) &&
                  has_whole_counts(&evaluation, &construction->queue));
    evaluation.checks_only_reservoir = false;
    whole = whole && is_count(&evaluation, construction->also_whole) &&
            is_count(&evaluation, construction->sky) &&
            is_count(&evaluation, construction->goal_number) &&
            has_whole_counts(&evaluation, has_rows(&evaluation)
                                              ? &construction->board
                                              : syntax_find(&construction->board, SYNTAX_ROW)) &&
            has_whole_counts(&evaluation, &construction->queue);
    if (!whole && error && !describe_remainder(&evaluation, sequel))
        formula_describe_fault(evaluation.faulty, &evaluation.values, construction->name, sequel,
                               error);
    evaluation_release(&evaluation);
    return evaluation.fault;
}

/* The row has the board's width, so a repeat that moves x has few passes. */
static void write_cells(struct evaluation *evaluation, const struct syntax *list, uint64_t *row,
                        int32_t *x) {
    for (size_t i = 0; i < list->items.count; i++) {
        const struct syntax *item = &list->items.items[i];
        if (item->type == SYNTAX_CELL) {
            if (item->mark == evaluation->mark)
                row_set(row, *x);
            ++*x;
            continue;
        }
        is_count(evaluation, item->count);
        const int64_t passes = big_clamp(evaluation->count, MAX_WIDTH);
        const int32_t start = *x;
        if (passes > 0)
            write_cells(evaluation, item, row, x);
        const int32_t period = *x - start;
        for (; *x < start + passes * period; ++*x)
            if (row_get(row, *x - period))
                row_set(row, *x);
    }
}

static void count_cells(const struct evaluation *evaluation, const struct syntax *row,
                        mpz_ptr cells) {
    mpq_t length;
    mpq_init(length);
    syntax_body_length(row, &evaluation->values, length);
    mpz_set(cells, mpq_numref(length));
    mpq_clear(length);
}

static ht_status add_row(struct evaluation *evaluation, const struct syntax *item) {
    struct board *board = &evaluation->game->board;
    const char *file = evaluation->construction->name;
    count_cells(evaluation, item, evaluation->count);
    if (mpz_cmp_si(evaluation->count, board->width) != 0)
        return FAIL_AT(evaluation->error, file, item->position,
                       "the rows are not equally long: for s = %zu and T = %s this row has %s "
                       "cells, and the first has %" PRId32,
                       evaluation->instance->triples, big_text(evaluation->instance->target).text,
                       big_text(evaluation->count).text, board->width);
    size_t index = 0;
    uint64_t *row = board_new_row(board, &index);
    if (!row)
        return FAIL_NO_MEMORY(evaluation->error);
    write_cells(evaluation, item, row, &(int32_t){0});
    if (evaluation->mark == MARK_FILLED && row_filled_cells(row, board->width) == board->width)
        return FAIL_AT(evaluation->error, file, item->position,
                       "found a full row, expected an empty cell in every row of an initial board");
    repeat_add(&evaluation->builder, index);
    return HT_OK;
}

static ht_status add_items(struct evaluation *evaluation, const struct syntax *list);

static ht_status add_item(struct evaluation *evaluation, const struct syntax *item) {
    if (item->type == SYNTAX_ROW)
        return add_row(evaluation, item);
    if (item->type == SYNTAX_PIECE) {
        repeat_add(&evaluation->builder, item->piece);
        return HT_OK;
    }
    for (size_t i = 0; item->type == SYNTAX_EACH && i < evaluation->instance->count; i++) {
        evaluation->values.of[VARIABLE_A] = evaluation->instance->numbers + i;
        TRY(add_items(evaluation, item));
    }
    if (item->type == SYNTAX_EACH || !is_count(evaluation, item->count) ||
        mpz_sgn(evaluation->count) == 0)
        return HT_OK;
    if (!big_fits_file(evaluation->count))
        return FAIL(evaluation->error, HT_LIMIT,
                    "the game would hold a number over the limit of 10,000 digits");
    repeat_open(&evaluation->builder);
    TRY(add_items(evaluation, item));
    is_count(evaluation, item->count);
    repeat_close(&evaluation->builder, evaluation->count);
    return HT_OK;
}

static ht_status add_items(struct evaluation *evaluation, const struct syntax *list) {
    for (size_t i = 0; i < list->items.count; i++)
        TRY(add_item(evaluation, &list->items.items[i]));
    return HT_OK;
}

static ht_status make_sequence(struct evaluation *evaluation, const struct syntax *list,
                               struct repeat **sequence) {
    const ht_status status = add_items(evaluation, list);
    *sequence = repeat_finish(&evaluation->builder);
    return status == HT_OK && !*sequence ? FAIL_NO_MEMORY(evaluation->error) : status;
}

static ht_status make_board(struct evaluation *evaluation) {
    const struct construction *construction = evaluation->construction;
    ht_game *game = evaluation->game;
    const struct syntax *first = syntax_find(&construction->board, SYNTAX_ROW);
    count_cells(evaluation, first, evaluation->count);
    if (mpz_cmp_ui(evaluation->count, MAX_WIDTH) > 0)
        return FAIL(evaluation->error, HT_LIMIT,
                    "the board would be %s wide, over the limit of 65,536 columns",
                    big_text(evaluation->count).text);
    game->board.width = (int32_t)mpz_get_si(evaluation->count);
    TRY(make_sequence(evaluation,
                      has_rows(evaluation) && game->board.width ? &construction->board
                                                                : &(struct syntax){0},
                      &game->board.rows));
    is_count(evaluation, construction->sky);
    mpz_add(game->height, evaluation->count, game->board.rows->length);
    if (game->board.width == 0 || mpz_sgn(game->height) == 0)
        return FAIL_AT(evaluation->error, construction->name, first->position,
                       "the board has no cells for s = %zu and T = %s",
                       evaluation->instance->triples, big_text(evaluation->instance->target).text);
    repeat_reverse(game->board.rows);
    return board_trim(&game->board) ? HT_OK : FAIL_NO_MEMORY(evaluation->error);
}

static ht_status fill_game(struct evaluation *evaluation) {
    const struct construction *construction = evaluation->construction;
    ht_game *game = evaluation->game;
    if (!game || !game_set_rules(game, construction->rules))
        return FAIL_NO_MEMORY(evaluation->error);
    TRY(make_board(evaluation));
    TRY(make_sequence(evaluation, &construction->queue, &game->pieces));
    game->goal = construction->goal;
    if (construction->goal_number)
        formula_count(construction->goal_number, &evaluation->values, game->goal_number);
    else if (goal_has_number(game->goal))
        mpz_set(game->goal_number,
                (game->goal == GOAL_PIECES ? game->pieces : game->board.rows)->length);
    if (!big_fits_file(game->height) || !big_fits_file(game->goal_number))
        return FAIL(evaluation->error, HT_LIMIT,
                    "the game would hold a number over the limit of 10,000 digits");
    return HT_OK;
}

ht_status construction_game(const struct construction *construction, const ht_instance *instance,
                            mpz_srcptr reservoir, ht_game **game, ht_error *error) {
    *game = NULL;
    if (construction_check_counts(construction, instance, reservoir, "", error) != COUNT_IS_WHOLE)
        return HT_BAD_INPUT;
    struct evaluation evaluation;
    evaluation_init(&evaluation, construction, instance, reservoir, error);
    evaluation.game = game_new();
    const ht_status status = fill_game(&evaluation);
    if (status == HT_OK)
        *game = evaluation.game;
    else
        ht_game_free(evaluation.game);
    evaluation_release(&evaluation);
    return status;
}

ht_status construction_marks(const struct construction *construction, const ht_instance *instance,
                             mpz_srcptr reservoir, enum cell_mark mark, struct board *board,
                             ht_error *error) {
    struct evaluation evaluation;
    evaluation_init(&evaluation, construction, instance, reservoir, error);
    evaluation.mark = mark;
    evaluation.game = game_new();
    const ht_status status = evaluation.game ? make_board(&evaluation) : FAIL_NO_MEMORY(error);
    if (status == HT_OK) {
        *board = evaluation.game->board;
        evaluation.game->board = (struct board){0};
    }
    ht_game_free(evaluation.game);
    evaluation_release(&evaluation);
    return status;
}

/* Where the buckets lie. */

static bool has_empty_cell(const struct syntax *item) {
    bool has = item->type == SYNTAX_CELL && item->mark != MARK_FILLED;
    for (size_t i = 0; !has && i < item->items.count; i++)
        has = has_empty_cell(&item->items.items[i]);
    return has;
}

static bool is_bucket(const struct syntax *item) {
    return item->type == SYNTAX_REPEAT && item->count->type == FORMULA_VARIABLE &&
           item->count->variable == VARIABLE_S && has_empty_cell(item);
}

/* Looks among the cells of a row or the rows of a board, and adds to `before` what it passes. */
static const struct syntax *find_along(const struct syntax *list,
                                       const struct variable_values *values, mpq_ptr before) {
    const struct syntax *found = NULL;
    mpq_t length;
    mpq_init(length);
    for (size_t i = 0; !found && i < list->items.count; i++) {
        const struct syntax *item = &list->items.items[i];
        mpq_set_ui(length, 0, 1);
        if (item->type == SYNTAX_REPEAT)
            found = is_bucket(item) ? item : find_along(item, values, length);
        if (!found)
            syntax_length(item, values, length);
        mpq_add(before, before, length);
    }
    mpq_clear(length);
    return found;
}

static const struct syntax *find_in_rows(const struct syntax *item,
                                         const struct variable_values *values, mpq_ptr before) {
    mpq_set_ui(before, 0, 1);
    if (item->type == SYNTAX_ROW)
        return find_along(item, values, before);
    const struct syntax *found = NULL;
    for (size_t i = 0; !found && i < item->items.count; i++)
        found = find_in_rows(&item->items.items[i], values, before);
    return found;
}

void bucket_layout_init(struct bucket_layout *layout, const struct construction *construction,
                        const ht_instance *instance, mpz_srcptr reservoir) {
    *layout = (struct bucket_layout){.count = instance->triples};
    mpz_inits(layout->origin, layout->stride, layout->rows, NULL);
    mpq_t length;
    mpq_init(length);
    const struct variable_values values = *VALUES_OF(instance, NULL, reservoir);
    if (!construction->is_empty_at_zero || mpz_sgn(instance->target) > 0)
        syntax_length(&construction->board, &values, length);
    mpz_set(layout->rows, mpq_numref(length));
    layout->bucket = find_in_rows(&construction->board, &values, length);
    if (!layout->bucket) {
        mpq_set_ui(length, 0, 1);
        layout->bucket = find_along(&construction->board, &values, length);
        layout->is_stacked = layout->bucket != NULL;
    }
    mpz_set(layout->origin, mpq_numref(length));
    if (layout->bucket) {
        syntax_body_length(layout->bucket, &values, length);
        mpz_set(layout->stride, mpq_numref(length));
        layout->lies_down = !layout->is_stacked && syntax_body_uses(layout->bucket, VARIABLE_T);
    }
    if (layout->is_stacked) {
        mpz_sub(layout->origin, layout->rows, layout->origin);
        mpz_submul_ui(layout->origin, layout->stride, instance->triples);
    }
    if (mpz_sgn(layout->stride) == 0)
        layout->bucket = NULL;
    mpq_clear(length);
}

void bucket_layout_release(struct bucket_layout *layout) {
    mpz_clears(layout->origin, layout->stride, layout->rows, NULL);
}

int64_t bucket_layout_find(const struct bucket_layout *layout, int32_t x, mpz_srcptr y) {
    if (!layout->bucket)
        return -1;
    mpz_t index;
    mpz_init_set_si(index, x);
    mpz_sub(index, layout->is_stacked ? y : index, layout->origin);
    mpz_fdiv_q(index, index, layout->stride);
    const int64_t bucket = mpz_sgn(index) < 0 ? -1 : big_clamp(index, (int64_t)layout->count);
    mpz_clear(index);
    return bucket;
}

int64_t bucket_layout_find_piece(const struct bucket_layout *layout,
                                 const struct rotation_system *rotation,
                                 const struct big_pose *landing) {
    const struct extent extent = piece_extent(rotation, landing->piece, landing->orientation);
    mpz_t y;
    mpz_init_set_si(y, extent.bottom);
    mpz_add(y, y, landing->y);
    const int64_t bucket = bucket_layout_find(layout, landing->x + extent.left, y);
    mpz_clear(y);
    return bucket;
}
