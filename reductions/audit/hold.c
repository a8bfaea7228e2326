/* The check `hold`. The board is a core on two equal rows, which have a pit for one square. The
 * queue is a square, and then the core's pieces. Claim: with hold the board can be cleared just
 * when the core can be without. The square has to wait to the very end, so nothing else can.
 *
 * This file checks that
 *   (a) the pit is two by two, under columns that are filled in every row of the core;
 *   (b) the core's pieces have four cells or more, none is a square, and the square cannot jump.
 *
 * While a row of the core is left, one lies on the pit, which by (a) has filled cells on all sides.
 * By (b) the square cannot get in, and no other piece fits. The core's rows must all vanish, and
 * lack just as many cells as its pieces have (`cells`). So after that at most four cells are left
 * to play, and they must fill the pit. By (b) they are the square. It was therefore first in the
 * queue throughout, and the other pieces were played in their order. They cleared the core, with
 * the pit's rows as a floor.
 *
 * Conversely, clear the core while the square waits, and drop that into the pit. */
#include "reductions/audit/proof.h"
#include "rules/bounds.h"

enum { PIT_SIDE = 2 };

bool hold_find_core(const struct construction *whole, struct construction *core) {
    const size_t rows = whole->board.items.count;
    if (!whole->rules.hold || whole->goal != GOAL_CLEAR || rows < 2 ||
        whole->queue.items.count < 2 || whole->queue.items.items->type != SYNTAX_PIECE)
        return false;
    const struct syntax *pit = &whole->board.items.items[rows - 1];
    if (pit->type != SYNTAX_REPEAT || pit->items.count != 1 ||
        pit->items.items->type != SYNTAX_ROW ||
        !polynomial_equal(polynomial_of(pit->count), polynomial_constant(PIT_SIDE)))
        return false;
    *core = *whole;
    core->rules.hold = false;
    core->board.items.count--;
    core->queue.items.items++;
    core->queue.items.count--;
    return true;
}

static ht_status check_pit(const struct lanes *lanes, ht_error *error) {
    const uint32_t end = automaton_end(&lanes->rows);
    uint32_t node = 0;
    struct polynomial column;
    if (!find_empty_run(lanes, end - 1, PIT_SIDE, &node, &column))
        return UNPROVED(error, "the last two rows must have just two empty cells each, side by "
                               "side and in no repeat");
    const struct syntax *pit = lanes->rows.nodes.items[end - 1].leaf;
    for (uint32_t row = 1; lanes->rows.nodes.items[row].leaf != pit; row++)
        if (!lanes_filled(lanes, row, node) || !lanes_filled(lanes, row, node + 1))
            return UNPROVED(error, "the row on line %u has an empty cell above the pit",
                            (unsigned)lanes->rows.nodes.items[row].leaf->position.line);
    return HT_OK;
}

ht_status check_hold(const struct construction *whole, uint64_t *cases, ht_error *error) {
    const struct rotation_system *rotation = whole->rules.rotation;
    const struct syntax *first = whole->queue.items.items;
    const kind_set others =
        passage_kinds((struct passage){first + 1, whole->queue.items.count - 1});
    const kind_set held = kind_bit(first->piece);
    enum piece square = first->piece;
    if (!find_square(rotation, held, &square) || rule_bounds_of(rotation, held).jumps)
        return UNPROVED(error, "the first piece must be a square that cannot jump, such as O");
    for (kind_set kinds = others; kinds; kinds &= kinds - 1) {
        const enum piece kind = (enum piece)__builtin_ctz(kinds);
        for (int32_t o = 0; o < ORIENTATIONS; o++) {
            const struct extent extent = piece_extent(rotation, kind, o);
            if (rotation->cell_count[kind] < PIT_SIDE * PIT_SIDE ||
                (extent.right - extent.left < PIT_SIDE && extent.top - extent.bottom < PIT_SIDE))
                return UNPROVED(error, "%c comes after the square, and may go into its pit",
                                piece_letter(kind));
        }
    }
    struct lanes lanes;
    struct sky sky = {0};
    ht_status status = lanes_measure(&lanes, &whole->board, error);
    if (status == HT_OK)
        status = check_pit(&lanes, error);
    if (status == HT_OK)
        status =
            sky_explore(&sky, whole->rules, held, lanes.width, polynomial_of(whole->sky), error);
    *cases = sky.cases;
    lanes_release(&lanes);
    return status;
}
