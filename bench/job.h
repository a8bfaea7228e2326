/* A job is every solver on every game of a suite. One solver on one game is a run. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "bench/execution.h"
#include "bench/files.h"
#include "bench/results.h"

/* Those before PLACE_OUT are the inputs, and their names are those of the formats. */
enum placeholder {
    PLACE_GAME,
    PLACE_CNF,
    PLACE_WCNF,
    PLACE_WCNF22,
    PLACE_OPB,
    PLACE_OPB16,
    PLACE_LP,
    PLACE_MPS,
    PLACE_OUT,
    PLACE_PROOF,
    PLACE_SECONDS,
    PLACE_MEGABYTES,
    PLACE_HARDTRIS
};

enum { PLACEHOLDERS = PLACE_HARDTRIS + 1, READY_SOLVERS = 3 };

extern const char *const placeholder_names[PLACEHOLDERS];
extern const char *const ready_solvers[READY_SOLVERS];

struct solver {
    char *name;
    char *command;
    string_list words;
    enum placeholder input;
    bool answers_in_file;
    bool writes_proof;
    bool is_ready; /* one of our own engines, whose words after the first name no file */
};

/* Reads NAME=COMMAND, or a ready solver's name. Release the solver either way. */
ht_status solver_parse(const char *given, struct solver *solver, ht_error *error);

/* Reads the command of a proof checker. If it names no file, the formula and the proof are its last
 * arguments, and its `input` is PLACE_GAME, which stands for any. Release it either way. */
ht_status checker_parse(const char *given, struct solver *checker, ht_error *error);
void solver_release(struct solver *solver);

/* Adds the words with their placeholders filled in, and then NULL. */
ht_status solver_arguments(const struct solver *solver, const char *const values[PLACEHOLDERS],
                           string_list *arguments, ht_error *error);

/* Of the file that the first word names. Empty if it is not found. */
struct hash solver_program_hash(const struct solver *solver);

/* Adds to a JSON object the hash of every file that the command names, here or in PATH: its
 * program, and any script, archive or settings. False when out of memory. */
bool solver_add_file_hashes(const struct solver *solver, json_t *hashes);

struct job {
    struct suite suite; /* generated */
    ARRAY_OF(struct solver) solvers;
    struct solver checker; /* of proofs; with no command, our own is used */
    struct run_limits run_limits;
};

void job_release(struct job *job);

/* Adds a missing result for each run: game by game, and within a game solver by solver. With
 * `here` they name this machine and the programs on it. */
ht_status job_list_runs(const struct job *job, bool here, struct results *results, ht_error *error);

struct pool_options {
    size_t workers;
    const struct journal *journal;
    /* Hears of each result as it is stored. */
    void (*finished)(void *context, const struct result *result);
    void *context;
};

/* Makes the runs of job_list_runs that are still missing, each in a child process. SIGTERM must
 * interrupt `limits`, which have no deadline: that is how a worker is told to stop. */
ht_status job_run(const struct job *job, const struct pool_options *options, ht_limits *limits,
                  struct results *results, ht_error *error);

/* Writes the runs as independent commands, for GNU parallel or Slurm, into a new or empty folder.
 */
ht_status job_write_plan(const struct job *job, const char *folder, ht_error *error);

#endif
