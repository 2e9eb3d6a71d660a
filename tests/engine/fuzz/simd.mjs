// The SIMD instructions, each held by its shape as instructions.mjs holds the others by type.
import { f32, f64, i32, i64, prefixed, unsigned, v128 } from "./instructions.mjs";

function shape(name, scalar, laneBytes, splat, lanesAt) {
  const withLane = opcode => lane => [prefixed(opcode), lane];
  const extracts = laneBytes < 4 ? [lanesAt, lanesAt + 1] : [lanesAt];
  return {
    name, scalar, laneBytes, lanes: 16 / laneBytes, splat: prefixed(splat),
    extracts: extracts.map(withLane), replace_lane: withLane(lanesAt + extracts.length),
  };
}

export const i8x16 = shape("i8x16", i32, 1, 0x0f, 0x15);
export const i16x8 = shape("i16x8", i32, 2, 0x10, 0x18);
export const i32x4 = shape("i32x4", i32, 4, 0x11, 0x1b);
export const i64x2 = shape("i64x2", i64, 8, 0x12, 0x1d);
export const f32x4 = shape("f32x4", f32, 4, 0x13, 0x1f);
export const f64x2 = shape("f64x2", f64, 8, 0x14, 0x21);
export const integerShapes = [i8x16, i16x8, i32x4, i64x2];
export const shapes = [...integerShapes, f32x4, f64x2];

export const shuffle = indices => [prefixed(0x0d), indices];

/** Those that take only vectors and give one. */
export const vectorOperators = [];

/** Consecutive opcodes, with a dash for a gap. An arity of 0 is for other signatures. */
function define(first, shape, arity, names) {
  names.split(" ").forEach((name, i) => {
    if (name === "-") return;
    shape[name] = prefixed(first + i);
    if (arity) vectorOperators.push({ shape, name, arity, code: shape[name] });
  });
}

define(0x4d, v128, 1, "not");
define(0x4e, v128, 2, "and andnot or xor");
define(0x52, v128, 3, "bitselect");
define(0x53, v128, 0, "any_true");

integerShapes.forEach((each, i) => {
  const row = 0x60 + 0x20 * i;
  define(row, each, 1, "abs neg");
  define(row + 3, each, 0, "all_true bitmask");
  define(row + 11, each, 0, "shl shr_s shr_u");
  define(row + 14, each, 2, "add - - sub");
  define(0x109 + i, each, 3, "relaxed_laneselect");
  if (each.laneBytes <= 2) {
    define(row + 5, each, 2, "narrow_s narrow_u");
    define(row + 15, each, 2, "add_sat_s add_sat_u - sub_sat_s sub_sat_u");
    define(row + 27, each, 2, "avgr_u");
  }
  if (each.laneBytes <= 4) {
    define(0x23 + 10 * i, each, 2, "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u");
    define(row + 22, each, 2, "min_s min_u max_s max_u");
  }
  if (each.laneBytes >= 2) {
    define(row + 7, each, 1, "extend_low_s extend_high_s extend_low_u extend_high_u");
    define(row + 21, each, 2, "mul");
    define(row + 28, each, 2, "extmul_low_s extmul_high_s extmul_low_u extmul_high_u");
  }
});
define(0x0e, i8x16, 2, "swizzle");
define(0x62, i8x16, 1, "popcnt");
define(0x7c, i16x8, 1, "extadd_pairwise_s extadd_pairwise_u");
define(0x7e, i32x4, 1, "extadd_pairwise_s extadd_pairwise_u");
define(0x82, i16x8, 2, "q15mulr_sat_s");
define(0xba, i32x4, 2, "dot_s");
define(0xd6, i64x2, 2, "eq ne lt_s gt_s le_s ge_s");

[f32x4, f64x2].forEach((each, i) => {
  define(0x41 + 6 * i, each, 2, "eq ne lt gt le ge");
  define(0xe0 + 12 * i, each, 1, "abs neg - sqrt");
  define(0xe4 + 12 * i, each, 2, "add sub mul div min max pmin pmax");
  define(0x105 + 2 * i, each, 3, "relaxed_madd relaxed_nmadd");
  define(0x10d + 2 * i, each, 2, "relaxed_min relaxed_max");
  // These give i32x4, but are listed under the shape that they take.
  define(0xf8 + 4 * i, each, 1, "trunc_sat_s trunc_sat_u");
  define(0x101 + 2 * i, each, 1, "relaxed_trunc_s relaxed_trunc_u");
  define(0xfa + 4 * i, each, 1, "convert_s convert_u");
});
define(0x5e, f32x4, 1, "demote");
define(0x5f, f64x2, 1, "promote");
define(0x67, f32x4, 1, "ceil floor trunc nearest");
define(0x74, f64x2, 1, "ceil floor - - - - trunc");
define(0x94, f64x2, 1, "nearest");

define(0x100, i8x16, 2, "relaxed_swizzle");
define(0x111, i16x8, 2, "relaxed_q15mulr_s relaxed_dot_s");
define(0x113, i32x4, 3, "relaxed_dot_add_s");

// Loads and stores, in the form that instructions.mjs gives them

const access = (opcode, size, ...lane) => Object.assign((offset = 0, alignment = 0) =>
  [prefixed(opcode), unsigned(alignment), unsigned(offset), lane], { size });

const laneAccesses = first => integerShapes.flatMap(({ laneBytes, lanes }, i) =>
  Array.from({ length: 16 }, (_, lane) => access(first + i, laneBytes, lane % lanes)));

v128.loads = [
  ...[16, 8, 8, 8, 8, 8, 8, 1, 2, 4, 8].map((size, opcode) => access(opcode, size)),
  access(0x5c, 4), access(0x5d, 8),
];
v128.stores = [access(0x0b, 16), ...laneAccesses(0x58)];
export const laneLoads = laneAccesses(0x54);
