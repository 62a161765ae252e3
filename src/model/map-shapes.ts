import type { Shape } from "./shape.js";

/** A copy in which `change` has replaced each shape, parts first. Sharing and recursion are kept. */
export function mapShapes(root: Shape, change: (shape: Shape) => Shape): Shape {
  const known = new Map<Shape, Shape>();

  function map(shape: Shape): Shape {
    if (known.has(shape)) return known.get(shape)!;
    if (shape.kind === "ref") {
      const ref = { ...shape };
      known.set(shape, ref);
      ref.target = map(shape.target);
    } else known.set(shape, change(withParts(shape)));
    return known.get(shape)!;
  }

  function withParts(shape: Shape): Shape {
    const part = <T extends { shape: Shape }>(each: T): T => ({
      ...each,
      shape: map(each.shape),
    });
    switch (shape.kind) {
      case "array":
        return { ...shape, items: map(shape.items) };
      case "tuple":
        return {
          ...shape,
          elements: shape.elements.map(part),
          rest: shape.rest && map(shape.rest),
        };
      case "object":
        return {
          ...shape,
          properties: shape.properties.map(part),
          rest: shape.rest && map(shape.rest),
        };
      case "record":
        return { ...shape, keys: map(shape.keys), values: map(shape.values) };
      case "union":
        return { ...shape, members: shape.members.map(map) };
      default:
        return shape;
    }
  }

  return map(root);
}
