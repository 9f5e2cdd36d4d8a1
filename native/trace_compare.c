/* Grading two canonical values. tests/twin.py states the same rules in plain Python. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trace_values.h"

#define MAX_PATH_DEPTH 64
/* Keys that are not spelled alike, such as floats that differ in the last digit, are tried pair by pair up to here. */
#define MAX_LEFTOVER_PAIRS 4000000
#define EXACT_DOUBLES 9007199254740992.0
#define NOBODY ((size_t)-1)

/* A member of an unordered collection. An item of a sequence has an index for a key. */
typedef struct {
    const wb_node *key, *value;
    uint64_t hash;
    size_t index, partner;
    int key_grade;
} entry;

typedef struct {
    const wb_rules *rules;
    wb_difference *found; /* NULL while keys are being tried */
    int worst, failed;
    size_t depth;
    entry path[MAX_PATH_DEPTH];
} walk;

static int compare(walk *state, const wb_node *left, const wb_node *right);

static int worse(int first, int second) { return first > second ? first : second; }

static int equal(wb_text left, wb_text right) {
    return left.length == right.length && memcmp(left.text, right.text, left.length) == 0;
}

static int is_plain_object(const wb_node *node) { return equal(node->type, (wb_text){"Object", 6}); }
static int is_number(const wb_node *node) { return node->kind == WB_INT || node->kind == WB_FLOAT; }
static int is_nothing(const wb_node *node) { return node->kind == WB_NONE || node->kind == WB_HOLE; }

/* ---- Spelling: a value's scalars run together, without the marks that people join them with. ---- */

#define HASH_START UINT64_C(14695981039346656037)

static uint64_t hash_byte(uint64_t hash, char byte) { return (hash ^ (unsigned char)byte) * UINT64_C(1099511628211); }

static wb_text scalar_text(const wb_node *node) {
    wb_text text = node->payload;
    if (node->kind == WB_FLOAT && text.length > 2 && memcmp(text.text + text.length - 2, ".0", 2) == 0) text.length -= 2;
    if (node->kind == WB_FLOAT && node->number == 0) text = (wb_text){"0", 1};
    return text;
}

static uint64_t spelling(const wb_node *node, uint64_t hash) {
    if (node->kind == WB_SEQ) {
        const wb_node *child = node + 1;
        for (size_t i = 0; i < node->count; i++, child = wb_node_next(child)) hash = spelling(child, hash);
    } else if (node->kind < WB_SEQ) {
        wb_text text = scalar_text(node);
        for (size_t i = 0; i < text.length; i++) {
            if (strchr(",[]() \"\\|:_#", text.text[i]) == NULL) hash = hash_byte(hash, text.text[i]);
        }
    }
    return hash;
}

static uint64_t name_hash(const wb_node *name) {
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < name->payload.length; i++) {
        char byte = name->payload.text[i];
        if (byte != '_' && byte != '#') hash = hash_byte(hash, byte >= 'A' && byte <= 'Z' ? (char)(byte + 32) : byte);
    }
    return hash;
}

/* ---- Noting where the worst difference is. ---- */

static void write_path(const walk *state) {
    char *out = state->found->path;
    size_t used = 1;
    out[0] = '[';
    for (size_t i = 0; i < state->depth && i < MAX_PATH_DEPTH; i++) {
        char number[24];
        wb_text key = {number, 0};
        if (state->path[i].key != NULL) {
            key = state->path[i].key->whole;
        } else {
            key.length = (size_t)snprintf(number, sizeof number, "%zu", state->path[i].index);
        }
        if (used + key.length + 3 > sizeof state->found->path) break;
        if (i > 0) out[used++] = ',';
        memcpy(out + used, key.text, key.length);
        used += key.length;
    }
    memcpy(out + used, "]", 2);
}

static int note(walk *state, int grade, const wb_node *left, const wb_node *right) {
    if (grade != WB_SAME && !state->rules->forgiving) grade = WB_DIFFERENT;
    if (state->found != NULL && grade > state->worst) {
        state->worst = grade;
        state->found->values[0] = left ? left->whole : (wb_text){"", 0};
        state->found->values[1] = right ? right->whole : (wb_text){"", 0};
        write_path(state);
    }
    return grade;
}

/* What tables are filled with before their real values arrive. */
static int is_blank(const wb_node *node) {
    if (node->kind >= WB_SEQ) {
        const wb_node *child = node + 1;
        if (node->kind != WB_SEQ) return node->count == 0;
        for (size_t i = 0; i < node->count; i++, child = wb_node_next(child)) {
            if (!is_blank(child)) return 0;
        }
        return 1;
    }
    if (is_number(node) || node->kind == WB_BOOL) return node->number == 0 || node->number == -1 || isinf(node->number);
    return is_nothing(node) || node->kind == WB_CUT || (node->kind == WB_STRING && node->payload.length == 0);
}

/* Compares the members under one key. Either may be missing. */
static int descend(walk *state, entry step, const wb_node *left, const wb_node *right) {
    int grade;
    if (state->depth < MAX_PATH_DEPTH) state->path[state->depth] = step;
    state->depth++;
    if (left != NULL && right != NULL) {
        grade = compare(state, left, right);
    } else {
        grade = note(state, is_blank(left ? left : right) ? WB_UNFILLED : WB_DIFFERENT, left, right);
    }
    state->depth--;
    return grade;
}

/* ---- Collections. ---- */

static int compare_sequences(walk *state, const wb_node *left, const wb_node *right) {
    const wb_node *first = left + 1, *second = right + 1;
    int grade = WB_SAME;
    for (size_t i = 0; (i < left->count || i < right->count) && grade != WB_DIFFERENT; i++) {
        const wb_node *ours = i < left->count ? first : NULL, *theirs = i < right->count ? second : NULL;
        if (ours && theirs && (ours->kind == WB_CUT) != (theirs->kind == WB_CUT) && state->rules->forgiving) break;
        grade = worse(grade, descend(state, (entry){.index = i}, ours, theirs));
        if (ours) first = wb_node_next(first);
        if (theirs) second = wb_node_next(second);
    }
    return grade;
}

enum matching { BY_KEY, BY_MEMBER, BY_NAME };

static size_t list_entries(const wb_node *node, enum matching how, entry *entries) {
    const wb_node *child = node + 1;
    size_t count = node->kind >= WB_MAP ? node->count / 2 : node->count;
    for (size_t i = 0; i < count; i++, child = wb_node_next(child)) {
        entry *made = &entries[i];
        *made = (entry){.key = child, .index = i, .partner = NOBODY};
        if (node->kind >= WB_MAP) child = wb_node_next(child);
        if (how != BY_MEMBER) made->value = child;
        if (node->kind == WB_SEQ && how == BY_KEY) {
            char number[24];
            int length = snprintf(number, sizeof number, "%zu", i);
            made->key = NULL;
            made->hash = spelling(&(wb_node){.kind = WB_INT, .payload = {number, (size_t)length}}, HASH_START);
        } else {
            made->hash = how == BY_NAME ? name_hash(made->key) : spelling(made->key, HASH_START);
        }
    }
    return count;
}

static int by_hash(const void *first, const void *second) {
    const entry *left = *(const entry *const *)first, *right = *(const entry *const *)second;
    if (left->hash != right->hash) return left->hash < right->hash ? -1 : 1;
    return left->index < right->index ? -1 : left->index > right->index;
}

static void try_pair(walk *state, entry *left, entry *right, enum matching how, int text_keys) {
    int grade;
    if (left->partner != NOBODY || right->partner != NOBODY) return;
    if (how == BY_NAME || left->key == NULL || right->key == NULL) {
        grade = left->hash == right->hash ? WB_SAME : WB_DIFFERENT;
    } else if (text_keys && left->key->kind < WB_STRING && equal(scalar_text(left->key), right->key->payload)) {
        grade = WB_SAME; /* A plain object can hold the key 1 only as "1". */
    } else {
        wb_difference *found = state->found;
        state->found = NULL;
        grade = compare(state, left->key, right->key);
        state->found = found;
    }
    if (grade < WB_UNFILLED) {
        left->partner = right->index;
        right->partner = left->index;
        left->key_grade = grade;
    }
}

static void pair_entries(walk *state, entry *const sides[2], const size_t counts[2], entry **sorted, enum matching how,
                         int text_keys) {
    entry **left = sorted, **right = sorted + counts[0];
    size_t start = 0, unpaired[2] = {0, 0};
    for (size_t i = 0; i < counts[0] + counts[1]; i++) sorted[i] = &sides[0][i];
    qsort(left, counts[0], sizeof *left, by_hash);
    qsort(right, counts[1], sizeof *right, by_hash);
    for (size_t i = 0; i < counts[0]; i++) {
        while (start < counts[1] && (right[start]->hash < left[i]->hash || right[start]->partner != NOBODY)) start++;
        for (size_t j = start; j < counts[1] && right[j]->hash == left[i]->hash && left[i]->partner == NOBODY; j++) {
            try_pair(state, left[i], right[j], how, text_keys);
        }
    }
    for (int side = 0; side < 2; side++) {
        entry **list = side ? right : left;
        for (size_t i = 0; i < counts[side]; i++) {
            if (sides[side][i].partner == NOBODY) list[unpaired[side]++] = &sides[side][i];
        }
    }
    if (unpaired[1] == 0 || unpaired[0] > MAX_LEFTOVER_PAIRS / unpaired[1]) return;
    for (size_t i = 0; i < unpaired[0]; i++) {
        for (size_t j = 0; j < unpaired[1]; j++) try_pair(state, left[i], right[j], how, text_keys);
    }
}

static int grade_entries(walk *state, entry *const sides[2], const size_t counts[2], enum matching how) {
    int grade = WB_SAME;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < counts[side] && grade != WB_DIFFERENT; i++) {
            const entry *item = &sides[side][i];
            if (item->partner != NOBODY && side == 0) {
                const entry *other = &sides[1][item->partner];
                grade = worse(grade, note(state, item->key_grade, item->key, other->key));
                if (item->value) grade = worse(grade, descend(state, *item, item->value, other->value));
            } else if (item->partner == NOBODY && how == BY_KEY) {
                grade = worse(grade, descend(state, *item, side ? NULL : item->value, side ? item->value : NULL));
            } else if (item->partner == NOBODY && how == BY_MEMBER) {
                grade = note(state, WB_DIFFERENT, side ? NULL : item->key, side ? item->key : NULL);
            }
        }
    }
    return grade;
}

static int compare_unordered(walk *state, const wb_node *left, const wb_node *right, enum matching how) {
    size_t room = left->count + right->count + 1, counts[2];
    entry *sides[2] = {malloc(room * sizeof(entry)), NULL};
    entry **sorted = malloc(room * sizeof *sorted);
    int grade = WB_DIFFERENT;
    if (sides[0] == NULL || sorted == NULL) {
        state->failed = 1;
    } else {
        counts[0] = list_entries(left, how, sides[0]);
        sides[1] = sides[0] + counts[0];
        counts[1] = list_entries(right, how, sides[1]);
        pair_entries(state, sides, counts, sorted, how, is_plain_object(right));
        grade = grade_entries(state, sides, counts, how);
    }
    free(sides[0]);
    free(sorted);
    return grade;
}

/* Two collections of different kinds, which only forgiving rules compare. */
static int compare_mixed(walk *state, const wb_node *left, const wb_node *right) {
    if (left->kind == WB_OBJ || right->kind == WB_OBJ) {
        if (left->kind == WB_MAP || right->kind == WB_MAP) return compare_unordered(state, left, right, BY_NAME);
        return note(state, WB_ALIKE, left, right);
    }
    if (left->kind == WB_SET || right->kind == WB_SET) {
        int grade = compare_unordered(state, left, right, BY_MEMBER);
        return worse(grade, note(state, WB_RESPELLED, left, right));
    }
    return compare_unordered(state, left, right, BY_KEY);
}

/* ---- Scalars. ---- */

static int stands_for_infinity(double number) {
    number = fabs(number);
    return number == EXACT_DOUBLES - 1 || number == 9223372036854775808.0 || number >= DBL_MAX;
}

static int grade_numbers(const wb_rules *rules, const wb_node *left, const wb_node *right) {
    double first = left->number, second = right->number;
    int same = first == second;
    if (left->kind == WB_FLOAT) {
        if (isfinite(first)) same = fabs(first - second) <= fmax(rules->absolute, rules->relative * fabs(first));
        if (first == 0 && second == 0) same = !signbit(first) == !signbit(second) || rules->absolute > 0;
        if (isnan(first)) same = isnan(second);
        if (same && equal(right->type, (wb_text){"BigInt", 6})) return WB_ALIKE;
    } else if (fabs(first) >= EXACT_DOUBLES) {
        same = right->kind == WB_INT && equal(left->payload, right->payload);
    }
    if (same) return WB_SAME;
    return stands_for_infinity(first) && stands_for_infinity(second) && (first < 0) == (second < 0) ? WB_ALIKE : WB_DIFFERENT;
}

/* Two values of different kinds, at least one of them a scalar. */
static int grade_unlike(const walk *state, const wb_node *left, const wb_node *right) {
    int nothing = is_nothing(left) || is_nothing(right);
    if (left->kind == WB_CUT || right->kind == WB_CUT) return WB_ALIKE;
    if (right->kind == WB_HOLE) return WB_UNFILLED;
    if (nothing) return state->depth > 0 && is_blank(left) && is_blank(right) ? WB_UNFILLED : WB_DIFFERENT;
    if (left->kind == WB_OPAQUE || right->kind == WB_OPAQUE || left->kind == WB_CYCLE || right->kind == WB_CYCLE) {
        return WB_ALIKE;
    }
    if ((left->kind == WB_BOOL && is_number(right)) || (is_number(left) && right->kind == WB_BOOL)) {
        return left->number == right->number ? WB_ALIKE : WB_DIFFERENT;
    }
    if ((left->kind == WB_STRING && right->kind <= WB_SEQ) || (right->kind == WB_STRING && left->kind <= WB_SEQ)) {
        return spelling(left, HASH_START) == spelling(right, HASH_START) ? WB_RESPELLED : WB_DIFFERENT;
    }
    return WB_DIFFERENT;
}

static int compare(walk *state, const wb_node *left, const wb_node *right) {
    int grade;
    if (equal(left->whole, right->whole) || (is_nothing(left) && is_nothing(right))) return WB_SAME;
    if (is_number(left) && is_number(right)) {
        grade = grade_numbers(state->rules, left, right);
    } else if (left->kind == right->kind) {
        if (left->kind == WB_SEQ) return compare_sequences(state, left, right);
        if (left->kind == WB_SET) return compare_unordered(state, left, right, BY_MEMBER);
        if (left->kind == WB_MAP) return compare_unordered(state, left, right, BY_KEY);
        if (left->kind == WB_OBJ) return compare_unordered(state, left, right, BY_NAME);
        grade = equal(left->payload, right->payload) ? WB_SAME : WB_DIFFERENT;
        if (left->kind == WB_OPAQUE) grade = WB_ALIKE;
    } else if (!state->rules->forgiving) {
        grade = WB_DIFFERENT;
    } else if (left->kind >= WB_SEQ && right->kind >= WB_SEQ) {
        return compare_mixed(state, left, right);
    } else {
        grade = grade_unlike(state, left, right);
    }
    return note(state, grade, left, right);
}

int wb_trees_compare(wb_tree trees[2], const wb_text texts[2], const wb_rules *rules, wb_difference *found) {
    walk state; /* The path is filled as it is used; clearing it would cost more than most comparisons. */
    int grade;
    state.rules = rules;
    state.found = found;
    state.worst = WB_SAME;
    state.failed = 0;
    state.depth = 0;
    for (int side = 0; side < 2; side++) {
        int status = wb_tree_parse(&trees[side], texts[side]);
        if (status != 0) return status;
    }
    grade = compare(&state, trees[0].nodes, trees[1].nodes);
    return state.failed ? WB_NO_MEMORY : grade;
}

int wb_compare_values(const char *left, size_t left_length, const char *right, size_t right_length,
                      const wb_rules *rules, wb_difference *found) {
    wb_tree trees[2] = {{0}, {0}};
    const wb_text texts[2] = {{left, left_length}, {right, right_length}};
    int grade = wb_trees_compare(trees, texts, rules, found);
    free(trees[0].nodes);
    free(trees[1].nodes);
    return grade;
}
