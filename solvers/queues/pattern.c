/* Reads a pattern in the language of solution-finder, and lists its queues. */
#include "base/text.h"
#include "solvers/queues/chance.h"

#include <stdlib.h>

enum { ALL_TETROMINOES = (1 << TETROMINOES) - 1, QUEUES_BETWEEN_POLLS = 1 << 16 };

struct pattern_reader {
    struct scanner scanner;
    kind_set known;
    struct pattern_set *patterns;
    size_t length; /* of the pattern being read */
    double queues; /* that it stands for */
    double sum;    /* over those before it */
};

struct pattern_walk {
    const struct pattern_set *patterns;
    queue_visitor *visit;
    void *context;
    ARRAY_OF(size_t)
    matching; /* for each beginning of the queue, the starts of the patterns it fits */
    enum piece queue[MAX_PATTERN_PIECES];
};

void patterns_release(struct pattern_set *patterns) {
    free(patterns->places.items);
    free(patterns->starts.items);
}

static kind_set choices_at(const struct pattern_walk *walk, size_t start, size_t length) {
    const struct pattern_place place = walk->patterns->places.items[start + length];
    kind_set kinds = place.kinds;
    for (size_t back = 1; back <= place.drawn && back <= length; back++)
        kinds &= ~kind_bit(walk->queue[length - back]);
    return kinds;
}

/* The patterns that the queue so far fits are those from matching[first] on. */
static ht_status walk_on(struct pattern_walk *walk, size_t first, size_t length, ht_error *error) {
    const size_t end = walk->matching.count;
    kind_set kinds = 0;
    bool may_end = false;
    for (size_t i = first; i < end; i++) {
        const kind_set choices = choices_at(walk, walk->matching.items[i], length);
        kinds |= choices;
        may_end |= choices == 0;
    }
    if (may_end)
        TRY(walk->visit(walk->context, walk->queue, length, error));
    if (!ARRAY_RESERVE(&walk->matching, 2 * end - first + 1))
        return FAIL_NO_MEMORY(error);
    for (; kinds; kinds &= kinds - 1) {
        const enum piece kind = (enum piece)__builtin_ctz(kinds);
        walk->queue[length] = kind;
        for (size_t i = first; i < end; i++)
            if (end - first == 1 ||
                (choices_at(walk, walk->matching.items[i], length) & kind_bit(kind)))
                walk->matching.items[walk->matching.count++] = walk->matching.items[i];
        TRY(walk_on(walk, end, length + 1, error));
        walk->matching.count = end;
    }
    return HT_OK;
}

ht_status patterns_walk(const struct pattern_set *patterns, queue_visitor *visit, void *context,
                        ht_error *error) {
    struct pattern_walk walk = {.patterns = patterns, .visit = visit, .context = context};
    ht_status status = HT_OK;
    for (size_t i = 0; status == HT_OK && i < patterns->starts.count; i++)
        if (!ARRAY_PUSH(&walk.matching, patterns->starts.items[i]))
            status = FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = walk_on(&walk, 0, 0, error);
    free(walk.matching.items);
    return status;
}

static void skip_separators(struct scanner *scanner) {
    do
        scanner_skip_spaces(scanner);
    while (scanner_take(scanner, ','));
    if (*scanner->at == '#')
        scanner_skip_line(scanner);
}

static ht_status read_letter(struct pattern_reader *reader, const char *expected, kind_set *kinds) {
    struct scanner *scanner = &reader->scanner;
    enum piece kind = PIECE_I;
    if (!kind_from_letter(*scanner->at, &kind))
        return SCANNER_EXPECTED(scanner, expected);
    if (!(reader->known & kind_bit(kind)))
        return SCANNER_FAIL(scanner, scanner->position, "the game has no piece %c, expected %s",
                            piece_letter(kind), kinds_text(reader->known).text);
    if (*kinds & kind_bit(kind))
        return SCANNER_FAIL(scanner, scanner->position,
                            "%c is repeated in this set, expected each letter once",
                            piece_letter(kind));
    *kinds |= kind_bit(kind);
    scanner_advance(scanner);
    return HT_OK;
}

static ht_status read_set(struct pattern_reader *reader, kind_set *kinds) {
    struct scanner *scanner = &reader->scanner;
    const struct position start = scanner->position;
    if (scanner_take(scanner, '*')) {
        *kinds = ALL_TETROMINOES;
        return HT_OK;
    }
    scanner_advance(scanner);
    scanner_skip_spaces(scanner);
    const bool is_negated = scanner_take(scanner, '^');
    for (skip_separators(scanner); !scanner_take(scanner, ']'); skip_separators(scanner))
        TRY(read_letter(reader, "a piece's letter or ']'", kinds));
    *kinds = is_negated ? ALL_TETROMINOES & ~*kinds : *kinds;
    return *kinds ? HT_OK
                  : SCANNER_FAIL(scanner, start, "this set is empty, expected a piece in it");
}

/* P can be a kind too, so it draws only if a digit follows. */
static ht_status read_draws(struct scanner *scanner, int64_t members, int64_t *draws) {
    scanner_skip_spaces(scanner);
    if (scanner_take(scanner, '!'))
        *draws = members;
    else if (lower_case(*scanner->at) == 'p' && is_digit(scanner->at[1])) {
        scanner_advance(scanner);
        return scanner_integer(scanner, "how many members of the set to draw", 1, members, draws);
    }
    return HT_OK;
}

static ht_status read_term(struct pattern_reader *reader) {
    struct scanner *scanner = &reader->scanner;
    const struct position start = scanner->position;
    kind_set kinds = 0;
    int64_t draws = 1;
    if (*scanner->at == '*' || *scanner->at == '[') {
        TRY(read_set(reader, &kinds));
        TRY(read_draws(scanner, __builtin_popcount(kinds), &draws));
    } else {
        TRY(read_letter(reader, "a piece's letter, '*' or '['", &kinds));
    }
    for (int64_t drawn = 0; drawn < draws; drawn++) {
        if (!ARRAY_PUSH(&reader->patterns->places, (struct pattern_place){kinds, (uint32_t)drawn}))
            return FAIL_NO_MEMORY(scanner->error);
        reader->queues *= (double)(__builtin_popcount(kinds) - drawn);
        reader->length++;
    }
    if (reader->length > MAX_PATTERN_PIECES)
        return SCANNER_FAIL(scanner, start, "this pattern is over the limit of %d pieces",
                            MAX_PATTERN_PIECES);
    if (reader->queues > MAX_QUEUES)
        return SCANNER_FAIL(scanner, start,
                            "with this term the pattern is over the limit of 10^8 queues");
    return HT_OK;
}

/* Up to the end of the line or a ';'. It may be blank. */
static ht_status read_pattern(struct pattern_reader *reader) {
    struct scanner *scanner = &reader->scanner;
    struct pattern_set *patterns = reader->patterns;
    const size_t start = patterns->places.count;
    reader->length = 0;
    reader->queues = 1;
    for (skip_separators(scanner); *scanner->at && *scanner->at != '\n' && *scanner->at != ';';
         skip_separators(scanner))
        TRY(read_term(reader));
    scanner_advance(scanner);
    if (reader->length == 0)
        return HT_OK;
    reader->sum += reader->queues;
    patterns->longest = reader->length > patterns->longest ? reader->length : patterns->longest;
    return ARRAY_PUSH(&patterns->places, (struct pattern_place){0}) &&
                   ARRAY_PUSH(&patterns->starts, start)
               ? HT_OK
               : FAIL_NO_MEMORY(scanner->error);
}

struct queue_census {
    const ht_limits *limits;
    const char *name;
    uint64_t count;
};

static ht_status count_queue(void *context, const enum piece *queue, size_t length,
                             ht_error *error) {
    (void)queue, (void)length;
    struct queue_census *census = context;
    if (++census->count > MAX_QUEUES)
        return FAIL(error, HT_BAD_INPUT,
                    "%s: together the patterns are over the limit of 10^8 queues", census->name);
    return census->count % QUEUES_BETWEEN_POLLS == 0 ? limits_check(census->limits, error) : HT_OK;
}

ht_status patterns_read(const struct text *text, kind_set known, const ht_limits *limits,
                        struct pattern_set *patterns, ht_error *error) {
    *patterns = (struct pattern_set){0};
    struct pattern_reader reader = {
        .scanner = scanner_start(text, error), .known = known, .patterns = patterns};
    while (*reader.scanner.at)
        TRY(read_pattern(&reader));
    if (patterns->starts.count == 0)
        return SCANNER_EXPECTED(&reader.scanner, "a pattern, such as T,*p4");
    struct queue_census census = {limits, text->name, 0};
    if (patterns->starts.count > 1)
        TRY(patterns_walk(patterns, count_queue, &census, error));
    patterns->queue_count = patterns->starts.count > 1 ? census.count : (uint64_t)reader.sum;
    return HT_OK;
}
