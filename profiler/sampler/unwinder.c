/* libunwind is asked for one step at a time, from four registers. Between steps we strip signed
 * return addresses, and follow frame records where it gives up, as 1.6 does on code that signs. */
#include "profiler/sampler/unwinder.h"

#include "frames/arch/layout.h"
#include "frames/code_map.h"
#include "profiler/sampler/unwind_registers.h"
#include "profiler/symbols/libunwind.h"
#include "profiler/symbols/native.h"

#include <pthread.h>
#include <wasmtrail/error.h>

enum {
    CACHED_SITES = 4096
};

/* One for the process, as libunwind never frees an enlarged cache. Used with libraries held. */
static unw_addr_space_t space;
static uint64_t unloads_seen;

typedef unw_word_t unaligned_word __attribute__((aligned(1), may_alias));

struct walk {
    const struct wt_slice *slice;
    struct wt_native_frames *frames;
    wt_registers at;        /* its pc is the site */
    struct wt_span segment; /* the last that was read */
    bool ran_out;           /* of memory that may be read */
    bool follows_records;   /* and so no longer knows sp exactly */
};

/* What libunwind may see */

static bool read_slice(const struct wt_slice *slice, uintptr_t address, uintptr_t *word)
{
    size_t index = (address - slice->address) / sizeof *word;
    if (index >= slice->count || address % sizeof *word)
        return false;
    *word = slice->words[index];
    return true;
}

__attribute__((no_sanitize_address)) static int
access_mem(unw_addr_space_t unused, unw_word_t address, unw_word_t *word, int write, void *opaque)
{
    (void)unused;
    struct walk *walk = opaque;
    if (write)
        return -UNW_EINVAL;
    if (read_slice(walk->slice, address, word))
        return 0;
    if (!wt_span_holds(walk->segment, address))
        walk->segment = wt_native_segment_at(address);
    /* An aligned word may overhang the segment, as it cannot reach into another page. */
    uintptr_t last = address % sizeof *word ? address + sizeof *word - 1 : address;
    if (!wt_span_holds(walk->segment, last)) {
        walk->ran_out = true;
        return -UNW_EINVAL;
    }
    *word = *(const unaligned_word *)address;
    return 0;
}

static int access_reg(unw_addr_space_t unused, unw_regnum_t number, unw_word_t *word, int write,
                      void *opaque)
{
    (void)unused;
    const struct walk *walk = opaque;
    if (write)
        return -UNW_EREADONLYREG;
    if (number == wt_unwind_registers.pc)
        *word = walk->at.pc;
    else if (number == wt_unwind_registers.sp)
        *word = walk->at.sp;
    else if (number == wt_unwind_registers.fp)
        *word = walk->at.fp;
    else if (number == wt_unwind_registers.lr)
        *word = walk->at.lr;
    else
        return -UNW_EBADREG;
    return 0;
}

static int no_dynamic_code(unw_addr_space_t unused, unw_word_t *list, void *opaque)
{
    (void)unused, (void)list, (void)opaque;
    return -UNW_ENOINFO;
}

static void create_space(void)
{
    unw_accessors_t accessors = {
        .find_proc_info = wt_libunwind.local->find_proc_info,
        .put_unwind_info = wt_libunwind.local->put_unwind_info,
        .get_dyn_info_list_addr = no_dynamic_code,
        .access_mem = access_mem,
        .access_reg = access_reg,
    };
    space = wt_libunwind.create_addr_space(&accessors, 0);
    if (space) {
        wt_libunwind.set_caching_policy(space, UNW_CACHE_GLOBAL);
        wt_libunwind.set_cache_size(space, CACHED_SITES, 0);
    }
}

wt_error *wt_unwinder_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    wt_error *error = wt_libunwind_load();
    if (error)
        return error;
    pthread_once(&once, create_space);
    return space ? NULL : wt_error_no_memory();
}

/* Each step gives the caller's registers, with a pc of 0 at the end, or returns false. */

static bool step_by_record(const struct walk *walk, wt_registers *caller)
{
    uintptr_t record = walk->at.fp;
    *caller = (wt_registers){.sp = record + WT_RECORD_BYTES};
    if (!record)
        return true;
    if (record < walk->at.sp ||
        !read_slice(walk->slice, record + WT_RECORD_CALLER_FP, &caller->fp) ||
        !read_slice(walk->slice, record + WT_RECORD_CALLER_PC, &caller->pc))
        return false;
    caller->pc = wt_plain_return_address(caller->pc);
    return true;
}

static bool step_by_table(struct walk *walk, wt_registers *caller)
{
    unw_cursor_t cursor;
    *caller = (wt_registers){0};
    if (wt_libunwind.init_remote(&cursor, space, walk) < 0)
        return false;
    int result = wt_libunwind.step(&cursor);
    if (result < 0 || walk->ran_out)
        return false;
    wt_libunwind.get_reg(&cursor, UNW_REG_SP, &caller->sp);
    if (result > 0) {
        wt_libunwind.get_reg(&cursor, UNW_REG_IP, &caller->pc);
        wt_libunwind.get_reg(&cursor, wt_unwind_registers.fp, &caller->fp);
        caller->pc = wt_plain_return_address(caller->pc);
    }
    return true;
}

/* On ARM64, libunwind takes a function whose table it cannot read for a leaf. One that has a frame
 * record shows itself: its link register is in that record, or is left from a call that it made. */
static bool is_leaf(const struct walk *walk)
{
    wt_registers recorded;
    uintptr_t lr = wt_plain_return_address(walk->at.lr);
    return lr && !(step_by_record(walk, &recorded) && recorded.pc == lr) &&
           !wt_span_holds(wt_native_function_at(walk->at.pc), lr - 1);
}

static bool step(struct walk *walk, wt_registers *caller)
{
    if (!walk->follows_records) {
        bool stepped = step_by_table(walk, caller);
        if (stepped && (caller->sp > walk->at.sp || is_leaf(walk)))
            return true;
        if (walk->ran_out)
            return false;
        walk->follows_records = true;
    }
    return step_by_record(walk, caller);
}

static void unwind(void *opaque)
{
    uint64_t unloads = wt_libraries_unloaded();
    if (unloads != unloads_seen)
        wt_libunwind.flush_cache(space, 0, 0);
    unloads_seen = unloads;

    struct walk *walk = opaque;
    struct wt_native_frames *frames = walk->frames;
    while (frames->count < WT_SLICE_MAX_FRAMES && !frames->whole) {
        frames->sites[frames->count++] = walk->at.pc;
        wt_registers caller;
        if (!step(walk, &caller))
            return;
        frames->whole = !caller.pc || wt_code_map_find(caller.pc);
        walk->at = caller;
        walk->at.pc--;
    }
}

void wt_unwind(const struct wt_slice *slice, struct wt_native_frames *frames)
{
    struct walk walk = {.slice = slice, .frames = frames, .at = slice->registers};
    if (!slice->was_interrupted)
        walk.at.pc--;
    frames->count = 0;
    frames->whole = false;
    wt_with_libraries_held(unwind, &walk);
}
