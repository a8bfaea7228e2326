/* Writes a game as a complete formula, for any outside solver. */
#ifndef SOLVERS_ENCODING_ENCODE_H
#define SOLVERS_ENCODING_ENCODE_H

#include "base/limits.h"
#include "solvers/encoding/files/compress.h"
#include <hardtris/encode.h>

#define FORMULA_FORMAT_CHOICES "cnf, wcnf, wcnf22, opb, lp or mps (or opb16)"

struct formula_request {
    const char *format;
    bool optimize; /* an opb, lp or mps formula asks for the best N, as a wcnf always does */
    enum compression compression;
    const char *title; /* if not NULL, lines for the first comment */
};

bool is_formula_format(const char *format);

ht_status encode_formula(const ht_game *game, const struct formula_request *request,
                         const ht_limits *limits, FILE *stream, ht_error *error);

#endif
