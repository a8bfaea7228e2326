/* Turns a gadget into a construction file: on a board of its own, with a lock and a well, or on
 * the board of a construction that was given. */
#include "game/board.h"
#include "reductions/gadget.h"
#include "rules/bounds.h"

#include <string.h>

enum { FIRST_T = 48, LAST_T = 96, MOST_ROWS = 4096, MOST_CELLS = 2048, BUCKET_BITS = 32 };

/* The board for one bucket and one T, from the top. */
struct board_sample {
    int32_t target;
    struct variable_values values;
    uint32_t rows[MOST_ROWS]; /* the bucket's empty cells */
    int32_t count;
    int32_t column;
    int32_t other_cells;
    int32_t cells;
};

static bool sample_items(struct board_sample *sample, const struct syntax *list, bool in_row,
                         bool in_bucket);

static bool sample_repeat(struct board_sample *sample, const struct syntax *repeat, bool in_row,
                          bool in_bucket) {
    const bool is_bucket = formula_uses(repeat->count, VARIABLE_S);
    if (is_bucket ? !in_row : in_row && formula_uses(repeat->count, VARIABLE_T))
        return false;
    mpz_t count;
    mpz_init(count);
    bool fits = formula_count(repeat->count, &sample->values, count) == COUNT_IS_WHOLE &&
                mpz_cmp_ui(count, MOST_ROWS) <= 0;
    for (unsigned long left = mpz_get_ui(count); fits && left > 0; left--)
        fits = sample_items(sample, repeat, in_row, in_bucket || is_bucket);
    mpz_clear(count);
    return fits;
}

static bool sample_items(struct board_sample *sample, const struct syntax *list, bool in_row,
                         bool in_bucket) {
    bool fits = true;
    for (size_t i = 0; fits && i < list->items.count; i++) {
        const struct syntax *item = &list->items.items[i];
        if (item->type == SYNTAX_REPEAT) {
            fits = sample_repeat(sample, item, in_row, in_bucket);
        } else if (item->type == SYNTAX_ROW) {
            sample->column = sample->cells = 0;
            fits = ++sample->count <= MOST_ROWS && sample_items(sample, item, true, false);
        } else if (in_bucket) {
            fits = sample->column < BUCKET_BITS;
            if (fits && item->mark != MARK_FILLED)
                sample->rows[sample->count - 1] |= UINT32_C(1) << sample->column;
            sample->column++;
        } else {
            sample->other_cells += item->mark != MARK_FILLED;
            fits = ++sample->cells < MOST_CELLS;
        }
    }
    return fits;
}

/* For the first T from `least` on at which the board's counts are whole. */
static bool take_sample(const struct construction *construction, int32_t least,
                        struct board_sample *sample) {
    mpz_t one;
    mpz_t target;
    mpz_init_set_ui(one, 1);
    mpz_init(target);
    bool fits = false;
    for (int32_t t = least; !fits && t <= LAST_T; t++) {
        mpz_set_si(target, t);
        *sample = (struct board_sample){.target = t, .values = {{one, target}}};
        fits = sample_items(sample, &construction->board, false, false);
    }
    mpz_clears(one, target, NULL);
    return fits;
}

/* Its rows are from the bottom. True if they are the same walls throughout, but for a floor. */
static bool has_period(const uint32_t *rows, int32_t count, int32_t period,
                       struct given_bucket *bucket) {
    const int32_t middle = count / 2 / period * period;
    if (middle + period > count)
        return false;
    bucket->walls.period = period;
    bucket->floor = 0;
    memcpy(bucket->walls.rows, rows + middle, (size_t)period * sizeof *rows);
    for (int32_t y = 0; y < count; y++) {
        const uint32_t open = bucket->walls.rows[y % period];
        if (!open || (y < HIGHEST_STATE ? rows[y] & ~open : rows[y] ^ open))
            return false;
        if (y < HIGHEST_STATE)
            bucket->floor |= (shaft_cells)(open & ~rows[y]) << (y * (bucket->walls.width + 1));
    }
    return true;
}

static ht_status read_bucket(struct board_sample *sample, struct given_bucket *bucket,
                             ht_error *error) {
    uint32_t columns = 0;
    for (int32_t y = 0; y < sample->count; y++)
        columns |= sample->rows[y];
    if (!columns)
        return FAIL(error, HT_NO_RESULT, "it has no empty cell in a repeat *s");
    bucket->walls.width = BUCKET_BITS - __builtin_clz(columns) - __builtin_ctz(columns);
    if (bucket->walls.width > WIDEST_SHAFT)
        return FAIL(error, HT_NO_RESULT, "its buckets are more than %d wide", WIDEST_SHAFT);
    uint32_t rows[MOST_ROWS];
    int32_t count = 0;
    for (int32_t y = sample->count - 1; y >= 0; y--)
        if (count > 0 || sample->rows[y])
            rows[count++] = sample->rows[y] >> __builtin_ctz(columns);
    bucket->rows = count - bucket->filler_rows * sample->target;
    for (int32_t period = 1; period <= LONGEST_PERIOD; period++)
        if (has_period(rows, count, period, bucket))
            return HT_OK;
    return FAIL(error, HT_NO_RESULT, "its buckets' walls do not repeat from the floor to the top");
}

ht_status given_board_read(const struct construction *construction, struct given_board *given,
                           ht_error *error) {
    *given = (struct given_board){.construction = construction};
    struct board_sample first;
    struct board_sample second;
    if (!take_sample(construction, FIRST_T, &first) ||
        !take_sample(construction, first.target + 1, &second))
        return FAIL(error, HT_NO_RESULT, "its buckets are not upright shafts side by side");
    const int32_t step = second.target - first.target;
    if (second.count <= first.count || (second.count - first.count) % step != 0)
        return FAIL(error, HT_NO_RESULT, "it does not grow by whole rows with T");
    given->bucket.filler_rows = (second.count - first.count) / step;
    const int32_t slope = second.other_cells - first.other_cells;
    given->other_cells =
        (struct linear_count){slope, first.other_cells * step - slope * first.target, step};
    return read_bucket(&first, &given->bucket, error);
}

/* The lock, the well, and the text of the file. */

enum { LARGEST_BLOCK = 6 };

static struct placement cornered(const struct rotation_system *rotation, enum piece piece,
                                 int32_t orientation) {
    const struct extent extent = piece_extent(rotation, piece, orientation);
    return placement_of(rotation, piece, (struct pose){-extent.left, -extent.bottom, orientation});
}

static uint32_t shape_row(const struct placement *shape, int32_t y) {
    uint32_t row = 0;
    for (uint32_t i = 0; i < shape->count; i++)
        row |= (uint32_t)(shape->cells[i].y == y) << shape->cells[i].x;
    return row;
}

struct block_skyline {
    int32_t heights[LARGEST_BLOCK];
};

static bool fills_block(const struct rotation_system *rotation, const struct ending *ending,
                        struct block_skyline skyline, int32_t cells) {
    for (int32_t o = 0; cells > 0 && o < ORIENTATIONS; o++) {
        const struct placement shape = cornered(rotation, ending->drain, o);
        for (int32_t x = 0; rotation->look_alike[ending->drain][o] == o &&
                            x + shape.cells[0].x < ending->well_width;
             x++) {
            const int32_t y = skyline.heights[x + shape.cells[0].x];
            struct block_skyline next = skyline;
            bool fits = y + placement_top(&shape) < ending->block_rows;
            for (uint32_t i = 0; fits && i < shape.count; i++)
                fits = x + shape.cells[i].x < ending->well_width &&
                       next.heights[x + shape.cells[i].x]++ == y + shape.cells[i].y;
            if (fits && fills_block(rotation, ending, next, cells - (int32_t)shape.count))
                return true;
        }
    }
    return cells == 0;
}

static bool design_well(const struct rotation_system *rotation, struct ending *ending) {
    for (ending->well_width = 1; ending->well_width <= LARGEST_BLOCK; ending->well_width++) {
        for (ending->block_rows = 1; ending->block_rows <= LARGEST_BLOCK; ending->block_rows++) {
            const int32_t cells = ending->well_width * ending->block_rows;
            ending->block_pieces = cells / (int32_t)rotation->cell_count[ending->drain];
            if (cells % (int32_t)rotation->cell_count[ending->drain] == 0 &&
                fills_block(rotation, ending, (struct block_skyline){0}, cells))
                return true;
        }
    }
    return false;
}

static bool has_lock(const struct ending *ending) {
    return ending->key != ending->drain || ending->well_width > 1;
}

bool ending_design(const struct rotation_system *rotation, enum piece key, enum piece drain,
                   struct ending *ending) {
    *ending = (struct ending){.key = key, .drain = drain};
    int32_t least_top = INT32_MAX;
    for (int32_t o = 0; o < ORIENTATIONS; o++) {
        const struct placement shape = cornered(rotation, key, o);
        bool drops_in = placement_top(&shape) < least_top;
        for (int32_t y = 0; y < placement_top(&shape); y++)
            drops_in &= !(shape_row(&shape, y) & ~shape_row(&shape, y + 1));
        if (drops_in) {
            least_top = placement_top(&shape);
            ending->key_orientation = o;
        }
    }
    return least_top < INT32_MAX && design_well(rotation, ending);
}

static void write_count(FILE *stream, struct linear_count count) {
    const int32_t common = common_divisor(common_divisor(count.slope, count.offset), count.divisor);
    fputs(count.divisor > common ? "*((" : "*(", stream);
    if (count.slope != common)
        fprintf(stream, "%d*", (int)(count.slope / common));
    fputc('T', stream);
    if (count.offset != 0)
        fprintf(stream, "%+d", (int)(count.offset / common));
    if (count.divisor > common)
        fprintf(stream, ")/%d", (int)(count.divisor / common));
    fputs(")\n", stream);
}

static void write_cells(FILE *stream, uint32_t empty, int32_t width) {
    for (int32_t x = 0; x < width; x++)
        fputc(empty >> x & 1 ? '.' : '#', stream);
}

static void write_header(FILE *stream, struct rules rules) {
    fputs("hardtris construction 1\n// Found by hardtris discover\n", stream);
    rule_lines_write(stream, rules);
}

static void write_numbers(FILE *stream, const struct gadget *gadget, bool is_tripled) {
    fprintf(stream, "pieces\neach( %s (%s)*%s %s )\n", gadget->opening, gadget->filler,
            is_tripled ? "(3*a)" : "a", gadget->closing);
    if (*gadget->cap)
        fprintf(stream, "(%s)*s ", gadget->cap);
}

static void write_drain(FILE *stream, const struct ending *ending, struct linear_count blocks) {
    fputc('(', stream);
    for (int32_t i = 0; i < ending->block_pieces; i++)
        fputc(piece_letter(ending->drain), stream);
    fputc(')', stream);
    write_count(stream, blocks);
}

struct gadget_draft {
    FILE *stream;
    const struct gadget *gadget;
    const struct ending *ending;
    struct placement key;
    int32_t lock_width;
    int32_t lock_rows;
};

/* Below the floor y is negative. `depth` counts from the top row. */
static void write_row(const struct gadget_draft *draft, const char *start, int32_t y,
                      int32_t depth) {
    const struct shaft *shaft = draft->gadget->shaft;
    const bool in_lock = depth < draft->lock_rows;
    fprintf(draft->stream, "%s{", start);
    write_cells(draft->stream, y < 0 ? 0 : shaft_row(shaft, draft->gadget->floor, y),
                shaft->stride);
    fputs("}*s", draft->stream);
    write_cells(draft->stream, in_lock ? shape_row(&draft->key, draft->lock_rows - 1 - depth) : 0,
                draft->lock_width);
    write_cells(draft->stream, in_lock ? 0 : UINT32_MAX, draft->ending->well_width);
}

/* Full rows under the buckets make the well's depth, for T = 0, a whole number of blocks. Returns
 * that depth. */
static int32_t write_board(const struct gadget_draft *draft, int32_t filler_rows) {
    const struct gadget *gadget = draft->gadget;
    const int32_t period = gadget->shaft->walls.period;
    const int32_t rows = 3 * gadget->number_rows + gadget->cap_rows;
    int32_t bottom = gadget->shaft->states.items[gadget->floor].height;
    while ((rows - draft->lock_rows - bottom) % period != 0)
        bottom++;
    int32_t depth = rows - draft->lock_rows;
    fputs("board\n", draft->stream);
    for (int32_t i = 0; i < draft->lock_rows; i++) {
        write_row(draft, "  ", rows + period * HIGHEST_STATE - 1 - i, i);
        fputc('\n', draft->stream);
    }
    for (int32_t y = period - 1; y >= 0; y--) {
        write_row(draft, y == period - 1 ? "( " : "  ", bottom + y, INT32_MAX);
        fputs(y > 0 ? "\n" : " )", draft->stream);
    }
    write_count(draft->stream, (struct linear_count){filler_rows, depth - bottom, period});
    for (int32_t y = bottom - 1; y >= 0 || depth % draft->ending->block_rows != 0; y--) {
        write_row(draft, "  ", y, INT32_MAX);
        fputc('\n', draft->stream);
        depth += y < 0;
    }
    return depth;
}

void draft_write(FILE *stream, const struct gadget *gadget, const struct ending *ending) {
    const struct rules rules = gadget->shaft->rules;
    struct gadget_draft draft = {
        stream, gadget, ending, cornered(rules.rotation, ending->key, ending->key_orientation),
        0,      0};
    if (has_lock(ending)) {
        const struct extent key =
            piece_extent(rules.rotation, ending->key, ending->key_orientation);
        draft.lock_width = key.right - key.left + 2;
        draft.lock_rows = key.top - key.bottom + 1;
    }
    write_header(stream, rules);
    const int32_t sky = 2 * rule_bounds_of(rules.rotation, rules.rotation->kinds).height;
    if (agility_is_counted(rules.agility))
        fprintf(stream, "sky %d*s+%d\n", (int)gadget->shaft->stride, (int)(2 * sky));
    else
        fprintf(stream, "sky %d\n", (int)sky);
    /* Normalising adds multiples of 3 to T, so it cannot make T a multiple of 3. */
    const bool is_tripled = ending->block_rows % 3 == 0 && gadget->filler_rows % 3 != 0;
    const int32_t filler_rows = gadget->filler_rows * (is_tripled ? 3 : 1);
    const int32_t depth = write_board(&draft, filler_rows);
    write_numbers(stream, gadget, is_tripled);
    if (has_lock(ending))
        fprintf(stream, "%c ", piece_letter(ending->key));
    write_drain(stream, ending, (struct linear_count){filler_rows, depth, ending->block_rows});
    fputs("end\n", stream);
}

/* From the tree, since its text may name constants that the new file does not declare. */
static void write_formula(FILE *stream, const struct formula *formula) {
    if (formula->type == FORMULA_NUMBER) {
        mpz_out_str(stream, 10, formula->number);
    } else if (formula->type == FORMULA_VARIABLE) {
        fputc("sTar"[formula->variable], stream);
    } else {
        fputc('(', stream);
        write_formula(stream, formula->left);
        fputc("+-*/"[formula->type - FORMULA_SUM], stream);
        write_formula(stream, formula->right);
        fputc(')', stream);
    }
}

static void write_items(FILE *stream, const struct syntax *list, bool in_row) {
    for (size_t i = 0; i < list->items.count; i++) {
        const struct syntax *item = &list->items.items[i];
        if (item->type == SYNTAX_CELL || item->type == SYNTAX_PIECE) {
            fputc(item->type == SYNTAX_CELL ? (char)item->mark : piece_letter(item->piece), stream);
        } else if (item->type == SYNTAX_ROW) {
            fputs(i > 0 || list->type != SYNTAX_REPEAT ? "  " : "", stream);
            write_items(stream, item, true);
        } else {
            fputs(item->type == SYNTAX_EACH ? "each( " : in_row ? "{" : "( ", stream);
            write_items(stream, item, in_row);
            fputs(item->type == SYNTAX_EACH ? " )" : in_row ? "}*" : " )*", stream);
            if (item->type == SYNTAX_REPEAT)
                write_formula(stream, item->count);
        }
        if (!in_row && item->type != SYNTAX_PIECE &&
            (i + 1 < list->items.count || list->type == SYNTAX_LIST))
            fputc('\n', stream);
        else if (item->type == SYNTAX_PIECE && i + 1 < list->items.count &&
                 item[1].type != SYNTAX_PIECE)
            fputc(' ', stream);
    }
}

void draft_write_given(FILE *stream, struct rules rules, const struct given_board *given,
                       const struct gadget *gadget, const struct ending *ending) {
    write_header(stream, rules);
    fputs("sky ", stream);
    write_formula(stream, given->construction->sky);
    fputs("\nboard\n", stream);
    write_items(stream, &given->construction->board, false);
    if (gadget) {
        struct linear_count count = given->other_cells;
        count.offset -= count.divisor * (int32_t)rules.rotation->cell_count[ending->key];
        count.divisor *= ending->block_pieces * (int32_t)rules.rotation->cell_count[ending->drain];
        write_numbers(stream, gadget, false);
        fprintf(stream, "%c ", piece_letter(ending->key));
        write_drain(stream, ending, count);
    } else {
        fputs("pieces\n", stream);
        write_items(stream, &given->construction->queue, false);
        fputc('\n', stream);
    }
    fputs("end\n", stream);
}
