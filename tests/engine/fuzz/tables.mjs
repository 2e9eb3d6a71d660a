// Productions for the two tables that change.
import { drop, elem, funcref, i32, table } from "./instructions.mjs";

export const TABLE_SIZE = 8;

const tableOf = ({ program }, type) =>
  (type === funcref ? program.handlerTable : program.externTable).index;

/** An index or a count of up to `mask`. */
export const bounded = (b, mask) => b.takesRisk() ? b.expression(i32) : b.masked(mask);

function get(b, type) {
  return type.isReference && [bounded(b, TABLE_SIZE - 1), table.get(tableOf(b, type))];
}

function size(b, type) {
  const element = b.randomType();
  if (type !== i32 || !element.isReference) return null;
  const index = tableOf(b, element);
  return b.random.either(
    () => table.size(index),
    () => [b.expression(element), i32.const(b.random.pick([0, 1, -1])), table.grow(index)]);
}

export const expressions = [[8, get], [2, size]];

function change(b) {
  const type = b.randomType();
  if (!type.isReference) return null;
  const index = tableOf(b, type);
  const half = () => bounded(b, TABLE_SIZE / 2 - 1);
  const { passiveElements, handlerTable } = b.program;
  return b.random.either(
    () => [bounded(b, TABLE_SIZE - 1), b.expression(type), table.set(index)],
    () => [half(), b.expression(type), half(), table.fill(index)],
    () => [half(), half(), half(), table.copy(index, index)],
    () => [half(), half(), half(), table.init(passiveElements, handlerTable.index)],
    () => b.takesRisk() ? elem.drop(passiveElements) : [get(b, type), drop]);
}

export const statements = [[8, change]];
