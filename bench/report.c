/* Decides what the results mean: which answers another run refutes, how the solvers rank, what is
 * worse than in the baseline, and whether the build passes. */
#include "bench/report.h"

#include "bench/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The comparison with a baseline. */

static double allowed(const struct baseline *baseline, double seconds) {
    return baseline->slowdown * seconds + baseline->noise;
}

double run_ratio(const struct result *run) {
    /* Results store whole microseconds. */
    const double least = 1e-6;
    if (!run->before || !result_is_solved(run->before) || !result_is_solved(run))
        return 0;
    return fmax(run->wall_seconds, least) / fmax(run->before->wall_seconds, least);
}

bool run_has_changed(const struct report *report, const struct result *run) {
    if (!run->before || run->grade == GRADE_MISSING)
        return false;
    if (run_ratio(run) == 0)
        return run->grade != run->before->grade;
    return run->regression ||
           run->before->wall_seconds > allowed(report->baseline, run->wall_seconds);
}

/* A run that reaches a limit is no regression if it could have done so within the allowed slowdown.
 * A solver that gives up may be keeping a time limit of its own. */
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
                             const struct result *before, struct result *now, struct score *score,
                             ht_error *error) {
    if (!result_is_solved(before) || !result_is_final(now) || now->grade == GRADE_WRONG)
        return HT_OK;
    if (result_is_solved(now)) {
        score->seconds_before += before->wall_seconds;
        score->seconds_now += now->wall_seconds;
        if (now->wall_seconds <= allowed(baseline, before->wall_seconds))
            return HT_OK;
        now->regression = string_format(
            "%s is slower on %s: %.2f s, from %.2f s in the baseline (%.1f times as long)",
            now->solver, now->game, now->wall_seconds, before->wall_seconds, run_ratio(now));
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

    return now->regression ? note_add(report->failures, error, "%s", now->regression)
                           : FAIL_NO_MEMORY(error);
}

static ht_status compare_solver(struct report *report, const struct baseline *baseline,
                                size_t solver, ht_error *error) {
    struct score *score = &report->scores[solver];
    json_t *notes = report->results->notes;
    bool has_regression = false;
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
        now->before = before;
        score->compared++;
        score->solved_before += result_is_solved(before);
        TRY(compare_run(report, baseline, before, now, score, error));
        has_regression |= now->regression != NULL;
    }
    if (score->compared < report->game_count)
        TRY(note_add(notes, error,
                     "the baseline lacks %zu of the %zu runs of %s, which are not compared",
                     report->game_count - score->compared, report->game_count, score->solver));
    if (score->compared > 0 && score->solved_before == 0)
        TRY(note_add(report->warnings, error,
                     "in the baseline %s solved none of these games, so it cannot regress",
                     score->solver));
    score->is_slower_in_total = score->seconds_now > allowed(baseline, score->seconds_before);
    if (has_regression || !score->is_slower_in_total)
        return HT_OK;
    return note_add(report->failures, error,
                    "%s is slower in total: %.2f s, from %.2f s in the baseline", score->solver,
                    score->seconds_now, score->seconds_before);
}

/* Fills in the regressions, and their failures and notes. */
static ht_status report_compare(struct report *report, const struct baseline *baseline,
                                ht_error *error) {
    size_t compared = 0;
    for (size_t solver = 0; solver < report->solver_count; solver++) {
        TRY(compare_solver(report, baseline, solver, error));
        compared += report->scores[solver].compared;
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

/* Lost lines make the report incomplete, since a wrong answer may have been among them. */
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

/* The gate: the checks that a build must pass. */

static ht_status warn_of_nothing(struct report *report, const struct score *score,
                                 ht_error *error) {
    char outcomes[256] = "";
    for (size_t grade = 0; grade < GRADES; grade++)
        if (score->grades[grade])
            snprintf(outcomes + strlen(outcomes), sizeof outcomes - strlen(outcomes), "%s%zu %s",
                     *outcomes ? ", " : "", score->grades[grade], grade_names[grade]);
    return note_add(report->warnings, error, "%s solved nothing (%s)", score->solver, outcomes);
}

/* Adds a check, which is met if no failure has come since there were `failures` of them. */
PRINTF_LIKE(3, 4)
static void add_check(struct report *report, size_t failures, const char *format, ...) {
    struct gate_check *check = &report->checks[report->check_count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(check->text, sizeof check->text, format, arguments);
    va_end(arguments);
    check->is_met = json_object_size(report->failures) == failures;
}

static ht_status check_solved(struct report *report, size_t least, ht_error *error) {
    const size_t failures = json_object_size(report->failures);
    for (size_t solver = 0; solver < report->solver_count; solver++) {
        const struct score *score = &report->scores[solver];
        if (score->solved == 0)
            TRY(warn_of_nothing(report, score, error));
        if (score->solved < least)
            TRY(note_add(report->failures, error,
                         "%s solved %zu of %zu games, and must solve at least %zu", score->solver,
                         score->solved, report->game_count, least));
    }
    if (least > 0)
        add_check(report, failures, "each solver solves at least %zu game%s", least,
                  least == 1 ? "" : "s");
    return HT_OK;
}

static ht_status check_outcomes(struct report *report, const bool fails_on[GRADES],
                                ht_error *error) {
    const size_t failures = json_object_size(report->failures);
    for (size_t solver = 0; solver < report->solver_count; solver++) {
        for (size_t game = 0; game < report->game_count; game++) {
            struct result *run = report_cell(report, game, solver);
            run->is_forbidden = fails_on[run->grade];
            if (run->is_forbidden)
                TRY(note_add(report->failures, error, "%s on %s: %s%s%s", run->solver, run->game,
                             grade_names[run->grade], *run->detail ? ": " : "", run->detail));
        }
    }
    char names[128] = "";
    for (size_t grade = 0; grade < GRADES; grade++)
        if (fails_on[grade])
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s",
                     *names ? " or " : "", grade_names[grade]);
    if (*names)
        add_check(report, failures, "no run has the outcome %s", names);
    return HT_OK;
}

static ht_status apply_gate(struct report *report, const struct pass_rules *gate, ht_error *error) {
    add_check(report, 0, "every solver starts, and every answer passes its checks");
    if (report->baseline) {
        const size_t failures = json_object_size(report->failures);
        TRY(report_compare(report, report->baseline, error));
        add_check(
            report, failures,
            "what the baseline solved is still solved, in at most %g times the old time plus %g s",
            report->baseline->slowdown, report->baseline->noise);
    }
    TRY(check_solved(report, gate->least_solved, error));
    TRY(check_outcomes(report, gate->fails_on, error));
    report->has_own_gate = report->check_count > 1;
    report->checks[report->check_count++] =
        (struct gate_check){"every run was made", json_object_size(report->missing) == 0};
    return HT_OK;
}

bool report_passes(const struct report *report) {
    return json_object_size(report->failures) + json_object_size(report->missing) == 0;
}

bool run_fails_build(const struct result *run) {
    return run->regression || run->is_forbidden || run->grade == GRADE_WRONG ||
           run->grade == GRADE_NOT_STARTED;
}

/* The causes of failure. */

/* Compares two details, but not the random part of the name of a run's scratch folder. */
static int compare_details(const char *a, const char *b) {
    static const char folder[] = "/hardtris-";
    const size_t length = strlen(folder) + strlen("XXXXXX");
    while (*a && *a == *b) {
        const bool is_folder = strncmp(a, folder, strlen(folder)) == 0 &&
                               strncmp(b, folder, strlen(folder)) == 0 &&
                               strnlen(a, length) == length && strnlen(b, length) == length;
        a += is_folder ? length : 1;
        b += is_folder ? length : 1;
    }
    return (unsigned char)*a - (unsigned char)*b;
}

/* Running out of memory is one cause, however much a run had reached. */
static int compare_causes(const struct result *a, const struct result *b) {
    if (run_fails_build(a) != run_fails_build(b))
        return run_fails_build(a) ? -1 : 1;
    if (a->grade != b->grade)
        return a->grade < b->grade ? -1 : 1;
    if (strcmp(a->solver, b->solver) != 0)
        return strverscmp(a->solver, b->solver);
    return a->grade == GRADE_OUT_OF_MEMORY ? 0 : compare_details(a->detail, b->detail);
}

bool runs_share_cause(const struct result *a, const struct result *b) {
    return compare_causes(a, b) == 0;
}

static int compare_unsolved(const void *left, const void *right) {
    const struct result *a = left;
    const struct result *b = right;
    return runs_share_cause(a, b) ? strverscmp(a->game, b->game) : compare_causes(a, b);
}

static ht_status list_unsolved(struct report *report, ht_error *error) {
    for (size_t i = 0; i < report->results->runs.count; i++) {
        const struct result *run = &report->results->runs.items[i];
        if (!result_is_solved(run) && run->grade != GRADE_MISSING &&
            !ARRAY_PUSH(&report->unsolved, *run))
            return FAIL_NO_MEMORY(error);
    }
    if (report->unsolved.count > 0)
        qsort(report->unsolved.items, report->unsolved.count, sizeof *report->unsolved.items,
              compare_unsolved);
    return HT_OK;
}

static bool solver_fails_build(const struct report *report, size_t solver) {
    bool fails = report->scores[solver].is_slower_in_total;
    for (size_t game = 0; !fails && game < report->game_count; game++)
        fails = run_fails_build(report_cell(report, game, solver));
    return fails;
}

static ht_status order_by_failure(struct report *report, ht_error *error) {
    report->worst_first = array_new(report->solver_count, sizeof *report->worst_first);
    if (!report->worst_first)
        return FAIL_NO_MEMORY(error);
    size_t count = 0;
    for (int wanted = true; wanted >= false; wanted--)
        for (size_t solver = report->solver_count; solver-- > 0;)
            if (solver_fails_build(report, solver) == wanted)
                report->worst_first[count++] = solver;
    return HT_OK;
}

ht_status report_build(struct results *results, const struct results *stored,
                       const struct baseline *baseline, const struct pass_rules *gate,
                       const ht_limits *limits, struct report *report, ht_error *error) {
    *report = (struct report){.results = results,
                              .failures = json_object(),
                              .missing = json_object(),
                              .warnings = json_object(),
                              .baseline = baseline->results ? baseline : NULL};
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
    TRY(apply_gate(report, gate, error));
    TRY(list_unsolved(report, error));
    return order_by_failure(report, error);
}

void report_release(struct report *report) {
    for (size_t i = 0; i < report->solver_count; i++)
        free(report->scores[i].fastest);
    free(report->unsolved.items);
    free(report->worst_first);
    free(report->games);
    free(report->scores);
    json_decref(report->failures);
    json_decref(report->missing);
    json_decref(report->warnings);
}
