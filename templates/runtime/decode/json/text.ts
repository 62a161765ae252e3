import { isEqual } from "../values/equality.js";
import {
  cutOff,
  JsonReader,
  malformed,
  NUMBER,
  WORDS,
  type JsonFault,
} from "./reader.js";

export type JsonReading =
  | {
      ok: true;
      value: unknown;
      repairs: string[];
      valueCount: number;
      repeatedKey?: string | undefined;
    }
  | JsonFault;

/**
 * Reads a whole text, making only the repairs that have one reading. A number
 * that `number` would not keep as written is given as `Symbol(digits)`.
 */
export function readJson(
  text: string,
  maxDepth: number,
  maxValues: number = Infinity,
): JsonReading {
  const fence = /^\s*```(?:[a-z][a-z\d]*(?=[\s{["']))?/i.exec(text)?.[0] ?? "";
  // Blanks in place of the fence keep positions true to the text as sent.
  const body = " ".repeat(fence.length) + text.slice(fence.length);
  const first = readFirst(body, maxDepth, maxValues);
  if (first.fault) return first.fault;
  const repairs = [...first.repairs];
  let rest = body.slice(first.position).trim();

  if (rest.startsWith("{") && body.trimStart().startsWith("{")) {
    const second = readFirst(rest, maxDepth, maxValues - first.valueCount);
    if (second.fault && second.fault.kind !== "invalid_json")
      return second.fault;
    if (second.fault || !isEqual(first.value, second.value)) {
      return malformed("one object for each call", rest);
    }
    repairs.push("dropped a second copy of the object");
    rest = rest.slice(second.position).trim();
  }
  if (fence) {
    if (/^`{0,2}$/.test(rest)) return cutOff();
    rest = rest.replace(/^```/, "");
    repairs.push("removed a code fence");
  }
  if (rest) return malformed("nothing after the value", rest);
  return {
    ok: true,
    value: first.value,
    repairs,
    valueCount: first.valueCount,
    repeatedKey: first.repeatedKey,
  };
}

/** The number or boolean that a text is. A boolean may be in any case. */
export function readScalar(text: string): unknown {
  if (text.length > 32) return undefined;
  if (NUMBER.test(text)) return keepDigits(text);
  return WORDS.get(text.trim().toLowerCase()) ?? undefined;
}

export function readFirst(
  text: string,
  maxDepth: number,
  maxValues: number,
): JsonReader {
  const reader = new JsonReader(maxDepth, keepDigits);
  reader.maxValues = maxValues;
  reader.push(text);
  reader.end();
  return reader;
}

function isDigits(text: string): boolean {
  for (let i = 0; i < text.length; i++)
    if ((text.charCodeAt(i) ^ 0x30) > 9) return false;
  return true;
}

function keepDigits(text: string): number | symbol {
  const number = Number(text);
  if (text.length < 10 && isDigits(text)) return number;
  const safe = Math.abs(number) <= Number.MAX_SAFE_INTEGER;
  return safe && String(number) === text ? number : Symbol(text);
}
