#include "cli/inputs.h"

#include <hardtris/reduce.h>
#include <stdlib.h>

static ht_status find_play(struct invocation *call, const ht_game *game, ht_certificate **play) {
    const bool is_partial = option_flag(call, "partial");
    ht_instance *instance = NULL;
    ht_groups *groups = NULL;
    ht_status status = HT_OK;
    if (option_flag(call, "groups")) {
        TRY(ht_reduced_instance(game, &instance, call->error));
        status = ht_groups_read(option_text(call, "groups"), instance, is_partial, call->limits,
                                &groups, call->error);
    }
    if (status == HT_OK)
        status = (is_partial ? ht_partial_play : ht_certify)(game, groups, call->limits, play,
                                                             call->error);
    ht_groups_free(groups);
    ht_instance_free(instance);
    return status;
}

static void note_length(const ht_game *game, const ht_certificate *play) {
    char *played = ht_certificate_tokens(play);
    char *all = ht_game_piece_count(game);
    if (played && all)
        fprintf(stderr, "the intended play goes on for %s of %s pieces\n", played, all);
    free(played);
    free(all);
}

static ht_status certify(struct invocation *call, const ht_game *game, const ht_certificate *none) {
    (void)none;
    ht_certificate *certificate = NULL;
    TRY(find_play(call, game, &certificate));
    progress_clear();
    if (option_flag(call, "partial"))
        note_length(game, certificate);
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
