/* Chooses a formula's format, builds the formula, and writes it. */
#include "solvers/encoding/encode.h"

#include "base/options.h"
#include "base/output.h"
#include "solvers/encoding/encoding.h"
#include "solvers/encoding/formula.h"
#include "solvers/excerpt.h"
#include "solvers/solve.h"

#include <string.h>
#include <strings.h>

static const struct formula_format formats[] = {
    {"cnf", "cnf", FORMULA_CLAUSES, OBJECTIVE_NEVER, write_cnf, 0},
    {"wcnf", "wcnf", FORMULA_CLAUSES, OBJECTIVE_ALWAYS, write_wcnf, 0},
    {"wcnf22", "wcnf", FORMULA_CLAUSES, OBJECTIVE_ALWAYS, write_wcnf22, 0},
    {"opb", "opb", FORMULA_PSEUDO_BOOLEAN, OBJECTIVE_IF_ASKED, write_opb, 0},
    {"opb16", "opb", FORMULA_PSEUDO_BOOLEAN, OBJECTIVE_IF_ASKED, write_opb16, 0},
    {"lp", "lp", FORMULA_LINEAR, OBJECTIVE_IF_ASKED, write_lp, 0},
    {"mps", "mps", FORMULA_LINEAR, OBJECTIVE_IF_ASKED, write_mps, 8},
};

/* NULL for any other name. */
static const struct formula_format *formula_format_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    return NULL;
}

ht_status formula_choose(const ht_game *game, const char *name,
                         const struct formula_format **format, bool *optimize, ht_error *error) {
    *format = formula_format_named(name);
    if (!*format)
        return FAIL(error, HT_BAD_INPUT, "unknown format '%s', expected " FORMULA_FORMAT_CHOICES,
                    name);
    if (*optimize && (*format)->objective == OBJECTIVE_NEVER)
        return FAIL(
            error, HT_BAD_INPUT,
            "a cnf formula has no objective: to optimize, use wcnf, wcnf22, opb, lp or mps");
    if (*optimize)
        TRY(check_optimizable(game, error));
    *optimize |= (*format)->objective == OBJECTIVE_ALWAYS && goal_has_number(game->goal);
    return HT_OK;
}

ht_status formula_build(const ht_game *game, struct formula_question question,
                        const ht_limits *limits, struct exported_formula *formula,
                        ht_error *error) {
    *formula = (struct exported_formula){0};
    question.number = big_clamp(game->goal_number, INT64_MAX / 8);
    const int64_t pieces = pieces_that_matter(game, question.optimize);
    TRY(encoding_check_size(game, pieces, &question, limits, error));
    TRY(excerpt_expand(game, pieces, question.optimize, limits, &formula->game, error));
    return encoding_build(&formula->game, &question, limits, &formula->encoding, error);
}

void formula_release(struct exported_formula *formula) {
    encoding_release(&formula->encoding);
    expanded_game_release(&formula->game);
}

enum { LONGEST_ENDING = 15 };

/* A file with one of these endings would be taken for what it is not. */
static const char *const foreign_endings[] = {
    "smt",  "smt2", "wbo", "pb",   "icnf", "qdimacs", "gcnf", "knf", "xcnf", "aig",
    "aag",  "fzn",  "mzn", "xcsp", "xml",  "json",    "nl",   "gms", "mod",  "zpl",
    "cip",  "osil", "rew", "rlp",  "bz2",  "zst",     "zip",  "7z",  "lz",   "lz4",
    "lzma", "br",   "z",   "tar",  "tgz",  "gz",      "xz"};

bool is_formula_format(const char *format) {
    return formula_format_named(format) != NULL;
}

struct file_ending {
    char text[LONGEST_ENDING + 1];
};

/* Takes the last ending off the first *length bytes of a path. Empty if there is none. */
static struct file_ending take_ending(const char *path, size_t *length) {
    struct file_ending ending = {""};
    const char *dot = memrchr(path, '.', *length);
    const size_t size = dot ? *length - (size_t)(dot + 1 - path) : 0;
    if (dot && size <= LONGEST_ENDING) {
        memcpy(ending.text, dot + 1, size);
        *length = (size_t)(dot - path);
    }
    return ending;
}

/* Sets the compression, and the format unless it is set, by the endings of a file's name, which may
 * be NULL. HT_BAD_INPUT if they name something that cannot be written. */
static ht_status formula_request_for_path(const char *path, FILE *notes,
                                          struct formula_request *request, ht_error *error) {
    size_t length = path ? strlen(path) : 0;
    struct file_ending ending = take_ending(path ? path : "", &length);
    request->compression = strcasecmp(ending.text, "gz") == 0   ? COMPRESSION_GZIP
                           : strcasecmp(ending.text, "xz") == 0 ? COMPRESSION_XZ
                                                                : COMPRESSION_NONE;
    if (path && request->compression != COMPRESSION_NONE)
        ending = take_ending(path, &length);
    for (size_t i = 0; i < COUNT_OF(foreign_endings); i++)
        if (strcasecmp(ending.text, foreign_endings[i]) == 0)
            return FAIL(error, HT_BAD_INPUT,
                        "%s: cannot write a .%s file, expected " FORMULA_FORMAT_CHOICES
                        ", and then perhaps gz or xz",
                        path, ending.text);
    const struct formula_format *named = formula_format_named(ending.text);
    if (!request->format)
        request->format = named ? named->name : "cnf";
    const struct formula_format *chosen = formula_format_named(request->format);
    if (notes && named && chosen && strcmp(named->ending, chosen->ending) != 0)
        fprintf(notes, "note: %s: the name ends in .%s, but the format is %s\n", path, ending.text,
                chosen->name);
    return HT_OK;
}

static ht_status write_file(const struct formula_format *format, const struct formula_file *file,
                            FILE *target, ht_error *error) {
    const enum compression compression = file->request->compression;
    FILE *stream =
        compression == COMPRESSION_NONE ? target : compressing_stream(compression, target);
    if (!stream)
        return FAIL_NO_MEMORY(error);
    const ht_status status = format->write(file, stream, error);
    const bool is_closed = stream == target || fclose(stream) == 0;
    TRY(status);
    TRY(stream_flush(target, error));
    return is_closed ? HT_OK : FAIL_NO_MEMORY(error);
}

static ht_status write_formula(const struct formula_format *format, struct formula_file file,
                               FILE *stream, ht_error *error) {
    struct model shuffled = {0};
    ht_status status =
        file.request->is_shuffled ? formula_shuffle(&file, format->kind, &shuffled, error) : HT_OK;
    if (status == HT_OK)
        status = write_file(format, &file, stream, error);
    model_release(&shuffled);
    return status;
}

ht_status encode_formula(const ht_game *game, const struct formula_request *request,
                         const ht_limits *limits, FILE *stream, ht_error *error) {
    const struct formula_format *format = NULL;
    struct formula_question question = {.optimize = request->optimize,
                                        .keeps_names = !request->has_no_comments,
                                        .is_plain = request->is_plain};
    TRY(formula_choose(game, request->format, &format, &question.optimize, error));
    question.kind = format->kind;
    question.bytes_per_term = format->bytes_per_term;
    struct exported_formula formula;
    ht_status status = formula_build(game, question, limits, &formula, error);
    if (status == HT_OK)
        status = write_formula(format, formula_file_of(&formula.encoding, request), stream, error);
    formula_release(&formula);
    return status;
}

ht_status encode_numbers(const ht_instance *instance, const struct formula_request *request,
                         const ht_limits *limits, FILE *stream, ht_error *error) {
    const struct formula_format *format = formula_format_named(request->format);
    if (!format || format->objective == OBJECTIVE_ALWAYS)
        return FAIL(error, HT_BAD_INPUT,
                    "numbers have no formula in the format '%s', expected cnf, opb, lp or mps (or "
                    "opb16)",
                    request->format);
    if (request->optimize || request->is_plain)
        return FAIL(error, HT_BAD_INPUT, "found numbers, expected a game for " OPTION("%s"),
                    request->optimize ? "optimize" : "plain");
    struct model model = {.limits = limits, .error = error, .keeps_names = true};
    direct_formula_build(instance, format->kind, &model);
    const struct formula_file file = {
        .model = &model, .optimizing = 1, .numbers = instance, .request = request};
    const ht_status status =
        model.status == HT_OK ? write_formula(format, file, stream, error) : model.status;
    model_release(&model);
    return status;
}

ht_status formula_request_shuffle(const ht_options *options, struct formula_request *request,
                                  ht_error *error) {
    request->is_shuffled = named_text(options, "shuffle") != NULL;
    return named_seed(options, "shuffle", &request->seed, error);
}

static ht_status read_request(const ht_options *options, struct formula_request *request,
                              ht_error *error) {
    *request = (struct formula_request){.format = named_text(options, "format")};
    TRY(options_check(options, JOB_ENCODE, error));
    TRY(named_flag(options, "optimize", &request->optimize, error));
    TRY(named_flag(options, "plain", &request->is_plain, error));
    TRY(named_flag(options, "no-comments", &request->has_no_comments, error));
    TRY(formula_request_shuffle(options, request, error));
    return formula_request_for_path(named_text(options, "output"), named_stream(options, "notes"),
                                    request, error);
}

ht_status ht_encode(const ht_game *game, const ht_options *options, const ht_limits *limits,
                    FILE *stream, ht_error *error) {
    struct formula_request request;
    TRY(read_request(options, &request, error));
    return encode_formula(game, &request, limits, stream, error);
}

ht_status ht_encode_instance(const ht_instance *instance, const ht_options *options,
                             const ht_limits *limits, FILE *stream, ht_error *error) {
    struct formula_request request;
    TRY(read_request(options, &request, error));
    return encode_numbers(instance, &request, limits, stream, error);
}
