// A C++ host whose imports and other threads throw, while the guest traps and is sampled.
#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cstring>
#include <exception>
#include <stdexcept>
#include <string>
#include <thread>

#include "guest.h"

namespace
{

thread_local int live_guards;
struct Guard {
    Guard()
    {
        live_guards++;
    }
    ~Guard()
    {
        live_guards--;
    }
};

void throw_from(int depth)
{
    Guard guard;
    if (depth == 0)
        throw std::runtime_error("refused");
    throw_from(depth - 1);
}

void throw_and_catch()
{
    int before = live_guards;
    try {
        throw_from(8);
        REQUIRE(!"thrown");
    } catch (const std::runtime_error &) {
        REQUIRE(live_guards == before);
    }
}

// An exception must not cross wasm frames, so it waits here while an error unwinds them.
thread_local std::exception_ptr pending;

int32_t visit(wt_caller *caller, int32_t value) noexcept
{
    try {
        Guard guard;
        throw_and_catch();
        guest_trap(wt_caller_instance(caller));
        if (value == 1)
            throw_from(3);
    } catch (...) {
        pending = std::current_exception();
        wt_caller_fail(caller, wt_error_new(WT_ERROR_TRAP, "the host threw"));
    }
    return value;
}

void carry_an_exception_past_wasm(wt_instance *instance)
{
    int32_t result;
    wt_error *error = guest_call(instance, "work", 1, &result);
    REQUIRE(error && wt_error_backtrace(error).count == 2 && pending);
    wt_error_free(error);
    try {
        std::rethrow_exception(pending);
    } catch (const std::runtime_error &thrown) {
        REQUIRE(thrown.what() == std::string("refused") && live_guards == 0);
    }
}

// glibc unwinds an exiting thread with libgcc, which goes wrong if another unwinder is mixed in.
void exit_a_thread()
{
    bool destroyed = false;
    std::thread([&] {
        struct Witness {
            bool &destroyed;
            ~Witness()
            {
                destroyed = true;
            }
        } witness{destroyed};
        pthread_exit(nullptr);
    }).join();
    REQUIRE(destroyed);
}

bool is_from_libunwind(const char *symbol)
{
    Dl_info info;
    REQUIRE(dladdr(dlsym(RTLD_DEFAULT, symbol), &info));
    return std::strstr(info.dli_fname, "libunwind");
}

} // namespace

int main()
{
    struct guest guest = guest_open(visit);
    std::atomic<bool> done{false};
    std::thread thrower([&] {
        while (!done) {
            throw_and_catch();
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
    });
    guest_work_sampled(guest.instance);
    done = true;
    thrower.join();

    carry_an_exception_past_wasm(guest.instance);
    exit_a_thread();
    REQUIRE(!is_from_libunwind("_Unwind_RaiseException") && !is_from_libunwind("backtrace"));
    guest_close(guest);
}
