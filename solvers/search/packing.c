/* Finds out whether a game starts with a packing, a stretch of the queue whose pieces must fill
 * every cell that they can reach, and lists the ways in which they could. */
#include "solvers/search/packings.h"

#include <stdlib.h>
#include <string.h>

/* Until a row vanishes the board only fills, so a piece can use only cells that its kind can reach
 * now, and a row can vanish only once each of its empty cells is usable by a kind that has come. */

/* This cut needs floods, which are slow. While they cost more than they save, they are made for
 * only one position in IDLE_PERIOD. */
enum { MOST_DEBT = 256, MOST_CREDIT = 1 << 16, REWARD = 24, IDLE_PERIOD = 64 };

SPECIALIZED void mark_usable(uint64_t *usable, const struct flood *flood, size_t words,
                             const struct piece_shapes *piece, int32_t limit) {
    for (int32_t orientation = 0; orientation < piece->orientations; orientation++) {
        const struct corner_shape *shape = &piece->shapes[orientation];
        const size_t stride = word_count(words);
        const int32_t rows = limit - shape->height + 1 - flood->floor;
        const uint64_t *corners = flood_row(flood, PLANE_SEEN, flood->floor, orientation);
        for (int32_t y = 0; y < rows; y++, corners += ORIENTATIONS * stride) {
            uint64_t *lowest = usable + (size_t)(y + flood->floor) * stride;
            for (size_t cell = 0; (words != NARROW || *corners) && cell < shape->cells.count;
                 cell++) {
                const struct offset at = shape->cells.at[cell];
                for (size_t i = 0; i < stride; i++)
                    lowest[(size_t)at.y * stride + i] |= look_along(corners, words, i, -at.x);
            }
        }
    }
}

/* Clears room->usable, which marks the cells within the stack that some piece can reach. */
static ht_status room_clear(struct room *room, const struct grid *board, ht_error *error) {
    const size_t size = (size_t)board->stack * board->words;
    if (!ARRAY_RESERVE(&room->usable, size + 1))
        return FAIL_NO_MEMORY(error);
    memset(room->usable.items, 0, size * sizeof *room->usable.items);
    return HT_OK;
}

static ht_status room_add_usable(struct room *room, struct flood *flood, const struct grid *board,
                                 const struct piece_shapes *piece, ht_error *error) {
    TRY(flood_run(flood, board, piece, KICKS_ANY, error));
    if (board->width <= NARROW_WIDTH)
        mark_usable(room->usable.items, flood, NARROW, piece, board->stack);
    else
        mark_usable(room->usable.items, flood, board->words, piece, board->stack);
    return HT_OK;
}

/* Counts the usable cells. Returns -1 if they could fill a row, since the cut then does not
 * apply. */
static int64_t count_usable(const uint64_t *usable, const struct board_position *position) {
    const struct grid *board = &position->board;
    int64_t total = 0;
    for (int32_t y = 0; y < board->stack; y++) {
        int32_t cells = 0;
        for (size_t i = 0; i < board->words; i++)
            cells += count_bits(*usable++);
        if (cells + position->row_cells[y] == board->width)
            return -1;
        total += cells;
    }
    return total;
}

/* The turn of the next piece whose kind is not among `kinds`, or the end of the pool. */
static int32_t next_new_kind(const struct board_position *position, kind_set kinds) {
    const struct problem *problem = position->problem;
    int32_t turn = problem->pool;
    for (size_t i = 0; i < problem->kind_count; i++) {
        const enum piece kind = problem->kinds[i];
        if (!(kinds & kind_bit(kind)))
            turn = lesser(turn, problem->turns[kind][position->played[kind]]);
    }
    return turn;
}

static ht_status measure_room(struct room *room, struct flood *flood,
                              const struct board_position *position, bool *forbidden,
                              ht_error *error) {
    const struct problem *problem = position->problem;
    const bool hold = problem->game->rules.hold;
    TRY(room_clear(room, &position->board, error));
    kind_set kinds = 0;
    room->packed_until = 0;
    for (uint32_t kind = position->first; kind != NO_KIND && !*forbidden;) {
        TRY(room_add_usable(room, flood, &position->board, &problem->pieces[kind], error));
        const int64_t usable = count_usable(room->usable.items, position);
        if (usable < 0)
            return HT_OK;
        kinds |= kind_bit((enum piece)kind);
        const int32_t turn = next_new_kind(position, kinds);
        /* One of the pieces before that turn may wait in hold. */
        const int64_t spare = usable - (problem->cells_before[turn] - position->cells) +
                              (hold ? problem->most_cells : 0);
        *forbidden = spare < 0;
        room->packed_until = spare == 0 && !hold ? turn : 0;
        kind = turn < problem->pool ? problem_kind_at(problem, turn) : NO_KIND;
    }
    *forbidden |= problem->goal == GOAL_CLEAR;
    return HT_OK;
}

ht_status room_forbids_win(struct room *room, struct flood *flood,
                           const struct board_position *position, bool *forbidden,
                           ht_error *error) {
    const struct problem *problem = position->problem;
    *forbidden = false;
    /* An empty row below the limit could be filled at any time. */
    if (!(problem->cuts & CUT_ROOM) ||
        (problem->goal != GOAL_CLEAR && problem->goal != GOAL_SURVIVE) ||
        position->board.stack != position_limit(position))
        return HT_OK;
    if (++room->debt > MOST_DEBT && room->debt < MOST_DEBT + IDLE_PERIOD)
        return HT_OK;
    TRY(measure_room(room, flood, position, forbidden, error));
    room->debt = room->debt > MOST_DEBT ? MOST_DEBT : room->debt;
    /* A cut is worth more the more pieces it spares. */
    if (*forbidden && room->debt > -MOST_CREDIT)
        room->debt -= lesser(REWARD, (problem->horizon - position->depth) / 2);
    return HT_OK;
}

enum { MOST_STEPS_AT_ONCE = 1 << 12, MOST_EDGES = 1 << 17 };

/* An edge that does not yet know its end. */
struct open_edge {
    uint32_t cell;
    uint32_t edge;
    uint64_t covered;
};

typedef ARRAY_OF(struct open_edge) open_edges;

static int compare_blocks(const void *first, const void *second) {
    const struct cover_block *a = first;
    const struct cover_block *b = second;
    return (a->first > b->first) - (a->first < b->first);
}

/* Sorts the edges so that the one to the nearest cell is last. */
static int compare_open_edges(const void *first, const void *second) {
    const struct open_edge *a = first;
    const struct open_edge *b = second;
    return a->cell != b->cell ? (a->cell < b->cell) - (a->cell > b->cell)
                              : (a->covered > b->covered) - (a->covered < b->covered);
}

/* Makes a node with an edge for each block that starts at its cell and fits. */
static bool add_node(struct cover_graph *graph, open_edges *open, struct open_edge at,
                     uint32_t block) {
    for (; block < graph->blocks.count && graph->blocks.items[block].first == at.cell; block++) {
        const uint64_t cells = graph->blocks.items[block].cells;
        if (cells & at.covered)
            continue;
        const uint32_t step = (uint32_t)__builtin_ctzll(~(cells | at.covered));
        if (!ARRAY_PUSH(open, (struct open_edge){at.cell + step, (uint32_t)graph->edges.count,
                                                 (cells | at.covered) >> step}) ||
            !ARRAY_PUSH(&graph->edges, (struct cover_edge){graph->nodes, 0, block}))
            return false;
    }
    graph->nodes++;
    return true;
}

/* Gives ends to the edges that lead to this cell, which are the last of the list. */
static bool close_edges(struct cover_graph *graph, open_edges *open, open_edges *added,
                        uint32_t cell, uint32_t block) {
    uint64_t covered = UINT64_MAX;
    for (added->count = 0; open->count > 0 && open->items[open->count - 1].cell == cell;) {
        const struct open_edge at = open->items[--open->count];
        if (at.covered != covered && !add_node(graph, added, at, block))
            return false;
        covered = at.covered;
        graph->edges.items[at.edge].to = graph->nodes - 1;
    }
    for (size_t i = 0; i < added->count; i++)
        if (!ARRAY_PUSH(open, added->items[i]))
            return false;
    return true;
}

/* Adds the edges for graph->blocks. HT_NO_RESULT if there would be too many. */
static ht_status cover_graph_build(struct cover_graph *graph, uint32_t cells,
                                   const ht_limits *limits, ht_error *error) {
    open_edges open = {0};
    open_edges added = {0};
    if (graph->blocks.count > 0)
        qsort(graph->blocks.items, graph->blocks.count, sizeof(struct cover_block), compare_blocks);
    ht_status status =
        add_node(graph, &open, (struct open_edge){0}, 0) ? HT_OK : FAIL_NO_MEMORY(error);
    for (uint32_t cell = 1, block = 0; status == HT_OK && cell <= cells && open.count > 0; cell++) {
        while (block < graph->blocks.count && graph->blocks.items[block].first < cell)
            block++;
        qsort(open.items, open.count, sizeof *open.items, compare_open_edges);
        const bool ends = cell == cells;
        status = close_edges(graph, &open, &added, cell, block) ? limits_check(limits, error)
                                                                : FAIL_NO_MEMORY(error);
        if (status == HT_OK &&
            (open.count > MOST_STEPS_AT_ONCE || graph->edges.count > MOST_EDGES ||
             64 * graph->edges.count > limits_memory(limits)))
            status = HT_NO_RESULT;
        if (!ends && open.count == 0)
            graph->edges.count = 0;
    }
    free(open.items);
    free(added.items);
    return status;
}

enum { MOST_CELLS = 1 << 20, MOST_BLOCKS = 1 << 19 };

static void find_compartments(struct opening_packing *packing) {
    const struct grid *usable = &packing->usable;
    for (int32_t left = 0, right = 0; right < usable->width; right++) {
        bool joined = false;
        bool is_used = false;
        for (int32_t y = 0; y < usable->height; y++) {
            is_used |= grid_occupied(usable, right, y);
            joined |= right + 1 < usable->width && grid_occupied(usable, right, y) &&
                      grid_occupied(usable, right + 1, y);
        }
        const int32_t count = right - left + 1;
        const int32_t index =
            !joined && is_used && count + 2 <= CAVITY_COLUMNS ? packing->narrow_compartments++ : -1;
        for (int32_t x = left; !joined && x <= right; x++)
            packing->compartments[x] = (struct column_run){left, count, index};
        left = joined ? left : right + 1;
    }
}

/* Numbers the usable cells, compartment by compartment and then row by row, so that those of one
 * piece get numbers near each other. */
static uint32_t *number_cells(const struct opening_packing *packing) {
    const struct grid *usable = &packing->usable;
    uint32_t *numbers = array_new((size_t)usable->width * (size_t)usable->height, sizeof *numbers);
    uint32_t next = 0;
    for (int32_t left = 0; numbers && left < usable->width;
         left += packing->compartments[left].count)
        for (int32_t y = 0; y < usable->height; y++)
            for (int32_t x = left; x < left + packing->compartments[left].count; x++)
                numbers[(size_t)y * (size_t)usable->width + (size_t)x] =
                    grid_occupied(usable, x, y) ? next++ : 0;
    return numbers;
}

static ht_status add_block(struct cover_graph *graph, const struct problem *problem,
                           const uint32_t *numbers, enum piece piece, struct landing landing,
                           ht_error *error) {
    const struct placement placement = landing_placement(&problem->pieces[piece], landing);
    if (graph->blocks.count == MOST_BLOCKS)
        return HT_NO_RESULT;
    struct cover_block block = {.piece = piece, .landing = landing};
    for (size_t i = 0; i < placement.count; i++) {
        const uint32_t number =
            numbers[placement.cells[i].y * problem->game->board.width + placement.cells[i].x];
        block.first = i == 0 ? number : block.first;
        if (number - block.first >= 63)
            return HT_NO_RESULT;
        block.cells |= UINT64_C(1) << (number - block.first);
    }
    return ARRAY_PUSH(&graph->blocks, block) ? HT_OK : FAIL_NO_MEMORY(error);
}

/* A block for each place that the piece can reach, or could once it had support. */
static ht_status add_blocks(struct cover_graph *graph, const struct board_position *start,
                            struct flood *flood, const uint32_t *numbers, enum piece kind,
                            ht_error *error) {
    const struct piece_shapes *piece = &start->problem->pieces[kind];
    TRY(flood_run(flood, &start->board, piece, KICKS_ANY, error));
    for (int32_t twin = 0; twin < piece->orientations; twin++) {
        for (int32_t y = flood->floor; y + piece->shapes[twin].height <= start->board.stack; y++) {
            for (size_t i = 0; i < flood->words; i++) {
                uint64_t corners = 0;
                for (int32_t orientation = twin; orientation < piece->orientations; orientation++)
                    corners |= piece->shapes[orientation].twin == twin
                                   ? flood_row(flood, PLANE_SEEN, y, orientation)[i]
                                   : 0;
                for (; corners; corners &= corners - 1)
                    TRY(add_block(
                        graph, start->problem, numbers, kind,
                        (struct landing){y, (uint16_t)(64 * i + (size_t)__builtin_ctzll(corners)),
                                         (uint8_t)twin, (uint8_t)kind},
                        error));
            }
        }
    }
    return HT_OK;
}

static ht_status study_tilings(struct opening_packing *packing, const struct board_position *start,
                               struct flood *flood, struct room *room, ht_error *error) {
    const struct problem *problem = start->problem;
    for (int32_t turn = 0; turn < room->packed_until; turn++)
        packing->counts[problem->game->pieces[turn]]++;
    TRY(room_clear(room, &start->board, error));
    for (enum piece kind = 0; kind <= LAST_PIECE; kind++)
        if (packing->counts[kind] > 0)
            TRY(room_add_usable(room, flood, &start->board, &problem->pieces[kind], error));
    packing->usable = start->board;
    packing->usable.height = start->board.stack;
    packing->usable.cells = room->usable.items;
    *room = (struct room){.packed_until = room->packed_until};
    packing->compartments = array_new((size_t)start->board.width, sizeof *packing->compartments);
    if (!packing->compartments)
        return FAIL_NO_MEMORY(error);
    find_compartments(packing);
    uint32_t *numbers = number_cells(packing);
    ht_status status = numbers ? HT_OK : FAIL_NO_MEMORY(error);
    for (enum piece kind = 0; status == HT_OK && kind <= LAST_PIECE; kind++)
        if (packing->counts[kind] > 0)
            status = add_blocks(&packing->graph, start, flood, numbers, kind, error);
    free(numbers);
    TRY(status);
    TRY(cover_graph_build(&packing->graph, (uint32_t)problem->cells_before[room->packed_until],
                          problem->limits, error));
    packing->length = room->packed_until;
    return HT_OK;
}

ht_status packing_find(struct opening_packing *packing, const struct board_position *start,
                       ht_error *error) {
    *packing = (struct opening_packing){0};
    if (!(start->problem->cuts & CUT_PACKING) ||
        (int64_t)start->board.width * start->board.stack > MOST_CELLS)
        return HT_OK;
    struct landing_finder finder = problem_landing_finder(start->problem);
    struct room room = {0};
    bool forbidden = false;
    ht_status status = room_forbids_win(&room, &finder.flood, start, &forbidden, error);
    if (status == HT_OK && !forbidden && room.packed_until > 0 &&
        room.packed_until <= MOST_BALANCED_PIECES)
        status = study_tilings(packing, start, &finder.flood, &room, error);
    free(room.usable.items);
    landing_finder_release(&finder);
    return status == HT_NO_RESULT ? HT_OK : status;
}

void packing_release(struct opening_packing *packing) {
    free(packing->usable.cells);
    free(packing->compartments);
    free(packing->graph.blocks.items);
    free(packing->graph.edges.items);
}
