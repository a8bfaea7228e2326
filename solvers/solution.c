/* Writes a solution as lines or as JSON, and hands its parts to callers of the library. */
#include "solvers/solution.h"

#include "base/output.h"
#include "formats/formats.h"
#include "render/render.h"

#include <stdlib.h>
#include <string.h>

/* An answer that a limit has stopped is due at once, if need be without its cells. */
static const double seconds_after_limit = 0.2;

ht_answer ht_solution_answer(const ht_solution *solution) {
    return ht_solution_is_optimal(solution) ? HT_SATISFIABLE : (ht_answer)solution->found.outcome;
}

bool ht_solution_is_optimal(const ht_solution *solution) {
    return solution->found.outcome == OUTCOME_OPTIMUM;
}

const ht_certificate *ht_solution_play(const ht_solution *solution) {
    return solution->play;
}

const char *ht_solution_value(const ht_solution *solution) {
    return solution->value;
}

const char *ht_solution_cause(const ht_solution *solution) {
    return solution->found.stopped ? ht_error_message(&solution->cause) : NULL;
}

void ht_solution_free(ht_solution *solution) {
    if (!solution)
        return;
    ht_certificate_free(solution->found.play);
    free(solution->value);
    free(solution);
}

static json_t *tokens_json(const ht_certificate *play) {
    char *text = ht_certificate_tokens(play);
    json_t *value = text ? json_string(text) : NULL;
    free(text);
    return value;
}

static json_t *value_json(const ht_game *game, const struct solution *solution) {
    mpz_t value;
    mpz_init(value);
    json_t *json = solution_value(game, solution, value, NULL) == HT_OK ? json_big(value) : NULL;
    mpz_clear(value);
    return json;
}

static json_t *play_cells_json(const ht_game *game, const ht_certificate *play, bool is_late) {
    ht_limits limits = {0};
    if (is_late)
        ht_limits_set_seconds(&limits, seconds_after_limit);
    const struct verify_request request = {
        .game = game, .certificate = play, .limits = &limits, .rows_near_fault = ROWS_NEAR_FAULT};
    ht_verdict *verdict = NULL;
    json_t *json = NULL;
    if (play && verify_run(&request, NULL, &verdict, NULL) == HT_OK)
        cells_json(&request, verdict, &json, NULL);
    ht_verdict_free(verdict);
    const bool has_none = !play || (!json && limits_check(&limits, NULL) != HT_OK);
    return has_none ? json_pack("{sn sn}", "board", "placements") : json;
}

static const char *outcome_name(enum outcome outcome, bool for_json) {
    switch (outcome) {
    case OUTCOME_SATISFIABLE:
        return for_json ? "sat" : "SATISFIABLE";
    case OUTCOME_UNSATISFIABLE:
        return for_json ? "unsat" : "UNSATISFIABLE";
    case OUTCOME_OPTIMUM:
        return for_json ? "optimum" : "OPTIMUM FOUND";
    default:
        return for_json ? "unknown" : "UNKNOWN";
    }
}

json_t *solution_json(const ht_game *game, const struct solution *solution, const ht_error *cause) {
    const bool has_value = solution->play && goal_has_number(game->goal);
    json_t *json =
        json_pack("{ss ss? so so so}", "answer", outcome_name(solution->outcome, true), "engine",
                  solution->engine, "value", has_value ? value_json(game, solution) : json_null(),
                  "play", solution->play ? tokens_json(solution->play) : json_null(), "cause",
                  solution->stopped ? json_text(ht_error_message(cause)) : json_null());
    return json_joined(json, play_cells_json(game, solution->play, solution->stopped));
}

static void print_comment(FILE *stream, const char *text) {
    while (*text) {
        const size_t length = strcspn(text, "\n");
        fprintf(stream, "c %.*s\n", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

ht_status solution_write_lines(const struct solution *solution, const ht_error *cause, FILE *stream,
                               ht_error *error) {
    if (solution->stopped)
        print_comment(stream, ht_error_message(cause));
    fprintf(stream, "s %s\n", outcome_name(solution->outcome, false));
    return solution->play ? certificate_write_values(solution->play, stream, error)
                          : stream_check(stream, error);
}

static ht_status write_listed(const ht_game *game, const ht_certificate *play, ht_style style,
                              FILE *stream, ht_error *error) {
    if (style == HT_JSON)
        return json_write_line(stream,
                               json_joined(json_pack("{so}", "play", tokens_json(play)),
                                           play_cells_json(game, play, false)),
                               error);
    char *text = ht_certificate_tokens(play);
    if (!text)
        return FAIL_NO_MEMORY(error);
    fprintf(stream, "v%s%s\n", *text ? " " : "", text);
    free(text);
    return stream_check(stream, error);
}

ht_status ht_solution_write(const ht_solution *solution, const ht_game *game, ht_style style,
                            FILE *stream, ht_error *error) {
    if (solution->role == SOLUTION_LISTED)
        return write_listed(game, solution->play, style, stream, error);
    if (solution->role == SOLUTION_BETTER) {
        if (style != HT_JSON)
            fprintf(stream, "o %s\n", solution->value);
        return stream_flush(stream, error);
    }
    return style == HT_JSON
               ? json_write_line(stream, solution_json(game, &solution->found, &solution->cause),
                                 error)
               : solution_write_lines(&solution->found, &solution->cause, stream, error);
}
