#include "formats/instance_file.h"
#include "reductions/play/intended.h"
#include "reductions/record.h"
#include "reductions/reduce.h"

#include <string.h>

static ht_status check_groups(const ht_instance *instance, const ht_groups *groups, bool may_stop,
                              ht_error *error) {
    size_t wrong = 0;
    if (groups->count == instance->triples && !groups_first_wrong(groups, instance, &wrong))
        return FAIL_NO_MEMORY(error);
    return wrong == instance->triples || (may_stop && groups->count == instance->triples)
               ? HT_OK
               : FAIL(error, HT_BAD_INPUT, "the groups are not triples of this game's numbers");
}

ht_status certify(const struct reduction *reduction, const ht_game *game, const ht_groups *groups,
                  bool may_stop, const ht_limits *limits, ht_certificate **certificate,
                  ht_error *error) {
    const struct construction *construction = reduction->construction;
    *certificate = NULL;
    TRY(reduction_expects_play(reduction, error));
    ht_groups *found = NULL;
    TRY(groups ? check_groups(reduction->given, groups, may_stop, error)
               : ht_partition(reduction->given, limits, &found, error));
    if (!groups && !found)
        return FAIL(
            error, HT_NO_RESULT,
            "there is no certificate to write: the numbers do not split into triples of sum %s",
            big_text(reduction->given->target).text);
    const struct play_request request = {construction,
                                         reduction->instance,
                                         reduction->reservoir,
                                         game,
                                         (groups ? groups : found)->group_of,
                                         may_stop ? PLAY_MAY_STOP : PLAY_MUST_WIN,
                                         limits};
    const ht_status status = intended_play(&request, certificate, error);
    ht_groups_free(found);
    return status;
}

ht_status ht_groups_read(const char *path, const ht_instance *instance, bool any_sums,
                         const ht_limits *limits, ht_groups **groups, ht_error *error) {
    *groups = NULL;
    struct text text;
    TRY(text_read(path, limits, &text, error));
    const ht_status status = groups_from_text(&text, instance, any_sums, groups, error);
    text_release(&text);
    return status;
}

static ht_status certify_game(const ht_game *game, const ht_groups *groups, bool may_stop,
                              const ht_limits *limits, ht_certificate **certificate,
                              ht_error *error) {
    *certificate = NULL;
    struct reduction reduction;
    ht_status status = reduction_recall(game, limits, &reduction, error);
    if (status == HT_OK)
        status = certify(&reduction, game, groups, may_stop, limits, certificate, error);
    reduction_release(&reduction);
    return status;
}

ht_status ht_certify(const ht_game *game, const ht_groups *groups, const ht_limits *limits,
                     ht_certificate **certificate, ht_error *error) {
    return certify_game(game, groups, false, limits, certificate, error);
}

ht_status ht_partial_play(const ht_game *game, const ht_groups *groups, const ht_limits *limits,
                          ht_certificate **play, ht_error *error) {
    *play = NULL;
    return groups ? certify_game(game, groups, true, limits, play, error)
                  : FAIL(error, HT_BAD_INPUT, "a partial play needs groups");
}
