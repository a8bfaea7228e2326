/* The command that searches for a construction: its bounds and rules, from its options. */
#include "reductions/discover.h"
#include "cli/command.h"
#include "reductions/construction.h"
#include "rules/rule_lines.h"
#include "solvers/solution.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_PARTS = 1000000, MOST_WORK = 1000000 };

static ht_status read_bound(const struct invocation *call, const char *name, int64_t low,
                            int64_t high, int32_t *bound) {
    int64_t value = *bound;
    TRY(option_integer(call, name, low, high, &value));
    *bound = (int32_t)value;
    return HT_OK;
}

static const char *const form_names[BOARD_FORMS] = {"side-by-side", "stacked", "lying"};

static ht_status read_form(const struct invocation *call, struct discovery_request *request) {
    static const char *const of_buckets[] = {"form",   "columns", "width",
                                             "period", "notches", "depth"};
    for (size_t i = 0; option_flag(call, "from") && i < COUNT_OF(of_buckets); i++)
        if (option_flag(call, of_buckets[i]))
            return USAGE_ERROR(call, "--from keeps its buckets, so --%s does not go with it",
                               of_buckets[i]);
    const char *form = option_text(call, "form");
    const char *goal = option_text(call, "goal");
    request->form = !form && option_flag(call, "columns") ? FORM_STACKED : FORM_SIDE_BY_SIDE;
    while (form && request->form < BOARD_FORMS && strcasecmp(form, form_names[request->form]) != 0)
        request->form++;
    if (request->form == BOARD_FORMS)
        return USAGE_ERROR(call, "--form is '%s', expected side-by-side, stacked or lying", form);
    if (request->form != FORM_STACKED && option_flag(call, "columns"))
        return USAGE_ERROR(
            call,
            "only stacked buckets have a fixed width, so --columns does not go with --form %s",
            form);
    if (request->form != FORM_SIDE_BY_SIDE && option_flag(call, "drain"))
        return USAGE_ERROR(call, "bars drain %s buckets, so --drain does not go with them",
                           form_names[request->form]);
    request->goal = goal && strcasecmp(goal, "survive") == 0 ? GOAL_SURVIVE : GOAL_CLEAR;
    return !goal || strcasecmp(goal, goal_names[request->goal]) == 0
               ? HT_OK
               : USAGE_ERROR(call, "--goal is '%s', expected clear or survive", goal);
}

static ht_status read_bounds(const struct invocation *call, struct discovery_request *request) {
    struct discovery_bounds *bounds = &request->bounds;
    *bounds = (struct discovery_bounds){.width = 4,
                                        .period = 6,
                                        .notches = 2,
                                        .depth = 1,
                                        .kinds = 4,
                                        .length = 12,
                                        .cap = 3,
                                        .height = 6,
                                        .work = 10};
    if (option_flag(call, "from")) {
        bounds->kinds = MOST_EARLY_KINDS;
        bounds->height = 8;
        bounds->cap = 4;
    }
    TRY(read_bound(call, "columns", 1, LANE_BITS, &bounds->columns));
    if (request->form != FORM_SIDE_BY_SIDE) {
        bounds->width = bounds->columns > STACK_COLUMNS + 3 ? 4 : 3;
        bounds->period = LONGEST_SEARCHED_PERIOD;
        bounds->kinds = 5;
        bounds->cap = LONGEST_CAP;
    }
    TRY(read_bound(call, "depth", 1, DEEPEST_NOTCH, &bounds->depth));
    TRY(read_bound(call, "width", 2, WIDEST_SHAFT, &bounds->width));
    TRY(read_bound(call, "period", 1, LONGEST_SEARCHED_PERIOD, &bounds->period));
    TRY(read_bound(call, "notches", 0, 2 * (int64_t)LONGEST_SEARCHED_PERIOD, &bounds->notches));
    TRY(read_bound(call, "kinds", 2, MOST_EARLY_KINDS, &bounds->kinds));
    TRY(read_bound(call, "length", 3, LONGEST_NUMBER, &bounds->length));
    TRY(read_bound(call, "cap", 0, LONGEST_CAP, &bounds->cap));
    TRY(read_bound(call, "height", 1, HIGHEST_STATE, &bounds->height));
    TRY(read_bound(call, "work", 1, MOST_WORK, &bounds->work));
    if (option_flag(call, "part") != option_flag(call, "parts"))
        return USAGE_ERROR(call, "--part and --parts go together, as in --part 2 --parts 8");
    request->part = request->parts = request->threads = 1;
    TRY(read_bound(call, "parts", 1, MOST_PARTS, &request->parts));
    TRY(read_bound(call, "part", 1, request->parts, &request->part));
    request->part--;
    request->effort = option_flag(call, "thorough") ? EFFORT_QUICK : EFFORT_LEAST;
    return option_threads(call, &request->threads);
}

static ht_status read_choices(const struct invocation *call, struct construction_choices *choices) {
    const char *rotation = option_text(call, "rotation");
    const char *agility = option_text(call, "agility");
    choices->rotation = rotation ? rotation_system_named(rotation) : NULL;
    if (rotation && !choices->rotation)
        return USAGE_ERROR(call, "--rotation is '%s', expected " ROTATION_CHOICES, rotation);
    choices->has_agility = agility != NULL;
    if (agility && !agility_named(agility, &choices->agility))
        return USAGE_ERROR(call, "--agility is '%s', expected " AGILITY_CHOICES, agility);
    return HT_OK;
}

static ht_status read_set(const struct invocation *call, struct rule_lines *lines) {
    const char *name = option_text(call, "set");
    for (size_t set = 0; name && set < PIECE_SETS; set++) {
        if (strcasecmp(name, piece_set_names[set]) == 0) {
            lines->sets[set] = true;
            return HT_OK;
        }
    }
    return name ? USAGE_ERROR(call, "--set is '%s', expected " PIECE_SET_CHOICES, name) : HT_OK;
}

/* The given rules already have --rotation in them. Another system would lose their own lines. */
static ht_status choose_base(const struct invocation *call,
                             const struct construction_choices *choices, const struct rules *given,
                             struct rule_lines *lines) {
    if (given && lines->base && !choices->rotation &&
        strcmp(lines->base->name, given->rotation->name) != 0)
        return USAGE_ERROR(call, "%s has rotation %s and %s has %s, expected --rotation to choose",
                           option_text(call, "rules"), lines->base->name, option_text(call, "from"),
                           given->rotation->name);
    lines->base = given ? given->rotation : choices->rotation ? choices->rotation : lines->base;
    return HT_OK;
}

/* The options are laid over the given rules, if there are any. */
static ht_status read_rules(const struct invocation *call,
                            const struct construction_choices *choices, const struct rules *given,
                            struct rules *rules, struct rotation_system **owned) {
    struct rule_lines lines = {0};
    if (given) {
        lines.agility = given->agility;
        lines.entry_any = given->entry_any;
        lines.hold = given->hold;
    }
    struct text text = {0};
    struct scanner scanner = {.name = "the rules", .error = call->error};
    ht_status status = HT_OK;
    if (option_flag(call, "rules")) {
        TRY(text_read(option_text(call, "rules"), call->limits, &text, call->error));
        scanner = scanner_start(&text, call->error);
        status = rule_lines_read_file(&scanner, &lines);
    }
    if (status == HT_OK)
        status = read_set(call, &lines);
    if (status == HT_OK)
        status = choose_base(call, choices, given, &lines);
    lines.agility = choices->has_agility ? choices->agility : lines.agility;
    if (status == HT_OK)
        status = rule_lines_finish(&lines, &scanner, rules, owned);
    /* A file gives its tables as changes to a built-in system. */
    if (*owned && (*owned)->base->base)
        (*owned)->base = (*owned)->base->base;
    text_release(&text);
    return status;
}

static ht_status read_letters(const struct invocation *call, const char *name, kind_set known,
                              kind_set *kinds) {
    const char *letters = option_text(call, name);
    for (const char *at = letters; at && *at; at++) {
        enum piece piece = PIECE_I;
        if (*at == ',' || *at == ' ')
            continue;
        if (!kind_from_letter(*at, &piece) || !(known & kind_bit(piece)))
            return USAGE_ERROR(call, "--%s is '%s', but each letter must be %s", name, letters,
                               kinds_text(known).text);
        *kinds |= kind_bit(piece);
    }
    return *kinds || !letters ? HT_OK
                              : USAGE_ERROR(call, "expected --%s with letters, such as JLOS", name);
}

static ht_status read_kinds(const struct invocation *call, struct discovery_request *request) {
    const kind_set known = request->rules.rotation->kinds;
    request->keeps_pieces = request->from && !option_flag(call, "pieces");
    request->kinds = request->keeps_pieces ? known : 0;
    TRY(read_letters(call, "pieces", known, &request->kinds));
    if (!request->kinds)
        return USAGE_ERROR(call, "expected --pieces with letters, such as JLOS");
    return read_letters(call, "drain", request->kinds, &request->drain);
}

static ht_status report_none(const struct invocation *call, const struct discovery_request *request,
                             const struct discovery *found) {
    const struct discovery_bounds *bounds = &request->bounds;
    char buckets[160] = "the board that was given";
    char columns[32] = "";
    if (bounds->columns > 0)
        snprintf(columns, sizeof columns, " --columns %d", (int)bounds->columns);
    if (request->open_text)
        snprintf(buckets, sizeof buckets, "%" PRIu64 " boards that the open cells give",
                 found->boards);
    else if (!request->from && request->rules.agility == AGILITY_HARD_DROP)
        snprintf(buckets, sizeof buckets, "--width %d, with no notches, which no drop could fill",
                 (int)bounds->width);
    else if (!request->from)
        snprintf(buckets, sizeof buckets,
                 "--form %s%s --width %d --period %d --notches %d --depth %d",
                 form_names[request->form], columns, (int)bounds->width, (int)bounds->period,
                 (int)bounds->notches, (int)bounds->depth);
    return FAIL(call->error, HT_NO_RESULT,
                "no construction was found under rotation %s, agility %s%s%s\n"
                "bounds of the buckets: %s\n"
                "bounds of the pieces:  --kinds %d --length %d --cap %d --height %d --work %d\n"
                "searched, in part %d of %d: %" PRIu64 " jobs on %" PRIu64 " buckets, %" PRIu64
                " of them cut short by --work; %" PRIu64 " candidates were not proved\n"
                "This is no evidence that the game is easy.",
                request->rules.rotation->name, agility_names[request->rules.agility],
                *found->obstacle ? ": " : "", found->obstacle, buckets, (int)bounds->kinds,
                (int)bounds->length, (int)bounds->cap, (int)bounds->height, (int)bounds->work,
                (int)request->part + 1, (int)request->parts, found->jobs, found->buckets,
                found->jobs_cut, found->unproved);
}

static ht_status search(struct invocation *call, struct discovery_request *request) {
    TRY(read_kinds(call, request));
    if (request->rules.agility == AGILITY_HARD_DROP &&
        (option_flag(call, "period") || option_flag(call, "notches")))
        fputs("--period and --notches have no effect under hard-drop\n", stderr);
    struct discovery found;
    TRY(discover(request, &found, call->error));
    if (!found.text)
        return report_none(call, request, &found);
    progress_clear();
    fputs(found.text, call->out);
    fprintf(stderr, "proved for every size, in job %" PRIu64 "\n", found.job + 1);
    free(found.text);
    return HT_OK;
}

static ht_status run_discover(struct invocation *call) {
    struct discovery_request request = {.checkpoint = option_text(call, "checkpoint"),
                                        .limits = call->limits};
    struct construction_choices choices = {0};
    TRY(read_form(call, &request));
    TRY(read_bounds(call, &request));
    TRY(read_choices(call, &choices));
    struct construction *from = NULL;
    struct rotation_system *owned = NULL;
    char *open_text = NULL;
    ht_status status = option_flag(call, "from")
                           ? discovery_load_board(option_text(call, "from"), &choices, call->limits,
                                                  &from, &open_text, call->error)
                           : HT_OK;
    request.from = from;
    request.open_text = open_text;
    if (status == HT_OK)
        status = read_rules(call, &choices, from ? &from->rules : NULL, &request.rules, &owned);
    if (status == HT_OK)
        status = search(call, &request);
    construction_free(from);
    free(open_text);
    free(owned);
    return status;
}

static const struct option_spec options[] = {
    {"pieces", "KINDS", "the kinds that may be used, such as JLOS", NULL},
    {"rotation", "NAME", ROTATION_CHOICES " (default instant)", "instant srs srs+ nes"},
    OPTION_AGILITY,
    {"rules", "FILE", "take pieces, kicks and the rest from a rules file", INPUT_FILE},
    {"set", "NAME", "add " PIECE_SET_CHOICES, "dominoes trominoes pentominoes"},
    {"goal", "NAME", "clear (default) or survive", "clear survive"},
    {"from", "FILE", "keep this construction's board, but for cells marked ?", INPUT_FILE},
    {"form", "NAME", "of the buckets: side-by-side (default), stacked or lying",
     "side-by-side stacked lying"},
    {"columns", "N", "the whole board's width, with stacked buckets", NULL},
    {"width", "N", "columns of a bucket, with its notches (default 4)", NULL},
    {"period", "N", "rows after which the notches repeat (default 6)", NULL},
    {"notches", "N", "cells of notches in a period (default 2)", NULL},
    {"depth", "N", "the most columns that a notch is deep (default 1)", NULL},
    {"drain", "KINDS", "fill the well with a mix of these kinds", NULL},
    {"kinds", "N", "kinds before the key (default 4; 7 with --from)", NULL},
    {"length", "N", "pieces in opening, filler and closing (default 12)", NULL},
    {"cap", "N", "pieces in the cap (default 3; 4 with --from)", NULL},
    {"height", "N", "unfinished rows in a bucket (default 6; 8 with --from)", NULL},
    {"work", "N", "millions of steps for each job (default 10)", NULL},
    {"thorough", NULL, "let the prover follow more strays, as audit --quick does", NULL},
    OPTION_THREADS,
    OPTION_CHECKPOINT,
    {"parts", "N", "cut the search into N parts", NULL},
    {"part", "K", "and run only part K, from 1", NULL},
    {0},
};

const struct command discover_command = {
    .name = "discover",
    .operands = "",
    .summary = "search for a construction that uses only some kinds of piece",
    .details = "Writes a construction that `audit` proves, small ones first (exit 0). If there\n"
               "is none within the bounds, it states them (exit 1). It exits 3 at a limit. The\n"
               "file does not depend on the number of threads. Stacked and lying buckets have\n"
               "the defaults --width 3 --period 12 --kinds 5 --cap 8. With --from and no\n"
               "--pieces, the file's own pieces are kept.",
    .example = "hardtris discover --pieces JLOS --agility hard-drop -o jlos.construction\nhardtris "
               "discover --from narrow --goal survive -o survival.construction",
    .options = options,
    .run = run_discover,
};
