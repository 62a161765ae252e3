import type { Property } from "../../model/shape.js";
import { unionOf } from "../../model/unions.js";
import type { JsonNode } from "../json-node.js";
import { ANY, type SchemaContext } from "./context.js";

/** The schemas that hold for a value only under some condition. `if` itself only asks. */
function consequencesOf(node: JsonNode): JsonNode[] {
  const dependent = node.get("dependentSchemas", "dependencies");
  return [
    node.get("then"),
    node.get("else"),
    ...(dependent?.children.values() ?? []),
  ].filter((schema) => schema !== undefined);
}

/**
 * The keys that only `if`, `then`, `else` or a dependency names. The condition
 * is not enforced, but a value that meets it must get through.
 */
export function conditionalProperties(
  context: SchemaContext,
  declared: Set<string>,
): Property[] {
  const declarations = new Map<string, JsonNode[]>();
  const add = (name: unknown, schema?: JsonNode): void => {
    if (typeof name !== "string" || declared.has(name)) return;
    declarations.set(name, [
      ...(declarations.get(name) ?? []),
      ...(schema ? [schema] : []),
    ]);
  };
  const nodes = new Set(context.nodes);
  for (const node of nodes) {
    for (const consequence of consequencesOf(node))
      for (const part of context.partsOf(consequence)) nodes.add(part);
    const question = node.get("if");
    for (const part of question ? context.partsOf(question) : []) {
      for (const name of part.get("properties")?.children.keys() ?? [])
        add(name);
      for (const { value } of part.get("required")?.items ?? []) add(value);
    }
    for (const [name, schema] of node.get("properties")?.children ?? [])
      add(name, schema);
    for (const { value } of node.get("required")?.items ?? []) add(value);
    for (const [name, needed] of node.get(
      "dependentRequired",
      "dependentSchemas",
      "dependencies",
    )?.children ?? [])
      for (const each of [name, ...needed.items.map(({ value }) => value)])
        add(each);
  }
  return Array.from(declarations, ([name, schemas]) => {
    const all = schemas.flatMap(
      (schema) => context.propertyOf(name, [schema]) ?? [],
    );
    if (all.length === 1)
      return Object.assign(all[0]!, { optional: true as const });
    const shape = unionOf([...new Set(all.map((each) => each.shape))]) ?? ANY;
    return { name, shape, optional: true, description: all[0]?.description };
  });
}
