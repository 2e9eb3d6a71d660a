/* What the portable compiler asks of a back end, apart from SIMD. arch/emit.h defines the common
 * emitters inline, so that each opcode's handler gets a copy with its constants folded, and these:
 *
 *     WT_HAS_MEMORY_OPERANDS   whether arithmetic can read a slot at no further cost
 *     WT_MAX_SCALE             for wt_emit_scaled_add()
 *     WT_DIVIDE_CLOBBERS       two registers, for division and for the high half of a product
 *     WT_HIGH_PRODUCT_REG      one of those
 *
 * An emitter takes any kind of operand, unless it says otherwise, and its target may be one of
 * its sources. It uses the scratch registers for whatever the machine cannot encode. One with a
 * clobber set destroys those registers, though its operands may be in them. */
#ifndef WT_JIT_COMPILE_BACKEND_H
#define WT_JIT_COMPILE_BACKEND_H

#include "jit/compile/operations.h"
#include "jit/module/types.h"

/* Moves. Only wt_emit_load() may change the flags. */

void wt_emit_constant(wt_asm *a, wt_type type, wt_reg to, int64_t bits);
WT_INLINE void wt_emit_load(wt_asm *a, wt_type type, wt_reg to, wt_operand from);
WT_INLINE void wt_emit_load_keeping_flags(wt_asm *a, wt_type type, wt_reg to, wt_operand from);

/* `to` is in memory, and does not involve the scratch register if `from` is in memory too. */
WT_INLINE void wt_emit_store(wt_asm *a, wt_type type, wt_operand to, wt_operand from);

/* Loads `size` bytes and extends them to the type. */
WT_INLINE void wt_emit_load_part(wt_asm *a, wt_type type, unsigned size, wt_signedness sign,
                                 wt_reg to, wt_operand from);

/* Stores the low `size` bytes of a register or an immediate. */
WT_INLINE void wt_emit_store_part(wt_asm *a, wt_type type, unsigned size, wt_operand to,
                                  wt_operand from);

/* `from` is not an immediate. */
WT_INLINE void wt_emit_zero_extend(wt_asm *a, wt_reg to, wt_operand from);

/* Addresses */

/* What a back end keeps from one access to the next. It must hear of every register that changes,
 * and forget all at a call or a merge. */
typedef struct wt_heap_bases wt_heap_bases;
WT_INLINE void wt_forget_heap_bases(wt_heap_bases *bases, wt_regset changed);

/* The memory's base + index + offset, which is not negative. With an offset of 0, `index` may be
 * the scratch register. */
WT_INLINE wt_operand wt_emit_heap_address(wt_asm *a, wt_heap_bases *bases, wt_reg index,
                                          int32_t offset);

/* In 64 bits. */
void wt_emit_sum_in_scratch(wt_asm *a, wt_reg index, uint64_t offset);

WT_INLINE wt_operand wt_element_address(wt_reg pointers, wt_reg index);

/* `memory` is a register plus an offset. */
WT_INLINE void wt_emit_address_of(wt_asm *a, wt_reg to, wt_operand memory);

/* Integer arithmetic */

/* For WT_ADD to WT_SUB. Unless `wide`, it uses the low halves of operands that have 64 bits. */
WT_INLINE void wt_emit_int_binary(wt_asm *a, wt_binary_op op, bool wide, wt_reg to, wt_operand left,
                                  wt_operand right);

/* to = base + (index << scale), in 32 bits. `base` is not in memory. */
WT_INLINE void wt_emit_scaled_add(wt_asm *a, wt_reg to, wt_operand base, wt_reg index,
                                  unsigned scale);

/* For WT_SHL to WT_ROTR. `count` is less than the width. */
WT_INLINE void wt_emit_shift_by(wt_asm *a, wt_binary_op op, bool wide, wt_reg to, wt_operand value,
                                unsigned count);

/* `count` is not an immediate. */
void wt_emit_shift(wt_asm *a, wt_binary_op op, bool wide, wt_reg to, wt_operand value,
                   wt_operand count);
WT_INLINE wt_regset wt_shift_clobbers(const wt_asm *a, wt_binary_op op);

void wt_emit_divide(wt_asm *a, const wt_division *division, wt_reg to, wt_operand left,
                    wt_operand right);

/* Leaves the high half of a 128-bit product in WT_HIGH_PRODUCT_REG. `value` is in a register, but
 * not one of the clobbers. */
void wt_emit_multiply_high(wt_asm *a, wt_signedness sign, wt_operand value, uint64_t factor);

/* Conditions. Each comparison gives the condition that then holds if the answer is yes. */

WT_INLINE wt_condition wt_emit_compare(wt_asm *a, wt_condition condition, bool wide,
                                       wt_operand left, wt_operand right);

/* Whether left & right is not zero. */
wt_condition wt_emit_test(wt_asm *a, bool wide, wt_operand left, wt_operand right);

/* `condition` is one of equality or a signed one. At least one operand is in a register. */
wt_condition wt_emit_float_compare(wt_asm *a, wt_condition condition, wt_type type, wt_operand left,
                                   wt_operand right);

WT_INLINE void wt_emit_condition_value(wt_asm *a, wt_condition condition, wt_reg to);
void wt_emit_select(wt_asm *a, wt_type type, wt_condition condition, wt_reg to, wt_operand if_true,
                    wt_operand if_false);

/* Floats and conversions */

void wt_emit_float_binary(wt_asm *a, wt_binary_op op, wt_type type, wt_reg to, wt_operand left,
                          wt_operand right);
void wt_emit_unary(wt_asm *a, wt_unary_op op, wt_type to_type, wt_type from_type, wt_reg to,
                   wt_reg value);
void wt_emit_truncate(wt_asm *a, wt_signedness sign, wt_type to_type, wt_type from_type, wt_reg to,
                      wt_reg value, wt_label is_nan, wt_label overflow);

/* Control and calls */

/* Jumps by the 32-bit distance at `index` in a table. `spare` may be destroyed, and may be `index`.
 */
void wt_emit_table_jump(wt_asm *a, wt_label table, wt_reg index, wt_reg spare);

/* A call's stack grows by its stack results, and then by its stack arguments from the last to
 * the first. What the callee leaves is then taken off in order. */
void wt_emit_grow_stack(wt_asm *a, uint32_t bytes);
void wt_emit_push_argument(wt_asm *a, wt_type type, wt_operand value);
void wt_emit_pop_result(wt_asm *a, wt_type type, wt_operand to);

WT_INLINE void wt_emit_call_pointer(wt_asm *a, wt_operand pointer);

#endif
