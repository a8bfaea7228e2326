/* Replays a play, and sees into which bucket each number goes. */
#include "reductions/reduction.h"

#include <stdlib.h>

/* Two pieces of each number are watched. The first is the first that is meant for its bucket. But
 * an opening piece may serve any bucket, and hold may delay it, so the middle one is asked too. */
enum { TELLING_PIECES = 2 };

struct extraction {
    const struct reduction *reduction;
    struct bucket_layout layout;
    mpz_ptr watched;
    size_t watched_count;
    struct telling {
        bool takes_room; /* a zero with no opening piece does not */
        size_t watched[TELLING_PIECES];
    } * numbers;
    ht_verdict *verdict;
    ht_error *error;
};

static size_t watch(struct extraction *extraction, mpz_srcptr piece) {
    const size_t count = extraction->watched_count;
    if (count == 0 || mpz_cmp(extraction->watched + count - 1, piece) != 0)
        mpz_set(extraction->watched + extraction->watched_count++, piece);
    return extraction->watched_count - 1;
}

/* Moves `piece` from the start of a number to its end. */
static void watch_number(struct extraction *extraction, const struct syntax *each, size_t number,
                         mpz_ptr piece) {
    struct telling *telling = &extraction->numbers[number];
    bool has_passed_filler = false;
    mpz_t count, middle;
    mpz_inits(count, middle, NULL);
    for (size_t i = 0; i < each->items.count; i++, mpz_add(piece, piece, count)) {
        const struct syntax *item = &each->items.items[i];
        reduction_count_pieces(extraction->reduction, item, number, count);
        if (has_passed_filler || syntax_goes_across(item))
            continue;
        has_passed_filler = (item->count && formula_uses(item->count, VARIABLE_A)) ||
                            syntax_body_uses(item, VARIABLE_A);
        if (mpz_sgn(count) == 0)
            continue;
        if (!telling->takes_room)
            telling->watched[0] = telling->watched[1] = watch(extraction, piece);
        telling->takes_room = true;
        mpz_fdiv_q_2exp(middle, count, 1);
        mpz_add(middle, middle, piece);
        if (has_passed_filler)
            telling->watched[1] = watch(extraction, middle);
    }
    mpz_clears(count, middle, NULL);
}

static void watch_numbers(struct extraction *extraction) {
    mpz_t piece;
    mpz_init(piece);
    const struct syntax *each = reduction_find_numbers(extraction->reduction, piece);
    for (size_t i = 0; i < extraction->reduction->instance->count; i++)
        watch_number(extraction, each, i, piece);
    mpz_clear(piece);
}

/* A number that puts nothing in any bucket may join any that is short. */
static ht_status place_zeros(const struct extraction *extraction, ht_groups *buckets) {
    const size_t count = extraction->reduction->instance->count;
    size_t *sizes = array_new(buckets->count, sizeof *sizes);
    if (!sizes)
        return FAIL_NO_MEMORY(extraction->error);
    for (size_t i = 0; i < count; i++)
        sizes[buckets->group_of[i]] += extraction->numbers[i].takes_room;
    for (size_t i = 0, bucket = 0; i < count; i++) {
        if (extraction->numbers[i].takes_room)
            continue;
        while (sizes[bucket] >= 3)
            bucket++;
        buckets->group_of[i] = bucket;
        sizes[bucket]++;
    }
    free(sizes);
    return HT_OK;
}

static int64_t bucket_of_landing(const struct extraction *extraction, size_t index) {
    if (index >= extraction->verdict->landing_count)
        return -1;
    return bucket_layout_find_piece(&extraction->layout,
                                    extraction->reduction->construction->rules.rotation,
                                    &extraction->verdict->landings[index]);
}

static ht_status read_buckets(const struct extraction *extraction, size_t which,
                              ht_groups *buckets) {
    for (size_t i = 0; i < extraction->reduction->instance->count; i++) {
        if (!extraction->numbers[i].takes_room)
            continue;
        const int64_t bucket = bucket_of_landing(extraction, extraction->numbers[i].watched[which]);
        if (bucket < 0 || (size_t)bucket >= buckets->count)
            return FAIL(extraction->error, HT_NO_RESULT,
                        "the play wins, but it puts number %zu in no bucket", i + 1);
        buckets->group_of[i] = (size_t)bucket;
    }
    return place_zeros(extraction, buckets);
}

static ht_status check_triples(const struct reduction *reduction, const ht_groups *buckets,
                               ht_error *error) {
    size_t wrong = 0;
    if (!groups_first_wrong(buckets, reduction->given, &wrong))
        return FAIL_NO_MEMORY(error);
    if (wrong == buckets->count)
        return HT_OK;
    return FAIL(error, HT_NO_RESULT, "the play wins, but its buckets are not triples of sum %s%s",
                big_text(reduction->given->target).text,
                *reduction->construction->choices.without
                    ? ": a broken gadget lets a number leave the bucket of its first piece"
                : reduction->raw
                    ? ": a bucket of a raw game may take more or fewer than three numbers"
                    : "");
}

static ht_status replay(struct extraction *extraction, const ht_game *game,
                        const ht_certificate *certificate, const ht_limits *limits) {
    watch_numbers(extraction);
    const struct verify_request request = {.game = game,
                                           .certificate = certificate,
                                           .limits = limits,
                                           .watched = extraction->watched,
                                           .watched_count = extraction->watched_count};
    TRY(verify_run(&request, NULL, &extraction->verdict, extraction->error));
    const ht_verdict *verdict = extraction->verdict;
    if (ht_verdict_answer(verdict) == HT_YES)
        return HT_OK;
    return FAIL(extraction->error, HT_NO_RESULT,
                "the play does not win the game (%s after %s pieces); `hardtris verify` shows "
                "the fault",
                ht_verdict_reason(verdict), big_text(verdict->pieces).text);
}

static ht_status extract(const struct reduction *reduction, const ht_game *game,
                         const ht_certificate *certificate, const ht_limits *limits,
                         bool wants_triples, ht_groups **buckets, ht_error *error) {
    const size_t count = reduction->instance->count;
    struct extraction extraction = {.reduction = reduction,
                                    .watched = big_array_new(TELLING_PIECES * count),
                                    .numbers = array_new(count, sizeof *extraction.numbers),
                                    .error = error};
    bucket_layout_init(&extraction.layout, reduction->construction, reduction->instance,
                       reduction->reservoir);
    *buckets = groups_new(reduction->instance->triples);
    ht_status status = extraction.watched && extraction.numbers && *buckets
                           ? replay(&extraction, game, certificate, limits)
                           : FAIL_NO_MEMORY(error);
    /* If neither piece gives triples, the first one says what is wrong. */
    bool has_triples = false;
    for (size_t which = 0;
         status == HT_OK && wants_triples && !has_triples && which < TELLING_PIECES; which++)
        has_triples = read_buckets(&extraction, which, *buckets) == HT_OK &&
                      check_triples(reduction, *buckets, error) == HT_OK;
    if (status == HT_OK && !has_triples)
        status = read_buckets(&extraction, 0, *buckets);
    ht_verdict_free(extraction.verdict);
    bucket_layout_release(&extraction.layout);
    big_array_free(extraction.watched, TELLING_PIECES * count);
    free(extraction.numbers);
    if (status == HT_OK && wants_triples)
        status = check_triples(reduction, *buckets, error);
    if (status != HT_OK) {
        ht_groups_free(*buckets);
        *buckets = NULL;
    }
    return status;
}

static ht_status read_play(const ht_game *game, const ht_certificate *certificate,
                           const ht_limits *limits, bool wants_triples, ht_groups **buckets,
                           ht_error *error) {
    *buckets = NULL;
    struct reduction reduction;
    ht_status status = reduction_recall(game, limits, &reduction, error);
    if (status == HT_OK)
        status = extract(&reduction, game, certificate, limits, wants_triples, buckets, error);
    reduction_release(&reduction);
    return status;
}

ht_status ht_extract(const ht_game *game, const ht_certificate *certificate,
                     const ht_limits *limits, ht_groups **groups, ht_error *error) {
    return read_play(game, certificate, limits, true, groups, error);
}

ht_status ht_locate_numbers(const ht_game *game, const ht_certificate *certificate,
                            const ht_limits *limits, ht_groups **buckets, ht_error *error) {
    return read_play(game, certificate, limits, false, buckets, error);
}
