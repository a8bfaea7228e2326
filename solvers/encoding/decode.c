/* Judges an outside solver's answer: its values must satisfy the formula, and the play that they
 * spell out must pass the verifier. */
#include "solvers/encoding/encode.h"
#include "solvers/encoding/encoding.h"
#include "solvers/encoding/formula.h"
#include "solvers/encoding/model.h"
#include "solvers/excerpt.h"
#include "solvers/solve.h"

#include <inttypes.h>
#include <math.h>

/* Checks a solver's values as a competition does. */

enum { POLL_INTERVAL = 4096 };

/* A cost is a whole number, but a MIP solver adds it up from real numbers, each with a small
 * error. */
#define COST_TOLERANCE 0.05

struct breach_tally {
    const float *values;
    bool is_met; /* of the clause so far */
    size_t seen;
    size_t broken;
    size_t first_broken;
};

static double value_of(const float *values, literal term) {
    if (is_constant(term))
        return term == ALWAYS;
    return term > 0 ? values[term] : 1 - values[-term];
}

static void note(struct breach_tally *tally, bool is_met) {
    tally->seen++;
    if (!is_met && tally->broken++ == 0)
        tally->first_broken = tally->seen;
}

static void take_literal(void *context, literal term) {
    struct breach_tally *tally = context;
    if (term == 0)
        note(tally, tally->is_met);
    tally->is_met = term != 0 && (tally->is_met || value_of(tally->values, term) > 0.5);
}

static bool row_holds(const struct linear_row *row, const float *values) {
    double excess = -row->bound;
    for (size_t i = 0; i < row->entries.count; i++)
        excess +=
            row->entries.items[i].coefficient * (double)values[row->entries.items[i].variable];
    return excess > -ANSWER_TOLERANCE && (!row->is_equation || excess < ANSWER_TOLERANCE);
}

static ht_status tally_rows(const struct model *model, struct breach_tally *tally,
                            ht_error *error) {
    struct linear_row row = {0};
    struct constraint constraint;
    ht_status status = HT_OK;
    for (size_t cursor = 0; status == HT_OK && model_next(model, &cursor, &constraint);) {
        if (!linear_row_set(&row, &constraint)) {
            status = FAIL_NO_MEMORY(error);
            break;
        }
        note(tally, row_holds(&row, tally->values));
        if (tally->seen % POLL_INTERVAL == 0)
            status = limits_check(model->limits, error);
    }
    free(row.entries.items);
    return status;
}

/* A linear formula declares only its choices to be integers. */
static ht_status check_integers(const struct encoding *encoding, const struct solver_answer *answer,
                                const float *values, int32_t variables, ht_error *error) {
    const literal_list *choices = &encoding->model.choices;
    const bool is_linear = encoding->question.kind == FORMULA_LINEAR;
    for (size_t i = 0; i < (is_linear ? choices->count : (size_t)variables); i++) {
        const literal variable = is_linear ? choices->items[i] : (literal)i + 1;
        const double value = values[variable];
        if (fabs(value - round(value)) > ANSWER_TOLERANCE)
            return FAIL(error, HT_NO_RESULT, "variable %d%s is %g, expected 0 or 1", variable,
                        solver_answer_numbering(answer), value);
    }
    return HT_OK;
}

/* How many variables the written formula has. */
static ht_status formula_variables(const struct encoding *encoding, int32_t *variables,
                                   ht_error *error) {
    struct clause_sink size = {.variables = encoding->model.variables};
    if (encoding->question.kind == FORMULA_CLAUSES)
        TRY(clauses_send(&encoding->model, &size, error));
    *variables = size.variables;
    return HT_OK;
}

/* `values` has one for each of those, from 1. HT_NO_RESULT, with the cause, if they break a clause
 * or a row, or do not have the cost that the answer claims. Otherwise sets that cost. */
static ht_status check_solution(const struct encoding *encoding, const struct solver_answer *answer,
                                const float *values, int64_t *cost, ht_error *error) {
    const struct model *model = &encoding->model;
    const bool has_clauses = encoding->question.kind == FORMULA_CLAUSES;
    struct breach_tally tally = {.values = values};
    struct clause_sink sink = {
        .add = take_literal, .context = &tally, .variables = model->variables};
    TRY(has_clauses ? clauses_send(model, &sink, error) : tally_rows(model, &tally, error));
    TRY(check_integers(encoding, answer, values, sink.variables, error));
    if (tally.broken > 0)
        return FAIL(error, HT_NO_RESULT,
                    "they break %zu of %zu %s, the first of them number %zu%s%s", tally.broken,
                    tally.seen, has_clauses ? "clauses" : "rows", tally.first_broken,
                    solver_answer_numbering(answer),
                    answer->has_end || answer->highest_variable >= sink.variables
                        ? ""
                        : " (was the file cut short?)");
    double missed = 0;
    for (size_t i = 0; i < model->rewards.count; i++)
        missed += 1 - value_of(values, model->rewards.items[i]);
    *cost = llround(missed);
    if (answer->has_cost && fabs(answer->cost - missed) > COST_TOLERANCE)
        return FAIL(error, HT_NO_RESULT, "the solver claims a cost of %g, but they cost %g",
                    answer->cost, missed);
    return HT_OK;
}

/* A formula with this many variables beyond the play's is unlikely to have just as many as another
 * formula. */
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

/* What it takes for an answer to count as one to a formula. */
enum match { MATCH_FINGERPRINT, MATCH_SIZE, MATCH_ANY };

/* Whether the answer is to this formula. The fingerprint usually tells. If a solver has spoilt it,
 * the answer still counts when it has just the formula's number of variables, and either that
 * number is too large for chance, or no variable beyond the play's is true, which no formula
 * allows. */
static bool is_answer_to(const struct decoder *decoder, const struct encoding *encoding,
                         int32_t variables, enum match match) {
    const struct solver_answer *answer = &decoder->answer;
    bool is_bare = true;
    for (size_t i = 0; i < answer->values.count; i++)
        is_bare &= (size_t)answer->values.items[i].variable < decoder->play_end ||
                   answer->values.items[i].value == 0;
    return match == MATCH_ANY || given_fingerprint(decoder) == encoding->fingerprint ||
           (match == MATCH_SIZE && answer->highest_variable == variables &&
            (is_bare || (size_t)variables > decoder->play_end + TELLING_VARIABLES));
}

static int64_t unavoidable_cost(const struct model *model) {
    int64_t cost = 0;
    for (size_t i = 0; i < model->rewards.count; i++)
        cost += model->rewards.items[i] == NEVER;
    return cost;
}

static ht_status check_against(struct decoder *decoder, struct formula_question question,
                               enum match match) {
    if (decoder->decoded->is_checked)
        return HT_OK;
    struct exported_formula formula;
    float *values = NULL;
    int32_t variables = 0;
    int64_t cost = 0;
    ht_status status =
        formula_build(decoder->game, question, decoder->limits, &formula, decoder->error);
    if (status == HT_OK)
        status = formula_variables(&formula.encoding, &variables, decoder->error);
    if (status == HT_OK && is_answer_to(decoder, &formula.encoding, variables, match)) {
        decoder->decoded->is_checked = true;
        status = spread(decoder, (size_t)variables + 1, &values);
        if (status == HT_OK)
            status =
                check_solution(&formula.encoding, &decoder->answer, values, &cost, decoder->error);
        /* If no play could cost less, this one is optimal, even if the solver does not say so. */
        if (status == HT_OK && cost == unavoidable_cost(&formula.encoding.model))
            decoder->answer.claim = CLAIM_OPTIMAL;
        decoder->has_formula_value = question.optimize;
        decoder->formula_value = encoding_value_of_cost(&formula.encoding, cost);
    } else if (status == HT_LIMIT && match != MATCH_ANY) {
        /* The formula does not fit in memory, but the play can still be checked. */
        status = limits_check(decoder->limits, decoder->error);
    }
    free(values);
    formula_release(&formula);
    return status;
}

/* Tries the compact formula, and then the plain one. */
static ht_status check_either(struct decoder *decoder, struct formula_question question,
                              enum match match) {
    TRY(check_against(decoder, question, match));
    question.is_plain = true;
    return check_against(decoder, question, match);
}

static ht_status check_formula(struct decoder *decoder, const struct formula_request *asked) {
    struct formula_question question = {.optimize = decoder->optimizes};
    if (asked) {
        const struct formula_format *format = NULL;
        question.optimize = asked->optimize;
        TRY(formula_choose(decoder->game, asked->format, &format, &question.optimize,
                           decoder->error));
        question.kind = format->kind;
        TRY(check_either(decoder, question, MATCH_FINGERPRINT));
        return check_against(decoder, question, MATCH_ANY);
    }
    if (decoder->truth_count <= decoder->play_end)
        return HT_OK;
    const enum formula_kind named = fingerprint_kind(given_fingerprint(decoder));
    question.kind = named;
    for (enum match match = 0; named != FORMULA_LAZY && match < MATCH_ANY; match++)
        TRY(check_either(decoder, question, match));
    question.kind = decoder->answer.is_linear ? FORMULA_LINEAR : FORMULA_CLAUSES;
    return question.kind == named ? HT_OK : check_either(decoder, question, MATCH_SIZE);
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
    /* A file that was cut short may give only the start of a play. That proves a yes if it wins,
     * and nothing else. */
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
    ht_status status = solver_answer_read(text, &decoder.answer, &cause);
    if (status == HT_OK && decoder.answer.claim >= CLAIM_FEASIBLE) {
        status = judge(&decoder, asked);
    } else if (status == HT_OK) {
        decoded->answer = solver_answer_refusal(&decoder.answer, &cause);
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
