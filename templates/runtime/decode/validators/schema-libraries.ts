// How each library's schemas are run. All give the result of Standard Schema.
import type { Timing } from "../arguments.js";
import type { Fields } from "../decoder.js";
import type { Issue } from "../../dispatch/calls.js";
import { joinPath, type Key } from "../wording.js";

interface SchemaIssue {
  message: string;
  path?: readonly (PropertyKey | { key: unknown })[] | undefined;
}

export interface SchemaResult {
  value?: unknown;
  issues?: readonly SchemaIssue[] | undefined;
}

export interface Validating {
  "~standard": {
    validate(value: unknown): SchemaResult | Promise<SchemaResult>;
  };
}

interface ZodIssue extends SchemaIssue {
  /** Why each member of a union refused the value. */
  errors?: ZodIssue[][];
}

interface ZodResult {
  data?: unknown;
  error?: { issues: ZodIssue[] };
}

interface Zod {
  safeParse(value: unknown): ZodResult;
  safeParseAsync(value: unknown): Promise<ZodResult>;
}

/** A schema cannot run for this caller, most often because that cannot wait. */
export class Unfinished extends Error {
  constructor(
    message = 'A schema of these arguments is asynchronous. Use dispatch, or await schemas[name]["~standard"].validate.',
  ) {
    super(message);
  }
}

export const RUN_DTO: unique symbol = /* @__PURE__ */ Symbol("run");

export interface DtoSchema {
  [RUN_DTO](
    input: unknown,
    timing: Timing,
  ): SchemaResult | Promise<SchemaResult>;
}

const asynchronous = /* @__PURE__ */ new WeakSet<Zod>();

/** Not by `instanceof`, since a framework may replace the global `Promise`. */
export function isPromise<T>(value: T | Promise<T>): value is Promise<T> {
  return typeof (value as Promise<T> | undefined)?.then === "function";
}

export function runSchema(
  schema: unknown,
  input: unknown,
  timing: Timing,
): SchemaResult | Promise<SchemaResult> {
  if (RUN_DTO in (schema as object))
    return (schema as DtoSchema)[RUN_DTO](input, timing);
  if ("safeParseAsync" in (schema as object))
    return runZod(schema as Zod, input, timing);
  const result = (schema as Validating)["~standard"].validate(input);
  if (timing !== "now" || !isPromise(result)) return result;
  result.catch(() => {});
  throw new Unfinished();
}

/** Not through Standard Schema, where zod runs an asynchronous refinement twice. */
function runZod(
  schema: Zod,
  input: unknown,
  timing: Timing,
): SchemaResult | Promise<SchemaResult> {
  if (timing !== "wait" && !asynchronous.has(schema))
    try {
      return fromZod(schema.safeParse(input));
    } catch (error) {
      if (!/during synchronous parse/.test(String(error))) throw error;
      asynchronous.add(schema);
    }
  if (timing === "now") throw new Unfinished();
  return schema.safeParseAsync(input).then(fromZod);
}

function fromZod({ data, error }: ZodResult): SchemaResult {
  if (!error) return { value: data };
  const issues = error.issues.map(({ message, path, errors = [] }) => {
    const reasons = errors.flatMap(([first]) => first?.message ?? []);
    const detail = reasons.length > 0 ? `: ${reasons.join(", or ")}` : "";
    return { message: message + detail, path };
  });
  return { issues };
}

/** `above` leads to the value that the schema checked. */
export function toIssue(
  { message, path = [] }: SchemaIssue,
  above: readonly Key[] = [],
): Issue {
  const keys = Array.from(path, (step) => {
    const key = typeof step === "object" ? step.key : step;
    return typeof key === "number" ? key : String(key);
  });
  return { path: [...above, ...keys].reduce<string>(joinPath, ""), message };
}

/** A part of a schema. A step is a property, or a method with its argument. */
export function schemaPart(
  schema: unknown,
  steps: readonly (string | readonly string[])[],
): unknown {
  return steps.reduce((owner, step) => {
    if (typeof step === "string") return (owner as Fields)[step];
    const methods = owner as Record<string, (key?: string) => unknown>;
    return methods[step[0]!]!(step[1]);
  }, schema);
}
