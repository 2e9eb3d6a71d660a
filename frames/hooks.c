/* The lists of hooks, and the patches that make the code agree with them. */
#include "frames/hooks.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "frames/arch/fixups.h"
#include "frames/fork_order.h"
#include "frames/links.h"
#include "frames/patch.h"

typedef struct range_hooks {
    wt_code_hook *own; /* those that are on this range alone */
    uint32_t count;    /* of all that cover it */
    bool is_patched;
} range_hooks;

struct wt_segment_hooks {
    wt_code_hook *wide;
    range_hooks ranges[];
};

/* A switch holds the first while it patches, and the second only while it changes a list. */
static pthread_mutex_t switching = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t lists = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static void in_child(void)
{
    /* Its readers were other threads. */
    lists = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    wt_hooks_unlock();
}

__attribute__((constructor(WT_FORK_ORDER_HOOKS))) static void handle_forks(void)
{
    (void)pthread_atfork(wt_hooks_lock, wt_hooks_unlock, in_child);
}

void wt_hooks_lock(void)
{
    pthread_mutex_lock(&switching);
}

void wt_hooks_unlock(void)
{
    pthread_mutex_unlock(&switching);
}

/* Patch sites */

static bool is_stale(const range_hooks *range)
{
    return range->is_patched != (range->count > 0);
}

static void write_site(const wt_patch *patch, uint32_t site, bool is_on, uint32_t probe)
{
    if (is_on)
        wt_site_write_call(wt_patch_at(patch, site),
                           wt_patch_at(patch, wt_links_way_to(patch->segment, site, probe)));
    else
        wt_site_write_nop(wt_patch_at(patch, site));
}

static int update_sites(const wt_code_segment *segment, uint32_t first, uint32_t end)
{
    range_hooks *hooks = segment->hooks->ranges;
    const wt_code_range *ranges = segment->ranges.items;
    while (first < end && !is_stale(&hooks[first]))
        first++;
    while (first < end && !is_stale(&hooks[end - 1]))
        end--;
    if (first == end)
        return 0;

    wt_patch patch;
    int failure = wt_patch_open(&patch, segment, ranges[first].begin, ranges[end - 1].return_at);
    if (failure)
        return failure;
    for (uint32_t i = first; i < end; i++) {
        write_site(&patch, ranges[i].begin + WT_FRAME_BUILT_AT, hooks[i].count,
                   segment->probes + WT_ENTER_PROBE);
        write_site(&patch, wt_leave_site(&ranges[i]), hooks[i].count,
                   segment->probes + WT_LEAVE_PROBE);
    }
    failure = wt_patch_commit(&patch);
    for (uint32_t i = first; !failure && i < end; i++)
        hooks[i].is_patched = hooks[i].count;
    return failure;
}

static int count_on_ranges(const wt_code_hook *hook, int change, bool patches)
{
    for (uint32_t i = hook->first_range; i < hook->end_range; i++)
        hook->segment->hooks->ranges[i].count += (uint32_t)change;
    return patches ? update_sites(hook->segment, hook->first_range, hook->end_range) : 0;
}

/* Call sites and thunks */

/* The thunk that a link goes through, or else the link itself. */
static uint32_t turning_point(const wt_code_segment *segment, uint32_t link_at)
{
    wt_code_location target = wt_code_locate((uintptr_t)wt_link_target(segment->base + link_at));
    return target.range->kind == WT_CODE_THUNK ? target.offset : link_at;
}

bool wt_link_can_be_wrapped(const wt_code_segment *segment, uint32_t link_at)
{
    return turning_point(segment, link_at) != link_at ||
           (int64_t)segment->mapped - link_at < WT_LINK_REACH;
}

static void turn_links(const wt_patch *patch, const wt_code_hook *hook, uint32_t range)
{
    const wt_code_segment *segment = hook->segment;
    uint8_t *target = wt_patch_at(patch, segment->ranges.items[range].begin + WT_NORMAL_ENTRY_AT);
    for (uint32_t i = 0; i < hook->link_count; i++) {
        uint32_t at = turning_point(segment, hook->links[i]);
        /* Another hook's link may lie outside, and is then as it should be. */
        if (at - patch->begin >
            patch->size - (at == hook->links[i] ? sizeof(uint32_t) : WT_THUNK_BYTES))
            continue;
        if (at == hook->links[i])
            wt_link_write(wt_patch_at(patch, at), target);
        else
            wt_thunk_write(wt_patch_at(patch, at), target);
    }
}

/* Turns the links of a hook that is not listed, but for those that a listed one shares. */
static int update_links(const wt_code_hook *hook, uint32_t range)
{
    if (!hook->link_count)
        return 0;
    uint32_t begin = UINT32_MAX, end = 0;
    for (uint32_t i = 0; i < hook->link_count; i++) {
        uint32_t at = turning_point(hook->segment, hook->links[i]);
        begin = WT_MIN(begin, at);
        end = WT_MAX(end, at + WT_THUNK_BYTES);
    }
    wt_patch patch;
    int failure = wt_patch_open(&patch, hook->segment, begin, end);
    if (failure)
        return failure;
    turn_links(&patch, hook, range);
    for (const wt_code_hook *other = hook->segment->hooks->ranges[hook->first_range].own; other;
         other = other->next)
        turn_links(&patch, other, hook->first_range);
    return wt_patch_commit(&patch);
}

/* The lists */

static wt_code_hook **find_place(const wt_code_hook *hook)
{
    struct wt_segment_hooks *hooks = hook->segment->hooks;
    bool is_wide = hook->end_range != hook->first_range + 1;
    wt_code_hook **place = is_wide ? &hooks->wide : &hooks->ranges[hook->first_range].own;
    while (*place && *place != hook)
        place = &(*place)->next;
    return place;
}

static void set_listed(wt_code_hook *hook, bool is_listed)
{
    pthread_rwlock_wrlock(&lists);
    *find_place(hook) = is_listed ? hook : hook->next;
    hook->is_detached = !is_listed;
    pthread_rwlock_unlock(&lists);
}

int wt_code_hook_attach(wt_code_hook *hook)
{
    wt_code_segment *segment = hook->segment;
    assert(segment->probes);
    if (!segment->hooks)
        segment->hooks =
            calloc(1, sizeof *segment->hooks + segment->ranges.capacity * sizeof(range_hooks));
    if (!segment->hooks)
        return ENOMEM;

    /* The list comes last, so that no frame is entered that could return unseen. */
    int failure = count_on_ranges(hook, 1, true);
    if (!failure)
        failure = update_links(hook, hook->first_range);
    if (failure) {
        (void)count_on_ranges(hook, -1, true);
        return failure;
    }
    hook->references = 1;
    hook->next = NULL;
    set_listed(hook, true);
    return 0;
}

int wt_code_hook_detach(wt_code_hook *hook, bool restores)
{
    set_listed(hook, false);
    int links = restores ? update_links(hook, hook->wrapped) : 0;
    int sites = count_on_ranges(hook, -1, restores);
    wt_code_hook_put(hook);
    return links ? links : sites;
}

static bool caller_fits(const wt_code_hook *hook, uint32_t call_offset)
{
    if (!hook->caller)
        return true;
    const wt_code_range *caller = &hook->segment->ranges.items[hook->caller];
    return call_offset >= caller->begin && call_offset < caller->data_at &&
           (!hook->caller_source ||
            wt_source_table_find(&hook->segment->sources, call_offset) == hook->caller_source);
}

void wt_hooks_find(const wt_code_segment *segment, uint32_t range, uint32_t call_offset,
                   bool (*found)(wt_code_hook *hook, void *data), void *data)
{
    pthread_rwlock_rdlock(&lists);
    wt_code_hook *const heads[] = {segment->hooks->wide, segment->hooks->ranges[range].own};
    for (size_t i = 0; i < WT_COUNT(heads); i++)
        for (wt_code_hook *hook = heads[i]; hook; hook = hook->next)
            if (range >= hook->first_range && range < hook->end_range &&
                caller_fits(hook, call_offset) && found(hook, data))
                atomic_fetch_add_explicit(&hook->references, 1, memory_order_relaxed);
    pthread_rwlock_unlock(&lists);
}

void wt_code_hook_put(wt_code_hook *hook)
{
    if (atomic_fetch_sub(&hook->references, 1) == 1 && hook->release)
        hook->release(hook);
}
