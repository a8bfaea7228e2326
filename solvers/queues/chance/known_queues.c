#include "solvers/queues/chance/known_queues.h"

#include "solvers/queues/chance/pattern.h"

#include <string.h>

enum { KIND_BITS = 5, KINDS_IN_WORD = 12, MOST_WORDS = MAX_PATTERN_PIECES / KINDS_IN_WORD + 1 };

void known_queues_init(struct known_queues *known, const ht_game *game, size_t longest,
                       size_t that_matter, const ht_limits *limits) {
    const uint64_t memory = limits_memory(limits);
    *known = (struct known_queues){
        .has_hold = game->rules.hold,
        .needs_every_piece = !goal_has_number(game->goal) || game->goal == GOAL_HEIGHT,
        .pieces_that_matter = that_matter,
        .orders = {.key_words = 1, .data_words = 1, .memory = memory, .limits = limits},
        .lost = {.key_words = longest / KINDS_IN_WORD + 1, .memory = memory, .limits = limits}};
}

void known_queues_release(struct known_queues *known) {
    key_set_release(&known->orders);
    key_set_release(&known->lost);
}

static bool is_full(const struct key_set *table) {
    return key_set_bytes(table) > table->memory / 8;
}

static uint64_t node_key(uint32_t parent, uint32_t kind) {
    return (uint64_t)parent << KIND_BITS | kind;
}

/* The root is the child of no node, by no kind. */
static uint64_t root_key(void) {
    return node_key(NO_KEY, MAX_KINDS);
}

/* Whether a winning order goes on from that node with the pieces that are left: `first`, and
 * `left` - 1 more from `later` on. */
static bool can_win(const struct known_queues *known, uint64_t key, enum piece first,
                    const enum piece *later, size_t left) {
    const uint32_t node = key_set_find(&known->orders, &key, 1);
    if (node == NO_KEY)
        return false;
    const uint64_t *ends_here = key_set_data(&known->orders, node);
    if (*ends_here && (left == 0 || !known->needs_every_piece))
        return true;
    if (left <= 1)
        return left == 1 && can_win(known, node_key(node, first), first, later, 0);
    return can_win(known, node_key(node, first), *later, later + 1, left - 1) ||
           (known->has_hold && *later != first &&
            can_win(known, node_key(node, *later), first, later + 1, left - 1));
}

/* Under hold, the order of the first two pieces makes no difference. */
static void loss_key(const struct known_queues *known, const enum piece *queue, size_t length,
                     uint64_t *key) {
    memset(key, 0, known->lost.key_words * sizeof *key);
    const bool swaps = known->has_hold && length > 1 && queue[0] > queue[1];
    for (size_t i = 0; i < length && i < known->pieces_that_matter; i++)
        key[i / KINDS_IN_WORD] =
            key[i / KINDS_IN_WORD] << KIND_BITS | (queue[swaps && i < 2 ? 1 - i : i] + 1);
}

enum queue_verdict known_queues_verdict(const struct known_queues *known, const enum piece *queue,
                                        size_t length) {
    uint64_t key[MOST_WORDS];
    loss_key(known, queue, length, key);
    if (key_set_find(&known->lost, key, known->lost.key_words) != NO_KEY)
        return QUEUE_LOST;
    return can_win(known, root_key(), queue[0], queue + 1, length) ? QUEUE_WON : QUEUE_UNKNOWN;
}

ht_status known_queues_add_win(struct known_queues *known, const enum piece *order, size_t length,
                               ht_error *error) {
    if (is_full(&known->orders))
        return HT_OK;
    uint32_t node = 0;
    TRY(key_set_add(&known->orders, &(uint64_t){root_key()}, 1, &node, error));
    for (size_t i = 0; i < length; i++)
        TRY(key_set_add(&known->orders, &(uint64_t){node_key(node, order[i])}, 1, &node, error));
    *(uint64_t *)key_set_data(&known->orders, node) = true;
    return HT_OK;
}

ht_status known_queues_add_loss(struct known_queues *known, const enum piece *queue, size_t length,
                                ht_error *error) {
    if (is_full(&known->lost) || (!known->has_hold && length < known->pieces_that_matter))
        return HT_OK;
    uint64_t key[MOST_WORDS];
    uint32_t number = 0;
    loss_key(known, queue, length, key);
    return key_set_add(&known->lost, key, known->lost.key_words, &number, error);
}
