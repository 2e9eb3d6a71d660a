"""The command lines that make wasmtrail and its peers do the same job."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.measure import Command
from bench.programs import Program

ROOT = Path(__file__).resolve().parent.parent
RUNNERS = ROOT / "bench/peers"

# Each compiles all functions before the run, with one compiler, on the calling thread.
EAGER = ["--no-wasm-lazy-compilation", "--wasm-num-compilation-tasks=0"]
LIFTOFF = ["--liftoff", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering", *EAGER]
TURBOFAN = ["--no-liftoff", *EAGER]


@dataclass(frozen=True)
class Engines:
    build: Path
    corpus: Path
    peers: Path

    @property
    def data(self) -> Path:
        return self.corpus / "data"

    def module(self, program: Program) -> Path:
        return self.corpus / f"{program.name}.wasm"

    def guest(self, engine: Sequence[str | Path], program: Program) -> Command:
        return Command([*engine, *program.args], program.output_sha256)

    def wasmtrail(self, *args: str | Path) -> Command:
        return Command([self.build / "wasmtrail", *args])

    def arm64(self, *args: str | Path) -> Command:
        """The cross build, under qemu-user."""
        return Command([ROOT / "dev", "arm64", "exec", ROOT / "build-arm64/wasmtrail", *args])

    def pprof(self, *args: str | Path) -> Command:
        return Command([self.peers / "bin/go", "tool", "pprof", *args])

    def node(self, *args: str | Path) -> Command:
        return Command([self.peers / "bin/node", "--no-warnings", *args])

    def wasmer(self, *args: str | Path) -> Command:
        return Command([self.peers / "bin/wasmer", *args])

    # These print {"seconds": ...}.

    def wasmtrail_compile(self, module: Path, threads: int) -> Command:
        return self.wasmtrail("compile", "--json", f"--threads={threads}", module)

    def spidermonkey_compile(self, module: Path) -> Command:
        flags = ["--no-threads", "--wasm-compiler=baseline"]
        return Command(["js102", *flags, RUNNERS / "compile.js", module])

    def liftoff_compile(self, module: Path) -> Command:
        return self.node(*LIFTOFF, RUNNERS / "compile.js", module)

    # These end their standard error with {"execute": ...}.

    def timed_run(self, program: Program) -> Command:
        return self.guest(
            [self.build / "bench/timed-run", self.data, self.module(program)], program
        )

    def node_run(
        self, program: Program, flags: Sequence[str], module: Path | None = None
    ) -> Command:
        runner = self.node(*flags, RUNNERS / "run.mjs", self.data, module or self.module(program))
        return self.guest(runner.argv, program)

    # Whole commands, as a user types them.

    def wasmtrail_run(self, program: Program, subcommand: Sequence[str] = ("run",)) -> Command:
        dirs = [f"--dir={self.data}::/data", f"--dir={self.data}/share::/share"]
        return self.guest(self.wasmtrail(*subcommand, *dirs, self.module(program)).argv, program)

    def wasmtrail_record(self, program: Program, hz: int, recording: Path) -> Command:
        return self.wasmtrail_run(program, ["record", "-F", str(hz), "-o", str(recording)])

    def wasmer_run(self, program: Program, compiler: str) -> Command:
        dirs = [f"--volume={self.data}:/data", f"--volume={self.data}/share:/share"]
        runner = self.wasmer("run", f"--{compiler}", "--disable-cache", *dirs, self.module(program))
        return self.guest([*runner.argv, "--"], program)


def v8_profiler(hz: int, profile: Path) -> list[str]:
    """The flags that make node write a .cpuprofile."""
    where = [f"--cpu-prof-dir={profile.parent}", f"--cpu-prof-name={profile.name}"]
    return ["--cpu-prof", f"--cpu-prof-interval={1_000_000 // hz}", *where]
