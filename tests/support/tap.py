"""Runs the unittest cases of one file and reports them as TAP. Usage: tap.py FILE [NAME...]"""

import importlib
import sys
import unittest
from pathlib import Path


def cases(suite):
    for item in suite:
        yield from cases(item) if isinstance(item, unittest.TestSuite) else [item]


def main():
    path, *wanted = sys.argv[1:]
    sys.path.insert(0, str(Path(path).resolve().parent))
    suite = unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(Path(path).stem))
    chosen = [case for case in cases(suite) if not wanted or any(w in case.id() for w in wanted)]
    print(f"1..{len(chosen)}")
    for number, case in enumerate(chosen, 1):
        result = unittest.TestResult()
        unittest.TestSuite([case]).run(result)
        skip = f" # SKIP {result.skipped[0][1]}" if result.skipped and result.wasSuccessful() else ""
        print(f"{'ok' if result.wasSuccessful() else 'not ok'} {number} - {case.id()}{skip}")
        for test, trace in result.errors + result.failures:
            print("\n".join(f"# {line}" for line in f"{test}\n{trace}".splitlines()))
        sys.stdout.flush()


main()
