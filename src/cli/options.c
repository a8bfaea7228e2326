/* Reads the words of a command line into options and operands. */
#include "base/text.h"
#include "cli/command.h"

#include <getopt.h>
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

void spell_options_as_flags(ht_error *error) {
    const ht_error plain = *error;
    FILE *stream = fmemopen(error->message, sizeof error->message, "w");
    if (!stream)
        return;
    write_with_flags(stream, plain.message, strlen(plain.message));
    fclose(stream);
}

static void add_option(struct option_spec specs[MAX_OPTIONS + 1], const struct option_spec *spec) {
    size_t count = 0;
    while (specs[count].name && strcmp(specs[count].name, spec->name) != 0)
        count++;
    if (count < MAX_OPTIONS && !specs[count].name && spec->help)
        specs[count] = *spec;
}

void command_options(const struct command *command, struct option_spec specs[MAX_OPTIONS + 1]) {
    memset(specs, 0, (MAX_OPTIONS + 1) * sizeof *specs);
    for (const struct job_option *row = job_options; row->jobs; row++)
        if (row->jobs & command->jobs)
            add_option(specs, &row->spec);
    for (const struct option_spec *spec = command->options; spec && spec->name; spec++)
        add_option(specs, spec);
    for (const struct option_spec *spec = common_options; spec->name; spec++)
        add_option(specs, spec);
}

/* Hands each job of the command the options that are its own. It opens its streams itself. */
static ht_status pass_options(struct invocation *call) {
    for (uint32_t job = 0; job < JOB_KINDS; job++) {
        if (!(call->command->jobs & FOR(job)))
            continue;
        TRY(ht_options_set_stream(&call->passed[job], "notes", call->notes, call->error));
        for (const struct job_option *row = job_options; row->jobs; row++) {
            const char *value = option_text(call, row->spec.name);
            if (value && (row->jobs & FOR(job)) && !option_names(&row->spec, OUTPUT_FILE))
                TRY(ht_options_set(&call->passed[job], row->spec.name, value, call->error));
        }
    }
    return HT_OK;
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
    struct option table[MAX_OPTIONS + 2] = {0};
    command_options(call->command, call->specs);
    int count = 0;
    for (int i = 0; call->specs[i].name; i++) {
        table[count++] = (struct option){call->specs[i].name,
                                         call->specs[i].value ? required_argument : no_argument,
                                         NULL, FIRST_LONG_OPTION + i};
        /* Everyone's fingers know --color from ls and grep, which takes both spellings too. */
        if (strcmp(call->specs[i].name, "colour") == 0)
            table[count++] =
                (struct option){"color", required_argument, NULL, FIRST_LONG_OPTION + i};
    }
    opterr = 0;
    optind = 0;
    for (int found = 0, row = 0; (found = getopt_long(argc, argv, ":o:h", table, &row)) != -1;) {
        if (found == ':')
            return USAGE_ERROR(call, "%s needs a value", argv[optind - 1]);
        if (found == '?' && optopt >= FIRST_LONG_OPTION)
            return USAGE_ERROR(call, "--%s takes no value",
                               call->specs[optopt - FIRST_LONG_OPTION].name);
        if (found == '?' && optopt)
            return USAGE_ERROR(call, "unknown option '-%c'", optopt);
        if (found == '?')
            return USAGE_ERROR(call, "unknown option '%s'", argv[optind - 1]);
        const char *name = found >= FIRST_LONG_OPTION ? call->specs[found - FIRST_LONG_OPTION].name
                           : found == 'o'             ? "output"
                                                      : "help";
        if (found >= FIRST_LONG_OPTION && table[row].name)
            TRY(check_spelling(call, argv, table[row].name));
        TRY(ht_options_set(&call->options, name, optarg ? optarg : "yes", call->error));
    }
    call->operands = argv + optind;
    call->operand_count = (size_t)(argc - optind);
    if (option_flag(call, "help"))
        return HT_OK;
    TRY(check_operands(call));
    return pass_options(call);
}

const char *option_text(const struct invocation *call, const char *name) {
    return named_text(&call->options, name);
}

bool option_flag(const struct invocation *call, const char *name) {
    return option_text(call, name) != NULL;
}

ht_status option_big(const struct invocation *call, const char *name, mpz_ptr value) {
    return named_big(&call->options, name, value, call->error);
}

ht_status option_integer(const struct invocation *call, const char *name, int64_t low, int64_t high,
                         int64_t *value) {
    return named_integer(&call->options, name, low, high, value, call->error);
}

ht_status option_real(const struct invocation *call, const char *name, double *value) {
    return named_seconds(&call->options, name, value, call->error);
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
    const char *when = option_flag(call, "colour") ? option_text(call, "colour") : "auto";
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool colour = strcmp(when, "always") == 0;
    if (strcmp(when, "auto") == 0)
        colour = isatty(fileno(call->out)) && !(refusal && *refusal) &&
                 !(terminal && strcmp(terminal, "dumb") == 0);
    else if (!colour && strcmp(when, "never") != 0)
        return USAGE_ERROR(call, "--colour is '%.80s', expected auto, always or never", when);
    *style = option_flag(call, "json") ? HT_JSON : colour ? HT_COLOUR_TEXT : HT_TEXT;
    return HT_OK;
}
