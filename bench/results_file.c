/* Reads and writes results files. A file only ever grows by whole lines, so a benchmark that was
 * stopped can be resumed and no stored run is lost. */
#include "base/text.h"
#include "bench/files.h"
#include "bench/results.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A killed run leaves the start of one of our own lines. Any other broken line is an error. */
static bool begins_like_a_result(const char *line, size_t length) {
    static const char start[] = "{\"" RESULT_KEY "\"";
    return strncmp(line, start, length < strlen(start) ? length : strlen(start)) == 0;
}

/* Adds the lines of a results file. A last line that was cut short is left out, and *torn gets
 * its length, or else 0. */
static ht_status results_parse(const struct text *text, struct results *results, size_t *torn,
                               ht_error *error) {
    struct scanner scanner = scanner_start(text, error);
    *torn = 0;
    for (scanner_skip_blank(&scanner); *scanner.at; scanner_skip_blank(&scanner)) {
        const size_t length = strcspn(scanner.at, "\n");
        json_error_t problem;
        json_t *record = json_loadb(scanner.at, length, JSON_REJECT_DUPLICATES, &problem);
        if (!record && !scanner.at[length] && begins_like_a_result(scanner.at, length)) {
            *torn = length;
            return HT_OK;
        }
        if (!record) {
            scanner.position.column += problem.column > 0 ? (uint32_t)problem.column - 1 : 0;
            return SCANNER_FAIL(&scanner, scanner.position,
                                "expected a result as one line of JSON: %s", problem.text);
        }
        ht_error cause = {0};
        const ht_status status = results_add(results, record, &cause);
        if (status != HT_OK)
            return status == HT_BAD_INPUT
                       ? SCANNER_FAIL(&scanner, scanner.position, "%s", cause.message)
                       : FAIL_NO_MEMORY(error);
        scanner_skip_line(&scanner);
    }
    return HT_OK;
}

static ht_status read_file(const char *path, const ht_limits *limits, struct results *results,
                           ht_error *error) {
    struct text text;
    size_t torn = 0;
    TRY(limits_check(limits, error));
    TRY(text_read(path, limits, &text, error));
    const ht_status status = results_parse(&text, results, &torn, error);
    text_release(&text);
    return torn ? note_add(results->cut_files, error,
                           "%s: the last line was cut short, and is left out", path)
                : status;
}

ht_status results_read(const char *path, const ht_limits *limits, struct results *results,
                       ht_error *error) {
    if (!is_folder(path))
        return read_file(path, limits, results, error);
    string_list paths = {0};
    ht_status status = folder_list(path, ".jsonl", &paths, error);
    for (size_t i = 0; status == HT_OK && i < paths.count; i++)
        status = read_file(paths.items[i], limits, results, error);
    string_list_release(&paths);
    return status;
}

/* A record as a line of ASCII, which says that its file is to hold so many runs. The caller frees
 * it. NULL when out of memory. */
static char *record_line(json_t *record, size_t runs) {
    if (json_object_set_new(record, RUNS_KEY, json_count(runs)) != 0)
        return NULL;
    char *json = json_dumps(record, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_object_del(record, RUNS_KEY);
    char *line = json ? string_format("%s\n", json) : NULL;
    free(json);
    return line;
}

/* A file that ended within a line has lost a run, unless a missing result stands in for it. */
static size_t runs_to_announce(const struct results *results) {
    size_t lost = json_object_size(results->cut_files);
    for (size_t i = 0; lost > 0 && i < results->runs.count; i++)
        lost -= results->runs.items[i].grade == GRADE_MISSING;
    const size_t least = results->runs.count + lost;
    return least > results->announced ? least : results->announced;
}

static ht_status write_new_file(const struct results *results, const char *path, ht_error *error) {
    struct output output;
    TRY(output_open(path, &output, error));
    const size_t runs = runs_to_announce(results);
    ht_status status = HT_OK;
    for (size_t i = 0; status == HT_OK && i < results->runs.count; i++) {
        char *line = record_line(results->runs.items[i].record, runs);
        fputs(line ? line : "", output.stream);
        status = line ? stream_check(output.stream, error) : FAIL_NO_MEMORY(error);
        free(line);
    }
    return output_close(&output, status, error);
}

/* A file that is being added to. */

enum { MAX_JOURNAL_SIZE = 1 << 30 };

static ht_status write_failed(const struct journal *journal, ht_error *error) {
    return FAIL(error, HT_WRITE_FAILED, "%s: cannot write: %s", journal->path, strerror(errno));
}

static ht_status read_stored(const struct journal *journal, byte_list *raw, struct results *stored,
                             ht_error *error) {
    if (!read_all(journal->descriptor, MAX_JOURNAL_SIZE, raw))
        return FAIL(error, HT_BAD_INPUT, "%s: cannot read: %s", journal->path, strerror(errno));
    if (raw->count == 0)
        return HT_OK;
    if (memchr(raw->items, 0, raw->count))
        return FAIL(error, HT_BAD_INPUT,
                    "%s: found binary data or UTF-16, expected results in UTF-8 to append to",
                    journal->path);
    struct text text;
    size_t torn = 0;
    TRY(text_decode(raw->items, raw->count, journal->path, &text, error));
    const ht_status status = results_parse(&text, stored, &torn, error);
    const bool ends_as_read =
        torn <= raw->count &&
        memcmp(raw->items + raw->count - torn, text.bytes + text.size - torn, torn) == 0;
    text_release(&text);
    TRY(status);
    if (!ends_as_read)
        return FAIL(error, HT_BAD_INPUT, "%s: the last line is cut short: remove it to resume",
                    journal->path);
    if (torn > 0)
        return ftruncate(journal->descriptor, (off_t)(raw->count - torn)) == 0
                   ? HT_OK
                   : write_failed(journal, error);
    return raw->items[raw->count - 1] == '\n' || write_all(journal->descriptor, "\n", 1)
               ? HT_OK
               : write_failed(journal, error);
}

ht_status journal_open(const char *path, struct journal *journal, struct results *stored,
                       ht_error *error) {
    *journal = (struct journal){path, open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666), 0};
    struct stat file;
    if (journal->descriptor < 0 || fstat(journal->descriptor, &file) != 0)
        return write_failed(journal, error);
    if (!S_ISREG(file.st_mode))
        return HT_OK;
    /* Unlike flock, this lock is not inherited by the workers, and works on NFS. */
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(journal->descriptor, F_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES))
        return FAIL(error, HT_BAD_INPUT, "%s: another run is writing to this file", path);
    byte_list raw = {0};
    const ht_status status = read_stored(journal, &raw, stored, error);
    free(raw.items);
    return status;
}

static ht_status append_records(const struct journal *journal, const json_t *records,
                                ht_error *error) {
    for (size_t i = 0; i < json_array_size(records); i++) {
        char *line = record_line(json_array_get(records, i), journal->runs);
        const ht_status status = !line ? FAIL_NO_MEMORY(error)
                                 : write_all(journal->descriptor, line, strlen(line))
                                     ? HT_OK
                                     : write_failed(journal, error);
        free(line);
        TRY(status);
    }
    return fdatasync(journal->descriptor) == 0 || errno == EINVAL ? HT_OK
                                                                  : write_failed(journal, error);
}

ht_status journal_append(const struct journal *journal, json_t *record, ht_error *error) {
    if (!journal->path)
        return HT_OK;
    json_t *records = json_pack("[O]", record);
    const ht_status status =
        records ? append_records(journal, records, error) : FAIL_NO_MEMORY(error);
    json_decref(records);
    return status;
}

void journal_close(struct journal *journal) {
    if (journal->path && journal->descriptor >= 0)
        close(journal->descriptor);
    journal->path = NULL;
}

static ht_status check_conditions(const struct journal *journal, const struct results *stored,
                                  struct results *planned, json_t *obstacles, ht_error *error) {
    static const char introduction[] = "this run and the stored results";
    for (size_t i = 0; i < stored->runs.count; i++) {
        const struct result *result = &stored->runs.items[i];
        const int binding =
            result_is_final(result) ? ALL_CONDITIONS & ~CONDITION_MACHINE : CONDITION_GAME;
        TRY(results_compare(planned, result, binding, introduction, obstacles, error));
        TRY(results_compare(planned, result, CONDITION_MACHINE, introduction, planned->notes,
                            error));
        const struct result *run = results_find(planned, result->game, result->solver);
        if (run && result_is_final(result) && !json_object_get(result->record, "file_hashes") &&
            json_object_size(json_object_get(run->record, "file_hashes")) > 1)
            TRY(note_add(planned->notes, error,
                         "the stored runs of %s have the hash of its program alone, so a change to "
                         "another of its files would not show",
                         run->solver));
    }
    if (json_object_size(obstacles) == 0)
        return HT_OK;
    return FAIL(error, HT_BAD_INPUT,
                "%s: cannot resume: %s. Store the results in another file, or remove this one",
                journal->path, json_object_iter_key(json_object_iter(obstacles)));
}

/* The manifest may have learnt the game's status since the run. */
static ht_status take_stored(const struct result *stored, struct result *planned, ht_error *error) {
    json_t *record = json_copy(stored->record);
    json_object_del(record, "optimum");
    record =
        json_joined(record, json_pack("{ss ss sO*}", "status", game_status_names[planned->status],
                                      "known_by", planned->known_by, "optimum",
                                      json_object_get(planned->record, "optimum")));
    if (!record)
        return FAIL_NO_MEMORY(error);
    result_release(planned);
    return result_from_record(record, planned, error);
}

ht_status journal_resume(struct journal *journal, const struct results *stored,
                         struct results *planned, size_t *resumed, ht_error *error) {
    json_t *obstacles = json_object();
    const ht_status status = obstacles
                                 ? check_conditions(journal, stored, planned, obstacles, error)
                                 : FAIL_NO_MEMORY(error);
    json_decref(obstacles);
    TRY(status);
    *resumed = 0;
    journal->runs = stored->runs.count;
    for (size_t i = 0; i < planned->runs.count; i++) {
        struct result *run = &planned->runs.items[i];
        const struct result *found = results_find(stored, run->game, run->solver);
        journal->runs += found == NULL;
        if (found && result_is_final(found)) {
            TRY(take_stored(found, run, error));
            result_drop_output(run);
            ++*resumed;
        }
    }
    return HT_OK;
}

/* Adds the results to `stored`, and lists the records that change what it holds. */
static ht_status find_new_records(const struct results *results, struct results *stored,
                                  json_t *records, ht_error *error) {
    for (size_t i = 0; i < results->runs.count; i++) {
        const struct result *run = &results->runs.items[i];
        const struct result *old = results_find(stored, run->game, run->solver);
        const bool is_known =
            old && (json_equal(old->record, run->record) || run->grade == GRADE_MISSING);
        const json_t *old_record = old ? old->record : NULL;
        const enum grade old_grade = old ? old->grade : GRADE_MISSING;
        if (is_known)
            continue;
        TRY(results_add(stored, json_copy(run->record), error));
        const struct result *kept = results_find(stored, run->game, run->solver);
        if ((kept->record != old_record || kept->grade != old_grade) &&
            json_array_append(records, run->record) != 0)
            return FAIL_NO_MEMORY(error);
    }
    return HT_OK;
}

static ht_status add_to_file(struct results *results, const char *path, struct results *stored,
                             json_t *records, ht_error *error) {
    struct journal journal;
    ht_error cause = {0};
    ht_status status = journal_open(path, &journal, stored, error);
    if (status == HT_OK && (status = find_new_records(results, stored, records, &cause)) != HT_OK)
        error_format(error, "%s: cannot add to it: %s", path, cause.message);
    if (status == HT_OK && json_object_update(results->notes, stored->notes) != 0)
        status = FAIL_NO_MEMORY(error);
    const size_t announced = runs_to_announce(results);
    journal.runs = stored->runs.count > announced ? stored->runs.count : announced;
    if (status == HT_OK)
        status = append_records(&journal, records, error);
    journal_close(&journal);
    return status;
}

ht_status results_store(struct results *results, const char *path, ht_error *error) {
    struct stat file;
    if (strcmp(path, "-") == 0 || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return write_new_file(results, path, error);
    struct results stored;
    json_t *records = json_array();
    ht_status status = results_init(&stored, error);
    stored.keeps_output = true;
    stored.names = results;
    if (status == HT_OK)
        status = add_to_file(results, path, &stored, records, error);
    results_release(&stored);
    json_decref(records);
    return status;
}
