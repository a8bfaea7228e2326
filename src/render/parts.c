/* Finds what a piece or a cell of a reduced game stands for. */
#include "render/render.h"

void parts_init(struct parts *parts) {
    *parts = (struct parts){0};
    mpz_inits(parts->first_bucket_y, parts->bucket_height, parts->vanishing_rows,
              parts->reservoir_rows, parts->pieces_before, NULL);
}

void parts_release(struct parts *parts) {
    mpz_clears(parts->first_bucket_y, parts->bucket_height, parts->vanishing_rows,
               parts->reservoir_rows, parts->pieces_before, NULL);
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
