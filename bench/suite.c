/* Reads a suite: the lines of a manifest, or a folder of games. generate.c then makes the games. */
#include "base/text.h"
#include "bench/files.h"
#include "bench/generator.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUITE_VERSION = 2, MAX_NAME = 100 };

const struct setting *setting_named(const struct suite_game *game, const char *key) {
    for (size_t i = 0; i < game->settings.count; i++)
        if (strcmp(game->settings.items[i].key, key) == 0)
            return &game->settings.items[i];
    return NULL;
}

static const struct generator *const generators[] = {&reduction_generator, &planted_generator,
                                                     &random_generator, &file_generator};

static const char *const common_keys[] = {"status", "by", "optimum", NULL};

/* A word ends at the next space, or stands between double quotes. The caller frees *word. */
static ht_status read_word(struct scanner *scanner, const char *what, char **word) {
    const struct position position = scanner->position;
    const bool quoted = scanner_take(scanner, '"');
    const char *start = scanner->at;
    while (quoted ? !strchr("\"\n", *scanner->at) : !scanner_at_gap(scanner))
        scanner_advance(scanner);
    const size_t length = (size_t)(scanner->at - start);
    if (length == 0)
        return SCANNER_EXPECTED(scanner, what);
    if (quoted && !scanner_take(scanner, '"'))
        return SCANNER_EXPECTED(scanner, "a closing quote");
    *word = strndup(start, length);
    if (!*word)
        return FAIL_NO_MEMORY(scanner->error);
    return is_plain_line(*word)
               ? HT_OK
               : SCANNER_FAIL(scanner, position, "found a control character, expected %s", what);
}

/* Counts through the settings that a generator takes. It returns NULL after the last. */
static const char *key_at(const struct generator *generator, size_t index) {
    for (size_t i = 0; generator->option_name && generator->option_name(i); i++)
        if (index-- == 0)
            return generator->option_name(i);
    for (const char *const *key = generator->keys; *key; key++)
        if (index-- == 0)
            return *key;
    return common_keys[index];
}

static const char *take_key(struct scanner *scanner, const struct generator *generator) {
    size_t index = 0;
    while (key_at(generator, index) && !scanner_take_word(scanner, key_at(generator, index)))
        index++;
    return key_at(generator, index);
}

static ht_status unknown_key(const struct scanner *scanner, const struct generator *generator) {
    char expected[ERROR_MESSAGE_SIZE / 4] = "one of the settings";
    for (size_t i = 0; key_at(generator, i); i++)
        snprintf(expected + strlen(expected), sizeof expected - strlen(expected), "%s %s",
                 i == 0                     ? ""
                 : key_at(generator, i + 1) ? ","
                                            : " and",
                 key_at(generator, i));
    return SCANNER_EXPECTED(scanner, expected);
}

static ht_status read_setting(struct scanner *scanner, struct suite_game *game) {
    const struct position start = scanner->position;
    const char *key = take_key(scanner, game->generator);
    if (!key)
        return unknown_key(scanner, game->generator);
    if (setting_named(game, key))
        return SCANNER_FAIL(scanner, start, "found a second %s=, expected one", key);
    scanner_skip_spaces(scanner);
    if (!scanner_take(scanner, '='))
        return SCANNER_EXPECTED(scanner, "'=' and a value");
    scanner_skip_spaces(scanner);
    if (!ARRAY_PUSH(&game->settings, (struct setting){key, NULL, scanner->position}))
        return FAIL_NO_MEMORY(scanner->error);
    return read_word(scanner, "a value", &game->settings.items[game->settings.count - 1].value);
}

/* A name becomes a file's name when the suite is exported. */
static ht_status check_name(const struct scanner *scanner, const struct suite_game *game,
                            json_t *names) {
    if (strlen(game->name) > MAX_NAME || strchr(game->name, '/') || game->name[0] == '.')
        return SCANNER_FAIL(
            scanner, game->position,
            "found '%.40s', expected a name of at most %d bytes, with no '/' and no '.' first",
            game->name, MAX_NAME);
    if (json_object_get(names, game->name))
        return SCANNER_FAIL(scanner, game->position,
                            "found a second game called '%s', expected a new name", game->name);
    return json_object_set(names, game->name, json_true()) == 0 ? HT_OK
                                                                : FAIL_NO_MEMORY(scanner->error);
}

static ht_status read_game(struct scanner *scanner, struct suite *suite, json_t *names) {
    scanner_skip_spaces(scanner);
    if (!ARRAY_PUSH(&suite->games, (struct suite_game){.position = scanner->position}))
        return FAIL_NO_MEMORY(scanner->error);
    struct suite_game *game = &suite->games.items[suite->games.count - 1];
    TRY(read_word(scanner, "the game's name", &game->name));
    TRY(check_name(scanner, game, names));
    scanner_skip_spaces(scanner);
    for (size_t i = 0; !game->generator && i < COUNT_OF(generators); i++)
        if (scanner_take_word(scanner, generators[i]->name))
            game->generator = generators[i];
    if (!game->generator)
        return SCANNER_EXPECTED(scanner, "a generator: " GENERATOR_CHOICES);
    while (!scanner_at_line_end(scanner))
        TRY(read_setting(scanner, game));
    return HT_OK;
}

static ht_status read_lines(struct scanner *scanner, struct suite *suite, json_t *names) {
    int64_t seconds = DEFAULT_TIME_LIMIT;
    for (scanner_skip_blank(scanner); *scanner->at && !scanner_at_word(scanner, "end");
         scanner_skip_blank(scanner)) {
        if (scanner_take_word(scanner, "game"))
            TRY(read_game(scanner, suite, names));
        else if (scanner_take_word(scanner, "time-limit"))
            TRY(scanner_integer(scanner, "a whole number of seconds", 1, MAX_TIME_LIMIT, &seconds));
        else
            return SCANNER_EXPECTED(scanner, "'game', 'time-limit' or 'end'");
        TRY(scanner_line_end(scanner));
    }
    suite->time_limit = (double)seconds;
    return suite->games.count ? scanner_file_end(scanner)
                              : SCANNER_EXPECTED(scanner, "at least one 'game' line");
}

/* Reads a manifest into a zeroed suite. Release the suite either way. */
static ht_status suite_parse(const struct text *text, struct suite *suite, ht_error *error) {
    struct scanner scanner = scanner_start(text, error);
    struct scanner as_first = scanner_start(text, NULL);
    TRY(scanner_file_start(&scanner, "suite", SUITE_VERSION));
    suite->refuses_doubles = scanner_file_start(&as_first, "suite", 1) != HT_OK;
    suite->source = strdup(text->name);
    json_t *names = json_object();
    const ht_status status =
        names && suite->source ? read_lines(&scanner, suite, names) : FAIL_NO_MEMORY(error);
    json_decref(names);
    return status;
}

/* The manifests of instances/, compiled in. */
extern const char smoke_suite[];
extern const char ci_suite[];
extern const char hard_suite[];
extern const char formulas_suite[];
extern const char reductions_suite[];

static const struct built_in_suite {
    const char *name;
    const char *manifest;
    size_t first_games; /* if not 0, the suite is only so many of them */
    double time_limit;  /* and has this limit */
} built_in_suites[] = {
    {.name = "smoke", .manifest = smoke_suite},
    {.name = "ci", .manifest = ci_suite},
    {.name = "hard", .manifest = hard_suite},
    {.name = "formulas", .manifest = formulas_suite},
    {.name = "formulas-quick", .manifest = formulas_suite, .first_games = 18, .time_limit = 6},
    {.name = "reductions", .manifest = reductions_suite},
    {.name = "reductions-quick", .manifest = reductions_suite, .first_games = 10, .time_limit = 10},
    {0},
};

const char *const game_status_names[GAME_STATUSES] = {"unknown", "sat", "unsat"};

static void game_release(struct suite_game *game) {
    for (size_t i = 0; i < game->settings.count; i++)
        free(game->settings.items[i].value);
    free(game->settings.items);
    free(game->name);
    free(game->text);
}

void suite_release(struct suite *suite) {
    for (size_t i = 0; i < suite->games.count; i++)
        game_release(&suite->games.items[i]);
    free(suite->games.items);
    free(suite->source);
    *suite = (struct suite){0};
}

/* As if a manifest had the line `game STEM file path=PATH`. */
static ht_status add_game_file(struct suite *suite, const char *path, ht_error *error) {
    const char *file = basename(path);
    if (!ARRAY_PUSH(&suite->games, (struct suite_game){.generator = &file_generator}))
        return FAIL_NO_MEMORY(error);
    struct suite_game *game = &suite->games.items[suite->games.count - 1];
    game->name = strndup(file, strlen(file) - strlen(".game"));
    if (!game->name || !ARRAY_PUSH(&game->settings, (struct setting){.key = "path"}))
        return FAIL_NO_MEMORY(error);
    game->settings.items[0].value = strdup(path);
    if (!game->settings.items[0].value)
        return FAIL_NO_MEMORY(error);
    if (!*game->name || !is_plain_line(game->name))
        return FAIL(error, HT_BAD_INPUT,
                    "%s: a game's name must be UTF-8 with no control character", path);
    return HT_OK;
}

static ht_status load_game_files(const char *source, struct suite *suite, ht_error *error) {
    string_list paths = {0};
    suite->source = strdup(source);
    suite->time_limit = DEFAULT_TIME_LIMIT;
    if (!suite->source)
        return FAIL_NO_MEMORY(error);
    if (!is_folder(source))
        return add_game_file(suite, source, error);
    ht_status status = folder_list(source, ".game", &paths, error);
    if (status == HT_OK && paths.count == 0)
        status = FAIL(error, HT_BAD_INPUT, "%s: the folder holds no .game file", source);
    for (size_t i = 0; status == HT_OK && i < paths.count; i++)
        status = add_game_file(suite, paths.items[i], error);
    string_list_release(&paths);
    return status;
}

ht_status suite_load(const char *source, const ht_limits *limits, struct suite *suite,
                     ht_error *error) {
    const struct built_in_suite *built_in = built_in_suites;
    while (built_in->name && strcmp(built_in->name, source) != 0)
        built_in++;
    *suite = (struct suite){0};
    const char *dot = strrchr(source, '.');
    struct text text;
    if (built_in->name)
        TRY(text_decode(built_in->manifest, strlen(built_in->manifest), source, &text, error));
    else if (is_folder(source) || (dot && strcasecmp(dot, ".game") == 0))
        return load_game_files(source, suite, error);
    else if (strcmp(source, "-") != 0 && access(source, F_OK) != 0)
        return FAIL(error, HT_BAD_INPUT,
                    "%s: no such suite, expected smoke, ci, hard, formulas, formulas-quick, "
                    "reductions, reductions-quick, a manifest or a folder of games",
                    source);
    else
        TRY(text_read(source, limits, &text, error));
    const ht_status status = suite_parse(&text, suite, error);
    text_release(&text);
    while (built_in->first_games && suite->games.count > built_in->first_games)
        game_release(&suite->games.items[--suite->games.count]);
    if (built_in->first_games)
        suite->time_limit = built_in->time_limit;
    return status;
}

/* False if the pattern matches nothing. */
static bool mark_matches(const struct suite *suite, const char *pattern, bool *kept) {
    for (size_t i = 0; i < suite->games.count; i++)
        if (strcmp(suite->games.items[i].name, pattern) == 0)
            return kept[i] = true;
    bool any = false;
    for (size_t i = 0; i < suite->games.count; i++) {
        const char *name = suite->games.items[i].name;
        if (strstr(name, pattern) || fnmatch(pattern, name, 0) == 0)
            any = kept[i] = true;
    }
    return any;
}

ht_status suite_filter(struct suite *suite, const string_list *patterns, ht_error *error) {
    if (patterns->count == 0)
        return HT_OK;
    bool *kept = array_new(suite->games.count, sizeof *kept);
    ht_status status = kept ? HT_OK : FAIL_NO_MEMORY(error);
    for (size_t i = 0; status == HT_OK && i < patterns->count; i++)
        if (!mark_matches(suite, patterns->items[i], kept))
            status = FAIL(error, HT_BAD_INPUT, "%s: no game matches '%s'", suite->source,
                          patterns->items[i]);
    if (status == HT_OK) {
        size_t count = 0;
        for (size_t i = 0; i < suite->games.count; i++) {
            if (kept[i])
                suite->games.items[count++] = suite->games.items[i];
            else
                game_release(&suite->games.items[i]);
        }
        suite->games.count = count;
    }
    free(kept);
    return status;
}
