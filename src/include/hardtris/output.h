/* What writers are handed: a style, and a stream, which may lead to memory. */
#ifndef HARDTRIS_OUTPUT_H
#define HARDTRIS_OUTPUT_H

#include <hardtris/error.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a report is written: as the command prints it, with `--colour always`, or with `--json`. */
typedef enum ht_style { HT_TEXT = 0, HT_COLOUR_TEXT = 1, HT_JSON = 2 } ht_style;

typedef struct ht_buffer ht_buffer;

HT_API ht_buffer *ht_buffer_new(void);
HT_API void ht_buffer_free(ht_buffer *buffer);

/* For any writer. The buffer owns it. */
HT_API FILE *ht_buffer_stream(ht_buffer *buffer);

/* All that was written, with a NUL after it, until the next write. `size` may be NULL. NULL if
 * memory ran out. */
HT_API const char *ht_buffer_bytes(ht_buffer *buffer, size_t *size);

#ifdef __cplusplus
}
#endif
#endif
