/* Fumen strings, as pages. This file knows their digits, and fumen.c makes games of the pages. */
#include "formats/fumen.h"

#include "base/output.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_CODES = 8 };
enum facing { FACING_DOWN, FACING_RIGHT, FACING_UP, FACING_LEFT };

/* By code. The cells face up, and turn about (0, 0). */
static const struct {
    enum piece piece;
    struct offset cells[FUMEN_PIECE_CELLS];
    struct offset named_cell[ORIENTATIONS]; /* by facing: the one that an action names */
} pieces[PIECE_CODES] = {
    /* clang-format off */
    [1] = {PIECE_I, {{-1,0}, {0,0}, {1,0}, {2,0}},  {[FACING_DOWN] = {-1,0}, [FACING_LEFT] = {0,1}}},
    [2] = {PIECE_L, {{-1,0}, {0,0}, {1,0}, {1,1}},  {{0}}},
    [3] = {PIECE_O, {{0,0}, {1,0}, {0,1}, {1,1}},   {{-1,0}, {0,0}, {0,1}, {-1,1}}},
    [4] = {PIECE_Z, {{-1,1}, {0,1}, {0,0}, {1,0}},  {[FACING_UP] = {0,1}, [FACING_LEFT] = {-1,0}}},
    [5] = {PIECE_T, {{-1,0}, {0,0}, {1,0}, {0,1}},  {{0}}},
    [6] = {PIECE_J, {{-1,1}, {-1,0}, {0,0}, {1,0}}, {{0}}},
    [7] = {PIECE_S, {{-1,0}, {0,0}, {0,1}, {1,1}},  {[FACING_RIGHT] = {1,0}, [FACING_UP] = {0,1}}},
    /* clang-format on */
};

static uint8_t code_of(enum piece piece) {
    uint8_t code = 1;
    while (pieces[code].piece != piece)
        code++;
    return code;
}

static int compare_cells(const void *left, const void *right) {
    const struct cell *a = left;
    const struct cell *b = right;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

static struct placement placement_at(uint32_t code, uint32_t facing, int32_t index) {
    const struct offset named = pieces[code].named_cell[facing];
    struct placement placement = {.count = FUMEN_PIECE_CELLS, .piece = pieces[code].piece};
    for (size_t i = 0; i < FUMEN_PIECE_CELLS; i++) {
        struct cell cell = {pieces[code].cells[i].x, pieces[code].cells[i].y};
        for (uint32_t turned = FACING_UP; turned != facing; turned = (turned + 1) % ORIENTATIONS)
            cell = (struct cell){-cell.y, cell.x};
        placement.cells[i] =
            (struct cell){cell.x - named.x + index % FUMEN_WIDTH,
                          cell.y - named.y + FUMEN_HEIGHT - 1 - index / FUMEN_WIDTH};
    }
    qsort(placement.cells, FUMEN_PIECE_CELLS, sizeof *placement.cells, compare_cells);
    return placement;
}

static bool fumen_page_set_action(struct fumen_page *page, uint32_t action) {
    const uint32_t code = action % PIECE_CODES;
    page->flags = action / FUMEN_SHAPES / FUMEN_CELLS;
    page->has_piece = code != 0;
    page->piece = pieces[code].piece;
    page->placement = placement_at(code, action / PIECE_CODES % ORIENTATIONS,
                                   (int32_t)(action / FUMEN_SHAPES % FUMEN_CELLS));
    for (size_t i = 0; i < FUMEN_PIECE_CELLS && fumen_page_plays(page); i++) {
        const struct cell cell = page->placement.cells[i];
        if (cell.x < 0 || cell.x >= FUMEN_WIDTH || cell.y < 0 || cell.y >= FUMEN_HEIGHT)
            return false;
    }
    return true;
}

static uint32_t fumen_page_action(const struct fumen_page *page) {
    static const enum facing preferred[] = {FACING_UP, FACING_RIGHT, FACING_DOWN, FACING_LEFT};
    const uint32_t flags = page->flags | (page->comment ? FUMEN_HAS_COMMENT : 0);
    const uint32_t action = flags * FUMEN_CELLS * FUMEN_SHAPES;
    for (size_t i = 0; page->has_piece && i < COUNT_OF(preferred) * FUMEN_PIECE_CELLS; i++) {
        const uint32_t code = code_of(page->piece);
        const uint32_t facing = preferred[i / FUMEN_PIECE_CELLS];
        const struct cell named = page->placement.cells[i % FUMEN_PIECE_CELLS];
        const uint32_t index = (uint32_t)fumen_index(named.x, named.y);
        const struct placement tried = placement_at(code, facing, (int32_t)index);
        if (memcmp(tried.cells, page->placement.cells, sizeof tried.cells) == 0)
            return action + index * FUMEN_SHAPES + facing * PIECE_CODES + code;
    }
    return action;
}

bool fumen_can_show(const struct placement *placement) {
    if ((int)placement->piece >= TETROMINOES || placement->count != FUMEN_PIECE_CELLS)
        return false;
    const struct fumen_page page = {
        .has_piece = true, .piece = placement->piece, .placement = *placement};
    return fumen_page_action(&page) != 0;
}

int32_t fumen_filled_in_row(const struct fumen_field *field, int32_t y) {
    int32_t filled = 0;
    for (int32_t x = 0; x < FUMEN_WIDTH; x++)
        filled += field->cells[fumen_index(x, y)] != 0;
    return filled;
}

void fumen_remove_full_rows(struct fumen_field *field) {
    for (int32_t y = FUMEN_HEIGHT - 1; y >= 0; y--) {
        if (fumen_filled_in_row(field, y) < FUMEN_WIDTH)
            continue;
        memmove(field->cells + FUMEN_WIDTH, field->cells, fumen_index(0, y));
        memset(field->cells, 0, FUMEN_WIDTH);
    }
}

bool fumen_page_plays(const struct fumen_page *page) {
    return page->has_piece && !(page->flags & FUMEN_FLOATS);
}

struct fumen_field fumen_page_result(const struct fumen_page *page) {
    struct fumen_field field = page->field;
    if (page->flags & FUMEN_FLOATS)
        return field;
    for (size_t i = 0; page->has_piece && i < FUMEN_PIECE_CELLS; i++)
        field.cells[fumen_index(page->placement.cells[i].x, page->placement.cells[i].y)] =
            code_of(page->piece);
    fumen_remove_full_rows(&field);
    if (page->flags & FUMEN_RISES) {
        memmove(field.cells, field.cells + FUMEN_WIDTH, fumen_index(0, -1));
        memset(field.cells + fumen_index(0, -1), 0, FUMEN_WIDTH);
    }
    const struct fumen_field unmirrored = field;
    for (int32_t y = 0; y < FUMEN_HEIGHT && (page->flags & FUMEN_MIRRORS); y++)
        for (int32_t x = 0; x < FUMEN_WIDTH; x++)
            field.cells[fumen_index(x, y)] = unmirrored.cells[fumen_index(FUMEN_WIDTH - 1 - x, y)];
    return field;
}

void fumen_release(struct fumen *fumen) {
    for (size_t i = 0; i < fumen->pages.count; i++)
        free(fumen->pages.items[i].comment);
    free(fumen->pages.items);
    *fumen = (struct fumen){0};
}

/* Reading a string. */

enum { CELLS_OF_VERSION_110 = 220 };

struct page_reader {
    struct scanner scanner;
    size_t page;      /* counted from 1 */
    uint32_t repeats; /* so many more pages leave their field out */
    uint32_t cells;   /* of a field: version 110 lacks the top two rows */
};

/* The value of `count` hexadecimal digits, or -1. */
static int32_t hexadecimal(const char *at, size_t count) {
    char digits[5] = "";
    for (size_t i = 0; i < count; i++) {
        if (!at[i] || !strchr("0123456789abcdef", lower_case(at[i])))
            return -1;
        digits[i] = at[i];
    }
    return (int32_t)strtol(digits, NULL, 16);
}

/* An address may write any character as %XX. Sets how many bytes it takes. */
static char peek(const char *at, size_t *size) {
    const int32_t escaped = *at == '%' ? hexadecimal(at + 1, 2) : -1;
    *size = escaped > 0 ? 3 : 1;
    return (char)(escaped > 0 ? escaped : *at);
}

static size_t fumen_marker_size(const char *at) {
    size_t size = 0;
    const bool is_marker = *at && strchr("vmd", lower_case(*at)) && is_digit(at[1]) &&
                           is_digit(at[2]) && is_digit(at[3]) && peek(at + 4, &size) == '@';
    return is_marker ? 4 + size : 0;
}

/* Skips the breaks that editors and mail put in. Tells whether any was a space or a line end. */
static bool skip_breaks(struct scanner *scanner) {
    bool has_space = false;
    size_t size = 0;
    for (char next = peek(scanner->at, &size); next && strchr("? \t\r\n", next);
         next = peek(scanner->at, &size)) {
        has_space |= next != '?';
        scanner_skip(scanner, size);
    }
    return has_space;
}

/* -1 for anything else. */
static int32_t digit_at(const char *at, size_t *size) {
    static const char digits[] = FUMEN_DIGITS;
    const char next = peek(at, size);
    const char *found = next ? strchr(digits, next) : NULL;
    return found ? (int32_t)(found - digits) : -1;
}

static ht_status read_number(struct page_reader *reader, uint32_t digits, uint32_t *value) {
    *value = 0;
    for (uint32_t place = 1; digits-- > 0; place *= FUMEN_BASE) {
        size_t size = 0;
        skip_breaks(&reader->scanner);
        const int32_t digit = digit_at(reader->scanner.at, &size);
        if (digit < 0) {
            char expected[96];
            snprintf(expected, sizeof expected,
                     "the rest of page %zu: the fumen is cut short or damaged", reader->page);
            return SCANNER_EXPECTED(&reader->scanner, expected);
        }
        *value += (uint32_t)digit * place;
        scanner_skip(&reader->scanner, size);
    }
    return HT_OK;
}

static ht_status fail_damaged(const struct page_reader *reader, const char *cause) {
    return SCANNER_FAIL(&reader->scanner, reader->scanner.position,
                        "page %zu of the fumen is damaged: %s", reader->page, cause);
}

static ht_status read_field(struct page_reader *reader, struct fumen_field *field) {
    if (reader->repeats > 0) {
        reader->repeats--;
        return HT_OK;
    }
    for (size_t at = FUMEN_CELLS - reader->cells; at < FUMEN_CELLS;) {
        uint32_t run = 0;
        TRY(read_number(reader, 2, &run));
        const int32_t change = (int32_t)(run / reader->cells) - FUMEN_GREY;
        const size_t end = at + run % reader->cells + 1;
        if (end > FUMEN_CELLS)
            return fail_damaged(reader, "its field has too many cells");
        if (change == 0 && end - at == reader->cells)
            return read_number(reader, 1, &reader->repeats);
        for (; at < end; at++) {
            const int32_t cell = field->cells[at] + change;
            if (cell < 0 || cell > FUMEN_GREY)
                return fail_damaged(reader, "a cell has no known colour");
            field->cells[at] = (uint8_t)cell;
        }
    }
    return HT_OK;
}

/* One UTF-16 unit, as JavaScript's escape() writes it: itself, %XX or %uXXXX. */
static uint32_t take_unit(const char **at) {
    const char *start = *at;
    const int32_t wide = start[0] == '%' && start[1] == 'u' ? hexadecimal(start + 2, 4) : -1;
    const int32_t narrow = start[0] == '%' ? hexadecimal(start + 1, 2) : -1;
    *at += wide >= 0 ? 6 : narrow >= 0 ? 3 : 1;
    return (uint32_t)(wide >= 0 ? wide : narrow >= 0 ? narrow : *start);
}

static uint32_t take_character(const char **at) {
    const uint32_t unit = take_unit(at);
    if (unit >> 11 == 0x1b) {
        const char *after = *at;
        const uint32_t low = **at ? take_unit(&after) : 0;
        if (unit >> 10 != 0x36 || low >> 10 != 0x37)
            return 0xfffd;
        *at = after;
        return 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
    }
    const bool breaks_line =
        unit < ' ' || (unit >= 0x7f && unit < 0xa0) || unit == 0x2028 || unit == 0x2029;
    return breaks_line ? ' ' : unit;
}

/* In place: no character is longer in UTF-8 than escaped. */
static void unescape(char *text) {
    char *to = text;
    for (const char *at = text; *at;)
        to += g_unichar_to_utf8(take_character(&at), to);
    *to = '\0';
}

static ht_status read_comment(struct page_reader *reader, char **comment) {
    char text[FUMEN_LONGEST_COMMENT + 1] = "";
    uint32_t length = 0;
    uint32_t four = 0;
    TRY(read_number(reader, 2, &length));
    for (uint32_t i = 0; i < length; i++, four /= FUMEN_COMMENT_BASE) {
        if (i % 4 == 0)
            TRY(read_number(reader, 5, &four));
        text[i] = (char)(' ' + four % FUMEN_COMMENT_BASE);
    }
    unescape(text);
    *comment = strdup(text);
    return *comment ? HT_OK : FAIL_NO_MEMORY(reader->scanner.error);
}

static ht_status read_page(struct page_reader *reader, struct fumen *fumen) {
    const size_t count = fumen->pages.count;
    if (count == FUMEN_MOST_PAGES)
        return FAIL(reader->scanner.error, HT_LIMIT,
                    "the fumen is over the limit of 100,000 pages");
    if (!ARRAY_RESERVE(&fumen->pages, count + 1))
        return FAIL_NO_MEMORY(reader->scanner.error);
    struct fumen_page page = {0};
    if (count > 0)
        page.field = fumen_page_result(&fumen->pages.items[count - 1]);
    reader->page = count + 1;
    uint32_t action = 0;
    TRY(read_field(reader, &page.field));
    TRY(read_number(reader, 3, &action));
    const uint32_t place = action / FUMEN_SHAPES;
    action = ((place / reader->cells + 1) * FUMEN_CELLS - reader->cells + place % reader->cells) *
                 FUMEN_SHAPES +
             action % FUMEN_SHAPES;
    if (!fumen_page_set_action(&page, action))
        return fail_damaged(reader, "its piece lies outside the field");
    if (page.flags >= 2 * FUMEN_FLOATS)
        return fail_damaged(reader, "it has an unknown flag");
    if (page.flags & FUMEN_HAS_COMMENT)
        TRY(read_comment(reader, &page.comment));
    fumen->pages.items[fumen->pages.count++] = page;
    return HT_OK;
}

/* Its letters could pass for the digits of a page. */
static bool at_link_or_string(const char *at) {
    for (; *at && !strchr(" \t\n", *at); at++)
        if (fumen_marker_size(at) > 0 || strncmp(at, "://", 3) == 0)
            return true;
    return false;
}

static ht_status read_page_number(struct scanner *scanner, size_t *page) {
    int64_t number = 0;
    if (is_digit(*scanner->at))
        TRY(scanner_integer(scanner, "a page", 1, FUMEN_MOST_PAGES, &number));
    *page = (size_t)number;
    return HT_OK;
}

/* As solution-finder has it: #2:3, #2:, #:3 or #2. Anything else after the # is the address's. */
static ht_status read_range(struct scanner scanner, struct fumen *fumen) {
    size_t size = 0;
    if (peek(scanner.at, &size) != '#')
        return HT_OK;
    scanner_skip(&scanner, size);
    TRY(read_page_number(&scanner, &fumen->first_page));
    const bool has_colon = peek(scanner.at, &size) == ':';
    scanner_skip(&scanner, has_colon ? size : 0);
    if (has_colon)
        TRY(read_page_number(&scanner, &fumen->last_page));
    const bool goes_on = is_letter(*scanner.at) || *scanner.at == '-' || *scanner.at == ':';
    return goes_on && (has_colon || fumen->first_page > 0)
               ? SCANNER_EXPECTED(&scanner, "a range of pages such as #2:5")
               : HT_OK;
}

static ht_status fumen_read_pages(struct scanner scanner, struct fumen *fumen) {
    const bool is_old = strncmp(scanner.at + 1, "110", 3) == 0;
    if (!is_old && strncmp(scanner.at + 1, "115", 3) != 0)
        return SCANNER_FAIL(&scanner, scanner.position,
                            "found a fumen of version %.3s, expected 115 or 110; a fumen editor "
                            "can save it again as 115",
                            scanner.at + 1);
    scanner_skip(&scanner, fumen_marker_size(scanner.at));
    struct page_reader reader = {.scanner = scanner,
                                 .cells = is_old ? CELLS_OF_VERSION_110 : FUMEN_CELLS};
    TRY(read_page(&reader, fumen));
    for (;;) {
        const bool is_apart = skip_breaks(&reader.scanner);
        const struct position position = reader.scanner.position;
        const bool may_end = reader.repeats == 0;
        size_t size = 0;
        /* What ends a parameter of an address, or a link in a message. */
        if (may_end && strchr("&#)]>\"'`", peek(reader.scanner.at, &size)))
            return is_apart ? HT_OK : read_range(reader.scanner, fumen);
        if (is_apart && at_link_or_string(reader.scanner.at))
            return may_end ? HT_OK
                           : fail_damaged(&reader, "the pages that it announces are missing");
        const bool is_digit_next = digit_at(reader.scanner.at, &size) >= 0;
        const ht_status status = read_page(&reader, fumen);
        if (status == HT_BAD_INPUT && may_end && (is_apart || !is_digit_next)) {
            fumen->ignored = position;
            return HT_OK;
        }
        TRY(status);
    }
}

/* Writing a string. */

#define MARKER "v115@"

/* Editors put a ? after every so many characters, the marker included. */
enum { LINE_LENGTH = 47 };

struct writer {
    FILE *stream;
    size_t written;
};

static void write_number(struct writer *writer, uint32_t digits, uint32_t value) {
    for (; digits > 0; digits--, value /= FUMEN_BASE) {
        if (writer->written++ % LINE_LENGTH == 0)
            fputc('?', writer->stream);
        fputc(FUMEN_DIGITS[value % FUMEN_BASE], writer->stream);
    }
}

static void write_changes(struct writer *writer, const struct fumen_field *from,
                          const struct fumen_field *to) {
    for (uint32_t at = 0, end = 0; at < FUMEN_CELLS; at = end) {
        const int32_t change = to->cells[at] - from->cells[at];
        while (end < FUMEN_CELLS && to->cells[end] - from->cells[end] == change)
            end++;
        write_number(writer, 2, (uint32_t)(change + FUMEN_GREY) * FUMEN_CELLS + end - at - 1);
    }
}

static void write_comment(struct writer *writer, const char *comment) {
    char text[FUMEN_LONGEST_COMMENT + sizeof "%00"] = "";
    uint32_t length = 0;
    for (const char *at = comment; *at && length < FUMEN_LONGEST_COMMENT; at++) {
        if (is_letter(*at) || is_digit(*at) || strchr("@*_+-./", *at))
            text[length++] = *at;
        else
            length += (uint32_t)snprintf(text + length, sizeof "%00", "%%%02X", (unsigned char)*at);
    }
    write_number(writer, 2, length);
    for (uint32_t start = 0; start < length; start += 4) {
        uint32_t four = 0;
        for (uint32_t i = start + 4 < length ? start + 4 : length; i > start; i--)
            four = four * FUMEN_COMMENT_BASE + (uint32_t)(text[i - 1] - ' ');
        write_number(writer, 5, four);
    }
}

static struct fumen_field field_before(const struct fumen *fumen, size_t page) {
    return page > 0 ? fumen_page_result(&fumen->pages.items[page - 1]) : (struct fumen_field){0};
}

static bool keeps_field(const struct fumen *fumen, size_t page) {
    if (page >= fumen->pages.count)
        return false;
    const struct fumen_field before = field_before(fumen, page);
    return memcmp(&before, &fumen->pages.items[page].field, sizeof before) == 0;
}

ht_status fumen_write(const struct fumen *fumen, FILE *stream, ht_error *error) {
    struct writer writer = {stream, strlen(MARKER)};
    fputs(MARKER, stream);
    uint32_t repeats = 0;
    for (size_t i = 0; i < fumen->pages.count; i++) {
        const struct fumen_page *page = &fumen->pages.items[i];
        if (repeats > 0) {
            repeats--;
        } else {
            const struct fumen_field before = field_before(fumen, i);
            write_changes(&writer, &before, &page->field);
            if (keeps_field(fumen, i)) {
                while (repeats + 1 < FUMEN_BASE && keeps_field(fumen, i + repeats + 1))
                    repeats++;
                write_number(&writer, 1, repeats);
            }
        }
        write_number(&writer, 3, fumen_page_action(page));
        if (page->comment)
            write_comment(&writer, page->comment);
    }
    fputc('\n', stream);
    return stream_check(stream, error);
}

/* The queue in a comment. */

/* Appends the piece letters that come next, and returns what follows them. */
static const char *take_letters(const char *at, const char *separators, struct fumen_queue *queue) {
    size_t length = strlen(queue->letters);
    enum piece piece = PIECE_I;
    for (at += strspn(at, separators);
         length < FUMEN_LONGEST_COMMENT && piece_from_letter(*at, &piece);
         at += 1 + strspn(at + 1, separators))
        queue->letters[length++] = piece_letter(piece);
    return at;
}

/* At most one letter between the brackets. NULL if that is not what comes next. */
static const char *take_bracketed(const char *at, const char brackets[2],
                                  struct fumen_queue *queue) {
    at += strspn(at, " ");
    if (*at != brackets[0])
        return NULL;
    at = take_letters(at + 1, " ", queue);
    return *at == brackets[1] && strlen(queue->letters) <= 1 ? at + 1 : NULL;
}

static bool queue_from_quiz(const char *at, struct fumen_queue *queue) {
    struct fumen_queue hold = {0};
    struct fumen_queue found = {0};
    at = take_bracketed(at, "[]", &hold);
    at = at ? take_bracketed(at, "()", &found) : NULL;
    if (!at)
        return false;
    hold.has_held = hold.letters[0] != '\0';
    hold.is_quiz = true;
    take_letters(found.letters, "", &hold);
    take_letters(at, " ", &hold);
    *queue = hold;
    return true;
}

bool queue_from_letters(const char *text, struct fumen_queue *queue) {
    struct fumen_queue found = {0};
    if (*take_letters(text, " ,", &found))
        return false;
    *queue = found;
    return true;
}

bool queue_from_comment(const char *comment, struct fumen_queue *queue) {
    if (strncmp(comment, "#Q=", 3) == 0)
        return queue_from_quiz(comment + 3, queue);
    /* Only capitals, since "it is lost" is made of piece letters too. */
    return strpbrk(comment, "IOTJLSZ") && !strpbrk(comment, "iotjlsz") &&
           queue_from_letters(comment, queue);
}

size_t queue_take(struct fumen_queue *queue, enum piece piece) {
    char *found = strchrnul(queue->letters, piece_letter(piece));
    memmove(found, found + 1, strlen(found));
    queue->has_held |= queue->is_quiz && found == queue->letters + 1;
    return (size_t)(found - queue->letters);
}

char *queue_comment(const struct fumen_queue *queue) {
    char *comment = NULL;
    return asprintf(&comment, "#Q=[](%c)%s", queue->letters[0], queue->letters + 1) < 0 ? NULL
                                                                                        : comment;
}

/* Finding a string or a field in a text. */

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
