/* The commands that read the answers of other solvers. */
#include "cli/command.h"
#include "solvers/drat.h"
#include "solvers/encoding/encode.h"
#include "solvers/solution.h"
#include "solvers/split.h"

#include <errno.h>
#include <string.h>

ht_status solution_print(struct invocation *call, const ht_game *game,
                         const struct solution *solution) {
    progress_clear();
    spell_options_as_flags(call->error);
    call->exit_code = (int)solution->outcome;
    return option_flag(call, "json")
               ? json_write_line(call->out, solution_json(game, solution, call->error), call->error)
               : solution_write_lines(solution, call->error, call->out, call->error);
}

/* hardtris combine */

static ht_status print_json(struct invocation *call, const struct combination *combination) {
    json_t *report = solution_json(combination->game, &combination->solution, call->error);
    json_t *parts = json_array();
    bool built = true;
    for (size_t i = 0; i < combination->open_parts.count; i++) {
        const struct open_part part = combination->open_parts.items[i];
        built &= json_array_append_new(parts, json_pack("{so ss}", "part", json_count(part.number),
                                                        "why", part.why)) == 0;
    }
    if (json_object_set_new(report, "open_parts", parts) != 0 || !built) {
        json_decref(report);
        return FAIL_NO_MEMORY(call->error);
    }
    call->exit_code = (int)combination->solution.outcome;
    return json_write_line(call->out, report, call->error);
}

static ht_status run_combine(struct invocation *call) {
    struct combination combination;
    ht_status status = split_combine(call->operands[0], call->limits, &combination, call->error);
    progress_clear();
    if (status == HT_OK && option_flag(call, "json")) {
        status = print_json(call, &combination);
    } else if (status == HT_OK) {
        for (size_t i = 0; i < combination.open_parts.count; i++)
            fprintf(call->out, "c part-%zu.out: %s\n", combination.open_parts.items[i].number,
                    combination.open_parts.items[i].why);
        if (combination.optimize && combination.solution.play)
            fprintf(call->out, "o %lld\n", (long long)combination.solution.value);
        status = solution_print(call, combination.game, &combination.solution);
    }
    combination_release(&combination);
    return status;
}

static const struct option_spec combine_options[] = {OPTION_JSON, {0}};

const struct command combine_command = {
    .name = "combine",
    .operands = "FOLDER",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "join the answers to the parts of a split game",
    .details = "Reads part-K.out, a solver's output, for each part-K.game that 'solve --split'\n"
               "wrote. Prints and exits as solve does for the whole game, with a verified play,\n"
               "and names each part whose answer is missing, unknown, unreadable or wrong.",
    .example = "hardtris solve a.game --split 100 --parts parts\n"
               "parallel hardtris solve {} -o {.}.out ::: parts/part-*.game\n"
               "hardtris combine parts",
    .options = combine_options,
    .run = run_combine,
};

/* hardtris decode */

static ht_status write_play(struct invocation *call, const struct text *text,
                            const struct decoded *decoded) {
    progress_clear();
    if (decoded->play && !decoded->is_checked)
        fprintf(stderr,
                "%s: note: only the play was checked: the other values and the cost could not be "
                "matched with a formula that this version writes\n",
                text->name);
    if (decoded->answer == DECODED_YES || (decoded->play && option_flag(call, "optimize")))
        return ht_certificate_write(decoded->play, call->out, call->error);
    const ht_error cause = *call->error;
    return FAIL(call->error, HT_NO_RESULT, "%s: no certificate: %s%s", text->name, cause.message,
                decoded->play ? " (--optimize writes that play)" : "");
}

/* Always fails, since a no has no certificate, but only with HT_NO_RESULT if the proof holds. */
static ht_status check_no(struct invocation *call, const ht_game *game, const char *path) {
    FILE *proof = fopen(path, "re");
    if (!proof)
        return FAIL(call->error, HT_BAD_INPUT, "%s: cannot open: %s", path, strerror(errno));
    FILE *formula = tmpfile();
    ht_status status = formula ? encode_formula(game, &(struct formula_request){.format = "cnf"},
                                                call->limits, formula, call->error)
                               : FAIL(call->error, HT_WRITE_FAILED,
                                      "cannot make a temporary file: %s", strerror(errno));
    if (status == HT_OK && fseek(formula, 0, SEEK_SET) != 0)
        status =
            FAIL(call->error, HT_WRITE_FAILED, "cannot read a temporary file: %s", strerror(errno));
    if (status == HT_OK)
        status = drat_check(formula, proof, call->limits, call->error);
    if (formula)
        fclose(formula);
    fclose(proof);
    const ht_error cause = *call->error;
    if (status == HT_NO_RESULT)
        return FAIL(call->error, HT_BAD_INPUT, "%s: no proof for this game's cnf formula: %s", path,
                    cause.message);
    TRY(status);
    return FAIL(call->error, HT_NO_RESULT,
                "%s: no certificate: the proof was checked, and the formula is unsatisfiable",
                path);
}

static ht_status run_decode(struct invocation *call) {
    ht_game *game = NULL;
    struct text text = {0};
    struct decoded decoded = {0};
    ht_status status = ht_game_read(call->operands[0], call->limits, &game, call->error);
    if (status == HT_OK)
        status = text_read(call->operands[1], call->limits, &text, call->error);
    if (status == HT_OK)
        status = decode_answer(game, NULL, &text, call->limits, &decoded, call->error);
    if (status == HT_OK && decoded.answer == DECODED_NO && option_flag(call, "proof"))
        status = check_no(call, game, option_text(call, "proof"));
    if (status == HT_OK)
        status = write_play(call, &text, &decoded);
    ht_certificate_free(decoded.play);
    text_release(&text);
    ht_game_free(game);
    return status;
}

static const struct option_spec decode_options[] = {
    {"optimize", NULL, "write an optimizer's play even if it misses the game's N", NULL},
    {"proof", "FILE", "check a no by this DRAT proof of the cnf formula; exit 2 if it fails",
     INPUT_FILE},
    {0},
};

const struct command decode_command = {
    .name = "decode",
    .operands = "GAME MODEL",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "turn an outside solver's answer into a certificate",
    .details = "MODEL is the answer to a formula from 'hardtris encode': the output of a SAT,\n"
               "MaxSAT or pseudo-Boolean solver or of z3 -model, minisat's result file, or the\n"
               "solution file of glpsol, cbc, HiGHS or SCIP. Checks it against every clause or\n"
               "row, and its cost. Writes a verified certificate and exits 0, or says why there\n"
               "is none and exits 1.",
    .example = "hardtris encode a.game | picosat | hardtris decode a.game - -o a.cert",
    .options = decode_options,
    .run = run_decode,
};
