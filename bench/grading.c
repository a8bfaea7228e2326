/* Grades a run by what the solver and the proof checker said. Programs disagree on exit codes, so a
 * code only ever explains why an answer is missing. */
#include "bench/grading.h"

#include "base/scanner.h"
#include "solvers/encoding/decode.h"
#include "solvers/sat/drat/drat.h"
#include "solvers/solve.h"

#include <errno.h>
#include <hardtris/verify.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* As the SAT Competition has them. */
enum { EXIT_YES = 10, EXIT_NO = 20 };

struct statements {
    bool yes;
    bool no;
    bool unknown;
    bool values;
};

static struct statements read_statements(const struct text *text) {
    struct statements said = {0};
    struct scanner scanner = scanner_start(text, NULL);
    for (scanner_skip_blank(&scanner); *scanner.at;
         scanner_skip_line(&scanner), scanner_skip_blank(&scanner)) {
        said.values |= scanner_at_word(&scanner, "v");
        /* MiniSat's file has a bare SAT, and a certificate's first line says yes as well. */
        if (scanner_take_word(&scanner, "s") || scanner_take_word(&scanner, "hardtris"))
            scanner_skip_spaces(&scanner);
        said.yes |= scanner_at_word(&scanner, "satisfiable") || scanner_at_word(&scanner, "sat") ||
                    scanner_at_word(&scanner, "optimum") ||
                    scanner_at_word(&scanner, "certificate");
        said.no |= scanner_at_word(&scanner, "unsatisfiable") || scanner_at_word(&scanner, "unsat");
        said.unknown |= scanner_at_word(&scanner, "unknown");
    }
    return said;
}

static bool says_out_of_memory(const struct execution *execution) {
    static const char *const phrases[] = {"out of memory", "over the memory limit", "bad_alloc",
                                          "MemoryError",   "no memory available",   "out-of-memory",
                                          "s MEMOUT"};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (transcript_mentions(&execution->out, phrases[i]) ||
            transcript_mentions(&execution->err, phrases[i]))
            return true;
    return false;
}

/* Adds the last thing that the solver said, which is usually the cause. */
static ht_status grade_quoting(const struct execution *execution, enum grade grade,
                               const char *what, struct grading *grading) {
    json_t *line = transcript_last_line(execution->err.total ? &execution->err : &execution->out);
    const char *said = line ? json_string_value(line) : "";
    if (says_out_of_memory(execution))
        error_format(&grading->detail, "it said that it lacked memory");
    else
        error_format(&grading->detail, "%s%s%s", what, *said ? ": " : "", said);
    grading->grade = says_out_of_memory(execution) ? GRADE_OUT_OF_MEMORY : grade;
    json_decref(line);
    return HT_OK;
}

/* For a command that did not end by itself, and for one that did but gave no answer. */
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

/* At its own time limit a solver may print only comments, as CaDiCaL does. */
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

/* A solver of formulas that ends well with no model has mostly not been asked for one. */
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
    if (ht_verdict_verified(verdict))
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

/* For these goals the empty play is a solution, and for any goal an optimal play is. */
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

/* z3 and SCIP print a solution in no `v` lines, so the whole of their output is read. */
static ht_status check_log(const struct submission *submission, const struct text *lines,
                           const ht_limits *limits, struct grading *grading, ht_error *error) {
    const byte_list *log = &submission->execution->log;
    struct text text;
    if (log->count == 0 || log->count > MAX_ANSWER_SIZE ||
        text_decode(log->items, log->count, "answer", &text, NULL) != HT_OK)
        return check_answer(submission, lines, limits, grading, error);
    const ht_status status = check_answer(submission, &text, limits, grading, error);
    text_release(&text);
    return status;
}

static ht_status grade_text(const struct submission *submission, const struct text *text,
                            const ht_limits *limits, struct grading *grading, ht_error *error) {
    const struct execution *execution = submission->execution;
    const struct statements said = read_statements(text);
    if (said.yes && said.no)
        return GRADE(grading, GRADE_WRONG, "it answered both yes and no");
    grading->answer = said.yes ? STATUS_SAT : said.no ? STATUS_UNSAT : STATUS_OPEN;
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
    if (submission->formula && !submission->file->count && !said.values &&
        (said.yes || text->size == 0))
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

enum { LEAST_SECONDS = 60, TIMES_THE_SOLVER = 8 };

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
    const ht_status status = proof ? drat_check(formula, proof, limits, &cause)
                                   : FAIL(&cause, HT_NO_RESULT, "%s", strerror(errno));
    fclose(formula);
    if (proof)
        fclose(proof);
    if (status == HT_OK)
        return accept_proof(grading);
    if (status == HT_NO_RESULT)
        return GRADE(grading, GRADE_WRONG,
                     "its proof is bad as DRAT (any other format needs a proof checker): %s",
                     cause.message);
    if (status == HT_LIMIT)
        return GRADE(grading, GRADE_UNKNOWN, "its proof could not be checked: %s", cause.message);
    return FAIL(error, status, "%s", cause.message);
}

/* Checkers disagree on exit codes, so only their words count. */
static ht_status grade_checker(const struct execution *execution, struct grading *grading) {
    const struct transcript *out = &execution->out;
    struct grading failure = {0};
    if (!execution_ended_by_itself(execution)) {
        grade_cut_off(execution, &failure);
        return GRADE(grading, failure.grade == GRADE_NOT_STARTED ? failure.grade : GRADE_UNKNOWN,
                     "its proof could not be checked: the checker's outcome is %s%s%s",
                     grade_names[failure.grade], *failure.detail.message ? ": " : "",
                     failure.detail.message);
    }
    if ((transcript_has_line(out, "s VERIFIED") || transcript_has_line(out, "c VERIFIED")) &&
        !transcript_mentions(out, "NOT VERIFIED"))
        return accept_proof(grading);
    grade_silence(execution, &failure);
    if (failure.grade == GRADE_NOT_STARTED || failure.grade == GRADE_OUT_OF_MEMORY)
        return GRADE(grading, failure.grade == GRADE_NOT_STARTED ? failure.grade : GRADE_UNKNOWN,
                     "its proof could not be checked: the checker failed: %s",
                     failure.detail.message);
    json_t *line = transcript_last_line(execution->err.total ? &execution->err : out);
    error_format(&grading->detail,
                 "its proof is bad: the checker did not say VERIFIED (exit code %d): %s",
                 execution->code, line ? json_string_value(line) : "");
    grading->grade = GRADE_WRONG;
    json_decref(line);
    return HT_OK;
}

ht_status proof_grade(const struct proof_check *check, ht_limits *limits, struct grading *grading,
                      ht_error *error) {
    struct stat file;
    if (stat(check->proof, &file) != 0 || !S_ISREG(file.st_mode))
        return GRADE(grading, GRADE_WRONG, "it answered no, but its proof is missing");
    if (!check->arguments)
        return check_drat(check, limits, grading, error);
    const struct run_limits run_limits = {check->seconds, limits_memory(limits), 0};
    struct execution execution;
    limits->deadline = 0;
    ht_status status = execute(check->arguments, &run_limits, false, limits, &execution, error);
    if (status == HT_OK)
        status = grade_checker(&execution, grading);
    execution_release(&execution);
    return status;
}
