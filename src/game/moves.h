/* The plain move generator: a breadth-first walk over every state that one piece can reach. */
#ifndef GAME_MOVES_H
#define GAME_MOVES_H

#include "game/board.h"
#include "game/certificate.h"

/* `used` is the number of slides and turns since the last drop under agility N, 1 after the
 * first drop under hard-drop, and otherwise 0. */
struct flight {
    struct pose pose;
    int32_t used;
};

/* False if the piece cannot enter that way. */
bool flight_enter_at(const struct grid *grid, struct rules rules, enum piece piece,
                     struct entry_pose entry, struct flight *flight);

/* One slide, turn or drop. False, with the flight unchanged, if it is illegal. */
bool flight_move(const struct grid *grid, struct rules rules, enum piece piece, enum move_kind kind,
                 struct flight *flight);

bool flight_supported(const struct grid *grid, struct rules rules, enum piece piece,
                      struct flight flight);

struct move_generator;

/* What move_generator_new may come to use, for checking against the memory limit. */
double move_generator_bytes(struct rules rules, int32_t width, int32_t height);

/* For grids of one size. NULL when out of memory. */
struct move_generator *move_generator_new(struct rules rules, int32_t width, int32_t height);
void move_generator_free(struct move_generator *generator);

/* Makes later runs poll these limits. */
void move_generator_set_limits(struct move_generator *generator, const ht_limits *limits);

/* Why a run returned false. */
ht_status move_generator_failure(const struct move_generator *generator, ht_error *error);

/* Finds every placement, each once. False when out of memory or at a limit. The calls below speak
 * of the last run. */
bool move_generator_run(struct move_generator *generator, const struct grid *grid,
                        enum piece piece);

size_t move_generator_count(const struct move_generator *generator);
const struct placement *move_generator_placement(const struct move_generator *generator,
                                                 size_t index);

/* False if the piece cannot be fixed there. */
bool move_generator_find(const struct move_generator *generator, const struct placement *placement,
                         size_t *index);

/* Adds a token with a shortest, and so acyclic, trajectory to that placement. */
void move_generator_add_token(const struct move_generator *generator, size_t index,
                              struct certificate_builder *builder);

#endif
