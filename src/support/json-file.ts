import { readFileSync } from "node:fs";
import {
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import { notUtf8 } from "./tracked-fs.js";
import {
  DiagnosticError,
  positionsIn,
  type Position,
} from "../model/diagnostic.js";

export interface JsonFile {
  value: unknown;
  /** Where the value at a path starts, or else its nearest parent. */
  positionOf(path: (string | number)[]): Position;
}

/** For the slips of pasted text, by what stands at the fault. */
const ADVICE: [RegExp, string][] = [
  [/^```/, "Remove the Markdown fence around the JSON."],
  [/^['‘’“”]/, 'Put keys and strings in straight double quotes (").'],
  [/^(True|False|None)\b/, "Write true, false and null, not Python's words."],
  [
    /^-?(NaN|Infinity)\b/,
    "JSON has no NaN or Infinity. Write a number, or leave the key out.",
  ],
  [/^\{/, "Put a comma between values, and [ ] around several at the top."],
];

/** Past any comments, a document's marker, a list's dash or a bare key. */
const LOOKS_LIKE_YAML = /^(?:[ \t]*(?:#.*)?\r?\n)*(?:---|-|[\w$-]+:)\s/;

export function readJsonFile(path: string): JsonFile {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === "ENOENT" ? "there is no such file" : message;
    throw new DiagnosticError({ message: `Cannot read ${path}: ${cause}.` });
  }
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw notUtf8(path);
  }
  return parseJsonText(path, text);
}

/** Takes comments and trailing commas, as editors do. */
export function parseJsonText(path: string, text: string): JsonFile {
  try {
    return parse(path, text);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new DiagnosticError({ message: `${path} nests too deeply to read.` });
  }
}

function parse(path: string, text: string): JsonFile {
  const positionAt = positionsIn(path, text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first || !root) {
    if (!text.trim())
      throw new DiagnosticError({ message: `${path} is empty.` });
    if (/\.ya?ml$/i.test(path) || LOOKS_LIKE_YAML.test(text))
      throw new DiagnosticError({
        message: "This is YAML, and Toolwright reads only JSON.",
        fix: "Convert it first, as with `npx js-yaml file.yaml > file.json`.",
        at: positionAt(0),
      });
    const code = first ? printParseErrorCode(first.error) : "ValueExpected";
    const cause = code.replace(/\B[A-Z]/g, " $&").toLowerCase();
    const offset = first?.offset ?? 0;
    throw new DiagnosticError({
      message: `This is not valid JSON: ${cause}.`,
      fix: ADVICE.find(([start]) => start.test(text.slice(offset)))?.[1],
      at: positionAt(offset),
    });
  }
  const indexes = new Map<Node, Map<unknown, Node>>();
  const find = (keys: (string | number)[]): Node => {
    let node = root;
    for (const key of keys) {
      if (!indexes.has(node)) indexes.set(node, new Map(entriesOf(node)));
      const child = indexes.get(node)!.get(key);
      if (!child) break;
      node = child;
    }
    return node;
  };
  return {
    value: valueOf(root),
    positionOf: (keys) => positionAt(find(keys).offset),
  };
}

function entriesOf({ type, children = [] }: Node): [string | number, Node][] {
  if (type === "array") return [...children.entries()];
  return children.map(({ children: [key, value] = [] }) => [
    key!.value,
    value!,
  ]);
}

/** The library's own reading gives objects with no prototype. */
function valueOf(node: Node): unknown {
  if (node.type === "array") return node.children!.map(valueOf);
  if (node.type !== "object") return node.value;
  return Object.fromEntries(
    entriesOf(node).map(([key, child]) => [key, valueOf(child)]),
  );
}
