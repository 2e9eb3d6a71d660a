API_HARNESS = tests/api/harness.c tests/api/harness.h
API_TEST_LIBS = $(ENGINE_LIBS) $(CMOCKA_LIBS)
