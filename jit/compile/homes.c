#include "jit/compile/homes.h"

#include "jit/compile/moves.h"
#include "jit/compile/stack.h"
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
    NEAR_SLOT_WEIGHT = 8,
};

/* A tally counts writes in its low bits, and above them all uses by weight: each loop around a
 * use multiplies that by 8. */
enum {
    WRITE_COUNT_BITS = 24,
    LOOP_WEIGHT_BITS = 3
};

#define ONE_USE(depth) (1ULL << (WRITE_COUNT_BITS + LOOP_WEIGHT_BITS * (depth)))
#define READ_AND_WRITE(depth) ONE_USE(depth), ONE_USE(depth) + 1
static const uint64_t tally_of_access[2 * (WT_MAX_LOOP_DEPTH + 1)] = {
    READ_AND_WRITE(0), READ_AND_WRITE(1), READ_AND_WRITE(2),
    READ_AND_WRITE(3), READ_AND_WRITE(4), READ_AND_WRITE(5)};

static int64_t weight(const wt_local *local)
{
    return (int64_t)(local->tally >> WRITE_COUNT_BITS);
}

static bool is_written(const wt_local *local)
{
    return local->tally % (1 << WRITE_COUNT_BITS) != 0;
}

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

/* Calls are weighed as uses of one more local. */
static wt_local *call_tally(wt_compiler *c)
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
    call_tally(c)->tally = 1; /* so that it never looks new */
    const wt_access *accesses = c->scan.accesses.items;
    for (const wt_access *at = accesses + first; at < accesses + end; at++) {
        wt_access access = *at;
        uint64_t *tally = &locals[access.local].tally;
        if (wt_unlikely(*tally == 0))
            *candidate++ = access.local;
        *tally += tally_of_access[access.kind];
    }
    c->candidates.count = (uint32_t)(candidate - c->candidates.items);
}

static void forget_weights(wt_compiler *c)
{
    for (uint32_t i = 0; i < c->candidates.count; i++)
        c->locals.items[c->candidates.items[i]].tally = 0;
    call_tally(c)->tally = 0;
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

/* What it saves to keep the local in such a register, in the code that was weighed. */
static int64_t worth(wt_compiler *c, const wt_local *local, bool survives_calls)
{
    return weight(local) - (survives_calls ? 0 : weight(call_tally(c)) << is_written(local));
}

static bool survives_calls(wt_reg reg)
{
    return WT_REG_BIT(reg) & WT_SAVED_REGS;
}

/* Sorts into `ranking` the heaviest candidates that are in slots, weigh more than `cost` and could
 * use `regs`, each as its weight above its index. Gives their number, at most one a register. */
WT_INLINE unsigned rank_candidates(const wt_compiler *c, wt_regset regs, int64_t cost,
                                   uint64_t *ranking)
{
    unsigned most = (unsigned)__builtin_popcountll(regs);
    unsigned count = 0;
    for (uint32_t i = 0; i < c->candidates.count; i++) {
        uint32_t index = c->candidates.items[i];
        const wt_local *local = &c->locals.items[index];
        if ((int)(weight(local) <= cost) | wt_is_register(local->home) |
            !(wt_regs_for(local->type) & regs))
            continue;
        uint64_t entry = (uint64_t)weight(local) << 16 | index;
        for (unsigned k = 0; k < count; k++) {
            uint64_t higher = WT_MAX(ranking[k], entry);
            entry = WT_MIN(ranking[k], entry);
            ranking[k] = higher;
        }
        ranking[count] = entry;
        count += count < most;
    }
    return count;
}

typedef struct offer {
    int64_t price;
    wt_reg reg;
} offer;

/* The register that it costs least to take, of some that are all of one kind. */
static offer cheapest(wt_compiler *c, const wt_region *region, wt_regset regs, wt_regset liked)
{
    wt_regset unused = regs & ~region->pinned;
    wt_regset paid_for = unused & (WT_SHARED_REGS | c->saved);
    if (paid_for & liked)
        return (offer){-1, wt_first_reg(paid_for & liked)};
    if (unused)
        return (offer){paid_for ? 0 : SAVE_COST, wt_first_reg(paid_for ? paid_for : unused)};

    uint64_t best = UINT64_MAX >> 1;
    for (; regs; regs &= regs - 1) {
        wt_reg reg = wt_first_reg(regs);
        int64_t price = worth(c, local_in(c, region, reg), survives_calls(reg));
        best = WT_MIN(best, (uint64_t)price << 8 | reg);
    }
    return (offer){(int64_t)(best >> 8), best & UINT8_MAX};
}

/* Gives the best candidates those of `regs`, all of one kind, where they gain most, if that is
 * more than `cost`. Gives the registers that were taken. */
WT_INLINE wt_regset pin_to(wt_compiler *c, wt_region *region, wt_regset regs, int64_t cost)
{
    uint64_t ranking[WT_REG_COUNT];
    unsigned count = rank_candidates(c, regs, cost, ranking);
    wt_regset taken = 0;
    for (unsigned i = 0; i < count; i++) {
        uint16_t index = (uint16_t)ranking[i];
        const wt_local *local = &c->locals.items[index];
        bool arrives_in_reg = is_param(c, index) && !c->type->places[index].on_stack;
        wt_regset liked = arrives_in_reg ? WT_REG_BIT(c->type->places[index].reg) : 0;
        offer shared = cheapest(c, region, regs & ~taken & WT_SHARED_REGS, liked);
        offer saved = cheapest(c, region, regs & ~taken & WT_SAVED_REGS, 0);
        int64_t shared_gain = worth(c, local, false) - shared.price;
        int64_t saved_gain = worth(c, local, true) - saved.price;
        if (WT_MAX(shared_gain, saved_gain) <= cost)
            break;
        wt_reg reg = shared_gain >= saved_gain ? shared.reg : saved.reg;
        region->locals[reg] = index;
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no offer, no gain */
        region->pinned |= WT_REG_BIT(reg);
        taken |= WT_REG_BIT(reg);
    }
    return taken;
}

static wt_regset pin_candidates(wt_compiler *c, wt_region *region, int64_t cost)
{
    const wt_regset homes = WT_SHARED_REGS | WT_SAVED_REGS;
    wt_regset taken = pin_to(c, region, homes & WT_INT_REGS, cost);
    if (c->has_float_locals)
        taken |= pin_to(c, region, homes & WT_FLOAT_REGS, cost);
    region->clean &= ~taken;
    c->saved |= taken & WT_SAVED_REGS;
    return taken;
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
    wt_forget_copies(c);
}

static void describe_used_locals(wt_compiler *c)
{
    uint64_t bit = 1;
    c->used_locals.count = 0;
    c->has_float_locals = false;
    wt_reserve_in(c, used_locals, c->candidates.count);
    for (uint32_t i = 0; i < c->candidates.count; i++) {
        uint32_t index = c->used_locals.items[c->used_locals.count++] = c->candidates.items[i];
        wt_local *local = &c->locals.items[index];
        local->type = declared_type(c, index);
        local->home = wt_immediate(0);
        c->has_float_locals |= wt_type_is_float(local->type);
        if (!is_param(c, index)) {
            local->bit = bit;
            bit <<= 1;
        } else if (c->type->places[index].on_stack) {
            local->slot = wt_incoming_arg(c->type->places[index]);
        } else {
            local->tally += ONE_USE(0); /* for storing it */
        }
    }
}

static void give_out_slots(wt_compiler *c, int64_t min_weight)
{
    for (uint32_t i = 0; i < c->used_locals.count; i++) {
        wt_local *local = &c->locals.items[c->used_locals.items[i]];
        if (wt_is_immediate(local->home) && weight(local) >= min_weight)
            local->home = slot_of(c, local);
    }
}

void wt_homes_begin_function(wt_compiler *c)
{
    read_declarations(c);
    wt_scan_function(&c->scan, c->in, c->local_count);
    weigh(c, 0, c->scan.accesses.count);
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
    assert(c->loops_begun < c->scan.loops.count);
    const wt_loop *loop = &c->scan.loops.items[c->loops_begun++];
    if (loop->height > MAX_CHOOSING_HEIGHT)
        return c->region;

    weigh(c, loop->first_access, loop->end_access);
    int64_t cost = (int64_t)LOOP_SWAP_COST << LOOP_WEIGHT_BITS * loop->depth;
    wt_region region = c->regions.items[c->region];
    for (wt_regset left = region.pinned & WT_SHARED_REGS; left; left &= left - 1) {
        wt_reg reg = wt_first_reg(left);
        if (worth(c, local_in(c, &region, reg), false) < 0)
            region.pinned &= ~WT_REG_BIT(reg);
    }
    for (wt_regset left = pin_candidates(c, &region, cost); left; left &= left - 1)
        if (!is_written(local_in(c, &region, wt_first_reg(left))))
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
