import { isJsonObject, type Json } from "./json.js";
import { reachable, type Shape } from "./shape.js";

/** Marks a `@choices` string in `catalog.json`. No provider is sent it. */
export const CHOICES_KEYWORD = "x-choices";
export const CHOICES_KEY = /^[A-Za-z_$][\w$]*$/;

/** A `@choices` key, and the path to the schema that it is about. */
export type ChoicePlace = [key: string, ...path: (string | number)[]];

const knownKeys = new WeakMap<Shape, string[]>();

/** The keys of the `@choices` strings anywhere in a shape. */
export function choiceKeysOf(root: Shape): string[] {
  let keys = knownKeys.get(root);
  if (!keys) {
    const all = [...reachable(root)].flatMap(
      ({ constraints }) => constraints?.choices ?? [],
    );
    knownKeys.set(root, (keys = [...new Set(all)]));
  }
  return keys;
}

/** A copy without the keyword, and where it stood. */
export function extractChoices<Value extends Json>(
  marked: Value,
): { plain: Value; places: ChoicePlace[] } {
  const places: ChoicePlace[] = [];
  const copy = (value: Json, path: (string | number)[]): Json => {
    if (Array.isArray(value))
      return value.map((item, i) => copy(item, [...path, i]));
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value).flatMap(([name, item]) => {
      if (name !== CHOICES_KEYWORD || typeof item !== "string")
        return [[name, copy(item, [...path, name])]];
      places.push([item, ...path]);
      return [];
    });
    return Object.fromEntries(entries);
  };
  return { plain: copy(marked, []) as Value, places };
}
