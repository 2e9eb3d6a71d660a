// Makes a failing test smaller, in place.
import { Reducible } from "./instructions.mjs";

const DEADLINE_MS = 60_000;

function outermost(code, found = []) {
  if (code instanceof Reducible) {
    if (code.code !== code.simpler) found.push(code);
  } else if (Array.isArray(code)) {
    for (const part of code) outermost(part, found);
  }
  return found;
}

/** Simplifies the modules' code, by halves and from the outside in, while the test still fails. */
export function reduce(modules, stillFails) {
  const deadline = performance.now() + DEADLINE_MS;
  let progress = true;

  function simplify(parts) {
    if (parts.length === 0 || performance.now() > deadline) return;
    const before = parts.map(part => part.code);
    for (const part of parts) part.code = part.simpler;
    if (stillFails()) {
      progress = true;
      return;
    }
    parts.forEach((part, i) => part.code = before[i]);
    if (parts.length === 1) {
      simplify(outermost(parts[0].code));
    } else {
      simplify(parts.slice(parts.length >> 1));
      simplify(parts.slice(0, parts.length >> 1));
    }
  }

  while (progress) {
    progress = false;
    simplify(outermost(modules.flatMap(module => module.functions.map(({ body }) => body ?? []))));
  }
}
