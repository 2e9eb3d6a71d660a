# Also for the tests in tests/frames.
check_LIBRARIES = tests/api/libharness.a
tests_api_libharness_a_SOURCES = \
	tests/api/binary.c tests/api/binary.h \
	tests/api/harness.c tests/api/harness.h
API_TEST_LIBS = tests/api/libharness.a $(ENGINE_LIBS) $(CMOCKA_LIBS)
