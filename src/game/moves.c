/* The plain move generator. It is slow and simple, so that the fast ones can be tested against
 * it. */
#include "game/moves.h"

#include <stdlib.h>
#include <string.h>

enum { VISITS_BETWEEN_CHECKS = 1 << 14 };

struct visit {
    struct flight flight;
    enum move_kind move; /* from the parent */
    size_t parent;       /* itself, for an entry */
};

struct landing_visit {
    struct placement placement;
    size_t visit;
};

struct move_generator {
    struct rules rules;
    int32_t width;
    const ht_limits *limits;
    enum piece piece;
    uint16_t *seen; /* for each pose, a bit for each value of `used`, and LANDED */
    ARRAY_OF(struct visit) visits;
    ARRAY_OF(struct landing_visit) landings;
};

enum { LANDED = 1 << 15 };

static struct pose shifted(struct pose pose, int32_t dx, int32_t dy) {
    return (struct pose){pose.x + dx, pose.y + dy, pose.orientation};
}

bool flight_supported(const struct grid *grid, struct rules rules, enum piece piece,
                      struct flight flight) {
    return !grid_fits(grid, rules.rotation, piece, shifted(flight.pose, 0, -1));
}

static void apply_gravity(const struct grid *grid, struct rules rules, enum piece piece,
                          struct flight *flight) {
    while (rules.agility == AGILITY_20G && !flight_supported(grid, rules, piece, *flight))
        flight->pose.y--;
}

bool flight_enter_at(const struct grid *grid, struct rules rules, enum piece piece,
                     struct entry_pose entry, struct flight *flight) {
    *flight = (struct flight){{entry.x, grid->height - entry.depth, entry.orientation}, 0};
    if (!grid_fits(grid, rules.rotation, piece, flight->pose))
        return false;
    apply_gravity(grid, rules, piece, flight);
    return true;
}

static bool slide_or_turn(const struct grid *grid, const struct rotation_system *rotation,
                          enum piece piece, enum move_kind kind, struct pose *pose) {
    const struct transition *move = transition_of(rotation, piece, pose->orientation, kind);
    for (size_t i = 0; i < move->count; i++) {
        const struct pose next = {pose->x + move->shifts[i].x, pose->y + move->shifts[i].y,
                                  move->orientation};
        if (grid_fits(grid, rotation, piece, next)) {
            *pose = next;
            return true;
        }
    }
    return false;
}

bool flight_move(const struct grid *grid, struct rules rules, enum piece piece, enum move_kind kind,
                 struct flight *flight) {
    if (kind == MOVE_DROP) {
        if (flight_supported(grid, rules, piece, *flight))
            return false;
        *flight = (struct flight){shifted(flight->pose, 0, -1), rules.agility == AGILITY_HARD_DROP};
        return true;
    }
    const bool counted = agility_is_counted(rules.agility);
    if (counted ? flight->used == (int32_t)rules.agility : flight->used > 0)
        return false;
    if (!slide_or_turn(grid, rules.rotation, piece, kind, &flight->pose))
        return false;
    flight->used += counted;
    apply_gravity(grid, rules, piece, flight);
    return true;
}

static size_t pose_count(int32_t width, int32_t height) {
    return (size_t)width * (size_t)height * ORIENTATIONS;
}

double move_generator_bytes(struct rules rules, int32_t width, int32_t height) {
    const double layers = agility_is_counted(rules.agility) ? rules.agility + 1 : 2;
    return (double)pose_count(width, height) * (sizeof(uint16_t) + layers * sizeof(struct visit));
}

struct move_generator *move_generator_new(struct rules rules, int32_t width, int32_t height) {
    struct move_generator *generator = calloc(1, sizeof *generator);
    if (!generator)
        return NULL;
    generator->rules = rules;
    generator->width = width;
    generator->seen = array_new(pose_count(width, height), sizeof *generator->seen);
    if (generator->seen)
        return generator;
    free(generator);
    return NULL;
}

void move_generator_free(struct move_generator *generator) {
    if (!generator)
        return;
    free(generator->seen);
    free(generator->visits.items);
    free(generator->landings.items);
    free(generator);
}

void move_generator_set_limits(struct move_generator *generator, const ht_limits *limits) {
    generator->limits = limits;
}

ht_status move_generator_failure(const struct move_generator *generator, ht_error *error) {
    TRY(limits_check(generator->limits, error));
    return FAIL_NO_MEMORY(error);
}

/* A pose is filed under the piece's first cell, since that is on the board even where its (x, y) is
 * not. */
static uint16_t *marks_of(const struct move_generator *generator, struct pose pose) {
    const struct offset first =
        generator->rules.rotation->cells[generator->piece][pose.orientation][0];
    const size_t cell =
        (size_t)(pose.y + first.y) * (size_t)generator->width + (size_t)(pose.x + first.x);
    return &generator->seen[cell * ORIENTATIONS + (size_t)pose.orientation];
}

static bool visit_if_new(struct move_generator *generator, struct visit visit) {
    uint16_t *marks = marks_of(generator, visit.flight.pose);
    const uint16_t mark = (uint16_t)(1U << visit.flight.used);
    if (*marks & mark)
        return true;
    if (!ARRAY_PUSH(&generator->visits, visit))
        return false;
    *marks |= mark;
    return true;
}

/* Whether this placement was found before, in any orientation that looks the same. */
static bool has_landed(const struct move_generator *generator, struct pose pose) {
    const int32_t *look_alike = generator->rules.rotation->look_alike[generator->piece];
    const uint16_t *marks = marks_of(generator, pose) - pose.orientation;
    for (int32_t other = 0; other < ORIENTATIONS; other++)
        if (look_alike[other] == look_alike[pose.orientation] && (marks[other] & LANDED))
            return true;
    return false;
}

static bool land_if_new(struct move_generator *generator, size_t visit) {
    const struct pose pose = generator->visits.items[visit].flight.pose;
    const struct landing_visit landing = {
        placement_of(generator->rules.rotation, generator->piece, pose), visit};
    if (has_landed(generator, pose))
        return true;
    *marks_of(generator, pose) |= LANDED;
    return ARRAY_PUSH(&generator->landings, landing);
}

bool move_generator_run(struct move_generator *generator, const struct grid *grid,
                        enum piece piece) {
    for (size_t i = 0; i < generator->visits.count; i++)
        *marks_of(generator, generator->visits.items[i].flight.pose) = 0;
    generator->visits.count = 0;
    generator->landings.count = 0;
    generator->piece = piece;
    bool enough_memory = true;
    for (size_t i = 0; enough_memory && i < entry_count(generator->rules, grid->width); i++) {
        struct visit entry = {.parent = generator->visits.count};
        if (flight_enter_at(grid, generator->rules, piece,
                            entry_of(generator->rules, piece, grid->width, i), &entry.flight))
            enough_memory = visit_if_new(generator, entry);
    }
    /* Under 20g one visit can fall the whole height. */
    const size_t between_checks = generator->rules.agility == AGILITY_20G
                                      ? 1 + VISITS_BETWEEN_CHECKS / (size_t)grid->height
                                      : VISITS_BETWEEN_CHECKS;
    for (size_t at = 0; enough_memory && at < generator->visits.count; at++) {
        if ((at + 1) % between_checks == 0 && limits_check(generator->limits, NULL) != HT_OK)
            return false;
        for (enum move_kind kind = MOVE_LEFT; enough_memory && kind <= MOVE_DROP; kind++) {
            struct visit next = {generator->visits.items[at].flight, kind, at};
            if (flight_move(grid, generator->rules, piece, kind, &next.flight))
                enough_memory = visit_if_new(generator, next);
            else if (kind == MOVE_DROP)
                enough_memory = land_if_new(generator, at);
        }
    }
    return enough_memory;
}

size_t move_generator_count(const struct move_generator *generator) {
    return generator->landings.count;
}

const struct placement *move_generator_placement(const struct move_generator *generator,
                                                 size_t index) {
    return &generator->landings.items[index].placement;
}

bool move_generator_find(const struct move_generator *generator, const struct placement *placement,
                         size_t *index) {
    for (*index = 0; *index < generator->landings.count; ++*index)
        if (memcmp(move_generator_placement(generator, *index)->cells, placement->cells,
                   sizeof placement->cells) == 0)
            return true;
    return false;
}

void move_generator_add_token(const struct move_generator *generator, size_t index,
                              struct certificate_builder *builder) {
    const struct visit *visits = generator->visits.items;
    size_t at = generator->landings.items[index].visit;
    const bool ends_with_drop = visits[at].parent != at && visits[at].move == MOVE_DROP;
    while (visits[at].parent != at && visits[at].move == MOVE_DROP)
        at = visits[at].parent;
    ARRAY_OF(enum move_kind) backwards = {0};
    for (; visits[at].parent != at; at = visits[at].parent)
        builder->sequence.failed |= !ARRAY_PUSH(&backwards, visits[at].move);
    certificate_add_token(builder, generator->piece, (struct position){0, 0});
    const struct pose entry = visits[at].flight.pose;
    if (generator->rules.entry_any)
        certificate_set_entry(
            builder, entry.orientation,
            entry.x +
                piece_extent(generator->rules.rotation, generator->piece, entry.orientation).left);
    while (backwards.count > 0)
        certificate_add_move(builder, backwards.items[--backwards.count], 1);
    if (ends_with_drop)
        certificate_add_move(builder, MOVE_FALL, 0);
    free(backwards.items);
}
