/* How a call ends, and what it answers. The library never prints and never exits. A call that fails
 * hands out no object, and one that reaches a limit returns HT_LIMIT. */
#ifndef HARDTRIS_ERROR_H
#define HARDTRIS_ERROR_H

#include <stdint.h>

#define HT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ht_status {
    HT_OK = 0,
    HT_NO_RESULT = 1,    /* the question is sound, but what it asks for does not exist */
    HT_BAD_INPUT = 2,    /* a file or an argument is wrong */
    HT_LIMIT = 3,        /* out of time or memory, or interrupted */
    HT_INTERNAL = 4,     /* a fault in hardtris, caught by a cross-check */
    HT_WRITE_FAILED = 5, /* the output is incomplete */
} ht_status;

/* Every verdict. Each kind of question has its own words for the same three values. */
typedef enum ht_answer {
    HT_UNKNOWN = 0,
    HT_YES = 10,
    HT_NO = 20,
    HT_SATISFIABLE = HT_YES, /* a game can be won */
    HT_UNSATISFIABLE = HT_NO,
    HT_PROVED = HT_YES, /* a construction is right for every size */
    HT_REFUTED = HT_NO,
    HT_OPEN = HT_UNKNOWN,
} ht_answer;

/* Filled by a call that returns anything but HT_OK. Every call accepts NULL in its place. */
typedef struct ht_error ht_error;

/* Returns NULL when out of memory, as every _new function does. Every _free accepts NULL. */
HT_API ht_error *ht_error_new(void);
HT_API void ht_error_free(ht_error *error);

/* "FILE:LINE:COLUMN: cause", or the cause alone. The error owns the text. */
HT_API const char *ht_error_message(const ht_error *error);

/* Both count from 1, and are 0 when the failure has no place in a file. */
HT_API uint32_t ht_error_line(const ht_error *error);
HT_API uint32_t ht_error_column(const ht_error *error);

#ifdef __cplusplus
}
#endif
#endif
