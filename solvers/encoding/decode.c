#include "solvers/encoding/decode.h"

#include "solvers/encoding/check.h"
#include "solvers/encoding/constraints/play_variables.h"
#include "solvers/encoding/files/readers.h"
#include "solvers/encoding/formula.h"
#include "solvers/excerpt.h"
#include "solvers/solve.h"

#include <inttypes.h>

/* With so many more variables, two different formulas will not have the same number of them. */
enum { TELLING_VARIABLES = 4096 };

struct decoder {
    const ht_game *game;
    const ht_limits *limits;
    const char *name;
    struct solver_answer answer;
    bool optimizes;
    size_t play_end; /* no variable from here on is one of the play's */
    bool *truths;    /* by variable, up to the end of the fingerprint or of the answer */
    size_t truth_count;
    bool has_formula_value;
    int64_t formula_value; /* the N that the cost stands for */
    struct decoded *decoded;
    ht_error *error;
};

static ht_status read_answer(const struct text *text, struct solver_answer *answer,
                             ht_error *error) {
    struct scanner scanner = scanner_start(text, error);
    scanner_skip_blank(&scanner);
    TRY(read_linear_answer(&scanner, answer, &answer->is_linear));
    if (!answer->is_linear)
        TRY(read_dimacs_answer(&scanner, answer));
    answer->end = scanner.position;
    return HT_OK;
}

/* The caller frees *values, even after a failure. */
static ht_status spread(const struct decoder *decoder, size_t count, float **values) {
    TRY(limits_check_size(decoder->limits, (double)count * (sizeof(float) + sizeof(bool)),
                          "the answer", decoder->error));
    *values = array_new(count, sizeof **values);
    return *values ? solver_answer_spread(&decoder->answer, decoder->name, *values, count,
                                          decoder->error)
                   : FAIL_NO_MEMORY(decoder->error);
}

static ht_status read_truths(struct decoder *decoder) {
    for (size_t i = 0; i < decoder->answer.values.count; i++)
        if (decoder->answer.values.items[i].variable == VARIABLE_OPTIMIZES)
            decoder->optimizes =
                goal_has_number(decoder->game->goal) && decoder->answer.values.items[i].value > 0.5;
    decoder->play_end = play_variables_end(decoder->game, decoder->optimizes);
    const size_t given = (size_t)decoder->answer.highest_variable + 1;
    const size_t wanted = decoder->play_end + FINGERPRINT_VARIABLES;
    float *values = NULL;
    decoder->truth_count = given < wanted ? given : wanted;
    ht_status status = spread(decoder, decoder->truth_count, &values);
    decoder->truths = status == HT_OK ? array_new(decoder->truth_count, sizeof(bool)) : NULL;
    if (status == HT_OK && !decoder->truths)
        status = FAIL_NO_MEMORY(decoder->error);
    for (size_t i = 0; status == HT_OK && i < decoder->truth_count; i++)
        decoder->truths[i] = values[i] > 0.5;
    free(values);
    return status;
}

static uint32_t given_fingerprint(const struct decoder *decoder) {
    uint32_t fingerprint = 0;
    for (size_t i = decoder->play_end; i < decoder->truth_count; i++)
        fingerprint |= (uint32_t)decoder->truths[i] << (i - decoder->play_end);
    return fingerprint;
}

/* A spoilt fingerprint does not hide an answer that has just the formula's variables, if that
 * cannot be chance, or if it has no true one beyond the play's, as no formula allows. */
static bool is_answer_to(const struct decoder *decoder, const struct encoding *encoding,
                         int32_t variables) {
    const struct solver_answer *answer = &decoder->answer;
    bool is_bare = true;
    for (size_t i = 0; i < answer->values.count; i++)
        is_bare &= (size_t)answer->values.items[i].variable < decoder->play_end ||
                   answer->values.items[i].value == 0;
    return given_fingerprint(decoder) == encoding->fingerprint ||
           (answer->highest_variable == variables &&
            (is_bare || (size_t)variables > decoder->play_end + TELLING_VARIABLES));
}

static int64_t unavoidable_cost(const struct model *model) {
    int64_t cost = 0;
    for (size_t i = 0; i < model->rewards.count; i++)
        cost += model->rewards.items[i] == NEVER;
    return cost;
}

static ht_status check_against(struct decoder *decoder, struct formula_question question,
                               bool is_certain) {
    struct exported_formula formula;
    float *values = NULL;
    int32_t variables = 0;
    int64_t cost = 0;
    ht_status status =
        formula_build(decoder->game, question, decoder->limits, &formula, decoder->error);
    if (status == HT_OK)
        status = formula_variables(&formula.encoding, &variables, decoder->error);
    if (status == HT_OK && (is_certain || is_answer_to(decoder, &formula.encoding, variables))) {
        decoder->decoded->is_checked = true;
        status = spread(decoder, (size_t)variables + 1, &values);
        if (status == HT_OK)
            status =
                check_solution(&formula.encoding, &decoder->answer, values, &cost, decoder->error);
        /* Where nothing can be gained, a solver may not speak of an optimum. */
        if (status == HT_OK && cost == unavoidable_cost(&formula.encoding.model))
            decoder->answer.claim = CLAIM_OPTIMAL;
        decoder->has_formula_value = question.optimize;
        decoder->formula_value = encoding_value_of_cost(&formula.encoding, cost);
    } else if (status == HT_LIMIT && !is_certain) {
        /* The play can be checked in far less memory than the formula. */
        status = limits_check(decoder->limits, decoder->error);
    }
    free(values);
    formula_release(&formula);
    return status;
}

static ht_status check_formula(struct decoder *decoder, const struct formula_request *asked) {
    struct formula_question question = {.optimize = decoder->optimizes};
    if (asked) {
        const struct formula_format *format = NULL;
        question.optimize = asked->optimize;
        TRY(formula_choose(decoder->game, asked->format, &format, &question.optimize,
                           decoder->error));
        question.kind = format->kind;
        return check_against(decoder, question, true);
    }
    if (decoder->truth_count <= decoder->play_end)
        return HT_OK;
    const enum formula_kind named = fingerprint_kind(given_fingerprint(decoder));
    question.kind = named;
    if (named != FORMULA_LAZY)
        TRY(check_against(decoder, question, false));
    question.kind = decoder->answer.is_linear ? FORMULA_LINEAR : FORMULA_CLAUSES;
    return question.kind == named || decoder->decoded->is_checked
               ? HT_OK
               : check_against(decoder, question, false);
}

/* HT_NO_RESULT if the values are not those of a legal play. */
static ht_status read_certificate(const struct decoder *decoder) {
    play_list play = {0};
    struct expanded_game excerpt;
    ht_status status = play_variables_read(decoder->game, decoder->truths, decoder->truth_count,
                                           &play, decoder->error);
    if (status == HT_OK)
        status = excerpt_expand(decoder->game,
                                big_clamp(decoder->game->pieces->length,
                                          (int64_t)play.count + decoder->game->rules.hold),
                                true, decoder->limits, &excerpt, decoder->error);
    if (status == HT_OK) {
        status = certificate_from_play(&excerpt, play.items, play.count, &decoder->decoded->play,
                                       decoder->error);
        expanded_game_release(&excerpt);
    }
    free(play.items);
    return status == HT_INTERNAL
               ? FAIL(decoder->error, HT_NO_RESULT, "a piece cannot reach its placement")
               : status;
}

static bool play_is_whole(const struct decoder *decoder) {
    const struct solver_answer *answer = &decoder->answer;
    const size_t highest = (size_t)answer->highest_variable;
    return answer->has_end || (highest + 1 >= decoder->play_end &&
                               (answer->is_sorted || answer->values.count == highest));
}

static bool falls_short(const struct decoder *decoder) {
    return value_is_better(decoder->game->goal, big_clamp(decoder->game->goal_number, INT64_MAX),
                           decoder->decoded->value);
}

static ht_status judge_play(struct decoder *decoder) {
    const struct solver_answer *answer = &decoder->answer;
    struct decoded *decoded = decoder->decoded;
    ht_status status = read_certificate(decoder);
    if (status == HT_OK)
        status = play_judge(decoder->game, decoded->play, decoder->optimizes, decoder->limits,
                            &decoded->value, decoder->error);
    /* The start of a play proves a yes, if it wins, and nothing else. */
    const bool is_whole = decoded->is_checked || play_is_whole(decoder);
    const bool is_yes =
        status == HT_OK && !(decoder->optimizes && (answer->is_sorted || falls_short(decoder)));
    if (!is_whole && !is_yes && (status == HT_OK || status == HT_NO_RESULT))
        return FAIL_AT(decoder->error, decoder->name, answer->end,
                       "found the end of the file, expected more values (was the file cut short?)");
    TRY(status);
    decoded->claims_optimum = decoder->optimizes && is_whole && answer->claim == CLAIM_OPTIMAL;
    if (decoded->claims_optimum && decoder->has_formula_value &&
        decoder->formula_value != decoded->value)
        return FAIL(decoder->error, HT_NO_RESULT,
                    "the solver claims an optimum of %" PRId64 ", but its own play has %" PRId64,
                    decoder->formula_value, decoded->value);
    return HT_OK;
}

static ht_status judge(struct decoder *decoder, const struct formula_request *asked) {
    const ht_game *game = decoder->game;
    struct decoded *decoded = decoder->decoded;
    TRY(read_truths(decoder));
    TRY(check_formula(decoder, asked));
    TRY(judge_play(decoder));
    decoded->answer = DECODED_YES;
    if (decoder->optimizes && falls_short(decoder)) {
        decoded->answer = decoded->claims_optimum ? DECODED_NO : DECODED_UNKNOWN;
        error_format(decoder->error, "the solver's %s is %s %" PRId64 ", and the goal is %s",
                     decoded->claims_optimum ? "optimum" : "best so far", goal_names[game->goal],
                     decoded->value, big_text(game->goal_number).text);
    }
    return HT_OK;
}

ht_status decode_answer(const ht_game *game, const struct formula_request *asked,
                        const struct text *text, const ht_limits *limits, struct decoded *decoded,
                        ht_error *error) {
    *decoded = (struct decoded){0};
    ht_error cause = {0};
    struct decoder decoder = {
        game, limits, text->name, {.limits = limits}, .decoded = decoded, .error = &cause};
    ht_status status = read_answer(text, &decoder.answer, &cause);
    if (status == HT_OK && decoder.answer.claim >= CLAIM_FEASIBLE) {
        status = judge(&decoder, asked);
    } else if (status == HT_OK) {
        decoded->answer = decoder.answer.claim == CLAIM_INFEASIBLE ? DECODED_NO : DECODED_UNKNOWN;
        error_format(&cause, "%s",
                     decoded->answer == DECODED_NO
                         ? "the solver says that the formula is unsatisfiable"
                         : "the solver stopped without an answer");
    }
    free(decoder.answer.values.items);
    free(decoder.truths);
    if (error)
        *error = cause;
    if (status != HT_OK) {
        ht_certificate_free(decoded->play);
        *decoded = (struct decoded){.answer = DECODED_WRONG};
    }
    if (status == HT_NO_RESULT)
        error_format(error, "the values are no solution of this game's formula: %s", cause.message);
    return status == HT_NO_RESULT ? HT_OK : status;
}
