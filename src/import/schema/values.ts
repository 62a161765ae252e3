import { isJsonObject } from "../../model/json.js";
import type { Shape } from "../../model/shape.js";
import { describeMisfits, readConstraints } from "./constraints.js";
import { quote } from "../findings.js";
import {
  BEYOND_TYPES,
  declaredTypes,
  doublyNegated,
  impliedTypes,
  type JsonType,
} from "./keywords.js";
import { readArray } from "./arrays.js";
import { literalFields, readLiterals } from "./literals.js";
import type { JsonNode } from "../json-node.js";
import { readObject } from "./objects.js";
import { ANY, fieldsOf, type SchemaContext } from "./context.js";
import { unionOf } from "../../model/unions.js";

/** The shape for schemas that offer no more choices; undefined if no value fits. */
export function readValues(context: SchemaContext): Shape | undefined {
  if (context.nodes.some(refusesAll)) return undefined;
  const declared = declaredTypes(context.nodes, context.findings);
  if (declared?.length === 0) return undefined;
  for (const keyword of BEYOND_TYPES)
    for (const field of fieldsOf(context, keyword))
      if (keyword !== "not" || !doublyNegated(field.parent!))
        context.describe(field, `A type cannot hold ${quote(keyword)}`);

  const literals = literalFields(context);
  if (literals.length) {
    const shape = readLiterals(literals, declared, context);
    if (shape || context.inBranch) return shape;
    for (const field of literals)
      context.describe(
        field,
        "None of the listed values fits the rest of their own schema",
        `Listed values: ${JSON.stringify(field.value)}.`,
      );
  }
  const types = declared ?? impliedTypes(context.nodes);
  if (types.length === 0) return ANY;
  describeMisfits(types, context);
  return unionOf(types.flatMap((type) => readType(type, context) ?? []));
}

function readType(type: JsonType, context: SchemaContext): Shape | undefined {
  if (type === "object") return readObject(context);
  const constraints = readConstraints(type, context);
  if (type === "array") return readArray(constraints, context);
  const kind = type === "integer" ? "number" : type;
  return constraints ? { kind, constraints } : { kind };
}

/** `false`, or `{"not": {}}` as zod writes `undefined`. */
function refusesAll(node: JsonNode): boolean {
  const not = node.get("not")?.value;
  return (
    node.value === false ||
    not === true ||
    (isJsonObject(not) && Object.keys(not).length === 0)
  );
}
