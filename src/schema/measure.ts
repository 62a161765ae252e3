import type { JsonObject } from "../model/json.js";

function childrenOf({ properties, items, anyOf }: JsonObject): JsonObject[] {
  // A strict schema is an object, an array, a choice or none of them.
  if (properties) return Object.values(properties) as JsonObject[];
  return (items ? [items] : (anyOf ?? [])) as JsonObject[];
}

/** Visits every subschema of a strict schema as it is written, its definitions included. */
export function forEachSubschema(
  root: JsonObject,
  visit: (schema: JsonObject) => void,
): void {
  const descend = (schema: JsonObject): void => {
    visit(schema);
    childrenOf(schema).forEach(descend);
  };
  descend(root);
  if (root.$defs) (Object.values(root.$defs) as JsonObject[]).forEach(descend);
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
