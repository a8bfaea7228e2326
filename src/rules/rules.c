/* The rules of a game: the table of pieces and moves, the names of goals and agilities, and where a
 * piece enters. */
#include "rules/rules.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char letters[MAX_KINDS + 1] = "IOTJLSZABCDEFGHKMNPQRUVWXY";

char piece_letter(enum piece piece) {
    return letters[piece];
}

bool kind_from_letter(char letter, enum piece *piece) {
    for (enum piece kind = PIECE_I; kind <= LAST_PIECE; kind++) {
        if (letter == letters[kind] || letter == letters[kind] - 'A' + 'a') {
            *piece = kind;
            return true;
        }
    }
    return false;
}

bool piece_from_letter(char letter, enum piece *piece) {
    enum piece kind = PIECE_I;
    if (!kind_from_letter(letter, &kind) || kind > PIECE_Z)
        return false;
    *piece = kind;
    return true;
}

struct kinds_text kinds_text(kind_set kinds) {
    struct kinds_text list = {""};
    char *at = list.text;
    for (; kinds; kinds &= kinds - 1) {
        if (at > list.text)
            at = stpcpy(at, kinds & (kinds - 1) ? ", " : " or ");
        *at++ = letters[__builtin_ctz(kinds)];
    }
    return list;
}

enum move_kind turn_between(int32_t from, int32_t to) {
    const int32_t quarters = (to - from + ORIENTATIONS) % ORIENTATIONS;
    return quarters == 1 ? MOVE_CLOCKWISE : quarters == 2 ? MOVE_HALF_TURN : MOVE_ANTICLOCKWISE;
}

static struct extent extent_of(const struct offset *cells, uint32_t count) {
    struct extent extent = {cells[0].x, cells[0].x, cells[0].y, cells[count - 1].y};
    for (size_t i = 1; i < count; i++) {
        extent.left = cells[i].x < extent.left ? cells[i].x : extent.left;
        extent.right = cells[i].x > extent.right ? cells[i].x : extent.right;
    }
    return extent;
}

static bool look_alike(const struct offset *a, const struct offset *b, uint32_t count) {
    for (size_t i = 1; i < count; i++)
        if (a[i].x - a[0].x != b[i].x - b[0].x || a[i].y - a[0].y != b[i].y - b[0].y)
            return false;
    return true;
}

static int compare_offsets(const void *left, const void *right) {
    const struct offset *a = left;
    const struct offset *b = right;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

void rotation_set_piece(struct rotation_system *rotation, enum piece piece, uint32_t cell_count,
                        const struct offset *cells) {
    rotation->kinds |= kind_bit(piece);
    rotation->cell_count[piece] = cell_count;
    memcpy(rotation->cells[piece], cells, sizeof rotation->cells[piece]);
    memcpy(rotation->icons[piece], cells, sizeof rotation->icons[piece]);
    for (int32_t from = 0; from < ORIENTATIONS; from++) {
        struct offset *own = rotation->cells[piece][from];
        qsort(own, cell_count, sizeof *own, compare_offsets);
        rotation->extents[piece][from] = extent_of(own, cell_count);
        int32_t first = 0;
        while (!look_alike(rotation->cells[piece][first], own, cell_count))
            first++;
        rotation->look_alike[piece][from] = first;
        struct transition *moves = rotation->transitions[piece][from];
        moves[MOVE_LEFT] = (struct transition){from, 1, {{-1, 0}}};
        moves[MOVE_RIGHT] = (struct transition){from, 1, {{1, 0}}};
        moves[MOVE_DROP] = (struct transition){from, 1, {{0, -1}}};
        for (int32_t quarters = 1; quarters < ORIENTATIONS; quarters++) {
            const int32_t to = (from + quarters) % ORIENTATIONS;
            moves[turn_between(from, to)] = (struct transition){to, quarters != 2, {{0, 0}}};
        }
    }
}

const char *const agility_names[AGILITIES] = {"free", "1", "2", "3", "4",         "5",
                                              "6",    "7", "8", "9", "hard-drop", "20g"};

const char *const goal_names[GOAL_COUNT] = {"clear",  "survive", "rows",   "tetrises",
                                            "pieces", "height",  "perfect"};

static size_t index_of_name(const char *name, const char *const *names, size_t count) {
    size_t index = 0;
    while (index < count && strcasecmp(name, names[index]) != 0)
        index++;
    return index;
}

bool agility_named(const char *name, enum agility *agility) {
    const size_t index = index_of_name(name, agility_names, AGILITIES);
    if (index < AGILITIES)
        *agility = (enum agility)index;
    return index < AGILITIES;
}

bool goal_named(const char *name, enum goal *goal) {
    const size_t index = index_of_name(name, goal_names, GOAL_COUNT);
    if (index < GOAL_COUNT)
        *goal = (enum goal)index;
    return index < GOAL_COUNT;
}

bool agility_is_counted(enum agility agility) {
    return agility > AGILITY_FREE && agility < AGILITY_HARD_DROP;
}

bool goal_has_number(enum goal goal) {
    return goal != GOAL_CLEAR && goal != GOAL_SURVIVE;
}

int32_t entry_x(struct rules rules, enum piece piece, int32_t width) {
    const struct extent extent = piece_extent(rules.rotation, piece, 0);
    int32_t x = width / 2 + rules.rotation->entry_x;
    if (x + extent.right >= width)
        x = width - 1 - extent.right;
    return x + extent.left < 0 ? -extent.left : x;
}

int32_t entry_depth(struct rules rules, enum piece piece) {
    int32_t top = piece_extent(rules.rotation, piece, 0).top;
    for (int32_t turned = 1; rules.agility == AGILITY_HARD_DROP && turned < ORIENTATIONS;
         turned++) {
        const int32_t turned_top = piece_extent(rules.rotation, piece, turned).top;
        top = turned_top > top ? turned_top : top;
    }
    return 1 + top;
}

struct entry_pose entry_at_column(const struct rotation_system *rotation, enum piece piece,
                                  int32_t orientation, int32_t column) {
    const struct extent extent = piece_extent(rotation, piece, orientation);
    return (struct entry_pose){column - extent.left, 1 + extent.top, orientation};
}

size_t entry_count(struct rules rules, int32_t width) {
    return rules.entry_any ? (size_t)width * ORIENTATIONS : 1;
}

struct entry_pose entry_of(struct rules rules, enum piece piece, int32_t width, size_t index) {
    if (!rules.entry_any)
        return (struct entry_pose){entry_x(rules, piece, width), entry_depth(rules, piece), 0};
    return entry_at_column(rules.rotation, piece, (int32_t)index / width, (int32_t)index % width);
}
