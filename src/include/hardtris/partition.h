/* 3-Partition: do 3s numbers split into s triples of sum T? */
#ifndef HARDTRIS_PARTITION_H
#define HARDTRIS_PARTITION_H

#include <hardtris/error.h>
#include <hardtris/limits.h>
#include <hardtris/options.h>
#include <hardtris/output.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ht_instance ht_instance;

/* For each number, the group that it is in. */
typedef struct ht_groups ht_groups;

/* Reads a .3p file or a list, or standard input for "-". Options: unary, column and instance, and
 * the stream `notes`. The caller frees *instance. */
HT_API ht_status ht_instance_read(const char *path, const ht_options *options,
                                  const ht_limits *limits, ht_instance **instance, ht_error *error);

/* From `count` numbers in decimal. The target follows from their sum. */
HT_API ht_status ht_instance_build(const char *const *numbers, size_t count, ht_instance **instance,
                                   ht_error *error);

/* As `hardtris gen`. Options: family, triples, target, answer, seed and no-witness, and the stream
 * `notes`. *planted is NULL for a no. The caller frees both. */
HT_API ht_status ht_instance_generate(const ht_options *options, const ht_limits *limits,
                                      ht_instance **instance, ht_groups **planted, ht_error *error);

/* From memory. Messages call the text `name`. */
HT_API ht_status ht_instance_parse(const char *bytes, size_t size, const char *name,
                                   ht_instance **instance, ht_error *error);

HT_API ht_status ht_instance_write(const ht_instance *instance, FILE *stream, ht_error *error);

/* 3s. */
HT_API size_t ht_instance_count(const ht_instance *instance);

/* In decimal, for an index below the count. The caller releases it with free(). NULL when out of
 * memory. */
HT_API char *ht_instance_number(const ht_instance *instance, size_t index);

/* The witness of the answer, such as "parity 1 4 7", or "" if there is none. The caller releases it
 * with free(). NULL when out of memory. */
HT_API char *ht_instance_witness(const ht_instance *instance);

/* Takes such a text, or NULL to withhold the witness. HT_BAD_INPUT unless it holds. */
HT_API ht_status ht_instance_set_witness(ht_instance *instance, const char *text,
                                         const ht_limits *limits, ht_error *error);

HT_API void ht_instance_free(ht_instance *instance);

/* Decides exactly, by the witness if there is one. *groups is NULL for a no; otherwise the caller
 * frees it. */
HT_API ht_status ht_partition(const ht_instance *instance, const ht_limits *limits,
                              ht_groups **groups, ht_error *error);

/* `members` has three indices of numbers for each triple, and every index once. The caller frees
 * *groups. */
HT_API ht_status ht_groups_build(const size_t *members, size_t triples, ht_groups **groups,
                                 ht_error *error);

/* Reads triples of positions, from 1, as `hardtris partition` prints them. Each must have the
 * instance's target as its sum, unless `any_sums`. The caller frees *groups. */
HT_API ht_status ht_groups_read(const char *path, const ht_instance *instance, bool any_sums,
                                const ht_limits *limits, ht_groups **groups, ht_error *error);

/* s. */
HT_API size_t ht_groups_count(const ht_groups *groups);

/* The group, from 0, of the number at `index`, from 0 to 3s - 1. */
HT_API size_t ht_groups_group_of(const ht_groups *groups, size_t index);

/* What `hardtris extract` prints, for groups of this instance. */
HT_API ht_status ht_groups_write(const ht_groups *groups, const ht_instance *instance,
                                 ht_style style, FILE *stream, ht_error *error);

HT_API void ht_groups_free(ht_groups *groups);

#ifdef __cplusplus
}
#endif
#endif
