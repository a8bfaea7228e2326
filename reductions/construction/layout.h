/* Where a construction's buckets lie: they are the part of its board that is repeated `*s`. */
#ifndef REDUCTIONS_CONSTRUCTION_LAYOUT_H
#define REDUCTIONS_CONSTRUCTION_LAYOUT_H

#include "reductions/construction/construction.h"
#include "verify/verify.h"

/* Bucket b starts at origin + b * stride: a column, or for stacked buckets a row. */
struct bucket_layout {
    const struct syntax *bucket; /* NULL if the board has no such repeat */
    bool is_stacked;
    bool lies_down; /* side by side, and as long as T asks */
    size_t count;
    mpz_t origin;
    mpz_t stride;
    mpz_t rows; /* of the whole board */
};

/* For numbers whose counts are whole. `reservoir` may be NULL. */
void bucket_layout_init(struct bucket_layout *layout, const struct construction *construction,
                        const ht_instance *instance, mpz_srcptr reservoir);
void bucket_layout_release(struct bucket_layout *layout);

/* The bucket of a cell: -1 before the first, and `count` after the last. */
int64_t bucket_layout_find(const struct bucket_layout *layout, int32_t x, mpz_srcptr y);

/* The same for a piece that the verifier watched. */
int64_t bucket_layout_find_piece(const struct bucket_layout *layout,
                                 const struct rotation_system *rotation,
                                 const struct big_pose *landing);

#endif
