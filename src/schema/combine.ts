import type { Json, JsonObject } from "../model/json.js";
import { joinText } from "../model/wording.js";
import type { Dialect } from "./dialect.js";

/** Puts words around a schema's own description. */
export function describe(
  schema: JsonObject,
  dialect: Dialect,
  first: string | undefined,
  then?: string,
  last?: string,
): JsonObject {
  if (!first && !then && !last) return schema;
  const own = schema.description as string | undefined;
  const description = joinText(first, own, then, last)!;
  return { ...takingSiblings(schema, dialect), description };
}

export function takingSiblings(
  schema: JsonObject,
  dialect: Dialect,
): JsonObject {
  return schema.$ref && dialect.lacks.includes("$ref siblings")
    ? { anyOf: [schema] }
    : schema;
}

const isBare = (schema: JsonObject): boolean =>
  Object.keys(schema).length === 1;

function flatten(schemas: JsonObject[]): JsonObject[] {
  return schemas.flatMap((schema): JsonObject[] =>
    schema.anyOf && isBare(schema) ? (schema.anyOf as JsonObject[]) : [schema],
  );
}

/** The shortest schema that takes what any of these does. */
export function anyOf(schemas: JsonObject[], dialect: Dialect): JsonObject {
  const members = flatten(schemas);
  if (
    members.every((schema) => schema.type && isBare(schema)) &&
    !members.some(({ type }) => type === "object" || type === "array")
  ) {
    const types = [...new Set(members.flatMap(({ type }) => type!))];
    return { type: types.length === 1 ? types[0]! : types };
  }
  const others = members.filter(({ type }) => type !== "null");
  return others.length === 1 && members.length === 2
    ? nullable(others[0]!, dialect)
    : { anyOf: members };
}

export function nullable(schema: JsonObject, dialect: Dialect): JsonObject {
  const { type, const: only, description, ...keywords } = schema;
  const literals = (only === undefined ? schema.enum : [only]) as
    Json[] | undefined;
  // A described alias that takes null may stand in a union with null.
  if ([type].flat().includes("null")) return schema;
  const words: JsonObject = description ? { description } : {};
  const isSimple =
    type &&
    type !== "object" &&
    !(
      type === "array" && dialect.lacks.includes("items beside a list of types")
    ) &&
    !(literals && dialect.lacks.includes("null in enum"));
  if (isSimple)
    return {
      type: [type, "null"].flat(),
      ...keywords,
      ...(literals && { enum: [...literals, null] }),
      ...words,
    };
  const { description: _, ...bare } = schema;
  const others = flatten([bare]).filter((each) => each.type !== "null");
  return { anyOf: [...others, { type: "null" }], ...words };
}

export function closedObject(properties: JsonObject): JsonObject {
  return {
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  };
}
