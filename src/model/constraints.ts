import { counted } from "./wording.js";

/** What value tags demand, under their JSON Schema keywords. */
export interface Constraints {
  integer?: true;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  /** The source of a regular expression that is valid with the `u` flag. */
  pattern?: string;
  format?: string;
  /** The key under which each request lists the values that it allows. */
  choices?: string;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: true;
}

export type ConstraintName = keyof Constraints;

export interface ConstraintRule {
  fits: "number" | "string" | "array";
  /** What follows the tag. */
  takes:
    "nothing" | "number" | "positive" | "count" | "pattern" | "format" | "key";
  /** Completes "Must be …", for descriptions and for failures alike. */
  wording(bound: string): string;
  /** Code that holds for a good `value`; `bound` is code too. Absent where reading the value checks it. */
  test?(bound: string): string;
  /** Of two bounds on one value, the one bound that says both. */
  tighter?(a: number, b: number): number;
}

/** Each key is both the tag and, `integer` and `choices` aside, the JSON Schema keyword. */
export const CONSTRAINTS: Record<ConstraintName, ConstraintRule> = {
  integer: {
    fits: "number",
    takes: "nothing",
    wording: () => "a whole number",
    test: () => "Number.isSafeInteger(value)",
  },
  minimum: {
    fits: "number",
    takes: "number",
    wording: (bound) => `at least ${bound}`,
    test: (bound) => `value >= ${bound}`,
    tighter: Math.max,
  },
  maximum: {
    fits: "number",
    takes: "number",
    wording: (bound) => `at most ${bound}`,
    test: (bound) => `value <= ${bound}`,
    tighter: Math.min,
  },
  exclusiveMinimum: {
    fits: "number",
    takes: "number",
    wording: (bound) => `more than ${bound}`,
    test: (bound) => `value > ${bound}`,
    tighter: Math.max,
  },
  exclusiveMaximum: {
    fits: "number",
    takes: "number",
    wording: (bound) => `less than ${bound}`,
    test: (bound) => `value < ${bound}`,
    tighter: Math.min,
  },
  multipleOf: {
    fits: "number",
    takes: "positive",
    wording: (bound) => `a multiple of ${bound}`,
    test: (bound) => `isMultiple(value, ${bound})`,
    tighter: commonMultiple,
  },
  minLength: {
    fits: "string",
    takes: "count",
    wording: (bound) => `at least ${counted(bound, "character")} long`,
    test: (bound) => `hasAtLeast(value, ${bound})`,
    tighter: Math.max,
  },
  maxLength: {
    fits: "string",
    takes: "count",
    wording: (bound) => `at most ${counted(bound, "character")} long`,
    test: (bound) => `hasAtMost(value, ${bound})`,
    tighter: Math.min,
  },
  pattern: {
    fits: "string",
    takes: "pattern",
    wording: (bound) => `a match for /${bound}/`,
    test: (bound) => `${bound}.test(value)`,
  },
  format: {
    fits: "string",
    takes: "format",
    wording: (bound) => `in the ${bound} format`,
    test: (bound) => `${bound}(value)`,
  },
  choices: {
    fits: "string",
    takes: "key",
    wording: (bound) => `one of the request's ${bound}`,
  },
  minItems: {
    fits: "array",
    takes: "count",
    wording: (bound) => `at least ${counted(bound, "item")} long`,
    test: (bound) => `value.length >= ${bound}`,
    tighter: Math.max,
  },
  maxItems: {
    fits: "array",
    takes: "count",
    wording: (bound) => `at most ${counted(bound, "item")} long`,
    test: (bound) => `value.length <= ${bound}`,
    tighter: Math.min,
  },
  uniqueItems: {
    fits: "array",
    takes: "nothing",
    wording: () => "free of duplicates",
    test: () => "isUnique(d, value)",
  },
};

export const CONSTRAINT_NAMES = Object.keys(CONSTRAINTS) as ConstraintName[];

/** Each `@format`, with the function in `decode/values/checks.ts` that tests it. */
export const FORMATS: ReadonlyMap<string, string> = new Map([
  ["date-time", "isDateTime"],
  ["date", "isDate"],
  ["time", "isTime"],
  ["duration", "isDuration"],
  ["email", "isEmail"],
  ["hostname", "isHostname"],
  ["ipv4", "isIpv4"],
  ["ipv6", "isIpv6"],
  ["uuid", "isUuid"],
  ["uri", "isUri"],
  ["uri-reference", "isUriReference"],
]);

export type Bound = string | number | true;

/** The constraints that are set, in the table's order. */
export function listConstraints(
  constraints: Constraints | undefined,
): [ConstraintName, Bound][] {
  if (!constraints) return [];
  return (Object.entries(constraints) as [ConstraintName, Bound][]).sort(
    (a, b) => CONSTRAINT_NAMES.indexOf(a[0]) - CONSTRAINT_NAMES.indexOf(b[0]),
  );
}

/** Constraints that demand both. Of two formats, `outer` wins. */
export function combineConstraints(
  inner: Constraints | undefined,
  outer: Constraints | undefined,
): Constraints | undefined {
  if (!inner || !outer) return inner ?? outer;
  const both: Record<string, Bound> = { ...inner };
  for (const [name, bound] of listConstraints(outer)) {
    const other = both[name];
    const { tighter } = CONSTRAINTS[name];
    if (other === undefined || other === bound) both[name] = bound;
    else if (tighter) both[name] = tighter(Number(other), Number(bound));
    else if (name === "pattern")
      both[name] = `^(?=[\\s\\S]*?(?:${other}))[\\s\\S]*?(?:${bound})`;
    else both[name] = bound;
  }
  return both;
}

/** The tags of which a value can have only one. */
const SINGLE_TAGS = ["format", "choices"] as const;

/** The same for tags that must all hold. Two that cannot are both kept, for `clashIn` to find. */
export function combineTags(
  inner: Constraints | undefined,
  outer: Constraints | undefined,
): Constraints | undefined {
  const both = combineConstraints(inner, outer);
  for (const name of SINGLE_TAGS) {
    const [a, b] = [inner?.[name], outer?.[name]];
    if (a && b && a !== b) both![name] = `${a} and @${name} ${b}`;
  }
  return both;
}

/** Such as "@format email and @format uuid". */
export function clashIn(constraints: Constraints = {}): string | undefined {
  const name = SINGLE_TAGS.find((each) => constraints[each]?.includes(" "));
  return name && `@${name} ${constraints[name]}`;
}

/** Bounds that every allowed number lies on or between. */
export function rangeOf(
  constraints: Constraints,
): [least: number, most: number] {
  const { minimum = -Infinity, maximum = Infinity } = constraints;
  const {
    exclusiveMinimum: above = -Infinity,
    exclusiveMaximum: below = Infinity,
  } = constraints;
  return constraints.integer
    ? [
        Math.max(Math.ceil(minimum), Math.floor(above) + 1),
        Math.min(Math.floor(maximum), Math.ceil(below) - 1),
      ]
    : [Math.max(minimum, above), Math.min(maximum, below)];
}

/** The least number that is a multiple of both, reckoned in decimals as they are written. */
function commonMultiple(a: number, b: number): number {
  const places = (value: number): number => {
    const [digits, exponent] = value.toExponential().split("e");
    return (digits!.split(".")[1]?.length ?? 0) - Number(exponent);
  };
  const shift = Math.max(places(a), places(b));
  const [x, y] = [a, b].map((value) => Math.round(value * 10 ** shift)) as [
    number,
    number,
  ];
  const divisor = (m: number, n: number): number => (n ? divisor(n, m % n) : m);
  return Number(`${(x / divisor(x, y)) * y}e${-shift}`);
}
