// A script for replay.c. Each command runs in Node.js as it is added, which gives its answer.
import { Host, fromWord, toWord } from "./host.mjs";
import "./reference.mjs";

/** V8's messages and ours. Some of V8's stand for two traps. */
const TRAPS = [
  [/^unreachable/, "unreachable"],
  [/memory access|data segment/, "out of bounds memory access"],
  [/by zero/, "integer divide by zero"],
  [/divide result/, "integer overflow"],
  [/float unrepresentable/, "integer overflow|invalid conversion to integer"],
  [/null function|signature mismatch/, "uninitialized element|indirect call type mismatch"],
  [/table|element segment/, "out of bounds table access|undefined element"],
];

function trapPattern(error) {
  const known = TRAPS.find(([theirs]) => theirs.test(error.message));
  if (!(error instanceof WebAssembly.RuntimeError) || !known) throw error;
  const frames = [...error.stack.matchAll(/wasm-function\[(\d+)\]:0x(\w+)/g)];
  return `trap: (${known[1]}) at ${frames.map(frame => `${frame[1]}:${frame[2]}`).join(" ")}`;
}

const hex = words => words.map(word => word.toString(16));

export class Script {
  /** Each is {command, expected}; the second is a regular expression for the answer. */
  steps = [];
  files = new Map();
  modules = [];

  constructor(seed) {
    this.seed = seed;
    this.host = new Host();
    this.imports = { callback: this.host.functions, native: this.host.functions };
    this.add("store", "ok");
  }

  add(command, expected) {
    this.steps.push({ command, expected });
  }

  instantiate(name, module) {
    const bytes = module.encode();
    const file = `${this.seed}-${name}.wasm`;
    this.files.set(file, bytes);
    this.modules.push(module);
    for (const { from } of module.functions)
      if (from?.[0] === "callback") this.add(`callback ${from[1]}`, "ok");
    this.add(`instantiate ${name} ${file}`, "ok");
    this.exports = new WebAssembly.Instance(new WebAssembly.Module(bytes), this.imports).exports;
    this.imports[name] = this.exports;
  }

  /** Makes sure that a test is as large as it means to be. */
  expectApart(first, second, bytes) {
    this.add(["apart", ...hex([first.index, second.index, bytes])].join(" "), "ok");
  }

  /** Calls a function of the latest instance with values as bits. `model` may stand in for it. */
  call({ name, params, results }, words = [], model = this.exports[name]) {
    const command = ["call", name, ...hex(words)].join(" ");
    try {
      const returned = model(...params.map((type, i) => fromWord(type, words[i])));
      const values = results.map((type, i) =>
        toWord(type, results.length === 1 ? returned : returned[i]));
      this.add(command, hex([this.host.hash, ...values]).join(" "));
    } catch (error) {
      this.add(command, trapPattern(error));
    }
  }
}
