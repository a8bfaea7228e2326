/* The fixed limits on input, and the user's limits on time and memory. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

#include "base/error.h"
#include <hardtris/limits.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    MAX_WIDTH = 65536,
    MAX_NESTING = 64,
    MAX_DIGITS = 10000,
    MAX_THREADS = 1024,
};

#define DEFAULT_MEMORY_LIMIT (UINT64_C(4) << 30)

/* The two causes that limits_check gives. */
#define INTERRUPTED "interrupted"
#define OUT_OF_TIME "the time limit was reached"

/* A zeroed one has the defaults. */
struct ht_limits {
    uint64_t memory;
    double deadline; /* on the clock of clock_seconds, or 0 */
    atomic_bool interrupted;
    const ht_limits *outer; /* NULL, or limits on time that hold as well */
    void (*show_progress)(void *context, const char *line);
    void *progress_context;
    /* NULL, or is asked about each file before it is read. */
    ht_status (*check_input)(const void *context, const char *path, int descriptor,
                             ht_error *error);
    const void *input_context;
};

/* Monotonic. */
double clock_seconds(void);

uint64_t limits_memory(const ht_limits *limits);

/* HUGE_VAL without a time limit. */
double limits_seconds_left(const ht_limits *limits);

/* HT_LIMIT once time is up or the user has interrupted. Reads the clock: poll it now and then. */
ht_status limits_check(const ht_limits *limits, ht_error *error);

/* HT_LIMIT, naming both sizes, unless `bytes` fit. `what` starts the message. */
ht_status limits_check_size(const ht_limits *limits, double bytes, const char *what,
                            ht_error *error);

/* Offers one line about long work. The receiver decides whether and how often to show it. */
void limits_progress(const ht_limits *limits, const char *format, ...) PRINTF_LIKE(2, 3);

struct size_text {
    char text[32];
};

/* Such as "1.5 GiB". */
struct size_text size_text(double bytes);

#endif
