"""The Automake test driver for a .suite file: runs its scripts in each of the engine's modes.

TAP would take a line of output for each of some 60,000 assertions. This counts them in the .trs
file alone. The first mode's assertions are results; each mode adds one result for its pass count.
"""

import argparse
import configparser
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from built import ARCH, BUILD_DIR, PATIENCE, program
from conversion import convert

RUNNER = program("tests/spec-runner")
MODES = {"default": [], "explicit bounds checks": ["--explicit-bounds-checks"]}
if ARCH == "x64":  # ARM64 code uses no optional instruction
    MODES["baseline CPU"] = ["--baseline-cpu"]
TOTALS = re.compile(r"(\d+) passed, (\d+) failed, (\d+) skipped")
FEATURE = re.compile(r"skipped for (.+): (\d+)")
SECONDS_PER_SCRIPT = 2 * PATIENCE


class Report:
    def __init__(self, name, log):
        self.name, self.log, self.results = name, log, Counter()

    def say(self, result, text):
        self.results[result] += 1
        for file in sys.stdout, self.log:
            print(f"{result}: {self.name} - {text}", file=file, flush=True)

    def write(self, path):
        failed = self.results["FAIL"] > 0
        overall = "FAIL" if failed else "PASS" if self.results["PASS"] else "SKIP"
        with open(path, "w") as trs:
            print(f":global-test-result: {overall}", file=trs)
            for field in "recheck", "copy-in-global-log":
                print(f":{field}: {'yes' if failed else 'no'}", file=trs)
            trs.writelines(f":test-result: {result}\n" for result in self.results.elements())


def run_script(command):
    """Each script has a process to itself, so that a crash or a hang costs only that script."""
    return subprocess.run(
        ["timeout", "--foreground", str(SECONDS_PER_SCRIPT), *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )


def tally(process, results, features, log):
    totals = None
    for line in process.stdout.splitlines():
        if feature := FEATURE.fullmatch(line):
            features[feature[1]] += int(feature[2])
        elif match := TOTALS.fullmatch(line):
            totals = dict(zip(("PASS", "FAIL", "SKIP"), map(int, match.groups())))
        else:
            print(line, file=log)
    results.update(totals)
    if not totals or process.returncode != bool(totals["FAIL"]):
        script = process.args[-1]
        print(f"{script}: FAILED: the runner ended with status {process.returncode}", file=log)
        results["FAIL"] += 1


def run_suite(report, scripts, pinned):
    for mode, flags in MODES.items():
        results, features = Counter(), Counter()
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for process in pool.map(run_script, ([*RUNNER, *flags, path] for path in scripts)):
                tally(process, results, features, report.log)
        text = f"{mode}: {results['PASS']} pass, {results['FAIL']} fail, {results['SKIP']} skip"
        if not flags:
            report.results.update(results)
            reasons = ", ".join(f"{name} {count}" for name, count in features.most_common())
            text += f" ({reasons})" if reasons else ""
        if results["PASS"] != pinned:
            text += f", but {pinned} should pass"
        report.say("FAIL" if results["FAIL"] or results["PASS"] != pinned else "PASS", text)


def check(report, suite):
    directory = Path(os.environ["SPEC_DIR"]).resolve() / suite["directory"]
    scripts = sorted(directory.glob("*.wast"))
    if not scripts:
        result = "FAIL" if os.environ.get("CI") == "true" else "SKIP"
        report.say(result, f"no .wast scripts in {directory}: set SPEC_DIR (see docs/testing.md)")
        return
    try:
        converted = convert(scripts, BUILD_DIR / "tests/spec/converted", report.log)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = error if isinstance(error, OSError) else f"{error.cmd[0]} failed"
        report.say("FAIL", f"cannot convert the scripts, which takes node and npm: {cause}")
        return
    run_suite(report, converted, suite.getint("passed"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for option in "--test-name", "--log-file", "--trs-file":
        parser.add_argument(option, required=True)
    args, rest = parser.parse_known_args()
    config = configparser.ConfigParser()
    config.read_string(Path(rest[-1]).read_text())
    with open(args.log_file, "w", buffering=1) as log:
        report = Report(args.test_name, log)
        check(report, config["suite"])
    report.write(args.trs_file)


if __name__ == "__main__":
    main()
