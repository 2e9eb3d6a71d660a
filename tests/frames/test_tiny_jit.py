"""examples/tiny-jit, which links the frames library and nothing else of ours."""

import subprocess
import unittest

from built import PATIENCE, program

SAMPLES = 50
FUNCTION_STACKS = {"host > [entry] > fib", "host > [entry] > fib > half"}
PLAIN_STACKS = FUNCTION_STACKS | {"host", "host > [entry]"}
PROBE_STACKS = {f"{stack} > [probe]" for stack in FUNCTION_STACKS}
DIVISION = ["#0 [division by zero]", "#1 share, column 5", "#2 [entry]"]


class TinyJit(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        """The output is a list of titles, each with indented lines."""
        output = subprocess.run(program("examples/tiny-jit/tiny-jit"), stdout=subprocess.PIPE,
                                text=True, check=True, timeout=PATIENCE).stdout
        cls.sections = []
        for line in output.splitlines():
            if line.startswith(" "):
                cls.sections[-1][1].append(line.strip())
            else:
                cls.sections.append((line, []))

    def after(self, title):
        return self.sections[[name for name, _ in self.sections].index(title) + 1:]

    def stacks(self, title):
        counts, stacks = zip(*(line.split(" ", 1) for line in dict(self.sections)[title]))
        self.assertEqual(sum(map(int, counts)), SAMPLES)
        return set(stacks)

    def test_functions_compute(self):
        self.assertEqual(self.sections[0], ("fib 20", ["= 6765"]))

    def test_traps_have_backtraces(self):
        recursion = [f"#{i} endless, column 5" for i in range(1, 5)]
        self.assertEqual(self.sections[1:3], [("share 1", DIVISION),
                                              ("endless 0", ["#0 [stack overflow]", *recursion])])

    def test_samples_are_stacks_that_the_program_can_have(self):
        stacks = self.stacks("samples")
        self.assertLessEqual(stacks, PLAIN_STACKS)
        self.assertTrue(stacks & FUNCTION_STACKS)

    def test_samples_reach_through_hooks(self):
        stacks = self.stacks("samples with hooks")
        self.assertLessEqual(stacks, PLAIN_STACKS | PROBE_STACKS)
        self.assertTrue(stacks & PROBE_STACKS)

    def test_hooks_have_values_and_are_left_after_a_trap(self):
        self.assertEqual(self.after("hooks on")[:2], [
            ("share 8",
             ["enter share 8", "enter half 8", "leave half 4", "leave share 26", "= 26"]),
            ("share 1",
             ["enter share 1", "enter half 1", "leave half 0", *DIVISION, "unwind share"]),
        ])

    def test_hooks_can_be_switched_off(self):
        self.assertEqual(self.after("hooks off"), [("share 8", ["= 26"])])
