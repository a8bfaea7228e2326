#include "solvers/encoding/formula.h"

#include "solvers/encoding/constraints/build.h"
#include "solvers/encoding/constraints/size.h"
#include "solvers/encoding/encode.h"
#include "solvers/excerpt.h"
#include "solvers/solve.h"

#include <strings.h>

static const struct formula_format formats[] = {
    {"cnf", "cnf", FORMULA_CLAUSES, OBJECTIVE_NEVER, write_cnf, 0},
    {"wcnf", "wcnf", FORMULA_CLAUSES, OBJECTIVE_ALWAYS, write_wcnf, 0},
    {"wcnf22", "wcnf", FORMULA_CLAUSES, OBJECTIVE_ALWAYS, write_wcnf22, 0},
    {"opb", "opb", FORMULA_PSEUDO_BOOLEAN, OBJECTIVE_IF_ASKED, write_opb, 0},
    {"opb16", "opb", FORMULA_PSEUDO_BOOLEAN, OBJECTIVE_IF_ASKED, write_opb16, 0},
    {"lp", "lp", FORMULA_LINEAR, OBJECTIVE_IF_ASKED, write_lp, 0},
    {"mps", "mps", FORMULA_LINEAR, OBJECTIVE_IF_ASKED, write_mps, 8},
};

const struct formula_format *formula_format_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    return NULL;
}

ht_status formula_choose(const ht_game *game, const char *name,
                         const struct formula_format **format, bool *optimize, ht_error *error) {
    *format = formula_format_named(name);
    if (!*format)
        return FAIL(error, HT_BAD_INPUT, "unknown format '%s', expected " FORMULA_FORMAT_CHOICES,
                    name);
    if (*optimize && (*format)->objective == OBJECTIVE_NEVER)
        return FAIL(
            error, HT_BAD_INPUT,
            "a cnf formula has no objective: to optimize, use wcnf, wcnf22, opb, lp or mps");
    if (*optimize)
        TRY(check_optimizable(game, error));
    *optimize |= (*format)->objective == OBJECTIVE_ALWAYS && goal_has_number(game->goal);
    return HT_OK;
}

ht_status formula_build(const ht_game *game, struct formula_question question,
                        const ht_limits *limits, struct exported_formula *formula,
                        ht_error *error) {
    *formula = (struct exported_formula){0};
    question.number = big_clamp(game->goal_number, INT64_MAX / 8);
    const int64_t pieces = pieces_that_matter(game, question.optimize);
    TRY(encoding_check_size(game, pieces, &question, limits, error));
    TRY(excerpt_expand(game, pieces, question.optimize, limits, &formula->game, error));
    return encoding_build(&formula->game, &question, limits, &formula->encoding, error);
}

void formula_release(struct exported_formula *formula) {
    encoding_release(&formula->encoding);
    expanded_game_release(&formula->game);
}
