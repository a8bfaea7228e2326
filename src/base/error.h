/* Filling an error, and passing a failure up. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <hardtris/error.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index, first_index) \
    __attribute__((format(printf, format_index, first_index)))

enum { ERROR_MESSAGE_SIZE = 2048 };

/* Counts from 1. Columns count characters, not bytes. */
struct position {
    uint32_t line;
    uint32_t column;
};

struct ht_error {
    struct position position;
    char message[ERROR_MESSAGE_SIZE];
};

void error_format(ht_error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_format_at(ht_error *error, const char *file, struct position position,
                     const char *format, ...) PRINTF_LIKE(4, 5);

/* Returns any failure to the caller. Only for functions that have nothing to release. */
#define TRY(call)                            \
    do {                                     \
        const ht_status try_status = (call); \
        if (try_status != HT_OK)             \
            return try_status;               \
    } while (0)

/* The library is also called from C and Python, so its errors and notes name no command-line flag.
 * They name an option with these two, as in "choose a part with " OPTION("rows"). A caller of the
 * library reads "option `rows`", which is the name that it passes, and the command line prints
 * "--rows" in its place. The name and the value may be "%s". */
#define OPTION(name) "option `" name "`"
#define OPTION_SET(name, value) "option `" name "=" value "`"

/* These are macros so that the compiler and the analyser see which status comes back. */
#define FAIL(error, status, ...) (error_format(error, __VA_ARGS__), (ht_status)(status))
#define FAIL_AT(error, file, position, ...) \
    (error_format_at(error, file, position, __VA_ARGS__), (ht_status)HT_BAD_INPUT)
#define FAIL_NO_MEMORY(error) FAIL(error, HT_LIMIT, "out of memory")

/* Tells that failure from the other limits. `error` may be NULL. */
bool error_is_no_memory(const ht_error *error);

#endif
