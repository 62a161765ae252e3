import { listConstraints, type Constraints } from "../../model/constraints.js";
import { contradictionOf } from "../../model/contradictions.js";
import type { Shape, TupleElement } from "../../model/shape.js";
import type { JsonNode } from "../json-node.js";
import { evaluatorsOf, fieldsOf, type SchemaContext } from "./context.js";

interface Layout {
  head: JsonNode[];
  rest?: JsonNode;
  /** The first position that `rest` is about, where that is past `head`. */
  restFrom?: number;
}

/** An array or a tuple. Bounds stay constraints: they never become tuples. */
export function readArray(
  constraints: Constraints | undefined,
  context: SchemaContext,
): Shape {
  const layouts = context.nodes.map((node) => withUnevaluated(node, context));
  const { minItems = 0, maxItems = Infinity } = constraints ?? {};
  const length = Math.max(...layouts.map(({ head }) => head.length));
  const shapeAt = (index: number): Shape | undefined =>
    index < maxItems || length === 0
      ? context.shapeOf(
          layouts.flatMap(
            ({ head, rest, restFrom = 0 }) =>
              head[index] ?? ((index >= restFrom && rest) || []),
          ),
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
function layoutOf(node: JsonNode): Layout {
  const items = node.get("items");
  return items && Array.isArray(items.value)
    ? { head: items.items, rest: node.get("additionalItems") }
    : { head: node.get("prefixItems")?.items ?? [], rest: items };
}

/** `unevaluatedItems` is about the positions that no part of its schema sees to. */
function withUnevaluated(node: JsonNode, context: SchemaContext): Layout {
  const own = layoutOf(node);
  const rule = node.get("unevaluatedItems");
  if (!rule || own.rest) return own;
  if (
    [...context.partsOf(node)].some((part) =>
      part.get("anyOf", "if", "contains"),
    )
  ) {
    context.describe(
      rule,
      'A type cannot hold "unevaluatedItems" beside "anyOf", "if" or "contains"',
    );
    return own;
  }
  const parts = evaluatorsOf(node, context).filter((part) => part !== node);
  if (parts.some((part) => layoutOf(part).rest ?? part.get("unevaluatedItems")))
    return own;
  const restFrom = Math.max(
    0,
    ...parts.map((part) => layoutOf(part).head.length),
  );
  return { head: own.head, rest: rule, restFrom };
}
