/* What a command is, what it is handed, and what it may ask of the process. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/limits.h"
#include "base/options.h"
#include "base/output.h"

#include <hardtris/certificate.h>
#include <hardtris/game.h>
#include <hardtris/output.h>
#include <stdbool.h>

enum { MAX_OPTIONS = 64 };

/* Every command also takes --output, --time-limit, --memory-limit and --help. */
#define OPTION_JSON \
    { "json", NULL, "report as JSON", NULL }
#define OPTION_COLOUR                                                                      \
    {                                                                                      \
        "colour", "WHEN", "auto (on a terminal, unless NO_COLOR is set), always or never", \
            "auto always never"                                                            \
    }

struct invocation {
    const struct command *command;
    struct option_spec specs[MAX_OPTIONS + 1]; /* the command's own, then the common ones */
    struct command_files *files;
    char **operands;
    size_t operand_count;
    ht_options options;           /* all that were given */
    ht_options passed[JOB_KINDS]; /* those of each job of the library */
    const ht_limits *limits;      /* SIGINT, SIGTERM and SIGHUP interrupt these */
    FILE *out;                    /* kept only if the command returns HT_OK */
    FILE *notes;                  /* standard error, with the library's options shown as flags */
    int exit_code;                /* for when it returns HT_OK */
    ht_error *error;              /* printed when it does not */
};

struct command {
    const char *name;
    const char *operands; /* as shown in the usage line */
    size_t least_operands;
    size_t most_operands;
    const char *summary; /* one line */
    const char *details; /* lines of at most 80 characters, with the exit codes */
    const char *example; /* command lines */
    uint32_t jobs;       /* of the library, whose options it has: FOR(JOB_SOLVE) | ... */
    const struct option_spec *options; /* its own */
    ht_status (*run)(struct invocation *call);
};

/* The table of commands, by what they are for. Both lists end with a zeroed entry. */
struct command_group {
    const char *title;
    const struct command *commands[8];
};

extern const struct command_group command_groups[];
extern const struct option_spec common_options[];

/* NULL for an unknown name. */
const struct command *command_named(const char *name);

void help_overview(FILE *stream);
void help_command(FILE *stream, const struct command *command);

/* Those of its jobs, its own, and the common ones. */
void command_options(const struct command *command, struct option_spec specs[MAX_OPTIONS + 1]);

/* Reads the operands GAME [CERT], calls `use`, and frees them. */
ht_status with_inputs(struct invocation *call,
                      ht_status (*use)(struct invocation *call, const ht_game *game,
                                       const ht_certificate *certificate));

/* Fills operands and options from the words after `hardtris`. */
ht_status options_parse(int argc, char **argv, struct invocation *call);

/* Does that, and checks the files that they name. Release the invocation either way. */
ht_status invocation_start(int argc, char **argv, struct invocation *call);
void invocation_release(struct invocation *call);

/* From --time-limit and --memory-limit. */
ht_status options_set_limits(const struct invocation *call, ht_limits *limits);

/* The last value given, or NULL. */
const char *option_text(const struct invocation *call, const char *name);
bool option_flag(const struct invocation *call, const char *name);

/* These leave *value alone if the option was not given. Integers may be written 1e12 or 10^12. */
ht_status option_big(const struct invocation *call, const char *name, mpz_ptr value);
ht_status option_integer(const struct invocation *call, const char *name, int64_t low, int64_t high,
                         int64_t *value);
ht_status option_real(const struct invocation *call, const char *name, double *value);   /* >= 0 */
ht_status option_size(const struct invocation *call, const char *name, uint64_t *bytes); /* 512M */

ht_status option_threads(const struct invocation *call, int32_t *threads);

/* From --json and --colour. */
ht_status option_style(const struct invocation *call, ht_style *style);

/* "hardtris COMMAND: ...", with exit code 2. */
#define USAGE_ERROR(call, ...) (usage_format(call, __VA_ARGS__), (ht_status)HT_BAD_INPUT)
void usage_format(const struct invocation *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For a cause that goes into a report. */
void spell_options_as_flags(ht_error *error);

/* Writes a message of the library, with each option that it names spelt as a flag. */
void write_with_flags(FILE *stream, const char *text, size_t size);

/* Wipes the progress line, if one is showing. Call it before printing in the midst of long work. */
void progress_clear(void);

/* For a command that prints `s UNKNOWN` at a limit and exits 0: the last resort does so too. */
void process_answers_at_limit(const struct invocation *call);

/* A file that a command writes beside its output, whole or not at all. */
struct side_file {
    FILE *stream;
    struct output *output;
};

/* Refuses a name that no option spells out, `name` and then `ending`, if it is that of an input or
 * of another output. Call it before the work. */
ht_status files_claim(const struct invocation *call, const char *name, const char *ending);

/* Its path is `name` and then `ending`. A file that is closed with HT_OK appears when the command
 * has succeeded. Closing returns the first failure, and does nothing to a zeroed or closed one. */
ht_status side_file_open(const struct invocation *call, const char *name, const char *ending,
                         struct side_file *file);
ht_status side_file_close(const struct invocation *call, struct side_file *file, ht_status status);

/* For the half of a pair that has no content this time: an old file of its name is removed. */
ht_status side_file_withdraw(const struct invocation *call, struct side_file *file);

/* Refuses outputs that would replace an input or each other, by the table of options. */
ht_status files_check(struct invocation *call);

/* The same for a file that is about to be read. `context` is the invocation. */
ht_status files_check_input(const void *context, const char *path, int descriptor, ht_error *error);

/* Puts the side files in place for HT_OK, and otherwise removes them. Returns the first failure. */
ht_status files_commit(const struct invocation *call, ht_status status);
void files_free(struct command_files *files);

/* Makes signals interrupt `limits`, and shows its progress if standard error is a terminal. Work
 * that has not stopped by itself soon after its deadline or a signal is ended from outside. */
void process_set_up(ht_limits *limits);

/* Standard error, with the library's options shown as flags. NULL when out of memory. */
FILE *process_notes(void);

/* Runs the command. Its output and side files all appear, or none does. */
ht_status process_run(struct invocation *call);

/* After a failed write: if the reader has left, ends without a message, as other filters do. */
void process_end_at_closed_pipe(void);

/* Prints an answer as `solve` does, and sets the exit code. If the work was stopped, call->error
 * holds the cause. */
struct solution;
ht_status solution_print(struct invocation *call, const ht_game *game,
                         const struct solution *solution);
ht_status unknown_print(struct invocation *call);

#endif
