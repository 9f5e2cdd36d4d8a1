/* Feeds the n-gram engine's two readers seeded damage, to be run under the sanitizers: `fuzz_ngram SCRATCH_FOLDER`. */
#include <math.h>

#include "fuzzing.h"
#include "ngram_store.h"

#define MODELS 150
#define ROUNDS 200 /* of damage to each model's image and ARPA file */
#define ROOM (1 << 17)
#define LENGTH 24

static size_t sentence(wb_model *model, uint32_t *words, int add) {
    char text[2 * LENGTH];
    size_t count = below(LENGTH);
    for (size_t at = 0; at < count; at++) {
        text[2 * at] = (char)('a' + below(1 + below(6)));
        text[2 * at + 1] = ' ';
    }
    int64_t numbered = wb_model_number(model, text, 2 * count, add, words, LENGTH);
    return numbered < 0 ? 0 : (size_t)numbered;
}

static void read_from(wb_model *model) {
    uint32_t words[LENGTH + 1] = {WB_START}, options[2] = {WB_STOP, WB_UNKNOWN};
    double chances[LENGTH + 1], costs[2];
    uint8_t matched[LENGTH + 1];
    size_t count = 1 + sentence(model, words + 1, 0);
    double bits = wb_model_score(model, words, count, below(count + 1), chances, matched);
    expect(isfinite(bits) && bits >= 0, "a cost is not a number of bits");
    expect(strlen(wb_model_spell(model, wb_model_recall(model, words, count))) < ROOM, "a word has no end");
    wb_model_compare(model, words, count, below(count), options, 2, costs);
}

static void write_to(wb_model *model, const char *path) {
    uint32_t words[LENGTH];
    size_t count = sentence(model, words, 1);
    if (wb_model_learn(model, words, count) || wb_model_forget(model, words, count)) return;
    read_from(model);
    if (below(40) == 0) wb_model_write_arpa(model, path);
    wb_model_forget(model, words, sentence(model, words, 1));
}

static int try_image(const char *whole, size_t size, const char *path) {
    if (below(10) == 0) size = below(size);
    unsigned char *image = exact_copy(whole, size);
    int in_header = below(4) == 0;
    for (size_t edits = 1 + below(40); edits > 0 && size > sizeof(Header); edits /= 2) {
        size_t at = in_header ? below(sizeof(Header)) : sizeof(Header) + below(size - sizeof(Header));
        memset(image + at, (int)(below(2) ? below(256) : 255 * below(2)), smaller(1 + below(4), size - at));
    }
    if (size > sizeof(Header) && below(2)) /* Damage that the checksum would not show. */
        ((Header *)image)->checksum = hash_bytes(image, offsetof(Header, checksum));
    wb_model *model;
    int opened = wb_model_open(image, size, &model) == WB_OK;
    expect(opened == (model != NULL), "the result and the model disagree");
    if (opened) {
        read_from(model);
        write_to(model, path);
    }
    wb_model_close(model);
    free(image);
    return opened;
}

static int try_arpa(const char *whole, size_t size, int intact) {
    static char draft[ROOM];
    memcpy(draft, whole, size);
    if (!intact) size = damage(draft, size, ROOM, "\\\t \r\n-+.e019=<s>");
    char *text = exact_copy(draft, size);
    wb_model *model;
    size_t line;
    int opened = wb_model_read_arpa(text, size, &model, &line) == WB_OK;
    free(text);
    expect(opened || !intact, "the engine cannot read its own ARPA file");
    if (opened) read_from(model);
    wb_model_close(model);
    return opened;
}

int main(int count, char **arguments) {
    static char image[ROOM], arpa[ROOM], path[1024];
    int images = 0, files = 0;
    expect(count == 2, "give a scratch folder");
    snprintf(path, sizeof path, "%s/fuzz.arpa", arguments[1]);
    for (int number = 0; number < MODELS; number++) {
        wb_model *model;
        uint32_t words[LENGTH];
        expect(wb_model_new(1 + number % WB_MAX_ORDER, &model) == WB_OK, "cannot make a model");
        for (size_t left = below(6); left > 0; left--)
            expect(wb_model_learn(model, words, sentence(model, words, 1)) == WB_OK, "cannot learn");
        expect(wb_model_write_arpa(model, path) == WB_OK && wb_model_pack(model) == WB_OK, "cannot save");
        FILE *file = fopen(path, "rb");
        size_t arpa_size = fread(arpa, 1, ROOM, file), image_size = 0, size;
        fclose(file);
        const void *part;
        for (int index = 0; (part = wb_model_part(model, index, &size)) != NULL; index++, image_size += size)
            memcpy(image + image_size, part, size);
        wb_model_close(model);
        for (int round = 0; round < ROUNDS; round++) {
            images += try_image(image, image_size, path);
            files += try_arpa(arpa, arpa_size, round == 0);
        }
    }
    expect(images > MODELS * ROUNDS / 10 && files > MODELS * ROUNDS / 10, "too few survived to be used");
    printf("fuzz_ngram: %d images and as many ARPA files, %d and %d of them usable, no fault\n", MODELS * ROUNDS, images,
           files);
    return 0;
}
