/* The layouts of a file of numbers: .3p, one column of a table, the files of OR-Library and BPPLIB,
 * in which the capacity of a bin is the target, and a plain list. The text is split into words
 * once, and each layout is a pattern of those.
 *
 * Almost any run of numbers is some instance, so a misreading would go unnoticed. Whatever could be
 * read in two ways is therefore refused, with the cause. docs/formats.md has examples. */
#include "formats/lists.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define SEPARATORS " \t,;\"'[](){}"
#define ALL_ARE_SIZES "; if all are sizes, give " OPTION_SET("column", "all")
#define PICK_ONE                                                                           \
    ", expected one column; pick it with " OPTION_SET("column", "NAME") " or " OPTION_SET( \
        "column", "N") ALL_ARE_SIZES
#define LIKE_A_ROW                                                                                 \
    "a whole number: this line looks like a row of data, so it is not taken for a heading (start " \
    "a title with //)"

enum { INSTANCE_VERSION = 2, BYTES_FOR_AN_ITEM = 96 };

/* Words and numbers. */

static struct scanner scanner_of(const struct number_list *list, const struct list_word *word) {
    return (struct scanner){word->at, word->position, list->start.name, list->start.error};
}

static ht_status expected(const struct number_list *list, const struct list_word *word,
                          const char *what) {
    const struct scanner scanner = scanner_of(list, word);
    return SCANNER_EXPECTED(&scanner, what);
}

const char *list_line(const struct number_list *list, const struct list_word *word, int *length) {
    const char *line = word->at;
    while (line > list->start.at && line[-1] != '\n')
        line--;
    *length = (int)strcspn(line, "\n");
    return line;
}

static bool at_number(const char *at) {
    return is_digit(at[*at == '+' || *at == '-']) || *at == '|';
}

/* `names` are apart by spaces. */
static bool is_one_of(const struct list_word *word, const char *names) {
    for (size_t length = 0; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (length == word->length && g_ascii_strncasecmp(names, word->at, length) == 0)
            return true;
    }
    return false;
}

/* A spreadsheet's error, a missing value, or a number with a letter typed for a digit. */
static bool is_spoilt(const struct list_word *word) {
    const char *at = word->at;
    return (word->length > 2 && *at == '#' &&
            (at[1] == '#' || strchr("!?", at[word->length - 1]))) ||
           is_one_of(word, "#n/a #nv n/a na nan null none inf") ||
           (!word->is_number && strspn(at, DIGITS "lIoO") == word->length &&
            strspn(at, "lIoO") < word->length);
}

static bool picks_column(const struct number_list *list) {
    return list->column && strcmp(list->column, "all") != 0;
}

static ht_status read_number(const struct number_list *list, const struct list_word *word,
                             struct listed_number *number) {
    struct scanner scanner = scanner_of(list, word);
    const struct position start = number->position = word->position;
    if (!at_number(word->at))
        return expected(list, word, "a whole number (start a total or a remark with //)");
    if (*word->at == '-')
        return REFUSE(list, start, "found a negative number, expected 0 or more");
    scanner_take(&scanner, '+');
    const size_t strokes = strspn(scanner.at, list->unary && *scanner.at == '1' ? "1" : "|");
    if (strokes > 0 && !is_digit(scanner.at[strokes])) {
        mpz_set_ui(number->value, strokes);
        scanner_skip(&scanner, strokes);
    } else {
        TRY(scanner_big(&scanner, "a whole number", number->value));
        /* A target may still be decimal, since a wrong reading cannot match the sum. */
        if (list->unary && number != &list->target && mpz_sgn(number->value) != 0)
            return REFUSE(list, start, "found %s, expected only the digit 1 under " OPTION("unary"),
                          big_text(number->value).text);
    }
    for (; *scanner.at == ',' && scanner.at < word->at + word->length; scanner_skip(&scanner, 4)) {
        mpz_mul_ui(number->value, number->value, 1000);
        mpz_add_ui(number->value, number->value, strtoul(scanner.at + 1, NULL, 10));
    }
    const size_t decimals = *scanner.at == '.' ? strspn(scanner.at + 1, DIGITS) : 0;
    if (list->in_tenths) {
        mpz_mul_ui(number->value, number->value, 10);
        mpz_add_ui(number->value, number->value, decimals ? (uint64_t)(scanner.at[1] - '0') : 0);
    }
    /* A spreadsheet may show 4 as 4.0, but 4.000 may be four thousand. */
    if (decimals > 0 && decimals != 3 &&
        list->in_tenths + strspn(scanner.at + 1 + list->in_tenths, "0") == decimals)
        scanner_skip(&scanner, 1 + decimals);
    if (*scanner.at == '.' || lower_case(*scanner.at) == 'e')
        return REFUSE(list, start,
                      "found a fraction, an exponent or a thousands separator, expected a whole "
                      "number in digits alone");
    return scanner_at_gap(&scanner) || strchr(SEPARATORS, *scanner.at)
               ? HT_OK
               : SCANNER_EXPECTED(&scanner, "a space, a comma or a semicolon after the number");
}

static ht_status add_number(struct number_list *list, const struct list_word *word) {
    if (list->numbers.count % 1024 == 1023)
        TRY(limits_check(list->limits, list->start.error));
    if (!ARRAY_PUSH(&list->numbers, (struct listed_number){0}))
        return FAIL_NO_MEMORY(list->start.error);
    struct listed_number *number = &list->numbers.items[list->numbers.count - 1];
    mpz_init(number->value);
    return read_number(list, word, number);
}

/* A tab comes before a semicolon, and that before a comma, since cells may hold the later ones. But
 * a line that has as many cells as the row `above` goes on with its table. */
static char delimiter_of(const char *at, const struct list_word *above) {
    const char *best = " ,;\t";
    size_t like_above = 0;
    for (bool quoted = false; *at && *at != '\n' && (quoted || strncmp(at, "//", 2) != 0); at++) {
        quoted ^= *at == '"';
        const bool is_trailing = *at == '\t' && strchr("\n/", at[1]);
        best = !quoted && !is_trailing && strchr(best, *at) ? strchr(best, *at) : best;
        like_above += !quoted && above && *at == above->delimiter && *at != ' ';
    }
    if (like_above > 0 && above->cell > 0 && like_above >= above->cell)
        return above->delimiter;
    return *best;
}

static struct list_word take_word(struct scanner *scanner, bool starts_quote) {
    const char *at = scanner->at;
    size_t length = 1;
    while (!strchr(SEPARATORS "\n=:", at[length]) && strncmp(at + length, "//", 2) != 0)
        length++;
    const bool is_number =
        at_number(at) && 1 + strspn(at + 1, DIGITS ".|") == length && at[length] != ':';
    /* "1,234" in quotes is one cell of a spreadsheet. */
    size_t end = length;
    while (starts_quote && end < MAX_DIGITS && at[end] == ',' && strspn(at + end + 1, DIGITS) == 3)
        end += 4;
    length = length <= 3 && strspn(at, DIGITS) == length && at[end] == '"' ? end : length;
    const struct list_word word = {at, scanner->position, (uint32_t)length, .is_number = is_number};
    scanner_skip(scanner, length);
    return word;
}

/* Keeps a word, or takes it and the `T` or `target` before it for the target. */
static ht_status add_word(struct number_list *list, const struct list_word *before,
                          struct list_word word) {
    /* In a table, T may be the name of an item. */
    const bool is_item = before && picks_column(list) && before->length == 1 &&
                         before->at + strcspn(before->at, "=:") > word.at;
    if (!before || !at_number(word.at) || !is_one_of(before, "t target") || is_item)
        return ARRAY_PUSH(&list->words, word) ? HT_OK : FAIL_NO_MEMORY(list->start.error);
    if (list->target.position.line)
        return REFUSE(list, word.position,
                      "found a second target, expected only the one on line %" PRIu32,
                      list->target.position.line);
    list->words.count--;
    return read_number(list, &word, &list->target);
}

static ht_status split_line(struct number_list *list, struct scanner *scanner) {
    const size_t first = list->words.count;
    const char delimiter = delimiter_of(
        scanner->at, first > 0 && picks_column(list) ? &list->words.items[first - 1] : NULL);
    uint32_t cell = 0;
    for (bool quoted = false; *scanner->at && *scanner->at != '\n';) {
        const char *at = scanner->at;
        const struct list_word *before =
            list->words.count > first ? &list->words.items[list->words.count - 1] : NULL;
        /* A comment or a code fence, but not a spreadsheet's #N/A. */
        if ((!quoted && strncmp(at, "//", 2) == 0) || strncmp(at, "```", 3) == 0 ||
            (strncmp(at, "# ", 2) == 0 && !(before && picks_column(list)))) {
            scanner_skip_line(scanner);
        } else if (strchr(SEPARATORS, *at) || (strchr("=:", *at) && before && !before->is_number)) {
            quoted ^= *at == '"';
            cell += !quoted && *at == delimiter && (*at != ' ' || (before && before->cell == cell));
            scanner_advance(scanner);
        } else {
            struct list_word word = take_word(scanner, quoted && at[-1] == '"' && !list->unary);
            word.cell = cell;
            word.delimiter = delimiter;
            TRY(add_word(list, before, word));
        }
    }
    for (size_t i = first; i < list->words.count; i++)
        list->words.items[i].left = (uint32_t)(list->words.count - i);
    return HT_OK;
}

static ht_status split_text(struct number_list *list, struct scanner scanner) {
    do {
        if (scanner.position.line % 1024 == 0)
            TRY(limits_check(list->limits, scanner.error));
        TRY(split_line(list, &scanner));
    } while (scanner_take(&scanner, '\n'));
    return add_word(list, NULL, (struct list_word){.at = scanner.at, .position = scanner.position});
}

static size_t cells_of(const struct list_word *line) {
    return (size_t)line[line->left - 1].cell + 1;
}

/* Whether the word is all that its cell holds. */
static bool fills_cell(const struct list_word *line, const struct list_word *word) {
    return (word == line || word[-1].cell != word->cell) &&
           (word->left == 1 || word[1].cell != word->cell);
}

/* How many numbers the line ends in. */
static size_t last_numbers(const struct list_word *line) {
    size_t count = 0;
    while (count < line->left && line[line->left - 1 - count].is_number)
        count++;
    return count;
}

static bool is_line_of(const struct list_word *line, size_t numbers) {
    return line->left == numbers && last_numbers(line) == numbers;
}

static bool has_rows_of(const struct list_word *line, size_t width) {
    while (line->left == width)
        line += width;
    return line->left == 0;
}

static size_t words_from(const struct number_list *list, const struct list_word *word) {
    return list->words.count - 1 - (size_t)(word - list->words.items);
}

static double estimate(const struct list_word *word) {
    return g_ascii_strtod(word->at, NULL);
}

static double largest(const struct list_word *words, size_t count) {
    double most = 0;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, estimate(words + i));
    return most;
}

/* Whether the `count` numbers from `first` on, `step` apart, sum to `times` the value. */
static bool sums_to(const struct number_list *list, size_t first, size_t count, size_t step,
                    mpz_srcptr value, size_t times) {
    mpz_t excess;
    mpz_init(excess);
    mpz_submul_ui(excess, value, times);
    for (size_t i = 0; i < count; i++)
        mpz_add(excess, excess, list->numbers.items[first + i * step].value);
    const bool is_equal = mpz_sgn(excess) == 0;
    mpz_clear(excess);
    return is_equal;
}

/* A total would be one more item. It is known by its value, since its label may be any word. */
static ht_status refuse_totals(const struct number_list *list, size_t width) {
    const struct listed_number *numbers = list->numbers.items;
    const size_t rows = list->numbers.count / width;
    const size_t ends[] = {(rows - 1) * width, 0};
    for (size_t i = 0; i < COUNT_OF(ends) && rows >= (width == 1 ? 5 : 3); i++) {
        const struct listed_number *row = numbers + ends[i];
        bool is_total = true;
        for (size_t x = 0; x < width; x++)
            is_total &= mpz_sgn(row[x].value) > 0 && sums_to(list, x, rows, width, row[x].value, 2);
        if (is_total)
            return REFUSE(list, row->position,
                          "this row is the sum of the others, so it may be a total, expected only "
                          "items (start it with // to have it passed over)");
    }
    bool is_total = width > 3 && rows > 1;
    for (size_t y = 0; is_total && y < rows; y++)
        is_total = sums_to(list, y * width, width, 1, numbers[(y + 1) * width - 1].value, 2);
    return is_total ? REFUSE(list, numbers[width - 1].position,
                             "this column is the sum of the others, so it may be a total, expected "
                             "only items (remove it)")
                    : HT_OK;
}

/* One column of a table. */

/* Whether a cell starts with this word and holds just the name. */
static bool is_heading(const struct list_word *line, const struct list_word *word,
                       const char *name) {
    if ((word > line && word[-1].cell == word->cell) ||
        g_ascii_strncasecmp(word->at, name, strlen(name)) != 0)
        return false;
    const char *end = word->at + strlen(name);
    end += strspn(end, word->delimiter == ' ' ? "\"" : "\" ");
    return *end == word->delimiter || strchr("\t\n", *end) || strncmp(end, "//", 2) == 0;
}

/* The table starts at the column's heading. For a column given by its number, it starts at the
 * first line that has a number in a cell and is parted like the last line. */
static ht_status find_column(struct number_list *list, const struct list_word **top,
                             size_t *column) {
    const size_t number =
        list->column[strspn(list->column, DIGITS)] ? 0 : strtoul(list->column, NULL, 10);
    for (const struct list_word *line = list->words.items; line->left; line += line->left) {
        const bool may_start = number > 0 && cells_of(line) >= number &&
                               line->delimiter == line[words_from(list, line) - 1].delimiter;
        for (const struct list_word *word = line; word < line + line->left; word++) {
            if (may_start && (word->is_number || is_spoilt(word)) && fills_cell(line, word))
                *column = number;
            if (number > 0 || !is_heading(line, word, list->column))
                continue;
            if (*column)
                return REFUSE(list, word->position,
                              "a second column is called '%.80s', expected its number instead",
                              list->column);
            *column = word->cell + 1;
        }
        list->heading = *column && number > 0 ? list->heading : line;
        *top = number > 0 ? line : line + line->left;
        if (*column)
            return HT_OK;
    }
    return REFUSE(list, list->start.position,
                  "found no column '%.80s', expected a heading or a number from 1", list->column);
}

/* *gap is the first row whose cell is empty: a column may end before the others do. */
static ht_status read_cell(struct number_list *list, const struct list_word *line, size_t column,
                           const struct list_word **gap) {
    const struct list_word *cell = NULL;
    const struct list_word *summary = NULL;
    for (const struct list_word *word = line; word < line + line->left; word++) {
        cell = !cell && word->cell + 1 == column ? word : cell;
        if (is_one_of(word, "total totals subtotal sum mean average") && fills_cell(line, word))
            summary = word;
    }
    *gap = *gap || cell ? *gap : line;
    if (!cell)
        return HT_OK;
    if (summary)
        return REFUSE(list, summary->position,
                      "found a row called '%.*s', which may sum up the others, expected only items "
                      "(start it with // to have it passed over)",
                      (int)summary->length, summary->at);
    if (*gap)
        return REFUSE(list, (*gap)->position,
                      "found an empty cell in column %zu, expected a whole number", column);
    TRY(add_number(list, cell));
    /* A spreadsheet may show -4 as (4). */
    const bool is_bracketed =
        cell->at > list->start.at && cell->at[-1] == '(' && cell->at[cell->length] == ')';
    return fills_cell(line, cell) && !is_bracketed
               ? HT_OK
               : expected(list, cell, "one whole number in the cell");
}

static ht_status read_column(struct number_list *list) {
    const struct list_word *top = NULL;
    const struct list_word *gap = NULL;
    size_t column = 0;
    TRY(find_column(list, &top, &column));
    const struct list_word *heading = list->heading;
    const bool is_spaced = top->delimiter == ' ';
    const bool is_headed =
        heading && (!top->left || (!is_spaced && heading->delimiter == top->delimiter));
    const size_t width = cells_of(is_headed ? heading : top);
    for (const struct list_word *line = top; line->left; line += line->left) {
        /* Spaces cannot show which cell is missing. */
        if (is_spaced
                ? cells_of(line) != width ||
                      (heading && !is_digit(*list->column) && !strchr(list->column, ' ') &&
                       cells_of(heading) != width)
                : cells_of(line) > width || (line->delimiter != top->delimiter && line->left > 1))
            return REFUSE(list, line->position,
                          "found %zu cells, expected a row like the top of the table",
                          cells_of(line));
        TRY(read_cell(list, line, column, &gap));
    }
    snprintf(list->note, sizeof list->note, "read column %zu of %zu%s", column, width,
             gap ? ", which ends in empty cells" : "");
    return refuse_totals(list, 1);
}

/* OR-Library: the number of instances, and for each a name, a line with the capacity, the number of
 * items and the least known number of bins, and a line for each weight, with at most one decimal.
 */

/* Moves *line past the weights below a capacity. False if some are missing. */
static bool skip_weights(const struct list_word **line) {
    if (!is_line_of(*line, 3))
        return false;
    uint64_t left = strtoull((*line)[1].at, NULL, 10);
    for (*line += 3; left > 0 && is_line_of(*line, 1); left--)
        ++*line;
    return left == 0;
}

/* A whole file, or one instance that was cut out of it. */
static bool is_or_library(const struct list_word *line) {
    if (is_line_of(line, 1))
        return is_letter(*line[1].at) && is_line_of(line + 1 + line[1].left, 3);
    const struct list_word *end = line;
    return skip_weights(&end) && !end->left && end > line + 3 && (end - line) % 3 == 0;
}

static ht_status read_weights(struct number_list *list, const struct list_word *capacity) {
    const struct list_word *end = capacity;
    skip_weights(&end);
    for (const struct list_word *word = capacity; word < end; word++)
        list->in_tenths |= estimate(word) != floor(estimate(word));
    TRY(read_number(list, capacity, &list->target));
    for (const struct list_word *word = capacity + 3; word < end; word++)
        TRY(add_number(list, word));
    snprintf(list->note, sizeof list->note,
             "read in OR-Library's layout: %zu items%s, and the capacity %s as the target",
             list->numbers.count, list->in_tenths ? ", each times 10" : "",
             big_text(list->target.value).text);
    return HT_OK;
}

static ht_status read_or_library(struct number_list *list, const struct list_word *top) {
    const char *wanted = list->instance;
    const struct list_word *name = top;
    const struct list_word *chosen = NULL;
    size_t total = 0;
    for (const struct list_word *line = top + 1; line->left;) {
        char number[24];
        snprintf(number, sizeof number, "%zu", ++total);
        name = line;
        line += line->left;
        if (!chosen && (!wanted || strcmp(wanted, number) == 0 || is_one_of(name, wanted)))
            chosen = line;
        if (!skip_weights(&line) || at_number(line->at))
            return expected(list, line,
                            "a name, a line of three numbers, and as many weights as the second "
                            "says (was the file cut short?)");
    }
    if (estimate(top) != (double)total)
        return REFUSE(
            list, top->position,
            "found %zu instances, expected %.0f as this line says (was the file cut short?)", total,
            estimate(top));
    if (!chosen || (!wanted && total > 1))
        return REFUSE(list, top->position,
                      "found %zu instances in OR-Library's layout, '%.*s' to '%.*s', %s%.80s; pick "
                      "one with " OPTION_SET("instance", "NAME") " or " OPTION_SET("instance", "N"),
                      total, (int)top[1].length, top[1].at, (int)name->length, name->at,
                      wanted ? "and none is " : "expected one", wanted ? wanted : "");
    return read_weights(list, chosen);
}

/* BPPLIB: the number of rows, the capacity, and then rows of a weight and perhaps of how many items
 * have it. */

/* The width of those rows, or 0 for another layout. */
static size_t bpplib_width(const struct list_word *top, size_t count) {
    if (count < 4 || top[1].left != 1)
        return 0;
    if (top->left == 1 && top[2].left == 2)
        return 2;
    const double announced = estimate(top);
    const double capacity = estimate(top + 1);
    if (announced == (double)(count - 2))
        return capacity > largest(top + 2, count - 2) || count % 3 == 2;
    /* One that was cut short: triplets weigh less than half the capacity, and a size is seldom
     * twice all the others. */
    return has_rows_of(top + 2, 1) && count >= 6 && announced + 3 >= (double)count &&
           capacity >= 2 * largest(top + 2, count - 2) &&
           (announced < capacity || fmod(announced, 3) == 0);
}

static ht_status read_bpplib(struct number_list *list, const struct list_word *top, size_t width) {
    const size_t count = words_from(list, top);
    const size_t rows = (count - 2) / width;
    if (estimate(top) != (double)rows || (width == 2 && !has_rows_of(top + 2, 2)))
        return REFUSE(list, top->position,
                      "this looks like BPPLIB's count and capacity above %zu whole rows, expected "
                      "%.0f (was the file cut short?)" ALL_ARE_SIZES,
                      rows, estimate(top));
    if (width == 1 && count % 3 == 0)
        return REFUSE(list, top->position,
                      "this fits two layouts: %zu sizes, or BPPLIB's count and capacity above %zu "
                      "items, which is no multiple of 3" ALL_ARE_SIZES,
                      count, rows);
    double items = 0;
    for (const struct list_word *row = top + 2; row->left; row += width) {
        /* The target is not yet read, so it can hold a count. */
        TRY(read_number(list, row + width - 1, &list->target));
        const double copies = width == 1 ? 1 : big_estimate(list->target.value);
        items += copies;
        TRY(limits_check_size(list->limits, items * (BYTES_FOR_AN_ITEM + row->length),
                              "a list of so many items", list->start.error));
        while ((double)list->numbers.count < items)
            TRY(add_number(list, row));
    }
    TRY(read_number(list, top + 1, &list->target));
    snprintf(list->note, sizeof list->note,
             "read in BPPLIB's layout: %zu items, and the capacity %s as the target",
             list->numbers.count, big_text(list->target.value).text);
    return HT_OK;
}

/* A plain list. */

/* Words before three numbers may be a label, a title or a bad cell. They are a label if they end
 * like one, as in `a = [`, or if no other list follows. A title may hold a date. */
static ht_status skip_headings(struct number_list *list, const struct list_word **top) {
    const struct list_word *line = list->words.items;
    for (; line->left && (!at_number(line->at) || is_one_of(line, "3-partition"));
         list->heading = line, line += line->left) {
        const struct list_word *below = line + line->left;
        const size_t numbers = last_numbers(line);
        if (is_spoilt(line))
            return expected(list, line, LIKE_A_ROW);
        if (numbers < 3)
            continue;
        const struct list_word *label = below - numbers - 1;
        const double most = largest(label + 1, numbers);
        const bool is_date = numbers == 3 && most >= 1900 && most < 2100;
        if (!is_date && !at_number(below->at) && last_numbers(below) >= 3)
            return REFUSE(list, below->position,
                          "found a second list with a label, expected only one: in 3-Partition any "
                          "three numbers may form a triple, and taking one from each of three "
                          "separate lists is another problem (numerical 3-dimensional matching)");
        const bool is_label = is_one_of(label, "numbers sizes values weights items are a x") ||
                              label->at + strcspn(label->at, "=[{(") < label[1].at ||
                              words_from(list, below) <= 1;
        if (is_label && !is_spoilt(label) &&
            (label == line || !label[-1].is_number || !label[-2].is_number)) {
            snprintf(list->note, sizeof list->note, "passed over the label '%.*s'",
                     (int)(label->at + label->length - line->at), line->at);
            line = label + 1;
            break;
        }
        if (!is_date)
            return expected(list, line, LIKE_A_ROW);
    }
    *top = line;
    return HT_OK;
}

/* Such as a, b, c, or Size 1, Size 2: headings that differ only in a count or a running letter. */
static bool is_series(const struct list_word *line) {
    const size_t step = line->left / cells_of(line);
    for (const struct list_word *word = line + step; word < line + line->left; word++) {
        const struct list_word *before = word - step;
        size_t same = 0;
        while (same < word->length && word->at[same] == before->at[same])
            same++;
        const bool follows = same + 1 == word->length && word->at[same] == before->at[same] + 1;
        if (!follows && same + strspn(word->at + same, DIGITS) < word->length)
            return false;
    }
    return step > 0;
}

/* The line just above the numbers may be a row with a bad cell, a label with the first number of a
 * column that ends in a target, or the headings of columns that hold different things. */
static ht_status check_heading(const struct number_list *list, const struct list_word *top,
                               bool are_all_sizes) {
    const struct list_word *line = list->heading;
    const size_t count = list->numbers.count;
    const bool is_spaced = line->delimiter == ' ';
    if (top->left == 1 && count % 3 == 0 && last_numbers(line) == 1 && !at_number(top[-2].at) &&
        !list->target.position.line && top[-2].at + strcspn(top[-2].at, ":=") < top[-1].at &&
        largest(top, count - 1) < estimate(top + count - 1))
        return expected(list, line, LIKE_A_ROW);
    size_t numbers = 0;
    for (const struct list_word *word = line; word < top; word++)
        numbers += (word->is_number || is_spoilt(word)) && fills_cell(line, word);
    if (top->left == 1 || cells_of(line) != top->left)
        return HT_OK;
    if (numbers > (is_spaced ? top->left / 2 : 0))
        return expected(list, line, LIKE_A_ROW);
    const bool is_title = is_spaced && (numbers > 0 || !strchr(" \t", top->delimiter));
    int length = 0;
    const char *text = list_line(list, line, &length);
    return is_title || are_all_sizes || is_series(line)
               ? HT_OK
               : REFUSE(list, line->position,
                        "found the columns '%.*s', which may not all hold sizes" PICK_ONE, length,
                        text);
}

/* The one character between a word and the one before it, or '\0'. */
static char gap_before(const struct list_word *word) {
    if (word[-1].at + word[-1].length + 1 == word->at)
        return word->at[-1];
    return '\0';
}

/* 1,234 2,345 3,456 may be three numbers or six, and no one writes 50 as 050 in 1,050. Rows such as
 * 250,300,450 are taken for triples. */
static const struct list_word *find_thousands(const struct list_word *top, size_t count, char gap) {
    const struct list_word *suspect = NULL;
    bool parts_numbers = false;
    for (const struct list_word *word = top + 1; word->left; word++) {
        if (gap_before(word) != gap)
            continue;
        const bool could_join = strspn(word->at, DIGITS) == 3 && word[-1].length <= 3;
        const bool is_second = word == top + 1 || gap_before(word - 1) != gap;
        if (could_join && *word->at == '0' && word[-1].length < 3)
            return word - 1;
        parts_numbers |= !could_join;
        count--;
        if (!suspect && is_second &&
            (word[-1].length < 3 || !word[1].left || gap_before(word + 1) != gap))
            suspect = word - 1;
    }
    return !parts_numbers && count >= 3 && count % 3 != 2 ? suspect : NULL;
}

/* Refuses digits that could as well be other numbers. */
static ht_status check_digits(const struct number_list *list, const struct list_word *top) {
    for (const char *gap = ", '"; *gap; gap++) {
        const struct list_word *word = find_thousands(top, list->numbers.count, *gap);
        if (word)
            return REFUSE(list, word->position,
                          "the '%c' after this number may be a thousands separator; expected "
                          "digits alone, with '; ' between numbers",
                          *gap);
    }
    for (const struct list_word *word = top; word->left && !list->unary; word++)
        if (is_one_of(word, "|") && estimate(word + 1) > 0)
            return REFUSE(list, word->position,
                          "this '|' may be 1 in unary or the edge of a table, expected spaces, "
                          "commas or semicolons between numbers");
    return HT_OK;
}

/* Refuses columns that may hold something else than sizes. */
static ht_status check_columns(const struct number_list *list, const struct list_word *top) {
    const size_t count = list->numbers.count;
    const size_t width = top->left;
    const size_t rows = has_rows_of(top, width) ? count / width : 0;
    bool counts_up = width > 1 && rows >= (width == 2 || (width > 3 && estimate(top) <= 1) ? 3
                                           : estimate(top) <= 1                            ? 4
                                                                                           : 6);
    for (size_t y = 1; y < rows; y++)
        counts_up &= estimate(top + y * width) == estimate(top) + (double)y;
    if (counts_up)
        return REFUSE(list, top->position,
                      "the first of %zu columns looks like row numbers" PICK_ONE, width);
    bool are_pairs = count >= 6 && count % 2 == 0;
    for (size_t i = 1; i < count; i++)
        are_pairs &= (gap_before(top + i) == ',') == (i % 2 == 1);
    if (are_pairs || (width == 2 && rows >= 3))
        return REFUSE(list, top->position,
                      "found pairs of numbers, such as weights with counts or numbers with a "
                      "decimal comma" PICK_ONE);
    return refuse_totals(list, rows > 0 ? width : 1);
}

/* Refuses two or three numbers above and below the list that only tell of it: how many items or
 * triples it has, and its target or its sum. */
static ht_status refuse_header(const struct number_list *list, const struct list_word *top) {
    const struct listed_number *numbers = list->numbers.items;
    const size_t extras = list->numbers.count % 3 == 2 ? 2 : 3;
    const size_t items = list->numbers.count - extras;
    /* One line has no header, and neither has 3 3 3 above 1 1 1. */
    if (list->numbers.count < 5 || items % 3 != 0 || top->left == list->numbers.count ||
        (items == 3 && has_rows_of(top, 3)))
        return HT_OK;
    for (size_t above = 1; above <= extras; above++) {
        size_t counts = 0;
        size_t sums = 0;
        for (size_t i = 0; i < extras; i++) {
            mpz_srcptr value = numbers[i < above ? i : items + i].value;
            if (sums_to(list, above, items, 1, value, items / 3) ||
                sums_to(list, above, items, 1, value, 1))
                sums++;
            else
                counts += mpz_cmp_ui(value, items) == 0 || mpz_cmp_ui(value, items / 3) == 0;
        }
        /* A target that stands twice need not even fit. */
        const bool is_repeated = extras == 3 && top->left == 2 && top[items + 1].left == 1 &&
                                 top[2].left != 2 && above == 2 &&
                                 mpz_cmp(numbers[1].value, numbers[items + 2].value) == 0;
        if (counts > 0 && ((sums > 0 && counts + sums == extras) || is_repeated))
            return REFUSE(list, numbers->position,
                          "this looks like a header, with the count and the target of %zu numbers, "
                          "expected only those and perhaps a line such as T=13" ALL_ARE_SIZES,
                          items);
    }
    return HT_OK;
}

/* Of 3s + 1 numbers, one that is alone on the first or the last line is the target. */
static ht_status take_lone_target(struct number_list *list, const struct list_word *top) {
    struct listed_number *numbers = list->numbers.items;
    const size_t last = list->numbers.count - 1;
    const bool first_alone = top->left == 1;
    const bool last_alone = top[last - 1].left == 1;
    const bool first_fits = first_alone && sums_to(list, 1, last, 1, numbers[0].value, last / 3);
    const bool last_fits = last_alone && sums_to(list, 0, last, 1, numbers[last].value, last / 3);
    if (first_fits && last_fits)
        return REFUSE(
            list, numbers[0].position,
            "the first number or the last may be the target, expected a line such as T=%s",
            big_text(numbers[0].value).text);
    if (!first_fits && !last_fits && first_alone == last_alone)
        return HT_OK;
    const size_t index = first_fits || !last_alone ? 0 : last;
    mpz_clear(list->target.value);
    list->target = numbers[index];
    memmove(numbers + index, numbers + index + 1, (last - index) * sizeof *numbers);
    list->numbers.count--;
    snprintf(list->note, sizeof list->note, "took the %s number, %s, for the target",
             index == 0 ? "first" : "last", big_text(list->target.value).text);
    return HT_OK;
}

static bool are_rows_of_equal_triples(const struct number_list *list, const struct list_word *top) {
    mpz_t sum;
    mpz_init(sum);
    bool are_equal = list->numbers.count > 3 && has_rows_of(top, 3);
    for (size_t i = 0; are_equal && i < 3; i++)
        mpz_add(sum, sum, list->numbers.items[i].value);
    for (size_t i = 3; are_equal && i < list->numbers.count; i += 3)
        are_equal = sums_to(list, i, 3, 1, sum, 1);
    mpz_clear(sum);
    return are_equal;
}

static ht_status read_list(struct number_list *list, const struct list_word *top) {
    for (const struct list_word *word = top; word->left; word++)
        TRY(add_number(list, word));
    const size_t count = list->numbers.count;
    if (count == 0)
        return HT_OK;
    TRY(check_digits(list, top));
    const bool are_all_sizes = list->column || are_rows_of_equal_triples(list, top);
    if (list->heading && !*list->note)
        TRY(check_heading(list, top, are_all_sizes));
    if (!are_all_sizes) {
        TRY(refuse_header(list, top));
        TRY(check_columns(list, top));
    }
    return count > 3 && count % 3 == 1 && !list->target.position.line ? take_lone_target(list, top)
                                                                      : HT_OK;
}

static ht_status read_3p(struct number_list *list) {
    const struct list_word *word = list->words.items;
    if (picks_column(list))
        return REFUSE(list, list->start.position,
                      "found a .3p file, expected a table to pick a column from");
    for (; word->left && !is_one_of(word, "end"); word++) {
        if (!list->witness.at && is_one_of(word, "witness")) {
            list->witness = scanner_of(list, word);
            scanner_skip(&list->witness, word->length);
            word += word->left - 1;
            if (word[1].is_number && word[1].position.line == word->position.line + 1)
                return REFUSE(list, word[1].position,
                              "found a number below the witness, expected the witness on one line, "
                              "and 'numbers' before the numbers");
        } else if (!is_one_of(word, "numbers")) {
            TRY(add_number(list, word));
        }
    }
    struct scanner end = scanner_of(list, word);
    return scanner_file_end(&end);
}

ht_status list_read(struct number_list *list) {
    struct scanner scanner = list->start;
    scanner_skip_blank(&scanner);
    const bool is_3p = scanner_at_word(&scanner, "hardtris");
    if (is_3p)
        TRY(scanner_file_start(&scanner, "3partition", INSTANCE_VERSION));
    TRY(split_text(list, is_3p ? scanner : list->start));
    const struct list_word *top = list->words.items;
    if (!is_3p && !picks_column(list))
        TRY(skip_headings(list, &top));
    const bool may_have_bins =
        !is_3p && !list->column && !list->unary && !list->target.position.line && !*list->note;
    if (may_have_bins && is_or_library(top) && top->left == 1)
        return read_or_library(list, top);
    if (list->instance && strcmp(list->instance, "1") != 0)
        return REFUSE(list, top->position,
                      "found one instance, expected a whole OR-Library file to pick '%.80s' from",
                      list->instance);
    if (is_3p || picks_column(list))
        return is_3p ? read_3p(list) : read_column(list);
    if (may_have_bins && is_or_library(top))
        return read_weights(list, top);
    const size_t width = may_have_bins ? bpplib_width(top, words_from(list, top)) : 0;
    return width > 0 ? read_bpplib(list, top, width) : read_list(list, top);
}
