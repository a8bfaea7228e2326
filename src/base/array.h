/* Arrays that grow. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t greater(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* A zeroed one is empty. Release it with free(array.items). */
#define ARRAY_OF(type)   \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Both are false when out of memory, and the array is then unchanged. */
#define ARRAY_RESERVE(array, needed)                                                       \
    ((array)->items =                                                                      \
         array_grow((array)->items, &(array)->capacity, (needed), sizeof *(array)->items), \
     (array)->items != NULL && (array)->capacity >= (needed))
#define ARRAY_PUSH(array, ...)                   \
    (ARRAY_RESERVE(array, (array)->count + 1) && \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))

/* Returns the grown block, or the old one with *capacity unchanged. */
void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

/* Like calloc, but never NULL merely because the count is zero. */
void *array_new(size_t count, size_t item_size);

#endif
