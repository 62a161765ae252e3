import type { Issue } from "./calls.js";
import {
  choices,
  joinPath,
  show,
  type Key,
  type Literal,
} from "./decoder-wording.js";
import { readJson } from "./json-reader.js";

export type { Key };

/** Checks `input`, which sits under `key` in its parent, and builds its value. */
export type Decode<T> = (input: unknown, d: Decoder, key: Key) => T;

export type Fields = Record<string, unknown>;

type Raw<T> = { [K in keyof T]: unknown };

/** Stands in for a refused value. Whatever is built around it is thrown away. */
export const INVALID = undefined as never;

export const MAX_ISSUES = 50;

export class TooLarge extends Error {}

export function isObject(input: unknown): input is Fields {
  return typeof input === "object" && input !== null && !Array.isArray(input);
}

/** The JSON reader gives a number as a symbol where its digits matter. */
export function isNumber(input: unknown): boolean {
  return typeof input === "number" || typeof input === "symbol";
}

/** A whole number's digits as written, unless rounding may have changed them. */
export function digitsOf(input: unknown): string | undefined {
  if (Number.isSafeInteger(input)) return String(input);
  const text = typeof input === "symbol" ? input.description! : "";
  return /^-?\d+$/.test(text) ? text : undefined;
}

/** The number that was meant, or undefined if `number` cannot hold it. */
function exactly(input: unknown): number | undefined {
  const text = typeof input === "symbol" ? input.description! : undefined;
  const value = text === undefined ? (input as number) : Number(text);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  if (!Number.isFinite(value)) return undefined;
  // Once parsed, only a short mantissa shows that no digits were lost.
  if (text === undefined)
    return /^-?[\d.]{1,16}e/.test(String(value)) ? value : undefined;
  const whole = /^(-?\d+)(?:\.0*)?$/.exec(text)?.[1];
  return whole && BigInt(whole) !== BigInt(value) ? undefined : value;
}

/**
 * The state of one pass over a call's arguments. A quick pass only counts
 * faults. If it finds any, a careful pass runs the same decoders again, which
 * then repair what has one reading and describe the rest.
 */
export class Decoder {
  careful = false;
  faults = 0;
  issues: Issue[] = [];
  repairs: Issue[] = [];
  /** How many values came in one of the forms of a strict catalog. */
  strictForms = 0;
  /** How many more characters and elements may follow. Checked by `spend`. */
  room = 0;
  depth = 0;
  maxDepth = 0;
  readonly path: Key[] = [];
  /** Work that must not be repeated while a union tries its members. */
  memory: Map<unknown, Map<unknown, unknown>> | undefined;

  string(input: unknown, key: Key): string {
    if (typeof input !== "string") return this.otherString(input, key);
    this.room -= input.length;
    return input;
  }

  private otherString(input: unknown, key: Key): string {
    const digits = this.careful ? digitsOf(input) : undefined;
    if (digits === undefined) return this.refuse(key, "a string", input);
    return this.repair(key, "read a number as a string", digits);
  }

  number(input: unknown, key: Key): number {
    return typeof input === "number" && Math.abs(input) < 2 ** 53
      ? input
      : this.otherNumber(input, key);
  }

  private otherNumber(input: unknown, key: Key): number {
    const sent = this.unwrap(input, key, isNumber);
    if (!this.careful || !isNumber(sent))
      return this.refuse(key, "a number", input);
    const expected = "a number small enough not to be rounded";
    return exactly(sent) ?? this.refuse(key, expected, sent);
  }

  boolean(input: unknown, key: Key): boolean {
    if (typeof input === "boolean") return input;
    const sent = this.unwrap(input, key, (value) => typeof value === "boolean");
    if (typeof sent === "boolean") return sent;
    return this.refuse(key, "true or false", input);
  }

  null(input: unknown, key: Key): null {
    return input === null ? null : this.refuse(key, "null", input);
  }

  literal<const T extends Literal>(
    input: unknown,
    key: Key,
    allowed: readonly T[],
  ): T {
    for (let i = 0; i < allowed.length; i++)
      if (allowed[i] === input) return input as T;
    return this.otherLiteral(input, key, allowed) as T;
  }

  private otherLiteral(input: unknown, key: Key, allowed: readonly Literal[]) {
    if (!this.careful) return this.fault(key, "");
    const takes = (kind: string) => allowed.some((v) => typeof v === kind);
    const read = (value: unknown) => (isNumber(value) ? exactly(value) : value);
    const fits = (value: unknown) => allowed.includes(read(value) as Literal);
    const sent = takes("string") ? input : this.unwrap(input, key, fits);
    if (fits(sent)) return read(sent);

    const digits = takes("number") ? undefined : digitsOf(input);
    const text = typeof input === "string" ? input.toLowerCase() : digits;
    const [meant, rival] = allowed.filter(
      (value) => typeof value === "string" && value.toLowerCase() === text,
    );
    if (meant !== undefined && rival === undefined)
      return this.repair(key, `read ${show(input)} as ${show(meant)}`, meant);
    const problem = input === undefined ? "is missing" : `got ${show(input)}`;
    return this.fault(key, `${problem}. ${choices(input, allowed)}`);
  }

  /** Whether an optional property that takes no null is there. */
  given(input: unknown, key: Key): boolean {
    return input === null
      ? this.repair(key, "read null as absent", false)
      : input !== undefined;
  }

  /** Steps into an object. Unless it is refused, `close` must follow. */
  open<T = Fields>(input: unknown, key: Key): Raw<T> | undefined {
    if (!isObject(input)) return this.otherObject(input, key);
    this.enter(key);
    return input as Raw<T>;
  }

  private otherObject<T>(input: unknown, key: Key): Raw<T> | undefined {
    const sent = this.unwrap(input, key, isObject);
    return isObject(sent)
      ? this.open(sent, key)
      : this.refuse(key, "an object", input);
  }

  /** Steps into an array. Unless it is refused, `close` must follow. */
  openArray(input: unknown, key: Key): readonly unknown[] | undefined {
    if (!Array.isArray(input)) return this.otherArray(input, key);
    this.spend(input.length);
    this.enter(key);
    return input;
  }

  private otherArray(input: unknown, key: Key): readonly unknown[] | undefined {
    const sent = this.unwrap(input, key, Array.isArray);
    return Array.isArray(sent)
      ? this.openArray(sent, key)
      : this.refuse(key, "an array", input);
  }

  enter(key: Key): void {
    if (this.depth >= this.maxDepth) throw new TooLarge("depth");
    this.path[this.depth++] = key;
  }

  close<T>(value: T): T {
    this.depth--;
    return value;
  }

  /** False if the `read` keys are sure to be all that an object has. */
  hasMore(raw: object, read: number): boolean {
    for (const _ in raw) read--;
    return read !== 0 || this.careful;
  }

  /** Refuses every key of the open object but the known ones. */
  only(raw: object, known: readonly string[]): void {
    // Keys mostly come in the catalog's order, so each search starts at the last find.
    let last = 0;
    for (const name in raw) {
      last = known.indexOf(name, Math.max(last, 0));
      if (last >= 0 || known.includes(name)) continue;
      if ((raw as Fields)[name] === undefined) continue;
      this.fault(
        name,
        this.reports ? `is not a known key. ${choices(name, known)}` : "",
      );
    }
  }

  spend(size: number): void {
    if ((this.room -= size) < 0) throw new TooLarge("size");
  }

  /** In a careful pass, the value that a string holds as JSON, if it fits. */
  unwrap(input: unknown, key: Key, fits: (value: unknown) => boolean): unknown {
    if (!this.careful || typeof input !== "string") return input;
    if (input.length > this.room) throw new TooLarge("size");
    const read = this.remember(input, this.pathTo(key), () =>
      readJson(input, this.maxDepth - this.depth),
    );
    if (read.ok === false) {
      if (read.kind === "too_large") throw new TooLarge("depth");
      return input;
    }
    if (!fits(read.value)) return input;
    return this.repair(key, "read JSON out of a string", read.value);
  }

  remember<T>(subject: unknown, aspect: unknown, compute: () => T): T {
    const memory = (this.memory ??= new Map<unknown, Map<unknown, unknown>>());
    const known = memory.get(aspect) ?? new Map<unknown, unknown>();
    memory.set(aspect, known);
    if (!known.has(subject)) known.set(subject, compute());
    return known.get(subject) as T;
  }

  repair<T>(key: Key, message: string, value: T): T {
    this.repairs.push({ path: this.pathTo(key), message });
    return value;
  }

  refuse(key: Key, expected: string, input: unknown): never {
    if (!this.reports) return this.fault(key, "");
    const problem =
      input === undefined
        ? `is missing, and must be ${expected}`
        : `must be ${expected}, got ${show(input)}`;
    return this.fault(key, problem);
  }

  fault(key: Key, message: string): never {
    if (this.reports) this.issues.push({ path: this.pathTo(key), message });
    this.faults++;
    return INVALID;
  }

  private get reports(): boolean {
    return this.careful && this.issues.length < MAX_ISSUES;
  }

  private pathTo(key: Key): string {
    let path = "";
    for (let i = 1; i < this.depth; i++) path = joinPath(path, this.path[i]!);
    return this.depth ? joinPath(path, key) : "";
  }
}
