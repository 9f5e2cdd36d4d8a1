/* The trace engine: compares canonical values, and streams two traces to their first divergence.
 * Both formats are in docs/formats.md. Side 0 is the Python, side 1 the JavaScript.
 *
 * Memory grows with the longest line, never with the number of lines. Nothing is global, so separate
 * comparisons may run on separate threads. */
#ifndef WB_TRACE_H
#define WB_TRACE_H

#include <stddef.h>
#include <stdint.h>

/* BINDINGS BEGIN */

/* How two values relate, from best to worst. Strict rules give only the first and the last. */
enum wb_grade {
    WB_SAME,
    WB_ALIKE,     /* the same meaning in another type: 0 and false, two stand-ins for infinity */
    WB_RESPELLED, /* the same content in another form: 12 and "12", (1, 2) and "1,2", a set and an array */
    WB_UNFILLED,  /* one side has nothing yet where the other has a starting value */
    WB_DIFFERENT
};

enum wb_status {
    WB_NO_MEMORY = -3,
    WB_MALFORMED = -2,
    WB_UNREADABLE = -1,
    WB_END,    /* both traces have ended */
    WB_PAIRED, /* both are at one point */
    WB_PARTED  /* they are at different points, or one has ended */
};

typedef struct {
    double relative, absolute; /* tolerance, where the Python value is a float */
    int forgiving;
} wb_rules;

typedef struct {
    const char *text;
    size_t length; /* 0 where that side has no such element */
} wb_text;

/* The first element of the worst grade. The texts point into the compared values. */
typedef struct {
    wb_text values[2];
    char path[1024]; /* a JSON array of the keys and indexes that lead to it, cut at a whole key if too long */
} wb_difference;

typedef struct {
    int64_t index; /* of the line, from 0 */
    int64_t point; /* -1 past the end */
    int64_t depth, frame, caller, statement;
} wb_step;

/* Valid until the next call on the comparison that gave it. */
typedef struct {
    wb_step current[2];
    wb_step previous[2]; /* the latest pair before `current` */
    size_t count;        /* of the variables that both current steps hold */
    int32_t *slots, *grades;
} wb_position;

typedef struct wb_comparison wb_comparison;

/* Returns a grade, or a negative status. `found` may be NULL. */
int wb_compare_values(const char *left, size_t left_length, const char *right, size_t right_length,
                      const wb_rules *rules, wb_difference *found);

/* Returns NULL if a file cannot be opened or memory runs out. Release it with wb_comparison_close. */
wb_comparison *wb_comparison_open(const char *left_path, const char *right_path, const wb_rules *rules);
void wb_comparison_close(wb_comparison *comparison);
const wb_position *wb_comparison_position(const wb_comparison *comparison);

/* Leaves the current pair, if any, and stops where the traces part or end, or at a pair that holds a variable
 * worse than WB_ALIKE. Pairs of depth 0 mark calls and always stop it; with `every`, all pairs do.
 * After WB_PARTED it stays in place until a side is skipped. */
int wb_comparison_next(wb_comparison *comparison, int every);

/* Moves one side past steps deeper than `depth`, and past those at `depth` whose point is in [first, last].
 * Returns 0, or a negative status. */
int wb_comparison_skip(wb_comparison *comparison, int side, int64_t depth, int64_t first, int64_t last);

/* Moves one side past one step. Returns 0, or a negative status. */
int wb_comparison_step(wb_comparison *comparison, int side);

/* BINDINGS END */

#endif
