/* Flies and fixes one piece on the compressed board, and tells the trace what it touched. A move
 * may be repeated any number of times, so nothing here goes cell by cell for long. */
#include "verify/flight.h"

#include "cycles/mpz_inline.h"

#include <stdlib.h>

_Static_assert(VIEW_ROWS >= 4 * MAX_PIECE_SPAN, "a view holds a move's reach and two short falls");

static void view_init(struct board_view *view, struct striped_board *board, mpz_srcptr ceiling,
                      const struct rule_bounds *bounds) {
    const int32_t short_fall = bounds->height > 1 ? bounds->height - 1 : 1;
    const int32_t for_falls = short_fall - bounds->cells.bottom;
    *view = (struct board_view){
        .board = board, .ceiling = ceiling, .reach = bounds->reach, .short_fall = short_fall};
    view->below = for_falls > -bounds->reach.bottom ? for_falls : -bounds->reach.bottom;
    mpz_inits(view->y, view->scratch, NULL);
}

static void view_release(struct board_view *view) {
    mpz_clears(view->y, view->scratch, NULL);
}

/* The columns that a move from anywhere between these two x can look at. */
static struct column_range view_reach(const struct board_view *view, int32_t left, int32_t right) {
    left += view->reach.left;
    right += view->reach.right + 1;
    return (struct column_range){left > 0 ? left : 0,
                                 right < view->board->width ? right : view->board->width};
}

/* With `spare` more rows below, for a piece that is on its way down. */
static void fetch(struct board_view *view, struct column_range needed, int32_t spare) {
    struct striped_board *board = view->board;
    const size_t strip = strip_at(board, needed.left);
    view->columns =
        strip == strip_at(board, needed.right - 1) ? strip_columns(board, strip) : needed;
    view->index = spare + view->below;
    if (inline_is_short(view->y) && inline_limb(view->y) < (mp_limb_t)view->index)
        view->index = view->below; /* there is nothing to spare under the floor */
    const int32_t count = view->index + view->reach.top + 1;
    inline_add_si(view->scratch, view->y, -view->index);
    strips_rows(board, view->columns, view->scratch, (size_t)count, view->rows);
    inline_sub(view->scratch, view->ceiling, view->scratch);
    if (inline_is_short(view->scratch))
        for (mp_limb_t i = inline_limb(view->scratch); i < (mp_limb_t)count; i++)
            view->rows[i] = UINT64_MAX;
    view->is_valid = true;
}

/* Centres the view on a piece that lies between the walls. */
static void view_look_at(struct board_view *view, int32_t x, mpz_srcptr y) {
    const struct column_range needed = view_reach(view, x, x);
    int32_t lower = -1;
    if (view->is_valid && needed.left >= view->columns.left &&
        needed.right <= view->columns.right && inline_cmp(view->y, y) >= 0) {
        inline_sub(view->scratch, view->y, y);
        if (inline_is_short(view->scratch) && inline_limb(view->scratch) <= MAX_PIECE_SPAN)
            lower = (int32_t)inline_limb(view->scratch);
    }
    if (lower == 0)
        return;
    inline_set(view->y, y);
    if (lower > 0 && view->index - lower >= view->below)
        view->index -= lower;
    else
        fetch(view, needed, lower > 0 ? VIEW_ROWS / 2 : view->short_fall);
}

/* How many of `most` drops fit, for up to short_fall of them. */
static int32_t view_room_below(struct board_view *view, const struct piece_rows *piece, int32_t x,
                               mpz_srcptr y, int32_t most) {
    view_look_at(view, x, y);
    int32_t room = 0;
    while (room < most && view_fits(view, piece, x, -room - 1))
        room++;
    return room;
}

/* Whether the piece's rows are empty all across the view. */
static bool has_empty_rows(const struct board_view *view, const struct piece_rows *piece) {
    uint64_t any = 0;
    for (int32_t dy = piece->extent.bottom; dy <= piece->extent.top; dy++)
        any |= view->rows[view->index + dy];
    return any == 0;
}

/* How many of `most` slides by dx fit. */
static int32_t view_room_beside(struct board_view *view, const struct piece_rows *piece, int32_t x,
                                mpz_srcptr y, int32_t dx, int64_t most) {
    const struct extent *extent = &piece->extent;
    const int32_t to_wall = dx < 0 ? x + extent->left : view->board->width - 1 - x - extent->right;
    const int32_t wanted = most < to_wall ? (int32_t)most : to_wall;
    inline_add_si(view->scratch, y, extent->bottom);
    if (inline_cmp(view->scratch, view->board->top) >= 0)
        return wanted;
    int32_t room = 0;
    while (room < wanted) {
        const int32_t here = x + dx * room;
        view_look_at(view, here, y);
        if (has_empty_rows(view, piece))
            room += dx < 0 ? here + extent->left - view->columns.left
                           : view->columns.right - 1 - here - extent->right;
        else if (view_fits(view, piece, here + dx, 0))
            room++;
        else
            break;
    }
    return room < wanted ? room : wanted;
}

/* Lowers `rest` by up to short_fall rows, and tells whether the piece came to rest before that. */
static bool fall_a_little(struct board_view *view, const struct piece_rows *piece, int32_t x,
                          mpz_ptr rest) {
    const int32_t fallen = view_room_below(view, piece, x, rest, view->short_fall);
    inline_add_si(rest, rest, -fallen);
    return fallen < view->short_fall;
}

/* The y at which the piece would come to rest, in time that does not depend on how far it is.
 * A piece is joined, so it sweeps every column of its extent. It therefore passes the rows that
 * have no cell in them, and at most short_fall more. */
static void view_find_rest(struct board_view *view, const struct piece_rows *piece, int32_t x,
                           mpz_srcptr y, mpz_ptr rest) {
    const struct extent *extent = &piece->extent;
    inline_add_si(view->scratch, y, extent->bottom);
    inline_set(rest, y);
    if (inline_cmp(view->scratch, view->board->top) < 0 && fall_a_little(view, piece, x, rest))
        return;
    inline_add_si(view->scratch, y, extent->bottom);
    strips_highest(view->board, (struct column_range){x + extent->left, x + extent->right + 1},
                   view->scratch, rest);
    inline_add_si(rest, rest, 1 - extent->bottom);
    fall_a_little(view, piece, x, rest);
}

static bool are_alike(const struct leg *a, const struct leg *b) {
    return a->orientation == b->orientation && a->moves_since_drop == b->moves_since_drop;
}

static bool is_empty(const struct leg *leg) {
    return leg->left > leg->right || inline_cmp(leg->bottom, leg->top) > 0;
}

static bool overlap(const struct leg *a, const struct leg *b) {
    return a->left <= b->right && b->left <= a->right && inline_cmp(a->bottom, b->top) <= 0 &&
           inline_cmp(b->bottom, a->top) <= 0;
}

static void stop_before(struct leg *leg, enum heading heading, const struct leg *old) {
    if (heading == HEADING_LEFT)
        leg->left = old->right < leg->right ? old->right + 1 : leg->right + 1;
    else if (heading == HEADING_RIGHT)
        leg->right = old->left > leg->left ? old->left - 1 : leg->left - 1;
    else
        inline_add_ui(leg->bottom, inline_cmp(old->top, leg->top) < 0 ? old->top : leg->top, 1);
}

static void widen(struct leg *box, const struct leg *leg) {
    box->left = leg->left < box->left ? leg->left : box->left;
    box->right = leg->right > box->right ? leg->right : box->right;
    if (inline_cmp(leg->bottom, box->bottom) < 0)
        inline_set(box->bottom, leg->bottom);
    if (inline_cmp(leg->top, box->top) > 0)
        inline_set(box->top, leg->top);
}

/* Makes one leg of two that follow on in a line, as in a token written `vvvv` or `<<<<`. */
static bool lengthen(struct trail_entry *last, const struct leg *leg) {
    struct leg *old = &last->leg;
    if (!are_alike(old, leg))
        return false;
    bool follows_on = false;
    if (old->left == leg->left && old->right == leg->right) {
        inline_sub_ui(old->bottom, old->bottom, 1);
        follows_on = inline_cmp(old->bottom, leg->top) == 0;
        inline_add_ui(old->bottom, old->bottom, 1);
    } else if (old->right + 1 == leg->left || leg->right + 1 == old->left) {
        follows_on =
            inline_cmp(old->top, leg->top) == 0 && inline_cmp(old->bottom, leg->bottom) == 0;
    }
    if (follows_on) {
        widen(old, leg);
        widen(&last->box, leg);
    }
    return follows_on;
}

static void copy(struct leg *to, const struct leg *leg) {
    to->left = leg->left;
    to->right = leg->right;
    to->orientation = leg->orientation;
    to->moves_since_drop = leg->moves_since_drop;
    inline_set(to->bottom, leg->bottom);
    inline_set(to->top, leg->top);
}

static void append(struct trail *trail, const struct leg *leg) {
    if (trail->length == trail->entries.count) {
        if (!ARRAY_RESERVE(&trail->entries, trail->length + 1)) {
            trail->failed = true;
            return;
        }
        struct trail_entry *fresh = &trail->entries.items[trail->entries.count++];
        mpz_inits(fresh->leg.bottom, fresh->leg.top, fresh->box.bottom, fresh->box.top, NULL);
    }
    struct trail_entry *entry = &trail->entries.items[trail->length++];
    copy(&entry->leg, leg);
    copy(&entry->box, leg);
    for (size_t legs = 1; trail->length % (2 * legs) == 0; legs *= 2)
        widen(&entry->box, &(entry - legs)->box);
}

/* Adds a leg that is travelled with that heading. If it would repeat a state, cuts it short just
 * before that state, perhaps to nothing, and returns false. */
static bool trail_extend(struct trail *trail, struct leg *leg, enum heading heading) {
    struct trail_entry *entries = trail->entries.items;
    bool is_new = true;
    for (size_t count = trail->length; count > 0;) {
        const struct trail_entry *entry = &entries[count - 1];
        const bool is_near = overlap(leg, &entry->box);
        count = is_near ? count - 1 : count & (count - 1);
        if (!is_near || !are_alike(leg, &entry->leg) || !overlap(leg, &entry->leg))
            continue;
        stop_before(leg, heading, &entry->leg);
        is_new = false;
        if (is_empty(leg))
            break;
    }
    if (is_new && (trail->length == 0 || !lengthen(&entries[trail->length - 1], leg)))
        append(trail, leg);
    return is_new;
}

size_t trail_bytes(const struct trail *trail, size_t limbs) {
    return trail->entries.count * (sizeof(struct trail_entry) + 4 * limbs * sizeof(mp_limb_t));
}

static void trail_release(struct trail *trail) {
    for (size_t i = 0; i < trail->entries.count; i++) {
        struct trail_entry *entry = &trail->entries.items[i];
        mpz_clears(entry->leg.bottom, entry->leg.top, entry->box.bottom, entry->box.top, NULL);
    }
    free(trail->entries.items);
}

enum { MOVES_BETWEEN_POLLS = 256, ENDLESS_TURNS = 1 << 26 };

static void for_each_number(struct skipping_flight *flight, void (*action)(mpz_ptr)) {
    mpz_ptr numbers[] = {flight->ceiling,    flight->at.y,    flight->rest, flight->goal,
                         flight->leg.bottom, flight->leg.top, flight->low,  flight->high};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        action(numbers[i]);
}

void skipping_flight_init(struct skipping_flight *flight, struct playfield *field,
                          const ht_game *game, const struct rule_bounds *bounds) {
    *flight = (struct skipping_flight){.field = field, .rules = game->rules};
    for_each_number(flight, mpz_init);
    mpz_add_ui(flight->ceiling, game->height, FLOOR_ROWS);
    view_init(&flight->view, &field->board, flight->ceiling, bounds);
    const struct rotation_system *rotation = game->rules.rotation;
    for (size_t kind = 0; kind < MAX_KINDS; kind++) {
        for (size_t orientation = 0; orientation < ORIENTATIONS; orientation++) {
            struct piece_rows *shape = &flight->shapes[kind][orientation];
            shape->extent = rotation->extents[kind][orientation];
            for (size_t i = 0; i < rotation->cell_count[kind]; i++) {
                const struct offset cell = rotation->cells[kind][orientation][i];
                shape->rows[cell.y - shape->extent.bottom] |= UINT64_C(1)
                                                              << (cell.x - shape->extent.left);
            }
        }
    }
}

void skipping_flight_release(struct skipping_flight *flight) {
    trail_release(&flight->trail);
    view_release(&flight->view);
    for_each_number(flight, mpz_clear);
}

static const struct piece_rows *shape_of(const struct skipping_flight *flight,
                                         int32_t orientation) {
    return &flight->shapes[flight->at.piece][orientation];
}

/* Records that the play depends on the rows that a move from y can look at. */
static void touch(struct skipping_flight *flight, mpz_srcptr y) {
    if (!flight->field->board.trace)
        return;
    inline_add_si(flight->low, y, flight->view.reach.bottom);
    inline_add_si(flight->high, y, flight->view.reach.top + 1);
    trace_touch(flight->field->board.trace, flight->low, flight->high);
}

/* Records that the play depends on the columns around these x. Before a fall there is no need,
 * since each stretch then reads the very same cells of any strip that it does not change. */
static void involve(struct skipping_flight *flight, int32_t left, int32_t right) {
    if (flight->has_fallen && flight->field->board.trace)
        strips_involve(&flight->field->board, view_reach(&flight->view, left, right));
}

/* Records that the distance between two touched y matters. */
static void tie(struct skipping_flight *flight, mpz_srcptr low, mpz_srcptr high) {
    inline_add_si(flight->low, low, flight->view.reach.bottom);
    inline_add_si(flight->high, high, flight->view.reach.bottom);
    trace_tie(flight->field->board.trace, flight->low, flight->high);
}

static void find_rest(struct skipping_flight *flight) {
    const struct big_pose *at = &flight->at;
    if (!flight->knows_rest)
        view_find_rest(&flight->view, shape_of(flight, at->orientation), at->x, at->y,
                       flight->rest);
    flight->knows_rest = true;
}

static struct leg *leg_at(struct skipping_flight *flight, int32_t x, mpz_srcptr y,
                          int32_t orientation) {
    struct leg *leg = &flight->leg;
    leg->left = leg->right = x;
    inline_set(leg->bottom, y);
    inline_set(leg->top, y);
    leg->orientation = orientation;
    leg->moves_since_drop = flight->moves_since_drop;
    return leg;
}

/* Puts the piece in a new state, `dy` rows higher, unless it has been there before. */
static enum reason arrive(struct skipping_flight *flight, int32_t x, int32_t dy,
                          int32_t orientation) {
    mpz_ptr y = flight->goal;
    inline_add_si(y, flight->at.y, dy);
    if (dy != 0)
        touch(flight, y);
    involve(flight, x, x);
    flight->knows_rest = flight->rules.agility == AGILITY_20G;
    if (flight->knows_rest) {
        view_find_rest(&flight->view, shape_of(flight, orientation), x, y, flight->rest);
        inline_set(y, flight->rest);
        touch(flight, y);
    }
    if (!trail_extend(&flight->trail, leg_at(flight, x, y, orientation), HEADING_DOWN))
        return REASON_CYCLE;
    flight->at.x = x;
    flight->at.orientation = orientation;
    mpz_swap(flight->at.y, y);
    return REASON_NONE;
}

/* Whether the agility allows one more slide or turn. Counts it if so. */
static bool spend_move(struct skipping_flight *flight) {
    if (agility_is_counted(flight->rules.agility))
        return ++flight->moves_since_drop <= (int32_t)flight->rules.agility;
    return flight->rules.agility != AGILITY_HARD_DROP || !flight->has_dropped;
}

static enum reason step(struct skipping_flight *flight, enum move_kind kind) {
    if (!spend_move(flight))
        return REASON_ILLEGAL_MOVE;
    const struct big_pose *at = &flight->at;
    const struct transition *move =
        transition_of(flight->rules.rotation, at->piece, at->orientation, kind);
    view_look_at(&flight->view, at->x, at->y);
    for (const struct offset *shift = move->shifts; shift < move->shifts + move->count; shift++)
        if (view_fits(&flight->view, shape_of(flight, move->orientation), at->x + shift->x,
                      shift->y))
            return arrive(flight, at->x + shift->x, shift->y, move->orientation);
    return REASON_ILLEGAL_MOVE;
}

/* Many slides as one leg, where they are not counted and the piece does not fall between them. */
static enum reason slide(struct skipping_flight *flight, int32_t dx, int64_t count) {
    struct big_pose *at = &flight->at;
    if (!spend_move(flight))
        return REASON_ILLEGAL_MOVE;
    const int32_t room =
        view_room_beside(&flight->view, shape_of(flight, at->orientation), at->x, at->y, dx, count);
    if (room == 0)
        return REASON_ILLEGAL_MOVE;
    struct leg *leg = leg_at(flight, at->x, at->y, at->orientation);
    leg->left += dx < 0 ? -room : 1;
    leg->right += dx < 0 ? -1 : room;
    involve(flight, leg->left, leg->right);
    const bool is_new = trail_extend(&flight->trail, leg, dx < 0 ? HEADING_LEFT : HEADING_RIGHT);
    at->x = dx < 0 ? leg->left : leg->right;
    flight->knows_rest = false;
    return !is_new ? REASON_CYCLE : room < count ? REASON_ILLEGAL_MOVE : REASON_NONE;
}

/* Drops the piece to `y`, which is not below its rest. */
static enum reason drop_to(struct skipping_flight *flight, mpz_srcptr y) {
    struct big_pose *at = &flight->at;
    if (inline_cmp(y, at->y) == 0)
        return REASON_NONE;
    flight->moves_since_drop = 0;
    flight->has_dropped = true;
    struct leg *leg = leg_at(flight, at->x, y, at->orientation);
    inline_sub_ui(leg->top, at->y, 1);
    const bool is_new = trail_extend(&flight->trail, leg, HEADING_DOWN);
    inline_set(at->y, leg->bottom);
    return is_new ? REASON_NONE : REASON_CYCLE;
}

/* `!-K` counts its rows from where the piece would rest. */
static enum reason fall(struct skipping_flight *flight, const ht_certificate *certificate,
                        const struct move *move) {
    mpz_ptr goal = flight->goal;
    flight->has_fallen = true;
    involve(flight, flight->at.x, flight->at.x);
    find_rest(flight);
    move_count(certificate, move, goal);
    inline_add(goal, flight->rest, goal);
    if (inline_cmp(goal, flight->at.y) > 0)
        return REASON_ILLEGAL_MOVE;
    touch(flight, flight->rest);
    if (inline_cmp(goal, flight->rest) > 0) {
        touch(flight, goal);
        tie(flight, flight->rest, goal);
    }
    return drop_to(flight, goal);
}

/* `v` counts them from where it is. */
static enum reason drop(struct skipping_flight *flight, const ht_certificate *certificate,
                        const struct move *move) {
    const struct big_pose *at = &flight->at;
    mpz_ptr goal = flight->goal;
    const int32_t few = (int32_t)move->count;
    if (!move->is_big && move->count <= (uint32_t)flight->view.short_fall &&
        view_room_below(&flight->view, shape_of(flight, at->orientation), at->x, at->y, few) ==
            few) {
        /* The rows around the two ends overlap, so there is no gap to tie. */
        inline_add_si(goal, at->y, -few);
        touch(flight, goal);
        return drop_to(flight, goal);
    }
    find_rest(flight);
    move_count(certificate, move, goal);
    inline_sub(goal, at->y, goal);
    if (inline_cmp(goal, flight->rest) < 0)
        return drop_to(flight, flight->rest) == REASON_CYCLE ? REASON_CYCLE : REASON_ILLEGAL_MOVE;
    touch(flight, goal);
    tie(flight, goal, at->y);
    return drop_to(flight, goal);
}

static enum reason make_move(struct skipping_flight *flight, const ht_certificate *certificate,
                             const struct move *move) {
    const enum move_kind kind = (enum move_kind)move->kind;
    if (kind == MOVE_DROP || kind == MOVE_FALL)
        return (kind == MOVE_DROP ? drop : fall)(flight, certificate, move);
    const int64_t count = move_count_clamped(certificate, move);
    const enum agility agility = flight->rules.agility;
    if ((kind == MOVE_LEFT || kind == MOVE_RIGHT) && count > 0 &&
        (agility == AGILITY_FREE || agility == AGILITY_HARD_DROP))
        return slide(flight, kind == MOVE_LEFT ? -1 : 1, count);
    enum reason fault = REASON_NONE;
    for (int64_t made = 1; made <= count && fault == REASON_NONE; made++) {
        /* Kicks can carry a spinning piece any distance. */
        if (made % MOVES_BETWEEN_POLLS == 0 &&
            !flight->may_go_on(flight->context, count - made > ENDLESS_TURNS))
            return REASON_ILLEGAL_MOVE;
        flight->field->work++;
        fault = step(flight, kind);
    }
    return fault;
}

static enum reason enter(struct skipping_flight *flight, const struct token *token) {
    const struct rules rules = flight->rules;
    const int32_t width = flight->field->board.width;
    const struct entry_pose entry = token_entry(token, rules, width);
    struct big_pose *at = &flight->at;
    at->piece = token->piece;
    at->x = entry.x;
    inline_add_si(at->y, flight->ceiling, -entry.depth);
    at->orientation = entry.orientation;
    flight->moves_since_drop = 0;
    flight->has_dropped = false;
    flight->has_fallen = rules.agility == AGILITY_20G;
    flight->view.is_valid = false;
    flight->trail.length = flight->move = 0;
    const struct piece_rows *shape = shape_of(flight, at->orientation);
    if (at->x + shape->extent.left < 0 || at->x + shape->extent.right >= width)
        return REASON_ENTRY_BLOCKED;
    touch(flight, at->y);
    view_look_at(&flight->view, at->x, at->y);
    if (!view_fits(&flight->view, shape, at->x, 0))
        return REASON_ENTRY_BLOCKED;
    return arrive(flight, at->x, 0, at->orientation);
}

enum reason skipping_flight_fly(struct skipping_flight *flight, const ht_certificate *certificate,
                                const struct token *token) {
    if (token->has_entry != flight->rules.entry_any) {
        flight->move = NO_MOVE;
        return REASON_ILLEGAL_MOVE;
    }
    const enum reason blocked = enter(flight, token);
    if (blocked != REASON_NONE)
        return blocked;
    for (; flight->move < token->move_count; flight->move++) {
        const size_t index = token->first_move + flight->move;
        flight->moves_seen = index > flight->moves_seen ? index : flight->moves_seen;
        if ((flight->move + 1) % MOVES_BETWEEN_POLLS == 0 &&
            !flight->may_go_on(flight->context, false))
            return REASON_ILLEGAL_MOVE;
        const enum reason fault = make_move(flight, certificate, &certificate->moves.items[index]);
        if (fault != REASON_NONE)
            return fault;
    }
    flight->field->work += 1 + token->move_count / 8;
    find_rest(flight);
    return inline_cmp(flight->rest, flight->at.y) == 0 ? REASON_NONE : REASON_UNSUPPORTED;
}

void skipping_flight_fix(struct skipping_flight *flight) {
    struct playfield *field = flight->field;
    const struct big_pose *at = &flight->at;
    const struct piece_rows *shape = shape_of(flight, at->orientation);
    const struct extent extent = shape->extent;
    const int32_t height = extent.top - extent.bottom + 1;
    inline_add_si(flight->low, at->y, extent.bottom);
    const size_t vanished = strips_fill(
        &field->board, (struct column_range){at->x + extent.left, at->x + extent.right + 1},
        flight->low, shape->rows, (size_t)height);

    inline_add_ui(field->tallies[TALLY_PIECES], field->tallies[TALLY_PIECES], 1);
    inline_add_ui(field->tallies[TALLY_ROWS], field->tallies[TALLY_ROWS], vanished);
    inline_add_ui(field->tallies[TALLY_TETRISES], field->tallies[TALLY_TETRISES], vanished == 4);
    inline_add_si(flight->high, flight->low, height - FLOOR_ROWS);
    if (inline_cmp(field->height, flight->high) < 0)
        inline_set(field->height, flight->high);
    inline_set_limb(flight->goal, vanished);
    trace_settle(field->board.trace, &(struct outcome){flight->low, flight->high, flight->goal}, 1);
}
