import { CATALOG_VERSION } from "../../model/catalog-format.js";
import type { Json, JsonObject } from "../../model/json.js";
import { TOOL_FLAGS, type ToolSpec } from "../../model/tool.js";
import type { WrittenAnswer } from "./answers.js";
import { HEADER } from "../print/code.js";

export interface NeutralTool {
  spec: ToolSpec;
  inputSchema: JsonObject;
  outputSchema: JsonObject | undefined;
}

/** The content of `catalog.json`, which belongs to no provider. */
export function neutralCatalog(
  tools: NeutralTool[],
  answers: WrittenAnswer[],
): JsonObject {
  return {
    $comment: HEADER,
    version: CATALOG_VERSION,
    tools: tools.map(describe),
    ...(answers.length > 0 && {
      answers: answers.map(({ spec, schema }) => ({ name: spec.name, schema })),
    }),
  };
}

function describe({
  spec,
  inputSchema,
  outputSchema,
}: NeutralTool): JsonObject {
  const fields: JsonObject = {};
  const set = (name: string, value: Json | undefined): void => {
    if (value !== undefined) fields[name] = value;
  };
  set("name", spec.name);
  set("description", spec.description);
  const anyOf = spec.arguments.requireAny?.map((required) => ({ required }));
  set("inputSchema", anyOf ? { ...inputSchema, anyOf } : inputSchema);
  set("outputSchema", outputSchema);
  set("returns", spec.resultDescription);
  set("deprecated", spec.deprecated);
  set("label", spec.label);
  if (spec.groups.length > 0) set("groups", spec.groups);
  set("timeout", spec.timeout);
  if (spec.examples.length > 0)
    set(
      "examples",
      spec.examples.map(({ value }) => value),
    );
  TOOL_FLAGS.forEach((flag) => set(flag, spec[flag]));
  return fields;
}
