import {
  resolve,
  type ObjectShape,
  type Property,
  type Shape,
} from "../../model/shape.js";
import { unionOf } from "../../model/unions.js";
import { ANY } from "./context.js";

/** With more objects than this, listing each one's keys in all the others would swamp the type. */
const MAX_LENDERS = 8;

/**
 * A value may hold the keys of several `anyOf` branches at once. So an object
 * that does not refuse other keys takes those of the other branches too, as
 * optional properties, unless a literal property tells it from them.
 */
export function withKeysOfOthers(shape: Shape, branches: Shape[]): Shape {
  if (shape.kind !== "object" || shape.rest) return shape;
  const own = new Map(
    shape.properties.map((property) => [property.name, property]),
  );
  const lenders = branches.filter(
    (other): other is ObjectShape =>
      other.kind === "object" &&
      !other.properties.some((property) =>
        excludes(property, own.get(property.name)),
      ) &&
      other.properties.some(({ name }) => !own.has(name)),
  );
  if (lenders.length === 0) return shape;
  if (lenders.length > MAX_LENDERS)
    return { ...shape, name: undefined, rest: ANY };
  const borrowed = new Map<string, Property>();
  for (const property of lenders.flatMap(({ properties }) => properties)) {
    if (own.has(property.name)) continue;
    const first = borrowed.get(property.name) ?? property;
    const either = unionOf([...new Set([first.shape, property.shape])])!;
    borrowed.set(property.name, { ...first, shape: either, optional: true });
  }
  return {
    ...shape,
    name: undefined,
    properties: [...shape.properties, ...borrowed.values()],
  };
}

function excludes(one: Property, other: Property | undefined): boolean {
  const [a, b] = [resolve(one.shape), other && resolve(other.shape)];
  if (a.kind !== "enum" || b?.kind !== "enum") return false;
  const values = new Set(a.members.map(({ value }) => value));
  return !b.members.some(({ value }) => values.has(value));
}
