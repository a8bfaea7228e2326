/* The hash set against a list that is searched from end to end. */
#include "base/key_set.h"
#include "tests/support/support.h"

#include <string.h>

enum { MOST_KEYS = 3000, LONGEST = 9 };

static void compare_with_a_list(size_t key_words) {
    static struct {
        uint64_t words[LONGEST];
        size_t length;
    } list[MOST_KEYS + 1];
    struct random random = {key_words};
    struct key_set set = {.key_words = key_words, .data_words = 1};
    uint32_t count = 0;
    for (size_t round = 0; round < MOST_KEYS; round++) {
        memset(&list[count], 0, sizeof list[count]);
        const uint64_t *key = list[count].words;
        const size_t length = key_words ? key_words : random_below(&random, LONGEST + 1);
        list[count].length = length;
        for (size_t i = 0; i < length; i++)
            list[count].words[i] = random_below(&random, key_words == 2 ? 41 : 3);
        uint32_t expected = 0, number = 0;
        while (memcmp(&list[expected], &list[count], sizeof *list) != 0)
            expected++;
        const bool is_new = expected == count;
        assert_int_equal(key_set_find(&set, key, length), is_new ? NO_KEY : expected);
        assert_int_equal(key_set_add(&set, key, length, &number, NULL), HT_OK);
        assert_int_equal(number, expected);
        assert_int_equal(key_set_length(&set, number), length);
        assert_int_equal(memcmp(key_set_key(&set, number), key, length * sizeof *key), 0);
        uint64_t *data = key_set_data(&set, number);
        assert_int_equal(*data, is_new ? 0 : number + 1);
        *data = number + 1;
        count += is_new;
    }
    assert_in_range(set.count, 500, MOST_KEYS - 100);
    key_set_release(&set);
}

static void it_numbers_keys_as_a_list_does(void **state) {
    (void)state;
    compare_with_a_list(0);
    compare_with_a_list(2);
    compare_with_a_list(7);
}

static void it_stays_within_its_memory(void **state) {
    (void)state;
    struct key_set set = {.key_words = 1, .memory = 100000};
    uint32_t number = 0;
    uint64_t key = 0;
    while (key < 100000 && key_set_add(&set, &key, 1, &number, NULL) == HT_OK)
        key++;
    assert_in_range(key_set_bytes(&set), set.memory / 2, set.memory);
    key_set_release(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_numbers_keys_as_a_list_does),
        cmocka_unit_test(it_stays_within_its_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
