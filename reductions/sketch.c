/* Draws a construction itself, as a figure or for a terminal: one round of each repeat, with its
 * count beside it and the parts named. A short repeat with a fixed count is written out, since it
 * is a part of the gadget's shape. */
#include "reductions/reduction.h"
#include "render/notes.h"
#include "render/style.h"
#include "render/terminal.h"

#include <stdlib.h>
#include <string.h>

/* Formulas as people write them, without the terms that the file's choices have made 0 or 1. */

enum { LONGEST_FORMULA = 120 };

static const struct variable_values no_values;

static bool equals(const struct formula *formula, unsigned long number) {
    mpq_t value;
    mpq_init(value);
    const bool is_equal = formula->variables == 0 && formula_value(formula, &no_values, value) &&
                          mpq_cmp_ui(value, number, 1) == 0;
    mpq_clear(value);
    return is_equal;
}

static bool vanishes(const struct formula *formula) {
    if (formula->variables == 0 || !formula->left)
        return equals(formula, 0);
    if (formula->type == FORMULA_PRODUCT)
        return vanishes(formula->left) || vanishes(formula->right);
    return vanishes(formula->left) &&
           (formula->type == FORMULA_QUOTIENT || vanishes(formula->right));
}

static const struct formula *simplified(const struct formula *formula) {
    if (!formula->left)
        return formula;
    const bool adds = formula->type == FORMULA_SUM || formula->type == FORMULA_DIFFERENCE;
    if (adds ? vanishes(formula->right) : equals(formula->right, 1))
        return simplified(formula->left);
    if (formula->type == FORMULA_SUM ? vanishes(formula->left)
                                     : formula->type == FORMULA_PRODUCT && equals(formula->left, 1))
        return simplified(formula->right);
    return formula;
}

/* What holds a formula together, loosest first. */
enum binding { BINDS_SUM, BINDS_PRODUCT, BINDS_ALL };

/* In brackets if it binds less than `needed`. */
static struct phrase formula_text(const struct formula *whole, enum binding needed) {
    const struct formula *formula = simplified(whole);
    if (formula->type == FORMULA_NUMBER)
        return amount_text(formula->number);
    if (formula->type == FORMULA_VARIABLE)
        return phrase("%c", "sTar"[formula->variable]);
    const enum formula_type type = formula->type;
    const enum binding binding =
        type == FORMULA_SUM || type == FORMULA_DIFFERENCE ? BINDS_SUM : BINDS_PRODUCT;
    const struct phrase left = formula_text(formula->left, binding);
    const struct phrase right =
        formula_text(formula->right, type == FORMULA_SUM ? BINDS_SUM : binding + 1);
    const bool needs_no_sign = (is_letter(right.text[0]) || right.text[0] == '(') &&
                               simplified(formula->left)->type != FORMULA_QUOTIENT;
    const char *sign = type == FORMULA_SUM          ? "+"
                       : type == FORMULA_DIFFERENCE ? "-"
                       : type == FORMULA_QUOTIENT   ? "/"
                       : needs_no_sign              ? ""
                                                    : "*";
    if (strlen(left.text) + strlen(right.text) > LONGEST_FORMULA)
        return phrase("(a long formula)");
    return phrase(binding < needed ? "(%s%s%s)" : "%s%s%s", left.text, sign, right.text);
}

/* The board, from the top down. */

enum { MOST_WRITTEN_OUT = 12, MOST_SKETCH_CELLS = 100000 };

/* The rows or cells of one round of a repeat. */
struct round {
    size_t first;
    size_t end;
    size_t level; /* how deep other rounds nest within it */
    const struct formula *count;
    const char *name; /* or "" */
};

struct sketch_row {
    size_t first_cell;
    size_t width;
    size_t first_round; /* among those across */
    size_t rounds;
    const char *name; /* of a part that is pointed out in this row, or NULL */
    size_t named_cell;
};

struct sketch {
    const struct construction *construction;
    const char *times; /* the sign before a count */
    ARRAY_OF(struct sketch_row) rows;
    ARRAY_OF(char) cells;
    ARRAY_OF(struct round) across;
    ARRAY_OF(struct round) down;
    size_t width;
    size_t levels; /* of the rounds down */
    bool failed;
};

static size_t rounds_drawn(const struct syntax *repeat, size_t *size);

/* The rows that a list of rows is drawn with, or the cells of a list of cells. */
static size_t size_drawn(const struct syntax *list) {
    size_t total = 0;
    for (size_t i = 0; i < list->items.count; i++) {
        const struct syntax *item = &list->items.items[i];
        size_t size = 1;
        const size_t rounds = item->type == SYNTAX_REPEAT ? rounds_drawn(item, &size) : 1;
        total += rounds * size;
    }
    return total;
}

/* More than one if it is written out. Sets the size of a round. */
static size_t rounds_drawn(const struct syntax *repeat, size_t *size) {
    *size = size_drawn(repeat);
    if (vanishes(repeat->count))
        return 0;
    for (size_t rounds = 2; *size > 0 && rounds * *size <= MOST_WRITTEN_OUT; rounds++)
        if (equals(repeat->count, rounds))
            return rounds;
    return 1;
}

/* Returns the levels of rounds that it has added. */
static size_t add_list(struct sketch *sketch, const struct syntax *list, bool is_in_row) {
    size_t levels = 0;
    for (size_t i = 0; i < list->items.count && !sketch->failed; i++) {
        const struct syntax *item = &list->items.items[i];
        if (item->type == SYNTAX_CELL) {
            sketch->failed |= sketch->cells.count == MOST_SKETCH_CELLS ||
                              !ARRAY_PUSH(&sketch->cells, (char)item->mark);
        } else if (item->type == SYNTAX_ROW) {
            struct sketch_row row = {.first_cell = sketch->cells.count,
                                     .first_round = sketch->across.count};
            add_list(sketch, item, true);
            row.width = sketch->cells.count - row.first_cell;
            row.rounds = sketch->across.count - row.first_round;
            for (size_t j = row.first_round; j < sketch->across.count; j++) {
                sketch->across.items[j].first -= row.first_cell;
                sketch->across.items[j].end -= row.first_cell;
            }
            sketch->width = row.width > sketch->width ? row.width : sketch->width;
            sketch->failed |= !ARRAY_PUSH(&sketch->rows, row);
        } else {
            const size_t *count = is_in_row ? &sketch->cells.count : &sketch->rows.count;
            const size_t rounds = rounds_drawn(item, &(size_t){0});
            struct round round = {.first = *count, .count = item->count, .name = ""};
            for (size_t j = 0; j < rounds; j++)
                round.level = add_list(sketch, item, is_in_row);
            round.end = *count;
            const bool is_counted = rounds == 1 && round.end > round.first;
            if (is_counted)
                sketch->failed |= is_in_row ? !ARRAY_PUSH(&sketch->across, round)
                                            : !ARRAY_PUSH(&sketch->down, round);
            levels = round.level + is_counted > levels ? round.level + is_counted : levels;
        }
    }
    return levels;
}

static const struct round *round_across(const struct sketch *sketch, size_t row, size_t index) {
    return &sketch->across.items[sketch->rows.items[row].first_round + index];
}

/* Filled beyond the row's ends. */
static char cell_at(const struct sketch *sketch, size_t row, size_t x) {
    const struct sketch_row *cells = &sketch->rows.items[row];
    return (char)(x < cells->width ? sketch->cells.items[cells->first_cell + x] : MARK_FILLED);
}

/* Whether the next row repeats its cells as this one does, so that they share their counts. */
static bool goes_on_alike(const struct sketch *sketch, size_t row) {
    const struct sketch_row *rows = sketch->rows.items;
    bool is_alike = row + 1 < sketch->rows.count && rows[row].rounds == rows[row + 1].rounds;
    for (size_t i = 0; is_alike && i < rows[row].rounds; i++) {
        const struct round *upper = round_across(sketch, row, i);
        const struct round *lower = round_across(sketch, row + 1, i);
        is_alike = upper->first == lower->first && upper->end == lower->end &&
                   strcmp(formula_text(upper->count, BINDS_SUM).text,
                          formula_text(lower->count, BINDS_SUM).text) == 0;
    }
    return is_alike;
}

/* The names of the parts. */

static bool counts_buckets(const struct formula *count) {
    return count && count->type == FORMULA_VARIABLE && count->variable == VARIABLE_S;
}

/* They stand side by side if any row repeats an empty cell s times. */
static void name_buckets(struct sketch *sketch) {
    bool are_stacked = true;
    for (size_t row = 1; row < sketch->rows.count; row++) {
        for (size_t i = 0; i < sketch->rows.items[row].rounds; i++) {
            const struct round *round = round_across(sketch, row, i);
            for (size_t x = round->first; counts_buckets(round->count) && x < round->end; x++)
                are_stacked &= cell_at(sketch, row, x) == MARK_FILLED;
        }
    }
    struct round *rounds = are_stacked ? sketch->down.items : sketch->across.items;
    for (size_t i = 0; i < (are_stacked ? sketch->down.count : sketch->across.count); i++)
        if (counts_buckets(rounds[i].count) && !*rounds[i].name)
            rounds[i].name = "bucket ";
}

static void name_mark(struct sketch *sketch, enum cell_mark mark, const char *name) {
    for (size_t row = 0; row < sketch->rows.count; row++) {
        struct sketch_row *cells = &sketch->rows.items[row];
        for (size_t x = cells->width; !cells->name && x-- > 0;) {
            if (cell_at(sketch, row, x) == (char)mark) {
                cells->name = name;
                cells->named_cell = x;
                return;
            }
        }
    }
}

/* One column, outside the repeats across, that is empty between walls all along the round. */
static bool is_well(const struct sketch *sketch, const struct round *down, size_t x) {
    bool is_it = true;
    for (size_t row = down->first; is_it && row < down->end; row++) {
        is_it = cell_at(sketch, row, x) == MARK_EMPTY &&
                cell_at(sketch, row, x - 1) == MARK_FILLED &&
                cell_at(sketch, row, x + 1) == MARK_FILLED;
        for (size_t i = 0; i < sketch->rows.items[row].rounds; i++)
            is_it &=
                x < round_across(sketch, row, i)->first || x >= round_across(sketch, row, i)->end;
    }
    return is_it;
}

static void name_well(struct sketch *sketch) {
    for (size_t i = 1; sketch->construction->goal == GOAL_CLEAR && i < sketch->down.count; i++) {
        const struct round *down = &sketch->down.items[i];
        for (size_t x = sketch->width; formula_uses(down->count, VARIABLE_T) && x-- > 0;) {
            struct sketch_row *row = &sketch->rows.items[(down->first + down->end) / 2];
            if (!row->name && is_well(sketch, down, x)) {
                row->name = "well";
                row->named_cell = x;
                return;
            }
        }
    }
}

/* Release the sketch either way. Its first row is the sky, in the form of the row below. */
static ht_status sketch_make(struct sketch *sketch, ht_error *error) {
    const struct round sky = {0, 1, 0, sketch->construction->sky, "sky "};
    sketch->failed =
        !ARRAY_PUSH(&sketch->rows, (struct sketch_row){0}) || !ARRAY_PUSH(&sketch->down, sky);
    sketch->levels = add_list(sketch, &sketch->construction->board, false);
    sketch->levels += sketch->levels == 0;
    if (sketch->cells.count == MOST_SKETCH_CELLS && sketch->failed)
        return FAIL(error, HT_LIMIT,
                    "%s: its board is over the limit of 100,000 cells for a picture",
                    sketch->construction->name);
    if (!sketch->failed && sketch->rows.count > 1) {
        sketch->rows.items[0] = sketch->rows.items[1];
        sketch->rows.items[0].first_cell = sketch->cells.count;
        for (size_t x = 0; x < sketch->rows.items[0].width; x++)
            sketch->failed |= !ARRAY_PUSH(&sketch->cells, (char)MARK_EMPTY);
    }
    if (sketch->failed)
        return FAIL_NO_MEMORY(error);
    name_buckets(sketch);
    name_mark(sketch, MARK_KEYHOLE, "lock");
    name_mark(sketch, MARK_NOTCH, "notch");
    name_well(sketch);
    return HT_OK;
}

static void sketch_release(struct sketch *sketch) {
    free(sketch->rows.items);
    free(sketch->cells.items);
    free(sketch->across.items);
    free(sketch->down.items);
}

static struct phrase round_text(const struct sketch *sketch, const struct round *round) {
    return phrase("%s%s %s", round->name, sketch->times,
                  round->count ? formula_text(round->count, BINDS_PRODUCT).text : "0");
}

/* The words and the queue, for either kind of picture. */

/* One of the two is set. */
struct sketch_words {
    const struct sketch *sketch;
    struct flow *flow;
    const struct terminal *terminal;
    kind_set kinds; /* so far */
};

static void say(const struct sketch_words *words, bool starts_line, const char *text) {
    if (!words->flow)
        fprintf(words->terminal->stream, "%c%s", starts_line ? '\n' : ' ', text);
    else if (starts_line)
        flow_line(words->flow, COLOUR_INK, text);
    else
        flow_text(words->flow, COLOUR_INK, text);
}

/* The start of a line that stands under a heading. */
static void say_name(const struct sketch_words *words, const char *name) {
    enum { INDENT = 14, PIECES_AT = 76 };
    if (!words->flow) {
        say(words, true, phrase("  %-8s", name).text);
        return;
    }
    flow_line(words->flow, COLOUR_INK, "");
    words->flow->at.x = words->flow->left + INDENT;
    say(words, false, name);
    words->flow->at.x = words->flow->left + PIECES_AT;
}

static void say_pieces(struct sketch_words *words, const struct syntax *item) {
    if (item->type == SYNTAX_PIECE) {
        words->kinds |= kind_bit(item->piece);
        if (!words->flow) {
            say(words, false, "");
            terminal_piece(words->terminal, item->piece);
        } else {
            words->flow->kinds = words->kinds;
            flow_piece(words->flow, item->piece, piece_colour(item->piece));
        }
    } else if (!item->count || !vanishes(item->count)) {
        say(words, false, item->count ? "(" : "for each number a (");
        for (size_t i = 0; i < item->items.count; i++)
            say_pieces(words, &item->items.items[i]);
        say(words, false,
            item->count ? phrase(") %s %s", words->sketch->times,
                                 formula_text(item->count, BINDS_PRODUCT).text)
                              .text
                        : ")");
    }
}

static void say_number(struct sketch_words *words, const struct syntax *each) {
    static const char *const names[] = {"opening", "filler", "closing"};
    say(words, true, "For each number a:");
    size_t named = SIZE_MAX;
    for (size_t i = 0, part = 0; i < each->items.count; i++) {
        const struct syntax *item = &each->items.items[i];
        const bool counts_number = (item->count && formula_uses(item->count, VARIABLE_A)) ||
                                   syntax_body_uses(item, VARIABLE_A);
        part = counts_number ? 1 : part > 0 ? 2 : 0;
        if (part != named)
            say_name(words, names[named = part]);
        say_pieces(words, item);
    }
}

static void say_queue(struct sketch_words *words) {
    const struct syntax *queue = &words->sketch->construction->queue;
    const struct syntax *items = queue->items.items;
    for (size_t i = 0; i < queue->items.count; i++) {
        const bool follows_numbers = i > 0 && items[i - 1].type == SYNTAX_EACH;
        if (items[i].type == SYNTAX_EACH) {
            say_number(words, items + i);
            continue;
        }
        if (i == 0 || follows_numbers) {
            say(words, true, i == 0 ? "First:" : "After the numbers:");
            say_name(words, follows_numbers && counts_buckets(items[i].count) ? "caps" : "");
        } else if (i > 1 && items[i - 2].type == SYNTAX_EACH &&
                   counts_buckets(items[i - 1].count)) {
            say_name(words, "then");
        } else if (items[i - 1].count && items[i].count) {
            say_name(words, "");
        }
        say_pieces(words, items + i);
    }
}

static void say_all(struct sketch_words *words) {
    const struct construction *construction = words->sketch->construction;
    const struct rules rules = construction->rules;
    say(words, true, "There are 3s numbers with the sum sT.");
    say(words, true,
        phrase("Rotation %s, agility %s, goal %s%s%s%s.", rules.rotation->name,
               agility_names[rules.agility], goal_names[construction->goal],
               construction->goal_number ? " " : "",
               construction->goal_number ? formula_text(construction->goal_number, BINDS_SUM).text
                                         : "",
               variants_text(rules).text)
            .text);
    say_queue(words);
}

/* For a terminal. */

static void print_row(const struct sketch *sketch, size_t row, FILE *stream) {
    const struct sketch_row *cells = &sketch->rows.items[row];
    fputc('|', stream);
    for (size_t x = 0; x < cells->width; x++)
        fputc(cell_at(sketch, row, x), stream);
    fputc('|', stream);
    /* Rounds of one level do not overlap, and one within another comes before it. */
    size_t column = cells->width;
    for (size_t i = 0; i < sketch->down.count; i++) {
        const struct round *round = &sketch->down.items[i];
        const size_t place = sketch->width + 2 * round->level + 2;
        if (row >= round->first && row < round->end) {
            fprintf(stream, "%*c", (int)(place - column), ']');
            column = place;
        }
    }
    int gap = (int)(sketch->width + 2 * sketch->levels + 1 - column);
    for (size_t i = 0; i < sketch->down.count; i++) {
        const struct round *round = &sketch->down.items[i];
        if (round->first != row)
            continue;
        fprintf(stream, "%*s", gap, "");
        if (!*round->name)
            fprintf(stream, "%zu row%s ", round->end - row, round->end - row == 1 ? "" : "s");
        fputs(round_text(sketch, round).text, stream);
        gap = 3;
    }
    if (cells->name)
        fprintf(stream, "%*s<- %s, in column %zu", gap, "", cells->name, cells->named_cell);
    fputc('\n', stream);
    for (size_t i = 0; !goes_on_alike(sketch, row) && i < cells->rounds; i++) {
        const struct round *round = round_across(sketch, row, i);
        for (size_t x = 0; x <= round->end; x++)
            fputc(x > round->first ? '^' : ' ', stream);
        fprintf(stream, " %s\n", round_text(sketch, round).text);
    }
}

ht_status construction_show(const struct construction *construction,
                            const struct terminal *terminal, ht_error *error) {
    struct sketch sketch = {.construction = construction, .times = "*"};
    const ht_status status = sketch_make(&sketch, error);
    for (size_t row = 0; status == HT_OK && row < sketch.rows.count; row++)
        print_row(&sketch, row, terminal->stream);
    if (status == HT_OK) {
        struct sketch_words words = {.sketch = &sketch, .terminal = terminal};
        say_all(&words);
        fputc('\n', terminal->stream);
        terminal_own_kinds(terminal, construction->rules.rotation, words.kinds);
    }
    sketch_release(&sketch);
    return status;
}

/* As a figure. The origin is the board's upper left corner. */

enum { SKETCH_CELL = 16, TICK = 4, COUNT_LINE = 24, WORDS_WIDTH = 340 };

static void draw_sketch_row(const struct sketch *sketch, size_t row, int32_t top,
                            struct drawing *drawing) {
    const struct sketch_row *cells = &sketch->rows.items[row];
    const int32_t bottom = top - SKETCH_CELL;
    const int32_t right = (int32_t)cells->width * SKETCH_CELL;
    for (size_t x = 0; x < cells->width; x++) {
        const char mark = cell_at(sketch, row, x);
        const struct point from = {(int32_t)x * SKETCH_CELL, bottom};
        const struct point to = {from.x + SKETCH_CELL, top};
        if (mark != MARK_EMPTY)
            draw_box(drawing, from, to,
                     mark == MARK_FILLED  ? COLOUR_BOARD
                     : mark == MARK_NOTCH ? COLOUR_NOTCH
                                          : COLOUR_KEYHOLE);
    }
    for (int32_t x = 0; x <= right; x += SKETCH_CELL)
        draw_line(drawing, (struct point){x, bottom}, (struct point){x, top}, PEN_HAIR,
                  COLOUR_UNKNOWN);
    draw_line(drawing, (struct point){0, top}, (struct point){right, top}, PEN_HAIR,
              COLOUR_UNKNOWN);
    if (!cells->name)
        return;
    const struct point at = {(int32_t)cells->named_cell * SKETCH_CELL + SKETCH_CELL / 2,
                             top - SKETCH_CELL / 2};
    draw_box(drawing, (struct point){at.x - 1, at.y - 1}, (struct point){at.x + 1, at.y + 1},
             COLOUR_INK);
    draw_line(drawing, at, (struct point){right + 2 * TICK, at.y}, PEN_THIN, COLOUR_INK);
    draw_text(drawing, (struct point){right + 3 * TICK, at.y - TICK}, ANCHOR_START, COLOUR_INK,
              cells->name);
}

/* With the counts across below each run of rows that share them. Fills in the top of each row. */
static void draw_sketch_rows(const struct sketch *sketch, int32_t *tops, struct drawing *drawing) {
    int32_t y = 0;
    for (size_t row = 0, first = 0; row < sketch->rows.count; row++) {
        draw_sketch_row(sketch, row, tops[row] = y, drawing);
        y -= SKETCH_CELL;
        if (goes_on_alike(sketch, row))
            continue;
        const struct sketch_row *cells = &sketch->rows.items[row];
        draw_frame(drawing, (struct point){0, y},
                   (struct point){(int32_t)cells->width * SKETCH_CELL, tops[first]}, PEN_THIN,
                   COLOUR_INK);
        first = row + 1;
        for (size_t i = 0; i < cells->rounds; i++, y -= COUNT_LINE) {
            const struct round *round = round_across(sketch, row, i);
            const struct point from = {(int32_t)round->first * SKETCH_CELL + 1, y - 2 * TICK};
            const struct point to = {(int32_t)round->end * SKETCH_CELL - 1, from.y};
            draw_brace(drawing, from, to, TICK, COLOUR_INK);
            draw_text(drawing, (struct point){(from.x + to.x) / 2, from.y - FONT_SIZE - 1},
                      ANCHOR_MIDDLE, COLOUR_INK, round_text(sketch, round).text);
        }
        y -= 2 * TICK;
    }
}

/* At the left, the inner ones nearest. */
static void draw_counts_down(const struct sketch *sketch, const int32_t *tops,
                             struct drawing *drawing) {
    for (size_t level = 0; level < sketch->levels; level++) {
        const int32_t x = (level == 0 ? 0 : drawing->low.x) - 2 * TICK;
        for (size_t i = 0; i < sketch->down.count; i++) {
            const struct round *round = &sketch->down.items[i];
            if (round->level != level)
                continue;
            const struct point from = {x, tops[round->end - 1] - SKETCH_CELL + 1};
            const struct point to = {x, tops[round->first] - 1};
            draw_brace(drawing, from, to, TICK, COLOUR_INK);
            draw_text(drawing, (struct point){x - TICK, (from.y + to.y) / 2 - TICK}, ANCHOR_END,
                      COLOUR_INK, round_text(sketch, round).text);
        }
    }
}

static ht_status draw_sketch(const struct sketch *sketch, bool bare, struct drawing *drawing,
                             ht_error *error) {
    int32_t *tops = array_new(sketch->rows.count, sizeof *tops);
    if (!tops)
        return FAIL_NO_MEMORY(error);
    draw_sketch_rows(sketch, tops, drawing);
    draw_counts_down(sketch, tops, drawing);
    free(tops);
    /* The words stand beside a board that is upright, and below one that lies down. */
    const bool is_upright = sketch->width <= 2 * sketch->rows.count;
    const int32_t left = is_upright ? drawing->high.x + 2 * SKETCH_CELL : 0;
    struct flow flow = {.drawing = drawing,
                        .rotation = sketch->construction->rules.rotation,
                        .left = left,
                        .right = left + WORDS_WIDTH,
                        .at = {left, is_upright ? TICK : drawing->low.y - TICK}};
    struct sketch_words words = {.sketch = sketch, .flow = &flow};
    if (!bare) {
        say_all(&words);
        flow_kinds(&flow, words.kinds, true);
    }
    return drawing_check(drawing, error);
}

ht_status construction_draw(const struct construction *construction, bool bare,
                            struct drawing *drawing, ht_error *error) {
    struct sketch sketch = {.construction = construction, .times = "×"};
    ht_status status = sketch_make(&sketch, error);
    if (status == HT_OK)
        status = draw_sketch(&sketch, bare, drawing, error);
    sketch_release(&sketch);
    return status;
}
