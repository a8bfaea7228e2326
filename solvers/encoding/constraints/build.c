#include "solvers/encoding/constraints/build.h"

#include "rules/bounds.h"
#include "solvers/encoding/constraints/parts.h"
#include "solvers/encoding/constraints/play_variables.h"
#include "solvers/encoding/constraints/size.h"

/* False if tiles were tried and given up. Without a table, it goes by steps. */
static bool add_game(struct encoding *encoding, struct tile_table *table) {
    const struct expanded_game *game = encoding->game;
    const struct formula_question *question = &encoding->question;
    encoding->counts =
        count_play_cells(&encoding->model, game, question->optimize ? -1 : question->number);
    const int64_t ceiling =
        game->goal == GOAL_HEIGHT && !question->optimize ? question->number : encoding->counts.rows;
    encoding->ceiling = (int32_t)(ceiling < game->board.height ? ceiling : game->board.height);
    encoding->by_tiles = table != NULL;
    if (!encoding->counts.is_possible || ceiling < game->board.stack)
        CLAUSE(&encoding->model, NEVER);
    else if (!table)
        encode_steps(encoding);
    else if (!encode_tiles(encoding, table))
        return false;
    if (model_goes_on(&encoding->model) && !encoding->is_cut_short)
        add_goal(encoding);
    return true;
}

static ht_status add_all(struct encoding *encoding, struct tile_table *table) {
    const bool is_exported = encoding->question.kind != FORMULA_LAZY;
    if (is_exported)
        play_variables_reserve(encoding);
    add_game(encoding, table);
    if (is_exported && !encoding->is_cut_short)
        play_variables_define(encoding);
    return encoding->model.status;
}

/* A pass that only counts fails for want of memory if a single piece is too much. */
static ht_status end_counting(struct encoding *pass) {
    const ht_limits *limits = pass->model.limits;
    ht_status status = pass->model.status;
    if (pass->model.is_too_large)
        (void)check_formula_size(limits, rough_bytes(pass->game, &pass->question),
                                 pass->model.error);
    else if (status == HT_OK && !pass->is_survey)
        status = check_formula_size(limits, measured_bytes(pass), pass->model.error);
    encoding_release(pass);
    return status;
}

static ht_status measure(struct encoding pass, struct tile_table *table) {
    pass.model.only_counts = true;
    add_all(&pass, table);
    return end_counting(&pass);
}

/* Lists the tiles, and studies them. Sets *table to NULL if steps are better. */
static ht_status survey_tiles(struct encoding pass, struct tile_table **table) {
    /* Tiles do not count how many rows vanish at once. */
    const bool is_tried = !pass.question.by_steps &&
                          (pass.game->goal != GOAL_TETRISES || pass.bounds.height <= TETRIS_ROWS);
    pass.is_survey = pass.model.only_counts = true;
    if (!is_tried || !add_game(&pass, *table))
        *table = NULL;
    return end_counting(&pass);
}

static ht_status build_from(struct encoding *encoding, struct tile_table *table) {
    const struct encoding fresh = *encoding;
    TRY(survey_tiles(fresh, &table));
    const bool is_measured =
        rough_bytes(fresh.game, &fresh.question) > (double)limits_memory(fresh.model.limits);
    if (is_measured)
        TRY(measure(fresh, table));
    const ht_status status = add_all(encoding, table);
    if (!encoding->model.is_too_large || is_measured)
        return status;
    /* The message should name the size of the whole. */
    encoding_release(encoding);
    TRY(measure(fresh, table));
    return status;
}

ht_status encoding_build(const struct expanded_game *game, const struct formula_question *question,
                         const ht_limits *limits, struct encoding *encoding, ht_error *error) {
    const kind_set kinds = kinds_of_queue(game);
    *encoding = (struct encoding){
        .game = game,
        .question = *question,
        .model = {.limits = limits, .error = error, .keeps_names = question->keeps_names},
        .bounds = rule_bounds_of(game->rules.rotation, kinds),
        .sky = ample_sky(game->rules, kinds, game->board.width)};
    struct tile_table table = {0};
    const ht_status status = build_from(encoding, &table);
    tile_table_release(&table);
    return status;
}
