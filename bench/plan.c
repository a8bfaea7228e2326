/* Writes the runs of a job as separate commands, for GNU parallel or Slurm. The plan's folder has
 * its own copy of the games, so a command needs neither the manifest nor the time to make them. */
#include "bench/files.h"
#include "bench/grading.h"
#include "bench/job.h"
#include "bench/suite.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Slurm's default MaxArraySize is 1001. The margins are for writing the formula and checking. */
enum { MAX_ARRAY_TASKS = 1000, MARGIN_SECONDS = 120, MARGIN_MEGABYTES = 256 };

struct plan {
    const struct job *job;
    char folder[PATH_MAX];
    char program[PATH_MAX];
    char working_folder[PATH_MAX];
};

static void write_quoted(FILE *stream, const char *first, const char *second, const char *third) {
    const char *const parts[] = {first, second, third};
    fputs(" '", stream);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *at = parts[i]; *at; at++)
            if (*at == '\'')
                fputs("'\\''", stream);
            else
                fputc(*at, stream);
    fputc('\'', stream);
}

static size_t run_count(const struct job *job) {
    return job->suite.games.count * job->solvers.count;
}

static void write_manifest(const struct plan *plan, FILE *stream) {
    fputs("hardtris suite 1\n", stream);
    for (size_t i = 0; i < plan->job->suite.games.count; i++) {
        const struct suite_game *game = &plan->job->suite.games.items[i];
        fprintf(stream, "game \"%s\" file path=games/%zu.game status=%s by=\"%s\"", game->name,
                i + 1, game_status_names[game->status], game->known_by);
        if (game->has_optimum)
            fprintf(stream, " optimum=%" PRId64, game->optimum);
        fputc('\n', stream);
    }
    fputs("end\n", stream);
}

static void write_jobs(const struct plan *plan, FILE *stream) {
    const struct job *job = plan->job;
    for (size_t i = 0; i < run_count(job); i++) {
        const struct solver *solver = &job->solvers.items[i % job->solvers.count];
        char results[48];
        snprintf(results, sizeof results, "/job-%zu.jsonl", i + 1);
        fputs("cd", stream);
        write_quoted(stream, plan->working_folder, "", "");
        fputs(" &&", stream);
        write_quoted(stream, plan->program, "", "");
        fputs(" bench", stream);
        write_quoted(stream, plan->folder, "/plan.suite", "");
        fputs(" --filter", stream);
        write_quoted(stream, job->suite.games.items[i / job->solvers.count].name, "", "");
        fputs(" --solver", stream);
        write_quoted(stream, solver->name, "=", solver->command);
        if (solver->writes_proof && job->checker.command)
            write_quoted(stream, "--proof-checker=", job->checker.command, "");
        fprintf(stream,
                " --time-limit %.15g --memory-limit %" PRIu64 "B --keep-output %zuB --results",
                job->run_limits.seconds, job->run_limits.memory, job->run_limits.output);
        write_quoted(stream, plan->folder, results, "");
        fputs(" >/dev/null\n", stream);
    }
}

static void write_slurm_script(const struct plan *plan, FILE *stream) {
    const struct run_limits *limits = &plan->job->run_limits;
    const size_t runs = run_count(plan->job);
    const size_t tasks = runs < MAX_ARRAY_TASKS ? runs : MAX_ARRAY_TASKS;
    double for_proof = 0;
    for (size_t i = 0; i < plan->job->solvers.count; i++)
        if (plan->job->solvers.items[i].writes_proof)
            for_proof = proof_seconds_allowed(limits->seconds);
    const double seconds =
        ceil((double)runs / (double)tasks) *
        (limits->seconds + 2 * fmax(limits->seconds, MARGIN_SECONDS / 2.0) + for_proof);
    fprintf(stream,
            "#!/bin/sh\n#SBATCH --job-name=hardtris\n#SBATCH --array=1-%zu\n#SBATCH "
            "--cpus-per-task=1\n",
            tasks);
    fprintf(stream, "#SBATCH --time=%.0f\n#SBATCH --mem=%" PRIu64 "M\n#SBATCH --output=/dev/null\n",
            ceil(seconds / 60) + 1, (limits->memory >> 20) + MARGIN_MEGABYTES);
    fputs("set -e\ncd", stream);
    write_quoted(stream, plan->folder, "", "");
    fputs("\nexec >>\"task-$SLURM_ARRAY_TASK_ID.log\" 2>&1\n", stream);
    fprintf(stream,
            "awk -v task=\"$SLURM_ARRAY_TASK_ID\" '(NR - 1) %% %zu + 1 == task' jobs.txt | sh\n",
            tasks);
}

static ht_status write_file(const struct plan *plan, const char *name,
                            void (*write)(const struct plan *, FILE *), ht_error *error) {
    struct output output;
    TRY(output_open_in(plan->folder, name, "", &output, error));
    write(plan, output.stream);
    return output_close(&output, HT_OK, error);
}

static ht_status write_games(const struct plan *plan, ht_error *error) {
    char folder[PATH_MAX + 8];
    snprintf(folder, sizeof folder, "%s/games", plan->folder);
    TRY(folder_create(folder, error));
    for (size_t i = 0; i < plan->job->suite.games.count; i++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", i + 1);
        TRY(export_game(&plan->job->suite.games.items[i], &(struct formula_request){0}, folder,
                        number, NULL, error));
    }
    return HT_OK;
}

/* Stores every run as a missing result. When they are collected, a job's own result replaces it. */
static ht_status write_expected(const struct plan *plan, ht_error *error) {
    char path[PATH_MAX + 16];
    struct results expected;
    snprintf(path, sizeof path, "%s/expected.jsonl", plan->folder);
    ht_status status = results_init(&expected, error);
    if (status == HT_OK)
        status = job_list_runs(plan->job, false, &expected, error);
    if (status == HT_OK)
        status = results_store(&expected, path, error);
    results_release(&expected);
    return status;
}

static ht_status locate(const char *folder, struct plan *plan, ht_error *error) {
    for (size_t i = 0; i < plan->job->suite.games.count; i++) {
        const struct suite_game *game = &plan->job->suite.games.items[i];
        if (strchr(game->name, '"') || strchr(game->known_by, '"'))
            return FAIL(
                error, HT_BAD_INPUT,
                "%s: a planned game cannot have a double quote in its name or its by=", game->name);
    }
    string_list earlier = {0};
    TRY(folder_create(folder, error));
    const ht_status status = folder_list(folder, ".jsonl", &earlier, error);
    const bool is_used = earlier.count > 0;
    string_list_release(&earlier);
    TRY(status);
    static const char *const own_files[] = {"plan.suite", "jobs.txt", "slurm.sh", "games"};
    for (size_t i = 0; i < COUNT_OF(own_files); i++) {
        char path[PATH_MAX + 16];
        snprintf(path, sizeof path, "%s/%s", folder, own_files[i]);
        if (!is_used && access(path, F_OK) == 0)
            return FAIL(error, HT_BAD_INPUT, "%s: a plan would replace it, expected a new folder",
                        path);
    }
    if (is_used)
        return FAIL(error, HT_BAD_INPUT,
                    "%s: the folder already holds a plan or results, expected a new one", folder);
    if (!realpath(folder, plan->folder) || !realpath("/proc/self/exe", plan->program) ||
        !realpath(".", plan->working_folder))
        return FAIL(error, HT_BAD_INPUT, "%s: cannot find the paths for its jobs: %s", folder,
                    strerror(errno));
    if (strchr(plan->folder, '\n') || strchr(plan->program, '\n') ||
        strchr(plan->working_folder, '\n'))
        return FAIL(error, HT_BAD_INPUT,
                    "%s: a job is one line, so its paths cannot hold a line end", folder);
    return HT_OK;
}

ht_status job_write_plan(const struct job *job, const char *folder, ht_error *error) {
    struct plan plan = {.job = job};
    TRY(locate(folder, &plan, error));
    TRY(write_games(&plan, error));
    TRY(write_file(&plan, "plan.suite", write_manifest, error));
    TRY(write_file(&plan, "jobs.txt", write_jobs, error));
    TRY(write_file(&plan, "slurm.sh", write_slurm_script, error));
    return write_expected(&plan, error);
}
