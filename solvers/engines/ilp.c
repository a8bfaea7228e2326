/* The engine `ilp`, which solves a game's model as an integer program with GLPK. */
#include "solvers/encoding/encoding.h"
#include "solvers/encoding/model.h"
#include "solvers/engines/formula_engine.h"

#include <glpk.h>
#include <math.h>

/* Unit propagation on a model's clauses. It tightens bounds before and during branch and bound,
 * which GLPK does little of by itself. It never searches. */

struct clause_watch {
    uint32_t clause; /* where it starts in `clauses` */
    literal blocker; /* a literal of it, which is often true */
};

typedef ARRAY_OF(struct clause_watch) watch_list;

/* Failures are left in the model. */
struct propagator {
    struct model *model;
    struct clause_sink sink;
    int32_t variables;
    literal_list clauses; /* each ends with 0, and its first two literals are watched */
    size_t clause_start;
    watch_list *watches; /* by literal */
    int8_t *values;      /* by variable: 1, -1, or 0 if open */
    literal *trail;
    size_t assigned;
    size_t fixed; /* the first so many of the trail hold in every solution */
    uint64_t steps;
    bool is_infeasible;
};

/* Probing stops after looking at so many clauses for each literal of the model. */
enum { PROBING_EFFORT = 2000 };

static int value_of(const struct propagator *propagator, literal term) {
    return term > 0 ? propagator->values[term] : -propagator->values[-term];
}

static watch_list *watches_of(const struct propagator *propagator, literal term) {
    return &propagator->watches[2 * (size_t)abs(term) + (term < 0)];
}

static void watch(struct propagator *propagator, literal term, struct clause_watch entry) {
    model_check(propagator->model, ARRAY_PUSH(watches_of(propagator, term), entry));
}

static void assign(struct propagator *propagator, literal term) {
    propagator->values[abs(term)] = term > 0 ? 1 : -1;
    propagator->trail[propagator->assigned++] = term;
}

/* Moves the watch off a false literal if it can. Otherwise the blocker is all that is left. */
static bool move_watch(struct propagator *propagator, literal falsified,
                       struct clause_watch *entry) {
    literal *clause = propagator->clauses.items + entry->clause;
    entry->blocker = clause[0] == falsified ? clause[1] : clause[0];
    for (size_t i = 2; value_of(propagator, entry->blocker) <= 0 && clause[i] != 0; i++) {
        if (value_of(propagator, clause[i]) < 0)
            continue;
        clause[0] = entry->blocker;
        clause[1] = clause[i];
        clause[i] = falsified;
        watch(propagator, clause[1], *entry);
        return true;
    }
    return false;
}

static bool visit_watches(struct propagator *propagator, literal falsified) {
    watch_list *list = watches_of(propagator, falsified);
    propagator->steps += list->count;
    for (size_t i = list->count; i-- > 0;) {
        struct clause_watch entry = list->items[i];
        if (value_of(propagator, entry.blocker) > 0)
            continue;
        if (move_watch(propagator, falsified, &entry)) {
            list->items[i] = list->items[--list->count];
            continue;
        }
        list->items[i] = entry;
        if (value_of(propagator, entry.blocker) < 0)
            return false;
        if (value_of(propagator, entry.blocker) == 0)
            assign(propagator, entry.blocker);
    }
    return true;
}

/* False if that leads to a conflict, after which only a reset may follow. */
static bool propagator_assume(struct propagator *propagator, literal term) {
    if (value_of(propagator, term) != 0)
        return value_of(propagator, term) > 0;
    size_t next = propagator->assigned;
    assign(propagator, term);
    while (next < propagator->assigned)
        if (!visit_watches(propagator, -propagator->trail[next++]))
            return false;
    return true;
}

static void fix(struct propagator *propagator, literal term) {
    propagator->is_infeasible |= !propagator_assume(propagator, term);
    propagator->fixed = propagator->assigned;
}

static void drop_assumptions(struct propagator *propagator) {
    while (propagator->assigned > propagator->fixed)
        propagator->values[abs(propagator->trail[--propagator->assigned])] = 0;
}

/* Keeps the clause's open literals, with two different ones first. */
static void close_clause(struct propagator *propagator) {
    const size_t start = propagator->clause_start;
    literal *clause = propagator->clauses.items + start;
    size_t open = 0;
    bool satisfied = false;
    for (size_t i = 0; clause[i] != 0; i++) {
        satisfied |= value_of(propagator, clause[i]) > 0;
        if (value_of(propagator, clause[i]) == 0 && (open == 0 || clause[i] != clause[0]))
            clause[open++] = clause[i];
    }
    clause[open] = 0;
    propagator->clause_start += satisfied || open < 2 ? 0 : open + 1;
    propagator->clauses.count = propagator->clause_start;
    if (satisfied)
        return;
    propagator->is_infeasible |= open == 0;
    if (open == 1)
        fix(propagator, clause[0]);
    for (size_t i = 0; open > 1 && i < 2; i++)
        watch(propagator, clause[i], (struct clause_watch){(uint32_t)start, clause[1 - i]});
}

static void add_literal(void *context, literal term) {
    struct propagator *propagator = context;
    if (!propagator->is_infeasible &&
        model_check(propagator->model, propagator->clauses.count < UINT32_MAX &&
                                           ARRAY_PUSH(&propagator->clauses, term)) &&
        term == 0)
        close_clause(propagator);
}

/* Drops all assumptions, and takes in the model's new constraints. */
static void propagator_reset(struct propagator *propagator) {
    struct model *model = propagator->model;
    drop_assumptions(propagator);
    propagator->is_infeasible |= model->contradictory;
    const ht_status status = propagator->is_infeasible || model->status != HT_OK
                                 ? HT_OK
                                 : clauses_send(model, &propagator->sink, model->error);
    if (status != HT_OK)
        model->status = status;
}

/* The propagator must stay where it is. Release it even if the model fails. */
static void propagator_init(struct propagator *propagator, struct model *model) {
    struct clause_sink size = {0};
    model->status = clauses_send(model, &size, model->error);
    const size_t slots = (size_t)size.variables + 1;
    *propagator = (struct propagator){
        .model = model,
        .sink = {.add = add_literal, .context = propagator},
        .variables = size.variables,
        .watches = model_allocate(model, 2 * slots, sizeof(watch_list)),
        .values = model_allocate(model, slots, sizeof(int8_t)),
        .trail = model_allocate(model, slots, sizeof(literal)),
    };
    propagator_reset(propagator);
}

static void propagator_release(struct propagator *propagator) {
    for (size_t i = 0; propagator->watches && i < 2 * ((size_t)propagator->variables + 1); i++)
        free(propagator->watches[i].items);
    free(propagator->watches);
    free(propagator->clauses.items);
    free(propagator->values);
    free(propagator->trail);
}

/* ALWAYS or NEVER if the term has a value, and otherwise the term. */
static literal propagator_simplify(const struct propagator *propagator, literal term) {
    if (is_constant(term) || value_of(propagator, term) == 0)
        return term;
    return value_of(propagator, term) > 0 ? ALWAYS : NEVER;
}

/* Fixes to 0 each of the model's choices that propagation alone refutes. */
static void propagator_probe(struct propagator *propagator) {
    struct model *model = propagator->model;
    const uint64_t budget = PROBING_EFFORT * propagator->clauses.count;
    for (size_t before = SIZE_MAX; before != propagator->fixed;) {
        before = propagator->fixed;
        limits_progress(model->limits, "probing: %zu of %d variables fixed", before,
                        propagator->variables);
        for (size_t i = 0; i < model->choices.count; i++) {
            if (propagator->is_infeasible || model->status != HT_OK || propagator->steps > budget)
                return;
            const bool is_possible = propagator_assume(propagator, model->choices.items[i]);
            drop_assumptions(propagator);
            if (!is_possible)
                fix(propagator, -model->choices.items[i]);
        }
    }
}

/* A model as GLPK's problem: a column for each variable that is still open. */

/* Failures are left in the model. */
struct linear_program {
    struct model *model;
    glp_prob *problem;
    int *column_of;         /* by variable; 0 for none */
    literal_list variables; /* by column; the first two are unused */
    double *point;          /* by variable: its fixed value, or the last that was read */
    literal_list terms;
    struct linear_row row;
    int *indices;
    double *weights;
};

/* Column 1 is held at 0 by a row, so that a bound of 1 on it makes a subproblem infeasible. */
enum { REFUTER = 1 };

static const double least_violation = 1e-3;

static void add_column(struct linear_program *program, literal term,
                       const struct propagator *propagator) {
    const int32_t variable = abs(term);
    if (is_constant(propagator_simplify(propagator, term)) || program->column_of[variable] != 0)
        return;
    program->column_of[variable] = glp_add_cols(program->problem, 1);
    glp_set_col_bnds(program->problem, program->column_of[variable], GLP_DB, 0, 1);
    model_push(program->model, &program->variables, variable);
}

static double program_value(const struct linear_program *program, literal term) {
    if (is_constant(term))
        return term == ALWAYS;
    return term > 0 ? program->point[term] : 1 - program->point[-term];
}

static literal substitute(const struct linear_program *program, literal term) {
    if (is_constant(term) || program->column_of[abs(term)] != 0)
        return term;
    return program_value(program, term) > 0.5 ? ALWAYS : NEVER;
}

static void add_row(struct linear_program *program, struct constraint constraint) {
    const struct linear_row *row = &program->row;
    program->terms.count = 0;
    for (size_t i = 0; i < constraint.count; i++)
        model_push(program->model, &program->terms, substitute(program, constraint.terms[i]));
    constraint.terms = program->terms.items;
    if (constraint_is_equation(&constraint))
        constraint.head = substitute(program, constraint.head);
    if (program->model->status != HT_OK ||
        !model_check(program->model, linear_row_set(&program->row, &constraint)))
        return;
    if (row->entries.count == 0 && (row->is_equation ? row->bound == 0 : row->bound <= 0))
        return;
    for (size_t i = 0; i < row->entries.count; i++) {
        program->indices[i + 1] = program->column_of[row->entries.items[i].variable];
        program->weights[i + 1] = row->entries.items[i].coefficient;
    }
    const int number = glp_add_rows(program->problem, 1);
    glp_set_mat_row(program->problem, number, (int)row->entries.count, program->indices,
                    program->weights);
    glp_set_row_bnds(program->problem, number, row->is_equation ? GLP_FX : GLP_LO, row->bound,
                     row->bound);
}

static void add_refuter(struct linear_program *program) {
    glp_add_cols(program->problem, 1);
    glp_set_col_bnds(program->problem, REFUTER, GLP_DB, 0, 1);
    glp_set_mat_row(program->problem, glp_add_rows(program->problem, 1), 1,
                    (const int[]){0, REFUTER}, (const double[]){0, 1});
    glp_set_row_bnds(program->problem, 1, GLP_UP, 0, 0);
    for (int column = 0; column <= REFUTER; column++)
        model_push(program->model, &program->variables, 0);
}

static void add_columns(struct linear_program *program, const struct propagator *propagator) {
    const struct model *model = program->model;
    for (size_t i = 0; i < model->choices.count; i++)
        add_column(program, model->choices.items[i], propagator);
    for (int column = REFUTER + 1; column <= glp_get_num_cols(program->problem); column++)
        glp_set_col_kind(program->problem, column, GLP_IV);
    struct constraint constraint;
    for (size_t cursor = 0; model_next(model, &cursor, &constraint);) {
        for (size_t i = 0; constraint.kind != CONSTRAINT_HINT && i < constraint.count; i++)
            add_column(program, constraint.terms[i], propagator);
        if (constraint_is_equation(&constraint))
            add_column(program, constraint.head, propagator);
    }
}

/* Leaves out the clauses, and the variables that the propagator has fixed. Release the program
 * even if the model fails. */
static struct linear_program program_load(struct model *model,
                                          const struct propagator *propagator) {
    const size_t slots = (size_t)model->variables + 1;
    struct linear_program program = {
        .model = model,
        .problem = glp_create_prob(),
        .column_of = model_allocate(model, slots, sizeof(int)),
        .point = model_allocate(model, slots, sizeof(double)),
        .indices = model_allocate(model, slots, sizeof(int)),
        .weights = model_allocate(model, slots, sizeof(double)),
    };
    if (!program.column_of || !program.point || !program.indices || !program.weights)
        return program;
    for (int32_t variable = 1; variable <= model->variables; variable++)
        program.point[variable] = propagator_simplify(propagator, variable) == ALWAYS;
    add_refuter(&program);
    add_columns(&program, propagator);
    struct constraint constraint;
    for (size_t cursor = 0; model_next(model, &cursor, &constraint);)
        if (constraint_is_equation(&constraint) || constraint.kind == CONSTRAINT_AT_LEAST)
            add_row(&program, constraint);
    return program;
}

static void program_release(struct linear_program *program) {
    if (program->problem)
        glp_delete_prob(program->problem);
    free(program->column_of);
    free(program->variables.items);
    free(program->point);
    free(program->terms.items);
    free(program->row.entries.items);
    free(program->indices);
    free(program->weights);
}

/* From the current relaxation. */
static void program_read_point(struct linear_program *program) {
    for (size_t column = REFUTER + 1; column < program->variables.count; column++)
        program->point[program->variables.items[column]] =
            glp_get_col_prim(program->problem, (int)column);
}

/* Adds rows for the clauses that the point breaks, and tells whether there were any. */
static bool program_add_broken_clauses(struct linear_program *program) {
    const int rows = glp_get_num_rows(program->problem);
    struct constraint constraint;
    for (size_t cursor = 0; model_next(program->model, &cursor, &constraint);) {
        if (constraint.kind != CONSTRAINT_CLAUSE)
            continue;
        double sum = 0;
        for (size_t i = 0; i < constraint.count; i++)
            sum += program_value(program, constraint.terms[i]);
        if (sum < 1 - least_violation)
            add_row(program, constraint);
    }
    return glp_get_num_rows(program->problem) > rows;
}

/* Narrows the current subproblem's bounds to what propagation gives. */
static void program_tighten(struct linear_program *program, struct propagator *propagator) {
    glp_prob *problem = program->problem;
    const int columns = (int)program->variables.count - 1;
    propagator_reset(propagator);
    bool is_feasible = !propagator->is_infeasible;
    for (int column = REFUTER + 1; is_feasible && column <= columns; column++) {
        const literal variable = program->variables.items[column];
        if (glp_get_col_lb(problem, column) > 0.5)
            is_feasible = propagator_assume(propagator, variable);
        else if (glp_get_col_ub(problem, column) < 0.5)
            is_feasible = propagator_assume(propagator, -variable);
    }
    if (!is_feasible)
        glp_set_col_bnds(problem, REFUTER, GLP_FX, 1, 1);
    for (int column = REFUTER + 1; is_feasible && column <= columns; column++) {
        const literal value = propagator_simplify(propagator, program->variables.items[column]);
        if (is_constant(value))
            glp_set_col_bnds(problem, column, GLP_FX, value == ALWAYS, value == ALWAYS);
    }
}

/* Branch and cut. GLPK starts with the model's equations, and is given clauses and reachability
 * cuts as its relaxations break them. */

static const double near_enough = 0.01;

struct ilp_search {
    struct encoding encoding;
    struct propagator propagator;
    struct linear_program program;
    bool *values; /* the program's point, rounded */
    bool has_play;
    size_t subproblems;
};

static bool is_settled(const struct linear_program *program, const struct piece_stage *stage) {
    bool has_placement = false;
    for (size_t i = 0; i < stage->flights.candidates.count; i++)
        has_placement |=
            program_value(program, stage->flights.candidates.items[i].chosen) > 1 - near_enough;
    for (size_t i = 0; has_placement && i < (size_t)stage->board.width * (size_t)stage->board.rows;
         i++)
        if (fabs(program_value(program, stage->board.cells[i]) - 0.5) < 0.5 - near_enough)
            return false;
    return has_placement;
}

static void round_point(struct ilp_search *search) {
    for (int32_t variable = 1; variable <= search->encoding.model.variables; variable++)
        search->values[variable] = search->program.point[variable] > 0.5;
}

static void add_rows(struct ilp_search *search) {
    struct encoding *encoding = &search->encoding;
    program_read_point(&search->program);
    if (program_add_broken_clauses(&search->program))
        return;
    round_point(search);
    for (size_t i = 0; i < encoding->stages.count; i++)
        if (is_settled(&search->program, &encoding->stages.items[i]))
            encoding_add_cuts(encoding, &encoding->stages.items[i], search->values);
    if (!encoding->model.contradictory)
        program_add_broken_clauses(&search->program);
}

/* Tries the likeliest placement of the first piece that is in doubt. */
static void branch(const struct ilp_search *search, glp_tree *tree) {
    const struct linear_program *program = &search->program;
    int best = 0;
    size_t stage = 0;
    for (int column = 1; column < (int)program->variables.count; column++) {
        if (!glp_ios_can_branch(tree, column))
            continue;
        const literal variable = program->variables.items[column];
        while (best == 0 && stage + 1 < search->encoding.stages.count &&
               variable > search->encoding.stages.items[stage].last_variable)
            stage++;
        if (best == 0 ||
            (variable <= search->encoding.stages.items[stage].last_variable &&
             program->point[variable] > program->point[program->variables.items[best]]))
            best = column;
    }
    glp_ios_branch_upon(tree, best, GLP_UP_BRNCH);
}

static void on_event(glp_tree *tree, void *context) {
    struct ilp_search *search = context;
    const struct model *model = &search->encoding.model;
    const int reason = glp_ios_reason(tree);
    if (reason == GLP_IPREPRO) {
        limits_progress(model->limits, "GLPK: subproblem %zu, %d columns, %d rows",
                        ++search->subproblems, glp_get_num_cols(search->program.problem),
                        glp_get_num_rows(search->program.problem));
        program_tighten(&search->program, &search->propagator);
    } else if (reason == GLP_IROWGEN) {
        add_rows(search);
    } else if (reason == GLP_IBRANCH) {
        branch(search, tree);
    }
    search->has_play |= reason == GLP_IBINGO;
    if (search->has_play || model->status != HT_OK || model->contradictory)
        glp_ios_terminate(tree);
}

/* Any solution will do. Preferring early pieces low leads to one sooner, and keeps the simplex
 * method from stalling on ties. */
static void prefer_low_placements(const struct ilp_search *search) {
    const size_t stages = search->encoding.stages.count;
    for (size_t i = 0; i < stages; i++) {
        const struct flight_graph *flights = &search->encoding.stages.items[i].flights;
        for (size_t j = 0; j < flights->candidates.count; j++) {
            const struct landing_candidate *candidate = &flights->candidates.items[j];
            const int column =
                is_constant(candidate->chosen) ? 0 : search->program.column_of[candidate->chosen];
            if (column != 0)
                glp_set_obj_coef(search->program.problem, column,
                                 (double)(stages - i) / (double)stages * candidate->spot.y);
        }
    }
}

static ht_status branch_and_cut(struct ilp_search *search, ht_error *error) {
    glp_prob *problem = search->program.problem;
    glp_smcp simplex;
    glp_init_smcp(&simplex);
    simplex.msg_lev = GLP_MSG_OFF;
    simplex.meth = GLP_DUALP;
    glp_iocp options;
    glp_init_iocp(&options);
    options.msg_lev = GLP_MSG_OFF;
    options.cb_func = on_event;
    options.cb_info = search;
    options.bt_tech = GLP_BT_DFS;
    options.pp_tech = GLP_PP_NONE;
    /* The rounding heuristic would accept solutions that add_rows never sees. */
    options.sr_heur = GLP_OFF;
    prefer_low_placements(search);
    glp_adv_basis(problem, 0);
    limits_progress(search->encoding.model.limits, "GLPK: root, %d columns, %d rows",
                    glp_get_num_cols(problem), glp_get_num_rows(problem));
    int code = glp_simplex(problem, &simplex);
    if (code == 0 && glp_get_status(problem) == GLP_NOFEAS)
        return HT_NO_RESULT;
    if (code == 0)
        code = glp_intopt(problem, &options);
    TRY(search->encoding.model.status);
    if (search->has_play)
        return HT_OK;
    if (search->encoding.model.contradictory ||
        (code == 0 && glp_mip_status(problem) == GLP_NOFEAS))
        return HT_NO_RESULT;
    return FAIL(error, HT_LIMIT, "GLPK gave up on a relaxation, with code %d", code);
}

static ht_status solve(struct ilp_search *search, ht_error *error) {
    struct model *model = &search->encoding.model;
    propagator_init(&search->propagator, model);
    propagator_probe(&search->propagator);
    TRY(model->status);
    if (search->propagator.is_infeasible)
        return HT_NO_RESULT;
    search->program = program_load(model, &search->propagator);
    search->values = model_allocate(model, (size_t)model->variables + 1, sizeof *search->values);
    return search->values ? branch_and_cut(search, error) : model->status;
}

static ht_status decide(const struct engine_task *task, int64_t number, play_list *play,
                        ht_error *error) {
    const struct formula_question question = {.number = number};
    struct ilp_search search = {0};
    ht_status status = encoding_build(task->game, &question, task->limits, &search.encoding, error);
    if (status == HT_OK)
        status = solve(&search, error);
    if (status == HT_OK)
        status = encoding_read_play(&search.encoding, search.values, play, error);
    free(search.values);
    program_release(&search.program);
    propagator_release(&search.propagator);
    encoding_release(&search.encoding);
    return status;
}

static ht_status run(const struct engine_task *task, ht_error *error) {
    int64_t last_number = 0;
    glp_term_out(GLP_OFF);
    return ask_questions(task, decide, &last_number, error);
}

ht_status ilp_engine(const struct engine_task *task, ht_error *error) {
    return run_isolated(run, task, error);
}
