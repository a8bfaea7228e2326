/* Reduces, certifies, verifies and solves, through the installed library. */
#include <hardtris/reduce.h>
#include <hardtris/solve.h>
#include <hardtris/verify.h>

#include <stdlib.h>

static void check(ht_status status, const ht_error *error) {
    if (status == HT_OK)
        return;
    fprintf(stderr, "%s\n", ht_error_message(error));
    exit(EXIT_FAILURE);
}

int main(void) {
    ht_error *error = ht_error_new();
    ht_reduce_options *options = ht_reduce_options_new();
    if (!error || !options)
        return EXIT_FAILURE;

    const char *const numbers[] = {"1", "1", "2"};
    ht_instance *instance = NULL;
    ht_game *game = NULL;
    check(ht_instance_build(numbers, 3, &instance, error), error);
    check(ht_reduce_options_set(options, "construction", "bhk", error), error);
    check(ht_reduce_options_set(options, "raw", "yes", error), error);
    check(ht_reduce(instance, options, NULL, &game, error), error);

    ht_certificate *certificate = NULL;
    ht_verdict *verdict = NULL;
    check(ht_certify(game, NULL, NULL, &certificate, error), error);
    check(ht_verify(game, certificate, NULL, NULL, &verdict, error), error);
    char *rows = ht_verdict_count(verdict, HT_COUNT_ROWS);
    printf("%s, %s rows cleared\n",
           ht_verdict_answer(verdict) == HT_YES ? "verified" : ht_verdict_reason(verdict),
           rows ? rows : "?");

    ht_solution *solution = NULL;
    check(ht_solve(game, NULL, NULL, NULL, NULL, &solution, error), error);
    if (ht_solution_answer(solution) == HT_SATISFIABLE)
        check(ht_certificate_write(ht_solution_play(solution), stdout, error), error);

    free(rows);
    ht_solution_free(solution);
    ht_verdict_free(verdict);
    ht_certificate_free(certificate);
    ht_game_free(game);
    ht_instance_free(instance);
    ht_reduce_options_free(options);
    ht_error_free(error);
    return EXIT_SUCCESS;
}
