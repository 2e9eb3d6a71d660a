"""Runs the cases of the programs in guests/ on the host in host.c."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from built import BUILD_DIR, PATIENCE, program

SAMPLED = ["-s"]
KERNEL = program("tests/wasi/kernel")
needs_seccomp = unittest.skipIf(
    subprocess.run([*KERNEL, "no-openat2", "true"], stderr=subprocess.DEVNULL).returncode == 77,
    "no seccomp filters",
)


class GuestTest(unittest.TestCase):
    kernel = None  # a kind from kernel.c, for a test that needs_seccomp

    def setUp(self):
        self.root = self.new_directory()

    def new_directory(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, guest, *args, options=(), root=True, **streams):
        """Starts `guest`, a "module.case". Streams that are not given are pipes."""
        module, case = guest.split(".")
        command = [*program("tests/wasi/host"), *(["-d", self.root] if root else []), *options]
        command += [BUILD_DIR / f"tests/wasi/guests/{module}.wasm", case, *args]
        if self.kernel:
            command = [*KERNEL, self.kernel, *command]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = self.enterContext(subprocess.Popen(command, bufsize=0, **(pipes | streams)))
        self.addCleanup(process.kill)
        return process

    def finish(self, process, feed=None, status=0, errors=b""):
        """Returns the rest of the standard output."""
        output, found_errors = process.communicate(feed, PATIENCE)
        self.assertEqual((process.returncode, found_errors), (status, errors))
        return output

    def run_guest(self, guest, *args, **settings):
        return self.finish(self.start(guest, *args, **settings))

    def pipe(self):
        """Returns its two ends as files."""
        ends = zip(os.pipe(), ["rb", "wb"])
        return [self.enterContext(open(fd, mode, buffering=0)) for fd, mode in ends]
