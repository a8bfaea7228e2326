/* Writes a plan as a certificate: with one token for all the rounds of a loop if it can, and
 * otherwise with a token for each piece. */
#include "reductions/play.h"

#include <stdlib.h>

/* Finds one route that works at two levels. The verifier later says whether it works at all. */

enum { ROUTE_TASKS = 2 };

struct route_task {
    const struct grid *grid; /* all have one size */
    int32_t shift;           /* of the approach */
    int32_t top;             /* the y that a door counts down from */
    struct pose target;
};

/* Breadth first, with a long fall as one move: the shortest route is then told from the piece's
 * resting place or from a door, and not by counting rows. */

enum { HIGHEST_STOP = 8, DOORS_ABOVE = 4, DOORS_BELOW = 28, MARGIN = MAX_OFFSET };

#define NO_PARENT SIZE_MAX

struct route_node {
    struct flight flights[ROUTE_TASKS];
    size_t parent;
    size_t length;
    struct approach approach;
    int32_t door;
    struct route_move move;
};

struct route_hunt {
    struct rules rules;
    enum piece piece;
    const struct route_task *tasks;
    uint32_t *seen; /* for each pose in the first task, a bit for each `used`, level or not */
    ARRAY_OF(struct route_node) nodes;
    bool failed;
};

/* Whether the pieces are all equally far above their targets. */
static bool is_level(const struct route_hunt *hunt, const struct route_node *node) {
    return node->flights[0].pose.y - hunt->tasks[0].target.y ==
           node->flights[1].pose.y - hunt->tasks[1].target.y;
}

static void add_node(struct route_hunt *hunt, const struct route_node *node) {
    const struct flight flight = node->flights[0];
    const struct pose other = node->flights[1].pose;
    if (other.orientation != flight.pose.orientation ||
        other.x - hunt->tasks[1].shift != flight.pose.x - hunt->tasks[0].shift)
        return;
    const size_t cell =
        (size_t)(flight.pose.y + MARGIN) * (size_t)(hunt->tasks[0].grid->width + 2 * MARGIN) +
        (size_t)(flight.pose.x + MARGIN);
    uint32_t *marks = &hunt->seen[cell * ORIENTATIONS + (size_t)flight.pose.orientation];
    const uint32_t mark = 1U << (2 * flight.used + is_level(hunt, node));
    if (!(*marks & mark))
        hunt->failed |= !ARRAY_PUSH(&hunt->nodes, *node);
    *marks |= mark;
}

static void add_start(struct route_hunt *hunt, struct approach approach, int32_t door) {
    struct route_node node = {.parent = NO_PARENT, .approach = approach, .door = door};
    for (size_t i = 0; i < ROUTE_TASKS; i++) {
        const struct route_task *task = &hunt->tasks[i];
        struct flight *flight = &node.flights[i];
        if (!approach_fly(task->grid, hunt->rules, &approach, task->shift, flight) ||
            (door != NO_DOOR && !flight_run(task->grid, hunt->rules, hunt->piece, MOVE_DROP,
                                            flight->pose.y - task->top + door, flight)))
            return;
    }
    add_node(hunt, &node);
}

static void add_starts(struct route_hunt *hunt, int32_t door) {
    const struct grid *grid = hunt->tasks[0].grid;
    for (size_t i = 0; i < ORIENTATIONS; i++) {
        struct approach approach;
        if (!approach_find(grid, hunt->rules, hunt->piece, orientations_by_turns[i], &approach))
            continue;
        for (int32_t x = -MARGIN; x < grid->width + MARGIN; x++) {
            approach.x = x - hunt->tasks[0].shift;
            add_start(hunt, approach, door);
        }
    }
}

static void try_move(struct route_hunt *hunt, size_t parent, enum move_kind kind, uint8_t count) {
    struct route_node node = hunt->nodes.items[parent];
    node.parent = parent;
    node.length++;
    node.move = (struct route_move){(uint8_t)kind, count};
    for (size_t i = 0; i < ROUTE_TASKS; i++)
        if (!flight_run(hunt->tasks[i].grid, hunt->rules, hunt->piece, kind, count,
                        &node.flights[i]))
            return;
    add_node(hunt, &node);
}

static void expand(struct route_hunt *hunt, size_t at) {
    const struct route_node node = hunt->nodes.items[at];
    if (node.length == MAX_ROUTE_MOVES)
        return;
    const bool has_just_dropped =
        node.length > 0 ? node.move.kind >= MOVE_DROP : node.door != NO_DOOR;
    for (int32_t above = 0; !has_just_dropped && above <= HIGHEST_STOP; above++)
        try_move(hunt, at, MOVE_FALL, (uint8_t)above);
    for (enum move_kind kind = MOVE_LEFT; kind <= MOVE_DROP; kind++)
        try_move(hunt, at, kind, 1);
}

static bool has_arrived(const struct route_hunt *hunt, const struct route_node *node) {
    bool arrived = true;
    for (size_t i = 0; i < ROUTE_TASKS; i++)
        arrived &= poses_coincide(hunt->rules.rotation, hunt->piece, node->flights[i].pose,
                                  hunt->tasks[i].target);
    return arrived;
}

static void read_route(const struct route_hunt *hunt, size_t at, struct route *route) {
    const struct route_node *nodes = hunt->nodes.items;
    *route = (struct route){nodes[at].approach, nodes[at].door, nodes[at].length, {{0}}};
    for (; nodes[at].parent != NO_PARENT; at = nodes[at].parent)
        route->moves[nodes[at].length - 1] = nodes[at].move;
}

static ht_status route_search(struct rules rules, enum piece piece,
                              const struct route_task tasks[ROUTE_TASKS], struct route *route,
                              bool *found, ht_error *error) {
    const size_t cells =
        (size_t)(tasks[0].grid->width + 2 * MARGIN) * (size_t)(tasks[0].grid->height + 2 * MARGIN);
    struct route_hunt hunt = {.rules = rules, .piece = piece, .tasks = tasks};
    hunt.seen = array_new(cells * ORIENTATIONS, sizeof *hunt.seen);
    if (!hunt.seen)
        return FAIL_NO_MEMORY(error);
    add_starts(&hunt, NO_DOOR);
    const size_t plain_starts = hunt.nodes.count;
    *found = false;
    for (size_t at = 0; !*found && !hunt.failed && at < hunt.nodes.count; at++) {
        *found = has_arrived(&hunt, &hunt.nodes.items[at]);
        if (*found)
            read_route(&hunt, at, route);
        expand(&hunt, at);
        /* A door counts as a move. */
        for (int32_t door = -DOORS_ABOVE; at + 1 == plain_starts && door <= DOORS_BELOW; door++)
            add_starts(&hunt, door);
    }
    free(hunt.seen);
    free(hunt.nodes.items);
    return hunt.failed ? FAIL_NO_MEMORY(error) : HT_OK;
}

/* One token for all the rounds of a loop. */

/* The row that a door counts down from: the top of a stacked bucket, or else of the board. */
static void door_top(const struct bucket_layout *layout, int64_t bucket, mpz_ptr top) {
    mpz_set(top, layout->rows);
    if (!layout->is_stacked || bucket >= (int64_t)layout->count)
        return;
    mpz_mul_si(top, layout->stride, bucket + 1);
    mpz_add(top, top, layout->origin);
}

static struct route_task task_at(const struct rehearsal *rehearsal, size_t index,
                                 struct grid *grid) {
    const struct played_piece *piece = &rehearsal->played.items[index];
    grid_copy(grid, &rehearsal->sample->board);
    rehearsal_replay(rehearsal, 0, index, grid);
    mpz_t top;
    mpz_init(top);
    door_top(rehearsal->sample->filling.layout, piece->bucket, top);
    const struct route_task task = {grid, piece->shift, (int32_t)mpz_get_si(top), piece->pose};
    mpz_clear(top);
    return task;
}

/* From the first and the last time that the step was played. */
static ht_status find_route(const struct rehearsal *rehearsal, size_t line,
                            struct grid grids[ROUTE_TASKS], struct plan_step *step, bool *found,
                            ht_error *error) {
    size_t first = 0;
    size_t last = rehearsal->played.count - 1;
    while (rehearsal->played.items[first].line != line)
        first++;
    while (rehearsal->played.items[last].line != line)
        last--;
    const struct route_task tasks[ROUTE_TASKS] = {task_at(rehearsal, first, &grids[0]),
                                                  task_at(rehearsal, last, &grids[1])};
    const struct rules rules = rehearsal->rules;
    struct pose end;
    *found = straight_route_to(&grids[0], rules, step->piece, step->pose, &step->route) &&
             route_fly(&grids[1], rules, &step->route, tasks[1].shift, &end) &&
             poses_coincide(rules.rotation, step->piece, end, tasks[1].target);
    return *found ? HT_OK : route_search(rules, step->piece, tasks, &step->route, found, error);
}

static ht_status find_routes(struct play_plan *plan, const struct rehearsal *rehearsal,
                             const ht_limits *limits, bool *found, ht_error *error) {
    const struct grid *board = &rehearsal->sample->board;
    struct grid grids[ROUTE_TASKS] = {0};
    ht_status status = grid_init(&grids[0], board->width, board->height) &&
                               grid_init(&grids[1], board->width, board->height)
                           ? HT_OK
                           : FAIL_NO_MEMORY(error);
    for (size_t i = 0; status == HT_OK && *found && i < plan->lines.count; i++) {
        status = limits_check(limits, error);
        if (status == HT_OK && plan->lines.items[i].is_step)
            status = find_route(rehearsal, i, grids, &plan->lines.items[i].step, found, error);
    }
    grid_release(&grids[0]);
    grid_release(&grids[1]);
    return status;
}

struct token_writing {
    const struct play_plan *plan;
    const struct sample *sample;
    const struct filling *real;
    struct certificate_builder builder;
    mpz_t headroom;
    const ht_limits *limits;
    ht_status status;
    ht_error *error;
};

/* How much further right than in the sample a step is played. */
static int64_t shift_of(const struct token_writing *writing, int64_t from, int64_t to) {
    const struct bucket_layout *layout = writing->real->layout;
    if (layout->is_stacked || (from < 0 && to < 0))
        return 0;
    return mpz_get_si(layout->origin) + to * mpz_get_si(layout->stride) - writing->sample->origin -
           from * writing->sample->stride;
}

static bool write_token(void *context, size_t line, int64_t bucket, int32_t columns) {
    struct token_writing *writing = context;
    const struct plan_step *step = &writing->plan->lines.items[line].step;
    const ht_game *game = writing->real->game;
    door_top(writing->real->layout, bucket, writing->headroom);
    mpz_sub(writing->headroom, game->height, writing->headroom);
    route_write(&step->route, game->rules, game->board.width,
                (int32_t)shift_of(writing, step->bucket, bucket) + columns, writing->headroom,
                &writing->builder);
    const ht_certificate *parts = &writing->builder.parts;
    const size_t bytes = parts->moves.count * sizeof(struct move) +
                         parts->tokens.count * (sizeof(struct token) + sizeof(struct repeat_item));
    writing->status = limits_check_size(writing->limits, 1.5 * (double)bytes,
                                        "the start of the certificate", writing->error);
    if (writing->status == HT_OK)
        writing->status = limits_check(writing->limits, writing->error);
    if (writing->status == HT_OK && writing->builder.sequence.failed)
        writing->status = FAIL_NO_MEMORY(writing->error);
    return writing->status == HT_OK;
}

ht_status write_repeated(struct play_plan *plan, const struct rehearsal *rehearsal,
                         const struct filling *real, const ht_limits *limits,
                         ht_certificate **certificate, ht_error *error) {
    *certificate = NULL;
    bool has_routes = true;
    if (!rehearsal->is_straight)
        TRY(find_routes(plan, rehearsal, limits, &has_routes, error));
    if (!has_routes)
        return HT_OK;
    struct token_writing writing = {plan, rehearsal->sample, real, .limits = limits,
                                    .error = error};
    mpz_init(writing.headroom);
    const bool ran = plan_run_all(
        &(struct plan_run){plan, real, write_token, &writing.builder.sequence, &writing});
    mpz_clear(writing.headroom);
    writing.builder.sequence.failed |= !ran;
    *certificate = certificate_finish(&writing.builder);
    return ran && !*certificate ? FAIL_NO_MEMORY(error) : writing.status;
}

/* A token for each piece. */

enum { MOST_RUNS = 64 };

/* The last token of one step. */
struct last_token {
    bool exists;
    size_t token;
    struct played_piece piece;
};

struct stepwise_writing {
    const struct rehearsal *rehearsal;
    struct grid grid;
    struct move_generator *generator;
    struct certificate_builder builder;
    struct last_token *last;
};

/* A token that is being altered. */
struct draft_token {
    struct token token;
    struct move moves[MOST_RUNS];
};

/* Makes a run of slides end further right, or a run of drops further down. */
static bool lengthen(struct move *move, int32_t right, int32_t down) {
    if (move->kind == MOVE_DROP) {
        move->count += (uint32_t)down;
        return (int32_t)move->count > 0;
    }
    if (move->kind > MOVE_RIGHT)
        return false;
    right += (move->kind == MOVE_LEFT ? -1 : 1) * (int32_t)move->count;
    move->kind = right < 0 ? MOVE_LEFT : MOVE_RIGHT;
    move->count = (uint32_t)abs(right);
    return true;
}

static bool arrives(const struct stepwise_writing *writing, const struct draft_token *draft,
                    struct pose target) {
    const struct rules rules = writing->rehearsal->rules;
    const struct token *token = &draft->token;
    const struct entry_pose entry = token_entry(token, rules, writing->grid.width);
    struct flight flight;
    bool is_legal = flight_enter_at(&writing->grid, rules, token->piece, entry, &flight);
    for (size_t i = 0; is_legal && i < token->move_count; i++)
        is_legal = flight_run(&writing->grid, rules, token->piece,
                              (enum move_kind)draft->moves[i].kind, draft->moves[i].count, &flight);
    return is_legal && poses_coincide(rules.rotation, token->piece, flight.pose, target);
}

static void add_draft(struct certificate_builder *builder, const struct draft_token *draft) {
    const struct token *token = &draft->token;
    certificate_add_token(builder, token->piece, token->position);
    if (token->has_entry)
        certificate_set_entry(builder, token->entry_orientation, token->entry_column);
    for (size_t i = 0; i < token->move_count; i++)
        certificate_add_move(builder, (enum move_kind)draft->moves[i].kind, draft->moves[i].count);
}

/* A token is mostly the step's last one, with another way through the sky to its bucket, and one
 * other run changed. That spares a search of the whole board. */
static bool add_like_last(struct stepwise_writing *writing, const struct last_token *last,
                          const struct played_piece *piece) {
    const ht_certificate *parts = &writing->builder.parts;
    struct draft_token base = {.token = parts->tokens.items[last->token]};
    const size_t count = base.token.move_count;
    if (count > MOST_RUNS)
        return false;
    const int32_t shift = piece->shift - last->piece.shift;
    bool is_shifted = base.token.has_entry;
    base.token.entry_column += shift;
    for (size_t i = 0; i < count; i++) {
        base.moves[i] = parts->moves.items[base.token.first_move + i];
        if (!is_shifted && base.moves[i].kind <= MOVE_RIGHT)
            is_shifted = lengthen(&base.moves[i], shift, 0);
    }
    for (size_t i = count; i-- > 0;) {
        struct draft_token draft = base;
        if (lengthen(&draft.moves[i], piece->pose.x - last->piece.pose.x - shift,
                     last->piece.pose.y - piece->pose.y) &&
            arrives(writing, &draft, piece->pose)) {
            add_draft(&writing->builder, &draft);
            return true;
        }
    }
    return false;
}

static ht_status add_token(struct stepwise_writing *writing, const struct played_piece *piece,
                           bool *added, ht_error *error) {
    const struct rehearsal *rehearsal = writing->rehearsal;
    struct last_token *last = &writing->last[piece->line];
    const struct placement placement =
        placement_of(rehearsal->rules.rotation,
                     rehearsal->plan->lines.items[piece->line].step.piece, piece->pose);
    *added = last->exists && add_like_last(writing, last, piece);
    if (!*added) {
        size_t index = 0;
        if (!move_generator_run(writing->generator, &writing->grid, placement.piece))
            return move_generator_failure(writing->generator, error);
        *added = move_generator_find(writing->generator, &placement, &index);
        if (*added)
            move_generator_add_token(writing->generator, index, &writing->builder);
    }
    *last = (struct last_token){true, writing->builder.parts.tokens.count - 1, *piece};
    grid_fix(&writing->grid, &placement);
    return writing->builder.sequence.failed ? FAIL_NO_MEMORY(error) : HT_OK;
}

ht_status write_stepwise(const struct rehearsal *rehearsal, const ht_limits *limits,
                         ht_certificate **certificate, ht_error *error) {
    const struct grid *board = &rehearsal->sample->board;
    const struct play_plan *plan = rehearsal->plan;
    struct stepwise_writing writing = {
        .rehearsal = rehearsal,
        .generator = move_generator_new(rehearsal->rules, board->width, board->height),
        .last = array_new(plan->lines.count, sizeof *writing.last)};
    ht_status status =
        writing.generator && writing.last && grid_init(&writing.grid, board->width, board->height)
            ? HT_OK
            : FAIL_NO_MEMORY(error);
    if (status == HT_OK) {
        grid_copy(&writing.grid, board);
        move_generator_set_limits(writing.generator, limits);
    }
    bool added = true;
    for (size_t i = 0; status == HT_OK && added && i < rehearsal->played.count; i++) {
        status = limits_check(limits, error);
        if (status == HT_OK)
            status = add_token(&writing, &rehearsal->played.items[i], &added, error);
    }
    writing.builder.sequence.failed |= status != HT_OK;
    *certificate = certificate_finish(&writing.builder);
    move_generator_free(writing.generator);
    grid_release(&writing.grid);
    free(writing.last);
    return status == HT_OK && !*certificate ? FAIL_NO_MEMORY(error) : status;
}
