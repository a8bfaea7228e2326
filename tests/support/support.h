/* What every unit test includes: cmocka, and games from text or from a seed. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include "base/random.h"
#include "game/game.h"
#include "verify/verify.h"

#include <setjmp.h>

/* After setjmp.h, which it needs. */
#include <cmocka.h>

/* Fails the test with the error's message unless the call returns HT_OK. Needs `ht_error error`. */
#define assert_ok(call)                               \
    do {                                              \
        if ((call) != HT_OK)                          \
            fail_msg("%s", ht_error_message(&error)); \
    } while (0)

/* The text between the first line and `end`. The caller frees the result. */
ht_game *game_from(const char *body);
ht_certificate *certificate_from(const char *body);

/* The game's file, for a failure message. The caller frees it. */
char *game_text(const ht_game *game);

/* Small, under any rule and goal. Its board is often one that the pieces can clear. */
ht_game *random_small_game(struct random *random);

/* Header lines with random pieces and kicks, some of which jump walls or climb, and any entry, hold
 * and agility. Returns the kinds to draw from. */
kind_set write_random_rules(struct random *random, FILE *stream);

/* Like random_small_game, under such rules and any goal, and perhaps with empty rows. */
ht_game *random_custom_game(struct random *random);

/* HARDTRIS_TEST_SCALE times `usual`: a seeded test runs longer when asked to. */
size_t test_rounds(size_t usual);

#endif
