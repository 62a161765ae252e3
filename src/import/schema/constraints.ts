import { CHOICES_KEY, CHOICES_KEYWORD } from "../../model/choices.js";
import {
  combineConstraints,
  CONSTRAINT_NAMES,
  CONSTRAINTS,
  FORMATS,
  listConstraints,
  type Bound,
  type ConstraintName,
  type Constraints,
} from "../../model/constraints.js";
import {
  contradictionIn,
  describeContradiction,
} from "../../model/contradictions.js";
import { matchesShape } from "../../model/matches-shape.js";
import { toUnicodePattern } from "../../model/patterns.js";
import { quote } from "../findings.js";
import type { JsonType } from "./keywords.js";
import type { JsonNode } from "../json-node.js";
import { fieldsOf, type SchemaContext } from "./context.js";

const fitOf = (type: JsonType): string =>
  type === "integer" ? "number" : type;

/** The constraints that the schemas put on values of one type. */
export function readConstraints(
  type: JsonType,
  context: SchemaContext,
): Constraints | undefined {
  let all: Constraints = type === "integer" ? { integer: true } : {};
  for (const name of CONSTRAINT_NAMES) {
    if (name === "integer" || CONSTRAINTS[name].fits !== fitOf(type)) continue;
    const keyword = name === "choices" ? CHOICES_KEYWORD : name;
    for (const field of fieldsOf(context, keyword)) {
      const bound = readBound(name, field, context);
      if (bound === undefined || addsNothing(name, bound, type)) continue;
      const [tag, first] = [exclusiveForm(name, field) ?? name, all[name]];
      if (first !== undefined && first !== bound && name === "format")
        context.describe(field, `A type can hold only one ${quote(name)}`);
      else all = combineConstraints(all, { [tag]: bound })!;
    }
  }
  for (let clash; (clash = contradictionIn(all));) {
    const stated = describeContradiction(clash, all, "");
    const names = clash.names.filter((name) => name !== "integer");
    context.describe(
      names.flatMap((name) => fieldsOf(context, name))[0]!,
      `No value can meet ${stated}`,
      `Stated bounds: ${stated}.`,
    );
    for (const name of names) delete all[name];
  }
  return listConstraints(all).length ? all : undefined;
}

/** Names constraints that are about none of the value's types, such as `maximum` on a string. */
export function describeMisfits(
  types: JsonType[],
  context: SchemaContext,
): void {
  if (context.inBranch || types.every((type) => type === "null")) return;
  const fits = types.map(fitOf);
  for (const name of CONSTRAINT_NAMES) {
    if (
      /^(integer|choices)$/.test(name) ||
      fits.includes(CONSTRAINTS[name].fits)
    )
      continue;
    for (const field of fieldsOf(context, name)) {
      if (name === "format" && NUMBER_FORMATS.test(String(field.value)))
        continue;
      context.describe(
        field,
        `${quote(name)} does not apply to ${types.join(" or ")}`,
      );
    }
  }
}

/** OpenAPI and Gemini formats that only repeat the type. */
const NUMBER_FORMATS = /^(int32|int64|float|double|enum)$/;

function readBound(
  name: ConstraintName,
  field: JsonNode,
  context: SchemaContext,
): Bound | undefined {
  const { takes } = CONSTRAINTS[name];
  const { value } = field;
  if (takes === "key")
    return typeof value === "string" && CHOICES_KEY.test(value)
      ? value
      : undefined;
  if (takes === "format") {
    if (FORMATS.has(String(value))) return String(value);
    if (value !== "enum")
      context.describe(
        field,
        `The format ${quote(value)} cannot be checked`,
        `Format: ${String(value)}.`,
      );
    return undefined;
  }
  if (typeof value === "boolean")
    return takes === "nothing" && value ? true : undefined;
  // Gemini's REST form writes counts as strings.
  const number =
    typeof value === "string" && value.trim() ? Number(value) : value;
  let bound: Bound | undefined;
  if (takes === "pattern") bound = patternOf(value);
  else if (typeof number === "number" && Number.isFinite(number)) {
    const isCount = Number.isSafeInteger(number) && number >= 0;
    if (
      takes === "number" ||
      (takes === "count" ? isCount : takes === "positive" && number > 0)
    )
      bound = number;
  }
  if (bound === undefined)
    context.describe(
      field,
      `${quote(value)} is not a valid ${name} in JavaScript`,
    );
  return bound;
}

/** Draft 4 and OpenAPI 3.0 write `"minimum": 0, "exclusiveMinimum": true`. */
function exclusiveForm(
  name: ConstraintName,
  field: JsonNode,
): string | undefined {
  const flag = name.replace(/^m(?=inimum|aximum)/, "exclusiveM");
  return flag !== name && field.parent!.get(flag)?.value === true
    ? flag
    : undefined;
}

function addsNothing(
  name: ConstraintName,
  bound: Bound,
  type: JsonType,
): boolean {
  if (name === "minLength" || name === "minItems") return bound === 0;
  if (name === "pattern") return bound === "";
  // zod bounds every integer by the safe range, which `@integer` implies.
  return (
    type === "integer" &&
    /^(minimum|maximum)$/.test(name) &&
    [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER].every((edge) =>
      matchesShape({ kind: "number", constraints: { [name]: bound } }, edge),
    )
  );
}

/** Undefined unless it is a regular expression that JavaScript takes. */
export function patternOf(value: unknown): string | undefined {
  const source = typeof value === "string" && toUnicodePattern(value);
  return typeof source === "string" ? source : undefined;
}
