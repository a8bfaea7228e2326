/* Runs a command that cannot be trusted to stop, to print little or to leave no process behind.
 * First comes what is kept of its output, then how its processes are found and ended, and then the
 * loop that watches it. */
#include "bench/execution.h"

#include "base/array.h"
#include "base/child.h"
#include "base/limits.h"
#include "base/text.h"
#include "bench/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

/* The end of the output is searched for the cause of a failure, so at least this much is kept. */
enum { LEAST_TAIL = 4096 };

static bool is_space(char character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

static void keep(struct answer_lines *lines, const char *bytes, size_t size) {
    lines->overflowed = lines->overflowed || lines->kept.count + size > MAX_ANSWER_SIZE ||
                        !byte_list_append(&lines->kept, bytes, size);
}

void answer_lines_add(struct answer_lines *lines, const char *bytes, size_t size) {
    for (const char *end = bytes + size; bytes < end;) {
        if (lines->state == LINE_START) {
            lines->letter = lower_case(*bytes++);
            lines->state = is_space(lines->letter) ? LINE_START : LINE_LETTER;
        } else if (lines->state == LINE_LETTER) {
            const bool is_kept =
                is_space(*bytes) && (lines->letter == 's' || lines->letter == 'v' ||
                                     (lines->letter == 'o' && lines->keeps_costs));
            lines->has_noise |= !is_kept && !(is_space(*bytes) && lines->letter == 'c');
            lines->state = is_kept ? LINE_KEPT : LINE_DROPPED;
            if (is_kept)
                keep(lines, &lines->letter, 1);
        } else {
            /* A progress line may end with a carriage return alone. */
            const char *line_end = bytes;
            while (line_end < end && *line_end != '\n' && *line_end != '\r')
                line_end++;
            if (lines->state == LINE_KEPT) {
                keep(lines, bytes, (size_t)(line_end - bytes));
                keep(lines, "\n", line_end < end);
            }
            if (line_end < end)
                lines->state = LINE_START;
            bytes = line_end;
        }
    }
}

static size_t smaller(uint64_t a, uint64_t b) {
    return (size_t)(a < b ? a : b);
}

/* If memory runs out the transcript is shorter, which harms no verdict. */
static void transcript_add(struct transcript *transcript, const char *bytes, size_t size) {
    byte_list *tail = &transcript->tail;
    const size_t needed = transcript->cap / 2 + LEAST_TAIL;
    transcript->total += size;
    byte_list_append(&transcript->head, bytes,
                     smaller(size, (transcript->cap + 1) / 2 - transcript->head.count));
    if (tail->count > 2 * needed) {
        memmove(tail->items, tail->items + tail->count - needed, needed);
        tail->count = needed;
    }
    byte_list_append(tail, bytes, size);
}

bool transcript_mentions(const struct transcript *transcript, const char *words) {
    const byte_list *tail = &transcript->tail;
    const size_t size = smaller(tail->count, LEAST_TAIL);
    for (size_t at = tail->count - size; at + strlen(words) <= tail->count; at++)
        if (strncasecmp(tail->items + at, words, strlen(words)) == 0)
            return true;
    return false;
}

bool transcript_next_line(const struct transcript *transcript, size_t *at,
                          struct output_line *line) {
    const byte_list *tail = &transcript->tail;
    while (*at < tail->count && is_space(tail->items[*at]))
        ++*at;
    const size_t start = *at;
    size_t end = start;
    for (; *at < tail->count && tail->items[*at] != '\n' && tail->items[*at] != '\r'; ++*at)
        end = is_space(tail->items[*at]) ? end : *at + 1;
    if (end == start)
        return false;
    json_t *plain = json_plain(tail->items + start, smaller(end - start, LEAST_TAIL), false);
    snprintf(line->text, sizeof line->text, "%s", plain ? json_string_value(plain) : "");
    json_decref(plain);
    return true;
}

json_t *transcript_json(const struct transcript *transcript) {
    const uint64_t rest = transcript->total - transcript->head.count;
    const size_t from_tail = smaller(smaller(rest, transcript->cap / 2), transcript->tail.count);
    char gap[64] = "";
    if (rest > from_tail)
        snprintf(gap, sizeof gap, "\n[%" PRIu64 " bytes left out]\n", rest - from_tail);
    byte_list whole = {0};
    const bool joined =
        (!transcript->head.count ||
         byte_list_append(&whole, transcript->head.items, transcript->head.count)) &&
        byte_list_append(&whole, gap, strlen(gap)) &&
        (!from_tail ||
         byte_list_append(&whole, transcript->tail.items + transcript->tail.count - from_tail,
                          from_tail));
    json_t *text = joined ? json_plain(whole.items, whole.count, true) : NULL;
    free(whole.items);
    return text;
}

struct output_line execution_last_words(const struct execution *execution) {
    const struct transcript *const streams[] = {&execution->out, &execution->err};
    struct output_line last = {""};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        struct output_line line;
        size_t at = streams[i]->tail.count - smaller(streams[i]->tail.count, LEAST_TAIL);
        while (transcript_next_line(streams[i], &at, &line))
            last = *line.text ? line : last;
    }
    return last;
}

static void transcript_release(struct transcript *transcript) {
    free(transcript->head.items);
    free(transcript->tail.items);
}

/* The processes below this one are found through /proc. This process is a subreaper, so one that
 * leaves its group or loses its parent is still among them. */

struct process {
    pid_t id;
    pid_t parent;
    pid_t group;
    uint64_t resident_bytes;
};

/* A zeroed one is ready; free found.items. */
struct descendants {
    ARRAY_OF(struct process) found;
    double next_search;
};

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum { FIELD_STATE = 3, FIELD_PARENT = 4, FIELD_GROUP = 5, FIELD_RESIDENT_PAGES = 24 };

/* A search reads all of /proc, so it may take only a fiftieth of the time. */
enum { REST_PER_SEARCH = 50, PAUSE_MICROSECONDS = 2000 };

static const double least_rest = 0.02;

/* A process may be stuck in the kernel, or run as another user. */
static const double longest_ending = 10;

static bool read_process(pid_t id, struct process *process) {
    char text[1024];
    snprintf(text, sizeof text, "/proc/%ld/stat", (long)id);
    const int descriptor = open(text, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const ssize_t size = read(descriptor, text, sizeof text - 1);
    close(descriptor);
    text[size > 0 ? size : 0] = '\0';
    /* The program's name stands in brackets, and may hold any character. */
    char *at = strrchr(text, ')');
    if (!at || strlen(at) < strlen(") S "))
        return false;
    at += strlen(") S");
    long long fields[FIELD_RESIDENT_PAGES + 1] = {0};
    for (size_t i = FIELD_STATE + 1; i < COUNT_OF(fields); i++)
        fields[i] = strtoll(at, &at, 10);
    *process =
        (struct process){id, (pid_t)fields[FIELD_PARENT], (pid_t)fields[FIELD_GROUP],
                         (uint64_t)fields[FIELD_RESIDENT_PAGES] * (uint64_t)sysconf(_SC_PAGESIZE)};
    return true;
}

/* Moves the children of `parent` to the front of those that are not yet placed. */
static void place_children(struct descendants *descendants, pid_t parent, size_t *placed) {
    struct process *all = descendants->found.items;
    for (size_t i = *placed; i < descendants->found.count; i++) {
        const struct process process = all[i];
        if (process.parent == parent) {
            all[i] = all[*placed];
            all[(*placed)++] = process;
        }
    }
}

static void search(struct descendants *descendants) {
    const double start = clock_seconds();
    DIR *folder = opendir("/proc");
    descendants->found.count = 0;
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        struct process process;
        if (id > 0 && read_process(id, &process) && !ARRAY_PUSH(&descendants->found, process))
            break;
    }
    if (folder)
        closedir(folder);
    size_t placed = 0;
    place_children(descendants, getpid(), &placed);
    for (size_t i = 0; i < placed; i++)
        place_children(descendants, descendants->found.items[i].id, &placed);
    descendants->found.count = placed;
    descendants->next_search =
        start + fmax(least_rest, fmin(REST_PER_SEARCH * (clock_seconds() - start), 0.5));
}

/* The sum of their resident memory. New processes are looked for only now and then. */
static uint64_t descendants_memory(struct descendants *descendants) {
    if (clock_seconds() >= descendants->next_search)
        search(descendants);
    uint64_t total = 0;
    for (size_t i = 0; i < descendants->found.count; i++) {
        struct process process;
        if (read_process(descendants->found.items[i].id, &process))
            total += process.resident_bytes;
    }
    return total;
}

/* False once there is no child, and so no descendant. */
static bool reap_children(void) {
    pid_t reaped = 0;
    do
        reaped = waitpid(-1, NULL, WNOHANG);
    while (reaped > 0);
    return reaped == 0 || errno != ECHILD;
}

/* Kills and reaps them all.
 * Only children and their groups are signalled, since those ids cannot be reused before we reap
 * them. The other descendants become children as their parents die. */
static void descendants_end(struct descendants *descendants) {
    const double deadline = clock_seconds() + longest_ending;
    while (reap_children() && clock_seconds() < deadline) {
        search(descendants);
        for (size_t i = 0; i < descendants->found.count; i++) {
            const struct process *process = &descendants->found.items[i];
            if (process->parent != getpid())
                continue;
            if (process->group > 1 && process->group != getpgrp())
                kill(-process->group, SIGKILL);
            kill(process->id, SIGKILL);
        }
        usleep(PAUSE_MICROSECONDS);
    }
}

/* Watching the command. */

enum { SAMPLE_MILLISECONDS = 10, CHUNK_SIZE = 1 << 16, LAST_CHUNKS = 64 };

struct watch {
    char *const *arguments;
    const struct run_limits *run_limits;
    struct execution *execution;
    bool keeps_log;
    struct child leader;
    int child_signals;
    double start;
    struct descendants descendants;
};

/* Runs in the child. If the command cannot be started, it sends errno to the parent. */
static int become_solver(void *context) {
    const struct watch *watch = context;
    const rlim_t largest_file = watch->run_limits->memory;
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && largest_file < limit.rlim_cur)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){largest_file, largest_file});
    execvp(watch->arguments[0], watch->arguments);
    const int cause = errno;
    child_reply(&cause, sizeof cause);
    return EXIT_NOT_FOUND;
}

static void close_once(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static ht_status start_solver(struct watch *watch, ht_error *error) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &child_ended, NULL);
    watch->child_signals = signalfd(-1, &child_ended, SFD_CLOEXEC | SFD_NONBLOCK);
    if (watch->child_signals < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return FAIL(error, HT_LIMIT, "cannot start a process: %s", strerror(errno));
    const struct child_request request = {become_solver, watch, .captures_output = true,
                                          .has_own_session = true};
    watch->start = clock_seconds();
    return child_start(&request, &watch->leader, error);
}

/* False if there was nothing to read. */
static bool read_output(struct watch *watch, size_t pipe) {
    char chunk[CHUNK_SIZE];
    const ssize_t got =
        watch->leader.pipes[pipe] < 0 ? 0 : read(watch->leader.pipes[pipe], chunk, sizeof chunk);
    if (got == 0)
        close_once(&watch->leader.pipes[pipe]);
    if (got <= 0)
        return false;
    transcript_add(pipe == CHILD_OUTPUT ? &watch->execution->out : &watch->execution->err, chunk,
                   (size_t)got);
    if (pipe == CHILD_OUTPUT)
        answer_lines_add(&watch->execution->answer, chunk, (size_t)got);
    if (pipe == CHILD_OUTPUT && watch->keeps_log)
        watch->keeps_log = byte_list_append(&watch->execution->log, chunk, (size_t)got) &&
                           watch->execution->log.count <= MAX_ANSWER_SIZE;
    return true;
}

/* Reaps orphans, but not the leader, whose id must go on naming its group. */
static bool leader_has_ended(struct watch *watch) {
    struct signalfd_siginfo signalled;
    if (read(watch->child_signals, &signalled, sizeof signalled) <= 0)
        return false;
    siginfo_t child = {0};
    while (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid != 0) {
        if (child.si_pid == watch->leader.id) {
            watch->execution->end = child.si_code == CLD_EXITED ? END_EXITED : END_SIGNALLED;
            watch->execution->code = child.si_status;
            return true;
        }
        waitpid(child.si_pid, NULL, 0);
        child.si_pid = 0;
    }
    return false;
}

static ht_status wait_for_end(struct watch *watch, const ht_limits *limits, ht_error *error) {
    struct execution *execution = watch->execution;
    for (double next_sample = SAMPLE_MILLISECONDS * 1e-3;;) {
        struct pollfd events[] = {{watch->leader.pipes[CHILD_OUTPUT], POLLIN, 0},
                                  {watch->leader.pipes[CHILD_ERRORS], POLLIN, 0},
                                  {watch->child_signals, POLLIN, 0}};
        poll(events, COUNT_OF(events), SAMPLE_MILLISECONDS);
        execution->wall_seconds = clock_seconds() - watch->start;
        const bool has_ended = leader_has_ended(watch);
        TRY(limits_check(limits, error));
        if (has_ended || execution->wall_seconds >= watch->run_limits->seconds ||
            execution->peak_bytes > watch->run_limits->memory)
            return HT_OK;
        read_output(watch, CHILD_OUTPUT);
        read_output(watch, CHILD_ERRORS);
        if (execution->wall_seconds >= next_sample) {
            const uint64_t resident = descendants_memory(&watch->descendants);
            execution->peak_bytes =
                resident > execution->peak_bytes ? resident : execution->peak_bytes;
            next_sample = execution->wall_seconds + SAMPLE_MILLISECONDS * 1e-3;
        }
    }
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static void finish(struct watch *watch) {
    struct execution *execution = watch->execution;
    kill(-watch->leader.id, SIGKILL);
    descendants_end(&watch->descendants);
    watch->leader.has_ended = true;
    for (size_t pipe = CHILD_OUTPUT; pipe <= CHILD_ERRORS; pipe++)
        for (int chunk = 0; chunk < LAST_CHUNKS && read_output(watch, pipe);)
            chunk++;
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    const uint64_t largest_process = (uint64_t)usage.ru_maxrss * 1024;
    execution->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    execution->peak_bytes =
        largest_process > execution->peak_bytes ? largest_process : execution->peak_bytes;
    if (read(watch->leader.pipes[CHILD_REPLY], &execution->code, sizeof execution->code) > 0)
        execution->end = END_NOT_STARTED;
    else if (execution->peak_bytes > watch->run_limits->memory)
        execution->end = END_MEMORY;
    else if (execution->wall_seconds >= watch->run_limits->seconds)
        execution->end = END_TIME;
}

ht_status execute(char *const *arguments, const struct run_limits *run_limits, bool keeps_log,
                  const ht_limits *limits, struct execution *execution, ht_error *error) {
    *execution = (struct execution){.out.cap = run_limits->output,
                                    .err.cap = run_limits->output,
                                    .answer.keeps_costs = keeps_log};
    struct watch watch = {.arguments = arguments,
                          .run_limits = run_limits,
                          .execution = execution,
                          .keeps_log = keeps_log};
    ht_status status = start_solver(&watch, error);
    if (status == HT_OK) {
        status = wait_for_end(&watch, limits, error);
        finish(&watch);
        child_end(&watch.leader, 0);
    }
    close_once(&watch.child_signals);
    free(watch.descendants.found.items);
    return status;
}

void execution_release(struct execution *execution) {
    transcript_release(&execution->out);
    transcript_release(&execution->err);
    free(execution->answer.kept.items);
    free(execution->log.items);
}

bool execution_ended_by_itself(const struct execution *execution) {
    return execution->end == END_EXITED &&
           (execution->code <= EXIT_SIGNAL_BASE || execution->code >= EXIT_SIGNAL_BASE + NSIG);
}
