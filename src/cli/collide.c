#include "cli/command.h"
#include "render/puzzles.h"

#include <stdlib.h>
#include <string.h>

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

static const struct option_spec options[] = {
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
    .options = options,
    .run = run_collide,
};
