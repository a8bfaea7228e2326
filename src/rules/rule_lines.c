/* Reads and writes the lines that give the rules, and makes the built-in rotation systems from
 * their files. */
#include "rules/rule_lines.h"

#include "base/array.h"

#include <assert.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static ht_status read_offset(struct scanner *scanner, struct offset *offset) {
    int64_t x = 0;
    int64_t y = 0;
    TRY(scanner_integer(scanner, "the x of an offset (as in 1,-2)", -MAX_OFFSET, MAX_OFFSET, &x));
    if (!scanner_take(scanner, ','))
        return SCANNER_EXPECTED(scanner, "',' between the two parts of an offset, as in 1,-2");
    TRY(scanner_integer(scanner, "the y of an offset (as in 1,-2)", -MAX_OFFSET, MAX_OFFSET, &y));
    *offset = (struct offset){(int8_t)x, (int8_t)y};
    return scanner_at_gap(scanner) || *scanner->at == '|'
               ? HT_OK
               : SCANNER_EXPECTED(scanner, "a space after an offset");
}

static bool are_joined(const struct offset *cells, uint32_t count) {
    uint32_t joined = 1;
    for (size_t round = 1; round < count; round++)
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < count; k++)
                if (abs(cells[i].x - cells[k].x) + abs(cells[i].y - cells[k].y) == 1)
                    joined |= (joined >> k & 1) << i;
    return joined == (UINT32_C(1) << count) - 1;
}

static ht_status read_orientation(struct scanner *scanner, struct offset *cells, uint32_t *count) {
    scanner_skip_spaces(scanner);
    const struct position start = scanner->position;
    *count = 0;
    do {
        const struct position position = scanner->position;
        if (*count == MAX_PIECE_CELLS)
            return SCANNER_FAIL(scanner, position, "found a 17th cell, expected at most 16");
        TRY(read_offset(scanner, &cells[*count]));
        for (size_t i = 0; i < *count; i++)
            if (cells[i].x == cells[*count].x && cells[i].y == cells[*count].y)
                return SCANNER_FAIL(scanner, position, "found the cell %d,%d a second time",
                                    cells[i].x, cells[i].y);
        ++*count;
    } while (!scanner_at_line_end(scanner) && *scanner->at != '|');
    if (!are_joined(cells, *count))
        return SCANNER_FAIL(scanner, start, "these cells are not all joined by edges");
    return HT_OK;
}

static void complete_orientations(struct piece_line *piece, size_t given) {
    for (size_t next = given; next < ORIENTATIONS; next++) {
        const struct offset *from = piece->cells[next - given];
        for (size_t i = 0; i < piece->cell_count; i++)
            piece->cells[next][i] =
                given == 1 ? (struct offset){from[i].y, (int8_t)-from[i].x} : from[i];
    }
}

static ht_status read_piece(struct scanner *scanner, struct table_lines *lines) {
    scanner_skip_spaces(scanner);
    const struct position start = scanner->position;
    enum piece kind = PIECE_I;
    if (!kind_from_letter(*scanner->at, &kind) || is_letter(scanner->at[1]) ||
        is_digit(scanner->at[1]))
        return SCANNER_EXPECTED(scanner, "one letter to name the kind");
    scanner_advance(scanner);
    struct piece_line *piece = &lines->pieces[kind];
    if (piece->line)
        return SCANNER_FAIL(scanner, start,
                            "found a second line for the kind %c, expected only the one on line "
                            "%" PRIu32,
                            piece_letter(kind), piece->line);
    piece->line = start.line;
    size_t given = 0;
    do {
        scanner_skip_spaces(scanner);
        const struct position position = scanner->position;
        uint32_t count = 0;
        if (given == ORIENTATIONS)
            return SCANNER_FAIL(scanner, position, "found a fifth orientation, expected 1, 2 or 4");
        TRY(read_orientation(scanner, piece->cells[given], &count));
        if (given++ > 0 && count != piece->cell_count)
            return SCANNER_FAIL(scanner, position,
                                "found an orientation of %" PRIu32 " cells, expected %" PRIu32
                                " as in the first",
                                count, piece->cell_count);
        piece->cell_count = count;
    } while (scanner_take(scanner, '|'));
    if (given == 3)
        return SCANNER_FAIL(scanner, start, "found three orientations, expected 1, 2 or 4");
    complete_orientations(piece, given);
    return HT_OK;
}

static ht_status read_turn(struct scanner *scanner, int64_t *from, struct transition *turn) {
    int64_t to = 0;
    TRY(scanner_integer(scanner, "the orientation before the turn", 0, ORIENTATIONS - 1, from));
    scanner_skip_spaces(scanner);
    const struct position position = scanner->position;
    TRY(scanner_integer(scanner, "the orientation after the turn", 0, ORIENTATIONS - 1, &to));
    if (!scanner_at_gap(scanner))
        return SCANNER_EXPECTED(scanner,
                                "two orientations before the shifts, as in kicks T 0 1 0,0");
    if (to == *from)
        return SCANNER_FAIL(scanner, position,
                            "found a turn from an orientation to itself, expected another");
    turn->orientation = (int32_t)to;
    do {
        if (turn->count == MAX_SHIFTS)
            return SCANNER_FAIL(scanner, scanner->position,
                                "found more than %d shifts for one turn", MAX_SHIFTS);
        TRY(read_offset(scanner, &turn->shifts[turn->count++]));
    } while (!scanner_at_line_end(scanner));
    return HT_OK;
}

static ht_status read_kicks(struct scanner *scanner, struct table_lines *lines) {
    scanner_skip_spaces(scanner);
    struct scanner letters = *scanner;
    if (!is_letter(*scanner->at))
        return SCANNER_EXPECTED(scanner, "the letters of some kinds, as in kicks JL 0 1 0,0 -1,0");
    while (is_letter(*scanner->at))
        scanner_advance(scanner);
    int64_t from = 0;
    struct transition turn = {0};
    TRY(read_turn(scanner, &from, &turn));
    for (enum piece kind = PIECE_I; kind_from_letter(*letters.at, &kind);
         scanner_advance(&letters)) {
        struct kicks_line *kicks = &lines->kicks[kind][from][turn.orientation];
        if (kicks->position.line)
            return SCANNER_FAIL(scanner, letters.position,
                                "found a second list for the turn of %c from %d to %d, expected "
                                "only the one on line %" PRIu32,
                                piece_letter(kind), (int)from, (int)turn.orientation,
                                kicks->position.line);
        *kicks = (struct kicks_line){letters.position, turn};
    }
    return HT_OK;
}

static ht_status read_entry_column(struct scanner *scanner, struct table_lines *lines) {
    int64_t shift = 0;
    if (lines->entry_line)
        return SCANNER_FAIL(scanner, scanner->position,
                            "found a second 'entry-column' line, expected only the one on line "
                            "%" PRIu32,
                            lines->entry_line);
    lines->entry_line = scanner->position.line;
    TRY(scanner_integer(scanner, "what to add to half the width", -MAX_OFFSET, MAX_OFFSET, &shift));
    lines->entry_x = (int32_t)shift;
    return scanner_line_end(scanner);
}

/* If one of these lines starts at the scanner, reads it up to its end, and sets *taken. */
static ht_status table_lines_read(struct scanner *scanner, struct table_lines *lines, bool *taken) {
    ht_status (*read)(struct scanner *, struct table_lines *) =
        scanner_take_word(scanner, "piece")          ? read_piece
        : scanner_take_word(scanner, "kicks")        ? read_kicks
        : scanner_take_word(scanner, "entry-column") ? read_entry_column
                                                     : NULL;
    *taken = read != NULL;
    lines->any |= *taken;
    return read ? read(scanner, lines) : HT_OK;
}

/* The scanner gives messages their file. */
static ht_status table_lines_apply(const struct table_lines *lines, const struct scanner *scanner,
                                   struct rotation_system *rotation) {
    if (lines->entry_line)
        rotation->entry_x = lines->entry_x;
    for (enum piece kind = PIECE_I; kind <= LAST_PIECE; kind++) {
        const struct piece_line *piece = &lines->pieces[kind];
        if (piece->line)
            rotation_set_piece(rotation, kind, piece->cell_count, piece->cells[0]);
        for (int32_t turn = 0; turn < ORIENTATIONS * ORIENTATIONS; turn++) {
            const int32_t from = turn / ORIENTATIONS;
            const int32_t to = turn % ORIENTATIONS;
            const struct kicks_line *kicks = &lines->kicks[kind][from][to];
            if (!kicks->position.line)
                continue;
            if (!(rotation->kinds & kind_bit(kind)))
                return SCANNER_FAIL(scanner, kicks->position,
                                    "found kicks for %c, which no 'piece' line makes a kind",
                                    piece_letter(kind));
            rotation->transitions[kind][from][turn_between(from, to)] = kicks->turn;
        }
    }
    return HT_OK;
}

static void write_offsets(FILE *stream, const struct offset *offsets, uint32_t count) {
    for (size_t i = 0; i < count; i++)
        fprintf(stream, " %d,%d", offsets[i].x, offsets[i].y);
}

static void write_kind(FILE *stream, const struct rotation_system *rotation, enum piece kind) {
    const struct rotation_system *base = rotation->base;
    const bool is_new = rotation->cell_count[kind] != base->cell_count[kind] ||
                        memcmp(rotation->cells[kind], base->cells[kind], sizeof *base->cells) != 0;
    bool lost_half_turn = false;
    for (int32_t from = 0; from < ORIENTATIONS; from++)
        lost_half_turn |= transition_of(rotation, kind, from, MOVE_HALF_TURN)->count == 0 &&
                          transition_of(base, kind, from, MOVE_HALF_TURN)->count > 0;
    const bool has_line = is_new || lost_half_turn;
    if (has_line) {
        fprintf(stream, "piece %c", piece_letter(kind));
        for (int32_t orientation = 0; orientation < ORIENTATIONS; orientation++) {
            write_offsets(stream, rotation->cells[kind][orientation], rotation->cell_count[kind]);
            fputs(orientation < ORIENTATIONS - 1 ? " |" : "\n", stream);
        }
    }
    for (int32_t from = 0; from < ORIENTATIONS; from++) {
        for (enum move_kind move = MOVE_CLOCKWISE; move <= MOVE_HALF_TURN; move++) {
            const struct transition *turn = transition_of(rotation, kind, from, move);
            const struct transition plain = {turn->orientation, move != MOVE_HALF_TURN, {{0, 0}}};
            if (!memcmp(turn, has_line ? &plain : transition_of(base, kind, from, move),
                        sizeof *turn))
                continue;
            fprintf(stream, "kicks %c %d %d", piece_letter(kind), (int)from,
                    (int)turn->orientation);
            write_offsets(stream, turn->shifts, turn->count);
            fputc('\n', stream);
        }
    }
}

/* The lines that make this system of its base. */
static void table_lines_write(FILE *stream, const struct rotation_system *rotation) {
    if (!rotation->base)
        return;
    if (rotation->entry_x != rotation->base->entry_x)
        fprintf(stream, "entry-column %d\n", (int)rotation->entry_x);
    for (kind_set kinds = rotation->kinds; kinds; kinds &= kinds - 1)
        write_kind(stream, rotation, (enum piece)__builtin_ctz(kinds));
}

extern const char instant_rules[], srs_rules[], nes_rules[], srs_plus_rules[];
extern const char dominoes_rules[], trominoes_rules[], pentominoes_rules[];

const char *const rotation_names[ROTATION_COUNT] = {"instant", "srs", "nes", "srs+"};
const char *const piece_set_names[PIECE_SETS] = {"dominoes", "trominoes", "pentominoes"};

/* These are written once, before any thread can read them. */
static struct rotation_system systems[ROTATION_COUNT];
static pthread_once_t systems_once = PTHREAD_ONCE_INIT;

/* The files are part of the program, and a test reads each, so none can fail. */
static void apply_file(const char *text, struct rotation_system *rotation) {
    struct scanner scanner = {text, {1, 1}, "built-in rules", NULL};
    struct table_lines lines = {0};
    ht_status status = scanner_file_start(&scanner, "rules", 1);
    for (bool taken = true; taken && status == HT_OK;) {
        scanner_skip_blank(&scanner);
        status = table_lines_read(&scanner, &lines, &taken);
    }
    if (status == HT_OK && table_lines_apply(&lines, &scanner, rotation) == HT_OK)
        status = scanner_file_end(&scanner);
    assert(status == HT_OK);
    (void)status;
}

static void read_systems(void) {
    static const char *const files[ROTATION_COUNT][2] = {
        {instant_rules}, {srs_rules}, {nes_rules}, {srs_rules, srs_plus_rules}};
    for (size_t i = 0; i < ROTATION_COUNT; i++) {
        systems[i].name = rotation_names[i];
        systems[i].entry_x = -1;
        for (size_t k = 0; k < 2 && files[i][k]; k++)
            apply_file(files[i][k], &systems[i]);
    }
}

const struct rotation_system *builtin_rotation(size_t index) {
    pthread_once(&systems_once, read_systems);
    return &systems[index];
}

const struct rotation_system *rotation_system_named(const char *name) {
    for (size_t i = 0; i < ROTATION_COUNT; i++)
        if (strcasecmp(name, rotation_names[i]) == 0)
            return builtin_rotation(i);
    return NULL;
}

void rotation_add_set(struct rotation_system *rotation, size_t set) {
    static const char *const files[PIECE_SETS] = {dominoes_rules, trominoes_rules,
                                                  pentominoes_rules};
    apply_file(files[set], rotation);
}

ht_status read_choice(struct scanner *scanner, const char *const *names, size_t count,
                      const char *what, size_t *chosen) {
    scanner_skip_spaces(scanner);
    for (*chosen = 0; *chosen < count; ++*chosen) {
        struct scanner after = *scanner;
        /* `srs` is not the start of `srs+`. */
        if (scanner_take_word(&after, names[*chosen]) && *after.at != '+') {
            *scanner = after;
            return HT_OK;
        }
    }
    return SCANNER_EXPECTED(scanner, what);
}

ht_status note_single_line(const struct scanner *scanner, struct position position,
                           const char *keyword, uint32_t *seen_on_line) {
    if (*seen_on_line)
        return SCANNER_FAIL(scanner, position,
                            "found a second '%s' line, expected only the one on line %" PRIu32,
                            keyword, *seen_on_line);
    *seen_on_line = position.line;
    return HT_OK;
}

enum rule_setting { SETTING_ROTATION, SETTING_AGILITY, SETTING_ENTRY, SETTING_HOLD, SETTING_SET };

static const char *const entry_names[] = {"default", "any"};
static const char *const hold_names[] = {"no", "yes"};

static const struct {
    const char *keyword;
    const char *const *names;
    size_t count;
    const char *expected;
} settings[RULE_SETTINGS] = {
    {"rotation", rotation_names, ROTATION_COUNT, "a rotation system: " ROTATION_CHOICES},
    {"agility", agility_names, AGILITIES, "an agility: " AGILITY_CHOICES},
    {"entry", entry_names, COUNT_OF(entry_names), "any or default"},
    {"hold", hold_names, COUNT_OF(hold_names), "yes or no"},
    {"set", piece_set_names, PIECE_SETS, "a set of pieces: " PIECE_SET_CHOICES},
};

ht_status rule_lines_read(struct scanner *scanner, struct rule_lines *lines, bool *taken) {
    const struct position position = scanner->position;
    size_t setting = 0;
    while (setting < RULE_SETTINGS && !scanner_take_word(scanner, settings[setting].keyword))
        setting++;
    if (setting == RULE_SETTINGS)
        return table_lines_read(scanner, &lines->tables, taken);
    *taken = true;
    if (setting != SETTING_SET)
        TRY(note_single_line(scanner, position, settings[setting].keyword,
                             &lines->seen_on_line[setting]));
    size_t chosen = 0;
    TRY(read_choice(scanner, settings[setting].names, settings[setting].count,
                    settings[setting].expected, &chosen));
    if (setting == SETTING_ROTATION)
        lines->base = builtin_rotation(chosen);
    else if (setting == SETTING_AGILITY)
        lines->agility = (enum agility)chosen;
    else if (setting == SETTING_ENTRY)
        lines->entry_any = chosen;
    else if (setting == SETTING_HOLD)
        lines->hold = chosen;
    else
        lines->sets[chosen] = true;
    return scanner_line_end(scanner);
}

ht_status rule_lines_read_file(struct scanner *scanner, struct rule_lines *lines) {
    TRY(scanner_file_start(scanner, "rules", 1));
    for (bool taken = true; taken;) {
        scanner_skip_blank(scanner);
        TRY(rule_lines_read(scanner, lines, &taken));
    }
    if (*scanner->at && !scanner_at_word(scanner, "end"))
        return SCANNER_EXPECTED(scanner, RULE_KEYWORDS " or end");
    return scanner_file_end(scanner);
}

ht_status rule_lines_finish(const struct rule_lines *lines, const struct scanner *scanner,
                            struct rules *rules, struct rotation_system **owned) {
    const struct rotation_system *base = lines->base ? lines->base : builtin_rotation(0);
    *rules = (struct rules){base, lines->agility, lines->entry_any, lines->hold};
    *owned = NULL;
    bool changed = lines->tables.any;
    for (size_t set = 0; set < PIECE_SETS; set++)
        changed |= lines->sets[set];
    if (!changed)
        return HT_OK;
    struct rotation_system *rotation = malloc(sizeof *rotation);
    if (!rotation)
        return FAIL_NO_MEMORY(scanner->error);
    *rotation = *base;
    rotation->base = base;
    for (size_t set = 0; set < PIECE_SETS; set++)
        if (lines->sets[set])
            rotation_add_set(rotation, set);
    const ht_status status = table_lines_apply(&lines->tables, scanner, rotation);
    if (status == HT_OK)
        rules->rotation = *owned = rotation;
    else
        free(rotation);
    return status;
}

void rule_lines_write(FILE *stream, struct rules rules) {
    fprintf(stream, "rotation %s\nagility %s\n", rules.rotation->name,
            agility_names[rules.agility]);
    table_lines_write(stream, rules.rotation);
    if (rules.entry_any)
        fputs("entry any\n", stream);
    if (rules.hold)
        fputs("hold yes\n", stream);
}
