#include "frames/threads.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "frames/fork_order.h"

static _Thread_local wt_known_thread self __attribute__((tls_model("initial-exec")));

static pthread_key_t exit_key;
static int failure = EAGAIN; /* until it is set up */

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards the rest */
static LIST_HEAD(, wt_known_thread) threads;
static wt_thread_observer *observer;
static int holder_cancel_state;

/* An observer's system calls are cancellation points. */
static void lock(void)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_mutex_lock(&mutex);
    holder_cancel_state = state;
}

static void unlock(void)
{
    int state = holder_cancel_state;
    pthread_mutex_unlock(&mutex);
    pthread_setcancelstate(state, NULL);
}

/* The id stays, so that a later destructor which runs generated code cannot register again. */
static void at_thread_exit(void *unused)
{
    (void)unused;
    lock();
    if (observer)
        observer->detach(observer, &self);
    LIST_REMOVE(&self, link);
    unlock();
}

static void before_fork(void)
{
    lock();
    if (observer)
        observer->before_fork(observer);
}

static void in_parent(void)
{
    if (observer)
        observer->after_fork(observer, false);
    unlock();
}

static void in_child(void)
{
    self.data = NULL;
    if (observer)
        observer->after_fork(observer, true);
    observer = NULL;
    LIST_INIT(&threads);
    if (pthread_getspecific(exit_key)) {
        self.id = gettid();
        LIST_INSERT_HEAD(&threads, &self, link);
    }
    unlock();
}

__attribute__((constructor(WT_FORK_ORDER_THREADS))) static void set_up(void)
{
    failure = pthread_key_create(&exit_key, at_thread_exit);
    if (!failure)
        failure = pthread_atfork(before_fork, in_parent, in_child);
}

int wt_threads_failure(void)
{
    return failure;
}

void wt_thread_register(void)
{
    /* A thread whose exit we would miss has to stay unknown. */
    if (self.id || failure || pthread_setspecific(exit_key, &self) != 0)
        return;
    self.handle = pthread_self();
    self.id = gettid();
    lock();
    LIST_INSERT_HEAD(&threads, &self, link);
    if (observer)
        observer->attach(observer, &self);
    unlock();
}

void wt_threads_observe(wt_thread_observer *next)
{
    lock();
    wt_known_thread *thread;
    LIST_FOREACH (thread, &threads, link) {
        if (observer)
            observer->detach(observer, thread);
        if (next)
            next->attach(next, thread);
    }
    observer = next;
    unlock();
}

/* Each side stores before it loads, so at least one of them sees the other. */
void *wt_thread_borrow_data(void)
{
    self.is_data_borrowed = true;
    return self.data;
}

void wt_thread_return_data(void)
{
    atomic_store_explicit(&self.is_data_borrowed, false, memory_order_release);
}

void wt_thread_withdraw_data(wt_known_thread *thread)
{
    thread->data = NULL;
    /* Yielding would starve a thread of lower priority. */
    while (thread->is_data_borrowed)
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
}
