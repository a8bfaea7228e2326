#include "cli/inputs.h"

ht_status with_inputs(struct invocation *call,
                      ht_status (*use)(struct invocation *call, const ht_game *game,
                                       const ht_certificate *certificate)) {
    ht_game *game = NULL;
    ht_certificate *certificate = NULL;
    ht_status status = ht_game_read(call->operands[0], call->limits, &game, call->error);
    if (status == HT_OK && call->operand_count > 1)
        status = ht_certificate_read(call->operands[1], call->limits, &certificate, call->error);
    if (status == HT_OK)
        status = use(call, game, certificate);
    ht_certificate_free(certificate);
    ht_game_free(game);
    return status;
}

ht_status read_numbers(struct invocation *call, const char *path, ht_instance **instance) {
    TRY(option_pass(call, "unary"));
    TRY(option_pass(call, "column"));
    TRY(option_pass(call, "instance"));
    TRY(option_pass_stream(call, "notes", call->notes));
    return ht_instance_read(path, call->passed, call->limits, instance, call->error);
}
