/* Game files: a header, the rows of the board, and the queue. docs/formats.md has the syntax. */
#include "formats/formats.h"

#include "base/options.h"
#include "base/output.h"
#include "game/board.h"
#include "game/game.h"
#include "rules/rule_lines.h"

#include <hardtris/output.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Repeats: ( ... )*N around leaves of any kind. */

enum { LEAVES_BETWEEN_CHECKS = 4096 };

static ht_status read_count(struct scanner *scanner, struct repeat_builder *builder) {
    scanner_skip_spaces(scanner);
    if (!scanner_take(scanner, '*'))
        return SCANNER_EXPECTED(scanner, "'*' and a count after ')', as in ( ... )*3");
    mpz_t times;
    mpz_init(times);
    const ht_status status = scanner_big(scanner, "a repeat count in decimal digits", times);
    if (status == HT_OK)
        repeat_close(builder, times);
    mpz_clear(times);
    return status;
}

static bool at_last_word(const struct scanner *scanner, const struct leaf_reader *reader) {
    return scanner_at_word(scanner, reader->last_word) &&
           (!reader->is_last || reader->is_last(scanner, reader->context));
}

ht_status repeat_read(struct scanner *scanner, const struct leaf_reader *reader,
                      struct repeat_builder *builder) {
    struct position opened[MAX_NESTING];
    size_t depth = 0;
    for (scanner_skip_blank(scanner); *scanner->at && !at_last_word(scanner, reader);
         scanner_skip_blank(scanner)) {
        const struct position position = scanner->position;
        if (scanner_take(scanner, '(')) {
            if (depth == MAX_NESTING)
                return SCANNER_FAIL(scanner, position, "repeats nest deeper than the limit of %d",
                                    MAX_NESTING);
            opened[depth++] = position;
            repeat_open(builder);
        } else if (scanner_take(scanner, ')')) {
            if (depth == 0)
                return SCANNER_FAIL(scanner, position, "found ')', expected a '(' before it");
            depth--;
            TRY(read_count(scanner, builder));
        } else {
            TRY(reader->read(scanner, reader->context));
        }
        if (builder->failed)
            return FAIL_NO_MEMORY(scanner->error);
    }
    if (depth > 0)
        return SCANNER_FAIL(scanner, opened[depth - 1],
                            "this '(' is never closed, expected ')*N' by line %" PRIu32,
                            scanner->position.line);
    return HT_OK;
}

struct writing {
    FILE *stream;
    const struct leaf_writer *writer;
    size_t column;
    bool after_opening;
    uint64_t leaves;
    ht_error *error;
};

static void start_word(struct writing *writing) {
    const bool line_is_full =
        writing->column > writing->writer->line_length && !writing->after_opening;
    if (writing->column > 0)
        fputc(line_is_full ? '\n' : ' ', writing->stream);
    writing->column = line_is_full ? 1 : writing->column + 1;
    writing->after_opening = false;
}

static ht_status write_leaf(struct writing *writing, size_t leaf) {
    start_word(writing);
    writing->column += writing->writer->write(writing->stream, leaf, writing->writer->context);
    if (++writing->leaves % LEAVES_BETWEEN_CHECKS != 0)
        return HT_OK;
    TRY(stream_check(writing->stream, writing->error));
    return limits_check(writing->writer->limits, writing->error);
}

static ht_status write_repeat(struct writing *writing, const struct repeat *repeat);

static ht_status write_body(struct writing *writing, const struct repeat *repeat) {
    const size_t count = repeat->body.count;
    for (size_t i = 0; i < count; i++) {
        const struct repeat_item *item =
            &repeat->body.items[writing->writer->backwards ? count - 1 - i : i];
        TRY(item->inner ? write_repeat(writing, item->inner) : write_leaf(writing, item->leaf));
    }
    return HT_OK;
}

static ht_status write_repeat(struct writing *writing, const struct repeat *repeat) {
    if (writing->writer->expand) {
        for (uint64_t pass = 0; mpz_cmp_ui(repeat->times, pass) > 0; pass++)
            TRY(write_body(writing, repeat));
        return HT_OK;
    }
    start_word(writing);
    /* A block of rows stays aligned, with its brackets on lines of their own. */
    const bool is_block = writing->writer->line_length == 0 && repeat->body.count > 1;
    fputc('(', writing->stream);
    writing->after_opening = !is_block;
    TRY(write_body(writing, repeat));
    fputs(is_block ? "\n)*" : " )*", writing->stream);
    writing->column += 4 + mpz_out_str(writing->stream, 10, repeat->times);
    return HT_OK;
}

ht_status repeat_write(FILE *stream, const struct repeat *repeat, const struct leaf_writer *writer,
                       ht_error *error) {
    struct writing writing = {.stream = stream, .writer = writer, .error = error};
    TRY(write_body(&writing, repeat));
    if (writing.column > 0)
        fputc('\n', stream);
    return stream_check(stream, error);
}

/* The letters of a queue. */

ht_status queue_read_piece(struct scanner *scanner, kind_set kinds, enum piece *piece) {
    if (kind_from_letter(*scanner->at, piece) && (kinds & kind_bit(*piece))) {
        scanner_advance(scanner);
        return HT_OK;
    }
    char expected[sizeof(struct kinds_text) + 32];
    snprintf(expected, sizeof expected, "a piece (%s) or 'end'", kinds_text(kinds).text);
    return SCANNER_EXPECTED(scanner, expected);
}

bool queue_at_end(const struct scanner *scanner, kind_set kinds) {
    struct scanner after = *scanner;
    if (!scanner_take_word(&after, "end"))
        return false;
    for (const char *letter = "end"; *letter; letter++) {
        enum piece piece = PIECE_I;
        if (kind_from_letter(*letter, &piece) && !(kinds & kind_bit(piece)))
            return true;
    }
    scanner_skip_blank(&after);
    return !*after.at && !is_letter(scanner->at[-1]);
}

/* The rows of a board. */

struct board_reading {
    struct board *board;
    struct repeat_builder rows;
    ARRAY_OF(struct position) positions; /* of each row in the pool */
    struct scanner *scanner;
};

static ht_status read_row(struct scanner *scanner, void *context) {
    struct board_reading *reading = context;
    const int32_t width = reading->board->width;
    const struct position start = scanner->position;
    size_t index = 0;
    uint64_t *row = board_new_row(reading->board, &index);
    if (!row || !ARRAY_PUSH(&reading->positions, start))
        return FAIL_NO_MEMORY(scanner->error);
    int32_t cells = 0;
    for (; *scanner->at == '#' || *scanner->at == '.'; cells++, scanner_advance(scanner))
        if (*scanner->at == '#' && cells < width)
            row_set(row, cells);
    if (cells == 0)
        return SCANNER_EXPECTED(scanner, "a row of '#' and '.', or 'pieces'");
    if (!scanner_at_gap(scanner) && *scanner->at != '(' && *scanner->at != ')')
        return SCANNER_EXPECTED(scanner, "'#' for a filled cell or '.' for an empty one");
    if (cells != width)
        return SCANNER_FAIL(scanner, start,
                            "found a row of %" PRId32 " cells, expected %" PRId32
                            ", the board's width",
                            cells, width);
    repeat_add(&reading->rows, index);
    return HT_OK;
}

/* Those in a repeat of 0 times are no rows of the board, so this follows the tree. */
static ht_status refuse_full_rows(const struct board_reading *reading, const struct repeat *rows) {
    const int32_t width = reading->board->width;
    for (size_t i = 0; i < rows->body.count; i++) {
        const struct repeat_item *item = &rows->body.items[i];
        if (item->inner)
            TRY(refuse_full_rows(reading, item->inner));
        else if (row_filled_cells(board_row(reading->board, item->leaf), width) == width)
            return SCANNER_FAIL(
                reading->scanner, reading->positions.items[item->leaf],
                "found a full row, expected an empty cell in every row of an initial board");
    }
    return HT_OK;
}

static ht_status board_read(struct scanner *scanner, mpz_srcptr height, struct board *board) {
    struct board_reading reading = {.board = board, .scanner = scanner};
    const struct leaf_reader reader = {"pieces", read_row, &reading, NULL};
    scanner_skip_blank(scanner);
    const struct position start = scanner->position;
    ht_status status = repeat_read(scanner, &reader, &reading.rows);
    board->rows = repeat_finish(&reading.rows);
    if (status == HT_OK && !board->rows)
        status = FAIL_NO_MEMORY(scanner->error);
    if (status == HT_OK && mpz_cmp(board->rows->length, height) > 0)
        status =
            SCANNER_FAIL(scanner, start, "found %s rows, expected at most %s, the board's height",
                         big_text(board->rows->length).text, big_text(height).text);
    if (status == HT_OK && reading.positions.count > 0)
        status = refuse_full_rows(&reading, board->rows);
    free(reading.positions.items);
    TRY(status);
    repeat_reverse(board->rows);
    return board_trim(board) ? HT_OK : FAIL_NO_MEMORY(scanner->error);
}

static size_t write_row(FILE *stream, size_t leaf, const void *context) {
    const struct board *board = context;
    const uint64_t *row = board_row(board, leaf);
    for (int32_t x = 0; x < board->width; x++)
        fputc_unlocked(row_get(row, x) ? '#' : '.', stream);
    return (size_t)board->width;
}

static ht_status board_write(FILE *stream, const struct board *board, bool expand,
                             const ht_limits *limits, ht_error *error) {
    const struct leaf_writer writer = {.write = write_row,
                                       .context = board,
                                       .backwards = true,
                                       .expand = expand,
                                       .limits = limits};
    return repeat_write(stream, board->rows, &writer, error);
}

/* Reading a game. */

enum { GAME_VERSION = 1 };

static ht_status read_size(struct scanner *scanner, ht_game *game) {
    int64_t width = 0;
    TRY(scanner_integer(scanner, "a width within the limit,", 1, MAX_WIDTH, &width));
    game->board.width = (int32_t)width;
    scanner_skip_spaces(scanner);
    const struct position position = scanner->position;
    TRY(scanner_big(scanner, "the board's height", game->height));
    if (mpz_sgn(game->height) == 0)
        return SCANNER_FAIL(scanner, position, "found 0, expected a height of 1 or more");
    return HT_OK;
}

static ht_status read_goal(struct scanner *scanner, ht_game *game) {
    size_t goal = 0;
    TRY(read_choice(scanner, goal_names, GOAL_COUNT, "a goal: " GOAL_CHOICES, &goal));
    game->goal = (enum goal)goal;
    return goal_has_number(game->goal)
               ? scanner_big(scanner, "the goal's number", game->goal_number)
               : HT_OK;
}

static ht_status read_most_pieces(struct scanner *scanner, ht_game *game) {
    return scanner_integer(scanner, "a number of pieces", 1, INT32_MAX, &game->most_pieces);
}

static void skip_to_gap(struct scanner *scanner) {
    while (!scanner_at_gap(scanner))
        scanner_advance(scanner);
}

static ht_status read_meta(struct scanner *scanner, ht_game *game) {
    if (scanner_at_line_end(scanner))
        return SCANNER_EXPECTED(scanner, "a key after 'meta'");
    const char *key_start = scanner->at;
    skip_to_gap(scanner);
    char *key = strndup(key_start, (size_t)(scanner->at - key_start));
    for (char *at = key; at && *at; at++)
        *at = lower_case(*at);
    scanner_skip_spaces(scanner);
    const struct position position = scanner->position;
    const char *value_start = scanner->at;
    const char *value_end = value_start;
    while (!scanner_at_line_end(scanner)) {
        skip_to_gap(scanner);
        value_end = scanner->at;
    }
    char *value = strndup(value_start, (size_t)(value_end - value_start));
    const bool added = key && value && game_add_meta(game, key, value);
    if (added)
        game->meta.items[game->meta.count - 1].position = position;
    free(key);
    free(value);
    return added ? HT_OK : FAIL_NO_MEMORY(scanner->error);
}

static const struct header_line {
    const char *keyword;
    ht_status (*read)(struct scanner *scanner, ht_game *game);
    bool may_repeat;
} header_lines[] = {
    {"size", read_size, false},
    {"goal", read_goal, false},
    {"most-pieces", read_most_pieces, false},
    {"meta", read_meta, true},
};

static ht_status read_header(struct scanner *scanner, ht_game *game) {
    uint32_t seen_on_line[COUNT_OF(header_lines)] = {0};
    struct rule_lines rules = {0};
    for (scanner_skip_blank(scanner); !scanner_at_word(scanner, "board");
         scanner_skip_blank(scanner)) {
        const struct position position = scanner->position;
        bool taken = false;
        TRY(rule_lines_read(scanner, &rules, &taken));
        if (taken)
            continue;
        size_t kind = 0;
        while (kind < COUNT_OF(header_lines) &&
               !scanner_take_word(scanner, header_lines[kind].keyword))
            kind++;
        if (kind == COUNT_OF(header_lines))
            return SCANNER_EXPECTED(scanner, "size, " RULE_KEYWORDS ", goal, meta or board");
        if (!header_lines[kind].may_repeat)
            TRY(note_single_line(scanner, position, header_lines[kind].keyword,
                                 &seen_on_line[kind]));
        TRY(header_lines[kind].read(scanner, game));
        TRY(scanner_line_end(scanner));
    }
    if (game->board.width == 0)
        return SCANNER_EXPECTED(scanner, "a line 'size WIDTH HEIGHT' before it");
    scanner_take_word(scanner, "board");
    return rule_lines_finish(&rules, scanner, &game->rules, &game->own_rotation);
}

struct queue_reading {
    struct repeat_builder pieces;
    kind_set kinds;
};

static ht_status read_piece(struct scanner *scanner, void *context) {
    struct queue_reading *reading = context;
    enum piece piece = PIECE_I;
    TRY(queue_read_piece(scanner, reading->kinds, &piece));
    repeat_add(&reading->pieces, piece);
    return HT_OK;
}

static bool ends_queue(const struct scanner *scanner, const void *context) {
    const struct queue_reading *reading = context;
    return queue_at_end(scanner, reading->kinds);
}

static ht_status read_game(struct scanner *scanner, ht_game *game) {
    game->name = strdup(scanner->name);
    if (!game->name)
        return FAIL_NO_MEMORY(scanner->error);
    TRY(scanner_file_start(scanner, "game", GAME_VERSION));
    TRY(read_header(scanner, game));
    TRY(board_read(scanner, game->height, &game->board));
    if (!scanner_take_word(scanner, "pieces"))
        return SCANNER_EXPECTED(scanner, "'pieces' (was the file cut short?)");
    const struct position position = scanner->position;
    struct queue_reading queue = {.kinds = game->rules.rotation->kinds};
    const struct leaf_reader reader = {"end", read_piece, &queue, ends_queue};
    const ht_status status = repeat_read(scanner, &reader, &queue.pieces);
    game->pieces = repeat_finish(&queue.pieces);
    TRY(status);
    if (game->pieces && game->most_pieces > 0 &&
        mpz_cmp_si(game->pieces->length, game->most_pieces) > 0)
        return SCANNER_FAIL(scanner, position,
                            "found %s pieces, expected at most %d, as the line 'most-pieces' says",
                            big_text(game->pieces->length).text, (int)game->most_pieces);
    return game->pieces ? scanner_file_end(scanner) : FAIL_NO_MEMORY(scanner->error);
}

/* Releases the text. */
static ht_status game_from_text(struct text *text, ht_game **game, ht_error *error) {
    struct scanner scanner = scanner_start(text, error);
    ht_game *read = game_new();
    const ht_status status = read ? read_game(&scanner, read) : FAIL_NO_MEMORY(error);
    text_release(text);
    if (status == HT_OK)
        *game = read;
    else
        ht_game_free(read);
    return status;
}

ht_status ht_game_read(const char *path, const ht_limits *limits, ht_game **game, ht_error *error) {
    *game = NULL;
    struct text text;
    TRY(text_read(path, limits, &text, error));
    return game_from_text(&text, game, error);
}

ht_status ht_game_parse(const char *bytes, size_t size, const char *name, ht_game **game,
                        ht_error *error) {
    *game = NULL;
    struct text text;
    TRY(text_decode(bytes, size, name, &text, error));
    return game_from_text(&text, game, error);
}

/* Writing a game. */

enum { PIECE_LINE_LENGTH = 78 };

static size_t write_piece(FILE *stream, size_t leaf, const void *context) {
    (void)context;
    fputc(piece_letter((enum piece)leaf), stream);
    return 1;
}

static void write_header(const ht_game *game, FILE *stream) {
    gmp_fprintf(stream, "hardtris game 1\nsize %d %Zd\n", (int)game->board.width, game->height);
    rule_lines_write(stream, game->rules);
    fprintf(stream, "goal %s", goal_names[game->goal]);
    if (goal_has_number(game->goal))
        gmp_fprintf(stream, " %Zd", game->goal_number);
    fputc('\n', stream);
    if (game->most_pieces > 0)
        fprintf(stream, "most-pieces %d\n", (int)game->most_pieces);
    for (size_t i = 0; i < game->meta.count; i++) {
        const struct meta_line *line = &game->meta.items[i];
        fprintf(stream, "meta %s%s%s\n", line->key, *line->value ? " " : "", line->value);
    }
}

static ht_status write_game(const ht_game *game, bool expand, const ht_limits *limits, FILE *stream,
                            ht_error *error) {
    write_header(game, stream);
    fputs("board\n", stream);
    TRY(board_write(stream, &game->board, expand, limits, error));
    fputs("pieces\n", stream);
    const struct leaf_writer writer = {
        .write = write_piece, .line_length = PIECE_LINE_LENGTH, .expand = expand, .limits = limits};
    TRY(repeat_write(stream, game->pieces, &writer, error));
    fputs("end\n", stream);
    return stream_flush(stream, error);
}

ht_status ht_game_write(const ht_game *game, FILE *stream, ht_error *error) {
    return write_game(game, false, NULL, stream, error);
}

ht_status ht_game_write_expanded(const ht_game *game, const ht_limits *limits, FILE *stream,
                                 ht_error *error) {
    const double bytes = big_estimate(game->board.rows->length) * (game->board.width + 1) +
                         2 * big_estimate(game->pieces->length);
    TRY(limits_check_size(limits, bytes, "written out in full, the game", error));
    return write_game(game, true, limits, stream, error);
}

/* A game from values. Its header and queue go through the reader, so that both check the same. */

/* The lines before the first option. */
enum { FIRST_LINES = 2 };

static ht_status write_text(uint32_t width, uint64_t height, const char *pieces,
                            const ht_options *options, FILE *stream, ht_error *error) {
    fprintf(stream, "hardtris game 1\nsize %" PRIu32 " %" PRIu64 "\n", width, height);
    for (size_t i = 0; options && i < options->count; i++) {
        const struct named_value *line = &options->items[i];
        if (!line->value)
            return FAIL(error, HT_BAD_INPUT, "a game is built without streams");
        if (strpbrk(line->value, "\r\n"))
            return FAIL(error, HT_BAD_INPUT, "%s: found a line break, expected one line",
                        line->name);
        fprintf(stream, "%s %s\n", line->name, line->value);
    }
    fprintf(stream, "board\npieces\n%s\nend\n", pieces);
    return HT_OK;
}

/* The caller never saw the text, so a message names the argument in place of its line. */
static void name_the_argument(const ht_options *options, ht_error *error) {
    if (!error || error->position.line == 0)
        return;
    const size_t count = options ? options->count : 0;
    const size_t line = error->position.line;
    const char *argument = line <= FIRST_LINES ? "size"
                           : line <= FIRST_LINES + count
                               ? options->items[line - FIRST_LINES - 1].name
                           : line == FIRST_LINES + count + 1 ? "rules"
                                                             : "pieces";
    error_format(error, "%s:%s", argument, strchr(error->message, ' '));
}

static ht_status fill_board(ht_game *game, const int64_t *cells, size_t count,
                            const ht_limits *limits, ht_error *error) {
    const int32_t width = game->board.width;
    int64_t top = 0;
    for (size_t i = 0; i < count; i++) {
        const int64_t x = cells[2 * i];
        const int64_t y = cells[2 * i + 1];
        if (x < 0 || x >= width || y < 0 || mpz_cmp_si(game->height, y) <= 0)
            return FAIL(error, HT_BAD_INPUT, "cells: (%" PRId64 ", %" PRId64 ") is off the board",
                        x, y);
        if (y >= MAX_GRID_HEIGHT)
            return FAIL(error, HT_LIMIT, "cells: y is %" PRId64 ", over the limit of 2^30", y);
        top = y > top ? y : top;
    }
    const size_t row_bytes = 2 * row_words(width) * sizeof(uint64_t) + sizeof(struct repeat_item);
    TRY(limits_check_size(limits, (double)(top + 1) * (double)row_bytes, "the board", error));
    struct grid grid;
    if (!grid_init(&grid, width, (int32_t)top + 1))
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        grid_fill(&grid, (int32_t)cells[2 * i], (int32_t)cells[2 * i + 1]);
    ht_status status = HT_OK;
    for (int32_t y = 0; status == HT_OK && y < grid.stack; y++)
        if (row_filled_cells(grid_row(&grid, y), width) == width)
            status = FAIL(error, HT_BAD_INPUT,
                          "cells: row %" PRId32 " is full, expected an empty cell in every row", y);
    board_release(&game->board);
    game->board = (struct board){0};
    if (status == HT_OK && !grid_to_board(&grid, &game->board))
        status = FAIL_NO_MEMORY(error);
    grid_release(&grid);
    return status;
}

ht_status ht_game_build(uint32_t width, uint64_t height, const int64_t *cells, size_t count,
                        const char *pieces, const ht_options *options, const ht_limits *limits,
                        ht_game **game, ht_error *error) {
    *game = NULL;
    TRY(options_check(options, JOB_BUILD_GAME, error));
    ht_buffer *buffer = ht_buffer_new();
    ht_status status =
        buffer ? write_text(width, height, pieces, options, ht_buffer_stream(buffer), error)
               : FAIL_NO_MEMORY(error);
    size_t size = 0;
    const char *text = status == HT_OK ? ht_buffer_bytes(buffer, &size) : NULL;
    if (status == HT_OK)
        status = text ? ht_game_parse(text, size, "game", game, error) : FAIL_NO_MEMORY(error);
    ht_buffer_free(buffer);
    if (status != HT_OK) {
        name_the_argument(options, error);
        return status;
    }
    status = fill_board(*game, cells, count, limits, error);
    if (status != HT_OK) {
        ht_game_free(*game);
        *game = NULL;
    }
    return status;
}
