/* A file is written under a temporary name and then renamed, so a failure leaves the old one whole.
 */
#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_START ".hardtris-"

enum { NAME_ATTEMPTS = 1000, MOST_LINKS = 40 };

char *string_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

bool write_all(int descriptor, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(descriptor, bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static ht_status write_failed(const char *path, ht_error *error) {
    return FAIL(error, HT_WRITE_FAILED, "%s: cannot write: %s", path,
                strerror(errno ? errno : EIO));
}

ht_status stream_check(FILE *stream, ht_error *error) {
    return ferror(stream) ? write_failed("output", error) : HT_OK;
}

ht_status stream_flush(FILE *stream, ht_error *error) {
    fflush(stream);
    return stream_check(stream, error);
}

/* Beside the target, since rename cannot cross file systems. Not mkstemp, which ignores umask. */
static int create_temporary(struct output *output) {
    const char *slash = strrchr(output->path, '/');
    const int folder_length = slash ? (int)(slash - output->path) + 1 : 0;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        char *name = string_format("%.*s" TEMPORARY_START "%ld-%d.tmp", folder_length, output->path,
                                   (long)getpid(), attempt);
        if (!name)
            return -1;
        const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            output->temporary = name;
            return descriptor;
        }
        free(name);
        if (errno != EEXIST)
            break;
    }
    return -1;
}

bool output_is_temporary(const char *path) {
    const char *name = strrchr(path, '/');
    return name && strncmp(name + 1, TEMPORARY_START, strlen(TEMPORARY_START)) == 0 &&
           strcmp(strrchr(name, '.'), ".tmp") == 0;
}

bool output_is_stream(const char *path) {
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/self/fd/", 14) == 0;
}

/* Not realpath, which fails for a link to a file that is yet to be made. */
char *output_target(const char *path) {
    char *target = strdup(path);
    char link[PATH_MAX];
    for (int depth = 0; target && depth < MOST_LINKS; depth++) {
        const ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0)
            break;
        const char *slash = *link == '/' ? NULL : strrchr(target, '/');
        char *next = string_format("%.*s%.*s", slash ? (int)(slash - target) + 1 : 0, target,
                                   (int)length, link);
        free(target);
        target = next;
    }
    return target;
}

ht_status output_open(const char *path, struct output *output, ht_error *error) {
    *output = (struct output){0};
    if (!path || strcmp(path, "-") == 0) {
        output->stream = stdout;
        return HT_OK;
    }
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const bool in_place = exists && (!S_ISREG(old.st_mode) || output_is_stream(path));
    /* Replace the file that a link points to, not the link. */
    output->path = in_place ? strdup(path) : output_target(path);
    int descriptor = -1;
    if (output->path)
        descriptor =
            in_place ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : create_temporary(output);
    if (descriptor >= 0 && exists && !in_place)
        fchmod(descriptor, old.st_mode & 0777);
    if (descriptor >= 0)
        output->stream = fdopen(descriptor, "w");
    if (output->stream)
        return HT_OK;
    const ht_status status = write_failed(path, error);
    if (descriptor >= 0)
        close(descriptor);
    return output_close(output, status, error);
}

ht_status output_finish(struct output *output, ht_error *error) {
    const bool written = fflush(output->stream) == 0 && !ferror(output->stream) &&
                         (!output->temporary || fsync(fileno(output->stream)) == 0);
    return written ? HT_OK : write_failed(output->path ? output->path : "standard output", error);
}

ht_status output_close(struct output *output, ht_status status, ht_error *error) {
    if (output->stream) {
        bool written = fflush(output->stream) == 0 && !ferror(output->stream);
        if (written && output->temporary && status == HT_OK)
            written = fsync(fileno(output->stream)) == 0;
        if (output->path && fclose(output->stream) != 0)
            written = false;
        if (!written && (status == HT_OK || status == HT_WRITE_FAILED))
            status = write_failed(output->path ? output->path : "standard output", error);
    }
    if (output->temporary && status == HT_OK && rename(output->temporary, output->path) != 0)
        status = write_failed(output->path, error);
    if (output->temporary && status != HT_OK)
        unlink(output->temporary);
    char *temporary = output->temporary;
    char *path = output->path;
    /* Cleared first: a signal handler may look at it. */
    *output = (struct output){0};
    free(temporary);
    free(path);
    return status;
}

/* A stream that leads to memory. */

bool buffer_open(ht_buffer *buffer) {
    *buffer = (ht_buffer){0};
    buffer->stream = open_memstream(&buffer->bytes, &buffer->size);
    return buffer->stream != NULL;
}

char *buffer_close(ht_buffer *buffer) {
    const bool is_cut = ferror(buffer->stream);
    if (fclose(buffer->stream) == 0 && !is_cut)
        return buffer->bytes;
    free(buffer->bytes);
    return NULL;
}

ht_buffer *ht_buffer_new(void) {
    ht_buffer *buffer = malloc(sizeof *buffer);
    if (buffer && buffer_open(buffer))
        return buffer;
    free(buffer);
    return NULL;
}

void ht_buffer_free(ht_buffer *buffer) {
    if (buffer)
        free(buffer_close(buffer));
    free(buffer);
}

FILE *ht_buffer_stream(ht_buffer *buffer) {
    return buffer->stream;
}

const char *ht_buffer_bytes(ht_buffer *buffer, size_t *size) {
    if (fflush(buffer->stream) != 0 || ferror(buffer->stream))
        return NULL;
    if (size)
        *size = buffer->size;
    return buffer->bytes;
}

/* JSON, through Jansson. */

json_t *json_big(mpz_srcptr value) {
    if (mpz_cmpabs_ui(value, UINT64_C(1) << 53) <= 0)
        return json_integer(mpz_get_si(value));
    char *digits = big_decimal(value);
    json_t *string = digits ? json_string(digits) : NULL;
    free(digits);
    return string;
}

json_t *json_count(uint64_t value) {
    mpz_t big;
    mpz_init_set_ui(big, value);
    json_t *json = json_big(big);
    mpz_clear(big);
    return json;
}

json_t *json_text(const char *text) {
    char *valid = g_utf8_make_valid(text, -1);
    json_t *string = json_string(valid);
    g_free(valid);
    return string;
}

json_t *json_joined(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *json_appended(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

ht_status json_write_line(FILE *stream, json_t *value, ht_error *error) {
    char *line = value ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9)) : NULL;
    json_decref(value);
    if (!line)
        return FAIL_NO_MEMORY(error);
    fprintf(stream, "%s\n", line);
    free(line);
    return stream_check(stream, error);
}
