#include "cli/command.h"
#include "cli/inputs.h"
#include "render/render.h"
#include "render/terminal.h"

static ht_status show(struct invocation *call, const ht_game *game, const ht_certificate *play) {
    ht_style style = HT_TEXT;
    TRY(option_style(call, &style));
    if (!play && option_flag(call, "step"))
        return USAGE_ERROR(call, "--step needs a certificate");
    if (style == HT_JSON && option_flag(call, "status"))
        return USAGE_ERROR(call, "--status does not go with --json");
    const struct terminal terminal = {call->out, "", style == HT_COLOR_TEXT,
                                      option_flag(call, "status")};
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
    return with_inputs(call, show);
}

static const struct option_spec options[] = {
    {"step", "N", "the board after N pieces (default: after the last)", NULL},
    {"status", NULL, "also say whether the game is recorded as won or lost", NULL},
    OPTION_JSON,
    OPTION_COLOR,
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
               "fault.",
    .example = "hardtris show a.game a.cert --step 12",
    .options = options,
    .run = run_show,
};
