/* A libFuzzer harness for any reader: it writes each input to the file HARDTRIS_FUZZ_FILE and runs
 * the command HARDTRIS_FUZZ_COMMAND on it, in process. run.py has the table of both. */
#include "cli/command.h"
#include "solvers/drat.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_WORDS = 32 };

static void give_up(const char *cause) {
    fprintf(stderr, "fuzz-readers: %s\n", cause);
    abort();
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    if (!value)
        give_up("start it with ./dev fuzz");
    return value;
}

static void write_input(const uint8_t *data, size_t size) {
    /* A fresh file: some file systems flush one that is emptied and written again. */
    unlink(setting("HARDTRIS_FUZZ_FILE"));
    FILE *file = fopen(setting("HARDTRIS_FUZZ_FILE"), "w");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        give_up("cannot write the input");
}

/* `drat FORMULA PROOF`. Through `decode`, nearly all the time would go into making the formula. */
static ht_status check_proof(char **words, const ht_limits *limits, ht_error *error) {
    FILE *formula = fopen(words[1], "r");
    FILE *proof = fopen(words[2], "r");
    if (!formula || !proof)
        give_up("cannot open the formula or the proof");
    const ht_status status = drat_check(formula, proof, limits, error);
    fclose(formula);
    fclose(proof);
    return status;
}

static ht_status run_command(int count, char **words, ht_limits *limits, ht_error *error) {
    struct invocation call = {.command = count ? command_named(words[0]) : NULL,
                              .limits = limits,
                              .out = fopen("/dev/null", "w"),
                              .error = error};
    if (!call.command || !call.out || invocation_start(count, words, &call) != HT_OK)
        give_up("the command line is wrong");
    const ht_status status = call.command->run(&call);
    fclose(call.out);
    invocation_release(&call);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    write_input(data, size);
    char *line = strdup(setting("HARDTRIS_FUZZ_COMMAND"));
    char *words[MOST_WORDS + 1] = {0};
    int count = 0;
    for (char *rest = line; rest && count < MOST_WORDS;)
        words[count++] = strsep(&rest, " ");
    ht_error error = {0};
    ht_limits limits = {.memory = 64 << 20};
    ht_limits_set_seconds(&limits, 0.05);
    const ht_status status = count == 3 && strcmp(words[0], "drat") == 0
                                 ? check_proof(words, &limits, &error)
                                 : run_command(count, words, &limits, &error);
    if (status == HT_INTERNAL)
        give_up(error.message);
    if (status != HT_OK && !*error.message)
        give_up("a failure has no message");
    free(line);
    return 0;
}
