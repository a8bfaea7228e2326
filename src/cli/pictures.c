/* The commands that draw. */
#include "cli/command.h"
#include "reductions/reduction.h"
#include "render/render.h"
#include "render/terminal.h"

#include <hardtris/render.h>
#include <string.h>
#include <unistd.h>

/* What there is to draw: a construction, or a game with or without a play. */
struct subject {
    struct construction *construction;
    ht_game *game;
    ht_certificate *play;
};

static bool starts_as_construction(const struct text *text) {
    ht_error ignored;
    struct scanner scanner = scanner_start(text, &ignored);
    scanner_skip_blank(&scanner);
    if (!scanner_take_word(&scanner, "hardtris"))
        return false;
    scanner_skip_spaces(&scanner);
    return scanner_at_word(&scanner, "construction");
}

/* A file comes before a built-in construction of its name. */
static ht_status read_subject(const struct invocation *call, struct subject *subject) {
    const char *path = call->operands[0];
    if (builtin_construction_named(path) && access(path, F_OK) != 0) {
        TRY(construction_load(path, NULL, call->limits, &subject->construction, call->error));
    } else {
        struct text text;
        TRY(text_read(path, call->limits, &text, call->error));
        const ht_status status =
            starts_as_construction(&text)
                ? construction_parse(text.bytes, text.size, text.name, NULL, &subject->construction,
                                     call->error)
                : ht_game_parse(text.bytes, text.size, text.name, &subject->game, call->error);
        text_release(&text);
        TRY(status);
    }
    if (call->operand_count == 1)
        return HT_OK;
    if (subject->construction)
        return USAGE_ERROR(call, "%.200s is a construction, and a certificate needs its game",
                           path);
    return ht_certificate_read(call->operands[1], call->limits, &subject->play, call->error);
}

static ht_status with_subject(struct invocation *call,
                              ht_status (*use)(struct invocation *call, struct subject subject)) {
    struct subject subject = {0};
    ht_status status = read_subject(call, &subject);
    if (status == HT_OK)
        status = use(call, subject);
    construction_free(subject.construction);
    ht_certificate_free(subject.play);
    ht_game_free(subject.game);
    return status;
}

/* hardtris show */

static ht_status show(struct invocation *call, struct subject subject) {
    const ht_game *game = subject.game;
    const ht_certificate *play = subject.play;
    ht_style style = HT_TEXT;
    TRY(option_style(call, &style));
    if (!play && option_flag(call, "step"))
        return USAGE_ERROR(call, "--step needs a certificate");
    if (style == HT_JSON && option_flag(call, "status"))
        return USAGE_ERROR(call, "--status does not go with --json");
    const struct terminal terminal = {call->out, "", style == HT_COLOUR_TEXT,
                                      option_flag(call, "status")};
    if (subject.construction && (style == HT_JSON || terminal.shows_status))
        return USAGE_ERROR(call, "--json and --status are for games, and %.200s is a construction",
                           call->operands[0]);
    if (subject.construction)
        return construction_show(subject.construction, &terminal, call->error);
    const struct verify_request request = {
        .game = game, .certificate = play, .limits = call->limits};
    mpz_t number;
    mpz_init(number);
    mpz_srcptr step = option_flag(call, "step") ? number : NULL;
    ht_status status = option_big(call, "step", number);
    if (status == HT_OK)
        status = style == HT_JSON ? step_write_json(&request, step, call->out, call->error)
                 : play           ? terminal_step(&terminal, &request, step, call->error)
                                  : terminal_game(&terminal, game, call->error);
    mpz_clear(number);
    return status;
}

static ht_status run_show(struct invocation *call) {
    return with_subject(call, show);
}

static const struct option_spec show_options[] = {
    {"step", "N", "the board after N pieces (default: after the last)", NULL},
    {"status", NULL, "also say whether the game is recorded as won or lost", NULL},
    OPTION_JSON,
    OPTION_COLOUR,
    {0},
};

const struct command show_command = {
    .name = "show",
    .operands = "GAME [CERT]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "draw a game, or a step of a play, in the terminal",
    .details = "Draws the board and the queue, with long repeats folded. With a certificate it\n"
               "draws the board after any step, with the last piece marked, or at the first\n"
               "fault. GAME may also be a construction's file or built-in name.",
    .example = "hardtris show a.game a.cert --step 12\n"
               "hardtris show narrow",
    .options = show_options,
    .run = run_show,
};

/* hardtris render */

static ht_status draw(struct invocation *call, struct subject subject) {
    const ht_options *options = &call->passed[JOB_RENDER];
    return subject.construction
               ? construction_render(subject.construction, options, call->out, call->error)
               : ht_render(subject.game, subject.play, options, call->limits, call->out,
                           call->error);
}

static ht_status run_render(struct invocation *call) {
    const char *path = option_text(call, "output");
    if (path && strcmp(path, "-") != 0 && !option_flag(call, "format")) {
        const char *dot = strrchr(path, '.');
        if (!dot || !render_format_named(dot + 1))
            return USAGE_ERROR(
                call,
                "cannot tell the format of '%.200s': end its name in " RENDER_FORMAT_CHOICES
                ", or give --format",
                path);
        TRY(ht_options_set(&call->passed[JOB_RENDER], "format", dot + 1, call->error));
    }
    return with_subject(call, draw);
}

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
               "GAME may also be a construction's file or built-in name.\n"
               "Exits 0 whether or not the play wins.",
    .example = "hardtris render a.game -o board.svg\n"
               "hardtris render a.game a.cert --step numbers --colour-by number -o full.tex\n"
               "hardtris render a.game a.cert -o replay.html",
    .jobs = FOR(JOB_RENDER),
    .run = run_render,
};
