/* An error is a message and a position, in a buffer of fixed size, so filling one never fails. */
#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ht_error *ht_error_new(void) {
    return calloc(1, sizeof(ht_error));
}

void ht_error_free(ht_error *error) {
    free(error);
}

const char *ht_error_message(const ht_error *error) {
    return error->message;
}

uint32_t ht_error_line(const ht_error *error) {
    return error->position.line;
}

uint32_t ht_error_column(const ht_error *error) {
    return error->position.column;
}

/* Formats into a copy, so that an argument may be the error's own earlier message. */
PRINTF_LIKE(3, 0)
static void set_message(ht_error *error, const char *prefix, const char *format,
                        va_list arguments) {
    char message[ERROR_MESSAGE_SIZE] = "";
    const size_t used = (size_t)snprintf(message, sizeof message, "%s", prefix);
    vsnprintf(message + used, sizeof message - used, format, arguments);
    memcpy(error->message, message, sizeof message);
}

void error_format(ht_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    set_message(error, "", format, arguments);
    va_end(arguments);
    error->position = (struct position){0, 0};
}

void error_format_at(ht_error *error, const char *file, struct position position,
                     const char *format, ...) {
    if (!error)
        return;
    char place[ERROR_MESSAGE_SIZE / 2];
    snprintf(place, sizeof place, "%.990s:%" PRIu32 ":%" PRIu32 ": ", file, position.line,
             position.column);
    va_list arguments;
    va_start(arguments, format);
    set_message(error, place, format, arguments);
    va_end(arguments);
    error->position = position;
}

bool error_is_no_memory(const ht_error *error) {
    return error && strcmp(error->message, "out of memory") == 0;
}
