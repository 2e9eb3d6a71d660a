"""ARM64 kernels have pages of 4, 16 or 64 KiB. This runs other tests again with the larger two."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

from built import EMULATOR, program

TESTS = Path(os.environ["SOURCE_DIR"], "tests")


@unittest.skipUnless(EMULATOR, "only an emulator can change the page size")
class Pages16K(unittest.TestCase):
    size = 16384

    def output(self, *command):
        """qemu-user takes QEMU_PAGESIZE as its -p."""
        result = subprocess.run(command, env=os.environ | {"QEMU_PAGESIZE": str(self.size)},
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout

    def assert_passes(self, *command):
        tap = self.output(*command)
        self.assertRegex(tap, r"(?m)^ok ")
        self.assertNotRegex(tap, r"(?m)^not ok ", tap)

    def assert_cases_pass(self, file, *names):
        self.assert_passes(sys.executable, "-B", TESTS / "support/tap.py", TESTS / file, *names)

    def test_programs_see_the_size(self):
        self.assertEqual(int(self.output(*program("tests/pages/page_size"))), self.size)

    def test_calls_traps_and_growth(self):
        self.assert_passes("bash", TESTS / "support/cmocka.sh", *program("tests/api/test_call"))

    def test_wasi(self):
        self.assert_cases_pass("wasi/test_calls.py", "Pointers")

    def test_command_line(self):
        self.assert_cases_pass("cli/test_run.py", "stack_overflow")
        self.assert_cases_pass("cli/test_record.py", "closed_standard_streams")


class Pages64K(Pages16K):
    size = 65536
