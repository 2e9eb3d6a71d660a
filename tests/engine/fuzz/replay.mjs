// Runs scripts on our engine, through replay.c, and checks its answers.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const MODES = ["default", "explicit-bounds-checks", "baseline-cpu"];
export const HANG = "a hang";
const PATIENCE_MS = 600_000;

/** EMULATOR holds the words that start a program built for another architecture. */
function replayCommand(mode) {
  const { BUILD_DIR = "build", EMULATOR = "" } = process.env;
  return [...EMULATOR.match(/\S+/g) ?? [], resolve(BUILD_DIR, "tests/engine/fuzz/replay"), mode];
}

const lines = (steps, property) => steps.map(step => `${step[property]}\n`).join("");

/** Writes the scripts' modules to a new directory, and gives its path. */
function writeModules(scripts) {
  const directory = mkdtempSync(join(tmpdir(), "wasmtrail-fuzz-"));
  for (const [file, bytes] of scripts.flatMap(script => [...script.files]))
    writeFileSync(join(directory, file), bytes);
  return directory;
}

const matches = (expected, answer) =>
  answer === expected || new RegExp(`^(?:${expected})$`).test(answer);

function replay(directory, steps, mode, timeout) {
  const [program, ...args] = replayCommand(mode);
  const run = spawnSync(program, args, {
    cwd: directory, input: lines(steps, "command"), encoding: "utf8", maxBuffer: Infinity, timeout,
  });
  if (!run.pid) throw run.error;
  const answers = run.stdout.split("\n").slice(0, -1);
  const wrong = steps.findIndex(({ expected }, i) => !matches(expected, answers[i]));
  if (wrong < 0 && run.status === 0) return null;
  const ending = run.error?.code === "ETIMEDOUT" ? HANG :
    `${run.signal ?? `exit status ${run.status}`} ${run.stderr}`;
  return { ...steps.at(wrong), mode, actual: answers[wrong] ?? ending };
}

/** Gives the first step that goes wrong, as {script, mode, command, expected, actual}, or null. */
export function findFailure(scripts, modes = MODES, timeout = PATIENCE_MS) {
  const steps = scripts.flatMap(script => script.steps.map(step => ({ ...step, script })));
  const directory = writeModules(scripts);
  try {
    return modes.reduce((found, mode) => found ?? replay(directory, steps, mode, timeout), null);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** Prints a failure, and keeps the files that show it again. */
export function report(title, { script, mode, command, expected, actual }) {
  const directory = writeModules([script]);
  writeFileSync(join(directory, "script"), lines(script.steps, "command"));
  writeFileSync(join(directory, "expected"), lines(script.steps, "expected"));
  console.log(`${title}: ${command}\n  expected ${expected}\n  got      ${actual}`);
  console.log(`  cd ${directory} && ${replayCommand(mode).join(" ")} <script`);
}
