/* Gives the verdict. If the proof fails, it solves small instances in search of one whose game is
 * wrong, and otherwise looks for a real play that shows the failed step. No `proved` rests on
 * these searches. */
#include "game/trajectories.h"
#include "reductions/audit/audit.h"
#include "reductions/reduction.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TRIAL_TARGET = 64 };

/* The caller frees it. NULL when out of memory. */
static ht_instance *trial_instance(const struct audit_trial *trial) {
    ht_instance *instance = instance_new(trial->triples);
    for (size_t i = 0; instance && i < instance->count; i++)
        mpz_set_ui(instance->numbers + i, trial->numbers[i]);
    if (instance)
        mpz_set_ui(instance->target, trial->target);
    return instance;
}

struct trial_text trial_text(const struct audit_trial *trial) {
    struct trial_text list = {""};
    for (size_t i = 0, used = 0; i < 3 * (size_t)trial->triples; i++)
        used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%u",
                                 i > 0 ? " " : "", (unsigned)trial->numbers[i]);
    return list;
}

/* The meta lines of `reduce --raw`, so that `render` and `extract` know the game's parts. */
static bool record_trial(const struct construction *construction, ht_instance *instance,
                         ht_game *game) {
    struct construction borrowed = *construction;
    struct reduction reduction = {.construction = &borrowed, .raw = true, .given = instance};
    mpz_init(reduction.reservoir);
    const bool recorded = reduction_record(&reduction, game);
    mpz_clear(reduction.reservoir);
    return recorded;
}

ht_status trial_game(const struct construction *construction, const struct audit_trial *trial,
                     ht_game **game, ht_error *error) {
    ht_instance *instance = trial_instance(trial);
    *game = NULL;
    ht_status status = instance ? construction_game(construction, instance, NULL, game, error)
                                : FAIL_NO_MEMORY(error);
    if (status == HT_OK &&
        !(construction->filler ? game_add_meta(*game, "numbers", trial_text(trial).text) &&
                                     game_add_meta(*game, "filler", construction->filler)
                               : record_trial(construction, instance, *game))) {
        ht_game_free(*game);
        *game = NULL;
        status = FAIL_NO_MEMORY(error);
    }
    ht_instance_free(instance);
    return status;
}

ht_status solve_briefly(const ht_game *game, double seconds, const ht_limits *limits,
                        struct solution *solution, ht_error *error) {
    ht_limits brief = {
        .memory = limits_memory(limits), .deadline = clock_seconds() + seconds, .outer = limits};
    const struct solve_request request = {.game = game, .limits = &brief, .engine = "search"};
    *solution = (struct solution){0};
    TRY(solve_run(&request, solution, error));
    return solution->outcome == OUTCOME_UNKNOWN ? limits_check(limits, error) : HT_OK;
}

bool trial_refutes(const struct audit_trial *trial) {
    return trial->outcome == (trial->has_triples ? OUTCOME_UNSATISFIABLE : OUTCOME_SATISFIABLE);
}

struct trial_listing {
    const struct construction *construction;
    const ht_limits *limits;
    ht_error *error;
    trial_list *trials;
    struct audit_trial trial;
    uint32_t wanted[2]; /* by the answer */
    uint32_t steps_left;
};

static ht_status consider(struct trial_listing *listing) {
    ht_instance *instance = trial_instance(&listing->trial);
    if (!instance)
        return FAIL_NO_MEMORY(listing->error);
    const bool is_whole = construction_check_counts(listing->construction, instance, NULL, "",
                                                    NULL) == COUNT_IS_WHOLE;
    ht_groups *groups = NULL;
    const ht_status status =
        is_whole ? ht_partition(instance, listing->limits, &groups, listing->error) : HT_OK;
    struct audit_trial trial = listing->trial;
    trial.has_triples = groups != NULL;
    ht_groups_free(groups);
    ht_instance_free(instance);
    if (status != HT_OK || !is_whole || listing->wanted[trial.has_triples] == 0)
        return status;
    listing->wanted[trial.has_triples]--;
    bool added = ARRAY_PUSH(listing->trials, trial);
    /* A cheat may need its numbers in some order. */
    for (uint32_t order = 0; added && !trial.has_triples && order < 2; order++) {
        const uint32_t count = 3 * trial.triples;
        for (uint32_t i = 0; i < count; i++)
            trial.numbers[i] =
                listing->trial.numbers[order == 0 || i + 3 >= count
                                           ? (order == 0 ? count - 1 : 2 * count - 4) - i
                                           : i];
        added = ARRAY_PUSH(listing->trials, trial);
    }
    return added ? HT_OK : FAIL_NO_MEMORY(listing->error);
}

/* Every ascending list within the claim. */
static ht_status choose_numbers(struct trial_listing *listing, uint32_t index, uint32_t least,
                                uint32_t sum_left) {
    const uint32_t left = 3 * listing->trial.triples - index;
    const uint32_t most = (listing->trial.target - 1) / 2;
    if (left == 0) {
        listing->steps_left -= sum_left == 0;
        return sum_left == 0 ? consider(listing) : HT_OK;
    }
    for (uint32_t number = least;
         number <= most && number * left <= sum_left && most * left >= sum_left &&
         listing->steps_left > 0 && listing->wanted[0] + listing->wanted[1] > 0;
         number++) {
        listing->trial.numbers[index] = number;
        TRY(choose_numbers(listing, index + 1, number, sum_left - number));
    }
    return HT_OK;
}

ht_status trials_list(const struct construction *construction, const ht_limits *limits,
                      trial_list *trials, ht_error *error) {
    static const struct {
        uint32_t triples, noes, yeses;
    } sizes[] = {{1, 0, 4}, {2, 3, 3},  {3, 2, 1},
                 {4, 0, 1}, {5, 0, 1},  {6, 0, 1},
                 {8, 0, 1}, {12, 0, 1}, {MOST_TRIAL_TRIPLES, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct trial_listing listing = {construction,
                                        limits,
                                        error,
                                        trials,
                                        {.triples = sizes[i].triples},
                                        {sizes[i].noes, sizes[i].yeses},
                                        0};
        for (uint32_t target = 3; target <= MOST_TRIAL_TARGET; target++) {
            listing.trial.target = target;
            listing.steps_left = 50;
            TRY(choose_numbers(&listing, 0, target / 4 + 1, sizes[i].triples * target));
        }
    }
    return HT_OK;
}

/* A real play that shows why a step of the proof failed. */

struct stray_request {
    const struct construction *construction;
    const ht_instance *instance;
    ht_game *game; /* the instance's. Its goal becomes one that the play meets */
    const ht_limits *limits;
};

enum {
    MOST_STRAY_CELLS = 2000000 /* that the move generator walks over, for each number */,
    MOST_STRAY_PIECES = 1000
};

/* How many pieces the first `count` numbers have. */
static size_t pieces_of_numbers(const struct stray_request *request, size_t count) {
    const ht_instance *instance = request->instance;
    mpq_t length;
    mpq_init(length);
    size_t pieces = 0;
    for (size_t i = 0; i < count; i++)
        if (syntax_length(request->construction->queue.items.items,
                          VALUES_OF(instance, instance->numbers + i, NULL), length))
            pieces += mpz_get_ui(mpq_numref(length));
    mpq_clear(length);
    return pieces;
}

/* Looks for a play in which a row vanishes during the numbers. *play is NULL if it finds none. */
static ht_status find_early_row(const struct stray_request *request, ht_certificate **play,
                                ht_error *error) {
    const double seconds = 2;
    *play = NULL;
    const size_t count = pieces_of_numbers(request, request->instance->count);
    size_t *pieces =
        count <= MOST_STRAY_PIECES ? repeat_expand(request->game->pieces, count) : NULL;
    if (!pieces)
        return count <= MOST_STRAY_PIECES ? FAIL_NO_MEMORY(error) : HT_OK;
    struct repeat_builder builder = {0};
    for (size_t i = 0; i < count; i++)
        repeat_add(&builder, pieces[i]);
    free(pieces);
    struct repeat *numbers = repeat_finish(&builder);
    if (!numbers)
        return FAIL_NO_MEMORY(error);
    repeat_free(request->game->pieces);
    request->game->pieces = numbers;
    request->game->goal = GOAL_ROWS;
    mpz_set_ui(request->game->goal_number, 1);
    struct solution solution;
    const ht_status status =
        solve_briefly(request->game, seconds, request->limits, &solution, error);
    *play = solution.play;
    return status;
}

struct split_search {
    const struct footprints *footprints;
    struct expanded_game game; /* its board is played on; no row vanishes */
    int32_t rows;              /* without the sky */
    bool *is_wall;
    struct bucket_layout layout;
    struct move_generator *generator;
    size_t number_ends[3 * MOST_TRIAL_TRIPLES];
    size_t number_count;
    struct placement play[MOST_STRAY_PIECES];
    size_t length; /* of the play that was found, or 0 */
    ARRAY_OF(struct placement) choices;
    int64_t cells;
};

static bool has_footprint(const struct split_search *search, const struct placement *placement) {
    const struct grid *board = &search->game.board;
    const bool lies = search->footprints->is_horizontal;
    int32_t left = placement->cells[0].x;
    int32_t right = left;
    for (size_t i = 0; i < placement->count; i++) {
        left = placement->cells[i].x < left ? placement->cells[i].x : left;
        right = placement->cells[i].x > right ? placement->cells[i].x : right;
    }
    const int32_t length =
        3 + (lies ? right - left : placement_top(placement) - placement->cells[0].y);
    while (!lies && left > 0 && !search->is_wall[left - 1])
        left--;
    uint64_t words[LONGEST_FOOTPRINT] = {0};
    for (int32_t at = 0; at < length; at++) {
        for (int32_t bit = 0;
             bit < LANE_BITS && (lies ? bit < search->rows
                                      : left + bit < board->width && !search->is_wall[left + bit]);
             bit++) {
            const struct cell cell =
                lies ? (struct cell){left - 1 + at, bit}
                     : (struct cell){left + bit, placement_top(placement) + 1 - at};
            words[at] |= (uint64_t)(cell.y < search->rows && !grid_occupied(board, cell.x, cell.y))
                         << (LANE_BITS + bit);
            for (size_t i = 0; i < placement->count; i++)
                words[at] |=
                    (uint64_t)(placement->cells[i].x == cell.x && placement->cells[i].y == cell.y)
                    << bit;
        }
    }
    return placement_top(placement) < search->rows &&
           key_set_find(&search->footprints->all, words, (size_t)length) != NO_KEY;
}

static int64_t bucket_of(const struct split_search *search, const struct placement *placement) {
    mpz_t y;
    mpz_init_set_si(y, placement->cells[0].y);
    const int64_t bucket = bucket_layout_find(&search->layout, placement->cells[0].x, y);
    mpz_clear(y);
    return bucket;
}

static bool is_split(const struct split_search *search, size_t number) {
    const size_t first = number > 0 ? search->number_ends[number - 1] : 0;
    for (size_t i = first; i < search->number_ends[number]; i++)
        if (bucket_of(search, &search->play[i]) != bucket_of(search, &search->play[first]))
            return true;
    return false;
}

static void toggle(struct grid *board, const struct placement *placement) {
    for (size_t i = 0; i < placement->count; i++) {
        const struct cell cell = placement->cells[i];
        (grid_occupied(board, cell.x, cell.y) ? row_unset : row_set)(grid_row(board, cell.y),
                                                                     cell.x);
    }
}

/* Looks for a split of the number `last`. */
static ht_status extend(struct split_search *search, size_t played, size_t last, ht_error *error) {
    if (played == search->number_ends[last]) {
        search->length = is_split(search, last) ? played : 0;
        return HT_OK;
    }
    search->cells += (int64_t)search->game.board.width * search->game.board.height;
    if (search->cells > MOST_STRAY_CELLS)
        return HT_OK;
    TRY(limits_check(search->game.limits, error));
    if (!move_generator_run(search->generator, &search->game.board, search->game.pieces[played]))
        return move_generator_failure(search->generator, error);
    const size_t first = search->choices.count;
    for (size_t i = 0; i < move_generator_count(search->generator); i++)
        if (has_footprint(search, move_generator_placement(search->generator, i)) &&
            !ARRAY_PUSH(&search->choices, *move_generator_placement(search->generator, i)))
            return FAIL_NO_MEMORY(error);
    ht_status status = HT_OK;
    /* The generator finds the deepest last. */
    while (status == HT_OK && search->length == 0 && search->choices.count > first) {
        search->play[played] = search->choices.items[--search->choices.count];
        toggle(&search->game.board, &search->play[played]);
        status = extend(search, played + 1, last, error);
        toggle(&search->game.board, &search->play[played]);
    }
    return status;
}

static ht_status search_splits(struct split_search *search, ht_error *error) {
    const struct grid *board = &search->game.board;
    search->rows = board->stack;
    search->generator = move_generator_new(search->game.rules, board->width, board->height);
    search->is_wall = array_new((size_t)board->width, sizeof *search->is_wall);
    if (!search->generator || !search->is_wall)
        return FAIL_NO_MEMORY(error);
    for (int32_t x = 0; x < board->width; x++) {
        search->is_wall[x] = true;
        for (int32_t y = 0; y < search->rows; y++)
            search->is_wall[x] &= grid_occupied(board, x, y);
    }
    for (size_t last = 0; search->length == 0 && last < search->number_count &&
                          search->number_ends[last] <= MOST_STRAY_PIECES;
         last++) {
        search->cells = 0;
        TRY(extend(search, 0, last, error));
    }
    return HT_OK;
}

/* The same for a play whose last number lies in two buckets, though no piece is doomed. */
static ht_status find_split_number(const struct stray_request *request,
                                   const struct footprints *footprints, ht_certificate **play,
                                   ht_error *error) {
    *play = NULL;
    struct split_search *search = array_new(1, sizeof *search);
    const ht_instance *instance = request->instance;
    ht_status status = search ? game_expand(request->game, request->limits, &search->game, error)
                              : FAIL_NO_MEMORY(error);
    if (status == HT_OK) {
        search->footprints = footprints;
        search->number_count = instance->count;
        for (size_t i = 0; i < instance->count; i++)
            search->number_ends[i] = pieces_of_numbers(request, i + 1);
        bucket_layout_init(&search->layout, request->construction, instance, NULL);
        status = search_splits(search, error);
        if (status == HT_OK && search->length > 0)
            status =
                certificate_from_play(&search->game, search->play, search->length, play, error);
        request->game->goal = GOAL_PIECES;
        mpz_set_ui(request->game->goal_number, search->length);
        bucket_layout_release(&search->layout);
        move_generator_free(search->generator);
        free(search->is_wall);
        free(search->choices.items);
        expanded_game_release(&search->game);
    }
    free(search);
    return status;
}

/* The item of the file that gives piece `index` of a list. Takes what it passes off the index. */
static const struct syntax *item_of_piece(const struct syntax *list,
                                          const struct variable_values *values, size_t *index) {
    const struct syntax *item = list->items.items;
    mpq_t length;
    mpq_init(length);
    for (; syntax_length(item, values, length) && *index >= mpz_get_ui(mpq_numref(length)); item++)
        *index -= mpz_get_ui(mpq_numref(length));
    if (item->type == SYNTAX_REPEAT && syntax_body_length(item, values, length))
        *index %= mpz_get_ui(mpq_numref(length));
    mpq_clear(length);
    return item->type == SYNTAX_REPEAT ? item_of_piece(item, values, index) : item;
}

/* Follows the first pieces of the stray's number through the number's graph. */
static ht_status find_stray_node(const struct construction *construction,
                                 const ht_instance *instance, size_t pieces,
                                 struct stray_piece *stray, ht_error *error) {
    const struct syntax *each = construction->queue.items.items;
    struct automaton graph;
    automaton_start(&graph);
    automaton_add(&graph, each->items.items, each->items.count);
    automaton_finish(&graph);
    const struct variable_values values =
        *VALUES_OF(instance, instance->numbers + stray->number, NULL);
    for (size_t i = 0; i < pieces; i++) {
        const struct syntax *item = item_of_piece(each, &values, &(size_t){i});
        const struct automaton_edge *edge = graph.edges.items;
        const struct automaton_edge *end = edge + graph.edges.count;
        while (edge < end &&
               (edge->from != stray->node || graph.nodes.items[edge->to].leaf != item))
            edge++;
        stray->node = edge < end ? edge->to : 0;
    }
    const bool is_out_of_memory = graph.out_of_memory;
    automaton_release(&graph);
    return is_out_of_memory ? FAIL_NO_MEMORY(error) : HT_OK;
}

static ht_status compare_landings(const struct stray_request *request, const ht_instance *instance,
                                  const ht_verdict *verdict, struct stray_piece *stray,
                                  ht_error *error) {
    struct bucket_layout layout;
    bucket_layout_init(&layout, request->construction, instance, NULL);
    size_t first = 0; /* of the number's pieces */
    size_t end = pieces_of_numbers(request, 1);
    int64_t before = 0;
    for (; stray->index < verdict->landing_count; stray->index++) {
        while (stray->index == end) {
            first = end;
            end = pieces_of_numbers(request, ++stray->number + 1);
        }
        const struct big_pose *landing = &verdict->landings[stray->index];
        const int64_t bucket =
            bucket_layout_find_piece(&layout, request->construction->rules.rotation, landing);
        stray->piece = landing->piece;
        if (stray->index > first && bucket != before)
            break;
        before = bucket;
    }
    bucket_layout_release(&layout);
    return stray->index < verdict->landing_count
               ? find_stray_node(request->construction, instance, stray->index + 1 - first, stray,
                                 error)
               : HT_OK;
}

static ht_status find_stray_piece(const struct stray_request *request, const ht_certificate *play,
                                  struct stray_piece *stray, ht_error *error) {
    *stray = (struct stray_piece){0};
    const size_t count = pieces_of_numbers(request, request->instance->count);
    mpz_ptr watched = big_array_new(count);
    for (size_t i = 0; watched && i < count; i++)
        mpz_set_ui(watched + i, i);
    const struct verify_request replay = {.game = request->game,
                                          .certificate = play,
                                          .limits = request->limits,
                                          .watched = watched,
                                          .watched_count = count};
    ht_verdict *verdict = NULL;
    ht_status status = watched ? verify_run(&replay, NULL, &verdict, error) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = compare_landings(request, request->instance, verdict, stray, error);
    ht_verdict_free(verdict);
    big_array_free(watched, count);
    return status;
}

/* The verdict. */

static void drop_stray(struct audit *audit) {
    ht_instance_free(audit->stray_instance);
    audit->stray_instance = NULL;
    ht_game_free(audit->stray_game);
    ht_certificate_free(audit->stray_certificate);
    audit->stray_game = NULL;
    audit->stray_certificate = NULL;
}

static ht_status take_as_stray(const struct audit_request *request, const struct audit_trial *trial,
                               struct audit *audit, ht_error *error) {
    audit->stray_instance = trial_instance(trial);
    return audit->stray_instance
               ? trial_game(request->construction, trial, &audit->stray_game, error)
               : FAIL_NO_MEMORY(error);
}

static ht_status solve_trial(const struct audit_request *request, struct audit_trial *trial,
                             double seconds, struct audit *audit, ht_error *error) {
    limits_progress(request->limits, "solving the game of %s", trial_text(trial).text);
    struct solution solution = {0};
    TRY(take_as_stray(request, trial, audit, error));
    const ht_status status =
        solve_briefly(audit->stray_game, seconds, request->limits, &solution, error);
    audit->stray_certificate = solution.play;
    trial->outcome = solution.outcome;
    if (status == HT_OK && trial_refutes(trial))
        audit->witness = trial;
    else
        drop_stray(audit);
    return status;
}

/* Each round gives the games that are still undecided four times as long. */
static ht_status look_for_witness(const struct audit_request *request, struct audit *audit,
                                  ht_error *error) {
    const double deadline = clock_seconds() + request->search_seconds;
    TRY(trials_list(request->construction, request->limits, &audit->trials, error));
    double seconds = 0.02;
    for (bool any_left = true; any_left; seconds *= 4) {
        any_left = false;
        for (size_t i = 0; i < audit->trials.count && !audit->witness && clock_seconds() < deadline;
             i++) {
            if (audit->trials.items[i].outcome != OUTCOME_UNKNOWN)
                continue;
            TRY(solve_trial(request, &audit->trials.items[i],
                            fmin(seconds, deadline - clock_seconds()), audit, error));
            any_left = seconds < request->search_seconds;
        }
    }
    return HT_OK;
}

static ht_status look_for_stray(const struct audit_request *request, struct audit *audit,
                                ht_error *error) {
    const bool row_vanishes = audit->attempt.failed == STEP_ROWS_STAY;
    if (!row_vanishes && audit->attempt.footprints.all.count == 0)
        return HT_OK;
    for (size_t i = 0, tried = 0; i < audit->trials.count && tried < 2 && !audit->stray_certificate;
         i++) {
        const struct audit_trial *trial = &audit->trials.items[i];
        if (!trial->has_triples || trial->triples != (row_vanishes ? 1 : 2))
            continue;
        tried++;
        TRY(take_as_stray(request, trial, audit, error));
        const struct stray_request stray = {request->construction, audit->stray_instance,
                                            audit->stray_game, request->limits};
        TRY(row_vanishes ? find_early_row(&stray, &audit->stray_certificate, error)
                         : find_split_number(&stray, &audit->attempt.footprints,
                                             &audit->stray_certificate, error));
        if (!audit->stray_certificate)
            drop_stray(audit);
    }
    int64_t value = 0;
    const ht_status status = audit->stray_game
                                 ? play_judge(audit->stray_game, audit->stray_certificate, false,
                                              request->limits, &value, error)
                                 : HT_OK;
    return status == HT_NO_RESULT ? HT_INTERNAL : status;
}

/* The first piece that the proof could not rule out need not be the one that strays in the play. */
static ht_status name_stray(const struct audit_request *request, struct audit *audit,
                            ht_error *error) {
    if (audit->stray_game && audit->attempt.failed != STEP_NUMBERS)
        audit->stray_lemma = attempt_failure(&audit->attempt);
    if (!audit->stray_certificate || audit->attempt.failed != STEP_NUMBERS)
        return HT_OK;
    const struct stray_request stray = {request->construction, audit->stray_instance,
                                        audit->stray_game, request->limits};
    TRY(find_stray_piece(&stray, audit->stray_certificate, &audit->stray_piece, error));
    for (size_t i = 0; audit->stray_piece.node && i < audit->attempt.lemmas.count; i++)
        if (audit->attempt.lemmas.items[i].node == audit->stray_piece.node)
            audit->stray_lemma = &audit->attempt.lemmas.items[i];
    return HT_OK;
}

/* A claim about no instances would hold, and mean nothing. */
static ht_status check_has_instances(const struct audit_request *request, ht_error *error) {
    trial_list trials = {0};
    ht_status status = trials_list(request->construction, request->limits, &trials, error);
    free(trials.items);
    if (status != HT_OK || trials.count > 0)
        return status;
    struct construction borrowed = *request->construction;
    struct reduction reduction;
    reduction_init(&reduction);
    reduction.construction = &borrowed;
    reduction.given =
        trial_instance(&(struct audit_trial){.triples = 1, .target = 4, .numbers = {1, 1, 2}});
    mpz_t added;
    mpz_t factor;
    mpz_inits(added, factor, NULL);
    status = reduction.given ? normalise(&reduction, request->limits, added, factor, error)
                             : FAIL_NO_MEMORY(error);
    reduction.construction = NULL;
    mpz_clears(added, factor, NULL);
    reduction_release(&reduction);
    return status;
}

ht_status audit_run(const struct audit_request *request, struct audit *audit, ht_error *error) {
    *audit = (struct audit){.verdict = HT_OPEN};
    TRY(prover_run(request->construction, request->effort, request->limits, &audit->attempt,
                   error));
    if (audit->attempt.failed == STEP_NONE) {
        audit->verdict = HT_PROVED;
        return HT_OK;
    }
    /* Only the padding failed, so no instance has a wrong game. */
    if (attempt_shows_claim(&audit->attempt))
        return check_has_instances(request, error);
    TRY(look_for_witness(request, audit, error));
    if (audit->witness)
        audit->verdict = HT_REFUTED;
    else if (request->wants_stray)
        TRY(look_for_stray(request, audit, error));
    return name_stray(request, audit, error);
}

void audit_release(struct audit *audit) {
    attempt_release(&audit->attempt);
    free(audit->trials.items);
    drop_stray(audit);
    *audit = (struct audit){0};
}
