/* Working with outside solvers: a game or some numbers go out as a formula, and the solver's answer
 * comes back as a verified certificate, or as triples. */
#ifndef SOLVERS_ENCODING_ENCODE_H
#define SOLVERS_ENCODING_ENCODE_H

#include "base/limits.h"
#include "base/text.h"
#include <hardtris/certificate.h>
#include <hardtris/encode.h>

#include <stdio.h>

/* Writes gzip and xz. */

enum compression { COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_XZ };

/* A stream that compresses into `target`. Closing it writes the last bytes, and leaves the target
 * open. NULL when out of memory. */
FILE *compressing_stream(enum compression compression, FILE *target);

/* Writes a game as a complete formula, for any outside solver. */

#define FORMULA_FORMAT_CHOICES "cnf, wcnf, wcnf22, opb, lp or mps (or opb16)"

struct formula_request {
    const char *format;
    bool optimize; /* an opb, lp or mps formula asks for the best N, as a wcnf always does */
    enum compression compression;
    const char *title; /* if not NULL, lines for the first comment */
    bool is_plain;
    bool has_no_comments;
    bool is_shuffled;
    uint64_t seed; /* of the shuffle */
};

bool is_formula_format(const char *format);

ht_status encode_formula(const ht_game *game, const struct formula_request *request,
                         const ht_limits *limits, FILE *stream, ht_error *error);

/* The direct formula, which has no objective and only one form. */
ht_status encode_numbers(const ht_instance *instance, const struct formula_request *request,
                         const ht_limits *limits, FILE *stream, ht_error *error);

/* Reads the option `shuffle`, if it is given. */
ht_status formula_request_shuffle(const ht_options *options, struct formula_request *request,
                                  ht_error *error);

/* Turns an outside solver's answer to a formula of encode.h into a verified certificate. */

enum decoded_answer {
    DECODED_UNKNOWN, /* the solver gave up, or has only a play that falls short of the goal */
    DECODED_YES,     /* a play that meets the goal */
    DECODED_NO,      /* the solver's word, unchecked: no solution, or an optimum that falls short */
    DECODED_WRONG,   /* it claims a solution, but the values are not one, or the cost is false */
};

struct decoded {
    enum decoded_answer answer;
    /* Verified. For DECODED_YES, and for a legal play of an optimizing formula that falls short of
     * the goal; otherwise NULL. The caller frees it. */
    ht_certificate *play;
    int64_t value;       /* the play's N, for a goal that has one */
    bool claims_optimum; /* the formula optimizes, and the solver says that no N is better */
    bool is_checked;     /* against every clause or row, and its cost */
};

/* Reads any format that docs/encodings.md lists. `asked` is what the solver was given, and the
 * values must then satisfy that formula. With NULL they must if they bear the fingerprint of one
 * that this version writes, and otherwise only the play is checked. HT_BAD_INPUT if the text is
 * unreadable. With HT_OK and any answer but DECODED_YES, `error` says why. */
ht_status decode_answer(const ht_game *game, const struct formula_request *asked,
                        const struct text *text, const ht_limits *limits, struct decoded *decoded,
                        ht_error *error);

/* The same for an answer to the direct formula. The caller frees *groups, which are NULL but for
 * DECODED_YES. */
ht_status decode_triples(const ht_instance *instance, const struct text *text,
                         const ht_limits *limits, enum decoded_answer *decoded, ht_groups **groups,
                         ht_error *error);

#endif
