/* A picture from its options. It is here, above src/render, because a reduced game gets labels. */
#include "base/options.h"
#include "reductions/reduction.h"
#include "render/render.h"
#include "render/style.h"

#include <hardtris/render.h>
#include <stdlib.h>
#include <string.h>

/* The numbers that a request points to: the step, and the two ends of each range. */
enum {
    STEP_AT,
    ROWS_AT,
    COLUMNS_AT = ROWS_AT + 2,
    PIECES_AT = COLUMNS_AT + 2,
    PICTURE_NUMBERS = PIECES_AT + 2
};

enum { MOST_STRIPS = 1000 };

/* A:B, where either may be left out. */
static ht_status read_range(const ht_options *options, const char *name, uint32_t least,
                            mpz_ptr ends, struct bounds *bounds, ht_error *error) {
    const char *text = named_text(options, name);
    if (!text)
        return HT_OK;
    const char *colon = strchr(text, ':');
    if (!colon)
        return FAIL(error, HT_BAD_INPUT, OPTION("%s") " is '%.80s', expected a range such as %u:20",
                    name, text, least);
    mpz_set_ui(ends, least);
    *bounds = (struct bounds){ends, colon[1] ? ends + 1 : NULL};
    char *low = strndup(text, (size_t)(colon - text));
    const ht_status status = !low   ? FAIL_NO_MEMORY(error)
                             : *low ? option_read_big(name, low, ends, error)
                                    : HT_OK;
    free(low);
    TRY(status);
    if (bounds->high)
        TRY(option_read_big(name, colon + 1, ends + 1, error));
    if (mpz_cmp_ui(ends, least) < 0 || (bounds->high && mpz_cmp(ends, ends + 1) > 0))
        return FAIL(error, HT_BAD_INPUT, OPTION("%s") " is '%.80s', expected A:B with %u <= A <= B",
                    name, text, least);
    return HT_OK;
}

static ht_status check_options_apply(const ht_options *options, const struct render_format *format,
                                     ht_error *error) {
    static const char *const for_figures[] = {"rows",   "columns", "no-fold",
                                              "strips", "bare",    "mark-last"};
    for (size_t i = 0; format->write_replay && i < COUNT_OF(for_figures); i++)
        if (named_text(options, for_figures[i]))
            return FAIL(error, HT_BAD_INPUT, OPTION("%s") " is for still pictures, not for %s",
                        for_figures[i], format->name);
    if (format->write_figure && named_text(options, "status"))
        return FAIL(error, HT_BAD_INPUT, OPTION("status") " is for replays, not for %s",
                    format->name);
    if (format->write_figure && named_text(options, "pieces"))
        return FAIL(error, HT_BAD_INPUT,
                    OPTION("pieces") " is for replays; for one moment in %s, give " OPTION("step"),
                    format->name);
    return HT_OK;
}

static ht_status read_request(const ht_options *options, mpz_ptr numbers,
                              struct render_request *request, ht_error *error) {
    const char *colour = named_text(options, "colour-by");
    request->by_number = colour && strcmp(colour, "number") == 0;
    if (colour && !request->by_number && strcmp(colour, "type") != 0)
        return FAIL(error, HT_BAD_INPUT, OPTION("colour-by") " is '%.80s', expected type or number",
                    colour);
    const char *step = named_text(options, "step");
    request->after_numbers = step && strcmp(step, "numbers") == 0;
    if (step && !request->after_numbers) {
        TRY(named_big(options, "step", numbers + STEP_AT, error));
        request->step = numbers + STEP_AT;
    }
    int64_t strips = 0;
    TRY(named_integer(options, "strips", 1, MOST_STRIPS, &strips, error));
    request->strips = (size_t)strips;
    TRY(named_flag(options, "no-fold", &request->unfolded, error));
    TRY(named_flag(options, "mark-last", &request->marks_last, error));
    TRY(named_flag(options, "bare", &request->bare, error));
    TRY(named_flag(options, "status", &request->shows_status, error));
    TRY(read_range(options, "rows", 0, numbers + ROWS_AT, &request->rows, error));
    TRY(read_range(options, "columns", 0, numbers + COLUMNS_AT, &request->columns, error));
    return read_range(options, "pieces", 1, numbers + PIECES_AT, &request->pieces, error);
}

static ht_status read_format(const ht_options *options, const struct render_format **format,
                             ht_error *error) {
    TRY(options_check(options, JOB_RENDER, error));
    const char *name = named_text(options, "format");
    *format = render_format_named(name ? name : "svg");
    if (!*format)
        return FAIL(error, HT_BAD_INPUT,
                    OPTION("format") " is '%.80s', expected " RENDER_FORMAT_CHOICES, name);
    return HT_OK;
}

ht_status construction_render(const struct construction *construction, const ht_options *options,
                              FILE *stream, ht_error *error) {
    const struct render_format *format = NULL;
    TRY(read_format(options, &format, error));
    if (!format->write_figure)
        return FAIL(error, HT_BAD_INPUT,
                    "%s is a construction, and a replay needs a game: reduce some numbers with it",
                    construction->name);
    for (size_t i = 0; options && i < options->count; i++) {
        const char *name = options->items[i].name;
        if (options->items[i].value && strcmp(name, "format") != 0 && strcmp(name, "bare") != 0)
            return FAIL(error, HT_BAD_INPUT, OPTION("%s") " is for games, and %s is a construction",
                        name, construction->name);
    }
    bool bare = false;
    TRY(named_flag(options, "bare", &bare, error));
    struct drawing drawing = {.title = title_of_file(construction->name)};
    ht_status status = construction_draw(construction, bare, &drawing, error);
    if (status == HT_OK)
        status = format->write_figure(&drawing, stream, error);
    drawing_release(&drawing);
    return status;
}

ht_status ht_render(const ht_game *game, const ht_certificate *play, const ht_options *options,
                    const ht_limits *limits, FILE *stream, ht_error *error) {
    const struct render_format *format = NULL;
    TRY(read_format(options, &format, error));
    TRY(check_options_apply(options, format, error));
    mpz_ptr numbers = big_array_new(PICTURE_NUMBERS);
    if (!numbers)
        return FAIL_NO_MEMORY(error);
    struct render_request request = {.game = game, .certificate = play, .limits = limits};
    ht_status status = read_request(options, numbers, &request, error);
    if (status == HT_OK)
        status = render_labelled(&request, format, stream, error);
    big_array_free(numbers, PICTURE_NUMBERS);
    return status;
}
