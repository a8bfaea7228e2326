/* Pictures of the two puzzles beside Tetris: falling rocks, and moving sprites. */
#ifndef RENDER_PUZZLES_H
#define RENDER_PUZZLES_H

#include "base/limits.h"
#include "rocks/tower.h"
#include "sprites/sprites.h"

#include <stdio.h>

void rocks_write_text(FILE *stream, const struct summit *summit, mpz_srcptr height);

struct animation {
    FILE *stream;
    bool is_terminal; /* draws each frame over the last; otherwise one under another, at once */
    int64_t delay;    /* in milliseconds, after each frame */
    int64_t rocks;
};

/* A frame for every push and every row fallen. */
ht_status rocks_animate(const struct rock_game *game, const struct animation *animation,
                        const ht_limits *limits, ht_error *error);

void rocks_write_svg(FILE *stream, const struct summit *summit, mpz_srcptr rocks,
                     mpz_srcptr height);

ht_status sprites_write_report(FILE *stream, const struct scene *scene,
                               const struct contacts *contacts, const ht_limits *limits,
                               ht_error *error);
ht_status sprites_write_json(FILE *stream, const struct scene *scene,
                             const struct contacts *contacts, const ht_limits *limits,
                             ht_error *error);

void sprites_write_text(FILE *stream, const struct scene *scene, int64_t step);

void sprites_write_svg(FILE *stream, const struct scene *scene, int64_t step);

#endif
