import type { Decoder } from "../decoder.js";
import type { Key } from "../wording.js";

/** A `@choices` string. Where the request gave no list, no value fits. */
export function chosen(
  input: unknown,
  d: Decoder,
  key: Key,
  listName: string,
): string {
  const list = d.choices?.get(listName);
  if (list instanceof Set) return d.among(input, key, list);
  const all = new Set(Array.isArray(list) ? (list as string[]) : []);
  d.choices?.set(listName, all);
  return d.among(input, key, all);
}
