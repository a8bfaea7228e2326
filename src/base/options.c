/* The table of the library's options, and the readers of their values. */
#include "base/options.h"

#include "base/text.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct job_option job_options[] = {
    {FOR(JOB_BUILD_GAME), {"goal", "LINE", NULL, NULL}},
    {FOR(JOB_BUILD_GAME), {"rotation", "LINE", NULL, NULL}},
    {FOR(JOB_BUILD_GAME), {"agility", "LINE", NULL, NULL}},
    {FOR(JOB_BUILD_GAME), {"set", "LINE", NULL, NULL}},
    {FOR(JOB_BUILD_GAME), {"piece", "LINE", NULL, NULL}},
    {FOR(JOB_BUILD_GAME), {"kicks", "LINE", NULL, NULL}},
    {FOR(JOB_BUILD_GAME), {"entry", "LINE", NULL, NULL}},
    {FOR(JOB_BUILD_GAME), {"entry-column", "LINE", NULL, NULL}},
    {FOR(JOB_BUILD_GAME), {"hold", "LINE", NULL, NULL}},
    {FOR(JOB_BUILD_GAME), {"most-pieces", "LINE", NULL, NULL}},
    {FOR(JOB_BUILD_GAME), {"meta", "LINE", NULL, NULL}},

    {FOR(JOB_GENERATE),
     {"family", "NAME", "a hard one, with a witness: threshold, parity or pigeonhole",
      "threshold parity pigeonhole"}},
    {FOR(JOB_GENERATE), {"triples", "S", "how many triples: the instance has 3S numbers", NULL}},
    {FOR(JOB_GENERATE), {"target", "T", "the sum of each triple, of any size", NULL}},
    {FOR(JOB_GENERATE),
     {"answer", "yes|no", "whether the numbers split (default: yes, or the family's)", "yes no"}},
    {FOR(JOB_GENERATE), {"seed", "N", "seed of the random choices (default 1)", NULL}},
    {FOR(JOB_GENERATE) | FOR(JOB_REDUCE),
     {"no-witness", NULL, "leave the witness of the answer out of the file", NULL}},

    {FOR(JOB_CHOOSE_CONSTRUCTION),
     {"construction", "NAME", "dhl (default), another built-in one, or a file",
      INPUT_FILE "dhl bhk roof temprano narrow flat"}},
    {FOR(JOB_CHOOSE_CONSTRUCTION),
     {"rotation", "NAME", "instant, srs, srs+ or nes (default: the construction's)",
      "instant srs srs+ nes"}},
    {FOR(JOB_CHOOSE_CONSTRUCTION), OPTION_AGILITY},
    {FOR(JOB_CHOOSE_CONSTRUCTION),
     {"without", "PART", "leave out the lock or the notches, to see what breaks", "lock notches"}},
    {FOR(JOB_CHOOSE_CONSTRUCTION),
     {"width", "N", "the board's width, for narrow: 7 or more", NULL}},
    {FOR(JOB_REDUCE),
     {"goal", "NAME", "clear, survive, rows, tetrises, pieces, height or perfect",
      "clear survive rows tetrises pieces height perfect"}},
    {FOR(JOB_REDUCE), {"raw", NULL, "do not normalise: a far smaller game, for solvers", NULL}},
    {FOR(JOB_REDUCE), {"reservoir", "ROWS", "add a reservoir of this even number of rows", NULL}},
    {FOR(JOB_REDUCE),
     {"epsilon", "E", "add the least reservoir with a gap of p^(1-E), or 2-E", NULL}},

    {FOR(JOB_READ_NUMBERS), {"unary", NULL, "read 1111 as 4", NULL}},
    {FOR(JOB_READ_NUMBERS),
     {"column", "NAME|N|all", "read this column of a table, or every cell", NULL}},
    {FOR(JOB_READ_NUMBERS),
     {"instance", "NAME|N", "read this instance of an OR-Library file", NULL}},

    {FOR(JOB_AUDIT), {"filler", "PIECES", "try other pieces in the filler, such as JSJJO", NULL}},
    {FOR(JOB_AUDIT), {"quick", NULL, "follow fewer strays: sooner open, and never wrong", NULL}},
    {FOR(JOB_AUDIT),
     {"search", "SECONDS", "how long to look for a refuting instance (default 30)", NULL}},
    {FOR(JOB_AUDIT), {"budget", "N", "allow the proof N times as many steps (default 1)", NULL}},
    {FOR(JOB_AUDIT),
     {"survivors", "N", "if open, write N undoomed positions as games and pictures", NULL}},
    {FOR(JOB_AUDIT), OPTION_CHECKPOINT},

    {FOR(JOB_SOLVE), {"engine", "NAME", "search, sat or ilp (default: search)", "search sat ilp"}},
    {FOR(JOB_SOLVE) | FOR(JOB_SPLIT),
     {"optimize", NULL, "find the best N of the goal, whatever N the file gives", NULL}},
    {FOR(JOB_SOLVE) | FOR(JOB_COUNT_PLAYS), OPTION_THREADS},
    {FOR(JOB_SOLVE),
     {"sat-solver", "NAME", "only ordered, picosat or cadical; implies --engine sat",
      "ordered picosat cadical"}},
    {FOR(JOB_SOLVE),
     {"proof", "FILE", "write a DRAT proof of a no; implies --engine sat", OUTPUT_FILE}},
    {FOR(JOB_SOLVE),
     {"proof-cnf", "FILE", "where the proof's formula goes (default: its name + .cnf)",
      OUTPUT_FILE}},
    {FOR(JOB_SOLVE), {"all", NULL, "list every play that meets clear, survive or height", NULL}},

    {FOR(JOB_ENCODE),
     {"format", "NAME", "cnf, wcnf, wcnf22, opb, opb16, lp or mps (default: by -o, or cnf)",
      "cnf wcnf wcnf22 opb opb16 lp mps"}},
    {FOR(JOB_ENCODE),
     {"optimize", NULL, "make an opb, lp or mps formula ask for the best N, as wcnf does", NULL}},
    {FOR(JOB_ENCODE), {"no-comments", NULL, "leave out all that a solver does not need", NULL}},
    {FOR(JOB_ENCODE), {"shuffle", "SEED", "permute the variables and the clauses or rows", NULL}},
    {FOR(JOB_ENCODE), {"plain", NULL, "the larger formula of a game, with fewer shortcuts", NULL}},
    {FOR(JOB_ENCODE), {"output", "FILE", NULL, NULL}},

    {FOR(JOB_RENDER),
     {"format", "NAME", "svg, tex, tikz or html (default: by -o, or svg)", "svg tex tikz html"}},
    {FOR(JOB_RENDER), {"step", "N", "after N pieces, or 'numbers': after the last number", NULL}},
    {FOR(JOB_RENDER),
     {"colour-by", "WHAT", "type (default), or number for a reduced game", "type number"}},
    {FOR(JOB_RENDER), {"rows", "A:B", "only the rows A to B, from 0 at the bottom", NULL}},
    {FOR(JOB_RENDER), {"columns", "A:B", "only the columns A to B, from 0 at the left", NULL}},
    {FOR(JOB_RENDER), {"no-fold", NULL, "draw every row and column of a long repeat", NULL}},
    {FOR(JOB_RENDER),
     {"strips", "N", "cut a long board into N strips (default: to suit a slide)", NULL}},
    {FOR(JOB_RENDER),
     {"mark-last", NULL, "outline the last piece played, before its rows vanish", NULL}},
    {FOR(JOB_RENDER), {"bare", NULL, "leave out the caption, the pieces and the key", NULL}},
    {FOR(JOB_RENDER), {"pieces", "A:B", "replay only the pieces A to B, from 1", NULL}},
    {FOR(JOB_RENDER),
     {"status", NULL, "let the page say whether the game is recorded as won or lost", NULL}},
    {0},
};

bool option_names(const struct option_spec *spec, const char *kind_of_file) {
    return spec->choices && strncmp(spec->choices, kind_of_file, strlen(kind_of_file)) == 0;
}

const char *option_choices(const struct option_spec *spec) {
    return !spec->choices          ? ""
           : *spec->choices == '<' ? strchr(spec->choices, ' ') + 1
                                   : spec->choices;
}

bool option_offers(const struct option_spec *spec, const char *word) {
    for (const char *at = option_choices(spec); *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        if (length == strlen(word) && memcmp(at, word, length) == 0)
            return true;
        at += length;
    }
    return false;
}

ht_options *ht_options_new(void) {
    return calloc(1, sizeof(ht_options));
}

void options_release(ht_options *options) {
    for (size_t i = 0; i < options->count; i++) {
        free(options->items[i].name);
        free(options->items[i].value);
    }
    free(options->items);
    *options = (ht_options){0};
}

void ht_options_free(ht_options *options) {
    if (options)
        options_release(options);
    free(options);
}

static ht_status add(ht_options *options, const char *name, const char *text, FILE *stream,
                     ht_error *error) {
    const struct named_value value = {strdup(name), text ? strdup(text) : NULL, stream};
    if (value.name && (value.value || !text) && ARRAY_PUSH(options, value))
        return HT_OK;
    free(value.name);
    free(value.value);
    return FAIL_NO_MEMORY(error);
}

ht_status ht_options_set(ht_options *options, const char *name, const char *value,
                         ht_error *error) {
    return add(options, name, value, NULL, error);
}

ht_status ht_options_set_stream(ht_options *options, const char *name, FILE *stream,
                                ht_error *error) {
    return add(options, name, NULL, stream, error);
}

static struct named_value last_named(const ht_options *options, const char *name) {
    for (size_t i = options ? options->count : 0; i-- > 0;)
        if (strcmp(options->items[i].name, name) == 0)
            return options->items[i];
    return (struct named_value){0};
}

const char *named_text(const ht_options *options, const char *name) {
    return last_named(options, name).value;
}

FILE *named_stream(const ht_options *options, const char *name) {
    return last_named(options, name).stream;
}

ht_status named_flag(const ht_options *options, const char *name, bool *value, ht_error *error) {
    const char *text = named_text(options, name);
    if (!text)
        return HT_OK;
    *value = strcmp(text, "yes") == 0;
    return *value || strcmp(text, "no") == 0
               ? HT_OK
               : FAIL(error, HT_BAD_INPUT, OPTION("%s") " is '%.80s', expected yes or no", name,
                      text);
}

ht_status named_seconds(const ht_options *options, const char *name, double *value,
                        ht_error *error) {
    const char *text = named_text(options, name);
    if (!text)
        return HT_OK;
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end > text && !*end && isfinite(*value) && *value >= 0
               ? HT_OK
               : FAIL(error, HT_BAD_INPUT,
                      OPTION("%s") " is '%.80s', expected a number such as 10 or 0.5", name, text);
}

ht_status option_check_name(const char *name, bool is_stream, uint32_t jobs, ht_error *error) {
    char known[256] = "";
    for (const struct job_option *row = job_options; row->jobs; row++) {
        if (!(row->jobs & jobs) || option_names(&row->spec, OUTPUT_FILE) != is_stream)
            continue;
        if (strcmp(row->spec.name, name) == 0)
            return HT_OK;
        g_strlcat(known, ", ", sizeof known);
        g_strlcat(known, row->spec.name, sizeof known);
    }
    if (is_stream && strcmp(name, "notes") == 0)
        return HT_OK;
    return is_stream
               ? FAIL(error, HT_BAD_INPUT, "unknown stream '%.80s', expected notes%s", name, known)
               : FAIL(error, HT_BAD_INPUT, "unknown option '%.80s', expected%s", name, known + 1);
}

ht_status options_check(const ht_options *options, enum job_kind job, ht_error *error) {
    for (size_t i = 0; options && i < options->count; i++)
        TRY(option_check_name(options->items[i].name, !options->items[i].value, FOR(job), error));
    return HT_OK;
}

/* Sets `value` to MANTISSAeEXPONENT or BASE^EXPONENT. False, before any large work, if that
 * would pass the limit on digits. */
static bool raise_power(mpz_ptr value, char notation, mpz_srcptr exponent) {
    if (mpz_cmp_ui(exponent, UINT64_C(4) * MAX_DIGITS) > 0)
        return false;
    const uint64_t power = mpz_get_ui(exponent);
    if (notation == '^') {
        if ((mpz_sizeinbase(value, 2) - 1) * power > UINT64_C(4) * MAX_DIGITS)
            return false;
        mpz_pow_ui(value, value, power);
    }
    for (uint64_t i = 0; notation == 'e' && i < power; i++)
        mpz_mul_ui(value, value, 10);
    return big_fits_file(value);
}

ht_status option_read_big(const char *name, const char *text, mpz_ptr value, ht_error *error) {
    struct scanner scanner = {.at = text, .name = name};
    bool well_formed = is_digit(*text);
    bool fits = !well_formed || scanner_big(&scanner, "", value) == HT_OK;
    const char notation = lower_case(*scanner.at);
    if (well_formed && (notation == 'e' || notation == '^')) {
        scanner_advance(&scanner);
        scanner_take(&scanner, '+');
        mpz_t exponent;
        mpz_init(exponent);
        well_formed = scanner_big(&scanner, "", exponent) == HT_OK;
        fits = !well_formed || raise_power(value, notation, exponent);
        mpz_clear(exponent);
    }
    if (!fits)
        return FAIL(error, HT_BAD_INPUT, OPTION("%s") " is over the limit of 10,000 digits", name);
    if (!well_formed || *scanner.at)
        return FAIL(error, HT_BAD_INPUT,
                    OPTION("%s") " is '%.80s', expected a whole number such as 2022, 1e12 or 10^12",
                    name, text);
    return HT_OK;
}

ht_status named_big(const ht_options *options, const char *name, mpz_ptr value, ht_error *error) {
    const char *text = named_text(options, name);
    return text ? option_read_big(name, text, value, error) : HT_OK;
}

ht_status named_integer(const ht_options *options, const char *name, int64_t low, int64_t high,
                        int64_t *value, ht_error *error) {
    const char *text = named_text(options, name);
    if (!text)
        return HT_OK;
    mpz_t big;
    mpz_init(big);
    const bool is_read = option_read_big(name, text + (*text == '-'), big, NULL) == HT_OK;
    if (*text == '-')
        mpz_neg(big, big);
    const bool in_range = is_read && mpz_cmp_si(big, low) >= 0 && mpz_cmp_si(big, high) <= 0;
    if (in_range)
        *value = mpz_get_si(big);
    mpz_clear(big);
    return in_range ? HT_OK
                    : FAIL(error, HT_BAD_INPUT,
                           OPTION("%s") " is '%.80s', expected a whole number from %" PRId64
                                        " to %" PRId64,
                           name, text, low, high);
}

ht_status named_seed(const ht_options *options, const char *name, uint64_t *seed, ht_error *error) {
    mpz_t big;
    mpz_init_set_ui(big, 1);
    ht_status status = named_big(options, name, big, error);
    if (status == HT_OK && !mpz_fits_ulong_p(big))
        status = FAIL(error, HT_BAD_INPUT,
                      OPTION("%s") " is '%.80s', expected a whole number below 2^64", name,
                      named_text(options, name));
    *seed = mpz_get_ui(big);
    mpz_clear(big);
    return status;
}
