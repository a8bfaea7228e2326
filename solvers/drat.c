/* The checker of DRAT proofs that a formula has no solution. It shares no code with the encoder or
 * the solvers. */
#include "solvers/drat.h"

#include "base/array.h"
#include "base/limits.h"

#include <errno.h>
#include <inttypes.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads the clauses of a formula or a proof one at a time, since a proof may take gigabytes. */

enum { STREAM_CHUNK_BYTES = 1 << 16 };

/* Set the first three fields of a zeroed one, and free literals.items. */
struct clause_stream {
    FILE *file;
    const ht_limits *limits;
    const char *name;
    enum { READ_END, READ_CLAUSE, READ_DELETION } last;
    ARRAY_OF(int32_t) literals; /* of the last clause */
    uint64_t clauses;           /* read so far */

    bool is_started;
    bool is_binary;
    ht_status status;
    ht_error *error;
    size_t at;
    size_t size;
    uint8_t chunk[STREAM_CHUNK_BYTES];
};

enum { MOST_VARIABLES = (1 << 30) - 1, MORE_BYTES = 0x80, BITS_IN_BYTE = 7, LONGEST_SHIFT = 28 };

static void refill(struct clause_stream *stream) {
    stream->at = stream->size = 0;
    if (stream->status == HT_OK)
        stream->status = limits_check(stream->limits, stream->error);
    if (stream->status == HT_OK)
        stream->status =
            limits_check_size(stream->limits, (double)(stream->literals.count * sizeof(int32_t)),
                              "the first part of a clause", stream->error);
    if (stream->status == HT_OK)
        stream->size = fread(stream->chunk, 1, sizeof stream->chunk, stream->file);
    if (stream->status == HT_OK && ferror(stream->file))
        stream->status = FAIL(stream->error, HT_BAD_INPUT, "%s cannot be read: %s", stream->name,
                              strerror(errno));
}

static int next_byte(struct clause_stream *stream) {
    if (stream->at == stream->size)
        refill(stream);
    return stream->at < stream->size ? stream->chunk[stream->at++] : EOF;
}

static ht_status refuse(const struct clause_stream *stream, int found, const char *expected) {
    TRY(stream->status);
    if (found == EOF)
        return FAIL(stream->error, HT_BAD_INPUT, "%s ends within its clause %" PRIu64, stream->name,
                    stream->clauses);
    return FAIL(stream->error, HT_BAD_INPUT,
                "%s has the byte 0x%02x in its clause %" PRIu64 ", expected %s", stream->name,
                (unsigned)found, stream->clauses, expected);
}

static ht_status read_binary_literal(struct clause_stream *stream, int32_t *term) {
    uint64_t code = 0;
    for (int shift = 0, byte = MORE_BYTES; byte & MORE_BYTES; shift += BITS_IN_BYTE) {
        byte = next_byte(stream);
        code |= (uint64_t)(byte & (MORE_BYTES - 1)) << shift;
        if (byte == EOF || shift > LONGEST_SHIFT || code / 2 > MOST_VARIABLES ||
            (code == 1 && byte == 1))
            return refuse(stream, byte, "a literal below 2^30");
    }
    *term = code % 2 ? -(int32_t)(code / 2) : (int32_t)(code / 2);
    return HT_OK;
}

static bool is_blank(int byte) {
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static int next_word(struct clause_stream *stream) {
    for (bool in_comment = false;;) {
        const int byte = next_byte(stream);
        in_comment = byte != '\n' && (in_comment || byte == 'c' || byte == 'p' || byte == '%');
        if (byte == EOF || (!in_comment && !is_blank(byte)))
            return byte;
    }
}

static ht_status read_text_literal(struct clause_stream *stream, int32_t *term) {
    int byte = next_word(stream);
    const bool is_negative = byte == '-';
    byte = is_negative ? next_byte(stream) : byte;
    int64_t variable = 0;
    do {
        variable = variable * 10 + (byte - '0');
        if (byte < '0' || byte > '9' || variable > MOST_VARIABLES)
            return refuse(stream, byte, "a literal below 2^30");
        byte = next_byte(stream);
    } while (byte != EOF && !is_blank(byte));
    *term = (int32_t)(is_negative ? -variable : variable);
    return HT_OK;
}

const char *drat_other_format(const void *start, size_t size) {
    static const char *const signs[][2] = {{"o 1 ", "in the format FRAT"},
                                           {"o\x02", "in the format FRAT"},
                                           {"pseudo-Boolean proof", "in VeriPB's format"},
                                           {"\x1f\x8b", "compressed by gzip"},
                                           {"\xfd\x37zXZ", "compressed by xz"},
                                           {"BZh", "compressed by bzip2"},
                                           {"\x28\xb5\x2f\xfd", "compressed by zstd"}};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (size >= strlen(signs[i][0]) && memcmp(start, signs[i][0], strlen(signs[i][0])) == 0)
            return signs[i][1];
    return NULL;
}

/* Skips comments, a `p` line and PicoSAT's `%RUP` line. HT_BAD_INPUT if the file is unreadable or
 * ends within a clause. */
static ht_status clause_stream_next(struct clause_stream *stream, ht_error *error) {
    stream->error = error;
    stream->literals.count = 0;
    if (!stream->is_started) {
        /* Tells a binary proof from text by its zero bytes: one ends each binary clause, and text
         * has none. */
        refill(stream);
        stream->is_started = true;
        stream->is_binary = stream->chunk[0] == 'a' || memchr(stream->chunk, 0, stream->size);
        const char *other = drat_other_format(stream->chunk, stream->size);
        if (other)
            return FAIL(error, HT_BAD_INPUT, "%s is %s, expected plain DRAT", stream->name, other);
    }
    const int first = stream->is_binary ? next_byte(stream) : next_word(stream);
    stream->last = first == EOF ? READ_END : first == 'd' ? READ_DELETION : READ_CLAUSE;
    if (first == EOF)
        return stream->status;
    stream->clauses++;
    if (stream->is_binary && first != 'a' && first != 'd')
        return refuse(stream, first, "'a' or 'd'");
    stream->at -= !stream->is_binary && first != 'd';
    for (;;) {
        int32_t term = 0;
        TRY((stream->is_binary ? read_binary_literal : read_text_literal)(stream, &term));
        if (term == 0)
            return stream->status;
        if (!ARRAY_PUSH(&stream->literals, term))
            return FAIL_NO_MEMORY(error);
    }
}

/* The clauses that a proof holds at one moment, with unit propagation on them. */

/* Twice a variable, plus 1 if it is negated. */
typedef uint32_t literal_code;

/* Where a clause starts in the arena. 0 is none. */
typedef uint32_t clause_id;

struct proof_clause {
    clause_id next; /* with the same hash */
    uint32_t size : 30;
    uint32_t is_active : 1;
    uint32_t is_core : 1;    /* the refutation needs it */
    literal_code literals[]; /* the first two are watched */
};

struct proof_watch {
    clause_id clause;
    literal_code blocker;
};

struct literal_state {
    ARRAY_OF(struct proof_watch) watches[2]; /* by is_core */
};

struct variable_state {
    clause_id reason;
    uint32_t position; /* on the trail */
    bool is_justified; /* its reason is in the core, and so are those behind it */
};

/* A zeroed one is empty. */
struct clause_set {
    ARRAY_OF(uint32_t) arena;
    size_t variables; /* there is room for those below this */
    int8_t *values;   /* by literal: 1, -1, or 0 if open */
    struct literal_state *literals;
    struct variable_state *states;
    literal_code *trail;
    uint32_t assigned;
    uint32_t propagated[2]; /* by is_core */
    uint64_t steps;
    bool is_out_of_memory;
};

static inline struct proof_clause *clause_at(const struct clause_set *set, clause_id id) {
    return (struct proof_clause *)(set->arena.items + id);
}

/* The one stored after it. The first is 1, and the arena's count is past the last. */
static inline clause_id clause_after(const struct clause_set *set, clause_id id) {
    return id + (clause_id)(sizeof(struct proof_clause) / sizeof(uint32_t)) +
           clause_at(set, id)->size;
}

static void clause_set_release(struct clause_set *set) {
    for (size_t i = 0; i < 2 * set->variables; i++) {
        free(set->literals[i].watches[0].items);
        free(set->literals[i].watches[1].items);
    }
    free(set->arena.items);
    free(set->values);
    free(set->literals);
    free(set->states);
    free(set->trail);
}

static void *widened(struct clause_set *set, void *block, size_t variables, size_t bytes_for_each) {
    char *wider = realloc(block, variables * bytes_for_each);
    set->is_out_of_memory |= !wider;
    if (!wider)
        return block;
    memset(wider + set->variables * bytes_for_each, 0,
           (variables - set->variables) * bytes_for_each);
    return wider;
}

/* False when out of memory. */
static bool clause_set_grow(struct clause_set *set, size_t variables) {
    set->values = widened(set, set->values, variables, 2 * sizeof *set->values);
    set->literals = widened(set, set->literals, variables, 2 * sizeof *set->literals);
    set->states = widened(set, set->states, variables, sizeof *set->states);
    set->trail = widened(set, set->trail, variables, sizeof *set->trail);
    if (!set->is_out_of_memory)
        set->variables = variables;
    return !set->is_out_of_memory;
}

/* Stores a clause of different literals, not yet active. 0 when out of memory. */
static clause_id clause_set_store(struct clause_set *set, const literal_code *literals,
                                  size_t size) {
    const size_t id = set->arena.count > 0 ? set->arena.count : 1;
    const size_t end = id + sizeof(struct proof_clause) / sizeof(uint32_t) + size;
    if (end > UINT32_MAX || size >> 30 != 0 || !ARRAY_RESERVE(&set->arena, end))
        return 0;
    struct proof_clause *clause = clause_at(set, (clause_id)id);
    *clause = (struct proof_clause){.size = size & ((1 << 30) - 1)};
    for (size_t i = 0; i < size; i++)
        clause->literals[i] = literals[i];
    set->arena.count = end;
    return (clause_id)id;
}

static void watch(struct clause_set *set, const struct proof_clause *clause, clause_id id,
                  size_t which) {
    const struct proof_watch entry = {id, clause->literals[1 - which]};
    if (!ARRAY_PUSH(&set->literals[clause->literals[which]].watches[clause->is_core], entry))
        set->is_out_of_memory = true;
}

/* The literals that stay false for the shortest time, as the trail is undone, come first. */
static uint32_t rank_of(const struct clause_set *set, literal_code code) {
    return set->values[code] >= 0 ? UINT32_MAX : set->states[code / 2].position;
}

/* Afterwards its first literal is false only if all are, and its second only if all others are. */
static void clause_set_attach(struct clause_set *set, clause_id id) {
    struct proof_clause *clause = clause_at(set, id);
    literal_code *literals = clause->literals;
    clause->is_active = true;
    for (size_t i = 0; clause->size > 1 && i < 2; i++) {
        for (size_t j = i + 1; j < clause->size; j++) {
            const literal_code other = literals[j];
            if (rank_of(set, other) > rank_of(set, literals[i])) {
                literals[j] = literals[i];
                literals[i] = other;
            }
        }
    }
    for (size_t i = 0; clause->size > 1 && i < 2; i++)
        watch(set, clause, id, i);
}

static void clause_set_detach(struct clause_set *set, clause_id id) {
    struct proof_clause *clause = clause_at(set, id);
    clause->is_active = false;
    for (size_t i = 0; clause->size > 1 && i < 2; i++) {
        struct literal_state *state = &set->literals[clause->literals[i]];
        struct proof_watch *watches = state->watches[clause->is_core].items;
        size_t *count = &state->watches[clause->is_core].count;
        size_t at = *count;
        while (at > 0 && watches[at - 1].clause != id)
            at--;
        set->steps += *count - at;
        if (at > 0)
            watches[at - 1] = watches[--*count];
    }
}

static void clause_set_assign(struct clause_set *set, literal_code code, clause_id reason) {
    set->values[code] = 1;
    set->values[code ^ 1] = -1;
    set->states[code / 2] = (struct variable_state){reason, set->assigned, false};
    set->trail[set->assigned++] = code;
}

static void clause_set_backtrack(struct clause_set *set, uint32_t assigned) {
    while (set->assigned > assigned) {
        const literal_code code = set->trail[--set->assigned];
        set->values[code] = set->values[code ^ 1] = 0;
    }
    set->propagated[0] = set->propagated[1] = assigned;
}

/* Moves the watch off a false literal if it can. Otherwise the blocker is all that is left. */
static bool move_watch(struct clause_set *set, literal_code falsified, struct proof_watch *entry) {
    struct proof_clause *clause = clause_at(set, entry->clause);
    literal_code *literals = clause->literals;
    entry->blocker = literals[0] ^ literals[1] ^ falsified;
    for (size_t i = 2; set->values[entry->blocker] <= 0 && i < clause->size; i++) {
        if (set->values[literals[i]] < 0)
            continue;
        literals[0] = entry->blocker;
        literals[1] = literals[i];
        literals[i] = falsified;
        watch(set, clause, entry->clause, 1);
        return true;
    }
    return false;
}

static clause_id visit_watches(struct clause_set *set, literal_code falsified, bool in_core) {
    struct proof_watch *watches = set->literals[falsified].watches[in_core].items;
    size_t *count = &set->literals[falsified].watches[in_core].count;
    set->steps += 1 + *count;
    for (size_t i = *count; i-- > 0;) {
        struct proof_watch *entry = &watches[i];
        if (set->values[entry->blocker] > 0)
            continue;
        if (move_watch(set, falsified, entry))
            *entry = watches[--*count];
        else if (set->values[entry->blocker] < 0)
            return entry->clause;
        else if (set->values[entry->blocker] == 0)
            clause_set_assign(set, entry->blocker, entry->clause);
    }
    return 0;
}

/* Returns a clause that is false, or 0. It prefers the core, which keeps that small. */
static clause_id clause_set_propagate(struct clause_set *set) {
    clause_id conflict = 0;
    while (conflict == 0 &&
           (set->propagated[true] < set->assigned || set->propagated[false] < set->assigned)) {
        const bool in_core = set->propagated[true] < set->assigned;
        conflict = visit_watches(set, set->trail[set->propagated[in_core]++] ^ 1, in_core);
    }
    return conflict;
}

/* Backward checking (Heule, Hunt and Wetzler, 2013). The proof is played forward, unchecked, until
 * unit propagation conflicts. It is then undone, and each lemma that the conflict rests on is
 * checked against the clauses before it. */

enum { POLL_STEPS = 1 << 18, FIRST_BUCKETS = 1 << 10, BYTES_OF_VARIABLE = 200 };

typedef ARRAY_OF(uint32_t) id_list;

struct proof_step {
    clause_id clause;
    literal_code pivot; /* a lemma's first literal */
    uint32_t assigned;  /* before the step */
    bool is_deletion;
};

struct proof_checker {
    const ht_limits *limits;
    ht_error *error;
    struct clause_set set;
    ARRAY_OF(struct proof_step) steps;
    clause_id *buckets; /* the active clauses, by hash */
    size_t bucket_count;
    size_t stored;
    id_list codes;        /* the clause at hand, sorted */
    id_list pending;      /* variables to justify */
    id_list joining;      /* clauses that are about to join the core */
    id_list *occurrences; /* by literal; made for the first lemma that needs them */
    clause_id conflict;
    uint64_t next_poll;
};

static void push(struct proof_checker *checker, id_list *list, uint32_t item) {
    if (!ARRAY_PUSH(list, item))
        checker->set.is_out_of_memory = true;
}

static ht_status check_room(const struct proof_checker *checker, size_t variables) {
    const size_t bytes = checker->set.arena.count * sizeof(uint32_t) +
                         checker->steps.count * sizeof(struct proof_step) +
                         checker->stored * 3 * sizeof(struct proof_watch) +
                         variables * BYTES_OF_VARIABLE;
    return limits_check_size(checker->limits, (double)bytes, "the first part of the proof",
                             checker->error);
}

static ht_status poll_limits(struct proof_checker *checker) {
    if (checker->set.is_out_of_memory)
        return FAIL_NO_MEMORY(checker->error);
    if (++checker->set.steps < checker->next_poll)
        return HT_OK;
    checker->next_poll = checker->set.steps + POLL_STEPS;
    TRY(check_room(checker, checker->set.variables));
    return limits_check(checker->limits, checker->error);
}

static literal_code code_of(int32_t term) {
    return 2 * (literal_code)abs(term) + (term < 0);
}

static int compare_codes(const void *a, const void *b) {
    const literal_code first = *(const literal_code *)a;
    const literal_code second = *(const literal_code *)b;
    return (first > second) - (first < second);
}

/* Sets `codes`, and makes room for their variables. */
static ht_status take_codes(struct proof_checker *checker, const struct clause_stream *stream) {
    id_list *codes = &checker->codes;
    if (!ARRAY_RESERVE(codes, stream->literals.count + 1))
        return FAIL_NO_MEMORY(checker->error);
    for (size_t i = 0; i < stream->literals.count; i++)
        codes->items[i] = code_of(stream->literals.items[i]);
    qsort(codes->items, stream->literals.count, sizeof *codes->items, compare_codes);
    codes->count = 0;
    for (size_t i = 0; i < stream->literals.count; i++)
        if (i == 0 || codes->items[i] != codes->items[codes->count - 1])
            codes->items[codes->count++] = codes->items[i];
    const size_t highest = codes->count > 0 ? codes->items[codes->count - 1] / 2 : 0;
    if (highest < checker->set.variables)
        return HT_OK;
    TRY(check_room(checker, highest));
    return clause_set_grow(&checker->set, highest + highest / 4 + 1)
               ? HT_OK
               : FAIL_NO_MEMORY(checker->error);
}

/* The hash of a clause does not depend on the order of its literals. */
static clause_id *bucket_of(const struct proof_checker *checker, const literal_code *codes,
                            size_t size) {
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++) {
        const uint64_t mixed = codes[i] * UINT64_C(0x9e3779b97f4a7c15);
        hash += (mixed ^ mixed >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    }
    return &checker->buckets[hash >> 32 & (checker->bucket_count - 1)];
}

static void file_clause(const struct proof_checker *checker, clause_id id) {
    struct proof_clause *clause = clause_at(&checker->set, id);
    clause_id *bucket = bucket_of(checker, clause->literals, clause->size);
    clause->next = *bucket;
    *bucket = id;
}

static bool grow_buckets(struct proof_checker *checker) {
    free(checker->buckets);
    checker->bucket_count = checker->bucket_count > 0 ? 2 * checker->bucket_count : FIRST_BUCKETS;
    checker->buckets = array_new(checker->bucket_count, sizeof *checker->buckets);
    for (clause_id id = 1; checker->buckets && id < checker->set.arena.count;
         id = clause_after(&checker->set, id))
        if (clause_at(&checker->set, id)->is_active)
            file_clause(checker, id);
    return checker->buckets != NULL;
}

/* 0 when out of memory. */
static clause_id add_clause(struct proof_checker *checker) {
    struct clause_set *set = &checker->set;
    if (checker->stored++ >= checker->bucket_count && !grow_buckets(checker))
        return 0;
    const clause_id id = clause_set_store(set, checker->codes.items, checker->codes.count);
    if (id == 0)
        return 0;
    file_clause(checker, id);
    clause_set_attach(set, id);
    const struct proof_clause *clause = clause_at(set, id);
    if (clause->size == 0 || set->values[clause->literals[0]] < 0) {
        checker->conflict = id;
    } else if (set->values[clause->literals[0]] == 0 &&
               (clause->size == 1 || set->values[clause->literals[1]] < 0)) {
        clause_set_assign(set, clause->literals[0], id);
        checker->conflict = clause_set_propagate(set);
    }
    return id;
}

static bool can_be_deleted(const struct proof_checker *checker, clause_id id) {
    const struct clause_set *set = &checker->set;
    const struct proof_clause *clause = clause_at(set, id);
    if (clause->size != checker->codes.count)
        return false;
    for (size_t i = 0; i < clause->size; i++) {
        const literal_code code = clause->literals[i];
        if ((set->values[code] > 0 && set->states[code / 2].reason == id) ||
            !bsearch(&code, checker->codes.items, clause->size, sizeof code, compare_codes))
            return false;
    }
    return true;
}

/* 0 if there is no such clause, or it must stay. */
static clause_id delete_clause(struct proof_checker *checker) {
    if (!checker->buckets)
        return 0;
    clause_id *link = bucket_of(checker, checker->codes.items, checker->codes.count);
    while (*link != 0 && !can_be_deleted(checker, *link))
        link = &clause_at(&checker->set, *link)->next;
    const clause_id id = *link;
    if (id != 0) {
        *link = clause_at(&checker->set, id)->next;
        clause_set_detach(&checker->set, id);
    }
    return id;
}

static ht_status play_forward(struct proof_checker *checker, struct clause_stream *stream,
                              bool is_proof) {
    while (checker->conflict == 0) {
        TRY(poll_limits(checker));
        TRY(clause_stream_next(stream, checker->error));
        if (stream->last == READ_END)
            break;
        TRY(take_codes(checker, stream));
        struct proof_step step = {
            .pivot = stream->literals.count > 0 ? code_of(stream->literals.items[0]) : 0,
            .assigned = checker->set.assigned,
            .is_deletion = stream->last == READ_DELETION};
        if (step.is_deletion && !is_proof)
            return FAIL(checker->error, HT_BAD_INPUT, "the formula deletes a clause");
        step.clause = step.is_deletion ? delete_clause(checker) : add_clause(checker);
        if ((!step.is_deletion && step.clause == 0) ||
            (is_proof && !ARRAY_PUSH(&checker->steps, step)))
            return FAIL_NO_MEMORY(checker->error);
    }
    return HT_OK;
}

static void need_clause(struct proof_checker *checker, clause_id id) {
    const struct proof_clause *clause = clause_at(&checker->set, id);
    if (!clause->is_core)
        push(checker, &checker->joining, id);
    for (size_t i = 0; i < clause->size; i++)
        if (!checker->set.states[clause->literals[i] / 2].is_justified)
            push(checker, &checker->pending, clause->literals[i] / 2);
}

static void justify_pending(struct proof_checker *checker) {
    while (checker->pending.count > 0) {
        struct variable_state *state =
            &checker->set.states[checker->pending.items[--checker->pending.count]];
        const bool is_new = !state->is_justified;
        state->is_justified = true;
        if (is_new && state->reason != 0)
            need_clause(checker, state->reason);
    }
}

/* Call this only when all assumptions are undone, since it moves watches. */
static void extend_core(struct proof_checker *checker) {
    while (checker->joining.count > 0) {
        const clause_id id = checker->joining.items[--checker->joining.count];
        clause_set_detach(&checker->set, id);
        clause_at(&checker->set, id)->is_core = true;
        clause_set_attach(&checker->set, id);
    }
}

/* Assumes that each literal but `spared` is false, and tells whether that conflicts. */
static bool negation_conflicts(struct proof_checker *checker, clause_id id, literal_code spared) {
    struct clause_set *set = &checker->set;
    const struct proof_clause *clause = clause_at(set, id);
    for (size_t i = 0; i < clause->size; i++) {
        const literal_code code = clause->literals[i];
        if (code != spared && set->values[code] > 0) {
            push(checker, &checker->pending, code / 2);
            justify_pending(checker);
            return true;
        }
        if (code != spared && set->values[code] == 0)
            clause_set_assign(set, code ^ 1, 0);
    }
    const clause_id conflict = clause_set_propagate(set);
    if (conflict != 0)
        need_clause(checker, conflict);
    justify_pending(checker);
    return conflict != 0;
}

static ht_status list_occurrences(struct proof_checker *checker) {
    const struct clause_set *set = &checker->set;
    TRY(limits_check_size(checker->limits, (double)set->arena.count * 3 * sizeof(uint32_t),
                          "the proof", checker->error));
    checker->occurrences = array_new(2 * set->variables, sizeof *checker->occurrences);
    if (!checker->occurrences)
        return FAIL_NO_MEMORY(checker->error);
    for (clause_id id = 1; id < set->arena.count; id = clause_after(set, id)) {
        for (size_t i = 0; i < clause_at(set, id)->size; i++)
            push(checker, &checker->occurrences[clause_at(set, id)->literals[i]], id);
        checker->set.steps += clause_at(set, id)->size;
        TRY(poll_limits(checker));
    }
    return HT_OK;
}

/* With the lemma assumed false: whether each of its resolvents on the pivot follows. */
static ht_status check_resolvents(struct proof_checker *checker, literal_code pivot, bool *holds) {
    if (!checker->occurrences)
        TRY(list_occurrences(checker));
    const id_list *others = &checker->occurrences[pivot ^ 1];
    const uint32_t assigned = checker->set.assigned;
    *holds = true;
    for (size_t i = 0; *holds && i < others->count; i++) {
        TRY(poll_limits(checker));
        *holds = !clause_at(&checker->set, others->items[i])->is_active ||
                 negation_conflicts(checker, others->items[i], pivot ^ 1);
        clause_set_backtrack(&checker->set, assigned);
    }
    return HT_OK;
}

static ht_status check_backward(struct proof_checker *checker) {
    struct clause_set *set = &checker->set;
    need_clause(checker, checker->conflict);
    justify_pending(checker);
    for (size_t number = checker->steps.count; number > 0; number--) {
        const struct proof_step step = checker->steps.items[number - 1];
        TRY(poll_limits(checker));
        clause_set_backtrack(set, step.assigned);
        extend_core(checker);
        if (step.is_deletion && step.clause != 0)
            clause_set_attach(set, step.clause);
        if (step.is_deletion)
            continue;
        clause_set_detach(set, step.clause);
        bool holds =
            !clause_at(set, step.clause)->is_core || negation_conflicts(checker, step.clause, 0);
        if (!holds && step.pivot != 0)
            TRY(check_resolvents(checker, step.pivot, &holds));
        if (!holds && !set->is_out_of_memory)
            return FAIL(checker->error, HT_NO_RESULT,
                        "step %zu of the proof does not follow from those before it", number);
    }
    return set->is_out_of_memory ? FAIL_NO_MEMORY(checker->error) : HT_OK;
}

static ht_status play_file(struct proof_checker *checker, FILE *file, bool is_proof) {
    struct clause_stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return FAIL_NO_MEMORY(checker->error);
    stream->file = file;
    stream->limits = checker->limits;
    stream->name = is_proof ? "the proof" : "the formula";
    const ht_status status = play_forward(checker, stream, is_proof);
    free(stream->literals.items);
    free(stream);
    return is_proof && status == HT_BAD_INPUT ? HT_NO_RESULT : status;
}

static ht_status check_proof(struct proof_checker *checker, FILE *formula, FILE *proof) {
    TRY(play_file(checker, formula, false));
    TRY(play_file(checker, proof, true));
    TRY(poll_limits(checker));
    if (checker->conflict == 0)
        return FAIL(checker->error, HT_NO_RESULT,
                    "the proof ends after %zu steps, without a contradiction",
                    checker->steps.count);
    return check_backward(checker);
}

ht_status drat_check(FILE *formula, FILE *proof, const ht_limits *limits, ht_error *error) {
    struct proof_checker checker = {.limits = limits, .error = error};
    const ht_status status = check_proof(&checker, formula, proof);
    for (size_t i = 0; checker.occurrences && i < 2 * checker.set.variables; i++)
        free(checker.occurrences[i].items);
    free(checker.occurrences);
    free(checker.steps.items);
    free(checker.buckets);
    free(checker.codes.items);
    free(checker.pending.items);
    free(checker.joining.items);
    clause_set_release(&checker.set);
    return status;
}
