/* Writes a tower as an ordinary game and its play, so that the verifier can check its height. */
#include "base/output.h"
#include "game/certificate.h"
#include "rocks/pit.h"
#include "rocks/tower.h"
#include "verify/verify.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The fall of a rock, as a certificate's token. */

struct rock_recorder {
    struct pit pit; /* which must keep all its rows */
    /* Where falls grow without bound, no token can follow the jets. Long falls are then straight
     * wherever that leads back to the rock's path. */
    bool takes_shortcuts;
    ARRAY_OF(int32_t) path; /* the x after each push */
    struct certificate_builder builder;
};

enum { LEAST_SHORTCUT = 16, MOST_ROWS_OVER_REST = 64 };

static int64_t straight_rest(const struct pit *pit, struct rock rock) {
    while (pit_sink(pit, &rock))
        continue;
    return rock.y;
}

static void add_slides(struct certificate_builder *builder, int32_t dx) {
    certificate_add_move(builder, dx < 0 ? MOVE_LEFT : MOVE_RIGHT, (uint32_t)abs(dx));
}

/* The x nearest to its own at which the rock is over a cell of the tower's top row. */
static int32_t x_over_summit(const struct pit *pit, const struct rock *rock) {
    const int32_t width = pit->game->rocks.items[rock->kind].width;
    for (int32_t distance = 0; distance < pit->game->width; distance++) {
        const int32_t left = rock->x - distance;
        const int32_t right = rock->x + distance;
        if (left >= 0 && pit_is_filled(pit, left, pit->height - 1))
            return distance == 0 ? rock->x : left;
        if (right < pit->game->width && pit_is_filled(pit, right, pit->height - 1))
            return distance < width ? rock->x : right - width + 1;
    }
    return rock->x;
}

/* From the ceiling to where the rock appears in its own game. */
static void add_approach(struct rock_recorder *recorder, const struct rock *rock) {
    const int32_t x = x_over_summit(&recorder->pit, rock);
    const int64_t rest = straight_rest(&recorder->pit, (struct rock){rock->kind, x, rock->y});
    certificate_set_entry(&recorder->builder, 0, x);
    /* It slides one row higher, or a jet could push it back to where it has been. */
    certificate_add_move(&recorder->builder, MOVE_FALL,
                         (uint32_t)(rock->y - rest) + (x != rock->x));
    add_slides(&recorder->builder, rock->x - x);
    certificate_add_move(&recorder->builder, MOVE_DROP, x != rock->x);
}

/* The rock has had `pushed` pushes, and would rest `room` rows lower. Returns how many rows it can
 * fall straight and be on its path again, near that rest; or 0. */
static int64_t shortcut(const struct rock_recorder *recorder, int64_t pushed, int64_t room) {
    const int32_t *path = recorder->path.items + pushed - 1;
    const int64_t left = (int64_t)recorder->path.count - pushed;
    for (int64_t rows = room < left ? room : left;
         rows >= LEAST_SHORTCUT && room - rows <= MOST_ROWS_OVER_REST; rows--)
        if (path[rows] == path[0] || path[rows - 1] == path[0])
            return rows;
    return 0;
}

static void add_fall(struct rock_recorder *recorder, struct rock rock) {
    const int64_t count = (int64_t)recorder->path.count;
    const int64_t top = rock.y;
    for (int64_t pushed = 1;;) {
        add_slides(&recorder->builder, recorder->path.items[pushed - 1] - rock.x);
        if (pushed == count)
            return;
        rock = (struct rock){rock.kind, recorder->path.items[pushed - 1], top - pushed + 1};
        const bool is_long = recorder->takes_shortcuts && count - pushed >= LEAST_SHORTCUT;
        const int64_t room = is_long ? rock.y - straight_rest(&recorder->pit, rock) : 0;
        const int64_t rows = shortcut(recorder, pushed, room);
        certificate_add_move(&recorder->builder, rows > 0 ? MOVE_FALL : MOVE_DROP,
                             rows > 0 ? (uint32_t)(room - rows) : 1);
        pushed += rows > 0 ? rows : 1;
    }
}

/* Drops the pit's next rock, and adds its token, under `entry any`. The token counts its rows from
 * the top of the tower, so it is the same however high the ceiling is. */
static ht_status rock_record(struct rock_recorder *recorder, enum piece piece, ht_error *error) {
    struct pit *pit = &recorder->pit;
    struct rock start;
    TRY(pit_enter(pit, &start, error));
    struct rock rock = start;
    recorder->path.count = 0;
    do {
        pit_push(pit, &rock);
        if (!ARRAY_PUSH(&recorder->path, rock.x))
            return FAIL_NO_MEMORY(error);
    } while (pit_sink(pit, &rock));
    certificate_add_token(&recorder->builder, piece, (struct position){0});
    add_approach(recorder, &start);
    add_fall(recorder, start);
    pit_settle(pit, &rock);
    return HT_OK;
}

enum { MAX_SPAN = 2 * MAX_OFFSET + 1, SETTLED_ROWS = 256 };

/* The different shapes among the rocks, which get the letters from A on. */
struct rock_kinds {
    const struct bitmap *shapes[MAX_KINDS];
    size_t count;
};

static size_t index_of(const struct rock_kinds *kinds, const struct bitmap *shape) {
    size_t index = 0;
    while (index < kinds->count &&
           memcmp(kinds->shapes[index]->rows, shape->rows, sizeof shape->rows) != 0)
        index++;
    return index;
}

static char letter_of(const struct rock_kinds *kinds, const struct bitmap *shape) {
    return (char)('A' + index_of(kinds, shape));
}

/* How many cells edges join to this one, which are taken out of `rows`. */
static int32_t take_joined(uint64_t *rows, int32_t x, int32_t y) {
    if (x < 0 || x >= MAX_SPAN || y < 0 || y >= MAX_SPAN || !(rows[y] >> x & 1))
        return 0;
    rows[y] &= ~(UINT64_C(1) << x);
    int32_t count = 1 + take_joined(rows, x - 1, y);
    count += take_joined(rows, x + 1, y);
    count += take_joined(rows, x, y - 1);
    return count + take_joined(rows, x, y + 1);
}

static bool can_be_a_piece(struct bitmap shape) {
    if (shape.width > MAX_SPAN || shape.height > MAX_SPAN ||
        take_joined(shape.rows, __builtin_ctzll(shape.rows[0]), 0) > MAX_PIECE_CELLS)
        return false;
    uint64_t apart = 0;
    for (int32_t y = 0; y < shape.height; y++)
        apart |= shape.rows[y];
    return apart == 0;
}

static ht_status find_kinds(const struct rock_game *rules, struct rock_kinds *kinds,
                            ht_error *error) {
    if (rules->width == MAX_WIDTH)
        return FAIL(error, HT_BAD_INPUT,
                    "a game needs one column more than its pit, and has at most %d", MAX_WIDTH);
    for (size_t i = 0; i < rules->rocks.count; i++) {
        const struct bitmap *shape = &rules->rocks.items[i];
        if (index_of(kinds, shape) < kinds->count)
            continue;
        if (!can_be_a_piece(*shape))
            return FAIL(error, HT_BAD_INPUT,
                        "rock %zu cannot be a game's piece, which has at most %d cells, joined by "
                        "edges, within %d by %d",
                        i + 1, MAX_PIECE_CELLS, MAX_SPAN, MAX_SPAN);
        if (kinds->count == MAX_KINDS)
            return FAIL(error, HT_BAD_INPUT,
                        "rock %zu is one shape more than the %d that a game can have", i + 1,
                        MAX_KINDS);
        kinds->shapes[kinds->count++] = shape;
    }
    return HT_OK;
}

static void write_pieces(FILE *stream, const struct rock_kinds *kinds) {
    for (size_t i = 0; i < kinds->count; i++) {
        const struct bitmap *shape = kinds->shapes[i];
        fprintf(stream, "piece %c", letter_of(kinds, shape));
        for (int32_t y = 0; y < shape->height; y++)
            for (int32_t x = 0; x < shape->width; x++)
                if (shape->rows[y] >> x & 1)
                    fprintf(stream, " %" PRId32 ",%" PRId32, x - shape->width / 2,
                            y - shape->height / 2);
        fputc('\n', stream);
    }
}

static void write_letters(FILE *stream, const struct rock_game *rules,
                          const struct rock_kinds *kinds, size_t count) {
    for (size_t i = 0; i < count; i++)
        fprintf(stream, " %c", letter_of(kinds, &rules->rocks.items[i]));
}

/* The last column stays empty, so that no row ever vanishes. */
static ht_status make_game(const struct rock_game *rules, const struct rock_kinds *kinds,
                           mpz_srcptr rocks, mpz_srcptr height, ht_game **game, ht_error *error) {
    ht_buffer buffer;
    if (!buffer_open(&buffer))
        return FAIL_NO_MEMORY(error);
    FILE *stream = buffer.stream;
    mpz_t number;
    mpz_init(number);
    mpz_add_ui(number, height, (uint64_t)rules->gap + (uint64_t)rules->tallest + 1);
    const bool fits = big_fits_file(number);
    gmp_fprintf(stream, "hardtris game 1\nsize %d %Zd\nentry any\ngoal height %Zd\n",
                rules->width + 1, number, height);
    write_pieces(stream, kinds);
    fputs("board\npieces\n", stream);
    const size_t rest = mpz_fdiv_q_ui(number, rocks, rules->rocks.count);
    if (mpz_sgn(number) > 0) {
        fputc('(', stream);
        write_letters(stream, rules, kinds, rules->rocks.count);
        gmp_fprintf(stream, ")*%Zd", number);
    }
    write_letters(stream, rules, kinds, rest);
    fputs("\nend\n", stream);
    mpz_clear(number);
    char *text = buffer_close(&buffer);
    const ht_status status =
        !text  ? FAIL_NO_MEMORY(error)
        : fits ? ht_game_parse(text, buffer.size, "<tower>", game, error)
               : FAIL(error, HT_BAD_INPUT,
                      "the tower's height has more than the %d digits that a game can have",
                      MAX_DIGITS);
    free(text);
    return status;
}

static ht_status record_rocks(struct rock_recorder *recorder, const struct rock_kinds *kinds,
                              int64_t count, ht_error *error) {
    const struct pit *pit = &recorder->pit;
    const double least_bytes =
        sizeof(struct token) + sizeof(struct repeat_item) + sizeof(struct move);
    TRY(limits_check_size(pit->limits, (double)count * least_bytes, "a play without a repeat",
                          error));
    for (int64_t i = 0; i < count; i++) {
        enum piece piece = PIECE_I;
        kind_from_letter(letter_of(kinds, &pit->game->rocks.items[pit->kind]), &piece);
        TRY(rock_record(recorder, piece, error));
        const uint64_t allowed = limits_memory(pit->limits);
        if (recorder->builder.parts.moves.count > allowed / sizeof(struct move))
            return FAIL(error, HT_LIMIT, "the play outgrew the memory limit of %s",
                        size_text((double)allowed).text);
    }
    return HT_OK;
}

/* A token looks at the top row and a little under it, and a shortcut under its rock. The repeat
 * starts once those rows are the cycle's own. */
static int64_t rocks_before_repeat(const struct witness *witness) {
    const int64_t rows = witness->shaft_count > 0 ? SETTLED_ROWS : MAX_SPAN;
    const int64_t missing = witness->shaft_count > 0 ? rows : rows + 1 - witness->depth;
    const int64_t periods = missing > 0 ? (missing + witness->gain - 1) / witness->gain : 0;
    return witness->start + periods * witness->period;
}

static ht_status record_play(struct rock_recorder *recorder, const struct tower *tower,
                             const struct rock_kinds *kinds, mpz_srcptr rocks, ht_error *error) {
    const struct witness *witness = &tower->witness;
    TRY(pit_keep(&recorder->pit, INT64_MAX, error));
    if (!tower->is_proved ||
        mpz_cmp_si(rocks, rocks_before_repeat(witness) + 2 * witness->period) < 0)
        return record_rocks(recorder, kinds, big_clamp(rocks, INT64_MAX), error);
    recorder->takes_shortcuts = witness->shaft_count > 0;
    TRY(record_rocks(recorder, kinds, rocks_before_repeat(witness), error));
    repeat_open(&recorder->builder.sequence);
    TRY(record_rocks(recorder, kinds, witness->period, error));
    mpz_t times;
    mpz_init(times);
    mpz_sub_ui(times, rocks, (uint64_t)rocks_before_repeat(witness));
    const int64_t rest = (int64_t)mpz_fdiv_q_ui(times, times, (uint64_t)witness->period);
    repeat_close(&recorder->builder.sequence, times);
    mpz_clear(times);
    return record_rocks(recorder, kinds, rest, error);
}

static ht_status check_play(const struct verify_request *request, bool has_shafts,
                            ht_error *error) {
    ht_verdict *verdict = NULL;
    TRY(verify_run(request, NULL, &verdict, error));
    const bool holds = ht_verdict_answer(verdict) == HT_YES &&
                       mpz_cmp(verdict->height, request->game->goal_number) == 0;
    ht_verdict_free(verdict);
    if (holds)
        return HT_OK;
    if (has_shafts)
        return FAIL(
            error, HT_LIMIT,
            "some rocks zigzag down a shaft that grows for ever, and no repeat of moves was "
            "found for that; a witness can prove the height");
    return FAIL(error, HT_INTERNAL,
                "the verifier finds another height than the simulation. This is a fault in "
                "hardtris: please report it, with the jets");
}

ht_status tower_as_game(const struct tower *tower, mpz_srcptr rocks, mpz_srcptr height,
                        const ht_limits *limits, ht_game **game, ht_certificate **certificate,
                        ht_error *error) {
    const struct rock_game *rules = tower->pit.game;
    struct rock_kinds kinds = {0};
    *game = NULL;
    *certificate = NULL;
    TRY(find_kinds(rules, &kinds, error));
    TRY(make_game(rules, &kinds, rocks, height, game, error));
    struct rock_recorder recorder = {0};
    ht_status status = pit_init(&recorder.pit, rules, true, limits, error);
    if (status == HT_OK)
        status = record_play(&recorder, tower, &kinds, rocks, error);
    *certificate = certificate_finish(&recorder.builder);
    pit_release(&recorder.pit);
    free(recorder.path.items);
    TRY(status);
    if (!*certificate)
        return FAIL_NO_MEMORY(error);
    const struct verify_request request = {
        .game = *game, .certificate = *certificate, .limits = limits, .rows_near_fault = 1};
    return check_play(&request, recorder.takes_shortcuts, error);
}
