/* Drops rocks into a pit: a whole rock at a time where it fits in a word, and otherwise row by
 * row. */
#include "rocks/pit.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

/* The word engine: in a narrow pit, a whole rock is one 64-bit word, a byte for each row. */

/* The first pushes meet nothing but the walls, so a table has their result. */
enum { FREE_PUSHES = JETS_AHEAD, PUSH_PATTERNS = 1 << FREE_PUSHES };

static bool pit_words_can_play(const struct rock_game *game) {
    return game->width <= 7 && game->tallest <= 8 && game->gap >= FREE_PUSHES - 1;
}

/* The spare bits of each byte are the right wall of its row, and the left wall of the next. */
static uint64_t walls_of(const struct rock_game *game) {
    return (uint8_t)(0xff << game->width) * (UINT64_MAX / 0xff);
}

static inline uint64_t pushed(uint64_t rock, uint8_t jet, uint64_t obstacles) {
    const uint64_t moved = rock << jet | rock >> (-jet & 63);
    return moved & obstacles ? rock : moved;
}

/* The table for pit->entries. NULL when out of memory. */
static uint64_t *pit_words_entries(const struct rock_game *game) {
    uint64_t *entries = array_new(game->rocks.count * PUSH_PATTERNS, sizeof *entries);
    for (size_t kind = 0; entries && kind < game->rocks.count; kind++) {
        const struct bitmap *shape = &game->rocks.items[kind];
        uint64_t entering = 0;
        for (int32_t y = 0; y < shape->height; y++)
            entering |= shape->rows[y] << (8 * y + game->left);
        for (size_t lefts = 0; lefts < PUSH_PATTERNS; lefts++) {
            uint64_t rock = entering;
            for (size_t i = 0; i < FREE_PUSHES; i++)
                rock = pushed(rock, lefts >> i & 1 ? JET_LEFT : JET_RIGHT, walls_of(game));
            entries[kind * PUSH_PATTERNS + lefts] = rock;
        }
    }
    return entries;
}

/* Bit i says whether jet i is a left one. The product gathers bit 1 of four bytes. */
static inline size_t left_jets(const uint8_t *jets) {
    uint32_t four = 0;
    memcpy(&four, jets, sizeof four);
    return (le32toh(four) & 0x02020202U) * 0x08102040U >> 28;
}

static int32_t left_edge(uint64_t rock) {
    for (int32_t half = 32; half >= 8; half /= 2)
        rock |= rock >> half;
    return __builtin_ctzll(rock);
}

/* As pit_run, but it only drops rocks: the caller has made room for them all. */
static void pit_words_run(struct pit *pit, int64_t rocks, int64_t jets_used) {
    const struct rock_game *game = pit->game;
    const uint64_t walls = walls_of(game);
    const uint64_t *const entries = pit->entries;
    const struct bitmap *const shapes = game->rocks.items;
    const size_t kinds = game->rocks.count;
    const uint8_t *const jets_end = game->jets + game->jet_count;
    const size_t jet_count = game->jet_count;
    const int64_t entry_rise = game->gap - (FREE_PUSHES - 1);
    uint8_t *const cells = pit->cells;

    const uint8_t *jet = game->jets + pit->jet;
    int64_t rocks_left = rocks - pit->rocks;
    int64_t jets_left = jets_used - pit->jets_used;
    int64_t top = pit->height - pit->base;
    int64_t lowest = INT64_MAX / 2;
    int64_t y = 0;
    size_t kind = pit->kind;
    uint64_t rock = 0;
    do {
        rock = entries[kind * PUSH_PATTERNS + left_jets(jet)];
        for (jet += FREE_PUSHES; jet >= jets_end;)
            jet -= jet_count;
        y = top + entry_rise;
        jets_left -= FREE_PUSHES + y;
        uint64_t rows = 0; /* the eight from y up */
        for (uint64_t lower = cells[y - 1]; !(rock & lower); lower = rows << 8 | cells[--y - 1]) {
            rows = lower;
            rock = pushed(rock, *jet, rows | walls);
            jet = jet + 1 == jets_end ? jets_end - jet_count : jet + 1;
        }
        rows = htole64(rows | rock);
        memcpy(cells + y, &rows, sizeof rows);
        jets_left += y;
        lowest = y < lowest ? y : lowest;
        top = y + shapes[kind].height > top ? y + shapes[kind].height : top;
        kind = kind + 1 == kinds ? 0 : kind + 1;
    } while (--rocks_left > 0 && jets_left > 0);

    pit->rocks = rocks - rocks_left;
    pit->jets_used = jets_used - jets_left;
    pit->jet = (size_t)(jet - game->jets);
    pit->height = top + pit->base;
    pit->kind = kind;
    pit->last = (struct rock){(kind > 0 ? kind : kinds) - 1, left_edge(rock), y + pit->base};
    pit->lowest = lowest + pit->base < pit->lowest ? lowest + pit->base : pit->lowest;
}

enum {
    FIRST_KEPT_BYTES = 1 << 14,
    LEAST_KEPT_ROWS = 256,
    BATCH_BYTES = 1 << 12, /* of rows that one batch of rocks may add */
    BYTES_BETWEEN_POLLS = 1 << 20,
    WORD_BYTES = 8,
};

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static void lay_floor(struct pit *pit) {
    memset(pit->cells, 0xff, pit->stride);
    pit->cells[pit->stride - 1] = (uint8_t)(0xff >> (8 * pit->stride - (size_t)pit->game->width));
}

void pit_restart(struct pit *pit) {
    memset(pit->cells, 0, (size_t)(pit->height - pit->base) * pit->stride);
    lay_floor(pit);
    pit->rocks = pit->height = pit->jets_used = pit->next_poll = 0;
    pit->kind = pit->jet = 0;
    pit->base = -1;
    pit->lowest = INT64_MAX;
}

ht_status pit_copy(const struct pit *pit, uint8_t *to, const uint8_t *from, size_t bytes,
                   ht_error *error) {
    for (size_t done = 0; done < bytes; done += BYTES_BETWEEN_POLLS) {
        const size_t count = (size_t)least((int64_t)(bytes - done), BYTES_BETWEEN_POLLS);
        if (done > 0)
            TRY(limits_check(pit->limits, error));
        if (from)
            memcpy(to + done, from + done, count);
        else
            memset(to + done, 0, count);
    }
    return HT_OK;
}

static void drop_old_rows(struct pit *pit) {
    const int64_t base = pit->height - pit->kept - 1;
    const size_t kept_bytes = (size_t)(pit->height - base) * pit->stride;
    memmove(pit->cells, pit_row(pit, base), kept_bytes);
    memset(pit->cells + kept_bytes, 0, (size_t)(base - pit->base) * pit->stride);
    pit->base = base;
    lay_floor(pit);
}

/* For the tower after that many more rocks, and for reading whole words above it. */
static ht_status make_room(struct pit *pit, int64_t rocks, ht_error *error) {
    const int64_t headroom = (rocks + 1) * pit->game->tallest + pit->game->gap + WORD_BYTES;
    if (pit->height - pit->base + headroom <= pit->capacity)
        return HT_OK;
    if ((pit->height - pit->base) / 2 > pit->kept)
        drop_old_rows(pit);
    const int64_t needed = pit->height - pit->base + headroom;
    if (needed <= pit->capacity)
        return HT_OK;
    const int64_t capacity = needed + needed / 2;
    /* The rows count twice, since the search for a cycle holds a copy of them. */
    TRY(limits_check_size(pit->limits, 2 * (double)capacity * (double)pit->stride,
                          "the part of the tower that rocks can reach", error));
    uint8_t *cells = realloc(pit->cells, (size_t)capacity * pit->stride);
    if (!cells)
        return FAIL_NO_MEMORY(error);
    pit->cells = cells;
    TRY(pit_copy(pit, cells + (size_t)pit->capacity * pit->stride, NULL,
                 (size_t)(capacity - pit->capacity) * pit->stride, error));
    pit->capacity = capacity;
    return HT_OK;
}

ht_status pit_init(struct pit *pit, const struct rock_game *game, bool is_plain,
                   const ht_limits *limits, ht_error *error) {
    const size_t stride = ((size_t)game->width + 7) / 8;
    *pit = (struct pit){.game = game,
                        .limits = limits,
                        .stride = stride,
                        .base = -1,
                        .kept = LEAST_KEPT_ROWS + FIRST_KEPT_BYTES / (int64_t)stride};
    if (!is_plain && pit_words_can_play(game) && !(pit->entries = pit_words_entries(game)))
        return FAIL_NO_MEMORY(error);
    TRY(make_room(pit, 0, error));
    pit_restart(pit);
    return HT_OK;
}

void pit_release(struct pit *pit) {
    free(pit->cells);
    free(pit->entries);
    *pit = (struct pit){0};
}

static uint64_t load_word(const uint8_t *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

static bool fits(const struct pit *pit, size_t kind, int32_t x, int64_t y) {
    const struct bitmap *shape = &pit->game->rocks.items[kind];
    if (x < 0 || x + shape->width > pit->game->width)
        return false;
    const uint8_t *bytes = pit_row(pit, y) + x / 8;
    for (int32_t i = 0; i < shape->height; i++, bytes += pit->stride)
        if (load_word(bytes) & shape->rows[i] << x % 8)
            return false;
    return true;
}

static ht_status poll_limits(struct pit *pit, ht_error *error) {
    if (pit->jets_used < pit->next_poll)
        return HT_OK;
    pit->next_poll = pit->jets_used + BYTES_BETWEEN_POLLS / (int64_t)pit->stride;
    limits_progress(pit->limits, "%lld rocks have fallen", (long long)pit->rocks);
    return limits_check(pit->limits, error);
}

static struct rock next_rock(const struct pit *pit) {
    return (struct rock){pit->kind, pit->game->left, pit->height + pit->game->gap};
}

ht_status pit_enter(struct pit *pit, struct rock *rock, ht_error *error) {
    *rock = next_rock(pit);
    TRY(poll_limits(pit, error));
    return make_room(pit, 1, error);
}

void pit_push(struct pit *pit, struct rock *rock) {
    const int32_t x = rock->x + (pit->game->jets[pit->jet] == JET_LEFT ? -1 : 1);
    if (fits(pit, rock->kind, x, rock->y))
        rock->x = x;
    pit->jet = pit->jet + 1 == pit->game->jet_count ? 0 : pit->jet + 1;
    pit->jets_used++;
}

bool pit_sink(const struct pit *pit, struct rock *rock) {
    const bool can_sink = fits(pit, rock->kind, rock->x, rock->y - 1);
    rock->y -= can_sink;
    return can_sink;
}

void pit_settle(struct pit *pit, const struct rock *rock) {
    const struct bitmap *shape = &pit->game->rocks.items[rock->kind];
    for (int32_t i = 0; i < shape->height; i++) {
        uint8_t *bytes = pit_row(pit, rock->y + i) + rock->x / 8;
        const uint64_t word = htole64(load_word(bytes) | shape->rows[i] << rock->x % 8);
        memcpy(bytes, &word, sizeof word);
    }
    if (rock->y + shape->height > pit->height)
        pit->height = rock->y + shape->height;
    pit->lowest = least(pit->lowest, rock->y);
    pit->last = *rock;
    pit->kind = pit->kind + 1 == pit->game->rocks.count ? 0 : pit->kind + 1;
    pit->rocks++;
}

static void run_plainly(struct pit *pit, int64_t rocks, int64_t jets_used) {
    do {
        struct rock rock = next_rock(pit);
        do
            pit_push(pit, &rock);
        while (pit_sink(pit, &rock));
        pit_settle(pit, &rock);
    } while (pit->rocks < rocks && pit->jets_used < jets_used);
}

/* Plays the first `rocks` again, keeping more rows. */
static ht_status replay(struct pit *pit, int64_t rocks, int64_t kept, ht_error *error) {
    const int64_t lowest = pit->lowest;
    pit->kept = kept;
    pit_restart(pit);
    TRY(pit_run(pit, rocks, INT64_MAX, error));
    pit->lowest = lowest;
    return HT_OK;
}

ht_status pit_run(struct pit *pit, int64_t rocks, int64_t jets_used, ht_error *error) {
    const int64_t batch = 1 + BATCH_BYTES / ((int64_t)pit->stride * pit->game->tallest);
    while (pit->rocks < rocks && pit->jets_used < jets_used) {
        const int64_t rocks_before = pit->rocks;
        const int64_t lowest_before = pit->lowest;
        const int64_t count = least(batch, rocks - pit->rocks);
        TRY(poll_limits(pit, error));
        TRY(make_room(pit, count, error));
        pit->lowest = INT64_MAX;
        (pit->entries ? pit_words_run : run_plainly)(pit, pit->rocks + count,
                                                     least(jets_used, pit->next_poll));
        const bool met_false_floor = pit->base >= 0 && pit->lowest == pit->base + 1;
        pit->lowest = met_false_floor ? lowest_before : least(pit->lowest, lowest_before);
        if (met_false_floor)
            TRY(replay(pit, rocks_before, 8 * pit->kept, error));
    }
    return HT_OK;
}

ht_status pit_keep(struct pit *pit, int64_t rows, ht_error *error) {
    if (rows <= pit->kept)
        return HT_OK;
    pit->kept = rows;
    return pit->base < 0 || pit->height - rows > pit->base ? HT_OK
                                                           : replay(pit, pit->rocks, rows, error);
}
