/* Adds the first variables of an exported formula, which spell out the play, and reads a play back
 * from their values. */
#include "solvers/encoding/encoding.h"
#include "solvers/excerpt.h"

#include <xxhash.h>

/* Pieces count as at least this high, so that the variables keep the numbers that they have in a
 * game of tetrominoes. */
enum { LEAST_RISE = 4 };

struct play_layout {
    size_t width;
    size_t stack;
    size_t rise; /* the most rows that one piece adds to the stack */
    bool has_hold;
};

/* The layout depends on every kind of the rule set, and not on the queue, since an excerpt may have
 * fewer kinds. */
static struct play_layout layout_of(struct rules rules, int32_t width, int64_t stack) {
    const int32_t height = rule_bounds_of(rules.rotation, rules.rotation->kinds).height;
    return (struct play_layout){(size_t)width, (size_t)stack,
                                height > LEAST_RISE ? (size_t)height : LEAST_RISE, rules.hold};
}

static struct play_layout layout_of_game(const ht_game *game) {
    return layout_of(game->rules, game->board.width,
                     big_clamp(game->board.rows->length, MAX_GRID_HEIGHT));
}

static struct play_layout layout_of_encoding(const struct encoding *encoding) {
    return layout_of(encoding->game->rules, encoding->game->board.width,
                     encoding->game->board.stack);
}

/* Enough for the highest row that the piece could rest in. */
static size_t row_bits(struct play_layout layout, size_t piece) {
    size_t bits = 0;
    while ((layout.stack + layout.rise * piece) >> bits != 0)
        bits++;
    return bits;
}

/* A piece has a variable for each shape, then each column, then each bit of its row, and under hold
 * one for being the later of the two. */
static size_t block_size(struct play_layout layout, size_t piece) {
    return ORIENTATIONS + layout.width + row_bits(layout, piece) + layout.has_hold;
}

/* Stops counting once there are too many. */
static size_t last_variable(struct play_layout layout, size_t pieces) {
    size_t last = VARIABLE_OPTIMIZES;
    for (size_t piece = 0; piece < pieces && last <= MAX_VARIABLES; piece++)
        last += block_size(layout, piece);
    return last <= MAX_VARIABLES ? last : MAX_VARIABLES + 1;
}

size_t play_variables_end(const ht_game *game, bool optimize) {
    return last_variable(layout_of_game(game), (size_t)pieces_that_matter(game, optimize) + 1) + 1;
}

/* Variables are reserved for one piece more than the question needs. That piece is never played,
 * which marks the end of the play. */
static size_t reserved_pieces(const struct encoding *encoding) {
    return encoding->game->piece_count + 1;
}

void play_variables_reserve(struct encoding *encoding) {
    const size_t last = last_variable(layout_of_encoding(encoding), reserved_pieces(encoding)) +
                        FINGERPRINT_VARIABLES;
    while ((size_t)encoding->model.variables < last && encoding->model.status == HT_OK)
        model_variable(&encoding->model);
}

static void list_members(struct model *model, const struct piece_stage *stage, size_t width,
                         member_list *members) {
    const struct group_member *columns = stage->columns.items;
    const bool has_one_shape =
        model->is_compact && stage->columns.count > 0 &&
        columns[0].group / width == columns[stage->columns.count - 1].group / width;
    if (has_one_shape)
        add_member(model, members, columns[0].group / width % ORIENTATIONS, stage->played);
    for (size_t i = 0; i < stage->columns.count; i++) {
        const struct group_member column = columns[i];
        if (!has_one_shape)
            add_member(model, members, column.group / width % ORIENTATIONS, column.term);
        add_member(model, members, ORIENTATIONS + column.group % width, column.term);
    }
    for (size_t i = 0; i < stage->rows.count; i++)
        for (size_t bit = 0; stage->rows.items[i].group >> bit != 0; bit++)
            if (stage->rows.items[i].group >> bit & 1)
                add_member(model, members, ORIENTATIONS + width + bit, stage->rows.items[i].term);
}

static void define_block(struct encoding *encoding, struct play_layout layout, size_t piece,
                         literal first) {
    struct model *model = &encoding->model;
    const size_t size = block_size(layout, piece);
    const size_t starts[] = {
        [ROLE_SHAPE] = 0, [ROLE_COLUMN] = ORIENTATIONS, [ROLE_ROW] = ORIENTATIONS + layout.width};
    const struct piece_stage *stage =
        piece < encoding->stages.count ? &encoding->stages.items[piece] : NULL;
    member_list members = {0};
    if (stage)
        list_members(model, stage, layout.width, &members);
    if (stage && layout.has_hold)
        add_member(model, &members, size - 1, stage->plays_later);
    literal *totals = model_allocate(model, size, sizeof *totals);
    for (size_t i = 0; totals && i < size; i++) {
        totals[i] = first + (literal)i;
        const uint8_t role = i < starts[ROLE_COLUMN] ? ROLE_SHAPE
                             : i < starts[ROLE_ROW]  ? ROLE_COLUMN
                                                     : ROLE_ROW;
        NAME(model, totals[i], layout.has_hold && i + 1 == size ? ROLE_LATER : role,
             (int32_t)piece + 1, (int32_t)(i - starts[role]));
    }
    sum_groups(model, CONSTRAINT_UNION, &members, totals, size);
    free(totals);
    free(members.items);
}

static void define_fingerprint(struct encoding *encoding, literal first) {
    struct model *model = &encoding->model;
    const uint64_t hash = XXH3_64bits(model->store.items, model->store.count * sizeof(literal));
    encoding->fingerprint = (uint32_t)hash * FINGERPRINT_KINDS + encoding->question.kind;
    for (literal bit = 0; bit < FINGERPRINT_VARIABLES; bit++)
        CLAUSE(model, encoding->fingerprint >> bit & 1 ? first + bit : -(first + bit));
}

void play_variables_define(struct encoding *encoding) {
    CLAUSE(&encoding->model,
           encoding->question.optimize ? VARIABLE_OPTIMIZES : -VARIABLE_OPTIMIZES);
    const struct play_layout layout = layout_of_encoding(encoding);
    literal first = VARIABLE_OPTIMIZES + 1;
    for (size_t piece = 0; piece < reserved_pieces(encoding) && encoding->model.status == HT_OK;
         piece++) {
        define_block(encoding, layout, piece, first);
        first += (literal)block_size(layout, piece);
    }
    define_fingerprint(encoding, first);
}

/* How many of the next `size` variables are true. Sets *index to one of them. */
static size_t read_group(const bool *values, size_t count, size_t *next, size_t size,
                         int32_t *index) {
    size_t found = 0;
    for (size_t i = 0; i < size && *next + i < count; i++) {
        found += values[*next + i];
        *index = values[*next + i] ? (int32_t)i : *index;
    }
    *next += size;
    return found;
}

ht_status play_variables_read(const ht_game *game, const bool *values, size_t count,
                              play_list *play, ht_error *error) {
    size_t next = VARIABLE_OPTIMIZES + 1;
    const struct play_layout layout = layout_of_game(game);
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, game->pieces);
    size_t earlier = 0;
    bool has_earlier = repeat_cursor_next(&cursor, &earlier);
    for (size_t piece = 0, later = 0; has_earlier; piece++) {
        const bool has_later = repeat_cursor_next(&cursor, &later);
        struct spot spot = {0};
        const size_t shapes = read_group(values, count, &next, ORIENTATIONS, &spot.shape);
        const size_t columns = read_group(values, count, &next, layout.width, &spot.x);
        uint64_t row = 0;
        for (size_t bit = 0; bit < row_bits(layout, piece); bit++, next++)
            row |= (uint64_t)(next < count && values[next]) << bit;
        const bool is_later = layout.has_hold && has_later && next < count && values[next];
        next += layout.has_hold;
        spot.y = (int32_t)row;
        spot.piece = (enum piece)(is_later ? later : earlier);
        earlier = is_later ? earlier : later;
        has_earlier = has_later;
        if (shapes + columns + row == 0)
            break;
        if (shapes != 1 || columns != 1 || row > MAX_GRID_HEIGHT)
            return FAIL(error, HT_NO_RESULT, "piece %zu is not given exactly one placement",
                        piece + 1);
        if (!ARRAY_PUSH(play, spot_placement(game->rules.rotation, spot)))
            return FAIL_NO_MEMORY(error);
    }
    return HT_OK;
}
