/* The command that audits a construction, and saves the game that shows a failure. */
#include "cli/command.h"

#include <hardtris/audit.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_STRAY_NAME = 48 };

static bool is_taken(const char *name, const char *ending) {
    char path[LONGEST_STRAY_NAME + 8];
    struct stat file;
    snprintf(path, sizeof path, "%s%s", name, ending);
    return lstat(path, &file) == 0;
}

/* No one asked for this name, so it must replace nothing. */
static void choose_free_name(char name[LONGEST_STRAY_NAME]) {
    snprintf(name, LONGEST_STRAY_NAME, "audit-stray");
    for (size_t number = 2; is_taken(name, ".game") || is_taken(name, ".cert"); number++)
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

static ht_status report(struct invocation *call, const ht_audit *audit) {
    char free_name[LONGEST_STRAY_NAME];
    choose_free_name(free_name);
    const char *stray = option_flag(call, "stray") ? option_text(call, "stray") : free_name;
    if (ht_audit_game(audit) && !option_flag(call, "stray"))
        TRY(claim_pair(call, stray));
    if (ht_audit_game(audit))
        TRY(write_witness(call, audit, stray));
    ht_style style = HT_TEXT;
    TRY(option_style(call, &style));
    call->exit_code = ht_audit_verdict(audit) == HT_PROVED ? 0 : 1;
    return ht_audit_write(audit, stray, style, call->out, call->error);
}

static ht_status run_audit(struct invocation *call) {
    if (option_flag(call, "stray"))
        TRY(claim_pair(call, option_text(call, "stray")));
    ht_reduce_options *construction = NULL;
    TRY(reduce_options_read(call, &construction));
    ht_audit *audit = NULL;
    ht_status status =
        ht_audit_run(construction, &call->passed[JOB_AUDIT], call->limits, &audit, call->error);
    progress_clear();
    if (status == HT_OK)
        status = report(call, audit);
    ht_audit_free(audit);
    ht_reduce_options_free(construction);
    return status;
}

static const struct option_spec options[] = {
    {"stray", "NAME", "write NAME.game and NAME.cert (default: a new audit-stray)", NULL},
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
               "my.construction --stray cheat",
    .jobs = FOR(JOB_AUDIT) | FOR(JOB_CHOOSE_CONSTRUCTION),
    .options = options,
    .run = run_audit,
};
