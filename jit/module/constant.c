#include "jit/module/constant.h"

#include "jit/module/instruction.h"
#include "jit/module/limits.h"

typedef struct evaluator {
    wt_reader *in;
    uint32_t depth;
    struct {
        wt_type type;
        wt_bits bits;
    } stack[WT_MAX_CONSTANT_OPERANDS];
} evaluator;

static void push(evaluator *e, wt_type type, wt_bits bits)
{
    if (e->depth == WT_MAX_CONSTANT_OPERANDS)
        wt_refuse_size(e->in, "operands in a constant expression", WT_MAX_CONSTANT_OPERANDS);
    e->stack[e->depth].type = type;
    e->stack[e->depth++].bits = wt_bits_for(type, &bits);
}

static wt_bits pop(evaluator *e, wt_type type)
{
    if (e->depth == 0 || e->stack[e->depth - 1].type != type)
        wt_reject(e->in, "type mismatch: expected %s in a constant expression", wt_type_name(type));
    return e->stack[--e->depth].bits;
}

/* `op` counts from the type's add, which sub and mul follow. */
static void calculate(evaluator *e, wt_type type, unsigned op)
{
    uint64_t right = pop(e, type);
    uint64_t left = pop(e, type);
    const uint64_t results[] = {left + right, left - right, left * right};
    push(e, type, results[op]);
}

static uint64_t refer_to_function(const wt_reader *in, const wt_module *module, uint32_t index,
                                  const wt_constant_scope *scope)
{
    wt_check_index(in, index, module->functions.count, "function");
    return scope->function(scope->self, index);
}

static wt_bits evaluate(wt_reader *in, const wt_module *module, wt_type type,
                        const wt_constant_scope *scope)
{
    evaluator e;
    e.in = in;
    e.depth = 0;
    for (;;) {
        wt_instruction next = wt_read_instruction(in);
        uint32_t index = next.indices[0];
        switch (next.opcode) {
        case WT_OP_I32_CONST ... WT_OP_F64_CONST:
            push(&e, wt_constant_type(next.opcode), (uint64_t)next.literal);
            break;
        case WT_OP_V128_CONST: {
            wt_bits bits;
            memcpy(&bits, next.list, sizeof bits);
            push(&e, WT_V128, bits);
            break;
        }
        case WT_OP_I32_ADD ... WT_OP_I32_MUL:
            calculate(&e, WT_I32, next.opcode - WT_OP_I32_ADD);
            break;
        case WT_OP_I64_ADD ... WT_OP_I64_MUL:
            calculate(&e, WT_I64, next.opcode - WT_OP_I64_ADD);
            break;
        case WT_OP_REF_NULL:
            push(&e, next.type, 0);
            break;
        case WT_OP_REF_FUNC:
            push(&e, WT_FUNCREF, refer_to_function(in, module, index, scope));
            break;
        case WT_OP_GLOBAL_GET:
            wt_check_index(in, index, module->globals.count, "global");
            if (module->globals.items[index].is_mutable)
                wt_reject(in, "constant expression required: global %u is mutable", index);
            push(&e, module->globals.items[index].type, scope->global(scope->self, index));
            break;
        case WT_OP_END:
            if (e.depth > 1)
                wt_reject(in, "type mismatch: a constant expression leaves %u values", e.depth);
            return pop(&e, type);
        default:
            wt_reject(in, "constant expression required, but found %s",
                      wt_opcodes[next.opcode].text);
        }
    }
}

wt_bits wt_read_constant(wt_reader *in, const wt_module *module, wt_type type,
                         const wt_constant_scope *scope)
{
    /* Go's modules have tens of thousands of data segments, each at such an offset. */
    wt_reader ahead = *in;
    if (type == WT_I32 && wt_read_byte(&ahead) == WT_OP_I32_CONST) {
        uint32_t value = (uint32_t)wt_read_leb(&ahead, 32, true);
        if (wt_read_byte(&ahead) == WT_OP_END) {
            in->pos = ahead.pos;
            return value;
        }
    }
    return evaluate(in, module, type, scope);
}

uint64_t wt_read_element(wt_reader *in, const wt_module *module, const wt_segment_decl *segment,
                         const wt_constant_scope *scope)
{
    if (segment->has_expressions)
        return wt_read_constant(in, module, segment->type, scope);
    return refer_to_function(in, module, wt_read_u32(in), scope);
}
