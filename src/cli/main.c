/* The program: it finds the command, runs it, and turns its status into a message and an exit code.
 */
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

/* Static, since a signal may come at any time before the exit. */
static ht_limits limits;

static ht_status run_command(int argc, char **argv, struct invocation *call) {
    TRY(invocation_start(argc, argv, call));
    if (option_flag(call, "help")) {
        help_command(stdout, call->command);
        return HT_OK;
    }
    TRY(options_set_limits(call, &limits));
    limits.check_input = files_check_input;
    limits.input_context = call;
    process_set_up(&limits);
    return process_run(call);
}

static ht_status run(int argc, char **argv, struct invocation *call) {
    if (argc < 2) {
        help_overview(stderr);
        return FAIL(call->error, HT_BAD_INPUT, "\nhardtris: expected a command");
    }
    const bool wants_help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
                            strcmp(argv[1], "help") == 0;
    const char *name = argv[wants_help && argc > 2 ? 2 : 1];
    call->command = command_named(name);
    if (wants_help && argc == 2)
        help_overview(stdout);
    else if (strcmp(name, "--version") == 0)
        puts("hardtris " HARDTRIS_VERSION);
    else if (!call->command)
        return FAIL(call->error, HT_BAD_INPUT,
                    "hardtris: unknown command '%s' (see 'hardtris --help')", name);
    else if (wants_help)
        help_command(stdout, call->command);
    else
        return run_command(argc - 1, argv + 1, call);
    return HT_OK;
}

int main(int argc, char **argv) {
    ht_error error = {0};
    struct invocation call = {.limits = &limits, .error = &error};
    process_set_up(&limits);
    ht_status status = run(argc, argv, &call);
    /* The library's complaints about an option are complaints about the command line. */
    if (status == HT_BAD_INPUT && strncmp(error.message, "option `", strlen("option `")) == 0)
        usage_format(&call, "%s", error.message);
    invocation_release(&call);
    if (status == HT_OK)
        status = stream_flush(stdout, &error);
    if (status == HT_OK)
        return call.exit_code;
    if (status == HT_WRITE_FAILED)
        process_end_at_closed_pipe();
    write_with_flags(stderr, error.message, strlen(error.message));
    fputc('\n', stderr);
    return status == HT_WRITE_FAILED ? HT_LIMIT : (int)status;
}
