/* Writes the games of a suite, their formulas and an index of the answers, for use without the
 * benchmark. */
#include "bench/files.h"
#include "bench/suite.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_maxsat(const char *format) {
    return strncmp(format, "wcnf", strlen("wcnf")) == 0;
}

struct formula_request export_request(const struct suite_game *game, const char *format) {
    const bool optimize = is_maxsat(format) ? goal_has_number(game->goal)
                                            : game->has_optimum && strcmp(format, "cnf") != 0;
    return (struct formula_request){.format = format, .optimize = optimize};
}

const char *export_ending(const struct formula_request *request) {
    return !request->format ? "game" : is_maxsat(request->format) ? "wcnf" : request->format;
}

static ht_status write_formula(const struct suite_game *game, const struct formula_request *request,
                               const ht_limits *limits, FILE *stream, ht_error *error) {
    ht_game *parsed = NULL;
    TRY(ht_game_parse(game->text, game->size, game->name, &parsed, error));
    const ht_status status = encode_formula(parsed, request, limits, stream, error);
    ht_game_free(parsed);
    return status;
}

ht_status export_game(const struct suite_game *game, const struct formula_request *request,
                      const char *folder, const char *name, const ht_limits *limits,
                      ht_error *error) {
    char suffix[16];
    struct output output;
    snprintf(suffix, sizeof suffix, ".%s%s", export_ending(request),
             request->compression == COMPRESSION_GZIP ? ".gz"
             : request->compression == COMPRESSION_XZ ? ".xz"
                                                      : "");
    TRY(output_open_in(folder, name, suffix, &output, error));
    if (request->format)
        return output_close(&output, write_formula(game, request, limits, output.stream, error),
                            error);
    fwrite(game->text, 1, game->size, output.stream);
    return output_close(&output, HT_OK, error);
}

static ht_status export_formula(const struct suite *suite, const struct suite_game *game,
                                const struct formula_request *wanted, const char *folder,
                                const ht_limits *limits, ht_error *error) {
    const char *file = basename(suite->source);
    const char *name = *file ? file : suite->source;
    char *title = string_format("suite %s, game %s, hash %s", is_plain_line(name) ? name : "?",
                                game->name, game->hash.text);
    struct formula_request request = export_request(game, wanted->format);
    request.compression = wanted->compression;
    request.title = title;
    const ht_status status = title ? export_game(game, &request, folder, game->name, limits, error)
                                   : FAIL_NO_MEMORY(error);
    free(title);
    return status;
}

ht_status export_suite(const struct suite *suite, const struct formula_request *wanted,
                       const char *folder, const ht_limits *limits, string_list *skipped,
                       ht_error *error) {
    TRY(folder_create(folder, error));
    for (size_t i = 0; i < suite->games.count; i++) {
        const struct suite_game *game = &suite->games.items[i];
        limits_progress(limits, "writing %s", game->name);
        TRY(export_game(game, &(struct formula_request){0}, folder, game->name, limits, error));
        ht_error cause = {0};
        const ht_status status =
            wanted->format ? export_formula(suite, game, wanted, folder, limits, &cause) : HT_OK;
        TRY(limits_check(limits, error));
        if (status == HT_LIMIT)
            TRY(string_list_take(skipped,
                                 string_format("%s.%s is left out: %s", game->name,
                                               export_ending(wanted), cause.message),
                                 error));
        else if (status != HT_OK)
            return FAIL(error, status, "%s", cause.message);
    }
    struct output index;
    TRY(output_open_in(folder, "index", ".tsv", &index, error));
    index_write(suite, index.stream);
    return output_close(&index, HT_OK, error);
}

void index_write(const struct suite *suite, FILE *stream) {
    bool has_optima = false;
    for (size_t i = 0; i < suite->games.count; i++)
        has_optima |= suite->games.items[i].has_optimum;
    fprintf(stream, "game\tstatus\tknown_by\thash%s\n", has_optima ? "\toptimum" : "");
    for (size_t i = 0; i < suite->games.count; i++) {
        const struct suite_game *game = &suite->games.items[i];
        fprintf(stream, "%s\t%s\t%s\t%s", game->name, game_status_names[game->status],
                game->known_by, game->hash.text);
        if (game->has_optimum)
            fprintf(stream, "\t%" PRId64 "\n", game->optimum);
        else
            fputs(has_optima ? "\t-\n" : "\n", stream);
    }
}

json_t *index_json(const struct suite *suite) {
    json_t *games = json_array();
    for (size_t i = 0; i < suite->games.count; i++) {
        const struct suite_game *game = &suite->games.items[i];
        if (json_array_append_new(
                games, json_pack("{ss ss ss ss so*}", "game", game->name, "status",
                                 game_status_names[game->status], "known_by", game->known_by,
                                 "hash", game->hash.text, "optimum",
                                 game->has_optimum ? json_integer(game->optimum) : NULL)) != 0) {
            json_decref(games);
            return NULL;
        }
    }
    return json_pack("{so}", "games", games);
}
