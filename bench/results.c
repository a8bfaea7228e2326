/* Checks the record of a run, and gathers results into a set. The set notes whatever makes two of
 * them unfit to compare. */
#include "bench/results.h"

#include "bench/files.h"

#include <stdlib.h>
#include <string.h>

const char *const grade_names[GRADES] = {"right",         "unconfirmed-no",  "wrong",
                                         "crashed",       "could-not-start", "timed-out",
                                         "out-of-memory", "unknown",         "missing"};

static const double largest_measure = 1e19;

static size_t index_of(const char *name, const char *const *names, size_t count) {
    size_t index = 0;
    while (index < count && strcmp(name, names[index]) != 0)
        index++;
    return index;
}

const char *result_text(const struct result *result, const char *key) {
    const char *text = json_string_value(json_object_get(result->record, key));
    return text ? text : "";
}

static ht_status check_values(const struct result *result, ht_error *error) {
    static const char *const shown[] = {"game",         "hash",    "known_by",
                                        "formula_hash", "solver",  "command",
                                        "program_hash", "machine", "detail"};
    const double measures[] = {result->time_limit, result->memory_limit, result->wall_seconds,
                               result->cpu_seconds, result->peak_bytes};
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        if (!is_plain_line(result_text(result, shown[i])))
            return FAIL(error, HT_BAD_INPUT,
                        "found a control character in '%s', expected plain text", shown[i]);
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        if (measures[i] < 0 || measures[i] > largest_measure)
            return FAIL(error, HT_BAD_INPUT, "found %g, expected a time or a size from 0 to %g",
                        measures[i], largest_measure);
    if (result_is_solved(result) && result->answer == STATUS_OPEN)
        return FAIL(error, HT_BAD_INPUT,
                    "found the outcome '%s' with no answer, expected sat or unsat",
                    grade_names[result->grade]);
    if (result->grade == GRADE_UNCONFIRMED && result->answer == STATUS_SAT)
        return FAIL(error, HT_BAD_INPUT,
                    "found an unconfirmed no whose answer is sat, expected unsat");
    if (strlen(result->solver) > MAX_SOLVER_NAME)
        return FAIL(error, HT_BAD_INPUT, "expected a solver's name of at most %d bytes",
                    MAX_SOLVER_NAME);
    return HT_OK;
}

static ht_status unpack(struct result *result, ht_error *error) {
    const double version = json_number_value(json_object_get(result->record, RESULT_KEY));
    if (version > RESULT_VERSION)
        return FAIL(error, HT_BAD_INPUT,
                    "found format version %g, expected at most %d: the file needs a newer hardtris",
                    version, RESULT_VERSION);
    if (version < 1)
        return FAIL(error, HT_BAD_INPUT,
                    "found no key '" RESULT_KEY "', expected a line of a benchmark's results");
    const char *status = "";
    const char *outcome = "";
    const char *answer = game_status_names[STATUS_OPEN];
    json_error_t problem;
    if (json_unpack_ex(result->record, &problem, 0, "{ss ss ss ss ss ss sF sF s?s s?s s?F s?F s?F}",
                       "game", &result->game, "hash", &result->hash, "status", &status, "known_by",
                       &result->known_by, "solver", &result->solver, "outcome", &outcome,
                       "time_limit", &result->time_limit, "memory_limit", &result->memory_limit,
                       "answer", &answer, "detail", &result->detail, "wall_seconds",
                       &result->wall_seconds, "cpu_seconds", &result->cpu_seconds, "peak_bytes",
                       &result->peak_bytes) != 0)
        return FAIL(error, HT_BAD_INPUT, "expected a whole result: %s", problem.text);
    const size_t status_index = index_of(status, game_status_names, GAME_STATUSES);
    const size_t answer_index = index_of(answer, game_status_names, GAME_STATUSES);
    const size_t grade_index = index_of(outcome, grade_names, GRADES);
    if (status_index == GAME_STATUSES || answer_index == GAME_STATUSES)
        return FAIL(error, HT_BAD_INPUT,
                    "expected a status and an answer that are sat, unsat or unknown");
    if (grade_index == GRADES)
        return FAIL(error, HT_BAD_INPUT,
                    "found the outcome '%.40s', expected one such as right or timed-out", outcome);
    result->status = (enum game_status)status_index;
    result->answer = (enum game_status)answer_index;
    result->grade = (enum grade)grade_index;
    return check_values(result, error);
}

ht_status result_from_record(json_t *record, struct result *result, ht_error *error) {
    *result = (struct result){.record = record, .detail = ""};
    const ht_status status = record ? unpack(result, error) : FAIL_NO_MEMORY(error);
    if (status != HT_OK)
        result_release(result);
    return status;
}

void result_release(struct result *result) {
    json_decref(result->record);
    free(result->regression);
    result->record = NULL;
    result->regression = NULL;
}

const char *result_last_output(const struct result *result, const char *stream) {
    enum { MOST_BYTES = 1000, CONTINUATION_MASK = 0xc0, CONTINUATION = 0x80 };
    const char *text = result_text(result, stream);
    if (strlen(text) <= MOST_BYTES)
        return text;
    text += strlen(text) - MOST_BYTES;
    while (((unsigned char)*text & CONTINUATION_MASK) == CONTINUATION)
        text++;
    const char *line_end = strchr(text, '\n');
    return line_end && line_end - text < MOST_BYTES / 4 ? line_end + 1 : text;
}

void result_drop_output(struct result *result) {
    static const char *const streams[] = {"stdout", "stderr"};
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (result_is_solved(result) ||
            json_object_set_new(result->record, streams[i],
                                json_string(result_last_output(result, streams[i]))) != 0)
            json_object_del(result->record, streams[i]);
    json_object_del(result->record, "play");
}

ht_status result_mark_wrong(struct result *result, json_t *detail, ht_error *error) {
    const bool is_set =
        json_object_set_new(result->record, "detail", detail) == 0 &&
        json_object_set_new(result->record, "outcome", json_string(grade_names[GRADE_WRONG])) == 0;
    result->grade = GRADE_WRONG;
    result->detail = result_text(result, "detail");
    return is_set ? HT_OK : FAIL_NO_MEMORY(error);
}

enum grade grade_of_no(enum game_status status) {
    return status == STATUS_UNSAT ? GRADE_RIGHT
           : status == STATUS_SAT ? GRADE_WRONG
                                  : GRADE_UNCONFIRMED;
}

bool result_is_solved(const struct result *result) {
    return result->grade == GRADE_RIGHT || result->grade == GRADE_UNCONFIRMED;
}

bool result_is_final(const struct result *result) {
    return result->grade != GRADE_MISSING && result->grade != GRADE_NOT_STARTED;
}

bool result_has_winning_play(const struct result *result) {
    /* A play with a value was verified, whatever became of the claim that it is the best. */
    return result->answer == STATUS_SAT &&
           (result->grade == GRADE_RIGHT || json_object_get(result->record, "value"));
}

ht_status note_add(json_t *notes, ht_error *error, const char *format, ...) {
    char line[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    json_t *plain = json_plain(line, strlen(line), false);
    const bool added = plain && json_object_set(notes, json_string_value(plain), json_true()) == 0;
    json_decref(plain);
    return added ? HT_OK : FAIL_NO_MEMORY(error);
}

static const struct trait {
    const char *key;
    const char *label;
    enum condition condition;
    bool of_game;
    bool of_solver;
} traits[] = {
    {"hash", "the hash", CONDITION_GAME, true, false},
    {"formula_hash", "the formula's hash", CONDITION_FORMULA, true, true},
    {"command", "the command", CONDITION_COMMAND, false, true},
    {"proof_checker", "the proof checker", CONDITION_COMMAND, false, true},
    {"program_hash", "the program's hash", CONDITION_PROGRAM, false, true},
    {"time_limit", "the time limit", CONDITION_LIMITS, false, false},
    {"memory_limit", "the memory limit", CONDITION_LIMITS, false, false},
    {"machine", "the machine", CONDITION_MACHINE, false, false},
};

static ht_status note_difference(const struct result *a, const struct result *b,
                                 const struct trait *trait, const char *introduction, json_t *notes,
                                 ht_error *error) {
    const json_t *left = json_object_get(a->record, trait->key);
    const json_t *right = json_object_get(b->record, trait->key);
    const char *owner = trait->of_game ? a->game : trait->of_solver ? a->solver : "";
    if (json_is_number(left) && json_is_number(right) &&
        json_number_value(left) != json_number_value(right)) {
        if (strcmp(trait->key, "time_limit") == 0)
            return note_add(notes, error, "%s differ in %s: %g s and %g s", introduction,
                            trait->label, a->time_limit, b->time_limit);
        return note_add(notes, error, "%s differ in %s: %s and %s", introduction, trait->label,
                        size_text(a->memory_limit).text, size_text(b->memory_limit).text);
    }
    if (!json_is_string(left) || !json_is_string(right) || json_equal(left, right))
        return HT_OK;
    return note_add(notes, error, "%s differ in %s%s%s: '%s' and '%s'", introduction, trait->label,
                    *owner ? " for " : "", owner, json_string_value(left),
                    json_string_value(right));
}

static ht_status note_changed_files(const struct result *a, const struct result *b,
                                    const char *introduction, json_t *notes, ht_error *error) {
    json_t *files = json_object_get(a->record, "file_hashes");
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *name = json_object_iter_key(at);
        const char *left = json_string_value(json_object_iter_value(at));
        const char *right =
            json_string_value(json_object_get(json_object_get(b->record, "file_hashes"), name));
        /* The program itself has had its note. */
        if (left && right && strcmp(left, right) != 0 &&
            strcmp(left, result_text(a, "program_hash")) != 0)
            TRY(note_add(notes, error,
                         "%s differ in the hash of %.200s, which %s uses: '%s' and '%s'",
                         introduction, name, a->solver, left, right));
    }
    return HT_OK;
}

ht_status note_differences(const struct result *a, const struct result *b, int conditions,
                           const char *introduction, json_t *notes, ht_error *error) {
    const bool same_game = strcmp(a->game, b->game) == 0;
    const bool same_solver = strcmp(a->solver, b->solver) == 0;
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        const struct trait *trait = &traits[i];
        if ((conditions & (int)trait->condition) && (same_game || !trait->of_game) &&
            (same_solver || !trait->of_solver))
            TRY(note_difference(a, b, trait, introduction, notes, error));
    }
    return same_solver && (conditions & CONDITION_PROGRAM)
               ? note_changed_files(a, b, introduction, notes, error)
               : HT_OK;
}

/* A set of results. */

ht_status results_init(struct results *results, ht_error *error) {
    *results = (struct results){.games = json_object(),
                                .solvers = json_object(),
                                .notes = json_object(),
                                .cut_files = json_object()};
    return results->games && results->solvers && results->notes && results->cut_files
               ? HT_OK
               : FAIL_NO_MEMORY(error);
}

void results_release(struct results *results) {
    for (size_t i = 0; i < results->runs.count; i++)
        result_release(&results->runs.items[i]);
    free(results->runs.items);
    json_decref(results->games);
    json_decref(results->solvers);
    json_decref(results->notes);
    json_decref(results->cut_files);
    *results = (struct results){0};
}

static struct result *run_at(const struct results *results, const json_t *index) {
    return index ? &results->runs.items[json_integer_value(index)] : NULL;
}

struct result *results_find(const struct results *results, const char *game, const char *solver) {
    json_t *runs = json_object_get(results->games, game);
    return run_at(results, solver ? json_object_get(runs, solver)
                                  : json_object_iter_value(json_object_iter(runs)));
}

const struct result *results_find_winner(const struct results *results, const char *game) {
    json_t *runs = json_object_get(results->games, game);
    for (void *at = json_object_iter(runs); at; at = json_object_iter_next(runs, at)) {
        const struct result *result = run_at(results, json_object_iter_value(at));
        if (result_has_winning_play(result))
            return result;
    }
    return NULL;
}

ht_status results_compare(const struct results *results, const struct result *result,
                          int conditions, const char *introduction, json_t *notes,
                          ht_error *error) {
    const int shared = CONDITION_LIMITS | CONDITION_MACHINE;
    const struct {
        const struct result *other;
        int conditions;
    } comparisons[] = {
        {results_find(results, result->game, NULL), CONDITION_GAME},
        {results_find(results, result->game, result->solver), CONDITION_FORMULA},
        {run_at(results, json_object_get(results->solvers, result->solver)),
         CONDITION_COMMAND | CONDITION_PROGRAM},
        {results->runs.count ? &results->runs.items[results->typical] : NULL, shared},
    };
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (comparisons[i].other && comparisons[i].other->grade != GRADE_NOT_STARTED)
            TRY(note_differences(comparisons[i].other, result,
                                 conditions & comparisons[i].conditions, introduction, notes,
                                 error));
    return HT_OK;
}

/* Of two results for one run, the one of greater weight is kept. */
static int weight(const struct result *result) {
    const bool is_wrong = result->grade == GRADE_WRONG;
    if (!result_is_final(result))
        return result->grade == GRADE_NOT_STARTED;
    return 2 + 2 * is_wrong + result_has_winning_play(result);
}

static bool index_run(struct results *results, const struct result *result, size_t index) {
    const struct result *of_solver =
        run_at(results, json_object_get(results->solvers, result->solver));
    json_t *number = json_integer((json_int_t)index);
    if (!json_object_get(results->games, result->game))
        json_object_set_new(results->games, result->game, json_object());
    bool indexed =
        json_object_set(json_object_get(results->games, result->game), result->solver, number) == 0;
    if (!of_solver || (!result_is_final(of_solver) && result_is_final(result)))
        indexed &= json_object_set(results->solvers, result->solver, number) == 0;
    if (!result_is_final(&results->runs.items[results->typical]) && result_is_final(result))
        results->typical = index;
    json_decref(number);
    return indexed;
}

/* If one of two runs of a solver won the game and the other said no, the no is wrong. */
static ht_status convict(struct result *run, const struct result *other, ht_error *error) {
    if (run->answer != STATUS_UNSAT || !result_has_winning_play(other))
        return HT_OK;
    return result_mark_wrong(run, json_string("it answered no, but won the game in another run"),
                             error);
}

/* Adds the result to the set. If that has the run already, *result gets the one that is not kept.
 */
static ht_status place(struct results *results, struct result *result, ht_error *error) {
    const struct result *same_game = results_find(results, result->game, NULL);
    if (same_game && strcmp(same_game->hash, result->hash) != 0)
        return FAIL(error, HT_BAD_INPUT,
                    "the results differ in the hash for %s: '%s' and '%s', so they are of two "
                    "games and cannot be merged",
                    result->game, same_game->hash, result->hash);
    if (result->grade != GRADE_NOT_STARTED)
        TRY(results_compare(results, result, ALL_CONDITIONS, "the merged results", results->notes,
                            error));
    struct result *old = results_find(results, result->game, result->solver);
    if (old && result_is_final(old) && result_is_final(result) &&
        !json_equal(old->record, result->record))
        TRY(note_add(results->notes, error, "some runs of %s were made twice, and count once",
                     result->solver));
    if (old) {
        TRY(convict(old, result, error));
        TRY(convict(result, old, error));
    }
    if (old &&
        (weight(result) < weight(old) || (weight(result) == weight(old) && result_is_final(old))))
        return HT_OK;
    if (!old && !ARRAY_PUSH(&results->runs, (struct result){0}))
        return FAIL_NO_MEMORY(error);
    struct result *slot = old ? old : &results->runs.items[results->runs.count - 1];
    const struct result replaced = *slot;
    *slot = *result;
    *result = replaced;
    return index_run(results, slot, (size_t)(slot - results->runs.items)) ? HT_OK
                                                                          : FAIL_NO_MEMORY(error);
}

/* Release 1.1.0 calls a family of the built-in suites `narrow`, which is now `slim`. A record of
 * such a game takes the name under which the same game is known already. */
static bool migrate_name(const struct results *known, json_t *record) {
    static const char *const families[] = {"narrow-", "slim-"};
    const char *game = json_string_value(json_object_get(record, "game"));
    for (size_t i = 0; game && i < COUNT_OF(families); i++) {
        if (strncmp(game, families[i], strlen(families[i])) != 0 || results_find(known, game, NULL))
            continue;
        char name[32];
        snprintf(name, sizeof name, "%s%s", families[1 - i], game + strlen(families[i]));
        const struct result *same = results_find(known, name, NULL);
        if (same &&
            json_equal(json_object_get(same->record, "hash"), json_object_get(record, "hash")))
            return json_object_set_new(record, "game", json_string(name)) == 0;
    }
    return true;
}

ht_status results_add(struct results *results, json_t *record, ht_error *error) {
    struct result result;
    const json_int_t runs = json_integer_value(json_object_get(record, RUNS_KEY));
    if (runs > (json_int_t)results->announced)
        results->announced = (size_t)runs;
    json_object_del(record, RUNS_KEY);
    if (!migrate_name(results->names ? results->names : results, record)) {
        json_decref(record);
        return FAIL_NO_MEMORY(error);
    }
    TRY(result_from_record(record, &result, error));
    if (!results->keeps_output)
        result_drop_output(&result);
    const ht_status status = place(results, &result, error);
    result_release(&result);
    return status;
}
