#include "cli/inputs.h"

#include <hardtris/encode.h>

static ht_status encode(struct invocation *call, const ht_game *game, const ht_certificate *none) {
    (void)none;
    return ht_encode(game, call->passed, call->limits, call->out, call->error);
}

static ht_status run_encode(struct invocation *call) {
    TRY(option_pass(call, "format"));
    TRY(option_pass(call, "optimize"));
    TRY(option_pass(call, "output"));
    TRY(option_pass_stream(call, "notes", call->notes));
    return with_inputs(call, encode);
}

static const struct option_spec options[] = {
    {"format", "NAME", "cnf, wcnf, wcnf22, opb, opb16, lp or mps (default: by -o, or cnf)",
     "cnf wcnf wcnf22 opb opb16 lp mps"},
    {"optimize", NULL, "make an opb, lp or mps formula ask for the best N, as wcnf does", NULL},
    {0},
};

const struct command encode_command = {
    .name = "encode",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "write a game as a formula for a SAT, MaxSAT or ILP solver",
    .details = "Writes a complete formula, with comments that name its variables. A cnf, opb, lp\n"
               "or mps formula has a solution exactly when the game can be won. A wcnf or wcnf22\n"
               "formula asks for the best N of the goal. A file that ends in .gz or .xz is\n"
               "compressed. 'hardtris decode' reads the solver's answer. Exits 3 if the formula\n"
               "would not fit the memory limit.",
    .example = "hardtris encode a.game --format cnf -o a.cnf",
    .options = options,
    .run = run_encode,
};
