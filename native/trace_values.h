/* Private to the trace engine: parsed canonical values and their comparison. */
#ifndef WB_TRACE_VALUES_H
#define WB_TRACE_VALUES_H

#include "trace.h"

/* The kinds from WB_SEQ to WB_OBJ have children. */
enum wb_kind {
    WB_NONE, WB_HOLE, WB_BOOL, WB_INT, WB_FLOAT, WB_STRING, WB_BYTES, WB_REF, WB_CYCLE, WB_OPAQUE, WB_CUT,
    WB_SEQ, WB_SET, WB_MAP, WB_OBJ
};

/* Nodes lie in one array in the order of the text, so a node's first child is the next node. */
typedef struct wb_node {
    enum wb_kind kind;
    wb_text whole;   /* the value as written */
    wb_text payload; /* of a scalar, without quotes */
    wb_text type;    /* of a tagged value */
    double number;   /* of a number or a truth value */
    size_t count;    /* of children */
    size_t size;     /* in nodes, itself included */
} wb_node;

typedef struct {
    wb_node *nodes;
    size_t used, capacity;
} wb_tree;

static inline const wb_node *wb_node_next(const wb_node *node) { return node + node->size; }

/* Reuses the tree's memory, which the caller frees. Returns 0, or a negative status. */
int wb_tree_parse(wb_tree *tree, wb_text text);

/* The end of the JSON value at `at`, or NULL if it does not end before `end`. */
const char *wb_json_skip(const char *at, const char *end);

/* Parses both texts into the trees. Returns a grade, or a negative status. */
int wb_trees_compare(wb_tree trees[2], const wb_text texts[2], const wb_rules *rules, wb_difference *found);

#endif
