// Sets Node.js up as the engine to compare with.
import { setFlagsFromString } from "node:v8";
import { v128 } from "./instructions.mjs";
import { Module } from "./module.mjs";
import { i32x4 } from "./simd.mjs";

// One tier compiles fastest, and leaves every frame in a backtrace.
setFlagsFromString("--no-wasm-tier-up");
setFlagsFromString("--no-wasm-dynamic-tiering");
Error.stackTraceLimit = 24; // as in replay.c

function knowsRelaxedSimd() {
  const module = new Module();
  const body = [v128.zero, v128.zero, v128.zero, i32x4.relaxed_dot_add_s];
  module.add("functions", { params: [], results: [v128], body });
  return WebAssembly.validate(module.encode());
}

/** Node.js 20 has it behind a flag, but gives wrong results. */
export const HAS_RELAXED_SIMD = knowsRelaxedSimd();
