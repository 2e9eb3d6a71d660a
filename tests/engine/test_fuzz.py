"""Compares the engine with Node.js on random programs, and tests the comparison itself."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

MAIN = Path(__file__).with_name("fuzz") / "main.mjs"


def fuzz(*args, **variables):
    return subprocess.run(["node", MAIN, *args], env=os.environ | variables, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


@unittest.skipUnless(shutil.which("node"), "no Node.js")
class RandomPrograms(unittest.TestCase):
    def test_agree_with_node(self):
        run = fuzz("1-100" if os.environ.get("EMULATOR") else "1-400")
        self.assertEqual(run.returncode, 0, run.stdout)

    def fuzz_faulty(self, fault, *args):
        """Runs on an engine whose answers pass through the shell command `fault`."""
        scratch = self.enterContext(tempfile.TemporaryDirectory())
        wrapper = Path(scratch, "faulty.sh")
        wrapper.write_text(f'{os.environ.get("EMULATOR", "")} "$@" | {fault}')
        run = fuzz(*args, EMULATOR=f"sh {wrapper}", TMPDIR=scratch)
        self.assertEqual(run.returncode, 1, run.stdout)
        return run.stdout

    def test_a_crash_after_the_last_answer_is_found(self):
        output = self.fuzz_faulty("cat; kill -KILL $$", "1")
        self.assertRegex(output, "got +SIGKILL")

    def test_a_wrong_answer_is_found_and_reduced(self):
        output = self.fuzz_faulty("sed 's/^trap: .* at/trap: other at/'", "--reduce", "1-100")
        self.assertRegex(output, r"reduced: call .*\n +expected trap: .*\n +got +trap: other")
        whole, reduced = (sum(module.stat().st_size for module in Path(directory).glob("*.wasm"))
                          for directory in re.findall(r"cd (.+) &&", output))
        self.assertLess(reduced, whole)
