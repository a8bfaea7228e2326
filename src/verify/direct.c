/* The direct back end writes the game out in full, and plays the certificate move by move. It
 * follows docs/model.md as plainly as it can, so that it can be checked by reading. */
#include "game/board.h"
#include "verify/verify.h"

#include <stdlib.h>

/* The rules of docs/model.md for one token, as plainly as they can be put. */

struct referee {
    struct grid board;
    struct rules rules;
    struct visit_mark {
        uint64_t trajectory;
        uint16_t counts;
    } * marks;           /* one for each cell and orientation */
    uint64_t trajectory; /* numbers the tokens, so that marks need no clearing */

    enum piece piece;
    struct pose pose;
    int32_t moves_since_drop; /* slides and turns; counted only under agility N */
    bool has_dropped;
    size_t move;     /* the index, in its token, of the move being made */
    uint64_t states; /* visited by this piece */
};

static bool fits(const struct referee *referee, struct pose pose) {
    return grid_fits(&referee->board, referee->rules.rotation, referee->piece, pose);
}

/* How many rows the piece can drop. */
static int32_t room_below(const struct referee *referee, struct pose pose) {
    int32_t room = 0;
    for (pose.y--; fits(referee, pose); pose.y--)
        room++;
    return room;
}

/* Puts the piece in a new state, unless it has been there before. */
static enum reason arrive(struct referee *referee, struct pose pose) {
    if (referee->rules.agility == AGILITY_20G)
        pose.y -= room_below(referee, pose);
    /* Its first cell is on the board, even where its (x, y) is not. */
    const struct offset first = referee->rules.rotation->cells[referee->piece][pose.orientation][0];
    const size_t cell =
        (size_t)(pose.y + first.y) * (size_t)referee->board.width + (size_t)(pose.x + first.x);
    struct visit_mark *mark = &referee->marks[cell * ORIENTATIONS + (size_t)pose.orientation];
    if (mark->trajectory != referee->trajectory)
        *mark = (struct visit_mark){referee->trajectory, 0};
    const uint16_t count = (uint16_t)(1U << referee->moves_since_drop);
    if (mark->counts & count)
        return REASON_CYCLE;
    mark->counts |= count;
    referee->pose = pose;
    referee->states++;
    return REASON_NONE;
}

static enum reason drop(struct referee *referee) {
    struct pose lower = referee->pose;
    lower.y--;
    if (!fits(referee, lower))
        return REASON_ILLEGAL_MOVE;
    referee->moves_since_drop = 0;
    referee->has_dropped = true;
    return arrive(referee, lower);
}

/* Whether the agility allows one more slide or turn. Counts it if so. */
static bool spend_move(struct referee *referee) {
    const enum agility agility = referee->rules.agility;
    if (agility_is_counted(agility))
        return ++referee->moves_since_drop <= (int32_t)agility;
    return agility != AGILITY_HARD_DROP || !referee->has_dropped;
}

static enum reason slide_or_turn(struct referee *referee, enum move_kind kind) {
    if (!spend_move(referee))
        return REASON_ILLEGAL_MOVE;
    const struct pose from = referee->pose;
    const struct transition *move =
        transition_of(referee->rules.rotation, referee->piece, from.orientation, kind);
    for (size_t i = 0; i < move->count; i++) {
        const struct pose to = {from.x + move->shifts[i].x, from.y + move->shifts[i].y,
                                move->orientation};
        if (fits(referee, to))
            return arrive(referee, to);
    }
    return REASON_ILLEGAL_MOVE;
}

static enum reason make_move(struct referee *referee, enum move_kind kind, int64_t count) {
    if (kind == MOVE_FALL) {
        count = room_below(referee, referee->pose) - count;
        if (count < 0)
            return REASON_ILLEGAL_MOVE;
    }
    /* However large the count, this ends soon: no state may occur twice. */
    enum reason fault = REASON_NONE;
    for (int64_t made = 0; made < count && fault == REASON_NONE; made++)
        fault =
            kind == MOVE_DROP || kind == MOVE_FALL ? drop(referee) : slide_or_turn(referee, kind);
    return fault;
}

/* Flies one piece from its entry along its token. Leaves the board alone, and `pose` at the last
 * legal state. */
static enum reason referee_fly(struct referee *referee, const ht_certificate *certificate,
                               const struct token *token) {
    referee->trajectory++;
    referee->piece = token->piece;
    referee->moves_since_drop = 0;
    referee->has_dropped = false;
    referee->states = 0;
    referee->move = NO_MOVE;
    if (token->has_entry != referee->rules.entry_any)
        return REASON_ILLEGAL_MOVE;
    referee->move = 0;
    const struct entry_pose entry =
        token->has_entry ? entry_at_column(referee->rules.rotation, token->piece,
                                           token->entry_orientation, token->entry_column)
                         : entry_of(referee->rules, token->piece, referee->board.width, 0);
    referee->pose = (struct pose){entry.x, referee->board.height - entry.depth, entry.orientation};
    if (!fits(referee, referee->pose))
        return REASON_ENTRY_BLOCKED;
    arrive(referee, referee->pose);
    for (referee->move = 0; referee->move < token->move_count; referee->move++) {
        const struct move *move = &certificate->moves.items[token->first_move + referee->move];
        const enum reason fault =
            make_move(referee, (enum move_kind)move->kind, move_count_clamped(certificate, move));
        if (fault != REASON_NONE)
            return fault;
    }
    return room_below(referee, referee->pose) == 0 ? REASON_NONE : REASON_UNSUPPORTED;
}

/* The tokens to check, and the pieces that they meet. */
struct token_list {
    size_t *tokens;
    size_t token_count;
    size_t *pieces;
    size_t piece_count;
};

static void record_pose(const struct referee *referee, struct big_pose *pose) {
    pose->piece = referee->piece;
    pose->x = referee->pose.x;
    mpz_set_si(pose->y, referee->pose.y);
    pose->orientation = referee->pose.orientation;
}

static void fix_piece(const struct verify_request *request, struct referee *referee,
                      ht_verdict *verdict) {
    if (verdict->landing_count < request->watched_count &&
        mpz_cmp(request->watched + verdict->landing_count, verdict->pieces) == 0)
        record_pose(referee, &verdict->landings[verdict->landing_count++]);
    const struct placement placement =
        placement_of(referee->rules.rotation, referee->piece, referee->pose);
    const int32_t top = placement_top(&placement) + 1;
    if (mpz_cmp_si(verdict->height, top) < 0)
        mpz_set_si(verdict->height, top);
    const int32_t vanished = grid_fix(&referee->board, &placement);
    mpz_add_ui(verdict->pieces, verdict->pieces, 1);
    mpz_add_ui(verdict->rows, verdict->rows, (uint64_t)vanished);
    mpz_add_ui(verdict->tetrises, verdict->tetrises, vanished == 4);
}

static enum reason play_token(const struct verify_request *request, const struct token_list *list,
                              size_t number, struct referee *referee, ht_verdict *verdict) {
    const struct token *token = &request->certificate->tokens.items[list->tokens[number]];
    if (number == list->piece_count)
        return REASON_TOO_MANY_PIECES;
    /* To play the second piece is to swap the two. */
    size_t *next = &list->pieces[number];
    if (referee->rules.hold && number + 1 < list->piece_count && token->piece == next[1]) {
        next[1] = next[0];
        next[0] = token->piece;
    }
    if (token->piece != next[0])
        return REASON_WRONG_PIECE;
    const enum reason fault = referee_fly(referee, request->certificate, token);
    verdict->states += referee->states;
    if (referee->states > verdict->most_states)
        verdict->most_states = referee->states;
    if (fault == REASON_NONE) {
        fix_piece(request, referee, verdict);
    } else {
        verdict->move = referee->move;
        record_pose(referee, &verdict->flying);
    }
    return fault;
}

static bool goal_is_met(const ht_game *game, const struct grid *board, const ht_verdict *verdict) {
    const bool all_played = mpz_cmp(verdict->pieces, game->pieces->length) == 0;
    switch (game->goal) {
    case GOAL_CLEAR:
        return all_played && board->stack == 0;
    case GOAL_SURVIVE:
        return all_played;
    case GOAL_ROWS:
        return mpz_cmp(verdict->rows, game->goal_number) >= 0;
    case GOAL_TETRISES:
        return mpz_cmp(verdict->tetrises, game->goal_number) >= 0;
    case GOAL_PIECES:
        return mpz_cmp(verdict->pieces, game->goal_number) >= 0;
    case GOAL_HEIGHT:
        return all_played && mpz_cmp(verdict->height, game->goal_number) <= 0;
    case GOAL_PERFECT:
        return board->stack == 0 && mpz_cmp(verdict->rows, game->goal_number) >= 0;
    }
    return false;
}

static ht_status play(const struct verify_request *request, const struct token_list *list,
                      struct referee *referee, ht_verdict *verdict, ht_error *error) {
    mpz_set_si(verdict->height, referee->board.stack);
    for (size_t number = 0; number < list->token_count && verdict->reason == REASON_NONE;
         number++) {
        TRY(limits_check(request->limits, error));
        if (number % 64 == 0)
            limits_progress(request->limits, "checking piece %zu of %zu", number + 1,
                            list->token_count);
        verdict->reason = play_token(request, list, number, referee, verdict);
    }
    if (verdict->reason == REASON_NONE && !request->stop_after &&
        !goal_is_met(request->game, &referee->board, verdict))
        verdict->reason = REASON_GOAL_NOT_MET;
    return grid_to_board(&referee->board, &verdict->board) ? HT_OK : FAIL_NO_MEMORY(error);
}

/* No token is looked at beyond the first that has no piece. */
static struct token_list list_size(const struct verify_request *request) {
    const int64_t pieces = big_clamp(request->game->pieces->length, INT64_MAX - 1);
    int64_t tokens = big_clamp(request->certificate->sequence->length, pieces + 1);
    if (request->stop_after)
        tokens = big_clamp(request->stop_after, tokens);
    const int64_t seen = tokens + (request->game->rules.hold && tokens < pieces);
    return (struct token_list){.token_count = (size_t)tokens,
                               .piece_count = (size_t)(pieces < seen ? pieces : seen)};
}

ht_status verify_direct(const struct verify_request *request, ht_verdict *verdict,
                        ht_error *error) {
    const ht_game *game = request->game;
    struct token_list list = list_size(request);
    const double marks = big_estimate(game->height) * game->board.width * ORIENTATIONS;
    const double bytes =
        marks * sizeof(struct visit_mark) + 2.0 * (double)list.token_count * sizeof(size_t);
    TRY(limits_check_size(request->limits, bytes,
                          "the direct back end writes the game out in full, which", error));
    if (mpz_cmp_si(game->height, MAX_GRID_HEIGHT) > 0)
        return FAIL(error, HT_LIMIT,
                    "the board is higher than the direct back end's limit of 2^30 rows");

    struct referee referee = {.rules = game->rules,
                              .marks = array_new((size_t)marks, sizeof(struct visit_mark))};
    list.tokens = repeat_expand(request->certificate->sequence, list.token_count);
    list.pieces = repeat_expand(game->pieces, list.piece_count);
    const bool allocated =
        referee.marks && list.tokens && list.pieces &&
        grid_init_from_board(&referee.board, &game->board, (int32_t)mpz_get_si(game->height));
    verdict->backend = "direct";
    verdict->has_states = true;
    const ht_status status =
        allocated ? play(request, &list, &referee, verdict, error) : FAIL_NO_MEMORY(error);
    grid_release(&referee.board);
    free(referee.marks);
    free(list.tokens);
    free(list.pieces);
    return status;
}
