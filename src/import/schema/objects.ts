import type { Property, Shape } from "../../model/shape.js";
import { patternOf } from "./constraints.js";
import { quote } from "../findings.js";
import type { JsonNode } from "../json-node.js";
import { conditionalProperties } from "./conditions.js";
import { ANY, evaluatorsOf, fieldsOf, type SchemaContext } from "./context.js";
import { unionOf } from "../../model/unions.js";

const STRING: Shape = { kind: "string" };

/** An object or a record; undefined if no object fits. */
export function readObject(context: SchemaContext): Shape | undefined {
  const declared = new Map<string, JsonNode[]>();
  for (const field of fieldsOf(context, "properties"))
    for (const [name, child] of field.children)
      if (typeof name === "string")
        declared.set(name, [...(declared.get(name) ?? []), child]);
  const ruling = context.nodes.filter((node) =>
    node.get(
      "additionalProperties",
      "patternProperties",
      "unevaluatedProperties",
    ),
  );
  const required = requiredNames(context);
  const keyRules = fieldsOf(context, "propertyNames");
  const keys = keyRules.length ? context.shapeOf(keyRules) : STRING;
  const names = new Set([...declared.keys(), ...required.keys()]);
  if (keys?.kind === "enum")
    for (const { value } of keys.members) names.add(String(value));

  const properties: Property[] = [];
  for (const name of names) {
    const rules = [
      ...(declared.get(name) ?? []),
      ...ruling.flatMap((node) => otherRules(name, node, context)),
    ];
    const nodes = rules.filter((rule) => !isClosing(rule));
    const demand = required.get(name);
    const closing = rules.find(isClosing);
    if (closing && nodes.length) {
      if (context.inBranch && !demand) continue;
      context.findings.warn(
        closing,
        "This refuses properties that a schema joined to it declares; they are taken.",
      );
    }
    if (demand && nodes.length === 0)
      context.findings.warn(
        demand,
        `${quote(name)} is required but not among the properties, so it takes any JSON.`,
      );
    const property = context.propertyOf(name, nodes);
    if (property)
      properties.push(
        demand ? property : Object.assign(property, { optional: true }),
      );
    else if (demand && context.inBranch) return undefined;
    else if (demand) {
      context.findings.warn(
        demand,
        `${quote(name)} is required but no value can fit it, so it takes any JSON.`,
      );
      properties.push({ name, shape: ANY });
    } else if (!context.inBranch && !nodes.some(({ value }) => value === false))
      context.findings.warn(
        nodes[0]!,
        "No value can fit this optional property, so it is left out.",
      );
  }
  if (!keys || keys.kind === "enum") return { kind: "object", properties };
  // A rule on all other keys holds for those of a condition too.
  if (
    fieldsOf(context, "additionalProperties").every(
      ({ value }) => value === true,
    )
  )
    properties.push(...conditionalProperties(context, names));
  const listsKeys = context.otherKeys.areClosedByDefault
    ? fieldsOf(context, "properties").length > 0
    : declared.size > 0;
  // A reference that leads nowhere may declare any key.
  const isClosed =
    listsKeys && !context.nodes.some(({ value }) => typeof value === "string");
  return withOtherKeys(properties, keys, isClosed, context);
}

/** Each required name, with the place that requires it. */
function requiredNames(context: SchemaContext): Map<string, JsonNode> {
  const names = new Map<string, JsonNode>();
  for (const field of fieldsOf(context, "required"))
    for (const item of field.items) names.set(String(item.value), item);
  // Draft 3 marks the property itself.
  for (const field of fieldsOf(context, "properties"))
    for (const [name, child] of field.children)
      if (child.get("required")?.value === true) names.set(String(name), child);
  return names;
}

/** What one schema demands of the value under a key, apart from its `properties`. */
function otherRules(
  name: string,
  node: JsonNode,
  context: SchemaContext,
): JsonNode[] {
  const matching = matchingRules(name, node);
  if (declares(node, name)) return matching;
  const others =
    node.get("additionalProperties") ?? unevaluated(node, context, name);
  return others && others.value !== true ? [others] : [];
}

function matchingRules(name: string, node: JsonNode): JsonNode[] {
  return [...(node.get("patternProperties")?.children ?? [])]
    .filter(([source]) => {
      const pattern = patternOf(source);
      return pattern !== undefined && new RegExp(pattern, "u").test(name);
    })
    .map(([, child]) => child);
}

function declares(node: JsonNode, name: string): boolean {
  return (
    !!node.get("properties")?.children.has(name) ||
    matchingRules(name, node).length > 0
  );
}

/** A schema's `unevaluatedProperties`, unless one of its own parts sees to this key, or to all keys. */
function unevaluated(
  node: JsonNode,
  context: SchemaContext,
  name?: string,
): JsonNode | undefined {
  const rule = node.get("unevaluatedProperties");
  const seesToIt = (part: JsonNode) =>
    (part !== node &&
      part.get("additionalProperties", "unevaluatedProperties")) ||
    (name !== undefined && declares(part, name));
  return rule && !evaluatorsOf(node, context).some(seesToIt) ? rule : undefined;
}

/** Closed objects under `allOf` refuse each other's keys, though they are meant to add up. */
function isClosing({ key, value, parent }: JsonNode): boolean {
  return (
    value === false &&
    parent?.get("additionalProperties", "unevaluatedProperties")?.key === key
  );
}

/**
 * A schema that lists properties and is silent about others is read as closed,
 * as a TypeScript object type is.
 */
function withOtherKeys(
  properties: Property[],
  keys: Shape,
  isClosed: boolean,
  context: SchemaContext,
): Shape {
  const rules = context.nodes.flatMap(
    (node) =>
      node.get("additionalProperties") ?? unevaluated(node, context) ?? [],
  );
  const patterns = fieldsOf(context, "patternProperties").flatMap((field) => [
    ...field.children.values(),
  ]);
  const unmatched = rules.length
    ? context.shapeOf(rules)
    : isClosed || patterns.length
      ? undefined
      : ANY;
  const matched = patterns.flatMap((node) => context.shapeOf([node]) ?? []);
  const values = unionOf(unmatched ? [...matched, unmatched] : matched);
  if (!values) {
    if (!context.otherKeys.areClosedByDefault)
      context.otherKeys[rules.length ? "refused" : "unsaid"] = true;
    return { kind: "object", properties };
  }

  if (!unmatched && rules.length === 0 && !context.otherKeys.areClosedByDefault)
    context.otherKeys.unsaid = true;
  const isRecord = properties.length === 0;
  const pattern =
    patterns.length === 1 ? patternOf(String(patterns[0]!.key)) : undefined;
  if (isRecord && pattern && !unmatched && keys === STRING)
    return {
      kind: "record",
      keys: { kind: "string", constraints: { pattern } },
      values,
    };
  for (const field of fieldsOf(context, "patternProperties"))
    context.describe(
      field,
      "A type cannot tie these values to the patterns of their keys",
    );
  if (isRecord && keys.kind === "string")
    return { kind: "record", keys, values };
  if (keys.kind !== "any" && (keys.kind !== "string" || keys.constraints))
    for (const field of fieldsOf(context, "propertyNames"))
      context.describe(field, "A type cannot hold this rule on its keys");
  return isRecord
    ? { kind: "record", keys: STRING, values }
    : { kind: "object", properties, rest: values };
}
