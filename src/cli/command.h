/* For the commands that use the library's insides. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/array.h"
#include "base/big.h"
#include "base/limits.h"
#include "base/output.h"
#include "cli/invocation.h"

/* As option_decimal. */
ht_status option_big(const struct invocation *call, const char *name, mpz_ptr value);

/* Refuses outputs that would replace an input or each other, by the table of options. */
ht_status files_check(struct invocation *call);

/* The same for a file that is about to be read. `context` is the invocation. */
ht_status files_check_input(const void *context, const char *path, int descriptor, ht_error *error);

/* Puts the side files in place for HT_OK, and otherwise removes them. Returns the first failure. */
ht_status files_commit(const struct invocation *call, ht_status status);
void files_free(struct command_files *files);

#endif
