/* The listing follows the machine code. A wasm instruction is printed before the first code that
 * is its own, with all earlier ones that have had none: operands are often fused into their user.
 * Traps and cold paths lie out of line, so their instruction is printed once more, marked. */
#include "profiler/cli/listing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <wasmtrail/place.h>

#include "profiler/cli/disassembler.h"
#include "profiler/symbols/label.h"

enum {
    OPCODE_CALL = 0x10
};

struct listing {
    FILE *out;
    const wt_module *module;
    wt_function_code code;
    uint32_t unprinted; /* the offset of the first wasm instruction that is yet to come */
};

char *function_label(const wt_module *module, uint32_t function_index)
{
    return wt_readable_label(&(wt_place){
        .module = module,
        .kind = WT_CODE_FUNCTION,
        .function_index = function_index,
        .name = wt_module_function_name(module, function_index),
    });
}

/* Takes the label. */
static void print_label(FILE *out, const char *before, char *label)
{
    fprintf(out, "%s%s", before, label ? label : "?");
    free(label);
}

static uint32_t print_wasm(const struct listing *listing, uint32_t offset, const char *remark)
{
    char text[96] = "(prologue)";
    uint32_t next = listing->code.first_instruction_offset;
    bool is_instruction = offset >= next;
    if (is_instruction)
        next = wt_module_print_instruction(listing->module, offset, text, sizeof text);
    fprintf(listing->out, "0x%06" PRIx32 "  %s", offset, text);
    if (is_instruction && wt_module_get_info(listing->module).bytes[offset] == OPCODE_CALL) {
        uint32_t callee = (uint32_t)strtoul(text + sizeof "call", NULL, 10);
        print_label(listing->out, "  ;; ", function_label(listing->module, callee));
    }
    fprintf(listing->out, "%s\n", remark);
    return next;
}

static void print_wasm_through(struct listing *listing, uint32_t offset)
{
    while (listing->unprinted <= offset && listing->unprinted < listing->code.end_offset)
        listing->unprinted = print_wasm(listing, listing->unprinted, "");
}

static void print_address(const struct listing *listing, const char *before, uintptr_t address)
{
    uintptr_t offset = address - (uintptr_t)listing->code.machine_code;
    wt_place place;
    if (offset < listing->code.machine_size)
        fprintf(listing->out, "%s+0x%" PRIxPTR, before, offset);
    else if (wt_place_at(address, &place))
        print_label(listing->out, before, wt_readable_label(&place));
    else
        fprintf(listing->out, "%s0x%" PRIxPTR, before, address);
}

static size_t print_machine(const struct listing *listing, size_t at)
{
    const wt_function_code *code = &listing->code;
    struct machine_instruction instruction =
        disassemble(code->machine_code + at, code->instruction_size - at);
    char address[24];
    snprintf(address, sizeof address, "+0x%zx", at);
    fprintf(listing->out, "%22s  %s", address, instruction.text);
    if (instruction.target)
        print_address(listing, " ", instruction.target);
    if (instruction.reference)
        print_address(listing, "  ; ", instruction.reference);
    fputc('\n', listing->out);
    return instruction.size;
}

void print_listing(FILE *out, const wt_module *module, uint32_t function_index)
{
    struct listing listing = {.out = out, .module = module};
    const wt_function_code *code = &listing.code;
    if (!wt_module_function_code(module, function_index, &listing.code))
        return;
    listing.unprinted = code->body_offset;
    print_label(out, "", function_label(module, function_index));
    fprintf(out, ": function %" PRIu32 ", %" PRIu32 " bytes of wasm, %zu of machine code\n",
            function_index, code->end_offset - code->body_offset, code->machine_size);

    uint32_t current = 0;
    for (size_t at = 0; at < code->instruction_size; at += print_machine(&listing, at)) {
        wt_place place;
        if (!wt_place_at((uintptr_t)code->machine_code + at, &place) || place.offset == current)
            continue;
        current = place.offset;
        if (current < listing.unprinted)
            print_wasm(&listing, current, "  (continued)");
        else
            print_wasm_through(&listing, current);
    }
    print_wasm_through(&listing, code->end_offset);
    if (code->machine_size > code->instruction_size)
        fprintf(out, "%22s  (%zu bytes of tables and padding)\n", "",
                code->machine_size - code->instruction_size);
}
