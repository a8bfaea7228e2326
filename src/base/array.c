/* Arrays that grow, and that report when memory runs out. */
#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (items && needed <= *capacity)
        return items;
    if (needed > SIZE_MAX / 2 / item_size)
        return items;
    size_t wanted = *capacity + *capacity / 2 + 4;
    if (wanted < needed)
        wanted = needed;
    void *grown = realloc(items, wanted * item_size);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}

void *array_new(size_t count, size_t item_size) {
    return calloc(count ? count : 1, item_size);
}
