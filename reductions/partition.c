/* Decides 3-Partition. A random walk, which finds a yes fast where triples are many, takes turns
 * with a complete search, and elimination modulo 2 may show a no. All work on the distinct values,
 * so equal numbers cost nothing. */
#include "reductions/partition.h"
#include "base/array.h"
#include "base/random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An instance's distinct values, and the one that completes any two to the target. */

#define NO_VALUE UINT32_MAX

/* Values are numbered in ascending order. */
struct values {
    const ht_instance *instance;
    uint32_t count;
    uint32_t *sorted;   /* the indices of the numbers, by value */
    uint32_t *starts;   /* where each value starts in `sorted`, and one more at the end */
    uint32_t *value_of; /* for each number */
    uint64_t *keys;     /* each value modulo a prime, so that most misses need no GMP */
    uint64_t target_key;
    bool keys_are_exact;
    uint32_t *slots; /* a hash table of values by key */
    uint64_t slot_mask;
    mpz_t scratch;
};

static inline uint32_t values_copies(const struct values *values, uint32_t value) {
    return values->starts[value + 1] - values->starts[value];
}

static inline mpz_srcptr values_number(const struct values *values, uint32_t value) {
    return values->instance->numbers + values->sorted[values->starts[value]];
}

#define KEY_PRIME ((UINT64_C(1) << 61) - 1)

/* Three such numbers sum to less than the prime. */
enum { EXACT_KEY_BITS = 59 };

enum { STEPS_BETWEEN_CHECKS = 1 << 16 };

struct sorting {
    mpz_srcptr numbers;
    const ht_limits *limits;
    uint64_t steps;
    bool stopped;
};

/* qsort cannot be left, but it ends soon once all is equal. */
static int compare_numbers(const void *left, const void *right, void *context) {
    struct sorting *sorting = context;
    if (++sorting->steps % STEPS_BETWEEN_CHECKS == 0)
        sorting->stopped = limits_check(sorting->limits, NULL) != HT_OK;
    if (sorting->stopped)
        return 0;
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const int order = mpz_cmp(sorting->numbers + a, sorting->numbers + b);
    return order ? order : (a > b) - (a < b);
}

static uint64_t first_slot(const struct values *values, uint64_t key) {
    return (key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & values->slot_mask;
}

static void add_value(struct values *values, uint32_t start) {
    const uint32_t value = values->count++;
    values->starts[value] = start;
    values->keys[value] = mpz_fdiv_ui(values_number(values, value), KEY_PRIME);
    values->keys_are_exact &= mpz_sizeinbase(values_number(values, value), 2) <= EXACT_KEY_BITS;
    uint64_t slot = first_slot(values, values->keys[value]);
    while (values->slots[slot] != NO_VALUE)
        slot = (slot + 1) & values->slot_mask;
    values->slots[slot] = value;
}

/* Release it either way. */
static ht_status values_init(struct values *values, const ht_instance *instance,
                             const ht_limits *limits, ht_error *error) {
    *values = (struct values){.instance = instance, .slot_mask = 15};
    mpz_init(values->scratch);
    if (instance->count >= NO_VALUE / 8)
        return FAIL_NO_MEMORY(error);
    const uint32_t count = (uint32_t)instance->count;
    while (values->slot_mask < 8 * (uint64_t)count)
        values->slot_mask = 2 * values->slot_mask + 1;
    values->sorted = array_new(count, sizeof *values->sorted);
    values->starts = array_new(count + 1, sizeof *values->starts);
    values->value_of = array_new(count, sizeof *values->value_of);
    values->keys = array_new(count, sizeof *values->keys);
    values->slots = array_new(values->slot_mask + 1, sizeof *values->slots);
    if (!values->sorted || !values->starts || !values->value_of || !values->keys || !values->slots)
        return FAIL_NO_MEMORY(error);
    for (uint64_t slot = 0; slot <= values->slot_mask; slot++)
        values->slots[slot] = NO_VALUE;
    for (uint32_t i = 0; i < count; i++)
        values->sorted[i] = i;
    struct sorting sorting = {.numbers = instance->numbers, .limits = limits};
    qsort_r(values->sorted, count, sizeof *values->sorted, compare_numbers, &sorting);
    values->target_key = mpz_fdiv_ui(instance->target, KEY_PRIME);
    values->keys_are_exact = mpz_sizeinbase(instance->target, 2) <= EXACT_KEY_BITS;
    for (uint32_t i = 0; i < count; i++) {
        if (i % STEPS_BETWEEN_CHECKS == 0)
            TRY(limits_check(limits, error));
        if (i == 0 || mpz_cmp(instance->numbers + values->sorted[i - 1],
                              instance->numbers + values->sorted[i]) != 0)
            add_value(values, i);
        values->value_of[values->sorted[i]] = values->count - 1;
    }
    values->starts[values->count] = count;
    return HT_OK;
}

static void values_release(struct values *values) {
    free(values->sorted);
    free(values->starts);
    free(values->value_of);
    free(values->keys);
    free(values->slots);
    mpz_clear(values->scratch);
}

static bool sums_to_target(struct values *values, uint32_t a, uint32_t b, uint32_t c) {
    mpz_add(values->scratch, values_number(values, a), values_number(values, b));
    mpz_add(values->scratch, values->scratch, values_number(values, c));
    return mpz_cmp(values->scratch, values->instance->target) == 0;
}

/* T - a - b, or NO_VALUE. It may be a or b, however few copies there are. */
static uint32_t values_third(struct values *values, uint32_t a, uint32_t b) {
    const uint64_t key =
        (values->target_key + 2 * KEY_PRIME - values->keys[a] - values->keys[b]) % KEY_PRIME;
    for (uint64_t slot = first_slot(values, key); values->slots[slot] != NO_VALUE;
         slot = (slot + 1) & values->slot_mask) {
        const uint32_t c = values->slots[slot];
        if (values->keys[c] == key && (values->keys_are_exact || sums_to_target(values, a, b, c)))
            return c;
    }
    return NO_VALUE;
}

/* Whether the largest value has more copies than there are disjoint pairs to complete it. */
static bool values_starve_largest(struct values *values) {
    const uint32_t largest = values->count - 1;
    uint64_t pairs = 0;
    for (uint32_t a = 0; a < values->count && pairs < values_copies(values, largest); a++) {
        const uint32_t b = values_third(values, largest, a);
        /* A triple with two copies of it would spoil the count. */
        if (b == largest)
            return false;
        if (b == a)
            pairs += values_copies(values, a) / 2;
        else if (b != NO_VALUE && b > a)
            pairs +=
                values_copies(values, values_copies(values, a) < values_copies(values, b) ? a : b);
    }
    return pairs < values_copies(values, largest);
}

/* A random walk over sets of disjoint triples. It finds a yes fast where triples are many, and can
 * never prove a no. */

struct triple_walk;

/* Steps without a gain, for each number, before the walk breaks a triple at random. */
enum { PATIENCE = 16 };

struct member {
    uint32_t next;        /* round its triple; itself when loose */
    uint32_t loose_place; /* in walk->loose */
    uint32_t value_place; /* in walk->by_value */
};

struct triple_walk {
    struct values *values;
    struct random random;
    struct member *members;
    uint32_t *loose; /* the numbers in no triple */
    uint32_t loose_count;
    uint32_t *by_value;     /* as values->sorted, with each value's loose numbers first */
    uint32_t *loose_copies; /* for each value */
    uint64_t steps_since_gain;
};

static void move_within_value(struct triple_walk *walk, uint32_t number, uint32_t place) {
    const uint32_t other = walk->by_value[place];
    const uint32_t old_place = walk->members[number].value_place;
    walk->by_value[old_place] = other;
    walk->members[other].value_place = old_place;
    walk->by_value[place] = number;
    walk->members[number].value_place = place;
}

static void loosen(struct triple_walk *walk, uint32_t number) {
    const uint32_t value = walk->values->value_of[number];
    move_within_value(walk, number, walk->values->starts[value] + walk->loose_copies[value]++);
    walk->members[number].next = number;
    walk->members[number].loose_place = walk->loose_count;
    walk->loose[walk->loose_count++] = number;
}

static void bind(struct triple_walk *walk, uint32_t number, uint32_t next) {
    const uint32_t value = walk->values->value_of[number];
    move_within_value(walk, number, walk->values->starts[value] + --walk->loose_copies[value]);
    const uint32_t last = walk->loose[--walk->loose_count];
    walk->loose[walk->members[number].loose_place] = last;
    walk->members[last].loose_place = walk->members[number].loose_place;
    walk->members[number].next = next;
}

static void break_triple_of(struct triple_walk *walk, uint32_t number) {
    while (walk->members[number].next != number) {
        const uint32_t next = walk->members[number].next;
        loosen(walk, number);
        number = next;
    }
}

static uint32_t pick(struct triple_walk *walk, uint32_t bound) {
    return (uint32_t)((random_next(&walk->random) >> 32) * bound >> 32);
}

/* Joins a loose number to `second` and the number that completes them, a loose one if possible,
 * and breaks the triples that those two were in. */
static void try_triple(struct triple_walk *walk, uint32_t first, uint32_t second) {
    struct values *values = walk->values;
    const uint32_t value = values_third(values, values->value_of[first], values->value_of[second]);
    if (value == NO_VALUE || first == second)
        return;
    const uint32_t spoken_for =
        (uint32_t)(values->value_of[first] == value) + (values->value_of[second] == value);
    const uint32_t choices = walk->loose_copies[value] > spoken_for ? walk->loose_copies[value]
                                                                    : values_copies(values, value);
    const uint32_t third = walk->by_value[values->starts[value] + pick(walk, choices)];
    if (third == first || third == second)
        return;
    const uint32_t loose_before = walk->loose_count;
    break_triple_of(walk, second);
    break_triple_of(walk, third);
    bind(walk, first, second);
    bind(walk, second, third);
    bind(walk, third, first);
    if (walk->loose_count != loose_before)
        walk->steps_since_gain = 0;
}

/* Goes on for some steps. True once every number is in a triple, and then fills `groups`. */
static bool walk_run(struct triple_walk *walk, uint64_t steps, ht_groups *groups) {
    const uint32_t count = (uint32_t)walk->values->instance->count;
    for (; steps > 0 && walk->loose_count > 0; steps--) {
        const bool stuck = ++walk->steps_since_gain > (uint64_t)PATIENCE * count;
        const uint32_t first = walk->loose[pick(walk, walk->loose_count)];
        try_triple(walk, first,
                   stuck ? pick(walk, count) : walk->loose[pick(walk, walk->loose_count)]);
    }
    if (walk->loose_count > 0)
        return false;
    size_t group = 0;
    for (uint32_t first = 0; first < count; first++) {
        const uint32_t second = walk->members[first].next;
        const uint32_t third = walk->members[second].next;
        if (first < second && first < third)
            groups->group_of[first] = groups->group_of[second] = groups->group_of[third] = group++;
    }
    return true;
}

static void walk_free(struct triple_walk *walk) {
    if (!walk)
        return;
    free(walk->members);
    free(walk->loose);
    free(walk->by_value);
    free(walk->loose_copies);
    free(walk);
}

/* NULL when out of memory. */
static struct triple_walk *walk_new(struct values *values) {
    const uint32_t count = (uint32_t)values->instance->count;
    struct triple_walk *walk = calloc(1, sizeof *walk);
    if (!walk)
        return NULL;
    walk->values = values;
    walk->members = array_new(count, sizeof *walk->members);
    walk->loose = array_new(count, sizeof *walk->loose);
    walk->by_value = array_new(count, sizeof *walk->by_value);
    walk->loose_copies = array_new(values->count, sizeof *walk->loose_copies);
    if (!walk->members || !walk->loose || !walk->by_value || !walk->loose_copies) {
        walk_free(walk);
        return NULL;
    }
    for (uint32_t place = 0; place < count; place++) {
        const uint32_t number = values->sorted[place];
        walk->by_value[place] = number;
        walk->members[number].value_place = place;
        loosen(walk, number);
    }
    return walk;
}

/* 3-Partition as an exact cover of the values by triples: a complete depth-first search. */

struct cover;

/* With its places in the lists below. */
enum { BYTES_FOR_A_TRIPLE = 48 };

struct triple {
    uint32_t values[3]; /* ascending */
    bool struck;
};

struct demand {
    uint32_t left;    /* copies not yet covered */
    uint32_t options; /* triples with this value that are not struck */
    size_t first;     /* of its triples in `incidence` */
};

struct choice {
    uint32_t triple;
    size_t struck_before;
};

struct cover {
    struct values *values;
    ARRAY_OF(struct triple) triples;
    struct demand *demands; /* for each value, and one more to end the last list */
    uint32_t *incidence;
    uint32_t *trail; /* the struck triples, in order */
    size_t struck_count;
    struct choice *choices;
    size_t depth;
    uint32_t scan_from;
    bool starved; /* some value has copies left and no option */
    uint64_t work;
};

static bool is_first_of_its_value(const struct triple *triple, size_t i) {
    return i == 0 || triple->values[i] != triple->values[i - 1];
}

static uint32_t uses(const struct triple *triple, uint32_t value) {
    return (uint32_t)(triple->values[0] == value) + (triple->values[1] == value) +
           (triple->values[2] == value);
}

static void strike(struct cover *cover, uint32_t index) {
    struct triple *triple = &cover->triples.items[index];
    triple->struck = true;
    cover->trail[cover->struck_count++] = index;
    for (size_t i = 0; i < 3; i++) {
        struct demand *demand = &cover->demands[triple->values[i]];
        demand->options -= is_first_of_its_value(triple, i);
        cover->starved |= demand->options == 0 && demand->left > 0;
    }
}

static void take(struct cover *cover, uint32_t index) {
    const struct triple *triple = &cover->triples.items[index];
    cover->choices[cover->depth++] = (struct choice){index, cover->struck_count};
    for (size_t i = 0; i < 3; i++)
        cover->demands[triple->values[i]].left--;
    for (size_t i = 0; i < 3; i++) {
        const struct demand *demand = &cover->demands[triple->values[i]];
        for (size_t at = demand->first; demand->left < 3 && at < demand[1].first;
             at++, cover->work++) {
            const struct triple *other = &cover->triples.items[cover->incidence[at]];
            if (!other->struck && uses(other, triple->values[i]) > demand->left)
                strike(cover, cover->incidence[at]);
        }
    }
}

/* Undoes the last choice and strikes its triple: every cover with one more of it was tried. */
static void backtrack(struct cover *cover) {
    const struct choice choice = cover->choices[--cover->depth];
    while (cover->struck_count > choice.struck_before) {
        struct triple *triple = &cover->triples.items[cover->trail[--cover->struck_count]];
        triple->struck = false;
        for (size_t i = 0; i < 3; i++)
            cover->demands[triple->values[i]].options += is_first_of_its_value(triple, i);
    }
    for (size_t i = 0; i < 3; i++)
        cover->demands[cover->triples.items[choice.triple].values[i]].left++;
    cover->starved = false;
    strike(cover, choice.triple);
}

static const struct demand *scarcest(struct cover *cover) {
    const struct demand *best = NULL;
    for (uint32_t seen = 0; seen < cover->values->count && !(best && best->options == 1);
         seen++, cover->work++) {
        cover->scan_from = cover->scan_from + 1 < cover->values->count ? cover->scan_from + 1 : 0;
        const struct demand *demand = &cover->demands[cover->scan_from];
        if (demand->left > 0 && (!best || demand->options < best->options))
            best = demand;
    }
    return best;
}

/* The option whose values are themselves the hardest to cover. */
static uint32_t most_needed_option(struct cover *cover, const struct demand *demand) {
    uint32_t best = 0;
    double best_need = 0;
    for (size_t at = demand->first; at < demand[1].first; at++, cover->work++) {
        const struct triple *triple = &cover->triples.items[cover->incidence[at]];
        double need = 0;
        for (size_t i = 0; i < 3 && !triple->struck; i++)
            need += (double)cover->demands[triple->values[i]].left /
                    cover->demands[triple->values[i]].options;
        if (need > best_need) {
            best = cover->incidence[at];
            best_need = need;
        }
    }
    return best;
}

/* All counts of copies left are zero, and serve to deal out each value's numbers. */
static void fill_groups(struct cover *cover, ht_groups *groups) {
    const struct values *values = cover->values;
    for (size_t group = 0; group < cover->depth; group++) {
        for (size_t i = 0; i < 3; i++) {
            const uint32_t value = cover->triples.items[cover->choices[group].triple].values[i];
            groups->group_of[values->sorted[values->starts[value] + cover->demands[value].left++]] =
                group;
        }
    }
}

/* Goes on for about `work` steps. Fills `groups` for HT_SATISFIABLE. */
static ht_answer cover_run(struct cover *cover, uint64_t work, ht_groups *groups) {
    for (cover->work = 0; cover->work < work; cover->work++) {
        if (cover->starved && cover->depth == 0)
            return HT_UNSATISFIABLE;
        if (cover->starved) {
            backtrack(cover);
            continue;
        }
        const struct demand *demand = scarcest(cover);
        if (!demand) {
            fill_groups(cover, groups);
            return HT_SATISFIABLE;
        }
        take(cover, most_needed_option(cover, demand));
    }
    return HT_UNKNOWN;
}

static ht_status list_triples(struct cover *cover, const ht_limits *limits, ht_error *error) {
    struct values *values = cover->values;
    for (uint32_t a = 0; a < values->count; a++) {
        TRY(limits_check(limits, error));
        TRY(limits_check_size(limits, (double)cover->triples.count * BYTES_FOR_A_TRIPLE,
                              "the list of triples", error));
        for (uint32_t b = a; b < values->count; b++) {
            const uint32_t c = values_third(values, a, b);
            if (c < b)
                break;
            const struct triple triple = {{a, b, c}, false};
            if (c == NO_VALUE || uses(&triple, b) > values_copies(values, b))
                continue;
            if (cover->triples.count == UINT32_MAX || !ARRAY_PUSH(&cover->triples, triple))
                return FAIL_NO_MEMORY(error);
            for (size_t i = 0; i < 3; i++)
                cover->demands[triple.values[i]].options += is_first_of_its_value(&triple, i);
        }
    }
    return HT_OK;
}

static void index_triples(struct cover *cover) {
    size_t end = 0;
    for (uint32_t value = 0; value < cover->values->count; value++) {
        struct demand *demand = &cover->demands[value];
        end += demand->options;
        demand->first = end;
        demand->left = values_copies(cover->values, value);
        cover->starved |= demand->options == 0;
    }
    cover->demands[cover->values->count].first = end;
    for (uint32_t index = 0; index < cover->triples.count; index++) {
        const struct triple *triple = &cover->triples.items[index];
        for (size_t i = 0; i < 3; i++)
            if (is_first_of_its_value(triple, i))
                cover->incidence[--cover->demands[triple->values[i]].first] = index;
    }
}

/* Lists every triple of values, in about count^2 / 2 steps. The caller frees *cover, even after a
 * failure. */
static ht_status cover_new(struct values *values, const ht_limits *limits, struct cover **cover,
                           ht_error *error) {
    struct cover *made = *cover = calloc(1, sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->values = values;
    made->demands = array_new((size_t)values->count + 1, sizeof *made->demands);
    made->choices = array_new(values->instance->triples, sizeof *made->choices);
    if (!made->demands || !made->choices)
        return FAIL_NO_MEMORY(error);
    TRY(list_triples(made, limits, error));
    made->incidence = array_new(3 * made->triples.count, sizeof *made->incidence);
    made->trail = array_new(made->triples.count, sizeof *made->trail);
    if (!made->incidence || !made->trail)
        return FAIL_NO_MEMORY(error);
    index_triples(made);
    return HT_OK;
}

/* Whether each number is in some triple. Ask before the first run. */
static bool cover_uses_every_value(const struct cover *cover) {
    return !cover->starved;
}

static void cover_free(struct cover *cover) {
    if (!cover)
        return;
    free(cover->triples.items);
    free(cover->demands);
    free(cover->incidence);
    free(cover->trail);
    free(cover->choices);
    free(cover);
}

/* Elimination modulo 2. A triple is a row with a bit for each value that it has once or three
 * times. The triples of a solution add up to the row of all the numbers, so that row must be in
 * their span. If it is not, what is left of it leads to a witness. */

/* The time grows as the cube of this, and the memory as the square. */
enum { MOST_ELIMINATED_VALUES = 1 << 13, WORD_BITS = 64 };

/* Row v is zero unless v is a pivot, and no other row has a pivot's bit. */
struct triple_span {
    struct value_runs runs;
    size_t words;
    uint64_t *rows;
    uint64_t *rest; /* the row at hand, less those of the span */
};

static bool has_bit(const uint64_t *row, size_t value) {
    return row[value / WORD_BITS] >> value % WORD_BITS & 1;
}

static void add_row(const struct triple_span *span, uint64_t *row, const uint64_t *other) {
    for (size_t i = 0; i < span->words; i++)
        row[i] ^= other[i];
}

static void add_to_rest(const struct triple_span *span, size_t value) {
    span->rest[value / WORD_BITS] ^= UINT64_C(1) << value % WORD_BITS;
    add_row(span, span->rest, span->rows + value * span->words);
}

/* SIZE_MAX if the rest is zero. */
static size_t first_of_rest(const struct triple_span *span) {
    for (size_t i = 0; i < span->words; i++)
        if (span->rest[i] != 0)
            return i * WORD_BITS + (size_t)__builtin_ctzll(span->rest[i]);
    return SIZE_MAX;
}

static size_t copies_of(const struct triple_span *span, size_t value) {
    return span->runs.starts[value + 1] - span->runs.starts[value];
}

/* Leaves the rest zero. */
static ht_status span_triple(void *context, const size_t triple[3]) {
    const struct triple_span *span = context;
    if ((size_t)1 + (triple[0] == triple[1]) + (triple[2] == triple[1]) >
        copies_of(span, triple[1]))
        return HT_OK;
    for (size_t i = 0; i < 3; i++)
        add_to_rest(span, triple[i]);
    const size_t pivot = first_of_rest(span);
    if (pivot == SIZE_MAX)
        return HT_OK;
    for (size_t value = 0; value < span->runs.count; value++)
        if (value == pivot || has_bit(span->rows + value * span->words, pivot))
            add_row(span, span->rows + value * span->words, span->rest);
    memset(span->rest, 0, span->words * sizeof *span->rest);
    return HT_OK;
}

/* Marks a value that is left over, and each pivot whose row has it. Every row then has an even
 * number of marks, and all the numbers an odd one. False if nothing is left over. */
static bool mark_left_over(const struct triple_span *span, bool *marks) {
    for (size_t value = 0; value < span->runs.count; value++)
        if (copies_of(span, value) % 2 == 1)
            add_to_rest(span, value);
    const size_t left = first_of_rest(span);
    for (size_t value = 0; left != SIZE_MAX && value < span->runs.count; value++)
        for (size_t i = span->runs.starts[value]; i < span->runs.starts[value + 1]; i++)
            marks[span->runs.sorted[i]] =
                value == left || has_bit(span->rows + value * span->words, left);
    return left != SIZE_MAX;
}

static ht_status eliminate(struct triple_span *span, const ht_instance *instance, bool *marks,
                           const ht_limits *limits, struct instance_witness *witness,
                           ht_error *error) {
    const size_t values = span->runs.count;
    span->words = values / WORD_BITS + 1;
    if (values > MOST_ELIMINATED_VALUES ||
        values * span->words * sizeof(uint64_t) > limits_memory(limits) / 2)
        return HT_OK;
    span->rows = array_new((values + 1) * span->words, sizeof *span->rows);
    if (!span->rows)
        return FAIL_NO_MEMORY(error);
    span->rest = span->rows + values * span->words;
    TRY(value_runs_visit(&span->runs, instance, span_triple, span, limits, error));
    if (!mark_left_over(span, marks))
        return HT_OK;
    const struct instance_witness found = witness_of_marks(WITNESS_PARITY, marks, instance->count);
    const ht_status status = found.indices ? instance_check_witness(instance, &found, limits, error)
                                           : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        *witness = found;
    else
        free(found.indices);
    return status == HT_NO_RESULT ? HT_INTERNAL : status;
}

ht_status partition_find_parity(const ht_instance *instance, const ht_limits *limits,
                                struct instance_witness *witness, ht_error *error) {
    struct triple_span span = {0};
    bool *marks = array_new(instance->count, sizeof *marks);
    const ht_status status = marks && value_runs_init(&span.runs, instance)
                                 ? eliminate(&span, instance, marks, limits, witness, error)
                                 : FAIL_NO_MEMORY(error);
    value_runs_release(&span.runs);
    free(span.rows);
    free(marks);
    return status;
}

/* The walk and the search take turns. */

/* The walk and the complete search take turns of this many steps. */
enum { TURN = 1 << 16 };

struct searches {
    struct values values;
    struct triple_walk *walk;
    struct cover *cover;
};

/* Two arguments by counting. The first finds pigeons: more than s numbers, of which any two and the
 * least other number already exceed T. */
static ht_status refute_by_counting(struct values *values, const ht_limits *limits,
                                    struct decision *decision, ht_error *error) {
    const ht_instance *instance = values->instance;
    const uint32_t *pigeons = values->sorted + instance->count - instance->triples - 1;
    mpz_add(values->scratch, instance->numbers + pigeons[0], instance->numbers + pigeons[1]);
    mpz_add(values->scratch, values->scratch, values_number(values, 0));
    struct instance_witness parity = {0};
    const bool has_pigeons = mpz_cmp(values->scratch, instance->target) > 0;
    if (!has_pigeons)
        TRY(partition_find_parity(instance, limits, &parity, error));
    if (has_pigeons || parity.kind != WITNESS_NONE)
        decision->answer = HT_UNSATISFIABLE;
    free(parity.indices);
    return HT_OK;
}

static ht_status take_turns(struct searches *searches, uint64_t work, const ht_limits *limits,
                            struct decision *decision, ht_error *error) {
    const uint64_t listing_work = (uint64_t)searches->values.count * searches->values.count / 2;
    if (work == ENDLESS_WORK && values_starve_largest(&searches->values))
        decision->answer = HT_UNSATISFIABLE;
    for (uint64_t done = 0; done < work && decision->answer == HT_UNKNOWN; done += TURN) {
        TRY(limits_check(limits, error));
        limits_progress(limits, "looking for triples: %" PRIu64 " million steps", done >> 20);
        /* The walk has a head start, of about as long as it takes to list the triples. */
        if (!searches->cover && done + TURN > listing_work) {
            TRY(cover_new(&searches->values, limits, &searches->cover, error));
            decision->every_number_in_a_triple = cover_uses_every_value(searches->cover);
        }
        /* Counting waits about as long again, so that it slows no easy instance. */
        if (work == ENDLESS_WORK && done / TURN == 2 * listing_work / TURN + 1)
            TRY(refute_by_counting(&searches->values, limits, decision, error));
        if (searches->cover && decision->answer == HT_UNKNOWN)
            decision->answer = cover_run(searches->cover, TURN, decision->groups);
        if (decision->answer == HT_UNKNOWN && walk_run(searches->walk, TURN, decision->groups))
            decision->answer = HT_SATISFIABLE;
    }
    return HT_OK;
}

/* Checks a yes, and numbers its groups in the order of their first members. */
static ht_status finish_groups(const ht_instance *instance, ht_groups *groups, ht_error *error) {
    size_t wrong = 0;
    ht_groups *names = groups_new(groups->count);
    if (!names || !groups_first_wrong(groups, instance, &wrong)) {
        ht_groups_free(names);
        return FAIL_NO_MEMORY(error);
    }
    for (size_t i = 0, named = 0; i < instance->count; i++) {
        size_t *name = &names->group_of[groups->group_of[i]];
        if (*name == 0)
            *name = ++named;
        groups->group_of[i] = *name - 1;
    }
    ht_groups_free(names);
    return wrong == groups->count
               ? HT_OK
               : FAIL(error, HT_INTERNAL, "the triples that were found do not add up");
}

static ht_status search(const ht_instance *instance, uint64_t work, const ht_limits *limits,
                        struct decision *decision, ht_error *error) {
    struct searches searches = {0};
    ht_status status = values_init(&searches.values, instance, limits, error);
    if (status == HT_OK)
        searches.walk = walk_new(&searches.values);
    if (status == HT_OK)
        status = searches.walk ? take_turns(&searches, work, limits, decision, error)
                               : FAIL_NO_MEMORY(error);
    cover_free(searches.cover);
    walk_free(searches.walk);
    values_release(&searches.values);
    return status;
}

static void follow_witness(const struct instance_witness *witness, struct decision *decision) {
    decision->answer = witness->kind == WITNESS_TRIPLES ? HT_SATISFIABLE : HT_UNSATISFIABLE;
    for (size_t i = 0; witness->kind == WITNESS_TRIPLES && i < witness->count; i++)
        decision->groups->group_of[witness->indices[i]] = i / 3;
}

ht_status partition_decide(const ht_instance *instance, uint64_t work, const ht_limits *limits,
                           struct decision *decision, ht_error *error) {
    *decision = (struct decision){.groups = groups_new(instance->triples)};
    if (!decision->groups)
        return FAIL_NO_MEMORY(error);
    ht_status status = HT_OK;
    if (instance->witness.kind == WITNESS_NONE)
        status = search(instance, work, limits, decision, error);
    else
        follow_witness(&instance->witness, decision);
    if (status == HT_OK && decision->answer == HT_SATISFIABLE)
        status = finish_groups(instance, decision->groups, error);
    if (status != HT_OK || decision->answer != HT_SATISFIABLE) {
        ht_groups_free(decision->groups);
        decision->groups = NULL;
    }
    return status;
}

ht_status ht_partition(const ht_instance *instance, const ht_limits *limits, ht_groups **groups,
                       ht_error *error) {
    struct decision decision;
    const ht_status status = partition_decide(instance, ENDLESS_WORK, limits, &decision, error);
    *groups = decision.groups;
    return status;
}

/* What a raw game asks: can the numbers fill the buckets exactly, however many go in each? */

/* Fills one bucket at a time, largest values first, and opens each with the largest value left. */
struct bucket_filling {
    struct values values;
    uint32_t extra;
    uint32_t factor;
    uint32_t *used;   /* copies of each value */
    uint32_t *placed; /* values, in the order placed */
    size_t depth;
    mpz_t capacity;
    mpz_t room; /* in the open bucket */
    mpz_t weight;
};

static mpz_srcptr weight_of(struct bucket_filling *filling, uint32_t value) {
    mpz_mul_ui(filling->weight, values_number(&filling->values, value), filling->factor);
    mpz_add_ui(filling->weight, filling->weight, filling->extra);
    return filling->weight;
}

static bool bucket_is_fresh(const struct bucket_filling *filling) {
    return mpz_cmp(filling->room, filling->capacity) == 0;
}

/* Returns the bound below which the next value is to be found. */
static uint32_t place(struct bucket_filling *filling, uint32_t value) {
    filling->used[value]++;
    filling->placed[filling->depth++] = value;
    mpz_sub(filling->room, filling->room, weight_of(filling, value));
    if (mpz_sgn(filling->room) > 0)
        return value + 1;
    mpz_set(filling->room, filling->capacity);
    return filling->values.count;
}

static uint32_t take_back(struct bucket_filling *filling) {
    const uint32_t value = filling->placed[--filling->depth];
    filling->used[value]--;
    if (bucket_is_fresh(filling))
        mpz_set_ui(filling->room, 0);
    mpz_add(filling->room, filling->room, weight_of(filling, value));
    return bucket_is_fresh(filling) ? 0 : value;
}

static ht_answer fill(struct bucket_filling *filling, uint64_t work) {
    const struct values *values = &filling->values;
    for (uint32_t bound = values->count; work > 0; work--) {
        if (bound == 0 && filling->depth == 0)
            return HT_UNSATISFIABLE;
        if (bound == 0) {
            bound = take_back(filling);
            continue;
        }
        const uint32_t value = --bound;
        if (filling->used[value] == values_copies(values, value))
            continue;
        /* Only zeros are left, and they go anywhere. */
        if (mpz_sgn(weight_of(filling, value)) == 0 && bucket_is_fresh(filling))
            return HT_SATISFIABLE;
        if (mpz_sgn(filling->weight) > 0 && mpz_cmp(filling->weight, filling->room) <= 0)
            bound = place(filling, value);
        else if (bucket_is_fresh(filling))
            return HT_UNSATISFIABLE;
        if (filling->depth == values->instance->count)
            return HT_SATISFIABLE;
    }
    return HT_UNKNOWN;
}

/* Whether s + 1 numbers each take more than half of a bucket, so that no two can share one. */
static bool has_too_many_large(struct bucket_filling *filling) {
    const struct values *values = &filling->values;
    const ht_instance *instance = values->instance;
    weight_of(filling, values->value_of[values->sorted[instance->count - instance->triples - 1]]);
    mpz_mul_2exp(filling->weight, filling->weight, 1);
    return mpz_cmp(filling->weight, filling->capacity) > 0;
}

ht_status partition_any_sizes(const ht_instance *instance, uint32_t extra, uint32_t factor,
                              uint64_t work, ht_answer *answer, ht_error *error) {
    struct bucket_filling filling = {.extra = extra,
                                     .factor = factor,
                                     .used = array_new(instance->count, sizeof(uint32_t)),
                                     .placed = array_new(instance->count, sizeof(uint32_t))};
    mpz_inits(filling.capacity, filling.room, filling.weight, NULL);
    mpz_mul_ui(filling.capacity, instance->target, factor);
    mpz_add_ui(filling.capacity, filling.capacity, UINT64_C(3) * extra);
    mpz_set(filling.room, filling.capacity);
    const bool allocated = values_init(&filling.values, instance, NULL, NULL) == HT_OK &&
                           filling.used && filling.placed;
    if (allocated)
        *answer = has_too_many_large(&filling) ? HT_UNSATISFIABLE : fill(&filling, work);
    values_release(&filling.values);
    mpz_clears(filling.capacity, filling.room, filling.weight, NULL);
    free(filling.used);
    free(filling.placed);
    return allocated ? HT_OK : FAIL_NO_MEMORY(error);
}
