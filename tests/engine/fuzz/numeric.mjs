// Productions for arithmetic, comparisons and conversions.
import {
  f32, f64, i32, i64, isComparison, isDivision, isTruncation, local, numberTypes, operators, ref,
} from "./instructions.mjs";
import { randomBits } from "./values.mjs";
import { vectorTest } from "./vectors.mjs";

const COMPARISONS = operators.filter(isComparison);
const COMMON = /^(add|sub|mul|and|or|xor|sh.*|div)$/;

const byResult = accepts => new Map(numberTypes.map(type =>
  [type, operators.filter(operator => operator.result === type && accepts(operator))]));
const ALL = byResult(() => true);
const FREQUENT = byResult(({ name }) => COMMON.test(name));

const dividend = (b, type) =>
  b.takesRisk(10) ? type.const(1n << BigInt(type.bits - 1)) : b.expression(type);

function divisor(b, type) {
  if (b.takesRisk(10)) return b.random.pick([b.expression(type), type.const(-1)]);
  if (b.random.chance(0.5)) return type.const(randomBits(b.random, type) || 10);
  return [b.expression(type), type.const(2), type.or];
}

function truncatable(b, type) {
  if (b.takesRisk(15)) return b.expression(type);
  return [b.masked(0xffffff), type.convert_i32_u, type.const(0.37), type.mul];
}

function apply(b, operator) {
  const { name, code, params } = operator;
  const [type] = params;
  if (isDivision(operator)) return [dividend(b, type), divisor(b, type), code];
  if (isTruncation(operator)) return [truncatable(b, type), code];
  const showsBits = name === "copysign" || name.startsWith("reinterpret");
  return [b.values(params), showsBits ? b.exact(type) : [], code];
}

const operation = choices => (b, type) =>
  choices.has(type) && apply(b, b.random.pick(choices.get(type)));

function withConstant(b, type) {
  if (!FREQUENT.has(type)) return null;
  const operands = [b.expression(type), b.constant(type)];
  return [b.random.chance(0.8) ? operands : operands.reverse(),
    b.random.pick(FREQUENT.get(type)).code];
}

/** What compilers write for one machine instruction, and near misses. */
function idiom(b, type) {
  if (!type.isInteger) return null;
  const { random } = b;
  const any = () => b.expression(type);
  const x = local.get(b.readable(type));
  const small = () => type.const(random.below(6));
  const count = random.below(type.bits + 2);
  return random.either(
    () => [any(), any(), small(), type.shl, type.add],
    () => [any(), small(), type.shl, any(), type.add, b.constant(type), type.add],
    () => [any(), b.constant(type), type.add, b.constant(type), random.pick([type.add, type.sub])],
    () => [any(), type.const(count), type.shl, type.const(count),
      random.pick([type.shr_s, type.shr_u])],
    () => [any(), type.const(count), type.shr_u, type.const(2n ** BigInt(random.below(33)) - 1n),
      type.and],
    () => [any(), any(), type.const(-1), type.xor, type.and],
    () => [any(), any(), type.const(random.pick([15, 31, 63])), type.and,
      random.pick([type.shl, type.shr_s, type.shr_u, type.rotl])],
    () => [x, x, type.const(1), type.sub, type.and],
    () => [type.zero, any(), type.sub],
    () => [any(), type.const(1n << BigInt(count)), type.mul]);
}

/** Goes through the other width and back, as Go does for all of its 32-bit arithmetic. */
function widthChain(b, type) {
  if (!type.isInteger) return null;
  const other = type === i32 ? i64 : i32;
  const maybe = each => b.random.chance(0.5) ? [] :
    [b.leaf(each), b.random.pick(FREQUENT.get(each)).code];
  const there = b.random.chance(0.7) ? [b.expression(type), b.convert(type, other)] : b.leaf(other);
  return [there, maybe(other), b.convert(other, type)];
}

const truthValue = (b, type) => type.isInteger && [condition(b), b.convert(i32, type)];

export const expressions = [
  [8, operation(ALL)], [10, operation(FREQUENT)], [5, withConstant], [4, idiom], [2, widthChain],
  [1, truthValue],
];

function comparison(b) {
  const type = b.randomType();
  if (type.isReference) return [b.expression(type), ref.is_null];
  if (type.isVector) return vectorTest(b);
  return apply(b, b.random.pick(COMPARISONS.filter(operator => operator.type === type)));
}

function maskTest(b) {
  const type = b.random.pick([i32, i32, i64]);
  const mask = b.random.either(
    () => type.const(1n << BigInt(b.random.skewed(type.bits))),
    () => b.constant(type),
    () => b.expression(type));
  const test = b.random.pick([type.eqz, [type.zero, type.ne], b.convert(type, i32)]);
  return [b.expression(type), mask, type.and, test];
}

/** The flags of the arithmetic are not always those of the comparison. */
function signTest(b) {
  const type = b.random.pick([i32, i32, i64, f32, f64]);
  const tests = COMPARISONS.filter(({ params }) => params[1] === type);
  return [
    b.values([type, type]), b.random.pick(FREQUENT.get(type)).code,
    b.random.chance(0.5) ? local.tee(b.writable(type)) : [], type.zero, b.random.pick(tests).code,
  ];
}

export function condition(b) {
  const { random } = b;
  const test = random.pick([comparison, comparison, comparison, maskTest, signTest, null])?.(b);
  const code = [test ?? b.expression(i32)];
  while (random.chance(0.25)) {
    code.push(random.either(
      () => i32.eqz,
      () => i32.eqz,
      () => local.tee(b.writable(i32)),
      () => [i64.extend_i32_u, random.pick([i64.eqz, i32.wrap_i64])],
      () => [i32.const(random.below(2)), random.pick([i32.and, i32.xor, i32.eq, i32.ne])],
      () => [comparison(b), random.pick([i32.and, i32.or])]));
  }
  return code;
}
