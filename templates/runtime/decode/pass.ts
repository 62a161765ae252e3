import type { Issue } from "../dispatch/calls.js";
import type { Rules } from "./arguments.js";
import { joinPath, show, type Key, type Literal } from "./wording.js";

/** Stands in for a refused value. Whatever is built around it is thrown away. */
export const INVALID = undefined as never;

/** A careful pass stops at this many faults. */
export const MAX_FAULTS = 50;

const MAX_LISTED_REPAIRS = 1000;

/** How many faults may be weighed in finding the closest members of unions. */
const MAX_WEIGHED_FAULTS = 4096;

/** What one costly conversion, such as parsing a URL, takes of `workBudget`. */
export const COSTLY = 16;

/** Thrown with the name of the limit that was passed. */
export class TooLarge extends Error {}

/** What was allowed is kept apart, since only a few faults get a hint from it. */
export interface Fault extends Issue {
  sent?: unknown;
  allowed?: Iterable<Literal>;
  isUnknownKey?: boolean;
}

/**
 * The state of one pass over a call's arguments. A quick pass stops at the first
 * fault. A careful pass then runs the same decoders again, which repair what has
 * one reading and describe the rest. Each budget is for the whole call.
 */
export class Pass {
  careful = false;
  /**
   * The input is our own, fresh from `JSON.parse`, and nothing in it has had to
   * change so far. What is checked is then kept as it is, and not built again.
   */
  inPlace = false;
  /** `faultBudget` is used up, so nothing more is looked at. */
  stopped = false;
  faultCount = 0;
  /** With a budget of one, a fault is not described. */
  faultBudget = 1;
  faults: Fault[] = [];
  /** The depth of the outermost fault. */
  reach = 0;
  /** The first of the repairs. */
  repairs: Issue[] = [];
  /** How many repairs only a careful pass makes. */
  repairCount = 0;
  /** How many nulls were read as absent. */
  nullCount = 0;
  /** How many values came in one of the forms of a strict catalog. */
  strictForms = 0;
  /** How many more characters and elements may follow. Checked by `spend`. */
  sizeBudget = 0;
  /** How many more steps may be taken, wasted ones included. Checked by `work`. */
  workBudget = 0;
  listingBudget: number = MAX_LISTED_REPAIRS;
  weighingBudget: number = MAX_WEIGHED_FAULTS;
  depth = 0;
  maxDepth = 0;
  /** The request's `@choices` lists, each of which becomes a set when first used. */
  choices: Map<string, unknown> | undefined;
  /** What a failed check found, for the refusal that follows it. */
  finding = "";
  /** A union is trying its members, so a value may be decoded again. */
  branching = false;
  /** How many times a union has had to try its members. */
  branchCount = 0;
  /** Work that must not be repeated. */
  memory: Map<unknown, Map<unknown, unknown>> | undefined;
  /** Set once a value is marked for a schema of the project's. */
  rules: Rules | undefined;
  protected readonly keys: Key[] = [];
  /** The path of the last optional property that was sent as a placeholder. */
  protected placeholderPath: string | undefined;
  /** The last path at each depth, which its siblings' paths then share. */
  private readonly paths: { key: Key; text: string }[] = [];

  /** Readies a pass that ended without a fault for the next call. */
  reset(): void {
    this.nullCount = this.strictForms = this.branchCount = 0;
    this.listingBudget = MAX_LISTED_REPAIRS;
    this.memory = this.choices = this.rules = undefined;
  }

  get describes(): boolean {
    return this.faultBudget > 1 && !this.stopped;
  }

  enter(key: Key): void {
    if (this.depth >= this.maxDepth) throw new TooLarge("depth");
    this.keys[this.depth++] = key;
  }

  close<T>(value: T): T {
    this.depth--;
    return value;
  }

  spend(size: number): void {
    if ((this.sizeBudget -= size) < 0) throw new TooLarge("size");
  }

  work(steps: number): void {
    if ((this.workBudget -= steps) < 0) throw new TooLarge("work");
  }

  /** Marks a value that differs from what was sent. */
  converted<T>(value: T): T {
    this.inPlace = false;
    return value;
  }

  /** Notes a value that came in one of the forms of a strict catalog. */
  strictForm(): void {
    this.inPlace = false;
    this.strictForms++;
  }

  recall(subject: unknown, aspect: unknown): unknown {
    return this.memory?.get(aspect)?.get(subject);
  }

  remember<T>(subject: unknown, aspect: unknown, value: T): T {
    const memory = (this.memory ??= new Map<unknown, Map<unknown, unknown>>());
    const known = memory.get(aspect) ?? new Map<unknown, unknown>();
    memory.set(aspect, known.set(subject, value));
    return value;
  }

  repair<T>(key: Key, message: string, value: T): T {
    this.repairCount++;
    this.list(key, message);
    return value;
  }

  protected list(key: Key, message: string): void {
    if (this.listingBudget === 0) return;
    this.listingBudget--;
    this.repairs.push({ path: this.pathTo(key), message });
  }

  refuse(key: Key, expected: string, input: unknown): never {
    const { finding } = this;
    this.finding = "";
    if (!this.describes) return this.fault(key, "");
    const problem =
      input === undefined
        ? `is missing, and must be ${expected}`
        : `must be ${expected}, got ${finding || show(input)}`;
    return this.fault(key, problem);
  }

  fault(key: Key, problem: string, details?: Partial<Fault>): never {
    if (this.stopped) return INVALID;
    if (this.describes) {
      const path = this.pathTo(key);
      const message =
        path === this.placeholderPath
          ? `${problem}. It is optional: leave it out if there is no value`
          : problem;
      this.faults.push({ path, message, ...details });
    }
    this.count(1, this.depth);
    return INVALID;
  }

  count(faults: number, reach: number): void {
    if (this.faultCount === 0 || reach < this.reach) this.reach = reach;
    this.faultCount += faults;
    this.stopped = this.faultCount >= this.faultBudget;
  }

  protected pathTo(key: Key): string {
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
