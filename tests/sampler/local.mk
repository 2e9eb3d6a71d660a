SAMPLER_TESTS = tests/sampler/test_clocks tests/sampler/test_host tests/sampler/test_labels \
	tests/sampler/test_meter tests/sampler/test_native tests/sampler/test_recording \
	tests/sampler/test_symbols tests/sampler/test_threads
check_PROGRAMS += $(SAMPLER_TESTS)
TESTS += $(SAMPLER_TESTS)
check_DATA += tests/sampler/guest.wasm
EXTRA_DIST += tests/sampler/guest.wat

SAMPLER_HARNESS = tests/sampler/cmocka.h tests/sampler/harness.c tests/sampler/harness.h \
	tests/sampler/worker.c tests/sampler/worker.h
SAMPLER_TEST_LIBS = $(PROFILER_LIBS) $(CMOCKA_LIBS)

tests_sampler_test_clocks_SOURCES = tests/sampler/test_clocks.c tests/sampler/forbid_perf.h \
	$(SAMPLER_HARNESS)
tests_sampler_test_clocks_LDADD = $(SAMPLER_TEST_LIBS)
tests_sampler_test_host_SOURCES = tests/sampler/test_host.c $(SAMPLER_HARNESS)
tests_sampler_test_host_LDADD = $(SAMPLER_TEST_LIBS)
tests_sampler_test_labels_SOURCES = tests/sampler/test_labels.c $(SAMPLER_HARNESS)
tests_sampler_test_labels_LDADD = $(SAMPLER_TEST_LIBS)
tests_sampler_test_meter_LDADD = $(SAMPLER_TEST_LIBS)
tests_sampler_test_native_SOURCES = tests/sampler/test_native.c $(SAMPLER_HARNESS)
tests_sampler_test_native_LDADD = $(SAMPLER_TEST_LIBS)
tests_sampler_test_recording_SOURCES = tests/sampler/test_recording.c $(SAMPLER_HARNESS)
tests_sampler_test_recording_LDADD = $(SAMPLER_TEST_LIBS)
tests_sampler_test_symbols_LDADD = $(SAMPLER_TEST_LIBS)
tests_sampler_test_threads_SOURCES = tests/sampler/test_threads.c $(SAMPLER_HARNESS)
tests_sampler_test_threads_LDADD = $(SAMPLER_TEST_LIBS)
