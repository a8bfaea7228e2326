#include "reductions/construction/layout.h"

static bool has_empty_cell(const struct syntax *item) {
    bool has = item->type == SYNTAX_CELL && item->mark != MARK_FILLED;
    for (size_t i = 0; !has && i < item->items.count; i++)
        has = has_empty_cell(&item->items.items[i]);
    return has;
}

static bool is_bucket(const struct syntax *item) {
    return item->type == SYNTAX_REPEAT && item->count->type == FORMULA_VARIABLE &&
           item->count->variable == VARIABLE_S && has_empty_cell(item);
}

/* Looks among the cells of a row or the rows of a board, and adds to `before` what it passes. */
static const struct syntax *find_along(const struct syntax *list,
                                       const struct variable_values *values, mpq_ptr before) {
    const struct syntax *found = NULL;
    mpq_t length;
    mpq_init(length);
    for (size_t i = 0; !found && i < list->items.count; i++) {
        const struct syntax *item = &list->items.items[i];
        mpq_set_ui(length, 0, 1);
        if (item->type == SYNTAX_REPEAT)
            found = is_bucket(item) ? item : find_along(item, values, length);
        if (!found)
            syntax_length(item, values, length);
        mpq_add(before, before, length);
    }
    mpq_clear(length);
    return found;
}

static const struct syntax *find_in_rows(const struct syntax *item,
                                         const struct variable_values *values, mpq_ptr before) {
    mpq_set_ui(before, 0, 1);
    if (item->type == SYNTAX_ROW)
        return find_along(item, values, before);
    const struct syntax *found = NULL;
    for (size_t i = 0; !found && i < item->items.count; i++)
        found = find_in_rows(&item->items.items[i], values, before);
    return found;
}

void bucket_layout_init(struct bucket_layout *layout, const struct construction *construction,
                        const ht_instance *instance, mpz_srcptr reservoir) {
    *layout = (struct bucket_layout){.count = instance->triples};
    mpz_inits(layout->origin, layout->stride, layout->rows, NULL);
    mpz_t s;
    mpq_t length;
    mpz_init_set_ui(s, instance->triples);
    mpq_init(length);
    const struct variable_values values = {{s, instance->target, NULL, reservoir}};
    if (!construction->is_empty_at_zero || mpz_sgn(instance->target) > 0)
        syntax_length(&construction->board, &values, length);
    mpz_set(layout->rows, mpq_numref(length));
    layout->bucket = find_in_rows(&construction->board, &values, length);
    if (!layout->bucket) {
        mpq_set_ui(length, 0, 1);
        layout->bucket = find_along(&construction->board, &values, length);
        layout->is_stacked = layout->bucket != NULL;
    }
    mpz_set(layout->origin, mpq_numref(length));
    if (layout->bucket) {
        syntax_body_length(layout->bucket, &values, length);
        mpz_set(layout->stride, mpq_numref(length));
        layout->lies_down = !layout->is_stacked && syntax_body_uses(layout->bucket, VARIABLE_T);
    }
    if (layout->is_stacked) {
        mpz_sub(layout->origin, layout->rows, layout->origin);
        mpz_submul(layout->origin, layout->stride, s);
    }
    if (mpz_sgn(layout->stride) == 0)
        layout->bucket = NULL;
    mpq_clear(length);
    mpz_clear(s);
}

void bucket_layout_release(struct bucket_layout *layout) {
    mpz_clears(layout->origin, layout->stride, layout->rows, NULL);
}

int64_t bucket_layout_find(const struct bucket_layout *layout, int32_t x, mpz_srcptr y) {
    if (!layout->bucket)
        return -1;
    mpz_t index;
    mpz_init_set_si(index, x);
    mpz_sub(index, layout->is_stacked ? y : index, layout->origin);
    mpz_fdiv_q(index, index, layout->stride);
    const int64_t bucket = mpz_sgn(index) < 0 ? -1 : big_clamp(index, (int64_t)layout->count);
    mpz_clear(index);
    return bucket;
}

int64_t bucket_layout_find_piece(const struct bucket_layout *layout,
                                 const struct rotation_system *rotation,
                                 const struct big_pose *landing) {
    const struct extent extent = piece_extent(rotation, landing->piece, landing->orientation);
    mpz_t y;
    mpz_init_set_si(y, extent.bottom);
    mpz_add(y, y, landing->y);
    const int64_t bucket = bucket_layout_find(layout, landing->x + extent.left, y);
    mpz_clear(y);
    return bucket;
}
