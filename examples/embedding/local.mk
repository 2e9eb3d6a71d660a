# The tests build these as a user would, against an installed copy.
LINTED_SOURCES += \
	examples/embedding/calls.c \
	examples/embedding/example.h \
	examples/embedding/hooks.c \
	examples/embedding/interrupt.c \
	examples/embedding/limits.c \
	examples/embedding/own_profiler.c \
	examples/embedding/sampling.c \
	examples/embedding/worker.h
check_DATA += examples/embedding/plugin.wasm
EXTRA_DIST += examples/embedding/plugin.wat
