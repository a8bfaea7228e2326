/* Options by name. One table lists those of every job of the library. The library checks what it is
 * given against that table, and so does Python through it. The command line makes its flags, its
 * help and its completion from the same rows. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include "base/array.h"
#include "base/big.h"
#include "base/error.h"
#include <hardtris/options.h>

/* What a call of the library does. */
enum job_kind {
    JOB_BUILD_GAME,
    JOB_GENERATE,
    JOB_REDUCE,
    JOB_CHOOSE_CONSTRUCTION, /* the options of a reduction that an audit takes too */
    JOB_READ_NUMBERS,
    JOB_AUDIT,
    JOB_SOLVE,
    JOB_SPLIT,
    JOB_COUNT_PLAYS,
    JOB_ENCODE,
    JOB_RENDER,
    JOB_KINDS
};

#define FOR(job) (UINT32_C(1) << (job))

struct option_spec {
    const char *name;    /* NULL ends a list */
    const char *value;   /* its placeholder, such as FILE, or NULL for a flag */
    const char *help;    /* NULL if the command line does not offer it */
    const char *choices; /* NULL, or words apart by spaces, perhaps after one of the next three */
};

/* An option that names a file or a folder says what becomes of it. See cli/files.c. */
#define INPUT_FILE "<input> "
#define OUTPUT_FILE "<output> "
#define UPDATED_FILE "<updated> " /* it is read, and what it holds is kept */

bool option_names(const struct option_spec *spec, const char *kind_of_file);

/* Without the mark of a file. */
const char *option_choices(const struct option_spec *spec);
bool option_offers(const struct option_spec *spec, const char *word);

/* The library is handed a stream where the command line takes an OUTPUT_FILE. */
struct job_option {
    uint32_t jobs;
    struct option_spec spec;
};

/* Ends with a row that has no jobs. */
extern const struct job_option job_options[];

/* Rows that commands outside those jobs have too. */
#define OPTION_THREADS \
    { "threads", "N", "threads of the search (default 1)", NULL }
#define OPTION_CHECKPOINT \
    { "checkpoint", "FILE", "keep the work in this file, and go on from it", UPDATED_FILE }
#define OPTION_AGILITY \
    { "agility", "NAME", "free, 1 to 9, hard-drop or 20g", "free 1 2 3 4 5 6 7 8 9 hard-drop 20g" }

struct named_value {
    char *name;
    char *value; /* NULL for a stream */
    FILE *stream;
};

/* In the order given. */
struct ht_options {
    struct named_value *items;
    size_t count;
    size_t capacity;
};

/* Leaves them empty. */
void options_release(ht_options *options);

/* Refuses any name that the job does not have. Every job takes the stream `notes`. This and all the
 * functions below accept NULL for no options. */
ht_status options_check(const ht_options *options, enum job_kind job, ht_error *error);
ht_status option_check_name(const char *name, bool is_stream, uint32_t jobs, ht_error *error);

/* The last that was given, or NULL. */
const char *named_text(const ht_options *options, const char *name);
FILE *named_stream(const ht_options *options, const char *name);

/* These leave *value alone if it was not given. Whole numbers may be written 1e12 or 10^12. */
ht_status named_flag(const ht_options *options, const char *name, bool *value, ht_error *error);
ht_status named_big(const ht_options *options, const char *name, mpz_ptr value, ht_error *error);
ht_status named_integer(const ht_options *options, const char *name, int64_t low, int64_t high,
                        int64_t *value, ht_error *error);
ht_status named_seed(const ht_options *options, const char *name, uint64_t *seed, ht_error *error);
ht_status named_seconds(const ht_options *options, const char *name, double *value,
                        ht_error *error);

/* As named_big, for the value or a part of it. */
ht_status option_read_big(const char *name, const char *text, mpz_ptr value, ht_error *error);

#endif
