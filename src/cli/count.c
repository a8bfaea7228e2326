#include "cli/inputs.h"

#include <hardtris/solve.h>
#include <stdlib.h>

static ht_status count(struct invocation *call, const ht_game *game, const ht_certificate *none) {
    (void)none;
    char *plays = NULL;
    TRY(ht_count_plays(game, call->passed, call->limits, &plays, call->error));
    progress_clear();
    /* As in every report, what a JSON reader might round is a string. */
    const char *quote = strtoull(plays, NULL, 10) > UINT64_C(1) << 53 ? "\"" : "";
    if (option_flag(call, "json"))
        fprintf(call->out, "{\"count\": %s%s%s}\n", quote, plays, quote);
    else
        fprintf(call->out, "%s\n", plays);
    free(plays);
    return HT_OK;
}

static ht_status run_count(struct invocation *call) {
    TRY(option_pass_threads(call));
    TRY(option_pass_stream(call, "notes", call->notes));
    return with_inputs(call, count);
}

static const struct option_spec options[] = {OPTION_THREADS, OPTION_JSON, {0}};

const struct command count_command = {
    .name = "count",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "count the plays that win a game",
    .details = "Prints the exact number of plays that meet the goal clear, survive or height.\n"
               "Two trajectories that end on the same cells are one play. Exits 0, or 3 at a\n"
               "limit. 'hardtris solve --all' lists the plays.",
    .example = "hardtris count a.game",
    .options = options,
    .run = run_count,
};
