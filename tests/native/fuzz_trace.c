/* Feeds the trace engine seeded damage, to be run under the sanitizers: `fuzz_trace SCRATCH_FOLDER`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzzing.h"
#include "trace.h"

#define ROUNDS 200000
#define STREAM_EVERY 50
#define ROOM 1024
#define MARKS "[]{},\"\\-.e0x9\n"
#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char *const VALUES[] = {
    "[\"seq\",\"list\",[1,2.5,-3e-7,\"a\\\"b\",null,true,[\"none\",\"hole\",null],[\"cut\",\"\",9]],{\"id\":1}]",
    "[\"map\",\"Object\",[\"1\",[\"set\",\"Set\",[\"1,2\",0.1]],\"a_b\",[\"float\",\"number\",\"nan\"]]]",
    "[\"map\",\"dict\",[1,[\"set\",\"set\",[[\"seq\",\"tuple\",[1,2]],0.1]],\"aB\",[\"int\",\"int\",\"-0x1f\"]]]",
    "[\"obj\",\"Point\",[\"a_b\",[\"int\",\"BigInt\",\"123456789012345678901234567890\"],\"y\",[\"bytes\",\"b\",\"00\"]]]",
    "[\"set\",\"set\",[[\"opaque\",\"f\",null],[\"cycle\",\"list\",1],[\"ref\",\"function\",2],[\"seq\",\"list\",[]]]]",
    "12345678901234567890.123456789e+300",
};

static wb_text damaged_value(void) {
    char draft[ROOM];
    size_t length = damage(draft, (size_t)sprintf(draft, "%s", VALUES[below(COUNT(VALUES))]), ROOM, MARKS);
    return (wb_text){exact_copy(draft, length), length};
}

static int try_values(const wb_rules *rules) {
    wb_text left = damaged_value(), right = damaged_value();
    wb_difference found;
    int grade = wb_compare_values(left.text, left.length, right.text, right.length, rules, &found);
    int itself = wb_compare_values(left.text, left.length, left.text, left.length, rules, NULL);
    expect(itself == WB_SAME || itself == WB_MALFORMED, "a value differs from itself");
    expect(rules->forgiving || grade <= WB_SAME || grade == WB_DIFFERENT, "strict rules gave a middle grade");
    expect(grade <= WB_SAME || (found.path[0] == '[' && strlen(found.path) < sizeof found.path), "a difference has no path");
    free((void *)(uintptr_t)left.text);
    free((void *)(uintptr_t)right.text);
    return grade >= 0;
}

static void try_streams(const char *folder, const wb_rules *rules) {
    char paths[2][ROOM], line[ROOM];
    wb_comparison *comparison;
    int status, steps = 0;
    for (int side = 0; side < 2; side++) {
        FILE *file;
        snprintf(paths[side], ROOM, "%s/fuzz%d.trace", folder, side);
        expect((file = fopen(paths[side], "wb")) != NULL, "cannot write in the scratch folder");
        for (int i = 0; i < 8; i++) {
            size_t length = (size_t)sprintf(line, "[%zu,%zu,1,0,-1,[4,5],0,%s,%zu,7]\n", 3 + below(8) / 7, below(3),
                                            VALUES[below(COUNT(VALUES))], 1 + below(2));
            fwrite(line, 1, below(8) ? length : damage(line, length, ROOM, MARKS), file);
        }
        fclose(file);
    }
    expect((comparison = wb_comparison_open(paths[0], paths[1], rules)) != NULL, "cannot open the traces");
    while ((status = wb_comparison_next(comparison, (int)below(2))) > WB_END) {
        expect(++steps < 1000, "a comparison does not end");
        if (status == WB_PARTED && (wb_comparison_skip(comparison, 0, 1, 3, 3) < 0 ||
                                    wb_comparison_step(comparison, 0) < 0 || wb_comparison_step(comparison, 1) < 0)) break;
    }
    wb_comparison_close(comparison);
}

int main(int count, char **arguments) {
    int compared = 0;
    expect(count == 2, "give a scratch folder");
    for (int round = 0; round < ROUNDS; round++) {
        wb_rules rules = {1e-9, 1e-12, (int)below(2)};
        compared += try_values(&rules);
        if (round % STREAM_EVERY == 0) try_streams(arguments[1], &rules);
    }
    expect(compared > ROUNDS / 20, "too few values survived to be compared");
    printf("fuzz_trace: %d pairs, %d of them well formed, no fault\n", ROUNDS, compared);
    return 0;
}
