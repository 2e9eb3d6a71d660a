// Compares the engine with Node.js on random programs. See docs/testing.md.
import { generate } from "./programs.mjs";
import { Random, times } from "./random.mjs";
import { reduce } from "./reduce.mjs";
import { HANG, MODES, findFailure, report } from "./replay.mjs";
import { Script } from "./script.mjs";

const SEEDS_PER_PROCESS = 10;
const HANG_WHILE_REDUCING_MS = 2000;

function record(seed, play = generate(new Random(seed))) {
  const script = new Script(seed);
  play(script);
  return Object.assign(script, { play });
}

function reportReduced({ script: { seed, play, modules }, mode, actual }) {
  const timeout = actual === HANG ? HANG_WHILE_REDUCING_MS : undefined;
  const stillFails = () => findFailure([record(seed, play)], [mode], timeout);
  reduce(modules, stillFails);
  const reduced = stillFails();
  if (reduced) report("reduced", reduced);
  else console.log("not reduced: it fails only at times, or only after the seeds before it");
}

function main() {
  const match = /^(--reduce )?(\d+)(?:-(\d+))?$/.exec(process.argv.slice(2).join(" ")) ?? [];
  const [reduces, first, last] = [match[1], Number(match[2]), Number(match[3] ?? match[2])];
  if (!(first <= last)) {
    console.error("usage: node main.mjs [--reduce] SEED[-SEED]");
    return 2;
  }

  let answers = 0;
  for (let seed = first; seed <= last; seed += SEEDS_PER_PROCESS) {
    const scripts = times(Math.min(SEEDS_PER_PROCESS, last - seed + 1), i => record(seed + i));
    const failure = findFailure(scripts);
    if (failure) {
      report(`seed ${failure.script.seed} fails`, failure);
      if (reduces) reportReduced(failure);
      return 1;
    }
    for (const script of scripts) answers += script.steps.length;
  }
  console.log(`seeds ${first}-${last}: ${answers} answers agree in each of ${MODES.length} modes`);
  return 0;
}

process.exitCode = main();
