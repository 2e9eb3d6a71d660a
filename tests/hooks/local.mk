HOOKS_TESTS = tests/hooks/test_hooks tests/hooks/test_stress
check_PROGRAMS += $(HOOKS_TESTS)
TESTS += $(HOOKS_TESTS)
check_DATA += tests/hooks/busy.wasm tests/hooks/guest.wasm
EXTRA_DIST += tests/hooks/busy.wat tests/hooks/guest.wat
tests_hooks_test_hooks_LDADD = $(API_TEST_LIBS)
tests_hooks_test_stress_SOURCES = tests/hooks/test_stress.c tests/hooks/ledger.c tests/hooks/ledger.h
tests_hooks_test_stress_LDADD = tests/api/libharness.a $(PROFILER_LIBS) $(CMOCKA_LIBS)
