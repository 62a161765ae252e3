import { listConstraints } from "./constraints.js";
import { pascalCase } from "./names.js";
import { childrenOf, type Shape } from "./shape.js";

/** How many places each shape stands in, a root counting as one. */
export function countUses(
  roots: Shape[],
  below = childrenOf,
): Map<Shape, number> {
  const uses = new Map<Shape, number>();
  const count = (shape: Shape): void => {
    const earlier = uses.get(shape) ?? 0;
    uses.set(shape, earlier + 1);
    if (earlier === 0) for (const child of below(shape)) count(child);
  };
  for (const root of roots) count(root);
  return uses;
}

/** A name for a shape that is true in all the places that share it. */
export function sharedName(shape: Shape): string {
  const words = (parts: unknown[]) =>
    parts.slice(0, 3).map((part) => pascalCase(String(part)).slice(0, 16));
  if (shape.name && /^[A-Z][\w$]*$/.test(shape.name)) return shape.name;
  switch (shape.kind) {
    case "object":
      return `With${words(shape.properties.map(({ name }) => name)).join("") || "Nothing"}`;
    case "array":
      return `${sharedName(shape.items)}${shape.set ? "Set" : "List"}`;
    case "record":
      return `${sharedName(shape.values)}ByKey`;
    case "enum":
      return `OneOf${words(shape.members.map(({ value }) => value)).join("")}`;
    case "union":
      return shape.members.slice(0, 2).map(sharedName).join("Or").slice(0, 40);
    case "builtin":
      return pascalCase(shape.type);
    case "ref":
      return pascalCase(shape.name).replace(/^(?![A-Z])/, "Node");
    default: {
      const rules = listConstraints(shape.constraints).map(([name, bound]) =>
        name === "pattern" || bound === true ? name : `${name} ${bound}`,
      );
      return pascalCase(shape.kind) + words(rules).join("");
    }
  }
}
