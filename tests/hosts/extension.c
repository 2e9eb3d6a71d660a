/* A shared object that embeds us, for loader.c. */
#include "guest.h"

void run_extension(void);

static int32_t visit(wt_caller *caller, int32_t value)
{
    (void)caller;
    return value;
}

void run_extension(void)
{
    struct guest guest = guest_open(visit);
    guest_work_sampled(guest.instance);
    guest_close(guest);
}
