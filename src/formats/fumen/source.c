#include "formats/fumen/source.h"

#include <inttypes.h>
#include <string.h>

static bool has_link(const char *text) {
    static const char *const signs[] = {"://",    "tinyurl.com/", "bit.ly/",
                                        "is.gd/", "t.co/",        "goo.gl/"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcasestr(text, signs[i]))
            return true;
    return false;
}

bool fumen_is_given_inline(const char *argument) {
    const char *at = argument;
    while (*at && fumen_marker_size(at) == 0)
        at++;
    return *at || has_link(argument);
}

/* Counts the strings, and leaves *found at number `wanted`. In solution-finder's files, a line that
 * starts with '#' is a comment. */
static size_t find_strings(struct scanner scanner, bool heeds_comments, size_t wanted,
                           struct scanner *found) {
    size_t count = 0;
    for (; *scanner.at; scanner_advance(&scanner)) {
        if (heeds_comments && scanner.position.column == 1 &&
            scanner.at[strspn(scanner.at, " \t")] == '#')
            scanner_skip_line(&scanner);
        if (fumen_marker_size(scanner.at) > 0 && ++count == wanted)
            *found = scanner;
    }
    return count;
}

static void skip_comments(struct scanner *scanner) {
    for (scanner_skip_blank(scanner); *scanner->at == '#'; scanner_skip_blank(scanner))
        scanner_skip_line(scanner);
}

static size_t field_row_length(const char *at) {
    return strspn(at, "_XIOTJLSZxiotjlsz");
}

static bool at_field(struct scanner scanner) {
    const size_t digits = strspn(scanner.at, "0123456789");
    const size_t length = digits ? digits : field_row_length(scanner.at);
    const bool has_gap = digits > 0 || memchr(scanner.at, '_', length);
    scanner_skip(&scanner, length);
    return (has_gap || length == FUMEN_WIDTH) &&
           (scanner_at_line_end(&scanner) || *scanner.at == '#' || digits == 0);
}

/* Perhaps the number of rows to clear, and then the rows from the top. */
static ht_status read_field_file(struct scanner *scanner, struct fumen *fumen) {
    struct fumen_page page = {0};
    if (is_digit(*scanner->at))
        TRY(scanner_integer(scanner, "the number of rows to clear", 1, FUMEN_HEIGHT + 1,
                            &fumen->rows_to_clear));
    int32_t rows = 0;
    for (skip_comments(scanner); *scanner->at; skip_comments(scanner), rows++) {
        struct scanner end = *scanner;
        scanner_skip(&end, field_row_length(scanner->at));
        if (end.at != scanner->at + FUMEN_WIDTH || !(scanner_at_line_end(&end) || *end.at == '#'))
            return SCANNER_EXPECTED(scanner,
                                    "a row of 10 cells, each '_', 'X' or a piece's letter");
        if (fumen_filled_in_row(&page.field, FUMEN_HEIGHT - 1) > 0)
            return SCANNER_EXPECTED(scanner, "a field that is filled to at most 23 rows");
        memmove(page.field.cells, page.field.cells + FUMEN_WIDTH, fumen_index(0, 0));
        for (int32_t x = 0; x < FUMEN_WIDTH; x++)
            page.field.cells[fumen_index(x, 0)] = scanner->at[x] == '_' ? 0 : FUMEN_GREY;
        *scanner = end;
    }
    if (rows == 0)
        return SCANNER_EXPECTED(scanner, "the rows of a field, such as XXXXXX____");
    return ARRAY_PUSH(&fumen->pages, page) ? HT_OK : FAIL_NO_MEMORY(scanner->error);
}

static ht_status refuse_text(const struct scanner *start) {
    if (has_link(start->at))
        return SCANNER_FAIL(start, start->position,
                            "found a link with no 'v115@' in it, as a shortened link is; open it "
                            "in a browser, and give the address that it leads to");
    return SCANNER_FAIL(start, start->position,
                        "found no 'v115@', expected a fumen string, a field of solution-finder, or "
                        "a game file that starts 'hardtris game 1'");
}

ht_status fumen_read(const struct text *text, size_t wanted, FILE *notes, struct fumen *fumen,
                     ht_error *error) {
    const struct scanner start = scanner_start(text, error);
    struct scanner scanner = start;
    skip_comments(&scanner);
    size_t count = find_strings(start, true, wanted ? wanted : 1, &scanner);
    if (count == 0 && wanted <= 1 && at_field(scanner))
        return read_field_file(&scanner, fumen);
    if (count == 0)
        count = find_strings(start, false, wanted ? wanted : 1, &scanner);
    if (count == 0)
        return refuse_text(&start);
    if (wanted > count)
        return FAIL(error, HT_BAD_INPUT, "%s: there is no fumen %zu: the last is number %zu",
                    text->name, wanted, count);
    TRY(fumen_read_pages(scanner, fumen));
    if (count > 1 && wanted == 0)
        fprintf(notes,
                "%s: found %zu fumens, and read the first: what follows page %zu is left out "
                "(" OPTION_SET("string", "2") " reads the second)\n",
                text->name, count, fumen->pages.count);
    else if (fumen->ignored.line > 0)
        fprintf(notes,
                "%s:%" PRIu32 ":%" PRIu32
                ": what follows page %zu is no whole page, and is left out\n",
                text->name, fumen->ignored.line, fumen->ignored.column, fumen->pages.count);
    return HT_OK;
}
