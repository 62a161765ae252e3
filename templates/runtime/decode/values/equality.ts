import { INVALID, type Pass } from "../pass.js";
import { show } from "../wording.js";

const isComposite = (value: unknown): value is object =>
  typeof value === "object" && value !== null;

const isPlainObject = (value: object): value is Record<string, unknown> =>
  Object.getPrototypeOf(value) === Object.prototype;

/** What stands for a `Date`, a `URL` or bytes. */
const contentOf = (value: object): unknown =>
  value instanceof Date ? +value : String(value);

/** Whether two values that were read or decoded are the same, in any order of keys. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a === "symbol" && typeof b === "symbol")
    return a.description === b.description;
  if (!isComposite(a) || !isComposite(b)) return false;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (Array.isArray(a) || a instanceof Uint8Array) {
    const other = b as unknown[];
    if (a.length !== other.length) return false;
    for (let i = 0; i < a.length; i++)
      if (!isEqual(a[i], other[i])) return false;
    return true;
  }
  if (isPlainObject(a)) {
    const names = Object.keys(a);
    if (names.length !== Object.keys(b).length) return false;
    return names.every((name) => isEqual(a[name], (b as typeof a)[name]));
  }
  if (a instanceof Set)
    return isEqual(unshared(a, b as typeof a), unshared(b as typeof a, a));
  if (!(a instanceof Map)) return contentOf(a) === contentOf(b);
  const other = b as typeof a;
  return (
    a.size === other.size &&
    [...a].every(([name, part]) => isEqual(part, other.get(name)))
  );
}

/** The items that `other` lacks, in an order that depends only on their content. */
function unshared(set: Set<unknown>, other: Set<unknown>): unknown[] {
  return [...set]
    .filter((item) => !other.has(item))
    .map((item) => ({ item, hash: hashOf(item) }))
    .sort((a, b) => a.hash - b.hash)
    .map(({ item }) => item);
}

/** Random, so that nobody can send values whose hashes collide. Set on first use. */
let hashSeed = 0;

function mix(hash: number, part: number): number {
  const mixed = Math.imul(hash ^ part, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) ^ hashSeed;
}

/** A number that equal values share. `d` remembers it for lists that were checked. */
function hashOf(value: unknown, d?: Pass): number {
  let hash = (hashSeed ||= (Math.random() * 2 ** 32) | 1);
  if (typeof value === "number" && (value | 0) === value)
    return mix(hash, value);
  if (!isComposite(value)) {
    const text = String(value);
    hash = mix(hash, (typeof value).length + (text === value ? 8 : 0));
    for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
    return hash;
  }
  const known = d?.recall(value, hashOf) as number | undefined;
  if (known !== undefined) return known;
  d?.work(1);
  if (Array.isArray(value) || value instanceof Uint8Array) {
    for (let i = 0; i < value.length; i++)
      hash = mix(hash + 1, hashOf(value[i], d));
  } else if (isPlainObject(value)) {
    for (const name in value)
      hash = (hash + mix(hashOf(name) + 2, hashOf(value[name], d))) | 0;
  } else if (value instanceof Set || value instanceof Map) {
    for (const part of value) hash = (hash + mix(3, hashOf(part, d))) | 0;
  } else return hashOf(contentOf(value));
  // Only a large value is worth remembering for the lists around this one.
  const isLarge = ((value as []).length ?? (value as Set<0>).size) > 16;
  return d && isLarge ? d.remember(value, hashOf, hash) : hash;
}

export function isUnique(d: Pass, items: readonly unknown[]): boolean {
  if (items.length < 2 || d.stopped) return true;
  d.work(items.length * 2);
  const scalars = new Map<unknown, number>();
  const hashes = new Map<number, number>();
  for (let at = 0; at < items.length; at++) {
    const item = items[at];
    // Past a fault, an object may lack the refused key that set it apart.
    if (item === INVALID || (d.faultCount > 0 && isComposite(item))) continue;
    let first: number | undefined;
    if (isComposite(item)) {
      let hash = hashOf(item, d) >> 1;
      while ((first = hashes.get(hash)) !== undefined) {
        if (isEqual(items[first], item)) break;
        hash++;
      }
      hashes.set(hash, at);
    } else {
      first = scalars.get(item);
      scalars.set(item, at);
    }
    if (first === undefined) continue;
    d.finding = `${show(item)} at [${first}] and again at [${at}]`;
    return false;
  }
  return true;
}
