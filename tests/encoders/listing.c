#include "tests/encoders/listing.h"

#include <limits.h>

enum {
    TEXT_BYTES = 1024,
    GAP_BYTE = 0xcc,
    MAX_REPORTS = 40
};

static wt_bailout bailout;
static wt_asm assembler = {.bailout = &bailout};
wt_asm *const a = &assembler;

static wt_code_batch batch;
static uint32_t gap_bytes;
static char variables[CHAR_MAX + 1][64];
static unsigned reports;

int begin_listings(void **state)
{
    (void)state;
    reports = 0;
    a->cpu_features = 0;
    wt_asm_reset(a);
    return 0;
}

int end_listings(void **state)
{
    (void)state;
    return reports ? -1 : 0;
}

void emit_gap(uint32_t bytes)
{
    gap_bytes = bytes;
    while (a->limit - a->pos < (ptrdiff_t)bytes) {
        uint32_t used = wt_asm_offset(a);
        a->pos = a->limit;
        wt_asm_grow(a);
        a->pos = a->start + used;
    }
    memset(a->pos, GAP_BYTE, bytes);
    a->pos += bytes;
}

static char *append_in_decimal(char *to, char *from)
{
    while (*from) {
        if (from[0] == '0' && from[1] == 'x')
            to += sprintf(to, "%" PRId64, (int64_t)strtoull(from, &from, 16));
        else
            *to++ = *from++;
    }
    *to = '\0';
    return to;
}

const char *list_code(const uint8_t *origin, size_t begin, size_t end)
{
    static char text[TEXT_BYTES];
    char *to = stpcpy(text, "");
    for (size_t at = begin, size = 1; size && at < end; at += size) {
        char line[TEXT_BYTES / 8] = "...";
        assert_true(to < text + TEXT_BYTES / 2);
        if (gap_bytes && wt_load32(origin + at) == GAP_BYTE * 0x01010101U)
            size = gap_bytes;
        else if (!(size = decode(origin + at, end - at, at, line, sizeof line)))
            snprintf(line, sizeof line, "(invalid)");
        to = append_in_decimal(stpcpy(to, at == begin ? "" : "; "), line);
    }
    gap_bytes = 0;
    return text;
}

const char *take_listing(void)
{
    wt_code_batch_clear(&batch);
    *wt_vector_add(&bailout, batch.ranges) = (wt_code_range){0};
    wt_asm_end_range(a, &batch, wt_asm_label_here(a));
    wt_asm_reset(a);
    return list_code(batch.code.items, 0, batch.ranges.items[0].data_at);
}

void expect_literal(uint32_t offset, uint64_t low, uint64_t high)
{
    assert_true(offset + sizeof low + sizeof high <= batch.code.count);
    assert_int_equal(wt_load64(batch.code.items + offset), low);
    assert_int_equal(wt_load64(batch.code.items + offset + sizeof low), high);
}

void let(char name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(variables[(int)name], sizeof *variables, format, arguments);
    va_end(arguments);
}

/* A faulty form fails for register after register, and the first says enough. */
static void report(const char *pattern, const char *wanted, const char *text)
{
    static char last[TEXT_BYTES];
    if (reports && strcmp(pattern, last) == 0)
        return;
    snprintf(last, sizeof last, "%s", pattern);
    if (reports++ < MAX_REPORTS)
        print_error("# expected: %s\n#  decoded: %s\n", wanted, text);
}

void expect_text(const char *text, const char *format, ...)
{
    char pattern[TEXT_BYTES / 2], wanted[TEXT_BYTES], *to = wanted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pattern, sizeof pattern, format, arguments);
    va_end(arguments);
    for (const char *from = pattern; *from; from++) {
        if (*from == '$')
            to = stpcpy(to, variables[(int)*++from]);
        else
            *to++ = *from;
    }
    *to = '\0';
    if (strcmp(text, wanted) != 0)
        report(pattern, wanted, text);
}
