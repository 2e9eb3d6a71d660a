check_LIBRARIES += tests/encoders/liblisting.a
tests_encoders_liblisting_a_SOURCES = \
	tests/encoders/listing.c tests/encoders/listing.h tests/encoders/vector_uses.h
ENCODER_TEST_LIBS = tests/encoders/liblisting.a $(API_TEST_LIBS) $(DISASM_LIBS)

check_PROGRAMS += $(ENCODER_TESTS)
TESTS += $(ENCODER_TESTS) tests/encoders/test_coverage.py
EXTRA_DIST += tests/encoders/.clang-format tests/encoders/test_coverage.py
ENCODER_TESTS =

if X64
tests_encoders_liblisting_a_SOURCES += tests/encoders/x64/decode.c tests/encoders/x64/operands.h
ENCODER_TESTS += \
	tests/encoders/x64/test_emitters \
	tests/encoders/x64/test_fixups \
	tests/encoders/x64/test_instructions \
	tests/encoders/x64/test_vectors
tests_encoders_x64_test_emitters_LDADD = $(ENCODER_TEST_LIBS)
tests_encoders_x64_test_fixups_LDADD = $(ENCODER_TEST_LIBS)
tests_encoders_x64_test_instructions_LDADD = $(ENCODER_TEST_LIBS)
tests_encoders_x64_test_vectors_LDADD = $(ENCODER_TEST_LIBS)
endif

if ARM64
tests_encoders_liblisting_a_SOURCES += tests/encoders/arm64/decode.c tests/encoders/arm64/operands.h
ENCODER_TESTS += \
	tests/encoders/arm64/test_emitters \
	tests/encoders/arm64/test_fixups \
	tests/encoders/arm64/test_immediates \
	tests/encoders/arm64/test_instructions \
	tests/encoders/arm64/test_vectors
tests_encoders_arm64_test_emitters_LDADD = $(ENCODER_TEST_LIBS)
tests_encoders_arm64_test_fixups_LDADD = $(ENCODER_TEST_LIBS)
tests_encoders_arm64_test_immediates_LDADD = $(ENCODER_TEST_LIBS)
tests_encoders_arm64_test_instructions_LDADD = $(ENCODER_TEST_LIBS)
tests_encoders_arm64_test_vectors_LDADD = $(ENCODER_TEST_LIBS)
endif
