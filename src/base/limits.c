/* Limits on time and memory. Long work polls them, and large work states its size first. */
#include "base/limits.h"

#include "base/array.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

ht_limits *ht_limits_new(void) {
    return calloc(1, sizeof(ht_limits));
}

void ht_limits_free(ht_limits *limits) {
    free(limits);
}

void ht_limits_set_memory(ht_limits *limits, uint64_t bytes) {
    limits->memory = bytes;
}

void ht_limits_set_seconds(ht_limits *limits, double seconds) {
    limits->deadline = clock_seconds() + seconds;
}

void ht_limits_interrupt(ht_limits *limits) {
    atomic_store(&limits->interrupted, true);
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

uint64_t limits_memory(const ht_limits *limits) {
    return limits && limits->memory ? limits->memory : DEFAULT_MEMORY_LIMIT;
}

double limits_seconds_left(const ht_limits *limits) {
    const double left =
        limits && limits->deadline != 0 ? limits->deadline - clock_seconds() : HUGE_VAL;
    return limits && limits->outer ? fmin(left, limits_seconds_left(limits->outer)) : left;
}

ht_status limits_check(const ht_limits *limits, ht_error *error) {
    for (const ht_limits *level = limits; level; level = level->outer)
        if (atomic_load_explicit(&level->interrupted, memory_order_relaxed))
            return FAIL(error, HT_LIMIT, INTERRUPTED);
    if (limits_seconds_left(limits) <= 0)
        return FAIL(error, HT_LIMIT, OUT_OF_TIME);
    return HT_OK;
}

struct size_text size_text(double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
    struct size_text size = {"more than 10^300 bytes"};
    double scaled = bytes;
    size_t unit = 0;
    for (; scaled >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        scaled /= 1024;
    if (scaled < 1024)
        snprintf(size.text, sizeof size.text, "%.4g %s", scaled, units[unit]);
    else if (bytes < 1e300)
        snprintf(size.text, sizeof size.text, "%.2g bytes", bytes);
    return size;
}

ht_status limits_check_size(const ht_limits *limits, double bytes, const char *what,
                            ht_error *error) {
    const double allowed = (double)limits_memory(limits);
    if (bytes <= allowed)
        return HT_OK;
    return FAIL(error, HT_LIMIT,
                "%s needs about %s, over the memory limit of %s (" OPTION("memory-limit") ")", what,
                size_text(bytes).text, size_text(allowed).text);
}

void limits_progress(const ht_limits *limits, const char *format, ...) {
    if (!limits || !limits->show_progress)
        return;
    char line[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    limits->show_progress(limits->progress_context, line);
}
