/* The commands for falling rocks and for moving sprites. */
#include "base/output.h"
#include "cli/command.h"
#include "render/puzzles.h"
#include "rocks/tower.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* hardtris rocks */

enum { MOST_ROCKS_IN_PRINTED_FRAMES = 100 };

struct rocks_answer {
    struct tower tower;
    struct summit summit;
    mpz_t rocks;
    mpz_t height;
    ht_game *game;
    ht_certificate *certificate;
};

static bool names_standard_stream(const struct invocation *call, const char *option) {
    return option_flag(call, option) && strcmp(option_text(call, option), "-") == 0;
}

static int files_on_standard_output(const struct invocation *call) {
    return names_standard_stream(call, "witness") + names_standard_stream(call, "svg") +
           names_standard_stream(call, "game") + names_standard_stream(call, "certificate");
}

static ht_status check_options(const struct invocation *call) {
    static const char *const clashes[][2] = {{"json", "show"},        {"json", "watch"},
                                             {"no-cycle", "witness"}, {"check", "witness"},
                                             {"check", "no-cycle"},   {"check", "show"},
                                             {"check", "watch"},      {"check", "svg"},
                                             {"check", "game"},       {"check", "certificate"}};
    for (size_t i = 0; i < COUNT_OF(clashes); i++)
        if (option_flag(call, clashes[i][0]) && option_flag(call, clashes[i][1]))
            return USAGE_ERROR(call, "--%s does not go with --%s", clashes[i][1], clashes[i][0]);
    return HT_OK;
}

static ht_status read_jets(const struct invocation *call, struct rock_game *game) {
    const char *operand = call->operands[0];
    const bool is_pattern = (*operand == '<' || *operand == '>') && access(operand, F_OK) != 0;
    struct text text;
    TRY(is_pattern ? text_decode(operand, strlen(operand), "<argument>", &text, call->error)
                   : text_read(operand, call->limits, &text, call->error));
    const ht_status status = rock_game_read_jets(game, &text, call->error);
    text_release(&text);
    return status;
}

static ht_status read_game(const struct invocation *call, struct rock_game *game) {
    int64_t width = game->width;
    int64_t left = game->left;
    int64_t gap = game->gap;
    TRY(option_integer(call, "width", 1, MAX_WIDTH, &width));
    TRY(option_integer(call, "left", 0, MAX_WIDTH - 1, &left));
    TRY(option_integer(call, "gap", 0, MAX_ENTRY_GAP, &gap));
    *game = (struct rock_game){.width = (int32_t)width, .left = (int32_t)left, .gap = (int32_t)gap};
    TRY(read_jets(call, game));
    if (!option_flag(call, "shapes"))
        return rock_game_read_rocks(game, NULL, call->error);
    struct text text;
    TRY(text_read(option_text(call, "shapes"), call->limits, &text, call->error));
    const ht_status status = rock_game_read_rocks(game, &text, call->error);
    text_release(&text);
    return status;
}

static json_t *witness_json(const struct witness *witness) {
    json_t *shafts = json_array();
    for (const struct growing_shaft *shaft = witness->shafts;
         shaft < witness->shafts + witness->shaft_count; shaft++)
        shafts = json_appended(shafts, json_pack("{sI sI sI}", "depth", (json_int_t)shaft->depth,
                                                 "length", (json_int_t)shaft->length, "growth",
                                                 (json_int_t)shaft->growth));
    return json_pack("{sI sI sI sI so}", "start", (json_int_t)witness->start, "period",
                     (json_int_t)witness->period, "gain", (json_int_t)witness->gain, "depth",
                     (json_int_t)witness->depth, "shafts", shafts);
}

static ht_status check_witness(struct invocation *call, struct rocks_answer *answer) {
    struct tower *tower = &answer->tower;
    struct text text;
    TRY(text_read(option_text(call, "check"), call->limits, &text, call->error));
    const ht_status status = witness_read(&text, &tower->witness, call->error);
    text_release(&text);
    TRY(status);
    const char *flaw = NULL;
    TRY(witness_check(tower->pit.game, &tower->witness, call->limits, &flaw, call->error));
    tower->is_proved = !flaw;
    call->exit_code = flaw ? 1 : 0;
    if (!flaw)
        TRY(tower_height(tower, answer->rocks, answer->height, call->error));
    if (option_flag(call, "json"))
        return json_write_line(call->out,
                               json_pack("{sb ss? so so}", "verified", !flaw, "reason", flaw,
                                         "rocks", json_big(answer->rocks), "height",
                                         flaw ? json_null() : json_big(answer->height)),
                               call->error);
    if (flaw)
        fprintf(call->out, "s NOT VERIFIED\nc %s\n", flaw);
    else
        gmp_fprintf(call->out, "s VERIFIED\nc after %Zd rocks the height is %Zd\n", answer->rocks,
                    answer->height);
    return HT_OK;
}

static ht_status write_content(const char *option, const struct rocks_answer *answer, FILE *stream,
                               ht_error *error) {
    if (strcmp(option, "game") == 0)
        return ht_game_write(answer->game, stream, error);
    if (strcmp(option, "certificate") == 0)
        return ht_certificate_write(answer->certificate, stream, error);
    if (strcmp(option, "witness") == 0)
        witness_write(stream, &answer->tower.witness);
    else
        rocks_write_svg(stream, &answer->summit, answer->rocks, answer->height);
    return HT_OK;
}

static ht_status write_files(const struct invocation *call, const struct rocks_answer *answer) {
    static const char *const files[] = {"witness", "svg", "game", "certificate"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (!option_flag(call, files[i]))
            continue;
        struct side_file output;
        TRY(side_file_open(call, option_text(call, files[i]), "", &output));
        const ht_status status = write_content(files[i], answer, output.stream, call->error);
        TRY(side_file_close(call, &output, status));
    }
    return HT_OK;
}

static ht_status watch(const struct invocation *call, const struct rocks_answer *answer) {
    struct animation animation = {
        .stream = call->out, .is_terminal = isatty(fileno(call->out)), .delay = 30};
    animation.rocks =
        big_clamp(answer->rocks, animation.is_terminal ? INT64_MAX : MOST_ROCKS_IN_PRINTED_FRAMES);
    TRY(option_integer(call, "delay", 0, 10000, &animation.delay));
    return rocks_animate(answer->tower.pit.game, &animation, call->limits, call->error);
}

static ht_status report_height(struct invocation *call, struct rocks_answer *answer) {
    struct tower *tower = &answer->tower;
    if (option_flag(call, "watch"))
        TRY(watch(call, answer));
    TRY(tower_height(tower, answer->rocks, answer->height, call->error));
    if (option_flag(call, "witness"))
        TRY(tower_prove(tower, call->error));
    if (option_flag(call, "show") || option_flag(call, "svg"))
        TRY(summit_of(tower, answer->rocks, &answer->summit, call->error));
    if (option_flag(call, "game") || option_flag(call, "certificate"))
        TRY(tower_as_game(tower, answer->rocks, answer->height, call->limits, &answer->game,
                          &answer->certificate, call->error));
    progress_clear();
    TRY(write_files(call, answer));
    if (files_on_standard_output(call) > 0)
        return HT_OK;
    if (option_flag(call, "json"))
        return json_write_line(
            call->out,
            json_pack("{so so so}", "rocks", json_big(answer->rocks), "height",
                      json_big(answer->height), "cycle",
                      tower->is_proved ? witness_json(&tower->witness) : json_null()),
            call->error);
    if (option_flag(call, "show"))
        rocks_write_text(call->out, &answer->summit, answer->height);
    gmp_fprintf(call->out, "%Zd\n", answer->height);
    return HT_OK;
}

static ht_status answer_for(struct invocation *call, struct rock_game *game,
                            struct rocks_answer *answer) {
    TRY(check_options(call));
    TRY(option_big(call, "count", answer->rocks));
    TRY(read_game(call, game));
    TRY(tower_init(&answer->tower, game, !option_flag(call, "no-cycle"), call->limits,
                   call->error));
    return option_flag(call, "check") ? check_witness(call, answer) : report_height(call, answer);
}

static ht_status run_rocks(struct invocation *call) {
    struct rock_game game = rock_game_start();
    struct rocks_answer answer = {0};
    mpz_init_set_ui(answer.rocks, 2022);
    mpz_init(answer.height);
    const ht_status status = answer_for(call, &game, &answer);
    mpz_clears(answer.rocks, answer.height, NULL);
    free(answer.summit.cells);
    ht_game_free(answer.game);
    ht_certificate_free(answer.certificate);
    tower_release(&answer.tower);
    rock_game_release(&game);
    return status;
}

static const struct option_spec rocks_options[] = {
    {"count", "N", "rocks to drop, such as 1e12 or 10^30 (default 2022)", NULL},
    {"width", "N", "of the pit (default 7)", NULL},
    {"shapes", "FILE", "pictures of the rocks in '#' and '.', apart by blank lines", INPUT_FILE},
    {"left", "N", "empty columns to the left of a new rock (default 2)", NULL},
    {"gap", "N", "empty rows under a new rock (default 3)", NULL},
    {"witness", "FILE", "write the proof of the cycle", OUTPUT_FILE},
    {"check", "FILE", "check such a proof by plain simulation", INPUT_FILE},
    {"game", "FILE", "write the tower as a game, for verify", OUTPUT_FILE},
    {"certificate", "FILE", "write its play, with the cycle as a repeat", OUTPUT_FILE},
    {"no-cycle", NULL, "simulate every rock", NULL},
    {"show", NULL, "draw the top of the pit", NULL},
    {"svg", "FILE", "draw it as SVG", OUTPUT_FILE},
    {"watch", NULL, "animate the rocks in the terminal", NULL},
    {"delay", "MS", "between the frames of --watch (default 30)", NULL},
    OPTION_JSON,
    {0},
};

const struct command rocks_command = {
    .name = "rocks",
    .operands = "JETS",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "the height of a tower of falling rocks",
    .details = "Drops rocks into a pit while jets push them sideways (Advent of Code 2022,\n"
               "day 17), and prints the tower's height. JETS is a file of '<' and '>', or the\n"
               "pattern itself in quotes. It skips ahead only on a proved cycle, and exits 3 if\n"
               "it finds none and the rocks are too many to simulate. --check prints\n"
               "'s VERIFIED' and exits 0, or 's NOT VERIFIED' and exits 1.",
    .example = "hardtris rocks jets.txt --count 1e12 --witness cycle.txt\n"
               "hardtris rocks jets.txt --check cycle.txt\n"
               "hardtris rocks jets.txt --count 1e12 --game t.game --certificate t.cert\n"
               "hardtris rocks '>>><<><>><<<>>' --count 10 --show",
    .options = rocks_options,
    .run = run_rocks,
};

/* hardtris collide */

static ht_status write_svg(const struct invocation *call, const struct scene *scene, int64_t step) {
    struct side_file output;
    TRY(side_file_open(call, option_text(call, "svg"), "", &output));
    sprites_write_svg(output.stream, scene, step);
    return side_file_close(call, &output, HT_OK);
}

static ht_status report(struct invocation *call, const struct scene *scene,
                        const struct contacts *contacts) {
    int64_t step = scene->from;
    contacts_first_step(contacts, BY_PIXELS, &step);
    TRY(option_integer(call, "step", -MAX_STEP, MAX_STEP, &step));
    if (option_flag(call, "svg"))
        TRY(write_svg(call, scene, step));
    if (option_flag(call, "svg") && strcmp(option_text(call, "svg"), "-") == 0)
        return HT_OK;
    if (option_flag(call, "json"))
        return sprites_write_json(call->out, scene, contacts, call->limits, call->error);
    if (option_flag(call, "show")) {
        sprites_write_text(call->out, scene, step);
        fputc('\n', call->out);
    }
    return sprites_write_report(call->out, scene, contacts, call->limits, call->error);
}

static ht_status read_scene(const struct invocation *call, struct scene *scene) {
    struct text text;
    TRY(text_read(call->operands[0], call->limits, &text, call->error));
    const ht_status status = scene_read(&text, scene, call->error);
    text_release(&text);
    TRY(status);
    TRY(option_integer(call, "from", -MAX_STEP, MAX_STEP, &scene->from));
    TRY(option_integer(call, "to", -MAX_STEP, MAX_STEP, &scene->to));
    return option_integer(call, "distance", 0, MAX_DISTANCE, &scene->distance);
}

static ht_status run_collide(struct invocation *call) {
    if (option_flag(call, "json") && option_flag(call, "show"))
        return USAGE_ERROR(call, "--show does not go with --json");
    struct contacts contacts = {0};
    struct scene *scene = malloc(sizeof *scene);
    ht_status status = scene ? read_scene(call, scene) : FAIL_NO_MEMORY(call->error);
    if (status == HT_OK)
        status = contacts_find(scene, &contacts, call->error);
    if (status == HT_OK)
        status = report(call, scene, &contacts);
    contacts_release(&contacts);
    free(scene);
    return status;
}

static const struct option_spec collide_options[] = {
    {"from", "STEP", "the first step (default: the scene's, or 0)", NULL},
    {"to", "STEP", "the last; an earlier one steps back (default: the scene's, or 100)", NULL},
    {"distance", "N", "origins this close are in contact (default: the scene's, or 20)", NULL},
    {"show", NULL, "draw the scene in the terminal", NULL},
    {"svg", "FILE", "draw it as SVG", OUTPUT_FILE},
    {"step", "STEP", "the step to draw (default: the first contact by pixels)", NULL},
    OPTION_JSON,
    {0},
};

const struct command collide_command = {
    .name = "collide",
    .operands = "SCENE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "find the first contacts of moving sprites",
    .details = "Moves the sprites of a scene through a window of steps, forwards or backwards.\n"
               "Prints the first contact of all and of each pair, by pixels and by distance,\n"
               "and the VIC-II collision mask at each step. Exits 0, with or without a contact.",
    .example = "hardtris collide instances/dots64.scene\n"
               "hardtris collide instances/dots64.scene --from 0 --to -20 --svg dots.svg",
    .options = collide_options,
    .run = run_collide,
};
