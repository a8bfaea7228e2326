#include "formats/fumen/fumen.h"

#include <stdlib.h>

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
            "a fumen has no rules or goal; to get these back, read it with " OPTION_SET("height", "%s") " "
            OPTION_SET("rotation", "%s") " " OPTION_SET("agility", "%s") " %s%s",
            big_text(game->height).text, game->rules.rotation->name,
            agility_names[game->rules.agility], game->rules.entry_any ? OPTION_SET("entry", "any") " " : "",
            game->rules.hold ? OPTION_SET("hold", "yes") " " : "");
    if (goal_has_number(game->goal))
        fprintf(notes, OPTION_SET("goal", "'%s %s'") "\n", goal_names[game->goal], big_text(game->goal_number).text);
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
