// The SDK stores and streams a tool's output, so it must be JSON with nothing hidden.
import { MAX_OUTPUT_LENGTH } from "../../runtime/dispatch/extra/as-tools.js";
import { content, type ToolContent } from "../../runtime/results/content.js";
import type { Json } from "../../runtime/results/json.js";
import type { Projection } from "../../runtime/results/projection.js";
import {
  jsonOf,
  partText,
  renderValue,
  type Rendered,
  type ResultPart,
} from "../../runtime/results/text.js";

type OutputPart =
  | { type: "text"; text: string }
  | {
      type: "file";
      data: { type: "data"; data: string };
      mediaType: string;
      filename?: string;
    };

export type ModelOutput =
  | { type: "text" | "error-text"; value: string }
  | { type: "json"; value: Json }
  | { type: "content"; value: OutputPart[] };

/** Marks a `content()` output in a way that survives the SDK's stored JSON. */
const CONTENT = "toolwright-content";

type Marked = Partial<ToolContent> & { type?: unknown; json?: unknown };

export function storable(
  value: unknown,
  projection: Projection | undefined,
): unknown {
  if (value === undefined) return undefined;
  const limits = { maxResultLength: MAX_OUTPUT_LENGTH };
  const rendered = renderValue(value, projection, limits);
  if (rendered.parts) return { type: CONTENT, parts: rendered.parts };
  const json = jsonOf(rendered);
  // JSON that a tool only passes on must not pose as content.
  const poses = (json as Marked | null)?.type === CONTENT;
  return poses ? { type: CONTENT, json } : json;
}

export function restore(output: unknown): unknown {
  const { type, parts, json } = (output ?? {}) as Marked;
  if (type !== CONTENT) return output;
  return Array.isArray(parts) ? content(...parts) : json;
}

export function toModelOutput(rendered: Rendered): ModelOutput {
  const { text, parts } = rendered;
  if (parts) return { type: "content", value: parts.map(toPart) };
  const json = jsonOf(rendered);
  return typeof json === "string"
    ? { type: "text", value: text }
    : { type: "json", value: json };
}

function toPart(part: ResultPart): OutputPart {
  if (!("data" in part)) return { type: "text", text: partText(part) };
  return {
    type: "file",
    data: { type: "data", data: part.data },
    mediaType: part.mediaType,
    ...(part.type === "file" && { filename: part.title }),
  };
}
