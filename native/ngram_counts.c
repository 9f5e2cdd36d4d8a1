/* Learning and forgetting a sentence.
 *
 * At each position the longest n-gram's count changes by one. Only if that makes it appear or vanish does the next
 * shorter one change, since below the highest order a count is the number of distinct words seen before. */
#include "ngram_store.h"

#define LOOK_AHEAD 4 /* positions */

/* The stored nodes that end at one position, up to but without a leaf. */
typedef struct {
    Node *nodes[WB_MAX_ORDER + 1];
    uint64_t keys[WB_MAX_ORDER + 1];
    size_t length;
} Path;

static uint64_t kind_of(uint32_t count) { return count ? UINT64_C(1) << KIND_BITS * (smaller(count, 3) - 1) : 0; }

static void tally(wb_model *model, const Path *before, size_t order, uint32_t was, uint32_t now) {
    uint64_t *seen = model->totals.seen[order];
    seen[0] += (uint64_t)((now > 0) - (was > 0));
    if (was >= 1 && was <= 4) seen[was]--;
    if (now >= 1 && now <= 4) seen[now]++;
    if (order - 1 > before->length) return; /* A context that occurs once implies its one successor. */
    Node *context = before->nodes[order - 1];
    context->total += now - was;
    context->kinds += kind_of(now) - kind_of(was);
}

/* The node in the own layer, copied from the image if need be. `existed` says whether either had it. */
static Node *writable(wb_model *model, size_t order, uint64_t key, int *existed) {
    Table *own = &model->own.tables[order];
    size_t used = own->used;
    Node *node = table_put(own, key);
    const Node *saved = own->used == used ? NULL : table_find(&model->saved.tables[order], key);
    if (saved) *node = *saved;
    *existed = own->used == used || saved;
    return node;
}

/* A leaf is met for the second time: its counts are spelled out, and the n-gram one longer becomes the leaf. */
static int branch(wb_model *model, Node *node, size_t order) {
    const uint32_t *last = leaf_text(model, node, order);
    if (!last) return WB_DAMAGED;
    int extends = order < model->totals.order;
    if (extends && *(last + 1 - order) != WB_START) {
        Node *child = table_put(&model->own.tables[order + 1], key_extend(node->key, *(last - order)));
        child->count = LEAF;
        child->total = node->total;
    }
    node->count = 1;
    node->kinds = node->total = extends && *last != WB_STOP;
    return WB_OK;
}

static int descend_to_learn(wb_model *model, const uint32_t *last, size_t longest, Path *path) {
    for (path->length = 0; path->length < longest; path->length++) {
        size_t order = path->length + 1;
        int existed;
        path->keys[order] = key_extend(path->keys[order - 1], *(last - path->length));
        Node *node = path->nodes[order] = writable(model, order, path->keys[order], &existed);
        if (!existed) {
            node->count = LEAF;
            node->total = (uint32_t)(model->saved.text_length + (size_t)(last - model->own.text));
            break;
        }
        if (node->count == LEAF && branch(model, node, order)) return WB_DAMAGED;
    }
    return WB_OK;
}

static int descend_to_forget(wb_model *model, const uint32_t *last, size_t longest, Path *path) {
    for (path->length = 0; path->length < longest; path->length++) {
        size_t order = path->length + 1;
        int existed;
        path->keys[order] = key_extend(path->keys[order - 1], *(last - path->length));
        Node *node = path->nodes[order] = writable(model, order, path->keys[order], &existed);
        if (!node->count) return WB_DAMAGED;
        if (node->count == LEAF) {
            node->count = node->total = 0;
            break;
        }
    }
    return WB_OK;
}

static void recount(wb_model *model, const Path *before, const Path *here, size_t longest, int learning) {
    for (size_t order = longest; order > 0; order--) {
        int stored = order <= here->length;
        uint32_t was = stored ? here->nodes[order]->count : !learning, now = learning ? was + 1 : was - 1;
        if (stored) here->nodes[order]->count = now;
        tally(model, before, order, was, now);
        if (was && now) break;
    }
}

/* Makes room for a block of positions, and finds the path's nodes again, since they may have moved. */
static int reserve_block(wb_model *model, Path *path, size_t positions) {
    for (size_t order = 1; order <= model->totals.order; order++) {
        int existed;
        if (table_reserve(&model->own.tables[order], 2 * positions + 1)) return WB_EXHAUSTED;
        if (order <= path->length) path->nodes[order] = writable(model, order, path->keys[order], &existed);
    }
    return WB_OK;
}

static void prefetch_path(const wb_model *model, const uint32_t *last, size_t longest) {
    uint64_t key = 0;
    for (size_t order = 1; order <= longest; order++) {
        key = key_extend(key, *(last + 1 - order));
        model_prefetch(model, order, key);
    }
}

static int change(wb_model *model, const uint32_t *words, size_t count, int learning) {
    if (model->from_arpa) return WB_REFUSED;
    for (size_t at = 0; at < count; at++)
        if (words[at] <= WB_STOP) return WB_REFUSED;
    size_t start = model->own.text_length, order = (size_t)model->totals.order, length = count + 2;
    int result = model_append_sentence(model, words, count);
    if (result) return result;
    const uint32_t *text = model->own.text + start;
    Path paths[2] = {{{&model->totals.root}, {0, key_extend(0, WB_START)}, 1}, {{&model->totals.root}, {0}, 0}};
    for (size_t at = 1; at < length; at++) {
        Path *before = &paths[(at - 1) % 2], *here = &paths[at % 2];
        size_t longest = smaller(order, at + 1);
        if (at % BLOCK == 1 && (result = reserve_block(model, before, smaller(BLOCK, length - at)))) break;
        if (at + LOOK_AHEAD < length) prefetch_path(model, text + at + LOOK_AHEAD, longest);
        if ((result = (learning ? descend_to_learn : descend_to_forget)(model, text + at, longest, here))) break;
        recount(model, before, here, longest, learning);
    }
    if (!learning) model->own.text_length = start;
    model_set_discounts(model);
    return result;
}

int wb_model_learn(wb_model *model, const uint32_t *words, size_t count) { return change(model, words, count, 1); }

int wb_model_forget(wb_model *model, const uint32_t *words, size_t count) { return change(model, words, count, 0); }

void model_set_discounts(wb_model *model) {
    for (size_t order = 1; order <= model->totals.order; order++) {
        const uint64_t *seen = model->totals.seen[order];
        double rare = (double)seen[1] + 2 * (double)seen[2], scale = rare > 0 ? (double)seen[1] / rare : 1;
        for (size_t count = 1; count <= 3; count++) {
            double whole = (double)count;
            double kept = seen[count] ? (whole + 1) * scale * (double)seen[count + 1] / (double)seen[count] : 0;
            model->discounts[order][count] = kept < whole ? whole - kept : 0;
        }
    }
}
