/* The finder of repeats: in rows or pieces, so that a picture can fold them, or in any keys. */
#ifndef GAME_FOLD_H
#define GAME_FOLD_H

#include "game/board.h"

/* The least p such that keys p apart are equal. 0 when out of memory. */
size_t shortest_period(const uint64_t *keys, size_t count);

/* In folding, no longer pattern is noticed, unless the file writes it as a repeat. */
enum { LONGEST_PERIOD = 32 };

/* The same sequence, with runs of a short block as repeats. With a board the leaves are its rows,
 * and are compared by their cells. The caller frees the result. NULL when out of memory. */
struct repeat *repeat_fold(const struct repeat *sequence, const struct board *board);

/* Rows that look alike have the same key. Each hidden stretch is a whole number of periods, with
 * at least one period in view on either side. */
void fold_rows(const uint64_t *keys, size_t count, bool *hidden);

/* Without boards, compares the leaves themselves. */
bool leaves_are_equal(const struct board *left_board, size_t left, const struct board *right_board,
                      size_t right);

#endif
