#include "cli/inputs.h"

#include <hardtris/reduce.h>

/* The buckets of a winning play are printed, triples or not. */
static ht_status extract(struct invocation *call, const ht_game *game, const ht_certificate *play) {
    ht_style style = HT_TEXT;
    TRY(option_style(call, &style));
    ht_instance *instance = NULL;
    ht_groups *buckets = NULL;
    ht_status status = ht_extract(game, play, call->limits, &buckets, call->error);
    const bool has_other_groups =
        status == HT_NO_RESULT &&
        ht_locate_numbers(game, play, call->limits, &buckets, NULL) == HT_OK;
    progress_clear();
    if (has_other_groups) {
        fprintf(stderr, "%s\n", ht_error_message(call->error));
        call->exit_code = 1;
    }
    if (buckets)
        status = ht_reduced_instance(game, &instance, call->error);
    if (instance)
        status = ht_groups_write(buckets, instance, style, call->out, call->error);
    ht_groups_free(buckets);
    ht_instance_free(instance);
    return status;
}

static ht_status run_extract(struct invocation *call) {
    return with_inputs(call, extract);
}

static const struct option_spec options[] = {OPTION_JSON, {0}};

const struct command extract_command = {
    .name = "extract",
    .operands = "GAME CERT",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "read the triples from a winning play of a reduced game",
    .details = "Verifies any play of a game from `reduce`, and prints which numbers it put in\n"
               "each bucket: their positions in the list, then their values. Exits 1 if the play\n"
               "does not win, or if the buckets of a raw game are not triples.",
    .example = "hardtris extract a.game a.cert",
    .options = options,
    .run = run_extract,
};
