#include "reductions/construction/builtin.h"

#include <string.h>
#include <strings.h>

extern const char dhl_construction[];
extern const char bhk_construction[];
extern const char roof_construction[];
extern const char temprano_construction[];
extern const char narrow_construction[];
extern const char flat_construction[];

const struct builtin_construction builtin_constructions[] = {
    {"dhl", dhl_construction},
    {"bhk", bhk_construction},
    {"roof", roof_construction},
    {"temprano", temprano_construction},
    {"narrow", narrow_construction},
    {"flat", flat_construction},
    {0},
};

const struct builtin_construction *builtin_construction_named(const char *name) {
    for (size_t i = 0; builtin_constructions[i].name; i++)
        if (strcasecmp(name, builtin_constructions[i].name) == 0)
            return &builtin_constructions[i];
    return NULL;
}

ht_status construction_load(const char *name, const struct construction_choices *choices,
                            const ht_limits *limits, struct construction **construction,
                            ht_error *error) {
    *construction = NULL;
    const struct builtin_construction *builtin = builtin_construction_named(name);
    if (builtin)
        return construction_parse(builtin->text, strlen(builtin->text), builtin->name, choices,
                                  construction, error);
    struct text text;
    TRY(text_read(name, limits, &text, error));
    const ht_status status =
        construction_parse(text.bytes, text.size, text.name, choices, construction, error);
    text_release(&text);
    return status;
}
