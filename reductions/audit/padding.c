/* Step 9. Claim: every instance of 3-Partition can be padded, in polynomial time and with the same
 * answer, into one with T/4 < a < T/2 whose counts are whole and not negative. Without this a
 * construction could be right for a few sizes only, and show no hardness.
 *
 * Let D be a common denominator of the counts. Multiply the numbers by 8D. Add any number of
 * triples (D, D, T - 2D): modulo 8D, their members reach T only among themselves. Then add K to
 * each number. Now every a is K and T is 3K modulo D, and s and K can have any remainders and be as
 * large as we like. So it is enough that all counts are whole for one pair of remainders, and that
 * none is negative when s is large and K is far larger. */
#include "reductions/audit/proof.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_BUCKET_REMAINDER = 64, MOST_ADDED_REMAINDER = 4096, QUOTED_COUNT = 60 };

struct padding {
    ARRAY_OF(struct polynomial) fractions; /* the counts that have a denominator */
    uint64_t cases;
    ht_error *error;
};

/* The coefficient of s^i K^degree, when T is 3K and a is K. With `any_term`, it is 0 only if the
 * count has no such term at all. */
static int64_t padded_term(const struct polynomial *count, int32_t i, int32_t degree,
                           bool any_term) {
    int64_t sum = 0;
    for (int32_t t = 0, power = 1; t < POWERS; t++, power *= 3) {
        const int64_t term =
            t <= degree && degree - t < POWERS ? count->terms[i][t][degree - t] : 0;
        sum += any_term ? llabs(term) : power * term;
    }
    return sum;
}

/* The terms of the highest degree in T and a decide, unless they cancel. */
static bool stays_positive(const struct polynomial *count) {
    for (int32_t degree = 2 * (POWERS - 1); degree >= 0; degree--) {
        bool has_terms = false;
        for (int32_t i = POWERS - 1; i >= 0; i--) {
            if (padded_term(count, i, degree, false) != 0)
                return padded_term(count, i, degree, false) > 0;
            has_terms |= padded_term(count, i, degree, true) != 0;
        }
        if (has_terms)
            return false;
    }
    return true;
}

static bool is_whole_at(const struct polynomial *count, int64_t s, int64_t added) {
    int64_t value = 0;
    for (int32_t degree = 2 * (POWERS - 1); degree >= 0; degree--) {
        int64_t factor = 0;
        for (int32_t i = POWERS - 1; i >= 0; i--)
            factor = factor * s + padded_term(count, i, degree, false);
        value = (value * added + factor) % count->denominator;
    }
    return value == 0;
}

static ht_status add_count(struct padding *padding, const struct formula *formula) {
    if (!formula)
        return HT_OK;
    padding->cases++;
    const struct polynomial count = polynomial_of(formula);
    if (count.denominator == 0 || !stays_positive(&count))
        return UNPROVED(padding->error, "the count %.*s on line %" PRIu32 " %s",
                        formula->length < QUOTED_COUNT ? formula->length : QUOTED_COUNT,
                        formula->text, formula->position.line,
                        count.denominator == 0
                            ? "is no simple polynomial, and may be whole for only a few sizes"
                            : "may be negative for large instances");
    return count.denominator == 1 || ARRAY_PUSH(&padding->fractions, count)
               ? HT_OK
               : FAIL_NO_MEMORY(padding->error);
}

static ht_status add_counts_within(struct padding *padding, const struct syntax *item) {
    TRY(add_count(padding, item->count));
    for (size_t i = 0; i < item->items.count; i++)
        TRY(add_counts_within(padding, &item->items.items[i]));
    return HT_OK;
}

static ht_status find_remainders(struct padding *padding, const struct construction *construction) {
    TRY(add_count(padding, construction->also_whole));
    TRY(add_count(padding, construction->sky));
    TRY(add_count(padding, construction->goal_number));
    TRY(add_counts_within(padding, &construction->board));
    TRY(add_counts_within(padding, &construction->queue));
    for (int64_t added = 0; added < MOST_ADDED_REMAINDER; added++) {
        for (int64_t s = 0; s < MOST_BUCKET_REMAINDER; s++) {
            size_t whole = 0;
            while (whole < padding->fractions.count &&
                   is_whole_at(&padding->fractions.items[whole], s, added))
                whole++;
            if (whole == padding->fractions.count)
                return HT_OK;
        }
    }
    return UNPROVED(padding->error, "found no way to make all counts whole by scaling the numbers, "
                                    "adding to them, and adding triples");
}

ht_status check_padding(const struct construction *construction, uint64_t *cases, ht_error *error) {
    struct padding padding = {.error = error};
    const ht_status status = find_remainders(&padding, construction);
    *cases = padding.cases;
    free(padding.fractions.items);
    return status;
}
