/* Output: files that appear whole or not at all, and reports as JSON. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/big.h"
#include "base/error.h"

#include <hardtris/output.h>
#include <jansson.h>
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

/* False, with errno set, if a write fails. */
bool write_all(int descriptor, const char *bytes, size_t size);

/* The caller frees it. NULL when out of memory. */
char *string_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* A stream that leads to memory. It must stay where it is while it is open. */
struct ht_buffer {
    FILE *stream;
    char *bytes;
    size_t size;
};

/* Closing gives the text, which the caller frees. Both fail only when out of memory. */
bool buffer_open(ht_buffer *buffer);
char *buffer_close(ht_buffer *buffer);

/* A number up to 2^53, which every JSON reader holds exactly, and a decimal string beyond. */
json_t *json_big(mpz_srcptr value);
json_t *json_count(uint64_t value);

/* A string from text that may be no UTF-8, such as a path. */
json_t *json_text(const char *text);

/* Adds the keys of `more` to `object`, and releases it. If either is NULL, or memory runs out, it
 * releases both and returns NULL. */
json_t *json_joined(json_t *object, json_t *more);

/* Adds an item to an array, in the same way. */
json_t *json_appended(json_t *array, json_t *item);

/* Writes `value` as one line and releases it. NULL counts as out of memory. */
ht_status json_write_line(FILE *stream, json_t *value, ht_error *error);

#endif
