bin_PROGRAMS += wasmtrail
wasmtrail_LDADD = $(PROFILER_LIBS) $(JANSSON_LIBS) $(DISASM_LIBS)
wasmtrail_DEPENDENCIES = libwasmtrail-profiler.a $(ENGINE_LIBS)
wasmtrail_SOURCES = \
	profiler/cli/backtrace.c profiler/cli/backtrace.h \
	profiler/cli/commands.h \
	profiler/cli/compile.c \
	profiler/cli/destination.c profiler/cli/destination.h \
	profiler/cli/disasm.c \
	profiler/cli/disassembler.h \
	profiler/cli/files.h \
	profiler/cli/guest.c profiler/cli/guest.h \
	profiler/cli/listing.c profiler/cli/listing.h \
	profiler/cli/load.c profiler/cli/load.h \
	profiler/cli/main.c \
	profiler/cli/messages.c profiler/cli/messages.h \
	profiler/cli/options.c profiler/cli/options.h \
	profiler/cli/record.c \
	profiler/cli/report.c \
	profiler/cli/run.c \
	profiler/cli/run_options.c profiler/cli/run_options.h \
	profiler/cli/values.c profiler/cli/values.h \
	profiler/cli/watchdog.c profiler/cli/watchdog.h \
	profiler/report/call_tree.c profiler/report/call_tree.h \
	profiler/report/fields.c profiler/report/fields.h \
	profiler/report/folded.c \
	profiler/report/formats.h \
	profiler/report/layout.c profiler/report/layout.h \
	profiler/report/limits.h \
	profiler/report/outline.c profiler/report/outline.h \
	profiler/report/profile.c profiler/report/profile.h \
	profiler/report/reader.c profiler/report/reader.h \
	profiler/report/recording.c profiler/report/recording.h \
	profiler/report/tables.c profiler/report/tables.h \
	profiler/report/text.c \
	profiler/report/tree.c
if X64
wasmtrail_SOURCES += profiler/cli/x64/disassembler.c
endif
if ARM64
wasmtrail_SOURCES += profiler/cli/arm64/disassembler.c
endif

EXTRA_DIST += examples/duplicates.c
