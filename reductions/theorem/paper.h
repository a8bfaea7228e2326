/* What the paper's text and its figures share. */
#ifndef REDUCTIONS_THEOREM_PAPER_H
#define REDUCTIONS_THEOREM_PAPER_H

#include "reductions/theorem/theorem.h"

/* Each writes LaTeX for the macros of paper.tex. */

/* The kinds with their pivots: in every orientation, or only in the first. */
void figure_of_pieces(FILE *stream, const struct rotation_system *rotation, kind_set kinds,
                      bool in_every_orientation);

/* `periods` is how often the period is repeated, as a formula. */
ht_status figure_of_board(FILE *stream, const struct normal_form *form, const char *periods,
                          ht_error *error);

/* The play of the certificate: a number, the end of a bucket, and beside buckets the drain. */
ht_status figure_of_filling(FILE *stream, const struct short_proof *proof, ht_error *error);

/* Some pieces of a verified play, in frames. */
struct play_frames {
    const ht_game *game;
    const ht_certificate *play; /* NULL for the board alone */
    size_t first;               /* the pieces before this one are shown as earlier ones */
    const size_t *ends;         /* of the frames, ascending */
    size_t count;
    bool is_close_up; /* only where the pieces lie, and with their order */
};

/* Writes nothing if the board is too large for a page. */
ht_status figure_of_play(FILE *stream, const struct play_frames *frames, const ht_limits *limits,
                         ht_error *error);

/* The placements that leave a doomed window, in groups of like ones. A zeroed one is empty. */
struct wrong_placements {
    ARRAY_OF(struct wrong_group {
        enum doom_cause cause;
        uint32_t shape;
        int32_t column;
        uint64_t size;
        struct window_piece piece; /* the first of the group, and its window before it */
        struct tagged_rows window;
    })
    groups;
    bool by_column; /* pieces in different columns are in different groups */
    bool shows_sky; /* these two are about the pictures that were written */
    bool shows_unknown;
};

/* The caller frees wrong->groups.items either way. */
ht_status wrong_placements_find(const struct short_proof *proof, const ht_limits *limits,
                                struct wrong_placements *wrong, ht_error *error);

/* A frame for each group that has this cause. */
ht_status figure_of_wrong(FILE *stream, const struct short_proof *proof,
                          struct wrong_placements *wrong, enum doom_cause cause,
                          const ht_limits *limits, ht_error *error);

#endif
