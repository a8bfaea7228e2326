/* The constructions that are compiled in: the files of reductions/constructions. */
#ifndef REDUCTIONS_CONSTRUCTION_BUILTIN_H
#define REDUCTIONS_CONSTRUCTION_BUILTIN_H

#include "reductions/construction/construction.h"

struct builtin_construction {
    const char *name;
    const char *text;
};

/* The first is the default. Ends with a NULL name. */
extern const struct builtin_construction builtin_constructions[];

#define BUILTIN_CONSTRUCTION_CHOICES "dhl, bhk, roof, temprano, narrow or flat"

/* Takes either letter case. NULL for any other name. */
const struct builtin_construction *builtin_construction_named(const char *name);

/* A built-in name, or else a path. Otherwise as construction_parse. */
ht_status construction_load(const char *name, const struct construction_choices *choices,
                            const ht_limits *limits, struct construction **construction,
                            ht_error *error);

#endif
