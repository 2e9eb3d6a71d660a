/* Parses and emits in one pass. */
#include <ctype.h>
#include <stdlib.h>

#include "frames/probes.h"
#include "machine.h"
#include "tiny.h"

enum {
    SYNTAX_ERROR = WT_BAIL_OTHER,
    /* So that what a function pushes fits in the headroom below the stack's limit. */
    MAX_BODY_LENGTH = 1000
};

#define ARGUMENT_SLOT wt_frame_slot(-(int32_t)sizeof(uint64_t))

typedef struct compiler {
    wt_bailout bailout;
    wt_asm code;
    wt_code_batch batch;
    const tiny_function *functions;
    const char *body, *next;
} compiler;

static void compile_expression(compiler *c);

static uint32_t find_range(compiler *c, const char *name, size_t length)
{
    for (uint32_t i = 0; c->functions[i].name; i++)
        if (strlen(c->functions[i].name) == length && !memcmp(c->functions[i].name, name, length))
            return FIRST_FUNCTION_RANGE + i;
    longjmp(c->bailout.jump, SYNTAX_ERROR);
}

/* The code that follows belongs to the word's column. */
static void begin_word(compiler *c, const char *word)
{
    wt_asm_reserve(&c->code);
    wt_asm_mark_source(&c->code, (uint32_t)(word - c->body) + 1);
}

/* A trap is a call, so its return address tells where it happened. */
static void trap_if_zero(wt_asm *a)
{
    wt_label zero = wt_asm_new_label(a), fine = wt_asm_new_label(a);
    emit_jump_if_zero(a, zero);
    wt_emit_jump(a, fine);
    wt_asm_bind(a, zero);
    wt_emit_call_range(a, DIVISION_TRAP_RANGE);
    wt_asm_bind(a, fine);
}

static void compile_arithmetic(compiler *c, const char *word)
{
    compile_expression(c);
    emit_push(&c->code);
    compile_expression(c);
    begin_word(c, word);
    if (*word == '/')
        trap_if_zero(&c->code);
    emit_arithmetic(&c->code, *word);
}

static void compile_conditional(compiler *c)
{
    wt_asm *a = &c->code;
    wt_label otherwise = wt_asm_new_label(a), done = wt_asm_new_label(a);
    compile_expression(c);
    emit_jump_if_zero(a, otherwise);
    compile_expression(c);
    wt_emit_jump(a, done);
    wt_asm_bind(a, otherwise);
    compile_expression(c);
    wt_asm_bind(a, done);
}

static void compile_call(compiler *c, const char *word, size_t length)
{
    uint32_t range = find_range(c, word, length);
    compile_expression(c);
    begin_word(c, word);
    emit_call(&c->code, range);
}

static void compile_expression(compiler *c)
{
    const char *word = c->next + strspn(c->next, " ");
    size_t length = strcspn(word, " ");
    c->next = word + length;
    begin_word(c, word);
    if (isdigit((unsigned char)*word))
        emit_constant(&c->code, strtoull(word, NULL, 10));
    else if (length == 1 && *word == 'n')
        emit_load(&c->code, ARGUMENT_SLOT);
    else if (length == 1 && strchr("+-/", *word))
        compile_arithmetic(c, word);
    else if (length == 1 && *word == '?')
        compile_conditional(c);
    else
        compile_call(c, word, length);
}

static void compile_function(compiler *c, const char *body)
{
    static const wt_frame_shape shape = {.slot_bytes = sizeof(uint64_t)};
    wt_asm *a = &c->code;
    if (strlen(body) > MAX_BODY_LENGTH)
        longjmp(c->bailout.jump, SYNTAX_ERROR);
    c->body = c->next = body;
    wt_asm_begin_range(a, &c->batch, WT_CODE_FUNCTION, WT_EXIT_NONE);
    wt_emit_function_prologue(a, (wt_entry_check){0}, OVERFLOW_TRAP_RANGE, &shape);
    emit_store_argument(a, ARGUMENT_SLOT);
    compile_expression(c);
    if (*c->next)
        longjmp(c->bailout.jump, SYNTAX_ERROR);
    wt_emit_function_epilogue(a, &shape);
    wt_asm_end_range(a, &c->batch, wt_asm_label_here(a));
}

/* In the order of their indices. */
static void compile_stubs(wt_asm *a, wt_code_batch *batch)
{
    wt_asm_begin_range(a, batch, WT_CODE_ENTRY, WT_EXIT_NONE);
    wt_label landing = wt_emit_entry_prologue(a);
    emit_call_from_host(a);
    wt_emit_entry_epilogue(a, landing);
    wt_asm_end_range(a, batch, wt_asm_label_here(a));

    for (int trap = DIVISION_TRAP_RANGE; trap <= UNWIND_TRAP_RANGE; trap++) {
        wt_asm_begin_range(a, batch, WT_CODE_TRAP, WT_EXIT_TRAP);
        wt_emit_trap_prologue(a);
        wt_emit_call_with_fp(a, tiny_handle_trap);
        wt_emit_unwind(a);
        wt_asm_end_range(a, batch, wt_asm_label_here(a));
    }

    for (wt_probe probe = 0; probe < WT_PROBE_COUNT; probe++) {
        wt_asm_begin_range(a, batch, WT_CODE_PROBE, WT_EXIT_NATIVE);
        wt_emit_probe_prologue(a, probe);
        wt_emit_probe_epilogue(a, UNWIND_TRAP_RANGE);
        wt_asm_end_range(a, batch, wt_asm_label_here(a));
    }
}

static bool try_to_compile(compiler *c, wt_code_segment *code)
{
    if (setjmp(c->bailout.jump))
        return false;
    compile_stubs(&c->code, &c->batch);
    for (const tiny_function *function = c->functions; function->name; function++)
        compile_function(c, function->body);
    wt_code_segment_append(&c->bailout, code, &c->batch);
    return wt_code_segment_seal(&c->bailout, code) == 0;
}

bool tiny_compile(const tiny_function *functions, wt_code_segment *code)
{
    compiler c = {.code.bailout = &c.bailout, .functions = functions};
    code->probes = FIRST_PROBE_RANGE;
    code->owner = (void *)functions;
    bool is_compiled = try_to_compile(&c, code);
    wt_asm_destroy(&c.code);
    wt_code_batch_destroy(&c.batch);
    return is_compiled;
}
