// A catalog shows a `@choices` string as any string. Each request gets a copy
// that lists its own values, so none can show in another's.
import { isObject, type Fields } from "../decode/decoder.js";
import type { Choices } from "./table.js";

const choiceKeys = /* @__PURE__ */ new WeakMap<object, string>();

/** OpenAI's strict mode refuses long enums, and some characters in any. */
const MAX_STRICT_CHOICES = 250;

/** Notes which schemas of a catalog are `@choices` strings, by key and path. */
export function markChoices<Catalog>(
  catalog: Catalog,
  places: [key: string, ...path: (string | number)[]][],
): Catalog {
  for (const [key, ...path] of places) {
    const step = (owner: unknown, name: string | number) =>
      (owner as Fields)[name];
    choiceKeys.set(path.reduce(step, catalog) as object, key);
  }
  return catalog;
}

/** A copy of a tool's definition, with an enum for each `@choices` string. */
export function withChoices<Tool>(tool: Tool, choices: Choices): Tool {
  const shown: string[] = [];
  const copy = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(copy);
    if (!isObject(value)) return value;
    const fields: Fields = Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, copy(item)]),
    );
    if (fields["strict"] === true && "name" in fields) {
      fields["strict"] =
        shown.length <= MAX_STRICT_CHOICES && !/["\n]/.test(shown.join(""));
    }
    const key = choiceKeys.get(value);
    const list = key === undefined ? undefined : choices[key];
    if (!Array.isArray(list)) return fields;
    const values = [...new Set<string>(list)];
    for (const each of values) shown.push(each);
    return withEnum(fields, values);
  };
  return copy(tool) as Tool;
}

function withEnum(schema: Fields, values: string[]): Fields {
  // Providers refuse an empty enum.
  if (values.length === 0) {
    const words = `${schema["description"] ?? ""} No value is available.`;
    return { ...schema, description: words.trim() };
  }
  const { type, ...others } = schema;
  if (!Array.isArray(type)) return { ...schema, enum: values };
  const member = (kind: unknown) =>
    kind === "string" ? { type: kind, enum: values } : { type: kind };
  return { anyOf: type.map(member), ...others };
}
