/* Certificate files: a token for each piece, with its moves. */
#include "formats/formats.h"

#include "base/output.h"

#include <inttypes.h>
#include <string.h>

enum { CERTIFICATE_VERSION = 1 };

struct certificate_reading {
    struct certificate_builder builder;
    mpz_t count;
};

static ht_status read_move(struct scanner *scanner, struct certificate_reading *reading) {
    static const char symbols[] = MOVE_SYMBOLS;
    const uint32_t column = scanner->position.column;
    const char *symbol = strchr(symbols, lower_case(*scanner->at));
    if (!symbol)
        return SCANNER_EXPECTED(scanner,
                                "a move (< > c a h v or !), or a space before the next token");
    const enum move_kind kind = (enum move_kind)(symbol - symbols);
    scanner_advance(scanner);
    const struct position count_position = scanner->position;
    const bool has_count = kind == MOVE_FALL ? scanner_take(scanner, '-') : is_digit(*scanner->at);
    mpz_set_ui(reading->count, kind != MOVE_FALL);
    if (has_count && !is_digit(*scanner->at))
        return SCANNER_EXPECTED(scanner, "a number of rows after '!-'");
    if (has_count)
        TRY(scanner_big(scanner, "a count", reading->count));
    if (kind != MOVE_FALL && mpz_sgn(reading->count) == 0)
        return SCANNER_FAIL(scanner, count_position, "found a count of 0, expected 1 or more");
    certificate_add_written_move(&reading->builder, kind, reading->count, column);
    return HT_OK;
}

static ht_status read_entry(struct scanner *scanner, struct certificate_reading *reading) {
    const int32_t orientation = *scanner->at - '0';
    if (orientation < 0 || orientation >= ORIENTATIONS || is_digit(scanner->at[1]))
        return SCANNER_EXPECTED(scanner, "an orientation from 0 to 3 after '@', as in I:@1,0!");
    scanner_advance(scanner);
    if (!scanner_take(scanner, ',') || !is_digit(*scanner->at))
        return SCANNER_EXPECTED(scanner, "',' and a column after the orientation, as in I:@1,0!");
    TRY(scanner_big(scanner, "a column", reading->count));
    certificate_set_entry(&reading->builder, orientation,
                          (int32_t)big_clamp(reading->count, MAX_WIDTH));
    return HT_OK;
}

static ht_status read_token(struct scanner *scanner, void *context) {
    struct certificate_reading *reading = context;
    enum piece piece = PIECE_I;
    if (!kind_from_letter(*scanner->at, &piece))
        return SCANNER_EXPECTED(scanner,
                                "a token that starts with a piece's letter, such as T:c<2!");
    certificate_add_token(&reading->builder, piece, scanner->position);
    scanner_advance(scanner);
    if (!scanner_take(scanner, ':'))
        return SCANNER_EXPECTED(scanner, "':' after the piece, as in T:c<2!");
    if (scanner_take(scanner, '@'))
        TRY(read_entry(scanner, reading));
    while (!scanner_at_gap(scanner) && *scanner->at != '(' && *scanner->at != ')')
        TRY(read_move(scanner, reading));
    return HT_OK;
}

static ht_status read_certificate(struct text *text, struct certificate_reading *reading,
                                  ht_error *error) {
    struct scanner scanner = scanner_start(text, error);
    const bool from_solver = is_solver_output(text);
    TRY(from_solver ? solver_output_keep_values(text, "a play", error)
                    : scanner_file_start(&scanner, "certificate", CERTIFICATE_VERSION));
    const struct leaf_reader reader = {"end", read_token, reading, NULL};
    TRY(repeat_read(&scanner, &reader, &reading->builder.sequence));
    return from_solver && !*scanner.at ? HT_OK : scanner_file_end(&scanner);
}

/* Releases the text. */
static ht_status certificate_from_text(struct text *text, ht_certificate **certificate,
                                       ht_error *error) {
    struct certificate_reading reading = {.builder.parts.name = strdup(text->name)};
    mpz_init(reading.count);
    const ht_status status = read_certificate(text, &reading, error);
    mpz_clear(reading.count);
    text_release(text);
    reading.builder.sequence.failed |= status != HT_OK || !reading.builder.parts.name;
    *certificate = certificate_finish(&reading.builder);
    return *certificate || status != HT_OK ? status : FAIL_NO_MEMORY(error);
}

ht_status ht_certificate_read(const char *path, const ht_limits *limits,
                              ht_certificate **certificate, ht_error *error) {
    *certificate = NULL;
    struct text text;
    TRY(text_read(path, limits, &text, error));
    return certificate_from_text(&text, certificate, error);
}

ht_status ht_certificate_parse(const char *bytes, size_t size, const char *name,
                               ht_certificate **certificate, ht_error *error) {
    *certificate = NULL;
    struct text text;
    TRY(text_decode(bytes, size, name, &text, error));
    return certificate_from_text(&text, certificate, error);
}

/* Writing. */

enum { LONGEST_EXPANDED_PLAY = 1 << 20, TOKEN_LINE_LENGTH = 72 };

size_t move_write(FILE *stream, const ht_certificate *certificate, const struct move *move) {
    fputc(MOVE_SYMBOLS[move->kind], stream);
    if (!move->is_big && move->count == (move->kind == MOVE_FALL ? 0 : 1))
        return 1;
    const char *sign = move->kind == MOVE_FALL ? "-" : "";
    const int written = move->is_big ? gmp_fprintf(stream, "%s%Zd", sign,
                                                   certificate->big_counts.items + move->count)
                                     : fprintf(stream, "%s%" PRIu32, sign, move->count);
    return written > 0 ? 1 + (size_t)written : 1;
}

size_t token_write_start(FILE *stream, const struct token *token) {
    fputc(piece_letter(token->piece), stream);
    fputc(':', stream);
    const int written = token->has_entry ? fprintf(stream, "@%d,%" PRId32, token->entry_orientation,
                                                   token->entry_column)
                                         : 0;
    return written > 0 ? 2 + (size_t)written : 2;
}

size_t token_write(FILE *stream, const ht_certificate *certificate, size_t token) {
    const struct token *written = &certificate->tokens.items[token];
    size_t length = token_write_start(stream, written);
    for (size_t i = 0; i < written->move_count; i++)
        length +=
            move_write(stream, certificate, &certificate->moves.items[written->first_move + i]);
    return length;
}

static size_t write_token_leaf(FILE *stream, size_t leaf, const void *certificate) {
    return token_write(stream, certificate, leaf);
}

static ht_status write_certificate(const ht_certificate *certificate, bool expand,
                                   const ht_limits *limits, FILE *stream, ht_error *error) {
    const struct leaf_writer writer = {.write = write_token_leaf,
                                       .context = certificate,
                                       .line_length = TOKEN_LINE_LENGTH,
                                       .expand = expand,
                                       .limits = limits};
    fputs("hardtris certificate 1\n", stream);
    TRY(repeat_write(stream, certificate->sequence, &writer, error));
    fputs("end\n", stream);
    return stream_flush(stream, error);
}

ht_status ht_certificate_write(const ht_certificate *certificate, FILE *stream, ht_error *error) {
    return write_certificate(certificate, false, NULL, stream, error);
}

ht_status ht_certificate_write_expanded(const ht_certificate *certificate, const ht_limits *limits,
                                        FILE *stream, ht_error *error) {
    mpz_ptr uses = big_array_new(certificate->tokens.count);
    if (!uses)
        return FAIL_NO_MEMORY(error);
    repeat_tally(certificate->sequence, uses);
    double bytes = 0;
    for (size_t i = 0; i < certificate->tokens.count; i++)
        bytes += big_estimate(uses + i) * (3.0 + 2.0 * certificate->tokens.items[i].move_count);
    big_array_free(uses, certificate->tokens.count);
    TRY(limits_check_size(limits, bytes, "written out in full, the certificate", error));
    return write_certificate(certificate, true, limits, stream, error);
}

struct line_writer {
    const ht_certificate *certificate;
    FILE *stream;
    bool wraps;
    size_t column;
};

static void start_word(struct line_writer *writer) {
    const bool line_is_full = writer->wraps && writer->column > TOKEN_LINE_LENGTH;
    fputs(line_is_full ? "\nv " : writer->wraps || writer->column > 0 ? " " : "", writer->stream);
    writer->column = (line_is_full ? 0 : writer->column) + 1;
}

static void write_pass(struct line_writer *writer, const struct repeat *repeat) {
    const bool expands =
        mpz_cmp_ui(writer->certificate->sequence->length, LONGEST_EXPANDED_PLAY) <= 0;
    for (size_t i = 0; i < repeat->body.count; i++) {
        const struct repeat_item item = repeat->body.items[i];
        if (item.inner && expands) {
            for (uint64_t left = mpz_get_ui(item.inner->times); left > 0; left--)
                write_pass(writer, item.inner);
            continue;
        }
        start_word(writer);
        if (!item.inner) {
            writer->column += token_write(writer->stream, writer->certificate, item.leaf);
            continue;
        }
        fputc('(', writer->stream);
        write_pass(writer, item.inner);
        gmp_fprintf(writer->stream, " )*%Zd", item.inner->times);
        writer->column += mpz_sizeinbase(item.inner->times, 10);
    }
}

char *ht_certificate_tokens(const ht_certificate *certificate) {
    ht_buffer buffer;
    if (!buffer_open(&buffer))
        return NULL;
    write_pass(&(struct line_writer){certificate, buffer.stream, false, 0}, certificate->sequence);
    return buffer_close(&buffer);
}

ht_status certificate_write_values(const ht_certificate *certificate, FILE *stream,
                                   ht_error *error) {
    fputc('v', stream);
    write_pass(&(struct line_writer){certificate, stream, true, 0}, certificate->sequence);
    fputc('\n', stream);
    return stream_check(stream, error);
}
