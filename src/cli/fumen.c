/* The command that converts to or from a fumen, as its operand suggests. */
#include "formats/fumen.h"
#include "cli/command.h"
#include "verify/verify.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HIGHEST_GAME = 1000 };

/* All of them are for reading a fumen. */
static const struct option_spec options[] = {
    {"certificate", "FILE", "also write the moves that the pages play", OUTPUT_FILE},
    {"string", "N", "which of several fumens in the file (default 1)", NULL},
    {"page", "N", "start from this page (default 1)", NULL},
    {"last-page", "N", "end with this page", NULL},
    {"queue", "PIECES", "such as TIOSZ, in place of the comment's queue", NULL},
    {"height", "N", "the game's rows (default 27)", NULL},
    {"rotation", "NAME", ROTATION_CHOICES " (default " FUMEN_ROTATION ")", "instant srs srs+ nes"},
    {"agility", "A", AGILITY_CHOICES " (default free)", "free hard-drop 20g"},
    {"hold", "yes|no", "allow hold (default: if a quiz uses it)", "yes no"},
    {"entry", "any", "let pieces enter in any orientation and column", "any"},
    {"goal", "GOAL", "such as perfect or 'rows 4' (default: what is played)", NULL},
    {0},
};

static ht_status read_goal(const struct invocation *call, struct import_options *import) {
    const char *text = option_text(call, "goal");
    import->has_goal = text != NULL;
    if (!text)
        return HT_OK;
    struct scanner scanner = {.at = text, .name = "--goal"};
    size_t goal = 0;
    while (goal < GOAL_COUNT && !scanner_take_word(&scanner, goal_names[goal]))
        goal++;
    import->goal = (enum goal)goal;
    import->goal_number = 1;
    if (goal == GOAL_PERFECT && scanner_at_line_end(&scanner))
        return HT_OK;
    if (goal == GOAL_COUNT ||
        (goal_has_number(import->goal) &&
         scanner_integer(&scanner, "N", 0, INT64_MAX, &import->goal_number) != HT_OK) ||
        !scanner_at_line_end(&scanner))
        return USAGE_ERROR(call,
                           "--goal is '%.80s', expected clear, survive, 'rows N', 'tetrises N', "
                           "'pieces N', 'height N', 'perfect N' or perfect",
                           text);
    return HT_OK;
}

static ht_status read_options(const struct invocation *call, struct fumen_queue *queue,
                              struct import_options *import) {
    int64_t string = 0;
    int64_t page = 0;
    int64_t last_page = 0;
    int64_t height = FUMEN_GAME_HEIGHT;
    TRY(option_integer(call, "page", 1, FUMEN_MOST_PAGES, &page));
    TRY(option_integer(call, "last-page", 1, FUMEN_MOST_PAGES, &last_page));
    TRY(option_integer(call, "string", 1, INT32_MAX, &string));
    TRY(option_integer(call, "height", 1, HIGHEST_GAME, &height));
    const char *rotation = option_text(call, "rotation");
    const char *agility = option_text(call, "agility");
    const char *hold = option_text(call, "hold");
    const char *entry = option_text(call, "entry");
    const char *letters = option_text(call, "queue");
    *import = (struct import_options){
        .string = (size_t)string,
        .first_page = (size_t)page,
        .last_page = (size_t)last_page,
        .has_hold = hold != NULL,
        .height = (int32_t)height,
        .rules = {.rotation = rotation_system_named(rotation ? rotation : FUMEN_ROTATION)},
        .queue = letters ? queue : NULL};
    import->rules.hold = hold && strcmp(hold, "yes") == 0;
    import->rules.entry_any = entry != NULL;
    if (hold && !import->rules.hold && strcmp(hold, "no") != 0)
        return USAGE_ERROR(call, "--hold is '%.80s', expected yes or no", hold);
    if (entry && strcmp(entry, "any") != 0)
        return USAGE_ERROR(call, "--entry is '%.80s', expected any", entry);
    if (!import->rules.rotation)
        return USAGE_ERROR(call, "--rotation is '%.80s', expected " ROTATION_CHOICES, rotation);
    if (agility && !agility_named(agility, &import->rules.agility))
        return USAGE_ERROR(call, "--agility is '%.80s', expected " AGILITY_CHOICES, agility);
    if (letters && !queue_from_letters(letters, queue))
        return USAGE_ERROR(call, "--queue is '%.80s', expected up to 4,095 of the letters IOTJLSZ",
                           letters);
    return read_goal(call, import);
}

static ht_status write_files(const struct invocation *call, const ht_game *game,
                             const ht_certificate *play, const char *path) {
    if (!path)
        return ht_game_write(game, call->out, call->error);
    struct side_file output;
    TRY(side_file_open(call, path, "", &output));
    ht_status status = ht_game_write(game, call->out, call->error);
    if (status == HT_OK)
        status = ht_certificate_write(play, output.stream, call->error);
    return side_file_close(call, &output, status);
}

static ht_status from_fumen(const struct invocation *call, const struct text *text) {
    const char *path = option_text(call, "certificate");
    const char *game_path = option_text(call, "output");
    if (call->operand_count > 1)
        return USAGE_ERROR(call, "found a second operand, expected one only after a game; to write "
                                 "a fumen's moves, give --certificate FILE");
    if (path && strcmp(path, game_path ? game_path : "-") == 0)
        return USAGE_ERROR(call, "the game and the certificate need a file each");
    struct fumen_queue queue;
    struct import_options import;
    TRY(read_options(call, &queue, &import));
    ht_game *game = NULL;
    ht_certificate *play = NULL;
    TRY(fumen_import(text, &import, call->limits, call->notes, &game, &play, call->error));
    if (!play && !path)
        fprintf(stderr, "%s\n", ht_error_message(call->error));
    const ht_status status = !play && path ? HT_NO_RESULT : write_files(call, game, play, path);
    ht_certificate_free(play);
    ht_game_free(game);
    return status;
}

static ht_status watch_play(const struct invocation *call, const ht_game *game,
                            const ht_certificate *play, ht_verdict **verdict) {
    mpz_srcptr length = play->sequence->length;
    if (mpz_cmp_ui(length, FUMEN_MOST_PAGES) > 0)
        return FAIL(call->error, HT_LIMIT,
                    "the play has %s pieces, over a fumen's limit of 100,000 pages",
                    big_text(length).text);
    const struct verify_request request = {
        .game = game, .certificate = play, .limits = call->limits};
    return verify_watching(request, mpz_get_ui(length), verdict, call->error);
}

static ht_status list_landings(const ht_game *game, const ht_verdict *verdict,
                               struct fumen_play *play, ht_error *error) {
    if (verdict->reason == REASON_GOAL_NOT_MET)
        fputs("the play is legal, but does not meet the game's goal\n", stderr);
    else if (verdict->reason != REASON_NONE)
        return FAIL(error, HT_NO_RESULT,
                    "the play is not legal (%s at piece %zu); `hardtris verify` shows the fault",
                    ht_verdict_reason(verdict), verdict->landing_count + 1);
    play->count = verdict->landing_count;
    play->placements = array_new(play->count, sizeof *play->placements);
    for (size_t i = 0; play->placements && i < play->count; i++) {
        const struct pose pose = {verdict->landings[i].x,
                                  (int32_t)mpz_get_si(verdict->landings[i].y),
                                  verdict->landings[i].orientation};
        play->placements[i] = placement_of(game->rules.rotation, verdict->landings[i].piece, pose);
    }
    return play->placements ? HT_OK : FAIL_NO_MEMORY(error);
}

static ht_status read_play(const struct invocation *call, const ht_game *game,
                           struct fumen_play *play) {
    ht_certificate *certificate = NULL;
    ht_verdict *verdict = NULL;
    TRY(ht_certificate_read(call->operands[1], call->limits, &certificate, call->error));
    ht_status status = watch_play(call, game, certificate, &verdict);
    if (status == HT_OK)
        status = list_landings(game, verdict, play, call->error);
    ht_verdict_free(verdict);
    ht_certificate_free(certificate);
    return status;
}

static ht_status to_fumen(const struct invocation *call, const struct text *text) {
    for (const struct option_spec *option = options; option->name; option++)
        if (option_flag(call, option->name))
            return USAGE_ERROR(call, "--%s is for reading a fumen, and %s is a game", option->name,
                               text->name);
    ht_game *game = NULL;
    struct fumen_play play = {0};
    TRY(ht_game_parse(text->bytes, text->size, text->name, &game, call->error));
    ht_status status = fumen_check_game(game, call->error);
    if (status == HT_OK && call->operand_count > 1)
        status = read_play(call, game, &play);
    if (status == HT_OK)
        status = fumen_export(game, &play, call->notes, call->out, call->error);
    free(play.placements);
    ht_game_free(game);
    return status;
}

static ht_status run_fumen(struct invocation *call) {
    const char *operand = call->operands[0];
    struct text text;
    if (fumen_is_given_inline(operand) && access(operand, F_OK) != 0)
        TRY(text_decode(operand, strlen(operand), "<argument>", &text, call->error));
    else
        TRY(text_read(operand, call->limits, &text, call->error));
    struct scanner scanner = scanner_start(&text, call->error);
    scanner_skip_blank(&scanner);
    const ht_status status =
        scanner_at_word(&scanner, "hardtris") ? to_fumen(call, &text) : from_fumen(call, &text);
    text_release(&text);
    return status;
}

const struct command fumen_command = {
    .name = "fumen",
    .operands = "FUMEN | GAME [CERT]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "convert to and from the fumen strings that players share",
    .details = "Given a fumen string, an address that holds one, a file with either, or a field\n"
               "of solution-finder, writes the game. Given a game that is 10 wide, and perhaps a\n"
               "play of it, writes the string. What is guessed or does not carry over is said on\n"
               "standard error. The options below are for reading. Exits 1 if a play is not\n"
               "legal.",
    .example = "hardtris fumen 'v115@vhAAgH' --queue IOTJLSZIOT -o a.game\n"
               "hardtris fumen link.txt -o a.game --certificate a.cert\n"
               "hardtris fumen a.game a.cert",
    .options = options,
    .run = run_fumen,
};
