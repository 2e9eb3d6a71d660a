CLI_TESTS = \
	tests/cli/test_compile.py \
	tests/cli/test_reader.py \
	tests/cli/test_record.py \
	tests/cli/test_report.py \
	tests/cli/test_run.py \
	tests/cli/test_usage.py
TESTS += $(CLI_TESTS)
check_DATA += examples/duplicates.wasm tests/cli/program.wasm
EXTRA_DIST += $(CLI_TESTS) tests/cli/harness.py tests/cli/pprof.py tests/cli/program.c
