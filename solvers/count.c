/* Counts or lists the winning plays of a game. Each listed play passes the verifier first. */

#include "solvers/excerpt.h"
#include "solvers/search/search.h"
#include "solvers/solve.h"

struct listing {
    const struct count_request *request;
    struct expanded_game excerpt;
};

static ht_status list_play(void *context, const struct placement *play, size_t length,
                           ht_error *error) {
    const struct listing *listing = context;
    const struct count_request *request = listing->request;
    ht_certificate *certificate = NULL;
    int64_t value = 0;
    TRY(certificate_from_play(&listing->excerpt, play, length, &certificate, error));
    ht_status status =
        play_judge(request->game, certificate, false, request->limits, &value, error);
    if (status == HT_OK)
        status = request->visit(request->context, certificate, error);
    ht_certificate_free(certificate);
    return status == HT_NO_RESULT ? HT_INTERNAL : status;
}

/* A game may be too large to write out, and yet be lost within its first pieces. Its count is then
 * 0. */
static ht_status count_large_game(const struct count_request *request, ht_error *error) {
    struct solution solution;
    TRY(solve_run(&(struct solve_request){.game = request->game, .limits = request->limits},
                  &solution, error));
    ht_certificate_free(solution.play);
    return solution.outcome == OUTCOME_UNSATISFIABLE ? HT_OK : HT_LIMIT;
}

ht_status count_run(const struct count_request *request, mpz_ptr count, ht_error *error) {
    const ht_game *game = request->game;
    mpz_set_ui(count, 0);
    if (goal_has_number(game->goal) && game->goal != GOAL_HEIGHT)
        return FAIL(error, HT_BAD_INPUT,
                    "plays cannot be counted for the goal %s, expected clear or survive, or height",
                    goal_names[game->goal]);
    const int64_t pieces = pieces_that_matter(game, false);
    if (excerpt_check_size(game, pieces, false, request->limits, error) != HT_OK)
        return count_large_game(request, error);
    struct listing listing = {.request = request};
    TRY(excerpt_expand(game, pieces, false, request->limits, &listing.excerpt, error));
    const struct engine_task task = {.game = &listing.excerpt,
                                     .limits = request->limits,
                                     .threads = request->threads,
                                     .report_play = request->visit ? list_play : NULL,
                                     .context = &listing};
    const ht_status status = search_count(&task, ALL_CUTS, count, error);
    expanded_game_release(&listing.excerpt);
    return status;
}
