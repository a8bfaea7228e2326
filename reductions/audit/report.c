/* An audit as hardtris/audit.h hands it out, and as `audit` prints it. */
#include "base/options.h"
#include "base/output.h"
#include "reductions/audit/audit.h"
#include "reductions/reduction.h"
#include "reductions/theorem/theorem.h"

#include <hardtris/audit.h>
#include <inttypes.h>
#include <stdlib.h>

enum { SEARCH_SECONDS = 30, USUAL_SURVIVORS = 3 };

struct ht_audit {
    struct construction *construction;
    char *title;
    int64_t budget;
    size_t survivors;     /* how many are shown */
    bool saves_survivors; /* they were asked for, so the caller writes their files */
    struct audit result;
    bool has_tried_lean;
    ht_error lean_cause; /* why no theorem was written, or an empty text */
};

static const char *const verdict_names[] = {
    [HT_PROVED] = "proved", [HT_REFUTED] = "refuted", [HT_OPEN] = "open"};
static const char *const result_names[] = {"holds", "FAILS", "not checked"};

static void print_lemma(FILE *stream, const struct lemma *lemma) {
    fprintf(stream, "%-11s %-10s %s", result_names[lemma->result], lemma->name, lemma->statement);
    if (lemma->result == LEMMA_HOLDS)
        fprintf(stream, ": %" PRIu64 " cases", lemma->cases);
    if (lemma->doomed_later > 0 && lemma->result == LEMMA_HOLDS)
        fprintf(stream, ", %" PRIu64 " of them within %" PRIu32 " more piece%s",
                lemma->doomed_later, lemma->lookahead, lemma->lookahead == 1 ? "" : "s");
    fputc('\n', stream);
    if (lemma->result == LEMMA_FAILS)
        fprintf(stream, "%-22s %s\n", "", lemma->cause);
}

static void print_trials(FILE *stream, const struct audit *audit) {
    bool any = false;
    for (size_t i = 0; i < audit->trials.count; i++) {
        const struct audit_trial *trial = &audit->trials.items[i];
        if (trial->outcome == OUTCOME_UNKNOWN)
            continue;
        fputs(any ? "" : "Solved in full, and right:\n", stream);
        fprintf(stream, "  %-3s  %s\n", trial->has_triples ? "yes" : "no", trial_text(trial).text);
        any = true;
    }
    fputs(any ? "" : "No small instance was solved in full.\n", stream);
}

static void print_survivors(FILE *stream, const ht_audit *whole, const char *stray) {
    const struct audit *audit = &whole->result;
    if (whole->survivors == 0)
        return;
    fprintf(stream, "\n%s, in the game of %s.\n",
            audit->survivors.items[0].ends_number
                ? "Positions that survive to the end of a split number, smallest first"
                : "No split number was seen to survive to its end. These lived longest",
            trial_text(audit->survivor_trial).text);
    fputs("Letters are that number's pieces, and + are earlier ones.\n", stream);
    for (size_t i = 0; i < whole->survivors; i++) {
        const struct survivor *survivor = &audit->survivors.items[i];
        fprintf(stream, "\nsurvivor %zu, after %zu pieces: piece %zu, %c, left number %zu", i + 1,
                survivor->pieces, survivor->stray + 1, piece_letter(survivor->piece),
                survivor->number + 1);
        if (stray && whole->saves_survivors)
            fprintf(stream, " (%s-%zu.game, %s-%zu.svg)", stray, i + 1, stray, i + 1);
        fprintf(stream, "\n%s", survivor->picture);
    }
    fputs(whole->saves_survivors
              ? "\nA survivor whose game is lost may still be won with other numbers.\n"
              : "\nWith " OPTION("survivors") " they are written as games and pictures.\n",
          stream);
}

static bool has_passed(const ht_audit *whole) {
    return whole->result.verdict == HT_PROVED && !*whole->lean_cause.message;
}

static void print_conclusion(FILE *stream, const ht_audit *whole, const char *stray) {
    const struct audit *audit = &whole->result;
    const struct audit_trial *witness = audit->witness;
    if (audit->verdict == HT_PROVED) {
        fprintf(
            stream,
            "For every s >= 1 and T whose counts are whole, and all 3s numbers with sum sT and\n"
            "T/4 < a < T/2, the game can be won just when the numbers split into triples.\n"
            "Any instance can be padded into such numbers, so these games are NP-hard.\n"
            "Why these checks imply that: \"%s\" in audit.md.\n",
            audit->attempt.argument);
    } else if (witness) {
        fprintf(stream, "The numbers %s %s.\n", trial_text(witness).text,
                witness->has_triples ? "split into triples, but their game cannot be won"
                                     : "do not split into triples, but their game can be won");
        if (stray && audit->stray_certificate)
            fprintf(stream, "The game is in %s.game, and the play in %s.cert\n", stray, stray);
        else if (stray)
            fprintf(stream, "The game is in %s.game\n", stray);
    } else if (attempt_shows_claim(&audit->attempt)) {
        fputs("The game is right for all numbers with T/4 < a < T/2 whose counts are whole.\n"
              "But those may be too few for hardness.\n",
              stream);
    } else {
        print_trials(stream, audit);
        if (stray && audit->stray_game)
            fprintf(stream, "A play that breaks '%s' is in %s.game and %s.cert\n",
                    audit->stray_lemma ? audit->stray_lemma->name : "numbers", stray, stray);
    }
    if (audit->stray_piece.node)
        fprintf(stream, "In that play piece %zu, %c, leaves the bucket of number %zu.\n",
                audit->stray_piece.index + 1, piece_letter(audit->stray_piece.piece),
                audit->stray_piece.number + 1);
    print_survivors(stream, whole, stray);
    if (audit->verdict == HT_OPEN && audit->attempt.is_over_budget)
        fprintf(stream,
                "\nThe budget ran out. Raise it: " OPTION_SET(
                    "budget", "%" PRId64) " allows four times as many steps.\n",
                4 * whole->budget);
    if (audit->is_resumed)
        fputs("\nThis run went on from a checkpoint, and trusts the work in it.\n", stream);
    if (*whole->lean_cause.message)
        fprintf(stream, "\nNo file for Lean was written: %s.\n", whole->lean_cause.message);
    fprintf(stream, "\nverdict: %s\n%s", verdict_names[audit->verdict],
            has_passed(whole)              ? "PASSED\n"
            : audit->verdict == HT_REFUTED ? "FAILED\n"
                                           : "");
}

/* The file's name, and every change to its board and its queue. The caller frees it. NULL when out
 * of memory. */
static char *title_of(const struct construction *construction) {
    const struct construction_choices *choices = &construction->choices;
    char width[32] = "";
    if (choices->width != 0)
        snprintf(width, sizeof width, " at width %" PRIu32, choices->width);
    const bool has_other_goal = construction->goal != construction->default_goal;
    char *title = NULL;
    return asprintf(&title, "%s%s%s%s%s%s%s%s%s", construction->name,
                    *choices->without ? " without its " : "", choices->without, width,
                    construction->filler ? " with the filler " : "",
                    construction->filler ? construction->filler : "",
                    choices->has_reservoir ? " with a reservoir" : "",
                    has_other_goal ? " for the goal " : "",
                    has_other_goal ? goal_names[construction->goal] : "") < 0
               ? NULL
               : title;
}

static void print_audit(FILE *stream, const ht_audit *whole, const char *stray) {
    const struct construction *construction = whole->construction;
    const struct audit *audit = &whole->result;
    fprintf(stream, "audit of %s", whole->title);
    fprintf(stream, ", rotation %s%s, agility %s%s%s\n\n", construction->rules.rotation->name,
            construction->rules.rotation->base ? " with the file's changes" : "",
            agility_names[construction->rules.agility],
            construction->rules.entry_any ? ", entry any" : "",
            construction->rules.hold ? ", hold" : "");
    for (size_t i = 0; i < audit->attempt.lemmas.count; i++)
        print_lemma(stream, &audit->attempt.lemmas.items[i]);
    fputc('\n', stream);
    print_conclusion(stream, whole, stray);
}

static json_t *lemma_json(const struct lemma *lemma) {
    static const char *const results[] = {"holds", "fails", "not-checked"};
    return json_pack("{ss ss ss so so so so so ss?}", "name", lemma->name, "statement",
                     lemma->statement, "result", results[lemma->result], "cases",
                     json_count(lemma->cases), "doomed_at_once", json_count(lemma->doomed_at_once),
                     "doomed_later", json_count(lemma->doomed_later), "detours",
                     json_count(lemma->detours), "lookahead", json_count(lemma->lookahead), "cause",
                     lemma->result == LEMMA_FAILS ? lemma->cause : NULL);
}

static json_t *trial_json(const struct audit_trial *trial) {
    return json_pack("{ss sb sb}", "numbers", trial_text(trial).text, "triples", trial->has_triples,
                     "won", trial->outcome == OUTCOME_SATISFIABLE);
}

static json_t *audit_json(const struct construction *construction, const char *title,
                          const struct audit *audit) {
    const struct construction_choices *choices = &construction->choices;
    json_t *json = json_pack(
        "{ss sb so ss? so ss? ss ss s[] s[o] ss? so so s[]}", "verdict",
        verdict_names[audit->verdict], "passed", audit->verdict == HT_PROVED, "construction",
        json_text(title), "filler", construction->filler, "width",
        choices->width ? json_count(choices->width) : json_null(), "without",
        *choices->without ? choices->without : NULL, "rotation", construction->rules.rotation->name,
        "agility", agility_names[construction->rules.agility], "lemmas", "on_paper",
        json_sprintf("\"%s\" in audit.md", audit->attempt.argument), "stray_lemma",
        audit->stray_lemma ? audit->stray_lemma->name : NULL, "stray_piece",
        audit->stray_piece.node ? json_count(audit->stray_piece.index + 1) : json_null(), "witness",
        audit->witness ? trial_json(audit->witness) : json_null(), "solved");
    bool built = true;
    for (size_t i = 0; i < audit->attempt.lemmas.count; i++)
        built &= json_array_append_new(json_object_get(json, "lemmas"),
                                       lemma_json(&audit->attempt.lemmas.items[i])) == 0;
    for (size_t i = 0; i < audit->trials.count; i++)
        if (audit->trials.items[i].outcome != OUTCOME_UNKNOWN)
            built &= json_array_append_new(json_object_get(json, "solved"),
                                           trial_json(&audit->trials.items[i])) == 0;
    if (!built)
        json_decref(json);
    return built ? json : NULL;
}

/* What a researcher needs to go on. */
static json_t *way_on_json(const ht_audit *whole) {
    const struct audit *audit = &whole->result;
    json_t *survivors = json_array();
    for (size_t i = 0; i < whole->survivors; i++) {
        const struct survivor *survivor = &audit->survivors.items[i];
        survivors = json_appended(survivors,
                                  json_pack("{ss so so so sb ss}", "numbers",
                                            trial_text(audit->survivor_trial).text, "pieces",
                                            json_count(survivor->pieces), "number",
                                            json_count(survivor->number + 1), "stray_piece",
                                            json_count(survivor->stray + 1), "ends_number",
                                            survivor->ends_number, "picture", survivor->picture));
    }
    return json_pack("{ss sI sb sb so}", "goal", goal_names[whole->construction->goal], "budget",
                     (json_int_t)whole->budget, "over_budget", audit->attempt.is_over_budget,
                     "resumed", audit->is_resumed, "survivors", survivors);
}

/* Its `passed` replaces that of the verdict alone. */
static json_t *lean_json(const ht_audit *whole) {
    const char *cause = *whole->lean_cause.message ? whole->lean_cause.message : NULL;
    return json_pack("{sb so}", "passed", has_passed(whole), "lean",
                     whole->has_tried_lean
                         ? json_pack("{sb ss?}", "written", !cause, "cause", cause)
                         : json_null());
}

ht_status ht_audit_write_lean(ht_audit *audit, const ht_limits *limits, FILE *stream,
                              ht_error *error) {
    ht_error cause = {0};
    const ht_status status =
        lean_file_write(audit->construction, audit->title, &audit->result, limits, stream, &cause);
    audit->has_tried_lean = status == HT_OK || status == HT_NO_RESULT;
    audit->lean_cause = status == HT_NO_RESULT ? cause : (ht_error){0};
    return status == HT_OK ? HT_OK : FAIL(error, status, "%s", cause.message);
}

ht_status ht_audit_write_paper(const ht_audit *audit, const ht_limits *limits, FILE *stream,
                               ht_error *error) {
    return paper_write(audit->construction, audit->title, &audit->result, limits, stream, error);
}

ht_status ht_audit_write(const ht_audit *audit, const char *saved_as, ht_style style, FILE *stream,
                         ht_error *error) {
    if (style == HT_JSON)
        return json_write_line(
            stream,
            json_joined(audit_json(audit->construction, audit->title, &audit->result),
                        json_joined(way_on_json(audit), lean_json(audit))),
            error);
    print_audit(stream, audit, saved_as);
    return stream_check(stream, error);
}

ht_status ht_audit_run(const ht_reduce_options *construction, const ht_options *options,
                       const ht_limits *limits, ht_audit **audit, ht_error *error) {
    *audit = NULL;
    struct audit_request request = {.search_seconds = SEARCH_SECONDS,
                                    .limits = limits,
                                    .wants_stray = true,
                                    .budget = 1,
                                    .checkpoint = named_text(options, "checkpoint")};
    int64_t survivors = USUAL_SURVIVORS;
    const char *filler = named_text(options, "filler");
    bool is_quick = false;
    TRY(options_check(options, JOB_AUDIT, error));
    TRY(named_flag(options, "quick", &is_quick, error));
    TRY(named_seconds(options, "search", &request.search_seconds, error));
    TRY(named_integer(options, "budget", 1, MOST_BUDGET, &request.budget, error));
    TRY(named_integer(options, "survivors", 0, MOST_SURVIVORS, &survivors, error));
    request.survivors = (size_t)survivors;
    request.effort = is_quick ? EFFORT_QUICK : EFFORT_FULL;
    ht_audit *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    ht_status status = reduce_options_construction(construction, &made->construction, error);
    if (status == HT_OK && filler)
        status = construction_set_filler(made->construction, filler, error);
    made->title = status == HT_OK ? title_of(made->construction) : NULL;
    if (status == HT_OK && !made->title)
        status = FAIL_NO_MEMORY(error);
    request.construction = made->construction;
    if (status == HT_OK)
        status = audit_run(&request, &made->result, error);
    made->budget = request.budget;
    made->survivors = request.survivors > 0 ? made->result.survivors.count : 0;
    made->saves_survivors = named_text(options, "survivors") != NULL;
    if (status == HT_OK)
        *audit = made;
    else
        ht_audit_free(made);
    return status;
}

ht_answer ht_audit_verdict(const ht_audit *audit) {
    return audit->result.verdict;
}

const ht_game *ht_audit_game(const ht_audit *audit) {
    return audit->result.stray_game;
}

const ht_certificate *ht_audit_play(const ht_audit *audit) {
    return audit->result.stray_certificate;
}

const ht_game *ht_audit_survivor(const ht_audit *audit, size_t index, const ht_game **origin,
                                 const ht_certificate **play) {
    if (index >= audit->survivors)
        return NULL;
    if (origin)
        *origin = audit->result.survivor_origin;
    if (play)
        *play = audit->result.survivors.items[index].play;
    return audit->result.survivors.items[index].game;
}

void ht_audit_free(ht_audit *audit) {
    if (!audit)
        return;
    audit_release(&audit->result);
    construction_free(audit->construction);
    free(audit->title);
    free(audit);
}
