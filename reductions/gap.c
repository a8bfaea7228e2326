#include "reductions/gap.h"

enum { MOST_LAYER_BITS = 33220 /* 10,000 digits */, MOST_POWER_BITS = 1 << 26 };

struct hunt {
    struct gap *gap;
    struct epsilon epsilon;
    mpz_t needed; /* what the better side must exceed, rounded down */
    mpz_t fails;  /* layers; -1 at first */
    mpz_t holds;
    mpz_t probe;
    mpz_t step;
};

/* Tries `probe` layers in exact arithmetic, and moves `holds` or `fails` there. */
static bool try_probe(struct hunt *hunt) {
    struct gap *gap = hunt->gap;
    const uint64_t a = hunt->epsilon.numerator;
    const uint64_t b = hunt->epsilon.denominator;
    gap_set_layers(gap, hunt->probe);
    if (gap->goal == GOAL_HEIGHT) {
        mpz_mul_ui(hunt->needed, gap->winning, 2 * b - a);
        mpz_fdiv_q_ui(hunt->needed, hunt->needed, b);
    } else {
        mpz_t power;
        mpz_init(power);
        mpz_pow_ui(power, gap->pieces, b - a);
        mpz_pow_ui(hunt->needed, gap->losing, b);
        mpz_mul(power, power, hunt->needed);
        mpz_root(hunt->needed, power, b);
        mpz_clear(power);
    }
    const bool holds =
        mpz_cmp(gap->goal == GOAL_HEIGHT ? gap->losing : gap->winning, hunt->needed) > 0;
    mpz_set(holds ? hunt->holds : hunt->fails, hunt->probe);
    return holds;
}

/* Leaves holds = 2^k - 1 for the least such k. */
static ht_status find_bit_length(struct hunt *hunt, const ht_limits *limits, ht_error *error) {
    int64_t too_few = -1;
    for (int64_t enough = -1; enough != too_few + 1;) {
        int64_t bits = enough < 0 ? 2 * too_few + 2 : (too_few + enough) / 2;
        bits = bits < MOST_LAYER_BITS ? bits : MOST_LAYER_BITS;
        if (too_few == MOST_LAYER_BITS)
            return FAIL(error, HT_LIMIT,
                        "the reservoir for this epsilon would pass the limit of 10,000 digits");
        if (((uint64_t)bits + mpz_sizeinbase(hunt->gap->room, 2)) * hunt->epsilon.denominator >
                MOST_POWER_BITS &&
            hunt->gap->goal != GOAL_HEIGHT)
            return FAIL(error, HT_LIMIT,
                        "this epsilon has too many decimal places for so large a reservoir");
        TRY(limits_check(limits, error));
        mpz_ui_pow_ui(hunt->probe, 2, (uint64_t)bits);
        mpz_sub_ui(hunt->probe, hunt->probe, 1);
        if (try_probe(hunt))
            enough = bits;
        else
            too_few = bits;
    }
    return HT_OK;
}

/* winning - losing * p^(1 - epsilon) is convex in the layers, so Newton's steps, rounded down,
 * come at its root from above. They spare thousands of bisections of million-digit powers. */
static bool newton_step(struct hunt *hunt) {
    const struct gap *gap = hunt->gap;
    const uint64_t b = hunt->epsilon.denominator;
    mpz_t slope;
    mpz_init(slope);
    mpz_mul_ui(slope, gap->pieces, b * (gap->goal == GOAL_ROWS ? 2 : gap->width / 2));
    mpz_submul_ui(slope, hunt->needed, (b - hunt->epsilon.numerator) * (gap->width / 2));
    mpz_sub(hunt->step, gap->winning, hunt->needed);
    mpz_sub_ui(hunt->step, hunt->step, 1);
    mpz_mul(hunt->step, hunt->step, gap->pieces);
    mpz_mul_ui(hunt->step, hunt->step, b);
    const bool rises = mpz_sgn(slope) > 0;
    if (rises)
        mpz_fdiv_q(hunt->step, hunt->step, slope);
    mpz_clear(slope);
    mpz_sub(hunt->probe, hunt->holds, hunt->step);
    return rises && mpz_sgn(hunt->step) > 0 && mpz_cmp(hunt->probe, hunt->fails) > 0 &&
           try_probe(hunt);
}

static ht_status find_least(struct hunt *hunt, const ht_limits *limits, ht_error *error) {
    TRY(find_bit_length(hunt, limits, error));
    mpz_set(hunt->probe, hunt->holds);
    try_probe(hunt);
    while (hunt->gap->goal != GOAL_HEIGHT && newton_step(hunt))
        TRY(limits_check(limits, error));
    /* Down from `holds` in growing steps, but never past the middle of what is left. */
    for (mpz_set_ui(hunt->step, 1);; mpz_mul_2exp(hunt->step, hunt->step, 1)) {
        TRY(limits_check(limits, error));
        mpz_sub(hunt->probe, hunt->holds, hunt->fails);
        mpz_fdiv_q_2exp(hunt->probe, hunt->probe, 1);
        if (mpz_sgn(hunt->probe) == 0)
            break;
        mpz_sub(hunt->probe, hunt->holds,
                mpz_cmp(hunt->step, hunt->probe) < 0 ? hunt->step : hunt->probe);
        try_probe(hunt);
    }
    gap_set_layers(hunt->gap, hunt->holds);
    return HT_OK;
}

ht_status gap_find_least(struct gap *gap, struct epsilon epsilon, const ht_limits *limits,
                         ht_error *error) {
    struct hunt hunt = {.gap = gap, .epsilon = epsilon};
    mpz_inits(hunt.needed, hunt.holds, hunt.probe, hunt.step, NULL);
    mpz_init_set_si(hunt.fails, -1);
    const ht_status status = find_least(&hunt, limits, error);
    mpz_clears(hunt.needed, hunt.fails, hunt.holds, hunt.probe, hunt.step, NULL);
    return status;
}
