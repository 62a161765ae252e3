import * as checks from "../../templates/runtime/decode/checks.js";
import {
  FORMATS,
  listConstraints,
  type ConstraintName,
  type Constraints,
} from "./constraints.js";
import type { Json } from "./json.js";

type Holds = (value: never, bound: never) => boolean;

const HOLDS: Record<ConstraintName, Holds> = {
  integer: (value: number) => Number.isSafeInteger(value),
  minimum: (value: number, bound: number) => value >= bound,
  maximum: (value: number, bound: number) => value <= bound,
  exclusiveMinimum: (value: number, bound: number) => value > bound,
  exclusiveMaximum: (value: number, bound: number) => value < bound,
  multipleOf: checks.isMultiple,
  minLength: checks.hasAtLeast,
  maxLength: checks.hasAtMost,
  pattern: (value: string, bound: string) => new RegExp(bound, "u").test(value),
  format: (value: string, bound: string) =>
    Reflect.get(checks, FORMATS.get(bound)!)(value),
  minItems: (value: Json[], bound: number) => value.length >= bound,
  maxItems: (value: Json[], bound: number) => value.length <= bound,
  uniqueItems: (value: Json[]) =>
    new Set(value.map((item) => JSON.stringify(item))).size === value.length,
};

/** `value` must be of the type that the constraints are for. */
export function satisfiesConstraints(
  value: Json,
  constraints: Constraints | undefined,
): boolean {
  return listConstraints(constraints).every(([name, bound]) =>
    HOLDS[name](value as never, bound as never),
  );
}
