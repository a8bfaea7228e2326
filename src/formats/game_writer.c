#include "base/output.h"
#include "formats/board_syntax.h"
#include "formats/repeat_syntax.h"
#include "game/game.h"
#include "rules/rule_lines.h"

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
