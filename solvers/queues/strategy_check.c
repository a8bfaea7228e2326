/* Reads a strategy and checks it with the plain move generator. It shares no code with the search
 * for one but the check of the question. */
#include "game/moves.h"
#include "solvers/queues/duel.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

ht_status duel_check_goal(const ht_game *game, ht_error *error) {
    if (game->goal == GOAL_SURVIVE || game->goal == GOAL_ROWS)
        return HT_OK;
    return FAIL(error, HT_BAD_INPUT, "%s: the goal is %s, expected survive or rows for a duel",
                game->name ? game->name : "<game>", goal_names[game->goal]);
}

enum { ENTRIES_BETWEEN_POLLS = 1 << 12 };

void strategy_release(struct strategy *strategy) {
    free(strategy->entries.items);
    free(strategy->names.items);
    free(strategy->cells.items);
}

/* Adds to the names a word of these characters, in capitals, or a '-'; and then `after`. */
static ht_status read_word(struct scanner *scanner, struct strategy *strategy,
                           const char *characters, const char *what, char after) {
    scanner_skip_spaces(scanner);
    size_t length = *scanner->at == '-';
    while (*scanner->at != '-' && scanner->at[length] &&
           strchr(characters, lower_case(scanner->at[length])))
        length++;
    if (!ARRAY_RESERVE(&strategy->names, strategy->names.count + length + 1))
        return FAIL_NO_MEMORY(scanner->error);
    for (size_t i = 0; i < length; i++, scanner_advance(scanner)) {
        enum piece kind = PIECE_I;
        char *letter = &strategy->names.items[strategy->names.count++];
        *letter = *scanner->at;
        if (kind_from_letter(*letter, &kind))
            *letter = piece_letter(kind);
    }
    strategy->names.items[strategy->names.count++] = after;
    return length > 0 && scanner_at_gap(scanner) ? HT_OK : SCANNER_EXPECTED(scanner, what);
}

static ht_status read_cells(struct scanner *scanner, struct strategy *strategy,
                            struct strategy_entry *entry) {
    do {
        int64_t x = 0;
        int64_t y = 0;
        TRY(scanner_integer(scanner, "the x of a cell", 0, INT32_MAX, &x));
        if (!scanner_take(scanner, ','))
            return SCANNER_EXPECTED(scanner, "',' and the y of the cell");
        TRY(scanner_integer(scanner, "the y of a cell", 0, INT32_MAX, &y));
        if (!ARRAY_PUSH(&strategy->cells, (struct cell){(int32_t)x, (int32_t)y}))
            return FAIL_NO_MEMORY(scanner->error);
    } while (++entry->cell_count < MAX_PIECE_CELLS && !scanner_at_line_end(scanner));
    return HT_OK;
}

static ht_status read_entry(struct scanner *scanner, struct strategy *strategy) {
    struct strategy_entry entry = {.name = strategy->names.count,
                                   .first_cell = strategy->cells.count,
                                   .line = scanner->position.line};
    TRY(read_word(scanner, strategy, "#./",
                  "a board of '#' and '.' with '/' between its rows, '-' or 'end'", ' '));
    TRY(read_word(scanner, strategy, "abcdefghijklmnopqrstuvwxyz", "the known pieces, or '-'",
                  '\0'));
    scanner_skip_spaces(scanner);
    if (!kind_from_letter(*scanner->at, &entry.kind))
        return SCANNER_EXPECTED(scanner, "the letter of a piece");
    scanner_advance(scanner);
    if (strategy->is_for_player)
        TRY(read_cells(scanner, strategy, &entry));
    TRY(scanner_line_end(scanner));
    return ARRAY_PUSH(&strategy->entries, entry) ? HT_OK : FAIL_NO_MEMORY(scanner->error);
}

static int by_name(const void *left, const void *right, void *names) {
    const struct strategy_entry *a = left;
    const struct strategy_entry *b = right;
    const int order = strcmp((const char *)names + a->name, (const char *)names + b->name);
    return order != 0 ? order : (a->line > b->line) - (a->line < b->line);
}

static ht_status sort_entries(const struct scanner *scanner, struct strategy *strategy) {
    struct strategy_entry *entries = strategy->entries.items;
    char *names = strategy->names.items;
    if (strategy->entries.count > 1)
        qsort_r(entries, strategy->entries.count, sizeof *entries, by_name, names);
    for (size_t i = 1; i < strategy->entries.count; i++)
        if (strcmp(names + entries[i - 1].name, names + entries[i].name) == 0)
            return SCANNER_FAIL(scanner, ((struct position){entries[i].line, 1}),
                                "the same board and pieces as on line %" PRIu32
                                ", expected only one entry for them",
                                entries[i - 1].line);
    return HT_OK;
}

ht_status strategy_read(const struct text *text, const ht_limits *limits, struct strategy *strategy,
                        ht_error *error) {
    *strategy = (struct strategy){0};
    struct scanner scanner = scanner_start(text, error);
    TRY(scanner_file_start(&scanner, "strategy", 1));
    scanner_skip_blank(&scanner);
    if (!scanner_take_word(&scanner, "for"))
        return SCANNER_EXPECTED(&scanner, "'for player' or 'for adversary'");
    scanner_skip_spaces(&scanner);
    strategy->is_for_player = scanner_take_word(&scanner, "player");
    if (!strategy->is_for_player && !scanner_take_word(&scanner, "adversary"))
        return SCANNER_EXPECTED(&scanner, "'player' or 'adversary'");
    TRY(scanner_line_end(&scanner));
    for (scanner_skip_blank(&scanner); *scanner.at && !scanner_at_word(&scanner, "end");
         scanner_skip_blank(&scanner)) {
        if (strategy->entries.count % ENTRIES_BETWEEN_POLLS == 0)
            TRY(limits_check(limits, error));
        TRY(read_entry(&scanner, strategy));
    }
    TRY(scanner_file_end(&scanner));
    return sort_entries(&scanner, strategy);
}

/* NULL if there is none. */
static const struct strategy_entry *strategy_find(const struct strategy *strategy,
                                                  const char *name) {
    for (size_t low = 0, high = strategy->entries.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const int order =
            strcmp(name, strategy->names.items + strategy->entries.items[middle].name);
        if (order == 0)
            return &strategy->entries.items[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

/* Stops the check, once the verdict has its flaw. */
#define FLAW(check, ...)                                                          \
    (snprintf((check)->verdict->flaw, sizeof(check)->verdict->flaw, __VA_ARGS__), \
     (ht_status)HT_NO_RESULT)

enum entry_progress { UNSEEN, OPEN, DONE };

struct entry_state {
    enum entry_progress progress;
    int64_t
        value; /* the player's: the fewest rows before it; the adversary's: the most gain after */
};

/* An entry that is still to be checked. In the adversary's strategy it also has the step that leads
 * to it. */
struct entry_task {
    size_t entry;
    size_t from;
    int32_t gain;
    bool was_opened;
};

struct strategy_checker {
    const struct duel_request *request;
    const struct strategy *strategy;
    struct strategy_verdict *verdict;
    ht_error *error;
    struct move_generator *generator;
    struct grid board;
    char known[MAX_PREVIEW + 3];
    char *name;
    struct entry_state *states;
    ARRAY_OF(struct entry_task) tasks;
};

/* The entry for the board and the known pieces, which must exist. */
static ht_status find_entry(struct strategy_checker *check, size_t *index) {
    char *next = check->name;
    for (int32_t y = check->board.stack - 1; y >= 0; y--) {
        for (int32_t x = 0; x < check->board.width; x++)
            *next++ = grid_occupied(&check->board, x, y) ? '#' : '.';
        if (y > 0)
            *next++ = '/';
    }
    snprintf(next, sizeof check->known + 2, "%s %s", next == check->name ? "-" : "",
             *check->known ? check->known : "-");
    const struct strategy_entry *entry = strategy_find(check->strategy, check->name);
    if (!entry)
        return FLAW(check, "a play comes to %.400s, which has no entry", check->name);
    *index = (size_t)(entry - check->strategy->entries.items);
    return HT_OK;
}

/* Only entries that find_entry gave are loaded, so their boards are well formed. */
static const struct strategy_entry *load_entry(struct strategy_checker *check, size_t index) {
    const struct strategy_entry *entry = &check->strategy->entries.items[index];
    const char *name = check->strategy->names.items + entry->name;
    const char *pieces = strchr(name, ' ') + 1;
    struct grid *board = &check->board;
    memset(board->cells, 0, (size_t)board->stack * board->words * sizeof *board->cells);
    board->stack = 0;
    const int64_t rows = *name == '-' ? 0 : (pieces - name) / (board->width + 1);
    for (int64_t y = rows - 1; y >= 0; y--, name += board->width + 1)
        for (int32_t x = 0; x < board->width; x++)
            if (name[x] == '#')
                grid_fill(board, x, (int32_t)y);
    snprintf(check->known, sizeof check->known, "%s", *pieces == '-' ? "" : pieces);
    return entry;
}

static bool may_play(const struct strategy_checker *check, enum piece kind) {
    return check->known[0] == piece_letter(kind) ||
           (check->request->game->rules.hold && check->known[1] == piece_letter(kind));
}

/* Returns the rows that vanished. */
static int32_t play(struct strategy_checker *check, const struct placement *placement) {
    char *played = strchr(check->known, piece_letter(placement->piece));
    memmove(played, played + 1, strlen(played));
    return grid_fix(&check->board, placement);
}

static void add_known(struct strategy_checker *check, enum piece kind) {
    const size_t length = strlen(check->known);
    check->known[length] = piece_letter(kind);
    check->known[length + 1] = '\0';
}

static bool knows_enough(const struct strategy_checker *check) {
    return strlen(check->known) == (size_t)duel_window(check->request);
}

static ht_status add_task(struct strategy_checker *check, struct entry_task task) {
    return ARRAY_PUSH(&check->tasks, task) ? HT_OK : FAIL_NO_MEMORY(check->error);
}

static ht_status generate(struct strategy_checker *check, enum piece kind) {
    TRY(limits_check(check->request->limits, check->error));
    return move_generator_run(check->generator, &check->board, kind)
               ? HT_OK
               : move_generator_failure(check->generator, check->error);
}

/* Whatever the adversary adds, the player must have an entry, unless `rows` meet the goal. */
static ht_status face_every_kind(struct strategy_checker *check, int64_t rows) {
    const ht_game *game = check->request->game;
    if (game->goal == GOAL_ROWS && mpz_cmp_si(game->goal_number, rows) <= 0)
        return HT_OK;
    if (knows_enough(check)) {
        size_t index = 0;
        TRY(find_entry(check, &index));
        if (check->states[index].progress != UNSEEN && check->states[index].value <= rows)
            return HT_OK;
        check->states[index] = (struct entry_state){DONE, rows};
        return add_task(check, (struct entry_task){.entry = index});
    }
    const size_t length = strlen(check->known);
    for (enum piece kind = PIECE_I; kind <= LAST_PIECE; kind++) {
        if (!(check->request->kinds & kind_bit(kind)))
            continue;
        add_known(check, kind);
        TRY(face_every_kind(check, rows));
        check->known[length] = '\0';
    }
    return HT_OK;
}

static int by_y_then_x(const void *left, const void *right) {
    const struct cell *a = left;
    const struct cell *b = right;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

/* A play that never ends clears any number of rows, so it wins under either goal. */
static ht_status check_player(struct strategy_checker *check) {
    TRY(face_every_kind(check, 0));
    for (size_t i = 0; i < check->tasks.count; i++) {
        const size_t index = check->tasks.items[i].entry;
        const struct strategy_entry *entry = load_entry(check, index);
        if (!may_play(check, entry->kind))
            return FLAW(check, "line %" PRIu32 ": that piece may not be played now", entry->line);
        struct placement placement = {.count = entry->cell_count, .piece = entry->kind};
        memcpy(placement.cells, check->strategy->cells.items + entry->first_cell,
               entry->cell_count * sizeof(struct cell));
        qsort(placement.cells, placement.count, sizeof(struct cell), by_y_then_x);
        TRY(generate(check, entry->kind));
        size_t found = 0;
        while (found < move_generator_count(check->generator) &&
               memcmp(move_generator_placement(check->generator, found), &placement,
                      sizeof placement) != 0)
            found++;
        if (found == move_generator_count(check->generator))
            return FLAW(check, "line %" PRIu32 ": the piece cannot be fixed on those cells",
                        entry->line);
        const int32_t vanished = play(check, &placement);
        TRY(face_every_kind(check, check->request->game->goal == GOAL_ROWS
                                       ? check->states[index].value + vanished
                                       : 0));
    }
    return HT_OK;
}

/* The board and the pieces, once the adversary has followed this entry. */
static const struct strategy_entry *follow_entry(struct strategy_checker *check, size_t index) {
    const struct strategy_entry *entry = load_entry(check, index);
    add_known(check, entry->kind);
    return entry;
}

static ht_status add_every_reply(struct strategy_checker *check, size_t index) {
    const struct strategy_entry *entry = follow_entry(check, index);
    struct entry_task task = {.from = index};
    if (!(check->request->kinds & kind_bit(entry->kind)))
        return FLAW(check, "line %" PRIu32 ": the adversary has no such kind", entry->line);
    if (!knows_enough(check)) {
        TRY(find_entry(check, &task.entry));
        return add_task(check, task);
    }
    for (enum piece kind = PIECE_I; kind <= LAST_PIECE; kind++) {
        if (!may_play(check, kind))
            continue;
        TRY(generate(check, kind));
        for (size_t i = 0; i < move_generator_count(check->generator); i++) {
            const int32_t vanished = play(check, move_generator_placement(check->generator, i));
            task.gain = check->request->game->goal == GOAL_ROWS ? vanished : 1;
            TRY(find_entry(check, &task.entry));
            TRY(add_task(check, task));
            follow_entry(check, index);
        }
    }
    return HT_OK;
}

/* The longest play, by a search in depth. There is one only if no entry can come back. */
static ht_status check_adversary(struct strategy_checker *check) {
    const ht_game *game = check->request->game;
    size_t first = 0;
    TRY(find_entry(check, &first));
    TRY(add_task(check, (struct entry_task){.entry = first, .from = first}));
    while (check->tasks.count > 0) {
        struct entry_task *task = &check->tasks.items[check->tasks.count - 1];
        struct entry_state *state = &check->states[task->entry];
        if (state->progress == UNSEEN) {
            state->progress = OPEN;
            task->was_opened = true;
            TRY(add_every_reply(check, task->entry));
            continue;
        }
        if (state->progress == OPEN && !task->was_opened)
            return FLAW(check, "line %" PRIu32 ": the player can come back to this entry for ever",
                        check->strategy->entries.items[task->entry].line);
        state->progress = DONE;
        if (check->states[task->from].value < state->value + task->gain)
            check->states[task->from].value = state->value + task->gain;
        check->tasks.count--;
    }
    check->verdict->most = (uint64_t)check->states[first].value;
    if (game->goal == GOAL_ROWS && mpz_cmp_ui(game->goal_number, check->verdict->most) <= 0)
        return FLAW(check, "the player can clear %" PRIu64 " rows", check->verdict->most);
    return HT_OK;
}

ht_status strategy_check(const struct duel_request *request, const struct strategy *strategy,
                         struct strategy_verdict *verdict, ht_error *error) {
    const ht_game *game = request->game;
    const int32_t width = game->board.width;
    *verdict = (struct strategy_verdict){0};
    TRY(duel_check_goal(game, error));
    if (mpz_cmp_si(game->height, MAX_GRID_HEIGHT) > 0)
        return FAIL(error, HT_LIMIT,
                    "the board is over the plain move generator's limit of 2^30 rows");
    const int32_t height = (int32_t)mpz_get_si(game->height);
    TRY(limits_check_size(request->limits, move_generator_bytes(game->rules, width, height),
                          "the plain move generator", error));
    struct strategy_checker check = {
        .request = request, .strategy = strategy, .verdict = verdict, .error = error};
    check.generator = move_generator_new(game->rules, width, height);
    check.name = malloc(((size_t)width + 1) * (size_t)height + sizeof check.known + 2);
    check.states = array_new(strategy->entries.count, sizeof *check.states);
    ht_status status = HT_OK;
    if (check.generator && check.name && check.states &&
        grid_init_from_board(&check.board, &game->board, height)) {
        move_generator_set_limits(check.generator, request->limits);
        status = (strategy->is_for_player ? check_player : check_adversary)(&check);
    } else {
        status = FAIL_NO_MEMORY(error);
    }
    verdict->wins = status == HT_OK;
    move_generator_free(check.generator);
    grid_release(&check.board);
    free(check.name);
    free(check.states);
    free(check.tasks.items);
    return status == HT_NO_RESULT ? HT_OK : status;
}
