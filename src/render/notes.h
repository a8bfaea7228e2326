/* What stands with a figure's board: a caption, the game's pieces, and a key to the colours. */
#ifndef RENDER_NOTES_H
#define RENDER_NOTES_H

#include "render/drawing.h"
#include "render/snapshot.h"

/* Sets words and small pieces from left to right, and starts a new line when one is full. */
struct flow {
    struct drawing *drawing;
    const struct rotation_system *rotation;
    kind_set kinds; /* that it may be asked to draw */
    int32_t left;
    int32_t right;
    struct point at; /* the first line starts with flow_line, one line below this */
};

void flow_text(struct flow *flow, uint32_t colour, const char *text);

/* The same, on a new line. */
void flow_line(struct flow *flow, uint32_t colour, const char *text);

void flow_piece(struct flow *flow, enum piece piece, uint32_t colour);

/* A line with the letter and the shape of each kind. */
void flow_kinds(struct flow *flow, kind_set kinds, bool has_colours);

/* What a figure has found, for its notes to tell. */
struct figure_facts {
    const struct render_request *request;
    const struct parts *parts;
    const struct snapshot *snapshot;
    const struct overflow *overflow;
    bool shows_flying;  /* whether any cell is of the piece in flight, */
    bool shows_board;   /* of the initial board, */
    bool shows_closing; /* or has the colour of no number */
    bool stand_beside;  /* the board, and not below it */
    const char *strips; /* a sentence on how they go together, or NULL for one */
};

/* Clear of all that the drawing has so far. */
void notes_draw(const struct figure_facts *facts, struct drawing *drawing);

#endif
