/* A suite is a list of named games. Each is made again from its line of a manifest, so a suite is
 * small, and the same on every machine. See docs/suites.md. */
#ifndef BENCH_SUITE_H
#define BENCH_SUITE_H

#include "base/output.h"
#include "base/text.h"
#include "bench/files.h"
#include "game/game.h"
#include "solvers/encoding/encode.h"

enum game_status { STATUS_OPEN, STATUS_SAT, STATUS_UNSAT };

enum { GAME_STATUSES = STATUS_UNSAT + 1, DEFAULT_TIME_LIMIT = 60, MAX_TIME_LIMIT = 100000000 };

extern const char *const game_status_names[GAME_STATUSES];

/* KEY=VALUE. */
struct setting {
    const char *key; /* static */
    char *value;
    struct position position; /* of the value */
};

struct suite_game {
    char *name;
    const struct generator *generator;
    struct position position;
    ARRAY_OF(struct setting) settings;

    /* From suite_generate. */
    char *text; /* the game's file, with no meta line */
    size_t size;
    struct hash hash;
    enum game_status status;
    const char *known_by; /* static, or a setting's value */
    enum goal goal;
    bool has_optimum;      /* it is an optimisation game */
    int64_t optimum;       /* the best N of its goal */
    const char *double_of; /* the name of an earlier game that is the same, or NULL */
};

struct suite {
    char *source; /* a built-in suite's name, or the path as given */

    bool refuses_doubles; /* as manifests do from version 2 */
    double time_limit;
    ARRAY_OF(struct suite_game) games;
};

/* A built-in suite, a manifest, a .game file, or a folder of them. Release the suite either way. */
ht_status suite_load(const char *source, const ht_limits *limits, struct suite *suite,
                     ht_error *error);

/* Keeps the games that match any pattern: a game's name, a glob, or a part of a name. It is an
 * error if a pattern matches nothing. */
ht_status suite_filter(struct suite *suite, const string_list *patterns, ht_error *error);

/* Makes every game, and checks every status that comes with a play or an argument. */
ht_status suite_generate(struct suite *suite, const ht_limits *limits, ht_error *error);

void suite_release(struct suite *suite);

/* NULL if the game has no such setting. */
const struct setting *setting_named(const struct suite_game *game, const char *key);

/* A generated suite as files. */

/* What a solver is asked in this format. A wcnf optimizes any goal that has an N, and the others
 * but cnf do so in an optimisation game. */
struct formula_request export_request(const struct suite_game *game, const char *format);

/* Here and below, a request with no format is for the game itself. */
const char *export_ending(const struct formula_request *request);

/* Writes FOLDER/NAME.ENDING, with .gz or .xz after it if it is compressed. */
ht_status export_game(const struct suite_game *game, const struct formula_request *request,
                      const char *folder, const char *name, const ht_limits *limits,
                      ht_error *error);

/* Writes every game, its formula in the format and compression of `wanted`, and index.tsv. A
 * formula that is too large is left out, and `skipped` gets a line about it. If any file would
 * replace a different one, nothing is written. */
ht_status export_suite(const struct suite *suite, const struct formula_request *wanted,
                       const char *folder, const ht_limits *limits, string_list *skipped,
                       ht_error *error);

/* The names, statuses, hashes and any optima. The JSON is NULL when out of memory. */
void index_write(const struct suite *suite, FILE *stream);
json_t *index_json(const struct suite *suite);

#endif
