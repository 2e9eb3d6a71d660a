// Generates one function's body from the productions in the files beside this one.
//
// A production takes the Body, and for an expression a type, and gives code or, if it does not
// fit there, nothing. Three rules make every engine agree on a program, and soon:
//
//  - A loop counts to a small bound in a local that nothing else writes. Any other way back, and
//    any call of unknown cost, spends fuel, and is skipped once there is none.
//  - The bits of a float are looked at only through exact().
//  - Code that may trap is rare, since a trap hides all that would have followed.
import * as calls from "./calls.mjs";
import * as control from "./control.mjs";
import {
  Reducible, drop, global, i32, if_, local, operators, ref, selectOf,
} from "./instructions.mjs";
import * as memory from "./memory.mjs";
import { lettersOf } from "./module.mjs";
import * as numeric from "./numeric.mjs";
import { times } from "./random.mjs";
import { integerShapes } from "./simd.mjs";
import * as tables from "./tables.mjs";
import { canonical, foldVector, mixInto, randomBits, toBits } from "./values.mjs";
import * as variables from "./variables.mjs";
import * as vectors from "./vectors.mjs";

const PARTS = [variables, numeric, vectors, memory, tables, control, calls];
const EXPRESSIONS = PARTS.flatMap(part => part.expressions ?? []);
const STATEMENTS = PARTS.flatMap(part => part.statements ?? []);
const CONVERSIONS = operators.filter(({ name }) => /wrap|extend_|convert|_sat_|mote/.test(name));

export const zeros = types => types.map(type => type.zero);

class Body {
  constructor(program, entry, size) {
    const { random } = program;
    this.program = program;
    this.random = random;
    this.entry = entry;
    this.expressions = random.biased(EXPRESSIONS);
    this.statements = random.biased(STATEMENTS);
    this.risk = random.pick([0, 0, 0.01, 0.05]);
    this.makesCalls = random.chance(0.7);

    this.budget = size; // of productions
    this.depth = 0; // of expressions
    this.maxDepth = random.between(2, 6);
    this.repeats = 1; // how often the code being generated may run in one call
    this.cost = 0; // productions that one call may run
    this.labels = [{ types: entry.results }];

    // Many more would overflow the stack of Node.js when a function recurses.
    const count = random.pick([0, 3, 8, 8, 20, 20, 40, 80, 80, 300, random.pick([20, 700])]);
    this.types = [...entry.params, ...program.randomTypes(random.between(count >> 1, count))];
    this.favourites = random.shuffled(this.types.keys());
    this.borrowed = new Set();
    this.pointers = [];
  }

  /** Runs `generate` while some properties have other values. */
  with(changes, generate) {
    const before = Object.keys(changes).map(key => [key, this[key]]);
    Object.assign(this, changes);
    const code = generate();
    Object.assign(this, Object.fromEntries(before));
    return code;
  }

  /** A rare production needs a `boldness` above 1 to trap at all. */
  takesRisk(boldness = 1) {
    return this.random.chance(this.risk * boldness);
  }

  // Locals

  randomType() {
    return this.random.pick(this.program.palette);
  }

  pickLocal(type, isAllowed) {
    const fitting = this.favourites.filter(index => this.types[index] === type && isAllowed(index));
    if (fitting.length) {
      const among = this.random.chance(0.6) ? Math.min(fitting.length, 8) : fitting.length;
      return fitting[this.random.skewed(among)];
    }
    this.favourites.push(this.types.length);
    return this.types.push(type) - 1;
  }

  readable(type) {
    return this.pickLocal(type, () => true);
  }

  writable(type) {
    return this.pickLocal(type, index => !this.borrowed.has(index));
  }

  /** Gives `generate` a local that no other production will write meanwhile. */
  borrow(type, generate) {
    const index = this.writable(type);
    return this.with({ borrowed: new Set([...this.borrowed, index]) }, () => generate(index));
  }

  // Values

  produce(productions, type) {
    this.budget--;
    this.cost += this.repeats;
    for (;;) {
      const code = this.random.pick(productions)(this, type);
      if (code) return code;
    }
  }

  constant(type) {
    if (!type.isReference) return type.withBits(randomBits(this.random, type));
    const isNull = type.name === "externref" || this.random.chance(0.2);
    return isNull ? type.zero : ref.func(this.random.pick(this.program.handlers).index);
  }

  leaf(type) {
    return this.random.chance(0.75) ? local.get(this.readable(type)) : this.constant(type);
  }

  expression(type) {
    const isLeaf = this.budget <= 0 || this.random.below(this.maxDepth) < this.depth;
    this.depth++;
    const code = isLeaf ? this.leaf(type) : this.produce(this.expressions, type);
    this.depth--;
    return new Reducible(code, type.zero);
  }

  values(types) {
    const together = types.length > 1 && this.budget > 0 && this.random.chance(0.15);
    if (!together) return types.map(type => this.expression(type));
    return new Reducible(this.produce([control.structure, calls.callFor], types), zeros(types));
  }

  condition() {
    return new Reducible(numeric.condition(this), i32.zero);
  }

  /** An i32 from 0 to `mask`, which is one less than a power of two. */
  masked(mask) {
    if (this.random.chance(0.2)) return i32.const(this.random.between(0, mask));
    return [this.expression(i32), i32.const(mask), i32.and];
  }

  /** Makes the top value one whose bits every engine agrees on. */
  exact(type) {
    return type.isFloat ? canonical(type, this.writable(type)) : [];
  }

  /** Pops a value into the trace. */
  observe(type) {
    if (type.isVector) {
      const spare = this.writable(type);
      return [local.set(spare), foldVector(local.get(spare)), mixInto(this.program.trace)];
    }
    return [this.exact(type), toBits(type), mixInto(this.program.trace)];
  }

  /** Pops values. */
  consume(types) {
    return [...types].reverse().map(type => {
      if (this.random.chance(0.1)) return drop;
      if (this.random.chance(0.3)) return new Reducible(this.observe(type), drop);
      return local.set(this.writable(type));
    });
  }

  /** Turns the top value into one of another type. */
  convert(from, to) {
    if (from === to) return [];
    if (from.isReference) return [ref.is_null, this.convert(i32, to)];
    if (to.isReference) return [this.consume([from]), this.leaf(to)];
    if (from.isVector) return vectors.extractLane(this.random, to);
    if (to.isVector) return [this.exact(from), vectors.splat(this.random, from)];
    const fitting = CONVERSIONS.filter(({ params, result }) => params[0] === from && result === to);
    return this.random.pick(fitting).code;
  }

  /** Makes one value of the top two, which have one type. */
  combine(type) {
    if (type.isReference) return [this.condition(), selectOf(type)];
    if (type.isVector) return this.random.pick(integerShapes)[this.random.pick(["add", "sub"])];
    return type[this.random.pick(["add", "sub", type.isFloat ? "mul" : "xor"])];
  }

  /** Turns the top values into others, leaving in place those that already fit. */
  adapt(from, to) {
    let kept = 0;
    while (kept < from.length && from[kept] === to[kept]) kept++;
    if (kept === from.length || kept === to.length)
      return [this.consume(from.slice(kept)), this.values(to.slice(kept))];
    return [
      this.consume(from.slice(kept + 1)), this.convert(from[kept], to[kept]),
      this.values(to.slice(kept + 1)),
    ];
  }

  // Statements and labels

  statement() {
    if (this.budget <= 0) return [];
    return new Reducible(this.with({ depth: Math.max(this.depth - 1, 0) }, () =>
      this.produce(this.statements)));
  }

  /** A few statements, which may use up only a share of the budget. */
  sequence(most = 4) {
    const keptBack = Math.max(this.budget >> 2, 0);
    this.budget -= keptBack;
    const code = times(this.random.between(0, most), () => this.statement());
    this.budget += keptBack;
    return code;
  }

  /** A label is {types, isLoop, isSpent}. A spent loop must not be resumed: its count is over. */
  inside(label, generate) {
    return this.with({ labels: [label, ...this.labels] }, generate);
  }

  depthOf(label) {
    return this.labels.indexOf(label);
  }

  labelsLike(types) {
    return this.labels.filter(label =>
      !label.isSpent && lettersOf(label.types) === lettersOf(types));
  }

  /** Runs the generated code while there is fuel. Otherwise the results are zeros. */
  fuelled(results, generate) {
    const { index } = this.program.fuel;
    const then = this.inside({ types: results }, generate);
    return [
      global.get(index), i32.const(1), i32.sub, global.set(index),
      global.get(index), i32.zero, i32.gt_s,
      if_(this.program.blockType([], results), then, results.length ? zeros(results) : null),
    ];
  }
}

export function generateBody(program, entry, size) {
  const body = new Body(program, entry, size);
  const { random } = body;
  const someLocals = () => {
    const share = random.pick([0, 0.3, 0.7, 1]);
    return [...body.types.entries()].filter(() => random.chance(share));
  };

  const code = someLocals().filter(([index]) => index >= entry.params.length)
    .map(([index, type]) => new Reducible([body.leaf(type), local.set(index)]));
  while (body.budget > size / 8) code.push(body.statement());
  code.push(body.values(entry.results));
  for (const [index, type] of someLocals())
    code.push(new Reducible([local.get(index), body.observe(type)]));

  entry.body = new Reducible(code, zeros(entry.results));
  entry.locals = body.types.slice(entry.params.length);
  entry.cost = body.cost;
}
