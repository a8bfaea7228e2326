/* The formats of a picture, and the way from a request to the figure or the replay page. */
#include "render/render.h"

#include "render/style.h"

#include <strings.h>

static const struct render_format formats[] = {
    {"svg", .write_figure = svg_write},
    {"tex", .write_figure = tex_write},
    {"tikz", .write_figure = tikz_write},
    {"html", .write_replay = replay_write},
};

const struct render_format *render_format_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    return NULL;
}

ht_status render(const struct render_request *asked, const struct parts *parts,
                 const struct render_format *format, FILE *stream, ht_error *error) {
    struct render_request request = *asked;
    if (request.after_numbers)
        request.step = parts->last_pieces.items + parts->last_pieces.count - 1;
    /* A partial play may stop among the numbers. */
    if (request.after_numbers && request.certificate &&
        mpz_cmp(request.step, request.certificate->sequence->length) > 0)
        request.step = request.certificate->sequence->length;
    if (request.certificate)
        TRY(check_step(request.certificate, request.step, error));
    else if (request.step && mpz_sgn(request.step) != 0)
        return FAIL(error, HT_BAD_INPUT, "a step after the start needs a certificate");
    if (format->write_replay)
        return format->write_replay(&request, parts, stream, error);
    struct drawing drawing = {.title = game_title(request.game)};
    ht_status status = figure_draw(&request, parts, &drawing, error);
    if (status == HT_OK)
        status = format->write_figure(&drawing, stream, error);
    drawing_release(&drawing);
    return status;
}
