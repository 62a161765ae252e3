import { readFileSync } from "node:fs";
import {
  findNodeAtLocation,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import {
  DiagnosticError,
  positionsIn,
  type Position,
} from "./model/diagnostic.js";

export interface JsonFile {
  value: unknown;
  /** Where the value at a path starts, or else its nearest parent. */
  positionOf(path: (string | number)[]): Position;
}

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
    throw new DiagnosticError({
      message: `${path} is not UTF-8 text.`,
      fix: "Save it again with the UTF-8 encoding.",
    });
  }
  return parseJsonText(path, text);
}

/** Takes comments and trailing commas, as editors do. */
export function parseJsonText(path: string, text: string): JsonFile {
  const positionAt = positionsIn(path, text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first || !root) {
    const code = first ? printParseErrorCode(first.error) : "ValueExpected";
    const cause = code.replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw new DiagnosticError({
      message: `This is not valid JSON: ${cause}.`,
      at: positionAt(first?.offset ?? 0),
    });
  }
  const find = (keys: (string | number)[]): Node =>
    findNodeAtLocation(root, [...keys]) ?? find(keys.slice(0, -1));
  return {
    value: valueOf(root),
    positionOf: (keys) => positionAt(find(keys).offset),
  };
}

/** The library's own reading gives objects with no prototype. */
function valueOf({ type, children = [], value }: Node): unknown {
  if (type === "array") return children.map(valueOf);
  if (type !== "object") return value;
  return Object.fromEntries(
    children.map((pair) => pair.children!.map(valueOf)),
  );
}
