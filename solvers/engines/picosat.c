/* PicoSAT as a sat_solver. */
#include "solvers/engines/sat_solver.h"

#include <picosat/picosat.h>
#include <string.h>

struct picosat_instance {
    PicoSAT *picosat;
    FILE *lemmas; /* what PicoSAT writes to */
    FILE *proof;
    bool past_header;
};

/* PicoSAT's first line is a header of its own, which DRAT checkers reject. */
static ssize_t write_lemmas(void *context, const char *bytes, size_t size) {
    struct picosat_instance *instance = context;
    const char *line_end = instance->past_header ? NULL : memchr(bytes, '\n', size);
    const size_t skipped = line_end                ? (size_t)(line_end + 1 - bytes)
                           : instance->past_header ? 0
                                                   : size;
    instance->past_header |= line_end != NULL;
    fwrite(bytes + skipped, 1, size - skipped, instance->proof);
    return (ssize_t)size;
}

static void *open_instance(FILE *proof, int32_t variables, size_t clauses) {
    struct picosat_instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return NULL;
    instance->proof = proof;
    instance->lemmas =
        proof ? fopencookie(instance, "w", (cookie_io_functions_t){.write = write_lemmas}) : NULL;
    if (proof && !instance->lemmas) {
        free(instance);
        return NULL;
    }
    instance->picosat = picosat_init();
    if (proof)
        picosat_set_incremental_rup_file(instance->picosat, instance->lemmas, variables,
                                         (int)clauses);
    picosat_adjust(instance->picosat, variables);
    /* Most variables are false in any solution. */
    picosat_set_global_default_phase(instance->picosat, 0);
    return instance;
}

static void close_instance(void *solver) {
    struct picosat_instance *instance = solver;
    picosat_reset(instance->picosat);
    if (instance->lemmas)
        fclose(instance->lemmas);
    free(instance);
}

static void add(void *solver, literal term) {
    picosat_add(((struct picosat_instance *)solver)->picosat, term);
}

static void prefer(void *solver, int32_t variable) {
    picosat_set_more_important_lit(((struct picosat_instance *)solver)->picosat, variable);
}

static enum sat_result solve(void *solver, uint64_t effort) {
    const struct picosat_instance *instance = solver;
    picosat_set_propagation_limit(instance->picosat,
                                  picosat_propagations(instance->picosat) + effort);
    const int code = picosat_sat(instance->picosat, -1);
    /* Another solver may write the next lemma. */
    if (instance->lemmas)
        fflush(instance->lemmas);
    return code == PICOSAT_SATISFIABLE     ? SAT_YES
           : code == PICOSAT_UNSATISFIABLE ? SAT_NO
                                           : SAT_UNFINISHED;
}

static bool value(void *solver, int32_t variable) {
    return picosat_deref(((struct picosat_instance *)solver)->picosat, variable) > 0;
}

const struct sat_solver picosat_solver = {
    .name = "picosat",
    .writes_proofs = true,
    .open = open_instance,
    .close = close_instance,
    .add = add,
    .prefer = prefer,
    .solve = solve,
    .value = value,
};
