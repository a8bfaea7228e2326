#include "solvers/split.h"

#include "base/output.h"
#include "solvers/excerpt.h"
#include "solvers/search/forward/frontier.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct splitter {
    const struct split_request *request;
    struct expanded_game excerpt;
    struct grid board;
    size_t parts;
};

char *split_path(const char *folder, size_t part, const char *extension) {
    char *path = NULL;
    const int length = part ? asprintf(&path, "%s/part-%zu.%s", folder, part, extension)
                            : asprintf(&path, "%s/whole.%s", folder, extension);
    return length < 0 ? NULL : path;
}

static ht_status write_game(const char *folder, size_t part, const ht_game *game, ht_error *error) {
    char *path = split_path(folder, part, "game");
    struct output output = {0};
    ht_status status = path ? output_open(path, &output, error) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = ht_game_write(game, output.stream, error);
    free(path);
    return output_close(&output, status, error);
}

/* When optimizing, N is one that every play meets, so that a plain `solve` of the part can never
 * be taken for its optimum. */
static void set_goal(ht_game *part, const struct split_request *request,
                     const int64_t achieved[GOAL_COUNT]) {
    const ht_game *whole = request->game;
    part->goal = whole->goal;
    if (whole->goal == GOAL_HEIGHT)
        mpz_set(part->goal_number, request->optimize ? whole->height : whole->goal_number);
    else if (!request->optimize && mpz_cmp_si(whole->goal_number, achieved[whole->goal]) > 0)
        mpz_sub_ui(part->goal_number, whole->goal_number, (unsigned long)achieved[whole->goal]);
}

/* False when out of memory. */
static bool fill_part(ht_game *part, struct splitter *splitter, const struct placement *play,
                      size_t length) {
    const struct expanded_game *excerpt = &splitter->excerpt;
    int64_t achieved[GOAL_COUNT] = {[GOAL_PIECES] = (int64_t)length};
    grid_copy(&splitter->board, &excerpt->board);
    struct queue_state queue = queue_start(excerpt);
    for (size_t i = 0; i < length; i++) {
        queue = queue_after(excerpt, queue, play[i].piece);
        const int32_t vanished = grid_fix(&splitter->board, &play[i]);
        achieved[GOAL_ROWS] += vanished;
        achieved[GOAL_PERFECT] += vanished;
        achieved[GOAL_TETRISES] += vanished == 4;
    }
    mpz_set(part->height, splitter->request->game->height);
    set_goal(part, splitter->request, achieved);
    struct repeat_builder pieces = {0};
    for (size_t i = length; i < excerpt->piece_count; i++)
        repeat_add(&pieces, i == length && excerpt->rules.hold ? queue.first : excerpt->pieces[i]);
    part->pieces = repeat_finish(&pieces);
    return part->pieces && game_set_rules(part, excerpt->rules) &&
           grid_to_board(&splitter->board, &part->board);
}

static ht_status write_part(void *context, const struct placement *play, size_t length,
                            ht_error *error) {
    struct splitter *splitter = context;
    const struct split_request *request = splitter->request;
    ht_certificate *prefix = NULL;
    TRY(certificate_from_play(&splitter->excerpt, play, length, &prefix, error));
    char *tokens = ht_certificate_tokens(prefix);
    ht_game *part = game_new();
    const bool built = tokens && part && fill_part(part, splitter, play, length) &&
                       game_add_meta(part, "prefix", tokens);
    const ht_status status =
        built ? write_game(request->folder, ++splitter->parts, part, error) : FAIL_NO_MEMORY(error);
    ht_game_free(part);
    free(tokens);
    ht_certificate_free(prefix);
    return status;
}

static ht_status write_whole(const struct splitter *splitter, ht_error *error) {
    char key[] = "split";
    char value[64];
    snprintf(value, sizeof value, "%d %s %zu", SPLIT_VERSION,
             splitter->request->optimize ? "optimize" : "decide", splitter->parts);
    /* A view of the game, with this one meta line. */
    ht_game whole = *splitter->request->game;
    whole.meta.items = &(struct meta_line){.key = key, .value = value};
    whole.meta.count = 1;
    return write_game(splitter->request->folder, 0, &whole, error);
}

/* An answer left from another split would be taken for one of this. */
static ht_status make_empty_folder(const char *path, bool *made, ht_error *error) {
    *made = mkdir(path, 0777) == 0;
    DIR *folder = *made || errno == EEXIST ? opendir(path) : NULL;
    if (!folder)
        return FAIL(error, HT_WRITE_FAILED, "%s: cannot make the folder: %s", path,
                    strerror(errno));
    bool empty = true;
    for (const struct dirent *entry; empty && (entry = readdir(folder));)
        empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    closedir(folder);
    return empty ? HT_OK
                 : FAIL(error, HT_BAD_INPUT,
                        "%s: the folder holds files, expected a new or empty one (" OPTION(
                            "parts") ")",
                        path);
}

static void remove_parts(const char *folder, size_t parts) {
    for (size_t part = 1; part <= parts; part++) {
        char *path = split_path(folder, part, "game");
        if (path)
            unlink(path);
        free(path);
    }
}

ht_status split_write(const struct split_request *request, size_t *parts, ht_error *error) {
    struct splitter splitter = {.request = request};
    if (request->optimize)
        TRY(check_optimizable(request->game, error));
    TRY(excerpt_expand(request->game, pieces_that_matter(request->game, request->optimize),
                       request->optimize, request->limits, &splitter.excerpt, error));
    const struct engine_task task = {.game = &splitter.excerpt,
                                     .limits = request->limits,
                                     .optimize = request->optimize,
                                     .threads = 1,
                                     .report_play = write_part,
                                     .context = &splitter};
    bool made = false;
    ht_status status = make_empty_folder(request->folder, &made, error);
    if (status == HT_OK &&
        !grid_init(&splitter.board, splitter.excerpt.board.width, splitter.excerpt.board.height))
        status = FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = search_frontier(&task, request->wanted, error);
    /* Last, so that a folder that was left half written cannot be combined. */
    if (status == HT_OK)
        status = write_whole(&splitter, error);
    if (status != HT_OK)
        remove_parts(request->folder, splitter.parts);
    if (status != HT_OK && made)
        rmdir(request->folder);
    *parts = splitter.parts;
    grid_release(&splitter.board);
    expanded_game_release(&splitter.excerpt);
    return status;
}
