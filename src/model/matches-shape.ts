import { satisfiesConstraints } from "./satisfies-constraints.js";
import { isJsonObject, type Json } from "./json.js";
import { resolve, type Shape } from "./shape.js";

/** Whether a value from a catalog, such as a default, is one of the shape's as it stands. */
export function matchesShape(shape: Shape, value: Json): boolean {
  const resolved = resolve(shape);
  return (
    hasForm(resolved, value) &&
    satisfiesConstraints(value, resolved.constraints)
  );
}

function hasForm(shape: ReturnType<typeof resolve>, value: Json): boolean {
  switch (shape.kind) {
    case "any":
      return true;
    case "null":
      return value === null;
    case "enum":
      return shape.members.some((member) => member.value === value);
    case "union":
      return shape.members.some((member) => matchesShape(member, value));
    case "array":
      return (
        Array.isArray(value) &&
        value.every((item) => matchesShape(shape.items, item))
      );
    case "tuple":
      return (
        Array.isArray(value) &&
        shape.elements.slice(value.length).every(({ optional }) => optional) &&
        value.every((item, index) => {
          const expected = shape.elements[index]?.shape ?? shape.rest;
          return expected && matchesShape(expected, item);
        })
      );
    case "record":
      return (
        isJsonObject(value) &&
        Object.entries(value).every(
          ([key, item]) =>
            matchesShape(shape.keys, key) && matchesShape(shape.values, item),
        )
      );
    case "object": {
      if (!isJsonObject(value)) return false;
      const named = new Map(shape.properties.map((p) => [p.name, p.shape]));
      return (
        shape.properties.every(
          (p) => p.optional || Object.hasOwn(value, p.name),
        ) &&
        Object.entries(value).every(([key, item]) => {
          const expected = named.get(key) ?? shape.rest;
          return expected && matchesShape(expected, item);
        })
      );
    }
    default:
      return (
        typeof value === (shape.kind === "builtin" ? "string" : shape.kind)
      );
  }
}
