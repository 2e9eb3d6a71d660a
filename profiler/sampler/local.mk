libwasmtrail_profiler_a_SOURCES += \
	include/wasmtrail/profiler.h \
	profiler/pprof/conventions.h \
	profiler/pprof/locations.c profiler/pprof/locations.h \
	profiler/pprof/output.c profiler/pprof/output.h \
	profiler/pprof/recording.c profiler/pprof/recording.h \
	profiler/pprof/stream.c profiler/pprof/stream.h \
	profiler/pprof/string_cache.c profiler/pprof/string_cache.h \
	profiler/sampler/clock.c profiler/sampler/clock.h \
	profiler/sampler/collector.c profiler/sampler/collector.h \
	profiler/sampler/dither.c profiler/sampler/dither.h \
	profiler/sampler/drain.c profiler/sampler/drain.h \
	profiler/sampler/handler.c profiler/sampler/handler.h \
	profiler/sampler/meter.c profiler/sampler/meter.h \
	profiler/sampler/ring.c profiler/sampler/ring.h \
	profiler/sampler/sampler.c \
	profiler/sampler/slices.c profiler/sampler/slices.h \
	profiler/sampler/stack.c profiler/sampler/stack.h \
	profiler/sampler/system_call.h \
	profiler/sampler/thread.c profiler/sampler/thread.h \
	profiler/sampler/unwind_registers.h \
	profiler/sampler/unwinder.c profiler/sampler/unwinder.h \
	profiler/support/nanoseconds.h \
	profiler/support/quiet_thread.c profiler/support/quiet_thread.h \
	profiler/symbols/deadline.c profiler/symbols/deadline.h \
	profiler/symbols/demangle.c profiler/symbols/demangle.h \
	profiler/symbols/label.c profiler/symbols/label.h \
	profiler/symbols/libunwind.c profiler/symbols/libunwind.h \
	profiler/symbols/native.c profiler/symbols/native.h \
	profiler/symbols/printable.c profiler/symbols/printable.h
if X64
libwasmtrail_profiler_a_SOURCES += \
	profiler/sampler/x64/system_call.c profiler/sampler/x64/unwind_registers.c
endif
if ARM64
libwasmtrail_profiler_a_SOURCES += \
	profiler/sampler/arm64/system_call.c profiler/sampler/arm64/unwind_registers.c
endif

PPROF_GENERATED = profiler/pprof/profile.pb-c.c profiler/pprof/profile.pb-c.h
nodist_libwasmtrail_profiler_a_SOURCES += $(PPROF_GENERATED)
BUILT_SOURCES += $(PPROF_GENERATED)
CLEANFILES += $(PPROF_GENERATED)
EXTRA_DIST += profiler/pprof/profile.proto

# A pattern rule, so that one run makes both files.
%.pb-c.c %.pb-c.h: %.proto
	$(AM_V_GEN)$(PROTOC_C) --proto_path=$(srcdir) --c_out=. $(srcdir)/$*.proto
