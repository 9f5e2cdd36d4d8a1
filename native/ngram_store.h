/* How a model is stored; private to the engine.
 *
 * N-grams form a tree that grows to the left: the parent of "a b c" is "b c". An n-gram that occurs once is a leaf
 * which points into the learned text, and the longer ones that end in it are not stored, since all their counts are 1.
 * A node is found by a 64-bit hash of its words, in one table for each order.
 *
 * A model has two layers: `saved` is an image that is only read, and `own` holds what has changed since. */
#ifndef WB_NGRAM_STORE_H
#define WB_NGRAM_STORE_H

#include "ngram.h"

#define LEAF UINT32_MAX
#define KIND_BITS 21
#define MAX_WORDS ((1u << KIND_BITS) - 1)
#define VOCABULARY 0 /* the table of words; a word's number is the offset of its spelling */
#define CACHE_LINE 64
#define BLOCK 64     /* positions looked up together, so that their cache misses overlap */

#if defined(__GNUC__)
/* Without the empty statement, GCC takes a function that only prefetches to do nothing, and drops the calls to it. */
#define PREFETCH(address)            \
    do {                             \
        __builtin_prefetch(address); \
        __asm__ volatile("");        \
    } while (0)
#else
#define PREFETCH(address) ((void)(address))
#endif

enum { ARPA_LISTED = 1, ARPA_IMPLIED }; /* the `count` of a node that was read from ARPA */

typedef struct {
    uint64_t key;   /* 0 in a free slot */
    uint32_t count; /* the adjusted count, which is 0 once forgotten; or LEAF */
    uint32_t total; /* of its successors' counts; for a leaf, the position of its last word */
    union {
        uint64_t kinds; /* how many successors have a count of 1, of 2, and of more, in KIND_BITS each */
        struct {
            float chance, backoff;
        } log10;
    };
} Node;

typedef struct {
    Node *nodes;
    size_t capacity, used;
} Table;

typedef struct {
    Table tables[WB_MAX_ORDER + 1];
    uint32_t *text; /* every sentence learned, each between WB_START and WB_STOP */
    char *spellings;
    size_t text_length, text_room, spellings_length, spellings_room;
} Layer;

typedef struct {
    uint64_t order, words;
    Node root;                          /* the empty context */
    uint64_t seen[WB_MAX_ORDER + 1][5]; /* for each order: all n-grams, then those with a count of 1 to 4 */
} Totals;

typedef struct {
    Totals totals;
    uint64_t capacities[WB_MAX_ORDER + 1], text_length, spellings_length, checksum;
} Header;

struct wb_model {
    Totals totals;
    Layer saved, own;
    double discounts[WB_MAX_ORDER + 1][4];
    int from_arpa;
    Header header; /* set by wb_model_pack */
};

/* The known n-grams that end at one position, by order. `nodes[0]` is the root. */
typedef struct {
    const Node *nodes[WB_MAX_ORDER + 1];
    size_t length;
} Match;

static inline uint64_t key_extend(uint64_t key, uint64_t word) {
    key = (key ^ (word + 1)) * UINT64_C(0x9e3779b97f4a7c15);
    return (key ^ key >> 29) * UINT64_C(0xbf58476d1ce4e5b9) | 1;
}

static inline size_t table_home(const Table *table, uint64_t key) {
    return (size_t)((key >> 32) * table->capacity >> 32);
}

static inline Node *table_find(const Table *table, uint64_t key) {
    size_t at = table_home(table, key);
    for (size_t left = table->capacity; left > 0; left--) { /* A damaged table may have no free slot. */
        Node *node = table->nodes + at;
        if (node->key == key) return node;
        if (!node->key) break;
        if (++at == table->capacity) at = 0;
    }
    return NULL;
}

static inline const Node *model_find(const wb_model *model, size_t order, uint64_t key) {
    const Node *node = model->own.tables[order].used ? table_find(&model->own.tables[order], key) : NULL;
    return node ? node : table_find(&model->saved.tables[order], key);
}

static inline void model_prefetch(const wb_model *model, size_t order, uint64_t key) {
    const Table *table = model->saved.tables[order].capacity ? &model->saved.tables[order] : &model->own.tables[order];
    size_t at = table_home(table, key);
    if (at + 4 >= table->capacity) return;
    PREFETCH(table->nodes + at);
    PREFETCH((const char *)(table->nodes + at) + CACHE_LINE); /* Most probes, and many nodes, run into the next. */
}

/* A leaf's last word in the text, or NULL if it points astray. Each layer's text begins with WB_START and ends with
 * WB_STOP, so a walk from here that halts at those stays inside. */
static inline const uint32_t *leaf_text(const wb_model *model, const Node *leaf, size_t order) {
    int saved = leaf->total < model->saved.text_length;
    const Layer *layer = saved ? &model->saved : &model->own;
    size_t at = leaf->total - (saved ? 0 : model->saved.text_length);
    return at < layer->text_length && at + 1 >= order ? layer->text + at : NULL;
}

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

int table_resize(Table *table, size_t capacity);
/* Makes room for `more` keys, which may move every node. */
int table_reserve(Table *table, size_t more);
/* The node of that key, zeroed if it is new. Room must have been reserved. */
Node *table_put(Table *table, uint64_t key);

uint64_t hash_bytes(const void *bytes, size_t size);
/* Returns the word's number, or a negative result. */
int64_t model_word(wb_model *model, const char *spelling, size_t size, int add);
int model_append_sentence(wb_model *model, const uint32_t *words, size_t count);
void model_set_discounts(wb_model *model);

/* Fills `matches` for `count` positions from `first` on; at most BLOCK. */
void model_match(const wb_model *model, const uint32_t *words, size_t first, size_t count, Match *matches);
double model_chance(const wb_model *model, const Match *before, const Match *here);
double model_backoff(const wb_model *model, const Node *context, size_t order);

#endif
