check_PROGRAMS += tests/engine/fuzz/replay
tests_engine_fuzz_replay_SOURCES = \
	tests/engine/fuzz/host.c tests/engine/fuzz/host.h \
	tests/engine/fuzz/replay.c
tests_engine_fuzz_replay_LDADD = $(ENGINE_LIBS)

TESTS += tests/engine/test_extremes.py tests/engine/test_fuzz.py
EXTRA_DIST += \
	tests/engine/fuzz/body.mjs \
	tests/engine/fuzz/calls.mjs \
	tests/engine/fuzz/control.mjs \
	tests/engine/fuzz/extremes.mjs \
	tests/engine/fuzz/host.mjs \
	tests/engine/fuzz/instructions.mjs \
	tests/engine/fuzz/main.mjs \
	tests/engine/fuzz/memory.mjs \
	tests/engine/fuzz/module.mjs \
	tests/engine/fuzz/numeric.mjs \
	tests/engine/fuzz/programs.mjs \
	tests/engine/fuzz/random.mjs \
	tests/engine/fuzz/reduce.mjs \
	tests/engine/fuzz/reference.mjs \
	tests/engine/fuzz/replay.mjs \
	tests/engine/fuzz/script.mjs \
	tests/engine/fuzz/simd.mjs \
	tests/engine/fuzz/tables.mjs \
	tests/engine/fuzz/values.mjs \
	tests/engine/fuzz/variables.mjs \
	tests/engine/fuzz/vectors.mjs \
	tests/engine/test_extremes.py \
	tests/engine/test_fuzz.py
