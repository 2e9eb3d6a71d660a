// Times one kind of call between JavaScript and ../calls.wat, as ../timed-calls.c does for C.
// usage: node [V8 FLAG...] calls.mjs calls.wasm (export | fast | slow)
import { readFileSync } from "node:fs";

const CALLS = 20_000_000;
const [path, kind] = process.argv.slice(2);
const add = (a, b) => a + b;
const module = new WebAssembly.Module(readFileSync(path));
const { exports } = new WebAssembly.Instance(module, { host: { fast: add, slow: add } });

function countInHost(wasmAdd) {
  let sum = 0;
  for (let i = 0; i < CALLS; i++) sum = wasmAdd(sum, 1);
  return sum;
}

const start = performance.now();
const sum = kind === "export" ? countInHost(exports.export) : exports[kind](CALLS);
console.log(JSON.stringify({ nanoseconds: (performance.now() - start) * 1e6 / CALLS }));
process.exitCode = sum === CALLS ? 0 : 1;
