/* Grades a run by what the solver and the proof checker said. Programs disagree on exit codes, so a
 * code only ever explains why an answer is missing. */
#include "bench/grading.h"

#include "base/text.h"
#include "solvers/drat.h"
#include "solvers/encoding/encode.h"
#include "solvers/solve.h"

#include <errno.h>
#include <glib.h>
#include <hardtris/verify.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define GRADE(grading, given, ...) \
    (error_format(&(grading)->detail, __VA_ARGS__), (grading)->grade = (given), HT_OK)

/* The exit codes of the SAT Competition. */
enum { EXIT_YES = 10, EXIT_NO = 20 };

struct statements {
    bool yes;
    bool no;
    bool unknown;
    bool values;
    bool has_cost;
    double cost;
};

static struct statements read_statements(const struct text *text) {
    /* RoundingSat says TIMELIMIT, CryptoMiniSat INDETERMINATE, and MiniSat's file INDET. */
    static const char *const giving_up[] = {"unknown",       "timelimit", "timeout",    "memout",
                                            "indeterminate", "indet",     "unsupported"};
    struct statements said = {0};
    struct scanner scanner = scanner_start(text, NULL);
    for (scanner_skip_blank(&scanner); *scanner.at;
         scanner_skip_line(&scanner), scanner_skip_blank(&scanner)) {
        said.values |= scanner_at_word(&scanner, "v");
        if (scanner_take_word(&scanner, "o")) {
            char *end = NULL;
            said.cost = (double)strtoll(scanner.at, &end, 10);
            said.has_cost = end != scanner.at;
            continue;
        }
        /* MiniSat's file says SAT with no `s`. The first line of a certificate also means yes. */
        if (scanner_take_word(&scanner, "s") || scanner_take_word(&scanner, "hardtris"))
            scanner_skip_spaces(&scanner);
        said.yes |= scanner_at_word(&scanner, "satisfiable") || scanner_at_word(&scanner, "sat") ||
                    scanner_at_word(&scanner, "optimum") ||
                    scanner_at_word(&scanner, "certificate");
        said.no |= scanner_at_word(&scanner, "unsatisfiable") || scanner_at_word(&scanner, "unsat");
        for (size_t i = 0; i < COUNT_OF(giving_up); i++)
            said.unknown |= scanner_at_word(&scanner, giving_up[i]);
    }
    return said;
}

static bool mentions_any(const struct execution *execution, const char *const *phrases) {
    for (; *phrases; phrases++)
        if (transcript_mentions(&execution->out, *phrases) ||
            transcript_mentions(&execution->err, *phrases))
            return true;
    return false;
}

static bool says_out_of_memory(const struct execution *execution) {
    static const char *const phrases[] = {"out of memory",
                                          "out-of-memory",
                                          "over the memory limit",
                                          "memory limit reached",
                                          "bad_alloc",
                                          "MemoryError",
                                          "no memory available",
                                          "Cannot allocate memory",
                                          "s MEMOUT",
                                          "c MEMOUT",
                                          "memory allocation error",
                                          "memory allocation fail",
                                          "failed to reallocate",
                                          "failed to allocate",
                                          "space exhausted",
                                          NULL};
    return mentions_any(execution, phrases);
}

/* Adds the last thing that the program said, which is usually the cause. */
static ht_status grade_quoting(const struct execution *execution, enum grade grade,
                               const char *what, struct grading *grading) {
    if (says_out_of_memory(execution))
        return GRADE(grading, GRADE_OUT_OF_MEMORY, "it said that it lacked memory");
    const struct output_line said = execution_last_words(execution);
    return GRADE(grading, grade, "%s%s%s", what, *said.text ? ": " : "", said.text);
}

/* For a command that did not end by itself. */
static ht_status grade_cut_off(const struct execution *execution, struct grading *grading) {
    if (execution->end == END_NOT_STARTED)
        return GRADE(grading, GRADE_NOT_STARTED, "%s", strerror(execution->code));
    if (execution->end == END_TIME)
        return GRADE(grading, GRADE_TIMED_OUT, "%s", "");
    if (execution->end == END_MEMORY)
        return GRADE(grading, GRADE_OUT_OF_MEMORY, "it reached %s",
                     size_text((double)execution->peak_bytes).text);
    const int number = execution->code - (execution->end == END_EXITED ? EXIT_SIGNAL_BASE : 0);
    char what[96];
    snprintf(what, sizeof what, "signal %d (%s)", number, strsignal(number));
    return grade_quoting(execution, GRADE_CRASHED, what, grading);
}

/* For a command that ended by itself with no answer. At its own time limit a solver may print only
 * comments and exit with 0, as CaDiCaL does. */
static ht_status grade_silence(const struct execution *execution, struct grading *grading) {
    const bool is_quiet =
        !execution->answer.has_noise && !execution->answer.kept.count && !execution->err.total;
    if (execution->code == 0 && (is_quiet || transcript_mentions(&execution->out, "c UNKNOWN")))
        return grade_quoting(execution, GRADE_UNKNOWN, "no answer", grading);
    const bool is_not_run =
        execution->code == EXIT_NOT_EXECUTABLE || execution->code == EXIT_NOT_FOUND;
    char what[64];
    snprintf(what, sizeof what, "exit code %d and no answer", execution->code);
    return grade_quoting(execution, is_not_run ? GRADE_NOT_STARTED : GRADE_CRASHED, what, grading);
}

/* If a solver of formulas ends well but gives no model, its command probably asks for none. */
static ht_status grade_lack_of_model(const struct execution *execution, struct grading *grading) {
    grade_silence(execution, grading);
    const ht_error cause = grading->detail;
    const bool ends_well =
        execution->code == 0 || execution->code == EXIT_YES || execution->code == EXIT_NO;
    if (grading->grade == GRADE_CRASHED && ends_well && !execution->err.total)
        error_format(&grading->detail, "%s (have it print its model, or write that to {out})",
                     cause.message);
    return HT_OK;
}

static ht_status check_play(const ht_game *game, const struct text *text, const ht_limits *limits,
                            struct decoded *decoded, ht_error *cause) {
    ht_verdict *verdict = NULL;
    decoded->answer = DECODED_WRONG;
    TRY(ht_certificate_parse(text->bytes, text->size, text->name, &decoded->play, cause));
    TRY(ht_verify(game, decoded->play, NULL, limits, &verdict, cause));
    if (ht_verdict_answer(verdict) == HT_YES)
        decoded->answer = DECODED_YES;
    else
        error_format(cause, "its play fails the verifier: %s", ht_verdict_reason(verdict));
    ht_verdict_free(verdict);
    return HT_OK;
}

/* A play that is better than the known optimum is the suite's fault, which the report names. */
static void grade_value(const struct suite_game *game, const struct decoded *decoded,
                        struct grading *grading) {
    grading->has_value = true;
    grading->value = decoded->value;
    grading->claims_optimum = decoded->claims_optimum;
    if (game->has_optimum && !decoded->claims_optimum) {
        grading->grade = GRADE_UNKNOWN;
        error_format(&grading->detail, "it reached %" PRId64 ", but claimed no optimum",
                     decoded->value);
    } else if (game->has_optimum && value_is_better(game->goal, game->optimum, decoded->value)) {
        grading->grade = GRADE_WRONG;
        error_format(&grading->detail,
                     "it claimed an optimum of %" PRId64 ", but the optimum is %" PRId64 " (%s)",
                     decoded->value, game->optimum, game->known_by);
    }
}

/* A formula that optimizes has a solution if an optimum is known, and under the goals that let the
 * empty play count. To call it infeasible is then wrong, whatever the game's status. */
static ht_status grade_infeasible(const struct submission *submission, struct grading *grading) {
    const struct suite_game *game = submission->game;
    grading->answer = STATUS_UNSAT;
    if (submission->formula && submission->formula->optimize &&
        (game->has_optimum || game->goal == GOAL_ROWS || game->goal == GOAL_TETRISES ||
         game->goal == GOAL_PIECES))
        return GRADE(grading, GRADE_WRONG, "it found no solution, but the formula has an optimum");
    return GRADE(grading, GRADE_RIGHT, "%s", "");
}

static ht_status grade_decoded(const struct submission *submission, ht_status status,
                               struct decoded *decoded, const ht_error *cause,
                               struct grading *grading) {
    if (status == HT_LIMIT)
        return GRADE(grading, GRADE_UNKNOWN, "its answer could not be checked: %s", cause->message);
    if (status == HT_BAD_INPUT && grading->answer != STATUS_SAT && !submission->file->count)
        return grade_lack_of_model(submission->execution, grading);
    if (status == HT_BAD_INPUT)
        return GRADE(grading, grading->answer == STATUS_SAT ? GRADE_WRONG : GRADE_CRASHED,
                     "its answer cannot be read: %s", cause->message);
    if (decoded->answer == DECODED_NO && !decoded->play)
        return grade_infeasible(submission, grading);
    grading->answer = decoded->answer == DECODED_UNKNOWN ? STATUS_OPEN
                      : decoded->answer == DECODED_NO    ? STATUS_UNSAT
                                                         : STATUS_SAT;
    if (decoded->answer == DECODED_WRONG)
        return GRADE(grading, GRADE_WRONG, "%s", cause->message);
    grading->grade = GRADE_RIGHT;
    if (decoded->answer == DECODED_UNKNOWN)
        grade_quoting(submission->execution, GRADE_UNKNOWN, "it gave up", grading);
    if (decoded->play && submission->formula && submission->formula->optimize)
        grade_value(submission->game, decoded, grading);
    if (decoded->answer == DECODED_YES) {
        grading->play = decoded->play;
        decoded->play = NULL;
    }
    return HT_OK;
}

static ht_status check_answer(const struct submission *submission, const struct text *text,
                              const ht_limits *limits, struct grading *grading, ht_error *error) {
    ht_game *game = NULL;
    struct decoded decoded = {0};
    ht_error cause = {0};
    TRY(ht_game_parse(submission->game->text, submission->game->size, submission->game->name, &game,
                      error));
    ht_status status = submission->formula ? decode_answer(game, submission->formula, text, limits,
                                                           &decoded, &cause)
                                           : check_play(game, text, limits, &decoded, &cause);
    status = status == HT_INTERNAL ? FAIL(error, status, "%s", cause.message)
                                   : grade_decoded(submission, status, &decoded, &cause, grading);
    ht_certificate_free(decoded.play);
    ht_game_free(game);
    return status;
}

/* Reads the whole of standard output, and only if that is no answer, its `s`, `v` and `o` lines. z3
 * and SCIP print a solution with no `v` lines, and SCIP's progress lines start with any letter. */
static ht_status check_log(const struct submission *submission, const struct text *lines,
                           const ht_limits *limits, struct grading *grading, ht_error *error) {
    const byte_list *log = &submission->execution->log;
    const struct grading before = *grading;
    struct text text;
    if (log->count == 0 || log->count > MAX_ANSWER_SIZE ||
        text_decode(log->items, log->count, "answer", &text, NULL) != HT_OK)
        return check_answer(submission, lines, limits, grading, error);
    const ht_status status = check_answer(submission, &text, limits, grading, error);
    text_release(&text);
    if (status != HT_OK || grading->grade != GRADE_CRASHED || lines->size == 0)
        return status;
    *grading = before;
    return check_answer(submission, lines, limits, grading, error);
}

static ht_status grade_text(const struct submission *submission, const struct text *text,
                            const ht_limits *limits, struct grading *grading, ht_error *error) {
    const struct execution *execution = submission->execution;
    const struct statements said = read_statements(text);
    if (said.yes && said.no)
        return GRADE(grading, GRADE_WRONG, "it answered both yes and no");
    grading->answer = said.yes ? STATUS_SAT : said.no ? STATUS_UNSAT : STATUS_OPEN;
    grading->has_cost = said.has_cost;
    grading->cost = said.cost;
    if (!execution_ended_by_itself(execution))
        return grade_cut_off(execution, grading);
    if (said.no)
        return grade_infeasible(submission, grading);
    if (submission->file->count ? submission->file->count > MAX_ANSWER_SIZE
                                : execution->answer.overflowed)
        return GRADE(grading, GRADE_CRASHED, "its answer is longer than the limit of %s",
                     size_text(MAX_ANSWER_SIZE).text);
    if (said.unknown && !said.yes)
        return grade_quoting(execution, GRADE_UNKNOWN, "it gave up", grading);
    if (submission->formula && !submission->file->count && !(said.yes && said.values))
        return check_log(submission, text, limits, grading, error);
    if (said.yes || submission->formula)
        return check_answer(submission, text, limits, grading, error);
    return grade_silence(execution, grading);
}

/* As on standard output, a play in `v` lines may stand among other lines. */
static const byte_list *choose_answer(const struct submission *submission,
                                      struct answer_lines *lines) {
    if (submission->file->count == 0)
        return &submission->execution->answer.kept;
    if (!submission->formula)
        answer_lines_add(lines, submission->file->items, submission->file->count);
    return lines->kept.count > 0 && !lines->overflowed ? &lines->kept : submission->file;
}

ht_status grade_submission(const struct submission *submission, const ht_limits *limits,
                           struct grading *grading, ht_error *error) {
    struct answer_lines lines = {0};
    const byte_list *answer = choose_answer(submission, &lines);
    struct text text;
    *grading = (struct grading){0};
    ht_status status = text_decode(answer->count ? answer->items : "", answer->count, "answer",
                                   &text, &grading->detail);
    free(lines.kept.items);
    if (status != HT_OK && !execution_ended_by_itself(submission->execution))
        return grade_cut_off(submission->execution, grading);
    if (status != HT_OK)
        return GRADE(grading, GRADE_CRASHED, "its answer cannot be read: %s",
                     grading->detail.message);
    status = grade_text(submission, &text, limits, grading, error);
    text_release(&text);
    if (status != HT_OK || grading->answer != STATUS_UNSAT || grading->grade == GRADE_WRONG)
        return status;
    if (submission->game->status == STATUS_SAT)
        return GRADE(grading, GRADE_WRONG, "it answered no, but the game can be won (%s)",
                     submission->game->known_by);
    if (grading->grade == GRADE_RIGHT)
        grading->grade = grade_of_no(submission->game->status);
    return HT_OK;
}

/* The proof that comes with a no. */

enum { LEAST_SECONDS = 60, TIMES_THE_SOLVER = 8, KEPT_OF_CHECKER = 1 << 20 };

static const char bounds_line[] = "s VERIFIED BOUNDS ";

double proof_seconds_allowed(double solver_seconds) {
    return fmax(LEAST_SECONDS, TIMES_THE_SOLVER * solver_seconds);
}

static ht_status accept_proof(struct grading *grading) {
    grading->is_proved = true;
    return GRADE(grading, GRADE_RIGHT, "%s", "");
}

static ht_status check_drat(const struct proof_check *check, ht_limits *limits,
                            struct grading *grading, ht_error *error) {
    ht_error cause = {0};
    ht_limits_set_seconds(limits, check->seconds);
    FILE *formula = fopen(check->formula, "re");
    if (!formula)
        return FAIL(error, HT_BAD_INPUT, "%s: cannot open: %s", check->formula, strerror(errno));
    FILE *proof = fopen(check->proof, "re");
    char start[32];
    const ssize_t size = proof ? pread(fileno(proof), start, sizeof start, 0) : 0;
    const bool is_other_format = size > 0 && drat_other_format(start, (size_t)size);
    const ht_status status = proof ? drat_check(formula, proof, limits, &cause)
                                   : FAIL(&cause, HT_NO_RESULT, "%s", strerror(errno));
    fclose(formula);
    if (proof)
        fclose(proof);
    if (status == HT_OK)
        return accept_proof(grading);
    if (status == HT_NO_RESULT && is_other_format)
        return GRADE(grading, GRADE_UNKNOWN, "its proof needs a proof checker: %s", cause.message);
    if (status == HT_NO_RESULT)
        return GRADE(grading, GRADE_WRONG,
                     "its proof is bad as DRAT (any other format needs a proof checker): %s",
                     cause.message);
    if (status == HT_LIMIT)
        return GRADE(grading, GRADE_UNKNOWN, "its proof could not be checked: %s", cause.message);
    return FAIL(error, status, "%s", cause.message);
}

/* Whether a line of a checker says that the no is proved. Many other lines start with the same
 * words, such as drat-trim's `c VERIFIED derivation` and VeriPB's `s VERIFIED NO CONCLUSION`. */
static bool confirms_no(const char *line, const struct grading *grading) {
    static const char *const refutations[] = {
        "s VERIFIED",               /* drat-trim */
        "c VERIFIED",               /* lrat-check */
        "s VERIFIED UNSAT",         /* cake_lpr */
        "s VERIFIED UNSATISFIABLE", /* VeriPB */
    };
    for (size_t i = 0; i < COUNT_OF(refutations); i++)
        if (strcmp(line, refutations[i]) == 0)
            return true;
    /* For a formula that optimizes, VeriPB prints `s VERIFIED BOUNDS LOW <= obj <= HIGH`. The no is
     * proved if nothing is cheaper than the solver's own model, or if there is no model at all. */
    if (!g_str_has_prefix(line, bounds_line))
        return false;
    const char *low = line + strlen(bounds_line);
    char *end = NULL;
    const double least = (double)strtoll(low, &end, 10);
    return g_str_has_prefix(low, "INF <=") ||
           (grading->has_value && grading->has_cost && end != low && least >= grading->cost);
}

/* Whether a line of a checker says that the proof is bad, or proves something else. */
static bool rejects_proof(const char *line) {
    static const char *const starts[] = {
        /* drat-trim and lrat-check */
        "s NOT VERIFIED",
        "c NOT VERIFIED",
        "s DERIVATION",
        "c VERIFIED derivation",
        "c illegal literal",
        /* cake_lpr */
        "c Checking failed",
        "c empty clause not derived",
        /* VeriPB */
        "s VERIFIED NO CONCLUSION",
        "s VERIFIED SAT",
        "s UNDER ASSERTIONS",
        "Verification failed",
        "Error: Checking error",
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (g_str_has_prefix(line, starts[i]))
            return true;
    return strstr(line, "unjustified assumptions") || strstr(line, "unchecked assumptions");
}

/* Checkers disagree on exit codes: drat-trim gives 0 at its time limit and 1 for some good proofs,
 * and cake_lpr gives 0 for a bad one. So their words decide, and without those nothing is known. */
static ht_status grade_checker(const struct execution *execution, struct grading *grading) {
    struct grading failure = {0};
    if (!execution_ended_by_itself(execution)) {
        grade_cut_off(execution, &failure);
        return GRADE(grading, failure.grade == GRADE_NOT_STARTED ? failure.grade : GRADE_UNKNOWN,
                     "its proof could not be checked: the checker's outcome is %s%s%s",
                     grade_names[failure.grade], *failure.detail.message ? ": " : "",
                     failure.detail.message);
    }
    const struct transcript *const streams[] = {&execution->out, &execution->err};
    bool is_confirmed = false;
    struct output_line line;
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        for (size_t at = 0; transcript_next_line(streams[i], &at, &line);) {
            const bool confirms = confirms_no(line.text, grading);
            const bool falls_short = !confirms && g_str_has_prefix(line.text, bounds_line) &&
                                     (grading->has_cost || !grading->has_value);
            is_confirmed |= confirms && streams[i] == &execution->out;
            if ((falls_short || rejects_proof(line.text)) && !says_out_of_memory(execution))
                return GRADE(grading, GRADE_WRONG, "its proof is bad: the checker said '%s'",
                             line.text);
        }
    }
    if (is_confirmed && !says_out_of_memory(execution))
        return accept_proof(grading);
    /* This is how a user's own script says no. */
    if (execution->code == EXIT_FAILURE && execution->out.total + execution->err.total == 0)
        return GRADE(grading, GRADE_WRONG, "its proof is bad: the checker failed with exit code 1");
    char what[64];
    snprintf(what, sizeof what, "the checker gave no verdict (exit code %d)", execution->code);
    grade_quoting(execution, GRADE_UNKNOWN, what, &failure);
    const bool is_not_run =
        execution->code == EXIT_NOT_EXECUTABLE || execution->code == EXIT_NOT_FOUND;
    return GRADE(grading, is_not_run ? GRADE_NOT_STARTED : GRADE_UNKNOWN,
                 "its proof could not be checked: %s",
                 failure.grade == GRADE_OUT_OF_MEMORY ? "the checker lacked memory"
                                                      : failure.detail.message);
}

ht_status proof_grade(const struct proof_check *check, ht_limits *limits, struct grading *grading,
                      ht_error *error) {
    struct stat file;
    if (stat(check->proof, &file) != 0 || !S_ISREG(file.st_mode))
        return GRADE(grading, GRADE_WRONG, "it answered no, but its proof is missing");
    if (!check->arguments)
        return check_drat(check, limits, grading, error);
    const struct run_limits run_limits = {check->seconds, limits_memory(limits), KEPT_OF_CHECKER};
    struct execution execution;
    limits->deadline = 0;
    ht_status status = execute(check->arguments, &run_limits, false, limits, &execution, error);
    if (status == HT_OK)
        status = grade_checker(&execution, grading);
    execution_release(&execution);
    return status;
}
