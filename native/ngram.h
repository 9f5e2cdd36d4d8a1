/* The n-gram engine: interpolated modified Kneser-Ney, with MITLM's conventions and its ARPA files.
 *
 * A model keeps counts rather than probabilities, so learning or forgetting a sentence costs only that sentence's
 * length. Nothing is global. Several threads may read one model, while none changes it. */
#ifndef WB_NGRAM_H
#define WB_NGRAM_H

#include <stddef.h>
#include <stdint.h>

/* BINDINGS BEGIN */

#define WB_MAX_ORDER 12

enum wb_word { WB_UNKNOWN = 0, WB_START = 6, WB_STOP = 10 };

/* After a failed change, a model may only be closed. */
enum wb_result { WB_OK = 0, WB_EXHAUSTED = -1, WB_DAMAGED = -2, WB_REFUSED = -3, WB_UNWRITABLE = -4 };

typedef struct wb_model wb_model;

/* Each of these three stores a model to release with wb_model_close, or NULL if it fails. */
int wb_model_new(int order, wb_model **model);
/* Reads only the image's header. The image must be aligned to 8 bytes and outlive the model, and is never written:
 * changes stay in memory. Damage past the header can give wrong numbers or WB_DAMAGED, but no stray access. */
int wb_model_open(const void *image, size_t size, wb_model **model);
/* The model can score, but not learn or be written. `line` receives the number of the last line read. */
int wb_model_read_arpa(const char *text, size_t size, wb_model **model, size_t *line);
void wb_model_close(wb_model *model);

int wb_model_order(const wb_model *model);
uint64_t wb_model_ngrams(const wb_model *model, int order);

/* Numbers the words of a text, which are parted by spaces, and returns how many there are or a negative result.
 * A new word is WB_UNKNOWN, unless `add` is set. */
int64_t wb_model_number(wb_model *model, const char *text, size_t size, int add, uint32_t *words, size_t room);
const char *wb_model_spell(const wb_model *model, uint32_t word);

/* A sentence is given without WB_START and WB_STOP. Only one that was learned may be forgotten. */
int wb_model_learn(wb_model *model, const uint32_t *words, size_t count);
int wb_model_forget(wb_model *model, const uint32_t *words, size_t count);

/* The cost in bits of the words from `first` on; those before it are context, and WB_START is free. An unknown word
 * pays every back-off weight of its context, and then 1/V. No chance is below 1e-20.
 * `chances` and `matched`, the length of the longest known n-gram, get one item for each scored word, or are NULL. */
double wb_model_score(const wb_model *model, const uint32_t *words, size_t count, size_t first, double *chances,
                      uint8_t *matched);

/* Puts each option in turn at `words[slot]`, and stores the cost of the words from there on. */
void wb_model_compare(const wb_model *model, uint32_t *words, size_t count, size_t slot, const uint32_t *options,
                      size_t option_count, double *costs);

/* Where the end of `words` leads to a single place in the learned text, the word after it; else WB_UNKNOWN. */
uint32_t wb_model_recall(const wb_model *model, const uint32_t *words, size_t count);

/* The image of a model from wb_model_new is its parts from 0 on, until one is NULL. Pack it first. */
int wb_model_pack(wb_model *model);
const void *wb_model_part(const wb_model *model, int index, size_t *size);

int wb_model_write_arpa(const wb_model *model, const char *path);

/* BINDINGS END */

#endif
