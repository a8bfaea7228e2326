#ifndef REDUCTIONS_AUDIT_PADDING_H
#define REDUCTIONS_AUDIT_PADDING_H

#include "reductions/construction/construction.h"

/* Any instance can be padded until its counts are whole. *cases gets the number of counts. */
ht_status check_padding(const struct construction *construction, uint64_t *cases, ht_error *error);

#endif
