// A model can write a call that its own provider then refuses in the history.

import { readJson } from "./json-reader.js";
import { toolName } from "./lookup.js";
import type { ToolTable } from "./table.js";

/** Holds arguments that were cut off or unreadable. Such a call never runs. */
export const UNUSABLE = "unusable_arguments";

/** Deeper values would overflow the stack of whatever sends them. */
const MAX_DEPTH = 500;

export interface SendableArguments {
  input: object;
  /** The text as sent, where it needed no change. */
  json?: string;
}

export function sendableArguments(raw: unknown): SendableArguments {
  let value = raw;
  for (let layer = 0; layer < 3 && typeof value === "string"; layer++) {
    const text = value;
    try {
      value = JSON.parse(text);
      if (layer === 0 && isSendable(value)) return { input: value, json: text };
    } catch {
      value = text.trim() ? repaired(text) : null;
    }
  }
  value ??= {};
  return isSendable(value) ? { input: value } : unusable(raw);
}

export function unusable(raw: unknown): SendableArguments {
  const kept = typeof raw === "string" ? raw : jsonOf(raw);
  return { input: { [UNUSABLE]: kept.replace(/\p{Cs}/gu, "\ufffd") } };
}

export function isCutOff(text: string): boolean {
  const read = readJson(text, MAX_DEPTH);
  return text.trim() !== "" && read.ok === false && read.kind === "truncated";
}

export function jsonOf(value: unknown): string {
  return nestsWithin(value, MAX_DEPTH) ? (JSON.stringify(value) ?? "") : "";
}

/** A legal name for a call, which never turns an unknown tool into a real one. */
export function sendableName(table: ToolTable, called: string): string {
  const name = toolName(called);
  if (table.has(name)) return name;
  let legal = name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
  for (let n = 0; table.has(legal); n++) legal = `unknown_${n}`;
  return legal;
}

/** Gives `false`, which is not sendable, for text that has no one reading. */
function repaired(text: string): unknown {
  const read = readJson(text, MAX_DEPTH);
  if (read.ok === false) return false;
  const plain = (_key: string, value: unknown) =>
    typeof value === "symbol" ? Number(value.description) : value;
  return JSON.parse(JSON.stringify(read.value, plain));
}

function isSendable(value: unknown): value is object {
  const isObject = Object(value) === value && !Array.isArray(value);
  return isObject && nestsWithin(value, MAX_DEPTH);
}

function nestsWithin(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  const items = Array.isArray(value) ? value : Object.values(value);
  return depth > 0 && items.every((item) => nestsWithin(item, depth - 1));
}
