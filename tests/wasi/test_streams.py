"""Standard streams, and calls that block while signals arrive."""

import os
import socket
import subprocess
import time
import tty

from built import PATIENCE
from harness import SAMPLED, GuestTest

LARGE = (bytes(range(251)) * 12_000)[:3_000_000]


def let_it_block():
    """On a slow machine the guest may not have blocked yet, which only makes a test weaker."""
    time.sleep(0.1)


class StreamTest(GuestTest):
    def listener(self):
        listener = self.enterContext(socket.socket(socket.AF_UNIX))
        listener.bind(bytes(self.root / "socket"))
        listener.listen()
        return listener

    def await_ready(self, process):
        self.assertEqual(process.stdout.readline(), b"ready\n")
        let_it_block()


class Stdio(StreamTest):
    def test_guest_cannot_harm_the_streams_of_the_host(self):
        self.finish(self.start("streams.abuse_stdio"), status=7, errors=b"host: exit 7\n")
        self.assertEqual((self.root / "errors").read_text(), "redirected")

    def test_directory_as_input_gives_no_access(self):
        directory = os.open(self.root, os.O_RDONLY)
        self.addCleanup(os.close, directory)
        self.run_guest("streams.input_is_no_way_in", stdin=directory, root=False)

    def test_closed_input_is_empty(self):
        output = self.run_guest("streams.copy_once", preexec_fn=lambda: os.close(0))
        self.assertEqual(output, b"ready\n")

    def test_isatty(self):
        _, terminal = (self.enterContext(open(fd, "rb")) for fd in os.openpty())
        for stdin, answer in (terminal, b"1"), (subprocess.DEVNULL, b"0"), (subprocess.PIPE, b"0"):
            self.assertEqual(self.run_guest("streams.isatty", stdin=stdin), answer)

    def test_broken_output_ends_the_guest_but_not_the_host(self):
        for guest in "streams.print_for_ever", "streams.write_large":
            reader, writer = self.pipe()
            process = self.start(guest, stdout=writer)
            reader.read(1)
            reader.close()
            self.finish(process, status=141, errors=b"host: exit 141\n")

    def test_guest_sees_its_own_pipe_fill_and_break(self):
        os.mkfifo(self.root / "fifo")
        self.run_guest("streams.own_fifo")

    def test_datagram_is_cut(self):
        stdin, peer = map(self.enterContext, socket.socketpair(type=socket.SOCK_DGRAM))
        peer.send(b"long")
        self.run_guest("streams.datagram_is_cut", stdin=stdin)


class Sampled(StreamTest):
    def start(self, guest, **settings):
        return super().start(guest, options=SAMPLED, **settings)

    def check_large_write(self, reader, writer, guest="streams.write_large"):
        process = self.start(guest, stdout=writer)
        writer.close()
        received = bytearray(reader.read(1))
        let_it_block()
        while len(received) < len(LARGE) and (piece := reader.read(50_000)):
            received += piece
        self.finish(process)
        self.assertTrue(received == LARGE)

    def test_write_to_a_pipe_is_whole(self):
        self.check_large_write(*self.pipe())

    def test_write_to_a_socket_is_whole(self):
        ends = (open(end.detach(), "r+b", buffering=0) for end in socket.socketpair())
        self.check_large_write(*map(self.enterContext, ends))

    def test_write_to_a_terminal_is_whole(self):
        screen, terminal = (self.enterContext(open(fd, "r+b", buffering=0)) for fd in os.openpty())
        tty.setraw(terminal)
        self.check_large_write(screen, terminal)

    def test_output_blocks_whatever_its_flags(self):
        for guest in "streams.write_large", "streams.write_large_without_blocking":
            reader, writer = self.pipe()
            os.set_blocking(writer.fileno(), False)
            self.check_large_write(reader, writer, guest)

    def test_input_blocks_as_the_guest_wishes(self):
        for guest in "streams.copy_once", "streams.input_without_blocking":
            for host_blocks in True, False:
                reader, writer = self.pipe()
                os.set_blocking(reader.fileno(), host_blocks)
                process = self.start(guest, stdin=reader)
                self.await_ready(process)
                writer.write(b"late")
                self.assertEqual(self.finish(process), b"late")

    def test_open_waits_for_a_fifo(self):
        os.mkfifo(self.root / "fifo")
        process = self.start("streams.copy_from_fifo")
        let_it_block()
        with open(self.root / "fifo", "r+b", buffering=0) as fifo:
            fifo.write(b"late")
            self.assertEqual(self.finish(process), b"late")

    def test_devices_read_whole(self):
        self.root = "/dev"
        self.run_guest("streams.devices_read_whole")

    def test_random_fills_a_large_buffer(self):
        self.run_guest("process.random_fills_a_large_buffer")

    def test_sleeps_are_never_short(self):
        self.run_guest("process.sleeps_are_never_short", stdin=self.pipe()[0])

    def test_poll_follows_a_pipe(self):
        process = self.start("process.poll_follows_a_pipe")
        self.await_ready(process)
        process.stdin.write(b"abc\n")
        self.assertEqual(process.stdout.readline(), b"abc\n")
        self.finish(process)

    def test_serve(self):
        listener = self.listener()
        process = self.start("streams.serve", stdin=listener)
        self.await_ready(process)
        with socket.socket(socket.AF_UNIX) as client:
            client.settimeout(PATIENCE)
            client.connect(listener.getsockname())
            client.send(b"he")
            let_it_block()
            client.send(b"llo")
            self.assertEqual((client.recv(9), client.recv(9)), (b"hello", b""))
        self.finish(process)


class Interrupted(StreamTest):
    def check_stops(self, guest, **streams):
        for sampling in [], SAMPLED:
            process = self.start(guest, options=["-i", "50", *sampling], **streams)
            self.finish(process, errors=b"host: interrupted\n")

    def test_sleep(self):
        self.check_stops("process.sleep_for_ever")

    def test_read(self):
        reader, _ = self.pipe()
        for blocks in True, False:
            os.set_blocking(reader.fileno(), blocks)
            self.check_stops("streams.copy_once", stdin=reader)

    def test_write(self):
        self.check_stops("streams.write_large", stdout=self.pipe()[1])

    def test_open(self):
        os.mkfifo(self.root / "fifo")
        self.check_stops("streams.copy_from_fifo")

    def test_accept(self):
        self.check_stops("streams.accept_for_ever", stdin=self.listener())
