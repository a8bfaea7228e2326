/* Finds when two sprites touch by solving for the time, so a long window costs no more than a short
 * one. */
#include "sprites/sprites.h"

#include <stdlib.h>

/* Steps from low to high, inclusive. */
struct span {
    int64_t low;
    int64_t high;
};

/* One sprite as seen from another. */
struct motion {
    struct pixel offset; /* at step 0 */
    struct pixel speed;
};

static int64_t floor_quotient(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

/* Narrows the span to the steps at which offset + step * speed is within [-reach, reach]. */
static void narrow(struct span *span, int64_t offset, int64_t speed, int64_t reach) {
    if (speed == 0) {
        span->high = llabs(offset) <= reach ? span->high : span->low - 1;
        return;
    }
    offset = speed < 0 ? -offset : offset;
    const int64_t low = -floor_quotient(reach + offset, llabs(speed));
    const int64_t high = floor_quotient(reach - offset, llabs(speed));
    span->low = low > span->low ? low : span->low;
    span->high = high < span->high ? high : span->high;
}

static struct span steps_within(const struct scene *scene, struct motion motion, int64_t reach) {
    struct span span = scene->from < scene->to ? (struct span){scene->from, scene->to}
                                               : (struct span){scene->to, scene->from};
    narrow(&span, motion.offset.x, motion.speed.x, reach);
    narrow(&span, motion.offset.y, motion.speed.y, reach);
    return span;
}

static struct pixel offset_at(struct motion motion, int64_t step) {
    return (struct pixel){motion.offset.x + step * motion.speed.x,
                          motion.offset.y + step * motion.speed.y};
}

static int64_t squared_distance(struct motion motion, int64_t step) {
    const struct pixel offset = offset_at(motion, step);
    return offset.x * offset.x + offset.y * offset.y;
}

/* From a step in contact towards a bound, the furthest step in contact. */
static int64_t furthest_within(struct motion motion, int64_t squared, int64_t inside,
                               int64_t bound) {
    const int64_t direction = bound < inside ? -1 : 1;
    for (int64_t outside = bound + direction; llabs(outside - inside) > 1;) {
        const int64_t middle = inside + (outside - inside) / 2;
        *(squared_distance(motion, middle) <= squared ? &inside : &outside) = middle;
    }
    return inside;
}

/* The distance is convex in the step, so the steps in contact lie around the closest one. */
static struct span steps_by_distance(const struct scene *scene, struct motion motion) {
    const struct span near = steps_within(scene, motion, scene->distance);
    struct span closest = near;
    while (closest.low < closest.high) {
        const int64_t middle = closest.low + (closest.high - closest.low) / 2;
        if (squared_distance(motion, middle + 1) < squared_distance(motion, middle))
            closest.low = middle + 1;
        else
            closest.high = middle;
    }
    const int64_t squared = scene->distance * scene->distance;
    if (near.low > near.high || squared_distance(motion, closest.low) > squared)
        return (struct span){1, 0};
    return (struct span){furthest_within(motion, squared, closest.low, near.low),
                         furthest_within(motion, squared, closest.low, near.high)};
}

/* `offset` is where b is, seen from a: less than MAX_BITMAP_SIZE away in x and in y. */
static bool pixels_overlap(const struct bitmap *a, const struct bitmap *b, struct pixel offset) {
    for (int64_t y = offset.y > 0 ? offset.y : 0; y < a->height && y - offset.y < b->height; y++) {
        const uint64_t row = b->rows[y - offset.y];
        if (a->rows[y] & (offset.x < 0 ? row >> -offset.x : row << offset.x))
            return true;
    }
    return false;
}

static bool add_contact(contact_list *list, struct contact contact, int64_t direction) {
    struct contact *last = list->count > 0 ? &list->items[list->count - 1] : NULL;
    if (!last || last->a != contact.a || last->b != contact.b ||
        last->last + direction != contact.first)
        return ARRAY_PUSH(list, contact);
    last->last = contact.last;
    return true;
}

static struct contact contact_over(size_t a, size_t b, struct span span, int64_t direction) {
    return direction > 0 ? (struct contact){a, b, span.low, span.high}
                         : (struct contact){a, b, span.high, span.low};
}

static bool add_pair(const struct scene *scene, size_t a, size_t b, struct contacts *contacts) {
    const struct sprite *one = &scene->sprites[a];
    const struct sprite *other = &scene->sprites[b];
    const struct motion motion = {
        {other->origin.x - one->origin.x, other->origin.y - one->origin.y},
        {other->speed.x - one->speed.x, other->speed.y - one->speed.y}};
    const int64_t direction = contacts->direction;
    const struct span close = steps_by_distance(scene, motion);
    if (close.low <= close.high &&
        !add_contact(&contacts->by[BY_DISTANCE], contact_over(a, b, close, direction), direction))
        return false;
    /* Sprites are near for only a few steps, unless they move together, when one step tells all. */
    const struct span near = steps_within(scene, motion, MAX_BITMAP_SIZE - 1);
    const int64_t stride =
        motion.speed.x == 0 && motion.speed.y == 0 ? near.high - near.low + 1 : 1;
    for (int64_t done = 0; done <= near.high - near.low; done += stride) {
        const int64_t step = direction > 0 ? near.low + done : near.high - done;
        const struct contact contact = {a, b, step, step + direction * (stride - 1)};
        if (pixels_overlap(&one->shape, &other->shape, offset_at(motion, step)) &&
            !add_contact(&contacts->by[BY_PIXELS], contact, direction))
            return false;
    }
    return true;
}

ht_status contacts_find(const struct scene *scene, struct contacts *contacts, ht_error *error) {
    *contacts = (struct contacts){.direction = scene->from <= scene->to ? 1 : -1};
    for (size_t a = 0; a < scene->sprite_count; a++)
        for (size_t b = a + 1; b < scene->sprite_count; b++)
            if (!add_pair(scene, a, b, contacts))
                return FAIL_NO_MEMORY(error);
    return HT_OK;
}

void contacts_release(struct contacts *contacts) {
    for (size_t rule = 0; rule < CONTACT_RULES; rule++)
        free(contacts->by[rule].items);
    *contacts = (struct contacts){0};
}

bool contact_holds_at(const struct contact *contact, int64_t step) {
    return (contact->first <= step && step <= contact->last) ||
           (contact->last <= step && step <= contact->first);
}

bool contact_is_first(const contact_list *list, size_t index) {
    const struct contact *contact = &list->items[index];
    return index == 0 || contact[-1].a != contact->a || contact[-1].b != contact->b;
}

bool contacts_first_step(const struct contacts *contacts, enum contact_rule rule, int64_t *step) {
    const contact_list *list = &contacts->by[rule];
    for (size_t i = 0; i < list->count; i++)
        if (i == 0 || (list->items[i].first - *step) * contacts->direction < 0)
            *step = list->items[i].first;
    return list->count > 0;
}

uint64_t contacts_mask(const contact_list *list, int64_t step) {
    uint64_t mask = 0;
    for (size_t i = 0; i < list->count; i++)
        if (contact_holds_at(&list->items[i], step))
            mask |= UINT64_C(1) << list->items[i].a | UINT64_C(1) << list->items[i].b;
    return mask;
}

int64_t contacts_last_alike(const struct contacts *contacts, int64_t step, int64_t end) {
    const int64_t direction = contacts->direction;
    int64_t steps = (end - step) * direction;
    for (const contact_list *list = contacts->by; list < contacts->by + CONTACT_RULES; list++) {
        for (size_t i = 0; i < list->count; i++) {
            const int64_t before_first = (list->items[i].first - step) * direction - 1;
            const int64_t to_change =
                before_first >= 0 ? before_first : (list->items[i].last - step) * direction;
            steps = to_change >= 0 && to_change < steps ? to_change : steps;
        }
    }
    return step + steps * direction;
}
