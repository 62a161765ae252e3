import { isJsonObject, type Json, type JsonObject } from "../model/json.js";

function childrenOf(schema: JsonObject): JsonObject[] {
  const { properties, items, anyOf } = schema;
  return [
    ...Object.values(properties ?? {}),
    items,
    ...((anyOf as Json[] | undefined) ?? []),
  ].filter(isJsonObject);
}

/** Every subschema of a strict schema as it is written, its definitions included. */
export function subschemasOf(root: JsonObject): JsonObject[] {
  const all = [root, ...(Object.values(root.$defs ?? {}) as JsonObject[])];
  for (const schema of all) all.push(...childrenOf(schema));
  return all;
}

/** Folds a strict schema bottom up, with each reference standing for its target. */
export function foldExpanded(
  root: JsonObject,
  fold: (schema: JsonObject, below: number[]) => number,
): number {
  const known = new Map<string, number>();
  const visit = (schema: JsonObject): number => {
    if (!schema.$ref) return fold(schema, childrenOf(schema).map(visit));
    const name = String(schema.$ref).slice("#/$defs/".length);
    // Set to 0 first, so that recursion counts once.
    if (!known.has(name))
      known
        .set(name, 0)
        .set(name, visit((root.$defs as JsonObject)[name] as JsonObject));
    return known.get(name)!;
  };
  return visit(root);
}
