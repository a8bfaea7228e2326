/* No command destroys a file that it was not asked to replace.
 *
 * The table of a command says which of its options name files to read and which to write. Before
 * any work, an output is refused if it is the same file as an input or as another output. Files are
 * compared by what they are and not by name, so links and redirections count. A file that is only
 * named inside another one, such as a game of a suite, is compared when it is read.
 *
 * The outputs of a command then appear together, when it has succeeded. */
#include "cli/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file that exists is its inode. One that does not is its folder's inode and a name. */
struct file_use {
    char *path;
    const char *option; /* NULL for an operand or a standard stream */
    bool is_written;
    bool is_updated;
    bool is_stream; /* reached through an open descriptor, and so never replaced */
    bool is_folder;
    struct stat file;
    struct stat folder;
    char *target; /* the path with its links followed */
};

struct command_files {
    ARRAY_OF(struct file_use) uses;
    ARRAY_OF(struct output) finished; /* written in full, and not yet in place */
    ARRAY_OF(char *) outdated;
    ht_error clash; /* found while reading */
};

static bool is_same_inode(const struct stat *a, const struct stat *b) {
    return a->st_mode && b->st_mode && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static const char *last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The names count even if the inodes differ, since a checkpoint is written anew during the work. */
static bool is_same_file(const struct file_use *a, const struct file_use *b) {
    return is_same_inode(&a->file, &b->file) ||
           (is_same_inode(&a->folder, &b->folder) &&
            strcmp(last_name(a->target), last_name(b->target)) == 0);
}

static bool identify(struct file_use *use, const char *path) {
    const bool is_standard = strcmp(path, "-") == 0;
    use->is_stream = is_standard || output_is_stream(path);
    use->path = strdup(!is_standard      ? path
                       : use->is_written ? "standard output"
                                         : "standard input");
    use->target = output_target(path);
    char *folder = use->target ? strdup(use->target) : NULL;
    if (!use->path || !folder) {
        free(folder);
        return false;
    }
    folder[last_name(folder) - folder] = '\0';
    if (is_standard ? fstat(use->is_written ? STDOUT_FILENO : STDIN_FILENO, &use->file)
                    : stat(path, &use->file))
        use->file.st_mode = 0;
    if (use->is_stream || stat(*folder ? folder : ".", &use->folder) != 0)
        use->folder.st_mode = 0;
    use->is_folder = S_ISDIR(use->file.st_mode);
    free(folder);
    return true;
}

static ht_status compare(const struct invocation *call, const struct file_use *written,
                         const struct file_use *other) {
    if (other->is_written && other->is_folder && is_same_inode(&written->folder, &other->file))
        return USAGE_ERROR(call, "%s lies in the output folder %s, expected a file outside it",
                           written->path, other->path);
    /* A folder's games are its input, even those that are not read, such as the parts of a split.
     */
    const char *ending = strrchr(last_name(written->target), '.');
    if (other->is_folder && written->file.st_mode &&
        is_same_inode(&written->folder, &other->file) && ending && strcmp(ending, ".game") == 0)
        return USAGE_ERROR(
            call, "writing %s would replace the input %s, a game of %s, expected another file",
            written->path, last_name(written->target), other->path);
    /* A terminal, a pipe or /dev/null holds nothing that could be lost. */
    const bool holds_data = !written->file.st_mode || S_ISREG(written->file.st_mode);
    if (!holds_data || !is_same_file(written, other))
        return HT_OK;
    /* An input that does not exist is no file but a name, such as that of a built-in suite. */
    const bool is_merged = written->is_updated && !other->option && option_flag(call, "collect");
    if (!other->is_written)
        return is_merged || !other->file.st_mode
                   ? HT_OK
                   : USAGE_ERROR(call,
                                 "writing %s would replace the input %s, expected another file",
                                 written->path, other->path);
    return written->is_stream && other->is_stream
               ? HT_OK
               : USAGE_ERROR(call, "the outputs %s and %s are the same file, expected one for each",
                             other->path, written->path);
}

static ht_status add_use(const struct invocation *call, struct file_use use, const char *path) {
    struct command_files *files = call->files;
    if (!identify(&use, path) || !ARRAY_PUSH(&files->uses, use)) {
        free(use.path);
        free(use.target);
        return FAIL_NO_MEMORY(call->error);
    }
    for (size_t i = 0; use.is_written && i + 1 < files->uses.count; i++) {
        TRY(compare(call, &use, &files->uses.items[i]));
        if (files->uses.items[i].is_written)
            TRY(compare(call, &files->uses.items[i], &use));
    }
    return HT_OK;
}

static ht_status add_inputs(const struct invocation *call) {
    size_t from_standard_input = 0;
    for (size_t i = 0; i < call->operand_count; i++) {
        from_standard_input += strcmp(call->operands[i], "-") == 0;
        TRY(add_use(call, (struct file_use){0}, call->operands[i]));
    }
    for (const struct option_spec *spec = call->specs; spec->name; spec++) {
        const char *path = option_text(call, spec->name);
        if (!path || !option_names(spec, INPUT_FILE) || option_offers(spec, path))
            continue;
        from_standard_input += strcmp(path, "-") == 0;
        TRY(add_use(call, (struct file_use){.option = spec->name}, path));
    }
    return from_standard_input > 1 ? USAGE_ERROR(call, "only one file can be standard input")
                                   : HT_OK;
}

ht_status files_check(struct invocation *call) {
    call->files = calloc(1, sizeof *call->files);
    if (!call->files)
        return FAIL_NO_MEMORY(call->error);
    TRY(add_inputs(call));
    if (!option_flag(call, "output"))
        TRY(add_use(call, (struct file_use){.is_written = true}, "-"));
    for (const struct option_spec *spec = call->specs; spec->name; spec++) {
        const struct file_use use = {.option = spec->name,
                                     .is_written = true,
                                     .is_updated = option_names(spec, UPDATED_FILE)};
        if (option_flag(call, spec->name) && (use.is_updated || option_names(spec, OUTPUT_FILE)))
            TRY(add_use(call, use, option_text(call, spec->name)));
    }
    return HT_OK;
}

ht_status files_claim(const struct invocation *call, const char *name, const char *ending) {
    char *path = string_format("%s%s", name, ending);
    if (!path)
        return FAIL_NO_MEMORY(call->error);
    const ht_status status = add_use(call, (struct file_use){.is_written = true}, path);
    free(path);
    return status;
}

ht_status files_check_input(const void *context, const char *path, int descriptor,
                            ht_error *error) {
    const struct invocation *call = context;
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return HT_OK;
    for (size_t i = 0; i < call->files->uses.count; i++) {
        const struct file_use *use = &call->files->uses.items[i];
        /* The shell has made a redirected output already, perhaps in a folder that is read. */
        if (!use->is_written || use->is_updated || use->is_stream ||
            !is_same_inode(&use->file, &file))
            continue;
        error_format(&call->files->clash,
                     "hardtris %s: writing %s would replace the input %s, expected another file",
                     call->command->name, use->path, path);
        return FAIL(error, HT_BAD_INPUT, "%s", call->files->clash.message);
    }
    return HT_OK;
}

ht_status side_file_open(const struct invocation *call, const char *name, const char *ending,
                         struct side_file *file) {
    *file = (struct side_file){0};
    char *path = string_format("%s%s", name, ending);
    if (!path)
        return FAIL_NO_MEMORY(call->error);
    struct output *output = calloc(1, sizeof *output);
    const ht_status status =
        output ? output_open(path, output, call->error) : FAIL_NO_MEMORY(call->error);
    free(path);
    if (status == HT_OK)
        *file = (struct side_file){output->stream, output};
    else
        free(output);
    return status;
}

ht_status side_file_close(const struct invocation *call, struct side_file *file, ht_status status) {
    struct output *output = file->output;
    *file = (struct side_file){0};
    if (!output)
        return status;
    ht_status closed = status == HT_OK ? output_finish(output, call->error) : status;
    if (closed == HT_OK && !ARRAY_PUSH(&call->files->finished, *output))
        closed = FAIL_NO_MEMORY(call->error);
    if (closed != HT_OK)
        closed = output_close(output, closed, call->error);
    free(output);
    return closed;
}

ht_status side_file_withdraw(const struct invocation *call, struct side_file *file) {
    char *old = file->output && file->output->temporary ? strdup(file->output->path) : NULL;
    const bool is_noted = !file->output || !file->output->temporary ||
                          (old && ARRAY_PUSH(&call->files->outdated, old));
    side_file_close(call, file, HT_NO_RESULT);
    if (is_noted)
        return HT_OK;
    free(old);
    return FAIL_NO_MEMORY(call->error);
}

ht_status files_commit(const struct invocation *call, ht_status status) {
    struct command_files *files = call->files;
    ht_status result = status;
    if (*files->clash.message)
        result = FAIL(call->error, HT_BAD_INPUT, "%s", files->clash.message);
    for (size_t i = 0; result == HT_OK && i < files->outdated.count; i++)
        if (unlink(files->outdated.items[i]) != 0 && errno != ENOENT)
            result = FAIL(call->error, HT_WRITE_FAILED, "%s: cannot remove the old file: %s",
                          files->outdated.items[i], strerror(errno));
    for (size_t i = 0; i < files->finished.count; i++)
        result = output_close(&files->finished.items[i], result, call->error);
    return result;
}

void files_free(struct command_files *files) {
    if (!files)
        return;
    for (size_t i = 0; i < files->uses.count; i++) {
        free(files->uses.items[i].path);
        free(files->uses.items[i].target);
    }
    for (size_t i = 0; i < files->finished.count; i++)
        output_close(&files->finished.items[i], HT_NO_RESULT, NULL);
    for (size_t i = 0; i < files->outdated.count; i++)
        free(files->outdated.items[i]);
    free(files->uses.items);
    free(files->finished.items);
    free(files->outdated.items);
    free(files);
}
