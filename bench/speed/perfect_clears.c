/* Solves the perfect clear of each queue that it is given, and prints the queue, the answer and the
 * CPU seconds from the game's text to the verified play. A queue with a piece to spare is played
 * with hold. */
#include "base/error.h"
#include <hardtris/solve.h>
#include <string.h>
#include <time.h>

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        char text[256];
        const size_t rows = strlen(argv[i]) * 4 / 10;
        char hold[64] = "";
        if (strlen(argv[i]) % 5 == 1)
            snprintf(hold, sizeof hold, "hold yes\ngoal perfect %zu\n", rows);
        snprintf(text, sizeof text,
                 "hardtris game 1\nsize 10 %zu\nrotation srs\n%sboard\npieces\n%s\nend\n", rows + 4,
                 hold, argv[i]);
        const double start = cpu_seconds();
        ht_error error;
        ht_game *game = NULL;
        ht_solution *solution = NULL;
        ht_status status = ht_game_parse(text, strlen(text), argv[i], &game, &error);
        if (status == HT_OK)
            status = ht_solve(game, NULL, NULL, NULL, NULL, &solution, &error);
        const ht_answer answer = solution ? ht_solution_answer(solution) : HT_UNKNOWN;
        ht_solution_free(solution);
        ht_game_free(game);
        if (status != HT_OK || answer == HT_UNKNOWN) {
            fprintf(stderr, "%s\n", ht_error_message(&error));
            return 1;
        }
        printf("%s %s %.6f\n", argv[i], answer == HT_SATISFIABLE ? "sat" : "unsat",
               cpu_seconds() - start);
    }
    return 0;
}
