/* The commands for queues that are not known in advance. */
#include "cli/command.h"
#include "solvers/queues/chance.h"
#include "solvers/queues/duel.h"
#include "solvers/solution.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* hardtris chance */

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

static ht_status chance_print_answer(const struct invocation *call,
                                     const struct pattern_set *patterns,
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
        status = chance_print_answer(call, &patterns, &answer);
    free(answer.lost);
    patterns_release(&patterns);
    ht_game_free(game);
    return status;
}

static const struct option_spec chance_options[] = {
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
    .options = chance_options,
    .run = run_chance,
};

/* hardtris duel */

static ht_status read_kinds(const struct invocation *call, const ht_game *game, kind_set *kinds) {
    const kind_set known = game->rules.rotation->kinds;
    for (const char *letter = option_text(call, "kinds"); *letter; letter++) {
        enum piece kind = PIECE_I;
        if (*letter == ',' || *letter == ' ')
            continue;
        if (!kind_from_letter(*letter, &kind) || !(known & kind_bit(kind)))
            return USAGE_ERROR(call, "--kinds has '%.40s', expected the letters %s", letter,
                               kinds_text(known).text);
        *kinds |= kind_bit(kind);
    }
    return *kinds ? HT_OK : USAGE_ERROR(call, "--kinds is empty, expected letters such as SZ");
}

static ht_status print_verdict(struct invocation *call, const ht_game *game, bool is_for_player,
                               const struct strategy_verdict *verdict) {
    const bool has_bound = verdict->wins && !is_for_player;
    call->exit_code = verdict->wins ? 0 : 1;
    if (option_flag(call, "json"))
        return json_write_line(call->out,
                               json_pack("{sb ss? ss so}", "verified", verdict->wins, "reason",
                                         verdict->wins ? NULL : verdict->flaw, "for",
                                         is_for_player ? "player" : "adversary", "most",
                                         has_bound ? json_count(verdict->most) : json_null()),
                               call->error);
    if (!verdict->wins)
        fprintf(call->out, "s NOT VERIFIED\nc %s\n", verdict->flaw);
    else if (is_for_player)
        fputs("s VERIFIED\nc the player wins\n", call->out);
    else
        fprintf(call->out, "s VERIFIED\nc the adversary wins, and allows at most %" PRIu64 " %s\n",
                verdict->most, game->goal == GOAL_ROWS ? "rows" : "pieces");
    return HT_OK;
}

static ht_status check_strategy(struct invocation *call, const struct duel_request *request) {
    struct text text;
    struct strategy strategy;
    struct strategy_verdict verdict;
    TRY(text_read(option_text(call, "check"), call->limits, &text, call->error));
    ht_status status = strategy_read(&text, call->limits, &strategy, call->error);
    text_release(&text);
    if (status == HT_OK)
        status = strategy_check(request, &strategy, &verdict, call->error);
    if (status == HT_OK)
        status = print_verdict(call, request->game, strategy.is_for_player, &verdict);
    strategy_release(&strategy);
    return status;
}

static ht_status duel_print_answer(struct invocation *call, const ht_game *game,
                                   const struct duel_answer *answer) {
    const bool has_value = !answer->player_wins && game->goal == GOAL_SURVIVE;
    progress_clear();
    call->exit_code = answer->player_wins ? OUTCOME_SATISFIABLE : OUTCOME_UNSATISFIABLE;
    if (option_flag(call, "json"))
        return json_write_line(call->out,
                               json_pack("{ss so so}", "answer",
                                         answer->player_wins ? "sat" : "unsat", "value",
                                         has_value ? json_count(answer->pieces) : json_null(),
                                         "positions", json_count(answer->positions)),
                               call->error);
    if (has_value)
        fprintf(call->out, "o %" PRIu64 "\n", answer->pieces);
    fputs(answer->player_wins ? "s SATISFIABLE\n" : "s UNSATISFIABLE\n", call->out);
    return HT_OK;
}

static ht_status print_unknown(struct invocation *call, const struct duel_answer *answer) {
    const struct solution unknown = {.stopped = true};
    if (!option_flag(call, "json"))
        return unknown_print(call);
    spell_options_as_flags(call->error);
    json_t *positions = json_pack("{so}", "positions", json_count(answer->positions));
    return json_write_line(
        call->out, json_joined(solution_json(NULL, &unknown, call->error), positions), call->error);
}

static ht_status decide(struct invocation *call, const struct duel_request *request,
                        struct duel_answer *answer) {
    struct side_file output = {0};
    if (option_flag(call, "strategy"))
        TRY(side_file_open(call, option_text(call, "strategy"), "", &output));
    const ht_status status = duel_solve(request, output.stream, answer, call->error);
    TRY(side_file_close(call, &output, status));
    return duel_print_answer(call, request->game, answer);
}

static ht_status check_options(const struct invocation *call) {
    if (!option_flag(call, "kinds"))
        return USAGE_ERROR(call, "--kinds is missing, expected letters such as SZ");
    if (option_flag(call, "check") && option_flag(call, "strategy"))
        return USAGE_ERROR(call, "--strategy does not go with --check");
    if (option_flag(call, "strategy") && strcmp(option_text(call, "strategy"), "-") == 0)
        return USAGE_ERROR(call, "the strategy needs a file of its own");
    return HT_OK;
}

static ht_status run_duel(struct invocation *call) {
    const bool checks = option_flag(call, "check");
    int64_t preview = 0;
    TRY(check_options(call));
    TRY(option_integer(call, "preview", 0, MAX_PREVIEW, &preview));
    if (!checks)
        process_answers_at_limit(call);
    ht_game *game = NULL;
    struct duel_answer answer = {0};
    ht_status status = ht_game_read(call->operands[0], call->limits, &game, call->error);
    struct duel_request request = {
        .game = game, .preview = (int32_t)preview, .limits = call->limits};
    if (status == HT_OK)
        status = duel_check_goal(game, call->error);
    if (status == HT_OK)
        status = read_kinds(call, game, &request.kinds);
    if (status == HT_OK)
        status = checks ? check_strategy(call, &request) : decide(call, &request, &answer);
    ht_game_free(game);
    return status == HT_LIMIT && !checks ? print_unknown(call, &answer) : status;
}

static const struct option_spec duel_options[] = {
    {"kinds", "KINDS", "the letters that the adversary chooses from, such as SZ", NULL},
    {"preview", "K", "pieces that the player sees beyond those to play (default 0)", NULL},
    {"strategy", "FILE", "write the winner's strategy", OUTPUT_FILE},
    {"check", "FILE", "check such a strategy with the plain move generator", INPUT_FILE},
    OPTION_JSON,
    {0},
};

const struct command duel_command = {
    .name = "duel",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "play against an adversary who chooses the pieces",
    .details = "Decides whether the player can go on for ever (goal survive), or force N rows\n"
               "(goal rows). Prints 's SATISFIABLE' (exit 10), 's UNSATISFIABLE' (exit 20) or, at\n"
               "a limit, 's UNKNOWN' (exit 0). For survive, a no comes with 'o N', the pieces\n"
               "that the player can be sure of. --check prints 's VERIFIED' and exits 0, or\n"
               "'s NOT VERIFIED' and exits 1.",
    .example = "hardtris duel a.game --kinds SZ --preview 1 --strategy a.strategy\n"
               "hardtris duel a.game --kinds SZ --preview 1 --check a.strategy",
    .options = duel_options,
    .run = run_duel,
};
