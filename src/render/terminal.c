/* Draws boards, faults and queues as text, with long repeats folded. */
#include "render/terminal.h"

#include "formats/formats.h"
#include "game/fold.h"
#include "render/render.h"
#include "render/style.h"
#include "rules/bounds.h"

#include <inttypes.h>
#include <string.h>

enum { ROWS_AROUND = 6, COLUMNS_AROUND = 30, LONGEST_UNFOLDED = 12, LONGEST_LABEL = 40 };

struct board_printer {
    const struct terminal *terminal;
    const struct board *board;
    const struct big_pose *piece;
    const struct offset *cells; /* of the piece */
    size_t cell_count;
    int32_t left;
    int32_t right; /* one past the last column */
    int label_width;
    mpz_t y;    /* one above the next row to draw */
    mpz_t low;  /* the rows near the piece, which are never folded */
    mpz_t high; /* one past the last */
};

void terminal_piece(const struct terminal *terminal, enum piece piece) {
    if (terminal->colour)
        fprintf(terminal->stream, "\033[38;5;%dm%c\033[0m", piece_terminal_colour(piece),
                piece_letter(piece));
    else
        fputc(piece_letter(piece), terminal->stream);
}

static void start(struct board_printer *printer, const ht_game *game) {
    mpz_srcptr height = game->height;
    const int digits = (int)strlen(big_text(height).text);
    printer->label_width = digits < LONGEST_LABEL ? digits : LONGEST_LABEL;
    printer->right = printer->board->width;
    mpz_init_set(printer->y, height);
    mpz_inits(printer->low, printer->high, NULL);
    if (!printer->piece)
        return;
    printer->cells =
        game->rules.rotation->cells[printer->piece->piece][printer->piece->orientation];
    printer->cell_count = game->rules.rotation->cell_count[printer->piece->piece];
    mpz_sub_ui(printer->low, printer->piece->y, ROWS_AROUND);
    mpz_add_ui(printer->high, printer->piece->y, ROWS_AROUND);
}

static void finish(struct board_printer *printer) {
    const struct terminal *terminal = printer->terminal;
    if (mpz_sgn(printer->y) == 0) {
        fprintf(terminal->stream, "%s%*s +", terminal->prefix, printer->label_width, "");
        for (int32_t x = printer->left; x < printer->right; x++)
            fputs(terminal->colour ? "--" : "-", terminal->stream);
        fputs("+\n", terminal->stream);
    }
    mpz_clears(printer->y, printer->low, printer->high, NULL);
}

static bool piece_covers(const struct board_printer *printer, int32_t x, int64_t rows_above_piece) {
    for (size_t i = 0; printer->piece && i < printer->cell_count; i++)
        if (printer->piece->x + printer->cells[i].x == x && printer->cells[i].y == rows_above_piece)
            return true;
    return false;
}

static void draw_cell(const struct board_printer *printer, bool filled,
                      const struct big_pose *covering) {
    FILE *stream = printer->terminal->stream;
    if (!printer->terminal->colour)
        fputc(covering ? piece_letter(covering->piece) : filled ? '#' : '.', stream);
    else if (covering)
        fprintf(stream, "\033[30;48;5;%dm%c \033[0m", piece_terminal_colour(covering->piece),
                piece_letter(covering->piece));
    else
        fputs(filled ? "\033[38;5;245;48;5;244m##\033[0m" : "\033[2m. \033[0m", stream);
}

/* Draws the next row down. NULL is an empty one. */
static void draw_row(struct board_printer *printer, const uint64_t *row) {
    FILE *stream = printer->terminal->stream;
    mpz_sub_ui(printer->y, printer->y, 1);
    int64_t rows_above_piece = INT64_MAX;
    if (printer->piece && mpz_cmp(printer->y, printer->low) >= 0 &&
        mpz_cmp(printer->y, printer->high) < 0) {
        mpz_sub(printer->y, printer->y, printer->piece->y);
        rows_above_piece = mpz_get_si(printer->y);
        mpz_add(printer->y, printer->y, printer->piece->y);
    }
    fprintf(stream, "%s%*s %c", printer->terminal->prefix, printer->label_width,
            big_text(printer->y).text, printer->left > 0 ? ':' : '|');
    for (int32_t x = printer->left; x < printer->right; x++)
        draw_cell(printer, row && row_get(row, x),
                  piece_covers(printer, x, rows_above_piece) ? printer->piece : NULL);
    fputs(printer->right < printer->board->width ? ":\n" : "|\n", stream);
}

/* Finds how many of the `left` passes, of `period` rows each, can be folded before the rows near
 * the piece begin. */
static void passes_to_fold(const struct board_printer *printer, mpz_srcptr period, mpz_srcptr left,
                           mpz_ptr passes) {
    mpz_sub(passes, printer->y, printer->high);
    mpz_fdiv_q(passes, passes, period);
    if (mpz_cmp(printer->y, printer->low) <= 0 || mpz_cmp(passes, left) > 0)
        mpz_set(passes, left);
    if (big_estimate(passes) * big_estimate(period) <= LONGEST_UNFOLDED || mpz_sgn(passes) < 0)
        mpz_set_ui(passes, 0);
}

static void draw_repeat(struct board_printer *printer, const struct repeat *rows, mpz_srcptr times,
                        mpz_srcptr period);

/* Draws one pass of a repeat. NULL stands for one empty row. */
static void draw_pass(struct board_printer *printer, const struct repeat *rows) {
    if (!rows)
        draw_row(printer, NULL);
    for (size_t i = rows ? rows->body.count : 0; i-- > 0 && !ferror(printer->terminal->stream);) {
        const struct repeat *inner = rows->body.items[i].inner;
        if (inner)
            draw_repeat(printer, inner, inner->times, inner->period);
        else
            draw_row(printer, board_row(printer->board, rows->body.items[i].leaf));
    }
}

static void draw_repeat(struct board_printer *printer, const struct repeat *rows, mpz_srcptr times,
                        mpz_srcptr period) {
    const struct terminal *terminal = printer->terminal;
    mpz_t left;
    mpz_t folded;
    mpz_init_set(left, times);
    mpz_init(folded);
    while (mpz_sgn(left) > 0) {
        /* A folded line stands for the pass drawn before it, which must not hold the piece. */
        const bool was_above = mpz_cmp(printer->y, printer->low) > 0;
        draw_pass(printer, rows);
        mpz_sub_ui(left, left, 1);
        if (was_above && mpz_cmp(printer->y, printer->high) < 0)
            continue;
        passes_to_fold(printer, period, left, folded);
        if (mpz_sgn(folded) == 0)
            continue;
        fprintf(terminal->stream, "%s%*s : ", terminal->prefix, printer->label_width, "");
        if (mpz_cmp_ui(period, 1) == 0)
            fputs("the row above", terminal->stream);
        else
            fprintf(terminal->stream, "the %s rows above", big_text(period).text);
        fprintf(terminal->stream, ", %s more times\n", big_text(folded).text);
        mpz_sub(left, left, folded);
        mpz_submul(printer->y, folded, period);
    }
    mpz_clears(left, folded, NULL);
}

/* The whole board with long repeats folded. If `piece` is not NULL it is drawn too, unfolded. */
static ht_status terminal_board(const struct terminal *terminal, const ht_game *game,
                                const struct board *board, const struct big_pose *piece,
                                ht_error *error) {
    struct repeat *rows = repeat_fold(board->rows, board);
    if (!rows)
        return FAIL_NO_MEMORY(error);
    struct board_printer printer = {.terminal = terminal, .board = board, .piece = piece};
    start(&printer, game);
    mpz_t sky;
    mpz_init(sky);
    mpz_sub(sky, game->height, rows->length);
    draw_repeat(&printer, NULL, sky, rows->times);
    draw_pass(&printer, rows);
    finish(&printer);
    mpz_clear(sky);
    repeat_free(rows);
    return HT_OK;
}

void terminal_board_near(const struct terminal *terminal, const ht_game *game,
                         const struct board *board, const struct big_pose *piece) {
    struct board_printer printer = {.terminal = terminal, .board = board, .piece = piece};
    start(&printer, game);
    if (!piece) {
        mpz_add_ui(printer.high, board->rows->length, 1);
        mpz_sub_ui(printer.low, printer.high, UINT64_C(2) * ROWS_AROUND);
    }
    const int32_t middle = piece ? piece->x : COLUMNS_AROUND;
    if (board->width > 2 * COLUMNS_AROUND) {
        printer.left = middle > COLUMNS_AROUND ? middle - COLUMNS_AROUND : 0;
        printer.right =
            middle + COLUMNS_AROUND < board->width ? middle + COLUMNS_AROUND : board->width;
        fprintf(terminal->stream, "%scolumns %" PRId32 " to %" PRId32 ":\n", terminal->prefix,
                printer.left, printer.right - 1);
    }
    if (mpz_cmp(printer.high, game->height) < 0)
        mpz_set(printer.y, printer.high);
    mpz_t next;
    mpz_init(next);
    while (mpz_sgn(printer.y) > 0 && mpz_cmp(printer.y, printer.low) > 0) {
        mpz_sub_ui(next, printer.y, 1);
        draw_row(&printer, board_row_at(board, next));
    }
    mpz_clear(next);
    finish(&printer);
}

/* Verdicts. */

enum { MOVES_AROUND = 20, LONGEST_TEXT = 200 };

/* A user's text, cut to a line, with control characters as '?'. */
static void terminal_text(const struct terminal *terminal, const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    for (size_t length = 0; *at && (length < LONGEST_TEXT || (*at & 0xc0) == 0x80);
         length++, at++) {
        /* U+0080 to U+009F control a terminal too. */
        const bool is_wide_control = *at == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
        fputc(*at < ' ' || *at == 0x7f || is_wide_control ? '?' : *at, terminal->stream);
        at += is_wide_control;
    }
    if (*at)
        fputs(" ...", terminal->stream);
}

void terminal_counts(const struct terminal *terminal, const ht_verdict *verdict) {
    gmp_fprintf(terminal->stream, "%spieces %Zd, rows %Zd, tetrises %Zd, height %Zd\n",
                terminal->prefix, verdict->pieces, verdict->rows, verdict->tetrises,
                verdict->height);
}

/* Prints the token, or the part of it around the move at fault, and underlines that move. */
static void quote_token(const struct terminal *terminal, const ht_certificate *certificate,
                        const struct token *token, size_t at_fault) {
    FILE *stream = terminal->stream;
    const size_t centre = at_fault < token->move_count ? at_fault : 0;
    const size_t first = centre > MOVES_AROUND ? centre - MOVES_AROUND : 0;
    fprintf(stream, "%s  ", terminal->prefix);
    size_t indent = token_write_start(stream, token) + (first > 0 ? 5 : 2);
    fputs(first > 0 ? "..." : "", stream);
    size_t i = first;
    for (; i < token->move_count && i <= centre + MOVES_AROUND; i++) {
        const size_t length =
            move_write(stream, certificate, &certificate->moves.items[token->first_move + i]);
        indent += i < centre ? length : 0;
    }
    fputs(i < token->move_count ? "...\n" : "\n", stream);
    if (at_fault < token->move_count)
        fprintf(stream, "%s%*s^\n", terminal->prefix, (int)indent, "");
}

void terminal_fault(const struct terminal *terminal, const struct verify_request *request,
                    const ht_verdict *verdict) {
    FILE *stream = terminal->stream;
    const ht_certificate *certificate = request->certificate;
    fputs(terminal->prefix, stream);
    explain_verdict(stream, request->game, certificate, verdict);
    fputc('\n', stream);
    struct fault fault;
    if (!verdict_fault(verdict, certificate, &fault))
        return;
    fputs(terminal->prefix, stream);
    if (fault.move)
        fprintf(stream, "move %zu of its token, ", verdict->move + 1);
    fputs("at ", stream);
    terminal_text(terminal, certificate->name ? certificate->name : "certificate");
    fprintf(stream, ":%" PRIu32 ":%" PRIu32 "\n", fault.position.line, fault.position.column);
    quote_token(terminal, certificate, fault.token, fault.move ? verdict->move : SIZE_MAX);
}

/* Whole games, and steps of a play. */

enum { QUEUE_LINE_LENGTH = 72, QUEUE_WORDS = 1000, NEXT_PIECES = 24 };

struct queue_drawing {
    const struct terminal *terminal;
    size_t column;
    size_t words;
};

static void start_word(struct queue_drawing *drawing) {
    const bool line_is_full = drawing->column >= QUEUE_LINE_LENGTH;
    fputs(line_is_full ? "\n  " : " ", drawing->terminal->stream);
    drawing->column = line_is_full ? 3 : drawing->column + 2;
    drawing->words++;
}

/* Returns false if the queue was too long to draw in full. */
static bool draw_queue(struct queue_drawing *drawing, const struct repeat *pieces) {
    FILE *stream = drawing->terminal->stream;
    for (size_t i = 0; i < pieces->body.count; i++) {
        const struct repeat_item *item = &pieces->body.items[i];
        if (drawing->words >= QUEUE_WORDS)
            return false;
        start_word(drawing);
        if (!item->inner) {
            terminal_piece(drawing->terminal, (enum piece)item->leaf);
            continue;
        }
        fputc('(', stream);
        if (!draw_queue(drawing, item->inner))
            return false;
        fprintf(stream, " )*%s", big_text(item->inner->times).text);
        drawing->column += 3 + mpz_sizeinbase(item->inner->times, 10);
    }
    return true;
}

static void draw_rules(const struct terminal *terminal, const ht_game *game) {
    FILE *stream = terminal->stream;
    fprintf(stream, "size %d x %s, rotation %s, agility %s, goal %s", (int)game->board.width,
            big_text(game->height).text, game->rules.rotation->name,
            agility_names[game->rules.agility], goal_names[game->goal]);
    if (goal_has_number(game->goal))
        fprintf(stream, " %s", big_text(game->goal_number).text);
    fprintf(stream, "%s\n", variants_text(game->rules).text);
    for (size_t i = 0; i < game->meta.count; i++) {
        if (meta_tells_status(game, i) && !terminal->shows_status)
            continue;
        terminal_text(terminal, game->meta.items[i].key);
        fputs(": ", stream);
        terminal_text(terminal, game->meta.items[i].value);
        fputc('\n', stream);
    }
}

/* The four orientations, side by side. */
static void draw_kind(const struct terminal *terminal, const struct rotation_system *rotation,
                      enum piece piece) {
    const struct rule_bounds bounds = rule_bounds_of(rotation, kind_bit(piece));
    fprintf(terminal->stream, "piece %c:\n", piece_letter(piece));
    for (int32_t y = bounds.cells.top; y >= bounds.cells.bottom; y--) {
        for (int32_t orientation = 0; orientation < ORIENTATIONS; orientation++) {
            const struct offset *cell = rotation->cells[piece][orientation];
            const struct offset *end = cell + rotation->cell_count[piece];
            while (cell < end && cell->y < y)
                cell++;
            fputs("  ", terminal->stream);
            for (int32_t x = bounds.cells.left; x <= bounds.cells.right; x++) {
                if (cell < end && cell->x == x && cell->y == y) {
                    terminal_piece(terminal, piece);
                    cell++;
                } else {
                    fputc('.', terminal->stream);
                }
            }
        }
        fputc('\n', terminal->stream);
    }
}

void terminal_own_kinds(const struct terminal *terminal, const struct rotation_system *rotation,
                        kind_set kinds) {
    for (kinds &= own_kinds(rotation); kinds; kinds &= kinds - 1)
        draw_kind(terminal, rotation, (enum piece)__builtin_ctz(kinds));
}

ht_status terminal_game(const struct terminal *terminal, const ht_game *game, ht_error *error) {
    draw_rules(terminal, game);
    terminal_own_kinds(terminal, game->rules.rotation, game_kinds(game));
    TRY(terminal_board(terminal, game, &game->board, NULL, error));
    struct repeat *pieces = repeat_fold(game->pieces, NULL);
    if (!pieces)
        return FAIL_NO_MEMORY(error);
    fprintf(terminal->stream, "queue of %s:\n ", big_text(pieces->length).text);
    struct queue_drawing drawing = {.terminal = terminal};
    fputs(draw_queue(&drawing, pieces) ? "\n" : " ...\n", terminal->stream);
    repeat_free(pieces);
    return HT_OK;
}

static void draw_next_pieces(const struct terminal *terminal, const struct repeat *pieces,
                             mpz_srcptr played, enum piece first) {
    mpz_t index;
    mpz_init(index);
    mpz_sub(index, pieces->length, played);
    fprintf(terminal->stream, "queue of %s%s", big_text(index).text, mpz_sgn(index) > 0 ? ":" : "");
    mpz_set(index, played);
    for (size_t shown = 0; shown < NEXT_PIECES && mpz_cmp(index, pieces->length) < 0;
         shown++, mpz_add_ui(index, index, 1)) {
        fputc(' ', terminal->stream);
        terminal_piece(terminal, shown == 0 ? first : (enum piece)repeat_leaf_at(pieces, index));
    }
    fputs(mpz_cmp(index, pieces->length) < 0 ? " ...\n" : "\n", terminal->stream);
    mpz_clear(index);
}

/* The last piece can be marked only if it made no row vanish. Verifying the play without it tells
 * whether it did. */
static ht_status last_piece_is_whole(struct verify_request request, const ht_verdict *after,
                                     bool *whole, ht_error *error) {
    request.stop_after = request.watched;
    ht_verdict *before = NULL;
    TRY(verify_run(&request, NULL, &before, error));
    *whole = mpz_cmp(before->rows, after->rows) == 0;
    ht_verdict_free(before);
    return HT_OK;
}

static ht_status draw_step(const struct terminal *terminal, const struct verify_request *request,
                           const ht_verdict *verdict, ht_error *error) {
    const ht_game *game = request->game;
    const struct big_pose *marked = verdict_flying(verdict);
    enum piece first = PIECE_I;
    TRY(first_piece_left(game, request->certificate, verdict->pieces, &first, error));
    bool whole = false;
    if (!marked && verdict->landing_count > 0)
        TRY(last_piece_is_whole(*request, verdict, &whole, error));
    draw_rules(terminal, game);
    fprintf(terminal->stream, "step %s of %s: ", big_text(verdict->pieces).text,
            big_text(request->certificate->sequence->length).text);
    terminal_counts(terminal, verdict);
    TRY(terminal_board(terminal, game, &verdict->board, whole ? verdict->landings : marked, error));
    draw_next_pieces(terminal, game->pieces, verdict->pieces, first);
    if (ht_verdict_answer(verdict) != HT_YES)
        terminal_fault(terminal, request, verdict);
    return HT_OK;
}

ht_status terminal_step(const struct terminal *terminal, const struct verify_request *request,
                        mpz_srcptr step, ht_error *error) {
    mpz_srcptr length = request->certificate->sequence->length;
    TRY(check_step(request->certificate, step, error));
    mpz_t last;
    mpz_init(last);
    mpz_sub_ui(last, step ? step : length, 1);
    struct verify_request partial = *request;
    partial.stop_after = step;
    partial.watched = last;
    partial.watched_count = mpz_sgn(last) >= 0;
    ht_verdict *verdict = NULL;
    ht_status status = verify_run(&partial, NULL, &verdict, error);
    if (status == HT_OK)
        status = draw_step(terminal, &partial, verdict, error);
    ht_verdict_free(verdict);
    mpz_clear(last);
    return status;
}
