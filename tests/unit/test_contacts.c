/* The contacts of seeded scenes, against looking at every pixel at every step. */
#include "sprites/sprites.h"
#include "tests/support/support.h"

#include <stdlib.h>

static int64_t within(struct random *random, int64_t reach) {
    return (int64_t)random_below(random, 2 * reach + 1) - reach;
}

static void make_scene(struct random *random, struct scene *scene) {
    *scene = (struct scene){.from = within(random, 30),
                            .to = within(random, 30),
                            .distance = (int)random_below(random, 25),
                            .sprite_count = 2 + random_below(random, 4)};
    for (size_t i = 0; i < scene->sprite_count; i++) {
        struct sprite *sprite = &scene->sprites[i];
        const bool is_huge = random_below(random, 10) == 0;
        sprite->origin =
            (struct pixel){within(random, 15) - (is_huge ? 50 : 0), within(random, 15)};
        sprite->speed = (struct pixel){within(random, 1 + (int)i), within(random, 1)};
        sprite->shape.width = is_huge ? 64 : 1 + (int)random_below(random, 12);
        sprite->shape.height = 1 + (int)random_below(random, is_huge ? 64 : 12);
        for (int y = 0; y < sprite->shape.height; y++) {
            const uint64_t half = random_next(random);
            sprite->shape.rows[y] = (half & random_next(random)) >> (64 - sprite->shape.width);
        }
    }
}

static bool plainly_touch(const struct scene *scene, enum contact_rule rule, size_t a, size_t b,
                          int64_t step) {
    const struct pixel one = sprite_origin_at(&scene->sprites[a], step);
    const struct pixel other = sprite_origin_at(&scene->sprites[b], step);
    if (rule == BY_DISTANCE)
        return (one.x - other.x) * (one.x - other.x) + (one.y - other.y) * (one.y - other.y) <=
               scene->distance * scene->distance;
    const uint64_t both = UINT64_C(1) << a | UINT64_C(1) << b;
    for (int y = 0; y < scene->sprites[a].shape.height; y++)
        for (int x = 0; x < scene->sprites[a].shape.width; x++)
            if ((scene_sprites_at(scene, step, (struct pixel){one.x + x, one.y + y}) & both) ==
                both)
                return true;
    return false;
}

/* Returns a bit for each pair in contact. */
static uint64_t compare_step(const struct scene *scene, const contact_list *list,
                             enum contact_rule rule, int64_t step) {
    uint64_t expected = 0;
    uint64_t mask = 0;
    for (size_t a = 0; a < scene->sprite_count; a++) {
        for (size_t b = a + 1; b < scene->sprite_count; b++) {
            const uint64_t touch = plainly_touch(scene, rule, a, b, step);
            expected |= touch << (8 * a + b);
            mask |= touch << a | touch << b;
        }
    }
    uint64_t found = 0;
    for (size_t i = 0; i < list->count; i++)
        found += (uint64_t)contact_holds_at(&list->items[i], step)
                 << (8 * list->items[i].a + list->items[i].b);
    assert_int_equal(found, expected);
    assert_int_equal(contacts_mask(list, step), mask);
    return expected;
}

/* Returns at how many steps the two rules differ. */
static size_t compare_scene(const struct scene *scene, const struct contacts *contacts) {
    size_t differences = 0;
    uint64_t before[CONTACT_RULES] = {0};
    bool has_touched[CONTACT_RULES] = {false};
    int64_t last_alike = scene->from - contacts->direction;
    for (int64_t step = scene->from; step != scene->to + contacts->direction;
         step += contacts->direction) {
        bool has_changed = step == scene->from;
        for (enum contact_rule rule = 0; rule < CONTACT_RULES; rule++) {
            const uint64_t pairs = compare_step(scene, &contacts->by[rule], rule, step);
            int64_t first = 0;
            assert_int_equal(contacts_first_step(contacts, rule, &first) && first == step,
                             pairs && !has_touched[rule]);
            has_touched[rule] |= pairs != 0;
            has_changed |= pairs != before[rule];
            before[rule] = pairs;
        }
        assert_int_equal(has_changed, step == last_alike + contacts->direction);
        last_alike = has_changed ? contacts_last_alike(contacts, step, scene->to) : last_alike;
        differences += before[BY_PIXELS] != before[BY_DISTANCE];
    }
    return differences;
}

static void contacts_match_every_pixel_at_every_step(void **state) {
    (void)state;
    struct random random = {64};
    struct scene *scene = malloc(sizeof *scene);
    size_t differences = 0;
    for (size_t round = 0; round < test_rounds(1500); round++) {
        ht_error error;
        struct contacts contacts;
        make_scene(&random, scene);
        assert_ok(contacts_find(scene, &contacts, &error));
        differences += compare_scene(scene, &contacts);
        contacts_release(&contacts);
    }
    free(scene);
    assert_true(differences > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(contacts_match_every_pixel_at_every_step)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
