/* Work that a limit stopped, kept in a file so that a later run can go on with it. */
#ifndef REDUCTIONS_CHECKPOINT_H
#define REDUCTIONS_CHECKPOINT_H

#include "base/key_set.h"
#include "rules/rules.h"

/* Values in the order in which they were carried. One function serves both ways: it carries each
 * value into the checkpoint, or, if that is being read, out of it. A failure stays in the flag, so
 * the calls need no checks. A zeroed one is empty and ready to be written. */
struct checkpoint {
    ARRAY_OF(uint8_t) bytes;
    bool is_read;
    size_t at;
    bool failed; /* for lack of memory */
};

void checkpoint_carry(struct checkpoint *checkpoint, void *value, size_t size);
void checkpoint_carry_keys(struct checkpoint *checkpoint, struct key_set *set);

/* Carries the count. Returns the items, which may have moved to make room. */
void *checkpoint_carry_items(struct checkpoint *checkpoint, void *items, size_t *count,
                             size_t *capacity, size_t size);

#define CARRY(checkpoint, value) checkpoint_carry(checkpoint, &(value), sizeof(value))
#define CARRY_ARRAY(checkpoint, array)                                                 \
    ((array).items = checkpoint_carry_items(checkpoint, (array).items, &(array).count, \
                                            &(array).capacity, sizeof *(array).items))

/* Leaves it empty. */
void checkpoint_release(struct checkpoint *checkpoint);

/* A subject is a hash of all that the work depends on. Start from 0. */
uint64_t subject_add(uint64_t subject, const void *bytes, size_t size);
uint64_t subject_add_text(uint64_t subject, const char *text); /* which may be NULL */

/* False when out of memory. */
bool subject_add_rules(uint64_t *subject, struct rules rules);

/* Makes a zeroed checkpoint ready to be read. It stays empty if there is no such file, and an
 * empty one is then written, so that a bad path shows before the work. HT_BAD_INPUT for a file that
 * is damaged, or is of another subject or version. Release it either way. */
ht_status checkpoint_load(const char *path, uint64_t subject, struct checkpoint *checkpoint,
                          ht_error *error);

/* Replaces the file, whole or not at all. */
ht_status checkpoint_save(const char *path, uint64_t subject, const struct checkpoint *checkpoint,
                          ht_error *error);

/* Adds to the message of a limit what became of the work. `path` may be NULL. */
void checkpoint_tell(const char *path, ht_error *error);

#endif
