TIMERS = bench/timed-calls bench/timed-hooks bench/timed-run bench/timed-sampling \
	bench/timed-walk
EXTRA_PROGRAMS += $(TIMERS)
bench_timed_calls_SOURCES = bench/host.h bench/timed-calls.c
bench_timed_calls_LDADD = $(ENGINE_LIBS)
bench_timed_run_SOURCES = bench/host.h bench/timed-run.c
bench_timed_run_LDADD = $(ENGINE_LIBS)
bench_timed_hooks_LDADD = $(ENGINE_LIBS)
bench_timed_sampling_LDADD = $(PROFILER_LIBS) -lm
bench_timed_walk_LDADD = $(ENGINE_LIBS) -lunwind
CLEANFILES += bench/calls.wasm bench/descend.wasm

EXTRA_PROGRAMS += bench/accuracy/without-perf
ACCURACY_GUESTS = bench/accuracy/deep.wasm bench/accuracy/half.wasm bench/accuracy/split.wasm
$(ACCURACY_GUESTS): bench/accuracy/work.h
CLEANFILES += $(ACCURACY_GUESTS)

.PHONY: bench-programs
bench-programs: $(TIMERS) bench/calls.wasm bench/descend.wasm bench/accuracy/without-perf \
	$(ACCURACY_GUESTS)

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
	bench/descend.wat \
	bench/engines.py \
	bench/install-peers.sh \
	bench/loops.py \
	bench/measure.py \
	bench/peers \
	bench/probes.py \
	bench/programs.py \
	bench/sections.py \
	bench/setting.py \
	bench/shapes.py \
	bench/stacks.py \
	bench/table.py
