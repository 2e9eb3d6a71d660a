#include "jit/compile/homes.h"

#include "jit/compile/moves.h"
#include "jit/compile/scan.h"
#include "jit/module/limits.h"

/* Costs are in uses of a local that lives in a slot. Uses are counted as if every one ran, which
 * few do, so a register must win by a margin. */
enum {
    TAKE_COST = 1,      /* for any register, which operands and copies can then not use */
    SAVE_COST = 3,      /* for one that the prologue must save */
    LOOP_SWAP_COST = 1, /* in uses within the loop, for moves at its edges */
    /* Choosing for a loop reads all that is in it, so only the inner few levels choose. */
    MAX_CHOOSING_HEIGHT = 2,
    /* Slots near the frame pointer have shorter addresses. */
    NEAR_SLOT_WEIGHT = 1 << WT_LOOP_WEIGHT_BITS,
};

static void read_declarations(wt_compiler *c)
{
    uint64_t count = c->type->signature.param_count;
    c->local_runs.count = 0;
    for (uint32_t runs = wt_read_count(&c->in, UINT32_MAX, "local groups"); runs; runs--) {
        count += wt_read_u32(&c->in);
        wt_type type = wt_read_value_type(&c->in);
        if (count > UINT32_MAX)
            wt_reject(&c->in, "too many locals");
        *wt_add_to(c, local_runs) = (wt_local_run){(uint32_t)count, type};
    }
    if (count > WT_MAX_LOCALS)
        wt_refuse_size(&c->in, "locals", WT_MAX_LOCALS);
    c->local_count = (uint32_t)count;

    if (c->locals.count <= c->local_count) {
        uint32_t extra = c->local_count + 1 - c->locals.count;
        wt_reserve_in(c, locals, extra);
        memset(c->locals.items + c->locals.count, 0, extra * sizeof(wt_local));
        c->locals.count += extra;
    }
}

static bool is_param(const wt_compiler *c, uint32_t index)
{
    return index < c->type->signature.param_count;
}

static wt_type declared_type(const wt_compiler *c, uint32_t index)
{
    if (is_param(c, index))
        return c->type->signature.params[index];
    const wt_local_run *run = c->local_runs.items;
    for (uint32_t left = c->local_runs.count; left > 1; left -= left / 2)
        run += run[left / 2 - 1].end <= index ? left / 2 : 0;
    return run->type;
}

static wt_local *calls(wt_compiler *c)
{
    return &c->locals.items[c->local_count];
}

/* Weighs the locals in a stretch of the accesses, and makes them the candidates. */
static void weigh(wt_compiler *c, uint32_t first, uint32_t end)
{
    c->candidates.count = 0;
    wt_reserve_in(c, candidates, WT_MIN(end - first, c->local_count) + 1);
    wt_local *locals = c->locals.items;
    uint32_t *candidate = c->candidates.items;
    calls(c)->weight = 1; /* so that it never looks new */
    for (const uint32_t *at = c->accesses.items + first; at < c->accesses.items + end; at++) {
        uint32_t access = *at;
        wt_local *local = &locals[wt_access_local(access)];
        *candidate = wt_access_local(access);
        candidate += local->weight == 0;
        local->weight += wt_access_weight(access);
        local->is_written |= wt_access_is_write(access);
    }
    calls(c)->weight--;
    c->candidates.count = (uint32_t)(candidate - c->candidates.items);
}

static void forget_weights(wt_compiler *c)
{
    for (uint32_t i = 0; i < c->candidates.count; i++) {
        wt_local *local = &c->locals.items[c->candidates.items[i]];
        local->weight = 0;
        local->is_written = false;
    }
    calls(c)->weight = 0;
}

static wt_local *local_in(const wt_compiler *c, const wt_region *region, wt_reg reg)
{
    return &c->locals.items[region->locals[reg]];
}

/* The homes in `region` that are not the same local's in `other`. */
static wt_regset difference(const wt_region *region, const wt_region *other)
{
    wt_regset different = ~other->pinned;
    for (wt_regset left = region->pinned; left; left &= left - 1) {
        wt_reg reg = wt_first_reg(left);
        different |= (wt_regset)(region->locals[reg] != other->locals[reg]) << reg;
    }
    return region->pinned & different;
}

/* What it saves to keep the local in that register, in the code that was weighed. */
static int64_t worth(wt_compiler *c, const wt_local *local, wt_reg reg)
{
    uint64_t around_calls = calls(c)->weight << local->is_written;
    return (int64_t)(local->weight - (WT_REG_BIT(reg) & WT_SHARED_REGS ? around_calls : 0));
}

/* Moves the heaviest of the candidates from `first` on that have no register to `first`. */
static wt_local *next_candidate(wt_compiler *c, uint32_t first)
{
    uint32_t *candidates = c->candidates.items;
    uint64_t best = 0;
    for (uint32_t i = first; i < c->candidates.count; i++) {
        const wt_local *local = &c->locals.items[candidates[i]];
        uint64_t weight = wt_is_register(local->home) ? 0 : local->weight;
        best = WT_MAX(best, weight << 16 | (UINT16_MAX - i));
    }
    if (best >> 16 == 0)
        return NULL;
    uint32_t *chosen = &candidates[UINT16_MAX - (best & UINT16_MAX)];
    uint32_t index = *chosen;
    *chosen = candidates[first];
    candidates[first] = index;
    return &c->locals.items[index];
}

/* Gives the local the register where it gains most, if it gains more than `cost` anywhere. */
static bool try_to_pin(wt_compiler *c, wt_region *region, wt_local *local, int64_t cost)
{
    uint32_t index = (uint32_t)(local - c->locals.items);
    wt_regset arrival =
        is_param(c, index) ? wt_operand_bit(wt_incoming_arg(c->type->places[index])) : 0;
    wt_reg best = WT_REG_COUNT;
    int64_t best_gain = 0;
    wt_regset regs = (WT_SHARED_REGS | WT_SAVED_REGS) & wt_regs_for(local->type);
    for (; regs; regs &= regs - 1) {
        wt_reg reg = wt_first_reg(regs);
        wt_regset bit = WT_REG_BIT(reg);
        int64_t gain = worth(c, local, reg) - cost + ((bit & arrival) != 0) -
                       (bit & WT_SAVED_REGS & ~c->saved ? SAVE_COST : 0) -
                       (bit & region->pinned ? worth(c, local_in(c, region, reg), reg) : 0);
        best = gain > best_gain ? reg : best;
        best_gain = WT_MAX(gain, best_gain);
    }
    if (best == WT_REG_COUNT)
        return false;
    region->locals[best] = (uint16_t)index;
    region->pinned |= WT_REG_BIT(best);
    region->clean &= ~WT_REG_BIT(best);
    c->saved |= WT_REG_BIT(best) & WT_SAVED_REGS;
    return true;
}

/* Gives the registers whose local it changed. */
static wt_regset pin_candidates(wt_compiler *c, wt_region *region, int64_t cost)
{
    wt_region before = *region;
    wt_regset open = 0;
    for (uint32_t i = 0; i < c->candidates.count; i++)
        open |= wt_regs_for(c->locals.items[c->candidates.items[i]].type);
    /* Once one local fails, the lighter ones of its kind would too. */
    for (uint32_t i = 0; open && i < WT_REG_COUNT; i++) {
        wt_local *local = next_candidate(c, i);
        if (!local)
            break;
        if (open & wt_regs_for(local->type) && !try_to_pin(c, region, local, cost))
            open &= ~wt_regs_for(local->type);
    }
    return difference(region, &before);
}

static wt_operand slot_of(wt_compiler *c, wt_local *local)
{
    if (!local->slot)
        local->slot = wt_new_slot(c, local->type);
    return local->slot;
}

static void make_current(wt_compiler *c, uint32_t index)
{
    const wt_region *from = &c->regions.items[c->region];
    const wt_region *to = &c->regions.items[index];
    for (wt_regset left = difference(from, to); left; left &= left - 1) {
        wt_local *local = local_in(c, from, wt_first_reg(left));
        local->home = slot_of(c, local);
    }
    for (wt_regset left = to->pinned; left; left &= left - 1)
        local_in(c, to, wt_first_reg(left))->home = wt_register(wt_first_reg(left));
    c->region = index;
    c->temps = (WT_OPERAND_REGS | WT_SHARED_REGS) & ~to->pinned;
    c->copies = 0;
}

static void describe_used_locals(wt_compiler *c)
{
    uint64_t bit = 1;
    c->used_locals.count = 0;
    wt_reserve_in(c, used_locals, c->candidates.count);
    for (uint32_t i = 0; i < c->candidates.count; i++) {
        uint32_t index = c->used_locals.items[c->used_locals.count++] = c->candidates.items[i];
        wt_local *local = &c->locals.items[index];
        local->type = declared_type(c, index);
        local->home = wt_immediate(0);
        if (!is_param(c, index)) {
            local->bit = bit;
            bit <<= 1;
        } else if (c->type->places[index].on_stack) {
            local->slot = wt_incoming_arg(c->type->places[index]);
        } else {
            local->weight++; /* for storing it */
        }
    }
}

static void give_out_slots(wt_compiler *c, uint64_t min_weight)
{
    for (uint32_t i = 0; i < c->used_locals.count; i++) {
        wt_local *local = &c->locals.items[c->used_locals.items[i]];
        if (wt_is_immediate(local->home) && local->weight >= min_weight)
            local->home = slot_of(c, local);
    }
}

void wt_homes_begin_function(wt_compiler *c)
{
    read_declarations(c);
    wt_scan_function(c);
    weigh(c, 0, c->accesses.count);
    describe_used_locals(c);

    c->loops_begun = c->regions.count = c->region = 0;
    wt_region *region = wt_add_to(c, regions);
    *region = (wt_region){0};
    pin_candidates(c, region, TAKE_COST);
    make_current(c, 0);
    give_out_slots(c, NEAR_SLOT_WEIGHT);
    give_out_slots(c, 0);
    forget_weights(c);
}

void wt_homes_end_function(wt_compiler *c)
{
    wt_asm *a = &c->prologue;
    wt_moves moves;
    moves.count = 0;
    for (uint32_t i = 0; i < c->used_locals.count; i++) {
        uint32_t index = c->used_locals.items[i];
        wt_local *local = &c->locals.items[index];
        wt_operand value =
            is_param(c, index) ? wt_incoming_arg(c->type->places[index]) : wt_immediate(0);
        bool is_needed = !local->bit || c->read_unassigned & local->bit;
        wt_asm_reserve(a);
        if (is_needed && wt_is_register(local->home))
            wt_moves_add(&moves, local->type, wt_operand_tag(local->home), value);
        else if (is_needed && local->home != value)
            wt_emit_store(a, local->type, local->home, value);
        *local = (wt_local){0};
    }
    wt_moves_emit(&moves, a);
}

uint32_t wt_homes_choose_for_loop(wt_compiler *c)
{
    assert(c->loops_begun < c->loops.count);
    const wt_loop *loop = &c->loops.items[c->loops_begun++];
    if (loop->height > MAX_CHOOSING_HEIGHT)
        return c->region;

    weigh(c, loop->first_access, loop->end_access);
    int64_t cost = (int64_t)wt_access_weight(wt_access(0, loop->depth, false)) * LOOP_SWAP_COST;
    wt_region region = c->regions.items[c->region];
    for (wt_regset left = region.pinned & WT_SHARED_REGS; left; left &= left - 1) {
        wt_reg reg = wt_first_reg(left);
        if (worth(c, local_in(c, &region, reg), reg) < 0)
            region.pinned &= ~WT_REG_BIT(reg);
    }
    for (wt_regset left = pin_candidates(c, &region, cost); left; left &= left - 1)
        if (!local_in(c, &region, wt_first_reg(left))->is_written)
            region.clean |= WT_REG_BIT(wt_first_reg(left));
    forget_weights(c);

    const wt_region *outer = &c->regions.items[c->region];
    if (!difference(&region, outer) && !difference(outer, &region))
        return c->region;
    *wt_add_to(c, regions) = region;
    return c->regions.count - 1;
}

static void save(wt_compiler *c, const wt_region *region, wt_regset homes)
{
    for (homes &= ~region->clean; homes; homes &= homes - 1) {
        wt_local *local = local_in(c, region, wt_first_reg(homes));
        wt_emit_store(&c->code, local->type, slot_of(c, local), wt_register(wt_first_reg(homes)));
    }
}

static void restore(wt_compiler *c, const wt_region *region, wt_regset homes)
{
    for (; homes; homes &= homes - 1) {
        wt_local *local = local_in(c, region, wt_first_reg(homes));
        wt_emit_load(&c->code, local->type, wt_first_reg(homes), slot_of(c, local));
    }
}

void wt_homes_save(wt_compiler *c, wt_regset homes)
{
    save(c, &c->regions.items[c->region], homes);
}

void wt_homes_restore(wt_compiler *c, wt_regset homes)
{
    restore(c, &c->regions.items[c->region], homes);
}

void wt_homes_emit_transfer(wt_compiler *c, uint32_t from, uint32_t to)
{
    const wt_region *left = &c->regions.items[from];
    const wt_region *entered = &c->regions.items[to];
    wt_asm_reserve(&c->code);
    save(c, left, difference(left, entered));
    restore(c, entered, difference(entered, left));
}

void wt_homes_enter(wt_compiler *c, uint32_t region)
{
    if (c->is_reachable)
        wt_homes_emit_transfer(c, c->region, region);
    make_current(c, region);
}
