/* The result of a run, a set of results, and the file that stores them, one line of JSON for each.
 * See docs/benchmark.md. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "base/output.h"
#include "bench/suite.h"

/* The first key of every record, whose value is the format's version. */
#define RESULT_KEY "hardtris_result"

/* How many runs the file is to hold. It shows when a file has lost lines. */
#define RUNS_KEY "runs_in_file"

enum { RESULT_VERSION = 1, MAX_SOLVER_NAME = 60 };

enum grade {
    GRADE_RIGHT,
    GRADE_UNCONFIRMED,
    GRADE_WRONG,
    GRADE_CRASHED,
    GRADE_NOT_STARTED,
    GRADE_TIMED_OUT,
    GRADE_OUT_OF_MEMORY,
    GRADE_UNKNOWN,
    GRADE_MISSING, /* planned, but not run */
};

enum { GRADES = GRADE_MISSING + 1 };

extern const char *const grade_names[GRADES];

/* The grade of a no, on a game with this status. */
enum grade grade_of_no(enum game_status status);

/* The texts are never NULL. They are static, or belong to the record. */
struct result {
    json_t *record;
    const char *game;
    const char *hash;
    const char *known_by;
    const char *solver;
    const char *detail;
    enum game_status status;
    enum game_status answer;
    enum grade grade;
    double time_limit;
    double memory_limit;
    double wall_seconds;
    double cpu_seconds;
    double peak_bytes;
    const struct result *before; /* the same run in the baseline, or NULL */
    char *regression;            /* how it is worse than in the baseline, or NULL */
    bool is_forbidden;           /* its outcome is one that is to fail the build */
};

/* Takes the record, even on failure, after which there is nothing to release. NULL counts as out of
 * memory. */
ht_status result_from_record(json_t *record, struct result *result, ht_error *error);
void result_release(struct result *result);

/* The last lines of its "stdout" or its "stderr". */
const char *result_last_output(const struct result *result, const char *stream);

/* Frees what no report shows: its play, and its output but for the last lines of a failure. */
void result_drop_output(struct result *result);

/* A text of the record, or "". */
const char *result_text(const struct result *result, const char *key);

/* Changes the record too. Takes `detail`, where NULL counts as out of memory. */
ht_status result_mark_wrong(struct result *result, json_t *detail, ht_error *error);

bool result_is_solved(const struct result *result);

/* False if it is missing or could not start: the run is still to be made. */
bool result_is_final(const struct result *result);

bool result_has_winning_play(const struct result *result);

/* Notes are the keys of a JSON object, which keeps their order and drops repeats. */
ht_status note_add(json_t *notes, ht_error *error, const char *format, ...) PRINTF_LIKE(3, 4);

/* What two results must share if their times are to be compared. */
enum condition {
    CONDITION_GAME = 1 << 0,
    CONDITION_FORMULA = 1 << 1,
    CONDITION_COMMAND = 1 << 2,
    CONDITION_PROGRAM = 1 << 3,
    CONDITION_LIMITS = 1 << 4,
    CONDITION_MACHINE = 1 << 5,
    ALL_CONDITIONS = (1 << 6) - 1,
};

/* For each of the `conditions` in which they differ, notes "INTRODUCTION differ in ...: A and B".
 */
ht_status note_differences(const struct result *a, const struct result *b, int conditions,
                           const char *introduction, json_t *notes, ht_error *error);

/* A set of results has at most one for each game and solver. */

struct results {
    ARRAY_OF(struct result) runs;
    json_t *games;   /* game -> solver -> index of the run */
    json_t *solvers; /* solver -> index of a run that stands for it */
    size_t typical;  /* the index of a run that stands for all */
    json_t *notes;
    size_t announced;  /* the most runs that any line says its file is to hold */
    json_t *cut_files; /* a note for each file that ends within a line */
    bool keeps_output;
    const struct results *names; /* whose name a renamed game takes, or NULL for these */
};

/* Release them either way. */
ht_status results_init(struct results *results, ht_error *error);
void results_release(struct results *results);

/* These are NULL if there is none. A NULL solver stands for any. */
struct result *results_find(const struct results *results, const char *game, const char *solver);
const struct result *results_find_winner(const struct results *results, const char *game);

/* Notes in which of the conditions `result` differs from the set. */
ht_status results_compare(const struct results *results, const struct result *result,
                          int conditions, const char *introduction, json_t *notes, ht_error *error);

/* Takes the record as result_from_record does, and notes how it differs from the others. Another
 * game under a known name is an error. Of two results for one run the first stays, unless it is
 * not final, or the second proves more: a wrong answer, or a winning play. */
ht_status results_add(struct results *results, json_t *record, ht_error *error);

/* Adds a results file, or every .jsonl file in a folder. */
ht_status results_read(const char *path, const ht_limits *limits, struct results *results,
                       ht_error *error);

/* Stores the results in a file. If it holds results already, they stay, and those that it lacks are
 * appended. The set gets the notes on how the two differ. */
ht_status results_store(struct results *results, const char *path, ht_error *error);

/* A journal is a results file that is locked, and is added to by whole lines. */

/* A zeroed one keeps nothing. */
struct journal {
    const char *path; /* borrowed */
    int descriptor;
    size_t runs; /* that the file will hold once this run is complete */
};

/* Creates the file if need be, adds what it holds to `stored`, and removes a last line that was
 * cut short. Close the journal either way. */
ht_status journal_open(const char *path, struct journal *journal, struct results *stored,
                       ht_error *error);

/* The line is on the disk when this returns HT_OK. */
ht_status journal_append(const struct journal *journal, json_t *record, ht_error *error);

void journal_close(struct journal *journal);

/* Gives each planned run its stored result, if that is final, and counts those. Another machine is
 * noted, and any other difference between the two sets is an error. */
ht_status journal_resume(struct journal *journal, const struct results *stored,
                         struct results *planned, size_t *resumed, ht_error *error);

#endif
