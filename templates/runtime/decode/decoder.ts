import { readJson, readScalar, type JsonReading } from "./json/text.js";
import { otherLiteral } from "./values/literals.js";
import { digitsOf, exactly, isNumber } from "./values/numbers.js";
import { COSTLY, INVALID, Pass, TooLarge } from "./pass.js";
import type { Key, Literal } from "./wording.js";

/** Checks `input`, which sits under `key` in its parent, and builds its value. */
export type Decode<T> = (input: unknown, d: Decoder, key: Key) => T;

export type Fields = Record<string, unknown>;

type Raw<T> = { [K in keyof T]: unknown };

export function isObject(input: unknown): input is Fields {
  return typeof input === "object" && input !== null && !Array.isArray(input);
}

const isBoolean = (input: unknown): boolean => typeof input === "boolean";

export const isNullAsText = (input: unknown): boolean =>
  input === "null" || input === "Null" || input === "NULL";

/** What models write where they have no value, but which may also mean one. */
const PLACEHOLDER = /^(?:\s*|none|nil|undefined|n\/a)$/i;

/**
 * The steps that generated decoders are made of. Each handles valid input in a
 * few lines and leaves the rest to another method, as engines inline only so much.
 */
export class Decoder extends Pass {
  string(input: unknown, key: Key): string {
    if (typeof input !== "string") return this.otherString(input, key);
    this.sizeBudget -= input.length;
    return input;
  }

  private otherString(input: unknown, key: Key): string {
    const digits = this.careful ? digitsOf(input) : undefined;
    if (digits === undefined) return this.refuse(key, "a string", input);
    return this.repair(key, "read a number as a string", digits);
  }

  /** A list of strings, which mostly needs no steps in and out. */
  strings(input: unknown, key: Key): string[] {
    if (!Array.isArray(input) || this.depth >= this.maxDepth)
      return this.otherStrings(input, key);
    if (!this.inPlace) return this.copyStrings(input, key);
    for (let i = 0; i < input.length; i++)
      if (typeof input[i] !== "string") return this.otherStrings(input, key);
    return input as string[];
  }

  private copyStrings(input: unknown[], key: Key): string[] {
    let size = input.length;
    if (size > 64) return this.otherStrings(input, key);
    const value = Array<string>(size);
    for (let i = 0; i < value.length; i++) {
      const item = input[i];
      if (typeof item !== "string") return this.otherStrings(input, key);
      size += (value[i] = item).length;
    }
    this.sizeBudget -= size;
    return value;
  }

  private otherStrings(input: unknown, key: Key): string[] {
    const raw = this.openArray(input, key);
    if (raw === undefined) return INVALID;
    const value = Array<string>(raw.length);
    for (let i = 0; i < raw.length && !this.stopped; i++)
      value[i] = this.string(raw[i], i);
    return this.close(value);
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
    const sent = this.unwrap(input, key, isBoolean);
    if (typeof sent === "boolean") return sent;
    return this.refuse(key, "true or false", input);
  }

  null(input: unknown, key: Key): null {
    return this.isNull(input, key) ? null : this.refuse(key, "null", input);
  }

  /** Whether null was meant, for a type that does not take the text "null". */
  isNull(input: unknown, key: Key): boolean {
    if (input === null) return true;
    if (!this.careful || !isNullAsText(input)) return false;
    return this.repair(key, 'read "null" as null', true);
  }

  literal<const T extends Literal>(
    input: unknown,
    key: Key,
    allowed: readonly T[],
  ): T {
    for (let i = 0; i < allowed.length; i++)
      if (allowed[i] === input) return input as T;
    return otherLiteral(input, this, key, allowed);
  }

  /** One of many literals. */
  among<T extends Literal>(input: unknown, key: Key, all: Set<Literal>): T {
    if (all.has(input as T)) return input as T;
    return otherLiteral(input, this, key, all) as T;
  }

  /** Whether an optional property that takes neither null nor "null" is there. */
  given(input: unknown, key: Key): boolean {
    if (input === undefined) return false;
    return (input !== null && !this.careful) || this.otherGiven(input, key);
  }

  private otherGiven(input: unknown, key: Key): boolean {
    if (!isNullAsText(input)) return this.otherGivenText(input, key);
    return this.repair(key, 'read "null" as absent', false);
  }

  /** Whether an optional property that takes "null", but no null, is there. */
  givenText(input: unknown, key: Key): boolean {
    if (input === undefined) return false;
    return (input !== null && !this.careful) || this.otherGivenText(input, key);
  }

  private otherGivenText(input: unknown, key: Key): boolean {
    if (input !== null) return this.defined(input, key);
    this.nullCount++;
    this.list(key, "read null as absent");
    return this.converted(false);
  }

  /** Whether an optional property that takes null is there. */
  defined(input: unknown, key: Key): boolean {
    if (this.careful && this.describes && typeof input === "string")
      if (input.length < 16 && PLACEHOLDER.test(input))
        this.placeholderPath = this.pathTo(key);
    return input !== undefined;
  }

  /** Steps into an object. Unless it is refused, `end` or `close` must follow. */
  open<T = Fields>(input: unknown, key: Key): Raw<T> | undefined {
    if (
      typeof input !== "object" ||
      input === null ||
      Array.isArray(input) ||
      this.depth >= this.maxDepth ||
      this.stopped
    )
      return this.otherObject(input, key);
    this.keys[this.depth++] = key;
    return input as Raw<T>;
  }

  private otherObject<T>(input: unknown, key: Key): Raw<T> | undefined {
    if (this.stopped) return undefined;
    const sent = this.unwrap(input, key, isObject);
    if (!isObject(sent)) return this.refuse(key, "an object", input);
    this.enter(key);
    return sent as Raw<T>;
  }

  /** Steps into an array. Unless it is refused, `close` must follow. */
  openArray(input: unknown, key: Key): readonly unknown[] | undefined {
    if (
      !Array.isArray(input) ||
      input.length > this.sizeBudget ||
      this.depth >= this.maxDepth ||
      this.stopped
    )
      return this.otherArray(input, key);
    this.sizeBudget -= input.length;
    this.workBudget -= input.length;
    this.keys[this.depth++] = key;
    return input;
  }

  private otherArray(input: unknown, key: Key): readonly unknown[] | undefined {
    if (this.stopped) return undefined;
    const sent =
      input instanceof Set
        ? [...input]
        : this.unwrap(input, key, Array.isArray);
    if (!Array.isArray(sent)) return this.refuse(key, "an array", input);
    this.spend(sent.length);
    this.enter(key);
    return sent;
  }

  /** Where the items of an open array go. */
  listFor<T>(raw: readonly unknown[]): T[] {
    if (this.inPlace) return raw as T[];
    return raw.length === 0 ? [] : Array<T>(raw.length);
  }

  /** Steps out of an array of the wrong length, whose items are not looked at. */
  refuseLength(key: Key, expected: string, raw: readonly unknown[]): never {
    return this.refuse(key, expected, this.close(raw));
  }

  /**
   * Steps out of an object that should have `keyCount` keys, all of them `known`.
   * True if it can be kept as it is.
   */
  end(raw: object, keyCount: number, known: readonly string[]): boolean {
    if (this.faultCount === 0) for (const _ in raw) keyCount--;
    if (keyCount !== 0 || this.faultCount > 0) this.only(raw, known);
    this.depth--;
    return this.inPlace;
  }

  /** Refuses every key of the open object but the known ones. */
  only(raw: object, known: readonly string[]): void {
    if (this.stopped) return;
    const names = Object.keys(raw);
    if (names.length > known.length) this.workBudget -= names.length * COSTLY;
    // Keys mostly come in the catalog's order, so each search starts at the last find.
    let last = 0;
    for (let i = 0; i < names.length && !this.stopped; i++) {
      const name = names[i]!;
      last = known.indexOf(name, Math.max(last, 0));
      if (last >= 0 || known.includes(name)) continue;
      if ((raw as Fields)[name] !== undefined) this.unknownKey(name, known);
    }
  }

  unknownKey(name: string, allowed: readonly string[]): void {
    const details = { sent: name, allowed, isUnknownKey: true };
    this.fault(name, "is not a known key", details);
  }

  /** In a careful pass, the value that a string holds as JSON, if it fits. */
  unwrap(input: unknown, key: Key, fits: (value: unknown) => boolean): unknown {
    if (!this.careful || this.stopped || typeof input !== "string")
      return input;
    if (input.length > this.sizeBudget) throw new TooLarge("size");
    const value = readScalar(input) ?? this.readNested(input, key);
    if (value === undefined || !fits(value)) return input;
    return this.repair(key, "read JSON out of a string", value);
  }

  private readNested(text: string, key: Key): unknown {
    // Unions know an object by its identity, so each member gets the same one.
    const place = this.branching ? this.pathTo(key) : undefined;
    let read = this.recall(text, place) as JsonReading | undefined;
    if (!read) {
      this.work(COSTLY / 2 + (text.length >> 4));
      read = readJson(text, this.maxDepth - this.depth, this.workBudget / 4);
      if (read.ok === true) this.work(read.valueCount * 4);
      if (this.branching) this.remember(text, place, read);
    }
    if (read.ok === true) return read.value;
    if (read.limit)
      throw new TooLarge(read.limit === "depth" ? "depth" : "work");
    return undefined;
  }
}
