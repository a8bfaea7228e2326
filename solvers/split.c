/* Cuts a game into parts that can be solved apart, and joins the answers to those parts. */
#include "solvers/split.h"

#include "base/output.h"
#include "base/text.h"
#include "formats/formats.h"
#include "solvers/excerpt.h"
#include "solvers/search/search.h"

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
    return part ? string_format("%s/part-%zu.%s", folder, part, extension)
                : string_format("%s/whole.%s", folder, extension);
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

/* Sets a part's goal. When optimizing, its N is one that every play meets, so that the answer of a
 * plain `solve` cannot be mistaken for the part's optimum. */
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
    int64_t achieved[GOAL_COUNT];
    grid_copy(&splitter->board, &excerpt->board);
    grid_play(&splitter->board, play, length, achieved);
    struct queue_state queue = queue_start(excerpt);
    for (size_t i = 0; i < length; i++)
        queue = queue_after(excerpt, queue, play[i].piece);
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

/* The folder must be empty, or an answer left from another split would be taken for one of this
 * split. */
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
    /* The whole game is written last, so that a folder that was left half written cannot be
     * combined. */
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

/* One position can add this many parts to those wanted. */
enum { MOST_PARTS = MOST_WANTED_PARTS + 16 * MAX_WIDTH, BYTES_OF_TOKEN = 64 };

struct combiner {
    const char *folder;
    const ht_limits *limits;
    struct combination *result;
    int64_t parts;
};

static ht_status read_game(const struct combiner *combiner, size_t part, ht_game **game,
                           ht_error *error) {
    char *path = split_path(combiner->folder, part, "game");
    const ht_status status =
        path ? ht_game_read(path, combiner->limits, game, error) : FAIL_NO_MEMORY(error);
    free(path);
    return status;
}

static ht_status read_whole(struct combiner *combiner, ht_error *error) {
    TRY(read_game(combiner, 0, &combiner->result->game, error));
    const char *line = ht_game_meta(combiner->result->game, "split");
    struct scanner scanner = {.at = line ? line : "", .name = ""};
    int64_t version = 0;
    bool sound = scanner_integer(&scanner, "a version", 1, SPLIT_VERSION, &version) == HT_OK;
    scanner_skip_spaces(&scanner);
    combiner->result->optimize = scanner_take_word(&scanner, "optimize");
    sound = sound && (combiner->result->optimize || scanner_take_word(&scanner, "decide")) &&
            scanner_integer(&scanner, "a count", 1, MOST_PARTS, &combiner->parts) == HT_OK;
    if (!sound)
        return FAIL(error, HT_BAD_INPUT,
                    "%s/whole.game: expected a line 'meta split %d decide|optimize PARTS', as a "
                    "split game has",
                    combiner->folder, SPLIT_VERSION);
    return HT_OK;
}

/* One part's answer. */
struct part_answer {
    ht_game *game;
    struct output_claims claims;
    bool ends_its_line;
    char *tokens;    /* of its play */
    const char *why; /* it is not final, or NULL */
};

/* Sets answer->why, in place of failing, if the tokens are no good play of the game. */
static ht_status judge_tokens(const struct combiner *combiner, const ht_game *game,
                              const char *prefix, struct part_answer *answer,
                              struct solution *found, ht_error *error) {
    char *joined = NULL;
    const int size = asprintf(&joined, "hardtris certificate 1\n%s\n%s\nend\n", prefix,
                              answer->tokens ? answer->tokens : "");
    if (size < 0)
        return FAIL_NO_MEMORY(error);
    ht_status status = ht_certificate_parse(joined, (size_t)size, "answer", &found->play, error);
    free(joined);
    if (status == HT_OK)
        status = limits_check_size(combiner->limits,
                                   BYTES_OF_TOKEN * big_estimate(found->play->sequence->length),
                                   "written out in full, a part's play", error);
    if (status == HT_OK)
        status = play_judge(game, found->play, combiner->result->optimize, combiner->limits,
                            &found->value, error);
    if (status == HT_OK)
        return HT_OK;
    ht_certificate_free(found->play);
    found->play = NULL;
    answer->why = status == HT_BAD_INPUT ? "unreadable" : "wrong";
    return status == HT_BAD_INPUT || status == HT_NO_RESULT ? HT_OK : status;
}

/* The part's prefix and then its play, which is kept if it is the best of the whole game. */
static ht_status take_play(struct combiner *combiner, struct part_answer *answer, ht_error *error) {
    struct solution *best = &combiner->result->solution;
    const ht_game *whole = combiner->result->game;
    const char *prefix = ht_game_meta(answer->game, "prefix");
    struct solution found = {0};
    TRY(judge_tokens(combiner, whole, prefix ? prefix : "", answer, &found, error));
    if (found.play && (!best->play || (combiner->result->optimize &&
                                       value_is_better(whole->goal, found.value, best->value)))) {
        ht_certificate_free(best->play);
        *best = found;
    } else {
        ht_certificate_free(found.play);
    }
    return HT_OK;
}

/* A file that was cut short still holds a legal play. So an optimum needs its `o` line, or a
 * complete line with the last piece, to show that nothing was lost. */
static ht_status check_optimum(const struct combiner *combiner, struct part_answer *answer,
                               ht_error *error) {
    struct solution found = {0};
    TRY(judge_tokens(combiner, answer->game, "", answer, &found, error));
    if (found.play && answer->claims.has_objective && found.value != answer->claims.objective)
        answer->why = "wrong";
    else if (found.play && !answer->claims.has_objective &&
             (!answer->ends_its_line ||
              mpz_cmp(found.play->sequence->length, answer->game->pieces->length) != 0))
        answer->why = "unknown";
    ht_certificate_free(found.play);
    return HT_OK;
}

/* A no is taken on trust. The only check is that the part is not already won before its first
 * piece. */
static ht_status check_no(struct combiner *combiner, struct part_answer *answer, ht_error *error) {
    struct solution found = {0};
    TRY(judge_tokens(combiner, answer->game, "", answer, &found, error));
    answer->why = found.play ? "wrong" : NULL;
    ht_certificate_free(found.play);
    return answer->why ? take_play(combiner, answer, error) : HT_OK;
}

static ht_status check_answer(struct combiner *combiner, size_t part, struct text *text,
                              struct part_answer *answer, ht_error *error) {
    const bool optimize = combiner->result->optimize;
    const bool is_readable = solver_output_claims(text, &answer->claims, NULL) == HT_OK;
    if (!is_readable || answer->claims.status < SAYS_NO) {
        answer->why = is_readable ? "unknown" : "unreadable";
        return HT_OK;
    }
    TRY(read_game(combiner, part, &answer->game, error));
    if (answer->claims.status == SAYS_NO)
        return check_no(combiner, answer, error);
    if (answer->claims.has_values)
        TRY(solver_output_keep_values(text, "a play", error));
    answer->tokens = answer->claims.has_values ? text->bytes : NULL;
    TRY(take_play(combiner, answer, error));
    if (!optimize || answer->why)
        return HT_OK;
    if (answer->claims.status == SAYS_OPTIMUM)
        return check_optimum(combiner, answer, error);
    answer->why = "unknown";
    return HT_OK;
}

/* Leaves *why at NULL if the part's answer is final. */
static ht_status take_answer(struct combiner *combiner, size_t part, const char *path,
                             const char **why, ht_error *error) {
    struct text text;
    ht_status status = text_read(path, combiner->limits, &text, error);
    if (status != HT_OK) {
        *why = access(path, F_OK) == 0 ? "unreadable" : "missing";
        return status == HT_BAD_INPUT ? HT_OK : status;
    }
    struct part_answer answer = {.ends_its_line =
                                     text.size > 0 && text.bytes[text.size - 1] == '\n'};
    status = check_answer(combiner, part, &text, &answer, error);
    *why = answer.why;
    ht_game_free(answer.game);
    text_release(&text);
    return status;
}

static ht_status take_answers(struct combiner *combiner, ht_error *error) {
    /* The empty play is in no part, and may be the only perfect one. */
    if (combiner->result->optimize && combiner->result->game->goal == GOAL_PERFECT)
        TRY(take_play(combiner, &(struct part_answer){.game = combiner->result->game}, error));
    for (size_t part = 1; part <= (size_t)combiner->parts; part++) {
        TRY(limits_check(combiner->limits, error));
        char *path = split_path(combiner->folder, part, "out");
        const char *why = NULL;
        const ht_status status =
            path ? take_answer(combiner, part, path, &why, error) : FAIL_NO_MEMORY(error);
        free(path);
        TRY(status);
        if (why && !ARRAY_PUSH(&combiner->result->open_parts, (struct open_part){part, why}))
            return FAIL_NO_MEMORY(error);
    }
    if (combiner->result->open_parts.count == 0)
        return HT_OK;
    return FAIL(error, HT_LIMIT, "parts without a final answer: %zu of %zu",
                combiner->result->open_parts.count, (size_t)combiner->parts);
}

ht_status split_combine(const char *folder, const ht_limits *limits,
                        struct combination *combination, ht_error *error) {
    *combination = (struct combination){0};
    struct combiner combiner = {.folder = folder, .limits = limits, .result = combination};
    ht_status status = read_whole(&combiner, error);
    if (status == HT_OK)
        status = take_answers(&combiner, error);
    return solution_conclude(&combination->solution, combination->optimize, status);
}

void combination_release(struct combination *combination) {
    ht_game_free(combination->game);
    ht_certificate_free(combination->solution.play);
    free(combination->open_parts.items);
}
