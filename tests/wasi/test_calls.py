"""Files, descriptors, pointers and the process. The checks themselves are mostly in guests/."""

import os
import socket
import time

from harness import SAMPLED, GuestTest, needs_seccomp


class Files(GuestTest):
    def test_read_write_seek(self):
        self.run_guest("files.read_write_seek")
        self.assertEqual((self.root / "file").read_bytes(), b"aXYdefgh")

    def test_access_modes(self):
        self.run_guest("files.access_modes")

    def test_flags(self):
        self.run_guest("files.flags")

    def test_rights_only_shrink(self):
        self.run_guest("files.rights_only_shrink")

    def test_sizes(self):
        self.run_guest("files.sizes")

    @needs_seccomp
    def test_allocation_ends_though_large_ones_are_always_interrupted(self):
        self.kernel = "slow-fallocate"
        self.run_guest("files.sizes")

    def test_times(self):
        self.run_guest("files.times")
        self.assertEqual((self.root / "file").stat().st_mtime, 1_500_000_000)

    def test_numbering(self):
        self.run_guest("files.numbering")

    def test_listing(self):
        self.run_guest("files.listing", options=SAMPLED)

    def test_seekdir_returns_to_an_entry(self):
        self.run_guest("files.seekdir_returns_to_an_entry")

    def test_readlink_cuts_without_a_terminator(self):
        self.run_guest("files.readlink_cuts_without_a_terminator")

    def test_two_preopens(self):
        second = self.new_directory()
        self.run_guest("files.two_preopens", options=["-d", second])
        self.assertEqual((os.listdir(self.root), os.listdir(second)), (["linked"], ["moved"]))


class Pointers(GuestTest):
    def test_out_of_bounds_has_no_effect(self):
        stdin, _ = map(self.enterContext, socket.socketpair())
        self.run_guest("pointers.out_of_bounds", options=["-e", "A=b"], stdin=stdin)
        self.assertEqual(sorted(os.listdir(self.root)), ["file", "link"])

    def test_odd_paths(self):
        self.run_guest("pointers.odd_paths")
        self.assertEqual(os.listdir(self.root), ["file"])

    def test_edges_of_memory(self):
        self.run_guest("pointers.edges_of_memory")


class Process(GuestTest):
    def test_arguments_and_environment(self):
        output = self.run_guest("process.echo", "", "a b", b"\xff", options=["-eA=1", "-eB="])
        self.assertEqual(output, b"[][a b][\xff]{A=1}{B=}")

    def test_nothing_is_inherited(self):
        self.assertEqual(self.run_guest("process.echo"), b"")
        self.run_guest("process.has_no_files", root=False)

    def test_exit(self):
        self.finish(self.start("process.exit", "42"), status=42, errors=b"host: exit 42\n")

    def test_raise_is_not_supported(self):
        self.run_guest("pointers.raise_is_not_supported")

    def test_clocks(self):
        before = time.time_ns()
        self.assertTrue(before <= int(self.run_guest("process.clocks")) <= time.time_ns())

    def test_tiny_sleeps_end(self):
        self.run_guest("process.tiny_sleeps_end")

    def test_poll_reports_errors_in_events(self):
        self.run_guest("process.poll_reports_errors_in_events")

    def test_poll_finds_a_file_ready(self):
        self.run_guest("process.poll_finds_a_file_ready")

    def test_missing_directory_is_named(self):
        missing = self.root / "missing"
        message = f"host: cannot open directory '{missing}': No such file or directory\n"
        process = self.start("process.echo", options=["-d", missing])
        self.finish(process, status=99, errors=message.encode())
