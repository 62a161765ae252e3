import { isJsonObject, type Json } from "../../model/json.js";
import { matchesShape } from "../../model/matches-shape.js";
import type { Shape } from "../../model/shape.js";
import { readConstraints } from "./constraints.js";
import { quote } from "../findings.js";
import { isOfType, type JsonType } from "./keywords.js";
import type { JsonNode } from "../json-node.js";
import { fieldsOf, type SchemaContext } from "./context.js";
import { unionOf } from "../../model/unions.js";

/** The `enum` and `const` keywords that list values. */
export function literalFields(context: SchemaContext): JsonNode[] {
  const enums = fieldsOf(context, "enum").filter(({ value }) =>
    Array.isArray(value),
  );
  return [...enums, ...fieldsOf(context, "const")];
}

/** The listed values that every schema allows; undefined if there are none. */
export function readLiterals(
  fields: JsonNode[],
  types: JsonType[] | undefined,
  context: SchemaContext,
): Shape | undefined {
  const [first = [], ...others] = fields.map((field) =>
    valuesOf(field, context),
  );
  const sets = others.map(
    (values) => new Set(values.map((v) => JSON.stringify(v))),
  );
  const listed = first.filter((value) =>
    sets.every((set) => set.has(JSON.stringify(value))),
  );
  const rules = (
    types ??
    (["string", "number", "array", "object", "boolean", "null"] as const)
  ).map((type) => ({ type, constraints: readConstraints(type, context) }));
  const fits = (value: Json): boolean =>
    rules.some(
      ({ type, constraints }) =>
        isOfType(value, type) &&
        matchesShape({ kind: "any", constraints }, value),
    );
  const values = listed.filter(fits);
  const field = fields[0]!;
  if (values.length === 0) return undefined;
  if (values.length < listed.length && !context.inBranch)
    context.findings.warn(
      field,
      `The listed values ${quote(listed.filter((value) => !fits(value)))} break the rest of their own schema, so they are left out.`,
    );
  // OpenAI's guide writes an optional enum like this.
  if (
    types?.includes("null") &&
    field.key === "enum" &&
    context.nodes.length === 1 &&
    !values.includes(null)
  ) {
    context.findings.warn(
      field,
      "The type allows null but the enum does not list it, so null is taken.",
    );
    values.push(null);
  }
  return unionOf(values.map(literalShape));
}

function valuesOf(field: JsonNode, { nodes }: SchemaContext): Json[] {
  if (field.key === "const") return [field.value];
  const values = field.value as Json[];
  // Gemini's older schemas can list only strings, whatever the type.
  const isNumeric = nodes.some((node) =>
    /^(INTEGER|NUMBER)$/.test(node.text("type") ?? ""),
  );
  return isNumeric ? values.map(Number) : values;
}

function literalShape(value: Json): Shape {
  if (value === null) return { kind: "null" };
  if (Array.isArray(value))
    return {
      kind: "tuple",
      elements: value.map((item) => ({ shape: literalShape(item) })),
    };
  if (!isJsonObject(value)) return { kind: "enum", members: [{ value }] };
  const properties = Object.entries(value).map(([name, item]) => ({
    name,
    shape: literalShape(item),
  }));
  return { kind: "object", properties };
}
