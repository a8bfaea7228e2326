#include "reductions/reduction.h"

#include "reductions/play/rehearsal.h"

#include <inttypes.h>
#include <string.h>

void reduction_init(struct reduction *reduction) {
    *reduction = (struct reduction){0};
    mpz_init(reduction->reservoir);
}

void reduction_release(struct reduction *reduction) {
    construction_free(reduction->construction);
    mpz_clear(reduction->reservoir);
    ht_instance_free(reduction->given);
    ht_instance_free(reduction->instance);
}

ht_status reduction_expects_play(const struct reduction *reduction, ht_error *error) {
    const struct construction *construction = reduction->construction;
    const enum agility agility = construction->rules.agility;
    if (construction->play_lacks_part)
        return FAIL(error, HT_NO_RESULT, "%s has no intended play without its %s",
                    construction->name, construction->choices.without);
    if (construction->play_agilities && !(construction->play_agilities >> agility & 1))
        return FAIL(error, HT_NO_RESULT, "%s has no play for agility %s", construction->name,
                    agility_names[agility]);
    return HT_OK;
}

/* False when out of memory. */
static bool count_rows_with_cells(const struct board *board, mpz_ptr rows) {
    const size_t count = board->pool.count / row_words(board->width);
    mpz_ptr uses = big_array_new(count);
    if (!uses)
        return false;
    repeat_tally(board->rows, uses);
    for (size_t i = 0; i < count; i++)
        if (row_filled_cells(board_row(board, i), board->width) > 0)
            mpz_add(rows, rows, uses + i);
    big_array_free(uses, count);
    return true;
}

/* To be cleared, the cells must make whole rows, and at least those that hold any at first. */
static ht_status check_areas(const struct reduction *reduction, const ht_game *game,
                             ht_error *error) {
    const uint64_t width = (uint64_t)game->board.width;
    mpz_t cells, rows, filled, empty;
    mpz_inits(cells, rows, filled, empty, NULL);
    ht_status status = game_all_cells(game, cells) && count_rows_with_cells(&game->board, rows) &&
                               board_filled_cells(&game->board, filled)
                           ? HT_OK
                           : FAIL_NO_MEMORY(error);
    mpz_mul_ui(empty, rows, width);
    if (status == HT_OK && (mpz_cmp(cells, empty) < 0 || !mpz_divisible_ui_p(cells, width))) {
        mpz_sub(cells, cells, filled);
        mpz_sub(empty, empty, filled);
        status =
            FAIL_AT(error, reduction->construction->name, reduction->construction->queue.position,
                    "the areas do not add up: for s = %zu and T = %s the pieces have %s "
                    "cells, expected the %s that are empty in the board's rows, or that and "
                    "whole rows of %" PRIu64,
                    reduction->instance->triples, big_text(reduction->instance->target).text,
                    big_text(cells).text, big_text(empty).text, width);
    }
    mpz_clears(cells, rows, filled, empty, NULL);
    return status;
}

ht_status reduction_build(const struct reduction *reduction, ht_game **game, ht_error *error) {
    TRY(construction_game(reduction->construction, reduction->instance, reduction->reservoir, game,
                          error));
    const ht_status status = reduction->construction->default_goal == GOAL_CLEAR
                                 ? check_areas(reduction, *game, error)
                                 : HT_OK;
    if (status != HT_OK) {
        ht_game_free(*game);
        *game = NULL;
    }
    return status;
}

void reduction_count_pieces(const struct reduction *reduction, const struct syntax *item,
                            size_t number, mpz_ptr count) {
    const ht_instance *instance = reduction->instance;
    mpz_t s;
    mpq_t length;
    mpz_init_set_ui(s, instance->triples);
    mpq_init(length);
    syntax_length(item,
                  &(struct variable_values){
                      {s, instance->target, instance->numbers + number, reduction->reservoir}},
                  length);
    mpz_set(count, mpq_numref(length));
    mpq_clear(length);
    mpz_clear(s);
}

const struct syntax *reduction_find_numbers(const struct reduction *reduction, mpz_ptr before) {
    mpz_t count;
    mpz_init(count);
    mpz_set_ui(before, 0);
    const struct syntax *item = &reduction->construction->queue;
    while (item->type != SYNTAX_EACH) {
        for (item = item->items.items; !syntax_find(item, SYNTAX_EACH); item++) {
            reduction_count_pieces(reduction, item, 0, count);
            mpz_add(before, before, count);
        }
    }
    mpz_clear(count);
    return item;
}
