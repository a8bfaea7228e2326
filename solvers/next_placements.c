/* Where the next piece can go, by the plain move generator. */
#include "render/render.h"
#include "solvers/excerpt.h"
#include "verify/verify.h"

#include <stdlib.h>

static ht_status add_placement(const struct expanded_game *excerpt, const struct placement *found,
                               ht_placements *list, ht_error *error) {
    ht_certificate *play = NULL;
    TRY(certificate_from_play(excerpt, found, 1, &play, error));
    struct listed_placement placement = {.token = ht_certificate_tokens(play),
                                         .count = found->count};
    ht_certificate_free(play);
    for (size_t i = 0; i < found->count; i++) {
        placement.cells[2 * i] = found->cells[i].x;
        placement.cells[2 * i + 1] = found->cells[i].y;
    }
    return placements_add(list, placement, error);
}

static ht_status add_placements(const ht_game *rest, const struct expanded_game *excerpt,
                                ht_placements *list, ht_error *error) {
    const struct grid *board = &excerpt->board;
    TRY(limits_check_size(excerpt->limits,
                          move_generator_bytes(rest->rules, board->width, board->height),
                          "finding the placements", error));
    struct move_generator *generator = move_generator_new(rest->rules, board->width, board->height);
    if (!generator)
        return FAIL_NO_MEMORY(error);
    move_generator_set_limits(generator, excerpt->limits);
    ht_status status = move_generator_run(generator, board, excerpt->pieces[0])
                           ? HT_OK
                           : move_generator_failure(generator, error);
    for (size_t i = 0; status == HT_OK && i < move_generator_count(generator); i++)
        status = add_placement(excerpt, move_generator_placement(generator, i), list, error);
    move_generator_free(generator);
    return status;
}

/* Lists the placements of one kind. They are found in a game of that one piece, so that a high sky
 * is left out. */
static ht_status add_kind(const ht_game *game, const struct board *board, enum piece kind,
                          const ht_limits *limits, ht_placements *list, ht_error *error) {
    struct repeat_builder queue = {0};
    repeat_add(&queue, kind);
    ht_game rest = *game;
    rest.board = *board;
    rest.goal = GOAL_SURVIVE;
    rest.pieces = repeat_finish(&queue);
    struct expanded_game excerpt;
    ht_status status = rest.pieces ? excerpt_expand(&rest, 1, false, limits, &excerpt, error)
                                   : FAIL_NO_MEMORY(error);
    if (status == HT_OK) {
        status = add_placements(&rest, &excerpt, list, error);
        expanded_game_release(&excerpt);
    }
    repeat_free(rest.pieces);
    return status;
}

/* `at` is the number of pieces played, and is used up. */
static ht_status add_choices(const struct verify_request *request, const struct board *board,
                             mpz_ptr at, ht_placements *list, ht_error *error) {
    const ht_game *game = request->game;
    if (mpz_cmp(at, game->pieces->length) >= 0)
        return HT_OK;
    enum piece first = PIECE_I;
    TRY(first_piece_left(game, request->certificate, at, &first, error));
    TRY(add_kind(game, board, first, request->limits, list, error));
    mpz_add_ui(at, at, 1);
    if (!game->rules.hold || mpz_cmp(at, game->pieces->length) >= 0)
        return HT_OK;
    const enum piece second = (enum piece)repeat_leaf_at(game->pieces, at);
    return second == first ? HT_OK : add_kind(game, board, second, request->limits, list, error);
}

ht_status ht_placements_next(const ht_game *game, const ht_certificate *play,
                             const ht_limits *limits, ht_placements **placements, ht_error *error) {
    *placements = NULL;
    const struct verify_request request = {.game = game, .certificate = play, .limits = limits};
    ht_verdict *verdict = NULL;
    if (play)
        TRY(verify_run(&request, NULL, &verdict, error));
    ht_placements *list = calloc(1, sizeof *list);
    ht_status status = list ? HT_OK : FAIL_NO_MEMORY(error);
    if (verdict && verdict->reason != REASON_NONE && verdict->reason != REASON_GOAL_NOT_MET)
        status = FAIL(error, HT_NO_RESULT, "the play is at fault: %s after %s pieces",
                      ht_verdict_reason(verdict), big_text(verdict->pieces).text);
    mpz_t at;
    mpz_init(at);
    if (verdict)
        mpz_set(at, verdict->pieces);
    if (status == HT_OK)
        status = add_choices(&request, verdict ? &verdict->board : &game->board, at, list, error);
    mpz_clear(at);
    ht_verdict_free(verdict);
    return placements_finish(list, status, placements);
}
