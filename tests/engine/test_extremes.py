"""Runs generated programs that are too large for short branches and displacements."""

import shutil
import subprocess
import unittest
from pathlib import Path

EXTREMES = Path(__file__).with_name("fuzz") / "extremes.mjs"


@unittest.skipUnless(shutil.which("node"), "no Node.js")
class Extremes(unittest.TestCase):
    def check(self, program):
        run = subprocess.run(["node", EXTREMES, program], text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(run.returncode, 0, run.stdout)

    def test_25000_divisions_in_one_function(self):
        self.check("divisions")

    def test_branches_over_32_kib(self):
        self.check("branches")

    def test_branches_over_1_mib(self):
        self.check("farBranches")

    def test_50000_locals(self):
        self.check("locals")

    def test_1000_parameters_and_results(self):
        self.check("signatures")

    def test_calls_over_128_mib(self):
        self.check("farCalls")

    def test_a_copy_or_fill_that_traps_writes_nothing(self):
        self.check("overhangs")
