/* What every method of search works with: the problem, its aim, the position of a play, and what
 * has been found. */
#ifndef SOLVERS_SEARCH_PROBLEM_H
#define SOLVERS_SEARCH_PROBLEM_H

#include "game/game.h"
#include "solvers/search/moves.h"

/* What all threads of a search share, and none changes. */

/* A position's fingerprint: a random linear form in its cells and counts, modulo 2^128. */
__extension__ typedef unsigned __int128 fingerprint;

/* Each is argued in docs/search.md, and can be turned off so that tests may compare. */
enum cut {
    CUT_TABLE = 1 << 0,
    CUT_HEIGHT = 1 << 1,
    CUT_PARITY = 1 << 2,
    CUT_WALLS = 1 << 3,
    CUT_CELLS = 1 << 4,
    CUT_ROOM = 1 << 5,
    CUT_PACKING = 1 << 6, /* needs CUT_ROOM */
    CUT_TILINGS = 1 << 7,
    CUT_BATCHES = 1 << 8,  /* no cut, but a faster way to count */
    CUT_CAVITIES = 1 << 9, /* needs CUT_PACKING */
    ALL_CUTS = (1 << 10) - 1,
    CUT_EAGERLY = 1 << 10, /* judges cavities from the first position on */
};

/* What a kind can add to the cells in even columns, less those in odd ones. */
struct column_parity {
    int32_t most;        /* either way; it can add this much */
    int32_t differences; /* the OR of the differences between what it can add */
};

struct problem {
    const struct expanded_game *game;
    const ht_limits *limits;
    uint32_t cuts;
    int32_t threads;
    uint64_t thread_memory; /* for each of a thread's board, move generator and stack */

    /* The aim, which problem_aim sets. `pieces` and `height` become survival with fewer pieces or a
     * lower roof. GOAL_CLEAR has one number of rows to clear, and GOAL_PERFECT has a range. */
    enum goal goal;
    int64_t target;       /* the least rows or tetrises */
    int64_t most_rows;    /* that can vanish in a play that empties the board */
    int32_t least_pieces; /* in such a play */
    int32_t horizon;      /* pieces that may be played */
    int32_t pool;         /* they come from this many: under hold, one more if there is one */
    int32_t roof;         /* no cell may be fixed in this row or above */
    bool hopeless;        /* from the counts alone */
    int32_t kind_counts[MAX_KINDS]; /* in the pool */

    size_t kind_count;
    enum piece kinds[MAX_KINDS]; /* those in the queue, ascending */
    int32_t least_cells;         /* of those kinds */
    int32_t most_cells;
    int32_t cell_divisor;
    kind_set tall_kinds; /* can span the four rows of a tetris */
    kind_set thin_kinds; /* can lie in one column */
    struct column_parity parities[MAX_KINDS];
    int32_t *turns[MAX_KINDS]; /* where each kind comes in the queue, then INT32_MAX */
    int64_t *cells_before;     /* each turn, and the end */
    int64_t initial_cells;
    int32_t initial_rows; /* that are not empty */
    fingerprint *row_keys;
    fingerprint *column_keys;
    fingerprint depth_key;
    fingerprint tetris_key;
    fingerprint held_keys[MAX_KINDS + 1];
    struct piece_shapes pieces[MAX_KINDS];
};

/* Set the first four fields of a zeroed one. Release it even after a failure. */
ht_status problem_prepare(struct problem *problem, ht_error *error);
void problem_release(struct problem *problem);

struct landing_finder problem_landing_finder(const struct problem *problem);

enum { NO_KIND = MAX_KINDS };

/* NO_KIND beyond the end of the queue. */
static inline uint32_t problem_kind_at(const struct problem *problem, int32_t turn) {
    return (size_t)turn < problem->game->piece_count ? problem->game->pieces[turn] : NO_KIND;
}

static inline const struct corner_shape *landing_shape(const struct problem *problem,
                                                       struct landing landing) {
    return &problem->pieces[landing.kind].shapes[landing.orientation];
}

/* Turns a game's goal into what the search aims at. */

/* Aims at the game's goal with this N. */
void problem_aim(struct problem *problem, int64_t number);

/* Aims only to play every piece, whatever the goal. */
void problem_aim_to_survive(struct problem *problem);

/* Lets just this many pieces be played. */
void problem_set_horizon(struct problem *problem, int32_t horizon);

/* The least number of rows, from `least` on, that the board and some beginning of the queue have
 * just the cells for; or -1. */
int64_t problem_next_clear(const struct problem *problem, int64_t least);

/* Aims to empty the board by clearing just these rows, which problem_next_clear gave. */
void problem_aim_to_clear_rows(struct problem *problem, int64_t rows);

/* What a method of search is asked for, and what it has found. */

enum quest { QUEST_ONE, QUEST_COUNT, QUEST_LIST };

typedef ht_status play_receiver(void *context, const struct placement *play, size_t length,
                                ht_error *error);

struct findings {
    enum quest quest;
    play_receiver *receive; /* gets each play of QUEST_LIST */
    void *context;

    bool finished;
    mpz_t wins;                    /* for QUEST_ONE, 0 or 1 */
    ARRAY_OF(struct landing) play; /* the one that was found */
};

/* Hands the landings of the first `length` pieces to findings->receive, as placements. */
ht_status findings_report(const struct findings *findings, const struct problem *problem,
                          const struct landing *play, size_t length, ht_error *error);

/* A board in the midst of a play, changed in place and changed back. */

struct board_position {
    const struct problem *problem;
    struct grid board;
    int32_t *row_cells;
    int32_t *column_cells; /* those that vanished included */
    int32_t played[MAX_KINDS];
    fingerprint key;
    int64_t cells;      /* of the pieces played */
    uint32_t first;     /* the kind of the first piece that is not played, or NO_KIND */
    int32_t empty_rows; /* within the stack */
    int32_t depth;      /* pieces played */
    int32_t rows;
    int32_t tetrises;
};

/* What taking a piece back needs. */
struct played {
    fingerprint key;
    struct landing landing;
    int32_t stack;
    uint16_t vanished; /* a bit for each row of the piece */
    uint8_t first;
    uint8_t empty_rows_filled;
};

/* At the start of the game. Release it even after a failure. */
ht_status position_init(struct board_position *position, const struct problem *problem,
                        ht_error *error);
void position_release(struct board_position *position);

struct played position_play(struct board_position *position, struct landing landing);
void position_undo(struct board_position *position, const struct played *played);

/* No cell of a winning play is fixed in this row or above. */
static inline int32_t position_limit(const struct board_position *position) {
    const struct problem *problem = position->problem;
    const int64_t limit = problem->most_rows - position->rows + position->empty_rows;
    return (problem->goal == GOAL_CLEAR || problem->goal == GOAL_PERFECT) &&
                   (problem->cuts & CUT_HEIGHT) && limit < problem->roof
               ? (int32_t)limit
               : problem->roof;
}

static inline bool position_wins(const struct board_position *position) {
    const struct problem *problem = position->problem;
    switch (problem->goal) {
    case GOAL_ROWS:
        return position->rows >= problem->target;
    case GOAL_TETRISES:
        return position->tetrises >= problem->target;
    case GOAL_CLEAR:
    case GOAL_PERFECT:
        return position->board.stack == 0 && position->depth >= problem->least_pieces &&
               position->rows >= problem->target;
    default:
        return position->depth == problem->horizon;
    }
}

/* The other kind that may be played now, under hold; or NO_KIND. */
static inline uint32_t position_second(const struct board_position *position) {
    const struct problem *problem = position->problem;
    const uint32_t second =
        problem->game->rules.hold ? problem_kind_at(problem, position->depth + 1) : NO_KIND;
    return second == position->first ? NO_KIND : second;
}

/* Lists the landings of each kind that may be played now. Some piece is left. */
static inline ht_status position_landings(const struct board_position *position,
                                          struct landing_finder *finder, int32_t limit,
                                          ht_error *error) {
    const struct piece_shapes *pieces = position->problem->pieces;
    const uint32_t second = position_second(position);
    TRY(find_landings(finder, &position->board, &pieces[position->first], limit, error));
    return second == NO_KIND
               ? HT_OK
               : add_landings(finder, &position->board, &pieces[second], limit, error);
}

/* The pieces of this kind in the pool that are not played. */
static inline int32_t position_pieces_left(const struct board_position *position, enum piece kind) {
    return position->problem->kind_counts[kind] - position->played[kind];
}

/* The rows of the shape that it would fill, as bits. */
static inline uint32_t position_rows_filled(const struct board_position *position,
                                            const struct corner_shape *shape, int32_t y) {
    const int32_t *cells = position->row_cells + y;
    uint32_t filled = 0;
    /* row_cells has spare rows at the top, and no row is full before the piece comes. */
    for (int32_t row = 0; row < UNROLLED; row++)
        filled |= (uint32_t)(cells[row] + shape->row_cells[row] == position->board.width) << row;
    for (int32_t row = UNROLLED; __builtin_expect(row < shape->height, 0); row++)
        filled |= (uint32_t)(cells[row] + shape->row_cells[row] == position->board.width) << row;
    return filled;
}

/* The key after a piece that fills no row. */
static inline fingerprint position_key_with(const struct board_position *position,
                                            const struct corner_shape *shape,
                                            struct landing landing) {
    const struct problem *problem = position->problem;
    const fingerprint *rows = problem->row_keys + landing.y;
    const fingerprint *columns = problem->column_keys + landing.x;
    const struct offset *cells = shape->cells.at;
    fingerprint key = position->key + problem->depth_key;
    if (shape->cells.count == UNROLLED)
        for (size_t i = 0; i < UNROLLED; i++)
            key += rows[cells[i].y] * columns[cells[i].x];
    else
        for (size_t i = 0; i < shape->cells.count; i++)
            key += rows[cells[i].y] * columns[cells[i].x];
    if (problem->game->rules.hold && landing.kind == position->first)
        key += problem->held_keys[problem_kind_at(problem, position->depth + 1)] -
               problem->held_keys[position->first];
    return key;
}

#endif
