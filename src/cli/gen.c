#include "cli/command.h"
#include "formats/instance_file.h"
#include "reductions/partition.h"

#include <string.h>

static ht_status write_groups_file(const struct invocation *call, const ht_instance *instance,
                                   const ht_groups *groups) {
    struct side_file output;
    TRY(side_file_open(call, option_text(call, "groups"), "", &output));
    ht_status status = groups_write(groups, instance, "", output.stream, call->error);
    return side_file_close(call, &output, status);
}

static ht_status generate(struct invocation *call, const struct generate_request *request,
                          bool yes) {
    ht_instance *instance = NULL;
    ht_groups *groups = NULL;
    bool every_number_in_a_triple = true;
    ht_status status =
        yes ? generate_yes(request, &instance, &groups, call->error)
            : generate_no(request, &instance, &every_number_in_a_triple, call->error);
    progress_clear();
    if (status == HT_OK && !every_number_in_a_triple)
        fputs(request->triples == 2 ? "note: no number is in a triple, since one triple among six "
                                      "numbers leaves another\n"
                                    : "note: some number is in no triple; no better no-instance of "
                                      "this size was found\n",
              stderr);
    if (status == HT_OK)
        status = ht_instance_write(instance, call->out, call->error);
    if (status == HT_OK && option_flag(call, "groups"))
        status = write_groups_file(call, instance, groups);
    ht_groups_free(groups);
    ht_instance_free(instance);
    return status;
}

static ht_status run_gen(struct invocation *call) {
    if (!option_flag(call, "triples") || !option_flag(call, "target"))
        return USAGE_ERROR(call, "expected both --triples S and --target T");
    const char *answer = option_text(call, "answer");
    const bool yes = !answer || strcmp(answer, "yes") == 0;
    if (!yes && strcmp(answer, "no") != 0)
        return USAGE_ERROR(call, "--answer is '%.80s', expected yes or no", answer);
    if (!yes && option_flag(call, "groups"))
        return USAGE_ERROR(call, "a no-instance has no groups to write");
    int64_t triples = 0;
    TRY(option_integer(call, "triples", 1, 100000000, &triples));
    struct generate_request request = {.triples = (size_t)triples, .limits = call->limits};
    TRY(option_seed(call, &request.seed));
    mpz_t target;
    mpz_init(target);
    request.target = target;
    ht_status status = option_big(call, "target", target);
    if (status == HT_OK)
        status = generate(call, &request, yes);
    mpz_clear(target);
    return status;
}

static const struct option_spec options[] = {
    {"triples", "S", "how many triples: the instance has 3S numbers", NULL},
    {"target", "T", "the sum of each triple, of any size", NULL},
    {"answer", "yes|no", "whether the numbers split (default yes)", "yes no"},
    OPTION_SEED,
    {"groups", "FILE", "write the planted triples here", OUTPUT_FILE},
    {0},
};

const struct command gen_command = {
    .name = "gen",
    .operands = "",
    .summary = "make a 3-Partition instance whose answer is known",
    .details = "Writes a 3-Partition instance with T/4 < a < T/2 for every number. A yes has\n"
               "triples planted in it. A no is proved, by exact search or by counting, has\n"
               "the right sum, and has every number in some triple where that can be. A request\n"
               "that cannot be met says why and exits 2.",
    .example = "hardtris gen --triples 4 --target 40 --answer no --seed 7 -o no.3p",
    .options = options,
    .run = run_gen,
};
