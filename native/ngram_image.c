/* A model as bytes that are used in place: the header, the tables by order, the text, and the spellings. */
#include <stdlib.h>

#include "ngram_store.h"

_Static_assert(sizeof(Node) == 24 && sizeof(Header) == 688, "saved corpora have this layout");

static uint64_t header_checksum(const Header *header) { return hash_bytes(header, offsetof(Header, checksum)); }

int wb_model_pack(wb_model *model) {
    if (model->from_arpa || model->saved.spellings_length) return WB_REFUSED;
    Header *header = &model->header;
    for (size_t order = 0; order <= model->totals.order; order++) {
        Table *table = &model->own.tables[order];
        if (table_resize(table, table->used * 3 / 2 + 1)) return WB_EXHAUSTED;
        header->capacities[order] = table->capacity;
    }
    header->totals = model->totals;
    header->text_length = model->own.text_length;
    header->spellings_length = model->own.spellings_length;
    header->checksum = header_checksum(header);
    return WB_OK;
}

const void *wb_model_part(const wb_model *model, int index, size_t *size) {
    const Layer *own = &model->own;
    int tables = (int)model->totals.order + 1;
    if (index == 0) {
        *size = sizeof model->header;
        return &model->header;
    }
    if (index > 0 && index <= tables) {
        *size = own->tables[index - 1].capacity * sizeof(Node);
        return own->tables[index - 1].nodes;
    }
    if (index == tables + 1) {
        *size = own->text_length * sizeof *own->text;
        return own->text ? (const void *)own->text : "";
    }
    *size = own->spellings_length;
    return index == tables + 2 ? own->spellings : NULL;
}

typedef struct {
    const char *next;
    size_t left;
} Reader;

/* The next `count` items, or NULL if the image is too short. The saved layer never writes through the result. */
static void *take(Reader *reader, uint64_t count, size_t item_size) {
    if (count >= UINT32_MAX || count > reader->left / item_size) return NULL;
    const char *items = reader->next;
    reader->next += count * item_size;
    reader->left -= (size_t)count * item_size;
    return (void *)items;
}

static int lay_out(Layer *layer, const Header *header, Reader *reader) {
    for (size_t order = 0; order <= header->totals.order; order++) {
        layer->tables[order].capacity = (size_t)header->capacities[order];
        if (!(layer->tables[order].nodes = take(reader, header->capacities[order], sizeof(Node)))) return WB_DAMAGED;
    }
    layer->text = take(reader, header->text_length, sizeof *layer->text);
    layer->spellings = take(reader, header->spellings_length, 1);
    if (!layer->text || !layer->spellings || reader->left) return WB_DAMAGED;
    size_t length = layer->text_length = (size_t)header->text_length;
    layer->spellings_length = (size_t)header->spellings_length;
    if (length && (layer->text[0] != WB_START || layer->text[length - 1] != WB_STOP)) return WB_DAMAGED;
    return layer->spellings_length > WB_STOP && !layer->spellings[layer->spellings_length - 1] ? WB_OK : WB_DAMAGED;
}

int wb_model_open(const void *image, size_t size, wb_model **model) {
    *model = NULL;
    if ((uintptr_t)image % 8) return WB_REFUSED;
    Reader reader = {image, size};
    const Header *header = take(&reader, 1, sizeof *header);
    if (!header || header->checksum != header_checksum(header)) return WB_DAMAGED;
    if (header->totals.order < 1 || header->totals.order > WB_MAX_ORDER) return WB_DAMAGED;
    wb_model *opened = calloc(1, sizeof *opened);
    if (!opened) return WB_EXHAUSTED;
    opened->totals = header->totals;
    if (lay_out(&opened->saved, header, &reader)) {
        wb_model_close(opened);
        return WB_DAMAGED;
    }
    model_set_discounts(opened);
    *model = opened;
    return WB_OK;
}
