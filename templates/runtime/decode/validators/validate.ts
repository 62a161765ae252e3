// Runs the project's own schemas. A decoder may see a value several times and
// cannot wait, so it only marks the value; the schemas run once it has finished.
import type { Issue, Parsed } from "../../dispatch/calls.js";
import { invalidArguments, type Rules, type Timing } from "../arguments.js";
import { isObject, type Decoder, type Fields } from "../decoder.js";
import { MAX_FAULTS } from "../pass.js";
import { own, put } from "../values/forms.js";
import {
  isPromise,
  runSchema,
  toIssue,
  Unfinished,
  type SchemaResult,
} from "./schema-libraries.js";
import type { Key } from "../wording.js";

export interface Validator {
  /** A function, since the schema's module may not have loaded yet. */
  schema: () => unknown;
  /** Known beforehand: it never has to be waited for, or it always does. */
  timing?: "sync" | "async";
  /** The function declares the schema's input, so the output is dropped. */
  keepsInput?: true;
  /** The schema is for these properties of an object together. */
  keys?: string[];
  /** The schema is for this property of an object. */
  property?: string;
  /** The schema also runs when that property is left out, to give its default. */
  fills?: true;
  /** The schema is for each key of a record. */
  eachKey?: true;
  /** What `schema` gave. */
  found?: unknown;
}

type Eventually<T> = T | Promise<T>;

const MARK = /* @__PURE__ */ Symbol("validators");

/** A plain object with one key, so that two are equal if their values are. */
interface Marked {
  [MARK]: { validators: Validator[]; hasMarksInside: boolean } | "choice";
  value: unknown;
}

/** The outcome for arguments that a framework holds between checking and running them. */
const outcomes = /* @__PURE__ */ new WeakMap<object, Parsed<unknown>>();

const RULES: Rules = {
  apply(decoded, timing, raw) {
    const known = isObject(raw) && outcomes.get(raw);
    if (known) return (outcomes.delete(raw), known);
    return applyRules(decoded, timing);
  },
  async store(decoded, serialise) {
    const stored = serialise(withoutMarks(decoded.value));
    const outcome = await applyRules(decoded, "wait");
    if (outcome.ok === false) return outcome;
    if (isObject(stored)) outcomes.set(stored, outcome);
    return { ...outcome, value: stored };
  },
};

/** Gives the function that marks a decoded value for these validators. */
export function validatedBy(
  validators: Validator[],
  hasMarksInside = false,
): (value: unknown, d: Decoder) => never {
  const mark = { validators, hasMarksInside };
  return (value, d) => {
    d.rules = RULES;
    return d.converted({ [MARK]: mark, value }) as never;
  };
}

/** Marks several readings of one value. The first that its schemas accept is taken. */
export function markChoice(values: unknown[], d: Decoder): never {
  d.rules = RULES;
  return { [MARK]: "choice", value: values } as never;
}

function applyRules(
  { value, repairs }: Parameters<Rules["apply"]>[0],
  timing: Timing,
): Eventually<Parsed<unknown>> {
  const pass = new ValidationPass(timing);
  try {
    const result = after(pass.visit(value), (output): Parsed<unknown> =>
      pass.faults > 0
        ? invalidArguments(pass.issues)
        : { ok: true, value: output, repairs },
    );
    return isPromise(result) ? result.catch(schemaFailed) : result;
  } catch (cause) {
    return schemaFailed(cause);
  }
}

/** What a refinement throws is not for the model to read. */
function schemaFailed(cause: unknown): Parsed<never> {
  const message =
    cause instanceof Unfinished ? cause.message : "The call failed.";
  const error = { kind: "failed" as const, message };
  Object.defineProperty(error, "cause", { value: cause });
  return { ok: false, error };
}

function after<T, R>(
  value: Eventually<T>,
  next: (value: T) => Eventually<R>,
): Eventually<R> {
  return isPromise<T>(value) ? value.then(next) : next(value);
}

/** Maps in order, and waits only where a step has to. */
function mapInTurn<T, R>(
  items: readonly T[],
  step: (item: T, index: number) => Eventually<R>,
): Eventually<R[]> {
  const results: R[] = [];
  const finish = async (pending: Promise<R>) => {
    results.push(await pending);
    for (let i = results.length; i < items.length; i++)
      results.push(await step(items[i]!, i));
    return results;
  };
  for (let i = 0; i < items.length; i++) {
    const result = step(items[i]!, i);
    if (isPromise(result)) return finish(result);
    results.push(result);
  }
  return results;
}

/** A copy of a container with each part changed. Any other value stays as it is. */
function mapParts(
  value: unknown,
  change: (part: unknown, key: Key) => unknown,
  rename: (key: string) => unknown = (key) => key,
): unknown {
  if (Array.isArray(value)) return mapInTurn(value, change);
  if (value instanceof Set)
    return after(mapInTurn([...value], change), (items) => new Set(items));
  const isMap = value instanceof Map;
  if (!isMap && !isPlain(value)) return value;
  const pairs = mapInTurn(
    isMap ? [...value] : Object.entries(value),
    ([key, part]) =>
      after(rename(key), (name) =>
        after(change(part, key), (changed) => [name, changed] as const),
      ),
  );
  return after(pairs, (all) =>
    isMap ? new Map(all) : Object.fromEntries(all),
  );
}

function isPlain(value: unknown): value is Fields {
  return isObject(value) && Object.getPrototypeOf(value) === Object.prototype;
}

function isMarked(value: unknown): value is Marked {
  return isObject(value) && MARK in value;
}

function withoutMarks(value: unknown): unknown {
  if (!isMarked(value)) return mapParts(value, withoutMarks);
  const isChoice = value[MARK] === "choice";
  return withoutMarks(isChoice ? (value.value as unknown[])[0] : value.value);
}

/** Replaces each marked value with what its schemas make of it. */
class ValidationPass {
  issues: Issue[] = [];
  faults = 0;
  private readonly timing: Timing;
  private readonly path: Key[] = [];

  constructor(timing: Timing) {
    this.timing = timing;
  }

  visit(value: unknown): unknown {
    if (!isMarked(value))
      return mapParts(value, (part, key) =>
        this.under(key, () => this.visit(part)),
      );
    const mark = value[MARK];
    if (mark === "choice") return this.choose(value.value as unknown[]);
    const { validators, hasMarksInside } = mark;
    return hasMarksInside
      ? after(this.visit(value.value), (input) => this.run(validators, input))
      : this.run(validators, value.value);
  }

  private under(key: Key, step: () => unknown): unknown {
    this.path.push(key);
    return after(step(), (result) => (this.path.pop(), result));
  }

  /** If every reading is refused, the model is told of the last. */
  private choose([first, ...others]: unknown[]): unknown {
    const [faults, count] = [this.faults, this.issues.length];
    return after(this.visit(first), (output) => {
      if (this.faults === faults || others.length === 0) return output;
      this.faults = faults;
      this.issues.length = count;
      return this.choose(others);
    });
  }

  private run(validators: Validator[], input: unknown): unknown {
    const first = validators[0]!;
    if (first.keys || first.property !== undefined)
      return this.runOnProperties(validators, input as Fields);
    if (!first.eachKey) return this.check(first, input);
    return mapParts(
      input,
      (part) => part,
      (key) => this.under(key, () => this.check(first, key)),
    );
  }

  private runOnProperties(validators: Validator[], input: Fields): unknown {
    const others = { ...input };
    const outputs = mapInTurn(validators, (validator) => {
      const { keys = [], property, fills } = validator;
      if (property === undefined) {
        const part = {};
        for (const key of keys) {
          if (own(input, key) !== undefined) put(part, key, input[key]);
          delete others[key];
        }
        return this.check(validator, part);
      }
      const sent = own(input, property);
      if (sent === undefined && !fills) return undefined;
      return after(
        this.under(property, () => this.check(validator, sent)),
        (output) => ({ [property]: output }),
      );
    });
    return after(outputs, (parts) =>
      parts.reduce<object>(
        (all, part) => ({ ...all, ...(part as object) }),
        others,
      ),
    );
  }

  private check(validator: Validator, input: unknown): unknown {
    const schema = (validator.found ??= validator.schema());
    let { timing } = this;
    if (validator.timing === "sync" && timing === "wait") timing = "soon";
    else if (validator.timing === "async") {
      if (timing === "now") throw new Unfinished();
      timing = "wait";
    }
    return after(runSchema(schema, input, timing), (result) => {
      if (result.issues) this.report(result.issues);
      return result.issues || validator.keepsInput ? input : result.value;
    });
  }

  private report(issues: NonNullable<SchemaResult["issues"]>): void {
    this.faults += Math.max(issues.length, 1);
    const room = MAX_FAULTS - this.issues.length;
    for (const issue of Array.from(issues).slice(0, room))
      this.issues.push(toIssue(issue, this.path));
  }
}
