// Programs that outgrow the reach of branches, displacements and literals. Runs the one named.
import {
  EMPTY, block, br, br_if, br_table, call, call_indirect, drop, f32, f64, funcref, i32, i64, if_,
  local, loop, memory, unreachable, v128,
} from "./instructions.mjs";
import { Module, PAGE, signatureText } from "./module.mjs";
import { Random, times } from "./random.mjs";
import { MODES, findFailure, report } from "./replay.mjs";
import { Script } from "./script.mjs";
import { i64x2 } from "./simd.mjs";
import { foldVector, mix, toBits } from "./values.mjs";

const [KiB, MiB] = [2 ** 10, 2 ** 20];
const MIXED = [i32, v128, f64, i64, f32];

const random = new Random(1);
const mixedTypes = count => times(count, () => random.pick(MIXED));
const words = (...values) => values.map(value => BigInt.asUintN(64, BigInt(value)));
const add = (module, name, params, results, body, locals) =>
  module.add("functions", { name, params, results, body, locals });

/** Starts a module whose functions must come to at least `bytes` of machine code. */
function start(script, module, bytes) {
  const next = add(module, "next", [], [], []);
  script.instantiate("main", module);
  script.expectApart(module.functions[0], next, bytes);
}

function divisions(script) {
  const module = new Module();
  const [a, b, middle, c, d] = times(5, i => local.get(i));
  const entry = add(module, "divide", Array(5).fill(i64), [i64], [
    a, b, i64.div_s,
    times(24_998, i => [middle, i64.div_s, i64.const(i), i64.xor]),
    c, d, i64.div_s, i64.add,
  ]);
  start(script, module, 32 * KiB);
  const least = -(2n ** 63n);
  for (const args of [
    [1e15, 7, 1, 100, -3], [1e15, -1, -1, 5, -1], [-1e15, 3, 2, least, 2], [1, 1, 0, 1, 1],
    [1, 0, 1, 1, 1], [least, -1, 1, 1, 1], [1, 1, 1, 1, 0], [1, 1, 1, least, -1],
  ]) script.call(entry, words(...args));
}

/**
 * A loop around much code. Each round takes 16 bits of `plan`: the low ones choose a branch over
 * the code, and the high ones a branch back. The hash tells which were passed.
 */
const branches = (steps, bytes) => script => {
  const [plan, address, hash, bit, vector] = times(5, i => i);
  const absorb = bits => [bits, local.get(hash), mix, local.set(hash)];
  const mark = () => absorb(i64.const(random.bits(64)));
  const constants = () => [
    absorb([f32.const(random.next() / 7), toBits(f32)]),
    absorb([local.get(bit), f64.convert_i32_u, f64.const(random.next() / 7), f64.add, toBits(f64)]),
    local.get(hash), i64x2.splat, v128.withBits(random.bits(64) << 64n | random.bits(64)),
    i64x2.mul, local.set(vector), absorb(foldVector(local.get(vector))),
  ];
  const field = (at, mask) => [local.get(plan), i64.const(at), i64.shr_u, i32.wrap_i64,
    i32.const(mask), i32.and, local.set(bit), local.get(bit)];
  const conditions = [
    at => [field(at, 1), i32.const(1), i32.ge_s],
    at => [field(at, 1), f64.convert_i32_u, f64.const(0.5), f64.gt],
    at => field(at, 1),
    at => [field(at, 1), i32.const(1), i32.xor, local.tee(bit), i32.eqz],
    at => [local.get(plan), i64.const(1 << at), i64.and, i64.const(0), i64.ne],
    at => [local.get(plan), i32.wrap_i64, i32.const(-1), i32.xor, i32.const(1 << at), i32.and,
      i32.eqz],
  ];
  const eachBranch = first => conditions.map((test, i) => [test(first + i), br_if(0), mark()]);
  const ballast = Array(steps).fill(mark());

  const module = new Module();
  module.add("memories", { min: 1 });
  const entry = add(module, "run", [i64, i32], [i64], [
    loop(EMPTY,
      local.get(plan), i64.const(16), i64.shr_u, local.set(plan),
      absorb([local.get(address), i64.load()]), constants(),
      block(EMPTY, eachBranch(0), block(EMPTY, field(6, 1), br_table([0], 1)), field(7, 1), i32.eqz,
        if_(EMPTY, [constants(), ballast, constants()], mark())),
      constants(), eachBranch(8), block(EMPTY, field(14, 1), br_table([0], 1)),
      field(15, 1), if_(EMPTY, [mark(), br(1)])),
    local.get(hash),
  ], [i64, i32, v128]);
  start(script, module, bytes);
  for (const round of [0, ...times(16, i => 1 << i)])
    script.call(entry, words(BigInt(round) << 16n, 0));
  script.call(entry, words(0x0001_1000_0400_0000n, 0));
  script.call(entry, words(0, PAGE));
};

/**
 * Every seventh is read without being written, where the call before has soiled the stack. Node.js
 * is slow to compile this, so a model stands in for it.
 */
function locals(script) {
  const types = [i64, ...mixedTypes(49_999)];
  const conversions = new Map([
    [i32, [i32.wrap_i64, i64.extend_i32_u]], [i64, [[], []]],
    [f32, [f32.convert_i64_s, i64.trunc_f32_s]], [f64, [f64.convert_i64_s, i64.trunc_f64_s]],
    [v128, [i64x2.splat, i64x2.extracts[0](1)]],
  ]);
  const body = skipped => [
    types.map((type, x) => x % 7 === skipped ? [] :
      [local.get(0), i64.const(x), i64.add, conversions.get(type)[0], local.set(x)]),
    call(2), i64.zero,
    types.map((type, x) =>
      [i64.const(3), i64.mul, local.get(x), conversions.get(type)[1], i64.add]),
  ];
  const model = skipped => base => types.reduce((hash, _, x) =>
    BigInt.asUintN(64, hash * 3n + (x % 7 === skipped ? 0n : base + BigInt(x))), 0n);

  const module = new Module();
  const entries = [1, 2].map(i => add(module, `f${i}`, [i64], [i64], body(i), types.slice(1)));
  start(script, module, 50_000);
  for (const i of [0, 1, 0]) script.call(entries[i], [random.bits(20)], model(i + 1));
}

/** JavaScript cannot pass vectors, so models stand in for Node.js. */
function signatures(script) {
  const params = mixedTypes(1000);
  const results = [...params].reverse();
  const field = signatureText({ params, results });
  const args = params.map((_, x) => local.get(x));

  const module = new Module();
  const host = module.add("functions", { params, results, from: ["callback", field] });
  const reverse = add(module, "reverse", params, results, [...args].reverse());
  const table = module.add("tables", { type: funcref, min: 2 });
  module.addElements([host, reverse], table);
  const callers = [[host, script.host.functions[field]], [reverse, (...all) => all.reverse()]]
    .flatMap(([{ index }, model]) => [
      [`direct${index}`, call(index)],
      [`indirect${index}`, [i32.const(index), call_indirect(module.typeIndex(host), table.index)]],
    ].map(([name, code]) => [add(module, name, params, results, [args, code]), model]));

  script.instantiate("main", module);
  const word = type =>
    type.isFloat ? type.bitsOf(random.next()) : random.bits(Math.min(type.bits, 64));
  for (const [entry, model] of callers) script.call(entry, params.map(word), model);
}

/** Calls with many arguments make much machine code of few bytes. They never run. */
function farCalls(script) {
  const [BALLAST_FUNCTIONS, CALLS] = [64, 300];
  const wide = Array(1000).fill(i64);
  const lastIndex = BALLAST_FUNCTIONS + 2;
  const countDown = (factor, callee) => [
    local.get(0), i32.eqz, if_(i32.code,
      [i32.const(1000), local.get(1), i32.div_u],
      [local.get(0), i32.const(1), i32.sub, local.get(1), call(callee),
        i32.const(factor), i32.mul]),
  ];
  const module = new Module();
  const first = add(module, "first", [i32, i32], [i32], countDown(3, lastIndex));
  const { index } = add(module, "wide", wide, wide, unreachable);
  const body = [wide.map(() => i64.zero), Array(CALLS).fill(call(index)), wide.map(() => drop)];
  times(BALLAST_FUNCTIONS, () => add(module, null, [], [], body));
  const last = add(module, "last", [i32, i32], [i32], countDown(5, first.index));

  script.instantiate("main", module);
  script.expectApart(first, last, 128 * MiB);
  for (const entry of [first, last])
    for (const args of [[1, 7], [4, 7], [3, 0]]) script.call(entry, words(...args));
}

/** A short copy or fill that ends one byte out of bounds must write nothing. */
function overhangs(script) {
  const module = new Module();
  module.add("memories", { min: 1 });
  module.addData(Array(64).fill(0xaa), 0);
  module.addData(Array(64).fill(0x55), PAGE - 64);
  const tail = add(module, "tail", [], Array(8).fill(i64),
    times(8, i => [i32.const(PAGE - 64), i64.load(8 * i)]));
  const writers = [4, 7, 8, 15, 16, 29, 64].flatMap(length => ["copy", "fill"].map(name => [
    add(module, name + length, [i32], [],
      [local.get(0), i32.zero, i32.const(length), memory[name]]),
    PAGE - length + 1,
  ]));
  script.instantiate("main", module);
  for (const [entry, address] of writers) {
    script.call(entry, words(address));
    script.call(tail);
  }
}

const PROGRAMS = {
  divisions,
  branches: branches(3000, 32 * KiB),
  farBranches: branches(60_000, MiB + 64 * KiB),
  locals,
  signatures,
  farCalls,
  overhangs,
};

const [name] = process.argv.slice(2);
const script = new Script(name);
PROGRAMS[name](script);
const failure = findFailure([script], name === "farCalls" ? ["default"] : MODES);
if (failure) report(`${name} fails`, failure);
process.exitCode = failure ? 1 : 0;
