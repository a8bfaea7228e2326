#include "reductions/audit/witness/stray_play.h"

#include "game/trajectories.h"
#include "reductions/construction/layout.h"
#include "verify/verify.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_STRAY_CELLS = 2000000 /* that the move generator walks over, for each number */,
    MOST_STRAY_PIECES = 1000
};

/* How many pieces the first `count` numbers have. */
static size_t pieces_of_numbers(const struct stray_request *request, size_t count) {
    mpz_t values[VARIABLE_R];
    mpz_init_set_ui(values[VARIABLE_S], request->trial->triples);
    mpz_init_set_ui(values[VARIABLE_T], request->trial->target);
    mpz_init(values[VARIABLE_A]);
    const struct variable_values given = {
        {values[VARIABLE_S], values[VARIABLE_T], values[VARIABLE_A]}};
    mpq_t length;
    mpq_init(length);
    size_t pieces = 0;
    for (size_t i = 0; i < count; i++) {
        mpz_set_ui(values[VARIABLE_A], request->trial->numbers[i]);
        if (syntax_length(request->construction->queue.items.items, &given, length))
            pieces += mpz_get_ui(mpq_numref(length));
    }
    mpq_clear(length);
    mpz_clears(values[VARIABLE_S], values[VARIABLE_T], values[VARIABLE_A], NULL);
    return pieces;
}

ht_status find_early_row(const struct stray_request *request, ht_certificate **play,
                         ht_error *error) {
    const double seconds = 2;
    *play = NULL;
    const size_t count = pieces_of_numbers(request, 3 * (size_t)request->trial->triples);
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
           interner_has(&search->footprints->all, words, (size_t)length);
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

ht_status find_split_number(const struct stray_request *request,
                            const struct footprints *footprints, ht_certificate **play,
                            ht_error *error) {
    *play = NULL;
    struct split_search *search = array_new(1, sizeof *search);
    ht_instance *instance = trial_instance(request->trial);
    ht_status status = search && instance
                           ? game_expand(request->game, request->limits, &search->game, error)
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
    ht_instance_free(instance);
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
    mpz_t s;
    mpz_init_set_ui(s, instance->triples);
    const struct variable_values values = {{s, instance->target, instance->numbers + stray->number}};
    for (size_t i = 0; i < pieces; i++) {
        const struct syntax *item = item_of_piece(each, &values, &(size_t){i});
        const struct automaton_edge *edge = graph.edges.items;
        const struct automaton_edge *end = edge + graph.edges.count;
        while (edge < end && (edge->from != stray->node || graph.nodes.items[edge->to].leaf != item))
            edge++;
        stray->node = edge < end ? edge->to : 0;
    }
    mpz_clear(s);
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

ht_status find_stray_piece(const struct stray_request *request, const ht_certificate *play,
                           struct stray_piece *stray, ht_error *error) {
    *stray = (struct stray_piece){0};
    const size_t count = pieces_of_numbers(request, 3 * (size_t)request->trial->triples);
    ht_instance *instance = trial_instance(request->trial);
    mpz_ptr watched = big_array_new(count);
    for (size_t i = 0; watched && i < count; i++)
        mpz_set_ui(watched + i, i);
    const struct verify_request replay = {.game = request->game,
                                          .certificate = play,
                                          .limits = request->limits,
                                          .watched = watched,
                                          .watched_count = count};
    ht_verdict *verdict = NULL;
    ht_status status =
        instance && watched ? verify_run(&replay, NULL, &verdict, error) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = compare_landings(request, instance, verdict, stray, error);
    ht_verdict_free(verdict);
    big_array_free(watched, count);
    ht_instance_free(instance);
    return status;
}
