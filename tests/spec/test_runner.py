"""spec-runner itself: it must fail what is wrong, and skip no more and no less than it has to."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from built import program

RUNNER = program("tests/spec-runner")
# A type section that declares one struct type, which takes GC.
GC_TYPE_SECTION = bytes.fromhex("01 03 01 5f 00")

FUNCTIONS = """(module
  (func (export "f32") (param i32) (result f32) (f32.reinterpret_i32 (local.get 0)))
  (func (export "i64") (param i64) (result i64) (local.get 0))
  (func (export "ref") (param externref) (result externref) (local.get 0))
  (func (export "trap") unreachable))
"""
EXPORTER = """(module $M
  (memory (export "memory") 1)
  (global (export "constant") i32 (i32.const 7))
  (func (export "load") (result i32) (i32.load8_u (i32.const 0))))
(register "M" $M)
"""


class RunnerTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)
        self.script = self.directory / "script.json"

    def expect(self, wast, totals, edit=lambda commands: None):
        """A module named $GC, which must declare no function, is given a feature that we lack."""
        source = self.directory / "script.wast"
        source.write_text(wast)
        subprocess.run(["wast2json", "--no-check", source, "-o", self.script], check=True)
        script = json.loads(self.script.read_text())
        edit(script["commands"])
        self.script.write_text(json.dumps(script))
        for command in script["commands"]:
            if command["type"] == "module" and command.get("name") == "$GC":
                module = self.directory / command["filename"]
                original = module.read_bytes()
                module.write_bytes(original[:8] + GC_TYPE_SECTION + original[8:])
        return self.expect_totals(totals)

    def expect_totals(self, totals):
        result = subprocess.run([*RUNNER, self.script], capture_output=True, text=True)
        last = "{} passed, {} failed, {} skipped".format(*totals)
        self.assertEqual(result.stdout.splitlines()[-1], last, result.stdout)
        self.assertEqual(result.returncode, int(totals[1] > 0))
        return result.stdout

    def test_true_assertions_pass(self):
        wast = """
        (assert_return (invoke "i64" (i64.const -1)) (i64.const -1))
        (assert_return (invoke "f32" (i32.const 0xffc00000)) (f32.const nan:canonical))
        (assert_return (invoke "f32" (i32.const 0x7fc00001)) (f32.const nan:arithmetic))
        (assert_return (invoke "ref" (ref.extern 0)) (ref.extern 0))
        (assert_trap (invoke "trap") "unreachable")
        (assert_invalid (module (func (result i32))) "type mismatch")
        (assert_unlinkable (module (import "spectest" "none" (func))) "unknown import")
        (assert_trap (module (func unreachable) (start 0)) "unreachable")
        """
        self.expect(FUNCTIONS + wast, (8, 0, 0))

    def test_each_false_assertion_fails(self):
        for wast in [
            '(assert_return (invoke "i64" (i64.const 0x100000000)) (i64.const 0))',
            '(assert_return (invoke "i64" (i64.const 1)) (i32.const 1))',
            '(assert_return (invoke "i64" (i64.const 1)))',
            '(assert_return (invoke "f32" (i32.const 0x80000000)) (f32.const 0))',
            '(assert_return (invoke "f32" (i32.const 0x7fc00001)) (f32.const nan:canonical))',
            '(assert_return (invoke "f32" (i32.const 0x7f800001)) (f32.const nan:arithmetic))',
            '(assert_return (invoke "ref" (ref.extern 0)) (ref.null extern))',
            '(assert_return (invoke "trap"))',
            '(assert_trap (invoke "trap") "integer overflow")',
            '(assert_trap (invoke "i64" (i64.const 0)) "unreachable")',
            '(assert_invalid (module) "type mismatch")',
            '(assert_unlinkable (module (func (result i32))) "unknown import")',
            '(assert_unlinkable (module (func unreachable) (start 0)) "unknown import")',
            '(invoke "trap")',
        ]:
            with self.subTest(wast):
                self.assertIn("script.wast:6: ", self.expect(FUNCTIONS + wast, (0, 1, 0)))

    def test_a_broken_module_fails_its_assertions(self):
        wast = '(module (func (export "f") (result i32))) (assert_trap (invoke "f") "unreachable")'
        self.expect(wast, (0, 2, 0))

    def test_an_unknown_command_fails(self):
        self.expect("(module)", (0, 1, 0), lambda commands: commands.append({"type": "assert_x"}))

    def test_an_unreadable_script_fails(self):
        self.assertIn(str(self.script), self.expect_totals((0, 1, 0)))
        for text in "(module)", "{}":
            self.script.write_text(text)
            self.assertIn(str(self.script), self.expect_totals((0, 1, 0)))

    def test_a_refused_module_and_its_importers_are_skipped(self):
        wast = """
        (module $GC (global (export "g") i32 (i32.const 1)))
        (assert_return (get "g") (i32.const 1))
        (register "GC" $GC)
        (module (global (export "g") (import "GC" "g") i32))
        (assert_return (get "g") (i32.const 1))
        (module (global (export "g") (import "spectest" "global_i32") i32))
        (assert_return (get "g") (i32.const 666))
        """
        self.assertRegex(self.expect(wast, (1, 0, 2)), r"skipped for .+: 2\n")

    def test_state_that_a_refused_module_would_have_changed_is_skipped(self):
        wast = """
        (assert_return (invoke $M "load") (i32.const 0))
        (module $GC (import "M" "memory" (memory 1)) (data (i32.const 0) "A"))
        (assert_return (invoke $M "load") (i32.const 65))
        """
        self.expect(EXPORTER + wast, (1, 0, 1))

    def test_state_that_a_refused_module_leaves_alone_is_checked(self):
        wast = """
        (module $GC (import "M" "memory" (memory 1)))
        (module $GC (import "M" "constant" (global i32)) (memory 1) (data (i32.const 0) "A"))
        (assert_return (invoke $M "load") (i32.const 0))
        """
        self.expect(EXPORTER + wast, (1, 0, 0))
