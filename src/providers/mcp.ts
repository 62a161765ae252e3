import type { JsonObject } from "../model/json.js";
import { snakeCase } from "../model/names.js";
import { resolve, type Shape } from "../model/shape.js";
import type { ToolSpec } from "../model/tool.js";
import {
  CHECKED_RESULTS,
  isDescribable,
  resultSchema,
} from "../schema/result.js";
import { aiSdk } from "./ai-sdk.js";
import type { Provider } from "./provider.js";

/** Some hosts show the model the structured form, in which text would be escaped. */
function isStructured(result: Shape | undefined): result is Shape {
  return isDescribable(result) && resolve(result).kind !== "string";
}

/** Revisions before 2026-07-28 take only an object as structured content. */
function needsWrapping(result: Shape): boolean {
  const { kind } = resolve(result);
  return kind !== "object" && kind !== "record";
}

function outputSchema(result: Shape): JsonObject {
  const root: Shape = needsWrapping(result)
    ? { kind: "object", properties: [{ name: "result", shape: result }] }
    : result;
  return resultSchema(root, CHECKED_RESULTS);
}

function titleOf({ name, label }: ToolSpec): string {
  if (label && !label.includes("{")) return label;
  const words = snakeCase(name).replaceAll("_", " ") || name;
  return words[0]!.toUpperCase() + words.slice(1);
}

export const mcp: Provider = {
  title: "Model Context Protocol",
  toolNames: /^[\w.-]{1,128}$/,
  // A host passes a schema on to whichever provider it uses.
  dialect: aiSdk.dialect,
  exports: ["callTool", "register"],
  envelope: ({ spec, heading, schema }) => ({
    name: spec.name,
    title: titleOf(spec),
    ...heading,
    inputSchema: schema,
    ...(isStructured(spec.result) && {
      outputSchema: outputSchema(spec.result),
    }),
    // A hint that is left out has the cautious default.
    annotations: {
      ...(spec.readonly && { readOnlyHint: true }),
      ...(spec.destructive && { destructiveHint: true }),
      ...(spec.idempotent && { idempotentHint: true }),
    },
  }),
  extra: (specs) =>
    specs
      .filter(({ result }) => isStructured(result) && needsWrapping(result))
      .map(({ name }) => name),
};
