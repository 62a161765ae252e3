import type { Property, Shape } from "../../model/shape.js";
import type { Findings } from "../findings.js";
import type { JsonNode } from "../json-node.js";

/** What a tool's objects say of keys that they do not list. The model cannot tell the two kinds apart. */
export interface OtherKeys {
  /** Silence means "none", even beside empty `properties`, as in `catalog.json`. */
  readonly areClosedByDefault: boolean;
  /** A silent branch of an `anyOf` takes the keys of the other branches. */
  readonly areSharedByBranches?: boolean;
  /** Some object refuses them in so many words. */
  refused?: true;
  /** Some object is silent, and is read as refusing them. */
  unsaid?: true;
}

/** What the readers of objects, lists and scalars get while one shape is built. */
export interface SchemaContext {
  /** The schemas whose own keywords must all hold. */
  nodes: JsonNode[];
  findings: Findings;
  otherKeys: OtherKeys;
  /** In a branch of a choice, a contradiction only rules that branch out. */
  inBranch: boolean;
  /** The values that fit all of `nodes`; undefined if there are none. */
  shapeOf(nodes: JsonNode[]): Shape | undefined;
  propertyOf(name: string, nodes: JsonNode[]): Property | undefined;
  /** A schema with all that it includes and all its branches, whether or not they are among `nodes`. */
  partsOf(node: JsonNode): Set<JsonNode>;
  /** Warns of a rule that the shape will not hold, and keeps it in the description. */
  describe(field: JsonNode, why: string, sentence?: string): void;
}

export const ANY: Shape = { kind: "any" };

/** The first of the keywords that each schema has. */
export function fieldsOf(
  { nodes }: SchemaContext,
  ...keywords: string[]
): JsonNode[] {
  return nodes.flatMap((node) => node.get(...keywords) ?? []);
}

/** The schemas that hold here and whose keys and items count as evaluated for `node`, itself among them. */
export function evaluatorsOf(
  node: JsonNode,
  context: SchemaContext,
): JsonNode[] {
  const parts = context.partsOf(node);
  return context.nodes.filter((each) => parts.has(each));
}
