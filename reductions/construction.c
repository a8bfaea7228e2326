/* Reads a construction: its board and its queue as trees, and then its header. */
#include "reductions/construction.h"
#include "formats/formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum section { SECTION_ROWS, SECTION_CELLS, SECTION_PIECES };

struct syntax_reading {
    struct scanner *scanner;
    struct formula_names names;
    kind_set kinds;
    size_t depth;
};

static void syntax_release(struct syntax *syntax) {
    for (size_t i = 0; i < syntax->items.count; i++)
        syntax_release(&syntax->items.items[i]);
    free(syntax->items.items);
    formula_free(syntax->count);
    *syntax = (struct syntax){0};
}

static bool at_cell(const struct scanner *scanner) {
    const char next = *scanner->at;
    return next == MARK_FILLED || next == MARK_EMPTY || next == MARK_NOTCH || next == MARK_KEYHOLE;
}

static bool at_section_end(const struct syntax_reading *reading, enum section section) {
    struct scanner *scanner = reading->scanner;
    if (section == SECTION_CELLS)
        return !at_cell(scanner) && *scanner->at != '{';
    scanner_skip_blank(scanner);
    return !*scanner->at || *scanner->at == ')' ||
           (section == SECTION_ROWS ? scanner_at_word(scanner, "pieces")
                                    : queue_at_end(scanner, reading->kinds));
}

static ht_status read_items(struct syntax_reading *reading, enum section section,
                            struct syntax *list);

static ht_status read_brackets(struct syntax_reading *reading, enum section section,
                               struct syntax *item) {
    struct scanner *scanner = reading->scanner;
    if (++reading->depth > MAX_NESTING)
        return SCANNER_FAIL(scanner, item->position, "repeats nest deeper than the limit of %d",
                            MAX_NESTING);
    TRY(read_items(reading, section, item));
    reading->depth--;
    if (scanner_take(scanner, section == SECTION_CELLS ? '}' : ')'))
        return HT_OK;
    if (section == SECTION_CELLS)
        return SCANNER_EXPECTED(scanner, "'#', '.' or the '}' that closes a repeat of cells");
    return SCANNER_FAIL(scanner, item->position,
                        "this '(' is never closed, expected ')' by line %" PRIu32,
                        scanner->position.line);
}

static ht_status read_repeat(struct syntax_reading *reading, enum section section,
                             struct syntax *repeat) {
    struct scanner *scanner = reading->scanner;
    repeat->type = SYNTAX_REPEAT;
    TRY(read_brackets(reading, section, repeat));
    scanner_skip_spaces(scanner);
    if (!scanner_take(scanner, '*'))
        return SCANNER_EXPECTED(scanner, "'*' and a count after the bracket, such as *s or *(T+1)");
    TRY(formula_read_operand(scanner, &reading->names, &repeat->count));
    const char next = *scanner->at;
    if (next == '+' || next == '-' || next == '*' || (next == '/' && !scanner_at_gap(scanner)))
        return SCANNER_EXPECTED(scanner, "the whole count in brackets, as in *(2*T+1)");
    return HT_OK;
}

static bool take_each(struct scanner *scanner) {
    struct scanner ahead = *scanner;
    if (!scanner_take_word(&ahead, "each") || !scanner_take(&ahead, '('))
        return false;
    *scanner = ahead;
    return true;
}

static ht_status read_each(struct syntax_reading *reading, struct syntax *each) {
    if (reading->names.has_a)
        return SCANNER_FAIL(reading->scanner, each->position,
                            "found each( within each( ), expected them one after another");
    each->type = SYNTAX_EACH;
    reading->names.has_a = true;
    TRY(read_brackets(reading, SECTION_PIECES, each));
    reading->names.has_a = false;
    return HT_OK;
}

static ht_status read_piece(const struct syntax_reading *reading, struct syntax *piece) {
    piece->type = SYNTAX_PIECE;
    return queue_read_piece(reading->scanner, reading->kinds, &piece->piece);
}

static ht_status read_row(struct syntax_reading *reading, struct syntax *row) {
    struct scanner *scanner = reading->scanner;
    row->type = SYNTAX_ROW;
    if (at_section_end(reading, SECTION_CELLS))
        return SCANNER_EXPECTED(scanner, "a row of '#' and '.', or 'pieces'");
    TRY(read_items(reading, SECTION_CELLS, row));
    if (!scanner_at_gap(scanner) && *scanner->at != '(' && *scanner->at != ')')
        return SCANNER_EXPECTED(scanner, "'#' for a filled cell or '.' for an empty one");
    return HT_OK;
}

static ht_status read_item(struct syntax_reading *reading, enum section section,
                           struct syntax *item) {
    struct scanner *scanner = reading->scanner;
    item->position = scanner->position;
    if (scanner_take(scanner, section == SECTION_CELLS ? '{' : '('))
        return read_repeat(reading, section, item);
    if (section == SECTION_ROWS)
        return read_row(reading, item);
    if (section == SECTION_PIECES)
        return take_each(scanner) ? read_each(reading, item) : read_piece(reading, item);
    item->type = SYNTAX_CELL;
    item->mark = (enum cell_mark)scanner->at[0];
    scanner_advance(scanner);
    return HT_OK;
}

/* 0 or 1 if the item is a repeat that comes to so many passes at every size, and otherwise 2. */
static int64_t fixed_passes(const struct syntax *item) {
    if (item->type != SYNTAX_REPEAT && item->type != SYNTAX_EACH)
        return 2;
    if (item->items.count == 0)
        return 0;
    if (item->type == SYNTAX_EACH || item->count->variables)
        return 2;
    mpz_t count;
    mpz_init(count);
    const int64_t passes =
        formula_count(item->count, &(struct variable_values){0}, count) == COUNT_IS_WHOLE
            ? big_clamp(count, 2)
            : 2;
    mpz_clear(count);
    return passes;
}

/* Takes from the item what it keeps. False when out of memory. */
static bool append(struct syntax *list, struct syntax *item) {
    const int64_t passes = fixed_passes(item);
    const size_t count = passes == 2 ? 1 : (size_t)passes * item->items.count;
    struct syntax *kept = passes == 2 ? item : item->items.items;
    for (size_t i = 0; i < count; i++) {
        if (!ARRAY_PUSH(&list->items, kept[i]))
            return false;
        kept[i] = (struct syntax){0};
    }
    return true;
}

static ht_status read_items(struct syntax_reading *reading, enum section section,
                            struct syntax *list) {
    ht_status status = HT_OK;
    while (status == HT_OK && !at_section_end(reading, section)) {
        struct syntax item = {0};
        status = read_item(reading, section, &item);
        if (status == HT_OK && !append(list, &item))
            status = FAIL_NO_MEMORY(reading->scanner->error);
        syntax_release(&item);
    }
    return status;
}

static ht_status read_section(struct syntax_reading *reading, enum section section,
                              struct syntax *list) {
    struct scanner *scanner = reading->scanner;
    scanner_skip_blank(scanner);
    list->position = scanner->position;
    TRY(read_items(reading, section, list));
    return *scanner->at == ')'
               ? SCANNER_FAIL(scanner, scanner->position, "found ')', expected a '(' before it")
               : HT_OK;
}

static ht_status syntax_read_board(struct scanner *scanner, const struct formula_names *names,
                                   struct syntax *board) {
    return read_section(&(struct syntax_reading){scanner, *names, 0, 0}, SECTION_ROWS, board);
}

static ht_status syntax_read_queue(struct scanner *scanner, const struct formula_names *names,
                                   kind_set kinds, struct syntax *queue) {
    return read_section(&(struct syntax_reading){scanner, *names, kinds, 0}, SECTION_PIECES, queue);
}

bool syntax_body_length(const struct syntax *item, const struct variable_values *values,
                        mpq_ptr length) {
    mpq_t part;
    mpq_init(part);
    mpq_set_ui(length, 0, 1);
    bool defined = true;
    for (size_t i = 0; defined && i < item->items.count; i++) {
        defined = syntax_length(&item->items.items[i], values, part);
        mpq_add(length, length, part);
    }
    mpq_clear(part);
    return defined;
}

bool syntax_length(const struct syntax *item, const struct variable_values *values,
                   mpq_ptr length) {
    mpq_set_ui(length, 1, 1);
    if (item->type == SYNTAX_LIST || item->type == SYNTAX_EACH)
        return syntax_body_length(item, values, length);
    if (item->type != SYNTAX_REPEAT)
        return true;
    mpq_t count;
    mpq_init(count);
    const bool defined =
        formula_value(item->count, values, count) && syntax_body_length(item, values, length);
    mpq_mul(length, length, count);
    mpq_clear(count);
    return defined;
}

const struct syntax *syntax_find(const struct syntax *syntax, enum syntax_type type) {
    const struct syntax *found = syntax->type == type ? syntax : NULL;
    for (size_t i = 0; !found && i < syntax->items.count; i++)
        found = syntax_find(&syntax->items.items[i], type);
    return found;
}

bool syntax_body_uses(const struct syntax *item, enum variable variable) {
    bool uses = false;
    for (size_t i = 0; !uses && i < item->items.count; i++) {
        const struct syntax *inner = &item->items.items[i];
        uses = (inner->count && formula_uses(inner->count, variable)) ||
               syntax_body_uses(inner, variable);
    }
    return uses;
}

/* Reads a construction's header, and checks what holds of the whole file at every size. */

enum { CONSTRUCTION_VERSION = 1 };

struct header_reading {
    struct scanner scanner;
    struct construction *construction;
    struct rule_lines rules;
    struct formula_names names;
    uint32_t variants; /* a bit for each goal */
    struct formula *variant_number;
    bool has_chosen_part;
    bool has_width;
    char parts[128]; /* the optional ones, as a list for a message */
};

bool choose_without(struct construction_choices *choices, const char *part) {
    char name[MAX_CONSTANT_NAME + 1] = "";
    size_t length = 0;
    for (; length < MAX_CONSTANT_NAME && is_letter(part[length]); length++)
        name[length] = lower_case(part[length]);
    if (length == 0 || part[length])
        return false;
    memcpy(choices->without, name, sizeof name);
    return true;
}

static ht_status declare(struct header_reading *reading, const char *name, uint32_t value,
                         const char *option) {
    struct formula_names *names = &reading->names;
    const struct scanner *scanner = &reading->scanner;
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->constants[i].name, name) == 0)
            return SCANNER_FAIL(scanner, scanner->position, "the name '%s' is given twice", name);
    if (names->count == MAX_CONSTANTS)
        return SCANNER_FAIL(scanner, scanner->position, "found more than the limit of %d names",
                            MAX_CONSTANTS);
    struct formula_constant *constant = &names->constants[names->count++];
    snprintf(constant->name, sizeof constant->name, "%s", name);
    constant->value = value;
    constant->option = option;
    return HT_OK;
}

static ht_status read_sky(struct header_reading *reading) {
    return formula_read(&reading->scanner, &reading->names, &reading->construction->sky);
}

static ht_status read_goal_name(struct scanner *scanner, enum goal *goal) {
    size_t chosen = 0;
    TRY(read_choice(scanner, goal_names, GOAL_COUNT, "a goal: " GOAL_CHOICES, &chosen));
    *goal = (enum goal)chosen;
    return HT_OK;
}

static ht_status read_goal(struct header_reading *reading) {
    struct construction *construction = reading->construction;
    TRY(read_goal_name(&reading->scanner, &construction->default_goal));
    return goal_has_number(construction->default_goal)
               ? formula_read(&reading->scanner, &reading->names, &construction->goal_number)
               : HT_OK;
}

static ht_status read_variant(struct header_reading *reading) {
    const struct construction_choices *choices = &reading->construction->choices;
    enum goal goal = GOAL_CLEAR;
    TRY(read_goal_name(&reading->scanner, &goal));
    const bool is_chosen = choices->has_goal && choices->goal == goal;
    TRY(declare(reading, goal_names[goal], is_chosen, is_chosen ? "goal" : NULL));
    reading->variants |= 1U << goal;
    if (!goal_has_number(goal) || (goal != GOAL_TETRISES && scanner_at_line_end(&reading->scanner)))
        return HT_OK;
    struct formula *number = NULL;
    const ht_status status = formula_read(&reading->scanner, &reading->names, &number);
    if (is_chosen)
        reading->variant_number = number;
    else
        formula_free(number);
    return status;
}

static ht_status read_optional(struct header_reading *reading) {
    struct scanner *scanner = &reading->scanner;
    char name[MAX_CONSTANT_NAME + 1] = "";
    scanner_skip_spaces(scanner);
    const size_t length = strspn(scanner->at, "abcdefghijklmnopqrstuvwxyz");
    if (length < 2 || length > MAX_CONSTANT_NAME)
        return SCANNER_EXPECTED(scanner, "the name of a part, in 2 to 24 small letters");
    memcpy(name, scanner->at, length);
    const bool is_left_out = strcmp(name, reading->construction->choices.without) == 0;
    reading->has_chosen_part |= is_left_out;
    TRY(declare(reading, name, !is_left_out, is_left_out ? "without" : NULL));
    const size_t used = strlen(reading->parts);
    snprintf(reading->parts + used, sizeof reading->parts - used, "%s%s",
             used ? " or " : ", expected ", name);
    for (size_t i = 0; i < length; i++)
        scanner_advance(scanner);
    return HT_OK;
}

static ht_status read_reservoir(struct header_reading *reading) {
    const bool is_chosen = reading->construction->choices.has_reservoir;
    reading->construction->offers_reservoir = true;
    reading->names.has_r = is_chosen;
    TRY(declare(reading, "reservoir", is_chosen, is_chosen ? "reservoir" : NULL));
    return is_chosen ? HT_OK : declare(reading, "r", 0, NULL);
}

static ht_status read_width(struct header_reading *reading) {
    const uint32_t chosen = reading->construction->choices.width;
    int64_t least = 0;
    TRY(scanner_integer(&reading->scanner, "the least width,", 1, MAX_WIDTH, &least));
    reading->has_width = true;
    if (chosen != 0 && chosen < least)
        return FAIL(reading->scanner.error, HT_BAD_INPUT,
                    "the width is %" PRIu32 ", expected at least %" PRId64 " for %s", chosen, least,
                    reading->scanner.name);
    return declare(reading, "width", chosen != 0 ? chosen : (uint32_t)least, NULL);
}

struct choice_text {
    char text[96];
};

/* How the user asked for a constant's other value. */
static struct choice_text choice_text(const struct header_reading *reading,
                                      const struct formula_constant *constant) {
    const struct construction_choices *choices = &reading->construction->choices;
    struct choice_text out;
    if (strcmp(constant->option, "reservoir") != 0)
        snprintf(out.text, sizeof out.text, OPTION_SET("%s", "%s"), constant->option,
                 constant->name);
    else
        snprintf(out.text, sizeof out.text, "%s",
                 choices->reservoir_cause ? choices->reservoir_cause : OPTION("reservoir"));
    return out;
}

static ht_status read_name(struct header_reading *reading, const struct formula_constant **named) {
    struct scanner *scanner = &reading->scanner;
    scanner_skip_spaces(scanner);
    for (size_t i = 0; i < reading->names.count; i++) {
        *named = &reading->names.constants[i];
        if (scanner_take_word(scanner, (*named)->name))
            return HT_OK;
    }
    return SCANNER_EXPECTED(scanner,
                            "a name from an earlier line 'variant', 'optional' or 'reservoir'");
}

static ht_status read_exclusive(struct header_reading *reading) {
    struct scanner *scanner = &reading->scanner;
    const struct formula_constant *chosen = NULL;
    for (size_t count = 0; count < 2 || !scanner_at_line_end(scanner); count++) {
        const struct formula_constant *named = NULL;
        TRY(read_name(reading, &named));
        if (named->option && chosen && chosen != named)
            return FAIL(scanner->error, HT_BAD_INPUT, "%s and %s do not go together in %s",
                        choice_text(reading, chosen).text, choice_text(reading, named).text,
                        scanner->name);
        chosen = named->option ? named : chosen;
    }
    return HT_OK;
}

static ht_status read_play_needs(struct header_reading *reading) {
    struct construction *construction = reading->construction;
    const struct formula_constant *named = NULL;
    TRY(read_name(reading, &named));
    construction->play_lacks_part |= strcmp(named->name, construction->choices.without) == 0;
    return HT_OK;
}

static ht_status read_play_agilities(struct header_reading *reading) {
    do {
        size_t agility = 0;
        TRY(read_choice(&reading->scanner, agility_names, AGILITIES, "an agility: " AGILITY_CHOICES,
                        &agility));
        reading->construction->play_agilities |= 1U << agility;
    } while (!scanner_at_line_end(&reading->scanner));
    return HT_OK;
}

static ht_status read_whole(struct header_reading *reading) {
    return formula_read(&reading->scanner, &reading->names, &reading->construction->also_whole);
}

static ht_status read_spread_sums(struct header_reading *reading) {
    reading->construction->spreads_sums = true;
    return HT_OK;
}

static ht_status read_empty_at_zero(struct header_reading *reading) {
    reading->construction->is_empty_at_zero = true;
    return HT_OK;
}

static ht_status read_lock_columns(struct header_reading *reading) {
    return formula_read(&reading->scanner, &reading->names, &reading->construction->lock_columns);
}

static ht_status read_base_rows(struct header_reading *reading) {
    return formula_read(&reading->scanner, &reading->names, &reading->construction->base_rows);
}

/* A remark, as in a game. The text goes with every reduced game, so nothing more is kept. */
static ht_status read_meta(struct header_reading *reading) {
    if (scanner_at_line_end(&reading->scanner))
        return SCANNER_EXPECTED(&reading->scanner, "a key after 'meta'");
    scanner_skip_line(&reading->scanner);
    return HT_OK;
}

static const struct {
    const char *keyword;
    ht_status (*read)(struct header_reading *reading);
    bool may_repeat;
} header_lines[] = {
    {"sky", read_sky, false},
    {"goal", read_goal, false},
    {"variant", read_variant, true},
    {"optional", read_optional, true},
    {"reservoir", read_reservoir, false},
    {"width", read_width, false},
    {"exclusive", read_exclusive, true},
    {"play-needs", read_play_needs, true},
    {"play-agilities", read_play_agilities, false},
    {"whole", read_whole, false},
    {"spread-sums", read_spread_sums, false},
    {"empty-at-zero", read_empty_at_zero, false},
    {"lock-columns", read_lock_columns, false},
    {"base-rows", read_base_rows, false},
    {"meta", read_meta, true},
};

static ht_status read_header_line(struct header_reading *reading, uint32_t *seen_on_line) {
    struct scanner *scanner = &reading->scanner;
    const struct position position = scanner->position;
    bool taken = false;
    TRY(rule_lines_read(scanner, &reading->rules, &taken));
    for (size_t i = 0; !taken && i < COUNT_OF(header_lines); i++) {
        taken = scanner_take_word(scanner, header_lines[i].keyword);
        if (taken && !header_lines[i].may_repeat)
            TRY(note_single_line(scanner, position, header_lines[i].keyword, &seen_on_line[i]));
        if (taken)
            TRY(header_lines[i].read(reading));
    }
    if (!taken && scanner_at_word(scanner, "size"))
        return SCANNER_EXPECTED(scanner, "'sky N' in its place: the empty rows above the board");
    return taken ? scanner_line_end(scanner)
                 : SCANNER_EXPECTED(scanner, "sky, goal, " RULE_KEYWORDS " or board");
}

static ht_status choose_goal(struct header_reading *reading) {
    struct construction *construction = reading->construction;
    const struct construction_choices *choices = &construction->choices;
    const enum goal goal = choices->has_goal ? choices->goal : construction->default_goal;
    construction->goal = goal;
    if (reading->variants >> construction->default_goal & 1)
        return SCANNER_FAIL(&reading->scanner, reading->scanner.position,
                            "the header has a 'variant' line for its own goal, %s",
                            goal_names[construction->default_goal]);
    if (goal == construction->default_goal)
        return HT_OK;
    formula_free(construction->goal_number);
    construction->goal_number = reading->variant_number;
    reading->variant_number = NULL;
    if (reading->variants >> goal & 1 ||
        (construction->default_goal == GOAL_CLEAR && goal != GOAL_TETRISES))
        return HT_OK;
    return FAIL(reading->scanner.error, HT_BAD_INPUT,
                "%s has no game with the goal %s, expected %s", construction->name,
                goal_names[goal], goal_names[construction->default_goal]);
}

static ht_status settle_choices(struct header_reading *reading) {
    struct construction *construction = reading->construction;
    const struct construction_choices *choices = &construction->choices;
    ht_error *error = reading->scanner.error;
    TRY(choose_goal(reading));
    if (choices->has_reservoir && !construction->offers_reservoir)
        return FAIL(error, HT_BAD_INPUT, "%s has no reservoir", construction->name);
    if (*choices->without && !reading->has_chosen_part)
        return FAIL(error, HT_BAD_INPUT, "%s has no optional part '%s' to leave out%s",
                    construction->name, choices->without, reading->parts);
    if (choices->width != 0 && !reading->has_width)
        return FAIL(error, HT_BAD_INPUT, "%s has no 'width' line, so its width cannot be chosen",
                    construction->name);
    if (choices->rotation)
        reading->rules.base = choices->rotation;
    if (choices->has_agility)
        reading->rules.agility = choices->agility;
    return rule_lines_finish(&reading->rules, &reading->scanner, &construction->rules,
                             &construction->own_rotation);
}

/* The first row below `rows` whose length for these values is not that of `first`. */
static const struct syntax *unequal_row(const struct syntax *rows, const struct syntax *first,
                                        const struct variable_values *values, mpq_t lengths[2]) {
    if (rows->type == SYNTAX_ROW)
        return syntax_body_length(rows, values, lengths[0]) &&
                       syntax_body_length(first, values, lengths[1]) &&
                       !mpq_equal(lengths[0], lengths[1])
                   ? rows
                   : NULL;
    const struct syntax *found = NULL;
    for (size_t i = 0; !found && i < rows->items.count; i++)
        found = unequal_row(&rows->items.items[i], first, values, lengths);
    return found;
}

/* Lengths that agree at these sizes and differ at another are caught when a game is made. */
static ht_status check_row_lengths(const struct scanner *scanner, const struct syntax *board) {
    static const uint32_t sizes[][2] = {{1, 12}, {2, 12}, {2, 24}, {1009, 1000003}};
    const struct syntax *first = syntax_find(board, SYNTAX_ROW);
    if (!first)
        return SCANNER_FAIL(scanner, board->position, "the board has no row, expected one or more");
    mpz_t s, target;
    mpq_t lengths[2];
    mpz_inits(s, target, NULL);
    mpq_inits(lengths[0], lengths[1], NULL);
    const struct syntax *row = NULL;
    for (size_t i = 0; !row && i < COUNT_OF(sizes); i++) {
        mpz_set_ui(s, sizes[i][0]);
        mpz_set_ui(target, sizes[i][1]);
        row = unequal_row(board, first, &(struct variable_values){{s, target}}, lengths);
    }
    if (row)
        error_format_at(scanner->error, scanner->name, row->position,
                        "the rows are not equally long: for s = %s and T = %s this row has %.15g "
                        "cells, and the row on line %" PRIu32 " has %.15g",
                        big_text(s).text, big_text(target).text, mpq_get_d(lengths[0]),
                        first->position.line, mpq_get_d(lengths[1]));
    mpq_clears(lengths[0], lengths[1], NULL);
    mpz_clears(s, target, NULL);
    return row ? HT_BAD_INPUT : HT_OK;
}

/* A file that lacks a line `exclusive` may have rows that fit only some of the choices. */
static ht_status name_choices(const struct header_reading *reading) {
    ht_error *error = reading->scanner.error;
    bool is_first = true;
    for (size_t i = 0; error && i < reading->names.count; i++) {
        if (!reading->names.constants[i].option)
            continue;
        const size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, "%s %s",
                 is_first ? ", under" : " and",
                 choice_text(reading, &reading->names.constants[i]).text);
        is_first = false;
    }
    return HT_BAD_INPUT;
}

static ht_status read_file(struct header_reading *reading) {
    struct scanner *scanner = &reading->scanner;
    struct construction *construction = reading->construction;
    uint32_t seen_on_line[COUNT_OF(header_lines)] = {0};
    TRY(scanner_file_start(scanner, "construction", CONSTRUCTION_VERSION));
    for (scanner_skip_blank(scanner); !scanner_at_word(scanner, "board");
         scanner_skip_blank(scanner))
        TRY(read_header_line(reading, seen_on_line));
    if (!construction->sky)
        return SCANNER_EXPECTED(scanner, "a line 'sky N' before it");
    TRY(settle_choices(reading));
    scanner_take_word(scanner, "board");
    TRY(syntax_read_board(scanner, &reading->names, &construction->board));
    if (!scanner_take_word(scanner, "pieces"))
        return SCANNER_EXPECTED(scanner, "'pieces' (was the file cut short?)");
    if (check_row_lengths(scanner, &construction->board) != HT_OK)
        return name_choices(reading);
    TRY(syntax_read_queue(scanner, &reading->names, construction->rules.rotation->kinds,
                          &construction->queue));
    TRY(scanner_file_end(scanner));
    if (!syntax_find(&construction->queue, SYNTAX_EACH))
        return SCANNER_FAIL(scanner, construction->queue.position,
                            "the pieces do not depend on the numbers, expected each( ... )");
    return HT_OK;
}

ht_status construction_parse(const char *bytes, size_t size, const char *name,
                             const struct construction_choices *choices,
                             struct construction **construction, ht_error *error) {
    *construction = NULL;
    struct text text;
    TRY(text_decode(bytes, size, name, &text, error));
    struct construction *read = calloc(1, sizeof *read);
    struct header_reading *reading = calloc(1, sizeof *reading);
    if (read) {
        read->name = strdup(name);
        read->text = strdup(text.bytes);
        read->choices = choices ? *choices : read->choices;
    }
    text_release(&text);
    ht_status status = read && reading && read->name && read->text ? HT_OK : FAIL_NO_MEMORY(error);
    if (status == HT_OK) {
        reading->scanner = (struct scanner){read->text, {1, 1}, read->name, error};
        reading->construction = read;
        status = read_file(reading);
        formula_free(reading->variant_number);
    }
    free(reading);
    if (status == HT_OK)
        *construction = read;
    else
        construction_free(read);
    return status;
}

void construction_free(struct construction *construction) {
    if (!construction)
        return;
    free(construction->name);
    free(construction->text);
    free(construction->filler);
    free(construction->own_rotation);
    formula_free(construction->goal_number);
    formula_free(construction->sky);
    formula_free(construction->also_whole);
    formula_free(construction->lock_columns);
    formula_free(construction->base_rows);
    syntax_release(&construction->board);
    syntax_release(&construction->queue);
    free(construction);
}

static struct syntax *find_filler(struct syntax *syntax) {
    if (syntax->type == SYNTAX_REPEAT && formula_uses(syntax->count, VARIABLE_A))
        return syntax;
    struct syntax *filler = NULL;
    for (size_t i = 0; !filler && i < syntax->items.count; i++)
        filler = find_filler(&syntax->items.items[i]);
    return filler;
}

ht_status construction_set_filler(struct construction *construction, const char *letters,
                                  ht_error *error) {
    struct syntax *filler = find_filler(&construction->queue);
    if (!filler)
        return FAIL(error, HT_BAD_INPUT, "%s has no filler: no repeat's count has a in it",
                    construction->name);
    const kind_set kinds = construction->rules.rotation->kinds;
    for (size_t i = 0; i < filler->items.count; i++)
        syntax_release(&filler->items.items[i]);
    filler->items.count = 0;
    free(construction->filler);
    construction->filler = strdup(letters);
    if (!construction->filler)
        return FAIL_NO_MEMORY(error);
    const char *letter = letters;
    do {
        struct syntax piece = {.type = SYNTAX_PIECE, .position = filler->position};
        if (!kind_from_letter(*letter, &piece.piece) || !(kinds & kind_bit(piece.piece)))
            return FAIL(error, HT_BAD_INPUT, "the filler is '%.80s', expected letters from %s",
                        letters, kinds_text(kinds).text);
        construction->filler[letter - letters] = piece_letter(piece.piece);
        if (!ARRAY_PUSH(&filler->items, piece))
            return FAIL_NO_MEMORY(error);
    } while (*++letter);
    return HT_OK;
}

/* The files of reductions/constructions, which are compiled in. */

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
