import type { Position } from "../../model/diagnostic.js";
import type { Json } from "../../model/json.js";
import type { Shape } from "../../model/shape.js";
import { Findings } from "../findings.js";
import { JsonNode } from "../json-node.js";
import { SchemaReader } from "./reader.js";

/**
 * Turns a JSON Schema of any draft into a shape, or into none if no value fits.
 * A schema too deep or too large to read throws a `DiagnosticError` that points
 * to `origin`.
 */
export function shapeFromJsonSchema(
  schema: Json,
  origin: { name: string; at: Position },
): Shape | undefined {
  const root = new JsonNode(schema);
  root.title = origin.name;
  const findings = new Findings(() => origin.at);
  return new SchemaReader(root, findings, {
    areClosedByDefault: false,
  }).read();
}
