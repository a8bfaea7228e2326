/* The command `bench`: it lists, exports, plans or runs a suite, or collects stored results. */
#include "bench/job.h"
#include "bench/report.h"
#include "bench/suite.h"
#include "cli/command.h"

#include <fcntl.h>
#include <hardtris/verify.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct bench {
    struct invocation *call;
    const ht_limits *limits; /* of our own work, not of the solvers */
    struct job job;
    struct results results;
    struct results stored; /* what the results file held before this run */
    struct results baseline_results;
    struct baseline baseline;
    struct pass_rules gate;
};

/* Running a job. */

enum { MAX_JOBS = 512, DEFAULT_KEPT_OUTPUT = 4 << 10, MAX_KEPT_OUTPUT = 64 << 20 };

struct progress {
    size_t done;
    size_t total;
};

static ht_status add_solver(struct bench *bench, const char *given) {
    struct job *job = &bench->job;
    ht_error cause = {0};
    if (!ARRAY_PUSH(&job->solvers, (struct solver){0}))
        return FAIL_NO_MEMORY(bench->call->error);
    struct solver *solver = &job->solvers.items[job->solvers.count - 1];
    if (solver_parse(given, solver, &cause) != HT_OK)
        return USAGE_ERROR(bench->call, "--solver '%.200s': %s", given, cause.message);
    for (size_t i = 0; i + 1 < job->solvers.count; i++)
        if (strcmp(job->solvers.items[i].name, solver->name) == 0)
            return USAGE_ERROR(bench->call, "two solvers are called '%s'", solver->name);
    return HT_OK;
}

static ht_status read_checker(struct bench *bench) {
    const struct invocation *call = bench->call;
    const char *given = option_text(call, "proof-checker");
    struct job *job = &bench->job;
    ht_error cause = {0};
    if (given && checker_parse(given, &job->checker, &cause) != HT_OK)
        return USAGE_ERROR(call, "--proof-checker '%.200s': %s", given, cause.message);
    const enum placeholder checked = given ? job->checker.input : PLACE_CNF;
    bool is_used = false;
    for (size_t i = 0; i < job->solvers.count; i++) {
        const struct solver *solver = &job->solvers.items[i];
        is_used |= solver->writes_proof;
        if (solver->writes_proof && checked != PLACE_GAME && checked != solver->input)
            return USAGE_ERROR(call,
                               "%s writes a {proof} for {%s}, but the checker reads {%s}: give a "
                               "--proof-checker that reads it",
                               solver->name, placeholder_names[solver->input],
                               placeholder_names[checked]);
    }
    return given && !is_used
               ? USAGE_ERROR(call, "--proof-checker needs a solver whose command has {proof}")
               : HT_OK;
}

/* Fills in the solvers and limits of the job, whose suite is loaded. */
static ht_status bench_read_job(struct bench *bench) {
    const struct invocation *call = bench->call;
    for (size_t i = 0; i < call->options.count; i++)
        if (strcmp(call->options.items[i].name, "solver") == 0)
            TRY(add_solver(bench, call->options.items[i].value));
    for (size_t i = 0; !option_flag(call, "solver") && i < READY_SOLVERS; i++)
        TRY(add_solver(bench, ready_solvers[i]));
    TRY(read_checker(bench));
    double seconds = bench->job.suite.time_limit;
    uint64_t kept = DEFAULT_KEPT_OUTPUT;
    TRY(option_real(call, "time-limit", &seconds));
    TRY(option_size(call, "keep-output", &kept));
    if (seconds < 0.001 || seconds > MAX_TIME_LIMIT)
        return USAGE_ERROR(call, "--time-limit is %g, expected from 0.001 to %d seconds", seconds,
                           MAX_TIME_LIMIT);
    if (kept > MAX_KEPT_OUTPUT)
        return USAGE_ERROR(call, "--keep-output is over the limit of %s",
                           size_text(MAX_KEPT_OUTPUT).text);
    bench->job.run_limits = (struct run_limits){round(seconds * 1000) / 1000,
                                                limits_memory(call->limits), (size_t)kept};
    return HT_OK;
}

static void print_result(void *context, const struct result *result) {
    struct progress *progress = context;
    progress_clear();
    fprintf(stderr, "[%zu/%zu] %s on %s: %s, %.2f s%s%s\n", ++progress->done, progress->total,
            result->solver, result->game, grade_names[result->grade], result->wall_seconds,
            *result->detail ? ": " : "", result->detail);
}

static ht_status check_stored_play(const struct bench *bench, const struct suite_game *source,
                                   const struct result *run, const char *path) {
    const char *text = result_text(run, "play");
    ht_game *game = NULL;
    ht_certificate *play = NULL;
    ht_verdict *verdict = NULL;
    ht_error *error = bench->call->error;
    TRY(ht_game_parse(source->text, source->size, source->name, &game, error));
    ht_status status = ht_certificate_parse(text, strlen(text), path, &play, error);
    if (status == HT_OK)
        status = ht_verify(game, play, NULL, bench->limits, &verdict, error);
    if (status == HT_BAD_INPUT || (status == HT_OK && ht_verdict_answer(verdict) != HT_YES))
        status =
            FAIL(error, HT_BAD_INPUT,
                 "%s: the stored play of %s does not win %s; remove its line to make the run again",
                 path, run->solver, run->game);
    ht_verdict_free(verdict);
    ht_certificate_free(play);
    ht_game_free(game);
    return status;
}

/* The games are at hand, so a stored yes is verified again. */
static ht_status check_stored_plays(const struct bench *bench, const char *path) {
    for (size_t i = 0; i < bench->job.suite.games.count; i++) {
        const struct suite_game *game = &bench->job.suite.games.items[i];
        for (size_t k = 0; k < bench->job.solvers.count; k++) {
            const struct result *run =
                results_find(&bench->stored, game->name, bench->job.solvers.items[k].name);
            if (run && result_has_winning_play(run))
                TRY(check_stored_play(bench, game, run, path));
        }
    }
    return HT_OK;
}

static ht_status run_with_journal(struct bench *bench, ht_limits *limits, size_t workers,
                                  struct journal *journal) {
    ht_error *error = bench->call->error;
    const char *path = option_text(bench->call, "results");
    struct progress progress = {.total = bench->results.runs.count};
    if (path) {
        bench->stored.keeps_output = true;
        TRY(journal_open(path, journal, &bench->stored, error));
        TRY(journal_resume(journal, &bench->stored, &bench->results, &progress.done, error));
        TRY(check_stored_plays(bench, path));
    }
    progress_clear();
    if (progress.done > 0)
        fprintf(stderr, "%s already holds %zu of the %zu runs\n", path, progress.done,
                progress.total);
    const struct pool_options pool = {workers, journal, print_result, &progress};
    const ht_status status = job_run(&bench->job, &pool, limits, &bench->results, error);
    if (status == HT_OK)
        return HT_OK;
    return FAIL(error, status, "%s, after %zu of %zu runs; %s", error->message, progress.done,
                progress.total,
                path ? "the same command resumes" : "with --results FILE, a run can be resumed");
}

/* `limits` are as job_run needs them. */
static ht_status bench_run(struct bench *bench, ht_limits *limits) {
    const char *path = option_text(bench->call, "results");
    int64_t workers = 1;
    if (path && strcmp(path, "-") == 0)
        return USAGE_ERROR(bench->call, "--results needs a file to append to, not '-'");
    TRY(option_integer(bench->call, "jobs", 1, MAX_JOBS, &workers));

    struct journal journal = {0};
    const ht_status status = run_with_journal(bench, limits, (size_t)workers, &journal);
    journal_close(&journal);
    return status;
}

/* Reports. */

enum { EXIT_FAILED = 1, EXIT_INCOMPLETE = 3 };

static const struct {
    const char *option;
    report_writer *write;
} formats[] = {
    {"csv", report_write_csv},
    {"junit", report_write_junit},
    {"markdown", report_write_markdown},
    {"html", report_write_html},
};

/* A solver's program and scripts are inputs too, though it is not hardtris that reads them. */
static ht_status check_solver_files(const struct bench *bench) {
    for (size_t i = 0; i < bench->job.solvers.count; i++) {
        json_t *files = json_object_get(bench->results.runs.items[i].record, "file_hashes");
        for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
            const char *path = json_object_iter_key(at);
            const int descriptor = open(path, O_PATH | O_CLOEXEC);
            if (descriptor < 0)
                continue;
            const ht_status status =
                files_check_input(bench->call, path, descriptor, bench->call->error);
            close(descriptor);
            TRY(status);
        }
    }
    return HT_OK;
}

static ht_status read_baseline(struct bench *bench) {
    const struct invocation *call = bench->call;
    const char *path = option_text(call, "baseline");
    bench->baseline = (struct baseline){.slowdown = 2, .noise = 0.5};
    if (!path)
        return option_flag(call, "slowdown") || option_flag(call, "noise")
                   ? USAGE_ERROR(call, "--slowdown and --noise need --baseline")
                   : HT_OK;
    TRY(option_real(call, "slowdown", &bench->baseline.slowdown));
    TRY(option_real(call, "noise", &bench->baseline.noise));
    if (bench->baseline.slowdown < 1)
        return USAGE_ERROR(call, "--slowdown is a factor, expected 1 or more");
    TRY(results_read(path, bench->limits, &bench->baseline_results, call->error));
    bench->baseline.results = &bench->baseline_results;
    if (bench->baseline_results.runs.count == 0)
        return FAIL(call->error, HT_BAD_INPUT, "%s: the baseline holds no result", path);
    for (size_t i = 0; i < bench->baseline_results.runs.count; i++)
        if (result_is_solved(&bench->baseline_results.runs.items[i]))
            return HT_OK;
    return FAIL(call->error, HT_BAD_INPUT,
                "%s: nothing was solved in the baseline, so no run could be worse; expected the "
                "results of a good build",
                path);
}

/* Names with commas between them. */
static ht_status read_outcomes(struct bench *bench, const char *names) {
    static const enum grade choices[] = {GRADE_CRASHED, GRADE_TIMED_OUT, GRADE_OUT_OF_MEMORY,
                                         GRADE_UNKNOWN, GRADE_UNCONFIRMED};
    for (const char *name = names;; name++) {
        const size_t length = strcspn(name, ",");
        size_t i = 0;
        while (i < COUNT_OF(choices) && (strlen(grade_names[choices[i]]) != length ||
                                         strncmp(name, grade_names[choices[i]], length) != 0))
            i++;
        if (i == COUNT_OF(choices))
            return USAGE_ERROR(bench->call,
                               "--fail-on is '%.80s', expected crashed, timed-out, out-of-memory, "
                               "unknown or unconfirmed-no",
                               names);
        bench->gate.fails_on[choices[i]] = true;
        name += length;
        if (!*name)
            return HT_OK;
    }
}

static ht_status read_gate(struct bench *bench) {
    const struct invocation *call = bench->call;
    int64_t least = 0;
    TRY(option_integer(call, "require", 0, INT32_MAX, &least));
    bench->gate.least_solved = (size_t)least;
    for (size_t i = 0; i < call->options.count; i++)
        if (strcmp(call->options.items[i].name, "fail-on") == 0)
            TRY(read_outcomes(bench, call->options.items[i].value));
    return HT_OK;
}

/* Reads the baseline and tries the reports' files, so that a slip is found before a long run. */
static ht_status bench_prepare_reports(struct bench *bench) {
    const struct invocation *call = bench->call;
    TRY(check_solver_files(bench));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = option_text(call, formats[i].option);
        struct output trial;
        struct stat file;
        /* Closing a named pipe would end its reader. */
        if (!path || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode)))
            continue;
        TRY(output_open(path, &trial, call->error));
        output_close(&trial, HT_NO_RESULT, NULL);
    }
    TRY(read_gate(bench));
    return read_baseline(bench);
}

static ht_status write_reports(struct invocation *call, const struct report *report) {
    bool took_standard_output = false;
    if (option_flag(call, "answers"))
        TRY(report_write_answers(report, option_text(call, "answers"), call->error));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = option_text(call, formats[i].option);
        struct side_file output;
        if (!path)
            continue;
        TRY(side_file_open(call, path, "", &output));
        took_standard_output |= output.stream == call->out;
        formats[i].write(report, output.stream);
        TRY(side_file_close(call, &output, HT_OK));
    }
    if (option_flag(call, "json"))
        return json_write_line(call->out, report_json(report), call->error);
    report_write_table(report, took_standard_output ? stderr : call->out);
    return HT_OK;
}

/* Writes every report, and sets the exit code. */
static ht_status bench_report(struct bench *bench) {
    struct invocation *call = bench->call;
    struct report report;

    ht_status status = report_build(&bench->results, &bench->stored, &bench->baseline, &bench->gate,
                                    bench->limits, &report, call->error);
    if (status == HT_OK)
        status = write_reports(call, &report);
    call->exit_code = json_object_size(report.failures)  ? EXIT_FAILED
                      : json_object_size(report.missing) ? EXIT_INCOMPLETE
                                                         : 0;
    report_release(&report);
    return status;
}

/* The modes. */

#define JOB_OPTIONS " filter solver proof-checker keep-output "
#define REPORT_OPTIONS \
    " results baseline slowdown noise require fail-on csv junit markdown html json "

static ht_status load_suite(struct bench *bench) {
    const struct invocation *call = bench->call;
    if (call->operand_count > 1)
        return USAGE_ERROR(call, "unexpected argument '%s'", call->operands[1]);
    TRY(suite_load(call->operands[0], bench->limits, &bench->job.suite, call->error));
    string_list patterns = {0};
    ht_status status = HT_OK;
    for (size_t i = 0; status == HT_OK && i < call->options.count; i++)
        if (strcmp(call->options.items[i].name, "filter") == 0)
            status = string_list_take(&patterns, strdup(call->options.items[i].value), call->error);
    if (status == HT_OK)
        status = suite_filter(&bench->job.suite, &patterns, call->error);
    string_list_release(&patterns);
    if (status == HT_OK)
        status = suite_generate(&bench->job.suite, bench->limits, call->error);
    progress_clear();
    for (size_t i = 0; status == HT_OK && i < bench->job.suite.games.count; i++) {
        const struct suite_game *game = &bench->job.suite.games.items[i];
        if (game->double_of)
            fprintf(stderr, "note: %s is the same game as %s, and both count\n", game->name,
                    game->double_of);
    }
    return status;
}

static ht_status list_games(struct bench *bench) {
    TRY(load_suite(bench));
    if (option_flag(bench->call, "json"))
        return json_write_line(bench->call->out, index_json(&bench->job.suite), bench->call->error);
    index_write(&bench->job.suite, bench->call->out);
    return HT_OK;
}

static ht_status export_games(struct bench *bench) {
    const struct invocation *call = bench->call;
    const char *format = option_flag(call, "format") ? option_text(call, "format") : "game";
    const char *dot = format + strcspn(format, ".");
    char name[16];
    snprintf(name, sizeof name, "%.*s", (int)(dot - format), format);
    const struct formula_request wanted = {.format = is_formula_format(name) ? name : NULL,
                                           .compression = strcmp(dot, ".gz") == 0 ? COMPRESSION_GZIP
                                                          : strcmp(dot, ".xz") == 0
                                                              ? COMPRESSION_XZ
                                                              : COMPRESSION_NONE};
    if (wanted.format ? *dot && wanted.compression == COMPRESSION_NONE
                      : strcmp(format, "game") != 0)
        return USAGE_ERROR(call,
                           "--format is '%.80s', expected game, or " FORMULA_FORMAT_CHOICES
                           " and then perhaps .gz or .xz",
                           format);
    TRY(load_suite(bench));
    string_list skipped = {0};
    ht_status status = export_suite(&bench->job.suite, &wanted, option_text(call, "export"),
                                    bench->limits, &skipped, call->error);
    progress_clear();
    for (size_t i = 0; i < skipped.count; i++)
        fprintf(stderr, "%s\n", skipped.items[i]);
    if (status == HT_OK && skipped.count > 0)
        status = FAIL(call->error, HT_LIMIT,
                      "%zu of the %zu formulas are left out; the other files are written",
                      skipped.count, bench->job.suite.games.count);
    string_list_release(&skipped);
    return status;
}

/* Where solvers are to run, the options' limits are theirs, and must not starve our own work. */
static ht_limits *use_own_limits(struct bench *bench) {
    /* Static, since a signal may come at any time before the exit. */
    static ht_limits limits;
    const uint64_t memory = limits_memory(bench->call->limits);
    limits.memory = memory > DEFAULT_MEMORY_LIMIT ? memory : DEFAULT_MEMORY_LIMIT;
    process_set_up(&limits);
    bench->limits = &limits;
    return &limits;
}

static ht_status write_plan(struct bench *bench) {
    use_own_limits(bench);
    const struct job *job = &bench->job;
    const char *folder = option_text(bench->call, "plan");
    TRY(load_suite(bench));
    TRY(bench_read_job(bench));
    TRY(job_write_plan(job, folder, bench->call->error));
    fprintf(bench->call->out,
            "%zu jobs are in %s/jobs.txt, for GNU parallel, and in %s/slurm.sh, for sbatch\n",
            job->suite.games.count * job->solvers.count, folder, folder);
    return HT_OK;
}

static ht_status collect_results(struct bench *bench) {
    const struct invocation *call = bench->call;
    const char *merged = option_text(call, "results");
    bench->results.keeps_output = merged || option_flag(call, "answers");
    for (size_t i = 0; i < call->operand_count; i++)
        TRY(results_read(call->operands[i], bench->limits, &bench->results, call->error));
    TRY(bench_prepare_reports(bench));
    if (bench->results.runs.count == 0)
        return FAIL(call->error, HT_BAD_INPUT,
                    "%s: found no result, expected what --results or the jobs of --plan wrote",
                    call->operands[0]);
    if (merged)
        TRY(results_store(&bench->results, merged, call->error));
    return bench_report(bench);
}

static ht_status run_suite(struct bench *bench) {
    ht_limits *limits = use_own_limits(bench);
    TRY(load_suite(bench));
    TRY(bench_read_job(bench));
    TRY(job_list_runs(&bench->job, true, &bench->results, bench->call->error));
    TRY(bench_prepare_reports(bench));
    TRY(bench_run(bench, limits));
    return bench_report(bench);
}

/* The last is for when no option names another. */
static const struct mode {
    const char *option;
    const char *accepted; /* each with a space on both sides */
    ht_status (*run)(struct bench *bench);
} modes[] = {
    {"list", " list filter json ", list_games},
    {"export", " export filter format ", export_games},
    {"plan", " plan" JOB_OPTIONS, write_plan},
    {"collect", " collect answers" REPORT_OPTIONS, collect_results},
    {NULL, " jobs" JOB_OPTIONS REPORT_OPTIONS, run_suite},
};

static ht_status run_mode(struct bench *bench) {
    const struct invocation *call = bench->call;
    const struct mode *mode = modes;
    while (mode->option && !option_flag(call, mode->option))
        mode++;
    for (size_t i = 0; i < call->options.count; i++) {
        char word[32];
        snprintf(word, sizeof word, " %s ", call->options.items[i].name);
        if (!strstr(mode->accepted, word) && !strstr(" output time-limit memory-limit ", word))
            return USAGE_ERROR(call, "--%s does not go with %s%s", call->options.items[i].name,
                               mode->option ? "--" : "running a suite",
                               mode->option ? mode->option : "");
    }
    TRY(results_init(&bench->results, call->error));
    TRY(results_init(&bench->stored, call->error));
    TRY(results_init(&bench->baseline_results, call->error));
    bench->stored.names = bench->baseline_results.names = &bench->results;
    return mode->run(bench);
}

static ht_status run_bench(struct invocation *call) {
    struct bench bench = {.call = call, .limits = call->limits};
    const ht_status status = run_mode(&bench);
    job_release(&bench.job);
    results_release(&bench.results);
    results_release(&bench.stored);
    results_release(&bench.baseline_results);
    return status;
}

static const struct option_spec options[] = {
    {"solver", "NAME=COMMAND", "or search, sat or ilp; repeat it (default: those three)",
     "search sat ilp"},
    {"proof-checker", "COMMAND", "checks each {proof}, such as drat-trim (default: ours)", NULL},
    {"filter", "PATTERN", "only games with this name, part or glob; may be repeated", NULL},
    {"time-limit", "SECONDS", "wall-clock time of each run (default: the suite's)", NULL},
    {"memory-limit", "SIZE", "resident memory of each run, such as 512M (default 4G)", NULL},
    {"keep-output", "SIZE", "how much of each run's output to store (default 4K)", NULL},
    {"jobs", "N", "runs at a time (default 1)", NULL},
    {"results", "FILE", "append results here as JSON Lines, and resume from it", UPDATED_FILE},
    {"baseline", "FILE", "fail if a game is lost or slower than in these results", INPUT_FILE},
    {"slowdown", "FACTOR", "too slow is over FACTOR x the baseline + noise (default 2)", NULL},
    {"noise", "SECONDS", "that noise (default 0.5)", NULL},
    {"require", "N", "fail unless each solver solves at least N games", NULL},
    {"fail-on", "OUTCOME", "fail on this outcome too, such as crashed; may be repeated",
     "crashed timed-out out-of-memory unknown unconfirmed-no"},
    {"csv", "FILE", "write a row for each run", OUTPUT_FILE},
    {"junit", "FILE", "write JUnit XML", OUTPUT_FILE},
    {"markdown", "FILE", "write the table for a CI summary", OUTPUT_FILE},
    {"html", "FILE", "write a page with what changed, why runs failed, and plots", OUTPUT_FILE},
    OPTION_JSON,
    {"list", NULL, "list the games, their statuses and how those are known", NULL},
    {"export", "FOLDER", "write the games and an index of answers", OUTPUT_FILE},
    {"format", "NAME", "with --export: game (default), or as in cnf, opb or mps.gz",
     "game cnf wcnf wcnf22 opb opb16 lp mps"},
    {"plan", "FOLDER", "write the runs as jobs for GNU parallel or Slurm", OUTPUT_FILE},
    {"collect", NULL, "merge and report stored results: files, or a plan's folder", NULL},
    {"answers", "FOLDER", "with --collect: write GAME.out files, for 'combine'", OUTPUT_FILE},
    {0},
};

const struct command bench_command = {
    .name = "bench",
    .operands = "SUITE | --collect RESULTS...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "run solvers on games with known answers, and check every answer",
    .details = "SUITE is smoke, ci, hard, formulas, formulas-quick, reductions, reductions-quick,\n"
               "a manifest, or a folder of .game files.\n"
               "COMMAND is run without a shell. It names its input as {game}, {cnf},\n"
               "{wcnf}, {wcnf22}, {opb}, {lp} or {mps}, and answers on standard output, or in the\n"
               "file {out}. With {proof}, a no needs a proof in that file. {seconds} and\n"
               "{megabytes} are the limits, and {hardtris} is this program.\n"
               "Exits 1 for a wrong answer, a solver that cannot start, a regression from the\n"
               "baseline, or a miss of --require or --fail-on, and 3 if runs are missing.",
    .example = "hardtris bench smoke --solver search --solver 'cadical=cadical {cnf}'\n"
               "hardtris bench ci --solver 'mine=./mine {game}' --results new.jsonl\n"
               "hardtris bench --collect new.jsonl --baseline old.jsonl --html report.html",
    .options = options,
    .run = run_bench,
};
