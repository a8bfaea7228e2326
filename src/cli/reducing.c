/* The commands of a reduction: from numbers to a game and its play, back to triples, and the audit.
 */
#include "cli/command.h"

#include <errno.h>
#include <hardtris/audit.h>
#include <hardtris/reduce.h>
#include <hardtris/render.h>
#include <hardtris/verify.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* hardtris reduce */

static ht_status reduce_options_read(const struct invocation *call, ht_reduce_options **chosen) {
    *chosen = ht_reduce_options_new();
    ht_status status = *chosen ? HT_OK : FAIL_NO_MEMORY(call->error);
    const ht_options *parts[] = {&call->passed[JOB_CHOOSE_CONSTRUCTION], &call->passed[JOB_REDUCE]};
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        for (size_t i = 0; status == HT_OK && i < parts[part]->count; i++)
            if (parts[part]->items[i].value)
                status = ht_reduce_options_set(*chosen, parts[part]->items[i].name,
                                               parts[part]->items[i].value, call->error);
    if (status != HT_OK) {
        ht_reduce_options_free(*chosen);
        *chosen = NULL;
    }
    return status;
}

static ht_status run_reduce(struct invocation *call) {
    ht_reduce_options *chosen = NULL;
    ht_instance *instance = NULL;
    ht_game *game = NULL;
    ht_status status = reduce_options_read(call, &chosen);
    if (status == HT_OK)
        status = ht_instance_read(call->operands[0], &call->passed[JOB_READ_NUMBERS], call->limits,
                                  &instance, call->error);
    if (status == HT_OK) {
        ht_reduce_options_set_notes(chosen, call->notes);
        status = ht_reduce(instance, chosen, call->limits, &game, call->error);
    }
    progress_clear();
    if (status == HT_OK)
        status = option_flag(call, "expand")
                     ? ht_game_write_expanded(game, call->limits, call->out, call->error)
                     : ht_game_write(game, call->out, call->error);
    ht_game_free(game);
    ht_instance_free(instance);
    ht_reduce_options_free(chosen);
    return status;
}

static const struct option_spec reduce_options[] = {
    {"expand", NULL, "write every repeat out", NULL},
    {0},
};

const struct command reduce_command = {
    .name = "reduce",
    .operands = "NUMBERS",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "turn a 3-Partition instance into a Tetris game",
    .details = "Writes a game that can be won just when the numbers in a file split into triples\n"
               "of equal sum, and records its status where a short search settles it.\n\n"
               "  dhl       buckets 6 wide and a lock; agility free or 2 to 9; any goal\n"
               "  bhk       buckets 4 wide and a lock; agility free or 1 to 9; any goal\n"
               "  roof      only I and O; agility hard-drop or free; the goal height\n"
               "  temprano  smooth buckets 3 wide, for hard drops\n"
               "  narrow    7 columns, or more; buckets one above another\n"
               "  flat      3 filled rows; for small instances\n\n"
               "Any other construction is a text file like these, which are installed as\n"
               "examples. The game carries its text.",
    .example = "echo 4 4 5 4 4 5 | hardtris reduce - --goal rows --rotation srs -o a.game",
    .jobs = FOR(JOB_REDUCE) | FOR(JOB_CHOOSE_CONSTRUCTION) | FOR(JOB_READ_NUMBERS),
    .options = reduce_options,
    .run = run_reduce,
};

/* hardtris certify */

static ht_status find_play(struct invocation *call, const ht_game *game, ht_certificate **play) {
    const bool is_partial = option_flag(call, "partial");
    ht_instance *instance = NULL;
    ht_groups *groups = NULL;
    ht_status status = HT_OK;
    if (option_flag(call, "groups")) {
        TRY(ht_reduced_instance(game, &instance, call->error));
        status = ht_groups_read(option_text(call, "groups"), instance, is_partial, call->limits,
                                &groups, call->error);
    }
    if (status == HT_OK)
        status = (is_partial ? ht_partial_play : ht_certify)(game, groups, call->limits, play,
                                                             call->error);
    ht_groups_free(groups);
    ht_instance_free(instance);
    return status;
}

static ht_status note_length(struct invocation *call, const ht_game *game,
                             const ht_certificate *play) {
    ht_verdict *verdict = NULL;
    TRY(ht_verify(game, play, NULL, call->limits, &verdict, call->error));
    char *played = ht_verdict_count(verdict, HT_COUNT_PIECES);
    char *all = ht_game_piece_count(game);
    progress_clear();
    if (played && all)
        fprintf(stderr, "the intended play goes on for %s of %s pieces\n", played, all);
    free(played);
    free(all);
    ht_verdict_free(verdict);
    return HT_OK;
}

static ht_status certify(struct invocation *call, const ht_game *game, const ht_certificate *none) {
    (void)none;
    ht_certificate *certificate = NULL;
    TRY(find_play(call, game, &certificate));
    ht_status status = option_flag(call, "partial") ? note_length(call, game, certificate) : HT_OK;
    progress_clear();
    if (status == HT_OK)
        status =
            option_flag(call, "expand")
                ? ht_certificate_write_expanded(certificate, call->limits, call->out, call->error)
                : ht_certificate_write(certificate, call->out, call->error);
    ht_certificate_free(certificate);
    return status;
}

static ht_status run_certify(struct invocation *call) {
    if (option_flag(call, "partial") && !option_flag(call, "groups"))
        return USAGE_ERROR(call, "--partial needs --groups");
    return with_inputs(call, certify);
}

static const struct option_spec certify_options[] = {
    {"groups", "FILE", "use these triples, as `partition` prints them", INPUT_FILE},
    {"partial", NULL, "allow uneven sums in --groups, and play as far as it goes", NULL},
    {"expand", NULL, "write every repeat out", NULL},
    {0},
};

const struct command certify_command = {
    .name = "certify",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "write the winning play of a reduced game",
    .details = "Writes the certificate of a game from `reduce`, straight from the triples. It\n"
               "finds them itself unless they are given. Exits 1, and says why, if there is no\n"
               "such play. With --partial the play may lose: `render` then shows a bucket\n"
               "overflowing.",
    .example = "hardtris certify a.game -o a.cert",
    .options = certify_options,
    .run = run_certify,
};

/* hardtris verify */

static ht_status verify(struct invocation *call, const ht_game *game, const ht_certificate *play) {
    ht_style style = HT_TEXT;
    TRY(option_style(call, &style));
    ht_verdict *verdict = NULL;
    TRY(ht_verify(game, play, option_text(call, "backend"), call->limits, &verdict, call->error));
    progress_clear();
    call->exit_code = ht_verdict_answer(verdict) == HT_YES ? 0 : 1;
    const ht_status status =
        ht_verdict_write(verdict, game, play, style, call->limits, call->out, call->error);
    ht_verdict_free(verdict);
    return status;
}

static ht_status run_verify(struct invocation *call) {
    return with_inputs(call, verify);
}

static const struct option_spec verify_options[] = {
    {"backend", "NAME", "direct, skipping or both (default: by size)", "direct skipping both"},
    OPTION_JSON,
    OPTION_COLOUR,
    {0},
};

const struct command verify_command = {
    .name = "verify",
    .operands = "GAME CERT",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "check that a certificate wins a game",
    .details = "Checks that a certificate, or a solver's output, is a legal and acyclic play\n"
               "that meets the game's goal. Prints 's VERIFIED' and exits 0, or 's NOT VERIFIED'\n"
               "with the first fault and the board around it, and exits 1.",
    .example = "hardtris verify a.game a.cert",
    .options = verify_options,
    .run = run_verify,
};

/* hardtris extract */

/* The buckets of a winning play are printed, triples or not. */
static ht_status extract(struct invocation *call, const ht_game *game, const ht_certificate *play) {
    ht_style style = HT_TEXT;
    TRY(option_style(call, &style));
    ht_instance *instance = NULL;
    ht_groups *buckets = NULL;
    ht_status status = ht_extract(game, play, call->limits, &buckets, call->error);
    const bool has_other_groups =
        status == HT_NO_RESULT &&
        ht_locate_numbers(game, play, call->limits, &buckets, NULL) == HT_OK;
    progress_clear();
    if (has_other_groups) {
        fprintf(stderr, "%s\n", ht_error_message(call->error));
        call->exit_code = 1;
    }
    if (buckets)
        status = ht_reduced_instance(game, &instance, call->error);
    if (instance)
        status = ht_groups_write(buckets, instance, style, call->out, call->error);
    ht_groups_free(buckets);
    ht_instance_free(instance);
    return status;
}

static ht_status run_extract(struct invocation *call) {
    return with_inputs(call, extract);
}

static const struct option_spec extract_options[] = {OPTION_JSON, {0}};

const struct command extract_command = {
    .name = "extract",
    .operands = "GAME CERT",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "read the triples from a winning play of a reduced game",
    .details = "Verifies any play of a game from `reduce`, and prints which numbers it put in\n"
               "each bucket: their positions in the list, then their values. Exits 1 if the play\n"
               "does not win, or if the buckets of a raw game are not triples.",
    .example = "hardtris extract a.game a.cert",
    .options = extract_options,
    .run = run_extract,
};

/* hardtris audit */

enum { LONGEST_STRAY_NAME = 48, LONGEST_ENDING = 32 };

static bool is_taken(const char *name, const char *ending) {
    char path[LONGEST_STRAY_NAME + LONGEST_ENDING];
    struct stat file;
    snprintf(path, sizeof path, "%s%s", name, ending);
    return lstat(path, &file) == 0;
}

struct survivor_ending {
    char text[LONGEST_ENDING];
};

/* Each survivor has two files: a game, and then a picture. */
static struct survivor_ending survivor_ending(size_t file) {
    struct survivor_ending ending;
    snprintf(ending.text, sizeof ending.text, "-%zu.%s", file / 2 + 1, file % 2 ? "svg" : "game");
    return ending;
}

static size_t survivor_files(const struct invocation *call, const ht_audit *audit) {
    size_t count = 0;
    while (option_flag(call, "survivors") && ht_audit_survivor(audit, count, NULL, NULL))
        count++;
    return 2 * count;
}

static bool is_free(const char *name, size_t survivor_count) {
    for (size_t file = 0; file < survivor_count; file++)
        if (is_taken(name, survivor_ending(file).text))
            return false;
    return !is_taken(name, ".game") && !is_taken(name, ".cert");
}

/* No one asked for this name, so it must replace nothing. */
static void choose_free_name(char name[LONGEST_STRAY_NAME], size_t survivor_count) {
    snprintf(name, LONGEST_STRAY_NAME, "audit-stray");
    for (size_t number = 2; !is_free(name, survivor_count); number++)
        snprintf(name, LONGEST_STRAY_NAME, "audit-stray-%zu", number);
}

static ht_status claim_pair(const struct invocation *call, const char *name) {
    TRY(files_claim(call, name, ".game"));
    return files_claim(call, name, ".cert");
}

static ht_status write_witness(const struct invocation *call, const ht_audit *audit,
                               const char *name) {
    const ht_certificate *play = ht_audit_play(audit);
    struct side_file file;
    TRY(side_file_open(call, name, ".game", &file));
    TRY(side_file_close(call, &file,
                        ht_game_write(ht_audit_game(audit), file.stream, call->error)));
    TRY(side_file_open(call, name, ".cert", &file));
    return play ? side_file_close(call, &file, ht_certificate_write(play, file.stream, call->error))
                : side_file_withdraw(call, &file);
}

static ht_status write_survivors(const struct invocation *call, const ht_audit *audit,
                                 const char *name) {
    for (size_t i = 0; i < survivor_files(call, audit); i++) {
        const ht_game *origin = NULL;
        const ht_certificate *play = NULL;
        const ht_game *game = ht_audit_survivor(audit, i / 2, &origin, &play);
        struct side_file file;
        TRY(files_claim(call, name, survivor_ending(i).text));
        TRY(side_file_open(call, name, survivor_ending(i).text, &file));
        TRY(side_file_close(
            call, &file,
            i % 2 ? ht_render(origin, play, NULL, call->limits, file.stream, call->error)
                  : ht_game_write(game, file.stream, call->error)));
    }
    return HT_OK;
}

/* The report may name options, which are flags here. */
static ht_status print_report(const struct invocation *call, const ht_audit *audit,
                              const char *stray, ht_style style) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return FAIL_NO_MEMORY(call->error);
    const bool is_cut = ht_audit_write(audit, stray, style, stream, call->error) != HT_OK;
    const bool is_whole = fclose(stream) == 0 && !is_cut && text;
    if (is_whole)
        write_with_flags(call->out, text, size);
    free(text);
    return is_whole ? HT_OK : FAIL_NO_MEMORY(call->error);
}

/* Where the general theorem does not reach, the report says why, and an old file stays as it is. */
static ht_status write_lean(struct invocation *call, ht_audit *audit) {
    struct side_file file;
    TRY(side_file_open(call, option_text(call, "lean"), "", &file));
    const ht_status status = side_file_close(
        call, &file, ht_audit_write_lean(audit, call->limits, file.stream, call->error));
    call->exit_code |= status == HT_NO_RESULT;
    return status == HT_NO_RESULT ? HT_OK : status;
}

#define PAPER_FILE "/paper.tex"

static ht_status save_paper(struct invocation *call, ht_buffer *paper) {
    const char *folder = option_text(call, "paper");
    size_t size = 0;
    const char *bytes = ht_buffer_bytes(paper, &size);
    if (!bytes)
        return FAIL_NO_MEMORY(call->error);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return FAIL(call->error, HT_WRITE_FAILED, "%s: cannot make the folder: %s", folder,
                    strerror(errno));
    struct side_file file;
    TRY(side_file_open(call, folder, PAPER_FILE, &file));
    fwrite(bytes, 1, size, file.stream);
    return side_file_close(call, &file, HT_OK);
}

/* The folder is made only when there is a paper to put in it. */
static ht_status write_paper(struct invocation *call, const ht_audit *audit) {
    ht_buffer *paper = ht_buffer_new();
    ht_status status =
        paper ? ht_audit_write_paper(audit, call->limits, ht_buffer_stream(paper), call->error)
              : FAIL_NO_MEMORY(call->error);
    if (status == HT_OK)
        status = save_paper(call, paper);
    ht_buffer_free(paper);
    if (status != HT_NO_RESULT)
        return status;
    fprintf(stderr, "no paper was written: %s\n", ht_error_message(call->error));
    call->exit_code = 1;
    return HT_OK;
}

static ht_status report_audit(struct invocation *call, ht_audit *audit) {
    char free_name[LONGEST_STRAY_NAME];
    choose_free_name(free_name, survivor_files(call, audit));
    const char *stray = option_flag(call, "stray") ? option_text(call, "stray") : free_name;
    if (ht_audit_game(audit) && !option_flag(call, "stray"))
        TRY(claim_pair(call, stray));
    if (ht_audit_game(audit))
        TRY(write_witness(call, audit, stray));
    TRY(write_survivors(call, audit, stray));
    ht_style style = HT_TEXT;
    TRY(option_style(call, &style));
    call->exit_code = ht_audit_verdict(audit) == HT_PROVED ? 0 : 1;
    if (option_flag(call, "lean"))
        TRY(write_lean(call, audit));
    if (option_flag(call, "paper"))
        TRY(write_paper(call, audit));
    return print_report(call, audit, stray, style);
}

static ht_status run_audit(struct invocation *call) {
    if (option_flag(call, "stray"))
        TRY(claim_pair(call, option_text(call, "stray")));
    const char *folder = option_text(call, "paper");
    struct stat there;
    /* A folder that exists may hold other outputs. One that will be made needs its name. */
    if (folder && (stat(folder, &there) != 0 || !S_ISDIR(there.st_mode)))
        TRY(files_claim(call, folder, ""));
    if (folder)
        TRY(files_claim(call, folder, PAPER_FILE));
    ht_reduce_options *construction = NULL;
    TRY(reduce_options_read(call, &construction));
    ht_audit *audit = NULL;
    ht_status status =
        ht_audit_run(construction, &call->passed[JOB_AUDIT], call->limits, &audit, call->error);
    progress_clear();
    if (status == HT_OK)
        status = report_audit(call, audit);
    ht_audit_free(audit);
    ht_reduce_options_free(construction);
    return status;
}

static const struct option_spec audit_options[] = {
    {"stray", "NAME", "write NAME.game and NAME.cert (default: a new audit-stray)", NULL},
    {"lean", "FILE", "write the theorem for Lean to check, or say why not", OUTPUT_FILE},
    {"paper", "FOLDER", "write the proof or the counterexample to FOLDER/paper.tex", NULL},
    OPTION_JSON,
    {0},
};

const struct command audit_command = {
    .name = "audit",
    .operands = "",
    .summary = "prove a construction's reduction for every size, or refute it",
    .details = "The claim is that for all numbers with T/4 < a < T/2 whose counts are whole, the\n"
               "game can be won just when they split into triples. The verdict is `proved`\n"
               "(exit 0), `refuted` with an instance (exit 1), or `open` with the step that\n"
               "failed (exit 1). It writes the instance's game, or a play that shows the failure.",
    .example = "hardtris audit --construction narrow\nhardtris audit --construction "
               "my.construction --stray cheat\nhardtris audit --construction bhk --lean bhk.lean",
    .jobs = FOR(JOB_AUDIT) | FOR(JOB_CHOOSE_CONSTRUCTION),
    .options = audit_options,
    .run = run_audit,
};
