import { CATALOG_VERSION } from "../model/catalog-format.js";
import type { Json, JsonObject } from "../model/json.js";
import { TOOL_FLAGS, type ToolSpec } from "../model/tool.js";
import { HEADER } from "./code.js";

export interface NeutralTool {
  spec: ToolSpec;
  inputSchema: JsonObject;
  outputSchema: JsonObject | undefined;
}

/** The content of `catalog.json`, which belongs to no provider. */
export function neutralCatalog(tools: NeutralTool[]): JsonObject {
  return {
    $comment: HEADER,
    version: CATALOG_VERSION,
    tools: tools.map(describe),
  };
}

function describe({
  spec,
  inputSchema,
  outputSchema,
}: NeutralTool): JsonObject {
  const fields: [string, Json | undefined][] = [
    ["name", spec.name],
    ["description", spec.description],
    ["inputSchema", inputSchema],
    ["outputSchema", outputSchema],
    ["returns", spec.resultDescription],
    ["deprecated", spec.deprecated],
    ["label", spec.label],
    ["groups", spec.groups.length > 0 ? spec.groups : undefined],
    ["timeout", spec.timeout],
    [
      "examples",
      spec.examples.length > 0
        ? spec.examples.map(({ value }) => value)
        : undefined,
    ],
    ...TOOL_FLAGS.map((flag): [string, Json | undefined] => [flag, spec[flag]]),
  ];
  return Object.fromEntries(
    fields.filter(([, value]) => value !== undefined),
  ) as JsonObject;
}
