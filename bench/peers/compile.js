// Times one compilation, validation included, on Node.js or in SpiderMonkey's shell.
// usage: (node | js102) [FLAG...] compile.js MODULE.wasm
/* global os, scriptArgs */
const bytes = typeof process === "undefined"
  ? os.file.readFile(scriptArgs[0], "binary")
  : require("node:fs").readFileSync(process.argv[2]);
const start = performance.now();
new WebAssembly.Module(bytes);
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000 }));
