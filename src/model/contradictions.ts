import {
  listConstraints,
  rangeOf,
  type ConstraintName,
  type Constraints,
} from "./constraints.js";
import { matchesShape } from "./matches-shape.js";
import { alternatives, resolve, type Shape } from "./shape.js";

/** Constraints that no value can meet together. */
export interface Contradiction {
  names: ConstraintName[];
  /** What else takes part, as in "a tuple of 2 elements". */
  subject?: string;
}

/** The shortest and the longest text of each format that limits its length. */
const FORMAT_LENGTHS: Record<string, [least: number, most: number]> = {
  "date-time": [20, Infinity],
  date: [10, 10],
  time: [9, Infinity],
  duration: [3, Infinity],
  email: [3, Infinity],
  ipv4: [7, 15],
  ipv6: [2, 45],
  uuid: [36, 36],
};

/** A range with more multiples than this is taken to hold a whole one. */
const MAX_MULTIPLES = 1000;

/** What rules out every value, going by the constraints alone. Patterns are not examined. */
export function contradictionIn(
  constraints: Constraints = {},
): Contradiction | undefined {
  if (isSatisfiable(constraints)) return undefined;
  // Leaves out the constraints that play no part.
  let needed = constraints;
  for (const [name] of listConstraints(constraints)) {
    const { [name]: _, ...others } = needed;
    if (!isSatisfiable(others)) needed = others;
  }
  return { names: listConstraints(needed).map(([name]) => name) };
}

/** The same for a shape, whose elements or items limit its length too. Its parts are not examined. */
export function contradictionOf(shape: Shape): Contradiction | undefined {
  const { constraints } = shape;
  const own = contradictionIn(constraints);
  if (own) return own;
  const { minItems = 0, maxItems = Infinity } = constraints ?? {};
  if (shape.kind === "tuple") {
    const { elements, rest } = shape;
    const required = elements.filter(({ optional }) => !optional).length;
    if (maxItems < required)
      return {
        names: ["maxItems"],
        subject: `a tuple of at least ${required}`,
      };
    if (!rest && minItems > elements.length)
      return {
        names: ["minItems"],
        subject: `a tuple of at most ${elements.length}`,
      };
  }
  if (shape.kind === "array" && (constraints?.uniqueItems || shape.set)) {
    const count = countValues(shape.items);
    if (minItems > count)
      return {
        names: ["minItems"],
        subject: `a list that repeats none of its ${count} possible items`,
      };
  }
  return undefined;
}

/** Completes "No value can meet …". `prefix` stands before each name. */
export function describeContradiction(
  { names, subject }: Contradiction,
  constraints: Constraints,
  prefix = "@",
): string {
  const parts = names.map((name) =>
    constraints[name] === true
      ? prefix + name
      : `${prefix}${name} ${constraints[name]}`,
  );
  return (
    new Intl.ListFormat("en").format(parts) + (subject ? ` in ${subject}` : "")
  );
}

function isSatisfiable(constraints: Constraints): boolean {
  const { minItems = 0, maxItems = Infinity, format = "" } = constraints;
  const { minLength = 0, maxLength = Infinity } = constraints;
  const [shortest, longest] = FORMAT_LENGTHS[format] ?? [0, Infinity];
  return (
    minItems <= maxItems &&
    Math.max(minLength, shortest) <= Math.min(maxLength, longest) &&
    hasNumber(constraints)
  );
}

function hasNumber(constraints: Constraints): boolean {
  const { integer, multipleOf } = constraints;
  const limit = integer ? Number.MAX_SAFE_INTEGER : Number.MAX_VALUE;
  const [low, high] = rangeOf(constraints);
  const [least, most] = [Math.max(low, -limit), Math.min(high, limit)];
  const fits = (value: number): boolean =>
    matchesShape({ kind: "number", constraints }, value);
  if (least >= most) return least === most && fits(least);
  if (!multipleOf || (most - least) / multipleOf > MAX_MULTIPLES) return true;
  const first = Math.floor(least / multipleOf);
  return (
    Array.from(
      { length: Math.ceil((most - least) / multipleOf) + 2 },
      (_, i) => (first + i) * multipleOf,
    )
      // Rounding undoes the error in a product such as 3 * 0.1.
      .some((value) => fits(value) || fits(Number(value.toPrecision(15))))
  );
}

function countValues(shape: Shape): number {
  const values = new Set<unknown>();
  for (const member of alternatives(shape).map(resolve)) {
    const [least, most] = rangeOf(member.constraints ?? {});
    if (member.kind === "enum")
      for (const { value } of member.members) values.add(value);
    else if (member.kind === "boolean") values.add(true).add(false);
    else if (member.kind === "null") values.add(null);
    else if (member.constraints?.integer && most - least < MAX_MULTIPLES)
      for (let value = least; value <= most; value++) values.add(value);
    else return Infinity;
  }
  return values.size;
}
