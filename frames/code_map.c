/* The map is a page table: three levels of nodes, which are never freed. So a reader needs no
 * lock and no count, and a writer never waits for one. A segment leaves the map before it is
 * unmapped, and only once no stack holds it, so a live pc never finds a dying segment. */
#include "frames/code_map.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <wasmtrail/frames.h>

#include "frames/mapping.h"

enum {
    PAGE_BITS = 12,
    NODE_BITS = 12,
    LEVELS = 3,
    NODE_SLOTS = 1 << NODE_BITS
};
enum {
    ADDRESS_BITS = PAGE_BITS + LEVELS * NODE_BITS
};

typedef _Atomic(void *) slot;

static slot root[NODE_SLOTS];

static wt_code_observer *observers;
static pthread_mutex_t observers_lock = PTHREAD_MUTEX_INITIALIZER;

static slot *add_node(slot *parent)
{
    void *existing = NULL;
    void *node = NULL;
    size_t size = 0;
    /* Most of it is never touched, which calloc would spoil. */
    if (!wt_mapping_grow(&node, &size, NODE_SLOTS * sizeof(slot)) ||
        atomic_compare_exchange_strong(parent, &existing, node))
        return node;
    munmap(node, size);
    return existing;
}

WT_INLINE slot *page_slot(uintptr_t address, bool create)
{
    if (address >> ADDRESS_BITS)
        return NULL;
    slot *entry = &root[address >> (ADDRESS_BITS - NODE_BITS)];
    for (int shift = ADDRESS_BITS - 2 * NODE_BITS; shift >= PAGE_BITS; shift -= NODE_BITS) {
        slot *node = atomic_load_explicit(entry, memory_order_acquire);
        if (!node && create)
            node = add_node(entry);
        if (!node)
            return NULL;
        entry = &node[(address >> shift) % NODE_SLOTS];
    }
    return entry;
}

static bool set_pages(uintptr_t begin, size_t size, struct wt_code_segment *segment)
{
    for (uintptr_t page = begin; page < begin + size; page += 1 << PAGE_BITS) {
        slot *entry = page_slot(page, segment != NULL);
        if (!entry)
            return false;
        atomic_store_explicit(entry, segment, memory_order_release);
    }
    return true;
}

bool wt_code_map_add(struct wt_code_segment *segment, uintptr_t begin, size_t size)
{
    return set_pages(begin, size, segment);
}

void wt_code_map_remove(uintptr_t begin, size_t size)
{
    pthread_mutex_lock(&observers_lock);
    for (wt_code_observer *observer = observers; observer; observer = observer->next)
        observer->before_unload(observer, begin, begin + size);
    pthread_mutex_unlock(&observers_lock);
    /* This stops early only where adding did. */
    (void)set_pages(begin, size, NULL);
}

const struct wt_code_segment *wt_code_map_find(uintptr_t address)
{
    slot *entry = page_slot(address, false);
    return entry ? atomic_load_explicit(entry, memory_order_acquire) : NULL;
}

/* Its holder was another thread. The list is whole at every moment. */
static void free_lock_in_child(void)
{
    observers_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void handle_forks(void)
{
    (void)pthread_atfork(NULL, NULL, free_lock_in_child);
}

void wt_code_observer_add(wt_code_observer *observer)
{
    pthread_mutex_lock(&observers_lock);
    observer->next = observers;
    __atomic_store_n(&observers, observer, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&observers_lock);
}

void wt_code_observer_remove(wt_code_observer *observer)
{
    pthread_mutex_lock(&observers_lock);
    for (wt_code_observer **link = &observers; *link; link = &(*link)->next) {
        if (*link == observer) {
            *link = observer->next;
            break;
        }
    }
    pthread_mutex_unlock(&observers_lock);
}
