/* A list of big integers. Pictures use it for rows and pieces, whose numbers have no bound. */
#include "render/render.h"

#include <stdlib.h>
#include <string.h>

void big_list_insert(struct big_list *list, size_t index, mpz_srcptr value) {
    if (!ARRAY_RESERVE(list, list->count + 1)) {
        list->failed = true;
        return;
    }
    memmove(list->items + index + 1, list->items + index,
            (list->count++ - index) * sizeof *list->items);
    mpz_init_set(list->items + index, value);
}

void big_list_add(struct big_list *list, mpz_srcptr value) {
    big_list_insert(list, list->count, value);
}

static int compare(const void *left, const void *right) {
    return mpz_cmp((mpz_srcptr)left, (mpz_srcptr)right);
}

void big_list_sort(struct big_list *list) {
    if (list->count == 0)
        return;
    qsort(list->items, list->count, sizeof *list->items, compare);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (mpz_cmp(list->items + i, list->items + kept - 1) == 0)
            mpz_clear(list->items + i);
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

size_t big_list_rank(const struct big_list *list, mpz_srcptr value) {
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (mpz_cmp(list->items + middle, value) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void big_list_release(struct big_list *list) {
    for (size_t i = 0; i < list->count; i++)
        mpz_clear(list->items + i);
    free(list->items);
    *list = (struct big_list){0};
}
