// What class-validator's decorators demand, in the terms of value tags.
import type { Constraints } from "../../../model/constraints.js";
import { toUnicodePattern } from "../../../model/patterns.js";
import type { Shape } from "../../../model/shape.js";

export interface Rule {
  /** What the value must be. Absent if it may be anything. */
  kind?: Shape["kind"];
  constraints?: Constraints;
  /** The only values allowed. */
  values?: unknown[];
  /** The constraints come close to the decorator, which has the last word if it can run. */
  isApproximate?: true;
  /** A `Date` meets it too, as one is sent as such a string. */
  takesDate?: true;
}

/** Takes the decorator's arguments, and gives nothing for those that no tag can state. */
type RuleOf = (argument: (index: number) => any) => Rule | undefined;

const number = (constraints?: Constraints): Rule => ({
  kind: "number",
  constraints,
});
const string = (constraints?: Constraints): Rule => ({
  kind: "string",
  constraints,
});
const array = (constraints?: Constraints): Rule => ({
  kind: "array",
  constraints,
});
const format = (name: string): Rule => ({
  ...string({ format: name }),
  isApproximate: true,
});
const pattern = (source: string): Rule => string({ pattern: source });

/** For a decorator whose first argument changes what it accepts. */
const unlessConfigured =
  (rule: Rule): RuleOf =>
  (argument) =>
    Object.keys(argument(0) ?? {}).length === 0 ? rule : undefined;

const dateString: RuleOf = () => ({
  ...pattern("^\\d{4}-\\d\\d-\\d\\d"),
  isApproximate: true,
  takesDate: true,
});

export const RULES: Record<string, RuleOf> = {
  Allow: () => ({}),
  IsDefined: () => ({}),
  IsOptional: () => ({}),
  // A nested class is read for its own decorators, with or without this.
  ValidateNested: () => ({}),
  IsString: () => string(),
  IsBoolean: () => ({ kind: "boolean" }),
  IsDate: () => ({ kind: "builtin" }),
  IsArray: () => array(),
  IsObject: () => ({ kind: "object" }),
  IsNumber: (argument) => {
    const places: unknown = argument(0)?.maxDecimalPlaces;
    return number(
      typeof places === "number"
        ? { multipleOf: Number(`1e-${places}`) }
        : undefined,
    );
  },
  IsInt: () => number({ integer: true }),
  IsPositive: () => number({ exclusiveMinimum: 0 }),
  IsNegative: () => number({ exclusiveMaximum: 0 }),
  Min: (argument) => number({ minimum: argument(0) }),
  Max: (argument) => number({ maximum: argument(0) }),
  IsDivisibleBy: (argument) => number({ multipleOf: argument(0) }),
  IsNotEmpty: () => ({ constraints: { minLength: 1 } }),
  MinLength: (argument) => string({ minLength: argument(0) }),
  MaxLength: (argument) => string({ maxLength: argument(0) }),
  Length: (argument) =>
    string({
      minLength: argument(0),
      ...(typeof argument(1) === "number" && { maxLength: argument(1) }),
    }),
  Matches: (argument) => {
    const modifiers = typeof argument(1) === "string" ? argument(1) : undefined;
    const { source, flags } = new RegExp(argument(0), modifiers);
    const unicode = /^[gu]*$/.test(flags) && toUnicodePattern(source);
    return typeof unicode === "string" ? pattern(unicode) : undefined;
  },
  IsAlpha: unlessConfigured(pattern("^[A-Za-z]+$")),
  IsAlphanumeric: unlessConfigured(pattern("^[0-9A-Za-z]+$")),
  IsMongoId: () => pattern("^[0-9a-fA-F]{24}$"),
  IsEmail: unlessConfigured(format("email")),
  IsUrl: unlessConfigured(format("uri")),
  IsFQDN: unlessConfigured(format("hostname")),
  IsUUID: () => format("uuid"),
  IsIP: (argument) => (argument(0) ? format(`ipv${argument(0)}`) : undefined),
  IsDateString: dateString,
  IsISO8601: dateString,
  IsIn: (argument) => ({ values: argument(0) }),
  IsEnum: (argument) => {
    // A numeric enum also maps each number back to its name.
    const members = Object.entries(argument(0));
    const isList = Array.isArray(argument(0));
    return {
      values: members
        .filter(([key]) => isList || !/^-?\d/.test(key))
        .map(([, value]) => value),
    };
  },
  Equals: (argument) => ({ values: [argument(0)] }),
  ArrayMinSize: (argument) => array({ minItems: argument(0) }),
  ArrayMaxSize: (argument) => array({ maxItems: argument(0) }),
  ArrayNotEmpty: () => array({ minItems: 1 }),
  ArrayUnique: (argument) =>
    argument(0) === undefined ? array({ uniqueItems: true }) : undefined,
};
