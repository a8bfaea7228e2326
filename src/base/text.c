#include "base/text.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <iconv.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 1 << 16,
    /* Parsed, a file takes up to about this many times its size. */
    PARSED_GROWTH = 16,
    WAIT_MILLISECONDS = 50,
    DOS_END_OF_FILE = 0x1a,
};

/* Lines, columns and moves are counted in 32 bits. */
#define MAX_FILE_SIZE ((size_t)1 << 30)

static bool starts_with(const char *bytes, size_t size, const char *prefix, size_t length) {
    return size >= length && memcmp(bytes, prefix, length) == 0;
}

/* By the BOM, or by the zeros of a first character that is ASCII. NULL for a narrow encoding. */
static const char *wide_encoding(const char *bytes, size_t size) {
    if (size >= 4 && (memcmp(bytes, "\0", 2) == 0 || memcmp(bytes + 2, "\0", 2) == 0))
        return bytes[0] ? "UTF-32LE" : "UTF-32BE";
    if (size >= 2 && (!bytes[1] || starts_with(bytes, size, "\xff\xfe", 2)))
        return "UTF-16LE";
    return size >= 2 && (!bytes[0] || starts_with(bytes, size, "\xfe\xff", 2)) ? "UTF-16BE" : NULL;
}

/* Fills text->bytes, which has room. False if it stopped at bytes that are not in `encoding`. */
static bool convert(const char *encoding, const char *bytes, size_t size, struct text *text) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    /* iconv does not write through this pointer, though its type allows it. */
    union {
        const char *given;
        char *wanted;
    } input = {bytes};
    char *output = text->bytes;
    size_t room = 3 * size;
    const bool whole = iconv(converter, &input.wanted, &size, &output, &room) != (size_t)-1;
    text->size = (size_t)(output - text->bytes);
    iconv_close(converter);
    return whole;
}

/* What editors put in place of what was typed. No replacement is longer than its original. */
static const struct {
    const char *saved;
    const char *meant;
} substitutes[] = {
    {"\r\r\n", "\n"},   {"\r\n", "\n"},   {"\r", "\n"},     {"\f", " "},       {"\v", " "},
    {"\xc2\x85", "\n"}, {"\u2028", "\n"}, {"\u2029", "\n"}, {"\u00a0", " "},   {"\u2002", " "},
    {"\u2003", " "},    {"\u2007", " "},  {"\u2009", " "},  {"\u202f", " "},   {"\u3000", " "},
    {"\ufeff", ""},     {"\u200b", ""},   {"\u2060", ""},   {"\u2026", "..."},
};

/* Copies one character, or what it stands for, and returns how many bytes it read. */
static size_t copy_character(const char *from, size_t left, char **to) {
    const bool plain = (*from >= ' ' && *from <= '~') || *from == '\n';
    for (size_t i = 0; !plain && i < COUNT_OF(substitutes); i++) {
        const size_t length = strlen(substitutes[i].saved);
        if (starts_with(from, left, substitutes[i].saved, length)) {
            for (const char *meant = substitutes[i].meant; *meant; meant++)
                *(*to)++ = *meant;
            return length;
        }
    }
    *(*to)++ = *from;
    return 1;
}

static void normalise(struct text *text) {
    char *to = text->bytes;
    for (size_t at = 0; at < text->size;)
        at += copy_character(text->bytes + at, text->size - at, &to);
    if (to > text->bytes && to[-1] == DOS_END_OF_FILE)
        to--;
    *to = '\0';
    text->size = (size_t)(to - text->bytes);
}

static struct position position_of_first_nul(const char *bytes) {
    struct position position = {1, 1};
    for (; *bytes; bytes++) {
        if (*bytes == '\n')
            position = (struct position){position.line + 1, 1};
        else if ((*bytes & 0xc0) != 0x80)
            position.column++;
    }
    return position;
}

ht_status text_decode(const char *bytes, size_t size, const char *name, struct text *text,
                      ht_error *error) {
    *text = (struct text){.name = name};
    if (size > MAX_FILE_SIZE)
        return FAIL(error, HT_LIMIT, "%s: the file is larger than the limit of 1 GiB", name);
    const char *encoding = wide_encoding(bytes, size);
    if (!encoding && !g_utf8_validate_len(bytes, size, NULL))
        encoding = "CP1252";
    text->bytes = calloc((encoding ? 3 * size : size) + 1, 1);
    if (!text->bytes)
        return FAIL_NO_MEMORY(error);
    const bool whole = !encoding || convert(encoding, bytes, size, text);
    if (!encoding && size > 0)
        memcpy(text->bytes, bytes, text->size = size);
    normalise(text);
    if (whole && strlen(text->bytes) == text->size)
        return HT_OK;
    const struct position position = position_of_first_nul(text->bytes);
    text_release(text);
    return FAIL_AT(error, name, position,
                   "binary data or a broken character, expected text in UTF-8 or UTF-16");
}

/* Looks at the first chunk, so that an endless device is not read to the memory limit. */
static bool is_plainly_binary(const char *bytes, size_t size) {
    return size >= CHUNK_SIZE &&
           (wide_encoding(bytes, size) ? memmem(bytes, CHUNK_SIZE, "\0\0\0\0\0\0\0\0", 8)
                                       : memchr(bytes, 0, CHUNK_SIZE));
}

static ht_status read_descriptor(int descriptor, const char *name, const ht_limits *limits,
                                 struct text *text, ht_error *error) {
    const uint64_t memory = limits_memory(limits);
    ARRAY_OF(char) raw = {0};
    ht_status status = HT_OK;
    while (status == HT_OK && raw.count <= MAX_FILE_SIZE) {
        if (!ARRAY_RESERVE(&raw, raw.count + CHUNK_SIZE)) {
            status = FAIL_NO_MEMORY(error);
            break;
        }
        const bool ready = poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, WAIT_MILLISECONDS) > 0;
        const ssize_t got = ready ? read(descriptor, raw.items + raw.count, CHUNK_SIZE) : -1;
        if (ready && got < 0 && errno != EINTR && errno != EAGAIN) {
            status = FAIL(error, HT_BAD_INPUT, "%s: cannot read: %s", name, strerror(errno));
            break;
        }
        if (got < 0) {
            status = limits_check(limits, error);
            continue;
        }
        const bool first_chunk = raw.count < CHUNK_SIZE;
        raw.count += (size_t)got;
        if (got == 0 || (first_chunk && is_plainly_binary(raw.items, raw.count)))
            break;
        if (raw.count > CHUNK_SIZE && raw.count > memory / PARSED_GROWTH)
            status = FAIL(error, HT_LIMIT,
                          "%s: the file is larger than a sixteenth of the memory limit of %s "
                          "(" OPTION("memory-limit") ")",
                          name, size_text((double)memory).text);
        else if (!first_chunk)
            status = limits_check(limits, error);
    }
    if (status == HT_OK)
        status = text_decode(raw.items, raw.count, name, text, error);
    free(raw.items);
    return status;
}

ht_status text_read(const char *path, const ht_limits *limits, struct text *text, ht_error *error) {
    *text = (struct text){0};
    if (strcmp(path, "-") == 0)
        return read_descriptor(STDIN_FILENO, "<stdin>", limits, text, error);
    /* Or opening a named pipe would wait for its writer, whatever the limits. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return FAIL(error, HT_BAD_INPUT, "%s: cannot open: %s", path, strerror(errno));
    ht_status status = limits && limits->check_input
                           ? limits->check_input(limits->input_context, path, descriptor, error)
                           : HT_OK;
    if (status == HT_OK)
        status = read_descriptor(descriptor, path, limits, text, error);
    close(descriptor);
    return status;
}

void text_release(struct text *text) {
    free(text->bytes);
    text->bytes = NULL;
    text->size = 0;
}

size_t printable_size(const char *bytes, size_t size) {
    const gunichar code = g_utf8_get_char_validated(bytes, (gssize)size);
    const bool is_allowed =
        g_unichar_validate(code) && !g_unichar_iscntrl(code) && code != 0xfffe && code != 0xffff;
    return is_allowed ? (size_t)g_unichar_to_utf8(code, NULL) : 0;
}
