#include "base/scanner.h"
#include "cli/command.h"

#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { FIRST_LONG_OPTION = 256 };

const struct option_spec common_options[] = {
    {"output", "FILE", "also -o: write here, by rename, in place of standard output", OUTPUT_FILE},
    {"time-limit", "SECONDS", "give up after this much wall-clock time", NULL},
    {"memory-limit", "SIZE", "such as 512M or 8G; a bare number is MiB (default 4G)", NULL},
    {"help", NULL, "show this text", NULL},
    {0},
};

void usage_format(const struct invocation *call, const char *format, ...) {
    char cause[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_format(call->error, "hardtris %s: %s (see 'hardtris %s --help')", call->command->name,
                 cause, call->command->name);
}

void write_with_flags(FILE *stream, const char *text, size_t size) {
    static const char start[] = "option `";
    const char *end = text + size;
    for (;;) {
        const char *found = memmem(text, (size_t)(end - text), start, strlen(start));
        const char *name = found ? found + strlen(start) : end;
        const char *close = memchr(name, '`', (size_t)(end - name));
        if (!close)
            break;
        const char *equals = memchr(name, '=', (size_t)(close - name));
        fprintf(stream, "%.*s--%.*s", (int)(found - text), text,
                (int)((equals ? equals : close) - name), name);
        if (equals)
            fprintf(stream, " %.*s", (int)(close - equals - 1), equals + 1);
        text = close + 1;
    }
    fwrite(text, 1, (size_t)(end - text), stream);
}

static ssize_t write_note(void *cookie, const char *text, size_t size) {
    (void)cookie;
    progress_clear();
    write_with_flags(stderr, text, size);
    return (ssize_t)size;
}

FILE *notes_open(void) {
    static char line[BUFSIZ];
    FILE *notes = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_note});
    if (notes)
        setvbuf(notes, line, _IOLBF, sizeof line);
    return notes;
}

ht_status out_of_memory(const struct invocation *call) {
    return FAIL_NO_MEMORY(call->error);
}

void invocation_release(struct invocation *call) {
    free(call->options.items);
    ht_options_free(call->passed);
    files_free(call->files);
    if (call->notes)
        fclose(call->notes);
}

bool option_names(const struct option_spec *spec, const char *kind_of_file) {
    return spec->choices && strncmp(spec->choices, kind_of_file, strlen(kind_of_file)) == 0;
}

const char *option_choices(const struct option_spec *spec) {
    return !spec->choices ? "" : *spec->choices == '<' ? strchr(spec->choices, ' ') + 1 : spec->choices;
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

static size_t list_options(const struct option_spec *specs, struct invocation *call, struct option *table, size_t count) {
    for (; specs && specs->name && count < MAX_OPTIONS; specs++, count++) {
        call->specs[count] = *specs;
        table[count] = (struct option){specs->name, specs->value ? required_argument : no_argument,
                                       NULL, FIRST_LONG_OPTION + (int)count};
    }
    return count;
}

static ht_status check_operands(const struct invocation *call) {
    const struct command *command = call->command;
    if (call->operand_count < command->least_operands)
        return USAGE_ERROR(call, "too few arguments, expected %s", command->operands);
    if (call->operand_count > command->most_operands)
        return USAGE_ERROR(call, "unexpected argument '%s'",
                           call->operands[command->most_operands]);
    return HT_OK;
}

/* getopt_long accepts any unique prefix, which an option added later would break. */
static ht_status check_spelling(const struct invocation *call, char *const *argv,
                                const char *name) {
    const bool value_is_apart = optarg && optarg == argv[optind - 1];
    const char *word = argv[optind - (value_is_apart ? 2 : 1)];
    if (strcspn(word + 2, "=") == strlen(name))
        return HT_OK;
    return USAGE_ERROR(call, "unknown option '%s'; did you mean --%s?", word, name);
}

ht_status options_parse(int argc, char **argv, struct invocation *call) {
    struct option table[MAX_OPTIONS + 1] = {0};
    list_options(common_options, call, table, list_options(call->command->options, call, table, 0));
    call->passed = ht_options_new();
    call->notes = notes_open();
    if (!call->passed || !call->notes)
        return FAIL_NO_MEMORY(call->error);
    opterr = 0;
    optind = 0;
    for (int found = 0; (found = getopt_long(argc, argv, ":o:h", table, NULL)) != -1;) {
        if (found == ':')
            return USAGE_ERROR(call, "%s needs a value", argv[optind - 1]);
        if (found == '?' && optopt >= FIRST_LONG_OPTION)
            return USAGE_ERROR(call, "--%s takes no value", table[optopt - FIRST_LONG_OPTION].name);
        if (found == '?' && optopt)
            return USAGE_ERROR(call, "unknown option '-%c'", optopt);
        if (found == '?')
            return USAGE_ERROR(call, "unknown option '%s'", argv[optind - 1]);
        struct given_option given = {found == 'o' ? "output" : "help", optarg ? optarg : ""};
        const char *long_name =
            found >= FIRST_LONG_OPTION ? table[found - FIRST_LONG_OPTION].name : NULL;
        if (long_name) {
            given.name = long_name;
            TRY(check_spelling(call, argv, given.name));
        }
        if (!ARRAY_PUSH(&call->options, given))
            return FAIL_NO_MEMORY(call->error);
    }
    call->operands = argv + optind;
    call->operand_count = (size_t)(argc - optind);
    if (option_flag(call, "help"))
        return HT_OK;
    TRY(check_operands(call));
    return files_check(call);
}

const char *option_text(const struct invocation *call, const char *name) {
    for (size_t i = call->options.count; i-- > 0;)
        if (strcmp(call->options.items[i].name, name) == 0)
            return call->options.items[i].value;
    return NULL;
}

bool option_flag(const struct invocation *call, const char *name) {
    return option_text(call, name) != NULL;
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

ht_status option_big(const struct invocation *call, const char *name, mpz_ptr value) {
    const char *text = option_text(call, name);
    if (!text)
        return HT_OK;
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
        return USAGE_ERROR(call, "--%s is over the limit of 10,000 digits", name);
    if (!well_formed || *scanner.at)
        return USAGE_ERROR(call,
                           "--%s is '%.80s', expected a whole number such as 2022, 1e12 or 10^12",
                           name, text);
    return HT_OK;
}

ht_status option_decimal(const struct invocation *call, const char *name, char **digits) {
    if (!option_flag(call, name))
        return HT_OK;
    mpz_t big;
    mpz_init(big);
    const ht_status status = option_big(call, name, big);
    *digits = status == HT_OK ? big_decimal(big) : NULL;
    mpz_clear(big);
    return status != HT_OK || *digits ? status : FAIL_NO_MEMORY(call->error);
}

ht_status option_integer(const struct invocation *call, const char *name, int64_t low, int64_t high,
                         int64_t *value) {
    const char *text = option_text(call, name);
    if (!text)
        return HT_OK;
    mpz_t big;
    mpz_init(big);
    const bool read =
        *text == '-' ? mpz_set_str(big, text, 10) == 0 : option_big(call, name, big) == HT_OK;
    const bool in_range = read && mpz_cmp_si(big, low) >= 0 && mpz_cmp_si(big, high) <= 0;
    if (in_range)
        *value = mpz_get_si(big);
    mpz_clear(big);
    return in_range
               ? HT_OK
               : USAGE_ERROR(
                     call,
                     "--%s is '%.80s', expected a whole number within the limits, from %" PRId64
                     " to %" PRId64,
                     name, text, low, high);
}

ht_status option_seed(const struct invocation *call, uint64_t *seed) {
    mpz_t big;
    mpz_init_set_ui(big, 1);
    ht_status status = option_big(call, "seed", big);
    if (status == HT_OK && !mpz_fits_ulong_p(big))
        status = USAGE_ERROR(call, "--seed is too large, expected less than 2^64");
    *seed = mpz_get_ui(big);
    mpz_clear(big);
    return status;
}

ht_status option_real(const struct invocation *call, const char *name, double *value) {
    const char *text = option_text(call, name);
    if (!text)
        return HT_OK;
    char *end = NULL;
    const double real = strtod(text, &end);
    if (end == text || *end || !isfinite(real) || real < 0)
        return USAGE_ERROR(call, "--%s is '%.80s', expected a number such as 10 or 0.5", name,
                           text);
    *value = real;
    return HT_OK;
}

ht_status option_size(const struct invocation *call, const char *name, uint64_t *bytes) {
    const char *text = option_text(call, name);
    if (!text)
        return HT_OK;
    static const char units[] = "bkmgt";
    char *end = NULL;
    const double amount = strtod(text, &end);
    const char *unit = strchr(units, *end ? lower_case(*end) : 'm');
    const bool known = unit && (!*end || !end[1] || strcasecmp(end + 1, "b") == 0 ||
                                strcasecmp(end + 1, "ib") == 0);
    const double size = known ? ldexp(amount, 10 * (int)(unit - units)) : 0;
    if (!(size >= 1 && size < 0x1p63))
        return USAGE_ERROR(call, "--%s is '%.80s', expected a size such as 512M or 8G", name, text);
    *bytes = (uint64_t)size;
    return HT_OK;
}

ht_status options_set_limits(const struct invocation *call, ht_limits *limits) {
    double seconds = 0;
    TRY(option_real(call, "time-limit", &seconds));
    if (option_flag(call, "time-limit"))
        ht_limits_set_seconds(limits, seconds);
    return option_size(call, "memory-limit", &limits->memory);
}

ht_status option_threads(const struct invocation *call, int32_t *threads) {
    int64_t value = 1;
    TRY(option_integer(call, "threads", 1, MAX_THREADS, &value));
    *threads = (int32_t)value;
    return HT_OK;
}

ht_status option_style(const struct invocation *call, ht_style *style) {
    const char *when = option_flag(call, "color") ? option_text(call, "color") : "auto";
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool colour = strcmp(when, "always") == 0;
    if (strcmp(when, "auto") == 0)
        colour = isatty(fileno(call->out)) && !(refusal && *refusal) &&
                 !(terminal && strcmp(terminal, "dumb") == 0);
    else if (!colour && strcmp(when, "never") != 0)
        return USAGE_ERROR(call, "--color is '%.80s', expected auto, always or never", when);
    *style = option_flag(call, "json") ? HT_JSON : colour ? HT_COLOR_TEXT : HT_TEXT;
    return HT_OK;
}

ht_status option_pass(struct invocation *call, const char *name) {
    const char *text = option_text(call, name);
    for (const struct option_spec *spec = call->command->options; text && spec->name; spec++)
        if (!spec->value && strcmp(spec->name, name) == 0)
            text = "yes";
    return text ? ht_options_set(call->passed, name, text, call->error) : HT_OK;
}

ht_status option_pass_threads(struct invocation *call) {
    int32_t threads = 1;
    TRY(option_threads(call, &threads));
    char digits[16];
    snprintf(digits, sizeof digits, "%" PRId32, threads);
    return ht_options_set(call->passed, "threads", digits, call->error);
}

ht_status option_pass_stream(struct invocation *call, const char *name, FILE *stream) {
    return ht_options_set_stream(call->passed, name, stream, call->error);
}
