import type { Issue } from "../dispatch/calls.js";
import { digitsOf, exactly } from "./numbers.js";
import { choices, joinPath, show, type Key, type Literal } from "./wording.js";
import { readJson } from "./json-reader.js";

/** Checks `input`, which sits under `key` in its parent, and builds its value. */
export type Decode<T> = (input: unknown, d: Decoder, key: Key) => T;

export type Fields = Record<string, unknown>;

/** A union adds its member's list whole, since copying at each level adds up. */
export type Repairs = (Issue | Repairs)[];

type Raw<T> = { [K in keyof T]: unknown };

/** Stands in for a refused value. Whatever is built around it is thrown away. */
export const INVALID = undefined as never;

export const MAX_ISSUES = 50;

export class TooLarge extends Error {}

export function isObject(input: unknown): input is Fields {
  return typeof input === "object" && input !== null && !Array.isArray(input);
}

export function isNumber(input: unknown): boolean {
  return typeof input === "number" || typeof input === "symbol";
}

/**
 * The state of one pass over a call's arguments. A quick pass only counts
 * faults. If it finds any, a careful pass runs the same decoders again, which
 * then repair what has one reading and describe the rest.
 */
export class Decoder {
  careful = false;
  /**
   * The input is our own, fresh from `JSON.parse`, and nothing in it has had to
   * change so far. What is checked is then kept as it is, and not built again.
   */
  keeps = false;
  /** A quick pass has ended well, and left it fit for the next. */
  isIdle = false;
  faults = 0;
  issues: Issue[] = [];
  /** The depth of the outermost fault. */
  reach = 0;
  repairs: Repairs = [];
  /** How many repairs only a careful pass makes. */
  slips = 0;
  /** How many values came in one of the forms of a strict catalog. */
  strictForms = 0;
  /** How many more characters and elements may follow. Checked by `spend`. */
  room = 0;
  depth = 0;
  maxDepth = 0;
  /** What a failed check found, for the refusal that follows it. */
  finding = "";
  /** A union is trying its members, so a value may be decoded again. */
  branching = false;
  /** Work that must not be repeated. */
  memory: Map<unknown, Map<unknown, unknown>> | undefined;
  private readonly keys: Key[] = [];
  /** The last path at each depth, which its siblings' paths then share. */
  private readonly paths: { key: Key; text: string }[] = [];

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
    if (!this.reports) return this.fault(key, "");
    const problem = input === undefined ? "is missing" : `got ${show(input)}`;
    return this.fault(key, `${problem}. ${choices(input, allowed)}`);
  }

  /** Whether an optional property that takes no null is there. */
  given(input: unknown, key: Key): boolean {
    return input === null ? this.absent(key) : input !== undefined;
  }

  private absent(key: Key): false {
    this.keeps = false;
    const message = "read null as absent";
    this.repairs.push({ path: this.pathTo(key), message });
    return false;
  }

  // `open` and `openArray` call nothing for valid input: the optimiser inlines only so much.

  /** Steps into an object. Unless it is refused, `end` or `close` must follow. */
  open<T = Fields>(input: unknown, key: Key): Raw<T> | undefined {
    if (
      typeof input !== "object" ||
      input === null ||
      Array.isArray(input) ||
      this.depth >= this.maxDepth
    )
      return this.otherObject(input, key);
    this.keys[this.depth++] = key;
    return input as Raw<T>;
  }

  private otherObject<T>(input: unknown, key: Key): Raw<T> | undefined {
    const sent = this.unwrap(input, key, isObject);
    if (!isObject(sent)) return this.refuse(key, "an object", input);
    this.enter(key);
    return sent as Raw<T>;
  }

  /** Steps into an array. Unless it is refused, `close` must follow. */
  openArray(input: unknown, key: Key): readonly unknown[] | undefined {
    if (
      !Array.isArray(input) ||
      input.length > this.room ||
      this.depth >= this.maxDepth
    )
      return this.otherArray(input, key);
    this.room -= input.length;
    this.keys[this.depth++] = key;
    return input;
  }

  private otherArray(input: unknown, key: Key): readonly unknown[] | undefined {
    const sent =
      input instanceof Set
        ? [...input]
        : this.unwrap(input, key, Array.isArray);
    if (!Array.isArray(sent)) return this.refuse(key, "an array", input);
    this.spend(sent.length);
    this.enter(key);
    return sent;
  }

  enter(key: Key): void {
    if (this.depth >= this.maxDepth) throw new TooLarge("depth");
    this.keys[this.depth++] = key;
  }

  close<T>(value: T): T {
    this.depth--;
    return value;
  }

  /**
   * Steps out of an object that should have no keys but the `read` ones, of the
   * `known`. True if it can be kept.
   */
  end(raw: object, read: number, known: readonly string[]): boolean {
    for (const _ in raw) read--;
    if (read !== 0 || this.careful) this.only(raw, known);
    this.depth--;
    return this.keeps;
  }

  /** A list of strings that can be kept, which needs no steps in and out. */
  keptStrings(input: unknown): string[] | undefined {
    if (!this.keeps || !Array.isArray(input)) return undefined;
    for (let i = 0; i < input.length; i++)
      if (typeof input[i] !== "string") return undefined;
    return this.depth < this.maxDepth ? input : undefined;
  }

  /** Marks a value that differs from what was sent. */
  converted<T>(value: T): T {
    this.keeps = false;
    return value;
  }

  /** Notes a value that came in one of the forms of a strict catalog. */
  strictForm(): void {
    this.keeps = false;
    this.strictForms++;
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
    const readIt = () => readJson(input, this.maxDepth - this.depth);
    // Unions know an object by its identity, so each member gets the same one.
    const read =
      this.branching && /[[{]/.test(input)
        ? this.remember(input, this.pathTo(key), readIt)
        : readIt();
    if (read.ok === false) {
      if (read.kind === "too_large") throw new TooLarge("depth");
      return input;
    }
    if (!fits(read.value)) return input;
    return this.repair(key, "read JSON out of a string", read.value);
  }

  remember<T>(subject: unknown, aspect: unknown, compute: () => T): T {
    const memory = (this.memory ??= new Map<unknown, Map<unknown, unknown>>());
    let known = memory.get(aspect);
    if (!known) memory.set(aspect, (known = new Map()));
    if (!known.has(subject)) known.set(subject, compute());
    return known.get(subject) as T;
  }

  repair<T>(key: Key, message: string, value: T): T {
    this.slips++;
    this.repairs.push({ path: this.pathTo(key), message });
    return value;
  }

  refuse(key: Key, expected: string, input: unknown): never {
    const { finding } = this;
    this.finding = "";
    if (!this.reports) return this.fault(key, "");
    const problem =
      input === undefined
        ? `is missing, and must be ${expected}`
        : `must be ${expected}, got ${finding || show(input)}`;
    return this.fault(key, problem);
  }

  fault(key: Key, message: string): never {
    if (this.reports) this.issues.push({ path: this.pathTo(key), message });
    this.count(1, this.depth);
    return INVALID;
  }

  count(faults: number, reach: number): void {
    if (this.faults === 0 || reach < this.reach) this.reach = reach;
    this.faults += faults;
  }

  private get reports(): boolean {
    return this.careful && this.issues.length < MAX_ISSUES;
  }

  private pathTo(key: Key): string {
    let path = "";
    for (let i = 1; i < this.depth; i++) {
      const step = this.keys[i]!;
      if (this.paths[i]?.key !== step) {
        this.paths.length = i;
        this.paths[i] = { key: step, text: joinPath(path, step) };
      }
      path = this.paths[i]!.text;
    }
    return this.depth ? joinPath(path, key) : "";
  }
}
