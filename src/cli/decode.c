#include "solvers/encoding/decode.h"
#include "cli/command.h"
#include "cli/process.h"
#include "solvers/sat/drat/drat.h"

#include <errno.h>
#include <string.h>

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

static const struct option_spec options[] = {
    {"optimize", NULL, "write an optimizer's play even if it misses the game's N", NULL},
    {"proof", "FILE", "check a no by this DRAT proof of the cnf formula; exit 2 if it fails", INPUT_FILE},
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
    .options = options,
    .run = run_decode,
};
