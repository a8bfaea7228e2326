#include "verify/verify.h"

#include "verify/agreement.h"

#include <string.h>

struct backend {
    const char *name;
    ht_status (*run)(const struct verify_request *request, ht_verdict *verdict, ht_error *error);
};

static const struct backend backends[] = {
    {"direct", verify_direct},
    {"skipping", verify_skipping},
    {"both", verify_both},
};

/* The plain back end, wherever it is sure to take only a moment and little memory. */
static const char *backend_by_size(const struct verify_request *request) {
    const double most_steps = 1e7;
    const double most_bytes = 32e6;
    const double width = request->game->board.width;
    const double height = big_estimate(request->game->height);
    const double tokens = big_estimate(request->certificate->sequence->length);
    const double bytes = 64 * (width + 4) * (height + 4) + 16 * tokens;
    const bool is_small = bytes <= most_bytes && bytes <= (double)limits_memory(request->limits) &&
                          tokens * (width + height) <= most_steps;
    return is_small ? "direct" : "skipping";
}

ht_status verify_run(const struct verify_request *request, const char *backend,
                     ht_verdict **verdict, ht_error *error) {
    *verdict = NULL;
    const char *name = backend ? backend : backend_by_size(request);
    size_t index = 0;
    while (index < COUNT_OF(backends) && strcmp(name, backends[index].name) != 0)
        index++;
    if (index == COUNT_OF(backends))
        return FAIL(error, HT_BAD_INPUT,
                    "unknown back end '%.80s', expected direct, skipping or both", name);
    ht_verdict *found = verdict_new(request->watched_count);
    const ht_status status =
        found ? backends[index].run(request, found, error) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        *verdict = found;
    else
        ht_verdict_free(found);
    return status;
}

ht_status ht_verify(const ht_game *game, const ht_certificate *certificate, const char *backend,
                    const ht_limits *limits, ht_verdict **verdict, ht_error *error) {
    const struct verify_request request = {.game = game,
                                           .certificate = certificate,
                                           .limits = limits,
                                           .rows_near_fault = ROWS_NEAR_FAULT};
    return verify_run(&request, backend, verdict, error);
}
