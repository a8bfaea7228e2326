#include "solvers/queues/repeats/repeats.h"

#include "solvers/queues/repeats/play_tracer.h"

#include <stdlib.h>

/* A key holds the initial board, and so many more rows, or cells if that is more. */
enum { SPARE_ROWS = 24, SPARE_CELLS = 256, MOST_CELLS = 1 << 13, FIRST_EFFORT = 64 };

static int64_t rows_to_hold(const ht_game *game) {
    const int64_t stack = big_clamp(game->board.rows->length, MOST_CELLS);
    const int64_t rows =
        big_clamp(game->height, stack + greater(SPARE_ROWS, SPARE_CELLS / game->board.width));
    return game->goal == GOAL_HEIGHT ? big_clamp(game->goal_number, rows) : rows;
}

static bool suits(const struct repeats_request *request) {
    const ht_game *game = request->game;
    const int64_t rows = rows_to_hold(game);
    if (game->goal == GOAL_TETRISES || mpz_sgn(game->pieces->length) == 0 || rows == 0 ||
        rows * game->board.width > MOST_CELLS || mpz_cmp_si(game->board.rows->length, rows) > 0)
        return false;
    if (request->optimize)
        return game->goal == GOAL_PIECES;
    const bool is_empty = mpz_sgn(game->board.rows->length) == 0;
    return !goal_has_number(game->goal) || mpz_sgn(game->goal_number) > 0 ||
           (game->goal == GOAL_PERFECT && !is_empty);
}

/* Whether a placement that was too high for a key might have won. */
static bool has_cut_plays(const struct state_graph *graph) {
    const struct stepper_plan *plan = &graph->stepper.plan;
    return graph->stepper.was_cut &&
           (plan->game->goal != GOAL_HEIGHT || mpz_cmp_si(plan->game->goal_number, plan->rows) > 0);
}

/* Explores more and more, and each time follows the true queue through what is explored. */
static ht_status settle(const struct repeats_request *request, struct set_follower *follower,
                        enum repeats_result *result, ht_certificate **play) {
    struct state_graph *graph = follower->graph;
    const struct state_set start = {.states = {&(uint32_t){FIRST_STATE}, 1, 1}};
    for (uint64_t effort = FIRST_EFFORT; *result != REPEATS_SETTLED;
         effort = graph->explored + graph->explored / 2) {
        TRY(state_graph_explore(graph, effort, follower->error));
        limits_progress(request->limits, "looking for a cycle among %u boards",
                        graph->states.count);
        set_follower_forget(follower);
        follower->seeks_win = true;
        follower->is_partial = false;
        mpz_set_ui(follower->steps, 0);
        struct state_set end = {0};
        const ht_status status =
            follow_item(follower, (struct repeat_item){graph->queue->order, 0}, &start, &end);
        state_set_release(follower, &end);
        TRY(status);
        const bool is_complete = !follower->is_partial || graph->waiting == 0;
        if (follower->has_won || (is_complete && !has_cut_plays(graph)))
            *result = REPEATS_SETTLED;
        else
            *result = is_complete ? REPEATS_UNSUITED : REPEATS_NEED_EFFORT;
        if (is_complete || graph->explored >= request->effort)
            break;
    }
    return *result == REPEATS_SETTLED && (follower->has_won || request->optimize)
               ? trace_play(follower, &start, play)
               : HT_OK;
}

ht_status repeats_solve(const struct repeats_request *request, enum repeats_result *result,
                        ht_certificate **play, ht_error *error) {
    const ht_game *game = request->game;
    *result = REPEATS_UNSUITED;
    *play = NULL;
    if (!suits(request))
        return HT_OK;
    const int32_t rows = (int32_t)rows_to_hold(game);
    struct queue_steps queue;
    struct set_follower follower = {.graph = calloc(1, sizeof(struct state_graph)), .error = error};
    if (!follower.graph)
        return FAIL_NO_MEMORY(error);
    mpz_init(follower.steps);
    ht_status status =
        queue_steps_make(game, request->optimize, rows * game->board.width, &queue, error);
    if (status == HT_OK && queue.order)
        status = state_graph_init(follower.graph, game, &queue, rows, request->limits, error);
    if (status == HT_OK && queue.order)
        status = settle(request, &follower, result, play);
    set_follower_forget(&follower);
    state_graph_release(follower.graph);
    free(follower.graph);
    mpz_clear(follower.steps);
    queue_steps_release(&queue);
    return status;
}
