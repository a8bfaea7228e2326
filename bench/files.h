/* Files as the benchmark handles them: their hashes, their folders, their bytes, and the plain text
 * that can be kept of those. */
#ifndef BENCH_FILES_H
#define BENCH_FILES_H

#include "base/array.h"
#include "base/output.h"

#include <stdbool.h>

/* XXH3 in 16 hexadecimal digits, as `xxhsum -H3` prints it. */
struct hash {
    char text[17];
};

struct hash hash_bytes(const char *bytes, size_t size);

/* Empty if it is not a regular file that can be read. */
struct hash hash_file(const char *path);

/* A stream that keeps only the hash of what is written to it, and sets *hash when it is closed.
 * NULL when out of memory. */
FILE *hash_stream_open(struct hash *hash);

/* A zeroed one is empty. It owns the strings. */
typedef ARRAY_OF(char *) string_list;

/* Takes `text`, even on failure. NULL counts as out of memory. */
ht_status string_list_take(string_list *list, char *text, ht_error *error);
void string_list_release(string_list *list);

bool is_folder(const char *path);

/* Adds the paths of the files whose names end in `suffix`, with 2 before 10. */
ht_status folder_list(const char *folder, const char *suffix, string_list *paths, ht_error *error);

/* With its parents. One that exists is fine. */
ht_status folder_create(const char *path, ht_error *error);

/* With all that it holds, as far as that can be done. Follows no link. */
void folder_remove(const char *path);

/* As output_open, for FOLDER/NAME + SUFFIX. */
ht_status output_open_in(const char *folder, const char *name, const char *suffix,
                         struct output *output, ht_error *error);

typedef ARRAY_OF(char) byte_list;

bool byte_list_append(byte_list *list, const char *bytes, size_t size);

/* Appends the rest of a file, but stops once the list has more than `most` bytes. Sets errno if
 * false. */
bool read_all(int descriptor, size_t most, byte_list *list);

/* Whether it is UTF-8 with no control character, and so fit for a name in any report. */
bool is_plain_line(const char *text);

/* A JSON string without the terminal's escape codes, and with '?' for any other byte that is not
 * printable UTF-8. Line ends and tabs are kept if `keep_lines`, and otherwise become spaces. NULL
 * when out of memory. */
json_t *json_plain(const char *bytes, size_t size, bool keep_lines);

#endif
