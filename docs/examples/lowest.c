/* A player that always takes the lowest placement, against the best play that there is. */
#include <hardtris/cells.h>
#include <hardtris/solve.h>
#include <hardtris/verify.h>
#include <stdlib.h>

static ht_error *error;

static void check(ht_status status) {
    if (status == HT_OK)
        return;
    fprintf(stderr, "%s\n", ht_error_message(error));
    exit(1);
}

static ht_game *build_game(void) {
    const int64_t cells[] = {0, 0, 1, 0, 0, 1};
    ht_options *rules = ht_options_new();
    check(ht_options_set(rules, "rotation", "srs", error));
    check(ht_options_set(rules, "goal", "rows 1", error));
    ht_game *game = NULL;
    check(ht_game_build(5, 12, cells, 3, "SZOTLJI", rules, NULL, &game, error));
    ht_options_free(rules);
    return game;
}

/* The cells are sorted, so the last is the highest. */
static int64_t top_of(const ht_placements *placements, size_t index) {
    size_t count = 0;
    const int64_t *cells = ht_placements_cells(placements, index, &count);
    return cells[2 * count - 1];
}

/* Makes the play one piece longer. False if there is no placement. */
static bool play_lowest(const ht_game *game, ht_certificate **play) {
    ht_placements *next = NULL;
    check(ht_placements_next(game, *play, NULL, &next, error));
    const size_t count = ht_placements_count(next);
    size_t lowest = 0;
    for (size_t i = 1; i < count; i++)
        lowest = top_of(next, i) < top_of(next, lowest) ? i : lowest;
    if (count > 0) {
        char *tokens = *play ? ht_certificate_tokens(*play) : NULL;
        ht_buffer *buffer = ht_buffer_new();
        fprintf(ht_buffer_stream(buffer), "hardtris certificate 1\n%s %s\nend\n",
                tokens ? tokens : "", ht_placements_token(next, lowest));
        size_t size = 0;
        const char *text = ht_buffer_bytes(buffer, &size);
        ht_certificate_free(*play);
        check(ht_certificate_parse(text, size, "the play", play, error));
        ht_buffer_free(buffer);
        free(tokens);
    }
    ht_placements_free(next);
    return count > 0;
}

int main(void) {
    error = ht_error_new();
    ht_game *game = build_game();
    ht_certificate *play = NULL;
    while (play_lowest(game, &play))
        continue;
    ht_verdict *verdict = NULL;
    check(ht_verify(game, play, NULL, NULL, &verdict, error));
    char *rows = ht_verdict_count(verdict, HT_COUNT_ROWS);

    ht_options *options = ht_options_new();
    ht_solution *best = NULL;
    check(ht_options_set(options, "optimize", "yes", error));
    check(ht_solve(game, options, NULL, NULL, NULL, &best, error));
    if (ht_solution_is_optimal(best))
        printf("the lowest placements clear %s rows, and the best play %s\n", rows,
               ht_solution_value(best));

    ht_solution_free(best);
    ht_options_free(options);
    free(rows);
    ht_verdict_free(verdict);
    ht_certificate_free(play);
    ht_game_free(game);
    ht_error_free(error);
    return 0;
}
