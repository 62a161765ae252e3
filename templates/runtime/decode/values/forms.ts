// Types that are written in more than one way: naturally, in the forms of a
// strict catalog, or under keys that a provider made us rename.
import { show, type Key } from "../wording.js";
import {
  isObject,
  type Decode,
  type Decoder,
  type Fields,
} from "../decoder.js";
import { isNumber } from "./numbers.js";
import { INVALID } from "../pass.js";

const isContainer = (value: unknown): boolean =>
  typeof value === "object" && value !== null;

/** A property whose name every object inherits, such as `constructor`. */
export function own(raw: object, name: string): unknown {
  const isOwn = Object.prototype.hasOwnProperty.call(raw, name);
  return isOwn ? (raw as Fields)[name] : undefined;
}

/** Assigns under any name, even `__proto__`. */
export function put(target: object, name: string, value: unknown): void {
  const plain = { value, enumerable: true, writable: true, configurable: true };
  if (name in target) Object.defineProperty(target, name, plain);
  else (target as Fields)[name] = value;
}

/** A property that some catalogs show as `alias`. */
export function renamed(
  raw: object,
  d: Decoder,
  name: string,
  alias: string,
): unknown {
  const [original, other] = [own(raw, name), own(raw, alias)];
  if (other === undefined) return original;
  if (original !== undefined) d.fault(alias, `repeats ${show(name)}`);
  return d.converted(other);
}

/** Opens `{"omit": true}` and `{"value": …}`. Undefined means left out. */
export function patch(input: unknown, d: Decoder, ofRecord = false): unknown {
  if (!isObject(input)) return input;
  const [name, another] = Object.keys(input);
  const isOmit = name === "omit" && input[name] === true;
  if (another !== undefined || (name !== "value" && !isOmit)) return input;
  // A record may have a key named `value`, but that holds no list and no null.
  const held = input["value"];
  if (ofRecord && !isOmit && held !== null && !Array.isArray(held))
    return input;
  d.strictForm();
  return held;
}

/** The entries of an object, or of a list of `{"key": …, "value": …}`. */
export function entries<T>(
  input: unknown,
  d: Decoder,
  key: Key,
  decodeKey: Decode<string> | undefined,
  decodeValue: Decode<T>,
  asMap = false,
): never {
  if (d.stopped) return INVALID;
  const sent = d.unwrap(input, key, isContainer);
  if (!isContainer(sent)) return d.refuse(key, "an object", input);
  d.enter(key);
  const isKept = d.inPlace && !asMap && !Array.isArray(sent);
  const result = asMap
    ? d.converted(new Map<string, T>())
    : isKept
      ? (sent as Fields)
      : {};
  const add = (name: string, part: unknown) => {
    if (d.stopped) return;
    if (decodeKey) decodeKey(name, d, name);
    else d.spend(name.length);
    const value = decodeValue(part, d, name);
    // Still true only of a record that is kept.
    if (d.inPlace) return;
    if (result instanceof Map) result.set(name, value);
    else put(result, name, value);
  };
  if (Array.isArray(sent)) addListed(sent, d, add);
  else if (sent instanceof Map)
    sent.forEach((part, name) => add(String(name), part));
  else {
    const names = Object.keys(sent as Fields);
    d.workBudget -= names.length * 2;
    for (let i = 0; i < names.length && !d.stopped; i++) {
      const part = (sent as Fields)[names[i]!];
      if (part !== undefined) add(names[i]!, part);
    }
  }
  return d.close(result) as never;
}

const ENTRY_KEYS = ["key", "value"];

function addListed(
  list: readonly unknown[],
  d: Decoder,
  add: (name: string, part: unknown) => void,
): void {
  d.strictForm();
  const seen = new Set<string>();
  for (let i = 0; i < list.length && !d.stopped; i++) {
    const entry = d.open(list[i], i);
    if (entry === undefined) continue;
    d.only(entry, ENTRY_KEYS);
    const name = d.close(d.string(entry["key"], "key"));
    if (name === undefined) continue;
    d.sizeBudget += name.length; // `add` counts it.
    if (seen.has(name)) d.fault(i, `repeats the key ${show(name)}`);
    else add(name, entry["value"]);
    seen.add(name);
  }
}

/** Adds the keys of the open object that no declared property claims. */
export function others(
  target: object,
  raw: object,
  d: Decoder,
  known: readonly string[],
  decode: Decode<unknown>,
  hidden?: readonly string[],
): void {
  for (const name of d.stopped ? [] : Object.keys(raw as Fields)) {
    if (d.stopped) break;
    const part = (raw as Fields)[name];
    if (part === undefined || known.includes(name)) continue;
    d.spend(name.length);
    if (hidden?.includes(name)) d.fault(name, "is not a known key");
    else put(target, name, decode(part, d, name));
  }
}

/** Steps into a tuple: an array, or an object keyed by `labels`. */
export function openTuple(
  input: unknown,
  d: Decoder,
  key: Key,
  least: number,
  most: number,
  labels?: readonly string[],
): readonly unknown[] | undefined {
  const sent = d.unwrap(input, key, isContainer);
  if (labels && isObject(sent)) {
    d.strictForm();
    d.enter(key);
    d.only(sent, labels);
    const items = labels.map((label) => own(sent, label));
    while (items.length > least && (items[items.length - 1] ?? null) === null)
      items.pop();
    return items;
  }
  if (!Array.isArray(sent) || (sent.length >= least && sent.length <= most))
    return d.openArray(sent, key);
  const upTo = most === Infinity ? " or more" : ` to ${most}`;
  const count = `${least}${least === most ? "" : upTo}`;
  return d.refuse(key, `an array of ${count}`, sent);
}

/** Any JSON value. */
export function json(input: unknown, d: Decoder, key: Key): unknown {
  if (input === null || typeof input === "boolean") return input;
  if (typeof input === "string") return d.string(input, key);
  if (isNumber(input)) return d.number(input, key);
  if (Object.prototype.toString.call(input) === "[object Object]")
    return entries(input, d, key, undefined, json);
  if (!Array.isArray(input)) return d.refuse(key, "a JSON value", input);
  const raw = d.openArray(input, key);
  if (raw === undefined) return INVALID;
  const value = d.listFor(raw);
  for (let i = 0; i < raw.length && !d.stopped; i++)
    value[i] = json(raw[i], d, i);
  return d.close(value);
}
