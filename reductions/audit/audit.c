#include "reductions/audit/audit.h"

#include "reductions/audit/witness/stray_play.h"
#include "reductions/normalise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void drop_stray(struct audit *audit) {
    ht_game_free(audit->stray_game);
    ht_certificate_free(audit->stray_certificate);
    audit->stray_game = NULL;
    audit->stray_certificate = NULL;
}

static ht_status solve_trial(const struct audit_request *request, struct audit_trial *trial,
                             double seconds, struct audit *audit, ht_error *error) {
    limits_progress(request->limits, "solving the game of %s", trial_text(trial).text);
    struct solution solution = {0};
    TRY(trial_game(request->construction, trial, &audit->stray_game, error));
    const ht_status status =
        solve_briefly(audit->stray_game, seconds, request->limits, &solution, error);
    audit->stray_certificate = solution.play;
    trial->outcome = solution.outcome;
    if (status == HT_OK && trial_refutes(trial))
        audit->witness = audit->stray_trial = trial;
    else
        drop_stray(audit);
    return status;
}

/* Each round gives the games that are still undecided four times as long. */
static ht_status look_for_witness(const struct audit_request *request, struct audit *audit,
                                  ht_error *error) {
    const double deadline = clock_seconds() + request->search_seconds;
    TRY(trials_list(request->construction, request->limits, &audit->trials, error));
    double seconds = 0.02;
    for (bool any_left = true; any_left; seconds *= 4) {
        any_left = false;
        for (size_t i = 0; i < audit->trials.count && !audit->witness && clock_seconds() < deadline;
             i++) {
            if (audit->trials.items[i].outcome != OUTCOME_UNKNOWN)
                continue;
            TRY(solve_trial(request, &audit->trials.items[i],
                            fmin(seconds, deadline - clock_seconds()), audit, error));
            any_left = seconds < request->search_seconds;
        }
    }
    return HT_OK;
}

static ht_status look_for_stray(const struct audit_request *request, struct audit *audit,
                                ht_error *error) {
    const bool row_vanishes = audit->attempt.failed == STEP_ROWS_STAY;
    if (!row_vanishes && interner_count(&audit->attempt.footprints.all) == 0)
        return HT_OK;
    for (size_t i = 0, tried = 0; i < audit->trials.count && tried < 2 && !audit->stray_certificate;
         i++) {
        const struct audit_trial *trial = &audit->trials.items[i];
        if (!trial->has_triples || trial->triples != (row_vanishes ? 1 : 2))
            continue;
        tried++;
        audit->stray_trial = trial;
        TRY(trial_game(request->construction, trial, &audit->stray_game, error));
        const struct stray_request stray = {request->construction, trial, audit->stray_game,
                                            request->limits};
        TRY(row_vanishes ? find_early_row(&stray, &audit->stray_certificate, error)
                         : find_split_number(&stray, &audit->attempt.footprints,
                                             &audit->stray_certificate, error));
        if (!audit->stray_certificate)
            drop_stray(audit);
    }
    int64_t value = 0;
    const ht_status status = audit->stray_game
                                 ? play_judge(audit->stray_game, audit->stray_certificate, false,
                                              request->limits, &value, error)
                                 : HT_OK;
    return status == HT_NO_RESULT ? HT_INTERNAL : status;
}

/* The first piece that the proof could not rule out need not be the one that strays in the play. */
static ht_status name_stray(const struct audit_request *request, struct audit *audit,
                            ht_error *error) {
    if (audit->stray_game && audit->attempt.failed != STEP_NUMBERS)
        audit->stray_lemma = attempt_failure(&audit->attempt);
    if (!audit->stray_certificate || audit->attempt.failed != STEP_NUMBERS)
        return HT_OK;
    const struct stray_request stray = {request->construction, audit->stray_trial,
                                        audit->stray_game, request->limits};
    TRY(find_stray_piece(&stray, audit->stray_certificate, &audit->stray_piece, error));
    for (size_t i = 0; audit->stray_piece.node && i < audit->attempt.lemmas.count; i++)
        if (audit->attempt.lemmas.items[i].node == audit->stray_piece.node)
            audit->stray_lemma = &audit->attempt.lemmas.items[i];
    return HT_OK;
}

/* A claim about no instances would hold, and mean nothing. */
static ht_status check_has_instances(const struct audit_request *request, ht_error *error) {
    trial_list trials = {0};
    ht_status status = trials_list(request->construction, request->limits, &trials, error);
    free(trials.items);
    if (status != HT_OK || trials.count > 0)
        return status;
    struct construction borrowed = *request->construction;
    struct reduction reduction;
    reduction_init(&reduction);
    reduction.construction = &borrowed;
    reduction.given =
        trial_instance(&(struct audit_trial){.triples = 1, .target = 4, .numbers = {1, 1, 2}});
    mpz_t added;
    mpz_t factor;
    mpz_inits(added, factor, NULL);
    status = reduction.given ? normalise(&reduction, request->limits, added, factor, error)
                             : FAIL_NO_MEMORY(error);
    reduction.construction = NULL;
    mpz_clears(added, factor, NULL);
    reduction_release(&reduction);
    return status;
}

ht_status audit_run(const struct audit_request *request, struct audit *audit, ht_error *error) {
    *audit = (struct audit){.verdict = HT_OPEN};
    TRY(prover_run(request->construction, request->effort, request->limits, &audit->attempt,
                   error));
    if (audit->attempt.failed == STEP_NONE) {
        audit->verdict = HT_PROVED;
        return HT_OK;
    }
    /* Only the padding failed, so no instance has a wrong game. */
    if (attempt_shows_claim(&audit->attempt))
        return check_has_instances(request, error);
    TRY(look_for_witness(request, audit, error));
    if (audit->witness)
        audit->verdict = HT_REFUTED;
    else if (request->wants_stray)
        TRY(look_for_stray(request, audit, error));
    return name_stray(request, audit, error);
}

void audit_release(struct audit *audit) {
    attempt_release(&audit->attempt);
    free(audit->trials.items);
    drop_stray(audit);
    *audit = (struct audit){0};
}

static struct syntax *find_filler(struct syntax *syntax) {
    if (syntax->type == SYNTAX_REPEAT && formula_uses(syntax->count, VARIABLE_A))
        return syntax;
    struct syntax *filler = NULL;
    for (size_t i = 0; !filler && i < syntax->items.count; i++)
        filler = find_filler(&syntax->items.items[i]);
    return filler;
}

ht_status construction_set_filler(struct construction *construction, const char *letters,
                                  ht_error *error) {
    struct syntax *filler = find_filler(&construction->queue);
    if (!filler)
        return FAIL(error, HT_BAD_INPUT, "%s has no filler: no repeat's count has a in it",
                    construction->name);
    const kind_set kinds = construction->rules.rotation->kinds;
    for (size_t i = 0; i < filler->items.count; i++)
        syntax_release(&filler->items.items[i]);
    filler->items.count = 0;
    free(construction->filler);
    construction->filler = strdup(letters);
    if (!construction->filler)
        return FAIL_NO_MEMORY(error);
    const char *letter = letters;
    do {
        struct syntax piece = {.type = SYNTAX_PIECE, .position = filler->position};
        if (!kind_from_letter(*letter, &piece.piece) || !(kinds & kind_bit(piece.piece)))
            return FAIL(error, HT_BAD_INPUT, "the filler is '%.80s', expected letters from %s",
                        letters, kinds_text(kinds).text);
        construction->filler[letter - letters] = piece_letter(piece.piece);
        if (!ARRAY_PUSH(&filler->items, piece))
            return FAIL_NO_MEMORY(error);
    } while (*++letter);
    return HT_OK;
}
