import { show } from "./wording.js";
import { INVALID, type Decoder } from "./decoder.js";

/**
 * A number that equal decoded values share. Each object is looked at once, so
 * comparing at every level of a nested value stays linear.
 */
export function identityOf(d: Decoder, value: unknown): number {
  const numbers = d.remember(d, identityOf, () => new Map<unknown, number>());
  const numberOf = (subject: unknown): number => {
    if (!numbers.has(subject)) numbers.set(subject, numbers.size);
    return numbers.get(subject)!;
  };
  // A refused value equals no other.
  if (value === INVALID) return numberOf({});
  if (typeof value === "string") return numberOf(`"${value}`);
  if (typeof value !== "object" || value === null) return numberOf(value);
  return d.remember(value, identityOf, () => numberOf(outline(d, value)));
}

function outline(d: Decoder, value: object): string {
  const of = (part: unknown) => identityOf(d, part);
  if (Array.isArray(value)) return `[${value.map(of).join()}`;
  if (value instanceof Set) return `(${Array.from(value, of).sort().join()}`;
  if (value instanceof Date) return `@${value.getTime()}`;
  const isPlain = Object.getPrototypeOf(value) === Object.prototype;
  if (!isPlain && !(value instanceof Map)) return `<${String(value)}`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  const pairs = entries.map(([name, part]) => `${of(name)}:${of(part)}`);
  return `{${pairs.sort().join()}`;
}

export function isUnique(d: Decoder, items: readonly unknown[]): boolean {
  const places = new Map<unknown, number>();
  return items.every((item, at) => {
    // Past a fault, an object may lack the refused key that set it apart.
    if (d.faults > 0 && typeof item === "object") return true;
    const identity = typeof item === "string" ? item : identityOf(d, item);
    const first = places.get(identity);
    if (first === undefined) return places.set(identity, at);
    d.finding = `${show(item)} at [${first}] and again at [${at}]`;
    return false;
  });
}
