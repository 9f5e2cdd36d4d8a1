/* A model's memory: its hash tables, its vocabulary and its text. */
#define _DEFAULT_SOURCE
#include "ngram_store.h"

#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#define HUGE_PAGE ((size_t)2 << 20)

static Node *nodes_new(size_t capacity) {
#ifdef MADV_HUGEPAGE
    /* Probes land anywhere, so with small pages most of them would also miss the address cache. */
    size_t size = capacity * sizeof(Node);
    void *memory;
    if (size >= HUGE_PAGE && posix_memalign(&memory, HUGE_PAGE, size) == 0) {
        madvise(memory, size, MADV_HUGEPAGE);
        return memset(memory, 0, size);
    }
#endif
    return calloc(capacity, sizeof(Node));
}

int table_resize(Table *table, size_t capacity) {
    if (capacity > UINT32_MAX / 2 || capacity > SIZE_MAX / sizeof(Node)) return WB_EXHAUSTED;
    Table resized = {nodes_new(capacity), capacity, 0};
    if (!resized.nodes) return WB_EXHAUSTED;
    for (size_t at = 0; at < table->capacity; at++)
        if (table->nodes[at].key) *table_put(&resized, table->nodes[at].key) = table->nodes[at];
    free(table->nodes);
    *table = resized;
    return WB_OK;
}

int table_reserve(Table *table, size_t more) {
    size_t needed = table->used + more;
    return needed * 10 < table->capacity * 7 ? WB_OK : table_resize(table, needed * 5 / 2 + 8);
}

Node *table_put(Table *table, uint64_t key) {
    size_t at = table_home(table, key);
    while (table->nodes[at].key && table->nodes[at].key != key)
        if (++at == table->capacity) at = 0;
    table->used += !table->nodes[at].key;
    table->nodes[at].key = key;
    return table->nodes + at;
}

uint64_t hash_bytes(const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t key = key_extend(0, size);
    while (size > 0) {
        uint64_t piece = 0;
        for (size_t taken = 0; taken < 7 && size > 0; taken++, size--) piece = piece << 8 | *next++;
        key = key_extend(key, piece);
    }
    return key;
}

/* Returns the array with room for `needed` items, or NULL, in which case it is as it was. */
static void *with_room(void *items, size_t *room, size_t needed, size_t item_size) {
    if (needed <= *room) return items;
    if (needed > SIZE_MAX / 2 / item_size) return NULL;
    void *grown = realloc(items, 2 * needed * item_size);
    if (grown) *room = 2 * needed;
    return grown;
}

int64_t model_word(wb_model *model, const char *spelling, size_t size, int add) {
    uint64_t key = hash_bytes(spelling, size);
    const Node *known = model_find(model, VOCABULARY, key);
    if (known || !add) return known ? known->total : WB_UNKNOWN;
    Layer *own = &model->own;
    size_t word = model->saved.spellings_length + own->spellings_length;
    if (model->totals.words >= MAX_WORDS || word + size >= UINT32_MAX) return WB_EXHAUSTED;
    char *spellings = with_room(own->spellings, &own->spellings_room, own->spellings_length + size + 1, 1);
    if (!spellings) return WB_EXHAUSTED;
    own->spellings = spellings;
    if (table_reserve(&own->tables[VOCABULARY], 1)) return WB_EXHAUSTED;
    memcpy(spellings + own->spellings_length, spelling, size);
    own->spellings_length += size;
    spellings[own->spellings_length++] = '\0';
    model->totals.words++;
    return table_put(&own->tables[VOCABULARY], key)->total = (uint32_t)word;
}

int model_append_sentence(wb_model *model, const uint32_t *words, size_t count) {
    Layer *own = &model->own;
    if (model->saved.text_length + own->text_length + count + 2 >= UINT32_MAX) return WB_EXHAUSTED;
    uint32_t *text = with_room(own->text, &own->text_room, own->text_length + count + 2, sizeof *text);
    if (!text) return WB_EXHAUSTED;
    own->text = text;
    text[own->text_length++] = WB_START;
    for (size_t at = 0; at < count; at++) text[own->text_length++] = words[at];
    text[own->text_length++] = WB_STOP;
    return WB_OK;
}

int wb_model_new(int order, wb_model **model) {
    *model = NULL;
    if (order < 1 || order > WB_MAX_ORDER) return WB_REFUSED;
    wb_model *made = calloc(1, sizeof *made);
    if (!made) return WB_EXHAUSTED;
    made->totals.order = (uint64_t)order;
    if (model_word(made, "<unk>", 5, 1) != WB_UNKNOWN || model_word(made, "<s>", 3, 1) != WB_START ||
        model_word(made, "</s>", 4, 1) != WB_STOP || table_reserve(&made->own.tables[1], 1)) {
        wb_model_close(made);
        return WB_EXHAUSTED;
    }
    table_put(&made->own.tables[1], key_extend(0, WB_START))->count = 1; /* A context, but in no total. */
    *model = made;
    return WB_OK;
}

void wb_model_close(wb_model *model) {
    if (!model) return;
    for (size_t order = 0; order <= WB_MAX_ORDER; order++) free(model->own.tables[order].nodes);
    free(model->own.text);
    free(model->own.spellings);
    free(model);
}

int wb_model_order(const wb_model *model) { return (int)model->totals.order; }

uint64_t wb_model_ngrams(const wb_model *model, int order) {
    return order >= 1 && order <= WB_MAX_ORDER ? model->totals.seen[order][0] : 0;
}

int64_t wb_model_number(wb_model *model, const char *text, size_t size, int add, uint32_t *words, size_t room) {
    size_t count = 0;
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        while (end < size && text[end] != ' ') end++;
        if (end == start) continue;
        int64_t word = count < room ? model_word(model, text + start, end - start, add) : WB_REFUSED;
        if (word < 0) return word;
        words[count++] = (uint32_t)word;
    }
    return (int64_t)count;
}

const char *wb_model_spell(const wb_model *model, uint32_t word) {
    if (word < model->saved.spellings_length) return model->saved.spellings + word;
    size_t at = word - model->saved.spellings_length;
    return at < model->own.spellings_length ? model->own.spellings + at : "<unk>";
}
