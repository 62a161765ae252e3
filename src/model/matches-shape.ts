import * as checks from "../../templates/runtime/decode/values/checks.js";
import {
  CONSTRAINTS,
  FORMATS,
  listConstraints,
  type ConstraintName,
} from "./constraints.js";
import { isJsonObject, type Json } from "./json.js";
import { resolve, type Shape } from "./shape.js";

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
  // Only a request knows.
  choices: () => true,
  minItems: (value: Json[], bound: number) => value.length >= bound,
  maxItems: (value: Json[], bound: number) => value.length <= bound,
  uniqueItems: (value: Json[]) =>
    new Set(value.map((item) => JSON.stringify(item, sortKeys))).size ===
    value.length,
};

/**
 * Whether a value, such as a default, is one of the shape's as it stands, with
 * no repair. A constraint holds for the values of its own type only.
 */
export function matchesShape(shape: Shape, value: Json): boolean {
  const resolved = resolve(shape);
  const type = Array.isArray(value) ? "array" : typeof value;
  return (
    hasForm(resolved, value) &&
    listConstraints(resolved.constraints).every(
      ([name, bound]) =>
        CONSTRAINTS[name].fits !== type ||
        HOLDS[name](value as never, bound as never),
    )
  );
}

/** Objects are equal whatever the order of their keys. */
function sortKeys(_key: string, value: Json): Json {
  return isJsonObject(value)
    ? Object.fromEntries(
        Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)),
      )
    : value;
}

function hasForm(shape: ReturnType<typeof resolve>, value: Json): boolean {
  switch (shape.kind) {
    case "any":
      return true;
    case "null":
      return value === null;
    case "enum":
      return shape.members.some((member) => member.value === value);
    case "union":
      return shape.members.some((member) => matchesShape(member, value));
    case "array":
      return (
        Array.isArray(value) &&
        value.every((item) => matchesShape(shape.items, item))
      );
    case "tuple":
      return (
        Array.isArray(value) &&
        shape.elements.slice(value.length).every(({ optional }) => optional) &&
        value.every((item, index) => {
          const expected = shape.elements[index]?.shape ?? shape.rest;
          return expected && matchesShape(expected, item);
        })
      );
    case "record":
      return (
        isJsonObject(value) &&
        Object.entries(value).every(
          ([key, item]) =>
            matchesShape(shape.keys, key) && matchesShape(shape.values, item),
        )
      );
    case "object": {
      if (!isJsonObject(value)) return false;
      const named = new Map(shape.properties.map((p) => [p.name, p.shape]));
      return (
        shape.properties.every(
          (p) => p.optional || Object.hasOwn(value, p.name),
        ) &&
        (shape.requireAny ?? [[]]).some((set) =>
          set.every((name) => Object.hasOwn(value, name)),
        ) &&
        Object.entries(value).every(([key, item]) => {
          if (shape.hidden?.includes(key)) return true;
          const expected = named.get(key) ?? shape.rest;
          return expected && matchesShape(expected, item);
        })
      );
    }
    default:
      return (
        typeof value === (shape.kind === "builtin" ? "string" : shape.kind)
      );
  }
}
