/* The shape of a rock or a sprite. */
#ifndef FORMATS_BITMAP_H
#define FORMATS_BITMAP_H

#include "base/text.h"

enum { MAX_BITMAP_SIZE = 64 };

struct bitmap {
    int32_t width;
    int32_t height;
    uint64_t rows[MAX_BITMAP_SIZE]; /* column x is bit x */
};

bool bitmap_starts_here(const struct scanner *scanner);

/* Reads lines of '#' and '.', top row first, up to a line that is blank or starts otherwise.
 * There must be a '#', and at most `most` rows and columns. */
ht_status bitmap_read(struct scanner *scanner, int32_t most, struct bitmap *bitmap);

#endif
