FRAMES_TESTS = \
	tests/frames/test_code_map \
	tests/frames/test_iterator \
	tests/frames/test_signals \
	tests/frames/test_source_table \
	tests/frames/test_stepping
check_PROGRAMS += $(FRAMES_TESTS)
TESTS += $(FRAMES_TESTS) tests/frames/test_tiny_jit.py
EXTRA_DIST += tests/frames/test_tiny_jit.py
check_DATA += tests/frames/library.wasm tests/frames/stepping.wasm tests/frames/walk.wasm
EXTRA_DIST += tests/frames/library.wat tests/frames/stepping.wat tests/frames/walk.wat

FRAMES_GUEST = tests/frames/guest.c tests/frames/guest.h
FRAMES_STEPPER = tests/frames/stepper.h
FRAMES_WALK = tests/frames/walk.c tests/frames/walk.h

if X64
FRAMES_STEPPER += tests/frames/x64/stepper.c
FRAMES_TESTS += tests/frames/x64/test_jumps
tests_frames_x64_test_jumps_LDADD = $(API_TEST_LIBS) $(DISASM_LIBS)
endif
if ARM64
FRAMES_STEPPER += tests/frames/arm64/stepper.c \
	tests/frames/arm64/decoder.c tests/frames/arm64/decoder.h
endif

tests_frames_test_code_map_SOURCES = tests/frames/test_code_map.c $(FRAMES_STEPPER) $(FRAMES_WALK)
tests_frames_test_code_map_LDADD = $(API_TEST_LIBS) $(DISASM_LIBS)
tests_frames_test_iterator_SOURCES = tests/frames/test_iterator.c $(FRAMES_WALK)
tests_frames_test_iterator_LDADD = $(API_TEST_LIBS)
tests_frames_test_signals_SOURCES = tests/frames/test_signals.c $(FRAMES_GUEST) $(FRAMES_WALK)
tests_frames_test_signals_LDADD = $(API_TEST_LIBS)
tests_frames_test_source_table_LDADD = $(API_TEST_LIBS)
tests_frames_test_stepping_SOURCES = tests/frames/test_stepping.c $(FRAMES_GUEST) $(FRAMES_STEPPER) \
	tests/frames/compare.c tests/frames/compare.h \
	tests/frames/coverage.c tests/frames/coverage.h \
	tests/frames/far.c tests/frames/far.h \
	tests/frames/hooked.c tests/frames/hooked.h tests/hooks/ledger.c tests/hooks/ledger.h \
	tests/frames/scenarios.c tests/frames/scenarios.h \
	tests/frames/shadow.c tests/frames/shadow.h
tests_frames_test_stepping_LDADD = $(API_TEST_LIBS) $(DISASM_LIBS)
