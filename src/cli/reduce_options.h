/* The options that `reduce` and `audit` share. */
#ifndef CLI_REDUCE_OPTIONS_H
#define CLI_REDUCE_OPTIONS_H

#include "cli/invocation.h"
#include <hardtris/reduce.h>

#define OPTION_CONSTRUCTION                                                       \
    {                                                                             \
        "construction", "NAME", "dhl (default), another built-in one, or a file", \
            INPUT_FILE "dhl bhk roof temprano narrow flat"                                   \
    }
#define OPTION_ROTATION                                                                \
    {                                                                                  \
        "rotation", "NAME", "instant, srs, srs+ or nes (default: the construction's)", \
            "instant srs srs+ nes"                                                     \
    }
#define OPTION_AGILITY \
    { "agility", "NAME", "free, 1 to 9, hard-drop or 20g", "free 1 2 3 4 5 6 7 8 9 hard-drop 20g" }
#define OPTION_WITHOUT \
    { "without", "PART", "leave out the lock or the notches, to see what breaks", "lock notches" }
#define OPTION_WIDTH \
    { "width", "N", "the board's width, for narrow: 7 or more", NULL }

/* The caller frees *chosen, which is NULL after a failure. */
ht_status reduce_options_read(const struct invocation *call, ht_reduce_options **chosen);

#endif
