/* Drops rocks until a witness of a cycle is found, and then answers for any number of rocks. */
#include "rocks/tower.h"

#include "game/fold.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Looks for a cycle in which falls grow without bound. */

enum { MAX_MULTIPLE = 512 };

struct rock_landing {
    struct rock rock;
    int64_t height; /* of the tower afterwards */
};

/* Landings that rise by the same amount in each period, and the rows [low, high) of their next. */
struct front {
    int64_t rise;
    int64_t low;
    int64_t high;
};

/* Two landings get the same key if they have the same rock, column, next jet and rise. Should a key
 * overflow, the guess may be poor, but it is checked. */
static ht_status record_landings(struct pit *pit, struct rock_landing *landings, uint64_t *keys,
                                 size_t count, ht_error *error) {
    for (size_t i = 0; i < count; i++) {
        const int64_t height = pit->height;
        TRY(pit_run(pit, pit->rocks + 1, INT64_MAX, error));
        landings[i] = (struct rock_landing){pit->last, pit->height};
        keys[i] = (pit->jet * MAX_ROCK_KINDS + pit->last.kind) * MAX_WIDTH + (uint64_t)pit->last.x;
        keys[i] = keys[i] * (MAX_ROCK_SIZE + 1) + (uint64_t)(pit->height - height);
    }
    return HT_OK;
}

/* Sorts the last period's landings into fronts, the fastest first. Returns how many, or 0 if there
 * are too many. */
static size_t find_fronts(const struct pit *pit, const struct rock_landing *end, size_t period,
                          struct front fronts[MAX_SHAFTS + 1]) {
    size_t count = 0;
    for (const struct rock_landing *landing = end - period; landing < end; landing++) {
        const int64_t rise = landing->rock.y - (landing - period)->rock.y;
        const int64_t low = landing->rock.y + rise;
        const int64_t high = low + pit->game->rocks.items[landing->rock.kind].height;
        size_t at = 0;
        while (at < count && fronts[at].rise > rise)
            at++;
        if (at == count || fronts[at].rise != rise) {
            if (count == MAX_SHAFTS + 1)
                return 0;
            memmove(fronts + at + 1, fronts + at, (count++ - at) * sizeof *fronts);
            fronts[at] = (struct front){rise, low, high};
        }
        fronts[at].low = low < fronts[at].low ? low : fronts[at].low;
        fronts[at].high = high > fronts[at].high ? high : fronts[at].high;
    }
    return count;
}

/* The rows between two fronts are a shaft. False if the guess is hopeless. */
static bool guess_witness(const struct pit *pit, const struct rock_landing *end, size_t period,
                          struct witness *witness) {
    struct front fronts[MAX_SHAFTS + 1];
    const size_t count = find_fronts(pit, end, period, fronts);
    if (count == 0 || fronts[0].rise != pit->height - (end - 1 - period)->height ||
        fronts[count - 1].rise < 0)
        return false;
    *witness = (struct witness){.start = pit->rocks,
                                .period = (int64_t)period,
                                .gain = fronts[0].rise,
                                .depth = pit->height - fronts[count - 1].low + 1,
                                .shaft_count = count - 1};
    for (size_t i = 0; i + 1 < count; i++) {
        const int64_t top = fronts[i].low < pit->height ? fronts[i].low : pit->height;
        witness->shafts[i] = (struct growing_shaft){pit->height - top, top - fronts[i + 1].high,
                                                    fronts[i].rise - fronts[i + 1].rise};
        if (witness->shafts[i].length < 1)
            return false;
    }
    return witness->depth >= 0;
}

static ht_status try_multiples(struct pit *pit, const struct rock_landing *landings,
                               const uint64_t *keys, size_t count, struct witness *witness,
                               bool *is_proved, ht_error *error) {
    const size_t period = shortest_period(keys, count);
    if (period == 0)
        return FAIL_NO_MEMORY(error);
    const int64_t start = pit->rocks;
    /* Most wrong guesses fail before any rock falls. One that fails later ends the search. */
    for (size_t times = 1;
         times <= MAX_MULTIPLE && 2 * times * period <= count && pit->rocks == start; times++) {
        const char *flaw = NULL;
        if (!guess_witness(pit, landings + count, times * period, witness))
            continue;
        TRY(witness_check_from(pit, witness, &flaw, error));
        *is_proved = !flaw;
    }
    return HT_OK;
}

/* Watches `rocks` more rocks fall, guesses a witness from where they land, and checks it, which
 * takes at most as many again. */
static ht_status shafts_search(struct pit *pit, size_t rocks, struct witness *witness,
                               bool *is_proved, ht_error *error) {
    *is_proved = false;
    TRY(limits_check_size(pit->limits,
                          (double)rocks * (sizeof(struct rock_landing) + 2 * sizeof(uint64_t)),
                          "the search for a cycle", error));
    struct rock_landing *landings = array_new(rocks, sizeof *landings);
    uint64_t *keys = array_new(rocks, sizeof *keys);
    ht_status status = landings && keys ? record_landings(pit, landings, keys, rocks, error)
                                        : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = try_multiples(pit, landings, keys, rocks, witness, is_proved, error);
    free(landings);
    free(keys);
    return status;
}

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

/* Empties the pit, and keeps any proof. */
static void tower_restart(struct tower *tower) {
    pit_restart(&tower->pit);
    tower->checkpoint.lifetime = 0;
}

/* As in Brent's method, each checkpoint lasts twice as long as the one before. */
static ht_status move_checkpoint(struct tower *tower, ht_error *error) {
    struct pit *pit = &tower->pit;
    struct tower_checkpoint *point = &tower->checkpoint;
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
    const struct tower_checkpoint *point = &tower->checkpoint;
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
    const struct tower_checkpoint *point = &tower->checkpoint;
    const int64_t jet_count = (int64_t)pit->game->jet_count;
    if (point->lifetime == 0) {
        /* Early rocks still feel the floor. After a quarter of a long pattern they usually no
         * longer do. */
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

/* A count that can be simulated, and after which the top looks the same. Each period renews the
 * top by at least one gain, or by one block of its first shaft. */
static int64_t like_count(const struct tower *tower, mpz_srcptr rocks) {
    if (!tower->is_proved)
        return mpz_get_si(rocks);
    const struct witness *witness = &tower->witness;
    const int64_t renewed = witness->shaft_count > 0 ? witness->shafts[0].growth : witness->gain;
    const int64_t periods = 2 + (SUMMIT_ROWS + tower->pit.game->tallest) / renewed;
    const int64_t settled = witness->start + periods * witness->period;
    if (mpz_cmp_si(rocks, settled) <= 0)
        return mpz_get_si(rocks);
    const int64_t phase = (int64_t)mpz_fdiv_ui(rocks, (uint64_t)witness->period);
    return settled + (phase + witness->period - settled % witness->period) % witness->period;
}

static void paint_last_rock(const struct pit *pit, int64_t height, struct summit *summit) {
    const struct rock *rock = &pit->last;
    const struct bitmap *shape = &pit->game->rocks.items[rock->kind];
    for (int32_t y = 0; y < shape->height; y++) {
        const int64_t row = height - 1 - (rock->y + y);
        for (int32_t x = 0; row < summit->rows && x < shape->width; x++)
            if (shape->rows[y] >> x & 1)
                summit->cells[row * summit->width + rock->x + x] = (uint16_t)(rock->kind + 1);
    }
}

ht_status summit_of(struct tower *tower, mpz_srcptr rocks, struct summit *summit, ht_error *error) {
    struct pit *pit = &tower->pit;
    const int64_t count = like_count(tower, rocks);
    *summit = (struct summit){.width = pit->game->width};
    if (pit->rocks > count)
        tower_restart(tower);
    TRY(pit_run(pit, count, INT64_MAX, error));
    const int64_t height = pit->height;
    summit->rows = height < SUMMIT_ROWS ? (int32_t)height : SUMMIT_ROWS;
    summit->cells = array_new((size_t)summit->rows * (size_t)summit->width, sizeof *summit->cells);
    if (!summit->cells)
        return FAIL_NO_MEMORY(error);
    /* Once more, now that it is known which rocks will be in the picture. */
    tower_restart(tower);
    while (pit->rocks < count) {
        const int64_t unseen = (height - summit->rows - pit->height) / pit->game->tallest;
        TRY(pit_run(pit, pit->rocks + (unseen > 1 ? unseen : 1), INT64_MAX, error));
        paint_last_rock(pit, height, summit);
    }
    return HT_OK;
}
