// Productions for calls.
import {
  EMPTY, block, br_if, call, call_indirect, i32, if_, local, ref, select, table, unreachable,
} from "./instructions.mjs";
import { signatureText } from "./module.mjs";
import { TABLE_SIZE, bounded } from "./tables.mjs";

const MAX_COST = 20_000;

/** Locals in any order make cycles among the argument registers. */
function argumentsFor(b, { params }) {
  if (b.random.chance(0.6)) return b.values(params);
  const unused = b.random.shuffled(b.entry.params.keys());
  return params.map(type => {
    const at = unused.findIndex(index => b.types[index] === type);
    return at < 0 ? b.leaf(type) : local.get(unused.splice(at, 1)[0]);
  });
}

/** A function that is not generated yet has no cost, and may call this one. */
const isAffordable = (b, callee) => b.cost + b.repeats * callee.cost < MAX_COST;

function callIndirectly(b, callee) {
  const { program, random } = b;
  const other = random.pick(program.callees.filter(entry =>
    entry === callee || signatureText(entry) === signatureText(callee) && isAffordable(b, entry)));
  b.cost += other === callee ? 0 : b.repeats * other.cost;
  const unlike = program.callees.filter(entry => signatureText(entry) !== signatureText(callee));
  const size = program.functionTable.min;
  const wrong = [size - 1, size, -1, ...unlike.map(({ index }) => index)];
  const index = b.takesRisk() ? i32.const(random.pick(wrong)) : random.either(
    () => i32.const(callee.index),
    () => [i32.const(callee.index), i32.const(other.index), b.condition(), select]);
  return [index, call_indirect(program.typeIndex(callee), program.functionTable.index)];
}

function callHandler(b) {
  const { program } = b;
  const { handlerSignature: signature, handlerTable: { index: handlers } } = program;
  const skips = !b.takesRisk();
  return b.fuelled([], () => b.borrow(i32, slot => [
    bounded(b, TABLE_SIZE - 1), local.set(slot),
    block(EMPTY, b.inside({ types: [] }, () => [
      skips ? [local.get(slot), table.get(handlers), ref.is_null, br_if(0)] : [],
      argumentsFor(b, signature), local.get(slot),
      call_indirect(program.typeIndex(signature), handlers), b.consume(signature.results),
    ])),
  ]));
}

/** Calls some function, and makes values of these types from its results. */
export function callFor(b, types) {
  if (!b.makesCalls) return null;
  const callee = b.random.pick(b.program.callees);
  const generate = () => [
    argumentsFor(b, callee),
    b.random.chance(0.7) ? call(callee.index) : callIndirectly(b, callee),
    b.adapt(callee.results, types),
  ];
  if (!isAffordable(b, callee)) return b.random.chance(0.4) && b.fuelled(types, generate);
  b.cost += b.repeats * callee.cost;
  return generate();
}

/** As a failed assertion does. The callee may well return. */
function callThenUnreachable(b) {
  const callee = b.random.pick(b.program.callees);
  if (!isAffordable(b, callee)) return null;
  const seldom = b.takesRisk() ? b.condition() : [b.expression(i32), i32.const(0x5eed), i32.eq];
  return [seldom, if_(EMPTY, b.inside({ types: [] }, () =>
    [argumentsFor(b, callee), call(callee.index), unreachable]))];
}

export const expressions = [[3, (b, type) => callFor(b, [type])]];

export const statements = [
  [4, b => callFor(b, [])], [1, b => b.makesCalls && callHandler(b)], [1, callThenUnreachable],
];
