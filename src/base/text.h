/* Text: a file turned into plain UTF-8, and the one tokenizer, which puts a position on every
 * message. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/big.h"
#include "base/limits.h"

#include <stddef.h>

/* No BOM and no NUL but the last. Every line end is \n and every other kind of space is ' ',
 * except that a tab stays a tab. */
struct text {
    char *bytes;
    size_t size;
    const char *name; /* borrowed: the path, or "<stdin>" */
};

/* "-" is standard input. After a failure there is nothing to release. */
ht_status text_read(const char *path, const ht_limits *limits, struct text *text, ht_error *error);
ht_status text_decode(const char *bytes, size_t size, const char *name, struct text *text,
                      ht_error *error);
void text_release(struct text *text);

/* The bytes of the first UTF-8 character, or 0 if it is broken, a control, or not allowed in XML.
 */
size_t printable_size(const char *bytes, size_t size);

/* Copy it to look ahead. */
struct scanner {
    const char *at; /* '\0' at the end */
    struct position position;
    const char *name;
    ht_error *error;
};

#define SCANNER_FAIL(scanner, position, ...) \
    FAIL_AT((scanner)->error, (scanner)->name, position, __VA_ARGS__)

/* "found X, expected ...", at the scanner's position. */
#define SCANNER_EXPECTED(scanner, expected) \
    (scanner_describe_surprise(scanner, expected), (ht_status)HT_BAD_INPUT)

struct scanner scanner_start(const struct text *text, ht_error *error);
void scanner_describe_surprise(const struct scanner *scanner, const char *expected);

/* ASCII only, whatever the locale. */
bool is_digit(char character);
bool is_letter(char character);
char lower_case(char character);

/* Steps over one byte, unless at the end. */
void scanner_advance(struct scanner *scanner);

void scanner_skip(struct scanner *scanner, size_t bytes);

/* Skips spaces and a `//` comment, and stops at the line end. */
void scanner_skip_spaces(struct scanner *scanner);

/* Skips line ends as well. */
void scanner_skip_blank(struct scanner *scanner);

/* Moves to the line end. */
void scanner_skip_line(struct scanner *scanner);

/* Skips spaces, then tells whether the line or the file ends. */
bool scanner_at_line_end(struct scanner *scanner);

/* Whether a space, a comment or an end comes next. */
bool scanner_at_gap(const struct scanner *scanner);

bool scanner_take(struct scanner *scanner, char character);

/* Whole words, in either case. `word` is in lower case. */
bool scanner_at_word(const struct scanner *scanner, const char *word);
bool scanner_take_word(struct scanner *scanner, const char *word);

/* Skips spaces, then reads digits. `what` names the number if there are none. */
ht_status scanner_big(struct scanner *scanner, const char *what, mpz_ptr value);

/* The same, with an optional minus sign, for a number within [low, high]. */
ht_status scanner_integer(struct scanner *scanner, const char *what, int64_t low, int64_t high,
                          int64_t *value);

ht_status scanner_line_end(struct scanner *scanner);

/* The first line, `hardtris KIND VERSION`, for a version from 1 to `newest`. */
ht_status scanner_file_start(struct scanner *scanner, const char *kind, int64_t newest);

/* The word `end`, and nothing after it. */
ht_status scanner_file_end(struct scanner *scanner);

#endif
