libwasmtrail_profiler_a_SOURCES += \
	include/wasmtrail/profiler.h \
	profiler/pprof/conventions.h \
	profiler/symbols/label.h \
	profiler/symbols/printable.c profiler/symbols/printable.h

PPROF_GENERATED = profiler/pprof/profile.pb-c.c profiler/pprof/profile.pb-c.h
nodist_libwasmtrail_profiler_a_SOURCES += $(PPROF_GENERATED)
BUILT_SOURCES += $(PPROF_GENERATED)
CLEANFILES += $(PPROF_GENERATED)
EXTRA_DIST += profiler/pprof/profile.proto

# A pattern rule, so that one run makes both files.
%.pb-c.c %.pb-c.h: %.proto
	$(AM_V_GEN)$(PROTOC_C) --proto_path=$(srcdir) --c_out=. $(srcdir)/$*.proto
