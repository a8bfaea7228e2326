/* Searches a sample for a winning plan, in which every repeat of the queue is a loop. */
#include "reductions/play.h"

#include <stdlib.h>

/* The places where a piece can go next, the snuggest first. */

struct candidate {
    struct pose pose;
    struct cell corner; /* its lowest cell, and of those the leftmost */
    int32_t shape;      /* the first orientation that looks the same */
    int32_t contact;    /* its edges that touch something */
    int64_t bucket;
    bool strays; /* from the wanted bucket */
    /* For a straight rehearsal. */
    struct approach approach;
    int32_t slide;
    size_t order;
};

struct candidates {
    struct candidate *items;
    size_t count;
    size_t capacity;
};

/* Scratch for the calls below. */
struct candidate_finder {
    struct rehearsal *rehearsal;
    struct move_generator *generator;
    uint32_t *visits; /* for each cell, the last flood that came there */
    uint32_t floods;
    ARRAY_OF(struct cell) pending;
};

#define ANY_BUCKET INT64_MIN

/* Upwards last, so that a flood takes that way first. */
static const struct offset sides[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};

/* The moves that the generator tries for each cell of a board, roughly. */
enum { WORK_FOR_A_CELL = 12 };

/* Release it either way. */
static ht_status candidate_finder_init(struct candidate_finder *finder, struct rehearsal *rehearsal,
                                       const ht_limits *limits, ht_error *error) {
    const struct grid *grid = &rehearsal->grid;
    *finder = (struct candidate_finder){.rehearsal = rehearsal};
    TRY(limits_check_size(limits, move_generator_bytes(rehearsal->rules, grid->width, grid->height),
                          "the search for the intended play", error));
    finder->generator = move_generator_new(rehearsal->rules, grid->width, grid->height);
    finder->visits = array_new((size_t)grid->width * (size_t)grid->height, sizeof *finder->visits);
    if (!finder->generator || !finder->visits)
        return FAIL_NO_MEMORY(error);
    move_generator_set_limits(finder->generator, limits);
    return HT_OK;
}

static void candidate_finder_release(struct candidate_finder *finder) {
    move_generator_free(finder->generator);
    free(finder->visits);
    free(finder->pending.items);
}

static void add_candidate(struct rehearsal *rehearsal, enum piece piece, struct candidate candidate,
                          struct candidates *list) {
    const struct rotation_system *rotation = rehearsal->rules.rotation;
    const struct placement placement = placement_of(rotation, piece, candidate.pose);
    if (placement.cells[placement.count - 1].y >= rehearsal_ceiling(rehearsal))
        return;
    for (size_t i = 0; i < placement.count * COUNT_OF(sides); i++) {
        const struct cell cell = placement.cells[i / COUNT_OF(sides)];
        const struct offset side = sides[i % COUNT_OF(sides)];
        candidate.contact += grid_occupied(&rehearsal->grid, cell.x + side.x, cell.y + side.y);
    }
    candidate.corner = placement.cells[0];
    candidate.shape = rotation->look_alike[piece][candidate.pose.orientation];
    candidate.order = list->count;
    rehearsal->failed |= !ARRAY_PUSH(list, candidate);
}

static void add_tucks(struct rehearsal *rehearsal, struct approach approach, struct flight rest,
                      struct candidates *list) {
    const struct grid *grid = &rehearsal->grid;
    for (int32_t direction = 1; direction >= -1; direction -= 2) {
        struct flight flight = rest;
        for (int32_t slide = 1;
             slide <= MAX_TUCK && flight_move(grid, rehearsal->rules, approach.piece,
                                              direction > 0 ? MOVE_RIGHT : MOVE_LEFT, &flight);
             slide++)
            if (flight_supported(grid, rehearsal->rules, approach.piece, flight))
                add_candidate(rehearsal, approach.piece,
                              (struct candidate){.pose = flight.pose,
                                                 .approach = approach,
                                                 .slide = slide * direction},
                              list);
    }
}

static void add_straight(struct rehearsal *rehearsal, enum piece piece, struct candidates *list) {
    const struct grid *grid = &rehearsal->grid;
    for (size_t i = 0; i < ORIENTATIONS; i++) {
        struct approach approach;
        if (!approach_find(grid, rehearsal->rules, piece, orientations_by_turns[i], &approach))
            continue;
        for (approach.x = -MAX_OFFSET; approach.x < grid->width + MAX_OFFSET; approach.x++) {
            struct flight flight;
            rehearsal->work += (uint64_t)(grid->height + grid->width) / 2;
            if (!approach_fly(grid, rehearsal->rules, &approach, 0, &flight))
                continue;
            flight_run(grid, rehearsal->rules, piece, MOVE_FALL, 0, &flight);
            add_candidate(rehearsal, piece,
                          (struct candidate){.pose = flight.pose, .approach = approach}, list);
            add_tucks(rehearsal, approach, flight, list);
        }
    }
}

static struct pose pose_of(const struct rotation_system *rotation,
                           const struct placement *placement) {
    struct pose pose = {0};
    for (bool same = false; !same; pose.orientation += !same) {
        const struct offset *cells = rotation->cells[placement->piece][pose.orientation];
        pose.x = placement->cells[0].x - cells[0].x;
        pose.y = placement->cells[0].y - cells[0].y;
        same = true;
        for (size_t i = 0; i < placement->count; i++)
            same &= placement->cells[i].x == pose.x + cells[i].x &&
                    placement->cells[i].y == pose.y + cells[i].y;
    }
    return pose;
}

static ht_status add_reachable(struct candidate_finder *finder, enum piece piece,
                               struct candidates *list, ht_error *error) {
    struct rehearsal *rehearsal = finder->rehearsal;
    const struct grid *grid = &rehearsal->grid;
    rehearsal->work += (uint64_t)grid->width * (uint64_t)grid->height * WORK_FOR_A_CELL;
    if (!move_generator_run(finder->generator, grid, piece))
        return move_generator_failure(finder->generator, error);
    for (size_t i = 0; i < move_generator_count(finder->generator); i++) {
        const struct placement *placement = move_generator_placement(finder->generator, i);
        add_candidate(rehearsal, piece,
                      (struct candidate){.pose = pose_of(rehearsal->rules.rotation, placement)},
                      list);
    }
    return HT_OK;
}

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *a = left;
    const struct candidate *b = right;
    const int64_t differences[] = {
        a->strays - b->strays,
        b->contact - a->contact,
        a->corner.y - b->corner.y,
        a->corner.x - b->corner.x,
        a->shape - b->shape,
        abs(a->slide) - abs(b->slide),
        (int64_t)a->order - (int64_t)b->order,
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static int64_t bucket_at(const struct sample *sample, struct cell cell) {
    const int32_t along = (sample->filling.layout->is_stacked ? cell.y : cell.x) - sample->origin;
    const int64_t count = (int64_t)sample->filling.layout->count;
    return along < 0 ? -1 : along / sample->stride < count ? along / sample->stride : count;
}

/* Fills a zeroed list, those in the wanted bucket first. The caller frees its items either way. */
static ht_status candidates_find(struct candidate_finder *finder, enum piece piece,
                                 int64_t wanted_bucket, struct candidates *list, ht_error *error) {
    struct rehearsal *rehearsal = finder->rehearsal;
    if (rehearsal->is_straight)
        add_straight(rehearsal, piece, list);
    else
        TRY(add_reachable(finder, piece, list, error));
    if (list->count == 0)
        return HT_OK;
    for (size_t i = 0; i < list->count; i++) {
        struct candidate *candidate = &list->items[i];
        candidate->bucket = bucket_at(rehearsal->sample, candidate->corner);
        candidate->strays = wanted_bucket != ANY_BUCKET && candidate->bucket != wanted_bucket;
    }
    qsort(list->items, list->count, sizeof *list->items, compare_candidates);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (!poses_coincide(rehearsal->rules.rotation, piece, list->items[i].pose,
                            list->items[kept - 1].pose))
            list->items[kept++] = list->items[i];
    list->count = kept;
    return HT_OK;
}

/* Whether an empty cell is joined to the sky, or to a cell that a flood since `first` found so. */
static bool reaches_sky(struct candidate_finder *finder, struct cell start, uint32_t first) {
    struct rehearsal *rehearsal = finder->rehearsal;
    const struct grid *grid = &rehearsal->grid;
    const uint32_t flood = ++finder->floods;
    finder->pending.count = 0;
    rehearsal->failed |= !ARRAY_PUSH(&finder->pending, start);
    while (finder->pending.count > 0) {
        const struct cell cell = finder->pending.items[--finder->pending.count];
        uint32_t *visit = &finder->visits[(size_t)cell.y * (size_t)grid->width + (size_t)cell.x];
        if (*visit == flood)
            continue;
        if (*visit >= first || cell.y >= grid->stack || cell.y == grid->height - 1)
            return true;
        *visit = flood;
        rehearsal->work++;
        /* A notch that goes through to the corridor is no way into a stacked bucket. */
        if (rehearsal->sample->filling.layout->is_stacked &&
            (cell.x != start.x || cell.y != start.y) &&
            grid_occupied(&rehearsal->sample->board, cell.x, cell.y - 1) &&
            grid_occupied(&rehearsal->sample->board, cell.x, cell.y + 1))
            continue;
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            const struct cell next = {cell.x + sides[i].x, cell.y + sides[i].y};
            if (!grid_occupied(grid, next.x, next.y))
                rehearsal->failed |= !ARRAY_PUSH(&finder->pending, next);
        }
    }
    return false;
}

/* Whether the piece would clear no row, and cut an empty cell off from the sky; or, in a
 * straight rehearsal, hang over one. */
static bool candidate_shuts_in(struct candidate_finder *finder, enum piece piece,
                               struct pose pose) {
    struct grid *grid = &finder->rehearsal->grid;
    const struct rules rules = finder->rehearsal->rules;
    const struct placement placement = placement_of(rules.rotation, piece, pose);
    bool clears = false;
    for (size_t i = 0; i < placement.count; i++) {
        uint64_t *row = grid_row(grid, placement.cells[i].y);
        row_set(row, placement.cells[i].x);
        clears |= row_filled_cells(row, grid->width) == grid->width;
    }
    const uint32_t first = finder->floods + 1;
    bool shuts = false;
    for (size_t i = 0; !clears && !shuts && i < placement.count * COUNT_OF(sides); i++) {
        const struct cell cell = placement.cells[i / COUNT_OF(sides)];
        const struct offset side = sides[i % COUNT_OF(sides)];
        const struct cell next = {cell.x + side.x, cell.y + side.y};
        shuts =
            !grid_occupied(grid, next.x, next.y) &&
            ((side.y < 0 && finder->rehearsal->is_straight) || !reaches_sky(finder, next, first));
    }
    for (size_t i = 0; i < placement.count; i++)
        row_unset(grid_row(grid, placement.cells[i].y), placement.cells[i].x);
    return shuts;
}

/* This is a limited discrepancy search. Each piece of the file is placed once, and passing over a
 * snugger place costs patience. Where a pass through a repeat ends, the rest is played by rote,
 * which few wrong choices survive; so patience is restored there. */

enum {
    MOST_PATIENCE = 24,
    COST_OF_STRAYING = 3,
    COST_OF_SHUTTING_IN = 6,
    MOST_PERIOD = 6,
    MOST_TAIL = 3,
    MOST_NEW_PASSES = 8,
    MOST_LINES = 1500, /* bounds the recursion */
    NOT_HELD = -1,
};

/* A pass through a list of the queue. They form a stack, and a chain for each repeat. */
struct pass_frame {
    const struct pass_frame *outer;
    const struct pass_frame *earlier;
    const struct syntax *list;
    size_t resume; /* the item of the outer list that comes after */
    size_t line;   /* that stands before it */
    size_t index;
    int64_t passes;
    int32_t held; /* at its start */
    bool is_tail; /* it comes after the loop */
};

struct queue_cursor {
    const struct pass_frame *frame;
    size_t item;
    int32_t held;
    int32_t patience;
};

struct planner {
    const struct plan_request *request;
    struct play_plan plan;
    struct rehearsal rehearsal;
    struct candidate_finder finder;
    int32_t patience;
    bool wants_more; /* some choice was too costly */
    bool is_over;
    struct position *furthest;
    ht_status status;
    ht_error *error;
};

static void search(struct planner *planner, struct queue_cursor cursor);

static bool may_go_on(struct planner *planner) {
    if (planner->status == HT_OK && planner->rehearsal.failed)
        planner->status = FAIL_NO_MEMORY(planner->error);
    if (planner->status == HT_OK && !planner->is_over)
        planner->status = limits_check(planner->request->limits, planner->error);
    return planner->status == HT_OK && !planner->is_over &&
           planner->rehearsal.work < planner->request->work;
}

static bool pay(struct planner *planner, struct queue_cursor *cursor, int32_t cost) {
    cursor->patience -= cost;
    planner->wants_more |= cursor->patience < 0;
    return cursor->patience >= 0;
}

static bool push_line(struct planner *planner, const struct plan_line *line) {
    if (planner->plan.lines.count == MOST_LINES)
        return false;
    planner->rehearsal.failed |= !ARRAY_PUSH(&planner->plan.lines, *line);
    return !planner->rehearsal.failed;
}

static const struct pass_frame *each_around(const struct pass_frame *frame) {
    while (frame && frame->list->type != SYNTAX_EACH)
        frame = frame->outer;
    return frame;
}

static size_t number_at(const struct pass_frame *frame) {
    frame = each_around(frame);
    return frame ? frame->index : 0;
}

static bool counts_buckets(const struct syntax *list) {
    return list->type == SYNTAX_REPEAT && list->count->variables == 1U << VARIABLE_S;
}

/* A number's pieces belong in its bucket, and a repeat over s takes the buckets in turn. */
static int64_t wanted_bucket(const struct planner *planner, const struct pass_frame *frame) {
    const struct filling *filling = &planner->request->sample->filling;
    const struct pass_frame *each = each_around(frame);
    for (; frame && frame != each; frame = frame->outer)
        if (counts_buckets(frame->list) && frame->passes > 0)
            return each || frame->passes % (int64_t)filling->instance->triples != 0
                       ? ANY_BUCKET
                       : (int64_t)(frame->index * filling->instance->triples) / frame->passes;
    return each ? (int64_t)filling->bucket_of[each->index] : ANY_BUCKET;
}

static void try_candidate(struct planner *planner, struct queue_cursor next, enum piece piece,
                          const struct candidate *candidate, bool is_tidy) {
    const size_t line = planner->plan.lines.count;
    const size_t played = planner->rehearsal.played.count;
    const struct pass_frame *each = each_around(next.frame);
    const struct plan_step step = {
        piece,
        candidate->pose,
        candidate->bucket,
        each &&
            candidate->bucket == (int64_t)planner->request->sample->filling.bucket_of[each->index],
        is_tidy,
        straight_route(candidate->approach, candidate->slide)};
    if (push_line(planner, &(struct plan_line){.is_step = true, .step = step}) &&
        rehearsal_fix(&planner->rehearsal, (struct played_piece){line, step.pose, step.bucket, 0}))
        search(planner, next);
    rehearsal_rewind(&planner->rehearsal, played);
    planner->plan.lines.count = line;
}

static void place_piece(struct planner *planner, struct queue_cursor after, enum piece piece) {
    struct candidates list = {0};
    planner->status = candidates_find(&planner->finder, piece, wanted_bucket(planner, after.frame),
                                      &list, planner->error);
    const enum goal goal = planner->request->sample->goal;
    int32_t rank = 0;
    for (size_t i = 0; i < list.count && may_go_on(planner); i++) {
        const struct candidate *candidate = &list.items[i];
        struct queue_cursor next = after;
        if (!pay(planner, &next, rank + (candidate->strays ? COST_OF_STRAYING : 0)))
            break;
        const bool shuts_in =
            goal != GOAL_HEIGHT && candidate_shuts_in(&planner->finder, piece, candidate->pose);
        rank += !shuts_in;
        if (pay(planner, &next, shuts_in ? COST_OF_SHUTTING_IN : 0))
            try_candidate(planner, next, piece, candidate, goal != GOAL_HEIGHT && !shuts_in);
    }
    free(list.items);
}

/* Or, if the repeat has none left, goes on after it. */
static void start_pass(struct planner *planner, struct queue_cursor cursor,
                       struct pass_frame frame) {
    const bool is_done = (int64_t)frame.index == frame.passes;
    frame.line = planner->plan.lines.count;
    frame.held = cursor.held;
    /* A repeat with no passes at all is a loop of no lines. */
    const struct plan_pass pass = {frame.list, frame.index,
                                   .end = frame.passes == 0 ? frame.line + 1 : 0};
    if ((!is_done || frame.passes == 0) && !push_line(planner, &(struct plan_line){.pass = pass}))
        return;
    cursor.frame = is_done ? frame.outer : &frame;
    cursor.item = is_done ? frame.resume : 0;
    search(planner, cursor);
    planner->plan.lines.count = frame.line;
}

static bool play_by_rote(void *context, size_t line, int64_t bucket, int32_t columns) {
    struct planner *planner = context;
    const struct plan_step *step = &planner->plan.lines.items[line].step;
    struct played_piece piece;
    return may_go_on(planner) &&
           rehearsal_locate(&planner->rehearsal, line, bucket, columns, &piece) &&
           !(step->is_tidy && candidate_shuts_in(&planner->finder, step->piece, piece.pose)) &&
           rehearsal_fix(&planner->rehearsal, piece);
}

/* Takes the passes from `first` on as a loop, plays the rest of it, and goes on after it. */
static void try_loop(struct planner *planner, struct queue_cursor cursor,
                     const struct pass_frame *first, struct loop_spread spread, size_t tail) {
    const struct pass_frame *last = cursor.frame;
    const size_t played = planner->rehearsal.played.count;
    struct plan_pass *loop = &planner->plan.lines.items[first->line].pass;
    loop->end = planner->plan.lines.count;
    loop->period = last->index + 1 - first->index;
    loop->spread = spread;
    loop->tail = tail;
    const struct plan_run run = {&planner->plan, &planner->request->sample->filling, play_by_rote,
                                 NULL, planner};
    if (plan_run_rest(&run, first->line, (struct plan_place){.number = number_at(first)})) {
        if (planner->rehearsal.played.count > played && tail == 0)
            cursor.patience = planner->patience;
        struct pass_frame next = *last;
        next.index = (size_t)last->passes - tail;
        next.is_tail = true;
        start_pass(planner, cursor, next);
    }
    rehearsal_rewind(&planner->rehearsal, played);
    planner->plan.lines.items[first->line].pass.end = 0;
}

/* The columns that the pieces from a line on span together, or 1 for none. */
static int32_t span_from(const struct planner *planner, size_t line) {
    int32_t left = INT32_MAX / 2;
    int32_t right = -1;
    for (; line < planner->plan.lines.count; line++) {
        const struct plan_step *step = &planner->plan.lines.items[line].step;
        if (!planner->plan.lines.items[line].is_step)
            continue;
        const struct extent extent =
            piece_extent(planner->rehearsal.rules.rotation, step->piece, step->pose.orientation);
        left = step->pose.x + extent.left < left ? step->pose.x + extent.left : left;
        right = step->pose.x + extent.right > right ? step->pose.x + extent.right : right;
    }
    return right < left ? 1 : right - left + 1;
}

static void try_spreads(struct planner *planner, struct queue_cursor cursor,
                        const struct pass_frame *first) {
    const struct sample *sample = planner->request->sample;
    const struct syntax *list = first->list;
    const bool may_move = list->type == SYNTAX_REPEAT &&
                          !(list->count->variables & ~(1U << VARIABLE_S)) &&
                          (int64_t)cursor.frame->index + 1 < first->passes;
    const int32_t span = span_from(planner, first->line);
    const bool may_skip = each_around(first) && !sample->filling.layout->is_stacked;
    /* From bucket to bucket comes first: in place, stacked ones would fill by luck. */
    const struct loop_spread spreads[] = {
        {1, 0, false},
        {0, 0, false},
        {-1, 0, false},
        {0, span, false},
        {0, -span, false},
        {0, span, true},
        {0, sample->stride, true},
    };
    for (size_t i = 0; i < COUNT_OF(spreads) && may_go_on(planner); i++) {
        const struct loop_spread spread = spreads[i];
        if ((spread.buckets == 0 && spread.columns == 0) ||
            (may_move && (may_skip || !spread.leaves_gap)))
            try_loop(planner, cursor, first, spread, 0);
    }
}

/* Tries each loop that can end here and leave so many passes over. */
static void try_periods(struct planner *planner, struct queue_cursor cursor, size_t tail) {
    const struct pass_frame *last = cursor.frame;
    const int64_t left = last->passes - (int64_t)(last->index + 1 + tail);
    const int64_t most = last->list->type == SYNTAX_EACH ? 1 : MOST_PERIOD;
    const struct pass_frame *first = last;
    for (int64_t period = 1; first && period <= most; period++, first = first->earlier) {
        if (left % period != 0 || (first->held != cursor.held && left > 0))
            continue;
        if (tail == 0)
            try_spreads(planner, cursor, first);
        else if (left > 0 && may_go_on(planner))
            try_loop(planner, cursor, first, (struct loop_spread){0}, tail);
    }
}

static void end_pass(struct planner *planner, struct queue_cursor cursor) {
    const struct pass_frame *last = cursor.frame;
    struct pass_frame next = *last;
    next.earlier = last;
    next.index++;
    if (last->is_tail) {
        start_pass(planner, cursor, next);
        return;
    }
    try_periods(planner, cursor, 0);
    if ((int64_t)next.index == last->passes || !may_go_on(planner) || !pay(planner, &cursor, 1))
        return;
    if (planner->request->may_unroll ||
        (last->list->type == SYNTAX_REPEAT &&
         (next.index < MOST_NEW_PASSES || !last->list->count->variables)))
        start_pass(planner, cursor, next);
    /* The last pieces down a well may need other moves. */
    for (size_t tail = 1; tail <= MOST_TAIL && !each_around(last) && pay(planner, &cursor, 1);
         tail++)
        try_periods(planner, cursor, tail);
}

static void note_progress(const struct planner *planner, struct position position) {
    struct position *furthest = planner->furthest;
    if (position.line > furthest->line ||
        (position.line == furthest->line && position.column > furthest->column))
        *furthest = position;
}

static void take_item(struct planner *planner, struct queue_cursor cursor) {
    const struct syntax *item = &cursor.frame->list->items.items[cursor.item++];
    if (item->type == SYNTAX_PIECE) {
        note_progress(planner, item->position);
        place_piece(planner, cursor, item->piece);
        if (planner->rehearsal.rules.hold && cursor.held == NOT_HELD && pay(planner, &cursor, 1)) {
            cursor.held = (int32_t)item->piece;
            search(planner, cursor);
        }
        return;
    }
    mpz_t passes;
    mpz_init(passes);
    filling_passes(&planner->request->sample->filling, item, number_at(cursor.frame), passes);
    const struct pass_frame frame = {.outer = cursor.frame,
                                     .list = item,
                                     .resume = cursor.item,
                                     .passes = big_clamp(passes, INT32_MAX)};
    mpz_clear(passes);
    start_pass(planner, cursor, frame);
}

static void search(struct planner *planner, struct queue_cursor cursor) {
    if (!may_go_on(planner))
        return;
    const struct pass_frame *frame = cursor.frame;
    const bool is_at_end = cursor.item == frame->list->items.count;
    if (!frame->outer &&
        rehearsal_meets_goal(&planner->rehearsal, is_at_end && cursor.held == NOT_HELD)) {
        planner->status = planner->request->offer(planner->request->context, &planner->plan,
                                                  &planner->rehearsal, &planner->is_over);
        return;
    }
    if (!is_at_end)
        take_item(planner, cursor);
    else if (frame->outer)
        end_pass(planner, cursor);
    if (cursor.held != NOT_HELD && may_go_on(planner)) {
        const enum piece held = (enum piece)cursor.held;
        cursor.held = NOT_HELD;
        place_piece(planner, cursor, held);
    }
}

ht_status plan_play(const struct plan_request *request, struct position *furthest,
                    ht_error *error) {
    const struct filling *filling = &request->sample->filling;
    struct planner planner = {
        .request = request, .wants_more = true, .furthest = furthest, .error = error};
    planner.plan.buckets = filling->instance->triples;
    planner.status = rehearsal_init(&planner.rehearsal, request->sample, &planner.plan, error);
    planner.rehearsal.is_straight = request->is_straight;
    if (planner.status == HT_OK)
        planner.status =
            candidate_finder_init(&planner.finder, &planner.rehearsal, request->limits, error);
    const struct pass_frame whole = {.list = &filling->construction->queue};
    for (; may_go_on(&planner) && planner.wants_more && planner.patience <= MOST_PATIENCE;
         planner.patience++) {
        planner.wants_more = false;
        search(&planner, (struct queue_cursor){&whole, 0, NOT_HELD, planner.patience});
    }
    candidate_finder_release(&planner.finder);
    rehearsal_release(&planner.rehearsal);
    free(planner.plan.lines.items);
    return planner.status;
}
