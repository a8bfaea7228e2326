/* Output files that appear whole or not at all. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/error.h"
#include <stdbool.h>
#include <stdio.h>

struct output {
    FILE *stream;
    char *path;      /* NULL for standard output */
    char *temporary; /* NULL when writing in place, to a device or a pipe */
};

/* NULL or "-" is standard output. After a failure there is nothing to release. */
ht_status output_open(const char *path, struct output *output, ht_error *error);

/* Makes sure that all is on the disk, so that closing has nothing left to fail on. */
ht_status output_finish(struct output *output, ht_error *error);

/* The path that an output really replaces, with links followed. The caller frees it. */
char *output_target(const char *path);

/* Whether it is a name such as /dev/stdout. Those are appended to, since replacing the file behind
 * one would lose what else was written. */
bool output_is_stream(const char *path);

/* Renames the file into place if `status` is HT_OK and every write succeeded, and otherwise
 * removes it. Returns the first failure. Does nothing to a zeroed or closed output. */
ht_status output_close(struct output *output, ht_status status, ht_error *error);

/* Whether the path is named as our temporary files are. Safe in a signal handler. */
bool output_is_temporary(const char *path);

/* HT_WRITE_FAILED if any write so far has failed. Long loops ask as they go. */
ht_status stream_check(FILE *stream, ht_error *error);

/* The same, after a flush. */
ht_status stream_flush(FILE *stream, ht_error *error);

#endif
