/* Games and plays to and from fumen strings. `notes` gets a line for whatever does not carry over.
 */
#ifndef FORMATS_FUMEN_H
#define FORMATS_FUMEN_H

#include "formats/fumen_string.h"
#include "game/certificate.h"
#include "game/game.h"

/* The field, and room above it for any piece to enter and turn. */
enum { FUMEN_GAME_HEIGHT = FUMEN_HEIGHT + 4 };

#define FUMEN_ROTATION "srs"

/* What a fumen does not say. */
struct import_options {
    size_t string; /* which of several; this and the pages count from 1, and are 0 if not given */
    size_t first_page;
    size_t last_page;
    int32_t height;
    struct rules rules;
    bool has_hold; /* otherwise rules.hold follows from the quiz */
    bool has_goal;
    enum goal goal;
    int64_t goal_number;
    const struct fumen_queue *queue; /* in place of the comment's, or NULL */
};

/* The caller frees *game and *play. If a piece cannot reach its place, *play is NULL, and `error`
 * says which. */
ht_status fumen_import(const struct text *text, const struct import_options *options,
                       const ht_limits *limits, FILE *notes, ht_game **game, ht_certificate **play,
                       ht_error *error);

/* Where the pieces of a legal play land, before rows vanish. */
struct fumen_play {
    struct placement *placements;
    size_t count;
};

/* Refuses a game that no fumen can show. */
ht_status fumen_check_game(const ht_game *game, ht_error *error);

ht_status fumen_export(const ht_game *game, const struct fumen_play *play, FILE *notes,
                       FILE *stream, ht_error *error);

#endif
