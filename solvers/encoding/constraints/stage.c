#include "rules/bounds.h"
#include "solvers/encoding/constraints/parts.h"
#include "solvers/encoding/reach/reach.h"

static literal next_played(struct encoding *encoding) {
    const size_t count = encoding->stages.count;
    const literal before = count > 0 ? encoding->stages.items[count - 1].played : ALWAYS;
    if (!encoding->counts.after[count].may_stop)
        return before;
    const literal played = model_variable(&encoding->model);
    CLAUSE(&encoding->model, -played, before);
    return played;
}

static kind_set kinds_on_offer(struct encoding *encoding, size_t piece) {
    const struct expanded_game *game = encoding->game;
    if (!game->rules.hold)
        return kind_bit(game->pieces[piece]);
    kind_set kinds = piece + 1 < game->piece_count ? kind_bit(game->pieces[piece + 1]) : 0;
    for (enum piece kind = 0; kind <= LAST_PIECE; kind++) {
        if (piece == 0)
            encoding->held[kind] = kind == game->pieces[0] ? ALWAYS : NEVER;
        kinds |= encoding->held[kind] != NEVER ? kind_bit(kind) : 0;
        model_name(&encoding->model,
                   (struct variable_name){
                       encoding->held[kind], ROLE_HELD, piece_letter(kind), {(int32_t)piece + 1}});
    }
    return kinds;
}

struct piece_stage *stage_open(struct encoding *encoding, struct symbolic_board *board) {
    struct model *model = &encoding->model;
    const size_t piece = encoding->stages.count;
    const struct piece_stage fresh = {.board = *board,
                                      .bytes_before = model->counted_bytes,
                                      .played = next_played(encoding),
                                      .plays_later = NEVER};
    if (!model_check(model, ARRAY_RESERVE(&encoding->stages, piece + 1)))
        return NULL;
    struct piece_stage *stage = &encoding->stages.items[encoding->stages.count++];
    *stage = fresh;
    if (model->only_counts && piece > 0) {
        free(stage[-1].board.cells);
        stage[-1].board = (struct symbolic_board){0};
    }
    *board = (struct symbolic_board){0};
    limits_progress(model->limits, "encoding piece %zu of %zu", piece + 1, encoding->counts.pieces);
    const struct flight_request request = {
        encoding->game->rules, kinds_on_offer(encoding, piece), &stage->board,
        lowered_ceiling(encoding->game->board.height, stage->board.rows, encoding->sky),
        encoding->ceiling};
    symbolic_name(model, &stage->board, ROLE_CELL, piece);
    stage->flights = flights_explore(model, &request);
    return model->status == HT_OK ? stage : NULL;
}

/* Lists the groups that may be chosen, each with a literal for that. */
static void choose_group(struct model *model, const member_list *members, size_t groups,
                         literal played, member_list *chosen) {
    literal *totals = model_allocate(model, groups, sizeof *totals);
    sum_groups(model, CONSTRAINT_UNION, members, totals, groups);
    if (!totals || model->status != HT_OK)
        groups = 0;
    for (size_t i = 0; i < groups; i++)
        if (totals[i] != NEVER)
            add_member(model, chosen, i, totals[i]);
    model_equate(model, CONSTRAINT_SUM, played, totals, groups);
    free(totals);
}

/* A placement is one row and one column, where each shape and kind has its own columns. Saying so
 * takes fewer clauses than a choice among all, and the play's variables follow from these. */
static void choose_one(struct encoding *encoding, struct piece_stage *stage) {
    struct model *model = &encoding->model;
    const size_t width = (size_t)stage->board.width;
    member_list rows = {0};
    member_list columns = {0};
    size_t kinds = 0;
    for (size_t i = 0; i < stage->flights.candidates.count; i++) {
        const struct landing_candidate *candidate = &stage->flights.candidates.items[i];
        const struct spot spot = candidate->spot;
        kinds += i == 0 || spot.piece != candidate[-1].spot.piece;
        add_member(model, &rows, (size_t)spot.y, candidate->chosen);
        add_member(model, &columns,
                   ((kinds - 1) * ORIENTATIONS + (size_t)spot.shape) * width + (size_t)spot.x,
                   candidate->chosen);
    }
    choose_group(model, &rows, (size_t)stage->board.rows + 1, stage->played, &stage->rows);
    choose_group(model, &columns, kinds * ORIENTATIONS * width, stage->played, &stage->columns);
    model->side_bytes +=
        (double)((stage->rows.count + stage->columns.count) * sizeof(struct group_member));
    free(rows.items);
    free(columns.items);
}

static void add_choice(struct encoding *encoding, struct piece_stage *stage) {
    struct model *model = &encoding->model;
    const struct rules rules = encoding->game->rules;
    for (size_t i = 0; i < stage->flights.candidates.count; i++) {
        const struct landing_candidate *candidate = &stage->flights.candidates.items[i];
        const struct spot spot = candidate->spot;
        const struct placement placement = spot_placement(rules.rotation, spot);
        literal supported[1 + MAX_PIECE_CELLS] = {-candidate->chosen};
        model_clause(model, supported, 1 + supports_of(&stage->board, &placement, supported + 1));
        struct variable_name name = {candidate->chosen,
                                     ROLE_PLACE,
                                     0,
                                     {(int32_t)encoding->stages.count, spot.shape, spot.x, spot.y}};
        if (rules.hold)
            name.kind = piece_letter(spot.piece);
        model_name(model, name);
    }
    choose_one(encoding, stage);
}

/* A piece of another kind than the later one must be the held one, whose place the later takes. */
static void add_hold(struct encoding *encoding, struct piece_stage *stage,
                     literal kinds[MAX_KINDS]) {
    struct model *model = &encoding->model;
    const struct expanded_game *game = encoding->game;
    const size_t next = encoding->stages.count;
    member_list placements = {0};
    for (size_t i = 0; i < stage->flights.candidates.count; i++)
        add_member(model, &placements, stage->flights.candidates.items[i].spot.piece,
                   stage->flights.candidates.items[i].chosen);
    for (size_t kind = 0; kind < MAX_KINDS; kind++)
        kinds[kind] = 0;
    sum_groups(model, CONSTRAINT_UNION, &placements, kinds, MAX_KINDS);
    free(placements.items);
    literal holds_later[MAX_KINDS];
    for (enum piece kind = 0; model->status == HT_OK && kind <= LAST_PIECE; kind++) {
        const literal held = encoding->held[kind];
        const bool is_later = next < game->piece_count && kind == game->pieces[next];
        holds_later[kind] = is_later ? held : kinds[kind];
        if (is_later || kinds[kind] == NEVER)
            continue;
        encoding->held[kind] = held == ALWAYS ? -kinds[kind] : model_variable(model);
        if (held != ALWAYS)
            model_equate(model, CONSTRAINT_SUM, held,
                         (const literal[]){encoding->held[kind], kinds[kind]}, 2);
    }
    if (model->status == HT_OK && next < game->piece_count) {
        stage->plays_later = kinds[game->pieces[next]];
        encoding->held[game->pieces[next]] =
            model_total(model, CONSTRAINT_SUM, holds_later, MAX_KINDS);
    }
}

void stage_close(struct encoding *encoding, struct piece_stage *stage, literal kinds[MAX_KINDS]) {
    struct model *model = &encoding->model;
    const enum formula_kind kind = encoding->question.kind;
    stage->last_variable = model->variables;
    add_choice(encoding, stage);
    if (encoding->game->rules.hold)
        add_hold(encoding, stage, kinds);
    if (!encoding->is_survey)
        flights_prune(model, &stage->flights);
    if (model->status == HT_OK && !encoding->is_survey)
        add_reachability(model, &stage->flights,
                         (struct reach_request){.is_complete = kind != FORMULA_LAZY,
                                                .has_funnel = kind != FORMULA_LINEAR,
                                                .by_flow = encoding->question.by_flow});
    /* Only cuts need more than the candidates. */
    if (kind != FORMULA_LAZY) {
        struct flight_graph rest = stage->flights;
        stage->flights = (struct flight_graph){.candidates = rest.candidates};
        rest.candidates.items = NULL;
        flights_release(&rest);
    }
    const double bytes = flights_bytes(&stage->flights) +
                         (double)stage->board.width * stage->board.rows * sizeof(literal);
    model->side_bytes += sizeof *stage;
    model_account(model, bytes);
    if (model->only_counts)
        flights_release(&stage->flights);
}
