/* What a command is, and what it is handed. The main commands need no more than this and the public
 * headers; the others include cli/command.h. */
#ifndef CLI_INVOCATION_H
#define CLI_INVOCATION_H

#include "base/try.h"
#include <hardtris/limits.h>
#include <hardtris/options.h>
#include <hardtris/output.h>
#include <stdbool.h>

struct option_spec {
    const char *name;  /* NULL ends a list */
    const char *value; /* its placeholder, such as FILE, or NULL for a flag */
    const char *help;
    const char *choices; /* NULL, or words apart by spaces, perhaps after one of the next three */
};

/* An option that names a file or a folder says what becomes of it. See cli/files.c. */
#define INPUT_FILE "<input> "
#define OUTPUT_FILE "<output> "
#define UPDATED_FILE "<updated> " /* it is read, and what it holds is kept */

bool option_names(const struct option_spec *spec, const char *kind_of_file);
bool option_offers(const struct option_spec *spec, const char *word);

/* Without the mark of a file. */
const char *option_choices(const struct option_spec *spec);

enum { MAX_OPTIONS = 64 };

/* Every command also takes --output, --time-limit, --memory-limit and --help. */
#define OPTION_JSON \
    { "json", NULL, "report as JSON", NULL }
#define OPTION_THREADS \
    { "threads", "N", "threads of the search (default 1)", NULL }
#define OPTION_COLOR                                                                      \
    {                                                                                     \
        "color", "WHEN", "auto (on a terminal, unless NO_COLOR is set), always or never", \
            "auto always never"                                                           \
    }
#define OPTION_SEED \
    { "seed", "N", "seed of the random choices (default 1)", NULL }

struct given_option {
    const char *name;
    const char *value; /* "" for a flag */
};

struct invocation {
    const struct command *command;
    struct option_spec specs[MAX_OPTIONS + 1]; /* the command's own, then the common ones */
    struct command_files *files;
    char **operands;
    size_t operand_count;
    struct {
        struct given_option *items;
        size_t count;
        size_t capacity;
    } options;               /* in the order given */
    ht_options *passed;      /* for the library: see option_pass */
    const ht_limits *limits; /* SIGINT, SIGTERM and SIGHUP interrupt these */
    FILE *out;               /* kept only if the command returns HT_OK */
    FILE *notes;             /* standard error, with the library's options shown as flags */
    int exit_code;           /* for when it returns HT_OK */
    ht_error *error;         /* printed when it does not */
};

struct command {
    const char *name;
    const char *operands; /* as shown in the usage line */
    size_t least_operands;
    size_t most_operands;
    const char *summary; /* one line */
    const char *details; /* lines of at most 80 characters, with the exit codes */
    const char *example; /* command lines */
    const struct option_spec *options;
    ht_status (*run)(struct invocation *call);
};

/* Ends with NULL. */
extern const struct command *const commands[];
extern const struct option_spec common_options[];

/* NULL for an unknown name. */
const struct command *command_named(const char *name);

/* Fills operands and options from the words after `hardtris`. */
ht_status options_parse(int argc, char **argv, struct invocation *call);

void invocation_release(struct invocation *call);

/* From --time-limit and --memory-limit. */
ht_status options_set_limits(const struct invocation *call, ht_limits *limits);

/* The last value given, or NULL. */
const char *option_text(const struct invocation *call, const char *name);
bool option_flag(const struct invocation *call, const char *name);

/* These leave *value alone if the option was not given. Integers may be written 1e12 or 10^12. */
ht_status option_decimal(const struct invocation *call, const char *name,
                         char **digits); /* free() */
ht_status option_integer(const struct invocation *call, const char *name, int64_t low, int64_t high,
                         int64_t *value);
ht_status option_seed(const struct invocation *call, uint64_t *seed);
ht_status option_real(const struct invocation *call, const char *name, double *value);   /* >= 0 */
ht_status option_size(const struct invocation *call, const char *name, uint64_t *bytes); /* 512M */

ht_status option_threads(const struct invocation *call, int32_t *threads);

/* From --json and --color. */
ht_status option_style(const struct invocation *call, ht_style *style);

/* These add to call->passed: an option if it was given, the number of threads, and a stream. */
ht_status option_pass(struct invocation *call, const char *name);
ht_status option_pass_threads(struct invocation *call);
ht_status option_pass_stream(struct invocation *call, const char *name, FILE *stream);

/* "hardtris COMMAND: ...", with exit code 2. */
#define USAGE_ERROR(call, ...) (usage_format(call, __VA_ARGS__), (ht_status)HT_BAD_INPUT)
void usage_format(const struct invocation *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Writes a message of the library, with each option that it names spelt as a flag. */
void write_with_flags(FILE *stream, const char *text, size_t size);

/* A stream that does so to standard error. NULL when out of memory. */
FILE *notes_open(void);

ht_status out_of_memory(const struct invocation *call);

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

#endif
