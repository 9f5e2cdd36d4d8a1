/* Canonical values from text to trees. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trace_values.h"

/* The encoders nest far less deeply; this bounds the stack on damaged input. */
#define MAX_DEPTH 500
/* No double needs more digits than this; later ones only scale the number. */
#define MAX_DIGITS 320

typedef struct {
    const char *at, *end;
    wb_tree *tree;
} parser;

static const char *string_end(const char *at, const char *end) {
    for (at++; at < end; at++) {
        if (*at == '"') return at + 1;
        if (*at == '\\' && ++at == end) break;
    }
    return NULL;
}

const char *wb_json_skip(const char *at, const char *end) {
    size_t open = 0;
    while (at != NULL && at < end) {
        char next = *at;
        if (open == 0 && (next == ',' || next == ']')) return at;
        if (next == '"') {
            at = string_end(at, end);
            continue;
        }
        if (next == '[' || next == '{') open++;
        if (next == ']' || next == '}') {
            if (open-- == 0) return NULL;
        }
        at++;
    }
    return open == 0 ? at : NULL;
}

static int is_digit(char character) { return character >= '0' && character <= '9'; }

/* strtod reads the decimal point of the process's locale, so it is given digits and an exponent only. */
static int read_number(wb_text text, wb_node *node) {
    char digits[MAX_DIGITS + 32];
    const char *at = text.text, *end = at + text.length;
    int negative = at < end && *at == '-', fraction = 0;
    size_t count = 0;
    long exponent = 0;
    uint64_t small = 0;
    for (at += negative; at < end && (is_digit(*at) || (*at == '.' && !fraction)); at++) {
        if (*at == '.') {
            fraction = 1;
        } else if (count < MAX_DIGITS) {
            digits[count++] = *at;
            small = small * 10 + (uint64_t)(*at - '0');
            exponent -= fraction;
        } else {
            exponent += !fraction;
        }
    }
    if (count == 0) return WB_MALFORMED;
    node->kind = fraction ? WB_FLOAT : WB_INT;
    if (at < end && *at == 'x') { /* Only integers far past every double are written in hexadecimal. */
        node->number = negative ? -INFINITY : INFINITY;
        return 0;
    }
    if (at < end && *at == 'e') {
        long power = 0;
        int below = ++at < end && *at == '-';
        for (at += at < end && !is_digit(*at); at < end && is_digit(*at) && power < 10000; at++) {
            power = power * 10 + (*at - '0');
        }
        if (!is_digit(at[-1])) return WB_MALFORMED;
        exponent += below ? -power : power;
        node->kind = WB_FLOAT;
    }
    if (at != end) return WB_MALFORMED;
    if (count <= 15 && exponent <= 0 && exponent >= -15) { /* Both operands are exact, so the quotient rounds right. */
        static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
        node->number = (double)small / tens[-exponent];
    } else {
        snprintf(digits + count, sizeof digits - count, "e%ld", exponent);
        node->number = strtod(digits, NULL);
    }
    if (negative) node->number = -node->number;
    return 0;
}

static int is(wb_text text, const char *word) {
    return text.length == strlen(word) && memcmp(text.text, word, text.length) == 0;
}

static int accept(parser *input, char wanted) {
    if (input->at >= input->end || *input->at != wanted) return 0;
    input->at++;
    return 1;
}

/* Takes any JSON value; a string comes without its quotes. */
static int take(parser *input, wb_text *text) {
    const char *start = input->at, *end;
    size_t quoted;
    if (start >= input->end) return 0;
    quoted = *start == '"';
    end = quoted ? string_end(start, input->end) : wb_json_skip(start, input->end);
    if (end == NULL || end == start) return 0;
    *text = (wb_text){start + quoted, (size_t)(end - start) - 2 * quoted};
    input->at = end;
    return 1;
}

static int read_plain(parser *input, wb_node *node) {
    int quoted = *input->at == '"';
    if (!take(input, &node->payload)) return WB_MALFORMED;
    if (quoted) {
        node->kind = WB_STRING;
    } else if (is(node->payload, "null")) {
        node->kind = WB_NONE;
    } else if (is(node->payload, "true") || is(node->payload, "false")) {
        node->kind = WB_BOOL;
        node->number = node->payload.text[0] == 't';
    } else {
        return read_number(node->payload, node);
    }
    return 0;
}

static int read_kind(wb_text tag, wb_node *node) {
    static const struct {
        const char *tag;
        enum wb_kind kind;
    } kinds[] = {{"seq", WB_SEQ},     {"map", WB_MAP},     {"set", WB_SET},       {"obj", WB_OBJ},
                 {"int", WB_INT},     {"float", WB_FLOAT}, {"none", WB_NONE},     {"ref", WB_REF},
                 {"bytes", WB_BYTES}, {"cycle", WB_CYCLE}, {"opaque", WB_OPAQUE}, {"cut", WB_CUT}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (is(tag, kinds[i].tag)) {
            node->kind = kinds[i].kind;
            return 1;
        }
    }
    return 0;
}

static int read_tagged_scalar(parser *input, wb_node *node) {
    if (!take(input, &node->payload)) return WB_MALFORMED;
    if (node->kind == WB_INT) return read_number(node->payload, node);
    if (node->kind == WB_FLOAT) {
        node->number = is(node->payload, "inf") ? INFINITY : is(node->payload, "-inf") ? -INFINITY : NAN;
        if (is(node->payload, "-0")) node->number = -0.0; /* JavaScript's JSON has no way to write it. */
    }
    if (node->kind == WB_NONE && is(node->type, "hole")) node->kind = WB_HOLE;
    return 0;
}

static int read_value(parser *input, int depth);

static int read_tagged(parser *input, wb_node *node, int depth) {
    wb_text tag, extra;
    int status = 0;
    if (!take(input, &tag) || !read_kind(tag, node) || !accept(input, ',')) return WB_MALFORMED;
    if (!take(input, &node->type) || !accept(input, ',')) return WB_MALFORMED;
    if (node->kind < WB_SEQ) {
        status = read_tagged_scalar(input, node);
    } else if (!accept(input, '[')) {
        return WB_MALFORMED;
    } else if (!accept(input, ']')) {
        do {
            status = read_value(input, depth + 1);
            node->count++;
        } while (status == 0 && accept(input, ','));
        if (status == 0 && !accept(input, ']')) return WB_MALFORMED;
        if (status == 0 && node->kind >= WB_MAP && node->count % 2 != 0) return WB_MALFORMED;
    }
    if (status != 0) return status;
    while (accept(input, ',')) {
        if (!take(input, &extra)) return WB_MALFORMED;
    }
    return accept(input, ']') ? 0 : WB_MALFORMED;
}

static int read_value(parser *input, int depth) {
    wb_tree *tree = input->tree;
    size_t index = tree->used;
    wb_node node = {.whole = {input->at, 0}};
    int status;
    if (depth > MAX_DEPTH || input->at >= input->end) return WB_MALFORMED;
    if (index == tree->capacity) {
        size_t capacity = index ? 2 * index : 64;
        wb_node *grown = realloc(tree->nodes, capacity * sizeof *grown);
        if (grown == NULL) return WB_NO_MEMORY;
        tree->nodes = grown;
        tree->capacity = capacity;
    }
    tree->used++;
    status = accept(input, '[') ? read_tagged(input, &node, depth) : read_plain(input, &node);
    node.whole.length = (size_t)(input->at - node.whole.text);
    node.size = tree->used - index;
    tree->nodes[index] = node;
    return status;
}

int wb_tree_parse(wb_tree *tree, wb_text text) {
    parser input = {text.text, text.text + text.length, tree};
    int status;
    tree->used = 0;
    status = read_value(&input, 0);
    return status == 0 && input.at != input.end ? WB_MALFORMED : status;
}
