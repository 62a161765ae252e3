// A model can write a call that its own provider then refuses in the history.

import { isObject } from "../decode/decoder.js";
import { readJson } from "../decode/json/text.js";
import { toolName } from "../dispatch/lookup.js";
import type { ToolTable } from "../dispatch/table.js";

/** Holds arguments that were cut off or unreadable. Such a call never runs. */
export const UNUSABLE = "unusable_arguments";

/** Deeper values would overflow the stack of whatever sends them. */
const MAX_DEPTH = 500;

export interface SendableArguments {
  input: object;
  /** The text of `input`, with its numbers as they were written. */
  json?: string;
}

export function sendableArguments(raw: unknown): SendableArguments {
  let value = raw;
  for (let layer = 0; layer < 3 && typeof value === "string"; layer++) {
    let json: string | undefined = value;
    try {
      value = JSON.parse(json);
    } catch {
      json = repaired(json);
      if (json === undefined) return unusable(raw);
      value = JSON.parse(json);
    }
    if (isSendable(value)) return { input: value, json };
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

/** Some proxies send `{}` before a call's real arguments. */
export function withoutEmptyPrefix(text: string): string {
  return text.replace(/^\s*\{\s*\}\s*(?=\{)/, "");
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

/** Repaired JSON text, or undefined where the text has no one reading. */
function repaired(text: string): string | undefined {
  if (!text.trim()) return "null";
  const read = readJson(text, MAX_DEPTH);
  return read.ok === false ? undefined : written(read.value);
}

/** Keeps each number's digits, since a resumed run reads them again. */
function written(value: unknown): string {
  if (typeof value === "symbol") return value.description!;
  if (Array.isArray(value)) return `[${value.map(written).join()}]`;
  if (Object(value) !== value) return JSON.stringify(value);
  const pairs = Object.entries(value as object).map(
    ([key, item]) => `${JSON.stringify(key)}:${written(item)}`,
  );
  return `{${pairs.join()}}`;
}

function isSendable(value: unknown): value is object {
  return isObject(value) && nestsWithin(value, MAX_DEPTH);
}

function nestsWithin(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  const items = Array.isArray(value) ? value : Object.values(value);
  return depth > 0 && items.every((item) => nestsWithin(item, depth - 1));
}
