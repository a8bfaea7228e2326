/* `duel`, queues that repeat and `chance`, against plain methods on the plain move generator. */
#include "game/moves.h"
#include "solvers/queues/chance.h"
#include "solvers/queues/duel.h"
#include "solvers/queues/repeats.h"
#include "solvers/solve.h"
#include "tests/support/plain_player.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS = 16, BOARDS = 1 << MOST_CELLS, MOST_KINDS = 3, ENDLESS = 1000 };

struct plain_move {
    uint16_t board;
    uint8_t vanished;
    uint8_t height;
};

/* A small game, and the moves from each of its boards, which are bit sets. */
struct small_world {
    struct random random;
    char *head; /* the game's file, from its size to its board */
    ht_game *game;
    kind_set kind_set;
    enum piece kinds[MOST_KINDS];
    int kind_count;
    struct move_generator *generator;
    struct grid grid;
    int board_count;
    uint16_t boards[BOARDS]; /* those that some queue can make */
    int numbers[BOARDS];     /* 1 + the index in `boards` */
    ARRAY_OF(struct plain_move) moves[BOARDS][MOST_KINDS];
};

static int between(struct small_world *world, int low, int high) {
    return low + (int)random_below(&world->random, (uint64_t)high - (uint64_t)low + 1);
}

static int number_of_grid(struct small_world *world) {
    const struct grid *grid = &world->grid;
    int bits = 0;
    for (int y = 0; y < grid->stack; y++)
        bits |= (int)*grid_row(grid, y) << y * grid->width;
    if (world->numbers[bits] == 0) {
        world->boards[world->board_count++] = (uint16_t)bits;
        world->numbers[bits] = world->board_count;
    }
    return world->numbers[bits] - 1;
}

static void load_grid(struct small_world *world, int board) {
    struct grid *grid = &world->grid;
    memset(grid->cells, 0, (size_t)grid->height * sizeof *grid->cells);
    grid->stack = 0;
    for (int bits = world->boards[board]; bits; bits &= bits - 1)
        grid_fill(grid, __builtin_ctz(bits) % grid->width, __builtin_ctz(bits) / grid->width);
}

static void find_moves(struct small_world *world, int board, int kind) {
    load_grid(world, board);
    assert_true(move_generator_run(world->generator, &world->grid, world->kinds[kind]));
    world->moves[board][kind].count = 0;
    for (size_t i = 0; i < move_generator_count(world->generator); i++) {
        const struct placement *placement = move_generator_placement(world->generator, i);
        load_grid(world, board);
        const int vanished = grid_fix(&world->grid, placement);
        const struct plain_move move = {number_of_grid(world), vanished,
                                        placement_top(placement) + 1};
        assert_true(ARRAY_PUSH(&world->moves[board][kind], move));
    }
}

static ht_game *game_with(const struct small_world *world, const char *goal, const char *pieces) {
    char *text = NULL;
    assert_true(asprintf(&text, "goal %s\n%spieces\n%s\n", goal, world->head, pieces) > 0);
    ht_game *game = game_from(text);
    free(text);
    return game;
}

static void write_head(struct small_world *world, int width, int height) {
    size_t size = 0;
    FILE *stream = open_memstream(&world->head, &size);
    fprintf(stream, "size %d %d\n", width, height);
    if (between(world, 0, 2) == 0) {
        world->kind_set = write_random_rules(&world->random, stream);
    } else {
        fputs("piece D 0,0 1,0\npiece V 0,0 1,0 0,1\n", stream);
        fputs(between(world, 0, 1) ? "hold yes\n" : "", stream);
        fputs(between(world, 0, 1) ? "entry any\n" : "rotation srs\n", stream);
        world->kind_set = 0;
        for (int left = between(world, 1, MOST_KINDS); left > 0; left--) {
            enum piece kind = PIECE_I;
            kind_from_letter("DVVIOTJLSZ"[between(world, 0, 9)], &kind);
            world->kind_set |= kind_bit(kind);
        }
    }
    fputs("board\n", stream);
    if (between(world, 0, 2) == 0)
        fprintf(stream, "#%.*s\n%.*s.\n", width - 1, "....", width - 1,
                between(world, 0, 1) ? "####" : "....");
    fclose(stream);
}

static void make_world(struct small_world *world) {
    const int width = between(world, 0, 3) ? between(world, 3, 4) : 2;
    const int height = (width == 2 ? 6 : MOST_CELLS / width) - (between(world, 0, 3) == 0);
    write_head(world, width, height);
    world->game = game_with(world, "survive", "");
    world->kind_count = world->board_count = 0;
    for (kind_set kinds = world->kind_set; kinds; kinds &= kinds - 1)
        world->kinds[world->kind_count++] = (enum piece)__builtin_ctz(kinds);
    world->generator = move_generator_new(world->game->rules, width, height);
    assert_true(grid_init_from_board(&world->grid, &world->game->board, height));
    number_of_grid(world);
    for (int board = 0; board < world->board_count; board++)
        for (int kind = 0; kind < world->kind_count; kind++)
            find_moves(world, board, kind);
}

static void release_world(struct small_world *world) {
    for (int board = 0; board < world->board_count; board++) {
        world->numbers[world->boards[board]] = 0;
        for (int kind = 0; kind < world->kind_count; kind++)
            free(world->moves[board][kind].items);
        memset(world->moves[board], 0, sizeof world->moves[board]);
    }
    move_generator_free(world->generator);
    grid_release(&world->grid);
    ht_game_free(world->game);
    free(world->head);
}

static void for_worlds(uint64_t seed, size_t count, void (*test)(struct small_world *, size_t *),
                       size_t *census) {
    struct small_world *world = calloc(1, sizeof *world);
    world->random = (struct random){seed};
    for (size_t i = 0; i < count; i++) {
        make_world(world);
        test(world, census);
        release_world(world);
    }
    free(world);
}

/* A queue is a number in base kind_count, with its first piece as the lowest digit. */
static int best_gain(const struct small_world *world, const int *values, int queues, int board,
                     int queue, bool counts_rows) {
    const int base = world->kind_count;
    int best = 0;
    for (int choice = 0; choice <= world->game->rules.hold; choice++) {
        const int kind = (choice ? queue / base : queue) % base;
        const int rest = choice ? queue / base / base * base + queue % base : queue / base;
        for (size_t i = 0; i < world->moves[board][kind].count; i++) {
            const struct plain_move move = world->moves[board][kind].items[i];
            int worst = ENDLESS;
            for (int added = 0; added < base; added++) {
                const int value = values[move.board * queues + rest + added * (queues / base)];
                worst = value < worst ? value : worst;
            }
            worst += worst == ENDLESS ? 0 : counts_rows ? move.vanished : 1;
            best = worst > best ? worst : best;
        }
    }
    return best;
}

/* The greatest fixed point, over every board and queue. */
static int plain_duel(const struct small_world *world, int window, bool counts_rows) {
    int queues = 1;
    for (int i = 0; i < window; i++)
        queues *= world->kind_count;
    const int count = world->board_count * queues;
    int *values = array_new((size_t)count, sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = ENDLESS;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = count - 1; i >= 0; i--) {
            const int value = best_gain(world, values, queues, i / queues, i % queues, counts_rows);
            changed |= value != values[i];
            values[i] = value;
        }
    }
    int worst = ENDLESS;
    for (int queue = 0; queue < queues; queue++)
        worst = values[queue] < worst ? values[queue] : worst;
    free(values);
    return worst;
}

static struct strategy_verdict checked(const struct duel_request *request, const char *file) {
    ht_error error;
    struct text text;
    struct strategy strategy;
    struct strategy_verdict verdict;
    assert_ok(text_decode(file, strlen(file), "strategy", &text, &error));
    assert_ok(strategy_read(&text, NULL, &strategy, &error));
    assert_ok(strategy_check(request, &strategy, &verdict, &error));
    strategy_release(&strategy);
    text_release(&text);
    return verdict;
}

static void leave_out_an_entry(struct small_world *world, const struct duel_request *request,
                               char *file) {
    char *first = strchr(strstr(file, "for "), '\n') + 1;
    const int length = (int)(strlen(first) - strlen("end\n"));
    if (length == 0)
        return;
    char *line = first + between(world, 0, length - 1);
    while (line[-1] != '\n')
        line--;
    memset(line, ' ', strcspn(line, "\n"));
    assert_false(checked(request, file).wins);
}

/* The strategy for a number of rows must fail for the nearest number that the other side wins. */
static void compare_duel(struct small_world *world, int preview, int rows, int value) {
    char goal[32];
    snprintf(goal, sizeof goal, rows < 0 ? "survive" : "rows %d", rows);
    ht_game *game = game_with(world, goal, "");
    const struct duel_request request = {game, world->kind_set, preview, NULL};
    ht_error error;
    struct duel_answer answer;
    char *file = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&file, &size);
    assert_ok(duel_solve(&request, stream, &answer, &error));
    fclose(stream);
    const struct strategy_verdict verdict = checked(&request, file);
    const bool has_pieces = rows < 0 && value != ENDLESS;
    if (answer.player_wins != (value >= (rows < 0 ? ENDLESS : rows)) || !verdict.wins ||
        (has_pieces && (answer.pieces != (uint64_t)value || verdict.most != answer.pieces)))
        fail_msg("%s kinds %s preview %d: %d; %s", game_text(game),
                 kinds_text(world->kind_set).text, preview, value, verdict.flaw);
    if (rows >= 0 && value != ENDLESS) {
        mpz_set_si(game->goal_number, value + answer.player_wins);
        assert_false(checked(&request, file).wins);
        mpz_set_si(game->goal_number, rows);
    }
    leave_out_an_entry(world, &request, file);
    free(file);
    ht_game_free(game);
}

static void compare_duels(struct small_world *world, size_t *census) {
    const int preview = between(world, 0, world->board_count < 300 ? 2 : world->board_count < 3000);
    const int window = 1 + world->game->rules.hold + preview;
    const int pieces = plain_duel(world, window, false);
    const int rows = plain_duel(world, window, true);
    census[pieces == ENDLESS ? 0 : pieces > 3 ? 1 : 2]++;
    compare_duel(world, preview, -1, pieces);
    compare_duel(world, preview, rows == ENDLESS ? between(world, 1, 8) : rows, rows);
    compare_duel(world, preview, rows == ENDLESS ? 40 : rows + 1, rows);
    compare_duel(world, preview, 100, rows);
}

static void duels_agree_with_a_plain_fixed_point(void **state) {
    (void)state;
    size_t census[3] = {0};
    const size_t count = test_rounds(150);
    for_worlds(1, count, compare_duels, census);
    print_message("%zu endless, %zu lost after more than 3 pieces, %zu sooner\n", census[0],
                  census[1], census[2]);
    assert_true(census[0] > count / 10 && census[1] > count / 20 && census[2] > count / 10);
}

static void write_queue(struct small_world *world, FILE *stream, int depth) {
    for (int items = between(world, 1, 3); items > 0; items--) {
        if (depth == 2 || between(world, 0, 2) < 1 + depth) {
            fprintf(stream, "%c ",
                    piece_letter(world->kinds[between(world, 0, world->kind_count - 1)]));
            continue;
        }
        fputc('(', stream);
        write_queue(world, stream, depth + 1);
        fprintf(stream, ")*%d ", between(world, 2, depth == 0 ? 40 : 36));
    }
}

/* What the best plays of a written-out queue come to. */
struct plain_reach {
    int pieces;
    int rows;
    int perfect; /* the most rows with an empty board, or -1 */
    bool clears;
};

static int index_of_kind(const struct small_world *world, size_t kind) {
    return __builtin_popcount(world->kind_set & (kind_bit((enum piece)kind) - 1));
}

/* `rows` has, for each board and first piece, the rows of a play that leads there, or -1. */
static void follow_plainly(const struct small_world *world, const int *rows, int offered,
                           int most_height, int *next) {
    for (int i = 0; i < world->board_count * MOST_KINDS; i++) {
        for (int choice = 0; rows[i] >= 0 && choice <= (world->game->rules.hold && offered >= 0);
             choice++) {
            const int kind = choice ? offered : i % MOST_KINDS;
            const int first = choice ? i % MOST_KINDS : offered < 0 ? 0 : offered;
            for (size_t j = 0; j < world->moves[i / MOST_KINDS][kind].count; j++) {
                const struct plain_move move = world->moves[i / MOST_KINDS][kind].items[j];
                int *target = &next[move.board * MOST_KINDS + first];
                if (move.height <= most_height && rows[i] + move.vanished > *target)
                    *target = rows[i] + move.vanished;
            }
        }
    }
}

static struct plain_reach reach_plainly(const struct small_world *world, const ht_game *game,
                                        int most_height) {
    const int length = (int)mpz_get_ui(game->pieces->length);
    size_t *queue = repeat_expand(game->pieces, (size_t)length);
    const size_t bytes = (size_t)world->board_count * MOST_KINDS * sizeof(int);
    int *rows = memset(malloc(bytes), 0xff, bytes);
    int *next = malloc(bytes);
    struct plain_reach reach = {.perfect = -1};
    rows[index_of_kind(world, queue[0])] = 0;
    for (int played = 1; played <= length && reach.pieces == played - 1; played++) {
        memset(next, 0xff, bytes);
        follow_plainly(world, rows, played < length ? index_of_kind(world, queue[played]) : -1,
                       most_height, next);
        memcpy(rows, next, bytes);
        for (int i = 0; i < world->board_count * MOST_KINDS; i++) {
            const bool is_empty = rows[i] >= 0 && world->boards[i / MOST_KINDS] == 0;
            reach.pieces = rows[i] >= 0 ? played : reach.pieces;
            reach.rows = rows[i] > reach.rows ? rows[i] : reach.rows;
            reach.perfect = is_empty && rows[i] > reach.perfect ? rows[i] : reach.perfect;
            reach.clears |= is_empty && played == length;
        }
    }
    free(rows);
    free(next);
    free(queue);
    return reach;
}

/* Returns whether the play has a repeat. */
static bool compare_repeats(ht_game *game, enum goal goal, int number, bool optimize, bool is_won) {
    game->goal = goal;
    mpz_set_si(game->goal_number, number);
    ht_error error;
    ht_certificate *play = NULL;
    enum repeats_result result = REPEATS_UNSUITED;
    assert_ok(repeats_solve(&(struct repeats_request){game, NULL, optimize, UINT64_MAX}, &result,
                            &play, &error));
    if (result != REPEATS_SETTLED || is_won != (play != NULL))
        fail_msg("%s", game_text(game));
    int64_t value = 0;
    if (play)
        assert_ok(play_judge(game, play, false, NULL, &value, &error));
    assert_true(!optimize || value == number);
    const bool has_repeat = play && mpz_cmp_ui(play->sequence->length, play->tokens.count) > 0;
    ht_certificate_free(play);
    return has_repeat;
}

static void compare_every_goal(struct small_world *world, size_t *census) {
    char *queue = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&queue, &size);
    write_queue(world, stream, 0);
    fclose(stream);
    ht_game *game = game_with(world, "survive", queue);
    const int length = (int)mpz_get_ui(game->pieces->length);
    if (length * world->board_count < 400000) {
        const int height = between(world, 2, world->grid.height);
        const struct plain_reach reach = reach_plainly(world, game, INT32_MAX);
        census[0] += compare_repeats(game, GOAL_SURVIVE, 0, false, reach.pieces == length);
        census[1] += compare_repeats(game, GOAL_CLEAR, 0, false, reach.clears);
        census[2] += reach.pieces == length && !reach.clears;
        compare_repeats(game, GOAL_HEIGHT, height, false,
                        reach_plainly(world, game, height).pieces == length);
        compare_repeats(game, GOAL_PIECES, reach.pieces, true, true);
        const int bests[] = {reach.pieces, reach.rows, reach.perfect > 0 ? reach.perfect : 0};
        const enum goal goals[] = {GOAL_PIECES, GOAL_ROWS, GOAL_PERFECT};
        for (size_t i = 0; i < COUNT_OF(goals); i++) {
            compare_repeats(game, goals[i], bests[i] + 1, false, false);
            for (int number = bests[i]; number > 0; number /= 7)
                compare_repeats(game, goals[i], number, false, true);
        }
    }
    ht_game_free(game);
    free(queue);
}

static void repeats_agree_with_the_queue_written_out(void **state) {
    (void)state;
    size_t census[3] = {0};
    const size_t count = test_rounds(250);
    for_worlds(2, count, compare_every_goal, census);
    print_message("%zu survive with a repeat, %zu clear with one, %zu survive but do not clear\n",
                  census[0], census[1], census[2]);
    assert_true(census[0] > count / 20 && census[1] > count / 100 && census[2] > count / 20);
}

struct chance_comparison {
    struct expanded_game game;
    struct chance_answer answer;
    uint64_t walked;
    uint64_t won;
};

static ht_status compare_queue(void *context, const enum piece *queue, size_t length,
                               ht_error *error) {
    (void)error;
    struct chance_comparison *comparison = context;
    struct expanded_game game = comparison->game;
    game.pieces = (enum piece *)queue;
    game.piece_count = length;
    const bool is_won = plain_play(&game).winnable;
    assert_true(chance_is_lost(&comparison->answer, comparison->walked++) != is_won);
    comparison->won += is_won;
    return HT_OK;
}

static void compare_chances(struct small_world *world, size_t *census) {
    static const char *const goals[] = {"clear",    "survive",  "rows 2",   "pieces 2",
                                        "pieces 3", "height 3", "perfect 1"};
    char set[8] = "";
    char pattern[64];
    for (int i = 0; i < world->kind_count; i++)
        set[i] = piece_letter(world->kinds[i]);
    snprintf(pattern, sizeof pattern, "[%s][%s];[%s]![%s];[%s][%s][%s]", set, set, set, set, set,
             set, set);
    ht_game *game = game_with(world, goals[between(world, 0, COUNT_OF(goals) - 1)], "");
    ht_error error;
    struct text text;
    struct pattern_set patterns;
    struct chance_comparison comparison = {0};
    assert_ok(text_decode(pattern, strlen(pattern), "pattern", &text, &error));
    assert_ok(patterns_read(&text, world->kind_set, NULL, &patterns, &error));
    assert_ok(
        chance_run(&(struct chance_request){game, &patterns, 1, NULL}, &comparison.answer, &error));
    assert_ok(game_expand(game, NULL, &comparison.game, &error));
    assert_ok(patterns_walk(&patterns, compare_queue, &comparison, &error));
    assert_true(comparison.walked == patterns.queue_count &&
                comparison.won == comparison.answer.won);
    census[0] += comparison.won > 0 && comparison.won < comparison.walked &&
                 comparison.answer.searches < comparison.walked;
    expanded_game_release(&comparison.game);
    free(comparison.answer.lost);
    patterns_release(&patterns);
    text_release(&text);
    ht_game_free(game);
}

static void chances_agree_with_the_plain_player(void **state) {
    (void)state;
    size_t mixed_and_shared = 0;
    const size_t count = test_rounds(150);
    for_worlds(3, count, compare_chances, &mixed_and_shared);
    assert_true(mixed_and_shared > count / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(duels_agree_with_a_plain_fixed_point),
                                       cmocka_unit_test(repeats_agree_with_the_queue_written_out),
                                       cmocka_unit_test(chances_agree_with_the_plain_player)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
