// Puts a module together and encodes it.
import {
  EMPTY, blockTypeAt, end, flatten, funcref, i32, ref, unsigned, vector,
} from "./instructions.mjs";

export const PAGE = 0x10000;

const KINDS = { functions: 0, tables: 1, memories: 2, globals: 3 };
const [ACTIVE, PASSIVE, ACTIVE_IN_TABLE, DECLARED, HAS_EXPRESSIONS] = [0, 1, 2, 3, 4];

export const lettersOf = types => types.map(type => type.letter).join("");
export const signatureText = ({ params, results }) => `${lettersOf(params)}:${lettersOf(results)}`;

const text = string => vector([...Buffer.from(string)]);
const typeList = types => vector(types.map(type => type.code));
const limits = ({ min, max }) => max ? [1, unsigned(min), unsigned(max)] : [0, unsigned(min)];
const sized = (code, padEvery) => vector(flatten(code, padEvery));
const section = (id, items) => items.length ? [id, sized(vector(items))] : [];

function localDeclarations(types) {
  const runs = [];
  for (const type of types) {
    if (runs.at(-1)?.type === type) runs.at(-1).count++;
    else runs.push({ type, count: 1 });
  }
  return vector(runs.map(({ type, count }) => [unsigned(count), type.code]));
}

/**
 * Holds functions {params, results, locals, body}, tables {type, min, max}, memories {min, max} and
 * globals {type, isMutable, value}. One with `from: [module, field]` is imported, and those must
 * be added first. One with a `name` is exported.
 */
export class Module {
  types = new Map();
  functions = [];
  tables = [];
  memories = [];
  globals = [];
  elements = [];
  data = [];
  /** For flatten(), in function bodies. */
  padEvery = 0;

  /** Gives the entry, with its `index`. */
  add(kind, entry) {
    const added = { ...entry, index: this[kind].length };
    this[kind].push(added);
    return added;
  }

  typeIndex({ params, results }) {
    const key = signatureText({ params, results });
    if (!this.types.has(key)) this.types.set(key, { params, results, index: this.types.size });
    return this.types.get(key).index;
  }

  blockType(params, results) {
    if (params.length || results.length > 1)
      return blockTypeAt(this.typeIndex({ params, results }));
    return results[0]?.code ?? EMPTY;
  }

  /** These give the segment's index. Without a place it is passive. */
  addData(bytes, address) {
    const mode = address === undefined ? PASSIVE : [ACTIVE, i32.const(address), end];
    return this.data.push([mode, vector(bytes)]) - 1;
  }

  addElements(functions, table) {
    const flag = functions.includes(null) ? HAS_EXPRESSIONS : 0;
    const mode = table ? [flag | ACTIVE_IN_TABLE, table.index, i32.zero, end] : flag | PASSIVE;
    const items = functions.map(item =>
      flag ? [item ? ref.func(item.index) : funcref.zero, end] : unsigned(item.index));
    return this.elements.push([mode, flag ? funcref.code : 0, vector(items)]) - 1;
  }

  declareReferences(functions) {
    this.elements.push([DECLARED, 0, vector(functions.map(({ index }) => unsigned(index)))]);
  }

  describe(kind, entry) {
    switch (kind) {
      case "functions": return unsigned(this.typeIndex(entry));
      case "tables": return [entry.type.code, limits(entry)];
      case "memories": return limits(entry);
      default:
        return [entry.type.code, Number(entry.isMutable), entry.from ? [] : [entry.value, end]];
    }
  }

  encode() {
    const each = (property, encode) => Object.keys(KINDS).flatMap(kind =>
      this[kind].filter(entry => entry[property]).map(entry => encode(kind, entry)));
    const own = kind => this[kind].filter(entry => !entry.from);
    const definitions = kind => own(kind).map(entry => this.describe(kind, entry));

    // Describing a function may add a type, so the types are listed last.
    const imports = each("from", (kind, entry) =>
      [entry.from.map(text), KINDS[kind], this.describe(kind, entry)]);
    const functions = definitions("functions");
    const exports = each("name", (kind, { name, index }) =>
      [text(name), KINDS[kind], unsigned(index)]);
    const types = [...this.types.values()];
    return Uint8Array.from(flatten([
      [...Buffer.from("\0asm"), 1, 0, 0, 0],
      section(1, types.map(type => [0x60, typeList(type.params), typeList(type.results)])),
      section(2, imports),
      section(3, functions),
      section(4, definitions("tables")),
      section(5, definitions("memories")),
      section(6, definitions("globals")),
      section(7, exports),
      section(9, this.elements),
      [12, sized(unsigned(this.data.length))],
      section(10, own("functions").map(({ locals = [], body }) =>
        sized([localDeclarations(locals), body, end], this.padEvery))),
      section(11, this.data),
    ]));
  }
}
