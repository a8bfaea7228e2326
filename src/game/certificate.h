/* A certificate as its file gives it: a repeat tree of tokens, each a list of moves. */
#ifndef GAME_CERTIFICATE_H
#define GAME_CERTIFICATE_H

#include "game/repeat.h"
#include "rules/rules.h"
#include <hardtris/certificate.h>

/* By enum move_kind. */
#define MOVE_SYMBOLS "<>cahv!"

struct move {
    uint32_t count;  /* or an index into big_counts: ask move_count */
    uint32_t column; /* in the file, on its token's line */
    uint8_t kind;
    bool is_big;
};

struct token {
    uint32_t first_move;
    uint32_t move_count;
    struct position position; /* zero when not read from a file */
    enum piece piece;
    bool has_entry; /* `@O,X` */
    uint8_t entry_orientation;
    int32_t entry_column; /* of the leftmost cell; at most MAX_WIDTH, which is on no board */
};

struct ht_certificate {
    struct repeat *sequence; /* leaves index `tokens` */
    ARRAY_OF(struct token) tokens;
    ARRAY_OF(struct move) moves;
    ARRAY_OF(__mpz_struct) big_counts;
    char *name; /* of the file, or NULL */
};

void move_count(const ht_certificate *certificate, const struct move *move, mpz_ptr count);

/* The count, or INT64_MAX if that is less. */
int64_t move_count_clamped(const ht_certificate *certificate, const struct move *move);

/* A zeroed one is ready. Open and close repeats on `sequence`, between tokens. Running out of
 * memory is reported at the end, by certificate_finish. */
struct certificate_builder {
    ht_certificate parts;
    struct repeat_builder sequence;
};

void certificate_add_token(struct certificate_builder *builder, enum piece piece,
                           struct position position);

/* Gives the last token its `@O,X`. */
void certificate_set_entry(struct certificate_builder *builder, int32_t orientation,
                           int32_t column);

/* Adds a move to the last token, as written at `column`. */
void certificate_add_written_move(struct certificate_builder *builder, enum move_kind kind,
                                  mpz_srcptr count, uint32_t column);

/* Adds a move to the last token, joined to the one before if they are alike. A count of 0 adds
 * nothing, except for MOVE_FALL. */
void certificate_add_move(struct certificate_builder *builder, enum move_kind kind, uint32_t count);

/* Returns the certificate, or NULL if anything failed. Zeroes the builder. */
ht_certificate *certificate_finish(struct certificate_builder *builder);

static inline struct entry_pose token_entry(const struct token *token, struct rules rules,
                                            int32_t width) {
    return token->has_entry ? entry_at_column(rules.rotation, token->piece,
                                              token->entry_orientation, token->entry_column)
                            : entry_of(rules, token->piece, width, 0);
}

#endif
