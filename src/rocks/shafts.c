#include "rocks/shafts.h"

#include "game/fold.h"

#include <stdlib.h>
#include <string.h>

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

ht_status shafts_search(struct pit *pit, size_t rocks, struct witness *witness, bool *is_proved,
                        ht_error *error) {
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
