FRAMES_TESTS = tests/frames/test_stepping
check_PROGRAMS += $(FRAMES_TESTS)
TESTS += $(FRAMES_TESTS)
check_DATA += tests/frames/library.wasm tests/frames/stepping.wasm
EXTRA_DIST += tests/frames/library.wat tests/frames/stepping.wat

tests_frames_test_stepping_SOURCES = $(API_HARNESS) \
	tests/frames/compare.c tests/frames/compare.h \
	tests/frames/coverage.c tests/frames/coverage.h \
	tests/frames/guest.c tests/frames/guest.h \
	tests/frames/scenarios.c tests/frames/scenarios.h \
	tests/frames/shadow.c tests/frames/shadow.h \
	tests/frames/stepper.h \
	tests/frames/test_stepping.c
tests_frames_test_stepping_LDADD = $(API_TEST_LIBS) $(DISASM_LIBS)

if X64
tests_frames_test_stepping_SOURCES += tests/frames/x64/stepper.c
endif
