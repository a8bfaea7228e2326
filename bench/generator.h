/* A generator turns a line of a manifest, its recipe, into a game. A line must give the same game
 * in every release, since stored results name a game by its hash. */
#ifndef BENCH_GENERATOR_H
#define BENCH_GENERATOR_H

#include "base/random.h"
#include "bench/suite.h"
#include "game/game.h"

struct recipe {
    const struct suite_game *line;
    const char *manifest;
    const ht_limits *limits;
    ht_error *error;
};

/* The caller frees what is here, also after a failure. */
struct generated {
    ht_game *game;
    ht_certificate *play;    /* a winning one, which the caller verifies; or NULL */
    enum game_status status; /* as far as the generator knows */
    const char *known_by;
};

struct generator {
    const char *name;
    const char *const
        *keys; /* ends with NULL; every line may have `status`, `by` and `optimum` too */
    ht_status (*generate)(const struct recipe *recipe, struct generated *made);
    const char *(*option_name)(size_t index); /* more keys, from a command's own table; or NULL */
};

#define GENERATOR_CHOICES "reduction, planted, random or file"

extern const struct generator reduction_generator;
extern const struct generator planted_generator;
extern const struct generator random_generator;
extern const struct generator file_generator;

/* These leave *value alone if the line has no such key. `names` has `count` entries. */
ht_status recipe_integer(const struct recipe *recipe, const char *key, int64_t low, int64_t high,
                         int64_t *value);
ht_status recipe_choice(const struct recipe *recipe, const char *key, const char *const *names,
                        size_t count, const char *expected, size_t *value);
ht_status recipe_flag(const struct recipe *recipe, const char *key, bool *value);

/* Says what is wrong with a setting that the line has. */
ht_status recipe_reject(const struct recipe *recipe, const char *key, const char *expected);
ht_status recipe_require(const struct recipe *recipe, const char *key);

#endif
