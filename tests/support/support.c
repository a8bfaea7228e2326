#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

ht_game *game_from(const char *body) {
    char *text = NULL;
    assert_true(asprintf(&text, "hardtris game 1\n%s\nend\n", body) > 0);
    ht_error error;
    ht_game *game = NULL;
    assert_ok(ht_game_parse(text, strlen(text), "game", &game, &error));
    free(text);
    return game;
}

ht_certificate *certificate_from(const char *body) {
    char *text = NULL;
    assert_true(asprintf(&text, "hardtris certificate 1\n%s\nend\n", body) > 0);
    ht_error error;
    ht_certificate *certificate = NULL;
    assert_ok(ht_certificate_parse(text, strlen(text), "certificate", &certificate, &error));
    free(text);
    return certificate;
}

char *game_text(const ht_game *game) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    ht_error error;
    assert_ok(ht_game_write(game, stream, &error));
    fclose(stream);
    return text;
}

static int between(struct random *random, int low, int high) {
    return low + (int)random_below(random, (uint64_t)high - (uint64_t)low + 1);
}

/* Takes a piece out of the top of the stack, if it finds one that leaves a legal board. */
static bool carve(struct random *random, struct grid *grid, const struct rotation_system *rotation,
                  enum piece piece) {
    for (int attempt = 0; attempt < 30; attempt++) {
        const struct pose pose = {between(random, 0, grid->width - 1),
                                  grid->stack - 1 - between(random, 0, 1 + attempt / 6),
                                  between(random, 0, 3)};
        const struct placement placement = placement_of(rotation, piece, pose);
        bool filled = true;
        for (size_t i = 0; i < placement.count; i++) {
            const struct cell cell = placement.cells[i];
            filled &= cell.x >= 0 && cell.x < grid->width && cell.y >= 0 && cell.y < grid->stack &&
                      grid_occupied(grid, cell.x, cell.y);
        }
        for (size_t i = 0; filled && i < placement.count; i++)
            row_unset(grid_row(grid, placement.cells[i].y), placement.cells[i].x);
        if (filled)
            return true;
    }
    return false;
}

static enum piece random_kind(struct random *random, kind_set kinds) {
    for (int skipped = between(random, 0, __builtin_popcount(kinds) - 1); skipped > 0; skipped--)
        kinds &= kinds - 1;
    return (enum piece)__builtin_ctz(kinds);
}

static void write_random_board(struct random *random, FILE *stream,
                               const struct rotation_system *rotation, kind_set kinds, bool gaps,
                               int width, int rows, enum piece *pieces, int count, bool carved) {
    struct grid grid;
    assert_true(grid_init(&grid, width, rows));
    for (int cell = 0; cell < width * rows; cell++)
        if (carved || between(random, 0, 2) > 0)
            grid_fill(&grid, cell % width, cell / width);
    for (int i = 0; carved && i < count; i++)
        for (int attempt = 0; attempt < 4 && !carve(random, &grid, rotation, pieces[count - 1 - i]);
             attempt++)
            pieces[count - 1 - i] = random_kind(random, kinds);
    for (int y = rows - 1; y >= 0; y--) {
        const int filled = row_filled_cells(grid_row(&grid, y), width);
        const bool is_gap = gaps && filled == width && between(random, 0, 1);
        if (!is_gap && (filled == width || (filled == 0 && !gaps)))
            continue;
        for (int x = 0; x < width; x++)
            fputc(!is_gap && grid_occupied(&grid, x, y) ? '#' : '.', stream);
        fputc('\n', stream);
    }
    grid_release(&grid);
}

static const char *const agilities[] = {"free", "free", "1", "2", "3", "hard-drop", "20g"};

ht_game *random_small_game(struct random *random) {
    const int width = between(random, 3, 6);
    const int rows = between(random, 0, 4);
    const int count = between(random, 1, 4);
    const enum goal goal = (enum goal)between(random, 0, GOAL_HEIGHT);
    enum piece pieces[4];
    for (int i = 0; i < count; i++)
        pieces[i] = goal == GOAL_TETRISES && between(random, 0, 1)
                        ? PIECE_I
                        : (enum piece)between(random, 0, PIECE_Z);
    const int numbers[GOAL_COUNT] = {0,
                                     0,
                                     between(random, 1, 4),
                                     1,
                                     between(random, 1, count + 1),
                                     rows + between(random, 0, 3)};
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fprintf(stream, "size %d %d\n", width, rows + between(random, 2, 5));
    fprintf(stream, "rotation %s\n", rotation_names[between(random, 0, 2)]);
    fprintf(stream, "agility %s\ngoal %s", agilities[between(random, 0, COUNT_OF(agilities) - 1)],
            goal_names[goal]);
    if (goal_has_number(goal))
        fprintf(stream, " %d", numbers[goal]);
    fputs("\nboard\n", stream);
    write_random_board(random, stream, builtin_rotation(0), (1U << TETROMINOES) - 1, false, width,
                       rows, pieces, count,
                       goal == GOAL_CLEAR || goal == GOAL_TETRISES || between(random, 0, 1));
    fputs("pieces\n", stream);
    for (int i = 0; i < count; i++)
        fputc(piece_letter(pieces[i]), stream);
    fclose(stream);
    ht_game *game = game_from(text);
    free(text);
    return game;
}

static void write_random_cells(struct random *random, FILE *stream, int count) {
    const int reach = between(random, 0, 7) ? 1 : 3;
    struct cell cells[MAX_PIECE_CELLS] = {
        {between(random, -reach, reach), between(random, -reach, reach)}};
    for (int grown = 1; grown < count;) {
        struct cell next = cells[between(random, 0, grown - 1)];
        *(between(random, 0, 1) ? &next.x : &next.y) += 2 * between(random, 0, 1) - 1;
        bool is_new = abs(next.x) <= MAX_OFFSET && abs(next.y) <= MAX_OFFSET;
        for (int i = 0; i < grown; i++)
            is_new &= cells[i].x != next.x || cells[i].y != next.y;
        if (is_new)
            cells[grown++] = next;
    }
    for (int i = 0; i < count; i++)
        fprintf(stream, " %d,%d", cells[i].x, cells[i].y);
}

static void write_random_kicks(struct random *random, FILE *stream, enum piece kind) {
    const int reach = between(random, 1, MAX_OFFSET);
    for (int turn = 0; turn < ORIENTATIONS * ORIENTATIONS; turn++) {
        if (turn / ORIENTATIONS == turn % ORIENTATIONS || between(random, 0, 1))
            continue;
        fprintf(stream, "kicks %c %d %d", piece_letter(kind), turn / ORIENTATIONS,
                turn % ORIENTATIONS);
        const bool starts_plain = between(random, 0, 2);
        fputs(starts_plain ? " 0,0" : "", stream);
        const int most = between(random, 0, 7) ? 4 : MAX_SHIFTS - 1;
        for (int left = between(random, 1, most); left > 0; left--) {
            const int x = between(random, -reach, reach);
            fprintf(stream, " %d,%d", x, between(random, -reach, reach));
        }
        fputc('\n', stream);
    }
}

kind_set write_random_rules(struct random *random, FILE *stream) {
    fprintf(stream, "rotation %s\n", rotation_names[between(random, 0, ROTATION_COUNT - 1)]);
    fprintf(stream, "agility %s\n", agilities[between(random, 0, COUNT_OF(agilities) - 1)]);
    fputs(between(random, 0, 1) ? "hold yes\n" : "", stream);
    fputs(between(random, 0, 2) ? "" : "entry any\n", stream);
    kind_set kinds = 0;
    for (int left = between(random, 1, 3); left > 0; left--)
        kinds |=
            kind_bit((enum piece)between(random, 0, between(random, 0, 1) ? PIECE_Z : LAST_PIECE));
    for (enum piece kind = PIECE_I; kind <= LAST_PIECE; kind++) {
        if (!(kinds & kind_bit(kind)))
            continue;
        if (kind > PIECE_Z || between(random, 0, 3) == 0) {
            const int cells = between(random, 1, between(random, 0, 5) ? 5 : 9);
            fprintf(stream, "piece %c", piece_letter(kind));
            for (int left = between(random, 0, 2) ? 1 : 2 << between(random, 0, 1); left > 0;
                 left--) {
                write_random_cells(random, stream, cells);
                fputs(left > 1 ? " |" : "\n", stream);
            }
        }
        if (between(random, 0, 1))
            write_random_kicks(random, stream, kind);
    }
    return kinds;
}

ht_game *random_custom_game(struct random *random) {
    const int width = between(random, 2, 6);
    const int rows = between(random, 0, 4);
    const int count = between(random, 1, width < 5 ? 4 : 3);
    const enum goal goal = (enum goal)between(random, 0, GOAL_COUNT - 1);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fprintf(stream, "size %d %d\n", width, rows + between(random, 2, 6));
    const kind_set kinds = write_random_rules(random, stream);
    fprintf(stream, "goal %s", goal_names[goal]);
    if (goal_has_number(goal))
        fprintf(stream, " %d",
                goal == GOAL_TETRISES
                    ? 1
                    : between(random, 0, 3) + (goal == GOAL_HEIGHT ? rows : goal != GOAL_PERFECT));
    fputs("\nboard\n", stream);
    fflush(stream);
    char *empty_text = NULL;
    assert_true(asprintf(&empty_text, "%spieces", text) > 0);
    ht_game *empty = game_from(empty_text);
    enum piece pieces[4];
    for (int i = 0; i < count; i++)
        pieces[i] = random_kind(random, kinds);
    const bool gaps = between(random, 0, 2) == 0;
    write_random_board(random, stream, empty->rules.rotation, kinds, gaps, width, rows, pieces,
                       count,
                       goal == GOAL_CLEAR || goal == GOAL_TETRISES || goal == GOAL_PERFECT ||
                           between(random, 0, 1));
    fputs("pieces\n", stream);
    for (int i = 0; i < count; i++)
        fputc(piece_letter(pieces[i]), stream);
    fclose(stream);
    ht_game *game = game_from(text);
    ht_game_free(empty);
    free(empty_text);
    free(text);
    return game;
}

size_t test_rounds(size_t usual) {
    const char *scale = getenv("HARDTRIS_TEST_SCALE");
    return scale ? (size_t)((double)usual * strtod(scale, NULL)) + 1 : usual;
}
