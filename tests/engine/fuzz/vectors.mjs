// Productions for SIMD. Any instruction may look at a vector's bits, so a NaN is made canonical as
// soon as it is computed, and a relaxed instruction gets only inputs that leave it no choice.
import { i32, local, v128 } from "./instructions.mjs";
import { times } from "./random.mjs";
import { HAS_RELAXED_SIMD } from "./reference.mjs";
import { i32x4, integerShapes, shapes, shuffle, vectorOperators } from "./simd.mjs";
import { fromLanes } from "./values.mjs";

const OPERATORS = vectorOperators.filter(({ name }) => HAS_RELAXED_SIMD || !/^relaxed/.test(name));
const MAKES_NAN = /^(add|sub|mul|div|min|max|sqrt|ceil|floor|trunc|nearest|demote|promote)$/;

const repeated = (laneBytes, bits) => v128.withBits(fromLanes(laneBytes, () => BigInt(bits)));

/** Gives, for each operand that needs it, code that makes any vector a fair one. */
function restrictions({ shape, name }) {
  const smallFloats = [i32.const(21), i32x4.shr_u, shape.convert_s];
  if (!name.startsWith("relaxed")) return [];
  if (shape.scalar.isFloat) return Array(3).fill(smallFloats);
  if (name.includes("swizzle")) return [null, [repeated(1, 0x8f), v128.and]];
  if (name.includes("q15")) return [null, [repeated(2, 1), v128.or]];
  if (name.includes("dot")) return [null, [repeated(1, 0x7f), v128.and]];
  return [null, null, [i32.const(-1), shape.shr_s]];
}

/**
 * Applies `code` to vectors. Often they and the result share a few locals, in every combination.
 * `finish` may mend the result, and is given code that pushes a copy of it.
 */
function operate(b, arity, code, { restricts = [], finish } = {}) {
  const { random } = b;
  const pool = times(random.between(1, arity + 1), () => b.writable(v128));
  const target = random.pick(pool);
  const result = finish ? [local.tee(target), finish(local.get(target)), local.tee(target)] :
    random.chance(0.5) ? local.tee(target) : [];
  if (random.chance(0.5))
    return [times(arity, i => [b.expression(v128), restricts[i] ?? []]), code, result];
  const sources = times(arity, () => random.pick(pool));
  return [
    sources.map((x, i) => restricts[i] ? [local.get(x), restricts[i], local.set(x)] : []),
    sources.map(x => local.get(x)), code, result,
  ];
}

function operation(b) {
  const operator = b.random.pick(OPERATORS);
  const { shape, name, arity, code } = operator;
  const canonical = get => [repeated(shape.laneBytes, shape.scalar.bitsOf(NaN)), get, get, shape.eq,
    v128.bitselect];
  const finish = shape.scalar?.isFloat && MAKES_NAN.test(name) && canonical;
  return operate(b, arity, code, { restricts: restrictions(operator), finish });
}

/** Shapes that some machine has one instruction for, and near misses. */
function shufflePattern(random) {
  const { laneBytes, lanes } = random.pick(integerShapes);
  const any = () => random.below(2 * lanes);
  const [start, half] = [any(), random.below(2)];
  const laneAt = random.pick([
    any,
    () => start,
    i => start + i,
    i => i % 2 * lanes + half * lanes / 2 + (i >> 1),
    i => 2 * i + half,
    i => i % 2 * lanes + (i & ~1) + half,
    i => i ^ start,
    i => i + lanes * random.below(2),
    i => random.below(lanes) + (i < lanes / 2 ? 0 : lanes),
  ]);
  const [flip, end] = [random.pick([0, 16]), random.pick([16, 32, 32])];
  const pattern = times(lanes, laneAt).flatMap(lane =>
    times(laneBytes, i => (lane * laneBytes + i) % end ^ flip));
  if (random.chance(0.15)) pattern[random.below(16)] = random.below(32);
  return pattern;
}

const shuffled = b => operate(b, 2, shuffle(shufflePattern(b.random)));

function shift(b) {
  const shape = b.random.pick(integerShapes);
  const count = b.random.chance(0.5) ? i32.const(b.random.between(-1, 65)) : b.expression(i32);
  return operate(b, 1, [count, shape[b.random.pick(["shl", "shr_s", "shr_u"])]]);
}

function fromScalar(b) {
  const shape = b.random.pick(shapes);
  const scalar = [b.expression(shape.scalar), b.exact(shape.scalar)];
  return b.random.chance(0.4) ? [scalar, shape.splat] :
    operate(b, 1, [scalar, shape.replace_lane(b.random.below(shape.lanes))]);
}

/** Turns the top vector into a number. */
export function extractLane(random, type) {
  const shape = random.pick(shapes.filter(({ scalar }) => scalar === type));
  return random.pick(shape.extracts)(random.below(shape.lanes));
}

/** Turns the top number, whose bits must be exact, into a vector. */
export const splat = (random, type) =>
  random.pick(shapes.filter(({ scalar }) => scalar === type)).splat;

export function vectorTest(b) {
  const { all_true, bitmask } = b.random.pick(integerShapes);
  return [b.expression(v128), b.random.pick([all_true, bitmask, v128.any_true])];
}

function toScalar(b, type) {
  if (type.isReference || type.isVector || !b.program.palette.includes(v128)) return null;
  if (type === i32 && b.random.chance(0.3)) return vectorTest(b);
  return [b.expression(v128), extractLane(b.random, type)];
}

const forVectors = production => (b, type) => type.isVector && production(b);

export const expressions = [
  [30, forVectors(operation)], [6, forVectors(shuffled)], [4, forVectors(shift)],
  [4, forVectors(fromScalar)], [4, toScalar],
];
