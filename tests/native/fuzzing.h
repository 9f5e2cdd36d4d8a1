/* What the fuzzers share: seeded numbers and damage. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t state = 1;

static size_t below(size_t limit) {
    state = state * UINT64_C(6364136223846793005) + 1442695040888963407u;
    return (size_t)(state >> 33) % limit;
}

static void expect(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "fuzzing: %s\n", what);
    exit(1);
}

/* Up to two edits: a byte becomes one of the marks or NUL, the end is cut off, or a span is dropped or doubled. */
static size_t damage(char *text, size_t length, size_t room, const char *marks) {
    for (size_t edits = below(3); edits > 0 && length > 0; edits--) {
        size_t at = below(length), span = 1 + below(length - at);
        switch (below(4)) {
        case 0: text[at] = marks[below(strlen(marks) + 1)]; break;
        case 1: length = at; break;
        case 2:
            memmove(text + at, text + at + span, length - at - span);
            length -= span;
            break;
        default:
            if (length + span > room) break;
            memmove(text + at + span, text + at, length - at);
            length += span;
        }
    }
    return length;
}

/* A block of exactly that size, so that reading one byte too far is caught. */
static void *exact_copy(const void *bytes, size_t size) {
    void *copy = malloc(size ? size : 1);
    expect(copy != NULL, "out of memory");
    return memcpy(copy, bytes, size);
}
