import { isPatch, tupleKeys, variantsOf } from "../model/forms.js";
import {
  alternatives,
  resolve,
  takesNull,
  type ObjectShape,
  type Shape,
  type UnionShape,
} from "../model/shape.js";

/** Whether the strict form of one member could be read as another member's value. */
export function isAmbiguous(union: UnionShape): boolean {
  const containers = alternatives(union).map(resolve).filter(isContainer);
  const objects = containers.filter((member) => member.kind === "object");
  const others = containers.filter((member) => member.kind !== "object");
  const seen = new Map<Shape, Set<Shape>>();
  const clash = (a: Shape, b: Shape) =>
    misreads(a, b, seen) || misreads(b, a, seen);
  if (others.some((a) => containers.some((b) => clash(a, b)))) return true;
  if (variantsOf(objects)?.variants.length === objects.length) return false;

  // An object can pass only for one that has all its keys, its rarest included.
  const owners = new Map<string, ObjectShape[]>();
  for (const object of objects)
    for (const { name } of object.properties) {
      if (!owners.has(name)) owners.set(name, []);
      owners.get(name)!.push(object);
    }
  return objects.some((a) => {
    const [rivals = []] = a.properties
      .map(({ name }) => owners.get(name)!)
      .toSorted((x, y) => x.length - y.length);
    return rivals.some((b) => misreads(a, b, seen));
  });
}

function isContainer({ kind }: Shape): boolean {
  return (
    kind === "object" ||
    kind === "array" ||
    kind === "tuple" ||
    kind === "record"
  );
}

/** Errs towards yes, which costs only the strict flag. */
function misreads(
  written: Shape,
  reader: Shape,
  seen: Map<Shape, Set<Shape>>,
): boolean {
  const [a, b] = [resolve(written), resolve(reader)];
  if (a === b || seen.get(a)?.has(b)) return false;
  seen.set(a, (seen.get(a) ?? new Set()).add(b));
  if (a.kind === "union" || b.kind === "union")
    return alternatives(a).some((x) =>
      alternatives(b).some((y) => misreads(x, y, seen)),
    );
  if (a.kind === "record")
    return b.kind === "record"
      ? misreads(a.values, b.values, seen)
      : b.kind === "array" || b.kind === "tuple";
  if (
    a.kind === "tuple" &&
    tupleKeys(a) &&
    (b.kind === "object" || b.kind === "record")
  )
    return true;
  if (a.kind === "object") {
    if (b.kind === "record")
      return a.properties.some(
        (property) =>
          (property.optional && takesNull(b.values)) ||
          (isPatch(property) &&
            alternatives(b.values).map(resolve).some(isContainer)) ||
          misreads(property.shape, b.values, seen),
      );
    return (
      b.kind === "object" &&
      mayPassFor(a, b) &&
      readsKeysDifferently(a, b, seen)
    );
  }
  return itemsOf(a).some((x) => itemsOf(b).some((y) => misreads(x, y, seen)));
}

function itemsOf(shape: Shape): Shape[] {
  if (shape.kind === "array") return [shape.items];
  if (shape.kind !== "tuple") return [];
  return [
    ...shape.elements.map((element) => element.shape),
    ...(shape.rest ? [shape.rest] : []),
  ];
}

function mayPassFor(a: ObjectShape, b: ObjectShape): boolean {
  const own = new Map(
    a.properties.map((property) => [property.name, property]),
  );
  const shared = b.properties.filter(({ name }) => own.has(name));
  if (
    shared.length < own.size ||
    b.properties.some(({ name, optional }) => !optional && !own.has(name))
  )
    return false;
  return shared.every(({ name, shape: other }) => {
    const { shape, optional } = own.get(name)!;
    if (optional || shape.kind !== "enum" || other.kind !== "enum") return true;
    return shape.members.some(({ value }) =>
      other.members.some((member) => member.value === value),
    );
  });
}

function readsKeysDifferently(
  a: ObjectShape,
  b: ObjectShape,
  seen: Map<Shape, Set<Shape>>,
): boolean {
  return a.properties.some((property) => {
    const other = b.properties.find(({ name }) => name === property.name)!;
    if (isPatch(property) !== isPatch(other)) return true;
    const nullDiffers =
      !!property.optional !== !!other.optional &&
      (takesNull(property.shape) || takesNull(other.shape));
    return nullDiffers || misreads(property.shape, other.shape, seen);
  });
}
