/* Reads a scene: the window of time, and each sprite's picture, place and speed. */
#include "base/array.h"
#include "sprites/sprites.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { C64_WIDTH = 24, C64_HEIGHT = 21, C64_BYTES = 63, MAX_SHAPES = 256 };

struct shape_name {
    const char *text;
    size_t length;
};

struct named_shape {
    struct shape_name name;
    struct bitmap bitmap;
};

struct scene_reader {
    struct scanner scanner;
    struct scene *scene;
    ARRAY_OF(struct named_shape) shapes;
};

static ht_status read_name(struct scanner *scanner, struct shape_name *name) {
    scanner_skip_spaces(scanner);
    name->text = scanner->at;
    while (!scanner_at_gap(scanner))
        scanner_advance(scanner);
    name->length = (size_t)(scanner->at - name->text);
    return name->length > 0 ? HT_OK : SCANNER_EXPECTED(scanner, "the name of a shape");
}

static const struct bitmap *shape_named(const struct scene_reader *reader, struct shape_name name) {
    for (size_t i = 0; i < reader->shapes.count; i++) {
        const struct named_shape *shape = &reader->shapes.items[i];
        if (shape->name.length == name.length &&
            strncasecmp(shape->name.text, name.text, name.length) == 0)
            return &shape->bitmap;
    }
    return NULL;
}

static int32_t hex_digit(char character) {
    const char letter = lower_case(character);
    return is_digit(letter)                 ? letter - '0'
           : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10
                                            : -1;
}

/* Takes ff, $ff or 0xff, and any comma after it. False, having taken nothing, for anything else. */
static bool take_byte(struct scanner *scanner, uint8_t *byte) {
    const char *at = scanner->at;
    at += at[0] == '$' ? 1 : at[0] == '0' && lower_case(at[1]) == 'x' ? 2 : 0;
    if (hex_digit(at[0]) < 0 || hex_digit(at[1]) < 0)
        return false;
    *byte = (uint8_t)(16 * hex_digit(at[0]) + hex_digit(at[1]));
    while (scanner->at < at + 2)
        scanner_advance(scanner);
    scanner_skip_spaces(scanner);
    scanner_take(scanner, ',');
    scanner_skip_blank(scanner);
    return true;
}

/* Three bytes a row, the high bit on the left. Sprite editors add a 64th byte, which is no pixels.
 */
static ht_status read_c64_sprite(struct scanner *scanner, struct bitmap *bitmap) {
    *bitmap = (struct bitmap){.width = C64_WIDTH, .height = C64_HEIGHT};
    uint8_t byte = 0;
    for (int32_t i = 0; i < C64_BYTES; i++) {
        if (!take_byte(scanner, &byte)) {
            char expected[96];
            snprintf(expected, sizeof expected, "byte %d of the shape's 63, as two hex digits%s",
                     i + 1, i == 0 ? ", or a picture of '#' and '.'" : "");
            return SCANNER_EXPECTED(scanner, expected);
        }
        for (int32_t bit = 0; bit < 8; bit++)
            bitmap->rows[i / 3] |= (uint64_t)(byte >> (7 - bit) & 1) << (i % 3 * 8 + bit);
    }
    take_byte(scanner, &byte);
    return HT_OK;
}

static ht_status read_shape(struct scene_reader *reader) {
    struct scanner *scanner = &reader->scanner;
    scanner_skip_spaces(scanner);
    const struct position start = scanner->position;
    struct named_shape shape;
    TRY(read_name(scanner, &shape.name));
    if (shape_named(reader, shape.name))
        return SCANNER_FAIL(scanner, start, "a second shape of this name, expected a new name");
    if (reader->shapes.count == MAX_SHAPES)
        return SCANNER_FAIL(scanner, start, "more shapes than the limit of %d", MAX_SHAPES);
    scanner_skip_blank(scanner);
    TRY(bitmap_starts_here(scanner) ? bitmap_read(scanner, MAX_BITMAP_SIZE, &shape.bitmap)
                                    : read_c64_sprite(scanner, &shape.bitmap));
    return ARRAY_PUSH(&reader->shapes, shape) ? HT_OK : FAIL_NO_MEMORY(scanner->error);
}

static ht_status read_point(struct scanner *scanner, const char *what, int64_t most,
                            struct pixel *point) {
    TRY(scanner_integer(scanner, what, -most, most, &point->x));
    scanner_skip_spaces(scanner);
    scanner_take(scanner, ',');
    TRY(scanner_integer(scanner, what, -most, most, &point->y));
    scanner_skip_spaces(scanner);
    return HT_OK;
}

static ht_status read_sprite(struct scene_reader *reader) {
    struct scanner *scanner = &reader->scanner;
    scanner_skip_spaces(scanner);
    const struct scanner at_name = *scanner;
    if (reader->scene->sprite_count == MAX_SPRITES)
        return SCANNER_FAIL(scanner, scanner->position, "more sprites than the limit of %d",
                            MAX_SPRITES);
    struct shape_name name;
    TRY(read_name(scanner, &name));
    const struct bitmap *shape = shape_named(reader, name);
    if (!shape)
        return SCANNER_EXPECTED(&at_name, "the name of a shape that is given above");
    struct sprite *sprite = &reader->scene->sprites[reader->scene->sprite_count++];
    *sprite = (struct sprite){.shape = *shape};
    scanner_skip_spaces(scanner);
    if (!scanner_take_word(scanner, "at"))
        return SCANNER_EXPECTED(scanner, "'at X Y'");
    TRY(read_point(scanner, "a coordinate", MAX_POSITION, &sprite->origin));
    if (scanner_take_word(scanner, "speed"))
        TRY(read_point(scanner, "a speed", MAX_SPEED, &sprite->speed));
    return scanner_at_line_end(scanner)
               ? HT_OK
               : SCANNER_EXPECTED(scanner, "'speed DX DY', then the end of the line");
}

static ht_status read_entry(struct scene_reader *reader) {
    struct scanner *scanner = &reader->scanner;
    struct scene *scene = reader->scene;
    if (scanner_take_word(scanner, "shape"))
        return read_shape(reader);
    if (scanner_take_word(scanner, "sprite"))
        return read_sprite(reader);
    if (scanner_take_word(scanner, "steps")) {
        TRY(scanner_integer(scanner, "the first step", -MAX_STEP, MAX_STEP, &scene->from));
        TRY(scanner_integer(scanner, "the last step", -MAX_STEP, MAX_STEP, &scene->to));
    } else if (scanner_take_word(scanner, "distance")) {
        TRY(scanner_integer(scanner, "a distance", 0, MAX_DISTANCE, &scene->distance));
    } else {
        return SCANNER_EXPECTED(scanner, "shape, sprite, steps, distance or end");
    }
    return scanner_line_end(scanner);
}

static ht_status read_entries(struct scene_reader *reader) {
    struct scanner *scanner = &reader->scanner;
    TRY(scanner_file_start(scanner, "scene", 1));
    for (scanner_skip_blank(scanner); *scanner->at && !scanner_at_word(scanner, "end");
         scanner_skip_blank(scanner))
        TRY(read_entry(reader));
    if (*scanner->at && reader->scene->sprite_count == 0)
        return SCANNER_EXPECTED(scanner, "at least one sprite");
    return scanner_file_end(scanner);
}

ht_status scene_read(const struct text *text, struct scene *scene, ht_error *error) {
    *scene = (struct scene){.to = 100, .distance = 20};
    struct scene_reader reader = {.scanner = scanner_start(text, error), .scene = scene};
    const ht_status status = read_entries(&reader);
    free(reader.shapes.items);
    return status;
}

uint64_t scene_sprites_at(const struct scene *scene, int64_t step, struct pixel pixel) {
    uint64_t mask = 0;
    for (size_t i = 0; i < scene->sprite_count; i++) {
        const struct bitmap *shape = &scene->sprites[i].shape;
        const struct pixel origin = sprite_origin_at(&scene->sprites[i], step);
        const int64_t x = pixel.x - origin.x;
        const int64_t y = pixel.y - origin.y;
        if (x >= 0 && x < shape->width && y >= 0 && y < shape->height)
            mask |= (shape->rows[y] >> x & 1) << i;
    }
    return mask;
}
