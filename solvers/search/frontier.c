/* Finds the beginnings of plays at which a game is cut into parts. */
#include "solvers/search/forward.h"
#include "solvers/search/packings.h"
#include "solvers/search/problem.h"
#include "solvers/search/search.h"

#include <stdlib.h>

struct frontier_node {
    size_t parent;
    struct landing landing;
    int32_t depth;
    int32_t height; /* the greatest so far */
    bool open;
};

struct frontier {
    struct problem problem;
    struct board_position position;
    struct landing_finder finder;
    struct room room;
    struct position_table seen;
    bool optimize;
    ARRAY_OF(struct frontier_node) nodes;
    size_t open_nodes;
    ARRAY_OF(struct landing) path;
    ARRAY_OF(struct played) history;
};

static ht_status find_path(struct frontier *frontier, size_t index, ht_error *error) {
    const struct frontier_node *nodes = frontier->nodes.items;
    frontier->path.count = (size_t)nodes[index].depth;
    if (!ARRAY_RESERVE(&frontier->path, frontier->path.count + 1) ||
        !ARRAY_RESERVE(&frontier->history, frontier->path.count + 1))
        return FAIL_NO_MEMORY(error);
    for (; index > 0; index = nodes[index].parent)
        frontier->path.items[nodes[index].depth - 1] = nodes[index].landing;
    return limits_check(frontier->problem.limits, error);
}

static ht_status go_to(struct frontier *frontier, size_t index, ht_error *error) {
    struct board_position *position = &frontier->position;
    while (position->depth > 0)
        position_undo(position, &frontier->history.items[position->depth - 1]);
    TRY(find_path(frontier, index, error));
    for (size_t i = 0; i < frontier->path.count; i++)
        frontier->history.items[i] = position_play(position, frontier->path.items[i]);
    return HT_OK;
}

static bool is_perfect(const struct board_position *position) {
    return position->problem->game->goal == GOAL_PERFECT && position->board.stack == 0;
}

/* Keeps the position at hand, unless it is lost or was met before. */
static ht_status offer(struct frontier *frontier, struct frontier_node node, ht_error *error) {
    const struct board_position *position = &frontier->position;
    const bool height_matters = frontier->optimize && frontier->problem.game->goal == GOAL_HEIGHT;
    const fingerprint key = position->key + (uint32_t)(height_matters ? node.height : 0);
    bool dropped = table_find(&frontier->seen, key) != TABLE_ABSENT ||
                   (!position_wins(position) && counts_forbid_win(position));
    if (!dropped && !is_perfect(position))
        TRY(room_forbids_win(&frontier->room, &frontier->finder.flood, position, &dropped, error));
    if (dropped)
        return HT_OK;
    if (table_room(&frontier->seen, 8 * (int64_t)frontier->nodes.count) <= 0)
        TRY(table_grow(&frontier->seen, 1, error));
    table_store(&frontier->seen, key, 0, 1);
    frontier->open_nodes++;
    TRY(limits_check_size(frontier->problem.limits,
                          4.0 * (double)(frontier->nodes.count * sizeof node), "the split", error));
    return ARRAY_PUSH(&frontier->nodes, node) ? HT_OK : FAIL_NO_MEMORY(error);
}

/* Replaces the node at hand by its children. */
static ht_status expand(struct frontier *frontier, size_t index, ht_error *error) {
    struct board_position *position = &frontier->position;
    TRY(position_landings(position, &frontier->finder, position_limit(position), error));
    /* A play that cannot go on may still be the best. */
    if (frontier->optimize && frontier->finder.landings.count == 0)
        return HT_OK;
    frontier->nodes.items[index].open = false;
    frontier->open_nodes--;
    for (size_t i = 0; i < frontier->finder.landings.count; i++) {
        const struct landing landing = frontier->finder.landings.items[i];
        const int32_t height =
            greater(frontier->nodes.items[index].height,
                    landing.y + landing_shape(&frontier->problem, landing)->height);
        const struct played played = position_play(position, landing);
        TRY(offer(frontier, (struct frontier_node){index, landing, position->depth, height, true},
                  error));
        position_undo(position, &played);
        TRY(limits_check(frontier->problem.limits, error));
    }
    return HT_OK;
}

static ht_status report(struct frontier *frontier, const struct engine_task *task, size_t index,
                        ht_error *error) {
    const struct findings findings = {.receive = task->report_play, .context = task->context};
    TRY(find_path(frontier, index, error));
    return findings_report(&findings, &frontier->problem, frontier->path.items,
                           frontier->path.count, error);
}

static ht_status grow(struct frontier *frontier, const struct engine_task *task, size_t wanted,
                      ht_error *error) {
    const struct frontier_node root = {.height = task->game->board.stack, .open = true};
    TRY(position_init(&frontier->position, &frontier->problem, error));
    if (!table_init(&frontier->seen, task->limits, false) || !ARRAY_PUSH(&frontier->nodes, root))
        return FAIL_NO_MEMORY(error);
    frontier->open_nodes = !frontier->problem.hopeless;
    for (size_t i = 0;
         i < frontier->nodes.count && frontier->open_nodes > 0 && frontier->open_nodes < wanted;
         i++) {
        TRY(go_to(frontier, i, error));
        if (!task->optimize && position_wins(&frontier->position))
            return report(frontier, task, i, error);
        /* If the board is empty, this beginning may itself be the best play, so it needs a part of
         * its own. */
        if (frontier->position.depth < frontier->problem.horizon &&
            !(task->optimize && i > 0 && is_perfect(&frontier->position)))
            TRY(expand(frontier, i, error));
    }
    if (frontier->open_nodes == 0)
        return report(frontier, task, 0, error);
    for (size_t i = 0; i < frontier->nodes.count; i++)
        if (frontier->nodes.items[i].open)
            TRY(report(frontier, task, i, error));
    return HT_OK;
}

ht_status search_frontier(const struct engine_task *task, size_t wanted, ht_error *error) {
    struct frontier frontier = {.optimize = task->optimize,
                                .problem = {.game = task->game,
                                            .limits = task->limits,
                                            .threads = 1,
                                            .cuts = task->optimize ? 0 : ALL_CUTS}};
    ht_status status = problem_prepare(&frontier.problem, error);
    if (status == HT_OK) {
        frontier.finder = problem_landing_finder(&frontier.problem);
        if (task->optimize)
            problem_aim_to_survive(&frontier.problem);
        else
            problem_aim(&frontier.problem, task->game->goal_number);
        status = grow(&frontier, task, wanted, error);
    }
    problem_release(&frontier.problem);
    position_release(&frontier.position);
    landing_finder_release(&frontier.finder);
    table_release(&frontier.seen);
    free(frontier.room.usable.items);
    free(frontier.nodes.items);
    free(frontier.path.items);
    free(frontier.history.items);
    return status;
}
