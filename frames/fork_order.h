/* The priorities of the constructors that register fork handlers. fork() takes locks in the reverse
 * order of that, so the innermost comes first, and all come before any that a host holds around
 * our calls. */
#ifndef WT_FRAMES_FORK_ORDER_H
#define WT_FRAMES_FORK_ORDER_H

#define WT_FORK_ORDER_THREADS 101
#define WT_FORK_ORDER_HOOKS 102

#endif
