/* Compares what was emitted with text: "mnemonic operands; ...", as a disassembler writes it, but
 * with signed decimal numbers. Addresses count from the first instruction. */
#ifndef WT_TESTS_ENCODERS_LISTING_H
#define WT_TESTS_ENCODERS_LISTING_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "jit/arch/emit.h"
#include "tests/api/harness.h"

/* Such a test goes on after a mismatch, so that one run shows all the faulty forms. */
#define LISTING_TEST(name) cmocka_unit_test_setup_teardown(name, begin_listings, end_listings)
int begin_listings(void **state);
int end_listings(void **state);

#define EACH(item, array) \
    for (const __typeof__(*(array)) *(item) = (array); (item) < (array) + WT_COUNT(array); (item)++)

/* Where tests emit. */
extern wt_asm *const a;

/* Emits at least four bytes that are listed as "...". Once a listing. */
void emit_gap(uint32_t bytes);

/* Finishes the code, and empties the assembler. The text is good until the next listing. */
const char *take_listing(void);

/* From now on $name stands for this in what is expected. */
__attribute__((format(printf, 2, 3))) void let(char name, const char *format, ...);

__attribute__((format(printf, 2, 3))) void expect_text(const char *text, const char *format, ...);
#define expect(...) expect_text(take_listing(), __VA_ARGS__)

/* Of the code that was listed last. */
void expect_literal(uint32_t offset, uint64_t low, uint64_t high);

/* For code that is not in the assembler. Addresses count from `origin`. */
const char *list_code(const uint8_t *origin, size_t begin, size_t end);

/* Each architecture has its own. Gives the instruction's size, or 0 if there is none. */
size_t decode(const uint8_t *code, size_t size, uint64_t address, char *text, size_t text_size);

#endif
