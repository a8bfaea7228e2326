#include "cli/inputs.h"

#include <hardtris/reduce.h>

static ht_status certify(struct invocation *call, const ht_game *game, const ht_certificate *none) {
    (void)none;
    ht_certificate *certificate = NULL;
    TRY(ht_certify_with(game, NULL, call->passed, call->limits, &certificate, call->error));
    progress_clear();
    const ht_status status =
        option_flag(call, "expand")
            ? ht_certificate_write_expanded(certificate, call->limits, call->out, call->error)
            : ht_certificate_write(certificate, call->out, call->error);
    ht_certificate_free(certificate);
    return status;
}

static ht_status run_certify(struct invocation *call) {
    if (option_flag(call, "partial") && !option_flag(call, "groups"))
        return USAGE_ERROR(call, "--partial needs --groups");
    TRY(option_pass(call, "groups"));
    TRY(option_pass(call, "partial"));
    TRY(option_pass_stream(call, "notes", call->notes));
    return with_inputs(call, certify);
}

static const struct option_spec options[] = {
    {"groups", "FILE", "use these triples, as `partition` prints them", INPUT_FILE},
    {"partial", NULL, "allow uneven sums in --groups, and play as far as it goes", NULL},
    {"expand", NULL, "write every repeat out", NULL},
    {0},
};

const struct command certify_command = {
    .name = "certify",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "write the winning play of a reduced game",
    .details = "Writes the certificate of a game from `reduce`, straight from the triples. It\n"
               "finds them itself unless they are given. Exits 1, and says why, if there is no\n"
               "such play. With --partial the play may lose: `render` then shows a bucket\n"
               "overflowing.",
    .example = "hardtris certify a.game -o a.cert",
    .options = options,
    .run = run_certify,
};
