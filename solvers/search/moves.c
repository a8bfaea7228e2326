/* The fast move generator for one board: it recasts the rule tables, floods the board with all that
 * a piece can reach, and lists where the piece can rest. */
#include "solvers/search/moves.h"

#include "rules/bounds.h"

#include <stdlib.h>
#include <string.h>

static void add_turns(struct piece_shapes *piece, const struct rotation_system *rotation,
                      int32_t orientation) {
    struct corner_shape *shape = &piece->shapes[orientation];
    const struct extent from = piece_extent(rotation, piece->kind, orientation);
    for (enum move_kind move = MOVE_CLOCKWISE; move <= MOVE_HALF_TURN; move++) {
        const struct transition *step = transition_of(rotation, piece->kind, orientation, move);
        if (step->count == 0)
            continue;
        const struct extent to = piece_extent(rotation, piece->kind, step->orientation);
        struct corner_turn *turn = &shape->turns[shape->turn_count++];
        turn->to = step->orientation;
        turn->tries = (int32_t)step->count;
        for (size_t i = 0; i < step->count; i++) {
            const int32_t dy = step->shifts[i].y + to.bottom - from.bottom;
            turn->shifts[i] =
                (struct offset){(int8_t)(step->shifts[i].x + to.left - from.left), (int8_t)dy};
            piece->turn_down = greater(piece->turn_down, -dy);
            piece->turn_across = greater(piece->turn_across, abs(turn->shifts[i].x));
            piece->turn_up = greater(piece->turn_up, dy);
        }
    }
}

static void set_cells(struct corner_shape *shape, const struct rotation_system *rotation,
                      enum piece kind, int32_t orientation) {
    const struct extent extent = piece_extent(rotation, kind, orientation);
    shape->width = extent.right - extent.left + 1;
    shape->height = extent.top - extent.bottom + 1;
    shape->twin = rotation->look_alike[kind][orientation];
    shape->cells.count = rotation->cell_count[kind];
    uint64_t body = 0;
    for (size_t i = 0; i < shape->cells.count; i++) {
        const int32_t x = rotation->cells[kind][orientation][i].x - extent.left;
        const int32_t y = rotation->cells[kind][orientation][i].y - extent.bottom;
        shape->cells.at[i] = (struct offset){(int8_t)x, (int8_t)y};
        shape->row_cells[y]++;
        shape->row_bits[y] |= (uint16_t)(1U << x);
        if (x < WINDOW_SPAN && y < WINDOW_SPAN)
            body |= UINT64_C(1) << (8 * (y + 1) + x + 1);
    }
    for (size_t i = shape->cells.count; i < UNROLLED; i++)
        shape->cells.at[i] = shape->cells.at[i - 1];
    shape->beside = (body << 1 | body >> 1) & ~body;
    shape->under = body >> 8 & ~body;
    shape->over = body << 8 & ~body;
}

/* Whether every turn first tries the very cells that the piece has, and so always takes them. */
static bool turns_change_nothing(const struct piece_shapes *piece) {
    for (const struct corner_shape *shape = piece->shapes; shape < piece->shapes + ORIENTATIONS;
         shape++)
        for (int32_t i = 0; i < shape->turn_count; i++)
            if (shape->twin != 0 || shape->turns[i].shifts[0].x != 0 ||
                shape->turns[i].shifts[0].y != 0)
                return false;
    return true;
}

/* Leaves open_sky at ENDLESS_SKY, which claims nothing: see piece_shapes_prepare. */
static void piece_shapes_init(struct piece_shapes *piece, struct rules rules, enum piece kind,
                              int32_t width) {
    const struct extent extent = piece_extent(rules.rotation, kind, 0);
    *piece = (struct piece_shapes){.kind = kind,
                                   .cell_count = (int32_t)rules.rotation->cell_count[kind],
                                   .turn_down = 1,
                                   .turn_across = 1,
                                   .jumps = rule_bounds_of(rules.rotation, kind_bit(kind)).jumps,
                                   .entry_x = entry_x(rules, kind, width) + extent.left,
                                   .entry_depth = entry_depth(rules, kind) - extent.bottom,
                                   .sky = sky_needs_of(rules, kind, width),
                                   .open_sky = ENDLESS_SKY};
    for (int32_t orientation = 0; orientation < ORIENTATIONS; orientation++) {
        set_cells(&piece->shapes[orientation], rules.rotation, kind, orientation);
        add_turns(piece, rules.rotation, orientation);
        piece->width = greater(piece->width, piece->shapes[orientation].width);
        piece->height = greater(piece->height, piece->shapes[orientation].height);
    }
    if (rules.entry_any)
        piece->entry_depth = piece->height;
    piece->orientations = turns_change_nothing(piece) ? 1 : ORIENTATIONS;
    if (piece->orientations == 1)
        piece->shapes[0].turn_count = 0;
}

struct placement landing_placement(const struct piece_shapes *piece, struct landing landing) {
    const struct corner_cells *cells = &piece->shapes[landing.orientation].cells;
    struct placement placement = {.count = cells->count, .piece = piece->kind};
    for (size_t i = 0; i < cells->count; i++)
        placement.cells[i] = (struct cell){landing.x + cells->at[i].x, landing.y + cells->at[i].y};
    return placement;
}

/* The flood works in levels. Under agility N a level is the number of moves used, and under
 * hard-drop it is whether the piece has dropped. Each level has one plane of bits for the corners
 * that were seen, and one for those whose moves are still to be made. The highest such row goes
 * first, so most rows are visited about once. */

enum { WORDS_OF_WIDE_ROW = 32, ROWS_BETWEEN_CHECKS = 256, WORDS_CLEARED_AT_ONCE = 1 << 20 };

struct flood_state {
    uint64_t *planes;
    size_t plane_size;
    const struct piece_shapes *piece;
    enum agility agility;
    enum kicks kicks;
    size_t levels;
    int32_t row; /* the highest with pending corners, counted from the bottom of the planes */
};

SPECIALIZED uint64_t *row_of(const struct flood_state *run, size_t words, size_t plane, int32_t row,
                             int32_t orientation) {
    return run->planes + plane * run->plane_size +
           (size_t)(row * ORIENTATIONS + orientation) * word_count(words);
}

SPECIALIZED void arrive(struct flood_state *run, size_t words, size_t level, int32_t row,
                        int32_t orientation, size_t i, uint64_t corners) {
    uint64_t *seen = row_of(run, words, PLANE_SEEN + 2 * level, row, orientation) + i;
    corners &= ~*seen;
    *seen |= corners;
    seen[run->plane_size] |= corners;
    run->row = greater(run->row, corners ? row : 0);
}

/* Moves those corners of word i that fit after the shift, and returns them. */
SPECIALIZED uint64_t shift(struct flood_state *run, size_t words, size_t level, int32_t row,
                           int32_t orientation, size_t i, uint64_t corners, int32_t dx) {
    corners &= look_along(row_of(run, words, PLANE_FITS, row, orientation), words, i, dx);
    const uint64_t here = look_along(&corners, words == NARROW ? NARROW : 1, 0, -dx);
    arrive(run, words, level, row, orientation, i, here);
    if (words == NARROW || dx == 0)
        return corners;
    const uint64_t spilled = dx > 0 ? corners >> (64 - dx) : corners << (64 + dx);
    if (spilled)
        arrive(run, words, level, row, orientation, dx > 0 ? i + 1 : i - 1, spilled);
    return corners;
}

SPECIALIZED void make_turns(struct flood_state *run, size_t words, size_t level, int32_t row,
                            const struct corner_shape *shape, size_t i, uint64_t corners) {
    const struct corner_turn *end = shape->turns + shape->turn_count;
    for (const struct corner_turn *turn = shape->turns; turn < end; turn++) {
        const int32_t tries = run->kicks == KICKS_NONE ? 1 : turn->tries;
        uint64_t waiting = corners;
        for (int32_t try = 0; try < tries && waiting; try++) {
            const struct offset by = turn->shifts[try];
            const uint64_t turned =
                shift(run, words, level, row + by.y, turn->to, i, waiting, by.x);
            waiting &= run->kicks == KICKS_ANY ? UINT64_MAX : ~turned;
        }
    }
}

/* Makes every move from the pending corners of one word. */
SPECIALIZED void move_on(struct flood_state *run, size_t words, enum agility agility, size_t level,
                         int32_t row, int32_t orientation, size_t i) {
    uint64_t *seen = row_of(run, words, PLANE_SEEN + 2 * level, row, orientation) + i;
    uint64_t corners = seen[run->plane_size];
    if (!corners)
        return;
    seen[run->plane_size] = 0;
    const bool counted = agility > AGILITY_FREE && agility < AGILITY_HARD_DROP;
    const bool slides_freely =
        agility == AGILITY_FREE || (agility == AGILITY_HARD_DROP && level == 0);
    for (size_t fewer = 0; counted && fewer < level; fewer++)
        corners &= ~row_of(run, words, PLANE_SEEN + 2 * fewer, row, orientation)[i];
    if (slides_freely) {
        corners |= fill_runs(corners, row_of(run, words, PLANE_FITS, row, orientation)[i]) & ~*seen;
        *seen |= corners;
    }
    const struct corner_shape *shape = &run->piece->shapes[orientation];
    const uint64_t falling = corners & row_of(run, words, PLANE_FITS, row - 1, orientation)[i];
    arrive(run, words, agility == AGILITY_HARD_DROP, row - 1, orientation, i, falling);
    row_of(run, words, PLANE_RESTS, row, shape->twin)[i] |= corners & ~falling;
    if (agility == AGILITY_20G)
        corners &= ~falling;
    else if (agility != AGILITY_FREE && level + 1 == run->levels)
        return;
    if (!slides_freely || words != NARROW) {
        shift(run, words, level + counted, row, orientation, i, corners, -1);
        shift(run, words, level + counted, row, orientation, i, corners, 1);
    }
    make_turns(run, words, level + counted, row, shape, i, corners);
}

SPECIALIZED void sweep_word(struct flood_state *run, size_t words, enum agility agility,
                            int32_t row, size_t i) {
    /* A wide row is not swept again for each step within one word. */
    for (uint64_t pending = 1; pending;) {
        for (size_t level = 0; level < (agility == AGILITY_FREE ? 1 : run->levels); level++)
            for (int32_t orientation = 0; orientation < run->piece->orientations; orientation++)
                move_on(run, words, agility, level, row, orientation, i);
        pending = 0;
        for (int32_t orientation = 0; words != NARROW && orientation < ORIENTATIONS; orientation++)
            pending |= row_of(run, words, PLANE_SEEN + 1, row, orientation)[i];
    }
}

/* Polls the limits at each wide row, and now and then at a narrow one. */
SPECIALIZED ht_status poll_at(const struct flood *flood, int32_t row, size_t words,
                              ht_error *error) {
    return words >= WORDS_OF_WIDE_ROW ||
                   (uint32_t)row % ROWS_BETWEEN_CHECKS == ROWS_BETWEEN_CHECKS - 1
               ? limits_check(flood->limits, error)
               : HT_OK;
}

SPECIALIZED ht_status spread(const struct flood *flood, struct flood_state run, size_t words,
                             enum agility agility, ht_error *error) {
    for (const int32_t lowest = flood->margin; run.row >= lowest;) {
        TRY(poll_at(flood, run.row, words, error));
        const int32_t row = run.row--;
        /* There and back, since a piece may slide either way from word to word. */
        for (size_t i = 0; i < word_count(words); i++)
            sweep_word(&run, words, agility, row, i);
        for (size_t i = word_count(words) - 1; i-- > 0;)
            sweep_word(&run, words, agility, row, i);
    }
    return HT_OK;
}

/* For the corners of the rows from `low` to below `high`. */
SPECIALIZED void find_fits(const struct flood *flood, const struct flood_state *run, size_t words,
                           struct grid board, int32_t low, int32_t high) {
    const size_t stride = ORIENTATIONS * word_count(words);
    for (int32_t orientation = 0; orientation < run->piece->orientations; orientation++) {
        const struct corner_shape *shape = &run->piece->shapes[orientation];
        const struct corner_cells cells = shape->cells;
        const int32_t end = lesser(high, board.height - shape->height + 1);
        for (size_t i = 0; i < word_count(words); i++) {
            const uint64_t inside = first_bits(board.width - shape->width + 1, i);
            uint64_t *fits =
                row_of(run, words, PLANE_FITS, low - flood->floor + flood->margin, orientation) + i;
            int32_t y = low;
            for (const int32_t stack = lesser(end, board.stack); y < stack; y++, fits += stride)
                *fits = shape->twin != orientation
                            ? *(fits - (size_t)(orientation - shape->twin) * word_count(words))
                            : inside & ~blocked_corners(&board, &cells, y, words, i);
            for (; y < end; y++, fits += stride)
                *fits = inside;
        }
    }
}

/* Takes all corners from the stack up as reached, and those above flood->top as dealt with. */
static void seed_sky(const struct flood *flood, struct flood_state *run, int32_t stack) {
    const int32_t lowest = stack - flood->floor + flood->margin;
    const int32_t rows = run->piece->turn_down;
    const size_t row_bytes = ORIENTATIONS * flood->words * sizeof *run->planes;
    const uint64_t *fits = row_of(run, flood->words, PLANE_FITS, lowest, 0);
    uint64_t *seen = row_of(run, flood->words, PLANE_SEEN, lowest, 0);
    memcpy(seen, fits, (size_t)rows * row_bytes);
    memcpy(seen + run->plane_size, fits, (size_t)rows * row_bytes);
    for (size_t level = 0; level < run->levels; level++)
        memset(row_of(run, flood->words, PLANE_SEEN + 2 * level, lowest + rows, 0), 0xff,
               (size_t)run->piece->turn_up * row_bytes);
    run->row = lowest + rows - 1;
}

/* Lets the piece enter in this orientation with its corner in row y. */
static void seed_entry(const struct flood *flood, struct flood_state *run, int32_t orientation,
                       int32_t y) {
    const int32_t row = y - flood->floor + flood->margin;
    const size_t x = (size_t)run->piece->entry_x;
    for (size_t i = 0; y >= flood->floor && i < flood->words; i++) {
        const uint64_t columns =
            flood->rules.entry_any ? UINT64_MAX : (uint64_t)(i == x / 64) << x % 64;
        arrive(run, flood->words, 0, row, orientation, i,
               row_of(run, flood->words, PLANE_FITS, row, orientation)[i] & columns);
    }
}

static void seed(const struct flood *flood, struct flood_state *run, const struct grid *board,
                 bool sky_is_reached) {
    const struct piece_shapes *piece = run->piece;
    const bool any = flood->rules.entry_any;
    if (sky_is_reached)
        seed_sky(flood, run, board->stack);
    for (int32_t orientation = 0; orientation < (any ? piece->orientations : 1); orientation++) {
        const int32_t y =
            board->height - (any ? piece->shapes[orientation].height : piece->entry_depth);
        if (!sky_is_reached || y < board->stack)
            seed_entry(flood, run, orientation,
                       run->agility == AGILITY_20G ? lesser(y, board->stack) : y);
    }
}

static ht_status clear_planes(struct flood *flood, struct flood_state *run, ht_error *error) {
    const size_t rows = (size_t)(flood->top - flood->floor) + 1 + 2 * (size_t)flood->margin;
    flood->plane_size = rows * ORIENTATIONS * flood->words;
    const size_t size = flood->plane_size * (PLANE_SEEN + 2 * run->levels);
    if (size > flood->capacity) {
        const size_t capacity = size + size / 4;
        TRY(limits_check_size(&(ht_limits){.memory = flood->memory},
                              (double)capacity * sizeof *flood->planes,
                              "one thread's move generator", error));
        free(flood->planes);
        flood->planes = malloc(capacity * sizeof *flood->planes);
        flood->capacity = flood->planes ? capacity : 0;
    }
    if (!flood->planes)
        return FAIL_NO_MEMORY(error);
    size_t left = size;
    for (; left > WORDS_CLEARED_AT_ONCE; left -= WORDS_CLEARED_AT_ONCE) {
        TRY(limits_check(flood->limits, error));
        memset(flood->planes + left - WORDS_CLEARED_AT_ONCE, 0,
               WORDS_CLEARED_AT_ONCE * sizeof *flood->planes);
    }
    memset(flood->planes, 0, left * sizeof *flood->planes);
    run->planes = flood->planes;
    run->plane_size = flood->plane_size;
    return HT_OK;
}

ht_status flood_run(struct flood *flood, const struct grid *board, const struct piece_shapes *piece,
                    enum kicks kicks, ht_error *error) {
    struct flood_state run = {.piece = piece,
                              .kicks = kicks,
                              .agility = kicks == KICKS_ANY ? AGILITY_FREE : flood->rules.agility};
    run.levels = agility_is_counted(run.agility)    ? (size_t)run.agility + 1
                 : run.agility == AGILITY_HARD_DROP ? 2
                                                    : 1;
    const bool narrow = board->width <= NARROW_WIDTH;
    const bool sky_is_reached =
        kicks == KICKS_ANY || (run.agility != AGILITY_HARD_DROP &&
                               board->height - board->stack - piece->turn_down >= piece->open_sky);
    struct grid low = *board;
    low.height = lowered_ceiling(board->height, board->stack, piece->sky.ample);
    flood->words = board->words;
    flood->margin = greater(piece->turn_down, piece->turn_up);
    flood->floor =
        narrow ? sealed_floor(board, piece, NARROW) : sealed_floor(board, piece, board->words);
    /* The piece may enter beneath the row that it could not pass from above. */
    flood->floor = low.height - piece->entry_depth < flood->floor ? 0 : flood->floor;
    flood->top = sky_is_reached               ? board->stack + piece->turn_down - 1
                 : run.agility == AGILITY_20G ? board->stack + piece->turn_up
                                              : low.height - 1;
    TRY(clear_planes(flood, &run, error));
    const int32_t end = flood->top + piece->turn_up + 1;
    for (int32_t y = flood->floor; y < end; y += ROWS_BETWEEN_CHECKS) {
        if (y > flood->floor)
            TRY(limits_check(flood->limits, error));
        if (narrow)
            find_fits(flood, &run, NARROW, low, y, lesser(end, y + ROWS_BETWEEN_CHECKS));
        else
            find_fits(flood, &run, board->words, low, y, lesser(end, y + ROWS_BETWEEN_CHECKS));
    }
    seed(flood, &run, &low, sky_is_reached);
    if (!narrow)
        return spread(flood, run, board->words, run.agility, error);
    return run.agility == AGILITY_FREE ? spread(flood, run, NARROW, AGILITY_FREE, error)
                                       : spread(flood, run, NARROW, run.agility, error);
}

/* A sky that opens only higher than this is not looked for. */
enum { MOST_OPEN_SKY = 48, USUAL_HEADROOM = 3 };

static inline bool add_corners(struct landing_finder *finder, const struct piece_shapes *piece,
                               int32_t y, int32_t orientation, size_t i, uint64_t corners) {
    size_t count = finder->landings.count;
    if (count + 64 > finder->landings.capacity && !ARRAY_RESERVE(&finder->landings, count + 64))
        return false;
    for (; corners; corners &= corners - 1)
        finder->landings.items[count++] =
            (struct landing){y, (uint16_t)(64 * i + (size_t)__builtin_ctzll(corners)),
                             (uint8_t)orientation, (uint8_t)piece->kind};
    finder->landings.count = count;
    return true;
}

/* Drops each shape straight down from an open sky. False if a flood is needed after all, because
 * the piece would rest somewhere else too. */
SPECIALIZED bool drop_straight(struct landing_finder *finder, const struct grid *board,
                               size_t words, const struct piece_shapes *piece, int32_t limit,
                               bool may_tuck) {
    const int32_t floor = sealed_floor(board, piece, words);
    for (int32_t orientation = 0; orientation < piece->orientations; orientation++) {
        const struct corner_shape *shape = &piece->shapes[orientation];
        if (shape->twin != orientation || shape->width > board->width)
            continue;
        const struct corner_cells cells = shape->cells;
        for (size_t i = 0; i < word_count(words); i++) {
            const uint64_t inside = first_bits(board->width - shape->width + 1, i);
            uint64_t falling = inside;
            uint64_t fits = inside;
            for (int32_t y = board->stack; y >= floor && (falling || may_tuck); y--) {
                const uint64_t below =
                    y > floor ? inside & ~blocked_corners(board, &cells, y - 1, words, i) : 0;
                const uint64_t rests = y + shape->height <= limit ? fits & ~below : 0;
                if ((may_tuck && (rests & ~falling)) ||
                    !add_corners(finder, piece, y, orientation, i, rests & falling))
                    return false;
                falling &= below;
                fits = below;
            }
        }
    }
    return true;
}

ht_status add_landings(struct landing_finder *finder, const struct grid *board,
                       const struct piece_shapes *piece, int32_t limit, ht_error *error) {
    struct flood *flood = &finder->flood;
    const int32_t sky = board->height - board->stack;
    const bool may_tuck = flood->rules.agility != AGILITY_HARD_DROP || sky < piece->sky.aloft;
    const size_t before = finder->landings.count;
    if (sky >= piece->open_sky &&
        (board->width <= NARROW_WIDTH
             ? drop_straight(finder, board, NARROW, piece, limit, may_tuck)
             : drop_straight(finder, board, board->words, piece, limit, may_tuck)))
        return HT_OK;
    finder->landings.count = before;
    TRY(flood_run(flood, board, piece, KICKS_EXACT, error));
    for (int32_t orientation = 0; orientation < piece->orientations; orientation++) {
        const struct corner_shape *shape = &piece->shapes[orientation];
        const int32_t top = lesser(board->stack, lesser(flood->top, limit - shape->height));
        for (size_t i = 0; shape->twin == orientation && i < board->words; i++)
            for (int32_t y = top; y >= flood->floor; y--)
                if (!add_corners(finder, piece, y, orientation, i,
                                 flood_row(flood, PLANE_RESTS, y, orientation)[i]))
                    return FAIL_NO_MEMORY(error);
    }
    return HT_OK;
}

static bool reached_whole_floor(const struct flood *flood, const struct piece_shapes *piece,
                                int32_t width) {
    /* Under hard-drop, a piece that has dropped is on the second level. */
    const bool has_dropped = flood->rules.agility == AGILITY_HARD_DROP;
    for (int32_t orientation = 0; orientation < piece->orientations; orientation++) {
        const uint64_t *seen = flood_row(flood, PLANE_SEEN, 0, orientation);
        for (size_t i = 0; i < flood->words; i++)
            if ((seen[i] | (has_dropped ? seen[i + 2 * flood->plane_size] : 0)) !=
                first_bits(width - piece->shapes[orientation].width + 1, i))
                return false;
    }
    return true;
}

/* Finds out how much sky lets the piece reach every column and orientation, by flying it over empty
 * boards. A turn's first shift is taken whatever lies below, so the result holds over any stack. */
ht_status piece_shapes_prepare(struct piece_shapes *piece, struct landing_finder *finder,
                               enum piece kind, int32_t width, ht_error *error) {
    const enum agility agility = finder->flood.rules.agility;
    const bool counted = agility_is_counted(agility);
    piece_shapes_init(piece, finder->flood.rules, kind, width);
    if (agility == AGILITY_20G || (counted && width > 2 * MOST_OPEN_SKY * (int32_t)agility))
        return HT_OK;
    const int32_t most = counted ? MOST_OPEN_SKY : piece->height + USUAL_HEADROOM;
    /* No cell above the stack is read. */
    uint64_t unread = 0;
    struct grid empty = {.width = width, .words = row_words(width), .cells = &unread};
    for (empty.height = greater(piece->entry_depth, piece->height); empty.height <= most;
         empty.height++) {
        TRY(flood_run(&finder->flood, &empty, piece, KICKS_NONE, error));
        if (reached_whole_floor(&finder->flood, piece, width)) {
            piece->open_sky = empty.height;
            break;
        }
    }
    return HT_OK;
}

void landing_finder_release(struct landing_finder *finder) {
    free(finder->flood.planes);
    free(finder->landings.items);
}
