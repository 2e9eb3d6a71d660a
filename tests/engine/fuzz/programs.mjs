// Random programs: a module, at times with a library that it imports from, and calls into it.
import { generateBody } from "./body.mjs";
import { NATIVE_SIGNATURES } from "./host.mjs";
import {
  EMPTY, br_if, call, externref, f32, f64, funcref, global, i32, i64, local, loop, memory, table,
  v128, valueTypes,
} from "./instructions.mjs";
import { FLOAT_AREAS, FLOAT_AREA_BYTES, LOW_BYTES, SEGMENT_BYTES } from "./memory.mjs";
import { Module, PAGE, signatureText } from "./module.mjs";
import { times } from "./random.mjs";
import { i64x2 } from "./simd.mjs";
import { TABLE_SIZE } from "./tables.mjs";
import { canonical, foldVector, mix, randomBits, toBits } from "./values.mjs";

/** How many backward branches and calls of unknown cost one call from outside may make. */
const FUEL = 40;

function randomWord(random, type) {
  if (type.isReference) return type === externref ? random.bits(2) : 0n;
  return randomBits(random, type);
}

const hasVectors = ({ params, results }) => [...params, ...results].includes(v128);

/** A module, with all that its functions need to know about it. */
class Program extends Module {
  constructor(random, { library, size }) {
    super();
    this.random = random;
    this.padEvery = random.pick([0, 0, 0, 1, 7]);
    this.hasFloatAreas = library?.hasFloatAreas ?? random.chance(0.4);
    this.palette = random.biased([[6, i32], [3, i64], [2, f32], [2, f64]]);
    this.palette.push(...Array(random.pick([0, 0, 3, 10, 40])).fill(v128));
    if (random.chance(0.4)) this.palette.push(funcref, externref);
    this.signatures = times(random.between(1, 5), () => this.randomSignature());
    this.handlerSignature = library?.handlerSignature ?? this.signatures[0];

    this.addImports(library);
    const own = times(random.between(1, 8), i => {
      const { params, results } = i ? random.pick(this.signatures) : this.handlerSignature;
      return this.add("functions", { params, results, name: `f${this.functions.length}` });
    });
    this.entries = this.functions.filter(entry => entry.name && entry !== this.libraryDigest);
    this.addMemory();
    this.addGlobals();
    this.addTables();
    for (const entry of own) generateBody(this, entry, random.between(1, size));
    this.digest = this.addDigest();
    this.doors = this.entries.map(entry => hasVectors(entry) ? this.addDoor(entry) : entry);
  }

  randomTypes(count) {
    return times(count, () => this.random.pick(this.palette));
  }

  randomSignature() {
    const { random } = this;
    return {
      params: this.randomTypes(random.below(random.pick([3, 6, 9, 21]))),
      results: this.randomTypes(random.pick([0, 1, 1, 1, 2, 3, random.below(12)])),
    };
  }

  addImports(library) {
    const { random } = this;
    for (let left = random.below(4); left > 0; left--) {
      const [from, signatures] =
        random.pick([["callback", this.signatures], ["native", NATIVE_SIGNATURES]]);
      const signature = random.pick(signatures);
      if (hasVectors(signature)) continue;
      this.add("functions", { ...signature, from: [from, signatureText(signature)], cost: 300 });
    }
    if (!library) return;
    const take = (kind, entry) =>
      this.add(kind, { ...entry, from: ["library", entry.name], name: `library_${entry.name}` });
    for (const entry of library.entries) take("functions", entry);
    // Node.js 18 aborts on the import of an immutable vector.
    for (const entry of library.variables) {
      if (random.chance(0.5) && (entry.isMutable || !entry.type.isVector)) take("globals", entry);
    }
    if (random.chance(0.3)) take("memories", library.memories[0]);
    if (random.chance(0.5)) this.handlerTable = take("tables", library.handlerTable);
    this.libraryDigest = take("functions", library.digest);
  }

  addMemory() {
    const { random } = this;
    const bytes = count => times(count, () => random.below(256));
    if (!this.memories.length) this.add("memories", { min: 1, max: 3, name: "memory" });
    this.addData(bytes(LOW_BYTES), 0);
    this.addData(bytes(SEGMENT_BYTES), PAGE - SEGMENT_BYTES);
    this.passiveData = this.addData(bytes(SEGMENT_BYTES));
  }

  addGlobals() {
    const { random } = this;
    for (const type of [...valueTypes, ...this.randomTypes(random.below(8))]) {
      this.add("globals", {
        type,
        isMutable: random.chance(0.7),
        value: type.isReference ? type.zero : type.withBits(randomBits(random, type)),
      });
    }
    this.variables = [...this.globals];
    for (const entry of this.variables) entry.name = `g${entry.index}`;
    this.trace = this.add("globals", { type: i64, isMutable: true, value: i64.zero });
    this.fuel = this.add("globals", { type: i32, isMutable: true, value: i32.const(FUEL) });
  }

  /**
   * One table holds each function at its own index, and then null. In the others, which change,
   * every function is a handler: it has one and the same signature.
   */
  addTables() {
    const { random } = this;
    const limits = { min: TABLE_SIZE, max: random.pick([TABLE_SIZE, 20, 0]) };
    this.callees = this.functions.filter(entry => entry !== this.libraryDigest);
    this.handlers = this.callees.filter(entry =>
      signatureText(entry) === signatureText(this.handlerSignature));
    const someHandlers = choices => times(TABLE_SIZE, () => random.pick(choices));

    this.functionTable = this.add("tables", { type: funcref, min: this.functions.length + 1 });
    this.handlerTable ??= this.add("tables", { type: funcref, ...limits, name: "handlers" });
    this.externTable = this.add("tables", { type: externref, ...limits });
    this.addElements(
      this.functions.map(entry => entry === this.libraryDigest ? null : entry), this.functionTable);
    this.addElements(someHandlers(this.handlers).slice(random.below(4)), this.handlerTable);
    this.passiveElements = this.addElements(someHandlers([null, ...this.handlers]));
    this.declareReferences(this.handlers);
  }

  /** JavaScript cannot pass vectors, so this adds a caller that takes and gives their halves. */
  addDoor({ name, index, params, results }) {
    const halved = types => types.flatMap(type => type.isVector ? [i64, i64] : [type]);
    let next = 0;
    const take = () => local.get(next++);
    const args = params.map(type =>
      type.isVector ? [take(), i64x2.splat, take(), i64x2.replace_lane(1)] : take());
    const give = (type, i) => !type.isVector ? local.get(next + i) :
      [0, 1].map(lane => [local.get(next + i), i64x2.extracts[0](lane)]);
    return this.add("functions", {
      name: `door_${name}`,
      params: halved(params),
      results: halved(results),
      locals: results,
      body: [args, call(index), results.map((_, i) => local.set(next + i)).reverse(),
        results.map(give)],
    });
  }

  /** Adds a function that refills the fuel, and gives the globals and a hash of all else. */
  addDigest() {
    const [address, hash] = [0, 1];
    const spares = new Map([[f32, 2], [f64, 3]]);
    const absorb = [local.get(hash), mix, local.set(hash)];
    const sweep = (start, end, step, body) => [
      i32.const(start), local.set(address),
      loop(EMPTY, body, local.get(address), i32.const(step), i32.add, local.tee(address), end,
        i32.lt_u, br_if(0)),
    ];
    const floats = [...this.hasFloatAreas ? FLOAT_AREAS : []].map(([type, start]) =>
      sweep(start, i32.const(start + FLOAT_AREA_BYTES), type.bits / 8, [
        local.get(address), local.get(address), type.load(), canonical(type, spares.get(type)),
        type.store(),
      ]));
    const tables = [this.handlerTable, this.externTable].map(({ index }) =>
      sweep(0, table.size(index), 1,
        [local.get(address), table.get(index), toBits(funcref), absorb]));
    const bytes = sweep(0, [memory.size, i32.const(PAGE), i32.mul], 8,
      [local.get(address), i64.load(), absorb]);

    const shown = [this.trace, this.fuel, ...this.variables];
    const show = ({ type, index }) =>
      type.isVector ? foldVector(global.get(index)) : global.get(index);
    return this.add("functions", {
      name: "digest",
      params: [],
      results: [i64, ...shown.map(({ type }) => type.isVector ? i64 : type)],
      locals: [i32, i64, f32, f64],
      body: [
        floats, tables, bytes, local.get(hash), shown.map(show),
        i32.const(FUEL), global.set(this.fuel.index),
      ],
    });
  }
}

/** Gives a function that plays the program, as it is by then, into a Script. */
export function generate(random) {
  const size = random.pick([10, 60, 200, 600]);
  const library = random.chance(0.4) ? new Program(random, { size: size / 2 }) : null;
  const main = new Program(random, { library, size });
  const calls = times(3, () => main.doors).flat()
    .map(entry => [entry, entry.params.map(type => randomWord(random, type))]);

  return script => {
    if (library) script.instantiate("library", library);
    script.instantiate("main", main);
    for (const [entry, args] of calls) {
      script.call(entry, args);
      script.call(main.digest);
      if (library) script.call(main.libraryDigest);
    }
  };
}
