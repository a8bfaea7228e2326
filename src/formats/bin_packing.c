/* The files of OR-Library and BPPLIB, which hold Falkenauer's triplets. The capacity of a bin is
 * the target. A file is read only if its counts match what follows them. */
#include "formats/lists.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DECIMALS = 9, BYTES_FOR_AN_ITEM = 96 };

/* In OR-Library's files: a name, a line with the capacity, the number of items and the least known
 * number of bins, and a line for each weight. */
struct or_instance {
    struct list_cell name;
    struct scanner capacity;
    struct scanner weights;
    uint64_t count;
};

static struct list_cell take_name(struct scanner *scanner) {
    struct list_cell name = {*scanner, 0};
    struct scanner ahead = *scanner;
    if (is_letter(*scanner->at) && !list_take_target_word(&ahead)) {
        name.length = strcspn(scanner->at, SEPARATORS "\n");
        scanner_skip_line(scanner);
        list_skip_empty_lines(scanner);
    }
    return name;
}

static ht_status take_or_instance(struct scanner *scanner, struct or_instance *instance) {
    instance->name = take_name(scanner);
    instance->capacity = *scanner;
    if (!list_take_line(scanner, 3))
        return SCANNER_EXPECTED(
            scanner, "a line with the capacity, the number of items and the number of bins");
    instance->count =
        strtoull(strpbrk(strpbrk(instance->capacity.at, SEPARATORS), DIGITS), NULL, 10);
    instance->weights = *scanner;
    for (uint64_t i = 0; i < instance->count; i++)
        if (!list_take_line(scanner, 1))
            return SCANNER_EXPECTED(
                scanner, "another weight on a line of its own (was the file cut short?)");
    return HT_OK;
}

bool or_library_comes_next(struct scanner *scanner, uint64_t *announced) {
    struct scanner ahead = *scanner;
    ahead.error = NULL;
    list_skip_empty_lines(&ahead);
    struct scanner first = ahead;
    struct or_instance instance;
    bool found = take_or_instance(&ahead, &instance) == HT_OK && instance.count > 0 &&
                 instance.count % 3 == 0 && (!*ahead.at || take_name(&ahead).length > 0);
    if (!found) {
        while (take_name(&first).length > 0)
            continue;
        *announced = strtoull(first.at, NULL, 10);
        found = list_take_line(&first, 1);
        ahead = first;
        found = found && take_name(&ahead).length > 0 && list_take_line(&ahead, 3);
    }
    if (found)
        scanner_skip(scanner, (size_t)(first.at - scanner->at));
    return found;
}

static size_t decimals_at(const char *at) {
    at += strspn(at, DIGITS);
    size_t decimals = *at == '.' ? strspn(at + 1, DIGITS) : 0;
    while (decimals > 0 && at[decimals] == '0')
        decimals--;
    return decimals;
}

/* The number times 10^decimals. */
static ht_status read_scaled(struct scanner scanner, size_t decimals,
                             struct listed_number *number) {
    number->position = scanner.position;
    TRY(scanner_big(&scanner, "a number", number->value));
    const char *fraction = scanner.at + (*scanner.at == '.');
    if (decimals_at(scanner.at) > decimals || fraction[strspn(fraction, DIGITS)] == '.')
        return SCANNER_FAIL(&scanner, number->position,
                            "expected a number with at most nine decimals");
    for (size_t i = 0; i < decimals; i++) {
        mpz_mul_ui(number->value, number->value, 10);
        if (is_digit(*fraction))
            mpz_add_ui(number->value, number->value, (uint64_t)(*fraction++ - '0'));
    }
    return HT_OK;
}

static ht_status read_or_instance(struct number_list *list, const struct or_instance *instance) {
    size_t decimals = 0;
    struct scanner line = instance->capacity;
    for (uint64_t i = 0; i <= instance->count; list_take_line(&line, i++ == 0 ? 3 : 1))
        if (decimals_at(line.at) > decimals && decimals_at(line.at) <= MOST_DECIMALS)
            decimals = decimals_at(line.at);
    TRY(read_scaled(instance->capacity, decimals, &list->target));
    line = instance->weights;
    for (uint64_t i = 0; i < instance->count; i++, list_take_line(&line, 1)) {
        struct listed_number *weight = NULL;
        TRY(list_add_number(list, &weight));
        TRY(read_scaled(line, decimals, weight));
    }
    snprintf(list->note, sizeof list->note,
             "read '%.*s' in OR-Library's layout: %" PRIu64
             " items%s%.*s, and the capacity %s as the target",
             (int)instance->name.length, instance->name.start.at, instance->count,
             decimals ? ", each times 1" : "", (int)decimals, "000000000",
             big_text(list->target.value).text);
    return HT_OK;
}

ht_status or_library_read(struct number_list *list, struct scanner *scanner, uint64_t announced) {
    const char *wanted = list->instance;
    struct or_instance first = {0};
    struct or_instance last = {0};
    struct or_instance chosen = {0};
    size_t total = 0;
    while (*scanner->at) {
        TRY(take_or_instance(scanner, &last));
        char number[24];
        snprintf(number, sizeof number, "%zu", ++total);
        first = total == 1 ? last : first;
        if (!chosen.weights.at &&
            (!wanted || strcmp(wanted, number) == 0 || cell_is_one_of(last.name, wanted)))
            chosen = last;
    }
    if (announced > 0 && announced != total)
        return REFUSE(list, scanner->position,
                      "found %zu instances, expected %" PRIu64
                      " as the top of the file says (was it cut short?)",
                      total, announced);
    if (!chosen.weights.at || (!wanted && total > 1))
        return FAIL(
            scanner->error, HT_BAD_INPUT,
            "%s: found %zu instances in OR-Library's layout, '%.*s' to '%.*s', %s%.80s; pick one "
            "with " OPTION_SET("instance", "NAME") " or " OPTION_SET("instance", "N"),
            scanner->name, total, (int)first.name.length, first.name.start.at,
            (int)last.name.length, last.name.start.at, wanted ? "and none is " : "expected one",
            wanted ? wanted : "");
    return read_or_instance(list, &chosen);
}

size_t bpplib_width(const struct number_list *list) {
    const struct listed_number *numbers = list->numbers.items;
    const size_t count = list->numbers.count;
    if (count < 4 || list->target.position.line ||
        numbers[1].position.line == numbers[2].position.line)
        return 0;
    const bool is_apart = list_row_width(list, 0) == 1;
    if (is_apart && list_row_width(list, 2) == 2 &&
        (count > 4 || mpz_cmp_ui(numbers[0].value, 1) == 0))
        return 2;
    double heaviest = 0;
    const size_t width = !is_apart && list_has_rows_of(list, 2, 2) ? 2 : 1;
    for (size_t i = 2; i < count; i += width)
        heaviest =
            big_estimate(numbers[i].value) > heaviest ? big_estimate(numbers[i].value) : heaviest;
    const size_t rows = (count - 2) / width;
    const double announced = big_estimate(numbers[0].value);
    const double capacity = big_estimate(numbers[1].value);
    if (announced == (double)rows)
        return capacity > heaviest || count % 3 == 2 ? width : 0;
    /* Triplets weigh less than half the capacity, and a size is seldom twice all the others. */
    return list_has_rows_of(list, 2, 1) && rows >= 4 && announced + 1 >= (double)rows &&
           capacity >= 2 * heaviest &&
           (announced < capacity || mpz_divisible_ui_p(numbers[0].value, 3));
}

ht_status bpplib_read(struct number_list *list, size_t width) {
    const size_t count = list->numbers.count;
    const struct listed_number *numbers = list->numbers.items;
    double items = 0;
    for (size_t i = 2; i + width <= count; i += width)
        items += width == 1 ? 1 : big_estimate(numbers[i + 1].value);
    if (mpz_cmp_ui(numbers[0].value, (count - 2) / width) != 0 ||
        (width == 2 && !list_has_rows_of(list, 2, 2)))
        return REFUSE(
            list, numbers[0].position,
            "this looks like BPPLIB's count and capacity above %zu whole rows, expected %s "
            "(was the file cut short?)" ALL_ARE_SIZES,
            (count - 2) / width, big_text(numbers[0].value).text);
    if (count % 3 == 0 && (width == 1 || list_row_width(list, 0) == 2))
        return REFUSE(list, numbers[0].position,
                      "this fits two layouts: %zu sizes, or BPPLIB's count and capacity above %.0f "
                      "items, which %s" ALL_ARE_SIZES,
                      count, items,
                      width == 1 ? "is no multiple of 3" : "needs those two on a line each");
    TRY(limits_check_size(list->limits,
                          items * (BYTES_FOR_AN_ITEM + 16.0 * (double)mpz_size(numbers[1].value)),
                          "a list of so many items", list->start.error));
    mpz_set(list->target.value, numbers[1].value);
    list->target.position = numbers[1].position;
    for (size_t i = 2; i < count; i += width) {
        for (uint64_t left = width == 1 ? 1 : mpz_get_ui(list->numbers.items[i + 1].value);
             left > 0; left--) {
            struct listed_number *item = NULL;
            TRY(list_add_number(list, &item));
            mpz_set(item->value, list->numbers.items[i].value);
            item->position = list->numbers.items[i].position;
        }
    }
    for (size_t i = 0; i < count; i++)
        mpz_clear(list->numbers.items[i].value);
    list->numbers.count -= count;
    memmove(list->numbers.items, list->numbers.items + count,
            list->numbers.count * sizeof *numbers);
    snprintf(list->note, sizeof list->note,
             "read in BPPLIB's layout: %zu items, and the capacity %s as the target",
             list->numbers.count, big_text(list->target.value).text);
    return HT_OK;
}
