"""wasmtrail record: what it keeps, and what it must not destroy."""

import fcntl
import os
import resource
import signal
import subprocess
import time

from built import BUILD_DIR
from harness import WASI, CommandTest, parse_folded

OUTPUT = "wasmtrail.pb.gz"


def size_limit(size):
    """Stands in for a disk that fills up."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class RecordTest(CommandTest):
    def assert_recorded(self, name=OUTPUT, stack="[entry];main;work"):
        """A complete recording, with samples in that stack."""
        result = self.wasmtrail("report", "-i", name, "--format", "folded")
        self.assertEqual(result.stderr, "")
        self.assertIn(stack, parse_folded(result.stdout))

    def assert_summarized(self, err):
        self.assertRegex(err, r"Function\n(.*\n)*.*%.*  work\n")


class Endings(RecordTest):
    def test_the_example(self):
        example = BUILD_DIR / "examples/duplicates.wasm"
        result = self.wasmtrail("record", example)
        self.assertRegex(result.stdout, r"\A400000 requests from \d+ visitors.*\n\Z")
        self.assertRegex(result.stderr, r"Function\n.*  (strcmp|find_visitor)\n")
        report = self.wasmtrail("report").stdout
        self.assertTrue(report.startswith(result.stderr.split("\n", 1)[1]))

    def test_each_end_of_the_guest_keeps_the_profile(self):
        for end, status in ("", 0), ("(call $exit (i32.const 3))", 3), ("unreachable", 134):
            name = self.command("(call $work) (call $say)" + end)
            result = self.wasmtrail("record", name, status=status)
            self.assertEqual(result.stdout, "ready\n")
            self.assert_summarized(result.stderr)
            self.assert_recorded()

    def test_timeout(self):
        self.wasmtrail("record", "-F", "10000", "--timeout", "0.5", self.command("(call $spin)"),
                       status=124)
        self.assert_recorded(stack="[entry];main;spin")
        self.assertIn("10000 Hz asked", self.wasmtrail("report").stdout)

    def test_signals_even_if_repeated(self):
        for number in signal.SIGINT, signal.SIGTERM:
            for hang in "(call $spin)", "(call $listen)":
                process = self.start("record", self.command("(call $work) (call $say)" + hang),
                                     preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
                process.stdout.readline()
                process.send_signal(number)
                process.send_signal(number)
                self.assert_summarized(self.finish(process, -number).stderr)
                self.assert_recorded()

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        name = self.command("(call $work) (loop (call $say) (br 0))")
        self.wasmtrail("record", name, stdout=writer, stderr=writer, status=141)
        self.assert_recorded()

    def test_closed_standard_streams(self):
        self.wasmtrail("record", self.command("(call $say) (call $work)"),
                       preexec_fn=lambda: os.closerange(0, 3))
        self.assert_recorded()

    def test_waiting_shows_under_its_import_with_wall(self):
        name = self.command("(call $listen)")
        self.wasmtrail("record", "--wall", "--timeout", "0.5", name, status=124)
        self.assert_recorded(
            stack="[entry];main;listen;[import fast] wasi_snapshot_preview1.fd_read")

    def test_native_frames_surround_the_guest(self):
        name = self.command("(call $listen)")
        self.wasmtrail("record", "--native", "--wall", "--timeout", "0.5", name, status=124)
        self.assertRegex("\n".join(self.folded()),
                         r";record_command;.*\[entry\];main;listen;[^;]*fd_read;\w")

    def test_a_blocked_signal_is_not_inherited(self):
        self.wasmtrail("record", self.command("(call $work)"), preexec_fn=lambda:
                       signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPROF]))
        self.assert_recorded()

    def test_start_functions_and_preloads_are_sampled(self):
        self.module(WASI + '(export "work" (func $work))', "lib.wasm")
        self.module('''(import "lib" "work" (func $work)) (func $early (call $work)) (start $early)
                       (func (export "f") (result i32) (i32.const 1))''')
        result = self.wasmtrail("record", "--preload", "lib=lib.wasm", "--invoke", "f", "m.wasm")
        self.assertEqual(result.stdout, "1\n")
        self.assertRegex(" ".join(self.folded()), r"\[entry\];early;(\[[^;]*;)*work")


class Files(RecordTest):
    def setUp(self):
        super().setUp()
        self.command("(call $say) (call $work)")
        self.file(OUTPUT, b"earlier")
        self.file(OUTPUT + ".old", b"earliest")

    def assert_harmless(self, args, status, pattern, **options):
        before = self.files()
        self.assert_refused(["record", *args], status, pattern, **options)
        self.assertEqual(self.files(), before)

    def test_the_earlier_recording_becomes_old(self):
        (self.dir / OUTPUT).chmod(0o600)
        self.assertIn(f"as {OUTPUT}.old", self.wasmtrail("record", "m.wasm").stderr)
        self.assert_recorded()
        self.assertEqual(self.content(OUTPUT + ".old"), b"earlier")
        self.assertEqual(set(self.files()), {"m.wasm", OUTPUT, OUTPUT + ".old"})
        self.assertEqual((self.dir / OUTPUT).stat().st_mode & 0o777, 0o600)

    def test_failed_runs_delete_no_recording(self):
        self.command("(call $work) unreachable")
        for _ in range(3):
            err = self.wasmtrail("record", "m.wasm", status=134).stderr
            self.assertIn(f"kept the one before that as {OUTPUT}.old.", err)
        kept = [self.content(name) for name in self.files() if name.startswith(OUTPUT)]
        self.assertEqual(len(kept), 5)
        self.assertLessEqual({b"earlier", b"earliest"}, set(kept))

    def test_a_timeout_is_no_failure(self):
        self.wasmtrail("record", "--timeout", "0.05", self.command("(call $spin)"), status=124)
        self.assertEqual(set(self.files()), {"m.wasm", OUTPUT, OUTPUT + ".old"})

    def test_failures_before_the_guest_starts(self):
        self.module('(import "env" "absent" (func)) (func (export "_start"))', "unlinked.wasm")
        self.module("", "library.wasm")
        self.file("empty", b"")
        for output in OUTPUT, "new", "empty":
            for args, status, cause in [
                (["absent.wasm"], 1, "No such file"),
                (["unlinked.wasm"], 1, "absent"),
                (["library.wasm"], 1, "no _start"),
                (["--dir", "absent", "m.wasm"], 1, "No such file"),
                (["--invoke", "absent", "m.wasm"], 2, "no function"),
            ]:
                with self.subTest(output=output, args=args):
                    self.assert_harmless(["-o", output, *args], status, cause)

    def test_unwritable_outputs(self):
        for output, cause in ("absent/p", "No such file"), (".", "Is a directory"), (
                "/dev/full", "No space left"), ("", "No such file"):
            self.assert_harmless(["-o", output, "m.wasm"], 1, f"{output}: .*{cause}")
        self.assert_harmless(["m.wasm"], 1, "File too large", preexec_fn=size_limit(10))

    def test_an_earlier_recording_that_cannot_be_kept(self):
        (self.dir / (self.file("p", b"earlier") + ".old")).mkdir()
        self.assert_harmless(["-o", "p", "m.wasm"], 1, r"cannot keep .* p\.old")

    def test_a_terminal(self):
        for fd in (terminal := os.openpty()):
            self.addCleanup(os.close, fd)
        self.assert_harmless(["-o", "-", "m.wasm"], 1, "is a terminal", stdout=terminal[1])

    def test_a_module_is_never_replaced(self):
        (self.dir / "link").symlink_to("m.wasm")
        self.file("p", b"earlier")
        self.file("p.old", self.content("m.wasm"))
        for args in (["-o", "./m.wasm", "m.wasm"], ["-o", "link", "m.wasm"], ["-o", "p", "p.old"],
                     ["-o", "p.old", "--preload", "lib=p.old", "m.wasm"]):
            self.assert_harmless(args, 1, "would replace the module")

    def test_a_disk_that_fills_up(self):
        result = self.wasmtrail("record", "-F", "10000", "m.wasm", status=1,
                                preexec_fn=size_limit(400))
        self.assertEqual(result.stdout, "ready\n")
        self.assertIn("cannot write the recording: File too large", result.stderr)
        self.assertEqual(self.content(OUTPUT + ".old"), b"earlier")
        self.assertIn("cut short", self.wasmtrail("report").stderr)

    def test_a_killed_process(self):
        process = self.start("record", self.command("(call $say) (call $spin)"))
        process.stdout.readline()
        self.wait_until(lambda: "[entry];main;spin" in self.folded())
        process.kill()
        process.wait()
        result = self.wasmtrail("report")
        self.assertIn("  spin\n", result.stdout)
        self.assertIn("cut short", result.stderr)
        self.assertEqual(self.content(OUTPUT + ".old"), b"earlier")

    def test_a_symbolic_link_is_followed(self):
        (self.dir / "link").symlink_to(OUTPUT)
        self.wasmtrail("record", "-o", "link", "m.wasm")
        self.assertTrue((self.dir / "link").is_symlink())
        self.assert_recorded()
        self.assertEqual(self.content(OUTPUT + ".old"), b"earlier")

    def test_an_empty_file_is_filled_in_place(self):
        self.file(OUTPUT, b"")
        self.wasmtrail("record", "m.wasm")
        self.assert_recorded()
        self.assertEqual(self.content(OUTPUT + ".old"), b"earliest")

    def test_the_null_device_still_gives_a_summary(self):
        result = self.wasmtrail("record", "-o", os.devnull, "m.wasm", stdout=subprocess.DEVNULL)
        self.assert_summarized(result.stderr)
        self.assertNotIn("ready", result.stderr)

    def test_standard_output_holds_the_recording_alone(self):
        for output in "-", "/dev/stdout":
            result = self.wasmtrail("record", "-o", output, "m.wasm", encoding=None)
            self.assertTrue(result.stderr.startswith(b"ready\n"))
            self.assert_summarized(result.stderr.decode())
            self.assert_recorded(self.file("piped", result.stdout))

    def test_standard_output_that_is_appended_to(self):
        with open(self.dir / OUTPUT, "ab") as stdout:
            self.wasmtrail("record", "m.wasm", stdout=stdout)
        self.assert_recorded(self.file("appended", self.content(OUTPUT).removeprefix(b"earlier")))
        self.assertTrue(self.content(OUTPUT).startswith(b"earlier"))

    def test_standard_error_cannot_hold_the_recording(self):
        self.assert_harmless(["-o", "/dev/stderr", "m.wasm"], 1, "is also standard error")

    def test_a_later_signal_ends_a_write_that_is_stuck(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        capacity = fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
        process = self.start("record", "-o", "-", self.command("(call $say) (call $spin)"),
                             stdout=writer)
        process.stderr.readline()
        os.read(reader, capacity)
        filler = subprocess.Popen(["cat", "/dev/zero"], stdout=writer)
        self.addCleanup(filler.wait)
        self.addCleanup(filler.kill)
        time.sleep(0.2)
        self.wait_until(lambda: process.terminate() or process.poll() is not None)
        self.assertEqual(process.returncode, -signal.SIGTERM)
