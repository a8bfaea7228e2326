/* GMP's comparison, copy, sum and difference, inline for numbers of one limb, where the calls
 * would take half of the skipping back end's time. The fields are those of "Integer Internals" in
 * GMP's manual, on which gmp.h's own inline functions rest. */
#ifndef CYCLES_MPZ_INLINE_H
#define CYCLES_MPZ_INLINE_H

#include "base/big.h"

/* From 0 to the largest limb. */
static inline bool inline_is_short(mpz_srcptr value) {
    return (unsigned)value->_mp_size <= 1;
}

static inline mp_limb_t inline_limb(mpz_srcptr value) {
    return value->_mp_size == 0 ? 0 : value->_mp_d[0];
}

static inline void inline_set_limb(mpz_ptr result, mp_limb_t limb) {
    if (result->_mp_alloc == 0) {
        mpz_set_ui(result, limb);
        return;
    }
    result->_mp_d[0] = limb;
    result->_mp_size = limb != 0;
}

/* A number that lives in the caller's limb. Only inline_set_limb may change it, and it must not be
 * cleared. */
static inline void inline_init_in(mpz_ptr result, mp_limb_t *limb, mp_limb_t value) {
    *limb = value;
    *result = (__mpz_struct){._mp_alloc = 1, ._mp_size = value != 0, ._mp_d = limb};
}

static inline bool inline_is_in(mpz_srcptr value, const mp_limb_t *limb) {
    return value->_mp_d == limb;
}

static inline int inline_cmp(mpz_srcptr a, mpz_srcptr b) {
    if (inline_is_short(a) && inline_is_short(b))
        return (inline_limb(a) > inline_limb(b)) - (inline_limb(a) < inline_limb(b));
    return mpz_cmp(a, b);
}

static inline void inline_set(mpz_ptr result, mpz_srcptr value) {
    if (inline_is_short(value))
        inline_set_limb(result, inline_limb(value));
    else
        mpz_set(result, value);
}

static inline void inline_add_ui(mpz_ptr result, mpz_srcptr a, mp_limb_t b) {
    if (inline_is_short(a) && inline_limb(a) <= GMP_NUMB_MAX - b)
        inline_set_limb(result, inline_limb(a) + b);
    else
        mpz_add_ui(result, a, b);
}

static inline void inline_sub_ui(mpz_ptr result, mpz_srcptr a, mp_limb_t b) {
    if (inline_is_short(a) && inline_limb(a) >= b)
        inline_set_limb(result, inline_limb(a) - b);
    else
        mpz_sub_ui(result, a, b);
}

static inline void inline_add(mpz_ptr result, mpz_srcptr a, mpz_srcptr b) {
    if (inline_is_short(b))
        inline_add_ui(result, a, inline_limb(b));
    else
        mpz_add(result, a, b);
}

static inline void inline_sub(mpz_ptr result, mpz_srcptr a, mpz_srcptr b) {
    if (inline_is_short(b))
        inline_sub_ui(result, a, inline_limb(b));
    else
        mpz_sub(result, a, b);
}

static inline void inline_add_si(mpz_ptr result, mpz_srcptr a, int32_t b) {
    if (b < 0)
        inline_sub_ui(result, a, (uint32_t)-b);
    else
        inline_add_ui(result, a, (uint32_t)b);
}

#endif
