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
  findings.warn(
    node,
    "A tool's arguments cannot be a choice of objects, so the choices are merged into one, and which go together is kept in the description and not enforced.",
    "Check the combination in the function.",
  );
  return merge(objects, description);
}

function asObject(shape: Shape): ObjectShape[] {
  const { description } = shape;
  if (shape.kind === "object") return [shape];
  if (shape.kind === "any") return [{ ...NO_ARGUMENTS, description }];
  return shape.kind === "record"
    ? [{ ...NO_ARGUMENTS, description, rest: shape.values }]
    : [];
}

function merge(
  objects: ObjectShape[],
  description: string | undefined,
): ObjectShape {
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
  const key = discriminatorOf(objects);
  const choices = objects.map((object) => {
    const parts = object.properties.flatMap((property) => {
      const { name, optional } = property;
      const tag = name === key ? tagOf(property) : undefined;
      if (tag !== undefined) return `${name} = ${JSON.stringify(tag)}`;
      if (!optional) return name;
      return uses.get(name)!.length < objects.length
        ? `${name} (optional)`
        : [];
    });
    const words = object.description ? `: ${object.description}` : "";
    return `- ${parts.join(", ") || "none required"}${words}`;
  });
  return {
    kind: "object",
    properties,
    rest: unionOf(objects.flatMap(({ rest }) => rest ?? [])),
    description: joinText(
      description,
      "Give one of these sets of arguments:",
      ...choices,
    ),
  };
}
