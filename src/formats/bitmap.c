/* Small pictures in '#' and '.', as the files of rocks and sprites have them. */
#include "formats/formats.h"

#include <inttypes.h>

bool bitmap_starts_here(const struct scanner *scanner) {
    return *scanner->at == '#' || *scanner->at == '.';
}

static ht_status read_row(struct scanner *scanner, int32_t most, struct bitmap *bitmap) {
    for (int32_t x = 0; bitmap_starts_here(scanner); x++) {
        if (x == most || bitmap->height == most)
            return SCANNER_FAIL(scanner, scanner->position,
                                "this picture is over the limit of %" PRId32 " %s", most,
                                x == most ? "columns" : "rows");
        bitmap->rows[bitmap->height] |= (uint64_t)(*scanner->at == '#') << x;
        bitmap->width = x < bitmap->width ? bitmap->width : x + 1;
        scanner_advance(scanner);
    }
    bitmap->height++;
    if (!scanner_at_gap(scanner))
        return SCANNER_EXPECTED(scanner, "'#' or '.'");
    if (!scanner_at_line_end(scanner))
        return SCANNER_EXPECTED(
            scanner,
            "the end of the line: pictures stand one under another, with '.' for an empty cell");
    return HT_OK;
}

ht_status bitmap_read(struct scanner *scanner, int32_t most, struct bitmap *bitmap) {
    *bitmap = (struct bitmap){0};
    const struct position start = scanner->position;
    if (!bitmap_starts_here(scanner))
        return SCANNER_EXPECTED(scanner, "a picture of '#' and '.'");
    uint64_t any = 0;
    while (bitmap_starts_here(scanner)) {
        TRY(read_row(scanner, most, bitmap));
        any |= bitmap->rows[bitmap->height - 1];
        scanner_take(scanner, '\n');
        scanner_skip_spaces(scanner);
    }
    return any ? HT_OK
               : SCANNER_FAIL(scanner, start, "this picture is empty, expected a '#' in it");
}
