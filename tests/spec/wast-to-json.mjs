// Converts .wast scripts, WebAssembly 3.0 included, to the JSON and .wasm files of wabt's
// wast2json, which cannot read them all.
//
//   node wast-to-json.mjs DEPS OUT_DIR FILE.wast...
//
// DEPS is a directory in which the package.json beside this file has been installed.
//
// Beyond wabt's commands it writes `module_definition` (compile only) and `module_instance`
// (instantiate the definition named by "module" as "name"). Text-format assertions are dropped.
// An expected reference with no "value" means any non-null one; {"type": "nullref"} is any null.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [deps, outDir, ...files] = process.argv.slice(2);
if (files.length === 0) {
  console.error("usage: node wast-to-json.mjs DEPS OUT_DIR FILE.wast...");
  process.exit(2);
}
const require = createRequire(resolve(deps, "package.json"));
const wasmTools = require.resolve("@bytecodealliance/jco-transpile/wasm-tools");
const { parse: assemble } = await import(pathToFileURL(wasmTools));

// Syntax

function blockCommentAt(source, start) {
  const edge = /\(;|;\)/g;
  edge.lastIndex = start + 2;
  for (let depth = 1; depth > 0;) depth += edge.exec(source)[0] === "(;" ? 1 : -1;
  return source.slice(start, edge.lastIndex);
}

/** Reads S-expressions into nested arrays of tokens; each array keeps its source text and line. */
function readForms(source) {
  const token = /\s+|;;[^\n\r]*|\(;|;\)|[()]|\$?"(?:[^"\\]|\\.)*"|[^\s()";]+|;/sy;
  const stack = [[]];
  let line = 1;
  for (let at = 0; at < source.length;) {
    token.lastIndex = at;
    let [text] = token.exec(source);
    if (text === "(;") {
      text = blockCommentAt(source, at);
    } else if (text === "(") {
      stack.push(Object.assign([], { start: at, line }));
    } else if (text === ")") {
      const form = stack.pop();
      form.text = source.slice(form.start, at + 1);
      stack.at(-1).push(form);
    } else if (!/^\s|^;;/.test(text)) {
      stack.at(-1).push(text);
    }
    line += text.split("\n").length - 1;
    at += text.length;
  }
  return stack[0];
}

function stringBytes(literal) {
  const simple = { t: "\t", n: "\n", r: "\r" };
  const parts = literal.slice(1, -1).match(/\\u\{[^}]*\}|\\[0-9a-f]{2}|\\.|[^\\]+/gis) ?? [];
  return Buffer.concat(parts.map((part) => {
    if (part[0] !== "\\") return Buffer.from(part);
    if (part[1] === "u") return Buffer.from(String.fromCodePoint(parseInt(part.slice(3, -1), 16)));
    if (part.length === 3) return Buffer.from(part.slice(1), "hex");
    return Buffer.from(simple[part[1]] ?? part[1]);
  }));
}

const string = (literal) => stringBytes(literal).toString();
const isId = (token) => typeof token === "string" && token[0] === "$";

// Values

const floatBits = new Map();

/** A literal's bits as an unsigned decimal. The assembler reads floats, as it rounds exactly. */
async function bits(type, literal) {
  const width = Number(type.slice(1));
  if (type[0] === "i") {
    const magnitude = BigInt(literal.replace(/^[+-]|_/g, ""));
    return BigInt.asUintN(width, literal[0] === "-" ? -magnitude : magnitude).toString();
  }
  if (/^nan:(canonical|arithmetic)$/.test(literal)) return literal;
  const module = `(module (global ${type} (${type}.const ${literal})))`;
  if (!floatBits.has(module)) {
    const bytes = Buffer.from(await assemble(module)).subarray(-1 - width / 8, -1);
    floatBits.set(module, BigInt(`0x${bytes.reverse().toString("hex")}`).toString());
  }
  return floatBits.get(module);
}

async function value([head, first, ...rest]) {
  if (head === "v128.const") {
    const [lane] = first.split("x");
    const lanes = await Promise.all(rest.map((literal) => bits(lane, literal)));
    return { type: "v128", lane_type: lane, value: lanes };
  }
  if (head.endsWith(".const")) {
    const type = head.slice(0, 3);
    return { type, value: await bits(type, first) };
  }
  if (head === "ref.null") {
    return { type: first && !isId(first) ? `${first}ref` : "nullref", value: "null" };
  }
  if (head === "ref.func") return { type: "funcref" };
  if (head.startsWith("ref.")) return { type: `${head.slice(4)}ref`, value: first };
  throw new Error(`unknown value ${head}`);
}

const values = (forms) => Promise.all(forms.map(value));

// Commands

async function moduleBytes(form) {
  const [kind, ...strings] = form.slice(1).filter((item) => item !== "definition" && !isId(item));
  const joined = () => Buffer.concat(strings.map(stringBytes));
  if (kind === "binary") return joined();
  const text = kind === "quote"
    ? joined().toString()
    : form.text.replace(/^\(module\s+definition/, "(module");
  // The assembler refuses bidirectional control characters unless they are escaped.
  return assemble(text.replace(/\P{ASCII}/gu, (c) => `\\u{${c.codePointAt(0).toString(16)}}`));
}

async function action([type, ...rest]) {
  const module = isId(rest[0]) ? rest.shift() : undefined;
  return { type, module, field: string(rest[0]), args: await values(rest.slice(1)) };
}

async function assertion([type, subject, ...rest], writeModule) {
  if (subject[0] === "module") {
    if (type === "assert_malformed" && !subject.includes("binary")) return null;
    return {
      type: type === "assert_trap" ? "assert_uninstantiable" : type,
      filename: await writeModule(subject),
      text: string(rest[0]),
      module_type: "binary",
    };
  }
  const result = { type, action: await action(subject) };
  if (type !== "assert_return") return { ...result, text: rest[0] && string(rest[0]) };
  if (rest[0]?.[0] === "either") return { ...result, either: await values(rest[0].slice(1)) };
  return { ...result, expected: await values(rest) };
}

async function command(form, writeModule) {
  const [type, subject, ...rest] = form;
  if (type === "module" && subject === "instance") {
    return { type: "module_instance", name: rest[0], module: rest[1] };
  }
  if (type === "module") {
    return {
      type: subject === "definition" ? "module_definition" : "module",
      name: form.slice(1, 3).find(isId),
      filename: await writeModule(form),
    };
  }
  if (type === "register") return { type, as: string(subject), name: rest[0] };
  if (type === "invoke" || type === "get") return { type: "action", action: await action(form) };
  if (type.startsWith("assert_")) return assertion(form, writeModule);
  throw new Error(`unknown command ${type}`);
}

async function convert(path) {
  const stem = basename(path, ".wast");
  let modules = 0;
  async function writeModule(form) {
    const filename = `${stem}.${modules++}.wasm`;
    writeFileSync(join(outDir, filename), await moduleBytes(form));
    return filename;
  }

  const source = readFileSync(path, "utf8");
  let forms = readForms(source);
  // A script may be just the fields of one module.
  if (!/^(module|assert_)/.test(forms[0][0])) forms = readForms(`(module ${source}\n)`);
  const commands = [];
  for (const form of forms) {
    const converted = await command(form, writeModule).catch((error) => {
      throw new Error(`line ${form.line}: ${error.message.split("\n")[0]}`);
    });
    if (converted) commands.push(JSON.stringify({ ...converted, line: form.line }));
  }
  const name = JSON.stringify(basename(path));
  const json = `{"source_filename": ${name}, "commands": [\n${commands.join(",\n")}\n]}\n`;
  writeFileSync(join(outDir, `${stem}.json`), json);
}

mkdirSync(outDir, { recursive: true });
for (const path of files) {
  await convert(path).catch((error) => {
    console.error(`${path}: ${error.message}`);
    process.exitCode = 1;
  });
}
