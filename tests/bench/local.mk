TESTS += tests/bench/test_checks.py
check_DATA += tests/bench/calls.wasm
EXTRA_DIST += tests/bench/calls.wat tests/bench/test_checks.py
