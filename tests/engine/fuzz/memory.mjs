// Productions for linear memory. Most accesses crowd into its first bytes, so that they overlap.
import { data, drop, f32, f64, i32, i64, local, memory } from "./instructions.mjs";
import { PAGE } from "./module.mjs";
import { times } from "./random.mjs";
import { laneLoads } from "./simd.mjs";
import { step } from "./variables.mjs";

export const LOW_BYTES = 512;
export const SEGMENT_BYTES = 96;

/**
 * In some programs floats are stored as they are, NaN or not, to areas that hold only their type.
 * Those programs keep all other accesses out of the areas, and so compute no address freely.
 */
export const FLOAT_AREAS = new Map([[f32, 0x8000], [f64, 0x9000]]);
export const FLOAT_AREA_BYTES = 128;

/** Around the limits of ARM64's displacements, and clear of the float areas. */
const EDGE_OFFSETS = [255, 256, 257, 4095, 4096, 4097, 8190, 8192, 16380, 16384, 0xa000, 0xa001];

const HUGE = [PAGE, 3 * PAGE, 2 ** 31 - 8, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 8, 2 ** 32 - 1];

function pointer(b) {
  if (!b.pointers.length || b.random.chance(0.3)) return b.masked(b.random.pick([15, 63, 255]));
  const p = b.random.pick(b.pointers);
  if (b.program.hasFloatAreas || b.random.chance(0.8)) return local.get(p);
  const next = [local.get(p), i32.const(b.random.pick([1, 4, 8])), i32.add];
  return b.random.chance(0.5) ? [next, local.tee(p)] : [local.get(p), next, local.set(p)];
}

/** Some of these wrap around at 32 bits, which they would not if folded into the access. */
function lowAddress(b) {
  const { random } = b;
  const small = () => i32.const(random.below(64));
  const shift = random.below(5);
  const scaled = index => [index, i32.const(shift), i32.shl];
  return random.either(
    () => small(),
    () => pointer(b),
    () => pointer(b),
    () => [pointer(b), small(), i32.add],
    () => [random.shuffled([pointer(b), scaled(b.masked(7))]), i32.add],
    () => [scaled(b.masked(15)), small(), i32.add],
    () => [pointer(b), scaled([b.masked(7), i32.const(shift && 2 ** 31), i32.or]), i32.add],
    () => [b.expression(i32), i32.const(-32), i32.or, i32.const(random.between(32, 99)), i32.add],
    () => [b.masked(31), i32.const(32), i32.or, i32.const(-random.below(33)), i32.add],
    () => [pointer(b), i64.extend_i32_u, i64.const(random.bits(32) << 32n | random.bits(5)),
      i64.add, i32.wrap_i64],
    () => !b.program.hasFloatAreas && random.chance(0.3) ? b.masked(0x7fff) : pointer(b));
}

/** Gives {address, offset} for an access that ends `gap` bytes before the end of memory. */
function edgePlace(b, size, hasOffset, gap) {
  const { random } = b;
  const back = size + gap;
  const offset = hasOffset ? random.pick([0, 1, 200, PAGE - back]) : 0;
  const start = PAGE - back - offset;
  const address = random.either(
    () => i32.const(start),
    () => [b.masked(0), i32.const(start), i32.or],
    () => [memory.size, i32.const(16), i32.shl, i32.const(back + offset), i32.sub]);
  return { address, offset };
}

/** Gives {address, offset} for an access of up to `size` bytes. */
function place(b, size, { hasOffset = true, mayStraddle = true } = {}) {
  const { random } = b;
  const offsetFrom = offsets => hasOffset ? random.pick(offsets) : 0;
  if (b.takesRisk()) {
    return random.either(
      () => ({ address: lowAddress(b), offset: offsetFrom(HUGE) }),
      () => ({ address: i32.const(random.pick(HUGE)), offset: offsetFrom([0, 8, ...HUGE]) }),
      () => ({ address: [b.masked(7), i32.const(-8), i32.add], offset: offsetFrom([8, 16]) }),
      () => ({ address: [b.expression(i32), i32.const(2 ** 31), i32.or],
        offset: offsetFrom(HUGE) }));
  }
  if (b.takesRisk())
    return edgePlace(b, size, hasOffset, mayStraddle ? -1 - random.skewed(size) : -size);
  if (random.chance(0.1)) return edgePlace(b, size, hasOffset, random.skewed(40));
  if (random.chance(0.1)) return { address: pointer(b), offset: offsetFrom(EDGE_OFFSETS) };
  return { address: lowAddress(b), offset: offsetFrom([0, 0, 0, 1, 4, 8, 24, 127, 128]) };
}

/** As place(), and gives `exact`, which must precede a store. */
function placeFor(b, type, size, { stores = true } = {}) {
  // QEMU for ARM64 writes the half of a vector that is in bounds, and then faults.
  const mayStraddle = !stores || size < 16;
  if (!type.isFloat || !b.program.hasFloatAreas || b.random.chance(0.2))
    return { ...place(b, size, { mayStraddle }), exact: b.exact(type) };
  const address = [b.masked(7), i32.const(Math.log2(size)), i32.shl];
  return { address, offset: FLOAT_AREAS.get(type) + size * b.random.below(4), exact: [] };
}

const pickAccess = (b, accesses) => b.random.chance(0.5) ? accesses[0] : b.random.pick(accesses);

function load(b, type) {
  if (type.isReference) return null;
  const access = pickAccess(b, type.loads);
  const { address, offset } = placeFor(b, type, access.size, { stores: false });
  return [address, access(offset, b.random.between(0, Math.log2(access.size)))];
}

function loadLane(b, type) {
  if (!type.isVector) return null;
  const access = b.random.pick(laneLoads);
  const { address, offset } = place(b, access.size);
  return [address, b.expression(type), access(offset)];
}

/** Gives a local that holds an address, and a load and a store for it. */
function withAddress(b, type, generate) {
  const store = pickAccess(b, type.stores);
  const loads = type.loads.filter(({ size }) => size === store.size || b.random.chance(0.1));
  const read = b.random.pick(loads);
  return b.borrow(i32, p => {
    const { address, offset, exact } = placeFor(b, type, Math.max(read.size, store.size));
    const isConstant = b.random.chance(0.2) && !type.isFloat;
    const [first, again] = isConstant ? Array(2).fill(i32.const(b.random.below(64))) :
      [[address, local.tee(p)], local.get(p)];
    return generate({ first, again, read: read(offset), write: [exact, store(offset)] });
  });
}

/** A load whose value is used only after its bytes have changed. */
function overwrittenLoad(b, type) {
  return !type.isReference && withAddress(b, type, ({ first, again, read, write }) =>
    [first, read, again, b.expression(type), write, b.random.chance(0.5) ? [] :
      [again, read, b.combine(type)]]);
}

function loadAsOperand(b, type) {
  if (type.isReference) return null;
  const between = () => b.random.chance(0.2) ? b.statement() : [];
  const operands = b.random.shuffled([load(b, type), b.expression(type)]);
  return [operands.map(operand => [operand, between()]), b.combine(type)];
}

const size = (b, type) => type === i32 && (b.random.chance(0.7) ? memory.size : grow(b));
const grow = b => [i32.const(b.random.pick([0, 0, 1, 3, 0x10000, -1])), memory.grow];

export const expressions = [
  [7, load], [3, loadLane], [1, overwrittenLoad], [3, loadAsOperand], [1, size],
];

function store(b) {
  const type = b.randomType();
  if (type.isReference) return null;
  const access = pickAccess(b, type.stores);
  const { address, offset, exact } = placeFor(b, type, access.size);
  const value = b.random.chance(0.2) ? b.constant(type) : [b.expression(type), exact];
  return [address, value, access(offset)];
}

function modifyInPlace(b) {
  const type = b.randomType();
  if (type.isReference) return null;
  const operator =
    type.isFloat ? type.div : b.random.pick([type.and, type.or, type.shl ?? type.xor]);
  return withAddress(b, type, ({ first, again, read, write }) => [
    first,
    b.random.either(
      () => [again, read, step(b, type)],
      () => [again, read, b.leaf(type), operator],
      () => [b.expression(type), again, read, b.combine(type)],
      () => [again, read, step(b, type), local.tee(b.writable(type))]),
    write,
  ]);
}

function withPointer(b) {
  return b.borrow(i32, p => [
    lowAddress(b), i32.const(0x1ff), i32.and, local.set(p),
    b.with({ pointers: [...b.pointers, p] }, () => b.sequence(8)),
  ]);
}

function bulk(b) {
  const { random } = b;
  const most = random.chance(0.5) ? random.below(71) : random.pick([0, 1, 4, 8, 16, 32, 64, 65]);
  const length = b.takesRisk() ? i32.const(random.pick(HUGE.slice(1))) :
    random.chance(0.7) ? i32.const(most) : [b.masked(127), i32.const(most + 1), i32.rem_u];
  const somewhere = () =>
    b.takesRisk(2) ? edgePlace(b, most, false, -1) : place(b, most, { hasOffset: false });
  const [to, from] = times(2, () => somewhere().address);
  const byte = () => random.pick([i32.zero, i32.zero, b.constant(i32), b.expression(i32)]);
  const start = () => i32.const(SEGMENT_BYTES - most - random.below(9) + 9 * b.takesRisk());
  return random.either(
    () => [to, from, length, memory.copy],
    () => [to, from, length, memory.copy],
    () => [to, byte(), length, memory.fill],
    () => [to, byte(), length, memory.fill],
    () => [to, start(), length, memory.init(b.program.passiveData)]);
}

const dropOrGrow = b => b.takesRisk() ? data.drop(b.program.passiveData) : [grow(b), drop];

export const statements = [
  [6, store], [3, modifyInPlace], [2, withPointer], [2, bulk], [1, dropOrGrow],
];
