/* Walking two trace files side by side. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trace_values.h"

#define FIRST_BUFFER (1 << 16)

typedef struct {
    FILE *file;
    char *buffer;
    size_t capacity, start, end; /* the unread bytes are buffer[start, end) */
    wb_text variables;           /* of the current step: `,slot,value…` up to the closing bracket */
} reader;

struct wb_comparison {
    reader readers[2];
    wb_tree trees[2];
    wb_rules rules;
    wb_position position;
    size_t capacity; /* of the position's arrays */
    int started, paired;
};

/* Returns 1 with a line, 0 at the end, or a negative status. A last line without its newline was cut off by a
 * kill, and is dropped. */
static int reader_line(reader *self, wb_text *line) {
    for (;;) {
        size_t left = self->end - self->start, got;
        const char *start = self->buffer + self->start, *newline = memchr(start, '\n', left);
        if (newline != NULL) {
            *line = (wb_text){start, (size_t)(newline - start)};
            self->start += line->length + 1;
            return 1;
        }
        memmove(self->buffer, start, left);
        self->start = 0;
        self->end = left;
        if (left == self->capacity) {
            char *grown = realloc(self->buffer, 2 * self->capacity);
            if (grown == NULL) return WB_NO_MEMORY;
            self->buffer = grown;
            self->capacity *= 2;
        }
        got = fread(self->buffer + left, 1, self->capacity - left, self->file);
        if (got == 0) return ferror(self->file) ? WB_UNREADABLE : 0;
        self->end += got;
    }
}

/* Reads a separator and the number after it. Returns where the number ends, or NULL. */
static const char *read_field(const char *at, const char *end, char separator, int64_t *number) {
    const char *digits;
    int negative;
    int64_t value = 0;
    if (at == NULL || end - at < 2 || *at++ != separator) return NULL;
    negative = *at == '-';
    for (digits = at += negative; at < end && *at >= '0' && *at <= '9' && at - digits < 18; at++) {
        value = value * 10 + (*at - '0');
    }
    *number = negative ? -value : value;
    return at == digits ? NULL : at;
}

static int advance(wb_comparison *self, int side) {
    wb_step *step = &self->position.current[side];
    wb_text line;
    const char *at, *end;
    int status = reader_line(&self->readers[side], &line);
    step->index++;
    if (status <= 0) {
        *step = (wb_step){.index = step->index, .point = -1, .depth = -1};
        return status;
    }
    end = line.text + line.length;
    at = read_field(line.text, end, '[', &step->point);
    at = read_field(at, end, ',', &step->depth);
    at = read_field(at, end, ',', &step->frame);
    at = read_field(at, end, ',', &step->caller);
    at = read_field(at, end, ',', &step->statement);
    at = at ? memchr(at, ']', (size_t)(end - at)) : NULL; /* the end of the list of statements that ran */
    if (at == NULL || end - at < 2 || end[-1] != ']' || step->point < 0) return WB_MALFORMED;
    self->readers[side].variables = (wb_text){at + 1, (size_t)(end - at) - 2};
    return 0;
}

static int advance_both(wb_comparison *self) {
    int status = advance(self, 0);
    return status != 0 ? status : advance(self, 1);
}

/* Takes the next variable off the text. Returns 1, 0 at the end, or a negative status. */
static int take_variable(wb_text *rest, int64_t *slot, wb_text *value) {
    const char *end = rest->text + rest->length, *at, *after;
    if (rest->length == 0) return 0;
    at = read_field(rest->text, end, ',', slot);
    if (at == NULL || at == end || *at++ != ',' || (after = wb_json_skip(at, end)) == NULL) return WB_MALFORMED;
    *value = (wb_text){at, (size_t)(after - at)};
    *rest = (wb_text){after, (size_t)(end - after)};
    return 1;
}

static int add_grade(wb_comparison *self, int64_t slot, int grade) {
    wb_position *position = &self->position;
    if (position->count == self->capacity) {
        size_t capacity = self->capacity ? 2 * self->capacity : 16;
        int32_t **arrays[2] = {&position->slots, &position->grades};
        for (int i = 0; i < 2; i++) {
            int32_t *grown = realloc(*arrays[i], capacity * sizeof *grown);
            if (grown == NULL) return WB_NO_MEMORY;
            *arrays[i] = grown;
        }
        self->capacity = capacity;
    }
    position->slots[position->count] = (int32_t)slot;
    position->grades[position->count++] = grade;
    return 0;
}

static int same_text(wb_text left, wb_text right) {
    return left.length == right.length && memcmp(left.text, right.text, left.length) == 0;
}

/* Grades the variables that both steps hold; slots ascend. Returns the worst grade, or a negative status. */
static int grade_variables(wb_comparison *self) {
    wb_text rest[2] = {self->readers[0].variables, self->readers[1].variables}, values[2];
    int64_t slots[2] = {0, 0};
    int worst = WB_SAME;
    for (;;) {
        int behind[2] = {slots[0] <= slots[1], slots[1] <= slots[0]}, grade, status;
        for (int side = 0; side < 2; side++) {
            if (behind[side] && (status = take_variable(&rest[side], &slots[side], &values[side])) <= 0) {
                return status < 0 ? status : worst;
            }
        }
        if (slots[0] != slots[1]) continue;
        grade = same_text(values[0], values[1]) ? WB_SAME : wb_trees_compare(self->trees, values, &self->rules, NULL);
        if (grade < 0) return grade;
        if ((status = add_grade(self, slots[0], grade)) != 0) return status;
        if (grade > worst) worst = grade;
    }
}

static int start(wb_comparison *self) {
    if (self->started) return 0;
    self->started = 1;
    return advance_both(self);
}

int wb_comparison_next(wb_comparison *self, int every) {
    wb_position *position = &self->position;
    int status = start(self);
    while (status == 0) {
        int stops;
        if (self->paired) {
            self->paired = 0;
            memcpy(position->previous, position->current, sizeof position->previous);
            if ((status = advance_both(self)) != 0) break;
        }
        position->count = 0;
        if (position->current[0].point != position->current[1].point) return WB_PARTED;
        if (position->current[0].point < 0) return WB_END;
        self->paired = 1;
        stops = every || position->current[0].depth == 0;
        if (stops || !same_text(self->readers[0].variables, self->readers[1].variables)) {
            int worst = grade_variables(self);
            if (worst < 0) return worst;
            if (stops || worst > WB_ALIKE) return WB_PAIRED;
        }
    }
    return status;
}

int wb_comparison_skip(wb_comparison *self, int side, int64_t depth, int64_t first, int64_t last) {
    const wb_step *step = &self->position.current[side != 0];
    int status = start(self);
    self->paired = 0;
    while (status == 0 && step->point >= 0 &&
           (step->depth > depth || (step->depth == depth && step->point >= first && step->point <= last))) {
        status = advance(self, side != 0);
    }
    return status;
}

int wb_comparison_step(wb_comparison *self, int side) {
    int status = start(self);
    self->paired = 0;
    return status != 0 ? status : advance(self, side != 0);
}

const wb_position *wb_comparison_position(const wb_comparison *self) { return &self->position; }

wb_comparison *wb_comparison_open(const char *left_path, const char *right_path, const wb_rules *rules) {
    wb_comparison *self = calloc(1, sizeof *self);
    if (self == NULL) return NULL;
    self->rules = *rules;
    for (int side = 0; side < 2; side++) {
        reader *input = &self->readers[side];
        self->position.current[side] = self->position.previous[side] = (wb_step){.index = -1, .point = -1, .depth = -1};
        input->file = fopen(side ? right_path : left_path, "rb");
        input->buffer = malloc(FIRST_BUFFER);
        input->capacity = FIRST_BUFFER;
        if (input->file == NULL || input->buffer == NULL) {
            wb_comparison_close(self);
            return NULL;
        }
    }
    return self;
}

void wb_comparison_close(wb_comparison *self) {
    if (self == NULL) return;
    for (int side = 0; side < 2; side++) {
        if (self->readers[side].file != NULL) fclose(self->readers[side].file);
        free(self->readers[side].buffer);
        free(self->trees[side].nodes);
    }
    free(self->position.slots);
    free(self->position.grades);
    free(self);
}
