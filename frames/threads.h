/* The threads that have entered generated code, so that a profiler can reach them all. */
#ifndef WT_FRAMES_THREADS_H
#define WT_FRAMES_THREADS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>
#include <sys/types.h>

/* Lives in the thread's static TLS. */
typedef struct wt_known_thread {
    pthread_t handle;
    pid_t id;           /* 0 until it registers */
    void *_Atomic data; /* the observer's */
    atomic_bool is_data_borrowed;
    LIST_ENTRY(wt_known_thread) link;
} wt_known_thread;

/* 0, or the errno value for which no thread can become known. */
int wt_threads_failure(void);

/* Makes the calling thread known until it exits. Calling it again does nothing. */
void wt_thread_register(void);

/* The callbacks run one at a time, and the thread that they are given cannot end meanwhile. */
typedef struct wt_thread_observer {
    void (*attach)(struct wt_thread_observer *self, wt_known_thread *thread);
    void (*detach)(struct wt_thread_observer *self, wt_known_thread *thread);
    void (*before_fork)(struct wt_thread_observer *self);
    /* A child gets no further callback, and starts without an observer. */
    void (*after_fork)(struct wt_thread_observer *self, bool in_child);
} wt_thread_observer;

/* Replaces the process's one observer; NULL is none. Every known thread is detached from the old
 * one and attached to the new. Threads that come or go later make these calls themselves. */
void wt_threads_observe(wt_thread_observer *observer);

/* A signal handler borrows its thread's `data` between these two calls, which do not nest. */
void *wt_thread_borrow_data(void);
void wt_thread_return_data(void);

/* Clears the thread's `data`, and waits until no handler has it. */
void wt_thread_withdraw_data(wt_known_thread *thread);

#endif
