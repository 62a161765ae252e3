import { matchesShape } from "../../model/matches-shape.js";
import {
  alternatives,
  resolve,
  type EnumMember,
  type ObjectShape,
  type Shape,
} from "../../model/shape.js";
import { discriminatorOf, tagOf } from "../../model/unions.js";
import type { JsonNode } from "../json-node.js";

/** Whether some value might fit two of the shapes, which `oneOf` would refuse. */
export function mayOverlap(shapes: readonly Shape[]): boolean {
  const objects: ObjectShape[] = [];
  const open: Shape[] = [];
  const literals: EnumMember["value"][] = [];
  for (const shape of shapes.flatMap(alternatives).map(resolve)) {
    if (shape.kind === "any") return shapes.length > 1;
    if (shape.kind === "object") objects.push(shape);
    else if (shape.kind === "enum")
      for (const { value } of shape.members) literals.push(value);
    else open.push(shape);
  }
  const kinds = open.map(({ kind }) => (kind === "tuple" ? "array" : kind));
  return (
    repeats(kinds) ||
    repeats(literals) ||
    literals.some((value) =>
      open.some((shape) => matchesShape(shape, value)),
    ) ||
    (objects.length > 0 && kinds.includes("record")) ||
    objectsMayOverlap(objects)
  );
}

const repeats = (values: unknown[]): boolean =>
  new Set(values).size < values.length;

function objectsMayOverlap(objects: ObjectShape[]): boolean {
  const key = discriminatorOf(objects);
  const tagged = objects.flatMap(({ properties }) =>
    properties.filter(({ name }) => name === key),
  );
  const tags = tagged.flatMap(
    (property) => tagOf({ ...property, optional: undefined }) ?? [],
  );
  // One object may leave its tag out, as pydantic's do when the tag has a default.
  const untagged = tagged.filter(({ optional }) => optional);
  if (new Set(tags).size === objects.length && untagged.length < 2)
    return false;
  const holders = new Map<string, number>();
  for (const { properties } of objects)
    for (const { name } of properties)
      holders.set(name, (holders.get(name) ?? 0) + 1);
  // An object that needs a key which all others refuse overlaps with none.
  const unmarked = objects.filter(
    ({ properties }) =>
      !properties.some(
        ({ name, optional }) => !optional && holders.get(name) === 1,
      ),
  );
  return (
    objects.length > 1 &&
    (unmarked.length > 1 || objects.some(({ rest }) => rest))
  );
}

/** Where each branch of a `oneOf` only requires one key, a branch refuses the others' keys. */
export function exclusive(
  shape: Shape,
  branch: JsonNode | undefined,
  choice: JsonNode,
): Shape {
  const soleKey = (node: JsonNode): unknown => {
    const names = node.get("required")?.items ?? [];
    return names.length === 1 && node.fields.size === 1
      ? names[0]!.value
      : undefined;
  };
  if (
    choice.key !== "oneOf" ||
    shape.kind !== "object" ||
    !branch ||
    !soleKey(branch)
  )
    return shape;
  const others = new Set(
    choice.items.filter((item) => item !== branch).map(soleKey),
  );
  return {
    ...shape,
    properties: shape.properties.filter(
      ({ name, optional }) => !optional || !others.has(name),
    ),
  };
}
