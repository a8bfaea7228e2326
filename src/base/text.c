/* Reads a file into UTF-8 within the limits, and steps through it word by word. */
#include "base/text.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 1 << 16,
    /* Parsed, a file takes up to about this many times its size. */
    PARSED_GROWTH = 16,
    WAIT_MILLISECONDS = 50,
    BYTE_ORDER_MARK = 0xfeff,
};

/* Lines, columns and moves are counted in 32 bits. */
#define MAX_FILE_SIZE ((size_t)1 << 30)

static bool is_utf16(const char *bytes, size_t size) {
    return size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

/* Leaves the readers one line end and one kind of space, beside the tab. */
static void unify_spaces(struct text *text) {
    char *to = text->bytes;
    for (const char *at = text->bytes; *at;) {
        const gunichar code = (*at & 0x80) ? g_utf8_get_char(at) : (gunichar)*at;
        const char *next = g_utf8_next_char(at);
        if (code == '\r' && *next != '\n')
            *to++ = '\n';
        else if (code > 0x7f && g_unichar_isspace(code))
            *to++ = ' ';
        else if (code != '\r' && code != BYTE_ORDER_MARK)
            while (at < next)
                *to++ = *at++;
        at = next;
    }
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
    gsize length = 0;
    /* A byte that is no UTF-8, such as an accent from Windows, becomes U+FFFD. That does no harm in
     * a heading or a comment, and anywhere else the reader reports it. */
    const size_t before_nul = size > 0 ? strnlen(bytes, size) : 0;
    text->bytes = is_utf16(bytes, size)
                      ? g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &length, NULL)
                      : g_utf8_make_valid(size > 0 ? bytes : "", (gssize)before_nul);
    if (!text->bytes)
        return FAIL_AT(error, name, ((struct position){1, 1}),
                       "a broken character in UTF-16, expected text");
    const bool is_whole =
        is_utf16(bytes, size) ? strlen(text->bytes) == length : before_nul == size;
    unify_spaces(text);
    if (is_whole)
        return HT_OK;
    const struct position position = position_of_first_nul(text->bytes);
    text_release(text);
    return FAIL_AT(
        error, name, position,
        "found binary data, expected text in UTF-8, or in UTF-16 with a byte order mark");
}

/* Looks at the first chunk, so that an endless device is not read to the memory limit. */
static bool is_plainly_binary(const char *bytes, size_t size) {
    return size >= CHUNK_SIZE &&
           (is_utf16(bytes, size) ? memmem(bytes, CHUNK_SIZE, "\0\0\0\0\0\0\0\0", 8)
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
    g_free(text->bytes);
    text->bytes = NULL;
    text->size = 0;
}

size_t printable_size(const char *bytes, size_t size) {
    const gunichar code = g_utf8_get_char_validated(bytes, (gssize)size);
    const bool is_allowed =
        g_unichar_validate(code) && !g_unichar_iscntrl(code) && code != 0xfffe && code != 0xffff;
    return is_allowed ? (size_t)g_unichar_to_utf8(code, NULL) : 0;
}

/* The tokenizer. */

enum { QUOTED_BYTES = 24 };

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

bool is_letter(char character) {
    return lower_case(character) >= 'a' && lower_case(character) <= 'z';
}

char lower_case(char character) {
    if (character >= 'A' && character <= 'Z')
        return (char)(character - 'A' + 'a');
    return character;
}

static bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

static bool is_control(char byte) {
    return (unsigned char)byte < ' ' || byte == 0x7f;
}

static bool at_comment(const struct scanner *scanner) {
    return scanner->at[0] == '/' && scanner->at[1] == '/';
}

struct scanner scanner_start(const struct text *text, ht_error *error) {
    return (struct scanner){text->bytes, {1, 1}, text->name, error};
}

void scanner_describe_surprise(const struct scanner *scanner, const char *expected) {
    const char *at = scanner->at;
    int length = 0;
    while ((length < QUOTED_BYTES || is_continuation(at[length])) && at[length] != ' ' &&
           !is_control(at[length]))
        length++;
    char found[QUOTED_BYTES + 16];
    if (length > 0)
        snprintf(found, sizeof found, "'%.*s'", length, at);
    else if (*at == '\0')
        snprintf(found, sizeof found, "the end of the file");
    else if (*at == '\n')
        snprintf(found, sizeof found, "the end of the line");
    else if (*at == ' ' || *at == '\t')
        snprintf(found, sizeof found, "a space");
    else
        snprintf(found, sizeof found, "the control character 0x%02x", (unsigned)*at);
    error_format_at(scanner->error, scanner->name, scanner->position, "found %s, expected %s",
                    found, expected);
}

void scanner_advance(struct scanner *scanner) {
    if (*scanner->at == '\0')
        return;
    if (*scanner->at++ == '\n')
        scanner->position = (struct position){scanner->position.line + 1, 1};
    else if (!is_continuation(*scanner->at))
        scanner->position.column++;
}

void scanner_skip(struct scanner *scanner, size_t bytes) {
    for (; bytes > 0; bytes--)
        scanner_advance(scanner);
}

void scanner_skip_line(struct scanner *scanner) {
    while (*scanner->at != '\n' && *scanner->at != '\0')
        scanner_advance(scanner);
}

void scanner_skip_spaces(struct scanner *scanner) {
    while (*scanner->at == ' ' || *scanner->at == '\t')
        scanner_advance(scanner);
    if (at_comment(scanner))
        scanner_skip_line(scanner);
}

void scanner_skip_blank(struct scanner *scanner) {
    do
        scanner_skip_spaces(scanner);
    while (scanner_take(scanner, '\n'));
}

bool scanner_at_line_end(struct scanner *scanner) {
    scanner_skip_spaces(scanner);
    return *scanner->at == '\n' || *scanner->at == '\0';
}

bool scanner_at_gap(const struct scanner *scanner) {
    const char next = *scanner->at;
    return next == ' ' || next == '\t' || next == '\n' || next == '\0' || at_comment(scanner);
}

bool scanner_take(struct scanner *scanner, char character) {
    if (*scanner->at != character)
        return false;
    scanner_advance(scanner);
    return true;
}

bool scanner_at_word(const struct scanner *scanner, const char *word) {
    const char *at = scanner->at;
    for (; *word; word++, at++)
        if (lower_case(*at) != *word)
            return false;
    return !is_letter(*at) && !is_digit(*at) && *at != '-' && *at != '_';
}

bool scanner_take_word(struct scanner *scanner, const char *word) {
    if (!scanner_at_word(scanner, word))
        return false;
    for (; *word; word++)
        scanner_advance(scanner);
    return true;
}

ht_status scanner_big(struct scanner *scanner, const char *what, mpz_ptr value) {
    scanner_skip_spaces(scanner);
    size_t length = 0;
    while (is_digit(scanner->at[length]))
        length++;
    if (length == 0)
        return SCANNER_EXPECTED(scanner, what);
    if (length > MAX_DIGITS)
        return SCANNER_FAIL(scanner, scanner->position,
                            "a number of %zu digits, over the limit of 10,000 digits", length);
    char digits[MAX_DIGITS + 1];
    memcpy(digits, scanner->at, length);
    digits[length] = '\0';
    mpz_set_str(value, digits, 10);
    scanner->at += length;
    scanner->position.column += (uint32_t)length;
    return HT_OK;
}

ht_status scanner_integer(struct scanner *scanner, const char *what, int64_t low, int64_t high,
                          int64_t *value) {
    scanner_skip_spaces(scanner);
    const struct position start = scanner->position;
    const bool negative =
        scanner->at[0] == '-' && is_digit(scanner->at[1]) && scanner_take(scanner, '-');
    mpz_t big;
    mpz_init(big);
    ht_status status = scanner_big(scanner, what, big);
    if (negative)
        mpz_neg(big, big);
    if (status == HT_OK && (mpz_cmp_si(big, low) < 0 || mpz_cmp_si(big, high) > 0))
        status = SCANNER_FAIL(scanner, start, "found %s, expected %s from %" PRId64 " to %" PRId64,
                              big_text(big).text, what, low, high);
    *value = mpz_get_si(big);
    mpz_clear(big);
    return status;
}

ht_status scanner_line_end(struct scanner *scanner) {
    return scanner_at_line_end(scanner) ? HT_OK : SCANNER_EXPECTED(scanner, "the end of the line");
}

ht_status scanner_file_start(struct scanner *scanner, const char *kind, int64_t newest) {
    char first_line[96];
    snprintf(first_line, sizeof first_line, "the first line 'hardtris %s %" PRId64 "'", kind,
             newest);
    scanner_skip_blank(scanner);
    if (!scanner_take_word(scanner, "hardtris"))
        return SCANNER_EXPECTED(scanner, first_line);
    scanner_skip_spaces(scanner);
    if (!scanner_take_word(scanner, kind))
        return SCANNER_EXPECTED(scanner, first_line);
    scanner_skip_spaces(scanner);
    const struct position start = scanner->position;
    int64_t version = 0;
    TRY(scanner_integer(scanner, "a format version", 1, INT32_MAX, &version));
    if (version > newest)
        return SCANNER_FAIL(scanner, start,
                            "found format version %" PRId64 ", expected at most %" PRId64
                            ": the file needs a newer hardtris",
                            version, newest);
    return scanner_line_end(scanner);
}

ht_status scanner_file_end(struct scanner *scanner) {
    scanner_skip_blank(scanner);
    if (!scanner_take_word(scanner, "end"))
        return SCANNER_EXPECTED(scanner,
                                *scanner->at ? "'end'" : "'end' (was the file cut short?)");
    scanner_skip_blank(scanner);
    return *scanner->at ? SCANNER_EXPECTED(scanner, "nothing after 'end'") : HT_OK;
}
