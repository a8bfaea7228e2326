/* Writes the manual page or the bash completion from the table of commands, so that neither can
 * differ from --help. */
#include "cli/command.h"

#include <string.h>

enum { MOST_COMMANDS = 64 };

static const struct command *commands[MOST_COMMANDS];
static struct option_spec options[MOST_COMMANDS][MAX_OPTIONS + 1];

static void put_roff(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text == '\n')
            fputs("\n\\&", stdout);
        else
            putchar(*text);
    }
}

static void put_roff_block(const char *start, const char *text, const char *end) {
    fputs(start, stdout);
    put_roff(text);
    fputs(end, stdout);
}

static void put_page_options(const struct option_spec *spec) {
    for (; spec && spec->name; spec++) {
        bool is_listed_above = false;
        for (const struct option_spec *common = common_options; common->name; common++)
            is_listed_above |= spec != common && spec->help == common->help;
        if (is_listed_above)
            continue;
        put_roff_block(".TP\n\\fB\\-\\-", spec->name, "\\fR");
        if (spec->value)
            put_roff_block(" \\fI", spec->value, "\\fR");
        put_roff_block("\n", spec->help, "\n");
    }
}

static void put_page(void) {
    puts(".TH HARDTRIS 1 \"\" \"hardtris " HARDTRIS_VERSION "\"\n"
         ".SH NAME\nhardtris \\- a toolkit for research on the complexity of Tetris\n"
         ".SH SYNOPSIS\n.B hardtris\n.I COMMAND\n[\\fIARGUMENTS\\fR] [\\fIOPTIONS\\fR]\n"
         ".SH DESCRIPTION\nhardtris turns 3\\-Partition instances into Tetris games, checks\n"
         "certificates of any size, solves small games exactly and benchmarks solvers.\n"
         "A file named \\- is standard input. Results go to standard output, and messages\n"
         "to standard error.\n.SH COMMON OPTIONS");
    put_page_options(common_options);
    puts(".SH COMMANDS");
    for (size_t i = 0; commands[i]; i++) {
        printf(".SS hardtris %s ", commands[i]->name);
        put_roff_block("", commands[i]->operands, "\n");
        put_roff_block(".nf\n", commands[i]->details, "\n.fi\n");
        put_page_options(options[i]);
        put_roff_block(".PP\nExample:\n.RS\n.nf\n", commands[i]->example, "\n.fi\n.RE\n");
    }
    puts(".SH EXIT STATUS\nBeside the codes that each command gives for its answers:\n"
         ".TP\n2\nBad usage or input. The message gives FILE:LINE:COLUMN and the cause.\n"
         ".TP\n3\nA write failed, or a limit was reached.\n"
         ".TP\n4\nA fault in hardtris itself, caught by a cross\\-check.\n"
         ".SH SEE ALSO\nThe formats and the model are described in share/doc/hardtris.");
}

static void put_option_names(const struct option_spec *spec) {
    for (; spec && spec->name; spec++)
        printf(" --%s", spec->name);
}

static void put_completion(void) {
    fputs("# bash completion for hardtris\n_hardtris() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} choices=\n"
          "    if ((COMP_CWORD == 1)); then\n        choices='--help --version",
          stdout);
    for (size_t i = 0; commands[i]; i++)
        printf(" %s", commands[i]->name);
    puts("'\n    elif [[ $word == -* ]]; then\n        case ${COMP_WORDS[1]} in");
    for (size_t i = 0; commands[i]; i++) {
        printf("        %s) choices='", commands[i]->name);
        put_option_names(options[i]);
        puts("' ;;");
    }
    puts("        esac\n    else\n        case ${COMP_WORDS[1]}${COMP_WORDS[COMP_CWORD - 1]} in");
    for (size_t i = 0; commands[i]; i++)
        for (const struct option_spec *spec = options[i]; spec && spec->name; spec++)
            if (*option_choices(spec))
                printf("        %s--%s) choices='%s' ;;\n", commands[i]->name, spec->name,
                       option_choices(spec));
    puts("        esac\n    fi\n    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- "
         "\"$word\")\n}\n"
         "complete -o default -F _hardtris hardtris");
}

int main(int argc, char **argv) {
    size_t count = 0;
    for (const struct command_group *group = command_groups; group->title; group++) {
        for (size_t i = 0; group->commands[i] && count + 1 < MOST_COMMANDS; i++, count++) {
            commands[count] = group->commands[i];
            command_options(commands[count], options[count]);
        }
    }
    if (argc == 2 && strcmp(argv[1], "page") == 0)
        put_page();
    else if (argc == 2 && strcmp(argv[1], "completion") == 0)
        put_completion();
    else
        return 2;
    return stream_flush(stdout, NULL) == HT_OK ? 0 : 1;
}
