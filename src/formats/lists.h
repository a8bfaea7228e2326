/* A file of numbers while it is read, before it becomes an instance. */
#ifndef FORMATS_LISTS_H
#define FORMATS_LISTS_H

#include "base/array.h"
#include "base/text.h"

#define DIGITS "0123456789"
#define SEPARATORS " \t,;\"'[](){}"
#define ALL_ARE_SIZES "; if all are sizes, give " OPTION_SET("column", "all")
#define PICK_ONE \
    "; pick one with " OPTION_SET("column", "NAME") " or " OPTION_SET("column", "N") ALL_ARE_SIZES

struct listed_number {
    mpz_t value;
    struct position position;
    uint32_t digits; /* as written; 0 for a tally such as |||| */
    char separator;  /* the one character between it and the number before, or '\0' */
    bool leading_zero;
};

struct number_list {
    bool unary;           /* 1111 is 4 */
    const char *column;   /* of a table: a heading, a number from 1, "all", or NULL */
    const char *instance; /* of an OR-Library file: a name, a number from 1, or NULL */
    const ht_limits *limits;
    struct scanner start;
    ARRAY_OF(struct listed_number) numbers;
    struct listed_number target;       /* its line is 0 without one */
    ARRAY_OF(struct scanner) headings; /* the lines that were passed over */
    char note[256];                    /* what else the user should be told, or "" */
};

/* A word of a line, or a cell of a table without its quotes. */
struct list_cell {
    struct scanner start;
    size_t length;
};

#define REFUSE(list, position, ...) SCANNER_FAIL(&(list)->start, position, __VA_ARGS__)

/* The layouts that people type. */

void list_skip_separators(struct scanner *scanner);

/* False at the end of the text. */
bool list_skip_empty_lines(struct scanner *scanner);

/* Takes `target` or `T`, if a number follows. */
bool list_take_target_word(struct scanner *scanner);

/* Takes a line of just so many numbers, and the empty lines after it. */
bool list_take_line(struct scanner *scanner, size_t numbers);

/* Appends a zero. */
ht_status list_add_number(struct number_list *list, struct listed_number **number);

/* How many numbers stand on the line of this one, from it on. */
size_t list_row_width(const struct number_list *list, size_t index);

/* Whether every line from this number on has `width` of them. */
bool list_has_rows_of(const struct number_list *list, size_t index, size_t width);

/* Reads numbers and a target, up to the end of the text or the word `end` of a .3p file. */
ht_status list_take_numbers(struct number_list *list, struct scanner *scanner, bool is_3p);

/* Reads the one column that the list names. */
ht_status list_read_column(struct number_list *list, struct scanner *scanner);

/* `words` are apart by spaces. */
bool cell_is_one_of(struct list_cell cell, const char *words);

/* Reads the headings and all the numbers of a list. */
ht_status list_read_plain(struct number_list *list, struct scanner *scanner);

/* Refuses it if some of them may be no sizes, and takes a lone target out. */
ht_status list_settle_plain(struct number_list *list);

/* The layouts of the libraries of bin packing. */

/* Moves to the first instance. *announced stays 0 if they were cut out of such a file. */
bool or_library_comes_next(struct scanner *scanner, uint64_t *announced);

ht_status or_library_read(struct number_list *list, struct scanner *scanner, uint64_t announced);

ht_status bpplib_read(struct number_list *list, size_t width);

/* BPPLIB's files have the number of rows, the capacity, and then rows of a weight and perhaps of
 * how many items have it. Returns the width of those rows, or 0 for another layout. */
size_t bpplib_width(const struct number_list *list);

#endif
