/* The table of commands, the help that is made from it, and what every call of one begins with. */
#include "cli/command.h"

#include <string.h>

extern const struct command gen_command, partition_command, reduce_command, certify_command,
    verify_command, extract_command, audit_command, discover_command, solve_command, count_command,
    combine_command, chance_command, duel_command, encode_command, decode_command, bench_command,
    show_command, render_command, fumen_command, rocks_command, collide_command;

const struct command_group command_groups[] = {
    {"instances of 3-Partition", {&gen_command, &partition_command}},
    {"reductions and their proofs",
     {&reduce_command, &certify_command, &verify_command, &extract_command, &audit_command,
      &discover_command}},
    {"solving a game",
     {&solve_command, &count_command, &combine_command, &chance_command, &duel_command}},
    {"other solvers", {&encode_command, &decode_command, &bench_command}},
    {"pictures and players' files", {&show_command, &render_command, &fumen_command}},
    {"simulators", {&rocks_command, &collide_command}},
    {0},
};

const struct command *command_named(const char *name) {
    for (const struct command_group *group = command_groups; group->title; group++)
        for (size_t i = 0; group->commands[i]; i++)
            if (strcmp(group->commands[i]->name, name) == 0)
                return group->commands[i];
    return NULL;
}

void help_overview(FILE *stream) {
    fputs("usage: hardtris COMMAND [ARGUMENTS] [OPTIONS]\n\n"
          "A toolkit for research on the complexity of Tetris.\n",
          stream);
    for (const struct command_group *group = command_groups; group->title; group++) {
        fprintf(stream, "\n%s:\n", group->title);
        for (size_t i = 0; group->commands[i]; i++)
            fprintf(stream, "  %-10s %s\n", group->commands[i]->name, group->commands[i]->summary);
    }
    fputs("\n'-' is standard input. 'hardtris COMMAND --help' has the options and an example.\n\n"
          "example:\n"
          "  echo 4 4 5 4 4 5 | hardtris reduce - -o a.game\n"
          "  hardtris certify a.game | hardtris verify a.game -\n",
          stream);
}

static void print_option(FILE *stream, const struct option_spec *spec) {
    char usage[64];
    snprintf(usage, sizeof usage, "--%s %s", spec->name, spec->value ? spec->value : "");
    fprintf(stream, "  %-22s %s\n", usage, spec->help);
}

void help_command(FILE *stream, const struct command *command) {
    fprintf(stream, "usage: hardtris %s %s%s[OPTIONS]\n\n%s\n\noptions:\n", command->name,
            command->operands, *command->operands ? " " : "", command->details);
    struct option_spec specs[MAX_OPTIONS + 1];
    command_options(command, specs);
    for (const struct option_spec *spec = specs; spec->name; spec++)
        print_option(stream, spec);
    fputs("\nexample:\n", stream);
    for (const char *line = command->example; *line;) {
        const size_t length = strcspn(line, "\n");
        fprintf(stream, "  %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

ht_status invocation_start(int argc, char **argv, struct invocation *call) {
    call->notes = process_notes();
    if (!call->notes)
        return FAIL_NO_MEMORY(call->error);
    TRY(options_parse(argc, argv, call));
    return option_flag(call, "help") ? HT_OK : files_check(call);
}

void invocation_release(struct invocation *call) {
    options_release(&call->options);
    for (size_t job = 0; job < JOB_KINDS; job++)
        options_release(&call->passed[job]);
    files_free(call->files);
    if (call->notes)
        fclose(call->notes);
}

ht_status with_inputs(struct invocation *call,
                      ht_status (*use)(struct invocation *call, const ht_game *game,
                                       const ht_certificate *certificate)) {
    ht_game *game = NULL;
    ht_certificate *certificate = NULL;
    ht_status status = ht_game_read(call->operands[0], call->limits, &game, call->error);
    if (status == HT_OK && call->operand_count > 1)
        status = ht_certificate_read(call->operands[1], call->limits, &certificate, call->error);
    if (status == HT_OK)
        status = use(call, game, certificate);
    ht_certificate_free(certificate);
    ht_game_free(game);
    return status;
}
