/* Sprites that move at constant speed, and the times at which they touch. See docs/collide.md. */
#ifndef SPRITES_SPRITES_H
#define SPRITES_SPRITES_H

#include "base/array.h"
#include "formats/formats.h"

/* With these, no position and no difference of two overflows. */
#define MAX_STEP INT64_C(1000000000000)
#define MAX_POSITION INT64_C(1000000000000)
enum { MAX_SPEED = 1000000, MAX_DISTANCE = 1000000, MAX_SPRITES = 64 };

/* y points down. */
struct pixel {
    int64_t x;
    int64_t y;
};

struct sprite {
    struct bitmap shape; /* top row first */
    struct pixel origin; /* its top left corner, at step 0 */
    struct pixel speed;
};

struct scene {
    int64_t from; /* the window of steps, which runs backwards if from > to */
    int64_t to;
    int64_t distance; /* at which two origins count as in contact */
    size_t sprite_count;
    struct sprite sprites[MAX_SPRITES];
};

ht_status scene_read(const struct text *text, struct scene *scene, ht_error *error);

static inline struct pixel sprite_origin_at(const struct sprite *sprite, int64_t step) {
    return (struct pixel){sprite->origin.x + step * sprite->speed.x,
                          sprite->origin.y + step * sprite->speed.y};
}

/* The sprites that have a pixel at that point, as a mask. */
uint64_t scene_sprites_at(const struct scene *scene, int64_t step, struct pixel pixel);

/* When the sprites of a scene touch, in time that does not depend on the length of the window. */

enum contact_rule { BY_PIXELS, BY_DISTANCE, CONTACT_RULES };

/* Two sprites, a < b, that touch at every step from `first` to `last`, in the window's order. */
struct contact {
    size_t a;
    size_t b;
    int64_t first;
    int64_t last;
};

/* Each is as long as it can be. They are sorted by a, then b, then in the window's order. */
typedef ARRAY_OF(struct contact) contact_list;

struct contacts {
    int64_t direction; /* 1 or -1 */
    contact_list by[CONTACT_RULES];
};

/* Release the contacts even after a failure. */
ht_status contacts_find(const struct scene *scene, struct contacts *contacts, ht_error *error);
void contacts_release(struct contacts *contacts);

bool contact_holds_at(const struct contact *contact, int64_t step);

/* Whether contact `index` is the first of its pair. */
bool contact_is_first(const contact_list *list, size_t index);

/* The first step with any contact. False if there is none. */
bool contacts_first_step(const struct contacts *contacts, enum contact_rule rule, int64_t *step);

/* Bit i says whether sprite i touches another. By pixels, this is the VIC-II's register $d01e. */
uint64_t contacts_mask(const contact_list *list, int64_t step);

/* The last step, up to `end`, at which all is as at `step` under both rules. */
int64_t contacts_last_alike(const struct contacts *contacts, int64_t step, int64_t end);

#endif
