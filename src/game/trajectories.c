/* From a placement to its moves: first the plain routes, then the search for any other. */
#include "game/trajectories.h"

#include "rules/bounds.h"

#include <stdlib.h>

const int32_t orientations_by_turns[ORIENTATIONS] = {0, 1, 3, 2};

/* An approach is either flown on a grid or written. */
struct steering {
    struct rules rules;
    enum piece piece;
    const struct grid *grid;
    struct flight *flight;
    struct certificate_builder *builder;
    int32_t used;
    int32_t drops;
    bool is_legal;
};

bool flight_run(const struct grid *grid, struct rules rules, enum piece piece, enum move_kind kind,
                int64_t count, struct flight *flight) {
    if (kind == MOVE_FALL) {
        struct flight rest = *flight;
        while (flight_move(grid, rules, piece, MOVE_DROP, &rest))
            continue;
        if (rest.pose.y + count >= flight->pose.y)
            return rest.pose.y + count == flight->pose.y;
        rest.pose.y += (int32_t)count;
        *flight = rest;
        return true;
    }
    while (count > 0 && flight_move(grid, rules, piece, kind, flight))
        count--;
    return count == 0;
}

static void make_moves(struct steering *steering, enum move_kind kind, int32_t count) {
    steering->drops += kind == MOVE_DROP ? count : 0;
    if (steering->builder)
        certificate_add_move(steering->builder, kind, (uint32_t)count);
    else if (steering->is_legal)
        steering->is_legal = flight_run(steering->grid, steering->rules, steering->piece, kind,
                                        count, steering->flight);
}

static void steer(struct steering *steering, enum move_kind kind, int32_t count) {
    const enum agility agility = steering->rules.agility;
    const int32_t allowed = agility_is_counted(agility) ? (int32_t)agility : INT32_MAX;
    while (count > 0) {
        if (steering->used == allowed) {
            make_moves(steering, MOVE_DROP, 1);
            steering->used = 0;
        }
        const int32_t now = count < allowed - steering->used ? count : allowed - steering->used;
        make_moves(steering, kind, now);
        steering->used += now;
        count -= now;
    }
}

static struct entry_pose entry_for(struct rules rules, const struct approach *approach,
                                   int32_t width, int32_t shift) {
    if (!rules.entry_any)
        return entry_of(rules, approach->piece, width, 0);
    const struct extent extent =
        piece_extent(rules.rotation, approach->piece, approach->orientation);
    return entry_at_column(rules.rotation, approach->piece, approach->orientation,
                           approach->x + shift + extent.left);
}

static void turn(struct steering *steering, const struct approach *approach) {
    if (steering->rules.entry_any)
        return;
    const bool is_back = approach->orientation == ORIENTATIONS - 1;
    make_moves(steering, MOVE_DROP, approach->first_drops);
    steer(steering, is_back ? MOVE_ANTICLOCKWISE : MOVE_CLOCKWISE,
          is_back ? 1 : approach->orientation);
}

static void turn_and_slide(struct steering *steering, const struct approach *approach,
                           int32_t distance) {
    turn(steering, approach);
    distance -= approach->kick.x;
    steer(steering, distance < 0 ? MOVE_LEFT : MOVE_RIGHT, abs(distance));
}

/* Sets the kick of an approach that has its first drops. False if the piece cannot turn so. */
static bool try_turns(const struct grid *grid, struct rules rules, struct approach *approach) {
    const struct entry_pose entry = entry_of(rules, approach->piece, grid->width, 0);
    struct flight flight;
    struct steering steering = {rules, approach->piece, grid, &flight, NULL, 0, 0, true};
    steering.is_legal = flight_enter_at(grid, rules, approach->piece, entry, &flight);
    turn(&steering, approach);
    const int32_t lift = flight.pose.y + steering.drops + entry.depth - grid->height;
    approach->kick = (struct offset){(int8_t)(flight.pose.x - entry.x),
                                     (int8_t)(rules.agility == AGILITY_20G ? 0 : lift)};
    return steering.is_legal;
}

bool approach_find(const struct grid *grid, struct rules rules, enum piece piece,
                   int32_t orientation, struct approach *approach) {
    /* After two drops any tetromino turns freely, so that is tried first. */
    static const int32_t drops[] = {2, 0, 1, 3, 4, 5, 6, 7, 8};
    const bool may_drop = orientation != 0 && rules.agility != AGILITY_HARD_DROP;
    *approach = (struct approach){.piece = piece, .orientation = orientation};
    if (rules.entry_any)
        return true;
    for (size_t i = 0; i < (may_drop ? COUNT_OF(drops) : 1); i++) {
        approach->first_drops = may_drop ? drops[i] : 0;
        if (try_turns(grid, rules, approach))
            return true;
    }
    return false;
}

bool approach_fly(const struct grid *grid, struct rules rules, const struct approach *approach,
                  int32_t shift, struct flight *flight) {
    const struct entry_pose entry = entry_for(rules, approach, grid->width, shift);
    struct steering steering = {rules, approach->piece, grid, flight, NULL, 0, 0, true};
    steering.is_legal = flight_enter_at(grid, rules, approach->piece, entry, flight);
    turn_and_slide(&steering, approach, approach->x + shift - entry.x);
    return steering.is_legal;
}

struct route straight_route(struct approach approach, int32_t slide) {
    return (struct route){
        approach,
        NO_DOOR,
        2,
        {{MOVE_FALL, 0}, {slide < 0 ? MOVE_LEFT : MOVE_RIGHT, (uint8_t)abs(slide)}}};
}

bool route_fly(const struct grid *grid, struct rules rules, const struct route *route,
               int32_t shift, struct pose *end) {
    const enum piece piece = route->approach.piece;
    struct flight flight;
    bool is_legal = approach_fly(grid, rules, &route->approach, shift, &flight);
    for (size_t i = 0; is_legal && i < route->count; i++)
        is_legal = flight_run(grid, rules, piece, (enum move_kind)route->moves[i].kind,
                              route->moves[i].count, &flight);
    *end = flight.pose;
    return is_legal && flight_supported(grid, rules, piece, flight);
}

bool poses_coincide(const struct rotation_system *rotation, enum piece piece, struct pose left,
                    struct pose right) {
    const struct offset a = rotation->cells[piece][left.orientation][0];
    const struct offset b = rotation->cells[piece][right.orientation][0];
    return rotation->look_alike[piece][left.orientation] ==
               rotation->look_alike[piece][right.orientation] &&
           left.x + a.x == right.x + b.x && left.y + a.y == right.y + b.y;
}

bool straight_route_to(const struct grid *grid, struct rules rules, enum piece piece,
                       struct pose pose, struct route *route) {
    const struct rotation_system *rotation = rules.rotation;
    for (int32_t way = 0; way < ORIENTATIONS * (2 * MAX_TUCK + 1); way++) {
        const int32_t orientation = orientations_by_turns[way % ORIENTATIONS];
        const int32_t tuck = way / ORIENTATIONS;
        const int32_t slide = tuck % 2 ? (tuck + 1) / 2 : -tuck / 2;
        struct approach approach;
        if (rotation->look_alike[piece][orientation] !=
                rotation->look_alike[piece][pose.orientation] ||
            !approach_find(grid, rules, piece, orientation, &approach))
            continue;
        approach.x = pose.x + rotation->cells[piece][pose.orientation][0].x -
                     rotation->cells[piece][orientation][0].x - slide;
        *route = straight_route(approach, slide);
        struct pose end;
        if (route_fly(grid, rules, route, 0, &end) && poses_coincide(rotation, piece, end, pose))
            return true;
    }
    return false;
}

void route_write(const struct route *route, struct rules rules, int32_t width, int32_t shift,
                 mpz_srcptr headroom, struct certificate_builder *builder) {
    const struct approach *approach = &route->approach;
    const struct entry_pose entry = entry_for(rules, approach, width, shift);
    certificate_add_token(builder, approach->piece, (struct position){0, 0});
    if (rules.entry_any)
        certificate_set_entry(
            builder, entry.orientation,
            entry.x + piece_extent(rules.rotation, approach->piece, entry.orientation).left);
    struct steering steering = {.rules = rules, .piece = approach->piece, .builder = builder};
    turn_and_slide(&steering, approach, approach->x + shift - entry.x);
    if (route->door != NO_DOOR) {
        mpz_t drops;
        mpz_init_set_si(drops, route->door - entry.depth - steering.drops + approach->kick.y);
        mpz_add(drops, drops, headroom);
        if (mpz_sgn(drops) > 0 && mpz_cmp_ui(drops, INT32_MAX) < 0)
            certificate_add_move(builder, MOVE_DROP, (uint32_t)mpz_get_ui(drops));
        else if (mpz_sgn(drops) > 0)
            certificate_add_written_move(builder, MOVE_DROP, drops, 0);
        mpz_clear(drops);
    }
    for (size_t i = 0; i < route->count; i++)
        certificate_add_move(builder, (enum move_kind)route->moves[i].kind, route->moves[i].count);
}

/* If it can, the long drop is joined to the first drop that ends this far below the ceiling. */
enum { SEAM_DEPTH = 12 };

enum { DROPS_BETWEEN_CHECKS = 1 << 16, CEILING_STEP = 8 };

/* Each piece flies under a low ceiling. The sky that was left out is then spliced into its token as
 * one long drop. */
struct tracer {
    struct rules rules;
    const ht_limits *limits;
    int32_t ample_sky;
    struct grid board;                /* its height is that of the low ceiling */
    struct move_generator *generator; /* for that height, or NULL */
    mpz_t height;                     /* the real one */
    mpz_t missing_sky;
    struct certificate_builder *builder;
};

static void set_ceiling(struct tracer *tracer, int32_t ceiling) {
    if (ceiling != tracer->board.height) {
        move_generator_free(tracer->generator);
        tracer->generator = NULL;
    }
    tracer->board.height = ceiling;
    mpz_sub_ui(tracer->missing_sky, tracer->height, (unsigned long)ceiling);
}

static int32_t low_ceiling(const struct tracer *tracer, int32_t highest) {
    const int64_t ample = (int64_t)tracer->board.stack + tracer->ample_sky;
    return ample < highest - CEILING_STEP
               ? (int32_t)((ample + CEILING_STEP - 1) / CEILING_STEP * CEILING_STEP)
               : highest;
}

/* Where the missing sky goes: after `offset` moves of this item of a token. */
struct seam {
    size_t item;
    uint32_t offset;
};

/* No move before the seam may look at the stack, and none after it at the ceiling. False if there
 * is no such place. A final fall needs no seam, and then it lies beyond the last item. */
static bool find_seam(const struct tracer *tracer, const ht_certificate *low, struct seam *seam) {
    const struct rules rules = tracer->rules;
    const struct grid *board = &tracer->board;
    const struct token *token = &low->tokens.items[0];
    *seam = (struct seam){.item = SIZE_MAX};
    if (mpz_sgn(tracer->missing_sky) == 0 || rules.agility == AGILITY_20G)
        return true;
    const struct extent reach = rule_bounds_of(rules.rotation, kind_bit(token->piece)).reach;
    struct seam other = *seam;
    struct flight flight;
    bool met_stack = false;
    flight_enter_at(board, rules, token->piece, token_entry(token, rules, board->width), &flight);
    for (size_t i = 0; i < low->moves.count; i++) {
        const struct move move = low->moves.items[i];
        bool is_clear = false;
        for (uint32_t made = 1; made <= move.count; made++) {
            flight_move(board, rules, token->piece, (enum move_kind)move.kind, &flight);
            met_stack |= flight.pose.y + reach.bottom < board->stack;
            if (flight.pose.y + reach.top >= board->height) {
                seam->item = other.item = SIZE_MAX;
            } else if (!met_stack) {
                other = (struct seam){i, made};
                is_clear = true;
            }
        }
        if (seam->item == SIZE_MAX && is_clear && move.kind == MOVE_DROP &&
            flight.pose.y <= board->height - SEAM_DEPTH)
            *seam = (struct seam){i, move.count};
    }
    if (seam->item == SIZE_MAX && met_stack)
        *seam = other;
    return seam->item != SIZE_MAX || !met_stack;
}

static void add_spliced_token(struct tracer *tracer, const ht_certificate *low, struct seam seam) {
    struct certificate_builder *builder = tracer->builder;
    const struct token *token = &low->tokens.items[0];
    certificate_add_token(builder, token->piece, (struct position){0, 0});
    if (token->has_entry)
        certificate_set_entry(builder, token->entry_orientation, token->entry_column);
    for (size_t i = 0; i < low->moves.count; i++) {
        const enum move_kind kind = (enum move_kind)low->moves.items[i].kind;
        const uint32_t count = low->moves.items[i].count;
        if (i != seam.item) {
            certificate_add_move(builder, kind, count);
            continue;
        }
        const uint32_t drops = kind == MOVE_DROP ? count : 0;
        certificate_add_move(builder, kind, drops ? 0 : seam.offset);
        mpz_add_ui(tracer->missing_sky, tracer->missing_sky, drops);
        certificate_add_written_move(builder, MOVE_DROP, tracer->missing_sky, 0);
        mpz_sub_ui(tracer->missing_sky, tracer->missing_sky, drops);
        certificate_add_move(builder, kind, drops ? 0 : count - seam.offset);
    }
}

static bool is_at(const struct tracer *tracer, const struct placement *goal, struct pose pose) {
    const struct rotation_system *rotation = tracer->rules.rotation;
    const struct offset *cells = rotation->cells[goal->piece][pose.orientation];
    for (size_t i = 0; i < rotation->cell_count[goal->piece]; i++)
        if (pose.x + cells[i].x != goal->cells[i].x || pose.y + cells[i].y != goal->cells[i].y)
            return false;
    return true;
}

/* The pose in this orientation whose first cell is the goal's. */
static struct pose pose_near(const struct tracer *tracer, const struct placement *goal,
                             int32_t orientation) {
    const struct offset first = tracer->rules.rotation->cells[goal->piece][orientation][0];
    return (struct pose){goal->cells[0].x - first.x, goal->cells[0].y - first.y, orientation};
}

/* Ends the route with a slide or turn onto the goal, if there is one. It must end below `seen`,
 * which is below every pose before the fall, so that no pose comes twice. */
static bool add_tuck(const struct tracer *tracer, const struct placement *goal,
                     struct flight flight, int32_t seen, struct route *route) {
    for (enum move_kind move = MOVE_LEFT; move < MOVE_DROP; move++) {
        struct flight tucked = flight;
        if (flight_move(&tracer->board, tracer->rules, goal->piece, move, &tucked) &&
            tucked.pose.y < seen && is_at(tracer, goal, tucked.pose) &&
            flight_supported(&tracer->board, tracer->rules, goal->piece, tucked)) {
            route->moves[1] = (struct route_move){(uint8_t)move, 1};
            return true;
        }
    }
    return false;
}

/* Adds the token if the piece can make the approach, fall, and perhaps tuck, to reach the goal. */
static bool try_approach(struct tracer *tracer, const struct placement *goal,
                         struct approach approach, bool may_tuck) {
    const struct rules rules = tracer->rules;
    const struct grid *board = &tracer->board;
    struct flight flight;
    if ((!rules.entry_any && !try_turns(board, rules, &approach)) ||
        !approach_fly(board, rules, &approach, 0, &flight))
        return false;
    /* Of two turns, the second may have lifted it. */
    const int32_t lift = approach.orientation == 2 ? MAX_OFFSET : 0;
    const int32_t turned = flight.pose.y - lift;
    const int32_t seen = approach.kick.y > 0 ? turned - approach.kick.y : turned;
    while (flight_run(board, rules, goal->piece, MOVE_DROP, DROPS_BETWEEN_CHECKS, &flight))
        if (limits_check(tracer->limits, NULL) != HT_OK)
            return false;
    struct route route = straight_route(approach, 0);
    if (!is_at(tracer, goal, flight.pose) &&
        !(may_tuck && add_tuck(tracer, goal, flight, seen, &route)))
        return false;
    route_write(&route, rules, board->width, 0, NULL, tracer->builder);
    return true;
}

/* Tries each orientation, with a fall that is so many columns to the right of the goal. */
static bool try_orientations(struct tracer *tracer, const struct placement *goal, int32_t drops,
                             int32_t aside, bool may_tuck) {
    for (size_t i = 0; i < ORIENTATIONS; i++) {
        const struct pose pose = pose_near(tracer, goal, orientations_by_turns[i]);
        const struct approach approach = {.piece = goal->piece,
                                          .orientation = pose.orientation,
                                          .first_drops = drops,
                                          .x = pose.x + aside};
        if ((may_tuck || is_at(tracer, goal, pose)) &&
            try_approach(tracer, goal, approach, may_tuck))
            return true;
    }
    return false;
}

/* Most placements need no search. A fall is as long as it has to be, so they need no splice. */
static bool add_plain_token(struct tracer *tracer, const struct placement *goal) {
    static const int32_t asides[] = {1, -1, 0, 2, -2};
    const struct rules rules = tracer->rules;
    for (int32_t drops = 0; drops <= (rules.entry_any ? 0 : 2); drops++)
        if (try_orientations(tracer, goal, drops, 0, false))
            return true;
    for (size_t i = 0; rules.agility == AGILITY_FREE && i < COUNT_OF(asides); i++)
        if (try_orientations(tracer, goal, 1, asides[i], true))
            return true;
    return false;
}

static ht_status check_height(const struct tracer *tracer, int32_t height, ht_error *error) {
    TRY(limits_check(tracer->limits, error));
    return limits_check_size(tracer->limits,
                             move_generator_bytes(tracer->rules, tracer->board.width, height),
                             "finding the moves of the play", error);
}

/* Adds nothing, and sets `spliced` to false, if the trajectory that it finds has no seam. */
static ht_status add_searched_token(struct tracer *tracer, const struct placement *goal,
                                    bool *spliced, ht_error *error) {
    const struct grid *board = &tracer->board;
    size_t found = 0;
    TRY(check_height(tracer, board->height, error));
    if (!tracer->generator)
        tracer->generator = move_generator_new(tracer->rules, board->width, board->height);
    if (!tracer->generator)
        return FAIL_NO_MEMORY(error);
    move_generator_set_limits(tracer->generator, tracer->limits);
    if (!move_generator_run(tracer->generator, board, goal->piece))
        return move_generator_failure(tracer->generator, error);
    if (!move_generator_find(tracer->generator, goal, &found))
        return FAIL(error, HT_INTERNAL, "a piece of the play cannot reach its placement");
    struct certificate_builder builder = {0};
    move_generator_add_token(tracer->generator, found, &builder);
    ht_certificate *low = certificate_finish(&builder);
    if (!low)
        return FAIL_NO_MEMORY(error);
    struct seam seam;
    *spliced = find_seam(tracer, low, &seam);
    if (*spliced)
        add_spliced_token(tracer, low, seam);
    ht_certificate_free(low);
    return HT_OK;
}

static ht_status trace_piece(struct tracer *tracer, const struct placement *goal, ht_error *error) {
    bool spliced = true;
    if (!add_plain_token(tracer, goal))
        TRY(add_searched_token(tracer, goal, &spliced, error));
    if (spliced)
        return HT_OK;
    /* It climbed back from the stack to the ceiling, so it must fly under the real one. */
    const int32_t height = (int32_t)big_clamp(tracer->height, MAX_GRID_HEIGHT + 1);
    struct grid whole;
    TRY(check_height(tracer, height, error));
    if (height > MAX_GRID_HEIGHT || !grid_init(&whole, tracer->board.width, height))
        return FAIL_NO_MEMORY(error);
    grid_copy(&whole, &tracer->board);
    set_ceiling(tracer, height);
    grid_release(&tracer->board);
    tracer->board = whole;
    return add_searched_token(tracer, goal, &spliced, error);
}

ht_status certificate_add_play(struct certificate_builder *builder,
                               const struct expanded_game *game, const struct placement *play,
                               size_t length, ht_error *error) {
    if (length > game->piece_count)
        return FAIL(error, HT_INTERNAL, "the play has too many pieces");
    struct tracer tracer = {
        .rules = game->rules, .limits = game->limits, .ample_sky = LEAST_SKY, .builder = builder};
    kind_set kinds = 0;
    for (size_t i = 0; i < length; i++)
        kinds |= kind_bit(game->rules.hold ? play[i].piece : game->pieces[i]);
    if (game->board.height > LEAST_SKY)
        tracer.ample_sky = ample_sky(game->rules, kinds, game->board.width);
    if (!grid_init(&tracer.board, game->board.width, game->board.height))
        return FAIL_NO_MEMORY(error);
    grid_copy(&tracer.board, &game->board);
    mpz_init(tracer.missing_sky);
    mpz_init_set_si(tracer.height, game->board.height);
    if (game->real_height)
        mpz_set(tracer.height, game->real_height);
    ht_status status = HT_OK;
    for (size_t i = 0; status == HT_OK && i < length; i++) {
        struct placement goal = play[i];
        goal.piece = game->rules.hold ? goal.piece : game->pieces[i];
        set_ceiling(&tracer, low_ceiling(&tracer, game->board.height));
        status = limits_check(game->limits, error);
        if (status == HT_OK)
            status = trace_piece(&tracer, &goal, error);
        if (status == HT_OK)
            grid_fix(&tracer.board, &goal);
    }
    mpz_clears(tracer.height, tracer.missing_sky, NULL);
    move_generator_free(tracer.generator);
    grid_release(&tracer.board);
    return status;
}

ht_status certificate_from_play(const struct expanded_game *game, const struct placement *play,
                                size_t length, ht_certificate **certificate, ht_error *error) {
    struct certificate_builder builder = {0};
    const ht_status status = certificate_add_play(&builder, game, play, length, error);
    builder.sequence.failed |= status != HT_OK;
    *certificate = certificate_finish(&builder);
    return *certificate || status != HT_OK ? status : FAIL_NO_MEMORY(error);
}
