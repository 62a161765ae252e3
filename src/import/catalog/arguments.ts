import {
  alternatives,
  resolve,
  type ObjectShape,
  type Property,
  type Shape,
} from "../../model/shape.js";
import { joinText } from "../../model/wording.js";
import type { Findings } from "../findings.js";
import type { JsonNode } from "../json-node.js";
import { discriminatorOf, tagOf, unionOf } from "../../model/unions.js";

export const NO_ARGUMENTS: ObjectShape = { kind: "object", properties: [] };

/** A tool's arguments are one object, whatever its schema offers. */
export function asArguments(
  shape: Shape | undefined,
  node: JsonNode,
  findings: Findings,
): ObjectShape {
  const objects = (shape ? alternatives(shape) : [])
    .map(resolve)
    .flatMap(asObject);
  const [first] = objects;
  if (!first) {
    findings.error(
      node,
      "No object fits this schema, and a tool's arguments are an object.",
      'Write { "type": "object", "properties": { … } }.',
    );
    return NO_ARGUMENTS;
  }
  const description = resolve(shape!).description;
  if (objects.length === 1)
    return description === first.description
      ? first
      : { ...first, description };
  const merged = merge(objects);
  if (objects.every((object) => differsOnlyInRequired(object, first)))
    return { ...merged, description: joinText(description, first.description) };
  findings.warn(
    node,
    "A tool's arguments cannot be a choice of objects, so the choices are merged into one. A call must give what some choice requires; the rest of what goes together is kept in the description and not enforced.",
    "Check the combination in the function.",
  );
  return {
    ...merged,
    description: joinText(
      description,
      "Give one of these sets of arguments:",
      ...describeChoices(objects),
    ),
  };
}

function differsOnlyInRequired(one: ObjectShape, other: ObjectShape): boolean {
  const shapes = new Map(
    other.properties.map(({ name, shape }) => [name, shape]),
  );
  return (
    one.rest === other.rest &&
    one.description === other.description &&
    one.properties.length === shapes.size &&
    one.properties.every(({ name, shape }) => shapes.get(name) === shape)
  );
}

function asObject(shape: Shape): ObjectShape[] {
  const { description } = shape;
  if (shape.kind === "object") return [shape];
  if (shape.kind === "any") return [{ ...NO_ARGUMENTS, description }];
  return shape.kind === "record"
    ? [{ ...NO_ARGUMENTS, description, rest: shape.values }]
    : [];
}

function merge(objects: ObjectShape[]): ObjectShape {
  const uses = new Map<string, Property[]>();
  for (const property of objects.flatMap(({ properties }) => properties)) {
    if (!uses.has(property.name)) uses.set(property.name, []);
    uses.get(property.name)!.push(property);
  }
  const properties = [...uses.values()].map((all): Property => ({
    ...all[0]!,
    shape: unionOf([...new Set(all.map(({ shape }) => shape))])!,
    optional:
      all.length < objects.length ||
      all.some(({ optional }) => optional) ||
      undefined,
    description: joinText(...all.map((property) => property.description)),
  }));
  const always = new Set(requiredOf(properties));
  const sets = objects.map((object) =>
    requiredOf(object.properties).filter((name) => !always.has(name)),
  );
  return {
    kind: "object",
    properties,
    rest: unionOf([...new Set(objects.flatMap(({ rest }) => rest ?? []))]),
    requireAny: sets.every(({ length }) => length > 0)
      ? [...new Map(sets.map((set) => [JSON.stringify(set), set])).values()]
      : undefined,
  };
}

function requiredOf(properties: Property[]): string[] {
  return properties.filter(({ optional }) => !optional).map(({ name }) => name);
}

function describeChoices(objects: ObjectShape[]): string[] {
  const holders = new Map<string, number>();
  for (const { name } of objects.flatMap(({ properties }) => properties))
    holders.set(name, (holders.get(name) ?? 0) + 1);
  const key = discriminatorOf(objects);
  return objects.map((object) => {
    const parts = object.properties.flatMap((property) => {
      const { name, optional } = property;
      const tag = name === key ? tagOf(property) : undefined;
      if (tag !== undefined) return `${name} = ${JSON.stringify(tag)}`;
      if (!optional) return name;
      return holders.get(name)! < objects.length ? `${name} (optional)` : [];
    });
    const words = object.description ? `: ${object.description}` : "";
    return `- ${parts.join(", ") || "none required"}${words}`;
  });
}
