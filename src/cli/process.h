/* What belongs to the whole process: signals, the last resort at a limit, the libraries' allocator
 * and the progress line. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "cli/command.h"

/* Makes signals interrupt `limits`, and shows its progress if standard error is a terminal. Work
 * that has not stopped by itself soon after its deadline or a signal is ended from outside. */
void process_set_up(ht_limits *limits);

/* As output_open and output_close, but no file appears once a limit has passed, unless the command
 * answers at a limit. */
ht_status process_open_output(const char *path, struct output *output, ht_error *error);
ht_status process_close_output(struct output *output, ht_status status, ht_error *error);

/* Puts the output and the side files of a command in place, or none of them. */
ht_status process_finish(const struct invocation *call, struct output *output, ht_status status);

/* After a failed write: if the reader has left, ends without a message, as other filters do. */
void process_end_at_closed_pipe(void);

#endif
