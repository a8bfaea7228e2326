/* The flood of moves.c for sixteen small boards at once, in vectors. It is compiled twice: for any
 * processor, and for AVX2. */
#include "solvers/search/moves.h"

#include <string.h>

enum { PLANE_ROWS = BATCH_HEIGHT + 2 * MAX_CORNER_SHIFT + 1 };

typedef uint64_t batch_words __attribute__((vector_size(sizeof(batch_row))));
typedef uint64_t half_words __attribute__((vector_size(sizeof(batch_row) / 2)));

/* The corners of one orientation in one row. */
struct batch_corners {
    batch_row fits;
    batch_row unseen;  /* those that fit and are not reached */
    batch_row arrived; /* by a turn or an entry, perhaps not for the first time */
    batch_row fresh;   /* reached, and not yet turned from */
};

struct batch_plane {
    struct batch_corners *rows; /* with MAX_CORNER_SHIFT more at either end */
    uint64_t open;              /* a bit for each row that has unseen corners */
    uint64_t fresh;             /* and for each whose fresh corners count */
};

/* Vectors go by address, since how to pass one by value depends on the processor. */
SPECIALIZED bool is_any_set(const batch_row *row) {
    const batch_words words = (batch_words)*row;
    const half_words half = (half_words){words[0], words[1]} | (half_words){words[2], words[3]};
    return (half[0] | half[1]) != 0;
}

/* Grows each seed to the whole run of `room` that holds it, with no branch. */
SPECIALIZED void fill_batch_runs(batch_row *seeds, const batch_row *room) {
    batch_row corners = (((*room + *seeds) ^ *room) & *room) | *seeds;
    batch_row runs = *room;
    for (int32_t step = 1; step < BATCH_WIDTH; step *= 2) {
        corners |= corners >> step & runs;
        runs &= runs >> step;
    }
    *seeds = corners;
}

/* Slides and drops from the corners that have arrived. */
SPECIALIZED void spread(struct batch_plane *plane) {
    batch_row corners = {0};
    uint64_t fresh = 0;
    uint64_t open = 0;
    const int32_t lowest = plane->open ? __builtin_ctzll(plane->open) : 0;
    for (int32_t y = plane->open ? 63 - __builtin_clzll(plane->open) : -1; y >= lowest; y--) {
        struct batch_corners *at = &plane->rows[y];
        batch_row unseen = at->unseen;
        corners = (corners | at->arrived) & unseen;
        fill_batch_runs(&corners, &unseen);
        at->unseen = unseen ^= corners;
        at->fresh = corners;
        fresh = 2 * fresh + is_any_set(&corners);
        open = 2 * open + is_any_set(&unseen);
    }
    plane->fresh = fresh << lowest;
    plane->open = open << lowest;
}

/* `most` bounds the tries. It is a constant, so that the loops can be unrolled. */
SPECIALIZED void try_kicks(const struct batch_plane *from, const struct batch_plane *to,
                           const struct corner_turn *turn, int32_t most) {
    const int32_t tries = turn->tries;
    /* Only the rows from which some try could end on an unseen corner. */
    uint64_t rows = 0;
    struct batch_corners *targets[MAX_SHIFTS];
    int32_t right[MAX_SHIFTS], left[MAX_SHIFTS];
    for (int32_t try = 0; try < most && try < tries; try++) {
        const struct offset by = turn->shifts[try];
        rows |= to->open << MAX_CORNER_SHIFT >> (MAX_CORNER_SHIFT + by.y);
        targets[try] = to->rows + by.y;
        right[try] = greater(by.x, 0);
        left[try] = greater(-by.x, 0);
    }
    for (rows &= from->fresh; rows; rows &= rows - 1) {
        const int32_t y = __builtin_ctzll(rows);
        batch_row waiting = from->rows[y].fresh;
        for (int32_t try = 0; try < most && try < tries; try++) {
            const batch_row turned = waiting << right[try] >> left[try] & targets[try][y].fits;
            waiting ^= turned << left[try] >> right[try];
            targets[try][y].arrived |= turned;
        }
    }
}

SPECIALIZED void make_turn(const struct batch_plane *from, const struct batch_plane *to,
                           const struct corner_turn *turn) {
    enum { USUAL_TRIES = 6 };
    if (turn->tries <= USUAL_TRIES)
        try_kicks(from, to, turn, USUAL_TRIES);
    else
        try_kicks(from, to, turn, MAX_SHIFTS);
}

/* For the rows from -turn_down to `top` + turn_up. Corners above `top` count as dealt with. */
SPECIALIZED void find_fits(struct batch_plane *planes, const struct batch_frame *frame,
                           const struct piece_shapes *piece, const struct board_batch *batch,
                           int32_t top) {
    const batch_row none = {0};
    const int32_t stack = batch->stack;
    for (int32_t orientation = 0; orientation < piece->orientations; orientation++) {
        const struct corner_shape *shape = &piece->shapes[orientation];
        const struct corner_cells cells = shape->cells;
        const batch_row inside = none + (uint16_t)first_bits(frame->width - shape->width + 1, 0);
        const int32_t highest = frame->height - shape->height;
        struct batch_corners *rows = planes[orientation].rows;
        for (int32_t y = -piece->turn_down; y < 0; y++)
            rows[y].fits = rows[y].arrived = none;
        for (int32_t y = 0, end = top + piece->turn_up; y <= end; y++) {
            batch_row fits = y <= highest ? inside : none;
            for (size_t i = 0; y < stack && i < UNROLLED; i++)
                fits &= ~(batch->rows[y + cells.at[i].y] >> cells.at[i].x);
            for (size_t i = UNROLLED; y < stack && i < cells.count; i++)
                fits &= ~(batch->rows[y + cells.at[i].y] >> cells.at[i].x);
            rows[y].fits = rows[y].unseen = fits;
            rows[y].arrived = none;
        }
        planes[orientation].open = first_bits(top + 1, 0);
    }
}

static bool sky_is_reached(const struct batch_frame *frame, const struct piece_shapes *piece,
                           int32_t stack) {
    return frame->height - stack - piece->turn_down >= piece->open_sky;
}

SPECIALIZED void seed(struct batch_plane *planes, const struct batch_frame *frame,
                      const struct piece_shapes *piece, int32_t top, bool from_sky) {
    const batch_row none = {0};
    for (int32_t orientation = 0; orientation < piece->orientations; orientation++) {
        const int32_t y = from_sky ? top : frame->height - piece->shapes[orientation].height;
        if (from_sky || (frame->entry_any && y >= 0))
            planes[orientation].rows[y].arrived = ~none;
    }
    if (!from_sky && !frame->entry_any && frame->height >= piece->entry_depth)
        planes[0].rows[frame->height - piece->entry_depth].arrived =
            none + (uint16_t)(1U << piece->entry_x);
}

/* Whether some corner that has support is still unseen. */
SPECIALIZED bool may_find_more(const struct batch_plane *planes, int32_t orientations) {
    batch_row wanted = {0};
    uint64_t fresh = 0;
    for (const struct batch_plane *plane = planes; plane < planes + orientations; plane++) {
        fresh |= plane->fresh;
        for (uint64_t rows = plane->open; rows; rows &= rows - 1) {
            const struct batch_corners *at = &plane->rows[__builtin_ctzll(rows)];
            wanted |= at->unseen & ~at[-1].fits;
        }
    }
    return fresh && is_any_set(&wanted);
}

SPECIALIZED uint32_t collect(const struct batch_plane *planes, const struct batch_frame *frame,
                             const struct piece_shapes *piece, const struct board_batch *batch,
                             struct batch_landings *landings) {
    const int32_t stack = batch->stack;
    batch_row totals = {0};
    memset(landings->corners, 0, (size_t)(stack + 1) * sizeof *landings->corners);
    /* Backwards, so that the first of those that look alike has the corners of them all. */
    for (int32_t orientation = piece->orientations - 1; orientation >= 0; orientation--) {
        const struct batch_corners *rows = planes[orientation].rows;
        const int32_t twin = piece->shapes[orientation].twin;
        const int32_t top = lesser(stack, frame->limit - piece->shapes[orientation].height);
        for (int32_t y = 0; y <= top; y++) {
            batch_row bits = landings->corners[y][twin] |=
                rows[y].fits & ~rows[y].unseen & ~rows[y - 1].fits;
            if (twin != orientation)
                continue;
            bits -= bits >> 1 & 0x5555;
            bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
            totals += ((bits + (bits >> 4)) & 0x0f0f) * 0x0101 >> 8;
        }
    }
    uint32_t total = 0;
    for (int32_t board = 0; board < batch->count; board++)
        total += totals[board];
    return total;
}

SPECIALIZED uint32_t generate(const struct batch_frame *frame, const struct piece_shapes *piece,
                              const struct board_batch *batch, struct batch_landings *landings) {
    struct batch_corners storage[ORIENTATIONS][PLANE_ROWS];
    struct batch_plane planes[ORIENTATIONS];
    for (size_t i = 0; i < ORIENTATIONS; i++)
        planes[i] = (struct batch_plane){.rows = storage[i] + MAX_CORNER_SHIFT};
    const bool from_sky = sky_is_reached(frame, piece, batch->stack);
    const int32_t top = from_sky ? batch->stack + piece->turn_down - 1 : frame->height;
    find_fits(planes, frame, piece, batch, top);
    seed(planes, frame, piece, top, from_sky);
    for (;;) {
        for (int32_t i = 0; i < piece->orientations; i++)
            spread(&planes[i]);
        if (!may_find_more(planes, piece->orientations))
            return collect(planes, frame, piece, batch, landings);
        for (int32_t i = 0; i < piece->orientations; i++) {
            const struct corner_turn *turns = piece->shapes[i].turns;
            for (int32_t k = 0; k < piece->shapes[i].turn_count; k++)
                make_turn(&planes[i], &planes[turns[k].to], &turns[k]);
        }
    }
}

bool batch_suits(const struct batch_frame *frame, const struct piece_shapes *piece, int32_t stack) {
    return frame->width <= BATCH_WIDTH && stack <= BATCH_STACK &&
           (frame->height <= BATCH_HEIGHT || sky_is_reached(frame, piece, stack));
}

uint32_t batch_generate_portably(const struct batch_frame *frame, const struct piece_shapes *piece,
                                 const struct board_batch *batch, struct batch_landings *landings) {
    return generate(frame, piece, batch, landings);
}

#ifdef __x86_64__
__attribute__((target("avx2,bmi,bmi2"))) static uint32_t
generate_with_avx2(const struct batch_frame *frame, const struct piece_shapes *piece,
                   const struct board_batch *batch, struct batch_landings *landings) {
    return generate(frame, piece, batch, landings);
}
#endif

batch_generator *batch_best_generator(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return generate_with_avx2;
#endif
    return batch_generate_portably;
}
