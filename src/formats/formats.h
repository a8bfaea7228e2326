/* What other modules use of the file formats, beyond the readers and writers of the public headers.
 */
#ifndef FORMATS_FORMATS_H
#define FORMATS_FORMATS_H

#include "base/output.h"
#include "base/text.h"
#include "game/certificate.h"
#include "game/game.h"
#include "game/instance.h"
#include "game/repeat.h"
#include "rules/rules.h"

/* The parts of a game file that other files have too: queues, and repeats of anything. */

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

/* Tokens and moves, as a certificate has them. */

/* Each returns how many characters it wrote. */
size_t move_write(FILE *stream, const ht_certificate *certificate, const struct move *move);
size_t token_write_start(FILE *stream, const struct token *token); /* up to its first move */
size_t token_write(FILE *stream, const ht_certificate *certificate, size_t token);

/* The tokens as a solver's `v` lines. Repeats are written out, unless the play is long. */
ht_status certificate_write_values(const ht_certificate *certificate, FILE *stream,
                                   ht_error *error);

/* Instances of 3-Partition, and their groups. */

/* Reads from the scanner to the end of its text. */
ht_status instance_scan(struct scanner *scanner, bool unary, ht_instance **instance);

/* Reads the rest of a line, such as `parity 1 4 7`, and gives the instance that witness if it
 * holds.
 */
ht_status witness_scan(struct scanner *scanner, const ht_limits *limits, ht_instance *instance);

/* Reads a file that may hold a game or numbers, and sets one of the two. The options are those of
 * ht_instance_read. */
ht_status game_or_numbers_read(const char *path, const ht_options *options, const ht_limits *limits,
                               ht_game **game, ht_instance **instance, ht_error *error);

/* Accepts only triples, of the target's sum unless `any_sums`, and the output of `partition` too.
 * It may change the text. The caller frees *groups. */
ht_status groups_from_text(struct text *text, const ht_instance *instance, bool any_sums,
                           ht_groups **groups, ht_error *error);

/* One group a line, each after `prefix`. */
ht_status groups_write(const ht_groups *groups, const ht_instance *instance, const char *prefix,
                       FILE *stream, ht_error *error);

/* An array of arrays of 1-based positions. NULL when out of memory. */
json_t *groups_json(const ht_groups *groups);

/* The output of solve or partition, in place of a file. */

/* Whether the first line is an `s`, `v`, `c` or `o` line. */
bool is_solver_output(const struct text *text);

struct output_claims {
    enum { SAYS_NOTHING, SAYS_UNKNOWN, SAYS_NO, SAYS_YES, SAYS_OPTIMUM } status;
    struct position status_position;
    bool has_values;
    bool has_objective;
    int64_t objective; /* of the last `o` line, or -1 if that has no such number */
};

/* HT_BAD_INPUT for a line of another kind, or lines that contradict each other or give two answers.
 */
ht_status solver_output_claims(const struct text *text, struct output_claims *claims,
                               ht_error *error);

/* Blanks all but what the `v` lines hold, so that positions stay true. Fails as above, or if there
 * is no answer to read; `what` names it, as in "a play". */
ht_status solver_output_keep_values(struct text *text, const char *what, ht_error *error);

/* The shape of a rock or a sprite. */

enum { MAX_BITMAP_SIZE = 64 };

struct bitmap {
    int32_t width;
    int32_t height;
    uint64_t rows[MAX_BITMAP_SIZE]; /* column x is bit x */
};

bool bitmap_starts_here(const struct scanner *scanner);

/* Reads lines of '#' and '.', top row first, up to a line that is blank or starts otherwise.
 * There must be a '#', and at most `most` rows and columns. */
ht_status bitmap_read(struct scanner *scanner, int32_t most, struct bitmap *bitmap);

#endif
