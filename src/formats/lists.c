/* Lists and tables of numbers, as people type them and spreadsheets save them.
 *
 * Almost any run of numbers is some instance, so a misreading would go unnoticed. Whatever could be
 * read in two ways is therefore refused, with the cause. docs/formats.md has examples. */
#include "formats/lists.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Words and numbers. */

static bool is_separator(char character) {
    return character && strchr(SEPARATORS, character);
}

void list_skip_separators(struct scanner *scanner) {
    scanner_skip(scanner, strspn(scanner->at, SEPARATORS));
    /* A comment or a code fence, but not a spreadsheet's #N/A. */
    if (strncmp(scanner->at, "# ", 2) == 0 || strncmp(scanner->at, "```", 3) == 0)
        scanner_skip_line(scanner);
    scanner_skip_spaces(scanner);
}

bool list_skip_empty_lines(struct scanner *scanner) {
    do
        list_skip_separators(scanner);
    while (scanner_take(scanner, '\n'));
    return *scanner->at != '\0';
}

static bool at_number(const struct scanner *scanner) {
    return is_digit(scanner->at[*scanner->at == '+' || *scanner->at == '-']) || *scanner->at == '|';
}

static bool is_number(struct list_cell cell) {
    return cell.length > 0 && at_number(&cell.start) &&
           1 + strspn(cell.start.at + 1, DIGITS ".|") >= cell.length;
}

bool cell_is_one_of(struct list_cell cell, const char *words) {
    for (size_t length = 0; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == cell.length && strncasecmp(words, cell.start.at, length) == 0)
            return true;
    }
    return false;
}

/* A spreadsheet's error, a missing value, or a number with a letter typed for a digit. */
static bool is_spoilt(struct list_cell cell) {
    const char *at = cell.start.at;
    return (cell.length > 2 && *at == '#' && (at[1] == '#' || strchr("!?", at[cell.length - 1]))) ||
           cell_is_one_of(cell, "#n/a #nv n/a na nan null none inf") ||
           (strspn(at, DIGITS "lIoO") >= cell.length && strcspn(at, DIGITS) < cell.length &&
            !is_number(cell));
}

bool list_take_target_word(struct scanner *scanner) {
    struct scanner ahead = *scanner;
    if (!scanner_take_word(&ahead, "target") && !scanner_take_word(&ahead, "t"))
        return false;
    scanner_skip(&ahead, strspn(ahead.at, SEPARATORS "=:"));
    if (at_number(&ahead))
        *scanner = ahead;
    return at_number(&ahead);
}

bool list_take_line(struct scanner *scanner, size_t numbers) {
    struct scanner ahead = *scanner;
    for (; numbers > 0 && is_digit(*ahead.at); numbers--, list_skip_separators(&ahead))
        scanner_skip(&ahead, strspn(ahead.at, DIGITS "."));
    if (numbers > 0 || !scanner_at_line_end(&ahead))
        return false;
    *scanner = ahead;
    list_skip_empty_lines(scanner);
    return true;
}

static ht_status read_number(const struct number_list *list, struct scanner *scanner,
                             struct listed_number *number) {
    const struct position start = number->position = scanner->position;
    if (*scanner->at == '-' && at_number(scanner))
        return REFUSE(list, start, "found a negative number, expected 0 or more");
    if (!at_number(scanner))
        return SCANNER_EXPECTED(scanner, "a whole number");
    scanner_take(scanner, '+');
    const size_t digits = strspn(scanner->at, DIGITS);
    const size_t strokes = strspn(scanner->at, list->unary && digits > 0 ? "1" : "|");
    if (strokes > 0 && strokes >= digits) {
        mpz_set_ui(number->value, strokes);
        scanner_skip(scanner, strokes);
    } else {
        number->digits = (uint32_t)digits;
        number->leading_zero = *scanner->at == '0';
        TRY(scanner_big(scanner, "a whole number", number->value));
        /* A target may still be decimal, since a wrong reading cannot match the sum. */
        if (list->unary && number != &list->target && mpz_sgn(number->value) != 0)
            return REFUSE(list, start, "found %s, expected only the digit 1 under " OPTION("unary"),
                          big_text(number->value).text);
    }
    /* A spreadsheet may show 4 as 4.0, but 4.000 may be four thousand. */
    const size_t zeros = *scanner->at == '.' ? strspn(scanner->at + 1, "0") : 0;
    if (zeros > 0 && zeros != 3 && !is_digit(scanner->at[1 + zeros]))
        scanner_skip(scanner, 1 + zeros);
    if (*scanner->at == '.' || lower_case(*scanner->at) == 'e')
        return REFUSE(list, start,
                      "found a fraction, an exponent or a thousands separator, "
                      "expected a whole number in digits alone");
    return scanner_at_gap(scanner) || is_separator(*scanner->at)
               ? HT_OK
               : SCANNER_EXPECTED(scanner, "a space, a comma or a semicolon after the number");
}

ht_status list_add_number(struct number_list *list, struct listed_number **number) {
    if (list->numbers.count % 1024 == 1023)
        TRY(limits_check(list->limits, list->start.error));
    if (!ARRAY_PUSH(&list->numbers, (struct listed_number){0}))
        return FAIL_NO_MEMORY(list->start.error);
    *number = &list->numbers.items[list->numbers.count - 1];
    mpz_init((*number)->value);
    return HT_OK;
}

/* "1,234" in quotes is one cell of a spreadsheet, unless it is all that the file holds. */
static bool at_quoted_thousands(const struct number_list *list, const char *at) {
    const size_t leading = strspn(at, DIGITS);
    size_t length = leading;
    while (at > list->start.at && at[-1] == '"' && at[length] == ',' &&
           strspn(at + length + 1, DIGITS) == 3)
        length += 4;
    return length > leading && length < MAX_DIGITS && leading >= 1 && leading <= 3 &&
           at[length] == '"' && !list->unary &&
           (list->numbers.count > 1 || strpbrk(at + length, DIGITS));
}

static ht_status take_number(struct number_list *list, struct scanner *scanner) {
    struct listed_number *number = NULL;
    TRY(list_add_number(list, &number));
    if (!at_quoted_thousands(list, scanner->at))
        return read_number(list, scanner, number);
    number->position = scanner->position;
    for (number->digits = 4; *scanner->at != '"'; scanner_advance(scanner)) {
        scanner_take(scanner, ',');
        mpz_mul_ui(number->value, number->value, 10);
        mpz_add_ui(number->value, number->value, (uint64_t)(*scanner->at - '0'));
    }
    return HT_OK;
}

static ht_status take_target(struct number_list *list, struct scanner *scanner) {
    if (list->target.position.line)
        return REFUSE(list, scanner->position,
                      "found a second target, expected only the one on line %" PRIu32,
                      list->target.position.line);
    return read_number(list, scanner, &list->target);
}

/* What a line holds, up to a target if it has one. */
struct line_words {
    size_t words;
    size_t numbers;
    size_t last_numbers; /* after the last word */
    struct scanner data; /* the first of those */
    struct scanner end;
    struct list_cell label; /* the last word */
    bool has_spoilt;
    bool is_dated; /* one number is a year, and the others could be days, months or times */
};

static struct line_words read_words(struct scanner scanner) {
    struct line_words line = {.label = {scanner, 0}};
    size_t years = 0;
    size_t small = 0;
    for (list_skip_separators(&scanner); !scanner_at_line_end(&scanner);
         list_skip_separators(&scanner)) {
        struct scanner ahead = scanner;
        if (list_take_target_word(&ahead))
            break;
        const struct list_cell word = {scanner, strcspn(scanner.at, SEPARATORS "\n=:")};
        scanner_skip(&scanner, word.length + strspn(scanner.at + word.length, "=:"));
        if (is_number(word)) {
            const int64_t value = strtol(word.start.at, NULL, 10);
            years += value >= 1900 && value < 2100;
            small += value < 60;
            line.numbers++;
            line.data = line.last_numbers++ == 0 ? word.start : line.data;
        } else if (word.length > 0) {
            line.has_spoilt |= is_spoilt(word) && (line.words == 0 || line.numbers > 0);
            line.words++;
            line.last_numbers = 0;
            line.label = word;
        }
    }
    line.end = scanner;
    line.is_dated = years == 1 && small + 1 == line.numbers && line.numbers <= 6;
    return line;
}

ht_status list_take_numbers(struct number_list *list, struct scanner *scanner, bool is_3p) {
    const char *last_end = NULL;
    while (list_skip_empty_lines(scanner) && !(is_3p && scanner_at_word(scanner, "end"))) {
        const struct scanner start = *scanner;
        if (is_3p && scanner_take_word(scanner, "numbers"))
            continue;
        if (list_take_target_word(scanner)) {
            TRY(take_target(list, scanner));
            continue;
        }
        const struct line_words line =
            is_letter(*start.at) && !is_3p ? read_words(start) : (struct line_words){0};
        if (line.last_numbers >= 2 && !line.has_spoilt)
            return REFUSE(
                list, start.position,
                "found another list, called '%.*s', expected only one: in 3-Partition any "
                "three numbers may form a triple, and taking one from each of three "
                "separate lists is another problem (numerical 3-dimensional matching)",
                (int)line.label.length, line.label.start.at);
        if (line.last_numbers == 1 && !line.has_spoilt)
            return SCANNER_EXPECTED(scanner, "a whole number (start a total or a remark with //)");
        TRY(take_number(list, scanner));
        if (last_end && last_end + 1 == start.at)
            list->numbers.items[list->numbers.count - 1].separator = *last_end;
        last_end = scanner->at;
    }
    return HT_OK;
}

size_t list_row_width(const struct number_list *list, size_t index) {
    const struct listed_number *numbers = list->numbers.items;
    size_t end = index;
    while (end < list->numbers.count && numbers[end].position.line == numbers[index].position.line)
        end++;
    return end - index;
}

bool list_has_rows_of(const struct number_list *list, size_t index, size_t width) {
    while (index < list->numbers.count && list_row_width(list, index) == width)
        index += width;
    return index == list->numbers.count;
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
    bool on_top = rows >= (width == 1 ? 5 : 3);
    bool below = on_top;
    bool beside = width > 3 && rows > 1;
    for (size_t x = 0; x < width; x++) {
        on_top = on_top && mpz_sgn(numbers[x].value) > 0 &&
                 sums_to(list, x, rows, width, numbers[x].value, 2);
        const struct listed_number *last = &numbers[(rows - 1) * width + x];
        below = below && mpz_sgn(last->value) > 0 && sums_to(list, x, rows, width, last->value, 2);
    }
    for (size_t y = 0; beside && y < rows; y++)
        beside = sums_to(list, y * width, width, 1, numbers[(y + 1) * width - 1].value, 2);
    if (!on_top && !below && !beside)
        return HT_OK;
    return REFUSE(
        list,
        numbers[below    ? (rows - 1) * width
                : on_top ? 0
                         : width - 1]
            .position,
        "this %s is the sum of the others, so it may be a total, expected only items (%s)",
        below || on_top ? "row" : "column",
        below || on_top ? "start it with // to have it passed over" : "remove it");
}

/* Tables. */

struct cell_line {
    struct scanner scanner;
    char delimiter; /* ' ' stands for any run of spaces */
};

/* A tab comes before a semicolon, and that before a comma, since cells may hold the later ones. */
static struct cell_line cell_line_at(struct scanner scanner) {
    static const char delimiters[] = " ,;\t";
    const char *best = delimiters;
    bool quoted = false;
    for (struct scanner ahead = scanner; *ahead.at && *ahead.at != '\n'; scanner_advance(&ahead)) {
        quoted ^= *ahead.at == '"';
        struct scanner rest = ahead;
        const char *found = quoted ? NULL : strchr(delimiters, *ahead.at);
        if (found && found > best && !scanner_at_line_end(&rest))
            best = found;
    }
    return (struct cell_line){scanner, *best};
}

/* False at the end of the line, or at a comment. */
static bool next_cell(struct cell_line *line, struct list_cell *cell) {
    struct scanner *scanner = &line->scanner;
    struct scanner ahead = *scanner;
    if (scanner_at_line_end(&ahead))
        return false;
    scanner_skip(scanner, strspn(scanner->at, line->delimiter == '\t' ? " " : " \t"));
    bool quoted = scanner_take(scanner, '"');
    scanner_skip(scanner, strspn(scanner->at, " "));
    *cell = (struct list_cell){*scanner, 0};
    for (; *scanner->at && *scanner->at != '\n'; scanner_advance(scanner)) {
        if (!quoted && (*scanner->at == line->delimiter || strncmp(scanner->at, "//", 2) == 0))
            break;
        quoted ^= *scanner->at == '"';
        if (!strchr("\" \t", *scanner->at))
            cell->length = (size_t)(scanner->at - cell->start.at) + 1;
    }
    scanner_take(scanner, line->delimiter);
    return true;
}

struct row_cells {
    size_t width;   /* up to the last cell that is not empty */
    size_t numbers; /* cells that are numbers, or spoilt ones */
    struct list_cell picked;
    struct list_cell summary; /* such as "Mean", or of length 0 */
};

static struct row_cells read_cells(struct cell_line line, size_t picked) {
    struct row_cells row = {0};
    struct list_cell cell;
    size_t count = 0;
    for (; next_cell(&line, &cell); count++) {
        row.width = cell.length > 0 ? count + 1 : row.width;
        row.numbers += is_number(cell) || is_spoilt(cell);
        row.picked = count == picked ? cell : row.picked;
        cell.length -= cell.length > 0 && cell.start.at[cell.length - 1] == ':';
        if (cell_is_one_of(cell, "total totals subtotal sum mean average"))
            row.summary = cell;
    }
    row.picked.start = count > picked ? row.picked.start : line.scanner;
    return row;
}

struct column_choice {
    size_t index;
    char delimiter; /* '\0' while the top of the table has not been found */
    size_t width;
    struct position gap; /* its first empty cell: it may end before the other columns do */
};

/* The table starts below the line that has the column's heading. */
static ht_status look_for_heading(const struct number_list *list, struct cell_line line,
                                  struct column_choice *choice) {
    const size_t width = read_cells(line, 0).width;
    /* A lone heading may have a space in it. */
    if (line.delimiter == ' ' && strchr(list->column, ' '))
        line.delimiter = '\t';
    struct list_cell cell;
    for (size_t i = 0; next_cell(&line, &cell); i++) {
        if (cell.length != strlen(list->column) ||
            strncasecmp(cell.start.at, list->column, cell.length) != 0)
            continue;
        if (choice->delimiter)
            return REFUSE(list, cell.start.position,
                          "a second column is called '%.80s', expected its number instead",
                          list->column);
        *choice = (struct column_choice){.index = i, .delimiter = line.delimiter, .width = width};
    }
    return HT_OK;
}

/* The table starts at the first line that has the column and a number, and is no title. */
static void look_for_row(struct cell_line line, size_t index, struct column_choice *choice) {
    const struct row_cells row = read_cells(line, index);
    const bool is_title =
        line.delimiter == ' ' && is_letter(*line.scanner.at) && strpbrk(line.scanner.at, ",;\t");
    if (!is_title && row.width > index && row.numbers > 0)
        *choice =
            (struct column_choice){.index = index,
                                   .delimiter = line.delimiter,
                                   .width = row.width > choice->width ? row.width : choice->width};
    else
        choice->width = line.delimiter == ' ' ? 0 : row.width;
}

static ht_status read_row(struct number_list *list, struct scanner line,
                          struct column_choice *choice) {
    const struct row_cells row =
        read_cells((struct cell_line){line, choice->delimiter}, choice->index);
    /* Spaces cannot show which cell is missing. */
    if (row.width > choice->width || (choice->delimiter == ' ' && row.width < choice->width))
        return REFUSE(list, line.position,
                      "found %zu cells, expected %zu as at the top of the table", row.width,
                      choice->width);
    if (row.picked.length == 0) {
        choice->gap = choice->gap.line ? choice->gap : row.picked.start.position;
        return HT_OK;
    }
    if (row.summary.length > 0)
        return REFUSE(list, row.summary.start.position,
                      "found a row called '%.*s', which may sum up the others, expected only items "
                      "(start it with // to have it passed over)",
                      (int)row.summary.length, row.summary.start.at);
    if (choice->gap.line)
        return REFUSE(list, choice->gap, "found an empty cell, expected a whole number");
    struct scanner number = row.picked.start;
    TRY(take_number(list, &number));
    return number.at == row.picked.start.at + row.picked.length
               ? HT_OK
               : SCANNER_EXPECTED(&row.picked.start, "one whole number in the cell");
}

ht_status list_read_column(struct number_list *list, struct scanner *scanner) {
    const size_t number =
        list->column[strspn(list->column, DIGITS)] ? 0 : strtoul(list->column, NULL, 10);
    struct column_choice choice = {0};
    for (; *scanner->at; scanner_skip_line(scanner), scanner_advance(scanner)) {
        struct scanner ahead = *scanner;
        list_skip_separators(&ahead);
        if (scanner_at_line_end(&ahead))
            continue;
        /* Within the table, T may be the name of an item. */
        if (list_take_target_word(&ahead) &&
            (!choice.delimiter || !strpbrk(ahead.at + strcspn(ahead.at, "\n"), DIGITS))) {
            TRY(take_target(list, &ahead));
            continue;
        }
        if (!choice.delimiter && number > 0)
            look_for_row(cell_line_at(*scanner), number - 1, &choice);
        if (choice.delimiter)
            TRY(read_row(list, *scanner, &choice));
        else if (!ARRAY_PUSH(&list->headings, *scanner))
            return FAIL_NO_MEMORY(scanner->error);
        else if (number == 0)
            TRY(look_for_heading(list, cell_line_at(*scanner), &choice));
    }
    if (!choice.delimiter)
        return REFUSE(list, list->start.position,
                      "found no column '%.80s', expected a heading or a number from 1",
                      list->column);
    snprintf(list->note, sizeof list->note, "read column %zu of %zu%s", choice.index + 1,
             choice.width, choice.gap.line ? ", which ends in empty cells" : "");
    return list->numbers.count > 0 ? refuse_totals(list, 1) : HT_OK;
}

/* Plain lists. */

static ht_status refuse_row(struct scanner line) {
    list_skip_separators(&line);
    return SCANNER_EXPECTED(&line, "a whole number: this line looks like a row of data, so it is "
                                   "not taken for a heading (start a title with //)");
}

/* Whether words and then three or more numbers are the list itself, as in `a = [4, 4, 5]`. */
static bool is_labelled_list(const struct line_words *line) {
    struct scanner below = line->end;
    scanner_skip_line(&below);
    const char *after = line->label.start.at + line->label.length;
    return line->last_numbers >= 3 && line->numbers - line->last_numbers < 3 &&
           (cell_is_one_of(line->label, "numbers sizes values weights items are a x") ||
            after + strcspn(after, "=[{(") < line->data.at || !list_skip_empty_lines(&below) ||
            (list_take_line(&below, 1) && !*below.at) ||
            (!line->is_dated && !at_number(&below) && read_words(below).last_numbers >= 3));
}

/* Passes over titles and headings, but not over a line that could be a row with a bad cell. */
static ht_status skip_headings(struct number_list *list, struct scanner *scanner) {
    while (list_skip_empty_lines(scanner) &&
           (!at_number(scanner) || scanner_at_word(scanner, "3-partition"))) {
        if (list_take_target_word(scanner)) {
            TRY(take_target(list, scanner));
            continue;
        }
        struct scanner start = *scanner;
        const struct line_words line = read_words(start);
        if (!line.has_spoilt && is_labelled_list(&line)) {
            snprintf(list->note, sizeof list->note, "passed over the label '%.*s'",
                     (int)(line.label.start.at + line.label.length - start.at), start.at);
            *scanner = line.data;
            return HT_OK;
        }
        if (line.has_spoilt || (line.numbers >= 3 && !line.is_dated &&
                                (line.numbers > line.words || line.last_numbers >= 3)))
            return refuse_row(start);
        for (; start.at > list->start.at && is_separator(start.at[-1]); start.position.column--)
            start.at--;
        if (!ARRAY_PUSH(&list->headings, start))
            return FAIL_NO_MEMORY(scanner->error);
        *scanner = line.end;
    }
    if (list->headings.count == 0)
        return HT_OK;
    const struct cell_line heading = cell_line_at(list->headings.items[list->headings.count - 1]);
    const struct row_cells cells = read_cells(heading, 0);
    const bool is_like_row = cells.width == read_words(*scanner).numbers &&
                             cells.numbers > (heading.delimiter == ' ' ? cells.width / 2 : 0);
    return is_like_row ? refuse_row(heading.scanner) : HT_OK;
}

/* 1,234 2,345 3,456 may be three numbers or six, and no one writes 50 as 050 in 1,050. Rows such as
 * 250,300,450 are taken for triples. */
static const struct listed_number *find_thousands(const struct number_list *list, char separator) {
    const struct listed_number *numbers = list->numbers.items;
    const size_t count = list->numbers.count;
    const struct listed_number *suspect = NULL;
    size_t joined = count;
    bool parts_numbers = false;
    for (size_t i = 1; i < count; i++) {
        if (numbers[i].separator != separator)
            continue;
        const bool could_join = numbers[i].digits == 3 && numbers[i - 1].digits <= 3;
        const bool is_pair = i + 1 == count || numbers[i + 1].separator != separator;
        if (could_join && numbers[i].leading_zero && numbers[i - 1].digits < 3)
            return &numbers[i - 1];
        parts_numbers |= !could_join;
        joined--;
        if (!suspect && numbers[i - 1].separator != separator &&
            (is_pair || numbers[i - 1].digits < 3))
            suspect = &numbers[i - 1];
    }
    return !parts_numbers && joined >= 3 && joined % 3 != 2 ? suspect : NULL;
}

/* Refuses digits that could as well be other numbers. */
static ht_status check_digits(const struct number_list *list) {
    const struct listed_number *numbers = list->numbers.items;
    const size_t count = list->numbers.count;
    for (const char *separator = ", '"; *separator; separator++)
        if (find_thousands(list, *separator))
            return REFUSE(list, find_thousands(list, *separator)->position,
                          "the '%c' after this number may be a thousands separator; expected "
                          "digits alone, with '; ' between numbers",
                          *separator);
    bool has_decimal_commas = count >= 6 && count % 2 == 0;
    for (size_t i = 1; i < count; i++) {
        has_decimal_commas &= i % 2 == 0
                                  ? numbers[i].separator != ','
                                  : numbers[i].separator == ',' && mpz_sgn(numbers[i].value) == 0;
        if (!list->unary && numbers[i - 1].digits == 0 &&
            mpz_cmp_ui(numbers[i - 1].value, 1) == 0 && numbers[i].digits > 0 &&
            mpz_sgn(numbers[i].value) > 0)
            return REFUSE(list, numbers[i - 1].position,
                          "this '|' may be 1 in unary or the edge of a table, expected spaces, "
                          "commas or semicolons between numbers");
    }
    return has_decimal_commas ? REFUSE(list, numbers->position,
                                       "the ',' after this number looks like a decimal comma, "
                                       "expected whole numbers in digits alone")
                              : HT_OK;
}

/* Such as a, b, c, or Size 1, Size 2, Size 3: each heading differs from the last only at its end.
 */
static bool is_series(struct cell_line line) {
    struct list_cell before = {line.scanner, 0};
    struct list_cell cell;
    for (size_t i = 0; next_cell(&line, &cell) && (i == 0 || cell.length > 0); i++, before = cell) {
        size_t same = 0;
        while (same < cell.length && same < before.length &&
               cell.start.at[same] == before.start.at[same])
            same++;
        const bool follows =
            same + 1 == cell.length && cell.start.at[same] == before.start.at[same] + 1;
        if (i > 0 && !follows &&
            !(same > 0 && same + strspn(cell.start.at + same, DIGITS) >= cell.length))
            return false;
    }
    return true;
}

/* All cells of a table are read only if nothing suggests that a column holds something else. */
static ht_status check_columns(const struct number_list *list, size_t width, bool is_table) {
    const struct listed_number *numbers = list->numbers.items;
    const size_t rows = list->numbers.count / width;
    mpz_t sum;
    mpz_init(sum);
    for (size_t x = 0; x < width; x++)
        mpz_add(sum, sum, numbers[x].value);
    bool are_triples = is_table && width == 3 && rows > 1;
    const uint64_t first = (uint64_t)big_clamp(numbers[0].value, INT64_MAX);
    bool counts_up = is_table && rows >= (first % 100 > 1 ? 6 : width == 2 ? 3 : 4);
    for (size_t y = 1; is_table && y < rows; y++) {
        are_triples = are_triples && sums_to(list, 3 * y, 3, 1, sum, 1);
        counts_up &= mpz_cmp_ui(numbers[y * width].value, first + y) == 0;
    }
    mpz_clear(sum);
    if (are_triples)
        return HT_OK;
    if (list->headings.count > 0) {
        const struct cell_line heading =
            cell_line_at(list->headings.items[list->headings.count - 1]);
        struct scanner row = heading.scanner;
        while (row.position.line < numbers->position.line)
            scanner_advance(&row);
        const char delimiter = cell_line_at(row).delimiter;
        const struct row_cells cells = read_cells(heading, 0);
        const bool is_title = heading.delimiter == ' ' && strcspn(heading.scanner.at, DIGITS) <
                                                              strcspn(heading.scanner.at, "\n");
        const bool is_parted_alike = delimiter == heading.delimiter ||
                                     (strchr(" \t", delimiter) && strchr(" \t", heading.delimiter));
        if (cells.width == width && !is_title && is_parted_alike && !is_series(heading))
            return REFUSE(list, heading.scanner.position,
                          "found the columns '%.*s', which may not all hold sizes, expected one "
                          "column" PICK_ONE,
                          (int)strcspn(heading.scanner.at, "\n"), heading.scanner.at);
    }
    return counts_up ? REFUSE(list, numbers->position,
                              "the first of %zu columns looks like row numbers, expected one "
                              "column" PICK_ONE,
                              width)
                     : HT_OK;
}

/* Of 3s + 1 numbers, one that is alone on the first or the last line is the target. */
static ht_status take_lone_target(struct number_list *list) {
    struct listed_number *numbers = list->numbers.items;
    const size_t last = list->numbers.count - 1;
    const bool first_alone = list_row_width(list, 0) == 1;
    const bool last_alone = list_row_width(list, last - 1) == 1;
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

ht_status list_read_plain(struct number_list *list, struct scanner *scanner) {
    TRY(skip_headings(list, scanner));
    TRY(list_take_numbers(list, scanner, false));
    return check_digits(list);
}

/* `sizes: 4` above a column is a heading, unless the last number is the target or the total of a
 * list that starts with that 4. */
static ht_status check_heading_number(const struct number_list *list) {
    const struct scanner heading = list->headings.items[list->headings.count - 1];
    struct line_words line = read_words(heading);
    const size_t last = list->numbers.count - 1;
    mpz_t first;
    mpz_t rest;
    mpz_inits(first, rest, NULL);
    line.data.error = NULL;
    bool is_item = false;
    if (line.last_numbers == 1 && scanner_big(&line.data, "", first) == HT_OK) {
        const size_t multiples[] = {1, list->numbers.count / 3};
        for (size_t i = 0; i < COUNT_OF(multiples); i++) {
            mpz_mul_ui(rest, list->numbers.items[last].value, multiples[i]);
            mpz_sub(rest, rest, first);
            is_item |= sums_to(list, 0, last, 1, rest, 1);
        }
    }
    mpz_clears(first, rest, NULL);
    return is_item && !list->target.position.line ? refuse_row(heading) : HT_OK;
}

ht_status list_settle_plain(struct number_list *list) {
    const size_t count = list->numbers.count;
    if (count > 0 && !list->column) {
        const size_t width = list_row_width(list, 0);
        const bool is_table = list_has_rows_of(list, 0, width);
        if (width > 1)
            TRY(check_columns(list, width, is_table));
        if (is_table)
            TRY(refuse_totals(list, width));
        if (count % 3 == 0 && list->headings.count > 0 && list_row_width(list, count - 2) == 1)
            TRY(check_heading_number(list));
    }
    return count > 3 && count % 3 == 1 && !list->target.position.line ? take_lone_target(list)
                                                                      : HT_OK;
}
