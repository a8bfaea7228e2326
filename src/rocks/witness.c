/* A witness says that a game of falling rocks repeats for ever. This file checks the conditions of
 * the theorem in docs/rocks.md one by one, and reads and writes the witness's file. */
#include "rocks/tower.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ROCKS_TO_CHECK INT64_C(10000000000)

/* How things stood at the start of the period. */
struct outset {
    int64_t height;
    size_t kind;
    size_t jet;
    uint8_t *rows; /* the witness's depth of them, from the lowest up */
};

static const char *flaw_in_numbers(const struct pit *pit, const struct witness *witness) {
    if (witness->depth > pit->height + 1)
        return "the depth reaches under the floor";
    if (witness->gain / pit->game->tallest > witness->period)
        return "so few rocks cannot gain so much";
    int64_t depth = 0;
    int64_t rise = witness->gain; /* of what lies above the shaft, in each period */
    for (const struct growing_shaft *shaft = witness->shafts;
         shaft < witness->shafts + witness->shaft_count; shaft++) {
        if (shaft->depth < depth || shaft->depth + shaft->length > witness->depth)
            return "the shafts must lie apart, from the top down, and within the depth";
        if (shaft->growth % (int64_t)pit->game->jet_count != 0)
            return "a shaft's growth is not a multiple of the number of jets";
        if (shaft->growth > rise)
            return "the shafts grow faster than the tower";
        if (shaft->length < rise + pit->game->tallest)
            return "a shaft is too short";
        const int64_t bottom = pit->height - shaft->depth - shaft->length;
        if (memcmp(pit_row(pit, bottom), pit_row(pit, bottom + shaft->growth),
                   (size_t)(shaft->length - shaft->growth) * pit->stride) != 0)
            return "a shaft's rows do not repeat with its growth as their period";
        depth = shaft->depth + shaft->length;
        rise -= shaft->growth;
    }
    return NULL;
}

/* Lets the rock fall until it has come down to y, and tells whether it did. Otherwise it rests. */
static bool falls_to(struct pit *pit, struct rock *rock, int64_t y) {
    while (rock->y > y) {
        pit_push(pit, rock);
        if (!pit_sink(pit, rock))
            return false;
    }
    return true;
}

static const char *flaw_in_fall(struct pit *pit, const struct witness *witness, int64_t height,
                                struct rock *rock) {
    const char *flaw = NULL;
    bool is_falling = true;
    for (size_t i = 0; is_falling && i < witness->shaft_count; i++) {
        const struct growing_shaft *shaft = &witness->shafts[i];
        const int64_t bottom = height - shaft->depth - shaft->length;
        is_falling = falls_to(pit, rock, bottom + shaft->growth);
        const int32_t x = rock->x;
        is_falling = is_falling && falls_to(pit, rock, bottom);
        if (is_falling && rock->x != x)
            flaw = "a rock does not leave the last block of a shaft at the x where it came in";
    }
    if (is_falling)
        falls_to(pit, rock, INT64_MIN);
    for (size_t i = 0; i < witness->shaft_count; i++) {
        const int64_t top = height - witness->shafts[i].depth;
        if (rock->y < top &&
            rock->y + pit->game->rocks.items[rock->kind].height > top - witness->shafts[i].length)
            flaw = "a rock comes to rest in a shaft";
    }
    return rock->y - 1 < height - witness->depth ? "a rock looks deeper than the depth" : flaw;
}

/* Whether the next `count` rows under *y are those of the outset from `depth` down. */
static bool rows_follow(const struct pit *pit, const struct witness *witness,
                        const struct outset *outset, int64_t depth, int64_t count, int64_t *y) {
    *y -= count;
    return memcmp(pit_row(pit, *y),
                  outset->rows + (size_t)(witness->depth - depth - count) * pit->stride,
                  (size_t)count * pit->stride) == 0;
}

static const char *flaw_in_ending(const struct pit *pit, const struct witness *witness,
                                  const struct outset *outset) {
    if (pit->kind != outset->kind || pit->jet != outset->jet)
        return "the period does not end at the rock and jet where it began";
    if (pit->height - outset->height != witness->gain)
        return "the tower does not grow by the gain";
    int64_t y = pit->height;
    int64_t depth = 0;
    bool are_alike = true;
    for (size_t i = 0; are_alike && i < witness->shaft_count; i++) {
        /* The top block of each shaft comes twice. */
        const struct growing_shaft *shaft = &witness->shafts[i];
        are_alike =
            rows_follow(pit, witness, outset, depth, shaft->depth + shaft->growth - depth, &y);
        depth = shaft->depth;
    }
    return are_alike && rows_follow(pit, witness, outset, depth, witness->depth - depth, &y)
               ? NULL
               : "the top rows are not alike at the start and the end of the period";
}

static ht_status play_period(struct pit *pit, const struct witness *witness,
                             const struct outset *outset, const char **flaw, ht_error *error) {
    for (int64_t i = 0; i < witness->period && !*flaw; i++) {
        struct rock rock;
        TRY(pit_enter(pit, &rock, error));
        const size_t jet = pit->jet;
        const int64_t jets_used = pit->jets_used;
        *flaw = flaw_in_fall(pit, witness, outset->height, &rock);
        if (*flaw) {
            /* It may have gone under the rows that are kept, so its fall is taken back. */
            pit->jet = jet;
            pit->jets_used = jets_used;
            return HT_OK;
        }
        pit_settle(pit, &rock);
        if (pit->height - outset->height > witness->gain)
            *flaw = "the tower grows by more than the gain";
    }
    if (!*flaw)
        *flaw = flaw_in_ending(pit, witness, outset);
    return HT_OK;
}

ht_status witness_check_from(struct pit *pit, const struct witness *witness, const char **flaw,
                             ht_error *error) {
    TRY(pit_keep(pit, witness->depth + witness->gain, error));
    *flaw = flaw_in_numbers(pit, witness);
    if (*flaw)
        return HT_OK;
    const size_t bytes = (size_t)witness->depth * pit->stride;
    const struct outset outset = {pit->height, pit->kind, pit->jet, array_new(bytes, 1)};
    if (!outset.rows)
        return FAIL_NO_MEMORY(error);
    ht_status status =
        pit_copy(pit, outset.rows, pit_row(pit, pit->height - witness->depth), bytes, error);
    if (status == HT_OK)
        status = play_period(pit, witness, &outset, flaw, error);
    free(outset.rows);
    return status;
}

ht_status witness_check(const struct rock_game *game, const struct witness *witness,
                        const ht_limits *limits, const char **flaw, ht_error *error) {
    if (witness->start + witness->period > MOST_ROCKS_TO_CHECK &&
        !isfinite(limits_seconds_left(limits)))
        return FAIL(
            error, HT_LIMIT,
            "checking this witness takes over 10^10 rocks; to try, set " OPTION("time-limit"));
    struct pit pit;
    ht_status status = pit_init(&pit, game, true, limits, error);
    if (status == HT_OK)
        status = pit_run(&pit, witness->start, INT64_MAX, error);
    if (status == HT_OK)
        status = witness_check_from(&pit, witness, flaw, error);
    pit_release(&pit);
    return status;
}

/* Small enough that a few of them can be added. */
#define MAX_NUMBER INT64_C(1000000000000000000)

static ht_status read_shaft(struct scanner *scanner, struct witness *witness) {
    if (witness->shaft_count == MAX_SHAFTS)
        return SCANNER_FAIL(scanner, scanner->position, "more shafts than the limit of %d",
                            MAX_SHAFTS);
    struct growing_shaft *shaft = &witness->shafts[witness->shaft_count++];
    TRY(scanner_integer(scanner, "the shaft's depth", 0, MAX_NUMBER, &shaft->depth));
    TRY(scanner_integer(scanner, "the shaft's length", 1, MAX_NUMBER, &shaft->length));
    return scanner_integer(scanner, "the shaft's growth", 1, MAX_NUMBER, &shaft->growth);
}

ht_status witness_read(const struct text *text, struct witness *witness, ht_error *error) {
    *witness = (struct witness){.start = -1, .period = -1, .gain = -1, .depth = -1};
    const struct {
        const char *name;
        int64_t least;
        int64_t *value;
    } fields[] = {{"start", 0, &witness->start},
                  {"period", 1, &witness->period},
                  {"gain", 0, &witness->gain},
                  {"depth", 0, &witness->depth}};
    struct scanner scanner = scanner_start(text, error);
    TRY(scanner_file_start(&scanner, "witness", 1));
    for (scanner_skip_blank(&scanner); *scanner.at && !scanner_at_word(&scanner, "end");
         scanner_skip_blank(&scanner)) {
        const struct position position = scanner.position;
        size_t i = 0;
        while (i < COUNT_OF(fields) && !scanner_take_word(&scanner, fields[i].name))
            i++;
        if (i < COUNT_OF(fields) && *fields[i].value >= 0)
            return SCANNER_FAIL(&scanner, position, "a second '%s' line, expected only one",
                                fields[i].name);
        if (i < COUNT_OF(fields))
            TRY(scanner_integer(&scanner, "a whole number", fields[i].least, MAX_NUMBER,
                                fields[i].value));
        else if (scanner_take_word(&scanner, "shaft"))
            TRY(read_shaft(&scanner, witness));
        else
            return SCANNER_EXPECTED(&scanner, "start, period, gain, depth, shaft or end");
        TRY(scanner_line_end(&scanner));
    }
    const struct position end = scanner.position;
    TRY(scanner_file_end(&scanner));
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (*fields[i].value < 0)
            return SCANNER_FAIL(&scanner, end, "found 'end', expected a '%s' line before it",
                                fields[i].name);
    return HT_OK;
}

void witness_write(FILE *stream, const struct witness *witness) {
    fprintf(stream,
            "hardtris witness 1\nstart %" PRId64 "\nperiod %" PRId64 "\ngain %" PRId64
            "\ndepth %" PRId64 "\n",
            witness->start, witness->period, witness->gain, witness->depth);
    for (const struct growing_shaft *shaft = witness->shafts;
         shaft < witness->shafts + witness->shaft_count; shaft++)
        fprintf(stream, "shaft %" PRId64 " %" PRId64 " %" PRId64 " // depth, length, growth\n",
                shaft->depth, shaft->length, shaft->growth);
    fputs("end\n", stream);
}
