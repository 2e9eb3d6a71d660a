// Runs a WASI command on Node.js, as ../timed-run.c does on wasmtrail.
// usage: node [V8 FLAG...] run.mjs DATA MODULE.wasm [ARG...]
// The guest sees DATA as /data and DATA/share as /share. Times go to standard error as JSON.
import { readFileSync, writeSync } from "node:fs";
import { basename, join } from "node:path";
import { WASI } from "node:wasi";

const [data, path, ...args] = process.argv.slice(2);
const wasi = new WASI({
  version: "preview1",
  args: [basename(path), ...args],
  preopens: { "/data": data, "/share": join(data, "share") },
});

const seconds = {};
function timed(phase, work) {
  const start = performance.now();
  const result = work();
  seconds[phase] = (performance.now() - start) / 1000;
  return result;
}

const bytes = readFileSync(path);
const module = timed("compile", () => new WebAssembly.Module(bytes));
const imports = wasi.getImportObject();
const instance = timed("instantiate", () => new WebAssembly.Instance(module, imports));
process.exitCode = timed("execute", () => wasi.start(instance));
writeSync(2, `${JSON.stringify(seconds)}\n`);
