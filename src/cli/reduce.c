#include "cli/inputs.h"
#include "cli/reduce_options.h"

static ht_status run_reduce(struct invocation *call) {
    ht_reduce_options *chosen = NULL;
    ht_instance *instance = NULL;
    ht_game *game = NULL;
    ht_status status = reduce_options_read(call, &chosen);
    if (status == HT_OK)
        status = read_numbers(call, call->operands[0], &instance);
    if (status == HT_OK) {
        ht_reduce_options_set_notes(chosen, call->notes);
        status = ht_reduce(instance, chosen, call->limits, &game, call->error);
    }
    progress_clear();
    if (status == HT_OK)
        status = option_flag(call, "expand")
                     ? ht_game_write_expanded(game, call->limits, call->out, call->error)
                     : ht_game_write(game, call->out, call->error);
    ht_game_free(game);
    ht_instance_free(instance);
    ht_reduce_options_free(chosen);
    return status;
}

static const struct option_spec options[] = {
    OPTION_CONSTRUCTION,
    {"goal", "NAME", "clear, survive, rows, tetrises, pieces, height or perfect",
     "clear survive rows tetrises pieces height perfect"},
    OPTION_ROTATION,
    OPTION_AGILITY,
    {"raw", NULL, "do not normalise: a far smaller game, for solvers", NULL},
    {"reservoir", "ROWS", "add a reservoir of this even number of rows", NULL},
    {"epsilon", "E", "add the least reservoir with a gap of p^(1-E), or 2-E", NULL},
    OPTION_WITHOUT,
    OPTION_WIDTH,
    {"expand", NULL, "write every repeat out", NULL},
    OPTIONS_NUMBERS,
    {0},
};

const struct command reduce_command = {
    .name = "reduce",
    .operands = "NUMBERS",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "turn a 3-Partition instance into a Tetris game",
    .details = "Writes a game that can be won just when the numbers in a file split into triples\n"
               "of equal sum, and records its status where a short search settles it.\n\n"
               "  dhl       buckets 6 wide and a lock; agility free or 2 to 9; any goal\n"
               "  bhk       buckets 4 wide and a lock; agility free or 1 to 9; any goal\n"
               "  roof      only I and O; agility hard-drop or free; the goal height\n"
               "  temprano  smooth buckets 3 wide, for hard drops\n"
               "  narrow    7 columns, or more; buckets one above another\n"
               "  flat      3 filled rows; for small instances\n\n"
               "Any other construction is a text file like these, which are installed as\n"
               "examples. The game carries its text.",
    .example = "echo 4 4 5 4 4 5 | hardtris reduce - --goal rows --rotation srs -o a.game",
    .options = options,
    .run = run_reduce,
};
