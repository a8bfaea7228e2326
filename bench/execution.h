/* Runs one command under limits of time and memory, measures it, and keeps a bounded part of what
 * it prints. It needs Linux. */
#ifndef BENCH_EXECUTION_H
#define BENCH_EXECUTION_H

#include "base/limits.h"
#include "base/output.h"
#include "bench/files.h"

enum { MAX_ANSWER_SIZE = 128 << 20 };

/* The `s`, `v` and perhaps `o` lines of a stream. A zeroed one is ready; free kept.items. */
struct answer_lines {
    byte_list kept;
    enum { LINE_START, LINE_LETTER, LINE_KEPT, LINE_DROPPED } state;
    char letter;
    bool keeps_costs;
    bool overflowed; /* there was more than MAX_ANSWER_SIZE, or than memory holds */
    bool has_noise;  /* a line that is no comment was dropped */
};

void answer_lines_add(struct answer_lines *lines, const char *bytes, size_t size);

/* The beginning and the end of a stream. Set `cap` in a zeroed one. */
struct transcript {
    size_t cap;
    uint64_t total;
    byte_list head;
    byte_list tail; /* of which the last cap / 2 bytes count */
};

/* Whether the end of the stream has these words. */
bool transcript_mentions(const struct transcript *transcript, const char *words);

/* The start of a line, as plain text with no space around it. */
struct output_line {
    char text[201];
};

/* Reads the lines near the end of the stream one by one. Start with *at = 0. */
bool transcript_next_line(const struct transcript *transcript, size_t *at,
                          struct output_line *line);

/* A JSON string, or NULL when out of memory. */
json_t *transcript_json(const struct transcript *transcript);

/* What a shell or `env` exits with when its command cannot be run, or is ended by a signal. */
enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

struct run_limits {
    double seconds;  /* of wall-clock time */
    uint64_t memory; /* resident, in all its processes; also the size of any file that it writes */
    size_t output;   /* bytes kept of each of standard output and error */
};

struct execution {
    enum { END_EXITED, END_SIGNALLED, END_NOT_STARTED, END_TIME, END_MEMORY } end;
    int code; /* the exit code, the signal, or errno */
    double wall_seconds;
    double cpu_seconds;
    uint64_t peak_bytes;
    struct transcript out;
    struct transcript err;
    struct answer_lines answer; /* from standard output */
    byte_list log; /* all of standard output if asked for, up to just over MAX_ANSWER_SIZE */
};

/* Call it in a process that has no other child: it becomes a subreaper, and ends all its
 * descendants. CPU time and peak memory include those of earlier calls. HT_LIMIT if `limits` are
 * interrupted. Release the execution either way. */
ht_status execute(char *const *arguments, const struct run_limits *run_limits, bool keeps_log,
                  const ht_limits *limits, struct execution *execution, ht_error *error);
void execution_release(struct execution *execution);

/* The last line of its standard error, or else of its standard output. */
struct output_line execution_last_words(const struct execution *execution);

/* False for a limit or a signal, also one that a shell passes on as its exit code. */
bool execution_ended_by_itself(const struct execution *execution);

#endif
