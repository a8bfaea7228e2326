/* The search as an engine. It lets the forward search and the tilings take turns, and when it
 * optimizes it raises the aim after each win. */
#include "solvers/search/search.h"

#include "solvers/search/forward.h"
#include "solvers/search/problem.h"
#include "solvers/search/tilings.h"

#include <stdlib.h>

/* Where both methods apply, neither is always the faster, so they take turns. */
enum { FORWARD_ROUND = 1 << 21, TILING_ROUND = 1 << 21 };

enum { MOST_EXACT_CLEARS = 8 };

struct game_search {
    struct problem problem;
    struct findings findings;
    struct forward *forward; /* made when first needed, and kept from aim to aim */
};

static ht_status search_start(struct game_search *search, const struct engine_task *task,
                              uint32_t cuts, enum quest quest, ht_error *error) {
    *search = (struct game_search){
        .problem = {.game = task->game,
                    .limits = task->limits,
                    .cuts = cuts,
                    .threads = quest == QUEST_LIST ? 1 : task->threads},
        .findings = {.quest = quest, .receive = task->report_play, .context = task->context}};
    mpz_init(search->findings.wins);
    return problem_prepare(&search->problem, error);
}

static void search_release(struct game_search *search) {
    forward_free(search->forward);
    problem_release(&search->problem);
    mpz_clear(search->findings.wins);
    free(search->findings.play.items);
}

static ht_status take_turns(struct game_search *search, struct tiling_search *tiling,
                            ht_error *error) {
    while (!search->findings.finished) {
        if (tiling)
            TRY(tiling_run(tiling, TILING_ROUND, error));
        if (search->findings.finished)
            continue;
        if (!search->forward)
            search->forward = forward_new(&search->problem, &search->findings);
        TRY(search->forward ? forward_run(search->forward, FORWARD_ROUND, error)
                            : FAIL_NO_MEMORY(error));
    }
    return HT_OK;
}

/* Fills the findings for the problem's aim. */
static ht_status reach_aim(struct game_search *search, ht_error *error) {
    mpz_set_ui(search->findings.wins, 0);
    search->findings.finished = search->problem.hopeless;
    if (search->findings.finished)
        return HT_OK;
    if (search->forward)
        forward_restart(search->forward);
    struct tiling_search *tiling = NULL;
    TRY(tiling_new(&search->problem, &search->findings, &tiling, error));
    const ht_status status = take_turns(search, tiling, error);
    tiling_free(tiling);
    return status;
}

/* The cuts are much stronger when the number of rows is known, so the least few are tried one by
 * one. What is lost with one number may be won with the next, so no table is kept. */
static ht_status pursue_perfect(struct game_search *search, int64_t number, ht_error *error) {
    struct problem *problem = &search->problem;
    for (int32_t tries = 0;; tries++) {
        const int64_t rows = tries < MOST_EXACT_CLEARS && (problem->cuts & CUT_HEIGHT)
                                 ? problem_next_clear(problem, number)
                                 : -1;
        forward_free(search->forward);
        search->forward = NULL;
        if (rows < 0)
            problem_aim(problem, number);
        else
            problem_aim_to_clear_rows(problem, rows);
        TRY(reach_aim(search, error));
        if (rows < 0 || mpz_sgn(search->findings.wins) != 0)
            return HT_OK;
        number = rows + 1;
    }
}

/* Fills the findings for the game's goal with this N. */
static ht_status pursue(struct game_search *search, int64_t number, ht_error *error) {
    if (search->problem.game->goal == GOAL_PERFECT)
        return pursue_perfect(search, number, error);
    problem_aim(&search->problem, number);
    return reach_aim(search, error);
}

static ht_status report(const struct game_search *search, ht_error *error) {
    const struct findings *findings = &search->findings;
    if (mpz_sgn(findings->wins) == 0)
        return HT_OK;
    return findings_report(findings, &search->problem, findings->play.items, findings->play.count,
                           error);
}

static int64_t height_of_play(const struct game_search *search) {
    int32_t height = search->problem.game->board.stack;
    for (size_t i = 0; i < search->findings.play.count; i++) {
        const struct landing landing = search->findings.play.items[i];
        height = greater(height, landing.y + landing_shape(&search->problem, landing)->height);
    }
    return height;
}

/* Asks for one better than the best so far, until there is none. */
static ht_status optimize(struct game_search *search, ht_error *error) {
    const struct expanded_game *game = search->problem.game;
    const bool lowest = game->goal == GOAL_HEIGHT;
    for (int64_t number = lowest ? game->board.height : 0;; number += lowest ? -1 : 1) {
        TRY(pursue(search, number, error));
        if (mpz_sgn(search->findings.wins) == 0)
            return HT_OK;
        if (lowest)
            number = height_of_play(search);
        else
            TRY(play_extend(&search->problem, &search->findings, &number, error));
        TRY(report(search, error));
    }
}

static ht_status decide(struct game_search *search, ht_error *error) {
    TRY(pursue(search, search->problem.game->goal_number, error));
    return report(search, error);
}

ht_status search_solve(const struct engine_task *task, uint32_t cuts, ht_error *error) {
    struct game_search search;
    ht_status status = search_start(&search, task, cuts, QUEST_ONE, error);
    if (status == HT_OK)
        status = task->optimize ? optimize(&search, error) : decide(&search, error);
    search_release(&search);
    return status;
}

ht_status search_engine(const struct engine_task *task, ht_error *error) {
    return search_solve(task, ALL_CUTS, error);
}

ht_status search_all_but_one(const struct engine_task *task, ht_error *error) {
    struct game_search search;
    ht_status status = search_start(&search, task, ALL_CUTS, QUEST_ONE, error);
    if (status == HT_OK) {
        problem_aim(&search.problem, task->game->goal_number);
        problem_set_horizon(&search.problem, greater(search.problem.horizon - 1, 0));
        status = reach_aim(&search, error);
    }
    if (status == HT_OK)
        status = report(&search, error);
    search_release(&search);
    return status;
}

ht_status search_count(const struct engine_task *task, uint32_t cuts, mpz_ptr count,
                       ht_error *error) {
    struct game_search search;
    ht_status status =
        search_start(&search, task, cuts, task->report_play ? QUEST_LIST : QUEST_COUNT, error);
    if (status == HT_OK)
        status = pursue(&search, task->game->goal_number, error);
    mpz_set(count, search.findings.wins);
    search_release(&search);
    return status;
}
