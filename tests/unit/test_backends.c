/* The skipping back end against the direct one, on seeded games with nested repeats. */
#include "tests/support/support.h"
#include "verify/verify.h"

#include <stdlib.h>
#include <string.h>

struct maker {
    struct random random;
    bool is_custom; /* with random pieces, kicks, entry and hold */
    ht_game *model; /* which owns the rules */
    struct rules rules;
    kind_set kinds;
    int width;
    int height;
    int wildness;   /* in 100 tokens, those with moves that may well be illegal */
    uint32_t shaft; /* columns that the board keeps open */
};

static int between(struct maker *maker, int low, int high) {
    return low + (int)random_below(&maker->random, (uint64_t)high - (uint64_t)low + 1);
}

static bool one_in(struct maker *maker, int count) {
    return between(maker, 1, count) == 1;
}

static void write_rows(struct maker *maker, FILE *stream, int depth) {
    for (int items = between(maker, 1, 3); items > 0; items--) {
        if (depth < 2 && !one_in(maker, 2 + 2 * (depth == 0) - (depth == 1))) {
            fputs("(\n", stream);
            write_rows(maker, stream, depth + 1 + one_in(maker, 2));
            fprintf(stream, ")*%d\n", between(maker, 2, depth == 0 ? 40 : 14));
            continue;
        }
        const uint32_t full = (1U << maker->width) - 1;
        uint32_t row = full & ~maker->shaft;
        if (one_in(maker, 4))
            row &= (uint32_t)random_next(&maker->random);
        if (one_in(maker, 40))
            row |= 1U << between(maker, 0, maker->width - 1);
        if ((row == 0 && !maker->is_custom) || row == full)
            row = maker->shaft == 1 ? 2 : 1;
        for (int x = 0; x < maker->width; x++)
            fputc(row >> x & 1 ? '#' : '.', stream);
        fputc('\n', stream);
    }
}

static void write_wild_moves(struct maker *maker, FILE *stream) {
    for (int moves = between(maker, 1, 4); moves > 0; moves--) {
        const char symbol = "<>ca<>cav!h"[between(maker, 0, 9 + maker->is_custom)];
        const int most = symbol == 'v' || symbol == '!' ? (one_in(maker, 3) ? 60 : 4) : 4;
        fputc(symbol, stream);
        if (one_in(maker, symbol == '!' ? 1 : 3))
            fprintf(stream, "%s%d", symbol == '!' ? "-" : "", between(maker, 1, most));
    }
}

static enum piece any_kind(struct maker *maker) {
    if (!maker->is_custom)
        return (enum piece)between(maker, 0, one_in(maker, 3) ? PIECE_Z : PIECE_O);
    for (;;) {
        const enum piece kind = (enum piece)between(maker, 0, LAST_PIECE);
        if (maker->kinds & kind_bit(kind))
            return kind;
    }
}

/* Enters the piece, and turns it below the ceiling. Returns its x, if no wall made it kick. */
static int write_start(struct maker *maker, FILE *stream, enum piece piece, int orientation) {
    const struct rotation_system *rotation = maker->rules.rotation;
    fprintf(stream, " %c:", piece_letter(piece));
    if (maker->rules.entry_any != one_in(maker, 300)) {
        const struct extent extent = piece_extent(rotation, piece, orientation);
        const int spare = maker->width - 1 - extent.right + extent.left + one_in(maker, 50);
        const int column = between(maker, 0, spare > 0 ? spare : 0);
        fprintf(stream, "@%d,%d", orientation, column);
        return column - extent.left;
    }
    const int x = entry_x(maker->rules, piece, maker->width);
    if (maker->rules.agility < AGILITY_HARD_DROP)
        fputs(maker->is_custom && orientation != 0 ? "v5" : "v2", stream);
    if (orientation == 0)
        return x;
    const enum move_kind turn = turn_between(0, orientation);
    const struct transition *move = transition_of(rotation, piece, 0, turn);
    fputs(move->count > 0 ? (char[]){MOVE_SYMBOLS[turn], 0} : "c2", stream);
    return x + move->shifts[0].x;
}

/* Sends a piece down some column. */
static void write_token(struct maker *maker, FILE *stream) {
    const enum piece piece = any_kind(maker);
    const int orientation = piece == PIECE_O   ? 0
                            : one_in(maker, 2) ? !maker->is_custom
                                               : between(maker, 0, 3);
    const struct extent extent = piece_extent(maker->rules.rotation, piece, orientation);
    int left = between(maker, 0, maker->width - 1);
    if (one_in(maker, 2))
        left = __builtin_ctz(maker->shaft);
    if (left + extent.right - extent.left >= maker->width)
        left = maker->width - 1 - extent.right + extent.left;
    const int slides = left - extent.left - write_start(maker, stream, piece, orientation);
    const bool can_drop_first = maker->rules.agility < AGILITY_HARD_DROP;
    if (agility_is_counted(maker->rules.agility))
        for (int i = 0; i < abs(slides); i++)
            fputs(slides < 0 ? "v<" : "v>", stream);
    else if (slides != 0)
        fprintf(stream, "%c%d", slides < 0 ? '<' : '>', abs(slides));
    if (can_drop_first && one_in(maker, 10))
        fprintf(stream, one_in(maker, 2) ? "v%d" : "!-%d", between(maker, 1, maker->height / 3));
    if (between(maker, 1, 100) <= maker->wildness) {
        fputs(one_in(maker, 3) ? "" : "!", stream);
        write_wild_moves(maker, stream);
    }
    fputs(between(maker, 1, 1000) <= maker->wildness ? " " : "! ", stream);
}

static void write_tokens(struct maker *maker, FILE *stream, int depth, int room) {
    for (int items = between(maker, 1, 3); items > 0; items--) {
        if (room < 4 || depth == 3 || (depth > 0 && !one_in(maker, 3))) {
            write_token(maker, stream);
            continue;
        }
        const int times = between(maker, 2, one_in(maker, 3) && room > 8 ? 8 : room / 2);
        fputs("(", stream);
        write_tokens(maker, stream, depth + 1, room / times);
        fprintf(stream, ")*%d\n", times);
    }
}

/* Finds repeats of its own in the letters, which need not be those of the certificate. */
static void write_pieces(struct maker *maker, FILE *stream, const char *letters, int count) {
    for (int at = 0; at < count;) {
        int period = 0;
        int times = 1;
        for (int attempt = 0; attempt < 12 && times < 2; attempt++) {
            period = between(maker, 1, attempt < 4 ? 60 : 6);
            int length = period;
            while (at + length < count && letters[at + length] == letters[at + length - period])
                length++;
            times = length / period;
        }
        if (times < 2 || one_in(maker, 4)) {
            fputc(letters[at++], stream);
            continue;
        }
        times = one_in(maker, 3) ? between(maker, 2, times) : times;
        fputs("(", stream);
        write_pieces(maker, stream, letters + at, period);
        fprintf(stream, ")*%d ", times);
        at += period * times;
    }
}

/* Turns a play into a queue that allows it under hold: each piece that is held waits for a number
 * of tokens, from a short list that repeats. */
static void shuffle_for_hold(struct maker *maker, char *letters, int count) {
    const int waits[3] = {between(maker, 1, 3), between(maker, 1, 5), between(maker, 1, 90)};
    const int wait_count = between(maker, 1, 3);
    for (int start = 0, i = 0; start < count; start += waits[i++ % wait_count]) {
        const int wait = waits[i % wait_count];
        const int others = (wait < count - start ? wait : count - start) - 1;
        const char held = letters[start + others];
        memmove(letters + start + 1, letters + start, (size_t)others);
        letters[start] = held;
    }
}

static ht_game *game_for(struct maker *maker, const char *head, const ht_certificate *certificate,
                         bool may_differ) {
    int count = (int)mpz_get_ui(certificate->sequence->length);
    size_t *tokens = repeat_expand(certificate->sequence, (size_t)count);
    char *letters = malloc((size_t)count + 1);
    for (int i = 0; i < count; i++)
        letters[i] = piece_letter(certificate->tokens.items[tokens[i]].piece);
    if (maker->rules.hold && may_differ)
        shuffle_for_hold(maker, letters, count);
    letters[count] = piece_letter(any_kind(maker));
    if (may_differ && one_in(maker, 12))
        letters[between(maker, 0, count - 1)] = (char)(maker->is_custom ? letters[count] : 'Z');
    else if (may_differ && one_in(maker, 8))
        count = one_in(maker, 2) ? count + 1 : between(maker, count / 2, count);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fprintf(stream, "%spieces\n", head);
    write_pieces(maker, stream, letters, count);
    fclose(stream);
    ht_game *game = game_from(text);
    free(text);
    free(letters);
    free(tokens);
    return game;
}

/* Pieces that can hook over a cell, or enclose one, and that lie far from their own (x, y). */
static kind_set write_awkward_piece(struct maker *maker, FILE *stream, kind_set kinds) {
    static const char *const shapes[] = {
        "0,4 1,4 1,3 1,2 1,1 1,0 1,-1 1,-2 1,-3 1,-4",
        "0,3 1,3 2,3 2,2 2,1 2,0 2,-1 2,-2 1,-2 0,-2",
        "0,0 1,0 2,0 3,0 0,1 1,1 2,1 3,1 0,2 1,2 2,2 3,2 0,3 1,3 2,3 3,3",
        "4,4",
        "-4,-4 -4,-3",
        "0,0 1,0"};
    if (kinds & kind_bit(LAST_PIECE) || one_in(maker, 2))
        return 0;
    fprintf(stream, "piece %c %s\n", piece_letter(LAST_PIECE),
            shapes[between(maker, 0, COUNT_OF(shapes) - 1)]);
    return kind_bit(LAST_PIECE);
}

static void write_rules(struct maker *maker, FILE *stream) {
    static const enum agility agilities[] = {0,          0, 0, 0, 0, 0, 1, 2, 4, AGILITY_HARD_DROP,
                                             AGILITY_20G};
    if (maker->is_custom) {
        maker->kinds = write_random_rules(&maker->random, stream);
        maker->kinds |= write_awkward_piece(maker, stream, maker->kinds);
        return;
    }
    fprintf(stream, "rotation %s\n", rotation_names[between(maker, 0, ROTATION_COUNT - 1)]);
    fprintf(stream, "agility %s\n",
            agility_names[agilities[between(maker, 0, COUNT_OF(agilities) - 1)]]);
}

/* All of a game file that comes before the pieces. */
static char *random_head(struct maker *maker) {
    maker->width = one_in(maker, 2) ? 4 : between(maker, 2, one_in(maker, 3) ? 24 : 9);
    maker->wildness = one_in(maker, 2) ? 3 : 40;
    const int shaft_width = between(maker, 1, maker->width > 3 ? 3 : 1);
    maker->shaft = ((1U << shaft_width) - 1) << between(maker, 0, maker->width - shaft_width);
    char *rest = NULL;
    char *head = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&rest, &size);
    write_rules(maker, stream);
    fputs("board\n", stream);
    if (!one_in(maker, 4)) {
        /* Empty rows at the top would not count towards the model's height. */
        if (maker->is_custom)
            fprintf(stream, "%.*s#\n", maker->width - 1, ".......................");
        write_rows(maker, stream, 0);
    }
    fclose(stream);
    assert_true(asprintf(&head, "size %d 1000000\n%spieces", maker->width, rest) > 0);
    maker->model = game_from(head);
    maker->rules = maker->model->rules;
    maker->height = (int)mpz_get_ui(maker->model->board.rows->length) +
                    between(maker, 8, one_in(maker, 4) ? 40 : 500);
    free(head);
    const enum goal goal =
        one_in(maker, 2) ? GOAL_SURVIVE : (enum goal)between(maker, 0, GOAL_COUNT - 1);
    char number[16] = "";
    if (goal_has_number(goal))
        snprintf(number, sizeof number, "%d",
                 between(maker, 1, goal == GOAL_HEIGHT ? maker->height : 60));
    assert_true(asprintf(&head, "size %d %d\ngoal %s %s\n%s", maker->width, maker->height,
                         goal_names[goal], number, rest) > 0);
    free(rest);
    return head;
}

static ht_verdict *verdict_of(const struct verify_request *request, const char *backend) {
    ht_error error;
    ht_verdict *verdict = NULL;
    assert_ok(verify_run(request, backend, &verdict, &error));
    return verdict;
}

/* Of a few random certificates, the one that gets furthest. */
static char *random_tokens(struct maker *maker, const char *head) {
    char *best = NULL;
    uint64_t most = 0;
    for (int candidates = between(maker, 1, 6); candidates > 0; candidates--) {
        char *text = NULL;
        size_t size = 0;
        FILE *stream = open_memstream(&text, &size);
        write_tokens(maker, stream, 0, one_in(maker, 8) ? 600 : 120);
        fclose(stream);
        ht_certificate *certificate = certificate_from(text);
        ht_game *game = game_for(maker, head, certificate, false);
        ht_verdict *verdict = verdict_of(
            &(struct verify_request){.game = game, .certificate = certificate}, "skipping");
        const uint64_t score = mpz_get_ui(verdict->pieces) + 2 * mpz_get_ui(verdict->rows);
        if (!best || score > most) {
            free(best);
            best = text;
            most = score;
        } else {
            free(text);
        }
        ht_verdict_free(verdict);
        ht_game_free(game);
        ht_certificate_free(certificate);
    }
    return best;
}

struct census {
    size_t reasons[REASON_GOAL_NOT_MET + 1];
    size_t skipping;
    size_t skipping_with_rows;
    size_t skipping_then_fault;
    size_t skipping_with_hold;
};

static void compare_on_one_game(struct maker *maker, struct census *census) {
    char *head = random_head(maker);
    char *tokens = random_tokens(maker, head);
    ht_certificate *certificate = certificate_from(tokens);
    ht_game *game = game_for(maker, head, certificate, true);
    const int count = (int)mpz_get_ui(certificate->sequence->length);
    mpz_ptr numbers = big_array_new(3);
    mpz_set_si(numbers, between(maker, 0, count));
    mpz_add_ui(numbers + 1, numbers, (uint64_t)between(maker, 1, count));
    mpz_set_si(numbers + 2, between(maker, 0, count + 1));
    const struct verify_request request = {.game = game,
                                           .certificate = certificate,
                                           .stop_after = one_in(maker, 8) ? numbers + 2 : NULL,
                                           .watched = numbers,
                                           .watched_count = one_in(maker, 4) ? 2 : 0,
                                           .strip_shift = between(maker, 0, 3)};
    ht_error error;
    ht_verdict *verdict = NULL;
    if (verify_run(&request, "both", &verdict, &error) != HT_OK) {
        printf("%s\n%s\nstrip shift %d\n", game_text(game), tokens, request.strip_shift);
        fail_msg("%s", ht_error_message(&error));
    }
    const bool has_skipped = mpz_sgn(verdict->skipped) > 0;
    census->reasons[verdict->reason]++;
    census->skipping += has_skipped;
    census->skipping_with_rows += has_skipped && mpz_cmp_ui(verdict->rows, 20) > 0;
    census->skipping_with_hold += has_skipped && maker->rules.hold;
    census->skipping_then_fault +=
        has_skipped && verdict->reason != REASON_NONE && verdict->reason != REASON_GOAL_NOT_MET;
    ht_verdict_free(verdict);
    big_array_free(numbers, 3);
    ht_game_free(game);
    ht_certificate_free(certificate);
    ht_game_free(maker->model);
    free(tokens);
    free(head);
}

static struct census compare_on_games(struct maker maker, size_t games) {
    struct census census = {0};
    for (size_t i = 0; i < games; i++)
        compare_on_one_game(&maker, &census);
    print_message("%zu games: %zu verified, %zu with skipping, %zu of those with many vanished "
                  "rows, %zu with a fault\n",
                  games, census.reasons[REASON_NONE], census.skipping, census.skipping_with_rows,
                  census.skipping_then_fault);
    for (size_t reason = 0; reason < COUNT_OF(census.reasons); reason++)
        assert_true(census.reasons[reason] > games / 200);
    return census;
}

static void back_ends_agree_on_random_rules(void **state) {
    (void)state;
    const size_t games = test_rounds(3000);
    const struct census census =
        compare_on_games((struct maker){.random = {19}, .is_custom = true}, games);
    assert_true(census.skipping > games / 3);
    assert_true(census.skipping_with_hold > games / 8);
    assert_true(census.skipping_with_rows > games / 30);
}

static void back_ends_agree_on_random_games(void **state) {
    (void)state;
    const size_t games = test_rounds(3000);
    const struct census census = compare_on_games((struct maker){.random = {17}}, games);
    assert_true(census.skipping > games / 2);
    assert_true(census.skipping_with_rows > games / 10);
    assert_true(census.skipping_then_fault > games / 10);
}

/* Single tokens of any moves, in tight spots: kicks, tucks and cycles. */
static void back_ends_agree_on_wild_trajectories(void **state) {
    (void)state;
    struct maker maker = {.random = {18}};
    size_t cycles = 0;
    const size_t games = test_rounds(20000);
    for (size_t i = 0; i < games; i++) {
        maker.is_custom = i % 2;
        ht_game *game = (maker.is_custom ? random_custom_game : random_small_game)(&maker.random);
        char *text = NULL;
        size_t size = 0;
        FILE *stream = open_memstream(&text, &size);
        fprintf(stream, "%c:", piece_letter((enum piece)game->pieces->body.items[0].leaf));
        if (game->rules.entry_any) {
            fprintf(stream, "@%d,", between(&maker, 0, 3));
            fprintf(stream, "%d", between(&maker, 0, game->board.width - 1));
        }
        fputs(one_in(&maker, 2) ? "v" : "", stream);
        write_wild_moves(&maker, stream);
        fputs(one_in(&maker, 2) ? "!" : "", stream);
        write_wild_moves(&maker, stream);
        fputs("!", stream);
        fclose(stream);
        ht_certificate *certificate = certificate_from(text);
        ht_verdict *verdict = verdict_of(
            &(struct verify_request){
                .game = game, .certificate = certificate, .strip_shift = between(&maker, 0, 2)},
            "both");
        cycles += verdict->reason == REASON_CYCLE;
        ht_verdict_free(verdict);
        ht_certificate_free(certificate);
        ht_game_free(game);
        free(text);
    }
    assert_true(cycles > games / 100);
}

static void a_difference_is_our_own_fault(void **state) {
    (void)state;
    ht_game *game = game_from("size 6 8\nboard\npieces\nO");
    ht_certificate *left = certificate_from("O:<!");
    ht_certificate *right = certificate_from("O:>!");
    ht_verdict *one =
        verdict_of(&(struct verify_request){.game = game, .certificate = left}, "direct");
    ht_verdict *other =
        verdict_of(&(struct verify_request){.game = game, .certificate = right}, "skipping");
    ht_error error;
    assert_int_equal(verdicts_agree(one, other, &error), HT_INTERNAL);
    assert_non_null(strstr(ht_error_message(&error), "the final board"));
    mpz_add_ui(other->height, other->height, 1);
    assert_int_equal(verdicts_agree(one, other, &error), HT_INTERNAL);
    assert_non_null(strstr(ht_error_message(&error), "the height"));
    ht_verdict_free(one);
    ht_verdict_free(other);
    ht_certificate_free(left);
    ht_certificate_free(right);
    ht_game_free(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(back_ends_agree_on_random_games),
        cmocka_unit_test(back_ends_agree_on_random_rules),
        cmocka_unit_test(back_ends_agree_on_wild_trajectories),
        cmocka_unit_test(a_difference_is_our_own_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
