/* Follows a play through a packing, and drops the landings that are in no tiling that is still
 * possible. */
#include "solvers/search/packings.h"

#include <stdlib.h>
#include <string.h>

enum { UNREACHED = 3 * MOST_BALANCED_PIECES };

/* False when out of memory; release it either way.
 * Weights of 1 and -1: for each kind alone, and then for pairs while lanes last. */
static bool balance_init(struct balance *balance, uint32_t nodes, const int32_t counts[MAX_KINDS]) {
    *balance = (struct balance){.nodes = nodes,
                                .before = array_new(2 * (size_t)nodes, sizeof(struct weight))};
    size_t lane = 0;
    for (size_t gap = 0; gap < MAX_KINDS; gap++) {
        for (size_t kind = 0; kind + gap < MAX_KINDS; kind++) {
            for (int32_t signs = 0;
                 counts[kind] && counts[kind + gap] && signs < (gap ? 4 : 2) && lane < WEIGHTINGS;
                 signs++, lane++) {
                balance->of_kind[kind + gap].lanes[lane] = signs & 2 ? -1 : 1;
                balance->of_kind[kind].lanes[lane] = signs & 1 ? -1 : 1;
            }
        }
    }
    balance->after = balance->before ? balance->before + nodes : NULL;
    return balance->before != NULL;
}

static void balance_release(struct balance *balance) {
    free(balance->before);
}

static inline struct weight plus(struct weight a, const struct weight *b) {
    for (size_t i = 0; i < WEIGHTINGS; i++)
        a.lanes[i] = (int16_t)(a.lanes[i] + b->lanes[i]);
    return a;
}

static inline void lower_to(struct weight *least, struct weight other) {
    for (size_t i = 0; i < WEIGHTINGS; i++)
        least->lanes[i] =
            (int16_t)(other.lanes[i] < least->lanes[i] ? other.lanes[i] : least->lanes[i]);
}

static inline bool exceeds(struct weight weight, const struct weight *bound) {
    int16_t signs = 0;
    for (size_t i = 0; i < WEIGHTINGS; i++)
        signs = (int16_t)(signs | (int16_t)(bound->lanes[i] - weight.lanes[i]));
    return signs < 0;
}

/* Returns how many edges are kept. They keep their order. */
static size_t balance_trim(struct balance *balance, struct weighed_edge *edges, size_t count,
                           const int32_t left[MAX_KINDS]) {
    struct weight *before = balance->before;
    struct weight *after = balance->after;
    struct weight wanted = {{0}};
    struct weight far;
    for (size_t i = 0; i < WEIGHTINGS; i++)
        far.lanes[i] = UNREACHED;
    for (size_t kind = 0; kind < MAX_KINDS; kind++) {
        for (size_t i = 0; left[kind] > 0 && i < WEIGHTINGS; i++)
            wanted.lanes[i] =
                (int16_t)(wanted.lanes[i] + left[kind] * balance->of_kind[kind].lanes[i]);
    }
    for (size_t i = 0; i < count; i++)
        before[edges[i].from] = after[edges[i].to] = before[edges[i].to] = after[edges[i].from] =
            far;
    before[0] = after[balance->nodes - 1] = (struct weight){{0}};
    for (size_t i = 0; i < count; i++)
        lower_to(&before[edges[i].to],
                 plus(before[edges[i].from], &balance->of_kind[edges[i].kind]));
    size_t first_kept = count;
    for (size_t i = count; i-- > 0;) {
        const struct weight rest = plus(after[edges[i].to], &balance->of_kind[edges[i].kind]);
        if (exceeds(plus(rest, &before[edges[i].from]), &wanted))
            continue;
        lower_to(&after[edges[i].from], rest);
        edges[--first_kept] = edges[i];
    }
    if (first_kept > 0)
        memmove(edges, edges + first_kept, (count - first_kept) * sizeof *edges);
    return count - first_kept;
}

/* Cavities are slow to judge, so that starts only after more work than most games take. From then
 * on they may use a small share of the work, plus what they are thought to have saved. */
enum { WORK_BEFORE_CAVITIES = 1 << 21, SHARE_OF_CAVITIES = 8, POSITIONS_SPARED = 64 };

static size_t words_of_kind(const struct grid *board) {
    return ORIENTATIONS * (size_t)board->stack * board->words;
}

static uint64_t *corners_at(const struct packing_filter *filter, const struct grid *board,
                            uint32_t kind, int32_t orientation, int32_t y) {
    return filter->corners + kind * words_of_kind(board) +
           ((size_t)y * ORIENTATIONS + (size_t)orientation) * board->words;
}

static bool start(struct packing_filter *filter, const struct grid *board) {
    const struct cover_graph *graph = &filter->packing->graph;
    filter->corners = array_new(MAX_KINDS * words_of_kind(board), sizeof *filter->corners);
    filter->lists = array_new((size_t)filter->packing->length + 1, sizeof *filter->lists);
    if (!filter->corners || !filter->lists ||
        !balance_init(&filter->balance, graph->nodes, filter->packing->counts) ||
        !ARRAY_RESERVE(&filter->edges, graph->edges.count + 1))
        return false;
    for (size_t i = 0; i < graph->edges.count; i++) {
        const struct cover_edge edge = graph->edges.items[i];
        filter->edges.items[i] = (struct weighed_edge){edge.from, edge.to, edge.block,
                                                       graph->blocks.items[edge.block].piece};
    }
    filter->lists[0].end = graph->edges.count;
    return true;
}

/* Keeps the landings of the next piece that one of these edges stands for. */
static void keep_landings(struct packing_filter *filter, const struct board_position *position,
                          struct landing_finder *finder, size_t list) {
    const struct grid *board = &position->board;
    const enum piece kind = position->problem->game->pieces[position->depth];
    memset(corners_at(filter, board, kind, 0, 0), 0,
           words_of_kind(board) * sizeof *filter->corners);
    for (size_t i = filter->lists[list].first; i < filter->lists[list].end; i++) {
        const struct landing landing =
            filter->packing->graph.blocks.items[filter->edges.items[i].block].landing;
        if (filter->edges.items[i].kind == kind)
            row_set(corners_at(filter, board, kind, landing.orientation, landing.y), landing.x);
    }
    size_t kept = 0;
    for (size_t i = 0; i < finder->landings.count; i++) {
        const struct landing landing = finder->landings.items[i];
        if (row_get(corners_at(filter, board, kind, landing.orientation, landing.y), landing.x))
            finder->landings.items[kept++] = landing;
    }
    finder->landings.count = kept;
}

static ht_status mark_reachable(struct packing_filter *filter,
                                const struct board_position *position, struct flood *flood,
                                uint32_t kind, ht_error *error) {
    const struct grid *board = &position->board;
    const struct piece_shapes *piece = &position->problem->pieces[kind];
    TRY(flood_run(flood, board, piece, KICKS_ANY, error));
    for (int32_t orientation = 0; orientation < piece->orientations; orientation++)
        for (size_t i = 0; i < board->words; i++)
            for (int32_t y = flood->floor; y < board->stack; y++)
                corners_at(filter, board, kind, piece->shapes[orientation].twin, y)[i] |=
                    flood_row(flood, PLANE_SEEN, y, orientation)[i];
    return HT_OK;
}

static bool is_filled(const struct board_position *position, const struct cover_block *block) {
    const struct corner_shape *shape =
        &position->problem->pieces[block->piece].shapes[block->landing.orientation];
    for (size_t i = 0; i < shape->cells.count; i++)
        if (!row_get(grid_row(&position->board, block->landing.y + shape->cells.at[i].y),
                     block->landing.x + shape->cells.at[i].x))
            return false;
    return true;
}

/* Makes this depth's list from the one before: the edges that can be reached, or are filled. */
static size_t copy_live_edges(struct packing_filter *filter,
                              const struct board_position *position) {
    struct weighed_edge *edges = filter->edges.items;
    const size_t end = filter->lists[position->depth].end;
    size_t count = 0;
    for (size_t i = filter->lists[position->depth].first; i < end; i++) {
        struct weighed_edge edge = edges[i];
        const struct cover_block *block = &filter->packing->graph.blocks.items[edge.block];
        if (edge.kind != KIND_FILLED &&
            !row_get(corners_at(filter, &position->board, edge.kind, block->landing.orientation,
                                block->landing.y),
                     block->landing.x)) {
            if (!is_filled(position, block))
                continue;
            edge.kind = KIND_FILLED;
        }
        edges[end + count++] = edge;
    }
    return count;
}

/* Makes the list of this depth. */
static ht_status trim_edges(struct packing_filter *filter, const struct board_position *position,
                            struct flood *flood, int64_t *work, ht_error *error) {
    const struct problem *problem = position->problem;
    const size_t depth = (size_t)position->depth;
    const size_t first = filter->lists[depth].end;
    const size_t most = 2 * first - filter->lists[depth].first;
    TRY(limits_check_size(problem->limits,
                          8.0 * (double)(most * sizeof *filter->edges.items) * problem->threads,
                          "with its tilings, the search", error));
    if (!ARRAY_RESERVE(&filter->edges, most))
        return FAIL_NO_MEMORY(error);
    int32_t left[MAX_KINDS] = {0};
    for (size_t i = 0; i < problem->kind_count; i++) {
        const enum piece kind = problem->kinds[i];
        left[kind] = filter->packing->counts[kind] - position->played[kind];
        memset(corners_at(filter, &position->board, kind, 0, 0), 0,
               words_of_kind(&position->board) * sizeof *filter->corners);
        if (left[kind] > 0)
            TRY(mark_reachable(filter, position, flood, kind, error));
    }
    size_t count = copy_live_edges(filter, position);
    *work += (int64_t)count + 8 * (int64_t)position->board.stack;
    /* Each pass may let the next drop more, but only at the start is that worth the time. */
    for (size_t before = SIZE_MAX; count < before; before = depth == 0 ? before : 0) {
        if (before != SIZE_MAX)
            TRY(limits_check(problem->limits, error));
        before = count;
        count = balance_trim(&filter->balance, filter->edges.items + first, count, left);
    }
    filter->lists[depth + 1] = (struct edge_list){first, first + count};
    return HT_OK;
}

static ht_status judge_cavities(struct packing_filter *filter,
                                const struct board_position *position,
                                struct landing_finder *finder, int64_t *work, ht_error *error) {
    const struct edge_list list = filter->lists[position->depth];
    const size_t before = finder->landings.count;
    const int64_t allowance = position->problem->cuts & CUT_EAGERLY
                                  ? INT64_MAX
                                  : *work / SHARE_OF_CAVITIES + filter->work_saved;
    filter->cavities.judge.allowance = allowance;
    TRY(cavity_filter_apply(&filter->cavities, filter->packing, position, finder, work, error));
    filter->work_saved +=
        POSITIONS_SPARED * (int64_t)((before - finder->landings.count) * (list.end - list.first));
    return HT_OK;
}

ht_status packing_filter_apply(struct packing_filter *filter, const struct board_position *position,
                               struct landing_finder *finder, int64_t *work, ht_error *error) {
    const struct problem *problem = position->problem;
    const size_t depth = (size_t)position->depth;
    if (!filter->lists && !start(filter, &position->board))
        return FAIL_NO_MEMORY(error);
    keep_landings(filter, position, finder, depth);
    const bool judges_cavities = finder->landings.count > 0 && (problem->cuts & CUT_CAVITIES) &&
                                 (*work > WORK_BEFORE_CAVITIES || (problem->cuts & CUT_EAGERLY)) &&
                                 cavities_suit(problem);
    if (judges_cavities)
        TRY(judge_cavities(filter, position, finder, work, error));
    /* Trimming the tilings costs the most, so it waits until there is more than one landing to
     * choose from. */
    filter->lists[depth + 1] = filter->lists[depth];
    if (finder->landings.count <= (judges_cavities ? 1 : 0))
        return HT_OK;
    TRY(trim_edges(filter, position, &finder->flood, work, error));
    keep_landings(filter, position, finder, depth + 1);
    return HT_OK;
}

void packing_filter_release(struct packing_filter *filter) {
    balance_release(&filter->balance);
    free(filter->edges.items);
    cavity_filter_release(&filter->cavities);
    free(filter->lists);
    free(filter->corners);
    *filter = (struct packing_filter){0};
}
