#include "formats/fumen/deal.h"

#include <string.h>

/* The queue as it stands when the first piece is played. */
static void find_queue(struct page_span span, struct fumen_queue *queue) {
    for (size_t i = 0; i < span.end; i++) {
        const struct fumen_page *page = &span.pages[i];
        if (page->comment && !queue_from_comment(page->comment, queue) && i <= span.first)
            *queue = (struct fumen_queue){0};
        if (i >= span.first && (fumen_page_plays(page) || queue->letters[0]))
            return;
        if (fumen_page_plays(page))
            queue_take(queue, page->piece);
    }
}

/* The first page, from 1, whose piece is not among the next `choices` of the queue; or 0. */
static size_t first_departure(struct page_span span, struct fumen_queue queue, size_t choices) {
    for (size_t i = span.first; i < span.end; i++)
        if (fumen_page_plays(&span.pages[i]) && queue_take(&queue, span.pages[i].piece) >= choices)
            return i + 1;
    return 0;
}

static void add_letters(struct repeat_builder *pieces, const char *letters) {
    for (enum piece piece = PIECE_I; piece_from_letter(*letters, &piece); letters++)
        repeat_add(pieces, piece);
}

/* The queue, and whatever the pages play beyond its end. */
static struct repeat *deal_in_turn(struct page_span span, struct fumen_queue *queue) {
    struct repeat_builder pieces = {0};
    add_letters(&pieces, queue->letters);
    for (size_t i = span.first; i < span.end; i++) {
        const struct fumen_page *page = &span.pages[i];
        if (fumen_page_plays(page) && !strchr(queue->letters, piece_letter(page->piece)))
            repeat_add(&pieces, page->piece);
        else if (fumen_page_plays(page))
            queue_take(queue, page->piece);
    }
    return repeat_finish(&pieces);
}

static struct repeat *deal_as_played(struct page_span span, struct fumen_queue *queue) {
    struct repeat_builder pieces = {0};
    for (size_t i = span.first; i < span.end; i++) {
        if (fumen_page_plays(&span.pages[i])) {
            repeat_add(&pieces, span.pages[i].piece);
            queue_take(queue, span.pages[i].piece);
        }
    }
    add_letters(&pieces, queue->letters);
    return repeat_finish(&pieces);
}

struct repeat *fumen_deal(struct page_span span, const struct import_options *options, FILE *notes,
                          bool *hold) {
    struct fumen_queue queue = {0};
    if (options->queue)
        queue = *options->queue;
    else
        find_queue(span, &queue);
    if (!options->queue && !queue.is_quiz && queue.letters[0])
        fprintf(notes,
                "a comment is nothing but piece letters, so %.40s%s is taken for the queue "
                "(" OPTION("queue") " gives another)\n",
                queue.letters, strlen(queue.letters) > 40 ? "..." : "");
    const bool fits_hold = first_departure(span, queue, 2) == 0;
    const bool quiz_holds =
        queue.is_quiz && fits_hold && (queue.has_held || first_departure(span, queue, 1) > 0);
    *hold = options->has_hold ? options->rules.hold : quiz_holds;
    if (*hold && !options->has_hold && queue.has_held)
        fprintf(notes,
                "the quiz uses hold, so the game has it, and the held %c comes first (" OPTION_SET("hold", "no") " "
                "deals the pieces in the order played)\n",
                queue.letters[0]);
    else if (*hold && !options->has_hold)
        fputs("the quiz uses hold, so the game has it (" OPTION_SET("hold", "no") " deals the pieces in the order "
              "played)\n",
              notes);
    if (*hold && fits_hold)
        return deal_in_turn(span, &queue);
    if (queue.has_held && queue.letters[0] && !*hold) {
        const char held = queue.letters[0];
        const size_t length = strlen(queue.letters);
        fprintf(notes, "the game has no hold: the held %c comes last, unless the pages play it\n",
                held);
        memmove(queue.letters, queue.letters + 1, length - 1);
        queue.letters[length - 1] = held;
    }
    const size_t departure = first_departure(span, queue, *hold ? 2 : 1);
    if (departure > 0)
        fprintf(
            notes,
            "%spage %zu departs from the queue: the game deals the pieces in the order played\n",
            *hold ? "even with hold, " : "the game has no hold, and ", departure);
    return deal_as_played(span, &queue);
}
