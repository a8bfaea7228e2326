/* Seeded random numbers. */
#include "base/random.h"

uint64_t random_next(struct random *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = random->state;
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

uint64_t random_below(struct random *random, uint64_t bound) {
    return random_next(random) % bound;
}

void random_big_between(struct random *random, mpz_ptr value, mpz_srcptr low, mpz_srcptr high) {
    mpz_t span;
    mpz_init(span);
    mpz_sub(span, high, low);
    mpz_add_ui(span, span, 1);
    /* 64 spare bits make the bias of the remainder negligible. */
    const mp_size_t size = (mp_size_t)mpz_size(span) + 1;
    mp_limb_t *limbs = mpz_limbs_write(value, size);
    for (mp_size_t i = size; i-- > 0;)
        limbs[i] = random_next(random);
    mpz_limbs_finish(value, size);
    mpz_mod(value, value, span);
    mpz_add(value, value, low);
    mpz_clear(span);
}

void random_shuffle(struct random *random, void *items, size_t count, size_t item_size) {
    for (; count > 1; count--) {
        unsigned char *last = (unsigned char *)items + (count - 1) * item_size;
        unsigned char *other = (unsigned char *)items + random_below(random, count) * item_size;
        for (size_t i = 0; i < item_size; i++) {
            const unsigned char byte = last[i];
            last[i] = other[i];
            other[i] = byte;
        }
    }
}
