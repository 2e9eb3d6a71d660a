"""How wasmtrail report takes files that are cut, damaged, foreign or too large."""

import gzip
import random
from itertools import accumulate

from harness import CommandTest, leb, parse_folded
from pprof import Writer, field, fields, packed, recording


class Reader(CommandTest):
    def setUp(self):
        super().setUp()
        writer = Writer()
        self.messages = [writer.head(), writer.sample(["main", "a"], 1),
                         writer.sample(["main", "b"], 2), writer.summary()]
        self.members = [gzip.compress(message, mtime=0) for message in self.messages]
        self.plain, self.gzipped = b"".join(self.messages), b"".join(self.members)
        self.after = [None, {}, {"main;a": 1}, *[{"main;a": 1, "main;b": 2}] * 2]

    def read(self, data):
        result = self.wasmtrail("report", "--format=folded", "-i", self.file("p", data))
        return parse_folded(result.stdout), result.stderr

    def refuse(self, data, pattern):
        self.assert_refused(["report", "-i", self.file("p", data)], 1, f"p: .*{pattern}")

    def test_any_packaging(self):
        in_pieces = b"".join(gzip.compress(bytes([byte])) for byte in self.plain)
        for data in self.gzipped, self.plain, gzip.compress(self.plain), in_pieces:
            self.assertEqual(self.read(data), (self.after[-1], ""))

    def test_standard_input(self):
        with open(self.dir / self.file("p", self.gzipped), "rb") as stdin:
            out = self.wasmtrail("report", "-i", "-", "--format", "folded", stdin=stdin).stdout
        self.assertEqual(parse_folded(out), self.after[-1])

    def test_a_cut_at_any_byte_keeps_the_whole_members(self):
        ends = list(accumulate(map(len, self.members)))
        for size in range(1, len(self.gzipped)):
            with self.subTest(size):
                whole = sum(end <= size for end in ends)
                if whole == 0:
                    self.refuse(self.gzipped[:size], "cut short")
                    continue
                stacks, err = self.read(self.gzipped[:size])
                self.assertEqual(stacks, self.after[whole])
                self.assertIn(f"cut short; only its first {ends[whole - 1]} bytes", err)

    def test_a_plain_file_that_is_cut(self):
        ends = list(accumulate(map(len, self.messages)))
        for size in range(ends[0], len(self.plain)):
            stacks, err = self.read(self.plain[:size])
            self.assertEqual(stacks, self.after[sum(end <= size for end in ends)])
            self.assertIn("cut short", err)

    def test_the_header_tells_of_a_cut(self):
        self.file("p", b"".join(self.members[:2]))
        self.assertIn("1 sample (incomplete", self.wasmtrail("report", "-i", "p").stdout)

    def test_a_damaged_member_leaves_no_trace(self):
        wrong_checksum = self.members[2][:-8] + bytes(4) + self.members[2][-4:]
        undefined = gzip.compress(field(2, fields({1: packed([99]), 2: packed([1, 1])})))
        absurd = gzip.compress(field(4, field(1, 2**40)) + bytes(100_000))[:-8] + bytes(8)
        for bad in wrong_checksum, bytes(100), gzip.compress(b"\xff" * 20), undefined, absurd:
            stacks, err = self.read(b"".join(self.members[:2]) + bad + self.members[3])
            self.assertEqual(stacks, {"main;a": 1})
            self.assertIn("is damaged", err)

    def test_files_that_are_no_recording(self):
        self.refuse(b"", "is empty")
        self.refuse(b"\0asm\1\0\0\0", "is a module")
        for text in b"main;a 1\n", b'{"nodes": []}\r\n', b"PERFILE2h\0\0\0\0", bytes(99):
            self.refuse(text, "not a recording")
            self.refuse(gzip.compress(text), "not a recording")
        self.refuse(self.gzipped * 2, "several recordings")
        self.refuse(Writer().head("space", "bytes"), "not of samples and their time")
        self.assert_refused(["report", "-i", "."], 1, "Is a directory")
        self.assert_refused(["report"], 1, r"wasmtrail\.pb\.gz: .*No such file")

    def test_values_out_of_range(self):
        for values in [[1, -1]], [[1, 2**63 - 1]] * 3, [[1]]:
            self.refuse(Writer().head() + b"".join(field(2, field(2, packed(v))) for v in values),
                        "not a recording .*sample")

    def test_a_profile_that_defines_its_entries_last(self):
        """As Go writes them, with an inlined frame, and long enough to be read in parts."""
        def sample(*ids):
            return field(2, fields({1: packed(ids), 2: packed([1, 1000])}))
        strings = b"", b"samples", b"count", b"cpu", b"nanoseconds", b"outer", b"inlined"
        data = b"".join([
            field(1, fields({1: 1, 2: 2})), field(1, fields({1: 3, 2: 4})),
            sample(9) * 20_000, sample(), sample(2, 9), field(4, field(1, 2)),
            field(4, field(1, 9) + field(4, field(1, 2)) + field(4, field(1, 1))),
            field(5, fields({1: 1, 2: 5})), field(5, fields({1: 2, 2: 6})),
            *[field(6, text) for text in strings]])
        expected = {"outer;inlined": 20_000, "[unknown]": 1, "outer;inlined;[unknown]": 1}
        for packaged in data, gzip.compress(data):
            self.assertEqual(self.read(packaged), (expected, ""))

    def test_limits(self):
        head = self.messages[0]
        self.refuse(head + field(4, field(1, 2**40)), "limit is 16777216")
        self.refuse(head + leb(6 << 3 | 2) + leb(2**63), "limit of 16 MiB")
        self.refuse(head + field(4, field(1, 1) + field(4, b"") * 257), "inlined frames")
        writer = Writer()
        writer.text("x" * 2**20)
        self.refuse(gzip.compress(writer.head()) + gzip.compress(field(6, b"x" * 2**20)) * 256,
                    "limit of 256 MiB")
        self.refuse(self.members[0] + gzip.compress(field(500, bytes(2**12)) * 256) * 2048,
                    "limit of 2048 MiB, decompressed")

    def test_random_damage_never_crashes(self):
        chance = random.Random(2)
        sound = recording([(chance.choices("abc", k=4), 2, i % 3) for i in range(12)])
        for _ in range(300):
            data = bytearray(sound)
            for _ in range(chance.randint(1, 3)):
                data[chance.randrange(len(data))] = chance.choice([0, 1, 2, 9, 127, 128, 255])
            process = self.start("report", "-i", self.file("p", data), "--format",
                                 chance.choice(["text", "tree", "folded"]))
            _, err = process.communicate()
            self.assertIn(process.returncode, (0, 1), data)
            self.assertRegex(err, r"\A(wasmtrail: p: .*\n)?(wasmtrail: note: .*\n)?\Z")
