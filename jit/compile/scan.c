/* Stepping from one instruction to the next is slow: a branch on the opcode is mispredicted, and
 * without one, each step waits for two loads. So a state machine runs over every byte instead, at
 * one shift a byte, and notes where the instructions of interest are. Those events are then read
 * independently of each other. */
#include "jit/compile/scan.h"

#include <pthread.h>
#include <stdlib.h>

#include "jit/module/instruction.h"

/* A byte's transitions are one word, and a state is the shift that selects its six bits there.
 * States are named for what comes next. Odd ones follow the opcode of an event. */
enum state {
    OPCODE = 0,
    ONE_NUMBER = 6,
    TWO_NUMBERS = 12,
    THREE_NUMBERS = 18,
    MEMARG = 24,
    STUCK = 30, /* on an instruction that only the full reader can skip */
    EVENT_OPCODE = 37,
    EVENT_ONE_NUMBER = 43,
    EVENT_TWO_NUMBERS = 49,
    EVENT_STUCK = 55,
    STATE_MASK = 63,
};

typedef struct event_kind {
    uint8_t local_mask;
    uint8_t is_access, is_write;
    int8_t depth_change;
} event_kind;

static uint64_t transitions[256];
static event_kind event_kinds[256];

static event_kind describe_event(unsigned opcode)
{
    wt_immediates immediates = wt_opcodes[opcode].immediates;
    bool is_local = immediates == WT_IMM_LOCAL;
    /* A prefixed instruction is most likely memory.copy or memory.fill. */
    bool calls = opcode == WT_OP_CALL || opcode == WT_OP_CALL_INDIRECT || opcode == WT_PREFIX_BYTE;
    return (event_kind){
        .local_mask = is_local ? UINT8_MAX : 0,
        .is_access = is_local || calls,
        .is_write = is_local && opcode != WT_OP_LOCAL_GET,
        .depth_change = (int8_t)((immediates == WT_IMM_BLOCK_TYPE) - (opcode == WT_OP_END)),
    };
}

static enum state after_opcode(unsigned opcode)
{
    bool is_event = event_kinds[opcode].is_access || event_kinds[opcode].depth_change;
    switch (wt_opcodes[opcode].immediates) {
    case WT_IMM_NONE:
        return is_event ? EVENT_OPCODE : OPCODE;
    case WT_IMM_INDEX:
    case WT_IMM_LOCAL:
    case WT_IMM_BLOCK_TYPE:
    case WT_IMM_HEAP_TYPE:
    case WT_IMM_INTEGER:
        return is_event ? EVENT_ONE_NUMBER : ONE_NUMBER;
    case WT_IMM_TWO_INDICES:
        return is_event ? EVENT_TWO_NUMBERS : TWO_NUMBERS;
    case WT_IMM_MEMARG:
        return MEMARG;
    default:
        return EVENT_STUCK;
    }
}

static uint64_t transition(enum state from, enum state to)
{
    return (uint64_t)to << from;
}

static void build_tables(void)
{
    static const enum state numbers[] = {OPCODE, ONE_NUMBER, TWO_NUMBERS, THREE_NUMBERS};
    for (unsigned byte = 0; byte < 256; byte++) {
        unsigned more = byte >> 7;
        event_kinds[byte] = describe_event(byte);
        transitions[byte] =
            transition(OPCODE, after_opcode(byte)) | transition(EVENT_OPCODE, after_opcode(byte)) |
            transition(ONE_NUMBER, numbers[more]) | transition(EVENT_ONE_NUMBER, numbers[more]) |
            transition(TWO_NUMBERS, numbers[1 + more]) |
            transition(EVENT_TWO_NUMBERS, numbers[1 + more]) |
            transition(THREE_NUMBERS, numbers[2 + more]) |
            transition(MEMARG, numbers[1 + more + !!(byte & WT_MEMARG_HAS_MEMORY)]) |
            transition(STUCK, STUCK) | transition(EVENT_STUCK, STUCK);
    }
}

/* Lists the file offsets of the events. */
static void find_events(wt_scan *scan, wt_reader in)
{
    enum {
        STRIDE = 8
    };
    const uint8_t *file = in.file;
    size_t at = wt_reader_offset(&in);
    size_t end = (size_t)(in.end - file);
    scan->events.count = 0;
    wt_vector_reserve(&in.failure->bailout, scan->events, end - at + STRIDE + 1);
    uint32_t *event = scan->events.items;
    for (uint64_t state = OPCODE; at < end;) {
#pragma GCC unroll STRIDE
        for (int i = 0; i < STRIDE; i++, at++) {
            state = transitions[file[at]] >> (state & STATE_MASK);
            *event = (uint32_t)at;
            event += state & 1;
        }
        if (wt_unlikely((state & STATE_MASK) == STUCK) && event[-1] < end) {
            in.pos = file + event[-1];
            (void)wt_read_instruction(&in);
            at = wt_reader_offset(&in);
            state = OPCODE;
        }
    }
    while (event > scan->events.items && event[-1] >= end)
        event--;
    scan->events.count = (uint32_t)(event - scan->events.items);
}

enum {
    NO_LOOP = UINT32_MAX
};

static const wt_loop *loop_at(const wt_scan *scan, uint32_t index)
{
    static const wt_loop no_loop = {.block_depth = INT32_MIN};
    return index == NO_LOOP ? &no_loop : &scan->loops.items[index];
}

static uint32_t begin_loop(wt_scan *scan, wt_bailout *bailout, uint32_t outer, int32_t block_depth)
{
    unsigned depth = loop_at(scan, outer)->depth + 1;
    *wt_vector_add(bailout, scan->loops) = (wt_loop){.first_access = scan->accesses.count,
                                                     .end_access = scan->accesses.count,
                                                     .outer = outer,
                                                     .block_depth = block_depth,
                                                     .depth = WT_MIN(depth, WT_MAX_LOOP_DEPTH)};
    return scan->loops.count - 1;
}

static uint32_t end_loop(wt_scan *scan, uint32_t index)
{
    wt_loop *loop = &scan->loops.items[index];
    loop->end_access = scan->accesses.count;
    if (loop->outer != NO_LOOP) {
        wt_loop *outer = &scan->loops.items[loop->outer];
        outer->height = WT_MAX(outer->height, WT_MIN(loop->height + 1, UINT8_MAX));
    }
    return loop->outer;
}

WT_COLD static uint32_t read_long_index(const wt_reader *function, const uint8_t *at)
{
    wt_reader in = *function;
    in.pos = at;
    return wt_read_u32(&in);
}

/* Lists accesses until a loop has begun or `loop` has ended. Gives the next event. */
static const uint32_t *list_accesses(wt_scan *scan, const wt_reader *in, const uint32_t *event,
                                     const wt_loop *loop, uint32_t call, int32_t *block_depth)
{
    const uint8_t *file = in->file;
    const uint32_t *end = scan->events.items + scan->events.count;
    wt_access *access = scan->accesses.items + scan->accesses.count;
    unsigned read = 2U * loop->depth;
    int64_t open_blocks = (int64_t)*block_depth - loop->block_depth;
    while (event < end) {
        const uint8_t *code = file + *event++;
        uint8_t opcode = code[0];
        const event_kind *kind = &event_kinds[opcode];
        uint32_t local = code[1] & kind->local_mask;
        if (wt_unlikely(local >= 0x80))
            local = read_long_index(in, code + 1);
        local |= (uint32_t)kind->local_mask - UINT8_MAX;
        *access = (wt_access){(uint16_t)WT_MIN(local, call), (uint16_t)(read + kind->is_write)};
        access += kind->is_access;
        open_blocks += kind->depth_change;
        if (wt_unlikely(opcode == WT_OP_LOOP || open_blocks < 0))
            break;
    }
    scan->accesses.count = (uint32_t)(access - scan->accesses.items);
    *block_depth = (int32_t)(open_blocks + loop->block_depth);
    return event;
}

void wt_scan_function(wt_scan *scan, wt_reader in, uint32_t local_count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_tables);
    find_events(scan, in);

    wt_bailout *bailout = &in.failure->bailout;
    scan->loops.count = scan->accesses.count = 0;
    wt_vector_reserve(bailout, scan->accesses, scan->events.count + 1);
    uint32_t loop = NO_LOOP;
    int32_t block_depth = 0;
    const uint32_t *end = scan->events.items + scan->events.count;
    for (const uint32_t *event = scan->events.items; event < end;) {
        event = list_accesses(scan, &in, event, loop_at(scan, loop), local_count, &block_depth);
        if (in.file[event[-1]] == WT_OP_LOOP)
            loop = begin_loop(scan, bailout, loop, block_depth);
        else if (block_depth < loop_at(scan, loop)->block_depth)
            loop = end_loop(scan, loop);
    }
}

void wt_scan_destroy(wt_scan *scan)
{
    free(scan->accesses.items);
    free(scan->loops.items);
    free(scan->events.items);
}
