bin_PROGRAMS += wasmtrail
wasmtrail_LDADD = $(PROFILER_LIBS) $(JANSSON_LIBS)
wasmtrail_DEPENDENCIES = libwasmtrail-profiler.a $(ENGINE_LIBS)
wasmtrail_SOURCES = \
	profiler/cli/backtrace.c profiler/cli/backtrace.h \
	profiler/cli/commands.h \
	profiler/cli/compile.c \
	profiler/cli/guest.c profiler/cli/guest.h \
	profiler/cli/load.c profiler/cli/load.h \
	profiler/cli/main.c \
	profiler/cli/messages.c profiler/cli/messages.h \
	profiler/cli/options.c profiler/cli/options.h \
	profiler/cli/run.c \
	profiler/cli/run_options.c profiler/cli/run_options.h \
	profiler/cli/values.c profiler/cli/values.h \
	profiler/cli/watchdog.c profiler/cli/watchdog.h
