/* From the pages of a fumen to a game and a play, and back. A fumen records only where pieces land,
 * so their moves are searched for, and it has no goal, so one is chosen as players would mean it.
 */
#include "formats/fumen.h"

#include "game/moves.h"

#include <stdlib.h>
#include <string.h>

/* The pieces that the game deals. */

struct page_span {
    const struct fumen_page *pages; /* all of the fumen's */
    size_t first;
    size_t end;
};

/* The queue as it stands when the first piece is played. */
static void find_queue(struct page_span span, struct fumen_queue *queue) {
    for (size_t i = 0; i < span.end; i++) {
        const struct fumen_page *page = &span.pages[i];
        if (page->comment && !queue_from_comment(page->comment, queue) && i <= span.first)
            *queue = (struct fumen_queue){0};
        if (i >= span.first && (fumen_page_plays(page) || queue->letters[0]))
            return;
        if (fumen_page_plays(page))
            queue_take(queue, page->piece);
    }
}

/* The first page, from 1, whose piece is not among the next `choices` of the queue; or 0. */
static size_t first_departure(struct page_span span, struct fumen_queue queue, size_t choices) {
    for (size_t i = span.first; i < span.end; i++)
        if (fumen_page_plays(&span.pages[i]) && queue_take(&queue, span.pages[i].piece) >= choices)
            return i + 1;
    return 0;
}

static void add_letters(struct repeat_builder *pieces, const char *letters) {
    for (enum piece piece = PIECE_I; piece_from_letter(*letters, &piece); letters++)
        repeat_add(pieces, piece);
}

/* The queue, and whatever the pages play beyond its end. */
static struct repeat *deal_in_turn(struct page_span span, struct fumen_queue *queue) {
    struct repeat_builder pieces = {0};
    add_letters(&pieces, queue->letters);
    for (size_t i = span.first; i < span.end; i++) {
        const struct fumen_page *page = &span.pages[i];
        if (fumen_page_plays(page) && !strchr(queue->letters, piece_letter(page->piece)))
            repeat_add(&pieces, page->piece);
        else if (fumen_page_plays(page))
            queue_take(queue, page->piece);
    }
    return repeat_finish(&pieces);
}

static struct repeat *deal_as_played(struct page_span span, struct fumen_queue *queue) {
    struct repeat_builder pieces = {0};
    for (size_t i = span.first; i < span.end; i++) {
        if (fumen_page_plays(&span.pages[i])) {
            repeat_add(&pieces, span.pages[i].piece);
            queue_take(queue, span.pages[i].piece);
        }
    }
    add_letters(&pieces, queue->letters);
    return repeat_finish(&pieces);
}

/* The pieces that the pages play and the rest of the queue; NULL when out of memory. Sets *hold. */
static struct repeat *fumen_deal(struct page_span span, const struct import_options *options,
                                 FILE *notes, bool *hold) {
    struct fumen_queue queue = {0};
    if (options->queue)
        queue = *options->queue;
    else
        find_queue(span, &queue);
    if (!options->queue && !queue.is_quiz && queue.letters[0])
        fprintf(notes,
                "a comment is nothing but piece letters, so %.40s%s is taken for the queue "
                "(" OPTION("queue") " gives another)\n",
                queue.letters, strlen(queue.letters) > 40 ? "..." : "");
    const bool fits_hold = first_departure(span, queue, 2) == 0;
    const bool quiz_holds =
        queue.is_quiz && fits_hold && (queue.has_held || first_departure(span, queue, 1) > 0);
    *hold = options->has_hold ? options->rules.hold : quiz_holds;
    if (*hold && !options->has_hold && queue.has_held)
        fprintf(notes,
                "the quiz uses hold, so the game has it, and the held %c comes first (" OPTION_SET(
                    "hold", "no") " "
                                  "deals the pieces in the order played)\n",
                queue.letters[0]);
    else if (*hold && !options->has_hold)
        fputs("the quiz uses hold, so the game has it (" OPTION_SET(
                  "hold", "no") " deals the pieces in the order "
                                "played)\n",
              notes);
    if (*hold && fits_hold)
        return deal_in_turn(span, &queue);
    if (queue.has_held && queue.letters[0] && !*hold) {
        const char held = queue.letters[0];
        const size_t length = strlen(queue.letters);
        fprintf(notes, "the game has no hold: the held %c comes last, unless the pages play it\n",
                held);
        memmove(queue.letters, queue.letters + 1, length - 1);
        queue.letters[length - 1] = held;
    }
    const size_t departure = first_departure(span, queue, *hold ? 2 : 1);
    if (departure > 0)
        fprintf(
            notes,
            "%spage %zu departs from the queue: the game deals the pieces in the order played\n",
            *hold ? "even with hold, " : "the game has no hold, and ", departure);
    return deal_as_played(span, &queue);
}

/* From pages to a game. */

/* The rows of a perfect clear, as solution-finder has them by default. */
enum { USUAL_ROWS = 4 };

struct import {
    const struct fumen *fumen;
    const char *name;
    const struct import_options *options;
    FILE *notes;
    ht_error *error;
    struct rules rules;
    size_t first; /* page */
    size_t end;   /* of the pages that continue the first */
    struct grid board;
    int32_t full_rows; /* that the first field had */
    int64_t cells;     /* of the first board */
    int32_t first_stack;
    int32_t highest; /* that the stack has been */
    int64_t played;
    int64_t rows_cleared;
};

static const struct fumen_page *page_at(const struct import *import, size_t index) {
    return &import->fumen->pages.items[index];
}

/* Colours, full rows and the garbage row are no part of a board. */
static bool same_board(struct fumen_field a, struct fumen_field b) {
    fumen_remove_full_rows(&a);
    fumen_remove_full_rows(&b);
    for (size_t i = 0; i < fumen_index(0, -1); i++)
        if (!a.cells[i] != !b.cells[i])
            return false;
    return true;
}

/* Finds the first page whose field is not what the piece before it left. */
static void find_end(struct import *import, size_t count) {
    for (import->end = import->first + 1; import->end < count; import->end++) {
        struct fumen_page before = *page_at(import, import->end - 1);
        const uint32_t flags = before.flags & FUMEN_FLOATS ? 0 : before.flags;
        before.flags &= FUMEN_FLOATS;
        if (same_board(fumen_page_result(&before), page_at(import, import->end)->field))
            continue;
        fprintf(import->notes,
                "on page %zu %s, which no piece does: the pages from there to %zu are left out "
                "(" OPTION_SET("page", "%zu") " starts there)\n",
                import->end + 1,
                flags & FUMEN_RISES     ? "garbage rises"
                : flags & FUMEN_MIRRORS ? "the field is mirrored"
                                        : "the field is redrawn",
                count, import->end + 1);
        return;
    }
}

static int32_t full_rows_below(const struct fumen_field *field, int32_t top) {
    int32_t count = 0;
    for (int32_t y = 0; y < top; y++)
        count += fumen_filled_in_row(field, y) == FUMEN_WIDTH;
    return count;
}

static ht_status read_board(struct import *import) {
    const size_t page = import->first;
    struct fumen_field field = page_at(import, page)->field;
    const int32_t full = full_rows_below(&field, FUMEN_HEIGHT);
    if (full > 0)
        fprintf(import->notes,
                "a game cannot start with a full row: removed %d from the field of page %zu\n",
                full, page + 1);
    if (fumen_filled_in_row(&field, -1) > 0)
        fputs("a game has no garbage row: the one below the floor is left out\n", import->notes);
    fumen_remove_full_rows(&field);
    if (!grid_init(&import->board, FUMEN_WIDTH, import->options->height))
        return FAIL_NO_MEMORY(import->error);
    for (int32_t y = 0; y < FUMEN_HEIGHT; y++) {
        if (fumen_filled_in_row(&field, y) == 0)
            continue;
        if (y >= import->board.height)
            return FAIL(import->error, HT_BAD_INPUT,
                        "%s: the field of page %zu is higher than the game's %d rows", import->name,
                        page + 1, import->board.height);
        for (int32_t x = 0; x < FUMEN_WIDTH; x++)
            if (field.cells[fumen_index(x, y)])
                grid_fill(&import->board, x, y);
        import->cells += fumen_filled_in_row(&field, y);
    }
    import->full_rows = full;
    import->highest = import->first_stack = import->board.stack;
    return HT_OK;
}

/* False when out of memory. */
static bool keep_comments(const struct import *import, ht_game *game) {
    size_t first = import->first;
    while (first > 0 && !page_at(import, first)->comment)
        first--;
    for (size_t i = first; i < import->end; i++) {
        const char *comment = page_at(import, i)->comment;
        if (!comment || !comment[strspn(comment, " ")] || strncmp(comment, "#Q=", 3) == 0)
            continue;
        /* In a game file, two slashes would cut the line short. */
        char text[2 * FUMEN_LONGEST_COMMENT + 1];
        char *to = text;
        for (const char *at = comment; *at; at++) {
            *to++ = *at;
            if (at[0] == '/' && at[1] == '/')
                *to++ = ' ';
        }
        *to = '\0';
        if (!game_add_meta(game, "comment", text))
            return false;
    }
    return true;
}

/* HT_NO_RESULT at the first piece that cannot reach its place. */
static ht_status find_moves(struct import *import, struct move_generator *generator,
                            const ht_limits *limits, struct certificate_builder *builder) {
    const struct rules rules = import->rules;
    for (size_t i = import->first; i < import->end; i++) {
        const struct fumen_page *page = page_at(import, i);
        if (!fumen_page_plays(page))
            continue;
        TRY(limits_check(limits, import->error));
        struct placement placement = page->placement;
        bool overlaps = false;
        for (size_t k = 0; k < FUMEN_PIECE_CELLS; k++) {
            overlaps |=
                page->field.cells[fumen_index(placement.cells[k].x, placement.cells[k].y)] != 0;
            placement.cells[k].y -= full_rows_below(&page->field, placement.cells[k].y);
        }
        size_t found = 0;
        if (!move_generator_run(generator, &import->board, page->piece))
            return FAIL_NO_MEMORY(import->error);
        if (overlaps || !move_generator_find(generator, &placement, &found))
            return FAIL(import->error, HT_NO_RESULT,
                        "the %c of page %zu cannot come to rest in its place, under rotation %s "
                        "and agility %s",
                        piece_letter(page->piece), i + 1, rules.rotation->name,
                        agility_names[rules.agility]);
        move_generator_add_token(generator, found, builder);
        if (placement_top(&placement) >= import->highest)
            import->highest = placement_top(&placement) + 1;
        import->rows_cleared += grid_fix(&import->board, &placement);
    }
    return HT_OK;
}

static ht_status find_play(struct import *import, const ht_limits *limits, ht_certificate **play) {
    struct move_generator *generator =
        move_generator_new(import->rules, FUMEN_WIDTH, import->board.height);
    struct certificate_builder builder = {0};
    const ht_status status =
        generator ? find_moves(import, generator, limits, &builder) : FAIL_NO_MEMORY(import->error);
    move_generator_free(generator);
    ht_certificate *found = certificate_finish(&builder);
    if (status != HT_OK) {
        ht_certificate_free(found);
        return status == HT_NO_RESULT ? HT_OK : status;
    }
    *play = found;
    return found ? HT_OK : FAIL_NO_MEMORY(import->error);
}

/* Whether the pieces would fill whole rows, and at least those that the board has begun. */
static bool might_clear(const struct grid *board, int64_t pieces) {
    int64_t cells = FUMEN_PIECE_CELLS * pieces;
    int64_t begun = 0;
    for (int32_t y = 0; y < board->stack; y++) {
        const int64_t filled = row_filled_cells(grid_row(board, y), FUMEN_WIDTH);
        cells += filled;
        begun += filled > 0;
    }
    return pieces > 0 && cells % FUMEN_WIDTH == 0 && cells / FUMEN_WIDTH >= begun;
}

/* Players mean by a perfect clear of N rows that no piece goes above them, while the goal `perfect
 * N` also accepts a higher one. So the game gets too few pieces to fill another row. */
static ht_status keep_within_rows(const struct import *import, int64_t rows, ht_game *game) {
    if (rows < import->first_stack || rows < 1)
        return FAIL(
            import->error, HT_BAD_INPUT,
            "%s: the field has %d rows that are not full, expected no more than the %d that "
            "are left to clear",
            import->name, import->first_stack, (int)rows);
    game->goal = GOAL_PERFECT;
    mpz_set_si(game->goal_number, rows);
    game->most_pieces = (FUMEN_WIDTH * (rows + 1) - 1 - import->cells) / FUMEN_PIECE_CELLS;
    if (mpz_cmp_si(game->pieces->length, game->most_pieces) <= 0)
        return HT_OK;
    fprintf(import->notes,
            "a clear of %d rows cannot use the pieces after the first %d, so they are left out\n",
            (int)rows, (int)game->most_pieces);
    struct repeat_builder kept = {0};
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, game->pieces);
    size_t piece = 0;
    for (int64_t i = 0; i < game->most_pieces && repeat_cursor_next(&cursor, &piece); i++)
        repeat_add(&kept, piece);
    repeat_free(game->pieces);
    game->pieces = repeat_finish(&kept);
    return game->pieces ? HT_OK : FAIL_NO_MEMORY(import->error);
}

/* For pieces that just fill the board's rows. A player who asks for hold goes on to try queues with
 * a piece to spare, which `clear` would all fail, since it needs every piece played. */
static ht_status choose_clear(const struct import *import, ht_game *game) {
    const int64_t rows =
        (import->cells + FUMEN_PIECE_CELLS * mpz_get_si(game->pieces->length)) / FUMEN_WIDTH;
    game->goal = GOAL_CLEAR;
    return import->options->has_hold && import->rules.hold && rows >= import->first_stack
               ? keep_within_rows(import, rows, game)
               : HT_OK;
}

/* The rows to clear that solution-finder reads from a comment: `4`, `4 -p *p7` or `-c 4`. Or 0. */
static int64_t rows_in_comment(const struct import *import) {
    const char *at = page_at(import, import->first)->comment;
    if (!at)
        return 0;
    const char *flag =
        strstr(at, "--clear-line ") ? strstr(at, "--clear-line ") : strstr(at, "-c ");
    char *end = NULL;
    const int64_t rows = strtol(flag ? strchr(flag, ' ') : at, &end, 10);
    end += strspn(end, " ");
    return rows > 0 && rows <= FUMEN_HEIGHT + 1 && (!*end || *end == '-') ? rows : 0;
}

/* The fewest rows that whole pieces could fill. Without a queue that is at least solution-finder's
 * default, and with one it is as many as the queue could fill. */
static int64_t likely_rows(const struct import *import, int64_t pieces) {
    const int64_t least = pieces == 0 ? USUAL_ROWS - import->full_rows : 1;
    int64_t rows = import->first_stack > least ? import->first_stack : least;
    rows += rows < 1 ? 1 - rows : 0;
    rows += (FUMEN_WIDTH * rows - import->cells) % FUMEN_PIECE_CELLS == 2;
    while (rows + 2 <= USUAL_ROWS - import->full_rows &&
           FUMEN_WIDTH * (rows + 2) - import->cells <= FUMEN_PIECE_CELLS * pieces)
        rows += 2;
    return rows;
}

/* For a field that is still to be played. */
static ht_status choose_puzzle_goal(const struct import *import, ht_game *game) {
    const int64_t pieces = mpz_get_si(game->pieces->length);
    const int64_t stated =
        import->fumen->rows_to_clear ? import->fumen->rows_to_clear : rows_in_comment(import);
    if (stated == 0 && import->played == 0 && might_clear(&import->board, pieces)) {
        TRY(choose_clear(import, game));
        fprintf(import->notes,
                "the cells would make whole rows, so the goal is '%s' (" OPTION(
                    "goal") " gives another)\n",
                goal_names[game->goal]);
        return HT_OK;
    }
    const int64_t rows = stated ? stated - import->full_rows : likely_rows(import, pieces);
    game->goal = GOAL_PERFECT;
    mpz_set_si(game->goal_number, rows);
    if (import->played == 0)
        TRY(keep_within_rows(import, rows, game));
    fprintf(import->notes,
            "the goal is 'perfect %d', a perfect clear of that many rows%s (" OPTION(
                "goal") " gives another)%s\n",
            (int)rows,
            (FUMEN_WIDTH * rows - import->cells) % FUMEN_PIECE_CELLS
                ? ", which no whole number of pieces fills"
                : "",
            import->options->has_hold || import->rules.hold
                ? ""
                : "; the game has no hold, unless you give " OPTION_SET("hold", "yes"));
    return HT_OK;
}

/* What the pages reach. It is never `survive` or `pieces`, which almost no queue could fail. */
static ht_status choose_played_goal(const struct import *import, ht_game *game) {
    const bool plays_all = mpz_cmp_si(game->pieces->length, import->played) == 0;
    if (plays_all && import->board.stack == 0)
        return choose_clear(import, game);
    if (!plays_all && import->rows_cleared == 0)
        return FAIL(import->error, HT_BAD_INPUT,
                    "%s: the pages clear no row and leave pieces over, so they show no goal; give "
                    "one, such as " OPTION_SET("goal", "'perfect 4'") ", or " OPTION_SET(
                        "goal", "'pieces %d'") " for just what they play",
                    import->name, (int)import->played);
    game->goal = import->rows_cleared == 0  ? GOAL_HEIGHT
                 : import->board.stack == 0 ? GOAL_PERFECT
                                            : GOAL_ROWS;
    mpz_set_si(game->goal_number,
               import->rows_cleared > 0 ? import->rows_cleared : import->highest);
    if (!plays_all)
        gmp_fprintf(
            import->notes,
            "the goal is what the pages reach, '%s %Zd' (" OPTION("goal") " gives another)\n",
            goal_names[game->goal], game->goal_number);
    return HT_OK;
}

/* The player counts rows in the field as it is drawn, with its full ones. */
static ht_status set_given_goal(const struct import *import, ht_game *game) {
    const enum goal goal = game->goal = import->options->goal;
    int64_t number = import->options->goal_number;
    if (import->full_rows > 0 && number > import->full_rows &&
        (goal == GOAL_PERFECT || goal == GOAL_ROWS || goal == GOAL_HEIGHT)) {
        number -= import->full_rows;
        fprintf(import->notes, "the full rows count towards the goal, which leaves '%s %lld'\n",
                goal_names[goal], (long long)number);
    } else if (goal == GOAL_ROWS && import->full_rows > 0) {
        number = 0;
    } else if (goal == GOAL_PERFECT && import->full_rows > 0) {
        number = 1;
    }
    mpz_set_si(game->goal_number, number);
    if (goal != GOAL_PERFECT && import->fumen->rows_to_clear > 0)
        fprintf(import->notes, "the file's count of rows is left out, since only the goal "
                               "'perfect' keeps a play within them\n");
    const bool is_puzzle = import->fumen->rows_to_clear > 0 || mpz_sgn(game->pieces->length) == 0;
    const bool names_rows =
        import->options->goal_number > 1 && number >= import->first_stack && number <= FUMEN_HEIGHT;
    if (goal == GOAL_PERFECT && import->options->goal_number == 1 &&
        import->fumen->rows_to_clear > 0)
        return choose_puzzle_goal(import, game);
    return goal == GOAL_PERFECT && is_puzzle && names_rows ? keep_within_rows(import, number, game)
                                                           : HT_OK;
}

/* The options come before the string's own range. Gives the last page, from 1. */
static ht_status choose_pages(struct import *import, size_t *last) {
    const struct fumen *fumen = import->fumen;
    const struct import_options *options = import->options;
    const size_t count = fumen->pages.count;
    const size_t first = options->first_page ? options->first_page
                         : fumen->first_page ? fumen->first_page
                                             : 1;
    *last = options->last_page ? options->last_page : fumen->last_page ? fumen->last_page : count;
    if (first > count || *last > count)
        return FAIL(import->error, HT_BAD_INPUT, "%s: there is no page %zu: the last is page %zu",
                    import->name, first > count ? first : *last, count);
    if (first > *last)
        return FAIL(import->error, HT_BAD_INPUT, "%s: the range from page %zu to page %zu is empty",
                    import->name, first, *last);
    if (fumen->first_page || fumen->last_page)
        fprintf(import->notes, "the string ends in a range: read pages %zu to %zu of %zu\n", first,
                *last, count);
    import->first = first - 1;
    return HT_OK;
}

static ht_status import_pages(struct import *import, const ht_limits *limits, ht_game *game,
                              ht_certificate **play) {
    const struct import_options *options = import->options;
    size_t last_page = 0;
    TRY(choose_pages(import, &last_page));
    TRY(read_board(import));
    find_end(import, last_page);
    for (size_t i = import->first; i < import->end; i++)
        import->played += fumen_page_plays(page_at(import, i));
    const struct fumen_page *last = page_at(import, import->end - 1);
    if (last->has_piece && !fumen_page_plays(last))
        fprintf(import->notes, "the %c of page %zu is not locked, so it is not played\n",
                piece_letter(last->piece), import->end);
    mpz_set_si(game->height, options->height);
    import->rules = options->rules;
    const struct page_span span = {page_at(import, 0), import->first, import->end};
    game->pieces = fumen_deal(span, options, import->notes, &import->rules.hold);
    game->rules = import->rules;
    if (!game->pieces || !grid_to_board(&import->board, &game->board) ||
        !keep_comments(import, game))
        return FAIL_NO_MEMORY(import->error);
    if (mpz_sgn(game->pieces->length) == 0)
        fputs("the fumen plays no piece and has no queue, so the game has no pieces; give them "
              "with " OPTION("queue") "\n",
              import->notes);
    TRY(find_play(import, limits, play));
    if (options->has_goal)
        return set_given_goal(import, game);
    return import->played > 0 && *play ? choose_played_goal(import, game)
                                       : choose_puzzle_goal(import, game);
}

ht_status fumen_import(const struct text *text, const struct import_options *options,
                       const ht_limits *limits, FILE *notes, ht_game **game, ht_certificate **play,
                       ht_error *error) {
    struct fumen fumen = {0};
    struct import import = {
        .fumen = &fumen, .name = text->name, .options = options, .notes = notes, .error = error};
    *play = NULL;
    *game = game_new();
    ht_status status =
        *game ? fumen_read(text, options->string, notes, &fumen, error) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = import_pages(&import, limits, *game, play);
    if (status != HT_OK) {
        ht_game_free(*game);
        ht_certificate_free(*play);
        *game = NULL;
        *play = NULL;
    }
    grid_release(&import.board);
    fumen_release(&fumen);
    return status;
}

/* From a game to pages. */

static const char *name_of(const ht_game *game) {
    return game->name ? game->name : "game";
}

static ht_status start_page(const ht_game *game, struct fumen_page *page, ht_error *error) {
    const struct board *board = &game->board;
    if (board->width != FUMEN_WIDTH)
        return FAIL(error, HT_BAD_INPUT, "%s is %d wide, and a fumen is always 10 wide",
                    name_of(game), board->width);
    if (mpz_cmp_ui(board->rows->length, FUMEN_HEIGHT) > 0)
        return FAIL(error, HT_BAD_INPUT,
                    "the board of %s is filled to %s rows, and a fumen has only 23", name_of(game),
                    big_text(board->rows->length).text);
    const kind_set kinds = game_kinds(game);
    for (size_t i = 0; i < (size_t)MAX_KINDS * ORIENTATIONS; i++) {
        const enum piece piece = (enum piece)(i / ORIENTATIONS);
        const struct pose pose = {MAX_OFFSET, MAX_OFFSET, (int32_t)(i % ORIENTATIONS)};
        if (!(kinds & kind_bit(piece)))
            continue;
        const struct placement placement = placement_of(game->rules.rotation, piece, pose);
        if (!fumen_can_show(&placement))
            return FAIL(error, HT_BAD_INPUT,
                        "%s has its own piece %c, and a fumen has only the seven tetrominoes",
                        name_of(game), piece_letter(piece));
    }
    *page = (struct fumen_page){.flags = FUMEN_COLOURED};
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, board->rows);
    size_t row = 0;
    for (int32_t y = 0; repeat_cursor_next(&cursor, &row); y++)
        for (int32_t x = 0; x < FUMEN_WIDTH; x++)
            page->field.cells[fumen_index(x, y)] =
                row_get(board_row(board, row), x) ? FUMEN_GREY : 0;
    return HT_OK;
}

static ht_status add_queue(const ht_game *game, int64_t played, FILE *notes,
                           struct fumen_page *page, ht_error *error) {
    const int64_t count = big_clamp(game->pieces->length, LONGEST_WRITTEN_QUEUE);
    if (mpz_cmp_si(game->pieces->length, count) > 0 && mpz_cmp_si(game->pieces->length, played) > 0)
        fprintf(notes, "a comment cannot hold %s pieces: the queue has the first %d\n",
                big_text(game->pieces->length).text, LONGEST_WRITTEN_QUEUE);
    if (count == 0)
        return HT_OK;
    struct fumen_queue queue = {0};
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, game->pieces);
    size_t piece = 0;
    for (int64_t i = 0; i < count && repeat_cursor_next(&cursor, &piece); i++)
        queue.letters[i] = piece_letter((enum piece)piece);
    page->comment = queue_comment(&queue);
    return page->comment ? HT_OK : FAIL_NO_MEMORY(error);
}

/* Puts the first piece on the one page that there is, and each other on a new one. */
static ht_status add_pieces(const struct fumen_play *play, struct fumen *fumen, ht_error *error) {
    for (size_t i = 0; i < play->count; i++) {
        if (i > 0) {
            const struct fumen_page next = {.field = fumen_page_result(&fumen->pages.items[i - 1])};
            if (!ARRAY_PUSH(&fumen->pages, next))
                return FAIL_NO_MEMORY(error);
        }
        struct fumen_page *page = &fumen->pages.items[i];
        page->has_piece = true;
        page->placement = play->placements[i];
        page->piece = page->placement.piece;
        if (placement_top(&page->placement) >= FUMEN_HEIGHT)
            return FAIL(error, HT_BAD_INPUT,
                        "piece %zu of the play lands above the 23 rows that a fumen has", i + 1);
    }
    return HT_OK;
}

static void note_rules(const ht_game *game, FILE *notes) {
    if (game->rules.rotation->base)
        fputs("the game's own pieces and kicks are left out\n", notes);
    fprintf(notes,
            "a fumen has no rules or goal; to get these back, read it with " OPTION_SET(
                "height", "%s") " " OPTION_SET("rotation", "%s") " " OPTION_SET("agility",
                                                                                "%s") " %s%s",
            big_text(game->height).text, game->rules.rotation->name,
            agility_names[game->rules.agility],
            game->rules.entry_any ? OPTION_SET("entry", "any") " " : "",
            game->rules.hold ? OPTION_SET("hold", "yes") " " : "");
    if (goal_has_number(game->goal))
        fprintf(notes, OPTION_SET("goal", "'%s %s'") "\n", goal_names[game->goal],
                big_text(game->goal_number).text);
    else
        fprintf(notes, OPTION_SET("goal", "%s") "\n", goal_names[game->goal]);
}

ht_status fumen_check_game(const ht_game *game, ht_error *error) {
    struct fumen_page page;
    return start_page(game, &page, error);
}

ht_status fumen_export(const ht_game *game, const struct fumen_play *play, FILE *notes,
                       FILE *stream, ht_error *error) {
    struct fumen_page first;
    TRY(start_page(game, &first, error));
    struct fumen fumen = {0};
    ht_status status =
        ARRAY_PUSH(&fumen.pages, first) ? add_pieces(play, &fumen, error) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = add_queue(game, (int64_t)play->count, notes, fumen.pages.items, error);
    if (status == HT_OK) {
        note_rules(game, notes);
        status = fumen_write(&fumen, stream, error);
    }
    fumen_release(&fumen);
    return status;
}
