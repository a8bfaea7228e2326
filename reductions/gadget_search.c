/* Searches one bucket for an opening, a filler and a closing whose strays all seem to be doomed. */
#include "reductions/audit/model.h"
#include "reductions/gadget.h"
#include "rules/bounds.h"

#include <stdlib.h>
#include <string.h>

/* The states into which pieces can bring a shaft, which is a bucket with no top. */

enum { CELL_BITS = 128, MOST_ROWS = 24, ROWS_COVERED_ABOVE = 2, FLOOD_WORK = 8 };

static int32_t lowest_bit(shaft_cells cells) {
    return (uint64_t)cells ? __builtin_ctzll((uint64_t)cells)
                           : 64 + __builtin_ctzll((uint64_t)(cells >> 64));
}

static shaft_cells rows_below(const struct shaft *shaft, int32_t y) {
    return ((shaft_cells)1 << (y * shaft->stride)) - 1;
}

/* Empty if the piece is wider than the shaft. */
static shaft_cells shape_of(const struct shaft *shaft, enum piece piece, int32_t orientation) {
    const struct rotation_system *rotation = shaft->rules.rotation;
    const struct extent extent = piece_extent(rotation, piece, orientation);
    shaft_cells shape = 0;
    for (uint32_t i = 0;
         i < rotation->cell_count[piece] && extent.right - extent.left < shaft->walls.width; i++) {
        const struct offset cell = rotation->cells[piece][orientation][i];
        shape |=
            (shaft_cells)1 << ((cell.y - extent.bottom) * shaft->stride + cell.x - extent.left);
    }
    return shape;
}

void shaft_start(struct shaft *shaft, struct rules rules, const struct shaft_walls *walls,
                 kind_set kinds) {
    *shaft = (struct shaft){.rules = rules, .walls = *walls, .stride = walls->width + 1};
    const int32_t rows =
        CELL_BITS / shaft->stride < MOST_ROWS ? CELL_BITS / shaft->stride : MOST_ROWS;
    shaft->highest = rows - ROWS_COVERED_ABOVE - rule_bounds_of(rules.rotation, kinds).height;
    for (; kinds; kinds &= kinds - 1) {
        const enum piece piece = (enum piece)__builtin_ctz(kinds);
        for (int32_t o = 0; o < ORIENTATIONS; o++)
            shaft->shapes[shaft->kind_count][o] = shape_of(shaft, piece, o);
        shaft->pieces[shaft->kind_count++] = piece;
    }
    shaft->core = ~(shaft_cells)0;
    for (int32_t phase = 0; phase < walls->period; phase++) {
        for (int32_t y = 0; y < rows; y++) {
            shaft->open[phase] |= (shaft_cells)walls->rows[(phase + y) % walls->period]
                                  << (y * shaft->stride);
            shaft->first_column |= (shaft_cells)1 << (y * shaft->stride);
        }
        shaft->core &= shaft->open[phase];
    }
}

void shaft_release(struct shaft *shaft) {
    key_set_release(&shaft->seen);
    free(shaft->numbers.items);
    free(shaft->states.items);
    free(shaft->steps.items);
}

kind_set shaft_kinds(const struct shaft *shaft) {
    kind_set kinds = 0;
    for (int32_t kind = 0; kind < shaft->kind_count; kind++)
        kinds |= kind_bit(shaft->pieces[kind]);
    return kinds;
}

bool is_thin(const struct rotation_system *rotation, enum piece kind) {
    bool thin = false;
    for (int32_t o = 0; o < ORIENTATIONS; o++) {
        int32_t heights[2 * MAX_OFFSET + 2] = {0};
        for (size_t i = 0; i < rotation->cell_count[kind]; i++)
            heights[rotation->cells[kind][o][i].x + MAX_OFFSET]++;
        for (size_t x = 0; x + 1 < COUNT_OF(heights); x++)
            thin |= heights[x] == 1 && heights[x + 1] == 1;
    }
    return thin;
}

static double shaft_bytes(const struct shaft *shaft) {
    return (double)key_set_bytes(&shaft->seen) +
           (double)(shaft->numbers.capacity * sizeof *shaft->numbers.items +
                    shaft->states.capacity * sizeof *shaft->states.items +
                    shaft->steps.capacity * sizeof *shaft->steps.items);
}

/* A pose is the lower left corner of the box around its cells. */
static shaft_cells poses_within(shaft_cells shape, shaft_cells cells) {
    shaft_cells poses = shape ? ~(shaft_cells)0 : 0;
    for (; shape; shape &= shape - 1)
        poses &= cells >> lowest_bit(shape);
    return poses;
}

/* Leaves out what would cross a side. */
static shaft_cells moved(const struct shaft *shaft, shaft_cells poses, int32_t dx, int32_t dy) {
    const int32_t columns = shaft->walls.width - abs(dx);
    const int32_t shift = dy * shaft->stride + dx;
    if (columns <= 0 || abs(shift) >= CELL_BITS)
        return 0;
    poses &= ((shaft->first_column << columns) - shaft->first_column) << (dx < 0 ? -dx : 0);
    return shift < 0 ? poses >> -shift : poses << shift;
}

struct shaft_flood {
    shaft_cells fits[ORIENTATIONS];
    shaft_cells reached[ORIENTATIONS];
};

/* Returns a bit for each orientation that gained a pose. */
static uint32_t flood_turns(const struct shaft *shaft, enum piece piece, int32_t from,
                            bool takes_any_kick, struct shaft_flood *flood) {
    const struct extent before = piece_extent(shaft->rules.rotation, piece, from);
    uint32_t grown = 0;
    for (enum move_kind move = MOVE_CLOCKWISE; move <= MOVE_HALF_TURN; move++) {
        const struct transition *turn = transition_of(shaft->rules.rotation, piece, from, move);
        shaft_cells waiting = flood->reached[from];
        for (uint32_t i = 0; waiting && i < turn->count; i++) {
            const int32_t to = turn->orientation;
            const struct extent after = piece_extent(shaft->rules.rotation, piece, to);
            const int32_t dx = turn->shifts[i].x + after.left - before.left;
            const int32_t dy = turn->shifts[i].y + after.bottom - before.bottom;
            const shaft_cells turned = moved(shaft, waiting, dx, dy) & flood->fits[to];
            grown |= (uint32_t)((turned & ~flood->reached[to]) != 0) << to;
            flood->reached[to] |= turned;
            waiting &= takes_any_kick ? waiting : ~moved(shaft, turned, -dx, -dy);
        }
    }
    return grown;
}

/* Orientations that look alike end up in the first of them. */
static struct shaft_flood flood_state(struct shaft *shaft, const struct shaft_state *state,
                                      int32_t kind, bool is_generous) {
    const bool only_drops = shaft->rules.agility == AGILITY_HARD_DROP;
    const shaft_cells above = shaft->core & ~rows_below(shaft, state->height);
    const bool goes_anywhere = is_generous && is_thin(shaft->rules.rotation, shaft->pieces[kind]);
    struct shaft_flood flood;
    for (int32_t o = 0; o < ORIENTATIONS; o++) {
        flood.fits[o] =
            poses_within(shaft->shapes[kind][o], shaft->open[state->phase] & ~state->fill);
        flood.reached[o] =
            goes_anywhere ? flood.fits[o] : poses_within(shaft->shapes[kind][o], above);
    }
    for (uint32_t waiting = (1U << ORIENTATIONS) - 1; waiting;) {
        const int32_t o = __builtin_ctz(waiting);
        waiting &= waiting - 1;
        for (shaft_cells fresh = flood.reached[o]; fresh; flood.reached[o] |= fresh)
            fresh = (fresh >> shaft->stride | (only_drops ? 0 : fresh << 1 | fresh >> 1)) &
                    flood.fits[o] & ~flood.reached[o];
        waiting |= only_drops ? 0 : flood_turns(shaft, shaft->pieces[kind], o, is_generous, &flood);
    }
    for (int32_t o = 1; o < ORIENTATIONS; o++) {
        const shaft_cells reached = flood.reached[o];
        flood.reached[o] = 0;
        flood.reached[shaft->rules.rotation->look_alike[shaft->pieces[kind]][o]] |= reached;
    }
    shaft->work += FLOOD_WORK;
    return flood;
}

static bool can_cover(struct shaft *shaft, const struct shaft_flood *floods, shaft_cells empty,
                      shaft_cells wanted) {
    if (!(empty & wanted))
        return true;
    shaft->work++;
    const int32_t cell = lowest_bit(empty);
    for (int32_t kind = 0; kind < shaft->kind_count; kind++) {
        for (int32_t o = 0; o < ORIENTATIONS; o++) {
            const shaft_cells shape = shaft->shapes[kind][o];
            const int32_t pose = floods[kind].reached[o] ? cell - lowest_bit(shape) : -1;
            if (pose >= 0 && (floods[kind].reached[o] >> pose & 1) && !(shape << pose & ~empty) &&
                can_cover(shaft, floods, empty & ~(shape << pose), wanted))
                return true;
        }
    }
    return false;
}

static bool has_hole(const struct shaft *shaft, shaft_cells fill, int32_t phase) {
    const shaft_cells empty = shaft->open[phase] & ~fill;
    if (shaft->rules.agility == AGILITY_HARD_DROP)
        return (fill >> shaft->stride & empty) != 0;
    return (empty & ~(empty << 1 | empty >> 1 | empty << shaft->stride | empty >> shaft->stride)) !=
           0;
}

static int32_t add_state(struct shaft *shaft, shaft_cells fill, int32_t phase) {
    struct shaft_state state = {.fill = fill, .phase = phase};
    for (shaft_cells rest = fill; rest; rest >>= shaft->stride)
        state.height++;
    if (state.height > shaft->highest)
        return STATE_TOO_HIGH;
    struct shaft_flood floods[MOST_EARLY_KINDS];
    for (int32_t kind = 0; kind < shaft->kind_count; kind++)
        floods[kind] = flood_state(shaft, &state, kind, shaft->is_leaky);
    if (!can_cover(shaft, floods, shaft->open[phase] & ~fill,
                   rows_below(shaft, state.height + ROWS_COVERED_ABOVE)))
        return STATE_DOOMED;
    shaft->out_of_memory |= !ARRAY_PUSH(&shaft->states, state);
    return shaft->out_of_memory ? STATE_DOOMED : (int32_t)shaft->states.count - 1;
}

int32_t shaft_state_of(struct shaft *shaft, shaft_cells fill, int32_t phase) {
    shaft->work++;
    if (shaft->out_of_memory || has_hole(shaft, fill, phase))
        return STATE_DOOMED;
    const uint64_t words[] = {(uint64_t)fill, (uint64_t)(fill >> 64), (uint64_t)phase};
    uint32_t index = 0;
    if (!shaft->out_of_memory &&
        key_set_add(&shaft->seen, words, COUNT_OF(words), &index, NULL) == HT_OK) {
        if (index < shaft->numbers.count)
            return shaft->numbers.items[index];
        const int32_t number = add_state(shaft, fill, phase);
        if (ARRAY_PUSH(&shaft->numbers, number))
            return number;
    }
    shaft->out_of_memory = true;
    return STATE_DOOMED;
}

/* A piece that hangs in a notch far above the rest does the same in a lower one. */
static void add_step(struct shaft *shaft, const struct shaft_state *from, shaft_cells piece) {
    shaft_cells fill = from->fill | piece;
    int32_t phase = from->phase;
    struct shaft_step step = {0};
    for (; !(shaft->walls.rows[phase] & ~fill); step.rows++) {
        fill >>= shaft->stride;
        phase = (phase + 1) % shaft->walls.period;
    }
    step.state = shaft_state_of(shaft, fill, phase);
    const bool hangs = !(piece & rows_below(shaft, from->height + 1));
    if (step.state >= 0 || (step.state == STATE_TOO_HIGH && !hangs))
        shaft->out_of_memory |= !ARRAY_PUSH(&shaft->steps, step);
}

struct step_range shaft_steps(struct shaft *shaft, int32_t state, int32_t kind) {
    if (shaft->states.items[state].known >> kind & 1)
        return shaft->states.items[state].steps[kind];
    const struct shaft_state from = shaft->states.items[state];
    const struct shaft_flood flood = flood_state(shaft, &from, kind, false);
    const uint32_t first = (uint32_t)shaft->steps.count;
    for (int32_t o = 0; o < ORIENTATIONS; o++)
        for (shaft_cells resting = flood.reached[o] & ~(flood.fits[o] << shaft->stride); resting;
             resting &= resting - 1)
            add_step(shaft, &from, shaft->shapes[kind][o] << lowest_bit(resting));
    shaft->states.items[state].known |= 1U << kind;
    return shaft->states.items[state].steps[kind] =
               (struct step_range){first, (uint32_t)shaft->steps.count};
}

uint32_t shaft_row(const struct shaft *shaft, int32_t state, int32_t y) {
    const struct shaft_state *at = &shaft->states.items[state];
    return shaft->walls.rows[(at->phase + y) % shaft->walls.period] &
           ~(y < at->height ? (uint32_t)(at->fill >> (y * shaft->stride)) : 0);
}

/* A number is built from its last piece backwards. What can stray from a state with the rest of the
 * number does not depend on the pieces before, so most endings are dropped after a piece or two. */

enum {
    MOST_ROUNDS = 3, /* of the filler, when strays are played */
    LONGEST_PLAY = MOST_ROUNDS * LONGEST_NUMBER,
    MOST_DISTURBED = 8,
    MOST_QUIET = 6,
    MOST_STRAY_STEPS = 4000,
    HIGHEST_FLOOR = 4,
    MEMO_SLOTS = 1 << 14,
    DISTANCE_SLOTS = 256,
    FAR = 100,
    POLL_WORK = 1 << 16,
};

enum stage { STAGE_CLOSING, STAGE_FILLER, STAGE_OPENING };

struct back_step {
    int32_t from;
    int32_t kind;
    int32_t rows;
};

/* Pieces are counted from the last. Each has a hash of all the pieces that are left to play. */
struct stray_queue {
    int32_t kinds[LONGEST_PLAY];
    uint64_t keys[LONGEST_PLAY + 1];
};

struct gadget_search {
    struct shaft *shaft;
    const struct gadget_request *request;
    ht_error *error;
    ht_status status; /* HT_NO_RESULT while it goes on */
    int64_t next_poll;

    ARRAY_OF(int32_t) floors;
    size_t node_count; /* the states that the intended play may use are among the first so many */
    uint32_t *first_back;
    struct back_step *back_steps;
    int32_t *waiting;
    uint8_t *distances; /* from the floor, and then from the states in `distance_of` */
    int32_t distance_of[DISTANCE_SLOTS];

    int32_t floor;
    int32_t length;
    struct back_step path[LONGEST_NUMBER];
    int32_t closing_end;
    int32_t filler_end;
    const uint8_t *from_filler;
    struct stray_queue queue;
    struct key_set offered;

    int32_t quiet[MOST_QUIET]; /* the states in which a number may leave its bucket */
    int32_t quiet_count;
    bool gathers_quiet;
    int32_t disturbed[MOST_DISTURBED];
    int64_t steps_left;
    uint64_t plays;
    uint64_t dead_ends[MEMO_SLOTS];
};

int32_t common_divisor(int32_t first, int32_t second) {
    return second == 0 ? abs(first) : common_divisor(second, first % second);
}

static bool goes_on(struct gadget_search *search) {
    const struct shaft *shaft = search->shaft;
    if (search->status == HT_NO_RESULT && shaft->out_of_memory)
        search->status = FAIL_NO_MEMORY(search->error);
    if (search->status == HT_NO_RESULT && shaft->work >= search->next_poll) {
        search->next_poll = shaft->work + POLL_WORK;
        const double bytes = shaft_bytes(shaft) + (double)search->node_count * 2 * DISTANCE_SLOTS;
        const ht_limits *limits = search->request->limits;
        if (limits_check(limits, search->error) != HT_OK ||
            limits_check_size(limits, bytes * search->request->sharers, "the search",
                              search->error) != HT_OK)
            search->status = HT_LIMIT;
    }
    return search->status == HT_NO_RESULT && shaft->work <= search->request->work;
}

static uint64_t scrambled(uint64_t word) {
    word = (word + 1) * UINT64_C(0x9e3779b97f4a7c15);
    word = (word ^ word >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    return word ^ word >> 29;
}

static void set_piece(struct stray_queue *queue, int32_t index, int32_t kind) {
    queue->kinds[index] = kind;
    queue->keys[index + 1] = scrambled(queue->keys[index] + (uint64_t)kind);
}

/* False if there are too many. */
static bool add_quiet(struct gadget_search *search, int32_t state) {
    for (int32_t i = 0; i < search->quiet_count; i++)
        if (search->quiet[i] == state)
            return true;
    if (search->quiet_count == MOST_QUIET)
        return false;
    search->quiet[search->quiet_count++] = state;
    return true;
}

/* Whether the last pieces can be played so that the number is in several buckets and none is
 * doomed. What is too big to follow counts as that. `key` stands for the disturbed buckets. */
static bool can_stray(struct gadget_search *search, const struct stray_queue *queue, int32_t left,
                      int32_t buckets, uint64_t key) {
    if (left == 0)
        return buckets > 1 || (search->gathers_quiet && !add_quiet(search, search->disturbed[0]));
    const uint64_t position = key + queue->keys[left];
    if (search->dead_ends[position % MEMO_SLOTS] == position)
        return false;
    if (buckets == MOST_DISTURBED || search->steps_left-- <= 0)
        return true;
    search->shaft->work++;
    for (int32_t i = buckets + search->quiet_count - 1; i >= 0; i--) {
        const bool is_fresh = i >= buckets;
        const int32_t slot = is_fresh ? buckets : i;
        const int32_t from = is_fresh ? search->quiet[i - buckets] : search->disturbed[i];
        const uint64_t others = is_fresh ? key : key - scrambled((uint64_t)from);
        const struct step_range range = shaft_steps(search->shaft, from, queue->kinds[left - 1]);
        for (uint32_t step = range.first; step < range.end; step++) {
            const int32_t to = search->disturbed[slot] = search->shaft->steps.items[step].state;
            if (to == STATE_TOO_HIGH || can_stray(search, queue, left - 1, buckets + is_fresh,
                                                  others + scrambled((uint64_t)to)))
                return true;
        }
        search->disturbed[slot] = from;
    }
    search->dead_ends[position % MEMO_SLOTS] = position;
    return false;
}

static bool strays_from(struct gadget_search *search, const struct stray_queue *queue, int32_t left,
                        int32_t state) {
    search->disturbed[0] = state;
    search->steps_left = MOST_STRAY_STEPS;
    return can_stray(search, queue, left, 1, scrambled((uint64_t)state));
}

/* The last `length` pieces of the path, with the filler so many times. Returns how many that is. */
static int32_t unroll(const struct gadget_search *search, int32_t length, int32_t rounds,
                      struct stray_queue *queue) {
    int32_t count = 0;
    for (int32_t i = 0; i < length; i++) {
        set_piece(queue, count++, search->path[i].kind);
        if (i + 1 == search->filler_end && --rounds > 0)
            i = search->closing_end - 1;
    }
    return count;
}

/* Plays whole numbers, among buckets in every state that a number can leave. */
static bool numbers_stay(struct gadget_search *search) {
    bool stay = true;
    search->gathers_quiet = true;
    for (int32_t known = 0; stay && known < search->quiet_count;) {
        known = search->quiet_count;
        for (int32_t rounds = 1; stay && rounds <= MOST_ROUNDS; rounds++) {
            struct stray_queue queue = {.keys = {scrambled(--search->plays)}};
            search->steps_left = MOST_STRAY_STEPS;
            stay = !can_stray(search, &queue, unroll(search, search->length, rounds, &queue), 0, 0);
        }
    }
    search->gathers_quiet = false;
    search->quiet_count = 1;
    return stay;
}

/* Looks for exactly `left` pieces that leave a flat top, and complete `least` to `most` rows. */
static bool find_cap(struct shaft *shaft, int32_t state, int32_t left, int32_t least, int32_t most,
                     struct gadget *gadget, char *letters) {
    shaft->work++;
    *letters = '\0';
    if (most < shaft->states.items[state].height)
        return false;
    if (left == 0)
        return least <= 0 && shaft->states.items[state].height == 0;
    for (int32_t kind = 0; kind < shaft->kind_count; kind++) {
        const struct step_range range = shaft_steps(shaft, state, kind);
        for (uint32_t i = range.first; i < range.end; i++) {
            const struct shaft_step step = shaft->steps.items[i];
            if (step.state >= 0 && find_cap(shaft, step.state, left - 1, least - step.rows,
                                            most - step.rows, gadget, letters + 1)) {
                *letters = piece_letter(shaft->pieces[kind]);
                gadget->cap_rows += step.rows;
                return true;
            }
        }
    }
    return false;
}

static bool set_cap(struct gadget_search *search, int32_t least, int32_t most,
                    struct gadget *gadget) {
    for (int32_t length = 0; length <= search->request->cap; length++)
        if (find_cap(search->shaft, gadget->floor, length, least, most, gadget, gadget->cap))
            return true;
    return search->request->cap == NO_CAP;
}

/* Writes the letters of these pieces, and returns the rows that they complete. */
static int32_t spell(const struct gadget_search *search, int32_t from, int32_t to, char *letters) {
    int32_t rows = 0;
    for (int32_t i = to - 1; i >= from; i--) {
        *letters++ = piece_letter(search->shaft->pieces[search->path[i].kind]);
        rows += search->path[i].rows;
    }
    return rows;
}

static bool uses_all_kinds(const struct gadget *gadget) {
    for (int32_t kind = 0; kind < gadget->shaft->kind_count; kind++) {
        const char letter = piece_letter(gadget->shaft->pieces[kind]);
        if (!strchr(gadget->opening, letter) && !strchr(gadget->filler, letter) &&
            !strchr(gadget->closing, letter) && !strchr(gadget->cap, letter))
            return false;
    }
    return true;
}

static void finish_number(struct gadget_search *search) {
    struct gadget gadget = {.shaft = search->shaft, .floor = search->floor};
    gadget.number_rows = spell(search, 0, search->closing_end, gadget.closing) +
                         spell(search, search->filler_end, search->length, gadget.opening);
    gadget.filler_rows = spell(search, search->closing_end, search->filler_end, gadget.filler);
    /* A cap with room for the floor one level higher would let a bucket take too much. */
    int32_t most = search->shaft->states.items[search->floor].height - 1 +
                   common_divisor(gadget.number_rows, gadget.filler_rows);
    const struct given_bucket *given = search->request->given;
    const int32_t least = given ? given->rows - 3 * gadget.number_rows : 0;
    most = given && least < most ? least : most;
    if ((given && given->filler_rows != gadget.filler_rows) || least > most ||
        !numbers_stay(search) || !set_cap(search, least, most, &gadget) || !uses_all_kinds(&gadget))
        return;
    const uint64_t words[] = {search->queue.keys[search->length], (uint64_t)search->closing_end,
                              (uint64_t)search->filler_end};
    const uint32_t known = search->offered.count;
    uint32_t number = 0;
    if (key_set_add(&search->offered, words, COUNT_OF(words), &number, NULL) != HT_OK)
        search->shaft->out_of_memory = true;
    else if (number == known)
        search->status = search->request->offer(search->request->context, &gadget);
}

static bool is_node(const struct gadget_search *search, int32_t state) {
    return state >= 0 && search->shaft->states.items[state].height <= search->request->height;
}

static void measure_from(struct gadget_search *search, int32_t start, uint8_t *distances) {
    struct shaft *shaft = search->shaft;
    memset(distances, FAR, search->node_count);
    distances[start] = 0;
    search->waiting[0] = start;
    for (size_t next = 0, count = 1; next < count; next++) {
        const int32_t from = search->waiting[next];
        for (int32_t kind = 0; kind < shaft->kind_count && distances[from] < FAR - 1; kind++) {
            const struct step_range range = shaft->states.items[from].steps[kind];
            for (uint32_t i = range.first; i < range.end; i++) {
                const int32_t to = shaft->steps.items[i].state;
                if (is_node(search, to) && distances[to] == FAR) {
                    distances[to] = (uint8_t)(distances[from] + 1);
                    search->waiting[count++] = to;
                }
            }
        }
        shaft->work++;
    }
}

static const uint8_t *distances_from(struct gadget_search *search, int32_t state) {
    const size_t slot = (size_t)state % DISTANCE_SLOTS;
    uint8_t *distances = search->distances + (slot + 1) * search->node_count;
    if (search->distance_of[slot] != state)
        measure_from(search, state, distances);
    search->distance_of[slot] = state;
    return distances;
}

/* The same numbers come from a shorter closing if it starts as the filler does. */
static bool closes_filler(struct gadget_search *search, int32_t state, int32_t count) {
    const int32_t end = search->closing_end;
    if (state != search->path[end - 1].from ||
        (end > 1 && search->path[count - 1].kind == search->path[end - 1].kind &&
         search->path[count - 2].from == search->path[end - 2].from))
        return false;
    search->filler_end = count;
    struct stray_queue queue = {.keys = {search->queue.keys[0]}};
    return !strays_from(search, &queue, unroll(search, count, MOST_ROUNDS, &queue), state);
}

/* The fewest pieces that must come before this state. */
static int32_t pieces_before(const struct gadget_search *search, enum stage stage, int32_t state) {
    if (stage == STAGE_FILLER)
        return search->from_filler[state] +
               search->distances[search->path[search->closing_end - 1].from];
    return search->distances[state] + (stage == STAGE_CLOSING);
}

/* The last `count` pieces are chosen, and start from this state. */
static void extend(struct gadget_search *search, enum stage stage, int32_t state, int32_t count) {
    for (uint32_t i = search->first_back[state];
         i < search->first_back[state + 1] && goes_on(search); i++) {
        const struct back_step step = search->back_steps[i];
        search->shaft->work++;
        if (count + 1 + pieces_before(search, stage, step.from) > search->length)
            continue;
        search->path[count] = step;
        set_piece(&search->queue, count, step.kind);
        if (step.from == search->floor) {
            if (stage == STAGE_OPENING && count + 1 == search->length)
                finish_number(search);
            continue;
        }
        if (strays_from(search, &search->queue, count + 1, step.from))
            continue;
        if (stage == STAGE_CLOSING) {
            search->closing_end = count + 1;
            search->from_filler = distances_from(search, step.from);
            extend(search, STAGE_FILLER, step.from, count + 1);
        } else if (stage == STAGE_FILLER && closes_filler(search, step.from, count + 1)) {
            extend(search, STAGE_OPENING, step.from, count + 1);
        }
        extend(search, stage, step.from, count + 1);
    }
}

/* The first piece must fit the floor, and the last must not, or it could go to any bucket. */
static void add_floor(struct gadget_search *search, shaft_cells fill, int32_t phase) {
    struct shaft *shaft = search->shaft;
    const int32_t state = shaft_state_of(shaft, fill, phase);
    if (!is_node(search, state) || shaft->states.items[state].known)
        return;
    int32_t fitting = 0;
    for (int32_t kind = 0; kind < shaft->kind_count; kind++) {
        const struct step_range range = shaft_steps(shaft, state, kind);
        fitting += range.first < range.end;
    }
    if (fitting > 0 && fitting < shaft->kind_count)
        shaft->out_of_memory |= !ARRAY_PUSH(&search->floors, state);
}

static void add_skylines(struct gadget_search *search, shaft_cells fill, int32_t phase, int32_t x) {
    const struct shaft *shaft = search->shaft;
    if (x == shaft->walls.width) {
        if (shaft->walls.rows[phase] & ~fill)
            add_floor(search, fill, phase);
        return;
    }
    add_skylines(search, fill, phase, x + 1);
    for (int32_t y = 0; y < HIGHEST_FLOOR && goes_on(search); y++) {
        const shaft_cells cell = shaft->open[phase] & (shaft_cells)1 << (y * shaft->stride + x);
        fill |= cell;
        if (cell)
            add_skylines(search, fill, phase, x + 1);
    }
}

/* Counts the steps into each state, or, once there is room, lists them. */
static void reverse_steps(struct gadget_search *search) {
    const struct shaft *shaft = search->shaft;
    for (int32_t from = 0; from < (int32_t)search->node_count; from++) {
        for (int32_t kind = 0; kind < shaft->kind_count && is_node(search, from); kind++) {
            const struct step_range range = shaft->states.items[from].steps[kind];
            for (uint32_t i = range.first; i < range.end; i++) {
                const struct shaft_step step = shaft->steps.items[i];
                if (is_node(search, step.state) && search->back_steps)
                    search->back_steps[--search->first_back[step.state]] =
                        (struct back_step){from, kind, step.rows};
                else if (is_node(search, step.state))
                    search->first_back[step.state]++;
            }
        }
    }
}

static void build_graph(struct gadget_search *search) {
    struct shaft *shaft = search->shaft;
    for (int32_t state = 0; state < (int32_t)shaft->states.count && goes_on(search); state++)
        for (int32_t kind = 0; kind < shaft->kind_count && is_node(search, state); kind++)
            shaft_steps(shaft, state, kind);
    const size_t count = search->node_count = shaft->states.count;
    search->next_poll = 0;
    if (!goes_on(search))
        return;
    search->first_back = array_new(count + 1, sizeof *search->first_back);
    search->waiting = array_new(count, sizeof *search->waiting);
    search->distances = array_new(count, DISTANCE_SLOTS + 1);
    if (search->first_back) {
        reverse_steps(search);
        for (size_t i = 0; i < count; i++)
            search->first_back[i + 1] += search->first_back[i];
        search->back_steps = array_new(search->first_back[count], sizeof *search->back_steps);
    }
    if (search->back_steps && search->waiting && search->distances)
        reverse_steps(search);
    else
        shaft->out_of_memory = true;
    memset(search->distance_of, -1, sizeof search->distance_of);
}

/* Keeps the floors that have a last piece and a cap. */
static void sift_floors(struct gadget_search *search) {
    size_t kept = 0;
    for (size_t i = 0; i < search->floors.count && goes_on(search); i++) {
        struct gadget gadget = {.floor = search->floors.items[i]};
        bool can_end = false;
        for (uint32_t j = search->first_back[gadget.floor];
             j < search->first_back[gadget.floor + 1]; j++) {
            const struct step_range range =
                shaft_steps(search->shaft, gadget.floor, search->back_steps[j].kind);
            can_end |= range.first == range.end;
        }
        if (can_end && set_cap(search, 0, search->shaft->highest, &gadget))
            search->floors.items[kept++] = gadget.floor;
    }
    search->floors.count = kept;
}

static void search_floors(struct gadget_search *search) {
    const struct gadget_request *request = search->request;
    if (request->given)
        add_floor(search, request->given->floor, 0);
    for (int32_t phase = 0; !request->given && phase < search->shaft->walls.period; phase++)
        add_skylines(search, 0, phase, 0);
    if (search->floors.count > 0)
        build_graph(search);
    sift_floors(search);
    search->quiet_count = 1;
    for (search->length = request->shortest; search->length <= request->longest; search->length++) {
        for (size_t i = 0; i < search->floors.count && goes_on(search); i++) {
            search->floor = search->quiet[0] = search->floors.items[i];
            search->queue.keys[0] = scrambled((uint64_t)(search->floor + 1) << 32);
            measure_from(search, search->floor, search->distances);
            extend(search, STAGE_CLOSING, search->floor, 0);
        }
    }
}

ht_status gadgets_search(struct shaft *shaft, const struct gadget_request *request,
                         ht_error *error) {
    struct gadget_search *search = array_new(1, sizeof *search);
    if (!search)
        return FAIL_NO_MEMORY(error);
    search->shaft = shaft;
    search->request = request;
    search->error = error;
    search->status = HT_NO_RESULT;
    search_floors(search);
    goes_on(search);
    const ht_status status = search->status;
    free(search->floors.items);
    free(search->first_back);
    free(search->back_steps);
    free(search->waiting);
    free(search->distances);
    key_set_release(&search->offered);
    free(search);
    return status;
}
