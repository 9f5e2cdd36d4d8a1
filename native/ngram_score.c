/* From counts to probabilities. */
#include <math.h>

#include "ngram_store.h"

#define LEAST_CHANCE 1e-20 /* The discounts of a tiny corpus can leave nothing for what it has not seen. */

static const Node ONCE = {0, 1, 1, {1}};

/* Follows a leaf into the text, for as long as the words before `last` agree with it. */
static void match_text(const wb_model *model, const Node *leaf, const uint32_t *last, size_t longest, Match *match) {
    const uint32_t *theirs = leaf_text(model, leaf, match->length + 1);
    if (!theirs) return;
    size_t length = match->length;
    do match->nodes[++length] = &ONCE;
    while (length < longest && *(theirs + 1 - length) != WB_START && *(theirs - length) == *(last - length));
    match->length = length;
}

void model_match(const wb_model *model, const uint32_t *words, size_t first, size_t count, Match *matches) {
    uint64_t keys[BLOCK];
    size_t open[BLOCK], ended[BLOCK], open_count = count, ended_count = 0, highest = (size_t)model->totals.order;
    const Node *leaves[BLOCK];
    for (size_t at = 0; at < count; at++) {
        open[at] = at;
        keys[at] = key_extend(0, words[first + at]);
        model_prefetch(model, 1, keys[at]);
        matches[at].nodes[0] = &model->totals.root;
        matches[at].length = 0;
    }
    for (size_t order = 1; open_count > 0; order++) {
        size_t kept = 0;
        for (size_t index = 0; index < open_count; index++) {
            size_t at = open[index];
            const Node *node = model_find(model, order, keys[at]);
            if (!node || !node->count) continue;
            if (node->count == LEAF) {
                PREFETCH(leaf_text(model, node, order));
                leaves[ended_count] = node;
                ended[ended_count++] = at;
                continue;
            }
            matches[at].nodes[matches[at].length = order] = node;
            if (order == highest || order > first + at) continue;
            keys[at] = key_extend(keys[at], words[first + at - order]);
            model_prefetch(model, order + 1, keys[at]);
            open[kept++] = at;
        }
        open_count = kept;
    }
    for (size_t index = 0; index < ended_count; index++) {
        size_t at = ended[index];
        match_text(model, leaves[index], words + first + at, smaller(highest, first + at + 1), matches + at);
    }
}

static inline double discounted(const double *discounts, const Node *context) {
    uint64_t kinds = context->kinds;
    return discounts[1] * (int32_t)(kinds & MAX_WORDS) + discounts[2] * (int32_t)(kinds >> KIND_BITS & MAX_WORDS) +
           discounts[3] * (int32_t)(kinds >> 2 * KIND_BITS & MAX_WORDS);
}

double model_backoff(const wb_model *model, const Node *context, size_t order) {
    return context->total ? discounted(model->discounts[order + 1], context) / context->total : 1;
}

static double arpa_chance(const wb_model *model, const Match *before, const Match *here) {
    size_t order = here->length;
    while (order > 0 && here->nodes[order]->count != ARPA_LISTED) order--;
    double chance = order ? here->nodes[order]->log10.chance : -log10((double)model->totals.seen[1][0] + 1);
    for (order += !order; order <= before->length && order < model->totals.order; order++)
        chance += before->nodes[order]->log10.backoff;
    return pow(10, chance);
}

static inline double counted_chance(const wb_model *model, const Match *before, const Match *here) {
    double chance = 1 / (double)(model->totals.seen[1][0] ? model->totals.seen[1][0] : 1);
    size_t highest = smaller((size_t)model->totals.order, before->length + 1);
    for (size_t order = 1; order <= highest; order++) {
        const Node *context = before->nodes[order - 1];
        if (!context->total) break;
        const double *discounts = model->discounts[order];
        uint32_t count = order <= here->length ? here->nodes[order]->count : 0;
        double share = 1.0 / context->total;
        chance = (count - discounts[smaller(count, 3)]) * share + discounted(discounts, context) * share * chance;
    }
    return chance;
}

double model_chance(const wb_model *model, const Match *before, const Match *here) {
    return model->from_arpa ? arpa_chance(model, before, here) : counted_chance(model, before, here);
}

double wb_model_score(const wb_model *model, const uint32_t *words, size_t count, size_t first, double *chances,
                      uint8_t *matched) {
    Match matches[BLOCK + 1];
    double bits = 0, product = 1; /* One logarithm serves many words. */
    matches[0] = (Match){{&model->totals.root}, 0};
    if (first > 0 && first < count) model_match(model, words, first - 1, 1, matches);
    for (size_t start = first; start < count; start += BLOCK) {
        size_t size = smaller(BLOCK, count - start);
        model_match(model, words, start, size, matches + 1);
        for (size_t at = 0; at < size; at++) {
            double chance = words[start + at] == WB_START ? 1 : model_chance(model, matches + at, matches + at + 1);
            chance = chance > 1 ? 1 : chance >= LEAST_CHANCE ? chance : LEAST_CHANCE;
            if (chances) *chances++ = chance;
            if (matched) *matched++ = (uint8_t)matches[at + 1].length;
            if ((product *= chance) < 1e-280) {
                bits -= log2(product);
                product = 1;
            }
        }
        matches[0] = matches[size];
    }
    return bits - log2(product);
}

void wb_model_compare(const wb_model *model, uint32_t *words, size_t count, size_t slot, const uint32_t *options,
                      size_t option_count, double *costs) {
    for (size_t index = 0; index < option_count && slot < count; index++) {
        words[slot] = options[index];
        costs[index] = wb_model_score(model, words, count, slot, NULL, NULL);
    }
}

uint32_t wb_model_recall(const wb_model *model, const uint32_t *words, size_t count) {
    uint64_t key = 0;
    for (size_t order = 1; order <= smaller(count, (size_t)model->totals.order); order++) {
        key = key_extend(key, words[count - order]);
        const Node *node = model_find(model, order, key);
        if (!node || !node->count) break;
        if (node->count != LEAF) continue;
        const uint32_t *last = leaf_text(model, node, order);
        return last && *last != WB_STOP ? last[1] : WB_UNKNOWN;
    }
    return WB_UNKNOWN;
}
