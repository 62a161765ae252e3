import type { Position } from "../../model/diagnostic.js";
import type { Json } from "../../model/json.js";
import type { Shape } from "../../model/shape.js";
import { Findings } from "../findings.js";
import { JsonNode, type JsonPath } from "../json-node.js";
import { SchemaReader } from "./reader.js";

export interface ConvertedSchema {
  /** Undefined if no value fits the schema. */
  shape: Shape | undefined;
  /** What the shape does not hold. `path` leads to the keyword, and a rule is also in the nearest description. */
  losses: { path: JsonPath; message: string }[];
}

/**
 * Turns a JSON Schema of any draft into a shape. A schema too deep or too
 * large to read throws a `DiagnosticError` that points to `origin`.
 */
export function shapeFromJsonSchema(
  schema: Json,
  origin: { name: string; at: Position },
): ConvertedSchema {
  const root = new JsonNode(schema);
  root.title = origin.name;
  const findings = new Findings(() => origin.at);
  const shape = new SchemaReader(root, findings, {
    areClosedByDefault: false,
  }).read();
  return {
    shape,
    losses: findings.all.map(({ node, message }) => ({
      path: node.path,
      message,
    })),
  };
}
