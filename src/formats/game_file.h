/* The parts of a game file that other files have too: queues, and repeats of anything. */
#ifndef FORMATS_GAME_FILE_H
#define FORMATS_GAME_FILE_H

#include "base/text.h"
#include "game/repeat.h"
#include "rules/pieces.h"

/* Reads one letter, which must be one of the kinds. */
ht_status queue_read_piece(struct scanner *scanner, kind_set kinds, enum piece *piece);

/* Whether the word `end` comes next and closes the file. Where E, N and D are kinds it does so only
 * as the last word. */
bool queue_at_end(const struct scanner *scanner, kind_set kinds);

struct leaf_reader {
    /* The word that ends the sequence, left unread. The end of the file ends it too. */
    const char *last_word;
    /* Reads one leaf and adds it to the builder. */
    ht_status (*read)(struct scanner *scanner, void *context);
    void *context;
    /* If not NULL, tells whether the last word is that here, and not a run of leaves. */
    bool (*is_last)(const struct scanner *scanner, const void *context);
};

ht_status repeat_read(struct scanner *scanner, const struct leaf_reader *reader,
                      struct repeat_builder *builder);

struct leaf_writer {
    /* Writes one leaf and returns its length. */
    size_t (*write)(FILE *stream, size_t leaf, const void *context);
    const void *context;
    size_t line_length; /* a line ends once it is this long; 0 gives each leaf its own */
    bool backwards;
    bool expand;
    const ht_limits *limits;
};

/* Ends with a line end, unless the sequence is empty. */
ht_status repeat_write(FILE *stream, const struct repeat *repeat, const struct leaf_writer *writer,
                       ht_error *error);

#endif
