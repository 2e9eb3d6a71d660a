"""Runs wasmtrail as a user would, in a directory of each test's own."""

import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from built import BUILD_DIR, PATIENCE, program

PROGRAM = str(BUILD_DIR / "tests/cli/program.wasm")

# say() writes "ready\n" to standard output; listen() reads standard input.
WASI = """
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\\10\\00\\00\\00\\06\\00\\00\\00")
  (data (i32.const 16) "ready\\n")
  (func $say (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))
  (func $listen (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8))))
  (func $spin (loop (br 0)))
  (func $work (local $i i32)
    (loop (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1)))
                           (i32.const 200000000)))))
"""


def leb(number):
    number &= 2**64 - 1
    out = bytearray()
    while number > 0x7F:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes(out + bytes([number]))


def sized(data):
    return leb(len(data)) + data


def name_section(names):
    """Names functions 0, 1 and so on with any bytes, which the text format cannot."""
    entries = b"".join(leb(index) + sized(name) for index, name in enumerate(names))
    return b"\0" + sized(sized(b"name") + b"\1" + sized(leb(len(names)) + entries))


def parse_folded(text):
    stacks = {}
    for line in text.split("\n")[:-1]:
        stack, count = line.rsplit(" ", 1)
        stacks[stack] = stacks.get(stack, 0) + int(count)
    return stacks


class CommandTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.dir = Path(directory.name)

    def file(self, name, content):
        (self.dir / name).write_bytes(content)
        return name

    def content(self, name):
        return (self.dir / name).read_bytes()

    def files(self):
        return {path.name: path.read_bytes() for path in self.dir.iterdir() if path.is_file()}

    def module(self, fields, name="m.wasm", names=None):
        options = ["--debug-names"] if names is None else []
        subprocess.run(["wat2wasm", *options, "-", "-o", self.dir / name],
                       input=f"(module {fields})", text=True, check=True)
        return self.file(name, self.content(name) + (name_section(names) if names else b""))

    def command(self, body):
        return self.module(f'{WASI} (func $main (export "_start") {body})')

    def start(self, *args, **options):
        """Standard input stays open and silent. Output must be valid UTF-8."""
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen([*program("wasmtrail"), *args], cwd=self.dir,
                                   **{"encoding": "utf-8", **pipes, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status=0):
        silence, process.stdin = process.stdin, None
        out, err = process.communicate(timeout=PATIENCE)
        process.stdin = silence
        self.assertEqual(process.returncode, status, err)
        return subprocess.CompletedProcess(process.args, status, out, err)

    def wasmtrail(self, *args, status=0, **options):
        return self.finish(self.start(*args, **options), status)

    def assert_refused(self, args, status, pattern, **options):
        """One line that names the cause, and no other output."""
        result = self.wasmtrail(*args, status=status, **options)
        self.assertFalse(result.stdout)
        self.assertRegex(result.stderr, r"\Awasmtrail: [^\n]*\n\Z")
        self.assertRegex(result.stderr, pattern)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def folded(self, *args):
        return parse_folded(self.wasmtrail("report", "--format", "folded", *args).stdout)
