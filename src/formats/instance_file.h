/* 3-Partition instances and groups, beyond hardtris/partition.h. */
#ifndef FORMATS_INSTANCE_FILE_H
#define FORMATS_INSTANCE_FILE_H

#include "base/output.h"
#include "base/text.h"
#include "game/instance.h"

/* Reads from the scanner to the end of its text. */
ht_status instance_scan(struct scanner *scanner, bool unary, ht_instance **instance);

/* Accepts only triples, of the target's sum unless `any_sums`, and the output of `partition` too.
 * It may change the text. The caller frees *groups. */
ht_status groups_from_text(struct text *text, const ht_instance *instance, bool any_sums,
                           ht_groups **groups, ht_error *error);

/* One group a line, each after `prefix`. */
ht_status groups_write(const ht_groups *groups, const ht_instance *instance, const char *prefix,
                       FILE *stream, ht_error *error);

/* An array of arrays of 1-based positions. NULL when out of memory. */
json_t *groups_json(const ht_groups *groups);

#endif
