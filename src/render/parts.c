/* Finds what a piece or a cell of a reduced game stands for, and which bucket overflows. */
#include "render/render.h"

#include <stdlib.h>

void parts_init(struct parts *parts) {
    *parts = (struct parts){0};
    mpz_inits(parts->first_bucket_y, parts->bucket_height, parts->vanishing_rows,
              parts->reservoir_rows, parts->pieces_before, parts->pieces_across, NULL);
}

void parts_release(struct parts *parts) {
    mpz_clears(parts->first_bucket_y, parts->bucket_height, parts->vanishing_rows,
               parts->reservoir_rows, parts->pieces_before, parts->pieces_across, NULL);
    board_release(&parts->notches);
    board_release(&parts->keyholes);
    ht_instance_free(parts->given);
    ht_instance_free(parts->used);
    big_list_release(&parts->last_pieces);
}

size_t parts_number_of(const struct parts *parts, mpz_srcptr piece) {
    const struct big_list *last = &parts->last_pieces;
    if (mpz_cmp(piece, parts->pieces_before) < 0)
        return last->count;
    size_t number = big_list_rank(last, piece);
    while (number < last->count && mpz_cmp(last->items + number, piece) == 0)
        number++;
    return number;
}

static bool is_marked(const struct board *marks, int32_t x, mpz_srcptr y) {
    const uint64_t *row = marks->rows ? board_row_at(marks, y) : NULL;
    return row && row_get(row, x);
}

enum feature parts_feature_at(const struct parts *parts, int32_t x, mpz_srcptr y) {
    return is_marked(&parts->notches, x, y)    ? FEATURE_NOTCH
           : is_marked(&parts->keyholes, x, y) ? FEATURE_KEYHOLE
                                               : FEATURE_NONE;
}

size_t parts_bucket_at(const struct parts *parts, int32_t x, mpz_srcptr y) {
    if (parts->stacked_count == 0) {
        const int32_t across = x - parts->first_bucket_x;
        return across >= 0 && across < parts->bucket_count * parts->bucket_width
                   ? (size_t)(across / parts->bucket_width)
                   : SIZE_MAX;
    }
    mpz_t index;
    mpz_init(index);
    mpz_sub(index, y, parts->first_bucket_y);
    mpz_fdiv_q(index, index, parts->bucket_height);
    const size_t bucket = mpz_sgn(index) >= 0 && mpz_cmp_ui(index, parts->stacked_count) < 0
                              ? mpz_get_ui(index)
                              : SIZE_MAX;
    mpz_clear(index);
    return bucket;
}

/* A bucket that overflows. */

void overflow_init(struct overflow *overflow) {
    *overflow = (struct overflow){0};
    mpz_inits(overflow->sum, overflow->room, overflow->piece, NULL);
}

void overflow_release(struct overflow *overflow) {
    mpz_clears(overflow->sum, overflow->room, overflow->piece, NULL);
}

struct bucket_loads {
    const struct parts *parts;
    const ht_game *game;
    const struct big_list *watched;
    const ht_verdict *verdict;
    size_t *buckets; /* of each number */
    mpz_ptr loads;   /* the pieces that each bucket has got */
    mpz_t scratch;
};

static size_t bucket_of_piece(struct bucket_loads *filling, size_t landing) {
    const struct big_pose *pose = &filling->verdict->landings[landing];
    const struct extent extent =
        piece_extent(filling->game->rules.rotation, pose->piece, pose->orientation);
    mpz_set_si(filling->scratch, extent.bottom);
    mpz_add(filling->scratch, filling->scratch, pose->y);
    return parts_bucket_at(filling->parts, pose->x + extent.left, filling->scratch);
}

static bool sticks_out(struct bucket_loads *filling, size_t landing) {
    const struct big_pose *pose = &filling->verdict->landings[landing];
    mpz_set_si(filling->scratch,
               piece_extent(filling->game->rules.rotation, pose->piece, pose->orientation).top);
    mpz_add(filling->scratch, filling->scratch, pose->y);
    return mpz_cmp(filling->scratch, filling->game->board.rows->length) >= 0;
}

/* SIZE_MAX if it was not watched, or has not landed. */
static size_t landing_of(const struct bucket_loads *filling, mpz_srcptr piece) {
    const size_t rank = big_list_rank(filling->watched, piece);
    return rank < filling->verdict->landing_count &&
                   mpz_cmp(filling->watched->items + rank, piece) == 0
               ? rank
               : SIZE_MAX;
}

/* Adds a number's pieces to their bucket, and leaves in `overflow` where that would overflow. False
 * if the number has no one bucket. */
static bool add_number(struct bucket_loads *filling, size_t number, struct overflow *overflow) {
    const struct parts *parts = filling->parts;
    mpz_srcptr end = parts->last_pieces.items + number;
    mpz_srcptr start = number > 0 ? end - 1 : parts->pieces_before;
    mpz_add(overflow->piece, start, parts->pieces_across);
    size_t landing = landing_of(filling, overflow->piece);
    const size_t bucket = landing == SIZE_MAX ? SIZE_MAX : bucket_of_piece(filling, landing);
    if (bucket == SIZE_MAX)
        return false;
    overflow->bucket = filling->buckets[number] = bucket;
    mpz_ptr load = filling->loads + bucket;
    mpz_add(overflow->piece, start, overflow->room);
    mpz_sub(overflow->piece, overflow->piece, load);
    mpz_add(load, load, end);
    mpz_sub(load, load, start);
    for (; landing < filling->verdict->landing_count; landing++) {
        mpz_srcptr piece = filling->watched->items + landing;
        if (mpz_cmp(piece, end) >= 0)
            break;
        if (mpz_cmp(piece, overflow->piece) < 0 && bucket_of_piece(filling, landing) != bucket)
            return false;
        if (mpz_cmp(load, overflow->room) > 0 && sticks_out(filling, landing)) {
            overflow->sticks_out = true;
            mpz_set(overflow->piece, piece);
            break;
        }
    }
    return true;
}

static void fill_buckets(struct bucket_loads *filling, struct overflow *overflow) {
    const ht_instance *given = filling->parts->given;
    size_t last = 0;
    for (;; last++) {
        if (last == given->count || !add_number(filling, last, overflow))
            return;
        if (mpz_cmp(filling->loads + overflow->bucket, overflow->room) > 0)
            break;
    }
    for (size_t number = 0; number <= last; number++) {
        if (filling->buckets[number] != overflow->bucket)
            continue;
        if (overflow->count < MOST_TERMS)
            overflow->numbers[overflow->count] = number;
        overflow->count++;
        mpz_add(overflow->sum, overflow->sum, given->numbers + number);
    }
    overflow->landing = landing_of(filling, overflow->piece);
    /* A construction's pieces need not grow in step with its numbers. */
    const bool is_too_much = overflow->count > 3 || mpz_cmp(overflow->sum, given->target) > 0;
    if (!is_too_much || mpz_cmp(overflow->piece, filling->verdict->pieces) > 0)
        overflow->count = 0;
}

ht_status overflow_find(const struct parts *parts, const ht_game *game,
                        const struct big_list *watched, const ht_verdict *verdict,
                        struct overflow *overflow, ht_error *error) {
    const size_t count = parts->last_pieces.count;
    if (count == 0)
        return HT_OK;
    const size_t triples = parts->given->triples;
    mpz_sub(overflow->room, parts->last_pieces.items + count - 1, parts->pieces_before);
    mpz_cdiv_q_ui(overflow->room, overflow->room, triples);
    struct bucket_loads filling = {.parts = parts,
                                   .game = game,
                                   .watched = watched,
                                   .verdict = verdict,
                                   .buckets = array_new(count, sizeof *filling.buckets),
                                   .loads = big_array_new(triples)};
    const bool has_memory = filling.buckets && filling.loads;
    mpz_init(filling.scratch);
    if (has_memory)
        fill_buckets(&filling, overflow);
    mpz_clear(filling.scratch);
    free(filling.buckets);
    big_array_free(filling.loads, triples);
    return has_memory ? HT_OK : FAIL_NO_MEMORY(error);
}
