/* Reads the jets and the shapes of a game of falling rocks. */
#include "rocks/pit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct rock_game rock_game_start(void) {
    return (struct rock_game){.width = 7, .left = 2, .gap = 3};
}

void rock_game_release(struct rock_game *game) {
    free(game->rocks.items);
    free(game->jets);
    *game = (struct rock_game){0};
}

/* Takes eight jets at a time, for as long as nothing else comes. Returns how many. */
static size_t copy_jets(const char *text, size_t size, uint8_t *jets) {
    const uint64_t ones = UINT64_MAX / 0xff;
    size_t count = 0;
    for (uint64_t eight = 0; count + sizeof eight <= size; count += sizeof eight) {
        memcpy(&eight, text + count, sizeof eight);
        /* '<' and '>' differ only in bit 1. */
        if ((eight | 2 * ones) != '>' * ones)
            break;
        eight = JET_LEFT * ones - (eight >> 1 & ones) * (JET_LEFT - JET_RIGHT);
        memcpy(jets + count, &eight, sizeof eight);
    }
    return count;
}

ht_status rock_game_read_jets(struct rock_game *game, const struct text *text, ht_error *error) {
    uint8_t *jets = game->jets = malloc(text->size + JETS_AHEAD);
    if (!jets)
        return FAIL_NO_MEMORY(error);
    size_t count = 0;
    struct scanner scanner = scanner_start(text, error);
    for (;; scanner_advance(&scanner)) {
        const size_t copied =
            copy_jets(scanner.at, (size_t)(text->bytes + text->size - scanner.at), jets + count);
        count += copied;
        scanner.at += copied;
        scanner.position.column += (uint32_t)copied;
        if (*scanner.at == '<' || *scanner.at == '>')
            jets[count++] = *scanner.at == '<' ? JET_LEFT : JET_RIGHT;
        else if (*scanner.at != ' ' && *scanner.at != '\t' && *scanner.at != '\n')
            break;
    }
    if (*scanner.at || count == 0)
        return SCANNER_EXPECTED(&scanner, "a jet, '<' or '>'");
    for (size_t i = 0; i < JETS_AHEAD; i++)
        jets[count + i] = jets[i];
    game->jet_count = count;
    return HT_OK;
}

/* Upside down, and without its empty border. */
static struct bitmap rock_from_picture(const struct bitmap *picture) {
    uint64_t columns = 0;
    for (int32_t y = 0; y < picture->height; y++)
        columns |= picture->rows[y];
    const int32_t left = __builtin_ctzll(columns);
    struct bitmap rock = {.width = 64 - __builtin_clzll(columns) - left};
    for (int32_t y = picture->height - 1, next = 0; y >= 0; y--) {
        if (next > 0 || picture->rows[y])
            rock.rows[next++] = picture->rows[y] >> left;
        if (picture->rows[y])
            rock.height = next;
    }
    return rock;
}

static ht_status read_rock(struct rock_game *game, struct scanner *scanner) {
    const struct position start = scanner->position;
    if (game->rocks.count == MAX_ROCK_KINDS)
        return SCANNER_FAIL(scanner, start, "more rocks than the limit of %d", MAX_ROCK_KINDS);
    struct bitmap picture;
    TRY(bitmap_read(scanner, MAX_ROCK_SIZE, &picture));
    const struct bitmap rock = rock_from_picture(&picture);
    if (game->left + rock.width > game->width)
        return SCANNER_FAIL(
            scanner, start,
            "a rock %" PRId32 " wide cannot enter %" PRId32 " from the left wall of a pit %" PRId32
            " wide, expected more for " OPTION("width") " or less for " OPTION("left"),
            rock.width, game->left, game->width);
    game->tallest = rock.height > game->tallest ? rock.height : game->tallest;
    return ARRAY_PUSH(&game->rocks, rock) ? HT_OK : FAIL_NO_MEMORY(scanner->error);
}

ht_status rock_game_read_rocks(struct rock_game *game, const struct text *text, ht_error *error) {
    struct scanner scanner = {"####\n\n.#.\n###\n.#.\n\n..#\n..#\n###\n\n#\n#\n#\n#\n\n##\n##\n",
                              {1, 1},
                              "<usual rocks>",
                              error};
    if (text)
        scanner = scanner_start(text, error);
    scanner_skip_blank(&scanner);
    const bool has_heading = scanner_at_word(&scanner, "hardtris");
    if (has_heading)
        TRY(scanner_file_start(&scanner, "rocks", 1));
    scanner_skip_blank(&scanner);
    do {
        TRY(read_rock(game, &scanner));
        scanner_skip_blank(&scanner);
    } while (*scanner.at && !(has_heading && scanner_at_word(&scanner, "end")));
    return has_heading ? scanner_file_end(&scanner) : HT_OK;
}
