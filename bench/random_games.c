/* The generators that draw a small game from a seed. `random` draws cells and pieces, and `planted`
 * makes a game that can be won. Both fill in a draft, which knows when column parity forbids a win.
 * */
#include "bench/generator.h"
#include "game/trajectories.h"
#include "rules/rule_lines.h"

#include <stdlib.h>
#include <string.h>

#define DRAFT_KEYS                                                                               \
    "width", "height", "rows", "pieces", "kinds", "rotation", "agility", "set", "entry", "hold", \
        "goal", "parity", "seed"

struct draft {
    struct expanded_game game;            /* with an empty board, and room for the pieces */
    struct rotation_system *own_rotation; /* what the rules borrow, or NULL */
    int32_t rows;                         /* about how high the initial board is */
    enum piece kinds[MAX_KINDS];
    size_t kind_count;
    bool breaks_parity;
    struct random random;
};

enum {
    MIN_DRAFT_HEIGHT = 4,
    MAX_DRAFT_WIDTH = 256,
    MAX_DRAFT_HEIGHT = 256,
    MAX_DRAFT_PIECES = 10000
};

/* Without `kinds`, the pieces are those of the set, or else the tetrominoes. */
static ht_status read_kinds(const struct recipe *recipe, size_t set, struct draft *draft) {
    const struct setting *setting = setting_named(recipe->line, "kinds");
    const kind_set known = draft->game.rules.rotation->kinds;
    kind_set wanted = setting ? 0 : known;
    if (!setting && set < PIECE_SETS) {
        struct rotation_system alone = {0};
        rotation_add_set(&alone, set);
        wanted = alone.kinds;
    }
    enum piece piece = PIECE_I;
    for (const char *letter = setting ? setting->value : ""; *letter; letter++) {
        if (!kind_from_letter(*letter, &piece) || !(known & kind_bit(piece)))
            return recipe_reject(recipe, "kinds",
                                 set < PIECE_SETS ? kinds_text(known).text
                                                  : "some of the letters IOTJLSZ");
        wanted |= kind_bit(piece);
    }
    for (size_t i = 0; i < MAX_KINDS; i++)
        if (wanted & kind_bit((enum piece)i))
            draft->kinds[draft->kind_count++] = (enum piece)i;
    return HT_OK;
}

static ht_status read_rules(const struct recipe *recipe, struct draft *draft) {
    static const char *const entries[] = {"any"};
    size_t rotation = 0;
    size_t agility = AGILITY_FREE;
    size_t set = PIECE_SETS;
    size_t entry = COUNT_OF(entries);
    size_t goal = GOAL_CLEAR;
    struct rule_lines lines = {0};
    TRY(recipe_choice(recipe, "rotation", rotation_names, ROTATION_COUNT, ROTATION_CHOICES,
                      &rotation));
    TRY(recipe_choice(recipe, "agility", agility_names, AGILITIES, AGILITY_CHOICES, &agility));
    TRY(recipe_choice(recipe, "set", piece_set_names, PIECE_SETS, PIECE_SET_CHOICES, &set));
    TRY(recipe_choice(recipe, "entry", entries, COUNT_OF(entries), "any", &entry));
    TRY(recipe_flag(recipe, "hold", &lines.hold));
    TRY(recipe_choice(recipe, "goal", goal_names, GOAL_COUNT, GOAL_CHOICES, &goal));
    draft->game.goal = (enum goal)goal;
    lines.base = builtin_rotation(rotation);
    lines.agility = (enum agility)agility;
    lines.entry_any = entry < COUNT_OF(entries);
    if (set < PIECE_SETS)
        lines.sets[set] = true;
    const struct scanner place = {"", recipe->line->position, recipe->manifest, recipe->error};
    TRY(rule_lines_finish(&lines, &place, &draft->game.rules, &draft->own_rotation));
    return read_kinds(recipe, set, draft);
}

/* Reads the settings that both generators have. Release the draft either way. */
static ht_status draft_read(const struct recipe *recipe, struct draft *draft) {
    static const char *const parities[] = {"any", "broken"};
    *draft = (struct draft){0};
    int64_t width = 10;
    int64_t height = 20;
    int64_t rows = 0;
    int64_t pieces = 0;
    int64_t seed = 1;
    size_t parity = 0;
    TRY(recipe_integer(recipe, "width", 2, MAX_DRAFT_WIDTH, &width));
    TRY(recipe_integer(recipe, "height", MIN_DRAFT_HEIGHT, MAX_DRAFT_HEIGHT, &height));
    TRY(recipe_integer(recipe, "rows", 0, height, &rows));
    TRY(recipe_require(recipe, "pieces"));
    TRY(recipe_integer(recipe, "pieces", 1, MAX_DRAFT_PIECES, &pieces));
    TRY(recipe_integer(recipe, "seed", 0, INT64_MAX, &seed));
    TRY(recipe_choice(recipe, "parity", parities, COUNT_OF(parities), "any or broken", &parity));
    TRY(read_rules(recipe, draft));
    draft->rows = (int32_t)rows;
    draft->breaks_parity = parity != 0;
    draft->random.state = (uint64_t)seed;
    draft->game.piece_count = (size_t)pieces;
    draft->game.pieces = array_new((size_t)pieces, sizeof *draft->game.pieces);
    return draft->game.pieces && grid_init(&draft->game.board, (int32_t)width, (int32_t)height)
               ? HT_OK
               : FAIL_NO_MEMORY(recipe->error);
}

static void draft_release(struct draft *draft) {
    expanded_game_release(&draft->game);
    free(draft->own_rotation);
}

static int32_t draft_below(struct draft *draft, int32_t bound) {
    return (int32_t)random_below(&draft->random, (uint64_t)bound);
}

static enum piece draft_piece(struct draft *draft) {
    return draft->kinds[random_below(&draft->random, draft->kind_count)];
}

static bool is_hook(enum piece piece) {
    return piece == PIECE_J || piece == PIECE_L;
}

/* Take the filled cells of the even columns less those of the odd ones, modulo 4. On a board of
 * even width a vanishing row leaves that alone, as do I, O, S and Z. J and L add 2, and T adds 0
 * or 2. So without a T its final value is fixed, and an empty board needs 0. */
static bool parity_forbids_clearing(const struct expanded_game *game) {
    if (game->rules.rotation->base)
        return false;
    int64_t excess = 0;
    for (int32_t y = 0; y < game->board.stack; y++)
        for (int32_t x = 0; x < game->board.width; x++)
            excess += grid_occupied(&game->board, x, y) ? 1 - 2 * (x % 2) : 0;
    for (size_t i = 0; i < game->piece_count; i++) {
        if (game->pieces[i] == PIECE_T)
            return false;
        excess += is_hook(game->pieces[i]) ? 2 : 0;
    }
    return game->goal == GOAL_CLEAR && game->board.width % 2 == 0 && excess % 4 != 0;
}

/* Changes the last piece, so that a search with no eye for parity learns of it late. */
static ht_status break_parity(const struct recipe *recipe, struct draft *draft) {
    struct expanded_game *game = &draft->game;
    for (size_t i = 0; !parity_forbids_clearing(game); i++) {
        if (i == draft->kind_count)
            return recipe_reject(
                recipe, "parity",
                "'any', unless the goal is clear, the width is even, and kinds "
                "has only tetrominoes: no T, one of J and L, and one of I, O, S and Z");
        game->pieces[game->piece_count - 1] = draft->kinds[i];
    }
    return HT_OK;
}

/* Breaks the parity if that was asked for, makes the game, and calls it unsat if parity says so. */
static ht_status draft_finish(const struct recipe *recipe, struct draft *draft,
                              struct generated *made) {
    const struct expanded_game *drafted = &draft->game;
    if (draft->breaks_parity)
        TRY(break_parity(recipe, draft));
    ht_game *game = made->game = game_new();
    if (!game || !game_set_rules(game, drafted->rules) ||
        !grid_to_board(&drafted->board, &game->board))
        return FAIL_NO_MEMORY(recipe->error);
    struct repeat_builder queue = {0};
    for (size_t i = 0; i < drafted->piece_count; i++)
        repeat_add(&queue, drafted->pieces[i]);
    game->pieces = repeat_finish(&queue);
    game->goal = drafted->goal;
    mpz_set_si(game->height, drafted->board.height);
    mpz_set_si(game->goal_number, drafted->goal_number);
    if (parity_forbids_clearing(drafted)) {
        made->status = STATUS_UNSAT;
        made->known_by = "column-parity";
    }
    return game->pieces ? HT_OK : FAIL_NO_MEMORY(recipe->error);
}

/* The generator `random`: random cells and a random queue. */

enum { PERCENT = 100 };

/* One cell of each row is left empty and another is filled, as an initial board needs. */
static void fill_rows(struct draft *draft, int64_t percent) {
    struct grid *board = &draft->game.board;
    for (int32_t y = 0; y < draft->rows; y++) {
        const int32_t empty = draft_below(draft, board->width);
        const int32_t filled = (empty + 1 + draft_below(draft, board->width - 1)) % board->width;
        for (int32_t x = 0; x < board->width; x++)
            if (x == filled || (x != empty && draft_below(draft, PERCENT) < percent))
                grid_fill(board, x, y);
    }
}

/* A bag holds each kind once, as in modern games. */
static void deal_pieces(struct draft *draft, bool from_bags) {
    for (size_t i = 0; i < draft->game.piece_count; i++) {
        if (from_bags && i % draft->kind_count == 0)
            random_shuffle(&draft->random, draft->kinds, draft->kind_count, sizeof *draft->kinds);
        draft->game.pieces[i] =
            from_bags ? draft->kinds[i % draft->kind_count] : draft_piece(draft);
    }
}

static ht_status fill_draft(const struct recipe *recipe, struct draft *draft,
                            struct generated *made) {
    int64_t percent = 60;
    bool from_bags = false;
    TRY(draft_read(recipe, draft));
    TRY(recipe_integer(recipe, "fill", 0, PERCENT, &percent));
    TRY(recipe_flag(recipe, "bag", &from_bags));
    if (goal_has_number(draft->game.goal))
        TRY(recipe_require(recipe, "number"));
    else if (setting_named(recipe->line, "number"))
        return recipe_reject(recipe, "number", "none for this goal");
    TRY(recipe_integer(recipe, "number", 0, INT32_MAX, &draft->game.goal_number));
    fill_rows(draft, percent);
    deal_pieces(draft, from_bags);
    return draft_finish(recipe, draft, made);
}

static ht_status make_random(const struct recipe *recipe, struct generated *made) {
    struct draft draft;
    const ht_status status = fill_draft(recipe, &draft, made);
    draft_release(&draft);
    return status;
}

const struct generator random_generator = {
    "random", (const char *const[]){DRAFT_KEYS, "fill", "bag", "number", NULL}, make_random, NULL};

/* The generator `planted`. It plays backwards from the empty board: each step puts back some full
 * rows, and lifts out a piece that could have been fixed there. */

enum {
    ATTEMPTS_PER_COLUMN = 60,
    LEAST_DRAWS = 3,
    MOST_DRAWS = 20,
    CELLS_PER_WILD_PIECE = 3,
    ROWS_ABOVE_STACK = 4,
    RESTARTS = 100,
    MAX_SWAPS = 1000
};

struct planting {
    const struct recipe *recipe;
    struct draft draft;
    struct grid before;
    struct move_generator *moves;
    struct placement *play;
};

/* A piece, where it is fixed, and which rows then vanish: bit i for its lowest row + i. */
struct backward_step {
    enum piece piece;
    struct placement placement;
    uint32_t vanishing;
};

static bool vanishes(const struct backward_step *step, int32_t y) {
    const int32_t row = y - step->placement.cells[0].y;
    return row >= 0 && row <= 2 * MAX_OFFSET && (step->vanishing >> row & 1);
}

/* Whether a cell is filled just after the piece is fixed, given the board once rows have gone. */
static bool filled_on_landing(const struct grid *after, const struct backward_step *step, int32_t x,
                              int32_t y) {
    int32_t gone_below = 0;
    for (int32_t row = step->placement.cells[0].y; row < y; row++)
        gone_below += vanishes(step, row);
    return vanishes(step, y) || grid_occupied(after, x, y - gone_below);
}

static bool propose(struct draft *draft, bool adds_rows, struct backward_step *step) {
    const struct grid *after = &draft->game.board;
    struct pose pose;
    pose.x = draft_below(draft, after->width);
    pose.y = draft_below(draft, after->stack + ROWS_ABOVE_STACK);
    pose.orientation = draft_below(draft, ORIENTATIONS);
    step->placement = placement_of(draft->game.rules.rotation, step->piece, pose);
    const struct cell *cells = step->placement.cells;
    const int32_t spanned = placement_top(&step->placement) - cells[0].y + 1;
    step->vanishing = adds_rows ? 1 + (uint32_t)draft_below(draft, (1 << spanned) - 1) : 0;
    const int32_t stack = after->stack + __builtin_popcount(step->vanishing);
    bool fits = stack <= after->height;
    for (size_t i = 0; fits && i < step->placement.count; i++)
        fits = cells[i].x >= 0 && cells[i].x < after->width && cells[i].y >= 0 &&
               cells[i].y < stack && filled_on_landing(after, step, cells[i].x, cells[i].y);
    return fits;
}

static bool is_covered(const struct placement *placement, int32_t x, int32_t y) {
    for (size_t i = 0; i < placement->count; i++)
        if (placement->cells[i].x == x && placement->cells[i].y == y)
            return true;
    return false;
}

/* False if the board before the step would have an empty row below a filled cell. */
static bool undo(const struct grid *after, const struct backward_step *step, struct grid *before) {
    memset(before->cells, 0, (size_t)before->height * before->words * sizeof *before->cells);
    before->stack = 0;
    for (int32_t y = 0; y < after->stack + __builtin_popcount(step->vanishing); y++) {
        const int32_t stack_below = before->stack;
        for (int32_t x = 0; x < after->width; x++)
            if (filled_on_landing(after, step, x, y) && !is_covered(&step->placement, x, y))
                grid_fill(before, x, y);
        if (before->stack > y && stack_below < y)
            return false;
    }
    return true;
}

/* W^2 times the variance of the columns' heights, plus W times the steps between neighbours.
 * INT64_MAX if a cell is covered. */
static int64_t unevenness(const struct grid *grid) {
    int64_t sum = 0;
    int64_t squares = 0;
    int64_t steps = 0;
    for (int32_t x = 0, last = 0; x < grid->width; x++) {
        int32_t top = 0;
        while (top < grid->stack && grid_occupied(grid, x, top))
            top++;
        for (int32_t y = top; y < grid->stack; y++)
            if (grid_occupied(grid, x, y))
                return INT64_MAX;
        sum += top;
        squares += (int64_t)top * top;
        steps += x > 0 ? abs(top - last) : 0;
        last = top;
    }
    return grid->width * (squares + steps) - sum * sum;
}

/* Tries random steps, and keeps in *best a legal one that costs less than *least. A wild step
 * costs nothing, so the first legal one is taken. */
static ht_status improve_step(struct planting *planting, bool is_wild, struct backward_step *best,
                              int64_t *least) {
    struct draft *draft = &planting->draft;
    const struct grid *board = &draft->game.board;
    const int32_t attempts = ATTEMPTS_PER_COLUMN * board->width;
    struct backward_step step = {.piece = draft_piece(draft)};
    TRY(limits_check(planting->recipe->limits, planting->recipe->error));
    for (int32_t attempt = 0; attempt<attempts && * least> 0; attempt++) {
        const bool adds_rows =
            is_wild ? (board->stack < draft->rows) == (attempt < attempts / 2) : attempt % 2 == 1;
        if (!propose(draft, adds_rows, &step) || !undo(board, &step, &planting->before))
            continue;
        const int64_t cost = is_wild ? 0 : unevenness(&planting->before);
        size_t found = 0;
        if (cost >= *least)
            continue;
        if (!move_generator_run(planting->moves, &planting->before, step.piece))
            return move_generator_failure(planting->moves, planting->recipe->error);
        if (move_generator_find(planting->moves, &step.placement, &found)) {
            *best = step;
            *least = cost;
        }
    }
    return HT_OK;
}

/* Wild steps make overhangs, tucks and split clears, but cannot go on for long: the cells that
 * they leave pile up. So only the first pieces are wild, and the later ones keep the board even. */
static ht_status step_back(struct planting *planting, size_t index, bool *stepped) {
    struct expanded_game *game = &planting->draft.game;
    const bool is_wild =
        (int64_t)index * CELLS_PER_WILD_PIECE < (int64_t)planting->draft.rows * game->board.width;
    struct backward_step step;
    int64_t least = INT64_MAX;
    for (int draw = 0; draw < (least == INT64_MAX ? MOST_DRAWS : LEAST_DRAWS); draw++)
        TRY(improve_step(planting, is_wild, &step, &least));
    *stepped = least < INT64_MAX;
    if (*stepped) {
        undo(&game->board, &step, &planting->before);
        grid_copy(&game->board, &planting->before);
        game->pieces[index] = step.piece;
        planting->play[index] = step.placement;
    }
    return HT_OK;
}

static ht_status play_backwards(struct planting *planting) {
    struct expanded_game *game = &planting->draft.game;
    const struct recipe *recipe = planting->recipe;
    for (int restart = 0; restart < RESTARTS; restart++) {
        bool stepped = true;
        for (size_t i = game->piece_count; stepped && i-- > 0;)
            TRY(step_back(planting, i, &stepped));
        if (stepped)
            return HT_OK;
        memset(game->board.cells, 0,
               (size_t)game->board.height * game->board.words * sizeof *game->board.cells);
        game->board.stack = 0;
    }
    return FAIL_AT(
        recipe->error, recipe->manifest, recipe->line->position,
        "no play could be planted in '%s': try a higher board, more kinds or fewer pieces",
        recipe->line->name);
}

/* The goal's N is what the planted play reaches. */
static void set_goal_number(struct planting *planting) {
    struct expanded_game *game = &planting->draft.game;
    int64_t reached[GOAL_COUNT];
    grid_copy(&planting->before, &game->board);
    grid_play(&planting->before, planting->play, game->piece_count, reached);
    game->goal_number = reached[game->goal];
}

static void swap_pieces(struct draft *draft) {
    enum piece *first = &draft->game.pieces[random_below(&draft->random, draft->game.piece_count)];
    enum piece *second = &draft->game.pieces[random_below(&draft->random, draft->game.piece_count)];
    const enum piece kept = *first;
    *first = *second;
    *second = kept;
}

static ht_status plant(struct planting *planting, struct generated *made) {
    const struct recipe *recipe = planting->recipe;
    struct draft *draft = &planting->draft;
    const struct grid *board = &draft->game.board;
    int64_t swaps = 0;
    TRY(draft_read(recipe, draft));
    TRY(recipe_integer(recipe, "swaps", 0, MAX_SWAPS, &swaps));
    planting->moves = move_generator_new(draft->game.rules, board->width, board->height);
    planting->play = array_new(draft->game.piece_count, sizeof *planting->play);
    if (!planting->moves || !planting->play ||
        !grid_init(&planting->before, board->width, board->height))
        return FAIL_NO_MEMORY(recipe->error);
    move_generator_set_limits(planting->moves, recipe->limits);
    TRY(play_backwards(planting));
    set_goal_number(planting);
    for (int64_t i = 0; i < swaps; i++)
        swap_pieces(draft);
    TRY(draft_finish(recipe, draft, made));
    if (swaps > 0 || draft->breaks_parity)
        return HT_OK;
    made->status = STATUS_SAT;
    made->known_by = "planted-play";
    return certificate_from_play(&draft->game, planting->play, draft->game.piece_count, &made->play,
                                 recipe->error);
}

static ht_status make_planted(const struct recipe *recipe, struct generated *made) {
    struct planting planting = {.recipe = recipe};
    const ht_status status = plant(&planting, made);
    draft_release(&planting.draft);
    grid_release(&planting.before);
    move_generator_free(planting.moves);
    free(planting.play);
    return status;
}

const struct generator planted_generator = {
    "planted", (const char *const[]){DRAFT_KEYS, "swaps", NULL}, make_planted, NULL};
