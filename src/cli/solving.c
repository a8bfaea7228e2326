/* The commands that decide a game, or count its plays. */
#include "cli/command.h"

#include <hardtris/solve.h>
#include <stdlib.h>
#include <string.h>

/* hardtris solve */

enum { EXIT_OPTIMUM = 30, MOST_PARTS = 100000 };

struct printer {
    struct invocation *call;
    const ht_game *game;
    ht_style style;
    ht_status status;
    ht_error error; /* apart from the call's, in which the library says that it was stopped */
};

struct proof_files {
    struct side_file proof;
    struct side_file formula;
};

static bool print(void *context, const ht_solution *solution) {
    struct printer *printer = context;
    progress_clear();
    struct invocation *call = printer->call;
    /* Through memory, since the cause of a stop may name an option. */
    ht_buffer *buffer = ht_solution_cause(solution) ? ht_buffer_new() : NULL;
    printer->status =
        ht_solution_write(solution, printer->game, printer->style,
                          buffer ? ht_buffer_stream(buffer) : call->out, &printer->error);
    size_t size = 0;
    const char *text = buffer ? ht_buffer_bytes(buffer, &size) : NULL;
    if (text)
        write_with_flags(call->out, text, size);
    else if (buffer)
        printer->status = FAIL_NO_MEMORY(&printer->error);
    ht_buffer_free(buffer);
    return printer->status == HT_OK;
}

static ht_status open_proof_files(struct invocation *call, struct proof_files *files) {
    const char *proof = option_text(call, "proof");
    const char *formula = option_text(call, "proof-cnf");
    if (!proof)
        return formula ? USAGE_ERROR(call, "--proof-cnf needs --proof") : HT_OK;
    if (strcmp(proof, "-") == 0 || (formula && strcmp(formula, "-") == 0))
        return USAGE_ERROR(call, "the proof and its formula each need a file of their own");
    if (!formula)
        TRY(files_claim(call, proof, ".cnf"));
    TRY(side_file_open(call, proof, "", &files->proof));
    TRY(side_file_open(call, formula ? formula : proof, formula ? "" : ".cnf", &files->formula));
    TRY(ht_options_set_stream(&call->passed[JOB_SOLVE], "proof", files->proof.stream, call->error));
    return ht_options_set_stream(&call->passed[JOB_SOLVE], "proof-cnf", files->formula.stream,
                                 call->error);
}

/* Only a finished run has a whole formula, and only a no or an optimum has a proof. */
static ht_status close_proof_files(const struct invocation *call, struct proof_files *files,
                                   ht_status status) {
    if (call->exit_code == HT_UNKNOWN) {
        side_file_close(call, &files->formula, HT_NO_RESULT);
        side_file_close(call, &files->proof, HT_NO_RESULT);
    }
    const bool has_no_proof = status == HT_OK && call->exit_code == HT_SATISFIABLE;
    const ht_status proof = has_no_proof ? side_file_withdraw(call, &files->proof)
                                         : side_file_close(call, &files->proof, status);
    return side_file_close(call, &files->formula, proof);
}

static ht_status decide(struct invocation *call, const ht_game *game) {
    struct printer printer = {.call = call, .game = game};
    TRY(option_style(call, &printer.style));
    struct proof_files files = {0};
    ht_solution *solution = NULL;
    ht_status status = open_proof_files(call, &files);
    if (status == HT_OK)
        status = ht_solve(game, &call->passed[JOB_SOLVE], print, &printer, call->limits, &solution,
                          call->error);
    if (solution)
        call->exit_code =
            ht_solution_is_optimal(solution) ? EXIT_OPTIMUM : (int)ht_solution_answer(solution);
    status = close_proof_files(call, &files, printer.status == HT_OK ? status : printer.status);
    if (status == HT_OK && !print(&printer, solution))
        status = printer.status;
    if (printer.status != HT_OK)
        *call->error = printer.error;
    ht_solution_free(solution);
    return status;
}

static ht_status split(struct invocation *call, const ht_game *game) {
    int64_t wanted = 0;
    size_t parts = 0;
    TRY(option_integer(call, "split", 1, MOST_PARTS, &wanted));
    const char *folder = option_text(call, "parts");
    if (!folder)
        TRY(files_claim(call, "parts", ""));
    TRY(ht_split(game, (size_t)wanted, folder ? folder : "parts", &call->passed[JOB_SPLIT],
                 call->limits, &parts, call->error));
    if (option_flag(call, "json"))
        fprintf(call->out, "{\"parts\": %zu}\n", parts);
    else
        fprintf(call->out, "c wrote part-1.game to part-%zu.game\n", parts);
    return HT_OK;
}

static ht_status check_options(const struct invocation *call) {
    static const char *const clashes[][2] = {
        {"all", "optimize"}, {"all", "split"},        {"all", "proof"},   {"all", "sat-solver"},
        {"split", "proof"},  {"split", "sat-solver"}, {"split", "engine"}};
    for (size_t i = 0; i < COUNT_OF(clashes); i++)
        if (option_flag(call, clashes[i][0]) && option_flag(call, clashes[i][1]))
            return USAGE_ERROR(call, "--%s cannot be used with --%s", clashes[i][0], clashes[i][1]);
    const char *engine = option_text(call, "engine");
    if (option_flag(call, "all") && engine && strcmp(engine, "search") != 0)
        return USAGE_ERROR(call, "--all needs the search engine");
    if (option_flag(call, "parts") && !option_flag(call, "split"))
        return USAGE_ERROR(call, "--parts needs --split");
    return HT_OK;
}

static ht_status run_solve(struct invocation *call) {
    TRY(check_options(call));
    process_answers_at_limit(call);
    ht_game *game = NULL;
    ht_status status = ht_game_read(call->operands[0], call->limits, &game, call->error);
    if (status == HT_OK)
        status = option_flag(call, "split") ? split(call, game) : decide(call, game);
    if (status == HT_LIMIT && !option_flag(call, "split"))
        status = unknown_print(call);
    ht_game_free(game);
    return status;
}

static const struct option_spec solve_options[] = {
    {"split", "N", "write N or more independent games instead; see combine", NULL},
    {"parts", "FOLDER", "where --split writes them (default: parts)", OUTPUT_FILE},
    OPTION_JSON,
    {0},
};

const struct command solve_command = {
    .name = "solve",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "decide whether a game can be won, or find its best play",
    .details = "Prints 's SATISFIABLE' and a verified play in 'v' lines (exit 10),\n"
               "'s UNSATISFIABLE' (exit 20), or, at a limit, 's UNKNOWN' (exit 0).\n"
               "With --optimize it prints 'o N' at each improvement, then 's OPTIMUM FOUND'\n"
               "(exit 30) or, if stopped early, 's SATISFIABLE' (exit 10), and the best play.",
    .example = "hardtris solve a.game --time-limit 60 -o a.out\nhardtris verify a.game a.out",
    .jobs = FOR(JOB_SOLVE) | FOR(JOB_SPLIT),
    .options = solve_options,
    .run = run_solve,
};

/* hardtris count */

static ht_status count(struct invocation *call, const ht_game *game, const ht_certificate *none) {
    (void)none;
    char *plays = NULL;
    TRY(ht_count_plays(game, &call->passed[JOB_COUNT_PLAYS], call->limits, &plays, call->error));
    progress_clear();
    /* As in every report, what a JSON reader might round is a string. */
    const char *quote = strtoull(plays, NULL, 10) > UINT64_C(1) << 53 ? "\"" : "";
    if (option_flag(call, "json"))
        fprintf(call->out, "{\"count\": %s%s%s}\n", quote, plays, quote);
    else
        fprintf(call->out, "%s\n", plays);
    free(plays);
    return HT_OK;
}

static ht_status run_count(struct invocation *call) {
    return with_inputs(call, count);
}

static const struct option_spec count_options[] = {
    OPTION_JSON,
    {0},
};

const struct command count_command = {
    .name = "count",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "count the plays that win a game",
    .details = "Prints the exact number of plays that meet the goal clear, survive or height.\n"
               "Two trajectories that end on the same cells are one play. Exits 0, or 3 at a\n"
               "limit. 'hardtris solve --all' lists the plays.",
    .example = "hardtris count a.game",
    .jobs = FOR(JOB_COUNT_PLAYS),
    .options = count_options,
    .run = run_count,
};
