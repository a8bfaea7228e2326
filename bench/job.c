/* Makes the runs of a job. Each has a worker process, which writes the input, executes the solver,
 * has the answer graded, and sends back the record. */
#include "bench/job.h"

#include "base/child.h"
#include "bench/files.h"
#include "bench/grading.h"
#include "bench/suite.h"
#include "solvers/solve.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

void job_release(struct job *job) {
    suite_release(&job->suite);
    for (size_t i = 0; i < job->solvers.count; i++)
        solver_release(&job->solvers.items[i]);
    free(job->solvers.items);
    solver_release(&job->checker);
}

static void read_processor_name(char *name, size_t size) {
    FILE *stream = fopen("/proc/cpuinfo", "re");
    char line[256];
    while (stream && fgets(line, sizeof line, stream)) {
        const char *colon = strstr(line, ": ");
        if (colon && strncmp(line, "model name", strlen("model name")) == 0) {
            snprintf(name, size, "%.*s, ", (int)strcspn(colon + 2, "\n"), colon + 2);
            break;
        }
    }
    if (stream)
        fclose(stream);
}

/* Describes the kind of machine. Its name would be useless, since CI and clusters give each run
 * another host. */
static json_t *describe_machine(void) {
    struct utsname system = {0};
    char processor[264] = "";
    char text[512];
    uname(&system);
    read_processor_name(processor, sizeof processor);
    snprintf(text, sizeof text, "%s%ld CPUs, %s %s", processor, sysconf(_SC_NPROCESSORS_ONLN),
             system.sysname, system.machine);
    return json_plain(text, strlen(text), false);
}

/* The files that decide a solver's results, which include the checker's if it writes proofs. NULL
 * when out of memory. */
static json_t *file_hashes(const struct job *job, const struct solver *solver) {
    json_t *hashes = json_object();
    if (solver_add_file_hashes(solver, hashes) &&
        (!solver->writes_proof || solver_add_file_hashes(&job->checker, hashes)))
        return hashes;
    json_decref(hashes);
    return NULL;
}

/* What a record says of the machine and of the solver's files on it. */
static json_t *describe_setting(const struct job *job, const struct solver *solver) {
    const struct hash program = solver_program_hash(solver);
    return json_pack("{ss* so so}", "program_hash", *program.text ? program.text : NULL,
                     "file_hashes", file_hashes(job, solver), "machine", describe_machine());
}

static json_t *plan_record(const struct job *job, const struct suite_game *game,
                           const struct solver *solver, json_t *setting) {
    const char *checker = job->checker.command ? job->checker.command : "hardtris";
    json_t *record =
        json_pack("{si ss ss ss ss ss ss ss sf sI ss ss* so*}", RESULT_KEY, RESULT_VERSION, "game",
                  game->name, "solver", solver->name, "outcome", grade_names[GRADE_MISSING], "hash",
                  game->hash.text, "status", game_status_names[game->status], "known_by",
                  game->known_by, "command", solver->command, "time_limit", job->run_limits.seconds,
                  "memory_limit", (json_int_t)job->run_limits.memory, "version", HARDTRIS_VERSION,
                  "proof_checker", solver->writes_proof ? checker : NULL, "optimum",
                  game->has_optimum ? json_integer(game->optimum) : NULL);
    return setting ? json_joined(record, json_incref(setting)) : record;
}

ht_status job_list_runs(const struct job *job, bool here, struct results *results,
                        ht_error *error) {
    const size_t solvers = job->solvers.count;
    json_t *settings = json_array();
    ht_status status = HT_OK;
    for (size_t i = 0; status == HT_OK && here && i < solvers; i++)
        if (json_array_append_new(settings, describe_setting(job, &job->solvers.items[i])) != 0)
            status = FAIL_NO_MEMORY(error);
    for (size_t i = 0; status == HT_OK && i < job->suite.games.count * solvers; i++)
        status = results_add(results,
                             plan_record(job, &job->suite.games.items[i / solvers],
                                         &job->solvers.items[i % solvers],
                                         json_array_get(settings, i % solvers)),
                             error);
    json_decref(settings);
    if (status == HT_OK && results->runs.count != job->suite.games.count * solvers)
        return FAIL(error, HT_BAD_INPUT, "two games or two solvers have the same name");
    return status;
}

/* One run, in its worker. */

enum { LONGEST_SCRATCH = 1024 };

/* Writing a formula and checking an answer each get this long, or the solver's limit if more. */
static const double least_own_seconds = 60;

struct run {
    const struct suite_game *game;
    const struct solver *solver;
    const struct solver *checker;
    struct formula_request request; /* with no format for the game itself */
    const struct run_limits *run_limits;
    ht_limits *limits;
    char folder[LONGEST_SCRATCH + 32];
    char input[PATH_MAX];
    char out[PATH_MAX];
    char proof[PATH_MAX];
    double proof_seconds;
    struct execution execution;
    struct grading grading;
};

/* A command may paste a file's name into a script, so the name holds nothing that needs quoting. */
static ht_status make_scratch_folder(struct run *run, ht_error *error) {
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+";
    const char *base = getenv("TMPDIR");
    if (!base || base[0] != '/' || base[strspn(base, harmless)] || strlen(base) > LONGEST_SCRATCH)
        base = "/tmp";
    snprintf(run->folder, sizeof run->folder, "%s/hardtris-XXXXXX", base);
    if (!mkdtemp(run->folder))
        return FAIL(error, HT_WRITE_FAILED, "%s: cannot make a scratch folder there: %s", base,
                    strerror(errno));
    snprintf(run->input, sizeof run->input, "%s/input.%s", run->folder,
             export_ending(&run->request));
    snprintf(run->proof, sizeof run->proof, "%s/proof", run->folder);
    snprintf(run->out, sizeof run->out, "%s/answer", run->folder);
    return HT_OK;
}

static void allow_own_work(const struct run *run) {
    ht_limits_set_seconds(run->limits, fmax(least_own_seconds, run->run_limits->seconds));
}

static ht_status check_interrupted(const struct run *run, ht_error *error) {
    run->limits->deadline = 0;
    return limits_check(run->limits, error);
}

static ht_status fill_arguments(const struct run *run, const struct solver *solver, double limit,
                                string_list *arguments, ht_error *error) {
    char seconds[32];
    char megabytes[32];
    char self[32];
    snprintf(seconds, sizeof seconds, "%.0f", ceil(limit));
    snprintf(megabytes, sizeof megabytes, "%.0f",
             ceil(ldexp((double)run->run_limits->memory, -20)));
    /* The running program, even if its file has since been replaced. */
    snprintf(self, sizeof self, "/proc/%ld/exe", (long)getpid());
    const char *values[PLACEHOLDERS] = {[PLACE_OUT] = run->out,
                                        [PLACE_PROOF] = run->proof,
                                        [PLACE_SECONDS] = seconds,
                                        [PLACE_MEGABYTES] = megabytes,
                                        [PLACE_HARDTRIS] = self};
    for (size_t i = 0; i < PLACE_OUT; i++)
        values[i] = run->input;
    return solver_arguments(solver, values, arguments, error);
}

static ht_status execute_solver(struct run *run, ht_error *error) {
    string_list arguments = {0};
    ht_status status =
        fill_arguments(run, run->solver, run->run_limits->seconds, &arguments, error);
    /* A child's peak memory starts at its parent's present size. */
    malloc_trim(0);
    if (status == HT_OK)
        status = execute(arguments.items, run->run_limits, run->request.format != NULL, run->limits,
                         &run->execution, error);
    string_list_release(&arguments);
    return status;
}

static ht_status grade_run(struct run *run, ht_error *error) {
    byte_list file = {0};
    const int descriptor = run->solver->answers_in_file
                               ? open(run->out, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC)
                               : -1;
    const bool lacks_memory =
        descriptor >= 0 && !read_all(descriptor, MAX_ANSWER_SIZE, &file) && errno == ENOMEM;
    if (descriptor >= 0)
        close(descriptor);
    const struct submission submission = {run->game, run->request.format ? &run->request : NULL,
                                          &run->execution, &file};
    allow_own_work(run);
    const ht_status status = lacks_memory
                                 ? FAIL_NO_MEMORY(error)
                                 : grade_submission(&submission, run->limits, &run->grading, error);
    free(file.items);
    return status == HT_OK ? check_interrupted(run, error) : status;
}

static ht_status write_input(const struct run *run, ht_error *error) {
    allow_own_work(run);
    return export_game(run->game, &run->request, run->folder, "input", run->limits, error);
}

static ht_status grade_proof(struct run *run, const struct hash *input, ht_error *error) {
    /* The proof must be of our formula, whatever the solver has done to its copy. */
    if (strcmp(hash_file(run->input).text, input->text) != 0) {
        folder_remove(run->input);
        TRY(write_input(run, error));
    }
    const double allowed = proof_seconds_allowed(run->run_limits->seconds);
    const double start = clock_seconds();
    string_list arguments = {0};
    ht_status status = fill_arguments(run, run->checker, allowed, &arguments, error);
    const struct proof_check check = {run->input, run->proof,
                                      run->checker->command ? arguments.items : NULL, allowed};
    if (status == HT_OK)
        status = proof_grade(&check, run->limits, &run->grading, error);
    run->proof_seconds = clock_seconds() - start;
    string_list_release(&arguments);
    return status == HT_OK ? check_interrupted(run, error) : status;
}

static ht_status perform(struct run *run, struct hash *formula, ht_error *error) {
    ht_error cause = {0};
    const ht_status status = write_input(run, &cause);
    TRY(check_interrupted(run, error));
    if (status == HT_LIMIT) {
        run->grading.grade = GRADE_UNKNOWN;
        error_format(&run->grading.detail, "its formula could not be written: %s", cause.message);
        return HT_OK;
    }
    if (status != HT_OK)
        return FAIL(error, status, "%s", cause.message);
    const struct hash input = hash_file(run->input);
    if (run->request.format)
        *formula = input;
    TRY(execute_solver(run, error));
    TRY(grade_run(run, error));
    const struct grading *grading = &run->grading;
    const bool is_no = grading->answer == STATUS_UNSAT &&
                       (grading->grade == GRADE_RIGHT || grading->grade == GRADE_UNCONFIRMED);
    return is_no && run->solver->writes_proof ? grade_proof(run, &input, error) : HT_OK;
}

static json_t *json_certificate(const ht_certificate *play) {
    ht_buffer buffer;
    if (!play || !buffer_open(&buffer))
        return play ? NULL : json_null();
    const ht_status status = ht_certificate_write(play, buffer.stream, NULL);
    char *text = buffer_close(&buffer);
    json_t *value = status == HT_OK ? json_string(text) : NULL;
    free(text);
    return value;
}

static json_t *json_code(const struct execution *execution, bool applies) {
    return applies && execution->wall_seconds > 0 ? json_integer(execution->code) : json_null();
}

static double in_microseconds(double seconds) {
    return round(seconds * 1e6) / 1e6;
}

static ht_status fill_record(const struct run *run, const struct hash *formula, json_t *record,
                             ht_error *error) {
    const struct execution *execution = &run->execution;
    const char *detail = run->grading.detail.message;
    json_t *measured = json_pack(
        "{ss ss so sf sf sI so so ss* so so so}", "outcome", grade_names[run->grading.grade],
        "answer", game_status_names[run->grading.answer], "detail",
        json_plain(detail, strlen(detail), false), "wall_seconds",
        in_microseconds(execution->wall_seconds), "cpu_seconds",
        in_microseconds(execution->cpu_seconds), "peak_bytes", (json_int_t)execution->peak_bytes,
        "exit_code", json_code(execution, execution->end == END_EXITED), "signal",
        json_code(execution, execution->end == END_SIGNALLED), "formula_hash",
        *formula->text ? formula->text : NULL, "play", json_certificate(run->grading.play),
        "stdout", transcript_json(&execution->out), "stderr", transcript_json(&execution->err));
    bool is_set = json_object_update_new(record, measured) == 0;
    if (is_set && run->proof_seconds > 0)
        is_set = json_object_update_new(
                     record, json_pack("{sb sf}", "proved", run->grading.is_proved, "proof_seconds",
                                       in_microseconds(run->proof_seconds))) == 0;
    if (is_set && run->grading.has_value)
        is_set = json_object_update_new(
                     record, json_pack("{sI sb sb}", "value", (json_int_t)run->grading.value,
                                       "claims_optimum", run->grading.claims_optimum, "minimizes",
                                       value_is_better(run->game->goal, 0, 1))) == 0;
    return is_set ? HT_OK : FAIL_NO_MEMORY(error);
}

/* Records the hashes of the files that the run left as they were. One that it changed, such as a
 * log, is the solver's output and no part of its program. Takes `before`. */
static ht_status record_files(const struct job *job, const struct solver *solver, json_t *before,
                              json_t *record, ht_error *error) {
    json_t *after = file_hashes(job, solver);
    json_t *kept = json_object();
    bool is_set = before && after;
    for (void *at = json_object_iter(before); is_set && at;
         at = json_object_iter_next(before, at)) {
        const char *name = json_object_iter_key(at);
        json_t *hash = json_object_iter_value(at);
        is_set = !json_equal(hash, json_object_get(after, name)) ||
                 json_object_set(kept, name, hash) == 0;
    }
    json_decref(before);
    json_decref(after);
    is_set &= json_object_set_new(record, "file_hashes", kept) == 0;
    return is_set ? HT_OK : FAIL_NO_MEMORY(error);
}

/* Makes the run with that index, and adds what was measured to its record. It changes `limits` and
 * the whole process (see execute), so it is for a worker that does nothing else. */
static ht_status job_make_run(const struct job *job, size_t index, ht_limits *limits,
                              json_t *record, ht_error *error) {
    struct run run = {.game = &job->suite.games.items[index / job->solvers.count],
                      .solver = &job->solvers.items[index % job->solvers.count],
                      .checker = &job->checker,
                      .run_limits = &job->run_limits,
                      .limits = limits};
    struct hash formula = {""};
    if (run.solver->input != PLACE_GAME)
        run.request = export_request(run.game, placeholder_names[run.solver->input]);
    limits->show_progress = NULL;
    TRY(make_scratch_folder(&run, error));
    json_t *files = file_hashes(job, run.solver);
    ht_status status = perform(&run, &formula, error);
    folder_remove(run.folder);
    if (status == HT_OK)
        status = record_files(job, run.solver, files, record, error);
    else
        json_decref(files);
    if (status == HT_OK)
        status = fill_record(&run, &formula, record, error);
    execution_release(&run.execution);
    ht_certificate_free(run.grading.play);
    return status;
}

/* The workers. Each answers through a pipe, with a status byte and then the record or the error's
 * message. */

enum { POLL_MILLISECONDS = 100 };

struct run_worker {
    struct child child;
    size_t run;
};

struct process_pool {
    const struct job *job;
    const struct pool_options *options;
    ht_limits *limits;
    struct results *results;
    struct run_worker *workers;
    struct pollfd *pipes; /* one for each worker */
    size_t busy;
};

/* Runs in a worker. It was forked before it counted as busy, so it is the first idle one. */
static int work(void *context) {
    const struct process_pool *pool = context;
    const size_t run = pool->workers[pool->busy].run;
    ht_error error = {0};
    json_t *record = pool->results->runs.items[run].record;
    ht_status status = job_make_run(pool->job, run, pool->limits, record, &error);
    char *line = status == HT_OK ? json_dumps(record, JSON_REAL_PRECISION(15)) : NULL;
    if (status == HT_OK && !line)
        status = FAIL_NO_MEMORY(&error);
    const char *message = line ? line : error.message;
    const char status_byte = (char)status;
    const bool is_sent = child_reply(&status_byte, 1) && child_reply(message, strlen(message));
    free(line);
    return is_sent ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* A worker has a session of its own, so that it outlives a kill of our process group and can still
 * end its solver. */
static ht_status start_worker(struct process_pool *pool, size_t run, ht_error *error) {
    struct run_worker *worker = &pool->workers[pool->busy];
    const struct child_request request = {work, pool, .has_own_session = true, .cleans_up = true};
    worker->run = run;
    TRY(child_start(&request, &worker->child, error));
    /* Once a reply has begun, it is read to its end. */
    fcntl(worker->child.pipes[CHILD_REPLY], F_SETFL, 0);
    pool->pipes[pool->busy++] = (struct pollfd){worker->child.pipes[CHILD_REPLY], POLLIN, 0};
    return HT_OK;
}

static void dismiss_worker(struct process_pool *pool, size_t index) {
    child_end(&pool->workers[index].child, 0);
    pool->busy--;
    pool->workers[index] = pool->workers[pool->busy];
    pool->pipes[index] = pool->pipes[pool->busy];
}

static ht_status store(const struct process_pool *pool, struct result *run, const byte_list *reply,
                       ht_error *error) {
    if (reply->count > 1 && reply->items[0] != HT_OK)
        return FAIL(error, reply->items[0], "%.*s", (int)reply->count - 1, reply->items + 1);
    json_t *record =
        reply->count > 1 ? json_loadb(reply->items + 1, reply->count - 1, 0, NULL) : NULL;
    if (!record)
        return FAIL(error, HT_LIMIT, "the process that watched %s on %s was killed", run->solver,
                    run->game);
    result_release(run);
    TRY(result_from_record(record, run, error));
    TRY(journal_append(pool->options->journal, record, error));
    result_drop_output(run);
    pool->options->finished(pool->options->context, run);
    return HT_OK;
}

static ht_status hear_workers(struct process_pool *pool, ht_error *error) {
    ht_status status = HT_OK;
    if (poll(pool->pipes, pool->busy, POLL_MILLISECONDS) <= 0)
        return HT_OK;
    for (size_t i = pool->busy; status == HT_OK && i-- > 0;) {
        if (!pool->pipes[i].revents)
            continue;
        struct result *run = &pool->results->runs.items[pool->workers[i].run];
        byte_list reply = {0};
        const bool is_whole = read_all(pool->pipes[i].fd, SIZE_MAX, &reply);
        dismiss_worker(pool, i);
        status = is_whole ? store(pool, run, &reply, error) : FAIL_NO_MEMORY(error);
        free(reply.items);
    }
    return status;
}

static ht_status keep_busy(struct process_pool *pool, ht_error *error) {
    const size_t count = pool->results->runs.count;
    for (size_t next = 0; next < count || pool->busy > 0;) {
        TRY(limits_check(pool->limits, error));
        for (; next < count && pool->busy < pool->options->workers; next++)
            if (pool->results->runs.items[next].grade == GRADE_MISSING)
                TRY(start_worker(pool, next, error));
        if (pool->busy > 0)
            TRY(hear_workers(pool, error));
    }
    return HT_OK;
}

ht_status job_run(const struct job *job, const struct pool_options *options, ht_limits *limits,
                  struct results *results, ht_error *error) {
    struct process_pool pool = {job,
                                options,
                                limits,
                                results,
                                array_new(options->workers, sizeof *pool.workers),
                                array_new(options->workers, sizeof *pool.pipes),
                                0};
    const ht_status status =
        pool.workers && pool.pipes ? keep_busy(&pool, error) : FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < pool.busy; i++)
        kill(pool.workers[i].child.id, SIGTERM);
    while (pool.busy > 0)
        dismiss_worker(&pool, 0);
    free(pool.workers);
    free(pool.pipes);
    return status;
}
