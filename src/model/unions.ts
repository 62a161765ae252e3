import {
  resolve,
  type EnumMember,
  type Property,
  type Shape,
} from "./shape.js";
import { joinText } from "./wording.js";

/** The simplest shape for a value of any of these; undefined if there are none. */
export function unionOf(shapes: readonly Shape[]): Shape | undefined {
  if (shapes.length < 2) return shapes[0];
  const flat = shapes.flatMap((shape) =>
    shape.kind === "union" ? shape.members : shape,
  );
  const any = flat.find(({ kind }) => kind === "any");
  if (any) return any;
  const members = new Map<unknown, Shape>();
  const literals = new Map<EnumMember["value"], EnumMember>();
  const enums = flat.filter((shape) => shape.kind === "enum" && !shape.name);
  for (const shape of flat) {
    if (shape.kind === "enum" && !shape.name && enums.length > 1) {
      members.set("enum", shape);
      const { description } = shape;
      for (const member of shape.members)
        literals.set(
          member.value,
          description ? { description, ...member } : member,
        );
    } else
      members.set(Object.keys(shape).length === 1 ? shape.kind : shape, shape);
  }
  if (literals.size)
    members.set("enum", { kind: "enum", members: [...literals.values()] });
  const [first, ...others] = members.values();
  const union: Shape = others.length
    ? { kind: "union", members: [first!, ...others] }
    : first!;
  const description = joinText(
    ...shapes.map((shape) =>
      shape.kind === "union" ? shape.description : undefined,
    ),
  );
  return description ? { ...union, description } : union;
}

/** The value of a required property that has only one. */
export function tagOf({
  shape,
  optional,
}: Property): EnumMember["value"] | undefined {
  const resolved = resolve(shape);
  if (optional || resolved.kind !== "enum" || resolved.members.length > 1)
    return undefined;
  return resolved.members[0]!.value;
}

/** The property whose single value tells the most of these objects apart. */
export function discriminatorOf(shapes: readonly Shape[]): string | undefined {
  const tags = new Map<string, Set<unknown>>();
  for (const shape of shapes.map(resolve))
    for (const property of shape.kind === "object" ? shape.properties : []) {
      const tag = tagOf(property);
      if (tag !== undefined)
        tags.set(
          property.name,
          (tags.get(property.name) ?? new Set()).add(tag),
        );
    }
  return [...tags].sort(([, a], [, b]) => b.size - a.size)[0]?.[0];
}
