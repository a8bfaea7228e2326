/* Whole numbers of any size, through GMP. */
#include "base/big.h"

#include "base/array.h"
#include "base/limits.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(long) == sizeof(int64_t), "GMP's long arguments must hold 64 bits");

int64_t big_clamp(mpz_srcptr value, int64_t ceiling) {
    return mpz_cmp_si(value, ceiling) < 0 ? mpz_get_si(value) : ceiling;
}

double big_estimate(mpz_srcptr value) {
    return mpz_sizeinbase(value, 2) > 996 ? 1e300 : mpz_get_d(value);
}

bool big_fits_file(mpz_srcptr value) {
    /* mpz_sizeinbase may count one digit too many. */
    if (mpz_sizeinbase(value, 10) <= MAX_DIGITS)
        return true;
    mpz_t bound;
    mpz_init(bound);
    mpz_ui_pow_ui(bound, 10, MAX_DIGITS);
    const bool fits = mpz_cmpabs(value, bound) < 0;
    mpz_clear(bound);
    return fits;
}

char *big_decimal(mpz_srcptr value) {
    char *digits = malloc(mpz_sizeinbase(value, 10) + 2);
    if (digits)
        mpz_get_str(digits, 10, value);
    return digits;
}

struct big_text big_text(mpz_srcptr value) {
    struct big_text brief;
    char *digits = mpz_get_str(NULL, 10, value);
    const size_t length = strlen(digits);
    if (length <= 64)
        memcpy(brief.text, digits, length + 1);
    else
        snprintf(brief.text, sizeof brief.text, "%.12s...%.12s (%zu digits)", digits,
                 digits + length - 12, length);
    void (*release)(void *, size_t) = NULL;
    mp_get_memory_functions(NULL, NULL, &release);
    release(digits, length + 1);
    return brief;
}

mpz_ptr big_array_new(size_t count) {
    mpz_ptr values = array_new(count, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        mpz_init(values + i);
    return values;
}

void big_array_free(mpz_ptr values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        mpz_clear(values + i);
    free(values);
}
