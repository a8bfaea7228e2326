#include "solvers/queues/chance/chance.h"
#include "cli/solution_output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct lost_printer {
    const struct invocation *call;
    const struct chance_answer *answer;
    uint64_t walked;
    bool has_printed;
};

static ht_status read_patterns(const struct invocation *call, const ht_game *game,
                               struct pattern_set *patterns) {
    const char *given = option_text(call, "queues");
    /* No pattern has a '.' or a '/', so a mistyped file is reported as one. */
    const bool is_path = strcmp(given, "-") == 0 || strpbrk(given, "./");
    struct stat file;
    const bool is_file = is_path || (stat(given, &file) == 0 && !S_ISDIR(file.st_mode));
    if (is_file && !is_path)
        fprintf(stderr, "reading patterns from the file %s; for that pattern, write '%s;'\n", given,
                given);
    struct text text;
    TRY(is_file ? text_read(given, call->limits, &text, call->error)
                : text_decode(given, strlen(given), "<queues>", &text, call->error));
    const ht_status status =
        patterns_read(&text, game->rules.rotation->kinds, call->limits, patterns, call->error);
    text_release(&text);
    return status;
}

/* The JSON is written by hand, since the list may be too long to build. It has only letters. */
static ht_status print_if_lost(void *context, const enum piece *queue, size_t length,
                               ht_error *error) {
    struct lost_printer *printer = context;
    if (!chance_is_lost(printer->answer, printer->walked++))
        return HT_OK;
    FILE *out = printer->call->out;
    const bool is_json = option_flag(printer->call, "json");
    fputs(!is_json ? "" : printer->has_printed ? ", \"" : "\"", out);
    for (size_t i = 0; i < length; i++)
        fputc(piece_letter(queue[i]), out);
    fputc(is_json ? '"' : '\n', out);
    printer->has_printed = true;
    return stream_check(out, error);
}

static ht_status print_answer(const struct invocation *call, const struct pattern_set *patterns,
                              const struct chance_answer *answer) {
    const bool is_json = option_flag(call, "json");
    const bool lists = option_flag(call, "lost");
    if (is_json)
        fprintf(call->out,
                "{\"won\": %" PRIu64 ", \"total\": %" PRIu64 ", \"searches\": %" PRIu64 "%s",
                answer->won, patterns->queue_count, answer->searches, lists ? ", \"lost\": [" : "");
    else
        fprintf(call->out, "%" PRIu64 "/%" PRIu64 "\n", answer->won, patterns->queue_count);
    if (lists)
        TRY(patterns_walk(patterns, print_if_lost,
                          &(struct lost_printer){.call = call, .answer = answer}, call->error));
    if (is_json)
        fputs(lists ? "]}\n" : "}\n", call->out);
    return HT_OK;
}

static ht_status run_chance(struct invocation *call) {
    if (!option_flag(call, "queues"))
        return USAGE_ERROR(call,
                           "--queues is missing, expected a pattern such as '*p7', or a file");
    struct pattern_set patterns = {0};
    struct chance_request request = {.patterns = &patterns, .limits = call->limits};
    struct chance_answer answer = {0};
    ht_game *game = NULL;
    TRY(option_threads(call, &request.threads));
    TRY(ht_game_read(call->operands[0], call->limits, &game, call->error));
    request.game = game;
    ht_status status = read_patterns(call, game, &patterns);
    if (status == HT_OK)
        status = chance_run(&request, &answer, call->error);
    progress_clear();
    if (status == HT_OK)
        status = print_answer(call, &patterns, &answer);
    free(answer.lost);
    patterns_release(&patterns);
    ht_game_free(game);
    return status;
}

static const struct option_spec options[] = {
    {"queues", "PATTERN", "such as 'T,*p4' or '[SZL]!;[^I]p3', or a file of patterns", INPUT_FILE},
    {"lost", NULL, "list the queues that fail", NULL},
    OPTION_THREADS,
    OPTION_JSON,
    {0},
};

const struct command chance_command = {
    .name = "chance",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "count the queues of a pattern that win a game",
    .details = "Solves the game for each different queue of the pattern, in place of its own\n"
               "pieces, and prints WON/TOTAL. Patterns are those of solution-finder. Exits 0,\n"
               "or 3 at a limit, with no fraction.",
    .example = "hardtris chance a.game --queues '*p7' --lost",
    .options = options,
    .run = run_chance,
};
