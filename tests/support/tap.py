"""Runs the unittest cases of one file and reports them as TAP. Usage: tap.py FILE [NAME...]"""

import importlib
import sys
import unittest
from pathlib import Path


class TapResult(unittest.TestResult):
    """Prints a line for each case, and one for each class or module fixture that does not pass."""

    def __init__(self):
        super().__init__()
        self.count = 0

    def report(self, test):
        self.count += 1
        problems = self.errors + self.failures
        ok = not problems and not self.unexpectedSuccesses
        skip = f" # SKIP {self.skipped[0][1]}" if ok and self.skipped else ""
        print(f"{'ok' if ok else 'not ok'} {self.count} - {test.id()}{skip}")
        for failed, trace in problems:
            print("\n".join(f"# {line}" for line in f"{failed}\n{trace}".splitlines()))
        sys.stdout.flush()
        self.errors, self.failures, self.skipped, self.unexpectedSuccesses = [], [], [], []

    def report_fixture(self, test):
        if not isinstance(test, unittest.TestCase):
            self.report(test)

    def stopTest(self, test):
        self.report(test)

    def addError(self, test, err):
        super().addError(test, err)
        self.report_fixture(test)

    def addSkip(self, test, reason):
        super().addSkip(test, reason)
        self.report_fixture(test)


def main():
    path, *wanted = sys.argv[1:]
    sys.path.insert(0, str(Path(path).resolve().parent))
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{name}*" for name in wanted] or None
    result = TapResult()
    loader.loadTestsFromModule(importlib.import_module(Path(path).stem)).run(result)
    if result.count == 0:
        sys.exit(f"{path}: no test cases")
    print(f"1..{result.count}")


main()
