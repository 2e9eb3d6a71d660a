/* The sampling signal, which we share with the host. */
#ifndef PROFILER_SAMPLER_HANDLER_H
#define PROFILER_SAMPLER_HANDLER_H

#include <wasmtrail/base.h>

/* Installs our handler for good. One thread at a time may call. */
WT_MUST_USE wt_error *wt_install_sample_handler(int signal);

#endif
