#include "base/options.h"
#include "base/text.h"
#include "reductions/reduction.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { FINEST_EPSILON = 1000000 };

ht_reduce_options *ht_reduce_options_new(void) {
    ht_reduce_options *options = calloc(1, sizeof *options);
    if (!options)
        return NULL;
    mpz_init(options->reservoir);
    return options;
}

void ht_reduce_options_free(ht_reduce_options *options) {
    if (!options)
        return;
    free(options->name);
    free(options->text);
    mpz_clear(options->reservoir);
    free(options);
}

void ht_reduce_options_set_notes(ht_reduce_options *options, FILE *stream) {
    options->notes = stream;
}

static ht_status set_construction(ht_reduce_options *options, const char *value, ht_error *error) {
    if (!builtin_construction_named(value) && strcmp(value, "-") != 0 && access(value, F_OK) != 0)
        return FAIL(error, HT_BAD_INPUT,
                    OPTION("construction") " is '%.200s', expected " BUILTIN_CONSTRUCTION_CHOICES
                                           ", or a file that exists",
                    value);
    struct construction *construction = NULL;
    TRY(construction_load(value, NULL, NULL, &construction, error));
    free(options->name);
    free(options->text);
    options->name = construction->name;
    options->text = construction->text;
    construction->name = construction->text = NULL;
    construction_free(construction);
    return HT_OK;
}

ht_status reduce_options_construction(const ht_reduce_options *options,
                                      struct construction **construction, ht_error *error) {
    static const ht_reduce_options defaults;
    options = options ? options : &defaults;
    const char *text = options->text ? options->text : builtin_constructions[0].text;
    return construction_parse(text, strlen(text),
                              options->name ? options->name : builtin_constructions[0].name,
                              &options->choices, construction, error);
}

static bool set_rotation(ht_reduce_options *options, const char *value) {
    const struct rotation_system *rotation = rotation_system_named(value);
    if (rotation)
        options->choices.rotation = rotation;
    return rotation != NULL;
}

static bool set_goal(ht_reduce_options *options, const char *value) {
    return options->choices.has_goal = goal_named(value, &options->choices.goal);
}

static bool set_agility(ht_reduce_options *options, const char *value) {
    return options->choices.has_agility = agility_named(value, &options->choices.agility);
}

static bool set_without(ht_reduce_options *options, const char *value) {
    return choose_without(&options->choices, value);
}

static bool set_width(ht_reduce_options *options, const char *value) {
    mpz_t width;
    mpz_init(width);
    const bool valid = option_read_big("width", value, width, NULL) == HT_OK &&
                       mpz_sgn(width) > 0 && mpz_cmp_ui(width, MAX_WIDTH) <= 0;
    if (valid)
        options->choices.width = (uint32_t)mpz_get_ui(width);
    mpz_clear(width);
    return valid;
}

static bool set_raw(ht_reduce_options *options, const char *value) {
    options->raw = strcmp(value, "yes") == 0;
    return options->raw || strcmp(value, "no") == 0;
}

static bool set_no_witness(ht_reduce_options *options, const char *value) {
    options->withholds_witness = strcmp(value, "yes") == 0;
    return options->withholds_witness || strcmp(value, "no") == 0;
}

static bool set_reservoir(ht_reduce_options *options, const char *value) {
    options->choices.has_reservoir =
        option_read_big("reservoir", value, options->reservoir, NULL) == HT_OK;
    if (!options->choices.has_reservoir)
        mpz_set_ui(options->reservoir, 0);
    return options->choices.has_reservoir;
}

/* Reads 0.25, .25, 25e-2 or 1/4 exactly, whatever the locale. */
static bool read_fraction(const char *text, mpq_t fraction) {
    struct scanner scanner = {.at = text};
    int64_t places = 0;
    for (bool after_point = false; is_digit(*scanner.at) || (!after_point && *scanner.at == '.');
         scanner_advance(&scanner)) {
        after_point |= *scanner.at == '.';
        if (*scanner.at == '.')
            continue;
        mpz_mul_ui(mpq_numref(fraction), mpq_numref(fraction), 10);
        mpz_add_ui(mpq_numref(fraction), mpq_numref(fraction), (uint64_t)(*scanner.at - '0'));
        places += after_point;
    }
    int64_t exponent = 0;
    int64_t divisor = 1;
    if ((scanner_take(&scanner, 'e') || scanner_take(&scanner, 'E')) &&
        scanner_integer(&scanner, "", -99, 0, &exponent) != HT_OK)
        return false;
    if (scanner_take(&scanner, '/') &&
        scanner_integer(&scanner, "", 1, FINEST_EPSILON, &divisor) != HT_OK)
        return false;
    mpz_ui_pow_ui(mpq_denref(fraction), 10, (uint64_t)(places - exponent));
    mpz_mul_si(mpq_denref(fraction), mpq_denref(fraction), divisor);
    mpq_canonicalize(fraction);
    return !*scanner.at;
}

static bool set_epsilon(ht_reduce_options *options, const char *value) {
    mpq_t epsilon;
    mpq_init(epsilon);
    const bool valid = read_fraction(value, epsilon) && mpq_sgn(epsilon) > 0 &&
                       mpz_cmp(mpq_numref(epsilon), mpq_denref(epsilon)) < 0 &&
                       mpz_cmp_ui(mpq_denref(epsilon), FINEST_EPSILON) <= 0;
    if (valid)
        options->epsilon =
            (struct epsilon){mpz_get_ui(mpq_numref(epsilon)), mpz_get_ui(mpq_denref(epsilon))};
    mpq_clear(epsilon);
    return valid;
}

static const struct {
    const char *name;
    bool (*set)(ht_reduce_options *options, const char *value);
    const char *expected;
} setters[] = {
    {"goal", set_goal, GOAL_CHOICES " (its number is worked out)"},
    {"rotation", set_rotation, ROTATION_CHOICES},
    {"agility", set_agility, AGILITY_CHOICES},
    {"without", set_without, "the name of an optional part, such as lock"},
    {"width", set_width, "a number of columns, up to 65536"},
    {"raw", set_raw, "yes or no"},
    {"no-witness", set_no_witness, "yes or no"},
    {"reservoir", set_reservoir, "an even number of rows"},
    {"epsilon", set_epsilon,
     "a number between 0 and 1 with at most six places, such as 0.1 or 1/3"},
};

const char *reduce_option_name(size_t index) {
    return index == 0                   ? "construction"
           : index <= COUNT_OF(setters) ? setters[index - 1].name
                                        : NULL;
}

ht_status ht_reduce_options_set(ht_reduce_options *options, const char *name, const char *value,
                                ht_error *error) {
    TRY(option_check_name(name, false, FOR(JOB_CHOOSE_CONSTRUCTION) | FOR(JOB_REDUCE), error));
    if (strcmp(name, "construction") == 0)
        return set_construction(options, value, error);
    for (size_t i = 0; i < COUNT_OF(setters); i++) {
        if (strcmp(name, setters[i].name) != 0)
            continue;
        if (setters[i].set(options, value))
            return HT_OK;
        return FAIL(error, HT_BAD_INPUT, OPTION("%s") " is '%.80s', expected %s", name, value,
                    setters[i].expected);
    }
    return FAIL(error, HT_INTERNAL, OPTION("%s") " has no reader", name);
}
