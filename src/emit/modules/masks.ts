import type { JsonObject } from "../../model/json.js";
import {
  alternatives,
  childrenOf,
  hiddenKeys,
  reachable,
  resolve,
  type Shape,
} from "../../model/shape.js";

/**
 * Where a result holds `@hidden` properties, as the runtime's `Mask` list. Which
 * member of a union a value is goes unchecked, so each hides for all of them.
 */
export function masksOf(result: Shape | undefined): JsonObject[] {
  const all = result ? [...reachable(result)] : [];
  const names = hiddenKeys(all);
  if (names.length === 0) return [];

  const isOpaque = (shape: Shape) => shape.kind === "any" && !!shape.opaque;
  const matters = ancestorsOf(
    all,
    all.filter((shape) => isOpaque(shape) || hiddenKeys([shape]).length > 0),
  );
  const ids = new Map(all.map((shape, i) => [shape, i]));
  const masks: JsonObject[] = [];
  const indexes = new Map<string, number>();

  const maskFor = (place: Shape[]): number | undefined => {
    const shapes = [
      ...new Set(place.flatMap(alternatives).map(resolve)),
    ].filter((shape) => matters.has(shape));
    if (shapes.length === 0) return undefined;
    const key = shapes.some(isOpaque)
      ? "opaque"
      : shapes
          .map((shape) => ids.get(shape))
          .toSorted()
          .join();
    if (indexes.has(key)) return indexes.get(key);
    const mask: JsonObject = {};
    const index = masks.push(mask) - 1;
    indexes.set(key, index);
    // Below a type that could not be read, any hidden name may turn up anywhere.
    if (key === "opaque")
      return Object.assign(mask, { hide: names, each: index }).each;

    const objects = shapes.filter((shape) => shape.kind === "object");
    const unnamed = shapes.flatMap((shape) =>
      shape.kind === "object" ? (shape.rest ?? []) : childrenOf(shape),
    );
    const named = new Map<string, Shape[]>();
    for (const { name, shape } of objects.flatMap(
      ({ properties }) => properties,
    ))
      if (matters.has(shape))
        named.set(name, [...(named.get(name) ?? unnamed), shape]);
    const [hide, each] = [hiddenKeys(objects), maskFor(unnamed)];
    if (hide.length > 0) mask.hide = hide;
    if (named.size > 0)
      mask.keys = Array.from(named, ([name, below]) => [name, maskFor(below)!]);
    if (each !== undefined) mask.each = each;
    return index;
  };
  maskFor([result!]);
  return masks;
}

/** The given shapes, and all among `all` that lead to one of them. */
function ancestorsOf(all: Shape[], start: Shape[]): Set<Shape> {
  const parents = new Map<Shape, Shape[]>(all.map((shape) => [shape, []]));
  for (const shape of all)
    for (const child of childrenOf(shape)) parents.get(child)!.push(shape);
  const found = new Set(start);
  for (const shape of found)
    for (const parent of parents.get(shape)!) found.add(parent);
  return found;
}
