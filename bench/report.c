/* Decides what the results mean: which answers another run refutes, how the solvers rank, what is
 * worse than in the baseline, and whether the build passes. */
#include "bench/report.h"

#include "bench/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The comparison with a baseline. */

struct totals {
    size_t compared;
    size_t solved_before;
    double before;
    double now;
    bool has_regression;
};

static double allowed(const struct baseline *baseline, double seconds) {
    return baseline->slowdown * seconds + baseline->noise;
}

/* A limit is no proof of a regression if a run within the threshold could have reached it. A solver
 * that gives up may be keeping a limit of its own. */
static bool is_borderline(const struct baseline *baseline, const struct result *before,
                          const struct result *now) {
    if (now->grade == GRADE_OUT_OF_MEMORY)
        return baseline->slowdown * before->peak_bytes >= now->memory_limit;
    if (now->grade == GRADE_UNKNOWN)
        return now->wall_seconds >= before->wall_seconds &&
               allowed(baseline, before->wall_seconds) >= now->time_limit;
    return now->grade == GRADE_TIMED_OUT &&
           allowed(baseline, before->wall_seconds) >= now->time_limit;
}

static ht_status compare_run(struct report *report, const struct baseline *baseline,
                             const struct result *before, struct result *now, struct totals *totals,
                             ht_error *error) {
    if (!result_is_solved(before) || !result_is_final(now) || now->grade == GRADE_WRONG)
        return HT_OK;
    if (result_is_solved(now)) {
        totals->before += before->wall_seconds;
        totals->now += now->wall_seconds;
        if (now->wall_seconds <= allowed(baseline, before->wall_seconds))
            return HT_OK;
        now->regression =
            string_format("%s is slower on %s: %.2f s, from %.2f s in the baseline", now->solver,
                          now->game, now->wall_seconds, before->wall_seconds);
    } else if (is_borderline(baseline, before, now)) {
        return note_add(
            report->results->notes, error,
            "%s no longer solves %s (%s), which is allowed: in the baseline it was near the limit",
            now->solver, now->game, grade_names[now->grade]);
    } else {
        now->regression =
            string_format("%s has lost %s (%s), which it solved in %.2f s in the baseline",
                          now->solver, now->game, grade_names[now->grade], before->wall_seconds);
    }
    totals->has_regression = true;
    return now->regression ? note_add(report->failures, error, "%s", now->regression)
                           : FAIL_NO_MEMORY(error);
}

static ht_status compare_solver(struct report *report, const struct baseline *baseline,
                                size_t solver, struct totals *totals, ht_error *error) {
    struct score *score = &report->scores[solver];
    json_t *notes = report->results->notes;
    for (size_t game = 0; game < report->game_count; game++) {
        struct result *now = report_cell(report, game, solver);
        const struct result *before = results_find(baseline->results, now->game, now->solver);
        if (!before || !result_is_final(before))
            continue;
        /* The program is expected to change: that is what a baseline is for. */
        TRY(note_differences(before, now, ALL_CONDITIONS & ~CONDITION_PROGRAM,
                             "the baseline and these results", notes, error));
        if (strcmp(before->hash, now->hash) != 0)
            continue;
        totals->compared++;
        totals->solved_before += result_is_solved(before);
        TRY(compare_run(report, baseline, before, now, totals, error));
    }
    if (totals->compared < report->game_count)
        TRY(note_add(notes, error,
                     "the baseline lacks %zu of the %zu runs of %s, which are not compared",
                     report->game_count - totals->compared, report->game_count, score->solver));
    if (totals->compared > 0 && totals->solved_before == 0)
        TRY(note_add(report->warnings, error,
                     "in the baseline %s solved none of these games, so it cannot regress",
                     score->solver));
    if (totals->has_regression || totals->now <= allowed(baseline, totals->before))
        return HT_OK;
    score->regression = string_format("%s is slower in total: %.2f s, from %.2f s in the baseline",
                                      score->solver, totals->now, totals->before);
    return score->regression ? note_add(report->failures, error, "%s", score->regression)
                             : FAIL_NO_MEMORY(error);
}

/* Fills in the regressions, and their failures and notes. */
static ht_status report_compare(struct report *report, const struct baseline *baseline,
                                ht_error *error) {
    size_t compared = 0;
    for (size_t solver = 0; solver < report->solver_count; solver++) {
        struct totals totals = {0};
        TRY(compare_solver(report, baseline, solver, &totals, error));
        compared += totals.compared;
    }
    if (compared == 0)
        return note_add(report->failures, error,
                        "the baseline has none of these runs, so nothing was compared");
    if (compared < baseline->results->runs.count)
        return note_add(report->results->notes, error,
                        "%zu of the baseline's %zu runs are not compared",
                        baseline->results->runs.count - compared, baseline->results->runs.count);
    return HT_OK;
}

/* Cross-checks, scores and ranks. */

enum { BYTES_FOR_A_RESULT = 2048 };

static int compare_names(const void *left, const void *right) {
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static bool is_rankable(const struct score *score) {
    return score->is_scored && score->solved > 0;
}

static int compare_scores(const void *left, const void *right) {
    const struct score *a = left;
    const struct score *b = right;
    if (is_rankable(a) != is_rankable(b))
        return is_rankable(a) ? -1 : 1;
    if (a->is_scored != b->is_scored)
        return a->is_scored ? -1 : 1;
    if (is_rankable(a) && a->par2 != b->par2)
        return a->par2 < b->par2 ? -1 : 1;
    return strverscmp(a->solver, b->solver);
}

static int compare_times(const void *left, const void *right) {
    const struct result *a = left;
    const struct result *b = right;
    return a->wall_seconds == b->wall_seconds  ? strverscmp(a->game, b->game)
           : a->wall_seconds < b->wall_seconds ? -1
                                               : 1;
}

static ht_status sort_solved(const struct report *report, size_t solver, ht_error *error) {
    struct score *score = &report->scores[solver];
    score->fastest = array_new(score->solved, sizeof *score->fastest);
    if (!score->fastest)
        return FAIL_NO_MEMORY(error);
    for (size_t game = 0, count = 0; game < report->game_count; game++)
        if (result_is_solved(report_cell(report, game, solver)))
            score->fastest[count++] = *report_cell(report, game, solver);
    qsort(score->fastest, score->solved, sizeof *score->fastest, compare_times);
    return HT_OK;
}

static ht_status rank_solvers(struct report *report, ht_error *error) {
    struct score *scores = report->scores;
    for (size_t i = 0; i < report->solver_count; i++)
        scores[i].is_scored = !scores[i].grades[GRADE_WRONG] &&
                              !scores[i].grades[GRADE_NOT_STARTED] &&
                              !scores[i].grades[GRADE_MISSING];
    qsort(scores, report->solver_count, sizeof *scores, compare_scores);
    for (size_t i = 0; i < report->solver_count; i++) {
        TRY(sort_solved(report, i, error));
        if (is_rankable(&scores[i]))
            scores[i].rank =
                i > 0 && scores[i - 1].par2 == scores[i].par2 ? scores[i - 1].rank : i + 1;
    }
    return HT_OK;
}

static ht_status list_names(struct report *report, ht_error *error) {
    const struct results *results = report->results;
    report->games = array_new(json_object_size(results->games), sizeof *report->games);
    report->scores = array_new(json_object_size(results->solvers), sizeof *report->scores);
    if (!report->games || !report->scores || !report->failures || !report->missing ||
        !report->warnings)
        return FAIL_NO_MEMORY(error);
    for (void *at = json_object_iter(results->games); at;
         at = json_object_iter_next(results->games, at))
        report->games[report->game_count++] = json_object_iter_key(at);
    for (void *at = json_object_iter(results->solvers); at;
         at = json_object_iter_next(results->solvers, at)) {
        const struct result *typical =
            &results->runs.items[json_integer_value(json_object_iter_value(at))];
        report->scores[report->solver_count++] = (struct score){
            .solver = json_object_iter_key(at), .command = result_text(typical, "command")};
    }
    qsort(report->games, report->game_count, sizeof *report->games, compare_names);
    return HT_OK;
}

static ht_status add_missing(const struct report *report, size_t game, size_t solver,
                             ht_error *error) {
    const struct result *other = results_find(report->results, report->games[game], NULL);
    return results_add(report->results,
                       json_pack("{si ss ss ss ss ss ss sf sf}", RESULT_KEY, RESULT_VERSION, "game",
                                 other->game, "solver", report->scores[solver].solver, "outcome",
                                 grade_names[GRADE_MISSING], "hash", other->hash, "status",
                                 game_status_names[other->status], "known_by", other->known_by,
                                 "time_limit", other->time_limit, "memory_limit",
                                 other->memory_limit),
                       error);
}

static const struct result *find_winner(const struct results *results, const struct result *run) {
    const struct result *winner = results ? results_find_winner(results, run->game) : NULL;
    return winner && strcmp(winner->hash, run->hash) == 0 ? winner : NULL;
}

/* A verified play outweighs any status. */
static ht_status cross_check(struct report *report, struct result *run, const struct result *winner,
                             ht_error *error) {
    if (winner && run->status == STATUS_UNSAT)
        TRY(note_add(report->failures, error,
                     "the suite is wrong: it calls %s unsat (%s), but %s won it", run->game,
                     run->known_by, winner->solver));
    const enum grade grade = grade_of_no(winner ? STATUS_SAT : run->status);
    if (run->answer != STATUS_UNSAT || (grade != GRADE_WRONG && !result_is_solved(run)))
        return HT_OK;
    const bool is_proved = json_is_true(json_object_get(run->record, "proved"));
    if (run->grade == GRADE_WRONG)
        return HT_OK;
    run->grade = grade == GRADE_UNCONFIRMED && is_proved ? GRADE_RIGHT : grade;
    if (grade != GRADE_WRONG)
        return HT_OK;
    json_t *detail =
        winner && run->status != STATUS_SAT
            ? json_sprintf("it answered no, but %s won the game", winner->solver)
            : json_sprintf("it answered no, but the game can be won (%s)", run->known_by);
    return result_mark_wrong(run, detail, error);
}

/* Whether the run's play has a better N than this one. */
static bool improves_on(const struct result *run, const json_t *other) {
    const json_t *value = json_object_get(run->record, "value");
    if (!json_is_integer(value) || !json_is_integer(other))
        return false;
    return json_is_true(json_object_get(run->record, "minimizes"))
               ? json_integer_value(value) < json_integer_value(other)
               : json_integer_value(value) > json_integer_value(other);
}

static const struct result *find_better(const struct results *results, const struct result *run) {
    json_t *runs = results ? json_object_get(results->games, run->game) : NULL;
    for (void *at = json_object_iter(runs); at; at = json_object_iter_next(runs, at)) {
        const struct result *other = results_find(results, run->game, json_object_iter_key(at));
        if (strcmp(other->hash, run->hash) == 0 &&
            improves_on(other, json_object_get(run->record, "value")))
            return other;
    }
    return NULL;
}

/* A verified play outweighs any optimum, the suite's or a solver's. */
static ht_status cross_check_optimum(struct report *report, struct result *run,
                                     const struct results *baseline, ht_error *error) {
    const json_t *optimum = json_object_get(run->record, "optimum");
    const json_int_t value = json_integer_value(json_object_get(run->record, "value"));
    if (improves_on(run, optimum))
        TRY(note_add(
            report->failures, error,
            "the suite is wrong: it calls %lld the optimum of %s (%s), but %s reached %lld",
            json_integer_value(optimum), run->game, run->known_by, run->solver, value));
    if (run->grade == GRADE_WRONG || !json_is_true(json_object_get(run->record, "claims_optimum")))
        return HT_OK;
    const struct result *better = find_better(report->results, run);
    better = better ? better : find_better(baseline, run);
    return better
               ? result_mark_wrong(run,
                                   json_sprintf("it claimed an optimum of %lld, but %s did better",
                                                value, better->solver),
                                   error)
               : HT_OK;
}

static ht_status tally(struct report *report, const struct result *run, struct score *score,
                       ht_error *error) {
    score->grades[run->grade]++;
    score->solved += result_is_solved(run);
    score->par2 += (result_is_solved(run) ? run->wall_seconds : 2 * run->time_limit) /
                   (double)report->game_count;
    score->cpu_seconds += run->cpu_seconds;
    score->peak_bytes = fmax(score->peak_bytes, run->peak_bytes);
    if (run->grade == GRADE_WRONG)
        return note_add(report->failures, error, "%s is wrong on %s: %s", run->solver, run->game,
                        run->detail);
    if (run->grade == GRADE_NOT_STARTED && score->grades[GRADE_NOT_STARTED] == 1)
        return note_add(report->failures, error, "%s could not start: %s (%s)", run->solver,
                        run->detail, result_text(run, "command"));
    return run->grade == GRADE_MISSING
               ? note_add(report->missing, error, "%s on %s", run->solver, run->game)
               : HT_OK;
}

/* A wrong answer, or a run to compare with, may have been in what is lost. */
static ht_status note_lost_runs(struct report *report, const struct results *results,
                                const char *name, ht_error *error) {
    if (json_object_update(report->missing, results->cut_files) != 0)
        return FAIL_NO_MEMORY(error);
    if (results->announced <= results->runs.count)
        return HT_OK;
    return note_add(
        report->missing, error,
        "only %zu of %zu runs are in the %s: a run was stopped, or a file was cut short",
        results->runs.count, results->announced, name);
}

ht_status report_build(struct results *results, const struct results *stored,
                       const struct baseline *baseline, const ht_limits *limits,
                       struct report *report, ht_error *error) {
    *report = (struct report){.results = results,
                              .failures = json_object(),
                              .missing = json_object(),
                              .warnings = json_object()};
    TRY(list_names(report, error));
    TRY(limits_check_size(
        limits, (double)report->game_count * (double)report->solver_count * BYTES_FOR_A_RESULT,
        "the table of every solver on every game", error));
    for (size_t game = 0; game < report->game_count; game++) {
        const struct result *any = results_find(results, report->games[game], NULL);
        const struct result *elsewhere = find_winner(stored, any);
        elsewhere = elsewhere ? elsewhere : find_winner(baseline->results, any);
        TRY(limits_check(limits, error));
        for (size_t solver = 0; solver < report->solver_count; solver++) {
            if (!report_cell(report, game, solver))
                TRY(add_missing(report, game, solver, error));
            struct result *run = report_cell(report, game, solver);
            const struct result *winner = find_winner(results, run);
            TRY(cross_check(report, run, winner ? winner : elsewhere, error));
            TRY(cross_check_optimum(report, run, baseline->results, error));
            TRY(tally(report, run, &report->scores[solver], error));
        }
    }
    TRY(note_lost_runs(report, results, "results", error));
    if (baseline->results)
        TRY(note_lost_runs(report, baseline->results, "baseline", error));
    TRY(rank_solvers(report, error));
    return baseline->results ? report_compare(report, baseline, error) : HT_OK;
}

void report_release(struct report *report) {
    for (size_t i = 0; i < report->solver_count; i++) {
        free(report->scores[i].fastest);
        free(report->scores[i].regression);
    }
    free(report->games);
    free(report->scores);
    json_decref(report->failures);
    json_decref(report->missing);
    json_decref(report->warnings);
}

/* The rules that the user adds for passing. */

static ht_status warn_of_nothing(struct report *report, const struct score *score,
                                 ht_error *error) {
    char outcomes[256] = "";
    for (size_t grade = 0; grade < GRADES; grade++)
        if (score->grades[grade])
            snprintf(outcomes + strlen(outcomes), sizeof outcomes - strlen(outcomes), "%s%zu %s",
                     *outcomes ? ", " : "", score->grades[grade], grade_names[grade]);
    return note_add(report->warnings, error, "%s solved nothing (%s)", score->solver, outcomes);
}

ht_status report_apply_gate(struct report *report, const struct pass_rules *gate, ht_error *error) {
    for (size_t solver = 0; solver < report->solver_count; solver++) {
        const struct score *score = &report->scores[solver];
        if (score->solved == 0)
            TRY(warn_of_nothing(report, score, error));
        if (score->solved < gate->least_solved)
            TRY(note_add(report->failures, error,
                         "%s solved %zu of %zu games, and must solve at least %zu", score->solver,
                         score->solved, report->game_count, gate->least_solved));
        for (size_t game = 0; game < report->game_count; game++) {
            struct result *run = report_cell(report, game, solver);
            run->is_forbidden = gate->fails_on[run->grade];
            if (run->is_forbidden)
                TRY(note_add(report->failures, error, "%s on %s: %s%s%s", run->solver, run->game,
                             grade_names[run->grade], *run->detail ? ": " : "", run->detail));
        }
    }
    return HT_OK;
}
