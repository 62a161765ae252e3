import { listConstraints, type Constraints } from "../../model/constraints.js";
import { contradictionOf } from "../../model/contradictions.js";
import type { Shape, TupleElement } from "../../model/shape.js";
import type { JsonNode } from "../json-node.js";
import { fieldsOf, type SchemaContext } from "./context.js";

/** An array or a tuple. Bounds stay constraints: they never become tuples. */
export function readArray(
  constraints: Constraints | undefined,
  context: SchemaContext,
): Shape {
  const layouts = context.nodes.map(layoutOf);
  const { minItems = 0, maxItems = Infinity } = constraints ?? {};
  const length = Math.max(...layouts.map(({ head }) => head.length));
  const shapeAt = (index: number): Shape | undefined =>
    index < maxItems || length === 0
      ? context.shapeOf(
          layouts.flatMap(({ head, rest }) => head[index] ?? rest ?? []),
        )
      : undefined;

  const elements: TupleElement[] = [];
  for (let index = 0; index < length; index++) {
    const shape = shapeAt(index);
    if (!shape) break;
    elements.push(index < minItems ? { shape } : { shape, optional: true });
  }
  const rest = elements.length === length ? shapeAt(length) : undefined;
  if (rest && length === 0)
    return withoutContradiction(
      { kind: "array", items: rest, constraints },
      context,
    );

  const tuple = withoutContradiction(
    { kind: "tuple", elements, rest, constraints },
    context,
  );
  const left = { ...tuple.constraints };
  if (minItems <= elements.length) delete left.minItems;
  if (!rest) delete left.maxItems;
  return {
    ...tuple,
    constraints: listConstraints(left).length ? left : undefined,
  };
}

function withoutContradiction(shape: Shape, context: SchemaContext): Shape {
  if (!contradictionOf(shape)) return shape;
  context.describe(
    fieldsOf(context, "minItems")[0]!,
    "minItems asks for more items than the schema allows",
  );
  const { minItems: _, ...constraints } = shape.constraints!;
  return { ...shape, constraints };
}

/** Draft 7 lists positions in `items`; 2020-12 in `prefixItems`. */
function layoutOf(node: JsonNode): { head: JsonNode[]; rest?: JsonNode } {
  const items = node.get("items");
  if (items && Array.isArray(items.value))
    return {
      head: items.items,
      rest: node.get("additionalItems", "unevaluatedItems"),
    };
  return {
    head: node.get("prefixItems")?.items ?? [],
    rest: node.get("items", "unevaluatedItems"),
  };
}
