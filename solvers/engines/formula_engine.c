/* Runs a solver library as an engine: in a child process, on one question of yes or no after
 * another. */
#include "solvers/engines/formula_engine.h"

#include "base/child.h"
#include "base/output.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The N that a play would have to meet to be better than this one. */
static ht_status next_number(const struct expanded_game *game, const play_list *play,
                             int64_t *number, ht_error *error) {
    struct grid board;
    if (!grid_init(&board, game->board.width, game->board.height))
        return FAIL_NO_MEMORY(error);
    grid_copy(&board, &game->board);
    int64_t values[GOAL_COUNT];
    grid_play(&board, play->items, play->count, values);
    grid_release(&board);
    *number = values[game->goal] + (game->goal == GOAL_HEIGHT ? -1 : 1);
    return HT_OK;
}

ht_status ask_questions(const struct engine_task *task, decider *decide, int64_t *last_number,
                        ht_error *error) {
    const struct expanded_game *game = task->game;
    const bool optimize = task->optimize && goal_has_number(game->goal);
    int64_t number = !optimize                   ? game->goal_number
                     : game->goal == GOAL_HEIGHT ? game->board.height
                                                 : game->goal != GOAL_PERFECT;
    play_list play = {0};
    ht_status status = optimize && game->goal != GOAL_HEIGHT && game->goal != GOAL_PERFECT
                           ? task->report_play(task->context, NULL, 0, error)
                           : HT_OK;
    for (bool asking = true; asking && status == HT_OK; asking = optimize) {
        status = decide(task, number, &play, error);
        if (status == HT_NO_RESULT) {
            status = HT_OK;
            break;
        }
        if (status == HT_OK)
            status = task->report_play(task->context, play.items, play.count, error);
        if (status == HT_OK && optimize)
            status = next_number(game, &play, &number, error);
    }
    *last_number = number;
    free(play.items);
    return status;
}

enum { NOISE_BYTES = 1024 };

/* The child's reply is a series of these, each followed by `size` bytes. */
struct engine_message {
    enum { MESSAGE_PLAY, MESSAGE_PROGRESS, MESSAGE_FORMULA, MESSAGE_PROOF, MESSAGE_END } kind;
    ht_status status; /* for MESSAGE_END, whose bytes are the error's text */
    size_t size;
};

struct isolation {
    engine_function *engine;
    const struct engine_task *task;
    ht_error *error;
    struct child child;
    ARRAY_OF(char) body;
};

static ssize_t send_bytes(void *context, const char *bytes, size_t size) {
    struct engine_message *message = context;
    message->size = size;
    if (!child_reply(message, sizeof *message) || !child_reply(bytes, size))
        _exit(EXIT_FAILURE);
    return (ssize_t)size;
}

static ht_status send_play(void *context, const struct placement *play, size_t length,
                           ht_error *error) {
    (void)error;
    send_bytes(context, (const char *)play, length * sizeof *play);
    return HT_OK;
}

static void send_progress(void *context, const char *line) {
    send_bytes(context, line, strlen(line));
}

static FILE *open_channel(struct engine_message *message) {
    return fopencookie(message, "w", (cookie_io_functions_t){.write = send_bytes});
}

/* The limit is on top of what the parent had mapped. */
static void cap_memory(uint64_t bytes) {
    char pages[32];
    struct rlimit cap;
    FILE *sizes = fopen("/proc/self/statm", "r");
    if (sizes && fgets(pages, sizeof pages, sizes) && getrlimit(RLIMIT_AS, &cap) == 0) {
        const uint64_t mapped = strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
        if (mapped < cap.rlim_cur && bytes < cap.rlim_cur - mapped)
            cap.rlim_cur = mapped + bytes;
        setrlimit(RLIMIT_AS, &cap);
    }
    if (sizes)
        fclose(sizes);
}

static int run_engine(void *context) {
    const struct isolation *isolation = context;
    const struct engine_task *task = isolation->task;
    /* A signal from the terminal is the parent's to act on. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    /* What the libraries print is read only after a failure, so it must never block. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    fcntl(STDERR_FILENO, F_SETFL, O_NONBLOCK);
    struct engine_message plays = {.kind = MESSAGE_PLAY};
    struct engine_message progress = {.kind = MESSAGE_PROGRESS};
    struct engine_message formula = {.kind = MESSAGE_FORMULA};
    struct engine_message proof = {.kind = MESSAGE_PROOF};
    const ht_limits limits = {
        .memory = limits_memory(task->limits),
        .show_progress = task->limits && task->limits->show_progress ? send_progress : NULL,
        .progress_context = &progress,
    };
    struct engine_task own = *task;
    own.limits = &limits;
    own.report_play = send_play;
    own.context = &plays;
    own.proof_formula = task->proof_formula ? open_channel(&formula) : NULL;
    own.proof = task->proof ? open_channel(&proof) : NULL;
    cap_memory(limits.memory);

    ht_error error = {0};
    const bool opened = !own.proof_formula == !task->proof_formula && !own.proof == !task->proof;
    struct engine_message end = {.kind = MESSAGE_END,
                                 .status = opened ? isolation->engine(&own, &error)
                                                  : FAIL_NO_MEMORY(&error)};
    if (own.proof_formula)
        fclose(own.proof_formula);
    if (own.proof)
        fclose(own.proof);
    send_bytes(&end, error.message, strlen(error.message));
    return EXIT_SUCCESS;
}

/* Tells why the child ended without a last message, from what it printed. */
static ht_status explain_death(struct child *child, ht_error *error) {
    child_wait(child);
    char noise[NOISE_BYTES] = "";
    if (read(child->pipes[CHILD_ERRORS], noise, sizeof noise - 1) > 0 &&
        (strstr(noise, "memory") || strstr(noise, "bad_alloc")))
        return FAIL_NO_MEMORY(error);
    const int number = WIFSIGNALED(child->wait_status) ? WTERMSIG(child->wait_status) : 0;
    if (number == SIGKILL || number == SIGXCPU || number == SIGINT || number == SIGTERM)
        return FAIL(error, HT_LIMIT,
                    "the system ended the solver's process, perhaps for its memory or time");
    noise[strcspn(noise, "\n")] = '\0';
    return FAIL(error, HT_INTERNAL, "the solver's process failed (signal %d) %s", number, noise);
}

static ht_status receive(struct isolation *isolation, void *bytes, size_t size) {
    size_t got = 0;
    TRY(child_receive(&isolation->child, bytes, size, &got, isolation->task->limits,
                      isolation->error));
    return got == size ? HT_OK : explain_death(&isolation->child, isolation->error);
}

static ht_status pass_on(const struct isolation *isolation, struct engine_message message) {
    const struct engine_task *task = isolation->task;
    const void *body = isolation->body.items;
    if (message.kind == MESSAGE_PLAY)
        return task->report_play(task->context, body, message.size / sizeof(struct placement),
                                 isolation->error);
    if (message.kind == MESSAGE_PROGRESS) {
        limits_progress(task->limits, "%s", isolation->body.items);
        return HT_OK;
    }
    FILE *stream = message.kind == MESSAGE_PROOF ? task->proof : task->proof_formula;
    fwrite(body, 1, message.size, stream);
    return stream_check(stream, isolation->error);
}

static ht_status supervise(struct isolation *isolation) {
    for (;;) {
        struct engine_message message = {0};
        TRY(receive(isolation, &message, sizeof message));
        if (!ARRAY_RESERVE(&isolation->body, message.size + 1))
            return FAIL_NO_MEMORY(isolation->error);
        TRY(receive(isolation, isolation->body.items, message.size));
        isolation->body.items[message.size] = '\0';
        if (message.kind == MESSAGE_END)
            return message.status == HT_OK
                       ? HT_OK
                       : FAIL(isolation->error, message.status, "%s", isolation->body.items);
        TRY(pass_on(isolation, message));
    }
}

ht_status run_isolated(engine_function *engine, const struct engine_task *task, ht_error *error) {
    TRY(limits_check(task->limits, error));
    struct isolation isolation = {.engine = engine, .task = task, .error = error};
    const struct child_request request = {
        .run = run_engine, .context = &isolation, .captures_output = true};
    TRY(child_start(&request, &isolation.child, error));
    const ht_status status = supervise(&isolation);
    child_end(&isolation.child, SIGKILL);
    free(isolation.body.items);
    if (status == HT_LIMIT && error_is_no_memory(error))
        return FAIL(error, HT_LIMIT,
                    "the solver ran out of memory, with a limit of %s (" OPTION("memory-limit") ")",
                    size_text((double)limits_memory(task->limits)).text);
    return status;
}
