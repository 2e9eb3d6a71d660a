// Productions for locals, globals and the operand stack.
import { Reducible, drop, global, local, nop, select, selectOf } from "./instructions.mjs";
import { times } from "./random.mjs";

const leaf = (b, type) => b.leaf(type);
const tee = (b, type) => [b.expression(type), local.tee(b.writable(type))];

function globalGet(b, type) {
  return global.get(b.random.pick(b.program.variables.filter(entry => entry.type === type)).index);
}

/** Changes the top value. */
export function step(b, type) {
  return [b.random.chance(0.6) ? b.constant(type) : b.expression(type), b.combine(type)];
}

/** Leaves a local's old value on the stack, as x++ does. */
function postUpdate(b, type) {
  const x = b.writable(type);
  return b.random.either(
    () => [local.get(x), local.get(x), step(b, type), local.set(x)],
    () => [local.get(x), b.expression(type), local.tee(x), b.combine(type)],
    () => [local.get(x), local.get(x), b.expression(type), local.set(x), b.combine(type)],
    () => [b.expression(type), local.tee(x), local.get(x), step(b, type), local.set(x)]);
}

function choice(b, type) {
  const isTyped = type.isReference || b.random.chance(0.2);
  return [b.values([type, type]), b.condition(), isTyped ? selectOf(type) : select];
}

/** Many values wait on the stack, perhaps while a statement runs, and are then combined. */
function pile(b, type) {
  const { random } = b;
  const isMixed = random.chance(0.5);
  const types = times(random.between(2, random.pick([5, 12, 40])), i =>
    i && isMixed ? b.randomType() : type);
  return b.with({ depth: b.maxDepth - 1 }, () => [
    types.map(each => b.expression(each)),
    random.chance(0.5) ? b.statement() : [],
    types.slice(1).map((top, i) => [b.convert(top, types[i]), b.combine(types[i])]).reverse(),
  ]);
}

const valueThenStatement = (b, type) => [b.expression(type), b.statement()];
const statementThenValue = (b, type) => [b.statement(), b.expression(type)];

export const expressions = [
  [2, leaf], [3, tee], [2, globalGet], [3, postUpdate], [3, choice], [1, pile],
  [2, valueThenStatement], [1, statementThenValue],
];

function assign(b) {
  const type = b.randomType();
  return [b.expression(type), local.set(b.writable(type))];
}

function update(b) {
  const type = b.randomType();
  const x = b.writable(type);
  return b.random.either(
    () => [local.get(x), step(b, type), local.set(x)],
    () => [b.expression(type), local.get(x), b.combine(type), local.set(x)],
    () => [b.leaf(type), local.set(x)]);
}

/** All are read before any is written. */
function permute(b) {
  const type = b.randomType();
  const locals = times(b.random.between(2, 6), () => b.writable(type));
  return [locals.map(x => local.get(x)), b.random.shuffled(locals).map(x => local.set(x))];
}

/** Keeps more locals busy than any machine has registers for. */
function crowd(b) {
  const type = b.randomType();
  const all = [...b.types.keys()].filter(x => b.types[x] === type && !b.borrowed.has(x));
  if (all.length < 16 || type.isReference) return null;
  const locals = b.random.shuffled(all).slice(0, b.random.between(16, 40));
  return locals.map((x, i) => new Reducible(
    [local.get(x), local.get(locals.at(i - 1)), b.combine(type), local.set(x)]));
}

function globalSet(b) {
  const { type, index, isMutable } = b.random.pick(b.program.variables);
  if (!isMutable) return null;
  const value = b.random.chance(0.4) ? [global.get(index), step(b, type)] : b.expression(type);
  const set = [value, global.set(index)];
  return b.random.chance(0.3) ? [global.get(index), set, b.consume([type])] : set;
}

function observe(b) {
  const type = b.randomType();
  return [b.random.chance(0.5) ? b.leaf(type) : b.expression(type), b.observe(type)];
}

const discard = b => b.random.chance(0.2) ? nop : [b.expression(b.randomType()), drop];

export const statements = [
  [8, assign], [6, update], [1, permute], [1, crowd], [2, globalSet], [6, observe], [1, discard],
];
