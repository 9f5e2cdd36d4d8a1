/* Reading and writing ARPA files. Numbers are converted here, since the C library's way depends on the locale. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ngram_store.h"

#define LOG_OF_ZERO (-99)

typedef struct {
    const char *next, *end;
} Span;

static int is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

static int is_digit(const Span *span) { return span->next < span->end && *span->next >= '0' && *span->next <= '9'; }

static int is_spent(Span *span) {
    while (span->next < span->end && is_blank(*span->next)) span->next++;
    return span->next == span->end;
}

static int skip(Span *span, const char *text) {
    size_t size = strlen(text);
    if ((size_t)(span->end - span->next) < size || memcmp(span->next, text, size)) return 0;
    span->next += size;
    return 1;
}

/* Takes the next line that is not blank. */
static int take_line(Span *file, Span *line, size_t *number) {
    while (file->next < file->end) {
        const char *end = memchr(file->next, '\n', (size_t)(file->end - file->next));
        *line = (Span){file->next, end ? end : file->end};
        file->next = end ? end + 1 : file->end;
        ++*number;
        if (!is_spent(line)) return 1;
    }
    return 0;
}

/* Returns how many digits it added to `value`. */
static double take_digits(Span *span, double *value) {
    const char *first = span->next;
    while (is_digit(span)) *value = *value * 10 + (*span->next++ - '0');
    return (double)(span->next - first);
}

static int take_logarithm(Span *span, float *logarithm) {
    double value = 0, exponent = 0, sign = skip(span, "-") ? -1 : 1;
    if (sign < 0 && skip(span, "inf")) value = -LOG_OF_ZERO;
    else {
        double whole = take_digits(span, &value), places = skip(span, ".") ? take_digits(span, &value) : 0;
        if (whole + places == 0) return 0;
        if (skip(span, "e") || skip(span, "E")) {
            int negative = !skip(span, "+") && skip(span, "-");
            if (take_digits(span, &exponent) == 0) return 0;
            if (negative) exponent = -exponent;
        }
        value *= pow(10, exponent - places);
    }
    if (!(value < 1e4)) return 0;
    *logarithm = (float)(sign * value);
    return span->next == span->end || is_blank(*span->next);
}

static int read_ngram(wb_model *model, Span line, size_t order) {
    uint32_t words[WB_MAX_ORDER];
    float chance, backoff = 0;
    if (!take_logarithm(&line, &chance) || chance > 0) return WB_DAMAGED;
    for (size_t at = 0; at < order; at++) {
        if (is_spent(&line)) return WB_DAMAGED;
        const char *first = line.next;
        while (line.next < line.end && !is_blank(*line.next)) line.next++;
        int64_t word = model_word(model, first, (size_t)(line.next - first), 1);
        if (word < 0) return (int)word;
        words[at] = (uint32_t)word;
    }
    if (!is_spent(&line) && !(take_logarithm(&line, &backoff) && is_spent(&line))) return WB_DAMAGED;
    uint64_t key = 0;
    for (size_t length = 1; length <= order; length++) { /* A pruned model may lack the n-grams on the way. */
        if (table_reserve(&model->own.tables[length], 1)) return WB_EXHAUSTED;
        Node *node = table_put(&model->own.tables[length], key = key_extend(key, words[order - length]));
        if (length == order) *node = (Node){key, ARPA_LISTED, 0, {.log10 = {chance, backoff}}};
        else if (!node->count) node->count = ARPA_IMPLIED;
    }
    model->totals.seen[order][0] += order > 1 || words[0] != WB_START;
    return WB_OK;
}

static int read_sections(wb_model *model, Span file, size_t *number) {
    double counts[WB_MAX_ORDER + 1] = {0};
    size_t highest = 0;
    Span line;
    skip(&file, "\xef\xbb\xbf");
    do
        if (!take_line(&file, &line, number)) return WB_DAMAGED;
    while (!skip(&line, "\\data\\"));
    for (;;) {
        double order = 0;
        if (!take_line(&file, &line, number)) return WB_DAMAGED;
        if (!skip(&line, "ngram")) break;
        if (is_spent(&line) || take_digits(&line, &order) == 0 || order != (double)++highest) return WB_DAMAGED;
        if (highest > WB_MAX_ORDER) return WB_REFUSED;
        if (!skip(&line, "=") || is_spent(&line) || take_digits(&line, &counts[highest]) == 0) return WB_DAMAGED;
    }
    for (size_t order = 1; order <= highest; order++) {
        double named = 0;
        if (!skip(&line, "\\") || take_digits(&line, &named) == 0 || named != (double)order) return WB_DAMAGED;
        if (!skip(&line, "-grams:")) return WB_DAMAGED;
        for (size_t read = 0; (double)read < counts[order]; read++) {
            int result = take_line(&file, &line, number) ? read_ngram(model, line, order) : WB_DAMAGED;
            if (result) return result;
        }
        if (!take_line(&file, &line, number)) return WB_DAMAGED;
    }
    model->totals.order = highest;
    return highest && skip(&line, "\\end\\") ? WB_OK : WB_DAMAGED;
}

int wb_model_read_arpa(const char *text, size_t size, wb_model **model, size_t *line) {
    *line = 0;
    int result = wb_model_new(WB_MAX_ORDER, model);
    if (result) return result;
    (*model)->from_arpa = 1;
    if ((result = read_sections(*model, (Span){text, text + size}, line))) {
        wb_model_close(*model);
        *model = NULL;
    }
    return result;
}

static void write_logarithm(FILE *file, double value) {
    if (!(value > 1e-99)) {
        fprintf(file, "%d", LOG_OF_ZERO);
        return;
    }
    long millionths = value < 1 ? lround(-log10(value) * 1e6) : 0;
    fprintf(file, "%s%ld.%06ld", millionths ? "-" : "", millionths / 1000000, millionths % 1000000);
}

static void write_ngram(const wb_model *model, FILE *file, const uint32_t *words, size_t order) {
    Match matches[2] = {{{&model->totals.root}, 0}};
    if (order == 1) model_match(model, words, 0, 1, matches + 1);
    else model_match(model, words, order - 2, 2, matches);
    if (matches[1].length < order) return; /* It was forgotten. */
    uint32_t last = words[order - 1];
    write_logarithm(file, last == WB_START ? 0 : model_chance(model, matches, matches + 1));
    for (size_t at = 0; at < order; at++) {
        fputc(at ? ' ' : '\t', file);
        fputs(wb_model_spell(model, words[at]), file);
    }
    int ends = order == model->totals.order || last == WB_STOP;
    double backoff = ends ? 1 : model_backoff(model, matches[1].nodes[order], order);
    if (backoff != 1) {
        fputc('\t', file);
        write_logarithm(file, backoff);
    }
    fputc('\n', file);
}

/* Nodes do not hold their words, so the n-grams are read off the text. */
static int write_layer(const wb_model *model, FILE *file, const Layer *layer, size_t order, Table *written) {
    for (size_t at = 0, length = 0; at < layer->text_length; at++) {
        length = layer->text[at] == WB_START ? 1 : length + 1;
        if (length < order || layer->text[at] == WB_START) continue;
        uint64_t key = 0;
        for (size_t back = 0; back < order; back++) key = key_extend(key, layer->text[at - back]);
        if (table_reserve(written, 1)) return WB_EXHAUSTED;
        if (!table_put(written, key)->count++) write_ngram(model, file, layer->text + at + 1 - order, order);
    }
    return WB_OK;
}

int wb_model_write_arpa(const wb_model *model, const char *path) {
    if (model->from_arpa) return WB_REFUSED;
    FILE *file = fopen(path, "wb");
    if (!file) return WB_UNWRITABLE;
    int result = WB_OK;
    fputs("\n\\data\\\n", file);
    for (size_t order = 1; order <= model->totals.order; order++)
        fprintf(file, "ngram %zu=%llu\n", order, (unsigned long long)model->totals.seen[order][0] + (order == 1));
    for (size_t order = 1; order <= model->totals.order && !result; order++) {
        Table written = {0};
        fprintf(file, "\n\\%zu-grams:\n", order);
        if (order == 1) write_ngram(model, file, &(uint32_t){WB_START}, 1);
        result = write_layer(model, file, &model->saved, order, &written);
        if (!result) result = write_layer(model, file, &model->own, order, &written);
        free(written.nodes);
    }
    fputs("\n\\end\\\n", file);
    int failed = ferror(file);
    return fclose(file) || failed ? WB_UNWRITABLE : result;
}
