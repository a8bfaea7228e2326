#include "rocks/tower.h"

#include "rocks/shafts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More rocks than any run will drop, and few enough that no height overflows. */
#define ENDLESS (INT64_C(1) << 56)

enum { DEEP_FALL = 128, MOST_ROCKS_WATCHED = 1 << 20, JETS_BETWEEN_DOUBTS = 1 << 22 };

/* About ten minutes of work. */
static const double most_jets_to_come = 2e11;

ht_status tower_init(struct tower *tower, const struct rock_game *game, bool may_skip,
                     const ht_limits *limits, ht_error *error) {
    *tower = (struct tower){.may_skip = may_skip};
    TRY(pit_init(&tower->pit, game, false, limits, error));
    const int64_t slowness = tower->pit.entries ? 1 : 4 + (int64_t)tower->pit.stride / 32;
    tower->patience = may_skip ? (INT64_C(1) << 31) / slowness + 256 * (int64_t)game->jet_count : 0;
    return HT_OK;
}

void tower_release(struct tower *tower) {
    pit_release(&tower->pit);
    free(tower->checkpoint.rows.items);
}

void tower_restart(struct tower *tower) {
    pit_restart(&tower->pit);
    tower->checkpoint.lifetime = 0;
}

/* As in Brent's method, each checkpoint lasts twice as long as the one before. */
static ht_status move_checkpoint(struct tower *tower, ht_error *error) {
    struct pit *pit = &tower->pit;
    struct checkpoint *point = &tower->checkpoint;
    const int64_t lowest = pit->base < 0 ? -1 : pit->base + 1;
    const size_t bytes = (size_t)(pit->height - lowest) * pit->stride;
    if (!ARRAY_RESERVE(&point->rows, bytes))
        return FAIL_NO_MEMORY(error);
    TRY(pit_copy(pit, point->rows.items, pit_row(pit, lowest), bytes, error));
    point->rows.count = bytes;
    point->rocks = pit->rocks;
    point->height = pit->height;
    point->kind = pit->kind;
    point->jets_used = pit->jets_used;
    point->lifetime = point->lifetime > 0 ? 2 * point->lifetime : (int64_t)pit->game->jet_count;
    pit->lowest = pit->height;
    return HT_OK;
}

/* How far under the checkpoint's top any rock has looked since. */
static int64_t depth_looked(const struct tower *tower) {
    return tower->checkpoint.height - (tower->pit.lowest - 1);
}

static void look_for_return(struct tower *tower) {
    const struct pit *pit = &tower->pit;
    const struct checkpoint *point = &tower->checkpoint;
    const int64_t depth = depth_looked(tower);
    const size_t bytes = (size_t)depth * pit->stride;
    tower->is_proved = pit->kind == point->kind && bytes <= point->rows.count &&
                       pit->height - depth > pit->base &&
                       memcmp(pit_row(pit, pit->height - depth),
                              point->rows.items + point->rows.count - bytes, bytes) == 0;
    if (tower->is_proved)
        tower->witness = (struct witness){.start = point->rocks,
                                          .period = pit->rocks - point->rocks,
                                          .gain = pit->height - point->height,
                                          .depth = depth};
}

/* Drops rocks until the jets come round to the checkpoint's, but not past the goal. */
static ht_status search_a_little(struct tower *tower, int64_t goal, ht_error *error) {
    struct pit *pit = &tower->pit;
    const struct checkpoint *point = &tower->checkpoint;
    const int64_t jet_count = (int64_t)pit->game->jet_count;
    if (point->lifetime == 0) {
        /* A long pattern has usually forgotten the floor by now. */
        TRY(pit_run(pit, goal, jet_count / 4, error));
        return pit->rocks < goal ? move_checkpoint(tower, error) : HT_OK;
    }
    TRY(pit_run(pit, goal,
                pit->jets_used + jet_count - (pit->jets_used - point->jets_used) % jet_count,
                error));
    const int64_t age = pit->jets_used - point->jets_used;
    if (age % jet_count == 0)
        look_for_return(tower);
    if (tower->is_proved || age < point->lifetime)
        return HT_OK;
    const int64_t watched = pit->rocks < MOST_ROCKS_WATCHED ? pit->rocks : MOST_ROCKS_WATCHED;
    if (depth_looked(tower) > DEEP_FALL && pit->rocks + 2 * watched < goal)
        TRY(shafts_search(pit, (size_t)watched, &tower->witness, &tower->is_proved, error));
    return move_checkpoint(tower, error);
}

static ht_status check_hope(const struct tower *tower, int64_t goal, ht_error *error) {
    const struct pit *pit = &tower->pit;
    if (pit->jets_used <= tower->patience ||
        (double)(goal - pit->rocks) * (double)pit->jets_used / (double)pit->rocks <=
            most_jets_to_come ||
        isfinite(limits_seconds_left(pit->limits)))
        return HT_OK;
    if (!tower->may_skip)
        return FAIL(error, HT_LIMIT,
                    "too many rocks to simulate every one; to try, set " OPTION("time-limit"));
    return FAIL(error, HT_LIMIT,
                "no proof of a cycle was found in %lld rocks, and a guess could be wrong; "
                "to search for longer, set " OPTION("time-limit"),
                (long long)pit->rocks);
}

/* Until `goal` rocks are at rest, or a cycle is proved. */
static ht_status climb(struct tower *tower, int64_t goal, ht_error *error) {
    struct pit *pit = &tower->pit;
    while (!tower->is_proved && pit->rocks < goal) {
        TRY(check_hope(tower, goal, error));
        TRY(tower->may_skip ? search_a_little(tower, goal, error)
                            : pit_run(pit, goal, pit->jets_used + JETS_BETWEEN_DOUBTS, error));
    }
    return HT_OK;
}

ht_status tower_prove(struct tower *tower, ht_error *error) {
    return climb(tower, ENDLESS, error);
}

ht_status tower_height(struct tower *tower, mpz_srcptr rocks, mpz_ptr height, ht_error *error) {
    struct pit *pit = &tower->pit;
    int64_t goal = big_clamp(rocks, ENDLESS);
    if (goal < pit->rocks)
        tower_restart(tower);
    TRY(climb(tower, goal, error));
    mpz_set_ui(height, 0);
    if (tower->is_proved && goal > tower->witness.start) {
        const int64_t from = pit->rocks > tower->witness.start ? pit->rocks : tower->witness.start;
        mpz_sub_ui(height, rocks, (uint64_t)from);
        goal = from + (int64_t)mpz_fdiv_q_ui(height, height, (uint64_t)tower->witness.period);
        mpz_mul_si(height, height, tower->witness.gain);
    }
    TRY(pit_run(pit, goal, INT64_MAX, error));
    mpz_add_ui(height, height, (uint64_t)pit->height);
    return HT_OK;
}
