/* Reads the command of a solver or a proof checker, fills in its placeholders, and finds the files
 * that it consists of. No shell ever reads the command. */
#include "base/text.h"
#include "bench/files.h"
#include "bench/job.h"
#include "bench/results.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#define INPUT_CHOICES "{game}, {cnf}, {wcnf}, {wcnf22}, {opb}, {opb16}, {lp} and {mps}"

const char *const placeholder_names[PLACEHOLDERS] = {
    "game", "cnf", "wcnf",  "wcnf22",  "opb",       "opb16",   "lp",
    "mps",  "out", "proof", "seconds", "megabytes", "hardtris"};
const char *const ready_solvers[READY_SOLVERS] = {"search", "sat", "ilp"};

/* The length of the placeholder at `text`, or 0. */
static size_t placeholder_at(const char *text, enum placeholder *found) {
    for (size_t i = 0; text[0] == '{' && i < PLACEHOLDERS; i++) {
        const size_t length = strlen(placeholder_names[i]);
        if (strncmp(text + 1, placeholder_names[i], length) == 0 && text[length + 1] == '}') {
            *found = (enum placeholder)i;
            return length + 2;
        }
    }
    return 0;
}

/* The words of the command as sh would split it, once `operators` have become spaces. No command
 * has a control character, so one can stand in for '#', which starts no comment here. */
static char **shell_words(const char *command, const char *operators) {
    char *line = g_strdelimit(g_strdelimit(g_strdup(command), "#", '\1'), operators, ' ');
    char **words = NULL;
    g_shell_parse_argv(line, NULL, &words, NULL);
    g_free(line);
    return words;
}

static size_t total_length(char *const *words) {
    size_t total = 0;
    for (; words && *words; words++)
        total += strlen(*words);
    return total;
}

static ht_status split_words(struct solver *solver, ht_error *error) {
    char **words = shell_words(solver->command, "");
    ht_status status = HT_OK;
    if (!words && solver->command[strspn(solver->command, " ")])
        status =
            FAIL(error, HT_BAD_INPUT, "found the end of the command, expected a closing ' or \"");
    /* Only an operator that is not quoted leaves the words shorter. */
    for (const char *sign = "|<>;&"; status == HT_OK && *sign; sign++) {
        char **others = shell_words(solver->command, (const char[]){*sign, '\0'});
        if (total_length(others) != total_length(words))
            status = FAIL(error, HT_BAD_INPUT,
                          "found '%c', but no shell reads the command; to use one, write sh -c "
                          "'... \"$1\" ...' sh {game}",
                          *sign);
        g_strfreev(others);
    }
    for (char **word = words; status == HT_OK && word && *word; word++)
        status = string_list_take(&solver->words, strdup(g_strdelimit(*word, "\1", '#')), error);
    g_strfreev(words);
    return status;
}

/* The length of a name in braces at `text`, or 0. */
static size_t braced_name_at(const char *text) {
    if (text[0] != '{' || !is_letter(text[1]))
        return 0;
    size_t length = 2;
    while (is_letter(text[length]) || is_digit(text[length]) ||
           (text[length] && strchr("_-.", text[length])))
        length++;
    return text[length] == '}' ? length + 1 : 0;
}

/* Any other name in braces is taken for a slip, unless it is a shell's ${name}. */
static ht_status find_placeholders(struct solver *solver, size_t *inputs, ht_error *error) {
    bool named[PLACEHOLDERS] = {false};
    enum placeholder found = PLACE_GAME;
    for (size_t i = 0; i < solver->words.count; i++) {
        const char *word = solver->words.items[i];
        for (const char *at = word; *at; at++)
            if (placeholder_at(at, &found))
                named[found] = true;
            else if (braced_name_at(at) && (at == word || at[-1] != '$'))
                return FAIL(error, HT_BAD_INPUT,
                            "found the unknown placeholder %.*s, expected {out}, {proof}, "
                            "{seconds}, {megabytes}, {hardtris}, or one of " INPUT_CHOICES,
                            (int)braced_name_at(at), at);
    }
    *inputs = 0;
    for (size_t i = 0; i < PLACE_OUT; i++) {
        *inputs += named[i];
        solver->input = named[i] ? (enum placeholder)i : solver->input;
    }
    solver->answers_in_file = named[PLACE_OUT];
    solver->writes_proof = named[PLACE_PROOF];
    return HT_OK;
}

ht_status checker_parse(const char *given, struct solver *checker, ht_error *error) {
    *checker = (struct solver){.command = strdup(given)};
    if (!checker->command)
        return FAIL_NO_MEMORY(error);
    if (!is_plain_line(given))
        return FAIL(error, HT_BAD_INPUT, "expected one line of UTF-8 with no control character");
    size_t inputs = 0;
    TRY(split_words(checker, error));
    TRY(find_placeholders(checker, &inputs, error));
    if (checker->words.count == 0 || checker->answers_in_file || inputs != checker->writes_proof)
        return FAIL(error, HT_BAD_INPUT,
                    "expected a command that names one input and {proof}, or no file at all");
    if (inputs > 0)
        return HT_OK;
    TRY(string_list_take(&checker->words, strdup("{game}"), error));
    return string_list_take(&checker->words, strdup("{proof}"), error);
}

ht_status solver_parse(const char *given, struct solver *solver, ht_error *error) {
    const size_t length = strcspn(given, "=");
    bool is_ready = false;
    for (size_t i = 0; i < READY_SOLVERS; i++)
        is_ready |= strcmp(given, ready_solvers[i]) == 0;
    *solver = (struct solver){.is_ready = is_ready};
    if (!is_ready && (!given[length] || length == 0 || length > MAX_SOLVER_NAME))
        return FAIL(error, HT_BAD_INPUT,
                    "expected search, sat, ilp, or NAME=COMMAND with a name of 1 to %d bytes",
                    MAX_SOLVER_NAME);
    if (!is_plain_line(given))
        return FAIL(error, HT_BAD_INPUT, "expected one line of UTF-8 with no control character");
    solver->name = strndup(given, length);
    solver->command =
        is_ready
            ? string_format("{hardtris} solve {game} --engine %s --memory-limit {megabytes}", given)
            : strdup(given + length + 1);
    if (!solver->name || !solver->command)
        return FAIL_NO_MEMORY(error);
    TRY(split_words(solver, error));
    size_t inputs = 0;
    TRY(find_placeholders(solver, &inputs, error));
    if (inputs != 1)
        return FAIL(error, HT_BAD_INPUT, "the command names %s, expected one of " INPUT_CHOICES,
                    inputs ? "several inputs" : "no input");
    return HT_OK;
}

void solver_release(struct solver *solver) {
    free(solver->name);
    free(solver->command);
    string_list_release(&solver->words);
}

static char *fill_in(const char *word, const char *const values[PLACEHOLDERS]) {
    byte_list filled = {0};
    bool fits = true;
    for (enum placeholder found = PLACE_GAME; fits && *word;) {
        const size_t length = placeholder_at(word, &found);
        fits = byte_list_append(&filled, length ? values[found] : word,
                                length ? strlen(values[found]) : 1);
        word += length ? length : 1;
    }
    if (fits && byte_list_append(&filled, "", 1))
        return filled.items;
    free(filled.items);
    return NULL;
}

ht_status solver_arguments(const struct solver *solver, const char *const values[PLACEHOLDERS],
                           string_list *arguments, ht_error *error) {
    for (size_t i = 0; i < solver->words.count; i++)
        TRY(string_list_take(arguments, fill_in(solver->words.items[i], values), error));
    return ARRAY_PUSH(arguments, NULL) ? HT_OK : FAIL_NO_MEMORY(error);
}

/* A program is sought in PATH, unless its name has a '/'. */
static struct hash hash_program(const char *name) {
    if (strcmp(name, "{hardtris}") == 0)
        return hash_file("/proc/self/exe");
    char *path = strchr(name, '/') ? g_strdup(name) : g_find_program_in_path(name);
    const struct hash hash = hash_file(path ? path : "");
    g_free(path);
    return hash;
}

struct hash solver_program_hash(const struct solver *solver) {
    return hash_program(solver->words.items[0]);
}

static bool add_file_hash(const char *name, json_t *hashes) {
    if (json_object_get(hashes, name))
        return true;
    struct hash hash = hash_file(name);
    if (!*hash.text)
        hash = hash_program(name);
    return !*hash.text || json_object_set_new(hashes, name, json_string(hash.text)) == 0;
}

/* A word may hold several names, as `--config=FILE`, a class path and the script of `sh -c` do. */
static bool add_file_hashes_in(const char *word, json_t *hashes) {
    static const char separators[] = " =:,;|&<>()'\"`";
    bool is_added = add_file_hash(word, hashes);
    for (const char *at = word; is_added && *(at += strspn(at, separators));
         at += strcspn(at, separators)) {
        char *name = strndup(at, strcspn(at, separators));
        is_added = name && add_file_hash(name, hashes);
        free(name);
    }
    return is_added;
}

bool solver_add_file_hashes(const struct solver *solver, json_t *hashes) {
    const size_t count = solver->is_ready ? 1 : solver->words.count;
    bool is_added = hashes != NULL;
    for (size_t i = 0; is_added && i < count; i++) {
        is_added = add_file_hashes_in(solver->words.items[i], hashes);
        if (is_added && i > 0 && strcmp(solver->words.items[i - 1], "-m") == 0) {
            char *module = string_format("%s.py", solver->words.items[i]);
            is_added = module && add_file_hash(module, hashes);
            free(module);
        }
    }
    return is_added;
}
