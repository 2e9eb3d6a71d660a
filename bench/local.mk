EXTRA_PROGRAMS += bench/timed-calls bench/timed-run
bench_timed_calls_SOURCES = bench/host.h bench/timed-calls.c
bench_timed_calls_LDADD = $(ENGINE_LIBS)
bench_timed_run_SOURCES = bench/host.h bench/timed-run.c
bench_timed_run_LDADD = $(ENGINE_LIBS)
CLEANFILES += bench/calls.wasm

EXTRA_PROGRAMS += bench/accuracy/without-perf
ACCURACY_GUESTS = bench/accuracy/deep.wasm bench/accuracy/half.wasm bench/accuracy/split.wasm
$(ACCURACY_GUESTS): bench/accuracy/work.h
CLEANFILES += $(ACCURACY_GUESTS)
.PHONY: accuracy-programs
accuracy-programs: bench/accuracy/without-perf $(ACCURACY_GUESTS)

EXTRA_DIST += \
	bench/__init__.py \
	bench/__main__.py \
	bench/accuracy.py \
	bench/accuracy/deep.c \
	bench/accuracy/half.c \
	bench/accuracy/split.c \
	bench/accuracy/work.h \
	bench/binary.py \
	bench/call_graph.py \
	bench/calls.wat \
	bench/corpus \
	bench/engines.py \
	bench/install-peers.sh \
	bench/loops.py \
	bench/measure.py \
	bench/peers \
	bench/programs.py \
	bench/sections.py \
	bench/shapes.py \
	bench/stacks.py \
	bench/table.py
