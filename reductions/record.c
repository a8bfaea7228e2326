#include "reductions/record.h"

#include "formats/instance_file.h"
#include "game/fold.h"
#include "reductions/normalise.h"

#include <hardtris/reduce.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* More than any file that has its repeats written out can hold. */
#define LONGEST_COMPARED (UINT64_C(1) << 30)

static bool record_numbers(ht_game *game, const char *key, mpz_srcptr numbers, size_t count) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return false;
    for (size_t i = 0; i < count; i++)
        gmp_fprintf(stream, "%s%Zd", i ? " " : "", numbers + i);
    const bool written = !ferror(stream);
    const bool recorded = fclose(stream) == 0 && written && game_add_meta(game, key, text);
    free(text);
    return recorded;
}

/* A meta line holds no comment, and no space at either end. Empty lines stay, for messages. */
static bool record_source(ht_game *game, const char *text) {
    bool recorded = true;
    for (const char *line = text; recorded && *line; line += *line == '\n') {
        line += strspn(line, " \t");
        size_t length = 0;
        while (line[length] && line[length] != '\n' && strncmp(line + length, "//", 2) != 0)
            length++;
        while (length > 0 && strchr(" \t", line[length - 1]))
            length--;
        char *value = strndup(line, length);
        recorded = value && game_add_meta(game, "source", value);
        free(value);
        line += strcspn(line, "\n");
    }
    return recorded;
}

/* The file's name without its folder, and only in characters that any meta line can hold. */
static bool record_name(ht_game *game, const char *path) {
    const char *slash = strrchr(path, '/');
    char *name = strdup(slash ? slash + 1 : path);
    for (char *at = name; at && *at; at++)
        if (*at <= ' ' || *at > '~')
            *at = '_';
    const bool recorded = name && game_add_meta(game, "construction", name);
    free(name);
    return recorded;
}

bool reduction_record(const struct reduction *reduction, ht_game *game) {
    const struct construction *construction = reduction->construction;
    const struct construction_choices *choices = &construction->choices;
    char width[16];
    snprintf(width, sizeof width, "%" PRIu32, choices->width);
    return record_name(game, construction->name) &&
           record_numbers(game, "numbers", reduction->given->numbers, reduction->given->count) &&
           (!reduction->raw || game_add_meta(game, "raw", "yes")) &&
           (!choices->has_reservoir ||
            record_numbers(game, "reservoir", reduction->reservoir, 1)) &&
           (!*choices->without || game_add_meta(game, "without", choices->without)) &&
           (choices->width == 0 || game_add_meta(game, "width", width)) &&
           (builtin_construction_named(construction->name) || record_source(game, construction->text));
}

static const char *name_of(const ht_game *game) {
    return game->name ? game->name : "game";
}

/* False if there is no such line. */
static bool scan_meta(const ht_game *game, const char *key, struct scanner *scanner,
                      ht_error *error) {
    const struct meta_line *line = game_meta_line(game, key);
    if (line)
        *scanner = (struct scanner){line->value, line->position, name_of(game), error};
    return line != NULL;
}

static ht_status read_choices(const ht_game *game, struct reduction *reduction,
                              struct construction_choices *choices, ht_error *error) {
    const struct rotation_system *rotation = game->rules.rotation;
    *choices = (struct construction_choices){.rotation = rotation->base ? rotation->base : rotation,
                                             .has_agility = true,
                                             .agility = game->rules.agility,
                                             .has_goal = true,
                                             .goal = game->goal};
    struct scanner scanner;
    reduction->raw = scan_meta(game, "raw", &scanner, error);
    if (reduction->raw && strcasecmp(scanner.at, "yes") != 0)
        return SCANNER_EXPECTED(&scanner, "'yes'");
    if (scan_meta(game, "without", &scanner, error) && !choose_without(choices, scanner.at))
        return SCANNER_EXPECTED(&scanner, "the name of a part, such as lock or notches");
    if (scan_meta(game, "width", &scanner, error)) {
        int64_t width = 0;
        TRY(scanner_integer(&scanner, "a width", 1, MAX_WIDTH, &width));
        TRY(scanner_line_end(&scanner));
        choices->width = (uint32_t)width;
    }
    choices->has_reservoir = scan_meta(game, "reservoir", &scanner, error);
    if (!choices->has_reservoir)
        return HT_OK;
    TRY(scanner_big(&scanner, "the reservoir's number of rows", reduction->reservoir));
    return scanner_line_end(&scanner);
}

/* The caller frees it. NULL when out of memory. */
static char *join_source(const ht_game *game) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    for (size_t i = 0; i < game->meta.count; i++)
        if (strcmp(game->meta.items[i].key, "source") == 0)
            fprintf(stream, "%s\n", game->meta.items[i].value);
    const bool written = !ferror(stream);
    if (fclose(stream) == 0 && written)
        return text;
    free(text);
    return NULL;
}

static bool carries_source(const ht_game *game) {
    for (size_t i = 0; i < game->meta.count; i++)
        if (strcmp(game->meta.items[i].key, "source") == 0 &&
            strncasecmp(game->meta.items[i].value, "hardtris", strlen("hardtris")) == 0 &&
            strcasestr(game->meta.items[i].value, "construction"))
            return true;
    return false;
}

ht_status ht_reduced_instance(const ht_game *game, ht_instance **instance, ht_error *error) {
    *instance = NULL;
    struct scanner scanner;
    if (!scan_meta(game, "construction", &scanner, error) || !game_meta_line(game, "numbers"))
        return FAIL(error, HT_NO_RESULT,
                    "%s is not a reduced game: it lacks the lines 'meta construction' and 'meta "
                    "numbers' that `hardtris reduce` writes",
                    name_of(game));
    if (!carries_source(game) && !builtin_construction_named(scanner.at))
        return SCANNER_EXPECTED(&scanner, "a construction: " BUILTIN_CONSTRUCTION_CHOICES
                                          "; or its text, in lines 'meta source'");
    scan_meta(game, "numbers", &scanner, error);
    return instance_scan(&scanner, false, instance);
}

static ht_status remake(const ht_game *game, struct reduction *reduction,
                        const struct construction_choices *choices, const ht_limits *limits,
                        ht_game **remade, ht_error *error) {
    const char *name = ht_game_meta(game, "construction");
    char *source =
        carries_source(game) ? join_source(game) : strdup(builtin_construction_named(name)->text);
    ht_status status =
        source ? construction_parse(source, strlen(source), name, choices, &reduction->construction, error) : FAIL_NO_MEMORY(error);
    free(source);
    mpz_t added, factor;
    mpz_inits(added, factor, NULL);
    if (status == HT_OK)
        status = normalise(reduction, limits, added, factor, error);
    mpz_clears(added, factor, NULL);
    return status == HT_OK ? reduction_build(reduction, remade, error) : status;
}

struct comparison {
    const struct board *left;
    const struct board *right; /* NULL for pieces */
};

static bool same_tree(struct comparison boards, const struct repeat *left,
                      const struct repeat *right) {
    bool same = left->body.count == right->body.count && mpz_cmp(left->times, right->times) == 0;
    for (size_t i = 0; same && i < left->body.count; i++) {
        const struct repeat_item a = left->body.items[i];
        const struct repeat_item b = right->body.items[i];
        same = a.inner && b.inner ? same_tree(boards, a.inner, b.inner)
                                  : !a.inner && !b.inner &&
                                        leaves_are_equal(boards.left, a.leaf, boards.right, b.leaf);
    }
    return same;
}

static bool same_sequence(struct comparison boards, const struct repeat *left,
                          const struct repeat *right) {
    if (same_tree(boards, left, right))
        return true;
    bool same = mpz_cmp(left->length, right->length) == 0 &&
                mpz_cmp_ui(left->length, LONGEST_COMPARED) <= 0;
    struct repeat_cursor cursors[2];
    repeat_cursor_start(&cursors[0], left);
    repeat_cursor_start(&cursors[1], right);
    for (size_t a = 0, b = 0;
         same && repeat_cursor_next(&cursors[0], &a) && repeat_cursor_next(&cursors[1], &b);)
        same = leaves_are_equal(boards.left, a, boards.right, b);
    return same;
}

static bool same_rules(struct rules left, struct rules right) {
    const struct rotation_system *a = left.rotation;
    const struct rotation_system *b = right.rotation;
    return left.entry_any == right.entry_any && left.hold == right.hold &&
           a->entry_x == b->entry_x && a->kinds == b->kinds &&
           memcmp(a->cells, b->cells, sizeof a->cells) == 0 &&
           memcmp(a->transitions, b->transitions, sizeof a->transitions) == 0;
}

/* What differs, or NULL. */
static const char *difference(const ht_game *game, const ht_game *remade) {
    if (game->board.width != remade->board.width || mpz_cmp(game->height, remade->height) != 0)
        return "size";
    if (!same_rules(game->rules, remade->rules))
        return "rule set";
    if (!same_sequence((struct comparison){&game->board, &remade->board}, game->board.rows,
                       remade->board.rows))
        return "board";
    if (!same_sequence((struct comparison){0}, game->pieces, remade->pieces))
        return "piece sequence";
    return mpz_cmp(game->goal_number, remade->goal_number) != 0 ? "goal" : NULL;
}

ht_status reduction_recall(const ht_game *game, const ht_limits *limits,
                           struct reduction *reduction, ht_error *error) {
    reduction_init(reduction);
    struct construction_choices choices;
    TRY(ht_reduced_instance(game, &reduction->given, error));
    TRY(read_choices(game, reduction, &choices, error));
    ht_game *remade = NULL;
    ht_status status = remake(game, reduction, &choices, limits, &remade, error);
    const char *changed = status == HT_OK          ? difference(game, remade)
                          : status == HT_BAD_INPUT ? "kind of game"
                                                   : NULL;
    if (changed)
        status = FAIL(error, HT_NO_RESULT,
                      "%s is not the game that its meta lines describe: its %s is not what "
                      "`hardtris reduce` writes for them",
                      name_of(game), changed);
    ht_game_free(remade);
    return status;
}
