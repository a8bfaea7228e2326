/* A file of numbers while it is read, before it becomes an instance. */
#ifndef FORMATS_LISTS_H
#define FORMATS_LISTS_H

#include "base/array.h"
#include "base/text.h"

struct list_word {
    const char *at;
    struct position position;
    uint32_t length;
    uint32_t left;  /* words from this one to the end of its line; 0 at the end of the text */
    uint32_t cell;  /* from 0, if its line is a row of a table */
    char delimiter; /* of that row; ' ' stands for any run of spaces */
    bool is_number;
};

struct listed_number {
    mpz_t value;
    struct position position;
};

struct number_list {
    bool unary;           /* 1111 is 4 */
    const char *column;   /* of a table: a heading, a number from 1, "all", or NULL */
    const char *instance; /* of an OR-Library file: a name, a number from 1, or NULL */
    const ht_limits *limits;
    struct scanner start;
    ARRAY_OF(struct list_word) words; /* all but the target's, and then the end of the text */
    const struct list_word *heading;  /* starts the last line that was passed over, or NULL */
    bool in_tenths;
    ARRAY_OF(struct listed_number) numbers;
    struct listed_number target; /* its line is 0 without one */
    struct scanner witness;      /* after that word in a .3p file; `at` is NULL without one */
    char note[256];              /* what else the user should be told, or "" */
};

#define REFUSE(list, position, ...) SCANNER_FAIL(&(list)->start, position, __VA_ARGS__)

/* Recognises the layout of the text at list->start, and fills the list. */
ht_status list_read(struct number_list *list);

/* The whole line of a word, for "%.*s". */
const char *list_line(const struct number_list *list, const struct list_word *word, int *length);

#endif
