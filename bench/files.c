/* Hashes and lists files, reads and writes them whole, and makes their bytes safe to show. */
#include "bench/files.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

bool is_plain_line(const char *text) {
    for (size_t left = strlen(text), length = 0; left > 0; text += length, left -= length) {
        length = printable_size(text, left);
        if (length == 0)
            return false;
    }
    return true;
}

/* The length of the terminal's escape code at `bytes`, as ECMA-48 has them, or 0. */
static size_t escape_code_size(const char *bytes, size_t size) {
    if (size < 2 || bytes[0] != '\033')
        return 0;
    size_t at = 1;
    if (bytes[at] == ']') {
        /* A title or a link, which a bell or another code ends. */
        while (at < size && bytes[at] != '\a' && bytes[at] != '\033' && bytes[at] != '\n')
            at++;
        return at + (at < size && bytes[at] == '\a');
    }
    const char last_parameter = bytes[at] == '[' ? '?' : '/';
    at += bytes[at] == '[';
    while (at < size && bytes[at] >= ' ' && bytes[at] <= last_parameter)
        at++;
    return at + (at < size && bytes[at] > last_parameter && bytes[at] <= '~');
}

json_t *json_plain(const char *bytes, size_t size, bool keep_lines) {
    char *plain = malloc(size + 1);
    if (!plain)
        return NULL;
    size_t kept = 0;
    for (size_t at = 0; at < size;) {
        const size_t length = printable_size(bytes + at, size - at);
        const size_t code = escape_code_size(bytes + at, size - at);
        if (length > 0) {
            memcpy(plain + kept, bytes + at, length);
            kept += length;
            at += length;
        } else if (code > 0) {
            at += code;
        } else {
            const bool is_layout = bytes[at] == '\n' || bytes[at] == '\t' || bytes[at] == '\r';
            plain[kept++] = (char)(!is_layout ? '?' : keep_lines ? bytes[at] : ' ');
            at++;
        }
    }
    json_t *string = json_stringn(plain, kept);
    free(plain);
    return string;
}

enum { CHUNK_SIZE = 1 << 16, OPEN_FOLDERS = 16 };

static struct hash hash_of(uint64_t value) {
    struct hash hash;
    snprintf(hash.text, sizeof hash.text, "%016" PRIx64, value);
    return hash;
}

struct hash hash_bytes(const char *bytes, size_t size) {
    return hash_of(XXH3_64bits(bytes, size));
}

struct hash hash_file(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return (struct hash){""};
    FILE *stream = fopen(path, "re");
    XXH3_state_t *state = XXH3_createState();
    struct hash hash = {""};
    if (stream && state) {
        char chunk[CHUNK_SIZE];
        XXH3_64bits_reset(state);
        while (!feof(stream) && !ferror(stream))
            XXH3_64bits_update(state, chunk, fread(chunk, 1, sizeof chunk, stream));
        if (!ferror(stream))
            hash = hash_of(XXH3_64bits_digest(state));
    }
    XXH3_freeState(state);
    if (stream)
        fclose(stream);
    return hash;
}

struct hashing {
    XXH3_state_t *state;
    struct hash *hash;
};

static ssize_t hash_more(void *cookie, const char *bytes, size_t size) {
    XXH3_64bits_update(((struct hashing *)cookie)->state, bytes, size);
    return (ssize_t)size;
}

static int hash_end(void *cookie) {
    struct hashing *hashing = cookie;
    if (hashing->state)
        *hashing->hash = hash_of(XXH3_64bits_digest(hashing->state));
    XXH3_freeState(hashing->state);
    free(hashing);
    return 0;
}

FILE *hash_stream_open(struct hash *hash) {
    struct hashing *hashing = malloc(sizeof *hashing);
    if (!hashing)
        return NULL;
    *hashing = (struct hashing){XXH3_createState(), hash};
    FILE *stream = NULL;
    if (hashing->state && XXH3_64bits_reset(hashing->state) == XXH_OK)
        stream = fopencookie(hashing, "w",
                             (cookie_io_functions_t){.write = hash_more, .close = hash_end});
    if (!stream)
        hash_end(hashing);
    return stream;
}

ht_status string_list_take(string_list *list, char *text, ht_error *error) {
    if (text && ARRAY_PUSH(list, text))
        return HT_OK;
    free(text);
    return FAIL_NO_MEMORY(error);
}

void string_list_release(string_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (string_list){0};
}

bool is_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

ht_status folder_list(const char *folder, const char *suffix, string_list *paths, ht_error *error) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return FAIL(error, HT_BAD_INPUT, "%s: cannot open: %s", folder, strerror(errno));
    ht_status status = HT_OK;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *dot = strrchr(name, '.');
        if (status == HT_OK && name[0] != '.' && dot && strcasecmp(dot, suffix) == 0)
            status = string_list_take(paths, string_format("%s/%s", folder, name), error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

ht_status folder_create(const char *path, ht_error *error) {
    if (g_mkdir_with_parents(path, 0777) == 0)
        return HT_OK;
    return FAIL(error, HT_WRITE_FAILED, "%s: cannot make the folder: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file, (void)kind, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

ht_status output_open_in(const char *folder, const char *name, const char *suffix,
                         struct output *output, ht_error *error) {
    *output = (struct output){0};
    char *path = string_format("%s/%s%s", folder, name, suffix);
    const ht_status status = path ? output_open(path, output, error) : FAIL_NO_MEMORY(error);
    free(path);
    return status;
}

bool byte_list_append(byte_list *list, const char *bytes, size_t size) {
    if (!ARRAY_RESERVE(list, list->count + size + 1))
        return false;
    memcpy(list->items + list->count, bytes, size);
    list->count += size;
    return true;
}

bool read_all(int descriptor, size_t most, byte_list *list) {
    char chunk[CHUNK_SIZE];
    while (list->count <= most) {
        const ssize_t got = read(descriptor, chunk, sizeof chunk);
        if (got < 0 ? errno != EINTR : !byte_list_append(list, chunk, (size_t)got))
            return false;
        if (got == 0)
            break;
    }
    return true;
}
