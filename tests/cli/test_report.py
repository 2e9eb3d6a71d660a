"""What wasmtrail report prints for a sound recording."""

import random
import re
from collections import Counter

from harness import CommandTest
from pprof import IMPORT, NOTE, Frame, Writer, recording

READ = Frame("[import fast] wasi.fd_read", 1, IMPORT)
ROW = r"^ *([\d.]+)% +([\d.]+) +([\d.]+)% +([\d.]+)  (.*)$"


class Report(CommandTest):
    def save(self, samples, name="wasmtrail.pb.gz", **options):
        return self.file(name, recording(samples, **options))

    def rows(self, *args):
        """Each row's label and its two times, in milliseconds."""
        rows = re.findall(ROW, self.wasmtrail("report", *args).stdout, re.M)
        return [(label, float(first), float(second)) for _, first, _, second, label in rows]

    def test_text(self):
        writer = Writer()
        samples = [(["main", "a"], 60), (["main", "b", READ], 25), (["main", "b"], 15)]
        self.file("p", writer.head() + b"".join(writer.sample(*s) for s in samples) +
                  writer.summary(dropped=3, cut=2))
        self.assertEqual(self.wasmtrail("report", "-i", "p").stdout, """\
m.wasm: 0.100 s of CPU time in 100 samples
Clock: test clock, 1000 Hz asked, 1000 Hz achieved; 3 dropped, 2 cut

  Self        ms   Total        ms  Function
 60.0%      60.0   60.0%      60.0  a
 25.0%      25.0   25.0%      25.0  [import fast] wasi.fd_read
 15.0%      15.0   40.0%      40.0  b
  0.0%       0.0  100.0%     100.0  main
""")

    def test_tree(self):
        small = [(["main", f"f{i}"], 2) for i in range(5)]
        self.save([(["main", "b", READ], 250), (["main", "a"], 600), (["main", "b"], 139),
                   (["main", "a", "rare"], 1), *small])
        self.assertEqual(self.rows("--format", "tree"), [
            ("main", 1000, 0), ("  a", 601, 600), ("  b", 389, 139),
            ("    " + READ.name, 250, 250), ("  [5 others]", 10, 10)])

    def test_random_recursive_stacks_add_up(self):
        chance = random.Random(1)
        samples = [(chance.choices("abcdefg", k=chance.randint(1, 12)), chance.randint(1, 5),
                    chance.randrange(3)) for _ in range(4000)]
        stacks, own, total = Counter(), Counter(), Counter()
        for stack, count, _ in samples:
            stacks[";".join(stack)] += count
            own[stack[-1]] += count
            total.update(dict.fromkeys(stack, count))
        self.save(samples)
        self.assertEqual(self.folded(), stacks)
        self.assertEqual(sorted(self.rows()), [(f, own[f], total[f]) for f in "abcdefg"])

    def test_the_tree_folds_recursion(self):
        self.save([(["main"] + ["fib"] * depth, 1) for depth in range(1, 301)] +
                  [(["main"] + ["even", "odd"] * depth + ["leaf"], 1) for depth in range(1, 201)])
        self.assertEqual(self.rows("--format", "tree"), [
            ("main", 500, 0), ("  fib [recursive]", 300, 300), ("  even", 200, 0),
            ("    odd [recursive]", 200, 0), ("      leaf", 200, 200)])

    def test_a_deep_stack_without_repeats(self):
        stack = [f"f{i}" for i in range(50_000)]
        self.save([(stack + [READ], 3)])
        self.assertEqual(self.folded(), {";".join(stack + [READ.name]): 3})
        self.assertEqual(len(self.rows()), 50_001)
        rows = self.rows("--format", "tree")
        self.assertLess(len(rows), 100)
        self.assertLess(max(len(label) for label, _, _ in rows), 80)
        self.assertEqual(rows[-3:], [("+96 [frames omitted]", 3, 0), ("+96   f49999", 3, 0),
                                     ("+96     " + READ.name, 3, 3)])

    def test_gaps_of_any_size_are_one_row(self):
        gaps = [Frame(f"[{n} frames omitted]", kind=NOTE) for n in (5, 70)]
        self.save([(["a", gap, "b"], 1) for gap in gaps])
        self.assertEqual(self.rows(), [("b", 2, 2), ("a", 0, 2), ("[frames omitted]", 0, 2)])
        self.assertEqual(self.folded(), {f"a;{gap.name};b": 1 for gap in gaps})

    def test_namesakes_stay_apart(self):
        self.save([([Frame("init", 1)], 4), ([Frame("init", 2)], 3), ([Frame("f", 3)], 2),
                   ([Frame("f", 3, module="lib.wasm")], 1)])
        self.assertEqual([label for label, _, _ in self.rows()], [
            "init (m.wasm:wasm-function[1])", "init (m.wasm:wasm-function[2])", "f (m.wasm)",
            "f (lib.wasm)"])

    def test_names_index(self):
        self.save([([Frame("main", 7), Frame("[import] liar", 9), READ], 2)])
        self.assertEqual(self.folded("--names", "index"),
                         {f"wasm-function[7];wasm-function[9];{READ.name}": 2})

    def test_hostile_names_stay_text(self):
        names = {b"a;b": "a;b", b"x 5\ny": r"x 5\x0ay", b"\x1b[2J\r": r"\x1b[2J\x0d",
                 b"\xff\xc3": r"\xff\xc3", b"%s%n": "%s%n", "größe".encode(): "größe"}
        self.save([([Frame(name, module=b"\x1b.wasm")], 1) for name in names])
        self.assertEqual(self.folded(), {label.replace(";", ":"): 1 for label in names.values()})
        for format in "text", "tree":
            self.assertEqual([row[0] for row in self.rows("--format", format)], [*names.values()])
        self.assertTrue(self.wasmtrail("report").stdout.startswith(r"\x1b.wasm: "))

    def test_several_inputs(self):
        self.save([(["main", "a"], 2), (["main", "b"], 1)], "one")
        self.save([([Frame("main", module="elsewhere/m.wasm"), "b"], 4)], "two")
        self.assertEqual(self.folded("-i", "one", "-i", "two"), {"main;a": 2, "main;b": 5})
        self.assertEqual(self.rows("-i", "one", "-i", "two")[-1], ("main", 0, 7))
        self.assertIn("Together: 0.007 s of CPU time in 7 samples",
                      self.wasmtrail("report", "-i", "one", "-i", "two").stdout)

    def test_inputs_at_different_rates_are_weighed_by_time(self):
        self.save([(["slow"], 3)], "one")
        self.save([(["fast"], 10)], "two", period=100_000)
        self.assertEqual(self.rows("-i", "one", "-i", "two"), [("slow", 3, 3), ("fast", 1, 1)])
        self.assertEqual(self.folded("-i", "one", "-i", "two"), {"slow": 30, "fast": 10})

    def test_cpu_and_wall_time_do_not_mix(self):
        self.save([(["a"], 1)], "one")
        self.save([(["a"], 1)], "two", time="wall")
        self.assertIn("of wall time", self.wasmtrail("report", "-i", "two").stdout)
        self.assert_refused(["report", "-i", "one", "-i", "two"], 1, "two: CPU time and wall time")

    def test_the_note_on_go(self):
        self.save([(["a"], 1)], go=True)
        for format in "text", "tree":
            self.assertIn("goroutines", self.wasmtrail("report", "--format", format).stdout)
        result = self.wasmtrail("report", "--format", "folded")
        self.assertEqual(result.stdout, "a 1\n")
        self.assertIn("goroutines", result.stderr)

    def test_no_samples(self):
        self.save([])
        for format in "text", "tree":
            self.assertIn("no samples", self.wasmtrail("report", "--format", format).stdout)
        self.assertEqual(self.folded(), {})

    def test_output_file(self):
        self.save([(["a"], 1)])
        self.file("out", b"something much longer\n")
        self.assertEqual(self.folded("-o", "out"), {})
        self.assertEqual(self.content("out"), b"a 1\n")
        self.assertEqual(self.folded("-o", "-"), {"a": 1})
        self.assert_refused(["report", "-o", "absent/out"], 1, "absent/out: .*No such file")
        self.assert_refused(["report", "-o", "/dev/full"], 1, "No space left")

    def test_a_refused_report_changes_no_file(self):
        (self.dir / "link").symlink_to(self.save([(["a"], 1)]))
        before = self.files()
        self.assert_refused(["report", "-o", "link"], 1, "is also an input")
        self.assert_refused(["report", "-i", "absent", "-o", "link"], 1, "absent: .*No such file")
        self.assertEqual(self.files(), before)
