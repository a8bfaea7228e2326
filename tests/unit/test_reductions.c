#include "reductions/partition.h"
#include "reductions/reduction.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

static ht_game *reduced(const ht_instance *instance, const ht_reduce_options *options) {
    ht_error error;
    ht_game *game = NULL;
    assert_ok(ht_reduce(instance, options, NULL, &game, &error));
    /* Through a file, as users have it. */
    char *text = game_text(game);
    ht_game_free(game);
    assert_ok(ht_game_parse(text, strlen(text), "reduced", &game, &error));
    free(text);
    return game;
}

static void run_the_proof(struct random *random, ht_reduce_options *options) {
    ht_error error;
    mpz_t target;
    mpz_init_set_ui(target, 12 + 4 * random_below(random, 2));
    const struct generate_request request = {1 + random_below(random, 3), target,
                                             random_next(random), NULL};
    ht_instance *instance = NULL;
    ht_groups *planted = NULL;
    assert_ok(generate_yes(&request, &instance, &planted, &error));
    options->raw = random_below(random, 4) > 0;
    ht_game *game = reduced(instance, options);
    assert_string_equal(ht_game_meta(game, "status"), "sat");
    ht_certificate *certificate = NULL;
    ht_verdict *verdict = NULL;
    ht_groups *extracted = NULL;
    assert_ok(ht_certify(game, planted, NULL, &certificate, &error));
    assert_ok(ht_verify(game, certificate, NULL, NULL, &verdict, &error));
    if (ht_verdict_answer(verdict) != HT_YES)
        fail_msg("%s\n%s", ht_verdict_reason(verdict), game_text(game));
    assert_ok(ht_extract(game, certificate, NULL, &extracted, &error));
    assert_memory_equal(extracted->group_of, planted->group_of, instance->count * sizeof(size_t));
    ht_groups_free(extracted);
    ht_verdict_free(verdict);
    ht_certificate_free(certificate);
    ht_game_free(game);
    ht_groups_free(planted);
    ht_instance_free(instance);
    mpz_clear(target);
}

static void set_option(ht_reduce_options *options, const char *name, const char *value) {
    ht_error error;
    assert_ok(ht_reduce_options_set(options, name, value, &error));
}

static void every_variant_certifies_verifies_and_extracts(void **state) {
    (void)state;
    struct random random = {1};
    size_t runs = 0;
    for (const struct builtin_construction *builtin = builtin_constructions;
         builtin < builtin_constructions + 3; builtin++) {
        ht_reduce_options *options = ht_reduce_options_new();
        struct construction_choices *choices = &options->choices;
        const bool is_roof = strcmp(builtin->name, "roof") == 0;
        set_option(options, "construction", builtin->name);
        ht_error error;
        struct construction *construction = NULL;
        assert_ok(reduce_options_construction(options, &construction, &error));
        const uint32_t agilities = construction->play_agilities;
        construction_free(construction);
        choices->has_goal = choices->has_agility = true;
        for (size_t variant = 0; variant < (size_t)GOAL_COUNT * AGILITIES; variant++) {
            choices->goal = (enum goal)(variant % GOAL_COUNT);
            choices->agility = (enum agility)(variant / GOAL_COUNT);
            choices->rotation = builtin_rotation(random_below(&random, ROTATION_COUNT));
            if ((is_roof && choices->goal != GOAL_HEIGHT) || !(agilities >> choices->agility & 1))
                continue;
            choices->has_reservoir =
                !is_roof && choices->goal != GOAL_TETRISES && random_below(&random, 3) == 0;
            mpz_set_ui(options->reservoir,
                       choices->has_reservoir ? 2 * random_below(&random, 5) : 0);
            run_the_proof(&random, options);
            runs++;
        }
        ht_reduce_options_free(options);
    }
    assert_int_equal(runs, GOAL_COUNT * (9 + 10) + 2);
}

/* The play with one placement changed, and the other tokens as they were. */
static ht_certificate *with_placement(const ht_certificate *intended, const size_t *tokens,
                                      size_t length, size_t changed,
                                      const struct move_generator *generator, size_t placement) {
    struct certificate_builder builder = {0};
    for (size_t i = 0; i < length; i++) {
        const struct token *token = &intended->tokens.items[tokens[i]];
        if (i == changed) {
            move_generator_add_token(generator, placement, &builder);
            continue;
        }
        certificate_add_token(&builder, token->piece, token->position);
        for (const struct move *move = intended->moves.items + token->first_move;
             move < intended->moves.items + token->first_move + token->move_count; move++)
            certificate_add_move(&builder, (enum move_kind)move->kind, move->count);
    }
    return certificate_finish(&builder);
}

static void check_that_each_piece_has_one_winning_placement(const ht_game *game) {
    ht_error error;
    ht_certificate *intended = NULL;
    struct expanded_game expanded;
    assert_ok(ht_certify(game, NULL, NULL, &intended, &error));
    assert_ok(game_expand(game, NULL, &expanded, &error));
    size_t *tokens = repeat_expand(intended->sequence, expanded.piece_count);
    struct move_generator *generator =
        move_generator_new(game->rules, expanded.board.width, expanded.board.height);
    for (size_t piece = 0; piece < expanded.piece_count; piece++) {
        assert_true(move_generator_run(generator, &expanded.board, expanded.pieces[piece]));
        size_t winners = 0;
        size_t winner = 0;
        for (size_t placement = 0; placement < move_generator_count(generator); placement++) {
            ht_certificate *changed =
                with_placement(intended, tokens, expanded.piece_count, piece, generator, placement);
            ht_verdict *verdict = NULL;
            assert_ok(ht_verify(game, changed, "direct", NULL, &verdict, &error));
            winners += ht_verdict_answer(verdict) == HT_YES;
            winner = ht_verdict_answer(verdict) == HT_YES ? placement : winner;
            ht_verdict_free(verdict);
            ht_certificate_free(changed);
        }
        assert_int_equal(winners, 1);
        grid_fix(&expanded.board, move_generator_placement(generator, winner));
    }
    move_generator_free(generator);
    free(tokens);
    expanded_game_release(&expanded);
    ht_certificate_free(intended);
}

static void any_one_changed_placement_is_rejected(void **state) {
    (void)state;
    static const char *const numbers[] = {"1 1 2", "1 1 2 2 1 1"};
    ht_error error;
    ht_reduce_options *options = ht_reduce_options_new();
    options->raw = true;
    for (size_t variant = 0; variant < (size_t)2 * ROTATION_COUNT; variant++) {
        const char *text = numbers[variant < 2];
        ht_instance *instance = NULL;
        assert_ok(ht_instance_parse(text, strlen(text), "numbers", &instance, &error));
        set_option(options, "construction", builtin_constructions[variant % 2].name);
        options->choices.rotation = builtin_rotation(variant / 2);
        ht_game *game = reduced(instance, options);
        check_that_each_piece_has_one_winning_placement(game);
        ht_game_free(game);
        ht_instance_free(instance);
    }
    ht_reduce_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_certifies_verifies_and_extracts),
        cmocka_unit_test(any_one_changed_placement_is_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
