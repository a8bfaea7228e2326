/* Lists the cells on which a play fixes its pieces, and those of the board that it leaves. */
#include "formats/formats.h"
#include "verify/verify.h"

#include <stdlib.h>

ht_status placements_add(ht_placements *placements, struct listed_placement placement,
                         ht_error *error) {
    if (placement.token && ARRAY_PUSH(&placements->list, placement))
        return HT_OK;
    free(placement.token);
    return FAIL_NO_MEMORY(error);
}

ht_status placements_finish(ht_placements *list, ht_status status, ht_placements **placements) {
    if (status == HT_OK)
        *placements = list;
    else
        ht_placements_free(list);
    return status;
}

size_t ht_placements_count(const ht_placements *placements) {
    return placements->list.count;
}

const char *ht_placements_token(const ht_placements *placements, size_t index) {
    return placements->list.items[index].token;
}

const int64_t *ht_placements_cells(const ht_placements *placements, size_t index, size_t *count) {
    *count = placements->list.items[index].count;
    return placements->list.items[index].cells;
}

void ht_placements_free(ht_placements *placements) {
    if (!placements)
        return;
    for (size_t i = 0; i < placements->list.count; i++)
        free(placements->list.items[i].token);
    free(placements->list.items);
    free(placements);
}

ht_status verify_watching(struct verify_request request, size_t count, ht_verdict **verdict,
                          ht_error *error) {
    mpz_ptr watched = big_array_new(count);
    if (!watched)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        mpz_set_ui(watched + i, i);
    request.watched = watched;
    request.watched_count = count;
    const ht_status status = verify_run(&request, NULL, verdict, error);
    big_array_free(watched, count);
    return status;
}

static char *token_text(const ht_certificate *play, size_t token) {
    ht_buffer buffer;
    if (!buffer_open(&buffer))
        return NULL;
    const size_t length = token_write(buffer.stream, play, token);
    char *text = buffer_close(&buffer);
    if (buffer.size == length)
        return text;
    free(text);
    return NULL;
}

static ht_status list_landings(const struct verify_request *request, const ht_verdict *verdict,
                               ht_placements *list, ht_error *error) {
    const struct rotation_system *rotation = request->game->rules.rotation;
    struct repeat_cursor cursor;
    repeat_cursor_start(&cursor, request->certificate->sequence);
    for (size_t i = 0, token = 0; i < verdict->landing_count && repeat_cursor_next(&cursor, &token);
         i++) {
        const struct big_pose *pose = &verdict->landings[i];
        TRY(limits_check(request->limits, error));
        if (mpz_cmp_si(pose->y, INT64_MAX - MAX_OFFSET) > 0)
            return FAIL(error, HT_LIMIT, "piece %zu lies above row 2^63, the limit for cells",
                        i + 1);
        struct listed_placement placement = {.token = token_text(request->certificate, token),
                                             .count = rotation->cell_count[pose->piece]};
        for (size_t k = 0; k < placement.count; k++) {
            const struct offset cell = rotation->cells[pose->piece][pose->orientation][k];
            placement.cells[2 * k] = pose->x + cell.x;
            placement.cells[2 * k + 1] = mpz_get_si(pose->y) + cell.y;
        }
        TRY(placements_add(list, placement, error));
    }
    return HT_OK;
}

ht_status ht_placements_played(const ht_game *game, const ht_certificate *play,
                               const ht_limits *limits, ht_placements **placements,
                               ht_error *error) {
    *placements = play ? NULL : calloc(1, sizeof **placements);
    if (!play)
        return *placements ? HT_OK : FAIL_NO_MEMORY(error);
    const double count = big_estimate(play->sequence->length);
    /* The list doubles as it grows, which leaves room for each token and landing. */
    TRY(limits_check_size(limits, count * 2 * sizeof(struct listed_placement),
                          "as a list of placements, the play", error));
    const struct verify_request request = {
        .game = game, .certificate = play, .limits = limits, .rows_near_fault = 1};
    ht_verdict *verdict = NULL;
    TRY(verify_watching(request, (size_t)count, &verdict, error));
    ht_placements *list = calloc(1, sizeof *list);
    const ht_status status =
        list ? list_landings(&request, verdict, list, error) : FAIL_NO_MEMORY(error);
    ht_verdict_free(verdict);
    return placements_finish(list, status, placements);
}

ht_status ht_board_cells(const ht_game *game, const ht_certificate *play, const ht_limits *limits,
                         int64_t **cells, size_t *count, ht_error *error) {
    *cells = NULL;
    *count = 0;
    ht_verdict *verdict = NULL;
    if (play)
        TRY(verify_run(
            &(struct verify_request){.game = game, .certificate = play, .limits = limits}, NULL,
            &verdict, error));
    const ht_status status =
        board_list_cells(verdict ? &verdict->board : &game->board, limits, cells, count, error);
    ht_verdict_free(verdict);
    return status;
}
