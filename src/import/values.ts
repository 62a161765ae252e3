import { isJsonObject } from "../model/json.js";
import type { Shape } from "../model/shape.js";
import { describeMisfits, readConstraints } from "./bounds.js";
import { quote } from "./findings.js";
import {
  BEYOND_TYPES,
  declaredTypes,
  impliedTypes,
  type JsonType,
} from "./keywords.js";
import { readList } from "./lists.js";
import { literalFields, readLiterals } from "./literals.js";
import type { JsonNode } from "./node.js";
import { readObject } from "./objects.js";
import { ANY, fieldsOf, type Reading } from "./reading.js";
import { unionOf } from "./unions.js";

/** The shape for schemas that offer no more choices; undefined if no value fits. */
export function readValues(reading: Reading): Shape | undefined {
  if (reading.nodes.some(refusesAll)) return undefined;
  const declared = declaredTypes(reading.nodes, reading.findings);
  if (declared?.length === 0) return undefined;
  for (const keyword of BEYOND_TYPES)
    for (const field of fieldsOf(reading, keyword))
      reading.describe(field, `A type cannot hold ${quote(keyword)}`);

  const literals = literalFields(reading);
  if (literals.length) {
    const shape = readLiterals(literals, declared, reading);
    if (shape || reading.inBranch) return shape;
    for (const field of literals)
      reading.describe(
        field,
        "None of the listed values fits the rest of their own schema",
        `Listed values: ${JSON.stringify(field.value)}.`,
      );
  }
  const types = declared ?? impliedTypes(reading.nodes);
  if (types.length === 0) return ANY;
  describeMisfits(types, reading);
  return unionOf(types.flatMap((type) => readType(type, reading) ?? []));
}

function readType(type: JsonType, reading: Reading): Shape | undefined {
  if (type === "object") return readObject(reading);
  const constraints = readConstraints(type, reading);
  if (type === "array") return readList(constraints, reading);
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
