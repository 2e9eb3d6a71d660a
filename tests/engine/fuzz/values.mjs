// Values at which code tends to go wrong, and code that sums values up.
import { f32, f64, global, i32, i64, local, ref, select } from "./instructions.mjs";
import { times } from "./random.mjs";
import { i64x2, shapes } from "./simd.mjs";

const around = power => [-1n, 0n, 1n].flatMap(step => [2n ** power + step, -(2n ** power) + step]);

function integerEdges(type, powers) {
  const values = [0n, 1n, -1n, 2n, -2n, 3n, 5n, 8n, 9n, ...powers.flatMap(around)];
  return [...new Set(values.map(value => BigInt.asUintN(type.bits, value)))];
}

function floatEdges(type, mantissaBits) {
  const sign = 1n << BigInt(type.bits - 1);
  const infinity = type.bitsOf(Infinity);
  const limits = [2 ** 31, 2 ** 32, 2 ** 63, 2 ** 64, 2 ** mantissaBits, 1].map(type.bitsOf);
  return [
    0n, 1n, infinity - 1n, infinity, infinity + 1n, infinity | 1n << BigInt(mantissaBits - 1),
    ...[0.125, 0.5, 31, 32, 1.5, 2, 2.5, 2 ** 31 + 1].map(type.bitsOf),
    ...limits.flatMap(bits => [bits - 1n, bits]),
  ].flatMap(bits => [bits, bits | sign]);
}

/** As bits, by type. They border on the limits of immediates, shift counts and conversions. */
export const edges = new Map([
  [i32, integerEdges(i32, [5n, 7n, 8n, 12n, 15n, 16n, 24n, 31n])],
  [i64, integerEdges(i64, [6n, 7n, 8n, 12n, 16n, 24n, 31n, 32n, 48n, 63n])],
  [f32, floatEdges(f32, 23)],
  [f64, floatEdges(f64, 52)],
]);

/** The bits of a vector, or of a smaller value. */
export function fromLanes(laneBytes, laneAt, bytes = 16) {
  return times(bytes / laneBytes, laneAt).reduce((bits, lane) =>
    bits << BigInt(8 * laneBytes) | BigInt.asUintN(8 * laneBytes, lane), 0n);
}

function vectorBits(random) {
  const { scalar, laneBytes } = random.pick(shapes);
  const one = randomBits(random, scalar);
  const signBit = 1n << BigInt(8 * laneBytes - 1);
  return fromLanes(laneBytes, random.pick([
    () => one,
    () => randomBits(random, scalar),
    () => randomBits(random, scalar),
    () => random.bits(64),
    () => random.pick([0n, -1n]),
    () => random.pick([0n, 1n, -1n, signBit, signBit - 1n]),
  ]));
}

/** What ARM64 has immediates for: repeated runs of ones, and 12 or 16 bits moved up. */
function immediateBits(random, { bits }) {
  const width = random.pick([8, 16, 32, bits]);
  const run = (1n << BigInt(random.between(1, width))) - 1n << BigInt(random.below(width));
  const value = random.either(
    () => fromLanes(width / 8, () => run | run >> BigInt(width), bits / 8),
    () => random.bits(12) << 12n,
    () => random.bits(16) << BigInt(16 * random.below(bits / 16)));
  return BigInt.asUintN(bits, random.pick([value, value, -value, ~value]));
}

export function randomBits(random, type) {
  if (type.isVector) return vectorBits(random);
  if (type.isInteger && random.chance(0.1)) return immediateBits(random, type);
  if (random.chance(type.isFloat ? 0.15 : 0.3)) return random.pick(edges.get(type));
  if (type.isFloat) return type.bitsOf(random.between(-999, 999) / random.pick([1, 4, 7, 1e-7]));
  if (random.chance(0.5)) return BigInt(random.below(17));
  return random.bits(random.pick([8, type.bits, random.between(1, type.bits)]));
}

/** Engines may differ in the bits of a NaN that they compute, so this makes all NaNs one. */
export function canonical(type, spare) {
  const get = local.get(spare);
  return [local.tee(spare), type.const(NaN), get, get, type.eq, select];
}

/** Turns the top value into an i64 with its bits. */
export function toBits(type) {
  if (type.isReference) return [ref.is_null, i64.extend_i32_u];
  if (type === f32) return [i32.reinterpret_f32, i64.extend_i32_u];
  return { i32: i64.extend_i32_u, i64: [], f64: i64.reinterpret_f64 }[type.name];
}

/** Makes one i64 of the top two. Rotating lets no bit's change cancel itself out. */
export const mix = [i64.const(29), i64.rotl, i64.const(0x2545f491), i64.mul, i64.add];

/** Gives an i64 that depends on all of the vector that `get` pushes. */
export const foldVector = get => [[0, 1].map(lane => [get, i64x2.extracts[0](lane)]), mix];

/** Pops an i64 into a global's running hash. */
export const mixInto = ({ index }) => [global.get(index), mix, global.set(index)];
