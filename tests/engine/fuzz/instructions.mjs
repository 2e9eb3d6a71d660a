// WebAssembly's instructions under their names in the text format. Code is a tree of arrays whose
// leaves are bytes and numbers in LEB128.

/** A number in LEB128. It may take more bytes than it needs, as those that a linker fills in do. */
class Leb {
  constructor(value, bits, isSigned) {
    this.value = value;
    this.mostBytes = Math.ceil(bits / 7);
    this.oneByteLimit = isSigned ? 0x40n : 0x80n;
  }

  write(bytes, isPadded) {
    const least = isPadded ? 1 + bytes.length % this.mostBytes : 1;
    for (let rest = this.value, count = 1; ; rest >>= 7n, count++) {
      const isLast = count >= least && rest >= -0x40n && rest < this.oneByteLimit;
      bytes.push(Number(rest & 0x7fn) | (isLast ? 0 : 0x80));
      if (isLast) return;
    }
  }
}

export const unsigned = value => new Leb(BigInt(value), 32, false);
const signed = (value, bits) => new Leb(BigInt.asIntN(bits, BigInt(value)), bits, true);

export const vector = items => [unsigned(items.length), items];

export const prefixed = opcode => [0xfd, unsigned(opcode)];

const indexed = (...opcode) => (...indices) => [opcode, indices.map(unsigned)];

/** Marks code that the reducer may replace with `simpler`, and the program stays a fair test. */
export class Reducible {
  constructor(code, simpler = []) {
    this.code = code;
    this.simpler = simpler;
  }
}

/** About one number in `padEvery` is padded, or none if that is 0. */
export function flatten(code, padEvery = 0, bytes = []) {
  if (typeof code === "number") bytes.push(code);
  else if (code instanceof Leb) code.write(bytes, padEvery && bytes.length % padEvery === 0);
  else if (code instanceof Reducible) flatten(code.code, padEvery, bytes);
  else for (let i = 0; i < code.length; i++) flatten(code[i], padEvery, bytes);
  return bytes;
}

// Types. Each holds its own instructions, and its letter in a host function's signature.

function integer(name, letter, code, bits, opcode) {
  const constant = value => [opcode, signed(value, bits)];
  return { name, letter, code, bits, isInteger: true, const: constant, zero: constant(0) };
}

function float(name, letter, code, bits, opcode, Floats) {
  const withBits = value => [opcode, [...new Uint8Array(BigUint64Array.of(value).buffer)]
    .slice(0, bits / 8)];
  const bitsOf = value => new BigUint64Array(Floats.of(value, 0).buffer)[0];
  const fromBits = value => new Floats(BigUint64Array.of(value).buffer)[0];
  const constant = value => withBits(bitsOf(value));
  return {
    name, letter, code, bits, isFloat: true, withBits, bitsOf, fromBits,
    const: constant, zero: constant(0),
  };
}

const reference = (name, letter, code) =>
  ({ name, letter, code, isReference: true, zero: [0xd0, code] });

export const i32 = integer("i32", "i", 0x7f, 32, 0x41);
export const i64 = integer("i64", "I", 0x7e, 64, 0x42);
export const f32 = float("f32", "f", 0x7d, 32, 0x43, Float32Array);
export const f64 = float("f64", "F", 0x7c, 64, 0x44, Float64Array);
export const v128 = { name: "v128", letter: "v", code: 0x7b, bits: 128, isVector: true };
export const funcref = reference("funcref", "r", 0x70);
export const externref = reference("externref", "e", 0x6f);
export const numberTypes = [i32, i64, f32, f64];
export const valueTypes = [...numberTypes, v128, funcref, externref];

i32.withBits = i32.const;
i64.withBits = i64.const;
v128.withBits = bits =>
  [prefixed(0x0c), [...new Uint8Array(BigUint64Array.of(bits, bits >> 64n).buffer)]];
v128.zero = v128.withBits(0n);

// Numeric instructions

export const operators = [];

/** Consecutive opcodes. A name that holds a type, as wrap_i64 does, takes that type. */
function define(first, type, arity, names, result = type) {
  names.split(" ").forEach((name, i) => {
    const code = first + i > 0xff ? [0xfc, first + i - 0x100] : first + i;
    const operand = numberTypes.find(other => name.includes(`_${other.name}`)) ?? type;
    type[name] = code;
    operators.push({ type, name, code, params: Array(arity).fill(operand), result });
  });
}

for (const [type, tests, arithmetic] of [[i32, 0x45, 0x67], [i64, 0x50, 0x79]]) {
  define(tests, type, 1, "eqz", i32);
  define(tests + 1, type, 2, "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u", i32);
  define(arithmetic, type, 1, "clz ctz popcnt");
  define(arithmetic + 3, type, 2,
    "add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr");
}
for (const [type, tests, arithmetic] of [[f32, 0x5b, 0x8b], [f64, 0x61, 0x99]]) {
  define(tests, type, 2, "eq ne lt gt le ge", i32);
  define(arithmetic, type, 1, "abs neg ceil floor trunc nearest sqrt");
  define(arithmetic + 7, type, 2, "add sub mul div min max copysign");
}
const TRUNCATIONS = "trunc_f32_s trunc_f32_u trunc_f64_s trunc_f64_u";
const CONVERSIONS = "convert_i32_s convert_i32_u convert_i64_s convert_i64_u";
define(0xa7, i32, 1, `wrap_i64 ${TRUNCATIONS}`);
define(0xac, i64, 1, `extend_i32_s extend_i32_u ${TRUNCATIONS}`);
define(0xb2, f32, 1, `${CONVERSIONS} demote_f64`);
define(0xb7, f64, 1, `${CONVERSIONS} promote_f32`);
define(0xbc, i32, 1, "reinterpret_f32");
define(0xbd, i64, 1, "reinterpret_f64");
define(0xbe, f32, 1, "reinterpret_i32");
define(0xbf, f64, 1, "reinterpret_i64");
define(0xc0, i32, 1, "extend8_s extend16_s");
define(0xc2, i64, 1, "extend8_s extend16_s extend32_s");
define(0x100, i32, 1, TRUNCATIONS.replaceAll("trunc", "trunc_sat"));
define(0x104, i64, 1, TRUNCATIONS.replaceAll("trunc", "trunc_sat"));

export const isComparison = ({ name }) => /^(eqz?|ne|[lg][te](_.)?)$/.test(name);
export const isDivision = ({ name }) => /^(div|rem)_/.test(name);
export const isTruncation = ({ name }) => name.startsWith("trunc_f");

// Loads and stores, each as [opcode, bytes]. The first of a type is its whole width.

function defineAccesses(type, loads, stores) {
  const access = ([opcode, size]) =>
    Object.assign((offset = 0, alignment = 0) => indexed(opcode)(alignment, offset), { size });
  type.loads = loads.map(access);
  type.stores = stores.map(access);
  [type.load] = type.loads;
  [type.store] = type.stores;
}

defineAccesses(i32, [[0x28, 4], [0x2c, 1], [0x2d, 1], [0x2e, 2], [0x2f, 2]],
  [[0x36, 4], [0x3a, 1], [0x3b, 2]]);
defineAccesses(i64, [[0x29, 8], [0x30, 1], [0x31, 1], [0x32, 2], [0x33, 2], [0x34, 4], [0x35, 4]],
  [[0x37, 8], [0x3c, 1], [0x3d, 2], [0x3e, 4]]);
defineAccesses(f32, [[0x2a, 4]], [[0x38, 4]]);
defineAccesses(f64, [[0x2b, 8]], [[0x39, 8]]);

// The rest. A block's type is EMPTY, a value type's code, or blockTypeAt() an index.

export const EMPTY = 0x40;
export const blockTypeAt = index => signed(index, 33);

export const unreachable = 0x00;
export const nop = 0x01;
export const end = 0x0b;
export const block = (type, ...body) => [0x02, type, body, end];
export const loop = (type, ...body) => [0x03, type, body, end];
export const if_ = (type, then, otherwise) => [0x04, type, then, otherwise ? [0x05, otherwise] : [],
  end];
export const br = indexed(0x0c);
export const br_if = indexed(0x0d);
export const br_table = (depths, other) => [0x0e, vector(depths.map(unsigned)), unsigned(other)];
export const return_ = 0x0f;
export const call = indexed(0x10);
export const call_indirect = indexed(0x11);
export const drop = 0x1a;
export const select = 0x1b;
export const selectOf = type => [0x1c, 1, type.code];

export const local = { get: indexed(0x20), set: indexed(0x21), tee: indexed(0x22) };
export const global = { get: indexed(0x23), set: indexed(0x24) };
export const ref = { is_null: 0xd1, func: indexed(0xd2) };
export const data = { drop: indexed(0xfc, 9) };
export const elem = { drop: indexed(0xfc, 13) };
export const memory = {
  size: [0x3f, 0],
  grow: [0x40, 0],
  init: segment => [0xfc, 8, unsigned(segment), 0],
  copy: [0xfc, 10, 0, 0],
  fill: [0xfc, 11, 0],
};
export const table = {
  get: indexed(0x25),
  set: indexed(0x26),
  init: indexed(0xfc, 12),
  copy: indexed(0xfc, 14),
  grow: indexed(0xfc, 15),
  size: indexed(0xfc, 16),
  fill: indexed(0xfc, 17),
};
