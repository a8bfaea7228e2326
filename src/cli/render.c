#include "render/render.h"
#include "cli/command.h"
#include "reductions/reduction.h"

#include <stdlib.h>
#include <string.h>

/* The numbers that the request points to. */
struct numbers {
    mpz_t step;
    mpz_t rows[2];
    mpz_t columns[2];
    mpz_t pieces[2];
};

/* Reads one end of a range as option_big would read the whole option. */
static ht_status read_end(const struct invocation *call, const char *name, const char *text,
                          size_t length, mpz_ptr value) {
    char *copy = strndup(text, length);
    if (!copy)
        return FAIL_NO_MEMORY(call->error);
    struct given_option option = {name, copy};
    struct invocation part = *call;
    part.options.items = &option;
    part.options.count = 1;
    const ht_status status = option_big(&part, name, value);
    free(copy);
    return status;
}

/* A:B, where either may be left out. */
static ht_status option_range(const struct invocation *call, const char *name, uint32_t least,
                              mpz_t ends[2], struct bounds *bounds) {
    const char *text = option_text(call, name);
    if (!text)
        return HT_OK;
    const char *colon = strchr(text, ':');
    if (!colon)
        return USAGE_ERROR(call, "--%s is '%.80s', expected a range such as %u:20", name, text,
                           least);
    mpz_set_ui(ends[0], least);
    *bounds = (struct bounds){ends[0], colon[1] ? ends[1] : NULL};
    if (colon > text)
        TRY(read_end(call, name, text, (size_t)(colon - text), ends[0]));
    if (bounds->high)
        TRY(read_end(call, name, colon + 1, strlen(colon + 1), ends[1]));
    if (mpz_cmp_ui(ends[0], least) < 0 || (bounds->high && mpz_cmp(ends[0], ends[1]) > 0))
        return USAGE_ERROR(call, "--%s is '%.80s', expected A:B with %u <= A <= B", name, text,
                           least);
    return HT_OK;
}

static ht_status choose_format(const struct invocation *call, const struct render_format **format) {
    const char *name = option_text(call, "format");
    const char *path = option_text(call, "output");
    if (name) {
        *format = render_format_named(name);
        return *format ? HT_OK
                       : USAGE_ERROR(call, "--format is '%.80s', expected " RENDER_FORMAT_CHOICES,
                                     name);
    }
    const bool has_file = path && strcmp(path, "-") != 0;
    const char *dot = has_file ? strrchr(path, '.') : NULL;
    *format = render_format_named(dot ? dot + 1 : has_file ? "" : "svg");
    return *format
               ? HT_OK
               : USAGE_ERROR(
                     call,
                     "cannot tell the format of '%.200s': end its name in " RENDER_FORMAT_CHOICES
                     ", or give --format",
                     path);
}

static ht_status check_options_apply(const struct invocation *call,
                                     const struct render_format *format) {
    static const char *const for_figures[] = {"rows", "columns", "no-fold", "bare", "mark-last"};
    for (size_t i = 0; format->write_replay && i < COUNT_OF(for_figures); i++)
        if (option_flag(call, for_figures[i]))
            return USAGE_ERROR(call, "--%s is for still pictures, not for %s", for_figures[i],
                               format->name);
    if (format->write_figure && option_flag(call, "status"))
        return USAGE_ERROR(call, "--status is for replays, not for %s", format->name);
    if (format->write_figure && option_flag(call, "pieces"))
        return USAGE_ERROR(call, "--pieces is for replays; for one moment in %s, give --step",
                           format->name);
    return HT_OK;
}

static ht_status read_options(const struct invocation *call, struct numbers *numbers,
                              struct render_request *request) {
    const char *colour = option_text(call, "colour-by");
    request->by_number = colour && strcmp(colour, "number") == 0;
    if (colour && !request->by_number && strcmp(colour, "type") != 0)
        return USAGE_ERROR(call, "--colour-by is '%.80s', expected type or number", colour);
    const char *step = option_text(call, "step");
    request->after_numbers = step && strcmp(step, "numbers") == 0;
    if (step && !request->after_numbers) {
        TRY(option_big(call, "step", numbers->step));
        request->step = numbers->step;
    }
    request->unfolded = option_flag(call, "no-fold");
    request->marks_last = option_flag(call, "mark-last");
    request->bare = option_flag(call, "bare");
    request->shows_status = option_flag(call, "status");
    TRY(option_range(call, "rows", 0, numbers->rows, &request->rows));
    TRY(option_range(call, "columns", 0, numbers->columns, &request->columns));
    return option_range(call, "pieces", 1, numbers->pieces, &request->pieces);
}

static ht_status render_files(const struct invocation *call, struct render_request request,
                              const struct render_format *format) {
    ht_game *game = NULL;
    ht_certificate *certificate = NULL;
    ht_status status = ht_game_read(call->operands[0], call->limits, &game, call->error);
    if (status == HT_OK && call->operand_count > 1)
        status = ht_certificate_read(call->operands[1], call->limits, &certificate, call->error);
    request.game = game;
    request.certificate = certificate;
    if (status == HT_OK)
        status = render_labelled(&request, format, call->out, call->error);
    ht_certificate_free(certificate);
    ht_game_free(game);
    return status;
}

static ht_status run_render(struct invocation *call) {
    const struct render_format *format = NULL;
    TRY(choose_format(call, &format));
    TRY(check_options_apply(call, format));
    struct numbers n;
    mpz_inits(n.step, n.rows[0], n.rows[1], n.columns[0], n.columns[1], n.pieces[0], n.pieces[1],
              NULL);
    struct render_request request = {.limits = call->limits};
    ht_status status = read_options(call, &n, &request);
    if (status == HT_OK)
        status = render_files(call, request, format);
    mpz_clears(n.step, n.rows[0], n.rows[1], n.columns[0], n.columns[1], n.pieces[0], n.pieces[1],
               NULL);
    return status;
}

static const struct option_spec options[] = {
    {"format", "NAME", RENDER_FORMAT_CHOICES " (default: by -o, or svg)", "svg tex tikz html"},
    {"step", "N", "after N pieces, or 'numbers': after the last number", NULL},
    {"colour-by", "WHAT", "type (default), or number for a reduced game", "type number"},
    {"rows", "A:B", "only the rows A to B, from 0 at the bottom", NULL},
    {"columns", "A:B", "only the columns A to B, from 0 at the left", NULL},
    {"no-fold", NULL, "draw every row of a long repeat", NULL},
    {"mark-last", NULL, "outline the last piece played, such as a stray one", NULL},
    {"bare", NULL, "leave out the caption, the pieces and the key", NULL},
    {"pieces", "A:B", "replay only the pieces A to B, from 1", NULL},
    {"status", NULL, "let the page say whether the game is recorded as won or lost", NULL},
    {0},
};

const struct command render_command = {
    .name = "render",
    .operands = "GAME [CERT]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "draw a game as SVG or TikZ, or replay and play it in a web page",
    .details = "Draws a game, or the board at the end or at any step of a play, with a piece at\n"
               "fault marked. Long repeats are folded, and the parts of a reduced game labelled.\n"
               "tex is a whole document, tikz one picture to \\input, and html a self-contained\n"
               "page that replays the certificate and lets the reader take over and play.\n"
               "Exits 0 whether or not the play wins.",
    .example = "hardtris render a.game -o board.svg\n"
               "hardtris render a.game a.cert --step numbers --colour-by number -o full.tex\n"
               "hardtris render a.game a.cert -o replay.html",
    .options = options,
    .run = run_render,
};
