// The host functions of host.c, for Node.js.
import { externref, funcref, i32, i64, valueTypes } from "./instructions.mjs";

function parseSignature(text) {
  const [params, results] = text.split(":").map(letters =>
    [...letters].map(letter => valueTypes.find(type => type.letter === letter)));
  return { params, results };
}

export const NATIVE_SIGNATURES =
  [":", "iI:i", "fF:f", "IiIiIiIi:I", "FfFfFfFfFfiI:F", "iFIfiFIfiFIfiFIf:i"].map(parseSignature);

/** A value as replay.c reads and writes it: bits, with one pattern for all NaNs or functions. */
export function toWord(type, value) {
  if (type.isFloat) return Number.isNaN(value) ? BigInt.asUintN(64, -1n) : type.bitsOf(value);
  if (type.isVector) return BigInt.asUintN(64, value + 3n * (value >> 64n));
  if (type === funcref) return BigInt(value !== null);
  return BigInt.asUintN(type.bits ?? 64, BigInt(value ?? 0));
}

export function fromWord(type, word) {
  if (type.isFloat) return type.fromBits(word);
  if (type === i32) return Number(word);
  if (type === i64) return word;
  if (type.isVector) return BigInt.asUintN(128, word * 5n << 64n | word);
  return type === externref && word ? Number(word) : null;
}

export class Host {
  hash = 0n;

  absorb(word) {
    this.hash = BigInt.asUintN(64, (this.hash ^ this.hash >> 29n ^ word) * 0x100000001b3n + 1n);
  }

  result(type) {
    this.absorb(0n);
    if (type.isFloat) return Number(this.hash & 0xffffn);
    return fromWord(type, BigInt.asUintN(type.bits ?? 2, this.hash));
  }

  /** Each field is named by its signature. */
  functions = new Proxy({}, {
    get: (_, field) => {
      const { params, results } = parseSignature(field);
      return (...args) => {
        this.absorb(BigInt(params.length));
        params.forEach((type, i) => this.absorb(toWord(type, args[i])));
        const values = results.map(type => this.result(type));
        return results.length === 1 ? values[0] : values;
      };
    },
  });
}
