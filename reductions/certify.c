/* Finds the intended play of a reduced game. It is sought on a small instance, repeated for the
 * real numbers, and verified. */
#include "formats/formats.h"
#include "reductions/audit/audit.h"
#include "reductions/play.h"
#include "reductions/reduction.h"

#include <stdlib.h>
#include <string.h>

/* Work and not seconds, so that the same input gives the same play on every machine. */
enum { SEARCH_WORK = 100000000, WORK_FOR_A_CELL = 4000, MOST_OFFERS = 4 };

struct play_search {
    const ht_limits *limits;
    bool may_stop; /* the buckets may be uneven, so it ends before its first illegal token */
    const ht_game *won_core; /* NULL, or the core, if that is proved to be won */
    struct filling real;
    struct sample whole; /* the real game written out, where tokens are found one by one */
    bool is_stepwise;
    size_t offers;
    bool has_won_sample;
    struct position furthest;
    ht_certificate *certificate;
    ht_error *error;
};

/* Adds the first `left` leaves of one pass, and takes them off `left`. */
static void add_start(const struct repeat *repeat, mpz_ptr left, struct repeat_builder *builder) {
    mpz_t passes, pass;
    mpz_inits(passes, pass, NULL);
    for (size_t i = 0; i < repeat->body.count && mpz_sgn(left) > 0; i++) {
        const struct repeat *inner = repeat->body.items[i].inner;
        if (!inner) {
            repeat_add(builder, repeat->body.items[i].leaf);
            mpz_sub_ui(left, left, 1);
            continue;
        }
        const bool is_whole = mpz_cmp(left, inner->length) >= 0;
        mpz_fdiv_q(passes, is_whole ? inner->length : left, inner->period);
        mpz_submul(left, passes, inner->period);
        mpz_set(pass, inner->period);
        repeat_open(builder);
        add_start(inner, pass, builder);
        repeat_close(builder, passes);
        if (!is_whole)
            add_start(inner, left, builder);
    }
    mpz_clears(passes, pass, NULL);
}

/* A copy of the first `count` leaves, or with `from_end` of the last. NULL when out of memory. */
static struct repeat *copy_leaves(const struct repeat *repeat, mpz_srcptr count, bool from_end) {
    struct repeat *reversed = from_end ? copy_leaves(repeat, repeat->length, false) : NULL;
    if (from_end && !reversed)
        return NULL;
    if (from_end)
        repeat_reverse(reversed);
    mpz_t left;
    mpz_init_set(left, count);
    struct repeat_builder builder = {0};
    add_start(from_end ? reversed : repeat, left, &builder);
    mpz_clear(left);
    repeat_free(reversed);
    struct repeat *copy = repeat_finish(&builder);
    if (copy && from_end)
        repeat_reverse(copy);
    return copy;
}

static ht_status cut_short(ht_certificate *certificate, mpz_srcptr length, ht_error *error) {
    struct repeat *start = copy_leaves(certificate->sequence, length, false);
    if (!start)
        return FAIL_NO_MEMORY(error);
    repeat_free(certificate->sequence);
    certificate->sequence = start;
    return HT_OK;
}

/* Verifies the end of the play, on the rows that are left when the core has been cleared. */
static ht_status verify_after_core(const struct play_search *search, ht_verdict **verdict) {
    const ht_game *core = search->won_core;
    ht_game rest = *search->real.game;
    ht_certificate ending = *search->certificate;
    mpz_t count;
    mpz_init(count);
    mpz_sub(count, rest.board.rows->length, core->board.rows->length);
    rest.board.rows = copy_leaves(rest.board.rows, count, false);
    mpz_sub(count, rest.pieces->length, core->pieces->length);
    rest.pieces = copy_leaves(rest.pieces, count, true);
    ending.sequence = copy_leaves(ending.sequence, count, true);
    mpz_init_set(rest.goal_number, search->real.game->goal_number);
    if (goal_has_number(rest.goal) && rest.goal != GOAL_HEIGHT)
        mpz_sub(rest.goal_number, rest.goal_number,
                (rest.goal == GOAL_PIECES ? core->pieces : core->board.rows)->length);
    const ht_status status =
        rest.board.rows && rest.pieces && ending.sequence
            ? ht_verify(&rest, &ending, "skipping", search->limits, verdict, search->error)
            : FAIL_NO_MEMORY(search->error);
    repeat_free(rest.board.rows);
    repeat_free(rest.pieces);
    repeat_free(ending.sequence);
    mpz_clears(count, rest.goal_number, NULL);
    return status;
}

/* Keeps the certificate only if it is what was asked for. */
static ht_status check(struct play_search *search) {
    if (!search->certificate)
        return HT_OK;
    ht_verdict *verdict = NULL;
    ht_status status = search->won_core
                           ? verify_after_core(search, &verdict)
                           : ht_verify(search->real.game, search->certificate, "skipping",
                                       search->limits, &verdict, search->error);
    if (status == HT_OK && search->may_stop)
        status = cut_short(search->certificate, verdict->pieces, search->error);
    if (status != HT_OK || (!search->may_stop && ht_verdict_answer(verdict) != HT_YES)) {
        ht_certificate_free(search->certificate);
        search->certificate = NULL;
    }
    ht_verdict_free(verdict);
    return status;
}

static bool play_by_rote(void *rehearsal, size_t line, int64_t bucket, int32_t columns) {
    struct played_piece piece;
    return rehearsal_locate(rehearsal, line, bucket, columns, &piece) &&
           rehearsal_fix(rehearsal, piece);
}

static ht_status write_as_far_as_it_goes(struct play_search *search, const struct play_plan *plan,
                                         bool is_straight) {
    struct rehearsal rehearsal;
    ht_status status = rehearsal_init(&rehearsal, &search->whole, plan, search->error);
    rehearsal.is_straight = is_straight;
    rehearsal.may_overflow = true;
    if (status == HT_OK)
        plan_run_all(&(struct plan_run){plan, &search->real, play_by_rote, NULL, &rehearsal});
    if (status == HT_OK)
        status = rehearsal.failed ? FAIL_NO_MEMORY(search->error)
                                  : write_stepwise(&rehearsal, search->limits, &search->certificate,
                                                   search->error);
    rehearsal_release(&rehearsal);
    return status;
}

static ht_status take_plan(void *context, struct play_plan *plan, const struct rehearsal *rehearsal,
                           bool *is_over) {
    struct play_search *search = context;
    const ht_limits *limits = search->limits;
    search->has_won_sample = true;
    if (!search->is_stepwise)
        TRY(write_repeated(plan, rehearsal, &search->real, limits, &search->certificate,
                           search->error));
    else if (rehearsal->sample == &search->whole)
        TRY(write_stepwise(rehearsal, limits, &search->certificate, search->error));
    else
        TRY(write_as_far_as_it_goes(search, plan, rehearsal->is_straight));
    TRY(check(search));
    *is_over = search->certificate || ++search->offers == MOST_OFFERS;
    return HT_OK;
}

static ht_status search_sample(struct play_search *search, const struct sample *sample,
                               bool may_unroll) {
    const struct bucket_layout *layout = search->real.layout;
    const uint64_t cells = (uint64_t)sample->board.width * (uint64_t)sample->board.height;
    struct plan_request request = {.sample = sample,
                                   .may_unroll = may_unroll,
                                   .work = SEARCH_WORK +
                                           (layout->lies_down ? cells * WORK_FOR_A_CELL : 0),
                                   .limits = search->limits,
                                   .offer = take_plan,
                                   .context = search};
    /* Straight routes are far quicker to try, and under hard drops there are no others. */
    const bool has_only_straight = search->real.game->rules.agility == AGILITY_HARD_DROP;
    request.is_straight = has_only_straight || (!layout->is_stacked && !layout->lies_down);
    search->offers = 0;
    TRY(plan_play(&request, &search->furthest, search->error));
    if (search->certificate || has_only_straight || !request.is_straight)
        return HT_OK;
    request.is_straight = false;
    search->offers = 0;
    return plan_play(&request, &search->furthest, search->error);
}

static ht_status search_own_sample(struct play_search *search,
                                   const struct construction *construction, enum sample_size size) {
    struct filling like = search->real;
    like.construction = construction;
    struct sample sample;
    bool made = false;
    ht_status status = sample_init(&sample, &like, size, &made, search->error);
    if (status == HT_OK && made)
        status = search_sample(search, &sample, false);
    sample_release(&sample);
    return status;
}

/* A board that was widened is first tried at its least width. */
static ht_status search_small_sample(struct play_search *search) {
    const struct construction *construction = search->real.construction;
    struct construction_choices choices = construction->choices;
    if (choices.width != 0) {
        choices.width = 0;
        struct construction *narrowest = NULL;
        TRY(construction_parse(construction->text, strlen(construction->text), construction->name,
                               &choices, &narrowest, search->error));
        const ht_status status = search_own_sample(search, narrowest, SAMPLE_SMALL);
        construction_free(narrowest);
        TRY(status);
    }
    return search->certificate ? HT_OK : search_own_sample(search, construction, SAMPLE_SMALL);
}

static ht_status search_whole_game(struct play_search *search) {
    bool made = false;
    search->is_stepwise = true;
    ht_status status =
        sample_init(&search->whole, &search->real, SAMPLE_REAL, &made, search->error);
    const bool may_stop = search->may_stop;
    if (status == HT_OK && made && (may_stop || search->real.layout->lies_down))
        status = search_own_sample(search, search->real.construction, SAMPLE_LONG);
    if (status == HT_OK && made && !may_stop && !search->certificate)
        status = search_sample(search, &search->whole, true);
    sample_release(&search->whole);
    return status;
}

static ht_status explain_failure(const struct play_search *search) {
    const struct construction *construction = search->real.construction;
    const struct rules rules = construction->rules;
    const char *cause =
        !search->real.layout->bucket ? "no part of the board is repeated *s, to be the bucket"
        : search->has_won_sample
            ? "a small instance can be won, but its moves do not carry over to these numbers"
        : search->furthest.line == 0
            ? "there is no instance small enough to search"
            : "with each number kept to its bucket, the search came no further than this piece";
    const struct position position = !search->real.layout->bucket ? construction->board.position
                                     : search->has_won_sample || search->furthest.line == 0
                                         ? construction->queue.position
                                         : search->furthest;
    error_format_at(search->error, construction->name, position,
                    "found no intended play under rotation %s and agility %s: %s",
                    rules.rotation->name, agility_names[rules.agility], cause);
    return HT_NO_RESULT;
}

/* HT_NO_RESULT, with the line and the cause, if none is found. There may still be one. */
static ht_status find_play(const struct reduction *reduction, const ht_game *game,
                           const ht_game *won_core, const ht_groups *groups, bool may_stop,
                           const ht_limits *limits, ht_certificate **certificate, ht_error *error) {
    struct bucket_layout layout;
    bucket_layout_init(&layout, reduction->construction, reduction->instance, reduction->reservoir);
    struct play_search search = {.limits = limits,
                                 .may_stop = may_stop,
                                 .won_core = won_core,
                                 .real = {reduction->construction, reduction->instance,
                                          groups->group_of, reduction->reservoir, game, &layout},
                                 .error = error};
    ht_status status = HT_OK;
    if (layout.bucket && !layout.lies_down)
        status = search_small_sample(&search);
    if (status == HT_OK && layout.bucket && !search.certificate)
        status = search_whole_game(&search);
    if (status == HT_OK && !search.certificate)
        status = explain_failure(&search);
    bucket_layout_release(&layout);
    if (status == HT_OK)
        *certificate = search.certificate;
    else
        ht_certificate_free(search.certificate);
    return status;
}

/* Above a lid or a pit, the core's play needs only one more token for the squares, and one before
 * that for the lid's opener. */

enum { TURNING_ROWS = 64 };

struct lid_drop {
    const struct syntax *item; /* of the queue; NULL for no opener */
    int32_t orientation;
    int32_t column; /* of its lowest, leftmost cell */
};

static int32_t first_empty_column(const ht_game *game, mpz_srcptr y) {
    const uint64_t *row = board_row_at(&game->board, y);
    int32_t x = 0;
    while (row && x < game->board.width && row_get(row, x))
        x++;
    return x;
}

static bool add_drop(const struct grid *sky, struct rules rules, struct lid_drop drop,
                     struct certificate_builder *builder) {
    struct approach approach;
    if (!approach_find(sky, rules, drop.item->piece, drop.orientation, &approach))
        return false;
    approach.x = drop.column - placement_of(rules.rotation, drop.item->piece,
                                            (struct pose){0, 0, drop.orientation})
                                   .cells[0]
                                   .x;
    const struct route route = straight_route(approach, 0);
    route_write(&route, rules, sky->width, 0, NULL, builder);
    return true;
}

/* Puts the two tokens after those of the play, in place. HT_NO_RESULT if a piece cannot turn so. */
static ht_status add_lid_tokens(const ht_game *game, const ht_game *core,
                                const struct lid_drop drops[2], ht_certificate **play,
                                ht_error *error) {
    struct grid sky;
    if (!grid_init(&sky, game->board.width, TURNING_ROWS))
        return FAIL_NO_MEMORY(error);
    struct certificate_builder builder = {.parts = **play};
    struct repeat *start = builder.parts.sequence;
    builder.parts.sequence = NULL;
    free(*play);
    repeat_add_items(&builder.sequence, start->body.items, start->body.count);
    repeat_free(start);
    mpz_t squares;
    mpz_init(squares);
    mpz_sub(squares, game->pieces->length, core->pieces->length);
    mpz_sub_ui(squares, squares, drops[0].item != NULL);
    bool turns = !drops[0].item || add_drop(&sky, game->rules, drops[0], &builder);
    repeat_open(&builder.sequence);
    turns = add_drop(&sky, game->rules, drops[1], &builder) && turns;
    repeat_close(&builder.sequence, squares);
    mpz_clear(squares);
    grid_release(&sky);
    *play = certificate_finish(&builder);
    return !*play ? FAIL_NO_MEMORY(error) : turns ? HT_OK : HT_NO_RESULT;
}

static ht_status open_lid(const struct construction *whole, const ht_game *game,
                          const ht_game *core, int32_t orientation, ht_certificate **play,
                          ht_error *error) {
    const struct syntax *last = &whole->queue.items.items[whole->queue.items.count - 1];
    mpz_t y;
    mpz_init(y);
    const int32_t gap = first_empty_column(game, y);
    mpz_sub(y, game->board.rows->length, core->board.rows->length);
    mpz_sub_ui(y, y, 1);
    const bool has_lid = whole->goal == GOAL_SURVIVE;
    const struct lid_drop drops[] = {
        {has_lid ? last - 1 : NULL, orientation, first_empty_column(game, y)},
        {(has_lid ? last : &whole->queue)->items.items, 0, gap}};
    mpz_clear(y);
    return add_lid_tokens(game, core, drops, play, error);
}

/* A roof under 20g is laid from both ends, which no plan says. Its tokens count no rows, so they
 * are found on a board that has only the top of one bucket. */

enum { BUCKET_TOP = 4, ROOF_SKY = 16, FIRST_BUCKET = 4 };

struct roof_play {
    struct grid grid;
    struct move_generator *generator;
    struct certificate_builder builder;
};

/* Adds the token of a piece whose lowest, leftmost cell ends there. An O stays on the grid. */
static ht_status add_roof_token(struct roof_play *play, enum piece piece, struct cell cell,
                                ht_error *error) {
    if (!move_generator_run(play->generator, &play->grid, piece))
        return move_generator_failure(play->generator, error);
    for (size_t i = 0; i < move_generator_count(play->generator); i++) {
        const struct placement *found = move_generator_placement(play->generator, i);
        if (found->cells[0].x != cell.x || found->cells[0].y != cell.y)
            continue;
        move_generator_add_token(play->generator, i, &play->builder);
        for (size_t k = 0; piece == PIECE_O && k < found->count; k++)
            grid_fill(&play->grid, found->cells[k].x, found->cells[k].y);
        return HT_OK;
    }
    return FAIL(error, HT_INTERNAL, "a piece of the roof cannot reach its cells");
}

static ht_status add_roof_number(struct roof_play *play, int32_t gap, mpz_srcptr number,
                                 ht_error *error) {
    struct grid *grid = &play->grid;
    memset(grid->cells, 0, (size_t)grid->height * grid->words * sizeof *grid->cells);
    grid->stack = 0;
    for (int32_t i = 0; i < BUCKET_TOP * grid->width; i++)
        if (i % grid->width != gap)
            grid_fill(grid, i % grid->width, i / grid->width);
    for (int32_t x = 0; x < gap; x += 2)
        TRY(add_roof_token(play, PIECE_O, (struct cell){x, BUCKET_TOP}, error));
    for (int32_t x = grid->width - 2; x > gap; x -= 2)
        TRY(add_roof_token(play, PIECE_O, (struct cell){x, BUCKET_TOP}, error));
    repeat_open(&play->builder.sequence);
    TRY(add_roof_token(play, PIECE_I, (struct cell){gap, 0}, error));
    repeat_close(&play->builder.sequence, number);
    return add_roof_token(play, PIECE_O, (struct cell){gap, BUCKET_TOP}, error);
}

/* Leaves the search's certificate NULL unless the audit knows the construction as a roof. */
static ht_status play_roof(const struct reduction *reduction, const ht_groups *groups,
                           struct play_search *search) {
    struct proof_attempt attempt;
    ht_status status =
        prover_run_easy_half(reduction->construction, search->limits, &attempt, search->error);
    const bool is_roof = attempt_shows_claim(&attempt);
    attempt_release(&attempt);
    if (status != HT_OK || !is_roof)
        return status;
    const ht_game *game = search->real.game;
    mpz_t sky;
    mpz_init(sky);
    mpz_sub(sky, game->height, game->board.rows->length);
    const int32_t height = BUCKET_TOP + (int32_t)big_clamp(sky, ROOF_SKY);
    mpz_clear(sky);
    struct roof_play play = {.generator =
                                 move_generator_new(game->rules, game->board.width, height)};
    status = play.generator && grid_init(&play.grid, game->board.width, height)
                 ? HT_OK
                 : FAIL_NO_MEMORY(search->error);
    if (status == HT_OK)
        move_generator_set_limits(play.generator, search->limits);
    for (size_t i = 0; status == HT_OK && i < reduction->instance->count; i++)
        status = add_roof_number(&play, FIRST_BUCKET + 2 * (int32_t)groups->group_of[i],
                                 reduction->instance->numbers + i, search->error);
    play.builder.sequence.failed |= status != HT_OK;
    search->certificate = certificate_finish(&play.builder);
    move_generator_free(play.generator);
    grid_release(&play.grid);
    return status != HT_OK       ? status
           : search->certificate ? check(search)
                                 : FAIL_NO_MEMORY(search->error);
}

static ht_status intended_play(const struct reduction *reduction, const ht_game *game,
                               const ht_game *won_core, const ht_groups *groups, bool may_stop,
                               const ht_limits *limits, ht_certificate **certificate,
                               ht_error *error) {
    struct play_search search = {
        .limits = limits, .may_stop = may_stop, .real.game = game, .error = error};
    if (game->rules.agility == AGILITY_20G && game->goal == GOAL_HEIGHT)
        TRY(play_roof(reduction, groups, &search));
    if (search.certificate) {
        *certificate = search.certificate;
        return HT_OK;
    }
    struct construction core;
    struct lid_facts lid = {0};
    ht_error why = {0};
    ht_status status = lid_find_core(reduction->construction, &core)
                           ? check_lid(reduction->construction, &lid, &why)
                       : hold_find_core(reduction->construction, &core)
                           ? check_hold(reduction->construction, &lid.cases, &why)
                           : HT_NO_RESULT;
    if (status == HT_NO_RESULT)
        return find_play(reduction, game, won_core, groups, may_stop, limits, certificate, error);
    if (status != HT_OK)
        return FAIL(error, status, "%s", why.message);
    struct reduction inner = *reduction;
    inner.construction = &core;
    ht_game *core_game = NULL;
    TRY(construction_game(&core, inner.instance, inner.reservoir, &core_game, error));
    status =
        find_play(&inner, core_game, NULL, groups, may_stop, limits, &search.certificate, error);
    if (status == HT_OK && search.certificate &&
        mpz_cmp(search.certificate->sequence->length, core_game->pieces->length) == 0)
        status = open_lid(reduction->construction, game, core_game, lid.orientation,
                          &search.certificate, error);
    const bool has_core_play = search.certificate != NULL;
    if (status == HT_OK && has_core_play)
        status = check(&search);
    ht_game_free(core_game);
    if (has_core_play && (status == HT_NO_RESULT || (status == HT_OK && !search.certificate)))
        status = FAIL(error, HT_NO_RESULT, "found no intended play for the rows under the core");
    if (status == HT_OK)
        *certificate = search.certificate;
    else
        ht_certificate_free(search.certificate);
    return status;
}

static ht_status check_groups(const ht_instance *instance, const ht_groups *groups, bool may_stop,
                              ht_error *error) {
    size_t wrong = 0;
    if (groups->count == instance->triples && !groups_first_wrong(groups, instance, &wrong))
        return FAIL_NO_MEMORY(error);
    return wrong == instance->triples || (may_stop && groups->count == instance->triples)
               ? HT_OK
               : FAIL(error, HT_BAD_INPUT, "the groups are not triples of this game's numbers");
}

ht_status check_play_wins(const struct reduction *reduction, const ht_game *game,
                          const ht_game *won_core, const ht_groups *groups, const ht_limits *limits,
                          ht_error *error) {
    ht_certificate *play = NULL;
    const ht_status status =
        intended_play(reduction, game, won_core, groups, false, limits, &play, error);
    ht_certificate_free(play);
    return status;
}

static ht_status certify(const struct reduction *reduction, const ht_game *game,
                         const ht_groups *groups, bool may_stop, const ht_limits *limits,
                         ht_certificate **certificate, ht_error *error) {
    *certificate = NULL;
    TRY(reduction_expects_play(reduction, error));
    ht_groups *found = NULL;
    TRY(groups ? check_groups(reduction->given, groups, may_stop, error)
               : ht_partition(reduction->given, limits, &found, error));
    if (!groups && !found)
        return FAIL(
            error, HT_NO_RESULT,
            "there is no certificate to write: the numbers do not split into triples of sum %s",
            big_text(reduction->given->target).text);
    const ht_status status = intended_play(reduction, game, NULL, groups ? groups : found, may_stop,
                                           limits, certificate, error);
    ht_groups_free(found);
    return status;
}

ht_status ht_groups_read(const char *path, const ht_instance *instance, bool any_sums,
                         const ht_limits *limits, ht_groups **groups, ht_error *error) {
    *groups = NULL;
    struct text text;
    TRY(text_read(path, limits, &text, error));
    const ht_status status = groups_from_text(&text, instance, any_sums, groups, error);
    text_release(&text);
    return status;
}

static ht_status certify_game(const ht_game *game, const ht_groups *groups, bool may_stop,
                              const ht_limits *limits, ht_certificate **certificate,
                              ht_error *error) {
    *certificate = NULL;
    struct reduction reduction;
    ht_status status = reduction_recall(game, limits, &reduction, error);
    if (status == HT_OK)
        status = certify(&reduction, game, groups, may_stop, limits, certificate, error);
    reduction_release(&reduction);
    return status;
}

ht_status ht_certify(const ht_game *game, const ht_groups *groups, const ht_limits *limits,
                     ht_certificate **certificate, ht_error *error) {
    return certify_game(game, groups, false, limits, certificate, error);
}

ht_status ht_partial_play(const ht_game *game, const ht_groups *groups, const ht_limits *limits,
                          ht_certificate **play, ht_error *error) {
    *play = NULL;
    return groups ? certify_game(game, groups, true, limits, play, error)
                  : FAIL(error, HT_BAD_INPUT, "a partial play needs groups");
}
