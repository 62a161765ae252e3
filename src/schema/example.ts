import { aliasesOf, isPatch, tupleKeys } from "../model/forms.js";
import type { Json, JsonObject } from "../model/json.js";
import { matchesShape } from "../model/matches-shape.js";
import {
  alternatives,
  resolve,
  type ObjectShape,
  type Shape,
} from "../model/shape.js";
import type { Dialect } from "./dialect.js";

/** Rewrites a valid, natural value in the form that a dialect's schema asks for. */
export function inDialect(value: Json, shape: Shape, dialect: Dialect): Json {
  const members = alternatives(shape).map(resolve);
  const member =
    members.length > 1
      ? members.find((each) => matchesShape(each, value))
      : members[0];
  const convert = (part: Json, of: Shape | undefined) =>
    of ? inDialect(part, of, dialect) : part;
  if (member?.kind === "object")
    return objectInDialect(value as JsonObject, member, dialect);
  if (member?.kind === "array")
    return (value as Json[]).map((item) => convert(item, member.items));
  if (member?.kind === "record") {
    const entries = Object.entries(value!).map(
      ([key, part]) => [key, convert(part, member.values)] as const,
    );
    return dialect.closed
      ? entries.map(([key, part]) => ({ key, value: part }))
      : Object.fromEntries(entries);
  }
  if (member?.kind !== "tuple") return value;
  const items = (value as Json[]).map((item, i) =>
    convert(item, member.elements[i]?.shape ?? member.rest),
  );
  const keys = dialect.closed && tupleKeys(member);
  if (!keys) return items;
  return Object.fromEntries(
    keys
      .slice(0, dialect.requiresAll ? undefined : items.length)
      .map((key, i) => [key, items[i] ?? null]),
  );
}

function objectInDialect(
  value: JsonObject,
  shape: ObjectShape,
  dialect: Dialect,
): JsonObject {
  const entries = new Map(Object.entries(value));
  const written = shape.properties.flatMap((property): [string, Json][] => {
    const { name } = property;
    const key =
      dialect.keys?.test(name) === false ? aliasesOf(shape).get(name)! : name;
    const part = entries.has(name)
      ? inDialect(entries.get(name)!, property.shape, dialect)
      : undefined;
    entries.delete(name);
    if (!dialect.requiresAll) return part === undefined ? [] : [[key, part]];
    if (!isPatch(property)) return [[key, part ?? null]];
    return [[key, part === undefined ? { omit: true } : { value: part }]];
  });
  const others = Array.from(entries, ([key, part]) => [
    key,
    shape.rest ? inDialect(part, shape.rest, dialect) : part,
  ]);
  return Object.fromEntries([...written, ...others]) as JsonObject;
}
