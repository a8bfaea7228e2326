#include "cli/inputs.h"

#include <hardtris/verify.h>

static ht_status verify(struct invocation *call, const ht_game *game, const ht_certificate *play) {
    ht_style style = HT_TEXT;
    TRY(option_style(call, &style));
    ht_verdict *verdict = NULL;
    TRY(ht_verify(game, play, option_text(call, "backend"), call->limits, &verdict, call->error));
    progress_clear();
    call->exit_code = ht_verdict_verified(verdict) ? 0 : 1;
    const ht_status status =
        ht_verdict_write(verdict, game, play, style, call->limits, call->out, call->error);
    ht_verdict_free(verdict);
    return status;
}

static ht_status run_verify(struct invocation *call) {
    return with_inputs(call, verify);
}

static const struct option_spec options[] = {
    {"backend", "NAME", "direct, skipping or both (default: by size)",
     "direct skipping rocks both"},
    OPTION_JSON,
    OPTION_COLOR,
    {0},
};

const struct command verify_command = {
    .name = "verify",
    .operands = "GAME CERT",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "check that a certificate wins a game",
    .details = "Checks that a certificate, or a solver's output, is a legal and acyclic play\n"
               "that meets the game's goal. Prints 's VERIFIED' and exits 0, or 's NOT VERIFIED'\n"
               "with the first fault and the board around it, and exits 1.",
    .example = "hardtris verify a.game a.cert",
    .options = options,
    .run = run_verify,
};
