/* The proof checker, on real proofs and spoilt ones, against brute force. */
#include "solvers/drat.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VARIABLES = 12, MOST_CLAUSES = 64 };

static ht_status check_bytes(const char *formula, const char *proof, size_t size) {
    ht_error error;
    FILE *clauses = fmemopen((char *)formula, strlen(formula), "r");
    FILE *lemmas = size > 0 ? fmemopen((char *)proof, size, "r") : fopen("/dev/null", "r");
    const ht_status status = drat_check(clauses, lemmas, &(ht_limits){.memory = 1 << 26}, &error);
    fclose(clauses);
    fclose(lemmas);
    return status;
}

#define CHECK(formula, proof) check_bytes(formula, proof, sizeof(proof) - 1)

static void small_proofs(void **state) {
    (void)state;
    const char *square = "c a comment\np cnf 2 4\n1 2 0 -1 2 0 1 -2 0 -1 -2 0";
    assert_int_equal(CHECK(square, "2 0\n0\n"), HT_OK);
    assert_int_equal(CHECK(square, "c why\r\n2 2 0\r\nd 1 2 0\r\n0"), HT_OK);
    assert_int_equal(CHECK(square, "a\4\0d\2\4\0a\0"), HT_OK);
    assert_int_equal(CHECK(square, ""), HT_NO_RESULT);
    assert_int_equal(CHECK(square, "0\n"), HT_NO_RESULT);
    assert_int_equal(CHECK(square, "a\0"), HT_NO_RESULT);
    assert_int_equal(CHECK(square, "2"), HT_NO_RESULT);
    assert_int_equal(CHECK(square, "two 0\n"), HT_NO_RESULT);
    assert_int_equal(CHECK(square, "d 2 1 0\n2 0\n0\n"), HT_NO_RESULT);
    assert_int_equal(CHECK(square, "1000000000 0\n"), HT_LIMIT);
    assert_int_equal(CHECK("1 x 0", "0\n"), HT_BAD_INPUT);
    /* A new variable may be defined, but not both ways. */
    assert_int_equal(CHECK(square, "3 0\n-3 2 0\n0\n"), HT_OK);
    assert_int_equal(CHECK("1 2 0", "3 0\n-3 0\n0\n"), HT_NO_RESULT);
    /* The first lemma is no consequence by propagation, but its resolvents are. */
    const char *eight =
        "1 2 -3 0 -1 -2 3 0 2 3 -4 0 -2 -3 4 0 -1 -3 -4 0 1 3 4 0 -1 2 4 0 1 -2 -4 0";
    assert_int_equal(CHECK(eight, "-1 0\nd -1 2 4 0\n2 0\n0\n"), HT_OK);
}

static void stored_proofs(void **state) {
    (void)state;
    const char *const paths[] = {"tests/released/2/proofs/text.drat",
                                 "tests/released/2/proofs/binary.drat"};
    for (size_t i = 0; i < 2; i++) {
        FILE *formula = fopen("tests/released/2/proofs/formula.cnf", "r");
        FILE *proof = fopen(paths[i], "r");
        assert_true(formula && proof);
        assert_int_equal(drat_check(formula, proof, NULL, NULL), HT_OK);
        fclose(formula);
        fclose(proof);
    }
}

struct random_formula {
    int clauses[MOST_CLAUSES][3];
};

static bool is_satisfiable(const struct random_formula *formula, size_t count) {
    for (unsigned values = 0; values < 1 << VARIABLES; values++) {
        size_t met = 0;
        for (bool holds = true; holds && met < count; met += holds) {
            holds = false;
            for (size_t j = 0; j < 3; j++) {
                const int term = formula->clauses[met][j];
                holds |= (values >> (abs(term) - 1) & 1) == (term > 0);
            }
        }
        if (met == count)
            return true;
    }
    return false;
}

static const char *text_of(const struct random_formula *formula, size_t count) {
    static char text[MOST_CLAUSES * 20];
    int size = sprintf(text, "p cnf %d %zu\n", VARIABLES, count);
    for (size_t i = 0; i < count; i++)
        size += sprintf(text + size, "%d %d %d 0\n", formula->clauses[i][0], formula->clauses[i][1],
                        formula->clauses[i][2]);
    return text;
}

static int random_literal(struct random *random, int variables) {
    return (1 + (int)random_below(random, variables)) * (random_below(random, 2) ? 1 : -1);
}

static size_t cadical_proof(const char *formula, bool is_binary, char *proof, size_t room) {
    char path[] = "/tmp/hardtris-test-XXXXXX";
    char command[128];
    FILE *file = fdopen(mkstemp(path), "r");
    snprintf(command, sizeof command, "cadical -q --binary=%d - %s > /dev/null", is_binary, path);
    FILE *solver = popen(command, "w");
    fputs(formula, solver);
    assert_int_equal(WEXITSTATUS(pclose(solver)), 20);
    const size_t size = fread(proof, 1, room, file);
    fclose(file);
    unlink(path);
    return size;
}

static void no_proof_refutes_a_satisfiable_formula(void **state) {
    (void)state;
    struct random random = {7};
    size_t proved = 0;
    for (size_t round = 0; round < test_rounds(100); round++) {
        struct random_formula formula;
        char proof[1 << 14];
        for (size_t i = 0; i < MOST_CLAUSES; i++)
            for (size_t j = 0; j < 3; j++)
                formula.clauses[i][j] = random_literal(&random, VARIABLES);
        size_t count = MOST_CLAUSES;
        while (!is_satisfiable(&formula, count))
            count--;
        if (count < MOST_CLAUSES) {
            const size_t size =
                cadical_proof(text_of(&formula, count + 1), round % 2, proof, sizeof proof);
            assert_int_equal(check_bytes(text_of(&formula, count + 1), proof, size), HT_OK);
            for (size_t cut = 0; cut <= size; cut++)
                assert_int_equal(check_bytes(text_of(&formula, count), proof, cut), HT_NO_RESULT);
            proved++;
        }
        for (size_t attempt = 0; attempt < 100; attempt++) {
            int size = 0;
            for (size_t step = 0; step < 12; step++) {
                const int *old = formula.clauses[random_below(&random, count)];
                const int term = random_literal(&random, VARIABLES + 2);
                const int other =
                    random_below(&random, 2) ? term : random_literal(&random, VARIABLES);
                size += random_below(&random, 2)
                            ? sprintf(proof + size, "d %d %d %d 0\n", old[2], old[0], old[1])
                            : sprintf(proof + size, "%d %d 0\n", term, other);
            }
            assert_int_equal(check_bytes(text_of(&formula, count), proof, (size_t)size),
                             HT_NO_RESULT);
        }
    }
    assert_true(proved > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_proofs),
        cmocka_unit_test(stored_proofs),
        cmocka_unit_test(no_proof_refutes_a_satisfiable_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
